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

ALWAYS_INLINE bool bodies_report(const World *world, uint32_t a, uint32_t b) {
    const Body *first = body_at(world, a), *second = body_at(world, b);
    return (first->flags & second->flags & BODY_EVENTS) &&
           tunings_report(world, first->tuning, second->tuning);
}

void contacts_note(World *world, const Touch *touch) {
    if (!bodies_report(world, touch->a->body, touch->b->body)) return;
    Contact *noted = notes_add(world, touch->a->body, touch->b->body,
                               NOTE_HAS_PARTS | (touch->sensor ? CONTACT_SENSOR : 0u));
    shove_part *parts = notes_last_parts(world);
    parts[0] = placed_part(world, touch->a);
    parts[1] = placed_part(world, touch->b);
    noted->measure = (Measure){touch->normal, touch_point(touch), touch->depth, touch->speed};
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

/* ---- Simple rows ---- */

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

void contacts_note_row_pair(World *world, uint32_t a, uint32_t b, const Vec3 *normal, float depth,
                            float speed) {
    Contact *noted = notes_add(world, world->dynamic.body[a], world->dynamic.body[b], 0);
    noted->measure =
        (Measure){*normal, rows_contact_point(world, a, b, *normal, false), depth, speed};
}

ALWAYS_INLINE void row_touches_note(World *world, const RowTouches *touches, bool centered,
                                    bool all_report) {
    const Rows *rows = &world->dynamic;
    for (uint32_t i = 0, count = touches->count; i < count; i++) {
        const uint32_t a = touches->a[i], b = touches->b[i];
        if (!all_report && !rows_report(world, rows, a, rows, b)) continue;
        Contact *noted = notes_add(world, rows->body[a], rows->body[b], 0);
        const Vec3 normal = {touches->normal[0][i], touches->normal[1][i], touches->normal[2][i]};
        noted->measure = (Measure){normal, rows_contact_point(world, a, b, normal, centered),
                                   touches->depth[i], touches->speed[i]};
    }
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
