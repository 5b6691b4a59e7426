/* Kinematic bodies that carry, push and crush, and conveyors. */
#include "support/saved.h"
#include "support/stage.h"

static shove_shape deck(void) { return shove_rect(-100, 0, 200, 8); }

static void assert_crushed_by(shove_body_id body, shove_body_id a, shove_body_id b) {
    const shove_body_state state = state_of(body);
    assert_true(state.crushed);
    const int32_t first = state.crushers[0].bits != a.bits;
    assert_same(state.crushers[first], a);
    assert_same(state.crushers[1 - first], b);
}

static void a_rider_keeps_its_place_at_any_speed(void) {
    static const shove_vec2 speeds[] = {{3, 0}, {0, -5}, {0, 9}, {-40, 60}, {150, -150}, {0, 300}};
    for (int32_t solid = 0; solid < 2; solid++) {
        restart();
        const shove_body_id lift = platform(solid ? deck() : one_way(deck()), 0, 0);
        const shove_body_id body = actor(10, 0);
        run(2);
        for (int32_t i = 0; i < 4 * LENGTH_OF(speeds); i++) {
            const shove_vec2 speed = speeds[i / 4];
            launch(lift, speed.x, speed.y);
            run(1);
            assert_at(body, at(lift).x + 10, at(lift).y);
            assert_velocity(body, 0, 0);
            assert_same(state_of(body).ground, lift);
            assert_vec3_near(state_of(body).ground_velocity, shove_xy(speed.x, speed.y), 0);
        }
        assert_int_equal(events_seen(SHOVE_BEGIN, body, lift), 1);
    }
}

static void a_target_pose_is_reached_exactly_and_carries(void) {
    const shove_body_id lift = platform(one_way(deck()), 0, 0), body = actor(10, 0);
    run(2);
    for (int32_t i = 1; i <= 100; i++) {
        const float turn = (float)i * 0.13f;
        const shove_vec3 target = staged_place(shove_xy(50 * sinf(turn), 50 - 50 * cosf(turn)));
        assert_ok(shove_body_move_to(world, lift, target, 0));
        run(1);
        assert_vec3_near(shove_body_position(world, lift), target, 0);
        assert_about(body, at(lift).x + 10, at(lift).y, 0.001 + 2 * grain());
        assert_true(state_of(body).grounded);
    }
    const shove_vec3 last = at(lift);
    run(3);
    assert_vec3_near(at(lift), last, 0);
}

static void a_teleport_carries_nothing(void) {
    const shove_body_id lift = platform(deck(), 0, 0), body = actor(10, 0);
    run(2);
    teleport(lift, 30, 0);
    run(2);
    assert_at(body, 10, 0);
}

static void grip_does_not_carry_twice_and_two_platforms_carry_once(void) {
    platform(shove_rect(-100, 0, 100, 8), 3, 0);
    platform(shove_rect(0, 0, 100, 8), 3, 0);
    const shove_body_id body = actor(0, 0);
    EDIT(body, grip, 5);
    run(2);
    const float before = at(body).x;
    run(10);
    assert_at(body, before + 30, 0);
    assert_velocity(body, 0, 0);
}

static void a_mixed_tower_rides_as_one(void) {
    const shove_body_id lift = platform(deck(), 0, 0);
    shove_body_id tower[6];
    for (int32_t i = 5; i >= 0; i--)
        tower[i] = spawn(def_at(i % 3 == 1 ? SHOVE_CHARACTER : SHOVE_DYNAMIC, 0, -16 * (float)i),
                         box(16, 16));
    run(8);
    static const shove_vec2 speeds[] = {{3, 0}, {0, 4}, {0, -4}, {-5, -2}};
    for (int32_t step = 0; step < 20; step++) {
        launch(lift, speeds[step / 5].x, speeds[step / 5].y);
        run(1);
        for (int32_t i = 0; i < 6; i++) {
            assert_at(tower[i], at(lift).x, at(lift).y - 16 * (float)i);
            assert_true(state_of(tower[i]).grounded && !state_of(tower[i]).crushed);
        }
    }
}

