/* Solid pieces at any slant, as the kernel for them sees them, in floats.
 *
 * Each is a few spans about a centre, a triangle or a polyhedron, and leaves its ball to the pair.
 * Points are measured from its `origin`. */
#ifndef SHOVE_SLANT_H
#define SHOVE_SLANT_H

#include "geometry/pair_frame.h"
#include "geometry/polyhedron.h"

/* A pair is put in this order. */
typedef enum SlantKind {
    SLANT_POINT,
    SLANT_SEGMENT,
    SLANT_CYLINDER,
    SLANT_BOX,
    SLANT_POLYHEDRON,
    SLANT_TRIANGLE
} SlantKind;

typedef struct Slant {
    SlantKind kind;
    uint32_t way_count; /* of edges that are not parallel; a polyhedron lists its own */
    Vec origin;
    /* Unit vectors, of which a cylinder's first is its axis; or a triangle's three edges. */
    Vec ways[3];
    float halves[3]; /* along each; a cylinder's second is its radius */
    Vec normal;      /* a triangle's */
    const Polyhedron *polyhedron;
} Slant;

/* Whether the piece can be a solid that has been turned, or a triangle. */
ALWAYS_INLINE bool convex_is_slanted(const Convex *piece) {
    return convex_is_oblique(piece) || (piece->kind == FORM_HULL && piece->count <= 3) ||
           (piece->kind == FORM_PRISM && !(piece->flags & FORM_PLANAR) && piece->count == 4);
}

/* ---- From pieces ---- */

ALWAYS_INLINE void slant_of_segment(Vec run, Slant *slant) {
    const float length = vec_length(run);
    slant->kind = length > KERNEL_TINY ? SLANT_SEGMENT : SLANT_POINT;
    slant->way_count = length > KERNEL_TINY;
    slant->ways[0] = vec_div(run, vec_splat(maxf(length, KERNEL_TINY)));
    slant->halves[0] = length / 2;
}

/* From its diagonal, once it has its ways. */
ALWAYS_INLINE void slant_of_box(Vec diagonal, Slant *slant) {
    slant->kind = SLANT_BOX;
    slant->way_count = 3;
    for (uint32_t i = 0; i < 3; i++)
        slant->halves[i] = fabsf(vec_dot(diagonal, slant->ways[i])) / 2;
}

ALWAYS_INLINE void slant_of_cylinder(Vec axis, float half, float radius, Slant *slant) {
    slant->kind = SLANT_CYLINDER;
    slant->way_count = 1;
    slant->ways[0] = axis;
    slant->ways[1] = vec_unit(vec_cross(axis, frame_axis(fabsf(vec_x(axis)) > 0.5f)));
    slant->ways[2] = vec_cross(axis, slant->ways[1]);
    slant->halves[0] = half;
    slant->halves[1] = radius;
}

ALWAYS_INLINE bool slant_of_triangle(const Vec3 *points, Slant *slant) {
    const Vec corners[3] = {vec_load_padded(points), vec_load_padded(points + 1),
                            vec_load(points + 2)};
    slant->kind = SLANT_TRIANGLE;
    slant->way_count = 3;
    for (uint32_t i = 0; i < 3; i++) slant->ways[i] = vec_sub(corners[(i + 1) % 3], corners[i]);
    /* The floats of a sliver's edges do not tell its plane well enough. */
    const Vec area = vec_cross(slant->ways[0], slant->ways[1]);
    const float length = vec_length(area);
    slant->normal = vec_div(area, vec_splat(maxf(length, KERNEL_TINY)));
    return 16 * length > maxf(vec_size(slant->ways[0]) * vec_size(slant->ways[1]), KERNEL_TINY);
}

