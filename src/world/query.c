/* Filters, and scans: from the three indexes to shapes, to pieces, and back to a list of bodies. */
#include "world/query.h"

shove_filter shove_filter_defaults(void) {
    return (shove_filter){.struct_size = sizeof(shove_filter), .mask = SHOVE_CATEGORY_ALL};
}

shove_status query_check_list(const void *items, int32_t capacity) {
    if (capacity < 0) return SHOVE_ERROR_RANGE;
    return items || capacity == 0 ? SHOVE_OK : SHOVE_ERROR_NULL;
}

shove_status query_clamp_bounds(Aabb *bounds) {
    const Vec3 low = bounds->min, high = bounds->max;
    /* Zero times NaN or infinity is NaN. */
    if (vec3_dot(vec3_scale(low, 0), high) != 0) return SHOVE_ERROR_NOT_FINITE;
    if (low.x > high.x || low.y > high.y || low.z > high.z) return SHOVE_ERROR_RANGE;
    const Aabb all = EVERYWHERE;
    *bounds = (Aabb){vec3_min(vec3_max(low, all.min), all.max),
                     vec3_min(vec3_max(high, all.min), all.max)};
    return SHOVE_OK;
}

shove_status query_begin(Query *query, const World *world, const shove_filter *filter) {
    if (!world) return SHOVE_ERROR_NULL;
    *query = (Query){.world = world, .mask = SHOVE_CATEGORY_ALL, .asker = NONE};
    if (!filter) return SHOVE_OK;
    if (filter->struct_size != sizeof *filter) return SHOVE_ERROR_NO_DEFAULTS;
    query->mask = filter->mask;
    query->skip_sensors = filter->skip_sensors;
    query->ignore = filter->ignore;
    query->ignore_count = filter->ignore_count;
    return query_check_list(filter->ignore, filter->ignore_count);
}

/* A stale id ignores nothing, so a bullet may outlive the shooter that it ignores. */
static bool query_ignores(const Query *query, uint32_t body) {
    for (int32_t i = 0; i < query->ignore_count; i++)
        if (query->ignore[i].bits == body_id(query->world, body).bits) return true;
    return body == query->asker;
}

bool body_is_one_piece(const World *world, uint32_t body) {
    const uint32_t first = body_at(world, body)->first_shape;
    const Shape *shape = shape_at(world, first);
    return shape->next == first && form_is_convex(shape_form(world, shape));
}

/* ---- Shapes to pieces ---- */

typedef struct ShapeScan {
    const Scan *scan;
    uint32_t shape;
    Vec3 position;
} ShapeScan;

ALWAYS_INLINE bool scan_offer(const ShapeScan *at, const Piece *piece) {
    const Query *query = at->scan->query;
    Placed placed;
    if (!placed_make(query->world, at->shape, at->position, piece, &placed) ||
        !(placed.filter.category & query->mask) || (placed.reports && query->skip_sensors))
        return true;
    return at->scan->visit(at->scan->context, &placed);
}

static bool scan_piece(void *context, const Piece *piece) { return scan_offer(context, piece); }

static bool scan_shape(const Scan *scan, uint32_t slot) {
    const World *world = scan->query->world;
    const Shape *shape = shape_at(world, slot);
    const Form *form = shape_form(world, shape);
    ShapeScan at = {scan, slot, body_position(world, body_at(world, shape->slot.link))};
    const Aabb bounds = aabb_shift(scan->bounds, vec3_negate(at.position));
    if (!scan->limit) return form_visit(form, shape_cells(world, shape), bounds, scan_piece, &at);
    return form_trace(form, shape_cells(world, shape), bounds, scan->move, scan->limit, scan_piece,
                      &at);
}

/* For a shape that the static index has offered. If it is one piece, that has tested its bounds and
 * its category already. */
