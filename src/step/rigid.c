/* What a step's manifolds leave each rigid body with, and what the game is told of them. */
#include "contact/events.h"
#include "solver/manifolds.h"
#include "step/step.h"

#include <stddef.h>

/* Returns whether it was so already. */
ALWAYS_INLINE bool rigid_store_face(const Step *step, uint32_t mobile, uint32_t index,
                                    Bearing *bearing) {
    const Manifold *manifold = manifold_at(&step->impulses, index);
    const uint32_t side = manifold->mobile[0] != mobile;
    uint32_t body, tag;
    if (manifold->flags & MANIFOLD_WALL) {
        const Placed *placed = &wall_at(&step->impulses, manifold->source)->placed;
        body = placed->body, tag = placed_tag(placed);
    } else {
        const World *world = step->world;
        const uint32_t row = step->impulses.mobiles[manifold->mobile[1 - side]].row;
        const uint32_t shape =
            manifold->source == NONE
                ? world->movables.shape[row]
                : WORK_ITEMS(&step->work, SCRATCH_PIECES, ContactPieces)[manifold->source]
                      .shape[1 - side];
        body = world->movables.body[row];
        tag = row_surface(world, &world->movables, row, shape)->tag;
    }
    const Vec normal = vec_flipped(vec_load_padded(&manifold->normal), side);
    const shove_body_id id = body_id(step->world, body);
    const bool same = (bearing->body.bits == id.bits) & (bearing->tag == tag) &
                      vec_equal(vec_load(&bearing->normal), normal);
    bearing->body = id;
    bearing->tag = tag;
    vec_store(&bearing->normal, normal);
    return same;
}

/* A body names its ground's manifold, and that its wall. Each is asked for before the next. */
ALWAYS_INLINE void stance_prefetch(const Impulses *impulses, uint32_t index) {
    if (index + 3 * ROWS_AHEAD >= impulses->rigids) return;
    const Mobile *mobile = &impulses->mobiles[index];
    const Manifold *soon = manifold_at(impulses, mobile[ROWS_AHEAD].faces[0]),
                   *later = manifold_at(impulses, mobile[2 * ROWS_AHEAD].faces[0]);
    const size_t wall = (soon->flags & MANIFOLD_WALL ? soon->source : 0) * sizeof(Wall);
    const void *walls = impulses->work->lists[SCRATCH_WALLS].data;
    const World *world = impulses->solver->world;
    rows_prefetch(&world->movables, mobile->row);
    PREFETCH(&mobile[3 * ROWS_AHEAD].row);
    PREFETCH_PAST(world->footings.store.bytes.data,
                  world->movables.footing[mobile[ROWS_AHEAD].row] * sizeof(Footing) +
                      offsetof(Footing, wall));
    PREFETCH(mobile[3 * ROWS_AHEAD].faces), PREFETCH(later), PREFETCH(&later->flags);
    PREFETCH_PAST(walls, wall), PREFETCH_PAST(walls, wall + offsetof(Wall, placed.body));
}

bool rigid_take_stance(Step *step, uint32_t row) {
    World *world = step->world;
    Rows *rows = &world->movables;
    if (!step->impulses.ran) return false;
    const Motion *motion = &step->motions.of[row];
    const uint32_t index = step->impulses.of_row[row];
    const Mobile *mobile = &step->impulses.mobiles[index];
    stance_prefetch(&step->impulses, index);
    const Crush *crush = motion->crush != NONE
                             ? WORK_ITEMS(&step->work, SCRATCH_CRUSHES, Crush) + motion->crush
                             : NULL;
    const bool at_limit =
        !axes_all(vec_less(vec_abs(motion->position), vec_splat(SHOVE_MAX_COORDINATE)));
    const uint32_t ground = mobile->flatness < SQUARE_COS ? 0u
                            : mobile->flatness < row_tuning(world, row)->ground_cos
                                ? STATE_STEEP
                                : STATE_GROUNDED;
    const uint32_t state =
        ground | (mobile->faces[1] ? STATE_WALL : 0u) | (mobile->faces[2] ? STATE_CEILING : 0u) |
        (crush && crush->crushed ? STATE_CRUSHED : 0u) | (at_limit ? STATE_AT_LIMIT : 0u);
    world->stats.at_limit += at_limit;
    /* Its shapes may have turned out of the bounds that it was indexed by. */
    if (!(motion->traits & TRAIT_SINGLE) || (motion->flags & MOTION_RESTLESS) ||
        !(motion->traits & TRAIT_SOLID)) {
        const Aabb bounds = aabb_of(extent_shift(extent_of(rows->extent[row]), motion->position));
        if (!index_covers(&rows->index, row, bounds))
            index_put(&rows->index, row, bounds, rows->filter[row]);
    }
    bool same = (rows->state[row] & ~(uint32_t)STATE_ASLEEP) == state && !at_limit;
    if (!(rows->state[row] | state)) return same;
    Footing *footing = row_set_state(world, rows, row, state);
    step->work.starved |= rows->state[row] != state;
    if (!footing) return same;
    footing->conveyor = VEC3_ZERO;
    if (ground) same &= rigid_store_face(step, index, mobile->faces[0], &footing->ground);
    if (mobile->faces[1]) same &= rigid_store_face(step, index, mobile->faces[1], &footing->wall);
    if (mobile->faces[2])
        same &= rigid_store_face(step, index, mobile->faces[2], &footing->ceiling);
    if (crush && crush->crushed) memcpy(footing->crushers, crush->by, sizeof crush->by);
    return same;
}

