/* A straight move into a ramp or a hollow curve would meet the ends of its later pieces, which
 * would stop the body or throw it off. So each takes its normal from the way that the body slides,
 * a slop clear of each face. */
#include "solver/walls.h"

/* Whether its move, and a push or a turn, could take it there. */
ALWAYS_INLINE bool wall_is_near(const Walling *walling, const Wall *wall) {
    const float opening = vec_dot(vec_load(&wall->normal), walling->move);
    return wall->met ||
           (!wall->passed && opening < 0 &&
            wall->gap + opening <=
                SPECULATIVE_PIXELS * walling->mover.world->def.pixel_size + walling->mover.swing);
}

/* Whether it moves into a still wall and meets another that faces otherwise. Boxes make no bend. */
static bool walls_bend(const Walling *walling) {
    if (vec_within(twists_linear(walling->impulses->velocities, walling->mobile), walling->slop))
        return false;
    const Wall *first = NULL;
    bool differ = false, slanted = false;
    for (uint32_t i = 0; i < walling->mover.barrier_count; i++) {
        const Barrier *barrier = &walling->mover.barriers[i];
        const Wall *wall = &walling->walls[i];
        if (wall->cover != NONE || !wall_is_near(walling, wall)) continue;
        if (barrier->moves || barrier->give > 0) return false;
        if (!first) first = wall;
        differ |= !vec3_equal(first->normal, wall->normal);
        slanted |= barrier->convex->kind != FORM_BOX;
    }
    return differ && slanted;
}

/* Gives a wall the normal that it has where the body will be, if the body begins in front of that.
 */
static void wall_aim(const Walling *walling, uint32_t index, Vec normal, Vec place, float time) {
    const Barrier *barrier = &walling->mover.barriers[index];
    Wall *wall = &walling->walls[index];
    const float gap = barrier_gap_along(walling, barrier, normal);
    if (gap < minf(wall->gap, 0) - walling->slop ||
        !barrier_stops(&walling->mover, barrier, normal))
        return;
    vec_store(&wall->normal, normal);
    wall->gap = gap;
    wall->time = time;
    vec_store(&wall->detour,
              time > 0
                  ? vec_sub(vec_scale(vec_sub(place, walling->mover.at), 1 / time), walling->move)
                  : VEC_ZERO);
    wall->passed = wall_is_passed(walling, barrier, wall);
}

/* The next wall that a slide meets, or NONE. It meets one that it touches at once, nearest first.
 */
static uint32_t walls_sweep(const Walling *walling, Vec from, Vec to, bool sets_out,
                            Impact *first) {
    const Wall *walls = walling->walls;
    uint32_t found = NONE;
    for (uint32_t i = 0; sets_out && i < walling->mover.barrier_count; i++)
        if (walls[i].ahead && walls[i].time == 0 &&
            walls[i].gap <= (found == NONE ? walling->slop : walls[found].gap))
            found = i;
    *first = (Impact){.feature = FEATURE_INSIDE};
    if (found != NONE) return found;
    for (uint32_t i = 0; i < walling->mover.barrier_count; i++) {
        Impact impact;
        if (walls[i].ahead &&
            barrier_sweep(&walling->mover, &walling->mover.barriers[i], from, to, &impact) &&
            (found == NONE || impact.fraction < first->fraction))
            found = i, *first = impact;
    }
    return found;
}

void walls_follow(const Walling *walling) {
    if (!walls_bend(walling)) return;
    const Mover *mover = &walling->mover;
    Wall *walls = walling->walls;
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        if (walls[i].cover != NONE) wall_measure(walling, &mover->barriers[i], &walls[i]);
        walls[i].ahead =
            !walls[i].passed && !mover->barriers[i].moves && mover->barriers[i].give == 0;
    }
    Vec at = mover->at, move = walling->move;
    /* It may go a little further than its move, by its turn or a push. */
    const float end =
        1 + (walling->mover.swing + SPECULATIVE_PIXELS * mover->world->def.pixel_size) /
                maxf(vec_length(move), walling->slop);
    float time = 0;
    for (uint32_t faces = 0; faces < MOST_BEND_FACES; faces++) {
        Impact impact;
        const uint32_t next =
            walls_sweep(walling, at, vec_along(at, move, end - time), faces == 0, &impact);
        if (next == NONE) break;
        const float lasts = impact.fraction * (end - time);
        at = vec_along(at, move, lasts);
        time += lasts;
        if (impact.feature != FEATURE_INSIDE)
            wall_aim(walling, next, vec_of(impact.normal), at, time);
        walls[next].ahead = false;
        walls[next].met = !walls[next].passed;
        if (walls[next].passed) continue;
        const Vec normal = vec_load(&walls[next].normal);
        at = vec_along(
            at, normal,
            positive_part(plane_depth(barrier_plane(&mover->barriers[next], normal, at), at) +
                          walling->slop));
        const float closing = positive_part(-vec_dot(move, normal)),
                    rebound = closing * wall_bounce(walling, &mover->barriers[next]),
                    weight = fabsf(vec_dot(
                        vec_load(&walling->impulses->gains[walling->mobile].linear), normal));
        move = vec_along(move, normal, closing + (rebound > 2 * weight ? rebound : 0));
    }
    at = vec_along(at, move, end - time);
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        if (!walls[i].ahead) continue;
        walls[i].ahead = wall_is_near(walling, &walls[i]);
        walls[i].met = false;
        if (walls[i].ahead)
            wall_aim(walling, i, vec_of(barrier_gap(mover, &mover->barriers[i], at).normal), at,
                     end);
        /* It has a plane across a way that is clear, as on the inside of a lane. The mover guards
         * it. */
        if (walls[i].gap > walling->slop &&
            walls[i].gap + vec_dot(vec_load(&walls[i].normal), vec_sub(at, mover->at)) <
                -walling->slop)
            walls[i].gap = ENDLESS;
    }
    for (uint32_t i = 0; i < mover->barrier_count; i++)
        if (!walls[i].met) wall_bury(walling, i);
}
