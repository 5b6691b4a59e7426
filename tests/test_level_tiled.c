/* Tiled maps: where each kind of tile and object ends up. */
#include "support/levels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A tileset whose first tile has one box, at the top-left of its image. */
#define CORNER_TILESET(attributes, extra)                                                          \
    "<tileset firstgid='1' " attributes ">" extra                                                  \
    "<tile id='0'><objectgroup><object width='4' height='2'/></objectgroup></tile></tileset>"
#define SQUARE_TILESET CORNER_TILESET("tilewidth='16' tileheight='16'", "")

#define assert_outline(source, left, top, right, bottom)                                           \
    do {                                                                                           \
        Stage outlined = stage_open(source, NULL);                                                 \
        const shove_aabb outline = stage_outline(&outlined);                                       \
        stage_close(&outlined);                                                                    \
        assert_bounds(outline, left, top, right, bottom);                                          \
    } while (0)

static const shove_shape *first_shape(const Stage *stage, const char *body) {
    return shove_level_find_body(stage->level, body)->shapes;
}

static void a_tile_layer_is_one_grid_with_the_editors_cells(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_xml/quarry.tmx"), NULL);
    const shove_level_body *body = shove_level_find_body(stage.level, "collision");
    assert_int_equal(body->shape_count, 1);
    assert_int_equal(body->shapes->kind, SHOVE_GRID);
    assert_int_equal(body->def.type, SHOVE_STATIC);
    assert_int_equal(body->def.category, SHOVE_CATEGORY_WORLD);
    assert_role_at(stage, 8, 56, SOLID);
    assert_role_at(stage, 44, 44, SOLID);
    assert_role_at(stage, 36, 36, NONE);
    assert_role_at(stage, 67, 44, SOLID);
    assert_role_at(stage, 77, 36, NONE);
    assert_role_at(stage, 8, 18, ONE_WAY);
    assert_role_at(stage, 88, 8, SENSOR);
    shove_hit hit;
    assert_int_equal(shove_query_ray(stage.world, shove_xy(56, 0), shove_xy(56, 60), NULL, &hit),
                     1);
    assert_true(hit.part.column == 3 && hit.part.row == 2 && hit.point.y == 32);
    const int32_t roles[] = {0, 9, 2, 3};
    assert_memory_equal(shove_level_get_layer(stage.level, 1)->roles, roles, sizeof roles);
    stage_close(&stage);
}

static void objects_keep_their_kind_and_their_groups_offset(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_xml/quarry.tmx"), NULL);
    assert_string_equal(shove_level_get_layer(stage.level, 2)->name, "Höhle/Walls");
    assert_int_equal(first_shape(&stage, "ledge")->kind, SHOVE_LINE);
    assert_vec3_near(first_shape(&stage, "ledge")->surface.one_way, shove_xy(0, -1), 0);
    assert_int_equal(first_shape(&stage, "pill")->kind, SHOVE_CAPSULE);
    assert_role_at(stage, 185, 1, SOLID);
    assert_role_at(stage, 180.5f, 0.5f, NONE);
    assert_role_at(stage, 155, 5, SOLID);
    assert_role_at(stage, 155, 20, NONE);
    /* The ellipse turns about its box's corner: its far tip is at (20, 5.25) turned by 30. */
    assert_role_at(stage, 114.2f, 44.2f, SOLID);
    assert_role_at(stage, 118, 35, NONE);
    assert_int_equal(shove_level_find_object(stage.level, "title")->body, -1);
    stage_close(&stage);
}

static void objects_reach_the_game_and_the_world(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_xml/quarry.tmx"), NULL);
    const shove_level_object *start = shove_level_find_object(stage.level, "SPAWN");
    assert_int_equal(start->id, 6);
    assert_vec3_near(start->position, shove_xy(8, 40.25f), 0);
    const shove_level_object *ledge = shove_level_find_object(stage.level, "ledge");
    assert_true(ledge->point_count == 2 && ledge->points[1].x == 130 && ledge->points[1].y == 20);
    assert_string_equal(shove_level_get_info(stage.level)->properties->value, "drip");

    shove_marker marker;
    assert_true(shove_world_find_marker(stage.world, "start", &marker));
    assert_bounds(marker.bounds, 8, 40.25f, 8, 40.25f);
    assert_int_equal(marker.body.bits, 0);
    assert_string_equal(shove_marker_property(&marker, "facing"), "-1.5");
    assert_string_equal(shove_marker_property(&marker, "kit.lamp"), "true");
    assert_string_equal(shove_marker_property(&marker, "route.1"), "9");
    assert_string_equal(shove_marker_property(&marker, "sign"), "two\nlines");
    assert_true(shove_world_find_marker(stage.world, "pill", &marker));
    assert_vec3_near(shove_body_position(stage.world, marker.body), shove_xy(180, 0), 0);
    stage_close(&stage);
}

