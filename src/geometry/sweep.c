/* Sweeps, and the rays that ray.c leaves: the path of a point through an obstacle.
 *
 * The path is clipped by the obstacle's flat faces, which settles it if there are no others. If
 * there are, Newton's method takes over. The signed distance to a convex body is a convex function
 * along a line, so each step lands short of the surface and never past it. */
#include "geometry/triangle.h"

enum { SWEEP_MAX_STEPS = 64 }; /* a graze halves its distance at each step; a hit needs a few */

/* Normals nearer than this, as a cosine, belong to one face that rounding has doubled. */
#define SWEEP_SAME_FACE (1 - 0x1p-20)

typedef struct Sweep {
    Wide3 from, move;
    double tolerance;
    double slack; /* the rounding error of a distance along the path */
    bool ray;     /* touching counts, so that no ray slips through a seam */
} Sweep;

static Wide3 sweep_at(const Sweep *sweep, double fraction) {
    return wide3_along(sweep->from, sweep->move, fraction);
}

ALWAYS_INLINE bool sweep_hit(double fraction, Wide3 normal, Feature feature, Impact *impact) {
    *impact = (Impact){(float)wide_min(fraction, 1), wide3_narrow(normal), feature};
    return true;
}

/* The part of the path that is behind all the faces so far. */
typedef struct Clip {
    double touch;        /* where it meets the last of them */
    double enter, leave; /* where it is more than the tolerance behind them all */
    bool enters;         /* it does not start there */
    bool skims;          /* it is a ray that runs along one */
} Clip;

/* A ray that runs along a seam belongs to one side: the side that makes it clear a floor. */
static bool sweep_owns_surface(Wide3 normal) {
    return normal.y != 0 ? normal.y > 0 : normal.x != 0 ? normal.x > 0 : normal.z < 0;
}

/* `height` is that of the start above a face, and `rise` what the move adds. False on a miss. */
ALWAYS_INLINE bool sweep_clip_face(const Sweep *sweep, Wide3 normal, double height, double rise,
                                   Clip *clip) {
    const double start = height + sweep->tolerance, end = start + rise;
    if (start < 0) {
        if (end > 0) clip->leave = wide_min(clip->leave, start / -rise);
        return true;
    }
    if (end < 0 || (sweep->ray && end == 0 && rise < 0)) {
        clip->touch = wide_max(height / -rise, clip->touch);
        clip->enter = wide_max(start / -rise, clip->enter);
        clip->enters = true;
        return true;
    }
    clip->skims = sweep->ray && rise == 0 && height <= sweep->slack && sweep_owns_surface(normal);
    return clip->skims;
}

ALWAYS_INLINE bool sweep_clip(const Obstacle *obstacle, const Sweep *sweep, Clip *clip) {
    *clip = (Clip){0, 0, 1, false, false};
    for (uint32_t i = 0; i < obstacle->slab_count; i++) {
        const Slab *slab = &obstacle->slabs[i];
        const double at = wide3_dot(slab->normal, sweep->from);
        const double rise = wide3_dot(slab->normal, sweep->move);
        if (!sweep_clip_face(sweep, slab->normal, at - slab->high, rise, clip) ||
            !sweep_clip_face(sweep, wide3_negate(slab->normal), slab->low - at, -rise, clip))
            return false;
    }
    if (!sweep->ray) return clip->enter < clip->leave;
    return (clip->enters || !clip->skims) && clip->enter <= clip->leave + 0x1p-40;
}

/* The side of a slab that a move goes into, and a point's height above it. */
ALWAYS_INLINE Probe sweep_facing_side(const Slab *slab, Wide3 move, Wide3 point) {
    const double at = wide3_dot(slab->normal, point), rise = wide3_dot(slab->normal, move);
    if (rise < 0) return (Probe){at - slab->high, slab->normal, false};
    return (Probe){rise > 0 ? slab->low - at : -DBL_MAX, wide3_negate(slab->normal), false};
}

/* Reports a touch of `surface`, or a corner if other faces are within the tolerance too. */
ALWAYS_INLINE bool sweep_settle(const Obstacle *obstacle, const Sweep *sweep, double fraction,
                                Probe surface, Impact *impact) {
    const Wide3 point = sweep_at(sweep, fraction);
    Wide3 gentlest = surface.normal;
    bool corner = false;
    for (uint32_t i = 0; i < obstacle->slab_count; i++) {
        const Probe side = sweep_facing_side(&obstacle->slabs[i], sweep->move, point);
        if (side.distance < -sweep->tolerance - sweep->slack) continue;
        corner |= wide3_dot(side.normal, surface.normal) < SWEEP_SAME_FACE;
        if (wide3_dot(side.normal, sweep->move) > wide3_dot(gentlest, sweep->move))
            gentlest = side.normal;
    }
    if (corner) return sweep_hit(fraction, gentlest, FEATURE_CORNER, impact);
    return sweep_hit(fraction, surface.normal, surface.curved ? FEATURE_CURVE : FEATURE_FACE,
                     impact);
}

