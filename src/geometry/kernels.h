/* The table of narrowphase kernels: all that the step asks about two pieces.
 *
 * The kinds of the two pieces choose a kernel, and nothing else does. Every path gives the same
 * bits, and a pair gives the same bits alone as in a batch. `path` is resolved. */
#ifndef SHOVE_KERNELS_H
#define SHOVE_KERNELS_H

#include "base/vec_lanes.h"
#include "geometry/convex.h"

/* As convex_sweep(), to within the rounding of floats. One that a plane shows to miss may tell of
 * it, to spare the next: the feature is then FEATURE_CLEAR, and the fraction is how far apart they
 * start along the normal. */
INTERNAL bool kernel_sweep(shove_simd path, const Convex *a, const Convex *b, Vec3 offset,
                           Vec3 move, float tolerance, Impact *impact);

/* As convex_gap(), likewise. A pair that is more than `enough` apart may get a smaller gap, which
 * is still above that, along a normal that parts them by as much. */
INTERNAL Gap kernel_gap_within(shove_simd path, const Convex *a, const Convex *b, Vec3 offset,
                               float enough);

ALWAYS_INLINE Gap kernel_gap(shove_simd path, const Convex *a, const Convex *b, Vec3 offset) {
    return kernel_gap_within(path, a, b, offset, ENDLESS);
}

/* As kernel_gap_within(), but two polyhedra that are apart get the gap along a face or across two
 * edges, which between corners is less than their distance. */
INTERNAL Gap kernel_parting(shove_simd path, const Convex *a, const Convex *b, Vec3 offset,
                            float enough);

/* For queries, which work in doubles. Those take ten to forty times as long for a polyhedron, so
 * that goes to its kernel. */
INTERNAL Gap query_gap(const Convex *a, const Convex *b, Vec3 offset);
INTERNAL bool query_sweep(const Convex *a, const Convex *b, Vec3 offset, Vec3 move, float tolerance,
                          Impact *impact);

/* How far a's origin is from b's along a unit normal when the two are flush on that side. */
INTERNAL float kernel_reach(const Convex *a, const Convex *b, Vec3 normal);

/* How far its bounds are outside those of its core. */
ALWAYS_INLINE Vec form_rounding(const Form *form) {
    static const Vec rounded[] = {{1, 1, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    return vec_scale(rounded[(form->kind == FORM_PRISM) * (form->axis + 1u)], form->radius);
}

/* form_bounds(), in registers. */
ALWAYS_INLINE Extent form_extent(const Form *form) {
    const Vec rounding = form_rounding(form);
    return (Extent){vec_sub(vec_load_padded(&form->core.min), rounding),
                    vec_add(vec_load(&form->core.max), rounding)};
}

enum { GAP_BATCH = 128 };

/* Pairs of any kinds, and their gaps. */
typedef struct GapBatch {
    uint32_t count;
    const Convex *a[GAP_BATCH], *b[GAP_BATCH];
    float offset[3][GAP_BATCH];
    float enough[GAP_BATCH]; /* as for kernel_gap_within() */
    float distance[GAP_BATCH], normal[3][GAP_BATCH];
    uint32_t curved[GAP_BATCH]; /* 0 or 1 */
} GapBatch;

/* Fills in the gaps. It may write to every array past `count`. */
INTERNAL void kernel_gaps(shove_simd path, GapBatch *batch);

#endif
