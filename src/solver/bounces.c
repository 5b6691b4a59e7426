/* One blow. After a bounce, a body takes its new velocity from the start of the step, and a shift
 * that makes up for the time before the blow.
 *
 * A hard blow with no bounce leaves two bodies just the speed that closes their gap, as the
 * substeps would. Bodies that are stuck together so take the next blow as one train. After the
 * substeps, those that have met lose the rest of that speed. */
#include "solver/manifolds.h"

typedef struct Train {
    uint32_t mobiles[MOST_TRAIN], count;
    Vec yield; /* of each to a blow on the first */
} Train;

/* The manifold by which a body is stuck to the next along a way, or null. */
static const Manifold *mobile_backer(const Impulses *impulses, uint32_t index, Vec way) {
    for (uint32_t i = 0; i < 2 && impulses->mobiles[index].backers[i]; i++) {
        const Manifold *backer = manifold_at(impulses, impulses->mobiles[index].backers[i]);
        const uint32_t side = backer->mobile[0] == index, next = backer->mobile[side];
        const Twists moves = impulses->tier == NONE ? impulses->deltas : impulses->velocities;
        const Vec normal = vec_flipped(vec_load(&backer->normal), side),
                  parting = vec_sub(twists_linear(impulses->velocities, next),
                                    twists_linear(impulses->velocities, index));
        const float gap =
            manifold_gap(backer) +
            vec_dot(vec_sub(twists_linear(moves, next), twists_linear(moves, index)), normal);
        if (vec_dot(normal, way) > TRAIN_COS &&
            maxf(gap, vec_dot(parting, way)) <= impulses->mobiles[index].slop)
            return backer;
    }
    return NULL;
}

/* Lists a body and those that are stuck behind it along a way, which may be zero for none. */
ALWAYS_INLINE void train_list(const Impulses *impulses, uint32_t index, Vec way, Train *train) {
    const Mobile *first = &impulses->mobiles[index];
    train->mobiles[0] = index, train->count = first->inverse_mass > 0;
    train->yield = vec_load_padded(&first->yield);
    if (!first->backers[0]) return;
    float share = 1; /* their mass, in the first's */
    for (const Manifold *backer;
         train->count < MOST_TRAIN && (backer = mobile_backer(impulses, index, way));) {
        const Mobile *next = &impulses->mobiles[index ^= backer->mobile[0] ^ backer->mobile[1]];
        const float yield = vec_dot(vec_mul(way, vec_load(&next->yield)), way);
        if (!(yield > 0)) {
            train->yield = VEC_ZERO;
            return;
        }
        share += first->inverse_mass / yield;
        train->mobiles[train->count++] = index;
    }
    train->yield = vec_scale(train->yield, 1 / share);
}

/* Some of a manifold's impulses, and the spin that a unit of each gives each side. */
typedef struct Blow {
    Train sides[2];
    Thrust thrusts[MOST_SPOTS];
    Vec spins[MOST_SPOTS][2];
    float by[MOST_SPOTS];
    uint32_t count;
} Blow;

ALWAYS_INLINE void blow_aim(Blow *blow, const Manifold *manifold, uint32_t first, uint32_t count) {
    blow->count = count;
    for (uint32_t i = 0; i < count; i++) blow->thrusts[i] = manifold_thrust(manifold, first + i);
}

/* `way` is the normal if trains are to take it, and otherwise zero. */
static void blow_weigh(Blow *blow, const Impulses *impulses, const Manifold *manifold, Vec way) {
    LANES_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t index = manifold->mobile[side];
        train_list(impulses, index, vec_flipped(way, side), &blow->sides[side]);
        for (uint32_t i = 0; i < blow->count; i++)
            blow->spins[i][side] =
                mobile_spin_from(impulses, &impulses->mobiles[index], blow->thrusts[i].lever[side]);
    }
}

/* How fast a unit of one of them opens another. */
ALWAYS_INLINE float blow_response(const Blow *blow, uint32_t i, uint32_t j) {
    const Thrust *other = &blow->thrusts[j];
    const Vec yield = vec_add(blow->sides[0].yield, blow->sides[1].yield);
    return vec_dot(vec_mul(blow->thrusts[i].way, yield), other->way) +
           vec_dot(blow->spins[i][0], other->lever[0]) +
           vec_dot(blow->spins[i][1], other->lever[1]);
}

