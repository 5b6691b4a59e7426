/* A shortcut for the commonest move of all: a small box among full tiles.
 *
 * The cells around the move become the bits of one word, and each question about them is a mask. It
 * answers only where the general slide is sure to give the very same bits, and declines the rest:
 * corners, slopes, overlaps, and gaps too near the tolerance to call. */
#ifndef SHOVE_TILES_H
#define SHOVE_TILES_H

#include "world/footing.h"

/* A coordinate along a grid, in 2^-32 of a cell. */
typedef int64_t Fixed;

typedef struct FixedRange {
    Fixed low, high;
} FixedRange;

typedef struct TileAxis {
    float origin, size;
    double scale; /* to Fixed */
    Fixed doubt;  /* overlaps and gaps below this are too near the tolerance to call */
    Fixed count;
    FixedRange box; /* what the box covers when its position is 0 */
} TileAxis;

/* A static grid, ready for the shortcut. */
typedef struct Tiles {
    uint32_t shape; /* the last that was opened, or NONE */
    bool usable;
    bool all_plain;
    uint32_t plain_kinds;
    const shove_tile *cells;
    TileAxis x, y;
    float farthest; /* of its coordinates */
    Filter filter;
    const Form *box; /* the last that moved, which the next body probably shares */
    bool box_fits;
} Tiles;

/* Holds the target, and then the end. Faces are named by their votes. */
typedef struct TileMove {
    float x, y;
    uint32_t pressed, touched;
} TileMove;

/* Readies `tiles` for a room's host, which may turn out not to be usable. */
INTERNAL void tiles_open(Tiles *tiles, const World *world, uint32_t shape);

/* As mover_slide() and, with `feel`, mover_feel(). False if it declines. */
INTERNAL bool tiles_slide(Tiles *tiles, const Form *box, const Vec3 *from, bool feel,
                          TileMove *move);

/* The same for a character's walk with y down: along x, then along y to its target, or as far as
 * `lowest` if that brings it to ground. It feels for walls and ceilings. */
INTERNAL bool tiles_walk(Tiles *tiles, const Form *box, const Vec3 *from, float lowest,
                         TileMove *move);

/* After either, the first cell that the box lies against at `place`, on the face with this vote. */
INTERNAL bool tiles_find_cell(const Tiles *tiles, const Vec3 *place, uint32_t vote, Piece *piece);

#endif
