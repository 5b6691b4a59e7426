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

/* The budget for following a row's links to others. It is ample for any heap, and keeps thousands
 * of bodies on one spot from costing the cube of their number. */
enum { LOOKS_A_ROW = 256, LEAST_LOOKS = 1 << 16 };

/* ---- Pressing one link ---- */

ALWAYS_INLINE void link_mark_settled(Pusher *pusher, const Link *link) {
    pusher->unsettled[link - pusher->links] = 0;
}

/* The first from `at` on, or the count of links. */
ALWAYS_INLINE uint32_t links_next_unsettled(const uint8_t *unsettled, uint32_t at, uint32_t count) {
    if (at >= count || unsettled[at]) return at;
    const uint8_t *found = memchr(unsettled + at, 1, count - at);
    return found ? (uint32_t)(found - unsettled) : count;
}

/* Where one side is flush with the other: exactly, on a face along an axis. */
ALWAYS_INLINE Vec3 link_flush_place(const Pusher *pusher, const Link *link, const Overlap *overlap,
                                    uint32_t side, float depth) {
    const Rows *rows = pusher->rows;
    const uint32_t own = link->row[side], other = link->row[1 - side];
    const Vec3 normal = overlap_normal(overlap, side), position = rows->position[own];
    const LinkPieces *pieces = link_pieces(pusher->world, link);
    if (pieces)
        return plane_between(pieces->of[side].convex, pieces->of[1 - side].convex,
                             rows->position[other], normal, position)
            .anchor;
    const Aabb zone = rows_zone(pusher->world, own, other, false);
    const Plane face = {normal, normal.x + normal.y + normal.z > 0 ? zone.max : zone.min};
    return plane_snap(face, vec3_along(position, normal, depth));
}

/* Round bodies move each other by a radius at most, or a pressed crowd would leap. */
static void keep_within_radius(const Pusher *pusher, const Link *link, uint32_t side, Vec3 *to) {
    const uint32_t row = link->row[side];
    const LinkPieces *pieces = link_pieces(pusher->world, link);
    const float radius =
        pieces ? pieces->of[side].convex->radius : row_radius(pusher->world, pusher->rows, row);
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
    if (vec3_largest(vec3_abs(move)) > link->tolerance + (shared ? pusher->slight : 0))
        row_unsettle(pusher, row);
    return vec3_dot(move, overlap_normal(overlap, side));
}

/* Moves them apart, with `share` of it for row[0]. A side is `blocked` if a vote holds it. */
static void link_press(Pusher *pusher, Link *link, const Overlap *overlap, float share,
                       const bool blocked[2]) {
    Rows *rows = pusher->rows;
    const uint32_t a = link->row[0], b = link->row[1];
    if (overlap->depth <= link->tolerance &&
        (overlap->depth <= 0 ||
         vec3_dot(vec3_sub(rows->velocity[b], rows->velocity[a]), overlap->normal) <= 0)) {
        link_mark_settled(pusher, link);
        return;
    }
    const bool whole = blocked[0] != blocked[1];
    Vec3 rubs[2] = {VEC3_ZERO, VEC3_ZERO};
    bool rubbed = false;
    if (!(link->flags & (whole ? LINK_STOPPED : LINK_STOPPED | LINK_SHARED))) {
        Clash clash = link_clash(pusher->world, link, overlap, share);
        const float height = vec3_dot(overlap->normal, pusher->world->up);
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
                          vec3_along(place, overlap->normal, whole ? 0 : share * left), !whole);
    }
    const Vec3 flush = link_flush_place(pusher, link, overlap, last, left);
    left -= link_move(pusher, link, overlap, last, rubbed ? vec3_add(flush, rubs[last]) : flush,
                      !whole);
    if (left <= link->tolerance) link_mark_settled(pusher, link);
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

/* It has its own pointers, which the compiler would otherwise read again after each byte's store.
 */
typedef struct Ballot {
    Pusher *pusher;
    Link *links;
    uint8_t *votes, *unsettled;
    uint32_t *queue;
    uint32_t row_count;
    uint32_t directions; /* the votes being spread */
    uint32_t head, waiting;
} Ballot;

ALWAYS_INLINE void ballot_enqueue(Ballot *ballot, uint32_t row) {
    if (ballot->votes[row] & VOTES_QUEUED) return;
    ballot->votes[row] |= VOTES_QUEUED;
    const uint32_t at = ballot->head + ballot->waiting++;
    ballot->queue[at < ballot->row_count ? at : at - ballot->row_count] = row;
}

ALWAYS_INLINE uint32_t ballot_dequeue(Ballot *ballot) {
    const uint32_t row = ballot->queue[ballot->head++];
    if (ballot->head == ballot->row_count) ballot->head = 0;
    ballot->waiting--;
    return row;
}

