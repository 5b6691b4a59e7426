/* The passes. Sums and moves go by groups of MAX_LANES on every path, since their order rounds. */

#define springs_normal LANES_NAME(springs_normal)

LANES_INLINE Trio springs_normal(const SpringBatch *batch, size_t at) {
    return (Trio){{lanes_load(batch->normal[0] + at), lanes_load(batch->normal[1] + at),
                   lanes_load(batch->normal[2] + at)}};
}

LANES_FUNCTION void LANES_NAME(degrees_clear)(uint32_t *degrees, const uint8_t *votes,
                                              uint32_t count) {
    uint32_t row = 0;
    for (; row + LANE_COUNT <= count; row += LANE_COUNT)
        words_store(degrees + row, words_shift_left(words_load_bytes(votes + row), DEGREE_VOTES));
    for (; row < count; row++) degrees[row] = (uint32_t)votes[row] << DEGREE_VOTES;
}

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
    for (uint32_t at = 0; at < count; at += LANE_COUNT) {
        const Lanes allowed = LANES_NAME(springs_finish)(batch, at);
        float *sum = calm + at % MAX_LANES;
        lanes_store(sum, lanes_add(lanes_load(sum),
                                   lanes_select(mask_first(count - at), allowed, lanes_splat(0))));
    }
    for (uint32_t at = 0; at < count; at += LANE_COUNT) {
        const Members a = {batch->row[0] + at, 1}, b = {batch->row[1] + at, 1};
        const Words of_a = members_words(a, degrees), of_b = members_words(b, degrees);
        const Words degree = words_add(words_and(of_a, words_splat(DEGREE_BITS)),
                                       words_and(of_b, words_splat(DEGREE_BITS)));
        const Lanes stiffness =
            LANES_NAME(springs_stiffness)(lanes_max(lanes_from_words(degree), lanes_splat(1)));
        const Lanes depth = lanes_max(lanes_load(batch->deepest + at), lanes_splat(0));
        lanes_store(batch->stiffness + at, stiffness);
        lanes_store(batch->push + at, lanes_mul(depth, stiffness));
        lanes_store(batch->share + at, lanes_splat(0.5f));

        const Mask free = members_are_free(words_shift_right(of_a, DEGREE_VOTES),
                                           words_shift_right(of_b, DEGREE_VOTES), &couples,
                                           springs_normal(batch, at));
        const uint32_t bits = mask_bits(mask_and_not(
            mask_first(count - at), mask_and(members_are_plain(a, b, &couples), free)));
        words_pack(others + other_count, words_count_from(at), bits);
        other_count += bits_count(bits);
    }
    batch->calm = lanes_total(calm);

    return other_count;
}

/* For each of a flat spring's rows, what one spring adds to the count of the side that it is on. */
LANES_INLINE void LANES_NAME(springs_side_units)(const SpringBatch *batch, size_t at,
                                                 Words units[2]) {
    const Trio normal = springs_normal(batch, at);
    const Lanes largest = trio_largest_size(normal);
    units[0] = words_splat(1);
    units[1] = words_splat(1u << SIDE_BITS);
    LANES_UNROLL
    for (uint32_t side = 1; side < 6; side++) {
        const Mask faces =
            lanes_equal(normal.on[side / 2], side % 2 ? lanes_negate(largest) : largest);
        units[0] = words_select(faces, words_splat(1u << SIDE_BITS * side), units[0]);
        units[1] = words_select(faces, words_splat(1u << SIDE_BITS * (side ^ 1)), units[1]);
    }
}

/* Also gives each an even share. */
LANES_FUNCTION void LANES_NAME(springs_count_sides)(SpringBatch *batch, uint32_t *sides) {
    uint32_t units[2][SPRING_BATCH];
    const size_t count = batch->count;
    for (size_t at = 0; at < count; at += LANE_COUNT) {
        Words each[2];
        LANES_NAME(springs_side_units)(batch, at, each);
        words_store(units[0] + at, each[0]);
        words_store(units[1] + at, each[1]);
        lanes_store(batch->share + at, lanes_splat(0.5f));
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t at = 0; at < count; at++) {
            uint32_t *counts = &sides[batch->row[side][at]];
            if (~*counts & units[side][at] * SIDE_FULL) *counts += units[side][at];
        }
}

/* So that springs which press alike on one side part exactly. With too many there to count, it is
 * all left to their links. */
