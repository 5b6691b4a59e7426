/* Whether every float is within SHOVE_MAX_COORDINATE of zero, which NaN is not. */
LANES_FUNCTION bool LANES_NAME(floats_are_valid)(const float *values, size_t count) {
    const Lanes limit = lanes_splat(SHOVE_MAX_COORDINATE);
    Mask valid = lanes_equal(limit, limit);
    size_t at = 0;
    for (; at + LANE_COUNT <= count; at += LANE_COUNT)
        valid = mask_and(valid, lanes_at_most(lanes_abs(lanes_load(values + at)), limit));
    while (at < count && fabsf(values[at]) <= SHOVE_MAX_COORDINATE) at++;
    return at == count && mask_bits(valid) == LANE_BITS;
}

/* How many of the ids, in whole registers, are those of the bodies in these slots. It takes an id
 * as two words, the low one first; on a big-endian processor it just finds none. */
LANES_FUNCTION uint32_t LANES_NAME(ids_match)(const World *world, const shove_body_id *ids,
                                              const uint32_t *slots, uint32_t count) {
    const Body *records = body_at(world, 0);
    const Words tag = words_splat((uint32_t)(id_bits(world, 0, 0) >> 32));
    uint32_t at = 0;
    for (; at + LANE_COUNT <= count; at += LANE_COUNT) {
        uint32_t each[LANE_COUNT];
        LANES_UNROLL
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            each[lane] = records[slots[at + lane]].slot.generation;
        const Words generation = words_gather(each);
        const Words low =
            words_or(words_load(slots + at), words_shift_left(generation, ID_SLOT_BITS));
        const Words high = words_or(tag, words_shift_right(generation, 32 - ID_SLOT_BITS));
        Words halves[2];
        words_load_pairs((const uint32_t *)(ids + at), halves);
        if (mask_bits(mask_and(words_equal(halves[0], low), words_equal(halves[1], high))) !=
            LANE_BITS)
            break;
    }
    return at;
}
