/* Gathering the joints of a step into connected groups, and those into bands.
 *
 * Were joints and contacts to take turns, a light link between a heavy body and its joints would
 * only pass the load on little by little, and shake. So such contacts join the group. A lever's
 * make a group of their own. */
#include "solver/joint_equations.h"
#include "solver/joints.h"

typedef struct JointGathering {
    Impulses *impulses;
    const World *world;
    Workspace *work;
    uint32_t band, width; /* its first equation, and how wide it may be */
} JointGathering;

#define JOINT_BODIES(work) WORK_ITEMS(work, SCRATCH_JOINT_BODIES, JointBody)
#define JOINT_NODES(work) WORK_ITEMS(work, SCRATCH_JOINT_NODES, JointNode)
#define JOINT_CONSTRAINTS(work) WORK_ITEMS(work, SCRATCH_JOINTS, JointConstraint)

/* Makes sure that every mobile has a node. */
static bool joint_nodes_extend(const JointGathering *gathering) {
    while (WORK_COUNT(gathering->work, SCRATCH_JOINT_NODES, JointNode) <
           gathering->impulses->count) {
        JointNode *node = WORK_PUSH(gathering->work, SCRATCH_JOINT_NODES, JointNode);
        if (!node) return false;
        *node = (JointNode){.body = NONE};
    }
    return true;
}

/* The index of a mobile's JointBody, which is added if need be; or NONE if memory is refused. Each
 * end on an immovable has its own. `slot` is NONE if an immovable's pose is of no account. */
static uint32_t joint_body_of(const JointGathering *gathering, uint32_t index, uint32_t slot) {
    const World *world = gathering->world;
    Workspace *work = gathering->work;
    const uint32_t row = gathering->impulses->mobiles[index].row;
    if (row != NONE) slot = world->movables.body[row];
    const Body *record = slot == NONE ? NULL : body_at(world, slot);
    const bool fixed = record && is_at_rest(record->flags);
    if ((record && !fixed && index == STATIC_MOBILE) || !joint_nodes_extend(gathering)) return NONE;
    if (JOINT_NODES(work)[index].body != NONE) return JOINT_NODES(work)[index].body;
    JointBody *body = WORK_PUSH(work, SCRATCH_JOINT_BODIES, JointBody);
    if (!body) return NONE;
    const Mobile *mobile = &gathering->impulses->mobiles[index];
    const Vec3 position = fixed ? body_position(world, record) : mobile->position;
    const Extras *extras = record ? body_extras(world, record) : NULL;
    const Quat turn = mobile->tumbler ? gathering->impulses->tumblers[mobile->tumbler].orientation
                      : fixed || mobile->row != NONE ? extras_orientation(extras)
                                                     : extras_start_orientation(extras);
    const Vec3 center = mobile->rigid ? mobile->rigid->mass.center : VEC3_ZERO;
    const Vec2 tilt = gathering->impulses->velocities.tilts[index];
    *body = (JointBody){.mobile = index,
                        .first_equation = NONE,
                        .center = center,
                        .start =
                            wide3_add(wide3_from(position), wide3_turned(turn, wide3_from(center))),
                        .inverse_mass = mobile->inverse_mass,
                        .start_turn = turn,
                        .tilts = mobile->tumbler || tilt.x != 0 || tilt.y != 0};
    const uint32_t added = WORK_COUNT(work, SCRATCH_JOINT_BODIES, JointBody) - 1;
    if (mobile->row != NONE) JOINT_NODES(work)[index].body = added;
    return added;
}

/* Adds a constraint whose `side` is the body being visited, unless the other was visited first. */
static bool joint_link(const JointGathering *gathering, JointConstraint constraint, uint32_t side,
                       uint32_t own, uint32_t other) {
    if (other < own) return true;
    constraint.body[side] = own;
    constraint.body[1 - side] = other;
    JointConstraint *added =
        other == NONE ? NULL : WORK_PUSH(gathering->work, SCRATCH_JOINTS, JointConstraint);
    if (added) *added = constraint;
    return added;
}

ALWAYS_INLINE bool edge_is_idle(const World *world, JointEdge edge) {
    const uint32_t slot = edge_other(world, edge);
    return slot != NONE && (body_at(world, slot)->flags & BODY_DISABLED);
}

