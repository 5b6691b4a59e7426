#include "level/properties.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct PropertyReader {
    Loader *loader;
    Arena arena;
    List found; /* of shove_property */
} PropertyReader;

static int properties_name_order(const shove_property *a, const shove_property *b) {
    const int order = name_compare(a->name, b->name, SIZE_MAX);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Values break ties, so the result does not depend on the C library's sort. */
static int properties_order(const void *first, const void *second) {
    const shove_property *a = first, *b = second;
    const int order = properties_name_order(a, b);
    return order != 0 ? order : strcmp(a->value, b->value);
}

static Properties properties_finish(PropertyReader *reader) {
    Loader *loader = reader->loader;
    const List *found = &reader->found;
    Properties result = {0};
    if (found->count > 0 && loader_ok(loader)) {
        qsort(found->items, found->count, sizeof *result.items, properties_order);
        result.items = arena_copy(loader, &loader->level->arena, found->items,
                                  found->count * sizeof *result.items);
        result.count = result.items ? (int32_t)found->count : 0;
    }
    arena_free(loader, &reader->arena);
    return result;
}

/* With a point, whatever the locale has in its place. */
static void properties_format(double number, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "%.15g", number);
    if (!isfinite(number)) return;
    char *point = text + strspn(text, "-0123456789");
    if (!*point || *point == 'e') return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

/* `name` must last as long as the level. */
static void properties_add(PropertyReader *reader, const char *name, const cJSON *value) {
    char number[40];
    const char *text = cJSON_IsTrue(value) ? "true" : cJSON_IsFalse(value) ? "false" : "";
    if (value && cJSON_IsString(value)) text = loader_keep(reader->loader, value->valuestring);
    if (value && cJSON_IsNumber(value)) {
        properties_format(value->valuedouble, number, sizeof number);
        text = loader_keep(reader->loader, number);
    }
    shove_property *added =
        LIST_ADD(reader->loader, &reader->arena, &reader->found, shove_property);
    if (added) *added = (shove_property){name, text};
}

static const char *properties_item_name(PropertyReader *reader, const char *outer, int index) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", index);
    return loader_join(reader->loader, outer, '.', number);
}

static void properties_add_tiled(PropertyReader *reader, const char *name, const cJSON *property);

/* Plain JSON, in which the items of a Tiled list each wrap their value with its type. */
static void properties_add_tree(PropertyReader *reader, const char *name, const cJSON *value) {
    if (!value || !value->child) {
        properties_add(reader, name, value);
        return;
    }
    int index = 0;
    for (const cJSON *item = value->child; item && loader_ok(reader->loader); item = item->next) {
        const char *inner = item->string ? loader_join(reader->loader, name, '.', item->string)
                                         : properties_item_name(reader, name, index++);
        const bool wrapped = !item->string && field_find(item, "type") && field_find(item, "value");
        properties_add_tree(reader, inner, wrapped ? field_find(item, "value") : item);
    }
}

static void properties_add_list(PropertyReader *reader, const char *outer, const cJSON *list) {
    Loader *loader = reader->loader;
    for (const cJSON *item = list->child; field_object(loader, item, "properties");
         item = item->next) {
        const char *name = field_string(loader, item, "name");
        properties_add_tiled(reader, loader_join(loader, outer, '.', name), item);
    }
}

/* In XML a class holds more "properties" and a list holds "items". */
static void properties_add_tiled(PropertyReader *reader, const char *name, const cJSON *property) {
    const cJSON *members = field_find(property, "properties");
    if (members) {
        properties_add_list(reader, name, members);
    } else if (field_find(property, "items")) {
        int index = 0;
        FIELD_EACH(item, reader->loader, property, "items") {
            properties_add_tiled(reader, properties_item_name(reader, name, index++), item);
        }
    } else {
        properties_add_tree(reader, name, field_find(property, "value"));
    }
}

Properties properties_from_tiled(Loader *loader, const cJSON *holder) {
    PropertyReader reader = {.loader = loader, .arena.allocator = loader->def->allocator};
    if (holder && cJSON_IsArray(holder)) properties_add_list(&reader, "", holder);
    else if (holder && holder->child) properties_add_tree(&reader, "", holder);
    return properties_finish(&reader);
}

Properties properties_from_ldtk(Loader *loader, const cJSON *node) {
    PropertyReader reader = {.loader = loader, .arena.allocator = loader->def->allocator};
    FIELD_EACH(field, loader, node, "fieldInstances") {
        const char *name = loader_keep(loader, field_string(loader, field, "__identifier"));
        properties_add_tree(&reader, name, field_find(field, "__value"));
    }
    return properties_finish(&reader);
}

Properties properties_merge(Loader *loader, Properties over, Properties under) {
    if (over.count == 0 || under.count == 0) return over.count ? over : under;
    shove_property *items = arena_take(loader, &loader->level->arena,
                                       ((size_t)over.count + (size_t)under.count) * sizeof *items);
    if (!items) return over;
    int32_t count = 0;
    for (int32_t i = 0, k = 0; i < over.count || k < under.count;) {
        const int order = i == over.count ? 1
                          : k == under.count
                              ? -1
                              : properties_name_order(over.items + i, under.items + k);
        items[count++] = order <= 0 ? over.items[i++] : under.items[k];
        k += order >= 0;
    }
    return (Properties){items, count};
}

const char *properties_find(Properties properties, const char *name) {
    int32_t low = 0;
    for (int32_t high = properties.count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (name_compare(properties.items[middle].name, name, SIZE_MAX) < 0) low = middle + 1;
        else high = middle;
    }
    const bool found = low < properties.count && name_is(properties.items[low].name, name);
    return found ? properties.items[low].value : NULL;
}

bool properties_is_true(const char *value) {
    double number;
    if (value_parse(value, &number)) return number != 0;
    return *value && !name_is(value, "false") && !name_is(value, "no") && !name_is(value, "none");
}
