/* Sweeping a mover against its barriers.
 *
 * A body is stopped by what it enters first, on the face that it enters through. Once it slides
 * along that face it no longer reaches the buried side of the next tile, so seams need no data
 * about neighbours.
 *
 * The zones are swept first. That settles every miss, and each hit on a face that a barrier
 * shares with its zone; the table of kernels is asked about the rest, if they could come first. */
#include "motion/mover.h"

/* ---- What does not stop it ---- */

bool limb_drops_through(const World *world, const Placed *limb, const Placed *other,
                        float tolerance) {
    const Extras *extras = body_extras(world, body_at(world, limb->body));
    if (!extras || !extras->dropping || (other->piece.convex->flags & FORM_ONE_SIDED)) return false;
    const Body *ground = body_find(world, extras->drop_ground);
    const bool follows_ground = ground && !is_at_rest(body_at(world, other->body)->flags);
    const Vec3 place = follows_ground ? vec3_add(body_position(world, ground), extras->drop_offset)
                                      : extras->drop_place;
    const Vec3 offset = vec3_sub(place, other->origin);
    if (kernel_gap(world->simd, limb->piece.convex, other->piece.convex, offset).distance <=
        4 * tolerance)
        return true;
    /* A body that runs as it drops comes over more of the same ledge. */
    const Vec3 normal = extras->drop_normal;
    return !vec3_is_zero(normal) &&
           fabsf(kernel_reach(limb->piece.convex, other->piece.convex, normal) -
                 vec3_dot(offset, normal)) <= 4 * tolerance;
}

bool one_way_stops(const Mover *mover, const Barrier *barrier, Vec normal) {
    const World *world = mover->world;
    Placed limb, other;
    limb_place(mover, barrier->limb, VEC_ZERO, &limb);
    barrier_place(barrier, &other);
    if (limb_is_one_way(mover, barrier->limb, other.body) &&
        !placed_is_solid_towards(world, &limb, vec3_of(vec_negate(normal))))
        return false;
    return !placed_is_one_way(&other) ||
           (placed_is_solid_towards(world, &other, vec3_of(normal)) &&
            !limb_drops_through(world, &limb, &other,
                                barrier->tolerance + barrier->give + mover->swing));
}

const Vec3 *barrier_pin(const Mover *mover, const Barrier *barrier, Vec to) {
    for (const Bearing *each = mover->crushers; each < mover->crushers + 2; each++) {
        if (each->body.bits != body_id(mover->world, barrier->body).bits ||
            vec3_is_zero(each->normal))
            continue;
        const Vec home = vec_load(&mover->world->movables.position[mover->row]);
        Impact impact;
        if (barrier_sweep(mover, barrier, vec_add(home, barrier->shift), to, &impact) ||
            barrier_sweep(mover, barrier, home, to, &impact))
            return &each->normal;
    }
    return NULL;
}

/* What lies wholly behind a plane that the leg respects is buried under that face, unless it bars
 * the way out to it, as a thin wall may. From inside a crusher that way is long, and may lead
 * anywhere. */
ALWAYS_INLINE bool leg_skips(const Mover *mover, const Leg *leg, const Barrier *barrier,
                             Vec normal) {
    if (leg->no_one_way && barrier->one_way) return true;
    for (const Plane *held = leg->planes;
         leg->plane_count > 0 && held < leg->planes + leg->plane_count; held++) {
        if (vec_dot(normal, held->normal) < -SQUARE_COS ||
            (RARELY(mover_has_crushers(mover)) && !barrier->moves &&
             plane_depth(*held, leg->from) > barrier->tolerance))
            continue;
        const Plane own = barrier_plane(barrier, held->normal, held->anchor);
        const bool exact = barrier->rounding < ENDLESS && is_along_axis(held->normal);
        if (plane_depth(own, held->anchor) <= (exact ? 0 : barrier->tolerance)) return true;
    }
    return false;
}

/* Whether a start inside the barrier stands in the sweep's way. A body may lie a tolerance deep in
 * its ground, and a ride on that rounds it deeper. */
OUTLINED static bool inside_counts(const Mover *mover, const Leg *leg, const Barrier *barrier,
                                   Plane plane, Vec from) {
    if (barrier->one_way &&
        plane_depth(plane, from) > 2 * barrier->tolerance + barrier->give + mover->swing)
        return false;
    if (vec_dot(plane.normal, vec_sub(leg->to, from)) < 0) return true;
    return leg->sliding && barrier_gap(mover, barrier, leg->to).distance < -barrier->tolerance;
}

