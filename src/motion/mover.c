/* Finding a mover's own pieces, and the barriers near it. */
#include "motion/mover.h"

#include "geometry/grid.h"
#include "world/body.h"
#include "world/platform_trees.h"

static bool is_thin(const Mover *mover, const Convex *convex, float tolerance) {
    const float least = minf(2 * THIN_SKIN * tolerance, THIN_PIXELS * mover->world->def.pixel_size);
    const Vec3 size = vec3_sub(convex->core.max, convex->core.min);
    const bool flat = convex->kind == FORM_BOX
                          ? vec3_least(size) < least
                          : (convex->kind == FORM_PRISM || convex->kind == FORM_HULL) &&
                                (convex->count <= 2 || convex_is_triangle(convex));
    return flat && 2 * convex->radius < least;
}

static void mover_skin_limb(Mover *mover, Limb *limb) {
    Buffer *skins = &mover->work->lists[SCRATCH_SKINS];
    if (!work_reserve(mover->work, SCRATCH_SKINS, mover->limb_count, TRANSIENT_SIZE)) return;
    Convex *skinned = memcpy((char *)skins->data + (size_t)(limb - mover->limbs) * TRANSIENT_SIZE,
                             limb->convex, convex_size(limb->convex));
    skinned->radius = THIN_SKIN * mover->tolerance;
    limb_make(limb, skinned, limb->surface, limb->filter, limb->shape);
    mover->thin = true;
}

static bool add_limb(void *context, const Placed *placed) {
    Placed *piece = placed->reports ? NULL : WORK_PUSH(context, SCRATCH_LIMB_PIECES, Placed);
    if (piece) *piece = *placed;
    return true;
}

static Limb *mover_list_limbs(Mover *mover) {
    Workspace *work = mover->work;
    work->lists[SCRATCH_LIMB_PIECES].size = 0;
    body_visit(mover->world, mover->body, VEC3_ZERO, EVERYWHERE, add_limb, work);
    const Placed *pieces = WORK_ITEMS(work, SCRATCH_LIMB_PIECES, Placed);
    const uint32_t count = WORK_COUNT(work, SCRATCH_LIMB_PIECES, Placed);
    mover->limb_count = work_reserve(work, SCRATCH_LIMBS, count, sizeof(Limb)) ? count : 0;
    Limb *limbs = WORK_ITEMS(work, SCRATCH_LIMBS, Limb);
    for (uint32_t i = 0; i < mover->limb_count; i++)
        limb_make(&limbs[i], pieces[i].piece.convex, pieces[i].surface, pieces[i].filter,
                  pieces[i].shape);
    mover->extent = extent_of(row_solid_extent(mover->world, &mover->world->movables, mover->row));
    mover->limb_tree = piece_tree_make(work, SCRATCH_LIMB_TREE, pieces, mover->limb_count);
    return limbs;
}

void mover_find_limbs(Mover *mover) {
    Limb *limbs = mover->limb_count == 0 ? mover_list_limbs(mover) : &mover->only_limb;
    mover->limbs = limbs;
    for (uint32_t i = 0; row_may_be_thin(mover->world, mover->row) && i < mover->limb_count; i++)
        if (is_thin(mover, limbs[i].convex, mover->tolerance)) mover_skin_limb(mover, &limbs[i]);
}

/* ---- Barriers ---- */

/* What the barriers that are being gathered have in common. */
typedef struct Gathering {
    Extent positions;
    Mover *mover;
    /* Of the body being visited, */
    Vec position, shift;
    uint32_t body;
    float give;
    bool moves;
    /* and of its shape, with one limb. */
    bool one_way;
    uint32_t shape;
    Filter filter;
    const shove_surface *surface;
    const Limb *limb;
} Gathering;

/* Room for one more, which is not yet counted; or null. */
ALWAYS_INLINE Barrier *barriers_next(Mover *mover) {
    Buffer *list = &mover->work->lists[SCRATCH_BARRIERS];
    const size_t used = mover->barrier_count * sizeof(Barrier);
    if (RARELY(used + sizeof(Barrier) > list->capacity) &&
        !work_reserve(mover->work, SCRATCH_BARRIERS, mover->barrier_count + 1, sizeof(Barrier)))
        return NULL;
    return (void *)((char *)list->data + used);
}

