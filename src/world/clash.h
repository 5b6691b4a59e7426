/* Two dynamic bodies pressed together: what that does besides moving them apart. */
#ifndef SHOVE_CLASH_H
#define SHOVE_CLASH_H

#include "world/contacts.h"
#include "world/footing.h"

/* One convex piece of a dynamic body. */
typedef struct BodyPiece {
    const Convex *convex;
    uint32_t shape;
} BodyPiece;

typedef struct Clash {
    uint32_t row[2];
    const BodyPiece *pieces; /* of each row; null if both are TRAIT_SIMPLE */
    Vec3 normal;             /* the way that row[0] must move */
    float depth;
    float share;  /* row[0]'s part of the correction, from 0 to 1 */
    bool held[2]; /* the other one cannot give way, so to this one it is ground, wall or ceiling */
} Clash;

/* a's share of a correction when neither is blocked. */
ALWAYS_INLINE float share_by_mass(const World *world, uint32_t a, uint32_t b) {
    const Block *tuning = world->dynamic.tuning;
    if (world->dynamic.one_tuning || tuning[a] == tuning[b]) return 0.5f;
    const float mass_a = tuning_at(world, tuning[a])->mass;
    const float mass_b = tuning_at(world, tuning[b])->mass;
    return mass_b / (mass_a + mass_b);
}

/* Whether groups, or a list of ignored bodies, keep two rows apart. */
ALWAYS_INLINE bool rows_ignore(const World *world, uint32_t a, uint32_t b) {
    const Rows *rows = &world->dynamic;
    return ((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
           bodies_ignore(world, rows->body[a], rows->body[b]);
}

/* Which of two rows a vote keeps from giving way. `way` is the votes of the normal of row[0]. */
ALWAYS_INLINE void rows_blocked(const Rows *rows, const uint32_t row[2], uint32_t way,
                                bool blocked[2]) {
    blocked[0] = !(votes_opposite(way) & ~(uint32_t)rows->votes[row[0]]);
    blocked[1] = !(way & ~(uint32_t)rows->votes[row[1]]);
}

/* No momentum passes: a body only loses speed, and no more than its own speed into the contact. */
ALWAYS_INLINE float closing_loss(float share, float closing, float into) {
    const float none = share * 0; /* against a constant, a compiler would branch */
    return maxf(minf(share * closing, into), none);
}

/* Takes the closing speed, and gives each one's loss. A `planar` normal is known to have no z. */
ALWAYS_INLINE void clash_stop(Vec3 *velocity, const Clash *clash, bool planar, float losses[2]) {
    Vec3 *a = &velocity[clash->row[0]], *b = &velocity[clash->row[1]];
    const Vec3 n = clash->normal, of_a = *a, of_b = *b;
    const float into_a = planar ? -(of_a.x * n.x + of_a.y * n.y) : -vec3_dot(of_a, n);
    const float into_b = planar ? of_b.x * n.x + of_b.y * n.y : vec3_dot(of_b, n);
    losses[0] = closing_loss(clash->share, into_a + into_b, into_a);
    losses[1] = closing_loss(1 - clash->share, into_a + into_b, into_b);
    a->x = of_a.x + n.x * losses[0];
    a->y = of_a.y + n.y * losses[0];
    b->x = of_b.x - n.x * losses[1];
    b->y = of_b.y - n.y * losses[1];
    if (planar) return;
    a->z = of_a.z + n.z * losses[0];
    b->z = of_b.z - n.z * losses[1];
}

/* As clash_note() for two TRAIT_SIMPLE rows, once the list is full or is handed over. */
ALWAYS_INLINE void clash_list(World *world, const Clash *clash, RowTouches *touches) {
    const Vec3 *velocity = world->dynamic.velocity;
    const uint32_t at = touches->count++, a = clash->row[0], b = clash->row[1];
    touches->a[at] = a;
    touches->b[at] = b;
    touches->normal[0][at] = clash->normal.x;
    touches->normal[1][at] = clash->normal.y;
    touches->normal[2][at] = clash->normal.z;
    touches->depth[at] = clash->depth;
    touches->speed[at] = positive_part(vec3_dot(vec3_sub(velocity[b], velocity[a]), clash->normal));
    if (touches->count == ROW_TOUCHES) contacts_note_rows(world, touches);
}

INTERNAL void clash_place(const World *world, const Clash *clash, Placed placed[2]);

/* Whether the callback lets the two push each other. */
INTERNAL bool clash_is_allowed(World *world, const Clash *clash);

ALWAYS_INLINE bool clash_is_reported(const World *world, const Clash *clash) {
    return rows_report(world, &world->dynamic, clash->row[0], &world->dynamic, clash->row[1]);
}

INTERNAL void clash_note(World *world, const Clash *clash);
INTERNAL void clash_bear(World *world, const Clash *clash, uint32_t side);
INTERNAL void clash_bounce_and_rub(World *world, const Clash *clash, Vec3 rubs[2]);

/* Notes their contact and footing, and takes their closing speed. Returns true if friction has
 * left in `rubs` how much to shorten this step's slide of each. */
ALWAYS_INLINE bool clash_settle(World *world, const Clash *clash, Vec3 rubs[2]) {
    Rows *rows = &world->dynamic;
    const uint32_t both = rows->traits[clash->row[0]] & rows->traits[clash->row[1]];
    if (clash_is_reported(world, clash)) clash_note(world, clash);
    if (clash->held[0] | clash->held[1]) clash_bear(world, clash, !clash->held[0]);
    if (clash->held[0] & clash->held[1]) clash_bear(world, clash, 1);
    float losses[2];
    if (both & TRAIT_PLAIN) clash_stop(rows->velocity, clash, false, losses);
    else clash_bounce_and_rub(world, clash, rubs);
    return !(both & TRAIT_PLAIN);
}

#endif
