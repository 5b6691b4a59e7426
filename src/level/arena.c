#include "level/loader.h"

#include <stdlib.h>

/* The header of each allocation. */
typedef struct ArenaBlock {
    struct ArenaBlock *previous, *next;
    uint64_t size; /* with this header; its type keeps what follows aligned */
} ArenaBlock;

enum { ARENA_SHARED_BLOCK = 8192, ARENA_ALIGNMENT = 8 };

static void *arena_ask(const Arena *arena, ArenaBlock *block, size_t size) {
    const shove_allocator *allocator = &arena->allocator;
    if (allocator->resize)
        return allocator->resize(allocator->context, block, block ? (size_t)block->size : 0, size);
    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

/* Makes a block, or resizes one that it made. */
static void *arena_resize(Loader *loader, Arena *arena, void *bytes, size_t size) {
    ArenaBlock *block =
        arena_ask(arena, bytes ? (ArenaBlock *)bytes - 1 : NULL, sizeof *block + size);
    if (!block) {
        loader_fail(loader, SHOVE_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    if (!bytes) *block = (ArenaBlock){.next = arena->blocks};
    block->size = sizeof *block + size;
    if (block->next) block->next->previous = block;
    *(block->previous ? &block->previous->next : &arena->blocks) = block;
    return block + 1;
}

static bool arena_charge(Loader *loader, Arena *arena, size_t size) {
    if (!loader_ok(loader) || !loader_charge(loader, size)) return false;
    arena->charged += size;
    return true;
}

void *arena_take(Loader *loader, Arena *arena, size_t size) {
    size = (size / ARENA_ALIGNMENT + (size % ARENA_ALIGNMENT != 0 || size == 0)) * ARENA_ALIGNMENT;
    if (!arena_charge(loader, arena, size)) return NULL;
    if (size > ARENA_SHARED_BLOCK / 8) {
        void *own = arena_resize(loader, arena, NULL, size);
        return own ? memset(own, 0, size) : NULL;
    }
    if (size > arena->spare_size) {
        char *shared = arena_resize(loader, arena, NULL, ARENA_SHARED_BLOCK);
        if (!shared) return NULL;
        arena->spare = shared;
        arena->spare_size = ARENA_SHARED_BLOCK;
    }
    arena->spare_size -= size;
    return memset(arena->spare + arena->spare_size, 0, size);
}

void *arena_copy(Loader *loader, Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_take(loader, arena, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

void *arena_take_cells(Loader *loader, Arena *arena, size_t size) {
    return loader_ok(loader) ? arena_resize(loader, arena, NULL, size) : NULL;
}

void arena_free(Loader *loader, Arena *arena) {
    const Arena old = *arena; /* which may live in one of its own blocks */
    *arena = (Arena){.allocator = old.allocator};
    if (loader) loader->bytes -= old.charged;
    for (ArenaBlock *block = old.blocks, *next; block; block = next) {
        next = block->next;
        arena_ask(&old, block, 0);
    }
}

void *list_extend(Loader *loader, Arena *arena, List *list, size_t count, size_t item_size) {
    if (!list->items || count > list->capacity - list->count) {
        const size_t capacity = list->count + list->count / 2 + count + 3;
        if (!arena_charge(loader, arena, (capacity - list->capacity) * item_size)) return NULL;
        void *items = arena_resize(loader, arena, list->items, capacity * item_size);
        if (!items) return NULL;
        list->items = items;
        list->capacity = capacity;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

typedef struct LookupSlot {
    uint64_t key;
    void *value; /* null if the slot is free */
} LookupSlot;

static LookupSlot *lookup_slot(const Lookup *lookup, uint64_t key) {
    const uint64_t mixed = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = (size_t)(mixed >> 32);; i++) {
        LookupSlot *slot = &lookup->slots[i & (lookup->capacity - 1)];
        if (!slot->value || slot->key == key) return slot;
    }
}

void *lookup_find(const Lookup *lookup, uint64_t key) {
    return lookup->slots ? lookup_slot(lookup, key)->value : NULL;
}

void lookup_set(Loader *loader, Arena *arena, Lookup *lookup, uint64_t key, void *value) {
    if (lookup->count >= lookup->capacity / 2) {
        Lookup wider = {.count = lookup->count,
                        .capacity = lookup->slots ? lookup->capacity * 2 : 8};
        wider.slots = arena_take(loader, arena, wider.capacity * sizeof *wider.slots);
        if (!wider.slots) return;
        for (size_t i = 0; lookup->slots && i < lookup->capacity; i++)
            if (lookup->slots[i].value)
                *lookup_slot(&wider, lookup->slots[i].key) = lookup->slots[i];
        *lookup = wider;
    }
    LookupSlot *slot = lookup_slot(lookup, key);
    lookup->count += !slot->value;
    *slot = (LookupSlot){key, value};
}

uint64_t lookup_key(const void *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}
