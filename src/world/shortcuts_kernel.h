/* Dynamic rows' moves against the walls of their rooms, and sorting them by what is left to do. */

/* Twice tolerance_at() a place with this largest coordinate. */
LANES_INLINE Lanes LANES_NAME(doubt_at)(const World *world, Lanes farthest) {
    return lanes_add(lanes_splat(2 * TOLERANCE * world->def.pixel_size),
                     lanes_mul(lanes_splat(2 * TOLERANCE_GROWTH), farthest));
}

/* ---- Sifting, which takes vectors as flat arrays of floats ---- */

/* Lists the moves that are not well inside their rooms. The rest meet nothing but their hosts.
 * Adds to `*hosts` the kinds of host that there are. */
LANES_FUNCTION void LANES_NAME(moves_sift)(const World *world, const Confines *confines,
                                           Moves *moves, MoveLists *lists, uint32_t *hosts,
                                           uint32_t at, uint32_t last) {
    const float *const from = (const float *)moves->starts, *const to =
                                                                (const float *)moves->targets;
    const float *const min = (const float *)confines->mins, *const max =
                                                                (const float *)confines->maxes;
    const uint8_t *const walls = confines->walls;
    const Lanes margin = lanes_splat(moves->feels ? 2 * world->room_tolerance : 0);
    uint32_t count = lists->other_count;
    Words any = words_splat(0);
    for (; at < last; at += LANE_COUNT) {
        uint32_t astray = 0;
        LANES_UNROLL
        for (uint32_t part = 0; part < 3 * LANE_COUNT; part += LANE_COUNT) {
            const size_t i = (size_t)3 * at + part;
            const Lanes a = lanes_load(from + i), b = lanes_load(to + i);
            const Lanes leeway = lanes_min(lanes_sub(lanes_min(a, b), lanes_load(min + i)),
                                           lanes_sub(lanes_load(max + i), lanes_max(a, b)));
            astray |= mask_bits(lanes_less(leeway, margin)) << part;
        }
        list_add(lists->others, &count, at, bits_of_triples(astray));
        const Words met = words_and_not(words_load_bytes(walls + at), words_splat(VOTES_ALL));
        words_store(moves->met + at, met);
        any = words_or(any, met);
    }
    lists->other_count = count;
    *hosts |= (mask_bits(words_meet(any, words_splat(ROOM_HOSTED))) ? ROOM_HOSTED : 0u) |
              (mask_bits(words_meet(any, words_splat(ROOM_POST))) ? ROOM_POST : 0u);
}

/* ---- Clamping ---- */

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

/* Finds what each move meets among the walls. */
LANES_FUNCTION void LANES_NAME(moves_clamp)(const World *world, const Confines *confines,
                                            Moves *moves, uint32_t at, uint32_t last) {
    const Vec3 *const starts = moves->starts, *const targets = moves->targets;
    const Vec3 *const mins = confines->mins, *const maxes = confines->maxes;
    const uint8_t *const all_walls = confines->walls;
    const Words zero = words_splat(0), felt = words_splat(moves->feels ? VOTES_ALL : 0);
    const Mask none = mask_first(0);
    for (; at < last; at += LANE_COUNT) {
        Lanes from[3], to[3], min[3], max[3];
        lanes_load_vectors((const float *)(starts + at), from);
        lanes_load_vectors((const float *)(targets + at), to);
        lanes_load_vectors((const float *)(mins + at), min);
        lanes_load_vectors((const float *)(maxes + at), max);

        LANES_NAME(Clamping)
        clamping = {LANES_NAME(doubt_at)(world, lanes_largest_size(from)), zero, zero, none, none};
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            lanes_store(moves->end[axis] + at,
                        LANES_NAME(axis_clamp)(&clamping, axis, from[axis], to[axis], min[axis],
                                               max[axis]));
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
    }
}

/* ---- Sorting ---- */

/* The moves from `at` that surely meet no visitor. */
LANES_INLINE Mask LANES_NAME(moves_alone)(const World *world, const Visitors *visitors,
                                          const Moves *moves, uint32_t at) {
    Lanes from[3], to[3], least[3], most[3];
    lanes_load_vectors((const float *)(moves->starts + at), from);
    lanes_load_vectors((const float *)(moves->targets + at), to);
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        least[axis] = lanes_min(from[axis], to[axis]);
        most[axis] = lanes_max(from[axis], to[axis]);
    }
    Lanes nearest = lanes_splat(FLT_MAX);
    for (const Aabb *zone = visitors->zones; zone < visitors->zones + visitors->count; zone++) {
        Lanes gap = lanes_splat(0);
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            gap = lanes_max(
                gap, lanes_max(lanes_sub(lanes_splat(vec3_get(zone->min, axis)), most[axis]),
                               lanes_sub(least[axis], lanes_splat(vec3_get(zone->max, axis)))));
        nearest = lanes_min(nearest, gap);
    }
    const Lanes doubt = LANES_NAME(doubt_at)(world, lanes_largest_size(from));
    return mask_or(lanes_greater(nearest, lanes_mul(doubt, lanes_splat(GATHER_MARGIN))),
                   LANES_NAME(filters_miss)(world->dynamic.filter + moves->first + at,
                                            world->driven.index.any));
}

/* `floor_host` is NONE if no move is to be listed as standing. */
LANES_FUNCTION void LANES_NAME(moves_sort)(const Shortcuts *shortcuts, const Visitors *visitors,
                                           const Moves *moves, uint32_t floor_host,
                                           MoveLists *lists, uint32_t at, uint32_t last) {
    const Rows rows = shortcuts->world->dynamic;
    const bool visited = visitors->count > 0;
    const uint32_t first = moves->first, floor = shortcuts->floor;
    uint32_t standing_count = lists->standing_count, other_count = lists->other_count;
    for (; at < last; at += LANE_COUNT) {
        const Words met = words_load(moves->met + at),
                    traits = words_load(rows.traits + first + at);
        const Mask alone = visited ? LANES_NAME(moves_alone)(shortcuts->world, visitors, moves, at)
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
            list_add(lists->standing, &standing_count, at, mask_bits(stands));
            done = mask_or(done, stands);
        }
        list_add(lists->others, &other_count, at, ~mask_bits(done) & LANE_BITS);
    }
    lists->standing_count = standing_count;
    lists->other_count = other_count;
}
