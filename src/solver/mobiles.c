/* How bodies enter the impulse solver, come to rest in it, and leave it. */
#include "solver/manifolds.h"

#include <stddef.h>

bool mobiles_reserve(Buffer *lists, Memory *memory, uint32_t count) {
    bool reserved =
        buffer_reserve_items(&lists[SCRATCH_MOBILES], memory, count, sizeof(Mobile)) &&
        buffer_reserve_items(&lists[SCRATCH_MOBILE_ISLANDS], memory, count, sizeof(uint32_t));
    for (uint32_t list = SCRATCH_VELOCITIES; list <= SCRATCH_SHIFT_TILTS; list++)
        reserved =
            reserved && buffer_reserve_items(&lists[list], memory, count + MAX_LANES,
                                             list <= SCRATCH_GAINS ? sizeof(Twist) : sizeof(Vec2));
    return reserved;
}

static bool mobiles_grow(Impulses *impulses, uint32_t room) {
    Workspace *work = impulses->work;
    const Buffer *lists = work->lists;
    const bool grown = mobiles_reserve(work->lists, work->memory, room);
    impulses->mobiles = lists[SCRATCH_MOBILES].data;
    impulses->velocities =
        (Twists){lists[SCRATCH_VELOCITIES].data, lists[SCRATCH_VELOCITY_TILTS].data};
    impulses->deltas = (Twists){lists[SCRATCH_DELTAS].data, lists[SCRATCH_DELTA_TILTS].data};
    impulses->shifts = (Twists){lists[SCRATCH_SHIFTS].data, lists[SCRATCH_SHIFT_TILTS].data};
    impulses->gains = lists[SCRATCH_GAINS].data;
    impulses->islands = lists[SCRATCH_MOBILE_ISLANDS].data;
    if (grown) impulses->room = room;
    else work->starved = true;
    return grown;
}

/* There must be room. It leaves the rest of a mobile's first part to the caller. Adding zero leaves
 * no negative zero, which a later sum would change. */
ALWAYS_INLINE Mobile *mobile_begin(Impulses *impulses, uint32_t index, Vec velocity, Vec spin,
                                   Vec gain) {
    Mobile *mobile = &impulses->mobiles[index];
    /* In two parts, since gcc clears more than 80 bytes with a slow instruction. */
    memset(&mobile->first_wall, 0, offsetof(Mobile, support) - offsetof(Mobile, first_wall));
    memset(&mobile->support, 0, sizeof *mobile - offsetof(Mobile, support));
    impulses->islands[index] = index;
    const bool tilts = (axes_bits(vec_same(spin, VEC_ZERO)) & 3) != 3;
    const bool level = axes_bits(vec_same(vec_max(vec_abs(velocity), vec_abs(gain)), VEC_ZERO)) & 4;
    impulses->tilting |= tilts;
    mobile->flags = tilts || !level ? MOBILE_DEEP : 0;
    mobile->tumbler = 0;
    vec_store_padded(&mobile->move, vec_along(velocity, gain, (SUBSTEP - 1) / 2));
    twists_set(impulses->velocities, index, vec_add(vec_sub(velocity, gain), VEC_ZERO),
               vec_add(spin, VEC_ZERO));
    vec_store_padded(&impulses->gains[index].linear, gain);
    impulses->gains[index].angular = 0;
    impulses->deltas.of[index] = impulses->shifts.of[index] = (Twist){VEC3_ZERO, 0};
    impulses->deltas.tilts[index] = impulses->shifts.tilts[index] = (Vec2){0, 0};
    return mobile;
}

/* One that is not rigid. */
static uint32_t mobile_add(Impulses *impulses, Vec velocity, Vec spin, Vec gain) {
    if (impulses->count == impulses->room && !mobiles_grow(impulses, impulses->room + 1))
        return STATIC_MOBILE;
    const uint32_t index = impulses->count++;
    impulses->mobiles[index] = (Mobile){.row = NONE, .outer = ENDLESS};
    mobile_begin(impulses, index, velocity, spin, gain)->slop = 0;
    return index;
}

uint32_t mobile_of_motion(Impulses *impulses, Vec velocity, Vec spin) {
    if (vec_is_zero(velocity) && vec_is_zero(spin)) return STATIC_MOBILE;
    const uint32_t index = mobile_add(impulses, velocity, spin, VEC_ZERO);
    if (index) impulses->mobiles[index].flags |= MOBILE_RESTLESS;
    return index;
}

