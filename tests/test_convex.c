/* Making pieces, and the promises of convex.h that the solver leans on: seams, corners, thin walls.
 */
#include "support/check.h"
#include "support/specimen.h"

#include "geometry/figure.h"
#include "geometry/ray.h"

#define TOLERANCE 0.0005f
#define UP shove_xyz(0, 0, 1)

static ConvexStorage piece_of(shove_shape shape) {
    ConvexStorage piece = {.floats = {0}};
    assert_ok(convex_from_shape(&shape, &piece, NULL));
    assert_true(convex_is_valid(&piece.head, convex_size(&piece.head)));
    return piece;
}

static void whatever_can_be_a_box_is_one(void **state) {
    (void)state;
    static const Vec2 untidy[] = {{4, 0}, {8, 0}, {8, 0}, {8, 8}, {0, 8}, {0, 0}, {4, 0}};
    const shove_shape shapes[] = {shove_polygon(untidy, COUNT_OF(untidy)),
                                  shove_slope(0, 0, 8, 8, 3, 3),
                                  shove_slope(0, 0, 8, 8, 0, 0),
                                  shove_ellipse(0, 0, 3, 3),
                                  shove_ellipse(0, 0, 3, 0),
                                  shove_rect(0, 0, 0, 0),
                                  shove_rounded_rect(0, 0, 8, 4, 100),
                                  shove_line(1, 1, 1, 9),
                                  shove_capsule(1, 1, 1, 1, 2),
                                  shove_capsule3d(VEC3_ZERO, UP, 2),
                                  shove_cylinder(VEC3_ZERO, 0, 4, UP),
                                  shove_ramp(VEC3_ZERO, shove_xy(4, 4), UP, shove_xy(1, 0))};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_int_equal(piece_of(shapes[i]).head.kind, FORM_BOX);
}

static void a_shove_convex_gives_back_its_piece_whatever_its_corners(void **state) {
    (void)state;
    Vec2 points[SHOVE_MAX_CONVEX_POINTS];
    for (int32_t count = 3; count <= SHOVE_MAX_CONVEX_POINTS; count++) {
        for (int32_t i = 0; i < count; i++) {
            const Turn turn =
                turn_by((count % 2 ? 6.2831853f : -6.2831853f) * (float)i / (float)count, false);
            points[i] = (Vec2){3 + 90 * turn.cos, 50 * turn.sin};
        }
        shove_shape shape = shove_polygon(points, count);
        shape.z_max = (float)(count % 3);
        const ConvexStorage piece = piece_of(shape);
        shove_convex convex;
        assert_ok(shove_convex_init(&convex, &shape));
        ConvexStorage room;
        assert_memory_equal(figure_piece(&convex, &room), &piece, convex_size(&piece.head));
    }
}

static void tidying_drops_only_what_adds_nothing(void **state) {
    (void)state;
    static const Vec2 points[] = {{0, 0}, {0, 0}, {4, 0}, {9, 0}, {8, 0}, {8, 8}, {4, 4}, {0, 0}};
    Vec2 out[COUNT_OF(points)];
    assert_int_equal(outline_tidy(points, COUNT_OF(points), true, out, COUNT_OF(out)), 3);
    assert_memory_equal(out, ((Vec2[]){{0, 0}, {8, 0}, {8, 8}}), 3 * sizeof *out);
    assert_int_equal(outline_tidy(points, COUNT_OF(points), false, out, COUNT_OF(out)), 5);
    assert_memory_equal(out, ((Vec2[]){{0, 0}, {9, 0}, {8, 0}, {8, 8}, {0, 0}}), 5 * sizeof *out);
    assert_int_equal(outline_tidy(points, COUNT_OF(points), false, out, 4), NONE);
}

