/* Typed fields of a tree. One that is absent or null gives its default; one of the wrong type or
 * out of range fails the load by name. XML has only strings, so numbers may be strings too. */
#ifndef SHOVE_LEVEL_FIELD_H
#define SHOVE_LEVEL_FIELD_H

#include "level/loader.h"
#include "level/json.h"

/* The largest whole size or position. */
#define FIELD_MAX_WHOLE ((int32_t)SHOVE_MAX_COORDINATE)

LEVEL_INTERNAL const cJSON *field_find(const cJSON *node, const char *key);

/* Fails the load if the field is absent or an empty string. */
LEVEL_INTERNAL const cJSON *field_need(Loader *loader, const cJSON *node, const char *key);

/* Within SHOVE_MAX_COORDINATE of 0. */
LEVEL_INTERNAL double field_number(Loader *loader, const cJSON *node, const char *key,
                                   double fallback);
LEVEL_INTERNAL Point field_point(Loader *loader, const cJSON *node, const char *x, const char *y,
                                 Point fallback);

LEVEL_INTERNAL int64_t field_whole(Loader *loader, const cJSON *node, const char *key, int64_t low,
                                   int64_t high, int64_t fallback);

/* A whole number that must be there, from `low` to FIELD_MAX_WHOLE. */
LEVEL_INTERNAL int32_t field_size(Loader *loader, const cJSON *node, const char *key, int32_t low);

LEVEL_INTERNAL bool field_flag(Loader *loader, const cJSON *node, const char *key, bool fallback);

/* Empty by default. It lasts as long as the tree. */
LEVEL_INTERNAL const char *field_string(Loader *loader, const cJSON *node, const char *key);

/* The index of the string among `names`, or 0 if it is absent or empty. */
LEVEL_INTERNAL size_t field_choice(Loader *loader, const cJSON *node, const char *key,
                                   const char *const *names, size_t count);

/* The first item of an array, or null. */
LEVEL_INTERNAL const cJSON *field_items(Loader *loader, const cJSON *node, const char *key);

/* `item` if it is an object and the load is still sound, else null. */
LEVEL_INTERNAL const cJSON *field_object(Loader *loader, const cJSON *item, const char *key);

/* Loops over an array of objects until it ends or the load fails. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name to declare */
#define FIELD_EACH(item, loader, node, key)                                                        \
    for (const cJSON *item = field_object(loader, field_items(loader, node, key), key); (item);    \
         (item) = field_object(loader, (item)->next, key))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The same as field_number() and field_whole(), for a value in hand. */
LEVEL_INTERNAL double value_number(Loader *loader, const cJSON *value, const char *name,
                                   double fallback);
LEVEL_INTERNAL int64_t value_whole(Loader *loader, const cJSON *value, const char *name,
                                   int64_t low, int64_t high, int64_t fallback);

/* Whether the whole string is one number. */
LEVEL_INTERNAL bool value_parse(const char *string, double *number);

#endif
