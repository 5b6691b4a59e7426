#include "level/text.h"

#include <errno.h>
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#endif

typedef enum TextEncoding { TEXT_UTF8, TEXT_UTF16_LE, TEXT_UTF16_BE, TEXT_LATIN1 } TextEncoding;

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

static bool text_is_continuation(char c) { return ((uint8_t)c & 0xC0) == 0x80; }

void text_describe(TextError *error, const Text *text, size_t offset, const char *format, ...) {
    int used = 0;
    if (text) {
        int line = 1, column = 1;
        for (size_t i = 0; i < offset && i < text->size; i++) {
            const char c = text->data[i];
            const bool ends_line = c == '\n' || (c == '\r' && text->data[i + 1] != '\n');
            line += ends_line;
            column = ends_line ? 1 : column + !text_is_continuation(c);
        }
        used = snprintf(error->cause, sizeof error->cause, "line %d, column %d: ", line, column);
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->cause + used, sizeof error->cause - (size_t)used, format, arguments);
    va_end(arguments);
}

/* ---- Encodings ------------------------------------------------------------------------------- */

/* Makes room for `size` bytes and the null. */
static shove_status text_resize(Text *text, size_t size, TextError *error) {
    if (size > SHOVE_LEVEL_MAX_FILE_BYTES) {
        text_describe(error, NULL, 0, "the file is past the size limit of %d MB",
                      SHOVE_LEVEL_MAX_FILE_BYTES >> 20);
        return SHOVE_ERROR_LIMIT;
    }
    char *data = realloc(text->data, size + 1);
    if (!data) {
        text_describe(error, NULL, 0, "out of memory");
        return SHOVE_ERROR_MEMORY;
    }
    data[size] = '\0';
    *text = (Text){data, size};
    return SHOVE_OK;
}

/* XML and JSON start with an ASCII character, so UTF-16 shows even without its mark. */
static TextEncoding text_encoding(const Text *text) {
    const uint8_t *bytes = (const uint8_t *)text->data;
    if (text->size < 2) return TEXT_UTF8;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1])) return TEXT_UTF16_LE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1])) return TEXT_UTF16_BE;
    char head[64];
    (void)snprintf(head, sizeof head, "%.63s", text->data);
    const bool latin = strstr(head, "ISO-8859-1") || strstr(head, "iso-8859-1");
    return latin && strncmp(head, "<?xml", 5) == 0 ? TEXT_LATIN1 : TEXT_UTF8;
}

static uint32_t text_unit(const Text *text, size_t at, TextEncoding encoding) {
    const uint8_t *bytes = (const uint8_t *)text->data + at;
    if (encoding == TEXT_LATIN1) return bytes[0];
    const int high = encoding == TEXT_UTF16_LE;
    return (uint32_t)bytes[high] << 8 | bytes[!high];
}

/* Returns the size in UTF-8, and writes that unless `out` is null. A lone surrogate passes
 * through, for the check of the result to find. */
static size_t text_transcode(const Text *text, TextEncoding encoding, char *out) {
    static const uint8_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    const size_t width = encoding == TEXT_LATIN1 ? 1 : 2;
    size_t size = 0;
    for (size_t at = 0; at + width <= text->size; at += width) {
        uint32_t code = text_unit(text, at, encoding);
        if ((code & 0xFC00) == 0xD800 && at + 4 <= text->size &&
            (text_unit(text, at + 2, encoding) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (text_unit(text, at, encoding) & 0x3FF));
        }
        const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        for (int i = tail; i >= 0; i--, size++) {
            const uint32_t bits = code >> 6 * i;
            if (out) out[size] = (char)(i == tail ? lead[tail] | bits : 0x80 | (bits & 0x3F));
        }
    }
    return size;
}

/* The length of the character here, or 0 if it is not UTF-8 or has no place in text. */
static size_t text_character_size(const char *at) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = (uint8_t)*at;
    if (code < 0x80) return code >= ' ' || *at == '\t' || *at == '\n' || *at == '\r';
    if (code < 0xC0 || code >= 0xF8) return 0;
    const size_t tail = code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    code &= 0x3Fu >> tail;
    for (size_t i = 1; i <= tail; i++) {
        if (!text_is_continuation(at[i])) return 0;
        code = code << 6 | ((uint8_t)at[i] & 0x3Fu);
    }
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[tail] || code > 0x10FFFF || surrogate ? 0 : tail + 1;
}

void text_make_plain(char *string) {
    while (*string) {
        const uint8_t *bytes = (const uint8_t *)string;
        const bool control =
            bytes[0] < ' ' || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
        const size_t size = control ? 0 : text_character_size(string);
        if (size == 0) *string = '?';
        string += size ? size : 1;
    }
}

