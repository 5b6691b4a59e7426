/* Chains, grids and heightmaps: their pieces, finding them, refusing bad ones, and saving them. */
#include "geometry/mesh.h"
#include "geometry/ray.h"
#include "support/built.h"
#include "support/random_shapes.h"

#include <stdlib.h>

static void assert_bounds(const KeptPiece *piece, float left, float top, float right,
                          float bottom) {
    assert_vec3_near(vec3_with(piece->bounds.min, 2, 0), shove_xy(left, top), 0);
    assert_vec3_near(vec3_with(piece->bounds.max, 2, 0), shove_xy(right, bottom), 0);
}

static void a_chain_is_its_tidied_segments(void **state) {
    (void)state;
    const Vec2 points[] = {{0, 0}, {8, 0}, {8, 0}, {16, 0}, {16, 16}, {16, 4}};
    Built built = {0};
    shove_shape chain = shove_chain(points, COUNT_OF(points));
    assert_ok(built_make(&built, chain));
    assert_int_equal(built.count, 3);
    assert_int_equal(built.form->flags, FORM_PLANAR | FORM_CHAIN);
    assert_bounds(&built.pieces[0], 0, 0, 16, 0);
    assert_bounds(&built.pieces[2], 16, 4, 16, 16);
    chain.as.outline.closed = chain.as.outline.one_sided = true;
    assert_ok(built_make(&built, chain));
    assert_int_equal(built.count, 4);
    assert_vec3_near(convex_solid_side(&built.pieces[0].convex.head), shove_xy(0, -1), 0);
    assert_vec3_near(convex_solid_side(&built.pieces[1].convex.head), shove_xy(1, 0), 0);
    built_free(&built);
}

static void tiles_flip_within_a_cell_that_is_not_square(void **state) {
    (void)state;
    enum { D = SHOVE_TILE_FLIP_DIAGONAL, X = SHOVE_TILE_FLIP_X, Y = SHOVE_TILE_FLIP_Y };
    shove_shape ledge = shove_rect(0, 0, 16, 4);
    ledge.surface.one_way = shove_xy(0, -1);
    ledge.surface.conveyor = shove_xy(2, 0);
    const struct {
        shove_tile tile;
        float left, top, right, bottom;
        Vec2 one_way, conveyor;
    } cases[] = {{1, 0, 0, 16, 4, {0, -1}, {2, 0}},
                 {1 | X, 16, 0, 32, 4, {0, -1}, {-2, 0}},
                 {1 | Y, 0, 12, 16, 16, {0, 1}, {2, 0}},
                 {1 | X | Y, 16, 12, 32, 16, {0, 1}, {-2, 0}},
                 {1 | D, 0, 0, 8, 8, {-1, 0}, {0, 2}},
                 {1 | D | X, 24, 0, 32, 8, {1, 0}, {0, 2}},
                 {1 | D | Y, 0, 8, 8, 16, {-1, 0}, {0, -2}},
                 {1 | D | X | Y, 24, 8, 32, 16, {1, 0}, {0, -2}}};
    const shove_tile_kind kind = {&ledge, 1};
    Built built = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(built_make(&built, shove_grid(1, 1, 32, 16, &cases[i].tile, &kind, 1)));
        assert_int_equal(built.count, 1);
        assert_bounds(built.pieces, cases[i].left, cases[i].top, cases[i].right, cases[i].bottom);
        const shove_surface *surface = built.pieces->piece.surface;
        assert_vec3_near(surface->one_way, prism_lift(cases[i].one_way, 0, 2), 0);
        assert_vec3_near(surface->conveyor, prism_lift(cases[i].conveyor, 0, 2), 0);
        assert_true(((const Grid *)built.form)->overhang.x == 0 &&
                    ((const Grid *)built.form)->overhang.y == 0);
    }
    built_free(&built);
}

