/* Keeping a manifold's impulses from one step to the next. A contact is known again by its other
 * body and its place, so one that slides from tile to tile keeps its load.
 *
 * The points of a deep one come and go, and in no order. So it keeps the force and the torque that
 * its impulses come to, and shares those among the points that it has next. */
#include "solver/manifolds.h"

/* A contact that has become deep, or ceased to be, is not known again. */
ALWAYS_INLINE uint32_t manifold_key(const Manifold *manifold, uint32_t key) {
    return manifold_is_deep(manifold) ? ~key : key;
}

/* What the second side knows it by, as the first does by `other`. */
ALWAYS_INLINE uint32_t manifold_other_key(const Impulses *impulses, const Manifold *manifold) {
    return manifold->other ^ impulses->mobiles[manifold->mobile[1]].key ^
           impulses->mobiles[manifold->mobile[0]].key;
}

ALWAYS_INLINE Vec start_force(const WarmStart *start) {
    return (Vec){start->impulse[0], start->impulse[1], start->impulse[2]};
}

/* A floor's force is outside the cone of friction of a wall beside it. */
ALWAYS_INLINE bool manifold_could_pass(const Manifold *manifold, Vec force) {
    const float load = vec_dot(force, vec_load(&manifold->normal));
    return load > 0 && vec_dot(force, force) * HOLD_COS <=
                           load * load * (1 + manifold->friction * manifold->friction);
}

ALWAYS_INLINE float start_distance(const WarmStart *start, const Manifold *manifold, bool deep) {
    if (deep && !manifold_could_pass(manifold, start_force(start))) return ENDLESS;
    return vec_size(vec_sub(vec_load_padded(&start->place), manifold_place(manifold)));
}

/* A deep one's anchor may move right across its face, so it takes the nearest start that is not
 * nearer still to another of its body's walls with the same key. */
OUTLINED static bool start_is_spoken_for(const Impulses *impulses, const WarmStart *start,
                                         const Manifold *manifold, float away) {
    const uint32_t own_mobile = manifold->mobile[0];
    for (uint32_t at = impulses->mobiles[own_mobile].first_stop;
         (manifold->flags & MANIFOLD_WALL) && manifold_is_stop_of(impulses, at, own_mobile); at++) {
        const Manifold *each = manifold_at(impulses, at);
        if (each == manifold || each->other != manifold->other) continue;
        const float own = start_distance(start, each, manifold_is_deep(each));
        if (own < away || (own == away && each < manifold)) return true;
    }
    return false;
}

ALWAYS_INLINE const WarmStart *past_find(const Impulses *impulses, const RigidPast *past,
                                         const Manifold *manifold, uint32_t other, float within,
                                         bool deep) {
    const WarmStart *found = NULL;
    other = manifold_key(manifold, other);
    uint32_t same = 0;
    LANES_UNROLL
    for (uint32_t i = MOST_WARM_STARTS; i-- > 0;) same += same + (past->others[i] == other);
    for (same &= (1u << past->count) - 1; same; same &= same - 1) {
        const WarmStart *each = &past->starts[bits_lowest_of_64(same)];
        const float away = start_distance(each, manifold, deep);
        if (away < within && !(deep && start_is_spoken_for(impulses, each, manifold, away)))
            found = each, within = away;
    }
    return found;
}

/* The loads with the least squares, for their weights, that have the same centre of pressure. */
OUTLINED static void manifold_share(Manifold *manifold, const WarmStart *start, float pixel) {
    const Vec normal = vec_load(&manifold->normal), anchor = vec_load(&manifold->anchor.at);
    const Vec u = vec_load(&manifold->tangent), v = vec_cross(normal, u),
              force = start_force(start);
    const Vec torque =
        vec_add((Vec){start->impulse[3], start->impulse[4], start->impulse[5]},
                vec_cross(vec_across(vec_sub(vec_load(&start->place), anchor), normal), force));
    const float load = vec_dot(force, normal);
    const uint32_t count = (uint32_t)manifold->count;
    const Vec moment = vec_cross(normal, torque);
    float weights[MOST_SPOTS], all = 0, uu = 0, uv = 0, vv = 0;
    Vec2 arms[MOST_SPOTS];
    for (uint32_t i = 0; i < count; i++) {
        const Vec arm = vec_sub(vec_load(&manifold->spots[i].at), anchor);
        const Vec2 at = arms[i] = (Vec2){vec_dot(arm, u), vec_dot(arm, v)};
        all += weights[i] = manifold_weight(manifold, i, pixel);
        uu += weights[i] * at.x * at.x, uv += weights[i] * at.x * at.y,
            vv += weights[i] * at.y * at.y;
    }
    const float soft = SHARING_SOFTNESS * (uu + vv + pixel * pixel), p = vec_dot(moment, u),
                q = vec_dot(moment, v);
    const float determinant = (uu + soft) * (vv + soft) - uv * uv;
    const Vec2 slope = {((vv + soft) * p - uv * q) / determinant,
                        ((uu + soft) * q - uv * p) / determinant};
    float loads[MOST_SPOTS], sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += loads[i] = weights[i] * maxf(load / all + vec2_dot(arms[i], slope), 0);
    if (!(sum > 0 && sum < ENDLESS)) return;
    for (uint32_t i = 0; i < count; i++) manifold->impulse[i] = loads[i] * (load / sum);
    manifold->impulse[FIRST_RUB] = vec_dot(force, u);
    manifold->impulse[FIRST_RUB + 1] = vec_dot(force, v);
    manifold->impulse[TWIST_RUB] = vec_dot(torque, normal);
}

