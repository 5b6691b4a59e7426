/* Passes down one column of the rows. */

/* Lists the rows that have none of the `absent` traits, and gives the OR of all that they have. */
LANES_FUNCTION uint32_t LANES_NAME(rows_list_without)(const uint32_t *traits, uint32_t count,
                                                      uint32_t absent, uint32_t *list,
                                                      uint32_t *any) {
    Words seen = words_splat(0);
    uint32_t listed = 0, row = 0;
    for (; row + LANE_COUNT <= count; row += LANE_COUNT) {
        const Words own = words_load(traits + row);
        const Mask wanted = words_miss(own, words_splat(absent));
        seen = words_or(seen, words_where(wanted, own));
        list_add(list, &listed, row, mask_bits(wanted));
    }
    uint32_t each[LANE_COUNT];
    words_store(each, seen);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) *any |= each[lane];
    for (; row < count; row++)
        if (!(traits[row] & absent)) list[listed++] = row, *any |= traits[row];
    return listed;
}

/* How many of the words, from the first, equal it. */
LANES_FUNCTION uint32_t LANES_NAME(words_in_run)(const uint32_t *words, uint32_t count) {
    uint32_t run = 0;
    while (run + LANE_COUNT <= count &&
           mask_bits(words_are(words_load(words + run), words[0])) == LANE_BITS)
        run += LANE_COUNT;
    while (run < count && words[run] == words[0]) run++;
    return run;
}