/* ---- The first hit ---- */

typedef struct Casting {
    const Mover *mover;
    const Leg *leg;
    Hit *first;
    bool found;
    /* What lies behind a face that has been hit could at best tie with it, and lose. These are the
     * positions in front of it, for any barrier and for two boxes: nothing is flatter than level
     * ground, and any face of two boxes is as good as the next. */
    Extent unburied[2];
} Casting;

ALWAYS_INLINE bool casting_ties(const Casting *casting, float fraction) {
    const Vec move = vec_sub(casting->leg->to, casting->leg->from);
    return vec_within(vec_scale(move, fraction - casting->first->fraction),
                      casting->mover->tolerance);
}

/* Whether a hit could come before the first so far. */
ALWAYS_INLINE bool casting_may_want(const Casting *casting, float fraction) {
    return !casting->found || fraction < casting->first->fraction ||
           casting_ties(casting, fraction);
}

/* On a tie a face comes before a corner, and then ground before a wall, and then what is met most
 * squarely: so the order of the barriers decides nothing. */
ALWAYS_INLINE bool casting_wants(const Casting *casting, float fraction, Vec normal,
                                 Feature feature) {
    const Hit *first = casting->first;
    if (!casting->found || feature == FEATURE_INSIDE) return true;
    if (!casting_ties(casting, fraction)) return fraction < first->fraction;
    if (feature != first->feature) return feature < first->feature;
    const Vec other = vec_sub(normal, first->plane.normal);
    if (vec_within(other, SQUARE_COS)) return fraction < first->fraction;
    const float flatter = vec_dot(other, casting->mover->up);
    return fabsf(flatter) > SQUARE_COS
               ? flatter > 0
               : vec_dot(other, vec_sub(casting->leg->to, casting->leg->from)) < 0;
}

ALWAYS_INLINE void casting_offer(Casting *casting, Barrier *barrier, Vec from, float fraction,
                                 Plane plane, Feature feature) {
    const Mover *mover = casting->mover;
    const Leg *leg = casting->leg;
    const Vec normal = plane.normal;
    if (!casting_wants(casting, fraction, normal, feature) ||
        leg_skips(mover, leg, barrier, normal) || !barrier_stops(mover, barrier, normal) ||
        (mover_has_crushers(mover) && barrier_pin(mover, barrier, leg->to)))
        return;
    const Vec place = vec_along(from, vec_sub(leg->to, from), fraction);
    const bool inside = feature == FEATURE_INSIDE;
    /* Of overlaps, the deepest comes first. */
    Hit *first = casting->first;
    if (inside && (!inside_counts(mover, leg, barrier, plane, from) ||
                   (casting->found && first->feature == FEATURE_INSIDE &&
                    plane_depth(plane, place) <= plane_depth(first->plane, first->place))))
        return;
    *first = (Hit){barrier, plane, inside ? place : plane_snap(plane, place), fraction, feature};
    casting->found = true;
    casting->unburied[0] = casting->unburied[1] = span_of(leg->from, leg->to);
    if (feature != FEATURE_FACE || barrier->moves || !is_along_axis(normal) ||
        plane_depth(plane, from) > 0)
        return;
    casting->unburied[1] = span_of(from, plane_snap(plane, leg->to));
    if (vec_equal(normal, mover->up)) casting->unburied[0] = casting->unburied[1];
}

/* Two boxes have no doubtful normals. A rim or a tip that meets rough ground may have one on what
 * passes for a face. */
ALWAYS_INLINE bool hit_may_be_buried(const Mover *mover, const Hit *hit) {
    const Vec normal = hit->plane.normal;
    if (hit->feature == FEATURE_INSIDE || hit->barrier->rounding < ENDLESS) return false;
    return hit->feature == FEATURE_CORNER ||
           (!vec_is_zero(mover->up) && !mover_can_stand(mover, normal) &&
            vec_dot(normal, mover->up) > -SQUARE_COS);
}

