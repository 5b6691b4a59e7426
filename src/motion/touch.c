/* Listing what a mover presses on and what it merely touches. */
#include "motion/mover.h"

/* Finding the point costs most, so that of a hit which the callback has just seen is used again. */
static void hit_describe(const Mover *mover, const Hit *hit, Vec target, shove_contact *contact) {
    const Barrier *barrier = hit->barrier;
    const Vec normal = hit->plane.normal,
              closing = vec_sub(barrier->shift, vec_add(mover->velocity, mover->carry));
    const float depth = maxf(plane_depth(hit->plane, target), 0),
                speed = maxf(vec_dot(closing, normal), 0);
    const Question *asked = &mover->asked;
    if (asked->barrier == barrier && vec_equal(asked->place, hit->place) &&
        vec_equal(vec_load(&asked->contact.normal), normal)) {
        *contact = asked->contact;
        contact->depth = depth, contact->speed = speed;
        return;
    }
    Placed limb, other;
    limb_place(mover, barrier->limb, hit->place, &limb);
    barrier_place(barrier, &other);
    placed_contact(mover->world, &limb, &other, normal, depth, speed, contact);
}

static shove_response mover_ask(Mover *mover, const Hit *hit, Vec target) {
    mover->asked.barrier = NULL;
    hit_describe(mover, hit, target, &mover->asked.contact);
    mover->asked.barrier = hit->barrier;
    mover->asked.place = hit->place;
    return world_ask(mover->world, &mover->asked.contact);
}

ALWAYS_INLINE Touch *mover_touches(const Mover *mover) {
    return WORK_ITEMS(mover->work, SCRATCH_TOUCHES, Touch);
}

ALWAYS_INLINE bool mover_tells_of_shapes(const Mover *mover, uint32_t other) {
    return (mover->traits | body_at(mover->world, other)->flags) & BODY_SHAPE_EVENTS;
}

/* A pair of bodies is reported by its first touch, so a second of the same face shares that. */
void touch_describe(Mover *mover, const Hit *hit, Vec target, Touch *touch) {
    const World *world = mover->world;
    if (!mover->describes && !bodies_report(world, mover->body, touch->body)) return;
    if (!mover->describes && !mover_tells_of_shapes(mover, touch->body) &&
        touch > mover_touches(mover) + mover->first_touch && touch[-1].body == touch->body &&
        !((touch[-1].flags | touch->flags) & TOUCH_PASSED) &&
        vec_equal(touch[-1].plane.normal, touch->plane.normal)) {
        touch->described = touch[-1].described;
        return;
    }
    shove_contact *contact = WORK_PUSH(mover->work, SCRATCH_DESCRIBED, shove_contact);
    if (!contact) return;
    hit_describe(mover, hit, target, contact);
    contact->sensor = touch->flags & TOUCH_PASSED;
    touch->described = WORK_COUNT(mover->work, SCRATCH_DESCRIBED, shove_contact) - 1;
}

bool mover_allows(Mover *mover, const Hit *hit, Vec target) {
    const shove_response response = mover_ask(mover, hit, target);
    if (response != SHOVE_DROP && response != SHOVE_REPORT_ONLY) return true;
    if (response == SHOVE_REPORT_ONLY) touch_add(mover, hit, target, TOUCH_PASSED);
    hit->barrier->passed = true;
    return false;
}

/* ---- Where it ended ---- */

/* Whether two boxes are plainly apart at a rounded edge, as a ball is from the next tile. */
ALWAYS_INLINE bool barrier_is_rounded_off(const Barrier *barrier, Vec depths) {
    const Vec out =
        vec_max(vec_sub(vec_splat(barrier->rounding - barrier->tolerance), depths), VEC_ZERO);
    const float reach = barrier->rounding + 2 * barrier->tolerance;
    return barrier->rounding < ENDLESS && vec_dot(out, out) > reach * reach;
}

