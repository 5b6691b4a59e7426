/* A prism's corners, one in each lane. */

/* The points and normals of a prism's corners from `at` on. Lanes past the last repeat it. */
LANES_INLINE void LANES_NAME(corners_load)(const Convex *prism, bool plain, uint32_t at,
                                           Lanes parts[4]) {
    static const uint8_t picks[MAX_LANES][MAX_LANES] = {
        {0, 0, 0, 0, 0, 0, 0, 0},      {0, 4, 4, 4, 4, 4, 4, 4},      {0, 4, 8, 8, 8, 8, 8, 8},
        {0, 4, 8, 12, 12, 12, 12, 12}, {0, 4, 8, 12, 16, 16, 16, 16}, {0, 4, 8, 12, 16, 20, 20, 20},
        {0, 4, 8, 12, 16, 20, 24, 24}, {0, 4, 8, 12, 16, 20, 24, 28}};
    const uint32_t last = prism->count - 1u, begin = LANE_COUNT >= 4 || at < last ? at : last;
    const uint8_t *pick = picks[plain || last - begin < MAX_LANES ? last - begin : MAX_LANES - 1];
    const float *from[LANE_COUNT];
    LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] =
        (const float *)(prism_corners(prism) + begin) + (i ? pick[i] : 0);
    lanes_gather_quads(from, parts);
}

/* Of the corners that are within `thickness` of the furthest along a unit `way`: how far that is,
 * and then how far they reach to its left and to its right. */
LANES_INLINE Vec LANES_NAME(corners_patch)(const Convex *prism, Vec way, float thickness) {
    Lanes heights[SHOVE_MAX_CONVEX_POINTS / LANE_COUNT], places[COUNT_OF(heights)];
    const Lanes x = lanes_splat(vec_x(way)), y = lanes_splat(vec_y(way));
    const Lanes none = lanes_splat(-FLT_MAX);
    Lanes most = none, left = none, right = none;
    uint32_t count = 0;
    do {
        Lanes corner[4];
        LANES_NAME(corners_load)(prism, false, count * LANE_COUNT, corner);
        heights[count] = lanes_add(lanes_mul(x, corner[0]), lanes_mul(y, corner[1]));
        places[count] = lanes_sub(lanes_mul(x, corner[1]), lanes_mul(y, corner[0]));
        most = lanes_max(heights[count], most);
    } while (++count * LANE_COUNT < prism->count);
    const float height = lanes_greatest(most);
    while (count-- > 0) {
        const Lanes under = lanes_select(
            lanes_less(heights[count], lanes_splat(height - thickness)), none, lanes_splat(0));
        left = lanes_max(lanes_add(under, places[count]), left);
        right = lanes_max(lanes_sub(under, places[count]), right);
    }
    return (Vec){height, lanes_greatest(left), lanes_greatest(right)};
}
