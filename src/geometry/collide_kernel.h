/* The depth and normal of two figures, a pair in each lane.
 *
 * No decision here looks at the sign of a zero, and the answers have none. So steps that are
 * skipped for upright or centred figures leave the bits as they were. */

#define Duo LANES_NAME(Duo)
#define Side LANES_NAME(Side)
#define Push LANES_NAME(Push)
#define Face LANES_NAME(Face)

/* A vector in the plane, or a turn as its cosine and sine. */
typedef struct Duo {
    Lanes x, y;
} Duo;

/* One figure of a pair. */
typedef struct Side {
    Duo turn, position;
    const float *fields;
    bool single; /* `fields` is one figure's, for all lanes; otherwise it is a pack's rows */
} Side;

/* The way out for the first figure. */
typedef struct Push {
    Lanes depth;
    Duo normal;
} Push;

typedef struct Face {
    Duo start, normal;
} Face;

LANES_INLINE float lanes_first(Lanes a) {
    float lanes[LANE_COUNT];
    lanes_store(lanes, a);
    return lanes[0];
}

LANES_INLINE Duo duo_add(Duo a, Duo b) { return (Duo){lanes_add(a.x, b.x), lanes_add(a.y, b.y)}; }

LANES_INLINE Duo duo_sub(Duo a, Duo b) { return (Duo){lanes_sub(a.x, b.x), lanes_sub(a.y, b.y)}; }

LANES_INLINE Duo duo_scale(Duo a, Lanes s) { return (Duo){lanes_mul(a.x, s), lanes_mul(a.y, s)}; }

LANES_INLINE Duo duo_abs(Duo a) { return (Duo){lanes_abs(a.x), lanes_abs(a.y)}; }

LANES_INLINE Duo duo_select(Mask mask, Duo yes, Duo no) {
    return (Duo){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y)};
}

LANES_INLINE Lanes duo_dot(Duo a, Duo b) {
    return lanes_add(lanes_mul(a.x, b.x), lanes_mul(a.y, b.y));
}

LANES_INLINE Lanes duo_cross(Duo a, Duo b) {
    return lanes_sub(lanes_mul(a.x, b.y), lanes_mul(a.y, b.x));
}

LANES_INLINE Duo duo_turn(Duo a, Duo turn) {
    return (Duo){lanes_sub(lanes_mul(turn.x, a.x), lanes_mul(turn.y, a.y)),
                 lanes_add(lanes_mul(turn.x, a.y), lanes_mul(turn.y, a.x))};
}

LANES_INLINE Duo duo_turn_back(Duo a, Duo turn) {
    return (Duo){duo_dot(turn, a), duo_cross(turn, a)};
}

LANES_INLINE Duo duo_of(float x, float y) { return (Duo){lanes_splat(x), lanes_splat(y)}; }

/* `a` where `by` is positive, and its opposite elsewhere. */
LANES_INLINE Duo duo_towards(Duo a, Lanes by) {
    const Lanes sign = lanes_sub(by, lanes_splat(FLT_MIN));
    return (Duo){lanes_times_sign(a.x, sign), lanes_times_sign(a.y, sign)};
}

/* The length and direction of `a`, or `otherwise` if it is too short to have a direction. Dividing
 * makes one that is along an axis exact. */
LANES_INLINE Push duo_measure(Duo a, Push otherwise) {
    const Lanes length = lanes_sqrt(duo_dot(a, a));
    const Mask usable = lanes_greater(length, lanes_splat(0x1p-50f));
    const Duo unit = {lanes_div(a.x, length), lanes_div(a.y, length)};
    return (Push){lanes_select(usable, length, otherwise.depth),
                  duo_select(usable, unit, otherwise.normal)};
}

LANES_INLINE Lanes side_field(Side side, size_t field) {
    return side.single ? lanes_splat(side.fields[field])
                       : lanes_load(side.fields + field * MAX_LANES);
}

LANES_INLINE Duo side_duo(Side side, uint32_t field) {
    return (Duo){side_field(side, field), side_field(side, field + 1)};
}

LANES_INLINE Face side_face(Side side, size_t i) {
    return (Face){{side_field(side, FIELD_X + i), side_field(side, FIELD_Y + i)},
                  {side_field(side, FIELD_NORMAL_X + i), side_field(side, FIELD_NORMAL_Y + i)}};
}

LANES_INLINE Duo side_center(Side side) {
    return duo_turn(side_duo(side, FIELD_CENTER), side.turn);
}

