/* Taking a rigid body to where the impulses have sent it. Unless it is plainly clear of every wall,
 * it goes through the mover. */
#include "base/trig.h"
#include "solver/manifolds.h"

#include <stddef.h>

/* As attitude_turn(), but field by field: gcc would build it on the stack, and stall on the copy.
 */
ALWAYS_INLINE void row_find_turn(const World *world, uint32_t row, const Extras *extras,
                                 Turn *turn) {
    const bool mirrored = world->movables.traits[row] & BODY_MIRRORED;
    if (quat_is_tilted(extras->orientation)) {
        *turn = turn_of(extras->orientation, mirrored);
        return;
    }
    const Vec2 direction = trig_direction(extras->angle);
    turn->cos = direction.x, turn->sin = direction.y;
    turn->mirrored = mirrored;
    turn->tilted = QUAT_ZERO;
}

ALWAYS_INLINE void *store_edit_item(Store *store, const void *item, size_t size) {
    return store_edit_small(store, (size_t)((const char *)item - (const char *)store->bytes.data),
                            size);
}

/* A rigid body's records, to be written. */
ALWAYS_INLINE Extras *mobile_edit_extras(World *world, const Mobile *mobile) {
    return store_edit_item(&world->extras.store, mobile->extras, sizeof(Extras));
}

ALWAYS_INLINE Rigid *mobile_edit_rigid(World *world, const Mobile *mobile) {
    return store_edit_item(&world->heap.blocks, mobile->rigid, sizeof(Rigid));
}

/* Brings its centre and its shapes up to date with its attitude. */
ALWAYS_INLINE void mobile_turn(World *world, const Mobile *mobile, const Turn *turn) {
    Rigid *rigid = mobile_edit_rigid(world, mobile);
    rigid->center = rigid_center(&rigid->mass, *turn);
    body_turn_shapes_by(world, world->movables.body[mobile->row], turn);
}

/* And then its extent. */
ALWAYS_INLINE void rigid_bound(World *world, uint32_t row) {
    Rows *rows = &world->movables;
    if ((rows->traits[row] & TRAIT_SINGLE) && rows->piece[row]) {
        const Extent extent = form_extent(heap_at(&world->heap, rows->piece[row]));
        vec_store_padded(&rows->extent[row].min, extent.min);
        vec_store(&rows->extent[row].max, extent.max);
    } else {
        rows->extent[row] = body_extent(world, body_at(world, rows->body[row]), 0);
    }
}

/* All three. Returns its centre, from its position. */
static Vec mobile_set_attitude(World *world, const Mobile *mobile, Attitude attitude) {
    extras_set_attitude(mobile_edit_extras(world, mobile), attitude);
    Turn turn;
    row_find_turn(world, mobile->row, mobile->extras, &turn);
    mobile_turn(world, mobile, &turn);
    rigid_bound(world, mobile->row);
    return vec_load(&mobile->rigid->center);
}

void mobile_turn_back(Impulses *impulses, uint32_t index) {
    World *world = impulses->solver->world;
    const Mobile *mobile = &impulses->mobiles[index];
    mobile_edit_extras(world, mobile)->start_angle = mobile->angle;
    mobile_set_attitude(world, mobile, extras_start(mobile->extras));
}

/* One that is still in front of a wall's plane has not passed it, and nor has a slow one that is
 * clear of the wall itself. `delta` and `turn` are about its centre. */
ALWAYS_INLINE bool mobile_clears_walls(const Impulses *impulses, const Mobile *mobile, Vec target,
                                       Vec delta, Vec turn) {
    const World *world = impulses->solver->world;
    if (!world->movables.piece[mobile->row] || mobile->width < THIN_PIXELS * world->def.pixel_size)
        return false;
    const float swing = vec_length(turn) * mobile->rigid->mass.radius;
    const Convex *own = mobile->piece;
    const char *kept = impulses->work->lists[SCRATCH_WALL_PIECES].data;
    for (uint32_t i = 0; i < mobile->wall_count; i++) {
        const Wall *wall = wall_at(impulses, mobile->first_wall + i);
        const float least = wall->gap + vec_dot(delta, vec_load_padded(&wall->normal)) - swing;
        if (wall->passed | (wall->lasts & (least >= -mobile->slop / 2))) continue;
        const Convex *other = wall->kept == NONE
                                  ? wall->placed.piece.convex
                                  : (const void *)(kept + (size_t)wall->kept * TRANSIENT_SIZE);
        const Vec offset = vec_sub(target, vec_load(&wall->placed.origin));
        const bool began_behind = wall->time > 0 && wall->gap < -mobile->slop,
                   slow = vec_within(delta, FAST_SHARE * mobile->width - swing - wall->pace);
        if ((began_behind ||
             vec_dot(offset, vec_load(&wall->normal)) - kernel_reach(own, other, wall->normal) <
                 -mobile->slop) &&
            (!slow ||
             kernel_gap(world->simd, own, other, vec3_of(offset)).distance < -mobile->slop))
            return false;
    }
    return true;
}

