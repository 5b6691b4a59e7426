/* A path clipped by flat faces, in floats: what sweep.c does with slabs, for the kernels. */
#ifndef SHOVE_CLIP_H
#define SHOVE_CLIP_H

#include "geometry/pair_frame.h"

/* Normals nearer than this, as a cosine, belong to one face that rounding has doubled. */
#define CLIP_SAME_FACE (1 - 0x1p-20f)
/* Normals that differ by no more than this are the same, all along any move. */
#define CLIP_SAME_NORMAL 0x1p-20f
/* So many tolerances from a face's edges, any other face is more than a tolerance behind. */
#define CLIP_CLEAR 1024

/* Unit normals, and how high the start is above the obstacle's core along each, as rows that are
 * padded to whole registers. An outline has no z. */
typedef struct Facets {
    const float *x, *y, *z, *height;
    uint32_t count;
} Facets;

/* Takes `at` over each register of them. There are most often two. */
#if defined(__GNUC__) && !defined(__TINYC__)
#define FACETS_UNROLL _Pragma("GCC unroll 2")
#else
#define FACETS_UNROLL
#endif
#define FOR_FACETS(faces) FACETS_UNROLL for (uint32_t at = 0; at < (faces).count; at += LANE_COUNT)

enum { FACET_BITS = 64 };

/* As many as a set can hold, from one on. */
ALWAYS_INLINE Facets facets_from(Facets all, uint32_t at) {
    return (Facets){all.x + at, all.y + at, all.z ? all.z + at : NULL, all.height + at,
                    all.count - at < FACET_BITS ? all.count - at : FACET_BITS};
}

ALWAYS_INLINE Vec facets_normal(Facets faces, uint32_t i) {
    return (Vec){faces.x[i], faces.y[i], faces.z ? faces.z[i] : 0};
}

typedef struct ClipFace {
    Vec3 normal;
    float height, rise; /* of the start above it, and what the move adds */
} ClipFace;

typedef struct Clipping {
    float tolerance;
    float touch;        /* where the path meets the last face */
    float enter, leave; /* where it is more than the tolerance behind them all */
    uint32_t count;
    ClipFace entered[2 * SHOVE_MAX_CONVEX_POINTS + 2];
} Clipping;

ALWAYS_INLINE void clip_begin(Clipping *clip, float tolerance) {
    clip->tolerance = tolerance;
    clip->touch = clip->enter = 0;
    clip->leave = 1;
    clip->count = 0;
}

ALWAYS_INLINE void clip_by(Clipping *clip, Vec3 normal, float height, float rise) {
    const float start = height + clip->tolerance, end = start + rise;
    if (start < 0) {
        if (end > 0) clip->leave = minf(clip->leave, start / -rise);
    } else if (end < 0) {
        clip->touch = maxf(height / -rise, clip->touch);
        clip->enter = maxf(start / -rise, clip->enter);
        clip->entered[clip->count++] = (ClipFace){normal, height, rise};
    } else {
        clip->leave = 0;
    }
}

ALWAYS_INLINE void clip_by_ends(Clipping *clip, const PairFrame *pair) {
    if (vec_z(pair->above) < -ENDLESS / 2) return;
    clip_by(clip, (Vec3){0, 0, 1}, vec_z(pair->above) - pair->ball, vec_z(pair->move));
    clip_by(clip, (Vec3){0, 0, -1}, vec_z(pair->below) - pair->ball, -vec_z(pair->move));
}

/* Those of the bounds, unless the path stays well within them. */
ALWAYS_INLINE void clip_by_sides(Clipping *clip, const PairFrame *pair) {
    const Vec radius = vec_splat(pair->ball + pair->disc), move = pair->move;
    const Vec above = vec_sub(pair->above, radius), below = vec_sub(pair->below, radius);
    const Vec most = vec_add(vec_max(above, below), vec_abs(move));
    const uint32_t near = axes_bits(vec_less(vec_splat(-2 * clip->tolerance), most));
    if (near & 2) {
        clip_by(clip, (Vec3){0, 1, 0}, vec_y(above), vec_y(move));
        clip_by(clip, (Vec3){0, -1, 0}, vec_y(below), -vec_y(move));
    }
    if (near & 1) {
        clip_by(clip, (Vec3){1, 0, 0}, vec_x(above), vec_x(move));
        clip_by(clip, (Vec3){-1, 0, 0}, vec_x(below), -vec_x(move));
    }
}

/* A disc leaves a corner only where an end meets the side. This keeps the end, which was clipped
 * first, and puts the side's tangent at `fraction` in the place of the rest. */
ALWAYS_INLINE void clip_keep_rim(Clipping *clip, Gap side, Vec3 move, float fraction) {
    clip->count = clip->count > 0 && clip->entered[0].normal.z != 0;
    const float rise = vec3_dot(side.normal, move);
    if (rise < 0)
        clip->entered[clip->count++] =
            (ClipFace){side.normal, side.distance - fraction * rise, rise};
}

/* Whether one face's score beats another's. Ties go to y and then to x, as in a mirror image. */
ALWAYS_INLINE bool clip_beats(float score, Vec3 normal, float other_score, Vec3 other) {
    if (score != other_score) return score > other_score;
    return 2 * fabsf(normal.y) + fabsf(normal.x) > 2 * fabsf(other.y) + fabsf(other.x);
}

/* A touch of `surface`, or of a corner if other faces are within the tolerance too. */
ALWAYS_INLINE Impact clip_settle(const Clipping *clip, float fraction, ClipFace surface,
                                 Feature feature) {
    ClipFace gentlest = surface;
    for (const ClipFace *face = clip->entered; face < clip->entered + clip->count; face++) {
        if (face->height + fraction * face->rise < -clip->tolerance) continue;
        if (vec3_dot(face->normal, surface.normal) < CLIP_SAME_FACE) feature = FEATURE_CORNER;
        if (clip_beats(face->rise, face->normal, gentlest.rise, gentlest.normal)) gentlest = *face;
    }
    return (Impact){fraction, feature == FEATURE_CORNER ? gentlest.normal : surface.normal,
                    feature};
}

/* The hit on an obstacle that is all faces, of which the path has entered some. */
ALWAYS_INLINE Impact clip_impact(const Clipping *clip) {
    const ClipFace *last = clip->entered;
    if (clip->count == 1) return (Impact){clip->touch, last->normal, FEATURE_FACE};
    for (const ClipFace *face = last + 1; face < clip->entered + clip->count; face++)
        if (clip_beats(face->height + clip->touch * face->rise, face->normal,
                       last->height + clip->touch * last->rise, last->normal))
            last = face;
    return clip_settle(clip, clip->touch, *last, FEATURE_FACE);
}

#endif
