#include "world/shortcuts.h"

#include "world/aligned.h"
#include "world/walk.h"

enum { VOTE_CEILING = 4, VOTE_FLOOR = 8 }; /* with y down */

typedef enum Outcome { MOVE_DONE, MOVE_DECLINED, MOVE_LEFT_ROOM } Outcome;

static void host_bear(World *world, Rows *rows, uint32_t row, uint32_t vote, bool may_be_ground) {
    const Shape *host = shape_at(world, rows->host[row]);
    const Bearing bearing = {vote_normal(vote), host->slot.link, shape_surface(world, host)->tag,
                             VEC3_ZERO, may_be_ground};
    footing_bear(world, rows, row, &bearing);
}

/* Bodies that merely stand on one host share one footing. */
ALWAYS_INLINE void host_stand(Shortcuts *shortcuts, Rows *rows, uint32_t row) {
    const bool bare = rows->footing[row] == NONE;
    if (bare && rows->host[row] == shortcuts->floor_host) {
        rows->footing[row] = shortcuts->floor_footing;
        rows->state[row] |= STATE_GROUNDED;
        return;
    }
    host_bear(shortcuts->world, rows, row, shortcuts->floor, true);
    if (!bare || !(rows->state[row] & STATE_GROUNDED)) return;
    shortcuts->floor_host = rows->host[row];
    shortcuts->floor_footing = rows->footing[row] |= FOOTING_SHARED;
}

ALWAYS_INLINE void velocity_stop(Vec3 *velocity, uint32_t votes) {
    if (votes & VOTES_X) velocity->x = 0;
    if (votes & VOTES_Y) velocity->y = 0;
    if (votes & VOTES_Z) velocity->z = 0;
}

ALWAYS_INLINE bool press_is_plain(const World *world, uint32_t traits) {
    return (traits & (BODY_FLOATING | TRAIT_PLAIN)) == TRAIT_PLAIN && !world->callback;
}

/* As shortcut_note(), for a straight move that the face stopped at `end`. */
static bool move_note(const Shortcuts *shortcuts, uint32_t row, uint32_t vote, const Vec3 *from,
                      const Vec3 *to, const Vec3 *end) {
    const Plane face = {vote_normal(vote), *end};
    const Vec3 move = vec3_sub(*to, *from);
    const float fraction = maxf(-plane_depth(face, *from), 0) / fabsf(vec3_dot(move, face.normal));
    const Vec3 place = plane_snap(face, vec3_along(*from, move, fraction));
    return shortcut_note(shortcuts, &shortcuts->world->dynamic, row, vote, &place, to);
}

/* Ends a dynamic row's move against faces with these votes. It declines two walls at once, since it
 * would matter which came first. */
ALWAYS_INLINE Outcome move_press(Shortcuts *shortcuts, Rows *rows, uint32_t row, uint32_t pressed,
                                 Vec3 end) {
    World *world = shortcuts->world;
    const uint32_t other = pressed & ~shortcuts->floor;
    if (!press_is_plain(world, rows->traits[row]) || (other & (other - 1))) return MOVE_DECLINED;
    if ((rows->traits[row] & BODY_EVENTS) &&
        ((other && pressed != other) ||
         !move_note(shortcuts, row, pressed, &rows->start[row], &rows->position[row],
                    &(Vec3){end.x, end.y, end.z})))
        return MOVE_DECLINED;
    if (pressed != other) host_stand(shortcuts, rows, row);
    if (other) host_bear(world, rows, row, other, vec3_dot(rows->velocity[row], world->up) <= 0);
    rows->position[row] = end;
    velocity_stop(&rows->velocity[row], pressed);
    rows->votes[row] |= (uint8_t)pressed;
    return MOVE_DONE;
}

/* One axis of a move among walls. Adds to `near` the vote of a side that it comes near or passes,
 * and to `deep` that of a side that it surely passes. */
ALWAYS_INLINE float walls_clamp(float to, float min, float max, float doubt, uint32_t low_vote,
                                uint32_t *near, uint32_t *deep) {
    if (to > max - doubt) {
        *near |= low_vote << 1 | (to < min + doubt ? low_vote : 0);
        *deep |= to > max + doubt ? low_vote << 1 : 0;
        return max;
    }
    if (to >= min + doubt) return to;
    *near |= low_vote;
    *deep |= to < min - doubt ? low_vote : 0;
    return min;
}

