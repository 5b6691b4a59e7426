/* A character pushing dynamic bodies. Each gives way by the pushers' share of the mass, as far as
 * what lies behind it allows, and gains no velocity. */
#include "world/walk.h"

/* A longer row than this does not budge. */
enum { LONGEST_SHOVED_ROW = 64 };

typedef struct Shoved {
    uint32_t row;
    Vec3 to;
} Shoved;

static Shoved shoved_by(const World *world, const Hit *hit, Vec3 direction, Vec3 to, float *mass) {
    const Rows *rows = &world->dynamic;
    const uint32_t row = body_at(world, hit->barrier->placed.body)->slot.link;
    const float own = tuning_at(world, rows->tuning[row])->mass;
    const float distance = maxf(vec3_dot(vec3_sub(to, hit->place), direction), 0);
    const float share = *mass / (*mass + own);
    *mass += own;
    return (Shoved){row, vec3_along(rows->position[row], direction, distance * share)};
}

/* Lists the bodies that lie one behind the other, nearest first. */
static uint32_t list_shoved(World *world, Shoved *list, float mass) {
    uint32_t count = 1;
    for (; count < LONGEST_SHOVED_ROW; count++) {
        const Shoved last = list[count - 1];
        Mover mover;
        Hit hit;
        mover_open(&mover, world, &world->dynamic, last.row, MEETS_CHARACTERS | MEETS_DYNAMIC);
        if (!mover_cast(&mover,
                        &(Leg){world->dynamic.position[last.row], last.to, .sliding = false},
                        &hit) ||
            type_of(body_at(world, hit.barrier->placed.body)->flags) != SHOVE_DYNAMIC)
            break;
        list[count] = shoved_by(world, &hit, vec3_negate(hit.plane.normal), last.to, &mass);
    }
    return count;
}

bool walk_shove(Walk *walk, const Hit *hit, Vec3 direction, Vec3 to) {
    const Mover own = walk->mover;
    World *world = own.world;
    Rows *rows = &world->dynamic;
    float mass = own.tuning->mass;
    Shoved list[LONGEST_SHOVED_ROW];
    list[0] = shoved_by(world, hit, direction, to, &mass);
    const Vec3 before = rows->position[list[0].row];
    own.rows->position[own.row] = walk->at;

    for (uint32_t i = list_shoved(world, list, mass); i-- > 0;) {
        Mover mover;
        Slide slide;
        mover_open(&mover, world, rows, list[i].row, MEETS_CHARACTERS | MEETS_DYNAMIC);
        mover_slide(&mover, rows->position[list[i].row], list[i].to, &slide);
        rows->position[list[i].row] = slide.end;
        rows_note_move(world, rows, list[i].row);
    }
    mover_open(&walk->mover, world, own.rows, own.row, own.meets);
    walk->mover.log = own.log;
    walk->mover.rising = own.rising;
    return vec3_dot(vec3_sub(rows->position[list[0].row], before), direction) > 0;
}
