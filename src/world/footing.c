#include "world/footing.h"

/* Faces within 46 degrees of straight down are ceilings. */
#define CEILING_COS 0.69f

/* Faces that lean less than this are plain walls, not steep slopes. */
#define UPRIGHT_SIN 0.01f

ALWAYS_INLINE Footing *footing_edit(World *world, Rows *rows, uint32_t row) {
    if (rows->footing[row] & FOOTING_SHARED) {
        Footing *own = WORLD_PUSH(world, &world->footings, Footing);
        if (!own) return NULL;
        if (rows->footing[row] != NONE) *own = *footing_of(world, rows, row);
        rows->footing[row] = BUFFER_COUNT(&world->footings, Footing) - 1;
    }
    return (Footing *)world->footings.data + rows->footing[row];
}

bool is_ceiling(const World *world, Vec3 normal) {
    return vec3_dot(normal, world->up) <= -CEILING_COS;
}

/* What carries a dynamic body carries what stands on it. */
static void footing_inherit(const World *world, const Body *ground, Footing *footing) {
    const Rows *rows = &world->dynamic;
    if (!(rows->state[ground->slot.link] & STATE_CARRIED)) return;
    const Footing *below = footing_of(world, rows, ground->slot.link);
    footing->carrier = below->carrier;
    footing->conveyor = vec3_within_limit(vec3_add(footing->conveyor, below->conveyor));
}

/* Of several grounds, the flattest counts. */
static void footing_stand(World *world, Rows *rows, uint32_t row, const Bearing *bearing) {
    Footing *footing = footing_edit(world, rows, row);
    if (!footing) return;
    if ((rows->state[row] & STATE_GROUNDED) &&
        vec3_dot(footing->ground_normal, world->up) >= vec3_dot(bearing->normal, world->up))
        return;
    const Body *ground = body_at(world, bearing->body);
    const shove_body_type type = type_of(ground->flags);
    const bool drives = type == SHOVE_KINEMATIC || type == SHOVE_CHARACTER;
    footing->ground = body_id(world, bearing->body);
    footing->carrier = drives ? footing->ground : (shove_body_id){0};
    footing->ground_normal = bearing->normal;
    footing->conveyor = bearing->conveyor;
    footing->ground_tag = bearing->tag;
    if (type == SHOVE_DYNAMIC) footing_inherit(world, ground, footing);
    const bool carried = footing->carrier.bits != 0 || !vec3_is_zero(footing->conveyor);
    rows->state[row] = (uint8_t)((rows->state[row] & ~STATE_CARRIED) | STATE_GROUNDED |
                                 (carried ? STATE_CARRIED : 0));
}

/* Of several walls, the first that faces straight along x counts, or failing that along y. In a
 * square corner it is then no matter which was met first. */
ALWAYS_INLINE uint32_t wall_rank(Vec3 normal) {
    return (fabsf(normal.x) == 1 ? 2u : 0u) + (fabsf(normal.y) == 1 ? 1u : 0u);
}

static void footing_lean(World *world, Rows *rows, uint32_t row, Vec3 normal) {
    Footing *footing = footing_edit(world, rows, row);
    if (!footing) return;
    if (!(rows->state[row] & STATE_WALL) || wall_rank(normal) > wall_rank(footing->wall_normal))
        footing->wall_normal = normal;
    rows->state[row] |= STATE_WALL;
    if (vec3_dot(normal, world->up) < UPRIGHT_SIN || (rows->state[row] & STATE_GROUNDED) ||
        (rows->traits[row] & BODY_FLOATING))
        return;
    footing->ground_normal = normal;
    rows->state[row] |= STATE_STEEP;
}

void footing_bear(World *world, Rows *rows, uint32_t row, const Bearing *bearing) {
    if (is_walkable(world, tuning_at(world, rows->tuning[row]), bearing->normal)) {
        if (bearing->may_be_ground && !(rows->traits[row] & BODY_FLOATING))
            footing_stand(world, rows, row, bearing);
    } else if (is_ceiling(world, bearing->normal)) {
        rows->state[row] |= STATE_CEILING;
    } else {
        footing_lean(world, rows, row, bearing->normal);
    }
}

void footing_crush(World *world, Rows *rows, uint32_t row, uint32_t culprit,
                   uint32_t other_culprit) {
    Footing *footing = footing_edit(world, rows, row);
    if (!footing || (rows->state[row] & STATE_CRUSHED)) return;
    footing->crushers[0] = body_id(world, culprit);
    footing->crushers[1] = body_id(world, other_culprit);
    rows->state[row] |= STATE_CRUSHED;
}
