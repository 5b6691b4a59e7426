/* The contact of a move that took a shortcut, just as the general slide would have noted it. */
#include "world/contacts.h"
#include "world/shortcuts.h"

static bool place_host(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t vote,
                       const Vec3 *place, Convex *tile, Placed *host) {
    const World *world = shortcuts->world;
    const Shape *shape = shape_at(world, rows->host[row]);
    const uint32_t walls = rows->walls[row];
    *host = (Placed){
        .piece = {shape_form(world, shape), .column = -1, .row = -1},
        .surface = shape_surface(world, shape),
        .origin = body_rest(world, body_at(world, shape->slot.link))->position,
        .body = shape->slot.link,
        .shape = rows->host[row],
    };
    if (walls != ROOM_HOSTED) return vote == walls || vote == shortcuts->floor;

    const Tiles *tiles = &shortcuts->tiles;
    Piece *piece = &host->piece;
    if (!tiles_find_cell(tiles, place, vote, piece)) return false;
    *tile = (Convex){FORM_BOX, FORM_PLANAR,
                     .core = {{0, 0, -ENDLESS}, {tiles->x.size, tiles->y.size, ENDLESS}}};
    piece->convex = tile;
    host->origin.x = cell_edge(tiles->x.origin, tiles->x.size, piece->column);
    host->origin.y = cell_edge(tiles->y.origin, tiles->y.size, piece->row);
    return true;
}

bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t vote,
                   const Vec3 *place, const Vec3 *target) {
    World *world = shortcuts->world;
    const uint32_t flags = body_at(world, shape_at(world, rows->host[row])->slot.link)->flags;
    Convex tile;
    Placed limb, host;
    if ((vote & (vote - 1)) || ((flags | rows->traits[row]) & BODY_SHAPE_EVENTS) ||
        !place_host(shortcuts, rows, row, vote, place, &tile, &host))
        return false;
    row_place(world, rows, row, NONE, &limb);
    limb.origin = *place;
    const Vec3 normal = vote_normal(vote);
    const float depth = maxf(vec3_dot(normal, vec3_sub(*place, *target)), 0);
    const float speed = maxf(vec3_dot(vec3_negate(rows->velocity[row]), normal), 0);
    contacts_note(world, &(Touch){&limb, &host, normal, depth, speed, false});
    return true;
}
