/* Large worlds: neither the game's threads nor the way a step is batched changes any result. */
#include "../examples/threads/pool.h"
#include "support/check.h"
#include "support/playground.h"

#include <pthread.h>
#include <stdlib.h>

enum { CELL = 15, COLUMNS = 24, ROWS = 5, ROOM_BODIES = COLUMNS * ROWS, ROOMS = 80, STEPS = 8 };
enum { ROOM_WIDTH = COLUMNS * CELL, ROOM_HEIGHT = ROWS * CELL, ROOM_PITCH = 512, ROOMS_A_ROW = 10 };
enum { LOFT = 64 }; /* the empty height under a room's ceiling */

/* Rooms full of bodies of every type, each with a press that crushes some. The rooms' bodies are
 * made in turns, so each task gets a part of every room. */
typedef struct Town {
    Playground playground;
    shove_world *world;
    int32_t rooms;
    shove_body_id bodies[ROOMS][ROOM_BODIES];
    uint64_t told; /* a digest of the events, in their order */
    int32_t events, crushed;
} Town;

static shove_vec3 room_place(int32_t room, float x, float y) {
    const int32_t column = room % ROOMS_A_ROW, row = room / ROOMS_A_ROW;
    return shove_xy((float)(column * ROOM_PITCH) + x, (float)(row * ROOM_PITCH) + y);
}

static void room_build(const Town *town, int32_t room) {
    const shove_shape walls[] = {shove_rect(-16, -LOFT, 16, LOFT + ROOM_HEIGHT),
                                 shove_rect(ROOM_WIDTH, -LOFT, 16, LOFT + ROOM_HEIGHT),
                                 shove_rect(-16, -LOFT - 16, ROOM_WIDTH + 32, 16),
                                 shove_rect(-16, ROOM_HEIGHT, ROOM_WIDTH + 32, 16),
                                 shove_slope(90, ROOM_HEIGHT - 3, 60, 3, 0, 3)};
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = room_place(room, 0, 0);
    assert_ok(shove_body_create(town->world, &def, walls, 5, NULL));
    const shove_shape press = shove_rect(0, -40, 40, 40);
    def.type = SHOVE_KINEMATIC;
    def.velocity = shove_xy(0, 6);
    assert_ok(shove_body_create(town->world, &def, &press, 1, NULL));
}

static void town_add_body(Town *town, int32_t room, int32_t index) {
    static const shove_vec2 pentagon[] = {{6, 0}, {2, 6}, {-5, 4}, {-5, -4}, {2, -6}};
    const Dice dice = dice_fork(dice_for(town->playground, (uint64_t)room), (uint64_t)index);
    const shove_shape kinds[] = {shove_rect(-6, -6, 12, 12), shove_circle(0, 0, 7),
                                 shove_capsule(0, -2, 0, 2, 5), shove_polygon(pentagon, 5)};
    const int32_t column = index % COLUMNS, row = index / COLUMNS;
    shove_shape shapes[] = {kinds[column < 4 ? 0 : dice_int(dice, 0, 0, 3)], shove_circle(3, 0, 4)};
    shapes[1].surface.trigger = dice_one_in(dice, 1, 2);
    shove_body_def def = shove_body_defaults(column > 20 && row == 0   ? SHOVE_RIGID
                                             : dice_one_in(dice, 2, 5) ? SHOVE_CHARACTER
                                                                       : SHOVE_DYNAMIC);
    def.position = room_place(room, ((float)column + 0.5f) * CELL, ((float)row + 0.5f) * CELL);
    def.velocity = shove_xy(dice_number(dice, 3, -3, 3) * (dice_one_in(dice, 4, 30) ? 6.0f : 1.0f),
                            dice_number(dice, 5, -2, 2));
    def.events = dice_one_in(dice, 6, 2);
    def.shape_events = dice_one_in(dice, 7, 8);
    def.bounce = dice_one_in(dice, 8, 10) ? 0.5f : 0;
    assert_ok(shove_body_create(town->world, &def, shapes, dice_one_in(dice, 9, 6) ? 2 : 1,
                                &town->bodies[room][index]));
}

static shove_response drop_some(void *context, const shove_world *world,
                                const shove_contact *contact) {
    (void)context, (void)world;
    return (contact->a.body.bits ^ contact->b.body.bits) % 29 == 0 ? SHOVE_REPORT_ONLY : SHOVE_PUSH;
}

