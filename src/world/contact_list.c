#include "world/contact_list.h"

/* With so many chains for each contact, nine in ten are the first in theirs. */
enum { CHAINS_A_CONTACT = 4, FIRST_CHAINS = 32 };

enum { PUBLISH_BATCH = 256 };

/* ---- The table ---- */

void contacts_rehash(Contacts *contacts) {
    if (contacts->room == 0) return;
    memset(contacts->table.data, 0xFF, contacts->table.size);
    for (uint32_t i = 0; i < contacts_count(contacts); i++) {
        uint32_t *chain = contact_chain(contacts, i);
        contact_at(contacts, i)->next = *chain;
        *chain = i;
    }
}

static size_t size_least(size_t a, size_t b) { return a < b ? a : b; }

bool contacts_make_room(Contacts *contacts, Memory *memory, uint32_t count) {
    if (count <= contacts->room) return true;
    if (!buffer_reserve_items(&contacts->items, memory, count, sizeof(Contact)) ||
        !buffer_reserve_items(&contacts->parts, memory, count, sizeof(Parts)))
        return false;
    size_t chains = FIRST_CHAINS;
    while (chains / CHAINS_A_CONTACT < count) chains *= 2;
    if (!buffer_reserve_items(&contacts->table, memory, chains, sizeof(uint32_t))) return false;
    const size_t records = size_least(contacts->items.capacity / sizeof(Contact),
                                      contacts->parts.capacity / sizeof(Parts));
    contacts->room = (uint32_t)size_least(records, chains / CHAINS_A_CONTACT);
    if (contacts->table.size == chains * sizeof(uint32_t)) return true;
    contacts->table.size = chains * sizeof(uint32_t);
    contacts_rehash(contacts);
    return true;
}

bool contacts_reserve(Contacts *contacts, Memory *memory, uint32_t count) {
    return contacts_make_room(contacts, memory, count) &&
           (contacts->events.size > 0 ||
            buffer_reserve_items(&contacts->events, memory, count, sizeof(shove_event)));
}

void contacts_free(Contacts *contacts, Memory *memory) {
    buffer_free(&contacts->items, memory);
    buffer_free(&contacts->parts, memory);
    buffer_free(&contacts->table, memory);
    buffer_free(&contacts->events, memory);
    contacts->room = 0;
}

/* What leads to a contact: the start of its chain, or the contact before it there. */
ALWAYS_INLINE uint32_t *contacts_link_to(const Contacts *contacts, uint32_t index) {
    uint32_t *link = contact_chain(contacts, index);
    while (*link != index) link = &contact_at(contacts, *link)->next;
    return link;
}

void contacts_review(World *world) {
    if (!world->edits.any) return;
    const Contacts *contacts = &world->body_contacts;
    for (uint32_t i = 0, count = contacts_count(contacts); i < count; i++) {
        Contact *contact = contact_at(contacts, i);
        const uint32_t edited = edits_have(&world->edits, contact->key.low) |
                                edits_have(&world->edits, contact->key.high);
        contact->marks &= ~(edited * CONTACT_CURRENT);
    }
    world->edits = (Edits){0};
}

/* ---- Contacts in full ---- */

ALWAYS_INLINE void contact_describe(const Contacts *contacts, uint32_t index, shove_contact *full) {
    const Contact *contact = contact_at(contacts, index);
    const Measure *measure = &contact->measure;
    full->a = contact_parts(contacts, index)->of[0];
    full->b = contact_parts(contacts, index)->of[1];
    full->normal = vec3_flipped(measure->normal, contact_mover(contact));
    full->point = measure->point;
    full->depth = measure->depth;
    full->speed = measure->speed;
    full->sensor = contact->marks & CONTACT_SENSOR;
}

SavedContact contact_to_save(const Contacts *contacts, uint32_t index) {
    const uint32_t marks = contact_at(contacts, index)->marks;
    SavedContact saved = {.begun = marks & CONTACT_BEGUN, .touched = marks & CONTACT_TOUCHED};
    contact_describe(contacts, index, &saved.last);
    return saved;
}

shove_status contacts_add_saved(Contacts *contacts, Memory *memory, const SavedContact *saved) {
    const shove_contact *last = &saved->last;
    const bool by_shape = contacts->by_shape;
    const Parts parts = {{last->a, last->b}};
    Contact touch = {.measure = {last->normal, last->point, last->depth, last->speed}};
    touch_name(&touch, part_name(&last->a, by_shape), part_name(&last->b, by_shape),
               last->sensor ? CONTACT_SENSOR : 0u);
    if (!saved->touched) touch.marks &= ~(uint32_t)CONTACT_TOUCHED;
    uint32_t side;
    if (contacts_find(contacts, &touch, &parts, by_shape, &side) != NONE) return SHOVE_ERROR_FORMAT;
    const bool added =
        contacts_add(contacts, memory, &touch, &parts, saved->begun ? CONTACT_BEGUN : 0u);
    return added ? SHOVE_OK : SHOVE_ERROR_MEMORY;
}

