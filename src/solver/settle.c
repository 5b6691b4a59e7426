/* Settling: from the bottom up, each body that leans on others falls by the weight that was kept
 * back from its move, and takes what its carrier has been pushed by.
 *
 * It pushes nothing, so it can only lose height, and a body that is held stays exactly where it
 * is. This is also where a body learns that it is held up, and so may be ground for the next. */
#include "solver/solver.h"

typedef struct Fall {
    Solver *solver;
    uint32_t row;
    float tolerance;
    Vec from, way; /* see row_support_way() */
    Plane planes[MOST_PRESSES];
    uint32_t contacts[MOST_PRESSES], count;
} Fall;

/* The way that a row's supports must face. */
static Vec row_support_way(const World *world, uint32_t row) {
    const Tuning *tuning = row_tuning(world, row);
    const bool rises = tuning->gravity_scale < 0 && !tuning->has_up;
    return vec_flipped(tuning_up(world, tuning), rises);
}

ALWAYS_INLINE bool contact_is_held(const Motions *motions, const Contact *contact, uint32_t side) {
    return contact_is_wall(contact) ||
           motion_holds_up(motions, contact->row[1 - side], contact->row[side]);
}

/* Whether a contact whose plane lies across the way to `goal` really stops the row. */
static bool fall_meets(const Fall *fall, Contact *contact, Vec goal) {
    const Motions *motions = fall->solver->motions;
    if (contact_is_wall(contact)) return contact->flags & CONTACT_TOUCHING;
    if (contact_refresh(motions, contact, fall->tolerance) > -ENDLESS) return true;
    if (contact->flags & (CONTACT_DEAD | CONTACT_PRESSED)) return !(contact->flags & CONTACT_DEAD);
    const uint32_t side = contact_side(contact, fall->row);
    const Vec offset =
        vec_flipped(vec_sub(goal, motions->of[contact->row[1 - side]].position), side);
    const Contact apart = *contact;
    contact_measure_from(motions, contact, contact_offset(motions, contact), offset);
    /* A side that it would only brush on its way down is not touched from where it is. */
    if (contact->distance - vec_dot(contact->normal, offset) <= 0)
        contact->flags &= (uint16_t)~CONTACT_TOUCHING;
    const bool met = (contact->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING;
    /* On a curve, only the plane that they were apart by is sure to keep them so. */
    if (met && (contact->flags & CONTACT_CURVED) &&
        vec_dot(apart.normal, contact->normal) > HOLD_COS)
        contact->normal = apart.normal, contact->distance = apart.distance;
    if (!met) contact->measured = UINT16_MAX;
    return met;
}

/* Takes a contact's plane, if it really stops the row on its way to `goal`. */
static void fall_take(Fall *fall, uint32_t at, Vec goal) {
    const Motions *motions = fall->solver->motions;
    Contact *contact = contact_at(motions, at);
    bool known = fall->count == MOST_PRESSES;
    for (uint32_t i = 0; i < fall->count; i++) known |= fall->contacts[i] == at;
    if (known || !fall_meets(fall, contact, goal)) return;
    Plane plane = contact_plane(motions, contact, contact_side(contact, fall->row));
    const float depth = plane_depth(plane, fall->from);
    /* It goes no deeper than it is, and rounding does not stir it on a slant. */
    if (depth > (is_along_axis(plane.normal) ? fall->tolerance : -fall->tolerance))
        plane.anchor = fall->from;
    fall->planes[fall->count] = plane;
    fall->contacts[fall->count++] = at;
}

/* Which of the contacts whose planes lie across the way are taken. */
typedef enum Choice { TAKE_TOUCHING, TAKE_TOUCHING_OR_OTHERS, TAKE_ALL } Choice;

/* Adds the planes that `goal` lies behind. Returns whether there were any. */
static bool fall_add(Fall *fall, Vec goal, Choice choice) {
    const Motions *motions = fall->solver->motions;
    const uint32_t before = fall->count;
    const Vec back = vec_sub(fall->from, goal);
    uint32_t across[2][MOST_CROSSINGS + 1], counts[2] = {0, 0};
    for (uint32_t at = motions->of[fall->row].first_contact; at != NONE;
         at = contact_after(motions, at, fall->row)) {
        const Contact *contact = contact_at(motions, at);
        const float closing =
            vec_dot(back, contact_normal(contact, contact_side(contact, fall->row)));
        const uint32_t apart = !(contact->flags & CONTACT_TOUCHING);
        across[apart][counts[apart]] = at;
        counts[apart] += (uint32_t)(minf(closing, contact_depth(motions, contact) + closing) > 0) &
                         !(contact->flags & CONTACT_DEAD) & (counts[apart] < MOST_CROSSINGS);
    }
    for (uint32_t i = 0; i < counts[0]; i++) fall_take(fall, across[0][i], goal);
    if (choice == TAKE_ALL || (choice == TAKE_TOUCHING_OR_OTHERS && fall->count == before))
        for (uint32_t i = 0; i < counts[1]; i++) fall_take(fall, across[1][i], goal);
    return fall->count > before;
}

/* As near to `from` + `move` as its contacts allow. Those that touch come first, so that a body
 * which lies on one crate does not meet the buried side of the next. */
static Vec fall_solve(Fall *fall, Vec move) {
    const Vec target = vec_add(fall->from, move);
    Vec goal = target;
    bool again = fall->count > 0;
    while (again || fall_add(fall, goal, TAKE_TOUCHING_OR_OTHERS)) {
        again = false;
        if (!planes_nearest(fall->planes, fall->count, target, SOLVE_SHARE * fall->tolerance,
                            &goal))
            return fall->from;
        if (fall->count == MOST_PRESSES) break;
    }
    bool flush = false;
    for (uint32_t i = 0; i < fall->count; i++) flush |= is_along_axis(fall->planes[i].normal);
    const bool stirs = vec_size(vec_sub(goal, fall->from)) > SOLVE_SHARE * fall->tolerance;
    if (fall->count == 0 || stirs) return goal;
    goal = fall->from;
    for (uint32_t i = 0; flush && i < fall->count; i++)
        if (fabsf(plane_depth(fall->planes[i], goal)) <= fall->tolerance)
            goal = plane_snap(fall->planes[i], goal);
    return goal;
}

/* A body below does if nothing holds it up, and any other if it is going the same way. */
ALWAYS_INLINE bool contact_gives_way(const Fall *fall, const Contact *contact) {
    const Motions *motions = fall->solver->motions;
    const uint32_t side = contact_side(contact, fall->row);
    const Vec normal = contact_normal(contact, side);
    if (contact_is_wall(contact) || vec_dot(normal, fall->way) >= SQUARE_COS)
        return !contact_is_held(motions, contact, side);
    return vec_dot(motion_move(motions, contact->row[1 - side]), normal) <
           -CREEP_PIXELS * motions->world->def.pixel_size;
}

/* Presses the contacts that stopped it at `goal`, and keeps only those that do not give way. */
static void fall_press(Fall *fall, Vec goal, Vec move) {
    const Motions *motions = fall->solver->motions;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fall->count; i++) {
        Contact *contact = contact_at(motions, fall->contacts[i]);
        if (plane_depth(fall->planes[i], goal) < -2 * fall->tolerance) continue;
        contact_press(contact, plane_depth(fall->planes[i], vec_add(fall->from, move)));
        if (contact_is_wall(contact)) contact_touch(motions, contact)->flags |= TOUCH_GROUND;
        if (contact_gives_way(fall, contact)) continue;
        fall->planes[kept] = fall->planes[i];
        fall->contacts[kept++] = fall->contacts[i];
    }
    fall->count = kept;
}

