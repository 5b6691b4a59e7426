/* The kernels against the routines in doubles, and their paths against each other. */
#include "support/patch.h"
#include "support/piece_trials.h"

#include "geometry/kernels.h"

#ifndef ROUNDS
#define ROUNDS 1
#endif

static void require(const Trial *trial, bool holds, const char *what, double value) {
    if (!holds)
        fail_msg("trial %d, sorts %d and %d: %s (%.6g)", trial->number, trial->sorts[0],
                 trial->sorts[1], what, value);
}

static Trial for_every_pair(void (*run)(Trial *trial)) {
    Trial trial = {0};
    for (int32_t i = 0; i < 100 * ROUNDS * SORTS * SORTS; i++) {
        draw_trial(&trial, i);
        run(&trial);
        free_trial(&trial);
    }
    return trial;
}

static bool has_negative_zero(Vec3 v) {
    return (v.x == 0 && signbit(v.x)) || (v.y == 0 && signbit(v.y)) || (v.z == 0 && signbit(v.z));
}

static float apart(Vec3 a, Vec3 b) { return vec3_length(vec3_sub(a, b)); }

static bool is_of_box_family(const Convex *piece) { return piece->count <= 1; }

/* A face's normal is exact, unless it is worked out from a column or an ellipse, or each piece has
 * an edge for it and only rounding tells them apart. */
static void require_normal(const Trial *trial, Vec3 got, Vec3 want, bool curved) {
    const Sort a = trial->sorts[0], b = trial->sorts[1];
    const bool on_axis = vec3_largest(vec3_abs(want)) == 1;
    const bool stored = on_axis || (a != b && a < COLUMN && b < COLUMN);
    const float within = curved ? 0.01f : stored ? 0 : 1e-6f;
    require(trial, apart(got, want) <= within, "the normal", apart(got, want));
}

/* A column's face takes in the start of a curve, until floats can tell their distances apart. A
 * slanted capsule's may do that or the opposite. */
static bool is_edge_of_a_face(const Trial *trial, bool curved, Vec3 got, Vec3 want) {
    if (trial->sorts[0] == SLANTED_CAPSULE3D || trial->sorts[1] == SLANTED_CAPSULE3D)
        return apart(got, want) < 0.01f;
    return trial->sorts[1] == COLUMN && !curved && apart(got, want) < 0.003f;
}

/* The offset, moved along one of six ways by several times the rounding. */
static Vec3 nudged(const Trial *trial, uint32_t way) {
    const float by = (way < 3 ? 4.0f : -4.0f) * trial->within;
    return vec3_add(trial->offset, vec3_with(VEC3_ZERO, way % 3, by));
}

/* Whether the reference says much the same all round, so that rounding cannot decide. */
static bool gap_is_clear(const Trial *trial, Gap want) {
    for (uint32_t way = 0; way < 6; way++) {
        const Gap near = convex_gap(trial->a, trial->b, nudged(trial, way));
        if (near.curved != want.curved ||
            apart(near.normal, want.normal) > (want.curved ? 0.01f : 0))
            return false;
    }
    return true;
}

static void try_gap(Trial *trial) {
    const Convex *a = trial->a, *b = trial->b;
    const Gap got = kernel_gap(simd_resolve(SHOVE_SIMD_BEST), a, b, trial->offset);
    const Gap want = convex_gap(a, b, trial->offset);
    require(trial, fabsf(got.distance - want.distance) <= trial->within, "the distance",
            got.distance - want.distance);
    require(trial, fabsf(vec3_length(got.normal) - 1) < 1e-6f, "the normal's length", 0);
    require(trial, !has_negative_zero(got.normal), "a negative zero", 0);
    const float reach = convex_reach(b, got.normal) + convex_reach(a, vec3_negate(got.normal));
    const float error = vec3_dot(trial->offset, got.normal) - reach - want.distance;
    require(trial, fabsf(error) <= 4 * trial->within, "the gap along the normal", error);

    const bool exact = trial->whole && a->kind == FORM_BOX && b->kind == FORM_BOX &&
                       trial->offset.x == roundf(trial->offset.x) &&
                       trial->offset.y == roundf(trial->offset.y);
    if (!exact && !gap_is_clear(trial, want)) return;
    require_normal(trial, got.normal, want.normal, want.curved);
    if (is_edge_of_a_face(trial, got.curved, got.normal, want.normal)) return;
    require(trial, got.curved == want.curved, "curved", got.curved);
}

