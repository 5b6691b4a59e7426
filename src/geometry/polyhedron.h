/* Solid pieces that lie along no axis: convex polyhedra, and cylinders.
 *
 * A FORM_POLYHEDRON's head is followed by its vertices, the plane of each face, its edges, where
 * each face's loop starts, and the loops. The vertices are the piece. They all lie behind each
 * plane, which may miss those of its own loop by a few roundings. */
#ifndef SHOVE_POLYHEDRON_H
#define SHOVE_POLYHEDRON_H

#include "base/lanes.h"
#include "geometry/build.h"

enum {
    POLYHEDRON_MAX_FACES = 2 * SHOVE_MAX_HULL_VERTICES - 4,
    POLYHEDRON_MAX_EDGES = 3 * SHOVE_MAX_HULL_VERTICES - 6,
    MANY_POINTS = UINT8_MAX /* the `count` in the head of both kinds */
};

typedef struct Polyhedron {
    Convex head;
    uint16_t vertex_count, face_count, edge_count;
    /* 1 for a box. Its vertices 1, 3 and 4 then lie from vertex 0 along the normals of its faces
     * 1, 2 and 5. */
    uint16_t is_box;
} Polyhedron;

typedef struct FacePlane {
    Vec3 normal; /* outward */
    float offset;
} FacePlane;

/* The loop of faces[0] runs from `from` to `to`, and that of faces[1] runs back. */
typedef struct FaceEdge {
    uint8_t from, to;
    uint16_t faces[2];
} FaceEdge;

/* A face's vertices, by rising angle about its normal. */
typedef struct FaceLoop {
    const uint8_t *vertices;
    uint32_t count;
} FaceLoop;

#define POLYHEDRON_SIZE(vertices, faces, edges)                                                    \
    ((sizeof(Polyhedron) + (vertices) * sizeof(Vec3) + (faces) * (sizeof(FacePlane) + 2) +         \
      (edges) * (sizeof(FaceEdge) + 2) + 2 + 3) /                                                  \
     4 * 4)

/* That of a prism with this many corners. */
#define EXTRUSION_SIZE(corners)                                                                    \
    POLYHEDRON_SIZE(2 * (size_t)(corners), (size_t)(corners) + 2, 3 * (size_t)(corners))

/* Room for any prism as a polyhedron. */
typedef union PolyhedronRoom {
    Polyhedron polyhedron;
    float floats[EXTRUSION_SIZE(SHOVE_MAX_CONVEX_POINTS) / sizeof(float)];
} PolyhedronRoom;

/* Room for any piece at all, which is too much to keep on the stack without need. */
typedef union HullStorage {
    Convex head;
    Polyhedron polyhedron;
    ConvexStorage small;
    float floats[POLYHEDRON_SIZE(SHOVE_MAX_HULL_VERTICES, POLYHEDRON_MAX_FACES,
                                 POLYHEDRON_MAX_EDGES) /
                 sizeof(float)];
} HullStorage;

_Static_assert(sizeof(HullStorage) <= SHOVE_MAX_HULL_BYTES, "the stated limit holds any hull");

ALWAYS_INLINE const Polyhedron *as_polyhedron(const Convex *piece) {
    return (const Polyhedron *)piece;
}

ALWAYS_INLINE size_t polyhedron_size(const Polyhedron *solid) {
    return POLYHEDRON_SIZE(solid->vertex_count, solid->face_count, solid->edge_count);
}

ALWAYS_INLINE const Vec3 *polyhedron_vertices(const Polyhedron *solid) {
    return (const Vec3 *)(solid + 1);
}

ALWAYS_INLINE const FacePlane *polyhedron_planes(const Polyhedron *solid) {
    return (const FacePlane *)(polyhedron_vertices(solid) + solid->vertex_count);
}

ALWAYS_INLINE const FaceEdge *polyhedron_edges(const Polyhedron *solid) {
    return (const FaceEdge *)(polyhedron_planes(solid) + solid->face_count);
}

