/* Bounces, and bodies fast enough to skip something. */
#include "support/orders.h"

static shove_body_id ball_at(float x, float y, float speed_x, float speed_y, float bounce) {
    shove_body_def def = def_at(SHOVE_DYNAMIC, x, y);
    def.velocity = shove_xy(speed_x, speed_y);
    def.bounce = bounce;
    return spawn(def, shove_circle(0, 0, 5));
}

/* ---- Bounces ---- */

static void a_bounce_is_relative_to_the_paddle(void) {
    static const struct {
        float ball, paddle, bounce;
    } hits[] = {{3, -2, 1}, {6, 2, 1}, {0, -4, 1}, {5, -3, 0.5f}, {40, -25, 0.75f}};
    for (int32_t i = 0; i < LENGTH_OF(hits); i++) {
        restart();
        weightless();
        platform(shove_rect(-200, 21.3f, 400, 6), 1.5f, hits[i].paddle);
        const shove_body_id ball = ball_at(0, 0, -1, hits[i].ball, hits[i].bounce);
        run(10);
        assert_velocity(ball, -1,
                        hits[i].paddle - hits[i].bounce * (hits[i].ball - hits[i].paddle));
    }
}

static void a_ball_leaves_a_peg_by_the_normal_of_first_touch(void) {
    static const float speeds[] = {0.4f, 1.7f, 3.9f, 7, 55};
    for (int32_t i = 0; i < 3 * LENGTH_OF(speeds); i++) {
        const float speed = speeds[i / 3], sine = 0.3f * (float)(i % 3 + 1);
        const float cosine = sqrtf(1 - sine * sine);
        restart();
        weightless();
        fixed(shove_circle(0, 0, 15));
        const shove_body_id ball = ball_at(20 * sine, -27.7f, 0, speed, 1);
        run(60);
        assert_vec3_near(shove_scale(state_of(ball).velocity, 1 / speed),
                         shove_xy(2 * sine * cosine, 1 - 2 * cosine * cosine), CLOSE);
    }
}

static void bounce_along_a_seam(void (*build)(void)) {
    for (int32_t i = 0; i < 120; i++) {
        const float along = (float)(i % 3 * 2 + 1) * (i % 2 ? 1.0f : -1.0f),
                    into = 1.5f + (float)(i % 5);
        restart();
        weightless();
        build();
        const shove_body_id ball = ball_at(0.27f * (float)(i - 60), -9.1f, along, into, 1);
        run(6);
        assert_vec3_near(state_of(ball).velocity, shove_xy(along, -into), 1e-3);
    }
}

static void build_bricks(void) {
    for (int32_t i = -4; i < 4; i++) block(16 * (float)i, 0, 16, 8);
}

static void build_tiles(void) {
    static const shove_tile cells[] = {1, 1, 1, 1, 1, 1, 1, 1};
    spawn(def_at(SHOVE_STATIC, -64, 0), shove_grid(8, 1, 16, 8, cells, NULL, 0));
}

static void a_ball_leaves_a_seam_of_bricks_straight(void) { bounce_along_a_seam(build_bricks); }
static void a_ball_leaves_a_seam_of_tiles_straight(void) { bounce_along_a_seam(build_tiles); }

static void a_ball_comes_straight_back_from_a_corner(void) {
    weightless();
    ground();
    block(0, -200, 20, 200);
    const shove_body_id ball = ball_at(-15, -25, 3, 6, 1);
    run(8);
    assert_velocity(ball, -3, -6);
}

/* The height of the next peak above the floor. */
static float next_peak(shove_body_id body) {
    float peak = 0;
    bool rose = false;
    for (int32_t step = 0; step < 200; step++) {
        const float before = at(body).y;
        run(1);
        if (rose && at(body).y > before) break;
        rose = at(body).y < before;
        if (rose) peak = -at(body).y;
    }
    return peak;
}

static void a_rebound_reaches_the_square_of_its_bounce(void) {
    static const float drops[] = {37, 111.5f, 420}, bounces[] = {1, 0.85f, 0.6f};
    for (int32_t i = 0; i < 9; i++) {
        restart();
        ground();
        const float bounce = bounces[i % 3];
        float height = drops[i / 3];
        shove_body_def def = def_at(SHOVE_DYNAMIC, 0, -height);
        def.bounce = bounce;
        const shove_body_id body = spawn(def, figure());
        for (int32_t count = bounce == 1 ? 20 : 2; count > 0; count--) {
            height *= bounce * bounce;
            assert_near(next_peak(body), height, 1 + 0.04 * height);
        }
    }
}

/* ---- Fast bodies ---- */

static void fast_bodies_do_not_pass_through_each_other(void) {
    static const float speeds[][2] = {{19, 0}, {77, 0}, {33, -33}, {150, -90}, {120, 45}};
    for (int32_t i = 0; i < LENGTH_OF(speeds); i++) {
        Member cast[] = {moving(member(mover(), -61.3f, 0, figure()), speeds[i][0], 0),
                         moving(member(SHOVE_DYNAMIC, 0, 0, figure()), speeds[i][1], 0)};
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            weightless();
            bool met = false;
            for (int32_t step = 0; step < 5; step++) {
                run(1);
                assert_true(at(cast[1].id).x - at(cast[0].id).x > 15.9f);
                shove_contact contact;
                if (met || !touching(cast[0].id, cast[1].id, &contact)) continue;
                met = true;
                assert_false(contact.sensor);
                assert_vec3_near(contact.normal, shove_xy(-1, 0), 1e-3);
            }
            assert_true(met);
        }
    }
}

