/* Turning bodies by their spin. */
#include "motion/integrate.h"
#include "motion/mover.h"
#include "world/body.h"

static void row_set_attitude(World *world, const Rows *rows, uint32_t row, Attitude attitude) {
    extras_set_attitude(extras_edit(world, rows->body[row]), attitude);
    body_turn_shapes(world, rows->body[row]);
    body_describe_row(world, rows->body[row]);
}

/* Whether a row is on its way through a one-way surface, which its turn must not put it on. */
static bool row_is_passing(const World *world, Workspace *work, uint32_t row) {
    Mover mover;
    mover_open(&mover, world, work, row, tolerance_at(world, world->movables.position[row]));
    mover_gather(&mover, mover.at, mover.at);
    for (uint32_t i = 0; i < mover.barrier_count; i++)
        if (mover.barriers[i].one_way &&
            barrier_gap(&mover, &mover.barriers[i], mover.at).distance <
                -ONE_WAY_PIXELS * world->def.pixel_size)
            return true;
    return false;
}

/* Pushes a row out of what a turn of `swing` has taken it into, unless that is too far. */
static bool row_clears(World *world, Workspace *work, uint32_t row, float swing, bool passing) {
    Rows *rows = &world->movables;
    rows_note_move(rows, row); /* the callback may look for it */
    Mover mover;
    mover_open(&mover, world, work, row, tolerance_at(world, rows->position[row]));
    if (rows->state[row] & STATE_CRUSHED)
        memcpy(mover.crushers, footing_of(world, row)->crushers, sizeof mover.crushers);
    mover.swing = passing ? 0 : swing + ONE_WAY_PIXELS * world->def.pixel_size;
    const Bearing known = mover.crushers[0];
    const size_t described = work->lists[SCRATCH_DESCRIBED].size;
    mover_slide(&mover, mover.at);
    Hit hit;
    const bool clear =
        mover.crushers[0].body.bits == known.body.bits &&
        vec_length(vec_sub(mover.at, vec_load(&rows->position[row]))) <= MOST_SQUIRT * swing &&
        !mover_cast(&mover, &(Leg){mover.at, mover.at, .sliding = true}, &hit);
    work->lists[SCRATCH_TOUCHES].size = mover.first_touch * sizeof(Touch);
    work->lists[SCRATCH_DESCRIBED].size = described;
    if (clear) vec_store(&rows->position[row], mover.at);
    return clear;
}

static void movable_turn(World *world, Workspace *work, uint32_t row, Attitude from, Attitude to,
                         Vec3 turning) {
    Rows *rows = &world->movables;
    const float sweep = row_sweep(world, row, turning);
    const float stride = maxf(FAST_SHARE * rows->width[row], world->def.pixel_size);
    const uint32_t parts = 1 + (uint32_t)minf(sweep / stride, MOST_TURN_PARTS - 1);
    const Vec3 position = rows->position[row];
    const bool passing = row_is_passing(world, work, row);
    for (uint32_t part = 1; part <= parts; part++) {
        const float share = (float)part / (float)parts;
        row_set_attitude(world, rows, row,
                         part == parts ? to : attitude_after(from, vec3_scale(turning, share)));
        if (row_clears(world, work, row, sweep / (float)parts, passing)) continue;
        rows->position[row] = position;
        row_set_attitude(world, rows, row, from);
        return;
    }
}

void row_turn(World *world, Workspace *work, Rows *rows, uint32_t row) {
    if (extras_are_steady(body_extras(world, body_at(world, rows->body[row])))) return;
    Extras *extras = extras_edit(world, rows->body[row]);
    Attitude from = extras_attitude(extras),
             to = extras->has_target ? (Attitude){extras->target_angle, extras->target_orientation}
                                     : attitude_after(from, extras_spin(extras));
    if (!extras->has_target && fabsf(to.angle) > WINDING) {
        const float wound = WINDING * floorf(to.angle / WINDING + 0.5f);
        from.angle -= wound;
        to.angle -= wound;
    }
    extras_set_start(extras, from);
    extras->has_target = false;
    rows->calm[row] = 0;
    if (attitude_equal(from, to)) return;
    const Aabb before = rows->extent[row];
    if (rows == &world->movables && (rows->traits[row] & TRAIT_SOLID))
        movable_turn(world, work, row, from, to,
                     attitudes_are_flat(from, to) ? attitude_turning(from, to)
                                                  : extras_spin(extras));
    else row_set_attitude(world, rows, row, to);
    /* What it swept past must still find it. */
    index_put(
        &rows->index, row,
        aabb_between(aabb_union(before, rows->extent[row]), rows->start[row], rows->position[row]),
        rows->filter[row]);
}
