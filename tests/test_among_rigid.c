/* Characters and dynamic bodies among rigid ones. */
#include "support/stage.h"

static shove_body_id hero(float x) { return spawn(def_at(SHOVE_CHARACTER, x, 0), box(12, 16)); }

static shove_body_id rigid_crate(float x, float y) {
    return spawn(def_at(SHOVE_RIGID, x, y), box(16, 16));
}

static void a_walker_crosses_rigid_crates_that_are_level_with_the_floor(void) {
    for (int32_t speed = 1; speed <= 5; speed++) {
        restart();
        block(-2000, 0, 2000, 32), block(0, 16, 48, 16), block(48, 0, 2000, 32);
        rigid_crate(8, 16), crate(24, 16), rigid_crate(40, 16);
        const shove_body_id walker = hero(-20);
        run(40);
        drive(walker, (float)speed, 120 / speed);
        assert_about(walker, 100, 0, 1.5);
    }
}

static void a_walker_does_not_climb_into_a_rigid_crate_that_is_wedged_above_it(void) {
    ground(), block(16, -100, 16, 100), fixed(shove_slope(0, -16, 16, 16, 0, 16));
    const shove_body_id walker = hero(-60), wedged = rigid_crate(-30, 0);
    for (int32_t step = 0; step < 400; step++) {
        drive(walker, 2, 1);
        assert_near(overlap_of(walker, wedged), 0, 1);
    }
}

static void a_rigid_body_drives_one_character_into_no_other(void) {
    ground();
    const shove_body_id ram = rigid_crate(-20, 0), first = hero(0), second = hero(30);
    EDIT(ram, mass, 30);
    EDIT(ram, fixed_rotation, true);
    for (int32_t step = 0; step < 20; step++) {
        drive(ram, 6, 1);
        assert_near(overlap_of(first, second), 0, 0.06);
    }
    assert_true(at(first).x > 17);
}

static void a_row_that_is_rammed_against_a_wall_comes_apart_again(void) {
    for (int32_t speed = 6; speed <= 16; speed++) {
        restart();
        ground(), block(8, -100, 16, 100);
        const shove_body_id row[] = {rigid_crate(0, 0), hero(-30), crate(-60, 0),
                                     rigid_crate(-90, 0)};
        EDIT(row[2], mass, 3);
        for (int32_t step = 0; step < 30; step++) {
            launch(row[2], (float)speed, 0);
            drive(row[3], (float)speed, 1);
        }
        run(60);
        for (int32_t i = 1; i < LENGTH_OF(row); i++)
            assert_near(overlap_of(row[i - 1], row[i]), 0, 0.5);
    }
}

static void two_crates_pass_a_push_from_one_rigid_body_to_another(void) {
    ground();
    const shove_body_id row[] = {rigid_crate(-50, 0), crate(-20, 0), crate(20, 0),
                                 rigid_crate(52, 0)};
    EDIT(row[0], mass, 2);
    EDIT(row[0], fixed_rotation, true);
    for (int32_t step = 0; step < 200; step++) {
        if (state_of(row[0]).velocity.x < 2)
            assert_ok(shove_body_apply_force(world, row[0], shove_xy(2.5f, 0)));
        run(1);
        assert_near(overlap_of(row[1], row[2]), 0, 1.5);
    }
    assert_true(at(row[3]).x > 80);
}

/* Each bit of `kinds` makes one crate of the row rigid. The first is heavy. */
static void a_walker_squashes_no_mixed_row_against_a_wall(void) {
    for (int32_t kinds = 1; kinds < 8; kinds++) {
        restart();
        ground(), block(100, -100, 16, 100);
        shove_body_id row[4] = {hero(0)};
        for (int32_t i = 1; i < 4; i++)
            row[i] =
                spawn(def_at(kinds >> (i - 1) & 1 ? SHOVE_RIGID : SHOVE_DYNAMIC, 20 * (float)i, 0),
                      box(16, 16));
        EDIT(row[0], mass, 4);
        EDIT(row[1], mass, 4);
        for (int32_t step = 0; step < 200; step++) {
            drive(row[0], 2, 1);
            for (int32_t i = 1; i < 4; i++) {
                assert_near(overlap_of(row[i - 1], row[i]), 0, 1.5);
                assert_near(state_of(row[i]).velocity.x, 0, 2.5);
            }
        }
        assert_about(row[0], 46, 0, 1.5);
    }
}

