/* Each body's own move, with the carry of what it stands on. */
#include "motion/travel.h"

#include "world/rigid.h"

/* ---- Carrying ---- */

/* A body is not carried on the step that it leaves its ground. */
ALWAYS_INLINE bool row_rides(const World *world, uint32_t row, const Motion *motion) {
    if ((world->movables.state[row] & (STATE_GROUNDED | STATE_BOUNCED)) != STATE_GROUNDED)
        return false;
    return vec_dot(motion->velocity, row_up(world, row)) <= 0 ||
           (!motion_is_character(motion) &&
            vec_dot(motion->velocity, vec_load(&footing_of(world, row)->ground.normal)) <=
                motion->tolerance);
}

/* The face that is to carry a row: its ground, or a wall that it clings to. Never a crusher. */
ALWAYS_INLINE const Bearing *row_seat(const World *world, uint32_t row, const Motion *motion) {
    const uint32_t state = world->movables.state[row];
    const Footing *footing = footing_of(world, row);
    const bool clings = (motion->traits & BODY_CLINGS) &&
                        (state & (STATE_WALL | STATE_GROUNDED)) == STATE_WALL &&
                        vec_dot(motion->velocity, vec_load(&footing->wall.normal)) <= 0;
    if (!clings && !row_rides(world, row, motion)) return NULL;
    const Bearing *seat = clings ? &footing->wall : &footing->ground;
    for (uint32_t i = 0; (state & STATE_CRUSHED) && i < 2; i++)
        if (footing->crushers[i].body.bits == seat->body.bits &&
            !vec3_is_zero(footing->crushers[i].normal))
            return NULL;
    return seat;
}

ALWAYS_INLINE Vec row_conveyor(const Motions *motions, uint32_t row) {
    const bool grounded = motions->world->movables.state[row] & STATE_GROUNDED;
    return grounded && !motions->by_hand ? vec_load(&footing_of(motions->world, row)->conveyor)
                                         : VEC_ZERO;
}

/* Whether a row's ground may still be there, for the game may have moved or changed it since. */
static bool ground_remains(const World *world, const Rows *grounds, uint32_t ground, Vec3 place,
                           uint32_t row) {
    const Rows *rows = &world->movables;
    const Aabb own = aabb_shift(row_solid_extent(world, rows, row), rows->position[row]);
    return (grounds->traits[ground] & TRAIT_SOLID) &&
           filters_match(grounds->filter[ground], rows->filter[row]) &&
           (row_has_turned(world, grounds, ground) ||
            aabb_meets(aabb_shift(row_solid_extent(world, grounds, ground), place),
                       aabb_grow(own, world->def.pixel_size)));
}

ALWAYS_INLINE Vec carrier_carry(const Motions *motions, uint32_t carrier, uint32_t rider) {
    const World *world = motions->world;
    const Load *load = motion_load(motions, carrier);
    const Vec conveyor = row_conveyor(motions, rider);
    const bool whole =
        motion_is_character(&motions->of[carrier]) || motion_is_character(&motions->of[rider]);
    const bool rigid = is_rigid(motions->of[carrier].traits);
    if (!whole && !rigid && vec_is_zero(load->carry)) return conveyor;
    if (!ground_remains(world, &world->movables, carrier, world->movables.position[carrier], rider))
        return VEC_ZERO;
    const Vec up = row_up(world, carrier), move = motion_move(motions, carrier);
    if (rigid) { /* a dynamic body only rises and sinks with it: the rest is friction's */
        if (motions->by_hand) return conveyor;
        const Vec carry = vec_add(move, vec_of(rigid_turn_carry(world, carrier, rider))),
                  own = row_up(world, rider);
        return whole ? vec_add(conveyor, carry) : vec_along(conveyor, own, vec_dot(carry, own));
    }
    if (whole) {
        /* A jump is a push, and the rider falls by its own weight. */
        const uint32_t flags = motions->of[carrier].flags;
        const float height = vec_dot(move, up), carried = minf(vec_dot(load->carry, up), 0);
        const bool stands = (flags & MOTION_FOOTED) || motion_holds_up(motions, carrier, rider);
        if ((flags & MOTION_RISING) && motions->of[carrier].jump > 0)
            return vec_add(conveyor, vec_across(move, up));
        return vec_add(conveyor, vec_along(move, up, stands ? 0 : maxf(carried - height, 0)));
    }
    /* Between dynamic bodies only the carry passes, and of that only what nothing held back. */
    const Vec level = vec_across(load->carry, up);
    const Vec own = motions->by_hand ? VEC_ZERO : vec_load(&world->movables.velocity[carrier]);
    const float lost = -vec_dot(vec_sub(vec_sub(move, load->carry), own), level);
    const float whole_length = vec_dot(level, level);
    const bool held_back = lost > motions->of[carrier].tolerance * vec_size(level);
    return vec_add(conveyor,
                   vec_along(load->carry, level, held_back ? -minf(lost / whole_length, 1) : 0));
}

