#include "world/room.h"

#include "base/lanes.h"
#include "world/aligned.h"
#include "world/mover.h"

#define LANES_TEMPLATE "world/room_kernel.h"
#include "base/lanes_each.h"

/* ---- Measuring ---- */

/* A room reaches this many of the body's widths from where it was measured. */
#define ROOM_WIDTHS 6.0f
#define LEAST_ROOM_PIXELS 32.0f
#define WALL_WIDTHS 1.0f

/* With this few static shapes, looking at them all costs nothing, and a room reaches far further.
 */
enum { FEW_STATICS = 8, FAR_REACH = 64 };

typedef struct Survey {
    const World *world;
    Aabb extent, positions;
    Vec3 from;
    Filter filter;
    uint32_t traits;
    float margin;
    Aabb room;
    Aabb flush; /* on each side that has a wall, where that is */
    uint32_t walls, host;
    float host_height; /* of its normal */
} Survey;

bool host_is_plain(const World *world, uint32_t shape, Filter *filter) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    const Tuning *tuning = tuning_at(world, body->tuning);
    const Extras *extras = body_extras(world, body);
    const shove_surface *surface = shape_surface(world, record);
    *filter = filter_narrowed(tuning->filter, surface);
    return !(body->flags & BODY_SENSOR) && !(extras && extras->ignored_count > 0) &&
           tuning->bounce == 0 && !surface->trigger && surface->bounce == 0 &&
           vec3_is_zero(surface->one_way) && vec3_is_zero(surface->conveyor);
}

/* Pulls in the one side of the room that loses the least by keeping the zone out. */
static void survey_exclude(Survey *survey, const Aabb *zone, uint32_t axis) {
    Aabb *room = &survey->room;
    const float low = vec3_get(zone->min, axis), high = vec3_get(zone->max, axis);
    if (low > vec3_get(survey->positions.max, axis)) room->max = vec3_with(room->max, axis, low);
    else room->min = vec3_with(room->min, axis, high);
}

/* Ends the room at a shape's face, and keeps it well within that face. A round body counts by its
 * centre, since nearer an edge it would meet a curve. False if the move is not before such a face.
 */
static bool survey_wall(Survey *survey, uint32_t shape, const Aabb *zone) {
    const World *world = survey->world;
    const uint32_t traits = survey->traits;
    const Vec3 gaps = zone_gaps(*zone, survey->from);
    Filter filter;
    if (!(traits & TRAIT_SIMPLE) || (traits & (TRAIT_PICKY | TRAIT_REPORTS)) ||
        vec3_largest(gaps) < 0 || !is_sharp_box(shape_form(world, shape_at(world, shape))) ||
        !host_is_plain(world, shape, &filter) || !filters_match(filter, survey->filter))
        return false;
    const uint32_t axis = largest_axis(gaps);
    const Vec3 normal = zone_normal(*zone, survey->from, axis);
    const uint32_t vote = votes_of(normal);
    const float radius =
        (traits & TRAIT_BOX) ? 0 : 0.5f * (survey->extent.max.x - survey->extent.min.x);
    Aabb face = aabb_grow(*zone, -radius - survey->margin);
    /* A body that has left the wall behind does better in a room without one. */
    const float away = WALL_WIDTHS * (survey->extent.max.x - survey->extent.min.x);
    face.min = vec3_with(face.min, axis, vec3_get(survey->positions.min, axis) - away);
    face.max = vec3_with(face.max, axis, vec3_get(survey->positions.max, axis) + away);
    if ((survey->walls & vote) || !aabb_contains(face, span_of(survey->from, survey->from)))
        return false;

    if (vote & VOTES_POSITIVE) {
        face.min = vec3_with(face.min, axis, vec3_get(zone->max, axis));
        survey->flush.min = vec3_with(survey->flush.min, axis, vec3_get(zone->max, axis));
    } else {
        face.max = vec3_with(face.max, axis, vec3_get(zone->min, axis));
        survey->flush.max = vec3_with(survey->flush.max, axis, vec3_get(zone->min, axis));
    }
    survey->room =
        (Aabb){vec3_max(survey->room.min, face.min), vec3_min(survey->room.max, face.max)};
    const float height = vec3_dot(normal, world->up);
    if (survey->walls == 0 || height > survey->host_height) {
        survey->host = shape;
        survey->host_height = height;
    }
    survey->walls |= vote;
    return true;
}

