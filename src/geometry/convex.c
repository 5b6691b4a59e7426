/* From a shape's definition to its convex piece. */
#include "geometry/build.h"
#include "geometry/outline.h"

/* Replaces up to four points by their hull. Zero sizes and rounding can both make them repeat. */
static uint32_t convex_wrap(Vec2 *points, uint32_t count) {
    Wide2 wide[4], hull[COUNT_OF(wide) + 1];
    for (uint32_t i = 0; i < count; i++) wide[i] = wide2_from(points[i]);
    count = outline_hull(wide, count, hull);
    for (uint32_t i = 0; i < count; i++) points[i] = (Vec2){(float)hull[i].x, (float)hull[i].y};
    return count;
}

static shove_status convex_planar(const shove_shape *shape, Vec2 *points, uint32_t count,
                                  float radius, Convex *out) {
    count = convex_wrap(points, count);
    convex_make_planar(points, count, radius, shape->z_min, shape->z_max, 0, out);
    return SHOVE_OK;
}

static shove_status convex_check_frame(Vec2 corner, Vec2 size, Fault *fault) {
    TRY(check_number(fault, "left", corner.x));
    TRY(check_number(fault, "top", corner.y));
    TRY(check_size(fault, "width", size.x));
    return check_size(fault, "height", size.y);
}

static shove_status convex_from_rect(const shove_shape *shape, Convex *out, Fault *fault) {
    const Vec2 corner = shape->as.rect.corner, size = shape->as.rect.size;
    TRY(convex_check_frame(corner, size, fault));
    TRY(check_size(fault, "radius", shape->as.rect.radius));
    const float radius = minf(shape->as.rect.radius, minf(size.x, size.y) / 2);
    const Vec2 low = {corner.x + radius, corner.y + radius};
    const Vec2 high = {corner.x + (size.x - radius), corner.y + (size.y - radius)};
    const bool wide = low.x < high.x, tall = low.y < high.y;
    const Vec2 points[4] = {
        {low.x, low.y}, {high.x, wide && tall ? low.y : high.y}, {high.x, high.y}, {low.x, high.y}};
    const uint32_t count = wide && tall ? 4 : wide || tall ? 2 : 1;
    convex_make_planar(points, count, radius, shape->z_min, shape->z_max, 0, out);
    return SHOVE_OK;
}

static shove_status convex_from_oval(const shove_shape *shape, Convex *out, Fault *fault) {
    const Vec2 center = shape->as.ellipse.center;
    Vec2 radii = shape->kind == SHOVE_POINT ? (Vec2){0, 0} : shape->as.ellipse.radii;
    TRY(check_vector(fault, "center", shove_xy(center.x, center.y)));
    if (shape->kind != SHOVE_ELLIPSE) radii.y = radii.x;
    TRY(check_size(fault, shape->kind == SHOVE_ELLIPSE ? "radius_x" : "radius", radii.x));
    TRY(check_size(fault, "radius_y", radii.y));

    if (radii.x == radii.y) return convex_planar(shape, (Vec2[]){center}, 1, radii.x, out);
    const Ellipse ellipse = {center, {{radii.x, 0}, {0, radii.y}}};
    const Vec2 major = ellipse.axes[radii.y > radii.x];
    /* One whose width is lost in the rounding of its length is a line. */
    if (minf(radii.x, radii.y) <= FLT_EPSILON * maxf(radii.x, radii.y)) {
        Vec2 ends[2] = {vec2_sub(center, major), vec2_add(center, major)};
        return convex_planar(shape, ends, 2, 0, out);
    }
    convex_make_ellipse(ellipse, shape->z_min, shape->z_max, out);
    return SHOVE_OK;
}

static shove_status convex_check_polygon(const Vec2 *points, int32_t count, Fault *fault) {
    if (count < 0)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "a polygon's count is %d; pass 3 or more",
                      (int)count);
    if (count > SHOVE_MAX_POLYGON_POINTS)
        return REFUSE(fault, SHOVE_ERROR_LIMIT, "a polygon has %d points; keep it to %d",
                      (int)count, SHOVE_MAX_POLYGON_POINTS);
    if (!points && count > 0)
        return REFUSE(fault, SHOVE_ERROR_NULL, "a polygon's points are null; pass an array");
    for (int32_t i = 0; i < count; i++)
        TRY(check_vector(fault, "a polygon's point", shove_xy(points[i].x, points[i].y)));
    return SHOVE_OK;
}

