/* Keeping a body's records, its row and the indexes in step with each other. */
#ifndef SHOVE_BODY_H
#define SHOVE_BODY_H

#include "world/placed.h"

/* The blocks of a shape that is not yet in the world. All that can fail is done to get these, so a
 * call that fails changes nothing. */
typedef struct Prepared {
    Block surface, form, turned;
    uint32_t tilemap; /* or NONE */
} Prepared;

/* What a body asks of its shapes. */
typedef struct Demands {
    shove_body_type type;
    bool turns, mirrors;
} Demands;

static inline Body *body_edit(World *world, uint32_t body) {
    edits_add(&world->edits, body);
    return pool_edit(&world->bodies, body);
}

static inline Shape *shape_edit(World *world, uint32_t shape) {
    edits_add(&world->edits, shape_at(world, shape)->slot.link);
    return pool_edit(&world->shapes, shape);
}

/* The body must have them. */
static inline Extras *extras_edit(World *world, uint32_t body) {
    return pool_edit(&world->extras, body_at(world, body)->extras);
}

/* Says what is wrong with giving a body this velocity. */
INTERNAL shove_status velocity_refuse(World *world, shove_body_id body, const Vec3 *velocity);

ALWAYS_INLINE shove_status velocity_check(World *world, shove_body_id body, const Vec3 *velocity) {
    const Body *record = body_find(world, body);
    if (record && type_of(record->flags) != SHOVE_STATIC && vector_is_valid(*velocity))
        return SHOVE_OK;
    return velocity_refuse(world, body, velocity);
}

ALWAYS_INLINE void velocity_write(World *world, const Body *body, Vec3 velocity) {
    if (is_at_rest(body->flags))
        ((Rest *)pool_edit(&world->rests, body->slot.link))->velocity = velocity;
    else ROWS_OF(world, body->flags)->velocity[body->slot.link] = velocity;
}

/* Gives the body its Extras if it has none. */
INTERNAL shove_status body_need_extras(World *world, uint32_t body);

/* Checks that its shapes can meet these demands, and readies them to turn if need be. */
INTERNAL shove_status body_demand(World *world, uint32_t body, Demands demands);
INTERNAL Demands body_demands(const World *world, uint32_t body);

/* Brings its shapes' turned forms up to date with its angle and mirroring. */
INTERNAL void body_turn_shapes(World *world, uint32_t body);

/* TRAIT_SOLID, TRAIT_REPORTS or, for a grid, perhaps both. */
INTERNAL uint32_t shape_roles(const World *world, const Body *body, const Shape *shape);

/* Goes before any change that may give a row a second shape, or make it kinematic. */
INTERNAL bool frame_make_room(World *world);

/* For a TRAIT_OWN_FRAME row. */
INTERNAL void row_set_extent(World *world, const Rows *rows, uint32_t row, Aabb extent);

/* Before a row is removed. */
INTERNAL void row_drop_frame(World *world, Rows *rows, uint32_t row);

/* Fills in the row of a body that is not at rest from its records. Leaves the index alone. */
INTERNAL void body_describe_row(World *world, uint32_t body);

/* Any change to a body's place, settings or shapes goes between these two. */
INTERNAL void body_unindex(World *world, uint32_t body);
INTERNAL void body_index(World *world, uint32_t body);

/* The same for a change to one shape, at a cost that a static body's other shapes do not add to. */
INTERNAL void shape_unindex(World *world, uint32_t shape);
INTERNAL void shape_index(World *world, uint32_t shape);

/* Between body_unindex() and body_index(): a teleport. */
INTERNAL void body_put(World *world, uint32_t body, Vec3 position);

/* `turn` is null for a body that has never turned. */
INTERNAL shove_status shape_prepare(World *world, const shove_shape *def, Demands demands,
                                    const Turn *turn, Prepared *prepared);
INTERNAL void shape_discard(World *world, const Prepared *prepared);
INTERNAL shove_status shapes_make_room(World *world, uint32_t count, bool indexed);
INTERNAL shove_status form_check_demands(World *world, const Form *form, Demands demands);
INTERNAL shove_status shape_make_turnable(World *world, uint32_t shape);

/* Adds a shape to the end of a body's ring, or removes it. Neither touches an index. */
INTERNAL uint32_t shape_attach(World *world, uint32_t body, const Prepared *prepared);
INTERNAL void shape_detach(World *world, uint32_t shape);

/* Whether one shape of a body, where it is now, overlaps nothing solid. */
INTERNAL bool shape_fits(const World *world, uint32_t shape);

/* Checks a definition, and gives the flags and the shared settings that it stands for. */
INTERNAL shove_status body_def_check(World *world, const shove_body_def *def);
INTERNAL uint32_t body_def_flags(const shove_body_def *def);
INTERNAL Block body_def_share_tuning(World *world, const shove_body_def *def);

#endif
