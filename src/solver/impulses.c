/* The stages of the impulse solver, in their order. */
#include "solver/joints.h"
#include "solver/manifolds.h"

ALWAYS_INLINE void impulses_take_pair(Impulses *impulses, Pair pair) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    const uint32_t a = motions->world->movables.traits[pair.a],
                   b = motions->world->movables.traits[pair.b];
    if (!(a & b & TRAIT_SOLID) || !mobiles_may_meet(impulses, pair)) return;
    /* The other solver is not to find these in the rows' lists. */
    if ((a & b & TRAIT_SINGLE) && !((a | b) & TRAIT_PICKY)) {
        Contact *contact = WORK_PUSH(work, SCRATCH_CONTACTS, Contact);
        if (contact) *contact = (Contact){.row = {pair.a, pair.b}, .detail = NONE};
        return;
    }
    contacts_add_pair(motions, pair, false);
    for (uint32_t side = 0; side < 2; side++) {
        Motion *motion = &motions->of[side ? pair.b : pair.a];
        motion->first_contact = motion->first_wall;
        motion->flags &= ~(uint32_t)MOTION_PAIRED;
    }
}

/* Makes the contacts of the pairs that have a rigid side, and lists in SCRATCH_SPARE those that
 * have another. A pair with one of each is in both. */
static void impulses_take_pairs(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    const Pair *pairs = WORK_ITEMS(work, SCRATCH_PAIRS, Pair);
    const uint32_t count = WORK_COUNT(work, SCRATCH_PAIRS, Pair);
    work->lists[SCRATCH_SPARE].size = 0;
    const uint32_t *traits = motions->world->movables.traits;
    for (uint32_t i = 0; i < count; i++) {
        const Pair pair = pairs[i];
        const uint32_t a = traits[pair.a], b = traits[pair.b];
        const Mobile *ahead = &impulses->mobiles[impulses->of_row[pairs[list_ahead(i, count)].b]];
        PREFETCH(ahead), PREFETCH(&ahead->outer);
        Pair *left = is_rigid(a & b) ? NULL : WORK_PUSH(work, SCRATCH_SPARE, Pair);
        if (left) *left = pair;
        if (!is_rigid(a) && !is_rigid(b)) continue;
        impulses_take_pair(impulses, pair);
    }
}

/* Asks for the blocks of a rigid body that a pass will soon come to. They lie all over the heap. */
ALWAYS_INLINE void mobile_prefetch(const Impulses *impulses, uint32_t index) {
    const World *world = impulses->solver->world;
    const Mobile *ahead =
        &impulses->mobiles[index + ROWS_AHEAD < impulses->count ? index + ROWS_AHEAD : index];
    if (!ahead->rigid) return;
    const char *piece = heap_at(&world->heap, world->movables.piece[ahead->row]);
    PREFETCH(ahead->rigid), PREFETCH(ahead->rigid->past.starts), PREFETCH(piece),
        PREFETCH(piece + sizeof(Convex));
    PREFETCH(ahead + 1), PREFETCH(&impulses->solver->motions->of[ahead->row]);
}

static void impulses_find_manifolds(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    const uint32_t first = contact_count(motions);
    impulses_take_pairs(impulses);
    manifolds_add_pairs(impulses, first);
    for (uint32_t i = 1, count = impulses->count; i < count; i++) {
        const uint32_t row = impulses->mobiles[i].row;
        if (row == NONE) continue;
        impulses->mobiles[i].first_stop = manifold_count(impulses);
        if (!impulses->mobiles[i].rigid) manifolds_add_stops(impulses, i);
        if (!impulses->mobiles[i].rigid || !row_is_near_immovables(motions, row)) continue;
        mobile_prefetch(impulses, i);
        manifolds_add_walls(impulses, i);
    }
}

/* ---- After a bounce ---- */

/* Has a rigid body reach along its new move, if a bounce has changed that much. */
static bool mobile_rebound(Impulses *impulses, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    Mobile *mobile = &impulses->mobiles[index];
    Motion *motion = &motions->of[mobile->row];
    const Vec move = vec_made_sound(vec_along(
        vec_add(twists_linear(impulses->velocities, index), twists_linear(impulses->shifts, index)),
        vec_load(&impulses->gains[index].linear), (1 + SUBSTEP) / 2));
    if (vec_within(vec_sub(move, vec_load(&mobile->move)), REBOUND_SHARE * motion->width))
        return false;
    vec_store(&mobile->move, move);
    const Vec end = vec_within_limit(vec_add(motion->start, move));
    motion_set_reach(
        motions, mobile->row,
        extent_union(motion_reach(motions, mobile->row),
                     extent_grow((Extent){end, end},
                                 reach_margin(motions->world, motion->tolerance) + mobile->swing)));
    motion->flags |= MOTION_STRAYED;
    Rows *rows = &impulses->solver->world->movables;
    index_put(&rows->index, mobile->row, motion_bounds(motions, mobile->row),
              rows->filter[mobile->row]);
    return true;
}

