/* The depth and normal of two solid figures, a pair in each lane: balls, rods and boxes. A rod is
 * the core of a capsule.
 *
 * Along any direction, the overlap of two shadows is a way out. So each kernel offers the few
 * directions that can be the shortest, and one that rounding has spoilt merely loses. The rules for
 * zeros are those of collide_kernel.h. */

/* A vector in space. */
typedef struct Trio {
    Lanes x, y, z;
} Trio;

/* A figure's own axes, as something else sees them. */
typedef struct Triad {
    Trio x, y, z;
} Triad;

/* The way out for the first figure. */
typedef struct Thrust {
    Lanes depth;
    Trio normal;
} Thrust;

LANES_INLINE Trio trio_of(float x, float y, float z) {
    return (Trio){lanes_splat(x), lanes_splat(y), lanes_splat(z)};
}
LANES_INLINE Trio trio_add(Trio a, Trio b) {
    return (Trio){lanes_add(a.x, b.x), lanes_add(a.y, b.y), lanes_add(a.z, b.z)};
}
LANES_INLINE Trio trio_sub(Trio a, Trio b) {
    return (Trio){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y), lanes_sub(a.z, b.z)};
}
LANES_INLINE Trio trio_scale(Trio a, Lanes s) {
    return (Trio){lanes_mul(a.x, s), lanes_mul(a.y, s), lanes_mul(a.z, s)};
}
LANES_INLINE Trio trio_divide(Trio a, Lanes s) {
    return (Trio){lanes_div(a.x, s), lanes_div(a.y, s), lanes_div(a.z, s)};
}
LANES_INLINE Trio trio_abs(Trio a) {
    return (Trio){lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z)};
}

LANES_INLINE Trio trio_select(Mask mask, Trio yes, Trio no) {
    return (Trio){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y),
                  lanes_select(mask, yes.z, no.z)};
}

LANES_INLINE Lanes trio_dot(Trio a, Trio b) {
    return lanes_add(lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.y, b.y)), lanes_mul(a.z, b.z));
}

LANES_INLINE Trio trio_cross(Trio a, Trio b) {
    return (Trio){duo_cross((Duo){a.y, a.z}, (Duo){b.y, b.z}),
                  duo_cross((Duo){a.z, a.x}, (Duo){b.z, b.x}),
                  duo_cross((Duo){a.x, a.y}, (Duo){b.x, b.y})};
}

/* Without its part along a unit direction. */
LANES_INLINE Trio trio_across(Trio a, Trio unit) {
    return trio_sub(a, trio_scale(unit, trio_dot(a, unit)));
}

/* From x, y, z to y, z, x. */
LANES_INLINE Trio trio_roll(Trio a) { return (Trio){a.y, a.z, a.x}; }

/* Each part of `a` where that of `by` is positive, and its opposite elsewhere. */
LANES_INLINE Trio trio_towards(Trio a, Trio by) {
    const Trio sign = trio_sub(by, trio_of(FLT_MIN, FLT_MIN, FLT_MIN));
    return (Trio){lanes_times_sign(a.x, sign.x), lanes_times_sign(a.y, sign.y),
                  lanes_times_sign(a.z, sign.z)};
}

/* From the nearest point of a box round the origin. */
LANES_INLINE Trio trio_beyond(Trio point, Trio half) {
    return trio_sub(point, (Trio){lanes_within(point.x, half.x), lanes_within(point.y, half.y),
                                  lanes_within(point.z, half.z)});
}

/* As duo_measure(). */
LANES_INLINE Thrust trio_measure(Trio a, Thrust otherwise) {
    const Lanes length = lanes_sqrt(trio_dot(a, a));
    const Mask usable = lanes_greater(length, lanes_splat(0x1p-50f));
    return (Thrust){lanes_select(usable, length, otherwise.depth),
                    trio_select(usable, trio_divide(a, length), otherwise.normal)};
}

