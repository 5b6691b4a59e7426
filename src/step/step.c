/* The stages of a step, in their order. */
#include "step/step.h"

#include "contact/events.h"
#include "motion/integrate.h"
#include "world/joint.h"
#include "world/platform_trees.h"

/* Velocities, and the turns of what spins: while the platforms are still where it lies on them. */
static void step_integrate(Step *step) {
    World *world = step->world;
    rows_tidy(world, &world->movables);
    rows_tidy(world, &world->kinematics);
    index_tidy(&world->statics);
    index_tidy(&world->movables.parked);
    platform_trees_make(world);
    step_enlist(step);
    Rows *rows = &world->movables;
    for (uint32_t i = 0; (step->motions.traits & TRAIT_EXTRAS) && i < step->motions.count; i++) {
        const uint32_t row = step->motions.active[i];
        if ((rows->traits[row] & TRAIT_EXTRAS) && !is_rigid(rows->traits[row]))
            row_turn(world, &step->work, rows, row);
    }
}

/* Moves the kinematic bodies, and wakes what they have come near. */
static void step_platforms(Step *step) {
    World *world = step->world;
    const bool busy = world_has_platform_trees(world);
    platform_trees_drop(world);
    step->platform_count = platforms_advance(world, step->platforms);
    if (busy) platform_trees_make(world);
    Rows *rows = &world->movables;
    const uint32_t parked = rows->parked.count;
    for (uint32_t i = 0; (parked > 0 || world->first_joint) && i < step->platform_count; i++) {
        const uint32_t row = step->platforms[i];
        if (!platform_moves(world, row)) continue;
        body_wake_joined(world, world->kinematics.body[row]);
        rows_unpark(rows, index_bounds(&world->kinematics.index, row),
                    world->kinematics.filter[row].mask);
    }
    if (rows->parked.count < parked) step_enlist(step);
}

static void step_characters(Step *step) { solver_walk_on(&step->solver); }

/* Bodies that stand still for want of memory would otherwise gather speed, step after step. */
static void motions_take_back_gains(const Motions *motions) {
    for (const uint32_t *row = motions->active; row < motions->active + motions->count; row++) {
        const Vec before = vec_load(&motions->before[*row]);
        Vec *velocity = &motions->of[*row].velocity;
        if (vec_dot(*velocity, *velocity) > vec_dot(before, before)) *velocity = before;
    }
}

/* Events, then each body's place, ground and walls, then sleep. */
static void step_finish(Step *step) {
    World *world = step->world;
    const Motions *motions = &step->motions;
    impulses_store(&step->impulses);
    step_share_speeds(step);
    rigid_report(step);
    step_report(step);
    motions_sense(world, motions, step->platforms, step->platform_count);
    step_spread_crushes(step);
    if (step->work.starved) motions_take_back_gains(motions);
    rows_finish(step);
    reports_publish(world, &step->work, &world->body_reports);
    reports_publish(world, &step->work, &world->shape_reports);
    islands_sleep(world, motions);
    world->stats.overcrowded |= step->thinned;
}

shove_status shove_world_step(shove_world *world) {
    static void (*const stages[SHOVE_PHASE_COUNT])(Step *) = {
        [SHOVE_PHASE_INTEGRATE] = step_integrate, [SHOVE_PHASE_PLATFORMS] = step_platforms,
        [SHOVE_PHASE_IMMOVABLES] = step_move,     [SHOVE_PHASE_BROADPHASE] = step_find_pairs,
        [SHOVE_PHASE_PUSH] = step_push,           [SHOVE_PHASE_CHARACTERS] = step_characters,
        [SHOVE_PHASE_EVENTS] = step_finish,
    };
    TRY(world_enter(world, __func__));
    Step step;
    world->joint_events.size = 0;
    if (!step_open(&step, world, false)) {
        world->body_reports.events.size = world->shape_reports.events.size = 0;
        return world_out_of_memory(world);
    }
    world->stats = (shove_stats){0};
    double before = world->timer ? world->timer(world->timer_context) : 0;
    for (uint32_t phase = 0; phase < SHOVE_PHASE_COUNT; phase++) {
        stages[phase](&step);
        const double after = world->timer ? world->timer(world->timer_context) : 0;
        world->stats.phase_time[phase] += after - before;
        before = after;
        /* A push has reached a parked body. Nothing has been written yet, so all move again. */
        if (!step.solver.woke) continue;
        impulses_undo(&step.impulses);
        step_enlist(&step);
        phase = SHOVE_PHASE_IMMOVABLES - 1;
    }
    platform_trees_drop(world);
    world->step_count++;
    return step_close(&step, __func__);
}
