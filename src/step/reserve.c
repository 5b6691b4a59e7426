/* Allocating up front what a game of a given size will need. */
#include "contact/events.h"
#include "solver/manifolds.h"
#include "step/step.h"
#include "world/body.h"
#include "world/platform_trees.h"

/* Enough pieces near one body, unless it is very large or fast. */
enum { RESERVED_PIECES = 256 };

/* Enough for each body to have settings of its own and be rigid, and each shape a small polygon. */
enum { HEAP_BYTES_A_BODY = 160 + sizeof(Rigid), HEAP_BYTES_A_SHAPE = 256 };

/* A body in a corner, across a seam. */
enum { TOUCHES_A_BODY = 3 };

enum { MOST_RESERVED_PAIRS = 1 << 26 };

/* The broadphase writes pairs in batches, and asks for room ahead. */
enum { PAIRS_SPARE = 256 };

static bool pool_reserve_total(Pool *pool, Memory *memory, uint32_t total) {
    return total <= pool->used_count || pool_make_room(pool, memory, total - pool->used_count);
}

static bool reserve_records(World *world, uint32_t bodies, uint32_t shapes) {
    Memory *memory = &world->memory;
    const uint64_t heap =
        (uint64_t)bodies * HEAP_BYTES_A_BODY + (uint64_t)shapes * HEAP_BYTES_A_SHAPE;
    return world_deepen(world) && pool_reserve_total(&world->bodies, memory, bodies) &&
           pool_reserve_total(&world->rests, memory, bodies) &&
           pool_reserve_total(&world->extras, memory, bodies) &&
           pool_reserve_total(&world->shapes, memory, shapes) &&
           pool_reserve_total(&world->footings, memory, bodies) &&
           rows_reserve(&world->movables, memory, bodies, world->def.sleep) &&
           rows_reserve(&world->kinematics, memory, bodies, false) &&
           statics_reserve(world, shapes) && heap <= SIZE_MAX / 2 &&
           store_reserve(&world->heap.blocks, memory, (size_t)heap) &&
           store_reserve(&world->heap.buckets, memory,
                         ((size_t)bodies + shapes + 8) * 4 * sizeof(Block));
}

typedef struct ListSize {
    Scratch scratch;
    uint32_t count;
    size_t size;
} ListSize;

static bool reserve_each(World *world, const ListSize *lists, size_t count) {
    for (const ListSize *list = lists; list < lists + count; list++)
        if (!buffer_reserve_items(&world->scratch[list->scratch], &world->memory, list->count,
                                  list->size))
            return false;
    return true;
}

static bool reserve_lists(World *world, uint32_t bodies, uint32_t pairs) {
    const uint32_t touches = TOUCHES_A_BODY * bodies;
    const ListSize lists[] = {
        {SCRATCH_FORM, 4, sizeof(ConvexStorage)},
        {SCRATCH_FORM_WORK, 4, sizeof(ConvexStorage)},
        {SCRATCH_PREPARED, RESERVED_PIECES, sizeof(Prepared)},
        {SCRATCH_LIMBS, RESERVED_PIECES / 4, sizeof(Limb)},
        {SCRATCH_LIMB_PIECES, RESERVED_PIECES / 4, sizeof(Placed)},
        {SCRATCH_LIMB_TREE, 1, piece_tree_size(RESERVED_PIECES / 4)},
        {SCRATCH_SOLIDS, RESERVED_PIECES / 4, sizeof(Placed)},
        {SCRATCH_SOLID_TREE, 1, piece_tree_size(RESERVED_PIECES / 4)},
        {SCRATCH_KNOWN_PIECES, RESERVED_PIECES, sizeof(Ranked)},
        {SCRATCH_SKINS, RESERVED_PIECES / 16, TRANSIENT_SIZE},
        {SCRATCH_FOUND, bodies + RESERVED_PIECES, sizeof(uint32_t)},
        {SCRATCH_SOUGHT, RESERVED_PIECES, sizeof(Pair)},
        {SCRATCH_BARRIERS, RESERVED_PIECES, sizeof(Barrier)},
        {SCRATCH_TRANSIENTS, RESERVED_PIECES / 4, TRANSIENT_SIZE},
        {SCRATCH_PER_ROW, 1, step_bytes(step_rows(world))},
        {SCRATCH_PLATFORMS, world->kinematics.capacity, sizeof(uint32_t)},
        {SCRATCH_NEARBY, touches + PAIRS_SPARE, sizeof(Pair)},
        {SCRATCH_PAIRS, 3 * pairs + PAIRS_SPARE, sizeof(Pair)},
        {SCRATCH_SPARE, touches + pairs, sizeof(Candidate)},
        {SCRATCH_CANDIDATES, pairs + 1, sizeof(Candidate)},
        {SCRATCH_BATCHES, pairs / BATCH_CONTACTS + 2, sizeof(Batch)},
        {SCRATCH_TOUCHES, touches, sizeof(Touch)},
        {SCRATCH_DESCRIBED, touches, sizeof(shove_contact)},
        {SCRATCH_CRUSHES, bodies, sizeof(Crush)},
        {SCRATCH_CONTACTS, touches + 2 * pairs, sizeof(Contact)},
        {SCRATCH_CHOSEN, touches + 2 * pairs + 1, sizeof(uint32_t)},
        {SCRATCH_PATHS, touches + RESERVED_PIECES, sizeof(Vec3)},
        {SCRATCH_PIECES, pairs, sizeof(ContactPieces)},
        {SCRATCH_CONSTRAINTS, (pairs + bodies) / MAX_LANES + 1, sizeof(Constraints)},
        {SCRATCH_MEMBERS, bodies, sizeof(Member)},
    };
    /* In one step, every contact may end and as many begin. */
    return reserve_each(world, lists, COUNT_OF(lists)) && platform_trees_reserve(world) &&
           reports_reserve(&world->body_reports, &world->memory, 2 * pairs) &&
           reports_reserve(&world->shape_reports, &world->memory, 2 * pairs);
}

