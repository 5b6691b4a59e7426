/* What must hold in any ordinary game, tried on games drawn from seeds.
 *
 * GAMES=n plays n games, goes on after a failure and counts the failures of each property.
 * FIRST_GAME=seed starts from that seed, and alone plays only that game. */
#include "support/game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_GAMES = 64, REST_WINDOW = 60, MOST_REST_WINDOWS = 20, MOST_STALLS = 2, NUDGES = 6 };

#define FLUSH 0.01f  /* the most that a body may be in a wall */
#define SLIGHT 0.05f /* a deeper overlap needs an event */
#define AT_REST 0.1f /* the most that a heap moves in a window */
#define SOFT 1.0f    /* the deepest overlap in a heap */
#define ALIKE 0.01f  /* two plays within this are still the same scene */
#define APART 0.5f   /* and rounding cannot part them by this in one step */
#define NUDGE 0.002f
#define STALL_SPEED 2.5f /* a faster body has stalled if it moves by less than */
#define STALL_SHARE 0.3f /* this share of its speed, and loses none */

typedef enum Property {
    LOCALITY,
    SLEEP,
    REST,
    CRUSH,
    WALLS,
    PAIRED_EVENTS,
    OVERLAP_EVENTS,
    REPLAY,
    ORDER,
    MIRROR,
    PROPERTY_COUNT
} Property;

static const char *const property_names[] = {
    "locality",      "sleep",          "rest",   "no false crush", "nothing in a wall",
    "paired events", "overlap events", "replay", "order",          "mirror"};

/* A body after a step, with other bodies named by their place in the game. */
typedef struct Sample {
    shove_vec3 position, velocity, ground_normal, carry;
    float angle;
    int32_t ground;
    bool grounded, on_wall, on_ceiling, crushed;
} Sample;

typedef struct Trace {
    Sample samples[GAME_STEPS][GAME_MOST_BODIES];
    uint64_t events[GAME_STEPS][GAME_MOST_BODIES];   /* a digest, whatever their order */
    uint64_t partners[GAME_STEPS][GAME_MOST_BODIES]; /* a bit for each free body in contact */
} Trace;

static Game game;
static Trace plain, varied;

static struct {
    bool failed[PROPERTY_COUNT]; /* in this game */
    int32_t failures[PROPERTY_COUNT];
    int64_t asleep, carried, compared; /* show that the games try what they are meant to */
} tally;

/* Only a game's first failure of each property is told. */
static void report(Property property, int32_t body, int32_t step, const char *format, ...) {
    static const char *const genres[] = {"platformer", "top-down", "in depth"};
    if (tally.failed[property]) return;
    tally.failed[property] = true;
    tally.failures[property]++;
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    print_error("game %llu (%s), %s: body %d, step %d: %s\n", (unsigned long long)game.seed,
                genres[game.genre], property_names[property], body, step, what);
}

