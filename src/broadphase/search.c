/* Queries and traces. A query scans the spans of each layer that its bounds can meet.
 *
 * A trace crosses a sorted layer in legs of a few cells, so that it can stop at the first hit. A
 * leg scans the spans of its own bounds, and keeps the entries that the move enters during that
 * leg: none is then found twice, though the legs' bounds overlap. */
#include "broadphase/layer.h"

enum {
    SEARCH_HITS = 64,       /* collected before the visitor is called */
    TRACE_MAX_ORDERED = 16, /* more hits than this in a leg are not put in order */
    TRACE_ROWS_PER_LEG = 32 /* a leg takes about as long as scanning this many rows */
};

typedef struct IndexTrace {
    const IndexQuery *query;
    Region start, wide; /* the query's region, widened against rounding, and twice as much */
    const float *limit;
    float move[3], inverse[3];
    uint32_t axes; /* 2 if the region fills z, which then sets nothing apart */
    uint32_t ids[SEARCH_HITS + MAX_LANES];
    float times[SEARCH_HITS + MAX_LANES];
} IndexTrace;

/* Part of a move: past one fraction of it, up to and including another. */
typedef struct TraceLeg {
    float from, to;
} TraceLeg;

/* When the move enters and leaves the layer's bounds. No entry is entered before that. */
ALWAYS_INLINE TraceLeg trace_clip(const IndexTrace *trace, const Layer *layer) {
    TraceLeg inside = {0, *trace->limit};
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis == trace->axes) break;
        const float at_min =
            (layer->bounds.min[axis] - trace->start.max[axis]) * trace->inverse[axis];
        const float at_max =
            (layer->bounds.max[axis] - trace->start.min[axis]) * trace->inverse[axis];
        inside.from = maxf(inside.from, minf(at_min, at_max));
        inside.to = minf(inside.to, maxf(at_min, at_max));
    }
    return inside;
}

/* The fraction of the move that takes it across a few cells, or its own size if that is more. */
ALWAYS_INLINE float trace_stride(const IndexTrace *trace, const Layer *layer) {
    static const float cells[3] = {3, 1.5f, 1.5f};
    const Lattice *lattice = &layer->lattice;
    float stride = FLT_MAX;
    LANES_UNROLL
    for (uint32_t part = 0; part < 3; part++) {
        const uint32_t axis = lattice->axis[part];
        if (part == lattice_parts(lattice) || axis == trace->axes) continue;
        const float size = trace->start.max[axis] - trace->start.min[axis];
        stride =
            minf(stride, (cells[part] * lattice->cell[part] + size) * fabsf(trace->inverse[axis]));
    }
    return stride;
}

/* The cells in which an entry that is met during the leg can be sorted. */
ALWAYS_INLINE CellRange trace_cells(const IndexTrace *trace, const Layer *layer, uint32_t part,
                                    TraceLeg leg) {
    const uint32_t axis = layer->lattice.axis[part];
    const float least = layer->bounds.min[axis], most = layer->bounds.max[axis];
    float low = least, high = most;
    if (axis < trace->axes) {
        const float from = trace->move[axis] * leg.from, to = trace->move[axis] * leg.to;
        low = clampf((minf(from, to) + trace->wide.min[axis]) - layer->size[axis], least, most);
        high = clampf(maxf(from, to) + trace->wide.max[axis], least, most);
    }
    return lattice_cells(&layer->lattice, part, low - layer->drift[part],
                         high + layer->drift[part]);
}

ALWAYS_INLINE SpanWalk trace_walk(const Index *index, const IndexTrace *trace, const Layer *layer,
                                  TraceLeg leg) {
    const CellRange slabs =
        layer->lattice.slabs > 1 ? trace_cells(trace, layer, LATTICE_SLAB, leg) : (CellRange){0, 1};
    return span_walk_cells(index, layer, trace_cells(trace, layer, LATTICE_ALONG, leg),
                           trace_cells(trace, layer, LATTICE_LINE, leg), slabs);
}

#define LANES_TEMPLATE "broadphase/search_kernel.h"
#include "base/lanes_each.h"

bool index_run_query(const Index *index, const IndexQuery *query) {
    return LANES_PICK(index->path, query_layers)(index, query);
}

ALWAYS_INLINE void trace_aim(IndexTrace *trace, uint32_t axis, float move) {
    const float min = trace->query->region.min[axis], max = trace->query->region.max[axis];
    const float farthest = maxf(fabsf(min), fabsf(max)) + fabsf(move) * *trace->limit;
    const float slack = farthest * (4 * FLT_EPSILON) + 1e-9f;
    trace->start.min[axis] = min - slack;
    trace->start.max[axis] = max + slack;
    trace->wide.min[axis] = min - 2 * slack;
    trace->wide.max[axis] = max + 2 * slack;
    trace->move[axis] = move;
    /* A still axis creeps, too slowly to cross its slack, so that every time is a number. */
    trace->inverse[axis] = 1 / copysignf(maxf(fabsf(move), 1e-20f), move);
}

bool index_run_trace(const Index *index, const IndexQuery *query, Vec3 move, const float *limit) {
    IndexTrace trace; /* its arrays are left as they are */
    trace.query = query;
    trace.limit = limit;
    trace.axes =
        query->region.min[2] <= -ENDLESS && query->region.max[2] >= ENDLESS && move.z == 0 ? 2 : 3;
    trace_aim(&trace, 0, move.x);
    trace_aim(&trace, 1, move.y);
    if (trace.axes == 3) trace_aim(&trace, 2, move.z);
    return LANES_PICK(index->path, trace_layers)(index, &trace);
}
