/* Crush needs two immovables, one of them closing, and leaves its victim where it is. */
#include "support/orders.h"

/* Steps, and checks that none of the cast is crushed. */
static void run_unharmed(const Member *cast, int32_t count, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        run(1);
        for (int32_t i = 0; i < count; i++) assert_false(state_of(cast[i].id).crushed);
    }
}

static void assert_crushed_by(shove_body_id body, shove_body_id a, shove_body_id b) {
    const shove_body_state state = state_of(body);
    assert_true(state.crushed);
    const bool swapped = state.crushers[0].bits == b.bits;
    assert_same(state.crushers[swapped], a);
    assert_same(state.crushers[!swapped], b);
}

/* ---- What crushes nothing ---- */

static void landing_on_crates_on_a_rising_lift_crushes_nothing(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, 0, 6, box(80, 6)), 0.5f, -3.5f),
                     member(SHOVE_DYNAMIC, 0, 0, box(60, 10)),
                     member(SHOVE_DYNAMIC, 3, -10, box(50, 10)),
                     member(mover(), 9, -113, figure())};
    cast[3].def.mass = 8;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        run_unharmed(cast, LENGTH_OF(cast), 24);
        assert_about(cast[1].id, 12, -84, CLOSE);
        assert_about(cast[2].id, 15, -94, CLOSE);
        assert_near(at(cast[3].id).y, -104, CLOSE);
        assert_same(state_of(cast[3].id).ground, cast[2].id);
    }
}

static void a_ram_pushes_crates_and_characters_that_are_free(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, 25, -1, box(20, 30)), -4.5f, 0),
                     member(SHOVE_DYNAMIC, 0, 0, box(20, 20)),
                     member(SHOVE_CHARACTER, -21, 0, figure()),
                     member(mover(), -44, 0, box(20, 20))};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        run_unharmed(cast, LENGTH_OF(cast), 20);
        assert_about(cast[1].id, -85, 0, CLOSE);
        assert_about(cast[2].id, -103, 0, CLOSE);
        assert_about(cast[3].id, -121, 0, CLOSE);
    }
}

static void a_belt_queues_its_loads_and_crushes_none(void) {
    shove_shape belt = shove_rect(-100, 0, 300, 10);
    belt.surface.conveyor = shove_xy(-3.5f, 0);
    Member cast[] = {member(SHOVE_CHARACTER, 10, 0, figure()),
                     member(SHOVE_DYNAMIC, 41, 0, box(20, 20)), member(mover(), 70, 0, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        fixed(belt);
        block(-20, -60, 10, 60);
        run_unharmed(cast, LENGTH_OF(cast), 40);
        assert_about(cast[0].id, -2, 0, CLOSE);
        assert_about(cast[1].id, 16, 0, CLOSE);
        assert_about(cast[2].id, 34, 0, CLOSE);
    }
}

static void a_heavy_body_crushes_nothing_against_a_wall(void) {
    Member cast[] = {member(mover(), 0, 0, box(20, 30)), member(SHOVE_DYNAMIC, 25, 0, figure()),
                     member(SHOVE_CHARACTER, 50, 0, box(10, 30))};
    cast[0].def.mass = 500;
    cast[0].def.pushes = true;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        block(55, -60, 10, 60);
        for (int32_t step = 0; step < 20; step++) {
            pace(cast[0].id, 6);
            run_unharmed(cast, LENGTH_OF(cast), 1);
        }
        assert_about(cast[0].id, 19, 0, CLOSE);
        assert_about(cast[1].id, 37, 0, CLOSE);
        assert_about(cast[2].id, 50, 0, CLOSE);
    }
}

static void a_spinning_body_crushes_nothing(void) {
    Member cast[] = {member(SHOVE_DYNAMIC, 0, -20, shove_rect(-2, -15, 4, 30)),
                     member(mover(), 12, 0, figure())};
    cast[0].def.spin = 0.2f;
    cast[0].def.mass = 100;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        const shove_body_id walls[] = {ground(), block(-20, -90, 10, 90), block(21, -90, 10, 90)};
        for (int32_t step = 0; step < 60; step++) {
            run_unharmed(cast, LENGTH_OF(cast), 1);
            for (int32_t i = 0; i < 6; i++)
                assert_near(overlap_of(cast[i % 2].id, walls[i / 2]), 0, CLOSE);
        }
    }
}

static void immovables_that_do_not_close_crush_nothing(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, 0, 10, box(400, 10)), 1, -2),
                     moving(member(SHOVE_KINEMATIC, 0, -figure_height(), box(400, 10)), -1, -2),
                     member(mover(), 0, 0, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        run_unharmed(cast, LENGTH_OF(cast), 20);
        assert_about(cast[2].id, 20, -40, CLOSE);
    }
}

