#include "level/tiled.h"

#include "level/cells.h"

/* ---- External files -------------------------------------------------------------------------- */

typedef struct TiledFile {
    const char *path;
    const void *contents;
} TiledFile;

const void *tiled_external(Tiled *tiled, Lookup *known, const char *what, const char *reference,
                           const void *(*read)(Tiled *tiled, const cJSON *root)) {
    Loader *loader = tiled->loader;
    Path path;
    document_resolve(loader, reference, &path);
    const size_t size = strlen(path.text) + 1;
    const uint64_t key = lookup_key(path.text, size);
    TiledFile *file = lookup_find(known, key);
    if (file && strcmp(file->path, path.text) == 0) return file->contents;

    Document document;
    document_open(loader, &document, path.text, what);
    const void *contents = loader_ok(loader) ? read(tiled, document.root) : NULL;
    document_close(loader, &document);
    const TiledFile entry = {arena_copy(loader, &loader->scratch, path.text, size), contents};
    file = arena_copy(loader, &loader->scratch, &entry, sizeof entry);
    if (file) lookup_set(loader, &loader->scratch, known, key, file);
    return file ? contents : NULL;
}

/* ---- Tile layers ----------------------------------------------------------------------------- */

typedef struct TiledCells {
    const Tiled *tiled;
    const Scope *scope;
} TiledCells;

/* Whether a tile that collides whole does so as its cell, and not as its image's box. Off the
 * square grid the box is mostly empty corners, so it is used only on request. */
static bool tiled_is_its_cell(const Tiled *tiled, const TiledTile *tile, Affine place) {
    const Layout *layout = &tiled->layout;
    if (layout->orientation != SHOVE_ORTHOGONAL)
        return layout->ground || tiled->loader->def->tiles != SHOVE_TILES_CELLS;
    const shove_aabb box = figure_bounds(&(Figure){.size = tile->size}, place);
    return box.min.x == 0 && box.min.y == 0 && box.max.x == layout->tile.x &&
           box.max.y == layout->tile.y;
}

static Look tiled_look(void *context, uint32_t gid) {
    const TiledCells *cells = context;
    const Tiled *tiled = cells->tiled;
    Loader *loader = tiled->loader;
    if (!(gid & TILED_GID)) return (Look){.empty = true};
    const TiledTile tile = tiled_find_tile(tiled, tiled->tilesets, gid);
    loader_at(loader, "tile", tile.subject.number, tile.tileset->name);
    Look look = {0};
    look.verdict = role_decide(loader, cells->scope, &tile.subject, &look.style);
    const shove_level_tiles mode = loader->def->tiles;
    if (look.verdict.role == SHOVE_ROLE_NONE) return look;
    if (tile.part_count == 0 && mode == SHOVE_TILES_SHAPES)
        return (Look){.verdict = {SHOVE_ROLE_NONE, "the tile has no shapes", NULL}};
    const Point box = tile.tileset->fills_cell ? tiled->layout.tile : tile.size;
    look.parts = tile.parts;
    look.part_count = mode == SHOVE_TILES_CELLS ? 0 : tile.part_count;
    look.place = affine_moved(tiled_place_tile(tiled, &tile, gid, box),
                              (Point){0, layout_box_size(&tiled->layout).y});
    if (!tiled_is_its_cell(tiled, &tile, look.place)) look.image = tile.size;
    return look;
}

/* A finite layer is its own only chunk. An infinite one with no chunks has no data either. */
static const cJSON *tiled_first_chunk(const Tiled *tiled, const cJSON *layer) {
    Loader *loader = tiled->loader;
    if (field_find(layer, "chunks"))
        return field_object(loader, field_items(loader, layer, "chunks"), "chunks");
    const char *data = cJSON_GetStringValue(field_find(layer, "data"));
    return tiled->infinite && (!data || !*text_skip_space(data)) ? NULL : layer;
}

static const cJSON *tiled_next_chunk(Loader *loader, const cJSON *layer, const cJSON *chunk) {
    return chunk == layer ? NULL : field_object(loader, chunk->next, "chunks");
}