/* A wall that comes on is left to its contact, so it pushes one that clings no more than others. */
Vec motion_carry_from(const Motions *motions, uint32_t carrier, uint32_t rider) {
    const Vec carry = carrier_carry(motions, carrier, rider);
    if (motions->world->movables.state[rider] & STATE_GROUNDED) return carry;
    const Vec normal = vec_load(&footing_of(motions->world, rider)->wall.normal);
    return vec_along(carry, normal, -positive_part(vec_dot(carry, normal)));
}

/* Finds what a row rides. An immovable's carry is known at once, and is returned. */
ALWAYS_INLINE Vec motion_take_seat(const Motions *motions, uint32_t row) {
    const World *world = motions->world;
    Motion *motion = &motions->of[row];
    const Bearing *seat = row_seat(world, row, motion);
    const Body *ground = seat ? body_find(world, seat->body) : NULL;
    if (!ground || (ground->flags & BODY_DISABLED)) return VEC_ZERO;
    motion->flags |= MOTION_SEATED;
    if (is_movable(ground->flags)) motion->carrier = ground->slot.link;
    const Vec conveyor = row_conveyor(motions, row);
    if (type_of(ground->flags) != SHOVE_KINEMATIC || motions->by_hand) return conveyor;
    const Rows *platforms = &world->kinematics;
    if (!ground_remains(world, platforms, ground->slot.link, platforms->start[ground->slot.link],
                        row))
        return VEC_ZERO;
    const bool grounded = world->movables.state[row] & STATE_GROUNDED;
    return vec_add(conveyor,
                   vec_of(platform_carry(world, ground->slot.link, row,
                                         grounded ? vec3_of(row_up(world, row)) : seat->normal)));
}

/* ---- Setting out ---- */

/* As if it stood on nothing. */
ALWAYS_INLINE Motion *motion_reset(const Motions *motions, const Rows *rows, uint32_t row) {
    static const Motion fresh = {
        .first_wall = NONE, .earliest = 2, .crush = NONE, .carrier = NONE, .path = NONE};
    const World *world = motions->world;
    Motion *motion = &motions->of[row];
    const Vec start = vec_load_padded(&rows->position[row]);
    memcpy(&motion->first_wall, &fresh.first_wall, sizeof fresh - offsetof(Motion, first_wall));
    motion->position = motion->start = motion->checked = start;
    motion->velocity = vec_load_padded(&rows->velocity[row]);
    motion->flags = 0;
    motion->traits = rows->traits[row];
    motion->first_contact = NONE;
    motion->tolerance = tolerance_of(world, vec_size(start));
    motion->mass = tuning_at(world, rows->tuning[row])->mass;
    motion->width = rows->width[row];
    motion->piece = rows->piece[row];
    memset(&motion->moves, 0, offsetof(Motion, velocity) - offsetof(Motion, moves));
    return motion;
}

ALWAYS_INLINE bool row_is_moored(const Rows *rows, uint32_t row) {
    return ((rows->state[row] & (STATE_GROUNDED | STATE_LEANS)) != 0) |
           ((rows->traits[row] & BODY_CLINGS) != 0) | is_rigid(rows->traits[row]);
}