static void fall_go(Fall *fall, Vec goal) {
    Solver *solver = fall->solver;
    if (vec_equal(goal, fall->from)) return;
    solver->motions->of[fall->row].position = goal;
    solver_note_move(solver, fall->row);
    solver_confine(solver, fall->row);
    fall->from = solver->motions->of[fall->row].position;
}

/* ---- Dynamic bodies ---- */

/* What friction takes from a velocity, under the load of `weight` on the face that bears most. A
 * dynamic body's own motion reaches its rider in this way. */
static Vec fall_friction(const Fall *fall, Vec velocity, Vec weight) {
    const Motions *motions = fall->solver->motions;
    const Contact *bearer = NULL;
    float load = 0;
    for (uint32_t i = 0; i < fall->count; i++)
        if (-vec_dot(fall->planes[i].normal, weight) > load) {
            load = -vec_dot(fall->planes[i].normal, weight);
            bearer = contact_at(motions, fall->contacts[i]);
        }
    if (!bearer) return VEC_ZERO;
    const uint32_t side = contact_side(bearer, fall->row), other = bearer->row[1 - side];
    if (other != NONE && !motion_is_character(&motions->of[other]))
        velocity = vec_sub(
            velocity, vec_sub(motion_move(motions, other), motion_load(motions, other)->carry));
    return friction_loss(velocity, bearer->normal,
                         load * row_tuning(motions->world, fall->row)->grip *
                             material_friction(contact_material(motions, bearer, side)));
}

