#include "support/arena.h"

enum {
    COLUMNS = 32,
    ROWS = 24,
    TILE = 16,
    WIDTH = COLUMNS * TILE,
    HEIGHT = ROWS * TILE,
    TALL = 160
};
enum { MOST_POINTS = 12 };

static const shove_vec3 z_up = {0, 0, 1};

static float pixels(Arena *arena, float low, float high) {
    const float length = rng_float(&arena->rng, low, high);
    return arena->def.unit * (rng_one_in(&arena->rng, 2) ? floorf(length) : length);
}

static shove_vec3 pixel_vector(const Arena *arena, float x, float y, float z) {
    return shove_xyz(x * arena->def.unit, y * arena->def.unit, z * arena->def.unit);
}

static shove_vec3 from_origin(const Arena *arena, shove_vec3 v) {
    const shove_vec3 origin = arena->def.origin;
    return shove_xyz(origin.x + v.x, origin.y + v.y, origin.z + v.z);
}

static shove_vec3 somewhere(Arena *arena) {
    const float x = pixels(arena, 40, WIDTH - 40), y = pixels(arena, 40, HEIGHT - 40);
    return from_origin(arena, shove_xyz(x, y, arena->def.depth ? pixels(arena, 20, TALL - 20) : 0));
}

static void add_static(Arena *arena, shove_vec3 position, shove_shape shape) {
    shove_body_def def = shove_body_defaults(SHOVE_STATIC);
    def.position = position;
    def.category = ARENA_LEVEL;
    def.user.number = shape.kind != SHOVE_GRID && shape.kind != SHOVE_POLYGON &&
                      shape.kind != SHOVE_CHAIN && shape.kind != SHOVE_BOX3D &&
                      shape.kind != SHOVE_RAMP && shape.kind != SHOVE_HEIGHTMAP &&
                      !(shape.kind == SHOVE_RECT && shape.as.rect.radius == 0);
    assert_ok(
        shove_body_create(arena->world, &def, &shape, 1, &arena->statics[arena->static_count++]));
}

/* Points round the origin, by rising angle: an outline that never crosses itself. */
static int32_t star(Arena *arena, float least, float most, shove_vec2 *points) {
    const int32_t count = rng_int(&arena->rng, 3, MOST_POINTS);
    for (int32_t i = 0; i < count; i++) {
        const float turn = ((float)i + rng_float(&arena->rng, 0, 0.4f)) / (float)count;
        const shove_pose way = shove_pose_at(shove_xy(0, 0), 6.2831853f * turn);
        const float reach = pixels(arena, least, most);
        points[i] = (shove_vec2){way.cos * reach, way.sin * reach};
    }
    return count;
}

static void add_tiles(Arena *arena, bool bordered) {
    const float size = TILE * arena->def.unit;
    const shove_shape shapes[] = {
        shove_rect(0, 0, size, size), shove_slope(0, 0, size, size, 0, size),
        shove_slope(0, 0, size, size, size / 2, size), shove_rect(0, size / 2, size, size / 2)};
    const shove_tile_kind kinds[] = {
        {shapes, 1}, {shapes + 1, 1}, {shapes + 2, 1}, {shapes + 3, 1}};
    shove_tile cells[ROWS][COLUMNS] = {{0}};
    for (int32_t run = 0; run < 16; run++) {
        const int32_t row = rng_int(&arena->rng, 0, ROWS - 1),
                      first = rng_int(&arena->rng, 0, COLUMNS - 6);
        for (int32_t column = first + rng_int(&arena->rng, 0, 5); column >= first; column--) {
            const int32_t kind = rng_int(&arena->rng, 1, 4), flips = rng_int(&arena->rng, 0, 7);
            cells[row][column] = (shove_tile)(rng_one_in(&arena->rng, 3) ? kind | flips << 13 : 1);
        }
    }
    for (int32_t row = 0; bordered && row < ROWS; row++)
        for (int32_t column = 0; column < COLUMNS; column++)
            if (row % (ROWS - 1) == 0 || column % (COLUMNS - 1) == 0) cells[row][column] = 1;
    shove_shape grid = shove_grid(COLUMNS, ROWS, size, size, &cells[0][0], kinds, 4);
    if (arena->def.depth && !bordered) grid.z_max = 40 * arena->def.unit;
    add_static(arena, arena->def.origin, grid);
}

/* Tiles, or a chain with no thickness at all. */
static void add_border(Arena *arena) {
    const bool tiled = rng_one_in(&arena->rng, 2);
    add_tiles(arena, tiled);
    const shove_vec3 far = pixel_vector(arena, WIDTH, HEIGHT, TALL);
    const shove_vec2 corners[] = {
        {0, 0}, {far.x, 0}, {far.x, far.y}, {far.x / 3, far.y}, {0, far.y}};
    shove_shape chain = shove_chain(corners, 5);
    chain.as.outline.closed = true;
    if (!tiled) add_static(arena, arena->def.origin, chain);
    arena->inside = (shove_aabb){arena->def.origin, from_origin(arena, far)};
    for (int32_t level = 0; arena->def.depth && level < 2; level++)
        add_static(arena, from_origin(arena, shove_xyz(far.x / 2, far.y / 2, far.z * (float)level)),
                   shove_box3d(shove_xy(0, 0), shove_xyz(far.x, far.y, arena->def.unit)));
}

