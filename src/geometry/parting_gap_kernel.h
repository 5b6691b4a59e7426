/* The ways round the curves of parting.h, and the gap and the sweep that all its ways give. */

/* ---- Curves ---- */

LANES_INLINE Lanes LANES_NAME(lanes_share)(Lanes part, Lanes whole) {
    return lanes_clamp(lanes_div(part, lanes_max(whole, lanes_splat(KERNEL_TINY))), lanes_splat(0),
                       lanes_splat(1));
}

/* The way between the nearest of the listed edges. Gives how far apart those are. */
LANES_OUTLINED float LANES_NAME(parting_offer_nearest)(Parting *parting,
                                                       const SlantEdges edges[2]) {
    float least = FLT_MAX;
    Vec nearest = VEC_ZERO;
    for (uint32_t start = 0; start < edges[1].count; start += MAX_LANES) {
        const uint32_t left = edges[1].count - start, count = left < MAX_LANES ? left : MAX_LANES;
        Vec3 froms[MAX_LANES] = {{0}}, runs[MAX_LANES] = {{0}};
        for (uint32_t k = 0; k < count; k++) {
            const SlantEdge edge = slant_edge(parting->b, edges[1].ids[start + k]);
            vec_store(froms + k, vec_sub(edge.from, parting->apart));
            vec_store(runs + k, edge.run);
        }
        for (uint32_t i = 0; i < edges[0].count; i++) {
            const SlantEdge own = slant_edge(parting->a, edges[0].ids[i]);
            const Vec3 from = vec3_of(own.from), along = vec3_of(own.run);
            const Lanes run[3] = {lanes_splat(along.x), lanes_splat(along.y), lanes_splat(along.z)};
            for (uint32_t at = 0; at < count; at += LANE_COUNT) {
                Lanes away[3], other[3], normal[3], aside[3];
                lanes_load_vectors((const float *)(froms + at), away);
                lanes_load_vectors((const float *)(runs + at), other);
                LANES_UNROLL for (uint32_t k = 0; k < 3; k++) away[k] =
                    lanes_sub(lanes_splat(vec3_get(from, k)), away[k]);
                LANES_NAME(ways_cross)(run, other, normal);
                LANES_NAME(ways_cross)(other, away, aside);
                const Lanes both = LANES_NAME(ways_dot)(run, other);
                Lanes s = LANES_NAME(lanes_share)(LANES_NAME(ways_dot)(aside, normal),
                                                  LANES_NAME(ways_dot)(normal, normal));
                const Lanes t = LANES_NAME(lanes_share)(
                    lanes_add(lanes_mul(both, s), LANES_NAME(ways_dot)(other, away)),
                    LANES_NAME(ways_dot)(other, other));
                s = LANES_NAME(lanes_share)(
                    lanes_sub(lanes_mul(both, t), LANES_NAME(ways_dot)(run, away)),
                    lanes_splat(vec_dot(own.run, own.run)));
                LANES_UNROLL for (uint32_t k = 0; k < 3; k++) away[k] =
                    lanes_sub(lanes_add(away[k], lanes_mul(run[k], s)), lanes_mul(other[k], t));
                const Lanes squares = lanes_select(
                    mask_first(count - at), LANES_NAME(ways_dot)(away, away), lanes_splat(FLT_MAX));
                if (!mask_bits(lanes_less(squares, lanes_splat(least)))) continue;
                least = -lanes_greatest(lanes_negate(squares));
                const uint32_t lane =
                    bits_lowest(mask_bits(lanes_equal(squares, lanes_splat(least))));
                const Vec3 shares = LANES_NAME(way_in_lane)((Lanes[]){s, t, t}, lane);
                nearest = parting_square_to(vec_negate(vec_of(LANES_NAME(way_in_lane)(away, lane))),
                                            own.run, shares.x);
                nearest =
                    parting_square_to(vec_negate(nearest), vec_load(runs + at + lane), shares.y);
            }
        }
    }
    LANES_NAME(parting_offer)(parting, nearest);
    return sqrtf(fabsf(least));
}

/* From each listed edge of the other piece, and from its ends, to a cylinder. */
LANES_OUTLINED void LANES_NAME(parting_try_rims)(Parting *parting, const SlantEdges both[2]) {
    const bool first = parting->a->kind == SLANT_CYLINDER;
    const SlantEdges *edges = both + first;
    const Slant *cylinder = first ? parting->a : parting->b,
                *other = first ? parting->b : parting->a;
    const Vec center = vec_flipped(parting->apart, !first);
    const float deep = -PARTING_RIM_DEPTH * minf(cylinder->halves[0], cylinder->halves[1]);
    RimPoints nearest = {.squares = {FLT_MAX, FLT_MAX}};
    for (uint32_t i = 0; i < edges->count; i++) {
        const SlantEdge edge = slant_edge(other, edges->ids[i]);
        const Vec from = vec_sub(edge.from, center);
        LANES_NAME(parting_offer)(parting, parting_way_to_rim(cylinder, edge, center, 1));
        parting_note_point(cylinder, from, &nearest);
        parting_note_point(cylinder, vec_add(from, edge.run), &nearest);
    }
    const Vec axis = cylinder->ways[0];
    LANES_NAME(parting_offer)(parting, vec_across(vec_across(nearest.points[0], axis), axis));
    LANES_NAME(parting_offer)(parting, vec_of(slant_gap_to(cylinder, nearest.points[1]).normal));
    LANES_NAME(parting_flush)(parting);
    if (parting->best.distance >= deep) return;
    for (uint32_t i = 0; i < edges->count; i++) {
        const SlantEdge edge = slant_edge(other, edges->ids[i]);
        LANES_NAME(parting_offer)(parting, parting_way_to_rim(cylinder, edge, center, -1));
    }
    LANES_NAME(parting_flush)(parting);
}

