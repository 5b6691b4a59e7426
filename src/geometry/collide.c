/* Single calls and the batch's packs, which are the same kernels fed in two ways. */
#include "geometry/narrowphase.h"

#include "geometry/collide_names.h"

/* Two figures, in the order of their kinds. */
typedef struct FigurePair {
    const Figure *a, *b;
    const shove_pose *pose_a, *pose_b;
    bool swapped; /* from the caller's */
    float enough; /* a gap of this much or more is a miss */
} FigurePair;

/* In one piece: a caller that reads more at once than one store wrote has to wait for it. */
ALWAYS_INLINE void penetration_store(shove_penetration *to, float x, float y, float z,
                                     float depth) {
#ifdef FOUR
    const Vec whole = {x, y, z, depth};
    memcpy(to, &whole, sizeof *to);
#else
    *to = (shove_penetration){{x, y, z}, depth};
#endif
}

/* The scalar path borrows this from a wider one. */
ALWAYS_INLINE void LANES_ALWAYS(rods_turn)(const Figure *const figures[2],
                                           const shove_pose *const poses[2],
                                           float ways[3][MAX_LANES]);

/* The faces that a pack takes past the other figure's corners at once. */
enum { FACE_GROUP = 3 };

#define Duo LANES_NAME(Duo)
#define Side LANES_NAME(Side)
#define Push LANES_NAME(Push)
#define Face LANES_NAME(Face)
#define View LANES_NAME(View)
#define Lead LANES_NAME(Lead)
#define Exit LANES_NAME(Exit)
#define Trio LANES_NAME(Trio)
#define Triad LANES_NAME(Triad)
#define Thrust LANES_NAME(Thrust)
#define Rod LANES_NAME(Rod)
#define LANES_TEMPLATE "geometry/collide_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/collide_polygon_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/collide_solid_kernel.h"
#include "base/lanes_each.h"
#define LANES_TEMPLATE "geometry/collide_run_kernel.h"
#include "base/lanes_each.h"
#undef Duo
#undef Side
#undef Push
#undef Face
#undef View
#undef Lead
#undef Exit
#undef Trio
#undef Triad
#undef Thrust
#undef Rod

void collide_packs(shove_simd path, Kernel kernel, const PackRun *run) {
    LANES_PICK(path, collide_each)(kernel, run);
}

/* A single call uses the widest path that needs no asking. Its lanes test several faces at once,
 * and choose without a branch. Discs, balls and rods have no such choices, and are quicker in one
 * lane.
 */
ALWAYS_INLINE bool collide_figures(Kernel kernel, FigurePair pair, shove_penetration *result) {
    const Vec apart =
        vec_sub(vec_load_padded(&pair.pose_a->position), vec_load_padded(&pair.pose_b->position));
    const float reach = pair.a->reach + pair.b->reach + pair.enough;
    if (kernel_is_solid(kernel) && !(vec_dot(apart, apart) <= reach * reach)) return false;
    return kernel == KERNEL_DISCS || kernel == KERNEL_BALLS || kernel == KERNEL_RODS
               ? collide_one_scalar(kernel, &pair, result)
               : LANES_ALWAYS(collide_one)(kernel, &pair, result);
}

typedef bool CollideCall(const shove_convex *a, const shove_pose *pose_a, const shove_convex *b,
                         const shove_pose *pose_b, shove_penetration *result, bool swapped,
                         float enough);

/* Each kernel gets a function to itself, so that the small ones do not pay for the large. */
#define COLLIDE_CALL(kernel, name)                                                                 \
    static bool collide_call_##name(const shove_convex *a, const shove_pose *pose_a,               \
                                    const shove_convex *b, const shove_pose *pose_b,               \
                                    shove_penetration *result, bool swapped, float enough) {       \
        return collide_figures(                                                                    \
            kernel, (FigurePair){figure_of(a), figure_of(b), pose_a, pose_b, swapped, enough},     \
            result);                                                                               \
    }
FIGURE_KERNELS(COLLIDE_CALL)

