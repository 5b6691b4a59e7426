/* Contacts and events. The step notes each touch as it happens; a pair that is touched and was not
 * known begins, and one that was known and is not touched ends. */
#ifndef SHOVE_CONTACTS_H
#define SHOVE_CONTACTS_H

#include "world/contact_list.h"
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

/* The same for a solid touch whose `a` is a body of one piece. */
INTERNAL void contacts_note_against(World *world, uint32_t body, const shove_part *other,
                                    const Measure *measure);

enum { ROW_TOUCHES = 256 };

/* During a step: the same for up to ROW_TOUCHES touches between bodies of one piece each. */
INTERNAL void contacts_note_singles(World *world, Contact *touches, uint32_t count);

/* Whether two dynamic rows both want to hear of their contact. */
ALWAYS_INLINE bool rows_report(const World *world, uint32_t a, uint32_t b) {
    const Rows *rows = &world->dynamic;
    return (rows->traits[a] & rows->traits[b] & BODY_EVENTS) &&
           tunings_report(world, rows->tuning[a], rows->tuning[b]);
}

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

/* Where two pieces touch, in the world. */
INTERNAL Vec3 touch_point(const Touch *touch);

#endif