/* ---- The gap and the sweep ---- */

/* Of the cores, once a has moved. Past `enough`, it may be only the gap along some direction. It is
 * -ENDLESS where floats cannot tell. `sharp` is for cores that have no ball. */
LANES_OUTLINED Gap LANES_NAME(slant_gap)(const SlantPair *pair, Vec moved, float enough,
                                         bool sharp) {
    const Slant *a = pair->a, *b = pair->b;
    const Vec apart = vec_add(pair->apart, moved);
    if (a->kind == SLANT_POINT && (b->kind == SLANT_CYLINDER || b->kind == SLANT_BOX))
        return slant_gap_to(b, apart);
    if (b->kind == SLANT_TRIANGLE) {
        Vec foot;
        const Gap gap = parting_over_triangle(a, b, apart, &foot);
        if (gap.distance > enough || parting_rests_on_triangle(a, b, apart, gap, foot)) return gap;
    }
    const float margin = KERNEL_ROUNDING * pair->size;
    const bool listed[2] = {a->kind == SLANT_POLYHEDRON, b->kind == SLANT_POLYHEDRON};
    Parting parting;
    SlantEdges edges[2];
    parting_begin(&parting, pair, apart);
    LANES_NAME(parting_offer_faces)(&parting, b);
    LANES_NAME(parting_offer_faces)(&parting, a);
    if (listed[0] || listed[1]) {
        Vec3 normals[2] = {{0}};
        LANES_NAME(parting_flush)(&parting);
        for (uint32_t i = 2; i-- > 0 && parting.best.distance <= enough;)
            if (listed[i]) normals[i] = LANES_NAME(parting_try_planes)(&parting, i == 0);
        if (parting.best.distance > enough) return parting.best;
        /* The piece whose face is the best is the likelier to prove it. */
        const uint32_t owner = !listed[0] || !vec3_equal(normals[0], parting.best.normal);
        for (uint32_t k = 0, i = owner; k < 2; k++, i ^= 1)
            if (!LANES_NAME(parting_doubts)(&parting, i == 0,
                                            listed[i] ? normals[i] : parting.best.normal, margin,
                                            edges + i))
                return parting.best;
    }
    LANES_NAME(parting_offer_crossings)(&parting, edges);
    LANES_NAME(parting_flush)(&parting);

    const Gap flat = parting.best;
    const bool rimmed = a->kind == SLANT_CYLINDER || b->kind == SLANT_CYLINDER;
    const bool solid = a->kind >= SLANT_BOX || (b->kind >= SLANT_BOX && b->kind != SLANT_TRIANGLE);
    const float least = pair->flat ? ENDLESS : sharp && solid ? 4 * margin : -4 * margin;
    if (flat.distance > enough || (!rimmed && flat.distance <= least && flat.distance > -ENDLESS))
        return flat;
    for (uint32_t i = 0; i < 2 && !listed[0] && !listed[1]; i++)
        if (!LANES_NAME(parting_doubts)(&parting, i == 0, flat.normal, margin, edges + i))
            return flat;
    if (rimmed) {
        LANES_NAME(parting_try_rims)(&parting, edges);
    } else {
        const float expected = LANES_NAME(parting_offer_nearest)(&parting, edges) - 8 * margin;
        LANES_NAME(parting_flush)(&parting);
        if (parting.best.distance < expected) return (Gap){-ENDLESS, flat.normal, false};
    }
    /* A curve that only rounding puts ahead of a face is that face. */
    if (parting.best.distance <= flat.distance + 2 * margin) return flat;
    return (Gap){parting.best.distance, parting.best.normal, true};
}

/* Clips a's move by the flat faces of the obstacle. False if one of them makes it a miss. */
LANES_INLINE bool LANES_NAME(slant_clip)(const SlantPair *pair, Vec move, float ball,
                                         Clipping *clip) {
    const Slant *const slants[2] = {pair->a, pair->b};
    if (pair->b->kind == SLANT_TRIANGLE) {
        Vec foot;
        const Gap gap = parting_over_triangle(pair->a, pair->b, pair->apart, &foot);
        if (gap.distance - ball + minf(vec_dot(vec_of(gap.normal), move), 0) >= -clip->tolerance)
            return false;
    }
    Parting parting;
    SlantEdges edges[2];
    parting_begin(&parting, pair, pair->apart);
    parting.clip = clip;
    parting.move = move;
    parting.ball = ball;
    for (uint32_t i = 2; i-- > 0;) {
        if (slants[i]->kind == SLANT_POLYHEDRON) LANES_NAME(parting_try_planes)(&parting, i == 0);
        else LANES_NAME(parting_offer_faces)(&parting, slants[i]);
    }
    for (uint32_t i = 0; i < 2; i++) {
        edges[i].count = 0;
        /* With a ball, this only tells Newton's method where to start. */
        if (slants[i]->kind != SLANT_POLYHEDRON || ball > 0 || parting.misses) continue;
        const Vec other = vec_flipped(pair->apart, i == 0);
        const Vec point = vec_add(other, slant_support(slants[1 - i], vec_unit(vec_negate(other))));
        LANES_NAME(polyhedron_list_edges)
        (slants[i]->polyhedron, point, vec_flipped(move, i == 0), -2 * clip->tolerance, edges + i);
    }
    if (!parting.misses) LANES_NAME(parting_offer_crossings)(&parting, edges);
    if (!parting.misses) LANES_NAME(parting_flush)(&parting);
    return !parting.misses;
}
