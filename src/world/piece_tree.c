/* The pieces are sorted along a Z-order curve, and each node parts its own where the curve makes
 * its largest jump. Halving them by count would leave nodes that overlap. */
#include "world/piece_tree.h"

#include "geometry/kernels.h"

bool solids_add(void *work, const Placed *placed) {
    Placed *solid = placed->reports ? NULL : WORK_PUSH(work, SCRATCH_SOLIDS, Placed);
    if (solid) *solid = *placed;
    return true;
}

/* Puts two zeros after each of the 21 bits of a share of 1. */
static uint64_t piece_tree_spread(float share) {
    uint64_t bits = (uint32_t)(clampf(share, 0, 1) * 0x1FFFFF);
    bits = (bits | bits << 32) & 0x001F00000000FFFFu;
    bits = (bits | bits << 16) & 0x001F0000FF0000FFu;
    bits = (bits | bits << 8) & 0x100F00F00F00F00Fu;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

ALWAYS_INLINE Vec piece_twice_middle(const Placed *piece) {
    const Extent extent = form_extent(piece->piece.convex);
    return vec_add(extent.min, extent.max);
}

static void piece_tree_sort(const PieceTree *tree) {
    const Placed *pieces = tree->pieces;
    Extent all = {piece_twice_middle(pieces), piece_twice_middle(pieces)};
    for (uint32_t i = 1; i < tree->count; i++) {
        const Vec middle = piece_twice_middle(&pieces[i]);
        all = extent_union(all, (Extent){middle, middle});
    }
    const Vec size = vec_splat(maxf(vec_size(vec_sub(all.max, all.min)), FLT_MIN));
    for (uint32_t i = 0; i < tree->count; i++) {
        const Vec share = vec_div(vec_sub(piece_twice_middle(&pieces[i]), all.min), size);
        tree->order[i] =
            (Ranked){piece_tree_spread(vec_x(share)) | piece_tree_spread(vec_y(share)) << 1 |
                         piece_tree_spread(vec_z(share)) << 2,
                     i};
    }
    rank_sort(tree->order, tree->count);
}

/* The part of the order that is under a node. Its place is the end of that which adjoins its
 * sibling, so no two nodes of several pieces share one. */
typedef struct PieceNode {
    uint32_t place, first, end;
} PieceNode;

ALWAYS_INLINE PieceNode piece_node_child(PieceNode node, uint32_t split, bool upper) {
    return upper ? (PieceNode){split, split, node.end} : (PieceNode){split - 1, node.first, split};
}

/* At the highest bit in which its keys differ, or in the middle if they are all alike. */
static uint32_t piece_node_split(const PieceTree *tree, PieceNode node) {
    const uint64_t last = tree->order[node.end - 1].key;
    uint64_t lower = tree->order[node.first].key ^ last;
    if (lower == 0) return node.first + (node.end - node.first) / 2;
    for (uint32_t shift = 1; shift < 64; shift *= 2) lower |= lower >> shift;
    return node.first +
           rank_first_from(tree->order + node.first, node.end - node.first, last & ~(lower >> 1));
}

ALWAYS_INLINE Extent piece_tree_extent(const PieceTree *tree, uint32_t rank) {
    return form_extent(tree->pieces[tree->order[rank].item].piece.convex);
}

/* A node is done with its keys afterwards, so that at its place becomes its split. */
static Extent piece_tree_fit(const PieceTree *tree, PieceNode node) {
    Extent bounds = piece_tree_extent(tree, node.first);
    if (node.end - node.first > PIECE_TREE_LEAF) {
        const uint32_t split = piece_node_split(tree, node);
        for (uint32_t upper = 0; upper < 2; upper++)
            bounds =
                extent_union(bounds, piece_tree_fit(tree, piece_node_child(node, split, upper)));
        tree->order[node.place].key = split;
    } else {
        for (uint32_t i = node.first + 1; i < node.end; i++)
            bounds = extent_union(bounds, piece_tree_extent(tree, i));
    }
    if (node.end - node.first > 1) tree->bounds[node.place] = bounds;
    return bounds;
}

PieceTree piece_tree_in(void *room, const Placed *pieces, uint32_t count) {
    Ranked *order = room;
    const PieceTree tree = {pieces, count, order, order + count,
                            (Extent *)(order + 2 * (size_t)count)};
    piece_tree_sort(&tree);
    piece_tree_fit(&tree, (PieceNode){0, 0, count});
    return tree;
}

PieceTree piece_tree_make(Workspace *work, Scratch list, const Placed *pieces, uint32_t count) {
    if (count <= PIECE_TREE_LEAF) return (PieceTree){.pieces = pieces, .count = count};
    if (!work_reserve(work, list, count, piece_tree_size(1))) return (PieceTree){0};
    return piece_tree_in(work->lists[list].data, pieces, count);
}

typedef struct PieceSearch {
    Extent region;
    Ranked *found;
    uint32_t count, room;
} PieceSearch;

ALWAYS_INLINE bool piece_node_may_meet(const PieceTree *tree, PieceNode node, Extent region) {
    return node.end - node.first == 1 || extent_meets(tree->bounds[node.place], region);
}

static void piece_tree_search(const PieceTree *tree, PieceSearch *search, PieceNode node) {
    const Extent region = search->region;
    while (node.end - node.first > PIECE_TREE_LEAF) {
        const uint32_t split = (uint32_t)tree->order[node.place].key;
        const PieceNode lower = piece_node_child(node, split, false),
                        upper = piece_node_child(node, split, true);
        const bool meets[2] = {piece_node_may_meet(tree, lower, region),
                               piece_node_may_meet(tree, upper, region)};
        if (meets[0] && meets[1]) piece_tree_search(tree, search, lower);
        if ((!meets[0] && !meets[1]) || search->count > search->room) return;
        node = meets[1] ? upper : lower;
    }
    for (uint32_t i = node.first; i < node.end; i++) {
        if (!extent_meets(piece_tree_extent(tree, i), region)) continue;
        if (search->count < search->room)
            search->found[search->count] = (Ranked){0, tree->order[i].item};
        search->count++;
    }
}

uint32_t piece_tree_list(const PieceTree *tree, Extent region, Ranked *found, uint32_t room) {
    PieceSearch search = {region, found, 0, room};
    piece_tree_search(tree, &search, (PieceNode){0, 0, tree->count});
    if (search.count <= room) rank_sort(found, search.count);
    return search.count;
}

uint32_t piece_tree_find(const PieceTree *tree, Extent region) {
    return tree->count <= PIECE_TREE_LEAF ? tree->count
                                          : piece_tree_list(tree, region, tree->found, tree->count);
}

PieceTree solids_take(Workspace *work) {
    const uint32_t count = WORK_COUNT(work, SCRATCH_SOLIDS, Placed);
    work->lists[SCRATCH_SOLIDS].size = 0;
    return piece_tree_make(work, SCRATCH_SOLID_TREE, WORK_ITEMS(work, SCRATCH_SOLIDS, Placed),
                           count);
}