/* From b's centre to a's. Positions are subtracted first, which is exact for near neighbours. */
LANES_INLINE Duo sides_apart(Side a, Side b, bool off_center) {
    const Duo apart = duo_sub(a.position, b.position);
    return off_center ? duo_add(apart, duo_sub(side_center(a), side_center(b))) : apart;
}

/* The shallower of two, or the first. */
LANES_INLINE Push push_least(Push first, Push second) {
    return (Push){lanes_min(second.depth, first.depth),
                  duo_select(lanes_less(second.depth, first.depth), second.normal, first.normal)};
}

/* Along an axis on which two centres are `apart`, and would touch at `reach`. */
LANES_INLINE Push push_along(Duo axis, Lanes apart, Lanes reach) {
    return (Push){lanes_sub(reach, lanes_abs(apart)), duo_towards(axis, apart)};
}

/* A single pair leaves as soon as a miss is sure, because its caller waits to branch on it. */
LANES_INLINE Push push_none(void) { return (Push){lanes_splat(0), duo_of(0, 0)}; }

LANES_INLINE bool push_is_hit(Push push) {
    return mask_bits(lanes_greater(push.depth, lanes_splat(0)));
}

LANES_INLINE Duo duo_across(Duo a) { return (Duo){lanes_negate(a.y), a.x}; }

LANES_INLINE Push collide_discs(Side a, Side b, Duo apart) {
    const Lanes reach = lanes_add(side_field(a, FIELD_HALF), side_field(b, FIELD_HALF));
    const Push gap = duo_measure(apart, (Push){lanes_splat(0), duo_of(0, -1)});
    return (Push){lanes_sub(reach, gap.depth), gap.normal};
}

LANES_INLINE Push collide_upright_rects(Duo apart, Duo reach) {
    return push_least(push_along(duo_of(0, 1), apart.y, reach.y),
                      push_along(duo_of(1, 0), apart.x, reach.x));
}

/* From the nearest point of a box round the origin. */
LANES_INLINE Duo duo_beyond(Duo point, Duo half) {
    return duo_sub(point, (Duo){lanes_clamp(point.x, lanes_negate(half.x), half.x),
                                lanes_clamp(point.y, lanes_negate(half.y), half.y)});
}

LANES_INLINE Push collide_disc_box(Side a, Side b, Duo apart) {
    const Duo frame = duo_turn(side_duo(b, FIELD_AXIS), b.turn), half = side_duo(b, FIELD_HALF);
    const Duo center = duo_turn_back(apart, frame);
    const Push inside = collide_upright_rects(center, half);
    const Push gap =
        duo_measure(duo_beyond(center, half), (Push){lanes_negate(inside.depth), inside.normal});
    const Lanes reach = lanes_add(side_field(a, FIELD_HALF), side_field(b, FIELD_RADIUS));
    return (Push){lanes_sub(reach, gap.depth), duo_turn(gap.normal, frame)};
}

/* On the two axes of one rectangle. `tilt` is the size of the turn between it and the other. */
LANES_INLINE Push collide_rect_axes(Side own, Side other, Duo apart, Duo tilt) {
    const Duo half = side_duo(other, FIELD_HALF), local = duo_turn_back(apart, own.turn);
    const Duo shadow = {duo_dot(half, tilt), duo_dot(half, (Duo){tilt.y, tilt.x})};
    const Duo reach = duo_add(side_duo(own, FIELD_HALF), shadow);
    return push_least(push_along(duo_across(own.turn), local.y, reach.y),
                      push_along(own.turn, local.x, reach.x));
}

LANES_INLINE Push collide_rects(Side a, Side b, Duo apart, bool turned) {
    if (!turned)
        return collide_upright_rects(apart,
                                     duo_add(side_duo(a, FIELD_HALF), side_duo(b, FIELD_HALF)));
    const Duo tilt = duo_abs(duo_turn_back(a.turn, b.turn));
    return push_least(collide_rect_axes(b, a, apart, tilt), collide_rect_axes(a, b, apart, tilt));
}

/* On the axis from a box to one end of a segment, or on any axis if that end is inside. */
LANES_INLINE Push collide_segment_end(Duo end, Duo center, Duo arm, Duo half) {
    const Duo axis =
        duo_measure(duo_beyond(end, half), (Push){lanes_splat(0), duo_of(0, 1)}).normal;
    const Lanes reach = lanes_add(duo_dot(duo_abs(axis), half), lanes_abs(duo_dot(axis, arm)));
    return (Push){lanes_sub(reach, duo_dot(axis, center)), axis};
}

