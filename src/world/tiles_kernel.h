/* Boxes among full tiles, one to a lane.
 *
 * A line is a column or a row of the window around a move, and a set of lines is a word with a bit
 * for each. The box's position is compared with the very numbers that bound the general slide's
 * zones, so the two agree on what is flush. All else is judged with a margin of `doubt`. */

/* ---- One axis of a move ---- */

typedef struct LANES_NAME(Course) {
    Lanes from, to;
    Lanes low, high; /* the sides of the box, about its position */
    Lanes corner;    /* where the window begins */
    Lanes size, inverse, doubt;
    Words start, fresh; /* the lines that it is in at first, and those that it goes on into */
    Lanes stop;         /* where it is flush with the nearest of those */
    Mask forward;
} LANES_NAME(Course);

#define Course LANES_NAME(Course)

/* The edge between lines that is nearest to a side of the box, and the position that makes them
 * flush. */
LANES_INLINE Lanes LANES_NAME(course_edge)(const Course *c, Lanes at, Lanes side, Lanes *flush) {
    const Lanes rounder = lanes_splat(TILE_ROUNDER);
    const Lanes place = lanes_mul(lanes_sub(lanes_add(at, side), c->corner), c->inverse);
    const Lanes edge = lanes_sub(lanes_add(place, rounder), rounder);
    *flush = lanes_sub(lanes_add(c->corner, lanes_mul(edge, c->size)), side);
    return edge;
}

/* The edges of the lines that the box is in, however slightly. With `touching`, those that it is
 * flush with count too. */
LANES_INLINE void LANES_NAME(course_edges)(const Course *c, Lanes at, bool touching,
                                           Lanes edges[2]) {
    const Lanes one = lanes_splat(1), zero = lanes_splat(0);
    Lanes low, high;
    edges[0] = LANES_NAME(course_edge)(c, at, c->low, &low);
    edges[1] = LANES_NAME(course_edge)(c, at, c->high, &high);
    const Mask before = touching ? lanes_at_most(at, low) : lanes_less(at, low);
    const Mask after = touching ? lanes_at_least(at, high) : lanes_greater(at, high);
    edges[0] = lanes_sub(edges[0], lanes_select(before, one, zero));
    edges[1] = lanes_add(edges[1], lanes_select(after, one, zero));
}

LANES_INLINE Words LANES_NAME(lines_between)(Lanes first, Lanes end) {
    return words_sub(words_bit(words_truncate(end)), words_bit(words_truncate(first)));
}

LANES_INLINE Words LANES_NAME(course_lines)(const Course *c, Lanes at, bool touching) {
    Lanes edges[2];
    LANES_NAME(course_edges)(c, at, touching, edges);
    return LANES_NAME(lines_between)(edges[0], edges[1]);
}

/* The lines that the box comes within `margin` of, between two positions. */
LANES_INLINE Words LANES_NAME(course_about)(const Course *c, Lanes least, Lanes most,
                                            Lanes margin) {
    const Lanes first = lanes_sub(lanes_add(least, c->low), lanes_add(c->corner, margin));
    const Lanes last = lanes_sub(lanes_add(most, c->high), lanes_sub(c->corner, margin));
    return LANES_NAME(lines_between)(lanes_mul(first, c->inverse),
                                     lanes_add(lanes_mul(last, c->inverse), lanes_splat(1)));
}

/* The lines that it may touch, and those that it is surely well inside. */
LANES_INLINE Words LANES_NAME(course_near)(const Course *c, Lanes at) {
    return LANES_NAME(course_about)(c, at, at, c->doubt);
}

LANES_INLINE Words LANES_NAME(course_deep)(const Course *c, Lanes at) {
    return LANES_NAME(course_about)(c, at, at, lanes_negate(c->doubt));
}

LANES_INLINE Words LANES_NAME(course_swept)(const Course *c) {
    return LANES_NAME(course_about)(c, lanes_min(c->from, c->to), lanes_max(c->from, c->to),
                                    c->doubt);
}

