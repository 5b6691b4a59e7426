/* Gathering the bodies that take part in a step. */

#include "motion/integrate.h"
#include "step/step.h"
#include "world/joint.h"

/* X(where it goes, type) for each array. Each has one more than the rows. */
#define STEP_ARRAYS(X)                                                                             \
    X(motions.of, Motion)                                                                          \
    X(motions.loads, Load)                                                                         \
    X(solver.pushes, Push)                                                                         \
    X(solver.votes, Votes)                                                                         \
    X(motions.clear, Extent)                                                                       \
    X(motions.before, Vec3)                                                                        \
    X(motions.low, Vec3)                                                                           \
    X(motions.high, Vec3)                                                                          \
    X(motions.active, uint32_t)                                                                    \
    X(motions.nearby, uint32_t)                                                                    \
    X(motions.stack, uint32_t)                                                                     \
    X(motions.far, uint32_t)                                                                       \
    X(motions.islands, uint32_t)                                                                   \
    X(impulses.of_row, uint32_t)                                                                   \
    X(batch_rows, uint32_t)                                                                        \
    X(solver.queue, uint32_t)                                                                      \
    X(solver.unchecked, uint32_t)

enum { CACHE_LINE = 64 };

size_t step_bytes(uint32_t rows) {
    size_t size = 0;
#define ADD_ARRAY_SIZE(name, Type) size += sizeof(Type);
    STEP_ARRAYS(ADD_ARRAY_SIZE)
    return size * ((size_t)rows + 1) + CACHE_LINE;
}

bool step_open(Step *step, World *world, bool by_hand) {
    *step = (Step){.world = world, .work = {world->scratch, &world->memory, false}};
    Buffer *arrays = &world->scratch[SCRATCH_PER_ROW],
           *platforms = &world->scratch[SCRATCH_PLATFORMS];
    const uint32_t rows = step_rows(world);
    if ((uint64_t)rows * step_bytes(0) > SIZE_MAX / 2 ||
        !buffer_reserve(arrays, &world->memory, step_bytes(rows)) ||
        !buffer_reserve_items(platforms, &world->memory, world->kinematics.capacity,
                              sizeof(uint32_t)))
        return false;
    /* An entry of a row that takes no part may hold anything, but is read. */
    if (arrays->size < step_bytes(rows))
        memset((char *)arrays->data + arrays->size, 0, step_bytes(rows) - arrays->size);
    arrays->size = step_bytes(rows);
    char *next = (char *)arrays->data + (0 - (uintptr_t)arrays->data) % CACHE_LINE;
#define PLACE_ARRAY(name, Type)                                                                    \
    step->name = (void *)next;                                                                     \
    next += ((size_t)rows + 1) * sizeof(Type);
    STEP_ARRAYS(PLACE_ARRAY)
    step->platforms = platforms->data;
    step->motions.world = step->solver.world = world;
    step->motions.work = &step->work;
    step->motions.by_hand = by_hand;
    step->solver.motions = &step->motions;
    step->solver.fixed = world->movables.capacity;
    step->solver.queue_room = world->movables.capacity;
    step->impulses.solver = &step->solver;
    step_clear(step);
    world->locked = true;
    return true;
}

shove_status step_close(Step *step, const char *call) {
    step->world->locked = false;
    step->world->fault.call = call;
    return step->work.starved ? world_out_of_memory(step->world) : SHOVE_OK;
}

void step_clear(Step *step) {
    static const Scratch lists[] = {SCRATCH_NEARBY,    SCRATCH_PAIRS,   SCRATCH_TOUCHES,
                                    SCRATCH_DESCRIBED, SCRATCH_CRUSHES, SCRATCH_CONTACTS,
                                    SCRATCH_PIECES,    SCRATCH_PATHS};
    for (size_t i = 0; i < COUNT_OF(lists); i++) step->work.lists[lists[i]].size = 0;
    Solver *solver = &step->solver;
    solver->queued = solver->queue_first = solver->unchecked_count = solver->waiting = 0;
    solver->woke = false;
    step->motions.first_pair = step->batches.count = 0;
}

/* Drops from a rising list the rows that take part already, and returns how many are left. */
static uint32_t rows_drop_active(const Motions *motions, uint32_t *list, uint32_t count) {
    uint32_t kept = 0, known = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (known < motions->count && motions->active[known] == list[i]) known++;
        else list[kept++] = list[i];
    }
    return kept;
}

