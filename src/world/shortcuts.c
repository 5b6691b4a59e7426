#include "world/shortcuts.h"

#include "world/walk.h"

enum { VOTE_CEILING = 4, VOTE_FLOOR = 8 }; /* with y down */

ALWAYS_INLINE void host_bear(World *world, Rows *rows, uint32_t row, uint32_t vote,
                             bool may_be_ground) {
    const Shape *host = shape_at(world, rows->room[row].host);
    const Bearing bearing = {vote_normal(vote), host->slot.link, shape_surface(world, host)->tag,
                             VEC3_ZERO, may_be_ground};
    footing_bear(world, rows, row, &bearing);
}

ALWAYS_INLINE Vec3 stopped_by(Vec3 velocity, uint32_t votes) {
    return (Vec3){(votes & VOTES_X) ? 0 : velocity.x, (votes & VOTES_Y) ? 0 : velocity.y,
                  (votes & VOTES_Z) ? 0 : velocity.z};
}

/* Events need the contact in full, and the callback may change it. */
ALWAYS_INLINE bool press_is_silent(const World *world, uint32_t traits) {
    return (traits & (BODY_EVENTS | TRAIT_PLAIN)) == TRAIT_PLAIN && !world->callback;
}

/* Whether the room holds the move, as far as its wall lets it go, and nothing else comes near. */
ALWAYS_INLINE bool room_is_quiet(World *world, Rows *rows, uint32_t row, Vec3 from, Vec3 to) {
    if (!room_holds(rows, row, from, to)) {
        room_measure(world, rows, row, from, to);
        if (!room_holds(rows, row, from, to)) return false;
    }
    return !driven_may_meet(world, rows->filter[row]) ||
           !room_has_visitors(world, rows, row, span_of(from, to));
}

ALWAYS_INLINE bool tiles_suit(Shortcuts *shortcuts, const Rows *rows, uint32_t row) {
    return (rows->traits[row] & (TRAIT_BOX | TRAIT_PICKY)) == TRAIT_BOX &&
           !shortcuts->world->callback &&
           tiles_open(&shortcuts->tiles, shortcuts->world, rows->room[row].host) &&
           filters_match(shortcuts->tiles.filter, rows->filter[row]);
}

/* How far beyond its room's wall a position is. */
ALWAYS_INLINE float wall_depth(const Rows *rows, uint32_t row, Vec3 position) {
    const Aabb *bounds = &rows->room[row].bounds;
    const Vec3 normal = vote_normal(rows->wall[row]);
    return vec3_dot(
        normal, vec3_sub(normal.x + normal.y + normal.z > 0 ? bounds->min : bounds->max, position));
}

ALWAYS_INLINE bool move_by_wall(World *world, Rows *rows, uint32_t row) {
    const Vec3 to = rows->position[row];
    const uint32_t wall = rows->wall[row];
    const float depth = wall_depth(rows, row, to),
                doubt = 2 * tolerance_at(world, rows->start[row]);
    if (depth < -doubt) return true;
    if (depth <= doubt || !press_is_silent(world, rows->traits[row])) return false;
    const Aabb *bounds = &rows->room[row].bounds;
    host_bear(world, rows, row, wall, vec3_dot(rows->velocity[row], world->up) <= 0);
    rows->position[row] = vec3_min(vec3_max(to, bounds->min), bounds->max);
    rows->velocity[row] = stopped_by(rows->velocity[row], wall);
    rows->votes[row] = (uint8_t)wall;
    return true;
}

ALWAYS_INLINE bool move_by_tiles(Shortcuts *shortcuts, Rows *rows, uint32_t row) {
    World *world = shortcuts->world;
    const Vec3 from = rows->start[row];
    const bool needs_votes = filters_match(rows->filter[row], rows->index.any);
    TileMove move;
    if (!tiles_slide(&shortcuts->tiles, &rows->extent[row], from, rows->position[row],
                     tolerance_at(world, from), needs_votes, &move))
        return false;
    if (move.pressed) {
        const uint32_t side = move.pressed & VOTES_X, end = move.pressed & VOTES_Y;
        /* With two walls, it would matter which came first. */
        if (!press_is_silent(world, rows->traits[row]) || (side && end && fabsf(world->up.y) != 1))
            return false;
        const bool falling = vec3_dot(rows->velocity[row], world->up) <= 0;
        if (side) host_bear(world, rows, row, side, falling);
        if (end) host_bear(world, rows, row, end, falling);
        rows->position[row] = move.end;
        rows->velocity[row] = stopped_by(rows->velocity[row], move.pressed);
    }
    rows->votes[row] = (uint8_t)(move.pressed | move.touched);
    return true;
}

