/* Making manifolds, and those between movables. */
#include "solver/manifolds.h"

#include "geometry/polyhedron.h"

#include <stddef.h>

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

/* ---- Pairs ---- */

/* A character stands on ground as on a level floor: it neither slides down nor is slowed. */
static void manifold_stand(Impulses *impulses, Manifold *manifold, uint32_t side) {
    const Motions *motions = impulses->solver->motions;
    const Contact pair = manifold_pair(impulses, manifold);
    const uint32_t row = pair.row[side];
    const Vec up = row_up(motions->world, row),
              normal = vec_flipped(vec_load(&manifold->normal), side);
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
    if (motions->of[row].carrier != pair.row[1 - side] || (mobile->flags & MOBILE_RIDES)) return;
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

/* False if one-way surfaces or the callback keep them from pushing. One that is only to be reported
 * is left among the step's contacts. */
OUTLINED static bool pair_may_push(const Motions *motions, const Candidate *candidate,
                                   Approach approach, float slop) {
    const float opening = vec_dot(approach.normal, approach.move),
                gap = approach.gap - opening * approach.time, depth = -minf(gap, gap + opening);
    Contact pair = {.row = {candidate->pair.a, candidate->pair.b}, .detail = candidate->detail};
    pair.normal = approach.normal;
    pair.distance = vec_dot(approach.normal, approach.offset) - gap;
    contact_judge(motions, &pair, depth);
    pair.entry = maxf(-opening, 0);
    const bool told = (pair.flags & CONTACT_REPORT_ONLY) && approach.gap <= slop && depth > 0;
    Contact *kept = told ? WORK_PUSH(motions->work, SCRATCH_CONTACTS, Contact) : NULL;
    if (kept) *kept = pair;
    return !(pair.flags & CONTACT_DEAD);
}

/* What it takes from the shapes of bodies that may have several, or bounce. */
OUTLINED static void manifold_take_shapes(Impulses *impulses, Manifold *manifold, uint32_t traits) {
    const Motions *motions = impulses->solver->motions;
    const Contact pair = manifold_pair(impulses, manifold);
    if (manifold_is_deep(manifold) && !(traits & TRAIT_SINGLE))
        manifold->other ^=
            shapes_key(contact_shape(motions, &pair, 0), contact_shape(motions, &pair, 1));
    manifold->friction =
        row_hold(motions->world, pair.row[0], contact_material(motions, &pair, 1).shape) *
        row_hold(motions->world, pair.row[1], contact_material(motions, &pair, 0).shape);
    manifold->bounce = contact_bounce(motions, &pair);
    impulses->bouncy |= manifold->bounce > 0;
}

/* Neither side keeps a warm start, so it takes up those that press the two together. */
static void manifold_pass_load(const Impulses *impulses, Manifold *manifold) {
    Vec3 *a = &impulses->mobiles[manifold->mobile[0]].load,
         *b = &impulses->mobiles[manifold->mobile[1]].load;
    if (!manifold_touches(impulses, manifold)) return;
    const float load =
        positive_part(maxf(-vec3_dot(*a, manifold->normal), vec3_dot(*b, manifold->normal)));
    for (uint32_t i = 0; i < (uint32_t)manifold->count; i++)
        manifold->impulse[i] = load / manifold->count;
    *a = vec3_along(*a, manifold->normal, load);
    *b = vec3_along(*b, manifold->normal, -load);
}

/* For one with a side that is not rigid. */
OUTLINED static void manifold_take_load(Impulses *impulses, Manifold *manifold, uint32_t side) {
    impulses->pressed = true;
    if (!impulses->mobiles[manifold->mobile[1 - side]].rigid) {
        manifold_pass_load(impulses, manifold);
        return;
    }
    manifold_stand(impulses, manifold, side);
    if (!manifold_recall(impulses, manifold)) return;
    Vec3 *load = &impulses->mobiles[manifold->mobile[side]].load;
    *load = vec3_along(*load, manifold->normal, manifold_load(manifold) * (side ? -1.0f : 1.0f));
}

/* A candidate that is waiting for its batch. */
typedef struct Waiting {
    const Convex *pieces[2];
    const Points *points; /* null if it is not one for the lanes */
    uint32_t mobiles[2];
} Waiting;

typedef struct ManifoldBatch {
    PointBatch lanes;
    Waiting list[GAP_BATCH];
} ManifoldBatch;

_Static_assert(sizeof(ManifoldBatch) <= MAKING_BYTES, "it lies in the list of bundles");

ALWAYS_INLINE void manifold_add_pair(Impulses *impulses, const World *world,
                                     const Candidate *candidate, const Waiting *each) {
    Mobile *a = &impulses->mobiles[each->mobiles[0]], *b = &impulses->mobiles[each->mobiles[1]];
    const Points *points = each->points;
    const float margin = SPECULATIVE_PIXELS * impulses->pixel + a->swing + b->swing,
                slop = minf(a->slop, b->slop);
    Approach approach;
    approach.a = each->pieces[0], approach.b = each->pieces[1];
    approach.offset = vec_sub(vec_load_padded(&a->position), vec_load_padded(&b->position));
    approach.move = vec_sub(vec_load_padded(&a->move), vec_load_padded(&b->move));
    approach.time = 0;
    if (points) {
        approach.normal = (Vec){points->normal.x, points->normal.y, 0};
        approach.gap = points->distance;
    } else {
        const Gap gap =
            kernel_parting(world->simd, approach.a, approach.b, vec3_of(approach.offset),
                           vec3_length(a->move) + vec3_length(b->move) + margin);
        approach.normal = vec_of(gap.normal);
        approach.gap = gap.distance;
    }
    const float reach = mobiles_closing(a, b, approach.normal) + margin;
    if (approach.gap > reach) return;
    const uint32_t traits = a->traits | b->traits, both = a->traits & b->traits;
    if ((traits & (TRAIT_BOUNCY | BODY_BULLET)) ||
        !vec_within(approach.move, ADVANCE_SHARE * minf(a->width, b->width))) {
        Approach advanced = approach; /* so that the other stays in registers */
        approach_advance(&advanced, world, slop);
        approach = advanced;
    }
    if (RARELY((traits & TRAIT_ONE_WAY) || world->callback) &&
        !pair_may_push(impulses->solver->motions, candidate, approach, slop))
        return;
    Points found;
    if (!points || approach.time > 0) {
        approach_points(&approach, slop, reach,
                        vec_sub(twists_angular(impulses->velocities, each->mobiles[0]),
                                twists_angular(impulses->velocities, each->mobiles[1])),
                        &found);
        points = &found;
    }
    if (!(points->count > 0)) return;
    Manifold *manifold =
        manifold_add(impulses, &approach, points, each->mobiles, vec_load_padded(&b->center));
    if (!manifold) return;
    manifold->source = candidate->detail;
    manifold->other = b->key;
    a->flags |= MOBILE_PAIRED, b->flags |= MOBILE_PAIRED;
    impulses->paired = true;
    manifold->friction = a->hold * b->hold;
    impulses->pressed |= maxf(a->inverse_mass, b->inverse_mass) >
                         SHOCK_RATIO * minf(a->inverse_mass, b->inverse_mass);
    if ((traits & TRAIT_BOUNCY) || !(both & TRAIT_SINGLE))
        manifold_take_shapes(impulses, manifold, both);
    if (RARELY(!is_rigid(both))) manifold_take_load(impulses, manifold, !b->rigid);
    else manifold_recall(impulses, manifold);
    if (manifold->speed > minf(maxf(approach.gap, KNOCK_PIXELS * impulses->pixel),
                               REBOUND_SHARE * minf(a->width, b->width)))
        manifold_note_blow(impulses, manifold);
}

static void manifolds_add_batch(Impulses *impulses, const Candidate *candidates, uint32_t count) {
    const Motions *motions = impulses->solver->motions;
    const World *world = motions->world;
    ManifoldBatch *batch = impulses_making(impulses);
    batch->lanes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = impulses->of_row[candidates[i].pair.a],
                       second = impulses->of_row[candidates[i].pair.b];
        const Mobile *a = &impulses->mobiles[first], *b = &impulses->mobiles[second];
        const Convex *own = a->piece, *other = b->piece;
        bool flat = a->flags & b->flags & MOBILE_FLAT;
        if (RARELY(candidates[i].detail != NONE)) {
            const ContactPieces *pieces =
                WORK_ITEMS(motions->work, SCRATCH_PIECES, ContactPieces) + candidates[i].detail;
            own = pieces->convex[0], other = pieces->convex[1];
            flat = convex_is_flat(own) && convex_is_flat(other);
        }
        piece_prefetch(own), piece_prefetch(other);
        PREFETCH_PAST(a->rigid, offsetof(Rigid, past.others)),
            PREFETCH_PAST(a->rigid, offsetof(Rigid, past.starts[1]));
        Waiting *each = &batch->list[i];
        each->pieces[0] = own, each->pieces[1] = other;
        each->mobiles[0] = first, each->mobiles[1] = second;
        each->points =
            batch_enter(&batch->lanes, own, other, flat,
                        vec_sub(vec_load_padded(&a->position), vec_load_padded(&b->position)),
                        minf(a->slop, b->slop));
    }
    kernel_batch_points(world->simd, &batch->lanes);
    for (uint32_t i = 0; i < count; i++) {
        const Waiting *each = &batch->list[i];
        for (uint32_t side = 0; !each->points && i + 1 < count && side < 2; side++)
            polyhedron_prefetch(each[1].pieces[side]);
        manifold_add_pair(impulses, world, &candidates[i], each);
    }
}

void manifolds_add_pairs(Impulses *impulses, const Pair *pairs, uint32_t count) {
    const Motions *motions = impulses->solver->motions;
    candidates_list(motions, pairs, count);
    const uint32_t end = WORK_COUNT(motions->work, SCRATCH_CANDIDATES, Candidate);
    for (uint32_t at = 0; at < end; at += GAP_BATCH)
        manifolds_add_batch(impulses, WORK_ITEMS(motions->work, SCRATCH_CANDIDATES, Candidate) + at,
                            end - at < GAP_BATCH ? end - at : GAP_BATCH);
}
