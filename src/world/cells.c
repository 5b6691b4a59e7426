/* Reading and changing the cells of grids and voxels, and the heights of heightmaps. */
#include "geometry/grid.h"
#include "world/body.h"

/* ---- Tiles and voxels ---- */

static shove_status cell_check(const Form *form, GridCell cell, bool deep, Fault *fault) {
    const Grid *grid = (const Grid *)form;
    if (form->kind != FORM_GRID || grid->deep != deep)
        return REFUSE(fault, SHOVE_ERROR_UNSUPPORTED, "the shape is not %s",
                      deep ? "voxels; pass the id of voxels" : "a grid; pass a grid's id");
    if (cell.column < 0 || cell.column >= grid->columns || cell.row < 0 || cell.row >= grid->rows)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "cell (%d, %d) is off the grid, which is %d by %d",
                      (int)cell.column, (int)cell.row, (int)grid->columns, (int)grid->rows);
    if (cell.floor < 0 || cell.floor >= grid->floors)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "floor is %d; pass 0 to %d", (int)cell.floor,
                      (int)grid->floors - 1);
    return SHOVE_OK;
}

/* Where a cell's pieces may lie. */
static Aabb cell_reach(const Grid *grid, GridCell cell) {
    Aabb reach = {vec3_negate(grid->overhang), vec3_add(grid->tile_size, grid->overhang)};
    if (!grid->deep) reach.min.z = -ENDLESS, reach.max.z = ENDLESS;
    return aabb_shift(reach, vec3_of(grid_cell_corner(grid, cell)));
}

static shove_status cell_get(const World *world, shove_shape_id id, GridCell cell, bool deep,
                             shove_tile *tile) {
    if (!world || !tile) return SHOVE_ERROR_NULL;
    const Shape *shape = shape_find(world, id);
    if (!shape) return SHOVE_ERROR_ID;
    const Form *form = shape_form(world, shape);
    TRY(cell_check(form, cell, deep, NULL));
    *tile = shape_cells(world, shape)[grid_cell_index((const Grid *)form, cell)];
    return SHOVE_OK;
}

static shove_status cell_set(World *world, const Shape *shape, GridCell cell, bool deep,
                             shove_tile tile) {
    TRY(cell_check(shape_form(world, shape), cell, deep, &world->fault));
    const Grid *grid = (const Grid *)shape_form(world, shape);
    if (!grid_has_tile(grid, tile))
        return REFUSE(&world->fault, SHOVE_ERROR_RANGE, "tile is of kind %d; the palette has %d",
                      tile & SHOVE_TILE_KIND, (int)grid->kind_count);
    const size_t index = grid_cell_index(grid, cell);
    if (shape_cells(world, shape)[index] == tile) return SHOVE_OK;
    *(shove_tile *)store_edit(tilemap_at(world, shape->own.tilemap), index * sizeof tile,
                              sizeof tile) = tile;
    body_resurface(world, shape->slot.link, cell_reach(grid, cell));
    return SHOVE_OK;
}

shove_status shove_grid_get_tile(const shove_world *world, shove_shape_id grid, int32_t column,
                                 int32_t row, shove_tile *tile) {
    return cell_get(world, grid, (GridCell){column, row, 0}, false, tile);
}

shove_status shove_grid_set_tile(shove_world *world, shove_shape_id grid, int32_t column,
                                 int32_t row, shove_tile tile) {
    TRY(world_enter_shape(world, __func__, grid));
    return cell_set(world, shape_find(world, grid), (GridCell){column, row, 0}, false, tile);
}

shove_status shove_voxels_get_tile(const shove_world *world, shove_shape_id voxels, int32_t column,
                                   int32_t row, int32_t floor, shove_tile *tile) {
    return cell_get(world, voxels, (GridCell){column, row, floor}, true, tile);
}

shove_status shove_voxels_set_tile(shove_world *world, shove_shape_id voxels, int32_t column,
                                   int32_t row, int32_t floor, shove_tile tile) {
    TRY(world_enter_shape(world, __func__, voxels));
    return cell_set(world, shape_find(world, voxels), (GridCell){column, row, floor}, true, tile);
}

/* ---- Heights ---- */

/* A rectangle of a heightmap's heights. */
typedef struct Plot {
    int32_t column, row, columns, rows;
} Plot;

