/* Rooms: most bodies spend many steps near the same single static shape, or near none, and need not
 * search the index for it again. A room only saves work; it never changes a result.
 *
 * Where the host is a plain box and the body is well within one of its faces, the room ends flush
 * with that face. The row's `wall` is then the face's vote. */
#ifndef SHOVE_ROOM_H
#define SHOVE_ROOM_H

#include "world/world.h"

/* Measures the row's room anew. It holds this move unless two static shapes or more are near. */
INTERNAL void room_measure(World *world, Rows *rows, uint32_t row, Vec3 from, Vec3 to);

/* The votes of the sides of `bounds` that a point lies beyond. */
ALWAYS_INLINE uint32_t sides_passed(const Aabb *bounds, Vec3 point) {
    return (uint32_t)(point.x < bounds->min.x) | (uint32_t)(point.x > bounds->max.x) << 1 |
           (uint32_t)(point.y < bounds->min.y) << 2 | (uint32_t)(point.y > bounds->max.y) << 3 |
           (uint32_t)(point.z < bounds->min.z) << 4 | (uint32_t)(point.z > bounds->max.z) << 5;
}

ALWAYS_INLINE bool bounds_hold(const Aabb *bounds, Vec3 low, Vec3 high) {
    return low.x >= bounds->min.x && high.x <= bounds->max.x && low.y >= bounds->min.y &&
           high.y <= bounds->max.y && low.z >= bounds->min.z && high.z <= bounds->max.z;
}

/* Whether a move stays in the room, or leaves it only through its wall. */
ALWAYS_INLINE bool room_holds(const Rows *rows, uint32_t row, Vec3 from, Vec3 to) {
    const Aabb *bounds = &rows->room[row].bounds;
    if (!rows->wall[row]) return bounds_hold(bounds, vec3_min(from, to), vec3_max(from, to));
    return bounds_hold(bounds, from, from) &&
           !(sides_passed(bounds, to) & ~(uint32_t)rows->wall[row]);
}

/* Whether a static shape does nothing but stop bodies. If so, gives its filter. */
INTERNAL bool host_is_plain(const World *world, uint32_t shape, Filter *filter);

ALWAYS_INLINE bool driven_may_meet(const World *world, Filter filter) {
    return world->driven.count > 0 && filters_match(filter, world->driven.index.any);
}

/* Whether a move surely meets nothing: it stays in a room that holds at most a wall. */
ALWAYS_INLINE bool room_is_clear(const World *world, const Rows *rows, uint32_t row, Vec3 from,
                                 Vec3 to) {
    const Room *room = &rows->room[row];
    return (room->host == NONE || rows->wall[row]) &&
           bounds_hold(&room->bounds, vec3_min(from, to), vec3_max(from, to)) &&
           !driven_may_meet(world, rows->filter[row]);
}

/* Whether a kinematic body or a character other than this row may be near these positions. */
INTERNAL bool room_has_visitors(const World *world, const Rows *rows, uint32_t row, Aabb positions);

#endif
