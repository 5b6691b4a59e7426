/* A polytope of the obstacle's points grows round the origin, which is the point being probed. Its
 * nearest facet bounds the depth from below, and is pushed out until that meets the best plane. */
#include "geometry/search.h"

/* A contact needs about 30 points. Only a point near the axis of a cylinder uses them all, and
 * there every way out is almost as short. */
enum { POLYTOPE_MAX_POINTS = 96, POLYTOPE_MAX_FACETS = 2 * POLYTOPE_MAX_POINTS };

typedef struct Facet {
    Wide3 normal;
    double distance;
} Facet;

typedef struct Polytope {
    Wide3 points[POLYTOPE_MAX_POINTS];
    Facet facets[POLYTOPE_MAX_FACETS];
    uint8_t corners[POLYTOPE_MAX_FACETS][3]; /* of each facet */
    uint32_t point_count, facet_count;
} Polytope;

/* The edges round the facets that a new point replaces. */
typedef struct Horizon {
    uint8_t edges[3 * POLYTOPE_MAX_FACETS][2];
    uint32_t count;
} Horizon;

static bool polytope_add_facet(Polytope *polytope, uint8_t a, uint8_t b, uint8_t c) {
    const Wide3 *points = polytope->points;
    const Wide3 normal =
        wide3_unit(wide3_cross(wide3_sub(points[b], points[a]), wide3_sub(points[c], points[a])));
    if (polytope->facet_count == POLYTOPE_MAX_FACETS || wide3_magnitude(normal) == 0) return false;
    memcpy(polytope->corners[polytope->facet_count], (const uint8_t[]){a, b, c}, 3);
    polytope->facets[polytope->facet_count++] = (Facet){normal, wide3_dot(normal, points[a])};
    return true;
}

/* The obstacle's point that is furthest from a plane through `base`, on either side. */
static Wide3 polytope_far_from(Search *search, Wide3 base, Wide3 normal) {
    const Wide3 ahead = search_try(search, normal);
    const Wide3 behind = search_try(search, wide3_negate(normal));
    const double middle = wide3_dot(wide3_add(ahead, behind), normal) / 2;
    return middle >= wide3_dot(base, normal) ? ahead : behind;
}

static bool polytope_begin(Polytope *polytope, Search *search) {
    const Wide3 way = search->best.normal;
    const Wide3 a = search_try(search, way), b = search_try(search, wide3_negate(way));
    const Wide3 c = polytope_far_from(search, a, wide3_across(wide3_sub(b, a)));
    const Wide3 normal = wide3_unit(wide3_cross(wide3_sub(b, a), wide3_sub(c, a)));
    if (wide3_magnitude(normal) == 0) return false;
    const Wide3 d = polytope_far_from(search, a, normal);
    const bool above = wide3_dot(wide3_sub(d, a), normal) > 0;
    const Wide3 points[4] = {a, above ? c : b, above ? b : c, d};
    memcpy(polytope->points, points, sizeof points);
    polytope->point_count = COUNT_OF(points);
    polytope->facet_count = 0;
    return polytope_add_facet(polytope, 0, 1, 2) && polytope_add_facet(polytope, 1, 0, 3) &&
           polytope_add_facet(polytope, 2, 1, 3) && polytope_add_facet(polytope, 0, 2, 3);
}

/* An edge that is met from both sides is inside the hole. */
static void horizon_toggle(Horizon *horizon, uint8_t from, uint8_t to) {
    for (uint32_t i = 0; i < horizon->count; i++)
        if (horizon->edges[i][0] == to && horizon->edges[i][1] == from) {
            memmove(horizon->edges[i], horizon->edges[--horizon->count], 2);
            return;
        }
    horizon->edges[horizon->count][0] = from;
    horizon->edges[horizon->count++][1] = to;
}

/* Facets that the point is level with stay: flat ends put many points in one plane. */
static bool polytope_grow(Polytope *polytope, Wide3 point, double level) {
    if (polytope->point_count == POLYTOPE_MAX_POINTS) return false;
    Horizon horizon;
    horizon.count = 0;
    for (uint32_t i = polytope->facet_count; i-- > 0;) {
        Facet *facet = &polytope->facets[i];
        if (wide3_dot(facet->normal, point) - facet->distance <= level) continue;
        uint8_t *corners = polytope->corners[i];
        for (uint32_t k = 0; k < 3; k++) horizon_toggle(&horizon, corners[k], corners[(k + 1) % 3]);
        *facet = polytope->facets[--polytope->facet_count];
        memmove(corners, polytope->corners[polytope->facet_count], 3);
    }
    const uint8_t apex = (uint8_t)polytope->point_count++;
    polytope->points[apex] = point;
    for (uint32_t i = 0; i < horizon.count; i++)
        if (!polytope_add_facet(polytope, horizon.edges[i][0], horizon.edges[i][1], apex))
            return false;
    return horizon.count > 0;
}

static const Facet *polytope_nearest(const Polytope *polytope) {
    const Facet *nearest = polytope->facets;
    for (uint32_t i = 1; i < polytope->facet_count; i++)
        if (polytope->facets[i].distance < nearest->distance) nearest = &polytope->facets[i];
    return nearest;
}

/* Its frame is large, and must not lie under that of the other search. */
OUTLINED void search_inside(Search *search) {
    Polytope polytope;
    if (!polytope_begin(&polytope, search)) return;
    for (;;) {
        const Facet *nearest = polytope_nearest(&polytope);
        const Wide3 point = search_try(search, nearest->normal);
        if (-search->best.distance - nearest->distance <= search->precision) return;
        if (!polytope_grow(&polytope, point, search->precision / 1024)) return;
    }
}
