/* Bounces and hard blows go one after another, before the substeps, which is what sends them along
 * a row of balls. A manifold that may have one is looked at again only once one of its bodies has
 * been struck, so an island neither pays for the rounds that another needs nor is changed by them.
 */
#include "solver/manifolds.h"

ALWAYS_INLINE BlowLinks *links_at(const Impulses *impulses, uint32_t manifold) {
    return WORK_ITEMS(impulses->work, SCRATCH_BLOWS, BlowLinks) + manifold;
}

/* The next in a mobile's list. */
ALWAYS_INLINE uint32_t manifold_after(const Impulses *impulses, uint32_t at, uint32_t mobile) {
    return links_at(impulses, at)->next[manifold_at(impulses, at)->mobile[0] != mobile];
}

/* Where the manifolds end that are struck together with a leader. A body that has been sent has
 * more walls, which follow its first directly or not, as other islands have it. */
ALWAYS_INLINE uint32_t blow_end(const Impulses *impulses, uint32_t leader) {
    const uint32_t count = WORK_COUNT(impulses->work, SCRATCH_BLOWS, BlowLinks);
    uint32_t end = leader + 1;
    while (end < count && links_at(impulses, end)->leader == leader) end++;
    return end;
}

#define EACH_BLOW(at) for (uint32_t at = 0; ((at) = links_at(impulses, at)->later) != 0;)

/* Whether it is queued already cannot be foreseen, so this takes no branch. */
ALWAYS_INLINE void blow_enqueue(Impulses *impulses, uint32_t at) {
    BlowLinks *links = links_at(impulses, 0);
    const uint32_t fresh = 0u - (links[at].due == 0);
    links[impulses->last_due].due ^= (links[impulses->last_due].due ^ at) & fresh;
    links[at].due |= fresh;
    impulses->last_due ^= (impulses->last_due ^ at) & fresh;
}

/* Lists and queues it, if it may have a blow. */
ALWAYS_INLINE void blow_list(Impulses *impulses, uint32_t at) {
    const Manifold *manifold = manifold_at(impulses, at);
    if (!(manifold->bounce > 0) && !(manifold->flags & (MANIFOLD_HARD | MANIFOLD_IN_ROW))) return;
    at = links_at(impulses, at)->leader;
    blow_enqueue(impulses, at);
    if (links_at(impulses, at)->later || at == impulses->last_blow) return;
    links_at(impulses, impulses->last_blow)->later = at;
    impulses->last_blow = at;
}

void mobile_knock(Impulses *impulses, uint32_t index, bool sends) {
    Mobile *mobile = &impulses->mobiles[index];
    if (!(mobile->flags & MOBILE_KNOCKED))
        impulses->solver->motions->stack[impulses->knocked++] = index;
    if (!(mobile->flags & MOBILE_DUE)) mobile->next_due = impulses->due, impulses->due = index;
    if (sends && !(mobile->flags & MOBILE_SENT))
        for (uint32_t at = mobile->first_manifold; at; at = manifold_after(impulses, at, index))
            manifold_at(impulses, at)->flags |= MANIFOLD_HARD;
    mobile->flags |= MOBILE_KNOCKED | MOBILE_DUE | (sends ? MOBILE_SENT : 0u);
}

/* Queues the manifolds of the bodies that a round has struck: once each, since it may have many. */
static void blows_list_due(Impulses *impulses) {
    for (; impulses->due; impulses->due = impulses->mobiles[impulses->due].next_due) {
        Mobile *mobile = &impulses->mobiles[impulses->due];
        mobile->flags &= ~(uint32_t)MOBILE_DUE;
        for (uint32_t at = mobile->first_manifold; at;
             at = manifold_after(impulses, at, impulses->due))
            blow_list(impulses, at);
    }
}

/* ---- Which blows are hard ---- */

/* The substeps pass a blow on as springs would, and only among the manifolds that they have. So it
 * is hard if it would squash a body, or send one further than that has looked. Any that its load
 * does not explain is a knock, which is hard in a row. SCRATCH_SHOCKS lists those. */
