/* Both take vectors as flat arrays of floats. */

/* A bit for each of a block's floats at which a move leaves its room or is longer than `reach`. */
LANES_FUNCTION uint32_t LANES_NAME(moves_astray)(const float *from, const float *to,
                                                 const float *min, const float *max, float reach) {
    uint32_t astray = 0;
    for (uint32_t at = 0; at < 3 * ROOM_BLOCK; at += LANE_COUNT) {
        const Lanes a = lanes_load(from + at), b = lanes_load(to + at);
        const Lanes low = lanes_min(a, b), high = lanes_max(a, b);
        const Mask outside = mask_or(lanes_less(low, lanes_load(min + at)),
                                     lanes_greater(high, lanes_load(max + at)));
        astray |=
            mask_bits(mask_or(outside, lanes_greater(lanes_sub(high, low), lanes_splat(reach))))
            << at;
    }
    return astray;
}

LANES_FUNCTION float LANES_NAME(largest_difference)(const float *a, const float *b,
                                                    uint32_t count) {
    Lanes each = lanes_splat(0);
    uint32_t at = 0;
    for (; at + LANE_COUNT <= count; at += LANE_COUNT)
        each = lanes_max(each, lanes_abs(lanes_sub(lanes_load(a + at), lanes_load(b + at))));
    float lanes[MAX_LANES], largest = 0;
    lanes_store(lanes, each);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) largest = maxf(largest, lanes[lane]);
    for (; at < count; at++) largest = maxf(largest, fabsf(a[at] - b[at]));
    return largest;
}
