/* Finding a grid's pieces. A tile's pieces are used where they lie in the palette, offset by the
 * corner of their cell. */
#include "geometry/composite.h"

#include "geometry/lattice.h"

typedef struct GridSearch {
    const Grid *grid;
    const shove_tile *cells;
    PieceVisitor *visit;
    void *context;
} GridSearch;

static Vec3 grid_cell_corner(const Grid *grid, int32_t column, int32_t row) {
    return (Vec3){cell_edge(grid->corner.x, grid->tile_size.x, column),
                  cell_edge(grid->corner.y, grid->tile_size.y, row), 0};
}

static Vec3 grid_place_point(const Grid *grid, const Piece *piece, Vec3 point) {
    const Vec3 place = vec3_add(point, piece->offset);
    const Vec3 end = grid_cell_corner(grid, piece->column + 1, piece->row + 1);
    return (Vec3){point.x == grid->tile_size.x ? end.x : place.x,
                  point.y == grid->tile_size.y ? end.y : place.y, point.z};
}

/* With a tile size such as 0.1, a cell's corner plus that size can miss the next cell's corner by a
 * hair. A box is then made in place, so that it ends just where its neighbour begins. */
static bool grid_offer_in_place(const GridSearch *search, Piece piece, const Aabb *region) {
    Convex box = *piece.convex;
    box.core.min = grid_place_point(search->grid, &piece, box.core.min);
    box.core.max = vec3_max(box.core.min, grid_place_point(search->grid, &piece, box.core.max));
    piece.convex = &box;
    piece.offset = VEC3_ZERO;
    piece.transient = true;
    return !aabb_meets(form_bounds(&box), *region) || search->visit(search->context, &piece);
}

static bool grid_visit_cell(const GridSearch *search, int32_t column, int32_t row, shove_tile tile,
                            const Aabb *region) {
    const Grid *grid = search->grid;
    const uint32_t *start = tile_start(grid, tile);
    Piece piece = {
        .offset = grid_cell_corner(grid, column, row), .column = column, .row = row, .tile = tile};
    for (uint32_t at = start[0]; at < start[1]; piece.ordinal++) {
        const TilePiece *entry = form_at(grid, at);
        at += tile_piece_size(entry);
        piece.convex = &entry->convex;
        piece.surface = &entry->surface;
        if (!grid->exact && piece.convex->kind == FORM_BOX) {
            if (!grid_offer_in_place(search, piece, region)) return false;
        } else if (aabb_meets(aabb_shift(form_bounds(piece.convex), piece.offset), *region) &&
                   !search->visit(search->context, &piece)) {
            return false;
        }
    }
    return true;
}

ALWAYS_INLINE bool grid_visit_patch(const GridSearch *search, const CellPatch *patch) {
    for (int32_t row = patch->rows.first; row <= patch->rows.last; row++) {
        const shove_tile *tiles = search->cells + (size_t)row * (size_t)search->grid->columns;
        for (int32_t column = patch->columns.first; column <= patch->columns.last; column++)
            if ((tiles[column] & SHOVE_TILE_KIND) &&
                !grid_visit_cell(search, column, row, tiles[column], &patch->region))
                return false;
    }
    return true;
}

bool grid_visit(const Grid *grid, const shove_tile *cells, Aabb region, PieceVisitor *visit,
                void *context) {
    const GridSearch search = {grid, cells, visit, context};
    const CellPatch patch = lattice_patch(grid_lattice(grid), region);
    return grid_visit_patch(&search, &patch);
}

/* A ray crosses one cell of a line or two, unpredictably. Taking the ends first spares a branch. */
ALWAYS_INLINE bool grid_line_is_empty(const shove_tile *line, size_t stride, CellSpan span) {
    if (span.first > span.last) return true;
    uint32_t any = line[(size_t)span.first * stride] | line[(size_t)span.last * stride];
    for (int32_t cell = span.first + 1; cell < span.last; cell++)
        any |= line[(size_t)cell * stride];
    return !(any & SHOVE_TILE_KIND);
}

bool grid_trace(const Grid *grid, const shove_tile *cells, Aabb bounds, Vec3 move,
                const float *limit, PieceVisitor *visit, void *context) {
    const GridSearch search = {grid, cells, visit, context};
    LatticeWalk walk;
    lattice_walk(&walk, grid_lattice(grid), grid->form.core, bounds, move);
    const size_t columns = (size_t)grid->columns;
    const size_t along = walk.by_rows ? columns : 1, across = walk.by_rows ? 1 : columns;
    for (Strip strip; lattice_walk_next(&walk, *limit, &strip);) {
        if (grid_line_is_empty(cells + (size_t)strip.along * along, across, strip.across)) continue;
        const CellPatch patch = strip_patch(&walk, strip);
        if (!grid_visit_patch(&search, &patch)) return false;
    }
    return true;
}
