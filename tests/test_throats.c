/* A round body goes through any gap that it fits, however closely, and through no narrower one.
 * SHOVE_SEEDS=N tries more. */
#include "support/meshes.h"

enum { CELL = 16, RADIUS = CELL / 2, SIDE = 9, SEEDS = 24 };

typedef enum Mode { TOP_DOWN, FALLING, WALKING, MODES } Mode;

static const shove_vec3 ORIGIN = {0, 0, 0};

/* Gravity is along the corridor for FALLING, and along z for WALKING, which has a floor. */
static shove_world *world_for(Mode mode) {
    shove_world_def def = shove_world_defaults();
    if (mode != FALLING) def.gravity = shove_xyz(0, 0, mode == WALKING ? -1 : 0);
    shove_world *world;
    assert_ok(shove_world_create(&def, &world));
    if (mode == WALKING)
        body_with(world, SHOVE_STATIC, shove_xyz(0, 0, -2 * RADIUS),
                  shove_box3d(ORIGIN, shove_xyz(2000, 2000, CELL)));
    return world;
}

static shove_shape figure_of(Mode mode, uint64_t kind) {
    if (mode == WALKING)
        return kind % 2 ? shove_sphere(ORIGIN, RADIUS)
                        : shove_cylinder(ORIGIN, RADIUS, CELL, shove_xyz(0, 0, 1));
    if (kind % 3 == 0) return shove_circle(0, 0, RADIUS);
    return kind % 3 == 1 ? shove_capsule(-1, 0, 1, 0, RADIUS - 1) : shove_ellipse(0, 0, RADIUS, 10);
}

/* Drives a body at the mouth of a corridor along +y. Returns how many steps it lingered there. */
static int32_t linger(Mode mode, shove_body_type type, float spare, uint64_t seed) {
    enum { STEPS = 60 };
    Rng rng = {seed};
    shove_world *world = world_for(mode);
    const float x = CELL * floorf(rng_float(&rng, -20, 20)), lip = seed % 4 == 3 ? -3 : 0;
    body_with(world, SHOVE_STATIC, shove_xy(x, 0), shove_rect(-RADIUS - 200, 0, 200, 400));
    body_with(world, SHOVE_STATIC, shove_xy(x, lip), shove_rect(RADIUS + spare, 0, 200, 400));
    const float aside = rng_float(&rng, -1, 1), speed = rng_float(&rng, 1, 9);
    const shove_body_id body =
        body_with(world, type, shove_xy(x + (seed % 2 ? roundf(aside) : aside), -14),
                  figure_of(mode, seed / 2));
    const shove_vec3 pace = shove_xy(seed % 3 ? 0 : rng_float(&rng, -0.1f, 0.1f) * speed, speed);
    int32_t lingered = 0;
    float y = -14;
    for (int32_t step = 0; y < CELL && step < STEPS; step++) {
        if (mode != FALLING) assert_ok(shove_body_set_level_velocity(world, body, pace));
        assert_ok(shove_world_step(world));
        const float before = y;
        y = shove_body_position(world, body).y;
        lingered += y > -1 && y - before < speed / 5 * (mode != FALLING) + 0.2f * (mode == FALLING);
    }
    shove_world_destroy(world);
    return lingered;
}

static void a_body_enters_a_corridor_of_its_own_width_at_once(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(SEEDS); seed++)
        for (Mode mode = TOP_DOWN; mode < MODES; mode++) {
            assert_int_equal(linger(mode, SHOVE_DYNAMIC, 0, seed), 0);
            assert_int_equal(linger(mode, SHOVE_DYNAMIC, 0.05f, seed), 0);
            if (mode != FALLING) assert_int_equal(linger(mode, SHOVE_CHARACTER, 0, seed), 0);
        }
}

static void a_corridor_that_is_a_little_narrower_stops_it(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(SEEDS); seed += 4)
        for (Mode mode = TOP_DOWN; mode < MODES; mode++) {
            assert_true(linger(mode, SHOVE_DYNAMIC, -0.01f, seed) > 30);
            assert_true(linger(mode, SHOVE_CHARACTER, -0.01f, seed) > 30);
        }
}

