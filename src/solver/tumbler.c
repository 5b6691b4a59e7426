/* Turning a solid freely.
 *
 * The solver holds each inertia as it was when the step began, so a spin stands for a momentum. The
 * body then turns as a free one with that momentum would. Its energy splits into that of a ball and
 * of a turn about each of two principal axes, each of which has an exact solution (Dullweber,
 * Leimkuhler and McLachlan, 1997). So the momentum is kept, at any spin. */
#include "solver/manifolds.h"

static void tumbler_weigh(Tumbler *tumbler, Mobile *mobile) {
    tumbler->inverse = rigid_inverse_inertia(&mobile->rigid->mass, tumbler->orientation);
    mobile->inverse_inertia = tumbler->inverse.zz;
}

void mobile_add_tumbler(Impulses *impulses, uint32_t index, Quat orientation) {
    Workspace *work = impulses->work;
    Mobile *mobile = &impulses->mobiles[index];
    Tumbler *tumbler = WORK_PUSH(work, SCRATCH_TUMBLERS, Tumbler);
    mobile->inverse_inertia = 0;
    if (!tumbler) return;
    impulses->tumblers = WORK_ITEMS(work, SCRATCH_TUMBLERS, Tumbler);
    impulses->tilting = true;
    mobile->tumbler = (uint32_t)(tumbler - impulses->tumblers);
    mobile->flags |= MOBILE_DEEP;
    tumbler->orientation = orientation;
    tumbler->turned = VEC3_ZERO;
    tumbler->lift = 0;
    tumbler_weigh(tumbler, mobile);
}

/* A body, and its momentum in its own axes. */
typedef struct Gyro {
    Quat orientation;
    Vec3 momentum;
} Gyro;

static void gyro_turn(Gyro *gyro, Vec3 spin) {
    const Quat turn = quat_of_spin(spin);
    gyro->orientation = quat_mul(gyro->orientation, turn);
    gyro->momentum = quat_rotate(quat_inverse(turn), gyro->momentum);
}

/* The part of its spin that a ball with its middle inertia would not have. */
ALWAYS_INLINE Vec3 gyro_wobble(const Gyro *gyro, const Principal *inverse, uint32_t end) {
    const float excess = (end ? inverse->values.z : inverse->values.x) - inverse->values.y;
    return vec3_scale(inverse->axes[end], excess * vec3_dot(inverse->axes[end], gyro->momentum));
}

ALWAYS_INLINE Vec3 gyro_whole_wobble(const Gyro *gyro, const Principal *inverse) {
    return vec3_add(gyro_wobble(gyro, inverse, 0), gyro_wobble(gyro, inverse, 1));
}

/* The two axes' turns do not commute, which changes the energy a little. A last turn puts it back.
 */
static void gyro_precess(Gyro *gyro, const Principal *inverse) {
    const bool long_one = inverse->values.x != inverse->values.y;
    if (!long_one || inverse->values.z == inverse->values.y) {
        gyro_turn(gyro, gyro_wobble(gyro, inverse, !long_one));
        return;
    }
    const float before = vec3_dot(gyro_whole_wobble(gyro, inverse), gyro->momentum);
    gyro_turn(gyro, vec3_scale(gyro_wobble(gyro, inverse, 0), 0.5f));
    gyro_turn(gyro, gyro_wobble(gyro, inverse, 1));
    gyro_turn(gyro, vec3_scale(gyro_wobble(gyro, inverse, 0), 0.5f));
    const Vec3 wobble = gyro_whole_wobble(gyro, inverse),
               slope = vec3_cross(gyro->momentum, wobble);
    const float error = (vec3_dot(wobble, gyro->momentum) - before) / 2,
                square = vec3_dot(slope, slope) + COAST_SOFTNESS * before * before;
    if (error * error < MOST_COAST_MEND * MOST_COAST_MEND * square)
        gyro_turn(gyro, vec3_scale(slope, error / square));
}

