/* Two sharp boxes along the axes, in the coordinates of the first one's position.
 *
 * The second box, grown by the first, is a zone that the position must stay out of. A test compares
 * the position with a side of the zone, and a push assigns it that very number, so a body at rest
 * is exactly flush and needs no tolerance to know it. */
#ifndef SHOVE_ALIGNED_H
#define SHOVE_ALIGNED_H

#include "geometry/convex.h"

ALWAYS_INLINE bool is_sharp_box(const Convex *convex) {
    return convex->kind == FORM_BOX && convex->radius == 0;
}

/* The positions between two, as bounds. */
ALWAYS_INLINE Aabb span_of(Vec3 a, Vec3 b) { return (Aabb){vec3_min(a, b), vec3_max(a, b)}; }

/* The positions at which a body of this extent meets `bounds`. */
ALWAYS_INLINE Aabb zone_of(Aabb bounds, Aabb extent) {
    return (Aabb){vec3_sub(bounds.min, extent.max), vec3_sub(bounds.max, extent.min)};
}

/* On each axis, how far outside the zone a position is; negative within it. */
ALWAYS_INLINE Vec3 zone_gaps(Aabb zone, Vec3 position) {
    return vec3_max(vec3_sub(zone.min, position), vec3_sub(position, zone.max));
}

/* The first of equals. */
ALWAYS_INLINE uint32_t largest_axis(Vec3 v) {
    if (v.x >= v.y && v.x >= v.z) return 0;
    return v.y >= v.z ? 1 : 2;
}

/* A bit for each component above `limit`. */
ALWAYS_INLINE uint32_t axes_above(Vec3 v, float limit) {
    return (uint32_t)(v.x > limit) | (uint32_t)(v.y > limit) << 1 | (uint32_t)(v.z > limit) << 2;
}

ALWAYS_INLINE bool is_one_axis(uint32_t axes) { return axes != 0 && (axes & (axes - 1)) == 0; }

/* The normal of the zone's side that is nearer to the position, on one axis. */
ALWAYS_INLINE Vec3 zone_normal(Aabb zone, Vec3 position, uint32_t axis) {
    const float below = vec3_get(vec3_sub(zone.min, position), axis);
    const float above = vec3_get(vec3_sub(position, zone.max), axis);
    return vec3_with(VEC3_ZERO, axis, below >= above ? -1.0f : 1.0f);
}

/* As convex_sweep(), but any move past a face is a hit, however slight. */
INTERNAL bool zone_sweep(Aabb zone, Vec3 from, Vec3 to, float tolerance, Impact *impact);

/* Whether that hit is so well within a face that a body with this radius meets no curve. */
ALWAYS_INLINE bool zone_hit_is_flat(Aabb zone, float radius, Vec3 from, Vec3 to, float tolerance,
                                    const Impact *impact) {
    const Vec3 gaps = zone_gaps(zone, vec3_along(from, vec3_sub(to, from), impact->fraction));
    return impact->feature == FEATURE_FACE && is_one_axis(axes_above(gaps, -radius - tolerance));
}

/* A body that is rounded by no more than this many tolerances may be a point or a line. */
#define THIN_ROUNDING 4.0f

/* As convex_sweep(), for a FORM_BOX against a sharp one at `origin`, which makes this zone. Well
 * within a face a round body is as a box is, and ends as exactly flush. */
INTERNAL bool box_sweep(const Convex *own, const Convex *box, const Vec3 *origin, const Aabb *zone,
                        const Vec3 *from, const Vec3 *to, float tolerance, Impact *impact);

#endif
