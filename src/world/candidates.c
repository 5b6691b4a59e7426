#include "world/candidates.h"

static bool add_candidates(void *context, const uint32_t *ids, uint32_t count) {
    World *world = context;
    if (count == 0) return true;
    uint32_t *added = world_push(world, &world->scratch[SCRATCH_CANDIDATES], count * sizeof *ids);
    for (uint32_t i = 0; added && i < count; i++) added[i] = ids[i];
    return added != NULL;
}

/* Shell sort: there are nearly always a handful, and it stays quick on thousands. */
static void candidates_sort(uint32_t *ids, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 8) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            const uint32_t id = ids[i];
            uint32_t at = i;
            for (; at >= gap && ids[at - gap] > id; at -= gap) ids[at] = ids[at - gap];
            ids[at] = id;
        }
}

Candidates candidates_find(World *world, const Index *index, Aabb bounds, Filter filter) {
    Buffer *found = &world->scratch[SCRATCH_CANDIDATES];
    found->size = 0;
    if (index->count > 0 && filters_match(filter, index->any))
        index_query(index, bounds, filter.mask, add_candidates, world);
    candidates_sort(found->data, BUFFER_COUNT(found, uint32_t));
    return (Candidates){found->data, BUFFER_COUNT(found, uint32_t)};
}
