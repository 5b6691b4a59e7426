/* Every release must open tests/saved/version1.shove, and find in it what is checked here.
 *
 * That file never changes: a new version of the format gets a new one beside it. Run with
 * --write FILE, this program saves the same world with today's library, to a file that is not yet
 * there. */
#include "support/saved.h"

#include <stdio.h>

#define SAMPLE "tests/saved/version1.shove"

enum { SAMPLE_TAG = 3, SAMPLE_STEPS = 3, FLOOR = 48, FLOOR_TAG = 77, HERO_USER = 0x1234 };

/* ---- Making it. Each body has a marker, so that the checks can find it. ---- */

static shove_body_id named(const shove_world *world, const char *name) {
    shove_marker marker;
    assert_true(shove_world_find_marker(world, name, &marker));
    return marker.body;
}

static shove_body_def def_at(shove_body_type type, float x, float y) {
    shove_body_def def = shove_body_defaults(type);
    def.position = shove_xy(x, y);
    return def;
}

static shove_body_id add(shove_world *world, const char *name, shove_body_def def,
                         const shove_shape *shapes, int32_t count) {
    shove_marker marker = {.name = name};
    assert_ok(shove_body_create(world, &def, shapes, count, &marker.body));
    assert_ok(shove_world_add_marker(world, &marker));
    return marker.body;
}

static void add_level(shove_world *world) {
    shove_shape tiles[] = {shove_rect(0, 0, 16, 16), shove_slope(0, 0, 16, 16, 0, 16),
                           shove_circle(8, 8, 4)};
    tiles[0].surface.tag = FLOOR_TAG;
    tiles[2].surface.trigger = true;
    const shove_tile_kind kinds[] = {{tiles, 1}, {tiles + 1, 2}};
    const shove_tile cells[] = {1, 0, 0, 0, 0, 2 | SHOVE_TILE_FLIP_X, 1, 1, 1, 1, 1, 1};
    const shove_shape grid = shove_grid(6, 2, 16, 16, cells, kinds, 2);
    add(world, "level", def_at(SHOVE_STATIC, 0, FLOOR - 16), &grid, 1);

    shove_shape ledge = shove_rect(0, 0, 32, 4), cliff = shove_slope(0, 0, 20, 60, 0, 60);
    ledge.surface.one_way = shove_xy(0, -1);
    ledge.surface.conveyor = shove_xy(1, 0);
    ledge.surface.friction = 0.5f;
    add(world, "ledge", def_at(SHOVE_STATIC, 200, FLOOR), &ledge, 1);
    add(world, "cliff", def_at(SHOVE_STATIC, 400, 0), &cliff, 1);
}

/* One of each remaining kind, 100 apart along x, so that each covers its own (100 * i + 1, 1). */
static void add_gallery(shove_world *world) {
    const shove_vec2 notch[] = {{0, 0}, {9, 0}, {9, 9}, {5, 4}, {0, 9}};
    const shove_vec2 rail[] = {{100, 1}, {110, 1}, {120, 9}};
    const float heights[] = {1, 2, 3, 4};
    const shove_vec3 up = {0, 0, 1}, size = {8, 8, 8};
    shove_shape shapes[] = {
        shove_polygon(notch, 5),
        shove_chain(rail, 3),
        shove_rounded_rect(195, -5, 10, 10, 2),
        shove_ellipse(300, 0, 6, 4),
        shove_line(400, 0, 404, 4),
        shove_capsule(500, 0, 505, 5, 2),
        shove_point(601, 1),
        shove_box3d(shove_xy(700, 0), size),
        shove_sphere(shove_xy(800, 0), 4),
        shove_cylinder(shove_xy(900, 0), 4, 8, up),
        shove_capsule3d(shove_xy(1000, 0), shove_xyz(1000, 0, 5), 3),
        shove_ramp(shove_xy(1100, 0), size, up, shove_xy(1, 0)),
        shove_heightmap(2, 2, 8, heights, up),
    };
    shapes[1].as.outline.one_sided = true;
    shapes[2].z_min = -1;
    shapes[2].z_max = 7;
    shapes[12].as.heightmap.corner.x = 1200;
    add(world, "gallery", def_at(SHOVE_STATIC, 0, -1000), shapes, 13);
}

