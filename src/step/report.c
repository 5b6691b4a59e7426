/* Telling of the contacts that have pushed. */
#include "contact/events.h"
#include "step/step.h"

enum { TOLD_RUN = 16 };

ALWAYS_INLINE bool pair_is_told(const Motions *motions, const Contact *pair) {
    const Rows *rows = &motions->world->movables;
    return (rows->traits[pair->row[0]] & rows->traits[pair->row[1]] & BODY_EVENTS) &&
           contact_counts(motions, pair) &&
           tunings_report(motions->world, rows->tuning[pair->row[0]], rows->tuning[pair->row[1]]);
}

/* Not if it shares the description `*last`, which it then replaces. */
ALWAYS_INLINE bool wall_is_told(const Motions *motions, const Contact *wall, uint32_t *last) {
    const World *world = motions->world;
    const Touch *touch = contact_touch(motions, wall);
    if (touch->described == NONE || touch->described == *last || !contact_counts(motions, wall) ||
        (motions->by_hand &&
         !bodies_report(world, world->movables.body[wall->row[0]], touch->body)))
        return false;
    *last = touch->described;
    return true;
}

/* Asks for the records that describing a contact reads. */
ALWAYS_INLINE void contact_prefetch(const Motions *motions, const Contact *contact) {
    const World *world = motions->world;
    if (contact_is_wall(contact)) {
        PREFETCH(WORK_ITEMS(motions->work, SCRATCH_DESCRIBED, shove_contact) +
                 contact_touch(motions, contact)->described);
        return;
    }
    for (uint32_t side = 0; side < 2; side++) {
        PREFETCH(body_at(world, world->movables.body[contact->row[side]]));
        PREFETCH(shape_at(world, contact_shape(motions, contact, side)));
        PREFETCH(contact_convex(motions, contact, side));
    }
}

/* Tells of the listed contacts. All are described before any is looked up, so that their records
 * can be asked for ahead. */
static void contacts_tell(Step *step, const uint32_t *list, uint32_t count) {
    const Motions *motions = &step->motions;
    const Reports *reports = &step->world->body_reports;
    shove_contact pairs[TOLD_RUN];
    const shove_contact *told[TOLD_RUN];
    const uint32_t *chains[TOLD_RUN];
    for (uint32_t i = 0; i < count; i++) contact_prefetch(motions, contact_at(motions, list[i]));
    for (uint32_t i = 0; i < count; i++) {
        const Contact *contact = contact_at(motions, list[i]);
        if (contact_is_wall(contact)) {
            told[i] = WORK_ITEMS(&step->work, SCRATCH_DESCRIBED, shove_contact) +
                      contact_touch(motions, contact)->described;
        } else {
            contact_describe(motions, contact, contact->depth, contact->entry, &pairs[i]);
            pairs[i].sensor = contact->flags & CONTACT_REPORT_ONLY;
            told[i] = &pairs[i];
        }
        chains[i] = reports_chain(reports, told[i], false);
        PREFETCH(chains[i]);
    }
    for (uint32_t i = 0; i < count; i++) report_prefetch(reports, *chains[i]);
    for (uint32_t i = 0; i < count; i++) world_report(step->world, &step->work, told[i]);
}

/* The order of the contacts tells how the step was batched, so the pairs that begin are sorted. */
void step_report(Step *step) {
    const Motions *motions = &step->motions;
    World *world = step->world;
    if (!(motions->traits & BODY_EVENTS)) return;
    const uint32_t known[2] = {reports_count(&world->body_reports),
                               reports_count(&world->shape_reports)};
    uint32_t list[TOLD_RUN], listed = 0, last = NONE;
    for (uint32_t at = 0, count = contact_count(motions); at < count; at++) {
        const Contact *contact = contact_at(motions, at);
        list[listed] = at;
        const Contact *later = contact_at(motions, list_ahead(at, count));
        PREFETCH(&motions->of[later->row[0]]);
        PREFETCH(&motions->of[later->row[!contact_is_wall(later)]]);
        listed += contact_is_wall(contact) ? wall_is_told(motions, contact, &last)
                                           : pair_is_told(motions, contact);
        if (listed == TOLD_RUN) contacts_tell(step, list, listed), listed = 0;
    }
    contacts_tell(step, list, listed);
    if (motions->by_hand) return;
    reports_sort_from(&world->body_reports, motions, known[0]);
    reports_sort_from(&world->shape_reports, motions, known[1]);
}
