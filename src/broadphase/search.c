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

typedef struct IndexQuery {
    Region region;
    uint32_t mask;
    IndexVisitor *visit;
    void *context;
} IndexQuery;

typedef struct IndexTrace {
    IndexQuery query; /* its region is where the move starts, widened against rounding */
    const float *limit;
    float move[3], inverse[3], slack[3];
    float front[3], back[3];        /* the region's faces that lead and that trail */
    uint32_t way_in[3], way_out[3]; /* the columns of the faces that it enters and leaves by */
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
        return trace->query.visit(trace->query.context, trace->ids, count);
    while (count > 0) {
        uint32_t nearest = 0;
        float time = trace->times[0];
        for (uint32_t i = 1; i < count; i++) {
            nearest = trace->times[i] < time ? i : nearest;
            time = minf(trace->times[i], time);
        }
        if (time > *trace->limit) break;
        if (!trace->query.visit(trace->query.context, &trace->ids[nearest], 1)) return false;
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
            (layer->min[axis] - trace->query.region.max[axis]) * trace->inverse[axis];
        const float at_max =
            (layer->max[axis] - trace->query.region.min[axis]) * trace->inverse[axis];
        inside.from = maxf(inside.from, minf(at_min, at_max));
        inside.to = minf(inside.to, maxf(at_min, at_max));
    }
    return inside;
}

/* The fraction of the move that takes it across a few cells, or its own size if that is more. */
ALWAYS_INLINE float trace_stride(const IndexTrace *trace, const Layer *layer) {
    static const float cells[3] = {4, 1.5f, 1.5f};
    float pace = 1e-30f;
    LANES_UNROLL
    for (uint32_t part = 0; part < 3; part++) {
        const uint32_t axis = layer->lattice.axis[part];
        const float scale = layer->lattice.scale[part];
        const float size = trace->query.region.max[axis] - trace->query.region.min[axis];
        pace = maxf(pace, fabsf(trace->move[axis]) * scale / (cells[part] + size * scale));
    }
    return 1 / pace;
}

/* What the leg covers, cut to the layer's bounds. */
ALWAYS_INLINE Region trace_cover(const IndexTrace *trace, const Layer *layer, TraceLeg leg) {
    Region cover;
    LANES_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float from = trace->move[axis] * leg.from, to = trace->move[axis] * leg.to;
        const float min = trace->query.region.min[axis] + (minf(from, to) - trace->slack[axis]);
        const float max = trace->query.region.max[axis] + (maxf(from, to) + trace->slack[axis]);
        cover.min[axis] = minf(min, layer->max[axis]);
        cover.max[axis] = maxf(max, layer->min[axis]);
    }
    return cover;
}

#define LANES_TEMPLATE "broadphase/search_kernel.h"
#include "base/lanes_each.h"

bool index_query(const Index *index, Aabb bounds, uint32_t mask, IndexVisitor *visit,
                 void *context) {
    if (!(index->any.category & mask)) return true;
    IndexQuery query = {region_from(bounds), mask, visit, context};
    /* Even an infinite query must miss the removed rows. */
    query.region.max[0] = minf(query.region.max[0], ENDLESS);
    return LANES_PICK(index->path, query_layers)(index, &query);
}

static void trace_aim(IndexTrace *trace, uint32_t axis, float move) {
    Region *region = &trace->query.region;
    const float farthest = maxf(fabsf(region->min[axis]), fabsf(region->max[axis]));
    const float slack = (farthest + fabsf(move) * *trace->limit) * (4 * FLT_EPSILON) + 1e-9f;
    region->min[axis] -= slack;
    region->max[axis] += slack;
    trace->slack[axis] = slack;
    trace->move[axis] = move;
    /* A still axis creeps, too slowly to cross its slack, so that every time is a number. */
    trace->inverse[axis] = 1 / copysignf(maxf(fabsf(move), 1e-20f), move);
    const bool back = trace->inverse[axis] < 0;
    const float faces[2] = {region->min[axis], region->max[axis]};
    trace->front[axis] = faces[!back];
    trace->back[axis] = faces[back];
    trace->way_in[axis] = axis + (back ? COLUMN_MAX : COLUMN_MIN);
    trace->way_out[axis] = axis + (back ? COLUMN_MIN : COLUMN_MAX);
}

bool index_trace(const Index *index, Aabb bounds, Vec3 move, const float *limit, uint32_t mask,
                 IndexVisitor *visit, void *context) {
    if (!(index->any.category & mask)) return true;
    IndexTrace trace; /* its arrays are left as they are */
    trace.query = (IndexQuery){region_from(bounds), mask, visit, context};
    trace.limit = limit;
    trace.hit_count = 0;
    trace_aim(&trace, 0, move.x);
    trace_aim(&trace, 1, move.y);
    trace_aim(&trace, 2, move.z);
    return LANES_PICK(index->path, trace_layers)(index, &trace);
}
