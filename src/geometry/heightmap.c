/* Terrain. Only the heights are kept. A cell becomes two triangular columns when it is asked for,
 * parted along the diagonal from its first corner to its last; or one box, if it is level. */
#include "geometry/composite.h"

#include "geometry/lattice.h"

static const float *heightmap_heights(const Heightmap *map) { return (const float *)(map + 1); }

static Ruler heightmap_ruler(const Heightmap *map, uint32_t axis, int32_t height_count) {
    return ruler_make(axis, height_count - 1, vec3_get(map->corner, axis), map->cell_size, 0);
}

static CellLayout heightmap_lattice(const Heightmap *map) {
    return (CellLayout){heightmap_ruler(map, map->up.x != 0 ? 1 : 0, map->columns),
                        heightmap_ruler(map, map->up.z != 0 ? 1 : 2, map->rows)};
}

/* The point at a height over the corner of a cell. */
static Vec3 heightmap_point(const Heightmap *map, const CellLayout *lattice, int32_t column,
                            int32_t row, float height) {
    Vec3 point = vec3_along(map->corner, map->up, height);
    point = vec3_with(point, lattice->columns.axis, ruler_edge(lattice->columns, column));
    return vec3_with(point, lattice->rows.axis, ruler_edge(lattice->rows, row));
}

static Aabb heightmap_span(Vec3 a, Vec3 b) { return (Aabb){vec3_min(a, b), vec3_max(a, b)}; }

/* ---- Building ---- */

shove_status heightmap_check(const Heightmap *map, Fault *fault) {
    if (map->columns < 2 || map->rows < 2)
        return REFUSE(fault, SHOVE_ERROR_RANGE,
                      "a heightmap has %d by %d heights; give it at least 2 by 2", map->columns,
                      map->rows);
    if (map->columns > SHOVE_MAX_HEIGHTS / map->rows)
        return REFUSE(fault, SHOVE_ERROR_LIMIT,
                      "a heightmap has %d by %d heights; the most is %d in all", map->columns,
                      map->rows, SHOVE_MAX_HEIGHTS);
    TRY(check_vector(fault, "a heightmap's corner", map->corner));
    TRY(check_vector(fault, "a heightmap's up", map->up));
    const Vec3 up = vec3_abs(map->up);
    if (vec3_largest(up) != 1 || (up.x != 0) + (up.y != 0) + (up.z != 0) != 1)
        return REFUSE(fault, SHOVE_ERROR_RANGE,
                      "a heightmap's up must be a unit vector along an axis");
    const CellLayout lattice = heightmap_lattice(map);
    TRY(ruler_check(lattice.columns, "cell_size", fault));
    return ruler_check(lattice.rows, "cell_size", fault);
}

shove_status heightmap_finish(FormBuilder *builder) {
    Heightmap *map = builder_at(builder, 0);
    const float *heights = heightmap_heights(map);
    float low = heights[0], high = low;
    for (size_t i = 0; i < heightmap_count(map); i++) {
        if (!(fabsf(heights[i]) <= SHOVE_MAX_COORDINATE))
            return check_number(builder->fault, "one of a heightmap's heights", heights[i]);
        low = minf(low, heights[i]);
        high = maxf(high, heights[i]);
    }
    map->base = low - map->cell_size;
    const CellLayout lattice = heightmap_lattice(map);
    const Vec3 last = heightmap_point(map, &lattice, map->columns - 1, map->rows - 1, high);
    map->form =
        (Form){.kind = FORM_HEIGHTMAP,
               .axis = (uint8_t)(3 - lattice.columns.axis - lattice.rows.axis),
               .core = heightmap_span(heightmap_point(map, &lattice, 0, 0, map->base), last)};
    return SHOVE_OK;
}

