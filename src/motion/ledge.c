/* A character at an edge: stepping up, standing on a lip, and slipping past a corner. */
#include "geometry/ray.h"
#include "motion/walk.h"

/* The first face under a point, within `depth` of it. */
static bool face_under(const Mover *mover, Vec point, float depth, Impact *top) {
    const Vec3 down = vec3_of(vec_scale(mover->up, -depth));
    top->fraction = 2;
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        Impact impact;
        if (convex_ray(mover->barriers[i].convex, barrier_offset(&mover->barriers[i], point), down,
                       false, &impact) &&
            impact.fraction < top->fraction)
            *top = impact;
    }
    return top->fraction <= 1 && top->feature != FEATURE_INSIDE &&
           mover_can_stand(mover, vec_load(&top->normal));
}

/* Whether a steep face is a step's riser: there is ground on both sides of it, and no more than a
 * step between them. It may gather anew. */
static bool face_is_riser(Mover *mover, const Hit *hit, Impact *top) {
    const float height = mover->step_height, slack = EDGE_INSET * mover->tolerance;
    const Vec level = walk_level(mover, hit->plane.normal), point = hit_point(hit);
    const float run = height * walk_height(mover, hit->plane.normal) / vec_length(level) + slack;
    const Vec outward = vec_scale(vec_unit(level), run);
    const Vec above = vec_along(point, mover->up, height + slack);
    const float depth = 2 * (height + slack);
    Impact bottom;
    mover_cover(mover, extent_grow(span_of(hit->place, hit->place), maxf(run, height + slack)));
    return face_under(mover, vec_sub(above, outward), depth, top) &&
           face_under(mover, vec_add(above, outward), depth, &bottom) &&
           (bottom.fraction - top->fraction) * depth <= height + slack / 8;
}

bool walk_finds_ground(const Walk *walk, Hit *hit) {
    Mover *mover = walk->mover;
    if (mover_can_stand(mover, hit->plane.normal)) return true;
    if (walk_height(mover, hit->plane.normal) <= 0 || hit->feature == FEATURE_INSIDE) return false;
    /* Corner on corner, the normal is either one's, so only the top face can decide. */
    const bool steps = mover->step_height > 0;
    if (!steps && hit->feature != FEATURE_CORNER) return false;
    const float inset = EDGE_INSET * mover->tolerance;
    const Vec outward = vec_unit(walk_level(mover, hit->plane.normal));
    const Vec inside = vec_along(vec_along(hit_point(hit), outward, -inset), mover->up, 4 * inset);
    Impact top;
    if (!face_under(mover, inside, 8 * inset, &top)) {
        const Vec place = hit->place;
        if (!steps || !walk->keeps_down || !face_is_riser(mover, hit, &top) ||
            !walk_cast(mover, place, vec_along(place, mover->up, -inset), hit))
            return false;
    }
    hit->plane = (Plane){vec_load(&top.normal), hit->place};
    return true;
}

/* How far below its position its lowest point lies. */
static float walk_leg_length(const Mover *mover) {
    float length = -ENDLESS;
    for (uint32_t i = 0; i < mover->limb_count; i++)
        length = maxf(length, convex_reach(mover->limbs[i].convex, vec3_of(vec_negate(mover->up))));
    return length;
}

bool walk_step_up(Walk *walk, Vec move, float *share) {
    Mover *mover = walk->mover;
    const Tuning *tuning = mover->tuning;
    const float tolerance = mover->tolerance, length = vec_length(move);
    if (mover->step_height == 0 || !walk->keeps_down || length == 0) return false;

    /* A step's height is measured from the point stood on, which on a slope is not the lowest. */
    const Vec at = mover->at, up = mover->up;
    const float lowest = walk_height(mover, at) - walk_leg_length(mover);
    Hit hit;
    const bool stands = walk_cast(mover, at, vec_along(at, up, -4 * tolerance), &hit);
    const float highest =
        (stands ? walk_height(mover, hit_point(&hit)) : lowest) + mover->step_height;

    Vec raised = vec_along(at, up, highest - lowest);
    if (walk_cast(mover, at, raised, &hit)) raised = hit.place;
    if (tuning->step_width > 0 &&
        walk_cast(mover, raised, vec_along(raised, move, tuning->step_width / length), &hit) &&
        hit.fraction * tuning->step_width < tuning->step_width - tolerance) {
        if (hit.fraction * tuning->step_width <= tolerance) walk->beside = hit.plane.normal;
        return false;
    }
    const bool blocked = walk_cast(mover, raised, vec_add(raised, move), &hit);
    const Vec ahead = blocked ? hit.place : vec_add(raised, move);
    *share = blocked ? hit.fraction : 1;
    if (*share < 1 && *share * length <= tolerance) {
        walk->beside = hit.plane.normal;
        return false;
    }

    Vec landing = vec_along(ahead, up, walk_height(mover, vec_sub(at, raised)));
    if (walk_cast(mover, ahead, landing, &hit)) {
        landing = hit.place;
        if (walk_height(mover, hit_point(&hit)) > highest + 2 * tolerance ||
            !walk_finds_ground(walk, &hit))
            return false;
    }
    mover->at = landing;
    return true;
}

bool walk_round_corner(Mover *mover, const Hit *hit, Vec to) {
    const float most = mover->tuning->corner_correction;
    if (most == 0 || mover_has_crushers(mover)) return false;
    const Vec at = mover->at, rest = vec_sub(to, at);
    const bool flat = hit->feature == FEATURE_FACE && is_along_axis(hit->plane.normal);
    const Vec onward = flat ? vec_negate(hit->plane.normal) : vec_unit(rest);
    const Vec side =
        vec_unit(fabsf(vec_z(onward)) < 0.9f ? (Vec){vec_y(onward), 0 - vec_x(onward), 0}
                                             : vec_across((Vec){1, 0, 0}, onward));
    const Vec other = vec_add(vec_of(vec3_cross(vec3_of(onward), vec3_of(side))), VEC_ZERO);
    const Vec ways[4] = {side, vec_negate(side), other, vec_negate(other)};
    if (vec_is_zero(side)) return false;
    Plane clear[COUNT_OF(ways)];
    for (size_t i = 0; i < COUNT_OF(ways); i++) clear[i] = barrier_plane(hit->barrier, ways[i], at);

    /* The mover does not see a movable that it stands on. */
    const bool stands =
        !mover->rising && (mover->world->movables.state[mover->row] & STATE_GROUNDED);
    float shortest = most + mover->tolerance;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const float nudge = plane_depth(clear[i], at);
        const Vec beside = clear[i].anchor, beyond = vec_add(beside, rest);
        Hit blocked;
        if (nudge > shortest || (stands && walk_height(mover, ways[i]) < -FLUSH_COS) ||
            walk_cast(mover, at, beside, &blocked) || walk_cast(mover, beside, beyond, &blocked))
            continue;
        shortest = nudge;
        mover->at = beyond;
        found = true;
    }
    return found;
}