void manifold_note_blow(Impulses *impulses, Manifold *manifold) {
    const Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                 *b = &impulses->mobiles[manifold->mobile[1]];
    const float speed = manifold->speed, response = a->inverse_mass + b->inverse_mass,
                width = minf(a->width, b->row == NONE ? ENDLESS : b->width),
                share = b->row == NONE ? RAM_SHARE : REBOUND_SHARE;
    const Vec normal = vec_load_padded(&manifold->normal);
    /* How much faster each is sent away than it was going that way. */
    const float push = speed / response,
                own = push * a->inverse_mass -
                      positive_part(-vec_dot(vec_load_padded(&a->move), normal)),
                other = push * b->inverse_mass -
                        positive_part(vec_dot(vec_load_padded(&b->move), normal));
    const uint32_t squashes = (uint32_t)(speed > ADVANCE_SHARE * width) &
                              ((a->flags & MOBILE_PAIRED) != 0),
                   sends = ((uint32_t)(own > share * a->width) & (a->rigid != NULL)) |
                           ((uint32_t)(other > share * b->width) & (b->rigid != NULL));
    manifold->flags |= squashes | sends ? MANIFOLD_HARD : 0u;
    impulses->bouncy |= squashes | sends;
    const float load =
        maxf(manifold_fall(impulses, manifold, 0), manifold_load(manifold) * response);
    const uint32_t knocks = (uint32_t)(speed > maxf(manifold_gap(manifold), KNOCK_WEIGHTS * load)) &
                            manifold_is_square(manifold, a->slop);
    if (manifold->bounce > 0 || !knocks) return;
    uint32_t *listed = WORK_PUSH(impulses->work, SCRATCH_SHOCKS, uint32_t);
    if (listed) *listed = (uint32_t)(manifold - manifold_at(impulses, 0));
    impulses->bouncy = true;
}

/* The manifold that lies close behind a rigid body, in line with a knock of this speed along `way`;
 * or 0. NONE if the body is in a heap: along some other line, a movable strikes it, or bears on it
 * harder in a substep than the knock does. */
static uint32_t mobile_behind(const Impulses *impulses, uint32_t index, Vec way, float speed) {
    const Mobile *mobile = &impulses->mobiles[index];
    uint32_t found = 0;
    for (uint32_t at = mobile->rigid ? mobile->first_manifold : 0, count = 0;
         at && count < MOST_ROW_MANIFOLDS; at = manifold_after(impulses, at, index), count++) {
        const Manifold *other = manifold_at(impulses, at);
        const float along = vec_dot(way, vec_flipped(vec_load_padded(&other->normal),
                                                     other->mobile[0] == index)),
                    gap = manifold_gap(other);
        if (along < -TRAIN_COS) continue;
        if (along > TRAIN_COS)
            found = gap < speed && manifold_is_square(other, mobile->slop) ? at : found;
        else if (!(other->flags & MANIFOLD_WALL) &&
                 (manifold_load(other) * mobile->inverse_mass > speed ||
                  other->speed > maxf(gap, KNOCK_PIXELS * impulses->pixel)))
            return NONE;
    }
    return found;
}

ALWAYS_INLINE void manifold_join_row(Impulses *impulses, uint32_t at) {
    manifold_at(impulses, at)->flags |= MANIFOLD_IN_ROW;
    blow_list(impulses, at);
}

/* Lists a knock and the row that it is in, if it is in one. */
static void knock_find_row(Impulses *impulses, uint32_t at) {
    const Manifold *knock = manifold_at(impulses, at);
    const Vec normal = vec_load_padded(&knock->normal);
    uint32_t behind[2];
    for (uint32_t side = 0; side < 2; side++) {
        behind[side] =
            mobile_behind(impulses, knock->mobile[side], vec_flipped(normal, side), knock->speed);
        if (behind[side] == NONE) return;
    }
    if (behind[0] | behind[1]) manifold_join_row(impulses, at);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t index = knock->mobile[side];
        for (uint32_t next = behind[side], count = 0;
             next != 0 && next != NONE && count < MOST_TRAIN; count++) {
            manifold_join_row(impulses, next);
            index ^=
                manifold_at(impulses, next)->mobile[0] ^ manifold_at(impulses, next)->mobile[1];
            next = mobile_behind(impulses, index, vec_flipped(normal, side), knock->speed);
        }
    }
}

