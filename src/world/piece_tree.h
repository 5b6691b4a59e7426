/* Finds those of a body's pieces that lie near something, so that two bodies of many shapes cost
 * what touches and not the product of their counts. It lasts no longer than a stage of a step. */
#ifndef SHOVE_PIECE_TREE_H
#define SHOVE_PIECE_TREE_H

#include "geometry/rank.h"
#include "world/placed.h"

/* Up to this many are not worth a tree: all of them are always found. */
enum { PIECE_TREE_LEAF = 8 };

typedef struct PieceTree {
    const Placed *pieces;
    uint32_t count;
    Ranked *order, *found; /* the pieces' places in their list are the items */
    Extent *bounds;        /* of each node, by its place */
} PieceTree;

ALWAYS_INLINE size_t piece_tree_size(uint32_t count) {
    return (size_t)count * (2 * sizeof(Ranked) + sizeof(Extent));
}

/* Over the pieces as they lie about their body's position, in the memory of `list`. If that is
 * refused, the tree is empty. */
INTERNAL PieceTree piece_tree_make(Workspace *work, Scratch list, const Placed *pieces,
                                   uint32_t count);

/* The same for more than a leaf's worth, in piece_tree_size() bytes of the caller's. */
INTERNAL PieceTree piece_tree_in(void *room, const Placed *pieces, uint32_t count);

/* Lists those of such a tree that meet `region`, in the order of their list, and writes nothing in
 * the tree. A count above `room` means that there are too many. */
INTERNAL uint32_t piece_tree_list(const PieceTree *tree, Extent region, Ranked *found,
                                  uint32_t room);

/* Finds at least those that meet `region`, and returns how many. */
INTERNAL uint32_t piece_tree_find(const PieceTree *tree, Extent region);

/* One of those. They keep the order of their list. */
ALWAYS_INLINE const Placed *piece_tree_found(const PieceTree *tree, uint32_t i) {
    return tree->pieces + (tree->count <= PIECE_TREE_LEAF ? i : tree->found[i].item);
}

/* The tree of those that have been added to SCRATCH_SOLIDS, which it empties for next time. */
INTERNAL PieceTree solids_take(Workspace *work);

/* A PlacedVisitor, whose context is a Workspace: adds the solid ones to SCRATCH_SOLIDS. */
INTERNAL bool solids_add(void *work, const Placed *placed);

#endif
