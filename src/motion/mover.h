/* The mover: one body on its way among things that it cannot push. Every move and every later
 * correction goes through here, so nothing can bury a body in a wall.
 *
 * It reads the world and changes nothing in it. It gives a place, a velocity and a list of touches.
 * Its own lists live in the workspace, so opening one mover closes the last. */
#ifndef SHOVE_MOVER_H
#define SHOVE_MOVER_H

#include "motion/barrier.h"
#include "motion/velocity.h"
#include "world/piece_tree.h"

typedef enum TouchFlag {
    TOUCH_HOLDS = 1 << 0,   /* the body ended against it */
    TOUCH_PRESSED = 1 << 1, /* the move ran into it, or into a face that is flush with it */
    TOUCH_STOPPED = 1 << 2, /* the move ran into this very one */
    TOUCH_GROUND = 1 << 3,  /* the body was not rising from it */
    TOUCH_ONE_WAY = 1 << 4,
    TOUCH_PASSED = 1 << 5,  /* the callback had it reported and no more */
    TOUCH_MOVABLE = 1 << 6, /* an Obstruction's */
    TOUCH_PINNED = 1 << 7,  /* a crusher's, which the body lies inside */
    TOUCH_TWIN = 1 << 8     /* more of a face that has a touch: it is only there to be reported */
} TouchFlag;

/* A face that a mover met. They gather in SCRATCH_TOUCHES. */
typedef struct Touch {
    Plane plane; /* anchored where the body was as they met */
    Vec shift;   /* the face's own move in this step */
    Material material;
    uint32_t body, flags;
    uint32_t described; /* its shove_contact in SCRATCH_DESCRIBED, or NONE if nobody asks */
    float cover;        /* how far the body is from slipping off its edge */
} Touch;

/* Marks a kinematic row among the slots of static shapes. */
#define NEARBY_KINEMATIC 0x80000000u

/* The immovables that a body can meet from some positions, as each pair's `b`. */
typedef struct Nearby {
    Extent positions;
    const Pair *pairs;
    uint32_t count;
} Nearby;

/* A movable body that is to be taken as immovable. */
typedef struct Obstruction {
    uint32_t row;
    Vec3 position;
} Obstruction;

/* What the callback was last asked. */
typedef struct Question {
    const Barrier *barrier; /* or null */
    Vec place;
    shove_contact contact;
} Question;

#define NOWHERE ((Extent){{1, 1, 1}, {0, 0, 0}})

/* It points into itself, so it is never copied. */
typedef struct Mover {
    const World *world;
    Workspace *work;
    uint32_t row, body, traits;
    const Tuning *tuning;
    Vec up;
    Extent extent; /* of its solid shapes */
    float tolerance;

    /* The caller may set these after opening it. */
    Vec at, velocity;  /* and reads these two afterwards */
    Vec carry;         /* the part of this move that is its ground's */
    float step_height; /* at first its tuning's */
    float swing;   /* how far the body's own turn may take it into a one-way surface, or off one */
    Nearby nearby; /* it searches the indexes for any other positions */
    const Obstruction *obstruction;
    bool sees_motion; /* kinematic bodies come from where they began the step */
    bool forced;      /* no one-way surface stops its slides */
    bool traces;      /* it adds the places where its path turns to SCRATCH_PATHS */
    bool describes;   /* every touch, whether or not it is reported */

    bool crushed;    /* by its crushers, in this move */
    bool bounced;    /* off its ground */
    bool looked_far; /* it went beyond `nearby` */
    bool rising;     /* a character is on its way up, so nothing is ground */
    uint32_t first_touch;
    /* One with a normal is pinned: it does not push, and only keeps the body from going further
     * into it than it was as the step began. The caller may set them too. */
    Bearing crushers[2];

    const Limb *limbs;
    Limb only_limb;
    uint32_t limb_count;
    PieceTree limb_tree; /* if there are enough for one */
    bool thin;           /* some limb is a point or a line */
    Barrier *barriers;   /* all that it can touch from the positions in `covered` */
    uint32_t barrier_count;
    Extent covered;
    bool meets_motion; /* some of them may move */
    uint32_t gathers;  /* counts up whenever `barriers` is replaced */
    Question asked;    /* since then */
} Mover;

