/* What a shove_convex holds.
 *
 * Every one holds its convex piece, which can answer any question. The common shapes also hold
 * a figure: the same shape as the few floats that a branch-free kernel wants, to which poses are
 * applied as it runs. The kinds of two figures pick the kernel, for a single call and a batch
 * alike, and that is why the two give the same bits. */
#ifndef SHOVE_FIGURE_H
#define SHOVE_FIGURE_H

#include "geometry/build.h"

typedef enum FigureKind {
    FIGURE_UNSET, /* zeroed, and never initialised */
    FIGURE_DISC,
    FIGURE_CAPSULE, /* or a line */
    FIGURE_ROUNDED_RECT,
    FIGURE_RECT,
    FIGURE_POLYGON, /* of one block of corners */
    FIGURE_LARGE_POLYGON,
    FIGURE_BALL,
    FIGURE_ROD, /* a capsule3d */
    FIGURE_BOX,
    FIGURE_NONE, /* there is only the piece */
    FIGURE_KINDS
} FigureKind;

/* An outline's corners lie in blocks, with a row for each part. The last corner fills its block. */
enum { CORNER_X, CORNER_Y, CORNER_NORMAL_X, CORNER_NORMAL_Y, CORNER_HALF_EDGE, CORNER_PARTS };
enum { CORNER_BLOCK = 8, FIGURE_CORNERS = 3 * CORNER_BLOCK };

/* No two figures touch from this far apart. */
#define FIGURE_FAR 65536.0f

/* A planar figure's floats, in an order that lets each kernel read only a first part. All but
 * polygons are a box round a centre, along a unit axis, grown by a radius. All have corners. */
enum {
    FIELD_HALF, /* x and y; a disc has its radius here */
    FIELD_CENTER = FIELD_HALF + 2,
    FIELD_RADIUS = FIELD_CENTER + 2,
    FIELD_AXIS,
    FIELD_CORNERS = FIELD_AXIS + 2,
    FIELD_COUNT = FIELD_CORNERS + CORNER_PARTS * FIGURE_CORNERS
};

/* A solid figure's: a point, a segment or a box round a centre, grown by a radius. */
enum {
    SOLID_RADIUS,
    SOLID_CENTER,
    SOLID_HALF = SOLID_CENTER + 3,
    SOLID_WAY = SOLID_HALF, /* a rod has its direction there, and a ball any */
    SOLID_HALF_LENGTH = SOLID_WAY + 3,
    SOLID_COUNT
};

/* The start of a shove_convex. The piece follows the fields that are in use. */
typedef struct Figure {
    /* The address of a hull that lies in the game's own memory, or zeros. It is this long so that
     * no register of faces lies across two cache lines. */
    uint32_t elsewhere[3];
    uint8_t kind, corners;
    bool off_center; /* its centre is not zero */
    float reach;     /* at any turn, with a margin that no rounding can cross */
    float fields[FIELD_COUNT];
} Figure;

ALWAYS_INLINE const Figure *figure_of(const shove_convex *convex) { return (const Figure *)convex; }

/* The first part of a corner. The others are each CORNER_BLOCK further on. */
ALWAYS_INLINE size_t figure_corner_field(size_t i) {
    return FIELD_CORNERS + i / CORNER_BLOCK * CORNER_BLOCK * (CORNER_PARTS - 1) + i;
}

ALWAYS_INLINE const float *figure_corner(const Figure *figure, size_t i) {
    return figure->fields + figure_corner_field(i);
}

/* The bytes that are in use. */
ALWAYS_INLINE size_t figure_size(const Figure *figure) {
    const size_t blocks = (figure->corners + CORNER_BLOCK - 1u) / CORNER_BLOCK;
    const size_t fields = blocks > 0                    ? figure_corner_field(blocks * CORNER_BLOCK)
                          : figure->kind == FIGURE_NONE ? 0
                                                        : SOLID_COUNT;
    return offsetof(Figure, fields) + fields * sizeof(float);
}

