/* Shock propagation: making the contacts that are not soft flush, one overlap at a time.
 *
 * Behind each side of an overlap lies a row of the bodies that it would push. If a row reaches an
 * immovable, it is laid flush from there outwards and the other side takes the whole correction. If
 * neither does, each moves as one, by the other's share of the mass.
 *
 * A character gives way only by taking back its own move. */
#include "solver/votes.h"

typedef struct Side {
    uint32_t first, end; /* its members, each after its parent */
    Vec way;
    float mass, moment; /* the sums of the masses, and of each times its lead */
    float give;         /* how far its first member can go */
    bool forced;        /* its characters are pushed like any other body */
} Side;

ALWAYS_INLINE Member *member_at(const Solver *solver, uint32_t index) {
    return WORK_ITEMS(solver->motions->work, SCRATCH_MEMBERS, Member) + index;
}

ALWAYS_INLINE bool side_add(Solver *solver, Side *side, Member member) {
    const Motions *motions = solver->motions;
    Member *added = WORK_PUSH(motions->work, SCRATCH_MEMBERS, Member);
    if (!added) return false;
    Motion *motion = &motions->of[member.row];
    member.next = motion->visits < MOST_MOVES ? motion->first_contact : motion->first_wall;
    if (motion->visits < MOST_MOVES) motion->visits++;
    motion->flags |= MOTION_IN_ROW;
    *added = member;
    side->end++;
    const float mass = motions->of[member.row].mass;
    side->mass += mass;
    side->moment += mass * member.lead;
    if (!side->forced && motion_is_character(&motions->of[member.row]))
        side->give =
            minf(side->give, character_give(motions, member.row, side->way, true) - member.lead);
    return true;
}

/* Lays the bodies from a member that is held back to the side's first flush. Returns the holder if
 * they all went. */
static uint32_t side_pass_vote(Solver *solver, uint32_t index, uint32_t holder) {
    const Motions *motions = solver->motions;
    for (const Member *member = member_at(solver, index); member->parent != NONE;
         member = member_at(solver, member->parent)) {
        Contact *pair = contact_at(motions, member->contact);
        const uint32_t side = contact_side(pair, member->row), parent = pair->row[1 - side];
        uint32_t holders[2];
        holders[side] = holder;
        holders[1 - side] = row_holder(solver, parent, contact_normal(pair, 1 - side));
        contact_press(pair, pair_depth(motions, pair));
        contact_decide(solver, pair, holders);
        if (pair_depth(motions, pair) > motion_tolerance(motions, parent)) return NONE;
    }
    return holder;
}

/* The next of a member's contacts whose plane shows that it may push another body on, or NONE. */
ALWAYS_INLINE uint32_t member_next_in_line(const Motions *motions, Member *member, Vec way) {
    const uint32_t row = member->row, end = motions->of[row].first_wall;
    for (uint32_t at = member->next, next; at != end; at = next) {
        const Contact *pair = contact_at(motions, at);
        const uint32_t own = contact_side(pair, row);
        const Motion *other = &motions->of[pair->row[1 - own]];
        next = pair->next[own];
        const float least = minf(vec_dot(contact_normal(pair, 1 - own), way) - IN_LINE_COS,
                                 pair_depth(motions, pair) + other->tolerance);
        if (least - (float)(other->flags & MOTION_IN_ROW) < 0) continue;
        member->next = next;
        return at;
    }
    return NONE;
}

/* Lists the rest of a row from its last member, depth first. Stops at a member that is held, and
 * returns its holder. */
