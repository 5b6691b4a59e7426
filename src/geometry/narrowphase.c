/* The calls of the public narrowphase that are answered by the convex pieces. */
#include "geometry/narrowphase.h"

#include "geometry/kernels.h"
#include "geometry/manifold.h"
#include "geometry/polyhedron.h"
#include "geometry/ray.h"

shove_pose shove_pose_at(shove_vec3 position, float angle) {
    const Turn turn = turn_by(angle, false);
    return (shove_pose){position, turn.cos, turn.sin, {0, 0}};
}

shove_pose shove_pose_oriented(shove_vec3 position, shove_quat orientation) {
    const Quat q = quat_unit(orientation);
    const Turn turn = turn_of(q, false);
    /* Taking off the turn about z leaves a quaternion with no z, and with this as its w. */
    const double level = sqrt((double)q.z * q.z + (double)q.w * q.w);
    const double w = level > 0 ? q.w / level : 1, z = level > 0 ? q.z / level : 0;
    return (shove_pose){position,
                        turn.cos,
                        turn.sin,
                        {(float)((w * q.x + z * q.y) / (1 + level)) + 0.0f,
                         (float)((w * q.y - z * q.x) / (1 + level)) + 0.0f}};
}

Turn pose_turn(const shove_pose *pose) {
    Turn turn = {pose->cos, pose->sin, false, QUAT_ZERO};
    if (pose->tilt.x == 0 && pose->tilt.y == 0) return turn;
    /* Both quaternions are left at whatever length is easiest, until the end. */
    const double x = pose->tilt.x, y = pose->tilt.y, rest = (1 - x * x - y * y) / 2;
    const double w = pose->cos >= 0 ? 1.0 + pose->cos : pose->sin;
    const double z = pose->cos >= 0 ? pose->sin : 1.0 - pose->cos;
    turn.tilted = quat_unit((Quat){(float)(w * x - z * y), (float)(w * y + z * x),
                                   (float)(z * rest), (float)(w * rest)});
    return turn;
}

/* ---- Posing ---- */

/* Two pieces as they are at their poses. */
typedef struct PosedPair {
    const Convex *a, *b;
    Vec3 place_a, place_b, offset;
} PosedPair;

/* Reads what it needs from `context`, and writes any more of its answer there. */
typedef int32_t PairQuestion(const PosedPair *pair, void *context);

typedef struct Asking {
    const Convex *a, *b;
    Vec3 place_a, place_b;
    Turn turn_a, turn_b;
    PairQuestion *question;
    void *context;
} Asking;

static const Convex *narrowphase_turn(const Convex *piece, Turn turn, Convex *room) {
    if (turn_is_none(turn)) return piece;
    convex_turn(piece, turn, room);
    return room;
}

static int32_t narrowphase_ask_in(const Asking *asking, Convex *room_a, Convex *room_b) {
    const PosedPair pair = {narrowphase_turn(asking->a, asking->turn_a, room_a),
                            narrowphase_turn(asking->b, asking->turn_b, room_b), asking->place_a,
                            asking->place_b, vec3_sub(asking->place_a, asking->place_b)};
    return asking->question(&pair, asking->context);
}

/* Only large hulls take this much of the stack. */
OUTLINED static int32_t narrowphase_ask_largest(const Asking *asking) {
    HullStorage room_a, room_b;
    return narrowphase_ask_in(asking, &room_a.head, &room_b.head);
}

OUTLINED static int32_t narrowphase_ask_large(const Asking *asking) {
    HullStorage room;
    return narrowphase_ask_in(
        asking, &room.head,
        (Convex *)(room.floats + convex_turned_size(asking->a) / sizeof(float)));
}

static int32_t narrowphase_ask_pieces(const Asking *asking) {
    const size_t sizes[2] = {convex_turned_size(asking->a), convex_turned_size(asking->b)};
    if (sizes[0] + sizes[1] > sizeof(HullStorage)) return narrowphase_ask_largest(asking);
    ConvexStorage room_a, room_b;
    if (sizes[0] > sizeof room_a || sizes[1] > sizeof room_b) return narrowphase_ask_large(asking);
    return narrowphase_ask_in(asking, &room_a.head, &room_b.head);
}

static int32_t narrowphase_ask(const shove_convex *a, const shove_pose *pose_a,
                               const shove_convex *b, const shove_pose *pose_b,
                               PairQuestion *question, void *context) {
    ConvexStorage room_a, room_b;
    return narrowphase_ask_pieces(&(Asking){figure_piece(a, &room_a), figure_piece(b, &room_b),
                                            pose_a->position, pose_b->position, pose_turn(pose_a),
                                            pose_turn(pose_b), question, context});
}

/* ---- Questions ---- */

