/* Building a grid's block. Every kind of tile is kept in all eight flips, so that a cell costs one
 * lookup however it is flipped. */
#include "geometry/grid.h"
#include "geometry/polyhedron.h"

static uint32_t *palette_starts(const FormBuilder *builder) {
    return builder_at(builder, sizeof(Grid));
}

size_t grid_size(const Grid *grid) {
    return ((const uint32_t *)(grid + 1))[(size_t)grid->kind_count * TILE_FLIPS];
}

/* ---- Flips ---- */

/* Takes a point of a cell whose x and y were swapped back into the cell's own proportions. */
static Vec3 palette_stretch(Vec3 point, Vec2 cell) {
    return (Vec3){(float)((double)point.x * cell.x / cell.y),
                  (float)((double)point.y * cell.y / cell.x), point.z};
}

/* The radius stays, as no piece can hold a stretched one. */
static void palette_stretch_piece(Convex *convex, Vec2 cell) {
    const Convex head = *convex;
    const Aabb core = {palette_stretch(head.core.min, cell), palette_stretch(head.core.max, cell)};
    if (head.kind == FORM_ELLIPSE) {
        Ellipse ellipse = *ellipse_of(convex);
        Vec2 *const vectors[] = {&ellipse.center, &ellipse.axes[0], &ellipse.axes[1]};
        for (uint32_t i = 0; i < COUNT_OF(vectors); i++)
            *vectors[i] = prism_flatten(palette_stretch(prism_lift(*vectors[i], 0, 2), cell), 2);
        convex_make_ellipse(ellipse, core.min.z, core.max.z, convex);
        return;
    }
    if (head.kind != FORM_PRISM) {
        uint32_t count = 0;
        Vec3 *points = convex_has_points(convex) ? (Vec3 *)convex_points(convex, &count) : NULL;
        for (uint32_t i = 0; i < count; i++) points[i] = palette_stretch(points[i], cell);
        convex->core = core;
        return;
    }
    Vec2 points[SHOVE_MAX_CONVEX_POINTS];
    for (uint32_t i = 0; i < head.count; i++) {
        const Vec3 point = prism_lift(prism_corners(convex)[i].point, 0, head.axis);
        points[i] = prism_flatten(palette_stretch(point, cell), head.axis);
    }
    const float low = vec3_get(core.min, head.axis), high = vec3_get(core.max, head.axis);
    if (head.flags & FORM_PLANAR)
        convex_make_planar(points, head.count, head.radius, low, high, head.flags, convex);
    else convex_make_prism(points, head.count, head.radius, head.axis, low, high, convex);
}

static void palette_flip_piece(Convex *convex, shove_tile flips, Vec2 cell) {
    if (flips & SHOVE_TILE_FLIP_DIAGONAL) {
        convex_flip(convex, SHOVE_TILE_FLIP_DIAGONAL, cell);
        if (cell.x != cell.y) palette_stretch_piece(convex, cell);
    }
    convex_flip(convex, flips & (SHOVE_TILE_FLIP_X | SHOVE_TILE_FLIP_Y), cell);
}

static Vec3 palette_flip_vector(Vec3 v, shove_tile flips) {
    if (flips & SHOVE_TILE_FLIP_DIAGONAL) v = (Vec3){v.y, v.x, v.z};
    return (Vec3){flips & SHOVE_TILE_FLIP_X ? 0 - v.x : v.x,
                  flips & SHOVE_TILE_FLIP_Y ? 0 - v.y : v.y, v.z};
}

static void palette_flip_surface(shove_surface *surface, shove_tile flips, Vec2 cell) {
    surface->conveyor = palette_flip_vector(surface->conveyor, flips);
    surface->one_way = palette_flip_vector(surface->one_way, flips);
    if ((flips & SHOVE_TILE_FLIP_DIAGONAL) && cell.x != cell.y) /* normals stretch the other way */
        surface->one_way =
            vec3_unit(palette_stretch(vec3_unit(surface->one_way), (Vec2){cell.y, cell.x}));
}

