/* What a step's contacts leave each body with: its velocity, ground and walls. */
#include "step/step.h"
#include "world/body.h"

/* What a row's contacts add up to. */
typedef struct Stance {
    const Motions *motions;
    const Motion *motion;
    const Tuning *tuning;
    uint32_t row, state;
    Vec up;
    const Contact *ground, *wall, *ceiling; /* each with its bit of the state */
    uint32_t wall_rank;                     /* of that wall, or 0 */
    float flatness;                         /* of that ground */
    bool wedged;                            /* its ground is one of several steep faces */
    bool on_level; /* it stands on a level immovable, so its weight pushes nothing */
    bool shares;   /* it is pressed against another movable */
    bool moves;    /* it has speed to lose */
    Stop stops[MOST_PRESSES];
    uint32_t stop_count;
    Plane steeps[MOST_PRESSES / 2];
    uint32_t steep_count;
} Stance;

/* ---- The faces that a row lies against ---- */

ALWAYS_INLINE Vec face_normal(const Stance *stance, const Contact *face) {
    return contact_normal(face, contact_side(face, stance->row));
}

ALWAYS_INLINE Material face_material(const Stance *stance, const Contact *face) {
    return contact_material(stance->motions, face, contact_side(face, stance->row));
}

/* What it would have carried the row by. */
static Vec face_velocity(const Stance *stance, const Contact *face) {
    const Motions *motions = stance->motions;
    const Vec conveyor = stance->wedged ? VEC_ZERO : material_conveyor(face_material(stance, face));
    if (contact_is_wall(face)) return vec_add(conveyor, contact_touch(motions, face)->shift);
    const uint32_t other = face->row[1 - contact_side(face, stance->row)];
    const bool whole =
        motion_is_character(stance->motion) || motion_is_character(&motions->of[other]);
    return vec_add(conveyor,
                   whole ? motion_move(motions, other) : motion_load(motions, other)->carry);
}

/* How far the row is from slipping off its edge. */
ALWAYS_INLINE float face_cover(const Stance *stance, const Contact *face) {
    const Motions *motions = stance->motions;
    if (contact_is_wall(face)) return contact_touch(motions, face)->cover;
    if (pair_depth(motions, face) > SOFT_PIXELS * motions->world->def.pixel_size) return 0;
    const Extent zone = zone_of(form_extent(contact_convex(motions, face, 1)),
                                form_extent(contact_convex(motions, face, 0)));
    return vec_middle(zone_depths(zone, contact_offset(motions, face)));
}

/* Of several grounds the flattest counts, then the one that it is most on, then the slowest. */
static bool face_is_better_ground(const Stance *stance, const Contact *face, float flatness) {
    if (fabsf(flatness - stance->flatness) > SAME_COS) return flatness > stance->flatness;
    const float cover = face_cover(stance, face), known = face_cover(stance, stance->ground);
    if (fabsf(cover - known) > stance->motion->tolerance) return cover > known;
    return vec_size(face_velocity(stance, face)) < vec_size(face_velocity(stance, stance->ground));
}

/* Of several walls, the first that faces straight along x counts, or failing that along y. In a
 * square corner it is then no matter which was met first. */
ALWAYS_INLINE uint32_t wall_rank(const Contact *wall) {
    const uint32_t axes = axes_bits(vec_same(vec_abs(wall->normal), vec_splat(1)));
    return 1 + 2 * (axes & 1) + (axes >> 1 & 1);
}

/* A face `holds_up` if it is held up itself, and the row is not rising from it. */
ALWAYS_INLINE void stance_bear(Stance *stance, const Contact *face, Vec normal, float flatness,
                               bool holds_up) {
    const bool floats = stance->motion->traits & BODY_FLOATING;
    if (flatness >= stance->tuning->ground_cos) {
        if (!holds_up || floats ||
            ((stance->state & STATE_GROUNDED) && !face_is_better_ground(stance, face, flatness)))
            return;
        stance->state |= STATE_GROUNDED;
        stance->ground = face;
        stance->flatness = flatness;
    } else if (flatness <= -CEILING_COS) {
        if (!(stance->state & STATE_CEILING)) stance->ceiling = face;
        stance->state |= STATE_CEILING;
    } else {
        const uint32_t rank = wall_rank(face);
        stance->wall = rank > stance->wall_rank ? face : stance->wall;
        stance->wall_rank = rank > stance->wall_rank ? rank : stance->wall_rank;
        stance->state |= STATE_WALL;
        if (floats || vec_is_zero(stance->up)) return;
        if (stance->steep_count < COUNT_OF(stance->steeps))
            stance->steeps[stance->steep_count++] = (Plane){normal, VEC_ZERO};
        if (flatness < SQUARE_COS || (stance->state & STATE_GROUNDED) ||
            ((stance->state & STATE_STEEP) && !face_is_better_ground(stance, face, flatness)))
            return;
        stance->state |= STATE_STEEP;
        stance->ground = face;
        stance->flatness = flatness;
    }
}

