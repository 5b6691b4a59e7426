/* The reference for contact points, in doubles. A patch is what a piece has in the plane that
 * touches it from some direction. That is a point, a segment or a polygon, and it is seen along the
 * normal of a contact. */
#ifndef SHOVE_TESTS_PATCH_H
#define SHOVE_TESTS_PATCH_H

#include "geometry/support.h"

enum { PATCH_MAX_POINTS = 2 * SHOVE_MAX_CONVEX_POINTS + 8 }; /* each cut can add one */

/* Three unit vectors at right angles. */
typedef struct ContactFrame {
    Wide3 normal, u, v;
    double z_ends[2]; /* where an endless piece is cut off, as seen from b */
} ContactFrame;

typedef struct Patch {
    Wide2 points[PATCH_MAX_POINTS + 1]; /* along u and v, from b's origin */
    uint32_t count;
    double miss; /* how far it has been from what it was cut to */
} Patch;

ALWAYS_INLINE Wide3 patch_lift(const ContactFrame *frame, Wide2 point, double height) {
    return wide3_along(wide3_along(wide3_scale(frame->u, point.x), frame->v, point.y),
                       frame->normal, height);
}

ContactFrame patch_frame(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal);

/* Cuts b's patch down to a's. Each faces its own of two unit `ways`, a's first. False if they have
 * nothing in common; what is left is then the nearest part of b's. */
bool patch_share(const Convex *a, const Convex *b, Vec3 offset, const ContactFrame *frame,
                 const Wide3 ways[2], Patch *shared);

#endif