static Vec3 flipped(Vec3 v, shove_tile flips, Vec2 size) {
    if (flips & SHOVE_TILE_FLIP_DIAGONAL) v = shove_xyz(v.y, v.x, v.z);
    return shove_xyz(flips & SHOVE_TILE_FLIP_X ? size.x - v.x : v.x,
                     flips & SHOVE_TILE_FLIP_Y ? size.y - v.y : v.y, v.z);
}

static void flips_and_mirrors_carry_distances_with_them(void **state) {
    (void)state;
    static Specimen specimen;
    const ConvexStorage dot = piece_of(shove_sphere(VEC3_ZERO, 0));
    const Vec2 size = {16, 32};
    Rng rng = {5};
    for (int32_t i = 0; i < 80 * SPECIMEN_KINDS; i++) {
        specimen_make(&specimen, &rng, (SpecimenKind)(i % SPECIMEN_HULL), VEC3_ZERO, false);
        const shove_tile flips = (shove_tile)(rng_int(&rng, 0, 7) * SHOVE_TILE_FLIP_DIAGONAL);
        const Vec3 point = specimen.pose.position;
        const ConvexStorage piece = piece_of(specimen.shape);
        const float want = convex_gap(&dot.head, &piece.head, point).distance;

        ConvexStorage changed = piece;
        convex_flip(&changed.head, flips, size);
        assert_true(convex_is_valid(&changed.head, convex_size(&piece.head)));
        assert_near(convex_gap(&dot.head, &changed.head, flipped(point, flips, size)).distance,
                    want, 1e-4);

        const Turn turn = turn_by(rng_float(&rng, -4, 4), true);
        const Vec3 mirrored = shove_xyz(-point.x, point.y, point.z);
        const Vec3 moved = vec3_turn(mirrored, turn.cos, turn.sin);
        convex_turn(&piece.head, turn, &changed.head);
        assert_near(convex_gap(&dot.head, &changed.head, moved).distance, want, 1e-4);
    }
}

static void a_solid_side_follows_its_segment(void **state) {
    (void)state;
    ConvexStorage floor, mirrored;
    convex_make_planar((Vec2[]){{0, 0}, {8, 0}}, 2, 0, 0, 0, FORM_ONE_SIDED, &floor.head);
    assert_vec3_near(convex_solid_side(&floor.head), shove_xy(0, -1), 0);
    convex_turn(&floor.head, turn_by(0, true), &mirrored.head);
    assert_vec3_near(convex_solid_side(&mirrored.head), shove_xy(0, -1), 0);
    convex_flip(&floor.head, SHOVE_TILE_FLIP_DIAGONAL | SHOVE_TILE_FLIP_X, (Vec2){8, 8});
    assert_vec3_near(convex_solid_side(&floor.head), shove_xy(1, 0), 0);
}

static void damaged_pieces_are_refused_or_harmless(void **state) {
    (void)state;
    static Specimen specimen;
    ConvexStorage last = piece_of(shove_sphere(VEC3_ZERO, 4));
    Rng rng = {6};
    int32_t refused = 0, rounds = 200 * SPECIMEN_KINDS;
    for (int32_t i = 0; i < rounds; i++) {
        specimen_make(&specimen, &rng, (SpecimenKind)rng_int(&rng, 0, SPECIMEN_RAMP), VEC3_ZERO,
                      false);
        ConvexStorage piece = piece_of(specimen.shape);
        const size_t size = convex_size(&piece.head);
        assert_false(convex_is_valid(&piece.head, size - 1));
        ((uint8_t *)&piece)[rng_next(&rng) % size] ^= (uint8_t)(1 << rng_int(&rng, 0, 7));
        if (!convex_is_valid(&piece.head, size)) {
            refused++;
            continue;
        }
        const Vec3 offset = specimen.pose.position;
        const Gap gap = convex_gap(&piece.head, &last.head, offset);
        const Vec3 point = convex_contact_point(&piece.head, &last.head, offset, gap.normal);
        Impact impact = {0, VEC3_ZERO, FEATURE_FACE};
        convex_sweep(&piece.head, &last.head, offset, shove_xyz(9, 9, 9), TOLERANCE, &impact);
        assert_true(isfinite(gap.distance + vec3_length(point) + vec3_length(impact.normal)));
        last = piece;
    }
    assert_true(refused > rounds / 8 && refused < rounds - rounds / 8);
}

