/* An SVG picture of a run: the shapes as they end, faint ones where moving bodies began, the paths
 * between, and the contacts. Shapes come from shove_world_draw(), so the picture shows what is
 * simulated. A depth world is seen in isometric view, from above its up axis. */
#ifndef SHOVE_TOOLS_PICTURE_H
#define SHOVE_TOOLS_PICTURE_H

#include "scene/scene.h"

typedef struct Picture Picture;

/* Starts before the first step. `view`, if not null, is the part of the world to show. The scene
 * must outlive the picture. Null if out of memory. */
Picture *picture_start(const Scene *scene, const shove_aabb *view);
void picture_destroy(Picture *picture);

void picture_add_step(Picture *picture, int32_t step);

/* Call it after the last step. Returns null, or why there is no picture. */
const char *picture_finish(Picture *picture);

/* A FileWriter, whose context is the finished picture. */
void picture_write(FILE *out, const void *context);

#endif
