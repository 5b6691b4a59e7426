/* Refused allocations, warm worlds that need none, and games that live in a fixed block. */
#include "support/check.h"
#include "support/ledger.h"

#include <string.h>

enum { MOST_CAST = 96, SAVE_BYTES = 1 << 18 };

/* A small game that uses every feature. It makes each call again until it succeeds. */
typedef struct Game {
    Ledger ledger;
    shove_world *world;
    shove_snapshot *snapshot;
    shove_body_id level, hero, lift, cast[MOST_CAST];
    int32_t cast_count;
    int64_t reported; /* the refusals that some call has owned up to */
    uint64_t hash;    /* before the call */
} Game;

static void before_call(Game *game) {
    const bool may_be_refused = game->world && game->ledger.requests < game->ledger.refuse;
    game->hash = may_be_refused ? shove_world_hash(game->world) : 0;
}

/* True if it must be made again. Only a call that moves bodies may fail halfway. */
static bool after_call(Game *game, int64_t result, bool moves, const char *call) {
    const bool refused = game->ledger.refusals > game->reported;
    game->reported = game->ledger.refusals;
    if (!refused && result >= 0) return false;
    if (!refused || result != SHOVE_ERROR_MEMORY)
        fail_msg("%s gave %d after %d refusals", call, (int)result, (int)game->reported);
    if (!game->world) return true;
    assert_non_null(strstr(shove_world_error(game->world), "memory"));
    if (!moves && shove_world_hash(game->world) != game->hash)
        fail_msg("%s failed and changed the world", call);
    return true;
}