static void expect_impact(const Convex *a, const Convex *b, Vec3 offset, Vec3 move, Impact want) {
    Impact got;
    assert_true(convex_sweep(a, b, offset, move, TOLERANCE, &got));
    assert_near(got.fraction, want.fraction, 1e-6);
    assert_vec3_near(got.normal, want.normal, 0);
    assert_int_equal(got.feature, want.feature);
}

static void features_tell_faces_from_corners_and_curves(void **state) {
    (void)state;
    const ConvexStorage box = piece_of(shove_rect(0, 0, 16, 16));
    const ConvexStorage ball = piece_of(shove_circle(0, 0, 5));
    const ConvexStorage can = piece_of(shove_cylinder(VEC3_ZERO, 4, 8, UP));
    const Vec3 above = {0, -1, 0};
    expect_impact(&box.head, &box.head, shove_xy(3, -20), shove_xy(0, 8),
                  (Impact){0.5f, above, FEATURE_FACE});
    expect_impact(&box.head, &box.head, shove_xy(-16, -16), shove_xy(3, 1),
                  (Impact){0, above, FEATURE_CORNER});
    expect_impact(&box.head, &box.head, shove_xy(3, -15), shove_xy(0, -8),
                  (Impact){0, above, FEATURE_INSIDE});
    expect_impact(&ball.head, &box.head, shove_xy(-3, -8), shove_xy(0, 8),
                  (Impact){0.5f, {-0.6f, -0.8f, 0}, FEATURE_CURVE});
    expect_impact(&can.head, &can.head, shove_xyz(1, 2, 12), shove_xyz(0, 0, -8),
                  (Impact){0.5f, UP, FEATURE_FACE});
    expect_impact(&can.head, &can.head, shove_xyz(-8, 0, 8), shove_xyz(3, 0, -1),
                  (Impact){0, UP, FEATURE_CORNER});
    assert_true(convex_gap(&ball.head, &box.head, shove_xy(-3, -4)).curved);
    assert_false(convex_gap(&ball.head, &box.head, shove_xy(3, -4)).curved);
}

static void nothing_crosses_a_thin_wall(void **state) {
    (void)state;
    const shove_shape movers[] = {shove_point(0, 0), shove_line(0, -2, 0, 2),
                                  shove_line(-1, -2, 1, 2), shove_circle(0, 0, 0.25f),
                                  shove_rect(0, 0, 1, 1)};
    const shove_shape walls[] = {shove_line(0, -900, 0, 900), shove_line(-450, -900, 450, 900),
                                 shove_rect(0, -900, 1, 1800), shove_rect(0, -900, 1e-4f, 1800)};
    Rng rng = {8};
    for (size_t i = 0; i < 100 * COUNT_OF(movers) * COUNT_OF(walls); i++) {
        const ConvexStorage a = piece_of(movers[i % COUNT_OF(movers)]);
        const ConvexStorage b = piece_of(walls[i / COUNT_OF(movers) % COUNT_OF(walls)]);
        const float side = rng_one_in(&rng, 2) ? 1 : -1;
        const Vec3 from = {side * rng_float(&rng, -900, -100), rng_float(&rng, -50, 50), 0};
        const Vec3 move = {side * 5000, rng_float(&rng, -50, 50), 0};
        Impact hit, again;
        assert_true(convex_sweep(&a.head, &b.head, from, move, TOLERANCE, &hit));
        const Vec3 there = vec3_along(from, move, hit.fraction);
        assert_near(convex_gap(&a.head, &b.head, there).distance, 0, 2 * TOLERANCE);
        assert_true(convex_sweep(&a.head, &b.head, there, move, TOLERANCE, &again));
        assert_near(again.fraction, 0, 1e-6);
        assert_false(convex_sweep(&a.head, &b.head, there, vec3_negate(move), TOLERANCE, &again));
    }
}

