/* `discs` says that every row is one and the same circle, which leaves far less to fetch and do. */
LANES_INLINE uint32_t LANES_NAME(crowd_sift_with)(const Couples *all, const Pair *pairs,
                                                  uint32_t count, bool takes_all, bool discs,
                                                  SpringBatch *batch, Fringe *fringe) {
    const Couples couples = *all;
    const Lanes zero = lanes_splat(0),
                both_radii = lanes_splat(discs ? 2 * couples.one_frame->radius : 0);
    const uint32_t forced = takes_all ? LANE_BITS : 0;
    uint32_t at = 0, fringe_count = 0, spring_count = batch->count;
    for (; at < count && springs_may_go_on(at, spring_count); at += LANE_COUNT) {
        const Members a = members_of(pairs + at, 0), b = members_of(pairs + at, 1);
        Trio out;
        Lanes radius = both_radii, rest = zero, squared, largest;
        if (discs) {
            out = members_apart(a, b, couples.position);
            out.on[2] = zero;
            squared = lanes_add(lanes_mul(out.on[0], out.on[0]), lanes_mul(out.on[1], out.on[1]));
            largest = lanes_max(lanes_abs(out.on[0]), lanes_abs(out.on[1]));
        } else {
            const Couple couple = couple_of(&couples, a, b);
            out = couple_out(&couple);
            radius = couple.radius;
            rest = trio_dot(out, couple.offset);
            squared = trio_dot(out, out);
            largest = trio_largest_size(out);
        }
        const Lanes reach = lanes_mul(radius, radius);
        const Mask straight = mask_and(lanes_equal(lanes_mul(largest, largest), squared),
                                       lanes_greater(squared, zero));
        const Mask near =
            lanes_less(squared, lanes_mul(reach, lanes_splat(FRINGE_REACH * FRINGE_REACH)));
        const uint32_t used = count - at < LANE_COUNT ? (1u << (count - at)) - 1 : LANE_BITS;
        const uint32_t taken =
            used & (forced | mask_bits(mask_and_not(lanes_less(squared, reach), straight)));
        const uint32_t left = used & ~taken & mask_bits(mask_or(straight, near));
        springs_add(batch, spring_count, pairs + at, out, rest, radius, taken);
        words_pack(fringe->places + fringe_count,
                   words_or(words_count_from(at), words_if(straight, STRAIGHT)), left);
        spring_count += bits_count(taken);
        fringe_count += bits_count(left);
    }
    batch->count = spring_count;
    fringe->count = fringe_count;
    return at < count ? at : count;
}

/* Makes springs of the pairs that overlap aslant, or with `takes_all` of every one, and lists the
 * places of the fringe. Stops when the batch or the list may be full, and returns how far it got.
 */
LANES_FUNCTION uint32_t LANES_NAME(crowd_sift)(const Couples *couples, const Pair *pairs,
                                               uint32_t count, bool takes_all, SpringBatch *batch,
                                               Fringe *fringe) {
    if (count > SIFT_MOST) count = SIFT_MOST;
    if (couples->one_frame && couples->all_discs)
        return LANES_NAME(crowd_sift_with)(couples, pairs, count, takes_all, true, batch, fringe);
    return LANES_NAME(crowd_sift_with)(couples, pairs, count, takes_all, false, batch, fringe);
}