static shove_shape planar_shape(Arena *arena, int32_t kind, float size, shove_vec2 *points) {
    const float a = pixels(arena, size / 4, size), b = pixels(arena, size / 4, size);
    switch (kind) {
    case 0: return shove_rect(-a, -b, 2 * a, 2 * b);
    case 1: return shove_circle(0, 0, a);
    case 2: return shove_capsule(0, -a / 2, 0, a / 2, b / 2);
    case 3: return shove_polygon(points, star(arena, size / 2, size, points));
    case 4: return shove_rounded_rect(-a, -b, 2 * a, 2 * b, fminf(a, b) / 2);
    case 5: return shove_ellipse(0, 0, a, b);
    case 6: return shove_capsule(-a / 2, -b / 2, a / 2, b / 2, b / 3);
    default: return shove_line(-a, -b, a, b);
    }
}

static shove_shape solid_shape(Arena *arena, int32_t kind, float size) {
    const shove_vec3 middle = {0, 0, 0};
    const float a = pixels(arena, size / 4, size), b = pixels(arena, size / 4, size);
    switch (kind) {
    case 0: return shove_box3d(middle, shove_xyz(2 * a, 2 * b, a + b));
    case 1: return shove_sphere(middle, a);
    case 2: return shove_cylinder(middle, a, 2 * b, z_up);
    case 3: return shove_capsule3d(shove_xyz(0, 0, -a / 2), shove_xyz(0, 0, a / 2), b / 2);
    case 4: return shove_capsule3d(shove_xyz(-b / 2, 0, -a / 2), shove_xyz(b / 2, 0, a / 2), b / 2);
    default: return shove_ramp(middle, shove_xyz(2 * a, 2 * b, a), z_up, shove_xy(1, 0));
    }
}

static void add_scenery(Arena *arena) {
    shove_vec2 points[MOST_POINTS];
    for (int32_t i = 0; i < 10; i++) {
        const int32_t kind = rng_int(&arena->rng, 0, 9);
        const shove_shape shape = arena->def.depth && kind < 6 ? solid_shape(arena, kind, 40)
                                  : kind < 8 ? planar_shape(arena, kind, 40, points)
                                             : shove_chain(points, star(arena, 20, 60, points));
        add_static(arena, somewhere(arena), shape);
    }
    if (!arena->def.depth) return;
    float heights[8 * 8];
    for (int32_t i = 0; i < 8 * 8; i++) heights[i] = pixels(arena, 1, 24);
    add_static(arena, from_origin(arena, pixel_vector(arena, 64, 64, 0)),
               shove_heightmap(8, 8, 32 * arena->def.unit, heights, z_up));
}

static void add_body(Arena *arena, int32_t index) {
    Rng *rng = &arena->rng;
    shove_vec2 points[MOST_POINTS];
    const shove_shape shape = arena->def.depth ? solid_shape(arena, index % 5, 12)
                                               : planar_shape(arena, index % 8, 12, points);
    shove_body_def def = shove_body_defaults(index % 3 == 0 ? SHOVE_CHARACTER : SHOVE_DYNAMIC);
    def.mask = arena->def.crowded ? SHOVE_CATEGORY_ALL : ARENA_LEVEL;
    def.max_velocity = pixel_vector(arena, 490, 490, 490);
    def.bounce = rng_one_in(rng, 4) ? rng_float(rng, 0, 1) : 0;
    def.grip = rng_one_in(rng, 4) ? rng_float(rng, 0, 1) : 0;
    def.step_height = rng_one_in(rng, 2) ? pixels(arena, 0, 8) : 0;
    def.corner_correction = rng_one_in(rng, 2) ? pixels(arena, 0, 4) : 0;
    shove_body_id *body = &arena->bodies[index];
    assert_ok(shove_body_create(arena->world, &def, &shape, 1, body));
    do def.position = somewhere(arena);
    while (shove_body_fits(arena->world, *body, def.position, NULL) != 1);
    assert_ok(shove_body_teleport(arena->world, *body, def.position));
}

void arena_open(Arena *arena, ArenaDef def) {
    *arena = (Arena){.def = def, .rng = {def.seed}};
    shove_world_def settings = shove_world_defaults();
    settings.pixel_size = def.unit;
    settings.stay_events = true;
    settings.mode = def.depth ? SHOVE_MODE_DEPTH : SHOVE_MODE_2D;
    settings.gravity =
        def.depth ? pixel_vector(arena, 0, 0, -0.98f) : pixel_vector(arena, 0, 0.98f, 0);
    if (rng_one_in(&arena->rng, 5)) settings.gravity = shove_xy(0, 0);
    assert_ok(shove_world_create(&settings, &arena->world));
    add_border(arena);
    add_scenery(arena);
    for (int32_t i = 0; i < ARENA_BODIES; i++) add_body(arena, i);
}

void arena_step(Arena *arena) {
    static const float speeds[] = {0.5f, 3, 3, 3, 12, 12, 60, 490};
    for (int32_t i = 0; i < ARENA_BODIES; i++) {
        if (!rng_one_in(&arena->rng, 8)) continue;
        const float most = speeds[rng_int(&arena->rng, 0, 7)];
        const float x = pixels(arena, -most, most), y = pixels(arena, -most, most);
        const float z = arena->def.depth ? pixels(arena, -most, most) : 0;
        assert_ok(shove_body_set_velocity(arena->world, arena->bodies[i], shove_xyz(x, y, z)));
    }
    assert_ok(shove_world_step(arena->world));
}