static void a_grid_lends_its_z_range(void **state) {
    (void)state;
    shove_shape tiles[] = {shove_rect(0, 0, 16, 16), shove_rect(0, 0, 16, 16),
                           shove_rect(0, -8, 16, 24)};
    tiles[1].z_max = 40;
    tiles[2].surface.trigger = true;
    const shove_tile_kind kinds[] = {{tiles, 1}, {tiles + 1, 1}, {tiles + 2, 1}, {NULL, 0}};
    const shove_tile cells[] = {1, 2, 4, SHOVE_TILE_FLIP_X};
    shove_shape shape = shove_grid(4, 1, 16, 16, cells, kinds, 4);
    Built built = {0};
    assert_ok(built_make(&built, shape));
    const Grid *grid = (const Grid *)built.form;
    assert_true(grid->has_triggers && grid->overhang.y == 8 && grid->exact);
    shape.z_max = 8;
    assert_ok(built_make(&built, shape));
    assert_int_equal(built.count, 2);
    assert_near(built.pieces[0].bounds.max.z, 8, 0);
    assert_near(built.pieces[1].bounds.max.z, 40, 0);
    built_free(&built);
}

static void neighbouring_tiles_share_their_edge_at_any_size(void **state) {
    (void)state;
    shove_tile cells[500];
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    shove_shape grid = shove_grid(COUNT_OF(cells), 1, 0.1f, 0.1f, cells, NULL, 0);
    grid.as.grid.corner.x = -7.03f;
    Built built = {0};
    assert_ok(built_make(&built, grid));
    assert_int_equal(built.count, COUNT_OF(cells));
    for (uint32_t i = 1; i < built.count; i++)
        assert_near(built.pieces[i - 1].bounds.max.x, built.pieces[i].bounds.min.x, 0);
    built_free(&built);
}

/* The height of the terrain over a point, found by a ray through every piece. */
static float height_by_ray(const Built *built, Vec3 from, Vec3 up) {
    float first = 1;
    for (uint32_t i = 0; i < built->count; i++) {
        Impact impact;
        if (convex_ray(&built->pieces[i].convex.head, vec3_along(from, up, 100),
                       vec3_scale(up, -200), false, &impact))
            first = minf(first, impact.fraction);
    }
    return 100 - 200 * first;
}

static void a_heightmap_stands_along_any_axis(void **state) {
    (void)state;
    const float heights[] = {0, 8, 8, 4, 20, 8};
    const Vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    const Vec3 frames[3][3] = {{y, z, x}, {x, z, y}, {x, y, z}};
    Built built = {0};
    for (int i = 0; i < 6; i++) {
        const Vec3 *frame = frames[i / 2], up = i % 2 ? frame[2] : vec3_negate(frame[2]);
        assert_ok(built_make(&built, shove_heightmap(3, 2, 16, heights, up)));
        assert_int_equal(built.count, 4);
        const float probes[][3] = {{8, 8, 10}, {12, 4, 9}, {4, 12, 7}, {28, 4, 8}, {20, 12, 14}};
        for (size_t k = 0; k < COUNT_OF(probes); k++) {
            const Vec3 place =
                vec3_along(vec3_scale(frame[0], probes[k][0]), frame[1], probes[k][1]);
            assert_near(height_by_ray(&built, place, up), probes[k][2], 1e-4);
        }
        const Aabb bounds = form_bounds(built.form);
        assert_near(vec3_dot(i % 2 ? bounds.min : bounds.max, up), -16, 0);
    }
    built_free(&built);
}

/* ---- Finding pieces ---- */

typedef struct Marks {
    const Built *built;
    uint32_t order[1024], count;
} Marks;

static bool mark_piece(void *context, const Piece *piece) {
    Marks *marks = context;
    uint32_t i = 0;
    for (const KeptPiece *kept = marks->built->pieces; kept[i].piece.column != piece->column ||
                                                       kept[i].piece.row != piece->row ||
                                                       kept[i].piece.ordinal != piece->ordinal;)
        i++;
    assert_true(!piece->transient || convex_size(piece->convex) <= TRANSIENT_SIZE);
    marks->order[marks->count++] = i;
    return true;
}

static bool mark_triangle(void *context, const Piece *piece) {
    Marks *marks = context;
    marks->order[marks->count++] = (uint32_t)piece->column;
    return true;
}

