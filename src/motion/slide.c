/* Moving a body as far towards a target as its barriers allow: it sweeps to the first face, keeps
 * that as a plane, solves all its planes together, and sweeps on. */
#include "motion/mover.h"

/* A face that stopped a slide. */
typedef struct Press {
    Plane plane;
    Vec shift; /* the face's own move, if that can push */
    uint32_t body, touch;
    bool held;  /* the body still lies against it */
    bool moves; /* its shift is not zero */
    bool one_way;
    bool curve; /* that a slow move met */
    bool pin;   /* of a crusher, which has given way already */
} Press;

typedef struct Slide {
    Mover *mover;
    Leg leg; /* from where it has got to, to where it would end if it met nothing more */
    Vec target;
    Press presses[MOST_PRESSES];
    Stop stops[MOST_PRESSES]; /* one for each press */
    Plane planes[MOST_PRESSES];
    uint32_t count;
    bool oblique; /* some face is along no axis */
    Plane roll;   /* of the last curve that a slow move met, at the place that it aimed for */
    uint32_t roll_touch; /* that curve's, or NONE */
} Slide;

ALWAYS_INLINE void slide_stop(Slide *slide, uint32_t first, uint32_t count) {
    Mover *mover = slide->mover;
    mover->velocity = velocity_after(mover->world, mover->tuning, mover->velocity, mover->carry,
                                     slide->stops + first, count, &mover->bounced);
}

/* ---- Meeting a face ---- */

/* Friction shortens the rest of this move too: on the velocity alone, a crate creeps downhill. */
static void slide_rub(Slide *slide, const Hit *hit, float friction) {
    const Vec normal = hit->plane.normal;
    const Vec carry = slide->mover->carry;
    const Vec own =
        vec_sub(vec_sub(slide->target, slide->leg.start),
                vec_is_zero(carry) && slide->mover->sees_motion ? hit->barrier->shift : carry);
    const Vec rest = vec_scale(own, 1 - hit->fraction);
    const float most = friction * maxf(-vec_dot(rest, normal), 0);
    slide->target = vec_sub(slide->target, friction_loss(rest, normal, most));
}

/* Moves up to a still face, and lets go of those that the body has left behind. */
static void slide_advance(Slide *slide, Vec place) {
    slide->leg.from = place;
    mover_trace(slide->mover, place);
    for (Press *press = slide->presses; press < slide->presses + slide->count; press++)
        if (!press->moves && plane_depth(press->plane, place) < -2 * slide->mover->tolerance)
            press->held = false;
}

/* Has the oldest face act on the velocity now, and forgets it. */
OUTLINED static void slide_make_room(Slide *slide) {
    slide_stop(slide, 0, 1);
    slide->count--;
    memmove(slide->presses, slide->presses + 1, slide->count * sizeof(Press));
    memmove(slide->stops, slide->stops + 1, slide->count * sizeof(Stop));
}

ALWAYS_INLINE float barrier_bounce(const Mover *mover, const Barrier *barrier) {
    const World *world = mover->world;
    const float other = tuning_at(world, body_at(world, barrier->body)->tuning)->bounce;
    return maxf(maxf(mover->tuning->bounce, barrier->limb->surface->bounce),
                maxf(other, material_bounce(barrier->material)));
}

/* How round a piece is where it has this normal. A cylinder's rim is a sharp edge. */
ALWAYS_INLINE float convex_radius_at(const Convex *convex, Vec normal) {
    const bool rim = convex->kind == FORM_PRISM && vec_dot(normal, frame_axis(convex->axis)) != 0;
    return rim ? 0 : convex->radius;
}

