/* For each of a flat spring's rows, what one spring adds to the count of the side that it is on. */
LANES_INLINE void LANES_NAME(springs_side_units)(const SpringBatch *batch, size_t at,
                                                 Words units[2]) {
    const Trio normal = springs_normal(batch, at);
    const Lanes largest = trio_largest_size(normal);
    units[0] = words_splat(1);
    units[1] = words_splat(1u << SIDE_BITS);
    LANES_UNROLL
    for (uint32_t side = 1; side < 6; side++) {
        const Mask faces =
            lanes_equal(normal.on[side / 2], side % 2 ? lanes_negate(largest) : largest);
        units[0] = words_select(faces, words_splat(1u << SIDE_BITS * side), units[0]);
        units[1] = words_select(faces, words_splat(1u << SIDE_BITS * (side ^ 1)), units[1]);
    }
}

/* Also gives each an even share. */
LANES_FUNCTION void LANES_NAME(springs_count_sides)(SpringBatch *batch, uint32_t *sides) {
    uint32_t units[2][SPRING_BATCH];
    const size_t count = batch->count;
    for (size_t at = 0; at < count; at += LANE_COUNT) {
        Words each[2];
        LANES_NAME(springs_side_units)(batch, at, each);
        words_store(units[0] + at, each[0]);
        words_store(units[1] + at, each[1]);
        lanes_store(batch->share + at, lanes_splat(0.5f));
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t at = 0; at < count; at++) {
            uint32_t *counts = &sides[batch->row[side][at]];
            if (~*counts & units[side][at] * SIDE_FULL) *counts += units[side][at];
        }
}

/* Finds the first pushes, so that springs which press alike on one side part exactly. With too many
 * there to count, it is all left to the later passes. */
LANES_FUNCTION void LANES_NAME(springs_aim_first)(SpringBatch *batch, const uint32_t *sides) {
    for (uint32_t at = 0, count = batch->count; at < count; at += LANE_COUNT) {
        Words units[2];
        Lanes among[2];
        LANES_NAME(springs_side_units)(batch, at, units);
        LANES_UNROLL
        for (uint32_t side = 0; side < 2; side++) {
            const Words bits = words_sub(words_shift_left(units[side], SIDE_BITS), units[side]);
            const Words counted =
                words_and(members_words(springs_side(batch, at, side), sides), bits);
            among[side] =
                lanes_max(lanes_div(lanes_from_words(counted), lanes_from_words(units[side])),
                          lanes_splat(1));
        }
        const Lanes mean = lanes_add(
            among[1], lanes_mul(lanes_load(batch->share + at), lanes_sub(among[0], among[1])));
        const Mask counted = lanes_less(lanes_max(among[0], among[1]), lanes_splat(SIDE_FULL));
        const Lanes depth = lanes_max(lanes_load(batch->deepest + at), lanes_splat(0));
        lanes_store(batch->push + at,
                    lanes_select(counted, lanes_div(depth, mean), lanes_splat(0)));
    }
}

/* Lists the places of those that are deeper than `slack`, or that close for the first time, and
 * returns how many they are. */
LANES_FUNCTION uint32_t LANES_NAME(springs_list_deep)(const SpringBatch *batch,
                                                      const Vec3 *position, float slack,
                                                      float tolerance, uint32_t *places) {
    uint32_t count = 0;
    for (uint32_t at = 0, end = batch->count; at < end; at += LANE_COUNT) {
        const Mask closed = lanes_greater(lanes_load(batch->deepest + at), lanes_splat(tolerance));
        const Lanes least = lanes_select(closed, lanes_splat(slack), lanes_splat(tolerance));
        list_add(places, &count, at,
                 mask_bits(lanes_greater(springs_depth(batch, at, position), least)));
    }
    return count;
}

/* Returns how many were more than slightly deep. It is here only for the shorter instructions of a
 * wider path. */
LANES_FUNCTION uint32_t LANES_NAME(springs_relax)(const Couples *couples, SpringBatch *batch,
                                                  const uint32_t *places, size_t count, Slack slack,
                                                  Vec3 *position) {
    uint32_t deep = 0;
    for (size_t turn = 0; turn < SPRING_TURNS; turn++)
        for (size_t i = turn; i < count; i += SPRING_TURNS)
            deep += spring_relax(couples, batch, places[i], slack, position);
    return deep;
}