static void triangles_come_in_one_order_whatever_the_region(void **state) {
    (void)state;
    enum { TRIANGLES = 600 };
    static Vec3 points[3 * TRIANGLES];
    static Marks all, some;
    Rng rng = {5};
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = i % 3 ? vec3_add(points[i - 1], random_place(&rng, 8)) : random_place(&rng, 99);
    const shove_shape def = shove_mesh(points, 3 * TRIANGLES, NULL, TRIANGLES);
    const MeshForm form = {.mesh = mesh_create(&def, 0, NULL, SHOVE_SIMD_SCALAR)};
    assert_non_null(form.mesh);
    mesh_visit(&form, form.mesh->bounds, mark_triangle, &all);
    assert_int_equal(all.count, TRIANGLES);
    for (uint32_t round = 0; round < 20; round++) {
        const Vec3 middle = random_place(&rng, 60);
        some.count = 0;
        mesh_visit(&form, aabb_grow((Aabb){middle, middle}, 50), mark_triangle, &some);
        uint32_t matched = 0;
        for (uint32_t i = 0; i < all.count && matched < some.count; i++)
            matched += all.order[i] == some.order[matched];
        assert_true(some.count > 20 && matched == some.count);
    }
    mesh_release(form.mesh);
}

static int times_marked(const Marks *marks, uint32_t piece) {
    int times = 0;
    for (uint32_t i = 0; i < marks->count; i++) times += marks->order[i] == piece;
    return times;
}

static bool path_touches(Aabb bounds, Vec3 move, double limit, Aabb box) {
    double enter = 0, leave = limit;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double low = (double)vec3_get(box.min, axis) - vec3_get(bounds.max, axis);
        const double high = (double)vec3_get(box.max, axis) - vec3_get(bounds.min, axis);
        const double step = vec3_get(move, axis);
        if (step == 0 && (low > 0 || high < 0)) return false;
        if (step == 0) continue;
        enter = fmax(enter, fmin(low / step, high / step));
        leave = fmin(leave, fmax(low / step, high / step));
    }
    return enter <= leave;
}

/* A column of terrain may be left out if its bounds meet a path and it does not. */
static bool column_is_clear(const Built *built, const KeptPiece *kept, Aabb bounds, Vec3 move) {
    const Convex box = {.kind = FORM_BOX, .core = bounds}, *column = &kept->convex.head;
    Impact impact;
    return built->form->kind == FORM_HEIGHTMAP &&
           convex_gap(&box, column, VEC3_ZERO).distance > 0 &&
           !convex_sweep(&box, column, VEC3_ZERO, move, 0, &impact);
}

static void check_searches(const Built *built, Rng *rng, float size) {
    /* Half start exactly on a corner of a piece. */
    const Aabb some = built->pieces[rng_next(rng) % built->count].bounds;
    const Vec3 from = rng_one_in(rng, 2) ? random_place(rng, size) : vec3_with(some.max, 2, 0);
    const Vec3 extent = rng_one_in(rng, 2) ? vec3_abs(random_place(rng, size / 2)) : VEC3_ZERO;
    const Aabb region = {from, vec3_add(from, extent)};
    const Vec3 move = vec3_with(random_place(rng, 2 * size), rng_next(rng) % 5, 0);
    const float limit = rng_float(rng, 0, 1);
    Marks visited = {.built = built}, traced = {.built = built};
    assert_true(form_visit(built->form, built->cells, region, mark_piece, &visited));
    assert_true(form_trace(built->form, built->cells, region, move, &limit, mark_piece, &traced));
    for (uint32_t i = 0; i < built->count; i++) {
        const Aabb box = built->pieces[i].bounds;
        const KeptPiece *kept = built->pieces + i;
        const bool meets = aabb_meets(box, region),
                   crosses = path_touches(region, move, limit, box);
        assert_in_range(times_marked(&visited, i),
                        meets && !column_is_clear(built, kept, region, VEC3_ZERO), meets);
        assert_in_range(times_marked(&traced, i),
                        crosses && !column_is_clear(built, kept, region, vec3_scale(move, limit)),
                        1);
    }
    for (uint32_t i = 1; i < visited.count; i++)
        assert_true(visited.order[i - 1] < visited.order[i]);
}

