/* Makes a spring of each lane that has a bit in `chosen`, from place `at` on. Returns the next
 * place. */
LANES_INLINE uint32_t springs_add(SpringBatch *batch, uint32_t at, const Pair *pairs,
                                  const Couple *couple, const Reading *reading, uint32_t chosen) {

    Words rows[2];
    words_load_pairs((const uint32_t *)pairs, rows);
    words_pack(batch->row[0] + at, rows[0], chosen);
    words_pack(batch->row[1] + at, rows[1], chosen);
    EACH_AXIS(k) lanes_pack(batch->normal[k] + at, reading->normal.on[k], chosen);
    lanes_pack(batch->rest + at,
               lanes_add(reading->depth, trio_dot(reading->normal, couple->between)), chosen);
    lanes_pack(batch->deepest + at, reading->depth, chosen);
    lanes_pack(batch->share + at, couple->radius, chosen);
    return at + bits_count(chosen);
}
