#include "world/shortcuts.h"

#include "world/aligned.h"
#include "world/move_notes.h"
#include "world/walk.h"

/* The rooms of a batch of moves. */
typedef struct Confines {
    const Vec3 *mins, *maxes;
    const uint8_t *walls;
} Confines;

/* A bit for each of eight triples of bits that has any set. */
ALWAYS_INLINE uint32_t bits_of_triples(uint32_t bits) {
    bits = (bits | bits >> 1 | bits >> 2) & 0x249249;
    bits = (bits | bits >> 2) & 0x0C30C3;
    bits = (bits | bits >> 4) & 0x00F00F;
    return (bits | bits >> 8) & 0xFF;
}

#define LANES_TEMPLATE "world/shortcuts_kernel.h"
#include "base/lanes_each.h"

/* ---- Pressing on faces ---- */

ALWAYS_INLINE bool press_is_plain(const World *world, uint32_t traits) {
    return (traits & (BODY_FLOATING | TRAIT_PLAIN)) == TRAIT_PLAIN && !world->callback;
}

ALWAYS_INLINE bool row_is_rising(const World *world, uint32_t row) {
    return vec3_dot(world->dynamic.velocity[row], world->up) > 0;
}

static void host_bear(World *world, Rows *rows, uint32_t row, uint32_t shape, const Vec3 *normal,
                      bool may_be_ground) {
    /* Only ground needs the tag, which lies far from the rest. */
    const bool may_stand = may_be_ground && vec3_dot(*normal, world->up) > 0;
    const uint32_t tag = may_stand ? shape_surface(world, shape_at(world, shape))->tag : 0;
    footing_bear(world, rows, row,
                 &(Bearing){*normal, fixture_at(world, shape)->body, tag, VEC3_ZERO, may_stand});
}

static void host_bear_each(World *world, Rows *rows, uint32_t row, uint32_t shape, uint32_t votes,
                           bool may_be_ground) {
    for (; votes; votes &= votes - 1) {
        const Vec3 normal = vote_normal(votes & (0 - votes));
        host_bear(world, rows, row, shape, &normal, may_be_ground);
    }
}

/* Null unless it is known. */
ALWAYS_INLINE const Stance *stance_of(const Shortcuts *shortcuts, uint32_t votes) {
    return shortcuts->stances[votes].known ? &shortcuts->stances[votes] : NULL;
}

static void stance_learn(Shortcuts *shortcuts, Rows *rows, uint32_t row, uint32_t host,
                         uint32_t votes) {
    const uint8_t before = rows->state[row];
    rows->state[row] = 0;
    host_bear_each(shortcuts->world, rows, row, host, votes, true);
    rows->footing[row] |= FOOTING_SHARED;
    shortcuts->stances[votes] = (Stance){host, rows->footing[row], rows->state[row], true};
    rows->state[row] |= before;
}

/* As footing_bear() for each of the faces with these votes. Any floor is the shape `host`. */
ALWAYS_INLINE void faces_bear(Shortcuts *shortcuts, Rows *rows, uint32_t row, uint32_t host,
                              uint32_t votes, bool may_be_ground) {
    const Stance *stance = stance_of(shortcuts, votes);
    if (rows->footing[row] != NONE || !may_be_ground || !shortcuts->square) {
        host_bear_each(shortcuts->world, rows, row, host, votes, may_be_ground);
    } else if (!stance || ((votes & shortcuts->floor) && stance->host != host)) {
        stance_learn(shortcuts, rows, row, host, votes);
    } else {
        rows->footing[row] = stance->footing;
        rows->state[row] |= stance->state;
    }
}

/* With no branch to mispredict. Adding zero turns a negative zero into a plain one. */
ALWAYS_INLINE void velocity_stop(Vec3 *velocity, uint32_t votes) {
    static const float kept[] = {1, 0, 0, 0};
    velocity->x = velocity->x * kept[votes & 3] + 0.0f;
    velocity->y = velocity->y * kept[votes >> 2 & 3] + 0.0f;
    velocity->z = velocity->z * kept[votes >> 4 & 3] + 0.0f;
}

/* ---- Dynamic rows ---- */

ALWAYS_INLINE Confines confines_of(const Rows *rows, uint32_t first) {
    return (Confines){rows->room_min + first, rows->room_max + first, rows->walls + first};
}

static void move_judge(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    const World *world = shortcuts->world;
    const Confines confines = confines_of(&world->dynamic, moves->first);
    moves_clamp_scalar(world, &confines, moves, i, i + 1);
    if (moves->met[i] == ROOM_HOSTED) tiles_slide(&shortcuts->tiles, world, moves, i, i + 1);
}

