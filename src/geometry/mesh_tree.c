/* A mesh's tree of bounds. Each range of triangles is split along the axis that their middles
 * spread furthest on, where the halves' areas times their counts are least. The triangles are
 * sorted in place, so it needs no working memory. */
#include "geometry/mesh.h"

#include "geometry/pair_frame.h"

enum {
    TREE_BINS = 16,
    TREE_LEAF = MAX_LANES /* the most triangles in one */
};

#define TREE_NOWHERE (1000 * ENDLESS)

#define TREE_NOTHING ((Extent){{ENDLESS, ENDLESS, ENDLESS}, {-ENDLESS, -ENDLESS, -ENDLESS}})

typedef struct TreeRange {
    MeshTriangle *triangles;
    uint32_t count;
    Extent middles; /* the bounds of tree_middle() */
} TreeRange;

/* Takes a middle to its bin. */
typedef struct TreeScale {
    Vec start, pace;
} TreeScale;

ALWAYS_INLINE Extent tree_bounds(const Vec3 *points, const MeshTriangle *triangle) {
    const Vec a = vec_load(points + triangle->corners[0]),
              b = vec_load(points + triangle->corners[1]),
              c = vec_load(points + triangle->corners[2]);
    return extent_union(span_of(a, b), (Extent){c, c});
}

/* Twice the centre. */
ALWAYS_INLINE Vec tree_middle(Extent bounds) { return vec_add(bounds.min, bounds.max); }

ALWAYS_INLINE uint32_t tree_bin(TreeScale scale, Vec middle) {
    return (uint32_t)(int32_t)vec_dot(vec_sub(middle, scale.start), scale.pace);
}

ALWAYS_INLINE float tree_cost(Extent bounds, uint32_t count) {
    const Vec size = vec_sub(bounds.max, bounds.min);
    return vec_dot(size, vec_cycled(size)) * (float)count;
}

/* The first bin of the upper half. The first bin and the last are never empty. */
static uint32_t tree_choose(const Vec3 *points, const TreeRange *range, TreeScale scale) {
    Extent bins[TREE_BINS];
    uint32_t counts[TREE_BINS] = {0};
    for (uint32_t i = 0; i < TREE_BINS; i++) bins[i] = TREE_NOTHING;
    for (uint32_t i = 0; i < range->count; i++) {
        const Extent bounds = tree_bounds(points, range->triangles + i);
        const uint32_t bin = tree_bin(scale, tree_middle(bounds));
        bins[bin] = extent_union(bins[bin], bounds);
        counts[bin]++;
    }
    float above[TREE_BINS], least = FLT_MAX;
    Extent bounds = TREE_NOTHING;
    for (uint32_t i = TREE_BINS - 1, count = 0; i > 0; i--) {
        bounds = extent_union(bounds, bins[i]);
        above[i] = tree_cost(bounds, count += counts[i]);
    }
    uint32_t best = 1;
    bounds = TREE_NOTHING;
    for (uint32_t i = 1, count = 0; i < TREE_BINS; i++) {
        bounds = extent_union(bounds, bins[i - 1]);
        const float cost = tree_cost(bounds, count += counts[i - 1]) + above[i];
        if (cost < least) least = cost, best = i;
    }
    return best;
}

static void tree_split(const Vec3 *points, const TreeRange *range, uint32_t depth,
                       TreeRange halves[2]) {
    const Vec spread = vec_sub(range->middles.max, range->middles.min);
    const float widest = vec_largest(spread);
    MeshTriangle *low = range->triangles, *high = low + range->count;
    Extent lower = range->middles, upper = lower;
    if (depth >= MESH_FREE_DEPTH || widest < KERNEL_TINY) {
        low += range->count / 2;
    } else {
        const Vec axis = vec_first_axis(vec_same(spread, vec_splat(widest)));
        const TreeScale scale = {range->middles.min, vec_scale(axis, (TREE_BINS - 0.01f) / widest)};
        const uint32_t first_upper = tree_choose(points, range, scale);
        lower = upper = TREE_NOTHING;
        while (low < high) {
            const Vec middle = tree_middle(tree_bounds(points, low));
            if (tree_bin(scale, middle) < first_upper) {
                lower = extent_union(lower, (Extent){middle, middle});
                low++;
            } else {
                upper = extent_union(upper, (Extent){middle, middle});
                const MeshTriangle moved = *low;
                *low = *--high;
                *high = moved;
            }
        }
    }
    halves[0] = (TreeRange){range->triangles, (uint32_t)(low - range->triangles), lower};
    halves[1] = (TreeRange){low, range->count - halves[0].count, upper};
}

