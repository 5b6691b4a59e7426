/* What a step and a move by hand, which is a batch of one, have in common. */
#ifndef SHOVE_STEP_H
#define SHOVE_STEP_H

#include "solver/batches.h"
#include "solver/impulses.h"

typedef struct Step {
    World *world;
    Workspace work;
    Motions motions;
    Solver solver;
    Impulses impulses;
    uint32_t *platforms, platform_count; /* the kinematic rows */
    uint32_t left;                       /* the rows that a Stage has left for a later pass */
    bool thinned;                        /* some clump has had only some of its contacts */
    Batches batches;
    uint32_t *batch_rows;
    Range span;   /* what a Stage is to do: of the active rows, or of the batches */
    bool is_task; /* other threads are at work too, so it may not allocate */
    int32_t at_limit;
} Step;

/* ---- tasks.c ---- */

/* Does the step's span. One that is starved as a task leaves the span at what is still to do. */
typedef void Stage(Step *step);

typedef struct Task {
    Step step;
    Range whole; /* its span, as it began */
    Memory no_memory;
    Buffer lists[SCRATCH_COUNT];
    size_t offsets[SCRATCH_COUNT]; /* where its own lists are to go in the step's */
} Task;

typedef struct Tasks {
    Step *step;
    Task *items;
    uint32_t count;
    uint64_t shared; /* a SCRATCH_BIT() for each list that is the step's, and does not grow */
    Stage *stage;
} Tasks;

/* So that two tasks' pushes for the immovables do not share a line of the cache. */
enum { PUSHES_A_LINE = 4 };

/* The length of the step's arrays: the rows, and those pushes. */
INTERNAL uint32_t step_rows(const World *world);

/* Shares out so many items, which have so many rows in all. There may be no tasks: the step's own
 * span is then the whole. */
INTERNAL Tasks tasks_open(Step *step, uint32_t items, uint32_t rows, uint64_t shared);
INTERNAL void tasks_run(Tasks *tasks, Stage *stage);
INTERNAL void tasks_close(const Tasks *tasks);

/* Gives each a part of SCRATCH_CRUSHES with room for its rows, or for those of its `batches`. */
INTERNAL bool tasks_share_crushes(const Tasks *tasks, const Batch *batches);

/* All of that, for a stage that adds to no list. */
INTERNAL void step_split(Step *step, uint32_t items, uint32_t rows, Stage *stage);

/* ---- The stages ---- */

/* batch.c: the bytes of SCRATCH_PER_ROW for so many rows. */
INTERNAL size_t step_bytes(uint32_t rows);

/* Locks the world against its callback. False, with the world as it was, if memory is refused. */
INTERNAL bool step_open(Step *step, World *world, bool by_hand);
INTERNAL shove_status step_close(Step *step, const char *call);

/* Forgets every contact and push. */
INTERNAL void step_clear(Step *step);

/* Has each awake row take part, and integrates those that did not yet. */
INTERNAL void step_enlist(Step *step);

/* Indexes each row by where it means to go, wakes what lies there, and finds the immovables near
 * it. */
INTERNAL void step_aim(Step *step);

/* move.c: takes each body by its own move and its ground's, as far as the immovables let it. */
INTERNAL void step_move(Step *step);

/* push.c: pairs, in an order that depends on the order of creation alone. */
INTERNAL void step_find_pairs(Step *step);

/* Impulses; and for the pairs that are not both rigid, the narrowphase and then the solver. */
INTERNAL void step_push(Step *step);

/* speeds.c: takes from each dynamic body what its contacts with others cost it. */
INTERNAL void step_share_speeds(Step *step);

/* What a row is left with. */
typedef struct Outcome {
    Vec velocity;
    bool same; /* it has not moved, and its state and footing are as they were */
} Outcome;

/* Its pairs matter only to a body that they may have stopped, or that they may hold up. */
ALWAYS_INLINE bool motion_heeds_pairs(const Motion *motion) {
    return (motion->flags & MOTION_PAIRED) &&
           ((motion->flags & (MOTION_STOPPED | MOTION_HELD)) || motion_is_character(motion));
}

/* stance.c: gives a row the ground and walls that its contacts have left it with. Its footing's
 * page must be marked as written, and `same` must tell whether it has not moved. False, with
 * nothing changed, if it needs a footing and this is a task. */
INTERNAL bool row_store_stance(Step *step, uint32_t row, Outcome *outcome);

/* finish.c: the same, for a move by hand. */
INTERNAL void row_take_stance(Step *step, uint32_t row);

/* The same for every active row, which also gets its position and velocity. */
INTERNAL void rows_finish(Step *step);

/* Keeps crushed the rest of each row whose crusher still overlaps one of it. */
INTERNAL void step_spread_crushes(const Step *step);

/* Whether a contact is one to tell the game of. An immovable's is not, if other bodies kept the row
 * from getting that far. */
ALWAYS_INLINE bool contact_counts(const Motions *motions, const Contact *contact) {
    if (!(contact->flags & (CONTACT_PRESSED | CONTACT_REPORT_ONLY))) return false;
    return !contact_is_wall(contact) || !(motions->of[contact->row[0]].flags & MOTION_PUSHED) ||
           (contact_touch(motions, contact)->flags & (TOUCH_HOLDS | TOUCH_PINNED)) != TOUCH_HOLDS ||
           (contact->flags & CONTACT_DEAD) ||
           contact_depth(motions, contact) >= -SOFT_PIXELS * motions->world->def.pixel_size;
}

/* rigid.c: as row_take_stance(). Returns whether all is as it was. */
INTERNAL bool rigid_take_stance(Step *step, uint32_t row);

/* Tells of the contacts that have passed an impulse. */
INTERNAL void rigid_report(Step *step);

/* Gives the rigid bodies that have stopped a move by hand the blow that a step would have. */
INTERNAL void rigid_take_blows(Step *step, uint32_t row, Vec move);

/* report.c */
INTERNAL void step_report(Step *step);

#endif
