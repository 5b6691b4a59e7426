#include "world/slide.h"

#include "world/footing.h"

/* Curved normals settle within a few rounds, even in a wedge. */
enum { CURVE_ROUNDS = 8 };

/* A closing wedge may squirt a body out this many times faster than it closes; more is a crush. */
#define MOST_SQUIRT 8.0f

typedef struct Slider {
    Mover *mover;
    Slide *slide;
    Leg leg; /* from where it has got to, to where it would end if it met nothing more */
    Vec3 target;
    Plane planes[MOST_PRESSES];
    uint32_t ghosts[MOST_PRESSES];
    bool gripped; /* friction has stopped it dead on a slope */
} Slider;

Vec3 friction_loss(Vec3 motion, Vec3 normal, float most) {
    const Vec3 along = vec3_along(motion, normal, -vec3_dot(motion, normal));
    const float length = vec3_length(along);
    return length <= most ? along : vec3_scale(along, most / length);
}

/* Friction shortens the rest of this move too: on the velocity alone, a crate creeps downhill. */
static void slider_rub(Slider *slider, const Hit *hit, float friction) {
    const Vec3 normal = hit->plane.normal;
    const Vec3 own = vec3_sub(vec3_sub(slider->target, slider->leg.start), slider->mover->carry);
    const Vec3 rest = vec3_scale(own, 1 - hit->fraction);
    const float most = friction * maxf(-vec3_dot(rest, normal), 0);
    const Vec3 loss = friction_loss(rest, normal, most);
    slider->target = vec3_sub(slider->target, loss);
    slider->gripped |= vec3_length(loss) < most && vec3_largest(vec3_abs(normal)) < 1;
}

/* Moves up to a still face, and lets go of those that the body has left behind. */
static void slider_advance(Slider *slider, Vec3 place) {
    slider->leg.from = place;
    for (uint32_t i = 0; i < slider->slide->count; i++) {
        Press *press = &slider->slide->presses[i];
        if (vec3_is_zero(press->shift) &&
            plane_depth(press->plane, place) < -2 * slider->mover->tolerance)
            press->held = false;
    }
}

static void slider_add(Slider *slider, const Hit *hit) {
    const Mover *mover = slider->mover;
    const Placed *other = &hit->barrier->placed;
    const float other_bounce =
        tuning_at(mover->world, body_at(mover->world, other->body)->tuning)->bounce;
    const Press press = {
        .plane = hit->plane,
        .shift = hit->barrier->shift,
        .friction = mover->tuning->grip * placed_friction(other),
        .bounce = maxf(maxf(mover->tuning->bounce, placed_bounce(hit->limb)),
                       maxf(other_bounce, placed_bounce(other))),
        .body = other->body,
        .held = true,
        .one_way = placed_is_one_way(other) || placed_is_one_way(hit->limb),
        .limb = hit->limb,
        .curve = hit->at_goal ? hit->barrier : NULL,
        .gathers = mover->gathers,
        .entry = hit->entry,
    };
    if (vec3_is_zero(press.shift) && !hit->at_goal && hit->feature != FEATURE_INSIDE)
        slider_advance(slider, hit->place);
    if (press.friction > 0) slider_rub(slider, hit, press.friction);
    slider->slide->presses[slider->slide->count++] = press;
}

/* Dynamic bodies may overlap each other, and a slide only keeps that from growing. To leave two
 * that are nearly opposite, it would have to go any distance. */
static Plane slider_plane(const Slider *slider, const Press *press) {
    const World *world = slider->mover->world;
    const bool overlapped = slider->mover->rows == &world->dynamic &&
                            type_of(body_at(world, press->body)->flags) == SHOVE_DYNAMIC &&
                            plane_depth(press->plane, slider->leg.from) > slider->mover->tolerance;
    return overlapped ? (Plane){press->plane.normal, slider->leg.from} : press->plane;
}