/* The way out is along a side's normal, or from the box to an end of the capsule. */
LANES_INLINE Push collide_capsule_box(Side a, Side b, Duo apart) {
    const Duo frame = duo_turn(side_duo(b, FIELD_AXIS), b.turn), half = side_duo(b, FIELD_HALF);
    const Duo center = duo_turn_back(apart, frame);
    const Duo way = duo_turn_back(duo_turn(side_duo(a, FIELD_AXIS), a.turn), frame);
    const Duo arm = duo_scale(way, side_field(a, FIELD_HALF)), across = duo_across(way);

    Push push = collide_upright_rects(center, duo_add(half, duo_abs(arm)));
    push = push_least(push,
                      push_along(across, duo_dot(across, center), duo_dot(duo_abs(across), half)));
    const Lanes radius = lanes_add(side_field(a, FIELD_RADIUS), side_field(b, FIELD_RADIUS));
    if (a.single && mask_bits(lanes_at_most(push.depth, lanes_negate(radius)))) return push_none();
    push = push_least(push, collide_segment_end(duo_add(center, arm), center, arm, half));
    push = push_least(push, collide_segment_end(duo_sub(center, arm), center, arm, half));
    return (Push){lanes_add(push.depth, radius), duo_turn(push.normal, frame)};
}

/* A disc's centre, as a polygon sees it. */
LANES_INLINE Duo disc_in_frame(Side disc, Side polygon, bool off_center) {
    const Duo apart = duo_sub(disc.position, polygon.position);
    return duo_turn_back(off_center ? duo_add(apart, side_center(disc)) : apart, polygon.turn);
}

LANES_INLINE Lanes face_depth(Face face, Duo point) {
    return duo_dot(face.normal, duo_sub(face.start, point));
}

/* A disc against the face that its centre is least deep behind, or against an end of that face. */
LANES_INLINE Push collide_disc_face(Side a, Side b, Duo center, Face face, Lanes half,
                                    Lanes depth) {
    const Lanes zero = lanes_splat(0), height = lanes_negate(depth);
    const Lanes along = lanes_sub(duo_cross(face.normal, duo_sub(center, face.start)), half);
    const Duo normal = duo_turn(face.normal, b.turn);
    /* Beside the face, the root and the divisions below would change nothing. */
    if (a.single && mask_bits(lanes_at_most(lanes_abs(along), half)))
        return (Push){lanes_sub(side_field(a, FIELD_HALF), height), normal};
    const Lanes past = lanes_sub(along, lanes_clamp(along, lanes_negate(half), half));
    const Duo outside = {lanes_max(height, zero),
                         lanes_select(lanes_greater(height, zero), past, zero)};
    const Push gap = duo_measure(outside, (Push){height, duo_of(1, 0)});
    return (Push){lanes_sub(side_field(a, FIELD_HALF), gap.depth), duo_turn(gap.normal, normal)};
}

/* How deep another polygon is behind a face, given its pose in the face's frame. */
LANES_INLINE Lanes face_depth_of(Face face, Side other, Duo position, Duo turn) {
    const Duo way = duo_turn_back(face.normal, turn);
    Lanes even = duo_dot(way, side_face(other, 0).start);
    Lanes odd = duo_dot(way, side_face(other, 1).start);
    LANES_UNROLL
    for (uint32_t i = 2; i < FIGURE_CORNERS; i += 2) {
        even = lanes_min(even, duo_dot(way, side_face(other, i).start));
        odd = lanes_min(odd, duo_dot(way, side_face(other, i + 1).start));
    }
    return lanes_sub(face_depth(face, position), lanes_min(even, odd));
}

/* The faces of one figure, a face in each lane. */
LANES_INLINE Face side_faces_from(Side side, uint32_t i) {
    const float *at = side.fields + i;
    return (Face){{lanes_load(at + FIELD_X), lanes_load(at + FIELD_Y)},
                  {lanes_load(at + FIELD_NORMAL_X), lanes_load(at + FIELD_NORMAL_Y)}};
}

/* The least of the depths of a figure's faces, lane by lane. */
LANES_INLINE Lanes faces_fold(const Lanes *depths) {
    Lanes least = depths[0];
    for (uint32_t i = 1; i < FIGURE_CORNERS / LANE_COUNT; i++) least = lanes_min(least, depths[i]);
    return least;
}

