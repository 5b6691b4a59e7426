/* Choosing the supports for shock propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid
 * Bodies with Stacking", 2003). After each solve they hold their upper sides, from the bottom up,
 * as if the lower were immovable. That keeps no momentum, so it is only for what the solve would
 * leave sagging or swaying: a body under many times its own mass, or under any load while both are
 * nearly still; and all that lies under it or on it. A body that is squeezed against a wall is
 * likewise a support, and so is each body of a row that is.
 *
 * A lever is far from immovable, and would jam. Its manifolds are solved directly, as joints are.
 */
#include "solver/manifolds.h"

/* The side whose weight presses on the other, or NONE. */
ALWAYS_INLINE uint32_t manifold_upper(const Impulses *impulses, const Manifold *manifold) {
    LANES_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        const Vec gain =
            side == 0 && (manifold->flags & MANIFOLD_SILENT)
                ? row_weight(impulses->solver->motions, impulses->mobiles[manifold->mobile[0]].row)
                : vec_load_padded(&impulses->gains[manifold->mobile[side]].linear);
        const float pressing =
            vec_dot(gain, vec_load_padded(&manifold->normal)) * (side ? 1.0f : -1.0f);
        if (pressing > 0 && pressing * pressing > SUPPORT_COS * SUPPORT_COS * vec_dot(gain, gain))
            return side;
    }
    return NONE;
}

/* Depth first, so that each support is listed after those under it, if they reach an immovable. */
static void supports_descend(Impulses *impulses, uint32_t top) {
    Mobile *mobiles = impulses->mobiles;
    const Manifold *const manifolds = manifold_at(impulses, 0);
    uint32_t *stack = impulses->solver->motions->stack, depth = 0;
    stack[depth++] = top;
    mobiles[top].flags |= MOBILE_SEEN;
    while (depth > 0) {
        const uint32_t own = stack[depth - 1];
        Mobile *upper = &mobiles[own];
        if (!upper->unlisted) {
            if (upper->level > 0) upper->flags |= MOBILE_SUPPORTED;
            depth--;
            continue;
        }
        const Manifold *manifold = &manifolds[upper->unlisted];
        const uint32_t other = manifold->mobile[0] ^ manifold->mobile[1] ^ own;
        Mobile *lower = &mobiles[other];
        if (lower->row != NONE && !(lower->flags & MOBILE_SEEN)) {
            lower->flags |= MOBILE_SEEN;
            stack[depth++] = other;
            continue;
        }
        if (lower->row == NONE || (lower->flags & MOBILE_SUPPORTED)) {
            const uint32_t level = upper->level > lower->level ? upper->level : lower->level;
            Support *support = WORK_PUSH(impulses->work, SCRATCH_SHOCKS, Support);
            const float grip = minf(manifold->friction, lower->row == NONE ? ENDLESS : lower->grip);
            if (support) *support = (Support){upper->unlisted, own, other, level, grip};
            upper->grip =
                maxf(upper->grip, grip * (float)(manifold->count > 1)); /* a point rolls */
            upper->level = level + 1;
            if (!(upper->flags & MOBILE_RAMMED) || upper->base == STATIC_MOBILE)
                upper->base = lower->row == NONE ? other : lower->base;
        }
        upper->unlisted = manifold->link;
    }
}

/* One of a support's points from the centre of a side, across gravity. */
ALWAYS_INLINE Vec support_arm(const Manifold *manifold, uint32_t point, uint32_t mobile, Vec down) {
    return vec_across(vec_along(vec_load(&manifold->spots[point].at), vec_load(&manifold->apart),
                                manifold->mobile[0] != mobile),
                      down);
}

/* Whether its lower side is a slender body that it bears on beyond all that that lies on, by more
 * than its width. */
