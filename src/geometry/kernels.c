/* The kernels follow obstacle.c and sweep.c, in floats. What floats cannot settle to well within
 * the tolerance goes to those, as does every kind of piece that kernel_family() does not name. */
#include "geometry/kernels.h"

#include "geometry/clip.h"
#include "geometry/column.h"
#include "geometry/parting.h"
#include "geometry/rims.h"
#include "geometry/segments.h"
#include "geometry/triangle.h"

_Static_assert(FORM_BOX == 0 && sizeof(Convex) == 32, "box_heads() reads heads as eight words");

#define LANES_TEMPLATE "geometry/box_gap_kernel.h"
#include "base/lanes_each.h"

/* One lane of what a batch runs, so that the two agree. */
ALWAYS_INLINE Gap kernel_box_gap(const PairFrame *pair, Vec below, Vec above, Gap *side) {
    const Vec3 sides[2] = {vec3_of(below), vec3_of(above)};
    const BoxGap_scalar gap =
        box_gap_scalar(AS_GLM3(sides[0]), AS_GLM3(sides[1]), pair->disc, pair->ball);
    *side = (Gap){gap.side, {gap.side_normal[0], gap.side_normal[1], 0}, false};
    return (Gap){gap.distance, vec3_from_glm(gap.normal), gap.curved};
}

#define LANES_TEMPLATE "geometry/facets_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/rims_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/column_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/parting_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/parting_gap_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/triangle_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/pair_kernel.h"
#include "base/lanes_each.h"

ALWAYS_INLINE bool kernel_are_boxes(const Convex *a, const Convex *b) {
    return !(kernel_key(a) | kernel_key(b));
}

ALWAYS_INLINE bool kernel_meets_plate(const Convex *a, const Convex *b) {
    return triangle_takes(a, b) && triangle_knows(a);
}

/* Doubles and the slanted kernel each need much of the stack, so one follows the other. */
OUTLINED static Gap kernel_other_gap(shove_simd path, const Convex *a, const Convex *b, Vec offset,
                                     float enough) {
    if (pieces_are_slanted(a, b)) {
        const Gap gap = LANES_PICK(path, pair_gap_slanted)(a, b, offset, enough, false);
        if (gap.distance > -ENDLESS / 2) return gap;
    }
    return triangle_takes(a, b) ? triangle_gap(a, b, vec3_of(offset), enough)
                                : convex_gap(a, b, vec3_of(offset));
}

ALWAYS_INLINE Gap kernel_pair_gap(shove_simd path, const Convex *a, const Convex *b, Vec offset,
                                  float enough) {
    if (kernel_meets_plate(a, b)) return LANES_PICK(path, plate_gap)(a, b, offset, enough);
    if (kernel_are_plain(a, b)) return LANES_PICK(path, pair_gap_plain)(a, b, offset, enough);
    uint32_t axis;
    const Family family = kernel_family(a, b, &axis);
    if (family == FAMILY_OTHER) return kernel_other_gap(path, a, b, offset, enough);
    if (family == FAMILY_COLUMN)
        return LANES_PICK(path, pair_gap_column)(a, b, offset, enough, axis);
    return LANES_PICK(path, pair_gap_along)(a, b, offset, enough, axis, family);
}

Gap kernel_gap_within(shove_simd path, const Convex *a, const Convex *b, Vec3 offset,
                      float enough) {
    if (!kernel_are_boxes(a, b)) return kernel_pair_gap(path, a, b, vec_of(offset), enough);
    const PairFrame pair = frame_pair(a, b, vec_of(offset), VEC_ZERO, false);
    Gap side;
    return kernel_box_gap(&pair, pair.below, pair.above, &side);
}

Gap kernel_parting(shove_simd path, const Convex *a, const Convex *b, Vec3 offset, float enough) {
    const Gap gap = a->kind == FORM_POLYHEDRON && b->kind == FORM_POLYHEDRON
                        ? LANES_PICK(path, pair_gap_slanted)(a, b, vec_of(offset), enough, true)
                        : GAP_UNSURE;
    return gap.distance > -ENDLESS / 2 ? gap : kernel_gap_within(path, a, b, offset, enough);
}

