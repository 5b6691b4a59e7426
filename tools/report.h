/* What `shove run` prints: a trace for programs, or a summary for people. Those that answer the
 * scene's queries return false if one fails. */
#ifndef SHOVE_TOOLS_REPORT_H
#define SHOVE_TOOLS_REPORT_H

#include "scene/scene.h"

/* One line of JSON each. */
void report_step(FILE *out, const Scene *scene, int32_t step);
bool report_answers(FILE *out, Scene *scene);

bool report_summary(FILE *out, Scene *scene);

#endif
