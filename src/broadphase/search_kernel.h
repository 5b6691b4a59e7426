/* The inner loops of queries and traces. */

/* Adds the span's hits to the `*count` in `ids`. False if the visitor stopped. */
LANES_INLINE bool LANES_NAME(query_span)(const Index *index, const Layer *layer, bool uniform,
                                         const IndexQuery *query, const Lanes edges[4], Span span,
                                         uint32_t *ids, uint32_t *count) {
    size_t row = span.first;
    do {
        Mask meet = mask_and(LANES_NAME(rows_meet)(index, row, 0, edges[0], edges[1]),
                             LANES_NAME(rows_meet)(index, row, 1, edges[2], edges[3]));
        if (!uniform && !layer->one_z)
            meet = mask_and(meet,
                            LANES_NAME(rows_meet)(index, row, 2, lanes_splat(query->region.min[2]),
                                                  lanes_splat(query->region.max[2])));
        if (!uniform && !layer->one_filter)
            meet = mask_and_not(
                meet, LANES_NAME(rows_lack)(index, (uint32_t)row, COLUMN_CATEGORY, query->mask));
        const uint32_t bits = mask_bits(mask_and(meet, mask_first(span.end - (uint32_t)row)));
        words_pack(ids + *count, words_load(index_words(index, COLUMN_ID) + row), bits);
        *count += bits_count(bits);
        if (*count > SEARCH_HITS) {
            if (!query->visit(query->context, ids, *count)) return false;
            *count = 0;
        }
        row += LANE_COUNT;
    } while (row < span.end);
    return true;
}

LANES_FUNCTION bool LANES_NAME(query_layers)(const Index *index, const IndexQuery *query) {
    const Region *region = &query->region;
    const Lanes edges[4] = {lanes_splat(region->min[0]), lanes_splat(region->max[0]),
                            lanes_splat(region->min[1]), lanes_splat(region->max[1])};
    uint32_t ids[SEARCH_HITS + MAX_LANES], count = 0;
    for (const Layer *layer = index->layers; layer < index->layers + index->layer_count; layer++) {
        if (!(layer->any.category & query->mask) || !layer_meets(layer, region)) continue;
        const bool uniform = layer->one_z & layer->one_filter;
        if (!layer_is_sorted(layer)) {
            const Span all = {layer->first, layer->end};
            if (!LANES_NAME(query_span)(index, layer, uniform, query, edges, all, ids, &count))
                return false;
            continue;
        }
        SpanWalk walk = span_walk(index, layer, region);
        for (Span span; span_walk_next(&walk, &span);)
            if (!LANES_NAME(query_span)(index, layer, uniform, query, edges, span, ids, &count))
                return false;
    }
    return count == 0 || query->visit(query->context, ids, count);
}

/* Hands over the hits, nearest first, and drops those that a nearer one has put out of reach. */
LANES_OUTLINED bool LANES_NAME(trace_flush)(const IndexTrace *trace, uint32_t count) {
    const IndexQuery *query = trace->query;
    if (count == 0) return true;
    if (count > TRACE_MAX_ORDERED) return query->visit(query->context, trace->ids, count);
    const Lanes never = lanes_splat(FLT_MAX);
    Lanes times[TRACE_MAX_ORDERED / LANE_COUNT];
    LANES_UNROLL
    for (uint32_t i = 0; i < COUNT_OF(times); i++) {
        const uint32_t first = i * LANE_COUNT, left = count > first ? count - first : 0;
        times[i] = lanes_select(mask_first(left), lanes_load(trace->times + first), never);
    }
    for (;;) {
        Lanes least = times[0];
        LANES_UNROLL
        for (uint32_t i = 1; i < COUNT_OF(times); i++) least = lanes_min(least, times[i]);
        if (!mask_bits(lanes_at_most(least, lanes_splat(*trace->limit)))) return true;
        least = lanes_least(least);
        uint32_t nearest = 0; /* a bit for each hit that ties */
        LANES_UNROLL
        for (uint32_t i = 0; i < COUNT_OF(times); i++) {
            const Mask tied = lanes_equal(times[i], least);
            nearest |= mask_bits(tied) << i * LANE_COUNT;
            times[i] = lanes_select(tied, never, times[i]);
        }
        do {
            if (!query->visit(query->context, &trace->ids[bits_lowest_of_64(nearest)], 1))
                return false;
        } while (nearest &= nearest - 1);
    }
}

