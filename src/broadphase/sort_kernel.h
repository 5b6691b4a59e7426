/* The passes of a sort that go down whole columns. They may read, and write in the sorting
 * columns, up to a register past the last row. */

LANES_FUNCTION void LANES_NAME(sort_fill)(const Index *index, uint32_t first_id,
                                          const IndexSource *source, Span entries) {
    const IndexSource in = *source;
    const Index out = *index;
    const Lanes margin = lanes_splat(in.margin);
    for (uint32_t i = entries.first; i < entries.end; i += LANE_COUNT) {
        const uint32_t row = first_id + i;
        Lanes low[3], high[3], from[3], to[3];
        lanes_load_triples((const float *)&in.extent[i].min, 6, low);
        lanes_load_triples((const float *)&in.extent[i].max, 6, high);
        lanes_load_triples((const float *)&in.from[i], 3, from);
        lanes_load_triples((const float *)&in.to[i], 3, to);
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            const Lanes min = lanes_add(low[axis], lanes_min(from[axis], to[axis]));
            const Lanes max = lanes_add(high[axis], lanes_max(from[axis], to[axis]));
            lanes_store(index_mins(&out, axis) + row, lanes_sub(min, margin));
            lanes_store(index_maxes(&out, axis) + row, lanes_add(max, margin));
        }
        Words filter[2];
        words_load_pairs((const uint32_t *)&in.filter[i], filter);
        words_store(index_words(&out, COLUMN_CATEGORY) + row, filter[0]);
        words_store(index_words(&out, COLUMN_MASK) + row, filter[1]);
        words_store(index_words(&out, COLUMN_ID) + row, words_count_from(row));
    }
}

/* Marks, in `order`, the rows from `first` on that the intake takes, and counts them. */
LANES_INLINE uint32_t LANES_NAME(sort_mark)(const Index *index, const Intake *intake,
                                            uint32_t first) {
    const Index in = *index;
    const Intake take = *intake;
    const Filter filter = index_filter(index, take.pivot);
    uint32_t count = 0;
    for (uint32_t row = first; row < in.rows; row += LANE_COUNT) {
        Mask taken = mask_first(in.rows - row);
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            const Lanes size = lanes_sub(lanes_load(index_maxes(&in, axis) + row),
                                         lanes_load(index_mins(&in, axis) + row));
            taken = mask_and(taken, lanes_at_least(size, lanes_splat(take.least[axis])));
            taken = mask_and(taken, lanes_at_most(size, lanes_splat(take.most[axis])));
        }
        if (take.by_filter) {
            const Words category = words_load(index_words(&in, COLUMN_CATEGORY) + row);
            const Words mask = words_load(index_words(&in, COLUMN_MASK) + row);
            taken = mask_and(taken, words_equal(category, words_splat(filter.category)));
            taken = mask_and(taken, words_equal(mask, words_splat(filter.mask)));
        }
        mask_store(in.order + row, taken);
        count += bits_count(mask_bits(taken));
    }
    return count;
}

/* Widens the layer, which holds the pivot alone, to the marked rows on one axis. True if they all
 * have the pivot's range. */
LANES_INLINE bool LANES_NAME(sort_measure_axis)(const Index *index, Layer *layer, uint32_t axis) {
    const float *mins = index_mins(index, axis), *maxes = index_maxes(index, axis);
    const Lanes pivot_min = lanes_splat(layer->bounds.min[axis]),
                pivot_max = lanes_splat(layer->bounds.max[axis]);
    Lanes low = pivot_min, high = pivot_max, size = lanes_splat(0);
    Mask same = mask_first(LANE_COUNT);
    for (uint32_t row = layer->first; row < index->rows; row += LANE_COUNT) {
        const Mask taken = mask_load(index->order + row);
        const Lanes min = lanes_select(taken, lanes_load(mins + row), pivot_min);
        const Lanes max = lanes_select(taken, lanes_load(maxes + row), pivot_max);
        low = lanes_min(low, min);
        high = lanes_max(high, max);
        size = lanes_max(size, lanes_sub(max, min));
        same = mask_and(same, mask_and(lanes_equal(min, pivot_min), lanes_equal(max, pivot_max)));
    }
    float lows[LANE_COUNT], highs[LANE_COUNT], sizes[LANE_COUNT];
    lanes_store(lows, low);
    lanes_store(highs, high);
    lanes_store(sizes, size);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        layer->bounds.min[axis] = minf(layer->bounds.min[axis], lows[lane]);
        layer->bounds.max[axis] = maxf(layer->bounds.max[axis], highs[lane]);
        layer->size[axis] = maxf(layer->size[axis], size_rounded_up(sizes[lane]));
    }
    return mask_bits(same) == LANE_BITS;
}

/* The same for one half of the filter, which starts as the pivot's. */
LANES_INLINE bool LANES_NAME(sort_measure_bits)(const Index *index, uint32_t first, uint32_t column,
                                                uint32_t *any) {
    const uint32_t *values = index_words(index, column);
    const Words pivot = words_splat(*any);
    Words seen = pivot;
    Mask same = mask_first(LANE_COUNT);
    for (uint32_t row = first; row < index->rows; row += LANE_COUNT) {
        const Words value =
            words_select(mask_load(index->order + row), words_load(values + row), pivot);
        seen = words_or(seen, value);
        same = mask_and(same, words_equal(value, pivot));
    }
    uint32_t lanes[LANE_COUNT];
    words_store(lanes, seen);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) *any |= lanes[lane];
    return mask_bits(same) == LANE_BITS;
}

/* Makes the layer describe the rows that the intake takes, as if they came first. */
LANES_FUNCTION void LANES_NAME(sort_measure)(const Index *index, const Intake *intake,
                                             Layer *layer) {
    const Region pivot = index_region(index, intake->pivot);
    const uint32_t first = layer->first;
    *layer = layer_begin(first, &pivot, index_filter(index, intake->pivot), layer->starts_run);
    layer->end += LANES_NAME(sort_mark)(index, intake, first);
    LANES_NAME(sort_measure_axis)(index, layer, 0);
    LANES_NAME(sort_measure_axis)(index, layer, 1);
    layer->one_z = LANES_NAME(sort_measure_axis)(index, layer, 2);
    if (intake->by_filter) return;
    layer->one_filter &=
        LANES_NAME(sort_measure_bits)(index, first, COLUMN_CATEGORY, &layer->any.category);
    layer->one_filter &= LANES_NAME(sort_measure_bits)(index, first, COLUMN_MASK, &layer->any.mask);
}

/* Writes, in `spare`, the bucket of each marked row; the others get the one after the last. */
LANES_FUNCTION void LANES_NAME(sort_key)(const Index *index, const Layer *layer) {
    const Index in = *index;
    const Lattice lattice = layer->lattice;
    const Words left_out = words_splat(lattice.slabs << lattice.bits);
    for (uint32_t row = layer->first; row < in.rows; row += LANE_COUNT) {
        const Mask taken = mask_load(in.order + row);
        Words cell[3];
        LANES_NAME(lattice_locate)(&in, &lattice, row, taken, cell);
        const Words bucket = LANES_NAME(lattice_bucket)(&lattice, cell);
        words_store(in.spare + row, words_select(taken, bucket, left_out));
    }
}

LANES_FUNCTION void LANES_NAME(sort_repeat)(uint32_t *to, uint32_t value, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANE_COUNT) words_store(to + i, words_splat(value));
}
