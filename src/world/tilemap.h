/* A grid's tilemap: its cells, and after them bits that sum the cells up for the shortcuts.
 *
 * One plane of bits marks the cells that are in use. If the palette has kinds that are not plain, a
 * second marks those. A plane is cut into upright strips with a word for each row, and each strip
 * overlaps half of the next, so any small patch of the grid is a few adjacent words. */
#ifndef SHOVE_TILEMAP_H
#define SHOVE_TILEMAP_H

#include "base/store.h"
#include "geometry/form.h"

enum {
    STRIP_SHIFT = 4, /* a strip begins at every 16th column */
    STRIP_SPARE = 16 /* this many words can be read from any word of a plane */
};

typedef enum TilePlane { PLANE_USED, PLANE_ODD } TilePlane;

/* Never 0. */
INTERNAL size_t tilemap_size(const Grid *grid);

/* Null for a plane that the grid does without. */
INTERNAL const uint32_t *tilemap_plane(const Grid *grid, const shove_tile *cells, TilePlane plane);

/* Sets the bits of a new tilemap, which are zero, from its cells. */
INTERNAL void tilemap_derive(const Grid *grid, shove_tile *cells);

INTERNAL void tilemap_set(Store *tilemap, const Grid *grid, uint32_t column, uint32_t row,
                          shove_tile tile);

#endif
