/* Printing that other programs can read back: numbers that keep their bits in any locale, and text
 * from a file that stays plain text. A failed write is left for the caller's ferror(). */
#ifndef SHOVE_TOOLS_OUTPUT_H
#define SHOVE_TOOLS_OUTPUT_H

#include <shove/shove.h>

#include <stdio.h>

#if defined(__GNUC__)
#define OUTPUT_FORMAT(text, first) __attribute__((format(__printf__, text, first)))
#else
#define OUTPUT_FORMAT(text, first)
#endif

typedef struct NumberText {
    char text[32];
} NumberText;

/* A short JSON number that reads back as this float, or "null" if it is not finite. Use it in the
 * expression that makes it: printf("%s", number_text(x).text). */
NumberText number_text(float value);

/* [x, y, z] */
void print_json_vector(FILE *out, shove_vec3 vector);

/* In these three, a byte that is not UTF-8 becomes U+FFFD, and null text is empty. */
void print_json_string(FILE *out, const char *text); /* with its quotes */
void print_xml_text(FILE *out, const char *text);    /* for content or a quoted attribute */
void print_plain_text(FILE *out, const char *text);  /* for a terminal: no control characters */

/* Prints "shove: ", the message as plain text and a newline on standard error. Returns
 * EXIT_FAILURE. */
int print_failure(const char *format, ...) OUTPUT_FORMAT(1, 2);

#endif
