#include "geometry/kernels.h"
#include "geometry/polyhedron.h"
#include "world/body.h"
#include "world/platform_trees.h"

bool placed_make(const World *world, uint32_t shape, Vec3 position, const Piece *piece,
                 Placed *placed) {
    const Placement placement = placement_of(world, shape, position);
    return placement_place(&placement, piece, placed);
}

typedef struct Placing {
    Placement placement;
    PlacedVisitor *visit;
    void *context;
} Placing;

static bool place_and_visit(void *context, const Piece *piece) {
    const Placing *placing = context;
    Placed placed;
    return !placement_place(&placing->placement, piece, &placed) ||
           placing->visit(placing->context, &placed);
}

bool shape_visit(const World *world, uint32_t shape, Vec3 position, Aabb region,
                 PlacedVisitor *visit, void *context) {
    const Shape *record = shape_at(world, shape);
    if (!shape_surface(world, record)->active) return true;
    Placing placing = {placement_of(world, shape, position), visit, context};
    return form_visit(shape_form(world, record), shape_cells(world, record),
                      aabb_shift(region, vec3_negate(position)), place_and_visit, &placing);
}

typedef struct ShapesVisit {
    const World *world;
    Vec3 position;
    Aabb region;
    PlacedVisitor *visit;
    void *context;
} ShapesVisit;

static bool body_visit_shape(void *context, uint32_t shape) {
    const ShapesVisit *at = context;
    return shape_visit(at->world, shape, at->position, at->region, at->visit, at->context);
}

bool body_visit(const World *world, uint32_t body, Vec3 position, Aabb region, PlacedVisitor *visit,
                void *context) {
    return body_visit_shapes_near(world, body, position, region, body_visit_shape,
                                  &(ShapesVisit){world, position, region, visit, context});
}

/* Keeps a face at exactly a right angle to a chain's solid side from counting by rounding. */
#define ONE_SIDED_COS 0.001f

/* Lets a face at exactly the limit of a one-way surface count, despite rounding. */
#define ONE_WAY_LEEWAY 1e-6f

static Vec3 body_turn_vector(const World *world, const Body *body, Vec3 v) {
    if (body->extras == NONE) return v;
    const Basis basis = turn_basis(body_turn(world, body));
    return basis_apply(&basis, v);
}

bool placed_is_solid_towards(const World *world, const Placed *placed, Vec3 normal) {
    const Convex *convex = placed->piece.convex;
    if ((convex->flags & FORM_ONE_SIDED) &&
        vec3_dot(convex_solid_side(convex), normal) < ONE_SIDED_COS)
        return false;
    const shove_surface *tile = placed->piece.surface;
    const shove_surface *surface = tile && !vec3_is_zero(tile->one_way) ? tile : placed->surface;
    if (vec3_is_zero(surface->one_way)) return true;

    const Vec3 side =
        body_turn_vector(world, body_at(world, placed->body), vec3_unit(surface->one_way));
    return vec3_dot(side, normal) >= turn_by(surface->one_way_angle, false).cos - ONE_WAY_LEEWAY;
}

typedef struct WorldVisit {
    const World *world;
    const Rows *rows; /* of the index being searched; null for the static shapes */
    Aabb region;
    PlacedVisitor *visit;
    void *context;
} WorldVisit;

static bool world_visit_found(void *context, const uint32_t *ids, uint32_t count) {
    const WorldVisit *at = context;
    for (const uint32_t *id = ids; id < ids + count; id++)
        if (at->rows ? !body_visit(at->world, at->rows->body[*id], at->rows->position[*id],
                                   at->region, at->visit, at->context)
                     : !shape_visit(at->world, *id, fixture_at(at->world, *id)->position,
                                    at->region, at->visit, at->context))
            return false;
    return true;
}

bool world_visit(const World *world, Aabb region, uint32_t mask, PlacedVisitor *visit,
                 void *context) {
    const Rows *const tables[] = {NULL, &world->kinematics, &world->movables, &world->movables};
    const Index *const indexes[] = {&world->statics, &world->kinematics.index,
                                    &world->movables.index, &world->movables.parked};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (!index_query(indexes[i], region, mask, world_visit_found,
                         &(WorldVisit){world, tables[i], region, visit, context}))
            return false;
    return true;
}