/* Its direction or, if it has none, that of y. */
LANES_INLINE Trio trio_unit(Trio a) {
    return trio_measure(a, (Thrust){lanes_splat(0), trio_of(0, 1, 0)}).normal;
}

LANES_INLINE Trio triad_apply(const Triad *triad, Trio a) {
    return trio_add(trio_add(trio_scale(triad->x, a.x), trio_scale(triad->y, a.y)),
                    trio_scale(triad->z, a.z));
}

LANES_INLINE Trio triad_undo(const Triad *triad, Trio a) {
    return (Trio){trio_dot(triad->x, a), trio_dot(triad->y, a), trio_dot(triad->z, a)};
}

LANES_INLINE Triad triad_upright(void) {
    return (Triad){trio_of(1, 0, 0), trio_of(0, 1, 0), trio_of(0, 0, 1)};
}

LANES_INLINE Trio trio_turn(Lanes x, Lanes y, Lanes z, Duo turn) {
    const Duo flat = duo_turn((Duo){x, y}, turn);
    return (Trio){flat.x, flat.y, z};
}

/* A tilt is the quaternion (2 x, 2 y, 0, 1 - x x - y y), whose length is 1 + x x + y y. Little
 * waits for the division by that. */
LANES_INLINE Trio trio_tilt(Trio a, Duo tilt) {
    const Lanes one = lanes_splat(1), square = duo_dot(tilt, tilt), w = lanes_sub(one, square);
    const Lanes length = lanes_add(one, square);
    const Lanes scale = lanes_div(lanes_splat(4), lanes_mul(length, length));
    const Lanes swing = duo_cross(tilt, (Duo){a.x, a.y});
    const Lanes level = lanes_add(lanes_mul(w, a.z), lanes_add(swing, swing));
    const Lanes rise = lanes_sub(lanes_mul(w, swing), lanes_mul(square, lanes_add(a.z, a.z)));
    return (Trio){lanes_add(a.x, lanes_mul(lanes_mul(tilt.y, level), scale)),
                  lanes_sub(a.y, lanes_mul(lanes_mul(tilt.x, level), scale)),
                  lanes_add(a.z, lanes_mul(rise, scale))};
}

/* From a figure's frame to the world's, and back. */
LANES_INLINE Trio side_apply(Side side, Trio a) {
    const Trio tilted = trio_tilt(a, side.tilt);
    return trio_turn(tilted.x, tilted.y, tilted.z, side.turn);
}

LANES_INLINE Trio side_undo(Side side, Trio a) {
    const Duo flat = duo_turn_back((Duo){a.x, a.y}, side.turn);
    return trio_tilt((Trio){flat.x, flat.y, a.z}, duo_sub(duo_of(0, 0), side.tilt));
}

/* side_apply() for each axis. */
LANES_INLINE Triad side_triad(Side side) {
    const Lanes one = lanes_splat(1), square = duo_dot(side.tilt, side.tilt);
    const Lanes scale = lanes_div(one, lanes_add(one, square));
    const Duo lean = duo_scale(duo_add(side.tilt, side.tilt), scale), twice = duo_add(lean, lean);
    const Duo dip = duo_scale(twice, lanes_mul(lanes_sub(one, square), scale));
    const Lanes xx = lanes_mul(twice.x, lean.x), yy = lanes_mul(twice.y, lean.y),
                xy = lanes_mul(twice.x, lean.y);
    return (Triad){
        trio_turn(lanes_sub(one, yy), xy, lanes_negate(dip.y), side.turn),
        trio_turn(xy, lanes_sub(one, xx), dip.x, side.turn),
        trio_turn(dip.y, lanes_negate(dip.x), lanes_sub(one, lanes_add(xx, yy)), side.turn)};
}

LANES_INLINE Trio side_trio(Side side, uint32_t field) {
    return (Trio){side_field(side, field), side_field(side, field + 1),
                  side_field(side, field + 2)};
}

