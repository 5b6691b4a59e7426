/* Bodies of every shape, driven at random through random closed levels. None may leave the level,
 * end a step inside it, or be stopped by a buried face. Set BODY_STEPS for a longer run of each. */
#include "support/arena.h"

#include <stdlib.h>

enum { STEPS_A_LEVEL = 100, QUICK_BODY_STEPS = 12000 };

/* In pixels: how deep an overlap may be, which is a few times the spacing of floats far out. */
static float allowance(const Arena *arena) {
    return (0.005f + fabsf(arena->def.origin.x) / arena->def.unit * 1e-6f) * arena->def.unit;
}

static void report(const Arena *arena, int32_t step, int32_t body, const char *fault,
                   float amount) {
    fail_msg("seed %d, step %d: body %d %s (%g)", (int)arena->def.seed, step, body, fault, amount);
}

static void check_body(const Arena *arena, int32_t step, int32_t body) {
    shove_body_state state;
    assert_ok(shove_body_get_state(arena->world, arena->bodies[body], &state));
    const shove_vec3 at = state.position, low = arena->inside.min, high = arena->inside.max;
    if (!(at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y && at.z >= low.z &&
          at.z <= high.z))
        report(arena, step, body, "left the level", 0);
    /* Nothing immovable moves here, so nothing can be crushed but between other bodies. */
    if (state.crushed && !arena->def.crowded) report(arena, step, body, "was crushed", 0);
    for (int32_t i = 0; i < arena->static_count; i++) {
        shove_penetration overlap;
        if (shove_query_pair(arena->world, arena->bodies[body], arena->statics[i], &overlap) == 1 &&
            overlap.depth > allowance(arena))
            report(arena, step, body, "is inside the level", overlap.depth);
    }
}

/* A face is buried if there is more of the level just in front of it. That is sure only for
 * a box or a ball on a square face, since a curve's contact is taken where the body moved to. */
static void check_contact(const Arena *arena, int32_t step, const shove_contact *contact) {
    const int32_t kinds = arena->def.depth ? 5 : 8;
    for (int32_t body = 0; body < ARENA_BODIES; body++) {
        shove_contact seen;
        if (body % kinds > 1 || !shove_contact_from(contact, arena->bodies[body], &seen)) continue;
        const float out = 0.5f * arena->def.unit;
        const shove_vec3 probe = {seen.point.x + out * seen.normal.x,
                                  seen.point.y + out * seen.normal.y,
                                  seen.point.z + out * seen.normal.z};
        const bool square =
            fmaxf(fmaxf(fabsf(seen.normal.x), fabsf(seen.normal.y)), fabsf(seen.normal.z)) == 1;
        if (!square || seen.b.user.number) continue;
        shove_filter level = shove_filter_defaults();
        level.mask = ARENA_LEVEL;
        int32_t buried = 0;
        for (int32_t corner = 0; corner < 8; corner++) {
            const float side = 2 * allowance(arena);
            const shove_vec3 near = {probe.x + (corner & 1 ? side : -side),
                                     probe.y + (corner & 2 ? side : -side),
                                     probe.z + (corner & 4 ? side : -side)};
            buried += shove_query_point3d(arena->world, near, &level, NULL, 0) > 0;
        }
        if (buried == 8) report(arena, step, body, "was stopped by a buried face", seen.depth);
    }
}

static void run_level(ArenaDef def) {
    Arena arena;
    def.crowded = def.seed % 2;
    arena_open(&arena, def);
    for (int32_t step = 0; step < STEPS_A_LEVEL; step++) {
        arena_step(&arena);
        for (int32_t body = 0; body < ARENA_BODIES; body++) check_body(&arena, step, body);
        const shove_events events = shove_world_events(arena.world);
        for (int32_t i = 0; i < events.count && !def.crowded; i++)
            if (events.items[i].kind != SHOVE_END)
                check_contact(&arena, step, &events.items[i].contact);
    }
    shove_world_destroy(arena.world);
}

static void run_levels(ArenaDef def) {
    const char *asked = getenv("BODY_STEPS");
    const long body_steps = asked ? strtol(asked, NULL, 10) : QUICK_BODY_STEPS;
    for (long level = 0; level < body_steps / ARENA_BODIES / STEPS_A_LEVEL; level++, def.seed++)
        run_level(def);
}

static void near_the_origin(void **state) {
    (void)state;
    run_levels((ArenaDef){.seed = 100000, .origin = {-200, -100, 0}, .unit = 1});
}

static void far_from_the_origin(void **state) {
    (void)state;
    for (uint64_t corner = 0; corner < 4; corner++) {
        const shove_vec3 origin = {corner & 1 ? 65536 : -65536, corner & 2 ? 65536 : -65536, 0};
        run_levels((ArenaDef){.seed = 200000 + 10000 * corner, .origin = origin, .unit = 1});
    }
}

/* Levels in which a longer run once found a fault. */
static void in_hard_levels(void **state) {
    (void)state;
    run_level((ArenaDef){.seed = 210405, .origin = {65536, -65536, 0}, .unit = 1});
    run_level((ArenaDef){.seed = 210017, .origin = {65536, -65536, 0}, .unit = 1});
    run_level((ArenaDef){.seed = 300140, .unit = 1 / 16.0f});
}

static void where_a_tile_is_one_unit(void **state) {
    (void)state;
    run_levels((ArenaDef){.seed = 300000, .unit = 1 / 16.0f});
}

static void in_depth(void **state) {
    (void)state;
    run_levels((ArenaDef){.seed = 400000, .unit = 1, .depth = true});
}

static void in_depth_far_from_the_origin(void **state) {
    (void)state;
    run_levels((ArenaDef){.seed = 500000, .origin = {65536, -65536, 0}, .unit = 1, .depth = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_the_origin),
        cmocka_unit_test(far_from_the_origin),
        cmocka_unit_test(where_a_tile_is_one_unit),
        cmocka_unit_test(in_depth),
        cmocka_unit_test(in_depth_far_from_the_origin),
        cmocka_unit_test(in_hard_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