ALWAYS_INLINE Outcome move_by_walls(Shortcuts *shortcuts, Rows *rows, uint32_t row) {
    const Vec3 *to = &rows->position[row], *min = &rows->room_min[row], *max = &rows->room_max[row];
    const float doubt = 2 * tolerance_at(shortcuts->world, rows->start[row]);
    uint32_t near = 0, deep = 0;
    const float x = walls_clamp(to->x, min->x, max->x, doubt, 1, &near, &deep);
    const float y = walls_clamp(to->y, min->y, max->y, doubt, 4, &near, &deep);
    const float z = walls_clamp(to->z, min->z, max->z, doubt, 16, &near, &deep);
    if (near & ~(uint32_t)rows->walls[row]) return MOVE_LEFT_ROOM;
    if (near != deep) return MOVE_DECLINED;
    return deep ? move_press(shortcuts, rows, row, deep, (Vec3){x, y, z}) : MOVE_DONE;
}

ALWAYS_INLINE bool tiles_suit(Shortcuts *shortcuts, const Rows *rows, uint32_t row) {
    Tiles *tiles = &shortcuts->tiles;
    if (tiles->shape != rows->host[row]) tiles_open(tiles, shortcuts->world, rows->host[row]);
    return tiles->usable && (rows->traits[row] & (TRAIT_BOX | TRAIT_PICKY)) == TRAIT_BOX &&
           filters_match(tiles->filter, rows->filter[row]);
}

ALWAYS_INLINE Outcome move_by_host(Shortcuts *shortcuts, Rows *rows, uint32_t row) {
    if (!room_has(rows, row, rows->position[row])) return MOVE_LEFT_ROOM;
    const bool needs_votes = filters_match(rows->filter[row], rows->index.any);
    TileMove move = {rows->position[row].x, rows->position[row].y, 0, 0};
    if (!tiles_suit(shortcuts, rows, row) ||
        !tiles_slide(&shortcuts->tiles, row_frame(shortcuts->world, rows, row), &rows->start[row],
                     needs_votes, &move) ||
        (move.pressed && move_press(shortcuts, rows, row, move.pressed,
                                    (Vec3){move.x, move.y, rows->position[row].z}) != MOVE_DONE))
        return MOVE_DECLINED;
    rows->votes[row] |= (uint8_t)move.touched;
    return MOVE_DONE;
}

ALWAYS_INLINE bool shortcut_move(Shortcuts *shortcuts, Rows *rows, uint32_t row) {
    World *world = shortcuts->world;
    const Vec3 *from = &rows->start[row], *to = &rows->position[row];
    if (!(rows->traits[row] & TRAIT_SOLID)) return true;
    const bool visited =
        driven_may_meet(world, rows->filter[row]) && room_has_visitors(world, rows, row, from, to);
    for (bool measured = false;; measured = true) {
        Outcome outcome = MOVE_LEFT_ROOM;
        if (room_has(rows, row, *from)) {
            if (visited) return false;
            outcome = rows->walls[row] == ROOM_HOSTED ? move_by_host(shortcuts, rows, row)
                                                      : move_by_walls(shortcuts, rows, row);
        }
        if (outcome != MOVE_LEFT_ROOM || measured) return outcome == MOVE_DONE;
        room_measure(world, rows, row, from, to);
    }
}

uint32_t shortcut_moves(Shortcuts *shortcuts, uint32_t first, uint32_t chosen) {
    Rows *rows = &shortcuts->world->dynamic;
    uint32_t i = 0;
    while (chosen >> i && (!(chosen >> i & 1) || shortcut_move(shortcuts, rows, first + i))) i++;
    return chosen >> i ? first + i : NONE;
}

/* A push that leaves the room through one of its walls. */
static bool push_at_wall(Shortcuts *shortcuts, uint32_t row, const Vec3 *to, uint32_t wall,
                         const Vec3 *end) {
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    const Vec3 *from = &rows->position[row], beyond = vec3_abs(vec3_sub(*end, *to));
    if (!is_one_axis(axes_above(beyond, 0)) ||
        vec3_largest(beyond) <= 2 * tolerance_at(world, *from) || wall == shortcuts->floor ||
        shortcuts->floor != votes_of(world->up) || !press_is_plain(world, rows->traits[row]) ||
        ((rows->traits[row] & BODY_EVENTS) && !move_note(shortcuts, row, wall, from, to, end)))
        return false;
    host_bear(world, rows, row, wall, false);
    rows->votes[row] |= (uint8_t)wall;
    rows->position[row] = *end;
    return true;
}

