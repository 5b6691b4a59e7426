/* Finding a mover's own pieces and the barriers near it. */
#include "world/mover.h"

#include "world/candidates.h"
#include "world/platforms.h"
#include "world/room.h"

/* A point or a line is never deep in a tile that it meets at a seam, and has no side of another
 * line to stay on. So those alone get a skin, of this many tolerances, and so do the lines they
 * meet. */
#define THIN_SKIN 1.75f

static bool is_thin(const World *world, const Convex *convex, float tolerance) {
    const float least = minf(2 * THIN_SKIN * tolerance, THIN_PIXELS * world->def.pixel_size);
    const Vec3 size = vec3_sub(convex->core.max, convex->core.min);
    const bool flat = convex->kind == FORM_BOX ? vec3_least(size) < least : convex->count <= 2;
    return flat && 2 * convex->radius < least;
}

static void mover_skin_limbs(Mover *mover, Placed *limbs) {
    World *world = mover->world;
    Buffer *skins = &world->scratch[SCRATCH_SKINS];
    for (uint32_t i = 0; i < mover->limb_count; i++) {
        const Convex *bare = limbs[i].piece.convex;
        if (!is_thin(world, bare, mover->tolerance)) continue;
        if (!buffer_reserve_items(skins, &world->memory, mover->limb_count, TRANSIENT_SIZE)) {
            world->starved = true;
            return;
        }
        Convex *skinned =
            memcpy((char *)skins->data + (size_t)i * TRANSIENT_SIZE, bare, convex_size(bare));
        skinned->radius = THIN_SKIN * mover->tolerance;
        limbs[i].piece.convex = skinned;
        mover->thin = true;
    }
}

static bool add_limb(void *context, const Placed *placed) {
    World *world = context;
    Placed *limb =
        placed->reports ? NULL : WORLD_PUSH(world, &world->scratch[SCRATCH_LIMBS], Placed);
    if (limb) *limb = *placed;
    return true;
}

void mover_open(Mover *mover, World *world, Rows *rows, uint32_t row, uint32_t meets) {
    Buffer *limbs = &world->scratch[SCRATCH_LIMBS];
    limbs->size = 0;
    if (rows->traits[row] & TRAIT_SINGLE) {
        Placed limb;
        row_place(world, rows, row, NONE, &limb);
        limb.origin = VEC3_ZERO;
        add_limb(world, &limb);
    } else {
        body_visit(world, rows->body[row], VEC3_ZERO, EVERYWHERE, add_limb, world);
    }
    *mover = (Mover){
        .world = world,
        .rows = rows,
        .row = row,
        .body = rows->body[row],
        .meets = meets,
        .tuning = tuning_at(world, rows->tuning[row]),
        .tolerance = tolerance_at(world, rows->position[row]),
        .limbs = limbs->data,
        .limb_count = BUFFER_COUNT(limbs, Placed),
        .covered = {vec3_splat(1), VEC3_ZERO},
    };
    if (!(rows->traits[row] & TRAIT_SIMPLE)) mover_skin_limbs(mover, limbs->data);
}

typedef struct Gathering {
    Mover *mover;
    Vec3 shift; /* of the body being visited: in all, and without its turning */
    Vec3 straight_shift;
    float give;
} Gathering;

/* Rounding grows with every coordinate that a test subtracts. Boxes keep their axes apart, so a
 * long floor's length does not blur its height. */
static float barrier_tolerance(const Mover *mover, const Placed *placed) {
    const Convex *convex = placed->piece.convex;
    if (convex->kind == FORM_BOX) return mover->tolerance;
    Vec3 size = vec3_max(vec3_abs(convex->core.min), vec3_abs(convex->core.max));
    if (size.z > ENDLESS / 2) size.z = 0;
    return mover->tolerance + TOLERANCE_GROWTH * vec3_largest(size);
}

static bool add_barrier(void *context, const Placed *placed) {
    const Gathering *gathering = context;
    const Mover *mover = gathering->mover;
    World *world = mover->world;
    if (placed->reports || !filters_match(placed->filter, mover->rows->filter[mover->row]))
        return true;
    const Convex *convex = placed->piece.convex;
    const float tolerance = barrier_tolerance(mover, placed);
    const bool skinned = mover->thin && is_thin(world, convex, tolerance);
    if (placed->piece.transient || skinned) {
        Convex *copy = world_push(world, &world->scratch[SCRATCH_TRANSIENTS], TRANSIENT_SIZE);
        if (!copy) return false;
        convex = memcpy(copy, convex, convex_size(convex));
        if (skinned) copy->radius = THIN_SKIN * tolerance;
    }
    Barrier *barrier = WORLD_PUSH(world, &world->scratch[SCRATCH_BARRIERS], Barrier);
    if (!barrier) return false;
    *barrier = (Barrier){
        .placed = *placed,
        .bounds = aabb_shift(form_bounds(convex), placed->origin),
        .shift = (convex->flags & FORM_PLANAR) ? gathering->shift : gathering->straight_shift,
        .give = gathering->give,
        .tolerance = tolerance,
    };
    barrier->placed.piece.transient |= skinned;
    return true;
}

