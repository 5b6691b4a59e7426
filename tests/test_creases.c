/* Gentle but rough ground and walls, in the plane and in depth: no crease or seam catches a body.
 * SHOVE_SEEDS=N tries more. */
#include "support/meshes.h"

enum { SIDE = 17, CELL = 16, MIDDLE = SIDE / 2 * CELL, FIGURES = 7, SEEDS = 12 };
enum { LANDING_STEPS = 10, STEPS = 50 };

typedef enum Land { SLOPES, POLYGONS, CHAIN, HEIGHTMAP, LANDS } Land;

static const shove_vec3 UP = {0, -1, 0}, ORIGIN = {0, 0, 0};

/* Whole numbers land a body exactly on edges and corners. */
static float any_number(Rng *rng, float least, float most, bool whole) {
    const float number = rng_float(rng, least, most);
    return whole ? floorf(number) : number;
}

static void add_piece(shove_world *world, shove_vec3 corner, shove_shape shape, bool one_way) {
    shape.surface.one_way = one_way ? UP : ORIGIN;
    body_with(world, SHOVE_STATIC, corner, shape);
}

static void add_land(shove_world *world, Land land, Rng *rng, bool whole, bool one_way) {
    const shove_vec3 corner = shove_xyz(-MIDDLE, 0, land == HEIGHTMAP ? -MIDDLE : 0);
    float heights[SIDE * SIDE];
    shove_vec2 tops[SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) heights[i] = any_number(rng, 2, 8, whole);
    for (int32_t i = 0; i < SIDE; i++) tops[i] = (shove_vec2){(float)(CELL * i), -heights[i]};
    if (land == HEIGHTMAP)
        add_piece(world, corner, shove_heightmap(SIDE, SIDE, CELL, heights, UP), one_way);
    if (land == CHAIN) add_piece(world, corner, shove_chain(tops, SIDE), one_way);
    for (int32_t i = 0; land <= POLYGONS && i + 1 < SIDE; i++) {
        const shove_vec2 outline[] = {tops[i], tops[i + 1], {tops[i + 1].x, 16}, {tops[i].x, 16}};
        add_piece(world, corner,
                  land == POLYGONS
                      ? shove_polygon(outline, 4)
                      : shove_slope(tops[i].x, -CELL, CELL, CELL, heights[i], heights[i + 1]),
                  one_way);
    }
}

/* The pointed ones have sides that are too steep to stand on. The last is a box to be turned. */
static shove_shape figure_of(int32_t kind, bool solid) {
    static const shove_vec2 diamond[] = {{0, -8}, {6, 0}, {0, 8}, {-6, 0}},
                            wedge[] = {{-3, -8}, {6, -6}, {1, 8}};
    static const shove_vec3 top[] = {{0, 8, 0}, {6, 0, 0},  {-6, 0, 0},
                                     {0, 0, 6}, {0, 0, -6}, {0, -8, 0}},
                            gem[] = {{0, 8, 0}, {7, 0, 1}, {-6, 1, 5}, {-2, -1, -7}, {1, -8, 0}};
    switch (kind) {
    case 0: return solid ? shove_sphere(ORIGIN, 6) : shove_circle(0, 0, 6);
    case 1:
        return solid ? shove_capsule3d(shove_xy(0, -3), shove_xy(0, 3), 4)
                     : shove_capsule(0, -3, 0, 3, 4);
    case 2: return solid ? shove_cylinder(ORIGIN, 5, 14, UP) : shove_ellipse(0, 0, 5, 8);
    case 3: return solid ? shove_hull(top, 6) : shove_polygon(diamond, 4);
    case 4: return solid ? shove_hull(gem, 5) : shove_polygon(wedge, 3);
    default: return solid ? shove_box3d(ORIGIN, shove_xyz(12, 14, 12)) : shove_rect(-6, -7, 12, 14);
    }
}

