/* What a rigid body has besides its row and its Extras: one block of the heap. */
#ifndef SHOVE_RIGID_H
#define SHOVE_RIGID_H

#include "base/tensor.h"
#include "world/body.h"

#define LEAST_MASS 1e-6f
#define LEAST_INERTIA 1e-12f
#define GREATEST_INERTIA 1e30f

/* No axis of a solid has less than this share of its greatest inertia, or a needle would spin up
 * without bound. */
#define LEAST_INERTIA_SHARE 1e-4f

enum { LOCK_TURN_SHIFT = 3 }; /* from a shove_lock on motion to that on turning */

/* 1 along each axis whose bit is not among the lowest three of these. */
ALWAYS_INLINE Vec vec_unlocked(uint32_t locks) {
    static const Vec free[] = {{1, 1, 1}, {0, 1, 1}, {1, 0, 1}, {0, 0, 1},
                               {1, 1, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 0}};
    return free[locks & 7];
}

/* Follows from its shapes and settings. */
typedef struct RigidMass {
    Principal principal; /* the inertia of one that is all solid: mirrored, but not turned */
    float mass, inertia; /* that about z, if it does not tumble; 0 if nothing turns it so */
    Vec3 center;         /* from its position: mirrored, but not turned */
    float radius;        /* turning by an angle moves its outline by at most this times as much */
    float bulge;         /* and takes it no further out than this, in any direction */
    float outer;         /* how far it reaches from the centre: in x and y, unless it tumbles */
    uint16_t locks;      /* its own, and those that its shapes need */
    bool tumbles;        /* it is all solid, and can turn */
} RigidMass;

/* The same, for a middle value of 1. */
ALWAYS_INLINE Principal principal_shares(const RigidMass *mass) {
    Principal shares = mass->principal;
    shares.values = vec3_divide(shares.values, shares.values.y);
    return shares;
}

/* That of one which tumbles, in the world's axes. */
ALWAYS_INLINE Tensor rigid_inverse_inertia(const RigidMass *mass, Quat orientation) {
    const Principal inverse = principal_inverse(mass->principal);
    return tensor_hold(principal_turned(&inverse, orientation),
                       (uint32_t)mass->locks >> LOCK_TURN_SHIFT);
}

enum { WARM_IMPULSES = 6 };

/* What a contact passed in the last substep, for the next step to start from. */
typedef struct WarmStart {
    Vec3 place;                   /* from the centre of the first of the two */
    float impulse[WARM_IMPULSES]; /* at two points and along the tangent; in depth, a force and a
                                     torque */
} WarmStart;

/* Either body of a contact may keep it, and a heap has about three for each. */
enum { MOST_WARM_STARTS = 6 };

enum { RESTING = STILL_STEPS + 1 };

/* What earlier steps have left it with. This is state. */
typedef struct RigidPast {
    uint32_t still; /* steps in a row in which it has hardly moved, up to STILL_STEPS; or RESTING */
    Vec3 drift, turning; /* how far it has got in those */
    uint32_t count;
    uint32_t others[MOST_WARM_STARTS]; /* of each start: from the low bits of the other body's id */
    WarmStart starts[MOST_WARM_STARTS];
} RigidPast;

typedef struct Rigid {
    RigidMass mass; /* true while it has a row */
    Vec3 center;    /* likewise: that of its mass, turned as it is */
    RigidPast past;
    bool unweighed; /* it has gained a shape since, and is in World.unweighed */
    uint32_t next_unweighed;
} Rigid;

_Static_assert(sizeof(Rigid) <= STORE_PAGE, "rigid_edit() marks two pages at most");

/* These two take a rigid body. */
ALWAYS_INLINE const Rigid *body_rigid(const World *world, uint32_t body) {
    return heap_at(&world->heap, body_extras(world, body_at(world, body))->rigid);
}

ALWAYS_INLINE Rigid *rigid_edit(World *world, uint32_t body) {
    const size_t block = body_extras(world, body_at(world, body))->rigid;
    return store_edit_small(&world->heap.blocks, block * HEAP_ALIGNMENT, sizeof(Rigid));
}

enum { ROWS_AHEAD = 8 };

