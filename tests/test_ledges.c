/* Characters that meet other bodies as they go over a ledge, round a corner or up a step. */
#include "support/stage.h"

/* The floor has a pit from 0 to `width`, which is 16 deep. */
static void dig(float width) {
    block(-2000, 0, 2000, 32), block(0, 16, width, 16), block(width, 0, 2000, 32);
}

static shove_body_id hero(float x) { return spawn(def_at(SHOVE_CHARACTER, x, 0), box(12, 16)); }

/* One step takes it from the floor to wholly over the crate. */
static void a_runner_crosses_a_crate_in_a_pit(void) {
    for (int32_t speed = 12; speed <= 24; speed += 4) {
        restart();
        dig(16);
        const shove_body_id filler = crate(8, 16), runner = hero(-10 + 16 - 3 * (float)speed);
        EDIT(runner, step_height, 8);
        run(2);
        drive(runner, (float)speed, 6);
        assert_about(runner, 6 + 3 * (float)speed, 0, grain());
        assert_about(filler, 8, 16, grain());
    }
}

static void a_dash_over_a_slope_ends_outside_the_crate_that_it_pushes(void) {
    for (int32_t speed = 20; speed <= 32; speed++) {
        restart();
        ground(), block(0, -100, 16, 100), fixed(shove_slope(-32, -16, 16, 16, 0, 16));
        const shove_body_id pushed = crate(-40, 0), runner = hero(-90);
        run(2);
        for (int32_t step = 0; step < 20; step++) {
            drive(runner, (float)speed, 1);
            assert_near(overlap_of(runner, pushed), 0, 0.06);
        }
    }
}

static void a_blocked_jump_from_under_an_overhang_is_no_higher(void) {
    ground(), fixed(shove_slope(-18, -32, 16, 16, 0, 16));
    hero(-12);
    const shove_body_id jumper =
        spawn(def_at(SHOVE_CHARACTER, 0, 0), shove_capsule(0, -10, 0, -6, 6));
    run(2);
    launch(jumper, -32, -12);
    run(1);
    assert_true(at(jumper).y >= -12);
}

static void one_that_began_inside_another_by_a_wall_comes_out(void) {
    ground(), block(6, -100, 16, 100);
    const shove_body_id inner = hero(0), outer = hero(-5);
    run(5);
    assert_about(inner, 0, 0, 0.06);
    assert_about(outer, -12, 0, 0.06);
}

/* Its own move lands it on the ledge, and the crate pushes it off again. */
static void a_body_falls_past_a_crate_on_a_ledge(void) {
    for (int32_t speed = 1; speed <= 4; speed++) {
        restart();
        ground(), block(8, -100, 16, 100), block(24, -200, 16, 200);
        crate(16, -100);
        const shove_body_id faller =
            spawn(def_at(mover(), 0, -100 - 2 * (float)speed), box(16, 16));
        drive(faller, (float)speed, 20);
        assert_about(faller, 0, 0, 0.06);
    }
}

static void a_round_character_falls_past_a_crate_on_a_ledge(void) {
    for (int32_t height = 96; height < 112; height++) {
        restart();
        ground(), block(6, -100, 16, 16), block(22, -200, 16, 200);
        crate(14, -100);
        const shove_body_id faller =
            spawn(def_at(SHOVE_CHARACTER, 0, (float)-height), shove_circle(0, -6, 6));
        drive(faller, 4, 40);
        assert_near(at(faller).y, 0, 0.06);
    }
}

static void a_move_by_hand_falls_past_the_seam_in_a_stack(void) {
    for (int32_t height = 17; height < 32; height++) {
        restart();
        ground(), block(24, -200, 16, 200);
        crate(16, 0), crate(16, -16);
        shove_body_def def = def_at(SHOVE_CHARACTER, 0, (float)-height);
        def.gravity_scale = 0;
        const shove_body_id faller = spawn(def, box(16, 16));
        for (int32_t step = 1; step <= 20; step++) {
            const shove_vec3 move = staged_vector(shove_xy(2, (float)step / 2));
            assert_true(shove_character_move(world, faller, move, NULL, 0) >= 0);
            run(1);
            assert_about(faller, 0, fminf((float)(step * (step + 1)) / 4 - (float)height, 0), 0.06);
        }
    }
}

