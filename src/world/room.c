#include "world/room.h"

#include "world/aligned.h"
#include "world/footing.h"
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

/* Ends the room at its host's face if the move lies well within that face. Returns the face's vote,
 * or 0. A round body counts by its centre, since nearer an edge it would meet a curve. */
static uint32_t survey_wall(Survey *survey, uint32_t traits, Vec3 from) {
    const World *world = survey->world;
    const Shape *host = shape_at(world, survey->room.host);
    const Form *form = shape_form(world, host);
    Filter filter;
    if (!(traits & TRAIT_SIMPLE) || (traits & TRAIT_PICKY) || !is_sharp_box(form) ||
        !host_is_plain(world, survey->room.host, &filter) || !filters_match(filter, survey->filter))
        return 0;
    const Vec3 position = body_rest(world, body_at(world, host->slot.link))->position;
    const Aabb zone = zone_of(aabb_shift(form->core, position), survey->extent);
    const Vec3 gaps = zone_gaps(zone, from);
    if (vec3_largest(gaps) < 0) return 0;

    const uint32_t axis = largest_axis(gaps);
    const Vec3 normal = zone_normal(zone, from, axis);
    const float radius =
        (traits & TRAIT_BOX) ? 0 : 0.5f * (survey->extent.max.x - survey->extent.min.x);
    const bool above = vec3_get(normal, axis) > 0;
    Aabb face = aabb_grow(zone, -radius - survey->margin);
    face.min = vec3_with(face.min, axis, above ? vec3_get(zone.max, axis) : -ENDLESS);
    face.max = vec3_with(face.max, axis, above ? ENDLESS : vec3_get(zone.min, axis));
    const uint32_t vote = votes_of(normal);
    Aabb *bounds = &survey->room.bounds;
    if (((sides_passed(&face, survey->positions.min) | sides_passed(&face, survey->positions.max)) &
         ~vote) ||
        !(sides_passed(&face, above ? bounds->min : bounds->max) & vote))
        return 0;
    *bounds = (Aabb){vec3_max(bounds->min, face.min), vec3_min(bounds->max, face.max)};
    return vote;
}

void room_measure(World *world, Rows *rows, uint32_t row, Vec3 from, Vec3 to) {
    if (world->no_shortcuts) return;
    const Aabb positions = span_of(from, to);
    const Aabb extent = rows->extent[row];
    const float width = maxf(extent.max.x - extent.min.x, extent.max.y - extent.min.y);
    float reach = maxf(ROOM_WIDTHS * width, LEAST_ROOM_PIXELS * world->def.pixel_size);
    if (world->statics.count <= FEW_STATICS) reach *= 64;
    const Aabb wanted = aabb_grow(positions, reach);
    const Aabb bounds = {vec3_within_limit(wanted.min), vec3_within_limit(wanted.max)};
    const float margin = 2 * GATHER_MARGIN *
                         tolerance_at(world, vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)));
    Survey survey = {world, extent, positions, rows->filter[row], margin, {bounds, NONE}};
    const Aabb region = aabb_grow(aabb_between(extent, bounds.min, bounds.max), margin);
    const bool single =
        index_query(&world->statics, region, survey.filter.mask, survey_shapes, &survey);
    const bool hosted = single && survey.room.host != NONE;
    rows->wall[row] = hosted ? (uint8_t)survey_wall(&survey, rows->traits[row], from) : 0;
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
    if (!driven_may_meet(world, lookout.filter)) return false;
    const Aabb region = aabb_grow(aabb_between(rows->extent[row], positions.min, positions.max),
                                  GATHER_MARGIN * tolerance_at(world, positions.min));
    return !index_query(&driven->index, region, lookout.filter.mask, no_visitor_among, &lookout);
}