/* Adds a flipped copy of the TilePiece at `offset`. */
static shove_status palette_add_flipped(FormBuilder *builder, size_t offset, shove_tile flips) {
    const Vec2 cell = prism_flatten(((const Grid *)builder_at(builder, 0))->tile_size, 2);
    const TilePiece *source = builder_at(builder, offset);
    shove_surface surface;
    HullStorage piece;
    surface_copy(&source->surface, &surface);
    memcpy(&piece, &source->convex, convex_size(&source->convex));
    palette_flip_surface(&surface, flips, cell);
    palette_flip_piece(&piece.head, flips, cell);
    if (piece.head.kind == FORM_POLYHEDRON ? !polyhedron_finish(&piece.polyhedron)
                                           : !convex_is_valid(&piece.head, sizeof piece))
        return REFUSE(builder->fault, SHOVE_ERROR_LIMIT,
                      "a tile's shape is too far from its cell, or too thin, to be flipped");
    TRY(builder_add(builder, &surface, sizeof surface));
    return builder_add(builder, &piece, convex_size(&piece.head));
}

shove_status grid_finish_kind(FormBuilder *builder, uint32_t kind) {
    const uint32_t entry = (kind - 1) * TILE_FLIPS;
    const size_t first = palette_starts(builder)[entry], end = builder->block->size;
    palette_starts(builder)[entry + 1] = (uint32_t)end;
    for (uint32_t flip = 1; flip < TILE_FLIPS; flip++) {
        for (size_t at = first; at < end; at += tile_piece_size(builder_at(builder, at)))
            TRY(palette_add_flipped(builder, at, (shove_tile)(flip << TILE_FLIP_SHIFT)));
        palette_starts(builder)[entry + flip + 1] = (uint32_t)builder->block->size;
    }
    return SHOVE_OK;
}

/* ---- The head ---- */

static shove_status palette_check_counts(const Grid *layout, Fault *fault) {
    const int32_t columns = layout->columns, rows = layout->rows, floors = layout->floors;
    if (columns < 1 || rows < 1)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "a grid is %d by %d cells; give it at least one",
                      columns, rows);
    if (floors < 1 || floors > SHOVE_MAX_FLOORS)
        return REFUSE(fault, floors < 1 ? SHOVE_ERROR_RANGE : SHOVE_ERROR_LIMIT,
                      "floors is %d; pass 1 to %d", floors, SHOVE_MAX_FLOORS);
    if (columns <= SHOVE_MAX_GRID_CELLS / rows / floors) return SHOVE_OK;
    return layout->deep
               ? REFUSE(fault, SHOVE_ERROR_LIMIT,
                        "there are %d by %d by %d voxels; the most is %d in all", columns, rows,
                        floors, SHOVE_MAX_GRID_CELLS)
               : REFUSE(fault, SHOVE_ERROR_LIMIT, "a grid is %d by %d cells; the most is %d in all",
                        columns, rows, SHOVE_MAX_GRID_CELLS);
}

shove_status grid_begin(FormBuilder *builder, const Grid *layout) {
    Fault *fault = builder->fault;
    TRY(palette_check_counts(layout, fault));
    if (layout->kind_count > SHOVE_MAX_TILE_KINDS)
        return REFUSE(fault, SHOVE_ERROR_LIMIT, "a grid has %u kinds of tile; the most is %d",
                      layout->kind_count, SHOVE_MAX_TILE_KINDS);
    TRY(check_vector(fault, "a grid's corner", layout->corner));
    const CellLayout lattice = grid_lattice(layout);
    TRY(ruler_check(lattice.columns, "a tile's width", fault));
    TRY(ruler_check(lattice.rows, "a tile's height", fault));
    if (layout->deep) TRY(ruler_check(lattice.floors, "a tile's depth", fault));

    const size_t start_count = (size_t)layout->kind_count * TILE_FLIPS + 1;
    TRY(builder_add(builder, NULL, sizeof(Grid) + start_count * sizeof(uint32_t)));
    Grid *grid = builder_at(builder, 0);
    grid->form.kind = FORM_GRID;
    grid->corner = layout->corner;
    grid->tile_size = layout->tile_size;
    grid->columns = layout->columns;
    grid->rows = layout->rows;
    grid->floors = layout->floors;
    grid->deep = layout->deep;
    grid->kind_count = layout->kind_count;
    palette_starts(builder)[0] = (uint32_t)builder->block->size;
    return SHOVE_OK;
}

