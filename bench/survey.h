/* Judges where an engine left the bodies, with geometry of its own and outside the timing. */
#ifndef BENCH_SURVEY_H
#define BENCH_SURVEY_H

#include "scenes.h"

/* Overlaps of more than 0.01 px. */
typedef struct Overlaps {
    double count, sum, worst;
} Overlaps;

/* Starts zeroed. */
typedef struct Survey {
    int samples;
    Overlaps wall, body;
    double moved;
    int escaped; /* this and the rest are of the last sample */
    double mean_y, height;
} Survey;

/* Takes in one sample: every body's position now, and one block earlier. */
void survey_add(Survey *survey, const Scene *scene, const SceneVec *before, const SceneVec *now);

/* Prints its part of the check, with no newline. */
void survey_print(const Survey *survey, const Scene *scene);

#endif