/* ---- Passing them ---- */

/* Puts the manifolds that are new in their bodies' lists, and perhaps in that of blows. */
static void blows_link(Impulses *impulses) {
    Workspace *work = impulses->work;
    const uint32_t end = manifold_count(impulses);
    if (!work_reserve(work, SCRATCH_BLOWS, end, sizeof(BlowLinks))) return;
    const uint32_t first = WORK_COUNT(work, SCRATCH_BLOWS, BlowLinks);
    Manifold *const manifolds = manifold_at(impulses, 0);
    BlowLinks *const links = links_at(impulses, 0);
    for (uint32_t at = first; at < end; at++) {
        Manifold *manifold = &manifolds[at];
        Mobile *a = &impulses->mobiles[manifold->mobile[0]],
               *b = &impulses->mobiles[manifold->mobile[1]];
        PREFETCH_PAST(manifold->mobile, LIST_AHEAD * sizeof *manifold);
        const bool led = at > first && (manifold->flags & MANIFOLD_WALL) &&
                         manifold_is_stop_of(impulses, at - 1, manifold->mobile[0]);
        links[at] = (BlowLinks){{a->first_manifold, b->first_manifold},
                                .leader = led ? links[at - 1].leader : at};
        a->first_manifold = b->first_manifold = at;
        if (first > 0 && ((a->flags | b->flags) & MOBILE_SENT)) manifold->flags |= MANIFOLD_HARD;
        blow_list(impulses, at);
    }
    const uint32_t *knocks = WORK_ITEMS(work, SCRATCH_SHOCKS, uint32_t);
    for (uint32_t i = 0, count = WORK_COUNT(work, SCRATCH_SHOCKS, uint32_t); i < count; i++) {
        const Manifold *later = manifold_at(impulses, knocks[list_ahead(i, count)]);
        PREFETCH(later), PREFETCH(later->mobile);
        knock_find_row(impulses, knocks[i]);
    }
    work->lists[SCRATCH_SHOCKS].size = 0;
    work->lists[SCRATCH_BLOWS].size = end * sizeof(BlowLinks);
}

ALWAYS_INLINE bool mobile_is_crushed(const Impulses *impulses, const Mobile *mobile) {
    return mobile->row != NONE &&
           (impulses->solver->world->movables.state[mobile->row] & STATE_CRUSHED);
}

/* Whether one with no bounce still has its blow before the substeps. A joint would undo that, and
 * a crushed body would pass it to and fro until the rounds ran out. */
ALWAYS_INLINE bool manifold_is_hard(const Impulses *impulses, const Manifold *manifold) {
    const Mobile *a = &impulses->mobiles[manifold->mobile[0]],
                 *b = &impulses->mobiles[manifold->mobile[1]];
    return (manifold->flags & (MANIFOLD_HARD | MANIFOLD_IN_ROW)) &&
           !(manifold->flags & (MANIFOLD_UNDERFOOT | MANIFOLD_SILENT)) &&
           !((a->traits | b->traits) & TRAIT_JOINTED) && !mobile_is_crushed(impulses, a) &&
           !mobile_is_crushed(impulses, b) &&
           !((manifold->flags & MANIFOLD_WALL) && wall_at(impulses, manifold->source)->ahead);
}

/* Blows across narrow gaps go first, or a body would strike one that lies behind another. This
 * is 0 for a gap that is nearly closed, and one more for each doubling. */
