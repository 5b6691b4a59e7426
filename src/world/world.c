/* Creating a world, its settings, and the checks that its functions share. */
#include "base/lanes.h"
#include "world/joint.h"
#include "world/rigid.h"

#define DEFAULT_GRAVITY 0.98f
#define LEAST_PIXEL_SIZE 1e-4f
#define GREATEST_PIXEL_SIZE 1e4f

shove_world_def shove_world_defaults(void) {
    return (shove_world_def){
        .struct_size = sizeof(shove_world_def),
        .gravity = {0, DEFAULT_GRAVITY, 0},
        .pixel_size = 1,
        .sleep = true,
    };
}

shove_status world_def_check(const shove_world_def *def) {
    if (def->struct_size != sizeof *def) return SHOVE_ERROR_NO_DEFAULTS;
    if ((uint32_t)def->mode > SHOVE_MODE_DEPTH || (uint32_t)def->simd > SHOVE_SIMD_WASM)
        return SHOVE_ERROR_RANGE;
    if (def->jobs.workers < 0 || def->jobs.workers > SHOVE_MAX_WORKERS) return SHOVE_ERROR_RANGE;
    if (def->jobs.workers > 1 && !def->jobs.run) return SHOVE_ERROR_NULL;
    TRY(check_vector(NULL, "gravity", def->gravity));
    TRY(check_vector(NULL, "up", def->up));
    TRY(check_range(NULL, "pixel_size", def->pixel_size, LEAST_PIXEL_SIZE, GREATEST_PIXEL_SIZE));
    return shove_simd_available(def->simd) ? SHOVE_OK : SHOVE_ERROR_UNSUPPORTED;
}

Vec3 direction_of(Vec3 v) {
    return vec3_is_zero(v) ? VEC3_ZERO : vec3_unit(vec3_divide(v, vec3_size(v)));
}

Vec3 world_def_up(const shove_world_def *def) {
    return direction_of(vec3_is_zero(def->up) ? vec3_negate(def->gravity) : def->up);
}

void world_init(World *world, const shove_world_def *def, Memory memory) {
    *world = (World){
        .def = *def,
        .bodies = POOL_OF(Body),
        .rests = POOL_OF(Rest),
        .extras = POOL_OF(Extras),
        .shapes = POOL_OF(Shape),
        .footings = POOL_OF(Footing),
        .joints = POOL_OF(Joint),
        .shape_reports = {.by_shape = true},
        .up = world_def_up(def),
        .memory = memory,
        .simd = simd_resolve(def->simd),
    };
    index_init(&world->statics, def->mode, world->simd);
    index_init(&world->kinematics.index, def->mode, world->simd);
    index_init(&world->movables.index, def->mode, world->simd);
    index_init(&world->movables.parked, def->mode, world->simd);
}

bool world_deepen(World *world) {
    return index_deepen(&world->movables.index, &world->memory) &&
           index_deepen(&world->movables.parked, &world->memory) &&
           index_deepen(&world->kinematics.index, &world->memory) &&
           index_deepen(&world->statics, &world->memory);
}

shove_status shove_world_create(const shove_world_def *def, shove_world **world) {
    if (!world) return SHOVE_ERROR_NULL;
    *world = NULL;
    const shove_world_def settings =
        def && def->struct_size == sizeof *def ? *def : shove_world_defaults();
    TRY(world_def_check(def ? def : &settings));
    Memory memory = memory_make(&settings.allocator);
    World *made = memory_resize(&memory, NULL, 0, sizeof *made);
    if (!made) return SHOVE_ERROR_MEMORY;
    world_init(made, &settings, memory);
    *world = made;
    return SHOVE_OK;
}

static void reports_free(Reports *reports, Memory *memory) {
    buffer_free(&reports->items, memory);
    buffer_free(&reports->table, memory);
    buffer_free(&reports->events, memory);
}

void world_free(World *world) {
    Memory *memory = &world->memory;
    Store *const stores[] = {&world->bodies.store, &world->rests.store,    &world->extras.store,
                             &world->shapes.store, &world->footings.store, &world->groups,
                             &world->markers};
    for (size_t i = 0; i < COUNT_OF(stores); i++) store_free(stores[i], memory);
    for (uint32_t i = 0; i < BUFFER_COUNT(&world->tilemaps, Store); i++)
        store_free((Store *)world->tilemaps.data + i, memory);
    for (size_t i = 0; i < SCRATCH_COUNT; i++) buffer_free(&world->scratch[i], memory);
    for (uint32_t i = 0; i < BUFFER_COUNT(&world->task_lists, Buffer); i++)
        buffer_free((Buffer *)world->task_lists.data + i, memory);
    buffer_free(&world->task_lists, memory);
    buffer_free(&world->tilemaps, memory);
    meshes_copy(world, NULL);
    buffer_free(&world->meshes, memory);
    buffer_free(&world->fixtures, memory);
    buffer_free(&world->listed_markers, memory);
    buffer_free(&world->marker_index.entries, memory);
    buffer_free(&world->joint_events, memory);
    store_free(&world->joints.store, memory);
    heap_free(&world->heap, memory);
    rows_free(&world->movables, memory);
    rows_free(&world->kinematics, memory);
    reports_free(&world->body_reports, memory);
    reports_free(&world->shape_reports, memory);
    index_free(&world->statics, memory);
}

