#include "geometry/lattice.h"

shove_status ruler_check(Ruler ruler, const char *name, Fault *fault) {
    TRY(check_size(fault, name, ruler.step));
    if (ruler.step == 0)
        return REFUSE(fault, SHOVE_ERROR_RANGE, "%s is 0; pass a size above 0", name);
    const float reach = maxf(fabsf(ruler.start), fabsf(ruler_edge(ruler, ruler.count)));
    if (!(reach <= SHOVE_MAX_COORDINATE))
        return REFUSE(fault, SHOVE_ERROR_LIMIT,
                      "with %s of %g the cells reach %g; keep within %.0f", name,
                      (double)ruler.step, (double)reach, (double)SHOVE_MAX_COORDINATE);
    if (ruler.step < reach * 0x1p-23f || ruler.step < 1e-10f)
        return REFUSE(fault, SHOVE_ERROR_LIMIT,
                      "%s of %g is too fine for a float at %g; use fewer or larger cells", name,
                      (double)ruler.step, (double)reach);
    return SHOVE_OK;
}

static float ruler_crossings(Ruler ruler, Vec3 move) {
    return fabsf(vec3_get(move, ruler.axis)) / ruler.step;
}

LatticeWalk lattice_walk(CellLayout lattice, Aabb form_bounds, Aabb bounds, Vec3 move) {
    LatticeWalk walk = {.path = path_make(bounds, move)};
    walk.inside = path_within(&walk.path, form_bounds, 1);
    if (walk.inside.enter > walk.inside.leave) return walk;
    walk.by_rows = ruler_crossings(lattice.rows, move) > ruler_crossings(lattice.columns, move);
    walk.along = walk.by_rows ? lattice.rows : lattice.columns;
    walk.across = walk.by_rows ? lattice.columns : lattice.rows;
    const CellSpan span = ruler_span(walk.along, path_cover(&walk.path, walk.inside));
    walk.stride = vec3_get(walk.path.pace, walk.along.axis) < 0 ? -1 : 1;
    walk.next = walk.stride < 0 ? span.last : span.first;
    walk.remaining = span.last - span.first + 1;
    return walk;
}

bool lattice_walk_next(LatticeWalk *walk, float limit, CellPatch *patch) {
    const Ruler along = walk->along;
    while (walk->remaining > 0) {
        const int32_t cell = walk->next;
        walk->next += walk->stride;
        walk->remaining--;
        Stretch stretch = path_between(&walk->path, walk->inside, along.axis,
                                       ruler_edge(along, cell) - along.margin,
                                       ruler_edge(along, cell + 1) + along.margin);
        if (stretch.enter > limit) break;
        stretch.leave = minf(stretch.leave, limit);
        if (stretch.enter > stretch.leave) continue;
        patch->region = path_cover(&walk->path, stretch);
        const CellSpan strip = {cell, cell}, across = ruler_span(walk->across, patch->region);
        patch->columns = walk->by_rows ? across : strip;
        patch->rows = walk->by_rows ? strip : across;
        return true;
    }
    return false;
}
