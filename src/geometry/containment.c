/* Whether one piece lies within another.
 *
 * The signed distance to a convex piece is a convex function, so over a straight-sided core it is
 * greatest at a corner. A curved outline is split at the point furthest from its chord, until each
 * arc is known to be inside or some point is known not to be. */
#include "geometry/obstacle.h"

typedef struct Containment {
    Obstacle outer;
    const Convex *inner;
    Wide3 offset;
    double tolerance;
} Containment;

/* A point of the inner outline, and how far the piece sticks out at either end of it. */
typedef struct Spoke {
    Wide2 point;
    double excess;
} Spoke;

static double containment_excess(const Containment *test, Wide3 point) {
    return obstacle_probe(&test->outer, wide3_add(point, test->offset)).distance +
           convex_ball(test->inner);
}

static Spoke containment_spoke_of_cylinder(const Containment *test, Wide2 way) {
    const Cylinder *cylinder = cylinder_of(test->inner);
    const Wide3 axis = wide3_from(cylinder->axis), u = wide3_across(axis);
    const Wide2 point = wide2_scale(way, cylinder->radius);
    const Wide3 side = wide3_along(wide3_along(wide3_from(cylinder->center), u, point.x),
                                   wide3_cross(axis, u), point.y);
    return (Spoke){point,
                   wide_max(containment_excess(test, wide3_along(side, axis, cylinder->half)),
                            containment_excess(test, wide3_along(side, axis, -cylinder->half)))};
}

static Spoke containment_spoke(const Containment *test, Wide2 way) {
    const Convex *inner = test->inner;
    if (inner->kind == FORM_CYLINDER) return containment_spoke_of_cylinder(test, way);
    const uint32_t axis = inner->kind == FORM_BOX ? 2 : inner->axis;
    const Wide3 outward = wide3_lift(way, 0, axis);
    Spoke spoke = {wide3_flatten(support_point(inner, &outward), axis), -DBL_MAX};
    for (uint32_t end = convex_is_endless(inner); end < 2; end++) {
        const float along =
            convex_is_endless(inner) ? 0 : vec3_get(end ? inner->core.max : inner->core.min, axis);
        spoke.excess =
            wide_max(containment_excess(test, wide3_lift(spoke.point, along, axis)), spoke.excess);
    }
    return spoke;
}

/* The arc turns by at most a quarter, so none of it is further from its chord than its bulge. */
static bool containment_holds_arc(const Containment *test, Spoke from, Spoke to) {
    const double excess = wide_max(from.excess, to.excess);
    if (excess > test->tolerance) return false;
    const Wide2 way = wide2_unit((Wide2){to.point.y - from.point.y, from.point.x - to.point.x});
    const Spoke middle = containment_spoke(test, way);
    const double bulge = wide2_dot(way, wide2_sub(middle.point, from.point));
    return excess + bulge <= 2 * test->tolerance ||
           (containment_holds_arc(test, from, middle) && containment_holds_arc(test, middle, to));
}

bool convex_contains(const Convex *outer, const Convex *inner, Vec3 offset) {
    if (convex_is_endless(inner) && !convex_is_endless(outer)) return false;
    static const Convex dot = {.kind = FORM_BOX};
    Containment test;
    obstacle_init(&test.outer, &dot, outer);
    test.inner = inner;
    test.offset = wide3_from(offset);
    /* A few roundings of the coordinates, so that a turned piece holds itself. */
    test.tolerance = (patch_thickness(outer) + patch_thickness(inner)) / 32;
    if (convex_has_points(inner)) {
        uint32_t count;
        const Vec3 *points = convex_points(inner, &count);
        for (uint32_t i = 0; i < count; i++)
            if (containment_excess(&test, wide3_from(points[i])) > test.tolerance) return false;
        return true;
    }
    Spoke from = containment_spoke(&test, (Wide2){0, -1});
    for (Wide2 way = {1, 0};; way = (Wide2){-way.y, way.x}) {
        const Spoke to = containment_spoke(&test, way);
        if (!containment_holds_arc(&test, from, to)) return false;
        if (way.y < 0) return true;
        from = to;
    }
}
