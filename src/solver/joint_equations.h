/* Joints in the impulse solver.
 *
 * A joint is up to six equations, each on one coordinate of a relative to b. Those of connected
 * joints are solved together and directly, by a banded LDL^T, so that no ratio of masses stretches
 * a chain. A substep solves them twice, as RATTLE does (Andersen, 1983): for the velocities that
 * keep the joints closed as they turn, and then, once the bodies have moved, for those that are
 * true to the joints as they now lie. So a swing keeps its energy, and closing a gap adds none. */
#ifndef SHOVE_JOINT_EQUATIONS_H
#define SHOVE_JOINT_EQUATIONS_H

#include "geometry/wide.h"
#include "solver/manifolds.h"
#include "world/joint.h"

/* Twists here have six parts, as a bundle's do: x, y and z, and then the turns about z, x and y.
 * The last two are only read where something tilts.
 *
 * A joint's coordinates are likewise the gap along three axes, the turn about its pivot, and two
 * swings off that. */
enum { TURN = 3, FIRST_SWING, TWIST_PARTS = JOINT_COORDINATES };

#define NO_BOUND 1e30

/* Bodies that joints connect, as one. */
typedef struct JointGroup {
    double mass, heaviest, inertia;
    Wide3 center;
    bool deep; /* something in it may move along z */
} JointGroup;

/* By mobile. */
typedef struct JointNode {
    JointGroup group;                                         /* zero if it has no joint */
    uint32_t body;                                            /* its JointBody, or NONE */
    uint32_t manifolds[MOST_JOINT_MANIFOLDS], manifold_count; /* that are solved with the joints */
    uint32_t met; /* how many it has in all, if there are levers */
} JointNode;

/* A movable body, or one end of a joint on an immovable. */
typedef struct JointBody {
    uint32_t mobile;
    uint32_t degree;         /* how many joints it has */
    uint32_t first_equation; /* that it is in, of the latest band */
    Vec3 center;             /* of mass, in its own coordinates */
    Wide3 start, place;      /* of that */
    double turned;           /* about z, since the step began */
    double velocity[TWIST_PARTS];
    double inverse_mass;
    Quat start_turn, turn;
    bool tilts; /* it may turn about x or y */
} JointBody;

/* As an equation's speed rises, its impulse falls through these. The even ones hold the speed. */
typedef enum Phase {
    PHASE_LOWEST = -2,
    PHASE_SLOWER,
    PHASE_DRIVEN,
    PHASE_FASTER,
    PHASE_HIGHEST
} Phase;

typedef struct Equation {
    uint32_t body[2], coordinate;
    uint32_t first; /* the earliest equation of its band that it shares a movable body with */
    size_t entries; /* where its row of the factor begins, with that one's column */
    double jacobian[2][TWIST_PARTS];
    double reaction[2][TWIST_PARTS]; /* the velocities that a unit of its impulse gives */
    double value, bend;              /* the second is what turning will add to it in a substep */
    double give;                     /* speed for each unit of impulse, where it holds */

    /* Its law. The speed stays from `lowest` to `highest`. Between them the impulse is
     * push - drag * speed, and up to `most` more or less to bring the speed to `wanted`. */
    double lowest, highest, wanted, most, push, drag;
    bool locked, tilts;
    bool firm; /* only a change of its impulse gives */

    Phase phase;
    double impulse;        /* of this substep */
    double compliance;     /* as it was factored; negative if it takes no part, 0 if it is stale */
    double pivot, unknown; /* the first is inverted */
} Equation;

typedef struct JointConstraint {
    uint32_t joint, manifold; /* the first is NONE for a contact */
    uint32_t body[2];
    uint32_t first, count; /* of the equations */
    Wide3 arm[2];          /* from each centre of mass to its anchor */
    double angle;          /* the joint's, as the bodies lie */
    double turned;         /* how far a had then turned about z, less b */
    double sense;          /* 1 or -1 if its pivot stays along z; 0 if it has to be measured */
    bool begins_band, measured;
    Wide3 force, torque; /* the impulses of the substeps so far */
    double motor_load;
} JointConstraint;

/* What joints_prepare() has listed. */
typedef struct JointLists {
    const Impulses *impulses;
    World *world;
    JointBody *bodies;
    JointConstraint *joints;
    Equation *equations;
    uint32_t body_count, count, equation_count;
} JointLists;

static inline JointLists joint_lists(const Impulses *impulses) {
    const Workspace *work = impulses->work;
    return (JointLists){impulses,
                        impulses->solver->world,
                        WORK_ITEMS(work, SCRATCH_JOINT_BODIES, JointBody),
                        WORK_ITEMS(work, SCRATCH_JOINTS, JointConstraint),
                        WORK_ITEMS(work, SCRATCH_EQUATIONS, Equation),
                        WORK_COUNT(work, SCRATCH_JOINT_BODIES, JointBody),
                        WORK_COUNT(work, SCRATCH_JOINTS, JointConstraint),
                        WORK_COUNT(work, SCRATCH_EQUATIONS, Equation)};
}

enum { MOST_EQUATIONS = MANIFOLD_IMPULSES }; /* of one constraint */

/* joint_frames.c: begins a joint's equations from the last step's, and returns how many. */
INTERNAL uint32_t joint_make_equations(const World *world, JointConstraint *constraint,
                                       const JointBody *bodies, const JointGroup *group,
                                       Equation made[MOST_EQUATIONS]);

/* Gives them their values and Jacobians, as the bodies lie. */
INTERNAL void joint_linearize(const JointLists *lists, JointConstraint *constraint);