Aabb body_bounds(const World *world, const Body *body, uint32_t roles, bool turned) {
    Aabb extent = {VEC3_ZERO, VEC3_ZERO};
    bool empty = true;
    for (uint32_t s = body->first_shape; s != NONE; s = shape_after(world, body, s)) {
        const Shape *shape = shape_at(world, s);
        if (!shape_surface(world, shape)->active || (roles & ~shape_roles(world, body, shape)))
            continue;
        const Aabb bounds =
            form_bounds(turned ? shape_form(world, shape) : heap_at(&world->heap, shape->form));
        extent = empty ? bounds : aabb_union(extent, bounds);
        empty = false;
    }
    return extent;
}

Aabb body_extent(const World *world, const Body *body, uint32_t roles) {
    return body_bounds(world, body, roles, true);
}

Vec3 body_center(const World *world, const Body *body) {
    const Aabb bounds = body_bounds(world, body, TRAIT_SOLID, false);
    return body_turn_vector(world, body, vec3_scale(vec3_add(bounds.min, bounds.max), 0.5f));
}

float convex_width(const Convex *convex) {
    const Aabb bounds = form_bounds(convex);
    float least = vec3_least(vec3_sub(bounds.max, bounds.min));
    for (uint32_t i = 0; convex->kind == FORM_PRISM && convex->count > 1 && i < convex->count;
         i++) {
        const Vec3 normal = prism_lift(prism_corners(convex)[i].normal, 0, convex->axis);
        least =
            minf(least, convex_reach(convex, normal) + convex_reach(convex, vec3_negate(normal)));
    }
    if (convex->kind == FORM_CYLINDER)
        return 2 * minf(cylinder_of(convex)->half, cylinder_of(convex)->radius);
    const Polyhedron *solid = convex->kind == FORM_POLYHEDRON ? as_polyhedron(convex) : NULL;
    for (uint32_t i = 0; solid && i < solid->face_count; i++) {
        const FacePlane plane = polyhedron_planes(solid)[i];
        if (!vec3_is_zero(plane.normal))
            least = minf(least, positive_part(plane.offset +
                                              convex_reach(convex, vec3_negate(plane.normal))));
    }
    return least;
}

static bool narrow_to_piece(void *context, const Piece *piece) {
    float *least = context;
    *least = minf(*least, convex_width(piece->convex));
    return true;
}

float shape_least_width(const World *world, const Body *body, const Shape *shape, uint32_t roles) {
    const Form *form = heap_at(&world->heap, shape->form);
    float least = ENDLESS;
    if (!shape_surface(world, shape)->active || (roles & ~shape_roles(world, body, shape)))
        return least;
    if (form_is_terrain(form)) return 0;
    form_visit(form, NULL, EVERYWHERE, narrow_to_piece, &least);
    return least;
}

float body_least_width(const World *world, const Body *body, uint32_t roles) {
    float least = ENDLESS;
    for (uint32_t s = body->first_shape; s != NONE; s = shape_after(world, body, s))
        least = minf(least, shape_least_width(world, body, shape_at(world, s), roles));
    return least;
}

bool pieces_graze(const World *world, const Convex *a, const Convex *b, Vec offset, Vec normal,
                  float tolerance) {
    if (a->kind == FORM_BOX && b->kind == FORM_BOX)
        return a->radius + b->radius <= 4 * tolerance &&
               vec_middle(zone_depths(zone_of(form_extent(b), form_extent(a)), offset)) <=
                   tolerance;
    Impact impact;
    return !kernel_sweep(world->simd, a, b, vec3_of(offset),
                         vec3_of(vec_scale(normal, -4 * tolerance)), tolerance, &impact) ||
           impact.feature == FEATURE_CORNER;
}

Turn body_turn(const World *world, const Body *body) {
    const Extras *extras = body_extras(world, body);
    return extras ? attitude_turn(extras_attitude(extras), body->flags & BODY_MIRRORED) : NO_TURN;
}