static bool palette_is_exact(Ruler ruler) {
    for (int32_t i = 0; i < ruler.count; i++)
        if (ruler_edge(ruler, i) + ruler.step != ruler_edge(ruler, i + 1)) return false;
    return true;
}

/* The bounds of the cell and of every piece. For tiles, the pieces alone give the z range. */
static Aabb palette_survey(Grid *grid) {
    Aabb reach = {VEC3_ZERO, grid->tile_size};
    if (!grid->deep) reach.min.z = -ENDLESS, reach.max.z = ENDLESS;
    const size_t first = *(const uint32_t *)(grid + 1), end = grid_size(grid);
    for (size_t at = first; at < end; at += tile_piece_size(form_at(grid, at))) {
        const TilePiece *piece = form_at(grid, at);
        const Aabb bounds = form_bounds(&piece->convex);
        if (at == first && !grid->deep) reach.min.z = reach.max.z = bounds.min.z;
        reach = aabb_union(reach, bounds);
        grid->has_triggers |= piece->surface.trigger;
    }
    return reach;
}

void grid_finish(FormBuilder *builder) {
    Grid *grid = builder_at(builder, 0);
    const Aabb reach = palette_survey(grid);
    grid->overhang = vec3_max(vec3_negate(reach.min), vec3_sub(reach.max, grid->tile_size));
    if (!grid->deep) grid->overhang.z = 0;
    const CellLayout lattice = grid_lattice(grid);
    const Vec3 size = grid->tile_size,
               margin = {lattice.columns.margin, lattice.rows.margin, lattice.floors.margin};
    grid->pace = (Vec3){1 / size.x, 1 / size.y, grid->deep ? 1 / size.z : 0};
    grid->margin = vec3_sub(vec3_scale(margin, 2), grid->overhang);
    const GridCell last = {grid->columns - 1, grid->rows - 1, grid->floors - 1};
    grid->last = (Vec3){(float)last.column, (float)last.row, (float)last.floor};
    grid->exact = palette_is_exact(lattice.columns) && palette_is_exact(lattice.rows) &&
                  palette_is_exact(lattice.floors);
    Vec3 end = vec3_of(grid_cell_corner(grid, (GridCell){grid->columns, grid->rows, grid->floors}));
    if (!grid->deep) end.z = reach.max.z;
    grid->form.core = aabb_union(
        aabb_between(reach, grid->corner, vec3_of(grid_cell_corner(grid, last))), (Aabb){end, end});
}

shove_status grid_check_cells(const Grid *grid, const shove_tile *cells, Fault *fault) {
    const int32_t count = (int32_t)grid_cell_count(grid);
    int32_t i = 0;
    while (i < count && grid_has_tile(grid, cells[i])) i++;
    if (i == count) return SHOVE_OK;
    const int32_t line = i / grid->columns, kind = cells[i] & SHOVE_TILE_KIND;
    return grid->deep ? REFUSE(fault, SHOVE_ERROR_RANGE,
                               "cell (%d, %d, %d) has tile kind %d, but the palette ends at %u",
                               i % grid->columns, line % grid->rows, line / grid->rows, kind,
                               grid->kind_count)
                      : REFUSE(fault, SHOVE_ERROR_RANGE,
                               "cell (%d, %d) has tile kind %d, but the palette ends at %u",
                               i % grid->columns, line, kind, grid->kind_count);
}

/* ---- From a definition ---- */

