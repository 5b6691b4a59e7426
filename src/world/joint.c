/* Keeping joints in their rings, and waking what they join. */
#include "world/joint.h"

#include "world/rigid.h"

/* ---- Rings ---- */

static JointEdge *ring_first(World *world, const Joint *joint, uint32_t ring) {
    if (ring == RING_OF_WORLD) return &world->first_joint;
    const uint32_t body = joint_body(joint, ring);
    return body == NONE ? NULL : &extras_edit(world, body)->first_joint;
}

static void edges_link(World *world, JointEdge before, JointEdge after) {
    joint_edit(world, edge_joint(before))->next[edge_ring(before)] = after;
    joint_edit(world, edge_joint(after))->previous[edge_ring(after)] = before;
}

/* A row's traits say whether its body has joints. */
static void joint_mark_rows(World *world, const Joint *joint) {
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = joint_body(joint, side);
        if (body == NONE || is_at_rest(body_at(world, body)->flags)) continue;
        const Body *record = body_at(world, body);
        Rows *rows = ROWS_OF(world, record->flags);
        row_unpark(rows, record->slot.link);
        body_describe_row(world, body);
    }
}

shove_status joint_add(World *world, const Joint *joint, uint32_t *slot) {
    if (!pool_make_room(&world->joints, &world->memory, 1)) return world_out_of_memory(world);
    for (uint32_t side = 0; side < 2; side++)
        if (joint_body(joint, side) != NONE) TRY(body_need_extras(world, joint_body(joint, side)));
    const uint32_t taken = pool_take(&world->joints);
    Joint *added = joint_edit(world, taken);
    const Slot own = added->slot;
    *added = *joint;
    added->slot = own;
    for (uint32_t ring = 0; ring <= RING_OF_WORLD; ring++) {
        const JointEdge edge = edge_of(taken, ring);
        JointEdge *first = ring_first(world, added, ring);
        if (!first) continue;
        if (!*first) *first = edge;
        else
            edges_link(world, joint_at(world, edge_joint(*first))->previous[edge_ring(*first)],
                       edge);
        edges_link(world, edge, *first);
    }
    joint_mark_rows(world, added);
    if (slot) *slot = taken;
    return SHOVE_OK;
}

void joint_remove(World *world, uint32_t slot) {
    const Joint *joint = joint_at(world, slot);
    joint_wake(world, slot);
    for (uint32_t ring = 0; ring <= RING_OF_WORLD; ring++) {
        const JointEdge edge = edge_of(slot, ring), next = joint->next[ring];
        JointEdge *first = ring_first(world, joint, ring);
        if (!first) continue;
        if (*first == edge) *first = next == edge ? 0 : next;
        edges_link(world, joint->previous[ring], next);
    }
    joint_mark_rows(world, joint);
    pool_release(&world->joints, slot);
}

void body_remove_joints(World *world, uint32_t body) {
    for (JointEdge first; (first = body_first_edge(world, body));)
        joint_remove(world, edge_joint(first));
}

/* Walks both rings at once, so that the shorter sets the cost. */
bool bodies_are_joined(const World *world, uint32_t a, uint32_t b) {
    const JointEdge first[2] = {body_first_edge(world, a), body_first_edge(world, b)};
    JointEdge edges[2] = {first[0], first[1]};
    for (uint32_t side = 0; edges[0] && edges[1]; side = 1 - side) {
        if (edge_other(world, edges[side]) == (side == 0 ? b : a) &&
            !joint_at(world, edge_joint(edges[side]))->def.collide)
            return true;
        edges[side] = edge_after(world, first[side], edges[side]);
    }
    return false;
}

/* ---- Waking ---- */

void joint_wake(World *world, uint32_t slot) {
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t row = edge_other_row(world, edge_of(slot, side));
        if (row == NONE) continue;
        const uint32_t body = world->movables.body[row];
        row_wake(&world->movables, row);
        if (is_rigid(world->movables.traits[row])) rigid_edit(world, body)->past.still = 0;
    }
}

void body_wake_joined(World *world, uint32_t body) {
    const JointEdge first = body_first_edge(world, body);
    for (JointEdge edge = first; edge; edge = edge_after(world, first, edge))
        joint_wake(world, edge_joint(edge));
}

/* Adds those that it unparks to the list, and returns its new length. */
static uint32_t body_unpark_joined(World *world, uint32_t body, uint32_t *list, uint32_t count) {
    const JointEdge first = body_first_edge(world, body);
    for (JointEdge edge = first; edge; edge = edge_after(world, first, edge)) {
        const uint32_t row = edge_other_row(world, edge);
        if (row == NONE || !(world->movables.traits[row] & TRAIT_PARKED)) continue;
        row_unpark(&world->movables, row);
        list[count++] = row;
    }
    return count;
}

void joints_unpark(World *world, uint32_t *list) {
    Rows *rows = &world->movables;
    /* Unparking a row unparks its neighbours too, whose joints the next pass sees to. */
    for (uint32_t parked = 0; rows->parked.count > 0 && rows->parked.count != parked;) {
        parked = rows->parked.count;
        uint32_t count = rows_list_awake(rows, list, &(uint32_t){0});
        for (uint32_t i = 0; i < count; i++)
            if (rows->traits[list[i]] & TRAIT_JOINTED)
                count = body_unpark_joined(world, rows->body[list[i]], list, count);
    }
}

/* ---- Lists ---- */

static int32_t ring_list(const World *world, JointEdge first, shove_joint_id *joints,
                         int32_t capacity) {
    int32_t count = 0;
    for (JointEdge edge = first; edge; edge = edge_after(world, first, edge), count++)
        if (count < capacity) joints[count] = joint_id(world, edge_joint(edge));
    return count;
}

int32_t shove_world_joints(const shove_world *world, shove_joint_id *joints, int32_t capacity) {
    TRY(check_list(world, joints, capacity));
    return ring_list(world, world->first_joint, joints, capacity);
}

int32_t shove_body_joints(const shove_world *world, shove_body_id body, shove_joint_id *joints,
                          int32_t capacity) {
    TRY(check_list(world, joints, capacity));
    if (!body_find(world, body)) return SHOVE_ERROR_ID;
    return ring_list(world, body_first_edge(world, id_slot(body.bits)), joints, capacity);
}

shove_joint_events shove_world_joint_events(const shove_world *world) {
    if (!world) return (shove_joint_events){0};
    return (shove_joint_events){world->joint_events.data,
                                (int32_t)BUFFER_COUNT(&world->joint_events, shove_joint_event)};
}
