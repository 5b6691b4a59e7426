/* Tile grids in a running world, and the seams between immovable shapes. */
#include "support/stage.h"

#include <string.h>

/* The characters of a picture, in the order of the palette. */
static const char legend[] = " #/-_*ie";

static shove_tile tile_of(char mark) {
    if (mark == '\\') return tile_of('/') | SHOVE_TILE_FLIP_X;
    if (mark == 'v') return tile_of('-') | SHOVE_TILE_FLIP_Y;
    if (mark == '<') return tile_of('-') | SHOVE_TILE_FLIP_DIAGONAL;
    return (shove_tile)(strchr(legend, mark) - legend);
}

/* A grid of 16 px tiles with its corner at the origin: full, slope, one-way ledge, lower half,
 * trigger, ice, and a tile that stops only enemies. */
static shove_body_id tiles(int32_t columns, const char *picture) {
    const shove_shape full = shove_rect(0, 0, 16, 16);
    shove_shape shapes[] = {full,          shove_slope(0, 0, 16, 16, 0, 16),
                            one_way(full), shove_rect(0, 8, 16, 8),
                            trigger(full), full,
                            full};
    shapes[5].surface.friction = 0;
    shapes[6].surface.mask = SHOVE_CATEGORY_ENEMY;
    shove_tile_kind kinds[LENGTH_OF(shapes)];
    for (int32_t i = 0; i < LENGTH_OF(shapes); i++) {
        shapes[i].surface.tag = (uint32_t)legend[i + 1];
        kinds[i] = (shove_tile_kind){&shapes[i], 1};
    }
    shove_tile cells[256];
    const int32_t count = (int32_t)strlen(picture);
    for (int32_t i = 0; i < count; i++) cells[i] = tile_of(picture[i]);
    return fixed(shove_grid(columns, count / columns, 16, 16, cells, kinds, LENGTH_OF(kinds)));
}

static bool touches_cell(int32_t column, int32_t row, shove_body_id grid) {
    const shove_events events = shove_world_shape_events(world);
    for (int32_t i = 0; i < events.count; i++) {
        shove_contact seen;
        if (events.items[i].kind != SHOVE_END &&
            shove_contact_from(&events.items[i].contact, grid, &seen) && seen.a.column == column &&
            seen.a.row == row)
            return true;
    }
    return false;
}

static void a_character_crosses_a_hill_of_tiles(void) {
    static const float speeds[] = {0.5f, 3, 16, 40};
    for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
        restart();
        tiles(13, "    /#\\      "
                  "   /###\\ /\\  "
                  "#############");
        const shove_body_id body = spawn(def_at(SHOVE_CHARACTER, 16, 32), figure());
        run(1);
        for (int32_t i = 1; (float)i * speeds[s] <= 184; i++) {
            drive(body, speeds[s], 1);
            assert_near(at(body).x, 16 + (float)i * speeds[s], 0.001 + i * grain());
            assert_true(state_of(body).grounded);
        }
    }
}

static void a_body_slides_down_slope_tiles_as_down_one_slope(void) {
    tiles(6, "     /"
             "    /#"
             "   /##"
             "  /###"
             " /####"
             "/#####");
    fixed(shove_slope(200, 0, 96, 96, 0, 96));
    const shove_body_id tiled = actor(84, 0), whole = actor(284, 0);
    for (int32_t i = 0; i < 16; i++) {
        run(1);
        assert_about(tiled, at(whole).x - 200, at(whole).y, 0.01 + i * grain());
    }
    assert_true(at(tiled).x < 40);
}

static void a_body_across_two_cells_touches_both(void) {
    const shove_body_id grid = tiles(3, " * "
                                        "#i#");
    const shove_body_id body = actor(16, 16);
    EDIT(body, shape_events, true);
    run(3);
    assert_true(touches_cell(0, 1, grid) && touches_cell(1, 1, grid) && touches_cell(1, 0, grid));
    assert_false(touches_cell(2, 1, grid));
    assert_int_equal(events_seen(SHOVE_BEGIN, body, grid), 1);
    teleport(body, 24, 16);
    run(1);
    assert_true(touches_cell(1, 1, grid) && !touches_cell(0, 1, grid) && !touches_cell(2, 1, grid));
    assert_int_equal(state_of(body).ground_tag, 'i');
}

