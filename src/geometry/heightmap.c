/* Terrain. Only the heights are kept. A cell becomes two triangular columns when it is asked for,
 * parted along the diagonal from its first corner to its last; or one box, if it is level. */
#include "geometry/composite.h"

#include "geometry/lattice.h"
#include "geometry/pair_frame.h"

ALWAYS_INLINE Ruler heightmap_ruler(const Heightmap *map, uint32_t axis, int32_t height_count,
                                    float step) {
    return ruler_make(axis, height_count - 1, vec3_get(map->corner, axis), step, 0);
}

ALWAYS_INLINE CellLayout heightmap_lattice(const Heightmap *map) {
    return (CellLayout){
        heightmap_ruler(map, map->up.x != 0 ? 1 : 0, map->columns, map->cell_size.x),
        heightmap_ruler(map, map->up.z != 0 ? 1 : 2, map->rows, map->cell_size.y), NO_FLOORS};
}

/* The height of its underside. */
ALWAYS_INLINE float heightmap_base(const Heightmap *map) {
    return map->low - maxf(map->cell_size.x, map->cell_size.y);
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
    return ruler_check(lattice.rows,
                       map->cell_size.y == map->cell_size.x ? "cell_size" : "row_size", fault);
}

Aabb heightmap_reach(const Heightmap *map, GridCell first, GridCell last) {
    const CellLayout lattice = heightmap_lattice(map);
    return heightmap_span(heightmap_point(map, &lattice, first.column - (first.column > 0),
                                          first.row - (first.row > 0), heightmap_base(map)),
                          heightmap_point(map, &lattice,
                                          last.column + (last.column + 1 < map->columns),
                                          last.row + (last.row + 1 < map->rows), map->high));
}

shove_status heightmap_admit(Heightmap *map, const float *heights, size_t count, Fault *fault) {
    float low = map->low, high = map->high;
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(heights[i]) <= SHOVE_MAX_COORDINATE))
            return check_number(fault, "one of a heightmap's heights", heights[i]);
        low = minf(heights[i], low);
        high = maxf(heights[i], high);
    }
    map->low = low;
    map->high = high;
    map->form = (Form){.kind = FORM_HEIGHTMAP,
                       .axis = map->up.x != 0   ? 0
                               : map->up.y != 0 ? 1
                                                : 2,
                       .core = heightmap_reach(map, (GridCell){0},
                                               (GridCell){map->columns - 1, map->rows - 1, 0})};
    return SHOVE_OK;
}

shove_status heightmap_finish(FormBuilder *builder) {
    Heightmap *map = builder_at(builder, 0);
    if (!map->edited) map->low = map->high = heightmap_heights(map)[0];
    return heightmap_admit(map, heightmap_heights(map), heightmap_count(map), builder->fault);
}

shove_status heightmap_build(FormBuilder *builder, const shove_shape *shape) {
    const float cell_size = shape->as.heightmap.cell_size, row_size = shape->as.heightmap.row_size;
    const Heightmap layout = {.corner = shape->as.heightmap.corner,
                              .up = shape->as.heightmap.up,
                              .cell_size = {cell_size, row_size == 0 ? cell_size : row_size},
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

/* As convex_make_hull() lays it out, with room to store a whole register last. */
typedef struct TerrainColumn {
    Convex head;
    Vec3 top[3], base[3];
    float spare;
} TerrainColumn;

/* A corner of a cell. */
typedef struct Post {
    Vec top, base;
} Post;

/* The first, middle and last corners of half a cell, if their bounds meet the region. */
ALWAYS_INLINE bool heightmap_offer(const TerrainSearch *search, Post first, Post middle, Post last,
                                   Extent region, TerrainColumn *made, const Piece *piece) {
    const Extent bounds =
        extent_union(extent_union(span_of(first.top, last.top), span_of(first.base, middle.top)),
                     (Extent){last.base, last.base});
    if (!extent_meets(bounds, region)) return true;
    const Vec parts[8] = {bounds.min, bounds.max, first.top,   middle.top,
                          last.top,   first.base, middle.base, last.base};
    LANES_UNROLL for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        memcpy((char *)made + offsetof(Convex, core) + i * sizeof(Vec3), parts + i, sizeof(Vec));
    return search->visit(search->context, piece);
}

ALWAYS_INLINE bool heightmap_visit_patch(const TerrainSearch *search, const CellPatch *patch) {
    const Heightmap *map = search->map;
    const Ruler columns = search->lattice.columns, rows = search->lattice.rows;
    const Vec along = frame_axis(columns.axis), across = frame_axis(rows.axis);
    const Vec up = vec_load(&map->up), level = vec_mul(vec_load(&map->corner), vec_abs(up));
    const Vec base = vec_along(level, up, heightmap_base(map));
    const Extent region = extent_of(patch->region);
    /* How far the region reaches to each side of a diagonal through the origin. */
    const float longer = maxf(columns.step, rows.step), margin = 4 * (columns.margin + rows.margin);
    const Vec2 slant = {rows.step / longer, -columns.step / longer};
    const float most = vec3_get(patch->region.max, columns.axis) * slant.x +
                       vec3_get(patch->region.min, rows.axis) * slant.y + margin;
    const float least = vec3_get(patch->region.min, columns.axis) * slant.x +
                        vec3_get(patch->region.max, rows.axis) * slant.y - margin;
    TerrainColumn made;
    Piece piece = {.convex = &made.head, .transient = true};
    for (piece.row = patch->rows.first; piece.row <= patch->rows.last; piece.row++) {
        const float edge = ruler_edge(rows, piece.row);
        const Vec sides[2] = {vec_scale(across, edge),
                              vec_scale(across, ruler_edge(rows, piece.row + 1))};
        const float *line = heightmap_heights(map) + (size_t)piece.row * (size_t)map->columns;
        for (int32_t column = patch->columns.first; column <= patch->columns.last; column++) {
            const float *near = line + column, *far = near + map->columns;
            const float heights[4] = {near[0], near[1], far[0], far[1]};
            const float ends[2] = {ruler_edge(columns, column), ruler_edge(columns, column + 1)};
            Post posts[4];
            LANES_UNROLL for (uint32_t i = 0; i < 4; i++) {
                const Vec place = vec_along(sides[i / 2], along, ends[i % 2]);
                posts[i] =
                    (Post){vec_add(place, vec_along(level, up, heights[i])), vec_add(place, base)};
            }
            const bool is_level =
                heights[0] == heights[3] && heights[0] == heights[1] && heights[0] == heights[2];
            const float diagonal = ends[0] * slant.x + edge * slant.y;
            made.head =
                (Convex){is_level ? FORM_BOX : FORM_HULL, .count = is_level ? 0 : COLUMN_POINTS};
            piece.column = column;
            for (uint32_t halves = is_level ? 1 : (most >= diagonal) + 2u * (least <= diagonal);
                 halves; halves &= halves - 1) {
                piece.ordinal = ~halves & 1;
                if (!heightmap_offer(search, posts[0], posts[1 + piece.ordinal], posts[3], region,
                                     &made, &piece))
                    return false;
            }
        }
    }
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
