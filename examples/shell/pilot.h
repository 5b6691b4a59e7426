/* Plays a game's script. Its cues wait for outcomes, so they do not depend on exact timing. */
#ifndef EXAMPLES_PILOT_H
#define EXAMPLES_PILOT_H

#include "shell.h"

/* Starts zeroed. */
typedef struct Pilot {
    int32_t cue, steps, cue_steps;
    shove_vec3 cue_start; /* where the hero was */
    uint32_t held;
} Pilot;

/* Takes one step of the game, or returns false at the end of the script. */
bool pilot_step(Pilot *pilot);

#endif