static bool support_overhangs(const Impulses *impulses, const Support *support) {
    const Mobile *lower = &impulses->mobiles[support->lower];
    const float width = lower->width;
    if (!lower->rigid || lower->outer <= LEVER_WIDTHS * width) return false;
    const Vec down = vec_unit(vec_load(&impulses->gains[support->lower].linear)),
              arm = support_arm(manifold_at(impulses, support->manifold), 0, support->lower, down);
    const Vec way = vec_unit(arm);
    for (uint32_t at = lower->support; at; at = manifold_at(impulses, at)->link) {
        const Manifold *seat = manifold_at(impulses, at);
        for (uint32_t i = 0; i < (uint32_t)seat->count; i++)
            if (seat->spots[i].gap <= manifold_gap(seat) + SOFT_PIXELS * impulses->pixel &&
                vec_dot(vec_sub(arm, support_arm(seat, i, support->lower, down)), way) <= width)
                return false;
    }
    return true;
}

ALWAYS_INLINE bool manifold_overlaps(const Impulses *impulses, uint32_t index) {
    return manifold_gap(manifold_at(impulses, index)) < -SOFT_PIXELS * impulses->pixel;
}

/* Whether it is clear of the knots of a heap, which a direct solve would wedge apart at speed: it
 * lies flush, on immovables alone or on what does so, `depth` deep. */
static bool mobile_lies_clear(const Impulses *impulses, uint32_t index, uint32_t depth) {
    uint32_t below = NONE;
    for (uint32_t at = impulses->mobiles[index].support; at; at = manifold_at(impulses, at)->link) {
        const Manifold *seat = manifold_at(impulses, at);
        if (manifold_overlaps(impulses, at)) return false;
        if (seat->flags & MANIFOLD_WALL) continue;
        if (below != NONE || depth == 0) return false;
        below = seat->mobile[0] ^ seat->mobile[1] ^ index;
    }
    return below == NONE || mobile_lies_clear(impulses, below, depth - 1);
}

ALWAYS_INLINE bool mobile_is_astir(const Impulses *impulses, uint32_t index) {
    const Mobile *mobile = &impulses->mobiles[index];
    return (mobile->flags & MOBILE_ASTIR) ||
           !vec_within(vec_sub(twists_linear(impulses->velocities, index),
                               twists_linear(impulses->velocities, mobile->base)),
                       ROCKING_PIXELS * impulses->pixel);
}

/* From the top down, finds the heaviest column on each body. Keeps the supports that need it. */
static void supports_choose(Impulses *impulses) {
    Buffer *list = &impulses->work->lists[SCRATCH_SHOCKS];
    Support *supports = list->data;
    const uint32_t count = BUFFER_COUNT(list, Support);
    uint32_t kept = 0;
    for (uint32_t i = count; i-- > 0;) {
        const Mobile *upper = &impulses->mobiles[supports[i].upper];
        Mobile *lower = &impulses->mobiles[supports[i].lower];
        if (lower->row == NONE) continue;
        lower->burden = maxf(lower->burden, upper->burden + 1 / upper->inverse_mass);
        const bool heavy = lower->burden * lower->inverse_mass > SHOCK_RATIO;
        const bool tips = support_overhangs(impulses, &supports[i]);
        if (heavy || (upper->flags & MOBILE_BURDENED)) lower->flags |= MOBILE_BURDENED;
        else if (tips || mobile_is_astir(impulses, supports[i].upper)) lower->flags |= MOBILE_ASTIR;
        if (heavy && tips ? !manifold_overlaps(impulses, supports[i].manifold) &&
                                mobile_lies_clear(impulses, supports[i].lower, 1)
                          : (upper->flags & MOBILE_LEVER) && lower->rigid)
            lower->flags |= MOBILE_LEVER, impulses->levers = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        Mobile *upper = &impulses->mobiles[supports[i].upper];
        upper->flags |= impulses->mobiles[supports[i].lower].flags & MOBILE_BURDENED;
        if (upper->burden > 0 && !(upper->flags & MOBILE_BURDENED) &&
            !mobile_is_astir(impulses, supports[i].upper))
            upper->flags |= MOBILE_BURDENED;
        if (!(upper->flags & MOBILE_BURDENED)) continue;
        if (supports[i].level >= impulses->levels) impulses->levels = supports[i].level + 1;
        supports[kept++] = supports[i];
    }
    list->size = kept * sizeof *supports;
}

