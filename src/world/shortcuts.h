/* Moves whose outcome is plain from a body's room: nothing is near, or one flat face, or full
 * tiles. Each gives the very bits that the general slide would, or declines; a test holds them to
 * that. */
#ifndef SHOVE_SHORTCUTS_H
#define SHOVE_SHORTCUTS_H

#include "world/room.h"
#include "world/tiles.h"

/* What one phase keeps from body to body. */
typedef struct Shortcuts {
    World *world;
    Tiles tiles;
} Shortcuts;

ALWAYS_INLINE Shortcuts shortcuts_of(World *world) { return (Shortcuts){world, {.shape = NONE}}; }

/* Each returns false, having changed nothing but the row's room, if the general way is needed. */

/* A dynamic row's own move, from its start to its position. */
INTERNAL bool shortcut_move(Shortcuts *shortcuts, uint32_t row);

/* A push by another body. */
INTERNAL bool shortcut_push(Shortcuts *shortcuts, uint32_t row, const Vec3 *target);

/* A character's walk by its velocity. */
INTERNAL bool shortcut_walk(Shortcuts *shortcuts, uint32_t row);

#endif