/* A piece that would not outlast the visit, or that needs a skin, is copied. */
OUTLINED static void barrier_keep(Mover *mover, Barrier *barrier) {
    const bool thin = mover->thin && is_thin(mover, barrier->convex, barrier->tolerance);
    if (!thin && !barrier->transient) return;
    Convex *copy = work_push(mover->work, SCRATCH_TRANSIENTS, TRANSIENT_SIZE);
    if (!copy) {
        mover->barrier_count--;
        return;
    }
    memcpy(copy, barrier->convex, convex_size(barrier->convex));
    barrier->transient = true;
    if (!thin) return;
    copy->radius = THIN_SKIN * barrier->tolerance;
    barrier->zone =
        zone_of(extent_shift(form_extent(copy), barrier->origin), barrier->limb->extent);
    barrier->rounding += copy->radius;
}

/* A skin is less than the margin that `positions` has. */
ALWAYS_INLINE void gather_piece(const Gathering *gathering, const Piece *piece, Vec origin) {
    Mover *mover = gathering->mover;
    const Limb *limb = gathering->limb;
    const Convex *convex = piece->convex;
    const shove_surface *tile = piece->surface;
    const Extent zone = zone_of(extent_shift(form_extent(convex), origin), limb->extent);
    if (!extent_meets(zone, gathering->positions) ||
        (tile && (!tile->active || tile->trigger ||
                  !filters_match(filter_narrowed(gathering->filter, tile), limb->filter))))
        return;
    Barrier *barrier = barriers_next(mover);
    if (!barrier) return;
    mover->barrier_count++;
    barrier->zone = zone;
    barrier->origin = origin;
    barrier->shift = gathering->shift;
    barrier->limb = limb;
    barrier->convex = convex;
    barrier->material = (Material){gathering->surface, tile};
    barrier->body = gathering->body;
    barrier->shape = gathering->shape;
    barrier->column = piece->column;
    barrier->row = piece->row;
    barrier->tile = piece->tile;
    barrier->storey = piece->storey;
    barrier->give = gathering->give;
    barrier->tolerance = piece_tolerance(mover->tolerance, convex);
    barrier->rounding =
        convex->kind == FORM_BOX ? convex->radius + limb->rounding + mover->tolerance : ENDLESS;
    barrier->touch = NONE;
    barrier->parted = barrier->passed = false;
    barrier->moves = gathering->moves;
    barrier->one_way = gathering->one_way || (convex->flags & FORM_ONE_SIDED) ||
                       (tile && surface_is_one_way(tile));
    barrier->transient = piece->transient;
    if (piece->transient || mover->thin) barrier_keep(mover, barrier);
}

static bool gather_visited(void *context, const Piece *piece) {
    const Gathering *gathering = context;
    gather_piece(gathering, piece, vec_add(gathering->position, vec_load(&piece->offset)));
    return !gathering->mover->work->starved;
}

ALWAYS_INLINE bool gather_cell(const void *context, const Grid *grid, GridCell at,
                               shove_tile tile) {
    const Gathering *gathering = context;
    const uint32_t *start = tile_start(grid, tile);
    const Vec origin = vec_add(gathering->position, grid_cell_corner(grid, at));
    for (uint32_t next = start[0]; next < start[1]; next += tile_piece_size(form_at(grid, next))) {
        const Piece piece = tile_piece(grid, at, tile, next);
        gather_piece(gathering, &piece, origin);
    }
    return true;
}

ALWAYS_INLINE Extent gathering_region(const Gathering *gathering) {
    const Extent region = extent_over(gathering->limb->extent, gathering->positions);
    return (Extent){vec_sub(region.min, gathering->position),
                    vec_sub(region.max, gathering->position)};
}

OUTLINED static void gather_pieces(Gathering *gathering, const Form *form) {
    const World *world = gathering->mover->world;
    const Grid *grid = (const Grid *)form;
    if (form->kind != FORM_GRID || !grid->exact) {
        form_visit(form, shape_cells(world, shape_at(world, gathering->shape)),
                   aabb_of(gathering_region(gathering)), gather_visited, gathering);
        return;
    }
    CellPatch patch;
    grid_spans(grid, gathering_region(gathering), &patch);
    grid_each_cell(grid, grid_cells(world, shape_at(world, gathering->shape)), &patch, gather_cell,
                   gathering);
}

