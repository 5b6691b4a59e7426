#include "motion/walk.h"

/* ---- Along the ground ---- */

/* A level move. Slopes add height to it and take none of its length; every other face is an upright
 * wall. */
typedef struct Stride {
    Vec target;   /* only its level part counts */
    Vec goal;     /* the same, once the walls have had their say */
    Vec slope;    /* the normal of the ground that it is climbing, or zero */
    Vec foot;     /* a place flush with that ground, so that rounding never adds up along it */
    Plane summit; /* just clear of the top of the piece that has that ground */
    Plane walls[MOST_PRESSES];
    uint32_t wall_count;
    bool ducked; /* it has once met a ceiling while climbing, and tried going on level */
} Stride;

static Vec stride_end(const Mover *mover, const Stride *stride) {
    const Vec level =
        vec_along(walk_level(mover, stride->goal), mover->up, walk_height(mover, mover->at));
    if (vec_is_zero(stride->slope)) return level;
    const float climb =
        vec_dot(vec_sub(stride->foot, level), stride->slope) / walk_height(mover, stride->slope);
    return vec_along(level, mover->up, maxf(climb, 0));
}

/* A climb ends at the summit, or a fast one would go on over whatever lies beyond. */
ALWAYS_INLINE bool stride_tops_out(const Mover *mover, const Stride *stride, Vec end, Vec *top) {
    if (vec_is_zero(stride->slope)) return false;
    const float below = plane_depth(stride->summit, mover->at),
                above = -plane_depth(stride->summit, end);
    if (minf(below, above) <= mover->tolerance) return false;
    *top = plane_snap(stride->summit,
                      vec_along(mover->at, vec_sub(end, mover->at), below / (below + above)));
    return true;
}

/* False if the walls leave it nowhere to go. */
static bool stride_meet_wall(Mover *mover, Stride *stride, Vec normal) {
    const Vec move = walk_level(mover, vec_sub(stride->goal, mover->at));
    Vec wall = vec_unit(walk_level(mover, normal));
    if (vec_dot(wall, move) >= 0) wall = vec_unit(walk_level(mover, stride->slope));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stride->wall_count; i++)
        if (plane_depth(stride->walls[i], mover->at) >= -2 * mover->tolerance)
            stride->walls[kept++] = stride->walls[i];
    if (vec_dot(wall, move) >= 0 || kept == MOST_PRESSES) return false;
    mover->velocity = vec_along(mover->velocity, wall, maxf(-vec_dot(mover->velocity, wall), 0));
    stride->walls[kept] = (Plane){wall, mover->at};
    stride->wall_count = kept + 1;
    return planes_nearest(stride->walls, stride->wall_count, stride->target, mover->tolerance / 2,
                          &stride->goal);
}

/* Goes on between what it has hit and a wall that is opposed to that, if there is an upright throat
 * and it leads nearer to the target. */
static bool stride_funnel(Mover *mover, Stride *stride, const Hit *hit) {
    const Plane *across = NULL;
    for (const Plane *wall = stride->walls; wall < stride->walls + stride->wall_count; wall++)
        if (vec_dot(wall->normal, hit->plane.normal) < -CREASE_COS) across = wall;
    Throat throat;
    Vec goal;
    if (!across || !mover_find_throat(mover, hit, *across, &throat) ||
        fabsf(walk_height(mover, throat.sides[0].normal)) > SAME_COS ||
        !planes_nearest(throat.sides, 2, stride->target, SOLVE_SHARE * mover->tolerance, &goal) ||
        vec_length(walk_level(mover, vec_sub(goal, stride->target))) >=
            vec_length(walk_level(mover, vec_sub(mover->at, stride->target))))
        return false;
    memcpy(stride->walls, throat.sides, sizeof throat.sides);
    stride->wall_count = 2;
    stride->goal = goal;
    mover->at = throat.mouth;
    mover_trace(mover, mover->at);
    return true;
}

