/* Soft pairs: circles among circles, and spheres among spheres.
 *
 * Each is a spring. A pass measures them all and only then moves them, so it does not depend on
 * their order, which changes from step to step: a pressed crowd overlaps, but keeps still. A pair
 * that is alone parts in one pass. The more others it is among, the softer it is, or they would
 * overshoot. */
#include "world/aligned.h"
#include "world/push.h"

enum { MOST_PASSES = 8 };

/* A pair's degree is the number of overlaps that its two bodies have between them, counting its own
 * twice. */
enum { DEGREE_ALONE = 2, DEGREE_KNOTTED = 5 };

/* The share of its depth that a pass corrects. */
ALWAYS_INLINE float stiffness_of(uint32_t degree) {
    static const float few[] = {1, 1, 1, 1, 0.9f, 0.75f, 0.65f, 0.6f, 0.55f, 0.55f, 0.55f};
    return degree < COUNT_OF(few) ? few[degree] : 6 / (float)(degree + 1);
}

/* Passes go on while the mean depth is above this share of a pair's radii. */
#define CALM_SHARE 0.04f

/* In a knot, pairs up to this much further apart than their radii count: a push may close them. */
#define FRINGE_SHARE 1.25f

/* In a knot, the lower of two gives way this much less, so that a heap keeps its height. */
#define HOLDING_SHARE 0.4f

/* A move of this share of a radius on each axis is sure to be shorter than the radius. */
#define SAFE_SHARE 0.577f

/* Where every row is like this, the functions that take `uniform` have far less to do. */
enum { TRAIT_UNIFORM = TRAIT_SOLID | TRAIT_DISC | TRAIT_CENTERED };

typedef struct Crowd {
    World *world;
    Rows rows;         /* a copy, which no store can alias */
    uint32_t *degrees; /* how many others each row overlaps */
    float same_reach;  /* of every pair, if all radii are equal; else 0 */
    Spring *springs;
    uint32_t spring_count;
    Pair *overlapping, *fringe, *hard;
    uint32_t overlapping_count, fringe_count, hard_count;
} Crowd;

Turn parting_direction(uint32_t a, uint32_t b) {
    return turn_by((float)((a * 0x9E3779B9u + b * 0x85EBCA6Bu) >> 20), false);
}

/* Pairs come in the order of their places, and rows in the order of their making. With more rows
 * than a cache holds, each pair's are asked for well before they are needed. */
enum { CACHED_ROWS = 200000, FETCH_AHEAD = 16 };

ALWAYS_INLINE void pair_fetch(const Vec3 *column, Pair pair) {
    PREFETCH(&column[pair.a]);
    PREFETCH(&column[pair.b]);
}

/* ---- One pair ---- */

/* From b's centre to a's. */
ALWAYS_INLINE Vec3 soft_apart(const World *world, const Rows *rows, Pair pair, bool uniform) {
    const uint32_t both = uniform ? TRAIT_UNIFORM : rows->traits[pair.a] & rows->traits[pair.b];
    const Aabb *a = &row_frame(world, rows, pair.a)->core,
               *b = &row_frame(world, rows, pair.b)->core;
    Vec3 apart = vec3_sub(rows->position[pair.a], rows->position[pair.b]);
    if (!(both & TRAIT_CENTERED))
        apart =
            vec3_along(apart, vec3_sub(vec3_add(a->min, a->max), vec3_add(b->min, b->max)), 0.5f);
    return (Vec3){apart.x, apart.y, (both & TRAIT_DISC) ? 0 : apart.z};
}

ALWAYS_INLINE float soft_reach(const Crowd *crowd, Pair pair, bool uniform) {
    const Rows *rows = &crowd->rows;
    if (crowd->same_reach > 0) return crowd->same_reach;
    (void)uniform;
    return row_radius(crowd->world, rows, pair.a) + row_radius(crowd->world, rows, pair.b);
}

ALWAYS_INLINE float soft_squared(Vec3 apart, bool uniform) {
    return uniform ? apart.x * apart.x + apart.y * apart.y : vec3_dot(apart, apart);
}

