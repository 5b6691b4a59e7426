/* Tiled maps. tiled.c walks the layers; tiled_tileset.c and tiled_object.c read what they refer to.
 * Each external tileset and template is read once, into structs that last until the load ends. */
#ifndef SHOVE_LEVEL_TILED_H
#define SHOVE_LEVEL_TILED_H

#include "level/document.h"
#include "level/mosaic.h"

#define TILED_FLIP_X 0x80000000u
#define TILED_FLIP_Y 0x40000000u
#define TILED_FLIP_DIAGONAL 0x20000000u /* on a hexagonal map, a turn of 60 degrees */
#define TILED_TURN_120 0x10000000u
#define TILED_GID 0x0FFFFFFFu

typedef struct Tileset {
    const char *name;
    Point tile_size, offset;
    bool aligned;
    Point alignment; /* of a tile object's anchor, from 0 to 1 across its box */
    bool fills_cell, keeps_aspect;
    bool one_way_rows;
    Lookup tiles; /* TiledTile by id, for those that have more to them than the defaults */
} Tileset;

typedef struct TiledTile {
    const Tileset *tileset;
    Subject subject;
    Point size; /* of its image */
    const TilePart *parts;
    size_t part_count;
} TiledTile;

/* The tilesets of a map or a template, by rising first gid. */
typedef struct TilesetUse {
    uint32_t first_gid, order;
    const Tileset *tileset;
} TilesetUse;

typedef struct Tilesets {
    const TilesetUse *uses;
    size_t count;
} Tilesets;

typedef struct TiledObject {
    const char *name, *class_name;
    int32_t id;
    Point position;
    double degrees;
    Figure figure;
    Properties properties;
    uint32_t gid; /* 0 unless it shows `tile` */
    TiledTile tile;
} TiledObject;

typedef struct Tiled {
    Loader *loader;
    Layout layout;
    bool infinite;
    Tilesets tilesets;
    Lookup tileset_files, template_files;
} Tiled;

LEVEL_INTERNAL void tiled_read(Loader *loader, const cJSON *map);

/* What `read` makes of the file that the reference names, which it is asked only once. */
LEVEL_INTERNAL const void *tiled_external(Tiled *tiled, Lookup *known, const char *what,
                                          const char *reference,
                                          const void *(*read)(Tiled *tiled, const cJSON *root));

/* Objects and tiles keep their class in "type", but for Tiled 1.9. It lasts as long as the level.
 */
LEVEL_INTERNAL const char *tiled_class(Loader *loader, const cJSON *node);

/* From the first of a list of tilesets, or from a template's only one. */
LEVEL_INTERNAL Tilesets tiled_read_tilesets(Tiled *tiled, const cJSON *first);

/* A gid that no tileset describes is a plain tile the size of a cell. */
LEVEL_INTERNAL TiledTile tiled_find_tile(const Tiled *tiled, Tilesets tilesets, uint32_t gid);

/* From a tile's image to a box of this size whose bottom-left corner is the origin: scaled, flipped
 * and offset. */
LEVEL_INTERNAL Affine tiled_place_tile(const Tiled *tiled, const TiledTile *tile, uint32_t gid,
                                       Point box);

/* With what it inherits from its template and its tile. */
LEVEL_INTERNAL TiledObject tiled_read_object(Tiled *tiled, Tilesets tilesets, const cJSON *node);

/* From a figure's own coordinates to the screen, less the move to the object's position. */
LEVEL_INTERNAL Affine tiled_place_figure(const TiledObject *object, Affine projection);

LEVEL_INTERNAL void tiled_add_object(Tiled *tiled, LayerBuild *build, const cJSON *node);

#endif
