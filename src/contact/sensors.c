/* Overlaps that are reported and not pushed: those of sensors and triggers where the step left
 * them, what fast bodies entered on the way, and one-way surfaces that a body is passing. */
#include "contact/events.h"
#include "world/body.h"

/* A body's path through the step. */
typedef struct Passage {
    uint32_t body, traits;
    uint32_t shape; /* the only one to test, or NONE for all */
    Vec3 from, to;
    Aabb extent;
    float width;       /* its least */
    const Vec3 *turns; /* of its path, up to PATH_END; or null */
} Passage;

typedef struct Sensing {
    World *world;
    const Motions *motions;
    const Passage *a, *b;
    Vec3 move;           /* a's, as b sees it */
    Aabb way;            /* holds that path, about its end */
    const Placed *piece; /* the one of a's being tested */
} Sensing;

ALWAYS_INLINE uint32_t row_only_shape(const World *world, const Rows *rows, uint32_t row) {
    return rows->traits[row] & TRAIT_SINGLE ? body_at(world, rows->body[row])->first_shape : NONE;
}

ALWAYS_INLINE Passage passage_of_movable(const Motions *motions, uint32_t row) {
    const Rows *rows = &motions->world->movables;
    const uint32_t path = motions->of[row].path;
    return (Passage){rows->body[row],
                     rows->traits[row],
                     row_only_shape(motions->world, rows, row),
                     rows->position[row],
                     vec3_of(motions->of[row].position),
                     rows->extent[row],
                     rows->width[row],
                     path == NONE ? NULL : WORK_ITEMS(motions->work, SCRATCH_PATHS, Vec3) + path};
}

/* A move by hand sees them standing still. */
static Passage passage_of_platform(const Motions *motions, uint32_t row) {
    const Rows *rows = &motions->world->kinematics;
    const Vec3 from = motions->by_hand ? rows->position[row] : rows->start[row];
    return (Passage){rows->body[row],
                     rows->traits[row],
                     row_only_shape(motions->world, rows, row),
                     from,
                     rows->position[row],
                     rows->extent[row],
                     rows->width[row],
                     NULL};
}

ALWAYS_INLINE Passage passage_of_static(const World *world, uint32_t shape) {
    const Fixture *fixture = fixture_at(world, shape);
    const Body *body = body_at(world, fixture->body);
    const uint32_t traits = body->flags | (body->extras != NONE ? TRAIT_PICKY : 0u) |
                            (fixture->reports ? TRAIT_REPORTS : 0u);
    return (Passage){fixture->body,
                     traits,
                     shape,
                     fixture->position,
                     fixture->position,
                     form_bounds(fixture_form(world, shape)),
                     ENDLESS,
                     NULL};
}

/* Where it went, about its end. */
static Aabb passage_way(const Passage *passage) {
    Aabb way = {vec3_min(passage->from, passage->to), vec3_max(passage->from, passage->to)};
    for (const Vec3 *turn = passage->turns; turn && turn->x < ENDLESS; turn++)
        way = aabb_union(way, (Aabb){*turn, *turn});
    return aabb_shift(way, vec3_negate(passage->to));
}

ALWAYS_INLINE Aabb aabb_along(Aabb extent, Aabb way) {
    return (Aabb){vec3_add(extent.min, way.min), vec3_add(extent.max, way.max)};
}

/* ---- Two passages ---- */

ALWAYS_INLINE bool sensing_is_fast(const Sensing *sensing, const Placed *a, const Placed *b) {
    if (((sensing->a->traits | sensing->b->traits) & BODY_BULLET)) return true;
    const Aabb own = form_bounds(a->piece.convex), other = form_bounds(b->piece.convex);
    float width = minf(sensing->a->width, vec3_least(vec3_sub(own.max, own.min)));
    if (type_of(sensing->b->traits) != SHOVE_STATIC)
        width = minf(width, minf(sensing->b->width, vec3_least(vec3_sub(other.max, other.min))));
    return sensing->motions->by_hand ||
           vec3_largest(vec3_sub(sensing->way.max, sensing->way.min)) > FAST_SHARE * width;
}

/* Finds where a first entered b, from its end. Only entering counts, so that a sweep delays no end.
 */