static void a_steady_ram_squashes_no_character_into_a_crate(void) {
    ground(), block(160, -100, 16, 100);
    const shove_body_id ram = rigid_crate(0, 0), first = hero(40), second = crate(60, 0);
    rigid_crate(20, 0), rigid_crate(80, 0);
    EDIT(ram, mass, 4);
    for (int32_t step = 0; step < 200; step++) {
        if (state_of(ram).velocity.x < 2)
            assert_ok(shove_body_apply_force(world, ram, shove_xy(5, 0)));
        drive(first, 0, 1);
        assert_near(overlap_of(first, second), 0, 4);
    }
    assert_true(at(second).x > 135);
}

static void hinge(shove_body_id a, shove_body_id b, float x, float y) {
    shove_joint_def joint = shove_joint_defaults(SHOVE_HINGE);
    joint.a = a, joint.b = b, joint.at = shove_xy(x, y);
    assert_ok(shove_joint_create(world, &joint, NULL));
}

static void a_seesaw_stops_a_walker_under_its_raised_end(void) {
    ground();
    shove_body_def def = def_at(SHOVE_RIGID, 0, -20);
    def.angle = -0.29f;
    const shove_body_id plank = spawn(def, shove_rect(-56, -4, 112, 8)),
                        walker = spawn(def_at(SHOVE_CHARACTER, 80, 0), box(12, 24));
    hinge(plank, (shove_body_id){0}, 0, -20);
    for (int32_t step = 0; step < 100; step++) {
        drive(walker, -2, 1);
        assert_near(overlap_of(walker, plank), 0, 1);
    }
    assert_true(at(walker).x > 0);
}

/* Each end lies flat against four cells, and bears hard on them. */
static void a_bridge_between_voxel_walls_holds(void) {
    enum { PLANKS = 11 };
    static const shove_tile cells[] = {1, 1, 1, 1};
    const shove_vec3 origin = {0, 0, 0};
    for (int32_t drop = 0; drop < 5; drop++) {
        restart();
        for (int32_t end = 0; end < 2; end++) {
            shove_body_def def = def_at(SHOVE_STATIC, end ? 32 * PLANKS : -16, -16);
            def.position.z = -16;
            spawn(def, shove_voxels(1, 2, 2, shove_xyz(16, 16, 16), cells, NULL, 0));
        }
        shove_body_id planks[PLANKS + 1] = {{0}};
        for (int32_t i = 1; i <= PLANKS; i++) {
            shove_body_def def = def_at(SHOVE_RIGID, 32 * (float)i - 16, 0);
            def.mass = 1;
            planks[i] = spawn(def, shove_box3d(origin, shove_xyz(32, 6, 16)));
            hinge(planks[i], planks[i - 1], def.position.x - 16, 0);
        }
        hinge(planks[PLANKS], planks[0], 32 * PLANKS, 0);
        spawn(def_at(SHOVE_RIGID, 80 + 19 * (float)drop, -70),
              shove_box3d(origin, shove_xyz(16, 16, 16)));
        for (int32_t step = 0; step < 300; step++) {
            run(1);
            for (int32_t i = 1; i <= PLANKS; i++)
                assert_true(shove_length(state_of(planks[i]).velocity) < 5);
        }
    }
}

static void a_damped_ball_with_no_weight_stops(void) {
    weightless();
    shove_body_def def = def_at(SHOVE_RIGID, 0, 0);
    def.damping = 0.05f;
    def.velocity.x = 8;
    const shove_body_id ball = spawn(def, shove_circle(0, 0, 8));
    run(300);
    assert_true(state_of(ball).asleep);
    assert_about(ball, 8 / 0.05f, 0, 2);
}

int main(void) {
    enum { PLAIN = VIEW_PIXELS | VIEW_UNITS | VIEW_Y_UP };
    static const Play plays[] = {
        PLAY(a_walker_crosses_rigid_crates_that_are_level_with_the_floor, PLAIN | VIEW_Z_UP),
        PLAY(a_walker_does_not_climb_into_a_rigid_crate_that_is_wedged_above_it, VIEW_PIXELS),
        PLAY(a_rigid_body_drives_one_character_into_no_other, PLAIN | VIEW_Z_UP),
        PLAY(a_row_that_is_rammed_against_a_wall_comes_apart_again, PLAIN),
        PLAY(two_crates_pass_a_push_from_one_rigid_body_to_another, VIEW_PIXELS),
        PLAY(a_seesaw_stops_a_walker_under_its_raised_end, VIEW_PIXELS),
        PLAY(a_bridge_between_voxel_walls_holds, VIEW_PIXELS),
        PLAY(a_damped_ball_with_no_weight_stops, VIEW_PIXELS),
        PLAY(a_walker_squashes_no_mixed_row_against_a_wall, PLAIN),
        PLAY(a_steady_ram_squashes_no_character_into_a_crate, VIEW_PIXELS),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