ALWAYS_INLINE float inverse_or_zero(float a) { return a > 0 ? 1 / a : 0; }

/* The least push that opens each point by `wanted`, as in bundle_push(). Returns its size. */
static float blow_push(Blow *blow, const float wanted[MOST_SPOTS]) {
    float *by = memset(blow->by, 0, sizeof blow->by);
    for (uint32_t turn = 0; turn < (blow->count > 2 ? 2 * BOUNCE_SWEEPS : 1); turn++) {
        const uint32_t p = 2 * turn % MOST_SPOTS, q = p + 1;
        float want[2] = {wanted[p], wanted[q]};
        for (uint32_t i = 0; turn > 0 && i < 4; i++)
            want[i % 2] -= by[(p ^ 2) + i / 2] * blow_response(blow, (p ^ 2) + i / 2, p + i % 2);
        const float first = inverse_or_zero(blow_response(blow, p, p)),
                    second = inverse_or_zero(blow_response(blow, q, q)),
                    coupling = blow_response(blow, p, q);
        const float apart = maxf(1 - coupling * first * (coupling * second), BLOCK_SOFTNESS);
        by[p] = positive_part((want[0] - coupling * second * want[1]) * first / apart);
        by[q] = positive_part((want[1] - coupling * by[p]) * second);
        by[p] = positive_part((want[0] - coupling * by[q]) * first);
    }
    return (by[0] + by[1]) + (by[2] + by[3]);
}

/* The friction that a push of this size allows, as in bundle_rub(). */
static void blow_rub(Blow *blow, const Impulses *impulses, const Manifold *manifold, float push) {
    blow_aim(blow, manifold, FIRST_RUB, manifold_is_deep(manifold) ? 2 : 1);
    blow_weigh(blow, impulses, manifold, VEC_ZERO);
    float greatest = blow_response(blow, 0, 0), square = 0;
    if (blow->count == 2)
        greatest = maxf(greatest, blow_response(blow, 1, 1)) + fabsf(blow_response(blow, 0, 1));
    for (uint32_t i = 0; i < blow->count; i++) {
        blow->by[i] = -thrust_opening(&blow->thrusts[i], manifold->mobile, impulses->velocities) *
                      inverse_or_zero(greatest);
        square += blow->by[i] * blow->by[i];
    }
    const float size = sqrtf(square), most = manifold->friction * push;
    for (uint32_t i = 0; size > most && i < blow->count; i++) blow->by[i] *= most / size;
}

ALWAYS_INLINE void twists_add(Twists twists, uint32_t index, Vec linear, Vec angular, float share) {
    twists_set(twists, index, vec_along(twists_linear(twists, index), linear, share),
               vec_along(twists_angular(twists, index), angular, share));
}

/* It lands after `time` of the step. Only the first of a train turns. */
static void blow_land(const Blow *blow, Impulses *impulses, float time) {
    Vec force = VEC_ZERO, spins[2] = {VEC_ZERO, VEC_ZERO};
    for (uint32_t i = 0; i < blow->count; i++) {
        force = vec_along(force, blow->thrusts[i].way, blow->by[i]);
        spins[0] = vec_along(spins[0], blow->spins[i][0], blow->by[i]);
        spins[1] = vec_along(spins[1], blow->spins[i][1], blow->by[i]);
    }
    LANES_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        const Train *train = &blow->sides[side];
        const float sign = side ? -1.0f : 1.0f;
        for (uint32_t i = 0; i < train->count; i++, spins[side] = VEC_ZERO) {
            const uint32_t index = train->mobiles[i];
            const Vec linear =
                vec_select(vec_less(VEC_ZERO, vec_load_padded(&impulses->mobiles[index].yield)),
                           vec_mul(force, train->yield), VEC_ZERO);
            twists_add(impulses->velocities, index, linear, spins[side], sign);
            twists_add(impulses->shifts, index, linear, spins[side], -time * sign);
            if (i > 0) mobile_knock(impulses, index, false);
        }
    }
}

