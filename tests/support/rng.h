/* Seeded random numbers that are the same on every platform: `Rng rng = {seed};`. */
#ifndef SHOVE_TESTS_RNG_H
#define SHOVE_TESTS_RNG_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Rng {
    uint64_t state;
} Rng;

static inline uint32_t rng_next(Rng *rng) {
    rng->state = rng->state * 6364136223846793005u + 1442695040888963407u;
    const uint64_t mixed = (rng->state ^ rng->state >> 32) * 0xD6E8FEB86659FD93u;
    return (uint32_t)(mixed >> 32);
}

/* From `low` to `high`, both included. */
static inline int32_t rng_int(Rng *rng, int32_t low, int32_t high) {
    return low + (int32_t)(rng_next(rng) % (uint32_t)(high - low + 1));
}

/* The product is exact in a double, so fusing it with the sum changes nothing. */
static inline float rng_float(Rng *rng, float low, float high) {
    const float span = high - low;
    return (float)(low + (double)span * ((rng_next(rng) >> 8) / 16777216.0));
}

static inline bool rng_one_in(Rng *rng, uint32_t n) { return rng_next(rng) % n == 0; }

#endif
