/* The contact of a move that took a shortcut, just as the general slide would have noted it. */
#include "geometry/contact.h"
#include "world/contacts.h"
#include "world/shortcuts.h"

/* A face that a row met at `place`, on its way to `target`. */
typedef struct Face {
    uint32_t axis;
    bool positive; /* its normal */
    const Vec3 *place, *target;
} Face;

static OUTLINED void host_introduce(const World *world, uint32_t shape, Block tuning,
                                    LastHost *host) {
    const uint32_t slot = shape_at(world, shape)->slot.link;
    const Body *body = body_at(world, slot);
    host->shape = shape;
    host->tuning = tuning;
    host->shape_events = body->flags & BODY_SHAPE_EVENTS;
    host->reports = (body->flags & BODY_EVENTS) && tunings_report(world, tuning, body->tuning);
    shape_part(world, slot, shape, &host->part);
}

/* Returns the note's measure, which lacks only the point. */
ALWAYS_INLINE Measure *face_note(World *world, const Rows *rows, uint32_t row, Face face) {
    const shove_part *host = &world->notes->last_host.part;
    const float sign = face.positive ? 1.0f : -1.0f;
    Measure *measure =
        &notes_add(world, rows->body[row], id_slot(host->body.bits), NOTE_HAS_B)->measure;
    measure->normal = vec3_with(VEC3_ZERO, face.axis, sign);
    measure->depth = positive_part(
        sign * (vec3_get(*face.place, face.axis) - vec3_get(*face.target, face.axis)));
    measure->speed = positive_part(-sign * vec3_get(rows->velocity[row], face.axis));
    notes_last_parts(world)[1] = *host;
    return measure;
}

/* ---- Boxes ---- */

ALWAYS_INLINE void wall_note(World *world, const Rows *rows, uint32_t row, uint32_t wall,
                             Face face) {
    const Vec3 origin = fixture_at(world, wall)->position;
    const Vec3 normal = vec3_with(VEC3_ZERO, face.axis, face.positive ? 1.0f : -1.0f);
    const Vec3 point = contact_of_boxes(row_frame(world, rows, row), fixture_form(world, wall),
                                        vec3_sub(*face.place, origin), normal);
    face_note(world, rows, row, face)->point = vec3_add(origin, point);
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

ALWAYS_INLINE const TileAxis *tiles_axis(const Tiles *tiles, uint32_t axis) {
    return axis == 0 ? &tiles->x : &tiles->y;
}

/* The first cell that a box lies against. False if it only grazes that one. */
ALWAYS_INLINE bool face_find_cell(const Tiles *tiles, const Aabb *box, Face face, FaceCell *cell) {
    const TileAxis *across = tiles_axis(tiles, face.axis),
                   *along = tiles_axis(tiles, 1 - face.axis);
    const Aabb bounds = aabb_shift(*box, *face.place);
    const float side = vec3_get(face.positive ? bounds.min : bounds.max, face.axis);
    const float low = vec3_get(bounds.min, 1 - face.axis),
                high = vec3_get(bounds.max, 1 - face.axis);
    const int32_t first_sure = tile_axis_cell(along, low + tiles->doubt);
    const int32_t last_sure = tile_axis_cell(along, high - tiles->doubt);
    const bool grazes = low < cell_edge(along->origin, along->size, first_sure) && first_sure > 0;
    cell->line = tile_axis_cell(across, side + across->size * (face.positive ? -0.5f : 0.5f));
    for (cell->along = first_sure - grazes; cell->along <= last_sure; cell->along++) {
        const size_t column = (size_t)(face.axis == 0 ? cell->line : cell->along);
        const size_t row = (size_t)(face.axis == 0 ? cell->along : cell->line);
        cell->tile = tiles->cells[row * (size_t)tiles->x.count + column];
        if (cell->tile & SHOVE_TILE_KIND) return cell->along >= first_sure;
    }
    return false;
}

/* As contact_of_boxes() for that cell, in the world. `z` is the grid's. */
ALWAYS_INLINE Vec3 face_point(const Tiles *tiles, const Convex *box, Face face,
                              const FaceCell *cell, float z) {
    const TileAxis *across = tiles_axis(tiles, face.axis),
                   *along = tiles_axis(tiles, 1 - face.axis);
    const float edge = cell_edge(across->origin, across->size, cell->line + face.positive);
    const float start = cell_edge(along->origin, along->size, cell->along);
    const float offset = vec3_get(*face.place, 1 - face.axis) - start, lift = face.place->z - z;
    const float low = positive_part(vec3_get(box->core.min, 1 - face.axis) + offset);
    const float high = minf(vec3_get(box->core.max, 1 - face.axis) + offset, along->size);
    const float middle = start + 0.5f * (low + high);
    const float level =
        convex_is_endless(box) ? 0 : 0.5f * ((box->core.min.z + lift) + (box->core.max.z + lift));
    return (Vec3){face.axis == 0 ? edge : middle, face.axis == 0 ? middle : edge, z + level};
}

ALWAYS_INLINE bool tile_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                             Face face) {
    World *world = shortcuts->world;
    const Tiles *tiles = &shortcuts->tiles;
    const Convex *box = row_frame(world, rows, row);
    FaceCell cell;
    if (!face_find_cell(tiles, &box->core, face, &cell)) return false;
    const float z = fixture_at(world, tiles->shape)->position.z;
    face_note(world, rows, row, face)->point = face_point(tiles, box, face, &cell, z);
    shove_part *part = &notes_last_parts(world)[1];
    part->column = face.axis == 0 ? cell.line : cell.along;
    part->row = face.axis == 0 ? cell.along : cell.line;
    part->tile = cell.tile;
    return true;
}

/* ---- Either ---- */

ALWAYS_INLINE bool host_face_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                                  uint32_t slot, Face face) {
    if (face.axis != 2 && rows->walls[row] == ROOM_HOSTED)
        return tile_note(shortcuts, rows, row, face);
    wall_note(shortcuts->world, rows, row, slot, face);
    return true;
}

bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t slot,
                   uint32_t vote, const Vec3 *place, const Vec3 *target) {
    LastHost *host = &shortcuts->world->notes->last_host;
    if (host->shape != slot || host->tuning != rows->tuning[row])
        host_introduce(shortcuts->world, slot, rows->tuning[row], host);
    if (!host->reports) return true;
    if (host->shape_events || (rows->traits[row] & BODY_SHAPE_EVENTS)) return false;
    /* With its axis a constant, a face is half the work. */
    const bool positive = vote & VOTES_POSITIVE;
    if (vote & VOTES_Y)
        return host_face_note(shortcuts, rows, row, slot, (Face){1, positive, place, target});
    if (vote & VOTES_X)
        return host_face_note(shortcuts, rows, row, slot, (Face){0, positive, place, target});
    return host_face_note(shortcuts, rows, row, slot, (Face){2, positive, place, target});
}
