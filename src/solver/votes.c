#include "solver/votes.h"

#include "world/body.h"

/* A bit for each direction that a face with this normal holds: its main axis, or its two or three
 * if it is diagonal. */
ALWAYS_INLINE uint32_t votes_of(Vec n) { return vec_directions(n, VOTE_SHARE * vec_size(n)); }

/* One that a jump has only come round does not: see solver_slide(). */
ALWAYS_INLINE bool wall_holds(const Motions *motions, const Contact *wall) {
    const Motion *motion = &motions->of[wall->row[0]];
    if (RARELY(motion->flags & MOTION_RISING) && !(wall->flags & CONTACT_PRESSED) &&
        plane_depth(contact_touch(motions, wall)->plane, motion->start) > motion->tolerance)
        return false;
    return (wall->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING;
}

/* Of the row's own walls that oppose `way` by more than `least`, the one that closes slowest. */
static uint32_t row_wall(const Motions *motions, uint32_t row, Vec way, float least) {
    uint32_t best = NONE;
    for (uint32_t at = motions->of[row].first_wall; at != NONE; at = wall_after(motions, at)) {
        const Contact *wall = contact_at(motions, at);
        if (wall_holds(motions, wall) && !(contact_touch(motions, wall)->flags & TOUCH_MOVABLE) &&
            vec_dot(wall->normal, way) < -least &&
            contact_depth(motions, wall) >= -2 * motion_tolerance(motions, row) &&
            (best == NONE || holder_closing(motions, at) < holder_closing(motions, best)))
            best = at;
    }
    return best;
}

uint32_t row_find_holder(Solver *solver, uint32_t row, Vec way) {
    const Motions *motions = solver->motions;
    Motion *motion = &motions->of[row];
    const uint32_t wall = motion->walls ? row_wall(motions, row, way, HOLD_COS) : NONE;
    if (wall != NONE) {
        /* The rounds may have left it a little inside. */
        const Contact *contact = contact_at(motions, wall);
        if (contact_depth(motions, contact) >
            (is_along_axis(contact->normal) ? 0 : motion->tolerance))
            row_push_to(solver, row, contact_plane(motions, contact, 0));
        return wall;
    }
    uint32_t holder = NONE;
    for (uint32_t bits = motion->flags & MOTION_VOTED ? votes_of(vec_negate(way)) : 0; bits != 0;
         bits &= bits - 1) {
        holder = solver->votes[row].holder[bits_lowest(bits)];
        if (holder == NONE || (contact_at(motions, holder)->flags & CONTACT_DEAD)) return NONE;
    }
    return holder;
}

static void votes_set(Votes *votes, uint32_t bits, uint32_t holder) {
    for (; bits != 0; bits &= bits - 1) votes->holder[bits_lowest(bits)] = holder;
}

void row_take_vote(Solver *solver, uint32_t row, Vec normal, uint32_t holder) {
    Motion *motion = &solver->motions->of[row];
    if (!(motion->flags & MOTION_VOTED)) memset(&solver->votes[row], 0xFF, sizeof(Votes));
    motion->flags |= MOTION_VOTED;
    votes_set(&solver->votes[row], votes_of(normal), holder);
}

/* ---- Pushing one body ---- */

/* Adds the planes of its walls, or else of the bodies that have stopped it. Returns the count. */
ALWAYS_INLINE uint32_t row_list_stops(const Motions *motions, uint32_t row, bool walls,
                                      Plane *planes, uint32_t count) {
    const Motion *motion = &motions->of[row];
    for (uint32_t at = walls ? motion->first_wall : motion->first_contact;
         at != (walls ? NONE : motion->first_wall) && count < MOST_PRESSES / 2;
         at = contact_after(motions, at, row)) {
        const Contact *contact = contact_at(motions, at);
        const uint32_t side = contact_side(contact, row);
        const Plane plane = planes[count] = contact_plane(motions, contact, side);
        count += (uint32_t)(walls ? wall_holds(motions, contact) : contact_stops(contact, side)) &
                 (!vec_equal(plane.normal, planes[count - 1].normal) | (count == 1));
    }
    return count;
}

bool row_push_to(Solver *solver, uint32_t row, Plane plane) {
    const Motions *motions = solver->motions;
    const World *world = solver->world;
    Motion *motion = &motions->of[row];
    if (is_rigid(motion->traits)) return false;
    const Vec from = motion->position;
    const float tolerance = motion_tolerance(motions, row), depth = plane_depth(plane, from);
    Vec goal = plane_project(plane, from);
    if (motion_is_character(&motions->of[row])) { /* it does not slide down what it stands on */
        const Vec up = row_up(world, row);
        if (is_upright(world->movables.traits[row], up) &&
            is_walkable(row_tuning(world, row), up, plane.normal))
            goal = plane_snap(plane, vec_along(from, up, depth / vec_dot(plane.normal, up)));
    }
    const bool free = !motion->walls || (depth >= 0 && extent_holds(motions->clear[row], goal));
    if ((motion->flags & MOTION_STOPPED) || !free) {
        Plane planes[MOST_PRESSES / 2];
        planes[0] = plane;
        const uint32_t walls = motion->walls ? row_list_stops(motions, row, true, planes, 1) : 1;
        const uint32_t all = motion->flags & MOTION_STOPPED
                                 ? row_list_stops(motions, row, false, planes, walls)
                                 : walls;
        const Vec aim = goal;
        float most = fabsf(depth);
        for (uint32_t i = 1; i < walls; i++) most = maxf(most, plane_depth(planes[i], from));
        most = MOST_SQUIRT * most + tolerance;
        bool found = false;
        for (uint32_t count = all; !found; count = walls) {
            found = planes_nearest(planes, count, aim, SOLVE_SHARE * tolerance, &goal) &&
                    vec_length(vec_sub(goal, aim)) <= most;
            if (!found && count == walls) return false;
        }
    }
    if (vec_equal(goal, from)) return true;
    if ((motion->flags & MOTION_VOTED) && vec_size(vec_sub(goal, from)) > 2 * tolerance)
        votes_set(&solver->votes[row], votes_of(vec_sub(goal, from)), NONE); /* it has left those */
    motion->position = goal;
    solver_note_move(solver, row);
    return true;
}

/* ---- Crushing ---- */

static Bearing holder_bearing(const Motions *motions, uint32_t holder, bool pinned) {
    const Contact *wall = contact_at(motions, holder);
    return (Bearing){body_id(motions->world, contact_touch(motions, wall)->body),
                     pinned ? vec3_of(wall->normal) : VEC3_ZERO, 0};
}

/* Flags each body that passes on `strong`'s vote to this row. */
static void row_crush_through(Solver *solver, uint32_t first, Vec way, uint32_t weak,
                              Bearing strong) {
    const Motions *motions = solver->motions;
    uint32_t *list = motions->stack, count = 1;
    list[0] = first;
    motions->of[first].flags |= MOTION_IN_ROW;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = list[i];
        Crush *crush = motion_crush(motions, row);
        if (crush && vec3_is_zero(crush->by[0].normal) && vec3_is_zero(crush->by[1].normal))
            *crush = (Crush){{holder_bearing(motions, weak, false), strong}, true};
        if (crush) crush->crushed = true;
        for (uint32_t at = motions->of[row].first_contact; at != NONE;
             at = contact_after(motions, at, row)) {
            const Contact *pair = contact_at(motions, at);
            const uint32_t side = contact_side(pair, row), other = pair->row[1 - side];
            if (other == NONE || !(pair->flags & CONTACT_PRESSED) ||
                (motions->of[other].flags & MOTION_IN_ROW) ||
                vec_dot(contact_normal(pair, side), way) < HOLD_COS ||
                row_holder(solver, other, vec_negate(way)) == NONE)
                continue;
            motions->of[other].flags |= MOTION_IN_ROW;
            list[count++] = other;
        }
    }
    for (uint32_t i = 0; i < count; i++) motions->of[list[i]].flags &= ~(uint32_t)MOTION_IN_ROW;
}

