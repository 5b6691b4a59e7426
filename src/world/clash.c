#include "world/clash.h"

#include "world/footing.h"
#include "world/slide.h"

ALWAYS_INLINE void clash_place_side(const World *world, const Clash *clash, uint32_t side,
                                    Placed *placed) {
    const Rows *rows = &world->dynamic;
    const uint32_t row = clash->row[side];
    row_place(world, rows, row, clash->pieces ? clash->pieces[side].shape : NONE, placed);
    if (clash->pieces) placed->piece.convex = clash->pieces[side].convex;
}

void clash_place(const World *world, const Clash *clash, Placed placed[2]) {
    clash_place_side(world, clash, 0, &placed[0]);
    clash_place_side(world, clash, 1, &placed[1]);
}

/* One side's velocity, as the other sees it. */
ALWAYS_INLINE Vec3 clash_relative(const Rows *rows, const Clash *clash, uint32_t side) {
    return vec3_sub(rows->velocity[clash->row[side]], rows->velocity[clash->row[1 - side]]);
}

ALWAYS_INLINE Vec3 clash_normal(const Clash *clash, uint32_t side) {
    return vec3_flipped(clash->normal, side);
}

ALWAYS_INLINE float clash_speed(const World *world, const Clash *clash) {
    return positive_part(vec3_dot(clash_relative(&world->dynamic, clash, 1), clash->normal));
}

ALWAYS_INLINE Touch clash_touch(const World *world, const Clash *clash, Placed placed[2]) {
    clash_place(world, clash, placed);
    return (Touch){&placed[0],
                   &placed[1],
                   clash->normal,
                   positive_part(clash->depth),
                   clash_speed(world, clash),
                   false};
}

bool clash_is_allowed(World *world, const Clash *clash) {
    Placed placed[2];
    const Touch touch = clash_touch(world, clash, placed);
    if (clash->depth > 0) return contacts_allow(world, &touch);
    return contacts_ask(world, &touch) == SHOVE_PUSH;
}

void clash_note(World *world, const Clash *clash) {
    if (!clash->pieces) {
        contacts_note_row_pair(world, clash->row[0], clash->row[1], &clash->normal,
                               positive_part(clash->depth), clash_speed(world, clash));
        return;
    }
    Placed placed[2];
    const Touch touch = clash_touch(world, clash, placed);
    contacts_note(world, &touch);
}

void clash_bear(World *world, const Clash *clash, uint32_t side) {
    Rows *rows = &world->dynamic;
    const uint32_t other = clash->row[1 - side];
    const bool rising = vec3_dot(clash_relative(rows, clash, side), world->up) > 0;
    Bearing bearing = {clash_normal(clash, side), rows->body[other], .may_be_ground = !rising};
    if (!(rows->traits[other] & TRAIT_PLAIN)) {
        Placed placed;
        clash_place_side(world, clash, 1 - side, &placed);
        bearing.tag = placed_tag(&placed);
        bearing.conveyor = placed_conveyor(&placed);
    }
    footing_bear(world, rows, clash->row[side], &bearing);
}

/* Friction, too, takes only from a body's own speed. */
static Vec3 rub_off(Vec3 *velocity, Vec3 relative, Vec3 normal, float most) {
    const Vec3 slip = friction_loss(relative, normal, most);
    const float length = vec3_dot(slip, slip), own = vec3_dot(*velocity, slip);
    if (length == 0 || own <= 0) return VEC3_ZERO;
    const Vec3 loss = vec3_scale(slip, minf(own / length, 1));
    *velocity = vec3_sub(*velocity, loss);
    return vec3_negate(loss);
}

void clash_bounce_and_rub(World *world, const Clash *clash, Vec3 rubs[2]) {
    Rows *rows = &world->dynamic;
    const Vec3 relative[2] = {clash_relative(rows, clash, 0), clash_relative(rows, clash, 1)};
    const Tuning *tunings[2];
    Placed placed[2];
    float losses[2], bounce = 0;
    clash_place(world, clash, placed);
    clash_stop(rows->velocity, clash, false, losses);
    for (uint32_t side = 0; side < 2; side++) {
        tunings[side] = tuning_at(world, rows->tuning[clash->row[side]]);
        bounce = maxf(bounce, maxf(tunings[side]->bounce, placed_bounce(&placed[side])));
    }
    for (uint32_t side = 0; side < 2; side++) {
        Vec3 *velocity = &rows->velocity[clash->row[side]];
        const Vec3 normal = clash_normal(clash, side);
        const float rebound = rebound_speed(world, tunings[side], normal, losses[side], bounce);
        const float friction = tunings[side]->grip * placed_friction(&placed[1 - side]);
        *velocity = vec3_within_limit(vec3_along(*velocity, normal, rebound));
        rubs[side] = friction > 0
                         ? rub_off(velocity, relative[side], normal, friction * losses[side])
                         : VEC3_ZERO;
    }
}
