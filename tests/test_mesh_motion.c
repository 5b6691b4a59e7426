/* Bodies on meshes: inner edges catch nothing, and closed ones let nothing out. SHOVE_SEEDS=N tries
 * more. */
#include "support/meshes.h"

enum { SIDE = 15, CELL = 16, MIDDLE = SIDE / 2 * CELL };

static Soup soup;

static shove_body_state state_of(const shove_world *world, shove_body_id body) {
    shove_body_state state;
    assert_ok(shove_body_get_state(world, body, &state));
    return state;
}

#define expect(truth, ...) ((truth) ? (void)0 : (print_error(__VA_ARGS__), fail()))

/* One plane: level, along an axis or at any slant; regular or jittered; clean or as exported. */
static shove_vec3 add_plane(shove_world *world, Rng *rng) {
    const float rise_x = rng_one_in(rng, 4) ? 0 : rng_float(rng, -0.5f, 0.5f);
    const float rise_y = rng_one_in(rng, 2) ? 0 : rng_float(rng, -0.5f, 0.5f);
    const float jitter = rng_one_in(rng, 2) ? 0 : 3;
    shove_vec3 points[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t column = i % SIDE, row = i / SIDE;
        const shove_vec3 at =
            shove_add(shove_xy((float)(CELL * column - MIDDLE), (float)(CELL * row - MIDDLE)),
                      any_vector(rng, jitter));
        points[i] = shove_xyz(at.x, at.y, rise_x * at.x + rise_y * at.y);
    }
    soup.count = 0;
    soup_add_sheet(&soup, rng_one_in(rng, 3) ? NULL : rng, points, SIDE);
    body_with(world, SHOVE_STATIC, shove_xy(0, 0), soup_shape(&soup));
    return shove_unit(shove_xyz(-rise_x, -rise_y, 1));
}

/* Half of them are round numbers, which land a body exactly on edges and corners. */
static shove_vec3 any_level(Rng *rng, float most) {
    const shove_vec3 v = any_vector(rng, most);
    return rng_one_in(rng, 2) ? shove_xy(v.x, v.y)
                              : shove_xy(floorf(2 * v.x) / 2, floorf(2 * v.y) / 2);
}

static shove_body_id drop_onto(shove_world *world, shove_body_def def, shove_shape shape,
                               shove_vec3 over) {
    shove_hit hit;
    const shove_vec3 above = {over.x, over.y, 200};
    assert_int_equal(
        shove_query_cast(world, &shape, shove_pose_at(above, 0), shove_xyz(0, 0, -400), NULL, &hit),
        1);
    def.position = shove_xyz(over.x, over.y, 200 - 400 * hit.fraction);
    return body_from(world, def, shape);
}

static void a_walker_keeps_its_pace_on_a_plane(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(100); seed++) {
        Rng rng = {seed};
        shove_world *world = space_with(0.98f, NULL);
        const shove_vec3 normal = add_plane(world, &rng), pace = any_level(&rng, 1.5f);
        shove_body_def def = shove_body_defaults(SHOVE_CHARACTER);
        def.step_height = (float)(4 * rng_int(&rng, 0, 1));
        const shove_body_id hero =
            drop_onto(world, def, actor_of((int32_t)seed), any_level(&rng, 8));
        const shove_vec3 start = shove_body_position(world, hero);
        for (int32_t step = 0; step < 50; step++) {
            const shove_vec3 before = shove_body_position(world, hero);
            assert_ok(shove_body_set_level_velocity(world, hero, pace));
            assert_ok(shove_world_step(world));
            const shove_body_state now = state_of(world, hero);
            const shove_vec3 slip = shove_sub(shove_sub(now.position, before), pace);
            const float height = shove_dot(shove_sub(now.position, start), normal);
            expect(now.grounded && !now.on_wall && hypotf(slip.x, slip.y) < 1e-3f &&
                       fabsf(height) < 5e-3f && shove_dot(now.ground_normal, normal) > 0.999f,
                   "seed %d, step %d: grounded %d, on a wall %d, slip %g, height %g, normal %g\n",
                   (int)seed, step, now.grounded, now.on_wall, hypotf(slip.x, slip.y), height,
                   shove_dot(now.ground_normal, normal));
        }
        shove_world_destroy(world);
    }
}

