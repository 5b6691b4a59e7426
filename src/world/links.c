/* Making, measuring and pressing one link. */
#include "world/aligned.h"
#include "world/footing.h"
#include "world/planes.h"
#include "world/push.h"
#include "world/step.h"

/* ---- Making ---- */

static Link *link_new(World *world, Pair pair, uint32_t pieces) {
    Link *link = WORLD_PUSH(world, &world->scratch[SCRATCH_LINKS], Link);
    if (link) *link = (Link){.row = {pair.a, pair.b}, .pieces = pieces};
    return link;
}

static Aabb link_zone(const Rows *rows, const Link *link, const Vec3 *positions) {
    const uint32_t b = link->row[1];
    return zone_of(aabb_shift(rows->extent[b], positions[b]), rows->extent[link->row[0]]);
}

/* Two boxes that began the step apart on just one axis can only meet on that one. */
static void link_boxes(World *world, Pair pair) {
    const Rows *rows = &world->dynamic;
    Link *link = link_new(world, pair, NONE);
    if (!link) return;
    const Vec3 start = rows->start[pair.a];
    const Aabb zone = link_zone(rows, link, rows->start);
    const Vec3 gaps = zone_gaps(zone, start);
    if (!is_one_axis(axes_above(gaps, -tolerance_at(world, start)))) return;
    link->normal = zone_normal(zone, start, largest_axis(gaps));
    link->flags = LINK_FACED | LINK_ENTERED;
}

typedef struct Linking {
    World *world;
    Pair pair;
    float margin;
    const Placed *first;
} Linking;

static bool link_pieces(void *context, const Placed *second) {
    const Linking *linking = context;
    const Placed *first = linking->first;
    World *world = linking->world;
    if (second->reports || !filters_match(first->filter, second->filter)) return true;
    Buffer *list = &world->scratch[SCRATCH_LINK_PIECES];
    BodyPiece *pieces = world_push(world, list, 2 * sizeof *pieces);
    if (!pieces) return false;
    pieces[0] = (BodyPiece){first->piece.convex, first->shape};
    pieces[1] = (BodyPiece){second->piece.convex, second->shape};
    return link_new(world, linking->pair, BUFFER_COUNT(list, BodyPiece) - 2) != NULL;
}

static bool link_piece(void *context, const Placed *first) {
    Linking *linking = context;
    const Rows *rows = &linking->world->dynamic;
    const uint32_t b = linking->pair.b;
    const Aabb region =
        aabb_grow(aabb_shift(form_bounds(first->piece.convex), first->origin), linking->margin);
    linking->first = first;
    return first->reports || body_visit(linking->world, rows->body[b], rows->position[b], region,
                                        link_pieces, linking);
}

void links_add(World *world, Pair pair) {
    const Rows *rows = &world->dynamic;
    const uint32_t a = pair.a, b = pair.b;
    if (((rows->traits[a] | rows->traits[b]) & TRAIT_PICKY) &&
        bodies_ignore(world, rows->body[a], rows->body[b]))
        return;
    if (rows->traits[a] & rows->traits[b] & TRAIT_BOX) {
        link_boxes(world, pair);
        return;
    }
    /* A vote may send either one back as far as it came. */
    const Vec3 moves = vec3_add(vec3_abs(vec3_sub(rows->position[a], rows->start[a])),
                                vec3_abs(vec3_sub(rows->position[b], rows->start[b])));
    Linking linking = {world, pair, vec3_largest(moves) + step_margin(world), NULL};
    body_visit(world, rows->body[a], rows->position[a],
               aabb_grow(row_bounds(rows, b), linking.margin), link_piece, &linking);
}

/* ---- Measuring ---- */

static const BodyPiece *pieces_of(const World *world, const Link *link) {
    if (link->pieces == NONE) return NULL;
    return (const BodyPiece *)world->scratch[SCRATCH_LINK_PIECES].data + link->pieces;
}

static Clash link_clash(const World *world, const Link *link, float depth, float share) {
    return (Clash){link->row[0], link->row[1], pieces_of(world, link), link->normal, depth, share,
                   false,        false};
}

