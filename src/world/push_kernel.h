/* A bit for each float of MAX_LANES vectors at which `place` is more than `reach` outside the span
 * between `from` and `to`. */
LANES_INLINE uint32_t LANES_NAME(floats_outside)(const float *place, const float *from,
                                                 const float *to, Lanes reach) {
    uint32_t bits = 0;
    LANES_UNROLL
    for (uint32_t at = 0; at < 3 * MAX_LANES; at += LANE_COUNT) {
        const Lanes a = lanes_load(from + at), b = lanes_load(to + at),
                    here = lanes_load(place + at);
        const Lanes beyond =
            lanes_max(lanes_sub(lanes_min(a, b), here), lanes_sub(here, lanes_max(a, b)));
        bits |= mask_bits(lanes_greater(beyond, reach)) << at;
    }
    return bits;
}

/* Skips whole groups of rows that lie within `reach` of their spans, and returns the next row. */
LANES_FUNCTION uint32_t LANES_NAME(rows_skip_within)(const Rows *rows, uint32_t row,
                                                     const Vec3 *from, const Vec3 *to,
                                                     float reach) {
    for (; row + MAX_LANES <= rows->count; row += MAX_LANES) {
        const uint32_t bits = LANES_NAME(floats_outside)(
            (const float *)(rows->position + row), (const float *)(from + row),
            (const float *)(to + row), lanes_splat(reach));
        if (bits) return row + bits_lowest_of_64(bits) / 3;
    }
    return row;
}
