#include "broadphase/plan.h"

/* A layer takes entries up to this many times the size of its typical one. */
#define PLAN_SIZE_RATIO 2.5f

/* In a sparse layer lines are this much further apart than entries are, and cells that much shorter
 * along them: a longer span is nearly free, and another span is not. */
#define PLAN_ASPECT 1.8f

/* The place of the middle value. It counts instead of sorting, and so has no branch to mispredict.
 */
static uint32_t plan_median(const float values[PLAN_SAMPLES]) {
    uint32_t best = 0, best_rank = 0;
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) {
        uint32_t rank = 1;
        for (uint32_t j = 0; j < PLAN_SAMPLES; j++) rank += values[j] < values[i];
        const bool better = (rank <= PLAN_SAMPLES / 2 + 1) & (rank > best_rank);
        best = better ? i : best;
        best_rank = better ? rank : best_rank;
    }
    return best;
}

static uint32_t plan_axes(const Index *index) { return index->mode == SHOVE_MODE_DEPTH ? 3 : 2; }

static float plan_size(const Index *index, uint32_t row, uint32_t axis) {
    return index_maxes(index, axis)[row] - index_mins(index, axis)[row];
}

/* The largest side that is not endless. */
static float plan_bulk(const Index *index, uint32_t row) {
    float bulk = 0;
    for (uint32_t axis = 0; axis < plan_axes(index); axis++) {
        const float size = plan_size(index, row, axis);
        bulk = maxf(bulk, size < ENDLESS / 2 ? size : 0);
    }
    return bulk;
}

/* Whether entries with the pivot's filter need no search for pairs among themselves. */
static bool plan_pivot_is_aloof(const Plan *plan, const Index *index) {
    const Filter filter = index_filter(index, plan->intake.pivot);
    return plan->for_pairs && !filters_match(filter, filter);
}

static bool plan_pivot_filter_prevails(const Plan *plan, const Index *index) {
    const Filter filter = index_filter(index, plan->intake.pivot);
    uint32_t alike = 0;
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) {
        const Filter other = index_filter(index, plan->samples[i]);
        alike += other.category == filter.category && other.mask == filter.mask;
    }
    return alike > PLAN_SAMPLES * 3 / 4;
}

bool intake_takes(const Intake *intake, const Layer *layer) {
    return layer->size[0] <= intake->most[0] && layer->size[1] <= intake->most[1] &&
           layer->size[2] <= intake->most[2] && (!intake->by_filter || layer->one_filter);
}

Plan plan_begin(const Index *index, uint32_t first, bool for_pairs) {
    Plan plan = {.for_pairs = for_pairs};
    float bulks[PLAN_SAMPLES];
    /* Scattered, because games create their bodies in patterns. */
    uint32_t scatter = LATTICE_GOLDEN;
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) {
        scatter = scatter * 1664525u + 1013904223u;
        plan.samples[i] = first + (uint32_t)((uint64_t)scatter * (index->rows - first) >> 32);
        bulks[i] = plan_bulk(index, plan.samples[i]);
    }
    uint32_t unlike = 0;
    for (uint32_t i = 1; i < PLAN_SAMPLES; i++)
        unlike += (bulks[i] > 1.5f * bulks[0]) | (bulks[0] > 1.5f * bulks[i]);
    const uint32_t typical = unlike > 0 ? plan_median(bulks) : 0;
    /* Staying close to the sample keeps one rare entry from enlarging every cell. */
    float largest = 0;
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++)
        largest = maxf(largest, bulks[i] <= PLAN_SIZE_RATIO * bulks[typical] ? bulks[i] : 0);

    plan.intake = (Intake){
        plan.samples[typical], {-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}, false};
    for (uint32_t axis = 0; axis < plan_axes(index); axis++)
        plan.intake.most[axis] = 1.5f * maxf(largest, plan_size(index, plan.intake.pivot, axis));
    plan.intake.by_filter =
        plan_pivot_is_aloof(&plan, index) && plan_pivot_filter_prevails(&plan, index);
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) plan.mixed |= bulks[i] > 1.5f * largest;
    return plan;
}

void plan_narrow(Plan *plan, const Index *index) {
    Intake *intake = &plan->intake;
    const float sliver = plan_bulk(index, intake->pivot) / 64; /* sizes this close are alike */
    for (uint32_t axis = 0; axis < plan_axes(index); axis++) {
        const float size = plan_size(index, intake->pivot, axis);
        intake->least[axis] = size / PLAN_SIZE_RATIO - sliver;
        intake->most[axis] = size * PLAN_SIZE_RATIO + sliver;
    }
    intake->by_filter = plan_pivot_is_aloof(plan, index);
}

/* The least cell in which entries that meet are in neighbouring cells, whatever the rounding. It
 * also keeps the numbers of the cells within 2^23. */
static float plan_least_cell(const Layer *layer, uint32_t axis) {
    const float farthest = maxf(fabsf(layer->bounds.min[axis]), fabsf(layer->bounds.max[axis]));
    return maxf(layer->size[axis] * 1.001f + farthest * FLT_EPSILON, 1e-12f);
}

/* How far apart the entries' least corners can be. */
static float layer_extent(const Layer *layer, uint32_t axis) {
    return maxf(layer->bounds.max[axis] - layer->bounds.min[axis] - layer->size[axis], 0);
}