static float distance(shove_vec3 a, shove_vec3 b) { return shove_length(shove_sub(a, b)); }
static bool equal(shove_vec3 a, shove_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static shove_body_state state_in(const Match *match, int32_t body) {
    shove_body_state state;
    assert_ok(shove_body_get_state(match->world, match->ids[body], &state));
    return state;
}

static float overlap_in(const Match *match, int32_t a, int32_t b) {
    shove_penetration overlap;
    const int32_t found = shove_query_pair(match->world, match->ids[a], match->ids[b], &overlap);
    assert_true(found >= 0);
    return found ? overlap.depth : 0;
}

/* ---- Traces ---- */

static void record(const Match *match, int32_t step, Trace *trace) {
    for (int32_t i = 0; i < game.count; i++) {
        const shove_body_state s = state_in(match, i);
        trace->samples[step][i] = (Sample){.position = s.position,
                                           .velocity = s.velocity,
                                           .ground_normal = s.ground_normal,
                                           .carry = s.ground_velocity,
                                           .angle = s.angle,
                                           .ground = match_index(match, s.ground),
                                           .grounded = s.grounded,
                                           .on_wall = s.on_wall,
                                           .on_ceiling = s.on_ceiling,
                                           .crushed = s.crushed};
        trace->events[step][i] = trace->partners[step][i] = 0;
    }
    const shove_events events = shove_world_events(match->world);
    for (const shove_event *e = events.items; e && e < events.items + events.count; e++) {
        const uint64_t a = e->contact.a.user.number, b = e->contact.b.user.number;
        if (a == 0 || b == 0) continue;
        Rng digest = {a << 16 | b << 8 | (uint64_t)e->kind << 1 | e->contact.sensor};
        trace->events[step][(a > b ? a : b) - 1] += rng_next(&digest);
        if (e->contact.sensor || e->kind == SHOVE_END) continue;
        if (game_body_is_free(&game.bodies[b - 1])) trace->partners[step][a - 1] |= 1ull << (b - 1);
        if (game_body_is_free(&game.bodies[a - 1])) trace->partners[step][b - 1] |= 1ull << (a - 1);
    }
}

static void play(const Game *played, uint32_t variations, Trace *trace) {
    Match match;
    match_open(&match, played, variations);
    for (int32_t step = 0; step < GAME_STEPS; step++) {
        match_step(&match, step);
        record(&match, step, trace);
    }
    match_close(&match);
}

/* The first field in which two samples differ, or null. */
static const char *difference(const Sample *a, const Sample *b) {
    if (!equal(a->position, b->position) || a->angle != b->angle) return "pose";
    if (!equal(a->velocity, b->velocity)) return "velocity";
    if (a->grounded != b->grounded || a->ground != b->ground) return "ground";
    if (!equal(a->ground_normal, b->ground_normal)) return "ground normal";
    if (!equal(a->carry, b->carry)) return "ground velocity";
    if (a->on_wall != b->on_wall || a->on_ceiling != b->on_ceiling) return "wall or ceiling";
    return a->crushed != b->crushed ? "crush" : NULL;
}

static void expect_same(Property property, const char *how, const Trace *a, const Trace *b,
                        bool events_too) {
    for (int32_t step = 0; step < GAME_STEPS; step++)
        for (int32_t i = 0; i < game.count; i++) {
            const Sample *first = &a->samples[step][i], *second = &b->samples[step][i];
            const char *field = difference(first, second);
            if (!field && events_too && a->events[step][i] != b->events[step][i]) field = "events";
            if (!field) continue;
            report(property, i, step, "%s: another %s, %g px away", how, field,
                   distance(first->position, second->position));
            return;
        }
}

/* ---- What holds after every step ---- */

typedef struct Contacts {
    bool open[GAME_MOST_BODIES][GAME_MOST_BODIES]; /* by the events' `a`, then their `b` */
} Contacts;

static void check_events(const Match *match, int32_t step, Contacts *contacts) {
    Contacts told = {0};
    const shove_events events = shove_world_events(match->world);
    for (const shove_event *e = events.items; e && e < events.items + events.count; e++) {
        const int32_t a = match_index(match, e->contact.a.body);
        const int32_t b = match_index(match, e->contact.b.body);
        if (told.open[a][b] || told.open[b][a])
            report(PAIRED_EVENTS, a, step, "two events with body %d", b);
        if (contacts->open[b][a] || contacts->open[a][b] != (e->kind != SHOVE_BEGIN))
            report(PAIRED_EVENTS, a, step, "event %d with body %d is out of turn", e->kind, b);
        if (game_rule(&game, a, b) == SHOVE_DROP)
            report(PAIRED_EVENTS, a, step, "a dropped contact with body %d is reported", b);
        told.open[a][b] = true;
        contacts->open[a][b] = e->kind != SHOVE_END;
    }
    for (int32_t a = 0; a < game.count; a++)
        for (int32_t b = 0; b < game.count; b++)
            if (contacts->open[a][b] && !told.open[a][b])
                report(PAIRED_EVENTS, a, step, "neither a stay nor an end with body %d", b);
}

static bool can_crush(int32_t body) {
    if (body < 0) return false;
    const Role role = game.bodies[body].role;
    return role == ROLE_WALL || role == ROLE_TILES || role == ROLE_GLASS || role == ROLE_LIFT;
}

static void check_crush(const Match *match, int32_t body, int32_t step,
                        const shove_body_state *state) {
    const int32_t a = match_index(match, state->crushers[0]);
    const int32_t b = match_index(match, state->crushers[1]);
    if (a == b || !can_crush(a) || !can_crush(b) ||
        (game.bodies[a].role != ROLE_LIFT && game.bodies[b].role != ROLE_LIFT))
        report(CRUSH, body, step, "crushed by bodies %d and %d", a, b);
}

static bool in_room(shove_vec3 at) {
    const bool depth = game.genre == IN_DEPTH;
    return fabsf(at.x) < game.half_width && (depth ? at.z : -at.y) > 0 &&
           (depth ? fabsf(at.y) < game.half_width : at.z == 0);
}

static bool is_enabled(const Match *match, int32_t body) {
    shove_body_def def;
    assert_ok(shove_body_get_def(match->world, match->ids[body], &def));
    return def.enabled;
}

/* Each body before this one in the game is tried against it, and the level comes first. */
static void check_body(const Match *match, int32_t body, int32_t step, const Contacts *contacts) {
    const shove_body_state state = state_in(match, body);
    tally.asleep += state.asleep;
    tally.carried += shove_length(state.ground_velocity) > 0;
    if (state.crushed) check_crush(match, body, step, &state);
    if (!in_room(state.position)) report(WALLS, body, step, "it left the room");
    for (int32_t other = 0; other < body; other++) {
        const Role role = game.bodies[other].role;
        const shove_response rule = game_rule(&game, body, other);
        if (role == ROLE_ONE_WAY || rule == SHOVE_DROP) continue;
        const float depth = overlap_in(match, body, other);
        if (depth <= FLUSH || !is_enabled(match, other)) continue;
        if (can_crush(other) && rule == SHOVE_PUSH && !(state.crushed && role == ROLE_LIFT))
            report(WALLS, body, step, "%g px in %s %d%s", depth,
                   role == ROLE_LIFT ? "lift" : "wall", other, state.crushed ? ", crushed" : "");
        if (depth > SLIGHT && !contacts->open[body][other] && !contacts->open[other][body])
            report(OVERLAP_EVENTS, body, step, "%g px in body %d (role %d) with no event%s", depth,
                   other, role, state.crushed ? ", crushed" : "");
    }
}

static void play_and_watch(void) {
    Match match;
    Contacts contacts = {0};
    match_open(&match, &game, 0);
    for (int32_t step = 0; step < GAME_STEPS; step++) {
        match_step(&match, step);
        record(&match, step, &plain);
        check_events(&match, step, &contacts);
        for (int32_t i = 0; i < game.count; i++)
            if (game_body_is_free(&game.bodies[i]) && is_enabled(&match, i))
                check_body(&match, i, step, &contacts);
    }
    match_close(&match);
}

/* ---- What changes no bit ---- */

static bool moves_as_plain(const Trace *trace) {
    for (int32_t step = 0; step < GAME_STEPS; step++)
        for (int32_t i = 0; i < game.count; i++)
            if (difference(&plain.samples[step][i], &trace->samples[step][i])) return false;
    return true;
}

/* All at once, and only after a failure one at a time, to name the cause. */
static void check_locality(void) {
    static const char *const names[] = {"with far bodies", "with tags", "with event settings",
                                        "with triggers", "with a callback"};
    const uint32_t all = (WITH_CALLBACK << 1) - 1;
    play(&game, all, &varied);
    if (moves_as_plain(&varied)) return;
    for (uint32_t i = 0; all >> i; i++) {
        play(&game, 1u << i, &varied);
        expect_same(LOCALITY, names[i], &plain, &varied, false);
    }
    play(&game, all, &varied);
    expect_same(LOCALITY, "with every variation", &plain, &varied, false);
}

static void check_sleep(void) {
    play(&game, WITHOUT_SLEEP, &varied);
    expect_same(SLEEP, "without sleep", &plain, &varied, true);
}

/* Rolls back again and again, after playing ahead with the wrong inputs. */
static void check_replay(void) {
    static Trace straight;
    Match match;
    shove_snapshot *snapshot;
    play(&game, WITH_QUERIES, &straight);
    match_open(&match, &game, WITH_QUERIES);
    assert_ok(shove_snapshot_create(match.world, &snapshot));
    for (int32_t step = 0; step < GAME_STEPS; step++) {
        if (((uint64_t)step + game.seed) % 17 == 0) {
            const uint64_t hash = shove_world_hash(match.world);
            assert_ok(shove_world_snapshot(match.world, snapshot));
            for (int32_t ahead = 0; ahead < 5; ahead++) match_step(&match, step + 40 + ahead);
            assert_ok(shove_world_restore(match.world, snapshot));
            if (shove_world_hash(match.world) != hash) report(REPLAY, -1, step, "another hash");
        }
        match_step(&match, step);
        record(&match, step, &varied);
        if (match.missed >= 0)
            report(REPLAY, match.missed, step, "a query in the callback missed it");
    }
    expect_same(REPLAY, "after a rollback", &straight, &varied, true);
    shove_snapshot_destroy(snapshot);
    match_close(&match);
}

/* ---- What changes only rounding ---- */

/* `side` is -1 if `b` is from the mirror image. */
static float offset(shove_vec3 a, shove_vec3 b, float side) {
    return distance(a, shove_xyz(side * b.x, b.y, b.z));
}

static float drift(const Sample *a, const Sample *b, float side) {
    return fmaxf(offset(a->position, b->position, side), offset(a->velocity, b->velocity, side));
}

/* Both can jump and are carried alike, or neither can. */
static bool stand_alike(const Sample *a, const Sample *b, float side) {
    return a->grounded == b->grounded &&
           (!a->grounded || offset(a->carry, b->carry, side) <= APART);
}

static bool parted(const Sample *a, const Sample *b, float side) {
    return drift(a, b, side) > APART || !stand_alike(a, b, side) || a->crushed != b->crushed;
}

/* Whether a start that differs by next to nothing changes this body's step too. */
static bool on_knife_edge(int32_t body, int32_t step) {
    static Game nudged;
    static Trace trace;
    Rng rng = {game.seed};
    for (int32_t n = 0; n < NUDGES; n++) {
        nudged = game;
        for (GameBody *b = nudged.bodies; b < nudged.bodies + nudged.count; b++) {
            if (!game_body_is_free(b)) continue;
            b->def.position.x += rng_float(&rng, -NUDGE, NUDGE);
            b->def.position.y += rng_float(&rng, -NUDGE, NUDGE);
        }
        play(&nudged, 0, &trace);
        if (parted(&plain.samples[step][body], &trace.samples[step][body], 1)) return true;
    }
    return false;
}

/* Whether a body is among three or more shapes in contact, which a solver must take in some order.
 */
static bool in_knot(const Trace *trace, int32_t body, int32_t step) {
    uint64_t knot = 1ull << body;
    int32_t size = 0;
    for (int32_t round = 0; round < 3; round++) {
        size = 0;
        for (int32_t i = 0; i < game.count; i++) {
            if (!(knot >> i & 1)) continue;
            knot |= plain.partners[step][i] | trace->partners[step][i];
            size += game.bodies[i].shape_count;
        }
    }
    return size >= 3 && knot != 1ull << body;
}

/* Rounding grows, so two plays are compared only for as long as they are alike. */
static void expect_alike(Property property, const Trace *trace, float side) {
    float most = 0;
    for (int32_t step = 0; step < GAME_STEPS && most <= ALIKE; step++, tally.compared++)
        for (int32_t i = 0; i < game.count; i++) {
            if (!game_body_is_free(&game.bodies[i])) continue;
            const Sample *a = &plain.samples[step][i], *b = &trace->samples[step][i];
            most = fmaxf(most, drift(a, b, side));
            if (!parted(a, b, side)) continue;
            const bool same_fate =
                a->crushed == b->crushed && (stand_alike(a, b, side) || drift(a, b, side) > ALIKE);
            if (property == ORDER && same_fate && in_knot(trace, i, step)) return;
            if (!on_knife_edge(i, step))
                report(property, i, step,
                       "off by %g, its carry by %g; grounded %d and %d, crushed %d and %d",
                       drift(a, b, side), offset(a->carry, b->carry, side), a->grounded,
                       b->grounded, a->crushed, b->crushed);
            return;
        }
}

static void check_order_and_mirror(void) {
    static Game mirrored;
    play(&game, WITH_SHUFFLE, &varied);
    expect_alike(ORDER, &varied, 1);
    game_draw(&mirrored, game.seed, true);
    play(&mirrored, 0, &varied);
    expect_alike(MIRROR, &varied, -1);
}

/* ---- Rest ---- */

typedef struct Heap {
    Match match;
    int32_t step;
    shove_body_state states[GAME_MOST_BODIES];
    int32_t
        stalls[GAME_MOST_BODIES]; /* steps in a row that it has kept a speed it had no room for */
} Heap;

static bool has_stalled(const shove_body_state *before, const shove_body_state *after) {
    const shove_vec3 v = after->velocity, move = shove_sub(after->position, before->position);
    return shove_length(v) > STALL_SPEED && shove_dot(move, v) < STALL_SHARE * shove_dot(v, v) &&
           shove_dot(shove_sub(v, before->velocity), before->velocity) >= 0;
}

static void heap_step(Heap *heap) {
    assert_ok(shove_world_step(heap->match.world));
    for (int32_t i = 0; i < game.count; i++) {
        const shove_body_state state = state_in(&heap->match, i);
        heap->stalls[i] = has_stalled(&heap->states[i], &state) ? heap->stalls[i] + 1 : 0;
        if (heap->stalls[i] > MOST_STALLS)
            report(REST, i, heap->step, "it is held, and keeps a speed of %g",
                   shove_length(state.velocity));
        heap->states[i] = state;
    }
    heap->step++;
}

/* Steps through one window, and gives the furthest that a body strayed from its start. */
static float stray(Heap *heap, int32_t *furthest) {
    shove_vec3 start[GAME_MOST_BODIES];
    float most = 0;
    assert_ok(shove_bodies_get_positions(heap->match.world, heap->match.ids, game.count, start));
    for (int32_t step = 0; step < REST_WINDOW; step++) {
        heap_step(heap);
        for (int32_t i = 0; i < game.count; i++) {
            const float moved = distance(start[i], heap->states[i].position);
            if (moved > most) most = moved, *furthest = i;
        }
    }
    return most;
}

static void check_rest(void) {
    Heap heap = {0};
    match_open(&heap.match, &game, 0);
    int32_t furthest = -1;
    float moved = INFINITY;
    while (heap.step < MOST_REST_WINDOWS * REST_WINDOW && moved >= AT_REST)
        moved = stray(&heap, &furthest);
    const int32_t step = heap.step - 1;
    if (moved >= AT_REST) report(REST, furthest, step, "the heap still moves %g px", moved);
    for (int32_t a = 0; a < game.count; a++)
        for (int32_t b = 0; b < a && game_body_is_free(&game.bodies[a]); b++) {
            const float depth = overlap_in(&heap.match, a, b);
            if (depth > (game_body_is_free(&game.bodies[b]) ? SOFT : FLUSH))
                report(REST, a, step, "%g px in body %d of the heap", depth, b);
        }
    match_close(&heap.match);
}

/* ---- The games ---- */

static bool game_holds(uint64_t seed) {
    memset(tally.failed, 0, sizeof tally.failed);
    game_draw(&game, seed, false);
    play_and_watch();
    check_locality();
    check_sleep();
    check_replay();
    check_order_and_mirror();
    game_draw_heap(&game, seed);
    check_rest();
    return !memchr(tally.failed, true, sizeof tally.failed);
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    if (!text) return otherwise;
    char *end;
    const uint64_t value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end) fail_msg("%s must be a whole number", name);
    return value;
}

static void ordinary_games_keep_the_rules(void **state) {
    (void)state;
    const bool counting = getenv("GAMES") != NULL;
    const uint64_t first = setting("FIRST_GAME", 1);
    const uint64_t count = setting("GAMES", getenv("FIRST_GAME") ? 1 : USUAL_GAMES);
    assert_true(count > 0);
    uint64_t failed = 0;
    for (uint64_t i = 0; i < count && (counting || !failed); i++) failed += !game_holds(first + i);
    for (int32_t p = 0; p < PROPERTY_COUNT && counting; p++)
        print_message("%-18s failed in %d of %llu games\n", property_names[p], tally.failures[p],
                      (unsigned long long)count);
    assert_int_equal(failed, 0);
    if (count < USUAL_GAMES) return;
    assert_true(tally.asleep > 0 && tally.carried > 0);
    assert_true((uint64_t)tally.compared > count * GAME_STEPS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(ordinary_games_keep_the_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