static bool sweep_sharp(const Obstacle *obstacle, const Sweep *sweep, Clip clip, Impact *impact) {
    if (!clip.enters)
        return sweep_hit(0, obstacle_probe(obstacle, sweep->from).normal, FEATURE_INSIDE, impact);
    const Wide3 point = sweep_at(sweep, clip.touch);
    Probe face = {-DBL_MAX, {0, 0, 0}, false};
    for (uint32_t i = 0; i < obstacle->slab_count; i++) {
        const Probe side = sweep_facing_side(&obstacle->slabs[i], sweep->move, point);
        if (side.distance > face.distance) face = side;
    }
    return sweep_settle(obstacle, sweep, clip.touch, face, impact);
}

/* Steps along the path until it is within `margin` of `level`. False if it never gets there. */
ALWAYS_INLINE bool sweep_descend(const Obstacle *obstacle, const Sweep *sweep, double level,
                                 double margin, double *fraction, Probe *probe) {
    for (uint32_t step = 0; step < SWEEP_MAX_STEPS; step++) {
        const double height = probe->distance - level;
        if (height < margin) return true;
        const double fall = -wide3_dot(probe->normal, sweep->move);
        if (height - fall * (1 - *fraction) >= margin || fall <= 0) return false;
        *fraction = wide_min(*fraction + height / fall, 1);
        *probe = obstacle_probe(obstacle, sweep_at(sweep, *fraction));
    }
    return true;
}

static bool sweep_rounded(Obstacle *obstacle, const Sweep *sweep, double fraction, Impact *impact) {
    Probe probe = obstacle_probe(obstacle, sweep_at(sweep, fraction));
    if (fraction == 0 && probe.distance < -sweep->tolerance)
        return sweep_hit(0, probe.normal, FEATURE_INSIDE, impact);

    const double margin = sweep->slack + 0x1p-28 * obstacle_scale(obstacle);
    if (!sweep_descend(obstacle, sweep, 0, margin, &fraction, &probe) ||
        wide3_dot(probe.normal, sweep->move) >= 0)
        return false;
    /* The second descent aims a little past the tolerance, so that it crosses it. */
    const double beyond = sweep->tolerance / 16 + margin;
    double later = fraction;
    Probe deeper = probe;
    if (!sweep->ray &&
        !sweep_descend(obstacle, sweep, -sweep->tolerance - beyond, beyond, &later, &deeper))
        return false;

    if (obstacle->ball > 0)
        return sweep_hit(fraction, probe.normal, probe.curved ? FEATURE_CURVE : FEATURE_FACE,
                         impact);
    if (obstacle->kind == OBSTACLE_EXTRUSION)
        obstacle_list_rim(obstacle, sweep_at(sweep, fraction));
    return sweep_settle(obstacle, sweep, fraction, probe, impact);
}

/* Two circles or spheres, or a ray and one. */
static bool sweep_ball(const Obstacle *obstacle, const Sweep *sweep, Impact *impact) {
    Wide3 from = wide3_sub(sweep->from, obstacle->low), move = sweep->move;
    if (obstacle->low.z < obstacle->high.z) from.z = move.z = 0;
    const double radius = obstacle->ball, inner = radius - sweep->tolerance;
    if (wide3_dot(from, from) < inner * inner)
        return sweep_hit(0, obstacle_probe(obstacle, sweep->from).normal, FEATURE_INSIDE, impact);

    const double closing = -wide3_dot(from, move), speed = wide3_dot(move, move);
    if (closing <= 0) return false;
    const double middle = closing / speed;
    const Wide3 deepest = wide3_along(from, move, wide_min(middle, 1));
    const double excess = wide3_dot(deepest, deepest) - inner * inner;
    if (excess > 0 || (excess == 0 && !(sweep->ray && middle > 1))) return false;

    const Wide3 nearest = wide3_along(from, move, middle);
    const double half = sqrt(wide_max(radius * radius - wide3_dot(nearest, nearest), 0) / speed);
    const double fraction = wide_max(middle - half, 0);
    return sweep_hit(fraction, wide3_unit(wide3_along(from, move, fraction)), FEATURE_CURVE,
                     impact);
}

static bool sweep_is_ball(const Obstacle *obstacle, const Sweep *sweep) {
    return obstacle->kind == OBSTACLE_BOX && obstacle->ball > 2 * sweep->tolerance &&
           obstacle->low.x == obstacle->high.x && obstacle->low.y == obstacle->high.y &&
           (obstacle->low.z == obstacle->high.z || obstacle->high.z > ENDLESS / 2);
}

