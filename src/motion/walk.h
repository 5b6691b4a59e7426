/* A character's move, in the order that makes slopes and steps feel right: along the ground, then
 * up or down, then a snap back to the ground. It works along any up, in 2D and in depth. */
#ifndef SHOVE_WALK_H
#define SHOVE_WALK_H

#include "motion/mover.h"

typedef struct Walk {
    Mover *mover;
    bool keeps_down; /* it was on the ground and is not jumping */
    float rise;      /* what slopes and steps have added to its height */
    float jump;      /* what it has risen besides */
    float fall;      /* what is left to do: how far it is to fall, */
    float snap;      /* and how much further it may go to find ground */
    /* Other bodies take a move as straight, and push a character straight back. So one that
     * `may_wait` is not dropped behind a ledge that it has come over since `start`: it `waits` to
     * settle. */
    bool may_wait, waits;
    Vec start;
    Vec beside; /* the normal of what has kept a step up from getting anywhere */
} Walk;

/* Whether a character walks, as opposed to sliding freely. */
ALWAYS_INLINE bool is_upright(uint32_t traits, Vec up) {
    return type_of(traits) == SHOVE_CHARACTER && !(traits & BODY_FLOATING) && !vec_is_zero(up);
}

/* Walks an upright character along and up by its own move, and leaves its way down. */
INTERNAL Walk walk_onward(Mover *mover, Vec move, bool was_grounded);

/* Returns whether it found ground. */
INTERNAL bool walk_downward(Walk *walk);

/* For any other character. */
INTERNAL void walk_freely(Mover *mover, Vec move);

/* How far below its level a grounded walker looks for ground: a step, and as far as the steepest
 * slope may have dropped away under its move. */
ALWAYS_INLINE float walk_drop(const Tuning *tuning, Vec level) {
    return tuning->step_height + vec_length(level) * tuning->ground_tan;
}

ALWAYS_INLINE bool walk_cast(Mover *mover, Vec from, Vec to, Hit *hit) {
    const uint32_t first = mover_first_doubt(mover, from, to);
    return first != NONE && mover_cast_from(mover, &(Leg){from, to, .sliding = false}, first, hit);
}

ALWAYS_INLINE float walk_height(const Mover *mover, Vec v) { return vec_dot(v, mover->up); }
ALWAYS_INLINE Vec walk_level(const Mover *mover, Vec v) { return vec_across(v, mover->up); }

/* ledge.c */

/* Whether the character can stand on what it hit. On the edge of a step, or on a riser that leans,
 * it stands on the step's top face, whose normal the hit then takes. */
INTERNAL bool walk_finds_ground(const Walk *walk, Hit *hit);

/* Tries to get over what blocks a level move. On success it has gone `*share` of that move. */
INTERNAL bool walk_step_up(Walk *walk, Vec move, float *share);

/* Tries to slip round the corner that it hit on the way to `to`. On success it has gone all the
 * way; either way the hit's pointer is no longer valid. */
INTERNAL bool walk_round_corner(Mover *mover, const Hit *hit, Vec to);

/* Goes with its ground, and gives way to kinematic bodies and to what it lies inside. */
ALWAYS_INLINE void walk_carried(Mover *mover) {
    const Vec target = vec_add(mover->at, mover->carry), velocity = mover->velocity;
    mover->rising = true; /* its own walk finds its ground */
    mover_slide(mover, target);
    mover->velocity = velocity;
    mover->sees_motion = mover->rising = false;
}

#endif
