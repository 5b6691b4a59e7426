/* A pair of pieces, seen as one point and one obstacle.
 *
 * The obstacle is the Minkowski difference b - a: all the offsets at which the two meet. The gap
 * between the pieces is the signed distance from their offset to it, and a sweep is a ray. */
#ifndef SHOVE_OBSTACLE_H
#define SHOVE_OBSTACLE_H

#include "geometry/support.h"

typedef enum ObstacleKind {
    OBSTACLE_BOX,       /* of two boxes */
    OBSTACLE_EXTRUSION, /* of pieces that are extruded along one axis: an outline times a span */
    OBSTACLE_TRIANGLE,  /* of a triangle, and a ball or a capsule */
    OBSTACLE_SOLID      /* of any others; never endless */
} ObstacleKind;

/* The obstacle lies between two planes, and touches them unless they are at infinity. */
typedef struct Slab {
    Wide3 normal;
    double low, high;
} Slab;

typedef struct Edge {
    Wide2 start;
    Vec2 normal;
} Edge;

enum {
    OBSTACLE_MAX_EDGES = 2 * SHOVE_MAX_CONVEX_POINTS,
    /* Any extrusion's, and those of a prism of 20 sides against a column. A search finds any more,
     * for which a stack of 64 KB has no room. */
    OBSTACLE_MAX_SLABS = OBSTACLE_MAX_EDGES + 48
};

typedef struct Triangle {
    Wide3 corners[3];
    Wide3 edges[3]; /* each from its corner to the next */
    Wide3 normal;   /* a unit vector; the edges go anticlockwise about it */
} Triangle;

/* Large, but only what a pair needs is ever touched. */
typedef struct Obstacle {
    ObstacleKind kind;
    uint32_t axis, edge_count, slab_count, ellipse_count;
    double ball, disc; /* the radii that round it in space, and in the plane of an outline */
    Wide3 low, high;   /* the difference of the cores' bounds */
    bool symmetric;    /* the outline comes from points and segments alone */
    bool unlisted;     /* a solid one has faces or curves that only a search finds */
    bool flat;         /* a solid one stands for an endless one, so places and moves have no z */
    const Convex *a, *b;
    const Ellipse *ellipses[2]; /* they grow an outline as the disc does */
    union {
        struct {
            Slab slabs[OBSTACLE_MAX_SLABS];
            ConvexStorage cut;
            Triangle triangle;
        };
        /* An extrusion leaves the last of the slabs unused. */
        struct {
            Slab used[1 + OBSTACLE_MAX_EDGES];
            Edge edges[OBSTACLE_MAX_EDGES];
            Footprint footprint;
        };
    };
} Obstacle;

/* A Gap before it is rounded to floats. */
typedef struct Probe {
    double distance;
    Wide3 normal;
    bool curved;
} Probe;

INTERNAL void obstacle_init(Obstacle *obstacle, const Convex *a, const Convex *b);
INTERNAL Probe obstacle_probe(const Obstacle *obstacle, Wide3 point);

/* Fills `slabs` so that each flat face is a side of one. With no radii they are the obstacle. */
INTERNAL void obstacle_list_faces(Obstacle *obstacle);

/* For an extrusion with a rim: replaces the slabs by its ends and its tangent beside `point`. */
INTERNAL void obstacle_list_rim(Obstacle *obstacle, Wide3 point);

/* The size of the finite part, which rounding errors are in proportion to. */
INTERNAL double obstacle_scale(const Obstacle *obstacle);

/* The probe of an outline with its ellipses, but not its disc. */
INTERNAL Probe ellipse_probe(const Obstacle *obstacle, Wide2 point);

/* Adds the slab that has a unit normal, to an obstacle of any kind. */
INTERNAL void obstacle_add_slab(Obstacle *obstacle, Wide3 normal);

/* The parts of those for OBSTACLE_SOLID. */
INTERNAL void solid_list_faces(Obstacle *obstacle);
INTERNAL Probe solid_probe(const Obstacle *obstacle, Wide3 point);

/* Whether the hull b is a column of terrain whose top alone shows a sweep to miss, as it does for
 * most of the ground round a body. It spares making the obstacle. */
INTERNAL bool solid_clears_column(const Convex *a, const Convex *b, const Wide3 *from,
                                  const Wide3 *move, double tolerance);

#endif
