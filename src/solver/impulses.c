/* The stages of the impulse solver, in their order. */
#include "solver/joints.h"
#include "solver/manifolds.h"

#include <stddef.h>

/* For one with a side that is not rigid. Returns whether it needs manifolds too. */
ALWAYS_INLINE bool impulses_share_pair(Impulses *impulses, Pair pair) {
    const uint32_t *traits = impulses->solver->world->movables.traits;
    Pair *left = WORK_PUSH(impulses->work, SCRATCH_SPARE, Pair);
    if (left) *left = pair;
    return (is_rigid(traits[pair.a]) || is_rigid(traits[pair.b])) &&
           (traits[pair.a] & traits[pair.b] & TRAIT_SOLID) &&
           mobile_of_row(impulses, is_rigid(traits[pair.a]) ? pair.b : pair.a);
}

/* Makes the manifolds of the pairs that have a rigid side, and lists in SCRATCH_SPARE those that
 * have another. A pair with one of each is in both. */
static void impulses_take_pairs(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    const Pair *pairs = WORK_ITEMS(work, SCRATCH_PAIRS, Pair);
    const uint32_t *traits = motions->world->movables.traits, *of_row = impulses->of_row;
    const uint32_t end = WORK_COUNT(work, SCRATCH_PAIRS, Pair);
    const float margin = SPECULATIVE_PIXELS * motions->world->def.pixel_size;
    Pair near[GAP_BATCH];
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++) {
        const Pair pair = pairs[i];
        const Mobile *ahead = &impulses->mobiles[of_row[pairs[list_ahead(i, end)].b]];
        PREFETCH(&ahead->hub), PREFETCH(&ahead->tumbler);
        if (RARELY(!is_rigid(traits[pair.a] & traits[pair.b])) &&
            !impulses_share_pair(impulses, pair))
            continue;
        near[count] = pair;
        count += mobiles_may_meet(&impulses->mobiles[of_row[pair.a]],
                                  &impulses->mobiles[of_row[pair.b]], margin);
        if (count == GAP_BATCH) manifolds_add_pairs(impulses, near, count), count = 0;
    }
    manifolds_add_pairs(impulses, near, count);
}

static void impulses_take_walls(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    for (uint32_t i = impulses->rigids, count = impulses->count; i < count; i++)
        if (impulses->mobiles[i].row != NONE) manifolds_add_stops(impulses, i);
    uint32_t near[RANGE_RUN], count = 0;
    for (const uint32_t *at = motions->active; at < motions->active + motions->count; at++) {
        const uint32_t row = *at, traits = motions->world->movables.traits[row];
        if (motions->nearby[row] == motions->nearby[row + 1] || !is_rigid(traits) ||
            !(traits & TRAIT_SOLID))
            continue;
        rows_prefetch(&motions->world->movables, row);
        PREFETCH(&motions->clear[row]),
            PREFETCH_PAST(&motions->world->movables.extent[row], 2 * ROWS_AHEAD * sizeof(Aabb));
        const Mobile *mobile = &impulses->mobiles[near[count] = impulses->of_row[row]];
        PREFETCH(&mobile->move), PREFETCH(&mobile->wall_count), motion_prefetch(motions, row);
        count += (motions->world->movables.state[row] & STATE_WITH_FOOTING) ||
                 row_is_near_immovables(motions, row);
        if (count == RANGE_RUN) manifolds_add_walls(impulses, near, count), count = 0;
    }
    manifolds_add_walls(impulses, near, count);
}

/* ---- The step ---- */

/* Notes a face that has borne on a body, and how far its normal goes along the world's up. Only an
 * immovable is a wall or a ceiling. */
ALWAYS_INLINE void mobile_bear(const Impulses *impulses, Mobile *mobile, const Manifold *manifold,
                               uint32_t index, uint32_t side, float flatness) {
    if (RARELY((mobile->traits & (SHOVE_RIGID | TRAIT_OWN_UP)) != SHOVE_RIGID)) {
        if (!mobile->rigid) {
            if (manifold->flags & MANIFOLD_UNDERFOOT) mobile->faces[0] = index;
            else mobile->flags |= MOBILE_STRUCK;
            return;
        }
        flatness = vec_dot(vec_flipped(vec_load(&manifold->normal), side),
                           row_up(impulses->solver->world, mobile->row));
    }
    mobile->faces[0] ^= (mobile->faces[0] ^ index) & (0u - (flatness > mobile->flatness));
    mobile->flatness = maxf(flatness, mobile->flatness);
    if (side == 0 && (manifold->flags & MANIFOLD_WALL) &&
        flatness < row_tuning(impulses->solver->world, mobile->row)->ground_cos)
        mobile->faces[flatness <= -CEILING_COS ? 2 : 1] = index;
}

