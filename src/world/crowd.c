/* Soft pairs: circles among circles, and spheres among spheres.
 *
 * A pair that is nearly alone is parted at once. Pairs in a knot act as springs instead: each pass
 * measures them all and only then moves them, by part of their depth. That does not depend on their
 * order, which changes from step to step, so a pressed crowd overlaps but keeps still. */
#include "world/aligned.h"
#include "world/push.h"

enum { MOST_PASSES = 8 };

/* A pair is in a knot if its two bodies overlap this many others between them, each other included.
 */
enum { KNOT = 7 };

/* A pass corrects this share of a knotted pair's depth, or less where so many springs pull on one
 * body that they would overshoot. */
#define STIFFNESS 0.5f
#define STIFFNESS_IN_ALL 6.0f

/* Passes go on while the mean depth is above this share of a pair's radii. */
#define CALM_SHARE 0.02f

/* In a knot, pairs up to this much further apart than their radii count: a push may close them. */
#define FRINGE_SHARE 1.25f

/* In a knot, the lower of two gives way this much less, so that a heap keeps its height. */
#define HOLDING_SHARE 0.4f

/* A move of this share of a radius on each axis is sure to be shorter than the radius. */
#define SAFE_SHARE 0.577f

enum { TRAIT_UNIFORM = TRAIT_SOLID | TRAIT_DISC | TRAIT_CENTERED };

typedef struct PairList {
    Pair *items;
    uint32_t count;
} PairList;

typedef struct Crowd {
    World *world;
    Rows rows;         /* a copy, which no store can alias */
    uint32_t *degrees; /* how many others each row overlaps */
    bool choosy;       /* every pair needs soft_pair_refine() */
    PairList overlapping, fringe, hard;
} Crowd;

Turn parting_direction(uint32_t a, uint32_t b) {
    return turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
}

/* ---- One pair ---- */

/* `both` is the AND of their traits. */
ALWAYS_INLINE SoftPair soft_pair_of(const Rows *rows, Pair pair, uint32_t both) {
    const Aabb *a = &rows->extent[pair.a], *b = &rows->extent[pair.b];
    SoftPair soft = {pair.a, pair.b, .reach = a->max.x + b->max.x};
    if (!(both & TRAIT_CENTERED)) {
        soft.offset =
            vec3_scale(vec3_sub(vec3_add(a->min, a->max), vec3_add(b->min, b->max)), 0.5f);
        soft.reach = 0.5f * (a->max.x - a->min.x) + 0.5f * (b->max.x - b->min.x);
    }
    soft.flat = both & TRAIT_DISC;
    return soft;
}

ALWAYS_INLINE Vec3 soft_apart(const Rows *rows, const SoftPair *pair) {
    const Vec3 apart =
        vec3_add(vec3_sub(rows->position[pair->a], rows->position[pair->b]), pair->offset);
    return (Vec3){apart.x, apart.y, pair->flat ? 0 : apart.z};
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
                   pair->reach - distance, pair->share, {pair->held[0], pair->held[1]}};
}

ALWAYS_INLINE void soft_push(const Rows *rows, const SoftPair *pair, Vec3 push) {
    rows->position[pair->a] = vec3_along(rows->position[pair->a], push, pair->share);
    rows->position[pair->b] = vec3_along(rows->position[pair->b], push, pair->share - 1);
}

/* Applies the filters, and finds whether one holds the other. False if they may not push. */
static bool soft_pair_refine(World *world, SoftPair *pair, bool knotted) {
    const Rows *rows = &world->dynamic;
    const uint32_t a = pair->a, b = pair->b;
    if (((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
        bodies_ignore(world, rows->body[a], rows->body[b]))
        return false;
    const Clash clash = soft_clash(rows, pair);
    if (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash))) return false;

    const uint32_t votes = votes_of(clash.normal);
    const bool blocked[2] = {!(votes_opposite(votes) & ~(uint32_t)rows->votes[a]),
                             !(votes & ~(uint32_t)rows->votes[b])};
    const float height = vec3_dot(clash.normal, world->up);
    const uint32_t upper = height < 0;
    const bool upheld =
        (rows->state[clash.row[1 - upper]] & (STATE_GROUNDED | STATE_WAS_GROUNDED)) &&
        fabsf(height) >= tuning_at(world, rows->tuning[clash.row[upper]])->ground_cos;
    for (uint32_t side = 0; side < 2; side++)
        pair->held[side] = blocked[1 - side] || (upheld && side == upper);
    if (knotted) {
        const float give = 1 - (1 - HOLDING_SHARE) * fabsf(height);
        pair->share = height > 0 ? 1 - give * (1 - pair->share) : give * pair->share;
    } else if (pair->held[0] != pair->held[1]) {
        pair->share = pair->held[0] ? 1 : 0;
    }
    return true;
}

