/* Building any shape's form, and handing each question to the kind of form that it is asked of. */
#include "geometry/mesh.h"

/* Offsets within a block have 32 bits, and turning may triple a compound. */
#define FORM_SIZE_LIMIT ((size_t)1 << 30)

shove_status builder_add(FormBuilder *builder, const void *bytes, size_t size) {
    if (size == 0) return SHOVE_OK;
    if (size > FORM_SIZE_LIMIT - builder->block->size)
        return REFUSE(builder->fault, SHOVE_ERROR_LIMIT,
                      "the shape needs more than 1 GB; give its tiles simpler shapes");
    void *added = buffer_push(builder->block, builder->memory, size);
    if (!added) return REFUSE(builder->fault, SHOVE_ERROR_MEMORY, "out of memory for a shape");
    if (bytes) memcpy(added, bytes, size);
    else memset(added, 0, size);
    return SHOVE_OK;
}

shove_status surface_check(const shove_surface *surface, Fault *fault) {
    if (!surface) return REFUSE(fault, SHOVE_ERROR_NULL, "surface is null");
    TRY(check_size(fault, "surface.friction", surface->friction));
    TRY(check_size(fault, "surface.bounce", surface->bounce));
    TRY(check_size(fault, "surface.density", surface->density));
    TRY(check_vector(fault, "surface.one_way", surface->one_way));
    TRY(check_range(fault, "surface.one_way_angle", surface->one_way_angle, 0, 3.14159274f));
    return check_vector(fault, "surface.conveyor", surface->conveyor);
}

void surface_copy(const shove_surface *surface, shove_surface *out) {
    memset(out, 0, sizeof *out);
    memcpy(out, surface, offsetof(shove_surface, active) + sizeof surface->active);
}

void surface_copy_weightless(const shove_surface *surface, shove_surface *out) {
    surface_copy(surface, out);
    out->density = DEFAULT_DENSITY;
}

shove_status shape_check_common(const shove_shape *shape, Fault *fault) {
    TRY(shape_check_head(shape, fault));
    return surface_check(&shape->surface, fault);
}

static shove_status form_build_pieces(FormBuilder *builder, const shove_shape *shape) {
    TRY(compound_begin(builder));
    TRY(pieces_add(builder, shape, NULL, 0));
    const Convex *first = builder_at(builder, sizeof(Compound));
    const size_t size = convex_size(first);
    if (shape->kind == SHOVE_CHAIN || sizeof(Compound) + size < builder->block->size)
        return compound_finish(builder);
    memmove(builder->block->data, first, size);
    builder->block->size = size;
    return SHOVE_OK;
}

shove_status form_build(const shove_shape *shape, Buffer *out, Buffer *scratch, Memory *memory,
                        Fault *fault) {
    TRY(shape_check_common(shape, fault));
    FormBuilder builder = {out, scratch, memory, fault};
    out->size = 0;
    if (shape->kind == SHOVE_GRID || shape->kind == SHOVE_VOXELS)
        return grid_build(&builder, shape);
    if (shape->kind == SHOVE_HEIGHTMAP) return heightmap_build(&builder, shape);
    if (shape->kind == SHOVE_MESH) return mesh_draft(&builder, shape);
    return form_build_pieces(&builder, shape);
}

size_t form_size(const Form *form) {
    switch (form->kind) {
    case FORM_COMPOUND: return compound_size((const Compound *)form);
    case FORM_GRID: return grid_size((const Grid *)form);
    case FORM_HEIGHTMAP: return heightmap_size((const Heightmap *)form);
    case FORM_MESH: return sizeof(MeshForm);
    default: return convex_size(form);
    }
}

bool form_has_triggers(const Form *form) {
    if (form->kind == FORM_MESH) return mesh_of(form)->has_triggers;
    return form->kind == FORM_GRID && ((const Grid *)form)->has_triggers;
}

size_t form_turned_size(const Form *form) {
    if (form_is_convex(form)) return convex_turned_size(form);
    return form->kind == FORM_COMPOUND ? ((const Compound *)form)->turned_size : form_size(form);
}

void form_turn(const Form *form, const Turn *turn, Form *out) {
    if (form_is_convex(form)) convex_turn_by(form, turn, out);
    else if (form->kind == FORM_COMPOUND)
        compound_turn((const Compound *)form, *turn, (Compound *)out);
    else if (form->kind == FORM_MESH) mesh_turn((const MeshForm *)form, *turn, (MeshForm *)out);
    else memcpy(out, form, form_size(form));
}

static bool form_offer_whole(const Convex *convex, PieceVisitor *visit, void *context) {
    const Piece piece = {.convex = convex, .column = -1, .row = -1};
    return visit(context, &piece);
}

bool form_visit(const Form *form, const shove_tile *cells, Aabb region, PieceVisitor *visit,
                void *context) {
    if (!aabb_meets(form_bounds(form), region)) return true;
    switch (form->kind) {
    case FORM_COMPOUND: return compound_visit((const Compound *)form, region, visit, context);
    case FORM_GRID: return grid_visit((const Grid *)form, cells, region, visit, context);
    case FORM_HEIGHTMAP: return heightmap_visit((const Heightmap *)form, region, visit, context);
    case FORM_MESH: return mesh_visit((const MeshForm *)form, region, visit, context);
    default: return form_offer_whole(form, visit, context);
    }
}

bool form_trace(const Form *form, const shove_tile *cells, Aabb bounds, Vec3 move,
                const float *limit, PieceVisitor *visit, void *context) {
    switch (form->kind) {
    case FORM_COMPOUND:
        return compound_trace((const Compound *)form, bounds, move, limit, visit, context);
    case FORM_GRID:
        return grid_trace((const Grid *)form, cells, bounds, move, limit, visit, context);
    case FORM_HEIGHTMAP:
        return heightmap_trace((const Heightmap *)form, bounds, move, limit, visit, context);
    case FORM_MESH: return mesh_trace((const MeshForm *)form, bounds, move, limit, visit, context);
    default: return form_offer_whole(form, visit, context);
    }
}