LANES_FUNCTION void LANES_NAME(springs_stiffen)(SpringBatch *batch, const uint32_t *sides) {
    for (uint32_t at = 0, count = batch->count; at < count; at += LANE_COUNT) {
        Words units[2];
        Lanes among[2];
        LANES_NAME(springs_side_units)(batch, at, units);
        LANES_UNROLL
        for (size_t side = 0; side < 2; side++) {
            const Words bits = words_sub(words_shift_left(units[side], SIDE_BITS), units[side]);
            const Words counted =
                words_and(members_words((Members){batch->row[side] + at, 1}, sides), bits);
            among[side] =
                lanes_max(lanes_div(lanes_from_words(counted), lanes_from_words(units[side])),
                          lanes_splat(1));
        }
        const Lanes mean = lanes_add(
            among[1], lanes_mul(lanes_load(batch->share + at), lanes_sub(among[0], among[1])));
        const Mask counted = lanes_less(lanes_max(among[0], among[1]), lanes_splat(SIDE_FULL));
        lanes_store(batch->stiffness + at,
                    lanes_select(counted, lanes_div(lanes_splat(1), mean), lanes_splat(0)));
    }
}

/* Adds the touches of the lanes that have a bit in `chosen`. */
LANES_INLINE void LANES_NAME(springs_list_touches)(const SpringBatch *batch, size_t at,
                                                   const Vec3 *velocity, uint32_t chosen,
                                                   RowTouches *touches, size_t count) {
    const Trio normal = springs_normal(batch, at);

    const Trio closing =
        members_apart((Members){batch->row[1] + at, 1}, (Members){batch->row[0] + at, 1}, velocity);
    words_pack(touches->a + count, words_load(batch->row[0] + at), chosen);
    words_pack(touches->b + count, words_load(batch->row[1] + at), chosen);
    EACH_AXIS(k) lanes_pack(touches->normal[k] + count, normal.on[k], chosen);
    lanes_pack(touches->depth + count, lanes_load(batch->deepest + at), chosen);
    lanes_pack(touches->speed + count, lanes_max(trio_dot(closing, normal), lanes_splat(0)),
               chosen);
}

/* Lists the places of the springs that have been pressed and were yet to be seen to, and counts
 * them. If `touches` is not null, it has room for theirs. */
LANES_FUNCTION uint32_t LANES_NAME(springs_list_pressed)(const Pusher *pusher, SpringBatch *batch,
                                                         uint32_t *places, RowTouches *touches) {
    const Couples couples = pusher->couples;
    const Lanes seen = lanes_splat(ENDLESS);

    const Vec3 *velocity = pusher->rows->velocity;
    const size_t listed = touches ? touches->count : 0;
    uint32_t count = 0;
    for (uint32_t at = 0, end = batch->count; at < end; at += LANE_COUNT) {
        const Lanes deepest = lanes_load(batch->deepest + at);
        Mask pressed = mask_and(lanes_greater(deepest, lanes_splat(couples.tolerance)),
                                lanes_less(deepest, seen));
        if (!mask_bits(pressed)) continue;
        const Trio position = members_vectors((Members){batch->row[0] + at, 1}, couples.position);
        pressed = mask_and(pressed, lanes_greater(deepest, trio_tolerance(position, &couples)));
        const uint32_t bits = mask_bits(pressed);
        if (touches)
            LANES_NAME(springs_list_touches)(batch, at, velocity, bits, touches, listed + count);
        lanes_store(batch->deepest + at, lanes_select(pressed, seen, deepest));
        words_pack(places + count, words_count_from(at), bits);
        count += bits_count(bits);
    }
    if (touches) touches->count += count;
    return count;
}

/* One at a time, or a body that runs into two others could lose more speed than it has. It is here
 * only for the shorter instructions of a wider path. */
LANES_FUNCTION void LANES_NAME(springs_stop)(const SpringBatch *batch, const uint32_t *places,
                                             size_t count, bool planar, Vec3 *velocity) {
    if (planar) springs_stop_with(batch, places, count, true, velocity);
    else springs_stop_with(batch, places, count, false, velocity);
}