ALWAYS_INLINE Clash spring_clash(const World *world, const Rows *rows, const Spring *spring,
                                 bool uniform) {
    Vec3 normal = soft_apart(world, rows, spring->pair, uniform);
    const float distance = sqrtf(soft_squared(normal, uniform));
    if (distance > 0) {
        normal = vec3_scale(normal, 1 / distance);
    } else {
        const Turn turn = parting_direction(spring->pair.a, spring->pair.b);
        normal = (Vec3){turn.cos, turn.sin, 0};
    }
    if (uniform) normal.z = 0;
    return (Clash){{spring->pair.a, spring->pair.b}, NULL,          normal,
                   spring->reach - distance,         spring->share, {false, false}};
}

/* Finds whether one holds the other: by a vote, or by standing under it. */
static void clash_find_holds(const World *world, Clash *clash) {
    const Rows *rows = &world->dynamic;
    const float height = vec3_dot(clash->normal, world->up);
    const uint32_t upper = height < 0;
    bool blocked[2];
    rows_blocked(rows, clash->row, votes_of(clash->normal), blocked);
    clash->held[0] = blocked[1];
    clash->held[1] = blocked[0];
    clash->held[upper] |=
        (rows->state[clash->row[1 - upper]] & (STATE_GROUNDED | STATE_WAS_GROUNDED)) &&
        fabsf(height) >= tuning_at(world, rows->tuning[clash->row[upper]])->ground_cos;
    if (clash->held[0] != clash->held[1]) clash->share = clash->held[0] ? 1 : 0;
}

/* Whether two plain bodies meet level with each other, with no vote in their way. */
ALWAYS_INLINE bool clash_is_simple(const World *world, const Clash *clash) {
    const Rows *rows = &world->dynamic;
    const uint32_t a = rows->traits[clash->row[0]], b = rows->traits[clash->row[1]];
    const uint32_t votes = rows->votes[clash->row[0]] | rows->votes[clash->row[1]];
    const uint32_t across = (clash->normal.x != 0 ? VOTES_X : 0u) |
                            (clash->normal.y != 0 ? VOTES_Y : 0u) |
                            (clash->normal.z != 0 ? VOTES_Z : 0u);
    return (a & b & TRAIT_PLAIN) && !((a | b) & TRAIT_PICKY) && !world->callback &&
           !(votes & across) && vec3_dot(clash->normal, world->up) == 0;
}

/* The first touch of any other pair. A pair that may not push is left with no stiffness. */
static void spring_begin_fully(World *world, Spring *spring, bool knotted) {
    Rows *rows = &world->dynamic;
    const uint32_t a = spring->pair.a, b = spring->pair.b;
    Clash clash = spring_clash(world, rows, spring, false);
    if (rows_ignore(world, a, b) ||
        (world->callback && (clash.depth <= 0 || !clash_is_allowed(world, &clash)))) {
        spring->stiffness = spring->reach = 0;
        return;
    }
    clash_find_holds(world, &clash);
    const float height = vec3_dot(clash.normal, world->up);
    const float give = 1 - (1 - HOLDING_SHARE) * fabsf(height);
    if (!knotted) spring->share = clash.share;
    else spring->share = height > 0 ? 1 - give * (1 - spring->share) : give * spring->share;

    Vec3 rubs[2];
    if (clash.depth <= TOLERANCE * world->def.pixel_size || !clash_settle(world, &clash, rubs))
        return;
    rows->position[a] = vec3_add(rows->position[a], rubs[0]);
    rows->position[b] = vec3_add(rows->position[b], rubs[1]);
}

/* ---- Sorting the pairs ---- */

ALWAYS_INLINE bool lies_straight(Vec3 apart) {
    return apart.x * apart.y == 0 && is_one_axis(axes_above(vec3_abs(apart), 0));
}

/* Each list has room for every pair, so a pair is written to both and counted in one, with no
 * branch to mispredict. */
ALWAYS_INLINE void crowd_sift(Crowd *crowd, const Pair *pairs, uint32_t count, bool uniform) {
    const Rows *rows = &crowd->rows;
    Pair *overlapping = crowd->overlapping, *fringe = crowd->fringe, *hard = crowd->hard;
    const Pair *const last_fetched =
        pairs + (rows->count > CACHED_ROWS && count > FETCH_AHEAD ? count - FETCH_AHEAD : 0);
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        if (pair < last_fetched) pair_fetch(rows->position, pair[FETCH_AHEAD]);
        const uint32_t both =
            uniform ? TRAIT_UNIFORM : rows->traits[pair->a] & rows->traits[pair->b];
        if (!(both & TRAIT_SOLID)) continue;
        if (!(both & TRAIT_ROUND)) {
            *hard++ = *pair;
            continue;
        }
        const Vec3 apart = soft_apart(crowd->world, rows, *pair, uniform);
        const float reach = soft_reach(crowd, *pair, uniform);
        const size_t overlaps =
            !lies_straight(apart) && soft_squared(apart, uniform) < reach * reach;
        *overlapping = *fringe = *pair;
        overlapping += overlaps;
        fringe += 1 - overlaps;
    }
    crowd->overlapping_count = (uint32_t)(overlapping - crowd->overlapping);
    crowd->fringe_count = (uint32_t)(fringe - crowd->fringe);
    crowd->hard_count = (uint32_t)(hard - crowd->hard);
    for (const Pair *pair = crowd->overlapping; pair < overlapping; pair++) {
        crowd->degrees[pair->a]++;
        crowd->degrees[pair->b]++;
    }
}

