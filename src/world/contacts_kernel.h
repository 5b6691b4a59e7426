/* Naming and measuring touches between simple rows, a touch in each lane. */

/* As touch_name(). */
LANES_INLINE void LANES_NAME(touches_name)(const uint32_t *bodies, Members first, Members second,
                                           Contact *noted) {
    const Words a = members_words(first, bodies), b = members_words(second, bodies);
    const Mask high_moves = lanes_greater(lanes_from_words(a), lanes_from_words(b));
    const Words low = words_select(high_moves, b, a), high = words_select(high_moves, a, b);
    const Words mixed = words_shift_right(words_mul(low, words_splat(KEY_MIXER)), KEY_SHIFT);
    const Words marks = words_select(high_moves, words_splat(CONTACT_TOUCHED | CONTACT_HIGH_MOVES),
                                     words_splat(CONTACT_TOUCHED));
    const Words fields[] = {low, high, words_add(mixed, high), marks};
    words_store_quads((uint32_t *)noted, sizeof *noted / sizeof(uint32_t), fields);
}

/* As contact_of_boxes() without b's radius, from the middles and sizes of the cores. */
LANES_INLINE Trio LANES_NAME(touches_on_cores)(const Couples *couples, Members a, Members b,
                                               const Trio *normal, Lanes *radius) {
    const Trio between = members_apart(a, b, couples->position);
    const Lanes half = lanes_splat(0.5f);
    Trio middles[2], sizes[2], point;
    members_cores(a, couples, &middles[0], &sizes[0]);
    *radius = members_cores(b, couples, &middles[1], &sizes[1]);
    EACH_AXIS(k) {
        const Lanes apart = lanes_add(
            between.on[k], lanes_mul(lanes_sub(middles[0].on[k], middles[1].on[k]), half));
        const Lanes own = lanes_mul(sizes[0].on[k], half), high = lanes_mul(sizes[1].on[k], half),
                    low = lanes_negate(high);
        const Lanes ends = lanes_add(lanes_max(lanes_sub(apart, own), low),
                                     lanes_min(lanes_add(apart, own), high));
        const Mask finite = lanes_less(lanes_min(own, high), lanes_splat(ENDLESS));
        const Lanes shared = lanes_select(finite, lanes_mul(ends, half), lanes_splat(0));
        const Lanes levered =
            lanes_add(shared, lanes_mul(normal->on[k], lanes_splat(CONTACT_LEVER)));
        point.on[k] = lanes_add(lanes_clamp(levered, low, high), lanes_mul(middles[1].on[k], half));
    }
    return point;
}

LANES_INLINE Lanes LANES_NAME(touches_radii)(const Couples *couples, Members members) {
    if (couples->one_frame) return lanes_splat(couples->one_frame->radius);
    const float *from[LANE_COUNT];
    Lanes quad[4];
    LANES_UNROLL
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        from[lane] =
            &row_frame(couples->world, &couples->world->dynamic, members.rows[lane])->radius;
    lanes_gather_quads(from, quad);
    return quad[0];
}

/* With `centered`, every row is a circle about its position, or every row a sphere. */
LANES_FUNCTION void LANES_NAME(touches_note)(const World *world, const RowTouches *touches,
                                             bool centered, Contact *noted, uint32_t at,
                                             uint32_t end) {
    const Couples couples = {world, world->dynamic.position, .frames = world->dynamic.frame,
                             .one_frame = rows_one_frame(world)};
    const Lanes zero = lanes_splat(0);
    for (; at < end; at += LANE_COUNT) {
        const Members a = {touches->a + at, 1}, b = {touches->b + at, 1};
        LANES_NAME(touches_name)(world->dynamic.body, a, b, noted + at);
        Trio normal, point = {{zero, zero, zero}};
        Lanes radius;
        EACH_AXIS(k) normal.on[k] = lanes_load(touches->normal[k] + at);
        if (centered) radius = LANES_NAME(touches_radii)(&couples, b);
        else point = LANES_NAME(touches_on_cores)(&couples, a, b, &normal, &radius);
        const Trio origin = members_vectors(b, couples.position);
        Lanes fields[sizeof(Measure) / sizeof(float)];
        EACH_AXIS(k) {
            const Lanes on_surface = lanes_add(point.on[k], lanes_mul(normal.on[k], radius));
            fields[k] = normal.on[k];
            fields[3 + k] = lanes_add(origin.on[k], on_surface);
        }
        fields[6] = lanes_load(touches->depth + at);
        fields[7] = lanes_load(touches->speed + at);
        float *measure = (float *)((char *)(noted + at) + offsetof(Contact, measure));
        lanes_store_quads(measure, sizeof *noted / sizeof(float), fields);
        lanes_store_quads(measure + 4, sizeof *noted / sizeof(float), fields + 4);
    }
}
