/* What holds for rigid bodies in any scene. */
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { BODIES = 40, SEEDS = 12 };

typedef struct Heap {
    shove_world *world;
    shove_body_id bodies[BODIES];
} Heap;

static shove_shape random_shape(Rng *rng, shove_vec2 points[6]) {
    const float a = rng_float(rng, 4, 9), b = rng_float(rng, 4, 9);
    const shove_vec2 hook[] = {{-a, -b}, {a, -b}, {a, b}, {a / 3, b}, {a / 3, 0}, {-a, 0}};
    memcpy(points, hook, sizeof hook);
    switch (rng_int(rng, 0, 6)) {
    case 0: return shove_circle(1, 2, a);
    case 1: return shove_capsule(-a / 2, 0, a / 2, 1, b / 2);
    case 2: return shove_polygon(points, 3);
    case 3: return shove_polygon(points, 6);
    case 4: return shove_rounded_rect(-a, -b, 2 * a, 2 * b, 2);
    case 5: return shove_ellipse(0, 0, a, b);
    default: return shove_rect(-a, -b, 2 * a, 2 * b);
    }
}

/* Apart from each other, and heading for the middle of a bin whose floor is at y = 0. */
static void heap_add_body(Heap *heap, int32_t i, Rng *rng, float left, float bounce) {
    shove_body_def def = shove_body_defaults(SHOVE_RIGID);
    const int32_t column = i % 5, row = i / 5;
    const float x = (float)(28 * column - 56), y = (float)(28 * row - 98);
    def.position = shove_xy(left + x, y - 120);
    def.velocity = shove_xy(rng_float(rng, -1, 1) - x / 30, rng_float(rng, -1, 1) - y / 30);
    def.angle = rng_float(rng, -3, 3), def.spin = rng_float(rng, -0.1f, 0.1f);
    def.grip = rng_float(rng, 0, 1), def.bounce = rng_float(rng, 0, bounce);
    shove_vec2 points[6];
    shove_shape shape = random_shape(rng, points);
    shape.surface.density *= rng_float(rng, 0.5f, 4);
    assert_ok(shove_body_create(heap->world, &def, &shape, 1, &heap->bodies[i]));
}

static void heap_add_bin(const Heap *heap, float left) {
    const shove_shape walls[] = {shove_rect(-90, 0, 180, 20), shove_rect(-90, -900, 20, 900),
                                 shove_rect(70, -900, 20, 900)};
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = shove_xy(left, 0);
    assert_ok(shove_body_create(heap->world, &def, walls, 3, NULL));
}

static Heap heap_make(uint64_t seed, shove_world_def def, float bounce) {
    Heap heap;
    Rng rng = {seed};
    assert_ok(shove_world_create(&def, &heap.world));
    if (def.gravity.y > 0) heap_add_bin(&heap, 0);
    for (int32_t i = 0; i < BODIES; i++) heap_add_body(&heap, i, &rng, 0, bounce);
    return heap;
}

typedef struct Totals {
    double mass, x, y, angular, energy;
} Totals;

static Totals totals_of(const Heap *heap, float gravity) {
    Totals sum = {0};
    for (int32_t i = 0; i < BODIES && heap->bodies[i].bits; i++) {
        shove_body_state state;
        shove_mass own;
        assert_ok(shove_body_get_state(heap->world, heap->bodies[i], &state));
        assert_ok(shove_body_get_mass(heap->world, heap->bodies[i], &own));
        const double x = state.velocity.x, y = state.velocity.y, mass = own.mass, spin = state.spin;
        sum.mass += mass, sum.x += mass * x, sum.y += mass * y;
        sum.angular += own.inertia * spin + mass * (own.center.x * y - (own.center.y + 120) * x);
        sum.energy += (mass * (x * x + y * y) + own.inertia * spin * spin) / 2 -
                      mass * gravity * own.center.y;
    }
    return sum;
}

/* Of 200 unbouncy heaps, six gain over a thousandth of their energy in some step, from a warm
 * start. Their angular momentum strays by 0.23 in the mean, and by 0.95 at worst. */
