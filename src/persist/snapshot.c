#include "persist/snapshot.h"

#include "contact/events.h"
#include "world/body.h"
#include "world/markers.h"

struct shove_snapshot {
    Dependent listed;
    World kept;
};

#define STATE_STORES(X)                                                                            \
    X(bodies.store)                                                                                \
    X(rests.store)                                                                                 \
    X(joints.store)                                                                                \
    X(extras.store)                                                                                \
    X(footings.store) X(shapes.store) X(heap.blocks) X(heap.buckets) X(groups) X(markers)

static uint32_t state_tilemap_count(const World *world) {
    return BUFFER_COUNT(&world->tilemaps, Store);
}

static void state_seal(World *world) {
    const Stamp fresh = ++world->last_stamp;
#define SEAL_STORE(name) store_seal(&world->name, fresh);
    STATE_STORES(SEAL_STORE)
    for (uint32_t i = 0; i < state_tilemap_count(world); i++)
        store_seal((Store *)world->tilemaps.data + i, fresh);
    if (world->statics_stamp == STAMP_WRITTEN) world->statics_stamp = fresh;
}

/* ---- Making room ---- */

static bool store_make_room(Store *to, const Store *from, Memory *memory) {
    return stamps_match(to->stamp, from->stamp) || store_reserve(to, memory, from->bytes.size);
}

static bool tilemaps_make_room(World *to, const World *from) {
    for (uint32_t i = 0; i < state_tilemap_count(from); i++) {
        if (i == state_tilemap_count(to)) {
            Store *added = BUFFER_PUSH(&to->tilemaps, &to->memory, Store);
            if (!added) return false;
            *added = (Store){0};
        }
        if (!store_make_room((Store *)to->tilemaps.data + i, (const Store *)from->tilemaps.data + i,
                             &to->memory))
            return false;
    }
    return true;
}

static bool state_make_room(World *to, const World *from) {
    Memory *memory = &to->memory;
#define STORE_HAS_ROOM(name) store_make_room(&to->name, &from->name, memory) &&
    return STATE_STORES(STORE_HAS_ROOM) tilemaps_make_room(to, from) &&
           buffer_reserve(&to->meshes, memory, from->meshes.size) &&
           rows_reserve_columns(&to->movables, memory, from->movables.count) &&
           rows_reserve_columns(&to->kinematics, memory, from->kinematics.count) &&
           buffer_reserve(&to->body_reports.items, memory, from->body_reports.items.size) &&
           buffer_reserve(&to->shape_reports.items, memory, from->shape_reports.items.size);
}

/* Every shape of a static body has room in the index, even while it is inactive or disabled. */
static uint32_t static_slots_needed(const World *world) {
    for (uint32_t count = world->shapes.slot_count; count > 0; count--) {
        const Slot slot = shape_at(world, count - 1)->slot;
        if (slot_is_used(slot) && type_of(body_at(world, slot.link)->flags) == SHOVE_STATIC)
            return count;
    }
    return 0;
}

/* The markers come last, so that a failure leaves those that the game has listed in place. */
static bool derived_make_room(World *to, const World *from) {
    Memory *memory = &to->memory;
    const bool deep = from->statics.deep || from->def.mode == SHOVE_MODE_DEPTH;
    return (!deep || world_deepen(to)) &&
           (stamps_match(to->statics_stamp, from->statics_stamp) ||
            statics_reserve(to, static_slots_needed(from))) &&
           rows_reserve(&to->movables, memory, from->movables.count, from->def.sleep) &&
           rows_reserve(&to->kinematics, memory, from->kinematics.count, false) &&
           buffer_reserve_items(&to->scratch[SCRATCH_FOUND], memory,
                                from->movables.count + from->kinematics.count, sizeof(uint32_t)) &&
           reports_make_room(&to->body_reports, memory, reports_count(&from->body_reports)) &&
           reports_make_room(&to->shape_reports, memory, reports_count(&from->shape_reports)) &&
           markers_make_room(to, from->markers.bytes.size);
}

/* ---- Copying ---- */

static void state_copy_buffer(Buffer *to, const Buffer *from) {
    if (from->size > 0) memcpy(to->data, from->data, from->size);
    to->size = from->size;
}

static void state_copy_rows(Rows *to, const Rows *from) {
    to->count = from->count;
    to->gaps = from->gaps;
    if (from->count == 0) return;
#define COPY_COLUMN(Type, name) memcpy(to->name, from->name, from->count * sizeof(Type));
    ROW_COLUMNS(COPY_COLUMN)
}

static void state_copy_tilemaps(World *to, const World *from) {
    for (uint32_t i = 0; i < state_tilemap_count(to); i++) {
        Store *cells = (Store *)to->tilemaps.data + i;
        if (i < state_tilemap_count(from))
            store_copy(cells, (const Store *)from->tilemaps.data + i);
        else store_clear(cells);
    }
}

static void state_copy_pool(Pool *to, const Pool *from) {
    store_copy(&to->store, &from->store);
    to->slot_count = from->slot_count;
    to->used_count = from->used_count;
    to->first_free = from->first_free;
}

static void state_copy_heap(Heap *to, const Heap *from) {
    store_copy(&to->blocks, &from->blocks);
    store_copy(&to->buckets, &from->buckets);
    to->shared_count = from->shared_count;
    memcpy(to->first_free, from->first_free, sizeof to->first_free);
}

