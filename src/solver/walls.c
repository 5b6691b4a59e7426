/* The manifolds between a body and the immovables, which the mover gathers.
 *
 * A piece that lies behind the face that a body meets on another is buried, and takes that face's
 * normal. So seams need no data about neighbours. */
#include "solver/walls.h"

/* A moving barrier is at the end of its move, so the body begins that much further on. */
ALWAYS_INLINE Vec barrier_start(const Walling *walling, const Barrier *barrier) {
    return vec_add(vec_sub(walling->mover.at, barrier->origin), barrier->shift);
}

ALWAYS_INLINE Approach barrier_approach(const Walling *walling, const Barrier *barrier,
                                        const Wall *wall) {
    return (Approach){barrier->limb->convex,
                      barrier->convex,
                      barrier_start(walling, barrier),
                      vec_add(vec_sub(walling->move, barrier->shift), vec_load(&wall->detour)),
                      vec_load(&wall->normal),
                      wall->gap,
                      wall->time};
}

/* The zone settles it if the limb's bounds are over a face of a box, as for the mover. */
ALWAYS_INLINE Gap barrier_find_gap(const Walling *walling, const Barrier *barrier,
                                   const Approach *approach) {
    const Vec at = vec_add(walling->mover.at, barrier->shift),
              depths = zone_depths(barrier->zone, at);
    const float least = vec_least(depths);
    if (approach->b->kind == FORM_BOX && approach->b->radius == 0 && least <= walling->slop) {
        const Vec axis = vec_first_axis(vec_same(depths, vec_splat(least)));
        const Extent own = form_extent(approach->a);
        const Vec size = vec_sub(own.max, own.min);
        /* One that is endless in z needs no more of that than any other. */
        const Vec needed = vec_select(vec_less(size, vec_splat(ENDLESS)), size, VEC_ZERO);
        if (axes_all(vec_at_most(needed, vec_along(depths, axis, 2 * ENDLESS))))
            return (Gap){-least,
                         vec3_of(vec_dot(vec_sub(vec_sub(at, barrier->zone.min), depths), axis) > 0
                                     ? axis
                                     : vec_negate(axis)),
                         false};
    }
    return kernel_gap(walling->mover.world->simd, approach->a, approach->b,
                      vec3_of(approach->offset));
}

/* How much nearer the body may come, if its move opens the gap by this. */
ALWAYS_INLINE float barrier_reach(const Walling *walling, const Barrier *barrier, float opening) {
    return SPECULATIVE_PIXELS * walling->impulses->pixel + walling->mover.swing + barrier->give +
           positive_part(-opening);
}

/* A tip that slides towards a one-way slope faces it with its own side, which that would let
 * through. If it is to end over the slope, and is above that now, the face under it counts. */
OUTLINED static void approach_one_way(const Walling *walling, const Barrier *barrier,
                                      Approach *approach) {
    const Mover *mover = &walling->mover;
    if (one_way_stops(mover, barrier, approach->normal)) return;
    const float lift = 2 * (vec_length(approach->move) + walling->mover.swing + walling->slop);
    Vec normal;
    if (!barrier_face_under(mover, barrier, vec_add(mover->at, walling->move), lift, &normal))
        return;
    const float gap = barrier_gap_along(walling, barrier, normal);
    if (gap < -ONE_WAY_PIXELS * walling->impulses->pixel) return;
    approach->normal = normal;
    approach->gap = gap + vec_dot(normal, approach->move);
    approach->time = 1;
}

void wall_measure(const Walling *walling, const Barrier *barrier, Wall *wall) {
    const World *world = walling->mover.world;
    Approach approach;
    approach.a = barrier->limb->convex, approach.b = barrier->convex;
    approach.offset = barrier_start(walling, barrier);
    approach.move = vec_sub(walling->move, barrier->shift);
    approach.time = 0;
    wall->detour = VEC3_ZERO;
    if (wall->points) {
        approach.normal = (Vec){wall->points->normal.x, wall->points->normal.y, 0};
        approach.gap = wall->points->distance;
    } else {
        const Gap gap = barrier_find_gap(walling, barrier, &approach);
        approach.normal = vec_of(gap.normal);
        approach.gap = gap.distance;
    }
    float opening = vec_dot(approach.normal, approach.move);
    if ((approach.gap > walling->slop) & (approach.gap < -opening)) {
        approach_advance(&approach, world, walling->slop);
        opening = vec_dot(approach.normal, approach.move);
    }
    if (RARELY(barrier->one_way)) {
        approach_one_way(walling, barrier, &approach);
        opening = vec_dot(approach.normal, approach.move);
    }
    vec_store_padded(&wall->normal, approach.normal);
    wall->time = approach.time;
    wall->gap = approach.gap - opening * approach.time;
    wall->near = wall->gap <= barrier_reach(walling, barrier, opening);
    wall->cover = NONE;
    wall->ahead = false;
    wall->passed = wall_is_passed(walling, barrier, wall) ||
                   (mover_has_crushers(&walling->mover) &&
                    barrier_pin(&walling->mover, barrier, walling->mover.at));
    /* A piece that it passes by may leave it with a plane that it began behind. */
    const float least = minf(wall->gap + opening, approach.gap);
    wall->met = !wall->passed & (least <= walling->slop + walling->mover.swing);
}

