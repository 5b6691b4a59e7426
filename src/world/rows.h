/* Moving bodies, packed one to a row with an array for each field, so that a step streams through
 * just what it needs.
 *
 * Rows stay in the order that they were made, which is the only order that a step knows: removing
 * one leaves a gap, and the gaps are closed once there are enough of them. */
#ifndef SHOVE_ROWS_H
#define SHOVE_ROWS_H

#include "base/heap.h"
#include "broadphase/index.h"

/* What the step can tell about a body without looking it up. The bits below these are BodyFlag. */
typedef enum Trait {
    TRAIT_SOLID = 1 << 16,   /* has a shape that pushes or is pushed */
    TRAIT_REPORTS = 1 << 17, /* has a shape that only reports */
    TRAIT_EXTRAS = 1 << 18,
    TRAIT_PICKY = 1 << 19,   /* is in a group, or ignores some body */
    TRAIT_ONE_WAY = 1 << 20, /* has a shape that is solid from one side */
    TRAIT_SINGLE = 1 << 21,  /* has one shape, which is one convex piece */
    TRAIT_PARKED = 1 << 22,  /* the step skips it: see wake.c */
    TRAIT_GONE = 1 << 23,    /* a gap */
    TRAIT_BOUNCY = 1 << 24,
    TRAIT_OWN_UP = 1 << 25,
    TRAIT_FILLED = 1 << 26, /* its one solid piece has the extent and the filter of its row */
    TRAIT_NIMBLE = 1 << 27, /* a character that takes steps, or slips round corners */
    TRAIT_ROUND = 1 << 28,  /* it has one solid piece, and some of that is curved */
    TRAIT_JOINTED = 1 << 30
} Trait;

/* What the last step or move left a body with. */
typedef enum State {
    STATE_GROUNDED = 1 << 0,
    STATE_STEEP = 1 << 1,
    STATE_WALL = 1 << 2,
    STATE_CEILING = 1 << 3,
    STATE_CRUSHED = 1 << 4,
    STATE_AT_LIMIT = 1 << 5,
    STATE_PLACED = 1 << 6,  /* it was put where it is, and has yet to find its ground */
    STATE_BOUNCED = 1 << 7, /* its ground does not carry it */
    STATE_LEANS = 1 << 8,   /* other bodies take some of its weight */
    STATE_ASLEEP = 1 << 9,
    STATE_RESURFACED = 1 << 10, /* its ground was edited, so it has yet to find its conveyor */
    STATE_ALL = (1 << 11) - 1,
    STATE_UNSOUNDED = STATE_PLACED | STATE_RESURFACED,
    STATE_WITH_FOOTING = STATE_GROUNDED | STATE_STEEP | STATE_WALL | STATE_CEILING | STATE_CRUSHED
} State;

/* A face of another body. */
typedef struct Bearing {
    shove_body_id body;
    Vec3 normal;
    uint32_t tag;
} Bearing;

/* The details behind a row's state. Each part means something only with its bit. */
typedef struct Footing {
    Slot slot;
    Bearing ground; /* its normal also with STATE_STEEP */
    Vec3 conveyor;  /* of the ground's surface */
    Bearing wall, ceiling;
    Bearing crushers[2]; /* one has a normal only while it overlaps this very body */
} Footing;

/* X(type, name) for each array. */
#define ROW_COLUMNS(X)                                                                             \
    X(Vec3, position)                                                                              \
    X(Vec3, start) /* where the last step began */                                                 \
    X(Vec3, velocity)                                                                              \
    X(Aabb, extent)    /* of its active shapes, about its position */                              \
    X(Filter, filter)  /* the OR of its active shapes' */                                          \
    X(Filter, sensing) /* the same, of those that only report */                                   \
    X(Block, piece)    /* its one solid convex piece; 0 if it has several, or none */              \
    X(uint32_t, shape) /* of that piece */                                                         \
    X(Block, surface)  /* of that shape */                                                         \
    X(float, width)    /* see body_least_width() */                                                \
    X(Block, tuning)                                                                               \
    X(uint32_t, body)                                                                              \
    X(uint32_t, traits)                                                                            \
    X(uint32_t, footing) /* in World.footings, or NONE */                                          \
    X(uint16_t, state)                                                                             \
    X(uint8_t, calm) /* steps in a row that changed nothing for it, up to CALM_STEPS */

typedef struct Rows {
#define DECLARE_COLUMN(Type, name) Type *name;
    ROW_COLUMNS(DECLARE_COLUMN)
#undef DECLARE_COLUMN
    uint32_t count, gaps, capacity; /* the count includes the gaps */
    Index index;                    /* by row, of those that are not parked */
    Index parked;
} Rows;

/* Makes room for this many bodies, and their share of gaps. On failure the rows are as they were.
 */
INTERNAL bool rows_reserve(Rows *rows, Memory *memory, uint32_t bodies, bool may_park);
INTERNAL bool rows_reserve_columns(Rows *rows, Memory *memory, uint32_t capacity);
INTERNAL void rows_free(Rows *rows, Memory *memory);

/* Returns a row with no shapes, which is not yet in the index. There must be room. It may renumber
 * the others. */
INTERNAL uint32_t rows_add(shove_world *world, Rows *rows, uint32_t body);
INTERNAL void rows_remove(shove_world *world, Rows *rows, uint32_t row);

/* Closes the gaps if there are enough to repay it. */
INTERNAL void rows_tidy(shove_world *world, Rows *rows);

/* Lists the rows that are neither gaps nor parked, in order, and returns how many. `list` has room
 * for every row. Their traits are added to `*traits`. */
INTERNAL uint32_t rows_list_awake(const Rows *rows, uint32_t *list, uint32_t *traits);

/* How many rows from `first`, and at most `most`, have its tuning. */
INTERNAL uint32_t rows_tuned_alike(const Rows *rows, uint32_t first, uint32_t most);

/* Replaces the index by the listed rows, each as it goes from `from[row]` to `to[row]`. */
INTERNAL void rows_reindex(Rows *rows, const uint32_t *list, uint32_t count, const Vec3 *from,
                           const Vec3 *to);

/* Keeps the index true after one row has moved. */
INTERNAL void rows_note_move(Rows *rows, uint32_t row);

ALWAYS_INLINE Aabb row_bounds(const Rows *rows, uint32_t row) {
    return aabb_shift(rows->extent[row], rows->position[row]);
}

/* How many of a rising list, from its start, are adjacent rows. */
ALWAYS_INLINE uint32_t rows_in_run(const uint32_t *list, uint32_t count) {
    if (list[count - 1] - list[0] == count - 1) return count;
    uint32_t run = 1;
    while (list[run] == list[0] + run) run++;
    return run;
}

#endif
