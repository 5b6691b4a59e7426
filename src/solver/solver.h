/* Parting the movable bodies, in three ways that follow one another.
 *
 * Rounds share each overlap by mass, on lanes. They settle a pair, and leave a crowd of round
 * bodies soft. Shock propagation then makes every other contact flush: a body that something
 * immovable holds passes that vote on, and a free row moves as one. Last, the bodies that lean on
 * others fall by their weight, from the bottom up, pushing nothing; so a heap comes to rest.
 *
 * Whatever is pushed goes through the mover again, and is paired with what it was pushed into. */
#ifndef SHOVE_SOLVER_H
#define SHOVE_SOLVER_H

#include "contact/contact.h"

/* For each of the six directions, the contact with the immovable that holds a body from there,
 * directly or through others; or NONE. */
typedef struct Votes {
    uint32_t holder[6];
} Votes;

/* What the rounds have moved a body by, and how many constraints it is in. */
typedef struct Push {
    Vec3 by;
    float degree;
} Push;

/* Eight overlaps, as the rounds see them. */
typedef struct Constraints {
    uint32_t row[2][MAX_LANES];
    float normal[3][MAX_LANES], depth[MAX_LANES];
    float response[2][MAX_LANES]; /* inverse masses; that of b is negated */
    float stride[MAX_LANES];      /* the impulse for each unit of depth that is left */
    float soft[MAX_LANES];        /* the depth that may be left: ENDLESS unless it is soft */
    float impulse[MAX_LANES], change[MAX_LANES];
    uint32_t deep[MAX_LANES]; /* the first has a bit for each that was deeper in the last round */
} Constraints;

/* A body of a row that moves as one. */
typedef struct Member {
    uint32_t row;
    uint32_t parent, contact; /* the member that pushes it, and through which */
    uint32_t next;            /* of its contacts to look at */
    float lead;               /* how much further than the first it must go, to be flush */
} Member;

/* The arrays are by row, but for the two lists of rows. */
typedef struct Solver {
    World *world;
    Motions *motions;
    Votes *votes;
    Push *pushes;
    uint32_t fixed;  /* the push, past the rows, that stands for the immovables */
    uint32_t *queue; /* a ring of the rows whose contacts are to be seen to */
    uint32_t queue_room, queue_first, queued;
    uint32_t *unchecked, unchecked_count; /* the MOTION_UNCHECKED rows */
    uint32_t waiting;                     /* contacts that are CONTACT_LATER */
    bool woke;                            /* it met a parked body, so the step must start again */
} Solver;

ALWAYS_INLINE void solver_enqueue(Solver *solver, uint32_t row) {
    Motion *motion = &solver->motions->of[row];
    const uint32_t at = solver->queue_first + solver->queued, room = solver->queue_room;
    uint32_t *last = &solver->queue[at < room ? at : at - room];
    const uint32_t fresh = !(motion->flags & MOTION_QUEUED);
    *last += (row - *last) * fresh;
    solver->queued += fresh;
    motion->flags |= MOTION_QUEUED;
}

ALWAYS_INLINE void solver_note_push(Solver *solver, uint32_t row) {
    Motion *motion = &solver->motions->of[row];
    solver->unchecked[solver->unchecked_count] = row;
    solver->unchecked_count += !(motion->flags & MOTION_UNCHECKED);
    motion->flags |= MOTION_PUSHED | MOTION_UNCHECKED;
    motion->moves++;
}

/* Notes that a row's position has been changed, and that its contacts are to be seen to. */
ALWAYS_INLINE void solver_note_move(Solver *solver, uint32_t row) {
    solver_note_push(solver, row);
    solver_enqueue(solver, row);
}

ALWAYS_INLINE uint32_t solver_dequeue(Solver *solver) {
    const uint32_t row = solver->queue[solver->queue_first];
    solver->queued--;
    if (++solver->queue_first == solver->queue_room) solver->queue_first = 0;
    solver->motions->of[row].flags &= ~(uint32_t)MOTION_QUEUED;
    return row;
}

ALWAYS_INLINE void solver_empty_queue(Solver *solver) {
    while (solver->queued > 0) solver_dequeue(solver);
}

