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

size_t memory_roomy(size_t capacity, size_t needed, size_t item_size) {
    enum { LEAST_SPARE_BYTES = 64, FREE_SPARE_BYTES = 2048, SPARE_SHARE = 32 };
    size_t spare = capacity / SPARE_SHARE + FREE_SPARE_BYTES / item_size;
    if (spare > capacity / 2) spare = capacity / 2;
    const size_t roomy = capacity + spare + LEAST_SPARE_BYTES / item_size;
    return needed > roomy ? needed : roomy;
}

void *memory_spread(Memory *memory, void *block, const size_t *old_sizes, const size_t *new_sizes,
                    size_t count) {
    size_t old_end = 0, new_end = 0;
    for (size_t i = 0; i < count; i++) {
        old_end += old_sizes[i];
        new_end += new_sizes[i];
    }
    char *bytes = memory_resize(memory, block, old_end, new_end);
    for (size_t i = count; bytes && i-- > 0;) {
        old_end -= old_sizes[i];
        new_end -= new_sizes[i];
        memmove(bytes + new_end, bytes + old_end, old_sizes[i]);
        memset(bytes + new_end + old_sizes[i], 0, new_sizes[i] - old_sizes[i]);
    }
    return bytes;
}

bool buffer_reserve(Buffer *buffer, Memory *memory, size_t capacity) {
    if (capacity <= buffer->capacity) return true;
    capacity = memory_roomy(buffer->capacity, capacity, 1);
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
