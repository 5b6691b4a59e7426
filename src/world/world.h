/* The world's data.
 *
 * Bodies and shapes are small records in pools, found by slot. What they have in common (settings,
 * surfaces, geometry) is shared in the heap. What a step reads and writes for each moving body is
 * packed into rows. Nothing that lasts from one step to the next holds a pointer, so a snapshot is
 * a copy of bytes. */
#ifndef SHOVE_WORLD_H
#define SHOVE_WORLD_H

#include "base/heap.h"
#include "base/vec_lanes.h"
#include "geometry/form.h"
#include "world/marker_index.h"
#include "world/rows.h"
#include "world/tolerances.h"
#include "world/workspace.h"

#include <stddef.h>

typedef shove_world World;

/* A body's switches. They are also the low bits of its row's traits. */
typedef enum BodyFlag {
    BODY_TYPE = 7, /* its shove_body_type */
    BODY_DISABLED = 1 << 3,
    BODY_SENSOR = 1 << 4,
    BODY_BULLET = 1 << 5,
    BODY_MIRRORED = 1 << 6,
    BODY_EVENTS = 1 << 7,
    BODY_SHAPE_EVENTS = 1 << 8,
    BODY_FLOATING = 1 << 9,
    BODY_SLEEPS = 1 << 10,
    BODY_PUSHES = 1 << 11,
    BODY_CLINGS = 1 << 12,
    BODY_ONE_WAY_EVENTS = 1 << 13,
    BODY_FIXED_ROTATION = 1 << 14,
    BODY_OWN_CENTER = 1 << 15
} BodyFlag;

typedef struct Body {
    Slot slot; /* `link` is its row, or its Rest if it has no rows */
    uint32_t flags;
    Block tuning;
    uint32_t first_shape; /* of a ring, or NONE */
    uint32_t extras;      /* or NONE */
    shove_user user;
} Body;

/* A body's numeric settings, as in shove_body_def. Shared. */
typedef struct Tuning {
    Filter filter;
    uint32_t event_mask, group;
    float mass, inertia;
    float gravity_scale, damping; /* these four are all that integration reads, so they adjoin */
    Vec3 drag, max_velocity;
    float spin_damping;
    Vec3 up;
    float bounce, grip, max_slope;
    float step_height, step_width, corner_correction;
    float ground_cos, ground_tan; /* of max_slope */
    Vec3 unit_up;
    uint32_t has_up; /* 1 if that is not zero */
    uint32_t locks;
    Vec3 center_of_mass;
    shove_tensor inertia3d;
} Tuning;

/* Where a static or disabled body is. */
typedef struct Rest {
    Slot slot;
    Vec3 position, velocity;
} Rest;

/* What most bodies never need. */
typedef struct Extras {
    Slot slot;
    /* What each step reads of a rigid body comes first. */
    Block rigid; /* its Rigid, if it is or has been one */
    float angle, start_angle, spin, torque;
    Vec3 force;
    Vec2 spin_xy, torque_xy; /* these are off z, and zero in a 2D game: see attitude.h */
    Quat orientation, start_orientation;
    bool has_target, dropping;
    bool drop_begun; /* it has moved since it was told to drop */
    bool turnable;   /* each of its shapes has a `turned` block */
    Block ignored;   /* ids, by rising bits */
    uint32_t ignored_count, ignored_room;
    uint32_t first_joint; /* a JointEdge: see joint.h */
    Vec3 target;
    float target_angle;
    Quat target_orientation;
    Vec3 drop_place, drop_offset; /* where it dropped from: in the world, and from drop_ground */
    Vec3 drop_normal;             /* of that ground, or zero */
    shove_body_id drop_ground;    /* what it stood on when it dropped */
} Extras;

typedef struct Shape {
    Slot slot; /* `link` is its body */
    uint32_t next, previous;
    Block surface, form; /* shared; the form is as it was defined */
    union {
        Block turned;     /* the form as the body is turned, or 0 if the body has never turned */
        uint32_t tilemap; /* a grid's cells, in World.tilemaps */
    } own;
} Shape;

/* What a query first asks about a static shape, copied from records that are far apart. */
typedef struct Fixture {
    Vec3 position;
    Block form;          /* as shape_block() gives it */
    uint32_t generation; /* of its body */
    unsigned body : 24;
    unsigned fills_z : 1; /* the shape is one piece, endless in z */
    unsigned reports : 1;
} Fixture;

typedef struct Report {
    shove_contact last; /* in the order that the pair began with */
    uint32_t next;      /* in its chain, or NONE */
    bool begun;         /* its begin has been published */
    bool touched;       /* since the last step's events */
} Report;

