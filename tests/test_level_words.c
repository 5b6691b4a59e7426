/* What names, classes and properties say, in a map that has a collision layer elsewhere. */
#include "support/levels.h"

#include <stdio.h>
#include <string.h>

#define ELSEWHERE OBJECTS("Collision", "<object x='900' width='16' height='16'/>")
#define SHAPED "<objectgroup><object width='16' height='16'/></objectgroup>"
#define ONE_TILE(attributes, body, layer)                                                          \
    "<tileset><tile id='0' " attributes ">" body "</tile></tileset>" CELLS(layer, "1,0,0,0")

/* Each has a place for the words that are tried. */
static const char LAYER[] = MAP(CELLS("%s", "1,0,0,0") ELSEWHERE);
static const char SHAPES_IN_LAYER[] = MAP(ONE_TILE("", SHAPED, "%s") ELSEWHERE);
static const char CLASS[] =
    MAP(OBJECTS("a", "<object type='%s' width='16' height='16'/>") ELSEWHERE);
static const char SHAPED_CLASS[] = MAP(ONE_TILE("type='%s'", SHAPED, "a") ELSEWHERE);
static const char PROPERTIES[] = MAP(ONE_TILE("", "<properties>%s</properties>", "a") ELSEWHERE);
static const char IN_WALLS[] = MAP(ONE_TILE("", "<properties>%s</properties>", "Walls"));
static const char VALUE[] =
    "{'defs': {'layers': [{'uid': 1, 'intGridValues': [{'identifier': '%s'}, {'identifier': "
    "'wall'}]}]}, 'layerInstances': [{'__type': 'IntGrid', 'layerDefUid': 1, '__cWid': 1, "
    "'__cHei': 1, '__gridSize': 16, 'intGridCsv': [1]}]}";

/* Properties written as "name=value name@type=value". */
static void write_properties(char *list, char *xml, size_t room) {
    *xml = '\0';
    for (char *name = strtok(list, " "); name; name = strtok(NULL, " ")) {
        char *value = strchr(name, '='), *type = strchr(name, '@');
        *value++ = '\0';
        if (type) *type++ = '\0';
        (void)snprintf(xml + strlen(xml), room - strlen(xml),
                       "<property name='%s' type='%s' value='%s'/>", name, type ? type : "string",
                       value);
    }
}

static Stage open_with(const char *form, const char *words, size_t size) {
    char item[256], xml[1024], map[2048];
    (void)snprintf(item, sizeof item, "%.*s", (int)size, words);
    const bool properties = form == PROPERTIES || form == IN_WALLS;
    if (properties) write_properties(item, xml, sizeof xml);
    const char *place = strstr(form, "%s");
    (void)snprintf(map, sizeof map, "%.*s%s%s", (int)(place - form), form, properties ? xml : item,
                   place + 2);
    shove_level_def def = shove_level_defaults();
    def.allow_empty = true;
    return stage_open(map, &def);
}

/* Tries each of a list that has '|' between its items. */
static void check(const char *form, shove_role want, const char *list) {
    for (const char *at = list; *at; at += *at == '|') {
        const size_t size = strcspn(at, "|");
        Stage stage = open_with(form, at, size);
        const shove_role got = stage_role_at(&stage, 7, 8);
        if (got != want)
            fail_msg("\"%.*s\" is %s, not %s (%s)", (int)size, at, shove_role_name(got),
                     shove_role_name(want), shove_level_get_layer(stage.level, 0)->reason);
        stage_close(&stage);
        at += size;
    }
}

static void check_everywhere(shove_role want, const char *list) {
    check(LAYER, want, list);
    check(CLASS, want, list);
    check(VALUE, want, list);
}

static void words_end_at_case_digits_and_punctuation(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID,
                     "Volcano Collision|Casino_Colliders|Stone Way Collision|"
                     "HUDCollision|level2walls|WALLS|wall-3|Höhle.Walls|Piano walls");
    check_everywhere(SHOVE_ROLE_ONE_WAY,
                     "OneWayPlatforms|one way|ONE_WAY|Oneway|SemiSolid|jump-thru");
    check_everywhere(SHOVE_ROLE_NONE,
                     "Wallpaper|Stone Way|Swallows|Bladder|Consolidated|Platformer|"
                     "Trapdoor|Skills|Blocké");
}

static void accents_make_no_difference(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID, "Colisión|COLISIÓN|CaféColisão|Colisões|Sólidos");
    check(SHAPES_IN_LAYER, SHOVE_ROLE_NONE, "Décor|Decoración|Decoracion|Decoração");
}