/* Its pointer is valid until the mover next gathers. */
typedef struct Hit {
    Barrier *barrier;
    Plane plane;
    Vec place; /* the mover's position as they meet */
    float fraction;
    Feature feature;
} Hit;

ALWAYS_INLINE Vec hit_point(const Hit *hit) {
    const Barrier *barrier = hit->barrier;
    return vec_add(barrier->origin,
                   vec_of(convex_contact_point(barrier->limb->convex, barrier->convex,
                                               barrier_offset(barrier, hit->place),
                                               vec3_of(hit->plane.normal))));
}

/* One straight part of a move. */
typedef struct Leg {
    Vec from, to;
    /* The rest is for a slide, and may be left zero. */
    bool sliding, no_one_way;
    Vec start;           /* where the slide began, before any barrier moved */
    const Plane *planes; /* those that `to` respects already: what lies behind them is skipped */
    uint32_t plane_count;
} Leg;

/* mover.c: lists its limbs unless it has its one already, and gives those that are thin a skin. */
INTERNAL void mover_find_limbs(Mover *mover);

ALWAYS_INLINE bool row_may_be_thin(const World *world, uint32_t row) {
    return world->movables.width[row] <= 2 * THIN_PIXELS * world->def.pixel_size;
}

/* `row` is a solid one of World.movables. */
ALWAYS_INLINE void mover_open(Mover *mover, const World *world, Workspace *work, uint32_t row,
                              float tolerance) {
    const Rows *rows = &world->movables;
    mover->world = world;
    mover->work = work;
    mover->row = row;
    mover->body = rows->body[row];
    mover->traits = rows->traits[row];
    mover->tuning = row_tuning(world, row);
    mover->up = tuning_up(world, mover->tuning);
    mover->tolerance = tolerance;
    mover->step_height = mover->tuning->step_height;
    mover->limbs = &mover->only_limb;
    mover->limb_count = rows->piece[row] != 0;
    mover->thin = mover->meets_motion = false;
    if (mover->limb_count == 1) {
        const shove_surface *surface = heap_at(&world->heap, rows->surface[row]);
        const Convex *piece = heap_at(&world->heap, rows->piece[row]);
        const Extent extent = form_extent(piece);
        limb_make(&mover->only_limb, piece, surface, filter_narrowed(rows->filter[row], surface),
                  rows->shape[row]);
        mover->extent = extent;
    }
    if (RARELY(mover->limb_count == 0 || row_may_be_thin(world, row))) mover_find_limbs(mover);
    mover->at = vec_load(&rows->position[row]);
    mover->velocity = mover->carry = VEC_ZERO;
    mover->nearby.positions = mover->covered = NOWHERE;
    mover->obstruction = NULL;
    mover->swing = 0;
    mover->sees_motion = mover->describes = mover->traces = mover->forced = false;
    mover->crushed = mover->bounced = mover->looked_far = mover->rising = false;
    mover->crushers[0].body.bits = mover->crushers[1].body.bits = 0;
    mover->first_touch = WORK_COUNT(work, SCRATCH_TOUCHES, Touch);
    mover->barrier_count = mover->gathers = 0;
}

/* Makes `barriers` hold what it can touch from any position between these. */
INTERNAL void mover_gather(Mover *mover, Vec low, Vec high);

ALWAYS_INLINE void mover_cover(Mover *mover, Extent positions) {
    if (!extent_contains(mover->covered, positions))
        mover_gather(mover, positions.min, positions.max);
}

/* The same for all the parts of a move at once, unless it is long. */
ALWAYS_INLINE void mover_expect(Mover *mover, Extent positions) {
    if (vec_within(vec_sub(positions.max, positions.min),
                   STAGE_PIXELS * mover->world->def.pixel_size))
        mover_cover(mover, positions);
}

/* For a walker that is on or against a rigid body, which is never quite flush with its neighbours.
 */
ALWAYS_INLINE void mover_allow_for_lips(Mover *mover) {
    mover->step_height = maxf(mover->step_height, LIP_PIXELS * mover->world->def.pixel_size);
}

