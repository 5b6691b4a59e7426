/* Triangle meshes.
 *
 * A Mesh is large and never changes, so it lies outside the heap, and a world and its snapshots
 * count their references to it. A shape's block only points to it, and says how it is turned.
 * Triangles are turned as they are found, so no body needs a copy.
 *
 * Each triangle is a piece by itself, and knows nothing of its neighbours. So it does not matter
 * whether they share vertices, or which way they wind. */
#ifndef SHOVE_MESH_H
#define SHOVE_MESH_H

#include "geometry/composite.h"

typedef struct MeshTriangle {
    uint32_t corners[3]; /* of Mesh.points */
    uint32_t index;      /* its place in the definition */
} MeshTriangle;

/* A leaf, as its first triangle and then MESH_COUNT_BITS of count; or a fork's number, and a count
 * of 0. */
typedef uint32_t MeshLink;

enum {
    MESH_COUNT_BITS = 4,
    MESH_WAYS = 8,
    MESH_FREE_DEPTH =
        16, /* below this, ranges are halved, so that no tree is deeper than the next */
    MESH_MOST_DEPTH = 24
};

/* A node of the tree of bounds. Its children come first, and the places that are left have a link
 * of 0, and bounds that nothing meets. */
typedef struct MeshFork {
    float sides[6][MESH_WAYS]; /* the least x, the greatest x, and so on */
    MeshLink links[MESH_WAYS];
    uint32_t
        firsts[MESH_WAYS]; /* the first triangle under a child that is a fork of leaves; or 0 */
} MeshFork;

typedef struct Mesh {
    uint64_t digest; /* of its definition */
    Memory memory;
    size_t size; /* of the allocation that holds it and all but its forks */
    uint32_t references;
    uint32_t point_count, triangle_count, surface_count;
    Vec3 *points;            /* more bytes follow them, so each can be loaded as four floats */
    MeshTriangle *triangles; /* in the order of the leaves; those with no area come last */
    shove_surface *surfaces;
    uint16_t *surface_of; /* by a triangle's index; null if there are no surfaces */
    Buffer forks;
    MeshLink root;
    Aabb bounds;
    shove_simd path; /* its world's */
    bool has_triggers;
} Mesh;

/* A FORM_MESH block. */
typedef struct MeshForm {
    Form form;
    Mesh *mesh;
    Basis basis;     /* if it is turned */
    uint32_t turned; /* 1 or 0 */
} MeshForm;

/* What form_build() and form_read() give for a mesh: a checked definition, which is built only if
 * the world has no such mesh yet. */
typedef struct MeshDraft {
    MeshForm head; /* with no mesh */
    shove_shape def;
} MeshDraft;

ALWAYS_INLINE const Mesh *mesh_of(const Form *form) { return ((const MeshForm *)form)->mesh; }

/* Finds a definition's counts, numbers and indices sound, and some triangle to have an area. */
INTERNAL shove_status mesh_check(const shove_shape *def, Fault *fault);
INTERNAL shove_status mesh_draft(FormBuilder *builder, const shove_shape *def);

/* These take a checked definition. A new mesh has one reference, and is null if memory is refused.
 */
INTERNAL uint64_t mesh_digest(const shove_shape *def);
INTERNAL bool mesh_matches(const Mesh *mesh, const shove_shape *def);
INTERNAL Mesh *mesh_create(const shove_shape *def, uint64_t digest,
                           const shove_allocator *allocator, shove_simd path);
INTERNAL void mesh_release(Mesh *mesh);

/* Sorts the first `count` triangles into a tree. False if memory is refused. */
INTERNAL bool mesh_plant_tree(Mesh *mesh, uint32_t count);

/* As form_turn(), form_visit() and form_trace(). */
INTERNAL void mesh_turn(const MeshForm *form, Turn turn, MeshForm *out);
INTERNAL bool mesh_visit(const MeshForm *form, Aabb region, PieceVisitor *visit, void *context);
INTERNAL bool mesh_trace(const MeshForm *form, Aabb bounds, Vec3 move, const float *limit,
                         PieceVisitor *visit, void *context);

#endif
