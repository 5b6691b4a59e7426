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

/* How far apart two rows began along a normal, if they overlapped and are of one piece each; or 0.
 */
static float rows_start_gap(const Motions *motions, uint32_t row, uint32_t other, Vec normal) {
    const Motion *a = &motions->of[row], *b = &motions->of[other];
    const Heap *heap = &motions->world->heap;
    if (!a->piece || !b->piece) return 0;
    return minf(
        vec_dot(vec_sub(a->start, b->start), normal) -
            kernel_reach(heap_at(heap, a->piece), heap_at(heap, b->piece), vec3_of(normal)) +
            SOFT_PIXELS * motions->world->def.pixel_size,
        0);
}

/* Its own move has found its walls. A movable that held it in the last step counts as one. */
void manifolds_add_stops(Impulses *impulses, uint32_t mobile) {
    const Motions *motions = impulses->solver->motions;
    const World *world = motions->world;
    const uint32_t row = impulses->mobiles[mobile].row, state = world->movables.state[row];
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
    for (uint32_t i = 0; i < 2; i++) {
        if (!(state & (i == 0 ? STATE_GROUNDED : STATE_WALL))) continue;
        const Bearing *face =
            i == 0 ? &footing_of(world, row)->ground : &footing_of(world, row)->wall;
        const Body *body = body_find(world, face->body);
        if (body && is_movable(body->flags) && !is_rigid(body->flags) &&
            motion_is_active(motions, body->slot.link))
            manifold_add_stop(
                impulses, mobile, vec_load(&face->normal),
                rows_start_gap(motions, row, body->slot.link, vec_load(&face->normal)),
                motion_move(motions, body->slot.link));
    }
}