OUTLINED static bool barrier_is_touched_aslant(const Mover *mover, const Barrier *barrier,
                                               Vec *normal) {
    const Vec at = mover->at;
    if (barrier->parted && plane_depth(barrier->apart, at) < -2 * barrier->tolerance) return false;
    const Gap gap = barrier_near_gap(mover, barrier, at);
    *normal = vec_of(gap.normal);
    return fabsf(gap.distance) <= barrier->tolerance &&
           !pieces_graze(mover->world, barrier->limb->convex, barrier->convex,
                         vec_of(barrier_offset(barrier, at)), *normal, barrier->tolerance);
}

/* The normal of the side of its zone that the mover is at; zero if it is at none. */
ALWAYS_INLINE Vec barrier_side(const Mover *mover, const Barrier *barrier, Vec depths) {
    const Vec sides = vec_select(vec_less(depths, vec_sub(mover->at, barrier->zone.min)),
                                 vec_splat(1), vec_splat(-1));
    return vec_select(vec_at_most(depths, vec_splat(barrier->tolerance)), sides, VEC_ZERO);
}

/* Whether the limb lies against a face, whose normal then replaces that of barrier_side(). A corner
 * that it only grazes is none. */
ALWAYS_INLINE bool barrier_is_touched(const Mover *mover, const Barrier *barrier, Vec depths,
                                      float cover, Vec *normal) {
    if (cover > barrier->rounding) return !vec_is_zero(*normal);
    if (barrier->rounding <= barrier->tolerance || barrier_is_rounded_off(barrier, depths))
        return false;
    return (cover > barrier->tolerance && !vec_is_zero(*normal) &&
            limb_is_on_face(barrier, *normal, mover->at)) ||
           barrier_is_touched_aslant(mover, barrier, normal);
}

/* What a touch takes from those that the move pressed on the same face. */
static uint32_t flush_flags(const Mover *mover, uint32_t pressed_end, Vec normal) {
    uint32_t flags = 0;
    for (uint32_t i = mover->first_touch; i < pressed_end; i++)
        if (vec_dot(mover_touches(mover)[i].plane.normal, normal) > FLUSH_COS)
            flags |= mover_touches(mover)[i].flags;
    return flags & (TOUCH_PRESSED | TOUCH_GROUND);
}

/* A face that is not pressed is never reported, whatever the answer. */
static bool mover_may_touch(Mover *mover, const Hit *hit, uint32_t flags) {
    return flags ? mover_allows(mover, hit, mover->at)
                 : mover_ask(mover, hit, mover->at) == SHOVE_PUSH;
}

ALWAYS_INLINE bool touch_is_at(const Touch *touch, Vec at, float tolerance) {
    return plane_depth(touch->plane, at) >= -2 * tolerance;
}

/* The touch, if any, of a face that the barrier's is more of, as one tile's top is of the last. */
ALWAYS_INLINE Touch *barrier_find_twin(const Mover *mover, const Barrier *barrier, Vec normal) {
    const Buffer *list = &mover->work->lists[SCRATCH_TOUCHES];
    for (size_t at = mover->first_touch * sizeof(Touch); at < list->size; at += sizeof(Touch)) {
        Touch *touch = (void *)((char *)list->data + at);
        if (touch->body == barrier->body && touch->material.tile == barrier->material.tile &&
            touch->material.shape == barrier->material.shape &&
            !(touch->flags & (TOUCH_PASSED | TOUCH_PINNED)) &&
            vec_equal(touch->plane.normal, normal) &&
            touch_is_at(touch, mover->at, barrier->tolerance))
            return touch;
    }
    return NULL;
}