bool shortcut_move(Shortcuts *shortcuts, uint32_t row) {
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    if (!room_is_quiet(world, rows, row, rows->start[row], rows->position[row])) return false;
    if (rows->room[row].host == NONE) return true;
    if (rows->wall[row]) return move_by_wall(world, rows, row);
    return tiles_suit(shortcuts, rows, row) && move_by_tiles(shortcuts, rows, row);
}

bool shortcut_push(Shortcuts *shortcuts, uint32_t row, const Vec3 *target) {
    const Vec3 to = *target;
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    const Vec3 from = rows->position[row];
    TileMove move;
    if (!room_is_quiet(world, rows, row, from, to)) return false;
    const bool clear =
        rows->room[row].host == NONE ||
        (rows->wall[row] ? wall_depth(rows, row, to) <= 0
                         : tiles_suit(shortcuts, rows, row) &&
                               tiles_slide(&shortcuts->tiles, &rows->extent[row], from, to,
                                           tolerance_at(world, from), false, &move) &&
                               !move.pressed);
    if (clear) rows->position[row] = to;
    return clear;
}

/* Steps and corners are the general walk's, and so is the choice between two walls. */
static bool walk_is_plain(const Tuning *tuning, const TileMove *move) {
    return !((move->pressed & VOTES_X) && tuning->step_height > 0) &&
           !((move->pressed & VOTE_CEILING) && tuning->corner_correction > 0) &&
           (move->touched & VOTES_X) != VOTES_X;
}

bool shortcut_walk(Shortcuts *shortcuts, uint32_t row) {
    World *world = shortcuts->world;
    Rows *rows = &world->driven;
    const uint32_t traits = rows->traits[row];
    if (world->up.y != -1 || world->up.x != 0 || world->up.z != 0 || (traits & BODY_FLOATING) ||
        !press_is_silent(world, traits) ||
        filters_match(rows->filter[row], world->dynamic.index.any))
        return false;
    const Tuning *tuning = tuning_at(world, rows->tuning[row]);
    const Vec3 from = rows->position[row], velocity = rows->velocity[row],
               to = vec3_add(from, velocity);
    const float tolerance = tolerance_at(world, from);
    const bool rising = velocity.y < 0, keeps_down = rows->state[row] & STATE_WAS_GROUNDED;
    const float snap =
        walk_snap(tuning, tolerance, keeps_down, vec3_with(velocity, 1, 0), 0, velocity.y);
    const float lowest = rising ? to.y : to.y + snap;
    TileMove move;
    if (!room_is_quiet(world, rows, row, from, vec3_with(to, 1, lowest)) ||
        rows->room[row].host == NONE || !tiles_suit(shortcuts, rows, row) ||
        !tiles_walk(&shortcuts->tiles, &rows->extent[row], from, to, lowest, tolerance, &move) ||
        !walk_is_plain(tuning, &move))
        return false;
    const uint32_t met = move.pressed | move.touched;
    if (met & VOTES_X) host_bear(world, rows, row, met & VOTES_X, false);
    if (met & VOTE_CEILING) rows->state[row] |= STATE_CEILING;
    if (move.pressed & VOTE_FLOOR) host_bear(world, rows, row, VOTE_FLOOR, true);
    rows->position[row] = move.end;
    rows->velocity[row] = stopped_by(velocity, move.pressed);
    /* It is indexed by the move that it meant to make. */
    if (move.end.y > maxf(from.y, to.y) || !vec3_equal(from, rows->start[row]))
        rows_note_move(rows, row);
    return true;
}
