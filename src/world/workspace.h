/* The lists that calls and the stages of a step work in. */
#ifndef SHOVE_WORKSPACE_H
#define SHOVE_WORKSPACE_H

#include "broadphase/index.h"

/* Working memory. It means nothing between calls. */
typedef enum Scratch {
    SCRATCH_FORM,
    SCRATCH_FORM_WORK,
    SCRATCH_PREPARED,
    SCRATCH_SOLIDS, /* see piece_tree.h */
    SCRATCH_SOLID_TREE,
    SCRATCH_KNOWN_PIECES,
    SCRATCH_LIMBS, /* the mover's */
    SCRATCH_LIMB_PIECES,
    SCRATCH_LIMB_TREE,
    SCRATCH_SKINS,
    SCRATCH_FOUND,
    SCRATCH_SOUGHT,
    SCRATCH_BARRIERS,
    SCRATCH_TRANSIENTS,
    SCRATCH_PER_ROW, /* the step's */
    SCRATCH_PLATFORMS,
    SCRATCH_PLATFORM_TREES,
    SCRATCH_NEARBY,
    SCRATCH_PAIRS,
    SCRATCH_SPARE,
    SCRATCH_TOUCHES,
    SCRATCH_DESCRIBED,
    SCRATCH_CRUSHES,
    SCRATCH_CONTACTS,
    SCRATCH_PIECES,
    SCRATCH_CANDIDATES,
    SCRATCH_BATCHES,
    SCRATCH_TASKS,
    SCRATCH_CHOSEN,
    SCRATCH_PATHS,
    SCRATCH_CONSTRAINTS,
    SCRATCH_MEMBERS,
    SCRATCH_MOBILES, /* the impulse solver's */
    SCRATCH_VELOCITIES,
    SCRATCH_DELTAS,
    SCRATCH_SHIFTS,
    SCRATCH_GAINS,
    SCRATCH_VELOCITY_TILTS,
    SCRATCH_DELTA_TILTS,
    SCRATCH_SHIFT_TILTS,
    SCRATCH_MOBILE_ISLANDS,
    SCRATCH_TUMBLERS,
    SCRATCH_MANIFOLDS,
    SCRATCH_BLOWS,
    SCRATCH_WALLS,
    SCRATCH_WALL_PIECES,
    SCRATCH_BUNDLES,
    SCRATCH_SHOCKS,
    SCRATCH_JOINT_NODES,
    SCRATCH_JOINT_BODIES,
    SCRATCH_JOINTS,
    SCRATCH_EQUATIONS,
    SCRATCH_FACTOR,
    SCRATCH_COUNT
} Scratch;

/* All that a stage of a step may write besides its outputs. */
typedef struct Workspace {
    Buffer *lists; /* by Scratch */
    Memory *memory;
    bool starved; /* it was refused memory */
} Workspace;

/* As buffer_push(), and notes a refusal. */
ALWAYS_INLINE void *work_push(Workspace *work, Scratch list, size_t size) {
    void *item = buffer_push(&work->lists[list], work->memory, size);
    if (!item) work->starved = true;
    return item;
}

/* Makes room for this many in all, and notes a refusal. */
static inline bool work_reserve(Workspace *work, Scratch list, size_t count, size_t size) {
    const bool reserved = buffer_reserve_items(&work->lists[list], work->memory, count, size);
    work->starved |= !reserved;
    return reserved;
}

#define SCRATCH_BIT(list) (UINT64_C(1) << (list))
#define WORK_PUSH(work, list, Type) ((Type *)work_push(work, list, sizeof(Type)))
#define WORK_ITEMS(work, list, Type) ((Type *)(work)->lists[list].data)
#define WORK_COUNT(work, list, Type) BUFFER_COUNT(&(work)->lists[list], Type)

/* Replaces SCRATCH_FOUND by the ids, in rising order, that meet these bounds and this filter's
 * mask. Returns how many. */
INTERNAL uint32_t work_find(Workspace *work, const Index *index, Aabb bounds, Filter filter);

#endif