/* Of the rest, a knot keeps those that are near. A straight row or column that is clear of the
 * crowd is hard, so that it ends flush. */
ALWAYS_INLINE void crowd_sift_fringe(Crowd *crowd, bool uniform) {
    const Rows *rows = &crowd->rows;
    for (uint32_t i = 0; i < crowd->fringe_count; i++) {
        const Pair pair = crowd->fringe[i];
        const uint32_t degree = crowd->degrees[pair.a] + crowd->degrees[pair.b];
        const Vec3 apart = soft_apart(crowd->world, rows, pair, uniform);
        const bool straight = lies_straight(apart);
        if (!straight && degree < DEGREE_KNOTTED) continue;
        const float reach = FRINGE_SHARE * soft_reach(crowd, pair, uniform);
        if (degree == 0) crowd->hard[crowd->hard_count++] = pair;
        else if (soft_squared(apart, uniform) < reach * reach)
            crowd->overlapping[crowd->overlapping_count++] = pair;
    }
}

/* ---- Easing them ---- */

/* Makes the springs, takes their closing speed and measures them for the first pass. Those that are
 * alone go to the end. Returns how many come before those. */
ALWAYS_INLINE uint32_t springs_begin(Crowd *crowd, bool uniform) {
    World *world = crowd->world;
    Rows *rows = &crowd->rows;
    const bool choosy = world->callback || (rows->any_traits & TRAIT_PICKY) ||
                        !vec3_is_zero(world->up) || (rows->all_traits & TRAIT_PLAIN) == 0;
    const bool large = rows->count > CACHED_ROWS;
    RowTouches touches;
    touches.count = 0;
    uint32_t front = 0, back = crowd->spring_count;
    for (uint32_t i = 0; i < crowd->spring_count; i++) {
        const Pair pair = crowd->overlapping[i];
        if (large && i + FETCH_AHEAD < crowd->spring_count) {
            pair_fetch(rows->position, crowd->overlapping[i + FETCH_AHEAD]);
            pair_fetch(rows->velocity, crowd->overlapping[i + FETCH_AHEAD]);
        }
        const uint32_t degree = crowd->degrees[pair.a] + crowd->degrees[pair.b];
        const uint32_t alone = (degree == DEGREE_ALONE) & (crowd->degrees[pair.a] == 1);
        Spring *spring = &crowd->springs[front + alone * (back - 1 - front)];
        front += 1 - alone;
        back -= alone;
        spring->pair = pair;
        spring->reach = soft_reach(crowd, pair, uniform);
        spring->share = share_by_mass(world, pair.a, pair.b);
        spring->stiffness = stiffness_of(degree);
        const Clash clash = spring_clash(world, rows, spring, uniform);
        const bool fully = (choosy || (rows->votes[pair.a] | rows->votes[pair.b])) &&
                           !clash_is_simple(world, &clash);
        if (fully) spring_begin_fully(world, spring, degree >= DEGREE_KNOTTED);
        float losses[2];
        if (!fully && clash.depth > TOLERANCE * world->def.pixel_size) {
            if (rows->any_traits & BODY_EVENTS) {
                const uint32_t at = touches.count++;
                touches.a[at] = pair.a;
                touches.b[at] = pair.b;
                touches.normal[0][at] = clash.normal.x;
                touches.normal[1][at] = clash.normal.y;
                touches.normal[2][at] = clash.normal.z;
                touches.depth[at] = clash.depth;
                touches.speed[at] = positive_part(vec3_dot(
                    vec3_sub(rows->velocity[pair.b], rows->velocity[pair.a]), clash.normal));
                if (touches.count == ROW_TOUCHES) contacts_note_rows(world, &touches);
            }
            clash_stop(rows, &clash, losses);
        }
        spring->push = vec3_scale(clash.normal, positive_part(clash.depth) * spring->stiffness);
    }
    contacts_note_rows(world, &touches);
    return front;
}

