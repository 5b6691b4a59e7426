/* Soft pairs: circles among circles, and spheres among spheres. */
#include "world/footing.h"
#include "world/push.h"

enum { LEAST_PASSES = 2, MOST_PASSES = 8 };

/* More passes run while the mean correction is above this share of a pair's radii. */
#define CALM_SHARE 0.02f

/* Pairs this much further apart than their radii are kept, since a push may bring them together. */
#define NEAR_SHARE 1.04f

/* A body that holds another up gives way this much less, so that a heap keeps its height. */
#define HOLDING_SHARE 0.25f

typedef struct Crowd {
    World *world;
    Ball *balls; /* by row */
    SoftPair *pairs;
    uint32_t count;
} Crowd;

ALWAYS_INLINE Ball row_ball(const Rows *rows, uint32_t row) {
    const Aabb *extent = &rows->extent[row];
    const Vec3 center = vec3_along(rows->position[row], vec3_add(extent->min, extent->max), 0.5f);
    const float z = (rows->traits[row] & TRAIT_BALL) ? center.z : 0;
    return (Ball){{center.x, center.y, z}, 0.5f * (extent->max.x - extent->min.x)};
}

/* Bodies on one spot part in directions that differ from pair to pair, so that they spread. */
static Turn parting_direction(uint32_t a, uint32_t b) {
    return turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
}

ALWAYS_INLINE Clash soft_clash(const Crowd *crowd, const SoftPair *pair) {
    const Ball *a = &crowd->balls[pair->a], *b = &crowd->balls[pair->b];
    Vec3 apart = vec3_sub(a->center, b->center);
    const float distance = vec3_length(apart);
    if (distance > 0) {
        apart = vec3_scale(apart, 1 / distance);
    } else {
        const Turn turn = parting_direction(pair->a, pair->b);
        apart = (Vec3){turn.cos, turn.sin, 0};
    }
    return (Clash){{pair->a, pair->b}, NULL,          apart, a->radius + b->radius - distance,
                   pair->share,        {false, false}};
}

/* Whether either touches something immovable, or stands on anything. */
ALWAYS_INLINE bool soft_pair_leans(const Rows *rows, const SoftPair *pair) {
    return (rows->votes[pair->a] | rows->votes[pair->b]) ||
           ((rows->state[pair->a] | rows->state[pair->b]) & (STATE_GROUNDED | STATE_WAS_GROUNDED));
}

ALWAYS_INLINE bool soft_side_is_upheld(const World *world, const Clash *clash, uint32_t side) {
    const Rows *rows = &world->dynamic;
    const float height = vec3_dot(clash->normal, world->up);
    return (rows->state[clash->row[1 - side]] & (STATE_GROUNDED | STATE_WAS_GROUNDED)) &&
           (side == 0 ? height : -height) >=
               tuning_at(world, rows->tuning[clash->row[side]])->ground_cos;
}

/* Applies the filters, and the votes of the immovables that either one touches. */
static bool soft_pair_refine(const Crowd *crowd, SoftPair *pair) {
    World *world = crowd->world;
    const Rows *rows = &world->dynamic;
    const uint32_t a = pair->a, b = pair->b;
    if (((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
        bodies_ignore(world, rows->body[a], rows->body[b]))
        return false;
    const Clash clash = soft_clash(crowd, pair);
    if (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash))) return false;
    const uint32_t votes = votes_of(clash.normal);
    const bool a_blocked = !(votes_opposite(votes) & ~(uint32_t)rows->votes[a]);
    const bool b_blocked = !(votes & ~(uint32_t)rows->votes[b]);
    if (a_blocked != b_blocked) pair->share = b_blocked ? 1 : 0;
    else if (soft_side_is_upheld(world, &clash, 0))
        pair->share = 1 - HOLDING_SHARE * (1 - pair->share);
    else if (soft_side_is_upheld(world, &clash, 1)) pair->share *= HOLDING_SHARE;
    return true;
}

