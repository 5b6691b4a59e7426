/* Springs: the pairs that share a correction over a few passes, a pair in each lane.
 *
 * A spring keeps its normal from pass to pass, so a pass is a dot product. A pair that is alone
 * parts in the first. */
#ifndef SHOVE_SPRINGS_H
#define SHOVE_SPRINGS_H

#include "world/push.h"

enum { SPRING_BATCH = 160 };

/* A pair's degree is the number of overlaps that its two bodies have between them, counting its own
 * twice. From this degree on, it is in a knot. */
enum { DEGREE_KNOTTED = 5 };

/* A row's degree has its votes above it, so that one fetch gets both. */
enum { DEGREE_VOTES = 24, DEGREE_BITS = (1 << DEGREE_VOTES) - 1 };

ALWAYS_INLINE uint32_t pair_degree(const Pusher *pusher, uint32_t a, uint32_t b) {
    return (pusher->degrees[a] & DEGREE_BITS) + (pusher->degrees[b] & DEGREE_BITS);
}

typedef enum SpringKind {
    SPRINGS_ROUND, /* they may stay overlapped */
    SPRINGS_FLAT   /* they are free and plain, and each has a link to finish its work */
} SpringKind;

/* Until round_springs_start(), a round spring is unfinished: see springs_finish(). */
typedef struct SpringBatch {
    uint32_t row[2][SPRING_BATCH];
    float normal[3][SPRING_BATCH];
    float rest[SPRING_BATCH];  /* how far apart their positions are along it when they touch */
    float share[SPRING_BATCH]; /* row[0]'s */
    union {
        float stiffness[SPRING_BATCH]; /* of a round one */
        uint32_t link[SPRING_BATCH];   /* of a flat one */
    };
    float push[SPRING_BATCH];    /* how far they part in this pass */
    float deepest[SPRING_BATCH]; /* of its depths so far; ENDLESS once its touch is seen to */
    uint32_t count;
    SpringKind kind;
    float calm; /* passes go on while the sum of the depths is above the sum of these */
    uint32_t padding[MAX_LANES - 3]; /* keeps the next batch's columns aligned */
} SpringBatch;

/* Leaves no springs, and no row with any degree. */
INTERNAL void springs_clear(const Pusher *pusher);

/* A batch with room for MAX_LANES more of this kind, or null. */
INTERNAL SpringBatch *springs_open(World *world, SpringKind kind);

/* Whether a kernel that is at this pair may add to a batch of so many springs. It stops only
 * between groups of MAX_LANES, so that the batches are the same on every path. */
ALWAYS_INLINE bool springs_may_go_on(size_t pair, size_t count) {
    return count <= SPRING_BATCH - MAX_LANES || pair % MAX_LANES != 0;
}

/* Takes the closing speed of every spring, and eases them apart. False if there is nothing to ease.
 */
INTERNAL bool springs_ease(Pusher *pusher);

/* ---- What the two kinds share ---- */

/* Some batches. The round ones come before the flat. */
typedef struct Springs {
    SpringBatch *first, *end;
} Springs;

INTERNAL Springs springs_of_kind(const World *world, SpringKind kind);

/* Replaces the even shares, unless all the masses are sure to be equal. */
INTERNAL void springs_share_by_mass(const Pusher *pusher, SpringBatch *batch);

/* Parts each pair by its `push`. */
INTERNAL void springs_push_all(const Pusher *pusher, Springs springs);

/* Neighbours in a list often share a body, and would wait for each other. So a loop that takes them
 * one at a time takes every third, three times over. */
enum { SPRING_TURNS = 3 };

ALWAYS_INLINE Clash spring_clash(const SpringBatch *batch, size_t at) {
    return (Clash){{batch->row[0][at], batch->row[1][at]},
                   NULL,
                   {batch->normal[0][at], batch->normal[1][at], batch->normal[2][at]},
                   batch->deepest[at],
                   batch->share[at],
                   {false, false}};
}

ALWAYS_INLINE Members springs_side(const SpringBatch *batch, size_t at, uint32_t side) {
    return (Members){batch->row[side] + at, 1};
}

#define springs_add LANES_NAME(springs_add)
#define springs_normal LANES_NAME(springs_normal)
#define springs_degree LANES_NAME(springs_degree)
#define springs_depth LANES_NAME(springs_depth)
#define springs_turn LANES_NAME(springs_turn)
#define LANES_TEMPLATE "world/spring_batch_kernel.h"
#include "base/lanes_each.h"

/* ---- Each kind: a start finds the first pushes, and a pass returns whether it is the last ---- */

/* Adds the springs so far to their rows' degrees. */
INTERNAL void round_springs_count(const Pusher *pusher);

/* Also sees to the touches that are not free and plain. Returns how many springs there are. */
INTERNAL uint32_t round_springs_start(const Pusher *pusher, Springs round);
INTERNAL bool round_springs_pass(const Pusher *pusher, Springs round, uint32_t pass);

INTERNAL void flat_springs_start(const Pusher *pusher, Springs flat);

/* Also sets how much is `slight`. */
INTERNAL bool flat_springs_pass(Pusher *pusher, Springs flat);

/* Unsettles the links of those that still overlap more than slightly. */
INTERNAL void flat_springs_review(Pusher *pusher);

#endif