/* A ramp, a column of terrain or a polygon with a z range. It is first brought to the origin. */
OUTLINED static bool slant_of_outline(const Convex *piece, Vec middle, PolyhedronRoom *room,
                                      Slant *slant) {
    if (piece->radius > 0 || piece->count < 3 || piece->kind == FORM_ELLIPSE) return false;
    ConvexStorage near;
    memcpy(&near, piece, convex_size(piece));
    const Vec3 by = vec3_of(vec_negate(middle));
    near.head.core = aabb_shift(piece->core, by);
    for (uint32_t i = 0; i < piece->count; i++) {
        if (piece->kind == FORM_HULL)
            ((Vec3 *)(&near.head + 1))[i] = vec3_add(hull_points(piece)[i], by);
        else
            ((Corner *)(&near.head + 1))[i].point =
                vec2_add(prism_corners(piece)[i].point, prism_flatten(by, piece->axis));
    }
    slant->kind = SLANT_POLYHEDRON;
    slant->way_count = 0;
    slant->polyhedron = polyhedron_of(&near.head, room);
    return true;
}

/* For a piece whose origin is at `-from`. False if it is left to doubles. */
ALWAYS_INLINE bool slant_of(const Convex *piece, Vec from, PolyhedronRoom *room, Slant *slant) {
    const Extent core = frame_core(piece);
    const Vec size = vec_sub(core.max, core.min);
    slant->origin = vec_along(vec_sub(core.min, from), size, 0.5f);
    if (piece->kind == FORM_BOX) {
        const uint32_t spans = axes_bits(vec_less(VEC_ZERO, size));
        if (!(spans & (spans - 1))) {
            slant_of_segment(size, slant);
            return true;
        }
        for (uint32_t i = 0; i < 3; i++) slant->ways[i] = frame_axis(i);
        slant_of_box(size, slant);
    } else if (piece->kind == FORM_POLYHEDRON) {
        const Polyhedron *solid = slant->polyhedron = as_polyhedron(piece);
        if (!solid->is_box) {
            slant->kind = SLANT_POLYHEDRON;
            slant->way_count = 0;
            slant->origin = vec_negate(from);
            return vec_within(vec_max(vec_abs(core.min), core.max), KERNEL_LARGEST);
        }
        const Vec3 *vertices = polyhedron_vertices(solid);
        const FacePlane *planes = polyhedron_planes(solid);
        for (uint32_t i = 0; i < 3; i++)
            slant->ways[i] = vec_load_padded(&planes[1 + i * i].normal);
        slant_of_box(vec_sub(vec_load_padded(vertices + 6), vec_load_padded(vertices)), slant);
    } else if (piece->kind == FORM_HULL && piece->count == 3) {
        slant->origin = vec_sub(vec_load_padded(hull_points(piece)), from);
        return slant_of_triangle(hull_points(piece), slant);
    } else if (piece->kind == FORM_HULL && piece->count == 2) {
        slant_of_segment(
            vec_sub(vec_load(hull_points(piece) + 1), vec_load_padded(hull_points(piece))), slant);
    } else if (piece->kind == FORM_CYLINDER) {
        const Cylinder *cylinder = cylinder_of(piece);
        slant_of_cylinder(vec_load_padded(&cylinder->axis), cylinder->half, cylinder->radius,
                          slant);
    } else if (piece->kind == FORM_PRISM && piece->count == 1) {
        const Vec axis = frame_axis(piece->axis);
        slant_of_cylinder(axis, vec_dot(size, axis) / 2, piece->radius, slant);
    } else if (convex_is_slanted(piece)) {
        const Corner *corners = prism_corners(piece);
        slant->ways[2] = frame_axis(piece->axis);
        for (uint32_t i = 0; i < 2; i++)
            slant->ways[i] = vec_of(prism_lift(corners[i].normal, 0, piece->axis));
        slant_of_box(vec_of(prism_lift(vec2_sub(corners[2].point, corners[0].point),
                                       vec_dot(size, slant->ways[2]), piece->axis)),
                     slant);
    } else {
        const Vec middle = vec_along(core.min, size, 0.5f);
        slant->origin = vec_sub(middle, from);
        return slant_of_outline(piece, middle, room, slant);
    }
    return true;
}

