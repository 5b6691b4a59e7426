/* Taking a rigid body to where the impulses have sent it. Unless it is plainly clear of every wall,
 * it goes through the mover. */
#include "solver/manifolds.h"

/* Returns its centre, from its position. */
ALWAYS_INLINE Vec rigid_set_attitude(World *world, uint32_t row, Attitude attitude) {
    Rows *rows = &world->movables;
    const uint32_t body = rows->body[row];
    const Turn turn = attitude_turn(attitude, rows->traits[row] & BODY_MIRRORED);
    Rigid *rigid = rigid_edit(world, body);
    rigid->center = rigid_center(&rigid->mass, turn);
    extras_set_attitude(extras_edit(world, body), attitude);
    body_turn_shapes_by(world, body, &turn);
    rows->extent[row] = (rows->traits[row] & TRAIT_SINGLE) && rows->piece[row]
                            ? aabb_of(form_extent(heap_at(&world->heap, rows->piece[row])))
                            : body_extent(world, body_at(world, body), 0);
    return vec_load(&rigid->center);
}

void mobile_turn_back(Impulses *impulses, uint32_t index) {
    World *world = impulses->solver->world;
    const Mobile *mobile = &impulses->mobiles[index];
    Extras *extras = extras_edit(world, world->movables.body[mobile->row]);
    extras->start_angle = mobile->angle;
    rigid_set_attitude(world, mobile->row, extras_start(extras));
}

/* One that is still in front of a wall's plane has not passed it, and nor has a slow one that is
 * clear of the wall itself. */
