/* Pushing dynamic bodies apart.
 *
 * Two circles or two spheres make a soft pair, which is only a spring: that keeps a crowd calm.
 * Every other pair makes links, and links pass votes: whatever touches something immovable is
 * blocked, and blocks what it touches in turn. Links are seen to one at a time, so a simple pair
 * that no vote holds is a spring first, which seldom leaves its link anything to do. */
#ifndef SHOVE_PUSH_H
#define SHOVE_PUSH_H

#include "world/aligned.h"
#include "world/clash.h"
#include "world/couple.h"
#include "world/immovables.h"

typedef enum LinkFlag {
    LINK_FACED = 1 << 0,   /* it pushes along the face that one entered the other by */
    LINK_ENTERED = 1 << 1, /* how they met has been looked into */
    LINK_ALLOWED = 1 << 2, /* by the callback */
    LINK_DEAD = 1 << 3,    /* by the callback, or a one-way surface */
    LINK_SHARED = 1 << 4,  /* the closing speed has been shared */
    LINK_STOPPED = 1 << 5, /* the closing speed has been taken by a vote */
    LINK_TESTED = 1 << 6,  /* two votes met in it, and a crush has been looked for */
    LINK_CRUSHED = 1 << 7,
    LINK_SQUARE = 1 << 8 /* two plain boxes that can only meet on one face, and need no callback */
} LinkFlag;

/* Two pieces that touch or may come to. */
typedef struct Link {
    uint32_t row[2];
    uint32_t next[2]; /* each row's next link, or NONE */
    uint32_t pieces;  /* in SCRATCH_LINK_PIECES; NONE if both are TRAIT_SIMPLE */
    float tolerance;
    uint32_t flags;
    uint16_t ways[2]; /* the votes that it could pass to each row */
} Link;

typedef struct LinkPieces {
    BodyPiece of[2];
    Vec3 face; /* the normal of a LINK_FACED link */
} LinkPieces;

/* How a link's pieces lie now. */
typedef struct Overlap {
    Vec3 normal;  /* the way that row[0] must move */
    float depth;  /* from minus the tolerance, where they only touch */
    uint32_t way; /* the votes of its normal */
    bool round;   /* both are curved where they meet */
    bool waits;   /* they overlap, but at a corner, which must wait */
} Overlap;

/* Sharing only ever halves an overlap, so a shared move of up to this many pixels past the
 * tolerance disturbs no other link until the next step. Nor does what a spring leaves of an
 * overlap. */
#define SLIGHT_PIXELS 0.05f

/* In a throng, ending that long tail would take most of the step. There, this much is slight. */
#define SLIGHT_IN_A_THRONG_PIXELS 0.25f

/* Beside a row's votes. */
enum {
    VOTES_QUEUED = 0x40,
    VOTES_MOVED = 0x80 /* by a vote; its links are unsettled when it leaves the queue */
};

typedef struct Pusher {
    World *world;
    Rows *rows;
    Shortcuts shortcuts;
    Couples couples;
    const Vec3 *anchors; /* where each row was before any other pushed it */
    Link *links;
    uint8_t *unsettled; /* for each link, 1 if it is yet to be seen to or a row has moved since */
    uint32_t link_count;
    uint32_t *first_link; /* of each row; this and the next are borrowed from the rows' index */
    uint32_t *degrees;    /* how many springs overlap each row */
    uint32_t *queue;      /* a ring of rows, with room for them all; it replaces the degrees */
    uint32_t ways;        /* the OR of the links' */
    float slight;         /* see SLIGHT_PIXELS */
    int64_t looks_left;   /* see votes.c */
    /* The first round is over. Corners wait for that, so that a body on a row of crates is lifted
     * by the one under it before it can catch on the next. */
    bool later;
    RowTouches *touches;
} Pusher;

/* Bodies on one spot part in directions that differ from pair to pair, so that they spread. */
ALWAYS_INLINE Turn parting_direction(uint32_t a, uint32_t b) {
    return turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
}

/* Lists of pairs below are of solid TRAIT_SIMPLE rows that do not ignore each other, and padded. */

/* crowd.c: makes springs of the round pairs that are soft, and adds the rest to SCRATCH_FLAT. It
 * spoils the list. */
INTERNAL void crowd_gather(const Pusher *pusher, Pair *pairs, uint32_t count);

/* links.c: links each pair, and with `springs` makes a spring of it too if it can. Leaves in the
 * list the idle ones, which are apart and have no spring, and returns how many they are. */
INTERNAL uint32_t links_add_simple(Pusher *pusher, Pair *pairs, uint32_t count, bool springs);

