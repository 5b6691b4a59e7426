#include "world/room.h"

#include "world/aligned.h"
#include "world/mover.h"

/* A room reaches this many of the body's widths from where it was measured. */
#define ROOM_WIDTHS 4.0f
#define LEAST_ROOM_PIXELS 32.0f

/* With this few static shapes, all of them are looked at and a room has no other limit. */
enum { FEW_STATICS = 8 };

typedef struct Survey {
    const World *world;
    Aabb extent, positions;
    Filter filter;
    float margin;
    Room room;
} Survey;

/* Pulls in the one side of the room that loses the least by keeping the zone out. */
static void survey_exclude(Survey *survey, Aabb zone, Vec3 gaps) {
    const uint32_t axis = largest_axis(gaps);
    Aabb *bounds = &survey->room.bounds;
    const float low = vec3_get(zone.min, axis), high = vec3_get(zone.max, axis);
    if (low > vec3_get(survey->positions.max, axis))
        bounds->max = vec3_with(bounds->max, axis, low);
    else bounds->min = vec3_with(bounds->min, axis, high);
}

static bool survey_shapes(void *context, const uint32_t *shapes, uint32_t count) {
    Survey *survey = context;
    const World *world = survey->world;
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = shape_at(world, shapes[i]);
        const Vec3 position = body_rest(world, body_at(world, shape->slot.link))->position;
        const Aabb bounds = aabb_shift(form_bounds(shape_form(world, shape)), position);
        const Aabb zone = aabb_grow(zone_of(bounds, survey->extent), survey->margin);
        if (!aabb_meets(zone, survey->room.bounds)) continue;
        const Vec3 gaps = vec3_max(vec3_sub(zone.min, survey->positions.max),
                                   vec3_sub(survey->positions.min, zone.max));
        if (vec3_largest(gaps) > 0) survey_exclude(survey, zone, gaps);
        else if (survey->room.host == NONE) survey->room.host = shapes[i];
        else return false;
    }
    return true;
}

void room_measure(World *world, Rows *rows, uint32_t row, Aabb positions) {
    if (world->no_shortcuts) return;
    const Aabb extent = rows->extent[row];
    const float width = maxf(extent.max.x - extent.min.x, extent.max.y - extent.min.y);
    float reach = maxf(ROOM_WIDTHS * width, LEAST_ROOM_PIXELS * world->def.pixel_size);
    if (world->statics.count <= FEW_STATICS) reach *= 64;
    const Aabb bounds = aabb_grow(positions, reach);
    const float margin = 2 * GATHER_MARGIN *
                         tolerance_at(world, vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)));
    Survey survey = {world, extent, positions, rows->filter[row], margin, {bounds, NONE}};
    const Aabb region = aabb_grow(aabb_between(extent, bounds.min, bounds.max), margin);
    const bool single =
        index_query(&world->statics, region, survey.filter.mask, survey_shapes, &survey);
    rows->room[row] = single ? survey.room : NO_ROOM;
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

bool room_has_visitors(const World *world, const Rows *rows, uint32_t row, Aabb positions) {
    const Rows *driven = &world->driven;
    Lookout lookout = {driven, rows->filter[row], rows == driven ? row : NONE};
    if (driven->count == 0 || !filters_match(lookout.filter, driven->index.any)) return false;
    const Aabb region = aabb_grow(aabb_between(rows->extent[row], positions.min, positions.max),
                                  GATHER_MARGIN * tolerance_at(world, positions.min));
    return !index_query(&driven->index, region, lookout.filter.mask, no_visitor_among, &lookout);
}