static uint32_t side_extend(Solver *solver, Side *side) {
    const Motions *motions = solver->motions;
    for (uint32_t index = side->end - 1; index != NONE;) {
        Member *member = member_at(solver, index);
        const uint32_t at = member_next_in_line(motions, member, side->way);
        if (at == NONE) {
            index = member->parent;
            continue;
        }
        Contact *pair = contact_at(motions, at);
        const uint32_t own = contact_side(pair, member->row), other = pair->row[1 - own];
        const float tolerance = motion_tolerance(motions, other);
        const float depth = contact_refresh(motions, pair, tolerance);
        const Vec normal = contact_normal(pair, 1 - own);
        const float facing = vec_dot(normal, side->way);
        if (depth < -tolerance || facing < IN_LINE_COS || (pair->flags & CONTACT_SOFT) ||
            motions->of[other].moves >= MOST_MOVES)
            continue;
        if (!side_add(solver, side,
                      (Member){other, index, at, NONE, member->lead + depth / facing}))
            break;
        index = side->end - 1;
        const uint32_t holder = row_holder(solver, other, normal);
        if (holder != NONE) {
            side->give = 0;
            return side_pass_vote(solver, index, holder);
        }
    }
    return NONE;
}

/* Adds the other dynamic bodies that a character has walked into face on, as a tall one does a
 * stack, so that it pushes them all at once. Returns the holder of any that is held, and makes it
 * `*pair`. */
static uint32_t side_widen(Solver *solver, Side *side, uint32_t pusher, Contact **pair) {
    const Motions *motions = solver->motions;
    const Motion *own = &motions->of[pusher];
    const float first_depth = pair_depth(motions, *pair);
    for (uint32_t at = own->first_contact; at != own->first_wall;
         at = contact_after(motions, at, pusher)) {
        Contact *each = contact_at(motions, at);
        const uint32_t far = 1 - contact_side(each, pusher), other = each->row[far];
        if ((motions->of[other].flags & MOTION_IN_ROW) ||
            motion_is_character(&motions->of[other]) ||
            (each->flags & (CONTACT_PRESSED | CONTACT_LATER)) != CONTACT_PRESSED ||
            vec_dot(contact_normal(each, far), side->way) < FLUSH_COS ||
            pair_depth(motions, each) <= own->tolerance)
            continue;
        uint32_t holder = row_holder(solver, other, side->way);
        if (holder == NONE &&
            side_add(solver, side,
                     (Member){other, NONE, NONE, NONE, pair_depth(motions, each) - first_depth}))
            holder = side_extend(solver, side);
        if (holder == NONE) continue;
        *pair = each;
        return holder;
    }
    return NONE;
}

/* Makes it exactly flush with a contact, or null, if that is where the move gets it to. */
ALWAYS_INLINE void row_move_by(Solver *solver, uint32_t row, Vec way, float by,
                               const Contact *flush_with) {
    const Motions *motions = solver->motions;
    Plane plane = {way, vec_along(motions->of[row].position, way, by)};
    if (flush_with && is_along_axis(flush_with->normal)) {
        const Plane flush = contact_plane(motions, flush_with, contact_side(flush_with, row));
        if (fabsf(plane_depth(flush, plane.anchor)) <= 2 * motion_tolerance(motions, row))
            plane.anchor = plane_snap(flush, plane.anchor);
    }
    if (by == 0 || row_push_to(solver, row, plane)) return;
    motions->of[row].moves++;
    solver_enqueue(solver, row);
}

/* Moves each member by `by` and its lead. `anchor` is a contact to make the first one flush with.
 */
static void side_move(Solver *solver, const Side *side, float by, Contact *anchor) {
    const Motions *motions = solver->motions;
    for (uint32_t index = side->first; index < side->end; index++) {
        const Member *member = member_at(solver, index);
        Contact *pair = member->parent != NONE ? contact_at(motions, member->contact) : NULL;
        if (pair) contact_press(pair, pair_depth(motions, pair));
        if (pair || index == side->first || by + member->lead > 0)
            row_move_by(solver, member->row, side->way, by + member->lead,
                        index == side->first ? anchor : pair);
    }
}

/* ---- One overlap ---- */