OUTLINED static bool kernel_other_sweep(shove_simd path, const Convex *a, const Convex *b,
                                        Vec offset, Vec move, float tolerance, Impact *impact) {
    const Verdict verdict =
        pieces_are_slanted(a, b)
            ? LANES_PICK(path, pair_sweep_slanted)(a, b, offset, move, tolerance, impact)
            : VERDICT_UNSURE;
    return verdict == VERDICT_UNSURE
               ? convex_sweep(a, b, vec3_of(offset), vec3_of(move), tolerance, impact)
               : verdict == VERDICT_HIT;
}

bool kernel_sweep(shove_simd path, const Convex *a, const Convex *b, Vec3 offset, Vec3 move,
                  float tolerance, Impact *impact) {
    const Vec from = vec_of(offset), by = vec_of(move);
    if (kernel_are_boxes(a, b))
        return LANES_PICK(path, pair_sweep_boxes)(a, b, from, by, tolerance, impact);
    if (kernel_meets_plate(a, b))
        return LANES_PICK(path, plate_sweep)(a, b, from, by, tolerance, impact);
    if (kernel_are_plain(a, b))
        return LANES_PICK(path, pair_sweep_plain)(a, b, from, by, tolerance, impact);
    uint32_t axis;
    const Family family = kernel_family(a, b, &axis);
    if (family == FAMILY_OTHER) return kernel_other_sweep(path, a, b, from, by, tolerance, impact);
    if (family == FAMILY_COLUMN)
        return LANES_PICK(path, pair_sweep_column)(a, b, from, by, tolerance, impact, axis);
    return LANES_PICK(path, pair_sweep_along)(a, b, from, by, tolerance, impact, axis, family);
}

Gap query_gap(const Convex *a, const Convex *b, Vec3 offset) {
    if (a->kind != FORM_POLYHEDRON && b->kind != FORM_POLYHEDRON) return convex_gap(a, b, offset);
    return kernel_gap(SIMD_ALWAYS, a, b, offset);
}

bool query_sweep(const Convex *a, const Convex *b, Vec3 offset, Vec3 move, float tolerance,
                 Impact *impact) {
    if (a->kind != FORM_POLYHEDRON && b->kind != FORM_POLYHEDRON)
        return convex_sweep(a, b, offset, move, tolerance, impact);
    return kernel_sweep(SIMD_ALWAYS, a, b, offset, move, tolerance, impact);
}

/* What follows the head, as far as an octagon goes. */
ALWAYS_INLINE void convex_prefetch(const Convex *piece) {
    PREFETCH_PAST(piece, 64);
    PREFETCH_PAST(piece, PRISM_SIZE(MAX_LANES) - 32);
    PREFETCH_PAST(piece, PRISM_SIZE(MAX_LANES) - 1);
}

void kernel_gaps(shove_simd path, GapBatch *batch) {
    for (uint32_t i = batch->count; i < lanes_padded(batch->count); i++) {
        batch->a[i] = batch->a[0];
        batch->b[i] = batch->b[0];
        batch->enough[i] = 0;
        for (uint32_t axis = 0; axis < 3; axis++) batch->offset[axis][i] = 0;
    }
    uint32_t others[GAP_BATCH + MAX_LANES];
    const uint32_t count = LANES_PICK(path, box_gaps)(batch, others);
    for (uint32_t k = 0; k < count; k++) {
        convex_prefetch(batch->a[others[k]]);
        convex_prefetch(batch->b[others[k]]);
    }
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t i = others[k];
        const Vec offset = {batch->offset[0][i], batch->offset[1][i], batch->offset[2][i]};
        const Gap gap = kernel_pair_gap(path, batch->a[i], batch->b[i], offset, batch->enough[i]);
        batch->distance[i] = gap.distance;
        batch->normal[0][i] = gap.normal.x;
        batch->normal[1][i] = gap.normal.y;
        batch->normal[2][i] = gap.normal.z;
        batch->curved[i] = gap.curved;
    }
}

float kernel_reach(const Convex *a, const Convex *b, Vec3 normal) {
    return frame_reach(b, vec_of(normal)) + frame_reach(a, vec_negate(vec_of(normal)));
}
