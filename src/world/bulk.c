/* Checking a whole array of ids or vectors at once. */
#include "base/lanes.h"
#include "world/body.h"

#define LANES_TEMPLATE "world/bulk_kernel.h"
#include "base/lanes_each.h"

bool vectors_are_valid(const World *world, const Vec3 *vectors, int32_t count) {
    return LANES_PICK(world->simd, floats_are_valid)((const float *)vectors, 3 * (size_t)count);
}

const Rows *bodies_shared_rows(const World *world, const shove_body_id *bodies, int32_t count) {
    const Body *first = count > 0 ? body_find(world, bodies[0]) : NULL;
    if (!first || is_at_rest(first->flags)) return NULL;
    const Body *records = world->bodies.store.bytes.data;
    const uint32_t slot_count = world->bodies.slot_count, flags = first->flags;
    const uint64_t tag = id_bits(world, 0, 0) >> ID_SLOT_BITS;
    uint32_t other_flags = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t slot = id_slot(bodies[i].bits);
        if (slot >= slot_count ||
            bodies[i].bits >> ID_SLOT_BITS != (tag | records[slot].slot.generation) ||
            !slot_is_used(records[slot].slot))
            return NULL;
        other_flags |= records[slot].flags ^ flags;
    }
    return (other_flags & (BODY_TYPE | BODY_DISABLED)) ? NULL : ROWS_OF(world, flags);
}
