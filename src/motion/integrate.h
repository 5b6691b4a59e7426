/* What bodies mean to do in a step, before they meet anything. */
#ifndef SHOVE_INTEGRATE_H
#define SHOVE_INTEGRATE_H

#include "world/world.h"

/* Gives the listed rows their new velocities, and ends their drops. `traits` has all of theirs. */
INTERNAL void rows_integrate(World *world, Rows *rows, const uint32_t *list, uint32_t count,
                             uint32_t traits);

/* Moves, turns and indexes the kinematic bodies. `list` has room for their rows, and gets them. */
INTERNAL uint32_t platforms_advance(World *world, uint32_t *list);

/* Before a movable row with extras moves: ends its drop if it has landed, or is on its way up. */
INTERNAL void drop_update(World *world, uint32_t row, Vec3 move);

/* turn.c: turns a row with extras that is not rigid by its spin, or to its target. A movable one is
 * pushed out of the immovables that it turns into, and does not turn where they leave no room. */
INTERNAL void row_turn(World *world, Workspace *work, Rows *rows, uint32_t row);

/* ground.c: gives a movable row that was put where it is the ground that lies under it, or one
 * whose ground was edited the conveyor that it now has. */
INTERNAL void row_find_ground(World *world, Workspace *work, uint32_t row);

#endif
