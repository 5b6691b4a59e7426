/* Touches on their way into the lists of contacts.
 *
 * Entering one touch waits for memory several times over, so they are gathered and entered
 * together. The outcome is that of entering them one by one. */
#ifndef SHOVE_NOTES_H
#define SHOVE_NOTES_H

#include "world/contact_list.h"

enum { MOST_NOTES = 256 };

/* Beside a touch's marks: that side's part is in the notes. Without it, the body is of one piece,
 * and its part is looked up only if it is needed. */
enum { NOTE_HAS_A = 1 << 8, NOTE_HAS_B = 1 << 9, NOTE_HAS_PARTS = NOTE_HAS_A | NOTE_HAS_B };

/* The static shape that shortcut_note() last met, as bodies with one tuning see it. */
typedef struct LastHost {
    uint32_t shape; /* or NONE */
    Block tuning;
    bool shape_events, reports;
    shove_part part;
} LastHost;

struct Notes {
    uint32_t count;
    LastHost last_host;
    Contact touches[MOST_NOTES];
    Parts parts[MOST_NOTES];
};

ALWAYS_INLINE void notes_open(Notes *notes) {
    notes->count = 0;
    notes->last_host.shape = NONE;
}

/* Enters the world's notes, and empties them. */
INTERNAL void notes_flush(World *world);

/* Room for up to MOST_NOTES touches, which the caller names and measures. */
ALWAYS_INLINE Contact *notes_take(World *world, uint32_t count) {
    Notes *notes = world->notes;
    if (notes->count + count > MOST_NOTES) notes_flush(world);
    notes->count += count;
    return &notes->touches[notes->count - count];
}

/* Starts the note of a touch between two bodies that both want to hear of it. The caller gives it
 * its measure. `marks` may have CONTACT_SENSOR and NOTE_HAS_PARTS. */
ALWAYS_INLINE Contact *notes_add(World *world, uint32_t a, uint32_t b, uint32_t marks) {
    Contact *touch = notes_take(world, 1);
    touch_name(touch, a, b, marks);
    return touch;
}

/* Takes back the last note if the one before it already describes that pair of bodies. A mover
 * meets most things twice in a row, and a measure can cost a lot. */
ALWAYS_INLINE bool notes_drop_repeat(World *world) {
    Notes *notes = world->notes;
    if (notes->count < 2) return false;
    const Contact *last = &notes->touches[notes->count - 1];
    const bool repeats = keys_equal(&last[-1].key, &last->key) && !contact_wants(&last[-1], last);
    notes->count -= repeats;
    return repeats;
}

/* For the parts of the last note: a, then b. */
ALWAYS_INLINE shove_part *notes_last_parts(World *world) {
    return world->notes->parts[world->notes->count - 1].of;
}

#endif
