/* What the faces that stop a body do to its velocity. */
#ifndef SHOVE_VELOCITY_H
#define SHOVE_VELOCITY_H

#include "world/world.h"

ALWAYS_INLINE bool is_walkable(const Tuning *tuning, Vec up, Vec normal) {
    return vec_dot(normal, up) >= tuning->ground_cos;
}

ALWAYS_INLINE bool is_ceiling(Vec up, Vec normal) { return vec_dot(normal, up) <= -CEILING_COS; }

/* The part of `motion` along a face that friction takes, if it can take up to `most`. */
ALWAYS_INLINE Vec friction_loss(Vec motion, Vec normal, float most) {
    const Vec along = vec_across(motion, normal);
    const float length = vec_length(along);
    return length <= most ? along : vec_scale(along, most / length);
}

/* A face as it acts on a velocity. */
typedef struct Stop {
    Vec normal;
    Vec motion;  /* its own, less the body's carry */
    float depth; /* that the move would have gone into it */
    float friction, bounce;
    bool falls; /* nothing holds it up, so it is no ground */
} Stop;

/* What is left of a body's velocity: stopped, bounced and rubbed. `*bounced` is set if it
 * bounced off ground. There are at most MOST_PRESSES stops. */
INTERNAL Vec velocity_after(const World *world, const Tuning *tuning, Vec velocity, Vec carry,
                            const Stop *stops, uint32_t count, bool *bounced);

#endif
