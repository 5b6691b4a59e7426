/* A circle against a polygon, in floats: what a sensor asks most often, without an obstacle. */
#ifndef SHOVE_DISC_H
#define SHOVE_DISC_H

#include "geometry/build.h"

/* Whether `a` is a circle, and `b` a polygon, both endless in z. */
ALWAYS_INLINE bool disc_faces_polygon(const Convex *a, const Convex *b) {
    return b->kind == FORM_PRISM && b->count > 2 && convex_is_endless(b) && a->kind == FORM_BOX &&
           a->core.min.x == a->core.max.x && a->core.min.y == a->core.max.y && convex_is_endless(a);
}

/* How far `point` is past a corner, in the direction of an edge. */
ALWAYS_INLINE float disc_lead(const Corner *edge, const Corner *corner, Vec2 point) {
    return vec2_cross(edge->normal, vec2_sub(point, corner->point));
}

/* The edge whose line is furthest behind `point`. */
ALWAYS_INLINE uint32_t disc_facing_edge(const Convex *polygon, Vec2 point, float *height) {
    const Corner *corners = prism_corners(polygon);
    uint32_t edge = 0;
    float highest = vec2_dot(corners[0].normal, vec2_sub(point, corners[0].point));
    for (uint32_t i = 1; i < polygon->count; i++) {
        const float own = vec2_dot(corners[i].normal, vec2_sub(point, corners[i].point));
        edge = own > highest ? i : edge;
        highest = maxf(own, highest);
    }
    *height = highest;
    return edge;
}

/* As convex_gap() to within rounding, for such a pair. It declines where rounding has chosen the
 * wrong one of two edges that are almost in line. */
ALWAYS_INLINE bool disc_gap(const Convex *disc, const Convex *polygon, Vec3 offset, Gap *gap) {
    const Vec2 center = {offset.x + disc->core.min.x, offset.y + disc->core.min.y};
    const Corner *corners = prism_corners(polygon);
    const float reach = disc->radius + polygon->radius;
    float height;
    const uint32_t at = disc_facing_edge(polygon, center, &height), last = polygon->count - 1u;
    const Corner *edge = &corners[at], *after = &corners[at == last ? 0 : at + 1];
    const float early = -disc_lead(edge, edge, center), late = disc_lead(edge, after, center);
    if (maxf(early, late) <= 0) {
        *gap = (Gap){height - reach, {edge->normal.x, edge->normal.y, 0}, false};
        return true;
    }
    const Corner *before = &corners[at == 0 ? last : at - 1];
    const Corner *corner = early > 0 ? edge : after;
    const float astray =
        early > 0 ? -disc_lead(before, corner, center) : disc_lead(after, corner, center);
    const Vec2 away = vec2_sub(center, corner->point);
    const float length = sqrtf(vec2_dot(away, away));
    if (height <= 0 || astray > 0 || length == 0) return false;
    *gap = (Gap){length - reach, {away.x / length, away.y / length, 0}, true};
    return true;
}

/* As convex_contact_point() to within rounding, from their gap. */
ALWAYS_INLINE Vec3 disc_contact_point(const Convex *disc, Vec3 offset, const Gap *gap) {
    const Vec3 center = {offset.x + disc->core.min.x, offset.y + disc->core.min.y, 0};
    return vec3_along(center, gap->normal, -(gap->distance + disc->radius));
}

#endif