/* False if the move is over. */
OUTLINED static bool stride_meet(Walk *walk, Stride *stride, Hit *hit, Vec end) {
    Mover *mover = walk->mover;
    const Vec normal = hit->plane.normal;
    if (mover_can_stand(mover, normal)) {
        const bool stuck = vec_equal(normal, stride->slope) && hit->fraction == 0;
        stride->slope = normal;
        stride->foot = hit->plane.anchor;
        stride->summit = barrier_plane(hit->barrier, mover->up, hit->place);
        stride->summit.anchor = vec_along(stride->summit.anchor, mover->up, mover->tolerance / 2);
        return !stuck;
    }
    if (!vec_is_zero(stride->slope) && walk_height(mover, normal) < 0 && !stride->ducked) {
        stride->slope = VEC_ZERO;
        stride->ducked = true;
        return true;
    }
    const uint32_t gathers = mover->gathers;
    float share;
    walk->beside = VEC_ZERO;
    if (walk_step_up(walk, walk_level(mover, vec_sub(end, mover->at)), &share)) {
        stride->slope = VEC_ZERO;
        return share < 1;
    }
    /* It meets a side wall and a riser at once. The wall goes first, and it steps up along that. */
    const Vec beside = vec_unit(walk_level(mover, walk->beside));
    if (vec_dot(beside, vec_sub(end, mover->at)) < -mover->tolerance &&
        vec_dot(beside, vec_unit(walk_level(mover, normal))) < FLUSH_COS)
        return stride_meet_wall(mover, stride, beside);
    bool known = mover->gathers == gathers || walk_cast(mover, mover->at, end, hit);
    if (known && mover->tuning->corner_correction > 0) {
        if (walk_round_corner(mover, hit, end)) return false;
        known = walk_cast(mover, mover->at, end, hit);
    }
    if (known) mover_press(mover, hit, end);
    return (known && stride_funnel(mover, stride, hit)) || stride_meet_wall(mover, stride, normal);
}

ALWAYS_INLINE void walk_along(Walk *walk, Vec move) {
    Mover *mover = walk->mover;
    const Vec from = mover->at;
    Stride stride;
    stride.goal = stride.target = vec_add(from, move);
    stride.slope = VEC_ZERO;
    stride.wall_count = 0;
    stride.ducked = false;
    for (uint32_t faces = 0, stalls = 0; faces < MOST_FACES && stalls < MOST_STALLS; faces++) {
        const Vec before = mover->at, end = stride_end(mover, &stride);
        Hit hit;
        if (vec_equal(end, before)) break;
        Vec to = end;
        const bool tops_out = stride_tops_out(mover, &stride, end, &to);
        const bool blocked = walk_cast(mover, before, to, &hit);
        mover->at = blocked ? hit.place : to;
        mover_trace(mover, mover->at);
        if (blocked ? !stride_meet(walk, &stride, &hit, end) : !tops_out) break;
        if (!blocked) stride.slope = VEC_ZERO;
        stalls = vec_size(vec_sub(mover->at, before)) > mover->tolerance ? 0 : stalls + 1;
    }
    walk->rise = walk_height(mover, vec_sub(mover->at, from));
}

/* ---- Up and down ---- */

static void walk_stop_height(Mover *mover) { mover->velocity = walk_level(mover, mover->velocity); }

/* Slides along a face that is neither ground nor ceiling. Only getting stuck costs it speed. */
static bool walk_glance(Mover *mover, Vec to) {
    const Vec before = mover->at, velocity = mover->velocity;
    const bool upward = walk_height(mover, vec_sub(to, before)) > 0;
    uint32_t touch = WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch);
    mover_slide(mover, to);
    mover->velocity = velocity;
    bool stopped = fabsf(walk_height(mover, vec_sub(mover->at, before))) <= mover->tolerance;
    for (; touch < WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch); touch++) {
        const Touch *met = WORK_ITEMS(mover->work, SCRATCH_TOUCHES, Touch) + touch;
        stopped |=
            (met->flags & TOUCH_STOPPED) && (upward ? is_ceiling(mover->up, met->plane.normal)
                                                    : mover_can_stand(mover, met->plane.normal));
    }
    if (stopped) walk_stop_height(mover);
    return stopped;
}

static void walk_upward(Mover *mover, float distance) {
    const Vec to = vec_along(mover->at, mover->up, distance);
    Hit hit;
    const bool blocked = walk_cast(mover, mover->at, to, &hit);
    mover->at = blocked ? hit.place : to;
    if (!blocked || walk_round_corner(mover, &hit, to)) return;
    if (!is_ceiling(mover->up, hit.plane.normal)) {
        walk_glance(mover, to);
    } else if (walk_cast(mover, mover->at, to, &hit)) {
        mover_press(mover, &hit, to);
        walk_stop_height(mover);
    }
}