static void gaps_match_the_reference(void **state) {
    (void)state;
    for_every_pair(try_gap);
}

static void try_enough(Trial *trial) {
    const shove_simd path = simd_resolve(SHOVE_SIMD_BEST);
    const Convex *a = trial->a, *b = trial->b;
    const float enough = rng_float(&trial->rng, 0, 2), within = 4 * trial->within;
    const Gap want = kernel_gap(path, a, b, trial->offset);
    GapBatch batch = {.count = 1, .a = {a}, .b = {b}, .enough = {enough}};
    for (uint32_t i = 0; i < 3; i++) batch.offset[i][0] = vec3_get(trial->offset, i);
    kernel_gaps(path, &batch);
    const Vec3 normal = {batch.normal[0][0], batch.normal[1][0], batch.normal[2][0]};
    const Gap gaps[] = {kernel_gap_within(path, a, b, trial->offset, enough),
                        {batch.distance[0], normal, batch.curved[0]}};
    for (const Gap *got = gaps; got < gaps + COUNT_OF(gaps); got++) {
        const float along = vec3_dot(trial->offset, got->normal) - kernel_reach(a, b, got->normal);
        require(trial, got->distance <= along + within, "the gap along the normal", along);
        require(trial, got->distance >= minf(want.distance, enough) - within, "too near", enough);
        if (got->distance < enough - within)
            require(trial, got->distance == want.distance && vec3_equal(got->normal, want.normal),
                    "a near gap", got->distance);
        trial->misses += got->distance < want.distance - within;
    }
}

static void only_a_gap_above_enough_may_fall_short(void **state) {
    (void)state;
    assert_true(for_every_pair(try_enough).misses > 1000);
}

static bool sweep_is_clear(const Trial *trial, bool hits, Impact want, bool in_detail) {
    for (uint32_t way = 0; way < 8; way++) {
        const float tolerance = trial->tolerance * (way == 6 ? 0.7f : way == 7 ? 1.3f : 1);
        if (way < 6 && !in_detail) continue;
        Impact near = want;
        if (hits != convex_sweep(trial->a, trial->b, way < 6 ? nudged(trial, way) : trial->offset,
                                 trial->move, tolerance, &near))
            return false;
        if (in_detail && (near.feature != want.feature || apart(near.normal, want.normal) > 0.005f))
            return false;
    }
    return true;
}

/* The plane that a miss tells of is flush with the obstacle, and the path stays in front of it. */
static void require_clear(Trial *trial, bool hit, Impact clear) {
    const float reach =
        convex_reach(trial->b, clear.normal) + convex_reach(trial->a, vec3_negate(clear.normal));
    const float error = vec3_dot(trial->offset, clear.normal) - reach - clear.fraction;
    const float least = clear.fraction + minf(vec3_dot(trial->move, clear.normal), 0);
    require(trial, !hit && fabsf(vec3_length(clear.normal) - 1) < 1e-6f, "a clear normal", hit);
    require(trial, fabsf(error) <= 4 * trial->within, "the clear plane", error);
    require(trial, least >= -trial->tolerance - trial->within, "the clear path", least);
    trial->features[FEATURE_CLEAR]++;
}

/* Compares the hit and its place. True if there is one that rounding cannot change. */
static bool try_hit(Trial *trial, Impact *got, Impact *want) {
    const bool hit = kernel_sweep(simd_resolve(SHOVE_SIMD_BEST), trial->a, trial->b, trial->offset,
                                  trial->move, trial->tolerance, got);
    const bool hits =
        convex_sweep(trial->a, trial->b, trial->offset, trial->move, trial->tolerance, want);
    if (hit != hits) require(trial, !sweep_is_clear(trial, hits, *want, false), "the hit", hit);
    trial->misses += !hit;
    if (got->feature == FEATURE_CLEAR) require_clear(trial, hit, *got);
    if (!hit || !hits) return false;
    trial->features[got->feature]++;
    require(trial, !has_negative_zero(got->normal), "a negative zero", 0);
    require(trial, got->fraction >= 0 && got->fraction <= 1, "the fraction", got->fraction);
    const float error = (got->fraction - want->fraction) * vec3_dot(want->normal, trial->move);
    require(trial, fabsf(error) <= trial->within, "the place", error);
    return sweep_is_clear(trial, hits, *want, true);
}

