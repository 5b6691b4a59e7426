/* Rigid bodies as pinball tables and puzzles use them: bounces, bends, towers and levers. */
#include "support/rigid_stage.h"

/* The least y that it has in the next steps. */
static float highest(shove_body_id body, int32_t steps) {
    float top = INFINITY;
    for (int32_t step = 0; step < steps; step++) {
        run(1);
        top = fminf(top, at(body).y);
    }
    return top;
}

static void a_ball_bounces_off_a_light_body_on_the_floor_as_off_the_floor(void) {
    const shove_body_type types[] = {SHOVE_RIGID, SHOVE_DYNAMIC, SHOVE_CHARACTER};
    for (int32_t i = 0; i < LENGTH_OF(types); i++) {
        restart();
        ground();
        const shove_body_id under = spawn(def_at(types[i], 0, -8), slab(40, 16));
        EDIT(under, mass, 0.5f);
        const shove_body_id ball = weighted(0, -122, shove_circle(0, 0, 6), 1);
        EDIT(ball, bounce, 0.7f);
        run(16);
        const float top = highest(ball, 14);
        assert_near(top, -22 - 49, 2);
        assert_about(under, 0, -8, 0.05);
    }
}

static void a_ball_bounces_off_a_light_flipper_that_its_motor_holds(void) {
    shove_joint_def hinge = shove_joint_defaults(SHOVE_HINGE);
    hinge.a = weighted(0, 4, slab(70, 8), 0.5f);
    hinge.at = shove_xy(-35, 4);
    hinge.motor = shove_motor_defaults(SHOVE_MOTOR_SPEED);
    hinge.motor.speed = 0;
    assert_ok(shove_joint_create(world, &hinge, NULL));
    const shove_body_id ball = weighted(0, -105, shove_circle(0, 0, 5), 1);
    EDIT(ball, bounce, 0.8f);
    run(16);
    const float top = highest(ball, 16);
    assert_near(top, -5 - 64, 5); /* it loses the rest of a substep */
}

static void a_hard_blow_passes_along_balls_that_lie_apart(void) {
    for (int32_t i = 0; i < 6; i++) {
        restart();
        weightless();
        const float speed = i % 3 == 0 ? 10 : i % 3 == 1 ? 30 : 80, pitch = i < 3 ? 18 : 26;
        shove_body_id balls[5];
        for (int32_t k = 0; k < 5; k++) {
            balls[k] = rigid(k == 0 ? -50 : pitch * (float)k, 0, shove_circle(0, 0, 8));
            EDIT(balls[k], bounce, 1);
        }
        launch(balls[0], speed, 0);
        for (int32_t step = 0; step < 12; step++) {
            run(1);
            for (int32_t k = 1; k < 5; k++) assert_true(at(balls[k]).x - at(balls[k - 1]).x > 14);
        }
        assert_near(state_of(balls[4]).velocity.x, speed, 0.01 * speed);
    }
}

/* The worst overlap of neighbours in a row of balls of radius 8 in the next steps. */
static float row_overlap(const shove_body_id *balls, int32_t count, int32_t steps) {
    float worst = 0;
    for (int32_t step = 0; step < steps; step++) {
        run(1);
        for (int32_t k = 1; k < count; k++) {
            const shove_vec3 own = at(balls[k]), last = at(balls[k - 1]);
            worst = fmaxf(worst, 16 - hypotf(own.x - last.x, own.y - last.y));
        }
    }
    return worst;
}

static void a_hard_blow_with_no_bounce_gathers_up_balls_that_lie_apart(void) {
    static const float speeds[] = {30, 50, 80, 200}, pitches[] = {16, 18, 26, 40};
    for (int32_t i = 0; i < 64; i++) {
        restart();
        weightless();
        const float speed = speeds[i % 4], pitch = pitches[i / 4 % 4], mass = i / 16 % 2 ? 20 : 1;
        const bool walled = i >= 32;
        shove_body_id balls[5];
        for (int32_t n = 0; n < 5; n++) {
            const int32_t k = i % 3 ? n : 4 - n;
            balls[k] = weighted(k == 0 ? -50 : pitch * (float)k, 0, shove_circle(0, 0, 8),
                                k == 0 ? mass : 1);
        }
        if (walled) block(200, -50, 4, 100);
        launch(balls[0], speed, 0);
        assert_near(row_overlap(balls, 5, 20 + (int32_t)(800 / speed)), 0, 1);
        for (int32_t k = 1; k < 5; k++) assert_true(at(balls[k]).x > at(balls[k - 1]).x);
        for (int32_t k = 0; k < 5; k++)
            assert_near(state_of(balls[k]).velocity.x, walled ? 0 : speed * mass / (mass + 4),
                        0.01 * speed);
    }
}

