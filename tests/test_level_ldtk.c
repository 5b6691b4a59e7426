/* LDtk projects. */
#include "support/levels.h"

static Stage open_keep(const char *level) {
    shove_level_def def = shove_level_defaults();
    def.level = level;
    return stage_open(FIXTURE("ldtk/keep.ldtk"), &def);
}

static void values_take_their_role_from_their_name(void **state) {
    (void)state;
    Stage stage = open_keep("hall");
    assert_int_equal(shove_level_get_info(stage.level)->layer_count, 2);
    assert_role_at(stage, 4, 8.5f, NONE);
    assert_role_at(stage, 4, 16.5f, SOLID);
    assert_role_at(stage, 12, 12, SENSOR);
    assert_role_at(stage, 20, 12, SOLID);
    assert_role_at(stage, 28, 12, ONE_WAY);
    shove_hit hit;
    assert_int_equal(shove_query_ray(stage.world, shove_xy(20, 0), shove_xy(20, 12), NULL, &hit),
                     1);
    assert_int_equal(hit.part.tag, 3);
    stage_close(&stage);
}

static void values_can_be_chosen_by_number_or_name(void **state) {
    (void)state;
    shove_level_rule rules[] = {shove_level_rule_defaults(SHOVE_ROLE_SOLID),
                                shove_level_rule_defaults(SHOVE_ROLE_SENSOR)};
    rules[0].first = 2;
    rules[1].class_name = "DIRT";
    shove_level_def def = shove_level_defaults();
    def.level = "Inside/Hall";
    def.conventions = false;
    def.rules = rules;
    def.rule_count = 2;
    Stage stage = stage_open(FIXTURE("ldtk/keep.ldtk"), &def);
    assert_role_at(stage, 4, 12, SENSOR);
    assert_role_at(stage, 12, 12, SOLID);
    assert_role_at(stage, 20, 12, NONE);
    stage_close(&stage);
}

static void entities_hang_from_their_pivot_and_carry_their_fields(void **state) {
    (void)state;
    Stage stage = open_keep(NULL);
    const shove_level_object *hero = shove_level_find_object(stage.level, "Hero");
    assert_bounds(hero->marker.bounds, 109, 200, 115, 208);
    assert_vec3_near(hero->position, shove_xy(112, 208), 0);
    assert_string_equal(shove_marker_property(&hero->marker, "lives"), "3");
    assert_string_equal(shove_marker_property(&hero->marker, "patrol.0.cy"), "2");
    assert_int_equal(hero->role, SHOVE_ROLE_NONE);
    assert_string_equal(shove_level_find_object(stage.level, "east")->marker.class_name, "Gate");
    assert_role_at(stage, 126, 204, SOLID);
    assert_string_equal(shove_level_get_info(stage.level)->properties->name, "dark");
    stage_close(&stage);
}

static void one_floor_of_the_first_world_is_loaded_and_the_rest_listed(void **state) {
    (void)state;
    Stage stage = open_keep(NULL);
    assert_bounds(shove_level_get_info(stage.level)->bounds, 100, 200, 132, 216);
    assert_role_at(stage, 104, 204, NONE);
    const shove_level_layer *cellar = shove_level_get_layer(stage.level, 2);
    assert_string_equal(cellar->level, "Inside/Cellar");
    assert_int_equal(cellar->count, 1);
    assert_string_equal(cellar->reason, "none: its level is at another depth");
    assert_string_equal(shove_level_get_layer(stage.level, 3)->reason,
                        "none: its level is in another world");
    stage_close(&stage);
    stage = open_keep("Cellar");
    assert_role_at(stage, 4, 4, SOLID);
    stage_close(&stage);
    stage = stage_open(FIXTURE("ldtk/keep/Cellar.ldtkl"), NULL);
    assert_role_at(stage, 104, 204, SOLID);
    stage_close(&stage);
}

