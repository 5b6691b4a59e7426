/* Lists of bodies, and the one query that needs nothing but bounds.
 *
 * A static body is indexed by shape, so a scan may meet it many times. Most queries find a few
 * bodies, and keep them in a short sorted list. One that finds more starts again with a bit for
 * each slot, and takes as many passes as there are windows of slots that hold a candidate. */
#include "query/query.h"

enum { FOUND_FEW = 64, FOUND_WINDOW = 1 << 15 };

typedef struct Found {
    bool many;            /* the window is in use, and not `few` */
    uint32_t first, next; /* the window's first slot, and the lowest candidate past it or NONE */
    uint32_t count;
    union {
        uint64_t few[FOUND_FEW]; /* a slot above its generation; rising, and perhaps repeated */
        uint32_t window[FOUND_WINDOW / 32];
    };
} Found;

/* False if the body is not of this window. */
ALWAYS_INLINE bool found_admits(Found *found, uint32_t body) {
    if (!found->many || body - found->first < FOUND_WINDOW) return true;
    if (body > found->first && body < found->next) found->next = body;
    return false;
}

ALWAYS_INLINE bool found_has(const Found *found, uint32_t body) {
    if (found->many) return found->window[(body - found->first) / 32] >> body % 32 & 1;
    for (uint32_t i = 0; i < found->count; i++)
        if (found->few[i] >> 32 == body) return true;
    return false;
}

/* False if there is no room. It passes the whole list, which leaves no branch to mispredict. */
ALWAYS_INLINE bool found_add(Found *found, uint32_t body, uint32_t generation) {
    if (found->many) {
        found->window[(body - found->first) / 32] |= 1u << body % 32;
        return true;
    }
    if (found->count == FOUND_FEW) return false;
    uint64_t carried = (uint64_t)body << 32 | generation, *at = found->few;
    for (const uint64_t *end = at + found->count++; at < end; at++) {
        const uint64_t lower = *at < carried ? *at : carried;
        carried ^= *at ^ lower;
        *at = lower;
    }
    *at = carried;
    return true;
}

/* ---- Finding them ---- */

typedef struct Census Census;

/* Adds bodies to `found`. False if it ran out of room. */
typedef bool CensusTaker(Census *census);

struct Census {
    const Scan *scan;
    const Rows *rows; /* whose index is being searched */
    Found found;
};

ALWAYS_INLINE bool census_wants(Census *at, uint32_t body) {
    return !query_ignores(at->scan->query, body) && found_admits(&at->found, body);
}

static bool census_static(Census *at, uint32_t shape) {
    const Fixture *fixture = fixture_at(at->scan->query->world, shape);
    return !census_wants(at, fixture->body) || found_has(&at->found, fixture->body) ||
           (at->scan->visit && scan_static(at->scan, shape)) ||
           found_add(&at->found, fixture->body, fixture->generation);
}

static bool census_statics(void *context, const uint32_t *shapes, uint32_t count) {
    Census *at = context;
    const World *world = at->scan->query->world;
    for (uint32_t i = 0; i < count; i++) scan_fetch(world, shapes[i]);
    for (uint32_t i = 0; i < count; i++)
        if (!census_static(at, shapes[i])) return false;
    return true;
}

ALWAYS_INLINE bool census_mover(Census *at, uint32_t body) {
    return found_add(&at->found, body, body_at(at->scan->query->world, body)->slot.generation);
}

static bool census_movers(void *context, const uint32_t *rows, uint32_t count) {
    Census *at = context;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t body = at->rows->body[rows[i]];
        if (!census_wants(at, body) || (at->scan->visit && scan_row(at->scan, at->rows, rows[i])))
            continue;
        if (!census_mover(at, body)) return false;
    }
    return true;
}

ALWAYS_INLINE bool census_rows(Census *at, const Rows *rows, IndexVisitor *visit) {
    at->rows = rows;
    return scan_index(at->scan, &rows->index, visit, at) &&
           scan_index(at->scan, &rows->parked, visit, at);
}

static bool census_scanned(Census *at) {
    const World *world = at->scan->query->world;
    return scan_index(at->scan, &world->statics, census_statics, at) &&
           census_rows(at, &world->kinematics, census_movers) &&
           census_rows(at, &world->movables, census_movers);
}

/* ---- Handing over ---- */

typedef void FoundVisitor(void *context, uint32_t body, uint32_t generation);

static void census_many(Census *at, CensusTaker *take, FoundVisitor *visit, void *context) {
    const World *world = at->scan->query->world;
    Found *found = &at->found;
    uint32_t *window = found->window;
    found->many = true;
    for (found->next = 0; found->next != NONE;) {
        found->first = found->next / 32 * 32;
        found->next = NONE;
        const uint32_t slots = world->bodies.slot_count - found->first;
        const uint32_t words = slots < FOUND_WINDOW ? (slots + 31) / 32 : FOUND_WINDOW / 32;
        memset(window, 0, words * sizeof *window);
        take(at);
        for (uint32_t i = 0; i < words; i++)
            for (uint32_t bits = window[i]; bits; bits &= bits - 1) {
                const uint32_t body = found->first + 32 * i + bits_lowest_of_64(bits);
                visit(context, body, body_at(world, body)->slot.generation);
            }
    }
}