/* Two pieces may each seem to lie behind the other's face. The true face is the closer fit or,
 * where they share a corner and fit alike, the nearer. */
void wall_bury(const Walling *walling, uint32_t index) {
    const Barrier *barriers = walling->mover.barriers, *own = &barriers[index];
    Wall *wall = &walling->walls[index];
    for (uint32_t i = 0; i < walling->mover.barrier_count; i++) {
        const Wall *cover = &walling->walls[i];
        const Vec normal = vec_load(&cover->normal);
        if (!cover->met || cover->cover != NONE || barriers[i].limb != own->limb ||
            vec_equal(normal, vec_load(&wall->normal)) || !vec_equal(barriers[i].shift, own->shift))
            continue;
        const float gap = barrier_gap_along(walling, own, normal), proud = cover->gap - gap;
        if (proud > walling->slop) continue;
        const float worse = wall->met
                                ? proud - (wall->gap - barrier_gap_along(walling, &barriers[i],
                                                                         vec_load(&wall->normal)))
                                : -ENDLESS;
        if (worse >= (wall->gap > cover->gap + own->tolerance ? own->tolerance : 0)) continue;
        wall->normal = cover->normal;
        wall->gap = gap;
        wall->time = cover->time;
        wall->detour = cover->detour;
        wall->cover = i;
        wall->passed = wall_is_passed(walling, own, wall) || (wall->passed && !own->one_way);
        return;
    }
}

/* One that was buried under the side of a piece that is itself buried tries again. */
static void walls_bury(const Walling *walling) {
    Wall *walls = walling->walls;
    for (uint32_t i = 0; i < walling->mover.barrier_count; i++)
        if (walls[i].near) wall_bury(walling, i);
    for (uint32_t i = 0; i < walling->mover.barrier_count; i++) {
        if (walls[i].cover == NONE || vec3_equal(walls[i].normal, walls[walls[i].cover].normal))
            continue;
        wall_measure(walling, &walling->mover.barriers[i], &walls[i]);
        wall_bury(walling, i);
    }
}

/* Asks the callback, and has the step report what that only wants reported. */
static bool wall_is_allowed(Walling *walling, Barrier *barrier, const Approach *approach) {
    Mover *mover = &walling->mover;
    const Vec place =
        vec_add(vec_along(approach->offset, approach->move, approach->time), barrier->origin);
    const Hit hit = {barrier, barrier_plane(barrier, approach->normal, place), place,
                     approach->time, FEATURE_FACE};
    const Vec target = vec_add(mover->at, walling->move);
    const uint32_t first = WORK_COUNT(mover->work, SCRATCH_TOUCHES, Touch);
    if (mover_allows(mover, &hit, target)) return true;
    if (maxf(plane_depth(hit.plane, target), -approach->gap) > mover->tolerance)
        contacts_add_touches(walling->impulses->solver->motions, mover->row, first);
    return false;
}

/* What stands for a barrier's motion, and for that of its surface. It turns about the body's
 * centre.
 */
static uint32_t barrier_mobile(const Walling *walling, const Barrier *barrier, Vec normal) {
    const World *world = walling->mover.world;
    const Vec conveyor = material_conveyor(barrier->material);
    if (!barrier->moves && barrier->give == 0 && vec_is_zero(conveyor)) return STATIC_MOBILE;
    const uint32_t row = body_at(world, barrier->body)->slot.link;
    return mobile_of_motion(
        walling->impulses, vec_add(barrier->shift, vec_across(conveyor, normal)),
        barrier->give > 0 ? vec_of(row_turning(world, &world->kinematics, row)) : VEC_ZERO);
}