/* The rest of the reset, for a row that is rigid, leans or may be carried. Returns the carry. */
ALWAYS_INLINE Vec motion_moor(const Motions *motions, uint32_t row) {
    Motion *motion = &motions->of[row];
    if (!is_rigid(motion->traits)) {
        const uint32_t state = motions->world->movables.state[row];
        const Vec carry =
            state & (STATE_GROUNDED | STATE_WALL) ? motion_take_seat(motions, row) : VEC_ZERO;
        if (!vec_is_zero(carry) || motion->carrier != NONE || (state & STATE_LEANS)) {
            motions->loads[row] = (Load){carry, VEC_ZERO, 0};
            motion->flags |= MOTION_LOADED;
        }
        return carry;
    }
    motion->flags = MOTION_TRAVELLED | MOTION_HELD | MOTION_SETTLED; /* only impulses move it */
    motion->mass = UNYIELDING_MASS;
    rigid_prefetch(motions->world, row);
    return VEC_ZERO;
}

void motion_stand(const Motions *motions, uint32_t row, uint32_t entry) {
    const Rows *rows = &motions->world->movables;
    Motion *motion = motion_reset(motions, rows, row);
    motion->entry = entry;
    if (row_is_moored(rows, row)) motion_moor(motions, row);
    motion_set_reach(motions, row, (Extent){motion->start, motion->start});
    motions->clear[row] = NOWHERE;
}

/* Returns where a straight flight ends. */
ALWAYS_INLINE Vec motion_aim(const Motions *motions, uint32_t row, Vec carry, Vec margin) {
    const Motion *motion = &motions->of[row];
    const Vec goal = vec_within_limit(vec_add(vec_add(motion->start, motion->velocity), carry));
    const Extent path = span_of(motion->start, goal);
    const Extent reach = {vec_sub(path.min, margin), vec_add(path.max, margin)};
    motions->clear[row] = extent_grow(reach, -2.5f * GATHER_MARGIN * motion->tolerance);
    motion_set_reach(motions, row, reach);
    return goal;
}

/* Whether a row is a dynamic body whose ground can carry it nowhere. */
ALWAYS_INLINE bool row_lies_still(const World *world, uint32_t row) {
    if ((world->movables.traits[row] & (BODY_TYPE | BODY_CLINGS)) |
        (world->movables.state[row] & STATE_LEANS))
        return false;
    const Footing *footing = footing_of(world, row);
    const Body *ground = body_find(world, footing->ground.body);
    return ground && type_of(ground->flags) == SHOVE_STATIC &&
           vec_is_zero(vec_load(&footing->conveyor));
}

OUTLINED static void motion_aim_moored(const Motions *motions, uint32_t row) {
    const World *world = motions->world;
    Motion *motion = &motions->of[row];
    const Vec carry = motion_moor(motions, row);
    const bool walks = motion_is_character(motion) && (motion->flags & MOTION_SEATED);
    if (!walks && !is_rigid(motion->traits) && vec_is_zero(carry)) return;
    Vec margin = vec_splat(reach_margin(world, motion->tolerance));
    if (walks) {
        const Vec up = row_up(world, row);
        margin = vec_along(margin, vec_abs(up),
                           walk_drop(row_tuning(world, row), vec_across(motion->velocity, up)));
    }
    if (is_rigid(motion->traits))
        margin = vec_add(margin, vec_splat(rigid_swing(world, world->movables.body[row])));
    const Vec goal = motion_aim(motions, row, carry, margin);
    motion->position = motion->checked = is_rigid(motion->traits) ? motion->start : goal;
}

void motions_aim(const Motions *all, Range entries) {
    const Motions motions = *all; /* no store can change these copies */
    const Rows rows = all->world->movables;
    for (Range run; range_next(&entries, &run);) {
        uint32_t moored[RANGE_RUN], count = 0;
        for (uint32_t entry = run.first; entry < run.end; entry++) {
            const uint32_t row = motions.active[entry];
            Motion *motion = motion_reset(&motions, &rows, row);
            motion->entry = entry;
            moored[count] = row;
            count += row_is_moored(&rows, row);
            motion->position = motion->checked = motion_aim(
                &motions, row, VEC_ZERO, vec_splat(reach_margin(motions.world, motion->tolerance)));
        }
        for (uint32_t i = 0; i < count; i++) {
            footing_prefetch(all->world, moored[list_ahead(i, count)]);
            if (!row_lies_still(all->world, moored[i])) motion_aim_moored(all, moored[i]);
        }
    }
}

/* ---- The mover ---- */

