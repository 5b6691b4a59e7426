/* A body's shapes. */
#include "geometry/mesh.h"
#include "world/body.h"

/* A destroyed grid keeps memory up to this size for the next, so streamed chunks do not allocate.
 */
enum { KEPT_TILEMAP_BYTES = 1 << 20 };

/* ---- The blocks of a shape ---- */

static uint32_t tilemap_take(World *world, const Grid *grid, const shove_tile *source) {
    const uint32_t count = BUFFER_COUNT(&world->tilemaps, Store);
    uint32_t tilemap = 0;
    while (tilemap < count && tilemap_at(world, tilemap)->bytes.size > 0) tilemap++;
    if (tilemap == count) {
        Store *added = BUFFER_PUSH(&world->tilemaps, &world->memory, Store);
        if (!added) return NONE;
        *added = (Store){0};
    }
    shove_tile *cells =
        store_push(tilemap_at(world, tilemap), &world->memory, grid_cells_size(grid));
    if (cells && source) memcpy(cells, source, grid_cells_size(grid));
    return cells ? tilemap : NONE;
}

static void tilemap_release(World *world, uint32_t tilemap) {
    Store *cells = tilemap_at(world, tilemap);
    if (cells->bytes.capacity > KEPT_TILEMAP_BYTES) store_free(cells, &world->memory);
    cells->bytes.size = 0;
    cells->stamp = STAMP_WRITTEN;
}

static Block surface_share(World *world, const shove_surface *surface) {
    shove_surface clean;
    surface_copy(surface, &clean);
    return heap_share(&world->heap, &world->memory, &clean, sizeof clean);
}

static bool form_can_turn(const Form *form) {
    return form->kind != FORM_GRID && form->kind != FORM_HEIGHTMAP;
}

ALWAYS_INLINE void turned_update(World *world, Block form, Block turned, const Turn *turn) {
    const Form *source = heap_at(&world->heap, form);
    Form *out = heap_edit(&world->heap, turned);
    if (turn_is_none(*turn)) memcpy(out, source, form_size(source));
    else form_turn(source, turn, out);
}

static Block turned_take(World *world, Block form, Turn turn) {
    const size_t size = form_turned_size(heap_at(&world->heap, form));
    const Block turned = heap_take(&world->heap, &world->memory, size);
    if (turned) turned_update(world, form, turned, &turn);
    return turned;
}

shove_status form_check_demands(World *world, const Form *form, Demands demands) {
    const bool movable = demands.type != SHOVE_STATIC && demands.type != SHOVE_KINEMATIC;
    const char *cause = NULL;
    if (movable && (form_is_terrain(form) || (form->flags & FORM_CHAIN)))
        cause = "a grid, voxels, a mesh, a chain or a heightmap cannot be pushed; make the body "
                "static or kinematic";
    else if (form->kind == FORM_GRID && (demands.turns || demands.mirrors))
        cause = "a grid cannot turn or be mirrored; flip its tiles instead";
    else if (form->kind == FORM_HEIGHTMAP && (demands.turns || demands.mirrors))
        cause = "a heightmap cannot turn or be mirrored; reorder its heights, or use a mesh";
    else if ((form->flags & FORM_PLANAR) && demands.tilts)
        cause = "a planar shape turns only about z; give the body solid shapes alone";
    return cause ? REFUSE(&world->fault, SHOVE_ERROR_UNSUPPORTED, "%s", cause) : SHOVE_OK;
}

void shape_discard(World *world, const Prepared *prepared) {
    heap_release(&world->heap, prepared->surface);
    const Form *form = prepared->form ? heap_at(&world->heap, prepared->form) : NULL;
    if (form && form->kind == FORM_MESH && heap_shares(&world->heap, prepared->form) == 1)
        meshes_forget(world, form);
    heap_release(&world->heap, prepared->form);
    heap_release(&world->heap, prepared->turned);
    if (prepared->tilemap != NONE) tilemap_release(world, prepared->tilemap);
}