LANES_INLINE Thrust thrust_least(Thrust first, Thrust second) {
    return (Thrust){
        lanes_min(second.depth, first.depth),
        trio_select(lanes_less(second.depth, first.depth), second.normal, first.normal)};
}

/* As push_along(). */
LANES_INLINE Thrust thrust_along(Trio axis, Lanes apart, Lanes reach) {
    return (Thrust){lanes_sub(reach, lanes_abs(apart)),
                    trio_towards(axis, (Trio){apart, apart, apart})};
}

/* The same on three axes. Ties go to y, and then to x. */
LANES_INLINE Thrust thrust_along_triad(const Triad *axes, Trio apart, Trio reach) {
    return thrust_least(thrust_least(thrust_along(axes->y, apart.y, reach.y),
                                     thrust_along(axes->x, apart.x, reach.x)),
                        thrust_along(axes->z, apart.z, reach.z));
}

/* ---- Balls and rods. Here depths leave out the radii. ---- */

typedef struct Rod {
    Trio way;
    Lanes half;
} Rod;

LANES_INLINE Rod side_rod(Side side) {
    return (Rod){side_apply(side, side_trio(side, SOLID_WAY)), side_field(side, SOLID_HALF_LENGTH)};
}

/* The ways that side_rod() gives a single pair, with one figure in each lane. */
LANES_INLINE void LANES_NAME(rods_turn)(const Figure *const figures[2],
                                        const shove_pose *const poses[2],
                                        float ways[3][MAX_LANES]) {
    for (uint32_t at = 0; at < 2; at += LANE_COUNT) {
        const float *from[2][LANE_COUNT];
        LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) {
            from[0][i] = (const float *)poses[(at + i) % 2] + POSE_TURN;
            from[1][i] = figures[(at + i) % 2]->fields + SOLID_WAY;
        }
        Lanes turn[4], own[4];
        lanes_gather_quads(from[0], turn);
        lanes_gather_quads(from[1], own);
        const Trio tilted = trio_tilt((Trio){own[0], own[1], own[2]}, (Duo){turn[2], turn[3]});
        const Trio way = trio_turn(tilted.x, tilted.y, tilted.z, (Duo){turn[0], turn[1]});
        lanes_store(ways[0] + at, way.x);
        lanes_store(ways[1] + at, way.y);
        lanes_store(ways[2] + at, way.z);
    }
}

LANES_INLINE Lanes rod_shadow(Rod rod, Trio axis) {
    return lanes_mul(rod.half, lanes_abs(trio_dot(rod.way, axis)));
}

/* The direction from a rod round the origin to a point. Squaring it twice leaves no rounding along
 * the rod, and a point on the rod gets a way across it. */
LANES_INLINE Trio rod_way_to(Rod rod, Trio point) {
    const Lanes along = trio_dot(point, rod.way);
    const Trio away =
        trio_add(trio_across(trio_across(point, rod.way), rod.way),
                 trio_scale(rod.way, lanes_sub(along, lanes_within(along, rod.half))));
    const Lanes least =
        lanes_add(lanes_mul(rod.half, lanes_splat(0x1p-22f)), lanes_splat(0x1p-40f));
    const Trio aside = trio_select(lanes_less(lanes_abs(rod.way.y), lanes_splat(0.75f)),
                                   trio_of(0, 1, 0), trio_of(1, 0, 0));
    return trio_unit(trio_select(lanes_greater(trio_dot(away, away), lanes_mul(least, least)), away,
                                 trio_across(aside, rod.way)));
}

LANES_INLINE Thrust collide_balls(Trio apart) {
    const Thrust gap = trio_measure(apart, (Thrust){lanes_splat(0), trio_of(0, -1, 0)});
    return (Thrust){lanes_negate(gap.depth), gap.normal};
}

LANES_INLINE Thrust rods_along(Trio axis, Rod a, Rod b, Trio apart) {
    return thrust_along(axis, trio_dot(axis, apart),
                        lanes_add(rod_shadow(a, axis), rod_shadow(b, axis)));
}

