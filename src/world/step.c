#include "world/step.h"

#include "world/contacts.h"
#include "world/platforms.h"
#include "world/room.h"

void world_begin_moving(World *world) {
    rooms_renew(world);
    notes_open(world->notes);
    world->locked = true;
    world->starved = false;
}

shove_status world_end_moving(World *world, const char *call) {
    notes_flush(world);
    world->locked = false;
    world->fault.call = call;
    return world->starved ? world_out_of_memory(world) : SHOVE_OK;
}

void step_find_pairs(World *world) {
    Buffer *pairs = &world->scratch[SCRATCH_PAIRS];
    rows_reindex(world, &world->dynamic);
    step_arrange(world, pairs);
    const PairsResult result = index_pairs(&world->dynamic.index, pairs, &world->memory);
    world->starved |= result == PAIRS_OUT_OF_MEMORY;
    world->stats.overcrowded = result == PAIRS_OVERCROWDED;
    world->stats.pairs = (int32_t)BUFFER_COUNT(pairs, Pair);
}

static void flag_rows_at_limit(World *world, Rows *rows) {
    for (uint32_t row = 0; row < rows->count; row++) {
        if (vec3_largest(vec3_abs(rows->position[row])) < SHOVE_MAX_COORDINATE) continue;
        rows->state[row] |= STATE_AT_LIMIT;
        world->stats.at_limit++;
    }
}

static void step_events(World *world) {
    conveyors_jam(world, &world->dynamic);
    conveyors_jam(world, &world->driven);
    step_sensors(world);
    notes_flush(world);
    contacts_publish(world, &world->body_contacts);
    contacts_publish(world, &world->shape_contacts);
    if (world->farthest < SHOVE_MAX_COORDINATE) return;
    flag_rows_at_limit(world, &world->dynamic);
    flag_rows_at_limit(world, &world->driven);
}

shove_status shove_world_step(shove_world *world) {
    static void (*const phases[SHOVE_PHASE_COUNT])(World *) = {
        step_integrate, step_platforms,  step_immovables, step_find_pairs,
        step_push,      step_characters, step_events,
    };
    TRY(world_enter(world, __func__));
    world_begin_moving(world);
    world->stats = (shove_stats){0};
    double before = world->timer ? world->timer(world->timer_context) : 0;
    index_tidy(&world->statics);
    contacts_review(world);
    for (uint32_t phase = 0; phase < SHOVE_PHASE_COUNT; phase++) {
        phases[phase](world);
        const double after = world->timer ? world->timer(world->timer_context) : 0;
        world->stats.phase_time[phase] = after - before;
        before = after;
    }
    step_narrow_extents(world);
    world->step_count++;
    return world_end_moving(world, __func__);
}
