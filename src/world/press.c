/* Noting what a mover presses on and what it touches. */
#include "world/aligned.h"
#include "world/footing.h"
#include "world/slide.h"

static void log_hit(HitLog *log, const World *world, const Touch *touch) {
    const float length = vec3_dot(log->move, log->move);
    const float done = vec3_dot(vec3_sub(touch->a->origin, log->from), log->move);
    const shove_hit hit = {placed_part(world, touch->b),
                           length > 0 ? clampf(done / length, 0, 1) : 0, touch_point(touch),
                           touch->normal};
    const bool repeats = log->count > 0 && hit.part.shape.bits == log->last.part.shape.bits &&
                         vec3_equal(hit.normal, log->last.normal);
    if (repeats) return;
    if (log->count < log->capacity) log->hits[log->count] = hit;
    log->count++;
    log->last = hit;
}

static Bearing barrier_bearing(const Barrier *barrier, Vec3 normal, bool may_be_ground) {
    const Placed *other = &barrier->placed;
    return (Bearing){normal, other->body, placed_tag(other), placed_conveyor(other), may_be_ground};
}

/* A character's walk knows by itself when it is rising. */
static bool mover_is_rising(const Mover *mover, const Barrier *ground) {
    if (mover->rows != &mover->world->dynamic) return mover->rising;
    const Vec3 own = mover->rows->velocity[mover->row];
    const bool carried = !vec3_is_zero(mover->carry);
    return vec3_dot(carried ? own : vec3_sub(own, ground->shift), mover->world->up) > 0;
}

void mover_press(Mover *mover, const Hit *hit, Vec3 target) {
    const Vec3 normal = hit->plane.normal;
    const Bearing bearing =
        barrier_bearing(hit->barrier, normal, !mover_is_rising(mover, hit->barrier));
    footing_bear(mover->world, mover->rows, mover->row, &bearing);
    if (type_of(body_at(mover->world, bearing.body)->flags) != SHOVE_DYNAMIC)
        mover->rows->votes[mover->row] |= (uint8_t)votes_of(normal);
    if (!mover->log && !(mover->rows->traits[mover->row] & BODY_EVENTS)) return;
    Placed limb;
    const Touch touch = hit_touch(mover, hit, target, &limb);
    contacts_note(mover->world, &touch);
    if (mover->log) log_hit(mover->log, mover->world, &touch);
}

/* The normal of a face that the limb lies against. A corner that it only grazes is none. */
static bool limb_touches(const Mover *mover, const Placed *limb, const Barrier *barrier,
                         Vec3 position, Vec3 *normal) {
    const Aabb zone = zone_of(barrier->bounds, form_bounds(limb->piece.convex));
    const Vec3 gaps = zone_gaps(zone, position);
    if (vec3_largest(gaps) > mover->tolerance) return false;
    if (pieces_are_aligned(limb, barrier)) {
        *normal = zone_normal(zone, position, largest_axis(gaps));
        return is_one_axis(~axes_above(vec3_negate(gaps), mover->tolerance) & 7);
    }
    const Gap gap = limb_gap(limb, barrier, position);
    const Vec3 pressed = vec3_along(position, gap.normal, -4 * barrier->tolerance);
    Impact impact;
    *normal = gap.normal;
    if (fabsf(gap.distance) > barrier->tolerance) return false;
    const Convex *own = limb->piece.convex;
    if (own->kind == FORM_BOX && own->radius > THIN_ROUNDING * barrier->tolerance &&
        is_sharp_box(barrier->placed.piece.convex))
        return true; /* a round body has no corner to graze */
    return limb_sweep(limb, barrier, &position, &pressed, &impact) &&
           (impact.feature == FEATURE_FACE || impact.feature == FEATURE_CURVE);
}

static void feel_pair(Mover *mover, const Hit *hit, const Vec3 *pressed, uint32_t pressed_count) {
    World *world = mover->world;
    const Vec3 normal = hit->plane.normal;
    bool flush = false;
    for (uint32_t i = 0; i < pressed_count; i++) flush |= vec3_dot(pressed[i], normal) > FLUSH_COS;
    Placed limb;
    const Touch touch = hit_touch(mover, hit, hit->place, &limb);
    if (flush ? !contacts_allow(world, &touch) : contacts_ask(world, &touch) != SHOVE_PUSH) return;
    if (flush) contacts_note(world, &touch);
    if (mover->rows == &world->dynamic) {
        mover->rows->votes[mover->row] |= (uint8_t)votes_of(normal);
    } else {
        const Bearing bearing = barrier_bearing(hit->barrier, normal, false);
        footing_bear(world, mover->rows, mover->row, &bearing);
    }
}

void mover_feel(Mover *mover, Vec3 position, const Vec3 *pressed, uint32_t pressed_count) {
    mover_cover(mover, span_of(position, position));
    for (uint32_t b = 0; b < mover->barrier_count; b++)
        for (uint32_t l = 0; l < mover->limb_count; l++) {
            Hit hit = {&mover->limbs[l], &mover->barriers[b], .plane.anchor = position,
                       .place = position};
            if (limb_touches(mover, hit.limb, hit.barrier, position, &hit.plane.normal) &&
                limb_is_stopped(mover, hit.limb, hit.barrier, hit.plane.normal))
                feel_pair(mover, &hit, pressed, pressed_count);
        }
}