/* Once the springs have moved their rows, unsettles the links that are left overlapping, among
 * those of the springs and of these idle pairs. */
INTERNAL void links_review(Pusher *pusher, const Pair *pairs, uint32_t count);

/* Links the pieces of any two solid rows. */
INTERNAL void links_add_pieces(Pusher *pusher, Pair pair);

/* The part of a vector on a single vote's axis. */
ALWAYS_INLINE float vote_component(uint32_t vote, Vec3 v) {
    return (vote & VOTES_X) ? v.x : ((vote & VOTES_Y) ? v.y : v.z);
}

/* The positions at which the bounds of one TRAIT_SIMPLE row meet another's. `sharp` if both are
 * known to be boxes. */
ALWAYS_INLINE Aabb rows_zone(const World *world, uint32_t row, uint32_t other, bool sharp) {
    const Rows *rows = &world->dynamic;
    const Form *own = row_frame(world, rows, row), *its = row_frame(world, rows, other);
    return zone_of(
        aabb_shift(sharp ? its->core : aabb_grow(its->core, its->radius), rows->position[other]),
        sharp ? own->core : aabb_grow(own->core, own->radius));
}

/* A position against one face of a zone. */
typedef struct Facing {
    float flush; /* where it only touches, exactly */
    float depth;
    bool touches;
} Facing;

ALWAYS_INLINE Facing zone_facing(Aabb zone, Vec3 position, uint32_t vote, float tolerance) {
    const Vec3 below = vec3_sub(position, zone.min), above = vec3_sub(zone.max, position);
    const float depths[] = {above.x, below.x, above.y, below.y, above.z, below.z};
    const float sides[] = {zone.max.x, zone.min.x, zone.max.y, zone.min.y, zone.max.z, zone.min.z};
    const Vec3 inside = vec3_min(below, above);
    const float besides[] = {minf(inside.y, inside.z), minf(inside.x, inside.z),
                             minf(inside.x, inside.y)};
    const uint32_t face = vote_index(vote);
    return (Facing){sides[face], depths[face],
                    depths[face] >= -tolerance && besides[face / 2] >= tolerance};
}

/* False if they are apart, or may not push. */
INTERNAL bool link_measure(Pusher *pusher, Link *link, Overlap *overlap);

ALWAYS_INLINE LinkPieces *link_pieces(const World *world, const Link *link) {
    if (link->pieces == NONE) return NULL;
    return (LinkPieces *)world->scratch[SCRATCH_LINK_PIECES].data + link->pieces;
}

ALWAYS_INLINE Clash link_clash(const World *world, const Link *link, const Overlap *overlap,
                               float share) {
    const LinkPieces *pieces = link_pieces(world, link);
    return (Clash){{link->row[0], link->row[1]},
                   pieces ? pieces->of : NULL,
                   overlap->normal,
                   overlap->depth,
                   share,
                   {false, false}};
}

/* The normal that pushes one side of a link. */
ALWAYS_INLINE Vec3 overlap_normal(const Overlap *overlap, uint32_t side) {
    return side == 0 ? overlap->normal : vec3_negate(overlap->normal);
}

/* Its votes. */
ALWAYS_INLINE uint32_t overlap_way(const Overlap *overlap, uint32_t side) {
    return side == 0 ? overlap->way : votes_opposite(overlap->way);
}

/* Notes the contact of a link that is not being pressed, if both rows want to hear of it. */
ALWAYS_INLINE void link_note(World *world, const Link *link, const Overlap *overlap) {
    const Clash clash = link_clash(world, link, overlap, 0);
    if (clash_is_reported(world, &clash)) clash_note(world, &clash);
}

ALWAYS_INLINE void row_unsettle(Pusher *pusher, uint32_t row) {
    const Link *links = pusher->links;
    uint8_t *unsettled = pusher->unsettled;
    int64_t looks_left = pusher->looks_left;
    for (uint32_t at = pusher->first_link[row]; at != NONE && looks_left-- > 0;) {
        unsettled[at] = 1;
        at = links[at].next[links[at].row[1] == row];
    }
    pusher->looks_left = looks_left;
}

/* trains.c: moves what lies behind each side of an overlapping link, and returns row[0]'s share. */
INTERNAL float trains_part(Pusher *pusher, const Link *link, const Overlap *overlap);

/* votes.c: settles every link, in a bounded number of rounds. */
INTERNAL void links_settle(Pusher *pusher);

/* squeeze.c: whether a link in which two votes meet lies between two immovables. If so, flags every
 * body between them. */
INTERNAL bool link_is_crushed(Pusher *pusher, Link *link, const Overlap *overlap);

#endif