ALWAYS_INLINE void moves_open(Moves *moves, uint32_t first, const Vec3 *starts, const Vec3 *targets,
                              bool feels) {
    moves->first = first;
    moves->starts = starts;
    moves->targets = targets;
    moves->feels = feels;
}

/* Where no more than this many of a batch are near their walls, they are packed together first. */
enum { FEW_MOVES = MOVE_BATCH / 4 };

static void moves_clamp_few(const World *world, const Confines *confines, Moves *moves,
                            const uint32_t *chosen, uint32_t count) {
    Vec3 starts[FEW_MOVES], targets[FEW_MOVES], mins[FEW_MOVES], maxes[FEW_MOVES];
    uint8_t walls[FEW_MOVES];
    const uint32_t padded = lanes_padded(count);
    for (uint32_t at = 0; at < padded; at++) {
        const uint32_t i = chosen[at < count ? at : 0];
        starts[at] = moves->starts[i];
        targets[at] = moves->targets[i];
        mins[at] = confines->mins[i];
        maxes[at] = confines->maxes[i];
        walls[at] = confines->walls[i];
    }
    Moves few;
    moves_open(&few, 0, starts, targets, moves->feels);
    LANES_PICK(world->simd, moves_clamp)(world, &(Confines){mins, maxes, walls}, &few, 0, padded);
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t i = chosen[at];
        moves->met[i] = few.met[at];
        moves->end[0][i] = few.end[0][at];
        moves->end[1][i] = few.end[1][at];
        moves->end[2][i] = few.end[2][at];
    }
}

/* In a crowd with no hosts and no visitors, the sifting has already listed all there is to do.
 * Where most of the last batch stood on a flat floor, it would list nearly all, and is left out. */
static void moves_judge(Shortcuts *shortcuts, Moves *moves, uint32_t count, const Stance *floor,
                        MoveLists *lists) {
    const World *world = shortcuts->world;
    const Confines confines = confines_of(&world->dynamic, moves->first);
    const bool sifts = !floor || !shortcuts->floored;
    uint32_t hosts = 0;
    lists->standing_count = lists->other_count = 0;
    if (sifts) MOVES_RUN(world, moves_sift, 0, count, world, &confines, moves, lists, &hosts);
    const bool few = sifts && lists->other_count <= FEW_MOVES;
    if (!few) MOVES_RUN(world, moves_clamp, 0, count, world, &confines, moves);
    else if (lists->other_count > 0)
        moves_clamp_few(world, &confines, moves, lists->others, lists->other_count);
    if (hosts & ROOM_HOSTED) tiles_slide(&shortcuts->tiles, world, moves, 0, count);
    Visitors visitors;
    visitors_find(world, moves->first, moves->first + count, &visitors);
    if (few && !hosts && visitors.count == 0) return;
    lists->other_count = 0;
    MOVES_RUN(world, moves_sort, 0, count, shortcuts, &visitors, moves, floor ? floor->host : NONE,
              lists);
    shortcuts->floored = !few && !(hosts & ROOM_HOSTED) && lists->standing_count > count / 2;
}

/* What shortcut_move() would do with each, were it called. */
static void moves_stand(Rows *rows, const Moves *moves, const MoveLists *lists, uint32_t vote,
                        Stance stance) {
    const uint32_t first = moves->first, axis = vote_index(vote) / 2;
    const uint32_t *const last = lists->standing + lists->standing_count;
    float *const heights = (float *)(rows->position + first) + axis;
    float *const falls = (float *)(rows->velocity + first) + axis;
    const float *const ends = moves->end[axis];
    uint32_t *const footings = rows->footing + first;
    uint8_t *const states = rows->state + first, *const votes = rows->votes + first;
    LANES_UNROLL
    for (const uint32_t *entry = lists->standing; entry < last; entry++) {
        const size_t i = *entry;
        heights[3 * i] = ends[i];
        falls[3 * i] = 0;
        footings[i] = stance.footing;
        states[i] |= stance.state;
        votes[i] = (uint8_t)vote;
    }
}

void shortcut_moves(Shortcuts *shortcuts, Moves *moves, uint32_t first, uint32_t count,
                    MoveLists *lists) {
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    const Stance *floor = shortcuts->floor ? stance_of(shortcuts, shortcuts->floor) : NULL;
    /* Votes matter only to bodies that may push each other. */
    moves_open(moves, first, rows->start + first, rows->position + first,
               world->callback || filters_match(rows->index.any, rows->index.any));
    moves_judge(shortcuts, moves, count, floor, lists);
    if (floor) moves_stand(rows, moves, lists, shortcuts->floor, *floor);
}