static shove_status convex_from_polygon(const shove_shape *shape, Convex *out, Fault *fault) {
    TRY(convex_check_polygon(shape->as.outline.points, shape->as.outline.count, fault));
    Vec2 points[SHOVE_MAX_CONVEX_POINTS + 2]; /* each end may hold one that closing drops */
    const uint32_t count = outline_tidy(shape->as.outline.points, (uint32_t)shape->as.outline.count,
                                        true, points, COUNT_OF(points));
    if (count < 3)
        return REFUSE(fault, SHOVE_ERROR_DEGENERATE,
                      "a polygon has no area; give it three points that are not in a line");
    if (count > SHOVE_MAX_CONVEX_POINTS || !outline_is_convex(points, count))
        return SHOVE_ERROR_NOT_CONVEX;
    convex_make_planar(points, count, 0, shape->z_min, shape->z_max, 0, out);
    return SHOVE_OK;
}

static shove_status convex_from_segment(const shove_shape *shape, Convex *out, Fault *fault) {
    const Vec3 ends[2] = {shape->as.segment.from, shape->as.segment.to};
    const float radius = shape->kind == SHOVE_LINE ? 0 : shape->as.segment.radius;
    TRY(check_vector(fault, "from", ends[0]));
    TRY(check_vector(fault, "to", ends[1]));
    TRY(check_size(fault, "radius", radius));
    if (shape->kind != SHOVE_CAPSULE3D) {
        Vec2 points[2] = {prism_flatten(ends[0], 2), prism_flatten(ends[1], 2)};
        return convex_planar(shape, points, 2, radius, out);
    }
    convex_make_capsule(ends, radius, out);
    return SHOVE_OK;
}

static shove_status convex_from_slope(const shove_shape *shape, Convex *out, Fault *fault) {
    const Vec2 corner = shape->as.slope.corner, size = shape->as.slope.size;
    TRY(convex_check_frame(corner, size, fault));
    TRY(check_range(fault, "left_height", shape->as.slope.left, 0, size.y));
    TRY(check_range(fault, "right_height", shape->as.slope.right, 0, size.y));
    const Vec2 end = vec2_add(corner, size);
    Vec2 points[4] = {{corner.x, end.y},
                      {corner.x, corner.y + (size.y - shape->as.slope.left)},
                      {end.x, corner.y + (size.y - shape->as.slope.right)},
                      end};
    return convex_planar(shape, points, COUNT_OF(points), 0, out);
}

static shove_status convex_check_axis(const char *name, Vec3 v, uint32_t *axis, Fault *fault) {
    TRY(check_vector(fault, name, v));
    *axis = v.x != 0 ? 0 : v.y != 0 ? 1 : 2;
    if (vec3_equal(vec3_abs(v), vec3_with(VEC3_ZERO, *axis, 1))) return SHOVE_OK;
    return REFUSE(fault, SHOVE_ERROR_RANGE, "%s is (%g, %g, %g); pass a unit vector along an axis",
                  name, (double)v.x, (double)v.y, (double)v.z);
}

static shove_status convex_check_extent(Vec3 size, Fault *fault) {
    TRY(check_size(fault, "size.x", size.x));
    TRY(check_size(fault, "size.y", size.y));
    return check_size(fault, "size.z", size.z);
}

static Aabb convex_solid_bounds(const shove_shape *shape) {
    const Vec3 half = vec3_scale(shape->as.solid.size, 0.5f);
    return (Aabb){vec3_sub(shape->as.solid.center, half), vec3_add(shape->as.solid.center, half)};
}

static shove_status convex_from_cylinder(const shove_shape *shape, Convex *out, Fault *fault) {
    uint32_t axis;
    TRY(convex_check_axis("up", shape->as.solid.up, &axis, fault));
    const float radius = prism_flatten(shape->as.solid.size, axis).x / 2;
    TRY(check_size(fault, "radius", radius));
    TRY(check_size(fault, "height", vec3_get(shape->as.solid.size, axis)));
    const Vec2 center = prism_flatten(shape->as.solid.center, axis);
    const Aabb bounds = convex_solid_bounds(shape);
    convex_make_prism(&center, 1, radius, axis, vec3_get(bounds.min, axis),
                      vec3_get(bounds.max, axis), out);
    return SHOVE_OK;
}