static void words_that_run_together_are_told_apart(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID, "volcanocollision|collisionmask|SOLIDTILES|stoneplatforms|"
                                       "unwalkable|walllayer");
    check_everywhere(SHOVE_ROLE_ONE_WAY, "onewayplatforms|onewaycollision");
    check_everywhere(SHOVE_ROLE_SENSOR, "killzone|laddertop|spiketraps");
    check(SHAPES_IN_LAYER, SHOVE_ROLE_NONE, "nocollision|nonsolid|farbackground|bgtiles");
}

static void one_vocabulary_serves_layers_classes_and_values(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID, "collidable|Collides|platform|Obstacles|Boundaries|blocked|"
                                       "MovingPlatform|Colisiones|hitboxes");
    check_everywhere(SHOVE_ROLE_SENSOR,
                     "Ladders|DoorTrigger|Spikes|hazard|lava|Player Death Zones");
}

static void a_noun_counts_if_the_name_is_about_it(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID,
                     "Stone Walls|Walls Inside|wall_top_left|wall_nw|Lava Wall|CoinBlock|"
                     "Death Mountain Collision|Sky Platforms|Solid Lava|Enemy Collision|"
                     "Walls and Ladders|Trees with collision|Background Collision");
    check_everywhere(
        SHOVE_ROLE_NONE,
        "Wall torches|Wall_tops|Wall shadows|Back Walls|BG Walls|"
        "PlatformPath|lava rock|ObstacleSpawner|EnemyWalls|Camera Boundaries|Stairs to lava");
    check_everywhere(SHOVE_ROLE_SENSOR,
                     "Lava Collision|coin_colliders|Wall Spikes|SpikeBall|lava_pool");
}

static void a_wall_counts_in_a_list_and_not_as_a_place(void **state) {
    (void)state;
    check_everywhere(SHOVE_ROLE_SOLID,
                     "Trees and walls|Trees and Platforms|Ground and platforms|"
                     "wall near exit|Walls below player|Ground with collision|Walls with ladders");
    check_everywhere(SHOVE_ROLE_NONE, "Torches on walls|Switch for moving platform|Above Walls|"
                                      "Floor and walls|and|with");
    check(SHAPES_IN_LAYER, SHOVE_ROLE_SOLID, "Below Player");
    check(SHAPES_IN_LAYER, SHOVE_ROLE_NONE, "Walls with no collision");
}

static void a_denial_turns_the_word_beside_it(void **state) {
    (void)state;
    static const char DENIED[] =
        "NoCollision|no-collision|Non Solid|not_collidable|FakeWall|collision off|Passable|"
        "Collisionless|Collision free";
    check(SHAPES_IN_LAYER, SHOVE_ROLE_NONE, DENIED);
    check(SHAPED_CLASS, SHOVE_ROLE_NONE, DENIED);
    check_everywhere(SHOVE_ROLE_SOLID,
                     "Not Walkable|NoJumpWall|Collision No 2|no ladder collision");
}

static void shapes_of_hazards_pickups_and_scenery_are_not_walls(void **state) {
    (void)state;
    static const char TOUCHED[] = "Spikes|Hazards|lava|Coin|Pickups|Checkpoint";
    static const char ART[] = "BG|bg2|BackGround|Parallax Hills|Decorations|Enemies|NPCs";
    check(SHAPES_IN_LAYER, SHOVE_ROLE_SENSOR, TOUCHED);
    check(SHAPED_CLASS, SHOVE_ROLE_SENSOR, TOUCHED);
    check(SHAPES_IN_LAYER, SHOVE_ROLE_NONE, ART);
    check(SHAPED_CLASS, SHOVE_ROLE_NONE, ART);
    check(SHAPES_IN_LAYER, SHOVE_ROLE_SOLID, "Tiles|Foreground|Water|Behind Player Trees|Ground");
    /* With no shapes, a pickup is left for the game to make. */
    check(LAYER, SHOVE_ROLE_NONE, "Coins");
    check(CLASS, SHOVE_ROLE_NONE, "Coin|Exit|water");
    check(VALUE, SHOVE_ROLE_SENSOR, "Coin|Exit|water");
}