static uint32_t manifold_tier(const Impulses *impulses, const Manifold *manifold) {
    const float gap = manifold_gap(manifold),
                width = minf(impulses->mobiles[manifold->mobile[0]].width,
                             STAGE_PIXELS * impulses->pixel);
    uint32_t tier = 0;
    while (2 * gap > width * (float)(1u << tier) && tier < BLOW_TIERS - 1) tier++;
    return tier;
}

ALWAYS_INLINE bool manifold_strikes(const Impulses *impulses, const Manifold *manifold) {
    return (manifold->bounce > 0 ? impulses->tier != NONE : manifold_is_hard(impulses, manifold)) &&
           manifold_tier(impulses, manifold) <= impulses->tier;
}

/* Of a body's walls from `at` on, bounces it off that which it meets first, or else off any. */
static void walls_bounce(Impulses *impulses, uint32_t at) {
    Manifold *first = manifold_at(impulses, at),
             *end = manifold_at(impulses, blow_end(impulses, at)), *soonest = NULL;
    float least = 1;
    for (Manifold *each = first; each < end && first + 1 < end; each++) {
        const Thrust thrust = manifold_thrust(each, each->spots[1].gap < each->spots[0].gap);
        const float closing = -thrust_opening(&thrust, each->mobile, impulses->velocities),
                    gap = manifold_gap(each) +
                          thrust_opening(&thrust, each->mobile, impulses->shifts);
        if (manifold_strikes(impulses, each) && closing > 0 && gap < least * closing)
            soonest = each, least = gap / closing;
    }
    if (soonest && manifold_bounce(impulses, soonest)) return;
    for (Manifold *each = first; each < end; each++)
        if (each != soonest && manifold_strikes(impulses, each)) manifold_bounce(impulses, each);
}

/* Empties the queue. */
static void blows_pass(Impulses *impulses) {
    for (uint32_t round = 0; impulses->last_due; round++) {
        for (uint32_t at = links_at(impulses, 0)->due, next; at != NONE; at = next) {
            Manifold *manifold = manifold_at(impulses, at);
            next = links_at(impulses, at)->due;
            links_at(impulses, at)->due = 0;
            if (round == BOUNCE_ROUNDS) continue;
            if (manifold->flags & MANIFOLD_WALL) walls_bounce(impulses, at);
            else if (manifold_strikes(impulses, manifold)) manifold_bounce(impulses, manifold);
        }
        impulses->last_due = 0;
        blows_list_due(impulses);
    }
}

/* ---- After a blow ---- */

/* Has a rigid body reach along its new move, if a bounce has changed that much. */
static bool mobile_rebound(Impulses *impulses, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    Mobile *mobile = &impulses->mobiles[index];
    Motion *motion = &motions->of[mobile->row];
    const Vec move = vec_made_sound(vec_along(
        vec_add(twists_linear(impulses->velocities, index), twists_linear(impulses->shifts, index)),
        vec_load(&impulses->gains[index].linear), (1 + SUBSTEP) / 2));
    const float share = mobile->backers[0] ? RAM_SHARE : REBOUND_SHARE;
    if (vec_within(vec_sub(move, vec_load(&mobile->move)), share * motion->width)) return false;
    vec_store(&mobile->move, move);
    const Vec end = vec_within_limit(vec_add(motion->start, move));
    motion_set_reach(
        motions, mobile->row,
        extent_union(motion_reach(motions, mobile->row),
                     extent_grow((Extent){end, end},
                                 reach_margin(motions->world, motion->tolerance) + mobile->swing)));
    motion->flags |= MOTION_STRAYED;
    if (mobile->flags & MOBILE_SENT)
        motions->clear[mobile->row] = motion_reach(motions, mobile->row);
    Rows *rows = &impulses->solver->world->movables;
    index_put(&rows->index, mobile->row, motion_bounds(motions, mobile->row),
              rows->filter[mobile->row]);
    return true;
}

