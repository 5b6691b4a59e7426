/* Making and measuring links. */
#include "world/aligned.h"
#include "world/footing.h"
#include "world/planes.h"
#include "world/push.h"
#include "world/step.h"

/* ---- Two boxes, circles or spheres: a zone with rounded edges ---- */

typedef struct Zoned {
    Aabb zone; /* that row[0]'s position must stay out of, but for the rounding */
    Vec3 position, gaps;
    float radius;
} Zoned;

ALWAYS_INLINE Zoned zoned_at(const World *world, uint32_t a, uint32_t b, const Vec3 *positions) {
    const Rows *rows = &world->dynamic;
    const Aabb zone =
        zone_of(aabb_shift(row_extent(world, rows, b), positions[b]), row_extent(world, rows, a));
    return (Zoned){zone, positions[a], zone_gaps(zone, positions[a]),
                   row_radius(world, rows, a) + row_radius(world, rows, b)};
}

/* The votes of the zone's sides that the position is nearer to, on the axes where its gap is above
 * `least`. */
ALWAYS_INLINE uint32_t zoned_sides(const Zoned *zoned, float least) {
    const Vec3 twice = vec3_add(zoned->position, zoned->position),
               middle = vec3_add(zoned->zone.min, zoned->zone.max);
    return (uint32_t)(zoned->gaps.x > least) << (twice.x <= middle.x) |
           (uint32_t)(zoned->gaps.y > least) << (2 + (twice.y <= middle.y)) |
           (uint32_t)(zoned->gaps.z > least) << (4 + (twice.z <= middle.z));
}

ALWAYS_INLINE void link_face(Link *link, uint32_t vote) {
    link->ways[0] = (uint8_t)vote;
    link->ways[1] = (uint8_t)votes_opposite(vote);
    link->normal = vote_normal(vote);
    link->flags |= LINK_FACED | LINK_ENTERED;
}

/* ---- Making ---- */

ALWAYS_INLINE Link *link_new(Pusher *pusher, Pair pair, uint32_t pieces) {
    Buffer *links = &pusher->world->scratch[SCRATCH_LINKS];
    Link *link = WORLD_PUSH(pusher->world, links, Link);
    if (!link) return NULL;
    uint32_t *first = pusher->first_link;
    *link = (Link){{pair.a, pair.b},
                   {first[pair.a], first[pair.b]},
                   pieces,
                   .tolerance = tolerance_at(pusher->world, pusher->rows->position[pair.a]),
                   .ways = {VOTES_ALL, VOTES_ALL}};
    first[pair.a] = first[pair.b] = pusher->link_count++;
    pusher->links = links->data;
    pusher->unsettled++;
    return link;
}

/* Two that began the step apart on just one axis can only meet on that one. */
ALWAYS_INLINE void link_simple(Pusher *pusher, Pair pair, bool boxes) {
    Link *link = link_new(pusher, pair, NONE);
    if (!link) return;
    Zoned start = zoned_at(pusher->world, pair.a, pair.b, pusher->rows->start);
    if (boxes) start.radius = 0;
    const float tolerance = link->tolerance;
    const uint32_t sides = zoned_sides(&start, -start.radius - tolerance);
    pusher->ways |= sides ? sides | votes_opposite(sides) : VOTES_ALL;
    if (sides == 0) return;
    if (is_one_axis(sides) && vec3_largest(start.gaps) > -tolerance) {
        link_face(link, sides);
        if (start.radius == 0 && !pusher->world->callback) link->flags |= LINK_SQUARE;
    } else {
        link->ways[0] = (uint8_t)sides;
        link->ways[1] = (uint8_t)votes_opposite(sides);
    }
}

typedef struct Linking {
    Pusher *pusher;
    Pair pair;
    float margin;
    const Placed *first;
} Linking;

static bool link_two_pieces(void *context, const Placed *second) {
    const Linking *linking = context;
    const Placed *first = linking->first;
    World *world = linking->pusher->world;
    if (second->reports || !filters_match(first->filter, second->filter)) return true;
    Buffer *list = &world->scratch[SCRATCH_LINK_PIECES];
    BodyPiece *pieces = world_push(world, list, 2 * sizeof *pieces);
    if (!pieces) return false;
    pieces[0] = (BodyPiece){first->piece.convex, first->shape};
    pieces[1] = (BodyPiece){second->piece.convex, second->shape};
    return link_new(linking->pusher, linking->pair, BUFFER_COUNT(list, BodyPiece) - 2) != NULL;
}

