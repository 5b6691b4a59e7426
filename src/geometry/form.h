/* The geometry of any shape, as one block: a convex piece, or many of them behind a lookup.
 *
 * A compound (a concave polygon or a chain) keeps a tree of bounds over its pieces. A grid, of
 * tiles or of voxels, keeps its palette; its cells change, so they live outside the block. A
 * heightmap makes its pieces on demand. */
#ifndef SHOVE_FORM_H
#define SHOVE_FORM_H

#include "base/memory.h"
#include "geometry/convex.h"

enum { FORM_CHAIN = 4 }; /* a flag of a compound whose pieces are segments */

/* One convex piece of a form. */
typedef struct Piece {
    const Convex *convex;
    const shove_surface *surface; /* a triangle's own, or a tile's, already flipped; or null */
    Vec3 offset;                  /* of the piece's origin from the form's */
    int32_t column, row;          /* -1 where there are no cells */
    uint32_t ordinal;             /* tells it from the others of its cell, or of its compound */
    shove_tile tile;
    uint16_t storey; /* a voxel's floor, counted from 1; 0 elsewhere */
    bool transient;  /* `convex` is gone when the visitor returns; TRANSIENT_SIZE bytes hold it */
} Piece;

enum { TRANSIENT_SIZE = 128 };

/* Returns false to stop the visit. */
typedef bool PieceVisitor(void *context, const Piece *piece);

/* The start of a FORM_GRID block. A grid of tiles has one floor, and 0 for each z here. */
typedef struct Grid {
    Form form;
    Vec3 corner, tile_size;
    int32_t columns, rows, floors;
    uint32_t kind_count;
    Vec3 overhang; /* the farthest that a tile's shapes leave its cell, along each axis */
    /* For finding cells: how many there are for each unit of length, how far the pieces of a cell
     * may leave it with rounding, and the last cell. */
    Vec3 pace, margin, last;
    bool deep;         /* its cells are voxels */
    bool has_triggers; /* some tile's shapes are triggers */
    bool exact;        /* every edge is exactly one tile_size past the one before it */
} Grid;

typedef struct GridCell {
    int32_t column, row, floor;
} GridCell;

ALWAYS_INLINE size_t grid_cell_count(const Grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows * (size_t)grid->floors;
}

ALWAYS_INLINE size_t grid_cell_index(const Grid *grid, GridCell cell) {
    const int32_t index = (cell.floor * grid->rows + cell.row) * grid->columns + cell.column;
    return (size_t)index;
}

ALWAYS_INLINE bool pieces_share_cell(const Piece *a, const Piece *b) {
    return a->column == b->column && a->row == b->row && a->storey == b->storey;
}

/* Where a column or row begins. Whatever places cells uses this, so that neighbours are flush. */
ALWAYS_INLINE float cell_edge(float corner, float size, int32_t cell) {
    return corner + (float)cell * size;
}

/* Whether a cell may hold this. */
ALWAYS_INLINE bool grid_has_tile(const Grid *grid, shove_tile tile) {
    return (uint32_t)(tile & SHOVE_TILE_KIND) <= grid->kind_count;
}

/* The same for all of a grid's cells, naming the first that fails. */
INTERNAL shove_status grid_check_cells(const Grid *grid, const shove_tile *cells, Fault *fault);

ALWAYS_INLINE bool form_is_convex(const Form *form) {
    return form->kind <= FORM_HULL || (form->kind >= FORM_ELLIPSE && form->kind <= FORM_CYLINDER);
}

/* Whether it is a kind that only immovables have, and whose pieces may be too many to list. */
ALWAYS_INLINE bool form_is_terrain(const Form *form) {
    return form->kind == FORM_GRID || form->kind == FORM_HEIGHTMAP || form->kind == FORM_MESH;
}

/* Whether some of its tiles or triangles are triggers. */
INTERNAL bool form_has_triggers(const Form *form);

#define DEFAULT_DENSITY (1.0f / 256)

INTERNAL shove_surface surface_defaults(void);

/* Checks every field of a surface. */
INTERNAL shove_status surface_check(const shove_surface *surface, Fault *fault);

/* The same fields, and padding that is zero. */
INTERNAL void surface_copy(const shove_surface *surface, shove_surface *out);
/* The same for a tile or a triangle. It weighs nothing, so its own density is not kept. */
INTERNAL void surface_copy_weightless(const shove_surface *surface, shove_surface *out);

/* Checks a chain's points. */
INTERNAL shove_status chain_check(const shove_shape *chain, Fault *fault);

/* Checks all of a shape, a grid's cells too, and replaces the contents of `out` with its block, or
 * with a MeshDraft. `scratch` is working memory that the caller keeps warm. */
INTERNAL shove_status form_build(const shove_shape *shape, Buffer *out, Buffer *scratch,
                                 Memory *memory, Fault *fault);

/* The bytes in the block, as it is and at most after form_turn(). */
INTERNAL size_t form_size(const Form *form);
INTERNAL size_t form_turned_size(const Form *form);

/* As convex_turn(), for any form but a grid or a heightmap. */
INTERNAL void form_turn(const Form *form, const Turn *turn, Form *out);

/* Visits the pieces whose bounds meet `region`, which is relative to the form, less any column of
 * terrain whose diagonal keeps it out. Their order does not depend on the region. `cells` is a
 * grid's, and null otherwise. False if the visitor stopped. */
INTERNAL bool form_visit(const Form *form, const shove_tile *cells, Aabb region,
                         PieceVisitor *visit, void *context);

/* Visits at least the pieces that `bounds` meets on the first `*limit` of `move`, nearer ones
 * roughly first, at a cost that follows the path. The visitor may lower `*limit`. */
INTERNAL bool form_trace(const Form *form, const shove_tile *cells, Aabb bounds, Vec3 move,
                         const float *limit, PieceVisitor *visit, void *context);

/* Writes a form as portable bytes, laid out in form_bytes.c, and returns how many. With null
 * `bytes` it only counts them. */
INTERNAL size_t form_write(const Form *form, uint8_t *bytes);

/* Replaces the contents of `out` with the very block that gave these bytes, or refuses them. They
 * may come from anywhere and need no alignment. Gives SHOVE_ERROR_FORMAT or SHOVE_ERROR_MEMORY. */
INTERNAL shove_status form_read(const uint8_t *bytes, size_t size, Buffer *out, Memory *memory,
                                Fault *fault);

#endif
