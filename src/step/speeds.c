/* What dynamic bodies that have pushed each other lose of their speeds. */
#include "step/step.h"

/* Each loses its share of the closing speed, and never more than its own speed into the contact. */
ALWAYS_INLINE void contact_share_speed(const Motions *motions, const Contact *pair) {
    const World *world = motions->world;
    Motion *const sides[2] = {&motions->of[pair->row[0]], &motions->of[pair->row[1]]};
    const float bounce =
        (sides[0]->traits | sides[1]->traits) & TRAIT_BOUNCY ? contact_bounce(motions, pair) : 0;
    const float each = pair->entry / (sides[0]->mass + sides[1]->mass);
    LANES_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        if (contact_stops(pair, side)) continue; /* that side loses all of it */
        const Vec normal = side ? vec_negate(pair->normal) : pair->normal;
        float loss = minf(each * sides[1 - side]->mass,
                          positive_part(-vec_dot(sides[side]->velocity, normal)));
        if (bounce > 0) {
            const float gravity = vec_dot(vec_load(&world->def.gravity), normal) *
                                  row_tuning(world, pair->row[side])->gravity_scale;
            if (loss * bounce >= 2 * fabsf(gravity)) loss += loss * bounce;
        }
        const Vec velocity = vec_along(sides[side]->velocity, normal, loss);
        /* Halving alone would never bring it to rest. */
        sides[side]->velocity =
            vec_within(velocity, TOLERANCE * world->def.pixel_size) ? VEC_ZERO : velocity;
    }
}

/* A pair that is only reported, and that merely touched when it was asked about, counts if it has
 * overlapped since. */
static void contact_confirm_report(const Motions *motions, Contact *pair) {
    const float tolerance = motion_tolerance(motions, pair->row[0]);
    if (pair->depth > tolerance) return;
    pair->depth =
        -kernel_gap(motions->world->simd, contact_convex(motions, pair, 0),
                    contact_convex(motions, pair, 1), vec3_of(contact_offset(motions, pair)))
             .distance;
    if (pair->depth <= tolerance) pair->flags &= (uint16_t)~CONTACT_REPORT_ONLY;
}

ALWAYS_INLINE bool contact_shares_speed(const Motions *motions, const Contact *pair) {
    return ((pair->flags & CONTACT_PRESSED) != 0) & (pair->entry > 0) &
           !((motions->of[pair->row[0]].traits | motions->of[pair->row[1]].traits) & BODY_TYPE);
}

/* Of the contacts from `first_pair` on. Leaves in SCRATCH_CHOSEN those that are to share, and
 * returns how many. */
static uint32_t contacts_note_speeds(const Motions *motions) {
    const uint32_t count = contacts_choose(motions, CONTACT_PRESSED | CONTACT_REPORT_ONLY);
    uint32_t *list = WORK_ITEMS(motions->work, SCRATCH_CHOSEN, uint32_t), shared = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Contact *later = contact_at(motions, list[list_ahead(i, count)]);
        motion_prefetch(motions, later->row[0]);
        motion_prefetch(motions, later->row[1]);
        Contact *pair = contact_at(motions, list[i]);
        const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
        pair->entry = positive_part(vec_dot(vec_sub(b->velocity, a->velocity), pair->normal));
        if (pair->flags & CONTACT_REPORT_ONLY) contact_confirm_report(motions, pair);
        list[shared] = list[i];
        shared += contact_shares_speed(motions, pair);
    }
    return shared;
}

static void batches_share_speeds(Step *step) {
    for (; step->span.first < step->span.end; step->span.first++) {
        BatchView view;
        batch_open(&view, &step->solver, &step->batches, step->span.first);
        const uint32_t count = contacts_note_speeds(&view.motions);
        if (step->is_task && step->work.starved) return;
        for (uint32_t i = 0; i < count; i++)
            contact_share_speed(
                &view.motions,
                contact_at(&view.motions, WORK_ITEMS(&step->work, SCRATCH_CHOSEN, uint32_t)[i]));
    }
}

/* Every closing speed is noted before either of its bodies loses any. */
void step_share_speeds(Step *step) {
    const Batches *batches = &step->batches;
    Buffer *contacts = &step->work.lists[SCRATCH_CONTACTS];
    const size_t size = contacts->size;
    Motions late =
        step->motions; /* the contacts that were made after the batches, and may join two */
    if (batches->count > 0) late.first_pair += batches->items[batches->count].candidate;
    const bool any = contacts_note_speeds(&late) > 0;
    if (step->motions.by_hand) return;
    Tasks tasks = tasks_open(step, batches->count,
                             batches->count > 0 ? batches->items[batches->count].row : 0,
                             ~SCRATCH_BIT(SCRATCH_CHOSEN));
    if (tasks.count > 0) tasks_run(&tasks, batches_share_speeds);
    else batches_share_speeds(step);
    tasks_close(&tasks);
    contacts->size = size;
    for (uint32_t i = 0, count = any ? contacts_choose(&late, CONTACT_PRESSED) : 0; i < count;
         i++) {
        const Contact *pair =
            contact_at(&late, WORK_ITEMS(&step->work, SCRATCH_CHOSEN, uint32_t)[i]);
        if (contact_shares_speed(&late, pair)) contact_share_speed(&late, pair);
    }
}
