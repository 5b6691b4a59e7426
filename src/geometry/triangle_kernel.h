/* A ball or a capsule against a mesh's triangle, in floats. A capsule is taken as the ball at its
 * end that is nearer to the plane, wherever the answer shows that the rest of it is no nearer. */

LANES_INLINE void LANES_NAME(way_take_off)(Lanes way[3], const Lanes edge[3], Lanes share) {
    const Lanes along = lanes_mul(LANES_NAME(ways_dot)(way, edge), share);
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) way[i] =
        lanes_sub(way[i], lanes_mul(edge[i], along));
}

/* The face, and then the tangents where a path meets the ball's obstacle for each edge and for each
 * corner. With no `radius`, or if the path passes by, they are where it comes nearest. Heights are
 * the ball's, and `whole` gets the capsule's. */
LANES_INLINE void LANES_NAME(plate_list_tangents)(const Plate *plate, const Vec *move, float radius,
                                                  Ways *ways, float whole[COLUMN_WAYS]) {
    static const float starts[2][COLUMN_WAYS] = {{0, 0, 0, 0, 1, 0, 1, 0},
                                                 {0, 0, 0, 0, 0, 0, 0, 1}};
    static const float edges[2][COLUMN_WAYS] = {{0, 0, 1, 0, -1}, {0, 0, 0, 1, 1}};
    const Lanes zero = lanes_splat(0), tiny = lanes_splat(KERNEL_TINY);
    const Vec3 first = vec3_of(plate->first), last = vec3_of(plate->last);
    for (uint32_t at = 0; at < COLUMN_WAYS; at += LANE_COUNT) {
        Lanes way[3], edge[3], by[3];
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
            way[i] = lanes_sub(lanes_splat(vec3_get(vec3_of(plate->from), i)),
                               LANES_NAME(way_mix)(lanes_load(starts[0] + at), vec3_get(first, i),
                                                   lanes_load(starts[1] + at), vec3_get(last, i)));
            edge[i] = LANES_NAME(way_mix)(lanes_load(edges[0] + at), vec3_get(first, i),
                                          lanes_load(edges[1] + at), vec3_get(last, i));
            by[i] = lanes_splat(move ? vec3_get(vec3_of(*move), i) : 0);
        }
        const Lanes share =
            lanes_div(lanes_splat(1), lanes_max(LANES_NAME(ways_dot)(edge, edge), tiny));
        LANES_NAME(way_take_off)(way, edge, share);
        if (move) {
            LANES_NAME(way_take_off)(by, edge, share);
            const Lanes speed = lanes_max(LANES_NAME(ways_dot)(by, by), tiny);
            Lanes time = lanes_negate(LANES_NAME(ways_dot)(way, by)), off[3];
            if (radius > 0) {
                LANES_NAME(ways_cross)(way, by, off);
                const Lanes chord = lanes_sub(lanes_mul(lanes_splat(radius * radius), speed),
                                              LANES_NAME(ways_dot)(off, off));
                time = lanes_sub(time, lanes_sqrt(lanes_max(chord, zero)));
            }
            time = lanes_clamp(lanes_div(time, speed), zero, lanes_splat(1));
            LANES_UNROLL for (uint32_t i = 0; i < 3; i++) way[i] =
                lanes_add(way[i], lanes_mul(by[i], time));
        }
        /* Again, for the rounding that this has left along the edge. */
        LANES_NAME(way_take_off)(way, edge, share);
        const Lanes length = lanes_sqrt(LANES_NAME(ways_dot)(way, way));
        const Mask is_face = mask_or(mask_first(at < 2 ? 2 - at : 0), lanes_at_most(length, tiny));
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) way[i] =
            lanes_select(is_face, lanes_splat(vec3_get(vec3_of(plate->normal), i)),
                         lanes_div(way[i], lanes_max(length, tiny)));
        const Lanes top = lanes_max(LANES_NAME(way_dot)(way, plate->first),
                                    LANES_NAME(way_dot)(way, plate->last));
        const Lanes height = lanes_sub(LANES_NAME(way_dot)(way, plate->from), lanes_max(top, zero));
        lanes_store(ways->x + at, way[0]);
        lanes_store(ways->y + at, way[1]);
        lanes_store(ways->z + at, way[2]);
        lanes_store(ways->height + at, height);
        lanes_store(whole + at,
                    lanes_add(height, lanes_min(LANES_NAME(way_dot)(way, plate->run), zero)));
    }
}