ALWAYS_INLINE bool stance_touches(const Stance *stance, const Contact *wall) {
    if ((wall->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) != CONTACT_TOUCHING) return false;
    return !(stance->motion->flags & MOTION_PUSHED) ||
           contact_depth(stance->motions, wall) >= -2 * stance->motion->tolerance;
}

ALWAYS_INLINE void stance_meet_wall(Stance *stance, const Contact *wall) {
    const bool pressed =
        !(wall->flags & CONTACT_REPORT_ONLY) && contact_counts(stance->motions, wall);
    const bool walks = motion_is_character(stance->motion);
    const float flatness = vec_dot(wall->normal, stance->up);
    if (stance->stop_count > 0 && stance->stop_count < MOST_PRESSES && stance_touches(stance, wall))
        stance->stops[stance->stop_count++] =
            (Stop){wall->normal,
                   vec_sub(contact_touch(stance->motions, wall)->shift,
                           motion_load(stance->motions, stance->row)->carry),
                   0,
                   0,
                   0,
                   false};
    if (stance->shares && flatness > FLUSH_COS) stance->on_level |= stance_touches(stance, wall);
    if (pressed || (walks && stance_touches(stance, wall)))
        stance_bear(stance, wall, wall->normal, flatness,
                    pressed && (contact_touch(stance->motions, wall)->flags & TOUCH_GROUND));
}

/* A pair that takes speed from the row, outright. */
ALWAYS_INLINE void stance_stop_at(Stance *stance, const Contact *pair, uint32_t other, Vec normal,
                                  bool falls) {
    const Motions *motions = stance->motions;
    const bool bouncy = (stance->motion->traits | motions->of[other].traits) & TRAIT_BOUNCY;
    if (!(stance->moves || bouncy) || stance->stop_count == MOST_PRESSES) return;
    const float grip = stance->tuning->grip;
    stance->stops[stance->stop_count++] =
        (Stop){normal,
               vec_sub(is_rigid(motions->of[other].traits) ? motions->of[other].velocity
                                                           : motion_move(motions, other),
                       motion_load(motions, stance->row)->carry),
               pair->depth,
               grip > 0 ? grip * material_friction(face_material(stance, pair)) : 0,
               bouncy ? contact_bounce(motions, pair) : 0,
               falls};
}

ALWAYS_INLINE void stance_meet_body(Stance *stance, const Contact *pair) {
    const Motions *motions = stance->motions;
    const uint32_t side = contact_side(pair, stance->row), other = pair->row[1 - side];
    const bool walks = motion_is_character(stance->motion), stops = contact_stops(pair, side);
    const bool pressed = pair->flags & CONTACT_PRESSED;
    const float tolerance = stance->motion->tolerance;
    const Vec normal = contact_normal(pair, side), own = stance->motion->velocity;
    const float flatness = vec_dot(normal, stance->up);
    const bool below = flatness >= SQUARE_COS,
               falls = below && !motion_holds_up(motions, other, stance->row);
    /* What stopped it has taken its speed, even if it has since moved on. */
    const bool flush = contact_is_flush(motions, pair, tolerance);
    if (stops || (below && pressed && flush)) stance_stop_at(stance, pair, other, normal, falls);
    if (falls || !flush) return;
    const bool rising =
        below && (walks ? stance->motion->flags & MOTION_RISING
                        : vec_dot(own, stance->up) > tolerance && vec_dot(own, normal) > tolerance);
    stance_bear(stance, pair, normal, flatness, stops && !rising);
}

/* Picks out the pairs that bear on it some at a time, since no branch can foresee which. */
ALWAYS_INLINE void stance_meet_bodies(Stance *stance, Vec velocity) {
    const Motions *motions = stance->motions;
    stance->moves = !vec_is_zero(velocity);
    const Motion *motion = stance->motion;
    const bool walks = motion_is_character(motion);
    for (uint32_t at = motion->first_contact; at != motion->first_wall;) {
        const Contact *bearing[MOST_PRESSES];
        uint32_t count = 0;
        for (; at != motion->first_wall && count < MOST_PRESSES;
             at = contact_after(motions, at, stance->row)) {
            const Contact *pair = bearing[count] = contact_at(motions, at);
            stance->shares |= (pair->flags & (CONTACT_PRESSED | CONTACT_DEAD)) == CONTACT_PRESSED;
            count += ((pair->flags & (CONTACT_TOUCHING | CONTACT_DEAD)) == CONTACT_TOUCHING) &
                     (uint32_t)(contact_stops(pair, contact_side(pair, stance->row)) | walks);
        }
        for (uint32_t i = 0; i < count; i++) stance_meet_body(stance, bearing[i]);
    }
}

