/* The loops of the search for pairs. */

LANES_FUNCTION void LANES_NAME(pairs_flush)(PairSearch *search) {
    const size_t count = search->listed;
    Pair *pairs = count > 0 ? pairs_push(search) : NULL;
    for (size_t i = 0; pairs && i < count; i += LANE_COUNT) {
        const Words ids[2] = {words_load(search->ids[search->swapped] + i),
                              words_load(search->ids[!search->swapped] + i)};
        words_store_pairs((uint32_t *)(pairs + i), ids);
    }
}

LANES_INLINE void LANES_NAME(pairs_make_room)(PairSearch *search) {
    if (search->listed > PAIRS_LISTED) LANES_NAME(pairs_flush)(search);
}

/* One column's value for the row `own` in every lane; or with `each`, for a register of rows. */
LANES_INLINE Lanes LANES_NAME(pairs_own)(const float *column, size_t own, bool each) {
    return each ? lanes_load(column + own) : lanes_splat(column[own]);
}

LANES_INLINE Words LANES_NAME(pairs_own_words)(const uint32_t *column, size_t own, bool each) {
    return each ? words_load(column + own) : words_splat(column[own]);
}

/* The rows from `row` on that pair with those. */
LANES_INLINE Mask LANES_NAME(pairs_test)(const Index *seekers, const Index *index, PairTests tests,
                                         size_t own, bool each, size_t row) {
    Mask meet = mask_first(LANE_COUNT);
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis == 2 &&
            (tests == PAIRS_TEST_XY || (tests == PAIRS_TEST_ALL && !(index->deep & seekers->deep))))
            break;
        const Mask on_axis = LANES_NAME(rows_meet)(
            index, row, axis, LANES_NAME(pairs_own)(index_mins(seekers, axis), own, each),
            LANES_NAME(pairs_own)(index_maxes(seekers, axis), own, each));
        meet = axis == 0 ? on_axis : mask_and(meet, on_axis);
    }
    if (tests != PAIRS_TEST_ALL) return meet;
    meet = mask_and_not(meet, words_miss(words_load(index_words(index, COLUMN_CATEGORY) + row),
                                         LANES_NAME(pairs_own_words)(
                                             index_words(seekers, COLUMN_MASK), own, each)));
    return mask_and_not(meet, words_miss(words_load(index_words(index, COLUMN_MASK) + row),
                                         LANES_NAME(pairs_own_words)(
                                             index_words(seekers, COLUMN_CATEGORY), own, each)));
}

/* Lists the pairs of the row `own` with a group of `count` rows, and returns the new length. */
LANES_INLINE size_t LANES_NAME(pairs_test_group)(PairSearch *search, const Index *seekers,
                                                 const Index *index, PairTests tests, size_t own,
                                                 size_t first, uint32_t count, size_t listed) {
    const uint32_t *ids = index_words(index, COLUMN_ID), wanted = PAIRS_FIRST_BITS[count];
    for (uint32_t lane = 0; lane < (LANE_COUNT > 1 ? PAIRS_GROUP : count); lane += LANE_COUNT) {
        const uint32_t bits =
            mask_bits(LANES_NAME(pairs_test)(seekers, index, tests, own, false, first + lane)) &
            wanted >> lane;
        words_store(search->ids[0] + listed, words_splat(index_words(seekers, COLUMN_ID)[own]));
        words_pack(search->ids[1] + listed, words_load(ids + first + lane), bits);
        listed += bits_count(bits);
    }
    return listed;
}

/* A span of no more than a batch of groups. */
LANES_INLINE void LANES_NAME(pairs_scan_part)(PairSearch *search, PairTests tests,
                                              const Index *seekers, const Index *index,
                                              uint32_t own, Span span) {
    size_t listed = search->listed;
    uint32_t row = span.first;
    for (; span.end - row > PAIRS_GROUP; row += PAIRS_GROUP)
        listed = LANES_NAME(pairs_test_group)(search, seekers, index, tests, own, row, PAIRS_GROUP,
                                              listed);
    search->listed = (uint32_t)LANES_NAME(pairs_test_group)(search, seekers, index, tests, own, row,
                                                            span.end - row, listed);
}

/* Any span. */
LANES_INLINE void LANES_NAME(pairs_scan_with)(PairSearch *search, PairTests tests,
                                              const Index *seekers, const Index *index,
                                              uint32_t own, Span span) {
    if (RARELY(search->thinned)) span = pairs_thin(own, span);
    do {
        const Span part = span_head(span, PAIRS_BATCH * PAIRS_GROUP);
        LANES_NAME(pairs_scan_part)(search, tests, seekers, index, own, part);
        LANES_NAME(pairs_make_room)(search);
        span.first = part.end;
    } while (RARELY(span.first < span.end));
}

