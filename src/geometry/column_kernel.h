/* The directions of column.h, one in each lane. */

LANES_INLINE Lanes LANES_NAME(way_dot)(const Lanes way[3], Vec point) {
    return lanes_add(lanes_add(lanes_mul(way[0], lanes_splat(vec_x(point))),
                               lanes_mul(way[1], lanes_splat(vec_y(point)))),
                     lanes_mul(way[2], lanes_splat(vec_z(point))));
}

LANES_INLINE Lanes LANES_NAME(way_mix)(Lanes a, float of_a, Lanes b, float of_b) {
    return lanes_add(lanes_mul(a, lanes_splat(of_a)), lanes_mul(b, lanes_splat(of_b)));
}

/* Of (a, b) and (c, d). */
LANES_INLINE Lanes LANES_NAME(lanes_dot)(Lanes a, Lanes b, Lanes c, Lanes d) {
    return lanes_add(lanes_mul(a, c), lanes_mul(b, d));
}

LANES_INLINE Lanes LANES_NAME(lanes_cross)(Lanes a, Lanes b, Lanes c, Lanes d) {
    return lanes_sub(lanes_mul(a, d), lanes_mul(b, c));
}

/* Stores ways as unit vectors, with their heights. One of no length gets the lowest. */
LANES_INLINE void LANES_NAME(ways_measure)(const Column *column, const Lanes way[3], Ways *ways,
                                           uint32_t at) {
    const Lanes tiny = lanes_splat(KERNEL_TINY), x = way[0], y = way[1], z = way[2];
    const Lanes level = lanes_add(lanes_mul(x, x), lanes_mul(y, y));
    const Lanes length = lanes_max(lanes_sqrt(lanes_add(level, lanes_mul(z, z))), tiny);
    const Lanes own = column->disc > 0 ? lanes_mul(lanes_sqrt(level), lanes_splat(column->disc))
                                       : LANES_NAME(way_mix)(lanes_abs(x), vec_x(column->half),
                                                             lanes_abs(y), vec_y(column->half));
    const Lanes edges = lanes_max(LANES_NAME(way_mix)(x, vec_x(column->x), z, vec_z(column->x)),
                                  LANES_NAME(way_mix)(y, vec_y(column->y), z, vec_z(column->y)));
    const Lanes top =
        lanes_add(LANES_NAME(way_dot)(way, column->corner), lanes_max(edges, lanes_splat(0)));
    const Lanes height = lanes_div(lanes_negate(lanes_add(top, own)), length);
    lanes_store(ways->height + at,
                lanes_select(lanes_greater(length, tiny), height, lanes_splat(-ENDLESS)));
    lanes_store(ways->x + at, lanes_div(x, length));
    lanes_store(ways->y + at, lanes_div(y, length));
    lanes_store(ways->z + at, lanes_div(z, length));
}

/* Up, the top, both ways across the long side, and then two edges of the top across the rectangle's
 * edge along y, and two across that along x. Those need the rectangle to have that edge. Last
 * come the sides of the obstacle's bounds. */