static void state_copy(World *to, const World *from) {
    to->def = from->def;
    to->up = from->up;
    to->step_count = from->step_count;
    to->statics_stamp = from->statics_stamp;

    state_copy_pool(&to->bodies, &from->bodies);
    state_copy_pool(&to->rests, &from->rests);
    state_copy_pool(&to->extras, &from->extras);
    state_copy_pool(&to->shapes, &from->shapes);
    state_copy_pool(&to->joints, &from->joints);
    to->first_joint = from->first_joint;
    state_copy_heap(&to->heap, &from->heap);
    state_copy_tilemaps(to, from);
    meshes_copy(to, from);
    state_copy_rows(&to->movables, &from->movables);
    state_copy_rows(&to->kinematics, &from->kinematics);
    state_copy_pool(&to->footings, &from->footings);
    state_copy_buffer(&to->body_reports.items, &from->body_reports.items);
    state_copy_buffer(&to->shape_reports.items, &from->shape_reports.items);
    store_copy(&to->groups, &from->groups);
    store_copy(&to->markers, &from->markers);
}

/* ---- Rebuilding what is derived ---- */

static void restore_statics(World *world) {
    const Stamp stamp = world->statics_stamp;
    world->statics.mode = world->def.mode;
    index_rebuild(&world->statics, NULL, 0);
    world->static_sensors = 0;
    for (uint32_t slot = 0; slot < world->bodies.slot_count; slot++) {
        const Body *body = body_at(world, slot);
        if (slot_is_used(body->slot) && is_at_rest(body->flags)) body_index(world, slot);
    }
    index_tidy(&world->statics);
    world->statics_stamp = stamp;
}

/* Nothing is left parked: the next step parks again what it can. */
static void restore_rows(World *world, Rows *rows) {
    uint32_t *list = world->scratch[SCRATCH_FOUND].data;
    rows->index.mode = rows->parked.mode = world->def.mode;
    index_rebuild(&rows->parked, NULL, 0);
    for (uint32_t row = 0; row < rows->count; row++) rows->traits[row] &= ~(uint32_t)TRAIT_PARKED;
    rows_reindex(rows, list, rows_list_awake(rows, list, &(uint32_t){0}), rows->position,
                 rows->position);
}

static void restore_reports(Reports *reports) {
    reports->events.size = 0;
    reports_rehash(reports);
}

shove_status world_adopt(World *world, const World *source) {
    if (!state_make_room(world, source) || !derived_make_room(world, source))
        return world_out_of_memory(world);
    const bool same_statics = stamps_match(world->statics_stamp, source->statics_stamp);
    const bool same_markers = stamps_match(world->markers.stamp, source->markers.stamp);
    state_copy(world, source);
    restore_rows(world, &world->movables);
    restore_rows(world, &world->kinematics);
    if (!same_statics) restore_statics(world);
    if (!same_markers) markers_relist(world);
    restore_reports(&world->body_reports);
    restore_reports(&world->shape_reports);
    world->joint_events.size = 0;
    return SHOVE_OK;
}

/* ---- The API ---- */

static shove_status snapshot_take(World *world, shove_snapshot *snapshot) {
    state_seal(world);
    if (!state_make_room(&snapshot->kept, world)) return world_out_of_memory(world);
    state_copy(&snapshot->kept, world);
    return SHOVE_OK;
}

shove_status shove_snapshot_create(shove_world *world, shove_snapshot **snapshot) {
    if (snapshot) *snapshot = NULL;
    TRY(world_enter(world, __func__));
    if (!snapshot)
        return REFUSE(&world->fault, SHOVE_ERROR_NULL, "snapshot is null; pass where to put it");
    Memory memory = memory_make(&world->memory.allocator);
    shove_snapshot *made = memory_resize(&memory, NULL, 0, sizeof *made);
    if (!made) return world_out_of_memory(world);
    *made = (shove_snapshot){{world, world->snapshots, &world->snapshots}, {.memory = memory}};
    if (world->snapshots) world->snapshots->link = &made->listed.next;
    world->snapshots = &made->listed;
    const shove_status status = snapshot_take(world, made);
    if (status == SHOVE_OK) *snapshot = made;
    else shove_snapshot_destroy(made);
    return status;
}

void shove_snapshot_destroy(shove_snapshot *snapshot) {
    if (!snapshot) return;
    const Dependent *listed = &snapshot->listed;
    if (listed->owner) {
        *listed->link = listed->next;
        if (listed->next) listed->next->link = listed->link;
    }
    world_free(&snapshot->kept);
    Memory last = snapshot->kept.memory;
    memory_resize(&last, snapshot, sizeof *snapshot, 0);
}

static shove_status snapshot_enter(World *world, const char *call, const shove_snapshot *snapshot) {
    TRY(world_enter(world, call));
    if (!snapshot)
        return REFUSE(&world->fault, SHOVE_ERROR_NULL,
                      "snapshot is null; get one from shove_snapshot_create()");
    if (snapshot->listed.owner != world)
        return REFUSE(&world->fault, SHOVE_ERROR_ID,
                      "snapshot was created for another world; to copy a world, save and load it");
    return SHOVE_OK;
}

shove_status shove_world_snapshot(shove_world *world, shove_snapshot *snapshot) {
    TRY(snapshot_enter(world, __func__, snapshot));
    return snapshot_take(world, snapshot);
}

shove_status shove_world_restore(shove_world *world, const shove_snapshot *snapshot) {
    TRY(snapshot_enter(world, __func__, snapshot));
    return world_adopt(world, &snapshot->kept);
}
