/* Reading a whole file, and replacing one so that a failed write leaves the earlier one alone.
 * Both return null, or the cause of their failure. */
#ifndef SHOVE_TOOLS_FILES_H
#define SHOVE_TOOLS_FILES_H

#include <stdbool.h>
#include <stdio.h>

enum { FILE_MAX_BYTES = 1 << 30 };

typedef struct FileBytes {
    unsigned char *bytes; /* from malloc */
    size_t size;
} FileBytes;

const char *file_read(const char *path, FileBytes *file);

typedef void FileWriter(FILE *out, const void *context);

/* Writes a temporary file beside `path`, then renames it. A link is followed; a pipe or a device is
 * written in place, and "-" is standard output. */
const char *file_replace(const char *path, FileWriter *write, const void *context);

/* Whether both paths lead to one existing file. */
bool file_is_same(const char *a, const char *b);

#endif
