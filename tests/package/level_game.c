/* A first program for the level library. It must print "1 body". */
#include <shove/level.h>

#include <stdio.h>

static const char MAP[] = "<map orientation='orthogonal' width='4' height='4' tilewidth='16' "
                          "tileheight='16'><objectgroup name='collision'>"
                          "<object id='1' x='0' y='48' width='64' height='16'/>"
                          "</objectgroup></map>";

int main(void) {
    shove_level *level;
    shove_world *world;
    if (shove_level_load_memory(MAP, sizeof MAP - 1, NULL, NULL, &level, NULL, 0) != SHOVE_OK ||
        shove_world_create(NULL, &world) != SHOVE_OK)
        return 1;
    printf("%d body\n", (int)shove_level_add(level, world, shove_xy(0, 0), NULL, 0));
    shove_world_destroy(world);
    shove_level_destroy(level);
    return 0;
}
