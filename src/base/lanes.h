/* The lane layer: a kernel is written once, over as many floats as a register holds, and compiled
 * for each vector path. Every operation gives the same bits on every path, NaN payloads aside.
 *
 * The kernel goes in a header of its own, with no include guard and no includes. LANES_NAME gives
 * each of its file-scope names a suffix for the path:
 *
 *     LANES_FUNCTION void LANES_NAME(halve)(float *values, uint32_t count) {
 *         for (uint32_t i = 0; i < count; i += LANE_COUNT)
 *             lanes_store(values + i, lanes_mul(lanes_load(values + i), lanes_splat(0.5f)));
 *     }
 *
 * One source file compiles it for every path, and picks one when it runs:
 *
 *     #include "base/lanes.h"
 *     #define LANES_TEMPLATE "world/halve_kernel.h"
 *     #include "base/lanes_each.h"
 *     ...
 *     LANES_PICK(path, halve)(values, count);
 *
 * A kernel's helpers are LANES_INLINE. Addresses need no alignment; pad arrays by MAX_LANES. */
#ifndef SHOVE_LANES_H
#define SHOVE_LANES_H

#include "base/lanes_pack.h"

enum { MAX_LANES = 8 };

/* Rounds a count up to whole groups of MAX_LANES. */
ALWAYS_INLINE uint32_t lanes_padded(uint32_t count) {
    return (count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

/* The path that SHOVE_SIMD_BEST stands for on this processor; any other path is returned as it is.
 * It asks the processor, which is slow: keep the answer. */
INTERNAL shove_simd simd_resolve(shove_simd path);

/* ---- The paths of this build: scalar, perhaps one of four lanes, and perhaps one of eight ---- */

#include "base/lanes_scalar.h"

#if defined(__TINYC__)
/* It has no intrinsics. */
#elif defined(__wasm_simd128__) /* before SSE2, which Emscripten can imitate */
#define LANES_FOUR wasm
#define LANES_FOUR_PATH SHOVE_SIMD_WASM
#include "base/lanes_wasm.h"
#elif defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define LANES_FOUR sse2
#define LANES_FOUR_PATH SHOVE_SIMD_SSE2
#include "base/lanes_sse2.h"
/* gcc for Windows spills AVX registers to a stack that it fails to align (gcc bug 54412), and
 * clang-cl hides the intrinsics of a target that the whole file is not compiled for. */
#if !defined(_WIN32) || (defined(_MSC_VER) != defined(__clang__))
#define LANES_EIGHT avx2
#include "base/lanes_avx2.h"
#endif
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define LANES_FOUR neon
#define LANES_FOUR_PATH SHOVE_SIMD_NEON
#include "base/lanes_neon.h"
#endif

/* The widest path that every processor of this kind has, and a kernel function for it. */
#ifdef LANES_FOUR
#define SIMD_ALWAYS LANES_FOUR_PATH
#define LANES_ALWAYS(name) LANES_JOIN(name, LANES_FOUR)
#else
#define SIMD_ALWAYS SHOVE_SIMD_SCALAR
#define LANES_ALWAYS(name) name##_scalar
#endif

#define LANES_PASTE(name, path) name##_##path
#define LANES_JOIN(name, path) LANES_PASTE(name, path)

/* The kernel function `name` for a path that is available and resolved. */
#if defined(LANES_EIGHT)
#define LANES_PICK(path, name)                                                                     \
    ((path) == SHOVE_SIMD_AVX2 ? name##_avx2                                                       \
                               : ((path) == SHOVE_SIMD_SSE2 ? name##_sse2 : name##_scalar))
#elif defined(LANES_FOUR)
#define LANES_PICK(path, name)                                                                     \
    ((path) == LANES_FOUR_PATH ? LANES_JOIN(name, LANES_FOUR) : name##_scalar)
#else
#define LANES_PICK(path, name) ((void)(path), name##_scalar)
#endif

/* ---- What a kernel sees. lanes_scalar.h says what each operation means. ---------------------- */

#define LANES_NAME(name) LANES_JOIN(name, LANES_PATH)
#define LANES_FUNCTION static LANES_NAME(LANES_TARGET)
#define LANES_INLINE ALWAYS_INLINE LANES_NAME(LANES_TARGET)
#define LANE_COUNT LANES_NAME(LANES_IN)
#define LANE_BITS ((1u << LANE_COUNT) - 1) /* mask_bits() of a mask that is true in every lane */

/* LANES_UNROLL goes before a loop with a short body; it lets an array of Lanes live in registers.
 * LANES_OUTLINED is a LANES_FUNCTION that is kept out of its callers, to leave their loops tight.
 */
#if defined(__GNUC__) && !defined(__TINYC__)
#define LANES_UNROLL _Pragma("GCC unroll 8")
#define LANES_OUTLINED LANES_FUNCTION __attribute__((noinline))
#else
#define LANES_UNROLL
#define LANES_OUTLINED LANES_FUNCTION
#endif

#define Lanes LANES_NAME(Floats) /* a float in each lane */
#define Words LANES_NAME(Uints)  /* a uint32_t in each lane */
#define Mask LANES_NAME(Bools)   /* a truth in each lane */

#define lanes_load(...) LANES_NAME(lanes_load)(__VA_ARGS__)
#define lanes_load_triples(...) LANES_NAME(lanes_load_triples)(__VA_ARGS__)
#define lanes_fetch_quads(...) LANES_NAME(lanes_fetch_quads)(__VA_ARGS__)
#define lanes_split_quads(...) LANES_NAME(lanes_split_quads)(__VA_ARGS__)
#define lanes_store_quads(...) LANES_NAME(lanes_store_quads)(__VA_ARGS__)
#define lanes_add_to_triples(...) LANES_NAME(lanes_add_to_triples)(__VA_ARGS__)
#define lanes_load_vectors(...) LANES_NAME(lanes_load_vectors)(__VA_ARGS__)
#define lanes_store(...) LANES_NAME(lanes_store)(__VA_ARGS__)
#define lanes_pack(...) LANES_NAME(lanes_pack)(__VA_ARGS__)
#define lanes_splat(...) LANES_NAME(lanes_splat)(__VA_ARGS__)
#define lanes_add(...) LANES_NAME(lanes_add)(__VA_ARGS__)
#define lanes_sub(...) LANES_NAME(lanes_sub)(__VA_ARGS__)
#define lanes_mul(...) LANES_NAME(lanes_mul)(__VA_ARGS__)
#define lanes_div(...) LANES_NAME(lanes_div)(__VA_ARGS__)
#define lanes_sqrt(...) LANES_NAME(lanes_sqrt)(__VA_ARGS__)
#define lanes_min(...) LANES_NAME(lanes_min)(__VA_ARGS__)
#define lanes_max(...) LANES_NAME(lanes_max)(__VA_ARGS__)
#define lanes_least(...) LANES_NAME(lanes_least)(__VA_ARGS__)
#define lanes_abs(...) LANES_NAME(lanes_abs)(__VA_ARGS__)
#define lanes_negate(...) LANES_NAME(lanes_negate)(__VA_ARGS__)
#define lanes_times_sign(...) LANES_NAME(lanes_times_sign)(__VA_ARGS__)
#define lanes_less(...) LANES_NAME(lanes_less)(__VA_ARGS__)
#define lanes_at_most(...) LANES_NAME(lanes_at_most)(__VA_ARGS__)
#define lanes_equal(...) LANES_NAME(lanes_equal)(__VA_ARGS__)
#define lanes_select(...) LANES_NAME(lanes_select)(__VA_ARGS__)

#define mask_and(...) LANES_NAME(mask_and)(__VA_ARGS__)
#define mask_or(...) LANES_NAME(mask_or)(__VA_ARGS__)
#define mask_and_not(...) LANES_NAME(mask_and_not)(__VA_ARGS__)
#define mask_bits(...) LANES_NAME(mask_bits)(__VA_ARGS__)
#define mask_first(...) LANES_NAME(mask_first)(__VA_ARGS__)
#define mask_load(...) LANES_NAME(mask_load)(__VA_ARGS__)
#define mask_store(...) LANES_NAME(mask_store)(__VA_ARGS__)
#define bits_count(...) LANES_NAME(bits_count)(__VA_ARGS__)

#define words_load(...) LANES_NAME(words_load)(__VA_ARGS__)
#define words_load_pairs(...) LANES_NAME(words_load_pairs)(__VA_ARGS__)
#define words_gather(...) LANES_NAME(words_gather)(__VA_ARGS__)
#define words_store_pairs(...) LANES_NAME(words_store_pairs)(__VA_ARGS__)
#define words_store(...) LANES_NAME(words_store)(__VA_ARGS__)
#define words_pack(...) LANES_NAME(words_pack)(__VA_ARGS__)
#define words_splat(...) LANES_NAME(words_splat)(__VA_ARGS__)
#define words_count_from(...) LANES_NAME(words_count_from)(__VA_ARGS__)
#define words_truncate(...) LANES_NAME(words_truncate)(__VA_ARGS__)
#define words_add(...) LANES_NAME(words_add)(__VA_ARGS__)
#define words_mul(...) LANES_NAME(words_mul)(__VA_ARGS__)
#define words_and(...) LANES_NAME(words_and)(__VA_ARGS__)
#define words_or(...) LANES_NAME(words_or)(__VA_ARGS__)
#define words_shift_left(...) LANES_NAME(words_shift_left)(__VA_ARGS__)
#define words_shift_right(...) LANES_NAME(words_shift_right)(__VA_ARGS__)
#define words_equal(...) LANES_NAME(words_equal)(__VA_ARGS__)
#define words_select(...) LANES_NAME(words_select)(__VA_ARGS__)
#define words_where(...) LANES_NAME(words_where)(__VA_ARGS__)
#define words_sub(...) LANES_NAME(words_sub)(__VA_ARGS__)
#define words_and_not(...) LANES_NAME(words_and_not)(__VA_ARGS__)
#define words_gather_quads(...) LANES_NAME(words_gather_quads)(__VA_ARGS__)

#define lanes_greater(a, b) lanes_less(b, a)
#define lanes_at_least(a, b) lanes_at_most(b, a)
#define lanes_clamp(a, low, high) lanes_min(lanes_max(a, low), high)
#define mask_not(a) mask_and_not(mask_first(LANE_COUNT), a)
#define words_are(a, value) words_equal(a, words_splat(value))
#define words_miss(a, b) words_are(words_and(a, b), 0) /* they have no bit in common */
#define words_meet(a, b) mask_not(words_miss(a, b))
#define words_if(mask, value) words_where(mask, words_splat(value))

#define lanes_gather_quads LANES_NAME(lanes_gather_quads)
#define lanes_largest_size LANES_NAME(lanes_largest_size)
#define lanes_greatest LANES_NAME(lanes_greatest)
#define list_add LANES_NAME(list_add)
#define LANES_TEMPLATE "base/lanes_derived.h"
#include "base/lanes_each.h"

#endif