void shortcut_pushes(Shortcuts *shortcuts, Moves *moves, uint32_t first, uint32_t count,
                     const Vec3 *from, MoveLists *lists) {
    moves_open(moves, first, from + first, shortcuts->world->dynamic.position + first, false);
    moves_judge(shortcuts, moves, count, NULL, lists);
}

void shortcut_one_push(Shortcuts *shortcuts, Moves *moves, uint32_t row, const Vec3 *to) {
    moves_open(moves, row, &shortcuts->world->dynamic.position[row], to, false);
    move_judge(shortcuts, moves, 0);
}

static void move_look_again(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    World *world = shortcuts->world;
    if (moves->met[i] == MET_LEFT_ROOM) {
        room_measure(world, &world->dynamic, moves->first + i, &moves->starts[i],
                     &moves->targets[i]);
        move_judge(shortcuts, moves, i);
    } else if (moves->met[i] == ROOM_HOSTED) {
        tiles_slide(&shortcuts->tiles, world, moves, i, i + 1);
    }
}

/* Ends a move that met only flat faces. `host` is the shape of any floor. With
 * an up that leans it declines two faces at once, since it would matter which came first. */
ALWAYS_INLINE bool move_end_flat(Shortcuts *shortcuts, const Moves *moves, uint32_t i,
                                 uint32_t host, bool own) {
    const World *world = shortcuts->world;
    Rows *rows = &shortcuts->world->dynamic;
    const uint32_t row = moves->first + i, traits = rows->traits[row];
    const uint32_t met = moves->met[i], pressed = met & VOTES_ALL;
    if (pressed) {
        if (!press_is_plain(world, traits) || (!shortcuts->square && (pressed & (pressed - 1))) ||
            ((traits & BODY_EVENTS) && !move_note(shortcuts, moves, i)))
            return false;
        const bool moot = shortcuts->square && (own || !(pressed & shortcuts->floor));
        faces_bear(shortcuts, rows, row, host, pressed, moot || !row_is_rising(world, row));
        if (own) velocity_stop(&rows->velocity[row], pressed);
    }
    rows->position[row] = move_end(moves, i);
    rows->votes[row] |= (uint8_t)(pressed | met >> MET_TOUCHED_SHIFT);
    return true;
}

/* The rest of a move that rolled round an edge, after it has pressed on any floor. */
static void move_end_rolling(World *world, const PostMove *move, bool own) {
    Rows *rows = &world->dynamic;
    const uint32_t row = move->row;
    if (rows->traits[row] & BODY_EVENTS) edge_note(world, move);
    host_bear(world, rows, row, rows->host[row], &move->plane.normal, !row_is_rising(world, row));
    if (own) rows->velocity[row] = post_velocity(world, move);
    rows->position[row] = move->end;
    rows->votes[row] |= (uint8_t)votes_of(move->plane.normal);
}

static bool move_end_by_post(Shortcuts *shortcuts, Moves *moves, uint32_t i, bool own) {
    World *world = shortcuts->world;
    const uint32_t row = moves->first + i, floor = moves->met[i] & VOTES_ALL;
    PostMove move = {
        row, moves->feels, floor, moves->starts[i], moves->targets[i], .end = move_end(moves, i)};
    const uint32_t host = floor ? face_shape(shortcuts, moves, i, floor) : world->dynamic.host[row];
    const PostMet met = host == NONE ? POST_DOUBT : post_slide(world, &move);
    if (met == POST_DOUBT ||
        (met == POST_EDGE && !press_is_plain(world, world->dynamic.traits[row])))
        return false;
    if (met == POST_FACE) {
        moves->met[i] |= votes_of(move.plane.normal);
        moves->end[0][i] = move.end.x, moves->end[1][i] = move.end.y, moves->end[2][i] = move.end.z;
    }
    if (!move_end_flat(shortcuts, moves, i, host, own && met != POST_EDGE)) return false;
    if (met == POST_EDGE) move_end_rolling(world, &move, own);
    return true;
}