ALWAYS_INLINE void cast_kernel(Casting *casting, Barrier *barrier, Vec from) {
    const Vec to = casting->leg->to;
    if (!barrier->parted && vec_equal(from, to)) {
        barrier->apart = barrier_plane(
            barrier, vec_of(barrier_near_gap(casting->mover, barrier, from).normal), from);
        barrier->parted = true;
    }
    if (barrier->parted) {
        const float before = plane_depth(barrier->apart, from),
                    after = plane_depth(barrier->apart, to);
        if (maxf(before, after) <= SOLVE_SHARE * barrier->tolerance) return;
        /* It can be hit no sooner than that plane is. */
        const float clear = -before - 2 * barrier->tolerance;
        if (clear > 0 && !casting_may_want(casting, clear / (after - before))) return;
    }
    Impact impact = {0};
    if (!barrier_sweep(casting->mover, barrier, from, to, &impact)) {
        if (impact.feature != FEATURE_CLEAR) return;
        const Vec normal = vec_load(&impact.normal);
        barrier->apart = (Plane){normal, vec_along(from, normal, -impact.fraction)};
        barrier->parted = true;
        return;
    }
    const Vec normal = vec_load(&impact.normal),
              place = vec_along(from, vec_sub(to, from), impact.fraction);
    Hit hit = {barrier, barrier_plane(barrier, normal, place), place, impact.fraction,
               impact.feature};
    /* Any other is looked at only if it comes first. This would be dropped before then. */
    if (RARELY(barrier->one_way) && hit_may_be_buried(casting->mover, &hit) &&
        casting_may_want(casting, hit.fraction))
        hit_look_past_seam(casting->mover, vec_sub(to, from), &hit);
    if (RARELY(barrier->one_way) && barrier->give + casting->mover->swing > 0)
        hit_look_under(casting->mover, from, to, &hit);
    barrier->apart = hit.plane;
    barrier->parted = true;
    casting_offer(casting, barrier, from, hit.fraction, hit.plane, hit.feature);
}

/* Any move past a side of the zone counts, however slight. False if it takes a kernel to tell. */
ALWAYS_INLINE bool cast_zone(Casting *casting, Barrier *barrier, Vec from, Vec to) {
    const Extent zone = barrier->zone;
    const Vec move = vec_sub(to, from), below = vec_sub(zone.min, from),
              above = vec_sub(from, zone.max);
    const Vec gap = vec_max(below, above);
    const Axes outside = vec_at_most(vec_splat(-casting->mover->tolerance), gap),
               is_above = vec_less(below, above);
    const Vec inward = vec_select(is_above, vec_negate(move), move);
    const Vec past = vec_select(is_above, vec_sub(zone.max, to), vec_sub(to, zone.min));
    const Axes enters = vec_less(VEC_ZERO, vec_min(inward, past));
    if (axes_bits(outside) & ~axes_bits(enters)) return true;
    if (axes_bits(outside) != 0) {
        const Vec one = vec_splat(1);
        const Vec times =
            vec_select(outside, vec_div(vec_max(gap, VEC_ZERO), vec_select(enters, inward, one)),
                       vec_negate(one));
        const float fraction = vec_largest(times);
        if (!casting_may_want(casting, fraction)) return true;
        const Vec axis = vec_first_axis(vec_same(times, vec_splat(fraction)));
        const Vec place = vec_along(from, move, fraction), depths = zone_depths(zone, place);
        const Vec normal = vec_select(is_above, axis, vec_negate(axis));
        if (axes_all(
                vec_less(vec_splat(barrier->rounding), vec_along(depths, axis, 2 * ENDLESS))) ||
            limb_is_on_face(barrier, normal, place)) {
            const Plane side = {normal, vec_select(vec_same(axis, VEC_ZERO), place,
                                                   vec_select(is_above, zone.max, zone.min))};
            casting_offer(casting, barrier, from, fraction, side, FEATURE_FACE);
            return true;
        }
    }
    return false;
}

/* A crusher stops the leg where it would go further in than the body was as the step began. */
OUTLINED static void cast_pins(Casting *casting) {
    const Mover *mover = casting->mover;
    const Leg *leg = casting->leg;
    for (Barrier *each = mover->barriers; each < mover->barriers + mover->barrier_count; each++) {
        const Vec3 *normal = each->passed ? NULL : barrier_pin(mover, each, leg->to);
        if (!normal) continue;
        const Plane pin = {vec_load(normal),
                           vec_load(&mover->world->movables.position[mover->row])};
        const float before = minf(plane_depth(pin, leg->from), 0),
                    after = plane_depth(pin, leg->to);
        if (after <= mover->tolerance) continue;
        const float fraction = before / (before - after);
        const Vec reached = vec_along(leg->from, vec_sub(leg->to, leg->from), fraction),
                  anchor = plane_project(pin, reached);
        /* The way back out from further in has yet to be swept. */
        const Vec place = plane_depth(pin, reached) > mover->tolerance ? reached : anchor;
        if (!casting_wants(casting, fraction, pin.normal, FEATURE_FACE)) continue;
        *casting->first = (Hit){each, {pin.normal, anchor}, place, fraction, FEATURE_FACE};
        casting->found = true;
    }
}

