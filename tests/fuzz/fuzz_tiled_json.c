/* Any bytes as a Tiled map, tileset or template, among others in JSON. */
#include "level_fuzz.h"

#define JSON(...) #__VA_ARGS__

/* clang-format off */
static const char MAP[] = JSON(
    {"orientation": "isometric", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 12,
     "tilesets": [{"source": "blocks.tsj"}],
     "layers": [{"type": "tilelayer", "name": "walls", "data": [1, 2, 3, 4, 2684354565, 8]},
                {"type": "objectgroup", "name": "walls", "objects": [{"template": "crate.tj"}]}]});
static const char TILESET[] = JSON(
    {"tilewidth": 16, "tileheight": 16, "tiles": [
        {"id": 1, "objectgroup": {"objects": [{"width": 9, "height": 4, "ellipse": true}]}}]});
static const char TEMPLATE[] = JSON(
    {"tileset": {"source": "blocks.tsj"}, "object": {"gid": 2, "width": 32}});
/* clang-format on */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_tiled((FuzzBytes){data, size}, FUZZ_TEXT(MAP), FUZZ_TEXT(TILESET), FUZZ_TEXT(TEMPLATE));
    return 0;
}
