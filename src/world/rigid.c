/* What bodies weigh. */
#include "world/rigid.h"

#include "geometry/moments.h"
#include "geometry/wide.h"

/* A solid weighs as much as a planar shape that is this deep. */
#define PLANAR_DEPTH 16.0f

Block rigid_take(World *world) {
    const Block block = heap_take(&world->heap, &world->memory, sizeof(Rigid));
    if (block) memset(heap_edit(&world->heap, block), 0, sizeof(Rigid));
    return block;
}

shove_status body_need_rigid(World *world, uint32_t body) {
    if (body_extras(world, body_at(world, body))->rigid) return SHOVE_OK;
    const Block block = extras_edit(world, body)->rigid = rigid_take(world);
    return block ? SHOVE_OK : world_out_of_memory(world);
}

void rigid_forget(World *world, uint32_t body) {
    if (is_rigid(body_at(world, body)->flags)) rigid_edit(world, body)->past = (RigidPast){0};
}

typedef struct Weighing {
    Moments sum;
    double density, depth;
    Vec3 center;
    Swing swing;
} Weighing;

static bool weigh_piece(void *context, const Piece *piece) {
    Weighing *weighing = context;
    const Moments own = convex_moments(piece->convex);
    const bool planar = piece->convex->flags & FORM_PLANAR;
    const double density = planar ? weighing->density : weighing->density / weighing->depth;
    weighing->sum.size += density * own.size;
    weighing->sum.x += density * own.x;
    weighing->sum.y += density * own.y;
    weighing->sum.polar += density * own.polar;
    weighing->sum.z += density * own.z;
    for (uint32_t i = 0; !planar && i < 9; i++)
        weighing->sum.products[i / 3][i % 3] += density * own.products[i / 3][i % 3];
    return true;
}

static bool span_piece(void *context, const Piece *piece) {
    Weighing *weighing = context;
    const Swing own = convex_swing(piece->convex, weighing->center), all = weighing->swing;
    weighing->swing = (Swing){maxf(own.radius, all.radius), maxf(own.bulge, all.bulge),
                              maxf(own.outer, all.outer)};
    return true;
}

static void body_visit_solids(const World *world, const Body *body, PieceVisitor *visit,
                              Weighing *weighing) {
    for (uint32_t s = body->first_shape; s != NONE; s = shape_after(world, body, s)) {
        const shove_surface *surface = shape_surface(world, shape_at(world, s));
        weighing->density = surface->density;
        if (surface->active && !surface->trigger)
            form_visit(heap_at(&world->heap, shape_at(world, s)->form), NULL, EVERYWHERE, visit,
                       weighing);
    }
}

/* Whether its shapes, or with none its settings, let it turn off z. */
static bool body_is_all_solid(const World *world, const Body *body) {
    for (uint32_t s = body->first_shape; s != NONE; s = shape_after(world, body, s))
        if (((const Form *)heap_at(&world->heap, shape_at(world, s)->form))->flags & FORM_PLANAR)
            return false;
    return body->first_shape != NONE || !tensor_is_zero(&tuning_at(world, body->tuning)->inertia3d);
}