/* Lists in SCRATCH_SHOCKS the manifolds that have pushed, and notes their faces. */
static void manifolds_bear(Impulses *impulses, bool joins) {
    Workspace *work = impulses->work;
    const Manifold *manifolds = manifold_at(impulses, 0);
    Mobile *const mobiles = impulses->mobiles;
    const Vec up = vec_load(&impulses->solver->world->up);
    Range all = {1, manifold_count(impulses)};
    work->lists[SCRATCH_SHOCKS].size = 0;
    if (!work_reserve(work, SCRATCH_SHOCKS, all.end, sizeof(uint32_t))) return;
    uint32_t *list = WORK_ITEMS(work, SCRATCH_SHOCKS, uint32_t), count = 0, done = 0;
    for (Range run; range_next(&all, &run);) {
        for (uint32_t i = run.first; i < run.end; i++) {
            const Manifold *manifold = &manifolds[list[count] = i];
            PREFETCH_PAST(manifold, LIST_AHEAD * sizeof *manifold);
            PREFETCH_PAST(&manifold->total, LIST_AHEAD * sizeof *manifold);
            PREFETCH(&mobiles[manifold->mobile[1]].faces);
            count += manifold->total > 0;
        }
        for (; done < count; done++) {
            const uint32_t index = list[done];
            const Manifold *manifold = &manifolds[index];
            Mobile *a = &mobiles[manifold->mobile[0]], *b = &mobiles[manifold->mobile[1]];
            PREFETCH_PAST(&a->faces, LIST_AHEAD * sizeof *a);
            if (joins && ((a->flags | b->flags) & MOBILE_READY))
                impulses_join(impulses, manifold->mobile[0], manifold->mobile[1]);
            if (manifold->flags & MANIFOLD_SILENT) continue;
            const float along = vec_dot(vec_load_padded(&manifold->normal), up);
            mobile_bear(impulses, a, manifold, index, 0, along);
            if (!(manifold->flags & MANIFOLD_WALL))
                mobile_bear(impulses, b, manifold, index, 1, -along);
        }
    }
    work->lists[SCRATCH_SHOCKS].size = count * sizeof *list;
}

/* False if memory is refused, since a manifold may then be missing. */
static bool impulses_solve(Impulses *impulses) {
    Workspace *work = impulses->work;
    work->lists[SCRATCH_MANIFOLDS].size = work->lists[SCRATCH_SHOCKS].size = 0;
    work->lists[SCRATCH_WALLS].size = work->lists[SCRATCH_WALL_PIECES].size = 0;
    Manifold *empty = WORK_PUSH(work, SCRATCH_MANIFOLDS, Manifold);
    if (!empty || !work_reserve(work, SCRATCH_BUNDLES, 1, MAKING_BYTES) || !mobiles_begin(impulses))
        return false;
    *empty = (Manifold){.normal = {1, 0, 0}};
    joints_prepare(impulses);
    impulses_take_pairs(impulses);
    manifolds_add_squeezes(impulses);
    impulses_take_walls(impulses);
    blows_strike(impulses);
    supports_list(impulses);
    joints_take_manifolds(impulses);
    manifolds_solve(impulses);
    if (impulses->bouncy) blows_end(impulses);
    const bool may_rest = mobiles_note_speeds(impulses);
    manifolds_bear(impulses, may_rest);
    if (may_rest) mobiles_find_rest(impulses);
    return !work->starved;
}

const Buffer *impulses_run(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    _Static_assert(SHOVE_RIGID > SHOVE_CHARACTER && !(SHOVE_RIGID & (SHOVE_RIGID - 1)),
                   "it is a bit");
    if (!(motions->traits & SHOVE_RIGID) && !joints_exist(motions->world))
        return &work->lists[SCRATCH_PAIRS];
    work->lists[SCRATCH_SPARE].size = 0;
    impulses->work = work, impulses->pixel = motions->world->def.pixel_size;
    impulses->ran = impulses_solve(impulses);
    if (impulses->ran) mobiles_place(impulses);
    for (uint32_t i = impulses->rigids; i < impulses->count && !work->starved; i++)
        if (impulses->mobiles[i].row != NONE) mobile_hand_back(impulses, i);
    return &work->lists[SCRATCH_SPARE];
}

void impulses_undo(Impulses *impulses) {
    for (uint32_t i = 1; impulses->ran && i < impulses->rigids; i++) mobile_turn_back(impulses, i);
    impulses->ran = false;
}

void impulses_store(Impulses *impulses) {
    if (!impulses->ran) return;
    const Motions *motions = impulses->solver->motions;
    for (uint32_t i = 1; !impulses->stored && i < impulses->rigids; i++) {
        mobile_prefetch(impulses, i);
        mobile_store(impulses, i);
    }
    /* Walls come last in the list, and have only one body to keep them. */
    const uint32_t *list = WORK_ITEMS(motions->work, SCRATCH_SHOCKS, uint32_t);
    const Manifold *const manifolds = manifold_at(impulses, 0);
    for (uint32_t i = WORK_COUNT(motions->work, SCRATCH_SHOCKS, uint32_t); i-- > 0;) {
        const Manifold *manifold = &manifolds[list[i]];
        if (i >= 2 * LIST_AHEAD) {
            const Manifold *later = &manifolds[list[i - 2 * LIST_AHEAD]];
            const Rigid *soon = impulses->mobiles[manifolds[list[i - LIST_AHEAD]].mobile[0]].rigid;
            PREFETCH(later->impulse), PREFETCH(&later->spots[1].gap);
            PREFETCH_PAST(soon, offsetof(Rigid, past.count)),
                PREFETCH_PAST(soon, offsetof(Rigid, past.starts[1]));
        }
        manifold_remember(impulses, manifold);
    }
    joints_store(impulses);
}