static bool narrowphase_is_finite(Vec3 v) {
    return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) <= FLT_MAX;
}

ALWAYS_INLINE bool narrowphase_accepts_poses(const shove_pose *pose_a, const shove_pose *pose_b) {
    return narrowphase_is_finite(vec3_sub(pose_a->position, pose_b->position)) &&
           poses_are_sound(pose_a, pose_b) && poses_are_oriented(pose_a, pose_b);
}

static bool narrowphase_accepts(const shove_convex *a, const shove_pose *pose_a,
                                const shove_convex *b, const shove_pose *pose_b) {
    return a && pose_a && b && pose_b && figure_is_set(a) && figure_is_set(b) &&
           narrowphase_accepts_poses(pose_a, pose_b);
}

/* `context` is a Gap, whose distance is `enough` until it is the answer. The step's kernels find
 * it, on the widest path that needs no asking, unless floats would overflow. */
static int32_t posed_gap(const PosedPair *pair, void *context) {
    Gap *gap = context;
    *gap = vec3_size(pair->offset) <= FIGURE_FAR
               ? kernel_gap_within(SIMD_ALWAYS, pair->a, pair->b, pair->offset,
                                   minf(gap->distance, ENDLESS))
               : convex_gap(pair->a, pair->b, pair->offset);
    return SHOVE_OK;
}

/* Two pieces that are both turned: as b sees them, only a is. Gives b's axes. */
static Basis narrowphase_see_from_b(Asking *asking) {
    const Turn a = asking->turn_a, b = asking->turn_b;
    const Basis axes = turn_basis(b);
    const Vec3 level = vec3_turn((Vec3){a.cos, a.sin, 0}, b.cos, -b.sin);
    asking->turn_a = quat_is_tilted(b.tilted)
                         ? turn_of(quat_mul(quat_inverse(b.tilted), a.tilted), false)
                         : (Turn){level.x, level.y, false, QUAT_ZERO};
    asking->turn_b = NO_TURN;
    asking->place_a = basis_unapply(&axes, vec3_sub(asking->place_a, asking->place_b));
    asking->place_b = VEC3_ZERO;
    return axes;
}

bool narrowphase_penetration(const Convex *a, const shove_pose *pose_a, const Convex *b,
                             const shove_pose *pose_b, float enough, shove_penetration *result) {
    if (!narrowphase_accepts_poses(pose_a, pose_b)) return false;
    polyhedron_prefetch(a);
    polyhedron_prefetch(b);
    Gap gap = {.distance = enough};
    Asking asking = {
        a,         b,   pose_a->position, pose_b->position, pose_turn(pose_a), pose_turn(pose_b),
        posed_gap, &gap};
    const bool planar = a->flags & b->flags & FORM_PLANAR;
    if (planar) asking.turn_a.tilted = asking.turn_b.tilted = QUAT_ZERO;
    const bool tilted = !((a->flags | b->flags) & FORM_PLANAR) &&
                        pose_a->tilt.x * pose_a->tilt.y != 0 &&
                        quat_is_tilted(asking.turn_b.tilted);
    /* A face that lies along an axis would not come back exactly so. */
    if (pose_a->cos * pose_a->sin != 0 && (tilted || (planar && !pose_is_upright(pose_b)))) {
        const Basis axes = narrowphase_see_from_b(&asking);
        narrowphase_ask_pieces(&asking);
        gap.normal = basis_apply(&axes, gap.normal);
    } else {
        narrowphase_ask_pieces(&asking);
    }
    if (gap.distance < enough) *result = (shove_penetration){gap.normal, -gap.distance};
    return gap.distance < enough;
}

static shove_separation narrowphase_place(shove_separation point, Vec3 origin) {
    point.on_a = vec3_add(point.on_a, origin);
    point.on_b = vec3_add(point.on_b, origin);
    return point;
}

static int32_t posed_closest(const PosedPair *pair, void *result) {
    *(shove_separation *)result =
        narrowphase_place(convex_closest(pair->a, pair->b, pair->offset), pair->place_b);
    return SHOVE_OK;
}

shove_status shove_closest_points(const shove_convex *a, const shove_pose *pose_a,
                                  const shove_convex *b, const shove_pose *pose_b,
                                  shove_separation *result) {
    if (!result) return SHOVE_ERROR_NULL;
    TRY(narrowphase_check(a, pose_a, b, pose_b));
    return (shove_status)narrowphase_ask(a, pose_a, b, pose_b, posed_closest, result);
}

typedef struct PosedManifold {
    float margin;
    shove_separation points[SHOVE_MAX_MANIFOLD_POINTS];
} PosedManifold;

static int32_t posed_manifold(const PosedPair *pair, void *context) {
    PosedManifold *found = context;
    return (int32_t)convex_manifold(pair->a, pair->b, pair->offset, found->margin, found->points);
}