ALWAYS_INLINE void mover_trace(const Mover *mover, Vec place) {
    Vec3 *turn = mover->traces ? WORK_PUSH(mover->work, SCRATCH_PATHS, Vec3) : NULL;
    if (turn) vec_store(turn, place);
}

ALWAYS_INLINE bool mover_has_crushers(const Mover *mover) {
    return RARELY(mover->crushers[0].body.bits);
}

/* It has no filter. */
ALWAYS_INLINE void limb_place(const Mover *mover, const Limb *limb, Vec position, Placed *placed) {
    *placed = (Placed){{limb->convex, .column = -1, .row = -1},
                       limb->surface,
                       vec3_of(position),
                       .body = mover->body,
                       .shape = limb->shape};
}

ALWAYS_INLINE Gap barrier_gap(const Mover *mover, const Barrier *barrier, Vec position) {
    return kernel_gap(mover->world->simd, barrier->limb->convex, barrier->convex,
                      barrier_offset(barrier, position));
}

/* The same, but a gap of more than the tolerance may be only that of a face. */
ALWAYS_INLINE Gap barrier_near_gap(const Mover *mover, const Barrier *barrier, Vec position) {
    return kernel_gap_within(mover->world->simd, barrier->limb->convex, barrier->convex,
                             barrier_offset(barrier, position), barrier->tolerance);
}

ALWAYS_INLINE bool barrier_sweep(const Mover *mover, const Barrier *barrier, Vec from, Vec to,
                                 Impact *impact) {
    return kernel_sweep(mover->world->simd, barrier->limb->convex, barrier->convex,
                        barrier_offset(barrier, from), vec3_of(vec_sub(to, from)),
                        barrier->tolerance, impact);
}

/* cast.c: does the work of the function below. No barrier before `first` stops the leg, if that is
 * within `covered`. */
INTERNAL bool mover_cast_from(Mover *mover, const Leg *leg, uint32_t first, Hit *hit);

/* The first barrier that may stop a straight move, or NONE. */
ALWAYS_INLINE uint32_t mover_first_doubt(const Mover *mover, Vec from, Vec to) {
    const Extent span = span_of(from, to);
    if (!extent_contains(mover->covered, span) || mover->meets_motion || mover_has_crushers(mover))
        return 0;
    for (uint32_t i = 0; i < mover->barrier_count; i++)
        if (zone_is_entered(&mover->barriers[i].zone, span)) return i;
    return NONE;
}

/* The first thing that stops the leg. It moves nothing. */
ALWAYS_INLINE bool mover_cast(Mover *mover, const Leg *leg, Hit *hit) {
    const uint32_t first = mover_first_doubt(mover, leg->from, leg->to);
    return first != NONE && mover_cast_from(mover, leg, first, hit);
}

/* seam.c: gives a hit the normal of the surface that its barrier is a part of. */
INTERNAL void hit_look_past_seam(const Mover *mover, Vec move, Hit *hit);

/* The face of a one-way barrier that would stop a drop past `place`, from `lift` above it. */
INTERNAL bool barrier_face_under(const Mover *mover, const Barrier *barrier, Vec place, float lift,
                                 Vec *normal);

/* A turn of either may leave a tip a little under that face. This moves a hit on the tip's own
 * side, which would be let through, to the face. */
INTERNAL void hit_look_under(const Mover *mover, Vec from, Vec to, Hit *hit);

/* A straight way between two pieces. */
typedef struct Throat {
    Plane sides[2]; /* the second is that of the hit */
    Vec mouth;      /* the nearest place between them */
} Throat;

/* throat.c: whether the body fits between what it has hit and a face `across` from that. It may
 * gather anew. */
INTERNAL bool mover_find_throat(Mover *mover, const Hit *hit, Plane across, Throat *throat);

/* An immovable stops a one-way limb on every side, or such a crate would fall through the floor. */
ALWAYS_INLINE bool limb_is_one_way(const Mover *mover, const Limb *limb, uint32_t body) {
    return RARELY(mover->traits & TRAIT_ONE_WAY) &&
           piece_is_one_way(limb->convex, (Material){limb->surface, NULL}) &&
           is_movable(body_at(mover->world, body)->flags);
}

