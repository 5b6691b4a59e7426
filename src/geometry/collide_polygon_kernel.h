/* The pairs of planar figures that have outlines to search.
 *
 * A single pair has a face or a corner in each lane. A pack has a pair in each, and takes their
 * faces in turn, with the same arithmetic.
 * `plain` is a constant, which says that only the overlap of sharp outlines of one block is wanted.
 * Their loops then unroll, and their values stay in registers. */

/* Evaluates an expression for each `step` of a figure's corners, with `i` as the first of them. */
#define FOR_CORNERS(step, figure, plain, expression)                                               \
    do {                                                                                           \
        if (plain) {                                                                               \
            LANES_UNROLL for (uint32_t i = 0; i < CORNER_BLOCK; i += (step))(expression);          \
        } else {                                                                                   \
            uint32_t i = 0;                                                                        \
            do (expression);                                                                       \
            while ((i += (step)) < (figure)->corners);                                             \
        }                                                                                          \
    } while (0)

/* An edge runs from `start` for twice `half`, at right angles to its normal. */
typedef struct Face {
    Duo start, normal;
    Lanes half;
} Face;

/* One figure's pose, as another sees it. */
typedef struct View {
    Duo position, turn;
} View;

LANES_INLINE Face face_made(const Lanes parts[CORNER_PARTS]) {
    return (Face){{parts[CORNER_X], parts[CORNER_Y]},
                  {parts[CORNER_NORMAL_X], parts[CORNER_NORMAL_Y]},
                  parts[CORNER_HALF_EDGE]};
}

/* With `spread`, corner `i` and those after it; otherwise that one in every lane. */
LANES_INLINE Face face_of(const Figure *figure, uint32_t i, bool spread) {
    const float *at = figure_corner(figure, i);
    Lanes parts[CORNER_PARTS];
    LANES_UNROLL for (size_t k = 0; k < CORNER_PARTS; k++) parts[k] =
        spread ? lanes_load(at + k * CORNER_BLOCK) : lanes_splat(at[k * CORNER_BLOCK]);
    return face_made(parts);
}

LANES_INLINE Lanes face_depth(Face face, Duo point) {
    return duo_dot(face.normal, duo_sub(face.start, point));
}

/* How far a point is past either end of a face. */
LANES_INLINE Lanes face_overhang(Face face, Duo point) {
    const Lanes along = lanes_sub(duo_cross(face.normal, duo_sub(point, face.start)), face.half);
    return lanes_sub(along, lanes_within(along, face.half));
}

/* The least of the values of a figure's corners, lane by lane. */
LANES_INLINE Lanes corners_fold(const Figure *figure, bool plain, const Lanes *values) {
    Lanes least = values[0];
    FOR_CORNERS(LANE_COUNT, figure, plain,
                least = i ? lanes_min(least, values[i / LANE_COUNT]) : least);
    return least;
}

/* A bit for each corner that has this value. */
LANES_INLINE uint32_t corners_with(const Figure *figure, bool plain, const Lanes *values,
                                   Lanes value) {
    uint32_t bits = 0;
    FOR_CORNERS(LANE_COUNT, figure, plain,
                bits |= mask_bits(lanes_equal(values[i / LANE_COUNT], value)) << i);
    return bits;
}

/* The first corner whose value is the least. A bad pose may leave none, and then gets any. */
LANES_INLINE uint32_t corners_least(const Figure *figure, bool plain, const Lanes *values,
                                    Lanes *least) {
    *least = lanes_least(corners_fold(figure, plain, values));
    return bits_lowest_of_64(corners_with(figure, plain, values, *least) |
                             1u << ((plain ? CORNER_BLOCK : figure->corners) - 1));
}

/* ---- A disc and a polygon ---- */

/* The face that a point is least deep behind. */
LANES_INLINE uint32_t polygon_face_by(const Figure *polygon, bool plain, Duo point, Lanes *depth) {
    Lanes depths[FIGURE_CORNERS / LANE_COUNT];
    FOR_CORNERS(LANE_COUNT, polygon, plain,
                depths[i / LANE_COUNT] = face_depth(face_of(polygon, i, true), point));
    const uint32_t face = corners_least(polygon, plain, depths, depth);
    return plain ? face % CORNER_BLOCK : face;
}

