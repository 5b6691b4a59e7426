/* One step of motion for a run of bodies with the same settings. Their vectors are taken as one
 * flat array of floats, against settings that repeat every three. Returns how far it got: it stops
 * when fewer floats are left than a register holds. */
LANES_FUNCTION uint32_t LANES_NAME(integrate_floats)(Integration *run, uint32_t first,
                                                     uint32_t count) {
    float *const position = run->position, *const start = run->start,
                 *const velocity = run->velocity;
    const bool drags = run->drags;
    Lanes farthest = lanes_splat(0);
    size_t at = first;
    while (at + LANE_COUNT <= count) {
        /* After three registers the settings are back in step. */
        LANES_UNROLL
        for (size_t i = 0; i < 3; i++, at += LANE_COUNT) {
            if (at + LANE_COUNT > count) break;
            const size_t axis = first % 3 + i * LANE_COUNT % 3;
            const Lanes drag = lanes_load(run->drag + axis), most = lanes_load(run->most + axis);
            Lanes speed = lanes_add(lanes_load(velocity + at), lanes_load(run->gravity + axis));
            if (drags) speed = lanes_sub(speed, lanes_clamp(speed, lanes_negate(drag), drag));
            speed = lanes_clamp(speed, lanes_negate(most), most);
            const Lanes from = lanes_load(position + at), to = lanes_add(from, speed);
            lanes_store(velocity + at, speed);
            lanes_store(start + at, from);
            lanes_store(position + at, to);
            farthest = lanes_max(farthest, lanes_abs(to));
        }
    }
    run->reached_limit |=
        mask_bits(lanes_at_least(farthest, lanes_splat(SHOVE_MAX_COORDINATE))) != 0;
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
