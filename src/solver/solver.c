/* The passes of the solver, and seeing to the bodies that it has pushed. */
#include "solver/solver.h"

#include "motion/integrate.h"
#include "world/body.h"

/* ---- Walls ---- */

void solver_take_mover(Solver *solver, Mover *mover) {
    const Motions *motions = solver->motions;
    Motion *motion = &motions->of[mover->row];
    const Vec pushed = motion->position;
    const bool met = WORK_COUNT(motions->work, SCRATCH_TOUCHES, Touch) > mover->first_touch ||
                     mover_has_crushers(mover);
    if (met) mover_feel(mover);
    motion_close(motions, mover);
    if (met) contacts_add_touches(motions, mover->row, mover->first_touch);
    if (vec_equal(pushed, motion->position)) return;
    motion->flags &= ~(uint32_t)MOTION_VOTED;
    solver_note_move(solver, mover->row);
}

/* Whether a character found ground among the immovables in its own move. */
static bool row_stood(const Motions *motions, uint32_t row, const Mover *mover) {
    for (uint32_t at = motions->of[row].first_wall; at != NONE; at = wall_after(motions, at)) {
        const Contact *wall = contact_at(motions, at);
        if ((contact_touch(motions, wall)->flags & TOUCH_GROUND) &&
            mover_can_stand(mover, wall->normal))
            return true;
    }
    return false;
}

/* A body may be pushed back off the edge of a face that had stopped its own move, as one that falls
 * past a crate on a ledge is. It then makes the rest of that move, and has its speed again. */
static void mover_resume(const Motions *motions, Mover *mover, Vec push) {
    Motion *motion = &motions->of[mover->row];
    const Vec intent = motion_intent(motions, mover->row),
              target = vec_add(vec_add(motion->start, mover->carry), intent);
    for (uint32_t at = motion->first_wall; at != NONE; at = wall_after(motions, at)) {
        Contact *wall = contact_at(motions, at);
        if ((wall->flags & (CONTACT_PRESSED | CONTACT_DEAD)) != CONTACT_PRESSED) continue;
        /* One that it has left on a slant matters only if it had broken a fall. */
        const bool square = is_along_axis(wall->normal),
                   held_up = vec_dot(wall->normal, mover->up) >= SQUARE_COS;
        const Vec way = vec_negate(square ? wall->normal : mover->up);
        Hit hit;
        if ((square ? fabsf(plane_depth(contact_touch(motions, wall)->plane, mover->at)) >
                          mover->tolerance
                    : !held_up || fabsf(vec_dot(push, way)) > mover->tolerance) ||
            walk_cast(mover, mover->at, vec_along(mover->at, way, 4 * mover->tolerance), &hit))
            continue;
        wall->flags = CONTACT_DEAD;
        if (held_up) motion->flags &= ~(uint32_t)(MOTION_FOOTED | MOTION_ON_LEVEL | MOTION_HELD);
        const float rest = vec_dot(vec_sub(target, mover->at), way);
        if (rest <= 0 || (motion->flags & (MOTION_BOUNCED | (held_up ? MOTION_LEANING : 0u))))
            continue;
        if (!motions->by_hand)
            mover->velocity =
                vec_along(mover->velocity, way, vec_dot(vec_sub(intent, mover->velocity), way));
        if (held_up && is_upright(mover->traits, mover->up))
            walk_downward(&(Walk){mover, .fall = rest});
        else mover_slide(mover, vec_along(mover->at, way, rest));
    }
}

void solver_slide(Solver *solver, uint32_t row) {
    const Motions *motions = solver->motions;
    Motion *motion = &motions->of[row];
    const Vec to = motion->position = vec_within_limit(motion->position);
    if (vec_equal(to, motion->checked)) return;
    Mover mover;
    motion_open(motions, row, &mover);
    const Vec push = vec_sub(to, mover.at), velocity = mover.velocity;
    const bool upright = is_upright(mover.traits, mover.up);
    mover.rising = motion->flags & MOTION_RISING;
    const bool takes_back = vec_dot(push, vec_sub(mover.at, motion->start)) < 0;
    /* A jump goes along and then up, perhaps round an overhang that is now in the way back. It sets
     * out again as it first did, since a platform may have passed over its start. */
    Hit hit;
    if (takes_back && mover.rising && walk_cast(&mover, mover.at, to, &hit)) {
        mover.at = motion->start;
        mover.sees_motion = !motions->by_hand;
        walk_carried(&mover);
        mover.rising = true;
    }
    mover_slide(&mover, to);
    if (upright) mover.velocity = velocity;
    /* A character that is pushed along the ground stays on it. */
    if (upright && !mover.rising && walk_height(&mover, push) <= mover.tolerance &&
        row_stood(motions, row, &mover)) {
        const float drop = vec_length(walk_level(&mover, push)) * mover.tuning->ground_tan;
        walk_downward(&(Walk){&mover, true, .snap = drop + 4 * mover.tolerance});
    }
    if (takes_back) mover_resume(motions, &mover, push);
    solver_take_mover(solver, &mover);
}