static bool collide_call_pieces(const shove_convex *a, const shove_pose *pose_a,
                                const shove_convex *b, const shove_pose *pose_b,
                                shove_penetration *result, bool swapped, float enough) {
    if (!figure_is_set(a)) return false;
    ConvexStorage room_a, room_b;
    const Convex *first = figure_piece(a, &room_a), *second = figure_piece(b, &room_b);
    return swapped ? narrowphase_penetration(second, pose_b, first, pose_a, enough, result)
                   : narrowphase_penetration(first, pose_a, second, pose_b, enough, result);
}

#define COLLIDE_ENTRY(kernel, name) [kernel] = collide_call_##name,

/* What a call asks of the kernels. A pair that is too FAR for floats is left to its pieces. */
typedef enum CollideAim { AIM_OVERLAP, AIM_GAP, AIM_FAR } CollideAim;

ALWAYS_INLINE bool collide_in_order(const shove_convex *a, const shove_pose *pose_a,
                                    const shove_convex *b, const shove_pose *pose_b,
                                    shove_penetration *result, bool swapped, CollideAim aim) {
    static CollideCall *const calls[KERNEL_COUNT] = {[KERNEL_NONE] = collide_call_pieces,
                                                     FIGURE_KERNELS(COLLIDE_ENTRY)};
    if (figure_of(b)->kind >= FIGURE_KINDS) return false;
    Kernel kernel =
        aim == AIM_FAR ? KERNEL_NONE : figure_kernel(figure_of(a)->kind, figure_of(b)->kind);
    /* These three look only along separating axes, which do not tell how far apart corners are. */
    if (aim == AIM_GAP && (kernel == KERNEL_RECTS || kernel == KERNEL_BOXES)) {
        if (calls[kernel](a, pose_a, b, pose_b, result, swapped, 0)) return true;
        kernel = kernel == KERNEL_RECTS ? KERNEL_OUTLINES : KERNEL_NONE;
    }
    if (aim == AIM_GAP && kernel == KERNEL_POLYGONS) kernel = KERNEL_OUTLINES;
    return calls[kernel](a, pose_a, b, pose_b, result, swapped, aim == AIM_OVERLAP ? 0 : INFINITY);
}

ALWAYS_INLINE bool collide_any(const shove_convex *a, const shove_pose *pose_a,
                               const shove_convex *b, const shove_pose *pose_b,
                               shove_penetration *result, CollideAim aim) {
    return figure_of(a)->kind <= figure_of(b)->kind
               ? collide_in_order(a, pose_a, b, pose_b, result, false, aim)
               : collide_in_order(b, pose_b, a, pose_a, result, true, aim);
}

bool shove_collide(const shove_convex *a, const shove_pose *pose_a, const shove_convex *b,
                   const shove_pose *pose_b, shove_penetration *result) {
    if (!a || !pose_a || !b || !pose_b) return false;
    const Figure *first = figure_of(a), *second = figure_of(b);
    if (!poses_are_within(pose_a, pose_b, first->reach + second->reach) || !result) return false;
    /* Discs cost less than choosing a kernel does. */
    if (first->kind == FIGURE_DISC && second->kind == FIGURE_DISC)
        return collide_figures(KERNEL_DISCS, (FigurePair){first, second, pose_a, pose_b, false, 0},
                               result);
    return collide_any(a, pose_a, b, pose_b, result, AIM_OVERLAP);
}

bool shove_overlap(const shove_convex *a, const shove_pose *pose_a, const shove_convex *b,
                   const shove_pose *pose_b) {
    shove_penetration unused;
    return shove_collide(a, pose_a, b, pose_b, &unused);
}

float shove_distance(const shove_convex *a, const shove_pose *pose_a, const shove_convex *b,
                     const shove_pose *pose_b, shove_vec3 *normal) {
    shove_penetration found = {VEC3_ZERO, -INFINITY};
    if (a && pose_a && b && pose_b) {
        const bool near = poses_are_within(pose_a, pose_b, FIGURE_FAR) &&
                          fabsf(pose_a->position.z - pose_b->position.z) <= FIGURE_FAR;
        collide_any(a, pose_a, b, pose_b, &found, near ? AIM_GAP : AIM_FAR);
    }
    if (normal) *normal = found.normal;
    return 0 - found.depth;
}
