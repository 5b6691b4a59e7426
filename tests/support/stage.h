/* A scene that is written once and played in many ways.
 *
 * A test speaks in pixels near the origin, with y down. The stage carries all that it says into a
 * view (other units, a far place, another up, solid shapes in depth) and carries the answers back,
 * so that one expected value checks every view. Bodies are placed by the middle of their feet. */
#ifndef SHOVE_TESTS_STAGE_H
#define SHOVE_TESTS_STAGE_H

#include "support/check.h"

#define GRAVITY 0.98f
#define DEGREES (3.14159265358979f / 180)
#define LENGTH_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

typedef enum Views {
    VIEW_PIXELS = 1 << 0,
    VIEW_UNITS = 1 << 1, /* a 16 px tile is 1 unit */
    VIEW_FAR = 1 << 2,   /* 65,536 px from the origin */
    VIEW_Y_UP = 1 << 3,
    VIEW_SIDEWAYS = 1 << 4, /* things fall along x */
    VIEW_Z_UP = 1 << 5,     /* from here on, rectangles are boxes, circles spheres and so on */
    VIEW_Y_HEIGHT = 1 << 6,
    VIEW_Z_UP_UNITS = 1 << 7,
    VIEW_Z_UP_FAR = 1 << 8,
    VIEWS_UPRIGHT = VIEW_PIXELS | VIEW_UNITS | VIEW_FAR, /* for grids and angles */
    VIEWS_PLANAR = VIEWS_UPRIGHT | VIEW_Y_UP | VIEW_SIDEWAYS,
    VIEWS_Z_UP = VIEW_Z_UP | VIEW_Z_UP_UNITS | VIEW_Z_UP_FAR,
    VIEWS_SOLID = VIEWS_Z_UP | VIEW_Y_HEIGHT,
    VIEWS_ALL = VIEWS_PLANAR | VIEWS_SOLID,
    EACH_FIGURE = 1 << 9,        /* once for each shape that figure() can be */
    EACH_EXACT_FIGURE = 1 << 10, /* the same but for the ellipse, whose outline may be 1% off */
    EACH_MOVER = 1 << 11 /* once with a dynamic body as mover(), and once with a character */
} Views;

typedef struct Play {
    const char *name;
    void (*test)(void);
    uint32_t views;
} Play;

#define PLAY(test, views)                                                                          \
    { #test, test, views }

/* Runs each play in each of its views, in a fresh world. Returns main()'s result. */
int stage_run(const Play *plays, int32_t count);

/* The world of the running play. */
extern shove_world *world;

/* ---- Between the test's terms and the world's ---- */

shove_vec3 staged_place(shove_vec3 place);
shove_vec3 staged_vector(shove_vec3 vector);
shove_vec3 seen_place(shove_vec3 place);
shove_vec3 seen_vector(shove_vec3 vector);
shove_vec3 seen_normal(shove_vec3 normal);

/* What it points to lasts until the play ends. */
shove_shape staged_shape(shove_shape shape);

/* The rounding that one operation may add to a position in this view, in pixels. */
double grain(void);

/* ---- Building ---- */

/* Starts again with an empty world, which reports stay events. */
void restart(void);
void set_gravity(shove_vec3 gravity, shove_vec3 up);
static inline void weightless(void) { set_gravity(shove_xy(0, 0), shove_xy(0, 0)); }

/* A convex shape 16 wide that stands on its position. */
shove_shape figure(void);
float figure_height(void);
shove_body_type mover(void);

shove_body_def def_at(shove_body_type type, float x, float y);
shove_body_id spawn(shove_body_def def, shove_shape shape);
shove_shape_id attach(shove_body_id body, shove_shape shape);

static inline shove_shape box(float width, float height) {
    return shove_rect(-width / 2, -height, width, height);
}

static inline shove_shape one_way(shove_shape shape) {
    shape.surface.one_way = shove_xy(0, -1);
    return shape;
}

static inline shove_shape trigger(shove_shape shape) {
    shape.surface.trigger = true;
    return shape;
}

static inline shove_body_id fixed(shove_shape shape) {
    return spawn(def_at(SHOVE_STATIC, 0, 0), shape);
}

static inline shove_body_id block(float left, float top, float width, float height) {
    return fixed(shove_rect(left, top, width, height));
}

/* A wide floor whose top is at y = 0. */
static inline shove_body_id ground(void) { return block(-2000, 0, 4000, 32); }

static inline shove_body_id crate(float x, float y) {
    return spawn(def_at(SHOVE_DYNAMIC, x, y), box(16, 16));
}

static inline shove_body_id actor(float x, float y) {
    return spawn(def_at(mover(), x, y), figure());
}

static inline shove_body_id platform(shove_shape shape, float speed_x, float speed_y) {
    shove_body_def def = def_at(SHOVE_KINEMATIC, 0, 0);
    def.velocity = shove_xy(speed_x, speed_y);
    return spawn(def, shape);
}

/* ---- Playing ---- */

void run(int32_t steps);

/* Steps, setting the body's speed along x each time and leaving its fall alone. */
void drive(shove_body_id body, float speed, int32_t steps);

shove_body_def def_of(shove_body_id body);
void change(shove_body_id body, shove_body_def def);

#define EDIT(body, field, value)                                                                   \
    do {                                                                                           \
        shove_body_def edited = def_of(body);                                                      \
        edited.field = value;                                                                      \
        change(body, edited);                                                                      \
    } while (0)

static inline void launch(shove_body_id body, float x, float y) {
    assert_ok(shove_body_set_velocity(world, body, staged_vector(shove_xy(x, y))));
}

static inline void teleport(shove_body_id body, float x, float y) {
    assert_ok(shove_body_teleport(world, body, staged_place(shove_xy(x, y))));
}

/* ---- Looking ---- */

shove_body_state state_of(shove_body_id body);
shove_shape_id shape_of(shove_body_id body);
static inline shove_vec3 at(shove_body_id body) { return state_of(body).position; }

/* How many events of a kind the pair has had since the world was made. */
int32_t events_seen(shove_event_kind kind, shove_body_id a, shove_body_id b);

/* Whether the last step gave the pair a begin or a stay. `contact` may be null. */
bool touching(shove_body_id a, shove_body_id b, shove_contact *contact);

/* 0 unless they overlap. */
float overlap_of(shove_body_id a, shove_body_id b);

#define assert_at(body, x, y) assert_vec3_near(at(body), shove_xy(x, y), 0)
#define assert_about(body, x, y, within) assert_vec3_near(at(body), shove_xy(x, y), within)
#define assert_velocity(body, x, y) assert_vec3_near(state_of(body).velocity, shove_xy(x, y), 1e-4)
#define assert_same(a, b) assert_int_equal((a).bits, (b).bits)

#endif