static void a_slider_gains_only_what_gravity_gives(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(100); seed++) {
        Rng rng = {seed};
        const float gravity = 0.1f;
        shove_world *world = space_with(gravity, NULL);
        const shove_vec3 normal = add_plane(world, &rng);
        const shove_vec3 gain =
            shove_sub(shove_scale(normal, gravity * normal.z), shove_xyz(0, 0, gravity));
        shove_body_def def = shove_body_defaults(SHOVE_DYNAMIC);
        def.velocity = any_level(&rng, 1.25f);
        def.velocity.z = -shove_dot(def.velocity, normal) / normal.z;
        const shove_body_id crate =
            drop_onto(world, def, actor_of((int32_t)seed), any_level(&rng, 8));
        for (int32_t step = 0; step < 32; step++) {
            const shove_vec3 want = shove_add(shove_body_velocity(world, crate), gain);
            assert_ok(shove_world_step(world));
            const shove_body_state now = state_of(world, crate);
            const float error = shove_length(shove_sub(now.velocity, want));
            expect(error < 0.01f && !now.on_wall,
                   "seed %d, step %d: the velocity is off by %g; on a wall %d\n", (int)seed, step,
                   error, now.on_wall);
        }
        shove_world_destroy(world);
    }
}

static void rough_ground_is_walked_as_its_heightmap_is(void **unused) {
    (void)unused;
    /* On these, an edge lies a hair above the walker's feet. */
    static const uint64_t rare[] = {1307, 2294, 2777, 3712};
    for (uint64_t trial = 0; trial < trials(44); trial++) {
        const uint64_t seed = trial < 4 ? rare[trial] : trial - 4;
        Rng rng = {seed};
        float heights[SIDE * SIDE];
        shove_vec3 points[SIDE * SIDE];
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const int32_t column = i % SIDE, row = i / SIDE;
            points[i] = shove_xyz((float)(CELL * column), (float)(CELL * row),
                                  heights[i] = rng_float(&rng, -3, 3));
        }
        soup.count = 0;
        soup_add_sheet(&soup, seed % 2 ? &rng : NULL, points, SIDE);
        shove_world *world = space_with(0.98f, NULL), *map = space_with(0.98f, NULL);
        body_with(world, SHOVE_STATIC, shove_xy(-MIDDLE, -MIDDLE), soup_shape(&soup));
        body_with(map, SHOVE_STATIC, shove_xy(-MIDDLE, -MIDDLE),
                  shove_heightmap(SIDE, SIDE, CELL, heights, shove_xyz(0, 0, 1)));
        const shove_shape shape = actor_of((int32_t)seed);
        const shove_vec3 pace = any_level(&rng, 1.5f);
        const shove_body_id hero =
            drop_onto(world, shove_body_defaults(SHOVE_CHARACTER), shape, any_level(&rng, 8));
        for (int32_t step = 0; step < 50; step++) {
            const shove_vec3 before = shove_body_position(world, hero);
            assert_ok(shove_body_set_level_velocity(world, hero, pace));
            assert_ok(shove_world_step(world));
            const shove_body_state now = state_of(world, hero);
            const shove_vec3 slip = shove_sub(shove_sub(now.position, before), pace);
            shove_hit hit;
            const shove_pose above = shove_pose_at(shove_add(now.position, shove_xyz(0, 0, 10)), 0);
            assert_int_equal(shove_query_cast(map, &shape, above, shove_xyz(0, 0, -20), NULL, &hit),
                             1);
            expect(now.grounded && hypotf(slip.x, slip.y) < 1e-3f &&
                       fabsf(20 * hit.fraction - 10) < 0.01f,
                   "seed %d, step %d: grounded %d, slip %g, height %g\n", (int)seed, step,
                   now.grounded, hypotf(slip.x, slip.y), 20 * hit.fraction - 10);
        }
        shove_world_destroy(world);
        shove_world_destroy(map);
    }
}

/* All six faces, buried or not. */
static void add_block(Rng *rng, shove_vec3 low, shove_vec3 size) {
    for (int32_t face = 0; face < 6; face++) {
        shove_vec3 points[4];
        for (int32_t i = 0; i < 4; i++) {
            const int32_t along[3] = {face % 2, i % 2, i / 2}, axis = face / 2;
            points[i] = shove_add(low, shove_xyz(size.x * (float)along[axis],
                                                 size.y * (float)along[(axis + 1) % 3],
                                                 size.z * (float)along[(axis + 2) % 3]));
        }
        soup_add_sheet(&soup, rng, points, 2);
    }
}