Block form_keep(World *world, const Form *form) {
    if (form->kind == FORM_MESH) return meshes_share(world, &((const MeshDraft *)form)->def);
    const size_t size = form_size(form);
    if (form->kind != FORM_HEIGHTMAP || !((const Heightmap *)form)->edited)
        return heap_share(&world->heap, &world->memory, form, size);
    const Block own = heap_take(&world->heap, &world->memory, size);
    if (own) memcpy(heap_edit(&world->heap, own), form, size);
    return own;
}

static bool take_blocks(World *world, const shove_shape *def, const Turn *turn, Prepared *out) {
    const Form *form = world->scratch[SCRATCH_FORM].data;
    if (!convex_is_endless(form) && !world_deepen(world)) return false;
    out->surface = surface_share(world, &def->surface);
    out->form = form_keep(world, form);
    if (!out->surface || !out->form) return false;
    if (form->kind == FORM_GRID) {
        out->tilemap = tilemap_take(world, (const Grid *)form, grid_given_cells(def));
        return out->tilemap != NONE;
    }
    if (!turn || !form_can_turn(form)) return true;
    out->turned = turned_take(world, out->form, *turn);
    return out->turned != 0;
}

static shove_status shape_check_source(World *world, const shove_shape *def) {
    if (def->kind != SHOVE_MESH || !def->as.mesh.source) return SHOVE_OK;
    const Shape *source = shape_find(world, (shove_shape_id){def->as.mesh.source});
    if (!source)
        return REFUSE(&world->fault, SHOVE_ERROR_ID,
                      "the shape given to shove_mesh_of() is not in this world; pass a living one");
    if (shape_form(world, source)->kind == FORM_MESH) return SHOVE_OK;
    return REFUSE(&world->fault, SHOVE_ERROR_UNSUPPORTED,
                  "the shape given to shove_mesh_of() is not a mesh; pass a mesh's id");
}

shove_status shape_prepare(World *world, const shove_shape *def, Demands demands, const Turn *turn,
                           Prepared *prepared) {
    if (!def) return REFUSE(&world->fault, SHOVE_ERROR_NULL, "the shape is null; pass one");
    Buffer *built = &world->scratch[SCRATCH_FORM];
    TRY(form_build(def, built, &world->scratch[SCRATCH_FORM_WORK], &world->memory, &world->fault));
    TRY(shape_check_source(world, def));
    TRY(form_check_demands(world, built->data, demands));
    *prepared = (Prepared){.tilemap = NONE};
    if (take_blocks(world, def, turn, prepared)) return SHOVE_OK;
    shape_discard(world, prepared);
    return world_out_of_memory(world);
}

static Prepared shape_blocks(const World *world, const Shape *shape) {
    if (shape_form(world, shape)->kind == FORM_GRID)
        return (Prepared){shape->surface, shape->form, 0, shape->own.tilemap};
    return (Prepared){shape->surface, shape->form, shape->own.turned, NONE};
}

static void shape_set_blocks(Shape *shape, const Prepared *blocks) {
    shape->surface = blocks->surface;
    shape->form = blocks->form;
    if (blocks->tilemap != NONE) shape->own.tilemap = blocks->tilemap;
    else shape->own.turned = blocks->turned;
}

shove_status shape_make_turnable(World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    if (!form_can_turn(shape_form(world, record)) || record->own.turned) return SHOVE_OK;
    const Turn turn = body_turn(world, body_at(world, record->slot.link));
    const Block turned = turned_take(world, record->form, turn);
    shape_edit(world, shape)->own.turned = turned;
    return turned ? SHOVE_OK : world_out_of_memory(world);
}

void body_turn_shapes(World *world, uint32_t body) {
    const Turn turn = body_turn(world, body_at(world, body));
    body_turn_shapes_by(world, body, &turn);
}

void body_turn_shapes_by(World *world, uint32_t body, const Turn *turn) {
    const Body *record = body_at(world, body);
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s)) {
        const Prepared blocks = shape_blocks(world, shape_at(world, s));
        if (blocks.turned) turned_update(world, blocks.form, blocks.turned, turn);
    }
}

