/* Pushes by other bodies, which stop at what a dynamic body cannot move. */
#ifndef SHOVE_IMMOVABLES_H
#define SHOVE_IMMOVABLES_H

#include "world/shortcuts.h"

/* Moves a dynamic body towards `to`, as far as what it cannot move allows. */
INTERNAL void dynamic_slide(Shortcuts *shortcuts, uint32_t row, const Vec3 *to);

ALWAYS_INLINE void dynamic_push(Shortcuts *shortcuts, uint32_t row, Vec3 to) {
    Rows *rows = &shortcuts->world->dynamic;
    if (room_is_clear(shortcuts->world, rows, row, rows->position[row], to))
        rows->position[row] = to;
    else if (!vec3_equal(to, rows->position[row]))
        dynamic_slide(shortcuts, row, &(Vec3){to.x, to.y, to.z});
}

/* As dynamic_push() for every row, from `from` to where its position now is. */
INTERNAL void dynamic_slide_all(Shortcuts *shortcuts, const Vec3 *from);

#endif
