/* Operations that are made of others, in the same way on every path. */

/* Splits the four floats at each lane's address. */
LANES_INLINE void lanes_gather_quads(const float *const from[LANE_COUNT], Lanes out[4]) {
    Lanes quads[4];
    lanes_fetch_quads(from, quads);
    lanes_split_quads(quads, out);
}

/* Adds `at` + i to a list for each bit i. It may write a word for every lane. */
LANES_INLINE void list_add(uint32_t *list, uint32_t *count, uint32_t at, uint32_t bits) {
    words_pack(list + *count, words_count_from(at), bits);
    *count += bits_count(bits);
}

/* The largest size among three. */
LANES_INLINE Lanes lanes_largest_size(const Lanes three[3]) {
    return lanes_max(lanes_max(lanes_abs(three[0]), lanes_abs(three[1])), lanes_abs(three[2]));
}

/* Of all the lanes. None may be NaN, and it gives no negative zero. */
LANES_INLINE float lanes_greatest(Lanes a) {
    float least[LANE_COUNT];
    lanes_store(least, lanes_least(lanes_negate(a)));
    return 0 - least[0];
}
