/* Where two pieces touch: the middle of what their patches share. */
#include "geometry/manifold.h"
#include "geometry/pair_frame.h"
#include "geometry/search.h"

#define CONTACT_LEAST_LEAN 0x1p-7f /* well above the error of a normal that a search found */
#define CONTACT_LEVER 1e30f        /* takes any part of a normal past the end of any span */

/* The point of b that is nearest to a, once a is drawn back until their cores are a little apart.
 */
OUTLINED static Vec contact_by_search(const Convex *a, const Convex *b, Vec3 offset, Wide3 normal) {
    ConvexStorage room;
    const Vec lift = {0, 0, convex_is_endless(b) ? offset.z : 0};
    if (support_cut(&a, &b, &room)) offset.z = 0;
    const double clearance = 1024 * (patch_thickness(a) + patch_thickness(b));
    const double apart = wide3_dot(wide3_from(offset), normal) + support_shadow(a, &normal).low -
                         support_shadow(b, &normal).high;
    const Wide3 point = wide3_along(wide3_from(offset), normal, wide_max(clearance - apart, 0));
    Search search = {a, b, point, 0x1p-28 * clearance, {-DBL_MAX, normal, true}};
    Wide3 nearest;
    search_outside(&search, &nearest);
    return vec_add(vec_of(wide3_narrow(wide3_along(nearest, search.best.normal, convex_ball(b)))),
                   lift);
}

/* Patches can miss each other in space. A normal that a search found is a little off, which moves
 * the patch of a cylinder to one end of it, and a round end's patch is only a polygon. */
OUTLINED static Vec contact_of_patches(const Convex *a, const Convex *b, Vec offset, Vec normal) {
    const Wide3 way = wide3_unit(wide3_from(vec3_of(normal)));
    Bearings found;
    if (!patches_share(a, b, vec3_of(offset), wide3_narrow(way), &found))
        return contact_by_search(a, b, vec3_of(offset), way);
    /* The middle of a flat convex set's bounds, in its own plane, is in the set. */
    normal = vec_of(wide3_narrow(way));
    const Vec u = vec_of(wide3_narrow(wide3_across(way))), v = vec_cross(normal, u);
    Extent bounds = {vec_splat(ENDLESS), vec_splat(-ENDLESS)};
    for (const Spot *spot = found.spots; spot < found.spots + found.count; spot++) {
        const Vec at = vec_load_padded(&spot->at), seen = {vec_dot(at, u), vec_dot(at, v), 0};
        bounds = extent_union(bounds, (Extent){seen, seen});
    }
    const Vec middle = vec_scale(vec_add(bounds.min, bounds.max), 0.5f);
    return vec_along(vec_along(vec_scale(u, vec_x(middle)), v, vec_y(middle)), normal,
                     frame_reach(b, normal));
}

/* ---- Closed forms, in floats ---- */

/* Along each axis, the end of b's span that `way` points to. With no way, the middle of what the
 * two spans share, or the end of b's that is nearest to a's. */
ALWAYS_INLINE Vec contact_on_spans(Extent a, Extent b, Vec way) {
    const Vec middle = vec_scale(vec_add(vec_max(a.min, b.min), vec_min(a.max, b.max)), 0.5f);
    return vec_min(vec_max(vec_along(middle, way, CONTACT_LEVER), b.min), b.max);
}

ALWAYS_INLINE float contact_on_span(float a_low, float a_high, float b_low, float b_high) {
    return clampf(0.5f * (maxf(a_low, b_low) + minf(a_high, b_high)), b_low, b_high);
}

/* The patch of an outline, which is a span of a line, as corners_patch() gives it. */
ALWAYS_INLINE Vec flat_patch(const Convex *convex, uint32_t axis, Vec way) {
    const Vec by_x = {vec_x(way), -vec_y(way), vec_y(way)};
    const Vec by_y = {vec_y(way), vec_x(way), -vec_x(way)};
    if (convex->kind == FORM_ELLIPSE) {
        const Wide3 point = support_point(convex, &(Wide3){vec_x(way), vec_y(way), 0});
        return vec_along(vec_scale(by_x, (float)point.x), by_y, (float)point.y);
    }
    const Vec low = frame_vector(frame_core(convex).min, axis);
    const Vec high = frame_vector(frame_core(convex).max, axis);
    /* As patch_thickness(), in the plane. */
    const Vec size = vec_max(vec_negate(low), high);
    const float thickness = PATCH_THICKNESS * (maxf(vec_x(size), vec_y(size)) + convex->radius);
    if (convex->count > 1) return LANES_ALWAYS(corners_patch)(convex, way, thickness);
    const Vec rise = vec_mul(way, vec_sub(high, low));
    const Vec from = vec_select(vec_less(vec_splat(thickness), rise), high, low);
    const Vec to = vec_select(vec_less(rise, vec_splat(-thickness)), low, high);
    return vec_add(vec_max(vec_scale(by_x, vec_x(from)), vec_scale(by_x, vec_x(to))),
                   vec_max(vec_scale(by_y, vec_y(from)), vec_scale(by_y, vec_y(to))));
}

