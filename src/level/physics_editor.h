/* PhysicsEditor's JSON, in the spellings of its exporters and those that melonJS takes. Each body
 * becomes a body and a layer of the same name. A fixture's settings default to its body's. */
#ifndef SHOVE_LEVEL_PHYSICS_EDITOR_H
#define SHOVE_LEVEL_PHYSICS_EDITOR_H

#include "level/build.h"

/* Whether the tree holds any fixtures. */
LEVEL_INTERNAL bool physics_editor_recognises(const cJSON *root);
LEVEL_INTERNAL void physics_editor_read(Loader *loader, const cJSON *root);

#endif