/* The layer's extent, unless the sample shows that this is owed to a few stragglers. */
static float plan_spread(const Plan *plan, const Index *index, const Layer *layer, uint32_t axis) {
    const float *mins = index_mins(index, axis);
    float gaps[PLAN_SAMPLES], previous = mins[plan->samples[PLAN_SAMPLES - 1]];
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) {
        gaps[i] = fabsf(mins[plan->samples[i]] - previous);
        previous = mins[plan->samples[i]];
    }
    const float extent = layer_extent(layer, axis);
    /* Evenly spread, the median gap is 0.29 of the extent. */
    uint32_t wide = 0;
    for (uint32_t i = 0; i < PLAN_SAMPLES; i++) wide += extent < 12 * gaps[i];
    return wide > PLAN_SAMPLES / 2 ? extent : 4 * gaps[plan_median(gaps)];
}

static float plan_cells_across(const Plan *plan, const Layer *layer, uint32_t axis) {
    return plan->spread[axis] / plan_least_cell(layer, axis);
}

static void plan_set_cell(Lattice *lattice, uint32_t part, float cell) {
    lattice->scale[part] = 1 / cell;
    lattice->cell[part] = cell;
}

/* About one entry a cell, were they spread evenly. */
static void plan_size_cells(const Plan *plan, Layer *layer) {
    const uint32_t along = layer->lattice.axis[LATTICE_ALONG];
    const uint32_t line = layer->lattice.axis[LATTICE_LINE];
    const float length_each = plan->spread[along] / (float)layer_rows(layer);
    const float spacing = sqrtf(length_each * plan->spread[line]);
    const float height = maxf(plan_least_cell(layer, line), spacing * PLAN_ASPECT);
    const float lines = plan->spread[line] / height + 1;
    layer->lattice.pitch = 0;
    plan_set_cell(&layer->lattice, LATTICE_LINE, height);
    plan_set_cell(&layer->lattice, LATTICE_ALONG,
                  maxf(plan_least_cell(layer, along), length_each * lines));
}

/* Unless there are stragglers, lays the lines end to end, with cells long enough for them all to
 * fit the table. */
static void plan_pitch(const Plan *plan, Layer *layer) {
    enum { LEAST_LINES = 4, LEAST_PITCH = 8, SPARE_CELLS = 2 };
    Lattice *lattice = &layer->lattice;
    const uint32_t along = lattice->axis[LATTICE_ALONG], line = lattice->axis[LATTICE_LINE];
    const float length = layer_extent(layer, along), breadth = layer_extent(layer, line);
    if (plan->spread[along] < length || plan->spread[line] < breadth) return;
    const float lines = breadth * lattice->scale[LATTICE_LINE] + SPARE_CELLS;
    const float pitch = (float)(1u << lattice->bits) / lines;
    if (lines < LEAST_LINES || pitch < LEAST_PITCH) return;
    lattice->pitch = (uint32_t)pitch;
    plan_set_cell(
        lattice, LATTICE_ALONG,
        maxf(lattice->cell[LATTICE_ALONG], length / (float)(lattice->pitch - SPARE_CELLS)));
}

void plan_lattice(Plan *plan, const Index *index, Layer *layer) {
    Lattice *lattice = &layer->lattice;
    *lattice = (Lattice){.axis = {0, 1, 2}, .slabs = 1};
    if (layer_rows(layer) <= LAYER_MAX_UNSORTED) return;
    lattice->bits = LATTICE_MIN_BITS;
    while ((2u << lattice->bits) < buckets_for(layer_rows(layer))) lattice->bits++;

    /* The axes with the most cells come first. */
    uint32_t *axes = lattice->axis;
    for (uint32_t axis = 0; axis < plan_axes(index); axis++) {
        plan->spread[axis] = plan_spread(plan, index, layer, axis);
        const float cells = plan_cells_across(plan, layer, axis);
        uint32_t at = axis;
        for (; at > 0 && cells > plan_cells_across(plan, layer, axes[at - 1]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    plan->shrinks = 0;
    plan_size_cells(plan, layer);
    if (plan->for_pairs) plan_pitch(plan, layer);
}

/* The entries are in clumps, so their spread said too much. The third try has the least cells. */
static bool plan_shrink(Plan *plan, Layer *layer, float crowding) {
    const Lattice before = layer->lattice;
    const float factor = ++plan->shrinks < 3 ? 0.6f / sqrtf(crowding) : 0;
    plan->spread[before.axis[LATTICE_ALONG]] *= factor;
    plan->spread[before.axis[LATTICE_LINE]] *= factor;
    plan_size_cells(plan, layer);
    const float *scale = layer->lattice.scale;
    if (scale[0] * scale[1] > 1.5f * before.scale[0] * before.scale[1]) return true;
    layer->lattice = before;
    return false;
}

/* Four is the fewest slabs in which those on either side of one are not the same. */
static bool plan_add_slabs(const Plan *plan, Layer *layer) {
    Lattice lattice = layer->lattice;
    const uint32_t axis = lattice.axis[LATTICE_SLAB];
    const float cells = plan_cells_across(plan, layer, axis) + 1;
    for (; (float)(2 * lattice.slabs) <= cells && lattice.bits > LATTICE_MIN_BITS; lattice.bits--)
        lattice.slabs *= 2;
    if (lattice.slabs < 4) return false;
    lattice.pitch = 0;
    plan_set_cell(&lattice, LATTICE_SLAB, plan_least_cell(layer, axis));
    layer->lattice = lattice;
    return true;
}

bool plan_refine(Plan *plan, const Index *index, Layer *layer, float crowding) {
    if (layer->lattice.slabs > 1) return false;
    if (plan_shrink(plan, layer, crowding)) return true;
    return index->mode == SHOVE_MODE_DEPTH && crowding > 5 && plan_add_slabs(plan, layer);
}