static void a_tip_that_starts_on_a_seam_slides_along_the_wall(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(48); seed++) {
        Rng rng = {seed};
        shove_world *world = space_with(0, NULL);
        soup.count = 0;
        for (int32_t i = -2; i < 2; i++) {
            const shove_vec3 low = {(float)(24 * i), -24, -40}, size = {24, 24, 80};
            add_block(NULL, low, size);
            if (seed % 2)
                body_with(world, SHOVE_STATIC, shove_add(low, shove_scale(size, 0.5f)),
                          shove_box3d(shove_xy(0, 0), size));
        }
        if (seed % 2 == 0) body_with(world, SHOVE_STATIC, shove_xy(0, 0), soup_shape(&soup));
        const shove_vec3 start = {2, 7, 0}; /* of the hull, whose tip is then at the origin */
        const shove_body_id hero =
            body_with(world, seed / 2 % 2 ? SHOVE_CHARACTER : SHOVE_DYNAMIC, start, actor_of(4));
        const shove_vec3 pace = {rng_float(&rng, -3, 3), rng_float(&rng, -3, -0.1f), 0};
        assert_ok(shove_body_set_velocity(world, hero, pace));
        assert_ok(shove_world_step(world));
        const shove_vec3 moved = shove_sub(shove_body_position(world, hero), start);
        expect(shove_length(shove_sub(moved, shove_xy(pace.x, 0))) < 0.002f,
               "seed %d: at a pace of %g it moved by (%g, %g, %g)\n", (int)seed, pace.x, moved.x,
               moved.y, moved.z);
        shove_world_destroy(world);
    }
}

/* Each step starts from the same place in both, so that rounding does not add up. A round body
 * rolls over a box's edge, and leaves a mesh's along the tangent. */
static void a_level_of_blocks_plays_as_its_boxes_do(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(30); seed++) {
        Rng rng = {seed};
        shove_world *boxes = space_with(0.5f, NULL), *world = space_with(0.5f, NULL);
        const shove_body_def fixed = shove_body_defaults(SHOVE_STATIC);
        shove_shape blocks[36];
        soup.count = 0;
        for (int32_t i = 0; i < 36; i++) {
            const int32_t column = i % 6, row = i / 6;
            const bool rim = column % 5 == 0 || row % 5 == 0;
            const shove_vec3 low = {(float)(24 * column), (float)(24 * row), -8};
            const shove_vec3 size = {24, 24,
                                     rim                   ? 99
                                     : rng_one_in(&rng, 2) ? 8
                                                           : 8 + 2.9f * (float)rng_int(&rng, 1, 4)};
            add_block(seed % 3 ? NULL : &rng, low, size);
            blocks[i] = shove_box3d(shove_add(low, shove_scale(size, 0.5f)), size);
        }
        assert_ok(shove_body_create(boxes, &fixed, blocks, 36, NULL));
        body_from(world, fixed, soup_shape(&soup));
        shove_body_def def = shove_body_defaults(seed % 2 ? SHOVE_CHARACTER : SHOVE_DYNAMIC);
        def.position = shove_xyz(70, 70, 24);
        def.step_height = 4;
        const shove_body_id hero = body_from(boxes, def, actor_of((int32_t)seed));
        body_from(world, def, actor_of((int32_t)seed));
        shove_vec3 pace = {0, 0, 0};
        for (int32_t step = 0; step < 150; step++) {
            if (step % 30 == 0) pace = any_level(&rng, 3);
            assert_ok(shove_body_set_level_velocity(boxes, hero, pace));
            if (shove_body_grounded(boxes, hero) && rng_one_in(&rng, 25))
                assert_ok(shove_body_set_upward_speed(boxes, hero, 4.07f));
            shove_body_snapshot start;
            assert_ok(shove_body_get_snapshot(boxes, hero, &start));
            assert_ok(shove_body_set_snapshot(world, hero, &start));
            assert_ok(shove_world_step(boxes));
            assert_ok(shove_world_step(world));
            const shove_body_state want = state_of(boxes, hero), got = state_of(world, hero);
            const shove_vec3 off = shove_sub(got.position, want.position);
            const bool rolls = seed % ACTOR_KINDS % 2;
            expect(shove_length(off) < (rolls ? 0.5f : 0.02f) && got.grounded == want.grounded,
                   "seed %d, step %d: off (%g, %g, %g) by (%g, %g, %g), grounded %d and not %d\n",
                   (int)seed, step, want.position.x, want.position.y, want.position.z, off.x, off.y,
                   off.z, got.grounded, want.grounded);
        }
        shove_world_destroy(boxes);
        shove_world_destroy(world);
    }
}

