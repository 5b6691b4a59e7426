/* What the calls of the public narrowphase share with the batch. */
#ifndef SHOVE_NARROWPHASE_H
#define SHOVE_NARROWPHASE_H

#include "base/heap.h"
#include "base/vec_lanes.h"
#include "geometry/figure.h"

/* How far the square of a pose's cosine and sine may be from 1. */
#define POSE_MAX_ERROR 0x1p-10f

/* Where its cosine, sine and tilt lie, in floats. */
enum { POSE_TURN = offsetof(shove_pose, cos) / sizeof(float) };

ALWAYS_INLINE bool pose_has_turn(const shove_pose *pose) {
    return fabsf(pose->cos * pose->cos + pose->sin * pose->sin - 1) <= POSE_MAX_ERROR;
}

ALWAYS_INLINE bool pose_is_upright(const shove_pose *pose) {
    return pose->cos == 1 && pose->sin == 0;
}

ALWAYS_INLINE bool pose_tilt_is_valid(const shove_pose *pose) {
    return vector_is_valid(shove_xy(pose->tilt.x, pose->tilt.y));
}

INTERNAL Turn pose_turn(const shove_pose *pose);

/* Checks all but x, y and the tilt. */
ALWAYS_INLINE bool poses_are_sound(const shove_pose *a, const shove_pose *b) {
    return fabsf(a->position.z - b->position.z) <= ENDLESS / 4 && pose_has_turn(a) &&
           pose_has_turn(b);
}

/* Whether both have a turn and a valid tilt, with one branch. */
ALWAYS_INLINE bool poses_are_oriented(const shove_pose *a, const shove_pose *b) {
#ifdef FOUR
    const Vec first = FOUR(lanes_load)((const float *)a + POSE_TURN),
              second = FOUR(lanes_load)((const float *)b + POSE_TURN);
    const Vec turns = {first[0], first[1], second[0], second[1]}, square = turns * turns;
    const Vec tilts = {first[2], first[3], second[2], second[3]};
    const Vec lengths = (Vec){square[1], square[3], square[1], square[3]} +
                        (Vec){square[0], square[2], square[0], square[2]};
    const Axes turned = vec_at_most(vec_abs(lengths - vec_splat(1)), vec_splat(POSE_MAX_ERROR));
    const Axes tilted =
        vec_at_most(FOUR(lanes_abs)(tilts), FOUR(lanes_splat)(SHOVE_MAX_COORDINATE));
    return FOUR(mask_bits)(axes_both(turned, tilted)) == 15;
#else
    return pose_has_turn(a) && pose_tilt_is_valid(a) && pose_has_turn(b) && pose_tilt_is_valid(b);
#endif
}

/* Whether pose_check() passes both. */
ALWAYS_INLINE bool poses_are_valid(const shove_pose *a, const shove_pose *b) {
    return vec_within(vec_load_padded(&a->position), SHOVE_MAX_COORDINATE) &&
           vec_within(vec_load_padded(&b->position), SHOVE_MAX_COORDINATE) &&
           poses_are_oriented(a, b);
}

ALWAYS_INLINE shove_status pose_check(const shove_pose *pose) {
    if (!pose) return SHOVE_ERROR_NULL;
    if (vector_is_valid(pose->position) && pose_has_turn(pose) && pose_tilt_is_valid(pose))
        return SHOVE_OK;
    TRY(check_vector(NULL, "position", pose->position));
    TRY(check_vector(NULL, "turn", shove_xy(pose->cos, pose->sin)));
    TRY(check_vector(NULL, "tilt", shove_xy(pose->tilt.x, pose->tilt.y)));
    return SHOVE_ERROR_NO_DEFAULTS;
}

/* For the calls that give a status. */
ALWAYS_INLINE shove_status narrowphase_check(const shove_convex *a, const shove_pose *pose_a,
                                             const shove_convex *b, const shove_pose *pose_b) {
    if (!a || !b) return SHOVE_ERROR_NULL;
    TRY(pose_check(pose_a));
    TRY(pose_check(pose_b));
    return figure_is_set(a) && figure_is_set(b) ? SHOVE_OK : SHOVE_ERROR_NO_DEFAULTS;
}

/* In x and y. False if either is not finite. */
ALWAYS_INLINE bool poses_are_within(const shove_pose *a, const shove_pose *b, float reach) {
    const float x = a->position.x - b->position.x, y = a->position.y - b->position.y;
    return x * x + y * y <= reach * reach;
}

