/* The gap and the sweep of one pair, for each family. What they are unsure of goes to doubles. */

/* The gap once a has moved, or at the start. An extrusion gives that to its side as well. */
LANES_INLINE Gap LANES_NAME(pair_probe)(Family family, const PairFrame *pair, const void *parts,
                                        const Vec *by, float enough, Gap *side) {
    const Vec moved = by ? *by : VEC_ZERO;
    if (family == FAMILY_COLUMN || family == FAMILY_SLANTED) {
        *side = family == FAMILY_SLANTED
                    ? LANES_NAME(slant_gap)(parts, moved, enough + pair->ball, pair->ball == 0)
                    : LANES_NAME(column_gap)(parts, moved, enough + pair->ball);
        return (Gap){side->distance - pair->ball, side->normal, side->curved};
    }
    const Vec below = vec_sub(pair->below, moved), above = vec_add(pair->above, moved);
    if (family == FAMILY_BOXES) return kernel_box_gap(pair, below, above, side);
    const Gap flat = family == FAMILY_SEGMENTS
                         ? segments_gap(parts, (Vec2){vec_x(moved), vec_y(moved)})
                         : LANES_NAME(rims_gap)(parts, by, enough + pair->ball + pair->disc);
    /* Part by part: a copy of the whole would wait for the stores that made it. */
    side->distance = flat.distance - pair->disc;
    side->normal = (Vec3){flat.normal.x, flat.normal.y, 0};
    side->curved = flat.curved;
    const float end = vec_z(vec_max(below, above));
    if (end <= 0 && end < side->distance)
        return (Gap){side->distance - pair->ball, side->normal, side->curved};
    const Bend_scalar bend = bend_of_scalar(side->distance, end, end >= side->distance);
    const Vec3 normal = {side->normal.x * bend.first, side->normal.y * bend.first,
                         vec_z(below) < vec_z(above) ? bend.second : -bend.second};
    return (Gap){bend.distance - pair->ball, normal, bend.both || (side->curved && bend.first > 0)};
}

LANES_OUTLINED Gap LANES_NAME(pair_gap_slanted)(const Convex *a, const Convex *b, Vec offset,
                                                float enough, bool flat) {
    const PairFrame frame = frame_pair(a, b, offset, VEC_ZERO, true);
    Gap side, gap;
    if (frame_lies_flat(&frame, &gap)) return gap;
    SlantPair pair;
    if (!slant_pair(&frame, &pair) || pair.size > KERNEL_LARGEST) return GAP_UNSURE;
    pair.flat = flat;
    gap = LANES_NAME(pair_probe)(FAMILY_SLANTED, &frame, &pair, NULL, enough, &side);
    return (Gap){gap.distance, slant_normal(&pair, gap.normal), gap.curved};
}

LANES_OUTLINED Gap LANES_NAME(pair_gap_column)(const Convex *a, const Convex *b, Vec offset,
                                               float enough, uint32_t axis) {
    PairFrame pair = frame_pair(a, b, offset, VEC_ZERO, true);
    Column column;
    if (!COLUMN_PLACE(&pair, axis, 0, &column) || column.size > KERNEL_LARGEST)
        return convex_gap(a, b, vec3_of(offset));
    Gap gap = {column.height, vec3_of(column.normal), false};
    if (gap.distance - pair.ball <= enough) {
        const bool over =
            axes_all(vec_at_most(VEC_ZERO, column_leeway(&column, VEC_ZERO, gap.distance)));
        if (!column_place_sides(&pair, axis, &column)) return convex_gap(a, b, vec3_of(offset));
        if (!over) {
            LANES_NAME(column_list_faces)(&pair, &column);
            gap = LANES_NAME(column_gap)(&column, VEC_ZERO, enough + pair.ball);
        }
    }
    return (Gap){gap.distance - pair.ball, column_normal(&column, gap.normal, axis), gap.curved};
}

