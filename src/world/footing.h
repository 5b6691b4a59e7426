/* What a contact means to the body that it stops: ground, wall or ceiling, and a vote. */
#ifndef SHOVE_FOOTING_H
#define SHOVE_FOOTING_H

#include "world/world.h"

/* A row's votes have a bit for each of the six directions from which something immovable holds it,
 * directly or through other bodies. */
enum { VOTES_X = 0x03, VOTES_Y = 0x0C, VOTES_POSITIVE = 0x15, VOTES_ALL = 0x3F };

ALWAYS_INLINE uint32_t votes_opposite(uint32_t votes) {
    return (votes & VOTES_POSITIVE) << 1 | (votes >> 1 & VOTES_POSITIVE);
}

/* Which bit a single vote is. */
ALWAYS_INLINE uint32_t vote_index(uint32_t vote) {
    static const uint8_t indices[VOTES_ALL + 1] = {[2] = 1, [4] = 2, [8] = 3, [16] = 4, [32] = 5};
    return indices[vote];
}

/* The sum of the normals of the faces that cast these votes. */
ALWAYS_INLINE Vec3 vote_normal(uint32_t votes) {
    static const float signs[] = {0, 1, -1, 0};
    return (Vec3){signs[votes & 3], signs[votes >> 2 & 3], signs[votes >> 4 & 3]};
}

/* An axis of a normal votes if it is above this share of the largest. */
#define VOTE_SHARE 0.9f

/* The votes of a face with this normal: its main axis, or its two or three if it is diagonal. */
ALWAYS_INLINE uint32_t votes_of(Vec3 n) {
    const float main = VOTE_SHARE * vec3_largest(vec3_abs(n));
    return (uint32_t)(n.x > main) | (uint32_t)(n.x < -main) << 1 | (uint32_t)(n.y > main) << 2 |
           (uint32_t)(n.y < -main) << 3 | (uint32_t)(n.z > main) << 4 |
           (uint32_t)(n.z < -main) << 5;
}

/* Whether a body with these votes is held by a face with this normal, and cannot move against it.
 */
ALWAYS_INLINE bool votes_block(uint32_t votes, Vec3 normal) {
    return votes != 0 && !(votes_of(normal) & ~votes);
}

/* A face that a body is pressed against. */
typedef struct Bearing {
    Vec3 normal;
    uint32_t body, tag;
    Vec3 conveyor;
    bool may_be_ground; /* the face is held up, and the body is not rising from it */
} Bearing;

/* Set in a row's index into World.footings if other rows have the same one, and in NONE. */
#define FOOTING_SHARED 0x80000000u

/* Null if the row has none. */
ALWAYS_INLINE const Footing *footing_of(const World *world, const Rows *rows, uint32_t row) {
    if (rows->footing[row] == NONE) return NULL;
    return (const Footing *)world->footings.data + (rows->footing[row] & ~FOOTING_SHARED);
}

/* Whether a body could stand on a face. */
ALWAYS_INLINE bool is_walkable(const World *world, const Tuning *tuning, Vec3 normal) {
    return vec3_dot(normal, world->up) >= tuning->ground_cos;
}

INTERNAL bool is_ceiling(const World *world, Vec3 normal);

INTERNAL void footing_bear(World *world, Rows *rows, uint32_t row, const Bearing *bearing);
INTERNAL void footing_crush(World *world, Rows *rows, uint32_t row, uint32_t culprit,
                            uint32_t other_culprit);

/* Forgets all but whether the row was grounded. */
ALWAYS_INLINE uint8_t state_renewed(uint8_t state) {
    return (state & STATE_GROUNDED) ? STATE_WAS_GROUNDED : 0;
}

#endif