ALWAYS_INLINE bool manifold_recall_as(const Impulses *impulses, Manifold *manifold, bool deep) {
    const Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                 *b = &impulses->mobiles[manifold->mobile[1]];
    const float pixel = impulses->pixel;
    if (!manifold_touches(impulses, manifold)) return false;
    const float within = pixel + (deep ? maxf(a->outer, a->width) : a->width / 4);
    const WarmStart *start =
        a->rigid ? past_find(impulses, &a->rigid->past, manifold, manifold->other, within, deep)
                 : NULL;
    if (!start && b->rigid && (!a->rigid || a->rigid->past.count == MOST_WARM_STARTS))
        start = past_find(impulses, &b->rigid->past, manifold,
                          manifold_other_key(impulses, manifold), within, deep);
    if (!start) return false;
    if (deep) {
        manifold_share(manifold, start, pixel);
        return true;
    }
    manifold->impulse[0] = start->impulse[0] + start->impulse[1] * (2 - manifold->count);
    manifold->impulse[1] = start->impulse[1] * (manifold->count - 1);
    manifold->impulse[FIRST_RUB] = start->impulse[2];
    return true;
}

OUTLINED static bool manifold_recall_deep(const Impulses *impulses, Manifold *manifold) {
    return manifold_recall_as(impulses, manifold, true);
}

bool manifold_recall(const Impulses *impulses, Manifold *manifold) {
    return manifold_is_deep(manifold) ? manifold_recall_deep(impulses, manifold)
                                      : manifold_recall_as(impulses, manifold, false);
}

OUTLINED static void manifold_sum(const Manifold *manifold, float sum[WARM_IMPULSES]) {
    const float *impulse = manifold->impulse;
    const Vec normal = vec_load(&manifold->normal), tangent = vec_load(&manifold->tangent);
    Vec moment = VEC_ZERO;
    for (uint32_t i = 0; i < MOST_SPOTS; i++)
        moment = vec_along(
            moment, vec_sub(vec_load(&manifold->spots[i].at), vec_load(&manifold->anchor.at)),
            impulse[i]);
    const Vec3 both[2] = {
        vec3_of(vec_along(
            vec_along(vec_scale(normal, manifold_load(manifold)), tangent, impulse[FIRST_RUB]),
            vec_cross(normal, tangent), impulse[FIRST_RUB + 1])),
        vec3_of(vec_along(vec_cross(moment, normal), normal, impulse[TWIST_RUB]))};
    memcpy(sum, both, sizeof both);
}

/* A lever's direct solve passes the whole of a blow, and a hard one has been passed already. The
 * next step could not take that back, and would fling the bodies. So they keep no more than a
 * weight could come to. */
OUTLINED static void start_drop_blow(const Impulses *impulses, const Manifold *manifold,
                                     WarmStart *start) {
    float most = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const Mobile *mobile = &impulses->mobiles[manifold->mobile[side]];
        if (mobile->traits & TRAIT_JOINTED) return;
        if (mobile->row == NONE) continue;
        most = maxf(most, (mobile->burden + 1 / mobile->inverse_mass) * KEPT_WEIGHTS * SUBSTEP *
                              manifold_fall(impulses, manifold, side));
    }
    const float share = minf(most / manifold_load(manifold), 1);
    for (uint32_t i = 0; i < WARM_IMPULSES; i++) start->impulse[i] *= share;
}

void manifold_remember(const Impulses *impulses, const Manifold *manifold) {
    const float *impulse = manifold->impulse, load = manifold_load(manifold);
    const Vec rubs = vec_load_padded((const void *)(impulse + FIRST_RUB));
    if (!(load > 0 && load < ENDLESS / 8 && vec_within(rubs, ENDLESS / 8))) return;
    for (uint32_t side = 0; side < 2; side++) {
        const Mobile *mobile = &impulses->mobiles[manifold->mobile[side]];
        if (mobile->flags & MOBILE_AT_REST) return;
        if (!mobile->rigid || mobile->rigid->past.count == MOST_WARM_STARTS) continue;
        RigidPast *past = &((Rigid *)mobile->rigid)->past; /* impulses_store() is editing it */
        past->others[past->count] =
            manifold_key(manifold, side ? manifold_other_key(impulses, manifold) : manifold->other);
        WarmStart *start = &past->starts[past->count++];
        vec_store_padded(&start->place, manifold_place(manifold));
        memset(start->impulse, 0, sizeof start->impulse);
        start->impulse[0] = impulse[0], start->impulse[1] = impulse[1];
        start->impulse[2] = impulse[FIRST_RUB];
        if (manifold_is_deep(manifold)) manifold_sum(manifold, start->impulse);
        if ((manifold->flags & MANIFOLD_JOINTED) ||
            (impulses->bouncy && (impulses->mobiles[manifold->mobile[0]].backers[0] |
                                  impulses->mobiles[manifold->mobile[1]].backers[0])))
            start_drop_blow(impulses, manifold, start);
        return;
    }
}