static void try_sweep(Trial *trial) {
    Impact got = {0}, want = {0};
    if (!try_hit(trial, &got, &want) ||
        (want.feature == FEATURE_CURVE &&
         is_edge_of_a_face(trial, got.feature != FEATURE_FACE, got.normal, want.normal)))
        return;
    require(trial, got.feature == want.feature, "the feature", got.feature);
    const bool rounded = trial->a->radius + trial->b->radius > 0;
    require_normal(trial, got.normal, want.normal, rounded && want.feature != FEATURE_FACE);
}

static void sweeps_match_the_reference(void **state) {
    (void)state;
    const Trial last = for_every_pair(try_sweep);
    assert_true(last.misses > 1000);
    for (uint32_t i = 0; i < COUNT_OF(last.features); i++) assert_true(last.features[i] > 100);
}

/* Seen along an edge that is nearly level, the foot of a cylinder is nearly a line. Faces there
 * may differ by less than floats can tell, so their normals are held to the limit of a curve. */
static void sweeps_over_nearly_level_ground_match_the_reference(void **state) {
    (void)state;
    static const Sort feet[] = {CYLINDER, CYLINDER, SPHERE, BOX3D};
    Trial trial = {0};
    for (int32_t i = 0; i < 4000 * ROUNDS; i++) {
        draw_trial(&trial, (int32_t)feet[i % 4] + SORTS * (COLUMN + SORTS * i));
        Vec3 points[COLUMN_POINTS];
        memcpy(points, hull_points(trial.b), sizeof points);
        const Vec3 up = vec3_unit(vec3_sub(points[0], points[3]));
        const float kept = ldexpf(1, -rng_int(&trial.rng, 0, 16));
        for (uint32_t k = 1; k < 3; k++)
            points[k] = vec3_along(points[k], up,
                                   (1 - kept) * vec3_dot(vec3_sub(points[0], points[k]), up));
        convex_make_hull(points, COLUMN_POINTS, 0, trial.b);
        const Gap gap = convex_gap(trial.a, trial.b, trial.offset);
        const float sunk = rng_float(&trial.rng, -2, 0.6f) * trial.tolerance;
        const float sinks = rng_one_in(&trial.rng, 2) ? 0 : ldexpf(1, -rng_int(&trial.rng, 0, 12));
        trial.offset = vec3_along(trial.offset, gap.normal, -gap.distance - sunk);
        trial.move = vec3_along(trial.move, gap.normal, -vec3_dot(trial.move, gap.normal) - sinks);
        Impact got = {0}, want = {0};
        if (try_hit(&trial, &got, &want)) require_normal(&trial, got.normal, want.normal, true);
        free_trial(&trial);
    }
    assert_true(trial.misses > 1000 && trial.features[FEATURE_CURVE] > 100);
}

/* A cylinder's rim touches a nearly level edge of the ground, with a normal that leans away from
 * it. The curve there is so tight that the normal a little way in must still be that one. */
static void a_cylinder_that_has_sunk_into_an_edge_keeps_its_normal(void **state) {
    (void)state;
    Rng rng = {11};
    for (int32_t i = 0; i < 500; i++) {
        const float rise = rng_float(&rng, 0.002f, 0.02f), lean = rise * rng_float(&rng, 1, 5);
        const float radius = rng_float(&rng, 1, 6), end = 16 * rise;
        const Vec3 points[] = {{-16, 0, -end}, {16, 0, end}, {16, 32, end},
                               {-16, 0, -40},  {16, 0, -40}, {16, 32, -40}};
        ConvexStorage rooms[2];
        convex_make_prism(&(Vec2){0, 0}, 1, radius, 2, 0, 8, &rooms[0].head);
        convex_make_hull(points, COLUMN_POINTS, 0, &rooms[1].head);
        const Vec3 normal = vec3_unit((Vec3){-rise, -lean, 1});
        const Vec3 touching = vec3_scale(vec3_unit(vec3_with(normal, 2, 0)), radius);
        Impact impact;
        assert_true(kernel_sweep(simd_resolve(SHOVE_SIMD_BEST), &rooms[0].head, &rooms[1].head,
                                 vec3_along(touching, normal, -0.6f * TOLERANCE), (Vec3){3, 0, -1},
                                 TOLERANCE, &impact));
        assert_vec3_near(impact.normal, normal, 0.002f);
    }
}

