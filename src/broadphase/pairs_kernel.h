/* The loops of the search for pairs. */

/* The rows from `row` on that meet the row `own` on one axis. */
LANES_INLINE Mask LANES_NAME(pairs_meet)(const Index *index, uint32_t own, size_t row,
                                         uint32_t axis) {
    return LANES_NAME(rows_meet)(index, row, axis, lanes_splat(index_mins(index, axis)[own]),
                                 lanes_splat(index_maxes(index, axis)[own]));
}

/* A bit for each row of a register that pairs with the row `own`. */
LANES_INLINE uint32_t LANES_NAME(pairs_test)(const Index *index, PairTests tests, uint32_t own,
                                             uint32_t row) {
    Mask meet = mask_and(LANES_NAME(pairs_meet)(index, own, row, 0),
                         LANES_NAME(pairs_meet)(index, own, row, 1));
    if (tests != PAIRS_TEST_XY) meet = mask_and(meet, LANES_NAME(pairs_meet)(index, own, row, 2));
    if (tests == PAIRS_TEST_ALL) {
        const Filter filter = index_filter(index, own);
        meet = mask_and_not(meet, LANES_NAME(rows_lack)(index, row, COLUMN_CATEGORY, filter.mask));
        meet = mask_and_not(meet, LANES_NAME(rows_lack)(index, row, COLUMN_MASK, filter.category));
    }
    return mask_bits(meet);
}

/* Tests a group of `count` rows, records it at `next` if any is met, and returns the new `next`. */
LANES_INLINE PairHits *LANES_NAME(pairs_test_group)(const Index *index, PairTests tests,
                                                    uint32_t own, uint32_t first, uint32_t count,
                                                    PairHits *next) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < (LANE_COUNT > 1 ? PAIRS_GROUP : count); lane += LANE_COUNT)
        bits |= LANES_NAME(pairs_test)(index, tests, own, first + lane) << lane;
    bits &= PAIRS_FIRST_BITS[count];
    *next = (PairHits){own, first << 8 | bits};
    return next + (bits != 0);
}

/* A span of no more than a batch of groups. */
LANES_INLINE void LANES_NAME(pairs_scan_part)(PairSearch *search, PairTests tests, uint32_t own,
                                              Span span) {
    PairHits *next = search->next;
    uint32_t row = span.first;
    for (; span.end - row > PAIRS_GROUP; row += PAIRS_GROUP)
        next = LANES_NAME(pairs_test_group)(search->index, tests, own, row, PAIRS_GROUP, next);
    search->next =
        LANES_NAME(pairs_test_group)(search->index, tests, own, row, span.end - row, next);
}

/* Any span. */
LANES_INLINE void LANES_NAME(pairs_scan)(PairSearch *search, uint32_t own, Span span) {
    if (search->thinned) span = pairs_thin(own, span);
    do {
        const Span part = span_head(span, PAIRS_BATCH * PAIRS_GROUP);
        PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_part), own, part);
        pairs_make_room(search);
        span.first = part.end;
    } while (span.first < span.end);
}

/* Lists the rows that can meet an entry in the line of cells that starts `step` from their own. */
LANES_INLINE void LANES_NAME(pairs_list)(const Index *index, const Layer *layer, Span rows,
                                         const int32_t step[3], PairBatch *batch) {
    const Lattice lattice = layer->lattice;
    uint32_t count = 0;
    for (uint32_t row = rows.first; row < rows.end; row += LANE_COUNT) {
        const Mask inside = mask_first(rows.end - row);
        Mask listed = inside;
        Words cell[3];
        LANES_NAME(lattice_locate)(index, &lattice, row, inside, cell);
        LANES_UNROLL
        for (uint32_t part = LATTICE_LINE; part <= LATTICE_SLAB; part++) {
            if (step[part] == 0) continue;
            const uint32_t axis = lattice.axis[part];
            const Lanes reach = step[part] > 0
                                    ? lanes_load(index_maxes(index, axis) + row)
                                    : lanes_sub(lanes_load(index_mins(index, axis) + row),
                                                lanes_splat(layer->size[axis]));
            const Words reached = LANES_NAME(lattice_cell)(&lattice, part, reach, inside);
            listed = mask_and_not(listed, words_equal(reached, cell[part]));
        }
        LANES_UNROLL
        for (uint32_t part = 0; part < 3; part++)
            cell[part] = words_add(cell[part], words_splat((uint32_t)step[part]));
        const uint32_t bits = mask_bits(listed);
        words_pack(batch->rows + count, words_count_from(row), bits);
        words_pack(batch->keys + count, LANES_NAME(lattice_bucket)(&lattice, cell), bits);
        count += bits_count(bits);
    }
    batch->count = count;
}

/* Tests each entry of the batch against its line, and leaves in the batch those whose line wraps
 * round the table or holds more than a group. */