/* How it lies after a share of its turn. */
static Attitude mobile_attitude_after(const Mobile *mobile, Attitude from, Vec turn, float share) {
    const Vec3 part = vec3_of(vec_scale(turn, share));
    if (!mobile->tumbler || !(spin_tilts(part) || quat_is_tilted(from.tilted)))
        return attitude_after(from, part);
    return attitude_of(rigid_coast(&mobile->rigid->mass, attitude_orientation(from), part));
}

/* When a slide may leave a body touching a wall too deeply, for the next step to mend. */
typedef enum Leeway { LEEWAY_NONE, LEEWAY_UNCRUSHED, LEEWAY_ANY } Leeway;

/* Turns it about its centre, which is at `*center` from its position, and slides that to `goal`.
 * If it ends in a wall and has no leeway for that, it only returns false. */
static bool mobile_slide_part(Impulses *impulses, const Mobile *mobile, Attitude attitude,
                              Vec *center, Vec goal, float swing, bool first, Leeway leeway) {
    const Motions *motions = impulses->solver->motions;
    Buffer *touches = &motions->work->lists[SCRATCH_TOUCHES],
           *described = &motions->work->lists[SCRATCH_DESCRIBED];
    const size_t sizes[2] = {touches->size, described->size};
    const Vec turned = mobile_set_attitude(impulses->solver->world, mobile, attitude);
    Mover mover;
    motion_open(motions, mobile->row, &mover);
    mover.nearby.positions = NOWHERE; /* those were found for the shapes as they lay */
    mover.at = vec_within_limit(vec_add(mover.at, vec_sub(*center, turned)));
    mover.sees_motion = first;
    mover.swing = swing;
    mover_slide(&mover, vec_within_limit(vec_sub(goal, turned)));
    bool clear = true;
    Hit hit;
    const bool crushed = mover_has_crushers(&mover);
    if (crushed) mover_feel(&mover);
    /* A crusher keeps it from leaving a wall that it turns into. */
    const bool must_clear = leeway == LEEWAY_NONE || (leeway == LEEWAY_UNCRUSHED && crushed);
    if (must_clear && mover.barrier_count > 0) {
        mover.sees_motion = false;
        clear = !mover_cast(&mover, &(Leg){mover.at, mover.at, .sliding = true}, &hit);
    }
    mover.velocity = motions->of[mobile->row].velocity;
    if (clear) motion_close(motions, &mover), *center = turned;
    touches->size = sizes[0], described->size = sizes[1];
    return clear;
}

/* Whether it began the step on its way through something. */
static bool mobile_is_passing(const Impulses *impulses, const Mobile *mobile) {
    for (uint32_t i = 0; i < mobile->wall_count; i++) {
        const Wall *wall = wall_at(impulses, mobile->first_wall + i);
        if (wall->passed && wall->time == 0 && wall->cover == NONE &&
            wall->gap < -ONE_WAY_PIXELS * impulses->pixel)
            return true;
    }
    return false;
}

/* It turns in parts, so that no corner skips a thin wall, and stops turning where it has no room or
 * has used them up. The next step takes its speed. */
OUTLINED static void mobile_slide(Impulses *impulses, uint32_t index, Vec move, Vec turn) {
    const Mobile *mobile = &impulses->mobiles[index];
    const Attitude from = extras_start(mobile->extras), end = extras_attitude(mobile->extras);
    Motion *motion = &impulses->solver->motions->of[mobile->row];
    const float stride = maxf(FAST_SHARE * motion->width, impulses->pixel),
                strides = vec_length(turn) * mobile->rigid->mass.radius / stride;
    const uint32_t parts = 1 + (uint32_t)minf(strides, MOST_TURN_PARTS - 1);
    const float made = strides > MOST_TURN_PARTS ? MOST_TURN_PARTS / strides : 1;
    const float swing = mobile_is_passing(impulses, mobile)
                            ? 0
                            : minf(strides, 1) * stride + ONE_WAY_PIXELS * impulses->pixel;
    Vec center = vec_load(&mobile->center);
    const Vec start = vec_add(motion->start, center);
    Attitude reached = from;
    for (uint32_t part = 1; part <= parts; part++) {
        const float share = (float)part / (float)parts;
        const Attitude next =
            share * made == 1 ? end : mobile_attitude_after(mobile, from, turn, share * made);
        if (!mobile_slide_part(impulses, mobile, next, &center, vec_along(start, move, share),
                               swing, part == 1, parts > 1 ? LEEWAY_NONE : LEEWAY_UNCRUSHED)) {
            mobile_slide_part(impulses, mobile, reached, &center, vec_add(start, move), 0,
                              part == 1, LEEWAY_ANY);
            break;
        }
        reached = next;
    }
    /* No contact takes the speed that a crusher has stopped, and a joint would keep adding more. */
    if (RARELY(motion->crush != NONE)) {
        const Vec moved = vec_sub(vec_add(motion->position, center), start);
        if (vec_length(moved) < vec_length(motion->velocity)) motion->velocity = moved;
        twists_set(impulses->velocities, index, motion->velocity,
                   attitude_equal(reached, end) ? twists_angular(impulses->velocities, index)
                                                : VEC_ZERO);
    }
    if (!mobile->tumbler || attitude_equal(reached, end)) return;
    /* Its spin was worked out for how it was to lie, and has the same energy in its own axes. */
    const Vec3 spin = vec3_of(vec_made_sound(twists_angular(impulses->velocities, index)));
    twists_set(impulses->velocities, index, motion->velocity,
               vec_of(quat_rotate(attitude_change(end, reached), spin)));
}