OUTLINED static bool sensing_sweep(const Sensing *sensing, const Placed *b, float tolerance,
                                   Vec3 *place, Vec3 *normal) {
    const Passage *own = sensing->a, *other = sensing->b;
    const Vec3 offset = vec3_sub(sensing->piece->origin, b->origin);
    uint32_t turns = 0;
    while (own->turns && own->turns[turns].x < ENDLESS) turns++;
    Vec3 from = vec3_negate(sensing->move);
    for (uint32_t leg = 0; leg <= turns; leg++) {
        const float left = (float)(turns - leg) / (float)(turns + 1);
        const Vec3 to = leg == turns ? VEC3_ZERO
                                     : vec3_along(vec3_sub(own->turns[leg], own->to),
                                                  vec3_sub(other->to, other->from), left);
        Impact impact;
        if (kernel_sweep(sensing->world->simd, sensing->piece->piece.convex, b->piece.convex,
                         vec3_add(offset, from), vec3_sub(to, from), tolerance, &impact) &&
            impact.feature != FEATURE_INSIDE) {
            *place = vec3_along(from, vec3_sub(to, from), impact.fraction);
            *normal = impact.normal;
            return true;
        }
        from = to;
    }
    return false;
}

static bool sense_pieces(void *context, const Placed *b) {
    const Sensing *sensing = context;
    World *world = sensing->world;
    const Placed *a = sensing->piece;
    const bool passing = ((sensing->a->traits & BODY_ONE_WAY_EVENTS) && placed_is_one_way(b)) ||
                         ((sensing->b->traits & BODY_ONE_WAY_EVENTS) && placed_is_one_way(a));
    if (!(a->reports || b->reports || passing) || !filters_match(a->filter, b->filter)) return true;

    const float tolerance = piece_tolerance(tolerance_at(world, a->origin), b->piece.convex);
    const Vec3 offset = vec3_sub(a->origin, b->origin), move = sensing->move;
    Gap gap = kernel_gap(world->simd, a->piece.convex, b->piece.convex, offset);
    Placed met = *a;
    if (gap.distance >= -tolerance) {
        Vec3 place;
        if (!sensing_is_fast(sensing, a, b) ||
            !sensing_sweep(sensing, b, tolerance, &place, &gap.normal) ||
            (!a->reports && !b->reports && placed_is_solid_towards(world, b, gap.normal) &&
             placed_is_solid_towards(world, a, vec3_negate(gap.normal))))
            return true;
        met.origin = vec3_add(a->origin, place);
        gap.distance = 0;
    }
    shove_contact contact;
    placed_contact(world, &met, b, vec_of(gap.normal), 0 - gap.distance,
                   positive_part(-vec3_dot(move, gap.normal)), &contact);
    contact.sensor = true;
    if (world_ask(world, &contact) != SHOVE_DROP)
        world_report(world, sensing->motions->work, &contact);
    return true;
}

ALWAYS_INLINE void passage_visit(Sensing *sensing, const Passage *passage, Aabb region,
                                 PlacedVisitor *visit) {
    const World *world = sensing->world;
    if (passage->shape == NONE) {
        body_visit(world, passage->body, passage->to, region, visit, sensing);
        return;
    }
    const Form *form = shape_form(world, shape_at(world, passage->shape));
    if (!form_is_convex(form)) {
        shape_visit(world, passage->shape, passage->to, region, visit, sensing);
        return;
    }
    /* Its bounds are the passage's, which meet the region. */
    const Placement placement = placement_of(world, passage->shape, passage->to);
    Placed placed;
    placement_place(&placement, &(Piece){form, .column = -1, .row = -1}, &placed);
    visit(sensing, &placed);
}

ALWAYS_INLINE bool sense_piece(void *context, const Placed *a) {
    Sensing *sensing = context;
    const uint32_t either = sensing->a->traits | sensing->b->traits;
    const Body *other = body_at(sensing->world, sensing->b->body);
    if (!a->reports && !(sensing->b->traits & TRAIT_REPORTS) && !(either & BODY_ONE_WAY_EVENTS))
        return true;
    if (!filters_match(a->filter, tuning_at(sensing->world, other->tuning)->filter)) return true;
    sensing->piece = a;
    passage_visit(sensing, sensing->b,
                  aabb_along(aabb_shift(form_bounds(a->piece.convex), a->origin), sensing->way),
                  sense_pieces);
    return true;
}

