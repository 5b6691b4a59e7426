/* The movable bodies of one step, or of one move by hand, on their way.
 *
 * Until the end, a row's own position stays where the step began, and all that happens to it is in
 * its Motion. So the callback sees a world whose indexes are true, and a step can start again. */
#ifndef SHOVE_TRAVEL_H
#define SHOVE_TRAVEL_H

#include "geometry/grid.h"
#include "motion/walk.h"

typedef enum MotionFlag {
    MOTION_TRAVELLED = 1 << 0,
    MOTION_WAITING = 1 << 1, /* for what it stands on, to travel or to settle */
    MOTION_LEANING = 1 << 2, /* its weight is kept back until it settles */
    MOTION_BOUNCED = 1 << 3,
    MOTION_RISING = 1 << 4,
    MOTION_STRAYED = 1 << 5,    /* it has left the positions that it was first indexed for */
    MOTION_RESTLESS = 1 << 6,   /* it looked beyond them, so it cannot be parked */
    MOTION_DISTURBED = 1 << 7,  /* something solid and kinematic moved nearby */
    MOTION_PAIRED = 1 << 8,     /* it has a contact with another movable */
    MOTION_BEARS = 1 << 9,      /* it has a contact that may stop it, or be its ground or wall */
    MOTION_PUSHED = 1 << 10,    /* the solver has moved it */
    MOTION_UNCHECKED = 1 << 11, /* since the mover last saw it */
    MOTION_QUEUED = 1 << 12,
    MOTION_IN_ROW = 1 << 13,
    MOTION_SOFT = 1 << 14, /* it is in a soft contact */
    MOTION_HELD = 1 << 15, /* up, by an immovable or by a body that is */
    MOTION_SETTLED = 1 << 16,
    MOTION_VOTED = 1 << 17,   /* its Votes mean something */
    MOTION_STRUCK = 1 << 18,  /* it is in a fast contact */
    MOTION_STIRRED = 1 << 19, /* its island is not at rest */

    MOTION_STOPPED = 1 << 20,  /* some other movable did not give way to it */
    MOTION_FOOTED = 1 << 21,   /* the mover has left it on an immovable */
    MOTION_ON_LEVEL = 1 << 22, /* which is level */
    MOTION_SEATED = 1 << 23,   /* it rides something */
    MOTION_CLUMPED = 1 << 24,  /* see contact/clumps.c */
    MOTION_LOADED = 1 << 25,   /* its Load means something */
    MOTION_RAMMED = 1 << 26,   /* a rigid body drives it along, directly or through others */
    MOTION_FORCED = 1 << 30    /* through one-way surfaces */
} MotionFlag;

/* What a contact reads of its bodies comes first, and fills one line of the cache. */
typedef struct Motion {
    Vec position, start;
    uint32_t flags, traits;
    uint32_t
        first_contact; /* of a list, or NONE: those with movables, then those with immovables */
    float tolerance, mass, width;
    Block piece;
    uint8_t moves, visits, twins; /* counts that bound or vary the solver's work */

    Vec velocity;
    Vec checked;         /* the last position that the mover found clear */
    uint32_t first_wall; /* where the second part of that list begins */
    uint32_t walls;      /* vec_directions() of their normals */
    uint32_t entry;      /* in the list of active rows */
    float earliest;      /* the first fraction of the step at which it entered a movable */
    float jump;          /* how far a character rose by its own speed */
    uint32_t crush;      /* in SCRATCH_CRUSHES, or NONE */
    uint32_t carrier;    /* the movable row that it rides, or NONE */
    uint32_t path;       /* where its own move turned: in SCRATCH_PATHS, or NONE */
} Motion;

/* What only bodies that are carried, or that lean, need. */
typedef struct Load {
    Vec carry;  /* the part of its move that is its ground's */
    Vec fall;   /* what is kept back of its move; once settled, what that adds to its velocity */
    float snap; /* how much further a character may drop to find ground */
} Load;

/* Follows the last turn of a path. */
#define PATH_END ((Vec3){ENDLESS, 0, 0})

typedef struct Crush {
    Bearing by[2];
    bool crushed; /* as opposed to pinned by something that does not close */
} Crush;

/* The places in a list from `first`, and before `end`. */
typedef struct Range {
    uint32_t first, end;
} Range;