static shove_status plot_check(const Form *form, Plot plot, const float *heights, Fault *fault) {
    const Heightmap *map = (const Heightmap *)form;
    if (form->kind != FORM_HEIGHTMAP)
        return REFUSE(fault, SHOVE_ERROR_UNSUPPORTED,
                      "the shape is not a heightmap; pass a heightmap's id");
    if (!heights) return REFUSE(fault, SHOVE_ERROR_NULL, "heights is null; pass an array");
    if (plot.column < 0 || plot.row < 0 || plot.columns < 1 || plot.rows < 1 ||
        plot.columns > map->columns - plot.column || plot.rows > map->rows - plot.row)
        return REFUSE(fault, SHOVE_ERROR_RANGE,
                      "%d by %d heights from (%d, %d) are not on the heightmap, which has %d by %d",
                      (int)plot.columns, (int)plot.rows, (int)plot.column, (int)plot.row,
                      (int)map->columns, (int)map->rows);
    return SHOVE_OK;
}

/* Where one of its rows starts in the heightmap's block. */
static size_t plot_offset(const Heightmap *map, Plot plot, int32_t row) {
    return sizeof *map + sizeof(float) * (size_t)((plot.row + row) * map->columns + plot.column);
}

static bool plot_holds(const Heightmap *map, Plot plot, const float *heights) {
    for (int32_t row = 0; row < plot.rows; row++, heights += plot.columns)
        if (memcmp(form_at(map, plot_offset(map, plot, row)), heights,
                   (size_t)plot.columns * sizeof *heights) != 0)
            return false;
    return true;
}

shove_status shove_heightmap_get_heights(const shove_world *world, shove_shape_id heightmap,
                                         int32_t column, int32_t row, int32_t columns, int32_t rows,
                                         float *heights) {
    if (!world) return SHOVE_ERROR_NULL;
    const Shape *shape = shape_find(world, heightmap);
    if (!shape) return SHOVE_ERROR_ID;
    const Plot plot = {column, row, columns, rows};
    const Heightmap *map = heap_at(&world->heap, shape->form);
    TRY(plot_check(&map->form, plot, heights, NULL));
    for (int32_t i = 0; i < rows; i++, heights += columns)
        memcpy(heights, form_at(map, plot_offset(map, plot, i)), (size_t)columns * sizeof *heights);
    return SHOVE_OK;
}

/* A buried body takes the shortest way out. So the terrain reaches as far under each old height as
 * the new one is over it, and what stood there comes out on top. */
static float plot_footing(const Heightmap *map, Plot plot, const float *heights) {
    float low = map->low;
    for (int32_t row = 0; row < plot.rows; row++) {
        const float *old = (const void *)form_at(map, plot_offset(map, plot, row));
        for (int32_t i = 0; i < plot.columns; i++) low = minf(2 * old[i] - *heights++, low);
    }
    return maxf(low, -SHOVE_MAX_COORDINATE);
}

/* Gives a shape a block of its own, if it has none yet, with this head. */
static shove_status heightmap_rehead(World *world, uint32_t slot, const Heightmap *head) {
    const Block old = shape_at(world, slot)->form;
    const bool shared = !((const Heightmap *)heap_at(&world->heap, old))->edited;
    const Block own = shared ? heap_take(&world->heap, &world->memory, heightmap_size(head)) : old;
    if (!own) return world_out_of_memory(world);
    shape_unindex(world, slot);
    if (shared) {
        memcpy(heap_edit(&world->heap, own), heap_at(&world->heap, old), heightmap_size(head));
        heap_release(&world->heap, old);
        shape_edit(world, slot)->form = own;
    }
    memcpy(heap_edit_part(&world->heap, own, 0, sizeof *head), head, sizeof *head);
    shape_index(world, slot);
    return SHOVE_OK;
}

shove_status shove_heightmap_set_heights(shove_world *world, shove_shape_id heightmap,
                                         int32_t column, int32_t row, int32_t columns, int32_t rows,
                                         const float *heights) {
    TRY(world_enter_shape(world, __func__, heightmap));
    const Shape *shape = shape_find(world, heightmap);
    const Plot plot = {column, row, columns, rows};
    TRY(plot_check(heap_at(&world->heap, shape->form), plot, heights, &world->fault));
    const Heightmap *map = heap_at(&world->heap, shape->form);
    if (plot_holds(map, plot, heights)) return SHOVE_OK;
    Heightmap head = *map;
    head.edited = 1;
    head.low = plot_footing(map, plot, heights);
    TRY(heightmap_admit(&head, heights, (size_t)columns * (size_t)rows, &world->fault));
    if (!map->edited || head.low != map->low || head.high != map->high)
        TRY(heightmap_rehead(world, id_slot(heightmap.bits), &head));
    const size_t size = (size_t)columns * sizeof *heights;
    for (int32_t i = 0; i < rows; i++, heights += columns)
        memcpy(heap_edit_part(&world->heap, shape->form, plot_offset(&head, plot, i), size),
               heights, size);
    body_resurface(world, shape->slot.link,
                   heightmap_reach(&head, (GridCell){column, row, 0},
                                   (GridCell){column + columns - 1, row + rows - 1, 0}));
    return SHOVE_OK;
}