#define ATTEMPT(game, call, moves)                                                                 \
    do before_call(game);                                                                          \
    while (after_call(game, call, moves, #call))
#define CHANGE(game, call) ATTEMPT(game, call, false)
#define MOVE(game, call) ATTEMPT(game, call, true)

static void game_open(Game *game, shove_allocator allocator) {
    shove_world_def def = shove_world_defaults();
    def.allocator = allocator;
    def.stay_events = true;
    CHANGE(game, shove_world_create(&def, &game->world));
}

static void game_close(Game *game) {
    shove_world_destroy(game->world);
    shove_snapshot_destroy(game->snapshot);
    assert_int_equal(game->ledger.bytes, 0);
    assert_int_equal(game->ledger.wrong_sizes, 0);
}

static const shove_vec2 hook[] = {{0, 0}, {12, 0}, {12, 12}, {8, 12}, {8, 4}, {0, 4}};

/* A closed room from (0, 0) to (320, 160). */
static void build_level(Game *game) {
    static const shove_vec2 walls[] = {{0, 160}, {0, 0}, {320, 0}, {320, 160}};
    static const float heights[] = {0, 2, 4, 1, 3, 0};
    shove_shape pieces[] = {shove_rect(0, 0, 16, 16), shove_slope(0, 0, 16, 16, 0, 16),
                            shove_rect(0, 0, 16, 4), shove_polygon(hook, 6)};
    pieces[2].surface.one_way = shove_xy(0, -1);
    const shove_tile_kind kinds[] = {{pieces, 1}, {pieces + 1, 1}, {pieces + 2, 2}};
    shove_tile cells[11][20] = {[9] = {[14] = 2, [15] = 2 | SHOVE_TILE_FLIP_X}, [7] = {[3] = 3}};
    for (int32_t column = 0; column < 20; column++) cells[10][column] = 1;
    shove_shape shapes[] = {shove_grid(20, 11, 16, 16, &cells[0][0], kinds, 3),
                            shove_chain(walls, 4), shove_circle(100, 150, 20),
                            shove_heightmap(3, 2, 16, heights, shove_xy(0, -1))};
    shapes[2].surface.trigger = true;
    shapes[3].as.heightmap.corner = shove_xyz(270, 158, -8);
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    CHANGE(game, shove_body_create(game->world, &def, shapes, 4, &game->level));

    def = shove_body_defaults(SHOVE_KINEMATIC);
    def.position = shove_xy(180, 100);
    CHANGE(game, shove_body_create(game->world, &def, pieces, 1, &game->lift));
    def = shove_body_defaults(SHOVE_CHARACTER);
    def.position = shove_xy(20, 144);
    def.step_height = 4;
    CHANGE(game, shove_body_create(game->world, &def, pieces, 1, &game->hero));
}

static shove_body_id spawn(Game *game, int32_t n) {
    const shove_shape shapes[] = {shove_rect(0, 0, 12, 12),  shove_circle(6, 6, 6),
                                  shove_polygon(hook, 6),    shove_capsule(3, 6, 9, 6, 3),
                                  shove_ellipse(6, 6, 6, 4), shove_sphere(shove_xy(6, 6), 6),
                                  shove_rect(0, 0, 12, 12)};
    shove_body_def def = shove_body_defaults(n % 5 < 2 ? SHOVE_RIGID : SHOVE_DYNAMIC);
    const int32_t column = n % 20, row = n / 20;
    def.position = shove_xy((float)(40 + 12 * column), (float)(144 - 14 * row));
    def.mass = (float)(1 + n % 11);
    def.bullet = n % 8 == 1;
    def.shape_events = n % 3 == 0;
    def.spin = n % 9 == 4 ? 0.1f : 0;
    shove_body_id body;
    CHANGE(game, shove_body_create(game->world, &def, &shapes[n % 7], 1, &body));
    return body;
}

static void build_cast(Game *game, int32_t count) {
    for (; game->cast_count < count; game->cast_count++)
        game->cast[game->cast_count] = spawn(game, game->cast_count);
}

static void play(Game *game, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        const float way = step % 20 < 10 ? 1 : -1;
        CHANGE(game, shove_body_move_to(game->world, game->lift,
                                        shove_xy(180, (float)(100 + step % 20)), 0));
        CHANGE(game, shove_body_apply_force(game->world, game->cast[step % 8], shove_xy(way, 0)));
        MOVE(game, shove_character_move(game->world, game->hero, shove_xy(6 * way, 1), NULL, 0));
        MOVE(game, shove_world_step(game->world));
    }
}

static void change_bodies(Game *game) {
    shove_world *world = game->world;
    const shove_body_id *cast = game->cast;
    shove_group_id group;
    CHANGE(game, shove_group_named(world, "crates", &group));
    CHANGE(game, shove_body_ignore(world, cast[9], cast[10], true));
    CHANGE(game, shove_body_set_angle(world, cast[2], 1));
    CHANGE(game, shove_body_set_mirrored(world, cast[3], true));
    CHANGE(game, shove_body_set_spin(world, game->lift, 0.01f));
    CHANGE(game, shove_body_apply_torque(world, cast[12], 3));
    CHANGE(game, shove_body_apply_impulse_at(world, cast[8], shove_xy(0, -1), shove_xy(0, 0)));
    CHANGE(game, shove_body_drop_through(world, game->hero));
    CHANGE(game, shove_body_set_enabled(world, cast[14], false));
    for (int32_t i = 15; i < game->cast_count; i++) {
        shove_body_def def;
        assert_ok(shove_body_get_def(world, cast[i], &def));
        def.type = i % 2 ? SHOVE_STATIC : SHOVE_KINEMATIC;
        def.velocity = shove_xy(0, 0);
        def.group = group;
        def.sensor = true;
        def.grip = (float)i;
        def.angle = 0.5f;
        CHANGE(game, shove_body_set_def(world, cast[i], &def));
    }
}

static void join_bodies(Game *game) {
    for (int32_t i = 0; i < 10; i++) {
        shove_joint_def def = shove_joint_defaults((shove_joint_kind)(i % (SHOVE_BALL + 1)));
        def.a = game->cast[i];
        def.b = i == 9 ? game->level : game->cast[i + 1];
        def.at = shove_body_position(game->world, def.a);
        def.to = shove_body_position(game->world, def.b);
        if (i % 4 == 1) def.break_force = 0;
        CHANGE(game, shove_joint_create(game->world, &def, NULL));
    }
}

static void change_shapes(Game *game) {
    shove_world *world = game->world;
    for (int32_t i = 0; i < 12; i++) {
        shove_shape shape = shove_ellipse(6, 6, 5, 1 + (float)i / 4);
        shove_shape_id id;
        CHANGE(game, shove_body_add_shape(world, game->cast[i], &shape, &id));
        shape.surface.tag = (uint32_t)i;
        CHANGE(game, shove_shape_set_surface(world, id, &shape.surface));
        shape = shove_ellipse(6, 6, 1 + (float)i / 4, 5);
        CHANGE(game, shove_shape_replace(world, id, &shape));
    }
    const shove_shape chunk = shove_grid(40, 40, 16, 16, NULL, NULL, 0);
    shove_shape_id grid;
    CHANGE(game, shove_body_add_shape(world, game->level, &chunk, &grid));
    CHANGE(game, shove_grid_set_tile(world, grid, 30, 30, 1));
    const shove_property property = {"facing", "left"};
    const shove_marker marker = {"start", "spawn", .properties = &property, .property_count = 1};
    CHANGE(game, shove_world_add_marker(world, &marker));
}

static void add_land(Game *game) {
    static const shove_vec3 points[] = {{0, 150, -9}, {40, 160, 0}, {0, 150, 9}};
    static const uint32_t indices[3 * 12] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1,
                                             2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2};
    const shove_shape shapes[] = {shove_mesh(points, 3, indices, 12),
                                  shove_voxels(4, 4, 4, shove_xyz(8, 8, 8), NULL, NULL, 0),
                                  shove_heightmap(2, 2, 8, (float[4]){0}, shove_xy(0, -1))};
    shove_shape_id id;
    for (int32_t i = 0; i < 3; i++)
        CHANGE(game, shove_body_add_shape(game->world, game->level, &shapes[i], &id));
    CHANGE(game, shove_heightmap_set_heights(game->world, id, 0, 0, 1, 1, (float[]){2}));
}

