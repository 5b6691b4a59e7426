/* The contacts of the impulse solver: a normal with up to two points in the plane and four in
 * depth, between two mobiles.
 *
 * They are measured before anything moves, and are speculative: one that is apart lets its gap
 * close and no more. So nothing is skipped at any speed. */
#ifndef SHOVE_MANIFOLDS_H
#define SHOVE_MANIFOLDS_H

#include "geometry/points.h"
#include "solver/impulses.h"

typedef enum ManifoldFlag {
    MANIFOLD_DEEP = 1 << 0,      /* it acts out of the plane, or one of its sides moves so */
    MANIFOLD_WALL = 1 << 1,      /* its source is a Wall, and not a Contact's `detail` */
    MANIFOLD_SILENT = 1 << 2,    /* it has no source: it stands for what the other solver does */
    MANIFOLD_UNDERFOOT = 1 << 3, /* a body that is not rigid stands on it */
    MANIFOLD_REBOUNDS = 1 << 4,  /* its bounce is left to the joints, which hold one side */
    MANIFOLD_HARD = 1 << 5,      /* its blow goes before the substeps, even with no bounce */
    MANIFOLD_IN_ROW = 1 << 6,    /* so does even a slight one, since a knock comes along its row */
    MANIFOLD_HOLDS = 1 << 7,     /* it is in a list of supports */
    MANIFOLD_JOINTED = 1 << 15   /* it is solved with the joints, and has no color */
} ManifoldFlag;

/* Its impulses are one at each point; then friction along the tangent, along the normal crossed
 * with that, and about the normal. Only a deep one has the last two. */
enum { FIRST_RUB = MOST_SPOTS, TWIST_RUB = FIRST_RUB + 2, MANIFOLD_IMPULSES };

/* The lanes read its floats by fours. The first in SCRATCH_MANIFOLDS is empty. */
typedef struct Manifold {
    Vec3 normal; /* the way that the first mobile must move */
    float friction;
    Vec3 apart;  /* the first mobile's centre, from the second's */
    float count; /* of its points */
    Spot anchor; /* where friction acts */
    float impulse[MANIFOLD_IMPULSES];
    float total; /* along the normal, in the whole step */

    uint32_t mobile[2];
    uint32_t other; /* the key of the second body; in depth, mixed with shapes_key() */
    uint32_t source, flags;
    uint32_t link; /* its color; or the next in a list of supports */
    float bounce, speed;

    /* From the first mobile's centre, as in Points. What follows two is only for a deep one. */
    Spot spots[MOST_SPOTS];
    Vec3 tangent;
    float least_reach; /* see manifold_reach() */
} Manifold;

ALWAYS_INLINE bool manifold_is_deep(const Manifold *manifold) {
    return manifold->flags & MANIFOLD_DEEP;
}

ALWAYS_INLINE float manifold_gap(const Manifold *manifold) {
    const Spot *spots = manifold->spots;
    const float least = minf(spots[0].gap, spots[1].gap);
    return manifold->count > 2 ? minf(least, minf(spots[2].gap, spots[3].gap)) : least;
}

/* Whether a blow along its normal turns neither body: they meet face to face, or centre to centre.
 */
ALWAYS_INLINE bool manifold_is_square(const Manifold *manifold, float slop) {
    const Vec apart = vec_load_padded(&manifold->apart);
    const float along = vec_dot(apart, vec_load_padded(&manifold->normal));
    const uint32_t flush = (uint32_t)(manifold->count > 1) &
                           (fabsf(manifold->spots[0].gap - manifold->spots[1].gap) <= slop);
    return flush | (along * along >= TRAIN_COS * TRAIN_COS * vec_dot(apart, apart));
}

/* Its middle, from the first mobile's centre. */
ALWAYS_INLINE Vec manifold_place(const Manifold *manifold) {
    if (manifold_is_deep(manifold)) return vec_load_padded(&manifold->anchor.at);
    return vec_scale(
        vec_add(vec_load_padded(&manifold->spots[0].at), vec_load_padded(&manifold->spots[1].at)),
        0.5f);
}

