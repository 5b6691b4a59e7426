/* Finding a grid's pieces. A tile's pieces are used where they lie in the palette, offset by the
 * corner of their cell. */
#ifndef SHOVE_GRID_H
#define SHOVE_GRID_H

#include "base/vec_lanes.h"
#include "geometry/composite.h"
#include "geometry/lattice.h"

/* At least the cells whose pieces meet a region. */
ALWAYS_INLINE void grid_spans(const Grid *grid, Extent region, CellPatch *patch) {
    const Vec start = vec_load_padded(&grid->corner), margin = vec_load_padded(&grid->margin),
              pace = vec_load_padded(&grid->pace), most = vec_load(&grid->last);
    const Vec low = vec_mul(vec_sub(vec_sub(region.min, margin), start), pace);
    const Vec high = vec_mul(vec_sub(vec_add(region.max, margin), start), pace);
    const Vec first = vec_min(vec_max(low, VEC_ZERO), vec_add(most, vec_splat(1)));
    const Vec last = vec_min(vec_max(high, vec_splat(-1)), most);
    patch->columns = (CellSpan){(int32_t)vec_x(first), (int32_t)vec_x(last)};
    patch->rows = (CellSpan){(int32_t)vec_y(first), (int32_t)vec_y(last)};
    patch->floors = (CellSpan){(int32_t)vec_z(first), (int32_t)vec_z(last)};
}

/* A span has one cell or two, unpredictably. Taking the ends first spares a branch. */
ALWAYS_INLINE bool grid_line_is_empty(const shove_tile *line, size_t stride, CellSpan span) {
    if (span.first > span.last) return true;
    uint32_t any = line[(size_t)span.first * stride] | line[(size_t)span.last * stride];
    for (int32_t cell = span.first + 1; cell < span.last; cell++)
        any |= line[(size_t)cell * stride];
    return !(any & SHOVE_TILE_KIND);
}

/* Whether none of those holds a tile. It gives up on more than a few. Their number cannot be
 * foreseen, so it reads three by three at a time, some of them twice. */
ALWAYS_INLINE bool grid_is_empty_in(const Grid *grid, const shove_tile *cells, Extent region) {
    enum { FEW = 8 };
    CellPatch patch;
    grid_spans(grid, region, &patch);
    const CellSpan columns = patch.columns, rows = patch.rows, floors = patch.floors;
    const int32_t width = columns.last - columns.first, height = rows.last - rows.first,
                  depth = floors.last - floors.first;
    if (RARELY((uint32_t)(width | height | depth) >= FEW)) return (width | height | depth) < 0;
    const ptrdiff_t pitch = grid->columns;
    uint32_t any = 0;
    for (GridCell at = {columns.first, rows.first, floors.first};;) {
        const shove_tile *first = cells + grid_cell_index(grid, at);
        const ptrdiff_t across = columns.last - at.column < 2 ? columns.last - at.column : 2,
                        down = rows.last - at.row < 2 ? rows.last - at.row : 2;
        const shove_tile *const lines[] = {first, first + (down >> 1) * pitch,
                                           first + down * pitch};
        LANES_UNROLL
        for (uint32_t i = 0; i < 3; i++)
            any |= lines[i][0] | lines[i][across >> 1] | lines[i][across];
        if (RARELY((at.column += 3) <= columns.last)) continue;
        at.column = columns.first;
        if (RARELY((at.row += 3) <= rows.last)) continue;
        at.row = rows.first;
        if (++at.floor > floors.last) return !(any & SHOVE_TILE_KIND);
    }
}

/* Returns false to stop the visit. */
typedef bool CellVisitor(const void *context, const Grid *grid, GridCell cell, shove_tile tile);

/* Visits the cells of a patch that are not empty, in the order that they are kept in. */
ALWAYS_INLINE bool grid_each_cell(const Grid *grid, const shove_tile *cells, const CellPatch *patch,
                                  CellVisitor *visit, const void *context) {
    for (int32_t storey = patch->floors.first; storey <= patch->floors.last; storey++)
        for (int32_t row = patch->rows.first; row <= patch->rows.last; row++) {
            const shove_tile *tiles = cells + grid_cell_index(grid, (GridCell){0, row, storey});
            for (int32_t column = patch->columns.first; column <= patch->columns.last; column++)
                if ((tiles[column] & SHOVE_TILE_KIND) &&
                    !visit(context, grid, (GridCell){column, row, storey}, tiles[column]))
                    return false;
        }
    return true;
}

/* As cell_edge() has it. */
ALWAYS_INLINE Vec grid_cell_corner(const Grid *grid, GridCell cell) {
    const Vec place = {(float)cell.column, (float)cell.row, (float)cell.floor};
    return vec_add(vec_load_padded(&grid->corner),
                   vec_mul(place, vec_load_padded(&grid->tile_size)));
}

/* The piece of a cell that lies this far into the grid's block, without its offset or ordinal. */
ALWAYS_INLINE Piece tile_piece(const Grid *grid, GridCell cell, shove_tile tile, uint32_t at) {
    const TilePiece *entry = form_at(grid, at);
    return (Piece){&entry->convex,  &entry->surface, .column = cell.column,
                   .row = cell.row, .tile = tile,    .storey = (uint16_t)(cell.floor + grid->deep)};
}

#endif
