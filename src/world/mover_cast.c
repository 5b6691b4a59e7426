/* Sweeping a mover against its barriers.
 *
 * A body is stopped by what it enters first, on the face that it enters through. Once it slides
 * along that face it no longer reaches the buried side of the next tile, so seams need no data
 * about neighbours. */
#include "world/aligned.h"
#include "world/mover.h"

/* A long move is gathered in stages of about this many pixels, or four body widths if that is more,
 * so that its cost follows its path and not its bounds. */
#define STAGE_PIXELS 64.0f
#define MOST_STAGES 65536.0f

/* Normals further past a right angle than this oppose each other. */
#define OPPOSED_COS 0.01f

bool limb_sweep(const Placed *limb, const Barrier *barrier, const Vec3 *from, const Vec3 *to,
                Impact *impact) {
    const Convex *own = limb->piece.convex, *other = barrier->placed.piece.convex;
    if (own->kind != FORM_BOX || !is_sharp_box(other))
        return convex_sweep(own, other, vec3_sub(*from, barrier->placed.origin),
                            vec3_sub(*to, *from), barrier->tolerance, impact);
    const Aabb zone = zone_of(barrier->bounds, form_bounds(own));
    return box_sweep(own, other, &barrier->placed.origin, &zone, from, to, barrier->tolerance,
                     impact);
}

Gap limb_gap(const Placed *limb, const Barrier *barrier, Vec3 position) {
    return convex_gap(limb->piece.convex, barrier->placed.piece.convex,
                      vec3_sub(position, barrier->placed.origin));
}

Plane limb_plane(const Placed *limb, const Barrier *barrier, Vec3 normal, Vec3 near) {
    return plane_between(limb->piece.convex, barrier->placed.piece.convex, barrier->placed.origin,
                         normal, near);
}

/* Whether the mover stood on this piece when it was told to drop. */
static bool limb_drops_through(const Mover *mover, const Placed *limb, const Barrier *barrier) {
    const World *world = mover->world;
    const Extras *extras = body_extras(world, body_at(world, mover->body));
    if (!extras || !extras->dropping || (barrier->placed.piece.convex->flags & FORM_ONE_SIDED))
        return false;
    const Body *ground = body_find(world, extras->drop_ground);
    const bool follows_ground = ground && !is_at_rest(body_at(world, barrier->placed.body)->flags);
    const Vec3 place = follows_ground ? vec3_add(body_position(world, ground), extras->drop_offset)
                                      : extras->drop_place;
    return limb_gap(limb, barrier, place).distance <= 4 * barrier->tolerance + barrier->give;
}

bool limb_is_stopped(const Mover *mover, const Placed *limb, const Barrier *barrier, Vec3 normal) {
    const World *world = mover->world;
    if (barrier->passed || !filters_match(limb->filter, barrier->placed.filter)) return false;
    if (placed_is_one_way(limb) && !placed_is_solid_towards(world, limb, vec3_negate(normal)))
        return false;
    return !placed_is_one_way(&barrier->placed) ||
           (placed_is_solid_towards(world, &barrier->placed, normal) &&
            !limb_drops_through(mover, limb, barrier));
}

/* What lies wholly behind a plane that the leg respects is buried under that face, unless it bars
 * the way out to it, as a thin wall may. */
static bool leg_skips(const Leg *leg, const Placed *limb, const Barrier *barrier, Vec3 normal) {
    for (uint32_t i = 0; i < leg->ghost_count; i++)
        if (leg->ghosts[i] == barrier->placed.body) return true;
    if (leg->no_one_way && (placed_is_one_way(&barrier->placed) || placed_is_one_way(limb)))
        return true;
    for (uint32_t i = 0; i < leg->plane_count; i++) {
        const Plane held = leg->planes[i];
        if (vec3_dot(normal, held.normal) < -OPPOSED_COS) continue;
        const Plane own = limb_plane(limb, barrier, held.normal, held.anchor);
        const float beyond = plane_depth(own, held.anchor);
        const bool exact = limb->piece.convex->kind == FORM_BOX &&
                           is_sharp_box(barrier->placed.piece.convex) &&
                           vec3_largest(vec3_abs(held.normal)) == 1;
        if (beyond <= (exact ? 0 : barrier->tolerance)) return true;
    }
    return false;
}

/* Whether a start inside the barrier stands in the sweep's way. */
static bool inside_counts(const Leg *leg, const Hit *hit, Vec3 from) {
    const Barrier *barrier = hit->barrier;
    if (placed_is_one_way(&barrier->placed) || placed_is_one_way(hit->limb))
        if (plane_depth(hit->plane, from) > barrier->give) return false;
    if (vec3_dot(hit->plane.normal, vec3_sub(leg->to, from)) < 0) return true;
    return leg->sliding && limb_gap(hit->limb, barrier, leg->to).distance < -barrier->tolerance;
}

/* A slow body rolls round a curve by the normal at the place that it moved to. False if it only
 * grazed the curve on its way there. */