/* The pieces may have been turned since they were measured, so only their shapes are named. */
static void manifold_report(Step *step, const Manifold *manifold, const Placed sides[2],
                            float share) {
    World *world = step->world;
    const Mobile *mobile = &step->impulses.mobiles[manifold->mobile[0]];
    if (!bodies_report(world, sides[0].body, sides[1].body)) return;
    const Vec3 center =
        vec3_add(vec3_add(mobile->position, mobile->center),
                 vec3_within_limit(step->impulses.deltas.of[manifold->mobile[0]].linear));
    shove_contact contact = {.normal = manifold->normal,
                             .point = vec3_add(center, vec3_of(manifold_place(manifold))),
                             .depth = maxf(manifold->speed - manifold_gap(manifold), 0),
                             .speed = manifold->speed,
                             .impulse = minf(manifold->total, ENDLESS) * share};
    placed_describe(world, &sides[0], &contact.a);
    placed_describe(world, &sides[1], &contact.b);
    world_report(world, &step->work, &contact);
}

ALWAYS_INLINE bool wall_bears(const Step *step, const Wall *wall, uint32_t index) {
    const Manifold *manifold = manifold_at(&step->impulses, index);
    return wall->manifold == index &&
           (wall == wall_at(&step->impulses, manifold->source) ||
            wall->nearest <= manifold_gap(manifold) + BEARING_PIXELS * step->world->def.pixel_size);
}

/* The walls that are parts of one face share its impulse equally. */
static void manifold_report_walls(Step *step, uint32_t index) {
    const Manifold *manifold = manifold_at(&step->impulses, index);
    const Mobile *mobile = &step->impulses.mobiles[manifold->mobile[0]];
    const bool deep = manifold_is_deep(manifold) && manifold->source >= mobile->first_wall;
    const Wall *first = wall_at(&step->impulses, deep ? mobile->first_wall : manifold->source),
               *end = first + (deep ? mobile->wall_count : 1);
    uint32_t count = 0;
    for (const Wall *wall = first; wall < end; wall++) count += wall_bears(step, wall, index);
    for (const Wall *wall = first; wall < end; wall++) {
        if (!wall_bears(step, wall, index)) continue;
        Placed sides[2];
        row_place(step->world, &step->world->movables, mobile->row, wall->shape, NULL, VEC3_ZERO,
                  &sides[0]);
        sides[1] = wall->placed;
        manifold_report(step, manifold, sides, 1 / (float)count);
    }
}

void rigid_report(Step *step) {
    const Impulses *impulses = &step->impulses;
    if (!impulses->ran || !(step->motions.traits & BODY_EVENTS)) return;
    for (uint32_t i = 1; i < manifold_count(impulses); i++) {
        const Manifold *manifold = manifold_at(impulses, i);
        if (!(manifold->total > 0) || (manifold->flags & MANIFOLD_SILENT)) continue;
        if (manifold->flags & MANIFOLD_WALL) {
            manifold_report_walls(step, i);
            continue;
        }
        Placed sides[2];
        const Contact pair = manifold_pair(impulses, manifold);
        for (uint32_t side = 0; side < 2; side++)
            contact_place(&step->motions, &pair, side, &sides[side]);
        manifold_report(step, manifold, sides, 1);
    }
}

void rigid_take_blows(Step *step, uint32_t row, Vec move) {
    World *world = step->world;
    const Motions *motions = &step->motions;
    for (uint32_t at = motions->of[row].first_contact; at != motions->of[row].first_wall;
         at = contact_after(motions, at, row)) {
        const Contact *pair = contact_at(motions, at);
        const uint32_t side = contact_side(pair, row), other = pair->row[1 - side],
                       body = world->movables.body[other];
        if (!is_rigid(motions->of[other].traits) || !(pair->flags & CONTACT_PRESSED) ||
            is_walkable(row_tuning(world, row), row_up(world, row), contact_normal(pair, side)))
            continue;
        const shove_mass mass = body_mass(world, body);
        shove_contact met;
        contact_describe(motions, pair, 0, 0, &met);
        const Vec3 way = vec3_of(contact_normal(pair, 1 - side)),
                   arm =
                       vec3_sub(vec3_sub(met.point, world->movables.position[other]), mass.center);
        const Vec3 lever = vec3_cross(arm, way);
        const float closing =
            vec3_dot(vec3_sub(vec3_of(move), world->movables.velocity[other]), way) -
            vec3_dot(extras_spin(body_extras(world, body_at(world, body))), lever);
        const float response = 1 / motions->of[row].mass + 1 / mass.mass +
                               vec3_dot(lever, body_spin_from(world, body, lever));
        if (closing > 0)
            (void)body_strike(world, body, vec3_within_limit(vec3_scale(way, closing / response)),
                              arm);
    }
}
