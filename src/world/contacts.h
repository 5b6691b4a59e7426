/* Contacts and events. The step notes each touch as it happens; a pair that is touched and was not
 * known begins, and one that was known and is not touched ends. */
#ifndef SHOVE_CONTACTS_H
#define SHOVE_CONTACTS_H

#include "world/notes.h"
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

/* Notes the touch if both bodies want events. Only during a step or a move. */
INTERNAL void contacts_note(World *world, const Touch *touch);

/* Whether two rows both want to hear of their contact. */
ALWAYS_INLINE bool rows_report(const World *world, const Rows *rows_a, uint32_t a,
                               const Rows *rows_b, uint32_t b) {
    return (rows_a->traits[a] & rows_b->traits[b] & BODY_EVENTS) &&
           tunings_report(world, rows_a->tuning[a], rows_b->tuning[b]);
}

enum { ROW_TOUCHES = 256 };

/* Solid touches between dynamic rows that are TRAIT_SIMPLE, and still lie where they met. */
typedef struct RowTouches {
    uint32_t count;
    uint32_t a[ROW_TOUCHES], b[ROW_TOUCHES];
    float normal[3][ROW_TOUCHES], depth[ROW_TOUCHES], speed[ROW_TOUCHES];
} RowTouches;

/* As contacts_note() for each, and then empties the list. */
INTERNAL void contacts_note_rows(World *world, RowTouches *touches);

/* The same for one such touch, of rows that both want to hear of it. */
INTERNAL void contacts_note_row_pair(World *world, uint32_t a, uint32_t b, const Vec3 *normal,
                                     float depth, float speed);

/* Asks the callback, and records a touch that it makes report-only. True if it should push. */
INTERNAL bool contacts_allow(World *world, const Touch *touch);

/* Where two pieces touch, in the world. */
INTERNAL Vec3 touch_point(const Touch *touch);

#endif
