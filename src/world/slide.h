/* Moving a body as far towards a target as its barriers allow. */
#ifndef SHOVE_SLIDE_H
#define SHOVE_SLIDE_H

#include "world/mover.h"

/* A move that meets more faces than this stops at the last of them. */
enum { MOST_PRESSES = 12 };

/* Solutions may lie this share of the tolerance behind a plane, so that they never count as hits.
 */
#define SOLVE_SHARE 0.75f

/* A face that stopped a slide. */
typedef struct Press {
    Plane plane;
    Vec3 shift; /* the face's own move in this step */
    float friction, bounce;
    uint32_t body;
    bool held; /* the body still lies against it */
    bool one_way;
    /* For a slow move onto a curve, whose normal must follow the body; otherwise null. */
    const Placed *limb;
    const Barrier *curve;
    uint32_t gathers; /* when `curve` was valid */
    Plane entry;      /* where it first touched, which always leaves it room */
} Press;

typedef struct Slide {
    Vec3 end;
    Press presses[MOST_PRESSES];
    uint32_t count;
} Slide;

/* Finds where the move ends, and notes its contacts, footing, votes and any crush. It leaves the
 * row's position and velocity to the caller. */
INTERNAL void mover_slide(Mover *mover, Vec3 from, Vec3 target, Slide *slide);

/* What is left of the mover's velocity after a slide: stopped, bounced and rubbed. */
INTERNAL Vec3 slide_velocity(const Mover *mover, const Slide *slide);

/* The nearest velocity that closes on none of these planes. */
ALWAYS_INLINE Vec3 velocity_stopped(Vec3 velocity, const Plane *stops, uint32_t count) {
    const float rounding = 8 * FLT_EPSILON * vec3_largest(vec3_abs(velocity));
    return planes_nearest(stops, count, velocity, rounding, &velocity) ? vec3_within_limit(velocity)
                                                                       : VEC3_ZERO;
}

/* Notes one hit of a move that aimed for `target`. */
INTERNAL void mover_press(Mover *mover, const Hit *hit, Vec3 target);

/* Notes what the mover merely touches where it ended: a vote, a character's wall or ceiling, and a
 * contact if it is flush with one of the `pressed` normals, as the far side of a seam is. */
INTERNAL void mover_feel(Mover *mover, Vec3 position, const Vec3 *pressed, uint32_t pressed_count);

/* A place near one deep inside immovable geometry that is free of it. False if the body is merely
 * squeezed, and must not be sent through a wall. */
INTERNAL bool mover_escape(Mover *mover, Vec3 position, Vec3 *free);

/* `speed` times `bounce`, or 0 if gravity would end so slight a rebound at once. */
INTERNAL float rebound_speed(const World *world, const Tuning *tuning, Vec3 normal, float speed,
                             float bounce);

/* The part of `motion` along a face that friction takes, if it can take up to `most`. */
INTERNAL Vec3 friction_loss(Vec3 motion, Vec3 normal, float most);

#endif
