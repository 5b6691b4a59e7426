/* Making manifolds, and those between movables. */
#include "solver/manifolds.h"

#include "geometry/polyhedron.h"

/* The gap is convex in time, so each tangent to it is a plane that the two are truly apart by. */
void approach_advance(Approach *approach, const World *world, float slop) {
    if (vec_within(approach->move, ADVANCE_PIXELS * world->def.pixel_size)) return;
    for (uint32_t i = 0; i < MOST_ADVANCES && approach->gap > slop; i++) {
        const float closing = -vec_dot(approach->normal, approach->move);
        if (closing * (1 - approach->time) <= approach->gap) return;
        approach->time += (approach->gap - slop / 2) / closing;
        const Gap gap =
            kernel_gap(world->simd, approach->a, approach->b,
                       vec3_of(vec_along(approach->offset, approach->move, approach->time)));
        approach->gap = gap.distance;
        if (gap.distance > 0 || vec_dot(vec_of(gap.normal), approach->move) < 0)
            approach->normal = vec_of(gap.normal);
    }
}

void manifold_deepen(Manifold *manifold, float pixel) {
    const Vec3 normal = manifold->normal;
    const bool upright = fabsf(normal.z) > FLUSH_COS;
    vec_store(&manifold->tangent,
              vec_unit(upright ? (Vec){0, normal.z, -normal.y} : (Vec){-normal.y, normal.x, 0}));
    manifold->least_reach = TWIST_PIXELS * pixel;
    manifold->flags |= MANIFOLD_DEEP;
    for (uint32_t i = (uint32_t)manifold->count; i < MOST_SPOTS; i++)
        manifold->spots[i] = manifold->spots[0];
    Vec sum = VEC_ZERO;
    float weights = 0;
    for (uint32_t i = 0; i < (uint32_t)manifold->count; i++) {
        const float weight = manifold_weight(manifold, i, pixel);
        sum = vec_along(sum, vec_load(&manifold->spots[i].at), weight);
        weights += weight;
    }
    vec_store(&manifold->anchor.at, vec_scale(sum, 1 / maxf(weights, 1)));
}

Manifold *manifold_add(Impulses *impulses, const Approach *approach, const Points *points,
                       const uint32_t mobiles[2], Vec3 center) {
    Manifold *manifold = WORK_PUSH(impulses_work(impulses), SCRATCH_MANIFOLDS, Manifold);
    if (!manifold) return NULL;
    const Mobile *a = &impulses->mobiles[mobiles[0]], *b = &impulses->mobiles[mobiles[1]];
    const Vec own =
        vec_add(vec_along(approach->offset, approach->move, approach->time), vec_load(&a->center));
    const float speed = -vec_dot(approach->normal, approach->move), closed = speed * approach->time;
    const float least = approach->time > 0 ? 0 : -ENDLESS;
    const bool deep =
        ((a->flags | b->flags) & MOBILE_DEEP) || points->count > 2 || vec_z(approach->normal) != 0;
    vec_store(&manifold->normal, approach->normal);
    vec_store(&manifold->apart, vec_sub(own, vec_load(&center)));
    manifold->count = points->count;
    for (uint32_t i = 0, count = points->count > 2 ? (uint32_t)points->count : 2; i < count; i++) {
        vec_store(&manifold->spots[i].at, vec_sub(vec_load(&points->spots[i].at), own));
        manifold->spots[i].gap = maxf(points->spots[i].gap + closed, least);
    }
    const Spot *nearer = &points->spots[points->spots[1].gap < points->spots[0].gap];
    vec_store(&manifold->anchor.at, vec_sub(vec_load(&nearer->at), own));
    manifold->anchor.gap = nearer->gap;
    memset(manifold->impulse, 0, sizeof manifold->impulse);
    manifold->mobile[0] = mobiles[0], manifold->mobile[1] = mobiles[1];
    manifold->flags = 0;
    manifold->friction = manifold->bounce = manifold->total = 0;
    manifold->speed = maxf(speed, 0);
    if (deep) manifold_deepen(manifold, impulses->solver->world->def.pixel_size);
    return manifold;
}