static void a_linear_world_is_laid_out_in_order_and_tiles_collide_by_tag(void **state) {
    (void)state;
    Stage stage = open_keep("Outside");
    assert_bounds(shove_level_get_info(stage.level)->bounds, 0, 0, 40, 8);
    assert_role_at(stage, 4, 4, SOLID);
    assert_role_at(stage, 12, 4, NONE);
    assert_role_at(stage, 20, 4, ONE_WAY);
    assert_role_at(stage, 28, 4, NONE);
    assert_role_at(stage, 36, 4, SOLID);
    assert_int_equal(shove_level_get_layer(stage.level, 3)->count, 3);
    assert_int_equal(shove_level_get_layer(stage.level, 4)->count, 2);
    stage_close(&stage);
}

static void old_projects_have_sparse_values_and_bare_entities(void **state) {
    (void)state;
    Stage stage = stage_open(FIXTURE("ldtk/old.ldtk"), NULL);
    assert_role_at(stage, 24, 8, NONE);
    assert_role_at(stage, 8, 24, SOLID);
    assert_role_at(stage, 24, 24, SENSOR);
    assert_bounds(shove_level_find_object(stage.level, "Hero")->marker.bounds, 4, 0, 12, 16);
    stage_close(&stage);
}

static void water_among_the_walls_is_a_sensor(void **state) {
    (void)state;
    Stage stage = stage_open(
        "{'defs': {'layers': [{'uid': 1, 'intGridValues': [{'identifier': 'Water'}]}]}, "
        "'layerInstances': [{'__identifier': 'Walls', '__type': 'IntGrid', 'layerDefUid': 1, "
        "'__cWid': 2, '__cHei': 1, '__gridSize': 8, 'intGridCsv': [1, 2]}]}",
        NULL);
    assert_role_at(stage, 4, 4, SENSOR);
    assert_role_at(stage, 12, 4, SOLID);
    stage_close(&stage);
}

static void faults_name_the_level_and_the_layer(void **state) {
    (void)state;
#define PROJECT(level) "{'jsonVersion': '1', 'levels': [{'identifier': 'A', " level "}]}"
#define GRID(cells)                                                                                \
    PROJECT("'layerInstances': [{'__identifier': 'W', '__type': 'IntGrid', '__cWid': 2, "          \
            "'__cHei': 1, '__gridSize': 8, " cells "}]")
    assert_refused(GRID("'intGridCsv': [1]"), NULL, SHOVE_ERROR_FORMAT,
                   "maps/test: level \"A\": layer \"W\": wrong cell count");
    assert_refused(GRID("'intGrid': [{'coordId': 2}]"), NULL, SHOVE_ERROR_LIMIT, "\"coordId\"");
    assert_refused(GRID("'intGrid': [{'coordId': 0}{}]"), NULL, SHOVE_ERROR_FORMAT, "\"intGrid\"");
    assert_refused(PROJECT("'layerInstances': null"), NULL, SHOVE_ERROR_FORMAT,
                   "\"layerInstances\" is missing");
    assert_refused(PROJECT("'externalRelPath': 'A.ldtkl'"), NULL, SHOVE_ERROR_FILE,
                   "level \"A\": level file \"maps/A.ldtkl\": cannot read");
    assert_refused(PROJECT("'layerInstances': [{'__type': '', '__cWid': 1, '__cHei': 1}]"), NULL,
                   SHOVE_ERROR_FORMAT, "\"__type\" is missing");
    assert_refused(PROJECT("'layerInstances': [{'__cWid': 9000, '__cHei': 9000}]"), NULL,
                   SHOVE_ERROR_LIMIT, "81000000 cells");
    shove_level_def def = shove_level_defaults();
    def.level = "Attic";
    assert_refused(FIXTURE("ldtk/keep.ldtk"), &def, SHOVE_ERROR_RANGE,
                   "no level \"Attic\"; the levels are \"Inside/Hall\", \"Inside/Cellar\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_take_their_role_from_their_name),
        cmocka_unit_test(values_can_be_chosen_by_number_or_name),
        cmocka_unit_test(entities_hang_from_their_pivot_and_carry_their_fields),
        cmocka_unit_test(one_floor_of_the_first_world_is_loaded_and_the_rest_listed),
        cmocka_unit_test(a_linear_world_is_laid_out_in_order_and_tiles_collide_by_tag),
        cmocka_unit_test(old_projects_have_sparse_values_and_bare_entities),
        cmocka_unit_test(water_among_the_walls_is_a_sensor),
        cmocka_unit_test(faults_name_the_level_and_the_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
