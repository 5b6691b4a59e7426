#include "level/loader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static void loader_append(Loader *loader, const char *format, va_list arguments) LEVEL_PRINTF(2, 0);

static void loader_append(Loader *loader, const char *format, va_list arguments) {
    const size_t used = strlen(loader->message);
    (void)vsnprintf(loader->message + used, sizeof loader->message - used, format, arguments);
}

void loader_say(Loader *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    loader_append(loader, format, arguments);
    va_end(arguments);
}

/* Names are clipped, so that there is always room for the cause. */
static void loader_say_place(Loader *loader) {
    const Place *place = &loader->place;
    if (place->file) {
        const size_t size = strlen(place->file);
        loader_say(loader, "%s: ", place->file + (size > 300 ? size - 300 : 0));
    }
    if (place->level) loader_say(loader, "level \"%.80s\": ", place->level);
    if (place->layer) loader_say(loader, "layer \"%.120s\": ", place->layer);
    if (!place->item) return;
    loader_say(loader, "%s", place->item);
    if (place->item_number >= 0) loader_say(loader, " %" PRId64, place->item_number);
    if (place->item_name && *place->item_name) loader_say(loader, " \"%.80s\"", place->item_name);
    loader_say(loader, ": ");
}

void loader_fail(Loader *loader, shove_status status, const char *format, ...) {
    if (!loader_ok(loader)) return;
    loader->status = status;
    loader_say_place(loader);
    va_list arguments;
    va_start(arguments, format);
    loader_append(loader, format, arguments);
    va_end(arguments);
}

void loader_at(Loader *loader, const char *item, int64_t number, const char *name) {
    loader->place.item = item;
    loader->place.item_number = number;
    loader->place.item_name = name;
}

bool loader_charge(Loader *loader, size_t bytes) {
    if (bytes > SHOVE_LEVEL_MAX_BYTES - loader->bytes) {
        loader_fail(loader, SHOVE_ERROR_LIMIT,
                    "past the limit of %d MB for a level's text, objects and shapes",
                    SHOVE_LEVEL_MAX_BYTES >> 20);
        return false;
    }
    loader->bytes += bytes;
    return true;
}

void loader_count_cells(Loader *loader, int64_t cells) {
    if (cells > SHOVE_LEVEL_MAX_LAYER_CELLS)
        loader_fail(loader, SHOVE_ERROR_LIMIT, "%" PRId64 " cells are past the limit of %d a layer",
                    cells, SHOVE_LEVEL_MAX_LAYER_CELLS);
    else if ((loader->cells += cells) > SHOVE_LEVEL_MAX_CELLS)
        loader_fail(loader, SHOVE_ERROR_LIMIT, "past the limit of %d cells in all layers",
                    SHOVE_LEVEL_MAX_CELLS);
}

const char *loader_join(Loader *loader, const char *outer, char separator, const char *name) {
    if (!*outer && !*name) return "";
    const size_t start = *outer ? strlen(outer) + 1 : 0, size = strlen(name) + 1;
    char *joined = arena_take(loader, &loader->level->arena, start + size);
    if (!joined) return "";
    if (start > 0) {
        memcpy(joined, outer, start - 1);
        joined[start - 1] = separator;
    }
    memcpy(joined + start, name, size);
    return joined;
}

const char *loader_keep(Loader *loader, const char *string) {
    return loader_join(loader, "", '\0', string);
}

int name_compare(const char *a, const char *b, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        const int order = (uint8_t)name_lower(a[i]) - (uint8_t)name_lower(b[i]);
        if (order != 0 || !a[i]) return order;
    }
    return 0;
}
