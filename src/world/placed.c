#include "world/placed.h"

bool placed_make(const World *world, uint32_t shape, Vec3 position, const Piece *piece,
                 Placed *placed) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    const shove_surface *surface = shape_surface(world, record), *tile = piece->surface;
    const Filter filter = filter_narrowed(tuning_at(world, body->tuning)->filter, surface);
    *placed = (Placed){
        .piece = *piece,
        .surface = surface,
        .origin = vec3_add(position, piece->offset),
        .filter = tile ? filter_narrowed(filter, tile) : filter,
        .body = record->slot.link,
        .shape = shape,
        .reports = (body->flags & BODY_SENSOR) || surface->trigger || (tile && tile->trigger),
    };
    return surface->active && (!tile || tile->active);
}

typedef struct Placing {
    const World *world;
    uint32_t shape;
    Vec3 position;
    PlacedVisitor *visit;
    void *context;
} Placing;

static bool place_and_visit(void *context, const Piece *piece) {
    const Placing *placing = context;
    Placed placed;
    return !placed_make(placing->world, placing->shape, placing->position, piece, &placed) ||
           placing->visit(placing->context, &placed);
}

bool shape_visit(const World *world, uint32_t shape, Vec3 position, Aabb region,
                 PlacedVisitor *visit, void *context) {
    const Shape *record = shape_at(world, shape);
    if (!shape_surface(world, record)->active) return true;
    Placing placing = {world, shape, position, visit, context};
    return form_visit(shape_form(world, record), shape_cells(world, record),
                      aabb_shift(region, vec3_negate(position)), place_and_visit, &placing);
}

bool body_visit(const World *world, uint32_t body, Vec3 position, Aabb region, PlacedVisitor *visit,
                void *context) {
    const Body *record = body_at(world, body);
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s))
        if (!shape_visit(world, s, position, region, visit, context)) return false;
    return true;
}

/* Keeps a face at exactly a right angle to a chain's solid side from counting by rounding. */
#define ONE_SIDED_COS 0.001f

/* Lets a face at exactly the limit of a one-way surface count, despite rounding. */
#define ONE_WAY_LEEWAY 1e-6f

bool placed_is_solid_towards(const World *world, const Placed *placed, Vec3 normal) {
    const Convex *convex = placed->piece.convex;
    if ((convex->flags & FORM_ONE_SIDED) &&
        vec3_dot(convex_solid_side(convex), normal) < ONE_SIDED_COS)
        return false;
    const shove_surface *tile = placed->piece.surface;
    const shove_surface *surface = tile && !vec3_is_zero(tile->one_way) ? tile : placed->surface;
    if (vec3_is_zero(surface->one_way)) return true;

    const Turn turn = body_turn(world, body_at(world, placed->body));
    Vec3 side = vec3_unit(surface->one_way);
    if (turn.mirrored) side.x = -side.x;
    if (convex->flags & FORM_PLANAR) side = vec3_turn(side, turn.cos, turn.sin);
    return vec3_dot(side, normal) >= turn_by(surface->one_way_angle, false).cos - ONE_WAY_LEEWAY;
}

float placed_friction(const Placed *placed) {
    const shove_surface *tile = placed->piece.surface;
    return placed->surface->friction * (tile ? tile->friction : 1);
}

float placed_bounce(const Placed *placed) {
    const shove_surface *tile = placed->piece.surface;
    return tile && tile->bounce > 0 ? tile->bounce : placed->surface->bounce;
}

Vec3 placed_conveyor(const Placed *placed) {
    const shove_surface *tile = placed->piece.surface;
    return tile && !vec3_is_zero(tile->conveyor) ? tile->conveyor : placed->surface->conveyor;
}

Aabb body_extent(const World *world, const Body *body) {
    Aabb extent = {VEC3_ZERO, VEC3_ZERO};
    bool empty = true;
    for (uint32_t s = body->first_shape; s != NONE; s = shape_after(world, body, s)) {
        if (!shape_surface(world, shape_at(world, s))->active) continue;
        const Aabb bounds = form_bounds(shape_form(world, shape_at(world, s)));
        extent = empty ? bounds : aabb_union(extent, bounds);
        empty = false;
    }
    return extent;
}

Turn body_turn(const World *world, const Body *body) {
    const Extras *extras = body_extras(world, body);
    return extras ? turn_by(extras->angle, body->flags & BODY_MIRRORED) : (Turn){1, 0, false};
}