/* Whether a path can get this deep into it, whichever way it goes. */
ALWAYS_INLINE bool slant_is_thick(const Slant *slant, float depth) {
    if (slant->kind != SLANT_CYLINDER && slant->kind != SLANT_BOX) return false;
    return minf(minf(slant->halves[0], slant->halves[1]),
                slant->halves[slant->kind == SLANT_BOX ? 2 : 0]) > depth;
}

/* ---- Points ---- */

ALWAYS_INLINE Vec slant_in_frame(const Slant *slant, Vec v) {
    return (Vec){vec_dot(v, slant->ways[0]), vec_dot(v, slant->ways[1]),
                 vec_dot(v, slant->ways[2])};
}

ALWAYS_INLINE Vec slant_from_frame(const Slant *slant, Vec v) {
    return vec_along(vec_along(vec_scale(slant->ways[0], vec_x(v)), slant->ways[1], vec_y(v)),
                     slant->ways[2], vec_z(v));
}

/* A point that is furthest along a unit direction. */
static inline Vec slant_support(const Slant *slant, Vec way) {
    Vec point = VEC_ZERO;
    if (slant->kind == SLANT_POLYHEDRON) {
        const Vec3 *vertices = polyhedron_vertices(slant->polyhedron), *best = vertices;
        float most = -FLT_MAX;
        for (uint32_t i = 0; i < slant->polyhedron->vertex_count; i++) {
            const float along = vec_dot(vec_load_padded(vertices + i), way);
            best = along > most ? vertices + i : best;
            most = maxf(along, most);
        }
        return vec_load_padded(best);
    }
    if (slant->kind == SLANT_TRIANGLE) {
        const float first = vec_dot(slant->ways[0], way), last = -vec_dot(slant->ways[2], way);
        return maxf(first, last) <= 0 ? point
               : first > last         ? slant->ways[0]
                                      : vec_negate(slant->ways[2]);
    }
    for (uint32_t i = 0; i < slant->way_count; i++)
        point = vec_along(point, slant->ways[i],
                          copysignf(slant->halves[i], vec_dot(slant->ways[i], way)));
    if (slant->kind != SLANT_CYLINDER) return point;
    const Vec spoke =
        vec_unit((Vec){0, vec_dot(slant->ways[1], way), vec_dot(slant->ways[2], way)});
    return vec_along(point, slant_from_frame(slant, spoke), slant->halves[1]);
}

/* From a box or a cylinder to a point. */
static inline Gap slant_gap_to(const Slant *slant, Vec point) {
    Vec at = slant_in_frame(slant, point), spoke = {0, 1, 0};
    Vec halves = {slant->halves[0], slant->halves[1], ENDLESS};
    if (slant->kind == SLANT_CYLINDER) {
        const Vec level = vec_mul(at, (Vec){0, 1, 1});
        const float length = vec_length(level);
        if (length > KERNEL_TINY) spoke = vec_div(level, vec_splat(length));
        at = (Vec){vec_x(at), length, 0};
    } else {
        halves = (Vec){slant->halves[0], slant->halves[1], slant->halves[2]};
    }
    const Vec out = vec_sub(vec_abs(at), halves);
    Gap gap = {vec_largest(out), VEC3_ZERO, vec_middle(out) > KERNEL_TINY};
    Vec way = gap.curved ? vec_max(out, VEC_ZERO)
                         : vec_first_axis(vec_same(out, vec_splat(gap.distance)));
    if (gap.curved) {
        gap.distance = vec_length(way);
        way = vec_div(way, vec_splat(gap.distance));
    }
    way = vec_select(vec_less(at, VEC_ZERO), vec_negate(way), way);
    if (slant->kind == SLANT_CYLINDER) {
        gap.curved = vec_y(way) > 0;
        way = vec_along((Vec){vec_x(way), 0, 0}, spoke, vec_y(way));
    }
    gap.normal = vec3_of(slant_from_frame(slant, way));
    return gap;
}