static bool slider_solve(Slider *slider) {
    Leg *leg = &slider->leg;
    float deepest = 0;
    leg->plane_count = 0;
    for (uint32_t i = 0; i < slider->slide->count; i++) {
        const Press *press = &slider->slide->presses[i];
        if (!press->held) continue;
        slider->planes[leg->plane_count++] = slider_plane(slider, press);
        if (!vec3_is_zero(press->shift))
            deepest = maxf(deepest, plane_depth(press->plane, leg->from));
    }
    Vec3 goal;
    const float tolerance = slider->mover->tolerance;
    if (!planes_nearest(slider->planes, leg->plane_count, slider->target, SOLVE_SHARE * tolerance,
                        &goal))
        return false;
    const float own = vec3_length(vec3_sub(slider->target, leg->from));
    if (deepest > tolerance &&
        vec3_length(vec3_sub(goal, slider->target)) > own + MOST_SQUIRT * deepest)
        return false;
    leg->to = goal;
    return true;
}

static bool slider_follow_curves(Slider *slider) {
    bool moved = false;
    for (uint32_t i = 0; i < slider->slide->count; i++) {
        Press *press = &slider->slide->presses[i];
        if (!press->held || !press->curve || press->gathers != slider->mover->gathers) continue;
        const Vec3 goal = slider->leg.to;
        const Vec3 normal = limb_gap(press->limb, press->curve, goal).normal;
        moved |= vec3_dot(normal, press->plane.normal) < 1 - FLT_EPSILON;
        press->plane = limb_plane(press->limb, press->curve, normal, goal);
    }
    return moved;
}

static bool slider_settle(Slider *slider) {
    bool solved = slider_solve(slider);
    for (uint32_t round = 0; solved && slider->leg.plane_count > 1 && round < CURVE_ROUNDS &&
                             slider_follow_curves(slider);
         round++)
        solved = slider_solve(slider);
    if (solved) return true;
    /* In a gap barely wider than the body, a curve's plane may swing shut. */
    for (Press *press = slider->slide->presses;
         press < slider->slide->presses + slider->slide->count; press++) {
        if (press->curve) press->plane = press->entry;
        press->curve = NULL;
    }
    return slider_solve(slider);
}

/* ---- When the planes leave no room ---- */

typedef enum Firmness { FIRM_ONE_WAY, FIRM_MOVING, FIRM_STILL, FIRM_STATIC } Firmness;

static Firmness press_firmness(const World *world, const Press *press) {
    if (press->one_way) return FIRM_ONE_WAY;
    if (!vec3_is_zero(press->shift)) return FIRM_MOVING;
    return is_at_rest(body_at(world, press->body)->flags) ? FIRM_STATIC : FIRM_STILL;
}

/* The held face that most opposes the newest one. */
static const Press *slide_opponent(const Slide *slide) {
    const Press *newest = &slide->presses[slide->count - 1], *opponent = newest;
    for (const Press *press = slide->presses; press < newest; press++)
        if (press->held && vec3_dot(press->plane.normal, newest->plane.normal) <
                               vec3_dot(opponent->plane.normal, newest->plane.normal))
            opponent = press;
    return opponent;
}

/* The less firm of two opposed faces. If both are static, a third may be what closed the gap. */
static const Press *slide_weakest(const World *world, const Slide *slide, const Press *a,
                                  const Press *b) {
    const Press *weak = press_firmness(world, a) <= press_firmness(world, b) ? a : b;
    if (press_firmness(world, weak) != FIRM_STATIC) return weak;
    for (const Press *press = slide->presses; press < slide->presses + slide->count; press++)
        if (press->held && press_firmness(world, press) < press_firmness(world, weak)) weak = press;
    return weak;
}

/* Gives up the less firm of two opposed faces. False if the slide is over. */
static bool slider_yield(Slider *slider) {
    Mover *mover = slider->mover;
    Slide *slide = slider->slide;
    Leg *leg = &slider->leg;
    const Press *a = &slide->presses[slide->count - 1], *b = slide_opponent(slide);
    const Press *weak = slide_weakest(mover->world, slide, a, b);
    if (weak != a) b = weak;
    const Firmness firmness = press_firmness(mover->world, weak);
    if (firmness == FIRM_STATIC && mover_escape(mover, leg->from, &leg->from)) return false;
    if (firmness != FIRM_ONE_WAY)
        footing_crush(mover->world, mover->rows, mover->row, a->body, b->body);
    if (firmness == FIRM_STATIC || !weak->held) return false;

    if (firmness == FIRM_ONE_WAY) leg->no_one_way = true;
    else leg->ghosts = slider->ghosts, slider->ghosts[leg->ghost_count++] = weak->body;
    const uint32_t ghost = weak->body;
    for (Press *press = slide->presses; press <= a; press++)
        if (firmness == FIRM_ONE_WAY ? press->one_way : press->body == ghost) press->held = false;
    slider->target = leg->to; /* as far as it had been pushed */
    return true;
}

