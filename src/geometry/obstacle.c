/* Obstacles that are boxes or extrusions. Both have exact distances: an extrusion's outline is made
 * by merging the edges of two outlines, in time that is linear in their points. */
#include "geometry/obstacle.h"

#include "geometry/ellipse.h"
#include "geometry/triangle.h"

/* Whether a normal's angle is from a half turn up to a whole one. */
static bool obstacle_is_late(Vec2 normal) { return (normal.y != 0 ? normal.y : normal.x) < 0; }

/* Goes round an outline in order of its normals' angles, as it is or turned half round. */
typedef struct EdgeWalk {
    const Corner *corners;
    uint32_t count, at, remaining;
    float sign;
} EdgeWalk;

ALWAYS_INLINE Vec2 walk_normal(const EdgeWalk *walk, uint32_t at) {
    return vec2_scale(walk->corners[at].normal, walk->sign);
}

ALWAYS_INLINE EdgeWalk walk_begin(const Convex *convex, uint32_t axis, float sign, Corner room[4]) {
    EdgeWalk walk = {.sign = sign};
    walk.corners = convex_outline(convex, axis, room, &walk.count);
    walk.remaining = walk.count > 1 ? walk.count : 0;
    Vec2 before = walk_normal(&walk, walk.count - 1);
    for (uint32_t i = 0; i < walk.remaining; i++) {
        const Vec2 normal = walk_normal(&walk, i);
        /* Rounding can swap two normals that both point along -x, which is no start. */
        if (obstacle_is_late(before) && !obstacle_is_late(normal) && before.x + normal.x > -1) {
            walk.at = i;
            break;
        }
        before = normal;
    }
    return walk;
}

static void walk_advance(EdgeWalk *walk) {
    walk->at = walk->at + 1 < walk->count ? walk->at + 1 : 0;
    walk->remaining--;
}

/* Positive if the first walk's edge comes first, and zero if they are parallel. */
static double walk_order(const EdgeWalk *first, const EdgeWalk *second) {
    if (!first->remaining || !second->remaining) return first->remaining ? 1 : -1;
    const Vec2 m = walk_normal(first, first->at), n = walk_normal(second, second->at);
    if (obstacle_is_late(m) != obstacle_is_late(n)) return obstacle_is_late(n) ? 1 : -1;
    return wide2_cross(wide2_from(m), wide2_from(n));
}

/* A point only shifts the other's outline, whose edges can stay in the order that they have. */
static bool obstacle_shift_outline(Obstacle *obstacle) {
    const Convex *b = obstacle->b;
    const Vec2 point = prism_flatten(obstacle->a->core.min, obstacle->axis);
    const Vec2 other = prism_flatten(obstacle->a->core.max, obstacle->axis);
    if (point.x != other.x || point.y != other.y || b->kind != FORM_PRISM) return false;
    const Corner *corners = prism_corners(b);
    for (uint32_t i = 0; i < b->count; i++)
        obstacle->edges[i] =
            (Edge){wide2_sub(wide2_from(corners[i].point), wide2_from(point)), corners[i].normal};
    obstacle->edge_count = b->count;
    obstacle->symmetric = b->count <= 2;
    return true;
}

static void obstacle_merge_outlines(Obstacle *obstacle) {
    Corner room_a[4], room_b[4];
    EdgeWalk a = walk_begin(obstacle->a, obstacle->axis, -1, room_a);
    EdgeWalk b = walk_begin(obstacle->b, obstacle->axis, 1, room_b);
    obstacle->symmetric = a.count <= 2 && b.count <= 2;
    uint32_t count = 0;
    do {
        const double order = walk_order(&b, &a);
        const Vec2 normal = order >= 0 ? walk_normal(&b, b.at) : walk_normal(&a, a.at);
        obstacle->edges[count++] =
            (Edge){wide2_sub(wide2_from(b.corners[b.at].point), wide2_from(a.corners[a.at].point)),
                   normal};
        if (order >= 0) walk_advance(&b);
        if (order <= 0 && a.remaining) walk_advance(&a);
    } while (a.remaining || b.remaining);
    obstacle->edge_count = count;
}

ALWAYS_INLINE Wide3 obstacle_low(const Convex *a, const Convex *b) {
    return wide3_sub(wide3_from(b->core.min), wide3_from(a->core.max));
}

