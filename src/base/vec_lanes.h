/* A vector in one register, with x, y and z in its lanes. The step works on these, and what lasts
 * is stored as Vec3. Each operation gives the same bits with and without vector registers.
 *
 * The fourth lane holds anything and is never read. A Vec needs no alignment. */
#ifndef SHOVE_VEC_LANES_H
#define SHOVE_VEC_LANES_H

#include "base/lanes.h"
#include "base/vec.h"

#if defined(LANES_FOUR) && defined(__GNUC__)

#define FOUR(name) LANES_JOIN(name, LANES_FOUR)

typedef float Vec __attribute__((vector_size(16), aligned(4)));
typedef FOUR(Bools) Axes; /* a truth for each axis */

typedef int32_t VecBits __attribute__((vector_size(16)));

/* SSE2 can shuffle integers without first copying them. */
#if defined(__SSE2__) && !defined(__wasm_simd128__)
#define VEC_LANE(a, lane)                                                                          \
    (__builtin_constant_p((a)[lane]) ? (a)[lane] : ((Vec)_mm_shuffle_epi32((__m128i)(a), lane))[0])
#else
#define VEC_LANE(a, lane) (a)[lane]
#endif

ALWAYS_INLINE float vec_x(Vec a) { return a[0]; }
ALWAYS_INLINE float vec_y(Vec a) { return VEC_LANE(a, 1); }
ALWAYS_INLINE float vec_z(Vec a) { return VEC_LANE(a, 2); }

/* gcc builds a constant whose lanes are all alike afresh at each use, and loads any other. */
ALWAYS_INLINE Vec vec_splat(float s) {
    if (__builtin_constant_p(s) && s != 0) return (Vec){s, s, s, 2 * s};
    return FOUR(lanes_splat)(s);
}

ALWAYS_INLINE Vec vec_add(Vec a, Vec b) { return a + b; }
ALWAYS_INLINE Vec vec_sub(Vec a, Vec b) { return a - b; }
ALWAYS_INLINE Vec vec_mul(Vec a, Vec b) { return a * b; }
ALWAYS_INLINE Vec vec_min(Vec a, Vec b) { return FOUR(lanes_min)(a, b); }
ALWAYS_INLINE Vec vec_max(Vec a, Vec b) { return FOUR(lanes_max)(a, b); }
ALWAYS_INLINE Vec vec_abs(Vec a) {
    return (Vec)((VecBits)a & (VecBits){INT32_MAX, INT32_MAX, INT32_MAX, 0});
}
ALWAYS_INLINE Axes vec_less(Vec a, Vec b) { return FOUR(lanes_less)(a, b); }
ALWAYS_INLINE Axes vec_at_most(Vec a, Vec b) { return FOUR(lanes_at_most)(a, b); }
ALWAYS_INLINE Axes vec_same(Vec a, Vec b) { return FOUR(lanes_equal)(a, b); }
ALWAYS_INLINE Vec vec_select(Axes is, Vec yes, Vec no) { return FOUR(lanes_select)(is, yes, no); }
ALWAYS_INLINE Axes axes_both(Axes a, Axes b) { return FOUR(mask_and)(a, b); }
ALWAYS_INLINE uint32_t axes_bits(Axes a) { return FOUR(mask_bits)(a) & 7; }

/* Every lane of `b` is not zero, as vec_splat() or vec_select() can make sure. */
ALWAYS_INLINE Vec vec_div(Vec a, Vec b) { return a / b; }

/* x and y travel as one word, which compilers do not think of. */
typedef double VecHalves __attribute__((vector_size(16)));

/* y, z and x. */
ALWAYS_INLINE Vec vec_cycled(Vec a) { return (Vec){a[1], a[2], a[0], a[3]}; }

/* Turns two vectors of the plane that lie side by side. Returns the first, with any z. */
ALWAYS_INLINE Vec vec2s_turn(const void *from, float cos, float sin, void *to) {
    Vec a;
    memcpy(&a, from, sizeof a);
    a = a * vec_splat(cos) + (Vec){a[1], a[0], a[3], a[2]} * (Vec){-sin, sin, -sin, sin} +
        vec_splat(0);
    memcpy(to, &a, sizeof a);
    return a;
}

ALWAYS_INLINE Vec vec_load(const Vec3 *from) {
    double xy;
    memcpy(&xy, from, sizeof xy);
    KEEP_READ(xy);
    const VecHalves z = (VecHalves)(Vec){from->z};
    return (Vec)(VecHalves){xy, z[0]};
}