static bool joint_body_visit(const JointGathering *gathering, uint32_t own) {
    Impulses *impulses = gathering->impulses;
    const World *world = gathering->world;
    const uint32_t mobile = JOINT_BODIES(gathering->work)[own].mobile;
    const JointEdge first =
        body_first_edge(world, world->movables.body[impulses->mobiles[mobile].row]);
    for (JointEdge edge = first; edge; edge = edge_after(world, first, edge)) {
        if (edge_is_idle(world, edge)) continue;
        const uint32_t slot = edge_other(world, edge);
        const uint32_t other = slot == NONE ? STATIC_MOBILE : impulses_enlist(impulses, slot);
        JOINT_BODIES(gathering->work)[own].degree++;
        impulses_join(impulses, mobile, other);
        if (!joint_link(gathering, (JointConstraint){.joint = edge_joint(edge)}, edge_ring(edge),
                        own, joint_body_of(gathering, other, slot)))
            return false;
    }
    for (uint32_t i = 0; i < JOINT_NODES(gathering->work)[mobile].manifold_count; i++) {
        const uint32_t index = JOINT_NODES(gathering->work)[mobile].manifolds[i];
        const uint32_t *mobiles = manifold_at(impulses, index)->mobile, side = mobiles[1] == mobile;
        if (!joint_link(gathering, (JointConstraint){.joint = NONE, .manifold = index}, side, own,
                        joint_body_of(gathering, mobiles[1 - side], NONE)))
            return false;
    }
    return true;
}

/* Tells each body of a group of joints alone what the group weighs. */
static void joint_group_weigh(const JointGathering *gathering, uint32_t first_body,
                              uint32_t first_joint) {
    const Impulses *impulses = gathering->impulses;
    const Workspace *work = gathering->work;
    const uint32_t end = WORK_COUNT(work, SCRATCH_JOINT_BODIES, JointBody);
    JointGroup group = {0};
    for (const JointBody *body = JOINT_BODIES(work) + first_body; body < JOINT_BODIES(work) + end;
         body++) {
        const Mobile *mobile = &impulses->mobiles[body->mobile];
        group.deep |=
            body->start.z != 0 || (mobile->flags & MOBILE_DEEP) || quat_is_tilted(body->start_turn);
        if (body->inverse_mass == 0) continue;
        const double mass = 1 / body->inverse_mass, share = mass / (group.mass + mass);
        const Wide3 away = wide3_sub(body->start, group.center);
        group.inertia += group.mass * share * wide3_dot(away, away) +
                         (mobile->tumbler               ? mobile->rigid->mass.principal.values.z
                          : mobile->inverse_inertia > 0 ? 1.0 / mobile->inverse_inertia
                                                        : 0);
        group.center = wide3_along(group.center, away, share);
        group.mass += mass;
        if (mass > group.heaviest) group.heaviest = mass;
    }
    for (uint32_t i = first_joint; i < WORK_COUNT(work, SCRATCH_JOINTS, JointConstraint); i++) {
        const shove_joint_def *def =
            &joint_at(gathering->world, JOINT_CONSTRAINTS(work)[i].joint)->def;
        group.deep |= def->at.z != def->to.z || (joint_slides(def->kind) && def->axis.z != 0);
    }
    for (uint32_t i = first_body; i < end; i++)
        if (JOINT_BODIES(work)[i].inverse_mass > 0)
            JOINT_NODES(work)[JOINT_BODIES(work)[i].mobile].group = group;
}

/* One whose joints all lead to disabled bodies takes the step as if it had none. */
static void row_drop_idle_joints(const Impulses *impulses, uint32_t row) {
    const World *world = impulses->solver->world;
    const JointEdge first = body_first_edge(world, world->movables.body[row]);
    for (JointEdge edge = first; edge; edge = edge_after(world, first, edge))
        if (!edge_is_idle(world, edge)) return;
    impulses->solver->motions->of[row].traits &= ~(uint32_t)TRAIT_JOINTED;
    impulses->mobiles[impulses->of_row[row]].traits &= ~(uint32_t)TRAIT_JOINTED;
}

/* Breadth first, which keeps the bands narrow. */
static bool joint_groups_list(const JointGathering *gathering, bool weighs) {
    const Impulses *impulses = gathering->impulses;
    const Motions *motions = impulses->solver->motions;
    Workspace *work = gathering->work;
    work->lists[SCRATCH_JOINT_BODIES].size = work->lists[SCRATCH_JOINTS].size = 0;
    for (const uint32_t *row = motions->active; row < motions->active + motions->count; row++) {
        if (weighs && (motions->of[*row].traits & TRAIT_JOINTED))
            row_drop_idle_joints(impulses, *row);
        if (!(motions->of[*row].traits & TRAIT_JOINTED) &&
            !(impulses->mobiles[impulses->of_row[*row]].flags & MOBILE_LEVER))
            continue;
        const uint32_t first = WORK_COUNT(work, SCRATCH_JOINT_BODIES, JointBody),
                       first_joint = WORK_COUNT(work, SCRATCH_JOINTS, JointConstraint),
                       slot = gathering->world->movables.body[*row];
        const uint32_t root =
            joint_body_of(gathering, impulses_enlist(gathering->impulses, slot), slot);
        if (root == NONE) return false;
        if (root < first) continue;
        for (uint32_t i = first; i < WORK_COUNT(work, SCRATCH_JOINT_BODIES, JointBody); i++)
            if (JOINT_BODIES(work)[i].inverse_mass > 0 && !joint_body_visit(gathering, i))
                return false;
        if (first_joint < WORK_COUNT(work, SCRATCH_JOINTS, JointConstraint))
            JOINT_CONSTRAINTS(work)[first_joint].begins_band = true;
        if (weighs) joint_group_weigh(gathering, first, first_joint);
    }
    return true;
}