static void a_tile_has_its_own_friction_and_filter(void) {
    tiles(12, "     e      "
              "iiiiiiii####");
    const shove_body_id body = crate(8, 16);
    EDIT(body, grip, 1);
    launch(body, 4, 0);
    run(25);
    assert_at(body, 108, 16);
    run(20);
    assert_velocity(body, 0, 0);
    assert_true(at(body).x < 150);
    EDIT(body, category, SHOVE_CATEGORY_ENEMY);
    drive(body, -4, 40);
    assert_at(body, 104, 16);
}

static void one_way_tiles_flip_with_their_cell(void) {
    weightless();
    tiles(3, "v <");
    const shove_body_id body = actor(8, -10);
    launch(body, 0, 5);
    run(12);
    assert_at(body, 8, 50);
    launch(body, 0, -5);
    run(12);
    assert_at(body, 8, 16 + figure_height());
    teleport(body, 70, 16);
    launch(body, -5, 0);
    run(12);
    assert_at(body, 10, 16);
    drive(body, 5, 12);
    assert_at(body, 24, 16);
}

static void a_changed_cell_acts_at_once(void) {
    const shove_body_id grid = tiles(3, "   "
                                        "###"
                                        "   "
                                        "#_#");
    const shove_body_id body = actor(24, 16);
    run(10);
    assert_ok(shove_grid_set_tile(world, shape_of(grid), 1, 1, 0));
    run(1);
    assert_false(state_of(body).grounded);
    run(20);
    assert_at(body, 24, 56);
    assert_ok(shove_grid_set_tile(world, shape_of(grid), 1, 3, tile_of('#')));
    run(2);
    assert_at(body, 24, 48);
}

static void a_moving_grid_carries_and_has_no_seams(void) {
    const shove_body_id grid = tiles(12, "############"), body = actor(8, 0);
    EDIT(grid, type, SHOVE_KINEMATIC);
    run(2);
    launch(grid, -1.5f, -2.25f);
    drive(body, 3, 50);
    assert_at(body, 83, -112.5f);
}

static void a_drop_passes_every_ledge_tile_underfoot_and_no_other(void) {
    tiles(2, "--"
             "--"
             "##");
    const shove_body_id body = actor(16, 0);
    run(2);
    for (int32_t row = 1; row <= 3; row++) {
        assert_ok(shove_body_drop_through(world, body));
        run(20);
        assert_at(body, 16, row < 3 ? 16 * (float)row : 32);
    }
}

static void a_body_buried_in_tiles_comes_out(void) {
    const shove_body_id grid = tiles(7, "#######"
                                        "#######"
                                        "#######"
                                        "#######"
                                        "#######"
                                        "#######");
    const shove_body_id body = actor(56, 36);
    run(5);
    assert_near(overlap_of(body, grid), 0, 0);
    assert_at(body, 56, 0);
}

static void floors_walls_and_roofs_of_separate_boxes_never_catch(void) {
    static const float speeds[] = {0.25f, 3, 8, 50};
    for (int32_t i = -2; i < 40; i++) {
        block(8 * (float)i, 0, 8, (float)(4 + i * i % 5));
        block(8 * (float)i, -figure_height() - 8, 8, 8);
        block(-116, 8 * (float)i, 8, 8);
    }
    const shove_body_id body = actor(0, 0);
    for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
        const int32_t steps = (int32_t)fminf(200 / speeds[s], 80);
        for (int32_t side = 0; side < 3; side++) {
            teleport(body, side < 2 ? 0 : -100, side < 2 ? 0 : 20);
            EDIT(body, gravity_scale, 0);
            for (int32_t i = 0; i < steps; i++) {
                if (side < 2) launch(body, speeds[s], side ? 5 : -5);
                else launch(body, -5, speeds[s]);
                run(1);
            }
            if (side < 2) assert_at(body, speeds[s] * (float)steps, 0);
            else assert_at(body, -100, 20 + speeds[s] * (float)steps);
        }
    }
}

