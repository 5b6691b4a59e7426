/* The contact of a move that took a shortcut, just as the general slide would have noted it. */
#include "geometry/contact.h"
#include "world/contacts.h"
#include "world/shortcuts.h"

/* Where a row at `place` touches a box. */
ALWAYS_INLINE Vec3 row_meets_box(const World *world, const Rows *rows, uint32_t row, Vec3 place,
                                 const Convex *box, Vec3 origin, Vec3 normal) {
    return vec3_add(origin, contact_of_boxes(row_frame(world, rows, row), box,
                                             vec3_sub(place, origin), normal));
}

bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t slot,
                   uint32_t vote, const Vec3 *place, const Vec3 *target) {
    World *world = shortcuts->world;
    const Tiles *tiles = &shortcuts->tiles;
    const Shape *shape = shape_at(world, slot);
    const Body *host = body_at(world, shape->slot.link);
    const bool tiled = rows->walls[row] == ROOM_HOSTED;
    Piece cell = {.column = -1, .row = -1};
    if (((host->flags | rows->traits[row]) & BODY_SHAPE_EVENTS) ||
        (tiled && !tiles_find_cell(tiles, row_frame(world, rows, row), place, vote, &cell)))
        return false;
    if (!(host->flags & BODY_EVENTS) || !tunings_report(world, rows->tuning[row], host->tuning))
        return true;

    Measure *measure = &notes_add(world, rows->body[row], shape->slot.link, NOTE_HAS_B)->measure;
    shove_part *part = &notes_last_parts(world)[1];
    shape_part(world, shape->slot.link, slot, part);
    const Vec3 normal = vote_normal(vote), position = body_rest(world, host)->position;
    if (tiled) {
        const Convex box = {FORM_BOX,
                            .core = {{0, 0, -ENDLESS}, {tiles->x.size, tiles->y.size, ENDLESS}}};
        const Vec3 origin = {cell_edge(tiles->x.origin, tiles->x.size, cell.column),
                             cell_edge(tiles->y.origin, tiles->y.size, cell.row), position.z};
        measure->point = row_meets_box(world, rows, row, *place, &box, origin, normal);
        part->column = cell.column;
        part->row = cell.row;
        part->tile = cell.tile;
    } else {
        measure->point =
            row_meets_box(world, rows, row, *place, shape_form(world, shape), position, normal);
    }
    measure->normal = normal;
    measure->depth = maxf(vec3_dot(normal, vec3_sub(*place, *target)), 0);
    measure->speed = maxf(vec3_dot(vec3_negate(rows->velocity[row]), normal), 0);
    return true;
}
