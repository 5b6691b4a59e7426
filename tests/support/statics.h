/* A fresh world for each test, and short ways to put bodies in it. */
#ifndef SHOVE_TESTS_STATICS_H
#define SHOVE_TESTS_STATICS_H

#include "support/check.h"

static inline int statics_open(void **state) {
    return shove_world_create(NULL, (shove_world **)state);
}

static inline int statics_close(void **state) {
    shove_world_destroy(*state);
    return 0;
}

/* The test's state is the world. */
#define test_in_world(test) cmocka_unit_test_setup_teardown(test, statics_open, statics_close)

static inline shove_body_id put_body(shove_world *world, shove_body_type type, shove_vec3 position,
                                     shove_shape shape) {
    shove_body_def def = shove_body_defaults(type);
    shove_body_id body;
    def.position = position;
    assert_ok(shove_body_create(world, &def, &shape, 1, &body));
    return body;
}

static inline shove_body_id put_static(shove_world *world, shove_shape shape) {
    return put_body(world, SHOVE_STATIC, shove_xy(0, 0), shape);
}

#endif
