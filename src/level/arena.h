/* Memory that is freed all at once, and the list and lookup table that live in it. A call that
 * cannot allocate fails the load and gives null. */
#ifndef SHOVE_LEVEL_ARENA_H
#define SHOVE_LEVEL_ARENA_H

#include "level/text.h"

typedef struct Loader Loader;

typedef struct Arena {
    shove_allocator allocator;
    struct ArenaBlock *blocks;
    char *spare; /* what is left of the block that small requests share */
    size_t spare_size;
    size_t charged; /* its share of the loader's bytes */
} Arena;

/* Zeroed bytes. */
LEVEL_INTERNAL void *arena_take(Loader *loader, Arena *arena, size_t size);
LEVEL_INTERNAL void *arena_copy(Loader *loader, Arena *arena, const void *bytes, size_t size);

/* Uninitialised bytes for cells, which have limits of their own and are not charged. */
LEVEL_INTERNAL void *arena_take_cells(Loader *loader, Arena *arena, size_t size);

/* Leaves it empty and usable. `loader`, if not null, gets its charge back. */
LEVEL_INTERNAL void arena_free(Loader *loader, Arena *arena);

/* Items of one type, which move as it grows. Zeroed is empty. */
typedef struct List {
    void *items;
    size_t count, capacity;
} List;

/* Adds `count` uninitialised items and returns the first. */
LEVEL_INTERNAL void *list_extend(Loader *loader, Arena *arena, List *list, size_t count,
                                 size_t item_size);

#define LIST_ADD(loader, arena, list, Type)                                                        \
    ((Type *)list_extend(loader, arena, list, 1, sizeof(Type)))

/* Pointers by number. Zeroed is empty. */
typedef struct Lookup {
    struct LookupSlot *slots;
    size_t count, capacity;
} Lookup;

LEVEL_INTERNAL void *lookup_find(const Lookup *lookup, uint64_t key);

/* Replaces any earlier value, which must not be null. */
LEVEL_INTERNAL void lookup_set(Loader *loader, Arena *arena, Lookup *lookup, uint64_t key,
                               void *value);

/* A key for bytes. Different bytes can share one, so compare what is found. */
LEVEL_INTERNAL uint64_t lookup_key(const void *bytes, size_t size);

#endif
