/* Levels for tests: written in place or taken from tests/levels, loaded, and probed in a world. */
#ifndef SHOVE_TESTS_LEVELS_H
#define SHOVE_TESTS_LEVELS_H

#include "support/check.h"

#include <shove/level.h>

#define FIXTURE(path) "tests/levels/" path

/* An orthogonal map of 2 x 2 cells of 16 px, unless `attributes` of MAP_WITH say otherwise. */
#define MAP_WITH(attributes, body) "<map " attributes ">" body "</map>"
#define MAP(body) MAP_WITH("width='2' height='2' tilewidth='16' tileheight='16'", body)
#define CELLS(name, csv) "<layer name='" name "'><data encoding='csv'>" csv "</data></layer>"
#define OBJECTS(name, objects) "<objectgroup name='" name "'>" objects "</objectgroup>"
#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"

/* A level, and a world that it has been added to. */
typedef struct Stage {
    shove_level *level;
    shove_world *world;
} Stage;

/* `source` is a fixture's path, or else a level's own text, in JSON with ' for each ". */
Stage stage_open(const char *source, const shove_level_def *def);
void stage_close(Stage *stage);

/* What is at a point. Of several things, the first that the world lists. */
shove_role stage_role_at(const Stage *stage, float x, float y);

/* Equal for levels that give the same world and the same objects. Closes the stage. */
uint64_t stage_digest(Stage stage);

/* The same for a level of any bytes. */
Stage stage_open_bytes(const void *bytes, size_t size, const char *path,
                       const shove_level_def *def);

/* The load must fail with this status, and a message that holds `want`. */
void assert_refused(const char *source, const shove_level_def *def, shove_status status,
                    const char *want);

/* Files for the callback, as pairs of a path and a text that end in a null. */
shove_level_def def_with_files(const char *const *files);

/* A whole file, from malloc, that ends in a null. */
char *fixture_text(const char *path);

#define assert_role_at(stage, x, y, role)                                                          \
    assert_string_equal(shove_role_name(stage_role_at(&(stage), x, y)),                            \
                        shove_role_name(SHOVE_ROLE_##role))

#define assert_bounds(bounds, left, top, right, bottom)                                            \
    do {                                                                                           \
        assert_vec3_near(shove_xy((bounds).min.x, (bounds).min.y), shove_xy(left, top), 1e-3);     \
        assert_vec3_near(shove_xy((bounds).max.x, (bounds).max.y), shove_xy(right, bottom), 1e-3); \
    } while (0)

/* The bounds of every piece that the world simulates. */
shove_aabb stage_outline(const Stage *stage);

#endif