static bool world_has_rigid(const World *world) {
    for (uint32_t slot = 0; slot < world->bodies.slot_count; slot++) {
        const Body *body = body_at(world, slot);
        if (slot_is_used(body->slot) && is_rigid(body->flags)) return true;
    }
    return false;
}

/* These take more than half as much again, which a game with no rigid body does not pay. */
static bool reserve_impulses(World *world, uint32_t bodies, uint32_t pairs) {
    if (!world_has_rigid(world)) return true;
    const uint32_t touches = TOUCHES_A_BODY * bodies;
    const ListSize lists[] = {
        {SCRATCH_MANIFOLDS, touches + pairs + 1, sizeof(Manifold)},
        {SCRATCH_BLOWS, touches + pairs + 1, sizeof(BlowLinks)},
        {SCRATCH_WALLS, touches + RESERVED_PIECES, sizeof(Wall)},
        {SCRATCH_WALL_PIECES, bodies + RESERVED_PIECES / 4, TRANSIENT_SIZE},
        {SCRATCH_TUMBLERS, bodies + 1, sizeof(Tumbler)},
        {SCRATCH_BUNDLES, (touches + pairs) / 4 + COLORS,
         bundle_size(world->def.mode == SHOVE_MODE_DEPTH)},
        {SCRATCH_SHOCKS, touches + pairs, sizeof(Support)},
    };
    return reserve_each(world, lists, COUNT_OF(lists)) &&
           mobiles_reserve(world->scratch, &world->memory, 2 * bodies + 1);
}

shove_status shove_world_reserve(shove_world *world, int32_t bodies, int32_t shapes,
                                 int32_t pairs) {
    TRY(world_enter(world, __func__));
    if (bodies < 0 || shapes < 0 || pairs < 0)
        return REFUSE(&world->fault, SHOVE_ERROR_RANGE, "a count is negative; pass 0 or more");
    if (bodies > SHOVE_MAX_BODIES || shapes > SHOVE_MAX_SHAPES || pairs > MOST_RESERVED_PAIRS)
        return REFUSE(&world->fault, SHOVE_ERROR_LIMIT,
                      "a count is too large; pass at most %d bodies, %d shapes and %d pairs",
                      SHOVE_MAX_BODIES, SHOVE_MAX_SHAPES, MOST_RESERVED_PAIRS);
    const bool reserved = reserve_records(world, (uint32_t)bodies, (uint32_t)shapes) &&
                          reserve_lists(world, (uint32_t)bodies, (uint32_t)pairs) &&
                          reserve_impulses(world, (uint32_t)bodies, (uint32_t)pairs);
    return reserved ? SHOVE_OK : world_out_of_memory(world);
}
