/* Moving a character at once: the stages of a step, for a batch of one and whatever it meets. */
#include "contact/events.h"
#include "motion/integrate.h"
#include "step/step.h"
#include "world/body.h"

/* The list that shove_character_move() fills. */
typedef struct HitList {
    shove_hit *hits;
    int32_t count, capacity;
    shove_hit last;
    Vec from, move;
} HitList;

/* `seen` has the character as `a`, which was at `place`. */
static void hits_add(HitList *list, const shove_contact *seen, Vec place) {
    const float length = vec_dot(list->move, list->move);
    const float done = vec_dot(vec_sub(place, list->from), list->move);
    const shove_hit hit = {seen->b, length > 0 ? clampf(done / length, 0, 1) : 0, seen->point,
                           seen->normal};
    if (list->count > 0 && hit.part.shape.bits == list->last.part.shape.bits &&
        vec3_equal(hit.normal, list->last.normal))
        return;
    if (list->count < list->capacity) list->hits[list->count] = hit;
    list->count++;
    list->last = hit;
}

static void hits_list(HitList *list, const Motions *motions, uint32_t row) {
    const shove_body_id own = body_id(motions->world, motions->world->movables.body[row]);
    for (uint32_t at = 0; at < contact_count(motions); at++) {
        const Contact *contact = contact_at(motions, at);
        if ((contact->row[0] != row && contact->row[1] != row) ||
            !(contact->flags & CONTACT_PRESSED) || !contact_counts(motions, contact))
            continue;
        if (!contact_is_wall(contact)) {
            shove_contact seen;
            contact_describe(motions, contact, contact->depth, 0, &seen);
            shove_contact_from(&seen, own, &seen);
            hits_add(list, &seen, motions->of[row].position);
            continue;
        }
        const Touch *touch = contact_touch(motions, contact);
        if ((touch->flags & TOUCH_STOPPED) && touch->described != NONE)
            hits_add(list,
                     WORK_ITEMS(motions->work, SCRATCH_DESCRIBED, shove_contact) + touch->described,
                     touch->plane.anchor);
    }
}

static void character_move(Step *step, uint32_t row, Vec move, HitList *list) {
    World *world = step->world;
    Rows *rows = &world->movables;
    Motions *motions = &step->motions;
    body_wake(world, rows->body[row]);
    if (rows->state[row] & STATE_UNSOUNDED) row_find_ground(world, &step->work, row);
    if (rows->traits[row] & TRAIT_EXTRAS) drop_update(world, row, vec3_of(move));
    solver_enlist(&step->solver, row);
    motions->hand_move = move;

    motion_travel(motions, row, move, true);
    contacts_add_touches(motions, row, 0);
    const uint32_t first = motions->first_pair = contact_count(motions);
    /* It may yet drop onto a body. */
    const Load *load = motion_load(motions, row);
    const Vec lowest =
        vec_along(vec_add(motions->of[row].position, load->fall), row_up(world, row), -load->snap);
    const Motion *motion = &motions->of[row];
    const Extent reach =
        extent_grow(span_of(motion->start, lowest), reach_margin(world, motion->tolerance));
    motion_set_reach(motions, row,
                     extent_union(reach, (Extent){motion->position, motion->position}));
    solver_pair(&step->solver, row);
    contacts_measure(motions, first);
    solver_part(&step->solver);
    solver_finish(&step->solver);
    solver_walk_on(&step->solver);

    step_share_speeds(step);
    step_report(step);
    motions_sense(world, motions, NULL, 0);
    hits_list(list, motions, row);
    rigid_take_blows(step, row, move);
    row_take_stance(step, row);
    /* A parked body would never end what this move has told of. */
    for (uint32_t at = 0; at < contact_count(motions); at++)
        if (contact_counts(motions, contact_at(motions, at)))
            row_wake(rows, contact_at(motions, at)->row[0]);
    for (uint32_t i = 0; i < motions->count; i++) {
        const uint32_t moved = motions->active[i];
        if (vec_is_zero(motion_move(motions, moved))) continue;
        body_wake(world, rows->body[moved]);
        vec_store(&rows->position[moved], motions->of[moved].position);
        rows_note_move(rows, moved);
    }
}

int32_t shove_character_move(shove_world *world, shove_body_id body, shove_vec3 move,
                             shove_hit *hits, int32_t capacity) {
    TRY(world_enter_body(world, __func__, body));
    TRY(check_vector(&world->fault, "move", move));
    const shove_status listing = check_list(world, hits, capacity);
    if (listing != SHOVE_OK)
        return REFUSE(&world->fault, listing, "hits is null or capacity negative; pass 0 for none");
    const Body *record = body_find(world, body);
    if (type_of(record->flags) != SHOVE_CHARACTER || is_at_rest(record->flags))
        return REFUSE(&world->fault, SHOVE_ERROR_UNSUPPORTED,
                      "the body is not an enabled character; set its velocity, or teleport it");
    const uint32_t row = record->slot.link;
    HitList list = {hits, 0, capacity, .from = vec_load(&world->movables.position[row]),
                    .move = vec_of(move)};
    Step step;
    if (!step_open(&step, world, true)) return world_out_of_memory(world);
    character_move(&step, row, list.move, &list);
    TRY(step_close(&step, __func__));
    return list.count;
}
