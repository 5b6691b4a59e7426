/* The calls for many bodies do what one call a body does, in any order, or nothing at all. */
#include "base/vec.h"

#include "support/check.h"

enum { BODIES = 100, ROUNDS = 300 };

typedef struct Cast {
    shove_world *world;
    shove_body_id bodies[BODIES];
    Rng rng;
} Cast;

static Vec3 random_vector(Rng *rng) {
    const float x = rng_float(rng, -9, 9), y = rng_float(rng, -9, 9);
    return shove_xyz(x, y, rng_float(rng, -9, 9));
}

static shove_body_id cast_add(Cast *cast, shove_body_type type, bool enabled) {
    shove_body_def def = shove_body_defaults(type);
    def.position = random_vector(&cast->rng);
    def.enabled = enabled;
    shove_body_id body;
    assert_ok(shove_body_create(cast->world, &def, NULL, 0, &body));
    return body;
}

static void cast_open(Cast *cast, uint64_t seed) {
    const shove_world_def def = shove_world_defaults();
    cast->rng = (Rng){seed};
    assert_ok(shove_world_create(&def, &cast->world));
    for (int32_t i = 0; i < BODIES; i++)
        cast->bodies[i] = cast_add(cast, seed % 2 ? SHOVE_DYNAMIC : SHOVE_CHARACTER, true);
}

/* Takes the list a little further from the order of the rows. */
static void cast_churn(Cast *cast) {
    static const shove_body_type types[] = {SHOVE_DYNAMIC, SHOVE_KINEMATIC, SHOVE_CHARACTER};
    shove_body_id *body = &cast->bodies[rng_int(&cast->rng, 0, BODIES - 1)];
    const shove_body_type type = types[rng_int(&cast->rng, 0, 2)];
    assert_ok(shove_body_destroy(cast->world, *body));
    *body = cast_add(cast, type, !rng_one_in(&cast->rng, 4));
}

static void assert_bulk_reads(const Cast *cast, int32_t first, int32_t count) {
    Vec3 positions[BODIES], velocities[BODIES];
    const shove_body_id *bodies = cast->bodies + first;
    assert_ok(shove_bodies_get_positions(cast->world, bodies, count, positions));
    assert_ok(shove_bodies_get_velocities(cast->world, bodies, count, velocities));
    for (int32_t i = 0; i < count; i++) {
        assert_vec3_near(positions[i], shove_body_position(cast->world, bodies[i]), 0);
        assert_vec3_near(velocities[i], shove_body_velocity(cast->world, bodies[i]), 0);
    }
}

static void any_part_of_a_list_is_read_and_written(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Cast cast;
        Vec3 want[BODIES] = {{0, 0, 0}};
        cast_open(&cast, seed);
        for (int32_t round = 0; round < ROUNDS; round++) {
            if (round % 20 == 19) cast_churn(&cast);
            const int32_t first = rng_int(&cast.rng, 0, BODIES - 1);
            const int32_t count = rng_int(&cast.rng, 0, BODIES - first);
            for (int32_t i = 0; i < BODIES; i++)
                want[i] = i >= first && i < first + count
                              ? random_vector(&cast.rng)
                              : shove_body_velocity(cast.world, cast.bodies[i]);
            assert_ok(
                shove_bodies_set_velocities(cast.world, cast.bodies + first, count, want + first));
            for (int32_t i = 0; i < BODIES; i++)
                assert_vec3_near(shove_body_velocity(cast.world, cast.bodies[i]), want[i], 0);
            assert_bulk_reads(&cast, first, count);
        }
        shove_world_destroy(cast.world);
    }
}

static void one_bad_entry_anywhere_changes_nothing(void **state) {
    (void)state;
    Cast cast;
    cast_open(&cast, 1);
    const shove_body_id wall = cast_add(&cast, SHOVE_STATIC, true);
    const uint64_t before = shove_world_hash(cast.world);
    Vec3 velocities[BODIES], out[BODIES];
    for (int32_t i = 0; i < BODIES; i++) velocities[i] = random_vector(&cast.rng);
    for (int32_t i = 0; i < BODIES; i++) {
        const shove_body_id body = cast.bodies[i];
        for (uint32_t bit = 23; bit < 64; bit++) {
            cast.bodies[i].bits = body.bits ^ (uint64_t)1 << bit;
            assert_int_equal(
                shove_bodies_set_velocities(cast.world, cast.bodies, BODIES, velocities),
                SHOVE_ERROR_ID);
            assert_int_equal(shove_bodies_get_positions(cast.world, cast.bodies, BODIES, out),
                             SHOVE_ERROR_ID);
        }
        cast.bodies[i] = wall;
        assert_int_equal(shove_bodies_set_velocities(cast.world, cast.bodies, BODIES, velocities),
                         SHOVE_ERROR_UNSUPPORTED);
        cast.bodies[i] = body;
        velocities[i].z = NAN;
        assert_true(shove_bodies_set_velocities(cast.world, cast.bodies, BODIES, velocities) < 0);
        velocities[i].z = 0;
        assert_int_equal(shove_world_hash(cast.world), before);
    }
    shove_world_destroy(cast.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_part_of_a_list_is_read_and_written),
        cmocka_unit_test(one_bad_entry_anywhere_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