/* The pairs of bodies, or of shapes, that are reported to be in contact: see contact/events.h. */
typedef struct Reports {
    Buffer items;  /* Report */
    Buffer table;  /* the first item of each chain; can be rebuilt from them */
    Buffer events; /* shove_event, of the last step */
    uint32_t room; /* how many pairs the first two surely hold */
    bool by_shape;
} Reports;

/* What a world and its snapshots know of each other. A snapshot begins with one. */
typedef struct Dependent {
    const World *owner;      /* null once that is destroyed */
    struct Dependent *next;  /* in the owner's list */
    struct Dependent **link; /* what points to this one there */
} Dependent;

typedef struct Group {
    char name[SHOVE_MAX_GROUP_NAME + 1];
    uint64_t ignored; /* a bit for each group id */
} Group;

struct shove_world {
    /* The state: what a snapshot keeps and a save writes. */
    shove_world_def def;
    uint64_t step_count;
    Pool bodies, rests, extras, shapes;
    Heap heap;
    Buffer tilemaps; /* a Store of shove_tile for each grid; an empty one is free */
    Buffer meshes;   /* Mesh *: see meshes.c */
    Rows movables;   /* dynamic bodies and characters */
    Rows kinematics;
    Pool footings;
    Pool joints;
    uint32_t first_joint; /* a JointEdge */
    Reports body_reports, shape_reports;
    Store groups;  /* Group; id n is at n - 1 */
    Store markers; /* see markers.h */

    /* Derived from the state. None of it may change a result. */
    Vec3 up;                 /* a unit vector, or zero */
    Index statics;           /* the active shapes of enabled static bodies, by slot */
    Buffer fixtures;         /* a Fixture for each of those, by slot */
    uint32_t static_sensors; /* how many of those can report overlaps */
    Stamp statics_stamp;     /* of those shapes and their places, as for a Store */
    uint32_t unweighed;      /* one more than the first body of rigid_weigh_later()'s list, or 0 */
    Buffer listed_markers;
    MarkerIndex marker_index;
    size_t marker_bytes; /* of those that remain */
    Buffer joint_events; /* shove_joint_event, of the last step */

    /* The world's own, which no restore or load changes. */
    Memory memory;
    shove_simd simd; /* never SHOVE_SIMD_BEST */
    shove_contact_fn *callback;
    void *callback_context;
    double (*timer)(void *context);
    void *timer_context;
    Stamp last_stamp;
    Dependent *snapshots; /* a list of those that serve it */
    bool locked;          /* a step or a move is running */
    shove_stats stats;    /* the fields that describe the last step */
    Fault fault;
    Buffer scratch[SCRATCH_COUNT];
    Buffer task_lists; /* as many Buffers again for each task: see step/tasks.c */
};

/* ---- Records ---- */

ALWAYS_INLINE const Body *body_at(const World *world, uint32_t slot) {
    return (const Body *)world->bodies.store.bytes.data + slot;
}

ALWAYS_INLINE const Shape *shape_at(const World *world, uint32_t slot) {
    return (const Shape *)world->shapes.store.bytes.data + slot;
}

ALWAYS_INLINE const Tuning *tuning_at(const World *world, Block tuning) {
    return heap_at(&world->heap, tuning);
}

ALWAYS_INLINE shove_body_type type_of(uint32_t flags) {
    return (shove_body_type)(flags & BODY_TYPE);
}

ALWAYS_INLINE bool is_rigid(uint32_t flags) { return type_of(flags) == SHOVE_RIGID; }

/* Null if it has none. */
ALWAYS_INLINE const Extras *body_extras(const World *world, const Body *body) {
    if (body->extras == NONE) return NULL;
    return (const Extras *)world->extras.store.bytes.data + body->extras;
}

ALWAYS_INLINE const shove_body_id *extras_ignored(const World *world, const Extras *extras) {
    return heap_at(&world->heap, extras->ignored);
}

/* Static and disabled bodies have a Rest, and the others a row. */
ALWAYS_INLINE bool is_at_rest(uint32_t flags) {
    return type_of(flags) == SHOVE_STATIC || (flags & BODY_DISABLED);
}

ALWAYS_INLINE const Rest *body_rest(const World *world, const Body *body) {
    return (const Rest *)world->rests.store.bytes.data + body->slot.link;
}

/* Whether it has a row in World.movables. */
ALWAYS_INLINE bool is_movable(uint32_t flags) {
    return !is_at_rest(flags) && type_of(flags) != SHOVE_KINEMATIC;
}

/* The rows of a body that is not at rest. As const as the world is. */
#define ROWS_OF(world, flags)                                                                      \
    (type_of(flags) == SHOVE_KINEMATIC ? &(world)->kinematics : &(world)->movables)

ALWAYS_INLINE Vec3 body_position(const World *world, const Body *body) {
    if (is_at_rest(body->flags)) return body_rest(world, body)->position;
    return ROWS_OF(world, body->flags)->position[body->slot.link];
}