ALWAYS_INLINE Wide3 obstacle_high(const Convex *a, const Convex *b) {
    return wide3_sub(wide3_from(b->core.max), wide3_from(a->core.min));
}

void obstacle_init(Obstacle *obstacle, const Convex *a, const Convex *b) {
    Footprint *footprint = &obstacle->footprint;
    obstacle->unlisted = false;
    obstacle->slab_count = 0;
    /* The footprint of an oblique piece is no piece. */
    obstacle->flat =
        (convex_is_oblique(a) || convex_is_oblique(b)) && support_cut(&a, &b, &obstacle->cut);
    if (a->kind != FORM_BOX && convex_is_endless(b)) a = support_footprint(a, footprint);
    if (b->kind != FORM_BOX && convex_is_endless(a)) b = support_footprint(b, footprint);
    obstacle->a = a;
    obstacle->b = b;
    obstacle->ball = convex_ball(a) + convex_ball(b);
    obstacle->disc = convex_disc(a) + convex_disc(b);
    obstacle->ellipse_count = 0;
    if (a->kind == FORM_ELLIPSE) obstacle->ellipses[obstacle->ellipse_count++] = ellipse_of(a);
    if (b->kind == FORM_ELLIPSE) obstacle->ellipses[obstacle->ellipse_count++] = ellipse_of(b);
    obstacle->low = obstacle_low(a, b);
    obstacle->high = obstacle_high(a, b);
    if (a->kind == FORM_BOX && b->kind == FORM_BOX) {
        obstacle->kind = OBSTACLE_BOX;
    } else if (convexes_share_axis(a, b)) {
        obstacle->kind = OBSTACLE_EXTRUSION;
        obstacle->axis = a->kind == FORM_BOX ? b->axis : a->axis;
        if (!obstacle_shift_outline(obstacle)) obstacle_merge_outlines(obstacle);
    } else if (triangle_takes(a, b) && triangle_knows(a)) {
        obstacle->kind = OBSTACLE_TRIANGLE;
        triangle_place(b, &obstacle->triangle);
    } else {
        obstacle->kind = OBSTACLE_SOLID;
        solid_list_faces(obstacle);
    }
}

static bool obstacle_is_endless(const Obstacle *obstacle) { return obstacle->high.z > ENDLESS / 2; }

double obstacle_scale(const Obstacle *obstacle) {
    Wide3 size = wide3_sub(obstacle->high, obstacle->low);
    if (obstacle_is_endless(obstacle)) size.z = 0;
    return wide3_magnitude(size) + obstacle->ball + obstacle->disc;
}

/* How far a number is outside a span, and on which side. The middle counts as below. */
typedef struct SpanGap {
    double distance, side;
} SpanGap;

ALWAYS_INLINE SpanGap obstacle_span_gap(double at, double low, double high) {
    const double below = low - at, above = at - high;
    return (SpanGap){wide_max(above, below), -copysign(1, below - above)};
}

/* Ties go to y and then to x, so that coincident pieces part vertically. */
ALWAYS_INLINE Probe obstacle_probe_box(Wide3 low, Wide3 high, double ball, Wide3 point) {
    const SpanGap x = obstacle_span_gap(point.x, low.x, high.x);
    const SpanGap y = obstacle_span_gap(point.y, low.y, high.y);
    const SpanGap z = obstacle_span_gap(point.z, low.z, high.z);
    if ((x.distance > 0) + (y.distance > 0) + (z.distance > 0) > 1) {
        const Wide3 away = {wide_max(x.distance, 0) * x.side, wide_max(y.distance, 0) * y.side,
                            wide_max(z.distance, 0) * z.side};
        const double length = wide3_length(away);
        return (Probe){length - ball, wide3_divide(away, length), true};
    }
    /* A face of the core that has no width is a line on a curve. */
    if (y.distance >= x.distance && y.distance >= z.distance)
        return (Probe){
            y.distance - ball, {0, y.side, 0}, ball > 0 && wide_max(x.distance, z.distance) == 0};
    if (x.distance >= z.distance)
        return (Probe){
            x.distance - ball, {x.side, 0, 0}, ball > 0 && wide_max(y.distance, z.distance) == 0};
    return (Probe){
        z.distance - ball, {0, 0, z.side}, ball > 0 && wide_max(x.distance, y.distance) == 0};
}

static double edge_height(const Edge *edge, Wide2 point) {
    return wide2_dot(wide2_from(edge->normal), wide2_sub(point, edge->start));
}