static void an_instance_overrides_its_template_and_that_its_tile(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_xml/quarry.tmx"), NULL);
    const shove_marker *crate = &shove_level_find_object(stage.level, "crate")->marker;
    assert_string_equal(crate->class_name, "crate");
    assert_int_equal(crate->property_count, 3);
    assert_string_equal(shove_marker_property(crate, "weight"), "5");
    assert_string_equal(shove_marker_property(crate, "loot"), "coin");
    assert_bounds(crate->bounds, 200, 32, 232, 64);
    assert_role_at(stage, 215, 39, SOLID);
    assert_role_at(stage, 217, 39, NONE);
    assert_near(first_shape(&stage, "crate")->surface.friction, 0.25, 0);
    stage_close(&stage);

    static const char *const files[] = {
        "maps/t.tx", "<template><tileset firstgid='1' source='x.tsx'/><object gid='1'/></template>",
        "maps/x.tsx", "<tileset tilewidth='99' tileheight='99'/>", NULL};
    const shove_level_def def = def_with_files(files);
    stage =
        stage_open(MAP(SQUARE_TILESET OBJECTS("walls", "<object template='t.tx' gid='1'/>")), &def);
    assert_bounds(shove_level_get_object(stage.level, 0)->marker.bounds, 0, -16, 16, 0);
    stage_close(&stage);
}

static void xml_and_json_give_the_same_world_and_mix(void **state) {
    (void)state;
    const uint64_t want = stage_digest(stage_open(FIXTURE("tiled_xml/quarry.tmx"), NULL));
    assert_int_equal(stage_digest(stage_open(FIXTURE("tiled_json/quarry.tmj"), NULL)), want);
    char *tileset = fixture_text(FIXTURE("tiled_json/blocks.tsj"));
    char *crate = fixture_text(FIXTURE("tiled_xml/crate.tx"));
    char *map = fixture_text(FIXTURE("tiled_xml/quarry.tmx"));
    const char *const files[] = {"blocks.tsx", tileset, "crate.tx", crate, NULL};
    const shove_level_def def = def_with_files(files);
    assert_int_equal(stage_digest(stage_open_bytes(map, strlen(map), NULL, &def)), want);
    free(tileset), free(crate), free(map);
}

static void every_encoding_gives_the_same_cells(void **state) {
    (void)state;
    const shove_level_rule all = shove_level_rule_defaults(SHOVE_ROLE_SOLID);
    shove_level_def def = shove_level_defaults();
    def.rules = &all;
    def.rule_count = 1;
    const char *const paths[] = {FIXTURE("tiled_xml/encodings.tmx"),
                                 FIXTURE("tiled_json/encodings.tmj")};
    for (int i = 0; i < 2; i++) {
        Stage stage = stage_open(paths[i], &def);
        assert_int_equal(shove_level_get_info(stage.level)->body_count, 6 - i);
        for (int32_t k = 0; k < 6 - i; k++) {
            const shove_tile want[] = {1, 0, 2, 3, 0, 4};
            assert_memory_equal(shove_level_get_body(stage.level, k)->shapes->as.grid.cells, want,
                                sizeof want);
        }
        stage_close(&stage);
    }
}

static void flips_go_diagonal_first_and_large_tiles_grow_up_and_right(void **state) {
    (void)state;
    /* A 32 x 24 tile in cell (0, 1), whose bottom-left corner is (0, 32). By H, V and D bits. */
    static const float want[8][4] = {{0, 8, 4, 10},    {0, 0, 2, 4},    {0, 30, 4, 32},
                                     {0, 28, 2, 32},   {28, 8, 32, 10}, {22, 0, 24, 4},
                                     {28, 30, 32, 32}, {22, 28, 24, 32}};
    for (uint32_t flips = 0; flips < 8; flips++) {
        char map[512];
        (void)snprintf(
            map, sizeof map,
            MAP(CORNER_TILESET("tilewidth='32' tileheight='24'", "") CELLS("a", "0,0,%u,0")),
            flips << 29 | 1u << 28 | 1);
        assert_outline(map, want[flips][0], want[flips][1], want[flips][2], want[flips][3]);
    }
}

