/* Characters on slopes and steps, and the state that they report. */
#include "support/stage.h"

static shove_body_id hero(float x, float y) {
    return spawn(def_at(SHOVE_CHARACTER, x, y), figure());
}

static shove_body_id climber(float x, float y, float step_height) {
    shove_body_def def = def_at(SHOVE_CHARACTER, x, y);
    def.step_height = step_height;
    return spawn(def, figure());
}

/* Every step covers the whole speed and ends on the ground. */
static void stroll(shove_body_id body, float speed, float distance) {
    for (int32_t step = 0; (float)step * fabsf(speed) < distance; step++) {
        const float before = at(body).x;
        drive(body, speed, 1);
        const shove_body_state state = state_of(body);
        if (fabsf(state.position.x - before - speed) > 0.002 + 2 * grain() || !state.grounded ||
            fabsf(state.position.z) > 0.01)
            fail_msg("at speed %g it went from x = %g to (%g, %g, %g), grounded %d", speed, before,
                     state.position.x, state.position.y, state.position.z, state.grounded);
    }
}

static void hill(float height) {
    ground();
    fixed(shove_slope(40, -height, 64, height, 0, height));
    block(104, -height, 48, height);
    fixed(shove_slope(152, -height, 64, height, height, 0));
}

static void a_hill_is_crossed_at_one_speed(void) {
    static const float speeds[] = {0.25f, 1.75f, 7, 30}, heights[] = {8, 37, 64};
    for (int32_t h = 0; h < LENGTH_OF(heights); h++)
        for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
            restart();
            hill(heights[h]);
            const shove_body_id body = hero(0, 0);
            run(1);
            stroll(body, speeds[s], 260);
            assert_near(at(body).y, 0, 0);
            stroll(body, -speeds[s], 260);
            assert_near(at(body).y, 0, 0);
        }
}

static void a_slope_is_no_ramp_over_what_lies_past_its_top(void) {
    static const float speeds[] = {3, 7, 13, 30, 70};
    for (int32_t i = 0; i < 2 * LENGTH_OF(speeds); i++) {
        restart();
        ground();
        fixed(shove_slope(40, -16, 16, 16, 0, 16));
        block(56, -16, 100, 16);
        /* A wall that is too high to step onto, or a roof that leaves no room to spare. */
        const bool walled = i % 2;
        if (walled) block(68, -28, 16, 12);
        else block(0, -26 - figure_height(), 200, 10);
        const shove_body_id body = hero(0, 0);
        run(1);
        drive(body, speeds[i / 2], 1 + (int32_t)(70 / speeds[i / 2]));
        assert_near(at(body).y, -16, 0.002 + 2 * grain());
        assert_true(walled ? at(body).x < 68 : at(body).x > 70);
        assert_int_equal(state_of(body).on_wall, walled);
    }
}

static void it_stands_still_on_a_slope(void) {
    hill(55);
    const shove_body_id body = hero(70, -60);
    run(20);
    const shove_vec3 rest = at(body);
    assert_near(rest.x, 70, 0);
    for (int32_t i = 0; i < 100; i++) {
        run(1);
        assert_vec3_near(at(body), rest, 0.001 + grain());
        assert_true(state_of(body).grounded && !state_of(body).on_wall);
    }
    assert_vec3_near(state_of(body).ground_normal, shove_xy(-55 / 84.386f, -64 / 84.386f), 1e-3);
}

static void a_steep_face_stops_it_and_it_stays_grounded(void) {
    ground();
    fixed(shove_slope(40, -100, 50, 100, 0, 100));
    const shove_body_id body = hero(0, 0);
    drive(body, 3, 30);
    const shove_vec3 rest = at(body);
    for (int32_t i = 0; i < 30; i++) {
        drive(body, 3, 1);
        assert_about(body, rest.x, 0, 0.001 + grain());
        assert_true(state_of(body).grounded && state_of(body).on_wall);
    }
}

static void it_slides_down_a_steep_face_even_while_pushing_into_it(void) {
    ground();
    fixed(shove_slope(40, -200, 100, 200, 0, 200));
    const shove_body_id body = hero(110, -170);
    bool was_steep = false;
    for (int32_t i = 0; i < 90; i++) {
        const float before = at(body).y;
        drive(body, 2, 1);
        assert_true(at(body).y >= before - 2 * grain());
        was_steep |= state_of(body).on_steep_slope;
        assert_true(state_of(body).grounded == (at(body).y > -0.05f));
    }
    assert_true(was_steep && state_of(body).grounded);
}