static void joint_lists_clear(Workspace *work) {
    for (uint32_t list = SCRATCH_JOINT_NODES; list <= SCRATCH_FACTOR; list++)
        work->lists[list].size = 0;
}

/* The mover has taken the weight off a body that stands on an immovable. A joint has to lift it. */
static void mobile_restore_weight(Impulses *impulses, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    const uint32_t row = impulses->mobiles[index].row;
    if (row == NONE || impulses->mobiles[index].rigid || !(motions->of[row].flags & MOTION_FOOTED))
        return;
    const Vec weight = vec_scale(vec_load(&motions->world->def.gravity),
                                 row_tuning(motions->world, row)->gravity_scale);
    float most = 0;
    for (uint32_t at = motions->of[row].first_wall; at != NONE; at = wall_after(motions, at)) {
        const Contact *wall = contact_at(motions, at);
        const float pressing = -vec_dot(weight, wall->normal);
        if ((wall->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) != CONTACT_TOUCHING ||
            pressing <= most)
            continue;
        most = pressing;
        vec_store(&impulses->gains[index].linear, vec_scale(wall->normal, -pressing));
    }
}

void joints_prepare(Impulses *impulses) {
    const JointGathering gathering = {impulses, impulses->solver->world, impulses->work, 0, 0};
    joint_lists_clear(gathering.work);
    if (joints_exist(gathering.world) && !joint_groups_list(&gathering, true))
        joint_lists_clear(gathering.work);
    for (uint32_t i = 0; i < WORK_COUNT(gathering.work, SCRATCH_JOINT_BODIES, JointBody); i++)
        mobile_restore_weight(impulses, JOINT_BODIES(gathering.work)[i].mobile);
}

/* ---- Contacts ---- */

/* Whether it is a lever's, or is to bounce; or bears on a jointed body with the load of one that is
 * far heavier, or of one that is not rigid and so must be placed exactly. */
static bool manifold_burdens(const JointGathering *gathering, const Manifold *manifold) {
    const Mobile *mobiles = gathering->impulses->mobiles;
    const JointNode *nodes = JOINT_NODES(gathering->work);
    double lightest = 0, heaviest = 0; /* the first is an inverse mass */
    for (uint32_t side = 0; side < 2; side++) {
        const Mobile *mobile = &mobiles[manifold->mobile[side]];
        const JointNode *node = &nodes[manifold->mobile[side]];
        if (mobile->row == NONE) continue;
        if (node->manifold_count == MOST_JOINT_MANIFOLDS) return false;
        const bool jointed = node->group.mass > 0;
        const double load = !mobile->rigid ? NO_BOUND
                            : jointed      ? node->group.heaviest
                                           : 1 / mobile->inverse_mass;
        if (jointed && mobile->inverse_mass > lightest) lightest = mobile->inverse_mass;
        if (load > heaviest) heaviest = load;
    }
    return lightest * heaviest > BURDEN_RATIO || (manifold->flags & MANIFOLD_REBOUNDS) ||
           ((mobiles[manifold->mobile[0]].flags | mobiles[manifold->mobile[1]].flags) &
            MOBILE_LEVER);
}

/* One with too many manifolds is no lever. Solved with only some, it could be flung. */
static void levers_sift(const JointGathering *gathering) {
    Mobile *mobiles = gathering->impulses->mobiles;
    JointNode *nodes = JOINT_NODES(gathering->work);
    for (uint32_t i = 1; i < manifold_count(gathering->impulses); i++)
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t index = manifold_at(gathering->impulses, i)->mobile[side];
            if (++nodes[index].met > MOST_JOINT_MANIFOLDS)
                mobiles[index].flags &= ~(uint32_t)MOBILE_LEVER;
        }
}

