#include "world/contacts.h"

enum { CONTACTS_FIRST_TABLE = 32 };

Vec3 touch_point(const Touch *touch) {
    const Vec3 offset = vec3_sub(touch->a->origin, touch->b->origin);
    return vec3_add(touch->b->origin,
                    convex_contact_point(touch->a->piece.convex, touch->b->piece.convex, offset,
                                         touch->normal));
}

ALWAYS_INLINE shove_contact touch_describe(const World *world, const Touch *touch) {
    return (shove_contact){
        .a = placed_part(world, touch->a),
        .b = placed_part(world, touch->b),
        .normal = touch->normal,
        .point = touch_point(touch),
        .depth = touch->depth,
        .speed = touch->speed,
        .sensor = touch->sensor,
    };
}

ALWAYS_INLINE shove_contact contact_reversed(const shove_contact *contact) {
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

shove_response contacts_ask(const World *world, const Touch *touch) {
    if (!world->callback) return SHOVE_PUSH;
    const shove_contact contact = touch_describe(world, touch);
    return world->callback(world->callback_context, world, &contact);
}

/* ---- The table ---- */

ALWAYS_INLINE uint64_t part_hash(const shove_part *part, bool by_shape) {
    const uint64_t cell = (uint64_t)(uint32_t)part->row << 40 ^ (uint64_t)(uint32_t)part->column
                                                                    << 20;
    const uint64_t key =
        (by_shape ? part->shape.bits + cell : part->body.bits) * 0x9E3779B97F4A7C15u;
    return key ^ key >> 32;
}

ALWAYS_INLINE bool parts_equal(const shove_part *a, const shove_part *b, bool by_shape) {
    if (!by_shape) return a->body.bits == b->body.bits;
    return a->shape.bits == b->shape.bits && a->column == b->column && a->row == b->row;
}

/* The table's entry for this pair in either order, or the empty one where it belongs. */
ALWAYS_INLINE uint32_t *contacts_entry(const Contacts *contacts, const shove_contact *pair) {
    const bool by_shape = contacts->by_shape;
    const uint32_t mask = BUFFER_COUNT(&contacts->table, uint32_t) - 1;
    uint32_t *table = contacts->table.data;
    uint32_t at = (uint32_t)(part_hash(&pair->a, by_shape) + part_hash(&pair->b, by_shape)) & mask;
    for (; table[at] != NONE; at = (at + 1) & mask) {
        const shove_contact *known = &((const Contact *)contacts->items.data)[table[at]].last;
        if (parts_equal(&known->a, &pair->a, by_shape)
                ? parts_equal(&known->b, &pair->b, by_shape)
                : parts_equal(&known->a, &pair->b, by_shape) &&
                      parts_equal(&known->b, &pair->a, by_shape))
            break;
    }
    return &table[at];
}

void contacts_rehash(Contacts *contacts) {
    if (contacts->table.size == 0) return;
    memset(contacts->table.data, 0xFF, contacts->table.size);
    const Contact *items = contacts->items.data;
    for (uint32_t i = 0; i < BUFFER_COUNT(&contacts->items, Contact); i++)
        *contacts_entry(contacts, &items[i].last) = i;
}

bool contacts_make_room(Contacts *contacts, Memory *memory, uint32_t count) {
    if (!buffer_reserve_items(&contacts->items, memory, count, sizeof(Contact))) return false;
    size_t entries = BUFFER_COUNT(&contacts->table, uint32_t);
    if (entries >= (size_t)count * 4) return true;
    for (entries = CONTACTS_FIRST_TABLE; entries < (size_t)count * 4;) entries *= 2;
    if (!buffer_reserve(&contacts->table, memory, entries * sizeof(uint32_t))) return false;
    contacts->table.size = entries * sizeof(uint32_t);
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
    buffer_free(&contacts->table, memory);
    buffer_free(&contacts->events, memory);
}

/* ---- Noting and publishing ---- */

/* A step's first touch describes the pair, unless a solid one follows a sensor's. A pair keeps the
 * order that it began with. */
ALWAYS_INLINE void contacts_record(World *world, Contacts *contacts, const shove_contact *now) {
    const uint32_t count = BUFFER_COUNT(&contacts->items, Contact);
    const bool roomy = contacts->items.capacity - contacts->items.size >= sizeof(Contact) &&
                       BUFFER_COUNT(&contacts->table, uint32_t) / 4 > count;
    if (!roomy && !contacts_make_room(contacts, &world->memory, count + 1)) {
        world->starved = true;
        if (count == 0 || *contacts_entry(contacts, now) == NONE) return;
    }
    uint32_t *entry = contacts_entry(contacts, now);
    Contact *items = contacts->items.data;
    if (*entry == NONE) {
        *entry = count;
        items[count] = (Contact){*now, false, true};
        contacts->items.size += sizeof(Contact);
        return;
    }
    Contact *known = &items[*entry];
    if (known->touched && (now->sensor || !known->last.sensor)) return;
    known->last = known->last.a.body.bits == now->a.body.bits ? *now : contact_reversed(now);
    known->touched = true;
}

void contacts_note(World *world, const Touch *touch) {
    const Body *a = body_at(world, touch->a->body), *b = body_at(world, touch->b->body);
    if (!(a->flags & b->flags & BODY_EVENTS) || !tunings_report(world, a->tuning, b->tuning))
        return;
    const shove_contact contact = touch_describe(world, touch);
    contacts_record(world, &world->body_contacts, &contact);
    if ((a->flags | b->flags) & BODY_SHAPE_EVENTS)
        contacts_record(world, &world->shape_contacts, &contact);
}

void contacts_note_rows(World *world, RowTouches *touches) {
    for (uint32_t i = 0; i < touches->count; i++) {
        const Vec3 normal = {touches->normal[0][i], touches->normal[1][i], touches->normal[2][i]};
        Placed a, b;
        row_place(world, &world->dynamic, touches->a[i], NONE, &a);
        row_place(world, &world->dynamic, touches->b[i], NONE, &b);
        contacts_note(world, &(Touch){&a, &b, normal, touches->depth[i], touches->speed[i], false});
    }
    touches->count = 0;
}

bool contacts_allow(World *world, const Touch *touch) {
    const shove_response response = contacts_ask(world, touch);
    if (response == SHOVE_DROP) return false;
    if (response != SHOVE_REPORT_ONLY && !touch->sensor) return true;
    Touch report = *touch;
    report.sensor = true;
    contacts_note(world, &report);
    return false;
}

void contacts_publish(World *world, Contacts *contacts) {
    Contact *items = contacts->items.data;
    const uint32_t before = BUFFER_COUNT(&contacts->items, Contact);
    uint32_t count = before;
    contacts->events.size = 0;
    for (uint32_t i = 0; i < count;) {
        Contact *contact = &items[i];
        const shove_event_kind kind =
            !contact->begun ? SHOVE_BEGIN : (contact->touched ? SHOVE_STAY : SHOVE_END);
        if (kind != SHOVE_STAY || world->def.stay_events) {
            shove_event *event = WORLD_PUSH(world, &contacts->events, shove_event);
            if (!event) break; /* the rest wait for the next step */
            *event = (shove_event){kind, contact->last};
        }
        if (kind == SHOVE_END) {
            *contact = items[--count];
        } else {
            contact->begun = true;
            contact->touched = false;
            i++;
        }
    }
    contacts->items.size = count * sizeof(Contact);
    if (count < before) contacts_rehash(contacts);
}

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
