/* Impulses: the solver of rigid bodies, of joints, and of whatever meets either.
 *
 * It runs once the other movables have made their own moves, and before they are parted. A step is
 * SUBSTEPS substeps, and each is: gravity; warm starting; a solve; shock propagation; and the move.
 * Contacts are then moved apart with no change of speed. Joints correct their errors in the solve,
 * and take that speed back after the move. Every count is fixed, so no island affects another.
 * While a step may yet start again, it changes nothing that that does not put back. */
#ifndef SHOVE_IMPULSES_H
#define SHOVE_IMPULSES_H

#include "solver/solver.h"
#include "world/rigid.h"

#define SUBSTEP (1.0f / SUBSTEPS) /* in steps */

/* A velocity or a move: of a centre of mass, and about z. */
typedef struct Twist {
    Vec3 linear;
    float angular;
} Twist;

/* By mobile. The turns about x and y lie apart, so that what stays in the plane never reads them.
 */
typedef struct Twists {
    Twist *of;
    Vec2 *tilts;
} Twists;

ALWAYS_INLINE Vec twists_linear(Twists twists, uint32_t index) {
    return vec_load_padded(&twists.of[index].linear);
}

ALWAYS_INLINE Vec twists_angular(Twists twists, uint32_t index) {
    return (Vec){twists.tilts[index].x, twists.tilts[index].y, twists.of[index].angular};
}

ALWAYS_INLINE void twists_set(Twists twists, uint32_t index, Vec linear, Vec angular) {
    vec_store_padded(&twists.of[index].linear, linear);
    twists.of[index].angular = vec_z(angular);
    twists.tilts[index] = (Vec2){vec_x(angular), vec_y(angular)};
}

typedef enum MobileFlag {
    MOBILE_JOINTED = 1 << 0,  /* a dynamic body or a character then ends where the solver puts it */
    MOBILE_RESTLESS = 1 << 1, /* its island is not brought to rest, however slowly it moves */
    MOBILE_HELD = 1 << 2,     /* an immovable bears on it, or is joined to it */
    MOBILE_AT_REST = 1 << 3,  /* its island stays exactly as it was: the solve is thrown away */
    MOBILE_STRUCK = 1 << 4,   /* it is not rigid, and met one that is, other than underfoot */
    MOBILE_SLOW = 1 << 5,     /* it has hardly moved */
    MOBILE_ANCHORED = 1 << 6, /* its island is held, or has stopped of itself */
    MOBILE_STIRRED = 1 << 7,  /* its island is not at rest */
    MOBILE_WITH_RIGID = 1 << 8, /* its island has a rigid body */
    MOBILE_RIDES = 1 << 9,      /* a character that has been given its ground's velocity */
    MOBILE_FAR = 1 << 10,       /* only some of the walls along its way are known */
    MOBILE_SEEN = 1 << 11,      /* these three are for supports.c */
    MOBILE_SUPPORTED = 1 << 12,
    MOBILE_BURDENED = 1 << 13,
    MOBILE_DEEP = 1 << 14,    /* it has ends in z, or moves out of the plane */
    MOBILE_LINKED = 1 << 15,  /* it is a tumbler that the joints turn in each substep */
    MOBILE_KNOCKED = 1 << 16, /* a blow may have changed its way */
    MOBILE_LEVER = 1 << 17,   /* a heavy load bears on it beyond its fulcrum; or it is that */
    MOBILE_ASTIR = 1 << 18,   /* it, or something that lies on it, does more than rock, or may */
    MOBILE_SENT = 1 << 19,    /* a blow has sent it off its way, so all its manifolds are hard */
    MOBILE_PAIRED = 1 << 20,  /* it has a manifold with a movable */
    MOBILE_RAMMED = 1 << 21,  /* an immovable pushes it along, or a row that it is in */
    MOBILE_READY = 1 << 22,   /* to rest, if all its island is */
    MOBILE_DUE = 1 << 23,     /* this round of blows has struck it */
    MOBILE_FLAT = 1 << 24     /* its piece is convex_is_flat() */
} MobileFlag;

/* What a mobile has besides, if it can turn about x or y. */
typedef struct Tumbler {
    Tensor inverse; /* of its inertia, in the world's axes */
    Quat orientation;
    Vec3 turned; /* the part of its delta that that has taken */
    float lift;  /* the energy for each unit of mass that parting overlaps has given it */
} Tumbler;