shove_status heightmap_build(FormBuilder *builder, const shove_shape *shape) {
    const Heightmap layout = {.corner = shape->as.heightmap.corner,
                              .up = shape->as.heightmap.up,
                              .cell_size = shape->as.heightmap.cell_size,
                              .columns = shape->as.heightmap.columns,
                              .rows = shape->as.heightmap.rows};
    TRY(heightmap_check(&layout, builder->fault));
    if (!shape->as.heightmap.heights)
        return REFUSE(builder->fault, SHOVE_ERROR_NULL, "a heightmap's heights are null");
    TRY(builder_add(builder, &layout, sizeof layout));
    TRY(builder_add(builder, shape->as.heightmap.heights,
                    heightmap_count(&layout) * sizeof(float)));
    return heightmap_finish(builder);
}

/* ---- Finding pieces ---- */

typedef struct TerrainSearch {
    const Heightmap *map;
    CellLayout lattice;
    PieceVisitor *visit;
    void *context;
} TerrainSearch;

typedef union TerrainColumn {
    Convex head;
    uint32_t words[TRANSIENT_SIZE / sizeof(uint32_t)];
} TerrainColumn;

static bool heightmap_visit_cell(const TerrainSearch *search, int32_t column, int32_t row,
                                 const Aabb *region) {
    const Heightmap *map = search->map;
    const float *near = heightmap_heights(map) + (size_t)row * (size_t)map->columns + column;
    const float heights[4] = {near[0], near[1], near[map->columns], near[map->columns + 1]};
    const float high = maxf(maxf(heights[0], heights[1]), maxf(heights[2], heights[3]));
    const float low = minf(minf(heights[0], heights[1]), minf(heights[2], heights[3]));
    const Vec3 bottom = heightmap_point(map, &search->lattice, column, row, map->base);
    const Aabb bounds =
        heightmap_span(bottom, heightmap_point(map, &search->lattice, column + 1, row + 1, high));
    if (!aabb_meets(bounds, *region)) return true;

    TerrainColumn made = {.head = {.kind = FORM_BOX, .core = bounds}};
    Piece piece = {.convex = &made.head, .column = column, .row = row, .transient = true};
    if (low == high) return search->visit(search->context, &piece);

    const uint32_t axis = map->form.axis;
    for (; piece.ordinal < 2; piece.ordinal++) {
        const int32_t corners[3] = {0, piece.ordinal == 0 ? 1 : 2, 3};
        Vec3 points[COLUMN_POINTS];
        for (uint32_t i = 0; i < 3; i++) {
            points[i] = heightmap_point(map, &search->lattice, column + corners[i] % 2,
                                        row + corners[i] / 2, heights[corners[i]]);
            points[i + 3] = vec3_with(points[i], axis, vec3_get(bottom, axis));
        }
        convex_make_hull(points, COLUMN_POINTS, 0, &made.head);
        if (aabb_meets(made.head.core, *region) && !search->visit(search->context, &piece))
            return false;
    }
    return true;
}

static bool heightmap_visit_patch(const TerrainSearch *search, const CellPatch *patch) {
    for (int32_t row = patch->rows.first; row <= patch->rows.last; row++)
        for (int32_t column = patch->columns.first; column <= patch->columns.last; column++)
            if (!heightmap_visit_cell(search, column, row, &patch->region)) return false;
    return true;
}

bool heightmap_visit(const Heightmap *map, Aabb region, PieceVisitor *visit, void *context) {
    const TerrainSearch search = {map, heightmap_lattice(map), visit, context};
    const CellPatch patch = lattice_patch(search.lattice, region);
    return heightmap_visit_patch(&search, &patch);
}

bool heightmap_trace(const Heightmap *map, Aabb bounds, Vec3 move, const float *limit,
                     PieceVisitor *visit, void *context) {
    const TerrainSearch search = {map, heightmap_lattice(map), visit, context};
    LatticeWalk walk;
    lattice_walk(&walk, search.lattice, map->form.core, bounds, move);
    for (Strip strip; lattice_walk_next(&walk, *limit, &strip);) {
        const CellPatch patch = strip_patch(&walk, strip);
        if (!heightmap_visit_patch(&search, &patch)) return false;
    }
    return true;
}