static void visits_and_traces_match_brute_force(void **state) {
    (void)state;
    const shove_shape_kind kinds[] = {SHOVE_POLYGON, SHOVE_CHAIN, SHOVE_GRID, SHOVE_HEIGHTMAP};
    Built built = {0};
    Rng rng = {11};
    for (int round = 0; round < 1200; round++) {
        ShapeParts parts;
        const float size = round % 3 ? 48 : rng_float(&rng, 0.1f, 20000);
        assert_ok(built_make(&built, random_shape_of(&rng, kinds[round % 4], size, &parts)));
        for (uint32_t i = 0; i < built.count; i++)
            assert_true(aabb_contains(form_bounds(built.form), built.pieces[i].bounds));
        for (int i = 0; i < 20; i++) check_searches(&built, &rng, size);
    }
    built_free(&built);
}

static bool tally_piece(void *context, const Piece *piece) {
    *(int *)context += piece != NULL;
    return true;
}

static void a_ray_walks_only_the_cells_that_it_crosses(void **state) {
    (void)state;
    enum { SIDE = 1000 };
    static shove_tile cells[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    const shove_shape grid = shove_grid(SIDE, SIDE, 16, 16, cells, NULL, 0);
    Built built = {.memory = memory_make(NULL)};
    assert_ok(form_build(&grid, &built.block, &built.scratch, &built.memory, NULL));
    const Aabb start = {{8, 3, 0}, {8, 3, 0}};
    const float limit = 0.5f;
    int met = 0;
    form_trace(built.block.data, cells, start, shove_xy(16000, 9600), &limit, tally_piece, &met);
    assert_in_range(met, 801, 803);
    built_free(&built);
}

static void a_turned_compound_holds_its_turned_pieces(void **state) {
    (void)state;
    const Vec2 stairs[] = {{0, 0}, {8, 0}, {8, 8}, {16, 8}, {16, 16}, {30, 20}};
    const Turn turn = turn_by(0.7f, true);
    Built built = {0};
    assert_ok(built_make(&built, shove_chain(stairs, COUNT_OF(stairs))));
    Form *turned = malloc(form_turned_size(built.form));
    form_turn(built.form, &turn, turned);
    assert_in_range(form_size(turned), form_size(built.form), form_turned_size(built.form));
    for (uint32_t i = 0; i < built.count; i++) {
        const Vec2 middle = vec2_scale(vec2_add(stairs[i], stairs[i + 1]), 0.5f);
        const Vec3 place = vec3_turn(shove_xy(-middle.x, middle.y), turn.cos, turn.sin);
        Marks marks = {.built = &built};
        form_visit(turned, NULL, (Aabb){place, place}, mark_piece, &marks);
        assert_int_equal(times_marked(&marks, i), 1);
    }
    free(turned);
    built_free(&built);
}

/* ---- Bad shapes ---- */

static void assert_refused(shove_shape shape, shove_status status, const char *words) {
    char message[256];
    assert_status(shove_shape_check(&shape, message, sizeof message), status);
    if (!strstr(message, words)) fail_msg("\"%s\" lacks \"%s\"", message, words);
}

static void bad_grids_are_refused_by_name(void **state) {
    (void)state;
    const shove_tile cells[] = {0, 1, 0, 2};
    const shove_shape tiles[] = {shove_circle(0, 0, -1), shove_grid(1, 1, 1, 1, NULL, NULL, 0)};
    const shove_tile_kind kinds[] = {{tiles, 1}, {tiles + 1, 1}, {NULL, 1}, {tiles, -1}};
    assert_refused(shove_grid(0, 4, 16, 16, NULL, NULL, 0), SHOVE_ERROR_RANGE, "0 by 4");
    assert_refused(shove_grid(1 << 20, 1 << 20, 1, 1, NULL, NULL, 0), SHOVE_ERROR_LIMIT, "cells");
    assert_refused(shove_grid(1 << 20, 1, 16, 16, NULL, NULL, 0), SHOVE_ERROR_LIMIT, "reach");
    assert_refused(shove_grid(1 << 27, 1, 0.01f, 1, NULL, NULL, 0), SHOVE_ERROR_LIMIT, "too fine");
    assert_refused(shove_grid(2, 2, 0, 16, NULL, NULL, 0), SHOVE_ERROR_RANGE, "width");
    assert_refused(shove_grid(2, 2, 16, NAN, NULL, NULL, 0), SHOVE_ERROR_NOT_FINITE, "height");
    assert_refused(shove_grid(2, 2, 16, 16, cells, NULL, 0), SHOVE_ERROR_RANGE, "cell (1, 1)");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, NULL, 1), SHOVE_ERROR_NULL, "kinds");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds, -1), SHOVE_ERROR_RANGE, "kind_count");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds, 8192), SHOVE_ERROR_LIMIT, "8191");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds, 1), SHOVE_ERROR_RANGE,
                   "kinds[0].shapes[0]: radius");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds + 1, 1), SHOVE_ERROR_UNSUPPORTED, "grid");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds + 2, 1), SHOVE_ERROR_NULL, "shapes");
    assert_refused(shove_grid(2, 2, 16, 16, NULL, kinds + 3, 1), SHOVE_ERROR_RANGE, "shape_count");
}

