/* What a mover meets: each of its own pieces against each piece of another body that is near. */
#ifndef SHOVE_BARRIER_H
#define SHOVE_BARRIER_H

#include "geometry/pair_frame.h"
#include "geometry/kernels.h"
#include "motion/planes.h"
#include "world/piece_tree.h"

/* One of a mover's own solid pieces, about its position. */
typedef struct Limb {
    Extent extent;
    const Convex *convex;
    const shove_surface *surface;
    Filter filter;
    uint32_t shape;
    float rounding; /* a box's radius; ENDLESS for any other kind */
} Limb;

/* A solid piece of another body, as one limb meets it. */
typedef struct Barrier {
    /* The positions at which the limb's bounds meet the piece's. A test compares the position with
     * a side of this, and a push assigns it that very number, so a body at rest is exactly flush.
     */
    Extent zone;
    Vec origin; /* of `convex` */
    Vec shift;  /* how far it moved in this step, near the mover */
    const Limb *limb;
    const Convex *convex;
    Material material;
    uint32_t body, shape;
    int32_t column, row; /* these four are its Piece's */
    shove_tile tile;
    uint16_t storey;
    float give;      /* how deep its turning may have left a body that rested on it */
    float tolerance; /* the mover's, or more for a piece with large coordinates */
    float rounding;  /* its zone's faces are its own from this far inside their edges */
    uint32_t touch;  /* the last that it made, or NONE */
    bool parted;     /* `apart` is known */
    bool passed;     /* the callback let the mover through */
    bool moves, one_way;
    bool transient; /* `convex` lasts only until the mover next gathers */
    bool doubtful;  /* its zone has not settled the present cast */
    Plane apart;    /* all of it lies behind this, so what is in front needs no kernel */
} Barrier;

ALWAYS_INLINE void limb_make(Limb *limb, const Convex *convex, const shove_surface *surface,
                             Filter filter, uint32_t shape) {
    limb->extent = form_extent(convex);
    limb->convex = convex;
    limb->surface = surface;
    limb->filter = filter;
    limb->shape = shape;
    limb->rounding = convex->kind == FORM_BOX ? convex->radius : ENDLESS;
}

/* It has no filter. */
ALWAYS_INLINE void barrier_place(const Barrier *barrier, Placed *placed) {
    /* In parts, since gcc clears a whole one with a slow instruction. */
    placed->piece = (Piece){barrier->convex,
                            barrier->material.tile,
                            .column = barrier->column,
                            .row = barrier->row,
                            .tile = barrier->tile,
                            .storey = barrier->storey,
                            .transient = barrier->transient};
    placed->surface = barrier->material.shape;
    vec_store(&placed->origin, barrier->origin);
    placed->filter = (Filter){0};
    placed->body = barrier->body, placed->shape = barrier->shape;
    placed->reports = false;
}

ALWAYS_INLINE Vec3 barrier_offset(const Barrier *barrier, Vec position) {
    return vec3_of(vec_sub(position, barrier->origin));
}

/* Whether some of these positions lie strictly inside a zone, on every axis. */
ALWAYS_INLINE bool zone_is_entered(const Extent *zone, Extent positions) {
    return axes_all(
        axes_both(vec_less(zone->min, positions.max), vec_less(positions.min, zone->max)));
}

/* Some of the limb's core that lies furthest along an axis. Where that is not known, its bounds
 * inside out, which straddle only what holds them all. */
ALWAYS_INLINE Extent limb_sole(const Limb *limb, Vec way) {
    const Convex *prism = limb->convex;
    if (prism->kind != FORM_PRISM) return (Extent){limb->extent.max, limb->extent.min};
    const Corner *corners = prism_corners(prism);
    const Vec2 flat = prism_flatten(vec3_of(way), prism->axis);
    uint32_t furthest = 0;
    float most = vec2_dot(corners[0].point, flat);
    for (uint32_t i = 1; i < prism->count; i++) {
        const float reach = vec2_dot(corners[i].point, flat);
        furthest = reach > most ? i : furthest;
        most = maxf(reach, most);
    }
    const Vec corner = vec_of(prism_lift(corners[furthest].point, 0, prism->axis));
    const Axes level = vec_same(frame_axis(prism->axis), VEC_ZERO);
    return (Extent){vec_select(level, corner, vec_load_padded(&prism->core.min)),
                    vec_select(level, corner, vec_load(&prism->core.max))};
}

/* Whether a limb that is no box, at a side of its zone, surely lies on the flat of a box's face. */
ALWAYS_INLINE bool limb_is_on_face(const Barrier *barrier, Vec normal, Vec position) {
    const Convex *box = barrier->convex;
    if (box->kind != FORM_BOX || barrier->limb->rounding < ENDLESS) return false;
    const Extent sole = extent_shift(limb_sole(barrier->limb, vec_negate(normal)),
                                     vec_sub(position, barrier->origin));
    const Vec depths = vec_min(vec_sub(sole.max, vec_load_padded(&box->core.min)),
                               vec_sub(vec_load(&box->core.max), sole.min));
    return axes_all(vec_less(vec_splat(2 * barrier->tolerance),
                             vec_along(depths, vec_abs(normal), 2 * ENDLESS)));
}

/* The positions at which the limb is flush with the barrier along `normal`. The anchor is the one
 * nearest to `near`. */
ALWAYS_INLINE Plane barrier_plane(const Barrier *barrier, Vec normal, Vec near) {
    if (is_along_axis(normal)) {
        const Vec side =
            vec_select(vec_less(VEC_ZERO, normal), barrier->zone.max, barrier->zone.min);
        return (Plane){normal, vec_select(vec_same(normal, VEC_ZERO), near, side)};
    }
    const float reach = kernel_reach(barrier->limb->convex, barrier->convex, vec3_of(normal));
    const float depth = reach - vec_dot(normal, vec_sub(near, barrier->origin));
    return (Plane){normal, vec_along(near, normal, depth)};
}

#endif
