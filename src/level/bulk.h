/* Cells in JSON. As cJSON nodes, those of a 2,000 x 2,000 layer would take 300 MB. So before the
 * parse, each array of cells is turned in place into a string, by putting quotes for its brackets.
 * Nothing moves, so lines and columns stay true. An array of numbers then reads as CSV, and an
 * array of small objects is parsed one object at a time. */
#ifndef SHOVE_LEVEL_BULK_H
#define SHOVE_LEVEL_BULK_H

#include "level/loader.h"
#include "level/json.h"

LEVEL_INTERNAL void bulk_pack(Text *text);

/* Visits each object of the array under `key`, packed or not. That can be done only once. */
LEVEL_INTERNAL void bulk_each(Loader *loader, const cJSON *parent, const char *key,
                              void (*visit)(void *context, const cJSON *item), void *context);

#endif
