/* An index's memory, and changes to single entries.
 *
 * An entry that moves a little stays in its row. Any other is put in an unsorted layer at the end.
 * When that fills, it is sorted together with the runs before it that are not much larger, so the
 * runs shrink geometrically: there are few, and a row is sorted again only a few times. A removed
 * entry leaves a row that meets nothing, until its run is next sorted. */
#include "broadphase/layer.h"

enum {
    INDEX_RUN_RATIO = 3,       /* a run is left alone if it is this much larger than the rest */
    INDEX_TIDY_SHARE = 8,      /* changing one entry in this many repays sorting them all */
    INDEX_ROWS_PER_QUIET = 256 /* and so does a tidy without changes for each of this many */
};

/* How far outside its cell an entry may be moved without leaving its row, in cells. */
#define INDEX_DRIFT 0.45f

/* The spare eighth is for removed rows: it spaces out the sorts that reclaim them. */
static uint32_t index_row_capacity(uint32_t id_capacity) {
    return id_capacity + id_capacity / 8 + LAYER_MAX_UNSORTED;
}

/* Running short of layers only makes a sort take in more runs. */
static uint32_t index_layer_capacity(uint32_t id_capacity) {
    uint32_t layers = LAYER_MAX_PER_RUN + 1;
    for (uint32_t rows = id_capacity; rows > LAYER_MAX_UNSORTED; rows /= 2) layers += 3;
    return layers;
}

/* Padded for whole registers, to an odd number of cache lines: the same row of each column then
 * falls in a different set of the cache. */
static size_t index_column_length(uint32_t id_capacity) {
    return (size_t)((index_row_capacity(id_capacity) + MAX_LANES + 15) / 16 | 1) * 16;
}

static size_t index_block_size(uint32_t id_capacity) {
    if (id_capacity == 0) return 0;
    const size_t length = index_column_length(id_capacity);
    const size_t words = (COLUMN_COUNT + 2) * length + buckets_for((uint32_t)length) + id_capacity;
    return index_layer_capacity(id_capacity) * sizeof(Layer) + words * sizeof(uint32_t);
}

static void index_lay_out(Index *index, Layer *block, uint32_t id_capacity) {
    const size_t length = index_column_length(id_capacity);
    uint32_t *next = (uint32_t *)(block + index_layer_capacity(id_capacity));
    index->layers = block;
    index->id_capacity = id_capacity;
    for (uint32_t c = 0; c < COLUMN_COUNT; c++, next += length) index->columns[c] = next;
    index->order = next;
    index->spare = index->order + length;
    index->buckets = index->spare + length;
    index->row_of = index->buckets + buckets_for((uint32_t)length);
}

void index_init(Index *index, shove_mode mode, shove_simd path) {
    *index = (Index){.mode = mode, .path = path};
}

void index_free(Index *index, Memory *memory) {
    memory_resize(memory, index->layers, index_block_size(index->id_capacity), 0);
    index_init(index, index->mode, index->path);
}

bool index_reserve(Index *index, Memory *memory, uint32_t id_count) {
    if (id_count <= index->id_capacity) return true;
    const uint32_t roomy = index->id_capacity + index->id_capacity / 4 + 16;
    const uint32_t capacity = id_count > roomy ? id_count : roomy;
    Layer *block = memory_resize(memory, NULL, 0, index_block_size(capacity));
    if (!block) return false;
    memset(block, 0, index_block_size(capacity)); /* scans read, and ignore, rows past the last */

    Index old = *index;
    index_lay_out(index, block, capacity);
    if (old.rows > 0) {
        memcpy(index->layers, old.layers, old.layer_count * sizeof(Layer));
        for (uint32_t c = 0; c < COLUMN_COUNT; c++)
            memcpy(index->columns[c], old.columns[c], old.rows * sizeof(uint32_t));
        memcpy(index->buckets, old.buckets, buckets_for(old.rows) * sizeof(uint32_t));
        memcpy(index->row_of, old.row_of, old.id_capacity * sizeof(uint32_t));
    }
    index_free(&old, memory);
    return true;
}

