/* The shortcuts and the rooms change no bit of any result: twin worlds, one without them, agree. */
#include "world/room.h"

#include "support/check.h"

enum { BODIES = 60, COLUMNS = 40, ROWS = 24, STEPS = 100, LEVELS = 64, PILLARS = 40 };

typedef enum Ground { GROUND_GRID, GROUND_TWO_GRIDS, GROUND_SLABS, GROUND_PILLARS } Ground;

typedef struct Twin {
    shove_world *world;
    shove_body_id bodies[BODIES], pillars[PILLARS];
    shove_shape_id grid;
    int32_t kind_count;
    Rng rng;
    Ground ground;
    float tile;
    bool whole;   /* every size and speed is a whole number, so edges often meet exactly */
    bool alike;   /* the bodies have one size and no events */
    bool crowded; /* they collide with each other */
    bool driven;  /* some are characters */

    bool deep; /* the pillars stand on a floor, in depth */
} Twin;

static float number(Twin *twin, float low, float high) {
    const float value = rng_float(&twin->rng, low, high);
    return twin->whole ? floorf(value) : value;
}

static shove_body_id add_fixture(Twin *twin, shove_shape shape, float shift) {
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = shove_xy(shift - 100, -50);
    def.category = SHOVE_CATEGORY_WORLD;
    shape.surface.tag = (uint32_t)rng_int(&twin->rng, 0, 9);
    shove_body_id body;
    assert_ok(shove_body_create(twin->world, &def, &shape, 1, &body));
    return body;
}

static void add_grid(Twin *twin, float shift) {
    const shove_shape shapes[] = {shove_rect(0, 0, twin->tile, twin->tile),
                                  shove_slope(0, 0, twin->tile, twin->tile, 0, twin->tile)};
    const shove_tile_kind kinds[] = {{shapes, 1}, {shapes + 1, 1}};
    const int32_t kind_count = twin->kind_count = rng_int(&twin->rng, 1, 2);
    shove_tile cells[ROWS * COLUMNS];
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        const bool border = i / COLUMNS % (ROWS - 1) == 0 || i % COLUMNS % (COLUMNS - 1) == 0;
        const bool filled = border || rng_one_in(&twin->rng, cells[i - 1] ? 2 : 12);
        cells[i] = (shove_tile)(!filled ? 0 : (rng_one_in(&twin->rng, 8) ? kind_count : 1));
    }
    const shove_body_id body = add_fixture(
        twin, shove_grid(COLUMNS, ROWS, twin->tile, twin->tile, cells, kinds, kind_count), shift);
    assert_int_equal(shove_body_shapes(twin->world, body, &twin->grid, 1), 1);
}

static void add_walls(Twin *twin) {
    const float width = COLUMNS * twin->tile, height = ROWS * twin->tile;
    add_fixture(twin, shove_rect(0, height, width / 2, 20), 0);
    add_fixture(twin, shove_rect(width / 2, height, width / 2, 20), 0);
    add_fixture(twin, shove_rect(0, -20, width, 20), 0);
    add_fixture(twin, shove_rect(-20, 0, 20, height), 0);
    add_fixture(twin, shove_rect(width, 0, 20, height), 0);
    for (int32_t side = -1; twin->deep && side <= 1; side += 2)
        add_fixture(
            twin,
            shove_box3d(shove_xyz(0, 0, (float)side * 70), shove_xyz(4 * width, 4 * height, 20)),
            0);
}

static shove_body_id add_pillar(Twin *twin) {
    const float x = number(twin, 0, COLUMNS * twin->tile), y = number(twin, 0, ROWS * twin->tile);
    if (twin->ground == GROUND_SLABS)
        return add_fixture(
            twin, shove_box3d(shove_xy(x, y), shove_xyz(number(twin, 10, 120), 30, 60)), 0);
    const float width = number(twin, 2, 24), depth = number(twin, 2, 24);
    if (!twin->deep) return add_fixture(twin, shove_rect(x, y, width, depth), 0);
    const shove_vec3 middle =
        shove_xyz(x, ROWS * twin->tile - number(twin, 0, 20), number(twin, -60, 60));
    return add_fixture(twin, shove_box3d(middle, shove_xyz(width, 40, depth)), 0);
}

