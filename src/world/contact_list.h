/* The pairs that are in contact, and the events that they make.
 *
 * A pair has two records. Its Parts say who touched, and seldom change. Its Contact is the little
 * that each step writes anew, and is found by a key through a table of chains. While a contact is
 * CONTACT_CURRENT, a touch between the same two bodies of one piece each is sure to have the same
 * Parts, so it looks up neither them nor the bodies.
 *
 * Events come in the order of the list, which is state. The table and CONTACT_CURRENT are not. */
#ifndef SHOVE_CONTACT_LIST_H
#define SHOVE_CONTACT_LIST_H

#include "world/world.h"

/* As in shove_contact. */
typedef struct Measure {
    Vec3 normal, point;
    float depth, speed;
} Measure;

typedef enum ContactMark {
    CONTACT_BEGUN = 1 << 0,   /* its begin has been reported */
    CONTACT_TOUCHED = 1 << 1, /* since the last step's events */
    CONTACT_SENSOR = 1 << 2,
    CONTACT_CURRENT = 1 << 3,    /* neither body was edited since, or wants shape events */
    CONTACT_HIGH_FIRST = 1 << 4, /* the first of its Parts has the key's higher name */
    CONTACT_HIGH_MOVES = 1 << 5, /* the normal is the way that the one with that name must move */
    CONTACT_OF_TOUCH = CONTACT_TOUCHED | CONTACT_SENSOR | CONTACT_HIGH_MOVES
} ContactMark;

/* The names of two bodies or shapes. A body's is its slot. */
typedef struct ContactKey {
    uint32_t low, high;
} ContactKey;

/* A pair in the list, or a touch that is on its way there. */
typedef struct Contact {
    ContactKey key;
    uint32_t next; /* in its chain, or NONE; a touch has its key's hash here */
    uint32_t marks;
    Measure measure;
} Contact;

/* In the order that the pair began with. */
typedef struct Parts {
    shove_part of[2];
} Parts;

/* All that is state of a pair. */
typedef struct SavedContact {
    shove_contact last;
    bool begun, touched;
} SavedContact;

ALWAYS_INLINE uint32_t contacts_count(const Contacts *contacts) {
    return BUFFER_COUNT(&contacts->items, Contact);
}

ALWAYS_INLINE Contact *contact_at(const Contacts *contacts, uint32_t index) {
    return (Contact *)contacts->items.data + index;
}

ALWAYS_INLINE Parts *contact_parts(const Contacts *contacts, uint32_t index) {
    return (Parts *)contacts->parts.data + index;
}

/* ---- Touches ---- */

#define KEY_MIXER 0x9E3779B9u
enum { KEY_SHIFT = 8 };

/* The higher name is not mixed, so that bodies which were made one after another, and stand on one
 * level, have their chains side by side. */
ALWAYS_INLINE uint32_t key_hash(ContactKey key) {
    return (key.low * KEY_MIXER >> KEY_SHIFT) + key.high;
}

