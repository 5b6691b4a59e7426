/* Text to a cJSON tree, with limits, and errors that give the line and column. */
#ifndef SHOVE_LEVEL_JSON_H
#define SHOVE_LEVEL_JSON_H

#include "level/text.h"

#include <cjson/cJSON.h>

/* Nesting and the number of values are checked before anything is allocated. `*values` holds the
 * number read from other files that share the limit, and gets this one's added; it may be null.
 * Free `*root` with cJSON_Delete(). */
LEVEL_INTERNAL shove_status json_parse(const Text *text, size_t *values, cJSON **root,
                                       TextError *error);

/* From a string's opening quote to its closing one, or to the text's null if it has none. */
LEVEL_INTERNAL const char *json_string_end(const char *quote);

#endif
