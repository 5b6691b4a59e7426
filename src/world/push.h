/* Pushing dynamic bodies apart.
 *
 * Two circles or two spheres make a soft pair: they share each correction over a few passes, which
 * keeps a crowd calm. Every other pair makes links, and links pass votes: whatever touches
 * something immovable is blocked, and blocks what it touches in turn. */
#ifndef SHOVE_PUSH_H
#define SHOVE_PUSH_H

#include "world/clash.h"
#include "world/shortcuts.h"

/* A round body, while the crowd is being eased. */
typedef struct Ball {
    Vec3 center; /* a circle's z is 0 */
    float radius;
} Ball;

typedef struct SoftPair {
    uint32_t a, b;
    float share;  /* a's */
    float pushed; /* how far apart, so far */
} SoftPair;

typedef enum LinkFlag {
    LINK_FACED = 1 << 0,   /* `normal` is that of the face that one entered the other by */
    LINK_ENTERED = 1 << 1, /* how they met has been looked into */
    LINK_ALLOWED = 1 << 2, /* by the callback */
    LINK_DEAD = 1 << 3,    /* by the callback, or a one-way surface */
    LINK_SHARED = 1 << 4,  /* the closing speed has been shared */
    LINK_STOPPED = 1 << 5, /* the closing speed has been taken by a vote */
    LINK_VOTED = 1 << 6,   /* a vote settled it in this round */
    LINK_TESTED = 1 << 7,  /* two votes met in it, and a crush has been looked for */
    LINK_CRUSHED = 1 << 8
} LinkFlag;

/* Two pieces that touch or may come to. */
typedef struct Link {
    uint32_t row[2];
    uint32_t next[2]; /* each row's next link, or NONE */
    uint32_t pieces;  /* the first of two in SCRATCH_LINK_PIECES, or NONE for two boxes */
    Vec3 normal;      /* the way that row[0] must move, as last measured */
    uint32_t flags;
} Link;

/* How a link's pieces lie now. */
typedef struct Overlap {
    float depth; /* from minus the tolerance, where they only touch */
    float tolerance;
    bool round; /* both are curved where they meet */
} Overlap;

typedef struct Pusher {
    World *world;
    Rows *rows;
    Shortcuts shortcuts;
    const Vec3 *anchors; /* where each row was before any other pushed it */
    Link *links;
    uint32_t link_count;
    uint32_t *first_link; /* of each row */
    uint32_t *queue;      /* a ring of rows, with room for them all */
    bool unsettled;       /* something moved in a way that may have pressed other links */
} Pusher;

/* immovables.c: moves a dynamic body towards `to`, as far as what it cannot move allows. */
INTERNAL void dynamic_push(Shortcuts *shortcuts, uint32_t row, Vec3 to);

/* crowd.c: eases the soft pairs apart, and moves the other pairs to the front of the list. Returns
 * how many those are. */
INTERNAL uint32_t crowd_ease(World *world, const Pair *pairs, uint32_t count, Pair *hard);

/* links.c */
INTERNAL void links_add(World *world, Pair pair);

/* False if they are apart, or may not push. Corners wait until `corners` is set, so that a body on
 * a row of crates is lifted by the one under it before it can catch on the next. */
INTERNAL bool link_measure(Pusher *pusher, Link *link, bool corners, Overlap *overlap);

/* Moves them apart, with `share` of it for row[0]. */
INTERNAL void link_press(Pusher *pusher, Link *link, const Overlap *overlap, float share);

/* The normal that pushes one side of a link. */
ALWAYS_INLINE Vec3 link_normal(const Link *link, uint32_t side) {
    return side == 0 ? link->normal : vec3_negate(link->normal);
}

/* votes.c: settles every link, in a bounded number of rounds. */
INTERNAL void links_settle(Pusher *pusher);

/* squeeze.c: whether a link in which two votes meet lies between two immovables. If so, flags every
 * body between them. */
INTERNAL bool link_is_crushed(Pusher *pusher, Link *link);

#endif
