/* The directions of parting.h, one in each lane. */

/* ---- Measuring ---- */

LANES_INLINE Lanes LANES_NAME(ways_dot)(const Lanes a[3], const Lanes b[3]) {
    return lanes_add(lanes_add(lanes_mul(a[0], b[0]), lanes_mul(a[1], b[1])),
                     lanes_mul(a[2], b[2]));
}

/* way_dot(), straight from memory. */
LANES_INLINE Lanes LANES_NAME(way_along)(const Lanes way[3], const void *vector) {
    const float *parts = vector;
    return lanes_add(LANES_NAME(way_mix)(way[0], parts[0], way[1], parts[1]),
                     lanes_mul(way[2], lanes_splat(parts[2])));
}

/* What a core covers along unit directions, from its origin. */
LANES_INLINE void LANES_NAME(slant_shadow)(const Slant *slant, const Lanes way[3], Lanes *low,
                                           Lanes *high) {
    if (slant->kind == SLANT_POLYHEDRON) {
        const Vec3 *vertex = polyhedron_vertices(slant->polyhedron);
        Lanes least = lanes_splat(FLT_MAX), most = lanes_splat(-FLT_MAX);
        const Vec3 *end = vertex + slant->polyhedron->vertex_count;
        LANES_UNROLL for (; vertex < end; vertex++) {
            const Lanes along = LANES_NAME(way_along)(way, vertex);
            least = lanes_min(along, least);
            most = lanes_max(along, most);
        }
        *low = least;
        *high = most;
        return;
    }
    const Lanes zero = lanes_splat(0), first = LANES_NAME(way_along)(way, slant->ways + 0);
    if (slant->kind == SLANT_TRIANGLE) {
        const Lanes last = lanes_negate(LANES_NAME(way_along)(way, slant->ways + 2));
        *low = lanes_min(lanes_min(first, last), zero);
        *high = lanes_max(lanes_max(first, last), zero);
        return;
    }
    *high = lanes_mul(lanes_abs(first), lanes_splat(slant->halves[0]));
    if (slant->kind >= SLANT_CYLINDER) {
        const Lanes u = LANES_NAME(way_along)(way, slant->ways + 1),
                    v = LANES_NAME(way_along)(way, slant->ways + 2);
        *high = lanes_add(*high,
                          slant->kind == SLANT_BOX
                              ? LANES_NAME(way_mix)(lanes_abs(u), slant->halves[1], lanes_abs(v),
                                                    slant->halves[2])
                              : lanes_mul(lanes_sqrt(lanes_add(lanes_mul(u, u), lanes_mul(v, v))),
                                          lanes_splat(slant->halves[1])));
    }
    *low = lanes_negate(*high);
}

LANES_INLINE Vec3 LANES_NAME(way_in_lane)(const Lanes way[3], uint32_t lane) {
    float parts[3][LANE_COUNT];
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) lanes_store(parts[i], way[i]);
    return (Vec3){parts[0][lane], parts[1][lane], parts[2][lane]};
}

/* `sides` are the gaps of the cores along each way and against it, or -ENDLESS. */
LANES_INLINE void LANES_NAME(parting_clip)(Parting *parting, const Lanes way[3],
                                           const Lanes sides[2]) {
    const Lanes rise = LANES_NAME(way_along)(way, &parting->move);
    const Lanes level = lanes_splat(parting->ball - parting->clip->tolerance);
    const Lanes ends[2] = {lanes_add(sides[0], rise), lanes_sub(sides[1], rise)};
    const Lanes clear = lanes_max(lanes_min(sides[0], ends[0]), lanes_min(sides[1], ends[1]));
    const Lanes out = lanes_max(lanes_max(sides[0], ends[0]), lanes_max(sides[1], ends[1]));
    parting->misses |= mask_bits(lanes_at_least(clear, level)) != 0;
    uint32_t bits = parting->misses ? 0 : mask_bits(lanes_at_least(out, level));
    for (; bits; bits &= bits - 1) {
        const Vec3 normal = LANES_NAME(way_in_lane)(way, bits_lowest(bits));
        const Vec3 each =
            LANES_NAME(way_in_lane)((Lanes[]){sides[0], sides[1], rise}, bits_lowest(bits));
        parting_clip_by(parting->clip, normal, each.x - parting->ball, each.z);
        parting_clip_by(parting->clip, vec3_negate(normal), each.y - parting->ball, -each.z);
    }
}