ALWAYS_INLINE uint32_t manifold_directions(const Manifold *manifold, uint32_t side) {
    return vec_directions(vec_flipped(vec_load(&manifold->normal), side), HOLD_COS);
}

ALWAYS_INLINE void manifold_support(const Impulses *impulses, uint32_t index, uint32_t side) {
    Manifold *manifold = manifold_at(impulses, index);
    Mobile *upper = &impulses->mobiles[manifold->mobile[side]];
    manifold->flags |= MANIFOLD_HOLDS;
    manifold->link = upper->support;
    upper->support = upper->unlisted = index;
}

/* Makes it a support of one side, if that could meet the other. */
ALWAYS_INLINE bool manifold_hold(const Impulses *impulses, uint32_t index, uint32_t side) {
    const Manifold *manifold = manifold_at(impulses, index);
    const Mobile *upper = &impulses->mobiles[manifold->mobile[side]];
    const float coming =
        fabsf(vec_dot(vec_load_padded(&upper->move), vec_load_padded(&manifold->normal)));
    if (manifold_gap(manifold) > SOFT_PIXELS * impulses->pixel + coming + upper->swing)
        return false;
    manifold_support(impulses, index, side);
    return true;
}

/* ---- Rows that are pushed against a wall ---- */

/* A manifold between two movables, neither of which lies on the other. */
typedef struct Abutment {
    uint32_t manifold, mobile[2];
    uint16_t ways[2]; /* manifold_directions(), or 0 if they do not touch */
    uint32_t presser; /* the side that could squash the other, or NONE */
} Abutment;

_Static_assert(sizeof(Abutment) <= sizeof(Support), "they take turns in one list");

/* One side presses if it is heavy for the other; or if it is not rigid, since a game gives such a
 * body its speed again in each step. */
ALWAYS_INLINE bool abutment_add(const Impulses *impulses, uint32_t index) {
    const Manifold *manifold = manifold_at(impulses, index);
    const Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                 *b = &impulses->mobiles[manifold->mobile[1]];
    const bool closes = manifold->speed > 0, touches = manifold_touches(impulses, manifold);
    const uint32_t presser = b->inverse_mass > SHOCK_RATIO * a->inverse_mass   ? 0
                             : a->inverse_mass > SHOCK_RATIO * b->inverse_mass ? 1
                             : closes && !(a->rigid && b->rigid)               ? a->rigid != NULL
                                                                               : NONE;
    Abutment *added = WORK_PUSH(impulses->work, SCRATCH_SHOCKS, Abutment);
    if (added)
        *added = (Abutment){index,
                            {manifold->mobile[0], manifold->mobile[1]},
                            {(uint16_t)(manifold_directions(manifold, 0) * touches),
                             (uint16_t)(manifold_directions(manifold, 1) * touches)},
                            presser};
    return presser != NONE;
}

/* Gives each rigid body that a row joins to a wall the manifold that it is braced by. */
static void mobiles_find_braces(Mobile *mobiles, const Abutment *first, const Abutment *end) {
    for (uint32_t round = 0, found = 1; found > 0 && round < BRACE_ROW_ROUNDS; round++) {
        found = 0;
        for (const Abutment *each = first; each < end; each++) {
            const Mobile *a = &mobiles[each->mobile[0]], *b = &mobiles[each->mobile[1]];
            if (!(a->walls | a->braced | b->walls | b->braced)) continue;
            for (uint32_t side = 0; side < 2; side++) {
                Mobile *own = &mobiles[each->mobile[side]];
                const Mobile *other = side ? a : b;
                const uint16_t ways =
                    (uint16_t)((other->walls | other->braced) & each->ways[side] & ~own->walls);
                if (!ways || own->braced) continue;
                own->braced = ways, own->brace = each->manifold;
                own->flags |= other->flags & MOBILE_RAMMED;
                found++;
            }
        }
    }
}

/* Holds what presses a body against a wall, and each body of the row that lies between. If the wall
 * is a ram, anything before the row presses. */