/* Whether a row stands on the character on the contact's other side, which is not jumping. */
ALWAYS_INLINE bool contact_is_ridden(const Motions *motions, const Contact *pair, uint32_t side) {
    const uint32_t below = pair->row[1 - side];
    return motions->of[pair->row[side]].carrier == below &&
           motion_is_character(&motions->of[below]) &&
           !(motions->of[below].flags & MOTION_RISING) &&

           vec_dot(contact_normal(pair, side), row_up(motions->world, below)) > HOLD_COS;
}

/* Whether a character comes down on a dynamic body, which it then does not push. */
ALWAYS_INLINE bool contact_is_landing(const Motions *motions, const Contact *pair, uint32_t side) {
    const World *world = motions->world;
    const uint32_t row = pair->row[side];
    return motion_is_character(&motions->of[row]) &&
           !motion_is_character(&motions->of[pair->row[1 - side]]) &&
           is_walkable(row_tuning(world, row), row_up(world, row), contact_normal(pair, side));
}

/* Two characters share an overlap by how far each came. If they began inside each other, one that
 * walked on in takes it all, and otherwise they part by mass. */
static void characters_share(const Solver *solver, const Contact *pair, float depth, float by[2]) {
    const Motions *motions = solver->motions;
    const float tolerance = motion_tolerance(motions, pair->row[0]);
    float gives[2], carried[2];
    for (uint32_t side = 0; side < 2; side++) {
        gives[side] = character_give(motions, pair->row[side], contact_normal(pair, side), false);
        carried[side] =
            motions->of[pair->row[side]].flags & MOTION_SEATED
                ? character_give(motions, pair->row[side], contact_normal(pair, side), true)
                : gives[side];
    }
    if (carried[0] + carried[1] > gives[0] + gives[1] && gives[0] + gives[1] < depth - tolerance)
        gives[0] = carried[0], gives[1] = carried[1];
    by[0] = by[1] = 0;
    if (gives[0] + gives[1] <= tolerance) {
        if (depth <= SLIGHT_PIXELS * solver->world->def.pixel_size) return;
        for (uint32_t side = 0; side < 2; side++)
            gives[side] = motions->of[pair->row[1 - side]].mass;
    }
    for (uint32_t side = 0; side < 2; side++)
        by[side] = depth * (gives[side] / (gives[0] + gives[1]));
}

/* So that the centre of mass stays where it is, as far as the characters allow. */
static void sides_share(const Side sides[2], float depth, float by[2]) {
    by[0] = (sides[1].mass * depth + sides[1].moment - sides[0].moment) /
            (sides[0].mass + sides[1].mass);
    by[0] = minf(maxf(by[0], depth - sides[1].give), sides[0].give);
    by[1] = minf(depth - by[0], sides[1].give);
}

/* Whether a side pushes characters too. */
ALWAYS_INLINE bool contact_forces(const Motions *motions, const Contact *pair, uint32_t side) {
    const uint32_t row = pair->row[side];
    return ((motions->of[row].flags & MOTION_RAMMED) ||
            ((motions->of[row].traits & BODY_PUSHES) && motion_is_character(&motions->of[row]))) &&
           character_give(motions, row, contact_normal(pair, side), false) >
               motion_tolerance(motions, row) &&
           !is_walkable(row_tuning(motions->world, row), row_up(motions->world, row),
                        contact_normal(pair, side));
}

/* The side that stands or lands on the other, and so takes all that it can; or NONE. */
ALWAYS_INLINE uint32_t contact_upper_side(const Motions *motions, const Contact *pair) {
    for (uint32_t side = 2; side-- > 0;)
        if (contact_is_ridden(motions, pair, side) || contact_is_landing(motions, pair, side))
            return side;
    return NONE;
}