ALWAYS_INLINE Vec3 body_velocity(const World *world, const Body *body) {
    if (is_at_rest(body->flags)) return body_rest(world, body)->velocity;
    return ROWS_OF(world, body->flags)->velocity[body->slot.link];
}

/* Walks a body's shapes: for (s = body->first_shape; s != NONE; s = shape_after(world, body, s)) */
ALWAYS_INLINE uint32_t shape_after(const World *world, const Body *body, uint32_t shape) {
    const uint32_t next = shape_at(world, shape)->next;
    return next == body->first_shape ? NONE : next;
}

ALWAYS_INLINE const shove_surface *shape_surface(const World *world, const Shape *shape) {
    return heap_at(&world->heap, shape->surface);
}

/* As it is simulated: turned with its body, about the body's position. */
ALWAYS_INLINE Block shape_block(const World *world, const Shape *shape) {
    const Form *form = heap_at(&world->heap, shape->form);
    return !shape->own.turned || form->kind == FORM_GRID ? shape->form : shape->own.turned;
}

ALWAYS_INLINE const Form *shape_form(const World *world, const Shape *shape) {
    return heap_at(&world->heap, shape_block(world, shape));
}

ALWAYS_INLINE const Fixture *fixture_at(const World *world, uint32_t shape) {
    return (const Fixture *)world->fixtures.data + shape;
}

ALWAYS_INLINE const Form *fixture_form(const World *world, uint32_t shape) {
    return heap_at(&world->heap, fixture_at(world, shape)->form);
}

ALWAYS_INLINE Aabb fixture_bounds(const World *world, uint32_t shape) {
    return aabb_shift(form_bounds(fixture_form(world, shape)), fixture_at(world, shape)->position);
}

/* The shape is a grid. */
ALWAYS_INLINE const shove_tile *grid_cells(const World *world, const Shape *shape) {
    return ((const Store *)world->tilemaps.data)[shape->own.tilemap].bytes.data;
}

/* Null unless it is a grid. */
ALWAYS_INLINE const shove_tile *shape_cells(const World *world, const Shape *shape) {
    return shape_form(world, shape)->kind == FORM_GRID ? grid_cells(world, shape) : NULL;
}

static inline Store *tilemap_at(World *world, uint32_t tilemap) {
    return (Store *)world->tilemaps.data + tilemap;
}

ALWAYS_INLINE Vec3 row_move(const Rows *rows, uint32_t row) {
    return vec3_sub(rows->position[row], rows->start[row]);
}

/* A unit vector, or zero. */
ALWAYS_INLINE Vec tuning_up(const World *world, const Tuning *tuning) {
    return vec_load(tuning->has_up ? &tuning->unit_up : &world->up);
}

/* These take a row of World.movables. */

ALWAYS_INLINE const Tuning *row_tuning(const World *world, uint32_t row) {
    return tuning_at(world, world->movables.tuning[row]);
}

ALWAYS_INLINE Vec row_up(const World *world, uint32_t row) {
    return tuning_up(world, row_tuning(world, row));
}

/* Its state must have one of STATE_WITH_FOOTING. */
ALWAYS_INLINE const Footing *footing_of(const World *world, uint32_t row) {
    INVARIANT(world->movables.footing[row] != NONE);
    return (const Footing *)world->footings.store.bytes.data + world->movables.footing[row];
}

/* Footings lie in no order, so a pass over the rows asks for them ahead. The row may have none. */
ALWAYS_INLINE void footing_prefetch(const World *world, uint32_t row) {
    PREFETCH((const char *)((uintptr_t)world->footings.store.bytes.data +
                            offsetof(Footing, ground) +
                            (uintptr_t)world->movables.footing[row] * sizeof(Footing)));
}

ALWAYS_INLINE Filter filter_narrowed(Filter filter, const shove_surface *surface) {
    return (Filter){filter.category & surface->category, filter.mask & surface->mask};
}

/* Whether each of two bodies that have events wants to hear of the other. */
ALWAYS_INLINE bool tunings_report(const World *world, Block a, Block b) {
    const Tuning *first = tuning_at(world, a), *second = tuning_at(world, b);
    return (first->event_mask & second->filter.category) &&
           (second->event_mask & first->filter.category);
}

/* ---- Ids: the world's tag, then 32 bits of generation, then 24 of slot ---- */

enum { ID_SLOT_BITS = 24 };

ALWAYS_INLINE uint64_t id_bits(const World *world, uint32_t slot, uint32_t generation) {
    return (uint64_t)world->def.id_tag << 56 | (uint64_t)generation << ID_SLOT_BITS | slot;
}

ALWAYS_INLINE uint32_t id_slot(uint64_t bits) {
    return (uint32_t)bits & ((1u << ID_SLOT_BITS) - 1);
}

