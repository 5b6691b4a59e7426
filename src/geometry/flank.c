#include "geometry/flank.h"

#include "geometry/pair_frame.h"
#include "geometry/support.h"

/* A face this near to the way is surely the furthest part. */
#define FLANK_FLUSH_COS 0.999999f

/* A hull may rock onto any face within 6 degrees of the way. */
#define FLANK_NEAR_COS 0.995f

/* A curved side gives way to its end at 45 degrees. */
#define FLANK_END_COS 0.7f

/* An end that leans by less than this has no lowest point to speak of. */
#define FLANK_LEAST_LEAN 1e-5f

enum { FLANK_RIM_POINTS = 16 };

ALWAYS_INLINE void flank_lay(Flank *flank, Vec normal) {
    flank->normal = normal;
    flank->offset = vec_dot(normal, flank->points[0]);
}

static void flank_of_edge(Flank *flank, Vec from, Vec to, Vec way) {
    const Vec run = vec_unit(vec_sub(to, from)), side = vec_across(way, run);
    const bool lies = !vec_is_zero(run) && vec_dot(side, side) > FLANK_EDGE_COS * FLANK_EDGE_COS;
    flank->count = lies ? 2 : 1;
    flank->points[0] = lies || vec_dot(run, way) < 0 ? from : to;
    flank->points[1] = to;
    flank_lay(flank, lies ? vec_unit(side) : way);
}

/* How steeply an edge falls from its first end, squared, as a fraction. */
ALWAYS_INLINE bool edge_is_flatter(Vec run, Vec way, Vec2 *fall) {
    const Vec2 own = {vec_dot(run, way) * vec_dot(run, way), vec_dot(run, run)};
    if (!(own.x * fall->y < fall->x * own.y)) return false;
    *fall = own;
    return true;
}

/* Takes the points as a face with this normal, or as the furthest edge of one that leans away. */
static void flank_of_face(Flank *flank, Vec normal, Vec way) {
    if (vec_dot(normal, way) >= FLANK_FACE_COS) {
        flank_lay(flank, normal);
        return;
    }
    const Vec *points = flank->points;
    uint32_t tip = 0;
    for (uint32_t i = 1; i < flank->count; i++)
        if (vec_dot(points[i], way) > vec_dot(points[tip], way)) tip = i;
    Vec other = points[tip];
    Vec2 fall = {1, 0};
    for (uint32_t i = 0; i < flank->count; i++)
        if (edge_is_flatter(vec_sub(points[i], points[tip]), way, &fall)) other = points[i];
    flank_of_edge(flank, points[tip], other, way);
}

/* A rectangle from a corner, whose sides may have no length. */
static void flank_of_rectangle(Flank *flank, Vec corner, Vec first, Vec second, Vec normal,
                               Vec way) {
    const Vec far = vec_add(vec_add(corner, first), second);
    if (vec_is_zero(first) || vec_is_zero(second)) {
        flank_of_edge(flank, corner, far, way);
        return;
    }
    flank->count = 4;
    flank->points[0] = corner, flank->points[1] = vec_add(corner, first);
    flank->points[2] = far, flank->points[3] = vec_add(corner, second);
    flank_of_face(flank, normal, way);
}

static void flank_of_box(Flank *flank, Aabb core, Vec way) {
    static const Vec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
    const Vec sizes = vec_abs(way), low = vec_of(core.min), high = vec_of(core.max),
              size = vec_sub(high, low);
    const uint32_t axis =
        bits_lowest_of_64(axes_bits(vec_same(sizes, vec_splat(vec_largest(sizes)))) | 4);
    const bool forward = vec_dot(way, units[axis]) > 0;
    flank_of_rectangle(
        flank, forward ? vec_select(vec_less(VEC_ZERO, units[axis]), high, low) : low,
        vec_mul(size, units[axis + 2 - forward]), vec_mul(size, units[axis + 1 + forward]),
        vec_flipped(units[axis], !forward), way);
}

/* Adds a prism's outline to a polygon in the plane of its end, edge by edge. */
static void flank_add_sides(Flank *flank, const Convex *prism, Vec end) {
    Vec rim[FLANK_RIM_POINTS + 1];
    memcpy(rim, flank->points, FLANK_RIM_POINTS * sizeof *rim);
    rim[FLANK_RIM_POINTS] = rim[0];
    const Corner *corners = prism_corners(prism), *before = NULL;
    flank->count = 0;
    for (uint32_t i = 0; i < FLANK_RIM_POINTS; i++) {
        const Vec2 out =
            prism_flatten(vec3_of(vec_cross(vec_sub(rim[i + 1], rim[i]), end)), prism->axis);
        const Corner *best = corners;
        for (const Corner *each = corners; each < corners + prism->count; each++)
            if (vec2_dot(each->point, out) > vec2_dot(best->point, out)) best = each;
        const Vec corner = vec_of(prism_lift(best->point, 0, prism->axis));
        if (best != before) flank->points[flank->count++] = vec_add(corner, rim[i]);
        flank->points[flank->count++] = vec_add(corner, rim[i + 1]);
        before = best;
    }
    flank->count -= vec_equal(flank->points[0], flank->points[flank->count - 1]);
}

