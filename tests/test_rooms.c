/* A closed room with thin walls keeps the bodies that are thrown about in it, however it moves and
 * whatever crushes them. It crushes none itself. SHOVE_SEEDS=N tries more. */
#include "support/meshes.h"

enum { HALF = 60, BODIES = 9, FIGURES = 6, SEEDS = 30, STEPS = 60 };

typedef enum Walls { BLOCKS, LINES, GATES } Walls;
typedef enum Going { PRESSED, STIRRED, STILL, SLIDING, SHAKING, TURNING } Going;

static shove_vec3 any_velocity(Rng *rng, float most) {
    const float x = rng_float(rng, -most, most);
    return shove_xy(x, rng_float(rng, -most, most));
}

static shove_body_id add_room(shove_world *world, Rng *rng, Walls walls, Going going) {
    static const shove_vec3 inward[] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};
    shove_shape sides[4];
    for (int32_t i = 0; i < 4; i++) {
        const shove_vec3 middle = shove_scale(inward[i], -HALF - 1);
        const float x = fabsf(inward[i].y) * (HALF + 1), y = fabsf(inward[i].x) * (HALF + 1);
        sides[i] = walls == LINES
                       ? shove_line(middle.x - x, middle.y - y, middle.x + x, middle.y + y)
                       : shove_rect(middle.x - x - 1, middle.y - y - 1, 2 * x + 2, 2 * y + 2);
        if (walls == GATES) sides[i].surface.one_way = inward[i];
    }
    shove_body_def def = shove_body_defaults(going <= STILL ? SHOVE_STATIC : SHOVE_KINEMATIC);
    if (going == SLIDING) def.velocity = any_velocity(rng, 8);
    if (going == TURNING) def.spin = rng_float(rng, -0.05f, 0.05f);
    shove_body_id room;
    assert_ok(shove_body_create(world, &def, sides, 4, &room));
    return room;
}

static shove_shape figure_of(uint64_t kind) {
    static const shove_vec2 wedge[] = {{-3, -8}, {6, -6}, {1, 8}};
    switch (kind % FIGURES) {
    case 0: return shove_rect(-6, -7, 12, 14);
    case 1: return shove_capsule(-8, 0, 8, 0, 4);
    case 2: return shove_polygon(wedge, 3);
    case 3: return shove_rect(-14, -2, 28, 4);
    case 4: return shove_circle(0, 0, 3);
    default: return shove_ellipse(0, 0, 4, 9);
    }
}

static shove_body_id add_inmate(shove_world *world, Rng *rng, int32_t i, uint64_t seed) {
    static const shove_body_type types[] = {SHOVE_RIGID, SHOVE_DYNAMIC, SHOVE_CHARACTER};
    const int32_t column = i % 3, row = i / 3;
    shove_body_def def = shove_body_defaults(types[(column + row) % 3]);
    def.position = shove_xy(36 * (float)(column - 1), 36 * (float)(row - 1));
    if (seed % 3 == 0) def.bounce = rng_float(rng, 0, 0.9f);
    if (seed % 2 == 0) def.grip = rng_float(rng, 0, 1);
    if (def.type != SHOVE_CHARACTER) def.spin = rng_float(rng, -0.3f, 0.3f);
    return body_from(world, def, figure_of(seed + (uint64_t)i));
}

/* A slab that comes in through a wall, and goes back halfway through the run. */
static shove_body_id add_crusher(shove_world *world, Rng *rng, Going going, float side) {
    shove_body_def def = shove_body_defaults(SHOVE_KINEMATIC);
    def.position.y = side * (HALF + 12);
    def.angle = rng_float(rng, -0.5f, 0.5f);
    def.velocity = any_velocity(rng, 1);
    def.velocity.y = -side * rng_float(rng, 2, 7);
    if (going == STIRRED) def.spin = rng_float(rng, -0.1f, 0.1f);
    return body_from(world, def, shove_rect(-70, -10, 140, going == STIRRED ? 4 : 20));
}