/* How far `point` is past `corner` in the direction of the edge. */
static double edge_lead(const Edge *edge, Wide2 corner, Wide2 point) {
    return wide2_cross(wide2_from(edge->normal), wide2_sub(point, corner));
}

ALWAYS_INLINE Probe obstacle_probe_edge(const Obstacle *obstacle, const Edge *edge, Wide2 point) {
    return (Probe){edge_height(edge, point),
                   wide3_lift(wide2_from(edge->normal), 0, obstacle->axis), false};
}

/* The corner where one edge ends and the next starts. */
ALWAYS_INLINE Probe obstacle_probe_corner(const Obstacle *obstacle, const Edge *before,
                                          const Edge *after, Wide2 point) {
    const Probe face = obstacle_probe_edge(obstacle, after, point);
    /* Only rounding puts a point that is behind a blunt corner in neither edge's strip. */
    if (face.distance <= 0 && vec2_dot(before->normal, after->normal) > 0.5f) return face;
    const Wide3 away = wide3_lift(wide2_sub(point, after->start), 0, obstacle->axis);
    const double length = wide3_length(away);
    if (length > 0) return (Probe){length, wide3_divide(away, length), true};
    if (obstacle->edge_count > 1) return face;
    return (Probe){0, wide3_lift((Wide2){0, -1}, 0, obstacle->axis), true};
}

/* The nearest part is at the edge whose line is furthest behind the point. Edges that are almost in
 * line can tie for that, so the search goes on along them. */
ALWAYS_INLINE Probe obstacle_probe_outline(const Obstacle *obstacle, Wide2 point) {
    if (obstacle->ellipse_count) return ellipse_probe(obstacle, point);
    const Edge *const first = obstacle->edges, *const last = first + obstacle->edge_count - 1;
    if (first == last) return obstacle_probe_corner(obstacle, first, first, point);
    const Edge *edge = first;
    double highest = edge_height(first, point);
    for (const Edge *other = first + 1; other <= last; other++) {
        const double height = edge_height(other, point);
        edge = height > highest ? other : edge;
        highest = wide_max(height, highest);
    }
    for (uint32_t tries = obstacle->edge_count; tries > 0; tries--) {
        const Edge *before = edge == first ? last : edge - 1;
        const Edge *after = edge == last ? first : edge + 1;
        if (edge_lead(edge, edge->start, point) < 0) {
            if (edge_lead(before, edge->start, point) >= 0)
                return obstacle_probe_corner(obstacle, before, edge, point);
            edge = before;
        } else if (edge_lead(edge, after->start, point) > 0) {
            if (edge_lead(after, after->start, point) <= 0)
                return obstacle_probe_corner(obstacle, edge, after, point);
            edge = after;
        } else break;
    }
    return obstacle_probe_edge(obstacle, edge, point);
}

static Probe obstacle_probe_extrusion(const Obstacle *obstacle, Wide3 point) {
    const uint32_t axis = obstacle->axis;
    Probe probe = obstacle_probe_outline(obstacle, wide3_flatten(point, axis));
    probe.distance -= obstacle->disc;
    const SpanGap end = obstacle_span_gap(wide3_get(point, axis), wide3_get(obstacle->low, axis),
                                          wide3_get(obstacle->high, axis));
    const Wide3 end_normal = wide3_scale(wide3_axis(axis), end.side);
    if (end.distance > 0 && probe.distance > 0) {
        const Wide3 away =
            wide3_along(wide3_scale(probe.normal, probe.distance), end_normal, end.distance);
        const double length = sqrt(probe.distance * probe.distance + end.distance * end.distance);
        probe = (Probe){length, wide3_divide(away, length), true};
    } else if (end.distance >= probe.distance) {
        probe = (Probe){end.distance, end_normal, false};
    }
    probe.distance -= obstacle->ball;
    return probe;
}

/* A capsule whose core goes through the triangle has no closed form. A second obstacle would not
 * fit the stack, so this one's slabs, of which a sweep keeps only the first, are borrowed. */
static Probe obstacle_probe_triangle(const Obstacle *obstacle, Wide3 point) {
    Probe probe;
    if (triangle_probe(&obstacle->triangle, obstacle->a, point, &probe)) return probe;
    Obstacle *solid = (Obstacle *)obstacle;
    const uint32_t count = solid->slab_count;
    const Slab first = count > 0 ? solid->slabs[0] : (Slab){{0, 0, 0}, 0, 0};
    INVARIANT(count <= 1);
    solid_list_faces(solid);
    probe = solid_probe(solid, point);
    solid->slab_count = count;
    solid->slabs[0] = first;
    return probe;
}

