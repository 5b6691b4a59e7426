/* Keeping a body's records, its row and the indexes in step with each other. */
#ifndef SHOVE_BODY_H
#define SHOVE_BODY_H

#include "world/attitude.h"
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
    bool tilts; /* it turns off z */
} Demands;

static inline Body *body_edit(World *world, uint32_t body) {
    return pool_edit(&world->bodies, body);
}

static inline Shape *shape_edit(World *world, uint32_t shape) {
    return pool_edit(&world->shapes, shape);
}

/* The body must have them. */
static inline Extras *extras_edit(World *world, uint32_t body) {
    return pool_edit(&world->extras, body_at(world, body)->extras);
}

/* Gives a row its state, and a footing if that needs one. Returns the footing, or null if
 * the state needs none. If memory is refused, the bits that need one are dropped. */
INTERNAL Footing *row_set_state(World *world, Rows *rows, uint32_t row, uint32_t state);

/* wake.c. The first unparks what meets the region and the mask, with all that those are near, and
 * returns whether there was any. */
INTERNAL bool rows_unpark(Rows *rows, Aabb region, uint32_t mask);
INTERNAL void row_unpark(Rows *rows, uint32_t row);
INTERNAL void row_wake(Rows *rows, uint32_t row);
INTERNAL void world_unpark(World *world);

/* A body has been edited in a region about its position. Unparks what is near, and has those that
 * stand there find their conveyor anew. */
INTERNAL void body_resurface(World *world, uint32_t body, Aabb region);

/* Goes before any change to a body that is not at rest. A kinematic one needs it after, too. */
INTERNAL void body_wake(World *world, uint32_t body);

/* carry.c: how far a row turned in the last step, as an axis times an angle, and how far that moved
 * a point that is fixed to a kinematic row. */
INTERNAL Vec3 row_turning(const World *world, const Rows *rows, uint32_t row);
INTERNAL Vec3 platform_shift(const World *world, uint32_t row, Vec3 point);

/* The most that a turn moves any solid part of a movable row. */
INTERNAL float row_sweep(const World *world, uint32_t row, Vec3 turning);

ALWAYS_INLINE bool row_has_turned(const World *world, const Rows *rows, uint32_t row) {
    if (!(rows->traits[row] & TRAIT_EXTRAS)) return false;
    const Extras *extras = body_extras(world, body_at(world, rows->body[row]));
    return !attitude_equal(extras_start(extras), extras_attitude(extras));
}

ALWAYS_INLINE bool platform_moves(const World *world, uint32_t row) {
    const Rows *rows = &world->kinematics;
    return !vec3_is_zero(row_move(rows, row)) || row_has_turned(world, rows, row);
}

/* The same for the point where a movable row bears on it, on a face with this normal. */
INTERNAL Vec3 platform_carry(const World *world, uint32_t platform, uint32_t rider, Vec3 normal);

/* How far what a movable row stands on would have carried it in the last step. */
INTERNAL Vec3 row_ground_velocity(const World *world, uint32_t row);

/* Says what is wrong with giving a body this velocity. */
INTERNAL shove_status velocity_refuse(World *world, shove_body_id body, const Vec3 *velocity);

ALWAYS_INLINE shove_status velocity_check(World *world, shove_body_id body, const Vec3 *velocity) {
    const Body *record = body_find(world, body);
    if (record && type_of(record->flags) != SHOVE_STATIC && vector_is_valid(*velocity))
        return SHOVE_OK;
    return velocity_refuse(world, body, velocity);
}

ALWAYS_INLINE void velocity_write(World *world, const Body *body, Vec3 velocity) {
    const uint32_t home = body->slot.link;
    if (is_at_rest(body->flags)) {
        ((Rest *)pool_edit(&world->rests, home))->velocity = velocity;
        return;
    }
    Rows *rows = ROWS_OF(world, body->flags);
    if (!(rows->state[home] & STATE_ASLEEP)) {
        rows->velocity[home] = velocity;
    } else if (!vec3_equal(rows->velocity[home], velocity)) {
        row_wake(rows, home); /* and no more than that, as for one that is awake */
        rows->velocity[home] = velocity;
    }
}

/* What shove_body_set_def() does. A definition that the body already has changes nothing. */
INTERNAL shove_status body_change(World *world, uint32_t body, const shove_body_def *def);

/* Gives the body its Extras if it has none. */
INTERNAL shove_status body_need_extras(World *world, uint32_t body);

/* Checks that its shapes can meet these demands, and readies them to turn if need be. */
INTERNAL shove_status body_demand(World *world, uint32_t body, Demands demands);
INTERNAL Demands body_demands(const World *world, uint32_t body);

/* What these Extras, which may be null, ask on top of a body's flags. */
INTERNAL Demands extras_demands(const Extras *extras, uint32_t flags);

/* Brings its shapes' turned forms up to date with its orientation and mirroring. */
INTERNAL void body_turn_shapes(World *world, uint32_t body);
INTERNAL void body_turn_shapes_by(World *world, uint32_t body, const Turn *turn);

/* TRAIT_SOLID, TRAIT_REPORTS or, for a grid, perhaps both. */
INTERNAL uint32_t shape_roles(const World *world, const Body *body, const Shape *shape);

/* Fills in the row of a body that is not at rest from its records. Leaves the index alone. */
INTERNAL void body_describe_row(World *world, uint32_t body);

/* Any change to a body's place, settings or shapes goes between these two. */
INTERNAL void body_unindex(World *world, uint32_t body);
INTERNAL void body_index(World *world, uint32_t body);

/* The same for a change to one shape, at a cost that a static body's other shapes do not add to. */
INTERNAL void shape_unindex(World *world, uint32_t shape);
INTERNAL void shape_index(World *world, uint32_t shape);

/* shape_index() for one that has just been attached, at a cost that no body's others add to. */
INTERNAL void shape_index_added(World *world, uint32_t shape);

/* Between body_unindex() and body_index(): a teleport. */
INTERNAL void body_put(World *world, uint32_t body, Vec3 position);

/* In bytes. */
ALWAYS_INLINE size_t grid_cells_size(const Grid *grid) {
    return grid_cell_count(grid) * sizeof(shove_tile);
}

/* The block for a form that lies outside the heap, or 0 if memory is refused. */
INTERNAL Block form_keep(World *world, const Form *form);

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

/* Whether a movable body, where it is now, has room for this in the stead of one of its shapes. */
INTERNAL bool shape_fits(const World *world, uint32_t shape, const Prepared *prepared);

/* Adds to the list of those that a body ignores. `other` may be stale. */
INTERNAL shove_status body_list_ignored(World *world, uint32_t body, shove_body_id other);

/* Refuses one that is not finite or, unless that is allowed, all zero. */
INTERNAL shove_status orientation_check(Fault *fault, Quat orientation, bool may_be_zero);

/* Checks a definition, and gives the flags and the shared settings that it stands for. */
INTERNAL shove_status body_def_check(World *world, const shove_body_def *def);
INTERNAL uint32_t body_def_flags(const shove_body_def *def);
INTERNAL Block body_def_share_tuning(World *world, const shove_body_def *def);

#endif
