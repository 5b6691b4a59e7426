/* The share of its depth that a pass corrects in a round spring. */
LANES_INLINE Lanes LANES_NAME(springs_stiffness)(Lanes degree) {
    return lanes_min(lanes_div(lanes_splat(ROUND_STIFFNESS), degree), lanes_splat(1));
}

/* A round spring is made before its square root is taken: it has the whole vector between the
 * centres for its normal, that times their offset for its rest, and their radii for its depth.
 * Returns what it may be left overlapping by. */
LANES_INLINE Lanes LANES_NAME(springs_finish)(SpringBatch *batch, size_t at) {
    const Lanes radius = lanes_load(batch->deepest + at);
    const Trio out = springs_normal(batch, at);
    const Lanes distance = lanes_sqrt(trio_dot(out, out));
    const Mask apart = lanes_greater(distance, lanes_splat(COUPLE_LEAST_DISTANCE));
    const Lanes inverse =
        lanes_div(lanes_splat(1), lanes_select(apart, distance, lanes_splat(INFINITY)));
    EACH_AXIS(k) lanes_store(batch->normal[k] + at, lanes_mul(out.on[k], inverse));
    lanes_store(batch->rest + at,
                lanes_sub(radius, lanes_mul(lanes_load(batch->rest + at), inverse)));
    lanes_store(batch->deepest + at, lanes_sub(radius, distance));
    return lanes_mul(radius, lanes_splat(CALM_SHARE));
}

/* Gives each round spring its stiffness, its first push and an even share. Lists the places of
 * those that are not free and plain, and returns how many they are. */
LANES_FUNCTION uint32_t LANES_NAME(springs_begin)(const Pusher *pusher, SpringBatch *batch,
                                                  uint32_t *others) {
    const Couples couples = pusher->couples;
    uint32_t other_count = 0;
    const uint32_t count = batch->count, *degrees = pusher->degrees;
    float calm[MAX_LANES] = {0};
    for (size_t at = 0; at < count; at += LANE_COUNT) {
        float *sum = calm + at % MAX_LANES;
        lanes_store(sum, lanes_add(lanes_load(sum), LANES_NAME(springs_finish)(batch, at)));
    }
    for (size_t at = 0; at < count; at += LANE_COUNT) {
        const Members a = springs_side(batch, at, 0), b = springs_side(batch, at, 1);
        const Words of_a = members_words(a, degrees), of_b = members_words(b, degrees);
        const Lanes stiffness =
            LANES_NAME(springs_stiffness)(lanes_max(springs_degree(of_a, of_b), lanes_splat(1)));
        const Lanes depth = lanes_max(lanes_load(batch->deepest + at), lanes_splat(0));
        lanes_store(batch->stiffness + at, stiffness);
        lanes_store(batch->push + at, lanes_mul(depth, stiffness));
        lanes_store(batch->share + at, lanes_splat(0.5f));

        const Mask free = members_are_free(words_shift_right(of_a, DEGREE_VOTES),
                                           words_shift_right(of_b, DEGREE_VOTES), &couples,
                                           springs_normal(batch, at));
        const uint32_t bits = mask_bits(mask_and_not(
            mask_first(count - (uint32_t)at), mask_and(members_are_plain(a, b, &couples), free)));
        list_add(others, &other_count, (uint32_t)at, bits);
    }
    batch->calm = lanes_total(calm);
    return other_count;
}

/* Turns all but those that the callback has refused. */
LANES_FUNCTION void LANES_NAME(springs_turn_all)(const Couples *all, SpringBatch *batch) {
    const Couples couples = *all;
    for (uint32_t at = 0; at < batch->count; at += LANE_COUNT) {
        const Mask allowed = lanes_greater(lanes_load(batch->rest + at), lanes_splat(-ENDLESS));
        springs_turn(&couples, batch, at, allowed);
    }
}

/* Finds the pushes, and returns the sum of the depths. */
LANES_FUNCTION float LANES_NAME(springs_measure)(SpringBatch *batch, const Vec3 *position) {
    float depths[MAX_LANES] = {0};
    for (size_t at = 0, end = lanes_padded(batch->count); at < end; at += LANE_COUNT) {
        const Lanes depth = lanes_max(springs_depth(batch, at, position), lanes_splat(0));
        float *sum = depths + at % MAX_LANES;
        lanes_store(batch->deepest + at, lanes_max(lanes_load(batch->deepest + at), depth));
        lanes_store(batch->push + at, lanes_mul(depth, lanes_load(batch->stiffness + at)));
        lanes_store(sum, lanes_add(lanes_load(sum), depth));
    }
    return lanes_total(depths);
}