static shove_shape actor_shape(Twin *twin, int32_t i) {
    const float most = rng_one_in(&twin->rng, 10) ? 70 : 24;
    const float width = twin->alike ? 12 : number(twin, 4, most);
    const float height = twin->alike ? 14 : number(twin, 4, most + 16);
    if (twin->ground < GROUND_SLABS) return shove_rect(-4, 0, width, height);
    if (i % 4 == 1) return shove_circle(1, 2, width / 2);
    if (i % 4 == 2) return shove_sphere(shove_xy(0, 0), width / 2);
    return i % 4 ? shove_rect(-4, 0, width, height)
                 : shove_box3d(shove_xy(0, 1), shove_xyz(width, height, 10));
}

static void add_actor(Twin *twin, int32_t i) {
    shove_body_def def = shove_body_defaults(
        twin->driven && i % (twin->alike ? 9 : 3) == 0 ? SHOVE_CHARACTER : SHOVE_DYNAMIC);
    def.position.x = number(twin, 2, COLUMNS - 3) * twin->tile - 100;
    def.position.y = number(twin, twin->deep ? ROWS - 6 : 2, ROWS - 3) * twin->tile - 50;
    if (twin->deep) def.position.z = number(twin, -40, 40);
    if (twin->ground == GROUND_TWO_GRIDS && i % 2) def.position.x += 2000;
    def.mask = twin->crowded ? SHOVE_CATEGORY_ALL : SHOVE_CATEGORY_WORLD;
    def.events = !twin->alike && i % 7 < 3;
    def.shape_events = !twin->alike && i == 7;
    def.step_height = i % 4 == 0 ? 4 : 0;
    def.corner_correction = i % 5 == 0 ? 3 : 0;
    def.bounce = i == 11 ? 0.5f : 0;
    def.grip = i == 13 ? 0.5f : 0;
    def.floating = i == 17;
    const shove_shape shape = actor_shape(twin, i);
    assert_ok(shove_body_create(twin->world, &def, &shape, 1, &twin->bodies[i]));
}

static void add_lift(Twin *twin) {
    shove_body_def def = shove_body_defaults(SHOVE_KINEMATIC);
    def.position = shove_xy(10 * twin->tile, (ROWS - 4) * twin->tile - 50);
    def.velocity = shove_xy(2, -1);
    def.spin = twin->whole ? 0 : 0.02f;
    def.category = SHOVE_CATEGORY_WORLD;
    const shove_shape shape = shove_rect(-40, 0, 80, 10);
    assert_ok(shove_body_create(twin->world, &def, &shape, 1, NULL));
}

static shove_vec3 twin_gravity(Twin *twin) {
    const float pull = twin->whole ? 1 : 0.98f;
    if (twin->deep) return shove_xy(0, pull);
    if (rng_one_in(&twin->rng, twin->ground == GROUND_PILLARS ? 2 : 5)) return shove_xy(0, 0);
    if (rng_one_in(&twin->rng, 8)) return shove_xy(-pull, 0);
    return shove_xy(rng_one_in(&twin->rng, 8) ? pull : 0, pull);
}

static void twin_open(Twin *twin, uint64_t seed, shove_simd path, bool shortcuts) {
    static const Ground grounds[] = {GROUND_GRID,    GROUND_PILLARS,   GROUND_GRID,   GROUND_SLABS,
                                     GROUND_PILLARS, GROUND_TWO_GRIDS, GROUND_PILLARS};
    static const float tiles[] = {16, 24, 16, 8, 16};
    *twin = (Twin){.rng = {seed},
                   .ground = grounds[seed % COUNT_OF(grounds)],
                   .tile = tiles[seed % COUNT_OF(tiles)]};
    twin->whole = rng_one_in(&twin->rng, 2);
    twin->alike = rng_one_in(&twin->rng, 3);
    twin->crowded = rng_one_in(&twin->rng, 2);
    twin->driven = rng_one_in(&twin->rng, 2);
    twin->deep = rng_one_in(&twin->rng, 2) && twin->ground == GROUND_PILLARS;
    shove_world_def def = shove_world_defaults();
    def.gravity = twin_gravity(twin);
    def.simd = path;
    assert_ok(shove_world_create(&def, &twin->world));
    twin->world->no_shortcuts = !shortcuts;
    if (twin->ground == GROUND_TWO_GRIDS) add_grid(twin, 2000);
    if (twin->ground < GROUND_SLABS) add_grid(twin, 0);
    else add_walls(twin);
    for (int32_t i = 0; i < (twin->ground == GROUND_PILLARS ? PILLARS : 8); i++)
        if (twin->ground >= GROUND_SLABS) twin->pillars[i] = add_pillar(twin);
    for (int32_t i = 0; i < BODIES; i++) add_actor(twin, i);
    if (rng_one_in(&twin->rng, 3)) add_lift(twin);
}

