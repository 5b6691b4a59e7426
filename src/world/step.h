/* The phases of a step, in their order. */
#ifndef SHOVE_STEP_H
#define SHOVE_STEP_H

#include "world/notes.h"

/* A step or a character's move goes between these two, which lock the world against its callback.
 */
INTERNAL void world_begin_moving(World *world);
INTERNAL shove_status world_end_moving(World *world, const char *call);

/* Before a row with extras moves: ends its drop if it has landed, or is on its way up. */
INTERNAL void drop_update(World *world, const Rows *rows, uint32_t row, Vec3 move);

/* Updates velocities and angles, and puts every row where it would go if it met nothing. */
INTERNAL void step_integrate(World *world);

/* Finds what the kinematic bodies carry, and carries and pushes the characters. */
INTERNAL void step_platforms(World *world);

/* Slides each dynamic body against what it cannot move. */
INTERNAL void step_immovables(World *world);

/* Leaves the dynamic bodies that are near each other in SCRATCH_PAIRS. */
INTERNAL void step_find_pairs(World *world);

/* Within that, once the dynamic rows are indexed: may give them all new numbers. It spoils `work`.
 */
INTERNAL void step_arrange(World *world, Buffer *work);

/* Pushes those apart. It keeps the list only if some body is a sensor, a trigger or a bullet. */
INTERNAL void step_push(World *world);

INTERNAL void step_characters(World *world);

/* Notes the overlaps of sensors and triggers, and what bullets crossed. */
INTERNAL void step_sensors(World *world);

/* A kinematic body's extent covers its whole turn during a step. This undoes that, so that between
 * steps a row follows from its body's records. */
INTERNAL void step_narrow_extents(World *world);

/* How far past its path a body is indexed, so that bodies which only touch are still paired. */
ALWAYS_INLINE float step_margin(const World *world) {
    return 32 * TOLERANCE * world->def.pixel_size;
}

/* How much further a dynamic body that is not round is indexed, so that a small push needs no new
 * search for what it has been pushed into. */
ALWAYS_INLINE float step_leeway(const World *world) { return world->def.pixel_size; }

ALWAYS_INLINE float frame_leeway(const World *world, const Form *frame) {
    const bool round = frame->kind == FORM_BOX && frame->core.min.x == frame->core.max.x &&
                       frame->core.min.y == frame->core.max.y;
    return round ? 0 : step_leeway(world);
}

#endif