static void the_slope_limit_is_its_own(void) {
    ground();
    fixed(shove_slope(40, -200, 100, 200, 0, 200));
    shove_body_def def = def_at(SHOVE_CHARACTER, 0, 0);
    def.max_slope = 65 * DEGREES;
    const shove_body_id body = spawn(def, figure());
    run(1);
    stroll(body, 2, 110);
    assert_true(at(body).y <= -140);
    stroll(body, -2, 110);
    assert_about(body, 0, 0, 0.01 + 10 * grain());
}

static void a_kerb_costs_no_distance_at_any_speed(void) {
    static const float speeds[] = {0.25f, 1, 3.5f, 20}, kerbs[] = {1, 6, 12};
    for (int32_t k = 0; k < LENGTH_OF(kerbs); k++)
        for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
            restart();
            ground();
            block(20, -kerbs[k], 200, kerbs[k]);
            const shove_body_id body = climber(0, 0, kerbs[k]);
            run(1);
            stroll(body, speeds[s], 60);
            assert_near(at(body).y, -kerbs[k], 0);
            stroll(body, -speeds[s], 60);
            assert_near(at(body).y, 0, 0);
        }
}

static void a_kerb_just_too_high_is_a_wall(void) {
    ground();
    block(20, -6.5f, 200, 6.5f);
    const shove_body_id body = climber(0, 0, 6);
    drive(body, 2, 40);
    assert_true(at(body).x < 14);
    assert_near(at(body).y, 0, 0);
}

static void stairs_are_taken_several_at_a_time(void) {
    static const float speeds[] = {1, 5, 25};
    for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
        restart();
        ground();
        for (int32_t i = 0; i < 10; i++) block(20 + 10 * (float)i, -6 * (float)(i + 1), 300, 6);
        const shove_body_id body = climber(0, 0, 6);
        run(1);
        stroll(body, speeds[s], 150);
        assert_near(at(body).y, -60, 0);
        stroll(body, -speeds[s], 175);
        assert_near(at(body).y, 0, 0);
    }
}

static void a_step_under_a_low_roof_needs_only_its_own_height(void) {
    ground();
    block(20, -4, 200, 4);
    block(-100, -4 - figure_height() - 10, 300, 10);
    const shove_body_id body = climber(0, 0, 10);
    run(1);
    stroll(body, 2, 60);
    assert_at(body, 60, -4);
}

static void a_step_is_not_taken_in_the_air(void) {
    block(8, -4, 200, 100);
    const shove_body_id body = climber(-1, 8, 16);
    drive(body, 3, 4);
    assert_true(at(body).y > 8);
    assert_near(at(body).x, 0, 0.2);
}

static void a_drop_deeper_than_a_step_is_a_fall(void) {
    block(-100, 0, 100, 100);
    block(0, 40, 300, 60);
    const shove_body_id body = climber(-20, 0, 6);
    int32_t in_the_air = 0;
    for (int32_t i = 0; i < 40; i++) {
        drive(body, 2, 1);
        in_the_air += !state_of(body).grounded;
    }
    assert_true(in_the_air >= 6);
    assert_near(at(body).y, 40, 0);
}

static void a_jump_is_not_snapped_back(void) {
    ground();
    const shove_body_id body = climber(0, 0, 12);
    run(2);
    launch(body, 0, -3);
    run(1);
    assert_about(body, 0, GRAVITY - 3, grain());
    assert_false(state_of(body).grounded);
    run(2);
    assert_about(body, 0, 6 * GRAVITY - 9, 3 * grain());
}

static void a_wall_is_reported_steadily_with_its_side(void) {
    const shove_body_id wall = block(20, -2000, 16, 4000), body = hero(0, -1000);
    drive(body, 4, 4);
    for (int32_t i = 0; i < 30; i++) {
        drive(body, i < 15 ? 4 : 0, 1);
        const shove_body_state state = state_of(body);
        assert_true(state.on_wall && !state.grounded && !state.on_steep_slope && !state.on_ceiling);
        assert_vec3_near(state.wall_normal, shove_xy(-1, 0), 0);
        assert_near(state.position.x, 12, 0);
        assert_near(state.velocity.y, GRAVITY * (float)(i + 5), 1e-3);
    }
    assert_int_equal(events_seen(SHOVE_BEGIN, body, wall), 1);
    drive(body, -1, 1);
    assert_false(state_of(body).on_wall);
}