static void rattle(Walls walls, Going going, uint64_t seed) {
    Rng rng = {seed};
    shove_world *world;
    assert_ok(shove_world_create(NULL, &world));
    const shove_body_id room = add_room(world, &rng, walls, going);
    shove_body_id bodies[BODIES];
    for (int32_t i = 0; i < BODIES; i++) bodies[i] = add_inmate(world, &rng, i, seed);
    shove_body_id crushers[2];
    const int32_t crusher_count = going < STILL ? 1 + (int32_t)(seed / 2 % 2) : 0;
    for (int32_t i = 0; i < crusher_count; i++)
        crushers[i] = add_crusher(world, &rng, going, i ? 1 : -1);
    const shove_shape knob = shove_circle(7, 3, 3);
    for (int32_t i = 0; crusher_count > 0 && i < BODIES; i += 2)
        assert_ok(shove_body_add_shape(world, bodies[i], &knob, NULL));
    for (int32_t step = 0; step < STEPS; step++) {
        for (int32_t i = 0; step == STEPS / 2 && i < crusher_count; i++)
            assert_ok(shove_body_set_velocity(
                world, crushers[i], shove_scale(shove_body_velocity(world, crushers[i]), -1)));
        if (going == SHAKING && step % 7 == 0)
            assert_ok(shove_body_set_velocity(world, room, any_velocity(&rng, 10)));
        for (int32_t i = 0; step % 20 == 0 && i < BODIES; i++)
            assert_ok(shove_body_set_velocity(world, bodies[i], any_velocity(&rng, 25)));
        assert_ok(shove_world_step(world));
        shove_body_state frame, state;
        assert_ok(shove_body_get_state(world, room, &frame));
        const shove_vec3 across = shove_direction(frame.angle);
        for (int32_t i = 0; i < BODIES; i++) {
            assert_ok(shove_body_get_state(world, bodies[i], &state));
            const shove_vec3 at = shove_sub(state.position, frame.position);
            if ((state.crushed && crusher_count == 0) ||
                fabsf(at.x * across.x + at.y * across.y) > HALF + 1 ||
                fabsf(at.y * across.x - at.x * across.y) > HALF + 1)
                fail_msg("walls %d, going %d, seed %d, step %d: body %d is out, or crushed", walls,
                         going, (int)seed, step, i);
        }
    }
    shove_world_destroy(world);
}

static void rattle_all(Walls walls, Going first, Going last) {
    for (Going going = first; going <= last; going++)
        for (uint64_t seed = 0; seed < trials(going < STILL ? SEEDS / 5 : SEEDS); seed++)
            rattle(walls, going, seed);
}

/* A jump that another body takes back must not end behind a wall that has passed over its start. */
static void a_room_that_moves_keeps_its_bodies(void **unused) {
    (void)unused;
    rattle_all(BLOCKS, SLIDING, SHAKING);
    rattle_all(LINES, SLIDING, SHAKING);
    rattle(LINES, SHAKING, 8381); /* a wall goes right past a rigid ball that others hold still */
}

static void a_drum_crushes_no_row_in_its_corner(void **unused) {
    (void)unused;
    rattle_all(BLOCKS, TURNING, TURNING);
    rattle_all(LINES, TURNING, TURNING);
}

/* One gate turns a body towards the next, whose end its straight move would have passed. */
static void gates_that_face_inwards_keep_their_bodies(void **unused) {
    (void)unused;
    rattle_all(GATES, STILL, SHAKING);
}

/* A character is wedged between a wall and the rigid body that it would step onto. */
static void a_step_onto_a_body_goes_through_no_wall(void **unused) {
    (void)unused;
    rattle(BLOCKS, SLIDING, 12345);
    rattle(BLOCKS, TURNING, 7859);
    rattle(GATES, STILL, 2921);
}

static void a_crushed_body_goes_through_no_static_wall(void **unused) {
    (void)unused;
    rattle_all(BLOCKS, PRESSED, STIRRED);
    rattle_all(LINES, PRESSED, STIRRED);
}

/* In a room as high as they are. Each bounces off its neighbour before whatever lies behind that.
 */
static void bouncing_bodies_keep_their_order(void **unused) {
    (void)unused;
    enum { COUNT = 6 };
    for (uint64_t seed = 0; seed < trials(SEEDS); seed++) {
        static const shove_vec2 tube[] = {
            {-150, -8.25f}, {150, -8.25f}, {150, 8.25f}, {-150, 8.25f}};
        Rng rng = {seed};
        shove_world *world;
        assert_ok(shove_world_create(NULL, &world));
        body_with(world, SHOVE_STATIC, shove_xy(0, 0), shove_loop(tube, 4));
        shove_body_id bodies[COUNT];
        for (int32_t i = 0; i < COUNT; i++) {
            shove_body_def def = shove_body_defaults(SHOVE_RIGID);
            def.position.x = 45 * ((float)i - 2.5f);
            def.fixed_rotation = true;
            def.gravity_scale = 0;
            def.bounce = rng_float(&rng, 0, 1);
            def.mass = rng_float(&rng, 0.5f, 20);
            bodies[i] = body_from(world, def, shove_rect(-5, -8, 10, 16));
        }
        for (int32_t step = 0; step < STEPS; step++) {
            for (int32_t i = 0; step % 10 == 0 && i < COUNT; i++)
                assert_ok(shove_body_set_velocity(world, bodies[i],
                                                  shove_xy(rng_float(&rng, -15, 15), 0)));
            assert_ok(shove_world_step(world));
            for (int32_t i = 1; i < COUNT; i++)
                if (shove_body_position(world, bodies[i]).x <
                    shove_body_position(world, bodies[i - 1]).x)
                    fail_msg("seed %d, step %d", (int)seed, step);
        }
        shove_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_that_moves_keeps_its_bodies),
        cmocka_unit_test(a_drum_crushes_no_row_in_its_corner),
        cmocka_unit_test(gates_that_face_inwards_keep_their_bodies),
        cmocka_unit_test(a_step_onto_a_body_goes_through_no_wall),
        cmocka_unit_test(a_crushed_body_goes_through_no_static_wall),
        cmocka_unit_test(bouncing_bodies_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