LANES_INLINE void LANES_NAME(column_list_faces)(const PairFrame *pair, Column *column) {
    /* What x and y take from the rise of each short edge of the top. */
    static const float rises[2][2][COLUMN_WAYS] = {
        {{0, -1, 0, 0, -1, -1, 0, 0}, {0, 0, 0, 0, 0, 1, 0, 0}},
        {{0, 0, 0, 0, 0, 0, 0, 1}, {0, -1, 0, 0, 0, 0, -1, -1}}};
    static const float level[COLUMN_WAYS] = {0, 0, 1, -1}, up[] = {1, 1, 0, 0, 1, 1, 1, 1};
    static const float wanted[4][COLUMN_WAYS] = {
        {1, 1, 1, 1}, {1, 1, 1, 1, 0, 0, 1, 1}, {1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}};
    const float *wants = wanted[axes_bits(vec_less(VEC_ZERO, column->half)) & 3];
    const float runs[] = {vec_y(column->y), vec_x(column->x)};
    for (uint32_t at = 0; at < COLUMN_WAYS; at += LANE_COUNT) {
        Lanes way[3], scale[2];
        LANES_UNROLL for (uint32_t i = 0; i < 2; i++) {
            const Lanes rise = LANES_NAME(way_mix)(lanes_load(rises[i][0] + at), vec_z(column->x),
                                                   lanes_load(rises[i][1] + at), vec_z(column->y));
            scale[i] = lanes_mul(lanes_load(wants + at), lanes_splat(runs[i]));
            way[i] = lanes_mul(lanes_add(rise, lanes_load(level + at)), scale[i]);
        }
        way[2] = lanes_mul(lanes_mul(scale[0], scale[1]), lanes_load(up + at));
        LANES_NAME(ways_measure)(column, way, &column->faces, at);
    }
    Ways *faces = &column->faces;
    const Vec disc = vec_splat(column->disc);
    LANES_NAME(bounds_list_sides)
    (3, vec_sub(pair->below, disc), vec_sub(pair->above, disc), faces->x + COLUMN_WAYS,
     faces->y + COLUMN_WAYS, faces->height + COLUMN_WAYS);
    for (uint32_t at = COLUMN_WAYS; at < COLUMN_FACES; at += LANE_COUNT)
        lanes_store(faces->z + at, lanes_splat(0));
}

/* The first of the ways along which the cores are furthest apart, once a has moved. */
LANES_INLINE Gap LANES_NAME(ways_best)(Facets ways, Vec moved) {
    const float height = LANES_NAME(facets_greatest)(ways, &moved);
    const uint32_t first = bits_lowest_of_64(LANES_NAME(facets_under)(ways, &moved, height));
    return (Gap){height, vec3_of(facets_normal(ways, first)), false};
}

LANES_INLINE void LANES_NAME(ways_cross)(const Lanes a[3], const Lanes b[3], Lanes out[3]) {
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) out[i] = lanes_sub(
        lanes_mul(a[(i + 1) % 3], b[(i + 2) % 3]), lanes_mul(a[(i + 2) % 3], b[(i + 1) % 3]));
}

/* So many of each of the top's short edges. */
LANES_INLINE void LANES_NAME(column_mix)(const Column *column, const float *of_x, const float *of_y,
                                         Lanes out[3]) {
    out[0] = lanes_mul(lanes_load(of_x), lanes_splat(vec_x(column->x)));
    out[1] = lanes_mul(lanes_load(of_y), lanes_splat(vec_y(column->y)));
    out[2] =
        LANES_NAME(way_mix)(lanes_load(of_x), vec_z(column->x), lanes_load(of_y), vec_z(column->y));
}

/* The ways to the rectangle from the top's three corners, from its two short edges, and from its
 * long edge, which any of three of the rectangle's corners can be nearest to. */