/* The face that boxes met by if they began the step corner to corner, else the shortest way out. */
static void boxes_find_entry(const Rows *rows, Link *link, Aabb zone, float tolerance) {
    const uint32_t a = link->row[0], b = link->row[1];
    const Vec3 position = rows->position[a];
    const Vec3 from = vec3_add(rows->start[a], vec3_sub(rows->position[b], rows->start[b]));
    Impact impact;
    const bool entered =
        zone_sweep(zone, from, position, tolerance, &impact) && impact.feature != FEATURE_INSIDE;
    link->normal = entered ? impact.normal
                           : zone_normal(zone, position, largest_axis(zone_gaps(zone, position)));
    link->flags |= LINK_FACED | LINK_ENTERED;
}

static bool measure_boxes(Pusher *pusher, Link *link, bool corners, Overlap *overlap) {
    const Rows *rows = pusher->rows;
    const Vec3 position = rows->position[link->row[0]];
    const Aabb zone = link_zone(rows, link, rows->position);
    const Vec3 gaps = zone_gaps(zone, position);
    const uint32_t apart = axes_above(gaps, -overlap->tolerance);
    if (!(link->flags & LINK_FACED)) {
        if (apart) return false;
        pusher->unsettled |= !corners;
        if (!corners) return false;
        boxes_find_entry(rows, link, zone, overlap->tolerance);
    }
    const Vec3 n = link->normal;
    const Vec3 side = n.x + n.y + n.z > 0 ? zone.max : zone.min;
    overlap->depth = vec3_dot(n, vec3_sub(side, position));
    return !(apart & ~axes_above(vec3_abs(n), 0)) && overlap->depth >= -overlap->tolerance;
}

static bool link_passes_one_way(const Pusher *pusher, const Link *link, bool began_inside) {
    const World *world = pusher->world;
    if (pusher->rows->traits[link->row[0]] & pusher->rows->traits[link->row[1]] & TRAIT_PLAIN)
        return false;
    const Clash clash = link_clash(world, link, 0, 0);
    Placed placed[2];
    clash_place(world, &clash, placed);
    for (uint32_t side = 0; side < 2; side++)
        if (placed_is_one_way(&placed[side]) &&
            (began_inside ||
             !placed_is_solid_towards(world, &placed[side], link_normal(link, 1 - side))))
            return true;
    return false;
}

/* The shortest way out will do if they began on that side of each other. If not, they began inside
 * each other or one has gone past the other's middle, and a sweep tells which. */
static void pieces_find_entry(Pusher *pusher, Link *link, Vec3 offset, const Overlap *overlap) {
    const Rows *rows = pusher->rows;
    const BodyPiece *pieces = pieces_of(pusher->world, link);
    const Vec3 from = vec3_sub(rows->start[link->row[0]], rows->start[link->row[1]]);
    const Vec3 move = vec3_sub(offset, from);
    Impact impact = {.feature = FEATURE_FACE};
    link->flags |= LINK_ENTERED;
    if (overlap->depth + vec3_dot(link->normal, move) > overlap->tolerance &&
        convex_sweep(pieces[0].convex, pieces[1].convex, from, move, overlap->tolerance, &impact) &&
        impact.feature != FEATURE_INSIDE &&
        (impact.feature != FEATURE_CURVE || vec3_dot(impact.normal, link->normal) < 0)) {
        link->normal = impact.normal;
        link->flags |= LINK_FACED;
    }
    if (link_passes_one_way(pusher, link, impact.feature == FEATURE_INSIDE))
        link->flags |= LINK_DEAD;
}

static bool measure_pieces(Pusher *pusher, Link *link, Overlap *overlap) {
    const Vec3 *position = pusher->rows->position;
    const BodyPiece *pieces = pieces_of(pusher->world, link);
    const Convex *a = pieces[0].convex, *b = pieces[1].convex;
    const Vec3 offset = vec3_sub(position[link->row[0]], position[link->row[1]]);
    const Gap gap = convex_gap(a, b, offset);
    if (gap.distance > overlap->tolerance) return false;
    overlap->depth = -gap.distance;
    overlap->round = gap.curved && a->radius > 0 && b->radius > 0;
    if (!(link->flags & LINK_FACED)) link->normal = gap.normal;
    if (overlap->depth <= overlap->tolerance)
        return vec3_dot(link->normal, gap.normal) > 0.99f &&
               !link_passes_one_way(pusher, link, false);
    if (!(link->flags & LINK_ENTERED)) pieces_find_entry(pusher, link, offset, overlap);
    if (link->flags & LINK_FACED)
        overlap->depth = plane_depth(plane_between(a, b, VEC3_ZERO, link->normal, offset), offset);
    return !(link->flags & LINK_DEAD);
}