LANES_INLINE Gap LANES_NAME(pair_gap_as)(Family family, bool plain, const Convex *a,
                                         const Convex *b, Vec offset, float enough, uint32_t axis) {
    PairFrame pair = frame_pair(a, b, offset, VEC_ZERO, true);
    frame_turn(&pair, axis);
    Gap side, gap;
    Segments segments;
    if (family == FAMILY_BOXES) {
        gap = kernel_box_gap(&pair, pair.below, pair.above, &side);
    } else if (rims_size(&pair) > KERNEL_LARGEST) {
        return convex_gap(a, b, vec3_of(offset));
    } else if (!plain && segments_place(&pair, &segments)) {
        gap = LANES_NAME(pair_probe)(FAMILY_SEGMENTS, &pair, &segments, NULL, enough, &side);
    } else {
        Rims rims;
        LANES_NAME(rims_load)(&rims, plain, &pair);
        gap = LANES_NAME(pair_probe)(FAMILY_OUTLINES, &pair, &rims, NULL, enough, &side);
    }
    return (Gap){gap.distance, frame_normal(vec_of_parts(gap.normal), axis), gap.curved};
}

LANES_OUTLINED Gap LANES_NAME(pair_gap_along)(const Convex *a, const Convex *b, Vec offset,
                                              float enough, uint32_t axis, Family family) {
    return LANES_NAME(pair_gap_as)(family, false, a, b, offset, enough, axis);
}

LANES_OUTLINED Gap LANES_NAME(pair_gap_plain)(const Convex *a, const Convex *b, Vec offset,
                                              float enough) {
    if (LANE_COUNT < MAX_LANES)
        return LANES_NAME(pair_gap_along)(a, b, offset, enough, 2, FAMILY_OUTLINES);
    return LANES_NAME(pair_gap_as)(FAMILY_OUTLINES, true, a, b, offset, enough, 2);
}

/* Finishes a sweep that the faces have clipped. As in sweep.c, Newton's method finds the touch, and
 * then aims a little past the tolerance to see if the path gets there. */
LANES_INLINE Verdict LANES_NAME(pair_finish)(Family family, const PairFrame *pair,
                                             const void *parts, float margin, Clipping *clip,
                                             Impact *impact) {
    if (clip->enter >= clip->leave) return VERDICT_MISS;
    const bool sharp = pair->ball + pair->disc == 0;
    if (sharp && clip->count > 0) {
        *impact = clip_impact(clip);
        return VERDICT_HIT;
    }
    float fraction = clip->touch, level = 0;
    bool touched = false;
    for (uint32_t step = 0; step < 2 * KERNEL_MAX_STEPS; step++) {
        Gap side;
        const Vec moved = vec_scale(pair->move, fraction);
        const Gap gap = LANES_NAME(pair_probe)(family, pair, parts, &moved, ENDLESS, &side);
        if (family == FAMILY_SLANTED && gap.distance < -ENDLESS / 2) return VERDICT_UNSURE;
        if (step == 0 && (sharp || (fraction == 0 && gap.distance < -clip->tolerance))) {
            *impact = (Impact){0, gap.normal, FEATURE_INSIDE};
            return VERDICT_HIT;
        }
        /* Between the faces and an outline's round corner, that corner is all that it can meet. */
        if (family == FAMILY_OUTLINES && step == 0 && side.curved &&
            frame_meets_curve(pair, side, fraction, clip->tolerance, impact))
            return VERDICT_HIT;
        const float fall = -vec3_dot(gap.normal, vec3_of(pair->move));
        if (!touched && (gap.distance < margin || step == KERNEL_MAX_STEPS)) {
            if (fall <= 0) return VERDICT_MISS;
            *impact = (Impact){fraction, gap.normal, gap.curved ? FEATURE_CURVE : FEATURE_FACE};
            if (pair->ball == 0) {
                if (family != FAMILY_COLUMN && family != FAMILY_SLANTED)
                    clip_keep_rim(clip, side, vec3_of(pair->move), fraction);
                *impact =
                    clip_settle(clip, fraction, (ClipFace){gap.normal, 0, -fall}, impact->feature);
            }
            if (frame_sinks(pair, gap.distance, fall, 1 - fraction, clip->tolerance))
                return VERDICT_HIT;
            touched = true;
            margin += clip->tolerance / 16;
            level = -clip->tolerance - margin;
        }
        const float height = gap.distance - level;
        if (height < margin) return VERDICT_HIT;
        if (height - fall * (1 - fraction) >= margin || fall <= 0) return VERDICT_MISS;
        fraction = minf(fraction + height / fall, 1);
    }
    return VERDICT_HIT;
}

/* The sweeps of each family, for a path that gets into the bounds. */

