/* The gaps of the box family, a pair in each lane. The obstacle is a box, rounded by a disc about
 * its third axis and then by a ball. Work that no lane needs is skipped, which changes no bit. */

#define Bend LANES_NAME(Bend)
#define BoxGap LANES_NAME(BoxGap)

/* Two signed distances at right angles, as one. */
typedef struct Bend {
    Lanes distance, first, second; /* with the share that each has in the normal */
    Mask both;                     /* it is outside in both */
} Bend;

LANES_INLINE Bend LANES_NAME(bend_of)(Lanes first, Lanes second, Mask second_wins) {
    const Lanes zero = lanes_splat(0), one = lanes_splat(1);
    const Mask both = lanes_greater(lanes_min(first, second), lanes_splat(KERNEL_TINY));
    const Bend flat = {lanes_max(first, second), lanes_select(second_wins, zero, one),
                       lanes_select(second_wins, one, zero), both};
    if (!mask_bits(both)) return flat;
    const Lanes square = lanes_add(lanes_mul(first, first), lanes_mul(second, second));
    const Lanes length = lanes_sqrt(lanes_select(both, square, one));
    return (Bend){lanes_select(both, length, flat.distance),
                  lanes_select(both, lanes_div(first, length), flat.first),
                  lanes_select(both, lanes_div(second, length), flat.second), both};
}

typedef struct BoxGap {
    Lanes distance, normal[3];
    Lanes side, side_normal[2]; /* the same in the disc's plane, with no ball */
    Mask curved;
} BoxGap;

/* `below` and `above` are as in a PairFrame. */
LANES_INLINE BoxGap LANES_NAME(box_gap)(const Lanes below[3], const Lanes above[3], Lanes disc,
                                        Lanes ball) {
    const Lanes zero = lanes_splat(0);
    Lanes out[3], sign[3];
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
        out[i] = lanes_max(above[i], below[i]);
        sign[i] = lanes_times_sign(lanes_splat(-1), lanes_sub(below[i], above[i]));
    }
    const Bend plane = LANES_NAME(bend_of)(out[0], out[1], lanes_at_least(out[1], out[0]));
    BoxGap gap;
    gap.side = lanes_sub(plane.distance, disc);
    gap.side_normal[0] = lanes_mul(plane.first, sign[0]);
    gap.side_normal[1] = lanes_mul(plane.second, sign[1]);

    const Mask has_disc = lanes_greater(disc, zero);
    const Mask end_wins =
        mask_or(lanes_greater(out[2], gap.side), mask_and(has_disc, lanes_equal(out[2], gap.side)));
    const Bend whole = LANES_NAME(bend_of)(gap.side, out[2], end_wins);
    gap.distance = lanes_sub(whole.distance, ball);
    gap.normal[0] = lanes_add(lanes_mul(gap.side_normal[0], whole.first), zero);
    gap.normal[1] = lanes_add(lanes_mul(gap.side_normal[1], whole.first), zero);
    gap.normal[2] = lanes_add(lanes_mul(sign[2], whole.second), zero);

    /* A face of the core that has no width is a line on a curve. */
    const Lanes middle =
        lanes_max(lanes_min(out[0], out[1]), lanes_min(lanes_max(out[0], out[1]), out[2]));
    gap.curved = mask_or(lanes_greater(middle, zero),
                         mask_and(lanes_equal(middle, zero), lanes_greater(ball, zero)));
    if (!mask_bits(has_disc)) return gap;
    Mask round = mask_and_not(has_disc, end_wins);
    LANES_UNROLL for (uint32_t i = 0; i < 2; i++) {
        const Mask no_width = lanes_equal(below[i], lanes_negate(above[i]));
        round = mask_and(round, mask_or(lanes_greater(out[i], zero), no_width));
    }
    gap.curved = mask_or(mask_and_not(gap.curved, has_disc), mask_or(round, whole.both));
    return gap;
}

