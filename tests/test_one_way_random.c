/* One-way ground holds bodies that turn on it, or that it carries. SHOVE_SEEDS=N tries more. */
#include "support/meshes.h"

enum { SIDE = 17, CELL = 16, SEEDS = 12 };

static shove_shape one_way(shove_shape shape) {
    shape.surface.one_way = shove_xy(0, -1);
    return shape;
}

static void add_ledge(shove_world *world, shove_shape shape) {
    body_with(world, SHOVE_STATIC, shove_xy(0, 0), one_way(shape));
}

/* Steps, and fails if the body's middle gets below the ground's position. */
static void stay_on(shove_world *world, shove_body_id body, shove_body_id ground, uint64_t seed) {
    for (int32_t step = 0; step < 70; step++) {
        assert_ok(shove_world_step(world));
        if (shove_body_position(world, body).y > shove_body_position(world, ground).y)
            fail_msg("seed %d fell in step %d", (int)seed, step);
    }
}

static shove_body_id throw_tumbler(shove_world *world, Rng *rng, shove_body_type type, int32_t kind,
                                   float height) {
    shove_body_def def = shove_body_defaults(type);
    def.position.x = rng_float(rng, -16, 16), def.position.y = -height;
    def.angle = rng_float(rng, 0, 6);
    def.spin = rng_float(rng, -0.2f, 0.2f);
    def.velocity.x = rng_float(rng, -2, 2);
    return body_from(world, def,
                     kind ? shove_capsule(-10, 0, 10, 0, 4) : shove_rect(-20, -3, 40, 6));
}

/* The blow on one end swings the other into a piece that its fall did not come near. */
static void a_tumbling_body_lands_on_one_way_slopes(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 25 * trials(SEEDS); seed++) {
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        for (int32_t i = -SIDE; i < SIDE; i++)
            add_ledge(world, shove_slope((float)(CELL * i), -CELL, CELL, CELL, i % 2 ? 4 : 8,
                                         i % 2 ? 8 : 4));
        const float height = rng_float(&rng, 40, 120);
        const shove_body_id body =
            throw_tumbler(world, &rng, SHOVE_RIGID, (int32_t)(seed % 2), height);
        for (int32_t step = 0; step < 30; step++) {
            assert_ok(shove_world_step(world));
            if (shove_body_position(world, body).y > 0) fail_msg("seed %d fell", (int)seed);
        }
        shove_world_destroy(world);
    }
}

/* Unless it rises, which ends a drop. The next ledge catches it. */
static void a_tumbling_body_drops_through_its_ledge(void **unused) {
    (void)unused;
    int32_t drops = 0;
    for (uint64_t seed = 0; seed < 10 * trials(SEEDS); seed++) {
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        add_ledge(world, shove_rect(-500, 0, 1000, 4));
        add_ledge(world, shove_rect(-500, 48, 1000, 4));
        const shove_body_id body = throw_tumbler(world, &rng, SHOVE_RIGID, (int32_t)(seed % 2), 22);
        for (uint64_t step = 0; step < 8 + seed % 7; step++) assert_ok(shove_world_step(world));
        shove_body_state state;
        assert_ok(shove_body_get_state(world, body, &state));
        if (state.grounded && state.velocity.y > 0) {
            drops++;
            assert_ok(shove_body_drop_through(world, body));
            for (int32_t step = 0; step < 30; step++) assert_ok(shove_world_step(world));
            const float y = shove_body_position(world, body).y;
            if (y < 4 || y > 48) fail_msg("seed %d is at %g", (int)seed, (double)y);
        }
        shove_world_destroy(world);
    }
    assert_true(drops >= SEEDS);
}

/* The ground is a ledge, a thin lift, or a table that can itself be pushed. */
static void a_turning_body_stays_on_ground_of_any_type(void **unused) {
    (void)unused;
    static const shove_body_type grounds[] = {SHOVE_STATIC, SHOVE_KINEMATIC, SHOVE_DYNAMIC,
                                              SHOVE_RIGID};
    for (uint64_t seed = 0; seed < 32 * trials(SEEDS); seed++) {
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        shove_body_def def = shove_body_defaults(grounds[seed % 4]);
        const bool lift = def.type == SHOVE_KINEMATIC;
        if (lift) def.velocity.y = rng_float(&rng, -5, 0);
        const shove_shape top = shove_rect(-500, 0, 1000, lift ? 4 : 40);
        const shove_body_id ground =
            body_from(world, def, lift && seed / 16 % 2 ? top : one_way(top));
        body_with(world, SHOVE_STATIC, shove_xy(0, 40), shove_rect(-900, 0, 1800, 16));
        const float height = rng_float(&rng, 30, 60);
        stay_on(world,
                throw_tumbler(world, &rng, seed / 4 % 2 ? SHOVE_RIGID : SHOVE_DYNAMIC,
                              (int32_t)(seed / 8 % 2), height),
                ground, seed);
        shove_world_destroy(world);
    }
}

static void a_spinning_body_that_falls_short_is_not_lifted(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 4 * trials(SEEDS); seed++) {
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        add_ledge(world, shove_rect(-500, 0, 1000, 4));
        shove_body_def def = shove_body_defaults(SHOVE_DYNAMIC);
        def.position.y = 40;
        def.velocity.y = -9.6f; /* its middle gets 2 pixels above the ledge */
        def.spin = rng_float(&rng, -0.3f, 0.3f);
        const shove_body_id body = body_from(world, def, shove_rect(-6, -6, 12, 12));
        for (int32_t step = 0; step < 30; step++) assert_ok(shove_world_step(world));
        assert_true(shove_body_position(world, body).y > 100);
        shove_world_destroy(world);
    }
}

/* Each step up the slope is less than the tolerance, and the ride rounds both positions. */
static void a_slow_walker_stays_on_a_sloping_lift(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 100 * trials(SEEDS); seed++) {
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        shove_body_def def = shove_body_defaults(SHOVE_KINEMATIC);
        def.velocity.y = rng_float(&rng, -5, -1);
        const shove_body_id lift =
            body_from(world, def, one_way(shove_slope(-100, -8, 200, 8, 4, 4.5f)));
        def = shove_body_defaults(SHOVE_CHARACTER);
        def.position.y = -20;
        def.velocity.x = rng_float(&rng, 0.02f, 0.15f);
        stay_on(
            world,
            body_from(world, def, seed % 2 ? shove_circle(0, 0, 6) : shove_rect(-6, -7, 12, 14)),
            lift, seed);
        shove_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tumbling_body_lands_on_one_way_slopes),
        cmocka_unit_test(a_tumbling_body_drops_through_its_ledge),
        cmocka_unit_test(a_turning_body_stays_on_ground_of_any_type),
        cmocka_unit_test(a_spinning_body_that_falls_short_is_not_lifted),
        cmocka_unit_test(a_slow_walker_stays_on_a_sloping_lift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