/* What is left of a vector that the planes stop. */
static Vec fall_deflect(const Fall *fall, Vec v) {
    Plane planes[MOST_PRESSES];
    for (uint32_t i = 0; i < fall->count; i++)
        planes[i] = (Plane){fall->planes[i].normal, VEC_ZERO};
    const float rounding = 16 * FLT_EPSILON * vec_size(v);
    return planes_nearest(planes, fall->count, v, rounding, &v) && vec_size(v) > rounding
               ? v
               : VEC_ZERO;
}

static void dynamic_fall(Fall *fall) {
    const Motions *motions = fall->solver->motions;
    const Tuning *tuning = row_tuning(motions->world, fall->row);
    Load *load = &motions->loads[fall->row];
    const Vec move = load->fall;
    Vec goal = fall_solve(fall, move);
    fall_press(fall, goal, move);
    if (fall->count > 0 && tuning->grip > 0) {
        const Vec weight = vec_scale(vec_load(&motions->world->def.gravity), tuning->gravity_scale);
        const Vec loss = fall_friction(
            fall, vec_add(motions->of[fall->row].velocity, fall_deflect(fall, load->fall)), weight);
        load->fall = vec_sub(load->fall, loss);
        if (!vec_is_zero(loss)) goal = fall_solve(fall, vec_sub(move, loss));
    }
    const Vec from = fall->from;
    fall_go(fall, goal);
    const bool stopped = !vec_equal(fall->from, goal);
    if (stopped) { /* the mover has found a wall that it had not touched */
        fall->count = 0;
        fall_add(fall, vec_add(fall->from, move), TAKE_TOUCHING);
        fall_press(fall, fall->from, move);
    }
    /* Once it is held, it keeps only the speed that it has had room for. */
    if (fall->count == 0 && !stopped) return;
    const Vec room = vec_sub(fall->from, from);
    const Vec left = vec_is_zero(room) ? VEC_ZERO : fall_deflect(fall, load->fall);
    const bool cramped =
        vec_dot(room, room) + fall->tolerance * vec_size(left) < vec_dot(left, left);
    load->fall = cramped ? fall_deflect(fall, room) : left;
}

/* ---- Characters ---- */

/* It drops straight onto ground, whether that is a body or an immovable, and slides off the rest.
 */
