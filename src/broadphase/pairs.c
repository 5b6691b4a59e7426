/* Finding pairs, of one index or of two: layer by layer, and between each two layers whose filters
 * can match.
 *
 * Within a layer, entries that meet are in neighbouring cells, and each looks only at the
 * neighbours that come after it. Between layers, each entry of one searches the other. Either way
 * the tests go a register at a time, and those that hit are packed into a list with no branch.
 *
 * A search that finds more pairs than its budget has met a clump whose pairs grow as the square of
 * its entries. It starts again, and cuts each long span down to a few rows. */
#include "broadphase/layer.h"

enum {
    PAIRS_GROUP = 8,     /* rows that one test covers */
    PAIRS_BATCH = 256,   /* entries whose buckets are found together */
    PAIRS_FOLLOWING = 4, /* the rows after its own that an entry nearly always finds enough */
    PAIRS_BUDGET = 1 << 19,
    PAIRS_BUDGET_EACH = 64,
    PAIRS_THINNED_SPAN = 16
};

/* The list is flushed once it holds this many, and has room for all that a batch can then add. */
enum { PAIRS_LISTED = 256, PAIRS_LIST_ROOM = PAIRS_LISTED + PAIRS_BATCH * PAIRS_GROUP + MAX_LANES };

/* The tests that the layers' own bounds and filters have not settled. */
typedef enum PairTests { PAIRS_TEST_XY, PAIRS_TEST_XYZ, PAIRS_TEST_ALL } PairTests;

typedef struct PairSearch {
    const Index *seekers, *index; /* of the layer that searches, and of the one that is searched */
    bool swapped;                 /* the seekers are the pairs' `b` */
    Buffer *pairs;
    Memory *memory;
    size_t size_limit; /* of `pairs` */
    PairsResult stop;  /* why the search must stop, or PAIRS_ALL */
    PairTests tests;
    bool thinned;
    uint32_t listed;
    uint32_t ids[2][PAIRS_LIST_ROOM];
} PairSearch;

/* The entries of a batch that reach one line of neighbours, and the bucket where it starts. */
typedef struct PairBatch {
    uint32_t count;
    uint32_t rows[PAIRS_BATCH + MAX_LANES], keys[PAIRS_BATCH + MAX_LANES];
} PairBatch;

/* Adds room for the listed pairs and empties the list. There is a register's more past them. */
static Pair *pairs_push(PairSearch *search) {
    Buffer *pairs = search->pairs;
    const size_t size = search->listed * sizeof(Pair);
    search->listed = 0;
    if (search->stop != PAIRS_ALL) return NULL;
    if (pairs->size + size > search->size_limit) search->stop = PAIRS_OVERCROWDED;
    else if (!buffer_reserve(pairs, search->memory, pairs->size + size + MAX_LANES * sizeof(Pair)))
        search->stop = PAIRS_OUT_OF_MEMORY;
    return search->stop == PAIRS_ALL ? buffer_push(pairs, search->memory, size) : NULL;
}

/* Each entry gets a different part of the span, so that pairs hold the whole clump together and no
 * entry takes more than its share. */
ALWAYS_INLINE Span pairs_thin(uint32_t row, Span span) {
    const uint32_t length = span.end - span.first;
    if (length <= PAIRS_THINNED_SPAN) return span;
    const uint64_t turn = (uint32_t)(row * LATTICE_GOLDEN);
    const uint32_t skipped = (uint32_t)(turn * (length - PAIRS_THINNED_SPAN + 1) >> 32);
    return (Span){span.first + skipped, span.first + skipped + PAIRS_THINNED_SPAN};
}

/* In its own line an entry looks at the rest of its cell and the next; in another, at three. */
ALWAYS_INLINE uint32_t pairs_line_width(bool own_line) { return own_line ? 2 : 3; }

/* Far past every bucket, of which a rebuild has no more than 2^25. */
enum { PAIRS_NO_KEY = 1 << 28 };

static const uint32_t PAIRS_FIRST_BITS[PAIRS_GROUP + 1] = {0, 1, 3, 7, 15, 31, 63, 127, 255};

