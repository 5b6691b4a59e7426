/* Where two FORM_BOX pieces touch: the case of convex_contact_point() that is worth inlining. */
#ifndef SHOVE_CONTACT_H
#define SHOVE_CONTACT_H

#include "geometry/build.h"

/* Takes any part of a normal past the end of any span. */
#define CONTACT_LEVER 1e30f

/* Along one axis, the end of b's span that `way` points to. With no way, the middle of what the two
 * spans share, or the end of b's that is nearest to a's. */
ALWAYS_INLINE float contact_on_span(float a_low, float a_high, float b_low, float b_high,
                                    float way) {
    const float middle = 0.5f * (maxf(a_low, b_low) + minf(a_high, b_high));
    return clampf(middle + way * CONTACT_LEVER, b_low, b_high);
}

/* With a normal of zero, it serves any pieces. */
ALWAYS_INLINE Vec3 contact_of_boxes(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal) {
    const Aabb own = aabb_shift(a->core, offset), *other = &b->core;
    if (convex_is_endless(a) || convex_is_endless(b)) normal.z = 0;
    const Vec3 on_core = {
        contact_on_span(own.min.x, own.max.x, other->min.x, other->max.x, normal.x),
        contact_on_span(own.min.y, own.max.y, other->min.y, other->max.y, normal.y),
        convex_is_endless(a) && convex_is_endless(b)
            ? 0
            : contact_on_span(own.min.z, own.max.z, other->min.z, other->max.z, normal.z)};
    return vec3_along(on_core, normal, b->radius);
}

#endif