/* Pushes until no point opens more slowly than its `least`. Returns how hard. */
static float manifold_strike(Impulses *impulses, Manifold *manifold, const float least[MOST_SPOTS],
                             float time) {
    const uint32_t count = (uint32_t)manifold->count;
    float wanted[MOST_SPOTS];
    Blow blow;
    blow_aim(&blow, manifold, 0, count);
    manifold_openings(manifold, impulses->velocities, wanted);
    for (uint32_t i = 0; i < MOST_SPOTS; i++)
        wanted[i] = i < count ? least[i] - wanted[i] : -SHOVE_MAX_COORDINATE;
    if (count % 2) blow.thrusts[blow.count++] = blow.thrusts[0];
    blow_weigh(&blow, impulses, manifold,
               manifold->bounce > 0 ? VEC_ZERO : vec_load(&manifold->normal));
    /* Between two immovables, only a boundless spin could part them. */
    if (vec_is_zero(vec_add(blow.sides[0].yield, blow.sides[1].yield)) && !(manifold->bounce > 0))
        return 0;
    const float push = blow_push(&blow, wanted);
    if (!(push > 0 && push < ENDLESS)) return 0;
    blow_land(&blow, impulses, time);
    manifold->total += push;
    return push;
}

/* Has the immovables that a struck body lies against take the blow. Returns how much of it. */
ALWAYS_INLINE float mobile_brace(Impulses *impulses, uint32_t index, float time) {
    float sum = 0;
    for (uint32_t at = impulses->mobiles[index].first_stop;
         manifold_is_stop_of(impulses, at, index); at++) {
        Manifold *wall = manifold_at(impulses, at);
        const float slop = impulses->mobiles[index].slop;
        if (wall->bounce > 0 || manifold_gap(wall) > slop) continue;
        float least[MOST_SPOTS];
        for (uint32_t i = 0; i < (uint32_t)wall->count; i++)
            least[i] = wall->spots[i].gap > slop ? -SHOVE_MAX_COORDINATE : 0;
        sum += manifold_strike(impulses, wall, least, time);
    }
    return sum;
}

ALWAYS_INLINE bool mobile_stands(const Impulses *impulses, uint32_t index) {
    return (impulses->solver->world->movables.state[impulses->mobiles[index].row] &
            STATE_GROUNDED) &&
           manifold_is_stop_of(impulses, impulses->mobiles[index].first_stop, index);
}

/* Whether a free rigid body meets a jointed one, which its joints may make far harder to move. */
ALWAYS_INLINE bool manifold_is_half_jointed(const Impulses *impulses, const Manifold *manifold) {
    const Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                 *b = &impulses->mobiles[manifold->mobile[1]];
    return ((a->traits ^ b->traits) & TRAIT_JOINTED) && a->rigid && b->rigid;
}

/* Notes what a push has done to the bodies. */
static void manifold_note_push(Impulses *impulses, const Manifold *manifold, float push) {
    const uint32_t index = (uint32_t)(manifold - manifold_at(impulses, 0));
    for (uint32_t side = 0; side < 2; side++) {
        Mobile *mobile = &impulses->mobiles[manifold->mobile[side]];
        if (mobile->row == NONE) continue;
        mobile_knock(impulses, manifold->mobile[side],
                     manifold->bounce > 0
                         ? manifold->mobile[1] != STATIC_MOBILE &&
                               push * mobile->inverse_mass > REBOUND_SHARE * mobile->width
                         : (manifold->flags & MANIFOLD_HARD) != 0);
        if (manifold->bounce > 0 || !manifold_is_square(manifold, mobile->slop)) continue;
        const Vec way = vec_flipped(vec_load(&manifold->normal), side);
        const Manifold *other = mobile_backer(impulses, manifold->mobile[side], way);
        mobile->backers[1] = other ? (uint32_t)(other - manifold_at(impulses, 0)) : 0;
        mobile->backers[0] = index;
    }
}

/* manifold_strike(), with what that asks of the walls behind, and with friction. */
static bool manifold_pass_blow(Impulses *impulses, Manifold *manifold,
                               const float least[MOST_SPOTS], float time) {
    float push = manifold_strike(impulses, manifold, least, time);
    if (push == 0) return false;
    manifold_note_push(impulses, manifold, push);
    /* A ball bounces off a light plank on the floor as it does off the floor. */
    for (uint32_t round = 0; !(manifold->flags & MANIFOLD_WALL) && round < BRACE_ROUNDS; round++) {
        const float first = mobile_brace(impulses, manifold->mobile[0], time);
        if (first + mobile_brace(impulses, manifold->mobile[1], time) <= BRACE_SHARE * push) break;
        push += manifold_strike(impulses, manifold, least, time);
    }
    if (manifold->friction > 0) {
        Blow blow;
        blow_rub(&blow, impulses, manifold, push);
        blow_land(&blow, impulses, time);
    }
    return true;
}

