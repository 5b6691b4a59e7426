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

static void crowd_keep(World *world, const Pair *pairs, const Fringe *fringe) {
    const uint32_t count = fringe->count;
    Pair *kept =
        count > 0 ? world_push(world, &world->scratch[SCRATCH_FRINGE], count * sizeof *kept) : NULL;
    for (uint32_t i = 0; kept && i < count; i++) {
        const Pair pair = pairs[fringe->places[i] & ~STRAIGHT];
        kept[i] = (Pair){pair.a | (fringe->places[i] & STRAIGHT), pair.b};
    }
}

static void crowd_sift_all(const Pusher *pusher, const Pair *pairs, uint32_t count,
                           bool takes_all) {
    World *world = pusher->world;
    while (count > 0) {
        SpringBatch *batch = springs_open(world, SPRINGS_ROUND);
        if (!batch) return;
        Fringe fringe;
        const uint32_t done = LANES_PICK(world->simd, crowd_sift)(&pusher->couples, pairs, count,
                                                                  takes_all, batch, &fringe);
        crowd_keep(world, pairs, &fringe);
        pairs += done;
        count -= done;
    }
}

static void crowd_sift_fringe(const Pusher *pusher) {
    World *world = pusher->world;
    Buffer *list = &world->scratch[SCRATCH_FRINGE];
    const uint32_t count = BUFFER_COUNT(list, Pair);
    if (count == 0 || !world_push(world, list, MAX_LANES * sizeof(Pair))) return;
    Pair *pairs = list->data;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Pair pair = {pairs[i].a & ~STRAIGHT, pairs[i].b};
        const uint32_t degree = pair_degree(pusher, pair.a, pair.b);
        const uint32_t least = (pairs[i].a & STRAIGHT) ? 0 : DEGREE_KNOTTED;
        if ((degree | least) == 0) {
            Pair *flat = WORLD_PUSH(world, &world->scratch[SCRATCH_FLAT], Pair);
            if (flat) *flat = pair;
            continue;
        }
        pairs[kept] = pair;
        kept += degree >= least;
    }
    pairs_pad(pairs, kept);
    crowd_sift_all(pusher, pairs, kept, true);
}

void crowd_gather(const Pusher *pusher, const Pair *pairs, uint32_t count) {
    pusher->world->scratch[SCRATCH_FRINGE].size = 0;
    crowd_sift_all(pusher, pairs, count, false);
    springs_count(pusher);
    crowd_sift_fringe(pusher);
}
