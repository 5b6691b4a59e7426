/* A character at an edge: stepping up, standing on a lip, and slipping past a corner. */
#include "geometry/ray.h"
#include "world/aligned.h"
#include "world/footing.h"
#include "world/walk.h"

/* How far in from an edge, in tolerances, its top face is looked for. */
#define EDGE_INSET 32.0f

static Vec3 hit_point(const Walk *walk, const Hit *hit) {
    Placed limb;
    const Touch touch = hit_touch(&walk->mover, hit, hit->place, &limb);
    return touch_point(&touch);
}

/* The normal of the highest face just inside an edge, or zero. */
static Vec3 top_face_at(const Walk *walk, const Hit *hit) {
    const Mover *mover = &walk->mover;
    const float inset = EDGE_INSET * mover->tolerance;
    const Vec3 outward = vec3_unit(walk_level(walk, hit->plane.normal));
    const Vec3 above =
        vec3_along(vec3_along(hit_point(walk, hit), outward, -inset), walk->up, 4 * inset);
    const Vec3 down = vec3_scale(walk->up, -8 * inset);
    Impact top = {.fraction = 2};
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        const Placed *placed = &mover->barriers[i].placed;
        Impact impact;
        if (convex_ray(placed->piece.convex, vec3_sub(above, placed->origin), down, false,
                       &impact) &&
            impact.fraction < top.fraction)
            top = impact;
    }
    return top.fraction <= 1 && top.feature != FEATURE_INSIDE ? top.normal : VEC3_ZERO;
}

bool walk_finds_ground(Walk *walk, Hit *hit) {
    const Mover *mover = &walk->mover;
    if (is_walkable(mover->world, mover->tuning, hit->plane.normal)) return true;
    /* The face may be its own, as an ellipse's is, lying on the edge. */
    const bool on_edge = hit->feature == FEATURE_FACE ? !is_sharp_box(hit->limb->piece.convex)
                                                      : hit->feature != FEATURE_INSIDE;
    /* Corner on corner, the normal is either one's, so only the top face can decide. */
    const bool looks = mover->tuning->step_height > 0 ? on_edge : hit->feature == FEATURE_CORNER;
    if (!looks || walk_height(walk, hit->plane.normal) <= 0) return false;
    const Vec3 top = top_face_at(walk, hit);
    if (!is_walkable(mover->world, mover->tuning, top)) return false;
    hit->plane = (Plane){top, hit->place};
    return true;
}

/* How far below its position its lowest point lies. */
static float walk_leg_length(const Walk *walk) {
    float length = -ENDLESS;
    for (uint32_t i = 0; i < walk->mover.limb_count; i++)
        length =
            maxf(length, convex_reach(walk->mover.limbs[i].piece.convex, vec3_negate(walk->up)));
    return length;
}

static Vec3 walk_until_hit(Walk *walk, Vec3 from, Vec3 to, float *share) {
    Hit hit;
    const bool blocked = walk_cast(walk, from, to, &hit);
    *share = blocked ? hit.fraction : 1;
    return blocked ? hit.place : to;
}

bool walk_step_up(Walk *walk, Vec3 move, float *share) {
    const Tuning *tuning = walk->mover.tuning;
    const float tolerance = walk->mover.tolerance, length = vec3_length(move);
    if (tuning->step_height == 0 || !walk->keeps_down || length == 0) return false;

    /* A step's height is measured from the point stood on, which on a slope is not the lowest. */
    const float lowest = walk_height(walk, walk->at) - walk_leg_length(walk);
    Hit hit;
    const bool stands =
        walk_cast(walk, walk->at, vec3_along(walk->at, walk->up, -4 * tolerance), &hit);
    const float highest =
        (stands ? walk_height(walk, hit_point(walk, &hit)) : lowest) + tuning->step_height;

    const Vec3 raised =
        walk_until_hit(walk, walk->at, vec3_along(walk->at, walk->up, highest - lowest), share);
    if (tuning->step_width > 0) {
        walk_until_hit(walk, raised, vec3_along(raised, move, tuning->step_width / length), share);
        if (*share * tuning->step_width < tuning->step_width - tolerance) return false;
    }
    const Vec3 ahead = walk_until_hit(walk, raised, vec3_add(raised, move), share);
    if (*share < 1 && *share * length <= tolerance) return false;

    Vec3 landing = vec3_along(ahead, walk->up, walk_height(walk, vec3_sub(walk->at, raised)));
    if (walk_cast(walk, ahead, landing, &hit)) {
        if (walk_height(walk, hit_point(walk, &hit)) > highest + 2 * tolerance ||
            !walk_finds_ground(walk, &hit))
            return false;
        landing = hit.place;
    }
    walk->rise += walk_height(walk, vec3_sub(landing, walk->at));
    walk->at = landing;
    return true;
}

bool walk_round_corner(Walk *walk, const Hit *hit, Vec3 to) {
    const float most = walk->mover.tuning->corner_correction;
    if (most == 0) return false;
    const Vec3 side = fabsf(walk->up.z) < 0.9f ? vec3_unit(vec3_cross(walk->up, (Vec3){0, 0, 1}))
                                               : vec3_unit(walk_level(walk, (Vec3){1, 0, 0}));
    const Vec3 other = vec3_cross(walk->up, side);
    const Vec3 ways[4] = {side, vec3_negate(side), other, vec3_negate(other)};
    Plane clear[COUNT_OF(ways)];
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        clear[i] = limb_plane(hit->limb, hit->barrier, ways[i], walk->at);

    const Vec3 rest = vec3_sub(to, walk->at);
    float shortest = most + walk->mover.tolerance;
    Vec3 end = walk->at;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const float nudge = plane_depth(clear[i], walk->at);
        const Vec3 beside = clear[i].anchor, above = vec3_add(beside, rest);
        Hit blocked;
        if (nudge > shortest || walk_cast(walk, walk->at, beside, &blocked) ||
            walk_cast(walk, beside, above, &blocked))
            continue;
        shortest = nudge;
        end = above;
        found = true;
    }
    walk->at = end;
    return found;
}