static Vec3 slider_run(Slider *slider) {
    Hit hit;
    while (mover_cast(slider->mover, &slider->leg, &hit)) {
        if (slider->slide->count == MOST_PRESSES) return slider->leg.from;
        mover_press(slider->mover, &hit, slider->target);
        slider_add(slider, &hit);
        while (!slider_settle(slider))
            if (!slider_yield(slider)) return slider->leg.from;
    }
    /* Rounding must not walk a held body down its slope. */
    const Vec3 crept = vec3_sub(slider->leg.to, slider->leg.start);
    const bool still = slider->gripped && vec3_largest(vec3_abs(crept)) <= slider->mover->tolerance;
    return still ? slider->leg.start : slider->leg.to;
}

/* A short move gathers once for every way that it may be turned, so that the curves it meets stay
 * at hand until it has settled among them. */
static void cover_all_turns(Mover *mover, Vec3 from, Vec3 target) {
    const Aabb extent = row_extent(mover->world, mover->rows, mover->row);
    const float length = vec3_length(vec3_sub(target, from));
    if (2 * length <= extent.max.x - extent.min.x)
        mover_cover(mover, aabb_grow(span_of(from, from), length));
}

void mover_slide(Mover *mover, Vec3 from, Vec3 target, Slide *slide) {
    Slider slider;
    slider.mover = mover;
    slider.slide = slide;
    slider.leg = (Leg){from, target, .sliding = true, .start = from, .planes = slider.planes};
    slider.target = target;
    slider.gripped = false;
    slide->count = 0;
    cover_all_turns(mover, from, target);
    const Vec3 end = slider_run(&slider);
    /* Without memory, some barrier may be missing: standing still is safe. */
    slide->end = mover->world->starved ? from : vec3_within_limit(end);
}

/* ---- Velocity ---- */

float rebound_speed(const World *world, const Tuning *tuning, Vec3 normal, float speed,
                    float bounce) {
    const float gravity = vec3_dot(world->def.gravity, normal) * tuning->gravity_scale;
    return speed * bounce < 2 * fabsf(gravity) ? 0 : speed * bounce;
}

/* The least speed along the normal that does not close on the face. Ground stops a fall outright,
 * since the velocity is relative to it from then on. */
static float press_least_speed(const Mover *mover, const Press *press) {
    const Vec3 normal = press->plane.normal;
    if (is_walkable(mover->world, mover->tuning, normal)) return 0;
    return minf(vec3_dot(vec3_sub(press->shift, mover->carry), normal), 0);
}

Vec3 slide_velocity(const Mover *mover, const Slide *slide) {
    Vec3 velocity = mover->rows->velocity[mover->row];
    Plane stops[MOST_PRESSES];
    uint32_t stop_count = 0;
    for (const Press *press = slide->presses; press < slide->presses + slide->count; press++) {
        const Vec3 normal = press->plane.normal;
        const Plane stop = {normal, vec3_along(VEC3_ZERO, normal, press_least_speed(mover, press))};
        const float closing = maxf(plane_depth(stop, velocity), 0);
        const float rebound =
            rebound_speed(mover->world, mover->tuning, normal, closing, press->bounce);
        if (press->friction > 0)
            velocity =
                vec3_sub(velocity, friction_loss(velocity, normal, press->friction * closing));
        if (rebound > 0) velocity = vec3_along(plane_project(stop, velocity), normal, rebound);
        else if (closing > 0 || press->bounce == 0) stops[stop_count++] = stop;
    }
    return velocity_stopped(velocity, stops, stop_count);
}