Crush *motion_crush(const Motions *motions, uint32_t row) {
    Motion *motion = &motions->of[row];
    if (motion->crush == NONE) {
        Crush *added = WORK_PUSH(motions->work, SCRATCH_CRUSHES, Crush);
        if (!added) return NULL;
        *added = (Crush){0};
        motion->crush = WORK_COUNT(motions->work, SCRATCH_CRUSHES, Crush) - 1;
    }
    return WORK_ITEMS(motions->work, SCRATCH_CRUSHES, Crush) + motion->crush;
}

ALWAYS_INLINE void travel_open(const Motions *motions, uint32_t row, Mover *mover) {
    const World *world = motions->world;
    const Motion *motion = &motions->of[row];
    mover_open(mover, world, motions->work, row, motion->tolerance);
    mover->at = motion->checked;
    mover->velocity = motion->velocity;
    mover->carry = motion_load(motions, row)->carry;
    mover->forced = motion->flags & MOTION_FORCED;
    mover->describes = motions->by_hand && motion->entry == 0;
    if (!motions->by_hand && !(motion->flags & MOTION_STRAYED)) {
        const uint32_t first = motions->nearby[row], count = motions->nearby[row + 1] - first;
        const Pair *pairs = count ? WORK_ITEMS(motions->work, SCRATCH_NEARBY, Pair) + first : NULL;
        mover->nearby = (Nearby){motion_reach(motions, row), pairs, count};
    }
    if (RARELY(motion->crush != NONE))
        memcpy(mover->crushers, WORK_ITEMS(motions->work, SCRATCH_CRUSHES, Crush)[motion->crush].by,
               sizeof mover->crushers);
    else if (RARELY(world->movables.state[row] & STATE_CRUSHED))
        memcpy(mover->crushers, footing_of(world, row)->crushers, sizeof mover->crushers);
}

void motion_open(const Motions *motions, uint32_t row, Mover *mover) {
    travel_open(motions, row, mover);
}

/* Returns its position. */
ALWAYS_INLINE Vec travel_close(const Motions *motions, const Mover *mover) {
    Motion *motion = &motions->of[mover->row];
    if (!motions->work->starved) motion->checked = vec_within_limit(mover->at);
    motion->position = motion->checked;
    motion->velocity = mover->velocity;
    motion->flags |=
        (mover->bounced ? MOTION_BOUNCED : 0u) | (mover->looked_far ? MOTION_RESTLESS : 0u);
    Crush *crush = mover_has_crushers(mover) ? motion_crush(motions, mover->row) : NULL;
    if (crush) {
        memcpy(crush->by, mover->crushers, sizeof crush->by);
        crush->crushed |= mover->crushed;
    }
    return motion->position;
}

void motion_close(const Motions *motions, const Mover *mover) {
    travel_close(motions, mover);
    motions->clear[mover->row] = NOWHERE;
}

/* The part of a leaning row's velocity that it owes to gravity: its weight, but for what slows its
 * rise, or the whole of a slow slide downhill. */
ALWAYS_INLINE Vec row_fall(const Motions *motions, uint32_t row) {
    const World *world = motions->world;
    const Vec weight = row_weight(motions, row), velocity = motions->of[row].velocity,
              own = vec_sub(velocity, weight);
    const float square = vec_dot(weight, weight), sinking = vec_dot(own, weight);
    if (square == 0 || ((world->movables.state[row] & STATE_GROUNDED) &&
                        vec_dot(weight, vec_load(&footing_of(world, row)->ground.normal)) > 0))
        return VEC_ZERO;
    if (sinking <= square * SQUARE_COS * SQUARE_COS)
        return vec_scale(weight, clampf(1 + sinking / square, 0, 1));
    return vec_dot(own, own) <= SETTLING_STEPS * SETTLING_STEPS * square ? velocity : weight;
}

OUTLINED static void travel_upright(const Motions *motions, Mover *mover, Vec move, bool leans) {
    const bool grounded = motions->world->movables.state[mover->row] & STATE_GROUNDED;
    if (motion_rides_rigid(motions, mover->row)) mover_allow_for_lips(mover);
    Walk walk = walk_onward(mover, move, grounded);
    motions->of[mover->row].jump = walk.jump;
    if (mover->rising) {
        motions->of[mover->row].flags |= MOTION_RISING;
        return;
    }
    walk.may_wait = true;
    if (!leans) walk_downward(&walk);
    if (!leans && !walk.waits) return;
    motions->loads[mover->row] = (Load){mover->carry, vec_scale(mover->up, -walk.fall), walk.snap};
    motions->of[mover->row].flags |= MOTION_LEANING | MOTION_LOADED;
}

