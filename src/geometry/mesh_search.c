/* Finding a mesh's triangles. The tree is searched in the mesh's own frame, and each triangle is
 * turned into the body's. A point always turns to the same bits, so neighbours stay joined. */
#include "geometry/mesh.h"

#include "geometry/pair_frame.h"

/* As a share of the lengths involved, more than the rounding of a turn or of a product of them. */
#define MESH_SLACK 0x1p-19f

enum {
    MESH_BOUNDS_DEPTH = 2, /* the bounds of a turned mesh are those of its forks this far down */
    MESH_MOST_WAITING = MESH_MOST_DEPTH * (MESH_WAYS - 1)
};

/* As convex_make_hull() lays it out. */
typedef struct MeshPiece {
    Convex head;
    Vec3 points[3];
} MeshPiece;

ALWAYS_INLINE uint32_t link_count(MeshLink link) { return link & ((1u << MESH_COUNT_BITS) - 1); }

ALWAYS_INLINE const MeshFork *link_fork(const Mesh *mesh, MeshLink link) {
    return (const MeshFork *)mesh->forks.data + (link >> MESH_COUNT_BITS);
}

ALWAYS_INLINE const MeshTriangle *link_triangles(const Mesh *mesh, MeshLink link) {
    return mesh->triangles + (link >> MESH_COUNT_BITS);
}

ALWAYS_INLINE Extent fork_bounds(const MeshFork *fork, uint32_t i) {
    return (Extent){{fork->sides[0][i], fork->sides[2][i], fork->sides[4][i]},
                    {fork->sides[1][i], fork->sides[3][i], fork->sides[5][i]}};
}

/* ---- Turning ---- */

/* As basis_apply(), in registers. */
ALWAYS_INLINE Vec mesh_map(const Basis *basis, Vec v) {
    const Vec level = vec_along(vec_scale(vec_load_padded(&basis->x), vec_x(v)),
                                vec_load_padded(&basis->y), vec_y(v));
    return vec_add(vec_along(level, vec_load(&basis->z), vec_z(v)), VEC_ZERO);
}

ALWAYS_INLINE Extent mesh_stretch(Vec3 axis, float low, float high) {
    return span_of(vec_scale(vec_of(axis), low), vec_scale(vec_of(axis), high));
}

static Extent mesh_map_bounds(const Basis *basis, Extent bounds) {
    const Extent level = extent_over(mesh_stretch(basis->x, vec_x(bounds.min), vec_x(bounds.max)),
                                     mesh_stretch(basis->y, vec_y(bounds.min), vec_y(bounds.max)));
    return extent_over(level, mesh_stretch(basis->z, vec_z(bounds.min), vec_z(bounds.max)));
}

/* The sums are those of mesh_map(), so rounding takes no point out of this. */
static Extent mesh_turned_bounds(const Mesh *mesh, const Basis *axes, MeshLink link, Extent bounds,
                                 uint32_t depth) {
    Extent all = {vec_splat(ENDLESS), vec_splat(-ENDLESS)};
    if (link_count(link) > 0) {
        for (uint32_t i = 0; i < 3 * link_count(link); i++) {
            const Vec point = mesh_map(
                axes, vec_load(mesh->points + link_triangles(mesh, link)[i / 3].corners[i % 3]));
            all = extent_union(all, (Extent){point, point});
        }
        return all;
    }
    if (depth == MESH_BOUNDS_DEPTH) return mesh_map_bounds(axes, bounds);
    const MeshFork *fork = link_fork(mesh, link);
    for (uint32_t i = 0; i < MESH_WAYS && fork->links[i]; i++)
        all = extent_union(
            all, mesh_turned_bounds(mesh, axes, fork->links[i], fork_bounds(fork, i), depth + 1));
    return all;
}

void mesh_turn(const MeshForm *form, Turn turn, MeshForm *out) {
    const Mesh *mesh = form->mesh;
    *out = *form;
    out->turned = 1;
    out->basis = turn_basis(turn);
    out->form.core =
        aabb_of(mesh_turned_bounds(mesh, &out->basis, mesh->root, extent_of(mesh->bounds), 0));
}

/* Takes bounds that go by `move` into the mesh's frame. What can never meet the mesh is cut off
 * first, since they may be endless. False if that is all of them. */