static shove_status convex_from_ramp(const shove_shape *shape, Convex *out, Fault *fault) {
    uint32_t up, rises;
    TRY(convex_check_extent(shape->as.solid.size, fault));
    TRY(convex_check_axis("up", shape->as.solid.up, &up, fault));
    TRY(convex_check_axis("rises", shape->as.solid.rises, &rises, fault));
    if (up == rises)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "rises is along up; pass a level direction");

    const uint32_t axis = 3 - up - rises;
    const Aabb bounds = convex_solid_bounds(shape);
    const Vec3 ends[2] = {bounds.min, bounds.max};
    const bool top = vec3_get(shape->as.solid.up, up) > 0;
    const bool far = vec3_get(shape->as.solid.rises, rises) > 0;
    const Vec3 heel = vec3_with(ends[far], up, vec3_get(ends[!top], up));
    const Vec3 toe = vec3_with(heel, rises, vec3_get(ends[!far], rises));
    const Vec3 peak = vec3_with(heel, up, vec3_get(ends[top], up));
    Vec2 points[3] = {prism_flatten(heel, axis), prism_flatten(toe, axis),
                      prism_flatten(peak, axis)};
    const uint32_t count = convex_wrap(points, COUNT_OF(points));
    convex_make_prism(points, count, 0, axis, vec3_get(bounds.min, axis),
                      vec3_get(bounds.max, axis), out);
    return SHOVE_OK;
}

static shove_status convex_from_solid(const shove_shape *shape, Convex *out, Fault *fault) {
    const Vec3 center = shape->as.solid.center;
    TRY(check_vector(fault, "center", center));
    if (shape->kind == SHOVE_CYLINDER) return convex_from_cylinder(shape, out, fault);
    if (shape->kind == SHOVE_RAMP) return convex_from_ramp(shape, out, fault);
    if (shape->kind == SHOVE_SPHERE) {
        const float radius = shape->as.solid.size.x / 2;
        TRY(check_size(fault, "radius", radius));
        *out = (Convex){.kind = FORM_BOX, .radius = radius, .core = {center, center}};
        return SHOVE_OK;
    }
    TRY(convex_check_extent(shape->as.solid.size, fault));
    *out = (Convex){.kind = FORM_BOX, .core = convex_solid_bounds(shape)};
    return SHOVE_OK;
}

shove_status shape_check_head(const shove_shape *shape, Fault *fault) {
    if (!shape) return REFUSE(fault, SHOVE_ERROR_NULL, "shape is null; pass a shove_shape");
    if (shape->struct_size != sizeof *shape)
        return REFUSE(fault, SHOVE_ERROR_NO_DEFAULTS,
                      "a shove_shape skipped its defaults; make it with shove_rect() or the like");
    TRY(check_number(fault, "z_min", shape->z_min));
    return check_number(fault, "z_max", shape->z_max);
}

shove_status convex_from_shape(const shove_shape *shape, ConvexStorage *out, Fault *fault) {
    TRY(shape_check_head(shape, fault));
    switch (shape->kind) {
    case SHOVE_RECT: return convex_from_rect(shape, &out->head, fault);
    case SHOVE_CIRCLE:
    case SHOVE_ELLIPSE:
    case SHOVE_POINT: return convex_from_oval(shape, &out->head, fault);
    case SHOVE_POLYGON: return convex_from_polygon(shape, &out->head, fault);
    case SHOVE_LINE:
    case SHOVE_CAPSULE:
    case SHOVE_CAPSULE3D: return convex_from_segment(shape, &out->head, fault);
    case SHOVE_SLOPE: return convex_from_slope(shape, &out->head, fault);
    case SHOVE_BOX3D:
    case SHOVE_SPHERE:
    case SHOVE_CYLINDER:
    case SHOVE_RAMP: return convex_from_solid(shape, &out->head, fault);
    case SHOVE_HULL:
    case SHOVE_CHAIN:
    case SHOVE_GRID:
    case SHOVE_VOXELS:
    case SHOVE_MESH:
    case SHOVE_HEIGHTMAP: return SHOVE_ERROR_NOT_CONVEX;
    }
    return REFUSE(fault, SHOVE_ERROR_RANGE, "kind is %d; pass a shove_shape_kind",
                  (int)shape->kind);
}