/* A barrier that moves is at the end of its move, so the body begins that much further on. */
ALWAYS_INLINE Vec leg_start_for(const Mover *mover, const Leg *leg, const Barrier *barrier) {
    return RARELY(barrier->moves) && leg->sliding && mover->sees_motion
               ? vec_add(leg->start, barrier->shift)
               : leg->from;
}

ALWAYS_INLINE bool casting_reaches(const Casting *casting, const Barrier *barrier) {
    return barrier->moves ||
           zone_is_entered(&barrier->zone, casting->unburied[barrier->rounding < ENDLESS]);
}

/* The one that the body is most squarely over goes first, since its face may bury the rest. */
OUTLINED static void cast_doubtful(Casting *casting, Barrier *begin, const Barrier *end) {
    const Leg *leg = casting->leg;
    ptrdiff_t best = 0;
    float most = -FLT_MAX;
    for (Barrier *each = begin; each < end; each++) {
        const float cover =
            vec_middle(zone_depths(each->zone, leg->from)) - ENDLESS * !each->doubtful;
        best += (each - begin - best) * (cover > most);
        most = maxf(cover, most);
    }
    for (ptrdiff_t i = 0; i < end - begin; i++) {
        Barrier *each = begin + (i == 0 ? best : i - (i <= best));
        if (each->doubtful && casting_reaches(casting, each))
            cast_kernel(casting, each, leg_start_for(casting->mover, leg, each));
    }
}

static bool cast_covered(const Mover *mover, const Leg *leg, uint32_t skipped, Hit *first) {
    const Extent span = span_of(leg->from, leg->to);
    Casting casting = {mover, leg, first, false, {span, span}};
    Barrier *const begin = mover->barriers + skipped, *const end =
                                                          mover->barriers + mover->barrier_count;
    bool doubts = false;
    for (Barrier *each = begin; each < end; each++)
        doubts |= each->doubtful =
            casting_reaches(&casting, each) &&
            !cast_zone(&casting, each, leg_start_for(mover, leg, each), leg->to);
    if (doubts) cast_doubtful(&casting, begin, end);
    if (mover_has_crushers(mover)) cast_pins(&casting);
    else if (doubts && casting.found && !first->barrier->one_way && hit_may_be_buried(mover, first))
        hit_look_past_seam(mover, vec_sub(leg->to, leg->from), first);
    return casting.found;
}

/* Among the barriers that are gathered, up to a fraction of the leg. */
ALWAYS_INLINE bool cast_stage(Mover *mover, const Leg *leg, uint32_t skipped, float reached,
                              Hit *hit) {
    while (mover->barrier_count > 0 && cast_covered(mover, leg, skipped, hit) &&
           hit->fraction <= reached)
        if (!mover->world->callback || mover_allows(mover, hit, leg->to)) return true;
    return false;
}

OUTLINED static bool cast_in_stages(Mover *mover, const Leg *leg, Hit *hit) {
    const Vec size = vec_sub(mover->extent.max, mover->extent.min);
    const float length =
        maxf(4 * maxf(vec_x(size), vec_y(size)), STAGE_PIXELS * mover->world->def.pixel_size);
    const uint32_t stages =
        1 + (uint32_t)minf(vec_size(vec_sub(leg->to, leg->from)) / length, MOST_STAGES);
    Vec stage_start = leg->from;
    for (uint32_t stage = 1; stage <= stages; stage++) {
        const float reached = stage == stages ? ENDLESS : (float)stage / (float)stages;
        const Vec stage_end =
            stage == stages ? leg->to : vec_along(leg->from, vec_sub(leg->to, leg->from), reached);
        mover_cover(mover, span_of(stage_start, stage_end));
        if (cast_stage(mover, leg, 0, reached, hit)) return true;
        stage_start = stage_end;
    }
    return false;
}

bool mover_cast_from(Mover *mover, const Leg *leg, uint32_t first, Hit *hit) {
    if (!extent_contains(mover->covered, span_of(leg->from, leg->to)))
        return cast_in_stages(mover, leg, hit);
    return cast_stage(mover, leg, first, ENDLESS, hit);
}
