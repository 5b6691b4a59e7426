/* Starts a spring for each lane that has a bit in `chosen`, from place `at` on. */
LANES_INLINE void springs_add(SpringBatch *batch, uint32_t at, const Pair *pairs, Trio normal,
                              Lanes rest, Lanes depth, uint32_t chosen) {
    Words rows[2];
    words_load_pairs((const uint32_t *)pairs, rows);
    words_pack(batch->row[0] + at, rows[0], chosen);
    words_pack(batch->row[1] + at, rows[1], chosen);
    EACH_AXIS(k) lanes_pack(batch->normal[k] + at, normal.on[k], chosen);
    lanes_pack(batch->rest + at, rest, chosen);
    lanes_pack(batch->deepest + at, depth, chosen);
}
