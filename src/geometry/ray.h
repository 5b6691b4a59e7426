/* A ray against one convex piece. */
#ifndef SHOVE_RAY_H
#define SHOVE_RAY_H

#include "geometry/build.h"
#include "geometry/wide.h"

/* The two ways to answer convex_ray(): quickly and in the plane, or for any ray and any piece. */
INTERNAL Verdict ray_cross(const Convex *piece, Wide2 from, Wide2 move, Impact *impact);
INTERNAL bool sweep_ray(const Convex *convex, Vec3 from, Vec3 move, bool flat, Impact *impact);

/* One in space, at a bare triangle. */
INTERNAL bool ray_cross_triangle(const Convex *piece, Vec3 from, Vec3 move, Impact *impact);

/* A ray from `from`, relative to the piece. One that starts strictly inside hits with
 * FEATURE_INSIDE. A `flat` ray has no z and meets the piece's footprint. One that runs down the
 * seam between two pieces hits at least one of them. */
ALWAYS_INLINE bool convex_ray(const Convex *convex, Vec3 from, Vec3 move, bool flat,
                              Impact *impact) {
    if (flat || convex_is_endless(convex)) {
        const Verdict verdict =
            ray_cross(convex, (Wide2){from.x, from.y}, (Wide2){move.x, move.y}, impact);
        if (verdict != VERDICT_UNSURE) return verdict == VERDICT_HIT;
    } else if (convex_is_triangle(convex) && convex->radius == 0) {
        return ray_cross_triangle(convex, from, move, impact);
    }
    return sweep_ray(convex, from, move, flat, impact);
}

#endif
