/* What the kernels over springs share. */

/* Starts a spring for each lane that has a bit in `chosen`, from place `at` on. */
LANES_INLINE void springs_add(SpringBatch *batch, size_t at, const Words rows[2], Trio normal,
                              Lanes rest, Lanes depth, uint32_t chosen) {
    words_pack(batch->row[0] + at, rows[0], chosen);
    words_pack(batch->row[1] + at, rows[1], chosen);
    EACH_AXIS(k) lanes_pack(batch->normal[k] + at, normal.on[k], chosen);
    lanes_pack(batch->rest + at, rest, chosen);
    lanes_pack(batch->deepest + at, depth, chosen);
}

LANES_INLINE Trio springs_normal(const SpringBatch *batch, size_t at) {
    return (Trio){{lanes_load(batch->normal[0] + at), lanes_load(batch->normal[1] + at),
                   lanes_load(batch->normal[2] + at)}};
}

/* pair_degree(), from the two rows' entries. */
LANES_INLINE Lanes springs_degree(Words of_a, Words of_b) {
    return lanes_from_words(words_and(words_add(of_a, of_b), words_splat(DEGREE_BITS)));
}

/* Negative where they are apart. */
LANES_INLINE Lanes springs_depth(const SpringBatch *batch, size_t at, const Vec3 *position) {
    const Trio apart =
        members_apart(springs_side(batch, at, 0), springs_side(batch, at, 1), position);
    return lanes_sub(lanes_load(batch->rest + at), trio_dot(springs_normal(batch, at), apart));
}

/* Turns the chosen springs to the way that their rows now lie. */
LANES_INLINE void springs_turn(const Couples *couples, SpringBatch *batch, size_t at, Mask chosen) {
    const Couple couple =
        couple_of(couples, springs_side(batch, at, 0), springs_side(batch, at, 1));
    const Reading reading = couple_read(&couple);
    const Mask turns = mask_and(reading.has_normal, chosen);
    EACH_AXIS(k)
    lanes_store(batch->normal[k] + at,
                lanes_select(turns, reading.normal.on[k], lanes_load(batch->normal[k] + at)));
    lanes_store(batch->rest + at,
                lanes_select(turns,
                             lanes_add(reading.depth, trio_dot(reading.normal, couple.between)),
                             lanes_load(batch->rest + at)));
}
