#include "contact/events.h"

/* With so many chains for each pair, nine in ten are the first in theirs. */
enum { CHAINS_A_REPORT = 4, FIRST_CHAINS = 32 };

/* ---- The table ---- */

ALWAYS_INLINE bool parts_equal(const shove_part *a, const shove_part *b, bool by_shape) {
    if (!by_shape) return a->body.bits == b->body.bits;
    return a->shape.bits == b->shape.bits && a->column == b->column && a->row == b->row &&
           a->floor == b->floor;
}

/* The list must have some room. */
ALWAYS_INLINE uint32_t *report_chain(const Reports *reports, const Report *report) {
    return (uint32_t *)reports_chain(reports, &report->last, reports->by_shape);
}

/* Null if the pair is not there. `*swapped` is set if it is there as b and a. */
ALWAYS_INLINE Report *reports_find(const Reports *reports, const shove_contact *contact,
                                   bool by_shape, bool *swapped) {
    for (uint32_t at = *reports_chain(reports, contact, by_shape); at != NONE;
         at = report_at(reports, at)->next) {
        const shove_contact *known = &report_at(reports, at)->last;
        *swapped = !parts_equal(&known->a, &contact->a, by_shape);
        if (parts_equal(&known->a, *swapped ? &contact->b : &contact->a, by_shape) &&
            parts_equal(&known->b, *swapped ? &contact->a : &contact->b, by_shape))
            return report_at(reports, at);
    }
    return NULL;
}

static void reports_link(const Reports *reports, uint32_t index) {
    uint32_t *chain = report_chain(reports, report_at(reports, index));
    report_at(reports, index)->next = *chain;
    *chain = index;
}

/* What leads to a pair: the start of its chain, or the pair before it there. */
static uint32_t *reports_link_to(const Reports *reports, uint32_t index) {
    uint32_t *link = report_chain(reports, report_at(reports, index));
    while (*link != index) link = &report_at(reports, *link)->next;
    return link;
}

void reports_rehash(Reports *reports) {
    if (reports->room == 0) return;
    memset(reports->table.data, 0xFF, reports->table.size);
    for (uint32_t i = 0; i < reports_count(reports); i++) reports_link(reports, i);
}

bool reports_make_room(Reports *reports, Memory *memory, uint32_t count) {
    if (count <= reports->room) return true;
    size_t chains = FIRST_CHAINS;
    while (chains / CHAINS_A_REPORT < count) chains *= 2;
    if (!buffer_reserve_items(&reports->items, memory, count, sizeof(Report)) ||
        !buffer_reserve_items(&reports->table, memory, chains, sizeof(uint32_t)))
        return false;
    const size_t records = reports->items.capacity / sizeof(Report);
    reports->room =
        (uint32_t)(records < chains / CHAINS_A_REPORT ? records : chains / CHAINS_A_REPORT);
    if (reports->table.size == chains * sizeof(uint32_t)) return true;
    reports->table.size = chains * sizeof(uint32_t);
    reports_rehash(reports);
    return true;
}

bool reports_reserve(Reports *reports, Memory *memory, uint32_t count) {
    return reports_make_room(reports, memory, count) &&
           (reports->events.size > 0 ||
            buffer_reserve_items(&reports->events, memory, count, sizeof(shove_event)));
}

/* ---- Telling ---- */

static bool reports_add(Reports *reports, Memory *memory, const Report *report) {
    const uint32_t at = reports_count(reports);
    if (!reports_make_room(reports, memory, at + 1)) return false;
    reports->items.size += sizeof(Report);
    *report_at(reports, at) = *report;
    reports_link(reports, at);
    return true;
}

shove_status reports_add_saved(Reports *reports, Memory *memory, const Report *saved) {
    bool swapped;
    if (reports_find(reports, &saved->last, reports->by_shape, &swapped)) return SHOVE_ERROR_FORMAT;
    return reports_add(reports, memory, saved) ? SHOVE_OK : SHOVE_ERROR_MEMORY;
}

static shove_contact contact_reversed(const shove_contact *contact) {
    shove_contact reversed = *contact;
    reversed.a = contact->b;
    reversed.b = contact->a;
    reversed.normal = vec3_negate(contact->normal);
    return reversed;
}

ALWAYS_INLINE void reports_tell(Reports *reports, Workspace *work, const shove_contact *contact,
                                bool by_shape) {
    bool swapped;
    Report *known = reports_find(reports, contact, by_shape, &swapped);
    if (!known) {
        work->starved |= !reports_add(reports, work->memory, &(Report){*contact, .touched = true});
    } else if (!known->touched || (known->last.sensor && !contact->sensor)) {
        if (RARELY(swapped)) known->last = contact_reversed(contact);
        else known->last = *contact;
        known->touched = true;
    } else {
        known->last.impulse += contact->impulse;
    }
}

void world_report(World *world, Workspace *work, const shove_contact *contact) {
    reports_tell(&world->body_reports, work, contact, false);
    if ((body_at(world, id_slot(contact->a.body.bits))->flags |
         body_at(world, id_slot(contact->b.body.bits))->flags) &
        BODY_SHAPE_EVENTS)
        reports_tell(&world->shape_reports, work, contact, true);
}

