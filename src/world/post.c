#include "world/post.h"

#include "world/slide.h"

/* A body must be this many tolerances round, for its edge to be told from a face. */
#define LEAST_ROLLER 32.0f

typedef struct Post {
    const Convex *own, *form;
    Vec3 origin;
    Aabb zone;
    float tolerance;
} Post;

ALWAYS_INLINE Gap post_gap(const Post *post, Vec3 place) {
    return convex_gap(post->own, post->form, vec3_sub(place, post->origin));
}

ALWAYS_INLINE Plane post_plane(const Post *post, Vec3 normal, Vec3 near) {
    return plane_between(post->own, post->form, post->origin, normal, near);
}

/* Whether the post rises well past the body all the way, so that it pushes it only along the floor,
 * and the floor is met first. */
ALWAYS_INLINE bool post_is_upright(const Post *post, const PostMove *move, uint32_t floor) {
    const uint32_t axis = vote_index(floor) / 2;
    const float from = vec3_get(move->from, axis), target = vec3_get(move->target, axis);
    const float inset = post->own->radius + 2 * post->tolerance;
    return minf(from, target) > vec3_get(post->zone.min, axis) + inset &&
           maxf(from, target) < vec3_get(post->zone.max, axis) - inset &&
           (!move->floor || from == vec3_get(move->end, axis));
}

/* The rest of the slide, once the edge has given its plane. */
static PostMet post_roll(const Post *post, PostMove *move, Vec3 normal) {
    const Plane planes[] = {{vote_normal(move->floor), move->end},
                            post_plane(post, normal, move->end)};
    const uint32_t skipped = !move->floor;
    Plane held = move->plane = planes[1];
    if (!planes_nearest(planes + skipped, 2 - skipped, move->target, SOLVE_SHARE * post->tolerance,
                        &move->end))
        return POST_DOUBT;
    const Vec3 felt = post_gap(post, move->end).normal;
    if (move->floor) held = post_plane(post, felt, move->end);
    move->last_normal = held.normal;
    const bool settled = !move->floor || vec3_dot(felt, normal) >= 1 - FLT_EPSILON;
    const bool buried =
        plane_depth(post_plane(post, held.normal, held.anchor), held.anchor) <= post->tolerance;
    return settled && buried && votes_of(felt) == votes_of(normal) ? POST_EDGE : POST_DOUBT;
}

ALWAYS_INLINE PostMet post_meet(const Post *post, PostMove *move) {
    const float radius = post->own->radius, tolerance = post->tolerance;
    Impact impact;
    const bool hit = box_sweep(post->own, post->form, &post->origin, &post->zone, &move->from,
                               &move->end, tolerance, &impact);
    if (hit && zone_hit_is_flat(post->zone, radius, move->from, move->end, tolerance, &impact)) {
        const Vec3 side = vec3_largest(impact.normal) > 0 ? post->zone.max : post->zone.min;
        move->plane = (Plane){impact.normal, side};
        move->end = plane_snap(move->plane, move->end);
        return POST_FACE;
    }
    if (!hit && (!move->feels || vec3_largest(zone_gaps(post->zone, move->end)) > tolerance))
        return POST_MISSED;
    const bool rolls = hit && impact.feature == FEATURE_CURVE &&
                       vec3_length(vec3_sub(move->end, move->from)) <= SLOW_SHARE * radius;
    if (radius == 0 || (hit && !rolls)) return POST_DOUBT;
    const Gap gap = post_gap(post, move->end);
    if (rolls && gap.distance < -tolerance) return post_roll(post, move, gap.normal);
    return move->feels && gap.distance <= tolerance ? POST_DOUBT : POST_MISSED;
}

PostMet post_slide(const World *world, PostMove *move) {
    const Rows *rows = &world->dynamic;
    const uint32_t row = move->row, shape = rows->host[row], floor = rows->walls[row] & VOTES_ALL;
    const Post post = {row_frame(world, rows, row), fixture_form(world, shape),
                       fixture_at(world, shape)->position,
                       zone_of(fixture_bounds(world, shape), row_extent(world, rows, row)),
                       tolerance_at(world, move->from)};
    if (!aabb_meets(aabb_grow(post.zone, 2 * post.tolerance), span_of(move->from, move->target)))
        return POST_MISSED;
    if (!is_sharp_box(post.form) || world->callback ||
        (floor && !post_is_upright(&post, move, floor)) ||
        (post.own->radius > 0 && post.own->radius < LEAST_ROLLER * post.tolerance))
        return POST_DOUBT;
    const PostMet met = post_meet(&post, move);
    /* An edge turns a move aside, into places that have not been looked at. */
    const bool strays =
        met == POST_EDGE && (!room_has(rows, row, move->end) ||
                             room_has_visitors(world, rows, row, &move->from, &move->end));
    return strays ? POST_DOUBT : met;
}

Vec3 post_velocity(const World *world, const PostMove *move) {
    const Plane stops[] = {{vote_normal(move->floor), VEC3_ZERO}, {move->last_normal, VEC3_ZERO}};
    const uint32_t skipped = !move->floor;
    return velocity_stopped(world->dynamic.velocity[move->row], stops + skipped, 2 - skipped);
}