/* Of equal gaps, the first is kept. */
LANES_INLINE void LANES_NAME(parting_take)(Parting *parting, const Lanes way[3],
                                           const Lanes sides[2]) {
    if (parting->clip) {
        LANES_NAME(parting_clip)(parting, way, sides);
        return;
    }
    const Lanes gaps = lanes_max(sides[0], sides[1]);
    if (!mask_bits(lanes_greater(gaps, lanes_splat(parting->best.distance)))) return;
    const float most = lanes_greatest(gaps);
    const uint32_t lane = bits_lowest(mask_bits(lanes_equal(gaps, lanes_splat(most))));
    const Vec normal = vec_of(LANES_NAME(way_in_lane)(way, lane));
    const uint32_t flips = mask_bits(lanes_less(sides[0], sides[1])) >> lane & 1;
    parting->best = (Gap){most, vec3_of(vec_flipped(normal, flips)), false};
}

/* Measures the directions that wait, both ways. They may have any length, or none. */
LANES_OUTLINED void LANES_NAME(parting_flush)(Parting *parting) {
    for (uint32_t at = 0; at < parting->count; at += LANE_COUNT) {
        Lanes way[3], low[2], high[2];
        lanes_load_vectors((const float *)(parting->ways + at), way);
        const Lanes tiny = lanes_splat(KERNEL_TINY), none = lanes_splat(-ENDLESS);
        const Lanes length = lanes_max(lanes_sqrt(LANES_NAME(ways_dot)(way, way)), tiny);
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) way[i] = lanes_div(way[i], length);
        LANES_NAME(slant_shadow)(parting->a, way, low, high);
        LANES_NAME(slant_shadow)(parting->b, way, low + 1, high + 1);
        const Lanes apart = LANES_NAME(way_along)(way, &parting->apart);
        const Mask real = mask_and(lanes_greater(length, tiny), mask_first(parting->count - at));
        const Lanes sides[2] = {
            lanes_select(real, lanes_sub(lanes_add(apart, low[0]), high[1]), none),
            lanes_select(real, lanes_sub(low[1], lanes_add(apart, high[0])), none)};
        LANES_NAME(parting_take)(parting, way, sides);
    }
    parting->count = 0;
}

LANES_INLINE void LANES_NAME(parting_offer)(Parting *parting, Vec way) {
    vec_store(parting->ways + parting->count++, way);
    if (parting->count == MAX_LANES) LANES_NAME(parting_flush)(parting);
}

/* ---- Faces ---- */

/* Lanes past the last face repeat it. */
LANES_INLINE void LANES_NAME(planes_load)(const Polyhedron *solid, uint32_t at, Lanes plane[4]) {
    const FacePlane *planes = polyhedron_planes(solid) + at;
    const uint32_t last = solid->face_count - 1u - at;
    const float *from[LANE_COUNT];
    if (last + 1 >= LANE_COUNT) {
        LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] =
            (const float *)(planes + i);
        lanes_gather_quads(from, plane);
        return;
    }
    LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] =
        (const float *)(planes + (i < last ? i : last));
    lanes_gather_quads(from, plane);
}

/* The faces of a polyhedron, which is a if it is the `first`. Gives the best of these alone. */
LANES_OUTLINED Vec3 LANES_NAME(parting_try_planes)(Parting *parting, bool first) {
    const Polyhedron *solid = (first ? parting->a : parting->b)->polyhedron;
    const Vec other = vec_flipped(parting->apart, first);
    const Gap before = parting->best;
    parting->best.distance = -ENDLESS;
    for (uint32_t at = 0; at < solid->face_count && !parting->misses; at += LANE_COUNT) {
        Lanes plane[4], low, high, sides[2];
        LANES_NAME(planes_load)(solid, at, plane);
        LANES_NAME(slant_shadow)(first ? parting->b : parting->a, plane, &low, &high);
        const Lanes none = lanes_splat(-ENDLESS);
        const Lanes gap = lanes_select(
            mask_first(solid->face_count - at),
            lanes_sub(lanes_add(LANES_NAME(way_dot)(plane, other), low), plane[3]), none);
        sides[0] = first ? none : gap;
        sides[1] = first ? gap : none;
        LANES_NAME(parting_take)(parting, plane, sides);
    }
    const Vec3 normal = parting->best.normal;
    if (before.distance >= parting->best.distance) parting->best = before;
    return normal;
}

