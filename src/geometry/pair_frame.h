/* A pair in a frame of its own, and what its bounds alone can tell. For the kernels. */
#ifndef SHOVE_PAIR_FRAME_H
#define SHOVE_PAIR_FRAME_H

#include "base/vec_lanes.h"
#include "geometry/polyhedron.h"

#define KERNEL_TINY 0x1p-60f     /* a length below this is none, since its square would lose bits */
#define KERNEL_ROUNDING 0x1p-23f /* the error of a distance, as a share of the lengths in it */
#define KERNEL_LARGEST 1024.0f   /* a gap to slanted parts that reach further is left to doubles */

enum {
    KERNEL_KNOWN_FLAGS = FORM_PLANAR | FORM_ONE_SIDED,
    KERNEL_MAX_STEPS = 32 /* a graze halves its distance at each step; a hit needs a few */
};

#define LANES_TEMPLATE "geometry/corners_kernel.h"
#include "base/lanes_each.h"

typedef enum Family {
    FAMILY_BOXES,
    FAMILY_OUTLINES,
    FAMILY_SEGMENTS, /* outlines of one or two corners each */
    FAMILY_COLUMN,
    FAMILY_SLANTED,
    FAMILY_OTHER
} Family;

#define GAP_UNSURE ((Gap){-ENDLESS, {0, 0, 0}, false})