/* A cube that is blown up into a lumpy ball, from 70 to 100 in radius. */
static void make_cave(Rng *rng) {
    enum { N = 4 };
    soup.count = 0;
    const uint32_t lumps = rng_next(rng);
    for (int32_t face = 0; face < 6; face++) {
        shove_vec3 points[N * N];
        for (int32_t i = 0; i < N * N; i++) {
            const int32_t along[3] = {face % 2 * (N - 1), i % N, i / N};
            const int32_t x = along[face / 2], y = along[(face / 2 + 1) % 3],
                          z = along[(face / 2 + 2) % 3];
            Rng own = {lumps + (uint32_t)(x + N * (y + N * z))};
            points[i] = shove_scale(
                shove_unit(shove_xyz((float)x - 1.5f, (float)y - 1.5f, (float)z - 1.5f)),
                rng_float(&own, 70, 100));
        }
        soup_add_sheet(&soup, rng, points, N);
    }
}

/* By the solid angle that the triangles fill as seen from it. They face away from the middle. */
static bool cave_holds(Wide3 point) {
    double angle = 0;
    for (const shove_vec3 *t = soup.points; t < soup.points + (ptrdiff_t)3 * soup.count; t += 3) {
        const Wide3 a = wide3_unit(wide3_sub(wide3_from(t[0]), point)),
                    b = wide3_unit(wide3_sub(wide3_from(t[1]), point)),
                    c = wide3_unit(wide3_sub(wide3_from(t[2]), point));
        const double facing =
            wide3_dot(wide3_from(t[0]), wide3_cross(wide3_from(t[1]), wide3_from(t[2])));
        angle += 2 * atan2(copysign(1, facing) * wide3_dot(a, wide3_cross(b, c)),
                           1 + wide3_dot(a, b) + wide3_dot(b, c) + wide3_dot(c, a));
    }
    return angle > 6.28;
}

static void nothing_gets_out_of_a_closed_mesh(void **unused) {
    (void)unused;
    enum { GUESTS = ACTOR_KINDS + 2 };
    static const shove_body_type types[] = {SHOVE_DYNAMIC, SHOVE_CHARACTER, SHOVE_RIGID};
    for (uint64_t seed = 0; seed < trials(12); seed++) {
        Rng rng = {seed};
        make_cave(&rng);
        shove_world *world = space_with(0.98f, NULL);
        shove_body_def def = shove_body_defaults(seed % 2 ? SHOVE_KINEMATIC : SHOVE_STATIC);
        def.orientation = any_orientation(&rng);
        if (seed % 2) def.velocity = any_vector(&rng, 3);
        if (seed % 4 == 3) def.spin3d = any_vector(&rng, 0.02f);
        const shove_body_id cave = body_from(world, def, soup_shape(&soup));
        shove_body_id guests[GUESTS];
        for (int32_t i = 0; i < GUESTS; i++) {
            def = shove_body_defaults(i < ACTOR_KINDS ? types[seed / 2 % 3] : SHOVE_DYNAMIC);
            def.position = any_vector(&rng, 20);
            def.bounce = rng_one_in(&rng, 2) ? 0.9f : 0;
            def.max_velocity = shove_xyz(5000, 5000, 5000);
            guests[i] = body_from(world, def,
                                  i < ACTOR_KINDS ? actor_of(i)
                                                  : shove_sphere(shove_xy(0, 0), i % 2 ? 0.1f : 0));
        }
        for (int32_t step = 0; step < 80; step++) {
            const float speed = rng_one_in(&rng, 3) ? 3000 : 60;
            const shove_body_id kicked = guests[rng_int(&rng, 0, GUESTS - 1)];
            assert_ok(shove_body_set_velocity(world, kicked, any_vector(&rng, speed)));
            assert_ok(shove_world_step(world));
            const shove_body_state room = state_of(world, cave);
            const shove_quat back = {room.orientation.x, room.orientation.y, room.orientation.z,
                                     -room.orientation.w};
            for (int32_t i = 0; i < GUESTS; i++)
                expect(cave_holds(turned_by(
                           back, wide3_from(shove_sub(shove_body_position(world, guests[i]),
                                                      room.position)))),
                       "seed %d, step %d: guest %d got out\n", (int)seed, step, i);
        }
        shove_world_destroy(world);
    }
}