/* Where two outlines touch, on b's disc. All is in the frame of their axis. */
ALWAYS_INLINE Vec contact_of_sides(const Convex *a, const Convex *b, uint32_t axis, Vec offset,
                                   Vec way) {
    const Vec own = flat_patch(a, axis, vec_negate(way)), other = flat_patch(b, axis, way);
    const Vec along = {-vec_y(way), vec_x(way), 0};
    const float shift = vec_x(way) * vec_y(offset) - vec_y(way) * vec_x(offset);
    const float middle =
        contact_on_span(shift - vec_y(own), shift + vec_z(own), -vec_z(other), vec_y(other));
    return vec_along(vec_scale(along, middle), way, vec_x(other) + frame_disc(b));
}

/* Where the end of a prism lies on a face of a box, given their cores. False if they miss each
 * other, or if a polygon hangs over the edge. */
ALWAYS_INLINE bool contact_of_end(const Convex *prism, Extent core, Extent face, Vec *point) {
    const Vec level = vec_sub(vec_splat(1), frame_axis(prism->axis));
    const Vec over = vec_max(vec_sub(face.min, core.min), vec_sub(core.max, face.max));
    const float radius = prism->radius;
    *point = vec_scale(vec_add(core.min, core.max), 0.5f);
    if (axes_all(vec_at_most(vec_mul(vec_add(over, vec_splat(radius)), level), VEC_ZERO)))
        return true;
    const Vec2 out = prism_flatten(vec3_of(vec_max(over, VEC_ZERO)), prism->axis);
    if (prism->count > 1 || vec2_dot(out, out) > radius * radius) return false;
    const Vec2 chord = {sqrtf(radius * radius - out.y * out.y),
                        sqrtf(radius * radius - out.x * out.x)};
    const Vec reach = vec_of(prism_lift(chord, 0, prism->axis));
    *point =
        contact_on_spans(extent_over(core, (Extent){vec_negate(reach), reach}), face, VEC_ZERO);
    return true;
}

/* Two extrusions, end to end, given their cores. Discs touch on the line through their centres. */
ALWAYS_INLINE bool contact_of_ends(const Convex *a, const Convex *b, Extent own, Extent other,
                                   Vec *point) {
    if (a->kind == FORM_ELLIPSE || b->kind == FORM_ELLIPSE) return false;
    if (b->kind == FORM_BOX) return contact_of_end(a, own, other, point);
    if (a->kind == FORM_BOX) return contact_of_end(b, other, own, point);
    const Vec apart = vec_across(vec_sub(own.min, other.min), frame_axis(b->axis));
    const float length = vec_length(apart);
    *point =
        vec_along(other.min, vec_unit(apart),
                  contact_on_span(length - a->radius, length + a->radius, -b->radius, b->radius));
    return (a->count | b->count) == 1;
}

/* Pieces that are extruded along one axis touch on a span of that, and at a point of the plane. */
ALWAYS_INLINE bool contact_of_extrusions(const Convex *a, const Convex *b, uint32_t axis,
                                         Vec offset, Vec normal, Vec *point) {
    const Extent own = extent_shift(frame_core(a), offset), other = frame_core(b);
    const Vec way = frame_vector(normal, axis), level = vec_mul(way, (Vec){1, 1, 0});
    Vec seen;
    if (vec_dot(level, level) > 0) {
        seen = frame_undo(contact_of_sides(a, b, axis, frame_vector(offset, axis),
                                           vec_z(way) == 0 ? level : vec_unit(level)),
                          axis);
    } else if (!contact_of_ends(a, b, own, other, &seen)) {
        return false;
    }
    const Vec on_core = vec_select(vec_same(frame_axis(axis), VEC_ZERO), seen,
                                   contact_on_spans(own, other, normal));
    *point = vec_along(vec_add(on_core, VEC_ZERO), normal, b->radius - frame_disc(b));
    return true;
}

