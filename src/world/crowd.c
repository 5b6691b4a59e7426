/* Soft pairs: circles among circles, and spheres among spheres. One pass parts a pair that is
 * alone. Those in a knot of three or more, or that lean on something, get further passes. */
#include "world/aligned.h"
#include "world/push.h"

enum { MOST_PASSES = 8, STRIDES = 8 };

/* A pair is in a knot if its two bodies are in this many pairs between them, itself twice. */
enum { KNOT = 5 };

/* Passes go on while the mean correction is above this share of a pair's radii. */
#define CALM_SHARE 0.01f

/* Pairs this much further apart than their radii are kept, since a push may bring them together. */
#define NEAR_SHARE 1.02f

/* A body that holds another up gives way this much less, so that a heap keeps its height. */
#define HOLDING_SHARE 0.25f

/* Two that can hardly part, for what they lean on, are pushed no harder than this allows. */
#define LEAST_PARTING 0.25f

/* A move of this share of a radius on each axis is sure to be shorter than the radius. */
#define SAFE_SHARE 0.577f

enum { TRAIT_UNIFORM = TRAIT_SOLID | TRAIT_DISC | TRAIT_CENTERED };

typedef struct Crowd {
    World *world;
    Rows *rows;
    SoftPair *pairs;
    uint32_t count;
    uint32_t *degrees; /* each row's number of pairs */
} Crowd;

Turn parting_direction(uint32_t a, uint32_t b) {
    return turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
}

/* Leaves the shares to the caller. `centered` says that both are TRAIT_CENTERED. */
ALWAYS_INLINE SoftPair soft_pair_of(const Rows *rows, Pair pair, bool centered, bool flat) {
    const Aabb *a = &rows->extent[pair.a], *b = &rows->extent[pair.b];
    SoftPair soft = {pair.a, pair.b, VEC3_ZERO, a->max.x + b->max.x, 0, 0};
    if (!centered) {
        soft.offset =
            vec3_scale(vec3_sub(vec3_add(a->min, a->max), vec3_add(b->min, b->max)), 0.5f);
        soft.reach = 0.5f * (a->max.x - a->min.x) + 0.5f * (b->max.x - b->min.x);
    }
    if (flat) soft.offset.z = rows->position[pair.b].z - rows->position[pair.a].z;
    return soft;
}

ALWAYS_INLINE Vec3 soft_apart(const Rows *rows, const SoftPair *pair) {
    return vec3_add(vec3_sub(rows->position[pair->a], rows->position[pair->b]), pair->offset);
}

ALWAYS_INLINE Clash soft_clash(const Rows *rows, const SoftPair *pair) {
    Vec3 normal = soft_apart(rows, pair);
    const float distance = vec3_length(normal);
    if (distance > 0) {
        normal = vec3_scale(normal, 1 / distance);
    } else {
        const Turn turn = parting_direction(pair->a, pair->b);
        normal = (Vec3){turn.cos, turn.sin, 0};
    }
    return (Clash){{pair->a, pair->b},     NULL,        normal,
                   pair->reach - distance, pair->share, {false, false}};
}

/* ---- Choosing the pairs ---- */

ALWAYS_INLINE bool soft_side_is_upheld(const World *world, const Clash *clash, uint32_t side) {
    const Rows *rows = &world->dynamic;
    const float height = vec3_dot(clash->normal, world->up);
    return (side == 0 ? height : -height) >=
               tuning_at(world, rows->tuning[clash->row[side]])->ground_cos &&
           (rows->state[clash->row[1 - side]] & (STATE_GROUNDED | STATE_WAS_GROUNDED));
}

/* Both votes of each axis that a vector has a part along. */
ALWAYS_INLINE uint32_t votes_across(Vec3 v) {
    return (v.x != 0 ? VOTES_X : 0u) | (v.y != 0 ? VOTES_Y : 0u) | (v.z != 0 ? VOTES_Z : 0u);
}

/* Applies the filters, and the votes of the immovables that either one touches. */
static bool soft_pair_refine(const Crowd *crowd, SoftPair *pair) {
    World *world = crowd->world;
    const Rows *rows = crowd->rows;
    const uint32_t a = pair->a, b = pair->b;
    if (((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
        bodies_ignore(world, rows->body[a], rows->body[b]))
        return false;
    const Clash clash = soft_clash(rows, pair);
    if (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash))) return false;
    const uint32_t votes = votes_of(clash.normal);
    const bool a_blocked = !(votes_opposite(votes) & ~(uint32_t)rows->votes[a]);
    const bool b_blocked = !(votes & ~(uint32_t)rows->votes[b]);
    const bool a_upheld = soft_side_is_upheld(world, &clash, 0),
               b_upheld = soft_side_is_upheld(world, &clash, 1);
    const float height = vec3_dot(clash.normal, world->up);
    const float give = 1 - (1 - HOLDING_SHARE) * fabsf(height);
    if (rows->state[height > 0 ? b : a] & (STATE_GROUNDED | STATE_WAS_GROUNDED))
        pair->share = height > 0 ? 1 - give * (1 - pair->share) : give * pair->share;
    if ((rows->votes[a] | rows->votes[b]) & votes_across(clash.normal)) pair->flags |= SOFT_LEANS;
    pair->flags |=
        (b_blocked || a_upheld ? SOFT_HOLDS_A : 0u) | (a_blocked || b_upheld ? SOFT_HOLDS_B : 0u);
    return true;
}