static void a_turning_mesh_carries_and_a_triangle_has_its_surface(void **unused) {
    (void)unused;
    const shove_vec3 points[] = {{-99, -99, 0}, {99, -99, 0}, {99, 99, 0}, {-99, 99, 0}};
    shove_shape mesh = shove_mesh(points, 4, (uint32_t[]){0, 1, 2, 0, 2, 3}, 2);
    shove_surface surfaces[] = {mesh.surface, mesh.surface};
    surfaces[0].tag = 7;
    surfaces[1].trigger = true;
    mesh.as.mesh.surfaces = surfaces;
    mesh.as.mesh.surface_count = 2;
    mesh.as.mesh.surface_of = (uint16_t[]){0, 1};
    shove_world *world = space_with(0.1f, NULL);
    shove_body_def def = shove_body_defaults(SHOVE_KINEMATIC);
    def.spin = 3.14159265f / 100;
    body_from(world, def, mesh);
    const shove_body_id hero = body_with(world, SHOVE_CHARACTER, shove_xyz(50, 0, 8), actor_of(1));
    const shove_body_id ball = body_with(world, SHOVE_DYNAMIC, shove_xyz(-50, 20, 9), actor_of(1));
    int32_t sensed = 0;
    for (int32_t step = 0; step < 50; step++) {
        assert_ok(shove_world_step(world));
        shove_event event;
        if (shove_body_events(world, ball, &event, 1) > 0 && event.kind == SHOVE_BEGIN)
            sensed += event.contact.sensor && event.contact.b.column == 1;
    }
    assert_vec3_near(shove_body_position(world, hero), shove_xyz(0, 50, 8), 0.01);
    assert_int_equal(state_of(world, hero).ground_tag, 7);
    assert_true(shove_body_position(world, ball).z < -50);
    assert_int_equal(sensed, 1);
    shove_world_destroy(world);
}

/* The same throw on one slab, and on a mesh or on voxels whose top lies in its plane. */
static void a_rigid_body_rolls_and_slides_as_on_a_slab(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < trials(40); seed++) {
        Rng rng = {seed};
        shove_world *worlds[2] = {space_with(0.3f, NULL), space_with(0.3f, NULL)};
        shove_tile cells[SIDE * SIDE];
        shove_vec3 points[SIDE * SIDE];
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const int32_t column = i % SIDE, row = i / SIDE;
            const shove_vec3 jitter = any_vector(&rng, 3);
            points[i] =
                shove_xyz((float)(CELL * column) + jitter.x, (float)(CELL * row) + jitter.y, CELL);
            cells[i] = 1;
        }
        soup.count = 0;
        soup_add_sheet(&soup, &rng, points, SIDE);
        body_with(worlds[0], SHOVE_STATIC, shove_xy(0, 0),
                  shove_box3d(shove_xyz(0, 0, -8), shove_xyz(500, 500, 16)));
        body_with(worlds[1], SHOVE_STATIC, shove_xyz(-MIDDLE, -MIDDLE, -CELL),
                  seed % 4 < 2
                      ? soup_shape(&soup)
                      : shove_voxels(SIDE, SIDE, 1, shove_xyz(CELL, CELL, CELL), cells, NULL, 0));
        shove_body_def def = shove_body_defaults(SHOVE_RIGID);
        def.position = shove_add(any_level(&rng, 8), shove_xyz(0, 0, 8));
        def.velocity = any_level(&rng, 1.5f);
        def.angle = rng_float(&rng, 0, 3);
        def.grip = seed % 2 ? 0.6f : 0.05f;
        const shove_body_id body = body_from(worlds[0], def, actor_of((int32_t)(seed % 2)));
        body_from(worlds[1], def, actor_of((int32_t)(seed % 2)));
        for (int32_t step = 0; step < 50; step++) {
            for (int32_t i = 0; i < 2; i++) assert_ok(shove_world_step(worlds[i]));
            const shove_body_state want = state_of(worlds[0], body),
                                   got = state_of(worlds[1], body);
            const float slip = shove_length(shove_sub(got.velocity, want.velocity));
            expect(slip < 0.02f && fabsf(got.position.z - 8) < 0.02f,
                   "seed %d, step %d: the velocity is off by %g, at a height of %g\n", (int)seed,
                   step, slip, got.position.z);
        }
        for (int32_t i = 0; i < 2; i++) shove_world_destroy(worlds[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_keeps_its_pace_on_a_plane),
        cmocka_unit_test(a_slider_gains_only_what_gravity_gives),
        cmocka_unit_test(rough_ground_is_walked_as_its_heightmap_is),
        cmocka_unit_test(a_rigid_body_rolls_and_slides_as_on_a_slab),
        cmocka_unit_test(a_tip_that_starts_on_a_seam_slides_along_the_wall),
        cmocka_unit_test(a_level_of_blocks_plays_as_its_boxes_do),
        cmocka_unit_test(nothing_gets_out_of_a_closed_mesh),
        cmocka_unit_test(a_turning_mesh_carries_and_a_triangle_has_its_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
