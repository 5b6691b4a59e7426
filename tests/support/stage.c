#include "support/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct View {
    const char *name;
    shove_vec3 x, y, z; /* where the test's axes point */
    float scale;
    shove_vec3 origin;
} View;

static const View views[] = {
    {"pixels", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, {0, 0, 0}},
    {"units", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1 / 16.0f, {0, 0, 0}},
    {"far", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, {65536, -65536, 0}},
    {"y up", {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, 1, {300, 200, 0}},
    {"sideways", {0, -1, 0}, {1, 0, 0}, {0, 0, 1}, 1, {-100, 500, 0}},
    {"z up", {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, 1, {0, 0, 0}},
    {"y height", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, {40, 300, -70}},
    {"z up, units", {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, 1 / 16.0f, {0, 0, 0}},
    {"z up, far", {1, 0, 0}, {0, 0, -1}, {0, 1, 0}, 1, {-65536, 65536, 0}},
};

typedef enum Figure { BOX, BALL, CAPSULE, PRISM, ROUNDED, OVAL, FIGURE_COUNT } Figure;

/* How thick a rectangle or slope is when it becomes a solid. */
#define THICKNESS 256.0f

typedef struct Showing {
    char name[128];
    const Play *play;
    int32_t view;
    Figure figure;
    shove_body_type mover;
} Showing;

typedef struct Sighting {
    shove_event_kind kind;
    uint64_t a, b;
} Sighting;

enum { MOST_SHOWINGS = 4096, MOST_SIGHTINGS = 1 << 16, PROP_BYTES = 1 << 18 };

shove_world *world;

static struct {
    const Showing *showing;
    const View *view;
    Sighting sightings[MOST_SIGHTINGS];
    int32_t sighting_count;
    uint64_t props[PROP_BYTES / sizeof(uint64_t)];
    size_t props_used;
} stage;

static bool view_is_solid(int32_t view) { return (1 << view) & VIEWS_SOLID; }

/* ---- Vectors ---- */

static float dot(shove_vec3 a, shove_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static shove_vec3 times(shove_vec3 v, float k) { return shove_xyz(v.x * k, v.y * k, v.z * k); }
static shove_vec3 unsigned_of(shove_vec3 v) {
    return shove_xyz(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

static shove_vec3 plus(shove_vec3 a, shove_vec3 b) {
    return shove_xyz(a.x + b.x, a.y + b.y, a.z + b.z);
}

static shove_vec3 staged_normal(shove_vec3 n) {
    const View *view = stage.view;
    return plus(plus(times(view->x, n.x), times(view->y, n.y)), times(view->z, n.z));
}

shove_vec3 seen_normal(shove_vec3 normal) {
    const View *view = stage.view;
    return shove_xyz(dot(normal, view->x), dot(normal, view->y), dot(normal, view->z));
}

shove_vec3 staged_vector(shove_vec3 vector) {
    return times(staged_normal(vector), stage.view->scale);
}

shove_vec3 seen_vector(shove_vec3 vector) {
    return times(seen_normal(vector), 1 / stage.view->scale);
}

shove_vec3 staged_place(shove_vec3 place) { return plus(staged_vector(place), stage.view->origin); }

shove_vec3 seen_place(shove_vec3 place) {
    return seen_vector(plus(place, times(stage.view->origin, -1)));
}

double grain(void) { return (fabs(stage.view->origin.x) + 512) / (1 << 23); }

static shove_vec3 staged_size(shove_vec3 size) { return unsigned_of(staged_vector(size)); }

static shove_vec2 staged_flat(shove_vec2 v) {
    const shove_vec3 staged = staged_vector(shove_xy(v.x, v.y));
    return (shove_vec2){staged.x, staged.y};
}

static shove_vec2 staged_flat_size(shove_vec2 size) {
    const shove_vec2 staged = staged_flat(size);
    return (shove_vec2){fabsf(staged.x), fabsf(staged.y)};
}

/* ---- Shapes ---- */

static void *prop_take(int32_t count, size_t size) {
    void *prop = stage.props + stage.props_used;
    stage.props_used += ((size_t)count * size + 7) / 8;
    assert_true(stage.props_used * 8 <= PROP_BYTES);
    return prop;
}

static shove_vec3 middle_of(shove_vec2 corner, shove_vec2 size) {
    return shove_xy(corner.x + size.x / 2, corner.y + size.y / 2);
}

/* A slope must run from nothing to its full height. */
static shove_shape made_solid(shove_shape flat) {
    switch (flat.kind) {
    case SHOVE_RECT:
        return shove_box3d(middle_of(flat.as.rect.corner, flat.as.rect.size),
                           shove_xyz(flat.as.rect.size.x, flat.as.rect.size.y, THICKNESS));
    case SHOVE_CIRCLE:
        return shove_sphere(shove_xy(flat.as.ellipse.center.x, flat.as.ellipse.center.y),
                            flat.as.ellipse.radii.x);
    case SHOVE_CAPSULE:
        return shove_capsule3d(flat.as.segment.from, flat.as.segment.to, flat.as.segment.radius);
    case SHOVE_SLOPE:
        return shove_ramp(middle_of(flat.as.slope.corner, flat.as.slope.size),
                          shove_xyz(flat.as.slope.size.x, flat.as.slope.size.y, THICKNESS),
                          shove_xy(0, -1), shove_xy(flat.as.slope.left == 0 ? 1 : -1, 0));
    default: assert_true(flat.kind >= SHOVE_BOX3D); return flat;
    }
}

static shove_shape slope_as_polygon(shove_shape slope) {
    const float left = slope.as.slope.corner.x, right = left + slope.as.slope.size.x;
    const float base = slope.as.slope.corner.y + slope.as.slope.size.y;
    shove_vec2 *points = prop_take(4, sizeof *points);
    points[0] = (shove_vec2){left, base};
    points[1] = (shove_vec2){left, base - slope.as.slope.left};
    points[2] = (shove_vec2){right, base - slope.as.slope.right};
    points[3] = (shove_vec2){right, base};
    return shove_polygon(points, 4);
}

static void stage_outline(shove_shape *shape) {
    shove_vec2 *points = prop_take(shape->as.outline.count, sizeof *points);
    for (int32_t i = 0; i < shape->as.outline.count; i++)
        points[i] = staged_flat(shape->as.outline.points[i]);
    shape->as.outline.points = points;
}

static void stage_grid(shove_shape *grid) {
    shove_tile_kind *kinds = prop_take(grid->as.grid.kind_count, sizeof *kinds);
    for (int32_t k = 0; k < grid->as.grid.kind_count; k++) {
        const shove_tile_kind kind = grid->as.grid.kinds[k];
        shove_shape *shapes = prop_take(kind.shape_count, sizeof *shapes);
        for (int32_t i = 0; i < kind.shape_count; i++) shapes[i] = staged_shape(kind.shapes[i]);
        kinds[k] = (shove_tile_kind){shapes, kind.shape_count};
    }
    grid->as.grid.kinds = kinds;
    grid->as.grid.corner = staged_flat(grid->as.grid.corner);
    grid->as.grid.tile_size = staged_flat(grid->as.grid.tile_size);
}

static void stage_heightmap(shove_shape *map) {
    const int32_t count = map->as.heightmap.columns * map->as.heightmap.rows;
    float *heights = prop_take(count, sizeof *heights);
    for (int32_t i = 0; i < count; i++)
        heights[i] = map->as.heightmap.heights[i] * stage.view->scale;
    map->as.heightmap.heights = heights;
    map->as.heightmap.corner = staged_vector(map->as.heightmap.corner);
    map->as.heightmap.up = staged_normal(map->as.heightmap.up);
    map->as.heightmap.cell_size *= stage.view->scale;
}

static void stage_rect(shove_shape *rect) {
    const shove_vec2 corner = staged_flat(rect->as.rect.corner);
    const shove_vec2 size = staged_flat(rect->as.rect.size);
    rect->as.rect.corner = (shove_vec2){corner.x + fminf(size.x, 0), corner.y + fminf(size.y, 0)};
    rect->as.rect.size = staged_flat_size(rect->as.rect.size);
    rect->as.rect.radius *= stage.view->scale;
}

static void stage_geometry(shove_shape *shape) {
    const float scale = stage.view->scale;
    switch (shape->kind) {
    case SHOVE_RECT: stage_rect(shape); break;
    case SHOVE_POLYGON:
    case SHOVE_CHAIN: stage_outline(shape); break;
    case SHOVE_GRID: stage_grid(shape); break;
    case SHOVE_HEIGHTMAP: stage_heightmap(shape); break;
    case SHOVE_CIRCLE:
    case SHOVE_ELLIPSE:
    case SHOVE_POINT:
        shape->as.ellipse.center = staged_flat(shape->as.ellipse.center);
        shape->as.ellipse.radii = staged_flat_size(shape->as.ellipse.radii);
        break;
    case SHOVE_LINE:
    case SHOVE_CAPSULE:
    case SHOVE_CAPSULE3D:
        shape->as.segment.from = staged_vector(shape->as.segment.from);
        shape->as.segment.to = staged_vector(shape->as.segment.to);
        shape->as.segment.radius *= scale;
        break;
    case SHOVE_SLOPE:
        shape->as.slope.corner = staged_flat(shape->as.slope.corner);
        shape->as.slope.size = staged_flat(shape->as.slope.size);
        shape->as.slope.left *= scale;
        shape->as.slope.right *= scale;
        break;
    default:
        shape->as.solid.center = staged_vector(shape->as.solid.center);
        shape->as.solid.size = staged_size(shape->as.solid.size);
        shape->as.solid.up = staged_normal(shape->as.solid.up);
        shape->as.solid.rises = staged_normal(shape->as.solid.rises);
    }
}

shove_shape staged_shape(shove_shape shape) {
    shove_shape staged = shape;
    if (view_is_solid(stage.showing->view)) staged = made_solid(shape);
    else if (shape.kind == SHOVE_SLOPE && stage.view->y.y != 1) staged = slope_as_polygon(shape);
    stage_geometry(&staged);
    staged.surface = shape.surface;
    staged.surface.one_way = staged_normal(shape.surface.one_way);
    staged.surface.conveyor = staged_vector(shape.surface.conveyor);
    return staged;
}

shove_shape figure(void) {
    static const shove_vec2 octagon[] = {{-4, 0},  {-8, -4}, {-8, -20}, {-4, -24},
                                         {4, -24}, {8, -20}, {8, -4},   {4, 0}};
    const bool solid = view_is_solid(stage.showing->view);
    switch (stage.showing->figure) {
    case BALL: return shove_circle(0, -8, 8);
    case CAPSULE: return shove_capsule(0, -16, 0, -8, 8);
    case PRISM:
        return solid ? shove_cylinder(shove_xy(0, -12), 8, 24, shove_xy(0, -1))
                     : shove_polygon(octagon, LENGTH_OF(octagon));
    case ROUNDED: return shove_rounded_rect(-8, -24, 16, 24, 3);
    case OVAL: return shove_ellipse(0, -12, 8, 12);
    default: return solid ? shove_box3d(shove_xy(0, -12), shove_xyz(16, 24, 16)) : box(16, 24);
    }
}

float figure_height(void) { return stage.showing->figure == BALL ? 16 : 24; }
shove_body_type mover(void) { return stage.showing->mover; }

/* ---- Bodies ---- */

static shove_body_def def_carried(shove_body_def def, shove_vec3 (*place)(shove_vec3),
                                  shove_vec3 (*vector)(shove_vec3), float scale) {
    def.position = place(def.position);
    def.velocity = vector(def.velocity);
    def.drag = unsigned_of(vector(def.drag));
    def.max_velocity = unsigned_of(vector(def.max_velocity));
    def.step_height *= scale;
    def.step_width *= scale;
    def.corner_correction *= scale;
    return def;
}

shove_body_def def_at(shove_body_type type, float x, float y) {
    shove_body_def def = shove_body_defaults(type);
    def.position = shove_xy(x, y);
    return def;
}

shove_body_id spawn(shove_body_def def, shove_shape shape) {
    shove_body_id body;
    def = def_carried(def, staged_place, staged_vector, stage.view->scale);
    shape = staged_shape(shape);
    if (shove_body_create(world, &def, &shape, 1, &body) != SHOVE_OK)
        fail_msg("%s", shove_world_error(world));
    return body;
}

shove_shape_id attach(shove_body_id body, shove_shape shape) {
    shove_shape_id id;
    shape = staged_shape(shape);
    assert_ok(shove_body_add_shape(world, body, &shape, &id));
    return id;
}

shove_body_def def_of(shove_body_id body) {
    shove_body_def def;
    assert_ok(shove_body_get_def(world, body, &def));
    return def_carried(def, seen_place, seen_vector, 1 / stage.view->scale);
}

void change(shove_body_id body, shove_body_def def) {
    def = def_carried(def, staged_place, staged_vector, stage.view->scale);
    assert_ok(shove_body_set_def(world, body, &def));
}

shove_body_state state_of(shove_body_id body) {
    shove_body_state state;
    assert_ok(shove_body_get_state(world, body, &state));
    state.position = seen_place(state.position);
    state.velocity = seen_vector(state.velocity);
    state.ground_velocity = seen_vector(state.ground_velocity);
    state.ground_normal = seen_normal(state.ground_normal);
    state.wall_normal = seen_normal(state.wall_normal);
    return state;
}

shove_shape_id shape_of(shove_body_id body) {
    shove_shape_id shape;
    assert_true(shove_body_shapes(world, body, &shape, 1) > 0);
    return shape;
}

float overlap_of(shove_body_id a, shove_body_id b) {
    shove_penetration overlap;
    const int32_t found = shove_query_pair(world, a, b, &overlap);
    assert_true(found >= 0);
    return found ? overlap.depth / stage.view->scale : 0;
}

/* ---- Steps and events ---- */

void set_gravity(shove_vec3 gravity, shove_vec3 up) {
    assert_ok(shove_world_set_gravity(world, staged_vector(gravity), staged_normal(up)));
}

void restart(void) {
    shove_world_def def = shove_world_defaults();
    def.mode = view_is_solid(stage.showing->view) ? SHOVE_MODE_DEPTH : SHOVE_MODE_2D;
    def.gravity = staged_vector(def.gravity);
    def.pixel_size = stage.view->scale;
    def.stay_events = true;
    shove_world_destroy(world);
    assert_ok(shove_world_create(&def, &world));
    stage.sighting_count = 0;
}

void run(int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        assert_ok(shove_world_step(world));
        const shove_events events = shove_world_events(world);
        for (int32_t i = 0; i < events.count && stage.sighting_count < MOST_SIGHTINGS; i++) {
            const shove_event *event = &events.items[i];
            stage.sightings[stage.sighting_count++] =
                (Sighting){event->kind, event->contact.a.body.bits, event->contact.b.body.bits};
        }
    }
}

void drive(shove_body_id body, float speed, int32_t steps) {
    for (int32_t step = 0; step < steps; step++) {
        launch(body, speed, state_of(body).velocity.y);
        run(1);
    }
}

int32_t events_seen(shove_event_kind kind, shove_body_id a, shove_body_id b) {
    assert_true(stage.sighting_count < MOST_SIGHTINGS);
    int32_t count = 0;
    for (const Sighting *s = stage.sightings; s < stage.sightings + stage.sighting_count; s++)
        count += s->kind == kind &&
                 ((s->a == a.bits && s->b == b.bits) || (s->a == b.bits && s->b == a.bits));
    return count;
}

bool touching(shove_body_id a, shove_body_id b, shove_contact *contact) {
    const shove_events events = shove_world_events(world);
    for (int32_t i = 0; i < events.count; i++) {
        const shove_event *event = &events.items[i];
        shove_contact seen;
        if (event->kind == SHOVE_END || !shove_contact_from(&event->contact, a, &seen) ||
            seen.b.body.bits != b.bits)
            continue;
        seen.normal = seen_normal(seen.normal);
        seen.point = seen_place(seen.point);
        seen.depth /= stage.view->scale;
        seen.speed /= stage.view->scale;
        if (contact) *contact = seen;
        return true;
    }
    return false;
}

/* ---- Running ---- */

static void show(void **state) {
    stage.showing = *state;
    stage.view = &views[stage.showing->view];
    stage.props_used = 0;
    restart();
    stage.showing->play->test();
}

static int32_t list_showings(const Play *play, int32_t view, Showing *out) {
    static const char *const figures[] = {", box",   ", ball",    ", capsule",
                                          ", prism", ", rounded", ", oval"};
    static const char *const movers[] = {", dynamic", ", character"};
    const bool each_figure = play->views & (EACH_FIGURE | EACH_EXACT_FIGURE);
    const bool each_mover = play->views & EACH_MOVER;
    const int32_t planar_count = (play->views & EACH_FIGURE) ? FIGURE_COUNT : OVAL;
    const int32_t figure_count = !each_figure ? 1 : view_is_solid(view) ? ROUNDED : planar_count;
    int32_t count = 0;
    for (int32_t f = 0; f < figure_count; f++)
        for (int32_t m = 0; m <= each_mover; m++, count++) {
            out[count] = (Showing){"", play, view, (Figure)f, m ? SHOVE_CHARACTER : SHOVE_DYNAMIC};
            (void)snprintf(out[count].name, sizeof out->name, "%s (%s%s%s)", play->name,
                           views[view].name, each_figure ? figures[f] : "",
                           each_mover ? movers[m] : "");
        }
    return count;
}

int stage_run(const Play *plays, int32_t count) {
    static Showing showings[MOST_SHOWINGS];
    static struct CMUnitTest tests[MOST_SHOWINGS];
    int32_t total = 0;
    for (const Play *play = plays; play < plays + count; play++)
        for (int32_t view = 0; view < LENGTH_OF(views); view++) {
            if (total + 2 * FIGURE_COUNT > MOST_SHOWINGS) return EXIT_FAILURE;
            if (play->views & 1u << view) total += list_showings(play, view, showings + total);
        }
    for (int32_t i = 0; i < total; i++)
        tests[i] = (struct CMUnitTest){showings[i].name, show, NULL, NULL, &showings[i]};
    const int failed = _cmocka_run_group_tests("plays", tests, (size_t)total, NULL, NULL);
    shove_world_destroy(world);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
