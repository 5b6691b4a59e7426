/* What stands for the immovables, in the impulse solver, for a body that is not rigid. */
#include "solver/manifolds.h"

static void manifold_add_stop(Impulses *impulses, uint32_t mobile, Vec normal, float gap,
                              Vec shift) {
    const uint32_t other = mobile_of_motion(impulses, shift, VEC_ZERO);
    Manifold *manifold = WORK_PUSH(impulses->work, SCRATCH_MANIFOLDS, Manifold);
    if (!manifold) return;
    /* No body keeps its warm start, so it takes up those of the others. */
    Mobile *own = &impulses->mobiles[mobile];
    const Vec load = vec_along(vec_load(&own->load), vec_load(&impulses->gains[mobile].linear),
                               SUBSTEP / own->inverse_mass);
    const float impulse = gap > own->slop ? 0 : positive_part(-vec_dot(load, normal));
    own->load = vec3_along(own->load, vec3_of(normal), impulse);
    *manifold = (Manifold){vec3_of(normal),          .count = 1,
                           .impulse = {impulse},     .mobile = {mobile, other},
                           .flags = MANIFOLD_SILENT, .spots = {{.gap = gap}, {.gap = gap}}};
    if ((own->flags & MOBILE_DEEP) || vec_z(normal) != 0)
        manifold_deepen(manifold, impulses->pixel);
}

/* Its own move has found its walls. A movable that it stands on counts as one. */
void manifolds_add_stops(Impulses *impulses, uint32_t mobile) {
    const Motions *motions = impulses->solver->motions;
    const World *world = motions->world;
    const uint32_t row = impulses->mobiles[mobile].row;
    impulses->mobiles[mobile].first_stop = manifold_count(impulses);
    for (uint32_t at = motions->of[row].first_wall; at != NONE; at = wall_after(motions, at)) {
        const Contact *wall = contact_at(motions, at);
        const Touch *touch = contact_touch(motions, wall);
        if ((wall->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING)
            manifold_add_stop(
                impulses, mobile, wall->normal,
                maxf(-plane_depth(touch->plane, vec_add(motions->of[row].start, touch->shift)), 0),
                touch->shift);
    }
    if (!(world->movables.state[row] & STATE_GROUNDED)) return;
    const Bearing *ground = &footing_of(world, row)->ground;
    const Body *body = body_find(world, ground->body);
    if (body && is_movable(body->flags) && !is_rigid(body->flags) &&
        motion_is_active(motions, body->slot.link))
        manifold_add_stop(impulses, mobile, vec_load(&ground->normal), 0,
                          motion_move(motions, body->slot.link));
}