LANES_INLINE void LANES_NAME(course_aim)(Course *c) {
    Lanes edges[2], flush;
    LANES_NAME(course_edges)(c, c->from, false, edges);
    c->start = LANES_NAME(lines_between)(edges[0], edges[1]);
    c->forward = lanes_greater(c->to, c->from);
    const Lanes side = lanes_select(c->forward, c->high, c->low);
    const Lanes ahead = lanes_select(c->forward, edges[1], edges[0]);
    c->stop = lanes_sub(lanes_add(c->corner, lanes_mul(ahead, c->size)), side);

    const Lanes way = lanes_select(c->forward, lanes_splat(1), lanes_splat(-1));
    const Lanes edge = LANES_NAME(course_edge)(c, c->to, side, &flush);
    const Mask past = lanes_greater(lanes_times_sign(lanes_sub(c->to, flush), way), lanes_splat(0));
    const Lanes last = lanes_select(past, lanes_add(edge, way), edge);
    c->fresh = LANES_NAME(lines_between)(lanes_min(ahead, last), lanes_max(ahead, last));
}

/* Whether it enters at most one line, so that whatever it hits is at its stop. */
LANES_INLINE Mask LANES_NAME(course_is_short)(const Course *c) {
    return words_miss(c->fresh, words_sub(c->fresh, words_splat(1)));
}

/* Whether it goes so little past its stop that rounding after another hit could lose this one. */
LANES_INLINE Mask LANES_NAME(course_is_slight)(const Course *c) {
    return mask_and_not(lanes_at_most(lanes_abs(lanes_sub(c->to, c->stop)), c->doubt),
                        lanes_equal(c->from, c->stop));
}

LANES_INLINE Words LANES_NAME(course_vote)(const Course *c, uint32_t axis, Mask hit) {
    const Words vote =
        words_select(c->forward, words_splat(2u << 2 * axis), words_splat(1u << 2 * axis));
    return words_where(hit, vote);
}

/* ---- The cells around a move ---- */

typedef struct LANES_NAME(Window) {
    Words rows[WINDOW_ROWS]; /* of a plane of the tilemap */
    uint32_t count;          /* four at a time, and enough for every lane */
} LANES_NAME(Window);

#define Window LANES_NAME(Window)

/* The columns that have a cell in any of these rows. */
LANES_INLINE Words LANES_NAME(window_columns)(const Window *window, Words rows) {
    Words columns = words_splat(0);
    uint32_t first = 0;
    do {
        LANES_UNROLL
        for (uint32_t i = 0; i < 4; i++)
            columns = words_or(columns, words_select(words_miss(rows, words_splat(1u << i)),
                                                     words_splat(0), window->rows[first + i]));
        rows = words_shift_right(rows, 4);
    } while ((first += 4) < window->count);
    return columns;
}

/* The rows that have a cell in any of these columns. */
LANES_INLINE Words LANES_NAME(window_rows)(const Window *window, Words columns) {
    Words rows = words_splat(0);
    uint32_t first = window->count;
    do {
        first -= 4;
        rows = words_shift_left(rows, 4);
        LANES_UNROLL
        for (uint32_t i = 0; i < 4; i++)
            rows = words_or(rows, words_select(words_miss(window->rows[first + i], columns),
                                               words_splat(0), words_splat(1u << i)));
    } while (first > 0);
    return rows;
}

/* Reads from each lane's word of a plane until it has all of `rows`. */
LANES_INLINE void LANES_NAME(window_read)(Window *window, const uint32_t *plane,
                                          const uint32_t *words, Words rows) {
    window->count = 0;
    do {
        const uint32_t *from[LANE_COUNT];
        LANES_UNROLL
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
            from[lane] = plane + window->count + words[lane];
        words_gather_quads(from, window->rows + window->count);
        window->count += 4;
        rows = words_shift_right(rows, 4);
    } while (window->count < WINDOW_ROWS && mask_bits(words_are(rows, 0)) != LANE_BITS);
}

/* Begins the window at the first line that the move comes near, or before it at a multiple of
 * 1 << `shift`, and returns that multiple. Clears `fits` unless all that it comes near is inside
 * the grid and among the window's `most` lines, and the doubt allows for the box. */