ALWAYS_INLINE bool holder_is_one_way(const Motions *motions, uint32_t holder) {
    return contact_touch(motions, contact_at(motions, holder))->flags & TOUCH_ONE_WAY;
}

/* A one-way surface, or else the immovable that closes on a row, gives way to the one that holds
 * the row's other end. */
static void holder_yield(Solver *solver, uint32_t weak, Bearing strong, Vec way) {
    const Motions *motions = solver->motions;
    const uint32_t row = contact_at(motions, weak)->row[0];
    const Touch *touch = contact_touch(motions, contact_at(motions, weak));
    for (uint32_t at = motions->of[row].first_contact; at != NONE;
         at = contact_after(motions, at, row)) {
        Contact *wall = contact_at(motions, at);
        if (contact_is_wall(wall) && contact_touch(motions, wall)->body == touch->body &&
            vec_dot(wall->normal, touch->plane.normal) > FLUSH_COS)
            wall->flags |= CONTACT_DEAD;
    }
    motions->of[row].checked =
        motion_start(motions, row); /* the mover's last place is now inside */
    motions->clear[row] = NOWHERE;
    if (holder_is_one_way(motions, weak)) {
        motions->of[row].flags |= MOTION_FORCED;
        return;
    }
    row_crush_through(solver, row, way, weak, strong);
    Crush *crush = motion_crush(motions, row);
    if (!crush) return;
    crush->by[0] = holder_bearing(motions, weak, true);
    crush->by[1] = strong;
}

