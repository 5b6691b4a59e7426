/* A layer of cells becomes one static body.
 *
 * Each distinct cell is looked at once, and gets a kind in the palette. Flips are worked into its
 * shapes, since tiles need not be square and a one-way surface stays solid from above. Chunks that
 * lie close together share a grid. Where no grid will do, each cell's shapes are placed singly. */
#ifndef SHOVE_LEVEL_MOSAIC_H
#define SHOVE_LEVEL_MOSAIC_H

#include "level/build.h"
#include "level/layout.h"

typedef struct Chunk {
    int32_t column, row, columns, rows;
    uint32_t *cells; /* row by row; 0 is empty */
} Chunk;

/* What a cell collides as. */
typedef struct Look {
    Verdict verdict;
    Style style;
    const TilePart *parts; /* if there are none, its image's box */
    size_t part_count;
    Point image;  /* if that has no size, the cell's own outline */
    Affine place; /* of the parts or the image, from the corner of the cell's box */
    bool empty;   /* not a tile after all, and not counted */
} Look;

typedef struct Mosaic {
    const Layout *layout;
    Chunk *chunks;
    size_t chunk_count;
    Look (*look)(void *context, uint32_t cell);
    void *context;
} Mosaic;

/* Tallies the cells and, if any collides, makes the body. Uses up the chunks and their cells. */
LEVEL_INTERNAL void mosaic_build(Loader *loader, LayerBuild *build, const Mosaic *mosaic);

#endif
