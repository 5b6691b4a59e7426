/* Four lanes on any 64-bit Arm processor. Its own min and max treat zeros and NaN differently
 * from SSE, so they are made of a compare and a select. */
#ifndef SHOVE_LANES_NEON_H
#define SHOVE_LANES_NEON_H

#include "base/vec.h"

#include <arm_neon.h>

#define LANES_IN_neon 4u
#define LANES_TARGET_neon

typedef float32x4_t Floats_neon;
typedef uint32x4_t Uints_neon;
typedef uint32x4_t Bools_neon;

ALWAYS_INLINE float32x4_t lanes_load_neon(const float *from) { return vld1q_f32(from); }
ALWAYS_INLINE void lanes_store_neon(float *to, float32x4_t a) { vst1q_f32(to, a); }
ALWAYS_INLINE float32x4_t lanes_splat_neon(float a) { return vdupq_n_f32(a); }
ALWAYS_INLINE float32x4_t lanes_add_neon(float32x4_t a, float32x4_t b) { return vaddq_f32(a, b); }
ALWAYS_INLINE float32x4_t lanes_sub_neon(float32x4_t a, float32x4_t b) { return vsubq_f32(a, b); }
ALWAYS_INLINE float32x4_t lanes_mul_neon(float32x4_t a, float32x4_t b) { return vmulq_f32(a, b); }
ALWAYS_INLINE float32x4_t lanes_div_neon(float32x4_t a, float32x4_t b) { return vdivq_f32(a, b); }
ALWAYS_INLINE float32x4_t lanes_sqrt_neon(float32x4_t a) { return vsqrtq_f32(a); }

ALWAYS_INLINE float32x4_t lanes_min_neon(float32x4_t a, float32x4_t b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

ALWAYS_INLINE float32x4_t lanes_max_neon(float32x4_t a, float32x4_t b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

ALWAYS_INLINE float32x4_t lanes_abs_neon(float32x4_t a) { return vabsq_f32(a); }
ALWAYS_INLINE float32x4_t lanes_negate_neon(float32x4_t a) { return vsubq_f32(vdupq_n_f32(0), a); }

ALWAYS_INLINE float32x4_t lanes_times_sign_neon(float32x4_t a, float32x4_t sign) {
    const uint32x4_t bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000u));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), bit));
}

ALWAYS_INLINE float32x4_t lanes_copy_sign_neon(float32x4_t a, float32x4_t sign) {
    return lanes_times_sign_neon(lanes_abs_neon(a), sign);
}

ALWAYS_INLINE uint32x4_t lanes_less_neon(float32x4_t a, float32x4_t b) { return vcltq_f32(a, b); }

ALWAYS_INLINE uint32x4_t lanes_at_most_neon(float32x4_t a, float32x4_t b) {
    return vcleq_f32(a, b);
}

ALWAYS_INLINE uint32x4_t lanes_equal_neon(float32x4_t a, float32x4_t b) { return vceqq_f32(a, b); }

ALWAYS_INLINE float32x4_t lanes_select_neon(uint32x4_t mask, float32x4_t yes, float32x4_t no) {
    return vbslq_f32(mask, yes, no);
}

ALWAYS_INLINE uint32x4_t mask_and_neon(uint32x4_t a, uint32x4_t b) { return vandq_u32(a, b); }
ALWAYS_INLINE uint32x4_t mask_or_neon(uint32x4_t a, uint32x4_t b) { return vorrq_u32(a, b); }
ALWAYS_INLINE uint32x4_t mask_and_not_neon(uint32x4_t a, uint32x4_t b) { return vbicq_u32(a, b); }

ALWAYS_INLINE uint32_t mask_bits_neon(uint32x4_t mask) {
    const uint32x4_t weights = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, weights));
}

#endif
