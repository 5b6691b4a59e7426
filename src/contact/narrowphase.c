/* Measuring the contacts between movable bodies.
 *
 * The kernels give each pair's gap where it has got to. One that overlaps there leaves by the face
 * that it came in through, and one that is fast may have passed right through: those are swept. */
#include "contact/contact.h"

void contact_judge(const Motions *motions, Contact *pair, float depth) {
    const World *world = motions->world;
    const uint32_t *traits = world->movables.traits;
    shove_response response = SHOVE_PUSH;
    for (uint32_t side = 0; side < 2; side++) {
        if (!(traits[pair->row[side]] & TRAIT_ONE_WAY)) continue;
        Placed surface, other;
        contact_place(motions, pair, side, &surface);
        contact_place(motions, pair, 1 - side, &other);
        const float tolerance = motion_tolerance(motions, pair->row[0]);
        const Vec start =
            vec_sub(motion_start(motions, pair->row[0]), motion_start(motions, pair->row[1]));
        const float began = pair->distance - vec_dot(pair->normal, start);
        vec_store(&surface.origin, motion_start(motions, pair->row[side]));
        if (placed_is_one_way(&surface) &&
            (!placed_is_solid_towards(world, &surface, vec3_of(contact_normal(pair, 1 - side))) ||
             began > SOFT_PIXELS * world->def.pixel_size ||
             limb_drops_through(world, &other, &surface, tolerance)))
            response = SHOVE_DROP;
    }
    if (response == SHOVE_PUSH && world->callback) {
        const Vec closing =
            vec_sub(motions->of[pair->row[1]].velocity, motions->of[pair->row[0]].velocity);
        shove_contact contact;
        contact_describe(motions, pair, maxf(depth, 0), maxf(vec_dot(closing, pair->normal), 0),
                         &contact);
        response = world_ask(world, &contact);
    }
    if (response == SHOVE_REPORT_ONLY) {
        pair->flags |= CONTACT_REPORT_ONLY;
        pair->depth = depth;
    }
    const bool dead = response == SHOVE_DROP || response == SHOVE_REPORT_ONLY;
    pair->flags |= dead ? CONTACT_DEAD : CONTACT_ALLOWED;
}

/* False if they may not push. */
ALWAYS_INLINE bool contact_allow(const Motions *motions, Contact *pair, float depth) {
    const uint32_t traits = motions->of[pair->row[0]].traits | motions->of[pair->row[1]].traits;
    if (pair->flags & (CONTACT_ALLOWED | CONTACT_DEAD)) return !(pair->flags & CONTACT_DEAD);
    if ((traits & TRAIT_ONE_WAY) || motions->world->callback) contact_judge(motions, pair, depth);
    else pair->flags |= CONTACT_ALLOWED;
    return !(pair->flags & CONTACT_DEAD);
}

/* Bodies on one spot part in directions that differ from pair to pair, so that they spread. */
static Vec parting_direction(const Motions *motions, const Contact *pair) {
    Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    const Turn turn = turn_by(2.39996323f * (float)(a->twins++ * 3 + b->twins++ * 5), false);
    return (Vec){turn.cos, turn.sin, 0};
}

/* Gives the pair the face that it came in through, on its way from one offset to another. False if
 * it met nothing. One that `rolls` keeps its normal on a curve. */
static bool contact_sweep(const Motions *motions, Contact *pair, Vec from, Vec to, bool fast,
                          bool rolls) {
    const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
    const Vec move = vec_sub(to, from);
    Impact impact;
    if (!kernel_sweep(motions->world->simd, a, b, vec3_of(from), vec3_of(move),
                      motion_tolerance(motions, pair->row[0]), &impact))
        return false;
    const Vec normal = vec_load(&impact.normal);
    if (impact.feature == FEATURE_INSIDE && vec_dot(normal, move) >= 0) return false;
    pair->entry = impact.fraction;
    if (impact.feature == FEATURE_INSIDE && (pair->flags & CONTACT_SOFT)) return false;
    if (impact.feature == FEATURE_CURVE && rolls) return true;
    if (!vec_equal(normal, pair->normal) || fast)
        pair->distance = kernel_reach(a, b, impact.normal);
    pair->normal = normal;
    if (fast || impact.feature != FEATURE_CURVE)
        pair->flags &= (uint16_t) ~(CONTACT_CURVED | CONTACT_SOFT);
    pair->flags |= (uint16_t)((impact.feature == FEATURE_CURVE ? CONTACT_CURVED : 0) |
                              (fast ? CONTACT_FAST : 0));
    return true;
}

static bool contact_part_twins(const Motions *motions, Contact *pair, bool dynamic) {
    const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
    if (!vec3_equal(a->core.min, b->core.min) || !vec3_equal(a->core.max, b->core.max))
        return false;
    pair->normal = parting_direction(motions, pair);
    pair->distance = kernel_reach(a, b, vec3_of(pair->normal));
    if (dynamic) pair->flags |= CONTACT_SOFT;
    return true;
}

ALWAYS_INLINE bool pair_is_fast(const Motions *motions, const Contact *pair, Vec offset) {
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    const float width =
        pair->detail == NONE
            ? minf(a->width, b->width)
            : WORK_ITEMS(motions->work, SCRATCH_PIECES, ContactPieces)[pair->detail].width;
    const Vec move = vec_sub(offset, vec_sub(a->start, b->start));
    return !vec_within(move, FAST_SHARE * width) || ((a->traits | b->traits) & BODY_BULLET);
}

