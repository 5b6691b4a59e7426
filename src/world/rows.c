#include "world/body.h"

#define LANES_TEMPLATE "world/rows_kernel.h"
#include "base/lanes_each.h"

/* One gap in this many rows repays closing them all. */
enum { GAP_SHARE = 16 };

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

/* rows_tidy() keeps the count within this. */
static uint32_t rows_with_gaps(uint32_t bodies) { return bodies + bodies / GAP_SHARE; }

bool rows_reserve(Rows *rows, Memory *memory, uint32_t bodies, bool may_park) {
    const uint32_t wanted = rows_with_gaps(bodies);
    const uint32_t capacity = wanted > rows->count ? wanted : rows->count;
    return rows_reserve_columns(rows, memory, capacity) &&
           index_reserve(&rows->index, memory, capacity) &&
           (!may_park || index_reserve(&rows->parked, memory, capacity));
}

void rows_free(Rows *rows, Memory *memory) {
    memory_resize(memory, rows->position, rows_bytes(rows->capacity), 0);
    index_free(&rows->index, memory);
    index_free(&rows->parked, memory);
}

void rows_tidy(World *world, Rows *rows) {
    if (rows->count <= rows_with_gaps(rows->count - rows->gaps)) return;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->traits[row] & TRAIT_GONE) continue;
        const uint32_t to = kept++;
        if (to == row) continue;
        index_rename(rows->traits[row] & TRAIT_PARKED ? &rows->parked : &rows->index, row, to);
#define MOVE_UP(Type, name) rows->name[to] = rows->name[row];
        ROW_COLUMNS(MOVE_UP)
        body_edit(world, rows->body[to])->slot.link = to;
    }
    rows->count = kept;
    rows->gaps = 0;
}

uint32_t rows_add(World *world, Rows *rows, uint32_t body) {
    rows_tidy(world, rows);
    INVARIANT(rows->count < rows->capacity);
    const uint32_t row = rows->count++;
#define CLEAR_COLUMN(Type, name) memset(&rows->name[row], 0, sizeof(Type));
    ROW_COLUMNS(CLEAR_COLUMN)
    rows->body[row] = body;
    rows->footing[row] = NONE;
    return row;
}

void rows_remove(World *world, Rows *rows, uint32_t row) {
    INVARIANT(!(rows->traits[row] & TRAIT_PARKED));
    index_remove(&rows->index, row);
    rows->traits[row] = TRAIT_GONE;
    row_set_state(world, rows, row, 0);
    rows->gaps++;
}

uint32_t rows_list_awake(const Rows *rows, uint32_t *list, uint32_t *traits) {
    return LANES_PICK(rows->index.path, rows_list_without)(rows->traits, rows->count,
                                                           TRAIT_PARKED | TRAIT_GONE, list, traits);
}

uint32_t rows_tuned_alike(const Rows *rows, uint32_t first, uint32_t most) {
    return LANES_PICK(rows->index.path, words_in_run)(rows->tuning + first, most);
}

void rows_reindex(Rows *rows, const uint32_t *list, uint32_t count, const Vec3 *from,
                  const Vec3 *to) {
    for (uint32_t done = 0, run; done < count; done += run) {
        const uint32_t row = list[done];
        run = rows_in_run(list + done, count - done);
        index_fill(
            &rows->index, done,
            &(IndexSource){run, rows->extent + row, from + row, to + row, rows->filter + row});
    }
    index_rebuild(&rows->index, list, count);
}

void rows_note_move(Rows *rows, uint32_t row) {
    const Aabb bounds = row_bounds(rows, row);
    if (!index_covers(&rows->index, row, bounds))
        index_put(&rows->index, row, bounds, rows->filter[row]);
}
