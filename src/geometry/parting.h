/* Separating axes for two slanted pieces.
 *
 * The gap is the greatest separation along any direction, and a sweep is clipped by the planes of
 * the same directions. So the kernel proposes those that can matter and measures them on lanes: the
 * faces, each pair of edges, and then the ways round corners and curves. A needless one does no
 * harm. */
#ifndef SHOVE_PARTING_H
#define SHOVE_PARTING_H

#include "geometry/clip.h"
#include "geometry/column.h"
#include "geometry/kernels.h"
#include "geometry/slant.h"
#include "geometry/triangle.h"

/* A part of a normal that is this small is rounding. */
#define PARTING_LEAST_PART 0x1p-22f

/* Deeper in a cylinder than this share of its radius or half its height, an edge may have a shorter
 * way out than that past the nearer rim. */
#define PARTING_RIM_DEPTH 0.125f

/* Whether this kernel is for a pair that has no other. */
ALWAYS_INLINE bool pieces_are_slanted(const Convex *a, const Convex *b) {
    return (convex_is_slanted(a) || convex_is_slanted(b)) && !convex_is_endless(a) &&
           !convex_is_endless(b);
}

/* ---- What the bounds tell: all about a piece over the middle of a floor, however large ---- */

/* The frame of the bounds, grown by the pieces' balls and discs. */
ALWAYS_INLINE PairFrame frame_of_bounds(const PairFrame *pair) {
    PairFrame whole = *pair;
    const Vec rounding = vec_add(form_rounding(pair->a), form_rounding(pair->b));
    whole.below = vec_sub(pair->below, rounding);
    whole.above = vec_sub(pair->above, rounding);
    whole.ball = whole.disc = 0;
    return whole;
}

/* How far within those bounds the other piece is all over a face of a box that has no ball. */
ALWAYS_INLINE Vec frame_face_inset(const PairFrame *pair) {
    const Convex *other = pair->b->kind == FORM_BOX && pair->b->radius == 0   ? pair->a
                          : pair->a->kind == FORM_BOX && pair->a->radius == 0 ? pair->b
                                                                              : NULL;
    return other ? vec_along(frame_size_of(other), form_rounding(other), 2) : vec_splat(ENDLESS);
}

ALWAYS_INLINE bool frame_lies_flat(const PairFrame *pair, Gap *gap) {
    if (pair->a->kind != FORM_BOX && pair->b->kind != FORM_BOX) return false;
    const PairFrame whole = frame_of_bounds(pair);
    const Vec gaps = vec_max(whole.below, whole.above);
    const float distance = vec_largest(gaps);
    const Vec axis = vec_first_axis(vec_same(gaps, vec_splat(distance)));
    const Vec over = vec_along(vec_add(gaps, frame_face_inset(pair)), axis, -4 * ENDLESS);
    *gap = (Gap){distance,
                 vec3_of(vec_select(vec_less(whole.below, whole.above), axis, vec_negate(axis))),
                 false};
    return vec_largest(over) <= minf(distance, 0) && vec_largest(frame_face_inset(pair)) < ENDLESS;
}

ALWAYS_INLINE bool frame_misses_bounds(const PairFrame *pair, float tolerance) {
    const PairFrame whole = frame_of_bounds(pair);
    return frame_try_bounds(&whole, tolerance) == VERDICT_MISS;
}

ALWAYS_INLINE bool frame_lands_flat(const PairFrame *pair, float tolerance, Impact *impact) {
    const PairFrame whole = frame_of_bounds(pair);
    const Vec inset = vec_add(frame_face_inset(pair), vec_splat(CLIP_CLEAR * tolerance));
    return frame_hits_flat(&whole, (Extent){inset, inset}, tolerance, impact);
}

/* ---- The pair ---- */

/* A pair in the order of their kinds. */
typedef struct SlantPair {
    const Slant *a, *b;
    Vec apart; /* from b's origin to a's */
    bool swapped;
    bool flat;  /* the way round a corner is not wanted */
    float size; /* the greatest length in it */
    Slant slants[2];
    PolyhedronRoom rooms[2];
} SlantPair;

