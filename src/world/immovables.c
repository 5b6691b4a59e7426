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

static void dynamic_move_rows(Shortcuts *shortcuts, uint32_t first, uint32_t end) {
    Moves moves;
    MoveLists lists;
    for (; first < end; first += MOVE_BATCH) {
        shortcut_moves(shortcuts, &moves, first, batch_size(first, end), &lists);
        for (const uint32_t *i = lists.others; i < lists.others + lists.other_count; i++)
            if (!shortcut_move(shortcuts, &moves, *i))
                dynamic_move(shortcuts->world, first + *i, VEC3_ZERO);
    }
}

void step_immovables(World *world) {
    Rows *rows = &world->dynamic;
    const Carry *carries = world->scratch[SCRATCH_CARRY].data;
    const uint32_t carry_count = BUFFER_COUNT(&world->scratch[SCRATCH_CARRY], Carry);
    if (world->statics.count == 0 && world->driven.count == 0 && carry_count == 0) return;
    Shortcuts shortcuts = shortcuts_of(world);
    uint32_t first = 0;
    for (uint32_t i = 0; i < carry_count; i++) {
        const uint32_t row = carries[i].row;
        dynamic_move_rows(&shortcuts, first, row);
        rows->position[row] = vec3_within_limit(vec3_add(rows->position[row], carries[i].by));
        if (rows->traits[row] & TRAIT_SOLID) dynamic_move(world, row, carries[i].by);
        first = row + 1;
    }
    dynamic_move_rows(&shortcuts, first, rows->count);
}

static void dynamic_finish_push(Shortcuts *shortcuts, Moves *moves, uint32_t i) {
    if (shortcut_push(shortcuts, moves, i)) return;
    Rows *rows = &shortcuts->world->dynamic;
    const uint32_t row = moves->first + i;
    const Vec3 from = moves->starts[i], to = moves->targets[i];
    Mover mover;
    Slide slide;
    rows->position[row] = from;
    mover_open(&mover, shortcuts->world, rows, row, MEETS_CHARACTERS);
    mover_slide(&mover, from, to, &slide);
    rows->position[row] = slide.end;
}

/* These two are outlined, or each caller on the way here would hold a Moves on the stack. */
OUTLINED void dynamic_slide(Shortcuts *shortcuts, uint32_t row, const Vec3 *to) {
    Moves moves;
    shortcut_one_push(shortcuts, &moves, row, to);
    dynamic_finish_push(shortcuts, &moves, 0);
}

OUTLINED void dynamic_slide_all(Shortcuts *shortcuts, const Vec3 *from) {
    const uint32_t count = shortcuts->world->dynamic.count;
    Moves moves;
    MoveLists lists;
    for (uint32_t first = 0; first < count; first += MOVE_BATCH) {
        shortcut_pushes(shortcuts, &moves, first, batch_size(first, count), from, &lists);
        for (const uint32_t *i = lists.others; i < lists.others + lists.other_count; i++)
            if (!vec3_equal(moves.starts[*i], moves.targets[*i]))
                dynamic_finish_push(shortcuts, &moves, *i);
    }
}
