/* The contact of a move that took a shortcut, just as the general slide would have noted it. */
#include "geometry/contact.h"
#include "world/contacts.h"
#include "world/shortcuts.h"

/* The box of a host that a row met: all of it, or one cell. */
typedef struct HostBox {
    Convex box;
    Vec3 origin;
} HostBox;

/* Gives `part` the cell, if there is one. */
ALWAYS_INLINE bool host_find_box(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                                 uint32_t vote, const Vec3 *place, HostBox *met, shove_part *part) {
    const World *world = shortcuts->world;
    const Shape *host = shape_at(world, rows->host[row]);
    met->origin = body_rest(world, body_at(world, host->slot.link))->position;
    if (rows->walls[row] != ROOM_HOSTED) {
        met->box = *shape_form(world, host);
        return vote == rows->walls[row] || vote == shortcuts->floor;
    }
    const Tiles *tiles = &shortcuts->tiles;
    Piece cell;
    if (!tiles_find_cell(tiles, place, vote, &cell)) return false;
    met->box =
        (Convex){FORM_BOX, .core = {{0, 0, -ENDLESS}, {tiles->x.size, tiles->y.size, ENDLESS}}};
    met->origin.x = cell_edge(tiles->x.origin, tiles->x.size, cell.column);
    met->origin.y = cell_edge(tiles->y.origin, tiles->y.size, cell.row);
    part->column = cell.column;
    part->row = cell.row;
    part->tile = cell.tile;
    return true;
}

bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t vote,
                   const Vec3 *place, const Vec3 *target) {
    World *world = shortcuts->world;
    const uint32_t host = shape_at(world, rows->host[row])->slot.link;
    const uint32_t flags = body_at(world, host)->flags;
    shove_part part = shape_part(world, host, rows->host[row]);
    HostBox met;
    if ((vote & (vote - 1)) || ((flags | rows->traits[row]) & BODY_SHAPE_EVENTS) ||
        !host_find_box(shortcuts, rows, row, vote, place, &met, &part))
        return false;
    const Vec3 normal = vote_normal(vote), offset = vec3_sub(*place, met.origin);
    const Measure measure = {
        normal,
        vec3_add(met.origin,
                 contact_of_boxes(row_frame(world, rows, row), &met.box, offset, normal)),
        maxf(vec3_dot(normal, vec3_sub(*place, *target)), 0),
        maxf(vec3_dot(vec3_negate(rows->velocity[row]), normal), 0),
    };
    contacts_note_against(world, rows->body[row], &part, &measure);
    return true;
}