LANES_INLINE void LANES_NAME(column_list_curves)(const Column *column, Vec moved, Ways *ways) {
    static const float starts[2][COLUMN_WAYS] = {{0, 1, 0, 0, 0, 1, 1, 1},
                                                 {0, 0, 1, 0, 0, 0, 0, 0}};
    static const float edges[2][COLUMN_WAYS] = {{0, 0, 0, 1, 0, -1, -1, -1},
                                                {0, 0, 0, 0, 1, 1, 1, 1}};
    static const float sides[COLUMN_WAYS] = {0, 0, 0, 0, 0, 0, -ENDLESS, ENDLESS};
    const Vec3 from = vec3_of(vec_sub(moved, column->corner));
    const Lanes zero = lanes_splat(0), disc = lanes_splat(column->disc);
    for (uint32_t at = 0; at < COLUMN_WAYS; at += LANE_COUNT) {
        Lanes way[3], edge[3], round[3], across[3];
        LANES_NAME(column_mix)(column, starts[0] + at, starts[1] + at, way);
        LANES_NAME(column_mix)(column, edges[0] + at, edges[1] + at, edge);
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) way[i] =
            lanes_sub(lanes_splat(vec3_get(from, i)), way[i]);
        /* The rectangle's nearest point, pulled to one side or to the uphill end of an edge. */
        LANES_UNROLL for (uint32_t i = 0; i < 2; i++) {
            const Lanes half = lanes_splat(i ? vec_y(column->half) : vec_x(column->half));
            const Lanes uphill = lanes_mul(lanes_mul(edge[2], edge[i]), lanes_splat(-ENDLESS));
            const Lanes side = lanes_load(sides + at);
            const Lanes pulled =
                lanes_add(way[i], lanes_select(lanes_equal(side, zero), uphill, side));
            way[i] = lanes_sub(way[i], lanes_clamp(pulled, lanes_negate(half), half));
        }
        /* Taking off the part along the edge would leave rounding there, which crossing does not.
         */
        LANES_NAME(ways_cross)(way, edge, round);
        LANES_NAME(ways_cross)(edge, round, across);
        if (column->disc > 0) {
            const Lanes level =
                lanes_sqrt(lanes_add(lanes_mul(way[0], way[0]), lanes_mul(way[1], way[1])));
            const Mask past = lanes_greater(level, disc);
            const Lanes rest = lanes_select(past, lanes_sub(level, disc), disc);
            way[2] = lanes_select(past, lanes_div(lanes_mul(way[2], level), rest), zero);
        }
        const Mask is_corner = mask_first(at < 3 ? 3 - at : 0);
        lanes_store(ways->x + at, lanes_select(is_corner, way[0], across[0]));
        lanes_store(ways->y + at, lanes_select(is_corner, way[1], across[1]));
        lanes_store(ways->z + at, lanes_max(lanes_select(is_corner, way[2], across[2]), zero));
    }
}

/* With no ball. Past `enough`, it may be only the gap to a face. */
LANES_INLINE Gap LANES_NAME(column_gap)(const Column *column, Vec moved, float enough) {
    const Gap gap = LANES_NAME(ways_best)(ways_faces(&column->faces, COLUMN_FACES), moved);
    if (gap.distance > enough || (gap.distance <= 0 && column->disc == 0)) return gap;
    const Vec leeway =
        column_leeway(column, moved, column->height + vec_dot(column->normal, moved));
    if (axes_all(vec_at_most(VEC_ZERO, leeway))) return gap;

    Ways curves;
    LANES_NAME(column_list_curves)(column, moved, &curves);
    if (column->disc > 0) column_aim_at_rim(column, moved, vec3_of(leeway), &curves);
    for (uint32_t at = 0; at < COLUMN_WAYS; at += LANE_COUNT) {
        const Lanes each[] = {lanes_load(curves.x + at), lanes_load(curves.y + at),
                              lanes_load(curves.z + at)};
        LANES_NAME(ways_measure)(column, each, &curves, at);
    }
    const Gap curve = LANES_NAME(ways_best)(ways_faces(&curves, COLUMN_WAYS), moved);
    /* A curve that only rounding puts ahead of a face is that face. */
    if (curve.distance <= gap.distance + 2 * KERNEL_ROUNDING * column->size) return gap;
    return (Gap){curve.distance, curve.normal, true};
}

/* ---- Sweeps of a ball or a disc ---- */

/* The top, up, and then the tangents where a path meets the foot's obstacle for each edge of the
 * top and for each corner. Seen along an edge, or from a corner, that is half an ellipse on upright
 * walls. With no `radius`, or if the path passes by, they are where it comes nearest. */