/* A body as the solver sees it. An immovable has inverses of zero. What a manifold reads of it
 * comes first, and a float follows each vector there. */
typedef struct Mobile {
    Vec3 yield;            /* its inverse mass along each axis, which is 0 if that is locked */
    float inverse_inertia; /* about z */
    Vec3 hub;              /* its centre, as the step began */
    float outer;           /* as in RigidMass */
    Vec3 move;             /* if nothing met it; or nothing more, after a bounce */
    float slop;            /* SLOP_PIXELS or less */
    Vec3 position;
    float swing; /* rigid_swing() */
    Vec3 center; /* from its position, as the step began */
    float width;
    const Rigid *rigid;  /* or null */
    const Convex *piece; /* its row's */
    uint32_t row;        /* of World.movables, or NONE */
    uint32_t flags, traits;
    uint32_t key; /* the low bits of its id */
    float inverse_mass;
    float hold;       /* row_hold() of its piece */
    uint32_t tumbler; /* or 0, which has an inverse of zero */
    float angle;      /* these two are a rigid body's */
    const Extras *extras;

    /* The rest begins as zero. */
    uint32_t first_wall, wall_count;
    uint32_t first_stop;     /* its manifolds with immovables begin here, if it has any */
    uint32_t faces[3];       /* the manifolds of its ground, wall and ceiling, or 0 */
    float flatness;          /* of its ground */
    uint32_t first_manifold; /* of a list of all its own, once blows need that */
    uint32_t next_due;
    uint32_t backers[2]; /* to either side, the manifold whose blow last stuck it to a body, or 0 */
    float grip;          /* the least friction on its best way down to an immovable */
    uint32_t support;    /* the first of a list of the manifolds that it lies on, or 0 */
    uint32_t unlisted;   /* the first of those that is not yet a Support */
    uint32_t level;      /* the first after those of its Supports */
    Vec3 load;           /* if it is not rigid: the warm starts that press on it */
    uint16_t walls;      /* vec_directions() of those that it touches and does not lie on */
    uint16_t braced;     /* the same of those that it touches through a row */
    uint32_t brace;      /* its manifold with the next in that row, until that is a support */
    uint32_t base;       /* the immovable that they reach */
    float burden;        /* the mass of the heaviest column that lies on it */
} Mobile;

enum { STATIC_MOBILE = 0 }; /* the world and every static body: at the origin, and not turned */

/* The arrays are by mobile, and move when one is added. */
typedef struct Impulses {
    Solver *solver;
    Workspace *work; /* these two are its own, and are read too often to be fetched through it */
    float pixel;
    Mobile *mobiles;
    Twists velocities; /* for each step, not each substep */
    Twists deltas;     /* how far each has moved since the step began */
    Twists shifts;     /* what each moves by in the step besides its velocity */
    Twist *gains;      /* of velocity in each step, by gravity */
    Tumbler *tumblers;
    uint32_t *islands; /* as for forest_root() */
    uint32_t count, room;
    uint32_t rigids;    /* the rigid bodies' mobiles follow the static one, and end here */
    uint32_t *of_row;   /* the mobile of each active row, or STATIC_MOBILE if it has none */
    uint32_t levels;    /* of the Supports */
    uint32_t tier;      /* of the gaps that hard blows may cross; NONE after the substeps */
    uint32_t last_blow; /* in their list */
    uint32_t last_due;  /* in their queue, or 0 */
    uint32_t due;       /* the first of a list of those that are MOBILE_DUE, or 0 */
    uint32_t knocked;   /* how many are MOBILE_KNOCKED: they are listed in the stack */
    float tolerance;    /* the largest of any row */
    bool ran;
    bool stored;  /* the step cannot start again, so each rigid body was stored as it was placed */
    bool paired;  /* some manifold is between movables */
    bool bouncy;  /* some manifold may bounce, or may be hard */
    bool pressed; /* some manifold may squeeze a body against a wall */
    bool levers;  /* some mobile is a MOBILE_LEVER */
    bool tilting; /* some mobile may turn about x or y */
} Impulses;

/* The mobile of a body's slot, which is added if need be. STATIC_MOBILE for a body that is static
 * or disabled, or if memory is refused. A movable must be active. A kinematic body gets a new one
 * each time, which goes from where it began the step to where it is. */