INTERNAL bool one_way_stops(const Mover *mover, const Barrier *barrier, Vec normal);

/* Whether the callback so far, and one-way rules, let this face of the barrier stop the limb. */
ALWAYS_INLINE bool barrier_stops(const Mover *mover, const Barrier *barrier, Vec normal) {
    return !barrier->passed && (!barrier->one_way || one_way_stops(mover, barrier, normal));
}

/* The normal with which a crusher pins the mover on its way to `to`, or null. */
INTERNAL const Vec3 *barrier_pin(const Mover *mover, const Barrier *barrier, Vec to);

/* Whether a piece that is solid from one side lets a body through because it was told to drop. */
INTERNAL bool limb_drops_through(const World *world, const Placed *limb, const Placed *other,
                                 float tolerance);

/* touch.c: asks the callback about a hit of a move that aimed for `target`. */
INTERNAL bool mover_allows(Mover *mover, const Hit *hit, Vec target);

/* Fills in a touch's `described`, if anybody asks. */
INTERNAL void touch_describe(Mover *mover, const Hit *hit, Vec target, Touch *touch);

ALWAYS_INLINE Touch *touch_add(Mover *mover, const Hit *hit, Vec target, uint32_t flags) {
    Barrier *barrier = hit->barrier;
    const uint32_t index = WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch);
    Touch *touch = WORK_PUSH(mover->work, SCRATCH_TOUCHES, Touch);
    if (!touch) return NULL;
    *touch = (Touch){hit->plane,
                     barrier->shift,
                     {barrier->material.shape, barrier->material.tile},
                     barrier->body,
                     flags | (barrier->one_way ? TOUCH_ONE_WAY : 0u),
                     NONE,
                     0};
    if (mover->describes || (mover->traits & BODY_EVENTS))
        touch_describe(mover, hit, target, touch);
    barrier->touch = index;
    return touch;
}

/* A character's walk knows by itself when it is rising. */
ALWAYS_INLINE bool mover_is_rising(const Mover *mover, const Barrier *ground) {
    if (type_of(mover->traits) == SHOVE_CHARACTER) return mover->rising;
    const Vec own = ground->moves && vec_is_zero(mover->carry)
                        ? vec_sub(mover->velocity, ground->shift)
                        : mover->velocity;
    return vec_dot(own, mover->up) > mover->tolerance;
}

/* Lists such a hit as a touch. Null if memory is refused. */
ALWAYS_INLINE Touch *mover_press(Mover *mover, const Hit *hit, Vec target) {
    const uint32_t ground = mover_is_rising(mover, hit->barrier) ? 0u : TOUCH_GROUND;
    return touch_add(mover, hit, target, TOUCH_STOPPED | TOUCH_PRESSED | ground);
}

/* Ends a move: lists what the body merely touches, and finds out which touches hold it. */
INTERNAL void mover_feel(Mover *mover);

/* The positions about its own among which it surely meets nothing. There may be none. */
INTERNAL Extent mover_clearance(const Mover *mover);

/* slide.c: does the work of the function below, from mover_first_doubt(). */
INTERNAL void mover_slide_from(Mover *mover, Vec target, uint32_t first);

/* Goes as far towards `target` as it can, and loses the speed that it is stopped from. */
ALWAYS_INLINE void mover_slide(Mover *mover, Vec target) {
    const uint32_t first = mover_first_doubt(mover, mover->at, target);
    if (first != NONE) mover_slide_from(mover, target, first);
    else if (!mover->work->starved) mover->at = vec_within_limit(target);
}

/* escape.c: a place near one deep inside immovable geometry that is free of it. False if the body
 * is merely squeezed, and must not be sent through a wall. */
INTERNAL bool mover_escape(Mover *mover, Vec position, Vec *free);

ALWAYS_INLINE bool mover_can_stand(const Mover *mover, Vec normal) {
    return is_walkable(mover->tuning, mover->up, normal);
}

#endif