/* For pairs that have no kernel of figures. False if the poses are bad, or the two are at least
 * `enough` apart. */
INTERNAL bool narrowphase_penetration(const Convex *a, const shove_pose *pose_a, const Convex *b,
                                      const shove_pose *pose_b, float enough,
                                      shove_penetration *result);

/* A pack is MAX_LANES pairs for one kernel, as rows of one float a pair: the fields that the kernel
 * needs of the first figure, and then of the second. Any corners follow, first corners
 * first, so that the last pack can grow. Poses are read from where they lie. */
ALWAYS_INLINE uint32_t pack_field_count(Kernel kernel, bool second) {
    static const uint8_t counts[KERNEL_COUNT][2] = {
        [KERNEL_DISCS] = {FIELD_RADIUS, FIELD_RADIUS},
        [KERNEL_DISC_BOX] = {FIELD_RADIUS, FIELD_CORNERS},
        [KERNEL_DISC_POLYGON] = {FIELD_RADIUS, 0},
        [KERNEL_CAPSULE_BOX] = {FIELD_CORNERS, FIELD_CORNERS},
        [KERNEL_RECTS] = {FIELD_RADIUS, FIELD_RADIUS},
        [KERNEL_DISC_OUTLINE] = {FIELD_RADIUS, 0},
        [KERNEL_OUTLINES] = {FIELD_AXIS, FIELD_AXIS},
        [KERNEL_BALLS] = {SOLID_HALF, SOLID_HALF},
        [KERNEL_BALL_BOX] = {SOLID_HALF, SOLID_HALF_LENGTH},
        [KERNEL_RODS] = {SOLID_COUNT, SOLID_COUNT},
        [KERNEL_ROD_BOX] = {SOLID_COUNT, SOLID_HALF_LENGTH},
        [KERNEL_BOXES] = {SOLID_HALF_LENGTH, SOLID_HALF_LENGTH}};
    return counts[kernel][second];
}

/* In a pack, an outline has its reach in this row. */
enum { FIELD_REACH = FIELD_HALF };

/* The parts of each corner of one figure. */
ALWAYS_INLINE uint32_t pack_part_count(Kernel kernel, bool second) {
    if (kernel == KERNEL_POLYGONS) return CORNER_HALF_EDGE;
    const bool of_disc = kernel == KERNEL_DISC_POLYGON || kernel == KERNEL_DISC_OUTLINE;
    return kernel == KERNEL_OUTLINES || (of_disc && second) ? CORNER_PARTS : 0;
}

/* In floats: where the second figure's rows start, and where a figure's corner does. */
ALWAYS_INLINE size_t pack_middle(Kernel kernel) {
    return (size_t)pack_field_count(kernel, false) * MAX_LANES;
}

ALWAYS_INLINE size_t pack_corner(Kernel kernel, bool second, size_t corner) {
    const size_t first = pack_part_count(kernel, false);
    return pack_middle(kernel) + (pack_field_count(kernel, true) + second * first +
                                  corner * (first + pack_part_count(kernel, true))) *
                                     MAX_LANES;
}

typedef struct PackHead {
    uint32_t pairs[MAX_LANES]; /* each lane's, in rising order; 0 for an unused lane */
    uint8_t count;
    uint8_t corners[2]; /* the most that each figure has; one with fewer repeats its last */
    bool off_center;    /* some figure is */
    bool in_a_row;      /* it is full, and its pairs follow one another */
} PackHead;

ALWAYS_INLINE uint32_t pack_corner_count(const PackHead *head) {
    return head->corners[head->corners[1] > head->corners[0]];
}

ALWAYS_INLINE size_t pack_length(Kernel kernel, const PackHead *head) {
    return pack_corner(kernel, false, pack_corner_count(head));
}

enum { ANSWER_DEPTH, ANSWER_X, ANSWER_Y, ANSWER_Z, ANSWER_COUNT };

typedef struct PackRun {
    const PackHead *heads;
    const float *rows;
    size_t count;
    bool swapped;               /* the first figure is the pair's second shape */
    const shove_pose *poses[2]; /* by pair, for the first figure and the second */
    float *answers[ANSWER_COUNT];
} PackRun;

/* `path` is resolved. */
INTERNAL void collide_packs(shove_simd path, Kernel kernel, const PackRun *run);

#endif
