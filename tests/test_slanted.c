/* The kernel for turned solids, hulls and triangles, against the routines in doubles, which
 * test_convex_pairs.c holds to a reference of their own. */
#include "support/check.h"
#include "support/random_shapes.h"
#include "support/specimen.h"

#include "geometry/kernels.h"
#include "geometry/narrowphase.h"
#include "geometry/triangle.h"

#ifndef ROUNDS
#define ROUNDS 1
#endif

#define TOLERANCE 0.0005f
#define WITHIN 0.0002f

/* After the solid kinds of specimen. */
enum {
    TRIANGLE = SPECIMEN_KINDS,
    COLUMN,
    FLOOR,
    LOW_POLYGON,
    SORTS = LOW_POLYGON + 1 - SPECIMEN_BOX3D
};

typedef struct Trial {
    Rng rng;
    int32_t number, sorts[2], hits, misses, curves;
    HullStorage rooms[2];
    const Convex *a, *b;
    Vec3 offset, move;
} Trial;

static void require(const Trial *trial, bool holds, const char *what, double value) {
    if (!holds)
        fail_msg("trial %d, sorts %d and %d: %s (%.6g)", trial->number, trial->sorts[0],
                 trial->sorts[1], what, value);
}

static Vec3 draw_point(Rng *rng, bool whole) {
    const Vec3 point = random_place(rng, 16);
    return whole ? (Vec3){4 * roundf(point.x / 4), 4 * roundf(point.y / 4), 4 * roundf(point.z / 4)}
                 : point;
}

/* A `whole` one has faces and edges that line up with another's. */
static void draw_piece(Rng *rng, int32_t sort, bool whole, HullStorage *room) {
    static Specimen specimen;
    Vec3 points[COLUMN_POINTS];
    if (sort == TRIANGLE) {
        do
            for (uint32_t i = 0; i < 3; i++) points[i] = draw_point(rng, whole);
        while (vec3_is_zero(
            vec3_cross(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0]))));
        convex_make_hull(points, 3, 0, &room->head);
    } else if (sort == COLUMN) {
        for (uint32_t i = 0; i < COLUMN_POINTS; i++)
            points[i] = shove_xyz(i % 3 ? 8 : -8, i % 3 == 2 ? 8 : -8,
                                  i < 3 ? draw_point(rng, whole).z / 2 : -16);
        convex_make_hull(points, COLUMN_POINTS, 0, &room->head);
    } else if (sort == FLOOR) {
        const shove_shape floor = shove_box3d(VEC3_ZERO, shove_xyz(3000, 60, 20));
        assert_ok(convex_from_turned(&floor, NO_TURN, room));
    } else {
        specimen_make(&specimen, rng,
                      sort == LOW_POLYGON ? SPECIMEN_LOW_POLYGON : (SpecimenKind)sort, VEC3_ZERO,
                      whole);
        assert_ok(convex_from_turned(&specimen.shape, pose_turn(&specimen.pose), room));
    }
}

/* Half of them touch or nearly do, and some of those slide. */
static const Trial *for_every_pair(void (*run)(Trial *trial)) {
    static Trial trial;
    trial.hits = trial.misses = trial.curves = 0;
    for (int32_t i = 0; i < 40 * ROUNDS * SORTS * SORTS; i++) {
        Rng *rng = &trial.rng;
        *rng = (Rng){(uint64_t)i * 7919};
        trial.number = i;
        const bool whole = rng_one_in(rng, 4);
        for (int32_t k = 0; k < 2; k++) {
            trial.sorts[k] = SPECIMEN_BOX3D + (k ? i / SORTS : i) % SORTS;
            draw_piece(rng, trial.sorts[k], whole, trial.rooms + k);
        }
        trial.a = &trial.rooms[0].head;
        trial.b = &trial.rooms[1].head;
        trial.offset = vec3_add(draw_point(rng, whole), draw_point(rng, whole));
        trial.move = draw_point(rng, whole);
        const Gap gap = convex_gap(trial.a, trial.b, trial.offset);
        if (rng_one_in(rng, 2)) {
            const float left = rng_one_in(rng, 2) ? 0 : rng_float(rng, -0.05f, 0.3f);
            trial.offset = vec3_along(trial.offset, gap.normal, left - gap.distance);
            if (rng_one_in(rng, 3)) trial.move = vec3_across(trial.move, gap.normal);
        } else if (!whole && rng_one_in(rng, 2)) {
            trial.move = vec3_along(trial.move, gap.normal, -gap.distance);
        }
        run(&trial);
    }
    return &trial;
}