/* One of the two columns of a cell of the plane z = x / 2 + y / 4. */
static ConvexStorage hillside(int32_t index) {
    static const Vec2 halves[2][3] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    const int32_t column = index / 2 % 3, row = index / 6;
    Vec3 points[COLUMN_POINTS];
    for (int32_t i = 0; i < COLUMN_POINTS; i++) {
        const Vec2 corner = vec2_add(halves[index % 2][i % 3], (Vec2){(float)column, (float)row});
        points[i] = (Vec3){16 * corner.x, 16 * corner.y, i < 3 ? 8 * corner.x + 4 * corner.y : -16};
    }
    ConvexStorage piece;
    convex_make_hull(points, COLUMN_POINTS, 0, &piece.head);
    return piece;
}

enum { HILLSIDE_PIECES = 18 };

static bool comes_first(Impact impact, Impact first) {
    return impact.fraction < first.fraction ||
           (impact.fraction == first.fraction && impact.feature < first.feature);
}

static void terrain_has_no_seams_to_slide_into(void **state) {
    (void)state;
    const shove_shape bodies[] = {shove_box3d(VEC3_ZERO, vec3_splat(8)), shove_sphere(VEC3_ZERO, 4),
                                  shove_cylinder(VEC3_ZERO, 4, 8, UP),
                                  shove_capsule3d(VEC3_ZERO, shove_xyz(0, 0, 4), 3),
                                  shove_capsule3d(VEC3_ZERO, shove_xyz(2, 1, 4), 3)};
    const Vec3 normal = vec3_unit(shove_xyz(-0.5f, -0.25f, 1));
    Rng rng = {9};
    for (size_t i = 0; i < 60 * COUNT_OF(bodies); i++) {
        const ConvexStorage body = piece_of(bodies[i % COUNT_OF(bodies)]);
        const Vec2 at = {4 * (float)rng_int(&rng, 4, 8), 4 * (float)rng_int(&rng, 4, 8)};
        const float clearance = convex_reach(&body.head, vec3_negate(normal)) / normal.z;
        const Vec3 from = {at.x, at.y, at.x / 2 + at.y / 4 + clearance};
        const Vec2 way = {rng_float(&rng, -8, 8), rng_float(&rng, -8, 8)};
        const Vec3 slide = {way.x, way.y, way.x / 2 + way.y / 4};
        Impact first = {2, VEC3_ZERO, FEATURE_CORNER}, impact;
        for (int32_t k = 0; k < HILLSIDE_PIECES; k++) {
            const ConvexStorage ground = hillside(k);
            assert_false(convex_sweep(&body.head, &ground.head, from, slide, TOLERANCE, &impact));
            if (convex_sweep(&body.head, &ground.head, vec3_add(from, UP), shove_xyz(0, 0, -2),
                             TOLERANCE, &impact) &&
                comes_first(impact, first))
                first = impact;
        }
        assert_near(first.fraction, 0.5, 1e-4);
        if (first.feature != FEATURE_CORNER) assert_vec3_near(first.normal, normal, 1e-3);
    }
}