/* Passes the search's tests as a constant, so that each kind gets a loop of its own. */
#define PAIRS_WITH_TESTS(search, scan, ...)                                                        \
    ((search)->tests == PAIRS_TEST_XY    ? scan(search, PAIRS_TEST_XY, __VA_ARGS__)                \
     : (search)->tests == PAIRS_TEST_XYZ ? scan(search, PAIRS_TEST_XYZ, __VA_ARGS__)               \
                                         : scan(search, PAIRS_TEST_ALL, __VA_ARGS__))

#define LANES_TEMPLATE "broadphase/pairs_kernel.h"
#include "base/lanes_each.h"

/* An entry of `a`, which is a layer of `first`, is each pair's `a`. */
static PairsResult pairs_of_layers(PairSearch *search, const Index *first, const Layer *a,
                                   const Index *second, const Layer *b) {
    const shove_simd path = first->path;
    const bool swapped = search->swapped = a != b && pairs_cost(b, a) < pairs_cost(a, b);
    search->seekers = swapped ? second : first;
    search->index = swapped ? first : second;
    search->stop = PAIRS_ALL;
    search->tests = a->one_z && b->one_z ? PAIRS_TEST_XY : PAIRS_TEST_XYZ;
    if (!a->one_filter || !b->one_filter) search->tests = PAIRS_TEST_ALL;
    if (a != b) LANES_PICK(path, pairs_between)(search, swapped ? b : a, swapped ? a : b);
    else if (layer_is_sorted(a)) LANES_PICK(path, pairs_within_sorted)(search, a);
    else LANES_PICK(path, pairs_within_unsorted)(search, a);
    LANES_PICK(path, pairs_flush)(search);
    return search->stop;
}

static PairsResult pairs_within_budget(PairSearch *search, const Index *index, const Layer *a,
                                       const Layer *b) {
    const size_t size_before = search->pairs->size;
    const uint64_t entries = layer_rows(a) + (a == b ? 0 : layer_rows(b));
    const uint64_t limit =
        size_before + (PAIRS_BUDGET + PAIRS_BUDGET_EACH * entries) * sizeof(Pair);
    search->size_limit = limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    search->thinned = false;
    const PairsResult result = pairs_of_layers(search, index, a, index, b);
    if (result != PAIRS_OVERCROWDED) return result;

    search->pairs->size = size_before;
    search->size_limit = SIZE_MAX;
    search->thinned = true;
    return pairs_of_layers(search, index, a, index, b) == PAIRS_ALL ? PAIRS_OVERCROWDED
                                                                    : PAIRS_OUT_OF_MEMORY;
}

/* Its list is left as it is. */
static void pairs_begin(PairSearch *search, Buffer *pairs, Memory *memory) {
    search->pairs = pairs;
    search->memory = memory;
    search->size_limit = SIZE_MAX;
    search->thinned = false;
    search->listed = 0;
}

ALWAYS_INLINE bool layers_may_pair(const Layer *a, const Layer *b) {
    return filters_match(a->any, b->any) && layer_meets(b, &a->bounds);
}

PairsResult index_pairs(const Index *index, Buffer *pairs, Memory *memory) {
    PairSearch search;
    pairs_begin(&search, pairs, memory);
    pairs->size = 0;
    PairsResult worst = PAIRS_ALL;
    for (uint32_t i = 0; i < index->layer_count; i++)
        for (uint32_t j = i; j < index->layer_count; j++) {
            const Layer *a = &index->layers[i], *b = &index->layers[j];
            if (!layers_may_pair(a, b)) continue;
            const PairsResult result = pairs_within_budget(&search, index, a, b);
            if (result == PAIRS_OUT_OF_MEMORY) return result;
            if (result == PAIRS_OVERCROWDED) worst = result;
        }
    return worst;
}

bool index_join(const Index *first, const Index *second, Buffer *pairs, Memory *memory) {
    if (first->count == 0 || second->count == 0) return true;
    PairSearch search;
    pairs_begin(&search, pairs, memory);
    for (const Layer *a = first->layers; a < first->layers + first->layer_count; a++)
        for (const Layer *b = second->layers; b < second->layers + second->layer_count; b++)
            if (layers_may_pair(a, b) && pairs_of_layers(&search, first, a, second, b) != PAIRS_ALL)
                return false;
    return true;
}