static void a_character_on_a_crate_rides_a_lift(void) {
    const shove_body_id lift = platform(deck(), 0, 0), load = crate(0, 0);
    const shove_body_id body = spawn(def_at(SHOVE_CHARACTER, 0, -16), figure());
    run(4);
    for (int32_t step = 0; step < 20; step++) {
        launch(lift, 2, step < 10 ? -6 : 6);
        run(1);
        assert_at(load, at(lift).x, at(lift).y);
        assert_at(body, at(lift).x, at(lift).y - 16);
        assert_same(state_of(body).ground, load);
    }
}

static void a_wall_wipes_a_rider_off_without_crushing_it(void) {
    platform(shove_rect(-300, 0, 400, 8), 3, 0);
    block(40, -50, 16, 48);
    const shove_body_id body = actor(0, 0);
    run(30);
    assert_at(body, 32, 0);
    assert_true(state_of(body).grounded && !state_of(body).crushed);
}

static void a_lift_leaves_its_rider_on_a_floor_and_picks_it_up_again(void) {
    const shove_body_id floor = block(-200, 40, 400, 8), lift = platform(deck(), 0, 3);
    const shove_body_id body = actor(0, 0);
    run(30);
    assert_at(body, 0, 40);
    assert_same(state_of(body).ground, floor);
    launch(lift, 0, -7);
    run(20);
    assert_at(body, 0, -50);
    assert_same(state_of(body).ground, lift);
}

static void a_fast_thin_ram_pushes_and_never_passes(void) {
    ground();
    const shove_body_id ram = platform(shove_rect(-101, -60, 1, 60), 70, 0), body = actor(0, 0);
    run(10);
    assert_at(body, at(ram).x - 100 + 8, 0);
    assert_true(touching(body, ram, NULL) && !state_of(body).crushed);
    launch(ram, 0, 0);
    run(3);
    assert_at(body, 608, 0);
}

static void a_ram_pushes_a_row_of_crates(void) {
    ground();
    platform(shove_rect(-40, -60, 16, 60), 3, 0);
    const shove_body_id row[] = {actor(40, 0), actor(20, 0), actor(0, 0)};
    for (int32_t step = 0; step < 30; step++) {
        run(1);
        for (int32_t i = 0; i < 3; i++) assert_false(state_of(row[i]).crushed);
    }
    for (int32_t i = 0; i < 3; i++) assert_at(row[i], 106 - 16 * (float)i, 0);
}

static void a_ram_pushes_a_character_and_the_crate_beyond_it(void) {
    ground();
    platform(shove_rect(-40, -60, 16, 60), 3, 0);
    const shove_body_id body = spawn(def_at(SHOVE_CHARACTER, 0, 0), figure()), load = crate(20, 0);
    run(30);
    assert_at(body, 74, 0);
    assert_at(load, 90, 0);
}

static void a_ram_pushes_a_crate_and_the_character_beyond_it(void) {
    ground();
    platform(shove_rect(-24, -60, 16, 60), 1, 0);
    const shove_body_id load = crate(0, 0), body = spawn(def_at(SHOVE_CHARACTER, 20, 0), figure());
    run(8);
    assert_at(load, 8, 0);
    assert_at(body, 24, 0);
    assert_false(state_of(load).crushed || state_of(body).crushed);
}

static void a_press_names_both_culprits_and_lets_go(void) {
    const shove_body_id floor = ground(), body = actor(0, 0);
    const shove_body_id press = platform(shove_rect(-100, -figure_height() - 46, 200, 40), 0, 2);
    run(3);
    assert_false(state_of(body).crushed);
    for (int32_t i = 0; i < 5; i++) {
        run(1);
        assert_crushed_by(body, floor, press);
        assert_at(body, 0, 0);
    }
    launch(press, 0, -2);
    run(6);
    assert_false(state_of(body).crushed);
    assert_at(body, 0, 0);
}

static void a_lift_crushes_its_rider_on_a_roof(void) {
    const shove_body_id roof = block(-200, -61, 400, 1), lift = platform(deck(), 0, -5);
    const shove_body_id body = actor(0, 0);
    run(10);
    assert_crushed_by(body, roof, lift);
    assert_near(overlap_of(body, roof), 0, 0);
}

static void two_rams_crush_what_lies_between(void) {
    ground();
    const shove_body_id left = platform(shove_rect(-60, -60, 40, 60), 2, 0);
    const shove_body_id right = platform(shove_rect(20, -60, 40, 60), -2, 0), body = actor(0, 0);
    run(8);
    assert_crushed_by(body, left, right);
    assert_near(at(body).y, 0, 0);
}