static Chunk tiled_chunk_area(const Tiled *tiled, const cJSON *node) {
    Loader *loader = tiled->loader;
    const int32_t most = FIELD_MAX_WHOLE;
    Chunk chunk = {0};
    chunk.column = (int32_t)field_whole(loader, node, "x", -most, most, 0);
    chunk.row = (int32_t)field_whole(loader, node, "y", -most, most, 0);
    chunk.columns = (int32_t)field_whole(loader, node, "width", 0, most, tiled->layout.columns);
    chunk.rows = (int32_t)field_whole(loader, node, "height", 0, most, tiled->layout.rows);
    return chunk;
}

static void tiled_read_cells(const Tiled *tiled, LayerBuild *build, const cJSON *layer) {
    Loader *loader = tiled->loader;
    const CellCoding coding = cells_coding(loader, layer);
    Arena arena = {.allocator = loader->def->allocator};
    List chunks = {0};
    int64_t index = 0;
    for (const cJSON *node = tiled_first_chunk(tiled, layer); node;
         node = tiled_next_chunk(loader, layer, node)) {
        if (node != layer) loader_at(loader, "chunk", index++, NULL);
        Chunk chunk = tiled_chunk_area(tiled, node);
        const size_t count = (size_t)chunk.columns * (size_t)chunk.rows;
        chunk.cells = arena_take_cells(loader, &arena, count * sizeof *chunk.cells);
        cells_decode(loader, node, "data", coding, chunk.cells, count);
        Chunk *added = count > 0 ? LIST_ADD(loader, &arena, &chunks, Chunk) : NULL;
        if (added) *added = chunk;
    }
    TiledCells cells = {tiled, build->scope};
    mosaic_build(loader, build,
                 &(Mosaic){&tiled->layout, chunks.items, chunks.count, tiled_look, &cells});
    arena_free(loader, &arena);
}

/* ---- Layers ---------------------------------------------------------------------------------- */

/* Goes first, so that a map that is too large is refused before anything is inflated. */
static void tiled_count_cells(const Tiled *tiled, const cJSON *group) {
    Loader *loader = tiled->loader;
    FIELD_EACH(layer, loader, group, "layers") {
        loader->place.layer = field_string(loader, layer, "name");
        const char *type = field_string(loader, layer, "type");
        if (name_is(type, "group")) tiled_count_cells(tiled, layer);
        if (!name_is(type, "tilelayer")) continue;
        int64_t cells = 0;
        for (const cJSON *node = tiled_first_chunk(tiled, layer);
             node && cells <= SHOVE_LEVEL_MAX_LAYER_CELLS;
             node = tiled_next_chunk(loader, layer, node)) {
            const Chunk chunk = tiled_chunk_area(tiled, node);
            cells += (int64_t)chunk.columns * chunk.rows;
        }
        loader_count_cells(loader, cells);
    }
    loader->place.layer = NULL;
}

static void tiled_read_layer(Tiled *tiled, const cJSON *layer, const Scope *scope,
                             shove_layer_kind kind, Point offset) {
    Loader *loader = tiled->loader;
    LayerBuild build = build_begin_layer(loader, scope, kind, offset);
    if (kind == SHOVE_LAYER_TILES) tiled_read_cells(tiled, &build, layer);
    if (kind == SHOVE_LAYER_OBJECTS) {
        FIELD_EACH(object, loader, layer, "objects") tiled_add_object(tiled, &build, object);
    }
    build_end_layer(loader, &build);
}