static void tiles_are_offset_and_scaled_as_their_tileset_says(void **state) {
    (void)state;
#define WIDE(attributes, gid)                                                                      \
    MAP(CORNER_TILESET("tilewidth='64' tileheight='32' " attributes, "<tileoffset x='8' y='-4'/>") \
            CELLS("a", gid ",0,0,0"))
    assert_outline(WIDE("", "1"), 8, -20, 12, -18);
    assert_outline(WIDE("", "2147483649"), 68, -20, 72, -18);
    assert_outline(WIDE("tilerendersize='grid'", "1"), 2, -2, 3, -1);
    assert_outline(WIDE("tilerendersize='grid' fillmode='preserve-aspect-fit'", "1"), 2, 3, 3,
                   3.5f);
    assert_outline(
        MAP("<tileset firstgid='9' tilewidth='99' tileheight='99'>"
            "<tile id='40' width='8' height='6'><image width='50' height='50'/>"
            "<objectgroup><object width='8' "
            "height='6'/></objectgroup></tile></tileset>" SQUARE_TILESET CELLS("a", "49,0,0,0")),
        0, 10, 8, 16);
}

static void a_whole_tile_is_its_image_unless_that_would_hide_a_diamond(void **state) {
    (void)state;
#define TALL(orientation)                                                                          \
    MAP_WITH("orientation='" orientation "' width='1' height='1' tilewidth='16' tileheight='8'",   \
             "<tileset tilewidth='16' tileheight='40'><tileoffset x='1'/></tileset>" CELLS(        \
                 "walls", "1"))
    assert_outline(TALL("orthogonal"), 1, -32, 17, 8);
    assert_outline(TALL("isometric"), 0, 0, 16, 8);
    shove_level_def def = shove_level_defaults();
    def.tiles = SHOVE_TILES_CELLS;
    Stage stage = stage_open(TALL("isometric"), &def);
    assert_bounds(stage_outline(&stage), 1, -32, 17, 8);
    stage_close(&stage);
}

static void a_tile_object_hangs_from_its_alignment(void **state) {
    (void)state;
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (int i = 0; i < 9; i++) {
        char map[512];
        (void)snprintf(
            map, sizeof map,
            MAP(CORNER_TILESET("tilewidth='16' tileheight='16' objectalignment='%s'", "")
                    OBJECTS("a", "<object gid='1' x='100' y='200' width='32' height='64'/>")),
            names[i]);
        const int left = 100 - 16 * (i % 3), top = 200 - 32 * (i / 3);
        assert_outline(map, (float)left, (float)top, (float)left + 8, (float)top + 8);
    }
    assert_outline(MAP(SQUARE_TILESET OBJECTS("a", "<object gid='2147483649' rotation='90'/>")), 14,
                   12, 16, 16);
    assert_outline(MAP(SQUARE_TILESET OBJECTS("walls", "<object gid='2' x='5' y='16'/>")), 5, 0, 21,
                   16);
}

static void quarter_turns_are_exact_and_round_things_stay_round(void **state) {
    (void)state;
    Stage stage = stage_open(
        MAP(OBJECTS("walls",
                    "<object name='box' x='4000' width='3000' height='10' rotation='-270'/>"
                    "<object name='ball' width='10' height='10' rotation='33'><ellipse/></object>"
                    "<object name='egg' width='10' height='20' rotation='90'><ellipse/></object>"
                    "<object name='edge' width='10'/><object name='dot'/>"
                    "<object name='ring'><polyline points='0,0 9,0 9,9 0,0'/></object>"
                    "<object name='tidy'><polygon points='0,0 0,0 4,0 8,0 8,8 0,0'/></object>")),
        NULL);
    const shove_shape *box = first_shape(&stage, "box");
    assert_true(box->kind == SHOVE_RECT && box->as.rect.corner.x == -10 &&
                box->as.rect.size.y == 3000);
    assert_int_equal(first_shape(&stage, "ball")->kind, SHOVE_CIRCLE);
    assert_true(first_shape(&stage, "egg")->kind == SHOVE_ELLIPSE &&
                first_shape(&stage, "egg")->as.ellipse.radii.x == 10);
    assert_int_equal(first_shape(&stage, "edge")->kind, SHOVE_LINE);
    assert_null(shove_level_find_body(stage.level, "dot"));
    assert_true(first_shape(&stage, "ring")->kind == SHOVE_CHAIN &&
                first_shape(&stage, "ring")->as.outline.closed);
    stage_close(&stage);
}