/* A corner of each of a pack's figures. A `plain` one has no length. */
LANES_INLINE Face side_face(Side side, bool plain, size_t i) {
    const float *at = side.corners + i * side.stride;
    Lanes parts[CORNER_PARTS];
    LANES_UNROLL for (size_t k = 0; k < CORNER_PARTS; k++) parts[k] =
        plain && k == CORNER_HALF_EDGE ? lanes_splat(0) : lanes_load(at + k * MAX_LANES);
    return face_made(parts);
}

/* A face, and how deep something is behind it. */
typedef struct Lead {
    Face face;
    Lanes depth;
} Lead;

/* The less deep of two, or the first. */
LANES_INLINE Lead lead_least(Lead first, Lead second) {
    const Mask better = lanes_less(second.depth, first.depth);
    return (Lead){{duo_select(better, second.face.start, first.face.start),
                   duo_select(better, second.face.normal, first.face.normal),
                   lanes_select(better, second.face.half, first.face.half)},
                  lanes_min(second.depth, first.depth)};
}

/* polygon_face_by() for a pack. */
LANES_INLINE Lead side_lead_by(Side side, Duo point) {
    Lead best = {side_face(side, false, 0), face_depth(side_face(side, false, 0), point)};
    for (size_t i = 1; i < side.count; i++) {
        const Face face = side_face(side, false, i);
        best = lead_least(best, (Lead){face, face_depth(face, point)});
    }
    return best;
}

/* A disc against the face that its centre is least deep behind, or against an end of that face. */
LANES_INLINE Push collide_disc_polygon(Side a, Side b, bool off_center) {
    const Duo apart = duo_sub(a.position, b.position);
    const Duo center = duo_turn_back(off_center ? duo_add(apart, side_center(a)) : apart, b.turn);
    const Lanes zero = lanes_splat(0), radius = side_field(a, FIELD_HALF);
    Lanes depth;
    Face face;
    if (a.single) {
        const uint32_t nearest = polygon_face_by(b.figure, a.plain, center, &depth);
        if (mask_bits(lanes_at_most(lanes_add(depth, radius), lanes_splat(-a.enough))))
            return push_none();
        face = face_of(b.figure, nearest, false);
    } else {
        const Lead lead = side_lead_by(b, center);
        face = lead.face;
        depth = lead.depth;
    }
    const Lanes height = lanes_negate(depth), past = face_overhang(face, center);
    const Duo normal = duo_turn(face.normal, b.turn);
    /* Beside the face, the root and the divisions below would change nothing. */
    if (a.single && mask_bits(lanes_equal(past, zero)))
        return (Push){lanes_sub(radius, height), normal};
    const Duo outside = {lanes_max(height, zero),
                         lanes_select(lanes_greater(height, zero), past, zero)};
    const Push gap = duo_measure(outside, (Push){height, duo_of(1, 0)});
    return (Push){lanes_sub(radius, gap.depth), duo_turn(gap.normal, normal)};
}

/* ---- Two outlines, which may be rounded ---- */

LANES_INLINE View view_of(Side seen, Side from) {
    return (View){duo_turn_back(duo_sub(seen.position, from.position), from.turn),
                  duo_turn_back(seen.turn, from.turn)};
}

/* The least of four corners along a way. */
LANES_INLINE Lanes corners_lowest(const float *at, Duo way) {
    Lanes four[4];
    LANES_UNROLL for (uint32_t k = 0; k < 4; k++) four[k] =
        duo_dot(way, duo_of(at[k], at[CORNER_Y * CORNER_BLOCK + k]));
    return lanes_min(lanes_min(four[0], four[1]), lanes_min(four[2], four[3]));
}

/* How deep another figure is behind a face. */
LANES_INLINE Lanes face_depth_of(Face face, const Figure *other, bool plain, View view) {
    const Duo way = duo_turn_back(face.normal, view.turn);
    Lanes low = lanes_splat(FLT_MAX);
    FOR_CORNERS(4, other, plain,
                low = lanes_min(corners_lowest(figure_corner(other, i), way), low));
    return lanes_sub(face_depth(face, view.position), low);
}

/* Lists that for each face of `own`, and returns the least, lane by lane. */
LANES_INLINE Lanes polygon_depths(const Figure *own, const Figure *other, bool plain, View view,
                                  Lanes *depths) {
    FOR_CORNERS(LANE_COUNT, own, plain,
                depths[i / LANE_COUNT] = face_depth_of(face_of(own, i, true), other, plain, view));
    return corners_fold(own, plain, depths);
}

