#include "geometry/grid.h"

typedef struct GridSearch {
    const Aabb *region;
    PieceVisitor *visit;
    void *context;
} GridSearch;

static Vec3 grid_place_point(const Grid *grid, GridCell cell, Vec3 point) {
    const GridCell next = {cell.column + 1, cell.row + 1, cell.floor + 1};
    return vec3_of(vec_select(vec_same(vec_of(point), vec_load(&grid->tile_size)),
                              grid_cell_corner(grid, next),
                              vec_add(vec_of(point), grid_cell_corner(grid, cell))));
}

/* With a tile size such as 0.1, a cell's corner plus that size can miss the next cell's corner by a
 * hair. A box is then made in place, so that it ends just where its neighbour begins. */
static void grid_place_box(const Grid *grid, const Convex *box, GridCell cell, Convex *placed) {
    *placed = *box;
    placed->core.min = grid_place_point(grid, cell, box->core.min);
    placed->core.max = vec3_max(placed->core.min, grid_place_point(grid, cell, box->core.max));
}

static bool grid_visit_cell(const void *context, const Grid *grid, GridCell at, shove_tile tile) {
    const GridSearch *search = context;
    const uint32_t *start = tile_start(grid, tile);
    uint32_t ordinal = 0;
    for (uint32_t next = start[0]; next < start[1]; next += tile_piece_size(form_at(grid, next))) {
        Piece piece = tile_piece(grid, at, tile, next);
        Convex room;
        piece.ordinal = ordinal++;
        piece.transient = piece.convex->kind == FORM_BOX && !grid->exact;
        if (piece.transient) grid_place_box(grid, piece.convex, at, &room), piece.convex = &room;
        else vec_store(&piece.offset, grid_cell_corner(grid, at));
        if (aabb_meets(aabb_shift(form_bounds(piece.convex), piece.offset), *search->region) &&
            !search->visit(search->context, &piece))
            return false;
    }
    return true;
}

bool grid_visit(const Grid *grid, const shove_tile *cells, Aabb region, PieceVisitor *visit,
                void *context) {
    CellPatch patch;
    grid_spans(grid, extent_of(region), &patch);
    return grid_each_cell(grid, cells, &patch, grid_visit_cell,
                          &(GridSearch){&region, visit, context});
}

bool grid_trace(const Grid *grid, const shove_tile *cells, Aabb bounds, Vec3 move,
                const float *limit, PieceVisitor *visit, void *context) {
    LatticeWalk walk;
    lattice_walk(&walk, grid_lattice(grid), grid->form.core, bounds, move);
    const size_t strides[3] = {1, (size_t)grid->columns,
                               (size_t)grid->columns * (size_t)grid->rows};
    const size_t along = strides[walk.along.axis], across = strides[walk.across.axis],
                 over = strides[walk.over.axis];
    for (Strip strip; lattice_walk_next(&walk, *limit, &strip);) {
        bool empty = true;
        for (int32_t line = strip.over.first; line <= strip.over.last; line++)
            empty &= grid_line_is_empty(cells + (size_t)strip.along * along + (size_t)line * over,
                                        across, strip.across);
        if (empty) continue;
        const CellPatch patch = strip_patch(&walk, strip);
        if (!grid_each_cell(grid, cells, &patch, grid_visit_cell,
                            &(GridSearch){&patch.region, visit, context}))
            return false;
    }
    return true;
}
