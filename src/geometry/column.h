/* A column of terrain against a box, a ball, a capsule along an axis, or a cylinder that stands.
 *
 * The gap is the greatest separation along any direction. So the kernel lists every direction that
 * can be the best, and tries them all: a needless one does no harm. */
#ifndef SHOVE_COLUMN_H
#define SHOVE_COLUMN_H

#include "geometry/clip.h"

enum { COLUMN_WAYS = 8, COLUMN_FACES = COLUMN_WAYS + 4 };
enum { COLUMN_LONG_SIDE = 2, COLUMN_MAX_STEPS = 24 };

/* Seen along an edge, a disc is taken to be at least this thick for its width. */
#define COLUMN_THINNEST 0x1p-20f

/* Directions that do not point down, and how far the cores start apart along each. */
typedef struct Ways {
    float x[2 * COLUMN_WAYS], y[2 * COLUMN_WAYS], z[2 * COLUMN_WAYS], height[2 * COLUMN_WAYS];
} Ways;

/* The pair's frame is mirrored by `signs`, so that z is up and the top's right angle has the least
 * x and y. Only the underside of a's core matters: a rectangle about the origin. */
typedef struct Column {
    Vec signs;
    Vec corner, x, y; /* the right angle, and the edges from it */
    Vec extent;       /* of the top, along x and y */
    Vec half;         /* of the rectangle */
    Vec normal;       /* of the top */
    Vec lowest;       /* a's point that is nearest to the top's plane, from the corner */
    float height;     /* of that point */
    float disc, size;
    Ways faces; /* once they are listed */
} Column;

/* Back from the frame, with no negative zero. */
ALWAYS_INLINE Vec3 column_normal(const Column *column, Vec3 normal, uint32_t axis) {
    return frame_normal(vec_mul(vec_of_parts(normal), column->signs), axis);
}

ALWAYS_INLINE Facets ways_faces(const Ways *ways, uint32_t count) {
    return (Facets){ways->x, ways->y, ways->z, ways->height, count};
}

ALWAYS_INLINE void ways_set(Ways *ways, uint32_t i, Vec3 way) {
    ways->x[i] = way.x;
    ways->y[i] = way.y;
    ways->z[i] = way.z;
}

ALWAYS_INLINE Vec3 ways_get(const Ways *ways, uint32_t i) {
    return (Vec3){ways->x[i], ways->y[i], ways->z[i]};
}

/* Finds the top, and turns and mirrors the move. False unless the top is half a rectangle, and the
 * column is thicker than `thin`. */
ALWAYS_INLINE bool column_place(PairFrame *pair, uint32_t axis, float thin, Column *column) {
    const Vec3 *points = hull_points(pair->b);
    const Vec middle = vec_load_padded(points + 1), level = {1, 1, 0};
    const Vec first = frame_vector(vec_sub(vec_load_padded(points), middle), axis);
    const Vec last = frame_vector(vec_sub(vec_load_padded(points + 2), middle), axis);
    const Vec up = frame_vector(vec_sub(middle, vec_load_padded(points + 4)), axis);
    const Vec span = vec_add(vec_mul(vec_add(first, last), level), up);
    const Vec skew = vec_mul(vec_abs(vec_mul(first, last)), level);
    const Vec least = vec_splat(maxf(thin, 1 / KERNEL_LARGEST));
    column->signs = vec_signs(span);
    column->extent = vec_abs(span);
    column->x = first;
    column->y = last;

    const Extent core = frame_core(pair->a);
    const Vec half = frame_vector(vec_scale(vec_sub(core.max, core.min), 0.5f), axis);
    const Vec corner =
        vec_sub(frame_vector(vec_sub(vec_sub(middle, pair->offset), core.min), axis), half);
    column->half = vec_mul(half, level);
    column->corner = vec_add(vec_mul(corner, column->signs), vec_sub(half, column->half));
    column->disc = pair->disc;
    column->size = vec_largest(vec_add(vec_add(vec_abs(corner), half),
                                       vec_max(vec_abs(first), vec_abs(last)))) +
                   pair->disc;
    pair->move = vec_mul(frame_vector(pair->move, axis), column->signs);

    Vec across = vec_cross(first, last);
    const float length = maxf(vec_length(across), KERNEL_TINY);
    across =
        vec_mul(across, vec_mul(column->signs, vec_splat(copysignf(1, vec_z(across) * vec_z(up)))));
    Vec downhill = vec_mul(column->half, vec_signs(across));
    if (pair->disc > 0) {
        const Vec slope = vec_mul(across, level);
        downhill = vec_scale(slope, pair->disc / maxf(vec_length(slope), KERNEL_TINY));
    }
    column->lowest = vec_negate(vec_add(column->corner, downhill));
    column->normal = vec_div(across, vec_splat(length));
    column->height = vec_dot(across, column->lowest) / length;
    return !axes_bits(vec_less(VEC_ZERO, vec_max(skew, vec_sub(least, column->extent))));
}

/* Finds the edges and the sides. False unless the base is level, and the whole path is nearer to a
 * way out over the top than to one through the base. */