/* Those of any other kind. */
LANES_INLINE void LANES_NAME(parting_offer_faces)(Parting *parting, const Slant *slant) {
    if (slant->kind == SLANT_TRIANGLE) LANES_NAME(parting_offer)(parting, slant->normal);
    else if (slant->kind >= SLANT_CYLINDER)
        for (uint32_t i = 0; i < slant->way_count; i++)
            LANES_NAME(parting_offer)(parting, slant->ways[i]);
}

/* ---- Edges ---- */

/* A direction parts two pieces by no more than it parts one from any point of the other. So an edge
 * of a polyhedron matters only if such a point is more than `level` above one of its two faces,
 * somewhere along a move. */
LANES_OUTLINED void LANES_NAME(polyhedron_list_edges)(const Polyhedron *solid, Vec point, Vec move,
                                                      float level, SlantEdges *edges) {
    uint32_t seen[POLYHEDRON_MAX_FACES + MAX_LANES];
    uint32_t any = 0, count = 0;
    for (uint32_t at = 0; at < solid->face_count; at += LANE_COUNT) {
        Lanes plane[4];
        LANES_NAME(planes_load)(solid, at, plane);
        const Lanes height = lanes_add(lanes_sub(LANES_NAME(way_dot)(plane, point), plane[3]),
                                       lanes_max(LANES_NAME(way_dot)(plane, move), lanes_splat(0)));
        const Mask above = lanes_greater(height, lanes_splat(level));
        words_store(seen + at, words_if(above, 1));
        any |= mask_bits(above);
    }
    const FaceEdge *all = polyhedron_edges(solid);
    for (uint32_t i = 0, end = any ? solid->edge_count : 0; i < end; i++) {
        edges->ids[count] = (uint16_t)i;
        count += seen[all[i].faces[0]] | seen[all[i].faces[1]];
    }
    edges->count = count;
}

/* Lists the edges of one piece that could beat the best gap, by the other's deepest point along a
 * normal. False if none can, which proves that gap. */
LANES_FUNCTION bool LANES_NAME(parting_doubts)(const Parting *parting, bool first, Vec3 normal,
                                               float margin, SlantEdges *edges) {
    const Slant *own = first ? parting->a : parting->b;
    const float gap = parting->best.distance, level = minf(gap, 0) + 2 * margin;
    Vec point = VEC_ZERO;
    if (own->kind >= SLANT_CYLINDER && own->kind != SLANT_TRIANGLE) {
        const Vec inward = vec_flipped(vec_of(normal), !first);
        point = vec_add(vec_flipped(parting->apart, first),
                        slant_support(first ? parting->b : parting->a, inward));
        point = vec_along(point, inward, positive_part(gap));
    }
    if (own->kind == SLANT_CYLINDER) return slant_gap_to(own, point).distance > level;
    if (own->kind == SLANT_POLYHEDRON)
        LANES_NAME(polyhedron_list_edges)(own->polyhedron, point, VEC_ZERO, level, edges);
    else slant_list_edges(own, point, level, edges);
    return edges->count > 0;
}

/* Rounding tilts the product of edges that are nearly parallel along them. `first` is a unit. */
LANES_INLINE void LANES_NAME(parting_offer_crossing)(Parting *parting, Vec first, Vec second) {
    LANES_NAME(parting_offer)(parting, vec_across(slant_cross(first, second), first));
}

/* The runs of up to MAX_LANES edges, and the normals of the two faces of each. Only a polyhedron
 * has those, and a list. */
