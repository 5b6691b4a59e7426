/* Rims, an edge in each lane. Loops over corners go in fours, so that their ends are foreseen.
 * `plain` is a constant, which says that each rim is one register. The loops then unroll, and their
 * values stay in registers. */

/* Places a prism's outline, times `sign`, with the least of its bounds at `low` or 0. Returns where
 * its padding ends. */
LANES_INLINE uint32_t LANES_NAME(rim_load)(Rims *rims, bool plain, uint32_t first,
                                           const Convex *prism, uint32_t axis, float sign,
                                           const Vec *low) {
    const Extent core = frame_core(prism);
    const Vec least =
        frame_vector(vec_min(vec_scale(core.min, sign), vec_scale(core.max, sign)), axis);
    const uint32_t count = prism->count;
    uint32_t at = 0;
    do {
        Lanes corner[4];
        LANES_NAME(corners_load)(prism, plain, at, corner);
        LANES_UNROLL for (uint32_t i = 0; i < 4; i++) corner[i] =
            lanes_mul(corner[i], lanes_splat(sign));
        const Lanes x = lanes_sub(corner[0], lanes_splat(vec_x(least)));
        const Lanes y = lanes_sub(corner[1], lanes_splat(vec_y(least)));
        lanes_store(rims->x + first + at, low ? lanes_add(x, lanes_splat(vec_x(*low))) : x);
        lanes_store(rims->y + first + at, low ? lanes_add(y, lanes_splat(vec_y(*low))) : y);
        lanes_store(rims->normal_x + first + at, corner[2]);
        lanes_store(rims->normal_y + first + at, corner[3]);
        at += LANE_COUNT;
    } while (!plain && (at < count || at % 4 != 0));
    return first + at;
}

/* Finds the heights above the faces of one rim. The other is a box if it has `bounds`. */
LANES_INLINE void LANES_NAME(rim_measure)(Rims *rims, bool plain, bool is_second,
                                          const Extent *bounds) {
    const size_t first = is_second ? rims->second : 0, last = first + rims->counts[is_second];
    const size_t other = is_second ? 0 : rims->second, end = other + rims->counts[!is_second];
    size_t at = first;
    do {
        const Lanes x = lanes_load(rims->normal_x + at), y = lanes_load(rims->normal_y + at);
        Lanes reach = lanes_splat(-FLT_MAX);
        if (bounds)
            reach =
                lanes_negate(LANES_NAME(bounds_height)(x, y, bounds->min, vec_negate(bounds->max)));
        for (size_t i = other; !bounds && i < end; i += 4) {
            Lanes four[4];
            LANES_UNROLL for (size_t k = 0; k < 4; k++) four[k] =
                lanes_add(lanes_mul(x, lanes_splat(rims->x[i + k])),
                          lanes_mul(y, lanes_splat(rims->y[i + k])));
            reach = lanes_max(reach,
                              lanes_max(lanes_max(four[0], four[1]), lanes_max(four[2], four[3])));
        }
        const Lanes own = lanes_add(lanes_mul(x, lanes_load(rims->x + at)),
                                    lanes_mul(y, lanes_load(rims->y + at)));
        const Mask real = mask_first((uint32_t)(LANE_COUNT >= 4 || last > at ? last - at : 0));
        lanes_store(rims->height + at,
                    lanes_select(real, lanes_negate(lanes_add(own, reach)), lanes_splat(-ENDLESS)));
        at += LANE_COUNT;
    } while (!plain && (at < last || at % 4 != 0));
}

/* The first rim, for a box or a point that lies at `bounds`. Its faces are the pair's own sides, so
 * they are exact however large it is. */
LANES_INLINE void LANES_NAME(rim_load_box)(Rims *rims, const PairFrame *pair, uint32_t spans,
                                           Extent bounds) {
    rims->counts[0] = spans + 1 - (spans == 2);
    LANES_NAME(bounds_list_sides)
    (spans, pair->below, pair->above, rims->normal_x, rims->normal_y, rims->height);
    for (uint32_t at = 0; at < 4; at += LANE_COUNT) {
        const Lanes x = lanes_load(rims->normal_x + at), y = lanes_load(rims->normal_y + at);
        lanes_store(rims->x + at,
                    lanes_select(lanes_less(lanes_negate(x), y), lanes_splat(vec_x(bounds.max)),
                                 lanes_splat(vec_x(bounds.min))));
        lanes_store(rims->y + at, lanes_select(lanes_less(x, y), lanes_splat(vec_y(bounds.max)),
                                               lanes_splat(vec_y(bounds.min))));
    }
}

