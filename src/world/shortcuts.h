/* Moves whose outcome is plain from a body's room: nothing is near, or flat faces, or full tiles.
 * Each gives the very bits that the general slide would, or declines; a test holds them to that. */
#ifndef SHOVE_SHORTCUTS_H
#define SHOVE_SHORTCUTS_H

#include "world/room.h"
#include "world/tiles.h"

/* What one phase keeps from body to body. */
typedef struct Shortcuts {
    World *world;
    Tiles tiles;
    uint32_t floor;                     /* the vote of level ground, or 0 if up is not on an axis */
    uint32_t floor_host, floor_footing; /* the last host stood on, and the footing of all on it */
} Shortcuts;

ALWAYS_INLINE Shortcuts shortcuts_of(World *world) {
    const bool level = vec3_largest(vec3_abs(world->up)) == 1;
    return (Shortcuts){world, {.shape = NONE}, level ? votes_of(world->up) : 0, NONE, NONE};
}

/* A dynamic row's own move, from its start to its position, for each row of a block that has a bit
 * in `chosen`. Stops at the first that needs the general way, and returns it, or NONE. */
INTERNAL uint32_t shortcut_moves(Shortcuts *shortcuts, uint32_t first, uint32_t chosen);

/* For a row that wants events: notes that, on its way to `target`, it met the face of its host with
 * this vote at `place`. False if only the general way can tell what it met. */
INTERNAL bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                            uint32_t vote, const Vec3 *place, const Vec3 *target);

/* A push by another body, and a character's walk by its velocity. False if the general way is
 * needed; then nothing has changed but the row's room. */
INTERNAL bool shortcut_push(Shortcuts *shortcuts, uint32_t row, const Vec3 *to);
INTERNAL bool shortcut_walk(Shortcuts *shortcuts, uint32_t row);

#endif