static void a_ram_does_not_squash_the_balls_before_it(void) {
    static const float speeds[] = {0.5f, 1, 2, 3, 4, 9, 30};
    for (int32_t i = 0; i < 4 * LENGTH_OF(speeds); i++) {
        restart();
        if (i % 2) weightless();
        ground();
        const int32_t count = i / 2 % 2 ? 10 : 3;
        shove_body_id balls[10];
        for (int32_t k = 0; k < count; k++)
            balls[k] = rigid(17 * (float)k, -8, shove_circle(0, 0, 8));
        platform(shove_rect(-30, -30, 20, 30), speeds[i / 4], 0);
        assert_near(row_overlap(balls, count, 30), 0, speeds[i / 4] < 5 ? 0.6 : 1.25);
    }
}

static void a_light_sled_on_ice_keeps_the_momentum_of_its_load(void) {
    static const float masses[] = {1, 4, 10, 100};
    for (int32_t i = 0; i < LENGTH_OF(masses); i++) {
        restart();
        shove_shape ice = shove_rect(-500, 0, 1000, 32);
        ice.surface.friction = 0;
        fixed(ice);
        const shove_body_id sled = weighted(0, -4, slab(200, 8), 1),
                            load = weighted(0, -16, slab(16, 16), masses[i]);
        launch(load, 4, 0);
        run(30);
        assert_near(state_of(sled).velocity.x, 4 * masses[i] / (masses[i] + 1), 0.02);
        assert_near(state_of(load).velocity.x, 4 * masses[i] / (masses[i] + 1), 0.02);
    }
}

static void a_crate_slides_onto_a_ramp_without_a_snag(void) {
    for (int32_t i = 0; i < 8; i++) {
        restart();
        weightless();
        ground();
        const shove_vec2 corners[] = {{0, 0}, {300, -90}, {300, 0}};
        fixed(shove_polygon(corners, 3));
        const float speed = 0.7f + 1.5f * (float)i;
        const shove_body_id body = rigid(-4.3f - 3.4f * speed, -4, slab(8, 8));
        EDIT(body, grip, 0);
        EDIT(body, fixed_rotation, true);
        launch(body, speed, 0);
        run(8);
        assert_vec3_near(state_of(body).velocity, shove_xy(speed / 1.09f, -0.3f * speed / 1.09f),
                         0.02 * speed);
    }
}

static void a_ball_rolls_through_a_half_pipe_and_up_its_far_side(void) {
    enum { PIECES = 96 };
    shove_vec2 curve[PIECES + 1];
    for (int32_t i = 0; i <= PIECES; i++)
        curve[i] =
            (shove_vec2){100 * (float)cos(i * PI / PIECES), 100 * (float)sin(i * PI / PIECES)};
    for (int32_t i = 0; i < 3; i++) {
        restart();
        fixed(shove_chain(curve, PIECES + 1));
        const shove_body_id ball = rigid(-89, 28, shove_circle(0, 0, 6));
        EDIT(ball, bounce, 0.3f * (float)i);
        run(22);
        const float top = highest(ball, 24);
        /* It gains no height, and the corners take well under a quarter of its drop of 66. */
        assert_true(top > 28 && top < 28 + 66 / 4.5f);
    }
}

static void a_fast_ball_keeps_its_speed_round_a_narrow_lane(void) {
    enum { PIECES = 16 };
    weightless();
    for (int32_t side = 0; side < 2; side++) {
        const float radius = side ? 89 : 100;
        shove_vec2 curve[PIECES + 2] = {{radius, 200}};
        for (int32_t i = 0; i <= PIECES; i++)
            curve[i + 1] = (shove_vec2){radius * (float)cos(i * PI / 2 / PIECES),
                                        -radius * (float)sin(i * PI / 2 / PIECES)};
        fixed(shove_chain(curve, PIECES + 2));
    }
    const shove_body_id ball = rigid(94.9f, 100, shove_circle(0, 0, 5));
    EDIT(ball, grip, 0);
    EDIT(ball, bounce, 0.3f);
    launch(ball, 0, -30);
    run(11);
    assert_near(state_of(ball).velocity.x, -27, 3);
}

