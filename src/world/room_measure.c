/* Measuring rooms, and forgetting them when static shapes change. */
#include "base/lanes.h"
#include "world/aligned.h"
#include "world/mover.h"
#include "world/room.h"

/* A room reaches World.room_widths of the body's widths from where it was measured. The world tunes
 * that, so that a survey finds only a few shapes: any more would hardly make the room larger. */
enum { SURVEYED_SHAPES = 3 };
#define LEAST_ROOM_WIDTHS 1.5f
#define MOST_ROOM_WIDTHS 16.0f
#define ROOM_TUNING 0.03f
#define LEAST_WIDTH_PIXELS 8.0f

/* A body that has gone this many of its widths may be clear of a host that is not a grid, and
 * should look again. */
#define HOST_WIDTHS 0.5f

/* A change that is further than this many of its own girths from the others starts a region. */
#define SPOIL_GIRTHS 8.0f

/* With this few static shapes, looking at them all costs nothing, and a room reaches far further.
 */
enum { FEW_STATICS = 8 };
#define FAR_WIDTHS 400.0f

/* How far a box reaches towards -x, +x, -y and so on, which is the order of the votes of walls on
 * those sides. The side opposite s is s ^ 1. */
enum { SIDE_COUNT = 6 };

typedef struct Sides {
    float out[SIDE_COUNT];
} Sides;

ALWAYS_INLINE Sides sides_of(Aabb a) {
    return (Sides){{-a.min.x, a.max.x, -a.min.y, a.max.y, -a.min.z, a.max.z}};
}

ALWAYS_INLINE Aabb sides_bounds(const Sides *sides) {
    const float *out = sides->out;
    return (Aabb){vec3_negate((Vec3){out[0], out[2], out[4]}),
                  vec3_add((Vec3){out[1], out[3], out[5]}, VEC3_ZERO)};
}

/* How far a position may go towards each side before it reaches the zone. */
ALWAYS_INLINE Sides zone_limits(Aabb zone) { return sides_of((Aabb){zone.max, zone.min}); }

typedef struct Survey {
    const World *world;
    Aabb extent;
    Filter filter;
    bool simple; /* the body can use walls and posts */
    float radius, margin;
    Sides from, path, room;
    Sides flush;    /* on each side that has a wall, where that is */
    uint32_t found; /* how many shapes */
    uint32_t walls, highest_wall, host;
    float height; /* of the normal of that wall */
} Survey;

bool host_is_plain(const World *world, uint32_t shape, Filter *filter) {
    const Body *body = body_at(world, fixture_at(world, shape)->body);
    const Tuning *tuning = tuning_at(world, body->tuning);
    const Extras *extras = body_extras(world, body);
    const shove_surface *surface = shape_surface(world, shape_at(world, shape));
    *filter = filter_narrowed(tuning->filter, surface);
    return !(body->flags & BODY_SENSOR) && !(extras && extras->ignored_count > 0) &&
           tuning->bounce == 0 && !surface->trigger && surface->bounce == 0 &&
           vec3_is_zero(surface->one_way) && vec3_is_zero(surface->conveyor);
}

static bool survey_is_stopped_by(const Survey *survey, uint32_t shape) {
    Filter filter;
    return survey->simple && host_is_plain(survey->world, shape, &filter) &&
           filters_match(filter, survey->filter);
}

/* The side on which `limits` lie farthest beyond `reach`, and how far that is. */
ALWAYS_INLINE uint32_t farthest_side(const Sides *limits, const Sides *reach, float *farthest) {
    uint32_t side = 0;
    *farthest = limits->out[0] - reach->out[0];
    LANES_UNROLL
    for (uint32_t s = 1; s < SIDE_COUNT; s++) {
        const float gap = limits->out[s] - reach->out[s];
        side += (s - side) * (gap > *farthest);
        *farthest = maxf(gap, *farthest);
    }
    return side;
}

/* Ends the room at a shape's face, and keeps it well within that face. A round body counts by its
 * centre, since nearer an edge it would meet a curve. False if the move is not before such a face.
 */
