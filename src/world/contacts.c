#include "world/contacts.h"

#include "geometry/contact.h"

Vec3 touch_point(const Touch *touch) {
    const Vec3 offset = vec3_sub(touch->a->origin, touch->b->origin);
    return vec3_add(touch->b->origin,
                    convex_contact_point(touch->a->piece.convex, touch->b->piece.convex, offset,
                                         touch->normal));
}

shove_response contacts_ask(const World *world, const Touch *touch) {
    if (!world->callback) return SHOVE_PUSH;
    const shove_contact contact = {
        .a = placed_part(world, touch->a),
        .b = placed_part(world, touch->b),
        .normal = touch->normal,
        .point = touch_point(touch),
        .depth = touch->depth,
        .speed = touch->speed,
        .sensor = touch->sensor,
    };
    return world->callback(world->callback_context, world, &contact);
}

/* ---- Any touch ---- */

/* Finds or adds the pair of two parts, and gives it those. Returns it if it wants the measure too.
 * `current` is CONTACT_CURRENT or 0. */
ALWAYS_INLINE Contact *contacts_claim(World *world, bool by_shape, const shove_part *a,
                                      const shove_part *b, bool sensor, uint32_t current) {
    Contacts *contacts = by_shape ? &world->shape_contacts : &world->body_contacts;
    Contact touch;
    touch_name(&touch, part_name(a, by_shape), part_name(b, by_shape), sensor);
    uint32_t side, at = contacts_find(contacts, touch.key, a, b, by_shape, &side);
    if (at == NONE) {
        side = 0;
        at = contacts_add(contacts, &world->memory, touch.key);
        world->starved |= at == NONE;
    }
    if (at == NONE || !contact_wants(contact_at(contacts, at), &touch)) return NULL;
    Contact *contact = contact_at(contacts, at);
    const uint32_t high_first = side ^ ((touch.marks & CONTACT_HIGH_MOVES) != 0);
    contact->marks =
        (contact->marks & CONTACT_BEGUN) | touch.marks | current | high_first * CONTACT_HIGH_FIRST;
    contact_parts(contacts, at)->of[side] = *a;
    contact_parts(contacts, at)->of[1 - side] = *b;
    return contact;
}

/* The same in each list that the two bodies want. False if no measure is wanted. */
ALWAYS_INLINE bool contacts_claim_both(World *world, const shove_part *a, const shove_part *b,
                                       bool sensor, Contact *claimed[2]) {
    const Body *first = body_at(world, id_slot(a->body.bits));
    const Body *second = body_at(world, id_slot(b->body.bits));
    const bool by_shape = (first->flags | second->flags) & BODY_SHAPE_EVENTS;
    claimed[0] = contacts_claim(world, false, a, b, sensor, by_shape ? 0u : CONTACT_CURRENT);
    claimed[1] = by_shape ? contacts_claim(world, true, a, b, sensor, 0) : NULL;
    return claimed[0] || claimed[1];
}

ALWAYS_INLINE void contacts_measure_both(Contact *const claimed[2], const Measure *measure) {
    if (claimed[0]) claimed[0]->measure = *measure;
    if (claimed[1]) claimed[1]->measure = *measure;
}

ALWAYS_INLINE bool bodies_report(const World *world, uint32_t a, uint32_t b) {
    const Body *first = body_at(world, a), *second = body_at(world, b);
    return (first->flags & second->flags & BODY_EVENTS) &&
           tunings_report(world, first->tuning, second->tuning);
}

