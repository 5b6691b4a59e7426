/* A simplex of the obstacle's points closes in on the origin, which is the point being probed. */
#include "geometry/search.h"

enum { SIMPLEX_MAX_ROUNDS = 64 }; /* a curve halves the error in angle each round or two */

/* The fewest points that span the nearest place. */
typedef struct Simplex {
    Wide3 points[3];
    uint32_t count;
    Wide3 nearest;
    double square; /* of its distance */
} Simplex;

/* Takes the place of `best` if it is nearer. */
ALWAYS_INLINE void simplex_offer(Simplex *best, Wide3 nearest, uint32_t count, const Wide3 *a,
                                 const Wide3 *b, const Wide3 *c) {
    const double square = wide3_dot(nearest, nearest);
    if (square < best->square) *best = (Simplex){{*a, *b, *c}, count, nearest, square};
}

ALWAYS_INLINE void simplex_offer_edge(Simplex *best, const Wide3 *a, const Wide3 *b) {
    const Wide3 edge = wide3_sub(*b, *a);
    const double along = -wide3_dot(*a, edge), square = wide3_dot(edge, edge);
    if (along > 0 && along < square)
        simplex_offer(best, wide3_along(*a, edge, along / square), 2, a, b, b);
}

ALWAYS_INLINE double simplex_volume(Wide3 a, Wide3 b, Wide3 c) {
    return wide3_dot(a, wide3_cross(b, c));
}

static void simplex_offer_face(Simplex *best, const Wide3 *a, const Wide3 *b, const Wide3 *c) {
    const Wide3 normal = wide3_cross(wide3_sub(*b, *a), wide3_sub(*c, *a));
    const double least = wide_min(simplex_volume(normal, *a, *b), simplex_volume(normal, *b, *c));
    if (wide_min(least, simplex_volume(normal, *c, *a)) <= 0) return;
    const double share = wide3_dot(normal, *a) / wide3_dot(normal, normal);
    simplex_offer(best, wide3_scale(normal, share), 3, a, b, c);
}

static bool simplex_encloses(const Wide3 *a, const Wide3 base[3]) {
    const double side = simplex_volume(base[0], base[2], base[1]);
    for (uint32_t i = 0; i < 3; i++)
        if (side * simplex_volume(*a, base[i], base[(i + 1) % 3]) <= 0) return false;
    return true;
}

/* If a new point brings the simplex nearer at all, the nearest part includes that point. */
static void simplex_add(Simplex *simplex, const Wide3 *point) {
    const Simplex old = *simplex;
    if (old.count == 3 && simplex_encloses(point, old.points)) {
        simplex->square = 0;
        return;
    }
    simplex_offer(simplex, *point, 1, point, point, point);
    for (uint32_t i = 0; i < old.count; i++) {
        simplex_offer_edge(simplex, point, &old.points[i]);
        for (uint32_t k = 0; k < i; k++)
            simplex_offer_face(simplex, point, &old.points[i], &old.points[k]);
    }
}

bool search_outside(Search *search) {
    Simplex simplex = {.square = DBL_MAX};
    Wide3 normal = search->best.normal;
    for (uint32_t round = 0; round < SIMPLEX_MAX_ROUNDS; round++) {
        const double before = simplex.square;
        const Wide3 point = search_try(search, normal);
        simplex_add(&simplex, &point);
        if (simplex.square == before) break;
        const double at_most = sqrt(simplex.square);
        if (at_most <= search->precision) return false;
        if (at_most - search->best.distance <= search->precision) return true;
        normal = wide3_divide(simplex.nearest, -at_most);
    }
    return search->best.distance > 0;
}
