/* Settling the links. Votes spread outwards, breadth first, from the bodies that touch something
 * immovable: a blocked body's neighbour takes the whole correction and is blocked in turn. What no
 * vote reaches is shared by mass. A move unsettles the mover's other links, so the two alternate.
 */
#include "world/aligned.h"
#include "world/footing.h"
#include "world/planes.h"
#include "world/push.h"

enum { MOST_ROUNDS = 4 };

/* A spread visits a row at most about this often, however the votes chase each other. */
enum { VISITS_A_ROW = 8 };

/* Sharing only ever halves an overlap, so a shared move of under this many tolerances, a twentieth
 * of a pixel, disturbs no other link until the next step. */
#define SLIGHT_SHARE 100.0f

/* The budget for following a row's links to others. It is ample for any heap, and keeps thousands
 * of bodies on one spot from costing the cube of their number. */
enum { LOOKS_A_ROW = 256, LEAST_LOOKS = 1 << 16 };

/* ---- Pressing one link ---- */

/* Whether neither side is a circle or a sphere. */
ALWAYS_INLINE bool link_is_flat(const Pusher *pusher, const Link *link) {
    return !((pusher->rows->traits[link->row[0]] | pusher->rows->traits[link->row[1]]) &
             TRAIT_ROUND);
}

ALWAYS_INLINE void link_mark_settled(Pusher *pusher, Link *link) {
    pusher->unsettled -= !(link->flags & LINK_SETTLED);
    link->flags |= LINK_SETTLED;
}

/* Where one side is flush with the other: exactly, on a face along an axis. */
ALWAYS_INLINE Vec3 link_flush_place(const Pusher *pusher, const Link *link, uint32_t side,
                                    float depth) {
    const Rows *rows = pusher->rows;
    const uint32_t own = link->row[side], other = link->row[1 - side];
    const Vec3 normal = link_normal(link, side), position = rows->position[own];
    const BodyPiece *pieces = link_pieces(pusher->world, link);
    if (pieces)
        return plane_between(pieces[side].convex, pieces[1 - side].convex, rows->position[other],
                             normal, position)
            .anchor;
    const Aabb zone =
        zone_of(row_bounds(pusher->world, rows, other), row_extent(pusher->world, rows, own));
    const Plane face = {normal, normal.x + normal.y + normal.z > 0 ? zone.max : zone.min};
    return plane_snap(face, vec3_along(position, normal, depth));
}

/* Round bodies move each other by a radius at most, or a pressed crowd would leap. */
static void keep_within_radius(const Pusher *pusher, const Link *link, uint32_t side, Vec3 *to) {
    const uint32_t row = link->row[side];
    const BodyPiece *pieces = link_pieces(pusher->world, link);
    const float radius =
        pieces ? pieces[side].convex->radius : row_radius(pusher->world, pusher->rows, row);
    const Vec3 anchor = pusher->anchors[row], move = vec3_sub(*to, anchor);
    const float most = maxf(radius, vec3_length(vec3_sub(pusher->rows->position[row], anchor)));
    const float length = vec3_length(move);
    if (length > most) *to = vec3_along(anchor, move, most / length);
}

/* Returns how far along its normal the side went. */
ALWAYS_INLINE float link_move(Pusher *pusher, const Link *link, const Overlap *overlap,
                              uint32_t side, Vec3 to, bool shared) {
    Rows *rows = pusher->rows;
    const uint32_t row = link->row[side];
    const Vec3 from = rows->position[row];
    if (overlap->round) {
        Vec3 kept = to;
        keep_within_radius(pusher, link, side, &kept);
        to = kept;
    }
    dynamic_push(&pusher->shortcuts, row, to);
    const Vec3 move = vec3_sub(rows->position[row], from);
    if (vec3_largest(vec3_abs(move)) > (shared ? SLIGHT_SHARE : 1) * link->tolerance)
        row_unsettle(pusher, row);
    return vec3_dot(move, link_normal(link, side));
}

