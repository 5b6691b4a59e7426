/* How the two pieces of a link lie now. */
#include "world/planes.h"
#include "world/push.h"

/* ---- Two boxes, circles or spheres: a zone with rounded edges ---- */

typedef struct Zoned {
    Aabb zone; /* that row[0]'s position must stay out of, but for the rounding */
    Vec3 position, gaps;
    float radius;
} Zoned;

ALWAYS_INLINE Zoned zoned_at(const World *world, uint32_t a, uint32_t b) {
    const Rows *rows = &world->dynamic;
    const Aabb zone = rows_zone(world, a, b, false);
    return (Zoned){zone, rows->position[a], zone_gaps(zone, rows->position[a]),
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
    link->ways[0] = (uint16_t)vote;
    link->ways[1] = (uint16_t)votes_opposite(vote);
    link->flags |= LINK_FACED | LINK_ENTERED;
}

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
    overlap->normal = vec3_divide(apart, distance);
    overlap->depth = now->radius - distance;
    overlap->way = votes_of(apart);
    overlap->round =
        (rows->traits[link->row[0]] & TRAIT_ROUND) && (rows->traits[link->row[1]] & TRAIT_ROUND);
    return overlap->depth >= -link->tolerance;
}

ALWAYS_INLINE bool measure_face(const Link *link, const Zoned *now, Overlap *overlap) {
    const Facing facing = zone_facing(now->zone, now->position, link->ways[0], link->tolerance);
    overlap->way = link->ways[0];
    overlap->normal = vote_normal(overlap->way);
    overlap->depth = facing.depth;
    return facing.touches;
}

ALWAYS_INLINE bool measure_simple(Pusher *pusher, Link *link, Overlap *overlap) {
    const Rows *rows = pusher->rows;
    const Zoned now = zoned_at(pusher->world, link->row[0], link->row[1]);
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

    overlap->round = rows->traits[link->row[0]] & rows->traits[link->row[1]] & TRAIT_ROUND;
    return measure_face(link, &now, overlap);
}

/* ---- Any two pieces ---- */

static bool drops_through(const World *world, uint32_t body, uint32_t ground) {
    const Extras *extras = body_extras(world, body_at(world, body));
    return extras && extras->dropping && extras->drop_ground.bits == body_id(world, ground).bits;
}

static bool link_passes_one_way(const Pusher *pusher, const Link *link, const Overlap *overlap,
                                bool began_inside) {
    const World *world = pusher->world;
    if (pusher->rows->traits[link->row[0]] & pusher->rows->traits[link->row[1]] & TRAIT_PLAIN)
        return false;
    const Clash clash = link_clash(world, link, overlap, 0);
    Placed placed[2];
    clash_place(world, &clash, placed);
    for (uint32_t side = 0; side < 2; side++)
        if (placed_is_one_way(&placed[side]) &&
            (began_inside || drops_through(world, placed[1 - side].body, placed[side].body) ||
             !placed_is_solid_towards(world, &placed[side], overlap_normal(overlap, 1 - side))))
            return true;
    return false;
}

/* The shortest way out will do if they began on that side of each other. If not, they began inside
 * each other or one has gone past the other's middle, and a sweep tells which. */
static void pieces_find_entry(Pusher *pusher, Link *link, Vec3 offset, Overlap *overlap) {
    const Rows *rows = pusher->rows;
    LinkPieces *pieces = link_pieces(pusher->world, link);
    const Vec3 from = vec3_sub(rows->start[link->row[0]], rows->start[link->row[1]]);
    const Vec3 move = vec3_sub(offset, from);
    Impact impact = {.feature = FEATURE_FACE};
    link->flags |= LINK_ENTERED;
    if (link_is_in_a_clump(pusher->world, link)) {
        const Turn way = parting_direction(link->row[0], link->row[1]);
        overlap->normal = (Vec3){way.cos, way.sin, 0};
        link->flags |= LINK_FACED;
    }
    if (overlap->depth + vec3_dot(overlap->normal, move) > link->tolerance &&
        convex_sweep(pieces->of[0].convex, pieces->of[1].convex, from, move, link->tolerance,
                     &impact) &&
        impact.feature != FEATURE_INSIDE &&
        (impact.feature != FEATURE_CURVE || vec3_dot(impact.normal, overlap->normal) < 0)) {
        overlap->normal = impact.normal;
        link->flags |= LINK_FACED;
    }
    pieces->face = overlap->normal;
    if (link_passes_one_way(pusher, link, overlap, impact.feature == FEATURE_INSIDE))
        link->flags |= LINK_DEAD;
}

static bool measure_pieces(Pusher *pusher, Link *link, Overlap *overlap) {
    const Vec3 *position = pusher->rows->position;
    const LinkPieces *pieces = link_pieces(pusher->world, link);
    const Convex *a = pieces->of[0].convex, *b = pieces->of[1].convex;
    const Vec3 offset = vec3_sub(position[link->row[0]], position[link->row[1]]);
    const Gap gap = convex_gap(a, b, offset);
    if (gap.distance > link->tolerance) return false;
    overlap->depth = -gap.distance;
    overlap->round = gap.curved && a->radius > 0 && b->radius > 0;
    overlap->normal = (link->flags & LINK_FACED) ? pieces->face : gap.normal;
    overlap->way = votes_of(overlap->normal);
    if (overlap->depth <= link->tolerance)
        return vec3_dot(overlap->normal, gap.normal) > FLUSH_COS &&
               !link_passes_one_way(pusher, link, overlap, false);
    if (!(link->flags & LINK_ENTERED)) pieces_find_entry(pusher, link, offset, overlap);
    if (link->flags & LINK_FACED)
        overlap->depth =
            plane_depth(plane_between(a, b, VEC3_ZERO, overlap->normal, offset), offset);
    overlap->way = votes_of(overlap->normal);
    return !(link->flags & LINK_DEAD);
}

static bool link_is_allowed(World *world, Link *link, const Overlap *overlap) {
    const Clash clash = link_clash(world, link, overlap, 0);
    if (clash_is_allowed(world, &clash)) link->flags |= LINK_ALLOWED;
    else if (overlap->depth > 0) link->flags |= LINK_DEAD;
    return link->flags & LINK_ALLOWED;
}

bool link_measure(Pusher *pusher, Link *link, Overlap *overlap) {
    World *world = pusher->world;
    overlap->waits = overlap->round = false;

    if ((link->flags & LINK_DEAD) ||
        !(link->pieces == NONE ? measure_simple(pusher, link, overlap)
                               : measure_pieces(pusher, link, overlap)))
        return false;
    return !world->callback || (link->flags & LINK_ALLOWED) ||
           link_is_allowed(world, link, overlap);
}
