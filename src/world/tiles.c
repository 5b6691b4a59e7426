#include "world/tiles.h"

#include "world/tilemap.h"

/* A window begins where a strip does. */
enum { WINDOW_COLUMNS = 31, WINDOW_ROWS = STRIP_SPARE };

/* Adding this and taking it away again rounds a small number to a whole one. */
#define TILE_ROUNDER 12582912.0f

/* With any smaller, some coordinate's cell would not fit an int32_t. */
#define LEAST_TILE (1.0f / 32)

#define LANES_TEMPLATE "world/tiles_kernel.h"
#include "base/lanes_each.h"

/* Edges that are whole multiples of 1/64 and within 2^18 are exact, however they are summed. */
static bool edge_is_exact(float edge) {
    return fabsf(edge) < (1 << 18) && floorf(edge * 64) == edge * 64;
}

static bool tile_axis_open(TileAxis *axis, float position, float corner, float size, int32_t count,
                           float doubt) {
    *axis = (TileAxis){position + corner, size, 1 / size, count};
    return count > 0 && size >= maxf(LEAST_TILE, 8 * doubt) && edge_is_exact(position) &&
           edge_is_exact(corner) && edge_is_exact(size) && edge_is_exact(size * (float)count) &&
           edge_is_exact(cell_edge(axis->origin, size, count));
}

/* The doubt allows for a position up to twice as far out as the grid reaches. */
void tiles_open(Tiles *tiles, const World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    const Grid *grid = (const Grid *)shape_form(world, record);
    const Vec3 position = body_rest(world, body_at(world, record->slot.link))->position;
    const Aabb bounds = aabb_shift(grid->form.core, position);
    const Vec3 farthest = vec3_with(vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)), 2, 0);
    tiles->shape = shape;
    tiles->cells = shape_cells(world, record);
    tiles->used = tilemap_plane(grid, tiles->cells, PLANE_USED);
    tiles->odd = tilemap_plane(grid, tiles->cells, PLANE_ODD);
    tiles->farthest = vec3_largest(farthest);
    tiles->doubt = 4 * tolerance_at(world, farthest);
    tiles->usable = !grid->overhangs && !world->callback &&
                    host_is_plain(world, shape, &tiles->filter) &&
                    tile_axis_open(&tiles->x, position.x, grid->corner.x, grid->tile_size.x,
                                   grid->columns, tiles->doubt) &&
                    tile_axis_open(&tiles->y, position.y, grid->corner.y, grid->tile_size.y,
                                   grid->rows, tiles->doubt);
}

/* False unless the first grid that hosts one of the moves is usable. */
static bool tiles_open_first(Tiles *tiles, const World *world, const Rows *rows, const Moves *moves,
                             uint32_t at, uint32_t end) {
    for (; at < end; at++) {
        const uint32_t host = rows->host[moves->first + at];
        if (moves->met[at] != ROOM_HOSTED) continue;
        if (host != tiles->shape && shape_form(world, shape_at(world, host))->kind == FORM_GRID)
            tiles_open(tiles, world, host);
        if (host == tiles->shape) return tiles->usable;
    }
    return false;
}

void tiles_slide(Tiles *tiles, const World *world, Moves *moves, uint32_t at, uint32_t end) {
    if (tiles_open_first(tiles, world, &world->dynamic, moves, at, end))
        MOVES_RUN(world, boxes_slide, at, end, tiles, world, moves);
}

void tiles_walk(Tiles *tiles, const World *world, Moves *moves, uint32_t at, uint32_t end) {
    if (tiles_open_first(tiles, world, &world->driven, moves, at, end))
        MOVES_RUN(world, boxes_walk, at, end, tiles, world, moves);
}