/* Moves them apart, with `share` of it for row[0]. A side is `blocked` if a vote holds it. */
ALWAYS_INLINE void link_press(Pusher *pusher, Link *link, const Overlap *overlap, float share,
                              const bool blocked[2]) {
    Rows *rows = pusher->rows;
    const uint32_t a = link->row[0], b = link->row[1];
    if (overlap->depth <= link->tolerance &&
        (overlap->depth <= 0 ||
         vec3_dot(vec3_sub(rows->velocity[b], rows->velocity[a]), link->normal) <= 0)) {
        link_mark_settled(pusher, link);
        return;
    }
    const bool whole = blocked[0] != blocked[1];
    Vec3 rubs[2] = {VEC3_ZERO, VEC3_ZERO};
    bool rubbed = false;
    if (!(link->flags & (whole ? LINK_STOPPED : LINK_STOPPED | LINK_SHARED))) {
        Clash clash = link_clash(pusher->world, link, overlap->depth, share);
        const float height = vec3_dot(link->normal, pusher->world->up);
        clash.held[0] = blocked[1] || (height > 0 && (rows->state[b] & STATE_GROUNDED));
        clash.held[1] = blocked[0] || (height < 0 && (rows->state[a] & STATE_GROUNDED));
        rubbed = clash_settle(pusher->world, &clash, rubs);
        link->flags |= whole ? LINK_STOPPED : LINK_SHARED;
    }
    /* The side that moves last takes whatever is left, so the two end flush. */
    const uint32_t last = whole && blocked[1] ? 0 : 1, first = 1 - last;
    float left = overlap->depth;
    if (!whole || rubbed) {
        const Vec3 place = vec3_add(rows->position[link->row[first]], rubs[first]);
        left -= link_move(pusher, link, overlap, first,
                          vec3_along(place, link->normal, whole ? 0 : share * left), !whole);
    }
    const Vec3 flush = link_flush_place(pusher, link, last, left);
    left -= link_move(pusher, link, overlap, last, rubbed ? vec3_add(flush, rubs[last]) : flush,
                      !whole);
    if (left <= link->tolerance) link_mark_settled(pusher, link);
    if (link_is_flat(pusher, link)) {
        pusher->shoved = true;
        rows->votes[link->row[last]] |= VOTES_SHOVED;
        rows->votes[link->row[first]] |= whole ? 0 : VOTES_SHOVED;
    }
}

/* Measures a link, and finds which of its sides a vote holds. False if it has nothing to press;
 * then it is settled, unless it must wait. */
ALWAYS_INLINE bool link_examine(Pusher *pusher, Link *link, Overlap *overlap, bool blocked[2]) {
    if (!link_measure(pusher, link, overlap)) {
        if (!overlap->waits) link_mark_settled(pusher, link);
        return false;
    }
    rows_blocked(pusher->rows, link->row, overlap->way, blocked);
    return true;
}

/* ---- Spreading votes ---- */

typedef struct Ballot {
    Pusher *pusher;
    uint32_t directions; /* the votes being spread */
    uint32_t head, waiting;
} Ballot;

ALWAYS_INLINE void ballot_enqueue(Ballot *ballot, uint32_t row) {
    Rows *rows = ballot->pusher->rows;
    if (rows->votes[row] & VOTES_QUEUED) return;
    rows->votes[row] |= VOTES_QUEUED;
    const uint32_t at = ballot->head + ballot->waiting++;
    ballot->pusher->queue[at < rows->count ? at : at - rows->count] = row;
}

ALWAYS_INLINE uint32_t ballot_dequeue(Ballot *ballot) {
    Rows *rows = ballot->pusher->rows;
    const uint32_t row = ballot->pusher->queue[ballot->head++];
    if (ballot->head == rows->count) ballot->head = 0;
    ballot->waiting--;
    rows->votes[row] &= (uint8_t)~VOTES_QUEUED;
    return row;
}

/* Whether one side of a link has a vote that it might pass to the other. */
ALWAYS_INLINE bool ballot_may_pass(const Ballot *ballot, const Link *link, uint32_t voter) {
    return ballot->pusher->rows->votes[link->row[voter]] & link->ways[1 - voter] &
           ballot->directions;
}