ALWAYS_INLINE void gather_for_limb(Gathering *gathering, const Form *form, const Limb *limb) {
    if (!filters_match(gathering->filter, limb->filter)) return;
    gathering->limb = limb;
    gathering->one_way = surface_is_one_way(gathering->surface) ||
                         limb_is_one_way(gathering->mover, limb, gathering->body);
    if (!form_is_convex(form)) gather_pieces(gathering, form);
    else gather_piece(gathering, &(Piece){form, .column = -1, .row = -1}, gathering->position);
}

OUTLINED static void gather_for_limbs(Gathering *gathering, const Form *form) {
    const Mover *mover = gathering->mover;
    const PieceTree *tree = &mover->limb_tree;
    const Extent region =
        zone_of(extent_shift(form_extent(form), gathering->position), gathering->positions);
    const float margin = (2 * THIN_SKIN + 4) * piece_tolerance(mover->tolerance, form);
    const uint32_t count = piece_tree_find(tree, extent_grow(region, margin));
    for (uint32_t i = 0; i < count; i++)
        gather_for_limb(gathering, form, mover->limbs + (piece_tree_found(tree, i) - tree->pieces));
}

ALWAYS_INLINE void gather_shape(Gathering *gathering, uint32_t shape, const Form *form) {
    const Mover *mover = gathering->mover;
    const World *world = mover->world;
    const Body *body = body_at(world, gathering->body);
    const shove_surface *surface = shape_surface(world, shape_at(world, shape));
    if ((body->flags & BODY_SENSOR) || surface->trigger || !surface->active) return;
    gathering->shape = shape;
    gathering->surface = surface;
    gathering->filter = filter_narrowed(tuning_at(world, body->tuning)->filter, surface);
    if (mover->limb_count == 1) gather_for_limb(gathering, form, mover->limbs);
    else gather_for_limbs(gathering, form);
}

static bool gather_body_shape(void *context, uint32_t shape) {
    Gathering *gathering = context;
    const World *world = gathering->mover->world;
    gather_shape(gathering, shape, shape_form(world, shape_at(world, shape)));
    return true;
}

OUTLINED static void gather_body(Gathering *gathering, uint32_t body, const Vec3 *position) {
    const Aabb region = aabb_of(extent_over(gathering->mover->extent, gathering->positions));
    gathering->body = body;
    gathering->position = vec_load(position);
    body_visit_shapes_near(gathering->mover->world, body, *position, region, gather_body_shape,
                           gathering);
}

ALWAYS_INLINE bool mover_ignores(const Mover *mover, uint32_t body) {
    return RARELY((mover->traits & TRAIT_PICKY) || body_at(mover->world, body)->extras != NONE) &&
           bodies_ignore(mover->world, mover->body, body);
}

OUTLINED static void gather_platform(Mover *mover, const Extent *positions, uint32_t row) {
    const World *world = mover->world;
    const Rows *rows = &world->kinematics;
    if (!(rows->traits[row] & TRAIT_SOLID) || mover_ignores(mover, rows->body[row])) return;
    const Vec size = vec_sub(mover->extent.max, mover->extent.min);
    const Vec3 middle = vec3_of(vec_along(mover->extent.min, size, 0.5f));
    Gathering gathering;
    gathering.mover = mover;
    gathering.shift =
        vec_of(platform_shift(world, row, vec3_add(world->movables.position[mover->row], middle)));
    mover->meets_motion |= gathering.moves = !vec_is_zero(gathering.shift);
    const Vec3 turning = vec3_abs(row_turning(world, rows, row));
    const float depth = vec_z(size) < ENDLESS ? vec_z(size) : 0;
    gathering.give = turning.z * (vec_x(size) + vec_y(size)) + turning.x * (vec_y(size) + depth) +
                     turning.y * (vec_x(size) + depth);
    gathering.positions = extent_union(extent_over(*positions, span_of(VEC_ZERO, gathering.shift)),
                                       extent_shift(*positions, vec_of(row_move(rows, row))));
    gather_body(&gathering, rows->body[row], &rows->position[row]);
}

