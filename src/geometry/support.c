#include "geometry/support.h"

#include "geometry/ellipse.h"
#include "geometry/outline.h"

ALWAYS_INLINE Wide3 support_of_box(Aabb box, Wide3 direction) {
    return (Wide3){direction.x > 0 ? box.max.x : box.min.x, direction.y > 0 ? box.max.y : box.min.y,
                   direction.z > 0 ? box.max.z : box.min.z};
}

ALWAYS_INLINE Wide3 support_of_prism(const Convex *prism, Wide3 direction) {
    const Corner *corners = prism_corners(prism);
    const Wide2 way = wide3_flatten(direction, prism->axis);
    Wide2 best = wide2_from(corners[0].point);
    double reach = wide2_dot(best, way);
    for (uint32_t i = 1; i < prism->count; i++) {
        const Wide2 point = wide2_from(corners[i].point);
        if (wide2_dot(point, way) <= reach) continue;
        reach = wide2_dot(point, way);
        best = point;
    }
    if (prism->radius > 0 && wide2_dot(way, way) > 0) {
        const double length = sqrt(wide2_dot(way, way));
        best.x += way.x / length * prism->radius;
        best.y += way.y / length * prism->radius;
    }
    const Vec3 end = wide3_get(direction, prism->axis) > 0 ? prism->core.max : prism->core.min;
    return wide3_lift(best, vec3_get(end, prism->axis), prism->axis);
}

ALWAYS_INLINE Wide3 support_of_hull(const Convex *hull, Wide3 direction) {
    uint32_t best = 0, count;
    const Vec3 *points = convex_points(hull, &count);
    double reach = -DBL_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const double along = wide3_dot(wide3_from(points[i]), direction);
        best = along > reach ? i : best;
        reach = wide_max(along, reach);
    }
    return wide3_from(points[best]);
}

static Wide3 support_of_ellipse(const Convex *piece, Wide3 direction) {
    const Ellipse *ellipse = ellipse_of(piece);
    const Wide2 spoke = ellipse_tangency(ellipse, wide3_flatten(direction, 2)).point;
    return wide3_lift(wide2_along(wide2_from(ellipse->center), spoke, 1),
                      direction.z > 0 ? piece->core.max.z : piece->core.min.z, 2);
}

/* The part of a direction that is square to a cylinder's axis. Crossing twice leaves no rounding
 * along the axis, however little there is across it. */
ALWAYS_INLINE Wide3 cylinder_across(const Cylinder *cylinder, Wide3 direction) {
    const Wide3 axis = wide3_from(cylinder->axis);
    return wide3_cross(wide3_cross(axis, direction), axis);
}

static Wide3 support_of_cylinder(const Cylinder *cylinder, Wide3 direction) {
    const Wide3 axis = wide3_from(cylinder->axis);
    const Wide3 end =
        wide3_along(wide3_from(cylinder->center), axis,
                    wide3_dot(axis, direction) > 0 ? cylinder->half : -cylinder->half);
    return wide3_along(end, wide3_unit(cylinder_across(cylinder, direction)), cylinder->radius);
}

Wide3 support_point(const Convex *convex, const Wide3 *direction) {
    if (convex->kind == FORM_CYLINDER) return support_of_cylinder(cylinder_of(convex), *direction);
    if (convex->kind == FORM_ELLIPSE) return support_of_ellipse(convex, *direction);
    if (convex->kind == FORM_BOX) return support_of_box(convex->core, *direction);
    return convex->kind == FORM_PRISM ? support_of_prism(convex, *direction)
                                      : support_of_hull(convex, *direction);
}

/* Draws a shadow out by that of the span from `low` to `high` on an axis. */
ALWAYS_INLINE Shadow shadow_sweep(Shadow shadow, double low, double high, double slope) {
    return (Shadow){shadow.low + wide_min(low * slope, high * slope),
                    shadow.high + wide_max(low * slope, high * slope)};
}

