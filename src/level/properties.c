#include "level/properties.h"

#include "level/project.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROPERTIES_DEEPEST_CLASS = 16 };

typedef struct PropertyFound {
    shove_property property;
    Mark mark;
    size_t default_order; /* 0 unless a class gave it, and then the first wins */
} PropertyFound;

typedef struct PropertyReader {
    Loader *loader;
    Arena arena;
    List found;          /* of PropertyFound */
    int class_depth;     /* of the classes whose defaults are being added */
    bool blank_is_unset; /* the editor writes every field, used or not */
} PropertyReader;

/* ---- Lists ----------------------------------------------------------------------------------- */

static int properties_name_order(const shove_property *a, const shove_property *b) {
    const int order = name_compare(a->name, b->name, SIZE_MAX);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Values break ties, so the result does not depend on the C library's sort. */
static int properties_order(const void *first, const void *second) {
    const PropertyFound *a = first, *b = second;
    int order = properties_name_order(&a->property, &b->property);
    if (order == 0)
        order = (a->default_order > b->default_order) - (a->default_order < b->default_order);
    if (order == 0) order = strcmp(a->property.value, b->property.value);
    return order != 0 ? order : (int)a->mark.sense - (int)b->mark.sense;
}

/* Properties being put together. */
typedef struct PropertyList {
    Properties properties;
    shove_property *items;
    Mark *marks;
} PropertyList;

static PropertyList properties_begin(Loader *loader, size_t room, bool marked) {
    shove_property *items = arena_take(loader, &loader->level->arena, room * sizeof *items);
    Mark *marks = marked ? arena_take(loader, &loader->scratch, room * sizeof *marks) : NULL;
    return (PropertyList){{.items = items, .marks = marks}, items, marks};
}

static Sense mark_rank(const Mark *mark) { return mark->top ? SENSE_WALL : mark->sense; }

static void properties_put(PropertyList *list, shove_property property, const Mark *mark) {
    Properties *properties = &list->properties;
    const int32_t index = properties->count++;
    list->items[index] = property;
    if (!mark || mark->sense == SENSE_NONE) return;
    list->marks[index] = *mark;
    const Mark **strongest = mark->flag ? &properties->flag : &properties->kind;
    if (!*strongest || mark_rank(mark) > mark_rank(*strongest)) *strongest = &list->marks[index];
}

static PropertyReader properties_reader(Loader *loader) {
    return (PropertyReader){.loader = loader, .arena.allocator = loader->def->allocator};
}

static Properties properties_finish(PropertyReader *reader) {
    Loader *loader = reader->loader;
    PropertyFound *found = reader->found.items;
    const size_t count = reader->found.count;
    PropertyList list = {0};
    bool marked = false;
    for (size_t i = 0; i < count; i++) marked |= found[i].mark.sense != SENSE_NONE;
    if (count > 0) {
        qsort(found, count, sizeof *found, properties_order);
        list = properties_begin(loader, count, marked);
    }
    for (size_t i = 0; i < count && loader_ok(loader); i++)
        if (i == 0 || found[i].default_order == 0 ||
            properties_name_order(&found[i - 1].property, &found[i].property) != 0)
            properties_put(&list, found[i].property, &found[i].mark);
    arena_free(loader, &reader->arena);
    return list.properties;
}

/* ---- Values ---------------------------------------------------------------------------------- */

/* With a point, whatever the locale has in its place. */
static void properties_format(double number, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "%.15g", number);
    if (!(fabs(number) <= DBL_MAX)) return;
    char *point = text + strspn(text, "-0123456789");
    if (!*point || *point == 'e') return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

static const char *properties_text(Loader *loader, const cJSON *value) {
    if (value && cJSON_IsString(value)) return loader_keep(loader, value->valuestring);
    if (!value || !cJSON_IsNumber(value))
        return cJSON_IsTrue(value) ? "true" : cJSON_IsFalse(value) ? "false" : "";
    char number[40];
    properties_format(value->valuedouble, number, sizeof number);
    return loader_keep(loader, number);
}

static bool properties_has(const cJSON *node, const char *key, const char *value) {
    const char *has = cJSON_GetStringValue(field_find(node, key));
    return has && strcmp(has, value) == 0;
}

/* A map and a project spell the key differently. */
static const cJSON *properties_custom_type(Loader *loader, const cJSON *declared) {
    const cJSON *name = field_find(declared, "propertytype");
    return project_type(loader,
                        cJSON_GetStringValue(name ? name : field_find(declared, "propertyType")));
}

/* An enum that is stored as an index, or as bits, says what the names of its values say. */
static Mark properties_mark_of_enum(Loader *loader, const char *name, const cJSON *type,
                                    uint32_t stored) {
    const bool bits = cJSON_IsTrue(field_find(type, "valuesAsFlags"));
    Mark mark = bits && stored == 0 ? mark_of_property(loader, name, "none") : (Mark){0};
    uint32_t index = 0;
    for (const cJSON *value = field_find(type, "values")->child; value;
         value = value->next, index++)
        if (cJSON_IsString(value) && (bits ? index < 32 && (stored >> index & 1) : index == stored))
            mark = mark_stronger(mark, mark_of_property(loader, name, value->valuestring));
    return mark;
}

/* A reference to an object or a file is no flag, and nor is a field that was never filled in. */
static Mark properties_mark(const PropertyReader *reader, shove_property property,
                            const cJSON *declared, const cJSON *type) {
    const bool unset =
        !*property.value && (reader->blank_is_unset || reader->class_depth > 0 || type);
    if (unset || properties_has(declared, "type", "object") ||
        properties_has(declared, "type", "file") || properties_has(declared, "type", "color"))
        return (Mark){0};
    double stored;
    if (field_find(type, "values") && properties_has(type, "storageType", "int") &&
        value_parse(property.value, &stored) && stored >= 0 && stored <= UINT32_MAX)
        return properties_mark_of_enum(reader->loader, property.name, type, (uint32_t)stored);
    return mark_of_property(reader->loader, property.name, property.value);
}

/* `name` must last as long as the level. */
static void properties_add(PropertyReader *reader, const char *name, const cJSON *value,
                           const cJSON *declared, const cJSON *type) {
    const shove_property property = {name, properties_text(reader->loader, value)};
    const Mark mark = properties_mark(reader, property, declared, type);
    PropertyFound *added = LIST_ADD(reader->loader, &reader->arena, &reader->found, PropertyFound);
    if (added)
        *added = (PropertyFound){property, mark, reader->class_depth > 0 ? reader->found.count : 0};
}

/* ---- Trees ----------------------------------------------------------------------------------- */

static const char *properties_item_name(PropertyReader *reader, const char *outer, int index) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", index);
    return loader_join(reader->loader, outer, '.', number);
}