ALWAYS_INLINE bool scan_static(const Scan *scan, uint32_t slot) {
    const World *world = scan->query->world;
    const Shape *shape = shape_at(world, slot);
    const Form *form = shape_form(world, shape);
    if (!form_is_convex(form)) return scan_shape(scan, slot);
    if (scan->decisive && convex_is_endless(form) && !scan->query->skip_sensors) return false;
    const Vec3 position = body_rest(world, body_at(world, shape->slot.link))->position;
    return scan_offer(&(ShapeScan){scan, slot, position},
                      &(Piece){.convex = form, .column = -1, .row = -1});
}

static bool scan_ring(const Scan *scan, uint32_t body) {
    const World *world = scan->query->world;
    const Body *record = body_at(world, body);
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s))
        if (!scan_shape(scan, s)) return false;
    return true;
}

ALWAYS_INLINE bool scan_index(const Scan *scan, const Index *index, float slack,
                              IndexVisitor *visit, void *context) {
    const uint32_t mask = scan->query->mask;
    if (index->count == 0) return true;
    if (scan->decisive && index == &scan->query->world->statics)
        return index_query(index, *scan->decisive, mask, visit, context);
    const Aabb bounds = slack > 0 ? aabb_grow(scan->bounds, slack) : scan->bounds;
    if (!scan->limit) return index_query(index, bounds, mask, visit, context);
    return index_trace(index, bounds, scan->move, scan->limit, mask, visit, context);
}

/* ---- One body ---- */

/* Past this, the index finds a static body's shapes faster than a walk round all of them. */
enum { SCAN_RING_LIMIT = 64 };

typedef struct BodyScan {
    const Scan *scan;
    uint32_t body;
} BodyScan;

static bool scan_own_shapes(void *context, const uint32_t *shapes, uint32_t count) {
    const BodyScan *at = context;
    for (uint32_t i = 0; i < count; i++)
        if (shape_at(at->scan->query->world, shapes[i])->slot.link == at->body &&
            !scan_static(at->scan, shapes[i]))
            return false;
    return true;
}

bool scan_body(const Scan *scan, uint32_t body) {
    const World *world = scan->query->world;
    const Body *record = body_at(world, body);
    uint32_t shape = type_of(record->flags) == SHOVE_STATIC ? record->first_shape : NONE;
    for (uint32_t i = 0; i < SCAN_RING_LIMIT && shape != NONE; i++)
        shape = shape_after(world, record, shape);
    if (shape == NONE) return scan_ring(scan, body);
    BodyScan at = {scan, body};
    return scan_index(scan, &world->statics, 0, scan_own_shapes, &at);
}

/* ---- Sets of bodies ----
 *
 * A static body is indexed by shape, so a scan may meet it many times. Most queries find a few
 * bodies, and keep them in a short sorted list. One that finds more starts again with a bit for
 * each slot, and takes as many passes as there are windows of slots that hold a candidate. */

enum { FOUND_FEW = 64, FOUND_WINDOW = 1 << 16 };

typedef struct Found {
    uint32_t *window;     /* null while `few` is in use */
    uint32_t first, next; /* the window's first slot, and the lowest candidate past it or NONE */
    uint32_t count;
    uint32_t few[FOUND_FEW];
} Found;

/* False if the body is found already, or must wait for a later window. */
ALWAYS_INLINE bool found_wants(Found *found, uint32_t body) {
    if (!found->window) {
        for (uint32_t i = 0; i < found->count; i++)
            if (found->few[i] == body) return false;
        return true;
    }
    if (body < found->first) return false;
    const uint32_t bit = body - found->first;
    if (bit < FOUND_WINDOW) return !(found->window[bit / 32] >> bit % 32 & 1);
    if (body < found->next) found->next = body;
    return false;
}

/* False if there is no room. */
ALWAYS_INLINE bool found_add(Found *found, uint32_t body) {
    if (found->window) {
        found->window[(body - found->first) / 32] |= 1u << (body - found->first) % 32;
        return true;
    }
    if (found->count == FOUND_FEW) return false;
    uint32_t at = found->count++;
    for (; at > 0 && found->few[at - 1] > body; at--) found->few[at] = found->few[at - 1];
    found->few[at] = body;
    return true;
}

/* ---- The whole world ---- */

