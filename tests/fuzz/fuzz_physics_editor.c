/* Any bytes as PhysicsEditor JSON, which refers to no other file. */
#include "level_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_load((FuzzBytes){data, size}, (FuzzFiles){0}, size);
    return 0;
}
