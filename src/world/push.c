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
           reserve_scratch(world, SCRATCH_SORTED, pairs, 3 * sizeof(Pair)) &&
           reserve_scratch(world, SCRATCH_ANCHORS, bodies, sizeof(Vec3)) &&
           reserve_scratch(world, SCRATCH_GRAPH, bodies, 2 * sizeof(uint32_t));
}

/* What the broadphase had for a row, but for its margin. */
ALWAYS_INLINE Aabb row_paired_bounds(const Pusher *pusher, uint32_t row) {
    return aabb_between(row_extent(pusher->world, pusher->rows, row), pusher->rows->start[row],
                        pusher->anchors[row]);
}

ALWAYS_INLINE bool row_strayed(const Pusher *pusher, uint32_t row) {
    const Rows *rows = pusher->rows;
    if (!(rows->votes[row] & VOTES_SHOVED) || vec3_equal(rows->position[row], rows->start[row]))
        return false;
    const Aabb path =
        aabb_grow(span_of(rows->start[row], pusher->anchors[row]), step_margin(pusher->world));
    return !aabb_contains(path, span_of(rows->position[row], rows->position[row]));
}

static void keep_index_true(const Pusher *pusher) {
    Rows *rows = pusher->rows;
    const float most = MOST_SLACK_PIXELS * pusher->world->def.pixel_size;
    float slack = rows_largest_move(pusher->world, pusher->anchors);
    if (slack <= most) {
        rows->slack = maxf(rows->slack, slack);
        return;
    }
    slack = rows->slack;
    for (uint32_t row = 0; row < rows->count; row++) {
        const float moved =
            vec3_largest(vec3_abs(vec3_sub(rows->position[row], pusher->anchors[row])));
        if (moved <= most) slack = maxf(slack, moved);
        else rows_note_move(pusher->world, rows, row);
    }
    rows->slack = slack;
}

/* Links a row that was pushed out of its bounds to those that it has been pushed into. */
static void link_stray(Pusher *pusher, uint32_t row) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    const Aabb bounds = row_bounds(world, rows, row);
    const Aabb paired = aabb_grow(row_paired_bounds(pusher, row), 2 * step_margin(world));
    const Candidates found =
        candidates_find(world, &rows->index, aabb_grow(bounds, rows->slack), rows->filter[row]);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t other = found.ids[i];
        const bool left_to_other = other < row && row_strayed(pusher, other);
        if (other != row && !left_to_other && (rows->traits[other] & TRAIT_SOLID) &&
            filters_match(rows->filter[row], rows->filter[other]) &&
            aabb_meets(bounds, row_bounds(world, rows, other)) &&
            !aabb_meets(paired, row_paired_bounds(pusher, other)))
            links_add(pusher, &(Pair){row, other}, 1);
    }
}

static bool pairs_may_push(const Rows *rows, const Pair *pairs, uint32_t count) {
    for (const Pair *pair = pairs; count-- > 0; pair++)
        if (rows->traits[pair->a] & rows->traits[pair->b] & TRAIT_SOLID) return true;
    return false;
}

static void push_strays(Pusher *pusher) {
    const Rows *rows = pusher->rows;
    const uint32_t known = pusher->link_count;
    for (uint32_t row = 0; pusher->shoved && row < rows->count; row++)
        if (row_strayed(pusher, row)) link_stray(pusher, row);
    if (pusher->link_count == known) return;
    links_settle(pusher);
    keep_index_true(pusher);
}

void step_push(World *world) {
    Rows *rows = &world->dynamic;
    Buffer *scratch = world->scratch;
    const uint32_t pair_count = BUFFER_COUNT(&scratch[SCRATCH_PAIRS], Pair);
    if (!pairs_may_push(rows, scratch[SCRATCH_PAIRS].data, pair_count)) return;
    if (!push_reserve(world, rows->count, pair_count)) {
        world->starved = true;
        return;
    }
    Pusher pusher = {world, rows, shortcuts_of(world), .anchors = scratch[SCRATCH_ANCHORS].data};
    memcpy(scratch[SCRATCH_ANCHORS].data, rows->position, rows->count * sizeof(Vec3));
    pusher.first_link = scratch[SCRATCH_GRAPH].data;
    pusher.queue = pusher.first_link + rows->count;
    Pair *hard = scratch[SCRATCH_SORTED].data;
    const uint32_t hard_count = crowd_ease(&pusher, scratch[SCRATCH_PAIRS].data, pair_count, hard);

    memset(pusher.first_link, 0xFF, rows->count * sizeof *pusher.first_link);
    scratch[SCRATCH_LINKS].size = scratch[SCRATCH_LINK_PIECES].size = 0;
    links_add(&pusher, hard, hard_count);
    links_settle(&pusher);
    keep_index_true(&pusher);
    if (!world->stats.overcrowded) push_strays(&pusher);
}
