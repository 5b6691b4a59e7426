#include "base/memory.h"

#include <stdlib.h>

static void *libc_resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context, (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

Memory memory_make(const shove_allocator *allocator) {
    if (allocator && allocator->resize) return (Memory){*allocator, 0};
    return (Memory){{libc_resize, NULL}, 0};
}

void *memory_resize(Memory *memory, void *block, size_t old_size, size_t new_size) {
    if (!block && new_size == 0) return NULL;
    void *resized = memory->allocator.resize(memory->allocator.context, block, old_size, new_size);
    if (resized || new_size == 0) memory->bytes += new_size - old_size;
    return resized;
}

bool buffer_reserve(Buffer *buffer, Memory *memory, size_t capacity) {
    if (capacity <= buffer->capacity) return true;
    const size_t roomy = buffer->capacity + buffer->capacity / 2 + 64;
    if (capacity < roomy) capacity = roomy;
    void *data = memory_resize(memory, buffer->data, buffer->capacity, capacity);
    if (!data) return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(Buffer *buffer, Memory *memory) {
    memory_resize(memory, buffer->data, buffer->capacity, 0);
    *buffer = (Buffer){0};
}