/* Faces that meet in a corner may both come on, but squeeze nothing if they move as one. */
static bool holder_moves_with(const Motions *motions, uint32_t holder, uint32_t body, Vec shift) {
    const Contact *wall = contact_at(motions, holder);
    const Touch *touch = contact_touch(motions, wall);
    return touch->body == body ||
           vec_within(vec_sub(touch->shift, shift), motion_tolerance(motions, wall->row[0]) / 8);
}

/* The immovable that held a rigid body from behind in the last step, or null. */
static const Bearing *rigid_backing(const World *world, uint32_t row, Vec way) {
    static const uint32_t bits[] = {STATE_GROUNDED, STATE_WALL, STATE_CEILING};
    for (uint32_t i = 0; i < COUNT_OF(bits); i++) {
        if (!(world->movables.state[row] & bits[i])) continue;
        const Footing *footing = footing_of(world, row);
        const Bearing *face = i == 0   ? &footing->ground
                              : i == 1 ? &footing->wall
                                       : &footing->ceiling;
        const Body *body = body_find(world, face->body);
        if (body && !is_movable(body->flags) && vec_dot(vec_load(&face->normal), way) >= HOLD_COS)
            return face;
    }
    return NULL;
}

void contact_crush_by_rigid(Solver *solver, const Contact *pair, uint32_t side, uint32_t holder) {
    const Motions *motions = solver->motions;
    const World *world = solver->world;
    const uint32_t row = pair->row[side], rigid = pair->row[1 - side];
    const Vec way = contact_normal(pair, side);
    const Bearing *face = rigid_backing(world, rigid, way);
    if (!face || motions->by_hand ||
        pair_depth(motions, pair) <= SOFT_PIXELS * world->def.pixel_size)
        return;
    const Body *body = body_find(world, face->body);
    const Vec shift =
        is_at_rest(body->flags)
            ? VEC_ZERO
            : vec_of(platform_shift(world, body->slot.link, world->movables.position[rigid]));
    const float behind = vec_dot(shift, vec_load(&face->normal)),
                ahead = holder_closing(motions, holder);
    if ((behind + ahead <= motion_tolerance(motions, row) / 8 ||
         holder_moves_with(motions, holder, id_slot(face->body.bits), shift)) &&
        !(world->movables.state[row] & STATE_CRUSHED))
        return;
    const Bearing backing = {face->body, VEC3_ZERO, 0};
    if (contact_at(motions, holder)->row[0] != row ||
        (ahead <= maxf(behind, 0) && !holder_is_one_way(motions, holder))) {
        row_crush_through(solver, row, way, holder, backing);
        return;
    }
    holder_yield(solver, holder, backing, way);
    row_push_to(solver, row, contact_plane(motions, pair, side));
}

/* ---- Deciding ---- */

/* The side that must move, or NONE if the two are merely jammed. */
static uint32_t contact_weaker_side(const Motions *motions, const Contact *pair,
                                    const uint32_t holders[2]) {
    if (holders[0] == NONE || holders[1] == NONE) return holders[0] != NONE;
    const float closing[2] = {holder_closing(motions, holders[0]),
                              holder_closing(motions, holders[1])};
    const Touch *other = contact_touch(motions, contact_at(motions, holders[1]));
    if (closing[0] + closing[1] <= motion_tolerance(motions, pair->row[0]) / 8 ||
        holder_moves_with(motions, holders[0], other->body, other->shift))
        return NONE;
    const bool one_way[2] = {holder_is_one_way(motions, holders[0]),
                             holder_is_one_way(motions, holders[1])};
    return one_way[0] != one_way[1] ? one_way[1] : closing[1] > closing[0];
}