static void a_ceiling_ends_a_jump_and_leaves_the_run(void) {
    ground();
    block(-500, -60, 1000, 20);
    const shove_body_id body = hero(0, 0);
    launch(body, 3, -30);
    run(1);
    assert_at(body, 3, figure_height() - 40);
    assert_true(state_of(body).on_ceiling && !state_of(body).on_wall);
    assert_velocity(body, 3, 0);
    run(1);
    assert_false(state_of(body).on_ceiling);
}

static void a_slope_into_a_roof_holds_it_still(void) {
    ground();
    const shove_body_id slope = fixed(shove_slope(20, -50, 200, 50, 0, 50));
    const shove_body_id roof = block(-100, -60, 400, 20), body = hero(0, 0);
    drive(body, 3, 60);
    const shove_vec3 rest = at(body);
    for (int32_t i = 0; i < 20; i++) {
        drive(body, 3, 1);
        assert_vec3_near(at(body), rest, 0.01 + 8 * grain());
        assert_true(state_of(body).grounded && !state_of(body).crushed);
    }
    assert_near(overlap_of(body, slope) + overlap_of(body, roof), 0, 0.002 + 4 * grain());
    assert_near(rest.y, figure_height() - 40, 0.01 + 4 * grain());
    stroll(body, -3, 30);
}

static void a_corner_is_slipped_only_within_the_allowance(void) {
    for (int32_t clip = 1; clip <= 6; clip++) {
        restart();
        block(8 - (float)clip, -60, 100, 20);
        shove_body_def def = def_at(SHOVE_CHARACTER, 0, 0);
        def.corner_correction = 4;
        def.velocity = shove_xy(0, -12);
        const shove_body_id body = spawn(def, figure());
        run(2);
        if (clip <= 4) assert_about(body, (float)-clip, 3 * GRAVITY - 24, 1e-4 + 3 * grain());
        else assert_at(body, 0, -16);
        assert_true(state_of(body).on_ceiling == (clip > 4));
    }
}

static void it_walks_through_a_valley_between_two_slopes(void) {
    fixed(shove_slope(-100, -80, 100, 80, 80, 0));
    fixed(shove_slope(0, -80, 100, 80, 0, 80));
    const shove_body_id body = hero(-60, -70);
    run(20);
    stroll(body, 1.5f, 120);
    stroll(body, -9, 117);
}

static void it_comes_to_rest_between_two_steep_faces(void) {
    fixed(shove_slope(-50, -100, 50, 100, 100, 0));
    fixed(shove_slope(0, -100, 50, 100, 0, 100));
    const shove_body_id body = hero(-20, -90);
    run(60);
    const shove_vec3 rest = at(body);
    run(60);
    assert_vec3_near(at(body), rest, 0.002 + 2 * grain());
    assert_near(rest.x, 0, 0.01 + 4 * grain());
    assert_true(state_of(body).velocity.y < 2 * GRAVITY);
    assert_false(state_of(body).crushed);
}

static void it_walks_a_curved_chain_at_one_speed(void) {
    shove_vec2 points[60];
    for (int32_t i = 0; i < LENGTH_OF(points); i++)
        points[i] = (shove_vec2){(float)i * 7, 30 * sinf((float)i * 0.2f)};
    fixed(shove_chain(points, LENGTH_OF(points)));
    const shove_body_id body = hero(20, -30);
    run(20);
    stroll(body, 2.5f, 360);
    stroll(body, -11, 350);
}

static void it_walks_along_a_leaning_up(void) {
    set_gravity(shove_xy(0.6f, 0.8f), shove_xy(0, 0));
    fixed(shove_line(-400, 300, 400, -300));
    const shove_body_id body = hero(-24, -32);
    run(30);
    const shove_vec3 rest = at(body);
    for (int32_t i = 0; i < 40; i++) {
        launch(body, 2, -1.5f);
        run(1);
        assert_true(state_of(body).grounded);
    }
    assert_about(body, rest.x + 80, rest.y - 60, 0.02 + 40 * grain());
}

static void a_step_needs_room_on_top(void) {
    for (int32_t room = 3; room <= 30; room += 27) {
        restart();
        ground();
        block(20, -10, 200, 10);
        block(20 + (float)room, -100, 200, 90);
        const shove_body_id body = climber(0, 0, 10);
        EDIT(body, step_width, 8);
        drive(body, 1, 60);
        assert_near(at(body).y, room > 8 ? -10 : 0, 0);
    }
}

