/* One rigid body among the immovables, as its manifolds are made. */
#ifndef SHOVE_WALLS_H
#define SHOVE_WALLS_H

#include "solver/manifolds.h"

typedef struct Walling {
    Impulses *impulses;
    uint32_t mobile, first_manifold;
    Mover mover;
    Vec move;
    float slop;
    uint32_t nears;  /* how many of its walls are near */
    bool faces_ways; /* one of those has another normal than the first wall */
    Wall *walls;     /* one for each of the mover's barriers */
} Walling;

/* How far apart a limb and a barrier begin along any normal. */
ALWAYS_INLINE float barrier_gap_along(const Walling *walling, const Barrier *barrier, Vec normal) {
    const Vec at = vec_add(walling->mover.at, barrier->shift);
    return -plane_depth(barrier_plane(barrier, normal, at), at);
}

ALWAYS_INLINE bool wall_is_passed(const Walling *walling, const Barrier *barrier,
                                  const Wall *wall) {
    const float deepest = ONE_WAY_PIXELS * walling->mover.world->def.pixel_size + barrier->give +
                          walling->mover.swing / 2;
    return barrier->one_way && (wall->gap < -deepest ||
                                !one_way_stops(&walling->mover, barrier, vec_load(&wall->normal)));
}

ALWAYS_INLINE float wall_bounce(const Walling *walling, const Barrier *barrier) {
    return maxf(maxf(walling->mover.tuning->bounce, barrier->limb->surface->bounce),
                material_bounce(barrier->material));
}

/* walls.c: finds a wall's normal, on the body's straight move. */
INTERNAL void wall_measure(const Walling *walling, const Barrier *barrier, Wall *wall);

/* Gives it that of any other wall that is met, and whose face it lies behind. */
INTERNAL void wall_bury(const Walling *walling, uint32_t index);

/* bends.c: mends the normals of walls that have been measured and buried, if they make a bend. */
INTERNAL void walls_follow(const Walling *walling);

#endif