LANES_OUTLINED Verdict LANES_NAME(pair_sweep_edges)(const PairFrame *pair, float tolerance,
                                                    Impact *impact) {
    const float margin = frame_margin(pair, 0);
    if (4 * margin > tolerance) return VERDICT_UNSURE;
    const Verdict ball = pair->ball + pair->disc > 2 * tolerance
                             ? frame_try_corner(pair, tolerance, impact)
                             : VERDICT_UNSURE;
    if (ball != VERDICT_UNSURE) return ball;
    Clipping clip;
    clip_begin(&clip, tolerance);
    clip_by_ends(&clip, pair);
    clip_by_sides(&clip, pair);
    return LANES_NAME(pair_finish)(FAMILY_BOXES, pair, NULL, margin, &clip, impact);
}

LANES_OUTLINED Verdict LANES_NAME(pair_sweep_segments)(const PairFrame *pair,
                                                       const Segments *segments, float tolerance,
                                                       Impact *impact) {
    const float margin = frame_margin(pair, frame_size(pair));
    if (4 * margin > tolerance) return VERDICT_UNSURE;
    Clipping clip;
    clip_begin(&clip, tolerance);
    clip_by_ends(&clip, pair);
    return LANES_NAME(pair_finish)(FAMILY_SEGMENTS, pair, segments, margin, &clip, impact);
}

/* For a path that the faces have stopped at `touch`, and that may be at a corner or a curve. */
LANES_OUTLINED Verdict LANES_NAME(pair_sweep_rims)(const PairFrame *pair, const Rims *rims,
                                                   float touch, float tolerance, Impact *impact) {
    Clipping clip;
    clip_begin(&clip, tolerance);
    clip_by_ends(&clip, pair);
    clip.touch = maxf(clip.touch, touch);
    if (pair->ball + pair->disc == 0)
        LANES_NAME(facets_clip)(rims_faces(rims), pair->move, touch, &clip);
    return LANES_NAME(pair_finish)(FAMILY_OUTLINES, pair, rims, frame_margin(pair, rims_size(pair)),
                                   &clip, impact);
}

LANES_INLINE Verdict LANES_NAME(pair_sweep_outlines)(const PairFrame *pair, bool plain,
                                                     float tolerance, Impact *impact) {
    /* All of a meets one face of a box, far enough from its edges to make no corner. */
    if (pair->b->kind == FORM_BOX) {
        const Vec inset =
            vec_add(vec_mul(frame_vector(frame_size_of(pair->a), pair->axis), (Vec){1, 1, 0}),
                    vec_splat(CLIP_CLEAR * tolerance));
        if (frame_hits_flat(pair, (Extent){inset, inset}, tolerance, impact)) return VERDICT_HIT;
    }
    Segments segments;
    if (!plain && segments_place(pair, &segments)) {
        const PairFrame copy = *pair;
        return LANES_NAME(pair_sweep_segments)(&copy, &segments, tolerance, impact);
    }
    if (4 * frame_margin(pair, rims_size(pair)) > tolerance) return VERDICT_UNSURE;
    Rims rims;
    LANES_NAME(rims_load)(&rims, plain, pair);
    const Facets faces = rims_faces(&rims);
    const float radius = pair->ball + pair->disc;
    float touch;
    if (!LANES_NAME(facets_touch)(faces, pair->move, radius, tolerance, &touch, impact))
        return VERDICT_MISS;
    if (vec_z(frame_furthest(pair)) < -tolerance &&
        LANES_NAME(facets_hit_one)(faces, pair->move, radius, tolerance, touch, impact))
        return VERDICT_HIT;
    const PairFrame copy = *pair;
    return LANES_NAME(pair_sweep_rims)(&copy, &rims, touch, tolerance, impact);
}

/* The same as pair_sweep_rims(). */
LANES_OUTLINED Verdict LANES_NAME(pair_sweep_ways)(const PairFrame *pair, const Column *column,
                                                   float touch, float tolerance, Impact *impact) {
    Clipping clip;
    clip_begin(&clip, tolerance);
    clip.touch = touch;
    if (pair->ball == 0)
        LANES_NAME(facets_clip)(ways_faces(&column->faces, COLUMN_FACES), pair->move, touch, &clip);
    return LANES_NAME(pair_finish)(FAMILY_COLUMN, pair, column, frame_margin(pair, column->size),
                                   &clip, impact);
}

