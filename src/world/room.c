#include "world/room.h"

#include "base/lanes.h"
#include "world/aligned.h"
#include "world/mover.h"
#include "world/step.h"

#define LANES_TEMPLATE "world/room_kernel.h"
#include "base/lanes_each.h"

typedef struct WallSearch {
    uint32_t post, wall;
} WallSearch;

static bool wall_is_missing(void *context, const uint32_t *shapes, uint32_t count) {
    WallSearch *search = context;
    for (uint32_t i = 0; i < count; i++)
        if (shapes[i] != search->post) search->wall = shapes[i];
    return search->wall == NONE;
}

/* The row's bounds, drawn in a little and pressed into that wall, meet nothing else but a post. */
uint32_t room_find_wall(const World *world, uint32_t row, uint32_t vote, const Vec3 *place,
                        KnownWall *last) {
    const Rows *rows = &world->dynamic;
    const float inset = 2 * tolerance_at(world, *place);
    const Vec3 pressed = vec3_along(*place, vote_normal(vote), -2 * inset);
    const Aabb probe = aabb_grow(aabb_shift(row_extent(world, rows, row), pressed), -inset);
    const uint32_t mask = rows->filter[row].mask;
    WallSearch search = {(rows->walls[row] & ROOM_POST) ? rows->host[row] : NONE, NONE};
    if ((last->category & mask) && last->shape != search.post && aabb_meets(last->bounds, probe))
        return last->shape;
    if (index_query(&world->statics, probe, mask, wall_is_missing, &search)) return NONE;
    Filter filter;
    host_is_plain(world, search.wall, &filter);
    *last = (KnownWall){search.wall, filter.category, fixture_bounds(world, search.wall)};
    return search.wall;
}

float rows_largest_move(const World *world, const Vec3 *from) {
    return LANES_PICK(world->simd, largest_difference)(
        (const float *)from, (const float *)world->dynamic.position, 3 * world->dynamic.count);
}

void visitors_find(const World *world, uint32_t first, uint32_t end, Visitors *visitors) {
    const Rows *rows = &world->dynamic, *driven = &world->driven;
    visitors->count = driven_may_meet(world, rows->index.any);
    visitors->zones[0] = EVERYWHERE;
    if (visitors->count == 0 || driven->count > MOST_VISITORS) return;
    Aabb extent = row_extent(world, rows, first);
    for (uint32_t row = first; (row = alike_until(rows->frame, row, end)) < end;)
        extent = aabb_union(extent, row_extent(world, rows, row));
    extent = aabb_grow(extent, step_margin(world));
    visitors->count = driven->count;
    for (uint32_t row = 0; row < driven->count; row++)
        visitors->zones[row] = zone_of(
            aabb_between(row_extent(world, driven, row), driven->start[row], driven->position[row]),
            extent);
}

typedef struct Lookout {
    const Rows *driven;
    Filter filter;
    uint32_t own_row;
} Lookout;

static bool no_visitor_among(void *context, const uint32_t *rows, uint32_t count) {
    const Lookout *lookout = context;
    for (uint32_t i = 0; i < count; i++)
        if (rows[i] != lookout->own_row && (lookout->driven->traits[rows[i]] & TRAIT_SOLID) &&
            filters_match(lookout->filter, lookout->driven->filter[rows[i]]))
            return false;
    return true;
}

bool room_has_visitors(const World *world, const Rows *rows, uint32_t row, const Vec3 *from,
                       const Vec3 *to) {
    const Rows *driven = &world->driven;
    if (!driven_may_meet(world, rows->filter[row])) return false;
    Lookout lookout = {driven, rows->filter[row], rows == driven ? row : NONE};
    const Aabb region = aabb_grow(aabb_between(row_extent(world, rows, row), *from, *to),
                                  GATHER_MARGIN * tolerance_at(world, *from));
    return !index_query(&driven->index, region, lookout.filter.mask, no_visitor_among, &lookout);
}