static void try_reach(Trial *trial) {
    const Convex *a = trial->a, *b = trial->b;
    const bool planar = convex_is_endless(a) || convex_is_endless(b);
    const Vec3 slanted = vec3_unit(vec3_with(random_place(&trial->rng, 1), 2, planar ? 0 : 0.5f));
    const Vec3 normals[] = {random_axis(&trial->rng, rng_int(&trial->rng, 0, 2)), slanted};
    for (uint32_t i = 0; i < 2; i++) {
        const float want = convex_reach(b, normals[i]) + convex_reach(a, vec3_negate(normals[i]));
        const float error = kernel_reach(a, b, normals[i]) - want;
        require(trial, fabsf(error) <= (i == 0 ? 0 : 2 * trial->within), "the reach", error);
    }
}

static void reaches_match_the_reference(void **state) {
    (void)state;
    for_every_pair(try_reach);
}

static float distance_to(Vec3 point, const Convex *piece) {
    return fabsf(convex_gap(&(Convex){.kind = FORM_BOX}, piece, point).distance);
}

/* A patch takes a round end for a polygon, and its middle depends on the axes. */
static void try_contact(Trial *trial) {
    const Convex *a = trial->a, *b = trial->b;
    const Gap gap = convex_gap(a, b, trial->offset);
    const Vec3 offset = vec3_along(trial->offset, gap.normal, -gap.distance);
    const ContactFrame frame = patch_frame(a, b, offset, gap.normal);
    Patch patch;
    if (!patch_share(a, b, offset, &frame, (Wide3[]){wide3_negate(frame.normal), frame.normal},
                     &patch))
        return;
    Shadow u = {DBL_MAX, -DBL_MAX}, v = u;
    for (uint32_t i = 0; i < patch.count; i++)
        u = shadow_with(u, patch.points[i].x), v = shadow_with(v, patch.points[i].y);
    const Wide2 middle = {(u.low + u.high) / 2, (v.low + v.high) / 2};
    const Vec3 want = wide3_narrow(patch_lift(&frame, middle, convex_reach(b, gap.normal)));
    const Vec3 got = convex_contact_point(a, b, offset, gap.normal);
    const float within = 0.01f + 16 * trial->within;
    const float off = maxf(distance_to(got, b), distance_to(vec3_sub(got, offset), a));
    require(trial, off <= within, "the point's distance", off);
    float rim = 0;
    for (const Convex *piece = a; piece; piece = piece == a ? b : NULL)
        if (fabsf(vec3_get(gap.normal, piece->axis)) == 1) rim += (float)convex_disc(piece);
    require(trial, apart(got, want) <= within + rim / 4, "the point", apart(got, want));
}

static void contact_points_match_the_patches(void **state) {
    (void)state;
    for_every_pair(try_contact);
}

static void try_mirror(Trial *trial) {
    ConvexStorage a, b;
    convex_turn(trial->a, turn_by(0, true), &a.head);
    convex_turn(trial->b, turn_by(0, true), &b.head);
    const Vec3 offset = vec3_with(trial->offset, 0, -trial->offset.x);
    const Gap gap = kernel_gap(SHOVE_SIMD_SCALAR, trial->a, trial->b, trial->offset);
    const Gap image = kernel_gap(SHOVE_SIMD_SCALAR, &a.head, &b.head, offset);
    const bool exact = is_of_box_family(trial->a) && is_of_box_family(trial->b) &&
                       (trial->a->kind == FORM_BOX || trial->b->kind == FORM_BOX);
    require(trial, fabsf(gap.distance - image.distance) <= (exact ? 0 : 2 * trial->within),
            "the mirrored distance", gap.distance - image.distance);
    if (gap_is_clear(trial, convex_gap(trial->a, trial->b, trial->offset)))
        require_normal(trial, vec3_with(image.normal, 0, -image.normal.x), gap.normal, gap.curved);
}