bool shortcut_push(Shortcuts *shortcuts, uint32_t row, const Vec3 *to) {
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    const Vec3 *from = &rows->position[row];
    if (!room_has(rows, row, *from) || (driven_may_meet(world, rows->filter[row]) &&
                                        room_has_visitors(world, rows, row, from, to)))
        return false;
    if (!room_has(rows, row, *to)) {
        const Vec3 end = vec3_min(vec3_max(*to, rows->room_min[row]), rows->room_max[row]);
        const uint32_t wall = votes_of(vec3_sub(end, *to)) & rows->walls[row];
        if (wall) return push_at_wall(shortcuts, row, to, wall, &end);
        room_measure(world, rows, row, from, to);
        if (!room_has(rows, row, *from) || !room_has(rows, row, *to)) return false;
    }
    TileMove move = {to->x, to->y, 0, 0};
    const bool clear = rows->walls[row] != ROOM_HOSTED ||
                       (tiles_suit(shortcuts, rows, row) &&
                        tiles_slide(&shortcuts->tiles, row_frame(shortcuts->world, rows, row), from,
                                    false, &move) &&
                        !move.pressed);
    if (clear) rows->position[row] = *to;
    return clear;
}

/* Steps and corners are the general walk's, and so is the choice between two walls. */
ALWAYS_INLINE bool walk_is_plain(const Tuning *tuning, const TileMove *move) {
    return !((move->pressed & VOTES_X) && tuning->step_height > 0) &&
           !((move->pressed & VOTE_CEILING) && tuning->corner_correction > 0) &&
           ((move->pressed | move->touched) & VOTES_X) != VOTES_X;
}

bool shortcut_walk(Shortcuts *shortcuts, uint32_t row) {
    World *world = shortcuts->world;
    Rows *rows = &world->driven;
    const Filter filter = rows->filter[row];
    if (shortcuts->floor != VOTE_FLOOR || rows->walls[row] != ROOM_HOSTED ||
        !press_is_plain(world, rows->traits[row]) ||
        filters_match(filter, world->dynamic.index.any))
        return false;
    const Tuning *tuning = tuning_at(world, rows->tuning[row]);
    const Vec3 from = rows->position[row], velocity = rows->velocity[row];
    const bool keeps_down = rows->state[row] & STATE_WAS_GROUNDED;
    const Vec3 to = vec3_add(from, velocity);
    const float snap = walk_snap(tuning, tolerance_at(world, from), keeps_down,
                                 vec3_with(velocity, 1, 0), 0, velocity.y);
    const Vec3 lowest = {to.x, velocity.y < 0 ? to.y : to.y + snap, to.z};
    TileMove move = {to.x, to.y, 0, 0};
    if (!room_has(rows, row, from) || !room_has(rows, row, lowest) ||
        (driven_may_meet(world, filter) &&
         room_has_visitors(world, rows, row, &rows->position[row], &lowest)) ||
        !tiles_suit(shortcuts, rows, row) ||
        !tiles_walk(&shortcuts->tiles, row_frame(shortcuts->world, rows, row), &rows->position[row],
                    lowest.y, &move) ||
        !walk_is_plain(tuning, &move))
        return false;
    if (move.pressed && (rows->traits[row] & BODY_EVENTS)) {
        const bool wall = move.pressed & VOTES_X; /* it comes first */
        const Vec3 place = {move.x, wall ? from.y : move.y, from.z};
        if (velocity.z != 0 ||
            !shortcut_note(shortcuts, rows, row, move.pressed & (wall ? VOTES_X : VOTES_Y), &place,
                           &to))
            return false;
    }
    const uint32_t met = move.pressed | move.touched;
    if (move.pressed & VOTE_FLOOR) host_stand(shortcuts, rows, row);
    if (met & VOTES_X) host_bear(world, rows, row, met & VOTES_X, false);
    if (met & VOTE_CEILING) rows->state[row] |= STATE_CEILING;
    rows->position[row] = (Vec3){move.x, move.y, to.z};
    velocity_stop(&rows->velocity[row], move.pressed);
    /* It is indexed by the move that it meant to make. */
    if (move.y > maxf(from.y, to.y) || !vec3_equal(from, rows->start[row]))
        rows_note_move(world, rows, row);
    return true;
}
