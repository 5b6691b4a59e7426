/* What can be told of a pair from its gap and its bodies' moves, a pair in each lane. */

#define Meeting LANES_NAME(Meeting)
#define Finding LANES_NAME(Finding)

typedef struct Meeting {
    Lanes from[3], to[3]; /* a's offset from b, as the step began and now */
    Lanes normal[3], gap;
    Mask bends; /* the gap is to a curve or a corner */
    Lanes tolerance, width;
    Words traits[2]; /* with TRAIT_ROUND of the piece */
} Meeting;

typedef struct Finding {
    Lanes distance, entry; /* as a Contact's */
    Words flags;           /* CONTACT_CURVED and CONTACT_SOFT, and MeetingFlag */
} Finding;

LANES_INLINE Lanes LANES_NAME(meeting_along)(const Meeting *meeting, const Lanes v[3]) {
    const Lanes *normal = meeting->normal;
    return lanes_add(lanes_add(lanes_mul(normal[0], v[0]), lanes_mul(normal[1], v[1])),
                     lanes_mul(normal[2], v[2]));
}

/* `shallow` is how deep in a face a pair may begin, and still count as outside it. */
LANES_INLINE Finding LANES_NAME(meeting_find)(const Meeting *meeting, float shallow) {
    const Lanes zero = lanes_splat(0), gap = meeting->gap, depth = lanes_negate(gap);
    const Words either = words_or(meeting->traits[0], meeting->traits[1]),
                both = words_and(meeting->traits[0], meeting->traits[1]);
    Lanes back[3];
    LANES_UNROLL
    for (uint32_t i = 0; i < 3; i++) back[i] = lanes_sub(meeting->from[i], meeting->to[i]);
    const Mask fast = mask_or(
        lanes_greater(lanes_largest_size(back), lanes_mul(lanes_splat(FAST_SHARE), meeting->width)),
        words_meet(either, words_splat(BODY_BULLET)));
    const Mask near = mask_or(fast, lanes_at_most(gap, meeting->tolerance));
    Finding finding = {lanes_sub(LANES_NAME(meeting_along)(meeting, meeting->to), gap), zero,
                       words_splat(0)};
    if (!mask_bits(near)) return finding;

    const Mask dynamic = words_miss(either, words_splat(BODY_TYPE)),
               curved = mask_and_not(meeting->bends, words_miss(either, words_splat(TRAIT_ROUND))),
               soft = mask_and_not(mask_and(curved, dynamic),
                                   words_miss(both, words_splat(TRAIT_ROUND))),
               overlaps = lanes_greater(depth, meeting->tolerance);
    Mask none[3];
    LANES_UNROLL
    for (uint32_t i = 0; i < 3; i++) none[i] = lanes_equal(meeting->normal[i], zero);
    const Mask square =
        mask_or(mask_and(none[0], mask_or(none[1], none[2])), mask_and(none[1], none[2]));
    const Mask twins = mask_and(overlaps, lanes_equal(lanes_max(lanes_largest_size(meeting->to),
                                                                lanes_largest_size(meeting->from)),
                                                      zero));

    /* A slow pair rolls round a curve, and keeps a slanted face that it began outside of. A
     * character can only take its own move back, so it rolls only on another, and not far. */
    const Lanes closing = LANES_NAME(meeting_along)(meeting, back);
    const Mask outside = lanes_at_least(lanes_add(closing, gap), lanes_splat(-shallow)),
               walkers = words_are(words_and(both, words_splat(BODY_TYPE)), SHOVE_CHARACTER);
    const Mask rolls = mask_and_not(mask_and(words_miss(either, words_splat(TRAIT_BOUNCY)),
                                             mask_or(dynamic, mask_and(outside, walkers))),
                                    fast);
    const Mask keeps =
        mask_or(mask_and(curved, rolls), mask_and_not(outside, mask_or(curved, square)));
    const Mask timed = mask_and(overlaps, mask_or(curved, outside));
    const Lanes way = lanes_select(timed, lanes_max(closing, depth), lanes_splat(1));
    finding.entry = lanes_select(timed,
                                 lanes_max(lanes_add(lanes_splat(1), lanes_div(gap, way)),
                                           lanes_select(curved, lanes_splat(LATE_ENTRY), zero)),
                                 zero);
    const Mask sweeps = mask_or(fast, mask_and_not(overlaps, keeps));
    Words flags = words_or(words_splat(MEETING_NEAR), words_if(overlaps, MEETING_OVERLAPS));
    flags =
        words_or(flags, words_or(words_if(curved, CONTACT_CURVED), words_if(soft, CONTACT_SOFT)));
    flags =
        words_or(flags, words_or(words_if(square, MEETING_SQUARE), words_if(twins, MEETING_TWINS)));
    flags = words_or(flags, words_or(words_if(fast, MEETING_FAST), words_if(rolls, MEETING_ROLLS)));
    flags = words_or(
        flags, words_or(words_if(outside, MEETING_OUTSIDE), words_if(sweeps, MEETING_SWEEPS)));
    finding.flags = words_where(near, flags);
    return finding;
}

