/* A mesh's triangle against any piece. A ball or a capsule has a closed form, in floats and for
 * what those cannot tell, and the face settles most other pairs that floats could not. The rest
 * goes to the general obstacle. */
#ifndef SHOVE_TRIANGLE_H
#define SHOVE_TRIANGLE_H

#include "geometry/obstacle.h"
#include "geometry/pair_frame.h"
#include "geometry/ray.h"

/* A sharp piece that slides over an inner edge may sink this many tolerances before it is a hit for
 * either triangle, since near its edge each is a wedge. */
#define TRIANGLE_LIP 8

/* Whether `b` is a bare triangle that `a` meets in space, and not by its footprint. */
ALWAYS_INLINE bool triangle_takes(const Convex *a, const Convex *b) {
    return convex_is_triangle(b) && b->radius == 0 && !convex_is_endless(a);
}

/* Whether it is a point, a ball or a capsule, for which triangle_probe() has the closed form. */
ALWAYS_INLINE bool triangle_knows(const Convex *a) {
    if (a->kind != FORM_BOX) return a->kind == FORM_HULL && a->count == 2 && a->radius > 0;
    const uint32_t spans = axes_bits(vec_less(VEC_ZERO, frame_size_of(a)));
    return !(a->radius > 0 ? spans & (spans - 1) : spans);
}

INTERNAL void triangle_place(const Convex *piece, Triangle *triangle);

/* As obstacle_probe(), for such a piece. False if its core goes through the triangle. */
INTERNAL bool triangle_probe(const Triangle *triangle, const Convex *a, Wide3 offset, Probe *probe);

/* As kernel_gap_within(), for a piece that is none of those. */
INTERNAL Gap triangle_gap(const Convex *a, const Convex *b, Vec3 offset, float enough);

/* A sweep, as the triangle's plane sees it. */
typedef struct Descent {
    Wide3 normal;        /* on the side where it starts */
    double height, fall; /* `fall` is 0 for a piece that is too thin to sink into it */
} Descent;

/* What the face alone can tell of a sweep. A hit is on the face. */
INTERNAL Verdict triangle_cross(const Triangle *triangle, const Convex *a, Wide3 from, Wide3 move,
                                double tolerance, Descent *descent);

/* A triangle and a piece that triangle_knows(), in floats, from the triangle's first corner. */
typedef struct Plate {
    Vec first, last; /* the other corners */
    Vec normal;      /* on the side of the piece's middle */
    Vec from, run;   /* the end of its core that is lower along that, and the way to the other */
    float height;    /* of that end */
    float size;      /* the greatest length in it */
} Plate;

/* False for a sliver, whose edges do not tell its plane well enough. */
ALWAYS_INLINE bool plate_place(const Convex *a, const Convex *b, Vec offset, Plate *plate) {
    const Vec3 *points = hull_points(b),
               *ends = a->kind == FORM_BOX ? &a->core.min : hull_points(a);
    const Vec corner = vec_load_padded(points), start = vec_sub(offset, corner);
    const Vec first = vec_sub(vec_load_padded(points + 1), corner);
    const Vec last = vec_sub(vec_load(points + 2), corner), across = vec_cross(first, last);
    const Vec one = vec_add(start, vec_load_padded(ends)),
              other = vec_add(start, vec_load(ends + 1));
    const float heights[2] = {vec_dot(across, one), vec_dot(across, other)};
    const float area = maxf(vec_length(across), KERNEL_TINY);
    const float side = copysignf(1, heights[0] + heights[1]);
    const Axes swaps = vec_less(vec_splat(side * heights[1]), vec_splat(side * heights[0]));
    const Vec from = vec_select(swaps, other, one);
    const Vec edges = vec_max(vec_abs(first), vec_abs(last));
    *plate = (Plate){first,
                     last,
                     vec_div(across, vec_splat(side * area)),
                     from,
                     vec_sub(vec_select(swaps, one, other), from),
                     minf(side * heights[0], side * heights[1]) / area,
                     vec_largest(vec_max(edges, vec_max(vec_abs(one), vec_abs(other))))};
    return 4 * area > maxf(vec_size(first) * vec_size(last), 4 * KERNEL_TINY);
}

#endif