/* For rods that nearly cross, where the way between their nearest points is mostly rounding: from
 * the nearest point of each to the other, or across both. */
LANES_OUTLINED Thrust collide_crossed_rods(const Rod two[2], const Trio *apart, const Lanes on[2]) {
    Thrust best = {lanes_splat(FLT_MAX), trio_of(0, 0, 0)};
    for (uint32_t i = 0; i < 2; i++) {
        const Trio point = trio_add(*apart, trio_scale(two[i].way, on[i]));
        best =
            thrust_least(best, rods_along(rod_way_to(two[1 - i], point), two[0], two[1], *apart));
    }
    /* If they are parallel, this is still some way across them. */
    const Trio across =
        rod_way_to((Rod){two[0].way, lanes_splat(1)}, trio_cross(two[0].way, two[1].way));
    return thrust_least(best, rods_along(across, two[0], two[1], *apart));
}

/* A ball is a rod of no length. */
LANES_INLINE Thrust collide_rods(Rod a, Rod b, Trio apart) {
    const Trio both = trio_cross(a.way, b.way);
    const Lanes cosine = trio_dot(a.way, b.way),
                square = lanes_add(trio_dot(both, both), lanes_splat(0x1p-60f));
    const Lanes guess =
        lanes_within(lanes_div(trio_dot(trio_cross(b.way, apart), both), square), a.half);
    const Lanes on_b =
        lanes_within(lanes_add(lanes_mul(cosine, guess), trio_dot(b.way, apart)), b.half);
    const Lanes on_a =
        lanes_within(lanes_sub(lanes_mul(cosine, on_b), trio_dot(a.way, apart)), a.half);
    const Trio away = trio_add(trio_sub(apart, trio_scale(b.way, on_b)), trio_scale(a.way, on_a));
    const Lanes length = lanes_sqrt(trio_dot(away, away));
    const Thrust plain = {lanes_negate(length), trio_divide(away, length)};
    const Mask crossed =
        lanes_at_most(length, lanes_add(lanes_mul(lanes_add(a.half, b.half), lanes_splat(0x1p-6f)),
                                        lanes_splat(0x1p-40f)));
    if (!mask_bits(crossed)) return plain;
    const Thrust sure = collide_crossed_rods((const Rod[2]){a, b}, (const Trio[1]){apart},
                                             (const Lanes[]){on_a, lanes_negate(on_b)});
    return (Thrust){lanes_select(crossed, sure.depth, plain.depth),
                    trio_select(crossed, sure.normal, plain.normal)};
}

/* ---- The same against a box, in its frame ---- */

LANES_INLINE Thrust collide_ball_box(Trio center, Trio half) {
    const Triad axes = triad_upright();
    const Thrust inside = thrust_along_triad(&axes, center, half);
    const Thrust gap = trio_measure(trio_beyond(center, half),
                                    (Thrust){lanes_negate(inside.depth), inside.normal});
    return (Thrust){lanes_negate(gap.depth), gap.normal};
}

LANES_INLINE Thrust rod_box_along(Trio way, Rod rod, Trio center, Trio half) {
    const Trio axis = trio_unit(way);
    return thrust_along(axis, trio_dot(axis, center),
                        lanes_add(trio_dot(trio_abs(axis), half), rod_shadow(rod, axis)));
}

/* Seen along the rod, the box is a hexagon and the rod a point. The way out is across the side that
 * the point is least deep behind, or from a corner. */
