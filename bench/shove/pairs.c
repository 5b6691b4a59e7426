/* The narrowphase: one pair a call, and then batched. As for the limit kernel, packing a batch and
 * reading its results are outside the time. */
#include "game.h"

static shove_convex convexes[SCENE_PAIRS][2];
static shove_pose poses[SCENE_PAIRS][2];
static shove_batch *batch;
static shove_batch_results results;

static bool prepare_singly(ScenePairType type) {
    (void)type;
    for (int i = 0; i < SCENE_PAIRS; i++)
        for (int side = 0; side < 2; side++) {
            const SceneShape *from = side ? &bench.pairs[i].b : &bench.pairs[i].a;
            shove_vec2 points[8];
            const shove_shape shape = game_shape(from, points);
            must(shove_convex_init(&convexes[i][side], &shape));
            poses[i][side] = shove_pose_at(shove_xy(from->x, from->y), from->angle);
        }
    return true;
}

static void collide_singly(ScenePairType type) {
    (void)type;
    for (int i = 0; i < SCENE_PAIRS; i++) {
        shove_penetration hit;
        bench.contacts[i].depth = 0;
        if (shove_collide(&convexes[i][0], &poses[i][0], &convexes[i][1], &poses[i][1], &hit))
            bench.contacts[i] = (BenchContact){hit.depth, -hit.normal.x, -hit.normal.y};
    }
}

static bool prepare_batch(ScenePairType type) {
    prepare_singly(type);
    shove_batch_clear(batch);
    for (int i = 0; i < SCENE_PAIRS; i++)
        must(shove_batch_add(batch, &convexes[i][0], &poses[i][0], &convexes[i][1], &poses[i][1]));
    return true;
}

static void collide_batch(ScenePairType type) {
    (void)type;
    results = shove_batch_collide(batch);
}

static void read_batch(void) {
    for (int i = 0; i < SCENE_PAIRS; i++)
        bench.contacts[i] =
            (BenchContact){results.depth[i], -results.normal_x[i], -results.normal_y[i]};
}

void run_pairs(void) {
    bench_pairs("pairs", prepare_singly, collide_singly, NULL);
    must(shove_batch_create(NULL, (shove_simd)bench_option("simd", SHOVE_SIMD_BEST), &batch));
    bench_pairs("batch", prepare_batch, collide_batch, read_batch);
    shove_batch_destroy(batch);
}