/* ---- The ring of a body's shapes ---- */

shove_status shapes_make_room(World *world, uint32_t count, bool indexed) {
    Pool *shapes = &world->shapes;
    if (count > SHOVE_MAX_SHAPES - shapes->used_count)
        return REFUSE(&world->fault, SHOVE_ERROR_LIMIT,
                      "the world would pass SHOVE_MAX_SHAPES shapes; destroy some first");
    const uint32_t needed = shapes->used_count + count;
    const uint32_t slots = needed > shapes->slot_count ? needed : shapes->slot_count;
    const bool made = pool_make_room(shapes, &world->memory, count) &&
                      (!indexed || statics_reserve(world, slots));
    return made ? SHOVE_OK : world_out_of_memory(world);
}

uint32_t shape_attach(World *world, uint32_t body, const Prepared *prepared) {
    const uint32_t shape = pool_take(&world->shapes);
    Shape *record = shape_edit(world, shape);
    record->slot.link = body;
    record->next = record->previous = shape;
    shape_set_blocks(record, prepared);
    const uint32_t first = body_at(world, body)->first_shape;
    if (first == NONE) {
        body_edit(world, body)->first_shape = shape;
    } else {
        record->next = first;
        record->previous = shape_at(world, first)->previous;
        shape_edit(world, record->previous)->next = shape;
        shape_edit(world, first)->previous = shape;
    }
    return shape;
}

void shape_detach(World *world, uint32_t shape) {
    const Shape record = *shape_at(world, shape);
    const Prepared blocks = shape_blocks(world, &record);
    shape_edit(world, record.previous)->next = record.next;
    shape_edit(world, record.next)->previous = record.previous;
    Body *body = body_edit(world, record.slot.link);
    if (body->first_shape == shape) body->first_shape = record.next == shape ? NONE : record.next;
    shape_discard(world, &blocks);
    pool_release(&world->shapes, shape);
}

/* ---- The API ---- */

static shove_status shape_prepare_for(World *world, uint32_t body, const shove_shape *def,
                                      Prepared *prepared) {
    const Body *record = body_at(world, body);
    const Extras *extras = body_extras(world, record);
    const Turn turn = body_turn(world, record);
    return shape_prepare(world, def, body_demands(world, body),
                         extras && extras->turnable ? &turn : NULL, prepared);
}

shove_status shove_body_add_shape(shove_world *world, shove_body_id body, const shove_shape *def,
                                  shove_shape_id *shape) {
    if (shape) *shape = (shove_shape_id){0};
    TRY(world_enter_unweighed(world, __func__));
    if (!body_find(world, body)) return world_refuse_id(world, "body", body.bits);
    const uint32_t owner = id_slot(body.bits);
    Prepared prepared;
    TRY(shapes_make_room(world, 1, type_of(body_at(world, owner)->flags) == SHOVE_STATIC));
    TRY(shape_prepare_for(world, owner, def, &prepared));
    const uint32_t slot = shape_attach(world, owner, &prepared);
    shape_index_added(world, slot);
    if (shape) *shape = shape_id(world, slot);
    return SHOVE_OK;
}

int32_t shove_body_shapes(const shove_world *world, shove_body_id body, shove_shape_id *shapes,
                          int32_t capacity) {
    TRY(check_list(world, shapes, capacity));
    const Body *record = body_find(world, body);
    if (!record) return SHOVE_ERROR_ID;
    int32_t count = 0;
    for (uint32_t s = record->first_shape; s != NONE; s = shape_after(world, record, s), count++)
        if (count < capacity) shapes[count] = shape_id(world, s);
    return count;
}

static void shape_resurface(World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    body_resurface(world, record->slot.link,
                   form_bounds(heap_at(&world->heap, shape_block(world, record))));
}

