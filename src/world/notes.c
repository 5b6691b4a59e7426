#include "world/notes.h"

#include "world/placed.h"

/* The notes that have no current contact. Most of them begin one. */
typedef struct Strangers {
    uint32_t count;
    struct {
        uint32_t note, body[2];
    } of[MOST_NOTES];
} Strangers;

/* ---- Touches that stay ---- */

/* Asks for the first contact in a touch's chain. If it has none, any will do. */
ALWAYS_INLINE void note_fetch(const Contacts *contacts, const Contact *touch) {
    const uint32_t at = *contacts_chain(contacts, touch->next);
    const Contact *first = contact_at(contacts, at + (at == NONE));
    PREFETCH(first);
    PREFETCH(&first->measure.speed);
}

ALWAYS_INLINE void strangers_add(const World *world, Strangers *strangers, const Notes *notes,
                                 size_t note) {
    const uint32_t at = strangers->count++;
    strangers->of[at].note = (uint32_t)note;
    for (uint32_t side = 0; side < 2; side++) {
        strangers->of[at].body[side] = touch_side(&notes->touches[note], side);
        PREFETCH(body_at(world, strangers->of[at].body[side]));
    }
}

ALWAYS_INLINE void note_update(const World *world, const Contacts *known, const Notes *notes,
                               size_t note, Strangers *strangers) {
    const Contact *touch = &notes->touches[note];
    const uint32_t at = contacts_seek(known, *contacts_chain(known, touch->next), &touch->key);
    const uint32_t marks = touch->marks;
    if (at == NONE || !(contact_at(known, at)->marks & CONTACT_CURRENT)) {
        strangers_add(world, strangers, notes, note);
        return;
    }
    Contact *contact = contact_at(known, at);
    if (!contact_wants(contact, touch)) return;
    contact_take(contact, touch);
    if (!(marks & NOTE_HAS_PARTS)) return;
    shove_part *parts = contact_parts(known, at)->of;
    if (marks & NOTE_HAS_A) parts[contact_mover(contact)] = notes->parts[note].of[0];
    if (marks & NOTE_HAS_B) parts[1 - contact_mover(contact)] = notes->parts[note].of[1];
}

static void notes_update_current(const World *world, const Notes *notes, Strangers *strangers) {
    enum { AHEAD = 16 };
    const Contacts known = world->body_contacts; /* a copy, which no store can alias */
    const size_t count = notes->count;
    for (size_t i = 0; i < count; i++) PREFETCH(contacts_chain(&known, notes->touches[i].next));
    for (size_t i = 0; i < count && i < AHEAD; i++) note_fetch(&known, &notes->touches[i]);
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) note_fetch(&known, &notes->touches[i + AHEAD]);
        note_update(world, &known, notes, i, strangers);
    }
}

/* ---- Strangers ---- */

static void strangers_look_up(const World *world, const Strangers *strangers, Notes *notes) {
    for (uint32_t i = 0; i < strangers->count; i++) {
        PREFETCH(shape_at(world, body_at(world, strangers->of[i].body[0])->first_shape));
        PREFETCH(shape_at(world, body_at(world, strangers->of[i].body[1])->first_shape));
    }
    for (uint32_t i = 0; i < strangers->count; i++) {
        const uint32_t a = strangers->of[i].body[0], b = strangers->of[i].body[1];
        const uint32_t marks = notes->touches[strangers->of[i].note].marks;
        shove_part *parts = notes->parts[strangers->of[i].note].of;
        if (!(marks & NOTE_HAS_A)) shape_part(world, a, body_at(world, a)->first_shape, &parts[0]);
        if (!(marks & NOTE_HAS_B)) shape_part(world, b, body_at(world, b)->first_shape, &parts[1]);
    }
}

/* Finds or adds the pair of two parts. `current` is CONTACT_CURRENT or 0. */
ALWAYS_INLINE void stranger_enter(World *world, bool by_shape, const Contact *touch,
                                  const Parts *parts, uint32_t current) {
    Contacts *contacts = by_shape ? &world->shape_contacts : &world->body_contacts;
    uint32_t side;
    const uint32_t at = contacts_find(contacts, touch, parts, by_shape, &side);
    if (at == NONE) {
        if (!contacts_add(contacts, &world->memory, touch, parts, current)) world->starved = true;
        return;
    }
    Contact *contact = contact_at(contacts, at);
    if (!contact_wants(contact, touch)) return;
    contact->marks = (contact->marks & (CONTACT_BEGUN | CONTACT_HIGH_FIRST)) | current;
    contact_take(contact, touch);
    /* Two cells can have one name, which then does not tell the sides apart. */
    if (contact_mover(contact) != side) contact->marks ^= CONTACT_HIGH_MOVES;
    contact_parts(contacts, at)->of[side] = parts->of[0];
    contact_parts(contacts, at)->of[1 - side] = parts->of[1];
}

static void stranger_enter_by_shape(World *world, const Contact *touch, const Parts *parts) {
    Contact renamed = *touch;
    touch_name(&renamed, part_name(&parts->of[0], true), part_name(&parts->of[1], true),
               touch->marks & CONTACT_SENSOR);
    stranger_enter(world, true, &renamed, parts, 0);
}

static void strangers_enter(World *world, const Strangers *strangers, const Notes *notes) {
    for (uint32_t i = 0; i < strangers->count; i++) {
        const Contact *touch = &notes->touches[strangers->of[i].note];
        const Parts *parts = &notes->parts[strangers->of[i].note];
        const bool by_shape = (body_at(world, strangers->of[i].body[0])->flags |
                               body_at(world, strangers->of[i].body[1])->flags) &
                              BODY_SHAPE_EVENTS;
        stranger_enter(world, false, touch, parts, by_shape ? 0u : CONTACT_CURRENT);
        if (by_shape) stranger_enter_by_shape(world, touch, parts);
    }
}

/* Edits since the last step began have not yet been reviewed, so then every note is a stranger. */
void notes_flush(World *world) {
    Notes *notes = world->notes;
    Strangers strangers;
    strangers.count = 0;
    if (world->body_contacts.room > 0 && !world->edits.any) {
        notes_update_current(world, notes, &strangers);
    } else {
        for (uint32_t i = 0; i < notes->count; i++) strangers_add(world, &strangers, notes, i);
    }
    strangers_look_up(world, &strangers, notes);
    strangers_enter(world, &strangers, notes);
    notes->count = 0;
}
