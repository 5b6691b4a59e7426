/* Turning, mirroring and flipping pieces. All are one map, which is exact wherever its entries are
 * 0 and 1. */
#include "base/trig.h"
#include "base/vec_lanes.h"
#include "geometry/polyhedron.h"

#include <stddef.h>

typedef struct PieceMap {
    Basis basis;
    Vec2 shift;
} PieceMap;

static Vec3 turn_vector(const PieceMap *map, Vec3 v) { return basis_apply(&map->basis, v); }

static Vec3 turn_point(const PieceMap *map, Vec3 p) {
    return vec3_add(turn_vector(map, p), (Vec3){map->shift.x, map->shift.y, 0});
}

/* The axis that the map lays another along, or NONE. */
ALWAYS_INLINE uint32_t turn_axis(const PieceMap *map, uint32_t axis) {
    const Vec3 way = axis == 0 ? map->basis.x : axis == 1 ? map->basis.y : map->basis.z;
    if ((way.x != 0) + (way.y != 0) + (way.z != 0) != 1) return NONE;
    return way.x != 0 ? 0 : way.y != 0 ? 1 : 2;
}

static Aabb turn_box(const PieceMap *map, Aabb box) {
    const Vec3 a = turn_point(map, box.min), b = turn_point(map, box.max);
    return (Aabb){vec3_min(a, b), vec3_max(a, b)};
}

/* Restores the winding. A segment keeps the first normal first, as that is its solid side. */
static void turn_reverse(Corner *corners, uint32_t count) {
    for (uint32_t i = 0, j = count - 1; i < j; i++, j--) {
        const Vec2 point = corners[i].point;
        corners[i].point = corners[j].point;
        corners[j].point = point;
    }
    for (uint32_t i = 0, j = count - 1; i + 1 < j; i++, j--) {
        const Vec2 normal = corners[i].normal;
        corners[i].normal = corners[j - 1].normal;
        corners[j - 1].normal = normal;
    }
}

/* As turn_prism(), for one along z that is only turned. It leaves the kind and count to its caller.
 */
ALWAYS_INLINE void turn_outline(float cos, float sin, const Convex *convex, const Corner *from,
                                uint32_t count, Convex *out) {
    const float low = convex->core.min.z + 0.0f, high = convex->core.max.z + 0.0f;
    Extent core = {vec_splat(ENDLESS), vec_splat(-ENDLESS)};
    for (uint32_t i = 0; i < count; i++) {
        const Vec point = vec2s_turn(from + i, cos, sin, (Corner *)(out + 1) + i);
        core = extent_union(core, (Extent){point, point});
    }
    memmove(out, convex, offsetof(Convex, core));
    vec_store(&out->core.min, core.min), out->core.min.z = low;
    vec_store(&out->core.max, core.max), out->core.max.z = high;
}

/* As turn_box(), for a planar one that is only turned, and stays a box. */
ALWAYS_INLINE void turn_upright(float cos, float sin, const Convex *box, Convex *out) {
    const Vec x = {cos, sin, 0}, y = {-sin, cos, 0};
    const Vec3 *ends[2] = {&box->core.min, &box->core.max};
    Vec turned[2];
    LANES_UNROLL
    for (uint32_t i = 0; i < 2; i++)
        turned[i] = vec_add(vec_along(vec_scale(x, ends[i]->x), y, ends[i]->y),
                            (Vec){0, 0, ends[i]->z + 0.0f});
    memmove(out, box, offsetof(Convex, core));
    vec_store(&out->core.min, vec_min(turned[0], turned[1]));
    vec_store(&out->core.max, vec_max(turned[0], turned[1]));
}

/* `head` is that of a prism which stays along some axis, and `from` its corners.
 * `out` may hold them already. */
static void turn_prism(const PieceMap *map, Convex head, const Corner *from, Convex *out) {
    const uint32_t old_axis = head.axis;
    const Vec3 direction = turn_vector(map, prism_lift((Vec2){0, 0}, 1, old_axis));
    const uint32_t axis = turn_axis(map, old_axis);
    const Aabb ends = turn_box(map, head.core);
    const float low = vec3_get(ends.min, axis), high = vec3_get(ends.max, axis);

    Corner *corners = (Corner *)(out + 1);
    head.axis = (uint8_t)axis;
    head.core = (Aabb){vec3_splat(ENDLESS), vec3_splat(-ENDLESS)};
    for (uint32_t i = 0; i < head.count; i++) {
        const Vec3 point = turn_point(map, prism_lift(from[i].point, 0, old_axis));
        const Vec3 normal = turn_vector(map, prism_lift(from[i].normal, 0, old_axis));
        corners[i] = (Corner){prism_flatten(point, axis), prism_flatten(normal, axis)};
        head.core = aabb_union(head.core,
                               (Aabb){vec3_with(point, axis, low), vec3_with(point, axis, high)});
    }
    if (basis_mirrors(&map->basis) != (vec3_get(direction, axis) < 0))
        turn_reverse(corners, head.count);
    *out = head;
}

