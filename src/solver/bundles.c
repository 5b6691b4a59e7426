/* The substeps. Manifolds are colored so that no two of a color share a movable, and each color is
 * solved on lanes. A manifold's color depends only on those before it in its own island. Those in
 * the plane go before those in depth, through the same kernel over fewer axes. */
#include "solver/joints.h"
#include "solver/manifolds.h"

#include <stddef.h>

_Static_assert(sizeof(Twist) == 4 * sizeof(float) && sizeof(Spot) == sizeof(Twist) &&
                   offsetof(Manifold, total) == offsetof(Manifold, impulse) + 7 * sizeof(float),
               "the lanes read these by fours");

enum { BUNDLE_KINDS = 2 };
enum { BUNDLE_ALIGNMENT = 64 }; /* so that no register lies across two lines of the cache */

/* Its mobiles are counted in halves, since an address can scale an index by 8 but not by a twist.
 */
typedef struct BundleHead {
    uint32_t manifold[MAX_LANES], mobile[2][MAX_LANES];
    uint32_t base[MAX_LANES], flips[MAX_LANES]; /* a support's; 1 if its sides are changed round */
    float grip[MAX_LANES];
} BundleHead;

typedef struct BundleRun {
    const Impulses *impulses;
    void *bundles;
    uint32_t count;
    float pixel;
    bool supports;
} BundleRun;

/* Where an entry of a symmetric matrix is kept. */
ALWAYS_INLINE uint32_t triangle_at(uint32_t i, uint32_t j) {
    return i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j;
}

#define BUNDLE_DEEP 0
#define BUNDLE_KIND flat
#define LANES_TEMPLATE "solver/bundles_kernel.h"
#include "base/lanes_each.h"
#undef BUNDLE_DEEP
#undef BUNDLE_KIND

#define BUNDLE_DEEP 1
#define BUNDLE_KIND deep
#define LANES_TEMPLATE "solver/bundles_kernel.h"
#include "base/lanes_each.h"
#undef BUNDLE_DEEP
#undef BUNDLE_KIND

size_t bundle_size(bool deep) {
    return deep ? sizeof(Bundle_deep_scalar) : sizeof(Bundle_flat_scalar);
}

/* An immovable's comes after the body's others, to have the last word. COLORS if none is left. Each
 * mobile has a bit for each color that it has used. */
ALWAYS_INLINE uint32_t manifold_color(uint32_t *colors, const Manifold *manifold) {
    uint32_t *a = &colors[manifold->mobile[0]], *b = &colors[manifold->mobile[1]];
    const bool fixed = manifold->flags & (MANIFOLD_WALL | MANIFOLD_SILENT);
    uint32_t used = *a | *b;
    if (fixed) {
        LANES_UNROLL
        for (uint32_t by = 1; by < COLORS; by *= 2) used |= used >> by;
    }
    const uint32_t bit = ~used & (used + 1);
    *a |= bit;
    if (!fixed) *b |= bit;
    return bit ? bits_lowest_of_64(bit) : COLORS;
}

/* Turns the sizes of some classes into the lanes at which they begin. Returns how many bundles. */
static uint32_t lanes_share(uint32_t *sizes, uint32_t count) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t size = lanes_padded(sizes[i]);
        sizes[i] = lanes;
        lanes += size;
    }
    return lanes / MAX_LANES;
}

/* `runs` has one of each kind. */
ALWAYS_INLINE BundleHead *bundle_enter(const BundleRun *runs, bool deep, uint32_t at,
                                       uint32_t manifold, uint32_t a, uint32_t b) {
    BundleHead *head = (void *)((char *)runs[deep].bundles + at / MAX_LANES * bundle_size(deep));
    head->manifold[at % MAX_LANES] = manifold;
    head->mobile[0][at % MAX_LANES] = 2 * a;
    head->mobile[1][at % MAX_LANES] = 2 * b;
    return head;
}

