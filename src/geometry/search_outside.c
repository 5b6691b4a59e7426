/* A simplex of the obstacle's points closes in on the origin, which is the point being probed. */
#include "geometry/search.h"

enum { SIMPLEX_MAX_ROUNDS = 64 }; /* a curve halves the error in angle each round or two */

/* The fewest points that span the nearest place. */
typedef struct Simplex {
    Wide3 points[3];
    uint32_t count;
    Wide3 nearest;
} Simplex;

static double simplex_square(const Simplex *s) { return wide3_dot(s->nearest, s->nearest); }

static Simplex simplex_nearer(Simplex first, Simplex second) {
    return simplex_square(&second) < simplex_square(&first) ? second : first;
}

static Simplex simplex_of_one(Wide3 a) { return (Simplex){{a}, 1, a}; }

static Simplex simplex_of_two(Wide3 a, Wide3 b) {
    const Wide3 edge = wide3_sub(b, a);
    const double along = -wide3_dot(a, edge), square = wide3_dot(edge, edge);
    if (along <= 0) return simplex_of_one(a);
    if (along >= square) return simplex_of_one(b);
    return (Simplex){{a, b}, 2, wide3_along(a, edge, along / square)};
}

static double simplex_volume(Wide3 a, Wide3 b, Wide3 c) { return wide3_dot(a, wide3_cross(b, c)); }

/* `a` is the newest point. It brought the simplex nearer, so the answer includes it. */
static Simplex simplex_of_three(Wide3 a, Wide3 b, Wide3 c) {
    const Wide3 normal = wide3_cross(wide3_sub(b, a), wide3_sub(c, a));
    if (simplex_volume(normal, a, b) > 0 && simplex_volume(normal, b, c) > 0 &&
        simplex_volume(normal, c, a) > 0) {
        const double share = wide3_dot(normal, a) / wide3_dot(normal, normal);
        return (Simplex){{a, b, c}, 3, wide3_scale(normal, share)};
    }
    return simplex_nearer(simplex_of_two(a, b), simplex_of_two(a, c));
}

static Simplex simplex_of_four(Wide3 a, Wide3 b, Wide3 c, Wide3 d) {
    const double side = simplex_volume(b, d, c);
    if (side * simplex_volume(a, b, c) > 0 && side * simplex_volume(a, c, d) > 0 &&
        side * simplex_volume(a, d, b) > 0)
        return simplex_of_one((Wide3){0, 0, 0});
    return simplex_nearer(simplex_nearer(simplex_of_three(a, b, c), simplex_of_three(a, c, d)),
                          simplex_of_three(a, d, b));
}

static Simplex simplex_with(const Simplex *simplex, Wide3 point) {
    const Wide3 *old = simplex->points;
    if (simplex->count == 1) return simplex_of_two(point, old[0]);
    return simplex->count == 2 ? simplex_of_three(point, old[0], old[1])
                               : simplex_of_four(point, old[0], old[1], old[2]);
}

bool search_outside(Search *search) {
    Simplex simplex = simplex_of_one(search_try(search, search->best.normal));
    for (uint32_t round = 0; round < SIMPLEX_MAX_ROUNDS; round++) {
        const double at_most = wide3_length(simplex.nearest);
        if (at_most <= search->precision) return false;
        if (at_most - search->best.distance <= search->precision) return true;
        const Wide3 point = search_try(search, wide3_divide(simplex.nearest, -at_most));
        const Simplex next = simplex_with(&simplex, point);
        if (!(simplex_square(&next) < simplex_square(&simplex))) break;
        simplex = next;
    }
    return search->best.distance > 0;
}