void shove_world_destroy(shove_world *world) {
    if (!world || world->locked) return;
    for (Dependent *each = world->snapshots; each; each = each->next) each->owner = NULL;
    world_free(world);
    Memory last = world->memory;
    memory_resize(&last, world, sizeof *world, 0);
}

shove_status world_enter_unweighed(World *world, const char *call) {
    if (!world) return SHOVE_ERROR_NULL;
    world->fault.call = call;
    if (!world->locked) return SHOVE_OK;
    return REFUSE(&world->fault, SHOVE_ERROR_LOCKED, "%s", shove_status_text(SHOVE_ERROR_LOCKED));
}

shove_status world_enter(World *world, const char *call) {
    TRY(world_enter_unweighed(world, call));
    if (world->unweighed) rigids_weigh_waiting(world);
    return SHOVE_OK;
}

shove_status world_refuse_id(World *world, const char *name, uint64_t bits) {
    return REFUSE(&world->fault, SHOVE_ERROR_ID, "%s %s; pass the id of a living %s", name,
                  bits == 0 ? "is null" : "was destroyed, or belongs to another world", name);
}

shove_status world_enter_body(World *world, const char *call, shove_body_id id) {
    TRY(world_enter(world, call));
    return body_find(world, id) ? SHOVE_OK : world_refuse_id(world, "body", id.bits);
}

shove_status world_enter_shape(World *world, const char *call, shove_shape_id id) {
    TRY(world_enter(world, call));
    return shape_find(world, id) ? SHOVE_OK : world_refuse_id(world, "shape", id.bits);
}

shove_status world_out_of_memory(World *world) {
    return REFUSE(&world->fault, SHOVE_ERROR_MEMORY, "%s", shove_status_text(SHOVE_ERROR_MEMORY));
}

const char *shove_world_error(const shove_world *world) {
    if (!world) return "the world is null";
    return world->fault.text[0] ? world->fault.text : shove_status_text(SHOVE_OK);
}

shove_status shove_world_get_def(const shove_world *world, shove_world_def *def) {
    if (!world || !def) return SHOVE_ERROR_NULL;
    *def = world->def;
    return SHOVE_OK;
}

shove_status shove_world_set_gravity(shove_world *world, shove_vec3 gravity, shove_vec3 up) {
    TRY(world_enter(world, __func__));
    TRY(check_vector(&world->fault, "gravity", gravity));
    TRY(check_vector(&world->fault, "up", up));
    if (!vec3_equal(world->def.gravity, gravity) || !vec3_equal(world->def.up, up))
        world_unpark(world);
    world->def.gravity = gravity;
    world->def.up = up;
    world->up = world_def_up(&world->def);
    return SHOVE_OK;
}

shove_status shove_world_set_contact_callback(shove_world *world, shove_contact_fn *callback,
                                              void *context) {
    TRY(world_enter(world, __func__));
    if (callback) world_unpark(world);
    world->callback = callback;
    world->callback_context = context;
    return SHOVE_OK;
}

shove_status shove_world_set_timer(shove_world *world, double (*now)(void *context),
                                   void *context) {
    TRY(world_enter(world, __func__));
    world->timer = now;
    world->timer_context = context;
    return SHOVE_OK;
}

shove_status shove_world_stats(const shove_world *world, shove_stats *stats) {
    if (!world || !stats) return SHOVE_ERROR_NULL;
    *stats = world->stats;
    stats->steps = world->step_count;
    stats->bodies = (int32_t)world->bodies.used_count;
    stats->shapes = (int32_t)world->shapes.used_count;
    stats->contacts = (int32_t)BUFFER_COUNT(&world->body_reports.items, Report);
    stats->bytes = world->memory.bytes + meshes_bytes(world);
    return SHOVE_OK;
}

int32_t shove_world_bodies(const shove_world *world, shove_body_id *bodies, int32_t capacity) {
    TRY(check_list(world, bodies, capacity));
    int32_t count = 0;
    for (uint32_t slot = 0; slot < world->bodies.slot_count && count < capacity; slot++)
        if (slot_is_used(body_at(world, slot)->slot)) bodies[count++] = body_id(world, slot);
    return (int32_t)world->bodies.used_count;
}

static bool work_add_found(void *context, const uint32_t *ids, uint32_t count) {
    uint32_t *added = count > 0 ? work_push(context, SCRATCH_FOUND, count * sizeof *ids) : NULL;
    for (uint32_t i = 0; added && i < count; i++) added[i] = ids[i];
    return true;
}

uint32_t work_find(Workspace *work, const Index *index, Aabb bounds, Filter filter) {
    work->lists[SCRATCH_FOUND].size = 0;
    if (index->count == 0 || !filters_match(filter, index->any)) return 0;
    index_query(index, bounds, filter.mask, work_add_found, work);
    const uint32_t count = WORK_COUNT(work, SCRATCH_FOUND, uint32_t);
    ids_sort(WORK_ITEMS(work, SCRATCH_FOUND, uint32_t), count);
    return count;
}
