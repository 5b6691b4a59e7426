/* Many convex pieces behind a tree of bounds.
 *
 * The pieces come in an order that keeps neighbours together, so the tree just halves their range
 * again and again. Each range of two or more has a middle of its own, and its bounds are kept
 * there; so the tree needs no links, and turning the pieces only refits it. */
#include "geometry/composite.h"

#include "geometry/path.h"

typedef struct Branch {
    Aabb bounds;    /* of the range that is halved at this piece; zero for the first */
    uint32_t piece; /* its offset */
} Branch;

typedef struct PieceRange {
    uint32_t first, count;
} PieceRange;

static PieceRange compound_lower_half(PieceRange range) {
    return (PieceRange){range.first, range.count / 2};
}

static PieceRange compound_upper_half(PieceRange range) {
    return (PieceRange){range.first + range.count / 2, range.count - range.count / 2};
}

static const Branch *compound_branches(const Compound *compound) {
    return form_at(compound, compound->branches);
}

const Convex *compound_piece(const Compound *compound, uint32_t index) {
    return form_at(compound, compound_branches(compound)[index].piece);
}

size_t compound_size(const Compound *compound) {
    return compound->branches + compound->piece_count * sizeof(Branch);
}

ALWAYS_INLINE Aabb compound_bounds(const Compound *compound, PieceRange range) {
    if (range.count == 1) return form_bounds(compound_piece(compound, range.first));
    return compound_branches(compound)[compound_upper_half(range).first].bounds;
}

/* ---- Building ---- */

static Aabb compound_fit(const Compound *compound, Branch *branches, PieceRange range) {
    if (range.count == 1) return compound_bounds(compound, range);
    const PieceRange upper = compound_upper_half(range);
    const Aabb lower = compound_fit(compound, branches, compound_lower_half(range));
    return branches[upper.first].bounds =
               aabb_union(lower, compound_fit(compound, branches, upper));
}

/* Writes the branches and the rest of the head, once the pieces and their count are in place. */
static void compound_index(Compound *compound, uint8_t flags) {
    Branch *branches = (Branch *)((char *)compound + compound->branches);
    size_t offset = sizeof *compound, turned_size = sizeof *compound;
    for (uint32_t i = 0; i < compound->piece_count; i++) {
        const Convex *piece = form_at(compound, offset);
        branches[i] = (Branch){.piece = (uint32_t)offset};
        offset += convex_size(piece);
        turned_size += convex_turned_size(piece) + sizeof(Branch);
    }
    compound->turned_size = (uint32_t)turned_size;
    const Aabb bounds = compound_fit(compound, branches, (PieceRange){0, compound->piece_count});
    compound->form = (Form){.kind = FORM_COMPOUND, .flags = flags, .core = bounds};
}

shove_status compound_begin(FormBuilder *builder) {
    return builder_add(builder, NULL, sizeof(Compound));
}

shove_status compound_finish(FormBuilder *builder) {
    const size_t end = builder->block->size;
    uint32_t count = 0;
    for (size_t at = sizeof(Compound); at < end; at += convex_size(builder_at(builder, at)))
        count++;
    TRY(builder_add(builder, NULL, count * sizeof(Branch)));
    Compound *compound = builder_at(builder, 0);
    compound->piece_count = count;
    compound->branches = (uint32_t)end;
    Corner room[4];
    uint32_t corner_count;
    convex_outline(form_at(compound, sizeof *compound), 2, room, &corner_count);
    compound_index(compound, corner_count <= 2 ? FORM_PLANAR | FORM_CHAIN : FORM_PLANAR);
    return SHOVE_OK;
}

void compound_turn(const Compound *compound, Turn turn, Compound *out) {
    size_t offset = sizeof *out;
    for (uint32_t i = 0; i < compound->piece_count; i++) {
        Convex *turned = (Convex *)((char *)out + offset);
        convex_turn(compound_piece(compound, i), turn, turned);
        offset += convex_size(turned);
    }
    out->piece_count = compound->piece_count;
    out->branches = (uint32_t)offset;
    compound_index(out, compound->form.flags);
}

/* ---- Finding pieces ---- */

typedef struct CompoundSearch {
    const Compound *compound;
    PieceVisitor *visit;
    void *context;
} CompoundSearch;

static bool compound_offer(const CompoundSearch *search, uint32_t index) {
    const Piece piece = {.convex = compound_piece(search->compound, index),
                         .column = -1,
                         .row = -1,
                         .ordinal = index};
    return search->visit(search->context, &piece);
}

static bool compound_visit_range(const CompoundSearch *search, PieceRange range,
                                 const Aabb *region) {
    if (!aabb_meets(compound_bounds(search->compound, range), *region)) return true;
    if (range.count == 1) return compound_offer(search, range.first);
    return compound_visit_range(search, compound_lower_half(range), region) &&
           compound_visit_range(search, compound_upper_half(range), region);
}

bool compound_visit(const Compound *compound, Aabb region, PieceVisitor *visit, void *context) {
    const CompoundSearch search = {compound, visit, context};
    return compound_visit_range(&search, (PieceRange){0, compound->piece_count}, &region);
}

/* The path meets the range's bounds. */
static bool compound_trace_range(const CompoundSearch *search, PieceRange range, const Path *path,
                                 const float *limit) {
    if (range.count == 1) return compound_offer(search, range.first);
    const PieceRange halves[2] = {compound_lower_half(range), compound_upper_half(range)};
    const Stretch within[2] = {
        path_within(path, compound_bounds(search->compound, halves[0]), *limit),
        path_within(path, compound_bounds(search->compound, halves[1]), *limit)};
    const uint32_t nearer = within[1].enter < within[0].enter;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t half = i ^ nearer;
        if (within[half].enter <= minf(within[half].leave, *limit) &&
            !compound_trace_range(search, halves[half], path, limit))
            return false;
    }
    return true;
}

bool compound_trace(const Compound *compound, Aabb bounds, Vec3 move, const float *limit,
                    PieceVisitor *visit, void *context) {
    const CompoundSearch search = {compound, visit, context};
    const Path path = path_make(bounds, move);
    return !path_meets(&path, compound->form.core, *limit) ||
           compound_trace_range(&search, (PieceRange){0, compound->piece_count}, &path, limit);
}
