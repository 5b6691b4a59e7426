/* Where two votes meet in an overlap, follows each back along its row to the immovable that cast
 * it. If both are found, square on, the bodies between them are crushed. */
#include "world/footing.h"
#include "world/mover.h"
#include "world/push.h"

/* Faces further from square than this let the row slide out. */
#define SQUARE_COS 0.99f

enum { LONGEST_ROW = 4096 };

/* The immovable body that holds a row with this normal, or NONE. One-way surfaces never crush. */
static uint32_t immovable_behind(Pusher *pusher, uint32_t row, Vec3 normal) {
    Mover mover;
    Hit hit;
    mover_open(&mover, pusher->world, pusher->rows, row, MEETS_CHARACTERS);
    const Vec3 from = pusher->rows->position[row];
    const Leg leg = {from, vec3_along(from, normal, -4 * mover.tolerance), .no_one_way = true};
    const bool held =
        mover_cast(&mover, &leg, &hit) && vec3_dot(hit.plane.normal, normal) > SQUARE_COS;
    return held ? hit.barrier->placed.body : NONE;
}

/* The blocked neighbour that holds a row with this normal, or NONE. */
static uint32_t neighbor_behind(Pusher *pusher, uint32_t row, Vec3 normal) {
    for (uint32_t at = pusher->first_link[row]; at != NONE;) {
        Link *link = &pusher->links[at];
        const uint32_t side = link->row[1] == row, other = link->row[1 - side];
        Overlap overlap;
        if (votes_block(pusher->rows->votes[other], normal) &&
            link_measure(pusher, link, &overlap) &&
            vec3_dot(overlap_normal(&overlap, side), normal) > SQUARE_COS)
            return other;
        at = link->next[side];
    }
    return NONE;
}

/* Returns the immovable at the end of the row, or NONE. Flags the row if given the culprits. */
static uint32_t follow_vote(Pusher *pusher, uint32_t row, Vec3 normal, const uint32_t *culprits) {
    for (uint32_t length = 0; length < LONGEST_ROW && row != NONE; length++) {
        if (culprits) footing_crush(pusher->world, pusher->rows, row, culprits[0], culprits[1]);
        const uint32_t neighbor = neighbor_behind(pusher, row, normal);
        if (neighbor == NONE) return immovable_behind(pusher, row, normal);
        row = neighbor;
    }
    return NONE;
}

bool link_is_crushed(Pusher *pusher, Link *link, const Overlap *overlap) {
    if (link->flags & LINK_TESTED) return link->flags & LINK_CRUSHED;
    link->flags |= LINK_TESTED;
    const Vec3 holds[2] = {overlap_normal(overlap, 1), overlap_normal(overlap, 0)};
    uint32_t culprits[2];
    for (uint32_t side = 0; side < 2; side++) {
        culprits[side] = follow_vote(pusher, link->row[side], holds[side], NULL);
        if (culprits[side] == NONE) return false;
    }
    for (uint32_t side = 0; side < 2; side++)
        follow_vote(pusher, link->row[side], holds[side], culprits);
    link->flags |= LINK_CRUSHED;
    return true;
}