/* Returns whether they are calm. */
ALWAYS_INLINE bool springs_measure(const Crowd *crowd, bool uniform) {
    float excess = 0;
    for (uint32_t i = 0; i < crowd->spring_count; i++) {
        Spring *spring = &crowd->springs[i];
        if (crowd->rows.count > CACHED_ROWS && i + FETCH_AHEAD < crowd->spring_count)
            pair_fetch(crowd->rows.position, spring[FETCH_AHEAD].pair);
        const Clash clash = spring_clash(crowd->world, &crowd->rows, spring, uniform);
        const float depth = positive_part(clash.depth);
        spring->push = vec3_scale(clash.normal, depth * spring->stiffness);
        excess += depth - CALM_SHARE * spring->reach;
    }
    return excess <= 0;
}

ALWAYS_INLINE void soft_move(Vec3 *position, Vec3 push, float share, bool uniform) {
    position->x += push.x * share;
    position->y += push.y * share;
    if (!uniform) position->z += push.z * share;
}

ALWAYS_INLINE void springs_push(const Crowd *crowd, bool uniform) {
    for (const Spring *next = crowd->springs; next < crowd->springs + crowd->spring_count; next++) {
        const Spring spring = *next;
        soft_move(&crowd->rows.position[spring.pair.a], spring.push, spring.share, uniform);
        soft_move(&crowd->rows.position[spring.pair.b], spring.push, spring.share - 1, uniform);
    }
}

/* Returns whether any row may have moved. */
ALWAYS_INLINE bool crowd_run(Crowd *crowd, const Pair *pairs, uint32_t count, bool uniform) {
    crowd_sift(crowd, pairs, count, uniform);
    crowd_sift_fringe(crowd, uniform);
    if (crowd->overlapping_count == 0) return false;
    Buffer *springs = &crowd->world->scratch[SCRATCH_SPRINGS];
    springs->size = 0;
    crowd->springs = world_push(crowd->world, springs, crowd->overlapping_count * sizeof(Spring));
    if (!crowd->springs) return false;
    crowd->spring_count = crowd->overlapping_count;
    const uint32_t accompanied = springs_begin(crowd, uniform);
    springs_push(crowd, uniform);
    crowd->spring_count = accompanied;
    bool calm = false;
    for (uint32_t pass = 1; pass < MOST_PASSES && !calm; pass++) {
        calm = springs_measure(crowd, uniform);
        springs_push(crowd, uniform);
    }
    return true;
}

/* The pushes knew no walls. Makes each move again from its anchor, by a radius at most. */
static void crowd_confine(Pusher *pusher) {
    Rows *rows = pusher->rows;
    const bool far = rows_largest_move(pusher->world, pusher->anchors) >
                     SAFE_SHARE * pusher->world->least_radius;
    for (uint32_t row = 0; far && row < rows->count; row++) {
        const Vec3 move = vec3_sub(rows->position[row], pusher->anchors[row]);
        const float radius = row_radius(pusher->world, rows, row);
        if (vec3_dot(move, move) > radius * radius)
            rows->position[row] =
                vec3_along(pusher->anchors[row], move, radius / vec3_length(move));
    }
    dynamic_slide_all(&pusher->shortcuts, pusher->anchors);
}

uint32_t crowd_ease(Pusher *pusher, const Pair *pairs, uint32_t count, Pair *lists) {
    const Rows *rows = pusher->rows;
    Crowd crowd = {pusher->world,
                   *rows,
                   memset(pusher->first_link, 0, rows->count * sizeof(uint32_t)),
                   .hard = lists,
                   .overlapping = lists + count,
                   .fringe = lists + 2 * (size_t)count};
    if (pusher->world->least_radius == pusher->world->greatest_radius)
        crowd.same_reach = 2 * pusher->world->least_radius;
    const bool uniform =
        (rows->all_traits & TRAIT_UNIFORM) == TRAIT_UNIFORM && !pusher->world->no_shortcuts;
    if (uniform ? crowd_run(&crowd, pairs, count, true) : crowd_run(&crowd, pairs, count, false))
        crowd_confine(pusher);
    return crowd.hard_count;
}