/* ---- Pairs ---- */

/* A character stands on ground as on a level floor: it neither slides down nor is slowed. */
static void manifold_stand(Impulses *impulses, Manifold *manifold, const Contact *pair,
                           uint32_t side) {
    const Motions *motions = impulses->solver->motions;
    const uint32_t row = pair->row[side];
    const Vec up = row_up(motions->world, row), normal = contact_normal(pair, side);
    if (!is_walkable(row_tuning(motions->world, row), up, normal) ||
        (motions->of[row].traits & BODY_FLOATING))
        return;
    manifold->flags |= MANIFOLD_UNDERFOOT;
    const Vec now = vec_flipped(up, side);
    if (motion_is_character(&motions->of[row])) {
        const float cosine = vec_dot(vec_load(&manifold->normal), now);
        vec_store(&manifold->normal, now);
        for (uint32_t i = 0; i < (manifold_is_deep(manifold) ? MOST_SPOTS : 2); i++)
            manifold->spots[i].gap /= cosine;
        if (manifold_is_deep(manifold) || vec_z(now) != 0)
            manifold_deepen(manifold, motions->world->def.pixel_size);
        manifold->friction = manifold->bounce = 0;
    }
    /* Its velocity is relative to its ground, which it rises and sinks with. */
    Mobile *mobile = &impulses->mobiles[manifold->mobile[side]];
    if (motions->of[row].carrier != pair->row[1 - side] || (mobile->flags & MOBILE_RIDES)) return;
    const uint32_t ground = manifold->mobile[1 - side];
    const Vec lever = vec_cross(
        vec_along(vec_load(&manifold->anchor.at), vec_load(&manifold->apart), (float)(1 - side)),
        now);
    Vec3 *velocity = &impulses->velocities.of[manifold->mobile[side]].linear;
    /* That momentum comes from nowhere, so ground that gives way easily passes on little of it. */
    const Mobile *under = &impulses->mobiles[ground];
    const float share =
        mobile->inverse_mass /
        (mobile->inverse_mass + vec_dot(vec_mul(now, vec_load(&under->yield)), now) +
         vec_dot(lever, mobile_spin_from(impulses, under, lever)));
    const float rise = vec_dot(twists_linear(impulses->velocities, ground), now) +
                       vec_dot(twists_angular(impulses->velocities, ground), lever);
    vec_store(velocity, vec_along(vec_load(velocity), now, share * rise));
    mobile->flags |= MOBILE_RIDES;
}

ALWAYS_INLINE float pair_friction(const Motions *motions, const Contact *pair) {
    const World *world = motions->world;
    const float grip =
        row_tuning(world, pair->row[0])->grip * row_tuning(world, pair->row[1])->grip;
    return grip == 0 ? 0
                     : sqrtf(grip * contact_material(motions, pair, 0).shape->friction) *
                           sqrtf(contact_material(motions, pair, 1).shape->friction);
}

/* How far each may come towards the other, if the other were stopped. */
ALWAYS_INLINE float pair_reach(const World *world, const Mobile *a, const Mobile *b, Vec normal) {
    return positive_part(-vec_dot(vec_load(&a->move), normal)) +
           positive_part(vec_dot(vec_load(&b->move), normal)) +
           SPECULATIVE_PIXELS * world->def.pixel_size;
}

/* Along any normal, and with their swings. */
ALWAYS_INLINE float pair_most_reach(const Impulses *impulses, const Contact *pair) {
    const Mobile *a = &impulses->mobiles[impulses->of_row[pair->row[0]]],
                 *b = &impulses->mobiles[impulses->of_row[pair->row[1]]];
    return vec_length(vec_load(&a->move)) + vec_length(vec_load(&b->move)) + a->swing + b->swing +
           SPECULATIVE_PIXELS * impulses->solver->world->def.pixel_size;
}