/* Turns the chosen springs to the way that their rows now lie. */
LANES_INLINE void LANES_NAME(springs_turn_some)(const Couples *couples, SpringBatch *batch,
                                                size_t at, Mask chosen) {
    const Couple couple =
        couple_of(couples, (Members){batch->row[0] + at, 1}, (Members){batch->row[1] + at, 1});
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

/* Turns all but those that the callback has refused. */
LANES_FUNCTION void LANES_NAME(springs_turn)(const Couples *all, SpringBatch *batch) {
    const Couples couples = *all;
    for (uint32_t at = 0; at < batch->count; at += LANE_COUNT) {
        const Mask allowed = lanes_greater(lanes_load(batch->rest + at), lanes_splat(-ENDLESS));
        LANES_NAME(springs_turn_some)(&couples, batch, at, allowed);
    }
}

LANES_INLINE Lanes LANES_NAME(springs_depth)(const SpringBatch *batch, size_t at, Trio apart) {
    return lanes_max(
        lanes_sub(lanes_load(batch->rest + at), trio_dot(springs_normal(batch, at), apart)),
        lanes_splat(0));
}

/* Two that were apart can cross their plane and still miss each other round a curve. So a spring is
 * turned before its first push. */
LANES_INLINE Lanes LANES_NAME(springs_true_depth)(const Couples *couples, SpringBatch *batch,
                                                  size_t at, Trio apart) {
    const Lanes depth = LANES_NAME(springs_depth)(batch, at, apart), zero = lanes_splat(0);
    const Mask first = mask_and(
        mask_and(lanes_greater(depth, zero), lanes_at_most(lanes_load(batch->deepest + at), zero)),
        trio_is_oblique(springs_normal(batch, at)));
    if (!mask_bits(first)) return depth;
    LANES_NAME(springs_turn_some)(couples, batch, at, first);
    return LANES_NAME(springs_depth)(batch, at, apart);
}

/* It is stiffer, and may go a little too far, which ends the long tail of ever smaller pushes. */
LANES_INLINE Lanes LANES_NAME(springs_hasty_push)(Lanes depth, Lanes stiffness, float slack) {
    return lanes_mul(lanes_add(depth, lanes_min(depth, lanes_splat(HASTE_SHARE * slack))),
                     lanes_min(lanes_mul(stiffness, lanes_splat(1.5f)), lanes_splat(1)));
}

/* Finds the pushes of a group of MAX_LANES, and adds its depths to `depths`. Returns whether any is
 * above `slack`. With slack, a push is hasty. `couples` is null if none began apart. */
LANES_INLINE bool LANES_NAME(springs_measure_group)(const Couples *couples, SpringBatch *batch,
                                                    const Vec3 *position, size_t group, float slack,
                                                    float *depths) {
    uint32_t deep = 0;
    LANES_UNROLL
    for (size_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
        const size_t at = group + lane;
        const Trio apart = members_apart((Members){batch->row[0] + at, 1},
                                         (Members){batch->row[1] + at, 1}, position);
        const Lanes depth = couples ? LANES_NAME(springs_true_depth)(couples, batch, at, apart)
                                    : LANES_NAME(springs_depth)(batch, at, apart);
        const Lanes stiffness = lanes_load(batch->stiffness + at);
        lanes_store(batch->deepest + at, lanes_max(lanes_load(batch->deepest + at), depth));
        lanes_store(batch->push + at, slack > 0
                                          ? LANES_NAME(springs_hasty_push)(depth, stiffness, slack)
                                          : lanes_mul(depth, stiffness));
        lanes_store(depths + lane, lanes_add(lanes_load(depths + lane), depth));
        deep |= mask_bits(lanes_greater(depth, lanes_splat(slack)));
    }
    return deep != 0;
}

LANES_INLINE void LANES_NAME(springs_push_side)(const SpringBatch *batch, Vec3 *position, size_t at,
                                                uint32_t side) {
    Lanes share = lanes_load(batch->share + at), by[3];
    if (side == 1) share = lanes_sub(share, lanes_splat(1));
    const Lanes distance = lanes_mul(lanes_load(batch->push + at), share);
    EACH_AXIS(k) by[k] = lanes_mul(lanes_load(batch->normal[k] + at), distance);
    float *to[LANE_COUNT];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        to[lane] = (float *)&position[batch->row[side][at + lane]];
    lanes_add_to_triples(to, by);
}

LANES_INLINE void LANES_NAME(springs_push_group)(const SpringBatch *batch, Vec3 *position,
                                                 size_t group) {
    for (size_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
        LANES_NAME(springs_push_side)(batch, position, group + lane, 0);
    for (size_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
        LANES_NAME(springs_push_side)(batch, position, group + lane, 1);
}

/* Returns the sum of the depths. */
LANES_FUNCTION float LANES_NAME(springs_measure)(SpringBatch *batch, const Vec3 *position) {
    float depths[MAX_LANES] = {0};
    for (size_t group = 0, end = lanes_padded(batch->count); group < end; group += MAX_LANES)
        LANES_NAME(springs_measure_group)(NULL, batch, position, group, 0, depths);
    return lanes_total(depths);
}

LANES_FUNCTION void LANES_NAME(springs_push)(const SpringBatch *batch, Vec3 *position) {
    for (size_t group = 0, end = lanes_padded(batch->count); group < end; group += MAX_LANES)
        LANES_NAME(springs_push_group)(batch, position, group);
}

/* Both at once, a group at a time, for the groups with a depth above `slack`. Returns how many. */
LANES_FUNCTION uint32_t LANES_NAME(springs_relax)(const Pusher *pusher, SpringBatch *batch,
                                                  float slack) {
    Vec3 *position = pusher->rows->position;
    float unused[MAX_LANES] = {0};
    uint32_t moved = 0;
    for (size_t group = 0, end = lanes_padded(batch->count); group < end; group += MAX_LANES) {
        if (!LANES_NAME(springs_measure_group)(&pusher->couples, batch, position, group, slack,
                                               unused))
            continue;
        LANES_NAME(springs_push_group)(batch, position, group);
        moved++;
    }
    return moved;
}
