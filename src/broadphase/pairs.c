/* Finding pairs, layer by layer and between each two layers whose filters can match.
 *
 * Within a layer, entries that meet are in neighbouring cells, and each looks only at the
 * neighbours that come after it. Between layers, each entry of one searches the other. Either way
 * the search lists probes, each one entry against one span, and a tight loop runs them in batches.
 *
 * A search that finds more pairs than its budget has met a clump whose pairs grow as the square of
 * its entries. It starts again, and cuts each long span down to a few rows. */
#include "broadphase/layer.h"

enum {
    PAIRS_BATCH = 256,  /* entries whose probes are listed together */
    PAIRS_PROBES = 512, /* room for a batch's, if every span wraps */
    PAIRS_HITS = 512,
    PAIRS_BUDGET = 1 << 19,
    PAIRS_BUDGET_EACH = 64,
    PAIRS_THINNED_SPAN = 16
};

typedef struct PairProbe {
    uint32_t row;
    Span span;
} PairProbe;

typedef struct PairSearch {
    const Index *index;
    Buffer *pairs;
    Memory *memory;
    PairsResult result;
    size_t size_limit; /* of `pairs` */
    bool thinned, test_z, test_filters;
    uint32_t probe_count;
    PairProbe probes[PAIRS_PROBES];
    uint32_t firsts[PAIRS_HITS + MAX_LANES], seconds[PAIRS_HITS + MAX_LANES];
} PairSearch;

/* Moves the first `count` hits to the caller's list. False if the search must stop. */
static bool pairs_flush(PairSearch *search, size_t count) {
    if (count == 0) return true;
    if (search->pairs->size + count * sizeof(Pair) > search->size_limit) {
        search->result = PAIRS_OVERCROWDED;
        return false;
    }
    Pair *pairs = buffer_push(search->pairs, search->memory, count * sizeof(Pair));
    if (!pairs) {
        search->result = PAIRS_OUT_OF_MEMORY;
        return false;
    }
    LANES_UNROLL
    for (size_t i = 0; i < count; i++) pairs[i] = (Pair){search->firsts[i], search->seconds[i]};
    return true;
}

#define LANES_TEMPLATE "broadphase/pairs_kernel.h"
#include "base/lanes_each.h"

/* Each entry gets a different part of the span, so that the whole clump is held together by pairs
 * and no entry takes more than its share. */
static void pairs_thin(PairProbe *probe) {
    const uint32_t length = probe->span.end - probe->span.first;
    if (length <= PAIRS_THINNED_SPAN) return;
    const uint64_t turn = (uint32_t)(probe->row * LATTICE_GOLDEN);
    probe->span.first += (uint32_t)(turn * (length - PAIRS_THINNED_SPAN + 1) >> 32);
    probe->span.end = probe->span.first + PAIRS_THINNED_SPAN;
}

/* Runs the probes that are listed. False if the search must stop. */
static bool pairs_run(PairSearch *search) {
    for (uint32_t i = 0; search->thinned && i < search->probe_count; i++)
        pairs_thin(&search->probes[i]);
    const bool going = LANES_PICK(search->index->path, pairs_probe)(search);
    search->probe_count = 0;
    return going;
}

/* Lists a probe at `next` unless its span is empty, and returns where the following one goes. */
ALWAYS_INLINE PairProbe *pairs_list(PairProbe *next, uint32_t row, Span span) {
    *next = (PairProbe){row, span};
    return next + (span.first < span.end);
}

ALWAYS_INLINE bool pairs_add(PairSearch *search, uint32_t row, Span span) {
    search->probes[search->probe_count] = (PairProbe){row, span};
    search->probe_count += span.first < span.end;
    return search->probe_count < PAIRS_PROBES || pairs_run(search);
}

/* Lists a probe of `width` buckets from keys[i] for each row of the batch. If `own`, the first
 * bucket is the row's own, and the probe starts after the row. */
ALWAYS_INLINE void pairs_list_batch(PairSearch *search, const Layer *layer, Span batch,
                                    const uint32_t *keys, uint32_t width, bool own) {
    const uint32_t *buckets = layer_buckets(search->index, layer);
    const uint32_t last = (1u << layer->lattice.bits) - 1;
    PairProbe *next = search->probes;
    for (uint32_t row = batch.first; row < batch.end; row++) {
        const size_t key = *keys++;
        const uint32_t first = own ? row + 1 : buckets[key];
        if ((key & last) + width <= last + 1) {
            next = pairs_list(next, row, (Span){first, buckets[key + width]});
            continue;
        }
        const uint32_t *slab = buckets + (key & ~last);
        next = pairs_list(next, row, (Span){first, slab[last + 1]});
        next = pairs_list(next, row, (Span){slab[0], slab[(key + width) & last]});
    }
    search->probe_count = (uint32_t)(next - search->probes);
}