void contacts_note(World *world, const Touch *touch) {
    if (!bodies_report(world, touch->a->body, touch->b->body)) return;
    const shove_part a = placed_part(world, touch->a), b = placed_part(world, touch->b);
    Contact *claimed[2];
    if (!contacts_claim_both(world, &a, &b, touch->sensor, claimed)) return;
    contacts_measure_both(
        claimed, &(Measure){touch->normal, touch_point(touch), touch->depth, touch->speed});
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

/* ---- Touches between bodies of one piece ---- */

void contacts_note_against(World *world, uint32_t body, const shove_part *other,
                           const Measure *measure) {
    const Contacts *contacts = &world->body_contacts;
    Contact touch;
    touch_name(&touch, body, id_slot(other->body.bits), false);
    const uint32_t at =
        contacts->room == 0 || world->edits.any
            ? NONE
            : contacts_find_current(contacts, *contacts_chain(contacts, touch.key), touch.key);
    if (at != NONE) {
        Contact *contact = contact_at(contacts, at);
        if (!contact_wants(contact, &touch)) return;
        contact_mark(contact, &touch);
        contact->measure = *measure;
        contact_parts(contacts, at)->of[1 - contact_mover(contact)] = *other;
        return;
    }
    if (!bodies_report(world, body, id_slot(other->body.bits))) return;
    const shove_part part = shape_part(world, body, body_at(world, body)->first_shape);
    Contact *claimed[2];
    contacts_claim_both(world, &part, other, false, claimed);
    contacts_measure_both(claimed, measure);
}

/* Those that have no current contact: most of them begin one. */
static void contacts_note_strangers(World *world, const Contact *const *touches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        PREFETCH(shape_at(world, body_at(world, touch_side(touches[i], 0))->first_shape));
        PREFETCH(shape_at(world, body_at(world, touch_side(touches[i], 1))->first_shape));
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = touch_side(touches[i], 0), second = touch_side(touches[i], 1);
        if (!bodies_report(world, first, second)) continue;
        const shove_part a = shape_part(world, first, body_at(world, first)->first_shape);
        const shove_part b = shape_part(world, second, body_at(world, second)->first_shape);
        Contact *claimed[2];
        contacts_claim_both(world, &a, &b, touches[i]->marks & CONTACT_SENSOR, claimed);
        contacts_measure_both(claimed, &touches[i]->measure);
    }
}

/* Each pass asks for the memory that the next one needs. */
void contacts_note_singles(World *world, Contact *touches, uint32_t count) {
    const Contacts known = world->body_contacts; /* a copy, which no store can alias */
    const Contact *strangers[ROW_TOUCHES];
    uint32_t stranger_count = 0;
    for (Contact *touch = touches; touch < touches + count; touch++) {
        touch->next = known.room > 0 ? *contacts_chain(&known, touch->key) : NONE;
        if (known.room == 0) continue;
        const Contact *first = contact_at(&known, touch->next == NONE ? 0 : touch->next);
        PREFETCH(first);
        PREFETCH(&first->measure.speed);
    }
    for (const Contact *touch = touches; touch < touches + count; touch++) {
        const uint32_t at = contacts_find_current(&known, touch->next, touch->key);
        if (at == NONE) {
            PREFETCH(body_at(world, touch_side(touch, 0)));
            PREFETCH(body_at(world, touch_side(touch, 1)));
            strangers[stranger_count++] = touch;
        } else if (contact_wants(contact_at(&known, at), touch)) {
            contact_mark(contact_at(&known, at), touch);
            contact_at(&known, at)->measure = touch->measure;
        }
    }
    contacts_note_strangers(world, strangers, stranger_count);
}

/* Between two TRAIT_SIMPLE rows. `centered` says that both are round about their positions, and
 * are alike in being discs or balls. */
ALWAYS_INLINE Vec3 rows_contact_point(const World *world, uint32_t a, uint32_t b, Vec3 normal,
                                      bool centered) {
    const Rows *rows = &world->dynamic;
    if (centered) return vec3_along(rows->position[b], normal, row_radius(world, rows, b));
    const Vec3 offset = vec3_sub(rows->position[a], rows->position[b]);
    return vec3_add(rows->position[b], contact_of_boxes(row_frame(world, rows, a),
                                                        row_frame(world, rows, b), offset, normal));
}

ALWAYS_INLINE void row_touches_note(World *world, const RowTouches *touches, bool centered,
                                    bool all_report) {
    const Rows *rows = &world->dynamic;
    Contact singles[ROW_TOUCHES], *single = singles;
    for (uint32_t i = 0, count = touches->count; i < count; i++) {
        const uint32_t a = touches->a[i], b = touches->b[i];
        if (!all_report && !rows_report(world, a, b)) continue;
        const Vec3 normal = {touches->normal[0][i], touches->normal[1][i], touches->normal[2][i]};
        touch_name(single, rows->body[a], rows->body[b], false);
        single++->measure = (Measure){normal, rows_contact_point(world, a, b, normal, centered),
                                      touches->depth[i], touches->speed[i]};
    }
    contacts_note_singles(world, singles, (uint32_t)(single - singles));
}

void contacts_note_rows(World *world, RowTouches *touches) {
    if (touches->count == 0) return;
    const Rows *rows = &world->dynamic;
    const bool centered = (rows->all_traits & TRAIT_CENTERED) && (rows->all_traits & TRAIT_ROUND);
    const bool all_report = (rows->all_traits & BODY_EVENTS) && rows->one_tuning &&
                            tunings_report(world, rows->tuning[0], rows->tuning[0]);
    if (centered && all_report) row_touches_note(world, touches, true, true);
    else row_touches_note(world, touches, centered, all_report);
    touches->count = 0;
}
