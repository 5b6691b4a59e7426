/* Allocation through the game's allocator, and the growable array that everything is kept in. */
#ifndef SHOVE_MEMORY_H
#define SHOVE_MEMORY_H

#include "base/base.h"

typedef struct Memory {
    shove_allocator allocator;
    size_t bytes; /* held now */
} Memory;

/* A null or zeroed allocator means the C library's. */
INTERNAL Memory memory_make(const shove_allocator *allocator);

/* As shove_allocator's `resize`. */
INTERNAL void *memory_resize(Memory *memory, void *block, size_t old_size, size_t new_size);

/* The capacity to grow to, in items of this size: `needed` if that is a large jump, else some to
 * spare. A large array keeps little to spare, since resizing one seldom has to copy it. */
INTERNAL size_t memory_roomy(size_t capacity, size_t needed, size_t item_size);

/* Grows each of the arrays that lie end to end in one block, and zeroes what is added. Returns the
 * block, or null with nothing changed. */
INTERNAL void *memory_spread(Memory *memory, void *block, const size_t *old_sizes,
                             const size_t *new_sizes, size_t count);

/* Bytes that grow and never shrink, so that warm code does not allocate. Zeroed is empty. */
typedef struct Buffer {
    void *data;
    size_t size, capacity;
} Buffer;

/* Makes the capacity at least this. On failure the buffer is as it was. */
INTERNAL bool buffer_reserve(Buffer *buffer, Memory *memory, size_t capacity);
INTERNAL void buffer_free(Buffer *buffer, Memory *memory);

static inline bool buffer_reserve_items(Buffer *buffer, Memory *memory, size_t count, size_t size) {
    return count <= SIZE_MAX / 2 / size && buffer_reserve(buffer, memory, count * size);
}

/* Adds `size` uninitialised bytes, more than 0, and returns them; or null. */
static inline void *buffer_push(Buffer *buffer, Memory *memory, size_t size) {
    if (RARELY(size > buffer->capacity - buffer->size) &&
        !buffer_reserve(buffer, memory, buffer->size + size))
        return NULL;
    buffer->size += size;
    return (char *)buffer->data + buffer->size - size;
}

#define BUFFER_PUSH(buffer, memory, Type) ((Type *)buffer_push(buffer, memory, sizeof(Type)))
#define BUFFER_COUNT(buffer, Type) ((uint32_t)((buffer)->size / sizeof(Type)))

#endif
