/* Making convex pieces, and reading their points.
 *
 * A prism's head is followed by `count` Corners in order of rising angle, in the plane of the two
 * axes that come after its own: x and y for a planar piece. A hull's head is followed by `count`
 * points, and an ellipse's by an Ellipse. Everything after the 32-byte head is floats. Makers write
 * convex_size() bytes. */
#ifndef SHOVE_BUILD_H
#define SHOVE_BUILD_H

#include "geometry/convex.h"

typedef struct Corner {
    Vec2 point;
    Vec2 normal; /* outward, of the edge to the next corner; zero if there is only one corner */
} Corner;

typedef struct Ellipse {
    Vec2 center;
    Vec2 axes[2]; /* from there to two tips, at right angles */
} Ellipse;

enum { TRIANGLE_POINTS = 3, COLUMN_POINTS = 6, ELLIPSE_VECTORS = 3 }; /* the `count` of each */

/* The most that a maker writes for `count` points. */
#define PRISM_SIZE(count) (sizeof(Convex) + (size_t)(count) * sizeof(Corner))
#define HULL_SIZE(count) (sizeof(Convex) + (size_t)(count) * sizeof(Vec3))

ALWAYS_INLINE const Corner *prism_corners(const Convex *prism) {
    return (const Corner *)(prism + 1);
}

ALWAYS_INLINE const Vec3 *hull_points(const Convex *hull) { return (const Vec3 *)(hull + 1); }

ALWAYS_INLINE const Ellipse *ellipse_of(const Convex *piece) {
    return (const Ellipse *)(piece + 1);
}

ALWAYS_INLINE bool convex_is_endless(const Convex *convex) { return convex->core.max.z >= ENDLESS; }

ALWAYS_INLINE bool convex_is_triangle(const Convex *convex) {
    return convex->kind == FORM_HULL && convex->count == TRIANGLE_POINTS;
}

/* Whether it has no inside, as a point, a line or a plate has none. */
ALWAYS_INLINE bool convex_is_thin(const Convex *convex) {
    const Aabb bounds = form_bounds(convex);
    return vec3_least(vec3_sub(bounds.max, bounds.min)) == 0 ||
           (convex->kind != FORM_BOX && (convex->count <= 2 || convex_is_triangle(convex)) &&
            convex->radius == 0);
}

/* Whether both are extruded along one axis, as a box is along any. */
ALWAYS_INLINE bool convexes_share_axis(const Convex *a, const Convex *b) {
    const uint32_t extruded = 1 << FORM_BOX | 1 << FORM_PRISM | 1 << FORM_ELLIPSE;
    return (extruded >> a->kind & extruded >> b->kind & 1) &&
           ((a->kind == FORM_BOX) | (b->kind == FORM_BOX) | (a->axis == b->axis));
}

/* Between space and the plane of a prism along `axis`. */
ALWAYS_INLINE Vec2 prism_flatten(Vec3 v, uint32_t axis) {
    return axis == 2 ? (Vec2){v.x, v.y} : axis == 0 ? (Vec2){v.y, v.z} : (Vec2){v.z, v.x};
}

ALWAYS_INLINE Vec3 prism_lift(Vec2 v, float along, uint32_t axis) {
    if (axis == 2) return (Vec3){v.x, v.y, along};
    return axis == 0 ? (Vec3){along, v.x, v.y} : (Vec3){v.y, along, v.x};
}

/* Copies points without those that repeat or lie on a straight run. A `closed` outline wraps round,
 * and loses spikes of no width too. `out` may be `points`. Returns how many are left, or NONE if
 * `capacity` ran out on the way; a capacity of `count` never does. */
INTERNAL uint32_t outline_tidy(const Vec2 *points, uint32_t count, bool closed, Vec2 *out,
                               uint32_t capacity);

/* Whether a tidy outline of three points or more always turns one way, and goes round once. */
INTERNAL bool outline_is_convex(const Vec2 *points, uint32_t count);

/* A planar piece from 1 to SHOVE_MAX_CONVEX_POINTS distinct points of a convex outline, in either
 * winding. It is endless in z unless z_min < z_max, and a FORM_BOX wherever it can be one. `flags`
 * is 0, or FORM_ONE_SIDED for a segment that is solid from the left of its direction (y down). */
INTERNAL void convex_make_planar(const Vec2 *points, uint32_t count, float radius, float z_min,
                                 float z_max, uint8_t flags, Convex *out);

/* The same for an ellipse. */
INTERNAL void convex_make_ellipse(Ellipse ellipse, float z_min, float z_max, Convex *out);

/* A solid piece: the same along any axis, from `low` to `high`. */
INTERNAL void convex_make_prism(const Vec2 *points, uint32_t count, float radius, uint32_t axis,
                                float low, float high, Convex *out);

/* A FORM_HULL from the 2 ends of a segment, from the 3 corners of a triangle, or from the
 * COLUMN_POINTS of a column: a triangle, and then the points of the base that lie under its
 * corners, in the same order. */
INTERNAL void convex_make_hull(const Vec3 *points, uint32_t count, float radius, Convex *out);

/* A FORM_BOX if the segment lies along an axis, and otherwise a FORM_HULL. */
INTERNAL void convex_make_capsule(const Vec3 ends[2], float radius, Convex *out);

/* The outline of the core of a box or prism, as seen along `axis`, which for a prism is its own.
 * A box's 1, 2 or 4 corners are made in `room`, and so is an ellipse's one: its centre. */
INTERNAL const Corner *convex_outline(const Convex *convex, uint32_t axis, Corner room[4],
                                      uint32_t *count);

/* Flips any piece, in place, by the SHOVE_TILE_FLIP_ bits of `flips`. The diagonal swaps x with y;
 * after it, the others take x to size.x - x and y to size.y - y. Its size does not change.
 * A polyhedron then needs polyhedron_finish(). */
INTERNAL void convex_flip(Convex *convex, shove_tile flips, Vec2 size);

/* Whether `size` bytes from an untrusted source start with a piece that is safe to use. The head
 * is not read unless it fits, and convex_size() of a valid piece is at most `size`. */
INTERNAL bool convex_is_valid(const Convex *convex, size_t size);

#endif
