#include "geometry/triangle.h"

/* A ray this far outside, as a share of the triangle's coordinates, still hits. That closes the
 * cracks which rounding leaves where a corner of one lies on an edge of another. */
#define TRIANGLE_CRACK 0x1p-21f

/* A piece counts as no deeper than this share of its thickness where the face alone is tried. */
#define TRIANGLE_SHALLOW 0x1p-6

/* Its normal is as long as twice its area. */
ALWAYS_INLINE Triangle triangle_of(const Convex *piece) {
    const Vec3 *points = hull_points(piece);
    const Wide3 a = wide3_from(points[0]), b = wide3_from(points[1]), c = wide3_from(points[2]);
    const Wide3 first = wide3_sub(b, a), second = wide3_sub(c, b);
    return (Triangle){{a, b, c}, {first, second, wide3_sub(a, c)}, wide3_cross(first, second)};
}

void triangle_place(const Convex *piece, Triangle *triangle) {
    *triangle = triangle_of(piece);
    triangle->normal = wide3_unit(triangle->normal);
}

/* How far within an edge a point is, times the edge's length. */
ALWAYS_INLINE double triangle_inset(const Triangle *triangle, uint32_t edge, Wide3 point) {
    return wide3_dot(wide3_cross(triangle->normal, triangle->edges[edge]),
                     wide3_sub(point, triangle->corners[edge]));
}

/* Whether a point is over the face, and more than `margin` from its edges. */
static bool triangle_holds(const Triangle *triangle, Wide3 point, double margin) {
    if (wide3_magnitude(triangle->normal) == 0) return false;
    for (uint32_t i = 0; i < 3; i++) {
        const double inset = triangle_inset(triangle, i, point);
        if (inset * fabs(inset) <
            margin * fabs(margin) * wide3_dot(triangle->edges[i], triangle->edges[i]))
            return false;
    }
    return true;
}

/* ---- Balls and capsules ---- */