/* A body that rests across two others is lifted by one of them, but is in contact with both. */
static void link_note_rest(Pusher *pusher, Link *link, uint32_t side) {
    const uint32_t row = link->row[side];
    Overlap overlap;
    if ((link->flags & (LINK_SHARED | LINK_STOPPED)) || !link_measure(pusher, link, &overlap))
        return;
    overlap.depth = vec3_dot(vec3_sub(pusher->rows->position[row], pusher->anchors[row]),
                             overlap_normal(&overlap, side));
    if (overlap.depth > link->tolerance) link_note(pusher->world, link, &overlap);
}

/* Presses a link if its voter blocks it. Returns whether the other row has news for its neighbours.
 */
static bool vote_through_any(Pusher *pusher, Link *link, uint32_t voter, uint32_t directions) {
    Rows *rows = pusher->rows;
    const uint32_t side = 1 - voter, row = link->row[side];
    Overlap overlap;
    bool blocked[2];
    if (!link_examine(pusher, link, &overlap, blocked)) return false;
    const uint32_t vote = overlap_way(&overlap, side);
    if (!blocked[voter] || blocked[side] || !(vote & directions)) return false;

    const uint32_t before = rows->votes[row] & VOTES_ALL;
    link_press(pusher, link, &overlap, side == 0 ? 1 : 0, blocked);
    if (rows->traits[row] & BODY_EVENTS) link_note_rest(pusher, link, side);
    /* Between round bodies a vote passes only in a straight line. Obliquely, it makes a crowd leap.
     */
    if (!overlap.round || vec3_largest(vec3_abs(overlap.normal)) > FLUSH_COS)
        rows->votes[row] |= (uint8_t)vote;
    return overlap.depth > link->tolerance || (rows->votes[row] & VOTES_ALL) != before;
}

/* The touch of a LINK_SQUARE link whose `side` takes the whole correction. */
ALWAYS_INLINE void square_touch(Pusher *pusher, const Link *link, uint32_t side, uint32_t vote,
                                float depth) {
    World *world = pusher->world;
    Rows *rows = &world->dynamic;
    const uint32_t row = link->row[side], holder = link->row[1 - side];
    const Clash clash = {{row, holder}, NULL, vote_normal(vote), depth, 1, {true, false}};
    if (rows->traits[row] & BODY_EVENTS) clash_list(world, &clash, pusher->touches);
    clash_bear(world, &clash, 0);
    if ((votes_opposite(vote) & pusher->couples.upward) && (rows->state[row] & STATE_GROUNDED))
        clash_bear(world, &clash, 1);
    float *speed = (float *)&rows->velocity[row] + vote_index(vote) / 2;
    const float sign = vote_component(vote, clash.normal), into = -sign * *speed;
    *speed +=
        sign * closing_loss(1, into + sign * vote_component(vote, rows->velocity[holder]), into);
}

/* As link_note_rest(). */
ALWAYS_INLINE void square_note_rest(const Pusher *pusher, const Link *link, uint32_t side,
                                    uint32_t vote) {
    const uint32_t row = link->row[side];
    const Vec3 normal = vote_normal(vote),
               lift = vec3_sub(pusher->rows->position[row], pusher->anchors[row]);
    const Clash clash = {{row, link->row[1 - side]},
                         NULL,
                         normal,
                         .depth = vote_component(vote, lift) * vote_component(vote, normal)};
    if (!(link->flags & (LINK_SHARED | LINK_STOPPED)) && clash.depth > link->tolerance)
        clash_list(pusher->world, &clash, pusher->touches);
}

/* As vote_through_any(), with all that is known of a LINK_SQUARE link left out, since stacks spend
 * their time here. `vote` is the link's way for the row that is not the voter. */
ALWAYS_INLINE bool vote_through_square(Ballot *ballot, uint32_t at, uint32_t voter, uint32_t vote) {
    Pusher *pusher = ballot->pusher;
    Link *link = &ballot->links[at];
    const uint32_t side = 1 - voter, row = link->row[side], before = ballot->votes[row];
    const Facing facing = zone_facing(rows_zone(pusher->world, row, link->row[voter], true),
                                      pusher->rows->position[row], vote, link->tolerance);
    if (!facing.touches) {
        ballot->unsettled[at] = 0;
        return false;
    }
    if (before & votes_opposite(vote)) return false;
    if (facing.depth <= 0) {
        ballot->unsettled[at] = 0;
        ballot->votes[row] = (uint8_t)(before | vote);
        if (pusher->rows->traits[row] & BODY_EVENTS) square_note_rest(pusher, link, side, vote);
        return !(before & vote);
    }
    if (facing.depth <= link->tolerance)
        return vote_through_any(pusher, link, voter, ballot->directions);

    if (!(link->flags & LINK_STOPPED)) square_touch(pusher, link, side, vote, facing.depth);
    link->flags |= LINK_STOPPED;
    const Vec3 *position = &pusher->rows->position[row];
    dynamic_push(&pusher->shortcuts, row, vec3_with(*position, vote_index(vote) / 2, facing.flush));
    const bool flush = vote_component(vote, *position) == facing.flush;
    ballot->unsettled[at] = !flush;
    if (!flush) row_unsettle(pusher, row); /* it may have gone astray, into anything */
    ballot->votes[row] |= (uint8_t)(vote | VOTES_MOVED);
    return true;
}

