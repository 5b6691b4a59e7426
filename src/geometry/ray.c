/* Rays in the plane, against rectangles, circles, ellipses and polygons.
 *
 * Nearly every ray starts clear of a piece and passes clear of its corners. Which side it takes of
 * each corner then says whether it hits, and through which face. Any other ray, which is where the
 * rules for seams come in, is left to the general sweep. */
#include "geometry/ray.h"

/* What counts as clear, as a share of the lengths involved. A polygon's normals are floats, so its
 * faces miss its corners by a few roundings. */
#define RAY_CLEARANCE 0x1p-20

typedef struct Ray {
    Wide2 from, move;
} Ray;

ALWAYS_INLINE Verdict ray_hit(double fraction, Vec2 normal, Feature feature, Impact *impact) {
    if (fraction >= 1) return fraction > 1 + RAY_CLEARANCE ? VERDICT_MISS : VERDICT_UNSURE;
    *impact = (Impact){(float)fraction, {normal.x + 0.0f, normal.y + 0.0f, 0}, feature};
    return VERDICT_HIT;
}

/* The least cross product of the move with the way to a corner that it passes clear of. */
ALWAYS_INLINE double ray_clearance(Ray ray, const Convex *piece) {
    const float size =
        (piece->core.max.x - piece->core.min.x) + (piece->core.max.y - piece->core.min.y);
    const double distance =
        fabs(ray.from.x - piece->core.min.x) + fabs(ray.from.y - piece->core.min.y);
    return (fabs(ray.move.x) + fabs(ray.move.y)) * (size + distance) * RAY_CLEARANCE;
}

/* Mirrored, so that the ray runs towards +x and +y. */
ALWAYS_INLINE Verdict ray_cross_rectangle(Ray ray, const Convex *box, Impact *impact) {
    const Wide2 sign = {copysign(1, ray.move.x), copysign(1, ray.move.y)};
    const Wide2 speed = {fabs(ray.move.x), fabs(ray.move.y)};
    const Wide2 a = {(box->core.min.x - ray.from.x) * sign.x,
                     (box->core.min.y - ray.from.y) * sign.y};
    const Wide2 b = {(box->core.max.x - ray.from.x) * sign.x,
                     (box->core.max.y - ray.from.y) * sign.y};
    const Wide2 first = {wide_min(a.x, b.x), wide_min(a.y, b.y)};
    const Wide2 last = {wide_max(a.x, b.x), wide_max(a.y, b.y)};
    const double within = wide_min(wide2_cross(speed, (Wide2){first.x, last.y}),
                                   wide2_cross((Wide2){last.x, first.y}, speed));
    const double clearance = ray_clearance(ray, box), side = wide2_cross(speed, first);
    if (within < -clearance) return VERDICT_MISS;

    const uint32_t axis = side > 0; /* an index, because a branch could not predict it */
    const double gaps[2] = {first.x, first.y}, speeds[2] = {speed.x, speed.y};
    if (wide_min(within, fabs(side)) <= clearance || gaps[axis] <= 0) return VERDICT_UNSURE;
    const float along_y = (float)axis;
    const Vec2 normal = {(float)sign.x * (along_y - 1), (float)sign.y * -along_y};
    return ray_hit(gaps[axis] / speeds[axis], normal, FEATURE_FACE, impact);
}

ALWAYS_INLINE Verdict ray_cross_circle(Ray ray, const Convex *circle, Impact *impact) {
    const Wide2 center = wide2_sub((Wide2){circle->core.min.x, circle->core.min.y}, ray.from);
    const double radius = circle->radius, square = wide2_dot(ray.move, ray.move);
    const double ahead = wide2_dot(ray.move, center), aside = wide2_cross(ray.move, center);
    const double whole = radius * radius * square, chord = whole - aside * aside;
    if (fabs(chord) <= whole * RAY_CLEARANCE ||
        wide2_dot(center, center) <= radius * radius * (1 + RAY_CLEARANCE))
        return VERDICT_UNSURE;
    if (chord < 0 || ahead <= 0) return VERDICT_MISS;

    const double half = sqrt(chord), scale = 1 / (radius * square);
    const Vec2 normal = {(float)((aside * ray.move.y - half * ray.move.x) * scale),
                         (float)((aside * ray.move.x + half * ray.move.y) * -scale)};
    return ray_hit((ahead - half) / square, normal, FEATURE_CURVE, impact);
}

