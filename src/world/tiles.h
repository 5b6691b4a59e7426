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

typedef struct TileAxis {
    float origin, size;
    double scale; /* to Fixed */
    int32_t count;
} TileAxis;

/* A static grid, ready for the shortcut. */
typedef struct Tiles {
    uint32_t shape; /* the last that was tried, or NONE */
    bool usable;
    bool all_plain;
    uint32_t plain_kinds;
    const shove_tile *cells;
    TileAxis x, y;
    Filter filter;
} Tiles;

/* Faces are named by their votes. */
typedef struct TileMove {
    Vec3 end;
    uint32_t pressed, touched;
} TileMove;

/* Readies `tiles` for a room's host. False if that is no grid that the shortcut can use. */
INTERNAL bool tiles_open(Tiles *tiles, const World *world, uint32_t shape);

/* As mover_slide() and, with `feel`, mover_feel(). False if it declines. */
INTERNAL bool tiles_slide(const Tiles *tiles, const Aabb *extent, Vec3 from, Vec3 to,
                          float tolerance, bool feel, TileMove *move);

/* The same for a character's walk with y down: along x, then along y to `to`, or as far as
 * `lowest` if that brings it to ground. It always feels. */
INTERNAL bool tiles_walk(const Tiles *tiles, const Aabb *extent, Vec3 from, Vec3 to, float lowest,
                         float tolerance, TileMove *move);

#endif