/* Lists the manifolds from `*listed` on under their first mobiles, and looks for one of this pair.
 */
static bool pair_has_manifold(Impulses *impulses, Pair pair, uint32_t *listed) {
    for (; *listed < manifold_count(impulses); ++*listed) {
        Manifold *manifold = manifold_at(impulses, *listed);
        manifold->link = impulses->mobiles[manifold->mobile[0]].first_pair;
        impulses->mobiles[manifold->mobile[0]].first_pair = *listed;
    }
    uint32_t at = impulses->mobiles[impulses->of_row[pair.a]].first_pair;
    while (at && manifold_at(impulses, at)->mobile[1] != impulses->of_row[pair.b])
        at = manifold_at(impulses, at)->link;
    return at;
}

/* A bounce may send a rigid body at others that its own move came nowhere near. This adds their
 * manifolds, after all the rest, and leaves only their bodies MOBILE_KNOCKED. False if there are
 * none. */
static bool impulses_follow_bounces(Impulses *impulses, uint32_t *listed) {
    Solver *solver = impulses->solver;
    const Motions *motions = solver->motions;
    uint32_t count = 0;
    for (uint32_t i = 1; i < impulses->count; i++) {
        Mobile *mobile = &impulses->mobiles[i];
        if ((mobile->flags & MOBILE_KNOCKED) && mobile->rigid && mobile_rebound(impulses, i))
            motions->stack[count++] = mobile->row;
        mobile->flags &= ~(uint32_t)MOBILE_KNOCKED;
    }
    const uint32_t before = manifold_count(impulses);
    for (uint32_t i = 0; i < count && !motions->world->stats.overcrowded; i++) {
        const uint32_t first_pair = WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair),
                       first = contact_count(motions);
        solver_list_pairs(solver, motions->stack[i]);
        for (uint32_t k = first_pair; k < WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair); k++) {
            const Pair pair = WORK_ITEMS(motions->work, SCRATCH_PAIRS, Pair)[k];
            if (is_rigid(motions->of[pair.a].traits & motions->of[pair.b].traits) &&
                !pair_has_manifold(impulses, pair, listed))
                impulses_take_pair(impulses, pair);
        }
        manifolds_add_pairs(impulses, first);
    }
    for (uint32_t i = before; i < manifold_count(impulses); i++)
        impulses->mobiles[manifold_at(impulses, i)->mobile[0]].flags |= MOBILE_KNOCKED;
    return manifold_count(impulses) > before;
}

static void impulses_bounce(Impulses *impulses) {
    uint32_t listed = 1;
    for (uint32_t round = 0; manifolds_bounce(impulses, round > 0) && round < MOST_REBOUNDS;
         round++)
        if (!impulses_follow_bounces(impulses, &listed)) return;
}

/* ---- The step ---- */

/* Notes a face that has borne on a body. Only an immovable is a wall or a ceiling. */
ALWAYS_INLINE void mobile_bear(Impulses *impulses, const Manifold *manifold, uint32_t index,
                               uint32_t side) {
    const World *world = impulses->solver->world;
    Mobile *mobile = &impulses->mobiles[manifold->mobile[side]];
    if (!mobile->rigid) {
        if (manifold->flags & MANIFOLD_UNDERFOOT) mobile->faces[0] = index;
        else mobile->flags |= MOBILE_STRUCK;
        return;
    }
    const Tuning *tuning = row_tuning(world, mobile->row);
    const float flatness =
        vec_dot(vec_load(&manifold->normal), tuning_up(world, tuning)) * (side ? -1.0f : 1.0f);
    if (flatness > mobile->flatness) mobile->faces[0] = index, mobile->flatness = flatness;
    if ((manifold->flags & MANIFOLD_WALL) && flatness < tuning->ground_cos)
        mobile->faces[flatness <= -CEILING_COS ? 2 : 1] = index;
}

