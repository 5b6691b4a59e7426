/* Sharing a correction between whole rows of boxes. Pair by pair, a push only seeps down a row, and
 * a long row pushed hard would fold up. So what lies flush behind each side of a link moves with
 * it, and the two trains share by their whole masses. */
#include "world/push.h"

enum { LONGEST_TRAIN = 64 };

typedef struct Train {
    uint32_t rows[LONGEST_TRAIN];
    uint32_t count;
    float mass;
} Train;

static void train_add(Pusher *pusher, Train *train, uint32_t row) {
    pusher->rows->votes[row] |= VOTES_QUEUED;
    train->rows[train->count++] = row;
    train->mass += tuning_at(pusher->world, pusher->rows->tuning[row])->mass;
}

/* Whether a link's `side` pushes the other when it moves with this vote. If so they are in contact,
 * though they move as one: notes that, as `depth` deep. */
static bool link_couples(Pusher *pusher, Link *link, uint32_t side, uint32_t vote, float depth) {
    Overlap overlap;
    if (!(link->ways[1 - side] & vote) || !link_measure(pusher, link, &overlap) || overlap.round ||
        overlap_way(&overlap, 1 - side) != vote)
        return false;
    overlap.depth = depth;
    if (!(link->flags & (LINK_SHARED | LINK_STOPPED))) link_note(pusher->world, link, &overlap);
    return true;
}

/* Adds all that its rows would push if they moved with this vote. */
static void train_couple(Pusher *pusher, Train *train, uint32_t vote, float depth) {
    for (uint32_t i = 0; i < train->count; i++) {
        const uint32_t row = train->rows[i];
        for (uint32_t at = pusher->first_link[row];
             at != NONE && train->count < LONGEST_TRAIN && pusher->looks_left-- > 0;) {
            Link *link = &pusher->links[at];
            const uint32_t side = link->row[1] == row, other = link->row[1 - side];
            if (link_couples(pusher, link, side, vote, depth) &&
                !(pusher->rows->votes[other] & VOTES_QUEUED))
                train_add(pusher, train, other);
            at = link->next[side];
        }
    }
}

float trains_part(Pusher *pusher, const Link *link, const Overlap *overlap) {
    const Vec3 normal = overlap->normal;
    Train trains[2];
    for (uint32_t side = 0; side < 2; side++) {
        trains[side].count = 0;
        trains[side].mass = 0;
        train_add(pusher, &trains[side], link->row[side]);
    }
    for (uint32_t side = 0; side < 2; side++)
        train_couple(pusher, &trains[side], overlap_way(overlap, side), overlap->depth);

    const float share = trains[1].mass / (trains[0].mass + trains[1].mass);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t i = 0; i < trains[side].count; i++) {
            const uint32_t row = trains[side].rows[i];
            pusher->rows->votes[row] &= (uint8_t)~VOTES_QUEUED;
            if (i == 0) continue;
            const float distance = (side == 0 ? share : share - 1) * overlap->depth;
            dynamic_push(&pusher->shortcuts, row,
                         vec3_along(pusher->rows->position[row], normal, distance));
            row_unsettle(pusher, row);
        }
    return share;
}