/* `about_z` is what it has about its own z, and `center` is that of its shapes. */
static Principal solid_inertia(const Tuning *tuning, const Moments *sum, Wide3 center,
                               float about_z, bool mirrored) {
    double matrix[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, spread[3][3], trace = 0;
    for (uint32_t i = 0; sum->size > 0 && i < 9; i++)
        spread[i / 3][i % 3] = sum->products[i / 3][i % 3] / sum->size -
                               wide3_get(center, i / 3) * wide3_get(center, i % 3);
    for (uint32_t i = 0; sum->size > 0 && i < 3; i++) trace += spread[i][i];
    for (uint32_t i = 0; trace > 0 && i < 9; i++)
        matrix[i / 3][i % 3] = (i / 3 == i % 3 ? trace : 0) - spread[i / 3][i % 3];
    const double scale = about_z / wide_max(matrix[2][2], 1e-12 * trace);
    for (uint32_t i = 0; i < 9; i++)
        matrix[i / 3][i % 3] =
            wide_min(wide_max(matrix[i / 3][i % 3] * scale, -GREATEST_INERTIA), GREATEST_INERTIA);
    Principal found = tensor_is_zero(&tuning->inertia3d) ? principal_of(matrix)
                                                         : tensor_principal(&tuning->inertia3d);
    found.values = vec3_max(found.values,
                            vec3_splat(maxf(LEAST_INERTIA_SHARE * found.values.z, LEAST_INERTIA)));
    for (uint32_t i = 0; mirrored && i < 2; i++) found.axes[i].x = -found.axes[i].x;
    return found;
}

/* Shapes that have no weight, such as lines, weigh 1 between them and turn as a rod does. */
static RigidMass rigid_mass(const World *world, const Body *body) {
    const Tuning *tuning = tuning_at(world, body->tuning);
    Weighing weighing = {.depth = PLANAR_DEPTH * world->def.pixel_size};
    body_visit_solids(world, body, weigh_piece, &weighing);
    const Moments *sum = &weighing.sum;
    const bool weighs = sum->size > 0, solid = body_is_all_solid(world, body);
    const Aabb bounds = body_bounds(world, body, TRAIT_SOLID, false);
    const Wide3 center = weighs ? wide3_divide((Wide3){sum->x, sum->y, sum->z}, sum->size)
                                : wide3_scale(wide3_from(vec3_add(bounds.min, bounds.max)), 0.5);
    weighing.center = body->flags & BODY_OWN_CENTER ? tuning->center_of_mass : wide3_narrow(center);
    if (!solid) weighing.center.z = 0;
    body_visit_solids(world, body, span_piece, &weighing);

    const double area = (double)world->def.pixel_size * world->def.pixel_size;
    const double found = weighs ? sum->size / area : 1;
    const float mass = tuning->mass > 0               ? tuning->mass
                       : found < SHOVE_MAX_COORDINATE ? maxf((float)found, LEAST_MASS)
                                                      : SHOVE_MAX_COORDINATE;
    const float gyration =
        weighs ? (float)(sum->polar / sum->size - center.x * center.x - center.y * center.y)
               : weighing.swing.radius * weighing.swing.radius / 3;
    const float given = tuning->inertia3d.zz > 0 ? tuning->inertia3d.zz : tuning->inertia,
                inertia = given > 0 ? given : mass * gyration;
    const uint32_t locks =
        tuning->locks | (solid ? 0u : SHOVE_LOCK_TURN_X | SHOVE_LOCK_TURN_Y) |
        ((body->flags & BODY_FIXED_ROTATION) || !(inertia > 0) ? SHOVE_LOCK_TURNS : 0u);
    if (body->flags & BODY_MIRRORED) weighing.center.x = -weighing.center.x;
    RigidMass made = {.mass = mass,
                      locks & SHOVE_LOCK_TURN_Z ? 0
                                                : clampf(inertia, LEAST_INERTIA, GREATEST_INERTIA),
                      weighing.center,
                      weighing.swing.radius,
                      weighing.swing.bulge,
                      weighing.swing.outer,
                      (uint16_t)locks,
                      .tumbles = solid && (locks & SHOVE_LOCK_TURNS) != SHOVE_LOCK_TURNS};
    if (solid && inertia > 0)
        made.principal = solid_inertia(tuning, sum, center, inertia, body->flags & BODY_MIRRORED);
    return made;
}

void rigid_weigh(World *world, uint32_t body) {
    Rigid *rigid = rigid_edit(world, body);
    rigid->mass = rigid_mass(world, body_at(world, body));
    rigid->center = rigid_center(&rigid->mass, body_turn(world, body_at(world, body)));
}

/* That of a solid box of each shape's bounds, about its position, unless one was given. */
static float body_inertia(const World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    const Tuning *tuning = tuning_at(world, record->tuning);
    if (tuning->inertia > 0) return tuning->inertia;
    float inertia = 0;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s)) {
        if (shape_surface(world, shape_at(world, s))->trigger) continue;
        const Aabb unturned = form_bounds(heap_at(&world->heap, shape_at(world, s)->form));
        const Vec3 size = vec3_with(vec3_sub(unturned.max, unturned.min), 2, 0);
        const Vec3 middle = vec3_with(vec3_along(unturned.min, size, 0.5f), 2, 0);
        inertia = maxf(inertia, vec3_dot(size, size) / 12 + vec3_dot(middle, middle));
    }
    return tuning->mass * (inertia > 0 ? inertia : 1);
}