ALWAYS_INLINE void census_each(const Scan *scan, CensusTaker *take, FoundVisitor *visit,
                               void *context) {
    Census at; /* its list is left as it is */
    at.scan = scan;
    at.found.many = false;
    at.found.count = 0;
    if (!take(&at)) {
        census_many(&at, take, visit, context);
        return;
    }
    uint64_t previous = 0;
    for (const uint64_t *key = at.found.few; key < at.found.few + at.found.count; previous = *key++)
        if (*key != previous) visit(context, (uint32_t)(*key >> 32), (uint32_t)*key);
}

typedef struct BodyVisit {
    BodyVisitor *visit;
    void *context;
} BodyVisit;

static void census_visit_body(void *context, uint32_t body, uint32_t generation) {
    (void)generation;
    ((const BodyVisit *)context)->visit(((const BodyVisit *)context)->context, body);
}

void scan_each_body(const Scan *scan, BodyVisitor *visit, void *context) {
    census_each(scan, census_scanned, census_visit_body, &(BodyVisit){visit, context});
}

typedef struct BodyList {
    const World *world;
    shove_body_id *bodies;
    int32_t capacity, count;
} BodyList;

static inline void census_list_body(void *context, uint32_t body, uint32_t generation) {
    BodyList *list = context;
    if (list->count < list->capacity)
        list->bodies[list->count].bits = id_bits(list->world, body, generation);
    list->count++;
}

ALWAYS_INLINE int32_t census_list(const Scan *scan, CensusTaker *take, shove_body_id *bodies,
                                  int32_t capacity) {
    TRY(query_check_list(bodies, capacity));
    BodyList list = {scan->query->world, bodies, capacity, 0};
    census_each(scan, take, census_list_body, &list);
    return list.count;
}

int32_t scan_list(const Scan *scan, shove_body_id *bodies, int32_t capacity) {
    return census_list(scan, census_scanned, bodies, capacity);
}

/* ---- Bounds ----
 *
 * Most bodies are answered by their index entry or their row. The scan, whose context is the
 * caller's bounds, is for the rest. */

ALWAYS_INLINE bool bounds_overlap(const Aabb *a, Aabb b) {
    return vec3_largest(vec3_max(vec3_sub(a->min, b.max), vec3_sub(b.min, a->max))) < 0;
}

static bool bounds_miss_piece(void *context, const Placed *placed) {
    return !bounds_overlap(context, aabb_shift(form_bounds(placed->piece.convex), placed->origin));
}

static bool bounds_find_statics(void *context, const uint32_t *shapes, uint32_t count) {
    Census *at = context;
    const Query query = *at->scan->query;
    for (const uint32_t *shape = shapes; shape < shapes + count; shape++) {
        const Fixture *fixture = fixture_at(query.world, *shape);
        if (!fixture->fills_z || (query.skip_sensors && fixture->reports)) {
            if (!census_static(at, *shape)) return false;
        } else if (!query_ignores(&query, fixture->body) &&
                   found_admits(&at->found, fixture->body) &&
                   !found_add(&at->found, fixture->body, fixture->generation)) {
            return false;
        }
    }
    return true;
}

static bool bounds_find_movers(void *context, const uint32_t *found, uint32_t count) {
    Census *at = context;
    const Query *query = at->scan->query;
    const Rows *rows = at->rows;
    const uint32_t asked = TRAIT_SINGLE | (query->skip_sensors ? TRAIT_REPORTS : 0u);
    for (const uint32_t *row = found; row < found + count; row++) {
        const uint32_t body = rows->body[*row];
        if ((rows->traits[*row] & asked) != TRAIT_SINGLE) {
            if (!census_movers(at, row, 1)) return false;
        } else if (bounds_overlap(at->scan->context, row_bounds(rows, *row)) &&
                   census_wants(at, body) && !census_mover(at, body)) {
            return false;
        }
    }
    return true;
}

/* The next float up from a finite one. */
ALWAYS_INLINE float bounds_just_above(float value) {
    uint32_t bits;
    value += 0.0f; /* leaves no negative zero */
    memcpy(&bits, &value, sizeof bits);
    bits += 1 - 2 * (bits >> 31);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool bounds_find(Census *at) {
    const Query *query = at->scan->query;
    const Aabb *outer = at->scan->context;
    /* To meet these is to overlap the bounds in x and y, and not just touch them. */
    const Aabb inner = {
        {bounds_just_above(outer->min.x), bounds_just_above(outer->min.y), outer->min.z},
        {-bounds_just_above(-outer->max.x), -bounds_just_above(-outer->max.y), outer->max.z}};
    return index_query(&query->world->statics, inner, query->mask, bounds_find_statics, at) &&
           census_rows(at, &query->world->kinematics, bounds_find_movers) &&
           census_rows(at, &query->world->movables, bounds_find_movers);
}

int32_t shove_query_aabb(const shove_world *world, shove_aabb bounds, const shove_filter *filter,
                         shove_body_id *bodies, int32_t capacity) {
    Query query;
    TRY(query_begin(&query, world, filter));
    TRY(query_clamp_bounds(&bounds));
    const Scan scan = {.query = &query,
                       .bounds = scan_margin(world, bounds),
                       .visit = bounds_miss_piece,
                       .context = &bounds};
    return census_list(&scan, bounds_find, bodies, capacity);
}