const Buffer *impulses_run(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    _Static_assert(SHOVE_RIGID > SHOVE_CHARACTER && !(SHOVE_RIGID & (SHOVE_RIGID - 1)),
                   "it is a bit");
    if (!(motions->traits & SHOVE_RIGID) && !joints_exist(motions->world))
        return &work->lists[SCRATCH_PAIRS];
    work->lists[SCRATCH_MANIFOLDS].size = work->lists[SCRATCH_WALLS].size = 0;
    work->lists[SCRATCH_WALL_PIECES].size = work->lists[SCRATCH_SPARE].size = 0;
    Manifold *empty = WORK_PUSH(work, SCRATCH_MANIFOLDS, Manifold);
    impulses->ran = empty && mobiles_begin(impulses);
    if (!impulses->ran) return &work->lists[SCRATCH_SPARE];
    *empty = (Manifold){.normal = {1, 0, 0}};
    joints_prepare(impulses);
    impulses_find_manifolds(impulses);
    impulses_bounce(impulses);
    supports_list(impulses);
    joints_take_manifolds(impulses);
    manifolds_solve(impulses);
    for (uint32_t i = 1, count = manifold_count(impulses); i < count; i++) {
        const Manifold *manifold = manifold_at(impulses, i);
        if (!(manifold->total > 0) || (manifold->flags & MANIFOLD_SILENT)) continue;
        mobile_bear(impulses, manifold, i, 0);
        if (!(manifold->flags & MANIFOLD_WALL)) mobile_bear(impulses, manifold, i, 1);
    }
    mobiles_find_rest(impulses);
    for (uint32_t i = 1; i < impulses->count; i++) {
        mobile_prefetch(impulses, i);
        if (work->starved) break; /* a wall may be missing, and standing still is safe */
        if (impulses->mobiles[i].rigid) mobile_place(impulses, i);
        else if (impulses->mobiles[i].row != NONE) mobile_hand_back(impulses, i);
    }
    return &work->lists[SCRATCH_SPARE];
}

void impulses_undo(Impulses *impulses) {
    for (uint32_t i = 1; impulses->ran && i < impulses->count; i++)
        if (impulses->mobiles[i].rigid) mobile_turn_back(impulses, i);
    impulses->ran = false;
}

static void mobile_store(Impulses *impulses, uint32_t index) {
    World *world = impulses->solver->world;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t body = world->movables.body[mobile->row], still = mobile->rigid->past.still;
    const bool rests = mobile->flags & MOBILE_AT_REST;
    if (rests && still == RESTING) return;
    extras_set_spin(extras_edit(world, body),
                    vec3_of(vec_made_sound(twists_angular(impulses->velocities, index))));
    RigidPast *past = &rigid_edit(world, body)->past;
    past->still = rests                                                              ? RESTING
                  : (mobile->flags & (MOBILE_SLOW | MOBILE_RESTLESS)) != MOBILE_SLOW ? 0
                  : still < STILL_STEPS                                              ? still + 1
                                                                                     : STILL_STEPS;
    const bool drifts = past->still > 0 && !rests;
    vec_store(&past->drift,
              drifts ? vec_add(vec_load(&past->drift), twists_linear(impulses->deltas, index))
                     : VEC_ZERO);
    vec_store(&past->turning,
              drifts ? vec_add(vec_load(&past->turning), twists_angular(impulses->deltas, index))
                     : VEC_ZERO);
    if (rests) world->movables.calm[mobile->row] = 0;
    else past->count = 0;
}

void impulses_store(Impulses *impulses) {
    if (!impulses->ran) return;
    const Motions *motions = impulses->solver->motions;
    for (uint32_t i = 1; i < impulses->count; i++) {
        mobile_prefetch(impulses, i);
        if (impulses->mobiles[i].rigid) mobile_store(impulses, i);
    }
    /* Walls come last in the list, and have only one body to keep them. */
    for (uint32_t i = manifold_count(impulses); i-- > 1;) {
        const Manifold *manifold = manifold_at(impulses, i);
        if (!(manifold->total > 0)) continue;
        manifold_remember(impulses, manifold);
        if (motions->world->def.sleep && !(manifold->flags & (MANIFOLD_WALL | MANIFOLD_SILENT)))
            islands_join(motions, impulses->mobiles[manifold->mobile[0]].row,
                         impulses->mobiles[manifold->mobile[1]].row);
    }
    joints_store(impulses);
}