/* A disc's hit near other faces, which may make it a corner. */
LANES_OUTLINED Impact LANES_NAME(pair_settle_disc)(const Column *column, Vec move, float tolerance,
                                                   Impact hit) {
    Clipping clip;
    clip_begin(&clip, tolerance);
    LANES_NAME(facets_clip)(ways_faces(&column->faces, COLUMN_FACES), move, hit.fraction, &clip);
    const ClipFace surface = {hit.normal, 0, vec_dot(vec_of(hit.normal), move)};
    return clip_settle(&clip, hit.fraction, surface, hit.feature);
}

/* For a path that goes under the plane of the top, and may be near its edges. */
LANES_INLINE Verdict LANES_NAME(pair_sweep_brink)(const PairFrame *pair, Column *column,
                                                  float tolerance, Impact *impact) {
    const bool is_round = pair->ball + pair->disc > 2 * tolerance &&
                          !(axes_bits(vec_less(VEC_ZERO, column->half)) & 3);
    const Verdict round =
        is_round ? LANES_NAME(column_meet_round)(column, pair, tolerance, impact) : VERDICT_UNSURE;
    if (round == VERDICT_MISS || (round == VERDICT_HIT && pair->ball > 0)) return round;
    LANES_NAME(column_list_faces)(pair, column);
    const Facets faces = ways_faces(&column->faces, COLUMN_FACES);
    if (round == VERDICT_HIT) {
        const Vec normal = vec_of_parts(impact->normal),
                  place = vec_scale(pair->move, impact->fraction);
        if (!LANES_NAME(facets_leave_alone)(faces, normal, place, place, tolerance))
            *impact = LANES_NAME(pair_settle_disc)(column, pair->move, tolerance, *impact);
        return round;
    }
    float touch;
    if (!LANES_NAME(facets_touch)(faces, pair->move, pair->ball, tolerance, &touch, impact))
        return VERDICT_MISS;
    if (pair->disc == 0 &&
        LANES_NAME(facets_hit_one)(faces, pair->move, pair->ball, tolerance, touch, impact))
        return VERDICT_HIT;
    const PairFrame copy = *pair;
    return LANES_NAME(pair_sweep_ways)(&copy, column, touch, tolerance, impact);
}

LANES_OUTLINED bool LANES_NAME(pair_sweep_column)(const Convex *a, const Convex *b, Vec offset,
                                                  Vec move, float tolerance, Impact *impact,
                                                  uint32_t axis) {
    PairFrame pair = frame_pair(a, b, offset, move, true);
    Column column;
    if (COLUMN_PLACE(&pair, axis, 4 * tolerance, &column) &&
        4 * frame_margin(&pair, column.size) <= tolerance) {
        const float height = column.height - pair.ball, fall = -vec_dot(column.normal, pair.move);
        if (minf(height, height - fall) >= -tolerance) {
            *impact = (Impact){height, column_normal(&column, vec3_of(column.normal), axis),
                               FEATURE_CLEAR};
            return false;
        }
        Impact found = {0};
        const Verdict verdict =
            column_hits_top(&column, &pair, height, fall, tolerance, &found) ? VERDICT_HIT
            : column_place_sides(&pair, axis, &column)
                ? LANES_NAME(pair_sweep_brink)(&pair, &column, tolerance, &found)
                : VERDICT_UNSURE;
        if (verdict != VERDICT_UNSURE) {
            *impact =
                (Impact){found.fraction, column_normal(&column, found.normal, axis), found.feature};
            return verdict == VERDICT_HIT;
        }
    }
    return convex_sweep(a, b, vec3_of(offset), vec3_of(move), tolerance, impact);
}

LANES_OUTLINED Verdict LANES_NAME(pair_sweep_slanted)(const Convex *a, const Convex *b, Vec offset,
                                                      Vec move, float tolerance, Impact *impact) {
    PairFrame frame = frame_pair(a, b, offset, move, true);
    if (frame_misses_bounds(&frame, tolerance)) return VERDICT_MISS;
    SlantPair pair;
    if (!slant_pair(&frame, &pair) || slant_may_be_sheet(&pair, frame.ball, tolerance))
        return VERDICT_UNSURE;
    if (frame_lands_flat(&frame, tolerance, impact)) return VERDICT_HIT;
    const float margin = frame_margin(&frame, pair.size);
    if (4 * margin > tolerance) return VERDICT_UNSURE;
    frame.move = vec_flipped(move, pair.swapped);
    frame.disc = pair.a->kind == SLANT_CYLINDER   ? pair.a->halves[1]
                 : pair.b->kind == SLANT_CYLINDER ? pair.b->halves[1]
                                                  : 0;
    Clipping clip;
    clip_begin(&clip, tolerance);
    if (!LANES_NAME(slant_clip)(&pair, frame.move, frame.ball, &clip)) return VERDICT_MISS;
    Impact found;
    const Verdict verdict =
        LANES_NAME(pair_finish)(FAMILY_SLANTED, &frame, &pair, margin, &clip, &found);
    if (verdict != VERDICT_HIT) return verdict;
    if (pair.b->kind == SLANT_TRIANGLE && frame.ball == 0)
        parting_pass_lip(&pair, frame.move, tolerance, &found);
    *impact = (Impact){found.fraction, slant_normal(&pair, found.normal), found.feature};
    return verdict;
}

