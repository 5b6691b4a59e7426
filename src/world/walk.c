#include "world/walk.h"

#include "world/footing.h"

enum { MEETS_ALL = MEETS_CHARACTERS | MEETS_DYNAMIC };

/* Each face or step that a level move meets takes a stride. */
enum { MOST_STRIDES = 64, MOST_WALLS = 6, MOST_SHOVES = 4 };

static void walk_remember(Walk *walk, Vec3 normal) {
    if (walk->pressed_count < WALK_PRESSES) walk->pressed[walk->pressed_count++] = normal;
}

void walk_press(Walk *walk, const Hit *hit, Vec3 target) {
    mover_press(&walk->mover, hit, target);
    walk_remember(walk, hit->plane.normal);
}

static void walk_slide(Walk *walk, Vec3 to, Slide *slide) {
    mover_slide(&walk->mover, walk->at, to, slide);
    walk->at = slide->end;
    for (uint32_t i = 0; i < slide->count; i++) walk_remember(walk, slide->presses[i].plane.normal);
}

static bool hit_is_dynamic(const Walk *walk, const Hit *hit) {
    return type_of(body_at(walk->mover.world, hit->barrier->placed.body)->flags) == SHOVE_DYNAMIC;
}

static bool walk_can_stand(const Walk *walk, Vec3 normal) {
    return is_walkable(walk->mover.world, walk->mover.tuning, normal);
}

/* ---- Along the ground ---- */

/* A level move. Slopes add height to it and take none of its length; every other face is an upright
 * wall. */
typedef struct Stride {
    Vec3 target; /* only its level part counts */
    Vec3 goal;   /* the same, once the walls have had their say */
    Vec3 slope;  /* the normal of the ground that it is climbing, or zero */
    Vec3 foot;   /* a place flush with that ground, so that rounding never adds up along it */
    Plane walls[MOST_WALLS];
    uint32_t wall_count;
    uint32_t shoved[MOST_SHOVES];
    uint32_t shove_count;
    bool ducked; /* it has once met a ceiling while climbing, and tried going on level */
} Stride;

static Vec3 stride_end(const Walk *walk, const Stride *stride) {
    const Vec3 level =
        vec3_along(walk_level(walk, stride->goal), walk->up, walk_height(walk, walk->at));
    if (vec3_is_zero(stride->slope)) return level;
    const float climb =
        vec3_dot(vec3_sub(stride->foot, level), stride->slope) / walk_height(walk, stride->slope);
    return vec3_along(level, walk->up, maxf(climb, 0));
}

static void walk_go(Walk *walk, Vec3 place) {
    walk->rise += walk_height(walk, vec3_sub(place, walk->at));
    walk->at = place;
}

/* False if the walls leave it nowhere to go. */
static bool stride_meet_wall(Walk *walk, Stride *stride, Vec3 normal, bool stops) {
    const Vec3 move = walk_level(walk, vec3_sub(stride->goal, walk->at));
    Vec3 wall = vec3_unit(walk_level(walk, normal));
    if (vec3_dot(wall, move) >= 0) wall = vec3_unit(walk_level(walk, stride->slope));
    if (vec3_dot(wall, move) >= 0 || stride->wall_count == MOST_WALLS) return false;
    if (stops)
        walk->velocity = vec3_along(walk->velocity, wall, maxf(-vec3_dot(walk->velocity, wall), 0));
    stride->walls[stride->wall_count++] = (Plane){wall, walk->at};
    return planes_nearest(stride->walls, stride->wall_count, stride->target,
                          walk->mover.tolerance / 2, &stride->goal);
}

static bool stride_has_shoved(const Stride *stride, uint32_t body) {
    for (uint32_t i = 0; i < stride->shove_count; i++)
        if (stride->shoved[i] == body) return true;
    return false;
}