static float gap_along(const Trial *trial, Vec3 offset, Vec3 normal) {
    return vec3_dot(offset, normal) - kernel_reach(trial->a, trial->b, normal);
}

static float rounding_of(const Trial *trial) {
    return trial->sorts[0] == FLOOR || trial->sorts[1] == FLOOR ? 4 * WITHIN : WITHIN;
}

static void try_gap(Trial *trial) {
    const Gap want = convex_gap(trial->a, trial->b, trial->offset);
    const float within = rounding_of(trial);
    for (uint32_t i = 0; i < 2; i++) {
        const float enough = i ? rng_float(&trial->rng, 0, 2) : ENDLESS;
        const Gap got =
            kernel_gap_within(SHOVE_SIMD_SCALAR, trial->a, trial->b, trial->offset, enough);
        const float along = gap_along(trial, trial->offset, got.normal);
        require(trial, fabsf(vec3_length(got.normal) - 1) < 1e-6f, "the normal's length", 0);
        require(trial, fabsf(along - got.distance) <= within, "the gap along the normal",
                along - got.distance);
        require(trial, got.distance >= minf(want.distance, enough) - within, "the distance",
                got.distance - want.distance);
        trial->curves += got.curved;
    }
    *(want.distance < 0 ? &trial->hits : &trial->misses) += 1;
}

static void gaps_match_the_doubles(void **state) {
    (void)state;
    const Trial *last = for_every_pair(try_gap);
    assert_true(last->hits > 500 && last->misses > 500 && last->curves > 500);
}

static void try_sweep(Trial *trial) {
    const Convex *a = trial->a, *b = trial->b;
    const float within = rounding_of(trial), tolerance = TOLERANCE + within;
    Impact got = {0}, want;
    const bool hit =
        kernel_sweep(SHOVE_SIMD_SCALAR, a, b, trial->offset, trial->move, tolerance, &got);
    *(hit ? &trial->hits : &trial->misses) += 1;
    const bool hits =
        convex_sweep(a, b, trial->offset, trial->move, tolerance * (hit ? 0.7f : 1.3f), &want);
    require(trial, hit == hits, "the hit", hit);
    if (got.feature == FEATURE_CLEAR) {
        const float error = gap_along(trial, trial->offset, got.normal) - got.fraction;
        require(trial, !hit && fabsf(error) <= within, "the clear plane", error);
    }
    if (!hit) return;
    const Vec3 place = vec3_along(trial->offset, trial->move, got.fraction);
    const float gap = convex_gap(a, b, place).distance, along = gap_along(trial, place, got.normal);
    if (got.feature == FEATURE_INSIDE) {
        require(trial, got.fraction == 0 && gap < -0.7f * tolerance, "it is not inside", gap);
        require(trial, along >= gap - within, "the way out", along - gap);
        return;
    }
    const bool triangle = trial->sorts[0] == TRIANGLE || trial->sorts[1] == TRIANGLE;
    /* The plane of the normal proves that nothing came earlier. */
    require(trial, gap <= within && gap >= -(got.fraction > 0 ? within : 1.3f * tolerance),
            "the place", gap);
    require(trial, along >= -(triangle ? TRIANGLE_LIP + 1 : 1.3f) * tolerance, "the plane", along);
    require(trial, vec3_dot(got.normal, trial->move) < 0, "the normal opposes the move", 0);
    trial->curves += got.feature == FEATURE_CURVE;
}