LANES_INLINE void LANES_NAME(pairs_scan)(PairSearch *search, const Index *index, uint32_t own,
                                         Span span) {
    PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_with), index, index, own, span);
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
        words_pack(batch->keys + count, LANES_NAME(lattice_bucket)(&lattice, cell), bits);
        list_add(batch->rows, &count, row, bits);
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
    const size_t count = batch->count;
    size_t listed = search->listed;
    batch->count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t own = batch->rows[i], key = batch->keys[i];
        const bool wraps = (~key & last) < width - 1;
        const uint32_t first = own_line ? (uint32_t)own + 1 : buckets[key];
        if (wraps || buckets[key + width] - first > PAIRS_GROUP) {
            batch->rows[batch->count] = (uint32_t)own;
            batch->keys[batch->count++] = (uint32_t)key;
            continue;
        }
        listed = LANES_NAME(pairs_test_group)(search, &index, &index, tests, own, first,
                                              buckets[key + width] - first, listed);
    }
    search->listed = (uint32_t)listed;
}

LANES_OUTLINED void LANES_NAME(pairs_scan_short)(PairSearch *search, const Layer *layer,
                                                 PairBatch *batch, bool own_line) {
    if (own_line) PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_short_with), layer, batch, true);
    else PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_short_with), layer, batch, false);
}

/* Whether the rows with the later keys are in the same cells as the others, or in the next. */
LANES_INLINE Mask LANES_NAME(pairs_keys_adjoin)(Words keys, const uint32_t *later) {
    return words_miss(words_sub(words_load(later), keys), words_splat(~1u));
}

/* Tests a register of rows, which have these keys, against the same rows moved on by one, then by
 * two, and so on. Gives the bits of each test, and returns the rows that need more than that. */
LANES_INLINE Mask LANES_NAME(pairs_test_following)(const Index *index, PairTests tests, size_t own,
                                                   const uint32_t *keys, Words last_key,
                                                   uint32_t hits[PAIRS_FOLLOWING]) {
    const Words key = words_load(keys);
    const Mask is_long = mask_or(words_equal(words_and(key, last_key), last_key),
                                 LANES_NAME(pairs_keys_adjoin)(key, keys + PAIRS_FOLLOWING + 1));
    const Mask used = words_miss(key, words_splat(PAIRS_NO_KEY)),
               is_short = mask_and_not(used, is_long);
    LANES_UNROLL
    for (size_t i = 0; i < PAIRS_FOLLOWING; i++)
        hits[i] = mask_bits(
            mask_and(mask_and(is_short, LANES_NAME(pairs_keys_adjoin)(key, keys + i + 1)),
                     LANES_NAME(pairs_test)(index, index, tests, own, true, own + i + 1)));
    return mask_and(used, is_long);
}

/* In its own line, an entry's neighbours are the rows straight after it. Leaves in the batch those
 * whose line wraps round the table or holds more than a few. */
LANES_INLINE void LANES_NAME(pairs_scan_following_with)(PairSearch *search, PairTests tests,
                                                        const Layer *layer, Span rows,
                                                        PairBatch *batch) {
    enum { REGISTERS = MAX_LANES / LANE_COUNT };
    const Index index = *search->index;
    const Lattice lattice = layer->lattice;
    const uint32_t *ids = index_words(&index, COLUMN_ID), count = rows.end - rows.first;
    uint32_t keys[PAIRS_BATCH + MAX_LANES];
    for (uint32_t i = 0; i < lanes_padded(count) + MAX_LANES; i += LANE_COUNT) {
        const uint32_t row = rows.first + i < layer->end ? rows.first + i : layer->end;
        const Mask inside = mask_first(layer->end - row);
        Words cell[3];
        LANES_NAME(lattice_locate)(&index, &lattice, row, inside, cell);
        words_store(keys + i, words_select(inside, LANES_NAME(lattice_bucket)(&lattice, cell),
                                           words_splat(PAIRS_NO_KEY)));
    }
    const Words last_key = words_splat((1u << lattice.bits) - 1);
    size_t listed = search->listed;
    uint32_t long_count = 0;
    for (size_t group = 0; group < count; group += MAX_LANES) {
        uint32_t hits[REGISTERS][PAIRS_FOLLOWING];
        for (size_t r = 0; r < REGISTERS; r++) {
            const size_t i = group + r * LANE_COUNT;
            const Mask is_long = LANES_NAME(pairs_test_following)(&index, tests, rows.first + i,
                                                                  keys + i, last_key, hits[r]);
            list_add(batch->rows, &long_count, rows.first + (uint32_t)i, mask_bits(is_long));
        }
        LANES_UNROLL
        for (size_t i = 0; i < PAIRS_FOLLOWING; i++)
            for (size_t r = 0; r < REGISTERS; r++) {
                const uint32_t *own = ids + rows.first + group + r * LANE_COUNT;
                words_pack(search->ids[0] + listed, words_load(own), hits[r][i]);
                words_pack(search->ids[1] + listed, words_load(own + i + 1), hits[r][i]);
                listed += bits_count(hits[r][i]);
            }
    }
    for (size_t i = 0; i < long_count; i++) batch->keys[i] = keys[batch->rows[i] - rows.first];
    search->listed = (uint32_t)listed;
    batch->count = long_count;
}

