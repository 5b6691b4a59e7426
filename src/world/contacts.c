#include "world/contacts.h"

#include "geometry/contact.h"
#include "world/couple.h"

#define LANES_TEMPLATE "world/contacts_kernel.h"
#include "base/lanes_each.h"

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

void contacts_note_row_pair(World *world, uint32_t a, uint32_t b, const Vec3 *normal, float depth,
                            float speed) {
    const Rows *rows = &world->dynamic;
    const Vec3 offset = vec3_sub(rows->position[a], rows->position[b]);
    const Vec3 point =
        contact_of_boxes(row_frame(world, rows, a), row_frame(world, rows, b), offset, *normal);
    notes_add(world, rows->body[a], rows->body[b], 0)->measure =
        (Measure){*normal, vec3_add(rows->position[b], point), depth, speed};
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

_Static_assert((int)ROW_TOUCHES <= (int)MOST_NOTES, "a whole list of touches is noted at once");

void contacts_note_rows(World *world, RowTouches *touches) {
    if (touches->count == 0) return;
    const Rows *rows = &world->dynamic;
    if (!(rows->all_traits & BODY_EVENTS) || !rows->one_tuning ||
        !rows_report(world, rows, 0, rows, 0))
        row_touches_sift(world, touches);
    const bool centered = (rows->all_traits & TRAIT_CENTERED) && (rows->all_traits & TRAIT_ROUND);
    const uint32_t count = touches->count, whole = count - count % MAX_LANES;
    Contact *noted = notes_take(world, count);
    LANES_PICK(world->simd, touches_note)(world, touches, centered, noted, 0, whole);
    touches_note_scalar(world, touches, centered, noted, whole, count);
    touches->count = 0;
}