static shove_body_def spare_def(shove_group_id group) {
    shove_body_def def = def_at(SHOVE_DYNAMIC, SHOVE_MAX_COORDINATE, -5);
    def.velocity = shove_xyz(1, 2, 3);
    def.angle = 0.5f;
    def.spin = 0.25f;
    def.category = SHOVE_CATEGORY_ENEMY;
    def.mask = SHOVE_CATEGORY_PLAYER;
    def.group = group;
    def.mass = 4;
    def.inertia = 5;
    def.gravity_scale = 6;
    def.drag = shove_xyz(7, 8, 9);
    def.max_velocity = shove_xyz(10, 11, 12);
    def.bounce = 13;
    def.grip = 14;
    def.max_slope = 0.75f;
    def.step_height = 15;
    def.step_width = 16;
    def.corner_correction = 17;
    def.floating = def.sensor = def.bullet = def.mirrored = def.shape_events = true;
    def.enabled = def.events = false;
    return def;
}

static void add_actors(shove_world *world) {
    const shove_shape box = shove_rect(0, 0, 8, 8);
    shove_body_def hero = def_at(SHOVE_CHARACTER, 16, FLOOR - 8);
    hero.user.number = HERO_USER;
    hero.shape_events = true;
    add(world, "hero", hero, &box, 1);
    add(world, "crate", def_at(SHOVE_DYNAMIC, 50, FLOOR - 8), &box, 1);
    add(world, "press", def_at(SHOVE_KINEMATIC, 50, FLOOR - 16), &box, 1);
    add(world, "rider", def_at(SHOVE_DYNAMIC, 205, FLOOR - 8), &box, 1);
    add(world, "slider", def_at(SHOVE_DYNAMIC, 402, 22), &box, 1);
    add(world, "flier", def_at(SHOVE_DYNAMIC, 600, 0), &box, 1);
    add(world, "lift", def_at(SHOVE_KINEMATIC, 700, 0), &box, 1);

    shove_group_id ghosts, walls;
    assert_ok(shove_group_named(world, "ghosts", &ghosts));
    assert_ok(shove_group_named(world, "walls", &walls));
    assert_ok(shove_group_ignore(world, ghosts, walls, true));
    add(world, "spare", spare_def(walls), &box, 1);
    const shove_body_id first = add(world, "first", def_at(SHOVE_STATIC, 0, 999), &box, 1);
    const shove_body_id second = add(world, "second", def_at(SHOVE_STATIC, 0, 999), &box, 1);
    assert_ok(shove_body_destroy(world, first));
    assert_ok(shove_body_destroy(world, second));
}

static shove_world *make_sample(void) {
    shove_world_def def = shove_world_defaults();
    def.mode = SHOVE_MODE_DEPTH;
    def.gravity = shove_xy(0, 1);
    def.up = shove_xy(0, -2);
    def.pixel_size = 0.5f;
    def.stay_events = true;
    def.id_tag = SAMPLE_TAG;
    shove_world *world = world_from(def, NULL);
    add_level(world);
    add_gallery(world);
    add_actors(world);
    const shove_property properties[] = {{"music", "höhle"}, {"exit", ""}};
    assert_ok(shove_world_add_marker(
        world, &(shove_marker){"start", "spawn", shove_aabb_rect(1, 2, 3, 4), {0}, properties, 2}));

    assert_ok(shove_body_set_velocity(world, named(world, "press"), shove_xy(0, 1)));
    for (int step = 0; step < SAMPLE_STEPS; step++) {
        assert_ok(shove_body_set_velocity(world, named(world, "hero"), shove_xy(-1, 0)));
        assert_ok(shove_world_step(world));
    }
    assert_ok(shove_body_drop_through(world, named(world, "rider")));
    assert_ok(shove_body_apply_force(world, named(world, "flier"), shove_xy(2, 0)));
    assert_ok(shove_body_apply_torque(world, named(world, "flier"), 3));
    assert_ok(shove_body_move_to(world, named(world, "lift"), shove_xy(710, 20), 0.5f));
    assert_ok(shove_body_ignore(world, named(world, "lift"), named(world, "level"), true));
    return world;
}

