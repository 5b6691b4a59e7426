/* What all queries share: the filter, and scanning the world for pieces near a region or a path.
 *
 * A query never writes to the world and never allocates. The order in which a scan meets pieces
 * depends on the broadphase's history, so no answer may: lists go by body slot, and hits are ranked
 * by a total order. */
#ifndef SHOVE_QUERY_H
#define SHOVE_QUERY_H

#include "geometry/build.h"
#include "world/placed.h"

typedef struct Query {
    const World *world;
    const shove_body_id *ignore;
    int32_t ignore_count;
    uint32_t mask;
    bool skip_sensors;
    uint32_t asker; /* a body that is left out, or NONE */
} Query;

/* Checks the world and the filter, which may be null. */
INTERNAL shove_status query_begin(Query *query, const World *world, const shove_filter *filter);

/* Checks a buffer for a list. */
INTERNAL shove_status query_check_list(const void *items, int32_t capacity);

/* Checks the caller's bounds, which may be as large as floats go, and brings them within reach. */
INTERNAL shove_status query_clamp_bounds(Aabb *bounds);

ALWAYS_INLINE shove_status query_check_point(Vec3 point) {
    return vector_is_valid(point) ? SHOVE_OK : check_vector(NULL, "", point);
}

/* ---- Scans ---- */

/* Offers at least the pieces that pass the filter and that `bounds` meets, perhaps on a move. */
typedef struct Scan {
    const Query *query;
    Aabb bounds;
    Vec3 move;
    const float *limit; /* the share of the move to cover, which the visitor may lower; or null */
    PlacedVisitor *visit;
    void *context;
    /* If not null, the visitor is known to stop at any endless piece whose bounds meet these, and
     * at no piece whose bounds do not. The static index can then answer without it. */
    const Aabb *decisive;
} Scan;

/* Bounds grown by more than the rounding between the world's frame and a body's. */
ALWAYS_INLINE Aabb scan_margin(const World *world, Aabb bounds) {
    const Vec3 reach = vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max));
    return aabb_grow(bounds,
                     tolerance_at(world, reach.z < ENDLESS / 2 ? reach : vec3_with(reach, 2, 0)));
}

/* The visitor never stops this one. */
INTERNAL void scan_world(const Scan *scan);

/* False if the visitor stopped. */
INTERNAL bool scan_body(const Scan *scan, uint32_t body);

typedef void BodyVisitor(void *context, uint32_t body);

/* Visits, once each and by rising slot, the bodies at one of whose pieces the scan's visitor stops.
 * If the scan has no visitor, it is the bodies that the broadphase offers. */
INTERNAL void scan_each_body(const Scan *scan, BodyVisitor *visit, void *context);

/* Lists them, and returns the full count. */
INTERNAL int32_t scan_list(const Scan *scan, shove_body_id *bodies, int32_t capacity);

/* Whether it is one convex piece, and so has no seams and nothing else to be inside. */
INTERNAL bool body_is_one_piece(const World *world, uint32_t body);

/* ---- Points ---- */

/* A flat point is endless in z. */
ALWAYS_INLINE Convex query_point_piece(bool flat) {
    const float reach = flat ? ENDLESS : 0;
    return (Convex){.kind = FORM_BOX, .core = {{0, 0, -reach}, {0, 0, reach}}};
}

/* Whether a point is strictly inside a body, or on a seam that its pieces bury. With a `cell`,
 * tiles count only if they are in the same cell as that piece. */
INTERNAL bool query_body_holds(const Query *query, uint32_t body, Vec3 point, bool flat,
                               const Placed *cell);

/* ---- The caller's shape ---- */

/* One convex piece at a pose. A chain or a concave polygon, which could not be split without
 * memory, stands for its edges instead, and `piece` is then the box of its bounds. */
typedef struct QueryShape {
    const shove_shape *outline; /* null if convex */
    Vec3 position;
    Turn turn;
    ConvexStorage piece;
} QueryShape;

typedef struct QueryEdge {
    Convex head;
    Corner corners[2];
} QueryEdge;

INTERNAL shove_status query_shape_init(QueryShape *shape, const shove_shape *def, shove_pose pose);
INTERNAL uint32_t query_shape_edge_count(const QueryShape *shape);
INTERNAL void query_shape_edge(const QueryShape *shape, uint32_t index, QueryEdge *edge);

/* Whether a polygon's outline goes round a point of the world an odd number of times. */
INTERNAL bool query_shape_surrounds(const QueryShape *shape, Vec3 point);

/* ---- The best few of many ---- */

/* Keeps the first `capacity` items of all that are offered, as a heap in the caller's buffer. */
typedef struct Shortlist {
    void *items;
    size_t item_size;
    bool (*precedes)(const void *a, const void *b); /* a total order */
    int32_t capacity, offered;
} Shortlist;

INTERNAL void shortlist_offer(Shortlist *list, const void *item);

/* Puts the kept items in order, and returns how many they are. */
INTERNAL int32_t shortlist_finish(Shortlist *list);

#endif
