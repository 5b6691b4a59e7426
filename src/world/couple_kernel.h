/* A vector in each lane. */
typedef struct Trio {
    Lanes on[3];
} Trio;

/* Row a as a point, and row b as a box that holds both their sizes. */
typedef struct Couple {
    Trio position; /* a's */
    Trio between;  /* from b's position to a's */
    Trio offset;   /* what that lacks to go from the middle of one core to that of the other */
    Trio half;     /* of the two cores together */
    Lanes radius;  /* likewise */
} Couple;

/* The shortest way for a to leave b. Where their cores overlap, it has no normal. */
typedef struct Reading {
    Trio normal;
    Lanes depth;
    Mask has_normal;
} Reading;

LANES_INLINE Lanes trio_dot(Trio a, Trio b) {
    return lanes_add(lanes_add(lanes_mul(a.on[0], b.on[0]), lanes_mul(a.on[1], b.on[1])),
                     lanes_mul(a.on[2], b.on[2]));
}

LANES_INLINE Lanes trio_largest_size(Trio a) { return lanes_largest_size(a.on); }

/* tolerance_at(), in each lane. */
LANES_INLINE Lanes trio_tolerance(Trio position, const Couples *couples) {
    return lanes_add(lanes_splat(couples->tolerance),
                     lanes_mul(lanes_splat(TOLERANCE_GROWTH), trio_largest_size(position)));
}

/* Of a unit vector. */
LANES_INLINE Mask trio_is_oblique(Trio a) {
    return lanes_less(trio_largest_size(a), lanes_splat(1));
}

LANES_INLINE Mask trio_is_level(Trio a, const Couples *couples) {
    Trio up;
    EACH_AXIS(k) up.on[k] = lanes_splat(couples->up[k]);
    return lanes_equal(trio_dot(a, up), lanes_splat(0));
}

/* For each axis on which `a` is larger than `least`, the vote of a face with that sign there. */
LANES_INLINE Words trio_votes(Trio a, Trio least) {
    Words votes = words_splat(0);
    EACH_AXIS(k) {
        votes = words_or(votes, words_if(lanes_greater(a.on[k], least.on[k]), 1u << 2 * k));
        votes =
            words_or(votes, words_if(lanes_less(a.on[k], lanes_negate(least.on[k])), 2u << 2 * k));
    }
    return votes;
}

/* votes_opposite(), in each lane. */
LANES_INLINE Words ways_opposite(Words votes) {
    const Words positive = words_splat(VOTES_POSITIVE);
    return words_or(words_shift_left(words_and(votes, positive), 1),
                    words_and(words_shift_right(votes, 1), positive));
}

/* ---- Fetching ---- */

LANES_INLINE void members_fetch(Members members, const Vec3 *column, Lanes quads[4]) {
    const float *from[LANE_COUNT];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        from[lane] = (const float *)&column[members.rows[lane * members.stride]];
    lanes_fetch_quads(from, quads);
}

LANES_INLINE Trio members_vectors(Members members, const Vec3 *column) {
    Lanes quads[4], split[4];
    members_fetch(members, column, quads);
    lanes_split_quads(quads, split);
    return (Trio){{split[0], split[1], split[2]}};
}

LANES_INLINE Words members_words(Members members, const uint32_t *column) {
    uint32_t each[LANE_COUNT];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        each[lane] = column[members.rows[lane * members.stride]];
    return words_gather(each);
}

LANES_INLINE Words members_votes(Members members, const Couples *couples) {
    uint32_t each[LANE_COUNT];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        each[lane] = couples->votes[members.rows[lane * members.stride]];
    return words_gather(each);
}

/* Gives twice the middle of each core, and its size. Returns its radius. */
LANES_INLINE Lanes members_cores(Members members, const Couples *couples, Trio *middle,
                                 Trio *size) {
    const float *lows[LANE_COUNT], *highs[LANE_COUNT];
    Lanes low[4], high[4]; /* a radius and a minimum; the last of that, and a maximum */
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        const Block frame = couples->frames[members.rows[lane * members.stride]];
        const char *form = heap_at(&couples->world->heap, frame);
        lows[lane] = (const float *)(form + offsetof(Form, radius));
        highs[lane] = lows[lane] + 3;
    }
    lanes_gather_quads(lows, low);
    lanes_gather_quads(highs, high);
    EACH_AXIS(k) {
        middle->on[k] = lanes_add(high[k + 1], low[k + 1]);
        size->on[k] = lanes_sub(high[k + 1], low[k + 1]);
    }
    return low[0];
}