static bool mover_ignores(const Mover *mover, uint32_t body) {
    const bool picky = mover->rows->traits[mover->row] & TRAIT_PICKY;
    return body == mover->body || ((picky || body_at(mover->world, body)->extras != NONE) &&
                                   bodies_ignore(mover->world, mover->body, body));
}

static void gather_static(Mover *mover, uint32_t shape, Aabb region) {
    const World *world = mover->world;
    const uint32_t body = shape_at(world, shape)->slot.link;
    if (mover_ignores(mover, body)) return;
    shape_visit(world, shape, body_rest(world, body_at(world, body))->position, region, add_barrier,
                &(Gathering){.mover = mover});
}

static void gather_statics(Mover *mover, Aabb positions, Aabb region) {
    const Rows *rows = mover->rows;
    if (room_knows(rows, mover->row, positions.min, positions.max)) {
        if (rows->walls[mover->row]) gather_static(mover, rows->host[mover->row], region);
        return;
    }
    const Candidates found = candidates_find(mover->world, &mover->world->statics, region,
                                             mover->rows->filter[mover->row]);
    for (uint32_t i = 0; i < found.count; i++) gather_static(mover, found.ids[i], region);
}

static void gather_row(Mover *mover, const Rows *rows, uint32_t row, Aabb region) {
    const World *world = mover->world;
    Gathering gathering = {.mover = mover};
    if (mover->meets & MEETS_MOTION) {
        const Aabb extent = row_extent(mover->world, mover->rows, mover->row);
        const Vec3 size = vec3_sub(extent.max, extent.min);
        const Vec3 middle = vec3_with(vec3_along(extent.min, size, 0.5f), 2, 0);
        gathering.shift =
            platform_shift(world, row, vec3_add(mover->rows->start[mover->row], middle));
        gathering.straight_shift = vec3_sub(rows->position[row], rows->start[row]);
        gathering.give = fabsf(platform_turning(world, row)) * (size.x + size.y);
        region = aabb_union(aabb_between(region, VEC3_ZERO, gathering.shift),
                            aabb_shift(region, gathering.straight_shift));
    }
    body_visit(world, rows->body[row], rows->position[row], region, add_barrier, &gathering);
}

static void gather_rows(Mover *mover, const Rows *rows, Aabb region) {
    const Candidates found =
        candidates_find(mover->world, &rows->index, aabb_grow(region, rows->slack),
                        mover->rows->filter[mover->row]);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t row = found.ids[i], traits = rows->traits[row];
        const bool met = type_of(traits) != SHOVE_CHARACTER || (mover->meets & MEETS_CHARACTERS);
        if (met && (traits & TRAIT_SOLID) && !mover_ignores(mover, rows->body[row]))
            gather_row(mover, rows, row, region);
    }
}

void mover_cover(Mover *mover, Aabb positions) {
    if (aabb_contains(mover->covered, positions)) return;
    World *world = mover->world;
    Buffer *barriers = &world->scratch[SCRATCH_BARRIERS];
    Buffer *transients = &world->scratch[SCRATCH_TRANSIENTS];
    barriers->size = transients->size = 0;

    const float margin = GATHER_MARGIN / 2 * mover->tolerance;
    mover->covered = aabb_grow(positions, margin);
    const Aabb region = aabb_grow(aabb_between(row_extent(mover->world, mover->rows, mover->row),
                                               mover->covered.min, mover->covered.max),
                                  margin);
    gather_statics(mover, positions, region);
    gather_rows(mover, &world->driven, region);
    if (mover->meets & MEETS_DYNAMIC) gather_rows(mover, &world->dynamic, region);

    mover->barriers = barriers->data;
    mover->barrier_count = BUFFER_COUNT(barriers, Barrier);
    mover->gathers++;
    for (uint32_t i = 0, copy = 0; transients->size > 0 && i < mover->barrier_count; i++) {
        Piece *piece = &mover->barriers[i].placed.piece;
        if (piece->transient)
            piece->convex = (void *)((char *)transients->data + (size_t)TRANSIENT_SIZE * copy++);
    }
}
