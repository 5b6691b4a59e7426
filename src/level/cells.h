/* A layer's cells from CSV, or from base64 with any of Tiled's compressions. The number of cells is
 * known beforehand, so nothing inflates past the room for them. */
#ifndef SHOVE_LEVEL_CELLS_H
#define SHOVE_LEVEL_CELLS_H

#include "level/field.h"

typedef enum CellCoding {
    CELLS_CSV,
    CELLS_BASE64,
    CELLS_DEFLATE, /* zlib or gzip, then base64 */
    CELLS_ZSTD
} CellCoding;

/* From a Tiled layer's "encoding" and "compression". */
LEVEL_INTERNAL CellCoding cells_coding(Loader *loader, const cJSON *layer);

/* Reads exactly `count` cells from the field, and may write over its text. */
LEVEL_INTERNAL void cells_decode(Loader *loader, const cJSON *node, const char *key,
                                 CellCoding coding, uint32_t *cells, size_t count);

#endif