ALWAYS_INLINE bool keys_equal(const ContactKey *a, const ContactKey *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* Fills in all but the measure, for a touch whose normal is the way that `a` must move. */
ALWAYS_INLINE void touch_name(Contact *touch, uint32_t a, uint32_t b, uint32_t marks) {
    const uint32_t low = a < b ? a : b;
    touch->key = (ContactKey){low, a ^ b ^ low};
    touch->next = key_hash(touch->key);
    touch->marks = marks | CONTACT_TOUCHED | (uint32_t)(a > b) * CONTACT_HIGH_MOVES;
}

/* The name of its `a`, with side 0, or of its `b`. */
ALWAYS_INLINE uint32_t touch_side(const Contact *touch, uint32_t side) {
    const uint32_t names[] = {touch->key.low, touch->key.high};
    return names[side ^ ((touch->marks & CONTACT_HIGH_MOVES) != 0)];
}

/* A step's first touch describes the pair, unless a solid one follows a sensor's. */
ALWAYS_INLINE bool contact_wants(const Contact *contact, const Contact *touch) {
    return !(contact->marks & CONTACT_TOUCHED) || (contact->marks & ~touch->marks & CONTACT_SENSOR);
}

ALWAYS_INLINE void contact_take(Contact *contact, const Contact *touch) {
    contact->marks =
        (contact->marks & ~(uint32_t)CONTACT_OF_TOUCH) | (touch->marks & CONTACT_OF_TOUCH);
    contact->measure = touch->measure;
}

/* Which of its Parts was the last touch's `a`. */
ALWAYS_INLINE uint32_t contact_mover(const Contact *contact) {
    return !(contact->marks & CONTACT_HIGH_FIRST) != !(contact->marks & CONTACT_HIGH_MOVES);
}

/* ---- Finding ---- */

/* The list must have some room. */
ALWAYS_INLINE uint32_t *contacts_chain(const Contacts *contacts, uint32_t hash) {
    return (uint32_t *)contacts->table.data +
           (hash & (contacts->table.size / sizeof(uint32_t) - 1));
}

ALWAYS_INLINE uint32_t *contact_chain(const Contacts *contacts, uint32_t index) {
    return contacts_chain(contacts, key_hash(contact_at(contacts, index)->key));
}

/* The first pair with this key from `at` on in its chain, or NONE. */
ALWAYS_INLINE uint32_t contacts_seek(const Contacts *contacts, uint32_t at, const ContactKey *key) {
    while (at != NONE && !keys_equal(&contact_at(contacts, at)->key, key))
        at = contact_at(contacts, at)->next;
    return at;
}

ALWAYS_INLINE uint32_t part_name(const shove_part *part, bool by_shape) {
    if (!by_shape) return id_slot(part->body.bits);
    return id_slot(part->shape.bits) + (uint32_t)part->column * 0x9E3779B9u +
           (uint32_t)part->row * 0x85EBCA6Bu;
}

ALWAYS_INLINE bool parts_equal(const shove_part *a, const shove_part *b, bool by_shape) {
    if (!by_shape) return a->body.bits == b->body.bits;
    return a->shape.bits == b->shape.bits && a->column == b->column && a->row == b->row;
}

/* The pair of a touch with these parts, or NONE. `*side` gets where it keeps the first. */
ALWAYS_INLINE uint32_t contacts_find(const Contacts *contacts, const Contact *touch,
                                     const Parts *parts, bool by_shape, uint32_t *side) {
    const shove_part *a = &parts->of[0], *b = &parts->of[1];
    uint32_t at = contacts->room > 0 ? *contacts_chain(contacts, touch->next) : NONE;
    for (; (at = contacts_seek(contacts, at, &touch->key)) != NONE;
         at = contact_at(contacts, at)->next) {
        const shove_part *known = contact_parts(contacts, at)->of;
        *side = !parts_equal(&known[0], a, by_shape);
        if (parts_equal(&known[*side], a, by_shape) && parts_equal(&known[1 - *side], b, by_shape))
            break;
    }
    return at;
}

/* ---- Changing ---- */

/* Makes room for this many contacts. Leaves the events alone: the game may be reading them. */
INTERNAL bool contacts_make_room(Contacts *contacts, Memory *memory, uint32_t count);

/* Adds the pair of a touch, with further marks. False if memory is refused. */
ALWAYS_INLINE bool contacts_add(Contacts *contacts, Memory *memory, const Contact *touch,
                                const Parts *parts, uint32_t marks) {
    const uint32_t at = contacts_count(contacts);
    if (at == contacts->room && !contacts_make_room(contacts, memory, at + 1)) return false;
    uint32_t *chain = contacts_chain(contacts, touch->next);
    if (touch->marks & CONTACT_HIGH_MOVES) marks |= CONTACT_HIGH_FIRST;
    *contact_at(contacts, at) =
        (Contact){touch->key, *chain, marks | (touch->marks & CONTACT_OF_TOUCH), touch->measure};
    *contact_parts(contacts, at) = *parts;
    *chain = at;
    contacts->items.size += sizeof(Contact);
    contacts->parts.size += sizeof(Parts);
    return true;
}

/* Begins a step: the contacts of bodies that were edited stop being CONTACT_CURRENT. Until then
 * that mark cannot be trusted. */
INTERNAL void contacts_review(World *world);

/* Ends a step: turns what was noted since the last one into events. */
INTERNAL void contacts_publish(World *world, Contacts *contacts);

/* Makes room for this many contacts and their events. */
INTERNAL bool contacts_reserve(Contacts *contacts, Memory *memory, uint32_t count);

/* Rebuilds the table from the items, for which there must be room. */
INTERNAL void contacts_rehash(Contacts *contacts);
INTERNAL void contacts_free(Contacts *contacts, Memory *memory);

INTERNAL SavedContact contact_to_save(const Contacts *contacts, uint32_t index);

/* Gives SHOVE_ERROR_FORMAT if the pair is there already, or SHOVE_ERROR_MEMORY. */
INTERNAL shove_status contacts_add_saved(Contacts *contacts, Memory *memory,
                                         const SavedContact *saved);

#endif