/* Gives a rigid body its new attitude. One that stays about z keeps its count of turns. False if it
 * lies as it did. */
ALWAYS_INLINE bool mobile_take_attitude(const Impulses *impulses, uint32_t index, Extras *extras) {
    const Mobile *mobile = &impulses->mobiles[index];
    const Vec turn = vec_made_sound(twists_angular(impulses->deltas, index));
    const Quat *tumbled = &impulses->tumblers[mobile->tumbler].orientation;
    const bool tumbles = mobile->tumbler && !vec_is_zero(turn);
    if (quat_is_tilted(extras->orientation) || (tumbles && quat_is_tilted(*tumbled))) {
        const Attitude from = extras_attitude(extras),
                       to = tumbles ? attitude_of(*tumbled)
                                    : attitude_after(from, (Vec3){0, 0, vec_z(turn)});
        extras_set_attitude(extras, to);
        return !attitude_equal(from, to);
    }
    const float angle = extras->angle + vec_z(turn);
    const bool turns = angle != extras->angle;
    extras->angle = angle;
    if (RARELY(fabsf(angle) > WINDING) && turns) {
        const float wound = WINDING * floorf(angle / WINDING + 0.5f);
        extras->angle -= wound, extras->start_angle -= wound;
    }
    return turns;
}

ALWAYS_INLINE Extent row_solids(const World *world, uint32_t row) {
    const Rows *rows = &world->movables;
    if (RARELY(rows->traits[row] & TRAIT_REPORTS))
        return extent_of(row_solid_extent(world, rows, row));
    return (Extent){vec_load(&rows->extent[row].min), vec_load(&rows->extent[row].max)};
}

/* A rigid body between the passes that place it. */
typedef struct Arrival {
    Extent known; /* where its walls were looked for */
    uint32_t mobile;
    bool turns;
} Arrival;

ALWAYS_INLINE void arrival_prefetch(const Impulses *impulses, uint32_t index) {
    if (index + 2 * ROWS_AHEAD >= impulses->rigids) return;
    const Mobile *mobile = &impulses->mobiles[index], *ahead = mobile + ROWS_AHEAD;
    const Motions *motions = impulses->solver->motions;
    const World *world = motions->world;
    mobile_prefetch(impulses, index);
    rows_prefetch(&world->movables, mobile->row);
    PREFETCH(body_at(world, world->movables.body[ahead->row]));
    PREFETCH(&ahead->center), PREFETCH(&ahead->wall_count), motion_prefetch(motions, ahead->row);
    PREFETCH_PAST(ahead->piece, 0 - (size_t)2 * HEAP_ALIGNMENT),
        piece_prefetch(ahead->piece); /* its block has a head */
    PREFETCH(&motions->clear[ahead->row]), PREFETCH(&world->movables.extent[ahead->row]);
    PREFETCH_PAST(world->shapes.store.bytes.data,
                  world->movables.shape[ahead->row] * sizeof(Shape));
    const size_t wall = mobile->first_wall * sizeof(Wall);
    const void *walls = motions->work->lists[SCRATCH_WALLS].data;
    PREFETCH_PAST(walls, wall + offsetof(Wall, normal)),
        PREFETCH_PAST(walls, wall + offsetof(Wall, lasts));
    PREFETCH_PAST(walls, wall + sizeof(Wall) + offsetof(Wall, shape));
}

