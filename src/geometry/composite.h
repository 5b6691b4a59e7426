/* The forms that have many pieces, for form.c and form_bytes.c to choose between.
 *
 * Each is built in three steps, the same from a shape's definition as from saved bytes: begin, add
 * what defines it, and finish, which works out all that follows from that. */
#ifndef SHOVE_COMPOSITE_H
#define SHOVE_COMPOSITE_H

#include "geometry/build.h"
#include "geometry/form.h"

typedef struct FormBuilder {
    Buffer *block, *scratch;
    Memory *memory;
    Fault *fault;
} FormBuilder;

/* Adds bytes to the block, or zeros if `bytes` is null. The block may move. */
INTERNAL shove_status builder_add(FormBuilder *builder, const void *bytes, size_t size);

ALWAYS_INLINE const void *form_at(const void *form, size_t offset) {
    return (const char *)form + offset;
}

ALWAYS_INLINE void *builder_at(const FormBuilder *builder, size_t offset) {
    return (char *)builder->block->data + offset;
}

/* Finds a shape's struct_size, z range and surface sound. */
INTERNAL shove_status shape_check_common(const shove_shape *shape, Fault *fault);

/* Adds the pieces of any shape but a grid or a heightmap, each after `prefix_size` bytes of
 * `prefix`. */
INTERNAL shove_status pieces_add(FormBuilder *builder, const shove_shape *shape, const void *prefix,
                                 size_t prefix_size);

/* ---- Compounds: the head, the pieces one after another, and a Branch for each ---- */

typedef struct Compound {
    Form form;
    uint32_t piece_count;
    uint32_t branches;    /* their offset */
    uint32_t turned_size; /* of the whole block */
} Compound;

INTERNAL shove_status compound_begin(FormBuilder *builder);
INTERNAL shove_status compound_finish(FormBuilder *builder);
INTERNAL size_t compound_size(const Compound *compound);
INTERNAL const Convex *compound_piece(const Compound *compound, uint32_t index);
INTERNAL void compound_turn(const Compound *compound, Turn turn, Compound *out);
INTERNAL bool compound_visit(const Compound *compound, Aabb region, PieceVisitor *visit,
                             void *context);
INTERNAL bool compound_trace(const Compound *compound, Aabb bounds, Vec3 move, const float *limit,
                             PieceVisitor *visit, void *context);

/* ---- Grids: the head, where each flip of each kind starts and the last ends, and the pieces ----
 */

enum { TILE_FLIPS = 8, TILE_FLIP_SHIFT = 13 };

typedef struct TilePiece {
    shove_surface surface;
    Convex convex; /* its points follow */
} TilePiece;

/* A tile's pieces run from its start to the next one. */
ALWAYS_INLINE const uint32_t *tile_start(const Grid *grid, shove_tile tile) {
    const uint32_t kind = tile & SHOVE_TILE_KIND, flip = (uint32_t)tile >> TILE_FLIP_SHIFT;
    return (const uint32_t *)(grid + 1) + (size_t)(kind - 1) * TILE_FLIPS + flip;
}

ALWAYS_INLINE uint32_t tile_piece_size(const TilePiece *piece) {
    if (RARELY(piece->convex.kind != FORM_BOX))
        return (uint32_t)(sizeof piece->surface + convex_size(&piece->convex));
    return sizeof *piece;
}

ALWAYS_INLINE uint32_t tile_piece_count(const Grid *grid, shove_tile tile) {
    const uint32_t *start = tile_start(grid, tile);
    uint32_t count = 0;
    for (uint32_t at = start[0]; at < start[1]; at += tile_piece_size(form_at(grid, at))) count++;
    return count;
}

/* `layout` gives the corner, the tile size, the counts and `deep`. Each kind in turn then adds its
 * TilePieces, unflipped, and is finished. Kinds count from 1. */
INTERNAL shove_status grid_begin(FormBuilder *builder, const Grid *layout);
INTERNAL shove_status grid_finish_kind(FormBuilder *builder, uint32_t kind);
INTERNAL void grid_finish(FormBuilder *builder);

INTERNAL shove_status grid_build(FormBuilder *builder, const shove_shape *shape);

/* Those of a grid's definition, or of that of voxels. */
ALWAYS_INLINE const shove_tile *grid_given_cells(const shove_shape *shape) {
    return shape->kind == SHOVE_VOXELS ? shape->as.voxels.cells : shape->as.grid.cells;
}

INTERNAL size_t grid_size(const Grid *grid);
INTERNAL bool grid_visit(const Grid *grid, const shove_tile *cells, Aabb region,
                         PieceVisitor *visit, void *context);
INTERNAL bool grid_trace(const Grid *grid, const shove_tile *cells, Aabb bounds, Vec3 move,
                         const float *limit, PieceVisitor *visit, void *context);

/* ---- Heightmaps: the head, and the heights ---- */

typedef struct Heightmap {
    Form form; /* its axis is the upright one */
    Vec3 corner, up;
    Vec2 cell_size;        /* between columns, and between rows */
    int32_t columns, rows; /* of heights */
    float low, high;       /* they hold every height that it has had */
    uint32_t edited;       /* 1 if the block is one shape's own, to be changed in place; or 0 */
} Heightmap;

ALWAYS_INLINE size_t heightmap_count(const Heightmap *map) {
    return (size_t)map->columns * (size_t)map->rows;
}

ALWAYS_INLINE size_t heightmap_size(const Heightmap *map) {
    return sizeof *map + heightmap_count(map) * sizeof(float);
}

ALWAYS_INLINE const float *heightmap_heights(const Heightmap *map) {
    return (const float *)(map + 1);
}

/* Checks heights, and widens the head's range and bounds to hold them. */
INTERNAL shove_status heightmap_admit(Heightmap *map, const float *heights, size_t count,
                                      Fault *fault);

/* The bounds of the cells that have a corner among these. */
INTERNAL Aabb heightmap_reach(const Heightmap *map, GridCell first, GridCell last);

/* A head that passes the check is added as it is, and then its heights. Finishing fills in the form
 * and, unless it was edited, the range. */
INTERNAL shove_status heightmap_check(const Heightmap *map, Fault *fault);
INTERNAL shove_status heightmap_finish(FormBuilder *builder);

INTERNAL shove_status heightmap_build(FormBuilder *builder, const shove_shape *shape);
INTERNAL bool heightmap_visit(const Heightmap *map, Aabb region, PieceVisitor *visit,
                              void *context);
INTERNAL bool heightmap_trace(const Heightmap *map, Aabb bounds, Vec3 move, const float *limit,
                              PieceVisitor *visit, void *context);

#endif