static void no_ray_slips_through_a_seam(void **state) {
    (void)state;
    Impact impact;
    for (int32_t i = 0; i < 25; i++) {
        const int32_t column = i % 5, row = i / 5;
        const Vec3 from = {8 + 8 * (float)column, 8 + 8 * (float)row, 100};
        int32_t hits = 0;
        for (int32_t k = 0; k < HILLSIDE_PIECES; k++) {
            const ConvexStorage ground = hillside(k);
            if (!convex_ray(&ground.head, from, shove_xyz(0, 0, -200), false, &impact)) continue;
            assert_near(100 - 200 * impact.fraction, from.x / 2 + from.y / 4, 1e-4);
            assert_vec3_near(impact.normal, vec3_unit(shove_xyz(-0.5f, -0.25f, 1)), 1e-6);
            hits++;
        }
        assert_true(hits > 0);
    }
    const ConvexStorage tile = piece_of(shove_rect(0, 0, 16, 16));
    assert_true(convex_ray(&tile.head, shove_xy(0, -8), shove_xy(0, 16), true, &impact) !=
                convex_ray(&tile.head, shove_xy(16, -8), shove_xy(0, 16), true, &impact));
    assert_false(convex_ray(&tile.head, shove_xy(-8, 0), shove_xy(64, 0), true, &impact));
}

static void a_flat_ray_meets_the_footprint(void **state) {
    (void)state;
    const Vec3 high = {0, 0, 50}, from = {-8, 0, 0}, move = {16, 0, 0};
    const shove_shape shapes[] = {shove_sphere(high, 4), shove_cylinder(high, 2, 8, shove_xy(1, 0)),
                                  shove_ramp(high, vec3_splat(8), UP, shove_xy(1, 0)),
                                  shove_capsule3d(high, shove_xyz(3, 1, 70), 4)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const ConvexStorage piece = piece_of(shapes[i]);
        Impact impact;
        assert_false(convex_ray(&piece.head, from, move, false, &impact));
        assert_true(convex_ray(&piece.head, from, move, true, &impact));
        assert_near(impact.fraction, 0.25, 1e-6);
        assert_true(convex_ray(&piece.head, VEC3_ZERO, move, true, &impact));
        assert_int_equal(impact.feature, FEATURE_INSIDE);
    }
}

/* Whole numbers, half of the time, make many rays run through corners and along faces. */
static Vec3 ray_end(Rng *rng, bool whole, float reach) {
    const float x = rng_float(rng, -reach, reach), y = rng_float(rng, -reach, reach);
    return whole ? shove_xy(4 * floorf(x / 4), 4 * floorf(y / 4)) : shove_xy(x, y);
}

static void the_quick_ray_agrees_with_the_general_one(void **state) {
    (void)state;
    enum { TRIALS = 60000 };
    const shove_shape shapes[] = {shove_rect(-8, -4, 16, 12),
                                  shove_circle(4, 0, 8),
                                  shove_slope(-8, -8, 16, 16, 4, 16),
                                  shove_line(-8, -4, 8, 4),
                                  shove_line(4, -8, 4, 8),
                                  shove_ellipse(0, 0, 12, 6),
                                  shove_sphere(shove_xyz(0, 4, 50), 8)};
    Rng rng = {11};
    int32_t answers[3] = {0};
    for (size_t i = 0; i < TRIALS; i++) {
        const ConvexStorage piece = piece_of(shapes[i % COUNT_OF(shapes)]);
        const bool whole = rng_one_in(&rng, 2);
        const Vec3 from = ray_end(&rng, whole, rng_one_in(&rng, 8) ? 3000 : 24);
        const Vec3 move = vec3_sub(ray_end(&rng, whole, 16), from);
        Impact quick, general;
        const Verdict verdict =
            ray_cross(&piece.head, (Wide2){from.x, from.y}, (Wide2){move.x, move.y}, &quick);
        answers[verdict]++;
        if (verdict == VERDICT_UNSURE) continue;
        assert_int_equal(verdict == VERDICT_HIT,
                         sweep_ray(&piece.head, from, move, true, &general));
        if (verdict == VERDICT_MISS) continue;
        assert_int_equal(quick.feature, general.feature);
        assert_near(quick.fraction, general.fraction, 1e-6);
        assert_vec3_near(quick.normal, general.normal, 1e-6);
    }
    assert_true(answers[VERDICT_HIT] > TRIALS / 4 && answers[VERDICT_MISS] > TRIALS / 4);
}