/* Whether friction keeps a slow body from slipping on a face. */
static bool manifold_sticks(const Walling *walling, const Manifold *manifold, bool touches) {
    const Impulses *impulses = walling->impulses;
    const float pixel = walling->mover.world->def.pixel_size;
    const Vec normal = vec_load(&manifold->normal),
              gain = vec_load(&impulses->gains[walling->mobile].linear),
              velocity = twists_linear(impulses->velocities, walling->mobile),
              turning = vec_cross(twists_angular(impulses->velocities, walling->mobile),
                                  vec_load(&manifold->anchor.at));
    return manifold->mobile[1] == STATIC_MOBILE && vec_within(velocity, ROCKING_PIXELS * pixel) &&
           vec_length(vec_across(gain, normal)) < -manifold->friction * vec_dot(gain, normal) &&
           (!touches || vec_within(vec_across(vec_add(velocity, turning), normal), walling->slop));
}

/* Whether two manifolds of one body can be one, with the normal of the `nearer`: as parts of a flat
 * face, or of a hollow that it sticks in. Where nothing slips the normal hardly matters, and apart
 * they would pass the load to and fro too slowly for the body ever to rest. */
static bool manifolds_are_one(const Walling *walling, const Manifold *nearer,
                              const Manifold *other) {
    const float cosine = vec3_dot(nearer->normal, other->normal);
    if (!(nearer->flags & other->flags & MANIFOLD_DEEP) || nearer->mobile[1] != other->mobile[1] ||
        nearer->friction != other->friction || nearer->bounce != other->bounce)
        return false;
    if (cosine > 1 - SAME_COS &&
        fabsf(wall_at(walling->impulses, nearer->source)->gap -
              wall_at(walling->impulses, other->source)->gap) <= walling->slop)
        return true;
    return cosine > HOLLOW_COS && manifold_sticks(walling, nearer, true) &&
           manifold_sticks(walling, other, false);
}

/* In depth a body may lie on many cells, triangles or boxes. The last manifold gives its points to
 * an earlier one, if it can. */
static void manifold_merge(const Walling *walling, const Manifold *last, Wall *wall) {
    const Impulses *impulses = walling->impulses;
    for (Manifold *each = manifold_at(impulses, walling->first_manifold); each < last; each++) {
        const bool nearer = manifold_gap(last) < manifold_gap(each);
        if (!manifolds_are_one(walling, nearer ? last : each, nearer ? each : last)) continue;
        Spot both[2 * MOST_SPOTS];
        memcpy(both, each->spots, sizeof each->spots);
        memcpy(both + MOST_SPOTS, last->spots, sizeof last->spots);
        const uint32_t count = spots_drop_inner(both, COUNT_OF(both), walling->slop / 8);
        if (nearer)
            each->normal = last->normal, each->anchor.gap = last->anchor.gap,
            each->source = last->source;
        each->count = (float)spots_choose(
            both, count, each->normal,
            spots_level(twists_angular(impulses->velocities, walling->mobile), 2 * walling->slop),
            ENDLESS, 2 * walling->slop, each->spots);
        wall->manifold = (uint32_t)(each - manifold_at(impulses, 0));
        manifold_deepen(each, walling->mover.world->def.pixel_size);
        impulses->work->lists[SCRATCH_MANIFOLDS].size -= sizeof *last;
        return;
    }
}

static void wall_add_manifold(Walling *walling, Barrier *barrier, Wall *wall) {
    Impulses *impulses = walling->impulses;
    const Mover *mover = &walling->mover;
    const World *world = mover->world;
    const Approach approach = barrier_approach(walling, barrier, wall);
    const float reach = barrier_reach(walling, barrier, vec_dot(approach.normal, approach.move));
    if (wall->gap > reach) return;
    const Vec offset = vec_along(approach.offset, approach.move, approach.time);
    const Points *points = wall->points;
    Points found;
    if (!points || wall->cover != NONE || wall->time > 0 ||
        !vec_equal(approach.normal, (Vec){points->normal.x, points->normal.y, 0})) {
        const bool shares =
            approach_points(&approach, walling->slop, reach,
                            twists_angular(impulses->velocities, walling->mobile), &found);
        if (wall->cover != NONE && !shares) return;
        points = &found;
    }
    if (points->count == 0) return;
    wall->passed = world->callback && !wall_is_allowed(walling, barrier, &approach);
    if (wall->passed) return;
    const uint32_t mobiles[2] = {walling->mobile,
                                 barrier_mobile(walling, barrier, approach.normal)};
    Manifold *manifold =
        manifold_add(impulses, &approach, points, mobiles,
                     vec_add(offset, vec_load_padded(&impulses->mobiles[mobiles[0]].center)));
    if (!manifold) return;
    if (barrier->give > 0) { /* its points were found with the barrier already turned */
        for (uint32_t i = 0; i < (manifold_is_deep(manifold) ? MOST_SPOTS : 2); i++)
            manifold->spots[i].gap += vec_dot(twists_angular(impulses->velocities, mobiles[1]),
                                              manifold_thrust(manifold, i).lever[1]);
        if (manifold_is_deep(manifold)) manifold_deepen(manifold, world->def.pixel_size);
    }
    const Material material = barrier->material;
    manifold->flags |= MANIFOLD_WALL;
    manifold->source = (uint32_t)(wall - wall_at(impulses, 0));
    manifold->other = (uint32_t)body_id(world, barrier->body).bits;
    manifold->friction = mover->tuning->grip * material_friction(material);
    manifold->bounce = wall->ahead ? 0 : wall_bounce(walling, barrier);
    impulses->bouncy |= manifold->bounce > 0;
    impulses->pressed |= barrier->moves;
    wall->manifold = manifold_count(impulses) - 1;
    wall->nearest = manifold_gap(manifold);
    if (!manifold_is_deep(manifold)) return;
    if (mobiles[1] == STATIC_MOBILE) manifold->other = 0; /* a face may be of several bodies */
    manifold_merge(walling, manifold, wall);
}

