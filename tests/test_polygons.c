/* Splitting polygons: the pieces are convex, few, and cover exactly what the outline goes round. */
#include "support/built.h"

enum { MOST = SHOVE_MAX_POLYGON_POINTS };

static double bend(Vec2 a, Vec2 b, double x, double y) {
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

static int winding_at(const Vec2 *points, int count, double x, double y) {
    int winding = 0;
    for (int i = 0; i < count; i++) {
        const Vec2 a = points[i], b = points[(i + 1) % count];
        if (a.y <= y && b.y > y && bend(a, b, x, y) > 0) winding++;
        if (a.y > y && b.y <= y && bend(a, b, x, y) < 0) winding--;
    }
    return winding;
}

static double area_of(const Vec2 *points, int count) {
    double twice = 0;
    for (int i = 2; i < count; i++)
        twice += bend(points[0], points[i - 1], points[i].x, points[i].y);
    return fabs(twice) / 2;
}

static int outline_of(const KeptPiece *piece, Vec2 *points) {
    Corner room[4];
    uint32_t count;
    const Corner *corners = convex_outline(&piece->convex.head, 2, room, &count);
    for (uint32_t i = 0; i < count; i++) points[i] = corners[i].point;
    return (int)count;
}

static int cover_at(const Built *built, double x, double y) {
    int cover = 0;
    for (uint32_t i = 0; i < built->count; i++) {
        Vec2 points[SHOVE_MAX_CONVEX_POINTS];
        cover += winding_at(points, outline_of(&built->pieces[i], points), x, y);
    }
    return cover;
}

static void assert_split_fairly(const Built *built, const Vec2 *points, int count, Rng *rng) {
    double area = 0;
    assert_int_equal(built->form->flags, FORM_PLANAR);
    for (uint32_t i = 0; i < built->count; i++) {
        Vec2 piece[SHOVE_MAX_CONVEX_POINTS];
        const int corners = outline_of(&built->pieces[i], piece);
        assert_true(corners >= 3 && outline_is_convex(piece, (uint32_t)corners));
        assert_true(convex_is_valid(&built->pieces[i].convex.head, sizeof(ConvexStorage)));
        area += area_of(piece, corners);
    }
    assert_near(area, area_of(points, count), area * 1e-6);
    const Aabb bounds = form_bounds(built->form);
    for (int i = 0; i < 40; i++) {
        const double x = rng_float(rng, bounds.min.x, bounds.max.x) + 1.234e-9;
        const double y = rng_float(rng, bounds.min.y, bounds.max.y) + 2.718e-9;
        assert_int_equal(cover_at(built, x, y), winding_at(points, count, x, y) != 0);
    }
}

static uint32_t piece_count_of(const Vec2 *points, int count) {
    Built built = {0};
    Rng rng = {7};
    assert_ok(built_make(&built, shove_polygon(points, count)));
    assert_split_fairly(&built, points, count, &rng);
    built_free(&built);
    return built.count;
}

#define PIECE_COUNT(points) piece_count_of(points, (int)COUNT_OF(points))

static void simple_shapes_take_the_fewest_pieces(void **state) {
    (void)state;
    const Vec2 ell[] = {{0, 0}, {8, 0}, {8, 24}, {32, 24}, {32, 32}, {0, 32}};
    const Vec2 cup[] = {{0, 0}, {0, 32}, {32, 32}, {32, 0}, {24, 0}, {24, 24}, {8, 24}, {8, 0}};
    const Vec2 untidy[] = {{0, 0}, {0, 0}, {4, 0}, {8, 0}, {8, 8}, {4, 8}, {0, 8}, {0, 0}};
    assert_int_equal(PIECE_COUNT(ell), 2);
    assert_int_equal(PIECE_COUNT(cup), 3);
    assert_int_equal(PIECE_COUNT(untidy), 1);
}

static void outlines_may_touch_themselves(void **state) {
    (void)state;
    const Vec2 keyhole[] = {{0, 0},   {30, 0},  {30, 30}, {0, 30},  {0, 0},
                            {10, 10}, {10, 20}, {20, 20}, {20, 10}, {10, 10}};
    const Vec2 pinched[] = {{0, 0}, {20, 0}, {20, 10}, {10, 0}, {0, 10}};
    const Vec2 kissing[] = {{0, 0}, {8, 0}, {8, 8}, {16, 8}, {16, 16}, {8, 16}, {8, 8}, {0, 8}};
    const Vec2 spiked[] = {{0, 0}, {8, 0}, {8, 4}, {20, 4}, {8, 4}, {8, 8}, {4, 5}, {0, 8}};
    assert_int_equal(PIECE_COUNT(keyhole), 4);
    assert_int_equal(PIECE_COUNT(pinched), 2);
    assert_int_equal(PIECE_COUNT(kissing), 2);
    assert_in_range(PIECE_COUNT(spiked), 2, 3);
}

static void assert_refused(const Vec2 *points, int32_t count, shove_status status,
                           const char *words) {
    char message[256];
    const shove_shape shape = shove_polygon(points, count);
    assert_status(shove_shape_check(&shape, message, sizeof message), status);
    if (!strstr(message, words)) fail_msg("\"%s\" lacks \"%s\"", message, words);
}

static void crossings_are_refused_with_their_place(void **state) {
    (void)state;
    const Vec2 bowtie[] = {{0, 0}, {20, 10}, {20, 0}, {0, 10}};
    const Vec2 through_corner[] = {{0, 0}, {10, 5}, {20, 10}, {20, 0}, {10, 5}, {0, 10}};
    const Vec2 twice[] = {{0, 0}, {8, 0}, {0, 8}, {0, 0}, {8, 0}, {0, 8}};
    const Vec2 flat[] = {{0, 0}, {8, 0}, {8, 8}, {8, 0}};
    assert_refused(bowtie, 4, SHOVE_ERROR_SELF_CROSSING, "crosses itself at (10, 5)");
    assert_refused(through_corner, 6, SHOVE_ERROR_SELF_CROSSING, "crosses itself at (10, 5)");
    assert_refused(twice, 6, SHOVE_ERROR_SELF_CROSSING, "crosses itself");
    assert_refused(flat, 4, SHOVE_ERROR_DEGENERATE, "no area");
}

static bool edges_meet(const Vec2 *points, int count) {
    for (int i = 0; i < count; i++)
        for (int j = i + 2; j < count - (i == 0); j++) {
            const Vec2 a = points[i], b = points[i + 1], c = points[j], d = points[(j + 1) % count];
            if (bend(a, b, c.x, c.y) * bend(a, b, d.x, d.y) <= 0 &&
                bend(c, d, a.x, a.y) * bend(c, d, b.x, b.y) <= 0)
                return true;
        }
    return false;
}

/* On so small a lattice most outlines touch, overlap or cross themselves. */
static void scribbles_are_split_or_rightly_refused(void **state) {
    (void)state;
    Built built = {0};
    Rng rng = {1};
    int accepted = 0;
    for (int round = 0; round < 30000; round++) {
        Vec2 points[12];
        const int count = rng_int(&rng, 4, 12), span = rng_int(&rng, 1, 4);
        for (int i = 0; i < count; i++)
            points[i] = (Vec2){(float)rng_int(&rng, -1, span), (float)rng_int(&rng, -1, span)};
        if (built_make(&built, shove_polygon(points, count)) != SHOVE_OK) {
            assert_true(edges_meet(points, count));
            continue;
        }
        assert_split_fairly(&built, points, count, &rng);
        accepted++;
    }
    assert_true(accepted > 3000);
    built_free(&built);
}

static void make_star(Vec2 *points, int count, float least_radius, Vec2 center, Rng *rng) {
    const double way = rng_one_in(rng, 2) ? 1 : -1;
    for (int i = 0; i < count; i++) {
        const double angle = way * 6.283185307 * i / count;
        const double radius = rng_float(rng, least_radius, 4000);
        points[i] = (Vec2){(float)(center.x + radius * cos(angle)),
                           (float)(center.y + radius * sin(angle))};
    }
}

static int notches_in(const Vec2 *points, int count) {
    int lefts = 0;
    for (int i = 0; i < count; i++) {
        const Vec2 next = points[(i + 2) % count];
        lefts += bend(points[i], points[(i + 1) % count], next.x, next.y) > 0;
    }
    return winding_at(points, count, 0, 0) > 0 ? count - lefts : lefts;
}

static void a_notch_costs_at_most_two_pieces(void **state) {
    (void)state;
    Rng rng = {2};
    for (int round = 0; round < 200; round++) {
        Vec2 points[60];
        const int count = rng_int(&rng, 5, 60);
        make_star(points, count, 500, (Vec2){0, 0}, &rng);
        assert_in_range(piece_count_of(points, count), 1, 2 * notches_in(points, count) + 1);
    }
}

static void the_largest_polygons_are_split(void **state) {
    (void)state;
    static Vec2 points[MOST + 1];
    Rng rng = {3};
    make_star(points, MOST, 1000, (Vec2){-65536, 100000}, &rng);
    assert_in_range(piece_count_of(points, MOST), 2, MOST);
    make_star(points, MOST, 4000, (Vec2){0, 0}, &rng);
    assert_in_range(piece_count_of(points, MOST), MOST / 62, MOST / 20);
    for (int i = 0; i < MOST / 2; i++) {
        const float angle = 0.1f * (float)i, radius = 20 + 4 * angle;
        points[i] = (Vec2){radius * cosf(angle), radius * sinf(angle)};
        points[MOST - 1 - i] = vec2_scale(points[i], (radius - 10) / radius);
    }
    assert_in_range(piece_count_of(points, MOST), 2, MOST * 3 / 4);
    assert_refused(points, MOST + 1, SHOVE_ERROR_LIMIT, "4096");
}

static bool count_piece(void *context, const Piece *piece) {
    *(int *)context += piece != NULL;
    return true;
}

/* Slivers that fan out from the two bottom corners would put hundreds under every footstep. */
static void a_body_on_long_terrain_is_near_few_pieces(void **state) {
    (void)state;
    static Vec2 points[MOST];
    Built built = {0};
    Rng rng = {4};
    for (int i = 0; i < MOST - 2; i++)
        points[i] = (Vec2){16 * (float)i, 200 * sinf(0.01f * (float)i) + rng_float(&rng, 0, 12)};
    points[MOST - 2] = (Vec2){points[MOST - 3].x, 1000};
    points[MOST - 1] = (Vec2){0, 1000};
    assert_ok(built_make(&built, shove_polygon(points, MOST)));
    int met = 0;
    for (int i = 0; i < MOST - 2; i++)
        form_visit(built.form, NULL, shove_aabb_rect(points[i].x - 8, points[i].y - 15, 16, 16),
                   count_piece, &met);
    assert_in_range(met, MOST, 8 * MOST);
    built_free(&built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_shapes_take_the_fewest_pieces),
        cmocka_unit_test(outlines_may_touch_themselves),
        cmocka_unit_test(crossings_are_refused_with_their_place),
        cmocka_unit_test(scribbles_are_split_or_rightly_refused),
        cmocka_unit_test(a_notch_costs_at_most_two_pieces),
        cmocka_unit_test(the_largest_polygons_are_split),
        cmocka_unit_test(a_body_on_long_terrain_is_near_few_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