/* A pass that is long for each row reads the narrow columns too slowly for the processor to foresee
 * it. So now and then it asks for their next lines. */
ALWAYS_INLINE void rows_prefetch(const Rows *rows, uint32_t row) {
    if (row % ROWS_AHEAD != 0) return;
#define PREFETCH_COLUMN(Type, name)                                                                \
    if (sizeof(Type) <= 8) PREFETCH_PAST(rows->name + row, sizeof(Type) * 6 * ROWS_AHEAD);
    ROW_COLUMNS(PREFETCH_COLUMN)
#undef PREFETCH_COLUMN
}

/* What each step reads of one, but for its warm starts. */
ALWAYS_INLINE void rigid_prefetch_head(const Rigid *rigid) {
    PREFETCH(&rigid->mass.mass), PREFETCH(&rigid->past.still);
}

/* A pass over the rows asks for the Extras of one that it will come to later, */
ALWAYS_INLINE void extras_prefetch(const World *world, const Rows *rows, uint32_t row) {
    const uint32_t later = row + 2 * ROWS_AHEAD;
    rows_prefetch(rows, row);
    if (later >= rows->count || !(rows->traits[later] & TRAIT_EXTRAS)) return;
    const Body *body = body_at(world, rows->body[later]);
    const Extras *extras = body_extras(world, body);
    PREFETCH_PAST(body, sizeof *body * 2 * ROWS_AHEAD);
    PREFETCH(&extras->rigid), PREFETCH(&extras->start_orientation);
}

/* and then for the Rigid that those name. */
ALWAYS_INLINE void rigid_prefetch(const World *world, uint32_t row) {
    const Rows *rows = &world->movables;
    extras_prefetch(world, rows, row);
    if (row + ROWS_AHEAD < rows->count && is_rigid(rows->traits[row + ROWS_AHEAD]))
        rigid_prefetch_head(body_rigid(world, rows->body[row + ROWS_AHEAD]));
}

/* The most that its spin takes its outline outwards in a step. */
ALWAYS_INLINE float mass_swing(const RigidMass *mass, const Extras *extras) {
    return minf((mass->tumbles ? vec3_length(extras_spin(extras)) : fabsf(extras->spin)) *
                    mass->radius,
                mass->bulge);
}

ALWAYS_INLINE float rigid_swing(const World *world, uint32_t body) {
    return mass_swing(&body_rigid(world, body)->mass, body_extras(world, body_at(world, body)));
}

ALWAYS_INLINE Vec3 rigid_center(const RigidMass *mass, Turn turn) {
    return quat_is_tilted(turn.tilted) ? quat_rotate(turn.tilted, mass->center)
                                       : vec3_turn(mass->center, turn.cos, turn.sin);
}

/* carry.c: how far a rigid row's turn about its position takes the foot of a row that rides it. */
INTERNAL Vec3 rigid_turn_carry(const World *world, uint32_t carrier, uint32_t rider);

/* A zeroed Rigid, or 0 if memory is refused. */
INTERNAL Block rigid_take(World *world);

/* Gives a body that has Extras its Rigid, if it has none. */
INTERNAL shove_status body_need_rigid(World *world, uint32_t body);

/* Brings its RigidMass up to date. */
INTERNAL void rigid_weigh(World *world, uint32_t body);

/* Weighing takes all of a body's shapes. So after one is added it waits for the next call that is
 * not adding another, which weighs all that wait. */
INTERNAL void rigid_weigh_later(World *world, uint32_t body);
INTERNAL void rigids_weigh_waiting(World *world);

/* Clears the RigidPast of a body, if it is rigid. */
INTERNAL void rigid_forget(World *world, uint32_t body);

/* body_motion.c: applies an impulse at an arm from a movable's centre. */
INTERNAL shove_status body_strike(World *world, uint32_t body, Vec3 impulse, Vec3 arm);

/* The velocity that an impulse gives a movable, and the spin that an angular one does. */
INTERNAL Vec3 body_velocity_from(const World *world, uint32_t body, Vec3 impulse);
INTERNAL Vec3 body_spin_from(const World *world, uint32_t body, Vec3 torque);

/* For any body. The centre is from its position. */
INTERNAL shove_mass body_mass(const World *world, uint32_t body);

#endif