LANES_OUTLINED void LANES_NAME(pairs_scan_following)(PairSearch *search, const Layer *layer,
                                                     Span rows, PairBatch *batch) {
    PAIRS_WITH_TESTS(search, LANES_NAME(pairs_scan_following_with), layer, rows, batch);
}

/* The lines that were left in the batch. */
LANES_OUTLINED void LANES_NAME(pairs_scan_long)(PairSearch *search, const Layer *layer,
                                                const PairBatch *batch, bool own_line) {
    const Index index = *search->index;
    const uint32_t size = 1u << layer->lattice.bits;
    LANES_NAME(pairs_make_room)(search);
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t own = batch->rows[i], key = batch->keys[i] & (size - 1);
        const uint32_t *slab = layer_buckets(search->index, layer) + (batch->keys[i] - key);
        const uint32_t first = own_line ? own + 1 : slab[key];
        const uint32_t end = key + pairs_line_width(own_line);
        LANES_NAME(pairs_scan)(search, &index, own, (Span){first, slab[end < size ? end : size]});
        if (end > size)
            LANES_NAME(pairs_scan)(search, &index, own, (Span){slab[0], slab[end - size]});
    }
}

LANES_FUNCTION void LANES_NAME(pairs_within_sorted)(PairSearch *search, const Layer *layer) {
    /* The first cell of each other line of neighbours that comes after a cell. */
    static const int32_t steps[][3] = {{-1, 1, 0}, {-1, -1, 1}, {-1, 0, 1}, {-1, 1, 1}};
    const uint32_t step_count = layer->lattice.slabs > 1 ? 4 : 1;
    const Index index = *search->index;
    PairBatch batch;
    for (uint32_t row = layer->first; row < layer->end && search->stop == PAIRS_ALL;
         row += PAIRS_BATCH) {
        const Span rows = span_head((Span){row, layer->end}, PAIRS_BATCH);
        LANES_NAME(pairs_scan_following)(search, layer, rows, &batch);
        LANES_NAME(pairs_make_room)(search);
        LANES_NAME(pairs_scan_short)(search, layer, &batch, true);
        LANES_NAME(pairs_scan_long)(search, layer, &batch, true);
        for (uint32_t i = 0; i < step_count; i++) {
            LANES_NAME(pairs_list)(&index, layer, rows, steps[i], &batch);
            LANES_NAME(pairs_scan_short)(search, layer, &batch, false);
            LANES_NAME(pairs_scan_long)(search, layer, &batch, false);
        }
    }
}

LANES_FUNCTION void LANES_NAME(pairs_within_unsorted)(PairSearch *search, const Layer *layer) {
    const Index index = *search->index;
    for (uint32_t row = layer->first; row + 1 < layer->end; row++)
        LANES_NAME(pairs_scan)(search, &index, row, (Span){row + 1, layer->end});
}

/* A removed row meets no layer. */
LANES_INLINE void LANES_NAME(pairs_between_with)(PairSearch *search, PairTests tests,
                                                 const Layer *seeker, const Layer *sought) {
    const Index seekers = *search->seekers, index = *search->index;
    const Layer layer = *sought;
    for (uint32_t row = seeker->first; row < seeker->end && search->stop == PAIRS_ALL; row++) {
        const Region region = index_region(&seekers, row);
        if (!filters_match(index_filter(&seekers, row), layer.any) || !layer_meets(&layer, &region))
            continue;
        Span span = {layer.first, layer.end};
        if (!layer_is_sorted(&layer)) {
            LANES_NAME(pairs_scan_with)(search, tests, &seekers, &index, row, span);
            continue;
        }
        for (SpanWalk walk = span_walk(&index, &layer, &region); span_walk_next(&walk, &span);)
            LANES_NAME(pairs_scan_with)(search, tests, &seekers, &index, row, span);
    }
}

LANES_FUNCTION void LANES_NAME(pairs_between)(PairSearch *search, const Layer *seeker,
                                              const Layer *sought) {
    PAIRS_WITH_TESTS(search, LANES_NAME(pairs_between_with), seeker, sought);
}
