/* The depth and normal of two discs, capsules or rectangles, a pair in each lane.
 *
 * No decision here looks at the sign of a zero, and the answers have none. So steps that are
 * skipped for upright or centred figures leave the bits as they were. */

/* A vector in the plane, or a turn as its cosine and sine. */
typedef struct Duo {
    Lanes x, y;
} Duo;

/* One figure of a pair. */
typedef struct Side {
    Duo turn, position, tilt;
    const float *fields;
    const Figure *figure;   /* a single one */
    const shove_pose *pose; /* and its pose */
    const float *corners;   /* a pack's first */
    uint32_t count, stride; /* of those */
    bool single;  /* `fields` is one figure's, for all lanes; otherwise it is a pack's rows */
    bool plain;   /* see collide_polygon_kernel.h */
    float enough; /* a single pair that is this far apart may get any depth that says so */
} Side;

/* The way out for the first figure. */
typedef struct Push {
    Lanes depth;
    Duo normal;
} Push;

LANES_INLINE float lanes_first(Lanes a) {
    float lanes[LANE_COUNT];
    lanes_store(lanes, a);
    return lanes[0];
}

LANES_INLINE Lanes lanes_within(Lanes a, Lanes half) {
    return lanes_clamp(a, lanes_negate(half), half);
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
LANES_INLINE Push push_none(void) { return (Push){lanes_splat(-INFINITY), duo_of(0, 0)}; }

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
    return duo_sub(point, (Duo){lanes_within(point.x, half.x), lanes_within(point.y, half.y)});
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

LANES_INLINE Mask duo_is_upright(Duo turn) {
    return mask_and(lanes_equal(turn.x, lanes_splat(1)), lanes_equal(turn.y, lanes_splat(0)));
}

LANES_INLINE Push collide_rects(Side a, Side b, Duo apart) {
    if (mask_bits(mask_and(duo_is_upright(a.turn), duo_is_upright(b.turn))) == LANE_BITS)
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
    if (a.single && mask_bits(lanes_at_most(lanes_add(push.depth, radius), lanes_splat(-a.enough))))
        return push_none();
    push = push_least(push, collide_segment_end(duo_add(center, arm), center, arm, half));
    push = push_least(push, collide_segment_end(duo_sub(center, arm), center, arm, half));
    return (Push){lanes_add(push.depth, radius), duo_turn(push.normal, frame)};
}