/* The end of its axis comes exactly onto the diagonal of a wall's square. */
static void a_capsule_walks_along_a_mesh_corridor_of_its_own_width(void **unused) {
    (void)unused;
    enum { SQUARES = 16, POINTS = 4 * SQUARES * 6 };
    static const shove_vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    shove_vec3 points[POINTS];
    for (int32_t i = 0; i < POINTS; i++) {
        const int32_t square = i / 24, storey = i / 12 % 2;
        points[i] =
            shove_xyz(CELL * ((float)square + corners[i % 6].x), i / 6 % 2 ? RADIUS : -RADIUS,
                      CELL * ((float)storey + corners[i % 6].y) - RADIUS);
    }
    for (int32_t aside = 1; aside <= 4; aside++) {
        shove_world *world = world_for(WALKING);
        body_with(world, SHOVE_STATIC, ORIGIN, shove_mesh(points, POINTS, NULL, POINTS / 3));
        const shove_body_id body =
            body_with(world, SHOVE_CHARACTER, shove_xyz(CELL, 0, -RADIUS),
                      shove_capsule3d(shove_xyz(0, 0, 8), shove_xyz(0, 0, 16), RADIUS));
        for (int32_t step = 0; step < 100; step++) {
            assert_ok(shove_body_set_level_velocity(world, body, shove_xy(2, (float)aside)));
            assert_ok(shove_world_step(world));
        }
        assert_near(shove_body_position(world, body).x, CELL + 200, 0.1);
        shove_world_destroy(world);
    }
}

/* Pillars stand in every second cell, each way. */
static void add_maze(shove_world *world, bool of_tiles) {
    shove_tile cells[SIDE * SIDE];
    for (int32_t row = 0; row < SIDE; row++)
        for (int32_t column = 0; column < SIDE; column++) {
            const bool edge = row % (SIDE - 1) == 0 || column % (SIDE - 1) == 0;
            cells[row * SIDE + column] = edge || (row % 2 == 0 && column % 2 == 0);
            if (!of_tiles && cells[row * SIDE + column])
                body_with(world, SHOVE_STATIC,
                          shove_xy((float)(column * CELL), (float)(row * CELL)),
                          shove_rect(0, 0, CELL, CELL));
        }
    if (of_tiles)
        body_with(world, SHOVE_STATIC, ORIGIN, shove_grid(SIDE, SIDE, CELL, CELL, cells, NULL, 0));
}

/* It heads for one crossing after another, and turns for the next before it gets there. */
static void roam(Mode mode, shove_body_type type, uint64_t seed) {
    Rng rng = {seed};
    shove_world *world = world_for(mode);
    add_maze(world, seed % 2);
    shove_vec3 goal = shove_xy(3.5f * CELL, 3.5f * CELL);
    const shove_body_id body =
        body_with(world, type, goal, figure_of(mode, mode == WALKING ? seed / 2 : 0));
    const float speed = seed / 4 % 2 ? rng_float(&rng, 1, 3) : floorf(rng_float(&rng, 1, 4));
    for (int32_t step = 0; step < 300; step++) {
        const shove_vec3 at = shove_body_position(world, body);
        if (shove_length(shove_sub(goal, at)) <= 3) {
            const uint64_t way = rng_next(&rng);
            float *along = way % 2 ? &goal.x : &goal.y;
            const bool back = *along > (SIDE - 3) * CELL || (*along > 2 * CELL && way / 2 % 2);
            *along += back ? -2 * CELL : 2 * CELL;
        }
        const float left = shove_length(shove_sub(goal, at));
        assert_ok(shove_body_set_level_velocity(world, body,
                                                shove_scale(shove_sub(goal, at), speed / left)));
        assert_ok(shove_world_step(world));
        const float gained = left - shove_length(shove_sub(goal, shove_body_position(world, body)));
        if (gained < speed / 2)
            fail_msg("mode %d, seed %d, step %d: it gained %g of %g", mode, (int)seed, step, gained,
                     speed);
    }
    shove_world_destroy(world);
}

static void a_ball_roams_a_maze_of_its_own_width(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(SEEDS); seed++) {
        roam(TOP_DOWN, seed / 8 % 2 ? SHOVE_DYNAMIC : SHOVE_CHARACTER, seed);
        roam(WALKING, seed / 8 % 2 ? SHOVE_DYNAMIC : SHOVE_CHARACTER, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_enters_a_corridor_of_its_own_width_at_once),
        cmocka_unit_test(a_corridor_that_is_a_little_narrower_stops_it),
        cmocka_unit_test(a_capsule_walks_along_a_mesh_corridor_of_its_own_width),
        cmocka_unit_test(a_ball_roams_a_maze_of_its_own_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