LANES_INLINE void LANES_NAME(column_list_tangents)(const Column *column, Vec from, Vec move,
                                                   float radius, Ways *ways) {
    static const float starts[2][COLUMN_WAYS] = {{0, 0, 0, 0, 1, 0, 1, 0},
                                                 {0, 0, 0, 0, 0, 0, 0, 1}};
    static const float edges[2][COLUMN_WAYS] = {{1, 1, 1, 0, -1, 1, 1, 1},
                                                {0, 0, 0, 1, 1, 0, 0, 0}};
    static const float corners[COLUMN_WAYS] = {0, 0, 0, 0, 0, 1, 1, 1}, tops[COLUMN_WAYS] = {1};
    const Lanes zero = lanes_splat(0), one = lanes_splat(1), tiny = lanes_splat(KERNEL_TINY);
    for (uint32_t at = 0; at < COLUMN_WAYS; at += LANE_COUNT) {
        Lanes start[3], edge[3], seen[2][3];
        LANES_NAME(column_mix)(column, starts[0] + at, starts[1] + at, start);
        LANES_NAME(column_mix)(column, edges[0] + at, edges[1] + at, edge);
        const Lanes is_corner = lanes_load(corners + at);
        const Lanes rise = lanes_mul(edge[2], lanes_sub(one, is_corner));
        const Lanes level = LANES_NAME(lanes_dot)(edge[0], edge[1], edge[0], edge[1]);
        const Lanes run = lanes_sqrt(level);
        const Lanes length = lanes_sqrt(lanes_add(level, lanes_mul(rise, rise)));
        const Lanes x = lanes_div(edge[0], run), y = lanes_div(edge[1], run);
        const Lanes sin = lanes_div(rise, length), cos = lanes_div(run, length);

        /* The start and the move: along the edge, which only a corner minds, aside, and over. */
        LANES_UNROLL for (uint32_t i = 0; i < 2; i++) {
            Lanes v[3];
            LANES_UNROLL for (uint32_t k = 0; k < 3; k++) v[k] =
                i ? lanes_splat(vec3_get(vec3_of(move), k))
                  : lanes_sub(lanes_splat(vec3_get(vec3_of(from), k)), start[k]);
            const Lanes along = LANES_NAME(lanes_dot)(x, y, v[0], v[1]);
            seen[i][0] = lanes_mul(along, is_corner);
            seen[i][1] = LANES_NAME(lanes_cross)(x, y, v[0], v[1]);
            seen[i][2] = LANES_NAME(lanes_cross)(cos, sin, along, v[2]);
        }
        const Lanes *p = seen[0], *d = seen[1];
        const Lanes thick =
            column->disc > 0 ? lanes_max(lanes_abs(sin), lanes_splat(COLUMN_THINNEST)) : one;
        const Lanes squash = lanes_mul(thick, thick);
        const Lanes speed = lanes_max(LANES_NAME(lanes_dot)(d[0], d[1], d[0], d[1]), tiny);
        const Lanes closing = lanes_negate(LANES_NAME(lanes_dot)(p[0], p[1], d[0], d[1]));
        const Lanes pace = LANES_NAME(lanes_dot)(d[2], squash, d[2], speed);

        /* Times at the wall and at the ellipse, and the steepness there, yet to be divided. */
        Lanes wall = closing, time = LANES_NAME(lanes_cross)(squash, p[2], d[2], closing);
        Lanes steep = LANES_NAME(lanes_dot)(p[2], d[2], speed, closing);
        if (radius > 0) {
            const Lanes square = lanes_splat(radius * radius);
            const Lanes by[3] = {LANES_NAME(lanes_cross)(p[0], p[1], d[0], d[1]),
                                 LANES_NAME(lanes_cross)(p[0], p[2], d[0], d[2]),
                                 LANES_NAME(lanes_cross)(p[1], p[2], d[1], d[2])};
            const Lanes wide = lanes_mul(by[0], by[0]);
            const Lanes off = lanes_add(LANES_NAME(lanes_dot)(by[1], by[2], by[1], by[2]),
                                        lanes_mul(squash, wide));
            const Lanes chord =
                lanes_sqrt(lanes_max(lanes_sub(lanes_mul(square, pace), off), zero));
            wall = lanes_sub(
                wall, lanes_sqrt(lanes_max(lanes_sub(lanes_mul(square, speed), wide), zero)));
            time = lanes_sub(time, lanes_mul(thick, chord));
            steep = lanes_sub(steep, lanes_mul(lanes_div(d[2], thick), chord));
        }
        const Mask between = mask_and(lanes_less(zero, time), lanes_less(time, pace));
        time = lanes_clamp(lanes_div(time, pace), zero, one);
        steep = lanes_select(between, lanes_div(steep, pace),
                             lanes_div(lanes_add(p[2], lanes_mul(time, d[2])), squash));
        time = lanes_select(lanes_less(zero, steep), time,
                            lanes_clamp(lanes_div(wall, speed), zero, one));
        steep = lanes_clamp(steep, zero, lanes_splat(0x1p50f));

        const Lanes along =
            lanes_sub(lanes_add(p[0], lanes_mul(time, d[0])), lanes_mul(sin, steep));
        const Lanes aside = lanes_add(p[1], lanes_mul(time, d[1])), top = lanes_load(tops + at);
        const Mask is_flat = mask_first(at < 2 ? 2 - at : 0);
        const Vec normal = vec_div(column->normal, vec_splat(vec_z(column->normal)));
        const Lanes way[3] = {lanes_select(is_flat, lanes_mul(top, lanes_splat(vec_x(normal))),
                                           LANES_NAME(lanes_cross)(x, y, aside, along)),
                              lanes_select(is_flat, lanes_mul(top, lanes_splat(vec_y(normal))),
                                           LANES_NAME(lanes_dot)(x, y, aside, along)),
                              lanes_select(is_flat, one, lanes_mul(cos, steep))};
        LANES_NAME(ways_measure)(column, way, ways, at);
    }
}