/* The impact is in the pair's frame, and may be written on a miss. */
LANES_INLINE Verdict LANES_NAME(pair_try)(Family family, bool plain, PairFrame *pair,
                                          float tolerance, Impact *impact) {
    Segments segments;
    if (family == FAMILY_OUTLINES && !plain && pair->ball + pair->disc <= 2 * tolerance &&
        segments_place(pair, &segments))
        return VERDICT_UNSURE; /* two segments may make a sheet */
    const Verdict balls =
        family == FAMILY_BOXES ? frame_try_balls(pair, tolerance, impact) : VERDICT_UNSURE;
    if (balls != VERDICT_UNSURE) return balls;
    const Verdict bounds = frame_try_bounds(pair, tolerance);
    if (bounds != VERDICT_HIT) return bounds;
    if (family == FAMILY_OUTLINES)
        return LANES_NAME(pair_sweep_outlines)(pair, plain, tolerance, impact);
    const Vec inset = vec_splat(tolerance);
    if (frame_hits_flat(pair, (Extent){inset, inset}, tolerance, impact)) return VERDICT_HIT;
    const PairFrame copy = *pair; /* so that the ways above can keep it in registers */
    return LANES_NAME(pair_sweep_edges)(&copy, tolerance, impact);
}

/* `plain` is for two boxes, which have no disc, and for kernel_are_plain(). */
LANES_INLINE bool LANES_NAME(pair_sweep_as)(Family family, bool plain, const Convex *a,
                                            const Convex *b, Vec offset, Vec move, float tolerance,
                                            Impact *impact, uint32_t axis) {
    Impact found = {0};
    PairFrame pair = frame_pair(a, b, offset, move, !plain || family != FAMILY_BOXES);
    frame_turn(&pair, axis);
    const Verdict verdict = LANES_NAME(pair_try)(family, plain, &pair, tolerance, &found);
    if (verdict == VERDICT_UNSURE)
        return convex_sweep(a, b, vec3_of(offset), vec3_of(move), tolerance, impact);
    if (verdict == VERDICT_HIT || (family == FAMILY_OUTLINES && found.feature == FEATURE_CLEAR))
        *impact = (Impact){found.fraction, frame_normal(vec_of(found.normal), axis), found.feature};
    return verdict == VERDICT_HIT;
}

LANES_OUTLINED bool LANES_NAME(pair_sweep_boxes)(const Convex *a, const Convex *b, Vec offset,
                                                 Vec move, float tolerance, Impact *impact) {
    return LANES_NAME(pair_sweep_as)(FAMILY_BOXES, true, a, b, offset, move, tolerance, impact, 2);
}

LANES_OUTLINED bool LANES_NAME(pair_sweep_along)(const Convex *a, const Convex *b, Vec offset,
                                                 Vec move, float tolerance, Impact *impact,
                                                 uint32_t axis, Family family) {
    return LANES_NAME(pair_sweep_as)(family, false, a, b, offset, move, tolerance, impact, axis);
}

LANES_OUTLINED bool LANES_NAME(pair_sweep_plain)(const Convex *a, const Convex *b, Vec offset,
                                                 Vec move, float tolerance, Impact *impact) {
    if (LANE_COUNT < MAX_LANES)
        return LANES_NAME(pair_sweep_along)(a, b, offset, move, tolerance, impact, 2,
                                            FAMILY_OUTLINES);
    return LANES_NAME(pair_sweep_as)(FAMILY_OUTLINES, true, a, b, offset, move, tolerance, impact,
                                     2);
}
