/* Which islands sleep, and which of those can be parked: see world/wake.c. */
#include "solver/solver.h"
#include "world/joint.h"

/* Marks the first row of each island that has a member which is not `quiet`. */
static void islands_stir(const World *world, const Motions *motions,
                         bool (*quiet)(const World *, const Motions *, uint32_t)) {
    for (uint32_t i = 0; i < motions->count; i++)
        if (!quiet(world, motions, motions->active[i]))
            motions->of[island_of(motions, motions->active[i])].flags |= MOTION_STIRRED;
}

static bool island_is_stirred(const Motions *motions, uint32_t row) {
    return motions->of[island_of(motions, row)].flags & MOTION_STIRRED;
}

static bool row_is_calm(const World *world, const Motions *motions, uint32_t row) {
    (void)motions;
    return world->movables.calm[row] == CALM_STEPS && (world->movables.traits[row] & BODY_SLEEPS);
}

static bool row_may_park(const World *world, const Motions *motions, uint32_t row) {
    return (world->movables.state[row] & STATE_ASLEEP) &&
           !(motions->of[row].flags & MOTION_RESTLESS);
}

static void islands_follow_joints(const World *world, const Motions *motions) {
    for (uint32_t i = 0; world->first_joint && i < motions->count; i++) {
        const JointEdge first = body_first_edge(world, world->movables.body[motions->active[i]]);
        for (JointEdge edge = first; edge; edge = edge_after(world, first, edge))
            if (edge_other_row(world, edge) != NONE)
                islands_join(motions, motions->active[i], edge_other_row(world, edge));
    }
}

void islands_sleep(World *world, const Motions *motions) {
    Rows *rows = &world->movables;
    bool any = false;
    for (uint32_t i = 0; world->def.sleep && i < motions->count && !any; i++)
        any = row_is_calm(world, motions, motions->active[i]);
    if (!any) return;

    islands_clear(motions);
    for (uint32_t at = motions->first_pair; at < contact_count(motions); at++) {
        const Contact *pair = contact_at(motions, at);
        if (!contact_is_wall(pair) &&
            (pair->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING)
            islands_join(motions, pair->row[0], pair->row[1]);
    }
    islands_follow_joints(world, motions);
    islands_stir(world, motions, row_is_calm);
    for (uint32_t i = 0; i < motions->count; i++)
        if (!island_is_stirred(motions, motions->active[i]))
            rows->state[motions->active[i]] |= STATE_ASLEEP;

    /* The callback may change any answer, so it must go on being asked. */
    if (world->callback || world->stats.overcrowded || motions->work->starved) return;
    const Pair *pairs = WORK_ITEMS(motions->work, SCRATCH_PAIRS, Pair);
    for (uint32_t i = 0; i < WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair); i++)
        islands_join(motions, pairs[i].a, pairs[i].b);
    islands_stir(world, motions, row_may_park);
    for (uint32_t i = 0; i < motions->count; i++) {
        const uint32_t row = motions->active[i];
        if (island_is_stirred(motions, row)) continue;
        index_remove(&rows->index, row);
        index_put(&rows->parked, row, motion_bounds(motions, row), rows->filter[row]);
        rows->traits[row] |= TRAIT_PARKED;
    }
}