static void sweeps_match_the_doubles(void **state) {
    (void)state;
    const Trial *last = for_every_pair(try_sweep);
    assert_true(last->hits > 500 && last->misses > 500 && last->curves > 100);
}

static float distance_to(Vec3 point, const Convex *piece) {
    return fabsf(convex_gap(&(Convex){.kind = FORM_BOX}, piece, point).distance);
}

static void try_contact(Trial *trial) {
    const Gap gap = convex_gap(trial->a, trial->b, trial->offset);
    const Vec3 offset = vec3_along(trial->offset, gap.normal, -gap.distance);
    const Vec3 point = convex_contact_point(trial->a, trial->b, offset, gap.normal);
    const float off =
        maxf(distance_to(point, trial->b), distance_to(vec3_sub(point, offset), trial->a));
    require(trial, off <= 0.01f, "the point's distance", off);
}

static void a_contact_point_is_on_both_pieces(void **state) {
    (void)state;
    for_every_pair(try_contact);
}

static void try_paths(Trial *trial) {
    Gap gaps[2];
    Impact impacts[2] = {{0}};
    for (shove_simd path = SHOVE_SIMD_SCALAR; path <= SHOVE_SIMD_NEON; path++) {
        if (!shove_simd_available(path)) continue;
        const bool other = path != SHOVE_SIMD_SCALAR;
        gaps[other] = kernel_gap(path, trial->a, trial->b, trial->offset);
        if (!kernel_sweep(path, trial->a, trial->b, trial->offset, trial->move, TOLERANCE,
                          impacts + other))
            impacts[other] = (Impact){.fraction = 2};
        assert_memory_equal(gaps, gaps + other, offsetof(Gap, curved) + sizeof(bool));
        assert_memory_equal(impacts, impacts + other, sizeof *impacts);
    }
}

static void every_path_gives_the_same_bits(void **state) {
    (void)state;
    for_every_pair(try_paths);
}

/* Each stands at z = 0, just short of where a turned piece of floor begins. */
static void a_body_that_skims_a_seam_stays_on_top(void **state) {
    (void)state;
    const Vec3 up = {0, 0, 1};
    const Vec3 wedge[] = {{0, 0, 0}, {30, -20, 0}, {30, 25, 0}, {20, 0, -9}};
    const shove_shape hull = shove_hull(wedge, COUNT_OF(wedge));
    const shove_shape bodies[] = {shove_box3d(shove_xyz(-6, 0, 6), vec3_splat(12)),
                                  shove_cylinder(shove_xyz(-6, 0, 6), 6, 12, up)};
    static HullStorage a, b;
    for (uint32_t i = 0; i < 4; i++) {
        assert_ok(convex_from_turned(bodies + i / 2, NO_TURN, &a));
        if (i % 2) convex_make_hull(wedge, 3, 0, &b.head);
        else assert_ok(convex_from_turned(&hull, NO_TURN, &b));
        const shove_simd path = simd_resolve(SHOVE_SIMD_BEST);
        const Vec3 sunk = {0, 0, -TOLERANCE / 2};
        Impact impact;
        assert_false(
            kernel_sweep(path, &a.head, &b.head, sunk, (Vec3){5, 0, 0}, TOLERANCE, &impact));
        assert_true(
            kernel_sweep(path, &a.head, &b.head, sunk, (Vec3){5, 0, -1}, TOLERANCE, &impact));
        assert_int_equal(impact.feature, FEATURE_CORNER);
        assert_vec3_near(impact.normal, up, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_match_the_doubles),
        cmocka_unit_test(sweeps_match_the_doubles),
        cmocka_unit_test(a_contact_point_is_on_both_pieces),
        cmocka_unit_test(every_path_gives_the_same_bits),
        cmocka_unit_test(a_body_that_skims_a_seam_stays_on_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
