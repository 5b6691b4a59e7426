#include "output.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/* The locale's decimal separator can be any bytes. */
static void use_decimal_point(char *text) {
    char *separator = text + strspn(text, "-0123456789");
    if (*separator == '\0' || *separator == 'e') return;
    const char *fraction = separator + strcspn(separator, "0123456789");
    *separator = '.';
    memmove(separator + 1, fraction, strlen(fraction) + 1);
}

NumberText number_text(float value) {
    NumberText number = {"null"};
    if (!isfinite(value)) return number;
    /* Starting at seven digits keeps exponents out of coordinates. Readers such as Python's go
     * through a double, so the text must survive both ways. */
    for (int digits = FLT_DIG + 1; digits <= FLT_DECIMAL_DIG; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, (double)value);
        if (strtof(number.text, NULL) == value && (float)strtod(number.text, NULL) == value) break;
    }
    use_decimal_point(number.text);
    return number;
}

void print_json_vector(FILE *out, shove_vec3 vector) {
    fprintf(out, "[%s, %s, %s]", number_text(vector.x).text, number_text(vector.y).text,
            number_text(vector.z).text);
}

/* Reads one character and returns its length in bytes, or 0 if it is not well-formed UTF-8. */
static size_t decode_utf8(const char *text, uint32_t *code) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    *code = lead;
    if (lead < 0x80) return 1;
    if (lead < 0xC0 || lead >= 0xF8) return 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | ((uint8_t)text[i] & 0x3Fu);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least_of_length[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* Prints a stand-in for the character, or returns false if it needs none. */
typedef bool Escape(FILE *out, uint32_t code);

static void print_escaped(FILE *out, const char *text, Escape *escape) {
    while (text && *text) {
        uint32_t code;
        const size_t length = decode_utf8(text, &code);
        if (length == 0) fputs(REPLACEMENT, out);
        else if (!escape(out, code)) fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
}

static bool is_control(uint32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

static bool escape_json(FILE *out, uint32_t code) {
    const bool breaks_line = code == 0x2028 || code == 0x2029;
    if (code == '"' || code == '\\') fprintf(out, "\\%c", (int)code);
    else if (is_control(code) || breaks_line) fprintf(out, "\\u%04x", (unsigned)code);
    else return false;
    return true;
}

static bool escape_plain(FILE *out, uint32_t code) {
    if (!is_control(code) && code != 0xFFFE && code != 0xFFFF) return false;
    fputs(REPLACEMENT, out);
    return true;
}

static bool escape_xml(FILE *out, uint32_t code) {
    if (code >= 0x80 || !strchr("<>&\"'\t\n\r", (int)code)) return escape_plain(out, code);
    fprintf(out, "&#%u;", (unsigned)code);
    return true;
}

void print_json_string(FILE *out, const char *text) {
    fputc('"', out);
    print_escaped(out, text, escape_json);
    fputc('"', out);
}

void print_xml_text(FILE *out, const char *text) { print_escaped(out, text, escape_xml); }

void print_plain_text(FILE *out, const char *text) { print_escaped(out, text, escape_plain); }

int print_failure(const char *format, ...) {
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("shove: ", stderr);
    print_plain_text(stderr, message);
    fputc('\n', stderr);
    return EXIT_FAILURE;
}
