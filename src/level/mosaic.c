#include "level/mosaic.h"

/* A grid may have this many places for each cell that it was given, and a few to spare. */
enum { MOSAIC_SPARSEST = 8, MOSAIC_SPARE_PLACES = 1 << 16 };

/* One distinct cell. */
typedef struct MosaicEntry {
    Look look;
    uint32_t kind; /* from 1, or 0 if it does not collide */
    int32_t count;
    struct MosaicEntry *next; /* in the order that they were met */
} MosaicEntry;

typedef struct MosaicKind {
    const MosaicEntry *entry;
    size_t first_shape;
} MosaicKind;

typedef struct MosaicWork {
    Loader *loader;
    LayerBuild *build;
    const Mosaic *mosaic;
    Arena arena;
    Lattices lattices;
    Affine view; /* without its move */
    Point outline_room[6];
    TilePart outline;

    Lookup by_cell, by_style;
    MosaicEntry *first_entry, **next_entry;
    List kinds; /* of MosaicKind */

    const shove_tile_kind *palette;
    size_t palette_bytes;
} MosaicWork;

/* ---- The palette ----------------------------------------------------------------------------- */

/* Adds a cell's shapes, for a box whose corner is here on screen. */
static Verdict mosaic_stamp(MosaicWork *work, const Look *look, Point corner) {
    const Affine place = affine_then(affine_move(corner.x, corner.y), work->view);
    if (look->part_count > 0)
        return figure_add_parts(work->loader, work->build->scope, look->parts, look->part_count,
                                affine_then(look->place, place), &look->style, look->verdict);
    const TilePart image = {.figure.size = look->image, .place = look->place};
    const TilePart *whole = look->image.x > 0 ? &image : &work->outline;
    figure_add(work->loader, &whole->figure, affine_then(whole->place, place), &look->style);
    return look->verdict;
}

/* Whole cells of one style share a kind, however many tiles they are drawn with. */
static uint32_t mosaic_kind(MosaicWork *work, MosaicEntry *entry) {
    Loader *loader = work->loader;
    Look *look = &entry->look;
    if (look->part_count == 0 && look->image.x == 0) {
        const uint64_t key = lookup_key(&look->style, sizeof look->style);
        const MosaicEntry *twin = lookup_find(&work->by_style, key);
        if (twin && role_same_style(&twin->look.style, &look->style)) return twin->kind;
        lookup_set(loader, &work->arena, &work->by_style, key, entry);
    }
    const size_t first_shape = loader->shapes.count;
    look->verdict = mosaic_stamp(work, look, work->lattices.box);
    if (look->verdict.role == SHOVE_ROLE_NONE) return 0;
    MosaicKind *kind = LIST_ADD(loader, &work->arena, &work->kinds, MosaicKind);
    if (kind) *kind = (MosaicKind){entry, first_shape};
    return (uint32_t)work->kinds.count;
}

static MosaicEntry *mosaic_entry(MosaicWork *work, uint32_t cell) {
    MosaicEntry *entry = lookup_find(&work->by_cell, cell);
    if (entry) return entry;
    entry = arena_take(work->loader, &work->arena, sizeof *entry);
    if (!entry) return NULL;
    entry->look = work->mosaic->look(work->mosaic->context, cell);
    if (entry->look.verdict.role != SHOVE_ROLE_NONE) entry->kind = mosaic_kind(work, entry);
    lookup_set(work->loader, &work->arena, &work->by_cell, cell, entry);
    *work->next_entry = entry;
    work->next_entry = &entry->next;
    return entry;
}

/* Puts each cell's kind in its place. */
static void mosaic_classify(MosaicWork *work, const Chunk *chunk) {
    const size_t count = (size_t)chunk->columns * (size_t)chunk->rows;
    for (size_t i = 0; i < count; i++) {
        if (chunk->cells[i] == 0) continue;
        MosaicEntry *entry = mosaic_entry(work, chunk->cells[i]);
        if (!entry) return;
        entry->count++;
        chunk->cells[i] = entry->kind;
    }
}

