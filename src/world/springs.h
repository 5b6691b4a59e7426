/* Springs: the pairs that share a correction over a few passes, a pair in each lane.
 *
 * A spring keeps its normal from pass to pass, so a pass is a dot product. A pair that is alone
 * parts in one pass. The more others it is among, the softer it is, or they would overshoot.
 *
 * A pass measures all the round springs and only then moves them, so it does not depend on their
 * order, which changes from step to step: a pressed crowd overlaps, but keeps still. Flat springs
 * are not pressed by anything immovable, and should end apart, so they move as they are measured.
 */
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

/* Until springs_ease(), a round spring is unfinished: see springs_finish(). */
typedef struct SpringBatch {
    uint32_t row[2][SPRING_BATCH];
    float normal[3][SPRING_BATCH];
    float rest[SPRING_BATCH];  /* how far apart their positions are along it when they touch */
    float share[SPRING_BATCH]; /* row[0]'s */
    float stiffness[SPRING_BATCH];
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
ALWAYS_INLINE bool springs_may_go_on(uint32_t pair, uint32_t count) {
    return count <= SPRING_BATCH - MAX_LANES || pair % MAX_LANES != 0;
}

/* Adds the springs so far, which are round, to their rows' degrees. */
INTERNAL void springs_count(const Pusher *pusher);

/* Takes the closing speed of every spring, and eases them apart. False if there is nothing to ease.
 */
INTERNAL bool springs_ease(const Pusher *pusher);

#define springs_add LANES_NAME(springs_add)
#define LANES_TEMPLATE "world/springs_add_kernel.h"
#include "base/lanes_each.h"

#endif