static void rewind_and_reload(Game *game) {
    static char bytes[SAVE_BYTES];
    const int64_t size = shove_world_save(game->world, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    CHANGE(game, shove_world_load(game->world, bytes, (size_t)size));
    CHANGE(game, shove_world_restore(game->world, game->snapshot));
    CHANGE(game, shove_world_load(game->world, bytes, (size_t)size));
    CHANGE(game, shove_world_snapshot(game->world, game->snapshot));
    CHANGE(game, shove_world_reserve(game->world, 100, 100, 300));
}

static void play_everything(Game *game, shove_allocator allocator) {
    game_open(game, allocator);
    build_level(game);
    build_cast(game, 8);
    play(game, 2);
    CHANGE(game, shove_snapshot_create(game->world, &game->snapshot));
    build_cast(game, 36);
    play(game, 3);
    change_bodies(game);
    change_shapes(game);
    add_land(game);
    join_bodies(game);
    play(game, 3);
    rewind_and_reload(game);
    play(game, 2);
}

static void assert_all_in_the_room(const Game *game) {
    for (int32_t i = 0; i < game->cast_count; i++)
        assert_vec3_near(shove_body_position(game->world, game->cast[i]), shove_xy(160, 0), 160);
    assert_vec3_near(shove_body_position(game->world, game->hero), shove_xy(160, 0), 160);
}

static void each_allocation_can_fail_in_turn(void **state) {
    (void)state;
    int64_t refuse = 1;
    for (bool refused = true; refused; refuse++) {
        Game game = {.ledger.refuse = refuse};
        play_everything(&game, ledger_allocator(&game.ledger));
        assert_all_in_the_room(&game);
        refused = game.ledger.refusals > 0;
        game_close(&game);
    }
    assert_true(refuse > 50);
}

static void a_world_that_gets_no_memory_loses_no_body(void **state) {
    (void)state;
    for (int32_t warm_steps = 0; warm_steps < 4; warm_steps++) {
        Game game = {0};
        game_open(&game, ledger_allocator(&game.ledger));
        build_level(&game);
        build_cast(&game, 8);
        play(&game, warm_steps);
        build_cast(&game, MOST_CAST);
        game.ledger.refuse_all = true;
        for (int32_t step = 0; step < 40; step++) {
            const int64_t before = game.ledger.refusals;
            const shove_status status = shove_world_step(game.world);
            assert_status(status, game.ledger.refusals > before ? SHOVE_ERROR_MEMORY : SHOVE_OK);
        }
        game.ledger.refuse_all = false;
        assert_true(game.ledger.refusals > 0);
        game.reported = game.ledger.refusals;
        play(&game, 10);
        assert_all_in_the_room(&game);
        game_close(&game);
    }
}

static float fastest(const Game *game) {
    float most = 0;
    for (int32_t i = 0; i < game->cast_count; i++) {
        shove_body_state state;
        assert_ok(shove_body_get_state(game->world, game->cast[i], &state));
        most = fmaxf(most, hypotf(state.velocity.x, state.velocity.y));
    }
    return most;
}

/* Nothing in the room can fall as fast as 20 px a step. Joints that were pulled apart meanwhile
 * may whip their bodies afterwards. */
static void bodies_that_stand_still_for_want_of_memory_gain_no_speed(void **state) {
    (void)state;
    for (int32_t round = 0; round < 24; round++) {
        Game game = {0};
        game_open(&game, ledger_allocator(&game.ledger));
        build_level(&game);
        for (; game.cast_count < 40; game.cast_count++) {
            const int32_t n = game.cast_count, column = n % 10, row = n / 10;
            shove_body_def def =
                shove_body_defaults(round % 4 > 1 && n % 2 ? SHOVE_DYNAMIC : SHOVE_RIGID);
            def.position = shove_xy((float)(40 + 14 * column), (float)(100 - 20 * row));
            def.mass = (float)(1 + n % 11);
            const shove_shape shape = n % 3 ? shove_polygon(hook, 6) : shove_circle(6, 6, 6);
            assert_ok(shove_body_create(game.world, &def, &shape, 1, &game.cast[n]));
        }
        if (round % 2) join_bodies(&game);
        for (int32_t step = 0; step < 90; step++) {
            game.ledger.refuse_all = step > round / 2 && step < 80;
            (void)shove_world_step(game.world);
            if (step <= 80 || round % 2 == 0) assert_near(fastest(&game), 0, 20);
        }
        assert_true(game.ledger.refusals > 0);
        game_close(&game);
    }
}

static void query_everything(const Game *game) {
    const shove_world *world = game->world;
    const shove_vec3 from = shove_xy(5, 150), to = shove_xy(300, 155), down = shove_xy(0, 300);
    const shove_shape concave = shove_polygon(hook, 6);
    shove_hit hits[4];
    shove_neighbor near[4];
    assert_true(shove_query_ray_all(world, from, to, NULL, hits, 4) > 0);
    assert_true(shove_query_ray3d(world, from, to, NULL, hits) > 0);
    assert_true(shove_query_aabb(world, shove_aabb_rect(0, 0, 320, 200), NULL, NULL, 0) > 4);
    assert_true(shove_query_sphere(world, from, 100, NULL, NULL, 0) > 0);
    assert_true(shove_query_point(world, shove_xy(8, 168), NULL, NULL, 0) > 0);
    assert_true(shove_query_shape(world, &concave, shove_pose_at(to, 1), NULL, NULL, 0) > 0);
    assert_true(shove_query_cast(world, &concave, shove_pose_at(from, 0), down, NULL, hits) > 0);
    assert_true(shove_query_cast_body(world, game->hero, down, NULL, hits) > 0);
    assert_true(shove_query_nearest(world, from, 500, NULL, near, 4) > 0);
    assert_true(shove_query_ground(world, from, NULL, 100, NULL, hits) > 0);
    assert_true(shove_body_fits(world, game->hero, from, NULL) >= 0);
}

static void play_a_round(Game *game) {
    build_cast(game, 60);
    play(game, 20);
    query_everything(game);
    for (; game->cast_count > 0; game->cast_count--)
        assert_ok(shove_body_destroy(game->world, game->cast[game->cast_count - 1]));
    assert_ok(shove_body_teleport(game->world, game->hero, shove_xy(20, 144)));
}

static void a_warm_world_allocates_nothing(void **state) {
    (void)state;
    Game game = {0};
    game_open(&game, ledger_allocator(&game.ledger));
    build_level(&game);
    int64_t warm = 0;
    for (int32_t round = 0; round < 10; round++) {
        if (round == 4) warm = game.ledger.requests;
        build_cast(&game, 60);
        if (round % 2) join_bodies(&game);
        play_a_round(&game);
    }
    assert_int_equal(game.ledger.requests, warm);
    shove_stats stats;
    assert_ok(shove_world_stats(game.world, &stats));
    assert_int_equal(stats.bytes, game.ledger.bytes);
    game_close(&game);
}

static void ever_new_shapes_and_settings_use_no_more_memory(void **state) {
    (void)state;
    Game game = {0};
    game_open(&game, ledger_allocator(&game.ledger));
    int64_t warm = 0;
    for (int32_t i = 0; i < 4000; i++) {
        shove_body_def def = shove_body_defaults((shove_body_type)(i % 4));
        shove_shape shape = shove_rect(0, 0, 1 + (float)i / 64, 5);
        if (def.type == SHOVE_STATIC) shape = shove_grid(8, 8, 1 + (float)i, 16, NULL, NULL, 0);
        def.mass = shape.surface.friction = 1 + (float)i;
        shove_body_id *body = &game.cast[i % 16];
        if (body->bits) assert_ok(shove_body_destroy(game.world, *body));
        assert_ok(shove_body_create(game.world, &def, &shape, 1, body));
        if (i == 100) warm = game.ledger.requests;
    }
    assert_int_equal(game.ledger.requests, warm);
    game_close(&game);
}

static void expect_rigid_bodies(shove_world *world) {
    shove_body_def def = shove_body_defaults(SHOVE_RIGID);
    def.enabled = false;
    assert_ok(shove_body_create(world, &def, NULL, 0, NULL));
}

static void after_a_reserve_the_first_round_allocates_nothing(void **state) {
    (void)state;
    Game game = {0};
    game_open(&game, ledger_allocator(&game.ledger));
    build_level(&game);
    expect_rigid_bodies(game.world);
    assert_ok(shove_world_reserve(game.world, 64, 80, 400));
    const int64_t reserved = game.ledger.requests;
    play_a_round(&game);
    assert_int_equal(game.ledger.requests, reserved);
    game_close(&game);
}

/* In a knot, many contacts end in the same step as others begin. */
static void a_reserve_covers_solids_and_a_churn_of_contacts(void **state) {
    (void)state;
    enum { COUNT = 600 };
    int32_t most_pairs = 0;
    for (int32_t round = 0; round < 2; round++) {
        Game game = {0};
        Rng rng = {5};
        game_open(&game, ledger_allocator(&game.ledger));
        expect_rigid_bodies(game.world);
        assert_ok(shove_world_reserve(game.world, COUNT + 1, COUNT, most_pairs));
        const int64_t reserved = game.ledger.requests;
        for (int32_t i = 0; i < COUNT; i++) {
            shove_body_def def = shove_body_defaults(i % 2 ? SHOVE_RIGID : SHOVE_DYNAMIC);
            def.position.x = (float)rng_int(&rng, 0, 380);
            def.position.y = (float)rng_int(&rng, 0, 380);
            const shove_shape ball = shove_sphere(shove_xyz(0, 0, 0), 7);
            shove_body_id body;
            assert_ok(shove_body_create(game.world, &def, &ball, 1, &body));
        }
        for (int32_t step = 0; step < 20; step++) {
            shove_stats stats;
            assert_ok(shove_world_step(game.world));
            assert_ok(shove_world_stats(game.world, &stats));
            if (stats.pairs > most_pairs) most_pairs = stats.pairs;
        }
        if (round == 1) assert_int_equal(game.ledger.requests, reserved);
        game_close(&game);
    }
}

/* The manual's example, which has not changed since 1.0. */
static void a_thousand_bodies_fit_a_block_of_eight_megabytes(void **state) {
    (void)state;
    static uint64_t block[(8 << 20) / sizeof(uint64_t)];
    Game game = {0};
    game_open(&game, shove_block_allocator(block, sizeof block));
    assert_ok(shove_world_reserve(game.world, 1000, 1000, 2000));
    shove_stats reserved, used;
    assert_ok(shove_world_stats(game.world, &reserved));
    const shove_shape floor = shove_rect(0, 0, 9000, 16), box = shove_rect(0, 0, 16, 16);
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    assert_ok(shove_body_create(game.world, &def, &floor, 1, NULL));
    def = shove_body_defaults(SHOVE_DYNAMIC);
    for (int32_t i = 0; i < 999; i++) {
        const int32_t column = i / 3, row = i % 3;
        def.position = shove_xy((float)(24 * column), (float)(-17 - 17 * row));
        assert_ok(shove_body_create(game.world, &def, &box, 1, NULL));
    }
    for (int32_t step = 0; step < 20; step++) assert_ok(shove_world_step(game.world));
    assert_ok(shove_world_stats(game.world, &used));
    assert_int_equal(used.contacts, 999);
    assert_int_equal(used.bytes, reserved.bytes);
    assert_ok(shove_snapshot_create(game.world, &game.snapshot));
    game_close(&game);
}

static void a_game_in_a_fixed_block_plays_the_same(void **state) {
    (void)state;
    static uint64_t block[(2 << 20) / sizeof(uint64_t)];
    const shove_allocator allocator = shove_block_allocator(block, sizeof block);
    Game plain = {0};
    play_everything(&plain, (shove_allocator){0});
    for (int32_t again = 0; again < 8; again++) {
        Game game = {0};
        play_everything(&game, allocator);
        assert_int_equal(shove_world_hash(game.world), shove_world_hash(plain.world));
        game_close(&game);
    }
    game_close(&plain);
}

static void a_full_block_refuses_and_recovers(void **state) {
    (void)state;
    static uint64_t block[(1 << 16) / sizeof(uint64_t)];
    Game game = {0};
    game_open(&game, shove_block_allocator(block, sizeof block));
    const shove_body_def def = shove_body_defaults(SHOVE_DYNAMIC);
    const shove_shape shape = shove_circle(0, 0, 4);
    shove_body_id last = {0}, next;
    shove_status status;
    while ((status = shove_body_create(game.world, &def, &shape, 1, &next)) == SHOVE_OK)
        last = next;
    assert_status(status, SHOVE_ERROR_MEMORY);
    assert_ok(shove_body_destroy(game.world, last));
    assert_ok(shove_body_create(game.world, &def, &shape, 1, NULL));
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_can_fail_in_turn),
        cmocka_unit_test(a_world_that_gets_no_memory_loses_no_body),
        cmocka_unit_test(bodies_that_stand_still_for_want_of_memory_gain_no_speed),
        cmocka_unit_test(a_warm_world_allocates_nothing),
        cmocka_unit_test(ever_new_shapes_and_settings_use_no_more_memory),
        cmocka_unit_test(after_a_reserve_the_first_round_allocates_nothing),
        cmocka_unit_test(a_reserve_covers_solids_and_a_churn_of_contacts),
        cmocka_unit_test(a_thousand_bodies_fit_a_block_of_eight_megabytes),
        cmocka_unit_test(a_game_in_a_fixed_block_plays_the_same),
        cmocka_unit_test(a_full_block_refuses_and_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