/* The highest way. It is -ENDLESS if the rest of the capsule is lower along that. A curve that only
 * rounding puts ahead of the face is the face. */
LANES_INLINE Gap LANES_NAME(plate_best)(const Plate *plate, const Ways *ways, const float *whole,
                                        const Vec *moved) {
    const Facets all = ways_faces(ways, COLUMN_WAYS);
    const float rounding = KERNEL_ROUNDING * plate->size;
    const float height = LANES_NAME(facets_greatest)(all, moved);
    const uint32_t first =
        bits_lowest_of_64(LANES_NAME(facets_under)(all, moved, height - rounding));
    return (Gap){whole[first] < ways->height[first] - rounding ? -ENDLESS : height,
                 frame_normal(facets_normal(all, first), 2), first > 0};
}

LANES_OUTLINED Gap LANES_NAME(plate_gap)(const Convex *a, const Convex *b, Vec offset,
                                         float enough) {
    Plate plate;
    if (plate_place(a, b, offset, &plate) && plate.size <= KERNEL_LARGEST) {
        if (plate.height - a->radius > enough)
            return (Gap){plate.height - a->radius, frame_normal(plate.normal, 2), false};
        Ways ways;
        float whole[COLUMN_WAYS];
        LANES_NAME(plate_list_tangents)(&plate, NULL, 0, &ways, whole);
        const Gap gap = LANES_NAME(plate_best)(&plate, &ways, whole, NULL);
        /* Nearer than this, its direction is unsure. */
        if (gap.distance > plate.size / 256)
            return (Gap){gap.distance - a->radius, gap.normal, gap.curved};
    }
    return convex_gap(a, b, vec3_of(offset));
}

/* As column_meet_round(). */
LANES_INLINE Verdict LANES_NAME(plate_meet)(const Plate *plate, Vec move, float radius,
                                            float tolerance, Impact *impact) {
    if (plate->height - radius + minf(vec_dot(plate->normal, move), 0) >= -tolerance) {
        *impact = (Impact){plate->height - radius, vec3_of(plate->normal), FEATURE_CLEAR};
        return VERDICT_MISS;
    }
    Ways ways;
    float whole[COLUMN_WAYS], touch;
    const Facets capsule = {ways.x, ways.y, ways.z, whole, COLUMN_WAYS};
    LANES_NAME(plate_list_tangents)(plate, &move, 0, &ways, whole);
    const Facets ball = ways_faces(&ways, COLUMN_WAYS);
    if (!LANES_NAME(facets_touch)(capsule, move, radius, tolerance, &touch, impact))
        return VERDICT_MISS;
    Impact unused; /* a plane of the ball may cut the capsule */
    if (!LANES_NAME(facets_touch)(ball, move, radius, tolerance, &touch, &unused))
        return VERDICT_UNSURE;
    LANES_NAME(plate_list_tangents)(plate, &move, radius, &ways, whole);
    if (!LANES_NAME(facets_touch)(ball, move, radius, tolerance, &touch, &unused))
        return VERDICT_UNSURE;
    const Vec place = vec_scale(move, touch);
    const Gap gap = LANES_NAME(plate_best)(plate, &ways, whole, &place);
    if (gap.distance - radius < -tolerance) return VERDICT_UNSURE;
    *impact = (Impact){touch, gap.normal, gap.curved ? FEATURE_CURVE : FEATURE_FACE};
    return VERDICT_HIT;
}

LANES_OUTLINED bool LANES_NAME(plate_sweep)(const Convex *a, const Convex *b, Vec offset, Vec move,
                                            float tolerance, Impact *impact) {
    Plate plate;
    const bool fits = plate_place(a, b, offset, &plate) && a->radius > plate.size / 256 &&
                      a->radius > 4 * tolerance &&
                      4 * KERNEL_ROUNDING * (plate.size + a->radius + vec_size(move)) <= tolerance;
    const Verdict verdict =
        fits ? LANES_NAME(plate_meet)(&plate, move, a->radius, tolerance, impact) : VERDICT_UNSURE;
    if (verdict != VERDICT_UNSURE) return verdict == VERDICT_HIT;
    return convex_sweep(a, b, vec3_of(offset), vec3_of(move), tolerance, impact);
}