static void town_tell(Town *town, shove_events events) {
    town->events += events.count;
    for (int32_t i = 0; i < events.count; i++) {
        note_part(&town->told, &events.items[i].contact.a);
        note_part(&town->told, &events.items[i].contact.b);
        note_vec3(&town->told, events.items[i].contact.point);
        note_float(&town->told, events.items[i].contact.speed);
    }
}

static Town *town_play(Terrain terrain, int32_t rooms, shove_world_def def,
                       shove_contact_fn *callback) {
    Town *town = calloc(1, sizeof *town);
    assert_non_null(town);
    town->playground = (Playground){terrain, 1};
    town->rooms = rooms;
    if (terrain == TERRAIN_TOP_DOWN) def.gravity = shove_xy(0, 0);
    assert_ok(shove_world_create(&def, &town->world));
    assert_ok(shove_world_set_contact_callback(town->world, callback, NULL));
    for (int32_t room = 0; room < rooms; room++) room_build(town, room);
    for (int32_t i = 0; i < ROOM_BODIES; i++)
        for (int32_t room = 0; room < rooms; room++)
            town_add_body(town, room, i * 49 % ROOM_BODIES);
    for (int32_t step = 0; step < STEPS; step++) {
        assert_ok(shove_world_step(town->world));
        town_tell(town, shove_world_events(town->world));
        town_tell(town, shove_world_shape_events(town->world));
    }
    for (int32_t i = 0; i < rooms * ROOM_BODIES; i++) {
        shove_body_state state;
        assert_ok(shove_body_get_state(town->world, town->bodies[i / ROOM_BODIES][i % ROOM_BODIES],
                                       &state));
        town->crushed += state.crushed;
    }
    return town;
}

static void town_free(Town *town) {
    shove_world_destroy(town->world);
    free(town);
}

/* ---- Threads ---- */

typedef struct Watch {
    shove_jobs pool;
    pthread_t stepper;
    int32_t runs, strange_allocations;
} Watch;

static void watch_run(void *context, shove_task_fn *task, void *job, int32_t count) {
    Watch *watch = context;
    watch->runs++;
    watch->pool.run(watch->pool.context, task, job, count);
}

