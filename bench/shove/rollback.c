/* One frame of rollback netcode: restore the world of 8 steps ago, then step and snapshot 8 times.
 * It is timed against the same 8 steps taken plainly, and must end on the same hash. */
#include "game.h"

#include <stdio.h>
#include <string.h>

enum { DEPTH = 8, FRAMES = 200, MAX_BODIES = 200 };

/* What the game itself must roll back. */
typedef struct Inputs {
    float vx[MAX_BODIES], vy[MAX_BODIES];
} Inputs;

typedef struct Rollback {
    shove_snapshot *start, *ring[DEPTH];
    double plain_time, replay_time;
    int desyncs;
} Rollback;

static void step_at(int step) {
    scene_drive(&scene, step);
    game_step();
}

static void play_frame(Rollback *rollback) {
    Inputs inputs;
    memcpy(inputs.vx, scene.vx, sizeof inputs.vx);
    memcpy(inputs.vy, scene.vy, sizeof inputs.vy);
    must(shove_world_snapshot(game.world, rollback->start));

    double start = bench_now();
    for (int i = 0; i < DEPTH; i++) step_at(bench.step + i);
    rollback->plain_time += bench_now() - start;
    const uint64_t hash = shove_world_hash(game.world);

    memcpy(scene.vx, inputs.vx, sizeof inputs.vx);
    memcpy(scene.vy, inputs.vy, sizeof inputs.vy);
    start = bench_now();
    must(shove_world_restore(game.world, rollback->start));
    for (int i = 0; i < DEPTH; i++) {
        step_at(bench.step + i);
        must(shove_world_snapshot(game.world, rollback->ring[i]));
    }
    rollback->replay_time += bench_now() - start;
    rollback->desyncs += shove_world_hash(game.world) != hash;
    bench.step += DEPTH;
}

void run_rollback(void) {
    must(scene.body_count == MAX_BODIES ? SHOVE_OK : SHOVE_ERROR_RANGE);
    Rollback rollback = {0};
    must(shove_snapshot_create(game.world, &rollback.start));
    for (int i = 0; i < DEPTH; i++) must(shove_snapshot_create(game.world, &rollback.ring[i]));

    double plain[1 + BENCH_BLOCKS], replay[1 + BENCH_BLOCKS]; /* the first block warms up */
    for (int block = 0; block <= BENCH_BLOCKS; block++) {
        rollback.plain_time = rollback.replay_time = 0;
        for (int i = 0; i < FRAMES; i++) play_frame(&rollback);
        plain[block] = rollback.plain_time * 1e6 / FRAMES / DEPTH;
        replay[block] = rollback.replay_time * 1e6 / FRAMES;
    }
    printf("shove rollback.step %.2f us/step bodies=%d\n", bench_median(plain + 1), MAX_BODIES);
    printf("shove rollback.frame %.2f us/frame desyncs=%d\n", bench_median(replay + 1),
           rollback.desyncs);

    shove_snapshot_destroy(rollback.start);
    for (int i = 0; i < DEPTH; i++) shove_snapshot_destroy(rollback.ring[i]);
}