LANES_INLINE Words LANES_NAME(course_open)(Course *c, const Tiles *tiles, const TileAxis *axis,
                                           uint32_t shift, float most, Mask *fits) {
    const Lanes origin = lanes_splat(axis->origin), count = lanes_splat((float)axis->count);
    c->size = lanes_splat(axis->size);
    c->inverse = lanes_splat(axis->inverse);
    c->doubt = lanes_splat(tiles->doubt);
    const Lanes low = lanes_sub(lanes_add(lanes_min(c->from, c->to), c->low), c->doubt);
    const Lanes high = lanes_add(lanes_add(lanes_max(c->from, c->to), c->high), c->doubt);
    const Lanes first = lanes_mul(lanes_sub(low, origin), c->inverse);
    const Lanes last = lanes_mul(lanes_sub(high, origin), c->inverse);
    const Lanes kept = lanes_clamp(first, lanes_splat(0), lanes_splat((float)(axis->count - 1)));
    const Words multiple = words_shift_right(words_truncate(kept), shift);
    const Lanes line = lanes_from_words(words_shift_left(multiple, shift));
    c->corner = lanes_add(origin, lanes_mul(line, c->size));

    const Mask inside =
        mask_and(lanes_at_least(first, lanes_splat(0)),
                 lanes_less(last, lanes_min(count, lanes_add(line, lanes_splat(most)))));
    const Mask sized = mask_and(
        lanes_greater(lanes_sub(c->high, c->low), lanes_splat(4 * tiles->doubt)),
        lanes_at_most(lanes_max(lanes_negate(c->low), c->high), lanes_splat(tiles->farthest)));
    *fits = mask_and(*fits, mask_and(inside, sized));
    return multiple;
}

/* Returns which of the chosen moves begin clear of the cells, and come near only plain ones. */
LANES_INLINE Mask LANES_NAME(window_open)(Window *window, const Tiles *tiles, Course *x, Course *y,
                                          Mask chosen) {
    const Words strip =
        LANES_NAME(course_open)(x, tiles, &tiles->x, STRIP_SHIFT, WINDOW_COLUMNS, &chosen);
    const Words top = LANES_NAME(course_open)(y, tiles, &tiles->y, 0, WINDOW_ROWS, &chosen);
    const Words rows = words_where(chosen, LANES_NAME(course_swept)(y));
    uint32_t words[LANE_COUNT];
    words_store(words, words_add(words_mul(strip, words_splat((uint32_t)tiles->y.count)), top));
    if (tiles->odd) {
        LANES_NAME(window_read)(window, tiles->odd, words, rows);
        chosen = mask_and(chosen, words_miss(LANES_NAME(window_columns)(window, rows),
                                             LANES_NAME(course_swept)(x)));
    }
    LANES_NAME(window_read)(window, tiles->used, words, rows);
    LANES_NAME(course_aim)(x);
    LANES_NAME(course_aim)(y);
    return mask_and(chosen, words_miss(LANES_NAME(window_columns)(window, y->start), x->start));
}

/* ---- Feeling ---- */

/* The votes on one axis of the faces that a box lies against at `at`. The lines in `maybe` have a
 * cell alongside it, and those in `surely` one that is well alongside. */
LANES_INLINE Words LANES_NAME(course_feel)(const Course *c, uint32_t axis, Lanes at, Words inside,
                                           Words maybe, Words surely, Mask *sure) {
    const Words felt = words_and(maybe, LANES_NAME(course_near)(c, at));
    const Words flush = words_and(surely, LANES_NAME(course_lines)(c, at, true));
    *sure = mask_and(*sure, words_are(words_and_not(felt, flush), 0));
    const Mask before = words_meet(felt, words_shift_right(inside, 1));
    const Mask after = words_meet(felt, words_shift_left(inside, 1));
    return words_or(words_if(before, 1u << 2 * axis), words_if(after, 2u << 2 * axis));
}

/* The same for both axes, and for floors only if asked. */
LANES_INLINE Words LANES_NAME(window_feel)(const Window *window, const Course *x, const Course *y,
                                           const Lanes end[2], bool floors, Mask *sure) {
    const Words columns = LANES_NAME(course_lines)(x, end[0], false);
    const Words rows = LANES_NAME(course_lines)(y, end[1], false);
    Words beyond = LANES_NAME(window_rows)(window, columns);
    if (!floors) beyond = words_and(beyond, words_shift_right(rows, 1));
    const Words walls = LANES_NAME(course_feel)(
        x, 0, end[0], columns, LANES_NAME(window_columns)(window, rows),
        LANES_NAME(window_columns)(window, LANES_NAME(course_deep)(y, end[1])), sure);
    return words_or(walls,
                    LANES_NAME(course_feel)(
                        y, 1, end[1], rows, beyond,
                        LANES_NAME(window_rows)(window, LANES_NAME(course_deep)(x, end[0])), sure));
}

/* ---- Moves ---- */

/* Reads the moves from `at`, and returns those that are on this grid. Those that suit it are
 * `sure`. */
