/* A first program, which is also C99 and C++. It must print "landed at 84". */
#ifndef SHOVE_H
#include <shove/shove.h>
#endif

#include <stdio.h>

int main(void) {
    const char *fault = shove_determinism_fault();
    if (fault) {
        puts(fault);
        return 1;
    }

    shove_world *world;
    if (shove_world_create(NULL, &world) != SHOVE_OK) return 1;

    const shove_shape floor_shape = shove_rect(0, 100, 200, 16),
                      box_shape = shove_rect(0, 0, 16, 16);
    const shove_body_def floor_def = shove_body_defaults(SHOVE_STATIC);
    const shove_body_def box_def = shove_body_defaults(SHOVE_DYNAMIC);
    shove_body_id box = {0};
    shove_body_create(world, &floor_def, &floor_shape, 1, NULL);
    shove_body_create(world, &box_def, &box_shape, 1, &box);

    for (int i = 0; i < 60 && !shove_body_grounded(world, box); i++) shove_world_step(world);
    printf("landed at %.9g\n", (double)shove_body_position(world, box).y);
    shove_world_destroy(world);
    return 0;
}
