/* A random closed level, with bodies of every shape in it that are driven at random. */
#ifndef SHOVE_TESTS_ARENA_H
#define SHOVE_TESTS_ARENA_H

#include "support/check.h"

enum { ARENA_BODIES = 24, ARENA_MOST_STATICS = 64 };

typedef struct ArenaDef {
    uint64_t seed;
    shove_vec3 origin;
    float unit;   /* the length of a pixel */
    bool depth;   /* solid shapes, with z up */
    bool crowded; /* the bodies meet each other too */
} ArenaDef;

typedef struct Arena {
    ArenaDef def;
    Rng rng;
    shove_world *world;
    shove_aabb inside; /* no body's middle may leave it */
    shove_body_id bodies[ARENA_BODIES];
    shove_body_id statics[ARENA_MOST_STATICS]; /* their user number is 1 if they may be curved */
    int32_t static_count;
} Arena;

enum { ARENA_LEVEL = SHOVE_CATEGORY_WORLD };

void arena_open(Arena *arena, ArenaDef def);

/* Gives some bodies new velocities, of up to full speed, and steps. */
void arena_step(Arena *arena);

#endif
