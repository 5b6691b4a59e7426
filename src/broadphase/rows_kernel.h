/* What the kernels share: the bounds, cells and buckets of a register of rows. */

/* Lanes that are not `wanted` may hold anything, and get cell 0. */
LANES_INLINE Words LANES_NAME(lattice_cell)(const Lattice *lattice, uint32_t part, Lanes at,
                                            Mask wanted) {
    const Lanes safe = lanes_select(wanted, at, lanes_splat(0));
    return words_truncate(lanes_mul(safe, lanes_splat(lattice->scale[part])));
}

LANES_INLINE void LANES_NAME(lattice_locate)(const Index *index, const Lattice *lattice,
                                             uint32_t row, Mask wanted, Words cell[3]) {
    LANES_UNROLL
    for (uint32_t part = 0; part < 3; part++) {
        cell[part] = words_splat(0);
        if (part == lattice_parts(lattice)) break;
        const Lanes min = lanes_load(index_mins(index, lattice->axis[part]) + row);
        cell[part] = LANES_NAME(lattice_cell)(lattice, part, min, wanted);
    }
}

/* As span_walk_next() finds it. */
LANES_INLINE Words LANES_NAME(lattice_bucket)(const Lattice *lattice, const Words cell[3]) {
    const Words turn = words_mul(cell[LATTICE_LINE], words_splat(lattice_turn(lattice)));
    /* In two steps, because `bits` may be 0. */
    const Words start = words_shift_right(words_shift_right(turn, 1), 31 - lattice->bits);
    const Words within =
        words_and(words_add(start, cell[LATTICE_ALONG]), words_splat((1u << lattice->bits) - 1));
    if (lattice->slabs == 1) return within;
    const Words slab = words_and(cell[LATTICE_SLAB], words_splat(lattice->slabs - 1));
    return words_or(words_shift_left(slab, lattice->bits), within);
}

/* The rows that meet a range on one axis. */
LANES_INLINE Mask LANES_NAME(rows_meet)(const Index *index, size_t row, uint32_t axis, Lanes min,
                                        Lanes max) {
    return mask_and(lanes_at_least(max, lanes_load(index_mins(index, axis) + row)),
                    lanes_at_most(min, lanes_load(index_maxes(index, axis) + row)));
}

/* The rows that have none of `bits` in one half of their filter. */
LANES_INLINE Mask LANES_NAME(rows_lack)(const Index *index, uint32_t row, uint32_t column,
                                        uint32_t bits) {
    const Words values = words_load(index_words(index, column) + row);
    return words_equal(words_and(values, words_splat(bits)), words_splat(0));
}
