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

void contacts_note(World *world, const Touch *touch) {
    const Body *a = body_at(world, touch->a->body), *b = body_at(world, touch->b->body);
    if (!(a->flags & b->flags & BODY_EVENTS) || !tunings_report(world, a->tuning, b->tuning))
        return;
    Contact *noted = notes_add(world, touch->a->body, touch->b->body,
                               NOTE_HAS_PARTS | (touch->sensor ? CONTACT_SENSOR : 0u));
    if (!((a->flags | b->flags) & BODY_SHAPE_EVENTS) && notes_drop_repeat(world)) return;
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

/* Keeps those that both rows want to hear of. */
static void row_touches_sift(const World *world, RowTouches *touches) {
    const Rows *rows = &world->dynamic;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < touches->count; i++) {
        touches->a[kept] = touches->a[i];
        touches->b[kept] = touches->b[i];
        for (uint32_t axis = 0; axis < 3; axis++)
            touches->normal[axis][kept] = touches->normal[axis][i];
        touches->depth[kept] = touches->depth[i];
        touches->speed[kept] = touches->speed[i];
        kept += rows_report(world, rows, touches->a[i], rows, touches->b[i]);
    }
    touches->count = kept;
}

/* The names come first, so that their chains arrive while the measures are made. */
ALWAYS_INLINE void row_touches_note(World *world, const RowTouches *touches, bool centered) {
    const Contacts known = world->body_contacts;
    const uint32_t *bodies = world->dynamic.body, count = touches->count;
    Contact *noted = notes_take(world, count);
    for (uint32_t i = 0; i < count; i++) {
        touch_name(&noted[i], bodies[touches->a[i]], bodies[touches->b[i]], 0);
        PREFETCH(&world->dynamic.frame[touches->b[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (known.room > 0) PREFETCH(contacts_chain(&known, noted[i].key));
        const Vec3 normal = {touches->normal[0][i], touches->normal[1][i], touches->normal[2][i]};
        noted[i].measure = (Measure){
            normal, rows_contact_point(world, touches->a[i], touches->b[i], normal, centered),
            touches->depth[i], touches->speed[i]};
    }
}

void contacts_note_rows(World *world, RowTouches *touches) {
    if (touches->count == 0) return;
    const Rows *rows = &world->dynamic;
    if (!(rows->all_traits & BODY_EVENTS) || !rows->one_tuning ||
        !rows_report(world, rows, 0, rows, 0))
        row_touches_sift(world, touches);
    if ((rows->all_traits & TRAIT_CENTERED) && (rows->all_traits & TRAIT_ROUND))
        row_touches_note(world, touches, true);
    else row_touches_note(world, touches, false);
    touches->count = 0;
}