static void character_fall(Fall *fall, Vec up) {
    Solver *solver = fall->solver;
    const Motions *motions = solver->motions;
    Load *load = &motions->loads[fall->row];
    const float distance = -vec_dot(load->fall, up);
    fall_add(fall, vec_along(fall->from, up, -distance - load->snap), TAKE_ALL);
    float drop = ENDLESS;
    uint32_t first = NONE;
    for (uint32_t i = 0; i < fall->count; i++) {
        const float facing = vec_dot(fall->planes[i].normal, up);
        if (contact_is_wall(contact_at(motions, fall->contacts[i])) || facing < SQUARE_COS)
            continue;
        const float own = -plane_depth(fall->planes[i], fall->from) / facing;
        if (own < drop) drop = own, first = i;
    }
    const Contact *met = first != NONE ? contact_at(motions, fall->contacts[first]) : NULL;
    const bool stands =
        met && is_walkable(row_tuning(solver->world, fall->row), up, fall->planes[first].normal);
    const bool lands = stands && (drop <= distance ||
                                  (drop <= distance + load->snap &&
                                   contact_is_held(motions, met, contact_side(met, fall->row))));
    const Vec move = load->fall;
    load->fall = VEC_ZERO;
    if (met && !stands && drop < distance) {
        const Vec goal = fall_solve(fall, move);
        fall_press(fall, goal, move);
        if (vec_equal(goal, fall->from))
            load->fall = vec_sub(vec_across(motions->of[fall->row].velocity, up),
                                 motions->of[fall->row].velocity);
        fall_go(fall, goal);
        return;
    }
    Mover mover;
    motion_open(motions, fall->row, &mover);
    const float most = clampf(drop, 0, distance + load->snap);
    Walk walk = {&mover, true, .fall = minf(distance, most), .snap = maxf(most - distance, 0)};
    if (lands) walk.snap += 2 * fall->tolerance;
    const Vec straight = vec_along(fall->from, up, -walk.fall);
    const Vec landing =
        lands ? plane_snap(fall->planes[first], vec_along(fall->from, up, -drop)) : straight;
    Hit hit;
    if (!walk_downward(&walk) && lands && vec_equal(mover.at, straight) &&
        !walk_cast(&mover, straight, landing, &hit))
        mover.at = landing;
    solver_take_mover(solver, &mover);
    fall_press(fall, mover.at, move);
}

/* ---- The order ---- */

