/* Bytes that know which of their pages were written, so that a snapshot copies only those; and a
 * pool of records on top of them. */
#ifndef SHOVE_STORE_H
#define SHOVE_STORE_H

#include "base/memory.h"

enum { STORE_PAGE = 4096 };

/* Names one state of a page or a store: two copies with the same stamp are equal. A write clears
 * the stamp, and the next snapshot gives it one that was never used before. */
typedef uint64_t Stamp;
enum { STAMP_WRITTEN = 0 };

ALWAYS_INLINE bool stamps_match(Stamp a, Stamp b) { return a == b && a != STAMP_WRITTEN; }

/* Zeroed is empty. */
typedef struct Store {
    Buffer bytes;
    Buffer page_stamps; /* one for each page of the capacity that was reserved */
    Stamp stamp;
} Store;

/* On failure the contents are as they were. */
INTERNAL bool store_reserve(Store *store, Memory *memory, size_t capacity);
INTERNAL void store_free(Store *store, Memory *memory);

/* Adds `size` zeroed bytes, more than 0, and returns them; or null. */
INTERNAL void *store_push(Store *store, Memory *memory, size_t size);

ALWAYS_INLINE const void *store_at(const Store *store, size_t offset) {
    return (const char *)store->bytes.data + offset;
}

/* The only way to write, but for store_edit_small(). */
static inline void *store_edit(Store *store, size_t offset, size_t size) {
    Stamp *stamps = store->page_stamps.data;
    for (size_t page = offset / STORE_PAGE; page * STORE_PAGE < offset + size; page++)
        stamps[page] = STAMP_WRITTEN;
    store->stamp = STAMP_WRITTEN;
    return (char *)store->bytes.data + offset;
}

/* For from 1 to STORE_PAGE bytes. */
ALWAYS_INLINE void *store_edit_small(Store *store, size_t offset, size_t size) {
    Stamp *stamps = store->page_stamps.data;
    stamps[offset / STORE_PAGE] = stamps[(offset + size - 1) / STORE_PAGE] = STAMP_WRITTEN;
    store->stamp = STAMP_WRITTEN;
    return (char *)store->bytes.data + offset;
}

static inline void store_clear(Store *store) {
    store->bytes.size = 0;
    store->stamp = STAMP_WRITTEN;
}

/* Gives the pages that were written, and the store if there are any, a stamp never used before. */
INTERNAL void store_seal(Store *store, Stamp fresh);

/* Copies the pages that may differ. `to` must have room, and stamps from the same series. */
INTERNAL void store_copy(Store *to, const Store *from);

/* The start of every record in a pool. */
typedef struct Slot {
    uint32_t generation; /* odd while in use; counts up at each take and each release */
    uint32_t link;       /* the next free slot; the record's own while it is in use */
} Slot;

typedef struct Pool {
    Store store;
    uint32_t record_size; /* at most STORE_PAGE */
    uint32_t slot_count, used_count;
    uint32_t first_free;
} Pool;

#define POOL_OF(Type) ((Pool){.record_size = sizeof(Type), .first_free = NONE})

/* Makes sure that the next `count` takes succeed. */
INTERNAL bool pool_make_room(Pool *pool, Memory *memory, uint32_t count);

/* Returns a slot whose record is zeroed but for its generation. There must be room. */
INTERNAL uint32_t pool_take(Pool *pool);
INTERNAL void pool_release(Pool *pool, uint32_t slot);

static inline void *pool_edit(Pool *pool, uint32_t slot) {
    return store_edit_small(&pool->store, (size_t)slot * pool->record_size, pool->record_size);
}

ALWAYS_INLINE bool slot_is_used(Slot slot) { return (slot.generation & 1) != 0; }

#endif
