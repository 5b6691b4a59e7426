/* Characters that meet, queue, stand on each other and push, in every order of creation. */
#include "support/orders.h"

static Member hero_at(float x, float y) { return member(SHOVE_CHARACTER, x, y, figure()); }

static void two_that_meet_share_the_gap_by_their_speeds(void) {
    Member cast[] = {hero_at(0, 0), hero_at(20, 0)};
    cast[1].def.mass = 7;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        run(1);
        for (int32_t step = 0; step < 5; step++) {
            pace(cast[0].id, 4.5f);
            pace(cast[1].id, -1.5f);
            run(1);
            assert_about(cast[0].id, 3, 0, CLOSE);
            assert_about(cast[1].id, 19, 0, CLOSE);
        }
        assert_same(state_of(cast[0].id).wall, cast[1].id);
        assert_same(state_of(cast[1].id).wall, cast[0].id);
    }
}

static void a_queue_goes_at_the_pace_of_its_head(void) {
    Member cast[] = {hero_at(0, 0), hero_at(16, 0), hero_at(32, 0), hero_at(48, 0)};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        for (int32_t step = 0; step < 12; step++) {
            for (int32_t i = 0; i < 4; i++) pace(cast[i].id, i == 0 && step >= 6 ? -1 : -3.5f);
            run(1);
        }
        for (int32_t i = 0; i < 4; i++) assert_about(cast[i].id, 16 * (float)i - 27, 0, CLOSE);
    }
}

static void a_queue_in_step_climbs_a_slope(void) {
    Member cast[3];
    for (int32_t i = 0; i < 3; i++)
        cast[i] = member(SHOVE_CHARACTER, -16 * (float)i, 0, box(16, 24));
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        fixed(shove_slope(10, -100, 200, 100, 0, 100));
        for (int32_t step = 0; step < 30; step++) {
            for (int32_t i = 0; i < 3; i++) pace(cast[i].id, 3);
            run(1);
        }
        for (int32_t i = 0; i < 3; i++)
            assert_about(cast[i].id, 90 - 16 * (float)i, -44 + 8 * (float)i, CLOSE);
    }
}

/* Each choice of jumpers in a stack of three. One rises only if all above it do. */
static void the_order_does_not_decide_who_jumps(void) {
    Member cast[] = {member(SHOVE_CHARACTER, 0, 0, box(20, 20)),
                     member(SHOVE_CHARACTER, 3, -20, box(20, 20)), hero_at(0, -40)};
    for (int32_t jumpers = 1; jumpers < 8; jumpers++)
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            run(2);
            for (int32_t i = 0; i < 3; i++) {
                assert_true(state_of(cast[i].id).grounded);
                if (jumpers >> i & 1) launch(cast[i].id, 0, -7);
            }
            run(2);
            for (int32_t i = 0; i < 3; i++) {
                const float rise = jumpers >> i == 7 >> i ? 14 - 3 * GRAVITY : 0;
                assert_near(at(cast[i].id).y, cast[i].def.position.y - rise, CLOSE);
            }
        }
}

static void only_a_character_that_pushes_moves_another(void) {
    for (int32_t pushes = 0; pushes < 2; pushes++) {
        Member cast[] = {hero_at(0, 0), hero_at(-16, 0)};
        cast[0].def.pushes = pushes;
        cast[1].def.pushes = !pushes;
        cast[1].def.mass = 4;
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            drive(cast[0].id, -2.5f, 12);
            assert_about(cast[0].id, -6 * (float)pushes, 0, CLOSE);
            assert_about(cast[1].id, -16 - 6 * (float)pushes, 0, CLOSE);
            assert_velocity(cast[1].id, 0, 0);
        }
    }
}

static void a_character_is_pushed_as_a_crate_is(void) {
    Member cast[] = {hero_at(0, 0), member(mover(), 18, 0, box(20, 20)),
                     member(SHOVE_CHARACTER, 36, 0, figure())};
    cast[0].def.pushes = true;
    cast[0].def.mass = 2;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        ground();
        block(64, -50, 10, 50);
        drive(cast[0].id, 3, 10);
        for (int32_t i = 0; i < 3; i++) assert_about(cast[i].id, 15 + 18 * (float)i, 0, CLOSE);
        drive(cast[0].id, 3, 10);
        for (int32_t i = 0; i < 3; i++) assert_about(cast[i].id, 20 + 18 * (float)i, 0, CLOSE);
    }
}