static void a_one_way_lift_passes_a_rider_that_meets_a_roof(void) {
    block(-200, -70, 400, 10);
    ground();
    platform(one_way(deck()), 0, -3);
    const shove_body_id body = actor(0, 0);
    for (int32_t i = 0; i < 50; i++) {
        run(1);
        assert_false(state_of(body).crushed);
        assert_true(at(body).y >= figure_height() - 60);
    }
    assert_at(body, 0, 0);
}

static void a_conveyor_carries_and_leaves_the_velocity(void) {
    shove_shape belt = shove_rect(-100, 0, 400, 8);
    belt.surface.conveyor = shove_xy(2, 0);
    fixed(belt);
    const shove_body_id body = actor(0, 0);
    run(2);
    const float before = at(body).x;
    run(10);
    assert_at(body, before + 20, 0);
    assert_velocity(body, 0, 0);
    assert_vec3_near(state_of(body).ground_velocity, shove_xy(2, 0), 0);
    drive(body, -2, 10);
    assert_at(body, before + 20, 0);
}

static void a_changed_conveyor_carries_from_the_next_step(void) {
    const shove_shape_id belt = shape_of(ground());
    const shove_body_id body = actor(0, 0);
    run(80);
    shove_surface surface;
    assert_ok(shove_shape_get_surface(world, belt, &surface));
    const float speeds[] = {2, -3, 0};
    float x = 0;
    for (int32_t i = 0; i < LENGTH_OF(speeds); i++) {
        surface.conveyor = staged_vector(shove_xy(speeds[i], 0));
        assert_ok(shove_shape_set_surface(world, belt, &surface));
        run(1);
        assert_at(body, x += speeds[i], 0);
    }
    shove_shape moving = shove_rect(-100, 0, 400, 8);
    moving.surface.conveyor = shove_xy(4, 0);
    moving = staged_shape(moving);
    assert_ok(shove_shape_replace(world, belt, &moving));
    run(1);
    assert_at(body, x + 4, 0);
    assert_ok(shove_shape_destroy(world, belt));
    run(1);
    assert_true(at(body).x == x + 4 && at(body).y > 0);
}

static void a_tile_that_becomes_a_conveyor_carries_from_the_next_step(void) {
    shove_shape pieces[] = {shove_rect(0, 0, 16, 16), shove_rect(0, 0, 16, 16)};
    pieces[1].surface.conveyor = shove_xy(1, 0);
    const shove_tile_kind kinds[] = {{&pieces[0], 1}, {&pieces[1], 1}};
    const shove_tile cells[] = {1, 1, 1};
    const shove_shape_id grid = shape_of(fixed(shove_grid(3, 1, 16, 16, cells, kinds, 2)));
    const shove_body_id body = actor(24, 0);
    run(80);
    assert_ok(shove_grid_set_tile(world, grid, 1, 0, 2));
    const Saved saved = saved_from(world);
    run(1);
    assert_at(body, 25, 0);
    load_or_fail(world, saved);
    free(saved.bytes);
    run(1);
    assert_at(body, 25, 0);
    assert_ok(shove_grid_set_tile(world, grid, 1, 0, 1));
    run(1);
    assert_at(body, 25, 0);
}

static void a_jump_leaves_a_rising_lift_given_its_speed(void) {
    platform(deck(), 2, -4);
    const shove_body_id body = actor(0, 0);
    run(5);
    const shove_vec3 speed = state_of(body).ground_velocity;
    launch(body, speed.x, speed.y - 10);
    run(1); /* it stood there as this step began, so it is carried once more */
    const shove_vec3 start = at(body);
    run(4);
    assert_false(state_of(body).grounded);
    assert_about(body, start.x + 8, start.y - 56 + 14 * GRAVITY, 0.001 + 5 * grain());
}

static void a_turning_plank_carries_its_rider_round(void) {
    const shove_body_id plank = platform(deck(), 0, 0), body = actor(60, 0);
    EDIT(body, grip, 2);
    run(2);
    assert_ok(shove_body_set_spin(world, plank, 0.01f));
    for (int32_t i = 0; i < 90; i++) {
        if (i == 30) assert_ok(shove_body_set_spin(world, plank, -0.01f));
        run(1);
        assert_same(state_of(body).ground, plank);
        assert_near(overlap_of(body, plank), 0, 0.002 + 4 * grain());
    }
    assert_near(hypot(at(body).x, at(body).y), 60, 3);
}