/* Moves each component down by one place in the lanes of `one`, and by two in those of `two`. */
LANES_INLINE void LANES_NAME(box_roll)(Lanes v[3], Mask one, Mask two) {
    const Lanes x = v[0], y = v[1], z = v[2];
    v[0] = lanes_select(one, y, lanes_select(two, z, x));
    v[1] = lanes_select(one, z, lanes_select(two, x, y));
    v[2] = lanes_select(one, x, lanes_select(two, y, z));
}

/* Splits a head for each lane into its radius and bounds, from `out[1]` on, and gives its key. */
LANES_INLINE Words LANES_NAME(box_heads)(const Convex *const *pieces, Lanes out[8]) {
    const float *first[LANE_COUNT], *second[LANE_COUNT];
    const uint32_t *words[LANE_COUNT];
    LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) {
        words[i] = (const uint32_t *)pieces[i];
        first[i] = (const float *)pieces[i];
        second[i] = first[i] + 4;
    }
    Words keys[4];
    words_gather_quads(words, keys);
    lanes_gather_quads(first, out);
    lanes_gather_quads(second, out + 4);
    return words_and_not(keys[0], words_splat(kernel_word(0, KERNEL_KNOWN_FLAGS, 0, 0)));
}

/* Fills in the gaps of the family in a padded batch. Any other pair gets that of its bounds, and is
 * listed and counted unless that is enough. */
LANES_FUNCTION uint32_t LANES_NAME(box_gaps)(GapBatch *batch, uint32_t *others) {
    uint32_t other_count = 0;
    for (uint32_t at = 0; at < batch->count; at += LANE_COUNT) {
        Lanes a[8], b[8], below[3], above[3];
        const Words key_a = LANES_NAME(box_heads)(batch->a + at, a);
        const Words key_b = LANES_NAME(box_heads)(batch->b + at, b);
        const Mask box_a = words_are(key_a, 0), box_b = words_are(key_b, 0);
        const Words key = words_or(key_a, key_b);
        const Mask along_x = words_are(key, kernel_word(FORM_PRISM, 0, 0, 1));
        const Mask along_y = words_are(key, kernel_word(FORM_PRISM, 0, 1, 1));
        const Mask along_z = words_are(key, kernel_word(FORM_PRISM, 0, 2, 1));
        const Mask lying = mask_or(along_x, along_y);
        const Mask ours = mask_and(mask_or(mask_or(box_a, box_b), words_equal(key_a, key_b)),
                                   mask_or(mask_or(lying, along_z), words_are(key, 0)));

        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
            const Lanes offset = lanes_load(batch->offset[i] + at);
            below[i] = lanes_sub(lanes_sub(b[2 + i], a[5 + i]), offset);
            above[i] = lanes_sub(offset, lanes_sub(b[5 + i], a[2 + i]));
        }
        if (mask_bits(lying)) {
            LANES_NAME(box_roll)(below, along_x, along_y);
            LANES_NAME(box_roll)(above, along_x, along_y);
        }
        const Lanes zero = lanes_splat(0);
        const Mask disc_a = mask_and_not(ours, box_a), disc_b = mask_and_not(ours, box_b);
        BoxGap gap = LANES_NAME(box_gap)(
            below, above,
            lanes_add(lanes_select(disc_a, a[1], zero), lanes_select(disc_b, b[1], zero)),
            lanes_add(lanes_select(disc_a, zero, a[1]), lanes_select(disc_b, zero, b[1])));
        if (mask_bits(lying)) LANES_NAME(box_roll)(gap.normal, along_y, along_x);
        lanes_store(batch->distance + at, gap.distance);
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++)
            lanes_store(batch->normal[i] + at, gap.normal[i]);
        words_store(batch->curved + at, words_if(mask_and(ours, gap.curved), 1));
        const Mask done =
            mask_or(ours, lanes_greater(gap.distance, lanes_load(batch->enough + at)));
        const uint32_t rest = mask_bits(mask_and_not(mask_first(batch->count - at), done));
        if (rest) list_add(others, &other_count, at, rest);
    }
    return other_count;
}

#undef Bend
#undef BoxGap