/* Where the editor draws the centre of a cell of these maps of 32 x 20 tiles and 3 rows. */
static shove_vec2 cell_center(int layout, int c, int r) {
    const int odd_row = r % 2 != 0, odd_column = c % 2 != 0;
    const int places[][2] = {{c * 32, r * 20},
                             {(c - r + 2) * 16, (c + r) * 10},
                             {c * 32 + odd_row * 16, r * 10},
                             {c * 16, r * 20 + !odd_column * 10},
                             {c * 32 + !odd_row * 16, r * 14},
                             {c * 20, r * 20 + odd_column * 10},
                             {c * 32 + r * 6 + 3, r * 20 - c * 4 - 2}};
    return (shove_vec2){(float)places[layout][0] + 16, (float)places[layout][1] + 10};
}

static void cells_lie_where_each_orientation_puts_them(void **state) {
    (void)state;
    static const char *const layouts[] = {
        "'orthogonal'",
        "'isometric'",
        "'staggered' staggeraxis='y' staggerindex='odd'",
        "'staggered' staggeraxis='x' staggerindex='even'",
        "'hexagonal' staggeraxis='y' staggerindex='even' hexsidelength='8'",
        "'hexagonal' staggeraxis='x' staggerindex='odd' hexsidelength='8'",
        "'oblique' skewx='6' skewy='-4'"};
    for (int round = 0; round < 7 * 4; round++) {
        const int layout = round % 7, left = round % 4 - 3, top = round / 2 % 3 - 2;
        const unsigned filled = 0x9E3779B9u * (unsigned)(round + 1) | 1;
        char csv[64] = "", map[512];
        for (int i = 0; i < 30; i++) (void)sprintf(csv + 2 * i, "%u,", filled >> i & 1);
        (void)snprintf(
            map, sizeof map,
            MAP_WITH("orientation=%s height='3' tilewidth='32' tileheight='20' infinite='1'",
                     "<layer name='walls'><data encoding='csv'>"
                     "<chunk x='%d' y='%d' width='6' height='5'>%s</chunk></data></layer>"),
            layouts[layout], left, top, csv);
        Stage stage = stage_open(map, NULL);
        for (int i = 0; i < 30 * 2; i++) {
            const shove_vec2 at = cell_center(layout, left + i / 2 % 6, top + i / 12);
            assert_int_equal(stage_role_at(&stage, at.x + (i % 2 ? 11.0f : -11.0f), at.y + 0.5f),
                             filled >> i / 2 & 1 ? SHOVE_ROLE_SOLID : SHOVE_ROLE_NONE);
        }
        stage_close(&stage);
    }
}

static void a_hexagonal_tile_turns_about_its_centre(void **state) {
    (void)state;
#define HEXAGON(gid)                                                                               \
    MAP_WITH("orientation='hexagonal' width='1' height='1' tilewidth='16' tileheight='16'",        \
             SQUARE_TILESET CELLS("a", gid))
    assert_outline(HEXAGON("805306369"), 12, 14, 16, 16); /* 60 and 120 degrees */
    assert_outline(HEXAGON("536870913"), 9.19615f, -2.9282f, 12.9282f, 1.5359f);
}

static void far_apart_chunks_get_grids_of_their_own(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_xml/islands.tmx"), NULL);
    const shove_level_body *body = shove_level_find_body(stage.level, "Solid");
    assert_int_equal(body->shape_count, 4);
    for (int i = 0; i < 4; i++)
        assert_true(body->shapes[i].as.grid.columns * body->shapes[i].as.grid.rows <= 4);
    assert_role_at(stage, -32, -28, SOLID);
    assert_role_at(stage, 4001 * 24 + 16, 4000 * 28 + 14, SOLID);
    stage_close(&stage);
}

static void an_oblique_map_shears_cells_and_objects_but_not_images(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_json/slant.tmj"), NULL);
    assert_role_at(stage, -20, 2, SOLID);
    assert_role_at(stage, 33, 21, SOLID);
    assert_role_at(stage, 39, 23, SOLID);
    assert_role_at(stage, 41, 23, NONE);
    assert_bounds(shove_level_get_object(stage.level, 0)->marker.bounds, 160, 40, 192, 76);
    stage_close(&stage);
}

static void json_from_before_version_1_2_is_read(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("tiled_json/old.json"), NULL);
    assert_role_at(stage, 16, 8, SOLID);
    assert_role_at(stage, 48, 8, NONE);
    assert_role_at(stage, 17, 11, SOLID);
    assert_role_at(stage, 32, 18, NONE);
    assert_string_equal(
        shove_marker_property(&shove_level_find_object(stage.level, "door")->marker, "to"), "hall");
    stage_close(&stage);
}

