/* The extremes of a piece. */
#ifndef SHOVE_SUPPORT_H
#define SHOVE_SUPPORT_H

#include "geometry/polyhedron.h"
#include "geometry/wide.h"

/* A piece is rounded by a ball, or a prism by a disc in its own plane. */
ALWAYS_INLINE double convex_ball(const Convex *c) { return c->kind == FORM_PRISM ? 0 : c->radius; }
ALWAYS_INLINE double convex_disc(const Convex *c) { return c->kind == FORM_PRISM ? c->radius : 0; }

/* Whether it is an extrusion with a curved side, whose ends have curved rims. */
ALWAYS_INLINE bool convex_has_rim(const Convex *c) {
    return c->kind == FORM_ELLIPSE || convex_disc(c) > 0;
}

#define PATCH_THICKNESS 0x1p-18f /* as a share of a piece's size */

/* A patch is what a piece has in a plane that touches it. This near to that allows for rounding. */
ALWAYS_INLINE float patch_thickness(const Convex *convex) {
    Vec3 extent = vec3_max(vec3_abs(convex->core.min), vec3_abs(convex->core.max));
    if (convex_is_endless(convex)) extent.z = 0;
    return PATCH_THICKNESS * (vec3_largest(extent) + convex->radius);
}

/* A point that is furthest along `direction`, of the piece with its disc but not its ball. */
INTERNAL Wide3 support_point(const Convex *convex, const Wide3 *direction);

typedef struct Shadow {
    double low, high;
} Shadow;

ALWAYS_INLINE Shadow shadow_with(Shadow shadow, double at) {
    return (Shadow){wide_min(at, shadow.low), wide_max(at, shadow.high)};
}

/* What the same covers along a unit direction. */
INTERNAL Shadow support_shadow(const Convex *convex, const Wide3 *direction);

/* Room for a footprint. */
typedef struct Footprint {
    Convex head;
    Corner corners[COLUMN_POINTS];
} Footprint;

/* What an endless piece meets of this one: a box, an ellipse or a prism along z. */
INTERNAL const Convex *support_footprint(const Convex *convex, Footprint *room);

/* Replaces an endless piece that meets one with ends by a copy with ends too, which are too far to
 * be the way out if the offset has no z. False for any other pair. */
INTERNAL bool support_cut(const Convex **a, const Convex **b, ConvexStorage *room);

#endif