/* Splits a range for a fork, and returns into how many. A part that would fill whole forks at each
 * level is left alone, so the last level, which has nearly all of them, is nearly full. */
static uint32_t tree_share(const Vec3 *points, const TreeRange *range, uint32_t depth,
                           TreeRange parts[MESH_WAYS]) {
    uint32_t enough = TREE_LEAF, count = 1;
    while (enough * MESH_WAYS < range->count) enough *= MESH_WAYS;
    for (parts[0] = *range; count < MESH_WAYS; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++)
            if (parts[i].count > parts[largest].count) largest = i;
        if (parts[largest].count <= enough) break;
        const TreeRange whole = parts[largest];
        memmove(parts + largest + 1, parts + largest, (count - largest) * sizeof *parts);
        tree_split(points, &whole, depth, parts + largest);
    }
    return count;
}

/* False if memory is refused. */
static bool tree_grow(Mesh *mesh, const TreeRange *range, uint32_t depth, MeshLink *link,
                      Extent *bounds) {
    INVARIANT(depth <= MESH_MOST_DEPTH);
    *bounds = TREE_NOTHING;
    if (range->count <= TREE_LEAF) {
        for (uint32_t i = 0; i < range->count; i++)
            *bounds = extent_union(*bounds, tree_bounds(mesh->points, range->triangles + i));
        *link = (uint32_t)(range->triangles - mesh->triangles) << MESH_COUNT_BITS | range->count;
        return true;
    }
    const uint32_t number = BUFFER_COUNT(&mesh->forks, MeshFork);
    if (!BUFFER_PUSH(&mesh->forks, &mesh->memory, MeshFork)) return false;
    TreeRange parts[MESH_WAYS];
    MeshFork fork = {.links = {0}};
    for (uint32_t i = 0, count = tree_share(mesh->points, range, depth, parts); i < MESH_WAYS;
         i++) {
        Extent own = {vec_splat(TREE_NOWHERE), vec_splat(-TREE_NOWHERE)};
        if (i < count && !tree_grow(mesh, &parts[i], depth + 1, &fork.links[i], &own)) return false;
        if (i < count && parts[i].count > TREE_LEAF && parts[i].count <= TREE_LEAF * MESH_WAYS)
            fork.firsts[i] = (uint32_t)(parts[i].triangles - mesh->triangles);
        for (uint32_t side = 0; side < 6; side++)
            fork.sides[side][i] = vec3_get(vec3_of(side % 2 ? own.max : own.min), side / 2);
        *bounds = extent_union(*bounds, own);
    }
    ((MeshFork *)mesh->forks.data)[number] = fork;
    *link = number << MESH_COUNT_BITS;
    return true;
}

bool mesh_plant_tree(Mesh *mesh, uint32_t count) {
    TreeRange all = {mesh->triangles, count, TREE_NOTHING};
    for (uint32_t i = 0; i < count; i++) {
        const Vec middle = tree_middle(tree_bounds(mesh->points, all.triangles + i));
        all.middles = extent_union(all.middles, (Extent){middle, middle});
    }
    Extent bounds;
    if (!buffer_reserve_items(&mesh->forks, &mesh->memory, count / (TREE_LEAF * MESH_WAYS),
                              sizeof(MeshFork)) ||
        !tree_grow(mesh, &all, 0, &mesh->root, &bounds))
        return false;
    mesh->bounds = aabb_of(bounds);
    return true;
}