/* As neighbours in a soft crowd do. */
static void a_dash_does_not_pass_a_ball_that_it_overlaps(void) {
    static const float speeds[] = {6, 11, 19, 45};
    for (int32_t i = 0; i < LENGTH_OF(speeds); i++) {
        restart();
        weightless();
        const shove_body_id dasher = ball_at(0, 0, speeds[i], 0, 0),
                            other = ball_at(9.8f, 0, 0, 0, 0);
        run(1);
        assert_near(at(other).x - at(dasher).x, 10, 0.01);
    }
}

static shove_body_id coin_at(shove_body_type type, float x, float y) {
    shove_body_def def = def_at(type, x, y);
    def.sensor = true;
    def.gravity_scale = 0;
    return spawn(def, shove_circle(0, 0, 2));
}

static void dash_over_coins(bool by_hand) {
    ground();
    const shove_body_id wall = block(-160, -100, 10, 100),
                        hero = spawn(def_at(by_hand ? SHOVE_CHARACTER : mover(), 0, 0), figure());
    const shove_body_id taken[] = {coin_at(SHOVE_STATIC, -30, -8), coin_at(SHOVE_DYNAMIC, -70, -8),
                                   coin_at(SHOVE_KINEMATIC, -110, -8)};
    const shove_body_id left[] = {coin_at(SHOVE_STATIC, -50, -27), coin_at(SHOVE_STATIC, -170, -8)};
    run(1);
    const shove_vec3 move = staged_vector(shove_xy(-200, 0));
    if (by_hand) assert_true(shove_character_move(world, hero, move, NULL, 0) >= 0);
    drive(hero, by_hand ? 0 : -200, 1);
    assert_about(hero, -142, 0, CLOSE);
    assert_true(touching(hero, wall, NULL));
    for (int32_t i = 0; i < LENGTH_OF(taken); i++) assert_true(touching(hero, taken[i], NULL));
    run(1);
    for (int32_t i = 0; i < LENGTH_OF(taken); i++)
        assert_int_equal(events_seen(SHOVE_END, hero, taken[i]), 1);
    for (int32_t i = 0; i < LENGTH_OF(left); i++)
        assert_int_equal(events_seen(SHOVE_BEGIN, hero, left[i]), 0);
}

static void a_dash_takes_the_coins_on_its_way(void) { dash_over_coins(false); }

static void a_move_by_hand_takes_the_coins_on_its_way(void) { dash_over_coins(true); }

static void a_dash_takes_coins_along_the_path_that_it_walks(void) {
    ground();
    fixed(shove_slope(20, -50, 60, 50, 0, 50));
    fixed(shove_slope(80, -50, 60, 50, 50, 0));
    const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 0, 0), figure());
    const shove_body_id on_top = coin_at(SHOVE_STATIC, 80, -58);
    const shove_body_id buried = coin_at(SHOVE_STATIC, 80, -8);
    run(1);
    drive(hero, 170, 1);
    assert_about(hero, 170, 0, CLOSE);
    assert_true(touching(hero, on_top, NULL));
    assert_false(touching(hero, buried, NULL));
}

static void a_sweep_delays_no_end(void) {
    ground();
    const shove_body_id hero = actor(0, 0), coin = coin_at(SHOVE_STATIC, 5, -8);
    run(1);
    drive(hero, 90, 1);
    assert_int_equal(events_seen(SHOVE_BEGIN, hero, coin), 1);
    assert_int_equal(events_seen(SHOVE_END, hero, coin), 1);
}

/* It clips the coin for 2 px of a move of 4. */
static void a_bullet_is_swept_at_any_speed(void) {
    weightless();
    const shove_body_id coin = coin_at(SHOVE_STATIC, 2, -6.93f), ball = ball_at(0, 0, 4, 0, 0);
    EDIT(ball, bullet, true);
    run(1);
    assert_true(touching(ball, coin, NULL));
}

int main(void) {
    enum { FIGURES = VIEWS_NEAR | EACH_FIGURE, EACH = FIGURES | EACH_MOVER };
    static const Play plays[] = {
        PLAY(a_bounce_is_relative_to_the_paddle, VIEWS_NEAR),
        PLAY(a_ball_leaves_a_peg_by_the_normal_of_first_touch, VIEWS_NEAR),
        PLAY(a_ball_leaves_a_seam_of_bricks_straight, VIEWS_NEAR),
        PLAY(a_ball_leaves_a_seam_of_tiles_straight, VIEWS_UPRIGHT),
        PLAY(a_ball_comes_straight_back_from_a_corner, VIEWS_NEAR),
        PLAY(a_rebound_reaches_the_square_of_its_bounce, FIGURES),
        PLAY(fast_bodies_do_not_pass_through_each_other, EACH),
        PLAY(a_dash_does_not_pass_a_ball_that_it_overlaps, VIEWS_NEAR),
        PLAY(a_dash_takes_the_coins_on_its_way, EACH),
        PLAY(a_move_by_hand_takes_the_coins_on_its_way, FIGURES),
        PLAY(a_dash_takes_coins_along_the_path_that_it_walks, FIGURES),
        PLAY(a_sweep_delays_no_end, EACH),
        PLAY(a_bullet_is_swept_at_any_speed, VIEWS_NEAR),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