/* ---- Strays ---- */

/* Its own ground stands for the contacts that a step would have found. */
void solver_enlist(Solver *solver, uint32_t row) {
    Motions *motions = solver->motions;
    const Rows *rows = &solver->world->movables;
    if (rows->state[row] & STATE_UNSOUNDED) row_find_ground(solver->world, motions->work, row);
    motions->active[motions->count++] = row;
    motions->traits |= rows->traits[row];
    motions->states |= rows->state[row];
    motion_stand(motions, row, motions->count - 1);
    if (rows->state[row] & (STATE_GROUNDED | STATE_STEEP)) motions->of[row].flags |= MOTION_HELD;
}

/* Sets or clears MOTION_IN_ROW on the bodies that have every contact with a row that they can. */
static void row_mark_partners(const Motions *motions, uint32_t row, uint32_t mark) {
    for (uint32_t at = motions->of[row].first_contact; at != motions->of[row].first_wall;
         at = contact_after(motions, at, row)) {
        const Contact *pair = contact_at(motions, at);
        Motion *other = &motions->of[pair->row[1 - contact_side(pair, row)]];
        if (pair->detail == NONE) other->flags = (other->flags & ~(uint32_t)MOTION_IN_ROW) | mark;
    }
}

void solver_list_pairs(Solver *solver, uint32_t row) {
    Motions *motions = solver->motions;
    Workspace *work = motions->work;
    Rows *rows = &solver->world->movables;
    const Aabb bounds = motion_bounds(motions, row);
    if (rows_unpark(rows, bounds, rows->filter[row].mask)) solver->woke |= !motions->by_hand;
    if (solver->woke) return;
    row_mark_partners(motions, row, MOTION_IN_ROW);
    for (uint32_t i = 0, count = work_find(work, &rows->index, bounds, rows->filter[row]);
         i < count; i++) {
        const uint32_t other = WORK_ITEMS(work, SCRATCH_FOUND, uint32_t)[i];
        if (other == row || !filters_match(rows->filter[row], rows->filter[other])) continue;
        if (!motion_is_active(motions, other)) {
            /* The index may hold more than the body, by what it did in the last step. */
            if (!aabb_meets(bounds, row_bounds(rows, other))) continue;
            solver_enlist(solver, other);
        }
        const Pair pair = {row < other ? row : other, row < other ? other : row};
        if ((motions->of[other].flags & MOTION_IN_ROW) ||
            !aabb_meets(bounds, motion_bounds(motions, other)))
            continue;
        Pair *listed = WORK_PUSH(work, SCRATCH_PAIRS, Pair);
        if (listed) *listed = pair;
    }
    row_mark_partners(motions, row, 0);
}

/* Of the pairs from `first` on, unless they have them. */
static void solver_add_contacts(const Motions *motions, uint32_t first) {
    const uint32_t *traits = motions->world->movables.traits;
    for (uint32_t i = first; i < WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair); i++) {
        const Pair pair = WORK_ITEMS(motions->work, SCRATCH_PAIRS, Pair)[i];
        if (!is_rigid(traits[pair.a]) || !is_rigid(traits[pair.b]))
            contacts_add_pair(motions, pair, true);
    }
}

void solver_pair(Solver *solver, uint32_t row) {
    const uint32_t first = WORK_COUNT(solver->motions->work, SCRATCH_PAIRS, Pair);
    solver_list_pairs(solver, row);
    solver_add_contacts(solver->motions, first);
}