/* It ends some steps with its corner exactly at a seam. */
static void a_body_that_presses_on_a_row_of_crates_slides_along_it(void) {
    weightless();
    block(24, -100, 16, 300);
    for (int32_t i = 0; i < 4; i++) crate(16, 16 * (float)i);
    const shove_body_id slider = spawn(def_at(mover(), 0, 0), box(16, 16));
    for (int32_t step = 0; step < 40; step++) launch(slider, 2, 1), run(1);
    assert_about(slider, 0, 40, 0.06);
}

static void corner_correction_does_not_sink_it_into_what_it_stands_on(void) {
    ground(), block(-24, -48, 16, 20), block(-40, -48, 16, 48);
    const shove_body_id lower = hero(0),
                        upper = spawn(def_at(SHOVE_CHARACTER, 2, -16), box(12, 16));
    EDIT(upper, corner_correction, 4);
    run(3);
    for (int32_t step = 0; step < 20; step++) {
        launch(lower, -2, 0), drive(upper, -2, 1);
        assert_near(overlap_of(lower, upper), 0, 0.06);
    }
}

/* It would be shot out from between the two. */
static void a_walker_does_not_step_up_into_a_body_above(void) {
    block(0, 96, 200, 16), block(144, 0, 16, 96), block(64, 80, 64, 16);
    shove_body_def def = def_at(SHOVE_CHARACTER, 100, 74);
    def.step_height = 8;
    const shove_body_id walker = spawn(def, shove_circle(0, 0, 6));
    spawn(def_at(SHOVE_CHARACTER, 136, 62), shove_circle(0, 0, 8));
    spawn(def_at(SHOVE_CHARACTER, 138, 96), shove_capsule(0, -6, 0, -18, 6));
    run(6);
    for (int32_t step = 0; step < 40; step++) {
        const shove_vec3 before = at(walker);
        drive(walker, 3, 1);
        assert_about(walker, before.x, before.y, 9);
    }
}

static void a_body_slides_past_a_crate_in_a_niche(void) {
    weightless();
    block(8, 0, 16, 100), block(24, -100, 16, 200);
    crate(16, 0);
    const shove_body_id slider = spawn(def_at(mover(), 0, -4), box(16, 16));
    for (int32_t step = 0; step < 20; step++) launch(slider, 2, 1), run(1);
    assert_about(slider, 0, 16, 0.06);
}

static void a_jumping_dash_out_of_a_tunnel_ends_outside_the_crate_at_its_mouth(void) {
    ground(), block(-100, -32, 106, 16), block(22, -16, 16, 16);
    const shove_body_id stuck = crate(14, 0),
                        runner = spawn(def_at(SHOVE_CHARACTER, -2, 0), box(16, 16));
    run(2);
    launch(runner, 18, -6);
    run(1);
    assert_near(overlap_of(runner, stuck), 0, 0.06);
}

static void a_rider_walks_on_while_its_carrier_is_stopped_by_a_crate(void) {
    ground(), block(-38, -100, 16, 100);
    spawn(def_at(SHOVE_DYNAMIC, -14, 0), box(16, 24));
    const shove_body_id carrier = hero(0),
                        rider = spawn(def_at(SHOVE_CHARACTER, 3, -16), box(12, 16));
    run(3);
    for (int32_t step = 0; step < 5; step++) launch(carrier, -3, 0), drive(rider, -3, 1);
    assert_about(rider, 0, -16, 0.06);
}

static void one_that_walks_into_a_crate_that_it_is_inside_comes_out(void) {
    ground(), block(8, -100, 16, 100);
    crate(0, 0);
    const shove_body_id walker = hero(-12);
    drive(walker, 2, 3);
    assert_about(walker, -14, 0, 0.06);
}

