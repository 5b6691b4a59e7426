/* Measuring pairs of TRAIT_SIMPLE dynamic rows, a pair in each lane.
 *
 * A box, a circle and a sphere are each a box, the core, grown by a radius. So any two of them are
 * one point and one rounded box, and a single formula serves all their pairs. */
#ifndef SHOVE_COUPLE_H
#define SHOVE_COUPLE_H

#include "base/lanes.h"
#include "world/footing.h"

/* What the kernels read, by value, so that no store can alias it. */
typedef struct Couples {
    const World *world;
    const Vec3 *position, *start;
    const Block *frames;
    const uint32_t *traits;
    const uint8_t *votes;
    const Form *one_frame; /* if every row has the same; else null */
    float up[3];
    uint32_t upward; /* its votes */
    float tolerance; /* at the origin */
    bool all_discs;
    bool all_plain; /* every row is TRAIT_PLAIN */
    bool any_plain; /* some may be, and there is no callback to ask */
} Couples;

/* The frame that every dynamic row has in this step, or null. */
ALWAYS_INLINE const Form *rows_one_frame(const World *world) {
    return world->dynamic.one_frame && !world->no_shortcuts ? row_frame(world, &world->dynamic, 0)
                                                            : NULL;
}

/* Centres nearer than this have no direction between them. */
#define COUPLE_LEAST_DISTANCE 1e-15f

/* A kernel reads whole groups of MAX_LANES pairs, so a list of pairs ends in some of row 0. */
ALWAYS_INLINE void pairs_pad(Pair *pairs, uint32_t count) {
    memset(pairs + count, 0, MAX_LANES * sizeof *pairs);
}

/* The rows of one side of some pairs. */
typedef struct Members {
    const uint32_t *rows;
    size_t stride;
} Members;

ALWAYS_INLINE Members members_of(const Pair *pairs, uint32_t side) {
    return (Members){(const uint32_t *)pairs + side, 2};
}

#define Trio LANES_NAME(Trio)
#define Couple LANES_NAME(Couple)
#define Reading LANES_NAME(Reading)
#define trio_dot LANES_NAME(trio_dot)
#define trio_largest_size LANES_NAME(trio_largest_size)
#define trio_tolerance LANES_NAME(trio_tolerance)
#define trio_is_oblique LANES_NAME(trio_is_oblique)
#define trio_is_level LANES_NAME(trio_is_level)
#define trio_votes LANES_NAME(trio_votes)
#define ways_opposite LANES_NAME(ways_opposite)
#define members_fetch LANES_NAME(members_fetch)
#define members_vectors LANES_NAME(members_vectors)
#define members_words LANES_NAME(members_words)
#define members_votes LANES_NAME(members_votes)
#define members_cores LANES_NAME(members_cores)
#define members_apart LANES_NAME(members_apart)
#define members_are_free LANES_NAME(members_are_free)
#define members_are_plain LANES_NAME(members_are_plain)
#define pairs_pack LANES_NAME(pairs_pack)
#define couple_of LANES_NAME(couple_of)
#define couple_out LANES_NAME(couple_out)
#define couple_read LANES_NAME(couple_read)

/* Runs the statement that follows for each axis, unrolled. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define EACH_AXIS(axis) LANES_UNROLL for (uint32_t axis = 0; axis < 3; axis++)

#define LANES_TEMPLATE "world/couple_kernel.h"
#include "base/lanes_each.h"

#endif
