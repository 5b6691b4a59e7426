/* Whether a body, or another shape in its stead, has room somewhere. */
#include "geometry/kernels.h"
#include "geometry/polyhedron.h"
#include "world/body.h"

typedef struct Fitting {
    const World *world;
    const Placed *limb;
} Fitting;

typedef struct Sinking {
    const Placed *other;
    float depth;
} Sinking;

static bool limb_sinks(void *context, const Placed *limb) {
    Sinking *sinking = context;
    const Placed *other = sinking->other;
    if (!limb->reports && filters_match(limb->filter, other->filter))
        sinking->depth = maxf(sinking->depth, -query_gap(limb->piece.convex, other->piece.convex,
                                                         vec3_sub(limb->origin, other->origin))
                                                   .distance);
    return true;
}

/* How deep the last step left a body in another movable's piece. That much takes no room away. */
static float depth_left_in(const World *world, uint32_t body, const Placed *other) {
    const Body *record = body_at(world, body);
    if (!is_movable(record->flags) || !is_movable(body_at(world, other->body)->flags) ||
        (world->movables.state[record->slot.link] & STATE_PLACED))
        return 0;
    Sinking sinking = {other, 0};
    body_visit(world, body, body_position(world, record),
               aabb_shift(form_bounds(other->piece.convex), other->origin), limb_sinks, &sinking);
    return sinking.depth;
}

static bool limb_clears(void *context, const Placed *other) {
    const Fitting *fitting = context;
    const World *world = fitting->world;
    const Placed *limb = fitting->limb;
    if (other->body == limb->body || other->reports || placed_is_one_way(other) ||
        !filters_match(limb->filter, other->filter) ||
        bodies_ignore(world, limb->body, other->body))
        return true;
    const Gap gap =
        query_gap(limb->piece.convex, other->piece.convex, vec3_sub(limb->origin, other->origin));
    const float depth =
        -gap.distance - piece_tolerance(tolerance_at(world, limb->origin), other->piece.convex);
    if (depth <= 0 || depth <= depth_left_in(world, limb->body, other)) return true;
    shove_contact contact;
    placed_contact(world, limb, other, vec_of(gap.normal), -gap.distance, 0, &contact);
    return world_ask(world, &contact) != SHOVE_PUSH;
}

static bool limb_fits(void *context, const Placed *limb) {
    const World *world = ((const Fitting *)context)->world;
    return limb->reports ||
           world_visit(world, aabb_shift(form_bounds(limb->piece.convex), limb->origin),
                       limb->filter.mask, limb_clears, &(Fitting){world, limb});
}

typedef struct Replacing {
    Fitting fitting;
    Placement placement;
} Replacing;

static bool piece_fits(void *context, const Piece *piece) {
    Replacing *replacing = context;
    Placed limb;
    return !placement_place(&replacing->placement, piece, &limb) ||
           limb_fits(&replacing->fitting, &limb);
}

bool shape_fits(const World *world, uint32_t shape, const Prepared *prepared) {
    const Body *body = body_at(world, shape_at(world, shape)->slot.link);
    const shove_surface *surface = heap_at(&world->heap, prepared->surface);
    Replacing replacing = {{.world = world},
                           placement_with(world, shape, surface, body_position(world, body))};
    return form_visit(heap_at(&world->heap, prepared->turned ? prepared->turned : prepared->form),
                      NULL, EVERYWHERE, piece_fits, &replacing);
}

int32_t shove_body_fits(const shove_world *world, shove_body_id body, shove_vec3 position,
                        const shove_shape *shape) {
    if (!world) return SHOVE_ERROR_NULL;
    const Body *record = body_find(world, body);
    if (!record) return SHOVE_ERROR_ID;
    TRY(check_vector(NULL, "position", position));
    Fitting fitting = {.world = world};
    if (!shape)
        return body_visit(world, id_slot(body.bits), position, EVERYWHERE, limb_fits, &fitting);

    HullStorage turned;
    TRY(convex_from_turned(shape, body_turn(world, record), &turned));
    TRY(surface_check(&shape->surface, NULL));
    const Placed limb = {
        .piece = {&turned.head, .column = -1, .row = -1},
        .surface = &shape->surface,
        .origin = position,
        .filter = filter_narrowed(tuning_at(world, record->tuning)->filter, &shape->surface),
        .body = id_slot(body.bits),
        .shape = NONE,
        .reports =
            (record->flags & BODY_SENSOR) || shape->surface.trigger || !shape->surface.active,
    };
    return limb_fits(&fitting, &limb);
}