/* Two characters that cannot push are walls to each other. */
static void characters_part(Solver *solver, Contact *pair, float depth) {
    const Motions *motions = solver->motions;
    const float tolerance = motion_tolerance(motions, pair->row[0]);
    const uint32_t upper = contact_upper_side(motions, pair);
    float by[2] = {0, 0};
    if (upper != NONE) by[upper] = depth;
    else characters_share(solver, pair, depth, by);
    row_move_by(solver, pair->row[0], pair->normal, by[0], by[1] == 0 ? pair : NULL);
    row_move_by(solver, pair->row[1], vec_negate(pair->normal), by[1], pair);
    for (uint32_t side = 0; side < 2; side++)
        if ((by[1 - side] <= tolerance) | (by[side] > 0)) contact_stop(motions, pair, side);
}

static void contact_share(Solver *solver, Contact *pair, Side sides[2]) {
    const Motions *motions = solver->motions;
    const float depth = pair_depth(motions, pair),
                tolerance = motion_tolerance(motions, pair->row[0]);
    const bool walks[2] = {motion_is_character(&motions->of[pair->row[0]]),
                           motion_is_character(&motions->of[pair->row[1]])};
    const uint32_t upper = walks[0] || walks[1] ? contact_upper_side(motions, pair) : NONE;
    float by[2];
    sides_share(sides, depth, by);
    if (upper != NONE) {
        by[upper] = contact_is_ridden(motions, pair, upper)
                        ? depth
                        : minf(depth, maxf(sides[upper].give, 0));
        by[1 - upper] = minf(depth - by[upper], sides[1 - upper].give);
    }
    side_move(solver, &sides[0], by[0], by[1] == 0 ? pair : NULL);
    side_move(solver, &sides[1], by[1], pair);
    for (uint32_t side = 0; side < 2; side++)
        for (uint32_t i = sides[side].first; sides[side].forced && i < sides[side].end; i++)
            motions->of[member_at(solver, i)->row].flags |=
                motions->of[pair->row[1 - side]].flags & MOTION_RAMMED;
    /* A character is a wall to a dynamic body. */
    for (uint32_t side = 0; side < 2 && (walks[0] || walks[1]); side++)
        if (!walks[side] || by[1 - side] <= tolerance) contact_stop(motions, pair, side);
}

/* Lists the rows behind both sides, as far as any that is held. That may be on another of a
 * character's contacts, which is then returned; or null if memory is refused. */
static Contact *sides_list(Solver *solver, Contact *pair, Side sides[2], uint32_t holders[2],
                           const bool forces[2]) {
    const Motions *motions = solver->motions;
    const uint32_t rows[2] = {pair->row[0], pair->row[1]};
    const bool walks[2] = {motion_is_character(&motions->of[rows[0]]),
                           motion_is_character(&motions->of[rows[1]])};
    motions->work->lists[SCRATCH_MEMBERS].size = 0;
    motions->of[rows[1]].flags |= MOTION_IN_ROW;
    Contact *decided = pair;
    bool listed = true;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t first = WORK_COUNT(motions->work, SCRATCH_MEMBERS, Member);
        sides[side] =
            (Side){first, first, contact_normal(pair, side), 0, 0, ENDLESS, forces[1 - side]};
        listed &= side_add(solver, &sides[side], (Member){rows[side], NONE, NONE, NONE, 0});
        if (!listed || (pair->flags & CONTACT_SOFT) || holders[0] != NONE || holders[1] != NONE)
            continue;
        holders[side] = side_extend(solver, &sides[side]);
        if (holders[side] != NONE || walks[side] || !walks[1 - side]) continue;
        const uint32_t holder = side_widen(solver, &sides[side], rows[1 - side], &decided);
        holders[1 - contact_side(decided, rows[1 - side])] = holder;
    }
    motions->of[rows[1]].flags &= ~(uint32_t)MOTION_IN_ROW;
    for (uint32_t i = 0; i < sides[1].end; i++)
        motions->of[member_at(solver, i)->row].flags &= ~(uint32_t)MOTION_IN_ROW;
    return listed ? decided : NULL;
}