LANES_INLINE void LANES_NAME(rims_load)(Rims *rims, bool plain, const PairFrame *pair) {
    static const float signs[] = {-1, 1};
    const bool of_b = pair->b->count > 1;
    const Convex *prism = of_b ? pair->b : pair->a, *other = of_b ? pair->a : pair->b;
    const uint32_t axis = pair->axis;
    rims->counts[1] = prism->count;
    if (other->count > 1) {
        rims->counts[0] = other->count;
        rims->second = LANES_NAME(rim_load)(rims, plain, 0, other, axis, -1, &pair->below);
        rims->end = LANES_NAME(rim_load)(rims, plain, rims->second, prism, axis, 1, NULL);
        LANES_NAME(rim_measure)(rims, plain, false, NULL);
        LANES_NAME(rim_measure)(rims, plain, true, NULL);
        return;
    }
    const Axes spans = vec_less(VEC_ZERO, frame_vector(frame_size_of(other), axis));
    const Vec high = vec_sub(vec_negate(pair->above), frame_vector(frame_size_of(prism), axis));
    const Extent bounds = {pair->below, vec_select(spans, high, pair->below)};
    LANES_NAME(rim_load_box)(rims, pair, axes_bits(spans) & 3, bounds);
    rims->second = LANE_COUNT > 4 ? LANE_COUNT : 4;
    rims->end = LANES_NAME(rim_load)(rims, plain, rims->second, prism, axis, signs[of_b], NULL);
    LANES_NAME(rim_measure)(rims, plain, true, &bounds);
}

/* The first corner of a rim that is furthest along a normal. */
LANES_INLINE uint32_t LANES_NAME(rims_furthest)(const Rims *rims, bool of_second, Vec normal) {
    static const float none[SHOVE_MAX_CONVEX_POINTS];
    const uint32_t first = of_second ? rims->second : 0, count = rims->counts[of_second];
    if (count == 1) return first;
    const Facets corners = {rims->x + first, rims->y + first, NULL, none, count};
    const float most = LANES_NAME(facets_greatest)(corners, &normal);
    return first + bits_lowest_of_64(LANES_NAME(facets_under)(corners, &normal, most));
}

/* The gap to the face that a point is highest above. */
LANES_INLINE Gap LANES_NAME(rims_gap_to_face)(Facets faces, uint32_t *best) {
    const float height = LANES_NAME(facets_greatest)(faces, NULL);
    *best = NONE;
    for (uint32_t at = 0; at < faces.count; at += FACET_BITS)
        for (uint64_t tied = LANES_NAME(facets_under)(facets_from(faces, at), NULL, height); tied;
             tied &= tied - 1) {
            const uint32_t i = at + bits_lowest_of_64(tied);
            if (*best == NONE || clip_beats(0, vec3_of(facets_normal(faces, i)), 0,
                                            vec3_of(facets_normal(faces, *best))))
                *best = i;
        }
    return (Gap){height, vec3_of(facets_normal(faces, *best)), false};
}

/* From the sum of the rims to a point, or to the start. Past `enough`, it may be only the gap to a
 * face. */
LANES_INLINE Gap LANES_NAME(rims_gap)(const Rims *rims, const Vec *point, float enough) {
    float heights[RIMS_ROOM];
    Facets faces = rims_faces(rims);
    if (point) {
        FOR_FACETS(faces)
        lanes_store(heights + at, LANES_NAME(facets_height)(faces, at, point));
        faces.height = heights;
    }
    uint32_t best;
    const Gap face = LANES_NAME(rims_gap_to_face)(faces, &best);
    if (face.distance <= 0 || face.distance > enough) return face;
    const uint32_t other =
        LANES_NAME(rims_furthest)(rims, best < rims->second, vec_of(face.normal));
    return rims_try_corner(rims, point ? (Vec2){vec_x(*point), vec_y(*point)} : (Vec2){0, 0}, best,
                           other, face);
}