static void soft_settle_fully(World *world, const SoftPair *pair) {
    Clash clash = soft_clash(&world->dynamic, pair);
    Vec3 rubs[2];
    if (clash.held[0] != clash.held[1]) clash.share = clash.held[0] ? 1 : 0;
    if (!clash_settle(world, &clash, rubs)) return;
    Vec3 *position = world->dynamic.position;
    position[pair->a] = vec3_add(position[pair->a], rubs[0]);
    position[pair->b] = vec3_add(position[pair->b], rubs[1]);
}

/* As clash_settle(), which most pairs need only a part of. */
ALWAYS_INLINE void soft_settle(Crowd *crowd, const SoftPair *pair, const Clash *clash) {
    const uint32_t both = crowd->rows.traits[pair->a] & crowd->rows.traits[pair->b];
    float losses[2];
    if (pair->held[0] || pair->held[1] || (both & (TRAIT_PLAIN | BODY_EVENTS)) != TRAIT_PLAIN) {
        const SoftPair copy = *pair;
        soft_settle_fully(crowd->world, &copy);
    } else {
        clash_stop(&crowd->rows, clash, losses);
    }
}

/* ---- Sorting the pairs ---- */

/* If `uniform`, all rows are solid circles about their positions. */
ALWAYS_INLINE uint32_t pair_traits(const Rows *rows, Pair pair, bool uniform) {
    return uniform ? TRAIT_UNIFORM : rows->traits[pair.a] & rows->traits[pair.b];
}

ALWAYS_INLINE bool lies_straight(Vec3 apart) {
    return apart.x * apart.y == 0 && is_one_axis(axes_above(vec3_abs(apart), 0));
}

/* Each list has room for every pair, so a pair is written to both and counted in one, with no
 * branch to mispredict. */
ALWAYS_INLINE void crowd_sift(Crowd *crowd, const Pair *pairs, uint32_t count, bool uniform) {
    const Rows *rows = &crowd->rows;
    for (uint32_t i = 0; i < count; i++) {
        const Pair pair = pairs[i];
        const uint32_t both = pair_traits(rows, pair, uniform);
        if (!(both & TRAIT_SOLID)) continue;
        if (!(both & TRAIT_ROUND)) {
            crowd->hard.items[crowd->hard.count++] = pair;
            continue;
        }
        const SoftPair soft = soft_pair_of(rows, pair, both);
        const Vec3 apart = soft_apart(rows, &soft);
        const float squared = vec3_dot(apart, apart), reach = soft.reach * soft.reach;
        const uint32_t overlaps = squared < reach, straight = lies_straight(apart);
        const uint32_t counts = overlaps & ~straight;
        crowd->overlapping.items[crowd->overlapping.count] =
            crowd->fringe.items[crowd->fringe.count] = pair;
        crowd->overlapping.count += counts;
        crowd->fringe.count +=
            straight | (~overlaps & (squared < FRINGE_SHARE * FRINGE_SHARE * reach));
    }
    for (uint32_t i = 0; i < crowd->overlapping.count; i++) {
        crowd->degrees[crowd->overlapping.items[i].a]++;
        crowd->degrees[crowd->overlapping.items[i].b]++;
    }
}

static void knot_add(World *world, Pair pair, uint32_t degree) {
    const Rows *rows = &world->dynamic;
    Buffer *knots = &world->scratch[SCRATCH_KNOTS];
    Knot *knot = WORLD_PUSH(world, knots, Knot);
    if (!knot) return;
    knot->pair = soft_pair_of(rows, pair, pair_traits(rows, pair, false));
    knot->pair.share = share_by_mass(world, pair.a, pair.b);
    knot->stiffness = minf(STIFFNESS, STIFFNESS_IN_ALL / (float)(degree + 1));
    knot->settled = false;
    if (!soft_pair_refine(world, &knot->pair, true)) knots->size -= sizeof *knot;
}

/* A straight row or column that is clear of the rest of the crowd is hard, so that it ends flush.
 */