/* False if one-way surfaces or the callback keep them from pushing. */
static bool pair_may_push(const Motions *motions, Contact *pair, const Approach *approach,
                          float slop) {
    const float gap = approach->gap - vec_dot(approach->normal, approach->move) * approach->time;
    const float depth = -minf(gap, gap + vec_dot(approach->normal, approach->move));
    pair->distance = vec_dot(approach->normal, approach->offset) - gap;
    contact_judge(motions, pair, depth);
    pair->entry = maxf(-vec_dot(approach->normal, approach->move), 0);
    if (approach->gap > slop || depth <= 0) pair->flags &= (uint16_t)~CONTACT_REPORT_ONLY;
    return !(pair->flags & CONTACT_DEAD);
}

/* `points` are those of the approach as it comes, or null. */
ALWAYS_INLINE void manifold_add_pair(Impulses *impulses, uint32_t index, Approach *approach,
                                     const Points *points) {
    const Motions *motions = impulses->solver->motions;
    const World *world = motions->world;
    Contact *pair = contact_at(motions, index);
    const uint32_t mobiles[2] = {impulses->of_row[pair->row[0]], impulses->of_row[pair->row[1]]};
    const Mobile *a = &impulses->mobiles[mobiles[0]], *b = &impulses->mobiles[mobiles[1]];
    const float reach = pair_reach(world, a, b, approach->normal) + a->swing + b->swing;
    if (approach->gap > reach) return;
    const Motion *first = &motions->of[pair->row[0]], *second = &motions->of[pair->row[1]];
    const uint32_t traits = first->traits | second->traits;
    const float slop = minf(a->slop, b->slop);
    approach->move = vec_sub(vec_load(&a->move), vec_load(&b->move));
    if ((traits & (TRAIT_BOUNCY | BODY_BULLET)) ||
        !vec_within(approach->move, ADVANCE_SHARE * minf(first->width, second->width)))
        approach_advance(approach, world, slop);
    pair->normal = approach->normal;
    if (((traits & TRAIT_ONE_WAY) || world->callback) &&
        !pair_may_push(motions, pair, approach, slop))
        return;
    Points found;
    if (!points || approach->time > 0) {
        approach_points(approach, slop, reach,
                        vec_sub(twists_angular(impulses->velocities, mobiles[0]),
                                twists_angular(impulses->velocities, mobiles[1])),
                        &found);
        points = &found;
    }
    Manifold *manifold =
        points->count > 0 ? manifold_add(impulses, approach, points, mobiles, b->center) : NULL;
    if (!manifold) return;
    manifold->source = index;
    manifold->other = b->key;
    if (manifold_is_deep(manifold) && !(first->traits & second->traits & TRAIT_SINGLE))
        manifold->other ^=
            shapes_key(contact_shape(motions, pair, 0), contact_shape(motions, pair, 1));
    manifold->friction = pair_friction(motions, pair);
    if (traits & TRAIT_BOUNCY) manifold->bounce = contact_bounce(motions, pair);
    if (!a->rigid || !b->rigid) manifold_stand(impulses, manifold, pair, !b->rigid);
    if (!manifold_recall(impulses, manifold, (Rivals){manifold, manifold}) ||
        (a->rigid && b->rigid))
        return;
    Vec3 *load = &impulses->mobiles[mobiles[!b->rigid]].load;
    *load =
        vec3_along(*load, manifold->normal, manifold_load(manifold) * (b->rigid ? 1.0f : -1.0f));
}

/* A contact that is waiting for its batch. */
typedef struct Waiting {
    uint32_t contact, lane; /* or NONE, if it is not one for the lanes */
} Waiting;

