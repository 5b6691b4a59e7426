/* Rooms: most bodies spend many steps near the same few static shapes, or near none, and need not
 * search the index for them again. A room only saves work; it never changes a result.
 *
 * While a body's position stays in its room, all that it can touch is one of these:
 *   - nothing, if the row's `walls` is 0;
 *   - flat faces of plain boxes, where the room ends flush. `walls` has their votes, and `host` is
 *     the shape of the one that looks up the most;
 *   - a post, which is the plain shape `host`, if `walls` has ROOM_POST. It may also have the
 *     vote of one flat face, which is then a level floor;
 *   - the shape `host`, of any kind, if `walls` is ROOM_HOSTED. */
#ifndef SHOVE_ROOM_H
#define SHOVE_ROOM_H

#include "world/footing.h"

enum { ROOM_HOSTED = 0x40, ROOM_POST = 0x80 };

/* Measures the row's room anew, about this move. It may come out empty. */
INTERNAL void room_measure(World *world, Rows *rows, uint32_t row, const Vec3 *from,
                           const Vec3 *to);

/* After a change to the static shapes within these bounds. */
INTERNAL void rooms_spoil(World *world, const Aabb *bounds);

/* Before anything moves: forgets the rooms that such changes may have reached. */
INTERNAL void rooms_renew(World *world);

ALWAYS_INLINE bool room_has(const Rows *rows, uint32_t row, Vec3 point) {
    const Vec3 *min = &rows->room_min[row], *max = &rows->room_max[row];
    return point.x >= min->x && point.x <= max->x && point.y >= min->y && point.y <= max->y &&
           point.z >= min->z && point.z <= max->z;
}

/* Whether `host` is all that the row can touch from these positions. */
ALWAYS_INLINE bool room_knows(const Rows *rows, uint32_t row, Vec3 from, Vec3 to) {
    const uint32_t walls = rows->walls[row];
    return !(walls & (walls - 1)) && room_has(rows, row, from) && room_has(rows, row, to);
}

ALWAYS_INLINE bool driven_may_meet(const World *world, Filter filter) {
    return world->driven.count > 0 && filters_match(filter, world->driven.index.any);
}

/* Whether a move surely meets nothing. */
ALWAYS_INLINE bool room_is_clear(const World *world, const Rows *rows, uint32_t row, Vec3 from,
                                 Vec3 to) {
    return rows->walls[row] <= VOTES_ALL && room_has(rows, row, from) && room_has(rows, row, to) &&
           !driven_may_meet(world, rows->filter[row]);
}

/* Zeroed is none. */
typedef struct KnownWall {
    uint32_t shape, category;
    Aabb bounds;
} KnownWall;

/* The shape of the wall with this vote, which a dynamic row lies against at `place`: a room has
 * bytes to name only its host. `last` is tried first, and then updated. NONE if rounding hides it.
 */
INTERNAL uint32_t room_find_wall(const World *world, uint32_t row, uint32_t vote, const Vec3 *place,
                                 KnownWall *last);

/* The furthest that any dynamic row is from `from`, on one axis. */
INTERNAL float rows_largest_move(const World *world, const Vec3 *from);

/* Whether a static shape does nothing but stop bodies. If so, gives its filter. */
INTERNAL bool host_is_plain(const World *world, uint32_t shape, Filter *filter);

enum { MOST_VISITORS = 16 };

/* At least the positions at which some rows may meet a kinematic body or a character. */
typedef struct Visitors {
    uint32_t count;
    Aabb zones[MOST_VISITORS];
} Visitors;

/* For the dynamic rows from `first` to `end`. Too many make one zone, which is everywhere. */
INTERNAL void visitors_find(const World *world, uint32_t first, uint32_t end, Visitors *visitors);

/* Whether a kinematic body or a character other than this row may be near this move. */
INTERNAL bool room_has_visitors(const World *world, const Rows *rows, uint32_t row,
                                const Vec3 *from, const Vec3 *to);

#endif
