/* The two ways to feed the kernels: a pack of pairs, or one pair that is the same in every lane. */

LANES_INLINE Push collide_planars(Kernel kernel, Side a, Side b, bool off_center) {
    if (kernel == KERNEL_POLYGONS || kernel == KERNEL_OUTLINES) return collide_polygons(a, b);
    if (kernel == KERNEL_DISC_POLYGON || kernel == KERNEL_DISC_OUTLINE)
        return collide_disc_polygon(a, b, off_center);
    const Duo apart = sides_apart(a, b, off_center);
    if (kernel == KERNEL_DISCS) return collide_discs(a, b, apart);
    if (kernel == KERNEL_DISC_BOX) return collide_disc_box(a, b, apart);
    return kernel == KERNEL_RECTS ? collide_rects(a, b, apart) : collide_capsule_box(a, b, apart);
}

/* `rise` is how far a's position is above b's in z. */
LANES_INLINE Thrust collide_sides(Kernel kernel, Side a, Side b, Lanes rise, bool off_center) {
    if (kernel_is_solid(kernel)) {
        const Duo apart = duo_sub(a.position, b.position);
        return collide_solids(kernel, a, b, (Trio){apart.x, apart.y, rise}, off_center);
    }
    const Push push = collide_planars(kernel, a, b, off_center);
    return (Thrust){push.depth, {push.normal.x, push.normal.y, lanes_splat(0)}};
}

/* The normal as the caller sees it, with no negative zeros. */
LANES_INLINE Trio thrust_direction(Thrust thrust, bool swapped) {
    return swapped ? trio_sub(trio_of(0, 0, 0), thrust.normal)
                   : trio_add(thrust.normal, trio_of(0, 0, 0));
}

/* ---- Packs ---- */

/* Reads the turns of a pose for each lane, and leaves their positions yet to be split. */
LANES_INLINE Side side_of_poses(const shove_pose *poses, const PackHead *head, uint32_t lane,
                                const float *fields, Lanes positions[4]) {
    const float *from[LANE_COUNT];
    Lanes turns[4];
    if (head->in_a_row) {
        const shove_pose *first = poses + head->pairs[lane];
        LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] = (const float *)(first + i);
    } else {
        LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] =
            (const float *)(poses + head->pairs[lane + i]);
    }
    lanes_fetch_quads(from, positions);
    LANES_UNROLL for (uint32_t i = 0; i < LANE_COUNT; i++) from[i] += POSE_TURN;
    lanes_gather_quads(from, turns);
    return (Side){.turn = {turns[0], turns[1]},
                  .position = duo_of(0, 0),
                  .tilt = {turns[2], turns[3]},
                  .fields = fields + lane};
}

LANES_INLINE Mask lanes_are_within(Lanes a, float size) {
    return lanes_at_most(lanes_abs(a), lanes_splat(size));
}

/* As pose_has_turn() and, for a solid, pose_tilt_is_valid(). */
LANES_INLINE Mask side_is_sound(Kernel kernel, Side side) {
    const Mask turn =
        lanes_are_within(lanes_sub(duo_dot(side.turn, side.turn), lanes_splat(1)), POSE_MAX_ERROR);
    if (!kernel_is_solid(kernel)) return turn;
    return mask_and(turn, mask_and(lanes_are_within(side.tilt.x, SHOVE_MAX_COORDINATE),
                                   lanes_are_within(side.tilt.y, SHOVE_MAX_COORDINATE)));
}

LANES_INLINE void collide_lanes(Kernel kernel, const PackRun *run, const PackHead *head,
                                const float *rows, uint32_t lane,
                                float *const answers[ANSWER_COUNT]) {
    Lanes quads[4], others[4], apart[4];
    Side a = side_of_poses(run->poses[0], head, lane, rows, quads);
    Side b = side_of_poses(run->poses[1], head, lane, rows + pack_middle(kernel), others);
    LANES_UNROLL for (uint32_t i = 0; i < 4; i++) quads[i] = lanes_sub(quads[i], others[i]);
    lanes_split_quads(quads, apart);
    a.position = (Duo){apart[0], apart[1]};
    const Mask near =
        mask_and(lanes_are_within(lanes_add(lanes_abs(apart[0]), lanes_abs(apart[1])), FIGURE_FAR),
                 lanes_are_within(apart[2], kernel_is_solid(kernel) ? FIGURE_FAR : ENDLESS / 4));
    const Mask sound = mask_and(near, mask_and(side_is_sound(kernel, a), side_is_sound(kernel, b)));
    a.plain = kernel == KERNEL_POLYGONS;
    a.corners = rows + pack_corner(kernel, false, 0) + lane;
    b.corners = rows + pack_corner(kernel, true, 0) + lane;
    a.count = head->corners[0];
    b.count = head->corners[1];
    a.stride = b.stride = (uint32_t)(pack_corner(kernel, false, 1) - pack_corner(kernel, false, 0));

    const Thrust thrust = collide_sides(kernel, a, b, apart[2], head->off_center);
    const Mask hit = mask_and(sound, lanes_greater(thrust.depth, lanes_splat(0)));
    const Trio normal = trio_select(hit, thrust_direction(thrust, run->swapped), trio_of(0, 0, 0));
    lanes_store(answers[ANSWER_DEPTH] + lane, lanes_select(hit, thrust.depth, lanes_splat(0)));
    lanes_store(answers[ANSWER_X] + lane, normal.x);
    lanes_store(answers[ANSWER_Y] + lane, normal.y);
    if (kernel_is_solid(kernel)) lanes_store(answers[ANSWER_Z] + lane, normal.z);
}

