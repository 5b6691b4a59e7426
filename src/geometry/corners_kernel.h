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
LANES_INLINE Vec LANES_NAME(corners_patch)(const Convex *prism, Vec2 way, float thickness) {
    Lanes heights[SHOVE_MAX_CONVEX_POINTS / LANE_COUNT], places[COUNT_OF(heights)];
    const Lanes none = lanes_splat(-FLT_MAX), x = lanes_splat(way.x), y = lanes_splat(way.y);
    const uint32_t count = (prism->count + LANE_COUNT - 1) / LANE_COUNT;
    Lanes most = none, left = none, right = none;
    for (uint32_t i = 0; i < count; i++) {
        Lanes corner[4];
        LANES_NAME(corners_load)(prism, false, i * LANE_COUNT, corner);
        heights[i] = lanes_add(lanes_mul(x, corner[0]), lanes_mul(y, corner[1]));
        places[i] = lanes_sub(lanes_mul(x, corner[1]), lanes_mul(y, corner[0]));
        most = lanes_max(heights[i], most);
    }
    const float height = lanes_greatest(most);
    for (uint32_t i = 0; i < count; i++) {
        const Mask under = lanes_less(heights[i], lanes_splat(height - thickness));
        left = lanes_max(lanes_select(under, none, places[i]), left);
        right = lanes_max(lanes_select(under, none, lanes_negate(places[i])), right);
    }
    return (Vec){height, lanes_greatest(left), lanes_greatest(right)};
}