static bool link_piece(void *context, const Placed *first) {
    Linking *linking = context;
    const Rows *rows = linking->pusher->rows;
    const uint32_t b = linking->pair.b;
    const Aabb region =
        aabb_grow(aabb_shift(form_bounds(first->piece.convex), first->origin), linking->margin);
    linking->first = first;
    linking->pusher->ways = VOTES_ALL;
    return first->reports || body_visit(linking->pusher->world, rows->body[b], rows->position[b],
                                        region, link_two_pieces, linking);
}

static void link_all_pieces(Pusher *pusher, Pair pair) {
    const Rows *rows = pusher->rows;
    const uint32_t a = pair.a, b = pair.b;
    /* A vote may send either one back as far as it came. */
    const Vec3 moves = vec3_add(vec3_abs(vec3_sub(rows->position[a], rows->start[a])),
                                vec3_abs(vec3_sub(rows->position[b], rows->start[b])));
    Linking linking = {pusher, pair, vec3_largest(moves) + step_margin(pusher->world), NULL};
    body_visit(pusher->world, rows->body[a], rows->position[a],
               aabb_grow(row_bounds(pusher->world, rows, b), linking.margin), link_piece, &linking);
}

ALWAYS_INLINE void link_pair(Pusher *pusher, Pair pair) {
    const Rows *rows = pusher->rows;
    const uint32_t a = rows->traits[pair.a], b = rows->traits[pair.b];
    if (rows_ignore(pusher->world, pair.a, pair.b)) return;
    if (a & b & TRAIT_BOX) link_simple(pusher, pair, true);
    else if ((a & TRAIT_SIMPLE) && (b & TRAIT_SIMPLE)) link_simple(pusher, pair, false);
    else link_all_pieces(pusher, pair);
}

void links_add(Pusher *pusher, const Pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) link_pair(pusher, pairs[i]);
}

/* ---- Measuring ---- */

/* By the shortest way out, many bodies that began on one spot would all part along one line. */
static bool link_is_in_a_clump(const World *world, const Link *link) {
    const Rows *rows = &world->dynamic;
    return link->next[0] != NONE && link->next[1] != NONE &&
           vec3_equal(rows->start[link->row[0]], rows->start[link->row[1]]) &&
           vec3_equal(row_extent(world, rows, link->row[0]).min,
                      row_extent(world, rows, link->row[1]).min);
}

/* The face that they met by if they began the step corner to corner, else the shortest way out. */
static void simple_find_entry(const World *world, Link *link, const Zoned *now, float tolerance) {
    const Rows *rows = &world->dynamic;
    if (link_is_in_a_clump(world, link)) {
        const Turn way = parting_direction(link->row[0], link->row[1]);
        link_face(link, votes_of(fabsf(way.cos) > fabsf(way.sin) ? (Vec3){way.cos, 0, 0}
                                                                 : (Vec3){0, way.sin, 0}));
        return;
    }
    const uint32_t a = link->row[0], b = link->row[1];
    const Vec3 from = vec3_add(rows->start[a], vec3_sub(rows->position[b], rows->start[b]));
    Impact impact;
    if (now->radius == 0 && zone_sweep(now->zone, from, now->position, tolerance, &impact) &&
        impact.feature != FEATURE_INSIDE)
        link_face(link, votes_of(impact.normal));
    else link_face(link, votes_of(zone_normal(now->zone, now->position, largest_axis(now->gaps))));
}

ALWAYS_INLINE bool measure_curve(const Rows *rows, Link *link, const Zoned *now, uint32_t sides,
                                 Overlap *overlap) {
    const Vec3 signs = vote_normal(sides), out = vec3_add(now->gaps, vec3_splat(now->radius));
    const Vec3 apart = {signs.x * out.x, signs.y * out.y, signs.z * out.z};
    const float distance = vec3_length(apart);
    link->normal = vec3_divide(apart, distance);
    overlap->depth = now->radius - distance;
    overlap->way = votes_of(apart);
    overlap->round =
        (rows->traits[link->row[0]] & TRAIT_ROUND) && (rows->traits[link->row[1]] & TRAIT_ROUND);
    return overlap->depth >= -link->tolerance;
}

