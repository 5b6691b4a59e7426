#include "bench_time.h"

#include <stdlib.h>
#include <time.h>

#define RUN_SECONDS 0.01

/* Tests every pair once. */
typedef void Pass(void *context);

static double time_passes(Pass *pass, void *context, int64_t passes) {
    const clock_t start = clock();
    for (int64_t i = 0; i < passes; i++) pass(context);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static int by_time(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Finding how many passes fill a run also warms the caches. */
static BenchTiming time_runs(Pass *pass, void *context, int32_t pairs, int32_t runs) {
    int64_t passes = 1;
    while (time_passes(pass, context, passes) < RUN_SECONDS) passes *= 2;
    double times[BENCH_MAX_RUNS];
    for (int32_t run = 0; run < runs; run++)
        times[run] = time_passes(pass, context, passes) * 1e9 / (double)passes / pairs;
    qsort(times, (size_t)runs, sizeof *times, by_time);
    return (BenchTiming){(times[(runs - 1) / 2] + times[runs / 2]) / 2, times[0], times[runs - 1],
                         0};
}

typedef struct Singly {
    const BenchSet *set;
    int32_t hits;
} Singly;

static void pass_singly(void *context) {
    Singly *singly = context;
    const BenchPair *pairs = singly->set->pairs, *end = pairs + singly->set->count;
    int32_t hits = 0;
    for (const BenchPair *pair = pairs; pair < end; pair++) {
        shove_penetration penetration;
        hits += shove_collide(pair->a, &pair->pose_a, pair->b, &pair->pose_b, &penetration);
    }
    singly->hits = hits;
}

BenchTiming bench_time_singly(const BenchSet *set, int32_t runs) {
    Singly singly = {set, 0};
    BenchTiming timing = time_runs(pass_singly, &singly, set->count, runs);
    timing.hits = singly.hits;
    return timing;
}

static void pass_batch(void *batch) { shove_batch_collide(batch); }

shove_status bench_time_batch(const BenchSet *set, shove_simd path, int32_t runs,
                              BenchTiming *timing) {
    shove_batch *batch = NULL;
    shove_status status = shove_batch_create(NULL, path, &batch);
    for (int32_t i = 0; i < set->count && status == SHOVE_OK; i++) {
        const BenchPair *pair = &set->pairs[i];
        status = shove_batch_add(batch, pair->a, &pair->pose_a, pair->b, &pair->pose_b);
    }
    if (status == SHOVE_OK) {
        *timing = time_runs(pass_batch, batch, set->count, runs);
        const shove_batch_results results = shove_batch_collide(batch);
        for (int32_t i = 0; i < results.count; i++) timing->hits += results.depth[i] > 0;
    }
    shove_batch_destroy(batch);
    return status;
}
