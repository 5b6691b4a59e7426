/* Keeping the rows of a huge crowd in the order of their places.
 *
 * A push reads and writes the rows of both bodies several times. Once the rows outgrow the caches,
 * it matters that neighbours in the world are neighbours in memory. Bodies drift slowly, so the
 * rows are put in order only now and then. The order of the rows is state, and so is all that
 * decides it. */
#include "world/body.h"
#include "world/step.h"

/* With fewer, the bulk calls would lose more than the step gains. */
enum { LEAST_ARRANGED_ROWS = 1 << 16 };

enum { STEPS_BETWEEN_ARRANGING = 32 };

/* Gives each entry of the index the id of the row that it is to have, and returns that by old row.
 * Rows with one tuning integrate together, so each stays within its run of those. */
static const uint32_t *rows_plan_places(Rows *rows) {
    uint32_t *const ids = index_sorted_ids(&rows->index);
    uint32_t *const places = rows->index.spare, *const next_free = rows->index.order;
    for (uint32_t first = 0, end; first < rows->count; first = end) {
        end = alike_until(rows->tuning, first, rows->count);
        next_free[first] = first;
        for (uint32_t row = first; row < end; row++) places[row] = first;
    }
    for (uint32_t entry = 0; entry < rows->count; entry++) {
        uint32_t *place = &places[ids[entry]];
        ids[entry] = *place = next_free[*place]++;
    }
    return places;
}

ALWAYS_INLINE void column_scatter(void *column, size_t size, const uint32_t *places, size_t count,
                                  char *work) {
    for (size_t row = 0; row < count; row++)
        memcpy(work + places[row] * size, (char *)column + row * size, size);
    memcpy(column, work, count * size);
}

void step_arrange(World *world, Buffer *work) {
    Rows *rows = &world->dynamic;
    if (rows->count < LEAST_ARRANGED_ROWS || !filters_match(rows->index.any, rows->index.any))
        return;
    /* In every step, so that a warm one never allocates. */
    if (!buffer_reserve_items(work, &world->memory, rows->count, sizeof(Vec3))) {
        world->starved = true;
        return;
    }
    if (world->step_count % STEPS_BETWEEN_ARRANGING != 0) return;
    const uint32_t *places = rows_plan_places(rows);
#define SCATTER_COLUMN(Type, name)                                                                 \
    _Static_assert(sizeof(Type) <= sizeof(Vec3), "`work` holds any column");                       \
    column_scatter(rows->name, sizeof(Type), places, rows->count, work->data);
    ROW_COLUMNS(SCATTER_COLUMN)
    /* Not body_edit(), which would have every contact described afresh. */
    for (uint32_t row = 0; row < rows->count; row++)
        ((Body *)pool_edit(&world->bodies, rows->body[row]))->slot.link = row;
}
