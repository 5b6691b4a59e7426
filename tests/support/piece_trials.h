/* Random pairs of convex pieces, of every sort, each with an offset and a move. */
#ifndef SHOVE_TESTS_PIECE_TRIALS_H
#define SHOVE_TESTS_PIECE_TRIALS_H

#include "support/random_shapes.h"

#include "geometry/build.h"

#define TOLERANCE 0.0005f
#define WITHIN 0.00005f

typedef enum Sort {
    RECT,
    ROUNDED_RECT,
    CIRCLE,
    CAPSULE,
    POINT,
    BOX3D,
    SPHERE,
    CAPSULE3D,
    CYLINDER,
    POLYGON,
    SLOPE,
    LINE,
    RAMP,
    COLUMN,
    SLANTED_CAPSULE3D,
    ELLIPSE,
    SORTS
} Sort;

typedef struct Trial {
    Rng rng;
    int32_t number;
    bool whole; /* whole numbers, so that faces are flush and corners meet exactly */
    Sort sorts[2];
    Convex *a, *b;
    Vec3 offset, move;
    float stretch, angle; /* of the next piece */
    float tolerance, within;
    int32_t features[FEATURE_CLEAR + 1], misses;
} Trial;

/* Half are put to rest on each other, and half of those then slide. Some are turned alike, some
 * are long, and some are far from b's origin, as a tile is from that of its grid. */
void draw_trial(Trial *trial, int32_t number);
void free_trial(const Trial *trial);

#endif
