/* One body on the move among things that it cannot push: the pieces near it, and sweeps against
 * them. Every move and every later correction goes through here, so nothing can bury a body in a
 * wall.
 *
 * A mover's lists live in the world's scratch, so opening one closes the last. */
#ifndef SHOVE_MOVER_H
#define SHOVE_MOVER_H

#include "world/aligned.h"
#include "world/contacts.h"
#include "world/planes.h"

/* What stops a mover, besides static and kinematic bodies. */
typedef enum Meets {
    MEETS_CHARACTERS = 1,
    MEETS_DYNAMIC = 2,
    MEETS_MOTION = 4 /* the others are seen moving through this step, not just where they ended */
} Meets;

/* A solid piece of another body. */
typedef struct Barrier {
    Placed placed;
    Aabb bounds;
    Vec3 shift;      /* how far it moved in this step, near the mover; with MEETS_MOTION */
    float give;      /* how deep its turning may have left a body that rested on it */
    float tolerance; /* the mover's, or more for a piece with large coordinates */
    bool passed;     /* the callback let the mover through */
} Barrier;

/* The list that shove_character_move() fills. */
typedef struct HitLog {
    shove_hit *hits;
    int32_t count, capacity;
    shove_hit last;
    Vec3 from, move;
} HitLog;

typedef struct Mover {
    World *world;
    Rows *rows;
    uint32_t row, body;
    uint32_t meets;
    const Tuning *tuning;
    float tolerance;
    Vec3 carry;          /* the part of this move that is its platform's */
    bool rising;         /* a character is on its way up, so nothing is ground */
    HitLog *log;         /* or null */
    const Placed *limbs; /* its solid pieces, placed as if it were at the origin */
    uint32_t limb_count;
    bool thin;         /* some limb is a point or a line */
    Barrier *barriers; /* all that it can touch from the positions in `covered` */
    uint32_t barrier_count;
    Aabb covered;
    uint32_t gathers; /* counts up whenever `barriers` is replaced */
} Mover;

/* Its pointers are valid until the mover next gathers. */
typedef struct Hit {
    const Placed *limb;
    Barrier *barrier;
    Plane plane;
    Vec3 place; /* the mover's position as they meet */
    float fraction;
    Feature feature;
    bool at_goal; /* a slow move onto a curve: the plane is that of the place that it moved to */
    Plane entry;  /* then, the plane where it first touched */
} Hit;

/* One straight part of a move. */
typedef struct Leg {
    Vec3 from, to;
    /* The rest is for a slide, and may be left zero. */
    bool sliding;
    Vec3 start;          /* where the slide began, before any barrier moved */
    const Plane *planes; /* those that `to` respects already: what lies behind them is skipped */
    uint32_t plane_count;
    const uint32_t *ghosts; /* bodies that have crushed it, and stop it no more */
    uint32_t ghost_count;
    bool no_one_way;
} Leg;

INTERNAL void mover_open(Mover *mover, World *world, Rows *rows, uint32_t row, uint32_t meets);

/* Makes `barriers` hold what it can touch from any of these positions. */
INTERNAL void mover_cover(Mover *mover, Aabb positions);

/* The first thing that stops the leg. It moves nothing and notes nothing. */
INTERNAL bool mover_cast(Mover *mover, const Leg *leg, Hit *hit);

ALWAYS_INLINE bool pieces_are_aligned(const Placed *limb, const Barrier *barrier) {
    return is_sharp_box(limb->piece.convex) && is_sharp_box(barrier->placed.piece.convex);
}

/* One limb against one barrier, whatever their filters. */
INTERNAL bool limb_sweep(const Placed *limb, const Barrier *barrier, const Vec3 *from,
                         const Vec3 *to, Impact *impact);
INTERNAL Gap limb_gap(const Placed *limb, const Barrier *barrier, Vec3 position);
INTERNAL Plane limb_plane(const Placed *limb, const Barrier *barrier, Vec3 normal, Vec3 near);

/* Whether filters and one-way rules let this face of the barrier stop the limb. */
INTERNAL bool limb_is_stopped(const Mover *mover, const Placed *limb, const Barrier *barrier,
                              Vec3 normal);

/* Describes a hit of a move that aimed for `target`. `limb` is storage for the result. */
INTERNAL Touch hit_touch(const Mover *mover, const Hit *hit, Vec3 target, Placed *limb);

/* How far past a body's bounds the barriers are gathered, in tolerances. */
#define GATHER_MARGIN 16.0f

/* A move of up to this share of a curve's radius is slow: a quarter of a round body's width. */
#define SLOW_SHARE 0.5f

#endif