static void short_towers_that_are_dropped_askew_come_to_rest(void) {
    for (int32_t count = 2; count <= 5; count++) {
        restart();
        ground();
        shove_body_id top = {0};
        for (int32_t i = 0; i < count; i++) {
            top = rigid(0, (float)(-14 - 26 * i), slab(12, 24));
            EDIT(top, angle, 0.05f);
        }
        run(150);
        assert_near(at(top).y, 12 - 24 * count, 0.05);
        assert_true(state_of(top).asleep);
    }
}

static void a_light_lever_tips_by_the_moments_of_its_loads(void) {
    const float masses[] = {1, 4, 30};
    for (int32_t i = 0; i < LENGTH_OF(masses); i++) {
        restart();
        const float mass = masses[i];
        block(-100, 0, 100, 100);
        const shove_body_id plank = weighted(0, -4, slab(160, 8), 1);
        weighted(-60, -16, slab(16, 16), mass);
        weighted(30, -16, slab(16, 16), 3 * mass);
        run(8);
        /* About the corner of the ledge, for a small turn; the loads shift as it tips. */
        const double inertia = 160.0 * 160 / 12 + mass * (3856 + 3 * 1156 + 4 * 256.0 / 6);
        assert_near(state_of(plank).spin * inertia / (8 * 30 * mass * GRAVITY), 1, 0.1);
    }
}

static void a_squeeze_against_a_rigid_crate_crushes(void) {
    for (int32_t crate_first = 0; crate_first < 2; crate_first++) {
        restart();
        ground();
        block(32, -100, 20, 100);
        const shove_body_id ram = platform(shove_rect(-24, -50, 20, 50), 2, 0);
        rigid(crate_first ? 8 : 24, -8, slab(16, 16));
        const shove_body_id victim = spawn(def_at(mover(), crate_first ? 24 : 8, 0), box(16, 16));
        run(2);
        assert_false(state_of(victim).crushed);
        run(4);
        assert_true(state_of(victim).crushed);
        assert_about(victim, crate_first ? 24 : 8, 0, 0.1);
        launch(ram, -2, 0);
        run(10);
        assert_false(state_of(victim).crushed);
    }
}

static void a_row_of_light_crates_is_not_squashed_against_a_wall(void) {
    static const float masses[] = {0.05f, 0.1f, 0.25f};
    for (int32_t i = 0; i < 3 * LENGTH_OF(masses); i++) {
        restart();
        ground();
        block(200, -100, 20, 100);
        const int32_t count = 2 + i / 3;
        shove_body_id crates[4];
        for (int32_t k = 0; k < count; k++) {
            const int32_t place = i % 2 ? k : count - 1 - k;
            crates[place] = weighted(180 - 17 * (float)place, -8, slab(16, 16), masses[i % 3]);
        }
        const shove_body_id hero = spawn(def_at(mover(), 160 - 17 * (float)count, 0), box(16, 24));
        const float flush = 192 - 16 * (float)count;
        for (int32_t step = 0; step < 90; step++) {
            drive(hero, 2, 1);
            assert_near(fmaxf(at(hero).x - flush, 0), 0, 1.5);
        }
        assert_about(hero, flush, 0, 1);
        for (int32_t k = 0; k < count; k++) assert_about(crates[k], 192 - 16 * (float)k, -8, 1);
    }
}

/* The whole row may arrive, or its last crate strike the rest. */
static void an_unbouncy_row_stops_at_a_wall(void) {
    static const float speeds[] = {0.15f, 0.6f, 1.2f, 3};
    for (int32_t count = 2; count <= 16; count *= 2)
        for (int32_t i = 0; i < 2 * LENGTH_OF(speeds); i++) {
            restart();
            weightless();
            block(0, -100, 20, 200);
            const float speed = speeds[i / 2];
            shove_body_id crates[16];
            for (int32_t k = 0; k < count; k++) {
                const bool moves = i % 2 || k == count - 1;
                crates[k] = rigid(-8 - 16 * (float)k - (moves ? 5.3f * speed : 0), 0, slab(16, 16));
                launch(crates[k], moves ? speed : 0, 0);
            }
            run(30);
            for (int32_t k = 0; k < count; k++) assert_near(state_of(crates[k]).velocity.x, 0, 0.1);
        }
}