static void corner_correction_does_not_take_it_to_and_fro_round_a_crate(void) {
    weightless();
    block(-24, -32, 200, 16), block(-24, -16, 16, 200);
    crate(0, 0);
    const shove_body_id walker = spawn(def_at(SHOVE_CHARACTER, 25, 26), box(12, 12));
    EDIT(walker, corner_correction, 4);
    for (int32_t step = 0; step < 60; step++) {
        const shove_vec3 before = at(walker);
        launch(walker, -1, -1), run(1);
        if (step > 50) assert_about(walker, before.x, before.y, 0.001);
    }
}

static void a_walker_takes_a_step_as_it_brushes_a_side_wall(void) {
    ground(), block(8, -4, 200, 4);
    fixed(shove_box3d(shove_xyz(0, 0, 16), shove_xyz(400, 400, 16)));
    shove_body_def def = def_at(SHOVE_CHARACTER, -8, 0);
    def.step_height = 8;
    const shove_body_id walker = spawn(def, shove_box3d(shove_xy(0, -8), shove_xyz(16, 16, 16)));
    run(1);
    for (int32_t step = 0; step < 10; step++) {
        assert_ok(shove_body_set_level_velocity(world, walker, shove_xyz(2, 0, 1)));
        run(1);
    }
    assert_about(walker, 12, -4, 0.001);
}

static void a_contact_with_a_sleeper_that_a_move_by_hand_passes_ends(void) {
    weightless();
    const shove_body_id wall = block(-200, -32, 400, 16), sleeper = crate(0, 0), passer = hero(0);
    teleport(passer, 0, 16);
    run(30);
    assert_true(state_of(sleeper).asleep);
    assert_true(shove_character_move(world, passer, staged_vector(shove_xy(-32, -32)), NULL, 0) >
                0);
    run(3);
    assert_int_equal(events_seen(SHOVE_BEGIN, passer, sleeper), 1);
    assert_int_equal(events_seen(SHOVE_END, passer, sleeper), 1);
    assert_int_equal(events_seen(SHOVE_END, sleeper, wall),
                     events_seen(SHOVE_BEGIN, sleeper, wall));
}

int main(void) {
    enum { PLAIN = VIEW_PIXELS | VIEW_UNITS | VIEW_Y_UP };
    static const Play plays[] = {
        PLAY(a_runner_crosses_a_crate_in_a_pit, VIEWS_ALL),
        PLAY(a_dash_over_a_slope_ends_outside_the_crate_that_it_pushes, PLAIN),
        PLAY(a_blocked_jump_from_under_an_overhang_is_no_higher, PLAIN),
        PLAY(one_that_began_inside_another_by_a_wall_comes_out, VIEWS_ALL),
        PLAY(a_body_falls_past_a_crate_on_a_ledge, VIEWS_ALL | EACH_MOVER),
        PLAY(a_body_slides_past_a_crate_in_a_niche, PLAIN | EACH_MOVER),
        PLAY(a_jumping_dash_out_of_a_tunnel_ends_outside_the_crate_at_its_mouth, PLAIN),
        PLAY(a_rider_walks_on_while_its_carrier_is_stopped_by_a_crate, PLAIN),
        PLAY(one_that_walks_into_a_crate_that_it_is_inside_comes_out, PLAIN),
        PLAY(corner_correction_does_not_take_it_to_and_fro_round_a_crate, PLAIN),
        PLAY(a_walker_takes_a_step_as_it_brushes_a_side_wall, VIEW_PIXELS),
        PLAY(a_contact_with_a_sleeper_that_a_move_by_hand_passes_ends, PLAIN),
        PLAY(a_round_character_falls_past_a_crate_on_a_ledge, PLAIN),
        PLAY(a_move_by_hand_falls_past_the_seam_in_a_stack, PLAIN),
        PLAY(corner_correction_does_not_sink_it_into_what_it_stands_on, PLAIN),
        PLAY(a_body_that_presses_on_a_row_of_crates_slides_along_it,
             PLAIN | VIEW_Z_UP | EACH_MOVER),
        PLAY(a_walker_does_not_step_up_into_a_body_above, PLAIN),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