LANES_INLINE Thrust collide_rod_edges(Rod rod, Trio center, Trio half) {
    const Lanes zero = lanes_splat(0);
    const Trio way = rod.way, back = trio_sub(trio_of(0, 0, 0), way);
    const Trio edges[3] = {trio_of(1, 0, 0), trio_of(0, 1, 0), trio_of(0, 0, 1)};
    const Trio sides[3] = {{zero, way.z, back.y}, {back.z, zero, way.x}, {way.y, back.x, zero}};
    Thrust best = {lanes_splat(FLT_MAX), edges[1]};
    Trio edge = edges[0];
    for (uint32_t i = 0; i < 3; i++) {
        Thrust side = rod_box_along(sides[i], rod, center, half);
        side.depth =
            lanes_select(lanes_greater(trio_dot(sides[i], sides[i]), lanes_splat(0x1p-60f)),
                         side.depth, best.depth);
        edge = trio_select(lanes_less(side.depth, best.depth), edges[i], edge);
        best = thrust_least(best, side);
    }
    const Trio middle = trio_across(trio_towards(half, best.normal), edge),
               run = trio_across(edge, way);
    const Trio from = trio_across(trio_sub(center, middle), way);
    const Lanes along =
        lanes_div(trio_dot(from, run), lanes_max(trio_dot(run, run), lanes_splat(0x1p-60f)));
    /* Two sides may be in line, so the corner is not always one of this side's. */
    const Trio past = trio_sub(from, trio_scale(run, lanes_within(along, trio_dot(edge, half))));
    const Trio away =
        trio_across(trio_across(trio_sub(center, trio_towards(half, past)), way), way);
    return thrust_least(best, rod_box_along(away, rod, center, half));
}

/* A single pair is left once it is known to be `enough` apart. */
LANES_INLINE Thrust collide_rod_box(Rod rod, Trio center, Trio half, bool single, Lanes enough) {
    const Triad axes = triad_upright();
    const Trio arm = trio_scale(rod.way, rod.half);
    Thrust best = thrust_along_triad(&axes, center, trio_add(half, trio_abs(arm)));
    if (single && mask_bits(lanes_at_most(best.depth, lanes_negate(enough)))) return best;
    best = thrust_least(best, collide_rod_edges(rod, center, half));
    best = thrust_least(best,
                        rod_box_along(trio_beyond(trio_add(center, arm), half), rod, center, half));
    return thrust_least(best,
                        rod_box_along(trio_beyond(trio_sub(center, arm), half), rod, center, half));
}

/* ---- Two boxes ---- */

/* Across b's x and each of a's axes, in b's frame. The normal's x is zero. */
LANES_INLINE Push collide_box_edges(const Trio axes[3], Trio own, Trio center, Trio half) {
    const Lanes owns[] = {own.x, own.y, own.z};
    Push best = {lanes_splat(FLT_MAX), duo_of(0, 0)};
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
        const Duo way = {axes[i].z, lanes_negate(axes[i].y)};
        const Lanes length = lanes_sqrt(duo_dot(way, way));
        const Duo axis = {lanes_div(way.x, length), lanes_div(way.y, length)};
        Lanes reach = duo_dot(duo_abs(axis), (Duo){half.y, half.z});
        LANES_UNROLL for (uint32_t k = i + 1; k < i + 3; k++) reach = lanes_add(
            reach,
            lanes_mul(owns[k % 3], lanes_abs(duo_dot(axis, (Duo){axes[k % 3].y, axes[k % 3].z}))));
        Push each = push_along(axis, duo_dot(axis, (Duo){center.y, center.z}), reach);
        each.depth =
            lanes_select(lanes_greater(length, lanes_splat(0x1p-50f)), each.depth, best.depth);
        best = push_least(best, each);
    }
    return best;
}

LANES_INLINE Mask side_is_upright(Side side) {
    const Lanes off = lanes_add(
        lanes_add(lanes_abs(lanes_sub(side.turn.x, lanes_splat(1))), lanes_abs(side.turn.y)),
        lanes_add(lanes_abs(side.tilt.x), lanes_abs(side.tilt.y)));
    return lanes_equal(off, lanes_splat(0));
}

