/* How kinematic bodies and conveyors move what stands on them, and what stands on that. */
#ifndef SHOVE_PLATFORMS_H
#define SHOVE_PLATFORMS_H

#include "world/world.h"

/* How far a driven row turned in the last step, and how far that step moved a point fixed to it. */
INTERNAL float platform_turning(const World *world, uint32_t row);
INTERNAL Vec3 platform_shift(const World *world, uint32_t row, Vec3 point);

/* How far the last step's motion of its carrier moves a row that is STATE_CARRIED, from `position`.
 */
INTERNAL Vec3 footing_carry(const World *world, const Rows *rows, uint32_t row, Vec3 position);

/* At the end of a step: a conveyor does not carry what stands on a body that it cannot move. */
INTERNAL void conveyors_jam(World *world, Rows *rows);

/* A carried dynamic body. A step lists them by rising row in SCRATCH_CARRY. */
typedef struct Carry {
    uint32_t row;
    Vec3 by;
} Carry;

#endif