static int write_sample(const char *path) {
    shove_world *world = make_sample();
    const Saved saved = saved_from(world);
    FILE *file = fopen(path, "wbx");
    const bool written = file && fwrite(saved.bytes, saved.size, 1, file) == 1 && fclose(file) == 0;
    if (!written) perror(path);
    free(saved.bytes);
    shove_world_destroy(world);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* ---- Checking it ---- */

static int open_sample(void **state) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(SAMPLE, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    *state = empty_world(NULL);
    load_or_fail(*state, (Saved){bytes, size});
    return 0;
}

static int close_sample(void **state) {
    shove_world_destroy(*state);
    return 0;
}

static shove_body_state state_of(const shove_world *world, const char *name) {
    shove_body_state state;
    assert_ok(shove_body_get_state(world, named(world, name), &state));
    return state;
}

static void it_has_its_settings_and_markers(void **state) {
    shove_world_def def;
    shove_stats stats;
    shove_marker marker;
    assert_ok(shove_world_get_def(*state, &def));
    assert_true(def.mode == SHOVE_MODE_DEPTH && def.stay_events && def.id_tag == SAMPLE_TAG);
    assert_vec3_near(def.gravity, shove_xy(0, 1), 0);
    assert_vec3_near(def.up, shove_xy(0, -2), 0);
    assert_near(def.pixel_size, 0.5, 0);
    assert_ok(shove_world_stats(*state, &stats));
    assert_true(stats.steps == SAMPLE_STEPS && stats.bodies == 12 && stats.shapes == 24);

    assert_true(shove_world_find_marker(*state, "spawn", &marker));
    assert_string_equal(marker.name, "start");
    assert_string_equal(shove_marker_property(&marker, "music"), "höhle");
    assert_string_equal(shove_marker_property(&marker, "exit"), "");
    assert_vec3_near(marker.bounds.max, shove_aabb_rect(1, 2, 3, 4).max, 0);
}

static void it_has_its_shapes(void **state) {
    const shove_world *world = *state;
    shove_tile tile;
    assert_ok(
        shove_grid_get_tile(world, first_shape_of(world, named(world, "level")), 5, 0, &tile));
    assert_int_equal(tile, 2 | SHOVE_TILE_FLIP_X);
    assert_int_equal(shove_query_point(world, shove_xy(81, 36), NULL, NULL, 0), 1);
    assert_int_equal(shove_query_point(world, shove_xy(95, 36), NULL, NULL, 0), 0);

    shove_surface ledge;
    assert_ok(shove_shape_get_surface(world, first_shape_of(world, named(world, "ledge")), &ledge));
    assert_true(ledge.friction == 0.5f && ledge.one_way.y == -1 && ledge.conveyor.x == 1);

    for (int32_t i = 0; i < 13; i++) {
        const float x = 100 * (float)i;
        assert_int_equal(shove_query_sphere(world, shove_xy(x + 1, -999), 0.5f, NULL, NULL, 0), 1);
        assert_int_equal(shove_query_sphere(world, shove_xy(x + 50, -999), 9, NULL, NULL, 0), 0);
    }
    assert_int_equal(shove_query_point(world, shove_xy(5, -992), NULL, NULL, 0), 0);
    assert_int_equal(shove_query_point3d(world, shove_xyz(200, -1000, 8), NULL, NULL, 0), 0);
}

static void it_has_every_setting_of_a_body(void **state) {
    shove_group_id walls;
    shove_body_def got;
    assert_ok(shove_group_named(*state, "walls", &walls));
    assert_int_equal(walls.bits, 2);
    assert_ok(shove_body_get_def(*state, named(*state, "spare"), &got));
    const shove_body_def want = spare_def(walls);
    /* Two runs of fields that have no padding. */
    const size_t middle = offsetof(shove_body_def, user);
    const size_t end = offsetof(shove_body_def, shape_events) + sizeof(bool);
    assert_memory_equal(&got, &want, offsetof(shove_body_def, spin) + sizeof(float));
    assert_memory_equal((const char *)&got + middle, (const char *)&want + middle, end - middle);
}

static void it_has_what_bodies_touch(void **state) {
    const shove_world *world = *state;
    const shove_body_state hero = state_of(world, "hero"), crate = state_of(world, "crate");
    assert_int_equal(shove_body_user(world, named(world, "hero")).number, HERO_USER);
    assert_vec3_near(hero.position, shove_xy(16, FLOOR - 8), 0);
    assert_true(hero.grounded && hero.on_wall && hero.ground_tag == FLOOR_TAG);
    assert_int_equal(hero.ground.bits, named(world, "level").bits);
    assert_vec3_near(hero.ground_normal, shove_xy(0, -1), 0);
    assert_vec3_near(hero.wall_normal, shove_xy(1, 0), 0);
    assert_true(crate.crushed);
    assert_int_equal(crate.crushers[0].bits ^ crate.crushers[1].bits,
                     named(world, "level").bits ^ named(world, "press").bits);
    assert_true(state_of(world, "slider").on_steep_slope);
    assert_vec3_near(state_of(world, "rider").ground_velocity, shove_xy(1, 0), 0);

    shove_vec3 start;
    assert_ok(shove_body_interpolate(world, named(world, "flier"), 0, &start, NULL));
    assert_vec3_near(start, shove_xy(600, 3), 0);
    assert_vec3_near(state_of(world, "flier").position, shove_xy(600, 6), 0);
}

static bool has_event(shove_events events, shove_event_kind kind, shove_body_id body) {
    for (int32_t i = 0; i < events.count; i++)
        if (events.items[i].kind == kind &&
            shove_contact_from(&events.items[i].contact, body, NULL))
            return true;
    return false;
}

/* What was pending shows only in a step. These are outcomes that no release may change. */
static void it_has_what_was_pending(void **state) {
    shove_world *world = *state;
    assert_ok(shove_world_step(world));
    assert_true(has_event(shove_world_events(world), SHOVE_STAY, named(world, "hero")));
    assert_true(has_event(shove_world_shape_events(world), SHOVE_STAY, named(world, "hero")));
    assert_true(has_event(shove_world_events(world), SHOVE_END, named(world, "rider")));
    assert_true(state_of(world, "rider").position.y > FLOOR - 8);
    assert_vec3_near(state_of(world, "flier").velocity, shove_xy(2, 4), 0);
    assert_true(state_of(world, "flier").spin > 0);
    assert_vec3_near(state_of(world, "lift").position, shove_xy(710, 20), 0);
    assert_near(state_of(world, "lift").angle, 0.5, 0);
}

static void it_has_its_filters_and_next_ids(void **state) {
    shove_world *world = *state;
    const shove_vec3 in_floor = shove_xy(30, FLOOR + 4);
    assert_int_equal(shove_body_fits(world, named(world, "flier"), in_floor, NULL), 0);
    assert_int_equal(shove_body_fits(world, named(world, "lift"), in_floor, NULL), 1);

    const shove_shape box = shove_rect(0, 0, 8, 8);
    shove_body_def def = def_at(SHOVE_STATIC, -500, 0);
    def.group.bits = 1;
    const shove_body_id ghost = add(world, "ghost", def, &box, 1);
    def.group.bits = 2;
    const shove_body_id wall = add(world, "wall", def, &box, 1);
    assert_int_equal(shove_body_fits(world, ghost, def.position, NULL), 1);

    const uint64_t next_use = (uint64_t)2 << 24;
    assert_int_equal(ghost.bits, named(world, "second").bits + next_use);
    assert_int_equal(wall.bits, named(world, "first").bits + next_use);
}

#define sample_test(test) cmocka_unit_test_setup_teardown(test, open_sample, close_sample)

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--write") == 0) return write_sample(argv[2]);
    const struct CMUnitTest tests[] = {
        sample_test(it_has_its_settings_and_markers), sample_test(it_has_its_shapes),
        sample_test(it_has_every_setting_of_a_body),  sample_test(it_has_what_bodies_touch),
        sample_test(it_has_what_was_pending),         sample_test(it_has_its_filters_and_next_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
