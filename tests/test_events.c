/* Events by body and by shape, sensors, bullets and the contact callback. */
#include "support/stage.h"

static int32_t shape_events_of(shove_event_kind kind) {
    const shove_events events = shove_world_shape_events(world);
    int32_t count = 0;
    for (int32_t i = 0; i < events.count; i++) count += events.items[i].kind == kind;
    return count;
}

static shove_body_id sensor(shove_body_type type, shove_shape shape) {
    shove_body_def def = def_at(type, 0, 0);
    def.sensor = true;
    def.gravity_scale = 0;
    return spawn(def, shape);
}

static void a_landing_is_described_from_either_side(void) {
    shove_shape top = shove_rect(-100, 0, 200, 16);
    top.surface.tag = 77;
    const shove_body_id floor = fixed(top), body = actor(30, -2);
    EDIT(floor, user.number, 5);
    EDIT(body, user.number, 6);
    launch(body, 0, 5 - GRAVITY);
    run(1);
    shove_contact own, other;
    assert_true(touching(body, floor, &own) && touching(floor, body, &other));
    assert_vec3_near(own.normal, shove_xy(0, -1), 0);
    assert_vec3_near(other.normal, shove_xy(0, 1), 0);
    assert_near(own.depth, 3, 0.001 + grain());
    assert_near(own.speed, 5, 0.001);
    assert_vec3_near(own.point, shove_xy(30, 0), 8.001);
    assert_near(own.point.y, 0, 0.001 + grain());
    assert_true(own.a.user.number == 6 && own.b.user.number == 5 && other.a.tag == 77);
    assert_true(own.b.column == -1 && own.b.row == -1 && !own.sensor);
    assert_same(own.a.shape, shape_of(body));
    assert_same(own.b.shape, shape_of(floor));
    assert_int_equal(state_of(body).ground_tag, 77);
}

static void rest_on_a_slope_gives_one_begin_and_a_stay_each_step(void) {
    const shove_body_id slope = fixed(shove_slope(-100, -30, 200, 60, 0, 60)), body = actor(0, -3);
    EDIT(body, grip, 1);
    run(10);
    const int32_t stays = events_seen(SHOVE_STAY, body, slope);
    run(100);
    assert_int_equal(events_seen(SHOVE_BEGIN, body, slope), 1);
    assert_int_equal(events_seen(SHOVE_STAY, body, slope), stays + 100);
}

static void every_way_of_parting_gives_one_end(void) {
    for (int32_t way = 0; way < 7; way++) {
        restart();
        const shove_body_id floor = ground(), body = actor(0, 0);
        run(3);
        if (way == 0) assert_ok(shove_body_destroy(world, floor));
        if (way == 1) assert_ok(shove_body_set_enabled(world, body, false));
        if (way == 2) teleport(body, 0, -500);
        if (way == 3) EDIT(floor, mask, 0);
        if (way == 4) assert_ok(shove_shape_destroy(world, shape_of(body)));
        if (way == 5) assert_ok(shove_body_ignore(world, floor, body, true));
        if (way == 6) EDIT(body, type, SHOVE_STATIC);
        run(1);
        assert_int_equal(events_seen(SHOVE_END, body, floor), 1);
        assert_false(state_of(body).grounded);
        run(3);
        assert_int_equal(events_seen(SHOVE_END, body, floor), 1);
    }
}

static void events_outlive_changes_made_while_reading_them(void) {
    const shove_body_id floor = ground();
    for (int32_t i = 0; i < 50; i++) crate(20 * (float)i, 0);
    run(1);
    const shove_events events = shove_world_events(world);
    assert_int_equal(events.count, 50);
    for (int32_t i = 0; i < events.count; i++) {
        shove_contact seen;
        assert_true(shove_contact_from(&events.items[i].contact, floor, &seen));
        assert_ok(shove_body_destroy(world, seen.b.body));
        assert_ok(shove_world_reserve(world, 100 * i, 100 * i, 100 * i));
        const shove_body_id hero = spawn(def_at(SHOVE_CHARACTER, 20 * (float)i, 0), figure());
        assert_int_equal(shove_character_move(world, hero, shove_xy(0, 1), NULL, 0), 1);
    }
    run(1);
    assert_int_equal(shove_world_events(world).count, 100);
}

static void a_body_without_events_still_collides(void) {
    ground();
    const shove_body_id body = actor(0, -5), other = crate(0, -40);
    sensor(SHOVE_STATIC, box(4, 4));
    EDIT(body, events, false);
    for (int32_t i = 0; i < 20; i++) {
        run(1);
        assert_int_equal(shove_world_events(world).count, 0);
    }
    assert_at(other, 0, -24);
}

