/* Filters on top of the masks: named groups, and bodies that ignore each other. */
#include "world/body.h"
#include "world/room.h"

static const Group *group_at(const World *world, uint32_t id) {
    return store_at(&world->groups, (id - 1) * sizeof(Group));
}

static uint32_t group_count(const World *world) {
    return BUFFER_COUNT(&world->groups.bytes, Group);
}

shove_status shove_group_named(shove_world *world, const char *name, shove_group_id *group) {
    TRY(world_enter(world, __func__));
    Fault *fault = &world->fault;
    if (!name || !group) return REFUSE(fault, SHOVE_ERROR_NULL, "name or group is null; pass both");
    const size_t length = strlen(name);
    if (length == 0) return REFUSE(fault, SHOVE_ERROR_RANGE, "name is empty; give the group one");
    if (length > SHOVE_MAX_GROUP_NAME)
        return REFUSE(fault, SHOVE_ERROR_LIMIT, "name is too long; keep it to %d bytes",
                      SHOVE_MAX_GROUP_NAME);
    uint32_t id = 1;
    while (id <= group_count(world) && strcmp(group_at(world, id)->name, name) != 0) id++;
    if (id > SHOVE_MAX_GROUPS)
        return REFUSE(fault, SHOVE_ERROR_LIMIT, "the world has %d groups; use one of those",
                      SHOVE_MAX_GROUPS);
    if (id > group_count(world)) {
        Group *added = store_push(&world->groups, &world->memory, sizeof *added);
        if (!added) return world_out_of_memory(world);
        memcpy(added->name, name, length + 1);
    }
    group->bits = id;
    return SHOVE_OK;
}

static void group_set_ignored(World *world, uint32_t id, uint32_t other, bool ignore) {
    Group *group = store_edit(&world->groups, (id - 1) * sizeof *group, sizeof *group);
    const uint64_t bit = (uint64_t)1 << other;
    group->ignored = ignore ? group->ignored | bit : group->ignored & ~bit;
}

shove_status shove_group_ignore(shove_world *world, shove_group_id a, shove_group_id b,
                                bool ignore) {
    TRY(world_enter(world, __func__));
    if (a.bits - 1 >= group_count(world) || b.bits - 1 >= group_count(world))
        return REFUSE(&world->fault, SHOVE_ERROR_ID,
                      "a group is null or unknown; get both from shove_group_named()");
    group_set_ignored(world, a.bits, b.bits, ignore);
    group_set_ignored(world, b.bits, a.bits, ignore);
    return SHOVE_OK;
}

static bool body_lists(const World *world, uint32_t body, uint32_t other) {
    const Extras *extras = body_extras(world, body_at(world, body));
    for (uint32_t i = 0; extras && i < extras->ignored_count; i++)
        if (extras->ignored[i].bits == body_id(world, other).bits) return true;
    return false;
}

bool bodies_ignore(const World *world, uint32_t a, uint32_t b) {
    const uint32_t group_a = tuning_at(world, body_at(world, a)->tuning)->group;
    const uint32_t group_b = tuning_at(world, body_at(world, b)->tuning)->group;
    if (group_a != 0 && (group_at(world, group_a)->ignored >> group_b & 1)) return true;
    return body_lists(world, a, b) || body_lists(world, b, a);
}

/* TRAIT_PICKY must follow from the list alone, as it does in a loaded world. */
static void body_note_list(World *world, uint32_t body) {
    if (!is_at_rest(body_at(world, body)->flags)) body_describe_row(world, body);
}

/* Takes `other` off a body's list, and any body that has been destroyed. */
static void body_unlist(World *world, uint32_t body, shove_body_id other) {
    if (body_at(world, body)->extras == NONE) return;
    Extras *extras = extras_edit(world, body);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < extras->ignored_count; i++)
        if (extras->ignored[i].bits != other.bits && body_find(world, extras->ignored[i]))
            extras->ignored[kept++] = extras->ignored[i];
    extras->ignored_count = kept;
    body_note_list(world, body);
}

static shove_status body_list(World *world, uint32_t body, shove_body_id other) {
    TRY(body_need_extras(world, body));
    body_unlist(world, body, other);
    Extras *extras = extras_edit(world, body);
    if (extras->ignored_count == SHOVE_MAX_IGNORED)
        return REFUSE(&world->fault, SHOVE_ERROR_LIMIT,
                      "body already ignores %d others; swap the two, or use a group",
                      SHOVE_MAX_IGNORED);
    extras->ignored[extras->ignored_count++] = other;
    body_note_list(world, body);
    return SHOVE_OK;
}

shove_status shove_body_ignore(shove_world *world, shove_body_id body, shove_body_id other,
                               bool ignore) {
    TRY(world_enter_body(world, __func__, body));
    if (!body_find(world, other))
        return REFUSE(&world->fault, SHOVE_ERROR_ID,
                      "other is null, destroyed or foreign; pass the id of a living body");
    if (other.bits == body.bits)
        return REFUSE(&world->fault, SHOVE_ERROR_RANGE,
                      "other is the body itself; pass two bodies");
    rooms_spoil(world, &EVERYWHERE);
    if (ignore) return body_list(world, id_slot(body.bits), other);
    body_unlist(world, id_slot(body.bits), other);
    body_unlist(world, id_slot(other.bits), body);
    return SHOVE_OK;
}