/* False if the move is over. */
static bool stride_meet(Walk *walk, Stride *stride, const Hit *hit, Vec3 end) {
    const Vec3 normal = hit->plane.normal;
    if (walk_can_stand(walk, normal)) {
        const bool stuck = vec3_equal(normal, stride->slope) && hit->fraction == 0;
        stride->slope = normal;
        stride->foot = hit->plane.anchor;
        return !stuck;
    }
    const bool overhead = !vec3_is_zero(stride->slope) && walk_height(walk, normal) < 0;
    if (overhead && !stride->ducked) {
        stride->slope = VEC3_ZERO;
        stride->ducked = true;
        return true;
    }
    const uint32_t body = hit->barrier->placed.body;
    const bool gave_way = stride_has_shoved(stride, body);
    if (hit_is_dynamic(walk, hit) && !gave_way && stride->shove_count < MOST_SHOVES) {
        walk_press(walk, hit, end);
        /* What lies on a climber's head is lifted. */
        const Vec3 away = vec3_negate(normal);
        if (walk_shove(walk, hit, overhead ? away : vec3_unit(walk_level(walk, away)), end)) {
            stride->shoved[stride->shove_count++] = body;
            return true;
        }
    }
    float share;
    if (!gave_way && walk_step_up(walk, walk_level(walk, vec3_sub(end, walk->at)), &share)) {
        stride->slope = VEC3_ZERO;
        return share < 1;
    }
    Hit again; /* those tries may have gathered anew */
    if (walk_cast(walk, walk->at, end, &again)) walk_press(walk, &again, end);
    return stride_meet_wall(walk, stride, normal, !gave_way);
}

static void walk_along(Walk *walk, Vec3 move) {
    Stride stride = {.target = vec3_add(walk->at, move)};
    stride.goal = stride.target;
    for (uint32_t i = 0; i < MOST_STRIDES; i++) {
        const Vec3 end = stride_end(walk, &stride);
        Hit hit;
        if (vec3_equal(end, walk->at)) return;
        if (!walk_cast(walk, walk->at, end, &hit)) {
            walk_go(walk, end);
            return;
        }
        walk_go(walk, hit.place);
        if (!stride_meet(walk, &stride, &hit, end)) return;
    }
}

/* ---- Up and down ---- */

static void walk_stop_height(Walk *walk) { walk->velocity = walk_level(walk, walk->velocity); }

/* Slides along a face that is neither ground nor ceiling. Only getting stuck costs it speed. */
static void walk_glance(Walk *walk, Vec3 to) {
    const Vec3 before = walk->at;
    Slide slide;
    walk_slide(walk, to, &slide);
    const uint32_t stops =
        walk_height(walk, vec3_sub(to, before)) > 0 ? STATE_CEILING : STATE_GROUNDED;
    if ((walk->mover.rows->state[walk->mover.row] & stops) ||
        fabsf(walk_height(walk, vec3_sub(walk->at, before))) <= walk->mover.tolerance)
        walk_stop_height(walk);
}

static void walk_upward(Walk *walk, float distance) {
    const Vec3 to = vec3_along(walk->at, walk->up, distance);
    Hit hit;
    bool blocked = walk_cast(walk, walk->at, to, &hit);
    bool gave_way = false;
    if (blocked && hit_is_dynamic(walk, &hit)) {
        walk_press(walk, &hit, to);
        gave_way = walk_shove(walk, &hit, walk->up, to);
        blocked = walk_cast(walk, walk->at, to, &hit);
    }
    if (!blocked) {
        walk->at = to;
        return;
    }
    walk->at = hit.place;
    if (gave_way && hit_is_dynamic(walk, &hit)) return;
    const bool ceiling = is_ceiling(walk->mover.world, hit.plane.normal);
    if (walk_round_corner(walk, &hit, to)) return;
    if (!ceiling) {
        walk_glance(walk, to);
    } else if (walk_cast(walk, walk->at, to, &hit)) {
        walk_press(walk, &hit, to);
        walk_stop_height(walk);
    }
}

/* How fast the dynamic body that was hit is falling; 0 for one that is not, and for any other. */
static float hit_fall_speed(const Walk *walk, const Hit *hit) {
    if (!hit_is_dynamic(walk, hit)) return 0;
    const World *world = walk->mover.world;
    const uint32_t row = body_at(world, hit->barrier->placed.body)->slot.link;
    if (world->dynamic.state[row] & (STATE_GROUNDED | STATE_STEEP)) return 0;
    return maxf(-walk_height(walk, world->dynamic.velocity[row]), 0);
}