static void *watch_resize(void *context, void *block, size_t old_size, size_t new_size) {
    Watch *watch = context;
    (void)old_size;
    watch->strange_allocations += !pthread_equal(pthread_self(), watch->stepper);
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static Town *town_play_watched(Terrain terrain, int32_t rooms, int32_t workers,
                               shove_contact_fn *callback, Watch *watch) {
    ThreadPool *pool = pool_start(workers);
    assert_non_null(pool);
    *watch = (Watch){pool_jobs(pool), pthread_self(), 0, 0};
    shove_world_def def = shove_world_defaults();
    def.jobs = (shove_jobs){watch_run, watch, workers};
    def.allocator = (shove_allocator){watch_resize, watch};
    Town *town = town_play(terrain, rooms, def, callback);
    pool_stop(pool);
    assert_int_equal(watch->strange_allocations, 0);
    return town;
}

static void any_number_of_workers_gives_the_same_bits(void **state) {
    (void)state;
    static const int32_t counts[][3] = {[TERRAIN_SIDE] = {1, 2, 8}, [TERRAIN_TOP_DOWN] = {1, 3}};
    for (Terrain terrain = TERRAIN_SIDE; terrain <= TERRAIN_TOP_DOWN; terrain++) {
        shove_contact_fn *callback = terrain == TERRAIN_TOP_DOWN ? drop_some : NULL;
        Watch first, watch;
        Town *alone = town_play_watched(terrain, ROOMS, counts[terrain][0], callback, &first);
        assert_int_equal(first.runs, 0);
        assert_true(alone->events > 1000 && alone->crushed > 0);
        for (size_t i = 1; i < 3 && counts[terrain][i] > 0; i++) {
            Town *town = town_play_watched(terrain, ROOMS, counts[terrain][i], callback, &watch);
            assert_true(watch.runs >= 5 * STEPS);
            assert_int_equal(shove_world_hash(town->world), shove_world_hash(alone->world));
            assert_int_equal(town->told, alone->told);
            town_free(town);
        }
        town_free(alone);
    }
}

static void a_small_world_wakes_no_thread(void **state) {
    (void)state;
    Watch watch;
    town_free(town_play_watched(TERRAIN_SIDE, 8, 8, NULL, &watch));
    assert_int_equal(watch.runs, 0);
}

static void bad_jobs_are_refused(void **state) {
    (void)state;
    shove_world *world;
    shove_world_def def = shove_world_defaults();
    def.jobs.workers = 2;
    assert_status(shove_world_create(&def, &world), SHOVE_ERROR_NULL);
    def.jobs = (shove_jobs){watch_run, NULL, -1};
    assert_status(shove_world_create(&def, &world), SHOVE_ERROR_RANGE);
    def.jobs.workers = SHOVE_MAX_WORKERS + 1;
    assert_status(shove_world_create(&def, &world), SHOVE_ERROR_RANGE);
}

/* ---- Batches ---- */

static void rooms_play_the_same_among_many_others(void **state) {
    (void)state;
    for (Terrain terrain = TERRAIN_SIDE; terrain <= TERRAIN_TOP_DOWN; terrain++) {
        Town *few = town_play(terrain, 4, shove_world_defaults(), NULL);
        Town *many = town_play(terrain, 30, shove_world_defaults(), NULL);
        for (int32_t i = 0; i < few->rooms * ROOM_BODIES; i++) {
            const shove_body_id a = few->bodies[i / ROOM_BODIES][i % ROOM_BODIES],
                                b = many->bodies[i / ROOM_BODIES][i % ROOM_BODIES];
            assert_vec3_near(shove_body_position(many->world, b),
                             shove_body_position(few->world, a), 0);
            assert_vec3_near(shove_body_velocity(many->world, b),
                             shove_body_velocity(few->world, a), 0);
        }
        town_free(few);
        town_free(many);
    }
}

/* ---- Memory ---- */

typedef struct Ration {
    int32_t left; /* allocations, or negative for any number */
} Ration;

static void *ration_resize(void *context, void *block, size_t old_size, size_t new_size) {
    Ration *ration = context;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    if (ration->left == 0) return NULL;
    ration->left -= ration->left > 0;
    return realloc(block, new_size);
}

static void run_backwards(void *context, shove_task_fn *task, void *job, int32_t count) {
    (void)context;
    while (count-- > 0) task(job, count);
}

static void assert_walls_hold(const Town *town) {
    for (int32_t i = 0; i < town->rooms * ROOM_BODIES; i++) {
        const int32_t room = i % town->rooms;
        const shove_vec3 at = shove_body_position(town->world, town->bodies[room][i / town->rooms]);
        const float x = at.x - room_place(room, 0, 0).x, y = at.y - room_place(room, 0, 0).y;
        assert_true(x > 0 && x < ROOM_WIDTH && y > -LOFT && y < ROOM_HEIGHT);
    }
}

static void tasks_that_are_refused_memory_leave_a_sound_world(void **state) {
    (void)state;
    Ration ration = {-1};
    shove_world_def def = shove_world_defaults();
    def.jobs = (shove_jobs){run_backwards, NULL, 2};
    def.allocator = (shove_allocator){ration_resize, &ration};
    Town town = {{TERRAIN_SIDE, 1}, .rooms = 18};
    assert_ok(shove_world_create(&def, &town.world));
    for (int32_t room = 0; room < town.rooms; room++) room_build(&town, room);
    for (int32_t i = 0; i < town.rooms * ROOM_BODIES; i++)
        town_add_body(&town, i % town.rooms, i / town.rooms);
    int32_t refused = 0;
    for (; refused < 400; refused++) {
        ration.left = 1 + refused / 2;
        const shove_status status = shove_world_step(town.world);
        assert_walls_hold(&town);
        if (status == SHOVE_OK) break;
        assert_status(status, SHOVE_ERROR_MEMORY);
    }
    assert_in_range(refused, 10, 399);
    shove_world_destroy(town.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_gives_the_same_bits),
        cmocka_unit_test(a_small_world_wakes_no_thread),
        cmocka_unit_test(bad_jobs_are_refused),
        cmocka_unit_test(rooms_play_the_same_among_many_others),
        cmocka_unit_test(tasks_that_are_refused_memory_leave_a_sound_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