static void cross(shove_body_type type, Land land, int32_t figure, uint64_t seed) {
    const bool whole = seed % 2, solid = land == HEIGHTMAP;
    Rng rng = {seed};
    shove_world *world;
    assert_ok(shove_world_create(NULL, &world));
    add_land(world, land, &rng, whole, seed / 2 % 2);
    float draws[4];
    for (int32_t i = 0; i < 4; i++) draws[i] = i % 2 && !solid ? 0 : any_number(&rng, -4, 4, whole);
    const shove_vec3 pace = {draws[2] / 2, 0, draws[3] / 2};
    shove_body_def def = shove_body_defaults(type);
    def.position = shove_xyz(2 * draws[0], -24, 2 * draws[1]);
    def.angle = figure == FIGURES - 1 ? rng_float(&rng, 0, 6) : 0;
    const shove_body_id body = body_from(world, def, figure_of(figure, solid));
    for (int32_t step = 0; step < STEPS; step++) {
        const shove_vec3 before = shove_body_position(world, body);
        assert_ok(shove_body_set_level_velocity(world, body, pace));
        assert_ok(shove_world_step(world));
        shove_body_state now;
        assert_ok(shove_body_get_state(world, body, &now));
        const shove_vec3 slip = shove_sub(shove_sub(now.position, before), pace);
        const bool walks = type == SHOVE_CHARACTER && step >= LANDING_STEPS;
        assert_true(now.position.y < 0);
        if (walks ? !now.grounded || hypotf(slip.x, slip.z) > 0.002f : now.on_wall)
            fail_msg("land %d, figure %d, seed %d, step %d: on a wall %d, grounded %d, slip %g",
                     land, figure, (int)seed, step, now.on_wall, now.grounded,
                     hypotf(slip.x, slip.z));
    }
    shove_world_destroy(world);
}

static shove_world *weightless_world(void) {
    shove_world_def def = shove_world_defaults();
    def.gravity = ORIGIN;
    shove_world *world;
    assert_ok(shove_world_create(&def, &world));
    return world;
}

static shove_vec3 press(shove_world *world, shove_body_id body, shove_vec3 pace, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(shove_body_set_velocity(world, body, pace));
        assert_ok(shove_world_step(world));
    }
    return shove_body_position(world, body);
}

/* With no gravity, the ground is a wall. A body may end a step in the very crease. */
static void a_body_that_presses_on_a_rough_wall_slides_along_it(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(300); seed++) {
        Rng rng = {seed};
        shove_world *world = weightless_world();
        add_land(world, (Land)(seed % HEIGHTMAP), &rng, false, false);
        const int32_t figure = seed % 2 ? FIGURES - 1 : (int32_t)(seed / 2 % FIGURES);
        const shove_body_id body = body_with(world, seed / 2 % 2 ? SHOVE_CHARACTER : SHOVE_DYNAMIC,
                                             shove_xy(8 - MIDDLE, -20), figure_of(figure, false));
        const shove_vec3 pace = shove_xy(2, rng_float(&rng, 1, 2));
        for (int32_t step = 0; step < 2 * STEPS; step++) {
            const float before = shove_body_position(world, body).x;
            const float moved = press(world, body, pace, 1).x - before;
            if (moved < 0.8f) fail_msg("seed %d, step %d: it moved %g", (int)seed, step, moved);
        }
        shove_world_destroy(world);
    }
}

/* A convex room has one furthest place each way, however nearly head on its creases are met. */
static void a_body_gets_as_far_in_a_round_room_from_either_side(void **unused) {
    (void)unused;
    enum { WALLS = 24 };
    shove_vec2 room[WALLS + 1];
    for (int32_t i = 0; i <= WALLS; i++) {
        const shove_vec3 way = shove_direction(6.2831853f * (float)(i % WALLS) / WALLS);
        room[i] = (shove_vec2){50 * way.x, 50 * way.y};
    }
    for (uint64_t seed = 0; seed < trials(70); seed++) {
        Rng rng = {seed};
        const shove_vec3 way = shove_direction(rng_float(&rng, 0, 6));
        shove_body_def def = shove_body_defaults(SHOVE_DYNAMIC);
        def.angle = rng_float(&rng, 0, 6);
        float reached[2];
        for (int32_t side = 0; side < 2; side++) {
            shove_world *world = weightless_world();
            body_with(world, SHOVE_STATIC, ORIGIN, shove_chain(room, WALLS + 1));
            def.position = shove_scale(shove_xy(way.y, -way.x), side ? 25 : -25);
            const shove_body_id body =
                body_from(world, def, figure_of((int32_t)(seed % FIGURES), false));
            reached[side] = shove_dot(press(world, body, shove_scale(way, 4), 400), way);
            shove_world_destroy(world);
        }
        assert_near(reached[0], reached[1], 0.15);
    }
}

