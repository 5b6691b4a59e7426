/* How far the last step moved what a body stands on. */
#include "world/rigid.h"

Vec3 row_turning(const World *world, const Rows *rows, uint32_t row) {
    if (!(rows->traits[row] & TRAIT_EXTRAS)) return VEC3_ZERO;
    const Extras *extras = body_extras(world, body_at(world, rows->body[row]));
    return attitude_turning(extras_start(extras), extras_attitude(extras));
}

float row_sweep(const World *world, uint32_t row, Vec3 turning) {
    const Aabb extent = row_solid_extent(world, &world->movables, row);
    const Vec3 far = vec3_max(vec3_abs(extent.min), vec3_abs(extent.max));
    return spin_tilts(turning) ? vec3_length(turning) * vec3_length(far)
                               : fabsf(turning.z) * vec3_length(vec3_with(far, 2, 0));
}

/* How far a row's turn about its position took a point that is fixed to it. */
static Vec3 row_turn_shift(const World *world, const Rows *rows, uint32_t row, Vec3 point) {
    const Extras *extras = body_extras(world, body_at(world, rows->body[row]));
    const Attitude from = extras_start(extras), to = extras_attitude(extras);
    const Vec3 arm = vec3_sub(point, rows->start[row]);
    if (!attitudes_are_flat(from, to)) return quat_shift(attitude_change(from, to), arm);
    const Turn turn = turn_by(to.angle - from.angle, false);
    return vec3_sub(vec3_turn(arm, turn.cos, turn.sin), arm);
}

Vec3 platform_shift(const World *world, uint32_t row, Vec3 point) {
    const Rows *rows = &world->kinematics;
    if (!row_has_turned(world, rows, row)) return row_move(rows, row);
    return vec3_add(row_move(rows, row), row_turn_shift(world, rows, row, point));
}

/* The middle of the side of a rider's bounds that lies against a face with this normal. */
static Vec3 row_foot(const World *world, uint32_t rider, Vec3 normal) {
    const Rows *rows = &world->movables;
    const Aabb extent = row_solid_extent(world, rows, rider);
    const Vec3 half = vec3_scale(vec3_sub(extent.max, extent.min), 0.5f);
    const Vec3 middle = vec3_add(extent.min, half);
    const Vec3 foot = {middle.x - half.x * normal.x, middle.y - half.y * normal.y,
                       extent.max.z < ENDLESS ? middle.z - half.z * normal.z : 0};
    return vec3_add(rows->position[rider], foot);
}

Vec3 platform_carry(const World *world, uint32_t platform, uint32_t rider, Vec3 normal) {
    if (!row_has_turned(world, &world->kinematics, platform))
        return row_move(&world->kinematics, platform);
    return platform_shift(world, platform, row_foot(world, rider, normal));
}

Vec3 rigid_turn_carry(const World *world, uint32_t carrier, uint32_t rider) {
    return row_turn_shift(world, &world->movables, carrier,
                          row_foot(world, rider, vec3_of(row_up(world, rider))));
}

Vec3 row_ground_velocity(const World *world, uint32_t row) {
    const Rows *rows = &world->movables;
    const bool walks = type_of(rows->traits[row]) == SHOVE_CHARACTER;
    Vec3 velocity = VEC3_ZERO;
    /* Bodies may stand on each other. Brent's method ends such a cycle at a place that does not
     * depend on how many rows there are. */
    for (uint32_t count = 1, mark = row; rows->state[row] & STATE_GROUNDED; count++) {
        const Footing *footing = footing_of(world, row);
        const Body *ground = body_find(world, footing->ground.body);
        velocity = vec3_add(velocity, footing->conveyor);
        if (!ground || is_at_rest(ground->flags)) break;
        const uint32_t below = ground->slot.link;
        if (type_of(ground->flags) == SHOVE_KINEMATIC)
            return vec3_add(velocity,
                            platform_carry(world, below, row, vec3_of(row_up(world, row))));
        if (walks && is_rigid(ground->flags))
            velocity = vec3_add(velocity, rigid_turn_carry(world, below, row));
        if (walks || type_of(ground->flags) == SHOVE_CHARACTER)
            return vec3_add(velocity, row_move(rows, below));
        if (below == mark) break;
        if (!(count & (count - 1))) mark = row;
        row = below;
    }
    return velocity;
}
