/* What can be told of a link between two TRAIT_SIMPLE rows without looking at it alone. */

#define Approach LANES_NAME(Approach)

/* How a pair began the step. */
typedef struct Approach {
    Trio normal; /* of the one face that they can meet by, or zero */
    Mask faced;  /* there is one: they began apart on just one axis, or least deep on one */
    Words sides; /* the votes of that face, or else of all that they began outside */
} Approach;

LANES_INLINE Approach LANES_NAME(links_approach)(const Couples *couples, const Pair *pairs,
                                                 const Couple *couple, Lanes tolerance) {
    const Lanes zero = lanes_splat(0), touching = lanes_negate(tolerance);
    Trio apart = members_apart(members_of(pairs, 0), members_of(pairs, 1), couples->start);
    Lanes gaps[3];
    EACH_AXIS(k) {
        apart.on[k] = lanes_add(apart.on[k], couple->offset.on[k]);
        gaps[k] = lanes_sub(lanes_abs(apart.on[k]), couple->half.on[k]);
    }
    const Lanes second =
        lanes_max(lanes_min(gaps[0], gaps[1]), lanes_min(lanes_max(gaps[0], gaps[1]), gaps[2]));
    Approach approach = {.faced = mask_first(0)};
    Trio outside;
    EACH_AXIS(k) {
        const Mask face =
            mask_and_not(mask_and(lanes_greater(gaps[k], second), lanes_at_most(second, touching)),
                         lanes_equal(apart.on[k], zero));
        approach.normal.on[k] =
            lanes_select(face, lanes_copy_sign(lanes_splat(1), apart.on[k]), zero);
        approach.faced = mask_or(approach.faced, face);
        outside.on[k] = lanes_select(mask_or(face, lanes_greater(gaps[k], touching)), zero,
                                     lanes_splat(FLT_MAX));
    }
    approach.sides = trio_votes(apart, outside);
    return approach;
}

/* How deep one core is in the other, by the shortest way out. */
LANES_INLINE Lanes LANES_NAME(links_least_inside)(const Couple *couple) {
    Lanes least = lanes_splat(FLT_MAX);
    EACH_AXIS(k) {
        const Lanes apart = lanes_add(couple->between.on[k], couple->offset.on[k]);
        least = lanes_min(least, lanes_sub(couple->half.on[k], lanes_abs(apart)));
    }
    return least;
}

/* By the face that they met on, where their cores overlap. It has no normal where there is no such
 * face, or one has gone past the other's middle; the depth then only says that they overlap. */
LANES_INLINE Reading LANES_NAME(links_read)(const Couple *couple, const Approach *approach) {
    Reading reading = couple_read(couple);
    Trio apart, across;
    EACH_AXIS(k) {
        apart.on[k] = lanes_add(couple->between.on[k], couple->offset.on[k]);
        across.on[k] = lanes_abs(approach->normal.on[k]);
        reading.normal.on[k] =
            lanes_select(reading.has_normal, reading.normal.on[k], approach->normal.on[k]);
    }
    const Lanes along = trio_dot(approach->normal, apart);
    const Mask crossed = lanes_less(along, lanes_splat(0));
    const Lanes inside =
        lanes_select(approach->faced, lanes_sub(trio_dot(across, couple->half), along),
                     LANES_NAME(links_least_inside)(couple));
    reading.depth = lanes_select(mask_and_not(reading.has_normal, crossed), reading.depth,
                                 lanes_add(couple->radius, inside));
    reading.has_normal = mask_and_not(mask_or(reading.has_normal, approach->faced), crossed);
    return reading;
}

/* Those that are free and plain, and that nothing will lift: a lift must come before a push. */
LANES_INLINE Mask LANES_NAME(links_may_spring)(const Couples *couples, const Pair *pairs,
                                               Trio normal) {
    const Words a = members_votes(members_of(pairs, 0), couples),
                b = members_votes(members_of(pairs, 1), couples);
    const Words upward = words_splat(couples->upward);
    return mask_and(members_are_free(a, b, couples, normal),
                    words_equal(words_and(words_and(a, b), upward), upward));
}

/* A link's two `ways`, the second above the first. With no side known, each may be any. */
LANES_INLINE Words LANES_NAME(links_ways)(Words sides) {
    sides = words_select(words_equal(sides, words_splat(0)), words_splat(VOTES_ALL), sides);
    return words_or(sides, words_shift_left(ways_opposite(sides), 16));
}

/* Surveys up to SURVEY_MOST pairs for the links from `first` on. With a batch, it makes springs of
 * those that it can, and stops when that may be full. Returns how far it got. */
