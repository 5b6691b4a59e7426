#include "level/cells.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

CellCoding cells_coding(Loader *loader, const cJSON *layer) {
    static const char *const encodings[] = {"csv", "base64"};
    static const char *const compressions[] = {"none", "zlib", "gzip", "zstd"};
    static const CellCoding codings[] = {CELLS_BASE64, CELLS_DEFLATE, CELLS_DEFLATE, CELLS_ZSTD};
    if (field_choice(loader, layer, "encoding", encodings, LEVEL_COUNT_OF(encodings)) == 0)
        return CELLS_CSV;
    return codings[field_choice(loader, layer, "compression", compressions,
                                LEVEL_COUNT_OF(compressions))];
}

static void cells_check_count(Loader *loader, size_t found, size_t wanted) {
    if (found != wanted)
        loader_fail(loader, SHOVE_ERROR_FORMAT,
                    "wrong cell count: the data has %lu cells, and the size calls for %lu",
                    (unsigned long)found, (unsigned long)wanted);
}

/* Returns the number's end, or null. Plain digits take the quick way. */
static const char *cells_number(const char *start, uint32_t *cell) {
    const char *at = start;
    uint64_t whole = 0;
    for (; text_is_digit(*at) && whole <= UINT32_MAX; at++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    *cell = (uint32_t)whole;
    if (at > start && whole <= UINT32_MAX && *at != '.' && *at != 'e' && *at != 'E') return at;

    double number;
    at = text_number(start, &number);
    if (!at || number < 0 || number > UINT32_MAX || number != floor(number)) return NULL;
    *cell = (uint32_t)number;
    return at;
}

static void cells_from_csv(Loader *loader, const char *text, uint32_t *cells, size_t count) {
    size_t found = 0;
    for (const char *at = text_skip_space(text); *at; found++) {
        uint32_t cell;
        const char *end = cells_number(at, &cell);
        if (!end) {
            const size_t size = strcspn(at, ", \t\r\n");
            loader_fail(loader, SHOVE_ERROR_FORMAT,
                        "cell %lu is \"%.*s\", not a whole number from 0 to 4294967295",
                        (unsigned long)found, size < 24 ? (int)size : 24, at);
            return;
        }
        if (found < count) cells[found] = cell;
        at = text_skip_space(end);
        if (*at == ',') at = text_skip_space(at + 1);
    }
    cells_check_count(loader, found, count);
}

static int cells_sextet(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (text_is_digit(c)) return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* Decodes in place, and returns the number of bytes. */
static size_t cells_unbase64(Loader *loader, char *text) {
    size_t size = 0;
    uint32_t bits = 0, held = 0;
    const char *at = text;
    for (; *at; at++) {
        const int sextet = cells_sextet(*at);
        if (sextet < 0 && text_is_space(*at)) continue;
        if (sextet < 0) break;
        bits = (bits & 0xFF) << 6 | (uint32_t)sextet;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        text[size++] = (char)(bits >> held & 0xFF);
    }
    if (at[strspn(at, "= \t\r\n")])
        loader_fail(loader, SHOVE_ERROR_FORMAT, "the data is not valid base64");
    return size;
}

static void cells_refuse_excess(Loader *loader, size_t room) {
    loader_fail(
        loader, SHOVE_ERROR_FORMAT,
        "wrong cell count: the data inflates past the limit of %lu cells that its size sets",
        (unsigned long)(room / sizeof(uint32_t)));
}

/* These two return the number of bytes that they wrote. */
static size_t cells_inflate(Loader *loader, const char *in, size_t size, void *out, size_t room) {
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = (const Bytef *)in,
                       .avail_in = (uInt)size,
                       .next_out = out,
                       .avail_out = (uInt)room};
    int result = inflateInit2(&stream, ZLIB_OR_GZIP);
    if (result == Z_OK) result = inflate(&stream, Z_FINISH);
    if (result == Z_MEM_ERROR) loader_fail(loader, SHOVE_ERROR_MEMORY, "out of memory");
    else if (result == Z_BUF_ERROR && stream.avail_in > 0) cells_refuse_excess(loader, room);
    else if (result != Z_STREAM_END)
        loader_fail(loader, SHOVE_ERROR_FORMAT, "the compressed data is damaged: %s",
                    stream.msg ? stream.msg : "it is cut off");
    inflateEnd(&stream);
    return room - stream.avail_out;
}

static size_t cells_unzstd(Loader *loader, const char *in, size_t size, void *out, size_t room) {
    const size_t result = ZSTD_decompress(out, room, in, size);
    if (!ZSTD_isError(result)) return result;
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    if (code == ZSTD_error_memory_allocation)
        loader_fail(loader, SHOVE_ERROR_MEMORY, "out of memory");
    else if (code == ZSTD_error_dstSize_tooSmall) cells_refuse_excess(loader, room);
    else
        loader_fail(loader, SHOVE_ERROR_FORMAT, "the compressed data is damaged: %s",
                    ZSTD_getErrorName(result));
    return 0;
}

static void cells_from_base64(Loader *loader, char *text, CellCoding coding, uint32_t *cells,
                              size_t count) {
    const size_t room = count * sizeof *cells;
    size_t size = cells_unbase64(loader, text);
    if (!loader_ok(loader)) return;
    if (coding == CELLS_DEFLATE) size = cells_inflate(loader, text, size, cells, room);
    else if (coding == CELLS_ZSTD) size = cells_unzstd(loader, text, size, cells, room);
    else if (size == room) memcpy(cells, text, size);
    if (size % sizeof *cells != 0)
        loader_fail(loader, SHOVE_ERROR_FORMAT, "wrong cell count: the data ends inside a cell");
    cells_check_count(loader, size / sizeof *cells, count);
    if (!loader_ok(loader)) return;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *b = (const uint8_t *)&cells[i];
        cells[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
}

void cells_decode(Loader *loader, const cJSON *node, const char *key, CellCoding coding,
                  uint32_t *cells, size_t count) {
    const cJSON *data = field_find(node, key);
    char *text = cJSON_GetStringValue(data);
    if (!loader_ok(loader)) return;
    if (text && coding == CELLS_CSV) cells_from_csv(loader, text, cells, count);
    else if (text) cells_from_base64(loader, text, coding, cells, count);
    else if (!data || (cJSON_IsArray(data) && !data->child)) cells_check_count(loader, 0, count);
    else loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is not a list of numbers", key);
}