INTERNAL uint32_t impulses_enlist(Impulses *impulses, uint32_t body);

/* Has two mobiles come to rest together. It ignores an immovable, unless that moves. */
INTERNAL void impulses_join(Impulses *impulses, uint32_t a, uint32_t b);

/* Solves the step's pairs that have a rigid side, and the joints, and places the rigid bodies.
 * Returns the pairs that are left for the other solver. */
INTERNAL const Buffer *impulses_run(Impulses *impulses);

/* One of these follows: the first if the step must start again. */
INTERNAL void impulses_undo(Impulses *impulses);
INTERNAL void impulses_store(Impulses *impulses);

/* mobiles.c */
INTERNAL bool mobiles_reserve(Buffer *lists, Memory *memory, uint32_t count);

/* Adds the static mobile, and one for each active rigid body. False if memory is refused. */
INTERNAL bool mobiles_begin(Impulses *impulses);
INTERNAL uint32_t mobile_of_row(Impulses *impulses, uint32_t row);

/* An immovable that moves in this way; the static one if that is not at all. */
INTERNAL uint32_t mobile_of_motion(Impulses *impulses, Vec velocity, Vec spin);

/* Notes which have hardly moved. If it returns true, some may rest: the second then finds the
 * islands that are MOBILE_AT_REST, once those have been joined. */
INTERNAL bool mobiles_note_speeds(Impulses *impulses);
INTERNAL void mobiles_find_rest(Impulses *impulses);

/* Gives a dynamic body or a character what the solve has done to it. */
INTERNAL void mobile_hand_back(Impulses *impulses, uint32_t mobile);

/* place.c: turns each rigid body's shapes and takes it where it was solved to be, if walls allow.
 */
INTERNAL void mobiles_place(Impulses *impulses);

/* Keeps its spin, and how long it has been still. */
INTERNAL void mobile_store(Impulses *impulses, uint32_t mobile);

/* Turns a rigid body back to how it began the step. */
INTERNAL void mobile_turn_back(Impulses *impulses, uint32_t mobile);

/* tumbler.c: gives a rigid body's mobile its Tumbler. */
INTERNAL void mobile_add_tumbler(Impulses *impulses, uint32_t mobile, Quat orientation);

/* How one would lie after it had gone on for a step from this spin, with nothing to disturb it. */
INTERNAL Quat rigid_coast(const RigidMass *mass, Quat from, Vec3 spin);

/* Turns a tumbler by the rest of its delta. Its spin changes so as to keep its momentum. */
INTERNAL void mobile_tumble(Impulses *impulses, uint32_t mobile);

/* Takes energy, for each unit of its mass, from the speed of a tumbler that has been placed. */
INTERNAL void mobile_pay_lift(Impulses *impulses, uint32_t mobile, float lift);

/* Whatever the masses and sizes, no result is out of range or not a number. */
ALWAYS_INLINE Vec vec_made_sound(Vec v) {
    if (!RARELY(!vec_within(v, SHOVE_MAX_COORDINATE))) return v;
    return vec_within(v, FLT_MAX) ? vec_within_limit(v) : VEC_ZERO;
}

/* The friction between two movables is the product of these. */
ALWAYS_INLINE float row_hold(const World *world, uint32_t row, const shove_surface *surface) {
    return (float)sqrt((double)row_tuning(world, row)->grip * surface->friction);
}

/* Asks for the records of the rigid bodies that a pass will soon come to. */
ALWAYS_INLINE void mobile_prefetch(const Impulses *impulses, uint32_t index) {
    if (index + 2 * ROWS_AHEAD >= impulses->rigids) return;
    const Mobile *ahead = &impulses->mobiles[index + ROWS_AHEAD];
    PREFETCH(&ahead[ROWS_AHEAD].rigid), PREFETCH(&ahead[ROWS_AHEAD].extras);
    rigid_prefetch_head(ahead->rigid);
    PREFETCH(&ahead->extras->angle), PREFETCH(&ahead->extras->orientation.w);
}

/* The spin that an angular impulse gives. */
ALWAYS_INLINE Vec mobile_spin_from(const Impulses *impulses, const Mobile *mobile, Vec torque) {
    if (mobile->tumbler) return tensor_apply(&impulses->tumblers[mobile->tumbler].inverse, torque);
    return vec_mul(torque, (Vec){0, 0, mobile->inverse_inertia});
}

#endif
