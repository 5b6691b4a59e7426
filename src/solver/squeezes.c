/* Dynamic bodies and characters have no manifolds with each other, so a row of them would pass no
 * force to or from a rigid body at its end, and would be squashed by it. So a row that presses on
 * one, or is pressed by one, gets manifolds along its length. */
#include "solver/manifolds.h"

ALWAYS_INLINE bool pair_may_be_squeezed(const Motions *motions, Pair pair) {
    const uint32_t a = motions->of[pair.a].traits, b = motions->of[pair.b].traits;
    return !is_rigid(a | b) && (a & b & TRAIT_SOLID);
}

enum { PRESSED_SHIFT = 6 };

/* Joins those that are near each other into islands. The first row of each gets the
 * vec_directions() in which its members move, and above those the axes on which it is pressed. */
static void islands_note_presses(const Impulses *impulses, const Pair *pairs, uint32_t count,
                                 uint32_t *ways) {
    const Motions *motions = impulses->solver->motions;
    const float creep = CREEP_PIXELS * impulses->pixel;
    islands_clear(motions);
    for (const Pair *pair = pairs; pair < pairs + count; pair++)
        if (pair_may_be_squeezed(motions, *pair)) islands_join(motions, pair->a, pair->b);
    for (const uint32_t *row = motions->active; row < motions->active + motions->count; row++) {
        ways[*row] = 0;
        ways[island_of(motions, *row)] |= vec_directions(motion_move(motions, *row), creep);
    }
    for (uint32_t i = 1; i < manifold_count(impulses); i++) {
        const Manifold *manifold = manifold_at(impulses, i);
        const uint32_t side = impulses->mobiles[manifold->mobile[0]].rigid != NULL;
        const Mobile *pressed = &impulses->mobiles[manifold->mobile[side]];
        const Vec towards = vec_flipped(vec_load(&manifold->normal), 1 - side);
        if (pressed->rigid ||
            fabsf(vec_dot(towards, row_up(motions->world, pressed->row))) >= HOLD_COS)
            continue;
        uint32_t *own = &ways[island_of(motions, pressed->row)];
        const uint32_t way = vec_directions(towards, CREASE_COS);
        if ((*own & way) || manifold->speed > creep || manifold_load(manifold) > 0 ||
            manifold_gap(manifold) < -SOFT_PIXELS * impulses->pixel)
            *own |= ((way | way >> 3) & 7) << PRESSED_SHIFT;
    }
}

/* The bit of the axis along which two rows lie side by side. */
static uint32_t pair_axis(const Motions *motions, Pair pair) {
    const Rows *rows = &motions->world->movables;
    const Vec depths =
        zone_depths(zone_of(extent_of(rows->extent[pair.b]), extent_of(rows->extent[pair.a])),
                    vec_sub(motion_start(motions, pair.a), motion_start(motions, pair.b)));
    return axes_bits(vec_same(depths, vec_splat(vec_least(depths))));
}

void manifolds_add_squeezes(Impulses *impulses) {
    const Motions *motions = impulses->solver->motions;
    const uint32_t count = WORK_COUNT(impulses->work, SCRATCH_SPARE, Pair);
    if (count == 0 || impulses->count == impulses->rigids) return;
    const Pair *pairs = WORK_ITEMS(impulses->work, SCRATCH_SPARE, Pair);
    uint32_t *const ways = motions->stack;
    islands_note_presses(impulses, pairs, count, ways);
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        if (!pair_may_be_squeezed(motions, *pair)) continue;
        const uint32_t axes = ways[island_of(motions, pair->a)] >> PRESSED_SHIFT;
        if (axes && (axes & pair_axis(motions, *pair)) && mobile_of_row(impulses, pair->a) &&
            mobile_of_row(impulses, pair->b))
            manifolds_add_pairs(impulses, pair, 1);
    }
}