static bool survey_wall(Survey *survey, uint32_t shape, const Sides *limits) {
    float gap;
    const uint32_t side = farthest_side(limits, &survey->from, &gap), vote = 1u << side;
    if (gap < 0 || (survey->walls & vote) || !is_sharp_box(fixture_form(survey->world, shape)))
        return false;
    Sides face;
    LANES_UNROLL
    for (uint32_t s = 0; s < SIDE_COUNT; s++)
        face.out[s] = -limits->out[s ^ 1] - (survey->radius + survey->margin);
    face.out[side] = limits->out[side];
    face.out[side ^ 1] = FLT_MAX;
    Sides reach = survey->path;
    reach.out[side] = face.out[side];
    farthest_side(&reach, &face, &gap);
    if (gap > 0 || !survey_is_stopped_by(survey, shape)) return false;

    LANES_UNROLL
    for (uint32_t s = 0; s < SIDE_COUNT; s++)
        survey->room.out[s] = minf(survey->room.out[s], face.out[s]);
    const float height = vec3_dot(vote_normal(vote), survey->world->up);
    if (survey->walls == 0 || height > survey->height) {
        survey->highest_wall = shape;
        survey->height = height;
    }
    survey->flush.out[side] = limits->out[side];
    survey->walls |= vote;
    return true;
}

/* A shape that the move keeps clear of is kept out by the side on which it is farthest. */
static bool survey_shapes(void *context, const uint32_t *shapes, uint32_t count) {
    Survey *survey = context;
    survey->found += count;
    for (uint32_t i = 0; i < count; i++) PREFETCH(fixture_at(survey->world, shapes[i]));
    for (uint32_t i = 0; i < count; i++) {
        const Aabb zone = zone_of(fixture_bounds(survey->world, shapes[i]), survey->extent);
        const Sides near = zone_limits(aabb_grow(zone, survey->margin));
        float gap, outside;
        const uint32_t side = farthest_side(&near, &survey->path, &gap);
        if (gap > 0) {
            farthest_side(&near, &survey->room, &outside);
            survey->room.out[side] = outside > 0 ? survey->room.out[side] : near.out[side];
            continue;
        }
        const Sides limits = zone_limits(zone);
        if (survey_wall(survey, shapes[i], &limits)) continue;
        if (survey->host != NONE) return false;
        survey->host = shapes[i];
    }
    return true;
}

/* Whether the room does end at each of its walls, and only one of them can be ground. */
static bool survey_walls_are_sound(const Survey *survey) {
    for (uint32_t walls = survey->walls; walls; walls &= walls - 1)
        if (survey->room.out[bits_lowest(walls)] != survey->flush.out[bits_lowest(walls)])
            return false;
    const uint32_t leaning = axes_above(vec3_abs(survey->world->up), 0);
    return !(survey->walls & (survey->walls - 1)) || !(leaning & (leaning - 1));
}

ALWAYS_INLINE float tolerance_within(const World *world, Aabb room) {
    return tolerance_at(world, vec3_max(vec3_abs(room.min), vec3_abs(room.max)));
}

ALWAYS_INLINE float room_margin(const World *world, Aabb room) {
    return 2 * GATHER_MARGIN * tolerance_within(world, room);
}

/* All that a body of this extent may touch from a room. */
ALWAYS_INLINE Aabb room_region(const World *world, Aabb extent, Aabb room) {
    return aabb_grow(aabb_between(extent, room.min, room.max), room_margin(world, room));
}

/* Returns the room's `walls`, or NONE if the host and the walls cannot share a room. */
static uint32_t survey_admit_host(Survey *survey, float width) {
    const World *world = survey->world;
    const bool tiled = fixture_form(world, survey->host)->kind == FORM_GRID;
    for (uint32_t s = 0; s < SIDE_COUNT && !tiled; s++)
        survey->room.out[s] = minf(survey->room.out[s], survey->path.out[s] + HOST_WIDTHS * width);
    /* A host beyond the room would not be missed by rooms_renew() if it were removed. */
    if (!aabb_meets(room_region(world, survey->extent, sides_bounds(&survey->room)),
                    fixture_bounds(world, survey->host))) {
        survey->host = survey->highest_wall;
        return survey->walls;
    }
    if (tiled || !survey_is_stopped_by(survey, survey->host))
        return survey->walls ? NONE : ROOM_HOSTED;
    const bool on_floor = survey->height == 1 && !(survey->walls & (survey->walls - 1));
    return !survey->walls || on_floor ? ROOM_POST | survey->walls : NONE;
}

