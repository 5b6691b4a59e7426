/* Soft pairs: circles among circles, and spheres among spheres. */
#include "world/footing.h"
#include "world/push.h"
#include "world/step.h"

enum { LEAST_PASSES = 2, MOST_PASSES = 8 };

/* More passes run while the mean or the worst correction is above this share of a pair's radii. */
#define CALM_MEAN 0.02f
#define CALM_WORST 0.25f

/* Pairs this much further apart than their radii are kept, since a push may bring them together. */
#define NEAR_SHARE 1.08f

/* A body that holds another up gives way this much less, so that a heap keeps its height. */
#define HOLDING_SHARE 0.25f

enum { TRAIT_ROUND = TRAIT_DISC | TRAIT_BALL };

static Ball row_ball(const Rows *rows, uint32_t row) {
    const Aabb extent = rows->extent[row];
    const Vec3 center = vec3_along(rows->position[row], vec3_add(extent.min, extent.max), 0.5f);
    const float z = (rows->traits[row] & TRAIT_BALL) ? center.z : 0;
    return (Ball){{center.x, center.y, z}, 0.5f * (extent.max.x - extent.min.x)};
}

/* Bodies on one spot part in directions that differ from pair to pair, so that they spread. */
static Vec3 parting_direction(uint32_t a, uint32_t b) {
    const Turn turn = turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
    return (Vec3){turn.cos, turn.sin, 0};
}

static bool row_holds_up(const World *world, uint32_t row, uint32_t above, Vec3 normal) {
    const Rows *rows = &world->dynamic;
    return (rows->state[row] & (STATE_GROUNDED | STATE_WAS_GROUNDED)) &&
           is_walkable(world, tuning_at(world, rows->tuning[above]), normal);
}

static Clash soft_clash(const World *world, const Ball *balls, const SoftPair *pair) {
    const Vec3 apart = vec3_sub(balls[pair->a].center, balls[pair->b].center);
    const float distance = vec3_length(apart);
    const Vec3 normal =
        distance > 0 ? vec3_divide(apart, distance) : parting_direction(pair->a, pair->b);
    return (Clash){
        .a = pair->a,
        .b = pair->b,
        .normal = normal,
        .depth = balls[pair->a].radius + balls[pair->b].radius - distance,
        .share = pair->share,
        .holds_a = row_holds_up(world, pair->b, pair->a, normal),
        .holds_b = row_holds_up(world, pair->a, pair->b, vec3_negate(normal)),
    };
}

/* Applies the filters, and the votes of the immovables that either one touches. */
static bool soft_pair_refine(World *world, const Ball *balls, SoftPair *pair) {
    const Rows *rows = &world->dynamic;
    const uint32_t a = pair->a, b = pair->b;
    if (((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
        bodies_ignore(world, rows->body[a], rows->body[b]))
        return false;
    const Clash clash = soft_clash(world, balls, pair);
    if (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash))) return false;
    const bool a_blocked = votes_block(rows->votes[a], vec3_negate(clash.normal));
    const bool b_blocked = votes_block(rows->votes[b], clash.normal);
    if (a_blocked != b_blocked) pair->share = b_blocked ? 1 : 0;
    else if (clash.holds_a) pair->share = 1 - HOLDING_SHARE * (1 - pair->share);
    else if (clash.holds_b) pair->share *= HOLDING_SHARE;
    return true;
}

/* Returns whether the crowd is calm. */
static bool crowd_pass(Ball *balls, SoftPair *pairs, uint32_t count) {
    float excess = 0, worst = 0;
    for (SoftPair *pair = pairs; pair < pairs + count; pair++) {
        Ball *a = &balls[pair->a], *b = &balls[pair->b];
        const Vec3 apart = vec3_sub(a->center, b->center);
        const float reach = a->radius + b->radius, distance = vec3_length(apart);
        const float depth = maxf(reach - distance, 0);
        const Vec3 push = distance > 0 ? vec3_scale(apart, depth / distance)
                                       : vec3_scale(parting_direction(pair->a, pair->b), depth);
        a->center = vec3_along(a->center, push, pair->share);
        b->center = vec3_along(b->center, push, pair->share - 1);
        pair->pushed += depth;
        excess += depth - CALM_MEAN * reach;
        worst = maxf(worst, depth - CALM_WORST * reach);
    }
    return excess <= 0 && worst <= 0;
}

static void crowd_note(World *world, Ball *balls, const SoftPair *pairs, uint32_t count) {
    const float tolerance = TOLERANCE * world->def.pixel_size;
    for (const SoftPair *pair = pairs; pair < pairs + count; pair++) {
        if (pair->pushed <= tolerance) continue;
        Clash clash = soft_clash(world, balls, pair);
        Vec3 rubs[2];
        clash.depth = pair->pushed;
        if (clash.holds_a != clash.holds_b) clash.share = clash.holds_a ? 1 : 0;
        clash_settle(world, &clash, rubs);
        balls[pair->a].center = vec3_add(balls[pair->a].center, rubs[0]);
        balls[pair->b].center = vec3_add(balls[pair->b].center, rubs[1]);
    }
}

static void crowd_apply(World *world, const Ball *balls) {
    Shortcuts shortcuts = shortcuts_of(world);
    Rows *rows = &world->dynamic;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (!(rows->traits[row] & TRAIT_ROUND)) continue;
        Vec3 move = vec3_sub(balls[row].center, row_ball(rows, row).center);
        const float length = vec3_length(move);
        if (length > balls[row].radius) move = vec3_scale(move, balls[row].radius / length);
        if (length > 0) dynamic_push(&shortcuts, row, vec3_add(rows->position[row], move));
    }
}

uint32_t crowd_ease(World *world, const Pair *pairs, uint32_t count, Pair *hard) {
    const Rows *rows = &world->dynamic;
    Ball *balls = world->scratch[SCRATCH_BALLS].data;
    SoftPair *soft = world->scratch[SCRATCH_SOFT].data;
    if (rows->any_traits & TRAIT_ROUND)
        for (uint32_t row = 0; row < rows->count; row++) balls[row] = row_ball(rows, row);

    uint32_t soft_count = 0, hard_count = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        const uint32_t a = pair->a, b = pair->b, both = rows->traits[a] & rows->traits[b];
        if (!(both & TRAIT_SOLID)) continue;
        if (!(both & TRAIT_ROUND)) {
            hard[hard_count++] = *pair;
            continue;
        }
        const Vec3 apart = vec3_sub(balls[a].center, balls[b].center);
        const float near = NEAR_SHARE * (balls[a].radius + balls[b].radius);
        if ((apart.x == 0) + (apart.y == 0) + (apart.z == 0) == 2) { /* a straight row or column */
            hard[hard_count++] = *pair;
        } else if (vec3_dot(apart, apart) < near * near) {
            soft[soft_count] = (SoftPair){a, b, share_by_mass(world, a, b), 0};
            soft_count += soft_pair_refine(world, balls, &soft[soft_count]);
        }
    }
    if (soft_count == 0) return hard_count;
    for (uint32_t pass = 1; pass <= MOST_PASSES; pass++)
        if (crowd_pass(balls, soft, soft_count) && pass >= LEAST_PASSES) break;
    crowd_note(world, balls, soft, soft_count);
    crowd_apply(world, balls);
    return hard_count;
}