/* Finds out whether it is held up, and has the bodies that hold it stop it. */
static void row_find_support(const Motions *motions, uint32_t row, Vec way, float tolerance) {
    for (uint32_t at = motions->of[row].first_contact; at != NONE;
         at = contact_after(motions, at, row)) {
        Contact *contact = contact_at(motions, at);
        const uint32_t side = contact_side(contact, row);
        const float facing =
            vec_dot(contact_normal(contact, side), way) *
            (float)((contact->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING);
        if (facing < SQUARE_COS || !contact_is_held(motions, contact, side) ||
            !contact_is_flush(motions, contact, tolerance))
            continue;
        motions->of[row].flags |= MOTION_HELD;
        if (!contact_is_wall(contact) && (contact->flags & CONTACT_PRESSED))
            contact_stop(motions, contact, side);
    }
}

/* What a row's carrier has moved by since the row took its carry. */
static Vec row_carry_left(const Motions *motions, uint32_t row) {
    const uint32_t carrier = motion_carrier(motions, row);
    if (carrier == NONE) return VEC_ZERO;
    Load *load = &motions->loads[row];
    const Vec carry = motion_carry_from(motions, carrier, row), up = row_up(motions->world, row);
    Vec left = vec_sub(carry, load->carry);
    /* What has been held back already is not taken back twice. */
    const Vec level = vec_across(left, up), way = vec_unit(level),
              short_by = vec_sub(motion_move(motions, row),
                                 vec_add(motion_intent(motions, row), load->carry));
    const float held = vec_dot(short_by, way);
    if (held > motion_tolerance(motions, row))
        left = vec_along(left, way, -minf(held, vec_length(level)));
    load->carry = carry;
    /* Its contact has lifted it already. */
    return vec_along(left, up, -maxf(vec_dot(left, up), 0));
}

static void row_settle(Solver *solver, uint32_t row, Vec way) {
    const Motions *motions = solver->motions;
    const World *world = solver->world;
    Motion *motion = &motions->of[row];
    Fall fall;
    fall.solver = solver;
    fall.row = row;
    fall.tolerance = motion_tolerance(motions, row);
    fall.from = motion->position;
    fall.way = way;
    fall.count = 0;
    const Vec carry =
        world->movables.state[row] & STATE_LEANS ? row_carry_left(motions, row) : VEC_ZERO;
    /* The carry comes first, or its weight would bear on what it was only to be carried over. */
    if (!vec_is_zero(carry)) fall_go(&fall, fall_solve(&fall, carry));
    fall.count = 0;
    if (motion->flags & MOTION_LEANING) {
        if (motion_is_character(motion)) character_fall(&fall, row_up(world, row));
        else dynamic_fall(&fall);
    }
    row_find_support(motions, row, way, fall.tolerance);
    motion->flags |= MOTION_SETTLED;
}

ALWAYS_INLINE bool motion_may_settle(const Motion *motion) {
    return ((motion->flags & (MOTION_PAIRED | MOTION_LEANING)) != 0) &
           !(motion->flags & (MOTION_SETTLED | MOTION_WAITING));
}

/* A body that has yet to settle, and that a row may come to lie on or is sliding towards; or NONE.
 */
static uint32_t row_next_below(const Motions *motions, uint32_t row, Vec way) {
    const Vec fall = motion_load(motions, row)->fall;
    const uint32_t carrier = motion_carrier(motions, row);
    if (carrier != NONE && motion_may_settle(&motions->of[carrier])) return carrier;
    for (uint32_t at = motions->of[row].first_contact; at != motions->of[row].first_wall;
         at = contact_after(motions, at, row)) {
        const Contact *pair = contact_at(motions, at);
        const uint32_t side = contact_side(pair, row), other = pair->row[1 - side];
        if (!motion_may_settle(&motions->of[other])) continue;
        const Vec normal = contact_normal(pair, side);
        const float facing = vec_dot(normal, way);
        if (facing >= SQUARE_COS ||
            (facing > -SQUARE_COS && vec_dot(normal, fall) < -SQUARE_COS * vec_size(fall)))
            return other;
    }
    return NONE;
}

void solver_settle(Solver *solver) {
    const Motions *motions = solver->motions;
    const World *world = solver->world;
    const bool has_up = !vec3_is_zero(world->up) || (motions->traits & TRAIT_OWN_UP);
    const bool paired = contact_count(motions) > motions->first_pair;
    const bool walkers = (motions->traits & SHOVE_CHARACTER) == SHOVE_CHARACTER;
    if (!(has_up && (paired || walkers)) && !(motions->states & STATE_LEANS)) return;
    for (uint32_t i = 0; i < motions->count; i++) {
        /* One that stands on a level floor has nothing to find, unless another comes to lie on it.
         */
        const uint32_t first = motions->active[i], flags = motions->of[first].flags;
        if (((flags & (MOTION_LEANING | MOTION_ON_LEVEL)) == MOTION_ON_LEVEL) |
                !motion_may_settle(&motions->of[first]) ||
            (!(flags & MOTION_LEANING) && vec_is_zero(row_up(world, first))))
            continue;
        uint32_t depth = 0;
        motions->stack[depth++] = first;
        while (depth > 0) {
            const uint32_t row = motions->stack[depth - 1];
            const Vec way = row_support_way(world, row);
            motions->of[row].flags |= MOTION_WAITING;
            const uint32_t below = row_next_below(motions, row, way);
            if (below != NONE) motions->stack[depth++] = below;
            else row_settle(solver, row, way), depth--;
        }
    }
}
