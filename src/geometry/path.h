/* Bounds on the move, for finding what a ray or a cast may meet. It errs towards meeting. */
#ifndef SHOVE_PATH_H
#define SHOVE_PATH_H

#include "base/vec.h"

typedef struct Path {
    Aabb bounds; /* at the start, grown by more than any rounding here */
    Vec3 move;
    Vec3 pace; /* 1 / move, and finite */
} Path;

/* Fractions of a move. Empty if `enter` is past `leave`. */
typedef struct Stretch {
    float enter, leave;
} Stretch;

ALWAYS_INLINE float path_pace(float move) { return fabsf(move) > 1e-20f ? 1 / move : 1e20f; }

ALWAYS_INLINE Path path_make(Aabb bounds, Vec3 move) {
    const Vec3 size =
        vec3_add(vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)), vec3_abs(move));
    const Vec3 slack = vec3_along(vec3_splat(1e-10f), size, 0x1p-20f);
    return (Path){{vec3_sub(bounds.min, slack), vec3_add(bounds.max, slack)},
                  move,
                  {path_pace(move.x), path_pace(move.y), path_pace(move.z)}};
}

/* The part of `stretch` on which the path is between two planes across an axis. */
ALWAYS_INLINE Stretch path_between(const Path *path, Stretch stretch, uint32_t axis, float low,
                                   float high) {
    const float pace = vec3_get(path->pace, axis);
    const float a = (low - vec3_get(path->bounds.max, axis)) * pace;
    const float b = (high - vec3_get(path->bounds.min, axis)) * pace;
    return (Stretch){maxf(stretch.enter, minf(a, b)), minf(stretch.leave, maxf(a, b))};
}

ALWAYS_INLINE Stretch path_within(const Path *path, Aabb box, float limit) {
    Stretch stretch = path_between(path, (Stretch){0, limit}, 0, box.min.x, box.max.x);
    stretch = path_between(path, stretch, 1, box.min.y, box.max.y);
    return path_between(path, stretch, 2, box.min.z, box.max.z);
}

ALWAYS_INLINE bool path_meets(const Path *path, Aabb box, float limit) {
    const Stretch stretch = path_within(path, box, limit);
    return stretch.enter <= stretch.leave;
}

ALWAYS_INLINE Aabb path_cover(const Path *path, Stretch stretch) {
    return aabb_between(path->bounds, vec3_scale(path->move, stretch.enter),
                        vec3_scale(path->move, stretch.leave));
}

#endif