static shove_status text_decode(Text *text, TextError *error) {
    const TextEncoding encoding = text_encoding(text);
    if (encoding != TEXT_UTF8) {
        Text utf8 = {0};
        const shove_status status = text_resize(&utf8, text_transcode(text, encoding, NULL), error);
        if (status != SHOVE_OK) return status;
        text_transcode(text, encoding, utf8.data);
        text_free(text);
        *text = utf8;
    }
    if (strncmp(text->data, "\xEF\xBB\xBF", 3) == 0) {
        text->size -= 3;
        memmove(text->data, text->data + 3, text->size + 1);
    }
    /* An asset compiled into a program often keeps its string's null. */
    while (text->size > 0 && !text->data[text->size - 1]) text->size--;
    for (size_t at = 0, size; at < text->size; at += size) {
        size = text_character_size(text->data + at);
        if (size > 0) continue;
        text_describe(error, text, at, "this is not text in UTF-8 or UTF-16");
        return SHOVE_ERROR_FORMAT;
    }
    return SHOVE_OK;
}

static shove_status text_finish(shove_status status, Text *text, TextError *error) {
    if (status == SHOVE_OK) status = text_decode(text, error);
    if (status != SHOVE_OK) text_free(text);
    return status;
}

shove_status text_from_bytes(const void *bytes, size_t size, Text *text, TextError *error) {
    *text = (Text){0};
    const shove_status status = text_resize(text, size, error);
    if (status == SHOVE_OK && size > 0) memcpy(text->data, bytes, size);
    return text_finish(status, text, error);
}

/* ---- Files ----------------------------------------------------------------------------------- */

static FILE *text_open(const char *path) {
#ifdef _WIN32
    wchar_t wide[4096]; /* fopen would read the path in the system's code page */
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, 4096))
        return _wfopen(wide, L"rb");
#endif
    return fopen(path, "rb");
}

static shove_status text_unreadable(TextError *error) {
    text_describe(error, NULL, 0, "cannot read the file: %s", strerror(errno));
    return SHOVE_ERROR_FILE;
}

/* Reads to the end, since a pipe has no size to ask for. */
static shove_status text_read_all(FILE *file, Text *text, TextError *error) {
    size_t size = 0;
    for (size_t room = 1 << 16;; room *= 2) {
        const shove_status status = text_resize(text, room, error);
        if (status != SHOVE_OK) return status;
        size += fread(text->data + size, 1, room - size, file);
        const int next = size == room ? fgetc(file) : EOF;
        if (next == EOF) break;
        (void)ungetc(next, file);
    }
    return ferror(file) ? text_unreadable(error) : text_resize(text, size, error);
}

shove_status text_from_file(const char *path, Text *text, TextError *error) {
    *text = (Text){0};
    FILE *file = text_open(path);
    if (!file) return text_unreadable(error);
    const shove_status status = text_read_all(file, text, error);
    (void)fclose(file);
    return text_finish(status, text, error);
}

/* ---- Numbers --------------------------------------------------------------------------------- */

enum { TEXT_MAX_DIGITS = 40, TEXT_MAX_EXPONENT = 100000 };

/* Reads an optional "e-12". */
static const char *text_exponent(const char *at, int *exponent) {
    *exponent = 0;
    if (*at != 'e' && *at != 'E') return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!text_is_digit(*digit)) return at;
    for (; text_is_digit(*digit); digit++)
        if (*exponent < TEXT_MAX_EXPONENT) *exponent = *exponent * 10 + (*digit - '0');
    if (at[1] == '-') *exponent = -*exponent;
    return digit;
}

/* strtod wants the locale's decimal point, so it gets a number that has none: 12.5 as 125e-1. */
const char *text_number(const char *at, double *number) {
    const bool negative = *at == '-';
    at += negative || *at == '+';
    if (!text_is_digit(at[*at == '.'])) return NULL;

    char digits[TEXT_MAX_DIGITS + 16] = "0";
    int count = 1, shift = 0, exponent;
    for (bool fraction = false; text_is_digit(*at) || (*at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
        } else if (count == TEXT_MAX_DIGITS) {
            shift += !fraction;
        } else {
            if (count > 1 || *at != '0') digits[count++] = *at;
            shift -= fraction;
        }
    }
    at = text_exponent(at, &exponent);
    if (exponent + shift != 0) (void)snprintf(digits + count, 16, "e%d", exponent + shift);
    const double size = strtod(digits, NULL);
    *number = negative ? -size : size;
    return size <= DBL_MAX ? at : NULL;
}
