/* The convex hull of points in a plane. The rest of outline.c is declared in build.h. */
#ifndef SHOVE_OUTLINE_H
#define SHOVE_OUTLINE_H

#include "geometry/wide.h"

/* Sorts `points`, of which there is at least one, and writes their hull in order of rising angle.
 * `hull` has room for count + 1. Returns its count, which is 1 or 2 if it has no area. */
INTERNAL uint32_t outline_hull(Wide2 *points, uint32_t count, Wide2 *hull);

#endif
