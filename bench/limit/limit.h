/* Bare kernels that show how fast one scene could go on this processor: a floor, not a design. They
 * have no handles, filters, masses or events, know each scene's sizes, and need AVX2 and FMA. */
#ifndef BENCH_LIMIT_H
#define BENCH_LIMIT_H

#include "../harness.h"

#include <immintrin.h>

typedef __m256 V;

#define INLINE static inline __attribute__((always_inline))
#define SPLAT _mm256_set1_ps
#define LOAD _mm256_loadu_ps
#define STORE _mm256_storeu_ps
#define MIN _mm256_min_ps
#define MAX _mm256_max_ps
#define SQRT _mm256_sqrt_ps
#define FLOOR _mm256_floor_ps
#define LESS(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define PICK(mask, yes, no) _mm256_blendv_ps(no, yes, mask)
#define ABS(a) _mm256_andnot_ps(SPLAT(-0.0f), a)
#define TIMES_SIGN(a, of) _mm256_xor_ps(a, _mm256_and_ps(SPLAT(-0.0f), of))
#define CLAMP(a, low, high) MIN(MAX(a, low), high)
#define ZERO _mm256_setzero_ps()

/* Every scene that the kernels take has a multiple of 8 bodies. */
enum { LIMIT_CAPACITY = 100000 + 64 };

extern float px[LIMIT_CAPACITY], py[LIMIT_CAPACITY];

/* These return the function that steps the scene. */
typedef void Step(void);
Step *open_crowd(void);
Step *open_tiles(void);

void run_pairs(void);

#endif
