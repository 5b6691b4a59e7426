/* Waking.
 *
 * A body is asleep once its island has come to a state that a step leaves exactly as it is. Such an
 * island can be parked: moved to an index of its own, and skipped. That changes no result, so being
 * parked is no part of the state, and unparking too much is always safe. Whatever could make a step
 * go otherwise for a parked body must unpark it first. */
#include "world/joint.h"

/* The rows that have left the parked index, and whose neighbours have yet to. */
typedef struct Unparking {
    Rows *rows;
    uint32_t *queue, count;
} Unparking;

static bool unparking_add(void *context, const uint32_t *found, uint32_t count) {
    Unparking *unparking = context;
    uint32_t *traits = unparking->rows->traits;
    for (const uint32_t *row = found; row < found + count; row++) {
        if (traits[*row] & TRAIT_PARKED) unparking->queue[unparking->count++] = *row;
        traits[*row] &= ~(uint32_t)TRAIT_PARKED;
    }
    return true;
}

bool rows_unpark(Rows *rows, Aabb region, uint32_t mask) {
    Index *parked = &rows->parked;
    if (parked->count == 0) return false;
    Unparking unparking = {rows, parked->order, 0};
    index_query(parked, region, mask, unparking_add, &unparking);
    for (uint32_t i = 0; i < unparking.count; i++) {
        const uint32_t row = unparking.queue[i];
        const Aabb bounds = index_bounds(parked, row);
        index_remove(parked, row);
        index_put(&rows->index, row, bounds, rows->filter[row]);
        index_query(parked, bounds, rows->filter[row].mask, unparking_add, &unparking);
    }
    return unparking.count > 0;
}

void row_unpark(Rows *rows, uint32_t row) {
    if (!(rows->traits[row] & TRAIT_PARKED)) return;
    const Aabb bounds = index_bounds(&rows->parked, row);
    rows->traits[row] &= ~(uint32_t)TRAIT_PARKED;
    index_remove(&rows->parked, row);
    index_put(&rows->index, row, bounds, rows->filter[row]);
    rows_unpark(rows, bounds, rows->filter[row].mask);
}

void world_unpark(World *world) {
    Rows *rows = &world->movables;
    for (uint32_t row = 0; rows->parked.count > 0 && row < rows->count; row++)
        row_unpark(rows, row);
}

void row_wake(Rows *rows, uint32_t row) {
    row_unpark(rows, row);
    rows->state[row] &= (uint16_t)~STATE_ASLEEP;
    rows->calm[row] = 0;
}

void body_wake(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    Rows *rows = &world->movables;
    const uint32_t row = record->slot.link;
    if (world->first_joint) body_wake_joined(world, body);
    if (is_at_rest(record->flags)) return;
    if (type_of(record->flags) == SHOVE_KINEMATIC) {
        rows_unpark(rows, row_bounds(&world->kinematics, row), SHOVE_CATEGORY_ALL);
        return;
    }
    row_wake(rows, row);
}

typedef struct Resurfacing {
    World *world;
    shove_body_id ground;
    Aabb region;
} Resurfacing;

/* The index's bounds depend on its history, so each row's own decide. */
static bool resurface_rows(void *context, const uint32_t *found, uint32_t count) {
    const Resurfacing *edit = context;
    Rows *rows = &edit->world->movables;
    for (const uint32_t *row = found; row < found + count; row++)
        if ((rows->state[*row] & STATE_GROUNDED) && !is_rigid(rows->traits[*row]) &&
            footing_of(edit->world, *row)->ground.body.bits == edit->ground.bits &&
            aabb_meets(row_bounds(rows, *row), edit->region))
            rows->state[*row] |= STATE_RESURFACED;
    return true;
}

void body_resurface(World *world, uint32_t body, Aabb region) {
    const Vec3 position = body_position(world, body_at(world, body));
    Resurfacing edit = {world, body_id(world, body),
                        aabb_grow(aabb_shift(region, position), world->def.pixel_size)};
    rows_unpark(&world->movables, edit.region, SHOVE_CATEGORY_ALL);
    index_query(&world->movables.index, edit.region, SHOVE_CATEGORY_ALL, resurface_rows, &edit);
}
