/* Contacts and events. The step notes each touch as it happens; a pair that is touched and was not
 * known begins, and one that was known and is not touched ends. */
#ifndef SHOVE_CONTACTS_H
#define SHOVE_CONTACTS_H

#include "world/placed.h"

/* As shove_contact. The pieces are placed where they met. */
typedef struct Touch {
    const Placed *a, *b;
    Vec3 normal;
    float depth, speed;
    bool sensor;
} Touch;

/* The callback's answer, or SHOVE_PUSH if there is none. */
INTERNAL shove_response contacts_ask(const World *world, const Touch *touch);

/* Records the touch if both bodies want events. */
INTERNAL void contacts_note(World *world, const Touch *touch);

enum { ROW_TOUCHES = 256 };

/* Solid touches between dynamic rows that are TRAIT_SIMPLE, and still lie where they met. */
typedef struct RowTouches {
    uint32_t count;
    uint32_t a[ROW_TOUCHES], b[ROW_TOUCHES];
    float normal[3][ROW_TOUCHES], depth[ROW_TOUCHES], speed[ROW_TOUCHES];
} RowTouches;

/* As contacts_note() for each, and then empties the list. */
INTERNAL void contacts_note_rows(World *world, RowTouches *touches);

/* Asks the callback, and records a touch that it makes report-only. True if it should push. */
INTERNAL bool contacts_allow(World *world, const Touch *touch);

/* Ends a step: turns what was noted since the last one into events. */
INTERNAL void contacts_publish(World *world, Contacts *contacts);

/* Makes room for this many contacts. Leaves the events alone, since the game may be reading them.
 */
INTERNAL bool contacts_make_room(Contacts *contacts, Memory *memory, uint32_t count);

/* Makes room for this many contacts and their events. */
INTERNAL bool contacts_reserve(Contacts *contacts, Memory *memory, uint32_t count);

/* Rebuilds the table from the items, for which there must be room. */
INTERNAL void contacts_rehash(Contacts *contacts);
INTERNAL void contacts_free(Contacts *contacts, Memory *memory);

/* Where two pieces touch, in the world. */
INTERNAL Vec3 touch_point(const Touch *touch);

#endif
