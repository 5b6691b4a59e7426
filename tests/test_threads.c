/* Separate worlds on separate threads, and many threads reading one. Run it under TSan too. */
#include "support/check.h"
#include "support/playground.h"

#include <pthread.h>

enum { THREADS = TERRAIN_COUNT, TICKS = 40 };

/* cmocka's assertions are not for threads, so each job leaves a digest to be checked later. */
typedef struct Job {
    Playground playground;
    const shove_world *shared;
    uint64_t digest;
} Job;

static shove_world *played_world(Playground playground, uint64_t *digest) {
    const shove_world_def def = playground_def(playground);
    shove_world *world;
    if (shove_world_create(&def, &world) != SHOVE_OK) return NULL;
    if (playground_build(playground, world) == SHOVE_OK)
        for (uint32_t tick = 0; tick < TICKS; tick++)
            note_number(digest, playground_tick(playground, world, tick));
    return world;
}

static void *play_alone(void *context) {
    Job *job = context;
    shove_world_destroy(played_world(job->playground, &job->digest));
    return NULL;
}

static void count_points(void *context, const shove_vec3 *points, int32_t count,
                         const shove_draw_style *style) {
    for (int32_t i = 0; i < count; i++) note_vec3(context, points[i]);
    note_part(context, &style->part);
}

static void *read_shared(void *context) {
    Job *job = context;
    const shove_world *world = job->shared;
    shove_draw draw = shove_draw_defaults();
    draw.context = &job->digest;
    draw.outline = count_points;
    note_number(&job->digest, (uint64_t)shove_world_draw(world, &draw));
    note_number(&job->digest, shove_world_hash(world));
    note_number(&job->digest, (uint64_t)shove_world_save(world, NULL, 0));
    note_number(&job->digest, (uint64_t)shove_world_markers(world, NULL, 0));
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        const Dice dice = dice_for(job->playground, tick);
        const shove_body_id body = dice_body(dice, 0, world);
        note_number(&job->digest, playground_look(job->playground, world, tick));
        note_number(&job->digest,
                    (uint64_t)shove_body_fits(world, body, dice_place(dice, 1), NULL));
        /* A failed read must not write a message either. */
        note_number(&job->digest,
                    (uint64_t)shove_query_point(world, shove_xy(NAN, 0), NULL, NULL, 0));
    }
    return NULL;
}

static void assert_threads_change_nothing(void *(*work)(void *), const Job jobs[THREADS]) {
    pthread_t threads[THREADS];
    Job together[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        together[i] = jobs[i];
        assert_int_equal(pthread_create(&threads[i], NULL, work, &together[i]), 0);
    }
    for (int32_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int32_t i = 0; i < THREADS; i++) {
        Job alone = jobs[i];
        work(&alone);
        assert_int_not_equal(alone.digest, 0);
        assert_int_equal(together[i].digest, alone.digest);
    }
}

static void worlds_share_nothing(void **state) {
    (void)state;
    Job jobs[THREADS];
    for (int32_t i = 0; i < THREADS; i++) jobs[i] = (Job){.playground = {(Terrain)i, 1}};
    assert_threads_change_nothing(play_alone, jobs);
}

static void many_threads_read_a_world_that_has_just_been_changed(void **state) {
    (void)state;
    for (Terrain terrain = TERRAIN_SIDE; terrain <= TERRAIN_ISOMETRIC; terrain++) {
        const Playground playground = {terrain, 2};
        uint64_t digest = 0;
        shove_world *world = played_world(playground, &digest);
        assert_non_null(world);
        for (uint64_t i = 0; i < 20; i++) {
            const Dice dice = dice_for(playground, 1000 + i);
            shove_body_id body;
            assert_ok(shove_body_teleport(world, dice_body(dice, 0, world), dice_place(dice, 1)));
            (void)dice_spawn(dice_fork(dice, 2), world, &body);
        }
        Job jobs[THREADS];
        for (int32_t i = 0; i < THREADS; i++) jobs[i] = (Job){playground, world, 0};
        assert_threads_change_nothing(read_shared, jobs);
        shove_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_share_nothing),
        cmocka_unit_test(many_threads_read_a_world_that_has_just_been_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