/* As motion_travel(). */
ALWAYS_INLINE bool travel_by_mover(const Motions *motions, uint32_t row, Vec move, Vec target,
                                   bool leans, bool near) {
    const World *world = motions->world;
    Mover mover;
    travel_open(motions, row, &mover);
    if (!near) mover.nearby.count = 0;
    mover.sees_motion = !motions->by_hand;
    mover.traces = (mover.traits & BODY_EVENTS) &&
                   (motions->by_hand || (mover.traits & BODY_BULLET) ||
                    !vec_within(vec_sub(target, mover.at), FAST_SHARE * motions->of[row].width));
    const uint32_t path = WORK_COUNT(motions->work, SCRATCH_PATHS, Vec3);
    if (!motions->by_hand) mover_expect(&mover, motions->clear[row]);
    if (type_of(mover.traits) != SHOVE_CHARACTER) mover_slide(&mover, target);
    else if (is_upright(mover.traits, mover.up)) travel_upright(motions, &mover, move, leans);
    else walk_freely(&mover, move);
    if (mover.traces && WORK_COUNT(motions->work, SCRATCH_PATHS, Vec3) > path) {
        Vec3 *end = WORK_PUSH(motions->work, SCRATCH_PATHS, Vec3);
        if (end) *end = PATH_END, motions->of[row].path = path;
    }
    mover_feel(&mover);
    const bool pushable = filters_match(world->movables.filter[row], world->movables.index.any);
    const Extent clear = pushable && !motions->work->starved ? mover_clearance(&mover) : NOWHERE,
                 reach = motions->clear[row];
    const bool within = extent_holds(reach, travel_close(motions, &mover));
    motions->clear[row] = (Extent){vec_max(clear.min, reach.min), vec_min(clear.max, reach.max)};
    return within;
}

/* With nothing near, a character's walk ends where a straight flight does: unless it has ground to
 * keep to, or its up is aslant and so rounds otherwise. */
ALWAYS_INLINE bool character_flies(const Motions *motions, uint32_t row, Vec target) {
    Motion *motion = &motions->of[row];
    const Vec up = row_up(motions->world, row);
    if (motion->flags & MOTION_SEATED) return false;
    if (!is_upright(motion->traits, up)) return true;
    if ((motions->world->movables.state[row] & STATE_GROUNDED) || !is_along_axis(up)) return false;
    motion->jump = positive_part(vec_dot(vec_sub(target, motion->start), up));
    motion->flags |= vec_dot(motion->velocity, up) > 0 ? MOTION_RISING : 0u;
    return true;
}

bool motion_travel(const Motions *motions, uint32_t row, Vec move, bool near) {
    Motion *motion = &motions->of[row];
    motion->position = motion->checked = motion->start;
    Load *load = &motions->loads[row];
    const uint32_t traits = motion->traits, carrier = motion_carrier(motions, row);
    if (carrier != NONE) load->carry = motion_carry_from(motions, carrier, row);
    /* Weight pushes nothing aside, or no heap would ever come to rest. */
    const bool leans =
        (motions->world->movables.state[row] & STATE_LEANS) && (traits & TRAIT_SOLID);
    const bool walks = type_of(traits) == SHOVE_CHARACTER;
    if (leans && !walks) {
        load->fall = row_fall(motions, row);
        move = motion->velocity = vec_sub(move, load->fall);
        motion->flags |= MOTION_LEANING;
    }
    const Vec target = vec_within_limit(
        vec_add(vec_add(motion->position, move), motion_load(motions, row)->carry));
    const Extent reach = motions->clear[row];
    const bool alone =
        !near && extent_holds(reach, target) && (!walks || character_flies(motions, row, target));
    if ((traits & TRAIT_SOLID) && !alone)
        return travel_by_mover(motions, row, move, target, leans, near);
    if (motions->work->starved) motions->clear[row] = NOWHERE; /* a wall may be missing */
    else motion->position = motion->checked = target;
    return alone || extent_holds(reach, motion->position);
}