/* A push is not the row's `own` move, and leaves its velocity alone. */
ALWAYS_INLINE bool move_finish(Shortcuts *shortcuts, Moves *moves, uint32_t i, bool own) {
    const World *world = shortcuts->world;
    const Rows *rows = &world->dynamic;
    const uint32_t row = moves->first + i;
    if (moves->met[i] & (MET_LEFT_ROOM | ROOM_HOSTED)) move_look_again(shortcuts, moves, i);
    if (world->driven.count > 0 &&
        room_has_visitors(world, rows, row, &moves->starts[i], &moves->targets[i]))
        return false;
    if (!(moves->met[i] & MET_OPEN))
        return move_end_flat(shortcuts, moves, i, rows->host[row], own);
    return (moves->met[i] & ROOM_POST) && move_end_by_post(shortcuts, moves, i, own);
}

bool shortcut_move(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    return !(shortcuts->world->dynamic.traits[moves->first + i] & TRAIT_SOLID) ||
           move_finish(shortcuts, moves, i, true);
}

bool shortcut_push(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    return move_finish(shortcuts, moves, i, false);
}

/* ---- Characters ---- */

enum { VOTE_CEILING = 4, VOTE_FLOOR = 8 }; /* with y down */

ALWAYS_INLINE void walk_aim(const World *world, Walks *walks, uint32_t i) {
    const Rows *rows = &world->driven;
    const uint32_t row = walks->moves.first + i, traits = rows->traits[row];
    const Vec3 from = rows->position[row], velocity = rows->velocity[row];
    const Vec3 to = vec3_add(from, velocity);
    const float snap =
        walk_snap(tuning_at(world, rows->tuning[row]), tolerance_at(world, from),
                  rows->state[row] & STATE_WAS_GROUNDED, vec3_with(velocity, 1, 0), 0, velocity.y);
    const Vec3 lowest = {to.x, to.y + snap * (float)(velocity.y >= 0), to.z};
    walks->targets[i] = to;
    walks->lowest[i] = lowest.y;
    const bool suits = type_of(traits) == SHOVE_CHARACTER && rows->walls[row] == ROOM_HOSTED &&
                       press_is_plain(world, traits) && room_has(rows, row, from) &&
                       room_has(rows, row, lowest) &&
                       !filters_match(rows->filter[row], world->dynamic.index.any);
    walks->moves.met[i] = suits ? ROOM_HOSTED : MET_DOUBT;
}

void shortcut_walks(Shortcuts *shortcuts, Walks *walks, uint32_t first, uint32_t count) {
    const World *world = shortcuts->world;
    moves_open(&walks->moves, first, world->driven.position + first, walks->targets, true);
    walks->moves.lowest = walks->lowest;
    if (shortcuts->floor != VOTE_FLOOR) return;
    for (uint32_t i = 0; i < count; i++) walk_aim(world, walks, i);
    tiles_walk(&shortcuts->tiles, world, &walks->moves, 0, count);
}

/* Steps and corners are the general walk's, and so is the choice between two walls. */
ALWAYS_INLINE bool walk_is_plain(const Tuning *tuning, uint32_t pressed, uint32_t met) {
    return !(pressed & ((tuning->step_height > 0 ? VOTES_X : 0u) |
                        (tuning->corner_correction > 0 ? VOTE_CEILING : 0u))) &&
           (met & VOTES_X) != VOTES_X;
}

bool shortcut_walk(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    World *world = shortcuts->world;
    Rows *rows = &world->driven;
    const uint32_t row = moves->first + i;
    if (shortcuts->floor != VOTE_FLOOR) return false;
    if (moves->met[i] == ROOM_HOSTED) tiles_walk(&shortcuts->tiles, world, moves, i, i + 1);
    if (moves->met[i] & MET_OPEN) return false;
    const uint32_t pressed = moves->met[i] & VOTES_ALL;
    const uint32_t met = pressed | moves->met[i] >> MET_TOUCHED_SHIFT;
    const Vec3 from = rows->position[row], to = moves->targets[i], end = move_stop(moves, i);
    if (!walk_is_plain(tuning_at(world, rows->tuning[row]), pressed, met) ||
        (driven_may_meet(world, rows->filter[row]) &&
         room_has_visitors(world, rows, row, &rows->position[row],
                           &(Vec3){to.x, moves->lowest[i], to.z})) ||
        ((rows->traits[row] & BODY_EVENTS) && pressed && !walk_note(shortcuts, moves, i)))
        return false;
    faces_bear(shortcuts, rows, row, rows->host[row], met, true);
    rows->position[row] = end;
    velocity_stop(&rows->velocity[row], pressed);
    /* It is indexed by the move that it meant to make. */
    if (end.y > maxf(from.y, to.y) || !vec3_equal(from, rows->start[row]))
        rows_note_move(world, rows, row);
    return true;
}
