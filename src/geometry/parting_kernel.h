/* The faces and the pairs of edges of parting.h, one in each lane. */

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
    LANES_NAME(parting_offer)(parting, vec_across(vec_cross(first, second), first));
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
                const Vec3 *normals[2] = {slant_edge_normal(solid, id, 0),
                                          slant_edge_normal(solid, id, 1)};
                for (uint32_t at = 0; at < count; at += LANE_COUNT) {
                    Lanes(*their)[3] = theirs[at / LANE_COUNT], own[2], seen[2];
                    LANES_UNROLL for (uint32_t k = 0; k < 2; k++) {
                        own[k] = LANES_NAME(way_along)(their[2], normals[k]);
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