/* An outline with many corners is kept only in its figure or, with none, without its normals. It is
 * made whole in `room`. That halves a shove_convex, and the pages that an array of them covers. */
INTERNAL const Convex *figure_piece(const shove_convex *convex, ConvexStorage *room);

ALWAYS_INLINE bool figure_is_set(const shove_convex *convex) {
    return figure_of(convex)->kind - 1u < FIGURE_KINDS - 1;
}

/* X(constant, name) for each. The order puts together those of solids. */
#define FIGURE_KERNELS(X)                                                                          \
    X(KERNEL_DISCS, discs)                                                                         \
    X(KERNEL_DISC_BOX, disc_box)                                                                   \
    X(KERNEL_CAPSULE_BOX, capsule_box)                                                             \
    X(KERNEL_RECTS, rects)                                                                         \
    X(KERNEL_DISC_POLYGON, disc_polygon)                                                           \
    X(KERNEL_DISC_OUTLINE, disc_outline)                                                           \
    X(KERNEL_POLYGONS, polygons)                                                                   \
    X(KERNEL_OUTLINES, outlines)                                                                   \
    X(KERNEL_BALLS, balls)                                                                         \
    X(KERNEL_BALL_BOX, ball_box)                                                                   \
    X(KERNEL_RODS, rods)                                                                           \
    X(KERNEL_ROD_BOX, rod_box)                                                                     \
    X(KERNEL_BOXES, boxes)

#define KERNEL_CONSTANT(constant, name) constant,

/* With none, the pieces are tested. */
typedef enum Kernel { KERNEL_NONE, FIGURE_KERNELS(KERNEL_CONSTANT) KERNEL_COUNT } Kernel;

ALWAYS_INLINE bool kernel_is_solid(Kernel kernel) { return kernel >= KERNEL_BALLS; }

/* A kernel takes the lower kind first. Both kinds are below FIGURE_KINDS. */
ALWAYS_INLINE Kernel figure_kernel(uint32_t lower, uint32_t higher) {
    /* Each row runs from its own kind through those after it. */
    static const uint8_t kernels[FIGURE_KINDS][FIGURE_KINDS + 1] = {
        [FIGURE_DISC] = {[FIGURE_DISC] = KERNEL_DISCS,
                         KERNEL_DISC_BOX,
                         KERNEL_DISC_BOX,
                         KERNEL_DISC_BOX,
                         KERNEL_DISC_POLYGON,
                         KERNEL_DISC_OUTLINE},
        [FIGURE_CAPSULE] = {[FIGURE_CAPSULE] = KERNEL_CAPSULE_BOX,
                            KERNEL_CAPSULE_BOX,
                            KERNEL_CAPSULE_BOX,
                            KERNEL_OUTLINES,
                            KERNEL_OUTLINES},
        [FIGURE_ROUNDED_RECT] = {[FIGURE_ROUNDED_RECT] = KERNEL_OUTLINES,
                                 KERNEL_OUTLINES,
                                 KERNEL_OUTLINES,
                                 KERNEL_OUTLINES},
        [FIGURE_RECT] = {[FIGURE_RECT] = KERNEL_RECTS, KERNEL_POLYGONS, KERNEL_OUTLINES},
        [FIGURE_POLYGON] = {[FIGURE_POLYGON] = KERNEL_POLYGONS, KERNEL_OUTLINES},
        [FIGURE_LARGE_POLYGON] = {[FIGURE_LARGE_POLYGON] = KERNEL_OUTLINES},
        [FIGURE_BALL] = {[FIGURE_BALL] = KERNEL_BALLS, KERNEL_RODS, KERNEL_BALL_BOX},
        [FIGURE_ROD] = {[FIGURE_ROD] = KERNEL_RODS, KERNEL_ROD_BOX},
        [FIGURE_BOX] = {[FIGURE_BOX] = KERNEL_BOXES}};
    return (Kernel)kernels[lower][higher];
}

#endif