/* A long move is gathered only about the first thing in its way. The mover sees to the rest. */
static void walling_gather(Walling *walling) {
    Mover *mover = &walling->mover;
    Mobile *mobile = &walling->impulses->mobiles[walling->mobile];
    const Extent near = walling->impulses->solver->motions->clear[mover->row];
    const float length = vec_size(walling->move),
                stage = STAGE_PIXELS * mover->world->def.pixel_size;
    if (length <= stage) {
        mover_gather(mover, near.min, near.max);
        return;
    }
    mobile->flags |= MOBILE_FAR;
    Hit hit;
    const Vec from =
        mover_cast(mover, &(Leg){.from = mover->at, .to = vec_add(mover->at, walling->move)}, &hit)
            ? hit.place
            : mover->at;
    const Extent around =
        extent_grow(span_of(from, vec_along(from, walling->move, stage / length)),
                    walling->mover.swing + reach_margin(mover->world, mover->tolerance));
    mover_gather(mover, around.min, around.max);
}

ALWAYS_INLINE void walling_finish(Walling *walling) {
    Impulses *impulses = walling->impulses;
    Workspace *work = walling->mover.work;
    Barrier *barriers = walling->mover.barriers;
    const uint32_t count = walling->mover.barrier_count;
    impulses->mobiles[walling->mobile].first_stop = walling->first_manifold =
        manifold_count(impulses);
    walling->mover.first_touch = WORK_COUNT(work, SCRATCH_TOUCHES, Touch);
    for (uint32_t i = 0; i < count; i++) {
        Wall *wall = &walling->walls[i];
        const Barrier *barrier = &barriers[i];
        barrier_place(barrier, &wall->placed);
        wall->shape = barrier->limb->shape;
        wall->kept = NONE;
        wall->manifold = 0;
        wall->pace = vec_size(barrier->shift);
        wall->lasts =
            !barrier->moves & (barrier->give == 0) & (wall->time == 0) & (wall->gap < ENDLESS);
        /* A one-way wall may let the straight move through, and stop the one that it ends up
         * making. */
        if (!wall->passed) wall_add_manifold(walling, &barriers[i], wall);
        else wall->passed = !barrier->one_way || (wall->time == 0 && wall->gap < 0);
        if (!barrier->transient || wall->passed) continue;
        wall->kept = (uint32_t)(work->lists[SCRATCH_WALL_PIECES].size / TRANSIENT_SIZE);
        void *copy = work_push(work, SCRATCH_WALL_PIECES, TRANSIENT_SIZE);
        if (copy) memcpy(copy, barrier->convex, convex_size(barrier->convex));
        else wall->passed = true;
    }
}

enum { WALLING_RUN = 16, WALLING_BARRIERS = GAP_BATCH / 2 };

/* Bodies whose walls are measured together, on lanes. */
typedef struct WallBatch {
    PointBatch lanes;
    Walling wallings[WALLING_RUN];
    Barrier barriers[WALLING_BARRIERS];
    uint32_t count, barrier_count;
} WallBatch;

_Static_assert(sizeof(WallBatch) <= MAKING_BYTES, "it lies in the list of bundles");