/* It goes in by the edge whose corners pass from one side of it to the other. */
ALWAYS_INLINE Verdict ray_cross_polygon(Ray ray, const Convex *prism, Impact *impact) {
    const Corner *corners = prism_corners(prism);
    const double own = wide2_cross(ray.move, ray.from);
    double nearest = DBL_MAX;
    uint64_t sides = 0; /* bit i is for corner i */
    for (uint32_t i = prism->count; i-- > 0;) {
        const double side = wide2_cross(ray.move, wide2_from(corners[i].point)) - own;
        sides = 2 * sides + (side > 0);
        nearest = wide_min(nearest, fabs(side));
    }
    if (nearest <= ray_clearance(ray, prism)) return VERDICT_UNSURE;
    const uint64_t entries = sides & ~(sides >> 1 | (sides & 1) << (prism->count - 1));
    if (!entries) return VERDICT_MISS;

    const Corner *edge = &corners[bits_lowest_of_64(entries)];
    const Wide2 normal = wide2_from(edge->normal);
    const double height = wide2_dot(normal, wide2_sub(ray.from, wide2_from(edge->point)));
    const double fall = -wide2_dot(normal, ray.move);
    if (height <= 0 || fall <= 0) return VERDICT_UNSURE;
    return ray_hit(height / fall, edge->normal, FEATURE_FACE, impact);
}

/* Measured in its semi-axes, it is a circle. */
static Verdict ray_cross_ellipse(Ray ray, const Ellipse *ellipse, Impact *impact) {
    static const Convex circle = {.kind = FORM_BOX, .radius = 1};
    const Wide2 a = wide2_from(ellipse->axes[0]), b = wide2_from(ellipse->axes[1]);
    const double area = wide2_cross(a, b);
    if (area == 0) return VERDICT_UNSURE;
    const Wide2 u = {b.y / area, -b.x / area}, v = {-a.y / area, a.x / area};
    const Wide2 from = wide2_sub(ray.from, wide2_from(ellipse->center));
    const Ray scaled = {{wide2_dot(u, from), wide2_dot(v, from)},
                        {wide2_dot(u, ray.move), wide2_dot(v, ray.move)}};
    const Verdict verdict = ray_cross_circle(scaled, &circle, impact);
    if (verdict != VERDICT_HIT) return verdict;
    const Wide2 normal = wide2_along(wide2_scale(u, impact->normal.x), v, impact->normal.y);
    impact->normal = wide3_narrow(wide3_lift(wide2_unit(normal), 0, 2));
    return VERDICT_HIT;
}

Verdict ray_cross(const Convex *piece, Wide2 from, Wide2 move, Impact *impact) {
    const Ray ray = {from, move};
    if (piece->kind == FORM_ELLIPSE) return ray_cross_ellipse(ray, ellipse_of(piece), impact);
    if (piece->radius > 0) {
        const bool round = piece->kind == FORM_BOX && piece->core.min.x == piece->core.max.x &&
                           piece->core.min.y == piece->core.max.y;
        return round ? ray_cross_circle(ray, piece, impact) : VERDICT_UNSURE;
    }
    if (piece->kind == FORM_BOX) return ray_cross_rectangle(ray, piece, impact);
    const bool outline = piece->kind == FORM_PRISM && piece->axis == 2 && piece->count > 1;
    return outline ? ray_cross_polygon(ray, piece, impact) : VERDICT_UNSURE;
}
