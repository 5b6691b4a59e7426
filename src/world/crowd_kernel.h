/* `discs` says that every row is one and the same circle, which leaves far less to fetch and do. */
LANES_INLINE void LANES_NAME(crowd_sift_with)(const Couples *all, Sieve *sieve, bool takes_all,
                                              bool discs, SpringBatch *batch) {
    const Couples couples = *all;
    const Pair *const pairs = sieve->next;
    Pair *fringe = sieve->kept;
    const Lanes zero = lanes_splat(0),
                both_radii = lanes_splat(discs ? 2 * couples.one_frame->radius : 0);
    const uint32_t count = sieve->left;
    const Mask forced = mask_first(takes_all ? LANE_COUNT : 0);
    size_t at = 0, spring_count = batch->count;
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
        const Mask used = mask_first(count - (uint32_t)at);
        const Mask taken =
            mask_and(used, mask_or(forced, mask_and_not(lanes_less(squared, reach), straight)));
        Words rows[2];
        words_load_pairs((const uint32_t *)(pairs + at), rows);
        springs_add(batch, spring_count, rows, out, rest, radius, mask_bits(taken));
        spring_count += bits_count(mask_bits(taken));
        rows[0] = words_or(rows[0], words_if(straight, STRAIGHT));
        fringe +=
            pairs_pack(fringe, rows, mask_and_not(mask_and(used, mask_or(straight, near)), taken));
    }
    batch->count = (uint32_t)spring_count;
    *sieve = (Sieve){pairs + at, at < count ? count - (uint32_t)at : 0, fringe};
}

/* Makes springs of the pairs that overlap aslant, or with `takes_all` of every one, and keeps the
 * fringe. Stops when the batch may be full. */
LANES_FUNCTION void LANES_NAME(crowd_sift)(const Couples *couples, Sieve *sieve, bool takes_all,
                                           SpringBatch *batch) {
    if (couples->one_frame && couples->all_discs)
        LANES_NAME(crowd_sift_with)(couples, sieve, takes_all, true, batch);
    else LANES_NAME(crowd_sift_with)(couples, sieve, takes_all, false, batch);
}

/* Keeps, of up to FRINGE_BATCH pairs, those that are to be springs after all. Lists those that are
 * straight and clear of the crowd, and returns how many they are. */
LANES_FUNCTION uint32_t LANES_NAME(crowd_sift_fringe)(const uint32_t *degrees, Sieve *sieve,
                                                      Pair *clear) {
    const Pair *const pairs = sieve->next;
    Pair *kept = sieve->kept;
    const uint32_t count = sieve->left < FRINGE_BATCH ? sieve->left : FRINGE_BATCH;
    uint32_t clear_count = 0;
    for (uint32_t at = 0; at < count; at += LANE_COUNT) {
        Words rows[2];
        uint32_t firsts[LANE_COUNT];
        words_load_pairs((const uint32_t *)(pairs + at), rows);
        const Mask used = mask_first(count - at);
        const Mask straight = mask_and(used, words_meet(rows[0], words_splat(STRAIGHT)));
        rows[0] = words_and_not(rows[0], words_splat(STRAIGHT));
        words_store(firsts, rows[0]);
        const Lanes degree = springs_degree(members_words((Members){firsts, 1}, degrees),
                                            members_words(members_of(pairs + at, 1), degrees));
        const Lanes least = lanes_select(straight, lanes_splat(1), lanes_splat(DEGREE_KNOTTED));
        const Mask soft = mask_and(used, lanes_at_least(degree, least));
        clear_count += pairs_pack(clear + clear_count, rows, mask_and_not(straight, soft));
        kept += pairs_pack(kept, rows, soft);
    }
    *sieve = (Sieve){pairs + count, sieve->left - count, kept};
    return clear_count;
}