/* Lists the soft pairs that are near enough, and in `hard` every other pair that may push. If
 * `uniform`, all rows are solid and centered circles. */
ALWAYS_INLINE uint32_t crowd_sift(Crowd *crowd, const Pair *pairs, uint32_t count, Pair *hard,
                                  bool uniform) {
    const Rows rows = *crowd->rows;
    SoftPair *soft = crowd->pairs;
    uint32_t hard_count = 0;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        const uint32_t both = uniform ? TRAIT_UNIFORM : rows.traits[pair->a] & rows.traits[pair->b];
        if (!(both & TRAIT_SOLID)) continue;
        if (both & TRAIT_ROUND) {
            const SoftPair found =
                soft_pair_of(&rows, *pair, both & TRAIT_CENTERED, both & TRAIT_DISC);
            const Vec3 apart =
                uniform ? vec3_with(vec3_sub(rows.position[pair->a], rows.position[pair->b]), 2, 0)
                        : soft_apart(&rows, &found);
            const float across = apart.x * apart.x + apart.y * apart.y,
                        near = NEAR_SHARE * found.reach;
            const float squared = uniform ? across : across + apart.z * apart.z;
            *soft = found;
            if (apart.x * apart.y == 0 && is_one_axis(axes_above(vec3_abs(apart), 0)))
                soft++->flags = SOFT_STRAIGHT;
            else soft += squared < near * near;
        } else {
            hard[hard_count++] = *pair;
        }
    }
    crowd->count = (uint32_t)(soft - crowd->pairs);
    return hard_count;
}

/* ---- Easing them ---- */

static void soft_settle(World *world, const SoftPair *pair) {
    Clash clash = soft_clash(&world->dynamic, pair);
    Vec3 rubs[2];
    clash.held[0] = pair->flags & SOFT_HOLDS_A;
    clash.held[1] = pair->flags & SOFT_HOLDS_B;
    if (clash.held[0] != clash.held[1]) clash.share = clash.held[0] ? 1 : 0;
    if (!clash_settle(world, &clash, rubs)) return;
    Vec3 *position = world->dynamic.position;
    position[pair->a] = vec3_add(position[pair->a], rubs[0]);
    position[pair->b] = vec3_add(position[pair->b], rubs[1]);
}

/* What is left of a move once the faces with these votes have stopped it. */
ALWAYS_INLINE Vec3 slid_along(Vec3 move, uint32_t votes) {
    return (Vec3){(votes & (move.x < 0 ? 1 : 2)) ? 0 : move.x,
                  (votes & (move.y < 0 ? 4 : 8)) ? 0 : move.y,
                  (votes & (move.z < 0 ? 16 : 32)) ? 0 : move.z};
}

/* Each slides along what it leans on, and they go further to make up for it. */
ALWAYS_INLINE void soft_push_leaning(Rows *rows, const SoftPair *pair, Vec3 normal, float depth) {
    const Vec3 a = slid_along(vec3_scale(normal, pair->share), rows->votes[pair->a]);
    const Vec3 b = slid_along(vec3_scale(normal, pair->share - 1), rows->votes[pair->b]);
    const float parted = vec3_dot(vec3_sub(a, b), normal);
    const float distance = depth / maxf(parted, LEAST_PARTING);
    rows->position[pair->a] = vec3_along(rows->position[pair->a], a, distance);
    rows->position[pair->b] = vec3_along(rows->position[pair->b], b, distance);
}

