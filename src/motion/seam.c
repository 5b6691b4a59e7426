/* A tip on a seam or in a crease meets each piece corner to corner, and may get the normal of its
 * own side. If another piece buries that, the hit is looked at from off that piece's face, or
 * failing that from where the tip would be if it were drawn back. */
#include "motion/mover.h"

ALWAYS_INLINE bool barrier_juts(const Barrier *barrier, Vec normal, Vec place) {
    return plane_depth(barrier_plane(barrier, normal, place), place) > barrier->tolerance;
}

/* How a barrier looks from a little way off a place. */
ALWAYS_INLINE Gap barrier_gap_from(const Mover *mover, const Barrier *barrier, Vec place, Vec way) {
    return barrier_gap(mover, barrier, vec_along(place, way, EDGE_INSET * barrier->tolerance));
}

/* Gives a hit the normal that its barrier has from a little way off, if the body touches that face
 * and it is within `least_cos` of `way`. */
static bool hit_look_from(const Mover *mover, Vec move, Vec way, float least_cos, Hit *hit) {
    const Barrier *own = hit->barrier;
    const Gap gap = barrier_gap_from(mover, own, hit->place, way);
    const Plane plane = barrier_plane(own, vec_of(gap.normal), hit->place);
    if (gap.distance < least_cos * EDGE_INSET * own->tolerance ||
        plane_depth(plane, hit->place) > 2 * own->tolerance || vec_dot(plane.normal, move) >= 0 ||
        !barrier_stops(mover, own, plane.normal) ||
        mover_can_stand(mover, plane.normal) < mover_can_stand(mover, hit->plane.normal))
        return false;
    hit->plane = plane;
    return true;
}

void hit_look_past_seam(const Mover *mover, Vec move, Hit *hit) {
    const Barrier *own = hit->barrier;
    const Extent limb = own->limb->extent;
    const Vec place = hit->place, tip = vec_sub(hit_point(hit), place);
    const Vec back = vec_unit(vec_sub(vec_scale(vec_add(limb.min, limb.max), 0.5f), tip));
    bool buried = false;
    for (const Barrier *each = mover->barriers; each < mover->barriers + mover->barrier_count;
         each++) {
        if (each == own || each->limb != own->limb || each->passed ||
            vec_least(zone_depths(each->zone, place)) < -each->tolerance ||
            !barrier_juts(each, hit->plane.normal, place))
            continue;
        const Gap gap = barrier_gap_from(mover, each, place, back);
        /* One that is as near as before is touched elsewhere, and one that is further not at all.
         */
        if (gap.distance < each->tolerance || gap.distance > (EDGE_INSET + 2) * each->tolerance)
            continue;
        buried = true;
        if (!gap.curved && hit_look_from(mover, move, vec_of(gap.normal), CREASE_COS, hit)) return;
    }
    if (buried) hit_look_from(mover, move, back, SQUARE_COS, hit);
}

/* Along a crease a tip is over neither piece, so it also looks from a little further on to this. */
bool barrier_face_under(const Mover *mover, const Barrier *barrier, Vec place, float lift,
                        Vec *normal) {
    for (uint32_t tries = 0; tries < 2; tries++) {
        Impact face;
        if (!barrier_sweep(mover, barrier, vec_along(place, mover->up, lift),
                           vec_along(place, mover->up, -lift), &face) ||
            face.feature == FEATURE_INSIDE)
            return false;
        *normal = vec_of(face.normal);
        if (one_way_stops(mover, barrier, *normal)) return true;
        place = vec_along(place, vec_across(*normal, mover->up),
                          -ONE_WAY_PIXELS * mover->world->def.pixel_size);
    }
    return false;
}

void hit_look_under(const Mover *mover, Vec from, Vec to, Hit *hit) {
    const Barrier *own = hit->barrier;
    const float turn = own->give + mover->swing;
    Vec normal;
    if (one_way_stops(mover, own, hit->plane.normal) ||
        !barrier_face_under(mover, own, to,
                            2 * (vec_length(vec_sub(to, from)) + turn + own->tolerance), &normal))
        return;
    const Plane plane = barrier_plane(own, normal, hit->place);
    const float before = plane_depth(plane, from), after = plane_depth(plane, to);
    if (plane_depth(plane, hit->place) > turn + own->tolerance || after <= own->tolerance) return;
    const float fraction = before < 0 ? before / (before - after) : 0;
    *hit = (Hit){hit->barrier, plane, vec_along(from, vec_sub(to, from), fraction), fraction,
                 before > own->tolerance ? FEATURE_INSIDE : FEATURE_FACE};
}
