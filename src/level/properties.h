/* Custom properties, flattened to names and strings. They are kept sorted by name, so they read the
 * same whatever order a file has them in. */
#ifndef SHOVE_LEVEL_PROPERTIES_H
#define SHOVE_LEVEL_PROPERTIES_H

#include "level/field.h"

/* They last as long as the level. */
typedef struct Properties {
    const shove_property *items;
    int32_t count;
} Properties;

/* `holder` is the node's "properties": a list, or before Tiled 1.2 an object. It may be null. */
LEVEL_INTERNAL Properties properties_from_tiled(Loader *loader, const cJSON *holder);

/* From the node's "fieldInstances". */
LEVEL_INTERNAL Properties properties_from_ldtk(Loader *loader, const cJSON *node);

/* All of `over`, and those of `under` that have other names. */
LEVEL_INTERNAL Properties properties_merge(Loader *loader, Properties over, Properties under);

/* The value, or null. The name matches in any letter case. */
LEVEL_INTERNAL const char *properties_find(Properties properties, const char *name);

/* Anything but nothing, "false", "no", "none" or 0. */
LEVEL_INTERNAL bool properties_is_true(const char *value);

#endif