Probe obstacle_probe(const Obstacle *obstacle, Wide3 point) {
    if (obstacle->kind == OBSTACLE_TRIANGLE) return obstacle_probe_triangle(obstacle, point);
    if (obstacle->kind == OBSTACLE_BOX)
        return obstacle_probe_box(obstacle->low, obstacle->high, obstacle->ball, point);
    return obstacle->kind == OBSTACLE_EXTRUSION ? obstacle_probe_extrusion(obstacle, point)
                                                : solid_probe(obstacle, point);
}

ALWAYS_INLINE void obstacle_add_span(Obstacle *obstacle, uint32_t axis) {
    if (axis == 2 && obstacle_is_endless(obstacle)) return;
    obstacle->slabs[obstacle->slab_count++] =
        (Slab){wide3_axis(axis), wide3_get(obstacle->low, axis) - obstacle->ball,
               wide3_get(obstacle->high, axis) + obstacle->ball};
}

static void obstacle_add_sides(Obstacle *obstacle) {
    const uint32_t count = obstacle->edge_count / (obstacle->symmetric ? 2 : 1);
    for (uint32_t i = 0; i < count; i++) {
        const Edge *edge = &obstacle->edges[i];
        const Wide2 normal = wide2_from(edge->normal);
        const double high = wide2_dot(normal, edge->start);
        double low = -DBL_MAX, radius = obstacle->ball + obstacle->disc;
        for (uint32_t k = 0; k < obstacle->ellipse_count; k++)
            radius += ellipse_tangency(obstacle->ellipses[k], normal).reach;
        if (obstacle->symmetric) low = count == 1 ? high : wide2_dot(normal, edge[count].start);
        obstacle->slabs[obstacle->slab_count++] =
            (Slab){wide3_lift(normal, 0, obstacle->axis), low - radius, high + radius};
    }
}

void obstacle_list_faces(Obstacle *obstacle) {
    if (obstacle->kind == OBSTACLE_SOLID) return;
    obstacle->slab_count = 0;
    if (obstacle->kind == OBSTACLE_BOX) {
        obstacle_add_span(obstacle, 1);
        obstacle_add_span(obstacle, 0);
        obstacle_add_span(obstacle, 2);
    } else if (obstacle->kind == OBSTACLE_TRIANGLE) {
        obstacle_add_slab(obstacle, obstacle->triangle.normal);
    } else {
        obstacle_add_span(obstacle, obstacle->axis);
        obstacle_add_sides(obstacle);
        /* These show a sweep that an ellipse is too thin to get deep into. */
        for (uint32_t i = 0; i < 2 * obstacle->ellipse_count; i++) {
            const Wide2 axis = wide2_unit(wide2_from(obstacle->ellipses[i / 2]->axes[i % 2]));
            obstacle_add_slab(obstacle, wide3_lift(axis, 0, 2));
        }
    }
}

void obstacle_list_rim(Obstacle *obstacle, Wide3 point) {
    const Probe side = obstacle_probe_outline(obstacle, wide3_flatten(point, obstacle->axis));
    const double high = wide3_dot(side.normal, point) - side.distance + obstacle->disc;
    obstacle->slab_count = 0;
    obstacle_add_span(obstacle, obstacle->axis);
    obstacle->slabs[obstacle->slab_count++] = (Slab){side.normal, -DBL_MAX, high + obstacle->ball};
}

ALWAYS_INLINE Gap obstacle_narrow(Probe probe) {
    return (Gap){(float)probe.distance, wide3_narrow(probe.normal), probe.curved};
}

static Gap obstacle_gap(const Convex *a, const Convex *b, Vec3 offset) {
    Obstacle obstacle;
    obstacle_init(&obstacle, a, b);
    return obstacle_narrow(obstacle_probe(&obstacle, wide3_from(offset)));
}

Gap convex_gap(const Convex *a, const Convex *b, Vec3 offset) {
    if (a->kind != FORM_BOX || b->kind != FORM_BOX) return obstacle_gap(a, b, offset);
    return obstacle_narrow(obstacle_probe_box(obstacle_low(a, b), obstacle_high(a, b),
                                              (double)a->radius + b->radius, wide3_from(offset)));
}