/* The end that faces along `end`, from the point of its rim that is furthest along the way. */
static void flank_of_rim(Flank *flank, const Convex *piece, Vec end, Vec way) {
    /* A rounded outline gives the rim of its disc, which its corners then draw apart. */
    const Convex *sides = piece->kind == FORM_PRISM && piece->count > 1 ? piece : NULL;
    Footprint disc;
    if (sides) {
        disc.head = *piece;
        disc.head.count = 1;
        disc.corners[0].point = (Vec2){0, 0};
        piece = &disc.head;
    }
    const Vec lean = vec_across(way, end);
    const Wide3 out = wide3_from(vec3_of(end)),
                u = vec_size(lean) > FLANK_LEAST_LEAN
                        ? wide3_from(vec3_of(vec_unit(vec_across(vec_unit(lean), end))))
                        : wide3_across(out),
                v = wide3_cross(out, u);
    const Wide2 step = {0.92387953251128674, 0.38268343236508977}; /* a sixteenth of a turn */
    Wide2 spoke = {1, 0};
    for (flank->count = 0; flank->count < FLANK_RIM_POINTS; flank->count++) {
        const Wide3 towards = wide3_along(wide3_along(out, u, spoke.x), v, spoke.y);
        flank->points[flank->count] = vec_of(wide3_narrow(support_point(piece, &towards)));
        spoke = (Wide2){spoke.x * step.x - spoke.y * step.y, spoke.x * step.y + spoke.y * step.x};
    }
    if (sides) flank_add_sides(flank, sides, end);
    flank_of_face(flank, end, way);
}

static void flank_of_cylinder(Flank *flank, const Convex *piece, Vec way) {
    const Cylinder *cylinder = cylinder_of(piece);
    const Vec axis = vec_load(&cylinder->axis);
    const float along = vec_dot(axis, way);
    if (fabsf(along) > FLANK_END_COS) {
        flank_of_rim(flank, piece, vec_flipped(axis, along < 0), way);
        return;
    }
    const Vec middle =
        vec_along(vec_load(&cylinder->center), vec_unit(vec_across(way, axis)), cylinder->radius);
    flank_of_edge(flank, vec_along(middle, axis, -cylinder->half),
                  vec_along(middle, axis, cylinder->half), way);
}

/* A prism or an ellipse. */
static void flank_of_extrusion(Flank *flank, const Convex *piece, Aabb core, Vec way) {
    const uint32_t axis = piece->kind == FORM_PRISM ? piece->axis : 2;
    const float along = vec3_get(vec3_of(way), axis), low = vec3_get(core.min, axis),
                high = vec3_get(core.max, axis);
    const Vec end = vec_of(vec3_with(VEC3_ZERO, axis, along < 0 ? -1.0f : 1.0f)),
              rise = vec_of(vec3_with(VEC3_ZERO, axis, high - low));
    if (fabsf(along) > FLANK_END_COS && convex_has_rim(piece)) {
        flank_of_rim(flank, piece, end, way);
        return;
    }
    if (piece->kind == FORM_ELLIPSE) {
        const Wide3 towards = wide3_from(vec3_of(way));
        const Vec foot = vec_of(vec3_with(wide3_narrow(support_point(piece, &towards)), 2, low));
        flank_of_edge(flank, foot, vec_add(foot, rise), way);
        return;
    }
    const Corner *corners = prism_corners(piece);
    const uint32_t count = piece->count;
    if (fabsf(along) > FLANK_END_COS) {
        for (uint32_t i = 0; i < count; i++)
            flank->points[along < 0 ? count - 1 - i : i] =
                vec_of(prism_lift(corners[i].point, along < 0 ? low : high, axis));
        flank->count = count;
        if (count > 2) flank_of_face(flank, end, way);
        else flank_of_edge(flank, flank->points[0], flank->points[count - 1], way);
        return;
    }
    const Vec2 level = prism_flatten(vec3_of(way), axis);
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (vec2_dot(corners[i].normal, level) > vec2_dot(corners[best].normal, level)) best = i;
    const Vec from = vec_of(prism_lift(corners[best].point, low, axis)),
              to = vec_of(prism_lift(corners[(best + 1) % count].point, low, axis));
    flank_of_rectangle(flank, vec_along(from, vec_unit(vec_across(way, end)), piece->radius),
                       vec_sub(to, from), rise, vec_of(prism_lift(corners[best].normal, 0, axis)),
                       way);
}

