/* Times the narrowphase on a set of pairs, in processor time, so that other programs count less. */
#ifndef SHOVE_TOOLS_BENCH_TIME_H
#define SHOVE_TOOLS_BENCH_TIME_H

#include "bench_set.h"

enum { BENCH_MAX_RUNS = 1000 };

typedef struct BenchTiming {
    double median, fastest, slowest; /* nanoseconds a pair, over the runs */
    int32_t hits;                    /* that the timed calls found in the set */
} BenchTiming;

/* One shove_collide() a pair. */
BenchTiming bench_time_singly(const BenchSet *set, int32_t runs);

/* One shove_batch_collide() for them all. Packing the batch is outside the time. */
shove_status bench_time_batch(const BenchSet *set, shove_simd path, int32_t runs,
                              BenchTiming *timing);

#endif