/* Gives them their bends, if the bodies go on for a substep as they are going. `again`, it only
 * lessens them, which can take energy but never add it. Returns by how much they have changed in
 * all. */
INTERNAL double joint_foresee(const JointLists *lists, const JointConstraint *constraint,
                              bool again);

/* joint_laws.c: gives them their laws, for one of the two solves of a substep. */
INTERNAL void joint_set_laws(const JointLists *lists, const JointConstraint *constraint,
                             bool relaxing);

/* joint_contacts.c: the same for a manifold; and ending a substep, by giving it their impulses.
 * `mass` is that of the groups that it touches. */
INTERNAL uint32_t contact_make_equations(const Manifold *manifold,
                                         const JointConstraint *constraint, const JointBody *bodies,
                                         double mass, Equation made[MOST_EQUATIONS]);
INTERNAL void contact_set_laws(const Impulses *impulses, const JointConstraint *constraint,
                               Equation *equations, bool relaxing);
INTERNAL void contact_tally(const Impulses *impulses, const JointConstraint *constraint,
                            const Equation *equations);

/* joint_band.c: the part of an equation's impulse that is its motor's. */
INTERNAL double equation_motor_impulse(const Equation *equation, const JointBody *bodies);

/* Finds the impulses with which equations from `first` to before `end` keep their
 * laws, and applies them. */
INTERNAL void band_solve(Equation *equations, uint32_t first, uint32_t end, JointBody *bodies,
                         double *factor);

ALWAYS_INLINE double clampd(double a, double low, double high) {
    return a > high ? high : a > low ? a : low;
}

ALWAYS_INLINE float float_within(double value, double most) {
    return (float)clampd(value, -most, most);
}

/* A length of 0 has no direction, so it is kept along every axis. */
ALWAYS_INLINE bool joint_is_pin(const shove_joint_def *def) {
    if (!joint_has_length(def->kind)) return !joint_slides(def->kind);
    return def->length == 0 && def->motor.mode == SHOVE_MOTOR_OFF && def->low <= 0 &&
           def->high >= SHOVE_UNLIMITED;
}

ALWAYS_INLINE Wide3 wide3_turned(Quat q, Wide3 v) {
    const Wide3 axis = {q.x, q.y, q.z}, twice = wide3_scale(wide3_cross(axis, v), 2);
    return wide3_add(v, wide3_along(wide3_cross(axis, twice), twice, q.w));
}

ALWAYS_INLINE Wide3 parts_linear(const double *parts) {
    return (Wide3){parts[0], parts[1], parts[2]};
}
ALWAYS_INLINE Wide3 parts_angular(const double *parts) {
    return (Wide3){parts[4], parts[5], parts[3]};
}

ALWAYS_INLINE void parts_set(double *parts, Wide3 linear, Wide3 angular) {
    parts[0] = linear.x, parts[1] = linear.y, parts[2] = linear.z;
    parts[3] = angular.z, parts[4] = angular.x, parts[5] = angular.y;
}

ALWAYS_INLINE double parts_dot(const double *a, const double *b, bool tilts) {
    const double level = (a[0] * b[0] + a[2] * b[2]) + (a[1] * b[1] + a[3] * b[3]);
    return tilts ? level + (a[4] * b[4] + a[5] * b[5]) : level;
}

/* Works out its reactions from its Jacobian. */
ALWAYS_INLINE void equation_react(Equation *equation, const JointLists *lists) {
    equation->compliance = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const Mobile *mobile =
            &lists->impulses->mobiles[lists->bodies[equation->body[side]].mobile];
        const double *row = equation->jacobian[side];
        Wide3 spin = {0, 0, row[TURN] * mobile->inverse_inertia};
        if (mobile->tumbler) {
            const Tensor *t = &lists->impulses->tumblers[mobile->tumbler].inverse;
            const Wide3 torque = parts_angular(row);
            spin = (Wide3){wide3_dot((Wide3){t->xx, t->xy, t->xz}, torque),
                           wide3_dot((Wide3){t->xy, t->yy, t->yz}, torque),
                           wide3_dot((Wide3){t->xz, t->yz, t->zz}, torque)};
        }
        parts_set(
            equation->reaction[side],
            (Wide3){row[0] * mobile->yield.x, row[1] * mobile->yield.y, row[2] * mobile->yield.z},
            spin);
    }
}

ALWAYS_INLINE double equation_speed(const Equation *equation, const JointBody *bodies) {
    return parts_dot(equation->jacobian[0], bodies[equation->body[0]].velocity, equation->tilts) +
           parts_dot(equation->jacobian[1], bodies[equation->body[1]].velocity, equation->tilts);
}

ALWAYS_INLINE void equation_apply(const Equation *equation, JointBody *bodies, double impulse) {
    LANES_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        double *restrict velocity = bodies[equation->body[side]].velocity;
        const double *restrict reaction = equation->reaction[side];
        LANES_UNROLL
        for (uint32_t k = 0; k < TWIST_PARTS; k++)
            if (k < FIRST_SWING || equation->tilts) velocity[k] += impulse * reaction[k];
    }
}

/* The speed that one equation gets from a unit impulse of another. */
ALWAYS_INLINE double equations_coupling(const Equation *a, const Equation *b) {
    double sum = 0;
    for (uint32_t side = 0; side < 2; side++)
        if (a->body[side] == b->body[0] || a->body[side] == b->body[1])
            sum += parts_dot(a->jacobian[side], b->reaction[a->body[side] == b->body[1]], a->tilts);
    return sum;
}

#endif
