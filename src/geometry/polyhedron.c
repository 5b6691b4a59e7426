/* Making polyhedra from their faces or from other pieces, and turning them. */
#include "geometry/polyhedron.h"

#include "base/vec_lanes.h"
#include "geometry/wide.h"

/* A face fits its plane to this share of the largest coordinate. */
#define POLYHEDRON_ROUNDING 0x1p-18f

/* The same arrays, to write. */
typedef struct PolyhedronParts {
    Vec3 *vertices;
    FacePlane *planes;
    FaceEdge *edges;
    uint16_t *starts;
    uint8_t *loops;
} PolyhedronParts;

ALWAYS_INLINE PolyhedronParts polyhedron_parts(Polyhedron *solid) {
    return (PolyhedronParts){
        (Vec3 *)polyhedron_vertices(solid), (FacePlane *)polyhedron_planes(solid),
        (FaceEdge *)polyhedron_edges(solid), (uint16_t *)polyhedron_starts(solid),
        (uint8_t *)polyhedron_loops(solid)};
}

ALWAYS_INLINE PolyhedronParts polyhedron_open(Polyhedron *out, uint32_t vertices, uint32_t faces,
                                              uint32_t edges) {
    *out = (Polyhedron){{.kind = FORM_POLYHEDRON, .count = MANY_POINTS},
                        (uint16_t)vertices,
                        (uint16_t)faces,
                        (uint16_t)edges,
                        0};
    memset((char *)out + polyhedron_size(out) - 4, 0, 4); /* equal blocks have equal padding */
    return polyhedron_parts(out);
}

void polyhedron_begin(Polyhedron *out, uint32_t vertices, uint32_t faces, uint32_t edges) {
    polyhedron_open(out, vertices, faces, edges);
}

/* Fills in the planes and the bounds. */
static void polyhedron_measure(Polyhedron *solid) {
    const Vec3 *vertices = polyhedron_vertices(solid);
    solid->head.core = (Aabb){vertices[0], vertices[0]};
    for (uint32_t i = 1; i < solid->vertex_count; i++)
        solid->head.core = aabb_union(solid->head.core, (Aabb){vertices[i], vertices[i]});
    for (uint32_t face = 0; face < solid->face_count; face++) {
        const FaceLoop loop = polyhedron_loop(solid, face);
        const Wide3 first = wide3_from(vertices[loop.vertices[0]]);
        Wide3 area = {0, 0, 0}, last = area;
        for (uint32_t i = 1; i < loop.count; i++) {
            const Wide3 spoke = wide3_sub(wide3_from(vertices[loop.vertices[i]]), first);
            area = wide3_add(area, wide3_cross(last, spoke));
            last = spoke;
        }
        FacePlane plane = {wide3_narrow(wide3_unit(area)), -FLT_MAX};
        for (uint32_t i = 0; i < solid->vertex_count; i++)
            plane.offset = maxf(vec3_dot(plane.normal, vertices[i]), plane.offset);
        polyhedron_parts(solid).planes[face] = plane;
    }
}

/* How far a plane is from the lowest vertex of a loop. */
static float polyhedron_miss(const Polyhedron *solid, FacePlane plane, FaceLoop loop) {
    float miss = vec3_is_zero(plane.normal) ? FLT_MAX : 0;
    for (uint32_t i = 0; i < loop.count; i++)
        miss = maxf(plane.offset -
                        vec3_dot(plane.normal, polyhedron_vertices(solid)[loop.vertices[i]]),
                    miss);
    return miss;
}

/* Rounding can tilt a face that is a sliver. It takes the plane that fits it best instead, which is
 * a neighbour's. False if no face has a plane. */
static bool polyhedron_mend_slivers(Polyhedron *solid) {
    FacePlane *planes = polyhedron_parts(solid).planes;
    const float rounding = POLYHEDRON_ROUNDING *
                           maxf(vec3_size(solid->head.core.min), vec3_size(solid->head.core.max));
    for (uint32_t face = 0; face < solid->face_count; face++) {
        const FaceLoop loop = polyhedron_loop(solid, face);
        float least = polyhedron_miss(solid, planes[face], loop);
        for (uint32_t other = 0; other < solid->face_count && least > rounding; other++) {
            const float miss = polyhedron_miss(solid, planes[other], loop);
            if (miss < least) planes[face] = planes[other];
            least = minf(miss, least);
        }
        if (least == FLT_MAX) return false;
    }
    return true;
}

