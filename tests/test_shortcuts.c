/* The shortcuts and the rooms change no bit of any result: twin worlds, one without them, agree. */
#include "world/world.h"

#include "support/check.h"

enum { BODIES = 60, COLUMNS = 40, ROWS = 24, STEPS = 120, LEVELS = 40 };

typedef struct Twin {
    shove_world *world;
    shove_body_id bodies[BODIES];
    Rng rng;
    float tile;
    bool whole; /* every size and speed is a whole number, so edges often meet exactly */
    bool solid; /* boxes in depth, in place of a grid */
} Twin;

static float number(Twin *twin, float low, float high) {
    const float value = rng_float(&twin->rng, low, high);
    return twin->whole ? floorf(value) : value;
}

static void add_fixture(Twin *twin, shove_shape shape) {
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = shove_xy(-100, -50);
    def.category = SHOVE_CATEGORY_WORLD;
    shape.surface.tag = 7;
    assert_ok(shove_body_create(twin->world, &def, &shape, 1, NULL));
}

static void add_grid(Twin *twin) {
    const shove_shape shapes[] = {shove_rect(0, 0, twin->tile, twin->tile),
                                  shove_slope(0, 0, twin->tile, twin->tile, 0, twin->tile)};
    const shove_tile_kind kinds[] = {{shapes, 1}, {shapes + 1, 1}};
    const int32_t kind_count = rng_int(&twin->rng, 1, 2);
    shove_tile cells[ROWS * COLUMNS];
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        const bool border = i / COLUMNS % (ROWS - 1) == 0 || i % COLUMNS % (COLUMNS - 1) == 0;
        const bool filled = border || rng_one_in(&twin->rng, cells[i - 1] ? 2 : 12);
        cells[i] = (shove_tile)(!filled ? 0 : (rng_one_in(&twin->rng, 8) ? kind_count : 1));
    }
    add_fixture(twin, shove_grid(COLUMNS, ROWS, twin->tile, twin->tile, cells, kinds, kind_count));
}

static void add_boxes(Twin *twin) {
    const float width = COLUMNS * twin->tile, height = ROWS * twin->tile;
    add_fixture(twin, shove_rect(0, height, width, 20));
    add_fixture(twin, shove_rect(0, -20, width, 20));
    add_fixture(twin, shove_rect(-20, 0, 20, height));
    add_fixture(twin, shove_rect(width, 0, 20, height));
    for (int32_t i = 0; i < 8; i++) {
        const float x = number(twin, 0, width), y = number(twin, 0, height);
        add_fixture(twin, shove_box3d(shove_xy(x, y), shove_xyz(number(twin, 10, 200), 30, 60)));
    }
}

static void add_actor(Twin *twin, int32_t i, bool crowded) {
    shove_body_def def = shove_body_defaults(i % 3 == 0 ? SHOVE_CHARACTER : SHOVE_DYNAMIC);
    def.position.x = number(twin, 2, COLUMNS - 3) * twin->tile - 100;
    def.position.y = number(twin, 2, ROWS - 3) * twin->tile - 50;
    def.mask = crowded ? SHOVE_CATEGORY_ALL : SHOVE_CATEGORY_WORLD;
    def.events = i % 7 < 3;
    def.shape_events = i == 7;
    def.step_height = i % 4 == 0 ? 4 : 0;
    def.corner_correction = i % 5 == 0 ? 3 : 0;
    const float width = number(twin, 4, 24), height = number(twin, 4, 40);
    shove_shape shape = shove_rect(-4, 0, width, height);
    if (twin->solid && i % 4 == 1) shape = shove_circle(1, 2, width / 2);
    if (twin->solid && i % 4 == 2) shape = shove_sphere(shove_xy(0, 0), width / 2);
    assert_ok(shove_body_create(twin->world, &def, &shape, 1, &twin->bodies[i]));
}

static void twin_open(Twin *twin, uint64_t seed, bool shortcuts) {
    *twin = (Twin){.rng = {seed},
                   .tile = seed % 5 ? 16 : 24,
                   .whole = seed % 2,
                   .solid = seed % 4 == 3 || seed % 8 == 2};
    shove_world_def def = shove_world_defaults();
    def.gravity.y = seed % 7 == 0 ? 0 : (twin->whole ? 1 : 0.98f);
    assert_ok(shove_world_create(&def, &twin->world));
    twin->world->no_shortcuts = !shortcuts;
    if (twin->solid) add_boxes(twin);
    else add_grid(twin);
    for (int32_t i = 0; i < BODIES; i++) add_actor(twin, i, seed % 3 == 0);
}

static void twin_step(Twin *twin) {
    for (int32_t i = 0; i < BODIES; i++) {
        shove_vec3 velocity = shove_body_velocity(twin->world, twin->bodies[i]);
        if (rng_one_in(&twin->rng, 3)) velocity.x = number(twin, -5, 6);
        if (rng_one_in(&twin->rng, 20)) velocity.y = number(twin, -14, 6);
        if (twin->solid && rng_one_in(&twin->rng, 10)) velocity.z = number(twin, -2, 3);
        assert_ok(shove_body_set_velocity(twin->world, twin->bodies[i], velocity));
    }
    assert_ok(shove_world_step(twin->world));
}

static void twins_agree(void **state) {
    (void)state;
    /* In level 197 a character leaves one wall and ends against the opposite one. */
    for (uint64_t seed = 197 - LEVELS + 1; seed <= 197; seed++) {
        Twin quick, plain;
        twin_open(&quick, seed, true);
        twin_open(&plain, seed, false);
        for (int32_t step = 0; step < STEPS; step++) {
            twin_step(&quick);
            twin_step(&plain);
            for (int32_t i = 0; i < BODIES; i++) {
                shove_body_state got, want;
                assert_ok(shove_body_get_state(quick.world, quick.bodies[i], &got));
                assert_ok(shove_body_get_state(plain.world, plain.bodies[i], &want));
                if (!vec3_equal(got.position, want.position) ||
                    !vec3_equal(got.velocity, want.velocity))
                    print_error("seed %d, step %d, body %d\n", (int)seed, step, i);
                assert_vec3_near(got.position, want.position, 0);
                assert_vec3_near(got.velocity, want.velocity, 0);
            }
            if (shove_world_hash(quick.world) != shove_world_hash(plain.world))
                fail_msg("seed %d, step %d: the hashes differ", (int)seed, step);
        }
        shove_world_destroy(quick.world);
        shove_world_destroy(plain.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(twins_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
