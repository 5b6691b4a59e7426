/* The clock, and the poses that a game draws between steps. */
#include "support/stage.h"

enum { JUMP_STEPS = 120 };

static void play_jump(double frames_a_second, shove_vec3 *path) {
    restart();
    ground();
    const shove_body_id body = actor(0, 0);
    shove_clock clock = shove_clock_defaults();
    launch(body, shove_per_second(&clock, 100), shove_per_second(&clock, -900));
    int32_t done = 0;
    for (int32_t frame = 0; frame < 2 * frames_a_second; frame++)
        for (int32_t due = shove_clock_advance(&clock, 1 / frames_a_second); due > 0; due--) {
            assert_true(done < JUMP_STEPS);
            run(1);
            path[done++] = at(body);
        }
    assert_int_equal(done, JUMP_STEPS);
}

static void a_jump_is_the_same_at_any_frame_rate(void) {
    shove_vec3 slow[JUMP_STEPS], even[JUMP_STEPS], fast[JUMP_STEPS];
    play_jump(30, slow);
    play_jump(60, even);
    play_jump(144, fast);
    assert_true(even[14].y < -100 && even[JUMP_STEPS - 1].y == 0);
    assert_memory_equal(slow, even, sizeof even);
    assert_memory_equal(fast, even, sizeof even);
}

static void a_long_frame_is_cut_short_and_not_owed(void) {
    shove_clock clock = shove_clock_defaults();
    assert_int_equal(shove_clock_advance(&clock, 1e300), 8);
    assert_int_equal(shove_clock_advance(&clock, 0), 0);
    assert_int_equal(shove_clock_advance(&clock, 1.25 / 60), 1);
    assert_near(shove_clock_alpha(&clock), 0.25, 1e-6);
}

static void an_hour_loses_no_step(void) {
    shove_clock clock = shove_clock_defaults();
    clock.steps_per_second = 50;
    int32_t steps = 0;
    for (int32_t frame = 0; frame < 144 * 3600; frame++)
        steps += shove_clock_advance(&clock, 1.0 / 144);
    assert_int_equal(steps, 50 * 3600);
    assert_near(shove_per_second(&clock, 100), 2, 0);
    assert_near(shove_per_second_squared(NULL, 7200), 2, 0);
}

static shove_vec3 drawn_at(shove_body_id body, float alpha) {
    shove_vec3 position;
    assert_ok(shove_body_interpolate(world, body, alpha, &position, NULL));
    return seen_place(position);
}

static void a_drawn_pose_follows_the_step_but_not_a_teleport(void) {
    const shove_body_id lift = platform(shove_rect(-100, 0, 200, 8), 0, 0), body = actor(0, 0);
    run(2);
    launch(lift, 0, -8);
    drive(body, 4, 1);
    assert_vec3_near(drawn_at(body, 0), shove_xy(0, 0), 0);
    assert_vec3_near(drawn_at(body, 0.25f), shove_xy(1, -2), 0);
    assert_vec3_near(drawn_at(lift, 0.25f), shove_xy(0, -2), 0);
    teleport(body, 50, -50);
    assert_vec3_near(drawn_at(body, 0.25f), shove_xy(50, -50), 0);
}

static void a_drawn_angle_turns_evenly_for_ever(void) {
    const shove_body_id wheel = platform(box(8, 8), 0, 0);
    assert_ok(shove_body_set_spin(world, wheel, 0.5f));
    for (int32_t i = 0; i < 100; i++) {
        run(1);
        float angle;
        assert_ok(shove_body_interpolate(world, wheel, 0.5f, NULL, &angle));
        assert_near(remainder(angle - (i + 0.5) * 0.5, 360 * DEGREES), 0, 1e-3);
    }
}

int main(void) {
    static const Play plays[] = {
        PLAY(a_jump_is_the_same_at_any_frame_rate, VIEW_PIXELS | EACH_MOVER),
        PLAY(a_long_frame_is_cut_short_and_not_owed, VIEW_PIXELS),
        PLAY(an_hour_loses_no_step, VIEW_PIXELS),
        PLAY(a_drawn_pose_follows_the_step_but_not_a_teleport, VIEWS_ALL | EACH_MOVER),
        PLAY(a_drawn_angle_turns_evenly_for_ever, VIEW_PIXELS),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
