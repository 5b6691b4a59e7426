/* A shape's form, with no world, and the list of its pieces. */
#ifndef SHOVE_TESTS_BUILT_H
#define SHOVE_TESTS_BUILT_H

#include "geometry/build.h"
#include "geometry/form.h"
#include "support/check.h"

/* A piece that outlives its visit. */
typedef struct KeptPiece {
    Piece piece;
    Aabb bounds; /* in the form's frame */
    ConvexStorage convex;
} KeptPiece;

typedef struct Built {
    Memory memory;
    Buffer block, scratch;
    Buffer kept; /* KeptPiece */
    const Form *form;
    const shove_tile *cells;
    const KeptPiece *pieces;
    uint32_t count;
} Built;

static inline bool built_keep(void *context, const Piece *piece) {
    Built *built = context;
    KeptPiece *kept = BUFFER_PUSH(&built->kept, &built->memory, KeptPiece);
    kept->piece = *piece;
    kept->bounds = aabb_shift(form_bounds(piece->convex), piece->offset);
    memcpy(&kept->convex, piece->convex, convex_size(piece->convex));
    return true;
}

/* `built` starts zeroed, and can be used again. */
static inline shove_status built_make(Built *built, shove_shape shape) {
    if (!built->memory.allocator.resize) built->memory = memory_make(NULL);
    built->kept.size = built->count = 0;
    TRY(form_build(&shape, &built->block, &built->scratch, &built->memory, NULL));
    built->form = built->block.data;
    built->cells = shape.kind == SHOVE_GRID ? shape.as.grid.cells : NULL;
    assert_int_equal(form_size(built->form), built->block.size);
    form_visit(built->form, built->cells, (Aabb){vec3_splat(-ENDLESS), vec3_splat(ENDLESS)},
               built_keep, built);
    built->pieces = built->kept.data;
    built->count = BUFFER_COUNT(&built->kept, KeptPiece);
    return SHOVE_OK;
}

static inline void built_free(Built *built) {
    buffer_free(&built->block, &built->memory);
    buffer_free(&built->scratch, &built->memory);
    buffer_free(&built->kept, &built->memory);
}

#endif
