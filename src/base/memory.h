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

/* Bytes that grow and never shrink, so that warm code does not allocate. Zeroed is empty. */
typedef struct Buffer {
    void *data;
    size_t size, capacity;
} Buffer;

/* Makes the capacity at least this: exactly so if that is a large jump, else with room to spare.
 * On failure the buffer is as it was. */
INTERNAL bool buffer_reserve(Buffer *buffer, Memory *memory, size_t capacity);
INTERNAL void buffer_free(Buffer *buffer, Memory *memory);

static inline bool buffer_reserve_items(Buffer *buffer, Memory *memory, size_t count, size_t size) {
    return count <= SIZE_MAX / 2 / size && buffer_reserve(buffer, memory, count * size);
}

/* Adds `size` uninitialised bytes, more than 0, and returns them; or null. */
static inline void *buffer_push(Buffer *buffer, Memory *memory, size_t size) {
    if (size > buffer->capacity - buffer->size &&
        !buffer_reserve(buffer, memory, buffer->size + size))
        return NULL;
    buffer->size += size;
    return (char *)buffer->data + buffer->size - size;
}

#define BUFFER_PUSH(buffer, memory, Type) ((Type *)buffer_push(buffer, memory, sizeof(Type)))
#define BUFFER_COUNT(buffer, Type) ((uint32_t)((buffer)->size / sizeof(Type)))

#endif
