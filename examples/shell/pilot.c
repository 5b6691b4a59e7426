#include "pilot.h"

#include <stdio.h>
#include <stdlib.h>

enum { PATIENCE = 1200 }; /* the steps that one cue may take */

void expect(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    const shove_vec3 at = shove_body_position(world, hero);
    fprintf(stderr, "%s:%d: expected %s; the hero is at (%g, %g, %g)\n", file, line, text, at.x,
            at.y, at.z);
    exit(EXIT_FAILURE);
}

static bool crossed(float from, float to, float line) { return (from - line) * (to - line) <= 0; }

static bool is_over(const Pilot *pilot, const Cue *cue) {
    shove_body_state now;
    must(shove_body_get_state(world, hero, &now));
    switch (cue->until) {
    case STEPS: return (float)pilot->cue_steps >= cue->value;
    case STEP_IS: return (float)pilot->steps >= cue->value;
    case X_IS: return crossed(pilot->cue_start.x, now.position.x, cue->value);
    case Y_IS: return crossed(pilot->cue_start.y, now.position.y, cue->value);
    case GROUNDED: return now.grounded;
    case ON_WALL: return now.on_wall;
    default: return true;
    }
}

bool pilot_step(Pilot *pilot) {
    const Cue *cue = &script[pilot->cue];
    if (cue->until == THE_END) return false;
    if (pilot->cue_steps == 0) pilot->cue_start = shove_body_position(world, hero);
    game_step((Input){cue->held, cue->held & ~pilot->held});
    pilot->held = cue->held;
    pilot->steps++;
    pilot->cue_steps++;
    expect(pilot->cue_steps <= PATIENCE, "this cue to end", "script", pilot->cue);
    if (is_over(pilot, cue)) {
        if (cue->check) cue->check();
        pilot->cue++;
        pilot->cue_steps = 0;
    }
    return true;
}
