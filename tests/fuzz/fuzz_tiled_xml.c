/* Any bytes as a Tiled map, tileset or template, among others in XML. */
#include "level_fuzz.h"

static const char MAP[] =
    "<map width='3' height='2' tilewidth='16' tileheight='12'><tileset source='blocks.tsx'/>"
    "<layer name='walls'><data encoding='csv'>1,2,3,4,2684354565,8</data></layer>"
    "<objectgroup name='walls'><object template='crate.tx' x='5'/></objectgroup></map>";
static const char TILESET[] =
    "<tileset tilewidth='16' tileheight='16'><tile id='1'><objectgroup>"
    "<object><polygon points='0,16 16,0 16,16'/></object></objectgroup></tile></tileset>";
static const char TEMPLATE[] =
    "<template><tileset source='blocks.tsx'/><object gid='2' width='32'/></template>";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_tiled((FuzzBytes){data, size}, FUZZ_TEXT(MAP), FUZZ_TEXT(TILESET), FUZZ_TEXT(TEMPLATE));
    return 0;
}
