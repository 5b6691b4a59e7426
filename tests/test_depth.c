/* What only worlds with real height have: terrain, round pillars, z ranges and a second level axis.
 * On the stage, y is down and z is that second axis. */
#include "support/stage.h"

static void roam(shove_body_id body, float x, float z, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) {
        const shove_vec3 velocity = shove_xyz(x, state_of(body).velocity.y, z);
        assert_ok(shove_body_set_velocity(world, body, staged_vector(velocity)));
        run(1);
    }
}

static shove_body_id actor_at(shove_body_type type, float x, float y, float z) {
    shove_body_def def = def_at(type, x, y);
    def.position.z = z;
    return spawn(def, figure());
}

enum { SIDE = 17 };

static shove_body_id terrain(float (*height)(float x, float z)) {
    float heights[SIDE * SIDE];
    for (int32_t row = 0; row < SIDE; row++)
        for (int32_t column = 0; column < SIDE; column++)
            heights[row * SIDE + column] = height(16 * (float)column, 16 * (float)row);
    return fixed(shove_heightmap(SIDE, SIDE, 16, heights, shove_xy(0, -1)));
}

static float plain(float x, float z) { return 5 + 0 * (x + z); }
static float incline(float x, float z) { return x / 4 + z / 8; }
static float downs(float x, float z) { return 14 * sinf(x / 30) * cosf(z / 25); }
static float bowl(float x, float z) { return (fabsf(x - 128) + fabsf(z - 128)) / 2; }

static void flat_terrain_has_no_seams(void) {
    terrain(plain);
    const shove_body_id body = actor_at(mover(), 20, -30, 20);
    run(20);
    roam(body, 2, 2, 40);
    roam(body, 1.5f, -0.25f, 40);
    roam(body, -30, 20, 4);
    assert_vec3_near(at(body), shove_xyz(40, -5, 170), 0);
}

static void a_character_keeps_its_course_over_rolling_terrain(void) {
    const shove_body_id land = terrain(downs), body = actor_at(SHOVE_CHARACTER, 30, -40, 30);
    run(20);
    for (int32_t i = 1; i <= 100; i++) {
        roam(body, 1.75f, 1.25f, 1);
        assert_near(at(body).x, 30 + 1.75 * i, 0.01 + i * grain());
        assert_near(at(body).z, 30 + 1.25 * i, 0.01 + i * grain());
        assert_true(state_of(body).grounded);
        assert_near(overlap_of(body, land), 0, 0.002 + 4 * grain());
    }
}

static void grip_holds_on_terrain(void) {
    terrain(incline);
    const shove_body_id body = actor_at(mover(), 100, -60, 90);
    EDIT(body, grip, 1);
    run(30);
    const shove_vec3 rest = at(body);
    run(60);
    assert_vec3_near(at(body), rest, 0.001);
    assert_vec3_near(state_of(body).ground_normal, shove_xyz(-0.24077f, -0.96309f, -0.12039f),
                     0.002);
}

static void a_body_with_drag_settles_in_a_hollow(void) {
    const shove_body_id land = terrain(bowl), body = actor_at(SHOVE_DYNAMIC, 100, -60, 150);
    EDIT(body, drag, shove_xyz(0.1f, 0, 0.1f));
    for (int32_t i = 0; i < 150; i++) {
        run(1);
        assert_near(overlap_of(body, land), 0, 0.002 + 4 * grain());
        assert_false(state_of(body).crushed);
    }
    assert_near(hypot(at(body).x - 128, at(body).z - 128), 0, 3);
}

static void terrain_stops_a_fall_at_full_speed(void) {
    const shove_body_id land = terrain(downs), body = actor_at(mover(), 128, -300, 128);
    EDIT(body, grip, 2);
    launch(body, 0, 490);
    run(2);
    assert_true(at(body).y < 14 && state_of(body).grounded);
    assert_near(overlap_of(body, land), 0, 0.002 + 4 * grain());
}

static void a_pillar_is_stood_on_and_slid_round(void) {
    ground();
    const shove_body_id pillar = fixed(shove_cylinder(shove_xy(50, -20), 20, 40, shove_xy(0, -1)));
    const shove_body_id above = actor_at(mover(), 55, -70, 5), below = actor_at(mover(), 0, 0, 16);
    for (int32_t i = 0; i < 70; i++) {
        roam(below, 2, 0, 1);
        assert_near(at(below).y, 0, 0);
        assert_near(overlap_of(below, pillar), 0, 0.002 + 4 * grain());
    }
    assert_vec3_near(at(above), shove_xyz(55, -40, 5), 0);
    assert_true(at(below).x > 80);
    assert_near(at(below).z, 28, 1.5);
}

static void a_ramp_is_walked_aslant_and_its_side_is_a_wall(void) {
    ground();
    fixed(shove_ramp(shove_xy(70, -25), shove_xyz(100, 50, 100), shove_xy(0, -1), shove_xy(1, 0)));
    const shove_body_id walker = actor_at(SHOVE_CHARACTER, 0, 0, -30);
    const shove_body_id blocked = actor_at(SHOVE_CHARACTER, 100, 0, -100);
    roam(walker, 2, 1, 50);
    assert_near(at(walker).x, 100, 0.01 + 50 * grain());
    assert_near(at(walker).z, 20, 0.01 + 50 * grain());
    assert_true(state_of(walker).grounded && at(walker).y < -40);
    roam(blocked, 0, 3, 30);
    assert_vec3_near(at(blocked), shove_xyz(100, 0, -58), 0.001);
}