static void other_bad_shapes_are_refused_by_name(void **state) {
    (void)state;
    const Vec2 points[] = {{1, 1}, {1, 1}, {INFINITY, 0}};
    const float heights[] = {0, 0, 0, 0, 0, NAN};
    const Vec3 up = {0, 0, 1};
    assert_refused(shove_chain(points, 2), SHOVE_ERROR_DEGENERATE, "no length");
    assert_refused(shove_chain(points, 3), SHOVE_ERROR_NOT_FINITE, "point");
    assert_refused(shove_chain(points, -1), SHOVE_ERROR_RANGE, "count");
    assert_refused(shove_chain(NULL, 2), SHOVE_ERROR_NULL, "points");
    assert_refused(shove_chain(points, SHOVE_MAX_CHAIN_POINTS + 1), SHOVE_ERROR_LIMIT, "points");
    assert_refused(shove_heightmap(1, 4, 16, heights, up), SHOVE_ERROR_RANGE, "2 by 2");
    assert_refused(shove_heightmap(1 << 20, 1 << 20, 1, heights, up), SHOVE_ERROR_LIMIT, "heights");
    assert_refused(shove_heightmap(2, 3, 16, heights, up), SHOVE_ERROR_NOT_FINITE, "heights");
    assert_refused(shove_heightmap(2, 2, 16, NULL, up), SHOVE_ERROR_NULL, "heights");
    assert_refused(shove_heightmap(2, 2, -1, heights, up), SHOVE_ERROR_RANGE, "cell_size");
    assert_refused(shove_heightmap(2, 2, 16, heights, shove_xy(1, 1)), SHOVE_ERROR_RANGE, "up");
    assert_refused((shove_shape){0}, SHOVE_ERROR_NO_DEFAULTS, "shove_rect()");
    shove_shape rect = shove_rect(0, 0, 1, 1);
    assert_refused(rect, SHOVE_OK, "");
    rect.surface.friction = -1;
    assert_refused(rect, SHOVE_ERROR_RANGE, "friction");
    assert_status(shove_shape_check(NULL, NULL, 0), SHOVE_ERROR_NULL);
}

static void *rationed_resize(void *context, void *block, size_t old_size, size_t new_size) {
    const shove_allocator libc = memory_make(NULL).allocator;
    if (new_size > 0 && (*(int *)context)-- <= 0) return NULL;
    return libc.resize(NULL, block, old_size, new_size);
}

static void each_refused_allocation_is_reported(void **state) {
    (void)state;
    Rng rng = {5};
    for (uint32_t round = 0; round < 4 * RANDOM_KINDS; round++) {
        ShapeParts parts;
        const shove_shape shape = random_shape_of(&rng, round % RANDOM_KINDS, 48, &parts);
        shove_status status = SHOVE_ERROR_MEMORY;
        for (int allowed = 0; status == SHOVE_ERROR_MEMORY; allowed++) {
            int left = allowed;
            Built built = {.memory = memory_make(&(shove_allocator){rationed_resize, &left})};
            status = form_build(&shape, &built.block, &built.scratch, &built.memory, NULL);
            assert_status(status, left < 0 ? SHOVE_ERROR_MEMORY : SHOVE_OK);
            built_free(&built);
        }
    }
}

/* ---- Bytes ---- */