static bool mesh_turn_back(const MeshForm *form, Extent *bounds, Vec *move) {
    const Basis *on = &form->basis;
    const Basis back = {
        {on->x.x, on->y.x, on->z.x}, {on->x.y, on->y.y, on->z.y}, {on->x.z, on->y.z, on->z.z}};
    const Extent reach =
        extent_over(extent_of(form->form.core), span_of(VEC_ZERO, vec_negate(*move)));
    const float slack = MESH_SLACK * maxf(vec_size(reach.min), vec_size(reach.max));
    const Extent wide = extent_grow(reach, slack);
    if (!extent_meets(*bounds, wide)) return false;
    const Extent cut = {vec_max(bounds->min, wide.min), vec_min(bounds->max, wide.max)};
    *bounds = extent_grow(mesh_map_bounds(&back, cut), slack);
    *move = mesh_map(&back, *move);
    return true;
}

/* ---- Triangles ---- */

typedef struct MeshSearch {
    const MeshForm *form;
    Extent region;
    PieceVisitor *visit;
    void *context;
} MeshSearch;

/* If its bounds meet the region. */
static bool mesh_offer(const MeshSearch *search, const MeshTriangle *triangle) {
    const Mesh *mesh = search->form->mesh;
    const uint32_t index = triangle->index;
    Vec corners[3];
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) corners[i] =
        vec_load(mesh->points + triangle->corners[i]);
    if (search->form->turned) {
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) corners[i] =
            mesh_map(&search->form->basis, corners[i]);
    }
    const Extent bounds =
        extent_union(span_of(corners[0], corners[1]), (Extent){corners[2], corners[2]});
    if (!extent_meets(bounds, search->region)) return true;
    MeshPiece made;
    made.head = (Convex){FORM_HULL, .count = TRIANGLE_POINTS};
    vec_store(&made.head.core.min, bounds.min);
    vec_store(&made.head.core.max, bounds.max);
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) vec_store(made.points + i, corners[i]);
    const Piece piece = {.convex = &made.head,
                         .surface =
                             mesh->surface_of ? mesh->surfaces + mesh->surface_of[index] : NULL,
                         .column = (int32_t)index,
                         .row = -1,
                         .transient = true};
    return search->visit(search->context, &piece);
}

/* ---- The search ---- */

/* Bounds on the move, for the kernel. */
typedef struct MeshPath {
    float front[4], back[4]; /* the sides of its bounds that lead and follow */
    float pace[4];
    uint32_t near[3]; /* the sides of a fork that it comes to first */
    /* Across the move are the other two axes, sheared along the one that it goes furthest on. Along
     * those its middle is at `middle`, and it is no wider than `width`, or 0 if it is still. */
    uint32_t along, across[2];
    float shear[2], middle[2], width;
} MeshPath;

#define LANES_TEMPLATE "geometry/mesh_kernel.h"
#include "base/lanes_each.h"

ALWAYS_INLINE void mesh_path_aim(MeshPath *path, Extent bounds, Vec move) {
    static const uint8_t after[] = {1, 2, 0, 1};
    float parts[3][4];
    const Vec all[3] = {move, vec_add(bounds.min, bounds.max), vec_sub(bounds.max, bounds.min)};
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) memcpy(parts[i], all + i, sizeof(Vec));
    const uint32_t along = path->along =
        bits_lowest_of_64(axes_bits(vec_same(vec_abs(move), vec_splat(vec_size(move)))));
    LANES_UNROLL for (uint32_t k = 0; k < 2; k++) {
        const uint32_t axis = path->across[k] = after[along + k];
        const float shear = path->shear[k] = -parts[0][axis] / parts[0][along];
        path->middle[k] = (parts[1][axis] + shear * parts[1][along]) / 2;
        path->width = maxf(path->width, parts[2][axis] + fabsf(shear) * parts[2][along]);
    }
}

/* As path_make(), in the mesh's frame. False if it can never meet the mesh. */
ALWAYS_INLINE bool mesh_path_make(MeshPath *made, const MeshForm *form, Extent bounds, Vec move) {
    if (form->turned && !mesh_turn_back(form, &bounds, &move)) return false;
    const Vec size = vec_add(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)), vec_abs(move));
    const Vec slack = vec_along(vec_splat(1e-10f), size, 0x1p-20f), still = vec_splat(1e-20f);
    const Extent wide = {vec_sub(bounds.min, slack), vec_add(bounds.max, slack)};
    const Vec pace = vec_div(vec_splat(1), vec_select(vec_less(still, vec_abs(move)), move, still));
    const Axes falls = vec_less(pace, VEC_ZERO);
    const Vec rows[3] = {vec_select(falls, wide.min, wide.max),
                         vec_select(falls, wide.max, wide.min), pace};
    memcpy(made->front, rows, sizeof(Vec));
    memcpy(made->back, rows + 1, sizeof(Vec));
    memcpy(made->pace, rows + 2, sizeof(Vec));
    LANES_UNROLL for (uint32_t axis = 0; axis < 3; axis++) made->near[axis] =
        2 * axis + (axes_bits(falls) >> axis & 1);
    made->width = 0;
    if (!vec_is_zero(move)) mesh_path_aim(made, wide, move);
    return true;
}