static bool survey_shapes(void *context, const uint32_t *shapes, uint32_t count) {
    Survey *survey = context;
    const World *world = survey->world;
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = shape_at(world, shapes[i]);
        const Vec3 position = body_rest(world, body_at(world, shape->slot.link))->position;
        const Aabb zone =
            zone_of(aabb_shift(form_bounds(shape_form(world, shape)), position), survey->extent);
        const Aabb near = aabb_grow(zone, survey->margin);
        const Vec3 gaps = vec3_max(vec3_sub(near.min, survey->positions.max),
                                   vec3_sub(survey->positions.min, near.max));
        if (vec3_largest(gaps) > 0) {
            if (aabb_meets(near, survey->room)) survey_exclude(survey, &near, largest_axis(gaps));
        } else if (survey->walls == ROOM_HOSTED || !survey_wall(survey, shapes[i], &zone)) {
            if (survey->walls) return false;
            survey->walls = ROOM_HOSTED;
            survey->host = shapes[i];
        }
    }
    return true;
}

/* Whether the room does end at each of its walls, and only its host can be ground. */
static bool survey_is_sound(const Survey *survey) {
    const Aabb *room = &survey->room, *flush = &survey->flush;
    const uint32_t walls = survey->walls & VOTES_ALL;
    const uint32_t reached =
        (uint32_t)(room->min.x == flush->min.x) | (uint32_t)(room->max.x == flush->max.x) << 1 |
        (uint32_t)(room->min.y == flush->min.y) << 2 |
        (uint32_t)(room->max.y == flush->max.y) << 3 |
        (uint32_t)(room->min.z == flush->min.z) << 4 | (uint32_t)(room->max.z == flush->max.z) << 5;
    const uint32_t leaning = axes_above(vec3_abs(survey->world->up), 0);
    return !(walls & ~reached) && (!(walls & (walls - 1)) || !(leaning & (leaning - 1)));
}

void room_measure(World *world, Rows *rows, uint32_t row, const Vec3 *from, const Vec3 *to) {
    if (world->no_shortcuts) return;
    const Aabb extent = row_extent(world, rows, row), positions = span_of(*from, *to);
    const float width = maxf(extent.max.x - extent.min.x, extent.max.y - extent.min.y);
    const float reach = maxf(ROOM_WIDTHS * width, LEAST_ROOM_PIXELS * world->def.pixel_size);
    const Aabb wanted =
        aabb_grow(positions, world->statics.count <= FEW_STATICS ? FAR_REACH * reach : reach);
    const Aabb room = {vec3_within_limit(wanted.min), vec3_within_limit(wanted.max)};
    const float margin =
        2 * GATHER_MARGIN * tolerance_at(world, vec3_max(vec3_abs(room.min), vec3_abs(room.max)));
    Survey survey = {world,  extent, positions,   *from, rows->filter[row], rows->traits[row],
                     margin, room,   .host = NONE};
    const Aabb region = aabb_grow(aabb_between(extent, room.min, room.max), margin);
    if (!index_query(&world->statics, region, survey.filter.mask, survey_shapes, &survey) ||
        !survey_is_sound(&survey)) {
        row_forget_room(rows, row);
        return;
    }
    /* The body may soon be clear of its host, or before a face of it, and should then look again.
     */
    if (survey.walls == ROOM_HOSTED &&
        shape_form(world, shape_at(world, survey.host))->kind != FORM_GRID) {
        const Aabb near = aabb_grow(positions, width / 2);
        survey.room =
            (Aabb){vec3_max(survey.room.min, near.min), vec3_min(survey.room.max, near.max)};
    }
    rows->room_min[row] = survey.room.min;
    rows->room_max[row] = survey.room.max;
    rows->walls[row] = (uint8_t)survey.walls;
    rows->host[row] = survey.host;
}

/* ---- Asking ---- */

float rows_largest_move(const World *world, const Vec3 *from) {
    return LANES_PICK(world->simd, largest_difference)(
        (const float *)from, (const float *)world->dynamic.position, 3 * world->dynamic.count);
}

typedef struct Lookout {
    const Rows *driven;
    Filter filter;
    uint32_t own_row;
} Lookout;

static bool no_visitor_among(void *context, const uint32_t *rows, uint32_t count) {
    const Lookout *lookout = context;
    for (uint32_t i = 0; i < count; i++)
        if (rows[i] != lookout->own_row && (lookout->driven->traits[rows[i]] & TRAIT_SOLID) &&
            filters_match(lookout->filter, lookout->driven->filter[rows[i]]))
            return false;
    return true;
}

bool room_has_visitors(const World *world, const Rows *rows, uint32_t row, const Vec3 *from,
                       const Vec3 *to) {
    const Rows *driven = &world->driven;
    Lookout lookout = {driven, rows->filter[row], rows == driven ? row : NONE};
    const Aabb region = aabb_grow(aabb_between(row_extent(world, rows, row), *from, *to),
                                  GATHER_MARGIN * tolerance_at(world, *from));
    return !index_query(&driven->index, region, lookout.filter.mask, no_visitor_among, &lookout);
}