ALWAYS_INLINE void mobile_take_row(Impulses *impulses, const World *world, Mobile *mobile,
                                   const Motion *motion, uint32_t row) {
    const Rows *rows = &world->movables;
    impulses->tolerance = maxf(impulses->tolerance, motion->tolerance);
    mobile->row = row;
    mobile->traits = motion->traits;
    mobile->width = motion->width;
    mobile->piece = heap_at(&world->heap, motion->piece);
    mobile->hold =
        motion->piece ? row_hold(world, row, heap_at(&world->heap, rows->surface[row])) : 0;
    mobile->flags |= rows->extent[row].max.z < ENDLESS / 2 ? MOBILE_DEEP : 0u;
    mobile->key = (uint32_t)body_id(world, rows->body[row]).bits;
    mobile->slop =
        maxf(minf(SLOP_PIXELS * world->def.pixel_size, motion->width / 8), 2 * motion->tolerance);
    vec_store_padded(&mobile->position, motion->start);
    mobile->flags |= motion->piece && convex_is_flat(mobile->piece) ? MOBILE_FLAT : 0u;
}

/* Its mobile has its row and its records already. */
ALWAYS_INLINE void mobile_add_rigid(Impulses *impulses, const Motions *motions, uint32_t index) {
    const World *world = motions->world;
    const uint32_t row = impulses->mobiles[index].row;
    const Extras *extras = impulses->mobiles[index].extras;
    const Rigid *rigid = impulses->mobiles[index].rigid;
    const RigidMass *mass = &rigid->mass;
    const Motion *motion = &motions->of[row];
    const Vec free = vec_unlocked(mass->locks),
              spin = {extras->spin_xy.x, extras->spin_xy.y, extras->spin};
    const float swing = mass_swing(mass, extras), inverse_mass = 1 / mass->mass;
    Mobile *mobile = mobile_begin(impulses, index, vec_mul(motion->velocity, free),
                                  vec_mul(spin, vec_unlocked(mass->locks >> LOCK_TURN_SHIFT)),
                                  vec_mul(row_weight(motions, row), free));
    mobile_take_row(impulses, world, mobile, motion, row);
    mobile->inverse_mass = inverse_mass;
    vec_store_padded(&mobile->yield, vec_scale(free, inverse_mass));
    mobile->inverse_inertia = mass->inertia > 0 ? 1 / mass->inertia : 0;
    mobile->angle = extras->angle;
    mobile->center = rigid->center;
    vec_store_padded(&mobile->hub, vec_add(motion->start, vec_load_padded(&rigid->center)));
    mobile->swing = swing;
    mobile->outer = mass->outer;
    if (mass->tumbles) mobile_add_tumbler(impulses, index, extras_orientation(extras));
    /* However little the game has set it going by. */
    if (rigid->past.still == RESTING && (!vec_is_zero(spin) || !vec3_is_zero(motions->before[row])))
        mobile->flags |= MOBILE_RESTLESS;
}

/* A body that is not rigid enters with its velocity in the world, and with the whole of its move.
 */
static Vec row_world_velocity(const Motions *motions, uint32_t row) {
    const Vec own = vec_add(motions->of[row].velocity, motion_load(motions, row)->carry);
    return motion_is_character(&motions->of[row]) ? own
                                                  : vec_add(own, motion_load(motions, row)->fall);
}

uint32_t mobile_of_row(Impulses *impulses, uint32_t row) {
    const Motions *motions = impulses->solver->motions;
    if (impulses->of_row[row]) return impulses->of_row[row];
    const Vec velocity = row_world_velocity(motions, row);
    const Vec shift =
        vec_sub(vec_add(motion_move(motions, row), motion_load(motions, row)->fall), velocity);
    const bool footed = motions->of[row].flags & MOTION_FOOTED;
    const uint32_t index =
        mobile_add(impulses, velocity, VEC_ZERO, footed ? VEC_ZERO : row_weight(motions, row));
    if (!index) return STATIC_MOBILE;
    Mobile *mobile = &impulses->mobiles[impulses->of_row[row] = index];
    mobile_take_row(impulses, motions->world, mobile, &motions->of[row], row);
    mobile->inverse_mass = 1 / motions->of[row].mass;
    mobile->yield = vec3_splat(mobile->inverse_mass);
    mobile->hub = mobile->position;
    mobile->swing = 0;
    vec_store(&impulses->shifts.of[index].linear, shift);
    vec_store(&mobile->move, vec_add(vec_load(&mobile->move), shift));
    return index;
}

uint32_t impulses_enlist(Impulses *impulses, uint32_t body) {
    const World *world = impulses->solver->world;
    const Body *record = body_at(world, body);
    const uint32_t row = record->slot.link;
    if (is_at_rest(record->flags)) return STATIC_MOBILE;
    if (is_movable(record->flags)) return mobile_of_row(impulses, row);
    const Rows *rows = &world->kinematics;
    const uint32_t index = mobile_add(impulses, vec_of(row_move(rows, row)),
                                      vec_of(row_turning(world, rows, row)), VEC_ZERO);
    if (!index) return STATIC_MOBILE;
    Mobile *mobile = &impulses->mobiles[index];
    mobile->position = rows->start[row];
    mobile->flags |= platform_moves(world, row) ? MOBILE_RESTLESS : 0u;
    return index;
}

