/* The signed distance to an outline that is grown by one ellipse or two.
 *
 * It is the greatest height of the point above any tangent. The outline's edges stay flat, and each
 * corner becomes an arc. Arcs are cut at the ellipses' axes, so that an ellipse's curvature only
 * rises or only falls along each part. Newton's method from the flatter end of a part then never
 * steps over its summit, even from deep inside, where the height has several. */
#include "geometry/ellipse.h"

#include "geometry/obstacle.h"

enum { ARC_MAX_STEPS = 64 }; /* most need five; the thinnest ellipse needs about forty */

/* The point as seen from the tangent that has some normal. */
typedef struct ArcSample {
    Wide2 normal;
    double height;
    double slope;  /* of the height, as the normal's angle rises */
    double radius; /* of curvature */
} ArcSample;

typedef struct ArcSearch {
    const Obstacle *obstacle;
    Wide2 point; /* from the corner at hand */
    Wide2 axes[4];
    double precision;
    double shallow; /* a disc of this radius rolls all round the inside */
    Probe best;
    bool settled;
} ArcSearch;

static ArcSample arc_sample(const ArcSearch *search, Wide2 normal) {
    ArcSample sample = {normal, wide2_dot(normal, search->point), 0, 0};
    Wide2 away = search->point;
    for (uint32_t i = 0; i < search->obstacle->ellipse_count; i++) {
        const Tangency tangency = ellipse_tangency(search->obstacle->ellipses[i], normal);
        away = wide2_sub(away, tangency.point);
        sample.height -= tangency.reach;
        sample.radius += tangency.radius;
    }
    sample.slope = wide2_cross(normal, away);
    return sample;
}

/* A summit that is outside, or only shallowly inside, is the highest of all. */
static void arc_offer(ArcSearch *search, const ArcSample *sample, bool curved, bool summit) {
    if (search->settled) return;
    search->settled = summit && sample->height > -search->shallow;
    if (search->settled || sample->height > search->best.distance)
        search->best = (Probe){sample->height, wide3_lift(sample->normal, 0, 2), curved};
}

/* Goes uphill from `at` towards `limit`. Each step aims from the centre of curvature at the point,
 * and one that would leave the bracket halves it instead. */
static void arc_climb(ArcSearch *search, ArcSample at, ArcSample limit) {
    for (uint32_t step = 0; step < ARC_MAX_STEPS && fabs(at.slope) > search->precision; step++) {
        const Wide2 tangent = {-at.normal.y, at.normal.x};
        Wide2 aim = wide2_along(wide2_scale(at.normal, at.height + at.radius), tangent, at.slope);
        if (wide2_cross(aim, limit.normal) * at.slope <= 0) {
            if (at.slope * limit.slope >= 0) return;
            aim = wide2_along(at.normal, limit.normal, 1);
        }
        const ArcSample next = arc_sample(search, wide2_unit(aim));
        if (next.slope * at.slope < 0) limit = at;
        at = next;
    }
    arc_offer(search, &at, true, fabs(at.slope) <= search->precision);
}

/* The first axis after `from`, or `end` if that comes sooner. */
static Wide2 arc_next_cut(const ArcSearch *search, Wide2 from, Wide2 end) {
    for (uint32_t i = 0; i < 2 * search->obstacle->ellipse_count; i++) {
        const double side = wide2_cross(from, search->axes[i]);
        const Wide2 axis = wide2_scale(search->axes[i], copysign(1, side));
        if (side != 0 && wide2_cross(axis, end) > 0) end = axis;
    }
    return end;
}

/* Searches the arc between two normals, at most a half turn apart, and returns its end. */
static ArcSample arc_search(ArcSearch *search, Wide2 from, Wide2 end) {
    /* Rounding can swap the normals of edges that are almost in line. */
    if (wide2_cross(from, end) <= 0 && wide2_dot(from, end) > 0) return arc_sample(search, end);
    for (ArcSample low = arc_sample(search, from);;) {
        const ArcSample high = arc_sample(search, arc_next_cut(search, low.normal, end));
        const bool last = high.normal.x == end.x && high.normal.y == end.y;
        if (!last) arc_offer(search, &high, true, fabs(high.slope) <= search->precision);
        if (!search->settled && low.slope > search->precision) arc_climb(search, low, high);
        if (!search->settled && high.slope < -search->precision) arc_climb(search, high, low);
        if (last || search->settled) return high;
        low = high;
    }
}

Probe ellipse_probe(const Obstacle *obstacle, Wide2 point) {
    ArcSearch search = {.obstacle = obstacle, .best = {-DBL_MAX, {0, -1, 0}, true}};
    search.precision = 0x1p-40 * (obstacle_scale(obstacle) + fabs(point.x) + fabs(point.y));
    for (size_t i = 0; i < obstacle->ellipse_count; i++) {
        const Wide2 u = wide2_from(obstacle->ellipses[i]->axes[0]);
        const Wide2 v = wide2_from(obstacle->ellipses[i]->axes[1]);
        const double a = wide2_dot(u, u), b = wide2_dot(v, v);
        search.axes[2 * i] = wide2_unit(u);
        search.axes[2 * i + 1] = (Wide2){-search.axes[2 * i].y, search.axes[2 * i].x};
        search.shallow += wide_min(a, b) / sqrt(wide_max(a, b) + DBL_MIN);
    }
    /* A lone corner is taken as two, joined by edges of no length. */
    const bool lone = obstacle->edge_count == 1;
    const Edge halves[2] = {{obstacle->edges->start, {0, -1}}, {obstacle->edges->start, {0, 1}}};
    const Edge *edges = lone ? halves : obstacle->edges;
    const uint32_t count = lone ? 2 : obstacle->edge_count;
    for (uint32_t i = 0, before = count - 1; i < count && !search.settled; before = i++) {
        search.point = wide2_sub(point, edges[i].start);
        const ArcSample side =
            arc_search(&search, wide2_from(edges[before].normal), wide2_from(edges[i].normal));
        const Wide2 run = wide2_sub(edges[i + 1 < count ? i + 1 : 0].start, edges[i].start);
        const double half = wide2_cross(side.normal, run) / 2;
        arc_offer(&search, &side, lone, fabs(side.slope - half) <= half + search.precision);
    }
    return search.best;
}