static void a_turning_arm_sweeps_a_body_ahead_of_it(void) {
    weightless();
    shove_body_def def = def_at(SHOVE_KINEMATIC, 0, 0);
    def.spin = 0.2f;
    const shove_body_id arm = spawn(def, shove_rect(0, -1, 400, 2)), body = actor(100, 60);
    for (int32_t i = 1; i <= 5; i++) {
        run(1);
        assert_true(atan2f(at(body).y - 8, at(body).x) > 0.2f * (float)i);
        assert_near(overlap_of(body, arm), 0, 0.002 + 4 * grain());
    }
}

static void a_turntable_carries_about_the_up_axis(void) {
    shove_body_def def = shove_body_defaults(SHOVE_KINEMATIC);
    shove_shape table = shove_rect(-100, -100, 200, 200);
    table.z_min = -8;
    shove_body_id turntable;
    assert_ok(shove_body_create(world, &def, &table, 1, &turntable));
    const shove_body_id body = actor(50, 0);
    run(2);
    assert_ok(shove_body_set_spin(world, turntable, 3 * DEGREES));
    run(30);
    assert_vec3_near(shove_body_position(world, body), shove_xyz(0, 50, 0), 0.01);
}

static void a_character_walks_a_moving_slope_at_one_speed(void) {
    const shove_body_id ship = platform(shove_slope(-100, -50, 200, 100, 0, 100), 0, 0);
    const shove_body_id body = spawn(def_at(SHOVE_CHARACTER, 0, -10), figure());
    run(10);
    for (int32_t i = 0; i < 40; i++) {
        launch(ship, i % 16 < 8 ? 5 : -5, i % 10 < 5 ? 3 : -3);
        drive(body, i < 20 ? 2 : -2, 1);
        assert_true(state_of(body).grounded);
    }
    assert_near(at(body).x, at(ship).x, 0.01 + 40 * grain());
}

static void a_rider_with_grip_keeps_its_place_on_a_moving_slope(void) {
    const shove_body_id ship = platform(shove_slope(-100, -50, 200, 100, 0, 100), 0, 0);
    const shove_body_id body = actor(0, -10);
    EDIT(body, grip, 1);
    run(20);
    const shove_vec3 seat = at(body);
    for (int32_t i = 0; i < 60; i++) {
        launch(ship, i % 16 < 8 ? 5 : -4, i % 10 < 5 ? 3 : -3);
        run(1);
        assert_true(state_of(body).grounded);
    }
    assert_about(body, at(ship).x + seat.x, at(ship).y + seat.y, 0.01 + 20 * grain());
}

static void a_fall_onto_a_sinking_lift_lands_once(void) {
    const shove_body_id lift = platform(deck(), 0, 6), body = actor(0, -10);
    run(40);
    assert_at(body, 0, 240);
    assert_velocity(body, 0, 0);
    assert_int_equal(events_seen(SHOVE_BEGIN, body, lift), 1);
}

static void riders_side_by_side_and_against_a_rail_keep_their_places(void) {
    const shove_body_id lift = platform(deck(), 0, 0);
    attach(lift, shove_rect(24, -40, 8, 40));
    const shove_body_id riders[] = {actor(0, 0), actor(16, 0), actor(-16, 0)};
    run(2);
    for (int32_t i = 0; i < 20; i++) {
        launch(lift, i < 10 ? 7 : -5, i % 8 < 4 ? 2 : -2);
        run(1);
        assert_about(riders[0], at(lift).x, at(lift).y, 0.001);
        assert_about(riders[1], at(lift).x + 16, at(lift).y, 0.001);
        assert_about(riders[2], at(lift).x - 16, at(lift).y, 0.001);
        assert_false(state_of(riders[0]).crushed || state_of(riders[1]).crushed);
    }
}

static void a_press_crushes_a_whole_stack(void) {
    const shove_body_id floor = ground(), press = platform(shove_rect(-50, -90, 100, 40), 0, 1);
    const shove_body_id stack[] = {crate(0, -16), crate(0, 0), crate(0, -32)};
    run(5);
    for (int32_t i = 0; i < 3; i++) {
        assert_crushed_by(stack[i], floor, press);
        assert_near(overlap_of(stack[i], floor), 0, 0);
    }
}

