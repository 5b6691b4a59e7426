/* The platformer: move on x and then on y, testing the two leading corners each time. */
#include "limit.h"

#include <string.h>

static uint8_t tiles[SCENE_COLUMNS * SCENE_ROWS + 4]; /* a gather reads 4 bytes */
static float fall[LIMIT_CAPACITY];

INLINE V cell(V a) { return FLOOR(a * (1 / 16.0f)); }

/* In the sign bit. */
INLINE V solid(V column, V row) {
    const __m256i at = _mm256_cvttps_epi32(row * (float)SCENE_COLUMNS + column);
    return (V)_mm256_slli_epi32(_mm256_i32gather_epi32((const int *)tiles, at, 1), 31);
}

/* Two loops have shorter chains of dependencies than one. */
static void step(void) {
    const int count = scene.body_count;
    for (int i = 0; i < count; i += 8) {
        const V vx = LOAD(scene.vx + i), x = LOAD(px + i) + vx, y = LOAD(py + i);
        const V column = cell(x + TIMES_SIGN(SPLAT(6), vx));
        const V hit = _mm256_or_ps(solid(column, cell(y - 6.99f)), solid(column, cell(y + 6.99f)));
        STORE(px + i, PICK(hit, column * 16 + 8 - TIMES_SIGN(SPLAT(14), vx), x));
    }
    for (int i = 0; i < count; i += 8) {
        const V jump = LOAD(scene.vy + i), cap = SPLAT(scene.max_fall - scene.gravity);
        const V vy = PICK(jump, jump, MIN(LOAD(fall + i), cap)) + scene.gravity;
        const V x = LOAD(px + i), y = LOAD(py + i) + vy, row = cell(y + TIMES_SIGN(SPLAT(7), vy));
        const V hit = _mm256_or_ps(solid(cell(x - 5.99f), row), solid(cell(x + 5.99f), row));
        STORE(py + i, PICK(hit, row * 16 + 8 - TIMES_SIGN(SPLAT(15), vy), y));
        STORE(fall + i, PICK(hit, ZERO, vy));
    }
}

Step *open_tiles(void) {
    memcpy(tiles, scene.cells, (size_t)SCENE_COLUMNS * SCENE_ROWS);
    return step;
}
