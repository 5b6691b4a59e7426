/* One step of motion for a run of bodies with the same settings. Their vectors are taken as one
 * flat array of floats, against settings that repeat every three. `first` is the start of a vector.
 * Returns how far it got: it stops when fewer bodies are left than there are lanes. */
LANES_FUNCTION uint32_t LANES_NAME(integrate_floats)(Integration *run, uint32_t first,
                                                     uint32_t count) {
    float *const position = run->position, *const start = run->start,
                 *const velocity = run->velocity;
    const bool drags = run->drags;
    /* After three registers the settings are back in step. */
    Lanes gravity[3], drag[3], least[3], most[3], farthest = lanes_splat(0);
    LANES_UNROLL
    for (size_t i = 0; i < 3; i++) {
        const size_t axis = i * LANE_COUNT % 3;
        gravity[i] = lanes_load(run->gravity + axis);
        drag[i] = lanes_load(run->drag + axis);
        most[i] = lanes_load(run->most + axis);
        least[i] = lanes_negate(most[i]);
    }
    size_t at = first;
    for (const size_t stride = (size_t)3 * LANE_COUNT; at + stride <= count;) {
        LANES_UNROLL
        for (size_t i = 0; i < 3; i++, at += LANE_COUNT) {
            Lanes speed = lanes_add(lanes_load(velocity + at), gravity[i]);
            if (drags) speed = lanes_sub(speed, lanes_clamp(speed, lanes_negate(drag[i]), drag[i]));
            speed = lanes_clamp(speed, least[i], most[i]);
            const Lanes from = lanes_load(position + at), to = lanes_add(from, speed);
            lanes_store(velocity + at, speed);
            lanes_store(start + at, from);
            lanes_store(position + at, to);
            farthest = lanes_max(farthest, lanes_abs(to));
        }
    }
    run->farthest = maxf(run->farthest, lanes_greatest(farthest));
    return (uint32_t)at;
}

LANES_FUNCTION void LANES_NAME(rows_sum_traits)(Rows *rows) {
    Words any_each = words_splat(0), all_each = words_splat(UINT32_MAX);
    uint32_t row = 0, lanes[2][LANE_COUNT], any = 0, all = UINT32_MAX;
    for (; row + LANE_COUNT <= rows->count; row += LANE_COUNT) {
        any_each = words_or(any_each, words_load(rows->traits + row));
        all_each = words_and(all_each, words_load(rows->traits + row));
    }
    words_store(lanes[0], any_each);
    words_store(lanes[1], all_each);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) any |= lanes[0][lane], all &= lanes[1][lane];
    for (; row < rows->count; row++) any |= rows->traits[row], all &= rows->traits[row];
    rows->any_traits = any;
    rows->all_traits = all;
}
