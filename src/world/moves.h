/* A batch of moves on its way through the shortcuts, with an array for each coordinate so that it
 * goes a register at a time. Each stage narrows down what a move meets, and where it ends. */
#ifndef SHOVE_MOVES_H
#define SHOVE_MOVES_H

#include "base/lanes.h"
#include "world/room.h"

#define LANES_TEMPLATE "world/moves_kernel.h"
#include "base/lanes_each.h"

enum { MOVE_BATCH = 256 };

/* What a move met. The lowest bits are the votes of the faces that stopped it. ROOM_HOSTED or
 * ROOM_POST follows, while the host of its room is still to be looked at. */
typedef enum Met {
    MET_DOUBT = 1 << 8,     /* something that only the general slide can judge */
    MET_LEFT_ROOM = 1 << 9, /* the end of its room, so that nothing is known */
    MET_OPEN = ROOM_HOSTED | ROOM_POST | MET_DOUBT | MET_LEFT_ROOM,
    MET_TOUCHED_SHIFT = 16 /* to the votes of the other faces that it ends against */
} Met;

/* Entry i is for row `first` + i. */
typedef struct Moves {
    uint32_t first;
    bool feels; /* faces that are only touched count too */
    const Vec3 *starts, *targets;
    const float *lowest; /* for walks: how far down in y each looks for ground */
    uint32_t met[MOVE_BATCH];
    float end[3][MOVE_BATCH]; /* see move_stop() */
} Moves;

/* Of the batch that begins at `first`, among rows that end at `end`. */
ALWAYS_INLINE uint32_t batch_size(uint32_t first, uint32_t end) {
    return end - first < MOVE_BATCH ? end - first : MOVE_BATCH;
}

/* Of a move that a face stopped, or that the tiles settled. */
ALWAYS_INLINE Vec3 move_stop(const Moves *moves, uint32_t i) {
    return (Vec3){moves->end[0][i], moves->end[1][i], moves->end[2][i]};
}

ALWAYS_INLINE Vec3 move_end(const Moves *moves, uint32_t i) {
    return (moves->met[i] & VOTES_ALL) ? move_stop(moves, i) : moves->targets[i];
}

/* Runs a kernel over the moves from `at` to `end`: whole registers on the world's path, and the
 * rest one by one. */
#define MOVES_RUN(world, kernel, at, end, ...)                                                     \
    do {                                                                                           \
        const uint32_t whole = (end) - ((end) - (at)) % MAX_LANES;                                 \
        if ((at) < whole) LANES_PICK((world)->simd, kernel)(__VA_ARGS__, at, whole);               \
        if (whole < (end)) kernel##_scalar(__VA_ARGS__, whole, end);                               \
    } while (0)

#endif