/* Returns whether there are any. */
static bool joint_manifolds_choose(const JointGathering *gathering) {
    if (gathering->impulses->levers) levers_sift(gathering);
    bool any = false;
    for (uint32_t i = 1; i < manifold_count(gathering->impulses); i++) {
        const Manifold *manifold = manifold_at(gathering->impulses, i);
        if (!manifold_burdens(gathering, manifold)) continue;
        for (uint32_t side = 0; side < 2; side++) {
            JointNode *node = &JOINT_NODES(gathering->work)[manifold->mobile[side]];
            if (gathering->impulses->mobiles[manifold->mobile[side]].row != NONE)
                node->manifolds[node->manifold_count++] = i;
        }
        any = true;
    }
    return any;
}

/* ---- Equations ---- */

/* The first equation that a constraint's share a body with. Where that would make the band too
 * wide, they begin another. */
static uint32_t constraint_take_band(JointGathering *gathering, JointConstraint *constraint) {
    JointBody *bodies = JOINT_BODIES(gathering->work);
    uint32_t first = constraint->first = WORK_COUNT(gathering->work, SCRATCH_EQUATIONS, Equation);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t known = bodies[constraint->body[side]].first_equation;
        if (known >= gathering->band && known < first) first = known;
    }
    constraint->begins_band |= constraint->first - first > gathering->width;
    if (constraint->begins_band) first = gathering->band = constraint->first;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *known = &bodies[constraint->body[side]].first_equation;
        if (*known == NONE || *known < gathering->band) *known = constraint->first;
    }
    return first;
}

static bool constraint_add_equations(JointGathering *gathering, JointConstraint *constraint) {
    Workspace *work = gathering->work;
    const JointBody *bodies = JOINT_BODIES(work);
    const JointGroup *a = &JOINT_NODES(work)[bodies[constraint->body[0]].mobile].group,
                     *b = &JOINT_NODES(work)[bodies[constraint->body[1]].mobile].group;
    const JointGroup *group = a->mass > b->mass ? a : b;
    Equation made[MOST_EQUATIONS];
    double mass = a->mass + b->mass;
    for (uint32_t side = 0; side < 2; side++) {
        const Mobile *mobile = &gathering->impulses->mobiles[bodies[constraint->body[side]].mobile];
        if (mobile->flags & MOBILE_LEVER) mass += LEVER_FIRMNESS * mobile->burden;
    }
    const uint32_t first = constraint_take_band(gathering, constraint);
    constraint->count =
        constraint->joint == NONE
            ? contact_make_equations(manifold_at(gathering->impulses, constraint->manifold),
                                     constraint, bodies, mass, made)
            : joint_make_equations(gathering->world, constraint, bodies, group, made);
    for (uint32_t i = 0; i < constraint->count; i++) {
        memcpy(made[i].body, constraint->body, sizeof constraint->body);
        made[i].first = first;
        made[i].entries = work->lists[SCRATCH_FACTOR].size / sizeof(double);
        Equation *equation = WORK_PUSH(work, SCRATCH_EQUATIONS, Equation);
        const size_t width = (size_t)constraint->first + i + 1 - first;
        if (!equation || !work_push(work, SCRATCH_FACTOR, width * sizeof(double))) return false;
        *equation = made[i];
    }
    return true;
}

void joints_take_manifolds(Impulses *impulses) {
    JointGathering gathering = {impulses, impulses->solver->world, impulses->work, 0, 0};
    Workspace *work = gathering.work;
    if (work->lists[SCRATCH_JOINTS].size == 0 && !impulses->levers) return;
    bool made = joint_nodes_extend(&gathering);
    if (made && joint_manifolds_choose(&gathering)) {
        for (uint32_t i = 0; i < impulses->count; i++) JOINT_NODES(work)[i].body = NONE;
        made = joint_groups_list(&gathering, false);
    }
    const uint32_t count = WORK_COUNT(work, SCRATCH_JOINTS, JointConstraint);
    for (uint32_t i = 0, end = 1; made && i < count; end++) {
        while (end < count && !JOINT_CONSTRAINTS(work)[end].begins_band) end++;
        gathering.width = end - i <= SMALL_GROUP ? SMALL_GROUP_WIDTH : JOINT_BAND_WIDTH;
        for (; made && i < end; i++)
            made = constraint_add_equations(&gathering, JOINT_CONSTRAINTS(work) + i);
    }
    for (uint32_t i = 0; made && i < count; i++)
        if (JOINT_CONSTRAINTS(work)[i].joint == NONE)
            manifold_at(impulses, JOINT_CONSTRAINTS(work)[i].manifold)->flags |= MANIFOLD_JOINTED;
    if (!made) joint_lists_clear(work);
}