static void a_property_means_what_its_value_says(void **state) {
    (void)state;
    check(
        PROPERTIES, SHOVE_ROLE_SOLID,
        "collision=Solid|collision=yes|collision=ON|collision=14|collision=full|collision=box|"
        "collision=top_left|ge_collide=true|isSolid=1|has_collision=True|collisionType=wall|"
        "physics.solid=true|playerCollision=true|walkable=false|wall=true|type=Wall|tileType=solid|"
        "collides=true collideDown=false|solid=true isSpike=true|bodyType=static|"
        "collideUp=true collideLeft=true|collideUp=true collides=true|solid_top_left=true|"
        "bodyType=StaticBody|bodyType=rigid_body|solid=T|solid=y|Passable=F");
    check(PROPERTIES, SHOVE_ROLE_ONE_WAY,
          "collision=OneWay|collision=platform|collision=top|oneWay=up|isOneWayPlatform=true|"
          "collideUp=true|solid_top=1|collides=false collideUp=true collideDown=false|"
          "solid=false one_way=1|collides=true type=platform");
    check(PROPERTIES, SHOVE_ROLE_SENSOR,
          "collision=Ladder|collision=water|collision=coin|collisionType=Passive|deadly=true|"
          "unity:isTrigger=true|collides=true isSpike=true|collides=true damage=10|kind=lava");
    check(
        IN_WALLS, SHOVE_ROLE_NONE,
        "collision=Passable|collision=None|collision=no|collision=off|collision=0|collision=empty|"
        "ge_collide=false|physics.solid=false|noCollision=true|passable=yes|"
        "collisionType=PreventCollision|solid=F|solid=n|Passable=T");
}

static void a_property_about_something_else_says_nothing(void **state) {
    (void)state;
    check(PROPERTIES, SHOVE_ROLE_NONE,
          "collision=thud.wav|collision=maybe|collision=|collisionSound=true|collisionGroup=1|"
          "collision_layer=2|collisionId=1|onCollide=true|destroyOnCollision=true|wallColor=1|"
          "nearWall=true|immuneToLava=true|damage=10|noCollision=false|empty=false|solid@object=1|"
          "weaponType=spike|drop.type=spike|solid@file=true");
    check(IN_WALLS, SHOVE_ROLE_SOLID,
          "trigger@object=7|trigger@object=1|collision@object=0|trigger=door|trigger=7|triggerId=1|"
          "bulletCollision=false|collideWithEnemies=false|collideLeft=false|ladder=false|"
          "wall=false|coins=5|coins=1|canClimbLadder=true");
}

static uint32_t tag_at(Stage stage, float x) {
    shove_hit hit;
    assert_int_equal(shove_query_ray(stage.world, shove_xy(x, -8), shove_xy(x, 8), NULL, &hit), 1);
    stage_close(&stage);
    return hit.part.tag;
}

static void sensors_are_told_apart_by_their_tags(void **state) {
    (void)state;
    static const struct {
        const char *form, *words;
        uint32_t tag;
    } cases[] = {{SHAPED_CLASS, "Spikes", SHOVE_LEVEL_TAG_SPIKES},
                 {SHAPED_CLASS, "lava_top", SHOVE_LEVEL_TAG_LAVA},
                 {SHAPED_CLASS, "GoldCoin", SHOVE_LEVEL_TAG_COIN},
                 {SHAPED_CLASS, "Wall", 0},
                 {SHAPES_IN_LAYER, "Gems", SHOVE_LEVEL_TAG_PICKUP},
                 {LAYER, "Hazards", SHOVE_LEVEL_TAG_HAZARD},
                 {LAYER, "Ladders", SHOVE_LEVEL_TAG_LADDER},
                 {CLASS, "ExitTrigger", SHOVE_LEVEL_TAG_GOAL},
                 {CLASS, "Trigger", 0},
                 {PROPERTIES, "collision=water", SHOVE_LEVEL_TAG_WATER},
                 {VALUE, "lava", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(
            tag_at(open_with(cases[i].form, cases[i].words, strlen(cases[i].words)), 8),
            cases[i].tag);

    static const char MIXED[] = MAP("<tileset><tile id='0' type='lava'/><tile id='1' type='spike'/>"
                                    "</tileset>" CELLS("Hazards", "1,2,0,0") ELSEWHERE);
    assert_int_equal(tag_at(stage_open(MIXED, NULL), 8), SHOVE_LEVEL_TAG_LAVA);
    assert_int_equal(tag_at(stage_open(MIXED, NULL), 24), SHOVE_LEVEL_TAG_SPIKES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_end_at_case_digits_and_punctuation),
        cmocka_unit_test(accents_make_no_difference),
        cmocka_unit_test(words_that_run_together_are_told_apart),
        cmocka_unit_test(one_vocabulary_serves_layers_classes_and_values),
        cmocka_unit_test(a_noun_counts_if_the_name_is_about_it),
        cmocka_unit_test(a_wall_counts_in_a_list_and_not_as_a_place),
        cmocka_unit_test(a_denial_turns_the_word_beside_it),
        cmocka_unit_test(shapes_of_hazards_pickups_and_scenery_are_not_walls),
        cmocka_unit_test(a_property_means_what_its_value_says),
        cmocka_unit_test(a_property_about_something_else_says_nothing),
        cmocka_unit_test(sensors_are_told_apart_by_their_tags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
