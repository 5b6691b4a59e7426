/* What the horde's rules share with its art and its script. */
#ifndef EXAMPLES_HORDE_GAME_H
#define EXAMPLES_HORDE_GAME_H

#include "../shell/shell.h"

enum { ENEMIES = 5000, BULLETS = 4000, PILLARS = 12, SPARKS = 256, BLAST_RECHARGE = 180 };

#define ARENA_RADIUS 900.0f
#define HERO_RADIUS 10.0f
#define PILLAR_RADIUS 32.0f
#define BLAST_RADIUS 220.0f

typedef struct State {
    int32_t time, kills, score, best, bullets;
    int32_t blast_time;               /* of the last blast */
    float health;                     /* from 0 to 1 */
    shove_vec3 blast, sparks[SPARKS]; /* where the last enemies fell: a ring, indexed by kills */
} State;

extern State state;
extern shove_body_id enemies[ENEMIES], bullets[BULLETS];

/* A brute is big, heavy, slow and tough. */
static inline bool is_brute(int32_t enemy) { return enemy % 25 == 0; }
static inline float enemy_radius(int32_t enemy) { return is_brute(enemy) ? 9.0f : 4.5f; }

shove_vec3 pillar_position(int32_t pillar);

#endif
