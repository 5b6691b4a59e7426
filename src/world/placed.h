/* A convex piece of a body's shape, at its place in the world: what contacts and hits are made
 * between. A tile's own surface and its grid's are combined here. */
#ifndef SHOVE_PLACED_H
#define SHOVE_PLACED_H

#include "world/world.h"

typedef struct Placed {
    Piece piece;
    const shove_surface *surface; /* its shape's */
    Vec3 origin;                  /* of piece.convex, in the world */
    Filter filter;                /* the body's, narrowed by the shape's and the tile's */
    uint32_t body, shape;
    bool reports; /* it is a trigger, or a sensor's */
} Placed;

/* Returns false to stop the visit. */
typedef bool PlacedVisitor(void *context, const Placed *placed);

#define EVERYWHERE                                                                                 \
    ((Aabb){{-2 * ENDLESS, -2 * ENDLESS, -2 * ENDLESS}, {2 * ENDLESS, 2 * ENDLESS, 2 * ENDLESS}})

/* Places a piece of a shape whose body is at `position`. False if the piece is inactive. */
INTERNAL bool placed_make(const World *world, uint32_t shape, Vec3 position, const Piece *piece,
                          Placed *placed);

/* Places the whole of one of a row's shapes, or with NONE its first. */
ALWAYS_INLINE void row_place(const World *world, const Rows *rows, uint32_t row, uint32_t shape,
                             Placed *placed) {
    if (shape == NONE) shape = body_at(world, rows->body[row])->first_shape;
    const Shape *record = shape_at(world, shape);
    const shove_surface *surface = shape_surface(world, record);
    *placed = (Placed){
        .piece = {shape_form(world, record), .column = -1, .row = -1},
        .surface = surface,
        .origin = rows->position[row],
        .filter = filter_narrowed(rows->filter[row], surface),
        .body = rows->body[row],
        .shape = shape,
        .reports = (rows->traits[row] & BODY_SENSOR) || surface->trigger,
    };
}

/* Visit the active pieces whose bounds meet `region`, with the body at `position`. False if the
 * visitor stopped. */
INTERNAL bool shape_visit(const World *world, uint32_t shape, Vec3 position, Aabb region,
                          PlacedVisitor *visit, void *context);
INTERNAL bool body_visit(const World *world, uint32_t body, Vec3 position, Aabb region,
                         PlacedVisitor *visit, void *context);

ALWAYS_INLINE uint32_t placed_tag(const Placed *placed) {
    const shove_surface *tile = placed->piece.surface;
    return tile && tile->tag != 0 ? tile->tag : placed->surface->tag;
}

/* Field by field: gcc would build a whole struct on the stack, and stall on copying it. */
ALWAYS_INLINE void placed_describe(const World *world, const Placed *placed, shove_part *part) {
    part->body = body_id(world, placed->body);
    part->shape = placed->shape == NONE ? (shove_shape_id){0} : shape_id(world, placed->shape);
    part->user = body_at(world, placed->body)->user;
    part->tag = placed_tag(placed);
    part->column = placed->piece.column;
    part->row = placed->piece.row;
    part->tile = placed->piece.tile;
}

ALWAYS_INLINE shove_part placed_part(const World *world, const Placed *placed) {
    shove_part part = {0};
    placed_describe(world, placed, &part);
    return part;
}

/* A shape of a body, with no cell. */
ALWAYS_INLINE void shape_part(const World *world, uint32_t body, uint32_t shape, shove_part *part) {
    part->body = body_id(world, body);
    part->shape = shape_id(world, shape);
    part->user = body_at(world, body)->user;
    part->tag = shape_surface(world, shape_at(world, shape))->tag;
    part->column = part->row = -1;
    part->tile = 0;
}

/* Whether it is solid from some sides only. */
ALWAYS_INLINE bool placed_is_one_way(const Placed *placed) {
    const shove_surface *tile = placed->piece.surface;
    return !vec3_is_zero(placed->surface->one_way) || (tile && !vec3_is_zero(tile->one_way)) ||
           (placed->piece.convex->flags & FORM_ONE_SIDED);
}

/* Whether it stops what meets it from outside, on a face with this normal. */
INTERNAL bool placed_is_solid_towards(const World *world, const Placed *placed, Vec3 normal);

INTERNAL float placed_friction(const Placed *placed);
INTERNAL float placed_bounce(const Placed *placed);
INTERNAL Vec3 placed_conveyor(const Placed *placed);

/* Whether groups, or a list of ignored bodies, keep two bodies apart whatever their masks. */
INTERNAL bool bodies_ignore(const World *world, uint32_t a, uint32_t b);

/* The bounds of a body's active shapes, about its position. */
INTERNAL Aabb body_extent(const World *world, const Body *body);

/* A body's angle and mirroring. */
INTERNAL Turn body_turn(const World *world, const Body *body);

#endif
