/* What is derived from a body's records: its row's summary, and its entries in the indexes. */
#include "geometry/build.h"
#include "world/body.h"
#include "world/room.h"

static bool body_is_fixture(const Body *body) {
    return type_of(body->flags) == SHOVE_STATIC && !(body->flags & BODY_DISABLED);
}

uint32_t shape_roles(const World *world, const Body *body, const Shape *shape) {
    if ((body->flags & BODY_SENSOR) || shape_surface(world, shape)->trigger) return TRAIT_REPORTS;
    const Form *form = shape_form(world, shape);
    const bool has_triggers = form->kind == FORM_GRID && ((const Grid *)form)->has_triggers;
    return TRAIT_SOLID | (has_triggers ? TRAIT_REPORTS : 0u);
}

static uint32_t form_simple_traits(const World *world, const Form *form) {
    const Aabb bounds = form_bounds(form);
    if (form->kind != FORM_BOX ||
        vec3_least(vec3_sub(bounds.max, bounds.min)) < THIN_PIXELS * world->def.pixel_size)
        return 0;
    if (form->radius == 0) return TRAIT_BOX;
    const Vec3 size = vec3_sub(form->core.max, form->core.min);
    if (size.x != 0 || size.y != 0) return 0;
    const uint32_t centered =
        vec3_is_zero(vec3_add(form->core.min, form->core.max)) ? TRAIT_CENTERED : 0u;
    if (size.z == 0) return TRAIT_BALL | centered;
    return size.z >= ENDLESS ? TRAIT_DISC | centered : 0u;
}

static uint32_t settings_traits(const World *world, const Body *body) {
    const Tuning *tuning = tuning_at(world, body->tuning);
    const Extras *extras = body_extras(world, body);
    const bool picky = tuning->group != 0 || (extras && extras->ignored_count > 0);
    const bool plain = tuning->bounce == 0 && tuning->grip == 0;
    return body->flags | (extras ? TRAIT_EXTRAS : 0u) | (picky ? TRAIT_PICKY : 0u) |
           (plain ? TRAIT_PLAIN : 0u);
}

_Static_assert(sizeof(Form) <= HEAP_ZERO_BYTES, "no block is the frame of a body with no shapes");

bool frame_make_room(World *world) {
    if (!world->spare_frame)
        world->spare_frame = heap_take(&world->heap, &world->memory, sizeof(Form));
    return world->spare_frame != 0;
}

void row_set_extent(World *world, const Rows *rows, uint32_t row, Aabb extent) {
    *(Form *)heap_edit(&world->heap, rows->frame[row]) = (Form){FORM_BOX, .core = extent};
}

void row_drop_frame(World *world, Rows *rows, uint32_t row) {
    if (rows->traits[row] & TRAIT_OWN_FRAME) heap_release(&world->heap, rows->frame[row]);
    rows->frame[row] = 0;
}

/* A kinematic body has its own because it is widened for a turn. Returns the trait. */
static uint32_t row_choose_frame(World *world, const Body *body) {
    Rows *rows = ROWS_OF(world, body->flags);
    const uint32_t row = body->slot.link, first = body->first_shape;
    if (first == NONE ||
        (type_of(body->flags) != SHOVE_KINEMATIC && shape_at(world, first)->next == first)) {
        row_drop_frame(world, rows, row);
        if (first != NONE) rows->frame[row] = shape_block(world, shape_at(world, first));
        return 0;
    }
    if (!(rows->traits[row] & TRAIT_OWN_FRAME)) {
        rows->frame[row] = world->spare_frame;
        world->spare_frame = 0;
    }
    row_set_extent(world, rows, row, body_extent(world, body));
    return TRAIT_OWN_FRAME;
}

void body_describe_row(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    uint32_t traits = settings_traits(world, record), simple = 0;
    Filter any = {0, 0};
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s)) {
        const Shape *shape = shape_at(world, s);
        const shove_surface *surface = shape_surface(world, shape);
        if (!surface->active) continue;
        any = (Filter){any.category | surface->category, any.mask | surface->mask};
        traits |= shape_roles(world, record, shape);
        const bool one_way = !vec3_is_zero(surface->one_way);
        if (surface->bounce > 0 || one_way || surface->tag || !vec3_is_zero(surface->conveyor))
            traits &= ~(uint32_t)TRAIT_PLAIN;
        if (shape->next == s && form_is_convex(shape_form(world, shape))) traits |= TRAIT_SINGLE;
        simple =
            shape->next == s && !one_way ? form_simple_traits(world, shape_form(world, shape)) : 0;
    }
    Rows *rows = ROWS_OF(world, record->flags);
    const Filter own = tuning_at(world, record->tuning)->filter;
    const uint32_t row = record->slot.link;
    traits |= row_choose_frame(world, record);
    rows->filter[row] = (Filter){own.category & any.category, own.mask & any.mask};
    rows->traits[row] = traits | simple;
    rows->tuning[row] = record->tuning;
    row_forget_room(rows, row);
    if (simple & TRAIT_ROUND)
        world->least_radius = minf(world->least_radius, row_radius(world, rows, row));
}

static void row_refresh(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    Rows *rows = ROWS_OF(world, record->flags);
    const uint32_t row = record->slot.link;
    body_describe_row(world, body);
    index_put(&rows->index, row, row_bounds(world, rows, row), rows->filter[row]);
}

bool statics_reserve(World *world, uint32_t slot_count) {
    return buffer_reserve_items(&world->fixtures, &world->memory, slot_count, sizeof(Fixture)) &&
           index_reserve(&world->statics, &world->memory, slot_count);
}

static void statics_changed(World *world, uint32_t shape) {
    const Aabb bounds = fixture_bounds(world, shape);
    world->statics_stamp = STAMP_WRITTEN;
    rooms_spoil(world, &bounds);
}

void shape_unindex(World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    if (!body_is_fixture(body) || !shape_surface(world, record)->active) return;
    index_remove(&world->statics, shape);
    if (shape_roles(world, body, record) & TRAIT_REPORTS) world->static_sensors--;
    statics_changed(world, shape);
}

void shape_index(World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    const shove_surface *surface = shape_surface(world, record);
    if (!is_at_rest(body->flags)) row_refresh(world, record->slot.link);
    if (!body_is_fixture(body) || !surface->active) return;
    const Form *form = shape_form(world, record);
    const Vec3 position = body_position(world, body);
    index_put(&world->statics, shape, aabb_shift(form_bounds(form), position),
              filter_narrowed(tuning_at(world, body->tuning)->filter, surface));
    const bool reports = shape_roles(world, body, record) & TRAIT_REPORTS;
    ((Fixture *)world->fixtures.data)[shape] =
        (Fixture){position,
                  shape_block(world, record),
                  body->slot.generation,
                  record->slot.link & 0xFFFFFF,
                  form_is_convex(form) && convex_is_endless(form),
                  reports};
    world->static_sensors += reports;
    statics_changed(world, shape);
}

void body_unindex(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    if (!body_is_fixture(record)) return;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s))
        shape_unindex(world, s);
}

void body_index(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    if (!is_at_rest(record->flags)) row_refresh(world, body);
    if (!body_is_fixture(record)) return;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s))
        shape_index(world, s);
}