static void a_ball_goes_right_into_the_wedge_between_a_wall_and_a_post(void **unused) {
    (void)unused;
    for (int32_t speed = 1; speed <= 6; speed++) {
        shove_world *world = weightless_world();
        body_with(world, SHOVE_STATIC, ORIGIN, shove_rect(-100, 6, 200, 20));
        body_with(world, SHOVE_STATIC, ORIGIN, shove_circle(0, -12, 9));
        const shove_body_id ball =
            body_with(world, SHOVE_DYNAMIC, shove_xy(-30, 0), shove_circle(0, 0, 6));
        assert_vec3_near(press(world, ball, shove_xy((float)speed, 1), 40), shove_xy(-9, 0), 0.01);
        shove_world_destroy(world);
    }
}

/* Its side comes flush with a crate's at every other seam. */
static void a_walker_on_a_row_of_crates_meets_no_wall(void **unused) {
    (void)unused;
    for (int32_t pace = -4; pace <= 4; pace++) {
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        body_with(world, SHOVE_STATIC, ORIGIN, shove_rect(-200, CELL, 400, CELL));
        for (int32_t x = -MIDDLE; x < MIDDLE; x += CELL)
            body_with(world, SHOVE_DYNAMIC, shove_xy((float)x, 0), shove_rect(0, 0, CELL, CELL));
        const shove_body_id walker =
            body_with(world, SHOVE_CHARACTER, shove_xy(0, -7), shove_rect(-6, -7, 12, 14));
        for (int32_t step = 0; step < STEPS; step++) {
            assert_ok(shove_body_set_level_velocity(world, walker, shove_xy((float)pace / 2, 0)));
            assert_ok(shove_world_step(world));
            shove_body_state now;
            assert_ok(shove_body_get_state(world, walker, &now));
            assert_true(now.grounded);
            assert_false(now.on_wall);
        }
        shove_world_destroy(world);
    }
}

static void drag_over_one_way_ground(uint64_t seed) {
    Rng rng = {seed};
    const Land land = (Land)(seed % LANDS);
    shove_world *world;
    assert_ok(shove_world_create(NULL, &world));
    add_land(world, land, &rng, seed / LANDS % 2, true);
    shove_body_def def = shove_body_defaults(SHOVE_RIGID);
    def.position = shove_xy(0, -24);
    def.fixed_rotation = seed / LANDS % 4 < 3;
    const shove_body_id body =
        body_from(world, def, figure_of((int32_t)(seed % FIGURES), land == HEIGHTMAP));
    shove_vec3 pace = shove_xy(rng_float(&rng, -2, 2), 0);
    if (land == HEIGHTMAP) pace.z = rng_float(&rng, -2, 2);
    for (int32_t step = 0; step < STEPS; step++) {
        assert_ok(shove_body_set_level_velocity(world, body, pace));
        assert_ok(shove_world_step(world));
        if (shove_body_position(world, body).y > 0) fail_msg("seed %d fell", (int)seed);
    }
    shove_world_destroy(world);
}

/* A tip that slides into a crease faces the next slope with its own side. */
static void a_rigid_body_stays_on_rough_one_way_ground(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 2 * trials(SEEDS) * LANDS * FIGURES; seed++)
        drag_over_one_way_ground(seed);
    drag_over_one_way_ground(4239); /* its tip runs along a crease */
}

static void cross_all(shove_body_type type) {
    for (Land land = SLOPES; land < LANDS; land++)
        for (int32_t figure = 0; figure < FIGURES; figure++)
            for (uint64_t seed = 0; seed < trials(SEEDS); seed++) cross(type, land, figure, seed);
}

static void a_slider_meets_no_wall(void **unused) {
    (void)unused;
    cross_all(SHOVE_DYNAMIC);
}

static void a_walker_keeps_its_pace(void **unused) {
    (void)unused;
    cross_all(SHOVE_CHARACTER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_meets_no_wall),
        cmocka_unit_test(a_walker_keeps_its_pace),
        cmocka_unit_test(a_body_that_presses_on_a_rough_wall_slides_along_it),
        cmocka_unit_test(a_body_gets_as_far_in_a_round_room_from_either_side),
        cmocka_unit_test(a_ball_goes_right_into_the_wedge_between_a_wall_and_a_post),
        cmocka_unit_test(a_walker_on_a_row_of_crates_meets_no_wall),
        cmocka_unit_test(a_rigid_body_stays_on_rough_one_way_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
