/* Bounces go one after another, before the substeps, which is what sends a blow along a row of
 * balls. A body takes its new velocity from the start of the step, and a shift that makes up for
 * the time before the blow. */
#include "solver/manifolds.h"

/* Some of a manifold's impulses, and the spin that a unit of each gives each side. */
typedef struct Blow {
    const Mobile *sides[2];
    Thrust thrusts[MOST_SPOTS];
    Vec spins[MOST_SPOTS][2];
    float by[MOST_SPOTS];
    uint32_t count;
} Blow;

ALWAYS_INLINE void blow_aim(Blow *blow, const Manifold *manifold, uint32_t first, uint32_t count) {
    blow->count = count;
    for (uint32_t i = 0; i < count; i++) blow->thrusts[i] = manifold_thrust(manifold, first + i);
}

static void blow_weigh(Blow *blow, const Impulses *impulses, const Manifold *manifold) {
    for (uint32_t side = 0; side < 2; side++) {
        blow->sides[side] = &impulses->mobiles[manifold->mobile[side]];
        for (uint32_t i = 0; i < blow->count; i++)
            blow->spins[i][side] =
                mobile_spin_from(impulses, blow->sides[side], blow->thrusts[i].lever[side]);
    }
}

/* How fast a unit of one of them opens another. */
static float blow_response(const Blow *blow, uint32_t i, uint32_t j) {
    const Thrust *other = &blow->thrusts[j];
    const Vec yield = vec_add(vec_load(&blow->sides[0]->yield), vec_load(&blow->sides[1]->yield));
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
        by[p] = maxf((want[0] - coupling * second * want[1]) * first / apart, 0);
        by[q] = maxf((want[1] - coupling * by[p]) * second, 0);
        by[p] = maxf((want[0] - coupling * by[q]) * first, 0);
    }
    return (by[0] + by[1]) + (by[2] + by[3]);
}