/* From b's vector in a column to a's. */
LANES_INLINE Trio members_apart(Members a, Members b, const Vec3 *column) {
    Lanes quads[4], from[4], split[4];
    members_fetch(a, column, quads);
    members_fetch(b, column, from);
    LANES_UNROLL
    for (size_t i = 0; i < 4; i++) quads[i] = lanes_sub(quads[i], from[i]);
    lanes_split_quads(quads, split);
    return (Trio){{split[0], split[1], split[2]}};
}

/* Whether they are TRAIT_PLAIN, with no callback to ask. */
LANES_INLINE Mask members_are_plain(Members a, Members b, const Couples *couples) {
    if (couples->all_plain || !couples->any_plain)
        return mask_first(couples->any_plain ? LANE_COUNT : 0);
    const Words both =
        words_and(members_words(a, couples->traits), members_words(b, couples->traits));
    return words_equal(words_and(both, words_splat(TRAIT_PLAIN)), words_splat(TRAIT_PLAIN));
}

/* Whether both can give way along a's normal, and neither would then stand on the other. */
LANES_INLINE Mask members_are_free(Words a_votes, Words b_votes, const Couples *couples,
                                   Trio normal) {
    const Lanes main = lanes_mul(trio_largest_size(normal), lanes_splat(VOTE_SHARE));
    const Words holds_b = trio_votes(normal, (Trio){{main, main, main}}),
                holds_a = ways_opposite(holds_b);
    const Mask blocked = mask_or(words_equal(words_and(a_votes, holds_a), holds_a),
                                 words_equal(words_and(b_votes, holds_b), holds_b));
    return mask_and_not(trio_is_level(normal, couples), blocked);
}

/* Stores the chosen pairs with no gaps, and counts them. It may write a pair for every lane. */
LANES_INLINE uint32_t pairs_pack(Pair *to, const Words rows[2], Mask chosen) {
    const uint32_t bits = mask_bits(chosen);
    uint32_t packed[2][LANE_COUNT];
    words_pack(packed[0], rows[0], bits);
    words_pack(packed[1], rows[1], bits);
    words_store_pairs((uint32_t *)to,
                      (const Words[]){words_load(packed[0]), words_load(packed[1])});
    return bits_count(bits);
}

/* ---- Measuring ---- */

LANES_INLINE Couple couple_of(const Couples *couples, Members a, Members b) {
    Couple couple;
    couple.position = members_vectors(a, couples->position);
    couple.between = members_apart(a, b, couples->position);
    if (couples->one_frame) {
        const Form *frame = couples->one_frame;
        const Vec3 size = vec3_sub(frame->core.max, frame->core.min);
        couple.radius = lanes_splat(2 * frame->radius);
        EACH_AXIS(k) {
            couple.offset.on[k] = lanes_splat(0);
            couple.half.on[k] = lanes_splat(vec3_get(size, k));
        }
        return couple;
    }
    Trio middles[2], sizes[2];
    couple.radius = lanes_add(members_cores(a, couples, &middles[0], &sizes[0]),
                              members_cores(b, couples, &middles[1], &sizes[1]));
    const Lanes half = lanes_splat(0.5f);
    EACH_AXIS(k) {
        couple.offset.on[k] = lanes_mul(lanes_sub(middles[0].on[k], middles[1].on[k]), half);
        couple.half.on[k] = lanes_mul(lanes_add(sizes[0].on[k], sizes[1].on[k]), half);
    }
    return couple;
}

/* From the nearest point of b's core to a's. */
LANES_INLINE Trio couple_out(const Couple *couple) {
    Trio out;
    EACH_AXIS(k) {
        const Lanes apart = lanes_add(couple->between.on[k], couple->offset.on[k]);
        const Lanes half = couple->half.on[k];
        out.on[k] = lanes_sub(apart, lanes_clamp(apart, lanes_negate(half), half));
    }
    return out;
}

/* It divides, so that a normal along an axis is exact, and has no negative zeros. */
LANES_INLINE Reading couple_read(const Couple *couple) {
    const Trio out = couple_out(couple);
    const Lanes distance = lanes_sqrt(trio_dot(out, out));
    Reading reading;
    reading.depth = lanes_sub(couple->radius, distance);
    reading.has_normal = lanes_greater(distance, lanes_splat(COUPLE_LEAST_DISTANCE));
    const Lanes length = lanes_select(reading.has_normal, distance, lanes_splat(INFINITY));
    EACH_AXIS(k) reading.normal.on[k] = lanes_add(lanes_div(out.on[k], length), lanes_splat(0));
    return reading;
}