static void mirror_images_give_mirrored_gaps(void **state) {
    (void)state;
    for_every_pair(try_mirror);
}

static void assert_same_gap(Gap got, Gap want) {
    assert_memory_equal(&got.distance, &want.distance, sizeof got.distance);
    assert_memory_equal(&got.normal, &want.normal, sizeof got.normal);
    assert_int_equal(got.curved, want.curved);
}

static void try_paths(Trial *trial) {
    const Convex *a = trial->a, *b = trial->b;
    Impact want = {0};
    const bool hits =
        kernel_sweep(SHOVE_SIMD_SCALAR, a, b, trial->offset, trial->move, trial->tolerance, &want);
    for (shove_simd path = SHOVE_SIMD_SSE2; path <= SHOVE_SIMD_WASM; path++) {
        if (!shove_simd_available(path)) continue;
        assert_same_gap(kernel_gap(path, a, b, trial->offset),
                        kernel_gap(SHOVE_SIMD_SCALAR, a, b, trial->offset));
        Impact got = {0};
        assert_int_equal(
            kernel_sweep(path, a, b, trial->offset, trial->move, trial->tolerance, &got), hits);
        assert_memory_equal(&got, &want, sizeof got);
    }
}

static void every_path_gives_the_same_bits(void **state) {
    (void)state;
    for_every_pair(try_paths);
}

static void try_batch(const Trial *trials, uint32_t count, shove_simd path) {
    GapBatch batch;
    memset(&batch, 0xFF, sizeof batch);
    batch.count = count;
    for (uint32_t i = 0; i < count; i++) {
        batch.a[i] = trials[i].a;
        batch.b[i] = trials[i].b;
        batch.enough[i] = ENDLESS;
        for (uint32_t axis = 0; axis < 3; axis++)
            batch.offset[axis][i] = vec3_get(trials[i].offset, axis);
    }
    kernel_gaps(path, &batch);
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 normal = {batch.normal[0][i], batch.normal[1][i], batch.normal[2][i]};
        assert_in_range(batch.curved[i], 0, 1);
        assert_same_gap((Gap){batch.distance[i], normal, batch.curved[i]},
                        kernel_gap(SHOVE_SIMD_SCALAR, trials[i].a, trials[i].b, trials[i].offset));
    }
}

/* Batches of every length, of one pair of sorts and of a mixture. */
static void a_batch_gives_the_bits_of_each_pair_alone(void **state) {
    (void)state;
    static Trial trials[GAP_BATCH];
    for (int32_t round = 0; round < 2 * (GAP_BATCH + 1); round++) {
        const int32_t count = round / 2, stride = round % 2 ? 7 : SORTS * SORTS;
        for (int32_t i = 0; i < count; i++) draw_trial(trials + i, count + i * stride);
        for (shove_simd path = SHOVE_SIMD_SCALAR; path <= SHOVE_SIMD_WASM; path++)
            if (shove_simd_available(path)) try_batch(trials, (uint32_t)count, path);
        for (int32_t i = 0; i < count; i++) free_trial(trials + i);
    }
}

static const Convex *make(shove_shape shape, ConvexStorage *room) {
    assert_ok(convex_from_shape(&shape, room, NULL));
    return &room->head;
}

/* Each body stands at y = 0 with its right side at x = 0, where the next piece of floor begins. */
static void a_body_that_skims_a_seam_stays_on_top(void **state) {
    (void)state;
    const shove_simd path = simd_resolve(SHOVE_SIMD_BEST);
    const shove_vec2 shoe[] = {{-12, 0}, {0, 0}, {-2, -12}};
    const shove_vec2 slab[] = {{0, 0}, {900, 0}, {0, 16}};
    const shove_shape bodies[] = {shove_rect(-12, -12, 12, 12), shove_polygon(shoe, 3),
                                  shove_cylinder(shove_xy(-6, -6), 6, 12, shove_xy(0, -1))};
    const shove_shape floors[] = {shove_rect(0, 0, 5000, 16), shove_polygon(slab, 3)};
    for (uint32_t i = 0; i < COUNT_OF(bodies) * COUNT_OF(floors); i++) {
        ConvexStorage rooms[2];
        const Convex *a = make(bodies[i / 2], rooms), *b = make(floors[i % 2], rooms + 1);
        const Vec3 sunk = {0, TOLERANCE / 2, 0}, up = {0, -1, 0};
        Impact impact;
        assert_false(kernel_sweep(path, a, b, sunk, (Vec3){5, 0, 0}, TOLERANCE, &impact));
        assert_true(kernel_sweep(path, a, b, sunk, (Vec3){5, 1, 0}, TOLERANCE, &impact));
        assert_int_equal(impact.feature, FEATURE_CORNER);
        assert_vec3_near(impact.normal, up, 0);
        assert_near(impact.fraction, 0, 0);
    }
}