/* The lever with which the friction at a point of a deep one resists a twist. */
ALWAYS_INLINE float manifold_reach(const Manifold *manifold, uint32_t point) {
    const Vec arm = vec_sub(vec_load(&manifold->spots[point].at), vec_load(&manifold->anchor.at));
    return manifold->least_reach + TWIST_SHARE * vec_length(arm);
}

/* What a unit of one impulse does to the first mobile: its force, and its torque about each centre.
 */
typedef struct Thrust {
    Vec way, lever[2];
} Thrust;

/* Friction acts on each side at its own surface, so that a ball rolls on its radius. */
ALWAYS_INLINE Thrust manifold_thrust(const Manifold *manifold, uint32_t impulse) {
    const Vec normal = vec_load_padded(&manifold->normal),
              apart = vec_load_padded(&manifold->apart);
    if (impulse < FIRST_RUB) {
        const Vec arm = vec_load_padded(&manifold->spots[impulse].at);
        return (Thrust){normal, {vec_cross(arm, normal), vec_cross(vec_add(arm, apart), normal)}};
    }
    if (impulse == TWIST_RUB) return (Thrust){VEC_ZERO, {normal, normal}};
    const Vec tangent = manifold_is_deep(manifold) ? vec_load(&manifold->tangent)
                                                   : (Vec){-vec_y(normal), vec_x(normal), 0};
    const Vec way = impulse == FIRST_RUB ? tangent : vec_cross(normal, tangent),
              arm = vec_load(&manifold->anchor.at);
    return (Thrust){way,
                    {vec_cross(vec_along(arm, normal, manifold->anchor.gap), way),
                     vec_cross(vec_add(arm, apart), way)}};
}

/* How fast, or how far, the mobiles part along a thrust by these twists. */
ALWAYS_INLINE float thrust_opening(const Thrust *thrust, const uint32_t mobiles[2], Twists twists) {
    return vec_dot(vec_sub(twists_linear(twists, mobiles[0]), twists_linear(twists, mobiles[1])),
                   thrust->way) +
           vec_dot(vec_sub(vec_mul(twists_angular(twists, mobiles[0]), thrust->lever[0]),
                           vec_mul(twists_angular(twists, mobiles[1]), thrust->lever[1])),
                   vec_splat(1));
}

/* The same along the normal, at each of its points. */
ALWAYS_INLINE void manifold_openings(const Manifold *manifold, Twists twists,
                                     float openings[MOST_SPOTS]) {
    const uint32_t a = manifold->mobile[0], b = manifold->mobile[1];
    const Vec normal = vec_load_padded(&manifold->normal),
              other = vec_cross(normal, twists_angular(twists, b)),
              slope = vec_sub(vec_cross(normal, twists_angular(twists, a)), other),
              level = vec_sub(
                  vec_mul(vec_sub(twists_linear(twists, a), twists_linear(twists, b)), normal),
                  vec_mul(vec_load_padded(&manifold->apart), other));
    LANES_UNROLL
    for (uint32_t i = 0; i < MOST_SPOTS; i++)
        openings[i] =
            i < 2 || manifold_is_deep(manifold)
                ? vec_dot(vec_add(level, vec_mul(vec_load_padded(&manifold->spots[i].at), slope)),
                          vec_splat(1))
                : 0;
}

/* A piece of an immovable that a rigid body may meet. */
typedef struct Wall {
    Placed placed;
    const Points *points; /* as the step begins, while its manifold is being made; or null */
    Vec3 normal;
    float gap;      /* along that, as the step begins */
    float time;     /* the fraction of the step at which the normal was taken */
    Vec3 detour;    /* what other walls have added to its move by then, for each step */
    uint32_t shape; /* the body's own */
    uint32_t kept;  /* where its piece is in SCRATCH_WALL_PIECES, or NONE if that lasts */
    uint32_t cover; /* the wall whose face it lies behind, and whose normal it has taken; or NONE */
    uint32_t manifold; /* that has its points, or 0 */
    float nearest;     /* the least gap of those */
    float pace;        /* the size of its own move */
    bool near;         /* it may need a manifold, by its own normal */
    bool met;          /* the body touches it, or will if nothing else stops it */
    bool ahead;        /* its slide along a bend falls short of it, so it gives no bounce */
    bool passed;       /* it does not stop the body */
    bool lasts;        /* it is still, and `gap` is just that of its plane */
} Wall;

