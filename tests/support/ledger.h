/* An allocator that keeps count, checks the sizes that it is told, and can refuse. */
#ifndef SHOVE_TESTS_LEDGER_H
#define SHOVE_TESTS_LEDGER_H

#include <shove/shove.h>

#include <stdlib.h>

typedef struct Ledger {
    int64_t requests; /* to allocate or to resize */
    int64_t refuse;   /* the number of the request to refuse, from 1; 0 for none */
    bool refuse_all;
    int64_t refusals;
    int64_t wrong_sizes;
    size_t bytes, most_bytes;
} Ledger;

/* Each block follows a note of its size, which also leaves it aligned no better than promised. */
static inline void *ledger_resize(void *context, void *block, size_t old_size, size_t new_size) {
    Ledger *ledger = context;
    uint64_t *note = block ? (uint64_t *)block - 1 : NULL;
    ledger->wrong_sizes += old_size != (note ? *note : 0);
    if (new_size == 0) {
        ledger->bytes -= old_size;
        free(note);
        return NULL;
    }
    const bool refused = ++ledger->requests == ledger->refuse || ledger->refuse_all;
    uint64_t *moved = refused ? NULL : realloc(note, sizeof *note + new_size);
    ledger->refusals += !moved;
    if (!moved) return NULL;
    *moved = new_size;
    ledger->bytes += new_size - old_size;
    if (ledger->bytes > ledger->most_bytes) ledger->most_bytes = ledger->bytes;
    return moved + 1;
}

static inline shove_allocator ledger_allocator(Ledger *ledger) {
    return (shove_allocator){ledger_resize, ledger};
}

#endif
