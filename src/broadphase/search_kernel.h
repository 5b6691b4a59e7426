/* The inner loops of queries and traces. */

/* Adds the span's hits to the `*count` in `ids`. False if the visitor stopped. */
LANES_INLINE bool LANES_NAME(query_span)(const Index *index, const Layer *layer,
                                         const IndexQuery *query, Span span, uint32_t *ids,
                                         uint32_t *count) {
    const float *min = query->region.min, *max = query->region.max;
    uint32_t row = span.first;
    do {
        Mask meet = mask_first(span.end - row);
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++)
            if (axis < 2 || !layer->one_z)
                meet =
                    mask_and(meet, LANES_NAME(rows_meet)(index, row, axis, lanes_splat(min[axis]),
                                                         lanes_splat(max[axis])));
        if (!layer->one_filter)
            meet =
                mask_and_not(meet, LANES_NAME(rows_lack)(index, row, COLUMN_CATEGORY, query->mask));
        const uint32_t bits = mask_bits(meet);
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
    uint32_t ids[SEARCH_HITS + MAX_LANES], count = 0;
    for (uint32_t i = 0; i < index->layer_count; i++) {
        const Layer *layer = &index->layers[i];
        if (!(layer->any.category & query->mask) || !layer_meets(layer, &query->region)) continue;
        if (!layer_is_sorted(layer)) {
            const Span all = {layer->first, layer->end};
            if (!LANES_NAME(query_span)(index, layer, query, all, ids, &count)) return false;
            continue;
        }
        SpanWalk walk = span_walk(index, layer, &query->region);
        for (Span span; span_walk_next(&walk, &span);)
            if (!LANES_NAME(query_span)(index, layer, query, span, ids, &count)) return false;
    }
    return count == 0 || query->visit(query->context, ids, count);
}

/* When one face of the moving bounds reaches each of a column of faces. */
LANES_INLINE Lanes LANES_NAME(trace_time)(const float *faces, float face, float inverse) {
    return lanes_mul(lanes_sub(lanes_load(faces), lanes_splat(face)), lanes_splat(inverse));
}

/* Collects the span's entries that are entered during the leg. False if the visitor stopped. */
LANES_INLINE bool LANES_NAME(trace_span)(const Index *index, const Layer *layer, IndexTrace *trace,
                                         Span span, TraceLeg inside, TraceLeg leg) {
    uint32_t row = span.first;
    do {
        Lanes enter = lanes_splat(inside.from), leave = lanes_splat(inside.to);
        LANES_UNROLL
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (axis == 2 && layer->one_z) break;
            const float inverse = trace->inverse[axis];
            const Lanes at_min = LANES_NAME(trace_time)(index_mins(index, axis) + row,
                                                        trace->start.max[axis], inverse);
            const Lanes at_max = LANES_NAME(trace_time)(index_maxes(index, axis) + row,
                                                        trace->start.min[axis], inverse);
            enter = lanes_max(enter, lanes_min(at_min, at_max));
            leave = lanes_min(leave, lanes_max(at_min, at_max));
        }
        Mask hit = mask_and(mask_first(span.end - row), lanes_at_most(enter, leave));
        hit = mask_and(hit, lanes_at_least(enter, lanes_splat(leg.from)));
        hit = mask_and(hit, lanes_less(enter, lanes_splat(leg.to)));
        if (!layer->one_filter)
            hit = mask_and_not(
                hit, LANES_NAME(rows_lack)(index, row, COLUMN_CATEGORY, trace->query->mask));
        const uint32_t bits = mask_bits(hit);
        words_pack(trace->ids + trace->hit_count, words_load(index_words(index, COLUMN_ID) + row),
                   bits);
        lanes_pack(trace->times + trace->hit_count, enter, bits);
        trace->hit_count += bits_count(bits);
        if (trace->hit_count > SEARCH_HITS && !trace_flush(trace)) return false;
        row += LANE_COUNT;
    } while (row < span.end);
    return true;
}

LANES_INLINE bool LANES_NAME(trace_sorted)(const Index *index, const Layer *layer,
                                           IndexTrace *trace, TraceLeg inside) {
    const float stride = trace_stride(trace, layer);
    /* A long way through empty cells ends in one leg, which at worst scans the layer. */
    uint32_t legs_left = layer_rows(layer) / TRACE_ROWS_PER_LEG;
    for (float from = inside.from; from <= inside.to; legs_left--) {
        const TraceLeg leg = {from, legs_left > 0 ? from + stride : FLT_MAX};
        const Region cover = trace_cover(trace, layer, (TraceLeg){from, minf(leg.to, inside.to)});
        SpanWalk walk = span_walk(index, layer, &cover);
        for (Span span; span_walk_next(&walk, &span);)
            if (!LANES_NAME(trace_span)(index, layer, trace, span, inside, leg)) return false;
        if (!trace_flush(trace)) return false;
        if (legs_left == 0) break;
        from = leg.to;
        inside.to = minf(inside.to, *trace->limit);
    }
    return true;
}

/* The last layers are the smallest, so a hit in them is the cheapest way to shorten the move. */
LANES_FUNCTION bool LANES_NAME(trace_layers)(const Index *index, IndexTrace *trace) {
    for (uint32_t i = index->layer_count; i-- > 0;) {
        const Layer *layer = &index->layers[i];
        if (!(layer->any.category & trace->query->mask)) continue;
        const TraceLeg inside = trace_clip(trace, layer);
        if (inside.from > inside.to) continue;
        if (layer_is_sorted(layer)) {
            if (!LANES_NAME(trace_sorted)(index, layer, trace, inside)) return false;
            continue;
        }
        const Span all = {layer->first, layer->end};
        if (!LANES_NAME(trace_span)(index, layer, trace, all, inside, (TraceLeg){0, FLT_MAX}) ||
            !trace_flush(trace))
            return false;
    }
    return true;
}