/* Whether two rigid bodies may meet, and have no manifold. */
static bool pair_is_new(const Impulses *impulses, Pair pair) {
    const uint32_t first = impulses->of_row[pair.a], second = impulses->of_row[pair.b];
    const Mobile *a = &impulses->mobiles[first], *b = &impulses->mobiles[second];
    uint32_t at = a->first_manifold;
    while (at && manifold_at(impulses, at)->mobile[1] != second)
        at = manifold_after(impulses, at, first);
    return !at && mobiles_may_meet(a, b, SPECULATIVE_PIXELS * impulses->pixel);
}

/* Clears MOBILE_KNOCKED. Leaves in the stack those that were sent a new way, and counts them. */
static uint32_t blows_list_rebounds(Impulses *impulses) {
    uint32_t *const list = impulses->solver->motions->stack, count = 0;
    for (uint32_t i = 0; i < impulses->knocked; i++) {
        Mobile *mobile = &impulses->mobiles[list[i]];
        mobile->flags &= ~(uint32_t)MOBILE_KNOCKED;
        if (mobile->rigid && mobile_rebound(impulses, list[i])) list[count++] = list[i];
    }
    impulses->knocked = 0;
    return count;
}

/* A blow may send a rigid body at bodies or walls that its own move came nowhere near. This adds
 * and queues their manifolds, after all the rest. False if there are none. */
static bool blows_follow(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    const uint32_t count = blows_list_rebounds(impulses), before = manifold_count(impulses);
    for (uint32_t i = 0; i < count && !motions->world->stats.overcrowded && !work->starved; i++) {
        const uint32_t first = WORK_COUNT(work, SCRATCH_PAIRS, Pair), index = motions->stack[i];
        solver_list_pairs(impulses->solver, impulses->mobiles[index].row);
        Pair *pairs = WORK_ITEMS(work, SCRATCH_PAIRS, Pair);
        uint32_t end = first;
        for (uint32_t k = first; k < WORK_COUNT(work, SCRATCH_PAIRS, Pair); k++)
            if (is_rigid(motions->of[pairs[k].a].traits & motions->of[pairs[k].b].traits) &&
                pair_is_new(impulses, pairs[k]))
                pairs[end++] = pairs[k];
        if (end > first) manifolds_add_pairs(impulses, pairs + first, end - first);
        if (impulses->mobiles[index].flags & MOBILE_SENT) manifolds_add_walls(impulses, &index, 1);
        blows_link(impulses);
    }
    return !work->starved && manifold_count(impulses) > before;
}

/* Lets in the next tier, and queues it. False if no wider gap is left. */
static bool blows_widen(Impulses *impulses) {
    uint32_t next = NONE;
    EACH_BLOW(first) {
        for (uint32_t at = first, end = blow_end(impulses, first); at < end; at++) {
            const Manifold *manifold = manifold_at(impulses, at);
            const uint32_t tier = manifold->bounce > 0 || manifold_is_hard(impulses, manifold)
                                      ? manifold_tier(impulses, manifold)
                                      : 0;
            if (tier > impulses->tier) next = impulses->tier + 1;
            if (tier == impulses->tier + 1) blow_enqueue(impulses, first);
        }
    }
    impulses->tier = next;
    return next != NONE;
}

void blows_strike(Impulses *impulses) {
    Workspace *work = impulses->work;
    if (!impulses->bouncy) return;
    work->lists[SCRATCH_BLOWS].size = 0;
    impulses->tier = impulses->last_blow = impulses->last_due = 0;
    impulses->knocked = impulses->due = 0;
    blows_link(impulses);
    if (work->starved) return;
    do {
        for (uint32_t round = 0; round <= MOST_REBOUNDS; round++) {
            blows_pass(impulses);
            if (round == MOST_REBOUNDS) (void)blows_list_rebounds(impulses);
            else if (!blows_follow(impulses)) break;
        }
    } while (!work->starved && blows_widen(impulses));
}

void blows_end(Impulses *impulses) {
    if (impulses->work->starved) return;
    EACH_BLOW(at) blow_enqueue(impulses, at);
    blows_pass(impulses);
}
