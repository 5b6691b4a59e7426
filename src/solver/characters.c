/* A character that another body has held up walks the rest of its move with that body as an
 * immovable, if it could step onto it or slip round its corner. */
#include "solver/solver.h"

/* Whether it is on a rigid body, or against one. */
ALWAYS_INLINE bool character_meets_lips(const Motions *motions, uint32_t row, uint32_t other) {
    return motion_rides_rigid(motions, row) || is_rigid(motions->of[other].traits);
}

static bool character_may_pass(const Motions *motions, const Contact *pair, uint32_t side) {
    const World *world = motions->world;
    const uint32_t row = pair->row[side], other = pair->row[1 - side];
    const Tuning *tuning = row_tuning(world, row);
    const Vec up = tuning_up(world, tuning);
    const bool lips = character_meets_lips(motions, row, other);
    if (!(lips || (motions->of[row].traits & TRAIT_NIMBLE)) ||
        is_walkable(tuning, up, contact_normal(pair, side)) ||
        pair_depth(motions, pair) > SLIGHT_PIXELS * world->def.pixel_size)
        return false;
    /* Of two that could go round each other, the faster does. */
    if ((motions->of[other].traits & TRAIT_NIMBLE) && contact_stops(pair, 1 - side) &&
        row_tuning(world, other)->corner_correction > 0 &&
        vec3_length(world->movables.velocity[other]) > vec3_length(world->movables.velocity[row]))
        return false;
    if (tuning->corner_correction > 0) return true;
    const float above =
        kernel_reach(contact_convex(motions, pair, side), contact_convex(motions, pair, 1 - side),
                     vec3_of(up)) -
        vec_dot(vec_sub(motions->of[row].position, motions->of[other].position), up);
    /* A rigid body may lie aslant, with its top far above the end that is met. */
    return (world->movables.state[row] & STATE_GROUNDED) &&
           !(motions->of[row].flags & MOTION_RISING) &&
           (is_rigid(motions->of[other].traits) ||
            above <= maxf(tuning->step_height, lips ? LIP_PIXELS * world->def.pixel_size : 0) +
                         motion_tolerance(motions, row));
}

/* Whether a place is deep in a body that has been pressing on it from above. */
static bool character_lacks_headroom(const Motions *motions, uint32_t row, const Mover *mover) {
    for (uint32_t at = motions->of[row].first_contact; at != motions->of[row].first_wall;
         at = contact_after(motions, at, row)) {
        const Contact *pair = contact_at(motions, at);
        const uint32_t side = contact_side(pair, row);
        const Plane face = contact_plane(motions, pair, side);
        if (contact_stops(pair, side) && pair->row[1 - side] != mover->obstruction->row &&
            is_ceiling(mover->up, face.normal) &&
            plane_depth(face, mover->at) > FIRM_PIXELS * motions->world->def.pixel_size)
            return true;
    }
    return false;
}

static void character_walk_on(Solver *solver, uint32_t at, uint32_t side) {
    const Motions *motions = solver->motions;
    Contact *pair = contact_at(motions, at);
    const uint32_t row = pair->row[side], other = pair->row[1 - side];
    const Obstruction obstruction = {other, vec3_of(motions->of[other].position)};
    const Vec against = contact_normal(pair, 1 - side);
    Vec move = motion_intent(motions, row);
    Vec rest = vec_sub(vec_add(move, motion_load(motions, row)->carry), motion_move(motions, row));
    Mover mover;
    motion_open(motions, row, &mover);
    mover.obstruction = &obstruction;
    mover.carry = VEC_ZERO;
    if (character_meets_lips(motions, row, other)) mover_allow_for_lips(&mover);
    const Vec from = mover.at;
    if (!is_upright(mover.traits, mover.up)) {
        walk_freely(&mover, rest);
    } else {
        const bool rising = motions->of[row].flags & MOTION_RISING;
        if (!rising) rest = walk_level(&mover, rest), move = walk_level(&mover, move);
        Walk walk = walk_onward(&mover, rest,
                                !rising && (solver->world->movables.state[row] & STATE_GROUNDED));
        mover.rising |= rising;
        if (!mover.rising) walk_downward(&walk);
    }
    /* To slip round a corner and gain nothing by it would only take it to and fro. */
    const Vec gain = vec_sub(mover.at, from);
    if (minf(vec_dot(gain, against), vec_dot(gain, vec_unit(move))) <= mover.tolerance ||
        character_lacks_headroom(motions, row, &mover)) {
        motions->work->lists[SCRATCH_TOUCHES].size = mover.first_touch * sizeof(Touch);
        return;
    }
    pair->flags = CONTACT_ALLOWED | CONTACT_SKIRTED;
    solver_take_mover(solver, &mover);
    pair = contact_at(motions, at);
    contact_measure(motions, pair);
    for (uint32_t i = mover.first_touch; i < WORK_COUNT(motions->work, SCRATCH_TOUCHES, Touch);
         i++) {
        Touch *touch = WORK_ITEMS(motions->work, SCRATCH_TOUCHES, Touch) + i;
        if (touch->body == solver->world->movables.body[other]) touch->flags |= TOUCH_MOVABLE;
    }
}

void solver_walk_on(Solver *solver) {
    const Motions *motions = solver->motions;
    if (!(motions->traits & (TRAIT_NIMBLE | SHOVE_RIGID)) ||
        contact_count(motions) == motions->first_pair)
        return;
    for (uint32_t i = 0; i < (motions->by_hand ? 1 : motions->count); i++) {
        const uint32_t row = motions->active[i], wanted = MOTION_STOPPED | MOTION_PUSHED;
        if (!motion_is_character(&motions->of[row]) || (motions->of[row].flags & wanted) != wanted)
            continue;
        for (uint32_t at = motions->of[row].first_contact; at != NONE;
             at = contact_after(motions, at, row)) {
            const Contact *pair = contact_at(motions, at);
            const uint32_t side = contact_side(pair, row);
            if (!contact_stops(pair, side) || !character_may_pass(motions, pair, side)) continue;
            character_walk_on(solver, at, side);
            break;
        }
    }
    solver_finish_pushes(solver);
}