LANES_INLINE Mask LANES_NAME(boxes_load)(const Tiles *tiles, const World *world, const Rows *rows,
                                         const Moves *moves, uint32_t at, Course *x, Course *y,
                                         Lanes to[3], Mask *sure) {
    const uint32_t row = moves->first + at;
    const Words frames = words_load(rows->frame + row);
    if (mask_bits(words_are(frames, rows->frame[row])) == LANE_BITS) {
        const Aabb *box = &row_frame(world, rows, row)->core;
        x->low = lanes_splat(box->min.x), x->high = lanes_splat(box->max.x);
        y->low = lanes_splat(box->min.y), y->high = lanes_splat(box->max.y);
    } else {
        const float *lows[LANE_COUNT], *highs[LANE_COUNT];
        LANES_UNROLL
        for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
            lows[lane] = (const float *)&row_frame(world, rows, row + lane)->core;
            highs[lane] = lows[lane] + 2;
        }
        Lanes low[4], high[4];
        lanes_gather_quads(lows, low);
        lanes_gather_quads(highs, high);
        x->low = low[0], x->high = high[1];
        y->low = low[1], y->high = high[2];
    }
    Lanes from[3];
    lanes_load_vectors((const float *)(moves->starts + at), from);
    lanes_load_vectors((const float *)(moves->targets + at), to);
    x->from = from[0], x->to = to[0];
    y->from = from[1], y->to = to[1];
    const Mask hosted = mask_and(words_are(words_load(moves->met + at), ROOM_HOSTED),
                                 words_are(words_load(rows->host + row), tiles->shape));
    const Mask suited = mask_and(
        words_are(words_and(words_load(rows->traits + row), words_splat(TRAIT_BOX | TRAIT_PICKY)),
                  TRAIT_BOX),
        lanes_at_most(lanes_abs(from[2]), lanes_splat(tiles->farthest)));
    *sure = mask_and_not(mask_and(hosted, suited),
                         LANES_NAME(filters_miss)(rows->filter + row, tiles->filter));
    return hosted;
}

LANES_INLINE void LANES_NAME(boxes_store)(Moves *moves, uint32_t at, Mask chosen, Mask sure,
                                          const Lanes end[3], Words pressed, Words touched) {
    const Words met =
        words_or(pressed, words_shift_left(words_and_not(touched, pressed), MET_TOUCHED_SHIFT));
    words_store(moves->met + at,
                words_select(chosen, words_select(sure, met, words_splat(MET_DOUBT)),
                             words_load(moves->met + at)));
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        lanes_store(moves->end[axis] + at,
                    lanes_select(sure, end[axis], lanes_load(moves->end[axis] + at)));
}

/* What a course meets as it enters its fresh line. */
typedef struct LANES_NAME(Entry) {
    Mask face;   /* a cell that was alongside from the start */
    Mask corner; /* the box is by then well into the other course's fresh line */
    Mask doubt;
} LANES_NAME(Entry);

/* `solid` has the lines of the other course in which this one's fresh lines have a cell. The other
 * may or may not have stopped by then, so a cell must be alongside either way, or neither. */
LANES_INLINE LANES_NAME(Entry)
    LANES_NAME(course_enter)(const Course *c, const Course *other, Words solid) {
    const Lanes length =
        lanes_select(words_are(c->fresh, 0), lanes_splat(1), lanes_sub(c->to, c->from));
    const Lanes time =
        lanes_clamp(lanes_div(lanes_sub(c->stop, c->from), length), lanes_splat(0), lanes_splat(1));
    const Lanes free = lanes_add(other->from, lanes_mul(lanes_sub(other->to, other->from), time));
    const Lanes stopped =
        lanes_select(other->forward, lanes_min(free, other->stop), lanes_max(free, other->stop));
    const Words deep = LANES_NAME(course_deep)(other, free),
                alongside = words_and(solid, other->start);
    const Mask is_short = LANES_NAME(course_is_short)(c);
    const Mask face = mask_and_not(is_short, words_miss(alongside, deep));
    const Mask clear = words_miss(alongside, LANES_NAME(course_near)(other, stopped));
    const Mask long_hit = mask_not(mask_or(is_short, words_are(alongside, 0)));
    return (LANES_NAME(Entry)){face, mask_and_not(is_short, words_miss(deep, other->fresh)),
                               mask_or(long_hit, mask_not(mask_or(face, clear)))};
}

/* A cell that is fresh on both axes is met only if no face stops the box first, and then on the
 * axis that is entered last. Otherwise the order of the hits is no matter. */