/* The first four bytes of a head. */
ALWAYS_INLINE uint32_t kernel_word(uint8_t kind, uint8_t flags, uint8_t axis, uint8_t count) {
    const uint8_t bytes[] = {kind, flags, axis, count};
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Those of a piece, without the flags that the kernels know. */
ALWAYS_INLINE uint32_t kernel_key(const Convex *piece) {
    uint32_t word;
    memcpy(&word, piece, sizeof word);
    return word & ~kernel_word(0, KERNEL_KNOWN_FLAGS, 0, 0);
}

ALWAYS_INLINE bool kernel_is(const Convex *piece, FormKind kind) {
    return piece->kind == kind && !(piece->flags & ~KERNEL_KNOWN_FLAGS);
}

/* The table, for all but two plain boxes. It gives the axis that both pieces stand along. */
ALWAYS_INLINE Family kernel_family(const Convex *a, const Convex *b, uint32_t *axis) {
    const Convex *other = a;
    Family family = (a->count | b->count) == 1 ? FAMILY_BOXES : FAMILY_OUTLINES;
    if (kernel_is(b, FORM_PRISM)) {
        *axis = b->axis;
    } else if (kernel_is(a, FORM_PRISM) && kernel_is(b, FORM_BOX)) {
        *axis = a->axis;
        other = b;
    } else if (kernel_is(b, FORM_HULL) && b->count == COLUMN_POINTS && b->radius == 0 &&
               a->count <= 1 && !convex_is_endless(a)) {
        const Vec3 *points = hull_points(b);
        *axis = points[0].y != points[3].y ? 1 : points[0].z != points[3].z ? 2 : 0;
        family = FAMILY_COLUMN;
    } else {
        return FAMILY_OTHER;
    }
    const bool shares = kernel_is(other, FORM_PRISM) && other->axis == *axis;
    return shares || kernel_is(other, FORM_BOX) ? family : FAMILY_OTHER;
}

/* Whether they are outlines along z, of which the larger has from three corners to a register of
 * them. No branch tells a box from a prism, as it could not foresee which comes. */
ALWAYS_INLINE bool kernel_are_plain(const Convex *a, const Convex *b) {
    if (b->kind > FORM_PRISM) return false;
    const uint32_t most = a->count > b->count ? a->count : b->count;
    return !((kernel_key(a) | kernel_key(b)) & kernel_word(0xFE, 0xFF, 0, 0)) &
           (a->axis + b->axis == 2 * (a->kind + b->kind)) & (most - 3 <= MAX_LANES - 3);
}

/* The frame's z is `axis`, and its origin is where a starts: all that is near is small in it. */
typedef struct PairFrame {
    const Convex *a, *b;
    uint32_t axis;
    Vec offset; /* not in the frame */
    Vec move;
    Vec below, above; /* how far the start is outside the bounds of the obstacle's core */
    float disc, ball;
} PairFrame;

/* vec_of() for one that was made part by part, which a wider load would have to wait for. */
ALWAYS_INLINE Vec vec_of_parts(Vec3 v) { return (Vec){v.x, v.y, v.z}; }

/* 1 or -1, by the sign bit of each part. */
ALWAYS_INLINE Vec vec_signs(Vec v) {
#ifdef FOUR
    return FOUR(lanes_times_sign)(vec_splat(1), v);
#else
    return (Vec){copysignf(1, v.x), copysignf(1, v.y), copysignf(1, v.z)};
#endif
}

ALWAYS_INLINE Vec frame_vector(Vec v, uint32_t axis) {
    return axis == 2 ? v : axis == 0 ? vec_cycled(v) : vec_cycled(vec_cycled(v));
}

ALWAYS_INLINE Vec frame_undo(Vec v, uint32_t axis) {
    return axis == 2 ? v : axis == 1 ? vec_cycled(v) : vec_cycled(vec_cycled(v));
}

/* The same, with no negative zero. */
ALWAYS_INLINE Vec3 frame_normal(Vec normal, uint32_t axis) {
    return vec3_of(frame_undo(vec_add(normal, VEC_ZERO), axis));
}

ALWAYS_INLINE Vec frame_axis(uint32_t axis) {
    static const Vec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return units[axis];
}

ALWAYS_INLINE Extent frame_core(const Convex *piece) {
    return (Extent){vec_load_padded(&piece->core.min), vec_load(&piece->core.max)};
}

ALWAYS_INLINE Vec frame_size_of(const Convex *piece) {
    return vec_sub(frame_core(piece).max, frame_core(piece).min);
}

ALWAYS_INLINE float frame_disc(const Convex *piece) {
    static const float shares[] = {0, 1}; /* a branch could not foresee the kinds */
    return piece->radius * shares[piece->kind == FORM_PRISM];
}

/* convex_reach(), in floats. */
ALWAYS_INLINE float frame_reach(const Convex *piece, Vec way) {
    if (convex_has_points(piece)) {
        uint32_t count;
        const Vec3 *points = convex_points(piece, &count), *last = points + count - 1;
        float most = vec_dot(vec_load(last), way);
        for (; points < last; points++) most = maxf(vec_dot(vec_load_padded(points), way), most);
        return most + piece->radius;
    }
    if (piece->kind > FORM_PRISM) return convex_reach(piece, vec3_of(way));
    const Extent core = frame_core(piece);
    const Vec ends = vec_max(vec_mul(way, core.min), vec_mul(way, core.max));
    if (piece->kind == FORM_BOX) return vec_x(ends) + vec_y(ends) + vec_z(ends) + piece->radius;
    const Vec flat = frame_vector(way, piece->axis);
    const Corner *corner = prism_corners(piece), *end = corner + piece->count;
    float most = -FLT_MAX;
    do most = maxf(corner->point.x * vec_x(flat) + corner->point.y * vec_y(flat), most);
    while (++corner < end);
    if (piece->radius > 0) most += piece->radius * vec_length(vec_mul(flat, (Vec){1, 1, 0}));
    return most + vec_z(frame_vector(ends, piece->axis));
}

/* Along z. */
ALWAYS_INLINE PairFrame frame_pair(const Convex *a, const Convex *b, Vec offset, Vec move,
                                   bool may_have_disc) {
    const Vec low = vec_sub(vec_load_padded(&b->core.min), vec_load(&a->core.max));
    const Vec high = vec_sub(vec_load(&b->core.max), vec_load_padded(&a->core.min));
    const float disc_a = may_have_disc ? frame_disc(a) : 0;
    const float disc_b = may_have_disc ? frame_disc(b) : 0;
    const float ball = (a->radius - disc_a) + (b->radius - disc_b);
    return (PairFrame){
        a, b, 2, offset, move, vec_sub(low, offset), vec_sub(offset, high), disc_a + disc_b, ball};
}

/* From z to any axis. */
ALWAYS_INLINE void frame_turn(PairFrame *pair, uint32_t axis) {
    pair->axis = axis;
    pair->move = frame_vector(pair->move, axis);
    pair->below = frame_vector(pair->below, axis);
    pair->above = frame_vector(pair->above, axis);
}

/* How far the core's outline reaches from the start. */
ALWAYS_INLINE float frame_size(const PairFrame *pair) {
    const Vec least = vec_min(pair->below, pair->above);
    return -minf(vec_x(least), vec_y(least));
}

/* The error of a distance along the path, to parts that reach as far as `size`. */
ALWAYS_INLINE float frame_margin(const PairFrame *pair, float size) {
    return KERNEL_ROUNDING * (size + pair->ball + pair->disc + vec_size(pair->move));
}

/* Whether the path gets into the bounds. Unsure if they are thin: a sheet has rules of its own. */
ALWAYS_INLINE Verdict frame_try_bounds(const PairFrame *pair, float tolerance) {
    const Vec radii = vec_along(vec_splat(pair->ball), (Vec){1, 1, 0}, pair->disc);
    const Vec below = vec_sub(pair->below, radii), above = vec_sub(pair->above, radii);
    if (axes_bits(vec_at_most(vec_splat(-4 * tolerance), vec_add(below, above))))
        return VERDICT_UNSURE;
    const Vec clear = vec_max(vec_min(below, vec_sub(below, pair->move)),
                              vec_min(above, vec_add(above, pair->move)));
    return axes_bits(vec_at_most(vec_splat(-tolerance), clear)) ? VERDICT_MISS : VERDICT_HIT;
}

/* Whether the ball that lies within the obstacle at a touch shows the `rest` of the path to go
 * deep enough. The move takes it down by `fall` from `height`. */
ALWAYS_INLINE bool frame_sinks(const PairFrame *pair, float height, float fall, float rest,
                               float tolerance) {
    const float radius = pair->ball + (vec_z(pair->above) < -ENDLESS / 2 ? pair->disc : 0);
    const float out = radius + height, inner = radius - tolerance;
    if (inner <= 0) return false;
    const float speed = maxf(vec_dot(pair->move, pair->move), KERNEL_TINY);
    const float further = minf(out * fall / speed, rest);
    return further * (2 * out * fall - further * speed) > (height + tolerance) * (out + inner);
}

/* ---- Closed forms for the box family ---- */

/* How far the path gets outside the bounds of the core, along each axis. */
ALWAYS_INLINE Vec frame_furthest(const PairFrame *pair) {
    return vec_max(vec_max(pair->below, vec_sub(pair->below, pair->move)),
                   vec_max(pair->above, vec_add(pair->above, pair->move)));
}

/* The usual hit, of a path that gets into the bounds: it goes in along one axis, and stays more
 * than `inset` within each side of the core on the others. */
ALWAYS_INLINE bool frame_hits_flat(const PairFrame *pair, Extent inset, float tolerance,
                                   Impact *impact) {
    const Vec below = vec_add(vec_max(pair->below, vec_sub(pair->below, pair->move)), inset.min),
              above = vec_add(vec_max(pair->above, vec_add(pair->above, pair->move)), inset.max);
    const Axes strays = vec_at_most(VEC_ZERO, vec_max(below, above));
    const uint32_t bits = axes_bits(strays);
    if (bits == 0 || (bits & (bits - 1))) return false;
    const float height = vec_largest(vec_max(pair->below, pair->above)) -
                         (pair->ball + pair->disc * (float)(bits < 4));
    if (height < -tolerance) return false;
    const Vec back = vec_select(vec_less(pair->move, VEC_ZERO), vec_splat(1), vec_splat(-1));
    const Vec normal = vec_select(strays, back, VEC_ZERO);
    *impact = (Impact){minf(positive_part(height) / -vec_dot(normal, pair->move), 1),
                       vec3_of(normal), FEATURE_FACE};
    return true;
}

/* From the core to a place on the path. */
ALWAYS_INLINE Vec frame_past_core(const PairFrame *pair, float fraction) {
    const Vec moved = vec_scale(pair->move, fraction);
    return vec_sub(vec_max(vec_add(pair->above, moved), VEC_ZERO),
                   vec_max(vec_sub(pair->below, moved), VEC_ZERO));
}

/* A ball about the origin. Unless that is the `whole` obstacle, the answer holds only if the path
 * is still beside the same part of the core at its deepest. */
ALWAYS_INLINE Verdict frame_meet_ball(const PairFrame *pair, Vec from, Vec move, bool whole,
                                      float tolerance, Impact *impact) {
    const float radius = pair->ball + pair->disc, inner = radius - tolerance;
    if (vec_dot(from, from) < inner * inner) return VERDICT_UNSURE;
    const float closing = -vec_dot(from, move), speed = vec_dot(move, move);
    if (closing <= 0 || speed < KERNEL_TINY) return VERDICT_MISS;
    const float middle = closing / speed, last = 1 - positive_part(1 - middle);
    const Vec deepest = vec_along(from, move, last);
    if (!whole && !vec_within(vec_sub(deepest, frame_past_core(pair, last)), frame_margin(pair, 0)))
        return VERDICT_UNSURE;
    if (vec_dot(deepest, deepest) >= inner * inner) return VERDICT_MISS;

    const Vec nearest = vec_along(from, move, middle);
    const float half = sqrtf(positive_part(radius * radius - vec_dot(nearest, nearest)) / speed);
    const float fraction = minf(positive_part(middle - half), 1);
    *impact = (Impact){fraction, vec3_of(vec_unit(vec_along(from, move, fraction))), FEATURE_CURVE};
    return VERDICT_HIT;
}

/* Whether the path goes deep into the round corner of an outline, which is `side` from it at
 * `fraction`, well within its ends. */
ALWAYS_INLINE bool frame_meets_curve(const PairFrame *pair, Gap side, float fraction,
                                     float tolerance, Impact *impact) {
    if (vec_z(frame_furthest(pair)) >= -tolerance || pair->ball + pair->disc <= 2 * tolerance)
        return false;
    const Vec move = vec_mul(pair->move, (Vec){1, 1, 0});
    const Vec from = vec_along(vec_scale(vec_of_parts(side.normal), side.distance + pair->disc),
                               move, -fraction);
    return frame_meet_ball(pair, from, move, true, tolerance, impact) == VERDICT_HIT;
}

/* Two circles or two spheres. */
ALWAYS_INLINE Verdict frame_try_balls(const PairFrame *pair, float tolerance, Impact *impact) {
    const Vec width = vec_negate(vec_add(pair->below, pair->above));
    if (vec_x(width) + vec_y(width) + pair->disc > 0 ||
        (vec_z(width) > 0 && vec_z(width) < ENDLESS) || pair->ball <= 2 * tolerance ||
        4 * frame_margin(pair, 0) > tolerance)
        return VERDICT_UNSURE;
    const Axes round = vec_less(width, vec_splat(ENDLESS));
    return frame_meet_ball(pair, vec_select(round, pair->above, VEC_ZERO),
                           vec_select(round, pair->move, VEC_ZERO), true, tolerance, impact);
}

/* A path that starts beside a corner or an edge of the core. */
ALWAYS_INLINE Verdict frame_try_corner(const PairFrame *pair, float tolerance, Impact *impact) {
    const Vec below = pair->below, above = pair->above;
    const Vec out =
        vec_select(vec_less(vec_add(below, above), VEC_ZERO), vec_max(below, above), vec_splat(1));
    const Axes beside = vec_less(VEC_ZERO, out);
    const uint32_t bits = axes_bits(beside);
    if (!(bits & (bits - 1)) || (pair->disc > 0 && vec_z(frame_furthest(pair)) >= -tolerance))
        return VERDICT_UNSURE;
    return frame_meet_ball(pair, frame_past_core(pair, 0), vec_select(beside, pair->move, VEC_ZERO),
                           false, tolerance, impact);
}

#endif