/* A manifold that one of its sides lies on. No level changes what another of that level reads. */
typedef struct Support {
    uint32_t manifold, upper, lower, level;
    float grip; /* its friction, or as much of that as what lies under it could pass on */
} Support;

enum { COLORS = 32 };

ALWAYS_INLINE Manifold *manifold_at(const Impulses *impulses, uint32_t index) {
    return WORK_ITEMS(impulses->work, SCRATCH_MANIFOLDS, Manifold) + index;
}

ALWAYS_INLINE uint32_t manifold_count(const Impulses *impulses) {
    return WORK_COUNT(impulses->work, SCRATCH_MANIFOLDS, Manifold);
}

ALWAYS_INLINE bool manifold_touches(const Impulses *impulses, const Manifold *manifold) {
    return manifold_gap(manifold) <= SOFT_PIXELS * impulses->pixel;
}

ALWAYS_INLINE Wall *wall_at(const Impulses *impulses, uint32_t index) {
    return WORK_ITEMS(impulses->work, SCRATCH_WALLS, Wall) + index;
}

/* Two pieces on their way through a step. */
typedef struct Approach {
    const Convex *a, *b;
    Vec offset, move; /* of a from b, as it begins */
    Vec normal;
    float gap, time; /* at that fraction of the step */
} Approach;

/* The points of an approach, as kernel_points(). `reach` is how much nearer the two may come. */
ALWAYS_INLINE bool approach_points(const Approach *approach, float slop, float reach, Vec spin,
                                   Points *points) {
    return kernel_points(approach->a, approach->b,
                         vec3_of(vec_along(approach->offset, approach->move, approach->time)),
                         vec3_of(approach->normal), 2 * slop, reach, vec3_of(spin), points);
}

/* manifolds.c: takes the normal on to where they first touch, or to where it shows them to miss. */
INTERNAL void approach_advance(Approach *approach, const World *world, float slop);

/* Makes it deep, and gives it what follows from its normal and its points. */
INTERNAL void manifold_deepen(Manifold *manifold, float pixel);

/* Adds a manifold from the points of an approach, whose b has its centre at `center`. Null if
 * memory is refused. */
ALWAYS_INLINE Manifold *manifold_add(Impulses *impulses, const Approach *approach,
                                     const Points *points, const uint32_t mobiles[2], Vec center) {
    const Mobile *a = &impulses->mobiles[mobiles[0]], *b = &impulses->mobiles[mobiles[1]];
    const Vec normal = approach->normal,
              own = vec_add(vec_along(approach->offset, approach->move, approach->time),
                            vec_load_padded(&a->center));
    const float speed = -vec_dot(normal, approach->move), closed = speed * approach->time,
                least = approach->time > 0 ? 0 : -ENDLESS, count = points->count;
    const bool deep =
        RARELY(((a->flags | b->flags) & MOBILE_DEEP) || count > 2 || vec_z(normal) != 0);
    Manifold *manifold = WORK_PUSH(impulses->work, SCRATCH_MANIFOLDS, Manifold);
    if (!manifold) return NULL;
    LANES_UNROLL
    for (size_t at = 0; at < sizeof *manifold; at += 64)
        PREFETCH_PAST(manifold, ROWS_AHEAD * sizeof *manifold + at);
    vec_store_padded(&manifold->normal, normal);
    vec_store_padded(&manifold->apart, vec_sub(own, center));
    manifold->count = count;
    LANES_UNROLL
    for (uint32_t i = 0; i < MOST_SPOTS; i++) {
        if (i >= 2 && (!deep || count <= (float)i)) break;
        vec_store_padded(&manifold->spots[i].at,
                         vec_sub(vec_load_padded(&points->spots[i].at), own));
        manifold->spots[i].gap = maxf(points->spots[i].gap + closed, least);
    }
    const Spot *nearer = &points->spots[points->spots[1].gap < points->spots[0].gap];
    vec_store_padded(&manifold->anchor.at, vec_sub(vec_load_padded(&nearer->at), own));
    manifold->anchor.gap = nearer->gap;
    memset(manifold->impulse, 0, sizeof manifold->impulse);
    manifold->mobile[0] = mobiles[0], manifold->mobile[1] = mobiles[1];
    manifold->flags = 0;
    manifold->friction = manifold->bounce = manifold->total = 0;
    manifold->speed = positive_part(speed);
    if (deep) manifold_deepen(manifold, impulses->pixel);
    return manifold;
}

