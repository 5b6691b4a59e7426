/* Maps of the plane, in double precision. Every offset, flip, turn and projection between a file's
 * numbers and the world is one of these, so a shape is rounded to floats only once. */
#ifndef SHOVE_LEVEL_AFFINE_H
#define SHOVE_LEVEL_AFFINE_H

#include <shove/shove.h>

#include <math.h>

typedef struct Point {
    double x, y;
} Point;

/* Where the unit x and y vectors, and the origin, go. */
typedef struct Affine {
    Point x, y, origin;
} Affine;

static inline Point point_add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }

static inline Affine affine_scale(double x, double y) { return (Affine){{x, 0}, {0, y}, {0, 0}}; }
static inline Affine affine_move(double x, double y) { return (Affine){{1, 0}, {0, 1}, {x, y}}; }

static inline Point affine_vector(Affine map, Point v) {
    return (Point){map.x.x * v.x + map.y.x * v.y, map.x.y * v.x + map.y.y * v.y};
}

static inline Point affine_point(Affine map, Point p) {
    return point_add(affine_vector(map, p), map.origin);
}

static inline Affine affine_then(Affine first, Affine second) {
    return (Affine){affine_vector(second, first.x), affine_vector(second, first.y),
                    affine_point(second, first.origin)};
}

static inline Affine affine_moved(Affine map, Point by) {
    map.origin = point_add(map.origin, by);
    return map;
}

static inline Affine affine_linear(Affine map) { return (Affine){map.x, map.y, {0, 0}}; }

static inline Affine affine_inverse(Affine map) {
    const double area = map.x.x * map.y.y - map.x.y * map.y.x;
    const Affine linear = {
        {map.y.y / area, -map.x.y / area}, {-map.y.x / area, map.x.x / area}, {0, 0}};
    return affine_then(affine_move(-map.origin.x, -map.origin.y), linear);
}

static inline float affine_radians(double degrees) {
    return (float)(degrees * (3.14159265358979323846 / 180));
}

/* Clockwise on screen. Quarter turns are exact, and the rest is Shove's portable trigonometry. */
static inline Affine affine_turn(double degrees) {
    const double quarters = floor(degrees / 90), rest = degrees - 90 * quarters;
    Point x = {1, 0};
    if (rest != 0) {
        const shove_pose pose = shove_pose_at(shove_xy(0, 0), affine_radians(rest));
        x = (Point){pose.cos, pose.sin};
    }
    for (int i = (int)(quarters - 4 * floor(quarters / 4)); i > 0; i--) x = (Point){-x.y, x.x};
    return (Affine){x, {-x.y, x.x}, {0, 0}};
}

/* Drops the dust that a projection and its inverse leave, so that whole numbers stay whole. What is
 * too large for a float stays too large for a world. */
static inline float affine_round(double value) {
    return fabs(value) < 1e30 ? (float)(floor(value * 0x1p28 + 0.5) * 0x1p-28) : 1e30f;
}

static inline shove_vec2 point_round(Point p) {
    return (shove_vec2){affine_round(p.x), affine_round(p.y)};
}

#endif