ALWAYS_INLINE bool slant_pair(const PairFrame *frame, SlantPair *pair) {
    if (!slant_of(frame->a, VEC_ZERO, pair->rooms, pair->slants) ||
        !slant_of(frame->b, frame->offset, pair->rooms + 1, pair->slants + 1))
        return false;
    pair->swapped = pair->slants[0].kind > pair->slants[1].kind;
    pair->flat = false;
    pair->a = pair->slants + pair->swapped;
    pair->b = pair->slants + !pair->swapped;
    pair->apart = vec_sub(pair->a->origin, pair->b->origin);
    pair->size = maxf(-vec_least(vec_min(frame->below, frame->above)) + frame->disc,
                      vec_size(vec_max(vec_abs(pair->a->origin), vec_abs(pair->b->origin))));
    return pair->b->kind != SLANT_POINT &&
           (pair->a->kind != pair->b->kind ||
            (pair->a->kind != SLANT_CYLINDER && pair->a->kind != SLANT_TRIANGLE));
}

/* Whether the obstacle may be too thin to get deep into, which has rules of its own. */
ALWAYS_INLINE bool slant_may_be_sheet(const SlantPair *pair, float ball, float tolerance) {
    return ball <= 2 * tolerance && !slant_is_thick(pair->a, 2 * tolerance) &&
           !slant_is_thick(pair->b, 2 * tolerance) && pair->a->kind != SLANT_POLYHEDRON;
}

/* The way out for the piece that was given first. One that is along an axis is exactly so. */
ALWAYS_INLINE Vec3 slant_normal(const SlantPair *pair, Vec3 normal) {
    const Vec way = vec_flipped(vec_of(normal), pair->swapped);
    const Axes counts = vec_less(vec_splat(PARTING_LEAST_PART), vec_abs(way));
    const uint32_t bits = axes_bits(counts);
    return vec3_of(bits & (bits - 1) ? way : vec_unit(vec_select(counts, way, VEC_ZERO)));
}

typedef struct Parting {
    const Slant *a, *b;
    Vec apart;
    Gap best; /* of the cores */
    /* For a sweep: */
    Clipping *clip;
    Vec move;
    float ball;
    bool misses;
    /* Directions that wait to be measured. Their number is the same on every path, so ties are. */
    uint32_t count;
    Vec3 ways[MAX_LANES];
} Parting;

ALWAYS_INLINE void parting_begin(Parting *parting, const SlantPair *pair, Vec apart) {
    parting->a = pair->a;
    parting->b = pair->b;
    parting->apart = apart;
    parting->best = (Gap){-ENDLESS, VEC3_ZERO, false};
    parting->clip = NULL;
    parting->misses = false;
    parting->count = 0;
    LANES_UNROLL for (uint32_t i = 0; i < MAX_LANES; i++) parting->ways[i] = VEC3_ZERO;
}

/* A polyhedron has more faces than a Clipping can hold, but a path leaves most of them behind. */
static inline void parting_clip_by(Clipping *clip, Vec3 normal, float height, float rise) {
    if (clip->count == COUNT_OF(clip->entered)) {
        uint32_t kept = 0;
        for (const ClipFace *face = clip->entered; face < clip->entered + clip->count; face++)
            if (face->height + clip->touch * face->rise >= -clip->tolerance)
                clip->entered[kept++] = *face;
        clip->count = kept < clip->count ? kept : kept - 1;
    }
    clip_by(clip, normal, height, rise);
}

/* The gap along the normal of the triangle b, on the side of a, and a's nearest point there. */
ALWAYS_INLINE Gap parting_over_triangle(const Slant *a, const Slant *b, Vec apart, Vec *foot) {
    const Vec within = a->kind == SLANT_POLYHEDRON
                           ? vec_add(apart, vec_load_padded(polyhedron_vertices(a->polyhedron)))
                           : apart;
    const Vec normal = vec_flipped(b->normal, vec_dot(b->normal, within) < 0);
    *foot = vec_add(apart, slant_support(a, vec_negate(normal)));
    return (Gap){vec_dot(normal, *foot), vec3_of(normal), false};
}

/* Whether that is the true gap. A foot that has sunk in must be far from the edges, and have a
 * piece that stands well up from it. */