void index_rebuild(Index *index, uint32_t count) {
    index->count = index->rows = count;
    index->layer_count = index->changes = 0;
    index->any = (Filter){0, 0};

    layers_sort(index, 0, true);
}

/* ---- Merging runs ---------------------------------------------------------------------------- */

/* Closes the gaps that removed entries left in the rows from `first` on. */
static void index_compact(Index *index, uint32_t first) {
    const uint32_t *ids = index_words(index, COLUMN_ID);
    while (first < index->rows && ids[first] != NONE) first++;
    uint32_t kept = 0;
    for (uint32_t row = first; row < index->rows; row++) {
        index->order[kept] = row;
        kept += ids[row] != NONE;
    }
    for (uint32_t c = 0; c < COLUMN_COUNT; c++)
        column_gather(index_words(index, c) + first, index->columns[c], index->order, kept);
    index->rows = first + kept;
}

/* Makes one run of the layers from this one on. */
static void index_merge(Index *index, uint32_t first_layer) {
    const uint32_t first = index->layers[first_layer].first;
    if (index->count < index->rows) index_compact(index, first);
    if (first_layer == 0) index->any = (Filter){0, 0};
    index->layer_count = first_layer;
    layers_sort(index, first, false);
}

/* The first layer of the run that holds this one. */
static uint32_t index_run_start(const Index *index, uint32_t layer) {
    while (!index->layers[layer].starts_run) layer--;
    return layer;
}

/* Sorts the last layer, which has outgrown being scanned whole. */
static void index_merge_last(Index *index) {
    const uint32_t latest = index_layer_capacity(index->id_capacity) - LAYER_MAX_PER_RUN - 1;
    uint32_t from = index->layer_count - 1;
    while (from > 0) {
        const uint32_t before = index_run_start(index, from - 1), first = index->layers[from].first;
        const uint32_t run_rows = first - index->layers[before].first;
        if (from <= latest && run_rows >= INDEX_RUN_RATIO * (index->rows - first)) break;
        from = before;
    }
    index_merge(index, from);
}

/* Once changes have stopped for long enough to pay for it, merges the runs that they left. The
 * first run is spared unless a good share of the rows are removed or outside it. */
static void index_settle(Index *index) {
    uint32_t second = 1;
    while (second < index->layer_count && !index->layers[second].starts_run) second++;
    const uint32_t later_rows = index->rows - index->layers[second - 1].end;
    const bool all = later_rows + (index->rows - index->count) > index->rows / INDEX_TIDY_SHARE;
    if (index->quiet_tidies <= (all ? index->rows : later_rows) / INDEX_ROWS_PER_QUIET) return;
    if (all) index_merge(index, 0);
    else if (index_run_start(index, index->layer_count - 1) > second) index_merge(index, second);
    index->quiet_tidies = NONE;
}

void index_tidy(Index *index) {
    const uint32_t changes = index->changes;
    index->changes = 0;
    if (changes > 0) index->quiet_tidies = 0;
    if (index->rows == 0 || index->quiet_tidies == NONE) return;
    index->quiet_tidies += changes == 0;
    if (changes > index->rows / INDEX_TIDY_SHARE) index_merge(index, 0);
    else index_settle(index);
}

/* ---- Single entries -------------------------------------------------------------------------- */

static uint32_t index_find(const Index *index, uint32_t id) {
    if (id >= index->id_capacity) return NONE;
    const uint32_t row = index->row_of[id];
    return row < index->rows && index_words(index, COLUMN_ID)[row] == id ? row : NONE;
}

