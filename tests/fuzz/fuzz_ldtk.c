/* Any bytes as an LDtk project, and as an external level of a sound one. */
#include "level_fuzz.h"

static const char PROJECT[] =
    "{\"jsonVersion\": \"1.5.3\", \"levels\": [{\"externalRelPath\": \"Cellar.ldtkl\"}]}";
static const char LEVEL[] =
    "{\"layerInstances\": [{\"__identifier\": \"Walls\", \"__type\": \"IntGrid\", \"__cWid\": 2,"
    " \"__cHei\": 1, \"__gridSize\": 8, \"intGridCsv\": [1, 2]}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const FuzzBytes input = {data, size};
    fuzz_load(input, (FuzzFiles){.other_file = FUZZ_TEXT(LEVEL)}, size);
    fuzz_load(FUZZ_TEXT(PROJECT), (FuzzFiles){.other_file = input}, size);
    return 0;
}
