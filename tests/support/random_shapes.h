/* A random shape of any kind, about `size` across and near its body's origin. */
#ifndef SHOVE_TESTS_RANDOM_SHAPES_H
#define SHOVE_TESTS_RANDOM_SHAPES_H

#include "support/check.h"

enum { RANDOM_KINDS = SHOVE_HEIGHTMAP + 1, RANDOM_SIDE = 6, RANDOM_POINTS = 14 };

/* What the shape points to. */
typedef struct ShapeParts {
    shove_vec2 points[RANDOM_POINTS];
    shove_tile cells[RANDOM_SIDE * RANDOM_SIDE];
    float heights[RANDOM_SIDE * RANDOM_SIDE];
    shove_shape tiles[5];
    shove_tile_kind kinds[4];
} ShapeParts;

static inline shove_vec3 random_place(Rng *rng, float reach) {
    const float x = rng_float(rng, -reach, reach), y = rng_float(rng, -reach, reach);
    return shove_xyz(x, y, rng_float(rng, -reach, reach));
}

static inline shove_vec3 random_axis(Rng *rng, int32_t axis) {
    const float sign = rng_one_in(rng, 2) ? 1.0f : -1.0f;
    return shove_xyz(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
}

/* Concave, but for the odd chance, unless all its radii are alike. */
static inline int32_t random_outline(Rng *rng, float least, float most, shove_vec2 *points) {
    const int32_t count = rng_int(rng, 5, RANDOM_POINTS);
    for (int32_t i = 0; i < count; i++) {
        const float angle = 6.2831853f * (float)i / (float)count;
        const float radius = rng_float(rng, least, most);
        points[i] = (shove_vec2){radius * cosf(angle), radius * sinf(angle)};
    }
    return count;
}

/* Full tiles, slopes, tiles of several shapes that overhang, and concave ones, in every flip. */
static inline shove_shape random_grid(Rng *rng, float width, float height, ShapeParts *parts) {
    const int32_t count = random_outline(rng, width / 4, width / 2, parts->points);
    parts->tiles[0] = shove_rect(0, 0, width, height);
    parts->tiles[1] = shove_slope(0, 0, width, height, 0, height);
    parts->tiles[2] = shove_polygon(parts->points, count);
    parts->tiles[3] = shove_circle(width, 0, height / 3);
    parts->tiles[4] = shove_box3d(shove_xy(0, height), shove_xyz(width, height / 2, width));
    for (int i = 0; i < 4; i++) parts->kinds[i] = (shove_tile_kind){parts->tiles + i, 1 + i / 3};
    const int32_t kind_count = rng_int(rng, 1, 4);
    for (int i = 0; i < RANDOM_SIDE * RANDOM_SIDE; i++) {
        const int32_t kind = rng_one_in(rng, 2) ? rng_int(rng, 1, kind_count) : 0;
        parts->cells[i] = (shove_tile)(kind | rng_int(rng, 0, 7) * SHOVE_TILE_FLIP_DIAGONAL);
    }
    shove_shape grid = shove_grid(RANDOM_SIDE, RANDOM_SIDE - 1, width, height, parts->cells,
                                  parts->kinds, kind_count);
    grid.as.grid.corner = (shove_vec2){-3 * width, -2 * height};
    return grid;
}

static inline shove_shape random_heightmap(Rng *rng, float cell, ShapeParts *parts) {
    for (int i = 0; i < RANDOM_SIDE * RANDOM_SIDE; i++)
        parts->heights[i] = rng_one_in(rng, 3) ? rng_float(rng, -cell, 2 * cell) : 0;
    const shove_vec3 up = random_axis(rng, rng_int(rng, 0, 2));
    shove_shape map = shove_heightmap(RANDOM_SIDE, RANDOM_SIDE - 1, cell, parts->heights, up);
    map.as.heightmap.corner = shove_xyz(-2 * cell, -2 * cell, -2 * cell);
    return map;
}

static inline shove_shape random_geometry(Rng *rng, shove_shape_kind kind, float size,
                                          ShapeParts *parts) {
    const float w = rng_float(rng, size / 2, size), h = rng_float(rng, size / 2, size);
    const shove_vec3 p = random_place(rng, size / 2), q = random_place(rng, size / 2);
    const int32_t axis = rng_int(rng, 0, 2);
    const shove_vec3 up = random_axis(rng, axis), rises = random_axis(rng, (axis + 1) % 3);
    switch (kind) {
    case SHOVE_RECT: return shove_rounded_rect(p.x, p.y, w, h, axis == 0 ? size / 8 : 0);
    case SHOVE_CIRCLE: return shove_circle(p.x, p.y, w / 2);
    case SHOVE_ELLIPSE: return shove_ellipse(p.x, p.y, w / 2, h / 3);
    case SHOVE_POLYGON:
        return shove_polygon(parts->points,
                             random_outline(rng, axis == 0 ? w : w / 4, w, parts->points));
    case SHOVE_LINE: return shove_line(p.x, p.y, q.x, q.y);
    case SHOVE_CHAIN: {
        shove_shape chain =
            shove_chain(parts->points, random_outline(rng, w / 4, w, parts->points));
        chain.as.outline.closed = axis == 0;
        return chain;
    }
    case SHOVE_CAPSULE: return shove_capsule(p.x, p.y, q.x, q.y, w / 4);
    case SHOVE_POINT: return shove_point(p.x, p.y);
    case SHOVE_SLOPE: return shove_slope(p.x, p.y, w, h, h / 4, h);
    case SHOVE_GRID: return random_grid(rng, w / 3, axis == 0 ? w / 3 : h / 3, parts);
    case SHOVE_BOX3D: return shove_box3d(p, shove_xyz(w, h, size));
    case SHOVE_SPHERE: return shove_sphere(p, w / 2);
    case SHOVE_CYLINDER: return shove_cylinder(p, w / 2, h, up);
    case SHOVE_CAPSULE3D: return shove_capsule3d(p, q, w / 4);
    case SHOVE_RAMP: return shove_ramp(p, shove_xyz(w, h, size), up, rises);
    default: return random_heightmap(rng, w / 3, parts);
    }
}

/* A third of the planar ones have a z range. */
static inline shove_shape random_shape_of(Rng *rng, shove_shape_kind kind, float size,
                                          ShapeParts *parts) {
    shove_shape shape = random_geometry(rng, kind, size, parts);
    if (kind < SHOVE_BOX3D && rng_one_in(rng, 3)) {
        shape.z_min = rng_float(rng, -size, 0);
        shape.z_max = shape.z_min + size;
    }
    return shape;
}

static inline shove_shape_kind random_kind(Rng *rng) {
    return (shove_shape_kind)rng_int(rng, 0, RANDOM_KINDS - 1);
}

#endif
