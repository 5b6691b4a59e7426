/* Taking joints through the substeps, and keeping what they end with. */
#include "solver/joints.h"

#include "solver/joint_equations.h"

/* ---- Between the solver's floats and the equations' doubles ---- */

static void joints_read_velocities(const Impulses *impulses, const JointLists *lists) {
    for (uint32_t i = 0; i < lists->body_count; i++) {
        JointBody *body = &lists->bodies[i];
        parts_set(body->velocity, wide3_from(impulses->velocities.of[body->mobile].linear),
                  wide3_from(vec3_of(twists_angular(impulses->velocities, body->mobile))));
    }
}

static void joints_write_velocities(Impulses *impulses, const JointLists *lists) {
    for (uint32_t i = 0; i < lists->body_count; i++) {
        const JointBody *body = &lists->bodies[i];
        if (body->inverse_mass == 0) continue;
        float parts[TWIST_PARTS] = {0};
        for (uint32_t k = 0; k < (body->tilts ? TWIST_PARTS : FIRST_SWING); k++)
            parts[k] = float_within(body->velocity[k], SHOVE_MAX_COORDINATE);
        twists_set(impulses->velocities, body->mobile, (Vec){parts[0], parts[1], parts[2]},
                   (Vec){parts[4], parts[5], parts[3]});
    }
}

/* A tumbler's inertia turns with it in each substep, so that a wheel resists a tilt as it should.
 */
static void joints_read_poses(Impulses *impulses, const JointLists *lists) {
    for (uint32_t i = 0; i < lists->body_count; i++) {
        JointBody *body = &lists->bodies[i];
        Mobile *mobile = &impulses->mobiles[body->mobile];
        const Vec3 turn = vec3_of(vec_made_sound(twists_angular(impulses->deltas, body->mobile)));
        body->place = wide3_add(body->start, wide3_from(impulses->deltas.of[body->mobile].linear));
        body->turned = turn.z;
        if (mobile->tumbler) {
            mobile->flags |= MOBILE_LINKED;
            mobile_tumble(impulses, body->mobile);
            body->turn = impulses->tumblers[mobile->tumbler].orientation;
        } else {
            body->turn = vec3_is_zero(turn) ? body->start_turn
                                            : quat_mul(quat_of_spin(turn), body->start_turn);
        }
    }
}

/* ---- Substeps ---- */

static void joints_linearize(Impulses *impulses, const JointLists *lists) {
    joints_read_poses(impulses, lists);
    joints_read_velocities(impulses, lists);
    for (uint32_t at = 0; at < lists->count; at++) {
        JointConstraint *each = &lists->joints[at];
        Equation *own = lists->equations + each->first;
        if (each->joint != NONE) joint_linearize(lists, each);
        else if (!each->measured || own->tilts)
            for (uint32_t i = 0; i < each->count; i++) equation_react(&own[i], lists);
        each->measured = true;
    }
}

static double constraint_foresee(const JointLists *lists, uint32_t index, bool again) {
    return lists->joints[index].joint == NONE ? 0
                                              : joint_foresee(lists, &lists->joints[index], again);
}

/* The bends were foreseen from the old velocities. If the new ones bend less, the difference
 * would feed the swing, so the band is solved once more. */
static void joints_solve_band(const JointLists *lists, uint32_t first, uint32_t end, double *factor,
                              bool corrects) {
    const JointConstraint *joints = lists->joints;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = first; i < end; i++)
            if (joints[i].joint == NONE)
                contact_set_laws(lists->impulses, &joints[i], lists->equations, !corrects);
            else joint_set_laws(lists, &joints[i], !corrects);
        band_solve(lists->equations, joints[first].first,
                   joints[end - 1].first + joints[end - 1].count, lists->bodies, factor);
        if (!corrects || pass > 0) return;
        bool missed = false;
        for (uint32_t i = first; i < end; i++)
            missed |=
                constraint_foresee(lists, i, true) > BEND_PIXELS * lists->world->def.pixel_size;
        if (!missed) return;
    }
}

void joints_warm_start(Impulses *impulses) {
    const JointLists lists = joint_lists(impulses);
    if (lists.count > 0 && !lists.joints->measured) joints_linearize(impulses, &lists);
    else joints_read_velocities(impulses, &lists);
    for (uint32_t i = 0; i < lists.count; i++) (void)constraint_foresee(&lists, i, false);
    for (uint32_t i = 0; i < lists.equation_count; i++)
        equation_apply(&lists.equations[i], lists.bodies, lists.equations[i].impulse);
    joints_write_velocities(impulses, &lists);
}

/* Adds a substep's impulses to a joint's load. */
static void joint_tally(Impulses *impulses, const JointLists *lists, JointConstraint *constraint) {
    const float speed = joint_at(lists->world, constraint->joint)->def.motor.speed;
    uint32_t flags = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        const Equation *equation = &lists->equations[constraint->first + i];
        if (equation->coordinate >= TURN)
            constraint->torque = wide3_along(
                constraint->torque, parts_angular(equation->jacobian[0]), equation->impulse);
        else
            constraint->force = wide3_along(constraint->force, parts_linear(equation->jacobian[0]),
                                            equation->impulse);
        constraint->motor_load += equation_motor_impulse(equation, lists->bodies);
        /* A slack joint leaves a body that is not rigid to its own move. A motor that runs as it is
         * told keeps its island from resting, however slow it is. */
        if (equation->impulse != 0) flags |= MOBILE_JOINTED;
        if (equation->phase == PHASE_DRIVEN && equation->most > 0 && speed != 0 &&
            fabs(equation->wanted) >= fabsf(speed))
            flags |= MOBILE_RESTLESS;
    }
    for (uint32_t side = 0; side < 2; side++) {
        const JointBody *body = &lists->bodies[constraint->body[side]];
        if (body->inverse_mass > 0) impulses->mobiles[body->mobile].flags |= flags;
    }
}