/* A falling body is no ground: the character falls with it. */
static void walk_fall_with(Walk *walk, const Hit *hit, Vec3 to, float speed) {
    walk->at = hit->place;
    walk->mover.rising = true;
    walk_press(walk, hit, to);
    const float excess = -walk_height(walk, walk->velocity) - speed;
    walk->velocity = vec3_along(walk->velocity, walk->up, maxf(excess, 0));
}

/* Falls by `distance`, and by up to `snap` more if that brings it to ground. */
static void walk_downward(Walk *walk, float distance, float snap) {
    const Vec3 from = walk->at, to = vec3_along(from, walk->up, -distance);
    Hit hit;
    if (!walk_cast(walk, from, vec3_along(to, walk->up, -snap), &hit)) {
        walk->at = to;
        return;
    }
    const bool reached = walk_height(walk, vec3_sub(hit.place, to)) >= 0;
    const float fall_speed = hit_fall_speed(walk, &hit);
    if (fall_speed > 0 && reached) {
        walk_fall_with(walk, &hit, to, fall_speed);
    } else if (fall_speed == 0 && walk_finds_ground(walk, &hit)) {
        walk->at = hit.place;
        walk_press(walk, &hit, to);
        if (walk_height(walk, walk->velocity) < 0) walk_stop_height(walk);
    } else if (reached) {
        walk->at = hit.place;
        walk_glance(walk, to);
    } else {
        walk->at = to;
    }
}

static void walk_upright(Walk *walk, Vec3 move) {
    const Tuning *tuning = walk->mover.tuning;
    const float height = walk_height(walk, move);
    const Vec3 level = walk_level(walk, move);
    walk->mover.rising = height > 0;
    walk->keeps_down =
        !walk->mover.rising && (walk->mover.rows->state[walk->mover.row] & STATE_WAS_GROUNDED);
    walk_along(walk, level);
    if (walk->mover.rising) {
        if (height > walk->rise) walk_upward(walk, height - walk->rise);
        return;
    }
    walk_downward(
        walk, -height,
        walk_snap(tuning, walk->mover.tolerance, walk->keeps_down, level, walk->rise, -height));
}

/* ---- With no ground ---- */

static void walk_freely(Walk *walk, Vec3 move) {
    const Vec3 to = vec3_add(walk->at, move);
    Hit hit;
    bool gave_way = false;
    if (walk_cast(walk, walk->at, to, &hit) && hit_is_dynamic(walk, &hit) &&
        !walk_can_stand(walk, hit.plane.normal)) {
        walk_press(walk, &hit, to);
        gave_way = walk_shove(walk, &hit, vec3_negate(hit.plane.normal), to);
    }
    Slide slide;
    walk_slide(walk, to, &slide);
    if (slide.count > 0 && !gave_way) walk->velocity = slide_velocity(&walk->mover, &slide);
}

Vec3 character_walk(World *world, uint32_t row, Vec3 move, HitLog *log) {
    Rows *rows = &world->driven;
    const Vec3 from = rows->position[row];
    Walk walk;
    walk.at = from;
    walk.up = world->up;
    walk.velocity = rows->velocity[row];
    walk.rise = 0;
    walk.pressed_count = 0;
    mover_open(&walk.mover, world, rows, row, MEETS_ALL);
    walk.mover.log = log;
    if (vec3_is_zero(world->up) || (rows->traits[row] & BODY_FLOATING)) {
        walk_freely(&walk, move);
    } else {
        Slide out_of_overlaps;
        walk.mover.rising = true;
        walk_slide(&walk, from, &out_of_overlaps);
        walk_upright(&walk, move);
    }
    mover_feel(&walk.mover, walk.at, walk.pressed, walk.pressed_count);
    rows->position[row] = world->starved ? from : vec3_within_limit(walk.at);
    return walk.velocity;
}