static void a_body_falls_down_a_shaft_of_its_own_width(void) {
    for (int32_t i = 0; i < 10; i++) {
        block(-24, 16 * (float)i, 16, 16);
        block(8, 16 * (float)i, 16, 16);
    }
    block(-24, 160, 48, 16);
    const shove_body_id body = actor(0, -5);
    run(30);
    assert_at(body, 0, 160);
    assert_false(state_of(body).crushed);
}

static void nothing_passes_a_thin_wall_at_any_speed(void) {
    static const float speeds[] = {7, 17, 100, 490, 20000};
    ground();
    block(300, -100, 0.25f, 100);
    const shove_body_id body = actor(0, 0);
    EDIT(body, max_velocity, shove_xyz(1e5f, 1e5f, 1e5f));
    for (int32_t s = 0; s < LENGTH_OF(speeds); s++) {
        teleport(body, 0, 0);
        drive(body, speeds[s], 50);
        assert_at(body, 292, 0);
    }
}

static void a_one_sided_chain_is_solid_from_its_left(void) {
    static const shove_vec2 points[] = {{-100, 0}, {-10, 0}, {0, 0}, {7, 0}, {100, 0}};
    shove_shape chain = shove_chain(points, LENGTH_OF(points));
    chain.as.outline.one_sided = true;
    fixed(chain);
    const shove_body_id body = actor(-40, 40);
    launch(body, 0, -12);
    run(40);
    assert_at(body, -40, 0);
    drive(body, 2, 40);
    assert_at(body, 40, 0);
}

static void points_and_lines_can_be_bodies(void) {
    for (int32_t i = -4; i < 12; i++) block(16 * (float)i, 0, 16, 16);
    block(96, -16, 16, 16);
    block(96, -32, 16, 16);
    const shove_shape shapes[] = {shove_point(0, 0), shove_line(0, 0, 0, -10),
                                  shove_line(-6, 0, 0, 0)};
    for (int32_t i = 0; i < LENGTH_OF(shapes); i++) {
        const shove_body_id body = spawn(def_at(mover(), 0, -50), shapes[i]);
        const double skin = 0.001 + 4 * grain(); /* only shapes with no thickness have one */
        run(20);
        assert_about(body, 0, 0, skin);
        drive(body, 4, 40);
        assert_about(body, 96, 0, skin);
        assert_ok(shove_body_destroy(world, body));
    }
}

int main(void) {
    static const Play plays[] = {
        PLAY(a_character_crosses_a_hill_of_tiles, VIEWS_UPRIGHT | EACH_FIGURE),
        PLAY(a_body_slides_down_slope_tiles_as_down_one_slope, VIEWS_UPRIGHT | EACH_FIGURE),
        PLAY(a_body_across_two_cells_touches_both, VIEWS_UPRIGHT | EACH_EXACT_FIGURE | EACH_MOVER),
        PLAY(a_tile_has_its_own_friction_and_filter, VIEWS_UPRIGHT),
        PLAY(one_way_tiles_flip_with_their_cell, VIEWS_UPRIGHT | EACH_FIGURE | EACH_MOVER),
        PLAY(a_changed_cell_acts_at_once, VIEWS_UPRIGHT | EACH_FIGURE | EACH_MOVER),
        PLAY(a_moving_grid_carries_and_has_no_seams, VIEWS_UPRIGHT | EACH_FIGURE | EACH_MOVER),
        PLAY(a_drop_passes_every_ledge_tile_underfoot_and_no_other,
             VIEWS_UPRIGHT | EACH_FIGURE | EACH_MOVER),
        PLAY(a_body_buried_in_tiles_comes_out, VIEWS_UPRIGHT | EACH_FIGURE | EACH_MOVER),
        PLAY(floors_walls_and_roofs_of_separate_boxes_never_catch,
             VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_body_falls_down_a_shaft_of_its_own_width, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(nothing_passes_a_thin_wall_at_any_speed, VIEWS_ALL | EACH_FIGURE | EACH_MOVER),
        PLAY(a_one_sided_chain_is_solid_from_its_left, VIEWS_PLANAR | EACH_FIGURE | EACH_MOVER),
        PLAY(points_and_lines_can_be_bodies, VIEWS_PLANAR | EACH_MOVER),
    };
    return stage_run(plays, LENGTH_OF(plays));
}