/* Impulses have moved the other side already. A body that is held, or that bears it as a load, only
 * takes back what it has moved into it. */
static void contact_part_from_rigid(Solver *solver, Contact *pair, uint32_t side, uint32_t holder) {
    const Motions *motions = solver->motions;
    const World *world = solver->world;
    const uint32_t row = pair->row[side];
    const Vec way = contact_normal(pair, side), up = row_up(world, row);
    if (holder == NONE && !((world->movables.state[row] & STATE_GROUNDED) && is_ceiling(up, way))) {
        row_push_to(solver, row, contact_plane(motions, pair, side));
    } else {
        const Vec move = vec_sub(motion_move(motions, row), motion_load(motions, row)->carry);
        const float excess = pair_depth(motions, pair) - SOFT_PIXELS * world->def.pixel_size,
                    entered = -vec_dot(move, way);
        if (excess > 0 && entered > 0)
            row_push_to(
                solver, row,
                (Plane){vec_unit(vec_negate(move)),
                        vec_along(motions->of[row].position, move, -minf(excess / entered, 1))});
        if (holder != NONE) contact_crush_by_rigid(solver, pair, side, holder);
    }
    contact_stop(motions, pair, side);
    if (vec_dot(motion_move(motions, pair->row[1 - side]), way) >
            CREEP_PIXELS * world->def.pixel_size &&
        !is_walkable(row_tuning(world, row), up, way))
        motions->of[row].flags |= MOTION_RAMMED;
}

static void contact_part(Solver *solver, Contact *pair, float depth) {
    const Motions *motions = solver->motions;
    Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    if (a->moves >= MOST_MOVES || b->moves >= MOST_MOVES) return;
    uint32_t holders[2];
    for (uint32_t side = 0; side < 2; side++)
        holders[side] = row_holder(solver, pair->row[side], contact_normal(pair, side));
    if (is_rigid(a->traits) || is_rigid(b->traits)) {
        contact_part_from_rigid(solver, pair, is_rigid(a->traits), holders[is_rigid(a->traits)]);
        return;
    }
    if (holders[0] != NONE || holders[1] != NONE) {
        contact_decide(solver, pair, holders);
        return;
    }
    const bool round_walkers =
        ((pair->flags & CONTACT_CURVED) != 0) & ((a->traits & b->traits & BODY_TYPE) != 0);
    const float left = (SLIGHT_PIXELS + (float)round_walkers * (SOFT_PIXELS - SLIGHT_PIXELS)) *
                       (float)((a->moves >= EXACT_MOVES) & (b->moves >= EXACT_MOVES));
    if (depth <= left * solver->world->def.pixel_size) return;
    /* A knot of bodies that lie in each other is spread over several steps, at a bounded cost. */
    if (pair_start_depth(motions, pair) > FIRM_PIXELS * solver->world->def.pixel_size)
        a->moves += BURIED_MOVES, b->moves += BURIED_MOVES;
    pair->flags |= (uint16_t)(contact_may_ease(motions, pair) * CONTACT_EASED);
    pair->flags &= (uint16_t) ~(CONTACT_STOPS_A |
                                CONTACT_STOPS_B); /* or the first to move would go all the way */
    const bool forces[2] = {contact_forces(motions, pair, 0), contact_forces(motions, pair, 1)};
    if (motion_is_character(a) && motion_is_character(b) && !forces[0] && !forces[1]) {
        characters_part(solver, pair, depth);
        return;
    }
    Side sides[2];
    pair = sides_list(solver, pair, sides, holders, forces);
    if (pair && holders[0] == NONE && holders[1] == NONE) contact_share(solver, pair, sides);
    else if (pair) contact_decide(solver, pair, holders);
}

/* A soft contact pushes once in a step. */
ALWAYS_INLINE bool contact_is_spent(const Contact *pair) {
    return (pair->flags & (CONTACT_SOFT | CONTACT_PRESSED)) == (CONTACT_SOFT | CONTACT_PRESSED);
}

