#include "level/json.h"

#include <errno.h>
#include <string.h>

const char *json_string_end(const char *quote) {
    const char *at = quote + 1;
    for (at += strcspn(at, "\"\\"); *at == '\\'; at += strcspn(at, "\"\\")) at += at[1] ? 2 : 1;
    return at;
}

/* cJSON spends about 100 bytes on each value, and cannot say that a file was cut off. One quick
 * pass settles both. */
static shove_status json_survey(const Text *text, size_t *values, TextError *error) {
    int depth = 0;
    bool in_string = false;
    for (const char *at = text->data; !in_string && *at; at++) {
        if (*at == '"') {
            at = json_string_end(at);
            in_string = !*at;
        }
        const bool opens = *at == '[' || *at == '{';
        depth += opens - (*at == ']' || *at == '}');
        *values += opens || *at == ',';
        if (depth <= SHOVE_LEVEL_MAX_NESTING && *values <= SHOVE_LEVEL_MAX_VALUES) continue;
        const bool deep = depth > SHOVE_LEVEL_MAX_NESTING;
        text_describe(error, text, (size_t)(at - text->data), "past the limit of %d %s",
                      deep ? SHOVE_LEVEL_MAX_NESTING : SHOVE_LEVEL_MAX_VALUES,
                      deep ? "levels of nesting" : "values");
        return SHOVE_ERROR_LIMIT;
    }
    /* A slip in the middle of a file can leave it unbalanced too, but ending in its bracket. */
    size_t last = text->size;
    while (last > 0 && text_is_space(text->data[last - 1])) last--;
    const bool closed = last > 0 && strchr("]}", text->data[last - 1]);
    if (last > 0 && (closed || (depth <= 0 && !in_string))) return SHOVE_OK;
    text_describe(error, text, text->size,
                  last > 0 ? "the file ends too soon: is it cut off?" : "the file is empty");
    return SHOVE_ERROR_FORMAT;
}

shove_status json_parse(const Text *text, size_t *values, cJSON **root, TextError *error) {
    size_t own_values = 0;
    *root = NULL;
    const shove_status status = json_survey(text, values ? values : &own_values, error);
    if (status != SHOVE_OK) return status;

    const char *end = text->data;
    errno = 0;
    *root = cJSON_ParseWithLengthOpts(text->data, text->size + 1, &end, true);
    if (*root) return SHOVE_OK;
    if (errno == ENOMEM) {
        text_describe(error, NULL, 0, "out of memory");
        return SHOVE_ERROR_MEMORY;
    }
    text_describe(error, text, (size_t)(end - text->data),
                  *end ? "this is not valid JSON" : "the file ends too soon: is it cut off?");
    return SHOVE_ERROR_FORMAT;
}