LANES_INLINE void LANES_NAME(pairs_scan_short_with)(PairSearch *search, PairTests tests,
                                                    const Layer *layer, PairBatch *batch,
                                                    bool own_line) {
    const Index index = *search->index;
    const uint32_t *buckets = layer_buckets(&index, layer);
    const uint32_t last = (1u << layer->lattice.bits) - 1, width = pairs_line_width(own_line);
    const uint32_t *end = batch->rows + batch->count;
    PairHits *next = search->next;
    batch->count = 0;
    for (size_t i = 0; batch->rows + i < end; i++) {
        const uint32_t own = batch->rows[i];
        const size_t key = batch->keys[i];
        const uint32_t first = own_line ? own + 1 : buckets[key];
        const bool wraps = (~key & last) < width - 1;
        if (wraps || buckets[key + width] - first > PAIRS_GROUP) {
            batch->rows[batch->count] = own;
            batch->keys[batch->count++] = (uint32_t)key;
            continue;
        }
        next = LANES_NAME(pairs_test_group)(&index, tests, own, first, buckets[key + width] - first,
                                            next);
    }
    search->next = next;
}

LANES_OUTLINED void LANES_NAME(pairs_scan_short)(PairSearch *search, const Layer *layer,
                                                 PairBatch *batch, bool own_line) {
    if (own_line) PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_short_with), layer, batch, true);
    else PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_short_with), layer, batch, false);
}

/* The lines that were left in the batch. */
LANES_OUTLINED void LANES_NAME(pairs_scan_long)(PairSearch *search, const Layer *layer,
                                                const PairBatch *batch, bool own_line) {
    const uint32_t size = 1u << layer->lattice.bits;
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t own = batch->rows[i], key = batch->keys[i] & (size - 1);
        const uint32_t *slab = layer_buckets(search->index, layer) + (batch->keys[i] - key);
        const uint32_t first = own_line ? own + 1 : slab[key];
        const uint32_t end = key + pairs_line_width(own_line);
        LANES_NAME(pairs_scan)(search, own, (Span){first, slab[end < size ? end : size]});
        if (end > size) LANES_NAME(pairs_scan)(search, own, (Span){slab[0], slab[end - size]});
    }
}

/* The pairs of a batch of rows in one of their lines of neighbours. */
LANES_INLINE void LANES_NAME(pairs_scan_line)(PairSearch *search, const Layer *layer, Span rows,
                                              const int32_t step[3], bool own_line) {
    const Index index = *search->index;
    PairBatch batch;
    LANES_NAME(pairs_list)(&index, layer, rows, step, &batch);
    LANES_NAME(pairs_scan_short)(search, layer, &batch, own_line);
    pairs_make_room(search);
    LANES_NAME(pairs_scan_long)(search, layer, &batch, own_line);
}

LANES_FUNCTION void LANES_NAME(pairs_within_sorted)(PairSearch *search, const Layer *layer) {
    /* The first cell of each line of neighbours that comes after a cell. */
    static const int32_t steps[][3] = {{0, 0, 0}, {-1, 1, 0}, {-1, -1, 1}, {-1, 0, 1}, {-1, 1, 1}};
    const uint32_t step_count = layer->lattice.slabs > 1 ? 5 : 2;
    for (uint32_t row = layer->first; row < layer->end && search->stop == PAIRS_ALL;
         row += PAIRS_BATCH) {
        const Span rows = span_head((Span){row, layer->end}, PAIRS_BATCH);
        LANES_NAME(pairs_scan_line)(search, layer, rows, steps[0], true);
        for (uint32_t i = 1; i < step_count; i++)
            LANES_NAME(pairs_scan_line)(search, layer, rows, steps[i], false);
    }
}

LANES_FUNCTION void LANES_NAME(pairs_within_unsorted)(PairSearch *search, const Layer *layer) {
    for (uint32_t row = layer->first; row + 1 < layer->end; row++)
        LANES_NAME(pairs_scan)(search, row, (Span){row + 1, layer->end});
}

LANES_FUNCTION void LANES_NAME(pairs_between)(PairSearch *search, const Layer *seeker,
                                              const Layer *sought) {
    const Index index = *search->index;
    for (uint32_t row = seeker->first; row < seeker->end && search->stop == PAIRS_ALL; row++) {
        const Region region = index_region(&index, row);
        if (!filters_match(index_filter(&index, row), sought->any) || !layer_meets(sought, &region))
            continue;
        if (!layer_is_sorted(sought)) {
            LANES_NAME(pairs_scan)(search, row, (Span){sought->first, sought->end});
            continue;
        }
        SpanWalk walk = span_walk(&index, sought, &region);
        for (Span span; span_walk_next(&walk, &span);) LANES_NAME(pairs_scan)(search, row, span);
    }
}
