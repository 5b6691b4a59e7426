/* A path against the children of a fork or the triangles of a leaf, one in each lane. */

/* Narrows the part of the path that is within each lane's bounds, by those along one axis. */
LANES_INLINE void LANES_NAME(mesh_clip)(const MeshPath *path, uint32_t axis, Lanes near, Lanes far,
                                        Lanes *enter, Lanes *leave) {
    const Lanes pace = lanes_splat(path->pace[axis]);
    *enter = lanes_max(*enter, lanes_mul(lanes_sub(near, lanes_splat(path->front[axis])), pace));
    *leave = lanes_min(*leave, lanes_mul(lanes_sub(far, lanes_splat(path->back[axis])), pace));
}

/* Gives a bit for each child that the first `limit` of the path meets, and writes where. */
LANES_FUNCTION uint32_t LANES_NAME(fork_meet)(const MeshFork *fork, const MeshPath *path,
                                              float limit, float enters[MESH_WAYS]) {
    uint32_t bits = 0;
    for (uint32_t at = 0; at < MESH_WAYS; at += LANE_COUNT) {
        Lanes enter = lanes_splat(0), leave = lanes_splat(limit);
        LANES_UNROLL for (uint32_t axis = 0; axis < 3; axis++) LANES_NAME(mesh_clip)(
            path, axis, lanes_load(fork->sides[path->near[axis]] + at),
            lanes_load(fork->sides[path->near[axis] ^ 1] + at), &enter, &leave);
        lanes_store(enters + at, enter);
        bits |= mask_bits(lanes_at_most(enter, leave)) << at;
    }
    return bits;
}

/* Seen along the path, whether it is well to the left of one edge and well to the right of another.
 */
LANES_INLINE Mask LANES_NAME(mesh_passes_by)(const MeshPath *path, Lanes corners[3][4]) {
    Lanes seen[3][2], span = lanes_splat(0);
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
        LANES_UNROLL for (uint32_t k = 0; k < 2; k++) seen[i][k] =
            lanes_add(lanes_sub(corners[i][path->across[k]], lanes_splat(path->middle[k])),
                      lanes_mul(corners[i][path->along], lanes_splat(path->shear[k])));
        span = lanes_max(span, lanes_add(lanes_abs(seen[i][0]), lanes_abs(seen[i][1])));
    }
    Lanes sides[3];
    LANES_UNROLL for (uint32_t i = 0; i < 3; i++) sides[i] = lanes_sub(
        lanes_mul(seen[i][0], seen[(i + 1) % 3][1]), lanes_mul(seen[i][1], seen[(i + 1) % 3][0]));
    const Lanes margin = lanes_mul(
        span, lanes_add(lanes_splat(path->width), lanes_mul(span, lanes_splat(MESH_SLACK))));
    const Lanes left = lanes_max(lanes_max(sides[0], sides[1]), sides[2]);
    const Lanes right = lanes_negate(lanes_min(lanes_min(sides[0], sides[1]), sides[2]));
    return lanes_greater(lanes_min(left, right), margin);
}

/* Gives a bit for each triangle that the same may meet. */
LANES_FUNCTION uint32_t LANES_NAME(leaf_meet)(const Vec3 *points, const MeshTriangle *triangles,
                                              uint32_t count, const MeshPath *path, float limit) {
    uint32_t bits = 0;
    for (uint32_t at = 0; at < count; at += LANE_COUNT) {
        const MeshTriangle *each[LANE_COUNT];
        LANES_UNROLL for (uint32_t lane = 0; lane < LANE_COUNT; lane++) each[lane] =
            triangles + (at + lane < count ? at + lane : 0);
        Lanes corners[3][4], enter = lanes_splat(0), leave = lanes_splat(limit);
        LANES_UNROLL for (uint32_t i = 0; i < 3; i++) {
            const float *from[LANE_COUNT];
            LANES_UNROLL for (uint32_t lane = 0; lane < LANE_COUNT; lane++) from[lane] =
                (const float *)(points + each[lane]->corners[i]);
            lanes_gather_quads(from, corners[i]);
        }
        LANES_UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            const Lanes a = corners[0][axis], b = corners[1][axis], c = corners[2][axis];
            const Lanes ends[2] = {lanes_min(lanes_min(a, b), c), lanes_max(lanes_max(a, b), c)};
            LANES_NAME(mesh_clip)
            (path, axis, ends[path->near[axis] & 1], ends[~path->near[axis] & 1], &enter, &leave);
        }
        Mask meets = lanes_at_most(enter, leave);
        if (path->width > 0) meets = mask_and_not(meets, LANES_NAME(mesh_passes_by)(path, corners));
        bits |= mask_bits(meets) << at;
    }
    return bits & ((1u << count) - 1);
}
