/* From triangles to a few fat convex faces: Delaunay flips, then Hertel and Mehlhorn's joining.
 *
 * A sweep leaves long slivers, whose bounds a body would meet by the hundred. Flips replace them
 * with triangles between near corners. */
#include "geometry/mesh.h"

static uint32_t mesh_side_end(const Mesh *mesh, uint32_t side) {
    return mesh->sides[mesh->sides[side].next].from;
}

static void mesh_link(Mesh *mesh, uint32_t side, uint32_t next) {
    mesh->sides[side].next = next;
    mesh->sides[next].previous = side;
}

static void mesh_pair_twins(Mesh *mesh) {
    Ranked *ranks = mesh->ranks;
    for (uint32_t side = 0; side < mesh->side_count; side++) {
        const uint64_t a = mesh->sides[side].from, b = mesh_side_end(mesh, side);
        ranks[side] = (Ranked){a < b ? a << 32 | b : b << 32 | a, side};
    }
    rank_sort(ranks, mesh->side_count);
    for (uint32_t i = 1; i < mesh->side_count; i++) {
        if (ranks[i].key != ranks[i - 1].key) continue;
        mesh->sides[ranks[i].item].twin = ranks[i - 1].item;
        mesh->sides[ranks[i - 1].item].twin = ranks[i].item;
    }
}

/* How far from straight the corner at the start of an inner side would be without it: positive if
 * it would be convex. */
static int64_t mesh_bend_without(const Mesh *mesh, uint32_t side) {
    const MeshSide *sides = mesh->sides;
    return mesh_area(mesh, sides[sides[side].previous].from, sides[side].from,
                     mesh_side_end(mesh, sides[sides[side].twin].next));
}

/* Whether the far corner of the twin's triangle is inside the circle round this one, by more than
 * rounding could explain. Each flip is then a true gain, so flipping ends. */
static bool mesh_should_flip(const Mesh *mesh, uint32_t side) {
    const MeshSide *sides = mesh->sides;
    if (sides[side].twin == NONE) return false;
    const uint32_t far = sides[sides[sides[side].twin].previous].from;
    double sum = 0, size = 0;
    for (uint32_t i = 0; i < 3; i++, side = sides[side].next) {
        const MeshCorner apex = mesh->corners[sides[sides[side].previous].from];
        const double x = apex.x - mesh->corners[far].x, y = apex.y - mesh->corners[far].y;
        const double term = (x * x + y * y) * (double)mesh_area(mesh, far, sides[side].from,
                                                                mesh_side_end(mesh, side));
        sum += term;
        size += fabs(term);
    }
    return sum > size * 1e-6;
}

static void mesh_make_triangle(Mesh *mesh, uint32_t diagonal, uint32_t second, uint32_t third) {
    mesh_link(mesh, diagonal, second);
    mesh_link(mesh, second, third);
    mesh_link(mesh, third, diagonal);
    mesh->sides[second].face = mesh->sides[third].face = mesh->sides[diagonal].face;
}

static void mesh_flip(Mesh *mesh, uint32_t side) {
    const MeshSide near = mesh->sides[side], far = mesh->sides[near.twin];
    mesh->sides[side].from = mesh->sides[far.previous].from;
    mesh->sides[near.twin].from = mesh->sides[near.previous].from;
    mesh_make_triangle(mesh, side, near.previous, far.next);
    mesh_make_triangle(mesh, near.twin, far.previous, near.next);
}

/* The sides in doubt are a stack in `ranks`, and are marked. */
static void mesh_fatten(Mesh *mesh) {
    uint32_t count = mesh->side_count;
    for (uint32_t side = 0; side < count; side++) mesh->marks[side] = true;
    while (count > 0) {
        const uint32_t side = mesh->ranks[--count].item;
        mesh->marks[side] = false;
        if (!mesh_should_flip(mesh, side)) continue;
        const MeshSide near = mesh->sides[side], far = mesh->sides[near.twin];
        const uint32_t rim[4] = {near.next, near.previous, far.next, far.previous};
        mesh_flip(mesh, side);
        for (uint32_t i = 0; i < 4; i++) {
            if (!mesh->marks[rim[i]]) mesh->ranks[count++].item = rim[i];
            mesh->marks[rim[i]] = true;
        }
    }
}