ALWAYS_INLINE bool parting_rests_on_triangle(const Slant *a, const Slant *b, Vec apart, Gap gap,
                                             Vec foot) {
    if (!slant_is_under(b, foot, 64 * positive_part(-gap.distance))) return false;
    if (gap.distance >= 0) return true;
    const Vec normal = vec_of(gap.normal), top = vec_add(apart, slant_support(a, normal));
    return vec_dot(normal, top) > vec_size(vec_sub(top, foot)) / 16 - gap.distance;
}

/* What meets a triangle's edge within TRIANGLE_LIP of its face meets that face. */
static inline void parting_pass_lip(const SlantPair *pair, Vec move, float tolerance,
                                    Impact *impact) {
    Vec foot;
    const Gap plane = parting_over_triangle(pair->a, pair->b, pair->apart, &foot);
    const float fall = -vec_dot(vec_of(plane.normal), move);
    if (impact->feature == FEATURE_INSIDE || fall <= 0 || plane.distance < -tolerance ||
        plane.distance - fall * impact->fraction < -TRIANGLE_LIP * tolerance)
        return;
    if (vec3_dot(impact->normal, plane.normal) < CLIP_SAME_FACE) impact->feature = FEATURE_CORNER;
    impact->normal = plane.normal;
}

/* Takes off what rounding has left along an edge, of a way that leaves it at this share. */
ALWAYS_INLINE Vec parting_square_to(Vec away, Vec run, float share) {
    const float along = vec_dot(away, run);
    if ((share == 0 && along <= 0) || (share == 1 && along >= 0)) return away;
    return vec_along(away, run, -along / maxf(vec_dot(run, run), KERNEL_TINY));
}

/* Of some points, that which is nearest to a cylinder's axis, and that which is nearest to it. */
typedef struct RimPoints {
    Vec points[2];
    float squares[2];
} RimPoints;

ALWAYS_INLINE void parting_note_point(const Slant *cylinder, Vec point, RimPoints *nearest) {
    const Vec at = slant_in_frame(cylinder, point);
    const float level = vec_y(at) * vec_y(at) + vec_z(at) * vec_z(at);
    const float out = positive_part(sqrtf(level) - cylinder->halves[1]);
    const float over = positive_part(fabsf(vec_x(at)) - cylinder->halves[0]);
    const float squares[2] = {level, out * out + over * over};
    LANES_UNROLL for (uint32_t i = 0; i < 2; i++) {
        const Axes nearer = vec_less(vec_splat(squares[i]), vec_splat(nearest->squares[i]));
        nearest->points[i] = vec_select(nearer, point, nearest->points[i]);
        nearest->squares[i] = minf(squares[i], nearest->squares[i]);
    }
}

/* From an edge to a rim of a cylinder, or to its side if the edge runs along that. `which` is 1 for
 * the nearer rim and -1 for the other. */
static inline Vec parting_way_to_rim(const Slant *cylinder, SlantEdge edge, Vec center,
                                     float which) {
    const Vec run = vec_cycled(slant_in_frame(cylinder, edge.run)); /* with the axis as z */
    Vec point = vec_cycled(slant_in_frame(cylinder, vec_sub(center, edge.from)));
    Vec way = vec_mul(point, (Vec){1, 1, 0});
    const Vec level = {vec_y(run), -vec_x(run), 0};
    if (vec_size(level) > PARTING_LEAST_PART * vec_size(run) + KERNEL_TINY) {
        const Vec side = vec_unit(level), up = vec_cross(side, run);
        const Vec flip = vec_splat(which * copysignf(1, vec_dot(up, point))),
                  mirror = {1, 1, vec_x(flip)};
        point = vec_sub(vec_mul(point, mirror), (Vec){0, 0, cylinder->halves[0]});
        way = vec_mul(vec_of_parts(column_way_to_rim(vec3_of(side),
                                                     vec3_of(vec_mul(vec_mul(up, flip), mirror)),
                                                     vec3_of(point), cylinder->halves[1])),
                      mirror);
    }
    return parting_square_to(slant_from_frame(cylinder, vec_cycled(vec_cycled(way))), edge.run,
                             0.5f);
}

#endif