ALWAYS_INLINE uint32_t forest_root(uint32_t *parents, uint32_t row) {
    /* Two steps nearly always get there, and take no branch. */
    uint32_t root = parents[parents[row]];
    while (parents[root] != root) root = parents[root] = parents[parents[root]];
    return parents[row] = root;
}

/* An island is named by its first row. */
ALWAYS_INLINE uint32_t island_of(const Motions *motions, uint32_t row) {
    return forest_root(motions->islands, row);
}

/* Makes each active row an island. */
ALWAYS_INLINE void islands_clear(const Motions *motions) {
    for (const uint32_t *row = motions->active; row < motions->active + motions->count; row++)
        motions->islands[*row] = *row;
}

ALWAYS_INLINE void islands_join(const Motions *motions, uint32_t a, uint32_t b) {
    const uint32_t first = island_of(motions, a), second = island_of(motions, b);
    motions->islands[first < second ? second : first] = first < second ? first : second;
}

/* Only a face along an axis can be made exactly flush. Any other between two bodies that neither
 * lean nor have a wall behind them is parted once, and what the rest of a knot then undoes can
 * wait. */
ALWAYS_INLINE bool contact_may_ease(const Motions *motions, const Contact *pair) {
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    const uint32_t axes = axes_bits(vec_less(vec_splat(SQUARE_COS), vec_abs(pair->normal)));
    return ((axes & (axes - 1)) != 0) &
           !(((a->walls | b->walls) & axes * 9) |
             ((a->flags | b->flags) & (MOTION_LEANING | MOTION_VOTED)) |
             (pair->flags & CONTACT_FAST));
}

/* rounds.c */
INTERNAL void solver_share(Solver *solver);

/* Makes room for solver_part() on so many rows and contacts. */
INTERNAL bool solver_reserve(Workspace *work, uint32_t rows, uint32_t contacts);

/* shock.c: sees to every contact that the rounds have left overlapping. */
INTERNAL void solver_review(Solver *solver);

/* Sees to the queue. Without `parts`, it only presses the contacts that overlap. */
INTERNAL void solver_propagate(Solver *solver, bool parts);

/* settle.c: sees to the rows that have not settled. */
INTERNAL void solver_settle(Solver *solver);

/* solver.c: has the mover take a row from its checked position to where it has been pushed. */
INTERNAL void solver_slide(Solver *solver, uint32_t row);

/* Whether the way there is known to be clear, so that the mover need not be asked. */
ALWAYS_INLINE bool motion_passes_check(const Motions *motions, uint32_t row) {
    Motion *motion = &motions->of[row];
    const bool clear = extent_holds(motions->clear[row], motion->position);
    if (clear) motion->checked = motion->position = vec_within_limit(motion->position);
    return clear;
}

/* The one or else the other. Returns true for a clear way. */
ALWAYS_INLINE bool solver_confine(Solver *solver, uint32_t row) {
    const bool clear = motion_passes_check(solver->motions, row);
    if (!clear) solver_slide(solver, row);
    return clear;
}

/* Ends a later use of the mover for a row. */
INTERNAL void solver_take_mover(Solver *solver, Mover *mover);

/* Indexes these rows anew if they have left their reach, and adds to SCRATCH_PAIRS what
 * they may now meet. */
INTERNAL void solver_find_strays(Solver *solver, const uint32_t *rows, uint32_t count);

/* For a move by hand: has a row take part, standing still. */
INTERNAL void solver_enlist(Solver *solver, uint32_t row);

/* Adds to SCRATCH_PAIRS at least a row's new pairs with what lies within its reach. */
INTERNAL void solver_list_pairs(Solver *solver, uint32_t row);

/* Pairs a row with all that lies within its reach. */
INTERNAL void solver_pair(Solver *solver, uint32_t row);

/* Parts the contacts, which have been measured. Leaves unchecked the rows that may have been pushed
 * into a wall or out of reach. */
INTERNAL void solver_part(Solver *solver);

/* Sees to those, and settles what leans. */
INTERNAL void solver_finish(Solver *solver);

/* Parts whatever has been pushed into something since. */
INTERNAL void solver_finish_pushes(Solver *solver);

/* characters.c: has characters step over, or slip round, the bodies that have held them up. */
INTERNAL void solver_walk_on(Solver *solver);

/* sleep.c: ends a step by finding the islands that sleep, and parks those that it can. */
INTERNAL void islands_sleep(World *world, const Motions *motions);

#endif