/* Narrows when the rows are entered and left to what one axis allows. */
LANES_INLINE void LANES_NAME(trace_axis)(const Index *index, const IndexTrace *trace, uint32_t axis,
                                         size_t row, Lanes *enter, Lanes *leave) {
    const Lanes inverse = lanes_splat(trace->inverse[axis]);
    const Lanes at_min = lanes_mul(
        lanes_sub(lanes_load(index_mins(index, axis) + row), lanes_splat(trace->start.max[axis])),
        inverse);
    const Lanes at_max = lanes_mul(
        lanes_sub(lanes_load(index_maxes(index, axis) + row), lanes_splat(trace->start.min[axis])),
        inverse);
    *enter = lanes_max(*enter, lanes_min(at_min, at_max));
    *leave = lanes_min(*leave, lanes_max(at_min, at_max));
}

/* Adds to the `*count` hits the span's entries that are entered during the leg. False if the
 * visitor stopped. */
LANES_INLINE bool LANES_NAME(trace_span)(const Index *index, const Layer *layer, bool uniform,
                                         IndexTrace *trace, Span span, float from, TraceLeg leg,
                                         uint32_t *count) {
    size_t row = span.first;
    do {
        Lanes enter = lanes_splat(from), leave = lanes_splat(leg.to);
        LANES_NAME(trace_axis)(index, trace, 0, row, &enter, &leave);
        LANES_NAME(trace_axis)(index, trace, 1, row, &enter, &leave);
        Mask hit = mask_first(span.end - (uint32_t)row);
        if (!uniform && !layer->one_z && trace->axes == 3)
            LANES_NAME(trace_axis)(index, trace, 2, row, &enter, &leave);
        if (!uniform && !layer->one_filter)
            hit = mask_and_not(hit, LANES_NAME(rows_lack)(index, (uint32_t)row, COLUMN_CATEGORY,
                                                          trace->query->mask));
        hit = mask_and(hit, lanes_greater(enter, lanes_splat(leg.from)));
        const uint32_t bits = mask_bits(mask_and(hit, lanes_at_most(enter, leave)));
        words_pack(trace->ids + *count, words_load(index_words(index, COLUMN_ID) + row), bits);
        lanes_pack(trace->times + *count, enter, bits);
        *count += bits_count(bits);
        if (*count > SEARCH_HITS) {
            if (!LANES_NAME(trace_flush)(trace, *count)) return false;
            *count = 0;
        }
        row += LANE_COUNT;
    } while (row < span.end);
    return true;
}

LANES_INLINE bool LANES_NAME(trace_sorted)(const Index *index, const Layer *layer, bool uniform,
                                           IndexTrace *trace, TraceLeg inside) {
    const float stride = trace_stride(trace, layer);
    /* A long way through empty cells ends in one leg, which at worst scans the layer. */
    uint32_t legs_left = layer_rows(layer) / TRACE_ROWS_PER_LEG;
    TraceLeg leg = {-1, inside.from};
    do {
        const float from = leg.to;
        leg.to = legs_left-- > 0 ? minf(from + stride, inside.to) : inside.to;
        SpanWalk walk = trace_walk(index, trace, layer, (TraceLeg){from, leg.to});
        uint32_t count = 0;
        for (Span span; span_walk_next(&walk, &span);)
            if (!LANES_NAME(trace_span)(index, layer, uniform, trace, span, inside.from, leg,
                                        &count))
                return false;
        if (!LANES_NAME(trace_flush)(trace, count)) return false;
        leg.from = leg.to;
        inside.to = minf(inside.to, *trace->limit);
    } while (leg.to < inside.to);
    return true;
}

/* The last layers are the smallest, so a hit in them is the cheapest way to shorten the move. */
LANES_FUNCTION bool LANES_NAME(trace_layers)(const Index *index, IndexTrace *trace) {
    for (uint32_t i = index->layer_count; i-- > 0;) {
        const Layer *layer = &index->layers[i];
        if (!(layer->any.category & trace->query->mask)) continue;
        const TraceLeg inside = trace_clip(trace, layer);
        if (inside.from > inside.to) continue;
        const bool uniform = layer->one_z & layer->one_filter;
        if (layer_is_sorted(layer)) {
            if (!LANES_NAME(trace_sorted)(index, layer, uniform, trace, inside)) return false;
            continue;
        }
        const Span all = {layer->first, layer->end};
        uint32_t count = 0;
        if (!LANES_NAME(trace_span)(index, layer, uniform, trace, all, inside.from,
                                    (TraceLeg){-1, inside.to}, &count) ||
            !LANES_NAME(trace_flush)(trace, count))
            return false;
    }
    return true;
}
