#include "world/springs.h"

/* Round springs get fewer, since a pressed crowd of them always takes all that it is given. */
enum { MOST_PASSES = 12, MOST_ROUND_PASSES = 8 };

/* A crowd that needs this many passes is pressed, and its bodies slide round each other. */
enum { FIRST_TURNED_PASS = 3 };

/* A round spring corrects this much of its depth over its degree, and at most all of it. Above 5.5,
 * heaps of balls grow restless. */
#define ROUND_STIFFNESS 5.2f

/* Passes go on while the mean depth of round springs is above this share of their radii. */
#define CALM_SHARE 0.04f

/* In a knot, a body gives way this much as far to one that is right above it. */
#define HOLDING_SHARE 0.7f

/* A hasty push goes too far by this share of the slack: so little that the broadphase still finds
 * the pair in the next step. */
#define HASTE_SHARE 0.25f

/* A flat spring overshoots only with others on the same side of one of its bodies. So for these, a
 * row's degree becomes six counts, one for each side. */
enum { SIDE_BITS = 4, SIDE_FULL = (1 << SIDE_BITS) - 1 };

ALWAYS_INLINE float lanes_total(const float each[MAX_LANES]) {
    return ((each[0] + each[1]) + (each[2] + each[3])) +
           ((each[4] + each[5]) + (each[6] + each[7]));
}

ALWAYS_INLINE Clash spring_clash(const SpringBatch *batch, size_t at) {
    return (Clash){{batch->row[0][at], batch->row[1][at]},
                   NULL,
                   {batch->normal[0][at], batch->normal[1][at], batch->normal[2][at]},
                   batch->deepest[at],
                   batch->share[at],
                   {false, false}};
}

ALWAYS_INLINE void spring_stop(const SpringBatch *batch, size_t at, bool planar, Vec3 *velocity) {
    const Clash clash = spring_clash(batch, at);
    float losses[2];
    clash_stop(velocity, &clash, planar, losses);
}

/* Neighbours in the list often share a body, and would wait for each other. So it goes by turns. */
ALWAYS_INLINE void springs_stop_with(const SpringBatch *batch, const uint32_t *places, size_t count,
                                     bool planar, Vec3 *velocity) {
    enum { TURNS = 3 };
    for (size_t turn = 0; turn < TURNS; turn++)
        for (size_t i = turn; i < count; i += TURNS)
            spring_stop(batch, places[i], planar, velocity);
}

#define LANES_TEMPLATE "world/springs_kernel.h"
#include "base/lanes_each.h"

/* ---- Batches ---- */

static SpringBatch *springs_first(const World *world) {
    return world->scratch[SCRATCH_SPRINGS].data;
}

static uint32_t springs_batch_count(const World *world) {
    return BUFFER_COUNT(&world->scratch[SCRATCH_SPRINGS], SpringBatch);
}

void springs_clear(const Pusher *pusher) {
    pusher->world->scratch[SCRATCH_SPRINGS].size = 0;
    LANES_PICK(pusher->world->simd, degrees_clear)
    (pusher->degrees, pusher->rows->votes, pusher->rows->count);
}

SpringBatch *springs_open(World *world, SpringKind kind) {
    const uint32_t count = springs_batch_count(world);
    SpringBatch *last = count > 0 ? springs_first(world) + count - 1 : NULL;
    const bool suits =
        last && (last->kind == kind || last->count == 0) && last->count <= SPRING_BATCH - MAX_LANES;
    if (!suits) {
        last = WORLD_PUSH(world, &world->scratch[SCRATCH_SPRINGS], SpringBatch);
        if (!last) return NULL;
        last->count = 0;
    }
    last->kind = kind;
    return last;
}

void springs_count(const Pusher *pusher) {
    uint32_t *degrees = pusher->degrees;
    for (uint32_t i = 0; i < springs_batch_count(pusher->world); i++) {
        const SpringBatch *batch = springs_first(pusher->world) + i;
        const size_t count = batch->count;
        for (size_t at = 0; at < count; at++) {
            degrees[batch->row[0][at]]++;
            degrees[batch->row[1][at]]++;
        }
    }
}

/* Fills the last group with springs that do nothing. */
static void springs_pad(SpringBatch *batch) {
    for (uint32_t at = batch->count; at < lanes_padded(batch->count); at++) {
        batch->row[0][at] = batch->row[1][at] = 0;
        batch->normal[0][at] = batch->normal[1][at] = batch->normal[2][at] = 0;
        batch->rest[at] = batch->share[at] = batch->stiffness[at] = batch->push[at] =
            batch->deepest[at] = 0;
    }
}

/* ---- Touches: their events, footing and closing speed ---- */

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
    if (clash->held[0] != clash->held[1]) clash->share = clash->held[0] ? 1 : 0;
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

/* Before the passes, those that are free, plain and pressed; after, those that a push has closed.
 * Lists their places, and returns how many they are. */
