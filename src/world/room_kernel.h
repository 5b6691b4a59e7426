/* It takes vectors as flat arrays of floats. */
LANES_FUNCTION float LANES_NAME(largest_difference)(const float *a, const float *b,
                                                    uint32_t count) {
    Lanes each = lanes_splat(0);
    uint32_t at = 0;
    for (; at + LANE_COUNT <= count; at += LANE_COUNT)
        each = lanes_max(each, lanes_abs(lanes_sub(lanes_load(a + at), lanes_load(b + at))));
    float largest = lanes_greatest(each);
    for (; at < count; at++) largest = maxf(largest, fabsf(a[at] - b[at]));
    return largest;
}