static void an_event_mask_silences_some_pairs_and_still_pushes_them(void) {
    const shove_body_id floor = ground(), under = crate(0, 0), body = actor(0, -16);
    EDIT(floor, category, SHOVE_CATEGORY_WORLD);
    EDIT(under, event_mask, SHOVE_CATEGORY_WORLD);
    run(10);
    assert_at(body, 0, -16);
    assert_int_equal(events_seen(SHOVE_BEGIN, under, floor), 1);
    assert_int_equal(events_seen(SHOVE_BEGIN, under, body), 0);
}

static void shape_events_tell_the_shapes_of_one_body_apart(void) {
    const shove_body_id floor = block(-100, 0, 100, 16), body = actor(-30, 0);
    attach(floor, shove_rect(0, 0, 100, 16));
    EDIT(body, shape_events, true);
    int32_t begins = 0, ends = 0;
    for (int32_t i = 0; i < 20; i++) {
        drive(body, 3, 1);
        begins += shape_events_of(SHOVE_BEGIN);
        ends += shape_events_of(SHOVE_END);
        if (at(body).x == 0) assert_int_equal(begins - ends, 2);
    }
    assert_true(begins == 2 && ends == 1);
    assert_int_equal(events_seen(SHOVE_BEGIN, body, floor), 1);
}

static void a_sensor_of_any_type_reports_and_never_pushes(void) {
    for (shove_body_type type = SHOVE_DYNAMIC; type <= SHOVE_CHARACTER; type++) {
        restart();
        weightless();
        const shove_body_id zone = sensor(type, box(20, 40)), body = actor(-30, 0);
        drive(body, 3, 4);
        assert_int_equal(events_seen(SHOVE_BEGIN, body, zone), 0);
        drive(body, 3, 1);
        shove_contact contact;
        assert_true(touching(body, zone, &contact) && contact.sensor);
        drive(body, 3, 15);
        assert_at(body, 30, 0);
        assert_at(zone, 0, 0);
        assert_int_equal(events_seen(SHOVE_BEGIN, body, zone), 1);
        assert_int_equal(events_seen(SHOVE_END, body, zone), 1);
    }
}

static void a_moving_sensor_reports_walls_and_other_sensors(void) {
    for (int32_t kinematic = 0; kinematic < 2; kinematic++) {
        restart();
        const shove_body_id probe = sensor(kinematic ? SHOVE_KINEMATIC : SHOVE_DYNAMIC, box(4, 4));
        const shove_body_id wall = block(20, -10, 10, 20);
        const shove_body_id zone = sensor(SHOVE_STATIC, shove_rect(50, -10, 10, 20));
        drive(probe, 2, 40);
        assert_at(probe, 80, 0);
        assert_int_equal(events_seen(SHOVE_END, probe, wall), 1);
        assert_int_equal(events_seen(SHOVE_END, probe, zone), 1);
    }
}

static void a_bullet_reports_what_lies_before_the_wall_and_nothing_beyond(void) {
    weightless();
    const shove_body_id near = sensor(SHOVE_STATIC, shove_rect(100, -50, 1, 100));
    const shove_body_id far = sensor(SHOVE_STATIC, shove_rect(300, -50, 1, 100));
    const shove_body_id wall = block(200, -50, 1, 100), shot = actor(0, 0);
    EDIT(shot, bullet, true);
    launch(shot, 400, 0);
    run(1);
    assert_at(shot, 192, 0);
    assert_true(touching(shot, near, NULL) && touching(shot, wall, NULL));
    run(2);
    assert_int_equal(events_seen(SHOVE_END, shot, near), 1);
    assert_int_equal(events_seen(SHOVE_BEGIN, shot, far), 0);
}

static void a_bullet_meets_a_body_that_crosses_its_path_only_if_on_time(void) {
    for (int32_t late = 0; late < 2; late++) {
        restart();
        weightless();
        const shove_body_id shot = actor(0, 0), target = crate(200, late ? -190 : -100);
        EDIT(shot, bullet, true);
        EDIT(shot, sensor, true);
        launch(shot, 400, 0);
        launch(target, 0, 200);
        run(1);
        assert_true(touching(shot, target, NULL) == !late);
    }
}

static void a_teleported_bullet_crosses_nothing(void) {
    weightless();
    const shove_body_id zone = sensor(SHOVE_STATIC, shove_rect(100, -50, 1, 100));
    const shove_body_id shot = actor(0, 0);
    EDIT(shot, bullet, true);
    run(1);
    teleport(shot, 200, 0);
    run(1);
    assert_int_equal(events_seen(SHOVE_BEGIN, shot, zone), 0);
}

