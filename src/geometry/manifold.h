/* The points at which two convex pieces bear on each other. */
#ifndef SHOVE_MANIFOLD_H
#define SHOVE_MANIFOLD_H

#include "geometry/flank.h"

/* Sides within 8 degrees of facing each other are flat against each other. */
#define FLAT_SIDES_COS 0.99f

enum { MOST_SPOTS = SHOVE_MAX_MANIFOLD_POINTS, MOST_BEARINGS = 2 * FLANK_POINTS + 1 };

/* A point of b, from b's origin, and how far a is from it along the normal. */
typedef struct Spot {
    Vec3 at;
    float gap;
} Spot;

typedef struct Bearings {
    uint32_t count;
    Spot spots[MOST_BEARINGS];
} Bearings;

/* The corners of what their facing sides share, for a normal that is known. If that is nothing, it
 * gives the nearest part and returns false. Flat sides that share less than `graze` have none. */
INTERNAL bool convex_bearings(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal,
                              float graze, Bearings *found);

/* The corners of what their patches share, as seen along the normal. False if that is nothing. */
INTERNAL bool patches_share(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal,
                            Bearings *found);

/* While there are too many, drops those that lie on the line between two others, as where a seam
 * cuts an edge: they would crowd out a true corner. Returns how many are left. */
INTERNAL uint32_t spots_drop_inner(Spot *spots, uint32_t count, float rounding);

/* Chooses the deepest, and then in turn the one that a tilt about those would bring down first.
 * Heights under `level` count for little, so on a flat face that is the furthest. It takes none
 * that is `reach` above the deepest, or that adds less than `apart`. Returns how many. */
INTERNAL uint32_t spots_choose(const Spot *spots, uint32_t count, Vec3 normal, float level,
                               float reach, float apart, Spot chosen[MOST_SPOTS]);

/* The `level` for a body: the faster it turns, the more the far points matter. */
ALWAYS_INLINE float spots_level(Vec spin, float apart) {
    return apart * (0.125f + 30 * vec_length(spin));
}

/* Where they are nearest, or overlap most deeply. Points are relative to b's origin. */
INTERNAL shove_separation convex_closest(const Convex *a, const Convex *b, Vec3 offset);

/* Those two together, of the points no more than `margin` apart. */
INTERNAL uint32_t convex_manifold(const Convex *a, const Convex *b, Vec3 offset, float margin,
                                  shove_separation points[SHOVE_MAX_MANIFOLD_POINTS]);

#endif