/* Each edge is made by the face that runs up it, and then claimed by the one that runs down. */
static bool polyhedron_join(Polyhedron *solid) {
    FaceEdge *edges = polyhedron_parts(solid).edges;
    uint16_t latest[SHOVE_MAX_HULL_VERTICES], earlier[POLYHEDRON_MAX_EDGES]; /* lists, by `from` */
    memset(latest, 0xFF, sizeof latest);
    uint32_t count = 0;
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint16_t face = 0; face < solid->face_count; face++) {
            const FaceLoop loop = polyhedron_loop(solid, face);
            for (uint32_t i = 0; i < loop.count; i++) {
                const uint8_t from = loop.vertices[i], to = loop.vertices[(i + 1) % loop.count];
                if ((from < to) == (pass == 1)) continue;
                if (pass == 0) {
                    if (count == solid->edge_count || to >= solid->vertex_count) return false;
                    edges[count] = (FaceEdge){from, to, {face, UINT16_MAX}};
                    earlier[count] = latest[from];
                    latest[from] = (uint16_t)count++;
                    continue;
                }
                uint32_t at = latest[to];
                while (at != UINT16_MAX && edges[at].to != from) at = earlier[at];
                if (at == UINT16_MAX || edges[at].faces[1] != UINT16_MAX) return false;
                edges[at].faces[1] = face;
            }
        }
    return true;
}

bool polyhedron_finish(Polyhedron *solid) {
    const uint16_t *starts = polyhedron_starts(solid);
    if (solid->vertex_count + solid->face_count != solid->edge_count + 2 || starts[0] != 0 ||
        starts[solid->face_count] != 2 * solid->edge_count)
        return false;
    for (uint32_t face = 0; face < solid->face_count; face++)
        if (starts[face + 1] < starts[face] + 3 ||
            starts[face + 1] > starts[face] + solid->vertex_count)
            return false;
    for (uint32_t i = 0; i < solid->vertex_count; i++)
        if (!vector_is_valid(polyhedron_vertices(solid)[i])) return false;
    if (!polyhedron_join(solid)) return false;
    polyhedron_measure(solid);
    return polyhedron_mend_slivers(solid);
}

/* All but the floats of a solid whose vertices are two rings: its sides, and then the two ends. */
ALWAYS_INLINE PolyhedronParts polyhedron_of_rings(Polyhedron *out, uint32_t count) {
    const PolyhedronParts parts = polyhedron_open(out, 2 * count, count + 2, 3 * count);
    const uint16_t low_end = (uint16_t)count, high_end = (uint16_t)(count + 1);
    LANES_UNROLL for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = i + 1 < count ? i + 1 : 0;
        const uint8_t side[4] = {(uint8_t)i, (uint8_t)next, (uint8_t)(next + count),
                                 (uint8_t)(i + count)};
        memcpy(parts.loops + 4 * i, side, sizeof side);
        parts.starts[i] = (uint16_t)(4 * i);
        parts.loops[5 * count - 1 - i] = side[0];
        parts.loops[5 * count + i] = side[3];
        parts.edges[3 * i] = (FaceEdge){side[0], side[1], {side[0], low_end}};
        parts.edges[3 * i + 1] = (FaceEdge){side[1], side[2], {side[0], side[1]}};
        parts.edges[3 * i + 2] = (FaceEdge){side[2], side[3], {side[0], high_end}};
    }
    for (uint32_t i = 0; i < 3; i++) parts.starts[count + i] = (uint16_t)((4 + i) * count);
    return parts;
}

ALWAYS_INLINE void polyhedron_extrude_outline(const Convex *piece, const Corner *corners,
                                              uint32_t count, uint32_t axis, Polyhedron *out) {
    const PolyhedronParts parts = polyhedron_of_rings(out, count);
    const float low = vec3_get(piece->core.min, axis), high = vec3_get(piece->core.max, axis);
    LANES_UNROLL for (uint32_t i = 0; i < count; i++) {
        parts.vertices[i] = prism_lift(corners[i].point, low, axis);
        parts.vertices[count + i] = prism_lift(corners[i].point, high, axis);
        parts.planes[i] = (FacePlane){prism_lift(corners[i].normal, 0, axis),
                                      vec2_dot(corners[i].normal, corners[i].point)};
    }
    parts.planes[count] = (FacePlane){vec3_with(VEC3_ZERO, axis, -1), -low};
    parts.planes[count + 1] = (FacePlane){vec3_with(VEC3_ZERO, axis, 1), high};
    out->head.core = piece->core;
}

