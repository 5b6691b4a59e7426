/* The crowd: a counting sort into cells one body wide, a scan of the neighbouring cells, and one
 * pass that pushes each overlapping pair apart. */
#include "limit.h"

#include <string.h>

static float sx[LIMIT_CAPACITY], sy[LIMIT_CAPACITY]; /* the positions, sorted */
static int key[LIMIT_CAPACITY], sorted_key[LIMIT_CAPACITY], sorted_body[LIMIT_CAPACITY];
static int cell_start[1 << 18];
static int first[8 * LIMIT_CAPACITY], second[8 * LIMIT_CAPACITY];
static uint64_t set_bits[256]; /* for each mask, the indices of its set bits, a byte each */

INLINE V inside_room(V a) { return CLAMP(a, SPLAT(6), SPLAT(scene.size.x - 6)); }

INLINE void move(int count, int columns) {
    for (int i = 0; i < count; i += 8) {
        const V x = inside_room(LOAD(px + i) + LOAD(scene.vx + i));
        const V y = inside_room(LOAD(py + i) + LOAD(scene.vy + i));
        const V cell = FLOOR(y * (1 / 12.0f)) * (float)columns + FLOOR(x * (1 / 12.0f)) + 1;
        STORE(px + i, x);
        STORE(py + i, y);
        _mm256_storeu_si256((__m256i *)(key + i), _mm256_cvttps_epi32(cell));
    }
}

/* The running sums leave each cell's start at its end; placing backwards brings it back. */
INLINE void sort(int count, int cells) {
    memset(cell_start, 0, sizeof(int) * ((size_t)cells + 8));
    for (int i = 0; i < count; i++) cell_start[key[i]]++;
    __m128i carry = _mm_setzero_si128();
    for (int k = 0; k < cells + 4; k += 4) {
        __m128i sums = _mm_loadu_si128((__m128i *)(cell_start + k));
        sums = _mm_add_epi32(sums, _mm_slli_si128(sums, 4));
        sums = _mm_add_epi32(sums, _mm_slli_si128(sums, 8));
        _mm_storeu_si128((__m128i *)(cell_start + k), _mm_add_epi32(sums, carry));
        carry = _mm_add_epi32(carry, _mm_shuffle_epi32(sums, 0xFF));
    }
    for (int i = count; i--;) {
        const int to = --cell_start[key[i]];
        sx[to] = px[i];
        sy[to] = py[i];
        sorted_body[to] = i;
        sorted_key[to] = key[i];
    }
}

/* Appends what i overlaps from `from` up to `to`, with no branch for each candidate. */
INLINE int scan(int pairs, int i, int from, int to) {
    do {
        const V dx = LOAD(sx + from) - sx[i], dy = LOAD(sy + from) - sy[i];
        const int left = to - from < 8 ? to - from : 8;
        const unsigned near = (unsigned)_mm256_movemask_ps(LESS(dx * dx + dy * dy, SPLAT(144)));
        const unsigned mask = near & ((1u << left) - 1);
        const __m256i hits = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)set_bits[mask]));
        _mm256_storeu_si256((__m256i *)(first + pairs), _mm256_set1_epi32(i));
        _mm256_storeu_si256((__m256i *)(second + pairs),
                            _mm256_add_epi32(hits, _mm256_set1_epi32(from)));
        pairs += __builtin_popcount(mask);
        from += 8;
    } while (from < to);
    return pairs;
}

INLINE void push_apart(int a, int b) {
    const float dx = sx[b] - sx[a], dy = sy[b] - sy[a];
    const __m128 inverse = _mm_rsqrt_ss(_mm_set_ss(dx * dx + dy * dy + 1e-12f));
    const float push = 6 * _mm_cvtss_f32(_mm_max_ss(inverse, _mm_set_ss(1 / 12.0f))) - 0.5f;
    sx[a] -= dx * push;
    sy[a] -= dy * push;
    sx[b] += dx * push;
    sy[b] += dy * push;
}

static void step(void) {
    const int count = scene.body_count, columns = (int)(scene.size.x / 12) + 3;
    move(count, columns);
    sort(count, columns * columns);
    int pairs = 0;
    for (int i = 0; i < count; i++) {
        const int *start = &cell_start[sorted_key[i]];
        pairs = scan(pairs, i, i + 1, start[2]);
        pairs = scan(pairs, i, start[columns - 1], start[columns + 2]);
    }
    for (int pair = 0; pair < pairs; pair++) push_apart(first[pair], second[pair]);
    for (int i = 0; i < count; i++) {
        px[sorted_body[i]] = sx[i];
        py[sorted_body[i]] = sy[i];
    }
    for (int i = 0; i < count; i += 8) {
        STORE(px + i, inside_room(LOAD(px + i)));
        STORE(py + i, inside_room(LOAD(py + i)));
    }
}

Step *open_crowd(void) {
    for (int mask = 0; mask < 256; mask++)
        for (int bit = 8; bit--;)
            if (mask >> bit & 1) set_bits[mask] = set_bits[mask] << 8 | (uint64_t)bit;
    return step;
}
