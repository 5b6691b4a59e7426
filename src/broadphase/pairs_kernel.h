/* The inner loops of the search for pairs. */

/* For each row of the batch, the bucket of the cell that is `step` from its own. */
LANES_FUNCTION void LANES_NAME(pairs_key)(const Index *index, const Layer *layer, Span batch,
                                          const int32_t step[3], uint32_t *keys) {
    const Index in = *index;
    const Lattice lattice = layer->lattice;
    const Words steps[3] = {words_splat((uint32_t)step[0]), words_splat((uint32_t)step[1]),
                            words_splat((uint32_t)step[2])};
    for (uint32_t row = batch.first; row < batch.end; row += LANE_COUNT, keys += LANE_COUNT) {
        Words cell[3];
        LANES_NAME(lattice_locate)(&in, &lattice, row, mask_first(batch.end - row), cell);
        LANES_UNROLL
        for (uint32_t part = 0; part < 3; part++) cell[part] = words_add(cell[part], steps[part]);
        words_store(keys, LANES_NAME(lattice_bucket)(&lattice, cell));
    }
}

/* The rows from `row` on that meet the row `own` on one axis. */
LANES_INLINE Mask LANES_NAME(pairs_meet)(const Index *index, uint32_t own, uint32_t row,
                                         uint32_t axis) {
    return LANES_NAME(rows_meet)(index, row, axis, lanes_splat(index_mins(index, axis)[own]),
                                 lanes_splat(index_maxes(index, axis)[own]));
}

LANES_INLINE bool LANES_NAME(pairs_probe_with)(PairSearch *search, bool test_z, bool test_filters) {
    const Index in = *search->index;
    const uint32_t *ids = index_words(&in, COLUMN_ID);
    const PairProbe *end = search->probes + search->probe_count;
    size_t hits = 0;
    for (const PairProbe *probe = search->probes; probe < end; probe++) {
        const uint32_t own = probe->row, stop = probe->span.end;
        uint32_t row = probe->span.first;
        do {
            Mask meet = mask_and(LANES_NAME(pairs_meet)(&in, own, row, 0),
                                 LANES_NAME(pairs_meet)(&in, own, row, 1));
            if (test_z) meet = mask_and(meet, LANES_NAME(pairs_meet)(&in, own, row, 2));
            if (test_filters) {
                const Filter filter = index_filter(&in, own);
                meet = mask_and_not(meet,
                                    LANES_NAME(rows_lack)(&in, row, COLUMN_CATEGORY, filter.mask));
                meet = mask_and_not(meet,
                                    LANES_NAME(rows_lack)(&in, row, COLUMN_MASK, filter.category));
            }
            const uint32_t bits = mask_bits(mask_and(meet, mask_first(stop - row)));
            words_store(search->firsts + hits, words_splat(ids[own]));
            words_pack(search->seconds + hits, ids + row, bits);
            hits += bits_count(bits);
            if (hits > PAIRS_HITS) {
                if (!pairs_flush(search, hits)) return false;
                hits = 0;
            }
            row += LANE_COUNT;
        } while (row < stop);
    }
    return pairs_flush(search, hits);
}

LANES_FUNCTION bool LANES_NAME(pairs_probe)(PairSearch *search) {
    if (search->test_filters) return LANES_NAME(pairs_probe_with)(search, search->test_z, true);
    if (search->test_z) return LANES_NAME(pairs_probe_with)(search, true, false);
    return LANES_NAME(pairs_probe_with)(search, false, false);
}