ALWAYS_INLINE Shadow shadow_of_prism(const Convex *prism, Wide3 direction) {
    const Wide2 way = wide3_flatten(direction, prism->axis);
    Shadow shadow = {DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; i < prism->count; i++)
        shadow = shadow_with(shadow, wide2_dot(wide2_from(prism_corners(prism)[i].point), way));
    if (prism->radius > 0)
        shadow = shadow_sweep(shadow, -prism->radius, prism->radius, sqrt(wide2_dot(way, way)));
    return shadow_sweep(shadow, vec3_get(prism->core.min, prism->axis),
                        vec3_get(prism->core.max, prism->axis), wide3_get(direction, prism->axis));
}

static Shadow shadow_of_ellipse(const Convex *piece, Wide3 direction) {
    const Wide2 way = wide3_flatten(direction, 2);
    const double middle = wide2_dot(wide2_from(ellipse_of(piece)->center), way);
    const double reach = ellipse_tangency(ellipse_of(piece), way).reach;
    return shadow_sweep((Shadow){middle - reach, middle + reach}, piece->core.min.z,
                        piece->core.max.z, direction.z);
}

static Shadow shadow_of_cylinder(const Cylinder *cylinder, Wide3 direction) {
    const double middle = wide3_dot(wide3_from(cylinder->center), direction);
    const double reach = wide3_dot(support_of_cylinder(cylinder, direction), direction) - middle;
    return (Shadow){middle - reach, middle + reach};
}

Shadow support_shadow(const Convex *convex, const Wide3 *direction) {
    if (convex->kind == FORM_CYLINDER) return shadow_of_cylinder(cylinder_of(convex), *direction);
    if (convex->kind == FORM_ELLIPSE) return shadow_of_ellipse(convex, *direction);
    if (convex->kind == FORM_PRISM) return shadow_of_prism(convex, *direction);
    if (convex->kind == FORM_BOX) {
        const Vec3 low = convex->core.min, high = convex->core.max;
        Shadow shadow = shadow_sweep((Shadow){0, 0}, low.x, high.x, direction->x);
        shadow = shadow_sweep(shadow, low.y, high.y, direction->y);
        return shadow_sweep(shadow, low.z, high.z, direction->z);
    }
    Shadow shadow = {DBL_MAX, -DBL_MAX};
    uint32_t count;
    const Vec3 *points = convex_points(convex, &count);
    for (uint32_t i = 0; i < count; i++)
        shadow = shadow_with(shadow, wide3_dot(wide3_from(points[i]), *direction));
    return shadow;
}

float convex_reach(const Convex *convex, Vec3 direction) {
    const Wide3 way = wide3_from(direction);
    return (float)(support_shadow(convex, &way).high + convex_ball(convex));
}

static void support_footprint_of_hull(const Convex *hull, Footprint *room) {
    Wide2 wide[COLUMN_POINTS], outline[COLUMN_POINTS + 1];
    Vec2 points[COLUMN_POINTS];
    for (uint32_t i = 0; i < hull->count; i++)
        wide[i] = wide2_from(prism_flatten(hull_points(hull)[i], 2));
    const uint32_t count = outline_hull(wide, hull->count, outline);
    for (uint32_t i = 0; i < count; i++)
        points[i] = (Vec2){(float)outline[i].x, (float)outline[i].y};
    convex_make_planar(points, count, hull->radius, 0, 0, 0, &room->head);
}

const Convex *support_footprint(const Convex *convex, Footprint *room) {
    if (convex->kind == FORM_HULL) support_footprint_of_hull(convex, room);
    else if (convex->kind == FORM_PRISM && convex->axis != 2)
        room->head = (Convex){.kind = FORM_BOX, .core = form_bounds(convex)};
    else return convex;
    return &room->head;
}

bool support_cut(const Convex **a, const Convex **b, ConvexStorage *room) {
    const Convex **endless = convex_is_endless(*a) ? a : b, *other = endless == a ? *b : *a;
    if (!convex_is_endless(*endless) || convex_is_endless(other)) return false;
    Convex *cut = memcpy(room, *endless, convex_size(*endless));
    const Vec3 both = vec3_add(vec3_sub(cut->core.max, cut->core.min),
                               vec3_sub(other->core.max, other->core.min));
    cut->core.max.z = 2 * (maxf(both.x, both.y) + cut->radius) +
                      maxf(-other->core.min.z, other->core.max.z) + 2 * other->radius;
    cut->core.min.z = -cut->core.max.z;
    *endless = cut;
    return true;
}
