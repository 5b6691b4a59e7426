/* Where a map's cells and objects are drawn, in each orientation.
 *
 * Isometric, staggered and hexagonal cells do not form one grid on screen, but they do form two,
 * each half a step from the other. These are a layout's lattices, and they let such maps be grids
 * of diamonds or hexagons at a few bytes a cell. */
#ifndef SHOVE_LEVEL_LAYOUT_H
#define SHOVE_LEVEL_LAYOUT_H

#include "level/figure.h"

typedef struct Layout {
    shove_level_orientation orientation;
    int32_t columns, rows;
    Point tile;
    double side; /* of a hexagon, along the staggered axis */
    bool stagger_x, stagger_even;
    Point skew;
    bool ground; /* isometric: its cells are laid out as squares on the ground */
} Layout;

/* From the coordinates that objects are saved in to the screen. */
LEVEL_INTERNAL Affine layout_projection(const Layout *layout);

/* The top-left corner, on screen, of the box that a cell's tile is drawn in. */
LEVEL_INTERNAL Point layout_cell_box(const Layout *layout, int32_t column, int32_t row);

/* The size of that box. */
LEVEL_INTERNAL Point layout_box_size(const Layout *layout);

/* A cell's own outline, placed from the corner of its box. Points go in `room`. */
LEVEL_INTERNAL TilePart layout_cell_outline(const Layout *layout, Point room[6]);

/* Of all the map's cells, as seen through `view`. */
LEVEL_INTERNAL shove_aabb layout_bounds(const Layout *layout, Affine view);

typedef struct Lattices {
    int count;        /* 0 if the cells cannot be a grid */
    Point step;       /* from one place to the next, in pixels */
    Point corners[2]; /* on screen, of each lattice's place (0, 0) */
    Point box;        /* the corner of a cell's box, on screen, from the corner of its place */
} Lattices;

typedef struct LatticePlace {
    int lattice;
    int32_t column, row;
} LatticePlace;

LEVEL_INTERNAL Lattices layout_lattices(const Layout *layout);
LEVEL_INTERNAL LatticePlace layout_lattice_place(const Layout *layout, int32_t column, int32_t row);

#endif