/* Whether a point is over a triangle, and no nearer than `inset` to its edges. */
ALWAYS_INLINE bool slant_is_under(const Slant *triangle, Vec point, float inset) {
    for (uint32_t i = 0; i < 3; i++) {
        const Vec edge = triangle->ways[i];
        if (vec_dot(vec_cross(triangle->normal, edge), point) < 2 * inset * vec_size(edge))
            return false;
        point = vec_sub(point, edge);
    }
    return true;
}

/* ---- Edges ---- */

typedef struct SlantEdge {
    Vec from, run;
} SlantEdge;

/* Those that may matter. A box's are four along each way, by the signs of the next two. */
typedef struct SlantEdges {
    uint32_t count;
    uint16_t ids[POLYHEDRON_MAX_EDGES + 1];
} SlantEdges;

ALWAYS_INLINE SlantEdge slant_edge(const Slant *slant, uint32_t id) {
    if (slant->kind == SLANT_POLYHEDRON) {
        const FaceEdge edge = polyhedron_edges(slant->polyhedron)[id];
        const Vec3 *vertices = polyhedron_vertices(slant->polyhedron);
        const Vec from = vec_load_padded(vertices + edge.from);
        return (SlantEdge){from, vec_sub(vec_load_padded(vertices + edge.to), from)};
    }
    if (slant->kind == SLANT_TRIANGLE)
        return (SlantEdge){id == 0   ? VEC_ZERO
                           : id == 1 ? slant->ways[0]
                                     : vec_negate(slant->ways[2]),
                           slant->ways[id]};
    const uint32_t along = id / 4;
    const Vec half = vec_scale(slant->ways[along], slant->halves[along]);
    Vec from = vec_negate(half);
    static const uint8_t after[] = {1, 2, 0, 1};
    static const float signs[] = {-1, 1}; /* a branch could not foresee them */
    for (uint32_t i = 0; i < 2 && slant->kind == SLANT_BOX; i++) {
        const uint32_t side = after[along + i];
        from = vec_along(from, slant->ways[side], signs[id >> i & 1] * slant->halves[side]);
    }
    return (SlantEdge){from, vec_add(half, half)};
}

/* The edges of a box's faces that a point is more than `level` above, or all of a lesser kind's. */
static inline void slant_list_edges(const Slant *slant, Vec point, float level, SlantEdges *edges) {
    if (slant->kind != SLANT_BOX) {
        edges->count = slant->kind == SLANT_TRIANGLE ? 3 : 1;
        for (uint16_t i = 0; i < 3; i++) edges->ids[i] = i;
        return;
    }
    const Vec at = slant_in_frame(slant, point);
    const Vec far =
        vec_add((Vec){slant->halves[0], slant->halves[1], slant->halves[2]}, vec_splat(level));
    const uint32_t seen[2] = {axes_bits(vec_less(far, vec_negate(at))),
                              axes_bits(vec_less(far, at))};
    uint32_t count = 0;
    LANES_UNROLL for (uint32_t id = 0; id < 12; id++) {
        edges->ids[count] = (uint16_t)id;
        count += (seen[id & 1] >> (id / 4 + 1) % 3 | seen[id >> 1 & 1] >> (id / 4 + 2) % 3) & 1;
    }
    edges->count = count;
}

/* That of one of the two faces of a polyhedron's edge. */
ALWAYS_INLINE const Vec3 *slant_edge_normal(const Slant *slant, uint32_t id, uint32_t face) {
    const Polyhedron *solid = slant->polyhedron;
    return &polyhedron_planes(solid)[polyhedron_edges(solid)[id].faces[face]].normal;
}

#endif