bool mobiles_begin(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    impulses->count = 0;
    impulses->tolerance = 0;
    impulses->tilting = impulses->paired = impulses->bouncy = impulses->pressed = false;
    motions->work->lists[SCRATCH_TUMBLERS].size = 0;
    impulses->tumblers = WORK_PUSH(motions->work, SCRATCH_TUMBLERS, Tumbler);
    if (!impulses->tumblers || !mobiles_grow(impulses, motions->count + 1)) return false;
    *impulses->tumblers = (Tumbler){0};
    mobile_add(impulses, VEC_ZERO, VEC_ZERO, VEC_ZERO);
    uint32_t count = impulses->count;
    /* Each record names the next, so a run of bodies asks for one kind at a time. */
    enum { MOBILE_RUN = 16 };
    const World *world = motions->world;
    Mobile *mobiles = impulses->mobiles;
    for (uint32_t entry = 0, named = count, done = count; entry < motions->count || done < count;) {
        const uint32_t listed = count;
        for (; entry < motions->count && count < listed + MOBILE_RUN; entry++) {
            const uint32_t row = motions->active[entry];
            const bool rigid = is_rigid(world->movables.traits[row]);
            impulses->of_row[row] = rigid ? count : STATIC_MOBILE;
            if (!rigid) continue;
            Mobile *mobile = &mobiles[count++];
            mobile->row = row;
            mobile->extras = body_extras(world, body_at(world, world->movables.body[row]));
            PREFETCH(&mobile->extras->rigid), motion_prefetch(motions, row);
            PREFETCH_PAST(&mobile->extras, MOBILE_RUN * sizeof *mobile);
            PREFETCH(&mobile->yield), PREFETCH(&mobile->rigid), PREFETCH(&mobile->burden);
        }
        for (; done < named; done++) mobile_add_rigid(impulses, motions, done);
        for (; named < listed; named++) {
            rigid_prefetch_head(mobiles[named].rigid =
                                    heap_at(&world->heap, mobiles[named].extras->rigid));
            PREFETCH(heap_at(&world->heap, motions->of[mobiles[named].row].piece));
        }
    }
    impulses->count = impulses->rigids = count;
    return true;
}

/* ---- Rest ---- */

void impulses_join(Impulses *impulses, uint32_t a, uint32_t b) {
    Mobile *mobiles = impulses->mobiles;
    if (mobiles[a].row == NONE || mobiles[b].row == NONE) {
        const uint32_t own = mobiles[a].row == NONE ? b : a;
        if (own) mobiles[own].flags |= MOBILE_HELD | (mobiles[a ^ b ^ own].flags & MOBILE_RESTLESS);
        return;
    }
    const uint32_t first = forest_root(impulses->islands, a),
                   second = forest_root(impulses->islands, b);
    impulses->islands[first > second ? first : second] = first < second ? first : second;
}

/* Returns whether it is ready to rest. */
ALWAYS_INLINE bool mobile_note_speed(Impulses *impulses, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    Mobile *mobile = &impulses->mobiles[index];
    const Vec delta = twists_linear(impulses->deltas, index);
    const Motion *motion = &motions->of[mobile->row];
    const float radius = mobile->rigid ? maxf(mobile->rigid->mass.radius,
                                              minf(mobile->width / 2, SHOVE_MAX_COORDINATE))
                                       : 0;
    const Vec turn = twists_angular(impulses->deltas, index);
    const float moved = maxf(vec_size(delta) + vec_size(turn) * radius,
                             vec_size(twists_linear(impulses->velocities, index)) +
                                 vec_size(twists_angular(impulses->velocities, index)) * radius);
    const float pixel = motions->world->def.pixel_size;
    if (!(moved < TREMBLE_PIXELS * pixel + motion->tolerance) || (mobile->flags & MOBILE_RESTLESS))
        return false;
    const RigidPast *past = mobile->rigid ? &mobile->rigid->past : NULL;
    if (past && past->still != RESTING) {
        if (vec_size(vec_add(vec_load(&past->drift), delta)) +
                vec_size(vec_add(vec_load(&past->turning), turn)) * radius >
            DRIFT_PIXELS * pixel)
            return false;
    } else {
        const float weight = STILL_SHARE * vec3_size(impulses->gains[index].linear);
        if (moved > minf(STILL_PIXELS * pixel, weight > 0 ? weight : ENDLESS) +
                        2 * FLUSH_PIXELS * pixel + motion->tolerance)
            return false;
    }
    mobile->flags |= MOBILE_SLOW;
    return !past || past->still >= STILL_STEPS;
}