static void the_saved_layout_is_fixed(void **state) {
    (void)state;
    const uint8_t sphere[] = {0, 0, 0, 0, 0,    0,    0, 0, 0,    0,    0, 0, 0,    0, 0,
                              0, 0, 0, 0, 0x3F, 0,    0, 0, 0x40, 0,    0, 0, 0xC0, 0, 0,
                              0, 0, 0, 0, 0,    0x40, 0, 0, 0,    0xC0, 0, 0, 0,    0};
    uint8_t bytes[sizeof sphere];
    Built built = {0};
    assert_ok(built_make(&built, shove_sphere(shove_xy(2, -2), 0.5f)));
    assert_int_equal(form_write(built.form, NULL), sizeof sphere);
    form_write(built.form, bytes);
    assert_memory_equal(bytes, sphere, sizeof sphere);
    built_free(&built);
}

static bool sweep_piece(void *context, const Piece *piece) {
    const Convex ball = {.kind = FORM_BOX, .radius = 3};
    Impact impact = {0};
    assert_true(convex_is_valid(piece->convex, convex_size(piece->convex)));
    convex_sweep(&ball, piece->convex, shove_xyz(-40, -30, -20), *(Vec3 *)context, 0.0005f,
                 &impact);
    assert_near(impact.fraction, 0.5, 0.5);
    return true;
}

static void use_loaded(const Form *form) {
    const Grid *grid = (const Grid *)form;
    shove_tile *cells = NULL;
    if (form->kind == FORM_GRID) {
        if (grid->columns * grid->rows > 10000) return;
        cells = calloc((size_t)grid->columns * (size_t)grid->rows, sizeof *cells);
        for (uint32_t i = 0; i < (uint32_t)(grid->columns * grid->rows); i++)
            cells[i] = (shove_tile)((1 + i % grid->kind_count) | i << 13);
    }
    Vec3 move = {80, 60, 40};
    const float limit = 1;
    const Aabb region = {{-20, -20, -20}, {0, 0, 0}};
    form_visit(form, cells, region, sweep_piece, &move);
    form_trace(form, cells, region, move, &limit, sweep_piece, &move);
    free(cells);
}

static void forms_come_back_exactly_and_damage_is_harmless(void **state) {
    (void)state;
    Built built = {0};
    Buffer loaded = {0};
    Rng rng = {6};
    for (uint32_t round = 0; round < 10 * RANDOM_KINDS; round++) {
        ShapeParts parts;
        assert_ok(built_make(&built, random_shape_of(&rng, round % RANDOM_KINDS, 48, &parts)));
        const size_t size = form_write(built.form, NULL);
        uint8_t *bytes = malloc(size);
        assert_int_equal(form_write(built.form, bytes), size);
        assert_ok(form_read(bytes, size, &loaded, &built.memory, NULL));
        assert_int_equal(loaded.size, built.block.size);
        assert_memory_equal(loaded.data, built.form, loaded.size);
        for (int i = 0; i < 100; i++) {
            const size_t at = rng_next(&rng) % size;
            const uint8_t damage = (uint8_t)rng_next(&rng);
            assert_status(form_read(bytes, at, &loaded, &built.memory, NULL), SHOVE_ERROR_FORMAT);
            bytes[at] ^= damage;
            const shove_status status = form_read(bytes, size, &loaded, &built.memory, NULL);
            if (status == SHOVE_OK) use_loaded(loaded.data);
            else assert_status(status, SHOVE_ERROR_FORMAT);
            bytes[at] ^= damage;
        }
        free(bytes);
    }
    buffer_free(&loaded, &built.memory);
    built_free(&built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_is_its_tidied_segments),
        cmocka_unit_test(tiles_flip_within_a_cell_that_is_not_square),
        cmocka_unit_test(a_grid_lends_its_z_range),
        cmocka_unit_test(neighbouring_tiles_share_their_edge_at_any_size),
        cmocka_unit_test(a_heightmap_stands_along_any_axis),
        cmocka_unit_test(visits_and_traces_match_brute_force),
        cmocka_unit_test(triangles_come_in_one_order_whatever_the_region),
        cmocka_unit_test(a_ray_walks_only_the_cells_that_it_crosses),
        cmocka_unit_test(a_turned_compound_holds_its_turned_pieces),
        cmocka_unit_test(bad_grids_are_refused_by_name),
        cmocka_unit_test(other_bad_shapes_are_refused_by_name),
        cmocka_unit_test(each_refused_allocation_is_reported),
        cmocka_unit_test(the_saved_layout_is_fixed),
        cmocka_unit_test(forms_come_back_exactly_and_damage_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
