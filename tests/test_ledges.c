/* Characters that meet other bodies as they go over a ledge, a lip or a slope. */
#include "support/stage.h"

/* The floor has a pit from 0 to `width`, which is 16 deep. */
static void dig(float width) {
    block(-2000, 0, 2000, 32), block(0, 16, width, 16), block(width, 0, 2000, 32);
}

static shove_body_id hero(float x) { return spawn(def_at(SHOVE_CHARACTER, x, 0), box(12, 16)); }

static shove_body_id rigid_crate(float x, float y) {
    return spawn(def_at(SHOVE_RIGID, x, y), box(16, 16));
}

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

static void a_walker_crosses_rigid_crates_that_are_level_with_the_floor(void) {
    for (int32_t speed = 1; speed <= 5; speed++) {
        restart();
        dig(48);
        rigid_crate(8, 16), crate(24, 16), rigid_crate(40, 16);
        const shove_body_id walker = hero(-20);
        run(40);
        drive(walker, (float)speed, 120 / speed);
        assert_about(walker, 100, 0, 1.5);
    }
}

static void a_walker_does_not_climb_into_a_rigid_crate_that_is_wedged_above_it(void) {
    ground(), block(16, -100, 16, 100), fixed(shove_slope(0, -16, 16, 16, 0, 16));
    const shove_body_id walker = hero(-60), wedged = rigid_crate(-30, 0);
    for (int32_t step = 0; step < 400; step++) {
        drive(walker, 2, 1);
        assert_near(overlap_of(walker, wedged), 0, 1);
    }
}

static void a_rigid_body_drives_one_character_into_no_other(void) {
    ground();
    const shove_body_id ram = rigid_crate(-20, 0), first = hero(0), second = hero(30);
    EDIT(ram, mass, 30);
    EDIT(ram, fixed_rotation, true);
    for (int32_t step = 0; step < 20; step++) {
        drive(ram, 6, 1);
        assert_near(overlap_of(first, second), 0, 0.06);
    }
    assert_true(at(first).x > 17);
}

static void a_row_that_is_rammed_against_a_wall_comes_apart_again(void) {
    for (int32_t speed = 6; speed <= 16; speed++) {
        restart();
        ground(), block(8, -100, 16, 100);
        const shove_body_id row[] = {rigid_crate(0, 0), hero(-30), crate(-60, 0),
                                     rigid_crate(-90, 0)};
        EDIT(row[2], mass, 3);
        for (int32_t step = 0; step < 30; step++) {
            launch(row[2], (float)speed, 0);
            drive(row[3], (float)speed, 1);
        }
        run(60);
        for (int32_t i = 1; i < LENGTH_OF(row); i++)
            assert_near(overlap_of(row[i - 1], row[i]), 0, 0.5);
    }
}

int main(void) {
    enum { PLAIN = VIEW_PIXELS | VIEW_UNITS | VIEW_Y_UP };
    static const Play plays[] = {
        PLAY(a_runner_crosses_a_crate_in_a_pit, VIEWS_ALL),
        PLAY(a_dash_over_a_slope_ends_outside_the_crate_that_it_pushes, PLAIN),
        PLAY(a_blocked_jump_from_under_an_overhang_is_no_higher, PLAIN),
        PLAY(one_that_began_inside_another_by_a_wall_comes_out, VIEWS_ALL),
        PLAY(a_walker_crosses_rigid_crates_that_are_level_with_the_floor, PLAIN | VIEW_Z_UP),
        PLAY(a_walker_does_not_climb_into_a_rigid_crate_that_is_wedged_above_it, VIEW_PIXELS),
        PLAY(a_rigid_body_drives_one_character_into_no_other, PLAIN | VIEW_Z_UP),
        PLAY(a_row_that_is_rammed_against_a_wall_comes_apart_again, PLAIN),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