ALWAYS_INLINE void crowd_sort_fringe(Crowd *crowd, bool uniform) {
    const Rows *rows = &crowd->rows;
    for (uint32_t i = 0; i < crowd->fringe.count; i++) {
        const Pair pair = crowd->fringe.items[i];
        const uint32_t degree = crowd->degrees[pair.a] + crowd->degrees[pair.b];
        const SoftPair soft = soft_pair_of(rows, pair, pair_traits(rows, pair, uniform));
        const bool straight = lies_straight(soft_apart(rows, &soft));
        if (straight && degree == 0) crowd->hard.items[crowd->hard.count++] = pair;
        else if (straight || degree >= KNOT) knot_add(crowd->world, pair, degree);
    }
}

/* ---- Easing them ---- */

ALWAYS_INLINE void crowd_part_loose(Crowd *crowd, bool uniform) {
    World *world = crowd->world;
    const Rows *rows = &crowd->rows;
    const float tolerance = TOLERANCE * world->def.pixel_size;
    for (uint32_t i = 0; i < crowd->overlapping.count; i++) {
        const Pair pair = crowd->overlapping.items[i];
        const uint32_t degree = crowd->degrees[pair.a] + crowd->degrees[pair.b];
        if (degree >= KNOT) {
            knot_add(world, pair, degree);
            continue;
        }
        SoftPair soft = soft_pair_of(rows, pair, pair_traits(rows, pair, uniform));
        soft.share = share_by_mass(world, pair.a, pair.b);
        if (crowd->choosy || (rows->votes[pair.a] | rows->votes[pair.b])) {
            SoftPair refined = soft;
            if (!soft_pair_refine(world, &refined, false)) continue;
            soft.share = refined.share;
            soft.held[0] = refined.held[0];
            soft.held[1] = refined.held[1];
        }
        const Clash clash = soft_clash(rows, &soft);
        if (clash.depth <= tolerance) continue;
        soft_settle(crowd, &soft, &clash);
        soft_push(rows, &soft, vec3_scale(clash.normal, clash.depth));
    }
}

/* Returns whether the knots were calm. */
ALWAYS_INLINE bool knots_relax(Crowd *crowd, Knot *knots, uint32_t count) {
    const float tolerance = TOLERANCE * crowd->world->def.pixel_size;
    float excess = 0;
    for (Knot *knot = knots; knot < knots + count; knot++) {
        const Clash clash = soft_clash(&crowd->rows, &knot->pair);
        const float depth = positive_part(clash.depth);
        if (!knot->settled && depth > tolerance) {
            soft_settle(crowd, &knot->pair, &clash);
            knot->settled = true;
        }
        knot->push = vec3_scale(clash.normal, depth * knot->stiffness);
        excess += depth - CALM_SHARE * knot->pair.reach;
    }
    for (const Knot *knot = knots; knot < knots + count; knot++)
        soft_push(&crowd->rows, &knot->pair, knot->push);
    return excess <= 0;
}

/* The pushes knew no walls. Makes each doubtful move again from its anchor, by a radius at most. */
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

ALWAYS_INLINE void crowd_sort(Crowd *crowd, const Pair *pairs, uint32_t count, bool uniform) {
    crowd_sift(crowd, pairs, count, uniform);
    crowd_sort_fringe(crowd, uniform);
    crowd_part_loose(crowd, uniform);
}

uint32_t crowd_ease(Pusher *pusher, const Pair *pairs, uint32_t count, Pair *lists) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    Buffer *knots = &world->scratch[SCRATCH_KNOTS];
    Crowd crowd = {world,
                   *rows,
                   memset(pusher->first_link, 0, rows->count * sizeof(uint32_t)),
                   world->callback || (rows->any_traits & TRAIT_PICKY) || !vec3_is_zero(world->up),
                   {lists + count, 0},
                   {lists + 2 * (size_t)count, 0},
                   {lists, 0}};
    knots->size = 0;
    if ((rows->all_traits & TRAIT_UNIFORM) == TRAIT_UNIFORM) crowd_sort(&crowd, pairs, count, true);
    else crowd_sort(&crowd, pairs, count, false);
    for (uint32_t pass = 0; pass < MOST_PASSES && knots->size > 0; pass++)
        if (knots_relax(&crowd, knots->data, BUFFER_COUNT(knots, Knot))) break;
    if (crowd.overlapping.count > 0 || knots->size > 0) crowd_confine(pusher);
    return crowd.hard.count;
}