/* Returns the touch that stands for it, or null. */
OUTLINED static Touch *feel_face(Mover *mover, Barrier *barrier, Vec normal, uint32_t pressed_end,
                                 Touch *twin) {
    const Hit hit = {barrier, barrier_plane(barrier, normal, mover->at), mover->at, 0,
                     FEATURE_FACE};
    const uint32_t flags = flush_flags(mover, pressed_end, normal),
                   known = twin ? (uint32_t)(twin - mover_touches(mover)) : NONE;
    if (mover->world->callback && !mover_may_touch(mover, &hit, flags)) return NULL;
    if (!twin) return touch_add(mover, &hit, mover->at, flags);
    if (mover_tells_of_shapes(mover, barrier->body))
        touch_add(mover, &hit, mover->at, flags | TOUCH_HOLDS | TOUCH_TWIN);
    return mover_touches(mover) + known;
}

/* The touch that stands for a barrier which has none, or null. More of a face that the body touches
 * already needs no look of its own, unless the game is to hear of it. */
ALWAYS_INLINE Touch *feel_anew(Mover *mover, Barrier *barrier, Vec depths, float cover,
                               uint32_t pressed_end) {
    Vec normal = barrier_side(mover, barrier, depths);
    Touch *twin = barrier_find_twin(mover, barrier, normal);
    if (twin && !mover->world->callback && !mover_tells_of_shapes(mover, barrier->body))
        return twin;
    if (!barrier_is_touched(mover, barrier, depths, cover, &normal)) return twin;
    if (twin) normal = twin->plane.normal;
    else twin = barrier_find_twin(mover, barrier, normal);
    return barrier_stops(mover, barrier, normal)
               ? feel_face(mover, barrier, normal, pressed_end, twin)
               : twin;
}

ALWAYS_INLINE void feel_barrier(Mover *mover, Barrier *barrier, Vec depths, uint32_t pressed_end) {
    Touch *touch = barrier->touch != NONE ? mover_touches(mover) + barrier->touch : NULL;
    const float cover = vec_middle(depths);
    if (barrier->passed) return;
    if (!touch || !touch_is_at(touch, mover->at, barrier->tolerance))
        touch = feel_anew(mover, barrier, depths, cover, pressed_end);
    if (!touch) return;
    touch->cover = touch->flags & TOUCH_HOLDS ? maxf(cover, touch->cover) : cover;
    touch->flags |= TOUCH_HOLDS;
}

/* A body is crushed for as long as its crusher overlaps it. */
OUTLINED static bool feel_crusher(Mover *mover, Barrier *barrier) {
    const Vec3 *pin = barrier->passed ? NULL : barrier_pin(mover, barrier, mover->at);
    if (!pin || barrier_gap(mover, barrier, mover->at).distance >= -barrier->tolerance)
        return false;
    const Hit hit = {barrier,
                     {vec_load(pin), vec_load(&mover->world->movables.position[mover->row])},
                     .place = mover->at};
    if (mover->world->callback && !mover_allows(mover, &hit, mover->at)) return true;
    Touch *touch = touch_add(mover, &hit, mover->at, TOUCH_PRESSED | TOUCH_HOLDS | TOUCH_PINNED);
    if (touch) touch->shift = VEC_ZERO;
    mover->crushed |= mover->world->movables.state[mover->row] & STATE_CRUSHED;
    return true;
}

void mover_feel(Mover *mover) {
    const uint32_t pressed_end = WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch);
    /* A face that it has not moved from holds it, even at a corner whose barrier has since been
     * gathered anew. */
    for (uint32_t i = mover->first_touch; mover->gathers > 1 && i < pressed_end; i++) {
        Touch *touch = mover_touches(mover) + i;
        if ((touch->flags & TOUCH_STOPPED) &&
            vec_within(vec_sub(touch->plane.anchor, mover->at), mover->tolerance))
            touch->flags |= TOUCH_HOLDS;
    }
    mover_cover(mover, span_of(mover->at, mover->at));
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        Barrier *each = &mover->barriers[i];
        const Vec depths = zone_depths(each->zone, mover->at);
        if (axes_all(vec_at_most(vec_splat(-mover->tolerance), depths)) &&
            !(mover_has_crushers(mover) && feel_crusher(mover, each)))
            feel_barrier(mover, each, depths, pressed_end);
    }
}
