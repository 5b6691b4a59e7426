#include "motion/planes.h"

#include "geometry/wide.h"
#include "world/tolerances.h"

typedef struct PlaneProblem {
    const Plane *planes;
    uint32_t count;
    Vec target;
    float tolerance;
} PlaneProblem;

ALWAYS_INLINE Wide3 wide_normal(const Plane *plane) { return wide3_from(vec3_of(plane->normal)); }

/* The plane that a point is furthest behind, and how far; the first, and 0, if it is behind none.
 */
ALWAYS_INLINE const Plane *planes_deepest(const PlaneProblem *problem, Vec point, float *most) {
    uint32_t deepest = 0;
    *most = 0;
    for (uint32_t i = 0; i < problem->count; i++) {
        const float depth = plane_depth(problem->planes[i], point);
        deepest += (i - deepest) * (depth > *most);
        *most = maxf(depth, *most);
    }
    return problem->planes + deepest;
}

/* Makes a point that is only slightly behind some planes flush with those along an axis. */
ALWAYS_INLINE Vec planes_snap(const PlaneProblem *problem, Vec point) {
    for (uint32_t i = 0; i < problem->count; i++)
        point = vec_select(vec_less(VEC_ZERO, vec_splat(plane_depth(problem->planes[i], point))),
                           plane_snap(problem->planes[i], point), point);
    return point;
}

ALWAYS_INLINE bool planes_accept(const PlaneProblem *problem, Vec point, Vec *nearest) {
    float most;
    planes_deepest(problem, point, &most);
    if (most > problem->tolerance) return false;
    *nearest = most > 0 ? planes_snap(problem, point) : point;
    return true;
}

/* The nearest point lies on some of the planes, and each of those pushes: none pulls. Planes that
 * are nearly parallel need doubles. */
ALWAYS_INLINE bool planes_try_two(const PlaneProblem *problem, const Plane *a, const Plane *b,
                                  Vec *nearest) {
    const Vec target = problem->target;
    const float depths[2] = {plane_depth(*a, target), plane_depth(*b, target)};
    if (depths[0] <= 0 && depths[1] <= 0) return false;
    /* At right angles, as a floor and a wall are, neither push undoes any of the other. */
    if (vec_dot(a->normal, b->normal) == 0)
        return depths[0] >= 0 && depths[1] >= 0 &&
               planes_accept(problem, plane_project(*b, plane_project(*a, target)), nearest);
    const Wide3 first = wide_normal(a), second = wide_normal(b);
    const double aa = wide3_dot(first, first), ab = wide3_dot(first, second),
                 bb = wide3_dot(second, second);
    const double determinant = aa * bb - ab * ab;
    const double pushes[2] = {depths[0] * bb - depths[1] * ab, depths[1] * aa - depths[0] * ab};
    if (determinant < LEAST_DETERMINANT || pushes[0] < 0 || pushes[1] < 0) return false;
    const Wide3 point =
        wide3_along(wide3_along(wide3_from(vec3_of(target)), first, pushes[0] / determinant),
                    second, pushes[1] / determinant);
    return planes_accept(problem, plane_snap(*b, plane_snap(*a, vec_of(wide3_narrow(point)))),
                         nearest);
}

static bool planes_try_three(const PlaneProblem *problem, const Plane *const three[3],
                             Vec *nearest) {
    const Wide3 normals[3] = {wide_normal(three[0]), wide_normal(three[1]), wide_normal(three[2])};
    const Wide3 edges[3] = {wide3_cross(normals[1], normals[2]),
                            wide3_cross(normals[2], normals[0]),
                            wide3_cross(normals[0], normals[1])};
    const double volume = wide3_dot(normals[0], edges[0]);
    if (volume * volume < LEAST_DETERMINANT) return false;
    Wide3 move = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++)
        move = wide3_along(move, edges[i], plane_depth(*three[i], problem->target) / volume);
    for (uint32_t i = 0; i < 3; i++)
        if (wide3_dot(move, edges[i]) * volume < 0) return false;
    Vec point = vec_of(wide3_narrow(wide3_along(wide3_from(vec3_of(problem->target)), move, 1)));
    for (uint32_t i = 0; i < 3; i++) point = plane_snap(*three[i], point);
    return planes_accept(problem, point, nearest);
}

OUTLINED static bool planes_try_all(const PlaneProblem *problem, Vec *nearest) {
    const Plane *const planes = problem->planes, *const end = planes + problem->count;
    Vec spread = VEC_ZERO;
    for (const Plane *a = planes; a < end; a++) {
        spread = vec_max(spread, vec_abs(a->normal));
        for (const Plane *b = a + 1; b < end; b++)
            if (planes_try_two(problem, a, b, nearest)) return true;
    }
    for (const Plane *a = planes; a < end && vec_least(spread) > 0; a++)
        for (const Plane *b = a + 1; b < end; b++)
            for (const Plane *c = b + 1; c < end; c++)
                if (planes_try_three(problem, (const Plane *[]){a, b, c}, nearest)) return true;
    return planes_accept(problem, problem->target, nearest);
}

/* Nearly always the answer lies on the deepest plane, or on that and the one that it leads behind.
 */
bool planes_solve(const Plane *planes, uint32_t count, Vec target, float tolerance, Vec *nearest) {
    const PlaneProblem problem = {planes, count, target, tolerance};
    float most;
    const Plane *first = planes_deepest(&problem, target, &most);
    if (most == 0) {
        *nearest = target;
        return true;
    }
    const Vec point = plane_project(*first, target);
    const Plane *second = planes_deepest(&problem, point, &most);
    if (most <= tolerance) {
        *nearest = most > 0 ? planes_snap(&problem, point) : point;
        return true;
    }
    return planes_try_two(&problem, first < second ? first : second,
                          first < second ? second : first, nearest) ||
           planes_try_all(&problem, nearest);
}
