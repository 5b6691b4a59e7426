/* Moving every body against the immovables. */
#include "step/step.h"

ALWAYS_INLINE void row_travel(Motions *motions, uint32_t row, bool near) {
    const size_t before = motions->work->lists[SCRATCH_TOUCHES].size;
    motions->of[row].flags |= MOTION_TRAVELLED;
    if (!motion_travel(motions, row, motions->of[row].velocity, near))
        motions->far[motions->far_count++] = row;
    if (motions->work->lists[SCRATCH_TOUCHES].size > before)
        contacts_add_touches(motions, row, (uint32_t)(before / sizeof(Touch)));
}

/* False if it is a task's, and has been put back for want of room. */
ALWAYS_INLINE bool move_row(Step *step, uint32_t row, bool near) {
    Motions *motions = &step->motions;
    Motion *motion = &motions->of[row];
    if (motion->flags & MOTION_TRAVELLED) return true;
    if (motion->carrier != NONE) {
        step->left++;
        return true;
    }
    Buffer *contacts = &step->work.lists[SCRATCH_CONTACTS];
    const size_t before = contacts->size;
    const uint32_t far = motions->far_count;
    row_travel(motions, row, near);
    if (!RARELY(step->work.starved && step->is_task)) return true;
    /* Its crush has the one place that the row may need. */
    const uint32_t flags = motion->flags & (MOTION_DISTURBED | MOTION_RESTLESS);
    if (motion->crush != NONE) step->work.lists[SCRATCH_CRUSHES].size -= sizeof(Crush);
    motions_aim(motions, (Range){motion->entry, motion->entry + 1});
    motion->flags |= flags;
    contacts->size = before;
    motions->far_count = far;
    return false;
}

/* The rows of a run for which the aim's straight flight may not be the whole move. */
typedef struct Travellers {
    uint32_t rows[2][RANGE_RUN]; /* by whether they are near immovables */
    size_t counts[2];
} Travellers;

static void move_choose(const Step *step, Range run, Travellers *chosen) {
    const Motions *motions = &step->motions;
    const World *world = step->world;
    const uint32_t *const traits = world->movables.traits, *const nearby = motions->nearby;
    const uint16_t *const states = world->movables.state;
    _Static_assert((SHOVE_CHARACTER & 1) && !((SHOVE_DYNAMIC | SHOVE_RIGID) & 1),
                   "a bit tells them");
    const uint32_t walks = !vec3_is_zero(world->up) || (motions->traits & TRAIT_OWN_UP),
                   binding = step->work.starved ? ~0u : BODY_CLINGS | walks;
    uint32_t aloft[RANGE_RUN];
    size_t aloft_count = 0, near_count = 0, far_count = 0;
    for (const uint32_t *at = motions->active + run.first; at < motions->active + run.end; at++) {
        const uint32_t row = *at;
        if (is_rigid(traits[row])) continue;
        const uint32_t stands = states[row] & (STATE_GROUNDED | STATE_LEANS);
        const bool near = nearby[row] != nearby[row + 1];
        aloft[aloft_count] = chosen->rows[0][far_count] = chosen->rows[1][near_count] = row;
        near_count += near & (stands != 0);
        aloft_count += near & (stands == 0);
        far_count += !near & (((traits[row] & binding) | stands) != 0);
    }
    for (size_t i = 0; i < aloft_count; i++) {
        const uint32_t row = chosen->rows[0][far_count] = chosen->rows[1][near_count] = aloft[i];
        const bool near = row_is_near_immovables(motions, row);
        near_count += near;
        far_count += !near & ((traits[row] & binding) != 0);
    }
    chosen->counts[0] = far_count;
    chosen->counts[1] = near_count;
}

/* Asks for what moving a row reads that lies in no order, or is far from the last row's. */
ALWAYS_INLINE void move_prefetch(const Motions *motions, uint32_t row) {
    const Rows *rows = &motions->world->movables;
    motion_prefetch(motions, row);
    PREFETCH(&motions->clear[row]);
    if (!(motions->traits & BODY_EVENTS) && !motions->world->callback) return;
    PREFETCH(body_at(motions->world, rows->body[row]));
    if (rows->shape[row] != NONE) PREFETCH(shape_at(motions->world, rows->shape[row]));
}

/* All but the riders of movables, which are only counted. */
static void move_rows(Step *step) {
    enum { AHEAD = 2 };
    for (Range run; range_next(&step->span, &run);) {
        Travellers chosen;
        move_choose(step, run, &chosen);
        for (uint32_t near = 0; near < 2; near++)
            for (size_t i = 0; i < chosen.counts[near]; i++) {
                if (i + AHEAD < chosen.counts[near])
                    move_prefetch(&step->motions, chosen.rows[near][i + AHEAD]);
                if (move_row(step, chosen.rows[near][i], near)) continue;
                step->span.first = run.first;
                return;
            }
    }
}

