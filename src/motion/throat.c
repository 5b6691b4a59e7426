/* Two faces that wedge a body are solved as planes, but their pieces may curve away or end, and
 * leave a throat that it fits through. A ball at the mouth of a corridor of its own width would
 * otherwise only halve its distance to it in each step. */
#include "motion/mover.h"

/* Of the still barriers that have this face, the nearest to `own`; or null. A walker knows the face
 * only as made upright. */
static const Barrier *barrier_across(const Mover *mover, const Barrier *own, Plane face, Gap *gap) {
    const Barrier *found = NULL;
    for (const Barrier *each = mover->barriers; each < mover->barriers + mover->barrier_count;
         each++) {
        if (each == own || each->limb != own->limb || each->moves ||
            fabsf(plane_depth(barrier_plane(each, face.normal, face.anchor), face.anchor)) >
                SLIGHT_PIXELS * mover->world->def.pixel_size)
            continue;
        const Gap apart = kernel_gap(mover->world->simd, each->convex, own->convex,
                                     barrier_offset(own, each->origin));
        if (!found || apart.distance < gap->distance) found = each, *gap = apart;
    }
    return found;
}

bool mover_find_throat(Mover *mover, const Hit *hit, Plane across, Throat *throat) {
    const Barrier *own = hit->barrier;
    Gap gap = {0};
    const Barrier *other = own->moves ? NULL : barrier_across(mover, own, across, &gap);
    if (!other || gap.distance <= 0) return false;
    const Vec normal = vec_of(gap.normal), back = vec_add(vec_negate(normal), VEC_ZERO);
    if (vec_dot(normal, hit->plane.normal) <= 0 || vec_dot(back, across.normal) <= 0 ||
        !barrier_stops(mover, own, normal) || !barrier_stops(mover, other, back))
        return false;
    throat->sides[0] = barrier_plane(other, back, hit->place);
    throat->sides[1] = barrier_plane(own, normal, hit->place);
    Hit blocked;
    return planes_nearest(throat->sides, 2, hit->place, SOLVE_SHARE * mover->tolerance,
                          &throat->mouth) &&
           !mover_cast(mover, &(Leg){.from = hit->place, .to = throat->mouth}, &blocked);
}
