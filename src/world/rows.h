/* Moving bodies, packed one to a row with an array for each field, so that a step streams through
 * just what it needs. Removing a row moves the last one into its place, and a step may renumber the
 * rows of a huge crowd: see arrange.c. */
#ifndef SHOVE_ROWS_H
#define SHOVE_ROWS_H

#include "base/heap.h"
#include "broadphase/index.h"

/* What the step can tell about a body without looking it up. The bits below these are BodyFlag. */
typedef enum Trait {
    TRAIT_SOLID = 1 << 9,    /* has a shape that pushes or is pushed */
    TRAIT_REPORTS = 1 << 10, /* has a shape that only reports */
    TRAIT_EXTRAS = 1 << 11,
    TRAIT_PICKY = 1 << 12,     /* is in a group, or ignores some body */
    TRAIT_PLAIN = 1 << 13,     /* no bounce or grip, and no one-way side, conveyor or tag */
    TRAIT_SINGLE = 1 << 18,    /* has one shape, which is one convex piece */
    TRAIT_OWN_FRAME = 1 << 19, /* its frame is a box that it owns, and no shape's */
    /* One shape, which its extent and filter describe in full: */
    TRAIT_BOX = 1 << 14,      /* sharp and along the axes */
    TRAIT_DISC = 1 << 15,     /* a circle, endless in z */
    TRAIT_BALL = 1 << 16,     /* a sphere */
    TRAIT_CENTERED = 1 << 17, /* round, about its position */
    TRAIT_ROUND = TRAIT_DISC | TRAIT_BALL,
    TRAIT_SIMPLE = TRAIT_BOX | TRAIT_ROUND
} Trait;

/* What the last step or move left a body with. */
typedef enum State {
    STATE_GROUNDED = 1 << 0,
    STATE_STEEP = 1 << 1,
    STATE_WALL = 1 << 2,
    STATE_CEILING = 1 << 3,
    STATE_CRUSHED = 1 << 4,
    STATE_AT_LIMIT = 1 << 5,
    STATE_WAS_GROUNDED = 1 << 6, /* before this step or move */
    STATE_CARRIED = 1 << 7       /* its footing has a carrier or a conveyor */
} State;

/* The details behind a row's state, for the bodies that have any. */
typedef struct Footing {
    shove_body_id ground;  /* this and the next four mean something with STATE_GROUNDED */
    shove_body_id carrier; /* the kinematic body or character under its stack, or null */
    Vec3 ground_normal;    /* also with STATE_STEEP */
    Vec3 conveyor;         /* the velocity of the surface at the bottom of its stack */
    uint32_t ground_tag;
    Vec3 wall_normal;          /* with STATE_WALL */
    shove_body_id crushers[2]; /* with STATE_CRUSHED */
} Footing;

/* For testing a column of bytes eight at a time. */
#define EACH_BYTE 0x0101010101010101u

/* X(type, name) for each array. */
#define ROW_COLUMNS(X)                                                                             \
    X(Vec3, position)                                                                              \
    X(Vec3, start) /* where the last step began */                                                 \
    X(Vec3, velocity)                                                                              \
    X(Block, frame)   /* see row_frame() */                                                        \
    X(Filter, filter) /* the OR of its active shapes' */                                           \
    X(Vec3, room_min) /* this, host and walls: see room.h */                                       \
    X(Vec3, room_max)                                                                              \
    X(uint32_t, host)                                                                              \
    X(Block, tuning)                                                                               \
    X(uint32_t, body)                                                                              \
    X(uint32_t, traits)                                                                            \
    X(uint32_t, footing) /* see footing_of() */                                                    \
    X(uint8_t, walls)                                                                              \
    X(uint8_t, state)                                                                              \
    X(uint8_t, votes) /* during a step: see footing.h */

typedef struct Rows {
#define DECLARE_COLUMN(Type, name) Type *name;
    ROW_COLUMNS(DECLARE_COLUMN)
#undef DECLARE_COLUMN
    uint32_t count, capacity;
    uint32_t any_traits, all_traits; /* during a step: the OR and the AND of all rows' */
    bool one_tuning;                 /* during a step: all rows have the same */
    bool one_frame;                  /* likewise, once they are indexed */
    Index index;                     /* by row */
    float slack; /* how far a body may lie outside its bounds in the index: grow queries by it */
} Rows;

/* The first makes room in the index too. On failure the rows are as they were. */
INTERNAL bool rows_reserve(Rows *rows, Memory *memory, uint32_t capacity);
INTERNAL bool rows_reserve_columns(Rows *rows, Memory *memory, uint32_t capacity);
INTERNAL void rows_free(Rows *rows, Memory *memory);

/* Returns a row with no shapes and no state, which is not yet in the index. There must be room. */
INTERNAL uint32_t rows_add(Rows *rows, uint32_t body, Vec3 position, Vec3 velocity);
INTERNAL void rows_remove(Rows *rows, uint32_t row);

/* Indexes every row by what it covers between its start and its position. */
INTERNAL void rows_reindex(const shove_world *world, Rows *rows);

/* Keeps the index true after one row has moved. */
INTERNAL void rows_note_move(const shove_world *world, Rows *rows, uint32_t row);

ALWAYS_INLINE void row_forget_room(Rows *rows, uint32_t row) {
    rows->room_min[row] = vec3_splat(1);
    rows->room_max[row] = VEC3_ZERO;
    rows->walls[row] = 0;
}

/* For a column: the first value after `first` that differs from it, or `end`. Long runs go by in
 * blocks. */
ALWAYS_INLINE uint32_t alike_until(const uint32_t *values, uint32_t first, uint32_t end) {
    enum { BLOCK = 64 };
    uint32_t at = first + 1;
    if (at < end && values[at] == values[first])
        while (end - at >= BLOCK &&
               memcmp(values + at, values + at - 1, BLOCK * sizeof *values) == 0)
            at += BLOCK;
    while (at < end && values[at] == values[first]) at++;
    return at;
}

#endif