static void twin_edit_level(Twin *twin) {
    if (twin->ground < GROUND_SLABS) {
        const int32_t column = rng_int(&twin->rng, 0, COLUMNS - 1),
                      row = rng_int(&twin->rng, 1, ROWS - 2);
        assert_ok(shove_grid_set_tile(twin->world, twin->grid, column, row,
                                      (shove_tile)rng_int(&twin->rng, 0, twin->kind_count)));
    } else if (rng_one_in(&twin->rng, 10)) {
        shove_body_id *pillar = &twin->pillars[rng_int(&twin->rng, 0, 7)];
        assert_ok(shove_body_destroy(twin->world, *pillar));
        *pillar = rng_one_in(&twin->rng, 2) ? add_pillar(twin)
                                            : add_fixture(twin, shove_circle(90, 90, 9), 0);
    }
}

static void twin_step(Twin *twin) {
    const float speed = twin->ground == GROUND_PILLARS ? 2 : 5;
    for (int32_t i = 0; i < BODIES; i++) {
        shove_vec3 velocity = shove_body_velocity(twin->world, twin->bodies[i]);
        if (rng_one_in(&twin->rng, 3)) velocity.x = number(twin, -speed, speed + 1);
        if (rng_one_in(&twin->rng, 200)) velocity.x = number(twin, -30, 30);
        if (rng_one_in(&twin->rng, twin->deep ? 100 : 20)) velocity.y = number(twin, -14, 6);
        if (twin->ground == GROUND_PILLARS && vec3_is_zero(twin->world->up))
            velocity.y = clampf(velocity.y + number(twin, -1, 2), -speed, speed);
        if (twin->ground >= GROUND_SLABS && rng_one_in(&twin->rng, 4))
            velocity.z = number(twin, -2, 3);
        assert_ok(shove_body_set_velocity(twin->world, twin->bodies[i], velocity));
    }
    twin_edit_level(twin);
    assert_ok(shove_world_step(twin->world));
}

static void assert_twins_agree(const Twin *quick, const Twin *plain, uint64_t seed, int32_t step) {
    for (int32_t i = 0; i < BODIES; i++) {
        shove_body_state got, want;
        assert_ok(shove_body_get_state(quick->world, quick->bodies[i], &got));
        assert_ok(shove_body_get_state(plain->world, plain->bodies[i], &want));
        if (!vec3_equal(got.position, want.position) || !vec3_equal(got.velocity, want.velocity) ||
            !vec3_equal(got.wall_normal, want.wall_normal))
            print_error("seed %d, step %d, body %d\n", (int)seed, step, i);
        assert_vec3_near(got.position, want.position, 0);
        assert_vec3_near(got.velocity, want.velocity, 0);
        assert_vec3_near(got.wall_normal, want.wall_normal, 0);
    }
    if (shove_world_hash(quick->world) != shove_world_hash(plain->world))
        fail_msg("seed %d, step %d: the hashes differ", (int)seed, step);
}

static void play_level(uint64_t seed) {
    Twin plain, quick[SHOVE_SIMD_NEON + 1];
    uint32_t count = 0;
    twin_open(&plain, seed, SHOVE_SIMD_BEST, false);
    for (shove_simd path = SHOVE_SIMD_SCALAR; path <= SHOVE_SIMD_NEON; path++)
        if (shove_simd_available(path)) twin_open(&quick[count++], seed, path, true);
    for (int32_t step = 0; step < STEPS; step++) {
        twin_step(&plain);
        for (uint32_t i = 0; i < count; i++) {
            twin_step(&quick[i]);
            assert_twins_agree(&quick[i], &plain, seed, step);
        }
    }
    shove_world_destroy(plain.world);
    for (uint32_t i = 0; i < count; i++) shove_world_destroy(quick[i].world);
}

static void twins_agree_on_every_path(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= LEVELS; seed++) play_level(seed);
}

/* ---- The shortcuts are taken, and rooms are kept ---- */

static shove_world *world_with(shove_vec3 gravity) {
    shove_world_def def = shove_world_defaults();
    def.gravity = gravity;
    shove_world *world;
    assert_ok(shove_world_create(&def, &world));
    return world;
}

static shove_body_id put(shove_world *world, shove_body_type type, shove_vec3 place,
                         shove_shape shape) {
    shove_body_def def = shove_body_defaults(type);
    def.position = place;
    def.events = false;
    shove_body_id body;
    assert_ok(shove_body_create(world, &def, &shape, 1, &body));
    return body;
}

