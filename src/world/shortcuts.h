/* Shortcuts past the general mover, for the moves that most bodies make in most steps. Each gives
 * the very bits that the general way would, or declines.
 *
 * A batch of moves is first judged on the lanes, which changes no row. Most then need nothing more,
 * and the rest are finished one by one, in the order of their rows. */
#ifndef SHOVE_SHORTCUTS_H
#define SHOVE_SHORTCUTS_H

#include "world/tiles.h"

/* What pressing on some faces leaves a row with, if it had no footing. All such rows share it. */
typedef struct Stance {
    uint32_t host; /* if one of the faces is a floor */
    uint32_t footing;
    uint8_t state;
    bool known;
} Stance;

/* What one phase keeps from body to body. */
typedef struct Shortcuts {
    World *world;
    Tiles tiles;
    KnownWall last_walls[6];       /* by vote_index() */
    bool floored;                  /* most of the last batch stood on a flat floor */
    bool square;                   /* up is along an axis, or there is none */
    uint32_t floor;                /* then, the vote of level ground or 0 */
    Stance stances[VOTES_ALL + 1]; /* by the votes of the faces */
} Shortcuts;

ALWAYS_INLINE Shortcuts shortcuts_of(World *world) {
    const float lean = vec3_largest(vec3_abs(world->up));
    const bool square = lean == 1 || lean == 0;
    return (Shortcuts){
        world, {.shape = NONE}, .square = square, .floor = square ? votes_of(world->up) : 0};
}

/* The entries of a batch that are not yet done, in rising order. */
typedef struct MoveLists {
    uint32_t standing_count, other_count;
    uint32_t standing[MOVE_BATCH + MAX_LANES]; /* on the last floor, and nothing more */
    uint32_t others[MOVE_BATCH + MAX_LANES];
} MoveLists;

/* Takes the own moves of up to MOVE_BATCH dynamic rows, from their starts to their positions. Each
 * of the `others` that it lists must then go to shortcut_move(). */
INTERNAL void shortcut_moves(Shortcuts *shortcuts, Moves *moves, uint32_t first, uint32_t count,
                             MoveLists *lists);

/* The same for pushes from `from`, which is by row, and shortcut_push(). */
INTERNAL void shortcut_pushes(Shortcuts *shortcuts, Moves *moves, uint32_t first, uint32_t count,
                              const Vec3 *from, MoveLists *lists);

/* A batch of one push, from a row's position. */
INTERNAL void shortcut_one_push(Shortcuts *shortcuts, Moves *moves, uint32_t row, const Vec3 *to);

/* These finish entry i. False if the general way is needed; then nothing has changed but its room.
 */
INTERNAL bool shortcut_move(Shortcuts *shortcuts, Moves *moves, uint32_t i);
INTERNAL bool shortcut_push(Shortcuts *shortcuts, Moves *moves, uint32_t i);

typedef struct Walks {
    Moves moves;
    Vec3 targets[MOVE_BATCH];
    float lowest[MOVE_BATCH];
} Walks;

/* The same for characters' walks by their velocities, among some driven rows. None is done yet. */
INTERNAL void shortcut_walks(Shortcuts *shortcuts, Walks *walks, uint32_t first, uint32_t count);
INTERNAL bool shortcut_walk(Shortcuts *shortcuts, Moves *moves, uint32_t i);

/* For a row that wants events: notes that, on its way to `target`, it met the face of the shape in
 * `slot` with this vote at `place`. False if only the general way can tell what it met. */
INTERNAL bool shortcut_note(const Shortcuts *shortcuts, const Rows *rows, uint32_t row,
                            uint32_t slot, uint32_t vote, const Vec3 *place, const Vec3 *target);

#endif