ALWAYS_INLINE void ballot_pass_on(Ballot *ballot, Link *link, uint32_t voter) {
    Pusher *pusher = ballot->pusher;
    Rows *rows = pusher->rows;
    const uint32_t side = 1 - voter, row = link->row[side];
    Overlap overlap;
    bool blocked[2];
    if (!link_examine(pusher, link, &overlap, blocked)) return;
    const uint32_t vote = side == 0 ? overlap.way : votes_opposite(overlap.way);
    if (!blocked[voter] || blocked[side] || !(vote & ballot->directions)) return;

    const uint32_t before = rows->votes[row] & VOTES_ALL;
    link_press(pusher, link, &overlap, side == 0 ? 1 : 0, blocked);
    /* Between round bodies a vote passes only in a straight line. Obliquely, it makes a crowd leap.
     */
    if (!overlap.round || vec3_largest(vec3_abs(link->normal)) > FLUSH_COS)
        rows->votes[row] |= (uint8_t)vote;
    const bool news = overlap.depth > link->tolerance || (rows->votes[row] & VOTES_ALL) != before;
    if (news && (rows->votes[row] & ballot->directions)) ballot_enqueue(ballot, row);
}

static void spread_votes(Pusher *pusher, uint32_t directions) {
    Ballot ballot = {pusher, directions, 0, 0};
    if (!(directions & pusher->ways)) return;
    for (const Link *link = pusher->links;
         pusher->unsettled > 0 && link < pusher->links + pusher->link_count; link++) {
        if (link->flags & LINK_SETTLED) continue;
        if (ballot_may_pass(&ballot, link, 0)) ballot_enqueue(&ballot, link->row[0]);
        if (ballot_may_pass(&ballot, link, 1)) ballot_enqueue(&ballot, link->row[1]);
    }
    for (uint32_t visits = VISITS_A_ROW * pusher->rows->count; ballot.waiting > 0;) {
        const uint32_t row = ballot_dequeue(&ballot);
        if (visits == 0) continue;
        visits--;
        for (uint32_t at = pusher->first_link[row]; at != NONE;) {
            Link *link = &pusher->links[at];
            const uint32_t voter = link->row[1] == row;
            at = link->next[voter];
            if (ballot_may_pass(&ballot, link, voter)) ballot_pass_on(&ballot, link, voter);
        }
    }
}

/* Upward votes go first: a body is lifted out of its floor before anything beside it counts. */
static void vote(Pusher *pusher) {
    const uint32_t upward = votes_of(pusher->world->up);
    if (upward) spread_votes(pusher, upward);
    spread_votes(pusher, VOTES_ALL & ~upward);
}

/* ---- Sharing ---- */

static void share_link(Pusher *pusher, Link *link) {
    Overlap overlap;
    bool blocked[2];
    if (!link_examine(pusher, link, &overlap, blocked)) return;
    if (blocked[0] && blocked[1] &&
        (overlap.depth <= link->tolerance || (!overlap.round && link_is_crushed(pusher, link)))) {
        link_mark_settled(pusher, link);
        return;
    }
    float share = share_by_mass(pusher->world, link->row[0], link->row[1]);
    if (blocked[0] != blocked[1]) share = blocked[1] ? 1 : 0;
    else if (pusher->later && pusher->looks_left > 0 && !blocked[0] && link_is_flat(pusher, link) &&
             !overlap.round && overlap.depth > link->tolerance &&
             vec3_largest(vec3_abs(link->normal)) == 1)
        share = trains_part(pusher, link, &overlap);
    link_press(pusher, link, &overlap, share, blocked);
}

void links_settle(Pusher *pusher) {
    pusher->looks_left = (int64_t)LOOKS_A_ROW * pusher->rows->count + LEAST_LOOKS;
    for (uint32_t round = 0; round < MOST_ROUNDS && pusher->unsettled > 0; round++) {
        vote(pusher);
        for (Link *link = pusher->links;
             pusher->unsettled > 0 && link < pusher->links + pusher->link_count; link++)
            if (!(link->flags & LINK_SETTLED)) share_link(pusher, link);
        pusher->later = true;
    }
    vote(pusher); /* the immovable side has the last word */
}
