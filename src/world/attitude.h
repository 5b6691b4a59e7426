/* How a body is turned, and how it spins.
 *
 * One that is turned only about z has an angle, which counts past a full turn, and its quaternion
 * is zero. So a 2D game does no other arithmetic. One that is tilted off z has a quaternion, and
 * its angle follows from that. */
#ifndef SHOVE_ATTITUDE_H
#define SHOVE_ATTITUDE_H

#include "world/world.h"

typedef struct Attitude {
    float angle;
    Quat tilted;
} Attitude;

ALWAYS_INLINE Attitude attitude_about_z(float angle) { return (Attitude){angle, QUAT_ZERO}; }

/* From a unit quaternion. */
ALWAYS_INLINE Attitude attitude_of(Quat q) {
    return (Attitude){quat_angle(q), quat_is_tilted(q) ? q : QUAT_ZERO};
}

ALWAYS_INLINE Quat attitude_orientation(Attitude attitude) {
    if (quat_is_tilted(attitude.tilted)) return attitude.tilted;
    return attitude.angle == 0 ? QUAT_IDENTITY : shove_quat_about((Vec3){0, 0, 1}, attitude.angle);
}

ALWAYS_INLINE bool attitude_equal(Attitude a, Attitude b) {
    return a.angle == b.angle && quat_equal(a.tilted, b.tilted);
}

ALWAYS_INLINE bool attitudes_are_flat(Attitude a, Attitude b) {
    return !quat_is_tilted(a.tilted) && !quat_is_tilted(b.tilted);
}

ALWAYS_INLINE Turn attitude_turn(Attitude attitude, bool mirrored) {
    return quat_is_tilted(attitude.tilted) ? turn_of(attitude.tilted, mirrored)
                                           : turn_by(attitude.angle, mirrored);
}

/* Turned further, by an axis of the world times an angle. */
ALWAYS_INLINE Attitude attitude_after(Attitude from, Vec3 spin) {
    if (spin.x == 0 && spin.y == 0 && !quat_is_tilted(from.tilted))
        return attitude_about_z(from.angle + spin.z);
    if (vec3_is_zero(spin)) return from;
    return attitude_of(quat_unit(quat_mul(quat_of_spin(spin), attitude_orientation(from))));
}

/* With another part about z. */
ALWAYS_INLINE Attitude attitude_at_angle(Attitude from, float angle) {
    return quat_is_tilted(from.tilted) ? attitude_after(from, (Vec3){0, 0, angle - from.angle})
                                       : attitude_about_z(angle);
}

/* The turn from one to another. */
ALWAYS_INLINE Quat attitude_change(Attitude from, Attitude to) {
    if (attitude_equal(from, to)) return QUAT_IDENTITY;
    return quat_mul(attitude_orientation(to), quat_inverse(attitude_orientation(from)));
}

/* The same as an axis times an angle. */
ALWAYS_INLINE Vec3 attitude_turning(Attitude from, Attitude to) {
    if (attitudes_are_flat(from, to)) return (Vec3){0, 0, to.angle - from.angle};
    return quat_to_spin(attitude_change(from, to));
}

ALWAYS_INLINE Attitude def_attitude(const shove_body_def *def) {
    return quat_equal(def->orientation, QUAT_ZERO) ? attitude_about_z(def->angle)
                                                   : attitude_of(quat_unit(def->orientation));
}

ALWAYS_INLINE Vec3 def_spin(const shove_body_def *def) {
    return vec3_is_zero(def->spin3d) ? (Vec3){0, 0, def->spin} : def->spin3d;
}

ALWAYS_INLINE bool spin_tilts(Vec3 spin) { return spin.x != 0 || spin.y != 0; }

/* ---- A body's Extras. Those that only read take null, for a body that has none. ---- */

ALWAYS_INLINE Attitude extras_attitude(const Extras *extras) {
    return extras ? (Attitude){extras->angle, extras->orientation} : attitude_about_z(0);
}

/* As the last step began. */
ALWAYS_INLINE Attitude extras_start(const Extras *extras) {
    return extras ? (Attitude){extras->start_angle, extras->start_orientation}
                  : attitude_about_z(0);
}

ALWAYS_INLINE Quat extras_orientation(const Extras *extras) {
    return attitude_orientation(extras_attitude(extras));
}

ALWAYS_INLINE Quat extras_start_orientation(const Extras *extras) {
    return attitude_orientation(extras_start(extras));
}

ALWAYS_INLINE Vec3 extras_spin(const Extras *extras) {
    return extras ? (Vec3){extras->spin_xy.x, extras->spin_xy.y, extras->spin} : VEC3_ZERO;
}

ALWAYS_INLINE Vec3 extras_torque(const Extras *extras) {
    return (Vec3){extras->torque_xy.x, extras->torque_xy.y, extras->torque};
}

/* Whether nothing turns the body, or turned it in the last step. */
ALWAYS_INLINE bool extras_are_steady(const Extras *extras) {
    return !extras->has_target && vec_is_zero(vec_of(extras_spin(extras))) &&
           extras->angle == extras->start_angle &&
           quat_equal(extras->orientation, extras->start_orientation);
}

ALWAYS_INLINE void extras_set_torque(Extras *extras, Vec3 torque) {
    extras->torque_xy = (Vec2){torque.x, torque.y};
    extras->torque = torque.z;
}

/* These leave the body's shapes as they were: see body_turn_shapes(). */
ALWAYS_INLINE void extras_set_attitude(Extras *extras, Attitude attitude) {
    extras->angle = attitude.angle;
    extras->orientation = attitude.tilted;
}

ALWAYS_INLINE void extras_set_start(Extras *extras, Attitude attitude) {
    extras->start_angle = attitude.angle;
    extras->start_orientation = attitude.tilted;
}

ALWAYS_INLINE void extras_set_spin(Extras *extras, Vec3 spin) {
    extras->spin_xy = (Vec2){spin.x, spin.y};
    extras->spin = spin.z;
}

/* Fills in the four fields of a definition. */
ALWAYS_INLINE void def_take_turn(shove_body_def *def, const Extras *extras) {
    const Attitude attitude = extras_attitude(extras);
    const Vec3 spin = extras_spin(extras);
    def->angle = attitude.angle;
    def->orientation = attitude.tilted;
    def->spin = spin.z;
    def->spin3d = spin_tilts(spin) ? spin : VEC3_ZERO;
}

#endif
