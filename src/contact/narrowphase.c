/* Measuring the contacts between movable bodies.
 *
 * The kernels give each pair's gap where it has got to. One that overlaps there leaves by the face
 * that it came in through, and one that is fast may have passed right through: those are swept. */
#include "contact/contact.h"
#include "world/rigid.h"

/* What is found of a pair besides its ContactFlag. */
typedef enum MeetingFlag {
    MEETING_NEAR = 1 << 16, /* it is not plainly apart */
    MEETING_OVERLAPS = 1 << 17,
    MEETING_SQUARE = 1 << 18, /* its normal is along an axis */
    MEETING_TWINS = 1 << 19,  /* it began and ends on one spot */
    MEETING_FAST = 1 << 20,
    MEETING_ROLLS = 1 << 21,   /* it keeps its normal on a curve */
    MEETING_OUTSIDE = 1 << 22, /* it began in front of its plane */
    MEETING_SWEEPS = 1 << 23   /* it may have come in by another face */
} MeetingFlag;

/* A batch of pairs. Each part is done with before the next in its union is written. */
typedef struct Meetings {
    GapBatch gaps;
    float from[3][GAP_BATCH];
    union {
        const Motion *sides[GAP_BATCH][2];
        float planes[GAP_BATCH][4];
    };
    union {
        float width[GAP_BATCH], entry[GAP_BATCH];
    };
    union {
        uint32_t traits[2][GAP_BATCH], flags[GAP_BATCH];
    };
} Meetings;

#define LANES_TEMPLATE "contact/narrowphase_kernel.h"
#include "base/lanes_each.h"

/* How deep two may begin for a one-way surface to stop them. A turn comes before the move, and a
 * blow may have swung a rigid body into its ground. */
