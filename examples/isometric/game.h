/* What the isometric game's rules share with its art and its script. */
#ifndef EXAMPLES_ISOMETRIC_GAME_H
#define EXAMPLES_ISOMETRIC_GAME_H

#include "../shell/shell.h"

#define CELL 32.0f
#define STOREY 16.0f

/* What a body is, kept in its user value. A ramp is named for the axis that it runs down. */
typedef enum Kind { BLOCK, RAMP_X, RAMP_Y, WALL, HERO, CRATE, BALL, GEM } Kind;

typedef struct State {
    int32_t time, gems, gems_in_level, falls;
    shove_vec3 facing;
} State;

extern State state;

/* Where a body's shadow falls; false if there is nothing below it. */
bool find_shadow(shove_body_id body, shove_vec3 position, shove_hit *ground);

#endif