LANES_INLINE void collide_run(Kernel kernel, PackRun run) {
    const uint32_t written = kernel_is_solid(kernel) ? ANSWER_COUNT : ANSWER_Z;
    const float *rows = run.rows;
    for (const PackHead *head = run.heads; head < run.heads + run.count; head++) {
        float spare[ANSWER_COUNT][MAX_LANES], *answers[ANSWER_COUNT];
        const bool direct = head->in_a_row;
        LANES_UNROLL for (uint32_t i = 0; i < ANSWER_COUNT; i++) answers[i] =
            direct ? run.answers[i] + head->pairs[0] : spare[i];
        for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)
            collide_lanes(kernel, &run, head, rows, lane, answers);
        for (uint32_t lane = 0; !direct && lane < head->count; lane++)
            for (uint32_t i = 0; i < written; i++)
                run.answers[i][head->pairs[lane]] = spare[i][lane];
        rows += pack_length(kernel, head);
    }
}

/* Only these kernels gain enough from a loop of their own to be worth its code. */
LANES_FUNCTION void LANES_NAME(collide_each)(Kernel kernel, const PackRun *run) {
    if (LANE_COUNT > 1 && kernel == KERNEL_DISCS) collide_run(KERNEL_DISCS, *run);
    else if (LANE_COUNT > 1 && kernel == KERNEL_RECTS) collide_run(KERNEL_RECTS, *run);
    else if (LANE_COUNT > 1 && kernel == KERNEL_BALLS) collide_run(KERNEL_BALLS, *run);
    else if (LANE_COUNT > 1 && kernel == KERNEL_POLYGONS) collide_run(KERNEL_POLYGONS, *run);
    else collide_run(kernel, *run);
}

/* ---- One pair ---- */

LANES_INLINE Side side_of_figure(Kernel kernel, const Figure *figure, const shove_pose *pose,
                                 float enough) {
    return (Side){.turn = duo_of(pose->cos, pose->sin),
                  .position = duo_of(pose->position.x, pose->position.y),
                  .tilt = duo_of(pose->tilt.x, pose->tilt.y),
                  .fields = figure->fields,
                  .figure = figure,
                  .pose = pose,
                  .single = true,
                  .plain = kernel == KERNEL_DISC_POLYGON || kernel == KERNEL_POLYGONS,
                  .enough = enough};
}

/* False if they are at least `enough` apart. Bad poses give that either way, so only the others pay
 * for the check. */
LANES_INLINE bool LANES_NAME(collide_one)(Kernel kernel, const FigurePair *pair,
                                          shove_penetration *result) {
    const Thrust thrust =
        collide_sides(kernel, side_of_figure(kernel, pair->a, pair->pose_a, pair->enough),
                      side_of_figure(kernel, pair->b, pair->pose_b, pair->enough),
                      lanes_splat(pair->pose_a->position.z - pair->pose_b->position.z),
                      pair->a->off_center | pair->b->off_center);
    if (!mask_bits(lanes_greater(thrust.depth, lanes_splat(-pair->enough))) ||
        !(kernel_is_solid(kernel) ? poses_are_oriented(pair->pose_a, pair->pose_b)
                                  : poses_are_sound(pair->pose_a, pair->pose_b)))
        return false;
    const Trio normal = thrust_direction(thrust, pair->swapped);
    penetration_store(result, lanes_first(normal.x), lanes_first(normal.y), lanes_first(normal.z),
                      lanes_first(thrust.depth));
    return true;
}