/* Returns where it ends. Opening a mover is what allocates its limbs. */
static shove_body_state drive_without_mover(shove_world *world, shove_body_id body,
                                            shove_vec3 velocity, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(shove_body_set_velocity(world, body, velocity));
        assert_ok(shove_world_step(world));
    }
    assert_int_equal(world->scratch[SCRATCH_LIMBS].capacity, 0);
    shove_body_state state;
    assert_ok(shove_body_get_state(world, body, &state));
    shove_world_destroy(world);
    return state;
}

static void a_large_box_crosses_tiles_without_a_mover(void **state) {
    (void)state;
    shove_tile cells[ROWS * COLUMNS];
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) cells[i] = i / COLUMNS >= 20 || i % COLUMNS >= 36;
    shove_world *world = world_with(shove_xy(0, 1));
    put(world, SHOVE_STATIC, VEC3_ZERO, shove_grid(COLUMNS, ROWS, 8, 8, cells, NULL, 0));
    const shove_body_id box =
        put(world, SHOVE_DYNAMIC, shove_xy(20.5f, 10.5f), shove_rect(0, 0, 60, 90));
    const shove_body_state end = drive_without_mover(world, box, shove_xy(3, 2), 100);
    assert_vec3_near(end.position, shove_xy(228, 70), 0);
    assert_true(end.grounded && end.on_wall);
}

static void a_ball_on_a_floor_rounds_a_post_without_a_mover(void **state) {
    (void)state;
    shove_world *world = world_with(shove_xy(0, 1));
    put(world, SHOVE_STATIC, shove_xy(0, 16), shove_box3d(VEC3_ZERO, shove_xyz(999, 20, 999)));
    put(world, SHOVE_STATIC, shove_xy(0, -14), shove_box3d(VEC3_ZERO, shove_xyz(16, 40, 16)));
    const shove_body_id ball =
        put(world, SHOVE_DYNAMIC, shove_xyz(-40, 0, -8), shove_sphere(VEC3_ZERO, 6));
    const shove_body_state end = drive_without_mover(world, ball, shove_xyz(1.5f, 0, 0.4f), 120);
    assert_true(end.grounded && end.position.x > 20);
}

static void a_corner_names_the_wall_along_x_whichever_is_met_first(void **state) {
    (void)state;
    for (int32_t nearer = 0; nearer < 2; nearer++) {
        shove_world *world = world_with(VEC3_ZERO);
        put(world, SHOVE_STATIC, VEC3_ZERO, shove_rect(-99, 0, 200, 10));
        put(world, SHOVE_STATIC, VEC3_ZERO, shove_rect(0, -99, 10, 200));
        const shove_vec3 start = nearer ? shove_xy(-7, -8) : shove_xy(-8, -7);
        const shove_body_id ball = put(world, SHOVE_DYNAMIC, start, shove_circle(0, 0, 6));
        const shove_body_state end = drive_without_mover(world, ball, shove_xy(3, 3), 1);
        assert_vec3_near(end.position, shove_xy(-6, -6), 0);
        assert_vec3_near(end.wall_normal, shove_xy(-1, 0), 0);
    }
}

static void only_a_change_nearby_forgets_a_room(void **state) {
    (void)state;
    shove_world *world = world_with(VEC3_ZERO);
    const shove_shape box = shove_rect(0, 0, 10, 10);
    for (int32_t i = 0; i < 20; i++) put(world, SHOVE_STATIC, shove_xy(20 * (float)i, 1000), box);
    put(world, SHOVE_DYNAMIC, VEC3_ZERO, box);
    assert_ok(shove_world_step(world));
    put(world, SHOVE_STATIC, shove_xy(-1000, 0), box);
    put(world, SHOVE_STATIC, shove_xy(1000, 0), box);
    rooms_renew(world);
    assert_true(room_has(&world->dynamic, 0, VEC3_ZERO));
    put(world, SHOVE_STATIC, shove_xy(12, 0), box);
    rooms_renew(world);
    assert_false(room_has(&world->dynamic, 0, VEC3_ZERO));
    shove_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twins_agree_on_every_path),
        cmocka_unit_test(a_large_box_crosses_tiles_without_a_mover),
        cmocka_unit_test(a_ball_on_a_floor_rounds_a_post_without_a_mover),
        cmocka_unit_test(a_corner_names_the_wall_along_x_whichever_is_met_first),
        cmocka_unit_test(only_a_change_nearby_forgets_a_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