static void turn_ellipse(const PieceMap *map, const Convex *convex, Convex *out) {
    Ellipse ellipse = *ellipse_of(convex);
    ellipse.center = prism_flatten(turn_point(map, prism_lift(ellipse.center, 0, 2)), 2);
    for (uint32_t i = 0; i < 2; i++)
        ellipse.axes[i] = prism_flatten(turn_vector(map, prism_lift(ellipse.axes[i], 0, 2)), 2);
    convex_make_ellipse(ellipse, convex->core.min.z, convex->core.max.z, out);
}

/* For any piece whose kind stays the same. `out` may be `convex`. */
static void turn_piece(const PieceMap *map, const Convex *convex, Convex *out) {
    if (convex->kind == FORM_PRISM) {
        turn_prism(map, *convex, prism_corners(convex), out);
        return;
    }
    if (convex->kind == FORM_ELLIPSE) {
        turn_ellipse(map, convex, out);
        return;
    }
    for (uint32_t i = 0; i < convex->count; i++)
        ((Vec3 *)(out + 1))[i] = turn_point(map, hull_points(convex)[i]);
    Convex head = *convex;
    head.core = turn_box(map, head.core);
    *out = head;
}

static bool turn_may_make_prism(const Convex *convex) {
    const Aabb core = convex->core;
    return convex->kind == FORM_BOX && (convex->flags & FORM_PLANAR) &&
           (core.min.x < core.max.x || core.min.y < core.max.y);
}

/* Whether it is a sphere, or a capsule or a line along an axis. */
static bool turn_is_segment(const Convex *box) {
    const Aabb core = box->core;
    return (core.min.x < core.max.x) + (core.min.y < core.max.y) + (core.min.z < core.max.z) <= 1;
}

size_t convex_turned_size(const Convex *convex) {
    if (convex->flags & FORM_PLANAR)
        return turn_may_make_prism(convex) ? PRISM_SIZE(4) : convex_size(convex);
    if (convex->kind == FORM_BOX) return turn_is_segment(convex) ? HULL_SIZE(2) : EXTRUSION_SIZE(4);
    if (convex->kind != FORM_PRISM) return convex_size(convex);
    return convex->count > 1 ? EXTRUSION_SIZE(convex->count) : sizeof(Convex) + sizeof(Cylinder);
}

Turn turn_by(float angle, bool mirrored) {
    const Vec2 direction = trig_direction(angle);
    return (Turn){direction.x, direction.y, mirrored, QUAT_ZERO};
}

Turn turn_of(Quat orientation, bool mirrored) {
    if (!quat_is_tilted(orientation)) return turn_by(quat_angle(orientation), mirrored);
    const double z = orientation.z, w = orientation.w, square = z * z + w * w;
    if (square == 0) return (Turn){1, 0, mirrored, orientation};
    return (Turn){(float)((w * w - z * z) / square), (float)(2 * w * z / square), mirrored,
                  orientation};
}

Basis turn_basis(Turn turn) {
    Basis basis = quat_is_tilted(turn.tilted)
                      ? quat_basis(turn.tilted)
                      : (Basis){{turn.cos, turn.sin, 0}, {-turn.sin, turn.cos, 0}, {0, 0, 1}};
    if (turn.mirrored) basis.x = vec3_scale(basis.x, -1);
    return basis;
}

/* A box that stays along `axis`, and along no other. */
static void turn_box_to_prism(const PieceMap *map, const Convex *box, uint32_t axis, Convex *out) {
    Corner room[4];
    uint32_t count;
    const Corner *corners = convex_outline(box, axis, room, &count);
    const Convex head = {FORM_PRISM,     box->flags,  (uint8_t)axis,
                         (uint8_t)count, box->radius, box->core};
    turn_prism(map, head, corners, out);
}

static void turn_cylinder(const PieceMap *map, const Convex *prism, Convex *out) {
    const Vec3 center =
        turn_point(map, vec3_scale(vec3_add(prism->core.min, prism->core.max), 0.5f));
    const Vec3 axis = turn_vector(map, vec3_with(VEC3_ZERO, prism->axis, 1));
    const float half = vec3_get(vec3_sub(prism->core.max, prism->core.min), prism->axis) / 2;
    const Cylinder cylinder = {center, axis, half, prism->radius};
    const Vec3 squares = {axis.x * axis.x, axis.y * axis.y, axis.z * axis.z};
    const Vec3 across = {sqrtf(squares.y + squares.z), sqrtf(squares.z + squares.x),
                         sqrtf(squares.x + squares.y)};
    const Vec3 reach = vec3_along(vec3_scale(vec3_abs(axis), half), across, cylinder.radius);
    *out = (Convex){.kind = FORM_CYLINDER,
                    .count = MANY_POINTS,
                    .core = {vec3_sub(center, reach), vec3_add(center, reach)}};
    memcpy(out + 1, &cylinder, sizeof cylinder);
}

