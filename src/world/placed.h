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

/* What the pieces of one shape have in common. */
typedef struct Placement {
    const shove_surface *surface;
    Vec3 position; /* of its body */
    Filter filter;
    uint32_t body, shape;
    bool reports;
} Placement;

ALWAYS_INLINE Placement placement_with(const World *world, uint32_t shape,
                                       const shove_surface *surface, Vec3 position) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    return (Placement){surface,
                       position,
                       filter_narrowed(tuning_at(world, body->tuning)->filter, surface),
                       record->slot.link,
                       shape,
                       (body->flags & BODY_SENSOR) || surface->trigger};
}

ALWAYS_INLINE Placement placement_of(const World *world, uint32_t shape, Vec3 position) {
    return placement_with(world, shape, shape_surface(world, shape_at(world, shape)), position);
}

/* False if the piece is inactive. */
ALWAYS_INLINE bool placement_place(const Placement *placement, const Piece *piece, Placed *placed) {
    const shove_surface *tile = piece->surface;
    placed->piece = *piece;
    placed->surface = placement->surface;
    placed->origin = vec3_add(placement->position, piece->offset);
    placed->filter = tile ? filter_narrowed(placement->filter, tile) : placement->filter;
    placed->body = placement->body;
    placed->shape = placement->shape;
    placed->reports = placement->reports || (tile && tile->trigger);
    return placement->surface->active && (!tile || tile->active);
}

/* Both at once. */
INTERNAL bool placed_make(const World *world, uint32_t shape, Vec3 position, const Piece *piece,
                          Placed *placed);

ALWAYS_INLINE const shove_surface *row_surface(const World *world, const Rows *rows, uint32_t row,
                                               uint32_t shape) {
    return heap_at(&world->heap, shape == rows->shape[row] ? rows->surface[row]
                                                           : shape_at(world, shape)->surface);
}

/* Places a convex piece of one of a row's shapes. */
ALWAYS_INLINE void row_place(const World *world, const Rows *rows, uint32_t row, uint32_t shape,
                             const Convex *convex, Vec3 position, Placed *placed) {
    const shove_surface *surface = row_surface(world, rows, row, shape);
    const Placement placement = {
        surface,         position, filter_narrowed(rows->filter[row], surface),
        rows->body[row], shape,    (rows->traits[row] & BODY_SENSOR) || surface->trigger};
    placement_place(&placement, &(Piece){convex, .column = -1, .row = -1}, placed);
}

/* Visit the active pieces whose bounds meet `region`, with the body at `position`. False if the
 * visitor stopped. */
INTERNAL bool shape_visit(const World *world, uint32_t shape, Vec3 position, Aabb region,
                          PlacedVisitor *visit, void *context);
INTERNAL bool body_visit(const World *world, uint32_t body, Vec3 position, Aabb region,
                         PlacedVisitor *visit, void *context);

/* A shape's surface, and that of its tile or else null. */
typedef struct Material {
    const shove_surface *shape, *tile;
} Material;

ALWAYS_INLINE Material placed_material(const Placed *placed) {
    return (Material){placed->surface, placed->piece.surface};
}

ALWAYS_INLINE uint32_t material_tag(Material material) {
    return material.tile && material.tile->tag != 0 ? material.tile->tag : material.shape->tag;
}

ALWAYS_INLINE float material_friction(Material material) {
    return material.shape->friction * (material.tile ? material.tile->friction : 1);
}

ALWAYS_INLINE float material_bounce(Material material) {
    return material.tile && material.tile->bounce > 0 ? material.tile->bounce
                                                      : material.shape->bounce;
}

ALWAYS_INLINE Vec material_conveyor(Material material) {
    const Vec own = material.tile ? vec_load_padded(&material.tile->conveyor) : VEC_ZERO;
    return vec_is_zero(own) ? vec_load_padded(&material.shape->conveyor) : own;
}

ALWAYS_INLINE uint32_t placed_tag(const Placed *placed) {
    return material_tag(placed_material(placed));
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
    part->floor = (int16_t)(placed->piece.storey - 1);
}

ALWAYS_INLINE shove_part placed_part(const World *world, const Placed *placed) {
    shove_part part = {0};
    placed_describe(world, placed, &part);
    return part;
}

ALWAYS_INLINE bool surface_is_one_way(const shove_surface *surface) {
    return !vec_is_zero(vec_load_padded(&surface->one_way));
}