static bool slide_add(Slide *slide, const Hit *hit) {
    Mover *mover = slide->mover;
    Barrier *barrier = hit->barrier;
    const Touch *touch = mover_press(mover, hit, slide->target);
    if (!touch) return false;
    if (slide->count == MOST_PRESSES) slide_make_room(slide);
    const bool pinned = mover_has_crushers(mover) && barrier_pin(mover, barrier, slide->leg.to);
    const bool moves = RARELY(barrier->moves) && mover->sees_motion && !pinned;
    const bool walks = type_of(mover->traits) == SHOVE_CHARACTER;
    const bool rubs = !walks || (mover->traits & BODY_FLOATING) || vec_is_zero(mover->up);
    const Stop stop = {hit->plane.normal,
                       vec_sub(pinned ? mover->carry : barrier->shift, mover->carry),
                       plane_depth(hit->plane, slide->leg.to),
                       rubs && mover->tuning->grip > 0
                           ? mover->tuning->grip * material_friction(touch->material)
                           : 0,
                       rubs ? barrier_bounce(mover, barrier) : 0,
                       false};
    const bool rolls = hit->feature == FEATURE_CURVE && stop.bounce == 0 &&
                       vec_length(vec_sub(slide->target, slide->leg.start)) <=
                           SLOW_SHARE * (convex_radius_at(barrier->limb->convex, stop.normal) +
                                         convex_radius_at(barrier->convex, stop.normal));
    if (!moves && hit->feature != FEATURE_INSIDE) slide_advance(slide, hit->place);
    if (stop.friction > 0) slide_rub(slide, hit, stop.friction);
    slide->oblique |= !is_along_axis(stop.normal);
    slide->stops[slide->count] = stop;
    slide->presses[slide->count++] = (Press){hit->plane,
                                             moves ? barrier->shift : VEC_ZERO,
                                             barrier->body,
                                             barrier->touch,
                                             true,
                                             moves,
                                             barrier->one_way,
                                             rolls,
                                             pinned};
    if (rolls) {
        slide->roll = barrier_plane(
            barrier, vec_of(barrier_gap(mover, barrier, slide->target).normal), slide->target);
        slide->roll_touch = barrier->touch;
    }
    return true;
}

/* Finds the leg's new end. False if the planes leave no room. */
ALWAYS_INLINE bool slide_solve(Slide *slide) {
    Leg *leg = &slide->leg;
    float deepest = 0;
    leg->plane_count = 0;
    for (const Press *press = slide->presses; press < slide->presses + slide->count; press++) {
        if (!press->held) continue;
        slide->planes[leg->plane_count++] = press->plane;
        if (RARELY(press->moves)) deepest = maxf(deepest, plane_depth(press->plane, leg->from));
    }
    Vec goal;
    const float tolerance = slide->mover->tolerance;
    /* The rounding of a very long move must not pass for a want of room, nor be left in the answer.
     */
    const Vec rounding = vec_scale(vec_sub(slide->target, leg->from), 4 * TOLERANCE_GROWTH);
    if (RARELY(!vec_within(rounding, SOLVE_SHARE * tolerance))) {
        if (!planes_solve(slide->planes, leg->plane_count, slide->target, vec_size(rounding),
                          &goal))
            return false;
        (void)planes_solve(slide->planes, leg->plane_count, goal, SOLVE_SHARE * tolerance, &goal);
    } else if (!planes_nearest(slide->planes, leg->plane_count, slide->target,
                               SOLVE_SHARE * tolerance, &goal)) {
        return false;
    }
    if (deepest > tolerance &&
        vec_length(vec_sub(goal, slide->target)) >
            vec_length(vec_sub(slide->target, leg->from)) + MOST_SQUIRT * deepest)
        return false;
    leg->to = goal;
    return true;
}

/* Goes on between the newest face and one that is opposed to it, if their pieces leave room and
 * that takes the body nearer to its target. A bounce is off the faces as they were met. */
OUTLINED static void slide_funnel(Slide *slide, const Hit *hit) {
    Mover *mover = slide->mover;
    Press *const newest = slide->presses + slide->count - 1, *across = NULL;
    for (Press *press = slide->presses; press < newest; press++)
        if (press->held && vec_dot(press->plane.normal, hit->plane.normal) < -CREASE_COS)
            across = press;
    Throat throat;
    if (!across || !newest->held || hit->feature == FEATURE_INSIDE || mover_has_crushers(mover) ||
        slide->stops[slide->count - 1].bounce > 0 ||
        !mover_find_throat(mover, hit, across->plane, &throat))
        return;
    const Vec wedged = slide->leg.to;
    Press *const presses[2] = {across, newest};
    const Plane faces[2] = {across->plane, newest->plane};
    for (uint32_t i = 0; i < 2; i++) presses[i]->plane = throat.sides[i];
    if (!slide_solve(slide) || vec_length(vec_sub(slide->leg.to, slide->target)) >=
                                   vec_length(vec_sub(wedged, slide->target))) {
        for (uint32_t i = 0; i < 2; i++) presses[i]->plane = faces[i];
        (void)slide_solve(slide);
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        presses[i]->curve = false;
        slide->stops[presses[i] - slide->presses].normal = throat.sides[i].normal;
    }
    slide->leg.from = throat.mouth;
    mover_trace(mover, throat.mouth);
}

