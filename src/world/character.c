/* Moving characters, in the step or at once, and asking whether a body fits. */
#include "world/body.h"
#include "world/footing.h"
#include "world/room.h"
#include "world/shortcuts.h"
#include "world/step.h"
#include "world/walk.h"

static Vec3 character_go(World *world, uint32_t row, Vec3 move, HitLog *log) {
    Rows *rows = &world->driven;
    const Vec3 from = rows->position[row], to = vec3_add(from, move);
    if (!room_has(rows, row, from) || (!room_has(rows, row, to) && !(rows->walls[row] & VOTES_ALL)))
        room_measure(world, rows, row, &from, &to);
    const Vec3 velocity = character_walk(world, row, move, log);
    rows_note_move(world, rows, row);
    return velocity;
}

void step_characters(World *world) {
    Rows *rows = &world->driven;
    Shortcuts shortcuts = shortcuts_of(world);
    Walks walks;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (row % MOVE_BATCH == 0)
            shortcut_walks(&shortcuts, &walks, row, batch_size(row, rows->count));
        if (type_of(rows->traits[row]) == SHOVE_CHARACTER &&
            !shortcut_walk(&shortcuts, &walks.moves, row % MOVE_BATCH))
            rows->velocity[row] = character_go(world, row, rows->velocity[row], NULL);
    }
}

int32_t shove_character_move(shove_world *world, shove_body_id body, shove_vec3 move,
                             shove_hit *hits, int32_t capacity) {
    TRY(world_enter_body(world, __func__, body));
    TRY(check_vector(&world->fault, "move", move));
    const shove_status listing = check_list(world, hits, capacity);
    if (listing != SHOVE_OK)
        return REFUSE(&world->fault, listing, "hits is null or capacity negative; pass 0 for none");
    const Body *record = body_find(world, body);
    if (type_of(record->flags) != SHOVE_CHARACTER || is_at_rest(record->flags))
        return REFUSE(&world->fault, SHOVE_ERROR_UNSUPPORTED,
                      "the body is not an enabled character; set its velocity, or teleport it");

    Rows *rows = &world->driven;
    const uint32_t row = record->slot.link;
    HitLog log = {hits, 0, capacity, .from = rows->position[row], .move = move};
    world_begin_moving(world);
    if (record->extras != NONE) drop_update(world, rows, row, move);
    rows->state[row] = state_renewed(rows->state[row]);
    character_go(world, row, move, &log);
    TRY(world_end_moving(world, __func__));
    return log.count;
}

/* ---- Fitting. It writes nothing, so it cannot use a mover. ---- */

typedef struct Fitting {
    const World *world;
    const Placed *limb;
    const Rows *rows; /* of the index being searched; null for the static shapes */
    Aabb bounds;
} Fitting;

static bool limb_clears(void *context, const Placed *other) {
    const Fitting *fitting = context;
    const Placed *limb = fitting->limb;
    if (other->body == limb->body || other->reports || placed_is_one_way(other) ||
        !filters_match(limb->filter, other->filter) ||
        bodies_ignore(fitting->world, limb->body, other->body))
        return true;
    const Gap gap =
        convex_gap(limb->piece.convex, other->piece.convex, vec3_sub(limb->origin, other->origin));
    if (gap.distance >= -tolerance_at(fitting->world, limb->origin)) return true;
    return contacts_ask(fitting->world,
                        &(Touch){limb, other, gap.normal, -gap.distance, 0, false}) != SHOVE_PUSH;
}

static bool limb_clears_all(void *context, const uint32_t *ids, uint32_t count) {
    const Fitting *fitting = context;
    const World *world = fitting->world;
    const Rows *rows = fitting->rows;
    for (const uint32_t *id = ids; id < ids + count; id++) {
        const uint32_t body = rows ? rows->body[*id] : shape_at(world, *id)->slot.link;
        const Vec3 position = body_position(world, body_at(world, body));
        if (rows ? !body_visit(world, body, position, fitting->bounds, limb_clears, context)
                 : !shape_visit(world, *id, position, fitting->bounds, limb_clears, context))
            return false;
    }
    return true;
}

static bool limb_fits(void *context, const Placed *limb) {
    const World *world = ((const Fitting *)context)->world;
    const Rows *const tables[] = {NULL, &world->driven, &world->dynamic};
    for (size_t i = 0; i < COUNT_OF(tables) && !limb->reports; i++) {
        const Rows *rows = tables[i];
        Fitting fitting = {world, limb, rows,
                           aabb_shift(form_bounds(limb->piece.convex), limb->origin)};
        if (!index_query(rows ? &rows->index : &world->statics,
                         aabb_grow(fitting.bounds, rows ? rows->slack : 0), limb->filter.mask,
                         limb_clears_all, &fitting))
            return false;
    }
    return true;
}

bool shape_fits(const World *world, uint32_t shape) {
    const Vec3 position = body_position(world, body_at(world, shape_at(world, shape)->slot.link));
    return shape_visit(world, shape, position, EVERYWHERE, limb_fits, &(Fitting){.world = world});
}

int32_t shove_body_fits(const shove_world *world, shove_body_id body, shove_vec3 position,
                        const shove_shape *shape) {
    if (!world) return SHOVE_ERROR_NULL;
    const Body *record = body_find(world, body);
    if (!record) return SHOVE_ERROR_ID;
    TRY(check_vector(NULL, "position", position));
    Fitting fitting = {.world = world};
    if (!shape)
        return body_visit(world, id_slot(body.bits), position, EVERYWHERE, limb_fits, &fitting);

    ConvexStorage upright, turned;
    TRY(convex_from_shape(shape, &upright, NULL));
    TRY(surface_check(&shape->surface, NULL));
    convex_turn(&upright.head, body_turn(world, record), &turned.head);
    const Placed limb = {
        .piece = {&turned.head, .column = -1, .row = -1},
        .surface = &shape->surface,
        .origin = position,
        .filter = filter_narrowed(tuning_at(world, record->tuning)->filter, &shape->surface),
        .body = id_slot(body.bits),
        .shape = NONE,
        .reports =
            (record->flags & BODY_SENSOR) || shape->surface.trigger || !shape->surface.active,
    };
    return limb_fits(&fitting, &limb);
}