static bool mobile_is_clear(const Impulses *impulses, const Mobile *mobile, Extent known,
                            Vec target, bool slow) {
    const World *world = impulses->solver->world;
    const Rows *rows = &world->movables;
    const uint32_t row = mobile->row;
    if (!(rows->traits[row] & TRAIT_SOLID)) return true;
    if (!extent_contains(known,
                         extent_shift(extent_of(row_solid_extent(world, rows, row)), target)) ||
        (mobile->flags & MOBILE_FAR) || (rows->state[row] & STATE_CRUSHED) ||
        (mobile->wall_count > 0 &&
         (!rows->piece[row] || rows->width[row] < THIN_PIXELS * world->def.pixel_size)))
        return false;
    const Convex *own = heap_at(&world->heap, rows->piece[row]);
    const char *kept = impulses_work(impulses)->lists[SCRATCH_WALL_PIECES].data;
    for (uint32_t i = 0; i < mobile->wall_count; i++) {
        const Wall *wall = wall_at(impulses, mobile->first_wall + i);
        if (wall->passed) continue;
        const Convex *other = wall->kept == NONE
                                  ? wall->placed.piece.convex
                                  : (const void *)(kept + (size_t)wall->kept * TRANSIENT_SIZE);
        const Vec offset = vec_sub(target, vec_load(&wall->placed.origin));
        const bool began_behind = wall->time > 0 && wall->gap < -mobile->slop;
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

/* Turns it about its centre, which is at `*center` from its position, and slides that to `goal`.
 * If it `must_clear` the walls and does not, it only returns false. */
static bool mobile_slide_part(Impulses *impulses, const Mobile *mobile, Attitude attitude,
                              Vec *center, Vec goal, bool first, bool must_clear) {
    const Motions *motions = impulses->solver->motions;
    Buffer *touches = &motions->work->lists[SCRATCH_TOUCHES],
           *described = &motions->work->lists[SCRATCH_DESCRIBED];
    const size_t sizes[2] = {touches->size, described->size};
    const Vec turned = rigid_set_attitude(impulses->solver->world, mobile->row, attitude);
    Mover mover;
    motion_open(motions, mobile->row, &mover);
    mover.nearby.positions = NOWHERE; /* those were found for the shapes as they lay */
    mover.at = vec_within_limit(vec_add(mover.at, vec_sub(*center, turned)));
    mover.sees_motion = first;
    mover_slide(&mover, vec_within_limit(vec_sub(goal, turned)));
    bool clear = true;
    Hit hit;
    if (mover_has_crushers(&mover)) mover_feel(&mover);
    else if (must_clear && mover.barrier_count > 0) {
        mover.sees_motion = false;
        clear = !mover_cast(&mover, &(Leg){mover.at, mover.at, .sliding = true}, &hit);
    }
    mover.velocity = motions->of[mobile->row].velocity;
    if (clear) motion_close(motions, &mover), *center = turned;
    touches->size = sizes[0], described->size = sizes[1];
    return clear;
}

/* It turns in parts, so that no corner skips a thin wall, and stops turning where it has no room or
 * has used them up. The next step takes its speed. */
static void mobile_slide(Impulses *impulses, uint32_t index, Vec move, Vec turn, Attitude from,
                         Attitude end) {
    const Mobile *mobile = &impulses->mobiles[index];
    const Motion *motion = &impulses->solver->motions->of[mobile->row];
    const float stride = maxf(FAST_SHARE * motion->width, impulses->solver->world->def.pixel_size),
                strides = vec_length(turn) * mobile->rigid->mass.radius / stride;
    const uint32_t parts = 1 + (uint32_t)minf(strides, MOST_TURN_PARTS - 1);
    const float made = strides > MOST_TURN_PARTS ? MOST_TURN_PARTS / strides : 1;
    Vec center = vec_load(&mobile->center);
    const Vec start = vec_add(motion->start, center);
    Attitude reached = from;
    for (uint32_t part = 1; part <= parts; part++) {
        const float share = (float)part / (float)parts;
        const Attitude next =
            share * made == 1 ? end : mobile_attitude_after(mobile, from, turn, share * made);
        if (!mobile_slide_part(impulses, mobile, next, &center, vec_along(start, move, share),
                               part == 1, parts > 1)) {
            mobile_slide_part(impulses, mobile, reached, &center, vec_add(start, move), part == 1,
                              false);
            break;
        }
        reached = next;
    }
    if (!mobile->tumbler || attitude_equal(reached, end)) return;
    /* Its spin was worked out for how it was to lie, and has the same energy in its own axes. */
    const Vec3 spin = vec3_of(vec_made_sound(twists_angular(impulses->velocities, index)));
    twists_set(impulses->velocities, index, motion->velocity,
               vec_of(quat_rotate(attitude_change(end, reached), spin)));
}

/* How a rigid body is to lie. One that stays about z keeps its count of turns. */
ALWAYS_INLINE Attitude mobile_attitude(const Impulses *impulses, const Mobile *mobile,
                                       Attitude from, Vec turn) {
    if (mobile->tumbler && !vec_is_zero(turn)) {
        const Quat to = impulses->tumblers[mobile->tumbler].orientation;
        if (quat_is_tilted(to) || quat_is_tilted(from.tilted)) return attitude_of(to);
    }
    return attitude_after(from, (Vec3){0, 0, vec_z(turn)});
}

void mobile_place(Impulses *impulses, uint32_t index) {
    World *world = impulses->solver->world;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t row = mobile->row, body = world->movables.body[row];
    Motion *motion = &impulses->solver->motions->of[row];
    if (mobile->tumbler) mobile_tumble(impulses, index);
    const Vec delta = vec_made_sound(twists_linear(impulses->deltas, index)),
              turn = vec_made_sound(twists_angular(impulses->deltas, index));
    motion->velocity = vec_made_sound(twists_linear(impulses->velocities, index));
    if ((mobile->flags & MOBILE_AT_REST) && !(world->movables.state[row] & STATE_CRUSHED)) return;
    motion->flags |= MOTION_DISTURBED;
    const Extent known = extent_over(extent_of(row_solid_extent(world, &world->movables, row)),
                                     impulses->solver->motions->clear[row]);
    Vec move = delta;
    Attitude from = extras_attitude(body_extras(world, body_at(world, body)));
    Attitude to = mobile_attitude(impulses, mobile, from, turn);
    if (!attitude_equal(from, to)) {
        if (fabsf(to.angle) > WINDING) {
            const float wound = WINDING * floorf(to.angle / WINDING + 0.5f);
            to.angle -= wound;
            extras_edit(world, body)->start_angle = from.angle -= wound;
        }
        move =
            vec_add(move, vec_sub(vec_load(&mobile->center), rigid_set_attitude(world, row, to)));
    }
    const Vec target = vec_within_limit(vec_add(motion->start, move));
    const bool slow = vec_within(delta, FAST_SHARE * motion->width -
                                            vec_length(turn) * mobile->rigid->mass.radius);
    if (mobile_is_clear(impulses, mobile, known, target, slow))
        motion->position = motion->checked = target;
    else mobile_slide(impulses, index, delta, turn, from, to);
    if (mobile->tumbler)
        mobile_pay_lift(impulses, index,
                        impulses->tumblers[mobile->tumbler].lift +
                            vec_dot(vec_load(&impulses->gains[index].linear),
                                    vec_sub(target, motion->position)));
}