LANES_INLINE Words LANES_NAME(window_slide)(const Window *window, const Course *x, const Course *y,
                                            Lanes end[2], Mask *sure) {
    const Words columns = LANES_NAME(window_columns)(window, y->fresh);
    const LANES_NAME(Entry) on_x =
        LANES_NAME(course_enter)(x, y, LANES_NAME(window_rows)(window, x->fresh));
    const LANES_NAME(Entry) on_y = LANES_NAME(course_enter)(y, x, columns);
    const Mask diagonal =
        mask_and_not(words_meet(columns, x->fresh), mask_or(on_x.face, on_y.face));
    const Mask both_short =
        mask_and(LANES_NAME(course_is_short)(x), LANES_NAME(course_is_short)(y));
    const Mask hit_x = mask_or(on_x.face, mask_and(diagonal, on_x.corner));
    const Mask hit_y = mask_or(on_y.face, mask_and(diagonal, on_y.corner));
    const Mask slight = mask_or(mask_and(hit_x, LANES_NAME(course_is_slight)(x)),
                                mask_and(hit_y, LANES_NAME(course_is_slight)(y)));
    const Mask tied = mask_and_not(diagonal, mask_and(both_short, mask_or(hit_x, hit_y)));
    *sure = mask_and_not(*sure, mask_or(mask_or(on_x.doubt, on_y.doubt), mask_or(slight, tied)));
    end[0] = lanes_select(hit_x, x->stop, x->to);
    end[1] = lanes_select(hit_y, y->stop, y->to);
    return words_or(LANES_NAME(course_vote)(x, 0, hit_x), LANES_NAME(course_vote)(y, 1, hit_y));
}

LANES_FUNCTION void LANES_NAME(boxes_slide)(const Tiles *tiles, const World *world, Moves *moves,
                                            uint32_t at, uint32_t last) {
    for (; at < last; at += LANE_COUNT) {
        Course x, y;
        Window window;
        Lanes end[3];
        Mask sure;
        const Mask chosen =
            LANES_NAME(boxes_load)(tiles, world, &world->dynamic, moves, at, &x, &y, end, &sure);
        if (!mask_bits(chosen)) continue;
        sure = LANES_NAME(window_open)(&window, tiles, &x, &y, sure);
        const Words pressed = LANES_NAME(window_slide)(&window, &x, &y, end, &sure);
        const Words touched = moves->feels
                                  ? LANES_NAME(window_feel)(&window, &x, &y, end, true, &sure)
                                  : words_splat(0);
        LANES_NAME(boxes_store)(moves, at, chosen, sure, end, pressed, touched);
    }
}

/* One leg of a walk, with the other axis at rest in `lines`, of which `solid` are in the way. */
LANES_INLINE Mask LANES_NAME(course_walk)(const Course *c, Words solid, Words lines, Words deep,
                                          Mask *sure) {
    const Mask hit = words_meet(solid, lines);
    const Mask face = mask_and_not(LANES_NAME(course_is_short)(c), words_miss(solid, deep));
    *sure = mask_and_not(*sure, mask_and_not(hit, face));
    return hit;
}

LANES_FUNCTION void LANES_NAME(boxes_walk)(const Tiles *tiles, const World *world, Moves *moves,
                                           uint32_t at, uint32_t last) {
    for (; at < last; at += LANE_COUNT) {
        Course x, y;
        Window window;
        Lanes end[3];
        Mask sure;
        const Mask chosen =
            LANES_NAME(boxes_load)(tiles, world, &world->driven, moves, at, &x, &y, end, &sure);
        if (!mask_bits(chosen)) continue;
        y.to = lanes_load(moves->lowest + at);
        sure = LANES_NAME(window_open)(&window, tiles, &x, &y, sure);
        const Mask hit_x =
            LANES_NAME(course_walk)(&x, LANES_NAME(window_rows)(&window, x.fresh), y.start,
                                    LANES_NAME(course_deep)(&y, y.from), &sure);
        end[0] = lanes_select(hit_x, x.stop, end[0]);
        const Mask hit_y = LANES_NAME(course_walk)(&y, LANES_NAME(window_columns)(&window, y.fresh),
                                                   LANES_NAME(course_lines)(&x, end[0], false),
                                                   LANES_NAME(course_deep)(&x, end[0]), &sure);
        end[1] = lanes_select(hit_y, y.stop, end[1]);
        const Words pressed =
            words_or(LANES_NAME(course_vote)(&x, 0, hit_x), LANES_NAME(course_vote)(&y, 1, hit_y));
        const Words touched = LANES_NAME(window_feel)(&window, &x, &y, end, false, &sure);
        LANES_NAME(boxes_store)(moves, at, chosen, sure, end, pressed, touched);
    }
}

#undef Course
#undef Window