/* Gives each run its empty bundles, or leaves it none if memory is refused. */
static bool bundles_lay_out(Workspace *work, BundleRun runs[2 * BUNDLE_KINDS]) {
    Buffer *list = &work->lists[SCRATCH_BUNDLES];
    uint64_t size = BUNDLE_ALIGNMENT;
    for (uint32_t i = 0; i < 2 * BUNDLE_KINDS; i++)
        size += (uint64_t)runs[i].count * bundle_size(i % BUNDLE_KINDS);
    const bool made = size <= SIZE_MAX / 2 && buffer_reserve(list, work->memory, (size_t)size);
    char *at = (char *)list->data + (0 - (uintptr_t)list->data) % BUNDLE_ALIGNMENT;
    for (uint32_t i = 0; i < 2 * BUNDLE_KINDS; i++) {
        runs[i].bundles = at;
        if (!made) runs[i].count = 0;
        for (uint32_t k = 0; k < runs[i].count; k++, at += bundle_size(i % BUNDLE_KINDS)) {
            BundleHead *head = (void *)at;
            memset(head->manifold, 0, sizeof head->manifold);
            memset(head->mobile, 0, sizeof head->mobile);
            if (!runs[i].supports) continue;
            memset(head->base, 0, sizeof head->base);
            memset(head->flips, 0, sizeof head->flips);
            memset(head->grip, 0, sizeof head->grip);
        }
    }
    work->starved |= !made;
    return made;
}

/* A load on a lever is solved directly. Holding it too would only take its momentum. */
ALWAYS_INLINE bool support_is_solved(const Impulses *impulses, const Support *support) {
    return impulses->levers && (impulses->mobiles[support->lower].flags & MOBILE_LEVER) &&
           (manifold_at(impulses, support->manifold)->flags & MANIFOLD_JOINTED);
}

/* Every manifold by color, and the supports again by level. One with no color has a bundle to
 * itself. */
static void bundles_make(Impulses *impulses, BundleRun runs[2 * BUNDLE_KINDS]) {
    Workspace *work = impulses->work;
    Manifold *manifolds = manifold_at(impulses, 0);
    const uint32_t count = manifold_count(impulses), levels = impulses->levels;
    const Support *supports = WORK_ITEMS(work, SCRATCH_SHOCKS, Support);
    const uint32_t support_count = WORK_COUNT(work, SCRATCH_SHOCKS, Support);
    for (uint32_t i = 0; i < 2 * BUNDLE_KINDS; i++)
        runs[i] = (BundleRun){impulses, NULL, 0, impulses->pixel, i >= BUNDLE_KINDS};
    const size_t words = (size_t)levels * BUNDLE_KINDS + impulses->count;
    if (!work_reserve(work, SCRATCH_CHOSEN, words, sizeof(uint32_t))) return;
    uint32_t by_color[BUNDLE_KINDS][COLORS + 1] = {{0}};
    uint32_t *colors = memset(work->lists[SCRATCH_CHOSEN].data, 0, words * sizeof(uint32_t));
    uint32_t *const by_level[BUNDLE_KINDS] = {colors + impulses->count,
                                              colors + impulses->count + levels};
    for (Manifold *each = manifolds + 1; each < manifolds + count; each++) {
        PREFETCH_PAST(&each->source, LIST_AHEAD * sizeof *each);
        if (!(each->flags & MANIFOLD_JOINTED))
            by_color[manifold_is_deep(each)][each->link = manifold_color(colors, each)]++;
    }
    for (uint32_t i = 0; i < support_count; i++)
        if (!support_is_solved(impulses, &supports[i]))
            by_level[manifold_is_deep(&manifolds[supports[i].manifold])][supports[i].level]++;
    for (uint32_t kind = 0; kind < BUNDLE_KINDS; kind++) {
        by_color[kind][COLORS] *= MAX_LANES;
        runs[kind].count = lanes_share(by_color[kind], COLORS + 1);
        runs[BUNDLE_KINDS + kind].count = lanes_share(by_level[kind], levels);
    }
    if (!bundles_lay_out(work, runs)) return;
    for (uint32_t i = 1; i < count; i++) {
        const Manifold *manifold = &manifolds[i];
        PREFETCH_PAST(&manifold->source, LIST_AHEAD * sizeof *manifold);
        if (manifold->flags & MANIFOLD_JOINTED) continue;
        const bool deep = manifold_is_deep(manifold);
        uint32_t *at = &by_color[deep][manifold->link];
        bundle_enter(runs, deep, *at, i, manifold->mobile[0], manifold->mobile[1]);
        *at += manifold->link < COLORS ? 1 : MAX_LANES;
    }
    for (uint32_t i = 0; i < support_count; i++) {
        const Support *each = &supports[i];
        if (support_is_solved(impulses, each)) continue;
        const bool deep = manifold_is_deep(&manifolds[each->manifold]);
        const uint32_t at = by_level[deep][each->level]++;
        BundleHead *head =
            bundle_enter(runs + BUNDLE_KINDS, deep, at, each->manifold, each->upper, each->lower);
        head->flips[at % MAX_LANES] = manifolds[each->manifold].mobile[1] == each->upper;
        head->grip[at % MAX_LANES] = each->grip;
        head->base[at % MAX_LANES] = 2 * impulses->mobiles[each->upper].base;
    }
}

