/* Who carries whom, and what a rider's velocity means. */
#include "support/orders.h"

/* ---- Carriers ---- */

static void a_walker_carries_a_stack_whatever_its_grip(void) {
    Member cast[] = {member(SHOVE_CHARACTER, 0, 0, box(20, 20)),
                     member(SHOVE_DYNAMIC, -3, -20, box(20, 10)),
                     member(SHOVE_DYNAMIC, 2, -30, box(20, 10)), member(mover(), 0, -40, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        run(2);
        drive(cast[0].id, -3.5f, 10);
        drive(cast[0].id, 25, 1);
        for (int32_t i = 0; i < LENGTH_OF(cast); i++)
            assert_about(cast[i].id, cast[i].def.position.x - 10, cast[i].def.position.y, CLOSE);
        assert_velocity(cast[3].id, 0, 0);
        assert_vec3_near(state_of(cast[3].id).ground_velocity, shove_xy(25, 0), CLOSE);
    }
}

/* Walks right and back, with a rider that must stay on its spot. Ends at the top first. */
static void carry_over(void (*build)(void), float top) {
    Member cast[] = {member(SHOVE_CHARACTER, 0, 0, box(20, 20)), member(mover(), 1, -20, figure())};
    cast[0].def.step_height = 5;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        build();
        run(2);
        for (int32_t step = 1; step <= 80; step++) {
            drive(cast[0].id, step <= 40 ? 2.5f : -2.5f, 1);
            const shove_vec3 below = at(cast[0].id);
            assert_near(below.x, 2.5 * (step <= 40 ? step : 80 - step), CLOSE);
            assert_about(cast[1].id, below.x + 1, below.y - 20, CLOSE);
            assert_true(state_of(cast[0].id).grounded && state_of(cast[1].id).grounded);
            if (step == 40) assert_near(below.y, top, CLOSE);
        }
    }
}

static void build_hill(void) {
    fixed(shove_slope(20, -40, 50, 40, 0, 40));
    block(70, -40, 100, 40);
}

static void build_stairs(void) {
    for (int32_t i = 1; i <= 4; i++) block(15 * (float)i, -5 * (float)i, 200, 5);
}

static void a_walker_carries_its_rider_over_a_hill(void) { carry_over(build_hill, -40); }
static void a_walker_carries_its_rider_on_stairs(void) { carry_over(build_stairs, -20); }

static void a_move_by_hand_carries_a_rider(void) {
    ground();
    const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 0, 0), box(20, 20));
    const shove_body_id rider = actor(0, -20);
    run(2);
    for (int32_t step = 0; step < 10; step++) {
        assert_true(shove_character_move(world, hero, staged_vector(shove_xy(3, 1)), NULL, 0) >= 0);
        run(1);
    }
    assert_about(rider, 30, -20, CLOSE);
}

static void a_wall_scrapes_a_rider_off_and_does_not_stop_its_carrier(void) {
    Member cast[] = {member(SHOVE_CHARACTER, 0, 0, box(20, 20)), member(mover(), 0, -20, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        block(18, -80, 10, 59);
        run(2);
        drive(cast[0].id, 2, 9);
        assert_about(cast[0].id, 18, 0, CLOSE);
        assert_about(cast[1].id, 10, -20, CLOSE);
        assert_false(state_of(cast[1].id).crushed);
    }
}

static void a_load_does_not_touch_what_has_stopped_its_carrier(void) {
    ground();
    const shove_body_id walker = spawn(def_at(SHOVE_CHARACTER, 0, 0), box(16, 16)),
                        load = crate(-1, -16),
                        idle = spawn(def_at(SHOVE_CHARACTER, 16, 0), box(16, 16));
    run(3);
    drive(walker, 3, 10);
    assert_about(load, -1, -16, CLOSE);
    assert_int_equal(events_seen(SHOVE_BEGIN, load, idle), 0);
    assert_false(state_of(idle).on_ceiling);
}

/* A carry would take the crate the whole way. */
static void a_jump_is_a_push_and_not_a_carry(void) {
    Member cast[] = {member(SHOVE_CHARACTER, 0, 0, figure()),
                     member(SHOVE_DYNAMIC, 0, -figure_height(), box(20, 10))};
    cast[1].def.mass = 1000;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        run(2);
        launch(cast[0].id, 0, -9);
        run(1);
        assert_about(cast[0].id, 0, 0, 0.05);
        assert_about(cast[1].id, 0, -figure_height(), 0.05);
    }
}