LANES_INLINE void LANES_NAME(edges_load)(const Slant *slant, const uint16_t *ids, uint32_t count,
                                         Vec3 runs[MAX_LANES], Lanes out[][3][3]) {
    Vec3 normals[2][MAX_LANES] = {{{0}}};
    for (uint32_t k = 0; k < count; k++) {
        const bool listed = slant->kind == SLANT_POLYHEDRON;
        vec_store(runs + k, listed ? slant_edge(slant, ids[k]).run : slant->ways[k]);
        for (uint32_t i = 0; listed && i < 2; i++)
            normals[i][k] = *slant_edge_normal(slant, ids[k], i);
    }
    for (uint32_t at = 0; at < count; at += LANE_COUNT)
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) lanes_load_vectors(
            (const float *)((i < 2 ? normals[i] : runs) + at), out[at / LANE_COUNT][i]);
}

/* Two edges make a face only if each is on its outline as seen along the other, and if they are
 * there on opposite sides. */
LANES_OUTLINED void LANES_NAME(parting_offer_outlines)(Parting *parting, const Slant *solid,
                                                       const SlantEdges *edges, const Slant *other,
                                                       const SlantEdges *others) {
    const uint32_t total = other->kind == SLANT_POLYHEDRON ? others->count : other->way_count;
    const Lanes zero = lanes_splat(0);
    for (uint32_t start = 0; start < total && edges->count > 0; start += MAX_LANES) {
        const uint32_t count = total - start < MAX_LANES ? total - start : MAX_LANES;
        Vec3 runs[MAX_LANES] = {{0}};
        Lanes theirs[MAX_LANES / LANE_COUNT][3][3];
        LANES_NAME(edges_load)(other, others->ids + start, count, runs, theirs);
        /* The pairs of several edges are found with no branch, a byte for each. */
        for (uint32_t first = 0; first < edges->count; first += 8) {
            uint64_t pairs = 0;
            for (uint32_t i = 0; i < 8 && first + i < edges->count; i++) {
                const uint32_t id = edges->ids[first + i];
                const Vec run = slant_edge(solid, id).run;
                for (uint32_t at = 0; at < count; at += LANE_COUNT) {
                    Lanes(*their)[3] = theirs[at / LANE_COUNT], own[2], seen[2];
                    LANES_UNROLL for (uint32_t k = 0; k < 2; k++) {
                        own[k] = LANES_NAME(way_along)(their[2], slant_edge_normal(solid, id, k));
                        seen[k] = LANES_NAME(way_dot)(their[k], run);
                    }
                    const Lanes sides =
                        lanes_mul(lanes_sub(own[0], own[1]), lanes_sub(seen[1], seen[0]));
                    const Lanes worst = lanes_max(
                        lanes_max(lanes_mul(own[0], own[1]), lanes_mul(seen[0], seen[1])), sides);
                    pairs |= (uint64_t)mask_bits(lanes_at_most(worst, zero)) << (8 * i + at);
                }
            }
            for (pairs &= UINT64_MAX / 0xFF * ((1u << count) - 1); pairs; pairs &= pairs - 1) {
                const uint32_t k = bits_lowest_of_64(pairs);
                const Vec run = slant_edge(solid, edges->ids[first + k / 8]).run;
                LANES_NAME(parting_offer_crossing)(parting, vec_unit(run), vec_load(runs + k % 8));
            }
        }
    }
}

/* Only a polyhedron needs its list. */
LANES_INLINE void LANES_NAME(parting_offer_crossings)(Parting *parting, const SlantEdges edges[2]) {
    const Slant *a = parting->a, *b = parting->b;
    if (b->kind == SLANT_POLYHEDRON)
        LANES_NAME(parting_offer_outlines)(parting, b, edges + 1, a, edges);
    else if (a->kind == SLANT_POLYHEDRON)
        LANES_NAME(parting_offer_outlines)(parting, a, edges, b, edges + 1);
    else
        for (uint32_t i = 0; i < a->way_count; i++) {
            const Vec first = a->ways[i];
            LANES_UNROLL for (uint32_t k = 0; k < 3; k++) if (k < b->way_count)
                LANES_NAME(parting_offer_crossing)(parting, first, b->ways[k]);
        }
}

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