static void a_press_pushes_a_stack_through_a_one_way_ledge(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, 0, -45, box(60, 10)), 0, 1.5f),
                     member(mover(), 0, 0, figure()),
                     member(SHOVE_DYNAMIC, 0, -figure_height(), box(20, 16))};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        fixed(one_way(shove_rect(-50, 0, 100, 4)));
        run_unharmed(cast, LENGTH_OF(cast), 50);
        assert_near(overlap_of(cast[0].id, cast[2].id), 0, CLOSE);
    }
}

/* ---- A crushed body ---- */

static void a_ram_does_not_move_what_it_has_crushed(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, -40, -1, box(40, 50)), 2.5f, 0),
                     member(mover(), -5, 0, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        const shove_body_id wall = block(8, -100, 6, 100);
        run_unharmed(cast, LENGTH_OF(cast), 4);
        /* Until the ram's tail is about to pass it. */
        for (int32_t step = 5; step <= 26; step++) {
            run(1);
            assert_crushed_by(cast[1].id, cast[0].id, wall);
            assert_about(cast[1].id, 0, 0, CLOSE);
            assert_true(touching(cast[1].id, cast[0].id, NULL));
        }
        run(2);
        assert_false(state_of(cast[1].id).crushed);
        assert_about(cast[1].id, 0, 0, CLOSE);
    }
}

/* The bar lies across the joint of its two shapes, and would push one up and the other down. */
static void a_third_immovable_is_not_named_as_both_crushers(void) {
    weightless();
    const shove_body_id body = spawn(def_at(mover(), 0, 0), shove_rect(-8, -10, 16, 10));
    attach(body, shove_rect(-8, -20, 16, 10));
    const shove_body_id wall = block(8, -100, 6, 200),
                        ram = platform(shove_rect(-50, -50, 40, 80), 1, 0);
    run(4);
    assert_crushed_by(body, ram, wall);
    platform(shove_rect(-100, -13, 200, 6), 0, 0.25f);
    for (int32_t step = 0; step < 4; step++) {
        run(1);
        const shove_body_state state = state_of(body);
        assert_true(state.crushed);
        assert_true(state.crushers[0].bits != state.crushers[1].bits);
    }
}

/* A press 40 wide stops 6 px into a box that stands at 0. */
static shove_body_id press_onto(shove_body_id *press) {
    ground();
    *press = platform(shove_rect(-20, -40, 40, 14), 0, 2);
    const shove_body_id victim = spawn(def_at(mover(), 0, 0), box(16, 24));
    run(4);
    launch(*press, 0, 0);
    run(3);
    assert_true(state_of(victim).crushed);
    return victim;
}

static void a_crushed_body_can_walk_out(void) {
    shove_body_id press;
    const shove_body_id victim = press_onto(&press);
    for (int32_t step = 1; step <= 12; step++) {
        drive(victim, -3, 1);
        assert_about(victim, -3 * (float)step, 0, CLOSE);
        assert_int_equal(state_of(victim).crushed, step < 10);
    }
}

static void a_crushed_body_cannot_jump_out_through_its_crusher(void) {
    shove_body_id press;
    const shove_body_id victim = press_onto(&press);
    for (int32_t step = 0; step < 10; step++) {
        launch(victim, 0, -12);
        run(1);
        assert_about(victim, 0, 0, CLOSE);
        assert_true(state_of(victim).crushed);
    }
}

static void a_crushed_body_is_released_once_it_no_longer_overlaps(void) {
    shove_body_id press;
    const shove_body_id victim = press_onto(&press);
    launch(press, 0, -1.75f);
    for (int32_t step = 1; step <= 6; step++) {
        run(1);
        assert_about(victim, 0, 0, CLOSE);
        assert_int_equal(state_of(victim).crushed, step < 4);
    }
}

static void a_row_is_crushed_for_as_long_as_its_crusher_is_in_it(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, -20, -1, box(20, 50)), 2, 0),
                     member(mover(), 0, 0, figure()), member(SHOVE_DYNAMIC, 18, 0, box(20, 20))};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        const shove_body_id wall = block(28, -100, 6, 100);
        run(3);
        assert_crushed_by(cast[2].id, cast[0].id, wall);
        for (int32_t step = 0; step < 6; step++) {
            launch(cast[0].id, 0, step < 3 ? 0 : -0.25f);
            assert_crushed_by(cast[1].id, cast[0].id, wall);
            assert_true(touching(cast[1].id, cast[0].id, NULL));
            assert_about(cast[1].id, 0, 0, CLOSE);
            assert_about(cast[2].id, 18, 0, CLOSE);
            run(1);
        }
        launch(cast[0].id, -5, 0);
        run_unharmed(cast, LENGTH_OF(cast), 2);
    }
}

static void a_head_that_grazes_a_descending_block_is_nudged_and_not_crushed(void) {
    for (int32_t i = 0; i < 12; i++) {
        const float side = i % 2 ? 1 : -1, bottom = -27.5f - 1.7f * (float)i;
        Member cast[] = {moving(member(SHOVE_KINEMATIC, side * 26, bottom, box(40, 40)), 0, 3),
                         member(SHOVE_CHARACTER, 0, 0, box(16, 24))};
        cast[1].def.corner_correction = 3;
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            launch(cast[1].id, 0, -9);
            run_unharmed(cast, LENGTH_OF(cast), 25);
            assert_about(cast[1].id, -2 * side, 0, CLOSE);
        }
    }
}