static void momentum_is_kept_and_energy_never_grows_in_free_space(void **state) {
    (void)state;
    int32_t springy = 0;
    double mean_stray = 0;
    shove_world_def def = shove_world_defaults();
    def.gravity.y = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const Heap heap = heap_make(seed, def, (float)(seed % 2));
        const Totals first = totals_of(&heap, 0);
        Totals last = first;
        double gain = 0, stray = 0;
        for (int32_t step = 0; step < 120; step++) {
            assert_ok(shove_world_step(heap.world));
            const Totals now = totals_of(&heap, 0);
            assert_near(now.x / now.mass, first.x / now.mass, 1e-5);
            assert_near(now.y / now.mass, first.y / now.mass, 1e-5);
            stray = fmax(stray, fabs(now.angular - first.angular) / now.mass);
            gain = fmax(gain, (now.energy - last.energy) / first.energy);
            last = now;
        }
        assert_near(stray, 0, 2); /* of some 200 each */
        mean_stray += stray / SEEDS;
        assert_near(gain, 0, 0.005);
        springy += gain > 0.001;
        assert_true(last.energy < 0.9 * first.energy);
        shove_world_destroy(heap.world);
    }
    assert_in_range(springy, 0, 1);
    assert_near(mean_stray, 0, 0.45);
}

/* The most that its energy rises in the next steps, as a height. */
static double heap_gain(const Heap *heap, float gravity, int32_t steps) {
    double least = totals_of(heap, gravity).energy, gain = 0;
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(shove_world_step(heap->world));
        const Totals now = totals_of(heap, gravity);
        gain = fmax(gain, (now.energy - least) / now.mass / gravity);
        least = fmin(least, now.energy);
    }
    return gain;
}

/* Parting an overlap lifts a body a little. Of 600 heaps, the mean gains 0.13 px of height at its
 * worst, and the worst of all 1.3. A dozen are too few to show that mean. */
static void a_falling_heap_only_loses_energy(void **state) {
    (void)state;
    const shove_world_def def = shove_world_defaults();
    double mean = 0;
    enum { MANY = 4 * SEEDS };
    for (uint64_t seed = 0; seed < MANY; seed++) {
        const Heap heap = heap_make(seed, def, (float)(seed % 2) * 0.6f);
        const double gain = heap_gain(&heap, def.gravity.y, 200);
        if (seed < SEEDS) assert_near(gain, 0, 0.75);
        mean += gain / MANY;
        shove_world_destroy(heap.world);
    }
    assert_near(mean, 0, 0.2);
}

/* Planks, and loads of 40 times their density, fall on each other. What is left of a gain is the
 * parting of overlaps; a blow that was passed twice would give tens of pixels. Of 1,500 heaps, the
 * mean gain is 0.06 px and the worst 5.1. */
static void planks_fling_no_heavy_load(void **state) {
    (void)state;
    const shove_world_def def = shove_world_defaults();
    double mean = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Rng rng = {seed};
        Heap heap = {0};
        assert_ok(shove_world_create(&def, &heap.world));
        heap_add_bin(&heap, 0);
        for (int32_t i = 0; i < 7; i++) {
            const bool plank = i % 2 == 0;
            const float a = plank ? rng_float(&rng, 25, 40) : rng_float(&rng, 5, 10);
            const float b = plank ? rng_float(&rng, 2, 4) : rng_float(&rng, 5, 10);
            shove_body_def body = shove_body_defaults(SHOVE_RIGID);
            body.position = shove_xy(rng_float(&rng, -28, 28), (float)(-25 - 35 * i));
            body.angle = rng_float(&rng, -0.3f, 0.3f) * (plank ? 1.0f : 10.0f);
            shove_shape shape = shove_rect(-a, -b, 2 * a, 2 * b);
            shape.surface.density *= plank ? 1.0f : 40.0f;
            assert_ok(shove_body_create(heap.world, &body, &shape, 1, &heap.bodies[i]));
        }
        const double gain = heap_gain(&heap, def.gravity.y, 50);
        assert_near(gain, 0, 8);
        mean += gain / 200;
        shove_world_destroy(heap.world);
    }
    assert_near(mean, 0, 0.2);
}