static void mosaic_keep_palette(MosaicWork *work, uint32_t *category) {
    Loader *loader = work->loader;
    const MosaicKind *kinds = work->kinds.items;
    const size_t count = work->kinds.count, shape_count = loader->shapes.count;
    const shove_shape *shapes = build_keep_shapes(loader, category);
    shove_tile_kind *palette = arena_take(loader, &loader->level->arena, count * sizeof *palette);
    if (!palette) return;
    for (size_t i = 0; i < count; i++) {
        const size_t end = i + 1 < count ? kinds[i + 1].first_shape : shape_count;
        palette[i] =
            (shove_tile_kind){shapes + kinds[i].first_shape, (int32_t)(end - kinds[i].first_shape)};
    }
    work->palette = palette;
    work->palette_bytes = shape_count * sizeof *shapes;
}

/* ---- Grids ----------------------------------------------------------------------------------- */

/* The places that some chunks cover, on either lattice. */
typedef struct MosaicSpan {
    int32_t left, top, right, bottom; /* inclusive */
    int64_t cells;
} MosaicSpan;

static MosaicSpan mosaic_span(const MosaicWork *work, const Chunk *chunks, size_t count) {
    MosaicSpan span = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN, 0};
    for (const Chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        span.cells += (int64_t)chunk->columns * chunk->rows;
        for (int corner = 0; corner < 4; corner++) {
            const LatticePlace place = layout_lattice_place(
                work->mosaic->layout, chunk->column + (corner % 2) * (chunk->columns - 1),
                chunk->row + (corner / 2) * (chunk->rows - 1));
            if (place.column < span.left) span.left = place.column;
            if (place.column > span.right) span.right = place.column;
            if (place.row < span.top) span.top = place.row;
            if (place.row > span.bottom) span.bottom = place.row;
        }
    }
    return span;
}

static int64_t mosaic_places(MosaicSpan span) {
    return ((int64_t)span.right - span.left + 1) * ((int64_t)span.bottom - span.top + 1);
}

static bool mosaic_is_dense(MosaicSpan span) {
    return mosaic_places(span) <= MOSAIC_SPARSEST * span.cells + MOSAIC_SPARE_PLACES &&
           mosaic_places(span) <= SHOVE_LEVEL_MAX_LAYER_CELLS + (int64_t)MOSAIC_SPARE_PLACES;
}

static void mosaic_fill(const MosaicWork *work, const Chunk *chunk, MosaicSpan span, int lattice,
                        shove_tile *tiles) {
    const size_t columns = (size_t)(span.right - span.left) + 1;
    const uint32_t *kind = chunk->cells;
    for (int32_t row = chunk->row; row < chunk->row + chunk->rows; row++)
        for (int32_t column = chunk->column; column < chunk->column + chunk->columns;
             column++, kind++) {
            if (*kind == 0) continue;
            const LatticePlace at = layout_lattice_place(work->mosaic->layout, column, row);
            if (at.lattice == lattice)
                tiles[(size_t)(at.row - span.top) * columns + (size_t)(at.column - span.left)] =
                    (shove_tile)*kind;
        }
}

static void mosaic_add_grid(MosaicWork *work, const Chunk *chunks, size_t count, MosaicSpan span,
                            int lattice) {
    Loader *loader = work->loader;
    const Lattices *lattices = &work->lattices;
    const int64_t places = mosaic_places(span),
                  padding = places > span.cells ? places - span.cells : 0;
    /* A world copies the palette for each grid. */
    loader_charge(loader, (size_t)padding * sizeof(shove_tile) + work->palette_bytes);
    shove_tile *tiles =
        arena_take_cells(loader, &loader->level->arena, (size_t)places * sizeof *tiles);
    if (!tiles) return;
    memset(tiles, 0, (size_t)places * sizeof *tiles);
    for (size_t i = 0; i < count; i++) mosaic_fill(work, &chunks[i], span, lattice, tiles);

    const double scale = loader->level->scale;
    const Point step = {lattices->step.x * scale, lattices->step.y * scale};
    const Point shift = {lattices->corners[lattice].x - lattices->corners[0].x,
                         lattices->corners[lattice].y - lattices->corners[0].y};
    shove_shape grid =
        shove_grid(span.right - span.left + 1, span.bottom - span.top + 1, affine_round(step.x),
                   affine_round(step.y), tiles, work->palette, (int32_t)work->kinds.count);
    grid.as.grid.corner = point_round(point_add(affine_vector(work->view, shift),
                                                (Point){span.left * step.x, span.top * step.y}));
    figure_add_shape(loader, &grid);
}

