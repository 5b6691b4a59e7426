#include "world/aligned.h"

/* Whether the path is ever more than `tolerance` deep on every axis at once. */
static bool zone_is_pierced(Aabb zone, Vec3 from, Vec3 move, float tolerance) {
    const Vec3 below = vec3_sub(zone.min, from), above = vec3_sub(zone.max, from);
    float enter = 0, leave = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float low = vec3_get(below, axis) + tolerance;
        const float high = vec3_get(above, axis) - tolerance;
        const float step = vec3_get(move, axis);
        if (step == 0 && (low >= 0 || high <= 0)) return false;
        if (step == 0) continue;
        enter = maxf(enter, minf(low / step, high / step));
        leave = minf(leave, maxf(low / step, high / step));
    }
    return enter < leave;
}

bool zone_sweep(Aabb zone, Vec3 from, Vec3 to, float tolerance, Impact *impact) {
    const Vec3 below = vec3_sub(zone.min, from), above = vec3_sub(from, zone.max);
    const Vec3 gaps = vec3_max(below, above), move = vec3_sub(to, from);
    const uint32_t outside = ~axes_above(vec3_negate(gaps), tolerance) & 7;
    if (!outside) {
        *impact = (Impact){0, zone_normal(zone, from, largest_axis(gaps)), FEATURE_INSIDE};
        return true;
    }
    uint32_t entry = 0;
    float fraction = -1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!(outside >> axis & 1)) continue;
        const float step = vec3_get(move, axis), end = vec3_get(to, axis);
        const bool enters = vec3_get(below, axis) >= vec3_get(above, axis)
                                ? step > 0 && end > vec3_get(zone.min, axis)
                                : step < 0 && end < vec3_get(zone.max, axis);
        if (!enters) return false;
        const float time = maxf(vec3_get(gaps, axis), 0) / fabsf(step);
        if (time > fraction) fraction = time, entry = axis;
    }
    const Vec3 depths = vec3_negate(zone_gaps(zone, vec3_along(from, move, fraction)));
    const uint32_t edges = ~axes_above(depths, tolerance) & 7 & ~(1u << entry);
    if (edges && !zone_is_pierced(zone, from, move, tolerance)) return false;

    for (uint32_t axis = 0; axis < 3; axis++)
        if (((edges & outside) >> axis & 1) &&
            fabsf(vec3_get(move, axis)) < fabsf(vec3_get(move, entry)))
            entry = axis;
    *impact =
        (Impact){fraction, zone_normal(zone, from, entry), edges ? FEATURE_CORNER : FEATURE_FACE};
    return true;
}

/* How far one core is outside another on each axis, towards + or -. */
ALWAYS_INLINE Vec3 cores_apart(const Convex *own, const Convex *box, Vec3 offset) {
    const Aabb zone = zone_of(box->core, own->core);
    return vec3_sub(offset, vec3_min(vec3_max(offset, zone.min), zone.max));
}

bool box_sweep(const Convex *own, const Convex *box, const Vec3 *origin, const Aabb *zone,
               const Vec3 *from, const Vec3 *to, float tolerance, Impact *impact) {
    const float radius = own->radius;
    const Vec3 offset = vec3_sub(*from, *origin), move = vec3_sub(*to, *from);
    const bool round = radius > THIN_ROUNDING * tolerance;
    if (round) {
        /* A path that stays beyond one edge or corner meets it as it would a point. */
        const Vec3 a = cores_apart(own, box, offset),
                   b = cores_apart(own, box, vec3_sub(*to, *origin));
        const uint32_t beyond = axes_above((Vec3){a.x * b.x, a.y * b.y, a.z * b.z}, 0);
        if ((beyond & (beyond - 1)) && beyond == axes_above(vec3_max(vec3_abs(a), vec3_abs(b)), 0))
            return convex_sweep(&(Convex){FORM_BOX, .radius = radius}, &(Convex){.kind = FORM_BOX},
                                a, vec3_sub(b, a), tolerance, impact);
    }
    const bool hit = zone_sweep(*zone, *from, *to, tolerance, impact);
    if (radius == 0 ||
        (hit ? zone_hit_is_flat(*zone, radius, *from, *to, tolerance, impact) : round))
        return hit;
    return convex_sweep(own, box, offset, move, tolerance, impact);
}