ALWAYS_INLINE bool measure_simple(Pusher *pusher, Link *link, Overlap *overlap) {
    const Rows *rows = pusher->rows;
    const Zoned now = zoned_at(pusher->world, link->row[0], link->row[1], rows->position);
    const bool faced = link->flags & LINK_FACED;
    if (now.radius > 0) {
        const uint32_t sides = zoned_sides(&now, link->tolerance - now.radius);
        if ((sides & (sides - 1)) && !(faced && (sides & link->ways[1])))
            return measure_curve(rows, link, &now, sides, overlap);
    }
    if (!faced) {
        if (vec3_largest(now.gaps) > -link->tolerance && now.radius == 0) return false;
        if (!pusher->later && now.radius == 0) {
            overlap->waits = true;
            return false;
        }
        simple_find_entry(pusher->world, link, &now, link->tolerance);
    }
    link->normal = vote_normal(link->ways[0]);
    overlap->round = rows->traits[link->row[0]] & rows->traits[link->row[1]] & TRAIT_ROUND;
    return link_measure_face(pusher->world, link, overlap);
}

static bool drops_through(const World *world, uint32_t body, uint32_t ground) {
    const Extras *extras = body_extras(world, body_at(world, body));
    return extras && extras->dropping && extras->drop_ground.bits == body_id(world, ground).bits;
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
            (began_inside || drops_through(world, placed[1 - side].body, placed[side].body) ||
             !placed_is_solid_towards(world, &placed[side], link_normal(link, 1 - side))))
            return true;
    return false;
}

/* The shortest way out will do if they began on that side of each other. If not, they began inside
 * each other or one has gone past the other's middle, and a sweep tells which. */
static void pieces_find_entry(Pusher *pusher, Link *link, Vec3 offset, const Overlap *overlap) {
    const Rows *rows = pusher->rows;
    const BodyPiece *pieces = link_pieces(pusher->world, link);
    const Vec3 from = vec3_sub(rows->start[link->row[0]], rows->start[link->row[1]]);
    const Vec3 move = vec3_sub(offset, from);
    Impact impact = {.feature = FEATURE_FACE};
    link->flags |= LINK_ENTERED;
    if (link_is_in_a_clump(pusher->world, link)) {
        const Turn way = parting_direction(link->row[0], link->row[1]);
        link->normal = (Vec3){way.cos, way.sin, 0};
        link->flags |= LINK_FACED;
    }
    if (overlap->depth + vec3_dot(link->normal, move) > link->tolerance &&
        convex_sweep(pieces[0].convex, pieces[1].convex, from, move, link->tolerance, &impact) &&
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
    const BodyPiece *pieces = link_pieces(pusher->world, link);
    const Convex *a = pieces[0].convex, *b = pieces[1].convex;
    const Vec3 offset = vec3_sub(position[link->row[0]], position[link->row[1]]);
    const Gap gap = convex_gap(a, b, offset);
    if (gap.distance > link->tolerance) return false;
    overlap->depth = -gap.distance;
    overlap->round = gap.curved && a->radius > 0 && b->radius > 0;
    if (!(link->flags & LINK_FACED)) link->normal = gap.normal;
    overlap->way = votes_of(link->normal);
    if (overlap->depth <= link->tolerance)
        return vec3_dot(link->normal, gap.normal) > FLUSH_COS &&
               !link_passes_one_way(pusher, link, false);
    if (!(link->flags & LINK_ENTERED)) pieces_find_entry(pusher, link, offset, overlap);
    if (link->flags & LINK_FACED)
        overlap->depth = plane_depth(plane_between(a, b, VEC3_ZERO, link->normal, offset), offset);
    overlap->way = votes_of(link->normal);
    return !(link->flags & LINK_DEAD);
}

static bool link_is_allowed(World *world, Link *link, float depth) {
    const Clash clash = link_clash(world, link, depth, 0);
    if (clash_is_allowed(world, &clash)) link->flags |= LINK_ALLOWED;
    else if (depth > 0) link->flags |= LINK_DEAD;
    return link->flags & LINK_ALLOWED;
}

bool link_measure_any(Pusher *pusher, Link *link, Overlap *overlap) {
    World *world = pusher->world;
    if ((link->flags & LINK_DEAD) ||
        !(link->pieces == NONE ? measure_simple(pusher, link, overlap)
                               : measure_pieces(pusher, link, overlap)))
        return false;
    return !world->callback || (link->flags & LINK_ALLOWED) ||
           link_is_allowed(world, link, overlap->depth);
}
