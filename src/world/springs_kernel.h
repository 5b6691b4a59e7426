LANES_FUNCTION void LANES_NAME(degrees_clear)(uint32_t *degrees, const uint8_t *votes,
                                              uint32_t count) {
    uint32_t row = 0;
    for (; row + LANE_COUNT <= count; row += LANE_COUNT)
        words_store(degrees + row, words_shift_left(words_load_bytes(votes + row), DEGREE_VOTES));
    for (; row < count; row++) degrees[row] = (uint32_t)votes[row] << DEGREE_VOTES;
}

/* Fills the last group with springs that do nothing. */
LANES_FUNCTION void LANES_NAME(springs_pad)(SpringBatch *batch) {
    float *const columns[] = {batch->normal[0], batch->normal[1], batch->normal[2], batch->rest,
                              batch->share,     batch->stiffness, batch->push,      batch->deepest};
    const uint32_t count = batch->count;
    for (uint32_t at = count - count % LANE_COUNT; at < lanes_padded(count); at += LANE_COUNT) {
        const Mask used = mask_first(at < count ? count - at : 0);
        for (size_t side = 0; side < 2; side++)
            words_store(batch->row[side] + at,
                        words_where(used, words_load(batch->row[side] + at)));
        LANES_UNROLL
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            lanes_store(columns[i] + at,
                        lanes_select(used, lanes_load(columns[i] + at), lanes_splat(0)));
    }
}

/* Adds the touches of the lanes that have a bit in `chosen`. */
LANES_INLINE void LANES_NAME(springs_list_touches)(const SpringBatch *batch, size_t at,
                                                   const Vec3 *velocity, uint32_t chosen,
                                                   RowTouches *touches, size_t count) {
    const Trio normal = springs_normal(batch, at);
    const Trio closing =
        members_apart(springs_side(batch, at, 1), springs_side(batch, at, 0), velocity);
    words_pack(touches->a + count, words_load(batch->row[0] + at), chosen);
    words_pack(touches->b + count, words_load(batch->row[1] + at), chosen);
    EACH_AXIS(k) lanes_pack(touches->normal[k] + count, normal.on[k], chosen);
    lanes_pack(touches->depth + count, lanes_load(batch->deepest + at), chosen);
    lanes_pack(touches->speed + count, lanes_max(trio_dot(closing, normal), lanes_splat(0)),
               chosen);
}

/* Lists the places of the springs that have been pressed and were yet to be seen to, and counts
 * them. If `touches` is not null, it has room for theirs. */
LANES_FUNCTION uint32_t LANES_NAME(springs_list_pressed)(const Pusher *pusher, SpringBatch *batch,
                                                         uint32_t *places, RowTouches *touches) {
    const Couples couples = pusher->couples;
    const Lanes seen = lanes_splat(ENDLESS);
    const Lanes most_tolerance =
        lanes_splat(tolerance_at(couples.world, vec3_splat(couples.world->farthest)));
    const Vec3 *velocity = pusher->rows->velocity;
    const size_t listed = touches ? touches->count : 0;
    uint32_t count = 0;
    for (uint32_t at = 0, end = batch->count; at < end; at += LANE_COUNT) {
        const Lanes deepest = lanes_load(batch->deepest + at);
        Mask pressed = mask_and(lanes_greater(deepest, lanes_splat(couples.tolerance)),
                                lanes_less(deepest, seen));
        if (!mask_bits(pressed)) continue;
        const Mask sure = lanes_greater(deepest, most_tolerance);
        if (mask_bits(mask_and_not(pressed, sure))) {
            const Trio position = members_vectors(springs_side(batch, at, 0), couples.position);
            pressed = mask_and(
                pressed, mask_or(sure, lanes_greater(deepest, trio_tolerance(position, &couples))));
        }
        const uint32_t bits = mask_bits(pressed);
        if (touches)
            LANES_NAME(springs_list_touches)(batch, at, velocity, bits, touches, listed + count);
        lanes_store(batch->deepest + at, lanes_select(pressed, seen, deepest));
        list_add(places, &count, at, bits);
    }
    if (touches) touches->count += count;
    return count;
}

/* One at a time, or a body that runs into two others could lose more speed than it has. It is here
 * only for the shorter instructions of a wider path. */
LANES_FUNCTION void LANES_NAME(springs_stop)(const SpringBatch *batch, const uint32_t *places,
                                             size_t count, bool planar, Vec3 *velocity) {
    if (planar) springs_stop_with(batch, places, count, true, velocity);
    else springs_stop_with(batch, places, count, false, velocity);
}

LANES_INLINE void LANES_NAME(springs_push_side)(const SpringBatch *batch, Vec3 *position, size_t at,
                                                uint32_t side) {
    Lanes share = lanes_load(batch->share + at), by[3];
    if (side == 1) share = lanes_sub(share, lanes_splat(1));
    const Lanes distance = lanes_mul(lanes_load(batch->push + at), share);
    EACH_AXIS(k) by[k] = lanes_mul(lanes_load(batch->normal[k] + at), distance);
    float *to[LANE_COUNT];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        to[lane] = (float *)&position[batch->row[side][at + lane]];
    lanes_add_to_triples(to, by);
}

/* Moves go by groups of MAX_LANES on every path, since their order rounds. */
LANES_FUNCTION void LANES_NAME(springs_push)(const SpringBatch *batch, Vec3 *position) {
    for (size_t group = 0, end = lanes_padded(batch->count); group < end; group += MAX_LANES) {
        for (size_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
            LANES_NAME(springs_push_side)(batch, position, group + lane, 0);
        for (size_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
            LANES_NAME(springs_push_side)(batch, position, group + lane, 1);
    }
}