static bool pairs_within_sorted(PairSearch *search, const Layer *layer) {
    /* The first cell of each line of neighbours that comes after a cell. */
    static const int32_t steps[][3] = {{0, 0, 0}, {-1, 1, 0}, {-1, -1, 1}, {-1, 0, 1}, {-1, 1, 1}};
    const uint32_t step_count = layer->lattice.slabs > 1 ? 5 : 2;
    uint32_t keys[PAIRS_BATCH];
    for (Span batch = {layer->first, 0}; batch.first < layer->end; batch.first = batch.end) {
        batch.end = layer->end - batch.first < PAIRS_BATCH ? layer->end : batch.first + PAIRS_BATCH;
        for (uint32_t i = 0; i < step_count; i++) {
            LANES_PICK(search->index->path, pairs_key)(search->index, layer, batch, steps[i], keys);
            if (i == 0) pairs_list_batch(search, layer, batch, keys, 2, true);
            else pairs_list_batch(search, layer, batch, keys, 3, false);
            if (!pairs_run(search)) return false;
        }
    }
    return true;
}

static bool pairs_within(PairSearch *search, const Layer *layer) {
    if (layer_is_sorted(layer)) return pairs_within_sorted(search, layer);
    for (uint32_t row = layer->first; row < layer->end; row++)
        if (!pairs_add(search, row, (Span){row + 1, layer->end})) return false;
    return pairs_run(search);
}

static bool pairs_between(PairSearch *search, const Layer *seeker, const Layer *sought) {
    const Index *index = search->index;
    for (uint32_t row = seeker->first; row < seeker->end; row++) {
        const Region region = index_region(index, row);
        if (!filters_match(index_filter(index, row), sought->any) || !layer_meets(sought, &region))
            continue;
        if (!layer_is_sorted(sought)) {
            if (!pairs_add(search, row, (Span){sought->first, sought->end})) return false;
            continue;
        }
        SpanWalk walk = span_walk(index, sought, &region);
        for (Span span; span_walk_next(&walk, &span);)
            if (!pairs_add(search, row, span)) return false;
    }
    return pairs_run(search);
}

/* About how many registers of eight are tested if each entry of one layer searches the other. */
static float pairs_cost(const Layer *seeker, const Layer *sought) {
    float each = (float)layer_rows(sought) / 8 + 1;
    if (layer_is_sorted(sought)) {
        float cells[3];
        for (uint32_t part = 0; part < 3; part++) {
            const uint32_t axis = sought->lattice.axis[part];
            cells[part] =
                (seeker->size[axis] + sought->size[axis]) * sought->lattice.scale[part] + 1;
        }
        each =
            minf(each, (cells[LATTICE_ALONG] / 8 + 1) * cells[LATTICE_LINE] * cells[LATTICE_SLAB]);
    }
    return (float)layer_rows(seeker) * (each + 2);
}

static void pairs_of_layers(PairSearch *search, const Layer *a, const Layer *b) {
    if (a == b) pairs_within(search, a);
    else if (pairs_cost(a, b) < pairs_cost(b, a)) pairs_between(search, a, b);
    else pairs_between(search, b, a);
}

static PairsResult pairs_within_budget(PairSearch *search, const Layer *a, const Layer *b) {
    const size_t size_before = search->pairs->size;
    const uint64_t entries = layer_rows(a) + (a == b ? 0 : layer_rows(b));
    const uint64_t limit =
        size_before + (PAIRS_BUDGET + PAIRS_BUDGET_EACH * entries) * sizeof(Pair);
    search->size_limit = limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    search->result = PAIRS_ALL;
    search->thinned = false;
    search->test_z = !a->one_z || !b->one_z;
    search->test_filters = !a->one_filter || !b->one_filter;
    pairs_of_layers(search, a, b);
    if (search->result != PAIRS_OVERCROWDED) return search->result;

    search->pairs->size = size_before;
    search->size_limit = SIZE_MAX;
    search->thinned = true;
    pairs_of_layers(search, a, b);
    return search->result;
}

PairsResult index_pairs(const Index *index, Buffer *pairs, Memory *memory) {
    PairSearch search; /* its arrays are left as they are */
    search.index = index;
    search.pairs = pairs;
    search.memory = memory;
    search.probe_count = 0;
    pairs->size = 0;
    PairsResult worst = PAIRS_ALL;
    for (uint32_t i = 0; i < index->layer_count; i++)
        for (uint32_t j = i; j < index->layer_count; j++) {
            const Layer *a = &index->layers[i], *b = &index->layers[j];
            if (!filters_match(a->any, b->any)) continue;
            const PairsResult result = pairs_within_budget(&search, a, b);
            if (result == PAIRS_OUT_OF_MEMORY) return result;
            if (result == PAIRS_OVERCROWDED) worst = result;
        }
    return worst;
}