/* Whether it is a circle that meets an endless piece, or a sphere that meets another. */
ALWAYS_INLINE bool contact_is_ball(const Convex *piece, const Convex *other, Vec *center) {
    if (piece->kind != FORM_BOX || convex_is_endless(piece) != convex_is_endless(other))
        return false;
    const Vec counted = {1, 1, !convex_is_endless(piece)};
    *center = vec_add(vec_mul(vec_load_padded(&piece->core.min), counted), VEC_ZERO);
    return piece->radius > 0 && vec_is_zero(vec_mul(frame_size_of(piece), counted));
}

static bool contact_is_on_top(const Convex *hull, Vec normal) {
    if (hull->count != COLUMN_POINTS) return false;
    const Vec3 *top = hull_points(hull);
    const float first = vec_dot(vec_sub(vec_load(top), vec_load(top + 1)), normal);
    const float last = vec_dot(vec_sub(vec_load(top + 2), vec_load(top + 1)), normal);
    return maxf(fabsf(first), fabsf(last)) <=
           PATCH_THICKNESS * vec_size(vec_sub(vec_load(top), vec_load(top + 2)));
}

/* The point of a box's core or of a cylinder that is nearest to a hull. A normal may be a little
 * off, so this is false if an edge or a face is almost as near, and for a rim unless the normal is
 * that of a column's top. */
static bool contact_find_tip(const Convex *a, const Convex *hull, Vec normal, Vec *tip) {
    const Extent core = frame_core(a);
    const Vec lean = vec_select(vec_same(core.min, core.max), vec_splat(1), vec_abs(normal));
    if (a->count > 1 || vec_least(lean) < CONTACT_LEAST_LEAN) return false;
    *tip = vec_select(vec_less(normal, VEC_ZERO), core.max, core.min);
    if (a->kind == FORM_BOX) return true;
    const Vec flat = vec_across(normal, frame_axis(a->axis));
    *tip = vec_along(*tip, vec_unit(flat), -a->radius);
    return vec_size(flat) >= CONTACT_LEAST_LEAN && contact_is_on_top(hull, normal);
}

/* The point of b's patch that is straight under a point. */
static Vec contact_under(Vec point, const Convex *b, Vec normal) {
    return vec_along(vec_across(point, normal), normal, frame_reach(b, normal));
}

/* For all but two boxes. */
OUTLINED static Vec contact_of_others(const Convex *a, const Convex *b, Vec offset, Vec normal) {
    Vec point;
    if (contact_is_ball(a, b, &point)) return contact_under(vec_add(point, offset), b, normal);
    if (contact_is_ball(b, a, &point)) return vec_along(point, normal, b->radius);
    if (convexes_share_axis(a, b)) {
        /* The usual axis is spelt out, so that it folds. */
        const uint32_t axis = b->kind == FORM_BOX ? a->axis : b->axis;
        if (axis == 2 ? contact_of_extrusions(a, b, 2, offset, normal, &point)
                      : contact_of_extrusions(a, b, axis, offset, normal, &point))
            return point;
    } else if (b->kind == FORM_HULL && contact_find_tip(a, b, normal, &point)) {
        return contact_under(vec_add(point, offset), b, normal);
    }
    return contact_of_patches(a, b, offset, normal);
}

Vec3 convex_contact_point(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal) {
    static const Vec counted[] = {{1, 1, 1}, {1, 1, 0}};
    const uint32_t endless = (uint32_t)convex_is_endless(a) + convex_is_endless(b);
    const Vec way = vec_mul(vec_of(normal), counted[endless > 0]);
    const Vec apart = vec_mul(vec_of(offset), counted[endless / 2]);
    if ((a->kind != FORM_BOX || b->kind != FORM_BOX) && !vec_is_zero(way))
        return vec3_of(contact_of_others(a, b, apart, way));
    const Extent own = extent_shift(frame_core(a), apart);
    return vec3_of(vec_along(contact_on_spans(own, frame_core(b), way), way, b->radius));
}

Vec3 convex_impact_point(const Convex *a, const Convex *b, Vec3 offset, const Impact *impact) {
    /* A corner's normal is that of a face which may only be near. */
    const bool corner = impact->feature == FEATURE_CORNER;
    return convex_contact_point(a, b, offset,
                                corner ? convex_gap(a, b, offset).normal : impact->normal);
}