ALWAYS_INLINE bool traits_may_report(uint32_t a, uint32_t b) {
    return (a & b & BODY_EVENTS) && ((a | b) & (TRAIT_REPORTS | BODY_ONE_WAY_EVENTS));
}

static void passages_meet(World *world, const Motions *motions, const Passage *a,
                          const Passage *b) {
    const Vec3 move = vec3_sub(vec3_sub(a->to, a->from), vec3_sub(b->to, b->from));
    const Aabb way = a->turns
                         ? aabb_between(passage_way(a), VEC3_ZERO, vec3_sub(b->to, b->from))
                         : aabb_between((Aabb){VEC3_ZERO, VEC3_ZERO}, VEC3_ZERO, vec3_negate(move));
    const Aabb region = aabb_along(aabb_shift(b->extent, b->to),
                                   (Aabb){vec3_negate(way.max), vec3_negate(way.min)});
    if (!traits_may_report(a->traits, b->traits) ||
        !aabb_meets(aabb_shift(a->extent, a->to), region) ||
        !bodies_report(world, a->body, b->body) ||
        (((a->traits | b->traits) & TRAIT_PICKY) && bodies_ignore(world, a->body, b->body)))
        return;
    passage_visit(&(Sensing){world, motions, a, b, move, way, NULL}, a, region, sense_piece);
}

/* ---- Finding the pairs ---- */

static void sense_immovable(World *world, const Motions *motions, const Passage *own, uint32_t id) {
    const Passage other = id & NEARBY_KINEMATIC
                              ? passage_of_platform(motions, id & ~NEARBY_KINEMATIC)
                              : passage_of_static(world, id);
    passages_meet(world, motions, own, &other);
}

/* Against the static shapes, and the kinematic rows from `first_platform` on. */
static void sense_by_search(World *world, const Motions *motions, const Passage *own, Filter filter,
                            uint32_t first_platform) {
    Workspace *work = motions->work;
    const Aabb path = aabb_along(aabb_shift(own->extent, own->to), passage_way(own));
    const bool reports = own->traits & (TRAIT_REPORTS | BODY_ONE_WAY_EVENTS);
    if (reports || world->static_sensors > 0)
        for (uint32_t i = 0, count = work_find(work, &world->statics, path, filter); i < count; i++)
            sense_immovable(world, motions, own, WORK_ITEMS(work, SCRATCH_FOUND, uint32_t)[i]);
    for (uint32_t i = 0, count = work_find(work, &world->kinematics.index, path, filter); i < count;
         i++) {
        const uint32_t row = WORK_ITEMS(work, SCRATCH_FOUND, uint32_t)[i];
        if (row >= first_platform) sense_immovable(world, motions, own, row | NEARBY_KINEMATIC);
    }
}

ALWAYS_INLINE bool immovable_may_report(const World *world, uint32_t id, uint32_t row) {
    const Filter sensing = world->movables.sensing[row];
    const uint32_t category =
        (id & NEARBY_KINEMATIC ? &world->kinematics.index : &world->statics)->any.category;
    const uint32_t traits =
        world->movables.traits[row] & (sensing.mask & category ? ~0u : ~(uint32_t)TRAIT_REPORTS);
    if (id & NEARBY_KINEMATIC)
        return traits_may_report(world->kinematics.traits[id & ~NEARBY_KINEMATIC], traits);
    return traits_may_report(BODY_EVENTS | (fixture_at(world, id)->reports ? TRAIT_REPORTS : 0u),
                             traits);
}