/* The face of a pack's figure that the other is least deep behind. */
LANES_INLINE Lead side_lead_against(Side own, Side other, bool plain, View view) {
    Lanes lowest[FIGURE_CORNERS + FACE_GROUP];
    Lead best = {side_face(own, plain, 0), lanes_splat(FLT_MAX)};
    for (size_t i = 0; i < own.count; i += FACE_GROUP) {
        Duo ways[FACE_GROUP];
        Lanes lows[FACE_GROUP];
        LANES_UNROLL for (size_t k = 0; k < FACE_GROUP; k++) {
            ways[k] = duo_turn_back(side_face(own, true, i + k < own.count ? i + k : i).normal,
                                    view.turn);
            lows[k] = duo_dot(ways[k], side_face(other, true, 0).start);
        }
        for (size_t at = 1; at < other.count; at++) {
            const Duo corner = side_face(other, true, at).start;
            LANES_UNROLL for (size_t k = 0; k < FACE_GROUP; k++) lows[k] =
                lanes_min(duo_dot(ways[k], corner), lows[k]);
        }
        LANES_UNROLL for (size_t k = 0; k < FACE_GROUP; k++) lowest[i + k] = lows[k];
    }
    for (size_t i = 0; i < own.count; i++) {
        const Face face = side_face(own, plain, i);
        best =
            lead_least(best, (Lead){face, lanes_sub(face_depth(face, view.position), lowest[i])});
    }
    return best;
}

LANES_INLINE Duo face_way_to(Face face, Duo corner, View view) {
    const Duo point = duo_add(view.position, duo_turn(corner, view.turn));
    return (Duo){lanes_negate(face_depth(face, point)), face_overhang(face, point)};
}

/* From a face to the nearest corner of `other`. The depth is the distance. */
LANES_INLINE Push polygon_gap_from(Face face, Side other, View view) {
    Duo nearest = duo_of(0, 0);
    Lanes least = lanes_splat(FLT_MAX);
    if (other.single) {
        Lanes squares[FIGURE_CORNERS / LANE_COUNT];
        float ways[2][FIGURE_CORNERS];
        uint32_t i = 0;
        do {
            const Duo way = face_way_to(face, face_of(other.figure, i, true).start, view);
            lanes_store(ways[0] + i, way.x);
            lanes_store(ways[1] + i, way.y);
            squares[i / LANE_COUNT] = duo_dot(way, way);
        } while ((i += LANE_COUNT) < other.figure->corners);
        i = corners_least(other.figure, false, squares, &least);
        nearest = duo_of(ways[0][i], ways[1][i]);
    }
    for (size_t i = 0; !other.single && i < other.count; i++) {
        const Duo way = face_way_to(face, side_face(other, true, i).start, view);
        nearest = duo_select(lanes_less(duo_dot(way, way), least), way, nearest);
        least = lanes_min(duo_dot(way, way), least);
    }
    const Push gap = duo_measure(nearest, (Push){lanes_splat(0), duo_of(1, 0)});
    return (Push){gap.depth, duo_turn(gap.normal, face.normal)};
}

/* The way out of one of two figures, in its own frame. */
typedef struct Exit {
    Push push;
    Mask second; /* which one */
} Exit;

LANES_INLINE Exit exit_select(Mask mask, Exit yes, Exit no) {
    return (Exit){{lanes_select(mask, yes.push.depth, no.push.depth),
                   duo_select(mask, yes.push.normal, no.push.normal)},
                  mask_or(mask_and(mask, yes.second), mask_and_not(no.second, mask))};
}

LANES_INLINE Mask mask_of(bool truth) { return words_are(words_splat(truth), 1); }

LANES_INLINE Lanes side_reach(Side side) {
    return side.single ? lanes_splat(side.figure->reach) : side_field(side, FIELD_REACH);
}

/* Outlines that are `apart` are nearest at the least deep face and a corner of the other or, if two
 * faces tie, at either. That replaces `exit` unless it is as near to within rounding, when its
 * direction may be only noise. A single pair has `depths` in the place of `leads`. */