ALWAYS_INLINE bool column_place_sides(PairFrame *pair, uint32_t axis, Column *column) {
    const Vec first = vec_mul(column->x, column->signs), last = vec_mul(column->y, column->signs);
    const Axes swaps = vec_same(vec_splat(vec_y(column->x)), VEC_ZERO);
    column->x = vec_select(swaps, first, last);
    column->y = vec_select(swaps, last, first);
    const float *base = (const float *)(hull_points(pair->b) + 3) + axis;
    const float over = vec3_get(vec3_of(vec_sub(pair->above, pair->below)), axis);
    pair->below = vec_sub(column->corner, column->half);
    pair->above = vec_sub(vec_negate(vec_add(column->corner, column->extent)), column->half);
    return base[0] == base[3] && base[0] == base[6] &&
           over * vec_z(column->signs) + 2 * minf(vec_z(pair->move), 0) >= 0;
}

/* The usual axis is spelt out, so that it folds. */
#define COLUMN_PLACE(pair, axis, thin, column)                                                     \
    ((axis) == 1 ? column_place(pair, 1, thin, column) : column_place(pair, axis, thin, column))

/* How far a's lowest point is within the top's edge along x, that along y, and the long one, less
 * its depth. An edge for which that is not negative is no nearer than the top. */
ALWAYS_INLINE Vec column_leeway(const Column *column, Vec moved, float height) {
    const Vec under =
        vec_along(vec_add(column->lowest, moved), column->normal, -positive_part(height));
    const float wide = vec_x(column->extent), deep = vec_y(column->extent);
    const float share = 1 / (wide + deep);
    const Vec within = {vec_y(under), vec_x(under),
                        deep * share * (wide - vec_x(under)) - wide * share * vec_y(under)};
    return vec_sub(within, vec_splat(positive_part(-height)));
}

/* Whether the path goes into the top well within its edges. It starts `height` above it, with the
 * ball, and the move takes that down by `fall`. */
ALWAYS_INLINE bool column_hits_top(const Column *column, const PairFrame *pair, float height,
                                   float fall, float tolerance, Impact *impact) {
    if (height < -tolerance) return false;
    *impact = (Impact){positive_part(height) / fall, vec3_of(column->normal), FEATURE_FACE};
    const Vec leeway = column_leeway(column, vec_scale(pair->move, impact->fraction), pair->ball);
    const float clear = (pair->ball > 0 ? 2 : CLIP_CLEAR) + 2 * vec_size(pair->move) / fall;
    return axes_all(vec_less(vec_splat(clear * tolerance), leeway));
}

/* From an edge of the top to the rim of a disc about `point`. `side` is level, and it and `up` are
 * across the edge. Seen along the edge the rim is an ellipse, and the best direction leans from
 * `up` by the first root of a convex function, which Newton's method cannot pass. */
ALWAYS_INLINE Vec3 column_way_to_rim(Vec3 side, Vec3 up, Vec3 point, float disc) {
    up = vec3_unit(up);
    const float aside = vec3_dot(side, point), out = fabsf(aside), over = vec3_dot(up, point);
    const float least = 0x1p-20f, tilt = maxf(up.x * up.x + up.y * up.y, least * least);
    const float reach = disc * up.z * up.z;
    if (out >= reach && over <= least) return side;
    const float lowest = over > least ? positive_part(out - reach) / over
                                      : out * sqrtf(tilt / ((reach - out) * (reach + out)));
    /* This is the root if they touch. From past it, one step goes back before it. */
    float lean = over > least ? maxf(out * tilt / over, lowest) : lowest;
    for (uint32_t i = 0; i < COLUMN_MAX_STEPS; i++) {
        const float square = lean * lean + tilt, share = reach / sqrtf(square);
        const float slope = over + share * tilt / square;
        if (slope <= least) break;
        const float step = (out - lean * (over + share)) / slope;
        lean = maxf(lean + step, lowest);
        if (fabsf(step) <= 0x1p-7f * lean) break;
    }
    return vec3_along(up, side, copysignf(lean, aside));
}

/* Replaces the ways from the edges to a cylinder's middle by those to its rim. */
ALWAYS_INLINE void column_aim_at_rim(const Column *column, Vec moved, Vec3 leeway, Ways *ways) {
    const Vec3 x = vec3_of(column->x), y = vec3_of(column->y);
    const Vec3 from = vec3_of(vec_sub(moved, column->corner));
    const float drop = y.z - x.z, disc = column->disc;
    if (leeway.x < 0)
        ways_set(ways, 3, column_way_to_rim((Vec3){0, 1, 0}, (Vec3){-x.z, 0, x.x}, from, disc));
    if (leeway.y < 0)
        ways_set(ways, 4, column_way_to_rim((Vec3){1, 0, 0}, (Vec3){0, -y.z, y.y}, from, disc));
    if (leeway.z < 0)
        ways_set(ways, 5,
                 column_way_to_rim(ways_get(&column->faces, COLUMN_LONG_SIDE),
                                   (Vec3){drop * x.x, -drop * y.y, x.x * x.x + y.y * y.y},
                                   vec3_sub(from, x), disc));
}

#endif