/* The rule is the same for both, so the crate gives the value. */
static void a_character_is_lifted_as_a_crate_is(void) {
    float rises[2];
    for (int32_t i = 0; i < 2; i++) {
        Member cast[] = {hero_at(0, 0), member(i ? SHOVE_CHARACTER : SHOVE_DYNAMIC, 0,
                                               -figure_height(), box(20, 20))};
        cast[0].def.pushes = true;
        cast[0].def.mass = 3;
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            run(2);
            launch(cast[0].id, 0, -9);
            run(1);
            rises[i] = -at(cast[0].id).y;
            assert_near(rises[i], 0.75 * (9 - GRAVITY), 0.25 * GRAVITY + CLOSE);
            assert_near(at(cast[1].id).y, -rises[i] - figure_height(), CLOSE);
        }
    }
    assert_near(rises[1], rises[0], CLOSE);
}

static void a_pusher_moves_another_where_there_is_no_up(void) {
    Member cast[] = {hero_at(0, 0), member(SHOVE_CHARACTER, 0, 10, box(30, 10))};
    cast[0].def.pushes = true;
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        weightless();
        for (int32_t step = 0; step < 10; step++) launch(cast[0].id, 0, 3), run(1);
        assert_about(cast[0].id, 0, 15, CLOSE);
        assert_about(cast[1].id, 0, 25, CLOSE);
    }
}

static void a_coin_made_inside_a_hero_does_not_move_it(void) {
    static const shove_vec2 places[] = {{0, 0}, {-5, 0}, {2, -1}, {0, -8}, {6, -6}, {1, -13}};
    for (int32_t i = 0; i < 2 * LENGTH_OF(places); i++) {
        const shove_vec2 place = places[i / 2];
        Member cast[] = {hero_at(0, 0), member(SHOVE_DYNAMIC, place.x, place.y,
                                               i % 2 ? box(3, 3) : shove_circle(0, -2, 2))};
        cast[1].def.mass = 0.001f;
        for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
            ground();
            for (int32_t step = 0; step < 12; step++) {
                run(1);
                assert_about(cast[0].id, 0, 0, 0.05);
                assert_true(state_of(cast[0].id).grounded && !state_of(cast[0].id).crushed);
            }
        }
    }
}

/* Each has a rider, so that it leans, and slides only as it settles. */
static void loaded_crates_slide_downhill_together(void) {
    Member cast[] = {
        member(SHOVE_DYNAMIC, 0, -96, box(16, 16)), member(SHOVE_DYNAMIC, 16, -92, box(16, 16)),
        member(SHOVE_DYNAMIC, 0, -112, box(4, 4)), member(SHOVE_DYNAMIC, 20, -108, box(4, 4))};
    shove_vec3 first = {0};
    for (int32_t n = 0; enter_in_order(n, cast, LENGTH_OF(cast)); n++) {
        fixed(shove_slope(-24, -100, 400, 100, 100, 0));
        for (int32_t step = 0; step < 8; step++) {
            run(1);
            assert_near(at(cast[1].id).x - at(cast[0].id).x, 16, CLOSE);
        }
        if (n == 0) first = at(cast[0].id);
        assert_true(first.x > 3);
        assert_about(cast[0].id, first.x, first.y, CLOSE);
    }
}

int main(void) {
    enum { EACH = VIEWS_NEAR | EACH_FIGURE };
    static const Play plays[] = {
        PLAY(two_that_meet_share_the_gap_by_their_speeds, EACH),
        PLAY(a_queue_goes_at_the_pace_of_its_head, EACH),
        PLAY(a_queue_in_step_climbs_a_slope, VIEWS_NEAR),
        PLAY(the_order_does_not_decide_who_jumps, EACH),
        PLAY(only_a_character_that_pushes_moves_another, EACH),
        PLAY(a_character_is_pushed_as_a_crate_is, EACH | EACH_MOVER),
        PLAY(a_character_is_lifted_as_a_crate_is, EACH),
        PLAY(a_pusher_moves_another_where_there_is_no_up, EACH),
        PLAY(loaded_crates_slide_downhill_together, VIEWS_NEAR),
        PLAY(a_coin_made_inside_a_hero_does_not_move_it, EACH),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
