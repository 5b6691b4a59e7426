#include "world/move_notes.h"

#include "world/contacts.h"

/* The rows of one batch may be on several grids. */
ALWAYS_INLINE bool host_note(Shortcuts *shortcuts, const Rows *rows, uint32_t row, uint32_t host,
                             uint32_t vote, const Vec3 *place, const Vec3 *target) {
    if (rows->walls[row] == ROOM_HOSTED && host != shortcuts->tiles.shape)
        tiles_open(&shortcuts->tiles, shortcuts->world, host);
    return shortcut_note(shortcuts, rows, row, host, vote, place, target);
}

ALWAYS_INLINE float vec3_at(const Vec3 *v, uint32_t axis) { return ((const float *)v)[axis]; }

/* A face that stopped a move. */
typedef struct Stop {
    uint32_t vote, shape, axis;
    float side; /* the position on that axis that is flush with it */
} Stop;

ALWAYS_INLINE Stop stop_of(Shortcuts *shortcuts, const Moves *moves, uint32_t i, uint32_t vote) {
    const uint32_t axis = vote_index(vote) / 2;
    return (Stop){vote, face_shape(shortcuts, moves, i, vote), axis, moves->end[axis][i]};
}

/* How far along a straight move it is met. */
ALWAYS_INLINE float stop_fraction(const Stop *face, const Vec3 *from, const Vec3 *to) {
    const float start = vec3_at(from, face->axis), step = vec3_at(to, face->axis) - start;
    return positive_part((face->side - start) / step);
}

ALWAYS_INLINE void stop_meet(const Stop *face, const Vec3 *from, const Vec3 *to, Vec3 *place) {
    const float fraction = stop_fraction(face, from, to);
    *place = vec3_along(*from, vec3_sub(*to, *from), fraction);
    ((float *)place)[face->axis] = face->side;
}

/* Of two that are met at once, the general slide takes the first that it gathered: shapes go by
 * slot, and a grid's cells row by row. `a` is on the earlier axis. */
ALWAYS_INLINE bool stop_precedes(const Stop *a, const Stop *b, const Vec3 *from, const Vec3 *to) {
    const float first = stop_fraction(a, from, to), second = stop_fraction(b, from, to);
    if (first != second) return first < second;
    return a->shape != b->shape ? a->shape < b->shape : !(b->vote & VOTES_POSITIVE);
}

/* Two faces of a grid make one contact. */
static OUTLINED bool corner_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i,
                                 uint32_t vote_a, uint32_t vote_b) {
    const Rows *rows = &shortcuts->world->dynamic;
    const uint32_t row = moves->first + i;
    const Vec3 *from = &moves->starts[i], *to = &moves->targets[i];
    const Stop a = stop_of(shortcuts, moves, i, vote_a), b = stop_of(shortcuts, moves, i, vote_b);
    if (a.shape == NONE || b.shape == NONE) return false;
    const Stop *first = stop_precedes(&a, &b, from, to) ? &a : &b, *second = first == &a ? &b : &a;
    Vec3 turn, place;
    stop_meet(first, from, to, &turn);
    if (!host_note(shortcuts, rows, row, first->shape, first->vote, &turn, to)) return false;
    if (second->shape == first->shape) return true;
    const Vec3 goal = vec3_with(*to, first->axis, first->side);
    stop_meet(second, &turn, &goal, &place);
    return host_note(shortcuts, rows, row, second->shape, second->vote, &place, to);
}

bool move_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i) {
    const uint32_t votes = moves->met[i] & VOTES_ALL, rest = votes & (votes - 1);
    if (rest) return !(rest & (rest - 1)) && corner_note(shortcuts, moves, i, votes - rest, rest);
    const Stop face = stop_of(shortcuts, moves, i, votes);
    Vec3 place = moves->starts[i];
    if (vec3_at(&moves->starts[i], face.axis) != face.side)
        stop_meet(&face, &moves->starts[i], &moves->targets[i], &place);
    return face.shape != NONE && host_note(shortcuts, &shortcuts->world->dynamic, moves->first + i,
                                           face.shape, votes, &place, &moves->targets[i]);
}

/* A wall comes first. */
bool walk_note(Shortcuts *shortcuts, const Moves *moves, uint32_t i) {
    const Rows *rows = &shortcuts->world->driven;
    const uint32_t row = moves->first + i, wall = moves->met[i] & VOTES_X;
    const Vec3 place = {moves->end[0][i], wall ? moves->starts[i].y : moves->end[1][i],
                        moves->starts[i].z};
    return rows->velocity[row].z == 0 &&
           host_note(shortcuts, rows, row, rows->host[row], wall ? wall : moves->met[i] & VOTES_Y,
                     &place, &moves->targets[i]);
}

void edge_note(World *world, const PostMove *move) {
    const Rows *rows = &world->dynamic;
    const uint32_t post = rows->host[move->row];
    const Vec3 normal = move->plane.normal;
    Placed limb, other;
    row_place(world, rows, move->row, NONE, &limb);
    limb.origin = move->plane.anchor;
    placed_make(world, post, fixture_at(world, post)->position,
                &(Piece){fixture_form(world, post), .column = -1, .row = -1}, &other);
    contacts_note(
        world, &(Touch){&limb, &other, normal, maxf(plane_depth(move->plane, move->target), 0),
                        maxf(vec3_dot(vec3_negate(rows->velocity[move->row]), normal), 0), false});
}