ALWAYS_INLINE bool vote_through(Ballot *ballot, uint32_t at, uint32_t voter) {
    Link *link = &ballot->links[at];
    switch ((link->flags & LINK_SQUARE) ? link->ways[1 - voter] : 0) {
    case 1: return vote_through_square(ballot, at, voter, 1);
    case 2: return vote_through_square(ballot, at, voter, 2);
    case 4: return vote_through_square(ballot, at, voter, 4);
    case 8: return vote_through_square(ballot, at, voter, 8);
    case 16: return vote_through_square(ballot, at, voter, 16);
    case 32: return vote_through_square(ballot, at, voter, 32);
    default: return vote_through_any(ballot->pusher, link, voter, ballot->directions);
    }
}

/* Passes a row's votes along its links, unless it is only leaving the queue. */
ALWAYS_INLINE void ballot_visit(Ballot *ballot, uint32_t row, bool passes) {
    const uint32_t held = ballot->votes[row];
    const uint32_t moved = (held & VOTES_MOVED) != 0, spread = held & ballot->directions;
    const uint32_t only_vote = (spread & (spread - 1)) ? 0 : spread;
    ballot->votes[row] = held & VOTES_ALL;
    for (uint32_t at = ballot->pusher->first_link[row], next; at != NONE; at = next) {
        const Link *link = &ballot->links[at];
        const uint32_t voter = link->row[1] == row, other = link->row[1 - voter];
        next = link->next[voter];
        /* If it has just one of these votes, it can only have moved away from what gave it that. */
        ballot->unsettled[at] |= (uint8_t)(moved & (link->ways[voter] != only_vote));
        if (passes && (spread & link->ways[1 - voter]) && vote_through(ballot, at, voter) &&
            (ballot->votes[other] & ballot->directions))
            ballot_enqueue(ballot, other);
    }
}

static void spread_votes(Pusher *pusher, uint32_t directions) {
    if (!(directions & pusher->ways)) return;
    Ballot ballot = {pusher,
                     pusher->links,
                     pusher->rows->votes,
                     pusher->unsettled,
                     pusher->queue,
                     pusher->rows->count,
                     directions,
                     0,
                     0};
    const uint32_t count = pusher->link_count;
    for (uint32_t at = 0; (at = links_next_unsettled(ballot.unsettled, at, count)) < count; at++) {
        const Link *link = &ballot.links[at];
        if (ballot.votes[link->row[0]] & link->ways[1] & directions)
            ballot_enqueue(&ballot, link->row[0]);
        if (ballot.votes[link->row[1]] & link->ways[0] & directions)
            ballot_enqueue(&ballot, link->row[1]);
    }
    for (uint32_t visits = 0; ballot.waiting > 0; visits++)
        ballot_visit(&ballot, ballot_dequeue(&ballot), visits < VISITS_A_ROW * ballot.row_count);
}

/* Upward votes go first: a body is lifted out of its floor before anything beside it counts. */
static void vote(Pusher *pusher) {
    const uint32_t upward = pusher->couples.upward;
    if (upward) spread_votes(pusher, upward);
    spread_votes(pusher, VOTES_ALL & ~upward);
    contacts_note_rows(pusher->world, pusher->touches);
}

/* ---- Sharing ---- */

static void share_link(Pusher *pusher, Link *link) {
    Overlap overlap;
    bool blocked[2];
    if (!link_examine(pusher, link, &overlap, blocked)) return;
    if ((link->flags & LINK_SHARED) && blocked[0] == blocked[1] &&
        overlap.depth <= link->tolerance + pusher->slight) {
        link_mark_settled(pusher, link);
        return;
    }
    if (blocked[0] && blocked[1] &&
        (overlap.depth <= link->tolerance ||
         (!overlap.round && link_is_crushed(pusher, link, &overlap)))) {
        link_mark_settled(pusher, link);
        return;
    }
    float share = share_by_mass(pusher->world, link->row[0], link->row[1]);
    if (blocked[0] != blocked[1]) share = blocked[1] ? 1 : 0;
    else if ((pusher->later || (link->flags & LINK_SHARED)) && pusher->looks_left > 0 &&
             !blocked[0] && !overlap.round && overlap.depth > link->tolerance &&
             vec3_largest(vec3_abs(overlap.normal)) == 1)
        share = trains_part(pusher, link, &overlap);
    link_press(pusher, link, &overlap, share, blocked);
}

void links_settle(Pusher *pusher) {
    const uint32_t count = pusher->link_count;
    pusher->looks_left = (int64_t)LOOKS_A_ROW * pusher->rows->count + LEAST_LOOKS;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        if (links_next_unsettled(pusher->unsettled, 0, count) == count) return;
        vote(pusher);
        for (uint32_t at = 0; (at = links_next_unsettled(pusher->unsettled, at, count)) < count;
             at++)
            share_link(pusher, &pusher->links[at]);
        pusher->later = true;
    }
    vote(pusher); /* the immovable side has the last word */
}
