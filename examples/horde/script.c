/* Stands while the horde closes in, runs into it, and blasts it. */
#include "game.h"

static float distance(shove_vec3 a, shove_vec3 b) { return shove_length(shove_sub(a, b)); }

static void walls_hold(void) {
    for (int32_t i = 0; i < ENEMIES; i++) {
        const shove_vec3 at = shove_body_position(world, enemies[i]);
        const float radius = enemy_radius(i) - 0.01f;
        EXPECT(distance(at, shove_xy(0, 0)) + radius <= ARENA_RADIUS);
        for (int32_t pillar = 0; pillar < PILLARS; pillar++)
            EXPECT(distance(at, pillar_position(pillar)) >= PILLAR_RADIUS + radius);
    }
}

static void bullets_hit(void) {
    int32_t flying = 0;
    for (int32_t i = 0; i < BULLETS; i++) flying += shove_body_exists(world, bullets[i]);
    EXPECT(flying > 1000 && state.kills > 1000);
    walls_hold();
}

static int32_t enemies_within(float reach) {
    const shove_vec3 center = shove_body_position(world, hero);
    int32_t count = 0;
    for (int32_t i = 0; i < ENEMIES; i++)
        count += distance(shove_body_position(world, enemies[i]), center) < reach;
    return count;
}

static void surrounded(void) { EXPECT(enemies_within(BLAST_RADIUS - 10) > 20); }
static void cleared(void) { EXPECT(enemies_within(BLAST_RADIUS - 10) == 0); }

const Cue script[] = {
    {0, STEPS, 400, bullets_hit},   {RIGHT, X_IS, 150, surrounded},
    {ACTION, STEPS, 1, cleared},    {LEFT | UP, STEPS, 100, walls_hold},
    {DOWN, STEPS, 100, walls_hold}, {0, THE_END, 0, NULL},
};