/* A pass that picks out some of its rows lists a run of them with no branch, and then sees to
 * those.
 */
enum { RANGE_RUN = 128 };

/* Takes the next run from the start of a range. False if there is none. */
ALWAYS_INLINE bool range_next(Range *range, Range *run) {
    *run = (Range){range->first,
                   range->end - range->first < RANGE_RUN ? range->end : range->first + RANGE_RUN};
    range->first = run->end;
    return run->first < run->end;
}

/* A pass over records that lie all over memory asks for those of the item that is this far ahead.
 */
enum { LIST_AHEAD = 12 };

ALWAYS_INLINE uint32_t list_ahead(uint32_t at, uint32_t end) {
    return at + LIST_AHEAD < end ? at + LIST_AHEAD : at;
}

/* The arrays are by row of World.movables. */
typedef struct Motions {
    const World *world;
    Workspace *work;
    bool by_hand;
    Vec hand_move;           /* that of the first active row, if so */
    uint32_t *active, count; /* the rows that take part */
    uint32_t traits, states; /* the OR of theirs */
    Motion *of;
    Load *loads;
    Vec3 *before;      /* its velocity as the step began */
    Vec3 *low, *high;  /* the positions for which it is indexed */
    Extent *clear;     /* those of them that it can be pushed among without the mover */
    uint32_t *nearby;  /* where its pairs begin in SCRATCH_NEARBY */
    uint32_t *islands; /* a row of the same island, which is earlier unless this is the first */
    uint32_t *far, far_count; /* the rows that their own moves may have taken out of reach */
    uint32_t first_pair;      /* no contact before this is between movables */
    uint32_t *stack;          /* for any stage's use */
} Motions;

ALWAYS_INLINE bool motion_is_active(const Motions *motions, uint32_t row) {
    const uint32_t entry = motions->of[row].entry;
    return entry < motions->count && motions->active[entry] == row;
}

/* All zero for a row that has none. */
ALWAYS_INLINE const Load *motion_load(const Motions *motions, uint32_t row) {
    static const Load none = {.snap = 0};
    return motions->of[row].flags & MOTION_LOADED ? &motions->loads[row] : &none;
}

ALWAYS_INLINE void motion_prefetch(const Motions *motions, uint32_t row) {
    PREFETCH(&motions->of[row].position);
    PREFETCH(&motions->of[row].velocity);
}

ALWAYS_INLINE Vec motion_start(const Motions *motions, uint32_t row) {
    return motions->of[row].start;
}

ALWAYS_INLINE Vec motion_move(const Motions *motions, uint32_t row) {
    return vec_sub(motions->of[row].position, motion_start(motions, row));
}

/* The move that it set out on, besides its ground's. */
ALWAYS_INLINE Vec motion_intent(const Motions *motions, uint32_t row) {
    if (!motions->by_hand) return vec_load(&motions->world->movables.velocity[row]);
    return motions->of[row].entry == 0 ? motions->hand_move : VEC_ZERO;
}

ALWAYS_INLINE Extent motion_reach(const Motions *motions, uint32_t row) {
    return (Extent){vec_load(&motions->low[row]), vec_load(&motions->high[row])};
}

/* What its shapes cover from there. */
ALWAYS_INLINE Aabb motion_bounds(const Motions *motions, uint32_t row) {
    return aabb_of(
        extent_over(extent_of(motions->world->movables.extent[row]), motion_reach(motions, row)));
}

ALWAYS_INLINE void motion_set_reach(const Motions *motions, uint32_t row, Extent reach) {
    vec_store(&motions->low[row], reach.min);
    vec_store(&motions->high[row], reach.max);
}

ALWAYS_INLINE bool motion_is_character(const Motion *motion) {
    return type_of(motion->traits) == SHOVE_CHARACTER;
}

ALWAYS_INLINE float reach_margin(const World *world, float tolerance) {
    return REACH_MARGIN * world->def.pixel_size + 3 * GATHER_MARGIN * tolerance;
}

/* Has a row take part as if it had yet to move, and reach no further than where it is. */
INTERNAL void motion_stand(const Motions *motions, uint32_t row, uint32_t entry);

/* The same for some of the active rows. Each reaches the positions that its velocity is likely to
 * take it through, and is left at the end of a straight flight. */