/* The pieces of one that is between movables. */
ALWAYS_INLINE Contact manifold_pair(const Impulses *impulses, const Manifold *manifold) {
    return (Contact){.row = {impulses->mobiles[manifold->mobile[0]].row,
                             impulses->mobiles[manifold->mobile[1]].row},
                     .detail = manifold->source};
}

/* Whether it is one of a mobile's with immovables, which lie together. */
ALWAYS_INLINE bool manifold_is_stop_of(const Impulses *impulses, uint32_t at, uint32_t mobile) {
    return at > 0 && at < manifold_count(impulses) &&
           manifold_at(impulses, at)->mobile[0] == mobile &&
           (manifold_at(impulses, at)->flags & (MANIFOLD_WALL | MANIFOLD_SILENT));
}

/* What sets a deep manifold's key apart from those of the same bodies' other shapes. */
ALWAYS_INLINE uint32_t shapes_key(uint32_t a, uint32_t b) {
    return a * 0x9E3779B1u + b * 0x85EBCA77u;
}

/* warm_starts.c: gives it the impulses that it had in the last step, if it was there. */
INTERNAL bool manifold_recall(const Impulses *impulses, Manifold *manifold);

/* Keeps them for the next. */
INTERNAL void manifold_remember(const Impulses *impulses, const Manifold *manifold);

ALWAYS_INLINE float manifold_load(const Manifold *manifold) {
    return (manifold->impulse[0] + manifold->impulse[1]) +
           (manifold->impulse[2] + manifold->impulse[3]);
}

/* The share that a point has in a deep one's anchor: those that are nearest to touching have most.
 */
ALWAYS_INLINE float manifold_weight(const Manifold *manifold, uint32_t point, float pixel) {
    return maxf(
        1 - (manifold->spots[point].gap - manifold_gap(manifold)) / (BEARING_PIXELS * pixel), 0);
}

/* How far each may come towards the other, if the other were stopped, times the length of `way`. */
ALWAYS_INLINE float mobiles_closing(const Mobile *a, const Mobile *b, Vec way) {
    const float own = vec_dot(vec_load_padded(&a->move), way),
                other = vec_dot(vec_load_padded(&b->move), way);
    return 0.5f * ((fabsf(own) - own) + (fabsf(other) + other));
}

/* False if the circles that they turn in stay more than `margin` apart. Far from the origin, a hub
 * is rounded by less than a slop. */
ALWAYS_INLINE bool mobiles_may_meet(const Mobile *a, const Mobile *b, float margin) {
    static const Vec axes[2] = {{1, 1, 0}, {1, 1, 1}};
    const Vec line = vec_mul(vec_sub(vec_load_padded(&a->hub), vec_load_padded(&b->hub)),
                             axes[(a->tumbler != 0) & (b->tumbler != 0)]);
    const float square = vec_dot(line, line);
    return square <=
           mobiles_closing(a, b, line) + sqrtf(square) * (a->outer + b->outer + margin + a->slop);
}

ALWAYS_INLINE void piece_prefetch(const Convex *piece) {
    PREFETCH(piece), PREFETCH_PAST(piece, 64), PREFETCH_PAST(piece, 128);
}