/* Fills a row of the layer, and widens what the layer says of its entries to suit. */
static void index_write(Index *index, Layer *layer, uint32_t row, const Region *region,
                        Filter filter) {
    layer->one_z &=
        region->min[2] == layer->bounds.min[2] && region->max[2] == layer->bounds.max[2];
    layer->one_filter &= filter.category == layer->any.category && filter.mask == layer->any.mask;
    layer->any = filters_union(layer->any, filter);
    index->any = filters_union(index->any, filter);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float min = region->min[axis], max = region->max[axis];
        index_mins(index, axis)[row] = min;
        index_maxes(index, axis)[row] = max;
        layer->bounds.min[axis] = minf(layer->bounds.min[axis], min);
        layer->bounds.max[axis] = maxf(layer->bounds.max[axis], max);
        layer->size[axis] = maxf(layer->size[axis], size_rounded_up(max - min));
    }
    index_words(index, COLUMN_CATEGORY)[row] = filter.category;
    index_words(index, COLUMN_MASK)[row] = filter.mask;
}

static void index_append(Index *index, uint32_t id, const Region *region, Filter filter) {
    if (index->rows == index_row_capacity(index->id_capacity)) index_merge(index, 0);
    const uint32_t row = index->rows++;
    if (index->layer_count == 0 || layer_is_sorted(&index->layers[index->layer_count - 1]))
        index->layers[index->layer_count++] = layer_begin(row, region, filter, true);
    Layer *last = &index->layers[index->layer_count - 1];
    index_write(index, last, row, region, filter);
    index_words(index, COLUMN_ID)[row] = id;
    index->row_of[id] = row;
    index->count++;
    last->end = index->rows;
    if (layer_rows(last) > LAYER_MAX_UNSORTED) index_merge_last(index);
}

/* Whether the row can hold these bounds without being sorted again: they fit a cell or so, and are
 * near the cell that the row is in. Searches of the layer then look that much further. */
static bool index_allow_drift(const Index *index, Layer *layer, uint32_t row,
                              const Region *region) {
    const Lattice *lattice = &layer->lattice;
    CellRange nearby[3] = {{0, 1}, {0, 1}, {0, 1}};
    for (uint32_t part = 0; part < lattice_parts(lattice); part++) {
        const uint32_t axis = lattice->axis[part];
        const float min = region->min[axis], drift = lattice->cell[part] * INDEX_DRIFT;
        const float scale = lattice->scale[part];
        if ((region->max[axis] - min) * scale > 1.5f || fabsf(min) * scale > 0x1p24f) return false;
        nearby[part] = lattice_cells(lattice, part, min - drift, min + drift);
    }
    SpanWalk walk = span_walk_cells(index, layer, nearby[0], nearby[1], nearby[2]);
    bool found = false;
    for (Span span; span_walk_next(&walk, &span);)
        found |= row - span.first < span.end - span.first;
    for (uint32_t part = 0; found && part < 3; part++)
        layer->drift[part] = lattice->cell[part] * INDEX_DRIFT;
    return found;
}

void index_put(Index *index, uint32_t id, Aabb bounds, Filter filter) {
    const Region region = region_from(bounds);
    const uint32_t row = index_find(index, id);
    if (row != NONE) {
        Layer *layer = index->layers;
        while (row >= layer->end) layer++;
        if (!layer_is_sorted(layer) || index_allow_drift(index, layer, row, &region)) {
            index_write(index, layer, row, &region, filter);
            return;
        }
        index_remove(index, id);
    }
    index->changes++;
    index_append(index, id, &region, filter);
}

void index_remove(Index *index, uint32_t id) {
    const uint32_t row = index_find(index, id);
    if (row == NONE) return;
    index_words(index, COLUMN_ID)[row] = NONE;
    index_mins(index, 0)[row] = index_maxes(index, 0)[row] = FLT_MAX; /* past every search */
    index->count--;
    index->changes++;
}

void index_rename(Index *index, uint32_t from, uint32_t to) {
    const uint32_t row = index_find(index, from);
    if (row == NONE) return;
    index_words(index, COLUMN_ID)[row] = to;
    index->row_of[to] = row;
}

bool index_covers(const Index *index, uint32_t id, Aabb bounds) {
    const uint32_t row = index_find(index, id);
    if (row == NONE) return false;
    const Region held = index_region(index, row);
    const Aabb outer = {{held.min[0], held.min[1], held.min[2]},
                        {held.max[0], held.max[1], held.max[2]}};
    return aabb_contains(outer, bounds);
}