INTERNAL void motions_aim(const Motions *motions, Range entries);

/* The active row that a row stood on as the step began and that is to carry it, or NONE. */
ALWAYS_INLINE uint32_t motion_carrier(const Motions *motions, uint32_t row) {
    const uint32_t carrier = motions->of[row].carrier;
    return carrier != NONE && motion_is_active(motions, carrier) ? carrier : NONE;
}

ALWAYS_INLINE bool motion_rides_rigid(const Motions *motions, uint32_t row) {
    const uint32_t carrier = motions->of[row].carrier;
    return carrier != NONE && is_rigid(motions->world->movables.traits[carrier]);
}

/* Whether a row can be another's ground: it is held up itself, or is too light to fall from under a
 * character. */
ALWAYS_INLINE bool motion_holds_up(const Motions *motions, uint32_t row, uint32_t rider) {
    const World *world = motions->world;
    return (motions->of[row].flags & (MOTION_HELD | MOTION_ON_LEVEL)) ||
           (motion_is_character(&motions->of[rider]) &&
            (row_tuning(world, row)->gravity_scale <= 0 || vec3_is_zero(world->def.gravity)));
}

/* What gravity has added to a dynamic row's velocity in this step, after drag and the limit. */
ALWAYS_INLINE Vec row_weight(const Motions *motions, uint32_t row) {
    const World *world = motions->world;
    const Vec gravity =
        vec_scale(vec_load(&world->def.gravity), row_tuning(world, row)->gravity_scale);
    const Vec velocity = vec_load(&world->movables.velocity[row]),
              before = vec_load(&motions->before[row]);
    if (vec_is_zero(gravity) || vec_equal(velocity, vec_add(before, gravity))) return gravity;
    const float gained = vec_dot(vec_sub(velocity, before), gravity);
    return vec_scale(gravity, clampf(gained / vec_dot(gravity, gravity), 0, 1));
}

/* How far a carrier's move so far takes its rider. */
INTERNAL Vec motion_carry_from(const Motions *motions, uint32_t carrier, uint32_t rider);

/* Whether any immovable may be within a row's reach. A grid's bounds hold the whole level, so this
 * looks whether the body is over empty cells. */
ALWAYS_INLINE bool row_is_near_immovables(const Motions *motions, uint32_t row) {
    const World *world = motions->world;
    bool near = false;
    for (uint32_t i = motions->nearby[row]; i < motions->nearby[row + 1]; i++) {
        const uint32_t id = WORK_ITEMS(motions->work, SCRATCH_NEARBY, Pair)[i].b;
        if (id & NEARBY_KINEMATIC) return true;
        const Fixture *fixture = fixture_at(world, id);
        const Form *form = fixture_form(world, id);
        if (form->kind != FORM_GRID) {
            near |= !fixture->reports || !form_is_convex(form);
            continue;
        }
        const Aabb *extent = &world->movables.extent[row];
        const Vec place = vec_load_padded(&fixture->position);
        near |= !grid_is_empty_in(
            (const Grid *)form, grid_cells(world, shape_at(world, id)),
            (Extent){vec_sub(vec_add(vec_load_padded(&extent->min), vec_load(&motions->low[row])),
                             place),
                     vec_sub(vec_add(vec_load_padded(&extent->max), vec_load(&motions->high[row])),
                             place)});
    }
    return near;
}

/* Takes a row by its own move and its ground's, as far as the immovables let it, if it is `near`
 * any. Its carrier must have gone first. The touches are added to SCRATCH_TOUCHES. False if it may
 * have left its reach. */
INTERNAL bool motion_travel(const Motions *motions, uint32_t row, Vec move, bool near);

/* These two go round any later use of the mover, which begins at the row's checked position. */
INTERNAL void motion_open(const Motions *motions, uint32_t row, Mover *mover);
INTERNAL void motion_close(const Motions *motions, const Mover *mover);

/* It must have one. */
ALWAYS_INLINE Crush *motion_crush_of(const Motions *motions, const Motion *motion) {
    return WORK_ITEMS(motions->work, SCRATCH_CRUSHES, Crush) + motion->crush;
}

/* The row's record of a crush, which it gets if it has none. Null if memory is refused. */
INTERNAL Crush *motion_crush(const Motions *motions, uint32_t row);

#endif
