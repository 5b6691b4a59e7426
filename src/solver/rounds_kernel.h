/* Jacobi rounds: every constraint reads the pushes of the last round, and then all are applied. */

/* Each `stride` comes as what the constraint counts its bodies' others for. In full, that never
 * pushes past flush. Soft contacts may, to be stiffer. */
LANES_INLINE void LANES_NAME(constraints_split)(Constraints *group, const Push *pushes) {
    const Lanes one = lanes_splat(1);
    for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
        const Lanes split = lanes_load(group->stride + lane);
        Lanes parts[2];
        LANES_UNROLL
        for (uint32_t side = 0; side < 2; side++) {
            float degrees[LANE_COUNT];
            LANES_UNROLL
            for (uint32_t i = 0; i < LANE_COUNT; i++)
                degrees[i] = pushes[group->row[side][lane + i]].degree;
            parts[side] =
                lanes_mul(lanes_add(one, lanes_mul(lanes_sub(lanes_load(degrees), one), split)),
                          lanes_load(group->response[side] + lane));
        }
        const Lanes sum = lanes_sub(parts[0], parts[1]);
        lanes_store(group->stride + lane,
                    lanes_div(one, lanes_select(lanes_less(lanes_splat(0), sum), sum, one)));
    }
}

LANES_INLINE void LANES_NAME(constraints_weigh)(Constraints *group, const Push *pushes) {
    uint32_t deep = 0;
    for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
        const float *at[2][LANE_COUNT];
        Lanes a[4], b[4], split[4];
        LANES_UNROLL
        for (uint32_t i = 0; i < LANE_COUNT; i++) {
            at[0][i] = (const float *)&pushes[group->row[0][lane + i]];
            at[1][i] = (const float *)&pushes[group->row[1][lane + i]];
        }
        lanes_fetch_quads(at[0], a);
        lanes_fetch_quads(at[1], b);
        LANES_UNROLL
        for (uint32_t i = 0; i < 4; i++) a[i] = lanes_sub(a[i], b[i]);
        lanes_split_quads(a, split);
        Lanes left = lanes_load(group->depth + lane);
        LANES_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            left = lanes_sub(left, lanes_mul(split[k], lanes_load(group->normal[k] + lane)));
        /* The impulse so far may be taken back, but never pulls. */
        const Lanes impulse = lanes_load(group->impulse + lane);
        const Lanes change =
            lanes_max(lanes_mul(left, lanes_load(group->stride + lane)), lanes_negate(impulse));
        lanes_store(group->impulse + lane, lanes_add(impulse, change));
        lanes_store(group->change + lane, change);
        deep |= mask_bits(lanes_greater(left, lanes_load(group->soft + lane))) << lane;
    }
    group->deep[0] = deep;
}

/* A row is the `b` of all its constraints before it is an `a`. With that side first, it is added to
 * in the order of the list, wherever other islands make the groups begin. */
LANES_INLINE void LANES_NAME(constraints_apply)(const Constraints *group, Push *pushes) {
    LANES_UNROLL
    for (uint32_t side = 2; side-- > 0;)
        for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT) {
            const Lanes size = lanes_mul(lanes_load(group->change + lane),
                                         lanes_load(group->response[side] + lane));
            Lanes by[3];
            float *to[LANE_COUNT];
            LANES_UNROLL
            for (uint32_t k = 0; k < 3; k++)
                by[k] = lanes_mul(size, lanes_load(group->normal[k] + lane));
            LANES_UNROLL
            for (uint32_t i = 0; i < LANE_COUNT; i++)
                to[i] = (float *)&pushes[group->row[side][lane + i]];
            lanes_add_to_triples(to, by);
        }
}

LANES_FUNCTION void LANES_NAME(constraints_run)(Constraints *groups, uint32_t count, Push *pushes,
                                                bool first) {
    for (uint32_t i = 0; first && i < count; i++) LANES_NAME(constraints_split)(&groups[i], pushes);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < count; i++) LANES_NAME(constraints_weigh)(&groups[i], pushes);
        for (uint32_t i = 0; i < count; i++) LANES_NAME(constraints_apply)(&groups[i], pushes);
    }
}
