/* Draws the horde, from above the hero. */
#include "../shell/canvas.h"
#include "game.h"

#include <math.h>

const char art_title[] = "Shove: horde";
const char art_keys[] = "ARROWS: MOVE   SPACE: BLAST";

static shove_vec3 camera;

shove_vec2 art_project(shove_vec3 point) {
    return (shove_vec2){point.x - camera.x + SCREEN_WIDTH / 2.0f,
                        point.y - camera.y + SCREEN_HEIGHT / 2.0f};
}

/* False if the body is gone or off the screen. */
static bool locate(shove_body_id body, float alpha, shove_vec2 *at) {
    shove_vec3 position;
    if (shove_body_interpolate(world, body, alpha, &position, NULL) != SHOVE_OK) return false;
    *at = art_project(position);
    return at->x > -10 && at->x < SCREEN_WIDTH + 10 && at->y > -10 && at->y < SCREEN_HEIGHT + 10;
}

static void draw_ring(shove_vec3 center, float radius, float width, Color color) {
    enum { SIDES = 96 };
    shove_vec2 last = art_project(shove_xy(center.x + radius, center.y));
    for (int i = 1; i <= SIDES; i++) {
        const float angle = 6.2831853f * (float)i / SIDES;
        const shove_vec2 next =
            art_project(shove_add(center, shove_scale(shove_direction(angle), radius)));
        canvas_line(last, next, width, color);
        last = next;
    }
}

static void draw_arena(void) {
    canvas_gradient(0x14162BFF, 0x1D1836FF);
    for (int ring = 1; ring < 9; ring++)
        draw_ring(shove_xy(0, 0), ARENA_RADIUS * (float)ring / 9, 2, 0x272A4DFF);
    draw_ring(shove_xy(0, 0), ARENA_RADIUS + 4, 8, 0x6C74C4FF);
    for (int32_t i = 0; i < PILLARS; i++) {
        canvas_disc(art_project(pillar_position(i)), PILLAR_RADIUS, 0x6C74C4FF);
        canvas_disc(art_project(pillar_position(i)), PILLAR_RADIUS - 5, 0x3B4080FF);
    }
}

static void draw_effects(void) {
    for (int32_t age = 0; age < SPARKS && age < state.kills; age++) {
        const float faded = (float)age / SPARKS;
        canvas_disc(art_project(state.sparks[(state.kills - 1 - age) % SPARKS]), 4 + 8 * faded,
                    color_mix(0xFFF0C070, 0xFF804000, faded));
    }
    const float spread = (float)(state.time - state.blast_time) / 16;
    if (spread < 1)
        draw_ring(state.blast, BLAST_RADIUS * sqrtf(spread), 14,
                  color_mix(0xFFFFFFFF, 0x6EF0FF20, spread));
}

static void draw_meter(float top, const char *name, float share, Color color) {
    canvas_text(SCREEN_WIDTH - 220, top, 2, 0xFFFFFFFF, "%s", name);
    canvas_rect(SCREEN_WIDTH - 166, top, 150, 10, 0xFFFFFF30);
    canvas_rect(SCREEN_WIDTH - 166, top, 150 * fminf(share, 1), 10, color);
}

void art_draw(float alpha) {
    must(shove_body_interpolate(world, hero, alpha, &camera, NULL));
    draw_arena();
    shove_vec2 at;
    for (int32_t i = 0; i < ENEMIES; i++) {
        const Color small = color_mix(0xE8466EFF, 0xFF9A52FF, (float)(i % 5) / 4);
        if (locate(enemies[i], alpha, &at))
            canvas_disc(at, enemy_radius(i), is_brute(i) ? 0xB06CF0FF : small);
    }
    draw_effects();
    for (int32_t i = 0; i < BULLETS; i++)
        if (locate(bullets[i], alpha, &at)) canvas_disc(at, 2, 0x8CF4FFFF);
    canvas_disc(art_project(camera), HERO_RADIUS + 6, 0x6EF0FF40);
    canvas_disc(art_project(camera), HERO_RADIUS, 0xFFFFFFFF);

    shove_stats stats;
    must(shove_world_stats(world, &stats));
    canvas_rect(0, 0, SCREEN_WIDTH, 44, 0x101420C0);
    canvas_text(16, 14, 3, 0xFFFFFFFF, "SCORE %d   BEST %d   BODIES %d", (int)state.score,
                (int)state.best, (int)stats.bodies);
    draw_meter(9, "HEALTH", state.health, 0x7BE08AFF);
    draw_meter(25, "BLAST", (float)(state.time - state.blast_time) / BLAST_RECHARGE, 0x6EF0FFFF);
}
