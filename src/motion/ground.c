/* The ground under a body that has just been put somewhere, or whose ground has just been edited,
 * so that it is carried from the first step. */
#include "motion/integrate.h"
#include "motion/mover.h"
#include "world/body.h"

typedef struct Sounding {
    const World *world;
    uint32_t row;
    uint32_t only; /* the one body that may be its ground, or NONE */
    float margin;
    Vec position;
    PieceTree limbs;
    uint64_t pieces; /* the places of the best so far: its limb, then its ground's shape */
    Bearing ground;
    Vec3 conveyor;
    float flatness, distance; /* of the best so far */
    uint32_t overlaps;        /* with pieces of movable bodies */
} Sounding;

static void sounding_offer(Sounding *sounding, const Placed *limb, const Placed *other) {
    const World *world = sounding->world;
    if (!filters_match(limb->filter, other->filter)) return;
    const Vec3 up = vec3_of(row_up(world, sounding->row)),
               offset = vec3_sub(limb->origin, other->origin);
    const float tolerance = piece_tolerance(tolerance_at(world, limb->origin), other->piece.convex);
    Impact impact;
    if (!kernel_sweep(world->simd, limb->piece.convex, other->piece.convex, offset,
                      vec3_scale(up, -4 * tolerance), tolerance, &impact))
        return;
    sounding->overlaps +=
        impact.feature == FEATURE_INSIDE && is_movable(body_at(world, other->body)->flags);
    if (impact.feature == FEATURE_INSIDE ||
        !is_walkable(row_tuning(world, sounding->row), vec_of(up), vec_of(impact.normal)) ||
        !placed_is_solid_towards(world, other, impact.normal) ||
        !placed_is_solid_towards(world, limb, vec3_negate(impact.normal)) ||
        bodies_ignore(world, limb->body, other->body))
        return;
    shove_contact contact;
    placed_contact(world, limb, other, vec_of(impact.normal), 0, 0, &contact);
    if (world_ask(world, &contact) != SHOVE_PUSH) return;

    /* The flattest, the one most under its middle, the slowest. The indexes keep no order, so ties
     * go on. */
    const Aabb own = aabb_shift(form_bounds(limb->piece.convex), limb->origin);
    const Vec3 middle = vec3_scale(vec3_add(own.min, own.max), 0.5f);
    const float flatness = vec3_dot(impact.normal, up);
    const float distance = vec3_length(vec3_sub(contact.point, middle));
    const Vec3 conveyor = vec3_of(material_conveyor(placed_material(other))), mix = {1, 3, 7};
    const float speed = vec3_size(conveyor), known_speed = vec3_size(sounding->conveyor);
    const uint64_t rank = contact.b.body.bits, known_rank = sounding->ground.body.bits;
    const float way = vec3_dot(conveyor, mix), known_way = vec3_dot(sounding->conveyor, mix);
    const uint64_t pieces = (uint64_t)(limb - sounding->limbs.pieces) << 32 | other->shape;
    if (flatness != sounding->flatness   ? flatness < sounding->flatness
        : distance != sounding->distance ? distance > sounding->distance
        : speed != known_speed           ? speed > known_speed
        : rank != known_rank             ? rank > known_rank
        : way != known_way               ? way < known_way
                                         : pieces >= sounding->pieces)
        return;
    sounding->ground = (Bearing){contact.b.body, impact.normal, contact.b.tag};
    sounding->conveyor = conveyor;
    sounding->flatness = flatness;
    sounding->distance = distance;
    sounding->pieces = pieces;
}

/* A body in a clump stands on nothing, so that it need not try all the others. */
static bool sounding_is_clumped(const Sounding *sounding) {
    return sounding->overlaps > CLUMP_CONTACTS * sounding->limbs.count;
}

static bool sounding_visit(void *context, const Placed *other) {
    Sounding *sounding = context;
    if (other->reports || other->body == sounding->limbs.pieces->body ||
        (sounding->only != NONE && other->body != sounding->only))
        return true;
    const Extent bounds = extent_shift(form_extent(other->piece.convex),
                                       vec_sub(vec_load(&other->origin), sounding->position));
    const uint32_t count = piece_tree_find(&sounding->limbs, extent_grow(bounds, sounding->margin));
    for (uint32_t i = 0; i < count; i++)
        sounding_offer(sounding, piece_tree_found(&sounding->limbs, i), other);
    return !sounding_is_clumped(sounding);
}

void row_find_ground(World *world, Workspace *work, uint32_t row) {
    Rows *rows = &world->movables;
    const Vec3 position = rows->position[row];
    const bool stands = rows->state[row] & STATE_GROUNDED;
    if ((rows->traits[row] & (TRAIT_SOLID | BODY_FLOATING)) == TRAIT_SOLID &&
        !vec_is_zero(row_up(world, row)))
        body_visit(world, rows->body[row], position, EVERYWHERE, solids_add, work);
    Sounding sounding = {world,
                         row,
                         stands ? id_slot(footing_of(world, row)->ground.body.bits) : NONE,
                         GATHER_MARGIN * tolerance_at(world, position),
                         vec_of(position),
                         solids_take(work),
                         .flatness = -1};
    if (sounding.limbs.count > 0)
        world_visit(
            world,
            aabb_grow(aabb_shift(row_solid_extent(world, rows, row), position), sounding.margin),
            rows->filter[row].mask, sounding_visit, &sounding);
    if (stands) {
        row_set_state(world, rows, row, rows->state[row] & ~(uint32_t)STATE_UNSOUNDED)->conveyor =
            sounding.conveyor;
        return;
    }
    const Body *ground =
        sounding_is_clumped(&sounding) ? NULL : body_find(world, sounding.ground.body);
    const uint32_t leans = ground && is_movable(ground->flags) ? STATE_LEANS : 0u;
    Footing *footing = row_set_state(world, rows, row, ground ? STATE_GROUNDED | leans : 0u);
    work->starved |= ground && !footing;
    if (!footing) return;
    footing->ground = sounding.ground;
    footing->conveyor = sounding.conveyor;
}
