/* The immovable side's vote: which bodies cannot give way, and moving those that must. */
#ifndef SHOVE_VOTES_H
#define SHOVE_VOTES_H

#include "solver/solver.h"

INTERNAL uint32_t row_find_holder(Solver *solver, uint32_t row, Vec way);

/* The contact with an immovable that keeps a row from moving along `way`, or NONE. */
ALWAYS_INLINE uint32_t row_holder(Solver *solver, uint32_t row, Vec way) {
    const Motion *motion = &solver->motions->of[row];
    const bool may = (motion->flags & MOTION_VOTED) ||
                     (motion->walls && (motion->walls & vec_directions(vec_negate(way), 0)));
    return may ? row_find_holder(solver, row, way) : NONE;
}

/* How fast a holder's immovable comes on. */
ALWAYS_INLINE float holder_closing(const Motions *motions, uint32_t holder) {
    const Contact *wall = contact_at(motions, holder);
    return motions->by_hand ? 0 : vec_dot(contact_touch(motions, wall)->shift, wall->normal);
}

/* Records that this holder keeps a row from moving against `normal`. */
INTERNAL void row_take_vote(Solver *solver, uint32_t row, Vec normal, uint32_t holder);

/* Moves a row onto a plane, sliding along whatever else stops it. False if there is no room. */
INTERNAL bool row_push_to(Solver *solver, uint32_t row, Plane plane);

/* Crushes a side that is held, if an immovable is behind the rigid other side and one of the two
 * closes. */
INTERNAL void contact_crush_by_rigid(Solver *solver, const Contact *pair, uint32_t side,
                                     uint32_t holder);

/* How far a character can be moved along `way` by taking back its own move, or with `carried` its
 * ground's too. */
ALWAYS_INLINE float character_give(const Motions *motions, uint32_t row, Vec way, bool carried) {
    const Vec move = motion_move(motions, row);
    const float all = -vec_dot(move, way);
    if (!(motions->of[row].flags & MOTION_SEATED)) return positive_part(all);
    const float own = all + vec_dot(motion_load(motions, row)->carry, way);
    return maxf(carried ? maxf(all, own) : own, 0);
}

/* Parts a contact of which at least one side is held. */
INTERNAL void contact_decide(Solver *solver, Contact *pair, const uint32_t holders[2]);

/* Two idle dynamic bodies that are held deep in each other, side by side, have no way apart but for
 * the higher to go on top. Any other pair is left as it is. */
INTERNAL void contact_unjam(Solver *solver, Contact *pair, const uint32_t holders[2]);

#endif