/* Whether it is solid from some sides only. */
ALWAYS_INLINE bool piece_is_one_way(const Convex *convex, Material material) {
    return surface_is_one_way(material.shape) ||
           (material.tile && surface_is_one_way(material.tile)) || (convex->flags & FORM_ONE_SIDED);
}

ALWAYS_INLINE bool placed_is_one_way(const Placed *placed) {
    return piece_is_one_way(placed->piece.convex, placed_material(placed));
}

/* Whether it stops what meets it from outside, on a face with this normal. */
INTERNAL bool placed_is_solid_towards(const World *world, const Placed *placed, Vec3 normal);

/* Two pieces where they meet, as the game is told of them. The normal is the way `a` must move. */
ALWAYS_INLINE void placed_contact(const World *world, const Placed *a, const Placed *b, Vec normal,
                                  float depth, float speed, shove_contact *contact) {
    const Convex *const pieces[] = {a->piece.convex, b->piece.convex};
    const Vec origin = vec_of(b->origin), offset = vec_sub(vec_of(a->origin), origin);
    placed_describe(world, a, &contact->a);
    placed_describe(world, b, &contact->b);
    vec_store(&contact->normal, normal);
    contact->depth = depth;
    contact->speed = speed;
    memset(&contact->impulse, 0, sizeof *contact - offsetof(shove_contact, impulse));
    vec_store(&contact->point,
              vec_add(origin, vec_of(convex_contact_point(pieces[0], pieces[1], vec3_of(offset),
                                                          vec3_of(normal)))));
}

/* The callback's answer, or SHOVE_PUSH if there is none. */
ALWAYS_INLINE shove_response world_ask(const World *world, const shove_contact *contact) {
    return world->callback ? world->callback(world->callback_context, world, contact) : SHOVE_PUSH;
}

/* Whether two bodies both want to hear of their contact. */
ALWAYS_INLINE bool bodies_report(const World *world, uint32_t a, uint32_t b) {
    const Body *first = body_at(world, a), *second = body_at(world, b);
    return (first->flags & second->flags & BODY_EVENTS) &&
           tunings_report(world, first->tuning, second->tuning);
}

/* Visits the active pieces that meet `region`, of every enabled body whose category holds a bit of
 * `mask`, in no promised order. It allocates nothing. False if the visitor stopped. */
INTERNAL bool world_visit(const World *world, Aabb region, uint32_t mask, PlacedVisitor *visit,
                          void *context);

/* Whether groups, or a list of ignored bodies, keep two bodies apart whatever their masks. */
INTERNAL bool bodies_ignore(const World *world, uint32_t a, uint32_t b);

/* The bounds of a body's active shapes that have all of these roles, about its position. */
INTERNAL Aabb body_extent(const World *world, const Body *body, uint32_t roles);

/* The same, as they are turned or as they were defined. */
INTERNAL Aabb body_bounds(const World *world, const Body *body, uint32_t roles, bool turned);

/* The middle of the bounds of its solid shapes, as they were before it turned, from its position.
 */
INTERNAL Vec3 body_center(const World *world, const Body *body);

/* Unlike the row's own extent, no trigger changes this. */
ALWAYS_INLINE Aabb row_solid_extent(const World *world, const Rows *rows, uint32_t row) {
    if (!(rows->traits[row] & TRAIT_REPORTS)) return rows->extent[row];
    if (rows->piece[row]) return form_bounds(heap_at(&world->heap, rows->piece[row]));
    return body_extent(world, body_at(world, rows->body[row]), TRAIT_SOLID);
}

/* The least, across its bounds and across each face. */
INTERNAL float convex_width(const Convex *convex);

/* The least width of any piece with these roles, whichever way the body is turned. */
INTERNAL float body_least_width(const World *world, const Body *body, uint32_t roles);
INTERNAL float shape_least_width(const World *world, const Body *body, const Shape *shape,
                                 uint32_t roles);

/* Whether two pieces that touch do so only corner to corner, and so hold each other in no way. */
INTERNAL bool pieces_graze(const World *world, const Convex *a, const Convex *b, Vec offset,
                           Vec normal, float tolerance);

/* A body's orientation and mirroring. */
INTERNAL Turn body_turn(const World *world, const Body *body);

#endif