ALWAYS_INLINE void stance_meet_walls(Stance *stance) {
    const Motions *motions = stance->motions;
    const Motion *motion = stance->motion;
    for (uint32_t at = motion->first_wall; at != NONE; at = wall_after(motions, at))
        stance_meet_wall(stance, contact_at(motions, at));
    /* Steep faces that leave it no way down are ground. */
    Vec fall;
    stance->wedged =
        (stance->state & (STATE_GROUNDED | STATE_STEEP)) == STATE_STEEP &&
        stance->steep_count > 1 && !(motion->flags & MOTION_RISING) &&
        planes_nearest(stance->steeps, stance->steep_count, vec_negate(stance->up), 1e-4f, &fall) &&
        vec_within(fall, SQUARE_COS);
    if (stance->wedged) stance->state |= STATE_GROUNDED;
    const bool grounded = stance->state & STATE_GROUNDED;
    if (grounded) stance->state &= ~(uint32_t)STATE_STEEP;
    if ((grounded && (!contact_is_wall(stance->ground) ||
                      (contact_touch(motions, stance->ground)->flags & TOUCH_MOVABLE))) ||
        ((motion->flags & MOTION_HELD) && stance->shares && !stance->on_level &&
         !motion_is_character(motion)))
        stance->state |= STATE_LEANS;
}

/* ---- Velocity ---- */

/* A walker keeps its run under a ceiling and on a slope, and its fall beside a wall. */
ALWAYS_INLINE Vec walker_velocity(const Stance *stance, Vec velocity, const Stop *stop) {
    const float flatness = vec_dot(stop->normal, stance->up);
    const bool ground = flatness >= stance->tuning->ground_cos;
    const Vec way = ground                     ? stance->up
                    : flatness <= -CEILING_COS ? vec_negate(stance->up)
                                               : vec_unit(vec_across(stop->normal, stance->up));
    const float least = ground && !stop->falls ? 0 : minf(vec_dot(stop->motion, way), 0);
    return vec_along(velocity, way, maxf(least - vec_dot(velocity, way), 0));
}

static Vec stance_stop(const Stance *stance, Vec velocity, bool *bounced) {
    const Motions *motions = stance->motions;
    const Stop *stops = stance->stops;
    const uint32_t count = stance->stop_count;
    if (!is_upright(stance->motion->traits, stance->up))
        return velocity_after(motions->world, stance->tuning, velocity,
                              motion_load(motions, stance->row)->carry, stops, count, bounced);
    for (uint32_t i = 0; i < count; i++) velocity = walker_velocity(stance, velocity, &stops[i]);
    return velocity;
}

ALWAYS_INLINE Vec stance_velocity(const Stance *stance, Vec velocity, bool *bounced) {
    const Motions *motions = stance->motions;
    if (stance->stop_count > 0) velocity = stance_stop(stance, velocity, bounced);
    /* On landing it loses as much of its ground's velocity as it shared. */
    const uint32_t before = motions->world->movables.state[stance->row];
    if (!(stance->state & STATE_GROUNDED) ||
        (before & (STATE_GROUNDED | STATE_BOUNCED)) == STATE_GROUNDED || *bounced)
        return velocity;
    const Vec level = vec_across(face_velocity(stance, stance->ground), stance->up),
              way = vec_unit(level);
    return vec_along(velocity, way, -clampf(vec_dot(velocity, way), 0, vec_length(level)));
}

/* Whether a dynamic body that has leant on others is still finding its place among them. */
static bool stance_settles(const Stance *stance, Vec velocity) {
    const float weight = vec3_length(stance->motions->world->def.gravity) *
                         stance->tuning->gravity_scale * SETTLING_STEPS;
    return (stance->motion->flags & (MOTION_PAIRED | MOTION_ON_LEVEL)) == MOTION_PAIRED &&
           vec_dot(velocity, velocity) < weight * weight;
}

/* ---- Storing ---- */

ALWAYS_INLINE void bearing_store(Bearing *bearing, const Stance *stance, const Contact *face,
                                 Vec normal) {
    const Motions *motions = stance->motions;
    const uint32_t body =
        contact_is_wall(face)
            ? contact_touch(motions, face)->body
            : motions->world->movables.body[face->row[1 - contact_side(face, stance->row)]];
    bearing->body = body_id(motions->world, body);
    bearing->tag = material_tag(face_material(stance, face));
    vec_store(&bearing->normal, normal);
}