static void a_crate_carries_a_character(void) {
    Member cast[] = {member(SHOVE_DYNAMIC, 0, 0, box(24, 10)),
                     member(SHOVE_CHARACTER, 4, -10, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        run(2);
        launch(cast[0].id, -1.5f, 0);
        run(20);
        assert_about(cast[1].id, -26, -10, CLOSE);
        assert_velocity(cast[1].id, 0, 0);
    }
}

static void a_crate_reaches_a_dynamic_rider_only_by_friction(void) {
    static const float grips[] = {0, 0.2f, 0.5f};
    for (int32_t i = 0; i < LENGTH_OF(grips); i++) {
        Member cast[] = {member(SHOVE_DYNAMIC, 0, 0, box(240, 10)),
                         member(SHOVE_DYNAMIC, 0, -10, figure())};
        cast[0].shape.surface.friction = 0.5f;
        cast[1].def.grip = grips[i];
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            run(2);
            drive(cast[0].id, 3, 8);
            const float gain = grips[i] * 0.5f * GRAVITY;
            assert_near(state_of(cast[1].id).velocity.x, 8 * gain, gain + CLOSE);
            if (grips[i] == 0) continue;
            drive(cast[0].id, 3, 30);
            assert_near(state_of(cast[1].id).velocity.x, 3, CLOSE);
        }
    }
}

static void a_ground_that_is_teleported_away_carries_no_more(void) {
    static const shove_body_type types[] = {SHOVE_KINEMATIC, SHOVE_CHARACTER, SHOVE_DYNAMIC};
    for (int32_t i = 0; i < LENGTH_OF(types); i++) {
        restart();
        ground();
        const shove_body_id low = spawn(def_at(types[i], 0, 0), box(40, 20)), rider = actor(0, -20);
        run(2);
        teleport(low, 500, -100);
        launch(low, 4, 0);
        run(1);
        assert_about(rider, 0, -20 + GRAVITY, CLOSE);
    }
}

static void a_belt_leaves_its_load_at_the_same_place_in_any_order(void) {
    float first = NAN;
    for (int32_t way = -1; way <= 1; way += 2) {
        Member cast[] = {member(SHOVE_STATIC, 0, 10, box(50, 10)),
                         member(SHOVE_STATIC, 75 * (float)way, 10, box(100, 10)),
                         member(mover(), 0, 0, figure())};
        cast[0].shape.surface.conveyor = shove_xy(1.5f * (float)way, 0);
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            run(40);
            const float end = at(cast[2].id).x * (float)way;
            if (isnan(first)) first = end;
            assert_near(end, first, CLOSE);
        }
    }
    assert_true(first >= 25 && first <= 25 + 8 + 1.5f);
}

/* ---- Trains ---- */

static void landing_loses_as_much_of_the_speed_as_was_shared(void) {
    static const struct {
        float flying, riding;
    } landings[] = {{-4, 0}, {-1.5f, 0}, {-6, -2}, {0, 0}, {1, 1}};
    for (int32_t i = 0; i < LENGTH_OF(landings); i++) {
        Member cast[] = {moving(member(SHOVE_KINEMATIC, 0, 8, box(600, 8)), -4, 0),
                         moving(member(mover(), 0, -33, figure()), landings[i].flying, 0)};
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            run(8);
            assert_true(state_of(cast[1].id).grounded);
            assert_about(cast[1].id, 8 * landings[i].flying, 0, CLOSE);
            assert_velocity(cast[1].id, landings[i].riding, 0);
            run(5);
            assert_about(cast[1].id, 8 * landings[i].flying + 5 * (landings[i].riding - 4), 0,
                         CLOSE);
        }
    }
}

static void a_jump_counts_the_train_once(void) {
    platform(box(40, 8), 5, 0);
    const shove_body_id rider = actor(0, -8);
    run(3);
    launch(rider, state_of(rider).ground_velocity.x, -6);
    for (int32_t step = 4; step < 24; step++) {
        run(1);
        assert_near(at(rider).x, 5 * step, CLOSE);
    }
    assert_true(state_of(rider).grounded);
    assert_velocity(rider, 0, 0);
    launch(rider, 0, -6);
    run(1);
    assert_about(rider, 115, -14 + GRAVITY, CLOSE);
}

static void a_body_put_on_a_train_is_carried_from_its_first_step(void) {
    Member cast[] = {moving(member(SHOVE_KINEMATIC, 0, 8, box(100, 8)), -7, 2),
                     member(SHOVE_DYNAMIC, 0, 0, box(20, 20)), member(mover(), 0, -20, figure())};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        run(1);
        assert_about(cast[1].id, -7, 2, CLOSE);
        assert_about(cast[2].id, -7, -18, CLOSE);
        teleport(cast[2].id, 400, -400);
        run(1);
        launch(cast[2].id, 0, 0);
        teleport(cast[2].id, 20, 4);
        run(1);
        assert_about(cast[2].id, 13, 6, CLOSE);
    }
}