static void a_contact_point_is_in_the_middle_of_the_touch(void **state) {
    (void)state;
    const ConvexStorage box = piece_of(shove_rect(0, 0, 16, 16));
    const ConvexStorage slope = piece_of(shove_slope(0, 0, 16, 16, 0, 16));
    assert_vec3_near(
        convex_contact_point(&slope.head, &box.head, shove_xy(4, -16), shove_xy(0, -1)),
        shove_xy(10, 0), 1e-6);
    assert_vec3_near(convex_contact_point(&box.head, &slope.head, shove_xy(-10, -6),
                                          vec3_unit(shove_xy(-1, -1))),
                     shove_xy(6, 10), 1e-5);
    const ConvexStorage can = piece_of(shove_cylinder(VEC3_ZERO, 4, 8, UP));
    assert_vec3_near(convex_contact_point(&can.head, &can.head, shove_xyz(6, 0, 8), UP),
                     shove_xyz(3, 0, 4), 1e-5);
}

static void the_end_of_a_prism_touches_in_the_middle_of_what_is_held(void **state) {
    (void)state;
    const Vec3 up = {0, -1, 0}, down = {0, 1, 0};
    const ConvexStorage can = piece_of(shove_cylinder(shove_xy(0, -4), 5, 8, up));
    const ConvexStorage table = piece_of(shove_box3d(shove_xyz(-20, 1, 0), shove_xyz(40, 2, 40)));
    assert_vec3_near(convex_contact_point(&can.head, &table.head, shove_xyz(-9, 0, 3), up),
                     shove_xyz(-9, 0, 3), 0);
    /* Over a corner, the table holds 2 of it along x and 4 along z. */
    assert_vec3_near(convex_contact_point(&can.head, &table.head, shove_xyz(3, 0, 20), up),
                     shove_xyz(-1, 0, 18), 0);
    assert_vec3_near(convex_contact_point(&table.head, &can.head, shove_xyz(-3, 0, -20), down),
                     shove_xyz(-4, 0, -2), 0);
}

static void a_rim_touches_a_slanted_capsule_under_the_rim(void **state) {
    (void)state;
    const ConvexStorage can = piece_of(shove_cylinder(shove_xyz(-2, -4, 2), 14, 12, UP));
    const ConvexStorage rod =
        piece_of(shove_capsule3d(shove_xyz(12, 12, 6), shove_xyz(2, 6, 4), 6));
    const Vec3 offset = {-6.324f, 3.754f, 14.419f};
    const Vec3 normal = convex_gap(&can.head, &rod.head, offset).normal;
    assert_vec3_near(convex_contact_point(&can.head, &rod.head, offset, normal),
                     shove_xyz(3.657f, 6.997f, 10.419f), 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_can_be_a_box_is_one),
        cmocka_unit_test(a_shove_convex_gives_back_its_piece_whatever_its_corners),
        cmocka_unit_test(tidying_drops_only_what_adds_nothing),
        cmocka_unit_test(flips_and_mirrors_carry_distances_with_them),
        cmocka_unit_test(a_solid_side_follows_its_segment),
        cmocka_unit_test(damaged_pieces_are_refused_or_harmless),
        cmocka_unit_test(features_tell_faces_from_corners_and_curves),
        cmocka_unit_test(nothing_crosses_a_thin_wall),
        cmocka_unit_test(terrain_has_no_seams_to_slide_into),
        cmocka_unit_test(no_ray_slips_through_a_seam),
        cmocka_unit_test(a_flat_ray_meets_the_footprint),
        cmocka_unit_test(the_quick_ray_agrees_with_the_general_one),
        cmocka_unit_test(a_contact_point_is_in_the_middle_of_the_touch),
        cmocka_unit_test(the_end_of_a_prism_touches_in_the_middle_of_what_is_held),
        cmocka_unit_test(a_rim_touches_a_slanted_capsule_under_the_rim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