/* Only the lanes that are `turned` look at edges, so that a pack with none can skip them. */
LANES_INLINE Thrust collide_boxes(Side a, Side b, Trio apart) {
    const Mask turned = mask_not(mask_and(side_is_upright(a), side_is_upright(b)));
    const Trio own = side_trio(a, SOLID_HALF);
    Trio half = side_trio(b, SOLID_HALF);
    if (!mask_bits(turned)) {
        const Triad upright = triad_upright();
        return thrust_along_triad(&upright, apart, trio_add(half, own));
    }
    const Triad triads[2] = {side_triad(a), side_triad(b)};
    Trio axes[3] = {triad_undo(triads + 1, triads->x), triad_undo(triads + 1, triads->y),
                    triad_undo(triads + 1, triads->z)};
    Trio center = triad_undo(triads + 1, apart);
    const Triad sizes = {trio_abs(axes[0]), trio_abs(axes[1]), trio_abs(axes[2])};
    const Thrust faces = thrust_least(
        thrust_along_triad(triads + 1, center, trio_add(half, triad_apply(&sizes, own))),
        thrust_along_triad(triads, triad_undo(triads, apart),
                           trio_add(triad_undo(&sizes, half), own)));
    if (a.single && !mask_bits(lanes_greater(faces.depth, lanes_splat(0)))) return faces;

    /* Each of b's axes is rolled to x in turn, and three rolls undo each other. */
    Thrust edges = {lanes_splat(FLT_MAX), trio_of(0, 0, 0)};
    for (uint32_t i = 0; i < 3; i++) {
        const Push push = collide_box_edges(axes, own, center, half);
        edges = thrust_least(edges,
                             (Thrust){push.depth, {lanes_splat(0), push.normal.x, push.normal.y}});
        edges.normal = trio_roll(edges.normal);
        center = trio_roll(center);
        half = trio_roll(half);
        LANES_UNROLL for (uint32_t k = 0; k < 3; k++) axes[k] = trio_roll(axes[k]);
    }
    return thrust_least(faces, (Thrust){lanes_select(turned, edges.depth, faces.depth),
                                        triad_apply(triads + 1, edges.normal)});
}

/* ---- Any two ---- */

/* `apart` is from b's position to a's. */
LANES_INLINE Thrust collide_solids(Kernel kernel, Side a, Side b, Trio apart, bool off_center) {
    if (off_center)
        apart = trio_add(apart, trio_sub(side_apply(a, side_trio(a, SOLID_CENTER)),
                                         side_apply(b, side_trio(b, SOLID_CENTER))));
    if (kernel == KERNEL_BOXES) return collide_boxes(a, b, apart);

    const Lanes radii = lanes_add(side_field(a, SOLID_RADIUS), side_field(b, SOLID_RADIUS));
    const Lanes enough = lanes_add(radii, lanes_splat(a.enough));
    Thrust found;
    if (kernel == KERNEL_BALLS) {
        found = collide_balls(apart);
    } else if (kernel == KERNEL_RODS && a.single) {
        float ways[3][MAX_LANES];
        LANES_ALWAYS(rods_turn)
        ((const Figure *[]){a.figure, b.figure}, (const shove_pose *[]){a.pose, b.pose}, ways);
        found = collide_rods(
            (Rod){trio_of(ways[0][0], ways[1][0], ways[2][0]), side_field(a, SOLID_HALF_LENGTH)},
            (Rod){trio_of(ways[0][1], ways[1][1], ways[2][1]), side_field(b, SOLID_HALF_LENGTH)},
            apart);
    } else if (kernel == KERNEL_RODS) {
        found = collide_rods(side_rod(a), side_rod(b), apart);
    } else {
        const Trio center = side_undo(b, apart), half = side_trio(b, SOLID_HALF);
        if (kernel == KERNEL_BALL_BOX) {
            found = collide_ball_box(center, half);
        } else {
            const Rod rod = side_rod(a);
            found = collide_rod_box((Rod){side_undo(b, rod.way), rod.half}, center, half, a.single,
                                    enough);
        }
        found.normal = side_apply(b, found.normal);
    }
    return (Thrust){lanes_add(found.depth, radii), found.normal};
}