/* The better face of the flattest edge at the furthest vertex. */
static uint32_t polyhedron_furthest_face(const Polyhedron *solid, Vec way) {
    const Vec3 *vertices = polyhedron_vertices(solid);
    uint32_t tip = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        const float reach = vec_dot(vec_load_padded(&vertices[i]), way);
        tip = reach > most ? i : tip;
        most = maxf(reach, most);
    }
    const FaceEdge *edges = polyhedron_edges(solid), *best = edges;
    uint16_t spokes[POLYHEDRON_MAX_EDGES + 1];
    uint32_t count = 0;
    for (uint16_t i = 0; i < solid->edge_count; i++) {
        spokes[count] = i;
        count += (edges[i].from == tip) | (edges[i].to == tip);
    }
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const FaceEdge *edge = &edges[spokes[i]];
        const Vec run =
            vec_sub(vec_load_padded(&vertices[edge->to]), vec_load_padded(&vertices[edge->from]));
        const float fall = vec_dot(run, way) * vec_dot(run, way) / maxf(vec_dot(run, run), FLT_MIN);
        best = fall < least ? edge : best;
        least = minf(fall, least);
    }
    const FacePlane *planes = polyhedron_planes(solid);
    return best->faces[vec_dot(vec_load(&planes[best->faces[1]].normal), way) >
                       vec_dot(vec_load(&planes[best->faces[0]].normal), way)];
}

/* A face with more corners than a flank can hold gives every other one, or every third. */
static void flank_of_loop(Flank *flank, const Polyhedron *solid, uint32_t face, Vec way) {
    const FaceLoop loop = polyhedron_loop(solid, face);
    const FacePlane *plane = &polyhedron_planes(solid)[face];
    const Vec3 *vertices = polyhedron_vertices(solid);
    uint32_t count = 0;
    for (uint32_t i = 0, stride = 1 + (loop.count - 1) / FLANK_POINTS; i < loop.count; i += stride)
        flank->points[count++] = vec_load_padded(&vertices[loop.vertices[i]]);
    flank->count = count;
    flank->face = face;
    flank_of_face(flank, vec_load(&plane->normal), way);
    if (flank->count > 2) flank->offset = plane->offset;
}

static void flank_of_polyhedron(Flank *flank, const Polyhedron *solid, Vec way) {
    const FacePlane *planes = polyhedron_planes(solid);
    uint32_t face = 0, near = 0;
    float most = -2;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const float facing = vec_dot(vec_load_padded(&planes[i].normal), way);
        face = facing > most ? i : face;
        most = maxf(facing, most);
        near += facing > FLANK_NEAR_COS;
    }
    if (!solid->is_box && most < FLANK_FLUSH_COS) face = polyhedron_furthest_face(solid, way);
    flank_of_loop(flank, solid, face, way);
    if (near < 2) flank->face = NONE;
}

bool flank_find_next(const Convex *piece, Vec way, uint32_t first, Flank *flank) {
    const Polyhedron *solid = as_polyhedron(piece);
    for (uint32_t face = flank->face + 1; face < solid->face_count; face++) {
        if (face == first ||
            vec_dot(vec_load(&polyhedron_planes(solid)[face].normal), way) <= FLANK_NEAR_COS)
            continue;
        flank_of_loop(flank, solid, face, way);
        return true;
    }
    return false;
}

OUTLINED static void flank_of_hull(Flank *flank, const Convex *piece, Vec way) {
    const Vec3 *points = hull_points(piece);
    const Vec first = vec_load(&points[0]), second = vec_load(&points[1]);
    if (piece->count == 2) {
        flank_of_edge(flank, first, second, way);
        return;
    }
    const Vec third = vec_load(&points[2]),
              normal = vec_unit(vec_cross(vec_sub(second, first), vec_sub(third, first)));
    const float facing = vec_dot(normal, way);
    /* A column's sides are upright, so its top often plainly faces the way best. */
    const float rise =
        piece->count == 3 ? 0 : vec_dot(vec_unit(vec_sub(first, vec_load(&points[3]))), way);
    if (piece->count == 3 || (rise > 0 && facing * facing + rise * rise > 1)) {
        flank->count = 3;
        flank->points[0] = first;
        flank->points[1 + (facing < 0)] = second, flank->points[2 - (facing < 0)] = third;
        flank_of_face(flank, vec_flipped(normal, facing < 0), way);
        return;
    }
    PolyhedronRoom room;
    flank_of_polyhedron(flank, polyhedron_of(piece, &room), way);
}

void flank_find(const Convex *piece, Vec way, const float z_ends[2], Flank *flank) {
    Aabb core = piece->core;
    if (convex_is_endless(piece)) core.min.z = z_ends[0], core.max.z = z_ends[1];
    if (piece->kind == FORM_POLYHEDRON) flank_of_polyhedron(flank, as_polyhedron(piece), way);
    else if (piece->kind == FORM_BOX) flank_of_box(flank, core, way);
    else if (piece->kind == FORM_HULL) flank_of_hull(flank, piece, way);
    else if (piece->kind == FORM_CYLINDER) flank_of_cylinder(flank, piece, way);
    else flank_of_extrusion(flank, piece, core, way);
    if (piece->kind != FORM_POLYHEDRON) flank->face = NONE;
    if (piece->radius == 0 || piece->kind == FORM_PRISM) return;
    for (uint32_t i = 0; i < flank->count; i++)
        flank->points[i] = vec_along(flank->points[i], way, piece->radius);
    flank_lay(flank, flank->normal);
}
