/* Makes springs of the pairs that overlap aslant, or with `takes_all` of every one, and lists the
 * places of the fringe. Stops between groups of MAX_LANES, when the batch or the list may be full,
 * and returns how far it got. */
LANES_FUNCTION uint32_t LANES_NAME(crowd_sift)(const Couples *all, const Pair *pairs,
                                               uint32_t count, bool takes_all, SpringBatch *batch,
                                               Fringe *fringe) {
    const Couples couples = *all;
    const Lanes zero = lanes_splat(0);
    uint32_t at = 0, fringe_count = 0, spring_count = batch->count;
    if (count > SIFT_MOST) count = SIFT_MOST;
    for (; at < count && springs_may_go_on(at, spring_count); at += LANE_COUNT) {
        const Couple couple =
            couple_of(&couples, members_of(pairs + at, 0), members_of(pairs + at, 1));
        const Trio out = couple_out(&couple);
        const Lanes squared = trio_dot(out, out), largest = trio_largest_size(out),
                    reach = lanes_mul(couple.radius, couple.radius);
        const Mask used = mask_first(count - at);
        const Mask straight = mask_and(lanes_equal(lanes_mul(largest, largest), squared),
                                       lanes_greater(squared, zero));
        const Mask near =
            lanes_less(squared, lanes_mul(reach, lanes_splat(FRINGE_REACH * FRINGE_REACH)));
        const Mask taken =
            takes_all ? used : mask_and(used, mask_and_not(lanes_less(squared, reach), straight));
        springs_add(batch, spring_count, pairs + at, out, trio_dot(out, couple.offset),
                    couple.radius, mask_bits(taken));
        spring_count += bits_count(mask_bits(taken));
        const uint32_t bits =
            mask_bits(mask_and(mask_and_not(used, taken), mask_or(straight, near)));
        words_pack(fringe->places + fringe_count,
                   words_or(words_count_from(at),
                            words_select(straight, words_splat(STRAIGHT), words_splat(0))),
                   bits);
        fringe_count += bits_count(bits);
    }
    batch->count = spring_count;
    fringe->count = fringe_count;
    return at < count ? at : count;
}
