#include "support/patch.h"

#include "geometry/ellipse.h"
#include "geometry/outline.h"

enum { PATCH_RIM_POINTS = 16 }; /* stand for a rounded end */

/* Takes in the points of a piece that are within rounding of its furthest. */
typedef struct PatchSieve {
    const ContactFrame *frame;
    Wide3 way, shift;
    double least;
    Patch found;
} PatchSieve;

ALWAYS_INLINE void patch_offer(PatchSieve *sieve, Wide3 point) {
    if (wide3_dot(point, sieve->way) < sieve->least) return;
    point = wide3_add(point, sieve->shift);
    sieve->found.points[sieve->found.count++] =
        (Wide2){wide3_dot(point, sieve->frame->u), wide3_dot(point, sieve->frame->v)};
}

/* `u` and `v` span the plane of the end that faces along `end`. */
static void patch_offer_rim(PatchSieve *sieve, const Convex *piece, Wide3 end, Wide3 u, Wide3 v) {
    Wide2 spoke = {1, 0};
    for (uint32_t i = 0; i < PATCH_RIM_POINTS; i++) {
        const Wide3 way = wide3_along(wide3_along(end, u, spoke.x), v, spoke.y);
        const Wide3 point = support_point(piece, &way);
        if (piece->kind != FORM_PRISM) patch_offer(sieve, point);
        /* Each corner of a rounded outline has a disc. */
        for (uint32_t k = 0; piece->kind == FORM_PRISM && k < piece->count; k++)
            patch_offer(sieve, wide3_lift(wide2_along(wide2_from(prism_corners(piece)[k].point),
                                                      spoke, piece->radius),
                                          wide3_get(point, piece->axis), piece->axis));
        const Wide2 step = {0.92387953251128674, 0.38268343236508977}; /* a sixteenth of a turn */
        spoke = (Wide2){spoke.x * step.x - spoke.y * step.y, spoke.x * step.y + spoke.y * step.x};
    }
}

/* From a corner of an outline to where its disc or its ellipse faces a unit direction. */
static Wide2 patch_bulge(const Convex *convex, Wide2 way) {
    if (convex->kind == FORM_ELLIPSE) return ellipse_tangency(ellipse_of(convex), way).point;
    return wide2_scale(way, convex_disc(convex));
}

static void patch_offer_extrusion(PatchSieve *sieve, const Convex *convex) {
    const uint32_t axis = convex->kind == FORM_PRISM ? convex->axis : 2;
    const Wide3 outward = wide3_unit(wide3_lift(wide3_flatten(sieve->way, axis), 0, axis));
    if (convex_has_rim(convex) && wide3_magnitude(outward) == 0) {
        patch_offer_rim(sieve, convex, sieve->way, wide3_axis((axis + 1) % 3),
                        wide3_axis((axis + 2) % 3));
        return;
    }
    Corner room[4];
    uint32_t count;
    const Corner *corners = convex_outline(convex, axis, room, &count);
    const Wide3 bulge = wide3_lift(patch_bulge(convex, wide3_flatten(outward, axis)), 0, axis);
    const bool flat =
        convex_is_endless(convex) && sieve->frame->z_ends[0] == sieve->frame->z_ends[1];
    for (uint32_t end = flat; end < 2; end++) {
        const double along = convex_is_endless(convex)
                                 ? sieve->frame->z_ends[end] - sieve->shift.z
                                 : vec3_get(end ? convex->core.max : convex->core.min, axis);
        for (uint32_t i = 0; i < count; i++) {
            const Wide3 point = wide3_lift(wide2_from(corners[i].point), along, axis);
            patch_offer(sieve, wide3_add(point, bulge));
        }
    }
}

static void patch_offer_cylinder(PatchSieve *sieve, const Convex *piece) {
    const Cylinder *cylinder = cylinder_of(piece);
    const Wide3 own = wide3_from(cylinder->axis), u = wide3_across(own);
    const Wide3 axis = wide3_dot(own, sieve->way) > 0 ? own : wide3_negate(own);
    const Wide3 tip = support_point(piece, &sieve->way);
    patch_offer(sieve, tip);
    patch_offer(sieve, wide3_along(tip, axis, -2.0 * cylinder->half));
    patch_offer_rim(sieve, piece, axis, u, wide3_cross(axis, u));
}

/* A face with more corners than a patch can hold gives every other one, or every third. */
static void patch_offer_points(PatchSieve *sieve, const Convex *piece) {
    uint32_t count, near = 0;
    const Vec3 *points = convex_points(piece, &count);
    for (uint32_t i = 0; count > SHOVE_MAX_CONVEX_POINTS && i < count; i++)
        near += wide3_dot(wide3_from(points[i]), sieve->way) >= sieve->least;
    const uint32_t stride = 1 + near / (SHOVE_MAX_CONVEX_POINTS + 1);
    for (uint32_t i = 0, seen = 0; i < count; i++)
        if (wide3_dot(wide3_from(points[i]), sieve->way) >= sieve->least && seen++ % stride == 0)
            patch_offer(sieve, wide3_from(points[i]));
}