/* Keeps the pairs that are near enough, and hands straight rows and columns on to the links. */
static uint32_t crowd_sift(Crowd *crowd, Pair *hard, uint32_t hard_count) {
    const World *world = crowd->world;
    const Rows *rows = &world->dynamic;
    SoftPair *pairs = crowd->pairs;
    uint32_t near = 0, kept = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const uint32_t a = pairs[i].a, b = pairs[i].b;
        const Ball *first = &crowd->balls[a], *second = &crowd->balls[b];
        const Vec3 apart = vec3_sub(first->center, second->center);
        const float reach = NEAR_SHARE * (first->radius + second->radius);
        const float squared = vec3_dot(apart, apart), longest = vec3_largest(vec3_abs(apart));
        if (longest * longest == squared && squared > 0) {
            hard[hard_count++] = (Pair){a, b};
            continue;
        }
        pairs[near].a = a;
        pairs[near].b = b;
        near += squared < reach * reach;
    }
    const bool choosy = world->callback || (rows->any_traits & TRAIT_PICKY);
    for (uint32_t i = 0; i < near; i++) {
        SoftPair *pair = &pairs[kept];
        *pair = (SoftPair){pairs[i].a, pairs[i].b, share_by_mass(world, pairs[i].a, pairs[i].b), 0};
        kept += (!choosy && !soft_pair_leans(rows, pair)) || soft_pair_refine(crowd, pair);
    }
    crowd->count = kept;
    return hard_count;
}

/* Returns whether the crowd is calm. */
static bool crowd_pass(const Crowd *crowd) {
    float excess = 0;
    for (SoftPair *pair = crowd->pairs; pair < crowd->pairs + crowd->count; pair++) {
        Ball *a = &crowd->balls[pair->a], *b = &crowd->balls[pair->b];
        const Clash clash = soft_clash(crowd, pair);
        const float depth = positive_part(clash.depth), own = depth * pair->share;
        a->center = vec3_along(a->center, clash.normal, own);
        b->center = vec3_along(b->center, clash.normal, own - depth);
        pair->pushed += depth;
        excess += depth - CALM_SHARE * (a->radius + b->radius);
    }
    return excess <= 0;
}

static void crowd_settle(const Crowd *crowd) {
    World *world = crowd->world;
    const Rows *rows = &world->dynamic;
    const float tolerance = TOLERANCE * world->def.pixel_size;
    uint32_t pressed = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        crowd->pairs[pressed] = crowd->pairs[i];
        pressed += crowd->pairs[i].pushed > tolerance;
    }
    for (const SoftPair *pair = crowd->pairs; pair < crowd->pairs + pressed; pair++) {
        Clash clash = soft_clash(crowd, pair);
        Vec3 rubs[2];
        clash.depth = pair->pushed;
        if (soft_pair_leans(rows, pair)) {
            clash.held[0] = pair->share == 1 || soft_side_is_upheld(world, &clash, 0);
            clash.held[1] = pair->share == 0 || soft_side_is_upheld(world, &clash, 1);
            if (clash.held[0] != clash.held[1]) clash.share = clash.held[0] ? 1 : 0;
        }
        if (!clash_settle(world, &clash, rubs)) continue;
        crowd->balls[pair->a].center = vec3_add(crowd->balls[pair->a].center, rubs[0]);
        crowd->balls[pair->b].center = vec3_add(crowd->balls[pair->b].center, rubs[1]);
    }
}

/* Its neighbours move a body by its radius at most. */
static void crowd_apply(const Crowd *crowd) {
    Rows *rows = &crowd->world->dynamic;
    Shortcuts shortcuts = shortcuts_of(crowd->world);
    for (uint32_t row = 0; row < rows->count; row++) {
        if (!(rows->traits[row] & TRAIT_ROUND)) continue;
        const Ball *ball = &crowd->balls[row];
        Vec3 move = vec3_sub(ball->center, row_ball(rows, row).center);
        if (vec3_dot(move, move) > ball->radius * ball->radius)
            move = vec3_scale(move, ball->radius / vec3_length(move));
        dynamic_push(&shortcuts, row, vec3_add(rows->position[row], move));
    }
}

uint32_t crowd_ease(World *world, const Pair *pairs, uint32_t count, Pair *hard) {
    const Rows *rows = &world->dynamic;
    Crowd crowd = {world, world->scratch[SCRATCH_BALLS].data, world->scratch[SCRATCH_SOFT].data, 0};
    uint32_t soft_count = 0, hard_count = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        const uint32_t both = rows->traits[pair->a] & rows->traits[pair->b];
        const bool solid = both & TRAIT_SOLID, round = both & TRAIT_ROUND;
        crowd.pairs[soft_count].a = pair->a;
        crowd.pairs[soft_count].b = pair->b;
        hard[hard_count] = *pair;
        soft_count += solid & round;
        hard_count += solid & !round;
    }
    crowd.count = soft_count;
    if (crowd.count == 0) return hard_count;
    for (uint32_t row = 0; row < rows->count; row++) crowd.balls[row] = row_ball(rows, row);
    hard_count = crowd_sift(&crowd, hard, hard_count);
    for (uint32_t pass = 1; pass <= MOST_PASSES; pass++)
        if (crowd_pass(&crowd) && pass >= LEAST_PASSES) break;
    crowd_settle(&crowd);
    crowd_apply(&crowd);
    return hard_count;
}
