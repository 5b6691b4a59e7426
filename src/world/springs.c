#include "world/springs.h"

enum { MOST_PASSES = 12 };

ALWAYS_INLINE void spring_stop(const SpringBatch *batch, size_t at, bool planar, Vec3 *velocity) {
    const Clash clash = spring_clash(batch, at);
    float losses[2];
    clash_stop(velocity, &clash, planar, losses);
}

ALWAYS_INLINE void springs_stop_with(const SpringBatch *batch, const uint32_t *places, size_t count,
                                     bool planar, Vec3 *velocity) {
    for (size_t turn = 0; turn < SPRING_TURNS; turn++)
        for (size_t i = turn; i < count; i += SPRING_TURNS)
            spring_stop(batch, places[i], planar, velocity);
}

#define LANES_TEMPLATE "world/springs_kernel.h"
#include "base/lanes_each.h"

/* ---- Batches ---- */

static SpringBatch *springs_first(const World *world) {
    return world->scratch[SCRATCH_SPRINGS].data;
}

static uint32_t springs_batch_count(const World *world) {
    return BUFFER_COUNT(&world->scratch[SCRATCH_SPRINGS], SpringBatch);
}

void springs_clear(const Pusher *pusher) {
    pusher->world->scratch[SCRATCH_SPRINGS].size = 0;
    LANES_PICK(pusher->world->simd, degrees_clear)
    (pusher->degrees, pusher->rows->votes, pusher->rows->count);
}

SpringBatch *springs_open(World *world, SpringKind kind) {
    const uint32_t count = springs_batch_count(world);
    SpringBatch *last = count > 0 ? springs_first(world) + count - 1 : NULL;
    const bool suits =
        last && (last->kind == kind || last->count == 0) && last->count <= SPRING_BATCH - MAX_LANES;
    if (!suits) {
        last = WORLD_PUSH(world, &world->scratch[SCRATCH_SPRINGS], SpringBatch);
        if (!last) return NULL;
        last->count = 0;
    }
    last->kind = kind;
    return last;
}

Springs springs_of_kind(const World *world, SpringKind kind) {
    const uint32_t count = springs_batch_count(world);
    if (count == 0) return (Springs){NULL, NULL};
    SpringBatch *const first = springs_first(world), *flat = first + count;
    while (flat > first && flat[-1].kind == SPRINGS_FLAT) flat--;
    return kind == SPRINGS_ROUND ? (Springs){first, flat} : (Springs){flat, first + count};
}

void springs_share_by_mass(const Pusher *pusher, SpringBatch *batch) {
    for (uint32_t at = 0; !pusher->rows->one_tuning && at < batch->count; at++)
        batch->share[at] = share_by_mass(pusher->world, batch->row[0][at], batch->row[1][at]);
}

/* ---- Touches that are free and plain: their events and closing speed ---- */

/* Before the passes, those that are free, plain and pressed; after, those that a push has closed.
 * Lists their places, and returns how many they are. */
static uint32_t springs_touch_plainly(const Pusher *pusher, SpringBatch *batch,
                                      uint32_t pressed[SPRING_BATCH]) {
    World *world = pusher->world;
    RowTouches *touches = (pusher->rows->any_traits & BODY_EVENTS) ? pusher->touches : NULL;
    if (touches && touches->count + SPRING_BATCH >= ROW_TOUCHES) contacts_note_rows(world, touches);
    const uint32_t count =
        LANES_PICK(world->simd, springs_list_pressed)(pusher, batch, pressed, touches);
    LANES_PICK(world->simd, springs_stop)
    (batch, pressed, count, pusher->couples.all_discs, pusher->rows->velocity);
    return count;
}

/* A flat spring's link must not take the closing speed a second time. */
static void springs_touch_late(const Pusher *pusher, SpringBatch *batch) {
    uint32_t places[SPRING_BATCH];
    const uint32_t count = springs_touch_plainly(pusher, batch, places);
    for (uint32_t i = 0; batch->kind == SPRINGS_FLAT && i < count; i++)
        pusher->links[batch->link[places[i]]].flags |= LINK_SHARED;
}

/* ---- Easing ---- */

void springs_push_all(const Pusher *pusher, Springs springs) {
    for (const SpringBatch *batch = springs.first; batch < springs.end; batch++)
        LANES_PICK(pusher->world->simd, springs_push)(batch, pusher->rows->position);
}

bool springs_ease(Pusher *pusher) {
    World *world = pusher->world;
    const Springs round = springs_of_kind(world, SPRINGS_ROUND),
                  flat = springs_of_kind(world, SPRINGS_FLAT);
    const Springs all = {round.first, flat.end};
    if (!all.first) return false;
    for (SpringBatch *batch = all.first; batch < all.end; batch++)
        LANES_PICK(world->simd, springs_pad)(batch);
    uint32_t places[SPRING_BATCH], pressed = round_springs_start(pusher, round);
    flat_springs_start(pusher, flat);
    for (SpringBatch *batch = all.first; batch < all.end; batch++)
        pressed += springs_touch_plainly(pusher, batch, places);
    if (pressed == 0) return false;
    contacts_note_rows(world, pusher->touches);

    springs_push_all(pusher, all);
    bool round_calm = round.first == round.end;
    for (uint32_t pass = 1; pass < MOST_PASSES; pass++) {
        if (flat_springs_pass(pusher, flat) && round_calm) break;
        if (!round_calm) round_calm = round_springs_pass(pusher, round, pass);
    }
    for (SpringBatch *batch = all.first; batch < all.end; batch++)
        springs_touch_late(pusher, batch);
    contacts_note_rows(world, pusher->touches);
    return true;
}
