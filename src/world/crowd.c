/* Which pairs of circles and spheres are soft: those that overlap, and in a knot those that nearly
 * do. A straight row or column that is clear of the crowd is not, so that it ends flush. */
#include "world/springs.h"

/* In a knot, pairs up to this many times their radii apart count: a push may close them. */
#define FRINGE_REACH 1.25f

/* Marks a pair of the fringe that lies along an axis, in its place and then in its first row. */
#define STRAIGHT 0x80000000u

enum { SIFT_MOST = 256 };

typedef struct Fringe {
    uint32_t count, places[SIFT_MOST];
} Fringe;

#define LANES_TEMPLATE "world/crowd_kernel.h"
#include "base/lanes_each.h"

/* Leaves the fringe at the start of the list, and returns how many pairs it has. */
static uint32_t crowd_sift_all(const Pusher *pusher, Pair *pairs, uint32_t count, bool takes_all) {
    Pair *kept = pairs;
    for (const Pair *next = pairs; count > 0;) {
        SpringBatch *batch = springs_open(pusher->world, SPRINGS_ROUND);
        if (!batch) break;
        Fringe fringe;
        const uint32_t done = LANES_PICK(pusher->world->simd, crowd_sift)(
            &pusher->couples, next, count, takes_all, batch, &fringe);
        for (size_t i = 0, end = fringe.count; i < end; i++) {
            const uint32_t place = fringe.places[i];
            *kept++ =
                (Pair){next[place & ~STRAIGHT].a | (place & STRAIGHT), next[place & ~STRAIGHT].b};
        }
        next += done;
        count -= done;
    }
    return (uint32_t)(kept - pairs);
}

/* Keeps the pairs that are to be springs after all, and returns how many. */
static uint32_t crowd_sift_fringe(const Pusher *pusher, Pair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Pair pair = {pairs[i].a & ~STRAIGHT, pairs[i].b};
        const uint32_t degree = pair_degree(pusher, pair.a, pair.b);
        const uint32_t least = (pairs[i].a & STRAIGHT) ? 0 : DEGREE_KNOTTED;
        if ((degree | least) == 0) {
            Pair *flat = WORLD_PUSH(pusher->world, &pusher->world->scratch[SCRATCH_FLAT], Pair);
            if (flat) *flat = pair;
            continue;
        }
        pairs[kept] = pair;
        kept += degree >= least;
    }
    return kept;
}

void crowd_gather(const Pusher *pusher, Pair *pairs, uint32_t count) {
    if (count == 0) return;
    count = crowd_sift_all(pusher, pairs, count, false);
    springs_count(pusher);
    count = crowd_sift_fringe(pusher, pairs, count);
    pairs_pad(pairs, count);
    crowd_sift_all(pusher, pairs, count, true);
}