void polyhedron_extrude(const Convex *piece, Polyhedron *out) {
    if (piece->kind == FORM_PRISM) {
        polyhedron_extrude_outline(piece, prism_corners(piece), piece->count, piece->axis, out);
        return;
    }
    const Vec3 low = piece->core.min, high = piece->core.max;
    const Corner corners[4] = {{{low.x, low.y}, {0, -1}},
                               {{high.x, low.y}, {1, 0}},
                               {{high.x, high.y}, {0, 1}},
                               {{low.x, high.y}, {-1, 0}}};
    polyhedron_extrude_outline(piece, corners, 4, 2, out);
    out->is_box = 1;
}

static void polyhedron_of_column(const Vec3 *points, Polyhedron *out) {
    const PolyhedronParts parts = polyhedron_of_rings(out, 3);
    const Vec3 *base = points + 3;
    const Vec3 area = vec3_cross(vec3_sub(base[1], base[0]), vec3_sub(base[2], base[0]));
    const bool rises = vec3_dot(area, vec3_sub(points[0], base[0])) > 0;
    memcpy(parts.vertices, rises ? base : points, 3 * sizeof *points);
    memcpy(parts.vertices + 3, rises ? points : base, 3 * sizeof *points);
}

const Polyhedron *polyhedron_of(const Convex *piece, PolyhedronRoom *room) {
    Polyhedron *made = &room->polyhedron;
    if (piece->kind == FORM_POLYHEDRON) return as_polyhedron(piece);
    if (piece->kind == FORM_BOX || (piece->kind == FORM_PRISM && piece->count > 1)) {
        polyhedron_extrude(piece, made);
        return made;
    }
    if (piece->kind != FORM_HULL || piece->count != COLUMN_POINTS) return NULL;
    polyhedron_of_column(hull_points(piece), made);
    polyhedron_measure(made);
    return made;
}

static void polyhedron_reverse(Polyhedron *solid) {
    const PolyhedronParts parts = polyhedron_parts(solid);
    for (uint32_t i = 0; i < solid->edge_count; i++) {
        const FaceEdge edge = parts.edges[i];
        parts.edges[i] = (FaceEdge){edge.to, edge.from, {edge.faces[0], edge.faces[1]}};
    }
    for (uint32_t face = 0; face < solid->face_count; face++)
        for (uint32_t i = parts.starts[face], k = parts.starts[face + 1] - 1u; i < k; i++, k--) {
            const uint8_t vertex = parts.loops[i];
            parts.loops[i] = parts.loops[k];
            parts.loops[k] = vertex;
        }
}

ALWAYS_INLINE Vec polyhedron_apply(const Vec axes[3], const Vec3 *v) {
    return vec_add(vec_along(vec_along(vec_scale(axes[0], v->x), axes[1], v->y), axes[2], v->z),
                   VEC_ZERO);
}

void polyhedron_map(const Polyhedron *solid, const Basis *basis, Polyhedron *out) {
    if (out != solid) memcpy(out, solid, polyhedron_size(solid));
    const PolyhedronParts parts = polyhedron_parts(out);
    const Vec axes[3] = {vec_load(&basis->x), vec_load(&basis->y), vec_load(&basis->z)};
    Extent core = {vec_splat(ENDLESS), vec_splat(-ENDLESS)};
    for (uint32_t i = 0, count = out->vertex_count; i < count; i++) {
        const Vec vertex = polyhedron_apply(axes, &parts.vertices[i]);
        vec_store(&parts.vertices[i], vertex);
        core = extent_union(core, (Extent){vertex, vertex});
    }
    for (uint32_t i = 0, count = out->face_count; i < count; i++)
        vec_store(&parts.planes[i].normal, polyhedron_apply(axes, &parts.planes[i].normal));
    out->head.core = aabb_of(core);
    if (basis_mirrors(basis)) polyhedron_reverse(out);
}
