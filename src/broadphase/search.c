/* Queries and traces. A query scans the spans of each layer that its bounds can meet.
 *
 * A trace crosses a sorted layer in legs of a few cells, so that it can stop at the first hit. A
 * leg scans the spans of its own bounds, and keeps the entries that the move enters during that
 * leg: none is then found twice, though the legs' bounds overlap. */
#include "broadphase/layer.h"

enum {
    SEARCH_HITS = 64,       /* collected before the visitor is called */
    TRACE_MAX_ORDERED = 12, /* more hits than this in a leg are not put in order */
    TRACE_ROWS_PER_LEG = 32 /* a leg takes about as long as scanning this many rows */
};

typedef struct IndexTrace {
    const IndexQuery *query;
    Region start; /* the query's region, widened by `slack` against rounding */
    const float *limit;
    float move[3], inverse[3], slack[3];
    uint32_t hit_count;
    uint32_t ids[SEARCH_HITS + MAX_LANES];
    float times[SEARCH_HITS + MAX_LANES];
} IndexTrace;

/* Part of a move: from a fraction of it, up to but not including another. */
typedef struct TraceLeg {
    float from, to;
} TraceLeg;

/* Hands over the hits, nearest first, and drops those that a nearer one has put out of reach. */
static bool trace_flush(IndexTrace *trace) {
    uint32_t count = trace->hit_count;
    trace->hit_count = 0;
    if (count > TRACE_MAX_ORDERED)
        return trace->query->visit(trace->query->context, trace->ids, count);
    while (count > 0) {
        uint32_t nearest = 0;
        float time = trace->times[0];
        for (uint32_t i = 1; i < count; i++) {
            nearest = trace->times[i] < time ? i : nearest;
            time = minf(trace->times[i], time);
        }
        if (time > *trace->limit) break;
        if (!trace->query->visit(trace->query->context, &trace->ids[nearest], 1)) return false;
        count--;
        trace->ids[nearest] = trace->ids[count];
        trace->times[nearest] = trace->times[count];
    }
    return true;
}

/* When the move enters and leaves the layer's bounds. No entry is entered before that. */
ALWAYS_INLINE TraceLeg trace_clip(const IndexTrace *trace, const Layer *layer) {
    TraceLeg inside = {0, *trace->limit};
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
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
    static const float cells[3] = {4, 1.5f, 1.5f};
    const Lattice *lattice = &layer->lattice;
    float stride = FLT_MAX;
    for (uint32_t part = 0; part < lattice_parts(lattice); part++) {
        const uint32_t axis = lattice->axis[part];
        const float size = trace->start.max[axis] - trace->start.min[axis];
        stride =
            minf(stride, (cells[part] * lattice->cell[part] + size) * fabsf(trace->inverse[axis]));
    }
    return stride;
}

/* What the leg covers, cut to the layer's bounds. */
ALWAYS_INLINE Region trace_cover(const IndexTrace *trace, const Layer *layer, TraceLeg leg) {
    Region cover;
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float from = trace->move[axis] * leg.from, to = trace->move[axis] * leg.to;
        const float min = trace->start.min[axis] + (minf(from, to) - trace->slack[axis]);
        const float max = trace->start.max[axis] + (maxf(from, to) + trace->slack[axis]);
        cover.min[axis] = minf(min, layer->bounds.max[axis]);
        cover.max[axis] = maxf(max, layer->bounds.min[axis]);
    }
    return cover;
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
    trace->slack[axis] = slack;
    trace->move[axis] = move;
    /* A still axis creeps, too slowly to cross its slack, so that every time is a number. */
    trace->inverse[axis] = 1 / copysignf(maxf(fabsf(move), 1e-20f), move);
}

bool index_run_trace(const Index *index, const IndexQuery *query, Vec3 move, const float *limit) {
    IndexTrace trace; /* its arrays are left as they are */
    trace.query = query;
    trace.limit = limit;
    trace.hit_count = 0;
    trace_aim(&trace, 0, move.x);
    trace_aim(&trace, 1, move.y);
    trace_aim(&trace, 2, move.z);
    return LANES_PICK(index->path, trace_layers)(index, &trace);
}