void reports_sort_from(Reports *reports, const Motions *motions, uint32_t first) {
    Workspace *work = motions->work;
    const uint32_t count = reports_count(reports) - first;
    if (count < 2 || !work_reserve(work, SCRATCH_CANDIDATES, count, sizeof(Pair))) return;
    Buffer *list = &work->lists[SCRATCH_CANDIDATES];
    Pair *order = list->data;
    Report *added = report_at(reports, first);
    list->size = count * sizeof *order;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = body_at(motions->world, id_slot(added[i].last.a.body.bits));
        order[i] = (Pair){motions->of[body->slot.link].entry, i};
    }
    if (!pairs_sort(list, &work->lists[SCRATCH_SPARE], work->memory, motions->stack,
                    motions->count)) {
        work->starved = true;
        return;
    }
    /* The latest is the first in its chain. */
    for (uint32_t i = count; i-- > 0;) *report_chain(reports, &added[i]) = added[i].next;
    for (uint32_t i = 0; i < count; i++) {
        const Report displaced = added[i];
        for (uint32_t to = i, from; (from = order[to].b) != to; to = from) {
            added[to] = from == i ? displaced : added[from];
            order[to].b = to;
            if (from == i) break;
        }
        reports_link(reports, first + i);
    }
}

/* ---- Publishing ---- */

/* Whether the step skipped it: one side is parked, and no movable side is not. A move by hand may
 * have met a parked body in passing. */
static bool contact_is_parked(const World *world, const shove_contact *contact) {
    const Body *const sides[] = {body_find(world, contact->a.body),
                                 body_find(world, contact->b.body)};
    bool parked = false;
    for (uint32_t i = 0; i < 2; i++) {
        if (!sides[i] || !is_movable(sides[i]->flags)) continue;
        if (!(world->movables.traits[sides[i]->slot.link] & TRAIT_PARKED)) return false;
        parked = true;
    }
    return parked;
}

/* The holes come from the last to the first, so what ends the list is never one that is to come. */
static void reports_fill_holes(Reports *reports, uint32_t holes) {
    uint32_t count = reports_count(reports);
    while (holes != NONE) {
        const uint32_t hole = holes;
        holes = report_at(reports, hole)->next;
        if (hole == --count) continue;
        *reports_link_to(reports, count) = hole;
        *report_at(reports, hole) = *report_at(reports, count);
    }
    reports->items.size = count * sizeof(Report);
}

void reports_publish(const World *world, Workspace *work, Reports *reports) {
    const bool any_parked = world->movables.parked.count > 0;
    uint32_t holes = NONE;
    reports->events.size = 0;
    for (uint32_t i = 0; i < reports_count(reports); i++) {
        Report *report = report_at(reports, i);
        const bool lasts =
            report->touched || (any_parked && contact_is_parked(world, &report->last));
        if (!report->begun || !lasts || world->def.stay_events) {
            shove_event *event = BUFFER_PUSH(&reports->events, work->memory, shove_event);
            if (!event) {
                work->starved = true; /* the rest wait for the next step */
                break;
            }
            event->kind = !report->begun ? SHOVE_BEGIN : lasts ? SHOVE_STAY : SHOVE_END;
            event->contact = report->last;
        }
        if (report->begun && !lasts) {
            *reports_link_to(reports, i) = report->next;
            report->next = holes;
            holes = i;
        }
        report->begun = true;
        report->touched = false;
    }
    reports_fill_holes(reports, holes);
}

/* ---- Reading events ---- */

static shove_events reports_events(const Reports *reports) {
    return (shove_events){reports->events.data,
                          (int32_t)BUFFER_COUNT(&reports->events, shove_event)};
}

shove_events shove_world_events(const shove_world *world) {
    return world ? reports_events(&world->body_reports) : (shove_events){NULL, 0};
}

shove_events shove_world_shape_events(const shove_world *world) {
    return world ? reports_events(&world->shape_reports) : (shove_events){NULL, 0};
}

bool shove_contact_from(const shove_contact *contact, shove_body_id body, shove_contact *seen) {
    if (!contact || (contact->a.body.bits != body.bits && contact->b.body.bits != body.bits))
        return false;
    if (seen) *seen = contact->a.body.bits == body.bits ? *contact : contact_reversed(contact);
    return true;
}

int32_t shove_body_events(const shove_world *world, shove_body_id body, shove_event *events,
                          int32_t capacity) {
    TRY(check_list(world, events, capacity));
    if (body.bits == 0) return SHOVE_ERROR_ID;
    const shove_events all = shove_world_events(world);
    int32_t count = 0;
    for (int32_t i = 0; i < all.count; i++) {
        shove_contact seen;
        if (!shove_contact_from(&all.items[i].contact, body, &seen)) continue;
        if (count < capacity) events[count] = (shove_event){all.items[i].kind, seen};
        count++;
    }
    return count;
}