/* ---- Publishing ---- */

/* A contact that makes an event: its index, and below that these of its marks. */
enum { NOTICE_MARKS = CONTACT_BEGUN | CONTACT_TOUCHED, NOTICE_SHIFT = 2 };

/* Readies some contacts for the next step, and lists the notices of those that make an event. */
static uint32_t contacts_renew(const Contacts *contacts, uint32_t first, uint32_t end, bool stays,
                               uint32_t *notices) {
    const uint8_t due[] = {true, true, true, stays};
    Contact *items = contacts->items.data;
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const uint32_t marks = items[i].marks & NOTICE_MARKS;
        items[i].marks ^= marks ^ CONTACT_BEGUN;
        notices[count] = (uint32_t)i << NOTICE_SHIFT | marks;
        count += due[marks];
    }
    return (uint32_t)count;
}

/* Takes each contact that ends out of its chain, and puts it at the start of `*holes`. */
static void contacts_announce(Contacts *contacts, const uint32_t *notices, uint32_t count,
                              uint32_t *holes) {
    static const shove_event_kind kinds[] = {SHOVE_BEGIN, SHOVE_END, SHOVE_BEGIN, SHOVE_STAY};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = notices[i] >> NOTICE_SHIFT;
        PREFETCH(&contact_parts(contacts, index)->of[0]);
        PREFETCH(&contact_parts(contacts, index)->of[1].tile);
        PREFETCH(contact_chain(contacts, index));
    }
    shove_event *event = (shove_event *)((char *)contacts->events.data + contacts->events.size);
    contacts->events.size += count * sizeof *event;
    for (uint32_t i = 0; i < count; i++, event++) {
        const uint32_t index = notices[i] >> NOTICE_SHIFT;
        event->kind = kinds[notices[i] & NOTICE_MARKS];
        contact_describe(contacts, index, &event->contact);
        if (event->kind != SHOVE_END) continue;
        *contacts_link_to(contacts, index) = contact_at(contacts, index)->next;
        contact_at(contacts, index)->next = *holes;
        *holes = index;
    }
}

/* The holes come from the last to the first, so what ends the list is never one that is to come. */
static void contacts_fill_holes(Contacts *contacts, uint32_t holes) {
    uint32_t count = contacts_count(contacts);
    while (holes != NONE) {
        const uint32_t hole = holes;
        holes = contact_at(contacts, hole)->next;
        if (hole == --count) continue;
        *contacts_link_to(contacts, count) = hole;
        *contact_at(contacts, hole) = *contact_at(contacts, count);
        *contact_parts(contacts, hole) = *contact_parts(contacts, count);
    }
    contacts->items.size = count * sizeof(Contact);
    contacts->parts.size = count * sizeof(Parts);
}

void contacts_publish(World *world, Contacts *contacts) {
    Buffer *events = &contacts->events;
    const uint32_t count = contacts_count(contacts);
    uint32_t holes = NONE;
    events->size = 0;
    for (uint32_t first = 0, end; first < count; first = end) {
        end = count - first < PUBLISH_BATCH ? count : first + PUBLISH_BATCH;
        if (!buffer_reserve(events, &world->memory,
                            events->size + (end - first) * sizeof(shove_event))) {
            world->starved = true; /* the rest wait for the next step */
            break;
        }
        uint32_t notices[PUBLISH_BATCH];
        const uint32_t due = contacts_renew(contacts, first, end, world->def.stay_events, notices);
        contacts_announce(contacts, notices, due, &holes);
    }
    contacts_fill_holes(contacts, holes);
}

/* ---- Reading events ---- */

static shove_events contacts_events(const Contacts *contacts) {
    return (shove_events){contacts->events.data,
                          (int32_t)BUFFER_COUNT(&contacts->events, shove_event)};
}

shove_events shove_world_events(const shove_world *world) {
    return world ? contacts_events(&world->body_contacts) : (shove_events){NULL, 0};
}

shove_events shove_world_shape_events(const shove_world *world) {
    return world ? contacts_events(&world->shape_contacts) : (shove_events){NULL, 0};
}

static shove_contact contact_reversed(const shove_contact *contact) {
    shove_contact reversed = *contact;
    reversed.a = contact->b;
    reversed.b = contact->a;
    reversed.normal = vec3_negate(contact->normal);
    return reversed;
}

bool shove_contact_from(const shove_contact *contact, shove_body_id body, shove_contact *seen) {
    if (!contact || (contact->a.body.bits != body.bits && contact->b.body.bits != body.bits))
        return false;
    if (seen) *seen = contact->a.body.bits == body.bits ? *contact : contact_reversed(contact);
    return true;
}
