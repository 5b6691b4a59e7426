/* Debug drawing shows what is simulated, where it is. */
#include "support/random_shapes.h"
#include "support/statics.h"

#include "base/vec.h"

typedef struct Canvas {
    const shove_world *world;
    int32_t outlines, points, contacts;
    Aabb bounds;
    shove_draw_style style; /* the last */
    Vec3 contact_point, contact_normal;
} Canvas;

/* Every point is on its body's surface, or on a seam inside it. */
static void on_outline(void *context, const shove_vec3 *points, int32_t count,
                       const shove_draw_style *style) {
    Canvas *canvas = context;
    for (int32_t i = 0; i < count; i++) {
        const Aabb dot = {points[i], points[i]};
        assert_true(shove_query_sphere(canvas->world, points[i], 1e-3f, NULL, NULL, 0) > 0);
        canvas->bounds = canvas->points++ ? aabb_union(canvas->bounds, dot) : dot;
    }
    canvas->outlines++;
    canvas->style = *style;
}

static void on_contact(void *context, shove_vec3 point, shove_vec3 normal) {
    Canvas *canvas = context;
    canvas->contacts++;
    canvas->contact_point = point;
    canvas->contact_normal = normal;
}

static Canvas draw_view(const shove_world *world, Aabb view) {
    Canvas canvas = {.world = world};
    shove_draw draw = shove_draw_defaults();
    draw.context = &canvas;
    draw.outline = on_outline;
    draw.contact = on_contact;
    draw.view = view;
    assert_ok(shove_world_draw(world, &draw));
    return canvas;
}

static Canvas draw_all(const shove_world *world) {
    return draw_view(world, shove_draw_defaults().view);
}

static void every_kind_fills_its_bounds(void **state) {
    Rng rng = {1};
    for (uint32_t round = 0; round < 12 * RANDOM_KINDS; round++) {
        ShapeParts parts;
        const shove_shape shape = random_shape_of(&rng, round % RANDOM_KINDS, 40, &parts);
        const shove_body_id body = put_body(*state, SHOVE_STATIC, random_place(&rng, 99), shape);
        const bool cells = shape.kind == SHOVE_GRID || shape.kind == SHOVE_HEIGHTMAP;
        if (!cells) assert_ok(shove_body_set_angle(*state, body, rng_float(&rng, -3, 3)));
        Aabb want;
        assert_ok(shove_body_get_bounds(*state, body, &want));
        const Canvas canvas = draw_all(*state);
        assert_int_equal(canvas.style.part.body.bits, body.bits);
        assert_true(aabb_contains(aabb_grow(want, 1e-3f), canvas.bounds));
        if (want.max.z > SHOVE_MAX_COORDINATE) want.min.z = want.max.z = canvas.bounds.min.z;
        const double within = shape.kind == SHOVE_CAPSULE3D ? 3 : 0.11;
        if (!cells) {
            assert_vec3_near(canvas.bounds.min, want.min, within);
            assert_vec3_near(canvas.bounds.max, want.max, within);
        }
        assert_ok(shove_body_destroy(*state, body));
    }
}

static void each_piece_has_its_own_outlines(void **state) {
    const float heights[] = {0, 0, 4, 0, 0, 8};
    const struct {
        shove_shape shape;
        int32_t outlines, points;
    } cases[] = {{shove_point(1, 2), 1, 1},
                 {shove_line(0, 0, 8, 0), 1, 2},
                 {shove_rect(0, 0, 8, 4), 1, 4},
                 {shove_circle(0, 0, 8), 1, 32},
                 {shove_capsule(0, 0, 8, 3, 2), 1, 34},
                 {shove_box3d(VEC3_ZERO, shove_xyz(1, 2, 3)), 6, 24},
                 {shove_sphere(VEC3_ZERO, 8), 3, 96},
                 {shove_heightmap(3, 2, 16, heights, shove_xy(0, -1)), 3, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const shove_body_id body = put_static(*state, cases[i].shape);
        const Canvas canvas = draw_all(*state);
        assert_int_equal(canvas.outlines, cases[i].outlines);
        assert_int_equal(canvas.points, cases[i].points);
        assert_ok(shove_body_set_enabled(*state, body, false));
    }
    assert_int_equal(draw_all(*state).outlines, 0);
}

static void only_the_view_is_drawn(void **state) {
    shove_shape tile = shove_rect(0, 0, 16, 16);
    tile.surface.one_way = shove_xy(0, -1);
    tile.surface.trigger = true;
    const shove_tile_kind kind = {&tile, 1};
    const shove_tile cells[] = {1, 1, 1, 1, 1, 1};
    put_static(*state, shove_grid(3, 2, 16, 16, cells, &kind, 1));
    const Canvas canvas = draw_view(*state, shove_aabb_rect(20, 20, 99, 99));
    assert_int_equal(canvas.outlines, 2);
    assert_true(canvas.style.part.column == 2 && canvas.style.part.row == 1);
    assert_true(canvas.style.one_way && canvas.style.sensor && canvas.style.type == SHOVE_STATIC);
}

static void contacts_and_grounding_are_shown(void **state) {
    put_static(*state, shove_rect(0, 100, 200, 20));
    put_body(*state, SHOVE_DYNAMIC, shove_xy(50, 92), shove_circle(0, 0, 8));
    const Canvas before = draw_all(*state);
    assert_ok(shove_world_step(*state));
    const Canvas after = draw_all(*state);
    assert_true(before.contacts == 0 && !before.style.grounded);
    assert_true(after.contacts == 1 && after.style.grounded);
    assert_int_not_equal(before.style.color, after.style.color);
    assert_vec3_near(after.contact_point, shove_xy(50, 100), 1);
    assert_vec3_near(vec3_abs(after.contact_normal), shove_xy(0, 1), 0);
    assert_int_equal(draw_view(*state, shove_aabb_rect(150, 0, 50, 200)).contacts, 0);
}

static void misuse_is_refused(void **state) {
    put_static(*state, shove_rect(0, 0, 8, 8));
    shove_draw draw = shove_draw_defaults();
    assert_ok(shove_world_draw(*state, &draw));
    assert_status(shove_world_draw(NULL, &draw), SHOVE_ERROR_NULL);
    assert_status(shove_world_draw(*state, NULL), SHOVE_ERROR_NULL);
    assert_status(shove_world_draw(*state, &(shove_draw){0}), SHOVE_ERROR_NO_DEFAULTS);
    draw.view = shove_aabb_rect(0, 0, -1, 1);
    assert_status(shove_world_draw(*state, &draw), SHOVE_ERROR_RANGE);
    draw.view.min.x = NAN;
    assert_status(shove_world_draw(*state, &draw), SHOVE_ERROR_NOT_FINITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_world(every_kind_fills_its_bounds), test_in_world(each_piece_has_its_own_outlines),
        test_in_world(only_the_view_is_drawn),      test_in_world(contacts_and_grounding_are_shown),
        test_in_world(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
