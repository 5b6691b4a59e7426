/* Any bytes as a saved world, with their size and checksum put right. What loads is stepped,
 * queried and changed, and must go on just as a copy of it does that was saved and loaded again. */
#include "support/playground.h"
#include "support/reseal.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS = 3 };

static void require(bool holds) {
    if (!holds) abort();
}

static void copy_world(shove_world *to, const shove_world *from) {
    const size_t size = (size_t)shove_world_save(from, NULL, 0);
    void *bytes = malloc(size);
    require(shove_world_save(from, bytes, size) == (int64_t)size);
    require(shove_world_load(to, bytes, size) == SHOVE_OK);
    require(shove_world_hash(to) == shove_world_hash(from));
    free(bytes);
}

static void play(shove_world *world, shove_world *copy, Playground playground) {
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        copy_world(copy, world);
        require(playground_look(playground, world, tick) ==
                playground_look(playground, copy, tick));
        require(playground_tick(playground, world, tick) ==
                playground_tick(playground, copy, tick));
        require(shove_world_hash(world) == shove_world_hash(copy));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size);
    if (size > 0) memcpy(bytes, data, size);
    reseal(bytes, size);
    shove_world *world, *copy;
    require(shove_world_create(NULL, &world) == SHOVE_OK);
    require(shove_world_create(NULL, &copy) == SHOVE_OK);
    const shove_status status = shove_world_load(world, bytes, size);
    free(bytes);
    if (status == SHOVE_OK) play(world, copy, (Playground){TERRAIN_SIDE, size});
    else require(status != SHOVE_ERROR_MEMORY && shove_world_hash(world) == shove_world_hash(copy));
    shove_world_destroy(world);
    shove_world_destroy(copy);
    return 0;
}
