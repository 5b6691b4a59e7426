#include "world/clash.h"

#include "world/footing.h"
#include "world/slide.h"

static void clash_place_side(const World *world, uint32_t row, const BodyPiece *piece,
                             Placed *placed) {
    const Rows *rows = &world->dynamic;
    const uint32_t shape = piece ? piece->shape : body_at(world, rows->body[row])->first_shape;
    const Convex *convex = piece ? piece->convex : shape_form(world, shape_at(world, shape));
    placed_make(world, shape, rows->position[row], &(Piece){convex, .column = -1, .row = -1},
                placed);
}

void clash_place(const World *world, const Clash *clash, Placed placed[2]) {
    clash_place_side(world, clash->a, clash->pieces, &placed[0]);
    clash_place_side(world, clash->b, clash->pieces ? clash->pieces + 1 : NULL, &placed[1]);
}

static float clash_closing(const Rows *rows, const Clash *clash) {
    return vec3_dot(vec3_sub(rows->velocity[clash->b], rows->velocity[clash->a]), clash->normal);
}

static Touch clash_touch(const World *world, const Clash *clash, const Placed placed[2]) {
    return (Touch){&placed[0],
                   &placed[1],
                   clash->normal,
                   maxf(clash->depth, 0),
                   maxf(clash_closing(&world->dynamic, clash), 0),
                   false};
}

bool clash_is_allowed(World *world, const Clash *clash) {
    if (!world->callback) return true;
    Placed placed[2];
    clash_place(world, clash, placed);
    const Touch touch = clash_touch(world, clash, placed);
    if (clash->depth > 0) return contacts_allow(world, touch);
    return contacts_ask(world, &touch) == SHOVE_PUSH;
}

/* One of the two, with the normal that pushes it. */
typedef struct ClashSide {
    uint32_t row, other;
    Vec3 normal, relative; /* its velocity, as the other sees it */
    float share;
    bool held;
} ClashSide;

/* No momentum passes: a body only loses speed, and only its own speed into the contact. */
ALWAYS_INLINE float side_loss(const Rows *rows, const ClashSide *side) {
    const float closing = -vec3_dot(side->relative, side->normal);
    const float own = -vec3_dot(rows->velocity[side->row], side->normal);
    return maxf(minf(side->share * closing, own), 0);
}

static void side_bear(World *world, const ClashSide *side, const Placed *other) {
    Rows *rows = &world->dynamic;
    const bool rising = vec3_dot(side->relative, world->up) > 0;
    const Bearing bearing = {side->normal, other->body, placed_tag(other), placed_conveyor(other),
                             side->held && !rising};
    footing_bear(world, rows, side->row, &bearing);
}

static Vec3 side_rub(World *world, const ClashSide *side, float most) {
    Vec3 *velocity = &world->dynamic.velocity[side->row];
    const Vec3 slip = friction_loss(side->relative, side->normal, most);
    const float length = vec3_dot(slip, slip), own = vec3_dot(*velocity, slip);
    if (length == 0 || own <= 0) return VEC3_ZERO;
    const Vec3 loss = vec3_scale(slip, minf(own / length, 1));
    *velocity = vec3_sub(*velocity, loss);
    return vec3_negate(loss);
}

void clash_settle(World *world, const Clash *clash, Vec3 rubs[2]) {
    Rows *rows = &world->dynamic;
    const Vec3 relative = vec3_sub(rows->velocity[clash->a], rows->velocity[clash->b]);
    const ClashSide sides[2] = {
        {clash->a, clash->b, clash->normal, relative, clash->share, clash->holds_a},
        {clash->b, clash->a, vec3_negate(clash->normal), vec3_negate(relative), 1 - clash->share,
         clash->holds_b},
    };
    Placed placed[2];
    clash_place(world, clash, placed);
    if (rows->traits[clash->a] & rows->traits[clash->b] & BODY_EVENTS) {
        const Touch touch = clash_touch(world, clash, placed);
        contacts_note(world, &touch);
    }
    float bounce = maxf(placed_bounce(&placed[0]), placed_bounce(&placed[1]));
    for (uint32_t i = 0; i < 2; i++)
        bounce = maxf(bounce, tuning_at(world, rows->tuning[sides[i].row])->bounce);

    for (uint32_t i = 0; i < 2; i++) {
        const ClashSide *side = &sides[i];
        const Tuning *tuning = tuning_at(world, rows->tuning[side->row]);
        const float loss = side_loss(rows, side);
        const float rebound = rebound_speed(world, tuning, side->normal, loss, bounce);
        const Vec3 stopped = vec3_along(rows->velocity[side->row], side->normal, loss);
        side_bear(world, side, &placed[1 - i]);
        rows->velocity[side->row] = vec3_within_limit(vec3_along(stopped, side->normal, rebound));
        rubs[i] = tuning->grip > 0
                      ? side_rub(world, side, tuning->grip * placed_friction(&placed[1 - i]) * loss)
                      : VEC3_ZERO;
    }
}