/* Removes an inner edge if that leaves a convex face with few enough corners, which `marks` counts.
 */
static void mesh_try_join(Mesh *mesh, uint32_t side) {
    MeshSide *sides = mesh->sides;
    const MeshSide near = sides[side], far = sides[near.twin];
    const uint32_t corner_count = mesh->marks[near.face] + mesh->marks[far.face] - 2;
    if (corner_count > SHOVE_MAX_CONVEX_POINTS || mesh_bend_without(mesh, side) < 0 ||
        mesh_bend_without(mesh, near.twin) < 0)
        return;
    for (uint32_t i = far.next; i != near.twin; i = sides[i].next) sides[i].face = near.face;
    mesh->marks[near.face] = corner_count;
    mesh_link(mesh, near.previous, far.next);
    mesh_link(mesh, far.previous, near.next);
    sides[side].from = sides[near.twin].from = NONE;
}

/* The longest edges go first, so that the cuts which remain are short. */
static void mesh_drop_edges(Mesh *mesh) {
    uint32_t count = 0;
    for (uint32_t side = 0; side < mesh->side_count; side++) {
        mesh->marks[mesh->sides[side].face] = 3;
        if (mesh->sides[side].twin > side) continue;
        const MeshCorner a = mesh->corners[mesh->sides[side].from];
        const MeshCorner b = mesh->corners[mesh_side_end(mesh, side)];
        const int64_t x = a.x - b.x, y = a.y - b.y;
        mesh->ranks[count++] = (Ranked){(uint64_t)(x * x + y * y), side};
    }
    rank_sort(mesh->ranks, count);
    while (count > 0) mesh_try_join(mesh, mesh->ranks[--count].item);
}

/* Puts one side of each face in `ranks`. */
static uint32_t mesh_list_faces(Mesh *mesh) {
    uint32_t count = 0;
    for (uint32_t side = 0; side < mesh->side_count; side++) {
        uint32_t *mark = &mesh->marks[mesh->sides[side].face];
        if (mesh->sides[side].from == NONE || *mark == NONE) continue;
        *mark = NONE;
        mesh->ranks[count++].item = side;
    }
    return count;
}

/* Keys each face by the mean x or y of its corners, and returns how far the keys spread. */
static uint64_t mesh_key_faces(const Mesh *mesh, Ranked *faces, uint32_t count, bool by_y) {
    uint64_t low = UINT64_MAX, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t sum = 0, corner_count = 0;
        uint32_t side = faces[i].item;
        do {
            const MeshCorner corner = mesh->corners[mesh->sides[side].from];
            sum += by_y ? corner.y : corner.x;
            corner_count++;
            side = mesh->sides[side].next;
        } while (side != faces[i].item);
        const uint64_t key = faces[i].key = (uint64_t)(sum / corner_count + INT32_MAX);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    return high - low;
}

static void mesh_order_faces(const Mesh *mesh, Ranked *faces, uint32_t count) {
    if (count <= 2) return;
    const uint64_t height = mesh_key_faces(mesh, faces, count, true);
    if (mesh_key_faces(mesh, faces, count, false) < height)
        mesh_key_faces(mesh, faces, count, true);
    rank_sort(faces, count);
    mesh_order_faces(mesh, faces, count / 2);
    mesh_order_faces(mesh, faces + count / 2, count - count / 2);
}

uint32_t mesh_join(Mesh *mesh) {
    mesh_pair_twins(mesh);
    mesh_fatten(mesh);
    mesh_drop_edges(mesh);
    const uint32_t count = mesh_list_faces(mesh);
    mesh_order_faces(mesh, mesh->ranks, count);
    return count;
}

uint32_t mesh_face(const Mesh *mesh, uint32_t face, Vec2 points[SHOVE_MAX_CONVEX_POINTS]) {
    const MeshSide *sides = mesh->sides;
    uint32_t count = 0, side = mesh->ranks[face].item;
    do {
        const uint32_t before = sides[sides[side].previous].from, corner = sides[side].from;
        if (mesh_area(mesh, before, corner, mesh_side_end(mesh, side)) != 0)
            points[count++] = mesh_point(mesh, corner);
        side = sides[side].next;
    } while (side != mesh->ranks[face].item);
    return count;
}