static void manifolds_add_batch(Impulses *impulses, PointBatch *batch, const Waiting *list,
                                uint32_t count) {
    const Motions *motions = impulses->solver->motions;
    kernel_batch_points(motions->world->simd, batch);
    for (const Waiting *each = list; each < list + count; each++) {
        const Contact *pair = contact_at(motions, each->contact);
        if (each->lane == NONE && each + 1 < list + count)
            for (uint32_t side = 0; side < 2; side++)
                polyhedron_prefetch(
                    contact_convex(motions, contact_at(motions, each[1].contact), side));
        const Points *points = each->lane == NONE ? NULL : &batch->points[each->lane];
        Approach approach = {
            contact_convex(motions, pair, 0), contact_convex(motions, pair, 1),
            vec_sub(motions->of[pair->row[0]].start, motions->of[pair->row[1]].start), .time = 0};
        const Gap gap =
            points ? (Gap){points->distance, {points->normal.x, points->normal.y, 0}, false}
                   : kernel_parting(motions->world->simd, approach.a, approach.b,
                                    vec3_of(approach.offset), pair_most_reach(impulses, pair));
        approach.normal = (Vec){gap.normal.x, gap.normal.y, gap.normal.z};
        approach.gap = gap.distance;
        manifold_add_pair(impulses, each->contact, &approach, points);
    }
    batch->count = 0;
}

bool mobiles_may_meet(Impulses *impulses, Pair pair) {
    const uint32_t first = impulses->of_row[pair.a] ? impulses->of_row[pair.a]
                                                    : mobile_of_row(impulses, pair.a),
                   second = impulses->of_row[pair.b] ? impulses->of_row[pair.b]
                                                     : mobile_of_row(impulses, pair.b);
    const Mobile *a = &impulses->mobiles[first], *b = &impulses->mobiles[second];
    const Vec line = vec_mul(vec_add(vec_sub(vec_load(&a->position), vec_load(&b->position)),
                                     vec_sub(vec_load(&a->center), vec_load(&b->center))),
                             (Vec){1, 1, a->tumbler && b->tumbler});
    const float square = vec_dot(line, line), length = sqrtf(square);
    const float coming = positive_part(-vec_dot(vec_load(&a->move), line)) +
                         positive_part(vec_dot(vec_load(&b->move), line));
    return first && second &&
           square <=
               coming + length * (a->outer + b->outer +
                                  SPECULATIVE_PIXELS * impulses->solver->world->def.pixel_size);
}

void manifolds_add_pairs(Impulses *impulses, uint32_t first) {
    const Motions *motions = impulses->solver->motions;
    PointBatch batch;
    Waiting list[GAP_BATCH];
    uint32_t count = batch.count = 0;
    for (uint32_t at = first, end = contact_count(motions); at < end; at++) {
        const Contact *pair = contact_at(motions, at);
        const Contact *ahead = contact_at(motions, list_ahead(at, end));
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t row = ahead->row[side];
            const char *piece = heap_at(&motions->world->heap, motions->world->movables.piece[row]);
            PREFETCH(piece), PREFETCH(piece + sizeof(Convex)), PREFETCH(&motions->of[row]);
            PREFETCH(&impulses->mobiles[impulses->of_row[row]].slop);
        }
        const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
        const bool flat = convex_has_outline(a) && convex_has_outline(b) && convex_is_endless(a) &&
                          convex_is_endless(b);
        const Vec offset =
            vec_sub(motions->of[pair->row[0]].start, motions->of[pair->row[1]].start);
        const uint32_t lane = batch.count;
        batch.a[lane] = a, batch.b[lane] = b;
        batch.offset[0][lane] = vec_x(offset), batch.offset[1][lane] = vec_y(offset);
        batch.graze[lane] = 2 * minf(impulses->mobiles[impulses->of_row[pair->row[0]]].slop,
                                     impulses->mobiles[impulses->of_row[pair->row[1]]].slop);
        batch.count += flat;
        list[count++] = (Waiting){at, flat ? lane : NONE};
        if (count < GAP_BATCH && at + 1 < end) continue;
        manifolds_add_batch(impulses, &batch, list, count);
        count = 0;
    }
}
