#include "motion/velocity.h"

#include "motion/planes.h"

/* Gravity acts at the start of each step, so the speed of an impact lies between those of two
 * steps. This finds it from the energy, and gives the speed that keeps bounce squared of that. A
 * rebound that gravity would end at once is 0. */
static float rebound_speed(float closing, float depth, float gravity, float bounce) {
    if (closing * bounce <= 2 * fabsf(gravity)) return 0;
    if (gravity == 0) return closing * bounce;
    const float before = closing - gravity / 2, fallen = closing - clampf(depth, 0, closing);
    return maxf(bounce * sqrtf(maxf(before * before + 2 * gravity * fallen, 0)) + gravity / 2, 0);
}

Vec velocity_after(const World *world, const Tuning *tuning, Vec velocity, Vec carry,
                   const Stop *stops, uint32_t count, bool *bounced) {
    const Vec up = tuning_up(world, tuning);
    Plane planes[MOST_PRESSES];
    uint32_t plane_count = 0;
    for (const Stop *stop = stops; stop < stops + count; stop++) {
        const Vec normal = stop->normal;
        const bool ground = is_walkable(tuning, up, normal) && !stop->falls;
        const float own = vec_dot(velocity, normal), face = vec_dot(stop->motion, normal);
        /* Ground stops a fall outright, since the velocity is relative to it from then on. */
        const float least = ground ? 0 : 0 - positive_part(-face);
        if (stop->friction > 0) {
            const Vec slip = vec_is_zero(carry) ? vec_sub(velocity, stop->motion) : velocity;
            velocity = vec_sub(velocity,
                               friction_loss(slip, normal, stop->friction * maxf(least - own, 0)));
        }
        float rebound = 0;
        if (stop->bounce > 0) {
            const float gravity =
                -vec_dot(vec_load(&world->def.gravity), normal) * tuning->gravity_scale;
            rebound = rebound_speed(face - own, stop->depth, gravity, stop->bounce);
        }
        if (rebound > 0) {
            const float speed = face + rebound + (ground ? vec_dot(carry, normal) : 0);
            velocity = vec_along(vec_across(velocity, normal), normal, speed);
            *bounced |= ground;
        } else if (stop->bounce == 0 || own < least) {
            planes[plane_count++] = (Plane){normal, vec_along(VEC_ZERO, normal, least)};
        }
    }
    const float rounding = 8 * FLT_EPSILON * vec_size(velocity);
    if (!planes_nearest(planes, plane_count, velocity, rounding, &velocity) ||
        vec_within(velocity, rounding))
        return VEC_ZERO;
    return vec_within_limit(velocity);
}