bool mobiles_note_speeds(Impulses *impulses) {
    const float most = TREMBLE_PIXELS * impulses->pixel + impulses->tolerance;
    bool any = false;
    for (uint32_t i = 1; i < impulses->count; i++) {
        /* Most are ruled out before their mobiles are fetched. */
        if (!vec_within(twists_linear(impulses->deltas, i), most) ||
            impulses->mobiles[i].row == NONE)
            continue;
        mobile_prefetch(impulses, i);
        const bool ready = mobile_note_speed(impulses, i);
        impulses->mobiles[i].flags |= ready ? MOBILE_READY : 0u;
        any |= ready & (i < impulses->rigids);
    }
    return any;
}

ALWAYS_INLINE bool mobile_stops_of_itself(const Impulses *impulses, uint32_t index) {
    const Tuning *tuning = row_tuning(impulses->solver->world, impulses->mobiles[index].row);
    return (vec_is_zero(twists_linear(impulses->velocities, index)) ||
            (tuning->damping > 0 && vec3_is_zero(impulses->gains[index].linear))) &&
           (vec_is_zero(twists_angular(impulses->velocities, index)) || tuning->spin_damping > 0);
}

/* What drifts freely keeps its momentum, however slight. */
void mobiles_find_rest(Impulses *impulses) {
    Mobile *mobiles = impulses->mobiles;
    for (uint32_t i = 1; i < impulses->count; i++) {
        if (!(mobiles[i].flags & MOBILE_READY)) {
            if (impulses->islands[i] != i)
                mobiles[forest_root(impulses->islands, i)].flags |= MOBILE_STIRRED;
            continue;
        }
        const bool stopped = mobiles[i].rigid && mobile_stops_of_itself(impulses, i);
        mobiles[forest_root(impulses->islands, i)].flags |=
            (mobiles[i].flags & MOBILE_RESTLESS ? MOBILE_STIRRED : 0u) |
            (stopped || (mobiles[i].flags & MOBILE_HELD) ? MOBILE_ANCHORED : 0u) |
            (mobiles[i].rigid ? MOBILE_WITH_RIGID : 0u);
    }
    enum { WANTED = MOBILE_READY | MOBILE_ANCHORED | MOBILE_WITH_RIGID };
    for (uint32_t i = 1; i < impulses->count; i++) {
        if (!(mobiles[i].flags & MOBILE_READY) ||
            (mobiles[forest_root(impulses->islands, i)].flags & (WANTED | MOBILE_STIRRED)) !=
                WANTED)
            continue;
        mobiles[i].flags |= MOBILE_AT_REST;
        twists_set(impulses->velocities, i, VEC_ZERO, VEC_ZERO);
        twists_set(impulses->deltas, i, VEC_ZERO, VEC_ZERO);
    }
}

/* ---- Leaving ---- */

/* The other solver lays it flush, and has it stand. So unless it is jointed it takes only the speed
 * of a blow, and none along up if it has ground. */
void mobile_hand_back(Impulses *impulses, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    const Mobile *mobile = &impulses->mobiles[index];
    const uint32_t row = mobile->row;
    Motion *motion = &motions->of[row];
    Vec change =
        vec_sub(twists_linear(impulses->velocities, index), row_world_velocity(motions, row));
    if (mobile->flags & MOBILE_JOINTED) {
        const Vec move =
            vec_sub(twists_linear(impulses->deltas, index), motion_load(motions, row)->fall);
        const Vec velocity = vec_add(motion->velocity, change);
        /* Near the origin floats are so fine that a damped swing would never end. */
        const Axes still = vec_less(vec_max(vec_abs(move), vec_abs(velocity)),
                                    vec_splat(SWING_END_SHARE * motion->tolerance));
        motion->position =
            vec_within_limit(vec_add(motion->start, vec_select(still, VEC_ZERO, move)));
        motion->velocity = vec_within_limit(vec_select(still, VEC_ZERO, velocity));
        solver_note_move(impulses->solver, row);
        return;
    }
    if ((mobile->flags & (MOBILE_STRUCK | MOBILE_AT_REST)) != MOBILE_STRUCK) return;
    if (mobile->faces[0] || (motion->flags & (MOTION_FOOTED | MOTION_LEANING)))
        change = vec_across(change, row_up(motions->world, row));
    /* With no grip, it would glide for ever on the solver's rounding. */
    if (!vec_within(change, STILL_PIXELS * motions->world->def.pixel_size))
        motion->velocity = vec_within_limit(vec_add(motion->velocity, change));
}