static uint32_t states_in(const uint16_t *states, uint32_t count) {
    uint64_t any = 0, four;
    uint32_t i = 0;
    for (; i + 4 <= count; i += 4) any |= (memcpy(&four, states + i, sizeof four), four);
    for (; i < count; i++) any |= states[i];
    return (uint16_t)(any | any >> 16 | any >> 32 | any >> 48);
}

/* Readies some adjacent rows to take part. */
static void step_take_rows(Step *step, uint32_t first, uint32_t count) {
    Rows *rows = &step->world->movables;
    const bool unsounded = states_in(rows->state + first, count) & STATE_UNSOUNDED;
    for (uint32_t row = first; unsounded && row < first + count; row++)
        if (rows->state[row] & STATE_UNSOUNDED) row_find_ground(step->world, &step->work, row);
    step->motions.states |= states_in(rows->state + first, count);
    memcpy(rows->start + first, rows->position + first, count * sizeof(Vec3));
    memcpy(step->motions.before + first, rows->velocity + first, count * sizeof(Vec3));
}

void step_enlist(Step *step) {
    World *world = step->world;
    Motions *motions = &step->motions;
    Rows *rows = &world->movables;
    if (world->first_joint) joints_unpark(world, motions->stack);
    uint32_t *const fresh = motions->count > 0 ? motions->stack : motions->active;
    const uint32_t awake = rows_list_awake(rows, fresh, &motions->traits);
    const uint32_t count = motions->count > 0 ? rows_drop_active(motions, fresh, awake) : awake;
    for (uint32_t done = 0, run; done < count; done += run) {
        run = rows_in_run(fresh + done, count - done);
        step_take_rows(step, fresh[done], run);
    }
    rows_integrate(world, rows, fresh, count, motions->traits);
    if (motions->count > 0) rows_list_awake(rows, motions->active, &motions->traits);
    motions->count = awake;
}

/* Unparks whatever lies within an active row's reach. */
static bool step_wake_neighbors(Step *step) {
    Rows *rows = &step->world->movables;
    Buffer *met = &step->work.lists[SCRATCH_PAIRS];
    met->size = 0;
    if (!index_join(&rows->index, &rows->parked, met, step->work.memory)) step->work.starved = true;
    const uint32_t count = BUFFER_COUNT(met, Pair);
    for (uint32_t i = 0; i < count; i++) row_unpark(rows, ((const Pair *)met->data)[i].b);
    met->size = 0;
    return count > 0;
}

static void step_find_immovables(Step *step) {
    const World *world = step->world;
    const Motions *motions = &step->motions;
    Workspace *work = &step->work;
    Buffer *nearby = &work->lists[SCRATCH_NEARBY];
    bool found = index_join(&world->movables.index, &world->statics, nearby, work->memory);

    const uint32_t statics = BUFFER_COUNT(nearby, Pair);
    found &= index_join(&world->movables.index, &world->kinematics.index, nearby, work->memory);
    for (uint32_t i = statics; i < BUFFER_COUNT(nearby, Pair); i++) {
        Pair *pair = (Pair *)nearby->data + i;
        if (platform_moves(world, pair->b))
            motions->of[pair->a].flags |= world->kinematics.traits[pair->b] & TRAIT_SOLID
                                              ? MOTION_DISTURBED
                                              : MOTION_RESTLESS;
        pair->b |= NEARBY_KINEMATIC;
    }
    if (found && pairs_sort(nearby, &work->lists[SCRATCH_SPARE], work->memory, motions->nearby,
                            world->movables.count))
        return;
    memset(motions->nearby, 0, ((size_t)world->movables.count + 1) * sizeof *motions->nearby);
    work->starved = true;
}

static void aim_rows(Step *step) { motions_aim(&step->motions, step->span); }

void step_aim(Step *step) {
    Motions *motions = &step->motions;
    Rows *rows = &step->world->movables;
    step_clear(step);
    for (;;) {
        step_split(step, motions->count, motions->count, aim_rows);
        rows_reindex(rows, motions->active, motions->count, motions->low, motions->high);
        if (!step_wake_neighbors(step)) break;
        step_enlist(step);
    }
    step_find_immovables(step);
}