/* ---- When the planes leave no room ---- */

ALWAYS_INLINE float press_closing(const Press *press) {
    return vec_dot(press->shift, press->plane.normal);
}

/* One-way surfaces give way first, then kinematic bodies by how fast they close. */
static float press_weakness(const World *world, const Press *press) {
    if (press->one_way) return ENDLESS;
    if (press->pin) return -ENDLESS / 2;
    return is_at_rest(body_at(world, press->body)->flags) ? -ENDLESS : press_closing(press);
}

/* Whether the other faces would leave room without this one. */
static bool press_is_in_the_way(Slide *slide, Press *press) {
    const Vec to = slide->leg.to;
    press->held = false;
    const bool room = slide_solve(slide);
    press->held = true;
    slide->leg.to = to;
    return room;
}

/* The weakest held face that has a part in it, and the one that most opposes that. A face that is
 * square to the rest, as a floor is to a ram, has none. */
static void slide_culprits(Slide *slide, const Press *culprits[2]) {
    const World *world = slide->mover->world;
    const Press *const end = slide->presses + slide->count, *newest = end - 1;
    const Press *weak = newest, *opponent = NULL;
    for (Press *press = slide->presses; press < newest; press++)
        if (press->held && press_weakness(world, press) > press_weakness(world, weak) &&
            (vec_dot(press->plane.normal, newest->plane.normal) < -SQUARE_COS ||
             press_is_in_the_way(slide, press)))
            weak = press;
    for (const Press *press = slide->presses; press < end; press++)
        if (press->held && press != weak &&
            (!opponent || vec_dot(press->plane.normal, weak->plane.normal) <
                              vec_dot(opponent->plane.normal, weak->plane.normal)))
            opponent = press;
    culprits[0] = weak;
    culprits[1] = opponent ? opponent : weak;
}

/* Pins the body between two faces, and lets go of each that closes on it. */
static void slide_crush(Slide *slide, const Press *const culprits[2]) {
    Mover *mover = slide->mover;
    const float least = mover->tolerance / 8;
    bool pins[2] = {true, press_closing(culprits[1]) > least};
    for (uint32_t i = 0; i < 2; i++) {
        const shove_body_id id = body_id(mover->world, culprits[i]->body);
        for (uint32_t known = 0; known < 2; known++)
            pins[i] |= mover->crushers[known].body.bits == id.bits &&
                       !vec3_is_zero(mover->crushers[known].normal);
    }
    /* One body crushes nothing alone, so what has crushed it already is still named. */
    const bool alone = culprits[0]->body == culprits[1]->body;
    const Bearing other =
        mover->crushers[id_slot(mover->crushers[0].body.bits) == culprits[0]->body];
    const bool keeps = alone && mover_has_crushers(mover);
    mover->crushed |= press_closing(culprits[0]) + press_closing(culprits[1]) > least;
    for (uint32_t i = 0; i < 2; i++) {
        mover->crushers[i] = (Bearing){body_id(mover->world, culprits[i]->body),
                                       pins[i] ? vec3_of(culprits[i]->plane.normal) : VEC3_ZERO, 0};
        for (Press *press = slide->presses; pins[i] && press < slide->presses + slide->count;
             press++)
            press->held &= press->body != culprits[i]->body;
    }
    if (keeps) mover->crushers[1] = other;
    /* One crusher pushes it as far as it can go. Between two, it stays. */
    if (!pins[1]) slide->target = slide->leg.to;
}

/* Gives up the weakest face. False if the slide is over. A movable body that stands in for an
 * immovable forces nothing through a wall. */