/* Each goes after whatever carries it. */
static void move_riders(Motions *motions) {
    for (uint32_t i = 0; i < motions->count; i++) {
        uint32_t depth = 0;
        for (uint32_t row = motions->active[i]; row != NONE && motions->of[row].carrier != NONE &&
                                                !(motions->of[row].flags & MOTION_TRAVELLED);
             row = motion_carrier(motions, row)) {
            motions->of[row].flags |= MOTION_TRAVELLED;
            motions->stack[depth++] = row;
        }
        while (depth-- > 0)
            row_travel(motions, motions->stack[depth],
                       row_is_near_immovables(motions, motions->stack[depth]));
    }
}

/* ---- Joining what the tasks have listed ---- */

static const Scratch MOVE_OUTPUTS[] = {SCRATCH_TOUCHES, SCRATCH_DESCRIBED, SCRATCH_CONTACTS,
                                       SCRATCH_PATHS};

ALWAYS_INLINE uint32_t index_moved(uint32_t index, uint32_t by) {
    return index == NONE ? NONE : index + by;
}

/* Copies a task's lists to their places in the step's, and renumbers what points into them. */
static void move_hand_in(Step *step) {
    const Task *task = (const Task *)step;
    const Motions *motions = &step->motions;
    const Buffer *lists = step->world->scratch;
    for (size_t i = 0; i < COUNT_OF(MOVE_OUTPUTS); i++) {
        const Buffer *own = &task->lists[MOVE_OUTPUTS[i]];
        if (own->size > 0)
            memcpy((char *)lists[MOVE_OUTPUTS[i]].data + task->offsets[MOVE_OUTPUTS[i]], own->data,
                   own->size);
    }
    const uint32_t touches = (uint32_t)(task->offsets[SCRATCH_TOUCHES] / sizeof(Touch)),
                   described = (uint32_t)(task->offsets[SCRATCH_DESCRIBED] / sizeof(shove_contact)),
                   contacts = (uint32_t)(task->offsets[SCRATCH_CONTACTS] / sizeof(Contact)),
                   paths = (uint32_t)(task->offsets[SCRATCH_PATHS] / sizeof(Vec3));
    for (uint32_t at = contacts, end = at + contact_count(motions); at < end; at++) {
        Contact *wall = (Contact *)lists[SCRATCH_CONTACTS].data + at;
        Touch *touch = (Touch *)lists[SCRATCH_TOUCHES].data + (wall->detail += touches);
        touch->described = index_moved(touch->described, described);
        wall->next[0] = index_moved(wall->next[0], contacts);
        if (!(touch->flags & TOUCH_TWIN))
            motions->of[wall->row[0]].first_contact = motions->of[wall->row[0]].first_wall = at;
    }
    for (uint32_t i = task->whole.first; task->lists[SCRATCH_PATHS].size > 0 && i < task->whole.end;
         i++) {
        Motion *motion = &motions->of[motions->active[i]];
        motion->path = index_moved(motion->path, paths);
    }
}

static bool move_place_outputs(const Tasks *tasks) {
    Workspace *work = &tasks->step->work;
    for (size_t i = 0; i < COUNT_OF(MOVE_OUTPUTS); i++) {
        const Scratch list = MOVE_OUTPUTS[i];
        size_t size = 0;
        for (Task *task = tasks->items; task < tasks->items + tasks->count; task++) {
            task->offsets[list] = size;
            size += task->lists[list].size;
        }
        if (!work_reserve(work, list, size, 1)) return false;
        work->lists[list].size = size;
    }
    return true;
}

/* False, with every body where it began, if memory is refused. */
static bool move_in_tasks(Tasks *tasks) {
    Step *step = tasks->step;
    Motions *motions = &step->motions;
    for (Task *task = tasks->items; task < tasks->items + tasks->count; task++)
        task->step.motions.far += task->whole.first;
    tasks_run(tasks, move_rows);
    bool placed = move_place_outputs(tasks);
    for (const Task *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const Motions *own = &task->step.motions;
        memmove(motions->far + motions->far_count, own->far, own->far_count * sizeof *own->far);
        motions->far_count += own->far_count;
        placed &= !task->step.work.starved;
    }
    if (placed) tasks_run(tasks, move_hand_in);
    tasks_close(tasks);
    if (placed) return true;
    for (size_t i = 0; i < COUNT_OF(MOVE_OUTPUTS); i++) step->work.lists[MOVE_OUTPUTS[i]].size = 0;
    motions->far_count = 0;
    motions_aim(motions, (Range){0, motions->count});
    return false;
}

void step_move(Step *step) {
    Motions *motions = &step->motions;
    step_aim(step);
    motions->far_count = 0;
    Tasks tasks = tasks_open(step, motions->count, step->work.starved ? 0 : motions->count,
                             SCRATCH_BIT(SCRATCH_NEARBY) | SCRATCH_BIT(SCRATCH_CRUSHES));
    if (tasks.count == 0 || !tasks_share_crushes(&tasks, NULL) || !move_in_tasks(&tasks))
        move_rows(step);
    if (step->left > 0) move_riders(motions);
}