static bool roll_round_curve(const Leg *leg, Hit *hit, Vec3 from) {
    const float radius =
        hit->limb->piece.convex->radius + hit->barrier->placed.piece.convex->radius;
    if (vec3_length(vec3_sub(leg->to, from)) > SLOW_SHARE * radius) return true;
    const Gap gap = limb_gap(hit->limb, hit->barrier, leg->to);
    if (gap.distance >= -hit->barrier->tolerance) return false;
    hit->plane = limb_plane(hit->limb, hit->barrier, gap.normal, leg->to);
    hit->at_goal = true;
    return true;
}

static bool cast_pair(const Mover *mover, const Leg *leg, const Placed *limb, Barrier *barrier,
                      Hit *hit) {
    const bool moving = leg->sliding && !vec3_is_zero(barrier->shift);
    const Vec3 from = moving ? vec3_add(leg->start, barrier->shift) : leg->from;
    const Aabb zone = zone_of(barrier->bounds, form_bounds(limb->piece.convex));
    Impact impact;
    if (!aabb_meets(zone, span_of(from, leg->to)) ||
        !limb_sweep(limb, barrier, &from, &leg->to, &impact) ||
        leg_skips(leg, limb, barrier, impact.normal))
        return false;

    const Vec3 place = vec3_along(from, vec3_sub(leg->to, from), impact.fraction);
    const Plane plane = limb_plane(limb, barrier, impact.normal, place);
    const bool inside = impact.feature == FEATURE_INSIDE;
    *hit = (Hit){
        limb,           barrier, plane, inside ? place : plane_snap(plane, place), impact.fraction,
        impact.feature, false,   plane};
    if (inside && !inside_counts(leg, hit, from)) return false;
    if (impact.feature == FEATURE_CURVE && leg->sliding && !roll_round_curve(leg, hit, from))
        return false;
    return limb_is_stopped(mover, limb, barrier, hit->plane.normal);
}

/* The deepest overlap comes first, then the earliest hit; on a tie, a face before a corner. */
static bool hit_precedes(const Hit *a, const Hit *b, float tie) {
    if (a->feature == FEATURE_INSIDE && b->feature == FEATURE_INSIDE)
        return plane_depth(a->plane, a->place) > plane_depth(b->plane, b->place);
    const bool tied = fabsf(a->fraction - b->fraction) <= tie;
    return tied && a->feature != b->feature ? a->feature < b->feature : a->fraction < b->fraction;
}

Touch hit_touch(const Mover *mover, const Hit *hit, Vec3 target, Placed *limb) {
    const Vec3 velocity = vec3_add(mover->rows->velocity[mover->row], mover->carry);
    const Vec3 normal = hit->plane.normal;
    *limb = *hit->limb;
    limb->origin = hit->at_goal ? hit->plane.anchor : hit->place;
    return (Touch){
        .a = limb,
        .b = &hit->barrier->placed,
        .normal = normal,
        .depth = maxf(plane_depth(hit->plane, target), 0),
        .speed = maxf(vec3_dot(vec3_sub(hit->barrier->shift, velocity), normal), 0),
    };
}

static bool cast_covered(const Mover *mover, const Leg *leg, float tie, Hit *first) {
    bool found = false;
    for (uint32_t b = 0; b < mover->barrier_count; b++)
        for (uint32_t l = 0; l < mover->limb_count; l++) {
            Hit hit;
            if (cast_pair(mover, leg, &mover->limbs[l], &mover->barriers[b], &hit) &&
                (!found || hit_precedes(&hit, first, tie))) {
                *first = hit;
                found = true;
            }
        }
    return found;
}

static uint32_t cast_stages(const Mover *mover, float distance) {
    const Aabb extent = row_extent(mover->world, mover->rows, mover->row);
    const float width = maxf(extent.max.x - extent.min.x, extent.max.y - extent.min.y);
    const float stage = maxf(4 * width, STAGE_PIXELS * mover->world->def.pixel_size);
    return distance <= stage ? 1 : 1 + (uint32_t)minf(distance / stage, MOST_STAGES);
}

bool mover_cast(Mover *mover, const Leg *leg, Hit *hit) {
    const Vec3 move = vec3_sub(leg->to, leg->from);
    const float distance = vec3_largest(vec3_abs(move));
    const float tie = distance > mover->tolerance ? mover->tolerance / distance : 1;
    const uint32_t stages = cast_stages(mover, distance);
    Vec3 stage_start = leg->from;
    for (uint32_t stage = 1; stage <= stages; stage++) {
        const float reached = (float)stage / (float)stages;
        const Vec3 stage_end = stage == stages ? leg->to : vec3_along(leg->from, move, reached);
        mover_cover(mover, span_of(stage_start, stage_end));
        while (cast_covered(mover, leg, tie, hit) &&
               (stage == stages || hit->fraction <= reached)) {
            if (!mover->world->callback) return true;
            Placed limb;
            const Touch touch = hit_touch(mover, hit, leg->to, &limb);
            if (contacts_allow(mover->world, &touch)) return true;
            hit->barrier->passed = true;
        }
        stage_start = stage_end;
    }
    return false;
}
