/* Four lanes on any x86-64 processor. */
#ifndef SHOVE_LANES_SSE2_H
#define SHOVE_LANES_SSE2_H

#include "base/vec.h"

#include <emmintrin.h>

#define LANES_IN_sse2 4u
#define LANES_TARGET_sse2

typedef __m128 Floats_sse2;
typedef __m128i Uints_sse2;
typedef __m128 Bools_sse2;

ALWAYS_INLINE __m128 lanes_load_sse2(const float *from) { return _mm_loadu_ps(from); }
ALWAYS_INLINE void lanes_store_sse2(float *to, __m128 a) { _mm_storeu_ps(to, a); }
ALWAYS_INLINE __m128 lanes_splat_sse2(float a) { return _mm_set1_ps(a); }
ALWAYS_INLINE __m128 lanes_add_sse2(__m128 a, __m128 b) { return _mm_add_ps(a, b); }
ALWAYS_INLINE __m128 lanes_sub_sse2(__m128 a, __m128 b) { return _mm_sub_ps(a, b); }
ALWAYS_INLINE __m128 lanes_mul_sse2(__m128 a, __m128 b) { return _mm_mul_ps(a, b); }
ALWAYS_INLINE __m128 lanes_div_sse2(__m128 a, __m128 b) { return _mm_div_ps(a, b); }
ALWAYS_INLINE __m128 lanes_sqrt_sse2(__m128 a) { return _mm_sqrt_ps(a); }
ALWAYS_INLINE __m128 lanes_min_sse2(__m128 a, __m128 b) { return _mm_min_ps(a, b); }
ALWAYS_INLINE __m128 lanes_max_sse2(__m128 a, __m128 b) { return _mm_max_ps(a, b); }
ALWAYS_INLINE __m128 lanes_abs_sse2(__m128 a) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), a); }
ALWAYS_INLINE __m128 lanes_negate_sse2(__m128 a) { return _mm_sub_ps(_mm_setzero_ps(), a); }

ALWAYS_INLINE __m128 lanes_times_sign_sse2(__m128 a, __m128 sign) {
    return _mm_xor_ps(a, _mm_and_ps(_mm_set1_ps(-0.0f), sign));
}

ALWAYS_INLINE __m128 lanes_copy_sign_sse2(__m128 a, __m128 sign) {
    return lanes_times_sign_sse2(lanes_abs_sse2(a), sign);
}

ALWAYS_INLINE __m128 lanes_less_sse2(__m128 a, __m128 b) { return _mm_cmplt_ps(a, b); }
ALWAYS_INLINE __m128 lanes_at_most_sse2(__m128 a, __m128 b) { return _mm_cmple_ps(a, b); }
ALWAYS_INLINE __m128 lanes_equal_sse2(__m128 a, __m128 b) { return _mm_cmpeq_ps(a, b); }

ALWAYS_INLINE __m128 lanes_select_sse2(__m128 mask, __m128 yes, __m128 no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

ALWAYS_INLINE __m128 mask_and_sse2(__m128 a, __m128 b) { return _mm_and_ps(a, b); }
ALWAYS_INLINE __m128 mask_or_sse2(__m128 a, __m128 b) { return _mm_or_ps(a, b); }
ALWAYS_INLINE __m128 mask_and_not_sse2(__m128 a, __m128 b) { return _mm_andnot_ps(b, a); }
ALWAYS_INLINE uint32_t mask_bits_sse2(__m128 mask) { return (uint32_t)_mm_movemask_ps(mask); }

#endif