shove_status shove_shape_destroy(shove_world *world, shove_shape_id shape) {
    TRY(world_enter_shape(world, __func__, shape));
    const uint32_t slot = id_slot(shape.bits), body = shape_at(world, slot)->slot.link;
    shape_resurface(world, slot);
    shape_unindex(world, slot);
    shape_detach(world, slot);
    if (!is_at_rest(body_at(world, body)->flags)) body_index(world, body);
    return SHOVE_OK;
}

/* The test may ask the contact callback. */
static bool shape_fits_locked(World *world, uint32_t shape, const Prepared *prepared) {
    const char *call = world->fault.call;
    world->locked = true;
    const bool fits = shape_fits(world, shape, prepared);
    world->locked = false;
    world->fault.call = call;
    return fits;
}

static bool blocks_are_alike(World *world, const Prepared *a, const Prepared *b) {
    if (a->form != b->form || a->surface != b->surface) return false;
    if (a->tilemap == NONE) return true;
    const Buffer *cells = &tilemap_at(world, a->tilemap)->bytes;
    return memcmp(cells->data, tilemap_at(world, b->tilemap)->bytes.data, cells->size) == 0;
}

shove_status shove_shape_replace(shove_world *world, shove_shape_id shape, const shove_shape *def) {
    TRY(world_enter_shape(world, __func__, shape));
    const uint32_t slot = id_slot(shape.bits), body = shape_at(world, slot)->slot.link;
    const uint32_t flags = body_at(world, body)->flags;
    const Prepared old = shape_blocks(world, shape_at(world, slot));
    Prepared prepared;
    TRY(shape_prepare_for(world, body, def, &prepared));
    if (blocks_are_alike(world, &prepared, &old)) {
        shape_discard(world, &prepared);
        return SHOVE_OK;
    }
    if (type_of(flags) == SHOVE_CHARACTER && !is_at_rest(flags) &&
        !shape_fits_locked(world, slot, &prepared)) {
        shape_discard(world, &prepared);
        return REFUSE(&world->fault, SHOVE_ERROR_NO_ROOM,
                      "the new shape would overlap something solid; try again where there is room");
    }
    shape_resurface(world, slot);
    shape_unindex(world, slot);
    shape_set_blocks(shape_edit(world, slot), &prepared);
    shape_discard(world, &old);
    shape_index(world, slot);
    return SHOVE_OK;
}

shove_body_id shove_shape_body(const shove_world *world, shove_shape_id shape) {
    const Shape *record = world ? shape_find(world, shape) : NULL;
    return record ? body_id(world, record->slot.link) : (shove_body_id){0};
}

shove_status shove_shape_get_surface(const shove_world *world, shove_shape_id shape,
                                     shove_surface *surface) {
    if (!world || !surface) return SHOVE_ERROR_NULL;
    const Shape *record = shape_find(world, shape);
    if (!record) return SHOVE_ERROR_ID;
    *surface = *shape_surface(world, record);
    return SHOVE_OK;
}

shove_status shove_shape_set_surface(shove_world *world, shove_shape_id shape,
                                     const shove_surface *surface) {
    TRY(world_enter_shape(world, __func__, shape));
    if (!surface)
        return REFUSE(&world->fault, SHOVE_ERROR_NULL,
                      "surface is null; edit the one from shove_shape_get_surface()");
    TRY(surface_check(surface, &world->fault));
    const Block shared = surface_share(world, surface);
    if (!shared) return world_out_of_memory(world);
    const uint32_t slot = id_slot(shape.bits);
    if (shared == shape_at(world, slot)->surface) {
        heap_release(&world->heap, shared);
        return SHOVE_OK;
    }
    const shove_surface *old = shape_surface(world, shape_at(world, slot));
    if (!vec3_equal(old->conveyor, surface->conveyor) || old->active != surface->active)
        shape_resurface(world, slot);
    shape_unindex(world, slot);
    heap_release(&world->heap, shape_at(world, slot)->surface);
    shape_edit(world, slot)->surface = shared;
    shape_index(world, slot);
    return SHOVE_OK;
}