/* The block reaches it on the step that it would leave the ground, or while it stands. */
static void a_head_on_the_ground_is_not_both_nudged_and_crushed(void) {
    for (int32_t jumps = 0; jumps < 2; jumps++) {
        restart();
        ground();
        platform(shove_rect(6, -65, 40, 40), 0, 2.5f);
        shove_body_def def = def_at(SHOVE_CHARACTER, 0, 0);
        def.corner_correction = 3;
        def.velocity.y = jumps ? -9 : 0;
        const shove_body_id hero = spawn(def, box(16, 24));
        bool crushed = false;
        for (int32_t step = 0; step < 10; step++) {
            run(1);
            crushed |= state_of(hero).crushed;
        }
        assert_near(at(hero).x, crushed ? 0 : -2, CLOSE);
    }
}

/* ---- Room for what it already is ---- */

static void assert_keeps_its_shape(shove_body_id hero) {
    const shove_shape same = staged_shape(figure());
    assert_ok(shove_shape_replace(world, shape_of(hero), &same));
}

static void assert_fits_as_it_is(shove_body_id hero) {
    const shove_shape same = staged_shape(figure());
    assert_int_equal(shove_body_fits(world, hero, shove_body_position(world, hero), NULL), 1);
    assert_int_equal(shove_body_fits(world, hero, shove_body_position(world, hero), &same), 1);
    assert_keeps_its_shape(hero);
}

static void a_body_fits_wherever_the_level_left_it(void) {
    ground();
    fixed(shove_slope(10, -23, 61, 23, 0, 23));
    fixed(shove_circle(85, -9, 17.3f));
    fixed(shove_circle(133, -41, 19.1f));
    block(-30, -200, 10, 200);
    const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 0, -7.7f), figure());
    for (int32_t step = 0; step < 160; step++) {
        drive(hero, step < 80 ? 1.9f : -3.1f, 1);
        assert_fits_as_it_is(hero);
    }
}

static void a_body_fits_wherever_a_crowd_left_it(void) {
    ground();
    block(-45, -200, 10, 200);
    block(35, -200, 10, 200);
    const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 0, 0), figure());
    for (int32_t i = 0; i < 15; i++) {
        const int32_t level = i / 5;
        spawn(def_at(SHOVE_DYNAMIC, 13.1f * (float)(i % 5 - 2) + (float)level,
                     -40 - 14 * (float)level),
              shove_circle(0, 0, 6));
    }
    for (int32_t step = 0; step < 120; step++) {
        drive(hero, step / 30 % 2 ? 1.5f : -1.5f, 1);
        assert_fits_as_it_is(hero);
    }
}

static void a_crushed_character_may_keep_its_shape(void) {
    ground();
    platform(shove_rect(-40, -40, 80, 14), 0, 2);
    const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 0, 0), figure());
    run(7);
    assert_true(state_of(hero).crushed);
    assert_keeps_its_shape(hero);
}

int main(void) {
    enum { EACH = VIEWS_NEAR | EACH_FIGURE | EACH_MOVER, BOXES = VIEWS_NEAR | EACH_MOVER };
    static const Play plays[] = {
        PLAY(landing_on_crates_on_a_rising_lift_crushes_nothing, EACH),
        PLAY(a_ram_pushes_crates_and_characters_that_are_free, EACH),
        PLAY(a_belt_queues_its_loads_and_crushes_none, EACH),
        PLAY(a_heavy_body_crushes_nothing_against_a_wall, EACH),
        PLAY(a_spinning_body_crushes_nothing, VIEW_PIXELS | EACH_FIGURE | EACH_MOVER),
        PLAY(immovables_that_do_not_close_crush_nothing, EACH),
        PLAY(a_press_pushes_a_stack_through_a_one_way_ledge, EACH),
        PLAY(a_ram_does_not_move_what_it_has_crushed, EACH),
        PLAY(a_third_immovable_is_not_named_as_both_crushers, BOXES),
        PLAY(a_crushed_body_can_walk_out, BOXES),
        PLAY(a_crushed_body_cannot_jump_out_through_its_crusher, BOXES),
        PLAY(a_crushed_body_is_released_once_it_no_longer_overlaps, BOXES),
        PLAY(a_row_is_crushed_for_as_long_as_its_crusher_is_in_it, EACH),
        PLAY(a_head_that_grazes_a_descending_block_is_nudged_and_not_crushed, VIEWS_NEAR),
        PLAY(a_head_on_the_ground_is_not_both_nudged_and_crushed, VIEWS_NEAR),
        PLAY(a_body_fits_wherever_the_level_left_it, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_body_fits_wherever_a_crowd_left_it, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_crushed_character_may_keep_its_shape, VIEWS_NEAR | EACH_FIGURE),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