/* Until the bundles are made, their list holds a PointBatch, and what goes with it. */
enum { MAKING_BYTES = 48 << 10 };

ALWAYS_INLINE void *impulses_making(const Impulses *impulses) {
    return impulses->work->lists[SCRATCH_BUNDLES].data;
}

/* Whether it has an outline, and is endless in z. Shapes are mixed, so this takes no branch. */
ALWAYS_INLINE bool convex_is_flat(const Convex *convex) {
    static const uint8_t axes[FORM_MESH + 1] = {[FORM_BOX] = UINT8_MAX, [FORM_PRISM] = 1 << 2};
    return (axes[convex->kind] >> convex->axis & 1) && convex_is_endless(convex);
}

/* Gives two pieces the next lane of a batch, if both are `flat`. Returns where their
 * points will be, or null. */
ALWAYS_INLINE const Points *batch_enter(PointBatch *batch, const Convex *a, const Convex *b,
                                        bool flat, Vec offset, float slop) {
    const uint32_t lane = batch->count;
    batch->a[lane] = a, batch->b[lane] = b;
    batch->offset[0][lane] = vec_x(offset), batch->offset[1][lane] = vec_y(offset);
    batch->graze[lane] = 2 * slop;
    batch->count += flat;
    return flat ? &batch->points[lane] : NULL;
}

/* For pairs that have mobiles. */
INTERNAL void manifolds_add_pairs(Impulses *impulses, const Pair *pairs, uint32_t count);

/* squeezes.c: for those of SCRATCH_SPARE that are in a row with a rigid body, which has its own. */
INTERNAL void manifolds_add_squeezes(Impulses *impulses);

/* walls.c, for some rigid bodies; and stops.c, for any other. */
INTERNAL void manifolds_add_walls(Impulses *impulses, const uint32_t *mobiles, uint32_t count);
INTERNAL void manifolds_add_stops(Impulses *impulses, uint32_t mobile);

/* By manifold, in SCRATCH_BLOWS. Each link is a manifold, or 0. */
typedef struct BlowLinks {
    uint32_t next[2]; /* in the list of each side */
    uint32_t leader;  /* itself; or the first of its body's walls, which are struck together */
    uint32_t later;   /* in that of those which may have a blow, which begins at the empty one */
    uint32_t due;     /* the next in the queue, NONE for the last, or 0 if it is not queued */
} BlowLinks;

/* The speed that a step's gravity gives one side along it. */
ALWAYS_INLINE float manifold_fall(const Impulses *impulses, const Manifold *manifold,
                                  uint32_t side) {
    return fabsf(vec_dot(vec_load_padded(&impulses->gains[manifold->mobile[side]].linear),
                         vec_load_padded(&manifold->normal)));
}

/* blows.c: judges the blow of one that closes, and has its warm start. */
INTERNAL void manifold_note_blow(Impulses *impulses, Manifold *manifold);

/* blows.c: strikes the bounces and the hard blows; and after the substeps, ends the second. */
INTERNAL void blows_strike(Impulses *impulses);
INTERNAL void blows_end(Impulses *impulses);

/* Makes a body MOBILE_KNOCKED, and perhaps MOBILE_SENT. Its manifolds are due in the next round. */
INTERNAL void mobile_knock(Impulses *impulses, uint32_t index, bool sends);

/* bounces.c: strikes its blow, if it has one in this step. The bodies are then MOBILE_KNOCKED. */
INTERNAL bool manifold_bounce(Impulses *impulses, Manifold *manifold);

/* supports.c: lists the Supports that need shock propagation in SCRATCH_SHOCKS. It also finds the
 * levers. */
INTERNAL void supports_list(Impulses *impulses);

/* bundles.c: runs the substeps. */
INTERNAL void manifolds_solve(Impulses *impulses);

/* The bytes for MAX_LANES manifolds. */
INTERNAL size_t bundle_size(bool deep);

#endif
