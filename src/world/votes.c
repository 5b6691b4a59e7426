/* Settling the links. Votes spread outwards, breadth first, from the bodies that touch something
 * immovable: a blocked body's neighbour takes the whole correction and is blocked in turn. What no
 * vote reaches is shared by mass. Sharing can press links anew, so the two alternate. */
#include "world/footing.h"
#include "world/push.h"

enum { MOST_ROUNDS = 6 };

/* A round visits a row at most about this often, however the votes chase each other. */
enum { VISITS_A_ROW = 8 };

/* Beside a row's votes. */
enum { VOTES_QUEUED = 0x40 };

/* A vote passes between round bodies only in a straight line: obliquely, it makes a crowd leap. */
#define STRAIGHT_COS 0.999f

typedef struct Ballot {
    Pusher *pusher;
    uint32_t directions; /* the votes being spread */
    bool corners;
    uint32_t head, waiting;
} Ballot;

static void ballot_enqueue(Ballot *ballot, uint32_t row) {
    Rows *rows = ballot->pusher->rows;
    if (rows->votes[row] & VOTES_QUEUED) return;
    rows->votes[row] |= VOTES_QUEUED;
    const uint32_t at = ballot->head + ballot->waiting++;
    ballot->pusher->queue[at < rows->count ? at : at - rows->count] = row;
}

static uint32_t ballot_dequeue(Ballot *ballot) {
    Rows *rows = ballot->pusher->rows;
    const uint32_t row = ballot->pusher->queue[ballot->head++];
    if (ballot->head == rows->count) ballot->head = 0;
    ballot->waiting--;
    rows->votes[row] &= (uint8_t)~VOTES_QUEUED;
    return row;
}

static bool side_is_blocked(const Pusher *pusher, const Link *link, uint32_t side) {
    return votes_block(pusher->rows->votes[link->row[side]], link_normal(link, 1 - side));
}

static bool ballot_reaches(const Ballot *ballot, const Link *link, uint32_t voter) {
    const uint32_t votes = votes_of(link_normal(link, 1 - voter));
    return (votes & ballot->directions) &&
           !(votes & ~(uint32_t)ballot->pusher->rows->votes[link->row[voter]]);
}

static void ballot_pass_on(Ballot *ballot, Link *link, uint32_t voter) {
    Pusher *pusher = ballot->pusher;
    Rows *rows = pusher->rows;
    const uint32_t side = 1 - voter, row = link->row[side];
    Overlap overlap;
    if (((link->flags & LINK_FACED) && !ballot_reaches(ballot, link, voter)) ||
        !link_measure(pusher, link, ballot->corners, &overlap) ||
        !ballot_reaches(ballot, link, voter) || side_is_blocked(pusher, link, side))
        return;

    const Vec3 normal = link_normal(link, side), before = rows->position[row];
    const uint32_t votes_before = rows->votes[row];
    link_press(pusher, link, &overlap, side == 0 ? 1 : 0);
    const bool moved = vec3_dot(vec3_sub(rows->position[row], before), normal) > overlap.tolerance;
    /* Something immovable that stopped the push, or turned it aside, has added a vote of its own.
     */
    if (rows->votes[row] == votes_before) link->flags |= LINK_VOTED;
    else pusher->unsettled = true;
    if (!overlap.round || vec3_largest(vec3_abs(normal)) > STRAIGHT_COS)
        rows->votes[row] |= (uint8_t)votes_of(normal);
    if (moved && vec3_largest(vec3_abs(normal)) < 1) pusher->unsettled = true;
    if ((moved || rows->votes[row] != votes_before) && (rows->votes[row] & ballot->directions))
        ballot_enqueue(ballot, row);
}

static void spread_votes(Pusher *pusher, uint32_t directions, bool corners) {
    const Rows *rows = pusher->rows;
    Ballot ballot = {pusher, directions, corners, 0, 0};
    for (uint32_t row = 0; row < rows->count; row++)
        if ((rows->votes[row] & directions) && pusher->first_link[row] != NONE)
            ballot_enqueue(&ballot, row);
    for (uint32_t visits = VISITS_A_ROW * rows->count; ballot.waiting > 0;) {
        const uint32_t row = ballot_dequeue(&ballot);
        if (visits == 0) continue;
        visits--;
        for (uint32_t at = pusher->first_link[row]; at != NONE;) {
            Link *link = &pusher->links[at];
            const uint32_t voter = link->row[1] == row;
            ballot_pass_on(&ballot, link, voter);
            at = link->next[voter];
        }
    }
}

static void share_link(Pusher *pusher, Link *link, bool corners) {
    Overlap overlap;
    if (!link_measure(pusher, link, corners, &overlap) || overlap.depth <= 0) return;
    const bool a_blocked = side_is_blocked(pusher, link, 0),
               b_blocked = side_is_blocked(pusher, link, 1);
    const bool deep = overlap.depth > overlap.tolerance;
    if (a_blocked && b_blocked && (!deep || (!overlap.round && link_is_crushed(pusher, link))))
        return;
    const float share = a_blocked == b_blocked
                            ? share_by_mass(pusher->world, link->row[0], link->row[1])
                            : (float)b_blocked;
    link_press(pusher, link, &overlap, share);
    pusher->unsettled |= deep;
}

/* Upward votes go first: a body is lifted out of its floor before anything beside it counts. */
static void vote(Pusher *pusher, bool corners) {
    const uint32_t upward = votes_of(pusher->world->up);
    if (upward) spread_votes(pusher, upward, corners);
    spread_votes(pusher, VOTES_ALL & ~upward, corners);
}

void links_settle(Pusher *pusher) {
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        pusher->unsettled = false;
        vote(pusher, round > 0);
        for (Link *link = pusher->links; link < pusher->links + pusher->link_count; link++) {
            if (!(link->flags & LINK_VOTED)) share_link(pusher, link, round > 0);
            link->flags &= ~(uint32_t)LINK_VOTED;
        }
        if (!pusher->unsettled) return;
    }
    vote(pusher, true); /* the immovable side has the last word */
}
