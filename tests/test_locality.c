/* A small scene of every type of body plays the same, bit for bit, whatever else is in its world.
 * Small ones matter: alone, their records lie side by side in the solver's lists.
 * SHOVE_SEEDS=N tries more. */
#include "support/meshes.h"

enum { MOST_BODIES = 6, SCENES = 3, STEPS = 150, SEEDS = 150, APART = 2000 };

static const shove_vec3 ORIGIN = {0, 0, 0}, UP = {0, -1, 0};

typedef struct Scene {
    Rng rng;
    float x;
    bool deep;
    int32_t count;
    shove_body_id lift, bodies[MOST_BODIES];
    float paces[MOST_BODIES];
} Scene;

static bool vec3_same(shove_vec3 a, shove_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static void scene_open(Scene *scene, shove_world *world, uint64_t seed, float x) {
    *scene = (Scene){.rng = {seed}, .x = x};
    scene->deep = rng_int(&scene->rng, 0, 3) == 0;
    scene->count = rng_int(&scene->rng, 2, MOST_BODIES);
    const shove_shape room[] = {
        shove_rect(-216, 0, 432, 16), shove_rect(-216, -416, 432, 16),
        shove_rect(-216, -400, 16, 400), shove_rect(200, -400, 16, 400),
        shove_slope(60, -16, 16, 16, 0, (float)rng_int(&scene->rng, 1, 16))};
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = shove_xy(x, 0);
    assert_ok(shove_body_create(world, &def, room, 5, NULL));
    scene->lift =
        body_with(world, SHOVE_KINEMATIC, shove_xy(x - 160, -12), shove_rect(0, 0, 40, 8));
}

static shove_shape scene_figure(Scene *scene) {
    const float half = (float)rng_int(&scene->rng, 4, 8);
    switch (rng_int(&scene->rng, 0, 3)) {
    case 0: return scene->deep ? shove_sphere(ORIGIN, half) : shove_circle(0, 0, half);
    case 1:
        return scene->deep ? shove_cylinder(ORIGIN, half, 12, UP)
                           : shove_capsule(0, -2, 0, 2, half - 2);
    default:
        return scene->deep ? shove_box3d(ORIGIN, shove_xyz(2 * half, 16, 12))
                           : shove_rect(-half, -8, 2 * half, 16);
    }
}

static void scene_add_body(Scene *scene, shove_world *world, int32_t i) {
    static const shove_body_type types[] = {SHOVE_RIGID, SHOVE_RIGID, SHOVE_RIGID, SHOVE_DYNAMIC,
                                            SHOVE_CHARACTER};
    Rng *rng = &scene->rng;
    if (i >= scene->count) return;
    shove_body_def def = shove_body_defaults(types[rng_int(rng, 0, 4)]);
    def.position = shove_xy(scene->x + 40 - 24 * (float)i, rng_int(rng, 0, 2) ? -8 : -40);
    def.bounce = rng_int(rng, 0, 3) ? 0 : 0.6f;
    def.grip = rng_int(rng, 0, 1) ? def.grip : 0.5f;
    def.mass = rng_int(rng, 0, 3) ? def.mass : 30;
    scene->paces[i] = rng_int(rng, 0, 1) ? 0 : rng_float(rng, -8, 16);
    scene->bodies[i] = body_from(world, def, scene_figure(scene));
    if (i == 0 || rng_int(rng, 0, 7) > 0) return;
    shove_joint_def joint = shove_joint_defaults(rng_int(rng, 0, 1) ? SHOVE_ROPE : SHOVE_SPRING);
    joint.a = scene->bodies[i], joint.b = scene->bodies[i - 1];
    joint.at = shove_body_position(world, joint.a), joint.to = shove_body_position(world, joint.b);
    assert_ok(shove_joint_create(world, &joint, NULL));
}

/* Once the rest may have fallen asleep, some dash for a while, the lift moves and one may go. */
static void scene_drive(const Scene *scene, shove_world *world, int32_t step) {
    const bool busy = step >= 60 && step < 100;
    assert_ok(
        shove_body_set_velocity(world, scene->lift, shove_xy(busy ? scene->paces[0] / 4 : 0, 0)));
    if (step == 76 && scene->paces[1] == 0)
        assert_ok(shove_body_set_enabled(world, scene->bodies[1], false));
    for (int32_t i = 0; i < scene->count && step >= 60 && step <= 100; i++)
        if (scene->paces[i] != 0)
            assert_ok(shove_body_set_level_velocity(world, scene->bodies[i],
                                                    shove_xy(busy ? scene->paces[i] : 0, 0)));
}

/* The middle scene of a crowded world is the one that a lone world has. */
static shove_world *world_of(Scene scenes[SCENES], uint64_t seed, bool crowded) {
    shove_world_def def = shove_world_defaults();
    def.sleep = !crowded || seed % 2;
    shove_world *world;
    assert_ok(shove_world_create(&def, &world));
    for (int32_t i = -1; i < MOST_BODIES; i++)
        for (int32_t k = 0; k < SCENES; k++) {
            if (!crowded && k != 1) continue;
            if (i < 0)
                scene_open(&scenes[k], world, SCENES * seed + (uint64_t)k,
                           (float)(APART * (k - 1)));
            else scene_add_body(&scenes[k], world, i);
        }
    return world;
}

static void far_scenes_sleep_and_a_restore_change_no_bit(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(SEEDS); seed++) {
        Scene alone[SCENES], among[SCENES];
        shove_world *lone = world_of(alone, seed, false), *crowded = world_of(among, seed, true);
        shove_snapshot *snapshot;
        assert_ok(shove_snapshot_create(crowded, &snapshot));
        for (int32_t step = 0; step < STEPS; step++) {
            if (seed % 3 == 0 && step % 8 == 0) {
                assert_ok(shove_world_snapshot(crowded, snapshot));
                assert_ok(shove_world_restore(crowded, snapshot));
            }
            scene_drive(&alone[1], lone, step);
            for (int32_t k = 0; k < SCENES; k++) scene_drive(&among[k], crowded, step);
            assert_ok(shove_world_step(lone));
            assert_ok(shove_world_step(crowded));
            for (int32_t i = 0; i < alone[1].count; i++) {
                shove_body_state a, b;
                assert_ok(shove_body_get_state(lone, alone[1].bodies[i], &a));
                assert_ok(shove_body_get_state(crowded, among[1].bodies[i], &b));
                if (!vec3_same(a.position, b.position) || !vec3_same(a.velocity, b.velocity) ||
                    a.angle != b.angle || a.grounded != b.grounded)
                    fail_msg("seed %d, step %d: body %d differs", (int)seed, step, i);
            }
        }
        shove_snapshot_destroy(snapshot);
        shove_world_destroy(lone), shove_world_destroy(crowded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_scenes_sleep_and_a_restore_change_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