typedef struct Verdict {
    shove_body_id body;
    shove_response response;
} Verdict;

static shove_response judge(void *context, const shove_world *judged,
                            const shove_contact *contact) {
    const Verdict *verdict = context;
    shove_contact seen;
    assert_true(shove_body_exists(judged, contact->a.body));
    return shove_contact_from(contact, verdict->body, &seen) ? verdict->response : SHOVE_PUSH;
}

static void the_callback_drops_a_contact_or_only_reports_it(void) {
    for (shove_body_type type = SHOVE_DYNAMIC; type <= SHOVE_CHARACTER; type++)
        for (shove_response response = SHOVE_REPORT_ONLY; response <= SHOVE_DROP; response++) {
            restart();
            set_gravity(shove_xy(0, 0), shove_xy(0, -1));
            Verdict verdict = {spawn(def_at(type, 40, 0), box(16, 24)), response};
            block(100, -50, 16, 100);
            const shove_body_id body = actor(0, 0);
            assert_ok(shove_world_set_contact_callback(world, judge, &verdict));
            drive(body, 4, 10);
            shove_contact contact = {.sensor = true};
            assert_true(touching(body, verdict.body, &contact) == (response == SHOVE_REPORT_ONLY));
            assert_true(contact.sensor && !state_of(body).on_wall);
            drive(body, 4, 20);
            assert_at(body, 92, 0);
            assert_at(verdict.body, 40, 0);
            assert_int_equal(events_seen(SHOVE_END, body, verdict.body),
                             response == SHOVE_REPORT_ONLY);
        }
}

static void the_callback_can_open_a_floor_under_a_resting_body(void) {
    Verdict verdict = {ground(), SHOVE_PUSH};
    const shove_body_id body = actor(0, 0);
    run(10);
    assert_ok(shove_world_set_contact_callback(world, judge, &verdict));
    run(10);
    assert_at(body, 0, 0);
    verdict.response = SHOVE_DROP;
    run(1);
    assert_about(body, 0, GRAVITY, grain());
    assert_ok(shove_world_set_contact_callback(world, NULL, NULL));
    run(1);
    assert_at(body, 0, 0);
}

static void a_solid_bullet_reports_a_body_that_it_crosses(void) {
    weightless();
    const shove_body_id shot = spawn(def_at(SHOVE_DYNAMIC, 0, 0), shove_circle(0, -8, 1));
    const shove_body_id target = crate(200, 0);
    EDIT(shot, bullet, true);
    launch(shot, 400, 0);
    run(3);
    assert_int_equal(events_seen(SHOVE_BEGIN, shot, target), 1);
}

static void a_resting_stack_keeps_its_contacts(void) {
    ground();
    const shove_body_id under = crate(0, 0), body = actor(0, -16), beside = crate(16, 0);
    run(50);
    assert_int_equal(events_seen(SHOVE_STAY, body, under), 49);
    assert_int_equal(events_seen(SHOVE_BEGIN, beside, under), 0);
}

int main(void) {
    static const Play plays[] = {
        PLAY(a_landing_is_described_from_either_side, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(rest_on_a_slope_gives_one_begin_and_a_stay_each_step,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(an_event_mask_silences_some_pairs_and_still_pushes_them, VIEWS_ALL | EACH_MOVER),
        PLAY(every_way_of_parting_gives_one_end, VIEWS_ALL | EACH_MOVER),
        PLAY(events_outlive_changes_made_while_reading_them, VIEW_PIXELS),
        PLAY(a_body_without_events_still_collides, VIEWS_ALL | EACH_MOVER),
        PLAY(shape_events_tell_the_shapes_of_one_body_apart, VIEWS_ALL | EACH_MOVER),
        PLAY(a_sensor_of_any_type_reports_and_never_pushes, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_moving_sensor_reports_walls_and_other_sensors, VIEWS_ALL),
        PLAY(a_bullet_reports_what_lies_before_the_wall_and_nothing_beyond,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_bullet_meets_a_body_that_crosses_its_path_only_if_on_time, VIEWS_ALL | EACH_FIGURE),
        PLAY(a_teleported_bullet_crosses_nothing, VIEWS_ALL | EACH_MOVER),
        PLAY(the_callback_drops_a_contact_or_only_reports_it, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(the_callback_can_open_a_floor_under_a_resting_body, VIEWS_ALL | EACH_MOVER),
        PLAY(a_solid_bullet_reports_a_body_that_it_crosses, VIEWS_ALL),
        PLAY(a_resting_stack_keeps_its_contacts, VIEWS_ALL | EACH_FIGURE),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