static float pair_one_way_depth(const World *world, const Contact *pair) {
    const Rows *rows = &world->movables;
    float depth = SOFT_PIXELS * world->def.pixel_size;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t row = pair->row[side];
        if (!is_rigid(rows->traits[row]))
            depth += row_sweep(world, row, row_turning(world, rows, row));
        else if ((rows->state[row] & STATE_GROUNDED) &&
                 footing_of(world, row)->ground.body.bits ==
                     body_id(world, rows->body[pair->row[1 - side]]).bits)
            depth += body_rigid(world, rows->body[row])->mass.bulge;
    }
    return depth;
}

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
        const float began = pair_start_depth(motions, pair);
        vec_store(&surface.origin, motion_start(motions, pair->row[side]));
        if (placed_is_one_way(&surface) &&
            (!placed_is_solid_towards(world, &surface, vec3_of(contact_normal(pair, 1 - side))) ||
             began > pair_one_way_depth(world, pair) ||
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
 * it met nothing. One that `rolls` keeps its normal on a curve. Soft bodies that began in each
 * other stay soft, unless they are fast, and too little overlapped to be a clump. */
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
    if (impact.feature == FEATURE_INSIDE && (pair->flags & CONTACT_SOFT) &&
        (!fast ||
         kernel_reach(a, b, impact.normal) - vec_dot(normal, from) >
             FAST_SHARE * minf(motions->of[pair->row[0]].width, motions->of[pair->row[1]].width)))
        return false;
    pair->entry = impact.fraction + (impact.feature == FEATURE_CORNER ? LATE_ENTRY : 0);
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

OUTLINED static bool contact_part_twins(const Motions *motions, Contact *pair) {
    const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
    if (!vec3_equal(a->core.min, b->core.min) || !vec3_equal(a->core.max, b->core.max))
        return false;
    pair->normal = parting_direction(motions, pair);
    pair->distance = kernel_reach(a, b, vec3_of(pair->normal));
    pair->entry = 0;
    if (!((motions->of[pair->row[0]].traits | motions->of[pair->row[1]].traits) & BODY_TYPE))
        pair->flags |= CONTACT_SOFT;
    return true;
}

/* Gives a pair with a square normal its exact plane. Returns whether it is two boxes that began
 * over each other's faces, and so came in through those. */
ALWAYS_INLINE bool contact_square(const Motions *motions, Contact *pair, Vec from) {
    const Convex *a = contact_convex(motions, pair, 0), *b = contact_convex(motions, pair, 1);
    const Extent zone = zone_of(form_extent(b), form_extent(a));
    const Vec normal = pair->normal;
    pair->distance = vec_dot(vec_select(vec_less(VEC_ZERO, normal), zone.max, zone.min), normal);
    const float inset = a->radius + b->radius + 2 * SOFT_PIXELS * motions->world->def.pixel_size;
    return (a->kind == FORM_BOX) & (b->kind == FORM_BOX) &
           axes_all(vec_less(vec_splat(inset),
                             vec_along(zone_depths(zone, from), vec_abs(normal), 2 * ENDLESS)));
}

/* For a pair that is not plainly apart. Returns whether it touches. */
ALWAYS_INLINE bool contact_meet(const Motions *motions, Contact *pair, Vec from, Vec to, float gap,
                                uint32_t found) {
    const Motion *a = &motions->of[pair->row[0]];
    if ((found & MEETING_SQUARE) && contact_square(motions, pair, from) &&
        (found & (MEETING_OUTSIDE | MEETING_FAST | CONTACT_CURVED)) == MEETING_OUTSIDE)
        found &= ~(uint32_t)MEETING_SWEEPS;
    if (RARELY(found & MEETING_TWINS) && contact_part_twins(motions, pair)) return true;
    if ((found & MEETING_SWEEPS) && !(pair->flags & CONTACT_SKIRTED) &&
        contact_sweep(motions, pair, from, to, found & MEETING_FAST, found & MEETING_ROLLS))
        return true;
    return (found & MEETING_OVERLAPS) ||
           (gap <= a->tolerance &&
            !pieces_graze(motions->world, contact_convex(motions, pair, 0),
                          contact_convex(motions, pair, 1), to, pair->normal, a->tolerance));
}

/* Gives the traits of a pair's sides, as they are for its pieces, and returns their least width. */
ALWAYS_INLINE float contact_traits(const Motions *motions, const Contact *pair,
                                   uint32_t traits[2]) {
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    traits[0] = a->traits, traits[1] = b->traits;
    if (pair->detail == NONE) return minf(a->width, b->width);
    const ContactPieces *pieces =
        WORK_ITEMS(motions->work, SCRATCH_PIECES, ContactPieces) + pair->detail;
    for (uint32_t side = 0; side < 2; side++)
        traits[side] |= convex_is_round(pieces->convex[side]) ? TRAIT_ROUND : 0u;
    return pieces->width;
}

void contact_measure_from(const Motions *motions, Contact *pair, Vec from, Vec offset) {
    const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
    const Gap gap = kernel_gap(motions->world->simd, contact_convex(motions, pair, 0),
                               contact_convex(motions, pair, 1), vec3_of(offset));
    uint32_t traits[2];
    const float width = contact_traits(motions, pair, traits);
    const Meeting_scalar meeting = {{vec_x(from), vec_y(from), vec_z(from)},
                                    {vec_x(offset), vec_y(offset), vec_z(offset)},
                                    {gap.normal.x, gap.normal.y, gap.normal.z},
                                    gap.distance,
                                    gap.curved,
                                    a->tolerance,
                                    width,
                                    {traits[0], traits[1]}};
    const Finding_scalar finding =
        meeting_find_scalar(&meeting, SOFT_PIXELS * motions->world->def.pixel_size);
    pair->normal = vec_of(gap.normal);
    pair->distance = finding.distance;
    pair->entry = finding.entry;
    pair->measured = (uint16_t)(a->moves + b->moves);
    pair->flags &= (uint16_t) ~(CONTACT_TOUCHING | CONTACT_CURVED | CONTACT_SOFT | CONTACT_FAST);
    pair->flags |= (uint16_t)finding.flags;
    if (!finding.flags || !contact_meet(motions, pair, from, offset, gap.distance, finding.flags))
        return;
    pair->flags |= CONTACT_TOUCHING;
    contact_allow(motions, pair, pair->distance - vec_dot(pair->normal, offset));
}

ALWAYS_INLINE void meetings_list(Meetings *meetings, const Motions *motions, Contact *pairs,
                                 uint32_t count) {
    GapBatch *gaps = &meetings->gaps;
    gaps->count = count;
    for (uint32_t i = 0; i < count; i++) {
        Contact *pair = &pairs[i];
        const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
        uint32_t traits[2];
        meetings->width[i] = contact_traits(motions, pair, traits);
        meetings->traits[0][i] = traits[0], meetings->traits[1][i] = traits[1];
        meetings->sides[i][0] = a, meetings->sides[i][1] = b;
        gaps->a[i] = contact_convex(motions, pair, 0);
        gaps->b[i] = contact_convex(motions, pair, 1);
        gaps->enough[i] = a->tolerance;
        pair->measured = (uint16_t)(a->moves + b->moves);
    }
    for (uint32_t i = count; i < lanes_padded(count); i++) {
        meetings->sides[i][0] = meetings->sides[i][1] = meetings->sides[0][0];
        meetings->width[i] = gaps->enough[i] = gaps->distance[i] = 0;
        gaps->normal[0][i] = gaps->normal[1][i] = gaps->normal[2][i] = 0;
        meetings->traits[0][i] = meetings->traits[1][i] = gaps->curved[i] = 0;
    }
}

static void contacts_measure_batch(const Motions *motions, Contact *pairs, uint32_t count) {
    const World *world = motions->world;
    Meetings meetings;
    meetings_list(&meetings, motions, pairs, count);
    LANES_PICK(world->simd, meetings_open)(&meetings);
    kernel_gaps(world->simd, &meetings.gaps);
    uint32_t doubtful[GAP_BATCH + MAX_LANES];
    const uint32_t doubts =
        LANES_PICK(world->simd, meetings_find)(&meetings, SOFT_PIXELS * world->def.pixel_size,
                                               world->callback ? ~0u : TRAIT_ONE_WAY, doubtful);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&pairs[i].normal, meetings.planes[i], sizeof pairs[i].normal);
        pairs[i].distance = meetings.planes[i][3];
        pairs[i].entry = meetings.entry[i];
        pairs[i].flags = (uint16_t)meetings.flags[i];
    }
    for (const uint32_t *i = doubtful; i < doubtful + doubts; i++) {
        Contact *pair = &pairs[*i];
        Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
        const Vec offset = vec_sub(a->position, b->position);
        if (!contact_meet(motions, pair, vec_sub(a->start, b->start), offset,
                          meetings.gaps.distance[*i], meetings.flags[*i]))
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
