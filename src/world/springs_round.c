/* Round springs. A pass measures them all and only then moves them, so it does not depend on their
 * order, which changes from step to step: a pressed crowd overlaps, but keeps still. The more
 * others a pair is among, the softer it is, or they would overshoot. */
#include "world/springs.h"

/* They get few, since a pressed crowd always takes all that it is given. */
enum { MOST_ROUND_PASSES = 8 };

/* A crowd that needs this many passes is pressed, and its bodies slide round each other. */
enum { FIRST_TURNED_PASS = 3 };

/* A round spring corrects this much of its depth over its degree, and at most all of it. Above 5.5,
 * heaps of balls grow restless. */
#define ROUND_STIFFNESS 5.2f

/* Passes go on while the mean depth of round springs is above this share of their radii. */
#define CALM_SHARE 0.04f

/* In a knot, a body gives way this much as far to one that is right above it. */
#define HOLDING_SHARE 0.7f

/* Sums go by groups of MAX_LANES on every path, since their order rounds. */
ALWAYS_INLINE float lanes_total(const float each[MAX_LANES]) {
    return ((each[0] + each[1]) + (each[2] + each[3])) +
           ((each[4] + each[5]) + (each[6] + each[7]));
}

#define LANES_TEMPLATE "world/springs_round_kernel.h"
#include "base/lanes_each.h"

void round_springs_count(const Pusher *pusher) {
    uint32_t *degrees = pusher->degrees;
    const Springs round = springs_of_kind(pusher->world, SPRINGS_ROUND);
    for (const SpringBatch *batch = round.first; batch < round.end; batch++) {
        const size_t count = batch->count;
        LANES_UNROLL
        for (size_t at = 0; at < count; at++) {
            degrees[batch->row[0][at]]++;
            degrees[batch->row[1][at]]++;
        }
    }
}

/* ---- Touches that are not free and plain ---- */

/* Finds whether one holds the other: by a vote, or by standing under it. */
static void clash_find_holds(const World *world, Clash *clash) {
    const Rows *rows = &world->dynamic;
    const float height = vec3_dot(clash->normal, world->up);
    const uint32_t upper = height < 0;
    bool blocked[2];
    rows_blocked(rows, clash->row, votes_of(clash->normal), blocked);
    clash->held[0] = blocked[1];
    clash->held[1] = blocked[0];
    clash->held[upper] |=
        (rows->state[clash->row[1 - upper]] & (STATE_GROUNDED | STATE_WAS_GROUNDED)) &&
        fabsf(height) >= tuning_at(world, rows->tuning[clash->row[upper]])->ground_cos;
    const float shares[] = {clash->share, 1, 0, clash->share};
    clash->share = shares[clash->held[0] + 2 * clash->held[1]];
}

/* In a knot, the lower of two gives way less, and stops falling if it holds the other up. So a heap
 * keeps its height. Returns row[0]'s share, given that by mass. */
static float knot_bear(World *world, const Clash *clash, float share) {
    const float height = vec3_dot(clash->normal, world->up);
    const uint32_t upper = height < 0;
    Vec3 *velocity = &world->dynamic.velocity[clash->row[1 - upper]];
    const float rise = vec3_dot(*velocity, world->up);
    if (clash->held[upper] && clash->depth > 0 && height != 0 && rise < 0)
        *velocity = vec3_along(*velocity, world->up, -rise);
    const float give = 1 - (1 - HOLDING_SHARE) * fabsf(height);
    return height > 0 ? 1 - give * (1 - share) : give * share;
}

/* For two that have one centre, and so no normal yet. */
static void spring_aim(const Rows *rows, SpringBatch *batch, uint32_t at) {
    const uint32_t a = batch->row[0][at], b = batch->row[1][at];
    const Turn way = parting_direction(a, b);
    const Vec3 between = vec3_sub(rows->position[a], rows->position[b]);
    batch->normal[0][at] = way.cos;
    batch->normal[1][at] = way.sin;
    batch->rest[at] += way.cos * between.x + way.sin * between.y;
}

static void spring_touch_fully(const Pusher *pusher, SpringBatch *batch, uint32_t at) {
    World *world = pusher->world;
    Rows *rows = pusher->rows;
    if (vec3_is_zero(spring_clash(batch, at).normal)) spring_aim(rows, batch, at);
    Clash clash = spring_clash(batch, at);
    const uint32_t a = clash.row[0], b = clash.row[1];
    batch->deepest[at] = ENDLESS;
    if (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash))) {
        batch->rest[at] = -ENDLESS;
        batch->push[at] = 0;
        return;
    }
    clash_find_holds(world, &clash);
    const bool knotted = pair_degree(pusher, a, b) >= DEGREE_KNOTTED;
    batch->share[at] = knotted ? knot_bear(world, &clash, batch->share[at]) : clash.share;

    Vec3 rubs[2];
    if (clash.depth <= tolerance_at(world, rows->position[a]) || !clash_settle(world, &clash, rubs))
        return;
    rows->position[a] = vec3_add(rows->position[a], rubs[0]);
    rows->position[b] = vec3_add(rows->position[b], rubs[1]);
}

/* ---- Easing ---- */

uint32_t round_springs_start(const Pusher *pusher, Springs round) {
    uint32_t total = 0;
    for (SpringBatch *batch = round.first; batch < round.end; batch++) {
        uint32_t others[SPRING_BATCH];
        const uint32_t count =
            LANES_PICK(pusher->world->simd, springs_begin)(pusher, batch, others);
        springs_share_by_mass(pusher, batch);
        for (uint32_t i = 0; i < count; i++) spring_touch_fully(pusher, batch, others[i]);
        total += batch->count;
    }
    return total;
}

bool round_springs_pass(const Pusher *pusher, Springs round, uint32_t pass) {
    const shove_simd path = pusher->world->simd;
    float excess = 0;
    for (SpringBatch *batch = round.first; batch < round.end; batch++) {
        if (pass >= FIRST_TURNED_PASS) LANES_PICK(path, springs_turn_all)(&pusher->couples, batch);
        excess += LANES_PICK(path, springs_measure)(batch, pusher->rows->position) - batch->calm;
    }
    springs_push_all(pusher, round);
    return excess <= 0 || pass + 1 == MOST_ROUND_PASSES;
}
