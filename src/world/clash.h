/* Two dynamic bodies pressed together: what that does besides moving them apart. */
#ifndef SHOVE_CLASH_H
#define SHOVE_CLASH_H

#include "world/contacts.h"

/* One convex piece of a dynamic body. */
typedef struct BodyPiece {
    const Convex *convex;
    uint32_t shape;
} BodyPiece;

typedef struct Clash {
    uint32_t a, b;           /* rows */
    const BodyPiece *pieces; /* a's and b's; null if each has just the one */
    Vec3 normal;             /* the way that a must move */
    float depth;
    float share;           /* a's part of the correction, from 0 to 1 */
    bool holds_a, holds_b; /* the other one is held up, so it can be ground */
} Clash;

/* a's share of a correction when neither is blocked. */
ALWAYS_INLINE float share_by_mass(const World *world, uint32_t a, uint32_t b) {
    const Block *tuning = world->dynamic.tuning;
    if (tuning[a] == tuning[b]) return 0.5f;
    const float mass_a = tuning_at(world, tuning[a])->mass,
                mass_b = tuning_at(world, tuning[b])->mass;
    return mass_b / (mass_a + mass_b);
}

INTERNAL void clash_place(const World *world, const Clash *clash, Placed placed[2]);

/* Whether the callback lets the two push each other. */
INTERNAL bool clash_is_allowed(World *world, const Clash *clash);

/* Takes their closing speed, and notes their footing and their contact. Friction's share of this
 * step's slide goes to `rubs`, a's then b's, for the caller to apply. */
INTERNAL void clash_settle(World *world, const Clash *clash, Vec3 rubs[2]);

#endif
