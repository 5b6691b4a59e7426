/* The outline of an obstacle as the sum of two rims: b's outline, and a's turned half round. Each
 * edge of one, moved out by the other's furthest corner, is a face, so nothing has to be merged. */
#ifndef SHOVE_RIMS_H
#define SHOVE_RIMS_H

#include "geometry/clip.h"

enum { RIMS_ROOM = 2 * SHOVE_MAX_CONVEX_POINTS };

/* A box is first. The second starts at 0 on both axes, so a first that is large has small numbers
 * where it is near. Each is padded with its last corner. */
typedef struct Rims {
    float x[RIMS_ROOM], y[RIMS_ROOM], normal_x[RIMS_ROOM], normal_y[RIMS_ROOM];
    float height[RIMS_ROOM]; /* of the start above each face; the lowest for padding */
    uint32_t counts[2];
    uint32_t second, end; /* where the second rim begins, and where the faces end */
} Rims;

ALWAYS_INLINE Facets rims_faces(const Rims *rims) {
    return (Facets){rims->normal_x, rims->normal_y, NULL, rims->height, rims->end};
}

/* The greatest length that a near face's height is worked out from. */
ALWAYS_INLINE float rims_size(const PairFrame *pair) {
    if (pair->a->count > 1 && pair->b->count > 1) return frame_size(pair);
    const Vec own = frame_size_of(pair->b->count > 1 ? pair->b : pair->a);
    const Vec size = vec_add(frame_vector(own, pair->axis),
                             vec_max(vec_max(pair->below, pair->above), VEC_ZERO));
    return maxf(vec_x(size), vec_y(size));
}

ALWAYS_INLINE Vec2 rims_point(const Rims *rims, uint32_t i) {
    return (Vec2){rims->x[i], rims->y[i]};
}

/* How far `way` leads in the direction of an edge. */
ALWAYS_INLINE float rims_lead(const Rims *rims, uint32_t edge, Vec2 way) {
    return rims->normal_x[edge] * way.y - rims->normal_y[edge] * way.x;
}

/* One of a corner's two edges, the corner at its far end, and how far some way leads along it. */
typedef struct RimStep {
    float lead;
    uint32_t edge, end;
} RimStep;

/* The edge that `away` leads furthest along. */
ALWAYS_INLINE RimStep rims_step(const Rims *rims, uint32_t at, Vec2 away) {
    const bool is_second = at >= rims->second;
    const uint32_t first = is_second ? rims->second : 0, count = rims->counts[is_second];
    if (count == 1) return (RimStep){-1, at, at};
    const uint32_t before = at - 1 + count * (at == first);
    const uint32_t after = at + 1 - count * (at + 1 == first + count);
    const float onwards = rims_lead(rims, at, away), back = -rims_lead(rims, before, away);
    const uint32_t goes_on = onwards >= back;
    return (RimStep){maxf(onwards, back), before + (at - before) * goes_on,
                     before + (after - before) * goes_on};
}

/* The gap to the nearest sum of corners, or `face` if `point` is beside an edge. The face begins at
 * the sum of `own` and `other`, and this walks along it, and along any others in line with it. */
ALWAYS_INLINE Gap rims_try_corner(const Rims *rims, Vec2 point, uint32_t own, uint32_t other,
                                  Gap face) {
    for (uint32_t tries = rims->counts[0] + rims->counts[1]; tries > 0; tries--) {
        const Vec2 away = vec2_sub(point, vec2_add(rims_point(rims, own), rims_point(rims, other)));
        RimStep step = rims_step(rims, own, away);
        const RimStep rival = rims_step(rims, other, away);
        if (maxf(step.lead, rival.lead) < 0) {
            const float length = sqrtf(vec2_dot(away, away));
            if (length <= KERNEL_TINY) break;
            return (Gap){length, {away.x / length, away.y / length, 0}, true};
        }
        uint32_t from = own;
        if (rival.lead > step.lead) from = other, other = own, step = rival;
        const Vec2 edge = vec2_sub(rims_point(rims, step.end), rims_point(rims, from));
        if (step.lead <= fabsf(rims_lead(rims, step.edge, edge))) break;
        own = step.end;
    }
    return face;
}

#endif