/* One for each face, and one for the end. */
ALWAYS_INLINE const uint16_t *polyhedron_starts(const Polyhedron *solid) {
    return (const uint16_t *)(polyhedron_edges(solid) + solid->edge_count);
}

ALWAYS_INLINE const uint8_t *polyhedron_loops(const Polyhedron *solid) {
    return (const uint8_t *)(polyhedron_starts(solid) + solid->face_count + 1);
}

ALWAYS_INLINE FaceLoop polyhedron_loop(const Polyhedron *solid, uint32_t face) {
    const uint16_t *start = polyhedron_starts(solid) + face;
    return (FaceLoop){polyhedron_loops(solid) + start[0], (uint32_t)(start[1] - start[0])};
}

/* Asks for all of a piece, if it is one of the usual size, so that the waits overlap. */
ALWAYS_INLINE void polyhedron_prefetch(const Convex *piece) {
    enum { LINE = 64, LINES = 14 };
    if (piece->kind != FORM_POLYHEDRON) return;
    LANES_UNROLL for (uintptr_t at = LINE; at < LINE * LINES; at += LINE)
        PREFETCH((const void *)((uintptr_t)piece + at));
}

/* Whether the piece is the hull of some points, which convex_points() then gives. */
ALWAYS_INLINE bool convex_has_points(const Convex *piece) {
    return piece->kind == FORM_HULL || piece->kind == FORM_POLYHEDRON;
}

ALWAYS_INLINE const Vec3 *convex_points(const Convex *piece, uint32_t *count) {
    const bool few = piece->kind == FORM_HULL;
    *count = few ? piece->count : as_polyhedron(piece)->vertex_count;
    return few ? hull_points(piece) : polyhedron_vertices(as_polyhedron(piece));
}

/* The core of a piece that is not endless, as a polyhedron: the piece itself, or one made in
 * `room`. Null for an ellipse, a cylinder, a triangle, and a hull or a prism that is a segment. */
INTERNAL const Polyhedron *polyhedron_of(const Convex *piece, PolyhedronRoom *room);

/* The same for a box or a prism, in EXTRUSION_SIZE() bytes. A box has four corners. */
INTERNAL void polyhedron_extrude(const Convex *piece, Polyhedron *out);

/* Takes it through a basis of unit axes at right angles. `out` may be `solid`. */
INTERNAL void polyhedron_map(const Polyhedron *solid, const Basis *basis, Polyhedron *out);

/* Sets the counts, so that the vertices, starts and loops can be written. Finishing works out the
 * rest, and is false unless those, which may come from anywhere, make a closed surface. */
INTERNAL void polyhedron_begin(Polyhedron *out, uint32_t vertices, uint32_t faces, uint32_t edges);
INTERNAL bool polyhedron_finish(Polyhedron *solid);

/* wrap.c: checks a SHOVE_HULL's points, and makes their hull. It allocates nothing. */
INTERNAL shove_status polyhedron_wrap(const shove_shape *shape, HullStorage *out, Fault *fault);

/* turn.c: convex_from_shape() and then convex_turn(), for a hull too. */
INTERNAL shove_status convex_from_turned(const shove_shape *shape, Turn turn, HullStorage *out);

/* What follows the head of a FORM_CYLINDER, whose `core` is its bounds and whose `radius` is 0. */
typedef struct Cylinder {
    Vec3 center, axis;
    float half, radius; /* half its height */
} Cylinder;

ALWAYS_INLINE const Cylinder *cylinder_of(const Convex *piece) {
    return (const Cylinder *)(piece + 1);
}

/* Whether it is one of those two kinds. */
ALWAYS_INLINE bool convex_is_oblique(const Convex *piece) {
    return piece->kind == FORM_POLYHEDRON || piece->kind == FORM_CYLINDER;
}

#endif