/* The slab, if any, that is too thin for a path to get deep into, and that it crosses fastest. */
static const Slab *sweep_find_sheet(const Obstacle *obstacle, const Sweep *sweep) {
    const Slab *sheet = NULL;
    double fastest = -1;
    for (uint32_t i = 0; i < obstacle->slab_count; i++) {
        const Slab *slab = &obstacle->slabs[i];
        if (slab->high > slab->low + 3 * sweep->tolerance + sweep->slack) continue;
        const double speed = fabs(wide3_dot(slab->normal, sweep->move));
        if (speed > fastest) sheet = slab;
        fastest = wide_max(speed, fastest);
    }
    return sheet;
}

/* A point and a line have no depth to go by, so crossing is what hits. The path stops a tolerance
 * short, which is how the next sweep knows its side. One that starts on the sheet is held. */
static bool sweep_sheet(const Obstacle *obstacle, const Sweep *sweep, const Slab *sheet,
                        Impact *impact) {
    const double tolerance = sweep->tolerance, half = (sheet->high - sheet->low) / 2;
    const Probe side = sweep_facing_side(sheet, sweep->move, sweep->from);
    const double height = side.distance + half, fall = -wide3_dot(side.normal, sweep->move);
    if (fall <= tolerance / 8 || height < -tolerance / 2 || height - fall > tolerance / 2)
        return false;

    const Wide3 crossing = sweep_at(sweep, wide_min(wide_max(height / fall, 0), 1));
    const double reach = tolerance + sweep->slack + FLT_EPSILON * obstacle_scale(obstacle);
    if (obstacle_probe(obstacle, crossing).distance > reach) return false;
    return sweep_hit(wide_max((side.distance - tolerance) / fall, 0), side.normal, FEATURE_FACE,
                     impact);
}

static bool sweep_pieces(const Convex *a, const Convex *b, Sweep *sweep, Impact *impact) {
    if (b->kind == FORM_HULL &&
        solid_clears_column(a, b, &sweep->from, &sweep->move, sweep->tolerance))
        return false;
    Obstacle obstacle;
    obstacle_init(&obstacle, a, b);
    if (obstacle.flat) sweep->from.z = sweep->move.z = 0;
    if (sweep_is_ball(&obstacle, sweep)) return sweep_ball(&obstacle, sweep, impact);

    sweep->slack = 0x1p-44 * (wide3_magnitude(sweep->from) + wide3_magnitude(sweep->move));
    obstacle_list_faces(&obstacle);
    const Slab *sheet = sweep_find_sheet(&obstacle, sweep);
    if (sheet) return sweep_sheet(&obstacle, sweep, sheet, impact);
    Clip clip;
    if (!sweep_clip(&obstacle, sweep, &clip)) return false;
    const bool rounded =
        obstacle.ball + obstacle.disc > 0 || obstacle.ellipse_count || obstacle.unlisted;
    return rounded ? sweep_rounded(&obstacle, sweep, clip.touch, impact)
                   : sweep_sharp(&obstacle, sweep, clip, impact);
}

/* What meets a triangle's edge within TRIANGLE_LIP meets its face, so the edge turns nothing aside.
 */
static bool sweep_triangle(const Convex *a, const Convex *b, Sweep *sweep, Impact *impact) {
    Triangle triangle;
    Descent plane;
    triangle_place(b, &triangle);
    const Verdict verdict =
        triangle_cross(&triangle, a, sweep->from, sweep->move, sweep->tolerance, &plane);
    if (verdict == VERDICT_HIT)
        return sweep_hit(wide_max(plane.height, 0) / plane.fall, plane.normal, FEATURE_FACE,
                         impact);
    if (verdict == VERDICT_MISS || !sweep_pieces(a, b, sweep, impact)) return false;
    if (convex_ball(a) > 0 || impact->feature == FEATURE_INSIDE || plane.fall <= 0 ||
        plane.height < -sweep->tolerance ||
        plane.height - plane.fall * impact->fraction < -TRIANGLE_LIP * sweep->tolerance)
        return true;
    if (wide3_dot(wide3_from(impact->normal), plane.normal) < SWEEP_SAME_FACE)
        impact->feature = FEATURE_CORNER;
    impact->normal = wide3_narrow(plane.normal);
    return true;
}

bool convex_sweep(const Convex *a, const Convex *b, Vec3 offset, Vec3 move, float tolerance,
                  Impact *impact) {
    Sweep sweep = {wide3_from(offset), wide3_from(move), tolerance, 0, false};
    return triangle_takes(a, b) ? sweep_triangle(a, b, &sweep, impact)
                                : sweep_pieces(a, b, &sweep, impact);
}

bool sweep_ray(const Convex *convex, Vec3 from, Vec3 move, bool flat, Impact *impact) {
    const float reach = flat ? ENDLESS : 0;
    const Convex point = {.kind = FORM_BOX, .core = {{0, 0, -reach}, {0, 0, reach}}};
    Sweep sweep = {wide3_from(from), wide3_from(move), 0, 0, true};
    return sweep_pieces(&point, convex, &sweep, impact);
}