/* Any path that misses is parted from the column along one of the ways where it comes nearest, and
 * one that hits is stopped last by the tangent where it does. Unsure if it starts inside. */
LANES_INLINE Verdict LANES_NAME(column_meet_round)(const Column *column, const PairFrame *pair,
                                                   float tolerance, Impact *impact) {
    Ways ways;
    const Vec move = pair->move, from = vec_negate(column->corner);
    float touch;
    /* Lifted, a path that has sunk a little into a thin ellipse is still over it. */
    LANES_NAME(column_list_tangents)(column, vec_add(from, (Vec){0, 0, tolerance}), move, 0, &ways);
    const Facets faces = ways_faces(&ways, COLUMN_WAYS);
    if (!LANES_NAME(facets_touch)(faces, move, pair->ball, tolerance, &touch, impact))
        return VERDICT_MISS;
    LANES_NAME(column_list_tangents)(column, from, move, pair->ball + pair->disc, &ways);
    if (!LANES_NAME(facets_touch)(faces, move, pair->ball, tolerance, &touch, impact))
        return VERDICT_MISS;

    const Vec place = vec_scale(move, touch);
    const float height = LANES_NAME(facets_greatest)(faces, &place);
    /* Near the tip of a thin ellipse, a start that has sunk at all is far from its tangent. */
    const float rounding = KERNEL_ROUNDING * column->size;
    if (height - pair->ball < -(pair->disc > 0 ? rounding : tolerance)) return VERDICT_UNSURE;
    /* A curve that only rounding puts ahead of a face is that face. */
    const uint32_t first =
        bits_lowest_of_64(LANES_NAME(facets_under)(faces, &place, height - rounding));
    const bool curved = (first > 4) | ((first > 1) & (ways.z[first] > 0));
    *impact = (Impact){touch, ways_get(&ways, first), curved ? FEATURE_CURVE : FEATURE_FACE};
    return VERDICT_HIT;
}
