/* One lane: the path of last resort, and the meaning of each operation for the other paths. */
#ifndef SHOVE_LANES_SCALAR_H
#define SHOVE_LANES_SCALAR_H

#include "base/vec.h"

#define LANES_IN_scalar 1u
#define LANES_TARGET_scalar

typedef float Floats_scalar;
typedef uint32_t Uints_scalar;
typedef uint32_t Bools_scalar; /* 0 or 1 */

ALWAYS_INLINE float lanes_load_scalar(const float *from) { return *from; }
ALWAYS_INLINE void lanes_store_scalar(float *to, float a) { *to = a; }
ALWAYS_INLINE float lanes_splat_scalar(float a) { return a; }
ALWAYS_INLINE float lanes_add_scalar(float a, float b) { return a + b; }
ALWAYS_INLINE float lanes_sub_scalar(float a, float b) { return a - b; }
ALWAYS_INLINE float lanes_mul_scalar(float a, float b) { return a * b; }
ALWAYS_INLINE float lanes_div_scalar(float a, float b) { return a / b; }
ALWAYS_INLINE float lanes_sqrt_scalar(float a) { return sqrtf(a); }
ALWAYS_INLINE float lanes_min_scalar(float a, float b) { return minf(a, b); }
ALWAYS_INLINE float lanes_max_scalar(float a, float b) { return maxf(a, b); }
ALWAYS_INLINE float lanes_abs_scalar(float a) { return fabsf(a); }

/* Subtracts, as vec3_negate() does, so that it never gives a negative zero. */
ALWAYS_INLINE float lanes_negate_scalar(float a) { return 0.0f - a; }

/* `a`, with its sign flipped where `sign` is negative or a negative zero. */
ALWAYS_INLINE float lanes_times_sign_scalar(float a, float sign) { return a * copysignf(1, sign); }

ALWAYS_INLINE float lanes_copy_sign_scalar(float a, float sign) { return copysignf(a, sign); }
ALWAYS_INLINE uint32_t lanes_less_scalar(float a, float b) { return a < b; }
ALWAYS_INLINE uint32_t lanes_at_most_scalar(float a, float b) { return a <= b; }
ALWAYS_INLINE uint32_t lanes_equal_scalar(float a, float b) { return a == b; }

ALWAYS_INLINE float lanes_select_scalar(uint32_t mask, float yes, float no) {
    return mask ? yes : no;
}

ALWAYS_INLINE uint32_t mask_and_scalar(uint32_t a, uint32_t b) { return a & b; }
ALWAYS_INLINE uint32_t mask_or_scalar(uint32_t a, uint32_t b) { return a | b; }

/* `a` and not `b`. */
ALWAYS_INLINE uint32_t mask_and_not_scalar(uint32_t a, uint32_t b) { return a & ~b; }

/* Bit i is the truth of lane i. */
ALWAYS_INLINE uint32_t mask_bits_scalar(uint32_t mask) { return mask; }

#endif