int32_t shove_manifold(const shove_convex *a, const shove_pose *pose_a, const shove_convex *b,
                       const shove_pose *pose_b, float margin, shove_separation *points,
                       int32_t capacity) {
    if (capacity < 0) return SHOVE_ERROR_RANGE;
    if (!points && capacity > 0) return SHOVE_ERROR_NULL;
    TRY(check_size(NULL, "margin", margin));
    TRY(narrowphase_check(a, pose_a, b, pose_b));
    PosedManifold found = {.margin = margin};
    const int32_t count = narrowphase_ask(a, pose_a, b, pose_b, posed_manifold, &found);
    for (int32_t i = 0; i < count && i < capacity; i++)
        points[i] = narrowphase_place(found.points[i], pose_b->position);
    return count;
}

static int32_t posed_containment(const PosedPair *pair, void *unused) {
    (void)unused;
    return convex_contains(pair->b, pair->a, pair->offset);
}

int32_t shove_contains(const shove_convex *outer, const shove_pose *outer_pose,
                       const shove_convex *inner, const shove_pose *inner_pose) {
    TRY(narrowphase_check(inner, inner_pose, outer, outer_pose));
    return narrowphase_ask(inner, inner_pose, outer, outer_pose, posed_containment, NULL);
}

/* A hit on a face that is along an axis is put exactly on it. */
static Vec3 narrowphase_land(Vec3 point, Vec3 normal, const Convex *piece, Vec3 position) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float side = vec3_get(normal, axis);
        if (side != 0 && vec3_is_zero(vec3_with(normal, axis, 0)))
            return vec3_with(point, axis,
                             vec3_get(position, axis) + side * convex_reach(piece, normal));
    }
    return point;
}

typedef struct PosedMove {
    Vec3 move;
    shove_impact *result;
} PosedMove;

/* Only the place of `a` counts. */
static int32_t posed_ray(const PosedPair *pair, void *context) {
    const PosedMove *ray = context;
    Impact impact;
    if (!convex_ray(pair->b, pair->offset, ray->move, false, &impact) ||
        impact.feature == FEATURE_INSIDE)
        return false;
    const Vec3 point = vec3_along(pair->place_a, ray->move, impact.fraction);
    *ray->result = (shove_impact){impact.fraction,
                                  narrowphase_land(point, impact.normal, pair->b, pair->place_b),
                                  impact.normal};
    return true;
}

bool shove_raycast(shove_vec3 from, shove_vec3 to, const shove_convex *convex,
                   const shove_pose *pose, shove_impact *result) {
    const shove_pose start = {from, 1, 0, {0, 0}};
    PosedMove ray = {vec3_sub(to, from), result};
    return result && narrowphase_accepts(convex, &start, convex, pose) &&
           narrowphase_is_finite(ray.move) &&
           narrowphase_ask(convex, &start, convex, pose, posed_ray, &ray);
}

/* The largest coordinate of a piece, in place. */
static float narrowphase_extent(const Convex *piece, Vec3 position) {
    const Aabb bounds = form_bounds(piece);
    const Vec3 extent =
        vec3_add(vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)), vec3_abs(position));
    return vec3_largest(convex_is_endless(piece) ? vec3_with(extent, 2, 0) : extent);
}

static int32_t posed_cast(const PosedPair *pair, void *context) {
    const PosedMove *cast = context;
    const Vec3 move = cast->move;
    /* What rounding can do to a shape that the last cast left touching, and that now slides. */
    const float extent = maxf(narrowphase_extent(pair->a, pair->place_a),
                              narrowphase_extent(pair->b, pair->place_b));
    const float tolerance = FLT_EPSILON * (extent + vec3_largest(vec3_abs(move)));
    Impact impact;
    if (!convex_sweep(pair->a, pair->b, pair->offset, move, tolerance, &impact)) return false;
    if (impact.feature == FEATURE_INSIDE && vec3_dot(impact.normal, move) >= -tolerance)
        return false;

    const Vec3 touching = vec3_along(pair->offset, move, impact.fraction);
    const Vec3 point = convex_impact_point(pair->a, pair->b, touching, &impact);
    *cast->result = (shove_impact){impact.fraction, vec3_add(pair->place_b, point), impact.normal};
    return true;
}

bool shove_cast(const shove_convex *a, const shove_pose *pose_a, shove_vec3 move,
                const shove_convex *b, const shove_pose *pose_b, shove_impact *result) {
    return result && narrowphase_accepts(a, pose_a, b, pose_b) && narrowphase_is_finite(move) &&
           narrowphase_ask(a, pose_a, b, pose_b, posed_cast, &(PosedMove){move, result});
}
