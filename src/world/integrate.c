/* Gravity, forces, drag and spin. */
#include "base/lanes.h"
#include "world/body.h"
#include "world/platforms.h"
#include "world/step.h"

/* x, y and z repeated, for MAX_LANES floats from any of the first three. */
enum { PATTERN_FLOATS = 12 };

typedef struct Integration {
    float *position, *start, *velocity;
    float gravity[PATTERN_FLOATS], drag[PATTERN_FLOATS], most[PATTERN_FLOATS];
    float farthest;
    bool drags;
} Integration;

#define LANES_TEMPLATE "world/integrate_kernel.h"
#include "base/lanes_each.h"

/* A body that spins for ever is wound back by whole turns, before its angle loses precision. */
#define WINDING 402.12386f /* 64 turns */

static void pattern_fill(float *pattern, Vec3 v) {
    for (size_t i = 0; i < PATTERN_FLOATS; i += 3) memcpy(pattern + i, &v, sizeof v);
}

static void integrate_run(World *world, Rows *rows, uint32_t first, uint32_t count) {
    const Tuning *tuning = tuning_at(world, rows->tuning[first]);
    const bool driven = type_of(rows->traits[first]) == SHOVE_KINEMATIC;
    Integration run;
    run.position = (float *)(rows->position + first);
    run.start = (float *)(rows->start + first);
    run.velocity = (float *)(rows->velocity + first);
    run.farthest = 0;
    run.drags = !driven && !vec3_is_zero(tuning->drag);
    pattern_fill(run.gravity,
                 driven ? VEC3_ZERO : vec3_scale(world->def.gravity, tuning->gravity_scale));
    pattern_fill(run.drag, driven ? VEC3_ZERO : tuning->drag);
    pattern_fill(run.most, driven ? vec3_splat(SHOVE_MAX_COORDINATE) : tuning->max_velocity);
    const uint32_t floats = 3 * count;
    const uint32_t done =
        count < MAX_LANES ? 0 : LANES_PICK(world->simd, integrate_floats)(&run, 0, floats);
    integrate_floats_scalar(&run, done, floats);
    for (uint32_t row = first; run.farthest >= SHOVE_MAX_COORDINATE && row < first + count; row++)
        rows->position[row] = vec3_within_limit(rows->position[row]);
    world->farthest = maxf(world->farthest, run.farthest);
}

/* That of a solid box of its bounds, about its position, unless one was given. */
static float body_inertia(const World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    const Tuning *tuning = tuning_at(world, record->tuning);
    if (tuning->inertia > 0) return tuning->inertia;
    float inertia = 0;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s)) {
        const Aabb unturned = form_bounds(heap_at(&world->heap, shape_at(world, s)->form));
        const Vec3 size = vec3_with(vec3_sub(unturned.max, unturned.min), 2, 0);
        const Vec3 middle = vec3_with(vec3_along(unturned.min, size, 0.5f), 2, 0);
        inertia = maxf(inertia, vec3_dot(size, size) / 12 + vec3_dot(middle, middle));
    }
    return tuning->mass * (inertia > 0 ? inertia : 1);
}

static void row_turn(World *world, Rows *rows, uint32_t row, Extras *extras) {
    extras->start_angle = extras->angle;
    extras->angle = extras->has_target ? extras->target_angle : extras->angle + extras->spin;
    if (extras->angle == extras->start_angle) return;
    if (!extras->has_target && fabsf(extras->angle) > WINDING) {
        const float wound = WINDING * floorf(extras->angle / WINDING + 0.5f);
        extras->angle -= wound;
        extras->start_angle -= wound;
    }
    const Aabb before = row_extent(world, rows, row);
    body_turn_shapes(world, rows->body[row]);
    body_describe_row(world, rows->body[row]);
    if (type_of(rows->traits[row]) != SHOVE_KINEMATIC || !(rows->traits[row] & TRAIT_OWN_FRAME))
        return;
    /* What it swept past must still find it. */
    row_set_extent(world, rows, row, aabb_union(before, row_extent(world, rows, row)));
    rows->traits[row] &= ~(uint32_t)TRAIT_SIMPLE;
}

void step_narrow_extents(World *world) {
    const Rows *rows = &world->driven;
    for (uint32_t row = 0; (rows->any_traits & TRAIT_EXTRAS) && row < rows->count; row++)
        if (platform_turning(world, row) != 0) body_describe_row(world, rows->body[row]);
}

static void integrate_extras(World *world, Rows *rows, uint32_t row) {
    const uint32_t body = rows->body[row];
    Extras *extras = extras_edit(world, body);
    const Vec3 push = vec3_divide(extras->force, tuning_at(world, rows->tuning[row])->mass);
    if (type_of(rows->traits[row]) != SHOVE_KINEMATIC && !vec3_is_zero(push))
        rows->velocity[row] = vec3_add(rows->velocity[row], push);
    if (extras->torque != 0)
        extras->spin = clampf(extras->spin + extras->torque / body_inertia(world, body),
                              -SHOVE_MAX_COORDINATE, SHOVE_MAX_COORDINATE);
    extras->force = VEC3_ZERO;
    extras->torque = 0;
    row_turn(world, rows, row, extras);
}

void drop_update(World *world, const Rows *rows, uint32_t row, Vec3 move) {
    Extras *extras = extras_edit(world, rows->body[row]);
    const bool landed = (rows->state[row] & STATE_GROUNDED) && extras->drop_begun;
    if (landed || vec3_dot(move, world->up) > 0) extras->dropping = false;
    extras->drop_begun = extras->dropping;
}

static void finish_extras(World *world, Rows *rows, uint32_t row) {
    Extras *extras = extras_edit(world, rows->body[row]);
    if (extras->has_target) rows->position[row] = extras->target;
    extras->has_target = false;
    drop_update(world, rows, row, rows->velocity[row]);
}

/* Rows integrate together if they have one type and the same settings. */
static uint32_t run_end(const Rows *rows, uint32_t first) {
    if (!((rows->any_traits ^ rows->all_traits) & BODY_TYPE))
        return alike_until(rows->tuning, first, rows->count);
    uint32_t row = first + 1;
    while (row < rows->count && rows->tuning[row] == rows->tuning[first] &&
           type_of(rows->traits[row]) == type_of(rows->traits[first]))
        row++;
    return row;
}

static void integrate_rows(World *world, Rows *rows) {
    LANES_PICK(world->simd, rows_sum_traits)(rows);
    const bool extras = rows->any_traits & TRAIT_EXTRAS;
    for (uint32_t first = 0, end; first < rows->count; first = end) {
        end = run_end(rows, first);
        rows->one_tuning = first == 0;
        for (uint32_t row = first; extras && row < end; row++)
            if (rows->traits[row] & TRAIT_EXTRAS) integrate_extras(world, rows, row);
        integrate_run(world, rows, first, end - first);
        for (uint32_t row = first; extras && row < end; row++)
            if (rows->traits[row] & TRAIT_EXTRAS) finish_extras(world, rows, row);
    }
    if (extras) LANES_PICK(world->simd, rows_sum_traits)(rows); /* a turn may have changed some */
}

void step_integrate(World *world) {
    world->farthest = 0;
    integrate_rows(world, &world->dynamic);
    integrate_rows(world, &world->driven);
}