ALWAYS_INLINE void patch_find(const Convex *convex, const ContactFrame *frame, Wide3 way,
                              Wide3 shift, Patch *patch) {
    PatchSieve sieve;
    sieve.frame = frame;
    sieve.way = way;
    sieve.shift = wide3_along(shift, way, convex_ball(convex));
    sieve.least = support_shadow(convex, &way).high - patch_thickness(convex);
    sieve.found.count = 0;
    if (convex_has_points(convex)) patch_offer_points(&sieve, convex);
    else if (convex->kind == FORM_CYLINDER) patch_offer_cylinder(&sieve, convex);
    else patch_offer_extrusion(&sieve, convex);
    patch->count = outline_hull(sieve.found.points, sieve.found.count, patch->points);
    patch->miss = 0;
}

/* Keeps what is behind a line through `base`. If nothing is, it keeps what is nearest. */
static void patch_cut(Patch *patch, Wide2 base, Wide2 outward) {
    double heights[PATCH_MAX_POINTS], level = DBL_MAX, highest = -DBL_MAX;
    for (uint32_t i = 0; i < patch->count; i++) {
        heights[i] = wide2_dot(wide2_sub(patch->points[i], base), outward);
        level = wide_min(heights[i], level);
        highest = wide_max(heights[i], highest);
    }
    patch->miss = wide_max(level, patch->miss);
    /* A patch that lies along the line is left whole, and so is a side that does. */
    if (highest <= wide_max(level, 0) + 0x1p-12) return;
    level = wide_max(level, 0) + 0x1p-36 * (highest + fabs(level) + fabs(base.x) + fabs(base.y));

    Wide2 kept[2 * PATCH_MAX_POINTS];
    uint32_t count = 0;
    for (uint32_t i = 0, before = patch->count - 1; i < patch->count; before = i++) {
        const Wide2 p = patch->points[before], q = patch->points[i];
        const double from = heights[before] - level, to = heights[i] - level;
        if (from * to < 0) {
            const double share = from / (from - to);
            kept[count++] = (Wide2){p.x + (q.x - p.x) * share, p.y + (q.y - p.y) * share};
        }
        if (to <= 0) kept[count++] = q;
    }
    patch->count = count < PATCH_MAX_POINTS ? count : PATCH_MAX_POINTS;
    memcpy(patch->points, kept, patch->count * sizeof *kept);
}

static Wide2 patch_direction(Wide2 from, Wide2 to) { return wide2_unit(wide2_sub(to, from)); }

/* The first cuts are across the patch's own edge: a slanting cut would magnify rounding. */
static void patch_cut_to_point(Patch *patch, Wide2 point) {
    const Wide2 way =
        patch->count > 1 ? patch_direction(patch->points[0], patch->points[1]) : (Wide2){1, 0};
    patch_cut(patch, point, way);
    patch_cut(patch, point, (Wide2){-way.x, -way.y});
    patch_cut(patch, point, (Wide2){-way.y, way.x});
    patch_cut(patch, point, (Wide2){way.y, -way.x});
}

static void patch_cut_to(Patch *patch, const Patch *window) {
    if (window->count == 1) {
        patch_cut_to_point(patch, window->points[0]);
        return;
    }
    for (uint32_t i = 0, before = window->count - 1; i < window->count; before = i++) {
        const Wide2 end = window->points[i], way = patch_direction(window->points[before], end);
        if (window->count == 2) patch_cut(patch, end, way);
        patch_cut(patch, end, (Wide2){way.y, -way.x});
    }
}

ContactFrame patch_frame(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal) {
    const Aabb span = convex_is_endless(b) ? aabb_shift(form_bounds(a), offset) : form_bounds(b);
    ContactFrame frame = {.normal = wide3_unit(wide3_from(normal)),
                          .z_ends = {span.min.z, span.max.z}};
    if (convex_is_endless(a) && convex_is_endless(b)) frame.z_ends[0] = frame.z_ends[1] = 0;
    frame.u = wide3_across(frame.normal);
    frame.v = wide3_cross(frame.normal, frame.u);
    return frame;
}

bool patch_share(const Convex *a, const Convex *b, Vec3 offset, const ContactFrame *frame,
                 const Wide3 ways[2], Patch *shared) {
    Patch window;
    patch_find(a, frame, ways[0], wide3_from(offset), &window);
    patch_find(b, frame, ways[1], (Wide3){0, 0, 0}, shared);
    patch_cut_to(shared, &window);
    return shared->miss <= patch_thickness(a) + patch_thickness(b);
}
