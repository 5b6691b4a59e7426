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
