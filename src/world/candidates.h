/* What an index finds, sorted by id. The index's own order depends on its history, which a restored
 * or loaded world does not share; no result may. */
#ifndef SHOVE_CANDIDATES_H
#define SHOVE_CANDIDATES_H

#include "world/world.h"

/* Valid until the next search. */
typedef struct Candidates {
    const uint32_t *ids;
    uint32_t count;
} Candidates;

/* At least the entries that meet `bounds` and match `filter`. */
INTERNAL Candidates candidates_find(World *world, const Index *index, Aabb bounds, Filter filter);

#endif