/* Only a kinematic body's vote passes through it again, if it comes straight on, and for no more
 * than that body's move: any other would make a pressed crowd leap. */
static void contact_pass_straight(Solver *solver, Contact *pair) {
    const Motions *motions = solver->motions;
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    if (a->moves >= MOST_MOVES || b->moves >= MOST_MOVES) return;
    uint32_t holders[2];
    for (uint32_t side = 0; side < 2; side++)
        holders[side] = row_holder(solver, pair->row[side], contact_normal(pair, side));
    if (holders[0] != NONE && holders[1] != NONE) contact_unjam(solver, pair, holders);
    const uint32_t held = holders[0] == NONE;
    if (holders[held] == NONE || holders[1 - held] != NONE) return;
    const float closing = holder_closing(motions, holders[held]);
    if (closing > 0 &&
        pair_depth(motions, pair) <= closing + 2 * FIRM_PIXELS * solver->world->def.pixel_size &&
        vec_dot(contact_at(motions, holders[held])->normal, contact_normal(pair, held)) <
            -FLUSH_COS)
        contact_decide(solver, pair, holders);
}

/* For a pair that is through its plane. */
static void contact_see_to(Solver *solver, Contact *pair, bool parts) {
    const Motions *motions = solver->motions;
    const float tolerance = motion_tolerance(motions, pair->row[0]);
    if (contact_is_spent(pair)) {
        if (parts) contact_pass_straight(solver, pair);
        return;
    }
    const float depth = contact_refresh(motions, pair, -tolerance);
    if (depth <= tolerance) return;
    contact_press(pair, depth);
    const bool slight =
        (pair->flags & CONTACT_SOFT) && depth <= SOFT_PIXELS * solver->world->def.pixel_size;
    if (parts && !slight) contact_part(solver, pair, depth);
}

/* A body that is held passes its vote on through an eased contact too. */
ALWAYS_INLINE bool contact_is_through(const Motions *motions, const Contact *pair, uint32_t eased) {
    static const float slacks[] = {0, SOFT_PIXELS, FIRM_PIXELS, FIRM_PIXELS};
    const float slack = slacks[2 * contact_is_spent(pair) + ((pair->flags & eased) != 0)];
    return pair_depth(motions, pair) >
           motion_tolerance(motions, pair->row[0]) + slack * motions->world->def.pixel_size;
}

void solver_review(Solver *solver) {
    const Motions *motions = solver->motions;
    const uint32_t end = contact_count(motions);
    uint32_t *const list = end > motions->first_pair ? contacts_chosen(motions) : NULL, count = 0;
    if (!list) return;
    const Contact *pair = contact_at(motions, motions->first_pair);
    for (uint32_t at = motions->first_pair; at < end; at++, pair++) {
        list[count] = at;
        count += contact_is_through(motions, pair, CONTACT_EASED);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Contact *later = contact_at(motions, list[i + 2 < count ? i + 2 : i]);
        for (uint32_t side = 0; side < 2; side++) {
            motion_prefetch(motions, later->row[side]);
            PREFETCH(&motions->clear[later->row[side]]);
        }
        if (contact_is_through(motions, contact_at(motions, list[i]), CONTACT_EASED))
            contact_see_to(solver, contact_at(motions, list[i]), true);
    }
}

void solver_propagate(Solver *solver, bool parts) {
    const Motions *motions = solver->motions;
    while (solver->queued > 0) {
        const uint32_t row = solver_dequeue(solver);
        const Motion *motion = &motions->of[row];
        for (uint32_t at = motion->first_contact; at != motion->first_wall;
             at = contact_after(motions, at, row))
            if (contact_is_through(motions, contact_at(motions, at),
                                   motion->flags & MOTION_VOTED ? 0 : CONTACT_EASED))
                contact_see_to(solver, contact_at(motions, at), parts);
    }
}
