#include "level/field.h"

#include <inttypes.h>

const cJSON *field_find(const cJSON *node, const char *key) {
    const cJSON *value = cJSON_IsObject(node) ? cJSON_GetObjectItemCaseSensitive(node, key) : NULL;
    return cJSON_IsNull(value) ? NULL : value;
}

const cJSON *field_need(Loader *loader, const cJSON *node, const char *key) {
    const cJSON *value = field_find(node, key);
    if (!value || (cJSON_IsString(value) && !*value->valuestring))
        loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is missing", key);
    return value;
}

static void value_refuse(Loader *loader, const cJSON *value, const char *name, const char *wanted) {
    if (cJSON_IsString(value))
        loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is \"%.40s\", not %s", name,
                    value->valuestring, wanted);
    else loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is not %s", name, wanted);
}

/* A property may be asked this for every object of its layer, so a long one is not read through. */
bool value_parse(const char *string, double *number) {
    enum { LONGEST = 128 };
    for (int i = 0; string[i]; i++)
        if (i == LONGEST) return false;
    const char *end = text_number(text_skip_space(string), number);
    return end && !*text_skip_space(end);
}

static bool value_read(Loader *loader, const cJSON *value, const char *name, double *number) {
    if (!value) return false;
    *number = value->valuedouble;
    if (cJSON_IsNumber(value) || (cJSON_IsString(value) && value_parse(value->valuestring, number)))
        return true;
    value_refuse(loader, value, name, "a number");
    return false;
}

double value_number(Loader *loader, const cJSON *value, const char *name, double fallback) {
    double number;
    if (!value_read(loader, value, name, &number)) return fallback;
    if (fabs(number) <= SHOVE_MAX_COORDINATE) return number;
    loader_fail(loader, SHOVE_ERROR_LIMIT, "\"%s\" is past the limit of %d", name, FIELD_MAX_WHOLE);
    return fallback;
}

int64_t value_whole(Loader *loader, const cJSON *value, const char *name, int64_t low, int64_t high,
                    int64_t fallback) {
    double number;
    if (!value_read(loader, value, name, &number)) return fallback;
    if (number > (double)high)
        loader_fail(loader, SHOVE_ERROR_LIMIT, "\"%s\" is past the limit of %" PRId64, name, high);
    else if (number < (double)low)
        loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" must be at least %" PRId64, name, low);
    else if (number != floor(number)) value_refuse(loader, value, name, "a whole number");
    else return (int64_t)number;
    return fallback;
}

double field_number(Loader *loader, const cJSON *node, const char *key, double fallback) {
    return value_number(loader, field_find(node, key), key, fallback);
}

Point field_point(Loader *loader, const cJSON *node, const char *x, const char *y, Point fallback) {
    fallback.x = field_number(loader, node, x, fallback.x);
    fallback.y = field_number(loader, node, y, fallback.y);
    return fallback;
}

int64_t field_whole(Loader *loader, const cJSON *node, const char *key, int64_t low, int64_t high,
                    int64_t fallback) {
    return value_whole(loader, field_find(node, key), key, low, high, fallback);
}

int32_t field_size(Loader *loader, const cJSON *node, const char *key, int32_t low) {
    return (int32_t)value_whole(loader, field_need(loader, node, key), key, low, FIELD_MAX_WHOLE,
                                low);
}

bool field_flag(Loader *loader, const cJSON *node, const char *key, bool fallback) {
    const cJSON *value = field_find(node, key);
    const char *word = cJSON_GetStringValue(value);
    if (cJSON_IsTrue(value) || (word && name_is(word, "true"))) return true;
    if (cJSON_IsFalse(value) || (word && name_is(word, "false"))) return false;
    return value_number(loader, value, key, fallback) != 0;
}

const char *field_string(Loader *loader, const cJSON *node, const char *key) {
    const cJSON *value = field_find(node, key);
    if (value && cJSON_IsString(value)) return value->valuestring;
    if (value) value_refuse(loader, value, key, "a string");
    return "";
}

size_t field_choice(Loader *loader, const cJSON *node, const char *key, const char *const *names,
                    size_t count) {
    const char *name = field_string(loader, node, key);
    for (size_t i = 0; i < count; i++)
        if (name_is(name, names[i])) return i;
    if (*name && loader_ok(loader)) {
        loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" is \"%.40s\", not one of", key, name);
        for (size_t i = 0; i < count; i++) loader_say(loader, "%s %s", i ? "," : "", names[i]);
    }
    return 0;
}

const cJSON *field_items(Loader *loader, const cJSON *node, const char *key) {
    const cJSON *value = field_find(node, key);
    if (value && cJSON_IsArray(value)) return value->child;
    if (value) value_refuse(loader, value, key, "a list");
    return NULL;
}

const cJSON *field_object(Loader *loader, const cJSON *item, const char *key) {
    if (item && !cJSON_IsObject(item))
        loader_fail(loader, SHOVE_ERROR_FORMAT, "\"%s\" holds something that is not an object",
                    key);
    return loader_ok(loader) ? item : NULL;
}
