/* A character's move, in the order that makes slopes and steps feel right: along the ground, then
 * up or down, then a snap back to the ground. It works along any up, in 2D and in depth. */
#ifndef SHOVE_WALK_H
#define SHOVE_WALK_H

#include "world/slide.h"

enum { WALK_PRESSES = 16 };

typedef struct Walk {
    Mover mover;
    Vec3 at, up;
    Vec3 velocity;   /* what is left of it */
    bool keeps_down; /* it was on the ground and is not jumping */
    float rise;      /* what slopes and steps have added to its height */
    Vec3 pressed[WALK_PRESSES];
    uint32_t pressed_count;
} Walk;

/* Moves a character's row, and returns what is left of its velocity. `log` may be null. */
INTERNAL Vec3 character_walk(World *world, uint32_t row, Vec3 move, HitLog *log);

ALWAYS_INLINE bool walk_cast(Walk *walk, Vec3 from, Vec3 to, Hit *hit) {
    return mover_cast(&walk->mover, &(Leg){from, to, .sliding = false}, hit);
}

ALWAYS_INLINE float walk_height(const Walk *walk, Vec3 v) { return vec3_dot(v, walk->up); }

/* Without its height. */
ALWAYS_INLINE Vec3 walk_level(const Walk *walk, Vec3 v) {
    return vec3_along(v, walk->up, -walk_height(walk, v));
}

/* How much further than it falls a character looks for ground: as far as a step or the steepest
 * slope may have dropped away under a `level` move, and back down from what it has risen. */
ALWAYS_INLINE float walk_snap(const Tuning *tuning, float tolerance, bool keeps_down, Vec3 level,
                              float rise, float fall) {
    const float drop = maxf(tuning->step_height, vec3_length(level) * tuning->ground_tan);
    return 4 * tolerance + (float)keeps_down * positive_part(drop + positive_part(rise) - fall);
}

/* Notes a hit, as mover_press() does. */
INTERNAL void walk_press(Walk *walk, const Hit *hit, Vec3 target);

/* ledge.c */

/* Whether the character can stand on what it hit. A round one on the edge of a step stands on the
 * step's top face, whose normal the hit then takes. */
INTERNAL bool walk_finds_ground(Walk *walk, Hit *hit);

/* Tries to get over what blocks a level move. On success it has gone `*share` of that move. */
INTERNAL bool walk_step_up(Walk *walk, Vec3 move, float *share);

/* Tries to slip round the corner that its head hit on the way to `to`. */
INTERNAL bool walk_round_corner(Walk *walk, const Hit *hit, Vec3 to);

/* crates.c: pushes the dynamic body that was hit on the way to `to`. False if it did not give way.
 * Either way the hit's pointers are no longer valid. */
INTERNAL bool walk_shove(Walk *walk, const Hit *hit, Vec3 direction, Vec3 to);

#endif
