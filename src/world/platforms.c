#include "world/platforms.h"

#include "world/footing.h"
#include "world/room.h"
#include "world/slide.h"
#include "world/step.h"

/* The tallest tower of characters that a platform carries. It also ends any cycle. */
enum { TALLEST_TOWER = 16 };

float platform_turning(const World *world, uint32_t row) {
    const Rows *rows = &world->driven;
    if (!(rows->traits[row] & TRAIT_EXTRAS)) return 0;
    const Extras *extras = body_extras(world, body_at(world, rows->body[row]));
    return extras->angle - extras->start_angle;
}

Vec3 platform_shift(const World *world, uint32_t row, Vec3 point) {
    const Rows *rows = &world->driven;
    const Vec3 straight = vec3_sub(rows->position[row], rows->start[row]);
    const float turning = platform_turning(world, row);
    if (turning == 0) return straight;
    const Turn turn = turn_by(turning, false);
    const Vec3 arm = vec3_sub(point, rows->start[row]);
    return vec3_add(straight, vec3_sub(vec3_turn(arm, turn.cos, turn.sin), arm));
}

/* The middle of the side of a body's bounds that it stands on. */
static Vec3 foot_of(const World *world, Aabb extent, Vec3 position) {
    const Vec3 half = vec3_scale(vec3_sub(extent.max, extent.min), 0.5f);
    const Vec3 middle = vec3_add(extent.min, half);
    return vec3_add(position,
                    (Vec3){middle.x - half.x * world->up.x, middle.y - half.y * world->up.y, 0});
}

Vec3 footing_carry(const World *world, const Rows *rows, uint32_t row, Vec3 position) {
    const Vec3 foot = foot_of(world, row_extent(world, rows, row), position);
    Vec3 carry = VEC3_ZERO;
    for (uint32_t i = 0; i < TALLEST_TOWER && (rows->state[row] & STATE_CARRIED); i++) {
        const Footing *footing = footing_of(world, rows, row);
        const Body *carrier = body_find(world, footing->carrier);
        carry = vec3_add(carry, footing->conveyor);
        if (!carrier || is_at_rest(carrier->flags) || type_of(carrier->flags) == SHOVE_DYNAMIC)
            break;
        rows = &world->driven;
        row = carrier->slot.link;
        if (type_of(carrier->flags) == SHOVE_KINEMATIC)
            return vec3_add(carry, platform_shift(world, row, foot));
    }
    return carry;
}

ALWAYS_INLINE uint64_t eight_states(const Rows *rows, uint32_t first) {
    uint64_t states;
    memcpy(&states, rows->state + first, sizeof states);
    return states;
}

/* The first carried row from `row` on, or the count. */
static uint32_t next_carried(const Rows *rows, uint32_t row) {
    while (row + 8 <= rows->count && !(eight_states(rows, row) & STATE_CARRIED * EACH_BYTE))
        row += 8;
    while (row < rows->count && !(rows->state[row] & STATE_CARRIED)) row++;
    return row;
}

static void list_carried(World *world, const Rows *rows) {
    for (uint32_t row = next_carried(rows, 0); row < rows->count;
         row = next_carried(rows, row + 1)) {
        const Vec3 by = footing_carry(world, rows, row, rows->start[row]);
        Carry *carry =
            vec3_is_zero(by) ? NULL : WORLD_PUSH(world, &world->scratch[SCRATCH_CARRY], Carry);
        if (carry) *carry = (Carry){row, by};
    }
}

/* Whether a dynamic body in the stack under this footing is blocked against its conveyor. */
static bool stack_is_jammed(const World *world, const Footing *footing) {
    const Rows *rows = &world->dynamic;
    const Vec3 against = vec3_negate(footing->conveyor);
    for (uint32_t depth = 0; depth < TALLEST_TOWER && footing; depth++) {
        const Body *ground = body_find(world, footing->ground);
        if (!ground || type_of(ground->flags) != SHOVE_DYNAMIC) break;
        const uint32_t row = ground->slot.link;
        if (votes_block(rows->votes[row], against)) return true;
        footing = (rows->state[row] & STATE_GROUNDED) ? footing_of(world, rows, row) : NULL;
    }
    return false;
}

void conveyors_jam(World *world, Rows *rows) {
    for (uint32_t row = next_carried(rows, 0); row < rows->count;
         row = next_carried(rows, row + 1)) {
        Footing *footing = (Footing *)world->footings.data + rows->footing[row];
        if (!vec3_is_zero(footing->conveyor) && stack_is_jammed(world, footing))
            footing->conveyor = VEC3_ZERO;
    }
}

static void forget_footing(Rows *rows) {
    if (rows->count == 0) return;
    uint32_t row = 0;
    for (; row + 8 <= rows->count; row += 8) {
        const uint64_t renewed =
            (eight_states(rows, row) & STATE_GROUNDED * EACH_BYTE) * STATE_WAS_GROUNDED;
        memcpy(rows->state + row, &renewed, sizeof renewed);
    }
    for (; row < rows->count; row++) rows->state[row] = state_renewed(rows->state[row]);
    memset(rows->votes, 0, rows->count);
    memset(rows->footing, 0xFF, rows->count * sizeof *rows->footing);
}

/* Before any dynamic body moves, since to them a character is one more moving platform. */
static void carry_character(World *world, uint32_t row, Vec3 carry) {
    Rows *rows = &world->driven;
    const Vec3 from = rows->start[row], target = vec3_add(from, carry);
    if (vec3_is_zero(carry) && !room_has_visitors(world, rows, row, &from, &from)) return;
    Mover mover;
    Slide slide;
    mover_open(&mover, world, rows, row, MEETS_MOTION);
    mover.carry = carry;
    mover.rising = true; /* its own walk finds its ground */
    mover_slide(&mover, from, target, &slide);
    rows->position[row] = slide.end;
    /* A lift that catches up with a jump ends it. */
    const float rise = vec3_dot(rows->velocity[row], world->up);
    if (rise > 0 && rise <= vec3_dot(vec3_sub(slide.end, target), world->up))
        rows->velocity[row] = vec3_along(rows->velocity[row], world->up, -rise);
    rows_note_move(world, rows, row);
}

void step_platforms(World *world) {
    Rows *driven = &world->driven;
    Buffer *carries = &world->scratch[SCRATCH_CARRY];
    carries->size = 0;
    list_carried(world, &world->dynamic);
    const uint32_t dynamic_count = BUFFER_COUNT(carries, Carry);
    list_carried(world, driven);
    forget_footing(&world->dynamic);
    forget_footing(driven);
    world->footings.size = 0;

    /* Characters are indexed by the moves that they mean to make, and then wait for their turn. */
    rows_reindex(world, driven);
    for (uint32_t row = 0; row < driven->count; row++)
        if (type_of(driven->traits[row]) == SHOVE_CHARACTER)
            driven->position[row] = driven->start[row];

    const uint32_t count = BUFFER_COUNT(carries, Carry);
    const Carry *list = carries->data;
    for (uint32_t row = 0, next = dynamic_count; row < driven->count; row++) {
        const Vec3 carry = next < count && list[next].row == row ? list[next++].by : VEC3_ZERO;
        if (type_of(driven->traits[row]) == SHOVE_CHARACTER &&
            (!vec3_is_zero(carry) || driven_may_meet(world, driven->filter[row])))
            carry_character(world, row, carry);
    }
    carries->size = dynamic_count * sizeof(Carry);
}
