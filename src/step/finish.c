/* The end of a step: each body gets its place, velocity and state. */
#include "step/step.h"
#include "world/body.h"

/* Tasks cannot mark the pages that they write, so that is done first. */
static void footings_mark_written(World *world, const uint32_t *rows, uint32_t count) {
    Pool *footings = &world->footings;
    if (count > footings->slot_count / 4) {
        if (footings->slot_count > 0) store_edit(&footings->store, 0, footings->store.bytes.size);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        if (world->movables.footing[rows[i]] != NONE)
            pool_edit(footings, world->movables.footing[rows[i]]);
}

void row_take_stance(Step *step, uint32_t row) {
    Outcome outcome = {.same = false};
    footings_mark_written(step->world, &row, 1);
    row_store_stance(step, row, &outcome);
}

ALWAYS_INLINE bool motion_is_still(const Motion *motion) {
    return vec_equal(motion->position, motion->start) && !(motion->flags & MOTION_DISTURBED);
}

ALWAYS_INLINE void row_note_calm(const Step *step, uint32_t row, Outcome outcome) {
    uint8_t *calm = &step->world->movables.calm[row];
    const bool same =
        outcome.same && vec_equal(outcome.velocity, vec_load(&step->motions.before[row]));
    *calm = same ? (uint8_t)(*calm + (*calm < CALM_STEPS)) : 0;
}

/* Leaves marked in `stack` those that have or had a stance. */
static void finish_places(Step *step) {
    const Motions motions = step->motions; /* no store can change these copies */
    const Rows rows = step->world->movables;
    uint32_t left = 0;
    for (uint32_t i = step->span.first, end = step->span.end; i < end; i++) {
        const uint32_t row = motions.active[i];
        const Motion *motion = &motions.of[row];
        const uint32_t bearing = MOTION_BEARS | MOTION_LEANING | MOTION_BOUNCED |
                                 (motion_is_character(motion) ? MOTION_PAIRED : 0u);
        const Axes within = vec_less(vec_abs(motion->position), vec_splat(SHOVE_MAX_COORDINATE));
        const bool stands = ((motion->flags & bearing) | rows.state[row] | ~motion->crush |
                             (axes_bits(within) ^ 7) | is_rigid(motion->traits)) != 0;
        left += motions.stack[row] = stands;
        vec_store(&rows.position[row], motion->position);
        vec_store(&rows.velocity[row], motion->velocity);
        if (!motion_is_still(motion)) rows.calm[row] = 0;
        else if (!stands) row_note_calm(step, row, (Outcome){motion->velocity, true});
    }
    step->left = left;
}

/* False if it is left for the stepping thread. */
ALWAYS_INLINE bool row_finish(Step *step, uint32_t row) {
    const Motion *motion = &step->motions.of[row];
    Outcome outcome = {motion->velocity, motion_is_still(motion)};
    if (is_rigid(motion->traits)) {
        if (step->is_task) return false;
        outcome.same &= rigid_take_stance(step, row);
    } else if (!row_store_stance(step, row, &outcome)) {
        return false;
    }
    vec_store(&step->world->movables.velocity[row], outcome.velocity);
    row_note_calm(step, row, outcome);
    return true;
}

/* Asks for a row's first contact with a movable or, once that has come, for the body on its other
 * side, which may become its ground or wall. */
ALWAYS_INLINE void row_prefetch_pair(const Motions *motions, uint32_t row, bool other_side) {
    if (!motion_heeds_pairs(&motions->of[row])) return;
    const Contact *pair = contact_at(motions, motions->of[row].first_contact);
    if (!other_side) {
        PREFETCH(pair);
        return;
    }
    const uint32_t other = pair->row[1 - contact_side(pair, row)];
    PREFETCH(&motions->of[other]);
    PREFETCH(body_at(motions->world, motions->world->movables.body[other]));
}

/* In the order of the batches, as their contacts lie. */
static void finish_stances(Step *step) {
    const Motions *motions = &step->motions;
    const uint32_t *rows = step->batches.count > 1 ? step->batches.rows : motions->active;
    for (Range run; range_next(&step->span, &run);) {
        uint32_t list[RANGE_RUN], count = 0;
        for (uint32_t i = run.first; i < run.end; i++)
            count += motions->stack[list[count] = rows[i]];
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t later = list[list_ahead(i, count)];
            motion_prefetch(motions, later);
            footing_prefetch(step->world, later);
            if (i + LIST_AHEAD / 2 < count) {
                row_prefetch_pair(motions, list[i + LIST_AHEAD / 2], false);
                row_prefetch_pair(motions, list[i + LIST_AHEAD / 6], true);
            }
            step->left += motions->stack[list[i]] = !row_finish(step, list[i]);
        }
    }
}

void rows_finish(Step *step) {
    const uint32_t count = step->motions.count;
    footings_mark_written(step->world, step->motions.active, count);
    step_split(step, count, count, finish_places);
    if (step->left > 0) step_split(step, count, step->left, finish_stances);
    if (step->left > 0) step_split(step, count, 0, finish_stances);
    step->world->stats.at_limit += step->at_limit;
}

void step_spread_crushes(const Step *step) {
    const Motions *motions = &step->motions;
    const World *world = step->world;
    if (WORK_COUNT(&step->work, SCRATCH_CRUSHES, Crush) == 0) return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < motions->count; i++) {
        const uint32_t crush = motions->of[motions->active[i]].crush;
        if (crush != NONE && WORK_ITEMS(&step->work, SCRATCH_CRUSHES, Crush)[crush].crushed)
            motions->stack[count++] = motions->active[i];
    }
    while (count > 0) {
        const uint32_t row = motions->stack[--count];
        for (uint32_t at = motions->of[row].first_contact; at != NONE;
             at = contact_after(motions, at, row)) {
            const Contact *pair = contact_at(motions, at);
            const uint32_t other = pair->row[1 - contact_side(pair, row)];
            if (other == NONE || !(pair->flags & CONTACT_TOUCHING) ||
                !(world->movables.state[other] & STATE_CRUSHED))
                continue;
            const Bearing *by = footing_of(world, other)->crushers;
            Crush *crush = motion_crush(motions, other);
            if (!crush || crush->crushed || !vec3_is_zero(by[0].normal) ||
                !vec3_is_zero(by[1].normal))
                continue;
            *crush = (Crush){{by[0], by[1]}, true};
            motions->stack[count++] = other;
        }
    }
}