LANES_FUNCTION uint32_t LANES_NAME(links_survey)(const Couples *all, const Pair *pairs,
                                                 uint32_t count, uint32_t first, SpringBatch *batch,
                                                 LinkSurvey *survey) {
    const Couples couples = *all;
    uint32_t at = 0, spring_count = batch ? batch->count : 0, idle_count = 0;
    if (count > SURVEY_MOST) count = SURVEY_MOST;
    for (; at < count && springs_may_go_on(at, spring_count); at += LANE_COUNT) {
        const Members a = members_of(pairs + at, 0), b = members_of(pairs + at, 1);
        const Couple couple = couple_of(&couples, a, b);
        const Lanes tolerance = trio_tolerance(couple.position, &couples);
        const Approach approach =
            LANES_NAME(links_approach)(&couples, pairs + at, &couple, tolerance);
        const Reading reading = LANES_NAME(links_read)(&couple, &approach);
        const Mask plain = members_are_plain(a, b, &couples);

        /* A spring is an endless plane, so two that might pass by a sharp corner get none. */
        const Mask deep = lanes_greater(reading.depth, tolerance);
        const Mask head_on = lanes_equal(trio_dot(reading.normal, approach.normal), lanes_splat(1));
        /* A simple box is never thin. */
        const Mask both_round = lanes_equal(couple.half.on[0], lanes_splat(0));
        const Mask curved = mask_and(lanes_greater(couple.radius, lanes_splat(0)),
                                     mask_or(both_round, trio_is_oblique(reading.normal)));
        const Mask level =
            mask_and(mask_and(mask_and(mask_first(count - at), plain),
                              mask_or(deep, mask_or(head_on, curved))),
                     mask_and(reading.has_normal, trio_is_level(reading.normal, &couples)));
        Words rows[2];
        words_load_pairs((const uint32_t *)(pairs + at), rows);
        Mask sprung = mask_first(0);
        if (batch && mask_bits(level)) {
            sprung =
                mask_and(level, LANES_NAME(links_may_spring)(&couples, pairs + at, reading.normal));
            const Lanes rest = lanes_add(reading.depth, trio_dot(reading.normal, couple.between));
            springs_add(batch, spring_count, rows, reading.normal, rest, reading.depth,
                        mask_bits(sprung));
            words_pack(batch->link + spring_count, words_count_from(first + at), mask_bits(sprung));
            spring_count += bits_count(mask_bits(sprung));
        }
        const Mask pressed = mask_and(sprung, deep);
        /* This rounds otherwise than link_measure(), so it settles only what is surely apart. */
        const Mask touching = lanes_greater(reading.depth, lanes_mul(tolerance, lanes_splat(-2)));
        const Mask square =
            mask_and(mask_and(approach.faced, plain), lanes_equal(couple.radius, lanes_splat(0)));
        Words flags = words_if(approach.faced, LINK_FACED | LINK_ENTERED);
        flags = words_or(flags, words_if(square, LINK_SQUARE));
        flags = words_or(flags, words_if(pressed, LINK_SHARED));
        words_store(survey->flags + at, flags);
        words_store(survey->ways + at, LANES_NAME(links_ways)(approach.sides));
        words_store(survey->unsettled + at, words_if(mask_and_not(touching, pressed), 1));
        lanes_store(survey->tolerance + at, tolerance);
        const Mask idle = mask_and_not(mask_first(count - at), mask_or(touching, sprung));
        idle_count += pairs_pack(survey->idle + idle_count, rows, idle);
    }
    if (batch) batch->count = spring_count;
    survey->idle_count = idle_count;
    return at < count ? at : count;
}

/* Lists the places of those of up to SURVEY_MOST pairs that overlap more than slightly, and returns
 * how many they are. */
LANES_FUNCTION uint32_t LANES_NAME(links_list_deep)(const Pusher *pusher, const Pair *pairs,
                                                    uint32_t count, uint32_t *places) {
    const Couples couples = pusher->couples;
    uint32_t deep_count = 0;
    for (uint32_t at = 0; at < count; at += LANE_COUNT) {
        const Couple couple =
            couple_of(&couples, members_of(pairs + at, 0), members_of(pairs + at, 1));
        const Reading reading = couple_read(&couple);
        const Lanes depth =
            lanes_select(reading.has_normal, reading.depth,
                         lanes_add(couple.radius, LANES_NAME(links_least_inside)(&couple)));
        const Lanes slight =
            lanes_add(trio_tolerance(couple.position, &couples), lanes_splat(pusher->slight));
        const uint32_t bits =
            mask_bits(mask_and(mask_first(count - at), lanes_greater(depth, slight)));
        list_add(places, &deep_count, at, bits);
    }
    return deep_count;
}

#undef Approach
