/* Pushing dynamic bodies apart.
 *
 * Two circles or two spheres make a soft pair: they share each correction over a few passes, which
 * keeps a crowd calm. Every other pair makes links, and links pass votes: whatever touches
 * something immovable is blocked, and blocks what it touches in turn. */
#ifndef SHOVE_PUSH_H
#define SHOVE_PUSH_H

#include "world/aligned.h"
#include "world/clash.h"
#include "world/immovables.h"

/* A soft pair. */
typedef struct Spring {
    Pair pair;
    float reach; /* the sum of their radii */
    float share; /* a's */
    float stiffness;
    Vec3 push; /* how far apart they move in this pass */
} Spring;

typedef enum LinkFlag {
    LINK_FACED = 1 << 0,   /* it pushes along the face that one entered the other by */
    LINK_ENTERED = 1 << 1, /* how they met has been looked into */
    LINK_ALLOWED = 1 << 2, /* by the callback */
    LINK_DEAD = 1 << 3,    /* by the callback, or a one-way surface */
    LINK_SHARED = 1 << 4,  /* the closing speed has been shared */
    LINK_STOPPED = 1 << 5, /* the closing speed has been taken by a vote */
    LINK_SETTLED = 1 << 6, /* neither has moved since it was last seen to */
    LINK_TESTED = 1 << 7,  /* two votes met in it, and a crush has been looked for */
    LINK_CRUSHED = 1 << 8,
    LINK_SQUARE = 1 << 9 /* two boxes that can only meet on one face, and need no callback */
} LinkFlag;

/* Two pieces that touch or may come to. */
typedef struct Link {
    uint32_t row[2];
    uint32_t next[2]; /* each row's next link, or NONE */
    uint32_t pieces;  /* the first of two in SCRATCH_LINK_PIECES; NONE if both are TRAIT_SIMPLE */
    Vec3 normal;      /* the way that row[0] must move, as last measured */
    float tolerance;
    uint16_t flags;
    uint8_t ways[2]; /* the votes that it could pass to each row */
} Link;

/* How a link's pieces lie now. */
typedef struct Overlap {
    float depth;  /* from minus the tolerance, where they only touch */
    uint32_t way; /* the votes of its normal */
    bool round;   /* both are curved where they meet */
    bool waits;   /* they overlap, but at a corner, which must wait */
} Overlap;

/* Beside a row's votes. */
enum {
    VOTES_QUEUED = 0x40,
    VOTES_SHOVED = 0x80 /* a flat face has moved it, perhaps into one that it was not paired with */
};

typedef struct Pusher {
    World *world;
    Rows *rows;
    Shortcuts shortcuts;
    const Vec3 *anchors; /* where each row was before any other pushed it */
    Link *links;
    uint32_t link_count;
    uint32_t *first_link; /* of each row; before the links are made, the crowd borrows it */
    uint32_t *queue;      /* a ring of rows, with room for them all */
    uint32_t unsettled;   /* links that are not LINK_SETTLED */
    uint32_t ways;        /* the OR of the links' */
    int64_t looks_left;   /* see votes.c */
    bool shoved;          /* some row has VOTES_SHOVED */
    /* The first round is over. Corners wait for that, so that a body on a row of crates is lifted
     * by the one under it before it can catch on the next. */
    bool later;
} Pusher;

/* crowd.c: eases the soft pairs apart, and returns how many others may push. They are left at the
 * start of `lists`, which has room for three times `count`. */
INTERNAL uint32_t crowd_ease(Pusher *pusher, const Pair *pairs, uint32_t count, Pair *lists);

/* Bodies on one spot part in directions that differ from pair to pair, so that they spread. */
INTERNAL Turn parting_direction(uint32_t a, uint32_t b);

/* links.c */
INTERNAL void links_add(Pusher *pusher, const Pair *pairs, uint32_t count);

/* Measures a LINK_FACED link of two TRAIT_SIMPLE rows along its face, whose vote is ways[0]. */
ALWAYS_INLINE bool link_measure_face(const World *world, const Link *link, Overlap *overlap) {
    const Rows *rows = &world->dynamic;
    const uint32_t face = link->ways[0];
    const Vec3 position = rows->position[link->row[0]];
    const Aabb zone =
        zone_of(row_bounds(world, rows, link->row[1]), row_extent(world, rows, link->row[0]));
    const Vec3 below = vec3_sub(position, zone.min), above = vec3_sub(zone.max, position);
    const float depths[] = {above.x, below.x, above.y, below.y, above.z, below.z};
    const float near = link->tolerance;
    overlap->way = face;
    overlap->depth = depths[vote_index(face)];
    return overlap->depth >= -near && ((face & VOTES_X) || minf(below.x, above.x) >= near) &&
           ((face & VOTES_Y) || minf(below.y, above.y) >= near) &&
           ((face & VOTES_Z) || minf(below.z, above.z) >= near);
}

INTERNAL bool link_measure_any(Pusher *pusher, Link *link, Overlap *overlap);

/* False if they are apart, or may not push. */
ALWAYS_INLINE bool link_measure(Pusher *pusher, Link *link, Overlap *overlap) {
    overlap->waits = overlap->round = false;
    if (link->flags & LINK_SQUARE) return link_measure_face(pusher->world, link, overlap);
    return link_measure_any(pusher, link, overlap);
}

ALWAYS_INLINE const BodyPiece *link_pieces(const World *world, const Link *link) {
    if (link->pieces == NONE) return NULL;
    return (const BodyPiece *)world->scratch[SCRATCH_LINK_PIECES].data + link->pieces;
}

ALWAYS_INLINE Clash link_clash(const World *world, const Link *link, float depth, float share) {
    return (Clash){{link->row[0], link->row[1]},
                   link_pieces(world, link),
                   link->normal,
                   depth,
                   share,
                   {false, false}};
}

/* The normal that pushes one side of a link. */
ALWAYS_INLINE Vec3 link_normal(const Link *link, uint32_t side) {
    return side == 0 ? link->normal : vec3_negate(link->normal);
}

ALWAYS_INLINE void row_unsettle(Pusher *pusher, uint32_t row) {
    for (uint32_t at = pusher->first_link[row]; at != NONE && pusher->looks_left-- > 0;) {
        Link *link = &pusher->links[at];
        pusher->unsettled += (link->flags & LINK_SETTLED) != 0;
        link->flags &= (uint16_t)~LINK_SETTLED;
        at = link->next[link->row[1] == row];
    }
}

/* trains.c: moves what lies behind each side of an overlapping link, and returns row[0]'s share. */
INTERNAL float trains_part(Pusher *pusher, const Link *link, const Overlap *overlap);

/* votes.c: settles every link, in a bounded number of rounds. */
INTERNAL void links_settle(Pusher *pusher);

/* squeeze.c: whether a link in which two votes meet lies between two immovables. If so, flags every
 * body between them. */
INTERNAL bool link_is_crushed(Pusher *pusher, Link *link);

#endif