static void a_kerb_is_climbed_aslant(void) {
    ground();
    block(20, -6, 200, 6);
    const shove_body_id body = actor_at(SHOVE_CHARACTER, 0, 0, -60);
    EDIT(body, step_height, 6);
    run(1);
    roam(body, 0.75f, 2, 60);
    assert_vec3_near(at(body), shove_xyz(45, -6, 60), 0.001);
}

static void a_corner_of_two_walls_and_a_floor_holds_exactly(void) {
    ground();
    block(40, -50, 8, 50);
    fixed(shove_box3d(shove_xyz(0, -25, 64), shove_xyz(200, 50, 8)));
    const shove_body_id body = actor(0, 0);
    roam(body, 3.3f, 2.1f, 40);
    assert_vec3_near(at(body), shove_xyz(32, 0, 52), 0);
}

static void like_figures_stack_flush_or_stay_apart(void) {
    ground();
    shove_body_id stack[4];
    for (int32_t i = 3; i >= 0; i--) stack[i] = actor(0, -(figure_height() + 2) * (float)i);
    run(60);
    for (int32_t i = 0; i < 4; i++) assert_about(stack[i], 0, -figure_height() * (float)i, 1);
    assert_at(stack[0], 0, 0);
}

static void a_low_polygon_blocks_and_is_stood_on_and_an_endless_one_only_blocks(void) {
    static const shove_vec2 hook[] = {{40, -50}, {140, -50}, {140, 50},
                                      {120, 50}, {120, 20},  {40, 20}};
    shove_shape shapes[] = {shove_polygon(hook, LENGTH_OF(hook)), shove_rect(100, -99, 4, 200)};
    shapes[0].z_max = 12;
    const shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    assert_ok(shove_body_create(world, &def, shapes, 2, NULL));
    ground();
    const shove_body_id body = actor(0, 0);
    drive(body, 3, 20);
    assert_at(body, 32, 0);
    launch(body, 0, -8);
    drive(body, 3, 40);
    assert_at(body, 92, -12);
    launch(body, 0, -60);
    drive(body, 3, 10);
    assert_near(at(body).x, 92, 0);
}

static void tiles_with_heights_make_stairs(void) {
    shove_shape slabs[3];
    shove_tile_kind kinds[3];
    for (int32_t i = 0; i < 3; i++) {
        slabs[i] = shove_rect(0, 0, 32, 32);
        slabs[i].z_min = -8;
        slabs[i].z_max = 5 * (float)i;
        kinds[i] = (shove_tile_kind){&slabs[i], 1};
    }
    static const shove_tile cells[] = {1, 1, 2, 3, 3, 1, 1, 1, 2, 3, 3, 1};
    const shove_shape grid = shove_grid(6, 2, 32, 32, cells, kinds, 3);
    const shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    assert_ok(shove_body_create(world, &def, &grid, 1, NULL));
    const shove_body_id body = actor_at(SHOVE_CHARACTER, 16, 0, 32);
    EDIT(body, step_height, 5);
    run(1);
    drive(body, 2, 56);
    assert_vec3_near(at(body), shove_xyz(128, -10, 32), 0);
    drive(body, 2, 24);
    drive(body, -2, 20);
    assert_near(at(body).y, 0, 0);
}

int main(void) {
    static const Play plays[] = {
        PLAY(flat_terrain_has_no_seams, VIEWS_SOLID | EACH_FIGURE | EACH_MOVER),
        PLAY(a_character_keeps_its_course_over_rolling_terrain, VIEWS_SOLID | EACH_FIGURE),
        PLAY(grip_holds_on_terrain, VIEWS_SOLID | EACH_FIGURE | EACH_MOVER),
        PLAY(a_body_with_drag_settles_in_a_hollow, VIEWS_SOLID | EACH_FIGURE),
        PLAY(terrain_stops_a_fall_at_full_speed, VIEWS_SOLID | EACH_FIGURE | EACH_MOVER),
        PLAY(a_pillar_is_stood_on_and_slid_round, VIEWS_SOLID | EACH_FIGURE | EACH_MOVER),
        PLAY(a_ramp_is_walked_aslant_and_its_side_is_a_wall, VIEWS_SOLID | EACH_FIGURE),
        PLAY(a_kerb_is_climbed_aslant, VIEWS_SOLID | EACH_FIGURE),
        PLAY(a_corner_of_two_walls_and_a_floor_holds_exactly,
             VIEWS_SOLID | EACH_FIGURE | EACH_MOVER),
        PLAY(like_figures_stack_flush_or_stay_apart, VIEWS_SOLID | EACH_FIGURE),
        PLAY(a_low_polygon_blocks_and_is_stood_on_and_an_endless_one_only_blocks,
             VIEW_Z_UP | EACH_FIGURE | EACH_MOVER),
        PLAY(tiles_with_heights_make_stairs, VIEW_Z_UP | EACH_FIGURE),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
