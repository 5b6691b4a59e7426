#include "world/push.h"

#include "world/candidates.h"
#include "world/step.h"

/* A body pushed further than this many pixels is indexed anew. The others widen every query. */
#define MOST_SLACK_PIXELS 8.0f

static bool reserve_scratch(World *world, Scratch scratch, uint32_t count, size_t item_size) {
    return buffer_reserve_items(&world->scratch[scratch], &world->memory, count, item_size);
}

bool push_reserve(World *world, uint32_t bodies, uint32_t pairs) {
    return reserve_scratch(world, SCRATCH_PAIRS, pairs, sizeof(Pair)) &&
           reserve_scratch(world, SCRATCH_HARD, pairs, sizeof(Pair)) &&
           reserve_scratch(world, SCRATCH_SOFT, pairs, sizeof(SoftPair)) &&
           reserve_scratch(world, SCRATCH_ANCHORS, bodies, sizeof(Vec3)) &&
           reserve_scratch(world, SCRATCH_BALLS, bodies, sizeof(Ball));
}

/* Threads each row's links into a list. The balls are done with, so their memory holds it. */
static void pusher_settle(Pusher *pusher) {
    World *world = pusher->world;
    const uint32_t row_count = pusher->rows->count;
    pusher->links = world->scratch[SCRATCH_LINKS].data;
    pusher->link_count = BUFFER_COUNT(&world->scratch[SCRATCH_LINKS], Link);
    pusher->first_link = world->scratch[SCRATCH_BALLS].data;
    pusher->queue = pusher->first_link + row_count;
    memset(pusher->first_link, 0xFF, row_count * sizeof *pusher->first_link);
    for (uint32_t at = pusher->link_count; at-- > 0;)
        for (uint32_t side = 0; side < 2; side++) {
            Link *link = &pusher->links[at];
            link->next[side] = pusher->first_link[link->row[side]];
            pusher->first_link[link->row[side]] = at;
        }
    links_settle(pusher);
}

/* What the broadphase had for a row, but for its margin. */
static Aabb row_paired_bounds(const Pusher *pusher, uint32_t row) {
    return aabb_between(pusher->rows->extent[row], pusher->rows->start[row], pusher->anchors[row]);
}

static bool row_strayed(const Pusher *pusher, uint32_t row) {
    return !aabb_contains(aabb_grow(row_paired_bounds(pusher, row), step_margin(pusher->world)),
                          row_bounds(pusher->rows, row));
}

static void keep_index_true(const Pusher *pusher) {
    Rows *rows = pusher->rows;
    const float most = MOST_SLACK_PIXELS * pusher->world->def.pixel_size;
    float slack = rows->slack;
    for (uint32_t row = 0; row < rows->count; row++) {
        const float moved =
            vec3_largest(vec3_abs(vec3_sub(rows->position[row], pusher->anchors[row])));
        if (moved <= most) slack = maxf(slack, moved);
        else rows_note_move(rows, row);
    }
    rows->slack = slack;
}

/* Links a row that was pushed out of its bounds to those that it has been pushed into. */
static void link_stray(Pusher *pusher, uint32_t row) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    const Aabb bounds = row_bounds(rows, row);
    const Aabb paired = aabb_grow(row_paired_bounds(pusher, row), 2 * step_margin(world));
    const Candidates found =
        candidates_find(world, &rows->index, aabb_grow(bounds, rows->slack), rows->filter[row]);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t other = found.ids[i];
        const bool left_to_other =
            other < row && pusher->first_link[other] != NONE && row_strayed(pusher, other);
        if (other != row && !left_to_other && (rows->traits[other] & TRAIT_SOLID) &&
            !(rows->traits[row] & rows->traits[other] & (TRAIT_DISC | TRAIT_BALL)) &&
            filters_match(rows->filter[row], rows->filter[other]) &&
            aabb_meets(bounds, row_bounds(rows, other)) &&
            !aabb_meets(paired, row_paired_bounds(pusher, other)))
            links_add(world, (Pair){row, other});
    }
}

void step_push(World *world) {
    Rows *rows = &world->dynamic;
    const uint32_t pair_count = BUFFER_COUNT(&world->scratch[SCRATCH_PAIRS], Pair);
    if (pair_count == 0 || !(rows->any_traits & TRAIT_SOLID)) return;
    if (!push_reserve(world, rows->count, pair_count)) {
        world->starved = true;
        return;
    }
    Pusher pusher = {world, rows, shortcuts_of(world),
                     .anchors = world->scratch[SCRATCH_ANCHORS].data};
    memcpy(world->scratch[SCRATCH_ANCHORS].data, rows->position, rows->count * sizeof(Vec3));

    Pair *hard = world->scratch[SCRATCH_HARD].data;
    const uint32_t hard_count =
        crowd_ease(world, world->scratch[SCRATCH_PAIRS].data, pair_count, hard);
    Buffer *links = &world->scratch[SCRATCH_LINKS];
    links->size = world->scratch[SCRATCH_LINK_PIECES].size = 0;
    for (uint32_t i = 0; i < hard_count; i++) links_add(world, hard[i]);
    if (links->size > 0) pusher_settle(&pusher);
    keep_index_true(&pusher);

    if (links->size == 0 || world->stats.overcrowded) return;
    for (uint32_t row = 0; row < rows->count; row++)
        if (pusher.first_link[row] != NONE && row_strayed(&pusher, row)) link_stray(&pusher, row);
    if (BUFFER_COUNT(links, Link) == pusher.link_count) return;
    pusher_settle(&pusher);
    keep_index_true(&pusher);
}