/* ---- Clinging ---- */

static void only_a_body_that_clings_follows_a_moving_wall(void) {
    for (int32_t clings = 0; clings < 2; clings++) {
        Member cast[] = {moving(member(SHOVE_KINEMATIC, 18, 100, box(20, 300)), 0, -2),
                         member(mover(), 0, 0, figure())};
        cast[1].def.clings = clings;
        cast[1].def.gravity_scale = 0;
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            drive(cast[1].id, 1, 1);
            const float start = at(cast[1].id).y;
            drive(cast[1].id, 1, 10);
            assert_about(cast[1].id, 0, start - 20 * (float)clings, CLOSE);
            launch(cast[0].id, 3, 0);
            drive(cast[1].id, 1, 10);
            assert_near(at(cast[1].id).x, clings ? 30 : 10, CLOSE);
            assert_int_equal(state_of(cast[1].id).on_wall, clings);
        }
    }
}

static void a_body_on_the_ground_does_not_cling(void) {
    ground();
    const shove_body_id wall = platform(shove_rect(8, -100, 20, 99), 0, 0), body = actor(0, 0);
    EDIT(body, clings, true);
    drive(body, 1, 3);
    launch(wall, 3, -1);
    drive(body, 0, 5);
    assert_about(body, 0, 0, CLOSE);
}

static void a_body_that_clings_can_leave_its_wall(void) {
    platform(shove_rect(8, -200, 20, 400), 0, -2);
    const shove_body_id body = actor(0, 0);
    EDIT(body, clings, true);
    EDIT(body, gravity_scale, 0);
    drive(body, 1, 3);
    drive(body, -2, 1);
    const float left_at = at(body).y;
    drive(body, -2, 4);
    assert_about(body, -10, left_at, CLOSE);
}

static void a_character_that_is_clung_to_pushes_no_more_for_that(void) {
    const shove_body_id idle = spawn(def_at(SHOVE_CHARACTER, -16, 0), box(16, 16)),
                        clinger = spawn(def_at(SHOVE_CHARACTER, 0, 0), box(16, 16)),
                        walker = spawn(def_at(SHOVE_CHARACTER, 20, 0), box(16, 16));
    EDIT(clinger, clings, true);
    for (int32_t step = 0; step < 12; step++) {
        drive(walker, -3, 1);
        assert_near(at(clinger).x, 0, CLOSE);
        assert_near(at(idle).x, -16, CLOSE);
    }
    assert_true(state_of(clinger).on_wall);
    assert_near(at(walker).x, 16, CLOSE);
}

int main(void) {
    enum { FIGURES = VIEWS_NEAR | EACH_FIGURE, EACH = FIGURES | EACH_MOVER };
    static const Play plays[] = {
        PLAY(a_walker_carries_a_stack_whatever_its_grip, EACH),
        PLAY(a_walker_carries_its_rider_over_a_hill, EACH),
        PLAY(a_walker_carries_its_rider_on_stairs, EACH),
        PLAY(a_move_by_hand_carries_a_rider, EACH),
        PLAY(a_wall_scrapes_a_rider_off_and_does_not_stop_its_carrier, EACH),
        PLAY(a_load_does_not_touch_what_has_stopped_its_carrier, VIEWS_NEAR),
        PLAY(a_jump_is_a_push_and_not_a_carry, FIGURES),
        PLAY(a_crate_carries_a_character, FIGURES),
        PLAY(a_crate_reaches_a_dynamic_rider_only_by_friction, FIGURES),
        PLAY(a_ground_that_is_teleported_away_carries_no_more, VIEWS_NEAR | EACH_MOVER),
        PLAY(a_belt_leaves_its_load_at_the_same_place_in_any_order, EACH),
        PLAY(landing_loses_as_much_of_the_speed_as_was_shared, EACH),
        PLAY(a_jump_counts_the_train_once, EACH),
        PLAY(a_body_put_on_a_train_is_carried_from_its_first_step, EACH),
        PLAY(only_a_body_that_clings_follows_a_moving_wall, EACH),
        PLAY(a_body_on_the_ground_does_not_cling, EACH),
        PLAY(a_body_that_clings_can_leave_its_wall, EACH),
        PLAY(a_character_that_is_clung_to_pushes_no_more_for_that, VIEWS_NEAR),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
