#define _XOPEN_SOURCE 700

#include "files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char TOO_LARGE[] = "the file is larger than 1 GiB";

static const char *read_stream(FILE *in, FileBytes *file) {
    struct stat status;
    if (fstat(fileno(in), &status) != 0) return strerror(errno);
    if (status.st_size > FILE_MAX_BYTES) return TOO_LARGE;
    /* A pipe has no size, so read until there is room left over. */
    for (size_t capacity = (size_t)status.st_size + 4096;; capacity *= 2) {
        unsigned char *grown = realloc(file->bytes, capacity);
        if (!grown) return "out of memory";
        file->bytes = grown;
        file->size += fread(grown + file->size, 1, capacity - file->size, in);
        if (ferror(in)) return strerror(errno);
        if (file->size < capacity) return NULL;
        if (file->size >= FILE_MAX_BYTES) return TOO_LARGE;
    }
}

const char *file_read(const char *path, FileBytes *file) {
    *file = (FileBytes){0};
    FILE *in = fopen(path, "rb");
    if (!in) return strerror(errno);
    const char *fault = read_stream(in, file);
    (void)fclose(in);
    if (fault) {
        free(file->bytes);
        *file = (FileBytes){0};
    }
    return fault;
}

static const char *write_and_close(FILE *out, FileWriter *write, const void *context, bool sync) {
    if (!out) return strerror(errno);
    write(out, context);
    const bool written = fflush(out) == 0 && !ferror(out) && (!sync || fsync(fileno(out)) == 0);
    const char *fault = written ? NULL : strerror(errno);
    if (fclose(out) != 0 && !fault) fault = strerror(errno);
    return fault;
}

static mode_t usual_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static const char *write_then_rename(const char *path, mode_t mode, FileWriter *write,
                                     const void *context) {
    const size_t size = strlen(path) + sizeof ".XXXXXX";
    char *temporary = malloc(size);
    if (!temporary) return "out of memory";
    (void)snprintf(temporary, size, "%s.XXXXXX", path);
    const int descriptor = mkstemp(temporary);
    const char *fault = descriptor < 0 ? strerror(errno) : NULL;
    if (!fault) {
        (void)fchmod(descriptor, mode); /* some file systems have no modes */
        fault = write_and_close(fdopen(descriptor, "wb"), write, context, true);
        if (!fault && rename(temporary, path) != 0) fault = strerror(errno);
        if (fault) (void)remove(temporary);
    }
    free(temporary);
    return fault;
}

const char *file_replace(const char *path, FileWriter *write, const void *context) {
    if (strcmp(path, "-") == 0) {
        write(stdout, context);
        return NULL;
    }
    struct stat status;
    if (stat(path, &status) != 0) return write_then_rename(path, usual_mode(), write, context);
    if (!S_ISREG(status.st_mode)) return write_and_close(fopen(path, "wb"), write, context, false);

    char *target = realpath(path, NULL);
    if (!target) return strerror(errno);
    const char *fault = write_then_rename(target, status.st_mode & 0777, write, context);
    free(target);
    return fault;
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
