/* Gravity, forces, damping and drag. */
#include "motion/integrate.h"

#include "base/lanes.h"
#include "world/rigid.h"

#include <stddef.h>

/* x, y and z repeated, for MAX_LANES floats from any of the first three. */
enum { PATTERN_FLOATS = 12 };

typedef struct Integration {
    float *velocity;
    float gravity[PATTERN_FLOATS], drag[PATTERN_FLOATS], most[PATTERN_FLOATS];
    float divisor;
    bool drags;
} Integration;

#define LANES_TEMPLATE "motion/integrate_kernel.h"
#include "base/lanes_each.h"

static void pattern_fill(float *pattern, Vec3 v) {
    for (size_t i = 0; i < PATTERN_FLOATS; i += 3) memcpy(pattern + i, &v, sizeof v);
}

static void integrate_run(const World *world, Rows *rows, uint32_t first, uint32_t count) {
    const Tuning *tuning = tuning_at(world, rows->tuning[first]);
    const bool driven = rows == &world->kinematics;
    Integration run;
    run.velocity = (float *)(rows->velocity + first);
    run.divisor = 1 + tuning->damping;
    run.drags = !driven && !vec3_is_zero(tuning->drag);
    pattern_fill(run.gravity,
                 driven ? VEC3_ZERO : vec3_scale(world->def.gravity, tuning->gravity_scale));
    pattern_fill(run.drag, driven ? VEC3_ZERO : tuning->drag);
    pattern_fill(run.most, driven ? vec3_splat(SHOVE_MAX_COORDINATE) : tuning->max_velocity);
    const uint32_t floats = 3 * count;
    const uint32_t done =
        count < MAX_LANES ? 0 : LANES_PICK(world->simd, integrate_floats)(&run, 0, floats);
    integrate_floats_scalar(&run, done, floats);
}

ALWAYS_INLINE void row_take_forces(World *world, Rows *rows, uint32_t row, const Extras *known) {
    const uint32_t body = rows->body[row];
    const Tuning *tuning = tuning_at(world, rows->tuning[row]);
    const Vec3 torque = extras_torque(known);
    if (vec_is_zero(vec_max(vec_abs(vec_load(&known->force)), vec_abs(vec_of(torque)))) &&
        ((tuning->spin_damping == 0 && is_rigid(rows->traits[row])) ||
         vec_is_zero(vec_of(extras_spin(known)))))
        return;
    Extras *extras = extras_edit(world, body);
    if (rows == &world->movables && !vec3_is_zero(extras->force))
        rows->velocity[row] =
            vec3_add(rows->velocity[row], body_velocity_from(world, body, extras->force));
    Vec3 spin = extras_spin(extras);
    if (!vec3_is_zero(torque))
        spin = vec3_within_limit(vec3_add(spin, body_spin_from(world, body, torque)));
    extras_set_spin(extras, vec3_divide(spin, 1 + tuning->spin_damping));
    extras->force = VEC3_ZERO;
    extras_set_torque(extras, VEC3_ZERO);
    rows->calm[row] = 0;
}

/* All that a step begins with in a row's Extras, while those are in the cache. The impulse solver
 * turns a rigid body from here. Returns whether it is dropping. */
static bool row_take_extras(World *world, Rows *rows, uint32_t row) {
    const Extras *known = body_extras(world, body_at(world, rows->body[row]));
    extras_prefetch(world, rows, row);
    row_take_forces(world, rows, row, known);
    if (is_rigid(rows->traits[row]) &&
        (rows->calm[row] == 0 || !attitude_equal(extras_start(known), extras_attitude(known))))
        extras_set_start(extras_edit(world, rows->body[row]), extras_attitude(known));
    return known->dropping;
}

static bool rows_move_alike(const World *world, const Rows *rows, uint32_t a, uint32_t b) {
    enum { FIRST = offsetof(Tuning, gravity_scale), END = offsetof(Tuning, spin_damping) };
    return rows->tuning[a] == rows->tuning[b] ||
           memcmp((const char *)tuning_at(world, rows->tuning[a]) + FIRST,
                  (const char *)tuning_at(world, rows->tuning[b]) + FIRST, END - FIRST) == 0;
}

void rows_integrate(World *world, Rows *rows, const uint32_t *list, uint32_t count,
                    uint32_t traits) {
    bool drops = false;
    for (uint32_t i = 0; (traits & TRAIT_EXTRAS) && i < count; i++)
        if (rows->traits[list[i]] & TRAIT_EXTRAS) drops |= row_take_extras(world, rows, list[i]);
    for (uint32_t done = 0; done < count;) {
        uint32_t first = list[done];
        const uint32_t end = first + rows_in_run(list + done, count - done);
        done += end - first;
        for (uint32_t next; first < end; first = next) {
            next = first + rows_tuned_alike(rows, first, end - first);
            while (next < end && rows_move_alike(world, rows, first, next)) next++;
            integrate_run(world, rows, first, next - first);
        }
    }
    for (uint32_t i = 0; drops && rows == &world->movables && i < count; i++)
        if (rows->traits[list[i]] & TRAIT_EXTRAS)
            drop_update(world, list[i], rows->velocity[list[i]]);
}

uint32_t platforms_advance(World *world, uint32_t *list) {
    Rows *rows = &world->kinematics;
    uint32_t traits = 0;
    const uint32_t count = rows_list_awake(rows, list, &traits);
    for (uint32_t i = 0; i < count; i++) rows->start[list[i]] = rows->position[list[i]];
    rows_integrate(world, rows, list, count, traits);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = list[i];
        const Extras *extras = body_extras(world, body_at(world, rows->body[row]));
        Vec3 *position = &rows->position[row];
        *position = extras && extras->has_target
                        ? extras->target
                        : vec3_within_limit(vec3_add(*position, rows->velocity[row]));
        const bool at_limit = vec3_size(*position) >= SHOVE_MAX_COORDINATE;
        rows->state[row] = at_limit ? STATE_AT_LIMIT : 0;
        world->stats.at_limit += at_limit;
    }
    rows_reindex(rows, list, count, rows->start, rows->position);
    for (uint32_t i = 0; i < count; i++)
        if (rows->traits[list[i]] & TRAIT_EXTRAS) row_turn(world, NULL, rows, list[i]);
    return count;
}

void drop_update(World *world, uint32_t row, Vec3 move) {
    const Rows *rows = &world->movables;
    if (!body_extras(world, body_at(world, rows->body[row]))->dropping) return;
    Extras *extras = extras_edit(world, rows->body[row]);
    const bool landed = (rows->state[row] & STATE_GROUNDED) && extras->drop_begun;
    if (landed || vec_dot(vec_of(move), row_up(world, row)) > 0) extras->dropping = false;
    extras->drop_begun = extras->dropping;
    rows->calm[row] = 0;
}