static void a_kerb_is_taken_from_a_slope_and_onto_one(void) {
    ground();
    fixed(shove_slope(20, -20, 80, 20, 0, 20));
    block(100, -25, 40, 25);
    block(140, -30, 80, 30);
    fixed(shove_slope(140, -50, 80, 20, 0, 20));
    const shove_body_id body = climber(0, 0, 8); /* a round one meets the kerb from lower down */
    run(1);
    stroll(body, 1.5f, 200);
    stroll(body, -1.5f, 200);
    assert_near(at(body).y, 0, 0);
}

static void a_step_height_does_not_climb_a_steep_face(void) {
    static const float speeds[] = {0.25f, 2, 12};
    for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
        restart();
        ground();
        fixed(shove_slope(12, -150, 100, 150, 0, 150));
        const shove_body_id body = climber(0, 0, 10);
        for (int32_t i = 0; i < 80; i++) {
            drive(body, speeds[s], 1);
            assert_near(at(body).y, 0, 0);
        }
    }
}

static void a_jump_along_a_slope_keeps_its_arc(void) {
    hill(32);
    const shove_body_id body = hero(0, 0);
    drive(body, 3, 20);
    const shove_vec3 start = at(body);
    launch(body, 3, -10);
    run(4);
    assert_about(body, start.x + 12, start.y - 40 + 10 * GRAVITY, 0.01 + 4 * grain());
    assert_false(state_of(body).grounded);
}

static void a_jump_beside_a_wall_of_boxes_loses_no_height(void) {
    ground();
    for (int32_t i = 1; i < 20; i++) block(8, -8 * (float)i, 8, 8);
    const shove_body_id body = hero(0, 0);
    EDIT(body, corner_correction, 4);
    launch(body, 0, -12);
    drive(body, 3, 10);
    assert_about(body, 0, 55 * GRAVITY - 120, 0.001 + 10 * grain());
}

static void a_seam_in_a_roof_is_no_corner(void) {
    block(-100, -60, 106, 20);
    block(6, -60, 100, 20);
    const shove_body_id body = hero(0, 0);
    EDIT(body, corner_correction, 4);
    launch(body, 0, -30);
    run(1);
    assert_at(body, 0, figure_height() - 40);
}

static void a_narrow_crack_is_walked_over(void) {
    block(-100, 0, 120, 50);
    block(24, 0, 100, 50);
    const shove_body_id body = hero(0, 0);
    run(1);
    stroll(body, 0.5f, 50);
    assert_near(at(body).y, 0, 0);
}

int main(void) {
    static const Play plays[] = {
        PLAY(a_hill_is_crossed_at_one_speed, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_slope_is_no_ramp_over_what_lies_past_its_top, VIEWS_ALL | EACH_FIGURE),
        PLAY(it_stands_still_on_a_slope, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_steep_face_stops_it_and_it_stays_grounded, VIEWS_ALL | EACH_FIGURE),
        PLAY(it_slides_down_a_steep_face_even_while_pushing_into_it, VIEWS_ALL | EACH_FIGURE),
        PLAY(the_slope_limit_is_its_own, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_kerb_costs_no_distance_at_any_speed, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_kerb_just_too_high_is_a_wall, VIEWS_ALL | EACH_FIGURE),
        PLAY(stairs_are_taken_several_at_a_time, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_step_under_a_low_roof_needs_only_its_own_height, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_step_is_not_taken_in_the_air, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_drop_deeper_than_a_step_is_a_fall, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_jump_is_not_snapped_back, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_wall_is_reported_steadily_with_its_side, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_ceiling_ends_a_jump_and_leaves_the_run, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_slope_into_a_roof_holds_it_still, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_corner_is_slipped_only_within_the_allowance, VIEWS_ALL),
        PLAY(it_walks_through_a_valley_between_two_slopes, VIEWS_ALL | EACH_FIGURE),
        PLAY(it_comes_to_rest_between_two_steep_faces, VIEWS_ALL | EACH_FIGURE),
        PLAY(it_walks_a_curved_chain_at_one_speed, VIEWS_PLANAR | EACH_FIGURE),
        PLAY(it_walks_along_a_leaning_up, VIEWS_PLANAR | EACH_FIGURE),
        PLAY(a_step_needs_room_on_top, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_kerb_is_taken_from_a_slope_and_onto_one, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_step_height_does_not_climb_a_steep_face, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_jump_along_a_slope_keeps_its_arc, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_jump_beside_a_wall_of_boxes_loses_no_height, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_seam_in_a_roof_is_no_corner, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_narrow_crack_is_walked_over, VIEWS_ALL | EACH_FIGURE),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