LANES_INLINE Exit polygons_measure(Side first, Side second, const View views[2], const Lead *leads,
                                   Lanes depths[2][FIGURE_CORNERS / LANE_COUNT], Mask apart,
                                   Exit exit) {
    const Lanes gap = lanes_negate(exit.push.depth);
    const Lanes rounding = lanes_mul(
        lanes_add(lanes_add(side_reach(first), side_reach(second)), gap), lanes_splat(0x1p-21f));
    Exit best = {{lanes_splat(-FLT_MAX), exit.push.normal}, exit.second};
    for (uint32_t i = 0; i < 2; i++) {
        /* A single pair starts with the one that it surely wants, which a branch can foresee. */
        const uint32_t of = leads ? i : (mask_bits(exit.second) & 1) ^ i;
        Side other = first;
        Lead lead;
        if (leads) {
            lead = leads[of];
            other = of ? first : second;
        } else {
            const Figure *const figures[2] = {first.figure, second.figure};
            lead.face = face_of(figures[of],
                                corners_least(figures[of], false, depths[of], &lead.depth), false);
            other.figure = figures[1 - of];
        }
        const Mask ties = mask_and(
            apart, lanes_at_most(lanes_add(lead.depth, gap), lanes_mul(lanes_splat(4), rounding)));
        if (!mask_bits(ties)) continue;
        const Push found = polygon_gap_from(lead.face, other, views[of]);
        const Exit each = {{lanes_negate(found.depth), found.normal}, mask_of(of)};
        const Mask nearer =
            mask_or(lanes_greater(each.push.depth, best.push.depth),
                    mask_and_not(lanes_equal(each.push.depth, best.push.depth), each.second));
        best = exit_select(mask_and(ties, nearer), each, best);
    }
    return exit_select(
        mask_and(apart, lanes_less(best.push.depth, lanes_sub(exit.push.depth, rounding))), best,
        exit);
}

/* The least deep face of a single pair, and the depths of them all. False if it is `far` apart. */
LANES_INLINE bool polygons_part(const Figure *const two[2], bool plain, const View views[2],
                                Lanes far, Lanes depths[2][FIGURE_CORNERS / LANE_COUNT],
                                Exit *exit) {
    Lanes least = polygon_depths(two[0], two[1], plain, views[0], depths[0]);
    if (mask_bits(lanes_at_most(least, lanes_negate(far)))) return false;
    least =
        lanes_least(lanes_min(least, polygon_depths(two[1], two[0], plain, views[1], depths[1])));
    const uint32_t span = plain ? CORNER_BLOCK : 32;
    const uint64_t second = corners_with(two[1], plain, depths[1], least) |
                            1u << ((plain ? CORNER_BLOCK : two[1]->corners) - 1);
    const uint32_t found =
        bits_lowest_of_64(corners_with(two[0], plain, depths[0], least) | second << span);
    *exit = (Exit){{least, face_of(found < span ? two[0] : two[1], found % span, false).normal},
                   mask_of(found >= span)};
    return true;
}

/* Ties go to b's faces. A single pair that is `enough` apart may get any depth that says so. */
LANES_INLINE Push collide_polygons(Side a, Side b) {
    const View views[2] = {view_of(a, b), view_of(b, a)};
    const Lanes zero = lanes_splat(0);
    const Lanes radii =
        a.plain ? zero : lanes_add(side_field(b, FIELD_RADIUS), side_field(a, FIELD_RADIUS));
    const Lanes far = a.plain ? zero : lanes_add(radii, lanes_splat(a.enough));
    Lanes depths[2][FIGURE_CORNERS / LANE_COUNT];
    Lead leads[2];
    Exit exit;
    if (a.single) {
        if (!polygons_part((const Figure *const[]){b.figure, a.figure}, a.plain, views, far, depths,
                           &exit))
            return push_none();
    } else {
        leads[0] = side_lead_against(b, a, a.plain, views[0]);
        if (!mask_bits(lanes_greater(leads[0].depth, lanes_negate(far)))) return push_none();
        leads[1] = side_lead_against(a, b, a.plain, views[1]);
        const Lead least = lead_least(leads[0], leads[1]);
        exit = (Exit){{least.depth, least.face.normal}, lanes_less(leads[1].depth, leads[0].depth)};
    }
    if (!a.plain) {
        const Mask apart = mask_and(lanes_at_most(exit.push.depth, zero),
                                    lanes_greater(exit.push.depth, lanes_negate(far)));
        if (mask_bits(apart))
            exit = polygons_measure(b, a, views, a.single ? NULL : leads, depths, apart, exit);
        exit.push.depth = lanes_add(exit.push.depth, radii);
    }
    return (Push){
        exit.push.depth,
        duo_turn(exit.push.normal, duo_select(exit.second, duo_sub(duo_of(0, 0), a.turn), b.turn))};
}

#undef FOR_CORNERS