ALWAYS_INLINE shove_body_id body_id(const World *world, uint32_t slot) {
    return (shove_body_id){id_bits(world, slot, body_at(world, slot)->slot.generation)};
}

ALWAYS_INLINE shove_shape_id shape_id(const World *world, uint32_t slot) {
    return (shove_shape_id){id_bits(world, slot, shape_at(world, slot)->slot.generation)};
}

/* Null unless the id names a living body, whose slot is then id_slot(id.bits). */
ALWAYS_INLINE const Body *body_find(const World *world, shove_body_id id) {
    const uint32_t slot = id_slot(id.bits);
    if (slot >= world->bodies.slot_count || body_id(world, slot).bits != id.bits) return NULL;
    return slot_is_used(body_at(world, slot)->slot) ? body_at(world, slot) : NULL;
}

ALWAYS_INLINE const Shape *shape_find(const World *world, shove_shape_id id) {
    const uint32_t slot = id_slot(id.bits);
    if (slot >= world->shapes.slot_count || shape_id(world, slot).bits != id.bits) return NULL;
    return slot_is_used(shape_at(world, slot)->slot) ? shape_at(world, slot) : NULL;
}

/* ---- Tolerance ---- */

/* Overlaps no deeper than this count as touching, among coordinates of up to this size. */
ALWAYS_INLINE float tolerance_of(const World *world, float size) {
    return TOLERANCE * world->def.pixel_size + TOLERANCE_GROWTH * size;
}

ALWAYS_INLINE float tolerance_at(const World *world, Vec3 place) {
    return tolerance_of(world, vec3_size(place));
}

/* The same against one piece. Rounding grows with every coordinate that a test subtracts, but boxes
 * keep their axes apart, so a long floor's length does not blur its height. */
ALWAYS_INLINE float piece_tolerance(float tolerance, const Convex *convex) {
    if (convex->kind == FORM_BOX) return tolerance;
    Vec3 size = vec3_max(vec3_abs(convex->core.min), vec3_abs(convex->core.max));
    if (size.z > ENDLESS / 2) size.z = 0;
    return tolerance + TOLERANCE_GROWTH * vec3_largest(size);
}

ALWAYS_INLINE Vec3 vec3_within_limit(Vec3 v) {
    return vec3_min(vec3_max(v, vec3_splat(-SHOVE_MAX_COORDINATE)),
                    vec3_splat(SHOVE_MAX_COORDINATE));
}

ALWAYS_INLINE Vec vec_within_limit(Vec v) {
    return vec_min(vec_max(v, vec_splat(-SHOVE_MAX_COORDINATE)), vec_splat(SHOVE_MAX_COORDINATE));
}

/* ---- A world's contents, wherever the World itself is kept ---- */

/* Makes an empty world from a valid definition. It allocates nothing. */
INTERNAL void world_init(World *world, const shove_world_def *def, Memory memory);
INTERNAL void world_free(World *world);

/* Goes before the world gets a shape that is not endless in z. */
INTERNAL bool world_deepen(World *world);

/* Makes room to index static shapes in the slots below `slot_count`. */
INTERNAL bool statics_reserve(World *world, uint32_t slot_count);

/* meshes.c. The block for a checked definition, or 0 if memory is refused. */
INTERNAL Block meshes_share(World *world, const shove_shape *def);
/* Goes before the last share of a mesh's block is released. */
INTERNAL void meshes_forget(World *world, const Form *form);
/* Makes one world hold the meshes of another, or none if that is null. Its list must have room. */
INTERNAL void meshes_copy(World *to, const World *from);
INTERNAL size_t meshes_bytes(const World *world);

/* ---- Checks ---- */

INTERNAL shove_status world_def_check(const shove_world_def *def);

/* These give a unit vector, or zero. */
INTERNAL Vec3 direction_of(Vec3 v);
INTERNAL Vec3 world_def_up(const shove_world_def *def);

/* The world and the buffer of a call that lists. */
static inline shove_status check_list(const World *world, const void *items, int32_t capacity) {
    if (!world || (!items && capacity > 0)) return SHOVE_ERROR_NULL;
    return capacity < 0 ? SHOVE_ERROR_RANGE : SHOVE_OK;
}

/* The first step of every public function that writes: refuses a null or locked world, and names
 * the function for the messages that follow. */
INTERNAL shove_status world_enter(World *world, const char *call);

/* The same, but bodies that wait to be weighed go on waiting. */
INTERNAL shove_status world_enter_unweighed(World *world, const char *call);

/* The same, and refuses a bad id. */
INTERNAL shove_status world_enter_body(World *world, const char *call, shove_body_id id);
INTERNAL shove_status world_enter_shape(World *world, const char *call, shove_shape_id id);

INTERNAL shove_status world_refuse_id(World *world, const char *name, uint64_t bits);
INTERNAL shove_status world_out_of_memory(World *world);

#endif
