/* What is derived from a body's records: its row's summary, and its entries in the indexes. */
#include "geometry/build.h"
#include "world/rigid.h"

static bool body_is_fixture(const Body *body) {
    return type_of(body->flags) == SHOVE_STATIC && !(body->flags & BODY_DISABLED);
}

uint32_t shape_roles(const World *world, const Body *body, const Shape *shape) {
    if ((body->flags & BODY_SENSOR) || shape_surface(world, shape)->trigger) return TRAIT_REPORTS;
    const Form *form = shape_form(world, shape);
    const bool has_triggers = form_has_triggers(form);
    return TRAIT_SOLID | (has_triggers ? TRAIT_REPORTS : 0u);
}

static uint32_t settings_traits(const World *world, const Body *body) {
    const Tuning *tuning = tuning_at(world, body->tuning);
    const Extras *extras = body_extras(world, body);
    const bool jointed = extras && extras->first_joint;
    const bool picky = tuning->group != 0 || jointed || (extras && extras->ignored_count > 0);
    const bool nimble = type_of(body->flags) == SHOVE_CHARACTER &&
                        tuning->step_height + tuning->corner_correction > 0;
    return body->flags | (extras ? TRAIT_EXTRAS : 0u) | (picky ? TRAIT_PICKY : 0u) |
           (tuning->bounce > 0 ? TRAIT_BOUNCY : 0u) | (tuning->has_up ? TRAIT_OWN_UP : 0u) |
           (nimble ? TRAIT_NIMBLE : 0u) | (jointed ? TRAIT_JOINTED : 0u);
}

static bool row_is_filled(const World *world, const Rows *rows, uint32_t row) {
    const Shape *shape = shape_at(world, rows->shape[row]);
    const Filter all = rows->filter[row], own = filter_narrowed(all, shape_surface(world, shape));
    return own.category == all.category && own.mask == all.mask &&
           aabb_contains(form_bounds(shape_form(world, shape)), rows->extent[row]);
}

ALWAYS_INLINE Filter filter_widened(Filter a, Filter b) {
    return (Filter){a.category | b.category, a.mask | b.mask};
}

/* Adds an active shape to the summary of those before it. */
static void row_take_shape(World *world, const Body *body, uint32_t slot) {
    const Shape *shape = shape_at(world, slot);
    const shove_surface *surface = shape_surface(world, shape);
    const Form *form = shape_form(world, shape);
    Rows *rows = ROWS_OF(world, body->flags);
    const uint32_t row = body->slot.link, before = rows->traits[row];
    const uint32_t roles = shape_roles(world, body, shape);
    const Filter own = filter_narrowed(tuning_at(world, body->tuning)->filter, surface);
    rows->traits[row] |= roles;
    rows->extent[row] = before & (TRAIT_SOLID | TRAIT_REPORTS)
                            ? aabb_union(rows->extent[row], form_bounds(form))
                            : form_bounds(form);
    rows->filter[row] = filter_widened(rows->filter[row], own);
    if (roles & TRAIT_REPORTS) rows->sensing[row] = filter_widened(rows->sensing[row], own);
    if (!(roles & TRAIT_SOLID)) return;
    if (!vec3_is_zero(surface->one_way)) rows->traits[row] |= TRAIT_ONE_WAY;
    if (surface->bounce > 0) rows->traits[row] |= TRAIT_BOUNCY;
    const bool alone = !(before & TRAIT_SOLID) && form_is_convex(form);
    rows->piece[row] = alone ? shape_block(world, shape) : 0;
    rows->traits[row] &= ~(uint32_t)TRAIT_ROUND;
    if (alone && convex_is_round(form)) rows->traits[row] |= TRAIT_ROUND;
    rows->shape[row] = alone ? slot : NONE;
    rows->surface[row] = alone ? shape->surface : 0;
}

/* The traits that a further shape may take away. */
static void row_conclude(World *world, const Body *body) {
    Rows *rows = ROWS_OF(world, body->flags);
    const uint32_t row = body->slot.link, first = body->first_shape;
    const bool single = (rows->traits[row] & (TRAIT_SOLID | TRAIT_REPORTS)) &&
                        shape_at(world, first)->next == first &&
                        form_is_convex(shape_form(world, shape_at(world, first)));
    const bool filled = rows->shape[row] != NONE && row_is_filled(world, rows, row);
    rows->traits[row] &= ~(uint32_t)(TRAIT_SINGLE | TRAIT_FILLED);
    rows->traits[row] |= (single ? TRAIT_SINGLE : 0u) | (filled ? TRAIT_FILLED : 0u);
}

void body_describe_row(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    Rows *rows = ROWS_OF(world, record->flags);
    const uint32_t row = record->slot.link;
    INVARIANT(!(rows->traits[row] & TRAIT_PARKED));
    rows->traits[row] = settings_traits(world, record);
    rows->tuning[row] = record->tuning;
    rows->extent[row] = (Aabb){VEC3_ZERO, VEC3_ZERO};
    rows->filter[row] = rows->sensing[row] = (Filter){0, 0};
    rows->piece[row] = rows->surface[row] = 0;
    rows->shape[row] = NONE;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s))
        if (shape_surface(world, shape_at(world, s))->active) row_take_shape(world, record, s);
    row_conclude(world, record);
}

static void row_reindex(World *world, const Body *body) {
    Rows *rows = ROWS_OF(world, body->flags);
    const uint32_t row = body->slot.link;
    index_put(&rows->index, row, row_bounds(rows, row), rows->filter[row]);
    body_wake(world, rows->body[row]);
}

static void row_refresh(World *world, uint32_t body) {
    const Body *record = body_at(world, body);
    Rows *rows = ROWS_OF(world, record->flags);
    const uint32_t row = record->slot.link;
    body_wake(world, body);
    body_describe_row(world, body);
    if (is_rigid(record->flags)) rigid_weigh(world, body);
    rows->width[row] = body_least_width(world, record, rows->traits[row] & TRAIT_SOLID);
    row_reindex(world, record);
}

void shape_index_added(World *world, uint32_t shape) {
    const Shape *added = shape_at(world, shape);
    const uint32_t body = added->slot.link;
    const Body *record = body_at(world, body);
    if (is_at_rest(record->flags)) {
        shape_index(world, shape);
        return;
    }
    Rows *rows = ROWS_OF(world, record->flags);
    const uint32_t row = record->slot.link, was_solid = rows->traits[row] & TRAIT_SOLID;
    body_wake(world, body);
    if (shape_surface(world, added)->active) row_take_shape(world, record, shape);
    row_conclude(world, record);
    if (is_rigid(record->flags)) rigid_weigh_later(world, body);
    const uint32_t solid = rows->traits[row] & TRAIT_SOLID;
    rows->width[row] = minf(solid == was_solid ? rows->width[row] : ENDLESS,
                            shape_least_width(world, record, added, solid));
    row_reindex(world, record);
}

bool statics_reserve(World *world, uint32_t slot_count) {
    return buffer_reserve_items(&world->fixtures, &world->memory, slot_count, sizeof(Fixture)) &&
           index_reserve(&world->statics, &world->memory, slot_count);
}

static void statics_changed(World *world, uint32_t shape) {
    world->statics_stamp = STAMP_WRITTEN;
    rows_unpark(&world->movables, fixture_bounds(world, shape), SHOVE_CATEGORY_ALL);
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
    body_wake(world, body);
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