static bool row_is_idle(const Motions *motions, uint32_t row) {
    return motions->of[row].crush == NONE && vec_is_zero(motion_load(motions, row)->carry) &&
           vec_within(vec_load(&motions->before[row]),
                      CREEP_PIXELS * motions->world->def.pixel_size);
}

void contact_unjam(Solver *solver, Contact *pair, const uint32_t holders[2]) {
    const Motions *motions = solver->motions;
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    const Vec up = row_up(solver->world, pair->row[0]), offset = contact_offset(motions, pair);
    if (motions->by_hand || holder_closing(motions, holders[0]) != 0 ||
        holder_closing(motions, holders[1]) != 0)
        return;
    if (((a->traits | b->traits) & BODY_TYPE) || !row_is_idle(motions, pair->row[0]) ||
        !row_is_idle(motions, pair->row[1]) || vec_is_zero(up) ||
        fabsf(vec_dot(up, pair->normal)) > HOLD_COS ||
        minf(pair_depth(motions, pair), pair_start_depth(motions, pair)) <=
            FIRM_PIXELS / 2 * solver->world->def.pixel_size)
        return;
    float lifts[2];
    for (uint32_t side = 0; side < 2; side++) {
        const Vec way = vec_flipped(up, side);
        lifts[side] = kernel_reach(contact_convex(motions, pair, 0),
                                   contact_convex(motions, pair, 1), vec3_of(way)) -
                      vec_dot(way, offset);
    }
    const uint32_t side = lifts[1] < lifts[0];
    pair->normal = vec_flipped(up, side);
    pair->distance = lifts[side] + vec_dot(pair->normal, offset);
    pair->flags &= (uint16_t) ~(CONTACT_STOPS_A | CONTACT_STOPS_B);
    row_push_to(solver, pair->row[side], contact_plane(motions, pair, side));
}

/* Only a kinematic body pushes a character. But it leaves another that it began inside, and any
 * body that it is walking further into. */
static float character_give_way(const Motions *motions, const Contact *pair, uint32_t side) {
    const World *world = motions->world;
    const uint32_t row = pair->row[side];
    const Vec way = contact_normal(pair, side);
    const float give = character_give(motions, row, way, true),
                began = pair_start_depth(motions, pair);
    const bool leaves = motion_is_character(&motions->of[pair->row[1 - side]]) ||
                        (give > motion_tolerance(motions, row) &&
                         !is_walkable(row_tuning(world, row), row_up(world, row), way));
    return give + (leaves && began > SOFT_PIXELS * world->def.pixel_size ? began : 0);
}

void contact_decide(Solver *solver, Contact *pair, const uint32_t holders[2]) {
    const Motions *motions = solver->motions;
    for (uint32_t side = 0; side < 2; side++) {
        if (holders[side] == NONE) continue;
        contact_stop(motions, pair, 1 - side);
        contact_press(contact_at(motions, holders[side]), 0);
    }
    const uint32_t side = contact_weaker_side(motions, pair, holders);
    if (side == NONE) {
        contact_unjam(solver, pair, holders);
        return;
    }
    const uint32_t row = pair->row[side], weak = holders[side], strong = holders[1 - side];
    const Vec way = contact_normal(pair, side);
    if (weak != NONE && contact_at(motions, weak)->row[0] == row)
        holder_yield(solver, weak, holder_bearing(motions, strong, false), way);
    if (weak != NONE) row_take_vote(solver, row, vec_negate(way), NONE);

    const float tolerance = motion_tolerance(motions, row), depth = contact_depth(motions, pair);
    if (motion_is_character(&motions->of[row]) &&
        holder_closing(motions, strong) <= tolerance / 8) {
        const float give = character_give_way(motions, pair, side);
        if (give < depth - SLIGHT_PIXELS * solver->world->def.pixel_size) {
            pair->flags &= (uint16_t) ~(side == 0 ? CONTACT_STOPS_A : CONTACT_STOPS_B);
            if (give > tolerance)
                row_push_to(solver, row,
                            (Plane){way, vec_along(motions->of[row].position, way, give)});
            contact_stop(motions, pair, side);
            return;
        }
    }
    if (row_push_to(solver, row, contact_plane(motions, pair, side))) {
        row_take_vote(solver, row, way, strong);
        return;
    }
    /* It is wedged between walls that could each be slid along. */
    const uint32_t wall = row_wall(motions, row, way, SQUARE_COS);
    if (wall == NONE || weak != NONE) return;
    row_take_vote(solver, row, vec_negate(way), wall);
    motions->of[row].moves++;
    solver_enqueue(solver, row);
}
