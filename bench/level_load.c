/* Loading a Tiled map and adding it to a world, at 2,000 x 2,000 cells and at a tenth of that.
 * Prints `shove scene value unit check`, where the check has the solid cells and the peak megabytes
 * asked of the allocator. The maps are made in memory: a third of the cells are tiles, some of them
 * flipped slopes. */
#define _POSIX_C_SOURCE 200809L

#include <shove/level.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

enum { ROUNDS = 3 };

typedef struct Format {
    const char *name, *head, *tail; /* the head takes the orientation and the size, twice */
    const char *orientation;
    bool compressed;
} Format;

#define XML_HEAD(data)                                                                             \
    "<map orientation='%s' width='%d' height='%d' tilewidth='16' tileheight='16'>"                 \
    "<tileset firstgid='1' tilewidth='16' tileheight='16'><tile id='0'><objectgroup><object>"      \
    "<polygon points='0,16 16,0 16,16'/></object></objectgroup></tile></tileset>"                  \
    "<layer name='Collision'><data " data ">"
#define XML_TAIL "</data></layer></map>"
#define JSON_HEAD                                                                                  \
    "{\"orientation\": \"%s\", \"width\": %d, \"height\": %d, \"tilewidth\": 16,"                  \
    " \"tileheight\": 16, \"tilesets\": [{\"tiles\": [{\"id\": 0, \"objectgroup\": {\"objects\":"  \
    " [{\"polygon\": [{\"x\": 0, \"y\": 16}, {\"x\": 16, \"y\": 0}, {\"x\": 16, \"y\": "           \
    "16}]}]}}]}],"                                                                                 \
    " \"layers\": [{\"type\": \"tilelayer\", \"name\": \"Collision\", \"data\": ["

static const Format FORMATS[] = {
    {"csv", XML_HEAD("encoding='csv'"), XML_TAIL, "orthogonal", false},
    {"zlib", XML_HEAD("encoding='base64' compression='zlib'"), XML_TAIL, "orthogonal", true},
    {"json", JSON_HEAD, "]}]}", "orthogonal", false},
    {"isometric", XML_HEAD("encoding='csv'"), XML_TAIL, "isometric", false},
};

static void *need(void *block) {
    if (!block) exit(EXIT_FAILURE);
    return block;
}

static uint32_t gid_at(size_t index) {
    const uint32_t noise = (uint32_t)((index * index + index) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    if (noise % 3 != 0) return 0;
    return noise % 31 == 0 ? 1 | (noise & 0xE0000000u) : 2 + (noise >> 8) % 200;
}

static char *write_numbers(char *at, size_t count) {
    for (size_t i = 0; i < count; i++) at += sprintf(at, i ? ",%u" : "%u", gid_at(i));
    return at;
}

static char *write_compressed(char *at, size_t count) {
    static const char SEXTETS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uLongf size = compressBound((uLong)count * 4);
    uint8_t *plain = need(malloc(count * 4)), *packed = need(calloc(size + 1, 1));
    for (size_t i = 0; i < count * 4; i++) plain[i] = (uint8_t)(gid_at(i / 4) >> i % 4 * 8);
    if (compress2(packed, &size, plain, (uLong)count * 4, Z_BEST_SPEED) != Z_OK) exit(EXIT_FAILURE);
    for (size_t bit = 0; bit < size * 8; bit += 6)
        *at++ = SEXTETS[(packed[bit / 8] << 8 | packed[bit / 8 + 1]) >> (10 - bit % 8) & 63];
    free(plain);
    free(packed);
    return at;
}

static char *write_map(const Format *format, int side) {
    const size_t count = (size_t)side * (size_t)side;
    char *text = need(malloc(count * 11 + 1024));
    char *at = text + sprintf(text, format->head, format->orientation, side, side);
    at = format->compressed ? write_compressed(at, count) : write_numbers(at, count);
    (void)sprintf(at, "%s", format->tail);
    return text;
}

typedef struct Usage {
    size_t held, peak;
} Usage;

static void *count_bytes(void *context, void *block, size_t old_size, size_t new_size) {
    Usage *usage = context;
    usage->held += new_size - old_size;
    if (usage->held > usage->peak) usage->peak = usage->held;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* Returns the number of solid cells. */
static int32_t load(const char *text, size_t size, Usage *usage) {
    shove_level_def def = shove_level_defaults();
    shove_world_def world_def = shove_world_defaults();
    def.allocator = world_def.allocator = (shove_allocator){count_bytes, usage};
    shove_level *level;
    shove_world *world;
    char message[SHOVE_LEVEL_MESSAGE];
    if (shove_level_load_memory(text, size, NULL, &def, &level, message, sizeof message) !=
            SHOVE_OK ||
        shove_world_create(&world_def, &world) != SHOVE_OK ||
        shove_level_add(level, world, shove_xy(0, 0), NULL, 0) != 1) {
        fprintf(stderr, "the map did not load: %s\n", message);
        exit(EXIT_FAILURE);
    }
    const int32_t solid = shove_level_get_layer(level, 0)->roles[SHOVE_ROLE_SOLID];
    shove_level_destroy(level);
    shove_world_destroy(world);
    return solid;
}

static int time_order(const void *first, const void *second) {
    const double *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

static void measure(const Format *format, int side, const char *cells) {
    char *text = write_map(format, side);
    const size_t size = strlen(text);
    double times[ROUNDS];
    Usage usage = {0};
    int32_t solid = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = milliseconds();
        solid = load(text, size, &usage);
        times[round] = milliseconds() - start;
    }
    qsort(times, ROUNDS, sizeof *times, time_order);
    printf("shove level_%s_%s %.1f ms solid=%d,megabytes=%.1f\n", format->name, cells,
           times[ROUNDS / 2], solid, (double)usage.peak / 1e6);
    free(text);
}

int main(void) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        measure(&FORMATS[i], 632, "400k");
        measure(&FORMATS[i], 2000, "4m");
    }
    return EXIT_SUCCESS;
}