/* Without a bounce: pushes until no point would pass its gap in the step, or closes after it. */
static bool manifold_stick(Impulses *impulses, Manifold *manifold, float gain) {
    const bool after = impulses->tier == NONE;
    float moves[MOST_SPOTS], speeds[MOST_SPOTS], least[MOST_SPOTS], deepest = 0;
    manifold_openings(manifold, after ? impulses->deltas : impulses->shifts, moves);
    manifold_openings(manifold, impulses->velocities, speeds);
    for (uint32_t i = 0; i < (uint32_t)manifold->count; i++) {
        const float gap = manifold->spots[i].gap + moves[i];
        least[i] = !after                                ? -positive_part(gap + positive_part(gain))
                   : gap > SOFT_PIXELS * impulses->pixel ? -SHOVE_MAX_COORDINATE
                                                         : 0;
        deepest = maxf(deepest, least[i] - speeds[i]);
    }
    return deepest > (manifold->flags & MANIFOLD_IN_ROW ? KNOCK_PIXELS : STICK_PIXELS) *
                         impulses->pixel &&
           manifold_pass_blow(impulses, manifold, least, 0);
}

bool manifold_bounce(Impulses *impulses, Manifold *manifold) {
    const float pixel = impulses->pixel, slop = 2 * SLOP_PIXELS * pixel;
    const Vec normal = vec_load_padded(&manifold->normal);
    const float gains[2] = {
        vec_dot(vec_load_padded(&impulses->gains[manifold->mobile[0]].linear), normal),
        vec_dot(vec_load_padded(&impulses->gains[manifold->mobile[1]].linear), normal)};
    /* The lower of the two does not fall away if it stands on an immovable. */
    const float gain =
                    (gains[0] > 0 && mobile_stands(impulses, manifold->mobile[0]) ? 0 : gains[0]) -
                    (gains[1] < 0 && mobile_stands(impulses, manifold->mobile[1]) ? 0 : gains[1]),
                weight = maxf(fabsf(gains[0]), fabsf(gains[1]));
    if (!(manifold->bounce > 0)) return manifold_stick(impulses, manifold, gain);
    const uint32_t count = (uint32_t)manifold->count;
    float gap[MOST_SPOTS], speed[MOST_SPOTS], least[MOST_SPOTS], time = 2, fastest = 0;
    manifold_openings(manifold, impulses->velocities, speed);
    manifold_openings(manifold, impulses->shifts, gap);
    uint32_t closing = 0;
    LANES_UNROLL
    for (uint32_t i = 0; i < MOST_SPOTS; i++) {
        if (i >= 2 && !manifold_is_deep(manifold)) break;
        gap[i] = positive_part(manifold->spots[i].gap + gap[i]);
        speed[i] += gain * SUBSTEP / 2;
        closing |= (uint32_t)((gap[i] + speed[i] + gain / 2 <= slop) & (speed[i] < 0)) << i;
    }
    for (closing &= (1u << count) - 1; closing; closing &= closing - 1) {
        const uint32_t i = bits_lowest_of_64(closing);
        const float meeting = sqrtf(maxf(speed[i] * speed[i] - 2 * gain * gap[i], 0));
        if (meeting * manifold->bounce <= 2 * weight + BOUNCE_PIXELS * pixel) continue;
        time = minf(time, minf(2 * gap[i] / (meeting - speed[i]), 1));
        fastest = maxf(fastest, meeting);
    }
    if (time > 1) return false;
    if (manifold_is_half_jointed(impulses, manifold)) {
        manifold->flags |= MANIFOLD_REBOUNDS;
        manifold->speed = fastest;
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        least[i] =
            gap[i] + (speed[i] + gain * time / 2) * time > 2 * slop
                ? -SHOVE_MAX_COORDINATE
                : speed[i] - gain * SUBSTEP / 2 - (1 + manifold->bounce) * (speed[i] + gain * time);
    return manifold_pass_blow(impulses, manifold, least, time);
}