ALWAYS_INLINE void vec_store(Vec3 *to, Vec a) {
    const double xy = ((VecHalves)a)[0];
    memcpy(to, &xy, sizeof xy);
    to->z = a[2];
}

#else

typedef Vec3 Vec;
typedef uint32_t Axes;

ALWAYS_INLINE float vec_x(Vec a) { return a.x; }
ALWAYS_INLINE float vec_y(Vec a) { return a.y; }
ALWAYS_INLINE float vec_z(Vec a) { return a.z; }
ALWAYS_INLINE Vec vec_mul(Vec a, Vec b) { return (Vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
ALWAYS_INLINE Vec vec_div(Vec a, Vec b) { return (Vec){a.x / b.x, a.y / b.y, a.z / b.z}; }
#define vec_splat vec3_splat
#define vec_add vec3_add
#define vec_sub vec3_sub
#define vec_min vec3_min
#define vec_max vec3_max
#define vec_abs vec3_abs

ALWAYS_INLINE Axes axes_of(bool x, bool y, bool z) { return (Axes)(x | y << 1 | z << 2); }
ALWAYS_INLINE Axes vec_less(Vec a, Vec b) { return axes_of(a.x < b.x, a.y < b.y, a.z < b.z); }
ALWAYS_INLINE Axes vec_at_most(Vec a, Vec b) { return axes_of(a.x <= b.x, a.y <= b.y, a.z <= b.z); }
ALWAYS_INLINE Axes vec_same(Vec a, Vec b) { return axes_of(a.x == b.x, a.y == b.y, a.z == b.z); }
ALWAYS_INLINE Axes axes_both(Axes a, Axes b) { return a & b; }
ALWAYS_INLINE uint32_t axes_bits(Axes a) { return a; }

ALWAYS_INLINE Vec vec_select(Axes is, Vec yes, Vec no) {
    return (Vec){is & 1 ? yes.x : no.x, is & 2 ? yes.y : no.y, is & 4 ? yes.z : no.z};
}

ALWAYS_INLINE Vec vec_cycled(Vec a) { return (Vec){a.y, a.z, a.x}; }
ALWAYS_INLINE Vec vec_load(const Vec3 *from) { return *from; }
ALWAYS_INLINE void vec_store(Vec3 *to, Vec a) { *to = a; }

ALWAYS_INLINE Vec vec2s_turn(const void *from, float cos, float sin, void *to) {
    float a[4], turned[4];
    memcpy(a, from, sizeof a);
    for (uint32_t i = 0; i < 4; i++)
        turned[i] = a[i] * cos + a[i ^ 1] * (i % 2 ? sin : -sin) + 0.0f;
    memcpy(to, turned, sizeof turned);
    return (Vec){turned[0], turned[1], 0};
}

#endif

#define VEC_ZERO ((Vec){0, 0, 0})

ALWAYS_INLINE Vec vec_of(Vec3 a) { return vec_load(&a); }

/* vec_store() to a vector that a float follows, which is then to be written. */
ALWAYS_INLINE void vec_store_padded(Vec3 *to, Vec a) { memcpy(to, &a, sizeof a); }

/* vec_load() of a vector that some float follows. */
ALWAYS_INLINE Vec vec_load_padded(const Vec3 *from) {
    Vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

ALWAYS_INLINE Vec3 vec3_of(Vec a) {
    Vec3 stored;
    vec_store(&stored, a);
    return stored;
}

/* The rest are as for a Vec3. */

ALWAYS_INLINE bool axes_all(Axes a) { return axes_bits(a) == 7; }
ALWAYS_INLINE Vec vec_scale(Vec a, float s) { return vec_mul(a, vec_splat(s)); }
ALWAYS_INLINE Vec vec_along(Vec a, Vec b, float s) { return vec_add(a, vec_scale(b, s)); }
ALWAYS_INLINE Vec vec_negate(Vec a) { return vec_sub(VEC_ZERO, a); }
ALWAYS_INLINE bool vec_equal(Vec a, Vec b) { return axes_all(vec_same(a, b)); }
ALWAYS_INLINE bool vec_is_zero(Vec a) { return vec_equal(a, VEC_ZERO); }
ALWAYS_INLINE float vec_largest(Vec a) { return maxf(maxf(vec_x(a), vec_y(a)), vec_z(a)); }
ALWAYS_INLINE float vec_least(Vec a) { return minf(minf(vec_x(a), vec_y(a)), vec_z(a)); }
ALWAYS_INLINE float vec_size(Vec a) { return vec_largest(vec_abs(a)); }

/* Whether vec_size() is at most this. */
ALWAYS_INLINE bool vec_within(Vec a, float size) {
    return axes_all(vec_at_most(vec_abs(a), vec_splat(size)));
}

ALWAYS_INLINE float vec_middle(Vec a) {
    return maxf(minf(vec_x(a), vec_y(a)), minf(maxf(vec_x(a), vec_y(a)), vec_z(a)));
}

ALWAYS_INLINE float vec_dot(Vec a, Vec b) {
    const Vec product = vec_mul(a, b);
    return vec_x(product) + vec_y(product) + vec_z(product);
}

ALWAYS_INLINE Vec vec_cross(Vec a, Vec b) {
    return vec_cycled(vec_sub(vec_mul(a, vec_cycled(b)), vec_mul(vec_cycled(a), b)));
}

ALWAYS_INLINE float vec_length(Vec a) { return sqrtf(vec_dot(a, a)); }

ALWAYS_INLINE Vec vec_unit(Vec a) {
    const float length = vec_length(a);
    return length > 0 ? vec_div(a, vec_splat(length)) : VEC_ZERO;
}

/* Without its part along a unit direction. */
ALWAYS_INLINE Vec vec_across(Vec a, Vec unit) { return vec_along(a, unit, -vec_dot(a, unit)); }

/* Negates if `flips` is 1 and not if it is 0, with no branch and no negative zero. */
ALWAYS_INLINE Vec vec_flipped(Vec a, uint32_t flips) {
    static const Vec signs[] = {{1, 1, 1}, {-1, -1, -1}};
    return vec_add(VEC_ZERO, vec_mul(a, signs[flips]));
}

/* The unit vector of the first of these axes. There must be one. */
ALWAYS_INLINE Vec vec_first_axis(Axes axes) {
    static const Vec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return units[bits_lowest_of_64(axes_bits(axes))];
}

/* A bit for each of the six directions that it goes in by more than `least`: +x, +y, +z, then -x.
 */
ALWAYS_INLINE uint32_t vec_directions(Vec a, float least) {
    return axes_bits(vec_less(vec_splat(least), a)) | axes_bits(vec_less(a, vec_splat(-least)))
                                                          << 3;
}

/* An Aabb in registers. */
typedef struct Extent {
    Vec min, max;
} Extent;

ALWAYS_INLINE Extent extent_of(Aabb a) { return (Extent){vec_of(a.min), vec_of(a.max)}; }
ALWAYS_INLINE Aabb aabb_of(Extent a) { return (Aabb){vec3_of(a.min), vec3_of(a.max)}; }

ALWAYS_INLINE Extent extent_shift(Extent a, Vec by) {
    return (Extent){vec_add(a.min, by), vec_add(a.max, by)};
}

ALWAYS_INLINE Extent extent_grow(Extent a, float by) {
    return (Extent){vec_sub(a.min, vec_splat(by)), vec_add(a.max, vec_splat(by))};
}

ALWAYS_INLINE Extent extent_union(Extent a, Extent b) {
    return (Extent){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}

/* The positions between two. */
ALWAYS_INLINE Extent span_of(Vec a, Vec b) { return (Extent){vec_min(a, b), vec_max(a, b)}; }

/* What `extent` covers from any of these positions. */
ALWAYS_INLINE Extent extent_over(Extent extent, Extent positions) {
    return (Extent){vec_add(extent.min, positions.min), vec_add(extent.max, positions.max)};
}

/* The positions at which `extent` meets `bounds`. */
ALWAYS_INLINE Extent zone_of(Extent bounds, Extent extent) {
    return (Extent){vec_sub(bounds.min, extent.max), vec_sub(bounds.max, extent.min)};
}

/* On each axis, how far inside such a zone a position is. */
ALWAYS_INLINE Vec zone_depths(Extent zone, Vec position) {
    return vec_min(vec_sub(position, zone.min), vec_sub(zone.max, position));
}

ALWAYS_INLINE bool extent_meets(Extent a, Extent b) {
    return axes_all(vec_at_most(vec_max(a.min, b.min), vec_min(a.max, b.max)));
}

ALWAYS_INLINE bool extent_contains(Extent outer, Extent inner) {
    return axes_all(
        axes_both(vec_at_most(outer.min, inner.min), vec_at_most(inner.max, outer.max)));
}

ALWAYS_INLINE bool extent_holds(Extent a, Vec position) {
    return extent_contains(a, (Extent){position, position});
}

#endif