/* The friction that a push of this size allows, as in bundle_rub(). */
static void blow_rub(Blow *blow, const Impulses *impulses, const Manifold *manifold, float push) {
    blow_aim(blow, manifold, FIRST_RUB, manifold_is_deep(manifold) ? 2 : 1);
    blow_weigh(blow, impulses, manifold);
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

/* It lands after `time` of the step. */
static void blow_land(const Blow *blow, Impulses *impulses, const Manifold *manifold, float time) {
    for (uint32_t side = 0; side < 2; side++) {
        if (blow->sides[side]->inverse_mass == 0) continue;
        Vec linear = VEC_ZERO, angular = VEC_ZERO;
        for (uint32_t i = 0; i < blow->count; i++) {
            linear = vec_along(linear, blow->thrusts[i].way, blow->by[i]);
            angular = vec_along(angular, blow->spins[i][side], blow->by[i]);
        }
        linear = vec_mul(linear, vec_load(&blow->sides[side]->yield));
        const uint32_t index = manifold->mobile[side];
        for (uint32_t shifts = 0; shifts < 2; shifts++) {
            const Twists twists = shifts ? impulses->shifts : impulses->velocities;
            const float share = (shifts ? -time : 1) * (side ? -1.0f : 1.0f);
            twists_set(twists, index, vec_along(twists_linear(twists, index), linear, share),
                       vec_along(twists_angular(twists, index), angular, share));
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
    for (uint32_t i = 0; i < MOST_SPOTS; i++)
        wanted[i] = i < count ? least[i] - thrust_opening(&blow.thrusts[i], manifold->mobile,
                                                          impulses->velocities)
                              : -SHOVE_MAX_COORDINATE;
    if (count % 2) blow.thrusts[blow.count++] = blow.thrusts[0];
    blow_weigh(&blow, impulses, manifold);
    const float push = blow_push(&blow, wanted);
    if (!(push > 0 && push < ENDLESS)) return 0;
    blow_land(&blow, impulses, manifold, time);
    manifold->total += push;
    return push;
}

/* Has the immovables that a struck body lies against take the blow. Returns how much of it. */
static float mobile_brace(Impulses *impulses, uint32_t index, float time) {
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
    const uint32_t *traits = impulses->solver->world->movables.traits;
    return a->rigid && b->rigid && ((traits[a->row] ^ traits[b->row]) & TRAIT_JOINTED);
}

static bool manifold_bounce(Impulses *impulses, Manifold *manifold) {
    const float pixel = impulses->solver->world->def.pixel_size, slop = 2 * SLOP_PIXELS * pixel;
    const Vec normal = vec_load(&manifold->normal);
    const float gains[2] = {
        vec_dot(vec_load(&impulses->gains[manifold->mobile[0]].linear), normal),
        vec_dot(vec_load(&impulses->gains[manifold->mobile[1]].linear), normal)};
    /* The lower of the two does not fall away if it stands on an immovable. */
    const float gain =
                    (gains[0] > 0 && mobile_stands(impulses, manifold->mobile[0]) ? 0 : gains[0]) -
                    (gains[1] < 0 && mobile_stands(impulses, manifold->mobile[1]) ? 0 : gains[1]),
                weight = maxf(fabsf(gains[0]), fabsf(gains[1]));
    const uint32_t count = (uint32_t)manifold->count;
    float gap[MOST_SPOTS], speed[MOST_SPOTS], least[MOST_SPOTS], time = 2, fastest = 0;
    Blow blow;
    blow_aim(&blow, manifold, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        const Thrust *thrust = &blow.thrusts[i];
        gap[i] = maxf(
            manifold->spots[i].gap + thrust_opening(thrust, manifold->mobile, impulses->shifts), 0);
        speed[i] =
            thrust_opening(thrust, manifold->mobile, impulses->velocities) + gain * SUBSTEP / 2;
        if (gap[i] + speed[i] + gain / 2 > slop || speed[i] >= 0) continue;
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
    float push = manifold_strike(impulses, manifold, least, time);
    if (push == 0) return false;
    /* A ball bounces off a light plank on the floor as it does off the floor. */
    for (uint32_t round = 0; !(manifold->flags & MANIFOLD_WALL) && round < BRACE_ROUNDS; round++) {
        const float first = mobile_brace(impulses, manifold->mobile[0], time);
        if (first + mobile_brace(impulses, manifold->mobile[1], time) <= BRACE_SHARE * push) break;
        push += manifold_strike(impulses, manifold, least, time);
    }
    if (manifold->friction > 0) {
        blow_rub(&blow, impulses, manifold, push);
        blow_land(&blow, impulses, manifold, time);
    }
    return true;
}

/* Of a body's walls from `*at` on, bounces it off that which it meets first, or else off any.
 * Leaves
 * `*at` at the last of them. */
static bool walls_bounce(Impulses *impulses, uint32_t *at) {
    Manifold *first = manifold_at(impulses, *at), *end = first + 1, *soonest = NULL;
    for (; manifold_is_stop_of(impulses, *at + 1, first->mobile[0]); ++*at) end++;
    float least = 1;
    for (Manifold *each = first; each < end && first + 1 < end; each++) {
        const Thrust thrust = manifold_thrust(each, each->spots[1].gap < each->spots[0].gap);
        const float closing = -thrust_opening(&thrust, each->mobile, impulses->velocities),
                    gap = manifold_gap(each) +
                          thrust_opening(&thrust, each->mobile, impulses->shifts);
        if (each->bounce > 0 && closing > 0 && gap < least * closing)
            soonest = each, least = gap / closing;
    }
    if (soonest && manifold_bounce(impulses, soonest)) return true;
    bool any = false;
    for (Manifold *each = first; each < end; each++)
        if (each != soonest && each->bounce > 0) any |= manifold_bounce(impulses, each);
    return any;
}

/* An island that has no blow left is not changed by the rounds that another needs. */
bool manifolds_bounce(Impulses *impulses, bool again) {
    for (uint32_t round = 0; round < BOUNCE_ROUNDS; round++) {
        bool any = false;
        for (uint32_t i = 1, count = manifold_count(impulses); i < count; i++) {
            Manifold *manifold = manifold_at(impulses, i);
            if (!(manifold->bounce > 0)) continue;
            Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                   *b = &impulses->mobiles[manifold->mobile[1]];
            if (again && !((a->flags | b->flags) & MOBILE_KNOCKED)) continue;
            const bool wall = manifold->flags & MANIFOLD_WALL;
            if (!(wall ? walls_bounce(impulses, &i) : manifold_bounce(impulses, manifold)))
                continue;
            a->flags |= MOBILE_KNOCKED;
            if (!wall) b->flags |= MOBILE_KNOCKED;
            any = true;
        }
        if (!any) return round > 0;
    }
    return true;
}