/* ---- A batch ---- */

/* Of a vector in each lane's two motions, the first less the second. */
LANES_INLINE void LANES_NAME(meetings_subtract)(const Motion *sides[2][LANE_COUNT], size_t field,
                                                float out[3][GAP_BATCH], uint32_t at) {
    const float *from[2][LANE_COUNT];
    Lanes a[4], b[4], split[4];
    LANES_UNROLL
    for (uint32_t i = 0; i < LANE_COUNT; i++) {
        from[0][i] = (const float *)((const char *)sides[0][i] + field);
        from[1][i] = (const float *)((const char *)sides[1][i] + field);
    }
    lanes_fetch_quads(from[0], a);
    lanes_fetch_quads(from[1], b);
    LANES_UNROLL
    for (uint32_t i = 0; i < 4; i++) a[i] = lanes_sub(a[i], b[i]);
    lanes_split_quads(a, split);
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) lanes_store(out[axis] + at, split[axis]);
}

/* From `sides`, which is padded. */
LANES_FUNCTION void LANES_NAME(meetings_open)(Meetings *meetings) {
    GapBatch *gaps = &meetings->gaps;
    for (uint32_t at = 0; at < gaps->count; at += LANE_COUNT) {
        const Motion *sides[2][LANE_COUNT];
        LANES_UNROLL
        for (uint32_t i = 0; i < LANE_COUNT; i++)
            sides[0][i] = meetings->sides[at + i][0], sides[1][i] = meetings->sides[at + i][1];
        LANES_NAME(meetings_subtract)(sides, offsetof(Motion, position), gaps->offset, at);
        LANES_NAME(meetings_subtract)(sides, offsetof(Motion, start), meetings->from, at);
    }
}

/* Fills in the findings. Lists the pairs that need more, which all
 * that touch do if they have one of the `judged` traits, and returns how many. */
LANES_FUNCTION uint32_t LANES_NAME(meetings_find)(Meetings *meetings, float shallow,
                                                  uint32_t judged, uint32_t *list) {
    enum {
        SETTLED = MEETING_NEAR | MEETING_OVERLAPS | CONTACT_SOFT,
        DOUBTS = MEETING_SQUARE | MEETING_TWINS | MEETING_SWEEPS
    };
    const GapBatch *gaps = &meetings->gaps;
    uint32_t listed = 0;
    for (uint32_t at = 0; at < gaps->count; at += LANE_COUNT) {
        Meeting meeting;
        LANES_UNROLL
        for (uint32_t i = 0; i < 3; i++) {
            meeting.from[i] = lanes_load(meetings->from[i] + at);
            meeting.to[i] = lanes_load(gaps->offset[i] + at);
            meeting.normal[i] = lanes_load(gaps->normal[i] + at);
        }
        meeting.gap = lanes_load(gaps->distance + at);
        meeting.bends = words_are(words_load(gaps->curved + at), 1);
        meeting.tolerance = lanes_load(gaps->enough + at);
        meeting.width = lanes_load(meetings->width + at);
        meeting.traits[0] = words_load(meetings->traits[0] + at);
        meeting.traits[1] = words_load(meetings->traits[1] + at);
        const Finding finding = LANES_NAME(meeting_find)(&meeting, shallow);
        const Mask settled = mask_and(
            words_are(words_and(finding.flags, words_splat(SETTLED | DOUBTS)), SETTLED),
            words_miss(words_or(meeting.traits[0], meeting.traits[1]), words_splat(judged)));
        const Lanes plane[4] = {meeting.normal[0], meeting.normal[1], meeting.normal[2],
                                finding.distance};
        lanes_store_quads(meetings->planes[at], 4, plane);
        lanes_store(meetings->entry + at, finding.entry);
        words_store(meetings->flags + at,
                    words_or(finding.flags, words_if(settled, CONTACT_TOUCHING | CONTACT_ALLOWED)));
        list_add(list, &listed, at,
                 mask_bits(mask_and_not(mask_first(gaps->count - at),
                                        mask_or(settled, words_are(finding.flags, 0)))));
    }
    return listed;
}

#undef Meeting
#undef Finding