/* False if it stays as it was. */
ALWAYS_INLINE bool arrival_begin(Impulses *impulses, uint32_t index, Arrival *arrival) {
    World *world = impulses->solver->world;
    const Motions *motions = impulses->solver->motions;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t row = mobile->row;
    if (mobile->tumbler) mobile_tumble(impulses, index);
    motions->of[row].velocity = vec_made_sound(twists_linear(impulses->velocities, index));
    if ((mobile->flags & MOBILE_AT_REST) && !(world->movables.state[row] & STATE_CRUSHED))
        return false;
    motions->of[row].flags |= MOTION_DISTURBED;
    arrival->mobile = index;
    arrival->known = extent_over(row_solids(world, row), motions->clear[row]);
    arrival->turns = mobile_take_attitude(impulses, index, mobile_edit_extras(world, mobile));
    /* A circle about its position looks the same however it lies. */
    const RigidMass *mass = &mobile->rigid->mass;
    arrival->turns &= !((mobile->traits & TRAIT_SINGLE) && (mobile->piece->flags & FORM_PLANAR)) |
                      (vec_size(vec_load_padded(&mass->center)) + mass->radius > 0);
    return true;
}

ALWAYS_INLINE void arrival_end(Impulses *impulses, const Arrival *arrival) {
    World *world = impulses->solver->world;
    const uint32_t index = arrival->mobile;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t row = mobile->row;
    Motion *motion = &impulses->solver->motions->of[row];
    const Vec delta = vec_made_sound(twists_linear(impulses->deltas, index)),
              turn = vec_made_sound(twists_angular(impulses->deltas, index));
    const Vec target = vec_within_limit(
        vec_add(motion->start, vec_add(delta, vec_sub(vec_load_padded(&mobile->center),
                                                      vec_load(&mobile->rigid->center)))));
    if (!(mobile->traits & TRAIT_SOLID) ||
        (extent_contains(arrival->known, extent_shift(row_solids(world, row), target)) &&
         !(mobile->flags & MOBILE_FAR) && !(world->movables.state[row] & STATE_CRUSHED) &&
         (mobile->wall_count == 0 || mobile_clears_walls(impulses, mobile, target, delta, turn))))
        motion->position = motion->checked = target;
    else mobile_slide(impulses, index, delta, turn);
    if (mobile->tumbler)
        mobile_pay_lift(impulses, index,
                        impulses->tumblers[mobile->tumbler].lift +
                            vec_dot(vec_load(&impulses->gains[index].linear),
                                    vec_sub(target, motion->position)));
}

void mobile_store(Impulses *impulses, uint32_t index) {
    World *world = impulses->solver->world;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t still = mobile->rigid->past.still;
    const bool rests = mobile->flags & MOBILE_AT_REST;
    if (rests && still == RESTING) return;
    extras_set_spin(mobile_edit_extras(world, mobile),
                    vec3_of(vec_made_sound(twists_angular(impulses->velocities, index))));
    RigidPast *past = &mobile_edit_rigid(world, mobile)->past;
    past->still = rests                                                              ? RESTING
                  : (mobile->flags & (MOBILE_SLOW | MOBILE_RESTLESS)) != MOBILE_SLOW ? 0
                  : still < STILL_STEPS                                              ? still + 1
                                                                                     : STILL_STEPS;
    Vec drift = VEC_ZERO, turning = VEC_ZERO;
    if (past->still > 0 && !rests) {
        drift = vec_add(vec_load(&past->drift), twists_linear(impulses->deltas, index));
        turning = vec_add(vec_load(&past->turning), twists_angular(impulses->deltas, index));
    }
    vec_store(&past->drift, drift), vec_store(&past->turning, turning);
    if (rests) world->movables.calm[mobile->row] = 0;
    else past->count = 0;
}

/* Each part waits long for the last, so a few bodies go through one before any goes on. */
void mobiles_place(Impulses *impulses) {
    enum { ARRIVAL_RUN = 16 };
    World *world = impulses->solver->world;
    Arrival run[ARRIVAL_RUN];
    impulses->stored = world->movables.parked.count == 0 && !impulses->solver->woke;
    for (uint32_t index = 1; index < impulses->rigids;) {
        const uint32_t first = index;
        Arrival *end = run;
        for (; end < run + ARRIVAL_RUN && index < impulses->rigids; index++) {
            arrival_prefetch(impulses, index);
            end += arrival_begin(impulses, index, end);
        }
        const Mobile *turning[ARRIVAL_RUN];
        Turn turns[ARRIVAL_RUN];
        uint32_t count = 0;
        for (const Arrival *each = run; each < end; count += each++->turns)
            turning[count] = &impulses->mobiles[each->mobile];
        for (uint32_t i = 0; i < count; i++)
            row_find_turn(world, turning[i]->row, turning[i]->extras, &turns[i]);
        for (uint32_t i = 0; i < count; i++) mobile_turn(world, turning[i], &turns[i]);
        for (uint32_t i = 0; i < count; i++) rigid_bound(world, turning[i]->row);
        for (const Arrival *each = run; each < end; each++) arrival_end(impulses, each);
        for (uint32_t i = first; impulses->stored && i < index; i++) mobile_store(impulses, i);
    }
}
