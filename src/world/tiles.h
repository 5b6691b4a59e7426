/* A shortcut for the commonest move of all: a box among full tiles.
 *
 * The cells around the move become a window of bits, and each question about them is a mask. It
 * answers only where the general slide is sure to give the very same bits, and declines the rest:
 * slopes, overlaps, and gaps and corners too near the tolerance to call. */
#ifndef SHOVE_TILES_H
#define SHOVE_TILES_H

#include "world/moves.h"

typedef struct TileAxis {
    float origin, size;
    float inverse; /* of the size */
    int32_t count;
} TileAxis;

/* A static grid, ready for the shortcut. */
typedef struct Tiles {
    uint32_t shape; /* the last grid that was opened, or NONE */
    bool usable;
    const shove_tile *cells;
    const uint32_t *used, *odd; /* see tilemap.h */
    TileAxis x, y;
    float farthest; /* of its coordinates */
    float doubt;    /* overlaps and gaps below this are too near the tolerance to call */
    Filter filter;
} Tiles;

/* Readies `tiles` for a static grid, which may turn out not to be usable. */
INTERNAL void tiles_open(Tiles *tiles, const World *world, uint32_t shape);

/* Both take those of the moves from `at` to `end` that have met ROOM_HOSTED and nothing else, if
 * their host is the first grid among them. That grid is left open in `tiles`.
 *
 * The first is as mover_slide() and mover_feel(), for dynamic rows. The second is a character's
 * walk with y down: along x, then along y to its target, or as far as `lowest` if that brings it to
 * ground. It feels for walls and ceilings. */
INTERNAL void tiles_slide(Tiles *tiles, const World *world, Moves *moves, uint32_t at,
                          uint32_t end);
INTERNAL void tiles_walk(Tiles *tiles, const World *world, Moves *moves, uint32_t at, uint32_t end);

#endif