static void a_long_slope_is_as_exact_as_a_short_one(void **state) {
    (void)state;
    ConvexStorage rooms[2];
    const Convex *a = make(shove_circle(0, 0, 6), rooms);
    const Convex *b = make(shove_slope(-6000, -3000, 12000, 6000, 0, 6000), rooms + 1);
    Rng rng = {3};
    for (int32_t i = 0; i < 100; i++) {
        const float x = rng_float(&rng, -40, 40);
        const Vec3 offset = {x, -x / 2 - rng_float(&rng, 6, 8), 0};
        assert_near(kernel_gap(SHOVE_SIMD_SCALAR, a, b, offset).distance,
                    convex_gap(a, b, offset).distance, WITHIN);
    }
}

/* Loading checks that a piece's numbers are in range, and not that they make sense. */
static void scramble(Trial *trial, Convex *piece) {
    const Aabb core = piece->core;
    for (uint32_t i = 0; i < piece->count; i++) {
        if (!rng_one_in(&trial->rng, 3)) continue;
        const Vec3 end = rng_one_in(&trial->rng, 2) ? core.min : core.max;
        const Vec3 point = vec3_with(core.min, i % 3, vec3_get(end, i % 3));
        if (piece->kind == FORM_HULL) ((Vec3 *)(piece + 1))[i] = point;
        if (piece->kind != FORM_PRISM) continue;
        Corner *corners = (Corner *)(piece + 1);
        corners[i] = (Corner){prism_flatten(point, piece->axis), corners[i / 2].normal};
    }
    assert_true(convex_is_valid(piece, convex_size(piece)));
}

static void try_nonsense(Trial *trial) {
    const shove_simd path = simd_resolve(SHOVE_SIMD_BEST);
    scramble(trial, trial->a);
    scramble(trial, trial->b);
    const Gap gap = kernel_gap(path, trial->a, trial->b, trial->offset);
    require(trial, isfinite(gap.distance + vec3_length(gap.normal)), "the gap", gap.distance);
    Impact impact = {0};
    kernel_sweep(path, trial->a, trial->b, trial->offset, trial->move, trial->tolerance, &impact);
    require(trial,
            impact.feature == FEATURE_CLEAR ? isfinite(impact.fraction)
                                            : impact.fraction >= 0 && impact.fraction <= 1,
            "the fraction", impact.fraction);
    require(trial, isfinite(vec3_length(impact.normal)), "the normal", 0);
    try_paths(trial);
}

static void pieces_that_are_not_convex_get_finite_answers(void **state) {
    (void)state;
    for_every_pair(try_nonsense);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_match_the_reference),
        cmocka_unit_test(only_a_gap_above_enough_may_fall_short),
        cmocka_unit_test(sweeps_match_the_reference),
        cmocka_unit_test(sweeps_over_nearly_level_ground_match_the_reference),
        cmocka_unit_test(a_cylinder_that_has_sunk_into_an_edge_keeps_its_normal),
        cmocka_unit_test(reaches_match_the_reference),
        cmocka_unit_test(contact_points_match_the_patches),
        cmocka_unit_test(mirror_images_give_mirrored_gaps),
        cmocka_unit_test(every_path_gives_the_same_bits),
        cmocka_unit_test(a_batch_gives_the_bits_of_each_pair_alone),
        cmocka_unit_test(a_body_that_skims_a_seam_stays_on_top),
        cmocka_unit_test(a_long_slope_is_as_exact_as_a_short_one),
        cmocka_unit_test(pieces_that_are_not_convex_get_finite_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
