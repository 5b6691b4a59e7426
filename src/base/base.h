/* The first include of every source file of the core: it fixes how arithmetic is compiled, so that
 * the same calls give the same bits everywhere. */
#ifndef SHOVE_BASE_H
#define SHOVE_BASE_H

/* A fused multiply-add rounds once where other processors round twice. gcc's vectorizers fuse even
 * with contraction off, so they go too; the kernels are vectorized by hand. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && !defined(__TINYC__)
#pragma GCC optimize("fp-contract=off", "no-tree-loop-vectorize", "no-tree-slp-vectorize")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include <shove/shove.h>

#include <float.h>
#include <math.h>
#include <string.h>

/* Marks what one file shares with another. The library is compiled as one unit, where
 * this is `static`: it exports nothing but its API, and the compiler sees through every call. */
#ifndef INTERNAL
#define INTERNAL extern
#endif

/* With no optimizer to fold the copies, or a sanitizer to check each, forced inlining only makes a
 * compile several times as long. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__TINYC__) && !defined(SHOVE_DEBUG)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

#if defined(__GNUC__) && !defined(__TINYC__)
#define OUTLINED __attribute__((noinline)) /* to leave its caller lean */
#define RARELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
#define PRINTF_LIKE(text, first) __attribute__((format(__printf__, text, first)))
#else
#define OUTLINED
#define RARELY(condition) (!!(condition))
#define PREFETCH(address) (void)(address)
#define PRINTF_LIKE(text, first)
#endif

/* For an address that may lie outside the object. */
#define PREFETCH_PAST(address, bytes)                                                              \
    PREFETCH((const void *)((uintptr_t)(address) + (uintptr_t)(bytes)))

/* Goes between reading a number and putting it in a lane. For WebAssembly, clang 14 makes one
 * instruction of the two, and may then move that past a store to the same address. */
#ifdef __wasm_simd128__
#define KEEP_READ(number)                                                                          \
    do {                                                                                           \
        if (!__builtin_constant_p(number)) __asm__("" : "+r"(number));                             \
    } while (0)
#else
#define KEEP_READ(number) (void)0
#endif

/* The place of the lowest bit that is set. There must be one. */
ALWAYS_INLINE uint32_t bits_lowest_of_64(uint64_t bits) {
#if defined(__GNUC__) && !defined(__TINYC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t lowest = 0;
    while (!(bits >> lowest & 1)) lowest++;
    return lowest;
#endif
}

/* An invariant. Only a build with SHOVE_DEBUG checks it: any other never aborts. */
#ifdef SHOVE_DEBUG
#include <assert.h>
#define INVARIANT(holds) assert(holds)
#else
#define INVARIANT(holds) ((void)sizeof(holds))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* No index, slot or row. */
#define NONE UINT32_MAX

/* Passes a failure up to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const shove_status tried = (call);                                                         \
        if (tried != SHOVE_OK) return tried;                                                       \
    } while (0)

#endif