bool link_measure(Pusher *pusher, Link *link, bool corners, Overlap *overlap) {
    World *world = pusher->world;
    if (link->flags & LINK_DEAD) return false;
    *overlap = (Overlap){.tolerance = tolerance_at(world, pusher->rows->position[link->row[0]])};
    if (link->pieces == NONE ? !measure_boxes(pusher, link, corners, overlap)
                             : !measure_pieces(pusher, link, overlap))
        return false;
    if (!world->callback || (link->flags & LINK_ALLOWED)) return true;
    const Clash clash = link_clash(world, link, overlap->depth, 0);
    if (clash_is_allowed(world, &clash)) link->flags |= LINK_ALLOWED;
    else if (overlap->depth > 0) link->flags |= LINK_DEAD;
    return link->flags & LINK_ALLOWED;
}

/* ---- Pressing ---- */

/* Where one side is exactly flush with the other. */
static Vec3 link_flush_place(const Pusher *pusher, const Link *link, uint32_t side) {
    const Rows *rows = pusher->rows;
    const uint32_t own = link->row[side], other = link->row[1 - side];
    const Vec3 normal = link_normal(link, side), position = rows->position[own];
    const BodyPiece *pieces = pieces_of(pusher->world, link);
    if (pieces)
        return plane_between(pieces[side].convex, pieces[1 - side].convex, rows->position[other],
                             normal, position)
            .anchor;
    const Aabb zone = zone_of(row_bounds(rows, other), rows->extent[own]);
    return plane_snap((Plane){normal, normal.x + normal.y + normal.z > 0 ? zone.max : zone.min},
                      position);
}

/* Round bodies move each other by a radius at most, or a pressed crowd would leap. */
static Vec3 within_radius(const Pusher *pusher, const Link *link, uint32_t side, Vec3 to) {
    const uint32_t row = link->row[side];
    const Vec3 anchor = pusher->anchors[row], move = vec3_sub(to, anchor);
    const float most = maxf(pieces_of(pusher->world, link)[side].convex->radius,
                            vec3_length(vec3_sub(pusher->rows->position[row], anchor)));
    const float length = vec3_length(move);
    return length <= most ? to : vec3_along(anchor, move, most / length);
}

static void link_move(Pusher *pusher, const Link *link, const Overlap *overlap, uint32_t side,
                      Vec3 to) {
    if (overlap->round) to = within_radius(pusher, link, side, to);
    if (!vec3_equal(to, pusher->rows->position[link->row[side]]))
        dynamic_push(&pusher->shortcuts, link->row[side], to);
}

static bool link_side_is_held(const Pusher *pusher, const Link *link, uint32_t side) {
    const uint32_t other = link->row[1 - side];
    return (pusher->rows->state[other] & STATE_GROUNDED) ||
           votes_block(pusher->rows->votes[other], link_normal(link, side));
}

void link_press(Pusher *pusher, Link *link, const Overlap *overlap, float share) {
    const Rows *rows = pusher->rows;
    const Vec3 closing = vec3_sub(rows->velocity[link->row[1]], rows->velocity[link->row[0]]);
    if (overlap->depth <= (vec3_dot(closing, link->normal) > 0 ? 0 : overlap->tolerance)) return;

    const bool whole = share == 0 || share == 1;
    Vec3 rubs[2] = {VEC3_ZERO, VEC3_ZERO};
    if (!(link->flags & (whole ? LINK_STOPPED : LINK_STOPPED | LINK_SHARED))) {
        Clash clash = link_clash(pusher->world, link, overlap->depth, share);
        clash.holds_a = link_side_is_held(pusher, link, 0);
        clash.holds_b = link_side_is_held(pusher, link, 1);
        clash_settle(pusher->world, &clash, rubs);
        link->flags |= whole ? LINK_STOPPED : LINK_SHARED;
    }
    /* The side that moves last takes whatever is left, so the two end exactly flush. */
    const uint32_t last = share == 1 ? 0 : 1, first = 1 - last;
    const Vec3 place = vec3_add(rows->position[link->row[first]], rubs[first]);
    link_move(pusher, link, overlap, first,
              whole ? place : vec3_along(place, link->normal, share * overlap->depth));
    link_move(pusher, link, overlap, last,
              vec3_add(link_flush_place(pusher, link, last), rubs[last]));
}