/* Whether a drop to `end` takes it behind something steep that it has just come over. */
ALWAYS_INLINE bool walk_drops_behind(const Walk *walk, Vec end) {
    const Mover *mover = walk->mover;
    const Extent span = span_of(walk->start, end);
    if (vec_within(vec_sub(end, mover->at), mover->tolerance)) return false;
    if (!extent_contains(mover->covered, span)) return true;
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        const Barrier *each = &mover->barriers[i];
        Impact impact;
        if (zone_is_entered(&each->zone, span) && !each->passed &&
            !(each->parted && maxf(plane_depth(each->apart, walk->start),
                                   plane_depth(each->apart, end)) <= each->tolerance) &&
            barrier_sweep(mover, each, end, walk->start, &impact) &&
            !mover_can_stand(mover, vec_load(&impact.normal)))
            return true;
    }
    return false;
}

bool walk_downward(Walk *walk) {
    Mover *mover = walk->mover;
    const Vec from = mover->at, to = vec_along(from, mover->up, -walk->fall);
    Hit hit;
    const bool meets = walk_cast(mover, from, vec_along(to, mover->up, -walk->snap), &hit);
    walk->waits = walk->may_wait && walk_drops_behind(walk, meets ? hit.place : to);
    if (walk->waits) return false;
    mover->at = to;
    if (!meets) return false;
    const Vec place = hit.place;
    if (walk_finds_ground(walk, &hit)) {
        /* Rounding must not make it shiver on a slope. */
        const bool still = !is_along_axis(hit.plane.normal) &&
                           vec_within(vec_sub(place, from), SOLVE_SHARE * mover->tolerance);
        mover->at = still ? from : place;
        mover_press(mover, &hit, to);
        if (walk_height(mover, mover->velocity) < 0) walk_stop_height(mover);
        return true;
    }
    if (walk_height(mover, vec_sub(place, to)) < 0) return false;
    mover->at = place;
    return walk_glance(mover, to);
}

Walk walk_onward(Mover *mover, Vec move, bool was_grounded) {
    const Vec level = walk_level(mover, move), carried = vec_add(mover->at, mover->carry);
    float height = walk_height(mover, move);
    Walk walk = {.mover = mover};
    /* A short move gathers once for all its parts. */
    const float drop = walk_drop(mover->tuning, level), slack = 8 * mover->tolerance;
    if (mover->gathers == 0) {
        const Vec end = vec_add(carried, level);
        const Vec low = vec_along(end, mover->up, minf(height, was_grounded ? -drop : 0) - slack);
        mover_expect(mover,
                     extent_union(span_of(mover->at, low),
                                  span_of(carried, vec_along(end, mover->up, maxf(height, 0)))));
    }

    walk_carried(mover);
    walk.start = mover->at;
    /* What a lift has pushed it by is part of its jump, and one that catches up ends the jump. */
    const float lifted = height > 0 ? maxf(walk_height(mover, vec_sub(mover->at, carried)), 0) : 0;
    if (height > 0 && height <= lifted) walk_stop_height(mover);
    height -= minf(lifted, maxf(height, 0));
    mover->rising = height > 0;
    walk.keeps_down = !mover->rising && was_grounded;
    walk_along(&walk, level);
    if (!mover->rising) {
        walk.fall = -height;
        walk.snap = slack / 2 + (walk.keeps_down ? maxf(drop + maxf(walk.rise, 0) + height, 0) : 0);
    } else if (height > walk.rise) {
        const Vec before = mover->at;
        walk_upward(mover, height - walk.rise);
        walk.jump = walk_height(mover, vec_sub(mover->at, before));
    }
    return walk;
}

/* ---- With no ground ---- */

void walk_freely(Mover *mover, Vec move) {
    walk_carried(mover);
    const Vec from = mover->at, to = vec_add(from, move);
    Hit hit;
    if (mover->tuning->corner_correction > 0 && walk_cast(mover, from, to, &hit) &&
        !mover_can_stand(mover, hit.plane.normal)) {
        mover->at = hit.place;
        if (walk_round_corner(mover, &hit, to)) return;
        mover->at = from;
    }
    mover_slide(mover, to);
}
