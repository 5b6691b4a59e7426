#include "world/step.h"

#define ADD_COLUMN_SIZE(Type, name) size += sizeof(Type);

static size_t rows_bytes(uint32_t capacity) {
    size_t size = 0;
    ROW_COLUMNS(ADD_COLUMN_SIZE)
    return size * capacity;
}

/* The columns share one block, which starts with the positions. */
bool rows_reserve_columns(Rows *rows, Memory *memory, uint32_t capacity) {
    if (capacity <= rows->capacity) return true;
    capacity = (uint32_t)memory_roomy(rows->capacity, capacity, rows_bytes(1));
#define OLD_SIZE(Type, name) rows->capacity * sizeof(Type),
#define NEW_SIZE(Type, name) capacity * sizeof(Type),
    const size_t old_sizes[] = {ROW_COLUMNS(OLD_SIZE)}, new_sizes[] = {ROW_COLUMNS(NEW_SIZE)};
    char *next = memory_spread(memory, rows->position, old_sizes, new_sizes, COUNT_OF(old_sizes));
    if (!next) return false;
#define PLACE_COLUMN(Type, name)                                                                   \
    rows->name = (void *)next;                                                                     \
    next += capacity * sizeof(Type);
    ROW_COLUMNS(PLACE_COLUMN)
    rows->capacity = capacity;
    return true;
}

bool rows_reserve(Rows *rows, Memory *memory, uint32_t capacity) {
    return rows_reserve_columns(rows, memory, capacity) &&
           index_reserve(&rows->index, memory, capacity);
}

void rows_free(Rows *rows, Memory *memory) {
    memory_resize(memory, rows->position, rows_bytes(rows->capacity), 0);
    index_free(&rows->index, memory);
}

uint32_t rows_add(Rows *rows, uint32_t body, Vec3 position, Vec3 velocity) {
    const uint32_t row = rows->count++;
#define CLEAR_COLUMN(Type, name) memset(&rows->name[row], 0, sizeof(Type));
    ROW_COLUMNS(CLEAR_COLUMN)
    rows->position[row] = rows->start[row] = position;
    rows->velocity[row] = velocity;
    row_forget_room(rows, row);
    rows->body[row] = body;
    rows->footing[row] = NONE;
    return row;
}

void rows_remove(Rows *rows, uint32_t row) {
    const uint32_t last = --rows->count;
    index_remove(&rows->index, row);
    if (row == last) return;
    index_rename(&rows->index, last, row);
#define FILL_FROM_LAST(Type, name) rows->name[row] = rows->name[last];
    ROW_COLUMNS(FILL_FROM_LAST)
}

static Aabb row_indexed_extent(const World *world, const Rows *rows, uint32_t row) {
    const Form *frame = row_frame(world, rows, row);
    return aabb_grow(form_bounds(frame), rows == &world->dynamic ? frame_leeway(world, frame) : 0);
}

void rows_reindex(const World *world, Rows *rows) {
    /* Bodies are made in runs and patterns, so a batch's extents are mostly one, or the last's. */
    enum { BATCH = 96 };
    const Block *listed = NULL; /* the frames of `extents` */
    Aabb extents[BATCH + 1];
    for (uint32_t first = 0, count; first < rows->count; first += count) {
        const Block *frames = rows->frame + first;
        const uint32_t left = rows->count - first, batch = left < BATCH ? left : BATCH;
        count = alike_until(frames, 0, left);
        if (first == 0) rows->one_frame = count == left;
        const bool one_extent = count >= batch;
        if (one_extent) {
            extents[0] = row_indexed_extent(world, rows, first);
            listed = NULL;
        } else {
            count = batch;
            const bool known = listed && memcmp(listed, frames, count * sizeof *frames) == 0;
            for (uint32_t i = 0; !known && i < count; i++)
                extents[i] = row_indexed_extent(world, rows, first + i);
            listed = frames;
        }
        index_fill(&rows->index, first,
                   &(IndexSource){count, extents, rows->start + first, rows->position + first,
                                  rows->filter + first, step_margin(world), one_extent});
    }
    index_rebuild(&rows->index, rows->count);
    rows->slack = 0;
}

void rows_note_move(const World *world, Rows *rows, uint32_t row) {
    const Aabb bounds = row_bounds(world, rows, row);
    if (!index_covers(&rows->index, row, bounds))
        index_put(&rows->index, row, bounds, rows->filter[row]);
}