static void tiled_read_layers(Tiled *tiled, const cJSON *group, const Scope *outer, Point origin) {
    Loader *loader = tiled->loader;
    FIELD_EACH(layer, loader, group, "layers") {
        const char *name = loader->place.layer = field_string(loader, layer, "name");
        const char *class_name = field_string(loader, layer, "class");
        const Properties properties =
            properties_from_tiled(loader, field_find(layer, "properties"));
        const Scope scope = role_scope(loader, outer, name, class_name, properties);
        const Point offset =
            point_add(origin, field_point(loader, layer, "offsetx", "offsety", (Point){0, 0}));
        const char *type = field_string(loader, layer, "type");
        if (name_is(type, "group")) tiled_read_layers(tiled, layer, &scope, offset);
        else if (name_is(type, "tilelayer"))
            tiled_read_layer(tiled, layer, &scope, SHOVE_LAYER_TILES, offset);
        else if (name_is(type, "objectgroup"))
            tiled_read_layer(tiled, layer, &scope, SHOVE_LAYER_OBJECTS, offset);
        else if (name_is(type, "imagelayer"))
            tiled_read_layer(tiled, layer, &scope, SHOVE_LAYER_IMAGE, offset);
        else
            loader_fail(loader, SHOVE_ERROR_FORMAT,
                        "\"type\" is \"%.40s\", not tilelayer, objectgroup, imagelayer or group",
                        type);
    }
    loader->place.layer = NULL;
}

/* ---- The map --------------------------------------------------------------------------------- */

static void tiled_read_stagger(Loader *loader, const cJSON *map, Layout *layout) {
    static const char *const axes[] = {"y", "x"}, *const indices[] = {"odd", "even"};
    layout->stagger_x = field_choice(loader, map, "staggeraxis", axes, 2);
    layout->stagger_even = field_choice(loader, map, "staggerindex", indices, 2);
    const int64_t longest = (int64_t)(layout->stagger_x ? layout->tile.x : layout->tile.y);
    if (layout->orientation == SHOVE_HEXAGONAL)
        layout->side = (double)field_whole(loader, map, "hexsidelength", 0, longest, 0);
}

static Layout tiled_read_layout(Loader *loader, const cJSON *map) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal",
                                               "oblique"};
    Layout layout = {.ground = loader->def->ground};
    layout.orientation = (shove_level_orientation)field_choice(
        loader, map, "orientation", orientations, LEVEL_COUNT_OF(orientations));
    layout.columns = (int32_t)field_whole(loader, map, "width", 0, FIELD_MAX_WHOLE, 0);
    layout.rows = (int32_t)field_whole(loader, map, "height", 0, FIELD_MAX_WHOLE, 0);
    if (layout.orientation == SHOVE_ISOMETRIC) field_need(loader, map, "height");
    layout.tile.x = field_size(loader, map, "tilewidth", 1);
    layout.tile.y = field_size(loader, map, "tileheight", 1);
    if (layout.orientation == SHOVE_OBLIQUE)
        layout.skew = field_point(loader, map, "skewx", "skewy", layout.skew);
    if (layout.orientation == SHOVE_STAGGERED || layout.orientation == SHOVE_HEXAGONAL)
        tiled_read_stagger(loader, map, &layout);
    if (layout.ground && layout.orientation != SHOVE_ISOMETRIC)
        loader_fail(loader, SHOVE_ERROR_UNSUPPORTED,
                    "only an isometric map has ground coordinates, and this one is %s",
                    orientations[layout.orientation]);
    return layout;
}

void tiled_read(Loader *loader, const cJSON *map) {
    shove_level *level = loader->level;
    Tiled tiled = {.loader = loader, .layout = tiled_read_layout(loader, map)};
    tiled.infinite = field_flag(loader, map, "infinite", false);
    tiled_count_cells(&tiled, map);
    if (!loader_ok(loader)) return;
    if (tiled.layout.ground)
        level->view = affine_then(affine_inverse(layout_projection(&tiled.layout)), level->view);
    const Properties properties = properties_from_tiled(loader, field_find(map, "properties"));
    level->info = (shove_level_info){.format = SHOVE_FORMAT_TILED,
                                     .orientation = tiled.layout.orientation,
                                     .bounds = layout_bounds(&tiled.layout, level->view),
                                     .tile_size = point_round(tiled.layout.tile),
                                     .properties = properties.items,
                                     .property_count = properties.count};
    tiled.tilesets = tiled_read_tilesets(&tiled, field_items(loader, map, "tilesets"));
    tiled_read_layers(&tiled, map, NULL, (Point){0, 0});
}