typedef struct WorldScan {
    const Scan *scan;
    Found *found;     /* null unless bodies are being listed */
    const Rows *rows; /* whose index is being searched */
} WorldScan;

ALWAYS_INLINE bool scan_wants(const WorldScan *at, uint32_t body) {
    return !query_ignores(at->scan->query, body) && (!at->found || found_wants(at->found, body));
}

/* A shape's records are far apart in memory. Asking for all of them first overlaps the waits. */
ALWAYS_INLINE void scan_fetch_statics(const Scan *scan, const uint32_t *shapes, uint32_t count) {
    const World *world = scan->query->world;
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = shape_at(world, shapes[i]);
        const Form *form = heap_at(&world->heap, shape->form);
        PREFETCH(&form->kind);
        PREFETCH(&form->core.max.z);
        const Body *body = body_at(world, shape->slot.link);
        PREFETCH(scan->decisive ? (const void *)body : body_rest(world, body));
    }
}

static bool scan_statics(void *context, const uint32_t *shapes, uint32_t count) {
    const WorldScan *at = context;
    const World *world = at->scan->query->world;
    scan_fetch_statics(at->scan, shapes, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = shape_at(world, shapes[i])->slot.link;
        if (!scan_wants(at, body) || (at->scan->visit && scan_static(at->scan, shapes[i])))
            continue;
        if (!at->found || !found_add(at->found, body)) return false;
    }
    return true;
}

static bool scan_movers(void *context, const uint32_t *rows, uint32_t count) {
    const WorldScan *at = context;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = at->rows->body[rows[i]];
        if (!scan_wants(at, body) || (at->scan->visit && scan_ring(at->scan, body))) continue;
        if (!at->found || !found_add(at->found, body)) return false;
    }
    return true;
}

ALWAYS_INLINE bool scan_rows(WorldScan *at, const Rows *rows) {
    at->rows = rows;
    return scan_index(at->scan, &rows->index, rows->slack, scan_movers, at);
}

static bool scan_indexes(const Scan *scan, Found *found) {
    const World *world = scan->query->world;
    WorldScan at = {scan, found, NULL};
    return scan_index(scan, &world->statics, 0, scan_statics, &at) &&
           scan_rows(&at, &world->driven) && scan_rows(&at, &world->dynamic);
}

void scan_world(const Scan *scan) { scan_indexes(scan, NULL); }

static void scan_each_of_many(const Scan *scan, BodyVisitor *visit, void *context) {
    uint32_t window[FOUND_WINDOW / 32];
    Found found = {.window = window};
    while (found.next != NONE) {
        found.first = found.next;
        found.next = NONE;
        const uint32_t slots = scan->query->world->bodies.slot_count - found.first;
        const uint32_t words = slots < FOUND_WINDOW ? (slots + 31) / 32 : FOUND_WINDOW / 32;
        memset(window, 0, words * sizeof *window);
        scan_indexes(scan, &found);
        for (uint32_t i = 0; i < words; i++)
            for (uint32_t bits = window[i], body = found.first + 32 * i; bits; bits >>= 1, body++)
                if (bits & 1) visit(context, body);
    }
}

void scan_each_body(const Scan *scan, BodyVisitor *visit, void *context) {
    Found found;
    found.window = NULL;
    found.count = 0;
    if (!scan_indexes(scan, &found)) scan_each_of_many(scan, visit, context);
    else
        for (uint32_t i = 0; i < found.count; i++) visit(context, found.few[i]);
}

typedef struct BodyList {
    const World *world;
    shove_body_id *bodies;
    int32_t capacity, count;
} BodyList;

static void scan_list_body(void *context, uint32_t body) {
    BodyList *list = context;
    if (list->count < list->capacity) list->bodies[list->count] = body_id(list->world, body);
    list->count++;
}

int32_t scan_list(const Scan *scan, shove_body_id *bodies, int32_t capacity) {
    TRY(query_check_list(bodies, capacity));
    BodyList list = {scan->query->world, bodies, capacity, 0};
    scan_each_body(scan, scan_list_body, &list);
    return list.count;
}
