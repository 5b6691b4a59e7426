#include "level/bulk.h"

#include "level/field.h"

/* Stands for a quote inside a packed array. Checked text has none of its own. */
#define BULK_QUOTE '\x01'

enum { BULK_MAX_ITEM_VALUES = 64, BULK_MAX_ITEM_DEPTH = 4 };

/* These two give the array's closing bracket, or null if it is not of their kind. */
static char *bulk_numbers_end(char *open) {
    char *end = open + 1 + strspn(open + 1, "0123456789, \t\r\n.eE+-");
    return *end == ']' && end != text_skip_space(open + 1) ? end : NULL;
}

static char *bulk_objects_end(char *open) {
    int depth = 0, values = 0;
    bool quoted = false;
    for (char *at = open + 1; *at && *at != '\\'; at++) {
        quoted ^= *at == '"';
        if (quoted) continue;
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        values = depth == 0 ? 0 : values + (*at == ',');
        if (depth < 0) return *at == ']' ? at : NULL;
        if (depth > BULK_MAX_ITEM_DEPTH || values > BULK_MAX_ITEM_VALUES) break;
    }
    return NULL;
}

static char *bulk_end(const char *quoted_key, char *open) {
    static const struct {
        const char *key;
        char *(*end)(char *open);
    } arrays[] = {{"\"data\"", bulk_numbers_end},
                  {"\"intGridCsv\"", bulk_numbers_end},
                  {"\"intGrid\"", bulk_objects_end},
                  {"\"gridTiles\"", bulk_objects_end},
                  {"\"autoLayerTiles\"", bulk_objects_end}};
    for (size_t i = 0; i < LEVEL_COUNT_OF(arrays); i++)
        if (strncmp(quoted_key, arrays[i].key, strlen(arrays[i].key)) == 0)
            return arrays[i].end(open);
    return NULL;
}

static void bulk_replace(char *at, const char *end, char from, char to) {
    while ((at = memchr(at, from, (size_t)(end - at))) != NULL) *at++ = to;
}

void bulk_pack(Text *text) {
    for (const char *at = strchr(text->data, '"'); at; at = strchr(at, '"')) {
        const char *key = at, *key_end = json_string_end(key);
        if (!*key_end) return;
        at = text_skip_space(key_end + 1);
        if (*at != ':') continue;
        at = text_skip_space(at + 1);
        char *open = text->data + (at - text->data);
        char *close = *open == '[' ? bulk_end(key, open) : NULL;
        if (!close) continue;
        bulk_replace(open, close, '"', BULK_QUOTE);
        *open = *close = '"';
        at = close + 1;
    }
}

void bulk_each(Loader *loader, const cJSON *parent, const char *key,
               void (*visit)(void *context, const cJSON *item), void *context) {
    const cJSON *array = field_find(parent, key);
    if (!cJSON_IsString(array)) {
        FIELD_EACH(item, loader, parent, key) visit(context, item);
        return;
    }
    const char *end = array->valuestring + strlen(array->valuestring);
    bulk_replace(array->valuestring, end, BULK_QUOTE, '"');
    for (const char *at = text_skip_space(array->valuestring); *at && loader_ok(loader);) {
        /* A string that was never packed has had no limits applied, so take little of it. */
        const size_t size = (size_t)(end - at) < 1 << 16 ? (size_t)(end - at) : 1 << 16;
        cJSON *item = cJSON_ParseWithLengthOpts(at, size, &at, false);
        at = text_skip_space(at);
        if (cJSON_IsObject(item) && (*at == ',' || !*at)) visit(context, item);
        else loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is not a valid list of objects", key);
        cJSON_Delete(item);
        if (*at) at = text_skip_space(at + 1);
    }
}