ALWAYS_INLINE bool mass_precesses(const RigidMass *mass) {
    return !principal_is_even(&mass->principal) && !(mass->locks & SHOVE_LOCK_TURNS);
}

Quat rigid_coast(const RigidMass *mass, Quat from, Vec3 spin) {
    if (vec3_is_zero(spin)) return from;
    if (!mass_precesses(mass)) return quat_unit(quat_mul(quat_of_spin(spin), from));
    const Principal shares = principal_shares(mass), inverse = principal_inverse(shares);
    Gyro gyro = {from, principal_apply(&shares, quat_rotate(quat_inverse(from), spin))};
    const Quat round = quat_of_spin(quat_rotate(from, gyro.momentum));
    gyro_precess(&gyro, &inverse);
    return quat_unit(quat_mul(round, gyro.orientation));
}

/* A blow late in the step has not turned the body, so its momentum may lie along a lighter axis by
 * the end. That would be energy from nothing, and is taken back. */
void mobile_tumble(Impulses *impulses, uint32_t index) {
    Mobile *mobile = &impulses->mobiles[index];
    Tumbler *tumbler = &impulses->tumblers[mobile->tumbler];
    const RigidMass *mass = &mobile->rigid->mass;
    const Vec3 delta = vec3_of(vec_made_sound(twists_angular(impulses->deltas, index))),
               rest = vec3_sub(delta, tumbler->turned);
    if (vec3_is_zero(rest)) return;
    const Quat from = tumbler->orientation, to = rigid_coast(mass, from, rest);
    tumbler->orientation = to;
    tumbler->turned = delta;
    if (principal_is_even(&mass->principal)) return;
    const Principal shares = principal_shares(mass), inverse = principal_inverse(shares);
    Vec3 spin = vec3_of(vec_made_sound(twists_angular(impulses->velocities, index)));
    const Vec3 momentum =
        quat_rotate(from, principal_apply(&shares, quat_rotate(quat_inverse(from), spin)));
    const float before = vec3_dot(spin, momentum);
    const bool free = mass_precesses(mass);
    const Vec3 known = quat_rotate(quat_inverse(to), free ? momentum : spin),
               follows = principal_apply(free ? &inverse : &shares, known);
    const float after = vec3_dot(known, follows);
    if (free) spin = quat_rotate(to, follows);
    if (after > before * (1 + COAST_ROUNDING))
        spin = vec3_scale(spin, sqrtf(maxf(before, 0) / maxf(after, FLT_MIN)));
    twists_set(impulses->velocities, index, twists_linear(impulses->velocities, index),
               vec_of(spin));
    if (mobile->flags & MOBILE_LINKED) tumbler_weigh(tumbler, mobile);
}

/* A solid that rocks in a hollow sinks a little into each side, and gains speed as it does. Were
 * it lifted out for nothing, it would rock for ever. A deep overlap is not of its own making. */
void mobile_pay_lift(Impulses *impulses, uint32_t index, float lift) {
    const Mobile *mobile = &impulses->mobiles[index];
    const float most = PAID_SLOPS * mobile->slop * vec3_size(impulses->gains[index].linear);
    if (!(lift > 0 && lift < most)) return;
    Motion *motion = &impulses->solver->motions->of[mobile->row];
    const Vec spin = vec_made_sound(twists_angular(impulses->velocities, index));
    const Vec3 own =
        quat_rotate(quat_inverse(impulses->tumblers[mobile->tumbler].orientation), vec3_of(spin));
    const float twice =
        vec_dot(motion->velocity, motion->velocity) +
        vec3_dot(own, principal_apply(&mobile->rigid->mass.principal, own)) * mobile->inverse_mass;
    const float share = twice > 2 * lift ? sqrtf(1 - 2 * lift / twice) : 0;
    motion->velocity = vec_along(VEC_ZERO, motion->velocity, share);
    twists_set(impulses->velocities, index, motion->velocity, vec_along(VEC_ZERO, spin, share));
}
