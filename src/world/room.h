/* Rooms: most bodies spend many steps near the same single static shape, or near none, and need not
 * search the index for it again. A room only saves that search; it never changes a result. */
#ifndef SHOVE_ROOM_H
#define SHOVE_ROOM_H

#include "world/world.h"

/* Measures the row's room anew, about these positions. It holds them all unless they are near two
 * static shapes or more. */
INTERNAL void room_measure(World *world, Rows *rows, uint32_t row, Aabb positions);

/* Whether a kinematic body or a character other than this row may be near these positions. */
INTERNAL bool room_has_visitors(const World *world, const Rows *rows, uint32_t row, Aabb positions);

#endif