static shove_status palette_add_shape(FormBuilder *builder, const shove_shape *grid,
                                      const shove_shape *shape) {
    TRY(shape_check_common(shape, builder->fault));
    if (shape->kind == SHOVE_GRID || shape->kind == SHOVE_HEIGHTMAP ||
        shape->kind == SHOVE_VOXELS || shape->kind == SHOVE_MESH)
        return REFUSE(builder->fault, SHOVE_ERROR_UNSUPPORTED,
                      "a tile cannot hold a grid, voxels, a heightmap or a mesh");
    shove_shape ranged = *shape;
    if (shape->kind < SHOVE_BOX3D && !(shape->z_min < shape->z_max)) {
        const bool deep = grid->kind == SHOVE_VOXELS;
        ranged.z_min = deep ? 0 : grid->z_min;
        ranged.z_max = deep ? grid->as.voxels.cell_size.z : grid->z_max;
    }
    shove_surface surface;
    surface_copy_weightless(&shape->surface, &surface);
    return pieces_add(builder, &ranged, &surface, sizeof surface);
}

/* Puts the place in the palette before a message about one of its shapes. */
static void palette_blame(Fault *fault, uint32_t kind, int32_t shape) {
    if (!fault) return;
    const Fault cause = *fault;
    const size_t call_length = fault->call ? strlen(fault->call) + 2 : 0;
    fault_describe(fault, "kinds[%u].shapes[%d]: %s", kind, shape, cause.text + call_length);
}

static shove_status palette_add_kind(FormBuilder *builder, const shove_shape *grid, uint32_t index,
                                     shove_tile_kind kind) {
    if (kind.shape_count < 0)
        return REFUSE(builder->fault, SHOVE_ERROR_RANGE,
                      "kinds[%u].shape_count is %d; pass 0 or more", index, kind.shape_count);
    if (kind.shape_count > 0 && !kind.shapes)
        return REFUSE(builder->fault, SHOVE_ERROR_NULL, "kinds[%u].shapes is null", index);
    for (int32_t i = 0; i < kind.shape_count; i++) {
        const shove_status status = palette_add_shape(builder, grid, &kind.shapes[i]);
        if (status != SHOVE_OK) palette_blame(builder->fault, index, i);
        TRY(status);
    }
    return grid_finish_kind(builder, index + 1);
}

/* All but its kind_count. */
static Grid palette_layout(const shove_shape *shape) {
    if (shape->kind == SHOVE_VOXELS)
        return (Grid){.corner = shape->as.voxels.corner,
                      .tile_size = shape->as.voxels.cell_size,
                      .columns = shape->as.voxels.columns,
                      .rows = shape->as.voxels.rows,
                      .floors = shape->as.voxels.floors,
                      .deep = true};
    return (Grid){.corner = prism_lift(shape->as.grid.corner, 0, 2),
                  .tile_size = prism_lift(shape->as.grid.tile_size, 0, 2),
                  .columns = shape->as.grid.columns,
                  .rows = shape->as.grid.rows,
                  .floors = 1};
}

shove_status grid_build(FormBuilder *builder, const shove_shape *shape) {
    Grid layout = palette_layout(shape);
    const int32_t kind_count =
        layout.deep ? shape->as.voxels.kind_count : shape->as.grid.kind_count;
    const shove_tile_kind *kinds = layout.deep ? shape->as.voxels.kinds : shape->as.grid.kinds;
    if (kind_count < 0)
        return REFUSE(builder->fault, SHOVE_ERROR_RANGE, "kind_count is %d; pass 0 or more",
                      kind_count);
    if (kind_count > 0 && !kinds)
        return REFUSE(builder->fault, SHOVE_ERROR_NULL, "kinds is null, but kind_count is %d",
                      kind_count);
    layout.kind_count = kind_count > 0 ? (uint32_t)kind_count : 1;
    TRY(grid_begin(builder, &layout));
    const Vec3 size = layout.tile_size;
    const shove_shape full =
        layout.deep ? shove_box3d(vec3_scale(size, 0.5f), size) : shove_rect(0, 0, size.x, size.y);
    const shove_tile_kind only = {&full, 1};
    if (kind_count == 0) kinds = &only;
    for (uint32_t i = 0; i < layout.kind_count; i++)
        TRY(palette_add_kind(builder, shape, i, kinds[i]));
    grid_finish(builder);
    const shove_tile *cells = grid_given_cells(shape);
    return cells ? grid_check_cells(builder_at(builder, 0), cells, builder->fault) : SHOVE_OK;
}