ALWAYS_INLINE double triangle_share(double part, double whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

/* From an edge to a point. */
ALWAYS_INLINE Wide3 triangle_from_edge(const Triangle *triangle, uint32_t i, Wide3 point) {
    const Wide3 edge = triangle->edges[i], from = wide3_sub(point, triangle->corners[i]);
    return wide3_along(from, edge, -triangle_share(wide3_dot(from, edge), wide3_dot(edge, edge)));
}

/* From an edge to the nearest point of a segment. */
static Wide3 triangle_edge_to_segment(const Triangle *triangle, uint32_t i, Wide3 start,
                                      Wide3 run) {
    const Wide3 edge = triangle->edges[i], from = wide3_sub(triangle->corners[i], start);
    const Wide3 across = wide3_cross(run, edge);
    const double first =
        triangle_share(wide3_dot(wide3_cross(from, edge), across), wide3_dot(across, across));
    const Wide3 away = triangle_from_edge(triangle, i, wide3_along(start, run, first));
    const double square = wide3_dot(run, run);
    const double second = triangle_share(first * square - wide3_dot(away, run), square);
    return triangle_from_edge(triangle, i, wide3_along(start, run, second));
}

ALWAYS_INLINE void triangle_keep_nearer(Wide3 away, Wide3 *nearest, double *least) {
    const double square = wide3_dot(away, away);
    if (square < *least) *least = square, *nearest = away;
}

bool triangle_probe(const Triangle *triangle, const Convex *a, Wide3 offset, Probe *probe) {
    const Vec3 core[2] = {a->core.min, a->core.max};
    const Vec3 *ends = a->kind == FORM_BOX ? core : hull_points(a);
    const Wide3 first = wide3_add(wide3_from(ends[0]), offset),
                second = wide3_add(wide3_from(ends[1]), offset);
    const double heights[2] = {
        wide3_dot(triangle->normal, wide3_sub(first, triangle->corners[0])),
        wide3_dot(triangle->normal, wide3_sub(second, triangle->corners[0]))};
    const bool flipped = fabs(heights[1]) < fabs(heights[0]), crosses = heights[0] * heights[1] < 0;
    const Wide3 start = flipped ? second : first, run = wide3_sub(flipped ? first : second, start);
    const double height = fabs(heights[flipped]);
    const Wide3 normal = heights[!flipped] < 0 ? wide3_negate(triangle->normal) : triangle->normal;
    if (wide3_magnitude(normal) == 0 ||
        (crosses &&
         triangle_holds(triangle, wide3_along(start, run, height / fabs(heights[1] - heights[0])),
                        0)))
        return false;

    /* The end that is nearer to the plane is most often the nearest point. */
    Wide3 nearest = {0, 0, 0};
    double least = DBL_MAX;
    for (uint32_t i = 0; i < 3; i++)
        if (triangle_inset(triangle, i, start) < 0)
            triangle_keep_nearer(triangle_from_edge(triangle, i, start), &nearest, &least);
    const bool over = least == DBL_MAX;
    if (over && !crosses) {
        *probe = (Probe){height - a->radius, normal, false};
        return true;
    }
    if (over || wide3_dot(nearest, run) < 0) {
        for (uint32_t i = 0; i < 3; i++)
            triangle_keep_nearer(triangle_edge_to_segment(triangle, i, start, run), &nearest,
                                 &least);
    }
    const double length = sqrt(least);
    if (over && height < length) *probe = (Probe){height, wide3_negate(normal), false};
    else if (!crosses && length <= height * (1 + 0x1p-40)) *probe = (Probe){height, normal, false};
    else if (length > 0x1p-30 * wide3_magnitude(run))
        *probe = (Probe){length, wide3_divide(nearest, length), true};
    else return false;
    probe->distance -= a->radius;
    return true;
}

/* ---- Any piece ---- */

/* The plane as a piece meets it, from the side that its middle is on. */
ALWAYS_INLINE Descent triangle_descent(const Triangle *triangle, const Convex *a, Wide3 from,
                                       double *thickness) {
    const Shadow shadow = support_shadow(a, &triangle->normal);
    const double at = wide3_dot(triangle->normal, wide3_sub(from, triangle->corners[0])),
                 ball = convex_ball(a);
    const double above = at + shadow.low - ball, below = -at - shadow.high - ball;
    *thickness = -above - below;
    return above >= below ? (Descent){triangle->normal, above, 0}
                          : (Descent){wide3_negate(triangle->normal), below, 0};
}

/* A point of a's core that is nearest to the plane. Of a box's face or edge, it is the one nearest
 * to the triangle's middle. */
static Wide3 triangle_foot(const Triangle *triangle, const Convex *a, Wide3 offset, Wide3 normal) {
    const Wide3 down = wide3_negate(normal);
    if (a->kind != FORM_BOX) return wide3_add(support_point(a, &down), offset);
    const Wide3 middle = wide3_along(triangle->corners[0],
                                     wide3_sub(triangle->edges[0], triangle->edges[2]), 1.0 / 3);
    const Wide3 aim = wide3_along(wide3_sub(middle, offset), down, 1e30);
    const Aabb core = a->core;
    return wide3_add((Wide3){wide_min(wide_max(aim.x, core.min.x), core.max.x),
                             wide_min(wide_max(aim.y, core.min.y), core.max.y),
                             wide_min(wide_max(aim.z, core.min.z), core.max.z)},
                     offset);
}

Gap triangle_gap(const Convex *a, const Convex *b, Vec3 offset, float enough) {
    Triangle triangle;
    triangle_place(b, &triangle);
    const Wide3 from = wide3_from(offset);
    double thickness;
    const Descent plane = triangle_descent(&triangle, a, from, &thickness);
    const bool settled = plane.height > enough ||
                         (plane.height > -TRIANGLE_SHALLOW * thickness &&
                          triangle_holds(&triangle, triangle_foot(&triangle, a, from, plane.normal),
                                         wide_max(-plane.height, 0)));
    return settled ? (Gap){(float)plane.height, wide3_narrow(plane.normal), false}
                   : convex_gap(a, b, offset);
}

Verdict triangle_cross(const Triangle *triangle, const Convex *a, Wide3 from, Wide3 move,
                       double tolerance, Descent *descent) {
    double thickness;
    *descent = triangle_descent(triangle, a, from, &thickness);
    if (thickness <= 4 * tolerance) return VERDICT_UNSURE; /* a sheet has rules of its own */
    const double height = descent->height, fall = descent->fall = -wide3_dot(descent->normal, move);
    if (wide_min(height, height - fall) >= -tolerance) return VERDICT_MISS;
    if (height >= -tolerance && TRIANGLE_SHALLOW * thickness > tolerance) {
        const Wide3 touch = wide3_along(from, move, wide_max(height, 0) / fall);
        const Wide3 foot = triangle_foot(triangle, a, touch, descent->normal);
        const double sinking = (wide_min(height, 0) + tolerance) / fall;
        if (triangle_holds(triangle, foot, 2 * tolerance) &&
            triangle_holds(triangle, wide3_along(foot, move, sinking), 2 * tolerance))
            return VERDICT_HIT;
    }

    return VERDICT_UNSURE;
}

/* ---- Rays ---- */

/* The sides alone would let a ray hit far past the tip of a sliver. */
static bool triangle_is_near(const Convex *piece, Wide3 point) {
    Triangle triangle;
    triangle_place(piece, &triangle);
    const float crack =
        TRIANGLE_CRACK * maxf(vec3_size(piece->core.min), vec3_size(piece->core.max));
    const Vec3 near = wide3_narrow(point);
    return triangle_holds(&triangle, point, -crack) &&
           aabb_meets(aabb_grow(piece->core, crack), (Aabb){near, near});
}

bool ray_cross_triangle(const Convex *piece, Vec3 from, Vec3 move, Impact *impact) {
    const Triangle triangle = triangle_of(piece);
    const Wide3 start = wide3_from(from), way = wide3_from(move);
    const double height = wide3_dot(triangle.normal, wide3_sub(start, triangle.corners[0]));
    const double fall = -wide3_dot(triangle.normal, way);
    if (fall == 0 || height * fall < 0 || fabs(height) > fabs(fall)) return false;
    const double fraction = fabs(height / fall);
    const Wide3 point = wide3_along(start, way, fraction);
    const double inset =
        wide_min(wide_min(triangle_inset(&triangle, 0, point), triangle_inset(&triangle, 1, point)),
                 triangle_inset(&triangle, 2, point));
    if (inset < 0 && !triangle_is_near(piece, point)) return false;
    const Wide3 normal =
        wide3_divide(triangle.normal, copysign(wide3_length(triangle.normal), fall));
    *impact = (Impact){(float)fraction, wide3_narrow(normal), FEATURE_FACE};
    return true;
}