/* Adds a substep's share of each twist. */
static void twists_advance(const Impulses *impulses, Twists to, Twists by) {
    const shove_simd path = impulses->solver->world->simd;
    LANES_PICK(path, floats_advance)(to.of, by.of, (size_t)4 * impulses->count);
    if (impulses->tilting && by.tilts)
        LANES_PICK(path, floats_advance)(to.tilts, by.tilts, (size_t)2 * impulses->count);
}

/* Adds each tumbler's energy of height so far to its lift, or takes it away. */
static void tumblers_note_height(const Impulses *impulses, float sign) {
    for (uint32_t i = 1; impulses->tilting && i < impulses->count; i++) {
        const uint32_t tumbler = impulses->mobiles[i].tumbler;
        if (tumbler)
            impulses->tumblers[tumbler].lift -=
                sign * vec3_dot(impulses->gains[i].linear, impulses->deltas.of[i].linear);
    }
}

#define BUNDLES_RUN(pass, runs)                                                                    \
    (LANES_PICK(path, pass##_flat)(runs), LANES_PICK(path, pass##_deep)((runs) + 1))

void manifolds_solve(Impulses *impulses) {
    const shove_simd path = impulses->solver->world->simd;
    const Twists gains = {impulses->gains, NULL};
    const Twists padded[4] = {impulses->velocities, impulses->deltas, impulses->shifts, gains};
    for (size_t i = 0; i < COUNT_OF(padded); i++) {
        padded[i].of[impulses->count] = (Twist){VEC3_ZERO, 0};
        if (padded[i].tilts)
            memset(padded[i].tilts + impulses->count, 0, MAX_LANES * sizeof(float));
    }
    BundleRun all[2 * BUNDLE_KINDS], *const shocks = all + BUNDLE_KINDS;
    bundles_make(impulses, all);
    BUNDLES_RUN(bundles_prepare, all);
    BUNDLES_RUN(bundles_prepare, shocks);
    for (uint32_t substep = 1; substep <= SUBSTEPS; substep++) {
        twists_advance(impulses, impulses->deltas, impulses->shifts);
        twists_advance(impulses, impulses->velocities, gains);
        joints_warm_start(impulses);
        BUNDLES_RUN(bundles_warm_start, all);
        joints_solve(impulses, true);
        LANES_PICK(path, bundles_solve_flat)(all, true);
        for (uint32_t i = 1; i <= DEEP_SOLVES; i++)
            LANES_PICK(path, bundles_solve_deep)(all + 1, i == DEEP_SOLVES);
        BUNDLES_RUN(bundles_hold, shocks);
        twists_advance(impulses, impulses->deltas, impulses->velocities);
        if (substep % SUBSTEPS_A_CORRECTION == 0) {
            tumblers_note_height(impulses, -1);
            BUNDLES_RUN(bundles_part, all);
            tumblers_note_height(impulses, 1);
        }
        joints_solve(impulses, false);
    }
    BUNDLES_RUN(bundles_store, all);
}
