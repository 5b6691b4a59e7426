#include "base/store.h"

bool store_reserve(Store *store, Memory *memory, size_t capacity) {
    if (!buffer_reserve(&store->bytes, memory, capacity)) return false;
    const size_t pages = (store->bytes.capacity + STORE_PAGE - 1) / STORE_PAGE;
    if (pages * sizeof(Stamp) <= store->page_stamps.size) return true;
    const size_t missing = pages * sizeof(Stamp) - store->page_stamps.size;
    void *stamps = buffer_push(&store->page_stamps, memory, missing);
    if (stamps) memset(stamps, STAMP_WRITTEN, missing);
    return stamps != NULL;
}

void store_free(Store *store, Memory *memory) {
    buffer_free(&store->bytes, memory);
    buffer_free(&store->page_stamps, memory);
    store->stamp = STAMP_WRITTEN;
}

static void *store_extend(Store *store, size_t size) {
    store->bytes.size += size;
    return memset(store_edit(store, store->bytes.size - size, size), 0, size);
}

void *store_push(Store *store, Memory *memory, size_t size) {
    if (size > SIZE_MAX / 2 - store->bytes.size) return NULL;
    return store_reserve(store, memory, store->bytes.size + size) ? store_extend(store, size)
                                                                  : NULL;
}

void store_seal(Store *store, Stamp fresh) {
    if (store->stamp != STAMP_WRITTEN) return;
    Stamp *stamps = store->page_stamps.data;
    for (size_t page = 0; page * STORE_PAGE < store->bytes.size; page++)
        if (stamps[page] == STAMP_WRITTEN) stamps[page] = fresh;
    store->stamp = fresh;
}

void store_copy(Store *to, const Store *from) {
    if (stamps_match(to->stamp, from->stamp)) return;
    Stamp *stamps = to->page_stamps.data;
    const Stamp *wanted = from->page_stamps.data;
    for (size_t page = 0, at = 0; at < from->bytes.size; page++, at += STORE_PAGE) {
        if (stamps_match(stamps[page], wanted[page])) continue;
        const size_t left = from->bytes.size - at;
        memcpy((char *)to->bytes.data + at, store_at(from, at),
               left < STORE_PAGE ? left : STORE_PAGE);
        stamps[page] = wanted[page];
    }
    to->bytes.size = from->bytes.size;
    to->stamp = from->stamp;
}

bool pool_make_room(Pool *pool, Memory *memory, uint32_t count) {
    const uint64_t size = ((uint64_t)pool->used_count + count) * pool->record_size;
    return size <= SIZE_MAX / 2 && store_reserve(&pool->store, memory, (size_t)size);
}

uint32_t pool_take(Pool *pool) {
    if (pool->first_free == NONE) {
        *(Slot *)store_extend(&pool->store, pool->record_size) = (Slot){0, NONE};
        pool->first_free = pool->slot_count++;
    }
    const uint32_t slot = pool->first_free;
    Slot *record = pool_edit(pool, slot);
    const Slot before = *record;
    memset(record, 0, pool->record_size);
    record->generation = before.generation + 1;
    pool->first_free = before.link;
    pool->used_count++;
    return slot;
}

void pool_release(Pool *pool, uint32_t slot) {
    Slot *record = pool_edit(pool, slot);
    *record = (Slot){record->generation + 1, pool->first_free};
    pool->first_free = slot;
    pool->used_count--;
}
