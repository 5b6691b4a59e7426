/* Dynamic bodies against what they cannot move: in their own moves, and when others push them. */
#include "world/platforms.h"
#include "world/push.h"
#include "world/slide.h"
#include "world/step.h"

static void slide_feel(Mover *mover, const Slide *slide) {
    Vec3 pressed[MOST_PRESSES];
    for (uint32_t i = 0; i < slide->count; i++) pressed[i] = slide->presses[i].plane.normal;
    mover_feel(mover, slide->end, pressed, slide->count);
}

static void dynamic_move(World *world, uint32_t row, Vec3 carry) {
    Rows *rows = &world->dynamic;
    Mover mover;
    Slide slide;
    const Vec3 target = rows->position[row];
    rows->position[row] = rows->start[row];
    mover_open(&mover, world, rows, row, MEETS_CHARACTERS | MEETS_MOTION);
    mover.carry = carry;
    mover_slide(&mover, rows->start[row], target, &slide);
    rows->position[row] = slide.end;
    slide_feel(&mover, &slide);
    if (slide.count > 0) rows->velocity[row] = slide_velocity(&mover, &slide);
}

void step_immovables(World *world) {
    Rows *rows = &world->dynamic;
    const Carry *carries = world->scratch[SCRATCH_CARRY].data;
    const uint32_t carry_count = BUFFER_COUNT(&world->scratch[SCRATCH_CARRY], Carry);
    Shortcuts shortcuts = shortcuts_of(world);
    if (!(rows->any_traits & TRAIT_SOLID) && carry_count == 0) return;
    for (uint32_t row = 0, next = 0; row < rows->count; row++) {
        Vec3 carry = VEC3_ZERO;
        if (next < carry_count && carries[next].row == row) {
            carry = carries[next++].by;
            rows->position[row] = vec3_within_limit(vec3_add(rows->position[row], carry));
        }
        if ((rows->traits[row] & TRAIT_SOLID) &&
            (!vec3_is_zero(carry) || !shortcut_move(&shortcuts, row)))
            dynamic_move(world, row, carry);
    }
}

void dynamic_slide(Shortcuts *shortcuts, uint32_t row, const Vec3 *to) {
    World *world = shortcuts->world;
    Rows *rows = &world->dynamic;
    if (shortcut_push(shortcuts, row, to)) return;
    Mover mover;
    Slide slide;
    mover_open(&mover, world, rows, row, MEETS_CHARACTERS);
    mover_slide(&mover, rows->position[row], *to, &slide);
    rows->position[row] = slide.end;
}