static void assert_heaps_alike(const Heap *a, const Heap *b) {
    for (int32_t i = 0; i < BODIES; i++) {
        shove_body_state first, second;
        assert_ok(shove_body_get_state(a->world, a->bodies[i], &first));
        assert_ok(shove_body_get_state(b->world, b->bodies[i], &second));
        assert_memory_equal(&first, &second, offsetof(shove_body_state, grounded));
    }
}

static shove_response always_push(void *context, const shove_world *world,
                                  const shove_contact *contact) {
    return (void)context, (void)world, (void)contact, SHOVE_PUSH;
}

static void far_bodies_sleep_paths_and_a_callback_change_no_bit(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        shove_world_def def = shove_world_defaults();
        const Heap alone = heap_make(seed, def, 0.5f);
        def.sleep = seed % 2;
        def.simd = shove_simd_available((shove_simd)(seed % 5)) ? (shove_simd)(seed % 5)
                                                                : SHOVE_SIMD_SCALAR;
        Heap among, far;
        assert_ok(shove_world_create(&def, &among.world));
        far.world = among.world;
        assert_ok(shove_world_set_contact_callback(far.world, seed % 3 ? NULL : always_push, NULL));
        heap_add_bin(&far, 1000), heap_add_bin(&among, 0);
        Rng own = {seed}, other = {~seed};
        for (int32_t i = 0; i < BODIES; i++) {
            heap_add_body(&far, i, &other, 1000, 1);
            heap_add_body(&among, i, &own, 0, 0.5f);
        }
        for (int32_t step = 0; step < 300; step++) {
            assert_ok(shove_world_step(alone.world));
            assert_ok(shove_world_step(among.world));
            assert_heaps_alike(&alone, &among);
        }
        shove_world_destroy(alone.world), shove_world_destroy(among.world);
    }
}

static uint64_t hash_after(shove_world *world, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) assert_ok(shove_world_step(world));
    return shove_world_hash(world);
}

static void snapshots_saves_and_body_snapshots_replay(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const Heap heap = heap_make(seed, shove_world_defaults(), 0.3f),
                   peer = heap_make(seed, shove_world_defaults(), 0.3f);
        hash_after(heap.world, 20 + 25 * (int32_t)seed);
        shove_snapshot *snapshot;
        assert_ok(shove_snapshot_create(heap.world, &snapshot));
        const size_t size = (size_t)shove_world_save(heap.world, NULL, 0);
        void *bytes = malloc(size);
        assert_int_equal(shove_world_save(heap.world, bytes, size), size);
        for (int32_t i = 0; i < BODIES; i++) {
            shove_body_snapshot one;
            assert_ok(shove_body_get_snapshot(heap.world, heap.bodies[i], &one));
            assert_ok(shove_body_set_snapshot(peer.world, peer.bodies[i], &one));
        }
        const uint64_t hash = hash_after(heap.world, 40);
        hash_after(peer.world, 40);
        assert_heaps_alike(&heap, &peer);
        assert_ok(shove_world_restore(heap.world, snapshot));
        assert_true(hash_after(heap.world, 40) == hash);
        assert_ok(shove_world_load(peer.world, bytes, size));
        assert_true(hash_after(peer.world, 40) == hash);
        free(bytes);
        shove_snapshot_destroy(snapshot);
        shove_world_destroy(heap.world), shove_world_destroy(peer.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_is_kept_and_energy_never_grows_in_free_space),
        cmocka_unit_test(a_falling_heap_only_loses_energy),
        cmocka_unit_test(planks_fling_no_heavy_load),
        cmocka_unit_test(far_bodies_sleep_paths_and_a_callback_change_no_bit),
        cmocka_unit_test(snapshots_saves_and_body_snapshots_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
