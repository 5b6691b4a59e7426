/* Eight lanes. Only the functions marked here use AVX2, so a plain build runs anywhere. */
#ifndef SHOVE_LANES_AVX2_H
#define SHOVE_LANES_AVX2_H

#include "base/vec.h"

#include <immintrin.h>

#define LANES_IN_avx2 8u
#if defined(__GNUC__)
#define LANES_TARGET_avx2 __attribute__((target("avx2,bmi,popcnt")))
#else
#define LANES_TARGET_avx2
#endif
#define AVX2_INLINE ALWAYS_INLINE LANES_TARGET_avx2

typedef __m256 Floats_avx2;
typedef __m256i Uints_avx2;
typedef __m256 Bools_avx2;

AVX2_INLINE __m256 lanes_load_avx2(const float *from) { return _mm256_loadu_ps(from); }
AVX2_INLINE void lanes_store_avx2(float *to, __m256 a) { _mm256_storeu_ps(to, a); }
AVX2_INLINE __m256 lanes_splat_avx2(float a) { return _mm256_set1_ps(a); }
AVX2_INLINE __m256 lanes_add_avx2(__m256 a, __m256 b) { return _mm256_add_ps(a, b); }
AVX2_INLINE __m256 lanes_sub_avx2(__m256 a, __m256 b) { return _mm256_sub_ps(a, b); }
AVX2_INLINE __m256 lanes_mul_avx2(__m256 a, __m256 b) { return _mm256_mul_ps(a, b); }
AVX2_INLINE __m256 lanes_div_avx2(__m256 a, __m256 b) { return _mm256_div_ps(a, b); }
AVX2_INLINE __m256 lanes_sqrt_avx2(__m256 a) { return _mm256_sqrt_ps(a); }
AVX2_INLINE __m256 lanes_min_avx2(__m256 a, __m256 b) { return _mm256_min_ps(a, b); }
AVX2_INLINE __m256 lanes_max_avx2(__m256 a, __m256 b) { return _mm256_max_ps(a, b); }
AVX2_INLINE __m256 lanes_abs_avx2(__m256 a) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a); }
AVX2_INLINE __m256 lanes_negate_avx2(__m256 a) { return _mm256_sub_ps(_mm256_setzero_ps(), a); }

AVX2_INLINE __m256 lanes_times_sign_avx2(__m256 a, __m256 sign) {
    return _mm256_xor_ps(a, _mm256_and_ps(_mm256_set1_ps(-0.0f), sign));
}

AVX2_INLINE __m256 lanes_copy_sign_avx2(__m256 a, __m256 sign) {
    return lanes_times_sign_avx2(lanes_abs_avx2(a), sign);
}

AVX2_INLINE __m256 lanes_less_avx2(__m256 a, __m256 b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }

AVX2_INLINE __m256 lanes_at_most_avx2(__m256 a, __m256 b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

AVX2_INLINE __m256 lanes_equal_avx2(__m256 a, __m256 b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }

AVX2_INLINE __m256 lanes_select_avx2(__m256 mask, __m256 yes, __m256 no) {
    return _mm256_blendv_ps(no, yes, mask);
}

AVX2_INLINE __m256 mask_and_avx2(__m256 a, __m256 b) { return _mm256_and_ps(a, b); }
AVX2_INLINE __m256 mask_or_avx2(__m256 a, __m256 b) { return _mm256_or_ps(a, b); }
AVX2_INLINE __m256 mask_and_not_avx2(__m256 a, __m256 b) { return _mm256_andnot_ps(b, a); }
AVX2_INLINE uint32_t mask_bits_avx2(__m256 mask) { return (uint32_t)_mm256_movemask_ps(mask); }

#endif
