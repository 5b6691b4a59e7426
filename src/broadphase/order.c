/* Putting pairs in an order that depends on their ids alone. */
#include "broadphase/index.h"

#include "base/lanes.h"

/* Shell sort: there are nearly always a handful, and it stays quick on thousands. */
ALWAYS_INLINE void strided_sort(uint32_t *values, size_t stride, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 8) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            const uint32_t value = values[i * stride];
            uint32_t at = i;
            for (; at >= gap && values[(at - gap) * stride] > value; at -= gap)
                values[at * stride] = values[(at - gap) * stride];
            values[at * stride] = value;
        }
}

void ids_sort(uint32_t *ids, uint32_t count) { strided_sort(ids, 1, count); }

/* A counting sort by `a`, which keeps the order of equals. */
ALWAYS_INLINE void pairs_group(Pair *to, const Pair *from, uint32_t total, uint32_t *firsts,
                               uint32_t count, bool swaps) {
    memset(firsts, 0, ((size_t)count + 1) * sizeof *firsts);
    if (total == 0) return;
    for (uint32_t i = 0; i < total; i++) firsts[from[i].a]++;
    LANES_UNROLL
    for (uint32_t a = 0, end = 0; a <= count; a++) firsts[a] = end += firsts[a];
    for (uint32_t i = total; i-- > 0;)
        to[--firsts[from[i].a]] = swaps ? (Pair){from[i].b, from[i].a} : from[i];
}

bool pairs_sort_within(Buffer *pairs, Buffer *spare, Memory *memory, uint32_t *counts,
                       uint32_t count) {
    const uint32_t total = BUFFER_COUNT(pairs, Pair);
    if (total == 0) return true;
    if (!buffer_reserve(spare, memory, pairs->size)) return false;
    Pair *items = pairs->data;
    for (uint32_t i = 0; i < total; i++) {
        const uint32_t high = items[i].a > items[i].b ? items[i].a : items[i].b;
        items[i] = (Pair){high, items[i].a ^ items[i].b ^ high};
    }
    pairs_group(spare->data, items, total, counts, count, true);
    pairs_group(items, spare->data, total, counts, count, false);
    return true;
}

bool pairs_sort(Buffer *pairs, Buffer *spare, Memory *memory, uint32_t *firsts, uint32_t count) {
    const uint32_t total = BUFFER_COUNT(pairs, Pair);
    if (!buffer_reserve(spare, memory, pairs->size)) return false;
    Pair *sorted = pairs->data;
    if (total > 0) memcpy(spare->data, sorted, pairs->size);
    pairs_group(sorted, spare->data, total, firsts, count, false);
    for (uint32_t i = 1; i < total; i++) {
        const uint32_t a = sorted[i].a;
        if ((sorted[i - 1].a != a) | (sorted[i - 1].b <= sorted[i].b)) continue;
        strided_sort((uint32_t *)(sorted + firsts[a]) + 1, 2, firsts[a + 1] - firsts[a]);
        i = firsts[a + 1];
    }
    return true;
}
