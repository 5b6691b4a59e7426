/* The contact of a move that took a shortcut, just as the general slide would have noted it. */
#include "geometry/contact.h"
#include "world/contacts.h"
#include "world/shortcuts.h"

/* Starts the note of a row that met a face at `place`, with all but the point and the other part.
 */
ALWAYS_INLINE Measure *face_note(World *world, const Rows *rows, uint32_t row, uint32_t body,
                                 uint32_t axis, float sign, const Vec3 *place, const Vec3 *target) {
    Measure *measure = &notes_add(world, rows->body[row], body, NOTE_HAS_B)->measure;
    measure->normal = vec3_with(VEC3_ZERO, axis, sign);
    measure->depth = positive_part(sign * (vec3_get(*place, axis) - vec3_get(*target, axis)));
    measure->speed = positive_part(-sign * vec3_get(rows->velocity[row], axis));
    return measure;
}

ALWAYS_INLINE bool fixture_reports(const World *world, const Body *fixture, Block tuning) {
    return (fixture->flags & BODY_EVENTS) && tunings_report(world, tuning, fixture->tuning);
}

/* ---- Boxes ---- */

static OUTLINED bool wall_note(World *world, const Rows *rows, uint32_t row, uint32_t wall,
                               uint32_t vote, const Vec3 *place, const Vec3 *target) {
    const Shape *shape = shape_at(world, wall);
    const Body *body = body_at(world, shape->slot.link);
    if (body->flags & BODY_SHAPE_EVENTS) return false;
    if (!fixture_reports(world, body, rows->tuning[row])) return true;
    const Vec3 origin = body_rest(world, body)->position;
    Measure *measure = face_note(world, rows, row, shape->slot.link, vote_index(vote) / 2,
                                 (vote & VOTES_POSITIVE) ? 1.0f : -1.0f, place, target);
    measure->point =
        vec3_add(origin, contact_of_boxes(row_frame(world, rows, row), shape_form(world, shape),
                                          vec3_sub(*place, origin), vote_normal(vote)));
    shape_part(world, shape->slot.link, wall, &notes_last_parts(world)[1]);
    return true;
}

/* ---- Tiles ---- */

typedef struct FaceCell {
    int32_t line, along; /* across the face, and along it */
    shove_tile tile;
} FaceCell;

/* `place` is inside the grid. */
ALWAYS_INLINE int32_t tile_axis_cell(const TileAxis *axis, float place) {
    return (int32_t)((place - axis->origin) * axis->inverse);
}

/* The first cell that a box lies against. False if it only grazes that one. */
ALWAYS_INLINE bool face_find_cell(const Tiles *tiles, const Aabb *box, const Vec3 *place,
                                  uint32_t axis, bool positive, FaceCell *cell) {
    const TileAxis *across = axis == 0 ? &tiles->x : &tiles->y,
                   *along = axis == 0 ? &tiles->y : &tiles->x;
    const float side = vec3_get(*place, axis) + vec3_get(positive ? box->min : box->max, axis);
    const float low = vec3_get(*place, 1 - axis) + vec3_get(box->min, 1 - axis);
    const float high = vec3_get(*place, 1 - axis) + vec3_get(box->max, 1 - axis);
    const int32_t first_sure = tile_axis_cell(along, low + tiles->doubt);
    const int32_t last_sure = tile_axis_cell(along, high - tiles->doubt);
    const bool grazes = low < cell_edge(along->origin, along->size, first_sure) && first_sure > 0;
    cell->line = tile_axis_cell(across, side + across->size * (positive ? -0.5f : 0.5f));
    for (cell->along = first_sure - grazes; cell->along <= last_sure; cell->along++) {
        const size_t column = (size_t)(axis == 0 ? cell->line : cell->along);
        const size_t row = (size_t)(axis == 0 ? cell->along : cell->line);
        cell->tile = tiles->cells[row * (size_t)tiles->x.count + column];
        if (cell->tile & SHOVE_TILE_KIND) return cell->along >= first_sure;
    }
    return false;
}

/* As contact_of_boxes() for that cell, in the world. `z` is the grid's. */
ALWAYS_INLINE Vec3 face_point(const Tiles *tiles, const Convex *box, const Vec3 *place,
                              uint32_t axis, bool positive, const FaceCell *cell, float z) {
    const TileAxis *across = axis == 0 ? &tiles->x : &tiles->y,
                   *along = axis == 0 ? &tiles->y : &tiles->x;
    const float face = cell_edge(across->origin, across->size, cell->line + positive);
    const float start = cell_edge(along->origin, along->size, cell->along);
    const float offset = vec3_get(*place, 1 - axis) - start;
    const float low = positive_part(vec3_get(box->core.min, 1 - axis) + offset);
    const float middle =
        start + 0.5f * (low + minf(vec3_get(box->core.max, 1 - axis) + offset, along->size));
    const float depth = place->z - z;
    const float level =
        convex_is_endless(box) ? 0 : 0.5f * ((box->core.min.z + depth) + (box->core.max.z + depth));
    return (Vec3){axis == 0 ? face : middle, axis == 0 ? middle : face, z + level};
}

static OUTLINED void grid_introduce(const World *world, uint32_t shape, Block tuning,
                                    LastGrid *grid) {
    const uint32_t slot = shape_at(world, shape)->slot.link;
    const Body *body = body_at(world, slot);
    *grid = (LastGrid){shape,
                       tuning,
                       slot,
                       body_rest(world, body)->position.z,
                       body->flags & BODY_SHAPE_EVENTS,
                       .reports = fixture_reports(world, body, tuning)};
    shape_part(world, slot, shape, &grid->part);
}

ALWAYS_INLINE bool tile_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                             uint32_t axis, bool positive, const Vec3 *place, const Vec3 *target) {
    World *world = shortcuts->world;
    const Tiles *tiles = &shortcuts->tiles;
    LastGrid *grid = &world->notes->last_grid;
    if (grid->shape != tiles->shape || grid->tuning != rows->tuning[row])
        grid_introduce(world, tiles->shape, rows->tuning[row], grid);
    if (!grid->reports) return true;
    const Convex *box = row_frame(world, rows, row);
    FaceCell cell;
    if (grid->shape_events || !face_find_cell(tiles, &box->core, place, axis, positive, &cell))
        return false;
    Measure *measure =
        face_note(world, rows, row, grid->body, axis, positive ? 1.0f : -1.0f, place, target);
    measure->point = face_point(tiles, box, place, axis, positive, &cell, grid->z);
    shove_part *part = &notes_last_parts(world)[1];
    *part = grid->part;
    part->column = axis == 0 ? cell.line : cell.along;
    part->row = axis == 0 ? cell.along : cell.line;
    part->tile = cell.tile;
    return true;
}

/* With its face a constant, tile_note() is half the work. */
bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t slot,
                   uint32_t vote, const Vec3 *place, const Vec3 *target) {
    if (rows->traits[row] & BODY_SHAPE_EVENTS) return false;
    if (rows->walls[row] != ROOM_HOSTED)
        return wall_note(shortcuts->world, rows, row, slot, vote, place, target);
    const bool positive = vote & VOTES_POSITIVE;
    if (vote & VOTES_X) return tile_note(shortcuts, rows, row, 0, positive, place, target);
    if (positive) return tile_note(shortcuts, rows, row, 1, true, place, target);
    return tile_note(shortcuts, rows, row, 1, false, place, target);
}