/* Gives a pair the plane of a gap. Returns whether it is plainly apart. */
ALWAYS_INLINE bool contact_take_gap(const Motions *motions, Contact *pair, Vec offset, Vec normal,
                                    float gap) {
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    pair->normal = normal;
    pair->distance = vec_dot(normal, offset) - gap;
    pair->measured = (uint16_t)(a->moves + b->moves);
    pair->flags &= (uint16_t) ~(CONTACT_TOUCHING | CONTACT_CURVED | CONTACT_SOFT | CONTACT_FAST);
    return !pair_is_fast(motions, pair, offset) & (gap > a->tolerance);
}

/* For a pair that is not plainly apart. Returns whether it touches. */
ALWAYS_INLINE bool contact_meet(const Motions *motions, Contact *pair, Vec to, float gap,
                                bool bends) {
    const Motion *first = &motions->of[pair->row[0]], *second = &motions->of[pair->row[1]];
    const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
    const Vec from = vec_sub(first->start, second->start);
    const uint32_t traits = first->traits | second->traits;
    const float tolerance = first->tolerance;
    const bool fast = pair_is_fast(motions, pair, to), dynamic = !(traits & BODY_TYPE);
    const bool rounds[2] = {convex_is_round(a), convex_is_round(b)};
    const bool curved = bends & (rounds[0] | rounds[1]),
               soft = curved & rounds[0] & rounds[1] & dynamic;
    const bool overlaps = gap < -tolerance, square = is_along_axis(pair->normal);
    pair->flags |= (uint16_t)(curved * CONTACT_CURVED | soft * CONTACT_SOFT);
    if (square) pair->distance = kernel_reach_along(a, b, pair->normal);
    pair->entry = 0;
    if (vec_is_zero(vec_max(vec_abs(to), vec_abs(from))) && overlaps &&
        contact_part_twins(motions, pair, dynamic))
        return true;

    /* A slow pair rolls round a curve, and keeps a slanted face that it began outside of. A
     * character can only take its own move back, so it rolls only on another, and not far. */
    const float closing = vec_dot(vec_sub(from, to), pair->normal);
    const bool outside = closing + gap >= -SOFT_PIXELS * motions->world->def.pixel_size;
    const bool rolls =
        !fast && !(traits & TRAIT_BOUNCY) &&
        (dynamic || (outside && motion_is_character(first) && motion_is_character(second)));
    const bool keeps = curved ? rolls : !square && outside;
    if ((fast || (overlaps && !keeps)) && !(pair->flags & CONTACT_SKIRTED) &&
        contact_sweep(motions, pair, from, to, fast, rolls))
        return true;
    if (overlaps && (curved || keeps)) {
        /* On a tie a curve comes after a face, which may bury it. */
        pair->entry = maxf(1 + gap / maxf(closing, -gap), curved ? 0x1p-8f : 0);
    }
    return overlaps ||
           (gap <= tolerance && !pieces_graze(motions->world, a, b, to, pair->normal, tolerance));
}

void contact_measure(const Motions *motions, Contact *pair, Vec offset) {
    const Gap gap = kernel_gap(motions->world->simd, contact_convex(motions, pair, 0),
                               contact_convex(motions, pair, 1), vec3_of(offset));
    if (contact_take_gap(motions, pair, offset, vec_of(gap.normal), gap.distance) ||
        !contact_meet(motions, pair, offset, gap.distance, gap.curved))
        return;
    pair->flags |= CONTACT_TOUCHING;
    contact_allow(motions, pair, pair->distance - vec_dot(pair->normal, offset));
}

static void contacts_measure_batch(const Motions *motions, Contact *pairs, uint32_t count) {
    GapBatch batch;
    batch.count = count;
    for (uint32_t i = 0; i < count; i++) {
        const Vec offset = contact_offset(motions, &pairs[i]);
        batch.a[i] = contact_convex(motions, &pairs[i], 0);
        batch.b[i] = contact_convex(motions, &pairs[i], 1);
        batch.offset[0][i] = vec_x(offset), batch.offset[1][i] = vec_y(offset),
        batch.offset[2][i] = vec_z(offset);
        batch.enough[i] = motion_tolerance(motions, pairs[i].row[0]);
    }
    kernel_gaps(motions->world->simd, &batch);
    uint8_t near[GAP_BATCH];
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Vec normal = {batch.normal[0][i], batch.normal[1][i], batch.normal[2][i]};
        near[near_count] = (uint8_t)i;
        near_count += !contact_take_gap(motions, &pairs[i], contact_offset(motions, &pairs[i]),
                                        normal, batch.distance[i]);
    }
    for (uint32_t k = 0; k < near_count; k++) {
        Contact *pair = &pairs[near[k]];
        Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
        const Vec offset = vec_sub(a->position, b->position);
        if (!contact_meet(motions, pair, offset, batch.distance[near[k]], batch.curved[near[k]]))
            continue;
        pair->flags |= CONTACT_TOUCHING;
        const float depth = pair->distance - vec_dot(pair->normal, offset);
        if (!contact_allow(motions, pair, depth) || (pair->flags & CONTACT_SOFT) ||
            depth <= a->tolerance)
            continue;
        a->earliest = minf(a->earliest, pair->entry);
        b->earliest = minf(b->earliest, pair->entry);
    }
}

void contacts_measure(const Motions *motions, uint32_t first) {
    const uint32_t end = contact_count(motions);
    for (uint32_t at = first; at < end; at += GAP_BATCH)
        contacts_measure_batch(motions, contact_at(motions, at),
                               end - at < GAP_BATCH ? end - at : GAP_BATCH);
}