/* Moves to the front the chunks that start in the lower half of their longer spread. */
static size_t mosaic_partition(Chunk *chunks, size_t count) {
    int32_t low[2] = {INT32_MAX, INT32_MAX}, high[2] = {INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++) {
            const int32_t at = axis ? chunks[i].row : chunks[i].column;
            if (at < low[axis]) low[axis] = at;
            if (at > high[axis]) high[axis] = at;
        }
    const int axis = high[1] - low[1] > high[0] - low[0];
    const int32_t middle = low[axis] + (high[axis] - low[axis]) / 2;
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const Chunk chunk = chunks[i];
        if ((axis ? chunk.row : chunk.column) > middle) continue;
        chunks[i] = chunks[front];
        chunks[front++] = chunk;
    }
    return front < count ? front : count / 2;
}

static void mosaic_add_grids(MosaicWork *work, Chunk *chunks, size_t count) {
    if (!loader_ok(work->loader)) return;
    const MosaicSpan span = mosaic_span(work, chunks, count);
    if (count == 1 || mosaic_is_dense(span)) {
        for (int lattice = 0; lattice < work->lattices.count; lattice++)
            mosaic_add_grid(work, chunks, count, span, lattice);
        return;
    }
    const size_t front = mosaic_partition(chunks, count);
    mosaic_add_grids(work, chunks, front);
    mosaic_add_grids(work, chunks + front, count - front);
}

/* ---- The body -------------------------------------------------------------------------------- */

static bool mosaic_fits_grids(const MosaicWork *work) {
    for (size_t i = 0; i < work->mosaic->chunk_count; i++)
        if (!mosaic_is_dense(mosaic_span(work, &work->mosaic->chunks[i], 1))) return false;
    return work->lattices.count > 0 && work->kinds.count <= SHOVE_MAX_TILE_KINDS;
}

static void mosaic_add_singly(MosaicWork *work, const Chunk *chunk) {
    const MosaicKind *kinds = work->kinds.items;
    const Point origin = work->lattices.corners[0];
    const int32_t count = chunk->columns * chunk->rows;
    for (int32_t i = 0; i < count && loader_ok(work->loader); i++) {
        if (chunk->cells[i] == 0) continue;
        const Point box = layout_cell_box(work->mosaic->layout, chunk->column + i % chunk->columns,
                                          chunk->row + i / chunk->columns);
        mosaic_stamp(work, &kinds[chunk->cells[i] - 1].entry->look,
                     (Point){box.x - origin.x, box.y - origin.y});
    }
}

static void mosaic_add_body(MosaicWork *work) {
    Loader *loader = work->loader;
    const Mosaic *mosaic = work->mosaic;
    const bool grids = mosaic_fits_grids(work);
    uint32_t category = 0;
    if (grids) {
        mosaic_keep_palette(work, &category);
        mosaic_add_grids(work, mosaic->chunks, mosaic->chunk_count);
    } else {
        loader->shapes.count = 0;
        for (size_t i = 0; i < mosaic->chunk_count; i++)
            mosaic_add_singly(work, &mosaic->chunks[i]);
    }
    const shove_vec3 position = build_position(loader, work->build, work->lattices.corners[0]);
    shove_level_body *body = build_body(loader, work->build->layer.name, position);
    if (body && grids) body->def.category = category;
}

void mosaic_build(Loader *loader, LayerBuild *build, const Mosaic *mosaic) {
    MosaicWork work = {.loader = loader,
                       .build = build,
                       .mosaic = mosaic,
                       .arena.allocator = loader->def->allocator,
                       .lattices = layout_lattices(mosaic->layout),
                       .view = affine_linear(loader->level->view)};
    work.outline = layout_cell_outline(mosaic->layout, work.outline_room);
    work.next_entry = &work.first_entry;
    for (size_t i = 0; i < mosaic->chunk_count && loader_ok(loader); i++)
        mosaic_classify(&work, &mosaic->chunks[i]);
    loader_at(loader, NULL, -1, NULL);
    for (const MosaicEntry *entry = work.first_entry; entry; entry = entry->next)
        if (!entry->look.empty) build_tally(build, entry->look.verdict, entry->count);
    if (work.kinds.count > 0 && loader_ok(loader)) mosaic_add_body(&work);
    arena_free(loader, &work.arena);
}