/* The first face that has this depth. */
LANES_INLINE uint32_t faces_find(const Lanes *depths, Lanes depth) {
    uint32_t bits = 1u << (FIGURE_CORNERS - 1);
    for (uint32_t i = 0; i < FIGURE_CORNERS / LANE_COUNT; i++)
        bits |= mask_bits(lanes_equal(depths[i], depth)) << i * LANE_COUNT;
    return bits_lowest_of_64(bits);
}

/* For a single pair, which fills the lanes with its faces: the face that a point is least deep
 * behind, and that depth. NONE if the point is `radius` or more in front of one. */
LANES_INLINE uint32_t LANES_NAME(faces_nearest)(const Figure *polygon, float x, float y,
                                                float radius, float *depth) {
    const Side side = {.fields = polygon->fields, .single = true};
    Lanes depths[FIGURE_CORNERS / LANE_COUNT];
    LANES_UNROLL
    for (uint32_t i = 0; i < COUNT_OF(depths); i++)
        depths[i] = face_depth(side_faces_from(side, i * LANE_COUNT), duo_of(x, y));
    const Lanes least = lanes_least(faces_fold(depths));
    *depth = lanes_first(least);
    return *depth + radius > 0 ? faces_find(depths, least) : NONE;
}

/* For a pack, which takes its faces in turn. */
LANES_INLINE Push collide_disc_polygon(Side a, Side b, bool off_center) {
    const Duo center = disc_in_frame(a, b, off_center);
    Face best = side_face(b, 0);
    Lanes half = side_field(b, FIELD_HALF_EDGE), least = face_depth(best, center);
    for (uint32_t i = 1; i < FIGURE_CORNERS; i++) {
        const Face face = side_face(b, i);
        const Lanes depth = face_depth(face, center);
        const Mask better = lanes_less(depth, least);
        best.start = duo_select(better, face.start, best.start);
        best.normal = duo_select(better, face.normal, best.normal);
        half = lanes_select(better, side_field(b, FIELD_HALF_EDGE + i), half);
        least = lanes_min(depth, least);
    }
    return collide_disc_face(a, b, center, best, half, least);
}

/* The way out for `other` through a face of `own`. */
LANES_INLINE Push collide_polygon_faces(Side own, Side other) {
    const Duo position = duo_turn_back(duo_sub(other.position, own.position), own.turn);
    const Duo turn = duo_turn_back(other.turn, own.turn);
    Push push = {lanes_splat(FLT_MAX), duo_of(0, 0)};
    if (own.single) {
        Lanes depths[FIGURE_CORNERS / LANE_COUNT];
        LANES_UNROLL
        for (uint32_t i = 0; i < COUNT_OF(depths); i++)
            depths[i] = face_depth_of(side_faces_from(own, i * LANE_COUNT), other, position, turn);
        const Lanes folded = faces_fold(depths);
        if (mask_bits(lanes_at_most(folded, lanes_splat(0)))) return push_none();
        push.depth = lanes_least(folded);
        push.normal = side_face(own, faces_find(depths, push.depth)).normal;
    }
    for (uint32_t i = 0; !own.single && i < FIGURE_CORNERS; i++) {
        const Face face = side_face(own, i);
        push = push_least(push, (Push){face_depth_of(face, other, position, turn), face.normal});
    }
    return (Push){push.depth, duo_turn(push.normal, own.turn)};
}

LANES_INLINE Push push_reversed(Push push) {
    return (Push){push.depth, {lanes_negate(push.normal.x), lanes_negate(push.normal.y)}};
}

LANES_INLINE Push collide_polygons(Side a, Side b) {
    const Push off_b = collide_polygon_faces(b, a);
    if (a.single && !push_is_hit(off_b)) return off_b;
    return push_least(off_b, push_reversed(collide_polygon_faces(a, b)));
}

LANES_INLINE Push collide_sides(Kernel kernel, Side a, Side b, bool turned, bool off_center) {
    if (kernel == KERNEL_POLYGONS) return collide_polygons(a, b);
    if (kernel == KERNEL_DISC_POLYGON) return collide_disc_polygon(a, b, off_center);
    const Duo apart = sides_apart(a, b, off_center);
    if (kernel == KERNEL_DISCS) return collide_discs(a, b, apart);
    if (kernel == KERNEL_DISC_BOX) return collide_disc_box(a, b, apart);
    return kernel == KERNEL_RECTS ? collide_rects(a, b, apart, turned)
                                  : collide_capsule_box(a, b, apart);
}