ALWAYS_INLINE float room_reach(const World *world, float width) {
    const float widths = world->statics.count <= FEW_STATICS
                             ? FAR_WIDTHS
                             : maxf(world->room_widths, LEAST_ROOM_WIDTHS);
    return widths * maxf(width, LEAST_WIDTH_PIXELS * world->def.pixel_size);
}

ALWAYS_INLINE void room_tune(World *world, uint32_t found) {
    const float shortfall = maxf((float)SURVEYED_SHAPES - (float)found, -SURVEYED_SHAPES);
    world->room_widths =
        clampf(world->room_widths + ROOM_TUNING * shortfall, LEAST_ROOM_WIDTHS, MOST_ROOM_WIDTHS);
}

void room_measure(World *world, Rows *rows, uint32_t row, const Vec3 *from, const Vec3 *to) {
    if (world->no_shortcuts) return;
    const Aabb extent = row_extent(world, rows, row), positions = span_of(*from, *to);
    const uint32_t traits = rows->traits[row];
    const float width = maxf(extent.max.x - extent.min.x, extent.max.y - extent.min.y);
    const float reach = room_reach(world, width);
    const Aabb wanted = aabb_grow(positions, reach);
    Aabb room = {vec3_within_limit(wanted.min), vec3_within_limit(wanted.max)};
    world->room_tolerance = maxf(world->room_tolerance, tolerance_within(world, room));
    Survey survey; /* an initializer would clear it first, which takes as long as all this */
    survey.world = world;
    survey.extent = extent;
    survey.filter = rows->filter[row];
    survey.simple = (traits & TRAIT_SIMPLE) && !(traits & (TRAIT_PICKY | TRAIT_REPORTS));
    survey.radius = row_radius(world, rows, row);
    survey.margin = room_margin(world, room);
    survey.from = sides_of((Aabb){*from, *from});
    survey.path = sides_of(positions);
    survey.flush = survey.room = sides_of(room);

    survey.walls = survey.found = 0;
    survey.highest_wall = survey.host = NONE;
    survey.height = 0;
    row_forget_room(rows, row);
    if (!index_query(&world->statics, room_region(world, extent, room), survey.filter.mask,
                     survey_shapes, &survey))
        return;
    room_tune(world, survey.found);
    const uint32_t walls = survey.host == NONE ? survey.walls : survey_admit_host(&survey, width);
    if (walls == NONE || !survey_walls_are_sound(&survey)) return;
    room = sides_bounds(&survey.room);
    rows->room_min[row] = room.min;
    rows->room_max[row] = room.max;
    rows->walls[row] = (uint8_t)walls;
    rows->host[row] = survey.host == NONE ? survey.highest_wall : survey.host;
}

/* ---- Forgetting ---- */

ALWAYS_INLINE float aabb_girth(Aabb a) {
    const Vec3 size = vec3_sub(a.max, a.min);
    return size.x + size.y;
}

void rooms_spoil(World *world, const Aabb *bounds) {
    Spoiled *spoiled = &world->spoiled;
    uint32_t best = spoiled->count;
    float least = best < COUNT_OF(spoiled->regions) ? SPOIL_GIRTHS * aabb_girth(*bounds) : FLT_MAX;
    for (uint32_t i = 0; i < spoiled->count; i++) {
        const float growth =
            aabb_girth(aabb_union(spoiled->regions[i], *bounds)) - aabb_girth(spoiled->regions[i]);
        if (growth < least) least = growth, best = i;
    }
    if (best == spoiled->count) spoiled->regions[spoiled->count++] = *bounds;
    else spoiled->regions[best] = aabb_union(spoiled->regions[best], *bounds);
}

static void rows_renew_rooms(const World *world, Rows *rows) {
    for (uint32_t row = 0; row < rows->count; row++) {
        const Aabb region = room_region(world, row_extent(world, rows, row),
                                        (Aabb){rows->room_min[row], rows->room_max[row]});
        for (uint32_t i = 0; i < world->spoiled.count; i++)
            if (aabb_meets(region, world->spoiled.regions[i])) row_forget_room(rows, row);
    }
}

void rooms_renew(World *world) {
    if (world->spoiled.count == 0) return;
    rows_renew_rooms(world, &world->dynamic);
    rows_renew_rooms(world, &world->driven);
    world->spoiled.count = 0;
}