ALWAYS_INLINE void footing_store(Footing *footing, const Stance *stance) {
    const uint32_t state = stance->state;
    if (state & (STATE_GROUNDED | STATE_STEEP)) {
        const Vec conveyor = material_conveyor(face_material(stance, stance->ground));
        bearing_store(&footing->ground, stance, stance->ground,
                      stance->wedged ? stance->up : face_normal(stance, stance->ground));
        if (state & STATE_GROUNDED)
            vec_store(&footing->conveyor, stance->wedged ? VEC_ZERO : conveyor);
    }
    if (state & STATE_WALL)
        bearing_store(&footing->wall, stance, stance->wall, face_normal(stance, stance->wall));
    if (RARELY(state & STATE_CEILING))
        bearing_store(&footing->ceiling, stance, stance->ceiling,
                      face_normal(stance, stance->ceiling));
    if (RARELY(state & STATE_CRUSHED))
        memcpy(footing->crushers, motion_crush_of(stance->motions, stance->motion)->by,
               sizeof footing->crushers);
}

ALWAYS_INLINE bool bearings_equal(const Bearing *a, const Bearing *b) {
    return a->body.bits == b->body.bits && a->tag == b->tag && vec3_equal(a->normal, b->normal);
}

/* In the parts that a state gives a meaning to, but for the ceiling. */
OUTLINED static bool footings_equal(const Footing *a, const Footing *b, uint32_t state) {
    return (!(state & (STATE_GROUNDED | STATE_STEEP)) || bearings_equal(&a->ground, &b->ground)) &&
           (!(state & STATE_GROUNDED) || vec3_equal(a->conveyor, b->conveyor)) &&
           (!(state & STATE_WALL) || bearings_equal(&a->wall, &b->wall)) &&
           (!(state & STATE_CRUSHED) || (bearings_equal(&a->crushers[0], &b->crushers[0]) &&
                                         bearings_equal(&a->crushers[1], &b->crushers[1])));
}

/* One with no grip stops creeping, and one that is still finding its place goes on leaning. */
ALWAYS_INLINE Vec stance_calm(Stance *stance, Vec velocity) {
    const uint32_t flags = stance->motion->flags;
    const bool jostled =
        (stance->state & STATE_LEANS) ||
        ((stance->state & STATE_GROUNDED) && (flags & (MOTION_LEANING | MOTION_PUSHED)));
    if (jostled && stance->tuning->grip == 0 &&
        vec_within(velocity, CREEP_PIXELS * stance->motions->world->def.pixel_size))
        velocity = VEC_ZERO;
    if ((flags & MOTION_LEANING) && !(stance->state & STATE_LEANS) &&
        stance_settles(stance, velocity))
        stance->state |= STATE_LEANS;
    return velocity;
}

bool row_store_stance(Step *step, uint32_t row, Outcome *outcome) {
    World *world = step->world;
    Rows *rows = &world->movables;
    const Motion *motion = &step->motions.of[row];
    Stance stance;
    stance.motions = &step->motions;
    stance.motion = motion;
    stance.tuning = row_tuning(world, row);
    stance.row = row;
    stance.state = stance.wall_rank = stance.steep_count = stance.stop_count = 0;
    stance.up = tuning_up(world, stance.tuning);
    stance.ground = stance.wall = stance.ceiling = NULL;
    stance.flatness = 0;
    stance.wedged = stance.on_level = stance.shares = false;
    Vec velocity = motion->velocity;
    if (motion->flags & MOTION_LEANING)
        velocity = vec_add(velocity, motion_load(&step->motions, row)->fall);
    if (motion_heeds_pairs(motion)) stance_meet_bodies(&stance, velocity);
    stance_meet_walls(&stance);
    bool bounced = motion->flags & MOTION_BOUNCED;
    velocity = stance_velocity(&stance, velocity, &bounced);
    if (!motion_is_character(motion)) velocity = stance_calm(&stance, velocity);
    const bool at_limit =
        !axes_all(vec_less(vec_abs(motion->position), vec_splat(SHOVE_MAX_COORDINATE)));
    if (RARELY(motion->crush != NONE) && motion_crush_of(&step->motions, motion)->crushed)
        stance.state |= STATE_CRUSHED;
    stance.state |= (at_limit ? STATE_AT_LIMIT : 0u) | (bounced ? STATE_BOUNCED : 0u);
    const bool stands = stance.state & STATE_WITH_FOOTING;
    outcome->velocity = velocity;
    outcome->same =
        outcome->same && (rows->state[row] & ~(uint32_t)STATE_ASLEEP) == stance.state && !at_limit;
    if (RARELY(stands && rows->footing[row] == NONE)) {
        if (step->is_task) return false;
        if (!row_set_state(world, rows, row, stance.state)) return step->work.starved = true;
    }
    rows->state[row] = (uint16_t)stance.state;
    step->at_limit += at_limit;
    if (!stands) return true;
    Footing *footing = (Footing *)world->footings.store.bytes.data + rows->footing[row], was;
    if (outcome->same) was = *footing;
    footing_store(footing, &stance);
    outcome->same = outcome->same && footings_equal(&was, footing, stance.state);
    return true;
}