OUTLINED static bool slide_yield(Slide *slide) {
    if (slide->mover->obstruction) return false;
    Leg *leg = &slide->leg;
    const Press *culprits[2];
    slide_culprits(slide, culprits);
    if (!culprits[0]->held) return false;
    if (culprits[0]->one_way) {
        leg->no_one_way = true;
        for (Press *press = slide->presses; press < slide->presses + slide->count; press++)
            press->held &= !press->one_way;
        slide->target = leg->to;
        return true;
    }
    if (type_of(body_at(slide->mover->world, culprits[0]->body)->flags) != SHOVE_KINEMATIC) {
        mover_escape(slide->mover, leg->from, &leg->from);
        return false;
    }
    slide_crush(slide, culprits);
    return true;
}

/* ---- The slide ---- */

/* False if it got stuck, where the leg begins. */
static bool slide_run(Slide *slide, uint32_t first) {
    Mover *mover = slide->mover;
    Leg *leg = &slide->leg;
    Hit hit;
    for (uint32_t faces = 0, stalls = 0; mover_cast_from(mover, leg, first, &hit); faces++) {
        const Vec before = leg->from;
        if (RARELY(faces == MOST_FACES || stalls == MOST_STALLS) || !slide_add(slide, &hit))
            return false;
        while (RARELY(!slide_solve(slide)))
            if (!slide_yield(slide)) return false;
        if (slide->oblique && slide->count > 1) slide_funnel(slide, &hit);
        first = mover_first_doubt(mover, leg->from, leg->to);
        if (first == NONE) break;
        stalls = vec_within(vec_sub(leg->from, before), mover->tolerance) ? stalls + 1 : 0;
    }
    return true;
}

/* A slow body rolls round a curve by the normal at the place that it aimed for. The slide has left
 * it on the tangent, from where it goes on to that place only if the way is clear. In a wedge, that
 * may be the further from its target, and it then stays. */
OUTLINED static void slide_roll(Slide *slide) {
    Mover *mover = slide->mover;
    Press *rolled = NULL;
    for (Press *press = slide->presses; press < slide->presses + slide->count; press++) {
        if (!press->held || !press->curve) continue;
        if (rolled) return;
        rolled = press;
    }
    if (!rolled || rolled->touch != slide->roll_touch) return;
    const Vec tangent = slide->leg.to, normal = slide->roll.normal;
    rolled->plane = slide->roll;
    Hit hit;
    if (!slide_solve(slide) ||
        vec_length(vec_sub(slide->leg.to, slide->target)) >
            vec_length(vec_sub(tangent, slide->target)) + mover->tolerance ||
        mover_cast(mover,
                   &(Leg){tangent, slide->leg.to, .planes = &rolled->plane, .plane_count = 1},
                   &hit)) {
        slide->leg.to = tangent;
        return;
    }
    slide->stops[rolled - slide->presses].normal = normal;
    Touch *touch = WORK_ITEMS(mover->work, SCRATCH_TOUCHES, Touch) + rolled->touch;
    touch->plane = rolled->plane;
    if (touch->described != NONE) WORK_ITEMS(mover->work, SCRATCH_DESCRIBED, shove_contact)
    [touch->described].normal = vec3_of(normal);
}

void mover_slide_from(Mover *mover, Vec target, uint32_t first) {
    const Vec from = mover->at;
    Slide slide;
    slide.mover = mover;
    slide.leg.from = slide.leg.start = from;
    slide.leg.to = target;
    slide.leg.sliding = true;
    slide.leg.no_one_way = mover->forced;
    slide.leg.planes = slide.planes;
    slide.leg.plane_count = 0;
    slide.target = target;
    slide.count = 0;
    slide.oblique = false;
    slide.roll_touch = NONE;
    const bool free = slide_run(&slide, first);
    if (free && slide.roll_touch != NONE && slide.oblique) slide_roll(&slide);
    Vec end = free ? slide.leg.to : slide.leg.from;
    /* Rounding must not walk a body that is held on a slope or in a wedge. Without memory some
     * barrier may be missing, and standing still is safe. */
    if ((slide.oblique && vec_within(vec_sub(end, from), SOLVE_SHARE * mover->tolerance)) ||
        mover->work->starved)
        end = from;
    mover->at = vec_within_limit(end);
    if (slide.count > 0) slide_stop(&slide, 0, slide.count);
}