static uint32_t springs_touch_plainly(const Pusher *pusher, SpringBatch *batch,
                                      uint32_t pressed[SPRING_BATCH]) {
    World *world = pusher->world;
    RowTouches *touches = (pusher->rows->any_traits & BODY_EVENTS) ? pusher->touches : NULL;
    if (touches && touches->count + SPRING_BATCH >= ROW_TOUCHES) contacts_note_rows(world, touches);
    const uint32_t count =
        LANES_PICK(world->simd, springs_list_pressed)(pusher, batch, pressed, touches);
    LANES_PICK(world->simd, springs_stop)
    (batch, pressed, count, pusher->couples.all_discs, pusher->rows->velocity);
    return count;
}

/* A flat spring's link must not take the closing speed a second time. */
static void springs_touch_late(const Pusher *pusher, SpringBatch *batch) {
    uint32_t places[SPRING_BATCH];
    const uint32_t count = springs_touch_plainly(pusher, batch, places);
    for (uint32_t i = 0; batch->kind == SPRINGS_FLAT && i < count; i++)
        link_of(pusher, (Pair){batch->row[0][places[i]], batch->row[1][places[i]]})->flags |=
            LINK_SHARED;
}

/* ---- Starting ---- */

static void springs_share_by_mass(const Pusher *pusher, SpringBatch *batch) {
    for (uint32_t at = 0; at < batch->count; at++)
        batch->share[at] = share_by_mass(pusher->world, batch->row[0][at], batch->row[1][at]);
}

static void springs_start_round(const Pusher *pusher, SpringBatch *batch) {
    uint32_t others[SPRING_BATCH];
    springs_pad(batch);
    const uint32_t count = LANES_PICK(pusher->world->simd, springs_begin)(pusher, batch, others);
    if (!pusher->rows->one_tuning) springs_share_by_mass(pusher, batch);
    for (uint32_t i = 0; i < count; i++) spring_touch_fully(pusher, batch, others[i]);
}

static void springs_start_flat(const Pusher *pusher, SpringBatch *batches, const SpringBatch *end) {
    if (batches < end) memset(pusher->degrees, 0, pusher->rows->count * sizeof *pusher->degrees);
    for (SpringBatch *batch = batches; batch < end; batch++) {
        springs_pad(batch);
        LANES_PICK(pusher->world->simd, springs_count_sides)(batch, pusher->degrees);
    }
    for (SpringBatch *batch = batches; batch < end; batch++) {
        if (!pusher->rows->one_tuning) springs_share_by_mass(pusher, batch);
        LANES_PICK(pusher->world->simd, springs_stiffen)(batch, pusher->degrees);
    }
}

/* ---- The passes. Each returns whether its springs are done. ---- */

static bool springs_pass_round(const Pusher *pusher, SpringBatch *batches, const SpringBatch *end,
                               uint32_t pass) {
    const shove_simd path = pusher->world->simd;
    Vec3 *position = pusher->rows->position;
    float excess = 0;
    for (SpringBatch *batch = batches; pass > 0 && batch < end; batch++) {
        if (pass >= FIRST_TURNED_PASS) LANES_PICK(path, springs_turn)(&pusher->couples, batch);
        excess += LANES_PICK(path, springs_measure)(batch, position) - batch->calm;
    }
    for (const SpringBatch *batch = batches; batch < end; batch++)
        LANES_PICK(path, springs_push)(batch, position);
    return (pass > 0 && excess <= 0) || pass + 1 == MOST_ROUND_PASSES;
}

static bool springs_pass_flat(const Pusher *pusher, SpringBatch *batches, const SpringBatch *end,
                              uint32_t pass) {
    /* The first pass is exact, since it is all that a pair which is alone needs. */
    const float slack = pass == 0 ? 0 : world_slight(pusher->world);
    uint32_t moved = 0;
    for (SpringBatch *batch = batches; batch < end; batch++)
        moved += LANES_PICK(pusher->world->simd, springs_relax)(pusher, batch, slack);
    /* Once few groups of a batch move, the links can finish for less than another pass costs. */
    return moved == 0 || moved < 3 * (size_t)(end - batches - 1);
}

bool springs_ease(const Pusher *pusher) {
    World *world = pusher->world;
    if (springs_batch_count(world) == 0) return false;
    SpringBatch *const round = springs_first(world), *const end =
                                                         round + springs_batch_count(world);
    SpringBatch *flat = round;
    uint32_t pressed = 0;
    for (; flat < end && flat->kind == SPRINGS_ROUND; flat++) {
        springs_start_round(pusher, flat);
        pressed += flat->count;
    }
    springs_start_flat(pusher, flat, end);
    uint32_t places[SPRING_BATCH];
    for (SpringBatch *batch = round; batch < end; batch++)
        pressed += springs_touch_plainly(pusher, batch, places);
    if (pressed == 0) return false;
    contacts_note_rows(world, pusher->touches);

    bool round_calm = false, flat_calm = false;
    for (uint32_t pass = 0; pass < MOST_PASSES && !(round_calm && flat_calm); pass++) {
        const bool round_moves = !round_calm && flat > round;
        round_calm = round_calm || springs_pass_round(pusher, round, flat, pass);
        if (round_moves || !flat_calm) flat_calm = springs_pass_flat(pusher, flat, end, pass);
    }
    for (SpringBatch *batch = round; batch < end; batch++) springs_touch_late(pusher, batch);
    contacts_note_rows(world, pusher->touches);
    return true;
}