static void an_isometric_map_loads_on_screen_or_on_the_ground(void **state) {
    (void)state;
    shove_level_def def = shove_level_defaults();
    Stage screen = stage_open(FIXTURE("tiled_xml/yard.tmx"), &def);
    def.ground = true;
    def.scale = 0.5f;
    Stage ground = stage_open(FIXTURE("tiled_xml/yard.tmx"), &def);
    assert_bounds(shove_level_get_info(screen.level)->bounds, 0, 0, 120, 50);
    assert_bounds(shove_level_get_info(ground.level)->bounds, 0, 0, 30, 20);

    const shove_shape *grid = first_shape(&ground, "Walls"), *half = grid->as.grid.kinds[1].shapes;
    assert_true(grid->as.grid.columns == 3 && grid->as.grid.tile_size.x == 10);
    assert_true(half->kind == SHOVE_RECT && half->as.rect.corner.x == 0 &&
                half->as.rect.size.x == 5);
    static const float points[][4] = {{5, 5, 1, 1},   {5, 5, 13, 0}, {22, 15, 1, 1},
                                      {27, 15, 1, 0}, {15, 2, 1, 0}, {15, 2, 13, 1}};
    for (int i = 0; i < 6; i++) {
        const shove_vec3 point = shove_xyz(points[i][0], points[i][1], points[i][2]);
        assert_int_equal(shove_query_point3d(ground.world, point, NULL, NULL, 0), points[i][3]);
        const shove_vec2 seen = shove_level_to_screen(ground.level, point);
        assert_vec3_near(shove_level_to_ground(ground.level, seen, point.z), point, 1e-4);
        if (points[i][3] != 0) assert_role_at(screen, seen.x, seen.y + 2, SOLID);
    }
    const shove_vec2 corner = shove_level_to_screen(ground.level, shove_xyz(10, 0, 4));
    assert_true(corner.x == 72 && corner.y == 2);
    stage_close(&screen), stage_close(&ground);
    assert_refused(MAP(""), &def, SHOVE_ERROR_UNSUPPORTED, "this one is orthogonal");
}

static void more_kinds_than_a_palette_holds_are_placed_singly(void **state) {
    (void)state;
    enum { TILES = SHOVE_MAX_TILE_KINDS + 1 };
    char *map = malloc(TILES * 100), *at = map;
    at += sprintf(at, "<map width='%d' height='1' tilewidth='8' tileheight='8'><tileset>", TILES);
    for (int i = 0; i < TILES; i++)
        at += sprintf(
            at, "<tile id='%d'><objectgroup><object width='4' height='4'/></objectgroup></tile>",
            i);
    at += sprintf(at, "</tileset><layer><data encoding='csv'>");
    for (int i = 0; i < TILES; i++) at += sprintf(at, "%d,", i + 1);
    (void)sprintf(at, "</data></layer></map>");
    Stage stage = stage_open(map, NULL);
    assert_role_at(stage, TILES * 8 - 6, 2, SOLID);
    assert_role_at(stage, TILES * 8 - 2, 2, NONE);
    stage_close(&stage);
    free(map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_layer_is_one_grid_with_the_editors_cells),
        cmocka_unit_test(objects_keep_their_kind_and_their_groups_offset),
        cmocka_unit_test(objects_reach_the_game_and_the_world),
        cmocka_unit_test(an_instance_overrides_its_template_and_that_its_tile),
        cmocka_unit_test(xml_and_json_give_the_same_world_and_mix),
        cmocka_unit_test(every_encoding_gives_the_same_cells),
        cmocka_unit_test(flips_go_diagonal_first_and_large_tiles_grow_up_and_right),
        cmocka_unit_test(tiles_are_offset_and_scaled_as_their_tileset_says),
        cmocka_unit_test(a_whole_tile_is_its_image_unless_that_would_hide_a_diamond),
        cmocka_unit_test(a_tile_object_hangs_from_its_alignment),
        cmocka_unit_test(quarter_turns_are_exact_and_round_things_stay_round),
        cmocka_unit_test(cells_lie_where_each_orientation_puts_them),
        cmocka_unit_test(a_hexagonal_tile_turns_about_its_centre),
        cmocka_unit_test(far_apart_chunks_get_grids_of_their_own),
        cmocka_unit_test(an_oblique_map_shears_cells_and_objects_but_not_images),
        cmocka_unit_test(json_from_before_version_1_2_is_read),
        cmocka_unit_test(an_isometric_map_loads_on_screen_or_on_the_ground),
        cmocka_unit_test(more_kinds_than_a_palette_holds_are_placed_singly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
