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
    const uint32_t roomy = rows->capacity + rows->capacity / 4 + 8;
    if (capacity < roomy) capacity = roomy;
    char *next = memory_resize(memory, NULL, 0, rows_bytes(capacity));
    if (!next) return false;

    void *old_block = rows->position;
#define MOVE_COLUMN(Type, name)                                                                    \
    if (rows->count > 0) memcpy(next, rows->name, rows->count * sizeof(Type));                     \
    rows->name = (void *)next;                                                                     \
    next += capacity * sizeof(Type);
    ROW_COLUMNS(MOVE_COLUMN)
    memory_resize(memory, old_block, rows_bytes(rows->capacity), 0);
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

void rows_reindex(const World *world, Rows *rows) {
    /* Bodies are made in patterns, so most of a batch's extents are left from the one before. */
    enum { BATCH = 96 };
    Block frames[BATCH];
    Aabb extents[BATCH + 1];
    for (uint32_t first = 0; first < rows->count; first += BATCH) {
        const uint32_t count = rows->count - first < BATCH ? rows->count - first : BATCH;
        if (first == 0 || memcmp(frames, rows->frame + first, count * sizeof *frames) != 0) {
            memcpy(frames, rows->frame + first, count * sizeof *frames);
            for (uint32_t i = 0; i < count; i++) {
                const Form *frame = row_frame(world, rows, first + i);
                extents[i] = aabb_grow(form_bounds(frame),
                                       rows == &world->dynamic ? frame_leeway(world, frame) : 0);
            }
        }
        index_fill(&rows->index, first,
                   &(IndexSource){count, extents, rows->start + first, rows->position + first,
                                  rows->filter + first, step_margin(world)});
    }
    index_rebuild(&rows->index, rows->count);
    rows->slack = 0;
}

void rows_note_move(const World *world, Rows *rows, uint32_t row) {
    const Aabb bounds = row_bounds(world, rows, row);
    if (!index_covers(&rows->index, row, bounds))
        index_put(&rows->index, row, bounds, rows->filter[row]);
}