/* For a hull, or a box that is only a segment. */
static void turn_points(const PieceMap *map, const Convex *convex, Convex *out) {
    Vec3 points[COLUMN_POINTS] = {convex->core.min, convex->core.max};
    const uint32_t count = convex->kind == FORM_HULL ? convex->count : 2;
    for (uint32_t i = 0; i < count; i++)
        points[i] = turn_point(map, convex->kind == FORM_HULL ? hull_points(convex)[i] : points[i]);
    if (count == 2) convex_make_capsule(points, convex->radius, out);
    else convex_make_hull(points, count, convex->radius, out);
}

static void turn_to_polyhedron(const PieceMap *map, const Convex *convex, Convex *out) {
    polyhedron_extrude(convex, (Polyhedron *)out);
    polyhedron_map(as_polyhedron(out), &map->basis, (Polyhedron *)out);
}

static void turn_solid_box(const PieceMap *map, const Convex *box, Convex *out) {
    const bool stays[3] = {turn_axis(map, 0) != NONE, turn_axis(map, 1) != NONE,
                           turn_axis(map, 2) != NONE};
    if (stays[0] + stays[1] + stays[2] > 1) turn_piece(map, box, out);
    else if (stays[0] || stays[1] || stays[2])
        turn_box_to_prism(map, box, stays[0] ? 0 : stays[1] ? 1 : 2, out);
    else turn_to_polyhedron(map, box, out);
}

OUTLINED static void turn_solid(const Convex *convex, Turn turn, Convex *out) {
    const PieceMap map = {turn_basis(turn), {0, 0}};
    if (convex->kind == FORM_POLYHEDRON) {
        polyhedron_map(as_polyhedron(convex), &map.basis, (Polyhedron *)out);
    } else if (convex->kind == FORM_HULL || (convex->kind == FORM_BOX && turn_is_segment(convex))) {
        turn_points(&map, convex, out);
    } else if (convex->kind == FORM_BOX) {
        turn_solid_box(&map, convex, out);
    } else if (turn_axis(&map, convex->axis) != NONE) {
        turn_piece(&map, convex, out);
    } else if (convex->count == 1) {
        turn_cylinder(&map, convex, out);
    } else {
        turn_to_polyhedron(&map, convex, out);
    }
}

OUTLINED static void turn_planar(const Convex *convex, Turn turn, bool to_prism, Convex *out) {
    turn.tilted = QUAT_ZERO;
    const PieceMap map = {turn_basis(turn), {0, 0}};
    if (to_prism) turn_box_to_prism(&map, convex, 2, out);
    else turn_piece(&map, convex, out);
}

void convex_turn_by(const Convex *convex, const Turn *turn, Convex *out) {
    const float cos = turn->cos, sin = turn->sin;
    const bool to_prism = cos != 0 && sin != 0 && turn_may_make_prism(convex);
    if (!(convex->flags & FORM_PLANAR)) {
        turn_solid(convex, *turn, out);
    } else if (turn->mirrored || (convex->kind != FORM_PRISM && convex->kind != FORM_BOX)) {
        turn_planar(convex, *turn, to_prism, out);
    } else if (convex->kind == FORM_PRISM) {
        turn_outline(cos, sin, convex, prism_corners(convex), convex->count, out);
    } else if (to_prism) {
        Corner room[4];
        uint32_t count;
        const Corner *corners = convex_outline(convex, 2, room, &count);
        turn_outline(cos, sin, convex, corners, count, out);
        out->kind = FORM_PRISM, out->flags = FORM_PLANAR;
        out->axis = 2, out->count = (uint8_t)count;
    } else {
        turn_upright(cos, sin, convex, out);
    }
}

shove_status convex_from_turned(const shove_shape *shape, Turn turn, HullStorage *out) {
    ConvexStorage upright;
    const shove_status status = convex_from_shape(shape, &upright, NULL);
    const bool hull = status == SHOVE_ERROR_NOT_CONVEX && shape->kind == SHOVE_HULL;
    TRY(hull ? polyhedron_wrap(shape, out, NULL) : status);
    convex_turn(hull ? &out->head : &upright.head, turn, &out->head);
    return SHOVE_OK;
}

void convex_flip(Convex *convex, shove_tile flips, Vec2 size) {
    const bool in_x = flips & SHOVE_TILE_FLIP_X, in_y = flips & SHOVE_TILE_FLIP_Y;
    const Vec3 to_x = {in_x ? -1.0f : 1.0f, 0, 0}, to_y = {0, in_y ? -1.0f : 1.0f, 0};
    const Vec2 shift = {in_x ? size.x : 0, in_y ? size.y : 0};
    const PieceMap map = flips & SHOVE_TILE_FLIP_DIAGONAL
                             ? (PieceMap){{to_y, to_x, {0, 0, 1}}, shift}
                             : (PieceMap){{to_x, to_y, {0, 0, 1}}, shift};
    if (convex->kind != FORM_POLYHEDRON) {
        turn_piece(&map, convex, convex);
        return;
    }
    Polyhedron *solid = (Polyhedron *)convex;
    polyhedron_map(solid, &map.basis, solid);
    Vec3 *vertices = (Vec3 *)polyhedron_vertices(solid);
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        vertices[i] = vec3_add(vertices[i], shove_xy(shift.x, shift.y));
}