/* Bodies have few walls or many by chance, so passes go over all of the batch's where they can. */
static void wall_batch_finish(Impulses *impulses, WallBatch *batch) {
    if (batch->count == 0) return;
    kernel_batch_points(impulses->solver->world->simd, &batch->lanes);
    Walling *const end = batch->wallings + batch->count, *crooked[WALLING_RUN];
    for (Walling *each = batch->wallings; each < end; each++)
        each->walls = wall_at(impulses, impulses->mobiles[each->mobile].first_wall);
    uint32_t i = 0, count = 0;
    for (Walling *each = batch->wallings; each < end;) {
        wall_measure(each, &each->mover.barriers[i], &each->walls[i]);
        const Wall *wall = &each->walls[i];
        each->faces_ways |= wall->near & !vec_equal(vec_load_padded(&wall->normal),
                                                    vec_load_padded(&each->walls->normal));
        each->nears += wall->near;
        const bool last = ++i == each->mover.barrier_count;
        crooked[count] = each, count += last & each->faces_ways & (each->nears > 1);
        each += last, i &= last - 1u;
    }
    for (i = 0; i < count; i++) walls_bury(crooked[i]), walls_follow(crooked[i]);
    const uint32_t first = manifold_count(impulses);
    for (Walling *each = batch->wallings; each < end; each++) walling_finish(each);
    for (i = first; i < manifold_count(impulses); i++) {
        Manifold *manifold = manifold_at(impulses, i);
        /* One that has been sent has its warm starts in its earlier manifolds. */
        const Mobile *own = &impulses->mobiles[manifold->mobile[0]];
        if (own->flags & MOBILE_SENT) continue;
        manifold_recall(impulses, manifold);
        if (manifold->speed > KNOCK_PIXELS * impulses->pixel &&
            ((own->flags & MOBILE_PAIRED) || manifold->mobile[1] != STATIC_MOBILE))
            manifold_note_blow(impulses, manifold);
    }
    batch->lanes.count = batch->count = batch->barrier_count = 0;
}

/* A body's first WALLING_BARRIERS always have room on the lanes, so the batches change no result.
 */
ALWAYS_INLINE void wall_batch_add(Impulses *impulses, WallBatch *batch, uint32_t index) {
    const Motions *motions = impulses->solver->motions;
    Workspace *work = motions->work;
    Mobile *mobile = &impulses->mobiles[index];
    Walling *walling = &batch->wallings[batch->count];
    Mover *mover = &walling->mover;
    walling->impulses = impulses;
    walling->mobile = index;
    walling->move = vec_load_padded(&mobile->move);
    walling->slop = mobile->slop;
    walling->faces_ways = false;
    walling->nears = 0;
    motion_open(motions, mobile->row, mover);
    mover->swing = mobile->swing;
    walling_gather(walling);
    const uint32_t count = mover->barrier_count;
    mobile->first_wall = WORK_COUNT(work, SCRATCH_WALLS, Wall);
    mobile->wall_count = 0;
    Wall *walls = count > 0 ? work_push(work, SCRATCH_WALLS, count * sizeof(Wall)) : NULL;
    if (!walls) return;
    LANES_UNROLL
    for (size_t at = 0; at < 4 * 64; at += 64)
        PREFETCH_PAST(walls, ROWS_AHEAD * sizeof *walls + at);
    mobile->wall_count = count;
    batch->count++;
    /* The next mover takes over the lists that this one's barriers and limbs may point into. */
    const bool waits = batch->barrier_count + count <= WALLING_BARRIERS && !mover->thin &&
                       mover->limbs == &mover->only_limb &&
                       work->lists[SCRATCH_TRANSIENTS].size == 0;
    Barrier *kept = batch->barriers + batch->barrier_count;
    for (uint32_t i = 0; i < count; i++) {
        const Barrier *barrier = &mover->barriers[i];
        walls[i].points = i < WALLING_BARRIERS
                              ? batch_enter(&batch->lanes, barrier->limb->convex, barrier->convex,
                                            convex_is_flat(barrier->limb->convex) &&
                                                convex_is_flat(barrier->convex),
                                            barrier_start(walling, barrier), walling->slop)
                              : NULL;
        if (waits) kept[i] = *barrier;
    }
    if (waits) mover->barriers = kept, batch->barrier_count += count;
    if (!waits || batch->count == WALLING_RUN) wall_batch_finish(impulses, batch);
}

void manifolds_add_walls(Impulses *impulses, const uint32_t *mobiles, uint32_t count) {
    WallBatch *batch = impulses_making(impulses);
    batch->lanes.count = batch->count = batch->barrier_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Mobile *ahead = &impulses->mobiles[mobiles[i + 4 < count ? i + 4 : i]];
        piece_prefetch(ahead->piece);
        PREFETCH(&ahead->rigid->past.count), PREFETCH(ahead->rigid->past.starts + 1);
        wall_batch_add(impulses, batch, mobiles[i]);
    }
    wall_batch_finish(impulses, batch);
}
