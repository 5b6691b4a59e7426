/* A manifold as equations beside those of joints: each point is a limit, and friction is a motor
 * with no speed. The coordinates are the indexes of the manifold's impulses. */
#include "solver/joint_equations.h"

uint32_t contact_make_equations(const Manifold *manifold, const JointConstraint *constraint,
                                const JointBody *bodies, double mass,
                                Equation made[MOST_EQUATIONS]) {
    const JointBody *a = &bodies[constraint->body[0]], *b = &bodies[constraint->body[1]];
    const bool deep = manifold_is_deep(manifold);
    for (uint32_t side = 0; side < 2; side++) {
        const double inverse = (side ? b : a)->inverse_mass;
        mass += inverse > 0 ? 1 / inverse : 0;
    }
    uint32_t count = 0;
    for (uint32_t k = 0; k < (manifold->friction == 0 ? FIRST_RUB
                              : deep                  ? MANIFOLD_IMPULSES
                                                      : FIRST_RUB + 1);
         k++) {
        if (k < FIRST_RUB && (float)k >= manifold->count) continue;
        const float impulse = manifold->impulse[k];
        Equation *equation = &made[count++];
        *equation = (Equation){.coordinate = k,
                               .give = CONTACT_GIVE / mass,
                               .firm = true,
                               .lowest = -NO_BOUND,
                               .highest = NO_BOUND,
                               .tilts = a->tilts || b->tilts,
                               .phase = k < FIRST_RUB && impulse > 0 ? PHASE_LOWEST : PHASE_SLOWER,
                               .impulse = impulse};
        const Thrust thrust = manifold_thrust(manifold, k);
        for (uint32_t side = 0; side < 2; side++)
            parts_set(equation->jacobian[side], wide3_from(vec3_of(vec_flipped(thrust.way, side))),
                      wide3_from(vec3_of(vec_flipped(thrust.lever[side], side))));
    }
    return count;
}

/* An overlap is mended as a joint's gap is. After the move, a point that is still apart takes no
 * speed: that is kept for its bounce. */
void contact_set_laws(const Impulses *impulses, const JointConstraint *constraint,
                      Equation *equations, bool relaxing) {
    const Manifold *manifold = manifold_at(impulses, constraint->manifold);
    const float pixel = impulses->pixel;
    double load = 0, hold = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        Equation *equation = &equations[constraint->first + i];
        const uint32_t k = equation->coordinate;
        if (k >= FIRST_RUB) {
            if (equation->most == 0) equation->phase = PHASE_DRIVEN;
            equation->most = manifold->friction * (k == TWIST_RUB ? hold : load);
            if (equation->most == 0) equation->phase = PHASE_SLOWER;
            continue;
        }
        const Thrust thrust = manifold_thrust(manifold, k);
        const float gap =
            manifold->spots[k].gap + thrust_opening(&thrust, manifold->mobile, impulses->deltas);
        const float closing = gap * SUBSTEPS, back = relaxing ? 0 : CONTACT_MEND_PIXELS * pixel;
        equation->lowest = -maxf(closing, maxf(closing * CONTACT_MEND, -back));
        if (relaxing && gap > SLOP_PIXELS * pixel) {
            equation->lowest = -NO_BOUND;
            equation->phase = PHASE_SLOWER;
        } else if (relaxing && (manifold->flags & MANIFOLD_REBOUNDS)) {
            equation->lowest = manifold->bounce * manifold->speed;
        }
        if (!(equation->impulse > 0)) continue;
        load += equation->impulse;
        if (manifold_is_deep(manifold)) hold += equation->impulse * manifold_reach(manifold, k);
    }
}

void contact_tally(const Impulses *impulses, const JointConstraint *constraint,
                   const Equation *equations) {
    Manifold *manifold = manifold_at(impulses, constraint->manifold);
    for (uint32_t i = 0; i < constraint->count; i++) {
        const Equation *equation = &equations[constraint->first + i];
        const float impulse = float_within(equation->impulse, SHOVE_UNLIMITED);
        manifold->impulse[equation->coordinate] = impulse;
        if (equation->coordinate < FIRST_RUB) manifold->total += impulse;
    }
}