/* Returns whether the pairs were calm. */
static bool crowd_pass(const Crowd *crowd) {
    Rows rows = *crowd->rows; /* a copy, which the stores below cannot alias */
    const float tolerance = TOLERANCE * crowd->world->def.pixel_size;
    /* Neighbours in the list share bodies. Striding keeps each from waiting for the one before. */
    const uint32_t stride = crowd->count / STRIDES + 1;
    float excess = 0;
    for (uint32_t i = 0, at = 0, lap = 0; i < crowd->count; i++, at += stride) {
        if (at >= crowd->count) at = ++lap;
        SoftPair *pair = &crowd->pairs[at];
        const Clash clash = soft_clash(&rows, pair);
        const float depth = positive_part(clash.depth), own = depth * pair->share;
        if (depth > tolerance && !(pair->flags & SOFT_SETTLED)) {
            const uint32_t both = rows.traits[pair->a] & rows.traits[pair->b];
            float losses[2];
            if ((pair->flags & (SOFT_HOLDS_A | SOFT_HOLDS_B)) ||
                (both & (TRAIT_PLAIN | BODY_EVENTS)) != TRAIT_PLAIN)
                soft_settle(crowd->world, pair);
            else clash_stop(&rows, &clash, losses);
            pair->flags |= SOFT_SETTLED;
        }
        if (pair->flags & SOFT_LEANS) {
            soft_push_leaning(&rows, pair, clash.normal, depth);
        } else {
            rows.position[pair->a] = vec3_along(rows.position[pair->a], clash.normal, own);
            rows.position[pair->b] = vec3_along(rows.position[pair->b], clash.normal, own - depth);
        }
        excess += depth - CALM_SHARE * pair->reach;
    }
    return excess <= 0;
}

/* A straight row or column that is clear of the rest of the crowd goes to `hard`, so that it ends
 * flush. Returns how many pairs did. */
static uint32_t crowd_weigh(Crowd *crowd, Pair *hard) {
    const World *world = crowd->world;
    const Rows rows = *crowd->rows;
    const bool choosy =
        world->callback || (rows.any_traits & TRAIT_PICKY) || !vec3_is_zero(world->up);
    uint32_t *degrees = memset(crowd->degrees, 0, rows.count * sizeof *degrees);
    uint32_t hard_count = 0;
    SoftPair *const end = crowd->pairs + crowd->count;
    for (const SoftPair *pair = crowd->pairs; pair < end; pair++) {
        degrees[pair->a] += !pair->flags;
        degrees[pair->b] += !pair->flags;
    }
    for (SoftPair *pair = crowd->pairs; pair < end; pair++) {
        pair->share = share_by_mass(world, pair->a, pair->b);
        if (pair->flags && degrees[pair->a] + degrees[pair->b] == 0) {
            hard[hard_count++] = (Pair){pair->a, pair->b};
            pair->reach = 0;
        } else if ((choosy || (rows.votes[pair->a] | rows.votes[pair->b])) &&
                   !soft_pair_refine(crowd, pair)) {
            pair->reach = 0;
        }
    }
    return hard_count;
}

static void crowd_keep_knots(Crowd *crowd) {
    SoftPair *kept = crowd->pairs;
    for (const SoftPair *pair = kept, *end = pair + crowd->count; pair < end; pair++) {
        const uint32_t leans = (pair->flags & ~(uint32_t)SOFT_SETTLED) != 0;
        const uint32_t degree = crowd->degrees[pair->a] + crowd->degrees[pair->b];
        *kept = *pair;
        kept += degree + KNOT * leans >= KNOT;
    }
    crowd->count = (uint32_t)(kept - crowd->pairs);
}

/* The passes knew no walls. Makes each doubtful move again from its anchor, by a radius at most. */
static void crowd_confine(Pusher *pusher) {
    Rows *rows = pusher->rows;
    const float reach = SAFE_SHARE * pusher->world->least_radius;
    for (uint32_t first = 0; first < rows->count; first += ROOM_BLOCK) {
        uint32_t doubts = rooms_in_doubt(pusher->world, pusher->anchors, first, ROOM_HOSTED, reach);
        for (uint32_t row = first; doubts; row++, doubts >>= 1) {
            if (!(doubts & 1) || vec3_equal(rows->position[row], pusher->anchors[row])) continue;
            Vec3 to = rows->position[row];
            const Vec3 move = vec3_sub(to, pusher->anchors[row]);
            const float radius = row_radius(rows, row);
            if (vec3_dot(move, move) > radius * radius)
                to = vec3_along(pusher->anchors[row], move, radius / vec3_length(move));
            rows->position[row] = pusher->anchors[row];
            dynamic_push(&pusher->shortcuts, row, to);
        }
    }
}

uint32_t crowd_ease(Pusher *pusher, const Pair *pairs, uint32_t count, Pair *hard) {
    World *world = pusher->world;
    Crowd crowd = {world, pusher->rows, world->scratch[SCRATCH_SOFT].data, 0, pusher->first_link};
    uint32_t hard_count = (pusher->rows->all_traits & TRAIT_UNIFORM) == TRAIT_UNIFORM
                              ? crowd_sift(&crowd, pairs, count, hard, true)
                              : crowd_sift(&crowd, pairs, count, hard, false);
    if (crowd.count == 0) return hard_count;
    hard_count += crowd_weigh(&crowd, hard + hard_count);
    crowd_pass(&crowd);
    crowd_keep_knots(&crowd);
    for (uint32_t pass = 1; pass < MOST_PASSES && !crowd_pass(&crowd);) pass++;
    crowd_confine(pusher);
    return hard_count;
}