/* That of one which is disabled, or is waiting to be weighed, is worked out in `room`. */
static const RigidMass *body_rigid_mass(const World *world, uint32_t body, RigidMass *room) {
    const Rigid *rigid = body_rigid(world, body);
    if (!is_at_rest(body_at(world, body)->flags) && !rigid->unweighed) return &rigid->mass;
    *room = rigid_mass(world, body_at(world, body));
    return room;
}

shove_mass body_mass(const World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    if (!is_rigid(record->flags)) {
        const float inertia =
            type_of(record->flags) == SHOVE_DYNAMIC ? body_inertia(world, body) : 0;
        return (shove_mass){tuning_at(world, record->tuning)->mass,
                            inertia,
                            body_center(world, record),
                            {.zz = inertia}};
    }
    RigidMass room;
    const RigidMass *own = body_rigid_mass(world, body, &room);
    const Tensor tensor =
        own->principal.values.z > 0
            ? principal_turned(&own->principal, extras_orientation(body_extras(world, record)))
            : (Tensor){.zz = own->inertia};
    return (shove_mass){own->mass, own->inertia > 0 ? tensor.zz : 0,
                        rigid_center(own, body_turn(world, record)), tensor};
}

Vec3 body_velocity_from(const World *world, uint32_t body, Vec3 impulse) {
    const Body *record = body_at(world, body);
    if (!is_rigid(record->flags))
        return vec3_divide(impulse, tuning_at(world, record->tuning)->mass);
    RigidMass room;
    const RigidMass *own = body_rigid_mass(world, body, &room);
    return vec3_divide(vec3_of(vec_mul(vec_of(impulse), vec_unlocked(own->locks))), own->mass);
}

Vec3 body_spin_from(const World *world, uint32_t body, Vec3 torque) {
    const Body *record = body_at(world, body);
    if (vec3_is_zero(torque)) return VEC3_ZERO;
    RigidMass room;
    const RigidMass *own = is_rigid(record->flags) ? body_rigid_mass(world, body, &room) : NULL;
    if (own && own->tumbles) {
        const Tensor inverse =
            rigid_inverse_inertia(own, extras_orientation(body_extras(world, record)));
        return vec3_of(tensor_apply(&inverse, vec_of(torque)));
    }
    const float inertia = own ? own->inertia : body_mass(world, body).inertia;
    return (Vec3){0, 0, inertia > 0 ? torque.z / inertia : 0};
}

shove_status shove_body_get_mass(const shove_world *world, shove_body_id body, shove_mass *mass) {
    if (!world || !mass) return SHOVE_ERROR_NULL;
    const Body *record = body_find(world, body);
    if (!record) return SHOVE_ERROR_ID;
    *mass = body_mass(world, id_slot(body.bits));
    mass->center = vec3_add(mass->center, body_position(world, record));
    return SHOVE_OK;
}

void rigid_weigh_later(World *world, uint32_t body) {
    if (body_rigid(world, body)->unweighed) return;
    Rigid *rigid = rigid_edit(world, body);
    rigid->unweighed = true;
    rigid->next_unweighed = world->unweighed;
    world->unweighed = body + 1;
}

void rigids_weigh_waiting(World *world) {
    while (world->unweighed) {
        const uint32_t body = world->unweighed - 1;
        rigid_weigh(world, body);
        rigid_edit(world, body)->unweighed = false;
        world->unweighed = body_rigid(world, body)->next_unweighed;
    }
}