/* On ice or with no gravity, flush or with gaps, and free or before a wall. */
static void an_unbouncy_row_takes_a_slow_blow_as_one(void) {
    static const float speeds[] = {0.3f, 0.6f, 0.9f, 2, 4}, gaps[] = {0, 0.3f, 1};
    for (int32_t i = 0; i < 12 * LENGTH_OF(speeds); i++) {
        restart();
        const bool walled = i % 2;
        const int32_t count = 3 + i % 7 % 4;
        const float speed = speeds[i / 12], gap = gaps[i / 4 % 3];
        if (i / 2 % 2) weightless();
        else ground();
        if (walled) block((16 + gap) * (float)count - 8, -100, 20, 100);
        shove_body_id row[6];
        for (int32_t k = 0; k < count; k++) {
            row[k] = rigid(k == 0 ? -1.3f * speed : (16 + gap) * (float)k, -8,
                           i % 5 < 2 ? shove_circle(0, 0, 8) : slab(16, 16));
            EDIT(row[k], grip, 0);
        }
        launch(row[0], speed, 0);
        run(10 + (int32_t)(gap * (float)(count * (count + 1)) / 2 / speed));
        for (int32_t k = 0; k < count; k++)
            assert_near(state_of(row[k]).velocity.x, walled ? 0 : speed / (float)count, 0.025);
    }
}

static void a_row_of_stacks_on_ice_stops_at_a_wall(void) {
    static const float speeds[] = {0.6f, 1.5f, 4};
    for (int32_t i = 0; i < 3 * LENGTH_OF(speeds); i++) {
        restart();
        shove_shape ice = shove_rect(-500, 0, 1000, 32);
        ice.surface.friction = 0;
        fixed(ice);
        const float speed = speeds[i % 3];
        const int32_t count = 4 << i / 3;
        block(8 + 5.3f * speed, -100, 20, 100);
        shove_body_id crates[16];
        for (int32_t k = 0; k < count; k++) {
            const int32_t column = k / 2;
            crates[k] = rigid(-16 * (float)column, k % 2 ? -24 : -8, slab(16, 16));
            launch(crates[k], speed, 0);
        }
        run(30);
        for (int32_t k = 0; k < count; k++) assert_near(state_of(crates[k]).velocity.x, 0, 0.1);
    }
}

static void a_rider_sinks_with_a_rigid_crate_on_a_lift(void) {
    platform(shove_rect(-50, 0, 100, 8), 0, 3);
    const shove_body_id low = rigid(0, -8, slab(32, 16));
    launch(low, 0, 3);
    const shove_body_id rider = spawn(def_at(mover(), 0, -16), box(16, 16));
    run(10);
    for (int32_t step = 0; step < 20; step++) {
        run(1);
        assert_true(state_of(rider).grounded);
        assert_about(rider, 0, at(low).y - 8, 0.05);
    }
}

int main(void) {
    const Play plays[] = {
        PLAY(a_ball_bounces_off_a_light_body_on_the_floor_as_off_the_floor,
             VIEW_PIXELS | VIEW_Z_UP),
        PLAY(a_ball_bounces_off_a_light_flipper_that_its_motor_holds, VIEW_PIXELS),
        PLAY(a_hard_blow_passes_along_balls_that_lie_apart, VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP),
        PLAY(a_hard_blow_with_no_bounce_gathers_up_balls_that_lie_apart,
             VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP),
        PLAY(a_ram_does_not_squash_the_balls_before_it, VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP),
        PLAY(a_light_sled_on_ice_keeps_the_momentum_of_its_load, VIEWS_UPRIGHT),
        PLAY(a_crate_slides_onto_a_ramp_without_a_snag, VIEW_PIXELS | VIEW_UNITS),
        PLAY(a_ball_rolls_through_a_half_pipe_and_up_its_far_side, VIEW_PIXELS | VIEW_UNITS),
        PLAY(a_fast_ball_keeps_its_speed_round_a_narrow_lane, VIEW_PIXELS),
        PLAY(short_towers_that_are_dropped_askew_come_to_rest, VIEWS_UPRIGHT),
        PLAY(a_light_lever_tips_by_the_moments_of_its_loads, VIEWS_UPRIGHT),
        PLAY(a_squeeze_against_a_rigid_crate_crushes,
             VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP | EACH_MOVER),
        PLAY(a_row_of_light_crates_is_not_squashed_against_a_wall, VIEWS_UPRIGHT | EACH_MOVER),
        PLAY(an_unbouncy_row_stops_at_a_wall, VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP),
        PLAY(an_unbouncy_row_takes_a_slow_blow_as_one, VIEW_PIXELS | VIEW_UNITS | VIEW_Z_UP),
        PLAY(a_row_of_stacks_on_ice_stops_at_a_wall, VIEW_PIXELS | VIEW_UNITS),
        PLAY(a_rider_sinks_with_a_rigid_crate_on_a_lift, VIEWS_ALL | EACH_MOVER),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