static void properties_add_tiled(PropertyReader *reader, const char *name, const cJSON *property);

static void properties_add_defaults(PropertyReader *reader, const char *outer, const cJSON *type) {
    Loader *loader = reader->loader;
    if (++reader->class_depth > PROPERTIES_DEEPEST_CLASS)
        loader_fail(loader, SHOVE_ERROR_LIMIT,
                    "the project's class \"%.80s\" is past the limit of %d classes deep: does it "
                    "hold itself?",
                    field_string(loader, type, "name"), PROPERTIES_DEEPEST_CLASS);
    FIELD_EACH(member, loader, type, "members") {
        const char *name = loader_join(loader, outer, '.', field_string(loader, member, "name"));
        properties_add_tiled(reader, name, member);
    }
    reader->class_depth--;
}

static const cJSON *properties_member(Loader *loader, const cJSON *type, const char *name) {
    FIELD_EACH(member, loader, type, "members") {
        if (properties_has(member, "name", name)) return member;
    }
    return NULL;
}

/* Plain JSON, in which the items of a Tiled list each wrap their value with its type. `declared`
 * is the property or the member that gives the value's type, or null. */
static void properties_add_tree(PropertyReader *reader, const char *name, const cJSON *value,
                                const cJSON *declared) {
    Loader *loader = reader->loader;
    const cJSON *type = properties_custom_type(loader, declared);
    const bool of_class = field_find(type, "members");
    if (!of_class && (!value || !value->child)) properties_add(reader, name, value, declared, type);
    int index = 0;
    for (const cJSON *item = value ? value->child : NULL; item && loader_ok(loader);
         item = item->next) {
        if (item->string) {
            properties_add_tree(reader, loader_join(loader, name, '.', item->string), item,
                                properties_member(loader, type, item->string));
            continue;
        }
        const bool wrapped = field_find(item, "type") && field_find(item, "value");
        properties_add_tree(reader, properties_item_name(reader, name, index++),
                            wrapped ? field_find(item, "value") : item, wrapped ? item : NULL);
    }
    if (of_class) properties_add_defaults(reader, name, type);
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
        properties_add_defaults(reader, name, properties_custom_type(reader->loader, property));
    } else if (field_find(property, "items")) {
        int index = 0;
        FIELD_EACH(item, reader->loader, property, "items") {
            properties_add_tiled(reader, properties_item_name(reader, name, index++), item);
        }
    } else {
        properties_add_tree(reader, name, field_find(property, "value"), property);
    }
}

Properties properties_from_tiled(Loader *loader, const cJSON *holder) {
    PropertyReader reader = properties_reader(loader);
    if (holder && cJSON_IsArray(holder)) properties_add_list(&reader, "", holder);
    else if (holder && holder->child) properties_add_tree(&reader, "", holder, NULL);
    return properties_finish(&reader);
}

Properties properties_from_class(Loader *loader, const cJSON *type) {
    PropertyReader reader = properties_reader(loader);
    properties_add_defaults(&reader, "", type);
    return properties_finish(&reader);
}

Properties properties_from_ldtk(Loader *loader, const cJSON *node) {
    PropertyReader reader = properties_reader(loader);
    reader.blank_is_unset = true;
    FIELD_EACH(field, loader, node, "fieldInstances") {
        const char *name = loader_keep(loader, field_string(loader, field, "__identifier"));
        properties_add_tree(&reader, name, field_find(field, "__value"), NULL);
    }
    return properties_finish(&reader);
}

/* ---- Using ----------------------------------------------------------------------------------- */

Properties properties_single(Loader *loader, const char *name, const char *value) {
    const shove_property property = {name, loader_keep(loader, value)};
    PropertyList list = properties_begin(loader, 1, false);
    if (list.items) properties_put(&list, property, NULL);
    return list.properties;
}

Properties properties_merge(Loader *loader, Properties over, Properties under) {
    if (over.count == 0 || under.count == 0) return over.count ? over : under;
    PropertyList list = properties_begin(loader, (size_t)over.count + (size_t)under.count,
                                         over.marks || under.marks);
    if (!loader_ok(loader)) return over;
    for (int32_t i = 0, k = 0; i < over.count || k < under.count;) {
        const int order = i == over.count ? 1
                          : k == under.count
                              ? -1
                              : properties_name_order(over.items + i, under.items + k);
        const Properties *from = order <= 0 ? &over : &under;
        const int32_t at = order <= 0 ? i++ : k;
        properties_put(&list, from->items[at], from->marks ? from->marks + at : NULL);
        k += order >= 0;
    }
    return list.properties;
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
