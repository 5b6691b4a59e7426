/* Dynamic bodies against what they cannot move: in their own moves, and when others push them. */
#include "world/immovables.h"

#include "world/platforms.h"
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
    Shortcuts shortcuts = shortcuts_of(world);
    const Carry *carry = world->scratch[SCRATCH_CARRY].data;
    uint32_t carries_left = BUFFER_COUNT(&world->scratch[SCRATCH_CARRY], Carry);
    if (world->statics.count == 0 && world->driven.count == 0 && carries_left == 0) return;
    for (uint32_t first = 0; first < rows->count; first += ROOM_BLOCK) {
        uint32_t doubts =
            rooms_in_doubt(world, rows->start, first, ROOM_HOSTED | VOTES_ALL, ENDLESS);
        for (; carries_left > 0 && carry->row < first + ROOM_BLOCK; carry++, carries_left--) {
            const uint32_t row = carry->row;
            rows->position[row] = vec3_within_limit(vec3_add(rows->position[row], carry->by));
            if (rows->traits[row] & TRAIT_SOLID) dynamic_move(world, row, carry->by);
            doubts &= ~(1u << (row - first));
        }
        while (doubts) {
            const uint32_t row = shortcut_moves(&shortcuts, first, doubts);
            if (row == NONE) break;
            dynamic_move(world, row, VEC3_ZERO);
            doubts &= UINT32_MAX << (row - first + 1);
        }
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

void dynamic_slide_all(Shortcuts *shortcuts, const Vec3 *from) {
    Rows *rows = &shortcuts->world->dynamic;
    for (uint32_t first = 0; first < rows->count; first += ROOM_BLOCK) {
        uint32_t doubts = rooms_in_doubt(shortcuts->world, from, first, ROOM_HOSTED, ENDLESS);
        for (uint32_t row = first; doubts; row++, doubts >>= 1) {
            if (!(doubts & 1)) continue;
            const Vec3 to = rows->position[row];
            rows->position[row] = from[row];
            dynamic_push(shortcuts, row, to);
        }
    }
}