/* How often a band is solved after the move. A lever has no joint to be true to, and to take back
 * its impulses would fling a load that other contacts press on. A bounce would lose what the joints
 * give. */
static uint32_t band_relaxings(const JointLists *lists, uint32_t first, uint32_t end) {
    bool jointed = false;
    for (const JointConstraint *each = lists->joints + first; each < lists->joints + end; each++) {
        if (each->joint != NONE) jointed = true;
        else if (manifold_at(lists->impulses, each->manifold)->flags & MANIFOLD_REBOUNDS)
            return REBOUND_SOLVES;
    }
    return jointed;
}

void joints_solve(Impulses *impulses, bool corrects) {
    const JointLists lists = joint_lists(impulses);
    double *factor = WORK_ITEMS(impulses->work, SCRATCH_FACTOR, double);
    if (corrects) joints_read_velocities(impulses, &lists);
    else joints_linearize(impulses, &lists);
    for (uint32_t first = 0, end = 1; first < lists.count; first = end++) {
        while (end < lists.count && !lists.joints[end].begins_band) end++;
        for (uint32_t left = corrects ? 1 : band_relaxings(&lists, first, end); left > 0; left--)
            joints_solve_band(&lists, first, end, factor, corrects);
    }
    for (uint32_t i = 0; !corrects && i < lists.count; i++) {
        if (lists.joints[i].joint == NONE)
            contact_tally(impulses, &lists.joints[i], lists.equations);
        else joint_tally(impulses, &lists, &lists.joints[i]);
    }
    joints_write_velocities(impulses, &lists);
}

/* ---- The end of the step ---- */

static Vec3 load_within(Wide3 load) {
    const double most = SHOVE_UNLIMITED;
    return (Vec3){float_within(load.x, most) + 0.0f, float_within(load.y, most) + 0.0f,
                  float_within(load.z, most) + 0.0f};
}

static JointPast joint_past(const JointLists *lists, const JointConstraint *constraint) {
    const double most = SHOVE_UNLIMITED;
    JointPast past = {
        .angle = float_within(constraint->angle, most),
        .force = load_within(constraint->force),
        .torque = load_within(constraint->torque),
        .motor_force = float_within(constraint->motor_load, most),
    };
    for (uint32_t i = 0; i < constraint->count; i++) {
        const Equation *equation = &lists->equations[constraint->first + i];
        /* The z of a flat group is left out, and must be no different for being solved. */
        past.impulses[equation->coordinate] = float_within(equation->impulse, most) + 0.0f;
        past.phases[equation->coordinate] = equation->impulse == 0 ? PHASE_DRIVEN : equation->phase;
    }
    return past;
}

/* Rounding would otherwise keep the impulses of a joint that stands still from ever repeating. */
static bool pasts_start_alike(const JointPast *a, const JointPast *b) {
    float size = 0, change = 0;
    for (uint32_t k = 0; k < JOINT_COORDINATES; k++) {
        size += fabsf(a->impulses[k]);
        change += fabsf(a->impulses[k] - b->impulses[k]);
    }
    return a->angle == b->angle && change <= STEADY_IMPULSE * size;
}

static bool joint_is_overloaded(const Joint *joint) {
    return minf(vec3_length(joint->past.force), SHOVE_UNLIMITED) > joint->def.break_force ||
           minf(vec3_length(joint->past.torque), SHOVE_UNLIMITED) > joint->def.break_torque;
}

void joints_store(Impulses *impulses) {
    const JointLists lists = joint_lists(impulses);
    World *world = lists.world;
    /* Room for every event, so that the first break in a warm world allocates nothing. */
    const bool breaks = buffer_reserve_items(&world->joint_events, &world->memory, lists.count,
                                             sizeof(shove_joint_event));
    if (!breaks) impulses->work->starved = true;
    for (uint32_t i = 0; i < lists.count; i++) {
        const JointConstraint *constraint = &lists.joints[i];
        if (constraint->joint == NONE) continue;
        const Joint *joint = joint_at(world, constraint->joint);
        const Mobile *a = &impulses->mobiles[lists.bodies[constraint->body[0]].mobile],
                     *b = &impulses->mobiles[lists.bodies[constraint->body[1]].mobile];
        JointPast past = joint_past(&lists, constraint);
        if (((a->inverse_mass > 0 ? a : b)->flags & MOBILE_AT_REST) ||
            pasts_start_alike(&past, &joint->past)) {
            past.angle = joint->past.angle;
            memcpy(past.impulses, joint->past.impulses, sizeof past.impulses);
            memcpy(past.phases, joint->past.phases, sizeof past.phases);
        }
        if (memcmp((const char *)&past, (const char *)&joint->past, sizeof past) != 0) {
            joint_edit(world, constraint->joint)->past = past;
            if (a->inverse_mass > 0) world->movables.calm[a->row] = 0;
            if (b->inverse_mass > 0) world->movables.calm[b->row] = 0;
        }
        if (!breaks || !joint_is_overloaded(joint)) continue;
        *BUFFER_PUSH(&world->joint_events, &world->memory, shove_joint_event) =
            (shove_joint_event){joint_id(world, constraint->joint), joint->def.a, joint->def.b,
                                joint->def.user, joint_state(world, joint)};
        joint_remove(world, constraint->joint);
    }
}