static void a_crushed_body_never_enters_the_wall_however_long_it_lasts(void) {
    const shove_body_id floor = ground(), wall = block(8, -100, 2, 100), body = actor(0, 0);
    platform(shove_rect(-70, -100, 60, 100), 1.5f, 0);
    for (int32_t i = 0; i < 80; i++) {
        run(1);
        assert_near(overlap_of(body, wall) + overlap_of(body, floor), 0, 0.001 + 2 * grain());
        assert_true(at(body).x <= 0);
    }
}

static void a_conveyor_carries_a_stack_and_packs_it_against_a_wall(void) {
    shove_shape belt = shove_rect(-100, 0, 400, 8);
    belt.surface.conveyor = shove_xy(2, 0);
    fixed(belt);
    block(60, -100, 8, 100);
    const shove_body_id front = crate(20, 0), back = crate(0, 0), top = actor(0, -16);
    run(50);
    assert_at(front, 52, 0);
    assert_at(back, 36, 0);
    assert_about(top, 36, -16, 2); /* it may overshoot on the step that its crate stops */
}

static void a_ball_bounces_relative_to_a_moving_paddle(void) {
    weightless();
    platform(shove_rect(20, -50, 8, 100), -3, 0);
    const shove_body_id ball = actor(0, 0);
    EDIT(ball, bounce, 1);
    launch(ball, 4, 0);
    run(4);
    assert_velocity(ball, -10, 0);
}

int main(void) {
    static const Play plays[] = {
        PLAY(a_rider_keeps_its_place_at_any_speed, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_target_pose_is_reached_exactly_and_carries, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_teleport_carries_nothing, VIEWS_ALL | EACH_MOVER),
        PLAY(grip_does_not_carry_twice_and_two_platforms_carry_once, VIEWS_ALL | EACH_MOVER),
        PLAY(a_mixed_tower_rides_as_one, VIEWS_ALL),
        PLAY(a_character_on_a_crate_rides_a_lift, VIEWS_ALL),
        PLAY(a_wall_wipes_a_rider_off_without_crushing_it, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_lift_leaves_its_rider_on_a_floor_and_picks_it_up_again,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_fast_thin_ram_pushes_and_never_passes, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_ram_pushes_a_row_of_crates, VIEWS_ALL),
        PLAY(a_ram_pushes_a_character_and_the_crate_beyond_it, VIEWS_ALL),
        PLAY(a_ram_pushes_a_crate_and_the_character_beyond_it, VIEWS_ALL),
        PLAY(a_press_names_both_culprits_and_lets_go, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_lift_crushes_its_rider_on_a_roof, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(two_rams_crush_what_lies_between, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_one_way_lift_passes_a_rider_that_meets_a_roof, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_conveyor_carries_and_leaves_the_velocity, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_jump_leaves_a_rising_lift_given_its_speed, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_turning_plank_carries_its_rider_round, VIEWS_PLANAR | EACH_FIGURE | EACH_MOVER),
        PLAY(a_turning_arm_sweeps_a_body_ahead_of_it, VIEWS_PLANAR | EACH_FIGURE | EACH_MOVER),
        PLAY(a_turntable_carries_about_the_up_axis, VIEW_Z_UP | EACH_MOVER),
        PLAY(a_character_walks_a_moving_slope_at_one_speed, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_rider_with_grip_keeps_its_place_on_a_moving_slope,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_fall_onto_a_sinking_lift_lands_once, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(riders_side_by_side_and_against_a_rail_keep_their_places,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_press_crushes_a_whole_stack, VIEWS_ALL),
        PLAY(a_crushed_body_never_enters_the_wall_however_long_it_lasts,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_changed_conveyor_carries_from_the_next_step, VIEWS_ALL | EACH_MOVER),
        PLAY(a_tile_that_becomes_a_conveyor_carries_from_the_next_step, VIEW_PIXELS | EACH_MOVER),
        PLAY(a_conveyor_carries_a_stack_and_packs_it_against_a_wall, VIEWS_ALL | EACH_MOVER),
        PLAY(a_ball_bounces_relative_to_a_moving_paddle, VIEWS_ALL | EACH_FIGURE),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