/* The immovables that it can meet from these positions, as the step would have listed them. */
OUTLINED static Nearby mover_search(Mover *mover, const Extent *positions) {
    const World *world = mover->world;
    Workspace *work = mover->work;
    const Aabb region = aabb_of(extent_over(mover->extent, *positions));
    const Index *const indexes[] = {&world->statics, &world->kinematics.index};
    work->lists[SCRATCH_SOUGHT].size = 0;
    for (uint32_t moving = 0; moving < 2; moving++) {
        const uint32_t count =
            work_find(work, indexes[moving], region, world->movables.filter[mover->row]);
        for (uint32_t i = 0; i < count; i++) {
            Pair *pair = WORK_PUSH(work, SCRATCH_SOUGHT, Pair);
            if (pair)
                pair->b = WORK_ITEMS(work, SCRATCH_FOUND, uint32_t)[i] | moving * NEARBY_KINEMATIC;
        }
    }
    mover->looked_far = true;
    return (Nearby){*positions, WORK_ITEMS(work, SCRATCH_SOUGHT, Pair),
                    WORK_COUNT(work, SCRATCH_SOUGHT, Pair)};
}

void mover_gather(Mover *mover, Vec low, Vec high) {
    const World *world = mover->world;
    Buffer *lists = mover->work->lists;
    lists[SCRATCH_TRANSIENTS].size = 0;
    mover->meets_motion = false;
    mover->barrier_count = 0;
    mover->gathers++;
    mover->asked.barrier = NULL;
    const float margin = GATHER_MARGIN * mover->tolerance;
    mover->covered = extent_grow((Extent){low, high}, margin);
    Gathering gathering;
    gathering.mover = mover;
    gathering.positions = extent_grow(mover->covered, margin);
    gathering.shift = VEC_ZERO;
    gathering.give = 0;
    gathering.moves = false;

    Nearby sought;
    const Nearby *nearby = &mover->nearby;
    if (!extent_contains(nearby->positions, gathering.positions))
        sought = mover_search(mover, &gathering.positions), nearby = &sought;
    for (uint32_t i = 0; i < nearby->count; i++) {
        const uint32_t id = nearby->pairs[i].b;
        if (id & NEARBY_KINEMATIC) {
            gather_platform(mover, &gathering.positions, id & ~NEARBY_KINEMATIC);
            continue;
        }
        const Fixture *fixture = fixture_at(world, id);
        gathering.body = fixture->body;
        gathering.position = vec_load(&fixture->position);
        if (!mover_ignores(mover, fixture->body))
            gather_shape(&gathering, id, fixture_form(world, id));
    }
    if (mover->obstruction)
        gather_body(&gathering, world->movables.body[mover->obstruction->row],
                    &mover->obstruction->position);

    mover->barriers = lists[SCRATCH_BARRIERS].data;
    const char *copy = lists[SCRATCH_TRANSIENTS].data;
    for (uint32_t i = 0; lists[SCRATCH_TRANSIENTS].size > 0 && i < mover->barrier_count; i++) {
        Barrier *each = &mover->barriers[i];
        if (each->transient) each->convex = (const void *)copy, copy += TRANSIENT_SIZE;
    }
}

/* Each zone cuts off the side on which the mover is farthest outside it. */
Extent mover_clearance(const Mover *mover) {
    const Vec at = mover->at;
    Extent clear = mover->covered;
    if (mover_has_crushers(mover)) return NOWHERE;
    for (uint32_t i = 0; i < mover->barrier_count; i++) {
        const Barrier *each = &mover->barriers[i];
        const Vec below = vec_sub(each->zone.min, at), above = vec_sub(at, each->zone.max);
        const float gap = vec_largest(vec_max(below, above));
        if (gap < -mover->tolerance) return NOWHERE;
        clear.max = vec_select(vec_same(below, vec_splat(gap)),
                               vec_min(clear.max, vec_max(each->zone.min, at)), clear.max);
        clear.min = vec_select(vec_same(above, vec_splat(gap)),
                               vec_max(clear.min, vec_min(each->zone.max, at)), clear.min);
    }
    /* Nor may it leave the edge of a face that has stopped it. */
    const Touch *touches = WORK_ITEMS(mover->work, SCRATCH_TOUCHES, Touch);
    for (uint32_t i = mover->first_touch; i < WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch);
         i++) {
        if ((touches[i].flags & (TOUCH_STOPPED | TOUCH_HOLDS)) != (TOUCH_STOPPED | TOUCH_HOLDS))
            continue;
        const Extent over = extent_grow((Extent){at, at}, touches[i].cover - 2 * mover->tolerance);
        clear = (Extent){vec_max(clear.min, over.min), vec_min(clear.max, over.max)};
    }
    return clear;
}
