/* Which pairs of circles and spheres are soft: those that overlap, and in a knot those that nearly
 * do. A straight row or column that is clear of the crowd is not, so that it ends flush. */
#include "world/springs.h"

/* In a knot, pairs up to this many times their radii apart count: a push may close them. */
#define FRINGE_REACH 1.25f

/* Marks a pair of the fringe that lies along an axis, in its first row. */
#define STRAIGHT 0x80000000u

enum { FRINGE_BATCH = 256 };

/* A list of pairs that is read from its start, where those that stay in it are written back. */
typedef struct Sieve {
    const Pair *next;
    uint32_t left;
    Pair *kept;
} Sieve;

#define LANES_TEMPLATE "world/crowd_kernel.h"
#include "base/lanes_each.h"

/* Leaves the fringe at the start of the list, and returns how many pairs it has. */
static uint32_t crowd_sift_all(const Pusher *pusher, Pair *pairs, uint32_t count, bool takes_all) {
    Sieve sieve = {pairs, count, pairs};
    while (sieve.left > 0) {
        SpringBatch *batch = springs_open(pusher->world, SPRINGS_ROUND);
        if (!batch) break;
        LANES_PICK(pusher->world->simd, crowd_sift)(&pusher->couples, &sieve, takes_all, batch);
    }
    return (uint32_t)(sieve.kept - pairs);
}

/* Leaves in the list the pairs that are to be springs after all, and returns how many. */
static uint32_t crowd_sift_all_fringe(const Pusher *pusher, Pair *pairs, uint32_t count) {
    World *world = pusher->world;
    Sieve sieve = {pairs, count, pairs};
    while (sieve.left > 0) {
        Pair clear[FRINGE_BATCH];
        const size_t size = sizeof(Pair) * LANES_PICK(world->simd, crowd_sift_fringe)(
                                               pusher->degrees, &sieve, clear);
        Pair *flat = size > 0 ? world_push(world, &world->scratch[SCRATCH_FLAT], size) : NULL;
        if (flat) memcpy(flat, clear, size);
    }
    return (uint32_t)(sieve.kept - pairs);
}

void crowd_gather(const Pusher *pusher, Pair *pairs, uint32_t count) {
    if (count == 0) return;
    count = crowd_sift_all(pusher, pairs, count, false);
    round_springs_count(pusher);
    pairs_pad(pairs, count);
    count = crowd_sift_all_fringe(pusher, pairs, count);
    pairs_pad(pairs, count);
    crowd_sift_all(pusher, pairs, count, true);
}