static void supports_add_rows(const Impulses *impulses) {
    const Workspace *work = impulses->work;
    const Abutment *first = WORK_ITEMS(work, SCRATCH_SHOCKS, Abutment),
                   *end = first + WORK_COUNT(work, SCRATCH_SHOCKS, Abutment);
    mobiles_find_braces(impulses->mobiles, first, end);
    for (const Abutment *each = first; each < end; each++) {
        for (uint32_t side = 0; side < 2; side++) {
            const Mobile *behind = &impulses->mobiles[each->mobile[1 - side]];
            const Manifold *manifold = manifold_at(impulses, each->manifold);
            if ((behind->flags & MOBILE_RAMMED) && !(manifold->flags & MANIFOLD_HOLDS) &&
                ((behind->walls | behind->braced) & manifold_directions(manifold, side)))
                manifold_support(impulses, each->manifold, side);
        }
        if (each->presser == NONE) continue;
        uint32_t at = each->manifold, side = each->presser;
        Mobile *next = &impulses->mobiles[each->mobile[1 - side]];
        if (!(next->walls | next->braced)) continue;
        const uint32_t ways = manifold_directions(manifold_at(impulses, at), side);
        while (((next->walls | next->braced) & ways) &&
               !(manifold_at(impulses, at)->flags & MANIFOLD_HOLDS) &&
               manifold_hold(impulses, at, side) && !(next->walls & ways)) {
            const uint32_t *ends = manifold_at(impulses, at = next->brace)->mobile;
            side = &impulses->mobiles[ends[1]] == next;
            next = &impulses->mobiles[ends[1 - side]];
        }
    }
}

/* For an immovable that the body does not lie on. Returns whether it is a ram. */
static bool manifold_wall_in(const Impulses *impulses, uint32_t index) {
    const Manifold *manifold = manifold_at(impulses, index);
    Mobile *mobile = &impulses->mobiles[manifold->mobile[0]];
    if (!manifold_hold(impulses, index, 0)) return false;
    mobile->walls |= (uint16_t)manifold_directions(manifold, 0);
    const bool rams = (manifold->flags & MANIFOLD_WALL) &&
                      vec_dot(twists_linear(impulses->velocities, manifold->mobile[1]),
                              vec_load(&manifold->normal)) > mobile->slop;
    mobile->flags |= rams ? MOBILE_RAMMED : 0u;
    return rams;
}

void supports_list(Impulses *impulses) {
    Mobile *mobiles = impulses->mobiles;
    impulses->work->lists[SCRATCH_SHOCKS].size = 0;
    impulses->levels = 0;
    impulses->levers = false;
    if (!impulses->paired ||
        (!impulses->pressed && vec3_is_zero(impulses->solver->world->def.gravity)))
        return;
    bool pressed = false;
    for (uint32_t i = manifold_count(impulses); i-- > 1;) {
        const Manifold *manifold = manifold_at(impulses, i);
        LANES_UNROLL
        for (size_t at = 0; at < sizeof *manifold; at += 64)
            PREFETCH_PAST(manifold, at - LIST_AHEAD * sizeof *manifold);
        const uint32_t side = manifold_upper(impulses, manifold);
        if (side != NONE) manifold_hold(impulses, i, side);
        else if (!(manifold->flags & (MANIFOLD_WALL | MANIFOLD_SILENT)))
            pressed |= impulses->pressed && abutment_add(impulses, i);
        else pressed |= manifold_wall_in(impulses, i);
    }
    if (pressed && impulses->work->lists[SCRATCH_SHOCKS].size > 0) supports_add_rows(impulses);
    impulses->work->lists[SCRATCH_SHOCKS].size = 0;
    /* One that nothing lies on, and that lies on immovables alone, needs none. */
    for (uint32_t i = 1; i < impulses->count; i++)
        if ((mobiles[i].flags & (MOBILE_PAIRED | MOBILE_SEEN)) == MOBILE_PAIRED)
            supports_descend(impulses, i);
    supports_choose(impulses);
}