/* The normal as the caller sees it, with no negative zeros. */
LANES_INLINE Duo push_direction(Push push, bool swapped) {
    return swapped ? push_reversed(push).normal : duo_add(push.normal, duo_of(0, 0));
}

LANES_INLINE Side side_of_rows(const float *rows) {
    return (Side){{lanes_load(rows + ROW_COS * MAX_LANES), lanes_load(rows + ROW_SIN * MAX_LANES)},
                  {lanes_load(rows + ROW_X * MAX_LANES), lanes_load(rows + ROW_Y * MAX_LANES)},
                  rows + ROW_FIELDS * MAX_LANES,
                  false};
}

LANES_INLINE void collide_run(Kernel kernel, PackRun run) {
    const float *rows = run.rows;
    for (const PackHead *head = run.heads; head < run.heads + run.count; head++) {
        float spare[3][MAX_LANES];
        const bool direct = head->in_a_row;
        float *depth = direct ? run.depth + head->pairs[0] : spare[0];
        float *normal_x = direct ? run.normal_x + head->pairs[0] : spare[1];
        float *normal_y = direct ? run.normal_y + head->pairs[0] : spare[2];
        for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
            const Side a = side_of_rows(rows + lane);
            const Side b = side_of_rows(rows + pack_middle(kernel) + lane);
            const Push push = collide_sides(kernel, a, b, head->turned, head->off_center);
            const Mask hit = lanes_greater(push.depth, lanes_splat(0));
            const Duo normal = duo_select(hit, push_direction(push, run.swapped), duo_of(0, 0));
            lanes_store(depth + lane, lanes_max(push.depth, lanes_splat(0)));
            lanes_store(normal_x + lane, normal.x);
            lanes_store(normal_y + lane, normal.y);
        }
        for (uint32_t lane = 0; !direct && lane < head->count; lane++) {
            run.depth[head->pairs[lane]] = depth[lane];
            run.normal_x[head->pairs[lane]] = normal_x[lane];
            run.normal_y[head->pairs[lane]] = normal_y[lane];
        }
        rows += pack_length(kernel);
    }
}

LANES_FUNCTION void LANES_NAME(collide_each)(Kernel kernel, const PackRun *run) {
    switch (kernel) {
    case KERNEL_DISCS: collide_run(KERNEL_DISCS, *run); break;
    case KERNEL_DISC_BOX: collide_run(KERNEL_DISC_BOX, *run); break;
    case KERNEL_DISC_POLYGON: collide_run(KERNEL_DISC_POLYGON, *run); break;
    case KERNEL_CAPSULE_BOX: collide_run(KERNEL_CAPSULE_BOX, *run); break;
    case KERNEL_RECTS: collide_run(KERNEL_RECTS, *run); break;
    default: collide_run(KERNEL_POLYGONS, *run);
    }
}

/* One pair, the same in every lane. */
LANES_INLINE Side side_of_figure(const Figure *figure, const shove_pose *pose) {
    return (Side){duo_of(pose->cos, pose->sin), duo_of(pose->position.x, pose->position.y),
                  figure->fields, true};
}

LANES_INLINE bool LANES_NAME(collide_report)(Push push, const shove_pose *pose_a,
                                             const shove_pose *pose_b, bool swapped,
                                             shove_penetration *result) {
    /* Bad poses give a miss either way, so only hits pay for the check. */
    if (!push_is_hit(push) || !poses_are_sound(pose_a, pose_b)) return false;
    const Duo normal = push_direction(push, swapped);
    *result = (shove_penetration){{lanes_first(normal.x), lanes_first(normal.y), 0},
                                  lanes_first(push.depth)};
    return true;
}

LANES_INLINE bool LANES_NAME(collide_one)(Kernel kernel, const Figure *a, const shove_pose *pose_a,
                                          const Figure *b, const shove_pose *pose_b, bool swapped,
                                          shove_penetration *result) {
    const bool turned = !(pose_is_upright(pose_a) && pose_is_upright(pose_b));
    const Push push = collide_sides(kernel, side_of_figure(a, pose_a), side_of_figure(b, pose_b),
                                    turned, a->off_center | b->off_center);
    return LANES_NAME(collide_report)(push, pose_a, pose_b, swapped, result);
}

#undef Duo
#undef Side
#undef Push
#undef Face
