/* Dynamic rows' moves against the walls of their rooms, and sorting them by what is left to do. */

/* What is known of a move after some of its axes. */
typedef struct LANES_NAME(Clamping) {
    Lanes doubt;
    Words passed, near; /* the votes of the room's sides that it goes past, and ends near */
    Mask outside;       /* it does not begin in the room */
    Mask slight;        /* as for course_is_slight() */
} LANES_NAME(Clamping);

LANES_INLINE Words LANES_NAME(sides_vote)(uint32_t axis, Mask low, Mask high) {
    return words_or(words_if(low, 1u << 2 * axis), words_if(high, 2u << 2 * axis));
}

LANES_INLINE Lanes LANES_NAME(axis_clamp)(LANES_NAME(Clamping) * clamping, uint32_t axis,
                                          Lanes from, Lanes to, Lanes min, Lanes max) {
    const Lanes end = lanes_clamp(to, min, max), doubt = clamping->doubt;
    const Mask low = lanes_less(to, min), high = lanes_greater(to, max);
    const Mask slight =
        mask_and(mask_or(low, high), lanes_at_most(lanes_abs(lanes_sub(to, end)), doubt));
    clamping->passed = words_or(clamping->passed, LANES_NAME(sides_vote)(axis, low, high));
    clamping->near = words_or(clamping->near,
                              LANES_NAME(sides_vote)(axis, lanes_less(lanes_sub(end, min), doubt),
                                                     lanes_less(lanes_sub(max, end), doubt)));
    clamping->outside =
        mask_or(clamping->outside, mask_or(lanes_less(from, min), lanes_greater(from, max)));
    clamping->slight = mask_or(clamping->slight, mask_and_not(slight, lanes_equal(from, end)));
    return end;
}

/* Twice tolerance_at(). */
LANES_INLINE Lanes LANES_NAME(doubt_at)(const World *world, const Lanes place[3]) {
    const Lanes farthest =
        lanes_max(lanes_max(lanes_abs(place[0]), lanes_abs(place[1])), lanes_abs(place[2]));
    return lanes_add(lanes_splat(2 * TOLERANCE * world->def.pixel_size),
                     lanes_mul(lanes_splat(2 * TOLERANCE_GROWTH), farthest));
}

/* Fills in the moves. Sets `*hosted` if some have a host to look at. */
LANES_FUNCTION void LANES_NAME(moves_clamp)(const World *world, Moves *moves, bool *hosted,
                                            uint32_t at, uint32_t last) {
    const Vec3 *const starts = moves->starts, *const targets = moves->targets;
    const Vec3 *const mins = world->dynamic.room_min + moves->first, *const maxes =
                                                                         world->dynamic.room_max +
                                                                         moves->first;
    const uint8_t *const all_walls = world->dynamic.walls + moves->first;
    const Words zero = words_splat(0), felt = words_splat(moves->feels ? VOTES_ALL : 0);
    const Mask none = mask_first(0);
    Mask any_hosted = none;
    for (; at < last; at += LANE_COUNT) {
        Lanes from[3], to[3], min[3], max[3];
        lanes_load_vectors((const float *)(starts + at), from);
        lanes_load_vectors((const float *)(targets + at), to);
        lanes_load_vectors((const float *)(mins + at), min);
        lanes_load_vectors((const float *)(maxes + at), max);
        LANES_NAME(Clamping) clamping = {LANES_NAME(doubt_at)(world, from), zero, zero, none, none};
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            lanes_store(moves->from[axis] + at, from[axis]);
            lanes_store(moves->end[axis] + at,
                        LANES_NAME(axis_clamp)(&clamping, axis, from[axis], to[axis], min[axis],
                                               max[axis]));
        }
        const Words walls = words_load_bytes(all_walls + at);
        const Mask stays =
            mask_and_not(words_are(words_and_not(clamping.passed, walls), 0), clamping.outside);
        const Mask sure = mask_and_not(
            words_miss(words_and_not(clamping.near, clamping.passed), words_and(walls, felt)),
            clamping.slight);
        const Words known = words_or(clamping.passed, words_and_not(walls, words_splat(VOTES_ALL)));
        const Words met = words_select(stays, words_select(sure, known, words_splat(MET_DOUBT)),
                                       words_splat(MET_LEFT_ROOM));
        words_store(moves->met + at, met);
        any_hosted = mask_or(any_hosted, words_are(met, ROOM_HOSTED));
    }
    *hosted |= mask_bits(any_hosted) != 0;
}

LANES_INLINE void LANES_NAME(list_add)(uint32_t *list, uint32_t *count, uint32_t at, Mask chosen) {
    const uint32_t bits = mask_bits(chosen);
    words_pack(list + *count, words_count_from(at), bits);
    *count += bits_count(bits);
}

LANES_FUNCTION void LANES_NAME(moves_sort)(const Shortcuts *shortcuts, const Moves *moves,
                                           uint32_t floor_host, MoveLists *lists, uint32_t at,
                                           uint32_t last) {
    const Rows rows = shortcuts->world->dynamic;
    const Filter visitors = shortcuts->world->driven.index.any;
    const bool visited = driven_may_meet(shortcuts->world, rows.index.any);
    const uint32_t first = moves->first, floor = shortcuts->floor;
    uint32_t standing_count = lists->standing_count, other_count = lists->other_count;
    for (; at < last; at += LANE_COUNT) {
        const Words met = words_load(moves->met + at),
                    traits = words_load(rows.traits + first + at);
        const Mask alone = visited ? LANES_NAME(filters_miss)(rows.filter + first + at, visitors)
                                   : mask_first(LANE_COUNT);
        Mask done = mask_or(mask_and(alone, words_are(met, 0)),
                            words_miss(traits, words_splat(TRAIT_SOLID)));
        if (floor_host != NONE) {
            const Words bearing = words_and(
                traits, words_splat(BODY_EVENTS | BODY_FLOATING | TRAIT_PLAIN | TRAIT_SOLID));
            const Mask stands =
                mask_and(mask_and(alone, words_are(bearing, TRAIT_PLAIN | TRAIT_SOLID)),
                         mask_and(words_are(met, floor),
                                  words_are(words_load(rows.host + first + at), floor_host)));
            LANES_NAME(list_add)(lists->standing, &standing_count, at, stands);
            done = mask_or(done, stands);
        }
        LANES_NAME(list_add)(lists->others, &other_count, at, mask_not(done));
    }
    lists->standing_count = standing_count;
    lists->other_count = other_count;
}