static void sense_from_movable(World *world, const Motions *motions, uint32_t row) {
    const Rows *rows = &world->movables;
    if (motions->by_hand || (motions->of[row].flags & MOTION_STRAYED) ||
        ((motions->of[row].flags & MOTION_RESTLESS) && motions->of[row].path != NONE)) {
        const Passage own = passage_of_movable(motions, row);
        sense_by_search(world, motions, &own, rows->filter[row], 0);
        return;
    }
    for (uint32_t i = motions->nearby[row]; i < motions->nearby[row + 1]; i++) {
        const uint32_t id = WORK_ITEMS(motions->work, SCRATCH_NEARBY, Pair)[i].b;
        if (!immovable_may_report(world, id, row)) continue;
        const Passage own = passage_of_movable(motions, row);
        sense_immovable(world, motions, &own, id);
    }
}

ALWAYS_INLINE bool rows_may_sense(const Rows *rows, Pair pair) {
    return filters_match(rows->sensing[pair.a], rows->filter[pair.b]) ||
           filters_match(rows->sensing[pair.b], rows->filter[pair.a]) ||
           ((rows->traits[pair.a] | rows->traits[pair.b]) & BODY_ONE_WAY_EVENTS);
}

/* Asks for the columns that a row's passage is made from, or else for the records that they name.
 */
ALWAYS_INLINE void passage_prefetch(const Motions *motions, uint32_t row, bool records) {
    const World *world = motions->world;
    const Rows *rows = &world->movables;
    if (records) {
        const Body *body = body_at(world, rows->body[row]);
        PREFETCH(shape_at(world, body->first_shape));
        return;
    }
    motion_prefetch(motions, row);
    PREFETCH(&rows->position[row]), PREFETCH(&rows->extent[row]), PREFETCH(&rows->width[row]);
    PREFETCH(body_at(world, rows->body[row]));
}

static void sense_pairs(World *world, const Motions *motions) {
    const Rows *rows = &world->movables;
    const Pair *pairs = WORK_ITEMS(motions->work, SCRATCH_PAIRS, Pair);
    Range all = {0, WORK_COUNT(motions->work, SCRATCH_PAIRS, Pair)};
    for (Range run; range_next(&all, &run);) {
        Pair list[RANGE_RUN];
        uint32_t count = 0;
        for (uint32_t i = run.first; i < run.end; i++) {
            const Pair pair = list[count] = pairs[i];
            count +=
                rows_may_sense(rows, pair) &&
                traits_may_report(rows->traits[pair.a], rows->traits[pair.b]) &&
                (!motions->by_hand || pair.a == motions->active[0] || pair.b == motions->active[0]);
        }
        for (uint32_t records = 0; records < 2; records++)
            for (const Pair *pair = list; pair < list + count; pair++)
                passage_prefetch(motions, pair->a, records),
                    passage_prefetch(motions, pair->b, records);
        for (const Pair *pair = list; pair < list + count; pair++) {
            const Passage a = passage_of_movable(motions, pair->a),
                          b = passage_of_movable(motions, pair->b);
            const bool swaps = b.turns && !a.turns;
            passages_meet(world, motions, swaps ? &b : &a, swaps ? &a : &b);
        }
    }
}

void motions_sense(World *world, const Motions *motions, const uint32_t *platforms,
                   uint32_t platform_count) {
    const uint32_t *traits = world->movables.traits;
    uint32_t any = motions->traits;
    const bool may = traits_may_report(
        any,
        BODY_EVENTS | (world->static_sensors + world->kinematics.count > 0 ? TRAIT_REPORTS : 0u));
    const bool alone = world->statics.count + world->kinematics.count == 0;
    for (uint32_t i = 0; may && !alone && i < motions->count; i++) {
        const uint32_t row = motions->active[i];
        if ((traits[row] & BODY_EVENTS) && (i == 0 || !motions->by_hand))
            sense_from_movable(world, motions, row);
    }
    if (traits_may_report(any, any)) sense_pairs(world, motions);
    const Rows *kinematics = &world->kinematics;
    any = BODY_EVENTS | (world->static_sensors > 0 ? TRAIT_REPORTS : 0u);
    for (uint32_t i = 0; i < platform_count; i++) any |= kinematics->traits[platforms[i]];
    for (uint32_t i = 0; i < platform_count; i++) {
        if (!traits_may_report(kinematics->traits[platforms[i]], any)) continue;
        const Passage own = passage_of_platform(motions, platforms[i]);
        sense_by_search(world, motions, &own, kinematics->filter[platforms[i]], platforms[i] + 1);
    }
}
