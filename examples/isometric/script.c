/* A walk round the island that collects every gem, and then falls off it. */
#include "game.h"

/* Two arrows together walk along one axis of the ground. */
enum { EAST = RIGHT | DOWN, WEST = LEFT | UP, NORTH = RIGHT | UP };

static shove_vec3 feet(void) { return shove_body_position(world, hero); }

static bool stands_at(float storeys) {
    return shove_body_grounded(world, hero) && feet().z == storeys * STOREY;
}

static void against_the_wall(void) { EXPECT(stands_at(1) && feet().y == 6.5f * CELL + 4 + 8); }

static void over_the_wall(void) {
    shove_hit ground;
    EXPECT(!shove_body_grounded(world, hero) && find_shadow(hero, feet(), &ground));
    EXPECT(shove_body_user(world, ground.part.body).number == WALL);
}

static void on_the_ramp(void) {
    EXPECT(shove_body_grounded(world, hero) && feet().z > STOREY && feet().z < 3 * STOREY);
}

static void on_the_terrace(void) { EXPECT(stands_at(3)); }
static void at_the_top(void) { EXPECT(stands_at(4) && state.gems == state.gems_in_level); }
static void rescued(void) { EXPECT(stands_at(1) && state.falls == 1); }

const Cue script[] = {
    {0, GROUNDED, 0, NULL},
    {NORTH, STEPS, 40, against_the_wall},
    {ACTION, STEPS, 6, NULL},
    {NORTH, Y_IS, 6.5f * CELL, over_the_wall},
    {NORTH, Y_IS, 5.5f * CELL, NULL},
    {0, GROUNDED, 0, NULL},
    {EAST, X_IS, 7.5f * CELL, NULL},
    {NORTH, Y_IS, 4 * CELL, on_the_ramp},
    {NORTH, Y_IS, 1.5f * CELL, on_the_terrace},
    /* Across the gap, and back. */
    {EAST, X_IS, 8 * CELL, NULL},
    {EAST | ACTION, GROUNDED, 0, on_the_terrace},
    {WEST, X_IS, 10 * CELL, NULL},
    {WEST | ACTION, GROUNDED, 0, on_the_terrace},
    {WEST, X_IS, 1.5f * CELL, at_the_top},
    {WEST, X_IS, -CELL, NULL},
    {0, GROUNDED, 0, rescued},
    {0, THE_END, 0, NULL},
};