ALWAYS_INLINE bool row_has_strayed(const Motions *motions, uint32_t row) {
    const Vec at = motions->of[row].position;
    return !extent_holds(extent_grow(motion_reach(motions, row), -motion_tolerance(motions, row)),
                         at);
}

void solver_find_strays(Solver *solver, const uint32_t *list, uint32_t count) {
    Motions *motions = solver->motions;
    Rows *rows = &solver->world->movables;
    uint32_t strays = 0;
    for (const uint32_t *row = list; row < list + count; row++) {
        if (!row_has_strayed(motions, *row)) continue;
        Motion *motion = &motions->of[*row];
        const Extent around = extent_grow((Extent){motion->position, motion->position},
                                          reach_margin(solver->world, motion->tolerance));
        motion_set_reach(motions, *row, extent_union(motion_reach(motions, *row), around));
        motion->flags |= MOTION_STRAYED;
        index_put(&rows->index, *row, motion_bounds(motions, *row), rows->filter[*row]);
        motions->stack[strays++] = *row;
    }
    /* A clump that was too dense to pair is no less so now. */
    for (uint32_t i = 0; i < strays && (motions->by_hand || !solver->world->stats.overcrowded); i++)
        if (!(motions->of[motions->stack[i]].flags & MOTION_CLUMPED))
            solver_list_pairs(solver, motions->stack[i]);
}

/* ---- Passes ---- */

static void solver_release_waiting(Solver *solver) {
    const Motions *motions = solver->motions;
    const uint32_t count = solver->waiting > 0 ? contacts_choose(motions, CONTACT_LATER) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Contact *pair = contact_at(motions, WORK_ITEMS(motions->work, SCRATCH_CHOSEN, uint32_t)[i]);
        pair->flags &= (uint16_t)~CONTACT_LATER;
        solver_enqueue(solver, pair->row[0]);
    }
    solver->waiting = 0;
}

/* Checks the rows that have been pushed against the walls, and pairs those that strayed. */
static void solver_check(Solver *solver) {
    const Motions *motions = solver->motions;
    uint32_t *const list = solver->unchecked, doubtful = 0;
    for (uint32_t i = 0, count = solver->unchecked_count; i < count; i++) {
        const uint32_t row = list[i];
        if (!solver_confine(solver, row)) list[doubtful++] = row;
        motions->of[row].flags &= ~(uint32_t)MOTION_UNCHECKED;
    }
    const uint32_t first = contact_count(motions),
                   first_pair = WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair);
    solver_find_strays(solver, list, doubtful);
    solver_add_contacts(motions, first_pair);
    solver->unchecked_count = 0;
    contacts_measure(motions, first);
    for (uint32_t at = first; at < contact_count(motions); at++)
        if (contact_at(motions, at)->flags & CONTACT_TOUCHING)
            solver_enqueue(solver, contact_at(motions, at)->row[0]);
}

void solver_finish_pushes(Solver *solver) {
    for (uint32_t pass = 0; pass < MOST_PASSES && !solver->woke; pass++) {
        solver_propagate(solver, true);
        solver_check(solver);
        if (solver->queued == 0) break;
    }
    /* What is left overlapping waits for the next step, but is in contact. */
    solver_propagate(solver, false);
}

void solver_part(Solver *solver) {
    const Motions *motions = solver->motions;
    solver_share(solver);
    solver_review(solver);
    /* What a move by hand meets has made no move, and so has yet to find its walls. */
    if (motions->by_hand) solver_finish_pushes(solver);
    else solver_propagate(solver, true);
    solver_release_waiting(solver);
    solver_propagate(solver, true);
    uint32_t doubtful = 0;
    for (uint32_t i = 0; i < solver->unchecked_count; i++) {
        const uint32_t row = solver->unchecked[i];
        if (motion_passes_check(motions, row))
            motions->of[row].flags &= ~(uint32_t)MOTION_UNCHECKED;
        else solver->unchecked[doubtful++] = row;
    }
    solver->unchecked_count = doubtful;
}

void solver_finish(Solver *solver) {
    solver_finish_pushes(solver);
    /* A move by hand comes upon the riders of its riders only as it carries them. */
    for (uint32_t known = 0; known < solver->motions->count && !solver->woke;) {
        known = solver->motions->count;
        solver_settle(solver);
        solver_finish_pushes(solver);
    }
}