typedef struct MeshWait {
    MeshLink link;
    float enter;
    uint32_t first; /* as in MeshFork.firsts */
} MeshWait;

/* The first of those in `bits`. */
ALWAYS_INLINE MeshWait fork_child(const MeshFork *fork, const float *enters, uint32_t bits) {
    return (MeshWait){fork->links[bits_lowest(bits)], enters[bits_lowest(bits)],
                      fork->firsts[bits_lowest(bits)]};
}

/* Asks for all these lines at once, so that the waits overlap. They may pass the mesh's end. */
ALWAYS_INLINE void mesh_fetch(const void *start, size_t size) {
    enum { LINE = 64 };
    LANES_UNROLL for (uintptr_t at = 0; at < size; at += 2 * LINE) {
        PREFETCH((const void *)((uintptr_t)start + at));
        PREFETCH((const void *)((uintptr_t)start + at + LINE));
    }
}

ALWAYS_INLINE void link_fetch(const Mesh *mesh, MeshLink link) {
    mesh_fetch(link_count(link) > 0 ? (const void *)link_triangles(mesh, link)
                                    : link_fork(mesh, link),
               sizeof(MeshFork));
}

ALWAYS_INLINE bool mesh_offer_leaf(const MeshSearch *search, MeshLink link, const MeshPath *path,
                                   float limit) {
    const Mesh *mesh = search->form->mesh;
    const MeshTriangle *leaf = link_triangles(mesh, link);
    for (uint32_t bits =
             LANES_PICK(mesh->path, leaf_meet)(mesh->points, leaf, link_count(link), path, limit);
         bits; bits &= bits - 1)
        if (!mesh_offer(search, leaf + bits_lowest(bits))) return false;
    return true;
}

/* These two are outlined so that no other kind of form pays for their stacks. */

OUTLINED bool mesh_visit(const MeshForm *form, Aabb region, PieceVisitor *visit, void *context) {
    const MeshSearch search = {form, extent_of(region), visit, context};
    const Mesh *mesh = form->mesh;
    MeshPath path;
    if (!mesh_path_make(&path, form, search.region, VEC_ZERO)) return true;
    MeshLink stack[MESH_MOST_WAITING + 1], *top = stack;
    for (*top++ = mesh->root; top > stack;) {
        const MeshLink link = *--top;
        if (link_count(link) > 0) {
            if (!mesh_offer_leaf(&search, link, &path, 1)) return false;
            continue;
        }
        const MeshFork *fork = link_fork(mesh, link);
        float enters[MESH_WAYS];
        for (uint32_t bits = LANES_PICK(mesh->path, fork_meet)(fork, &path, 1, enters); bits;
             bits &= bits - 1)
            link_fetch(mesh, *top++ = fork->links[bits_lowest(bits)]);
    }
    return true;
}

OUTLINED bool mesh_trace(const MeshForm *form, Aabb bounds, Vec3 move, const float *limit,
                         PieceVisitor *visit, void *context) {
    const MeshSearch search = {form, extent_of(form->form.core), visit, context};
    const Mesh *mesh = form->mesh;
    MeshPath path;
    if (!mesh_path_make(&path, form, extent_of(bounds), vec_of(move))) return true;
    MeshWait stack[MESH_MOST_WAITING], *top = stack;
    for (MeshWait next = {mesh->root, 0, 0};; next = *--top) {
        while (link_count(next.link) == 0 && next.enter <= *limit) {
            const MeshFork *fork = link_fork(mesh, next.link);
            /* Its leaves have about six triangles each, which need not wait for it. */
            if (next.first)
                mesh_fetch(mesh->triangles + next.first, sizeof(MeshTriangle[MESH_WAYS][6]));
            float enters[MESH_WAYS];
            uint32_t bits = LANES_PICK(mesh->path, fork_meet)(fork, &path, *limit, enters);
            next = bits ? fork_child(fork, enters, bits) : (MeshWait){0, ENDLESS, 0};
            for (const MeshWait *first = top; (bits &= bits - 1);) {
                MeshWait other = fork_child(fork, enters, bits), *at = top++;
                link_fetch(mesh, other.link);
                if (other.enter < next.enter) {
                    *at = next;
                    next = other;
                    continue;
                }
                for (; at > first && at[-1].enter < other.enter; at--) *at = at[-1];
                *at = other;
            }
        }
        if (next.enter <= *limit && !mesh_offer_leaf(&search, next.link, &path, *limit))
            return false;
        if (top == stack) return true;
    }
}
