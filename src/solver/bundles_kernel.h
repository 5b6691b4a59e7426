/* Solving manifolds side by side, in the plane or in depth as BUNDLE_DEEP says.
 *
 * A twist is six registers: x, y and z, and then its turns about z, x and y. So the plane's axes of
 * motion and of turning are each the first of their kind. */

#define AXES (BUNDLE_DEEP ? 3 : 2)
#define TURNS (BUNDLE_DEEP ? 3 : 1)
#define SPOTS (BUNDLE_DEEP ? 4 : 2)
#define TANGENTS (AXES - 1)
#define ROWS (SPOTS + TANGENTS + BUNDLE_DEEP) /* the impulses; in depth the last is the twist */
#define WAY(row) ((row) < SPOTS ? 0 : (row)-SPOTS + 1)
#define RESPONSE(i, j) AT(response[triangle_at(i, j)])

#define OWN(name) LANES_NAME(LANES_JOIN(name, BUNDLE_KIND))
#define Bundle OWN(Bundle)
#define AT(field) lanes_load(bundle->field + lane)
#define SET(field, value) lanes_store(bundle->field + lane, value)
#define MUL_ADD(sum, a, b) lanes_add(sum, lanes_mul(a, b))
#define MUL_SUB(sum, a, b) lanes_sub(sum, lanes_mul(a, b))
#define EACH(index, count)                                                                         \
    LANES_UNROLL for (uint32_t index = 0, index##_end = (count); (index) < index##_end; (index)++)
#define EACH_LANE_OF_BUNDLES                                                                       \
    Bundle *bundle = run->bundles;                                                                 \
    for (uint32_t left = run->count; left > 0; left--, bundle++)                                   \
        for (uint32_t lane = 0; lane < MAX_LANES; lane += LANE_COUNT)

/* Manifolds that share no movable, side by side. */
typedef struct Bundle {
    BundleHead head;
    float way[AXES][AXES][MAX_LANES];                     /* the normal, and then the tangents */
    float lever[ROWS][2][TURNS][MAX_LANES];               /* of each impulse, about each centre */
    float yield[2][AXES][MAX_LANES];                      /* inverse masses */
    float inverse[2][TURNS * (TURNS + 1) / 2][MAX_LANES]; /* and inertias, by triangle_at() */
    float gap[SPOTS][MAX_LANES];
    float response[ROWS * (ROWS + 1) / 2][MAX_LANES];    /* how fast each impulse opens each row */
    float mass[ROWS][MAX_LANES], both[SPOTS][MAX_LANES]; /* see bundle_push() */
    float friction[MAX_LANES], impulse[ROWS][MAX_LANES];
    float total[MAX_LANES];
    float base[AXES][MAX_LANES]; /* along each way, the speed of the immovable under a support */
#if BUNDLE_DEEP
    float reach[SPOTS][MAX_LANES]; /* as manifold_reach() */
#endif
} Bundle;

LANES_INLINE void OWN(bundle_fetch)(const uint32_t *indexes, const void *items, size_t size,
                                    Lanes out[4]) {
    const float *at[LANE_COUNT];
    EACH(i, LANE_COUNT) at[i] = (const void *)((const char *)items + indexes[i] * size);
    lanes_gather_quads(at, out);
}

/* Writes the first `bytes` of each lane's four floats. */
LANES_INLINE void OWN(bundle_put)(const uint32_t *indexes, void *items, size_t size, size_t bytes,
                                  const Lanes of[4]) {
    float quads[4 * LANE_COUNT];
    lanes_store_quads(quads, 4, of);
    EACH(i, LANE_COUNT) memcpy((char *)items + indexes[i] * size, quads + (size_t)4 * i, bytes);
}

LANES_INLINE void OWN(twist_fetch)(const uint32_t *indexes, Twists twists, Lanes out[8]) {
    OWN(bundle_fetch)(indexes, twists.of, sizeof(Twist) / 2, out);
    if (BUNDLE_DEEP) OWN(bundle_fetch)(indexes, twists.tilts, sizeof(Vec2) / 2, out + 4);
}

LANES_INLINE void OWN(twist_put)(const uint32_t *indexes, Twists twists, const Lanes of[8]) {
    OWN(bundle_put)(indexes, twists.of, sizeof(Twist) / 2, sizeof(Twist), of);
    if (BUNDLE_DEEP) OWN(bundle_put)(indexes, twists.tilts, sizeof(Vec2) / 2, sizeof(Vec2), of + 4);
}

LANES_INLINE void OWN(bundle_twists)(const Bundle *bundle, uint32_t lane, Twists twists,
                                     Lanes sides[2][8]) {
    EACH(side, 2) OWN(twist_fetch)(bundle->head.mobile[side] + lane, twists, sides[side]);
}

LANES_INLINE void OWN(bundle_put_twists)(const Bundle *bundle, uint32_t lane, Twists twists,
                                         Lanes sides[2][8]) {
    EACH(side, 2) OWN(twist_put)(bundle->head.mobile[side] + lane, twists, sides[side]);
}

LANES_INLINE Lanes OWN(bundle_inverse)(Lanes a) {
    const Mask some = lanes_less(lanes_splat(0), a);
    return lanes_select(some, lanes_div(lanes_splat(1), lanes_select(some, a, lanes_splat(1))),
                        lanes_splat(0));
}

/* ---- Between twists and impulses ---- */

LANES_INLINE Lanes OWN(bundle_along)(const Bundle *bundle, uint32_t lane, uint32_t way,
                                     const Lanes *vector) {
    Lanes sum = lanes_mul(vector[0], AT(way[way][0]));
    EACH(k, AXES - 1) sum = MUL_ADD(sum, vector[k + 1], AT(way[way][k + 1]));
    return sum;
}

/* How fast one side's turning moves the place of an impulse along its way. */
LANES_INLINE Lanes OWN(bundle_swept)(const Bundle *bundle, uint32_t lane, uint32_t row,
                                     uint32_t side, const Lanes *turn) {
    Lanes sum = lanes_mul(turn[0], AT(lever[row][side][0]));
    EACH(j, TURNS - 1) sum = MUL_ADD(sum, turn[j + 1], AT(lever[row][side][j + 1]));
    return sum;
}

/* Adds how far each of the first `count` rows opens to `sum`. */
LANES_INLINE void OWN(bundle_open)(const Bundle *bundle, uint32_t lane, uint32_t count,
                                   Lanes sides[2][8], Lanes *sum) {
    Lanes apart[AXES], along[AXES];
    EACH(k, AXES) apart[k] = lanes_sub(sides[0][k], sides[1][k]);
    EACH(w, count > SPOTS ? AXES : 1) along[w] = OWN(bundle_along)(bundle, lane, w, apart);
    EACH(i, count) {
        sum[i] = lanes_add(sum[i], OWN(bundle_swept)(bundle, lane, i, 0, sides[0] + 3));
        sum[i] = lanes_sub(sum[i], OWN(bundle_swept)(bundle, lane, i, 1, sides[1] + 3));
        if (WAY(i) < AXES) sum[i] = lanes_add(sum[i], along[WAY(i) % AXES]);
    }
}

/* The turn that a torque gives one side. */
LANES_INLINE void OWN(bundle_turn)(const Bundle *bundle, uint32_t lane, uint32_t side,
                                   const Lanes *torque, Lanes *turn) {
    EACH(j, TURNS) {
        turn[j] = lanes_mul(torque[0], AT(inverse[side][triangle_at(0, j)]));
        EACH(i, TURNS - 1)
        turn[j] = MUL_ADD(turn[j], torque[i + 1], AT(inverse[side][triangle_at(i + 1, j)]));
    }
}

LANES_INLINE Lanes OWN(bundle_load)(const Lanes *had) {
    Lanes load = had[0];
    EACH(i, SPOTS - 1) load = lanes_add(load, had[i + 1]);
    return load;
}

/* Applies impulses along the first `count` rows. */
LANES_INLINE void OWN(bundle_apply)(const Bundle *bundle, uint32_t lane, uint32_t count,
                                    const Lanes *by, Lanes sides[2][8]) {
    const Lanes load = OWN(bundle_load)(by);
    EACH(k, AXES) {
        Lanes force = lanes_mul(load, AT(way[0][k]));
        EACH(t, count > SPOTS ? TANGENTS : 0)
        force = MUL_ADD(force, by[SPOTS + t], AT(way[t + 1][k]));
        sides[0][k] = MUL_ADD(sides[0][k], force, AT(yield[0][k]));
        sides[1][k] = MUL_SUB(sides[1][k], force, AT(yield[1][k]));
    }
    EACH(side, 2) {
        Lanes torque[TURNS], turn[TURNS];
        EACH(j, TURNS) {
            torque[j] = lanes_mul(by[0], AT(lever[0][side][j]));
            EACH(i, count - 1) torque[j] = MUL_ADD(torque[j], by[i + 1], AT(lever[i + 1][side][j]));
        }
        OWN(bundle_turn)(bundle, lane, side, torque, turn);
        EACH(j, TURNS)
        sides[side][3 + j] =
            side ? lanes_sub(sides[1][3 + j], turn[j]) : lanes_add(sides[0][3 + j], turn[j]);
    }
}

/* ---- One manifold's rows. `spare` is how much each opens by more than it must, and `had` is its
 * impulse so far. ---- */

/* Takes from a row's impulse, and has the first `count` rows feel that. */
LANES_INLINE void OWN(bundle_ease)(const Bundle *bundle, uint32_t lane, uint32_t row, Lanes less,
                                   uint32_t count, Lanes *spare, Lanes *had) {
    had[row] = lanes_sub(had[row], less);
    EACH(k, count) spare[k] = MUL_SUB(spare[k], less, RESPONSE(k, row));
}

/* Two points at once. The first starts from what it would be if both pushed; a look at the second
 * and another at the first then give the exact answer in each of the four cases. In depth the two
 * diagonals take turns. */
LANES_INLINE void OWN(bundle_push)(const Bundle *bundle, uint32_t lane, uint32_t count,
                                   Lanes *spare, Lanes *had) {
    EACH(pair, SPOTS / 2) {
        const uint32_t p = 2 * pair, q = p + 1;
        Lanes less[2];
        less[0] =
            lanes_min(MUL_ADD(lanes_mul(spare[p], AT(both[p])), spare[q], AT(both[q])), had[p]);
        less[1] =
            lanes_min(lanes_mul(MUL_SUB(spare[q], less[0], RESPONSE(p, q)), AT(mass[q])), had[q]);
        less[0] =
            lanes_min(lanes_mul(MUL_SUB(spare[p], less[1], RESPONSE(p, q)), AT(mass[p])), had[p]);
        EACH(i, 2) OWN(bundle_ease)(bundle, lane, p + i, less[i], count, spare, had);
    }
}

/* Keeps a row's impulse within `most` either way. */
LANES_INLINE void OWN(bundle_brake)(const Bundle *bundle, uint32_t lane, uint32_t row, Lanes most,
                                    Lanes *spare, Lanes *had) {
    const Lanes wanted =
        lanes_clamp(MUL_SUB(had[row], spare[row], AT(mass[row])), lanes_negate(most), most);
    OWN(bundle_ease)(bundle, lane, row, lanes_sub(had[row], wanted), ROWS, spare, had);
    had[row] = wanted;
}

#if BUNDLE_DEEP
#include "solver/bundles_deep_kernel.h"
#else
/* In the plane, one look at the first `count` rows is nearly exact. */
LANES_INLINE void OWN(bundle_settle)(const Bundle *bundle, uint32_t lane, uint32_t count,
                                     bool leaps, Lanes *spare, Lanes *had) {
    (void)leaps;
    OWN(bundle_push)(bundle, lane, count, spare, had);
    if (count > SPOTS) OWN(bundle_brake)
    (bundle, lane, SPOTS, lanes_mul(AT(friction), OWN(bundle_load)(had)), spare, had);
}
#endif

/* Pushes from nothing, with no friction. */
LANES_INLINE void OWN(bundle_push_afresh)(const Bundle *bundle, uint32_t lane, Lanes spare[SPOTS],
                                          Lanes had[SPOTS], Lanes sides[2][8]) {
    EACH(i, SPOTS) had[i] = lanes_splat(0);
    OWN(bundle_settle)(bundle, lane, SPOTS, true, spare, had);
    OWN(bundle_apply)(bundle, lane, SPOTS, had, sides);
}

/* The gap that each point has now. */
LANES_INLINE void OWN(bundle_gaps)(const BundleRun *run, const Bundle *bundle, uint32_t lane,
                                   Lanes sides[2][8], Lanes gaps[SPOTS]) {
    EACH(i, SPOTS) gaps[i] = AT(gap[i]);
    OWN(bundle_twists)(bundle, lane, run->impulses->deltas, sides);
    OWN(bundle_open)(bundle, lane, SPOTS, sides, gaps);
}

/* The speed at which each point may close in this substep. */
LANES_INLINE void OWN(bundle_find_room)(const BundleRun *run, const Bundle *bundle, uint32_t lane,
                                        Lanes room[SPOTS]) {
    Lanes sides[2][8];
    OWN(bundle_gaps)(run, bundle, lane, sides, room);
    EACH(i, SPOTS)
    room[i] = lanes_mul(
        lanes_max(lanes_sub(room[i], lanes_splat(FLUSH_PIXELS * run->pixel)), lanes_splat(0)),
        lanes_splat(SUBSTEPS));
}

#include "solver/bundles_prepare_kernel.h"

/* ---- The passes ---- */

LANES_FUNCTION void OWN(bundles_warm_start)(const BundleRun *run) {
    const Twists velocities = run->impulses->velocities;
    EACH_LANE_OF_BUNDLES {
        Lanes sides[2][8], by[ROWS];
        EACH(i, ROWS) by[i] = AT(impulse[i]);
        OWN(bundle_twists)(bundle, lane, velocities, sides);
        OWN(bundle_apply)(bundle, lane, ROWS, by, sides);
        OWN(bundle_put_twists)(bundle, lane, velocities, sides);
    }
}

/* The `last` of a substep adds its impulses to the totals. */
LANES_FUNCTION void OWN(bundles_solve)(const BundleRun *run, bool last) {
    const Twists velocities = run->impulses->velocities;
    EACH_LANE_OF_BUNDLES {
        Lanes sides[2][8], spare[ROWS], had[ROWS], by[ROWS];
        EACH(i, ROWS) had[i] = AT(impulse[i]), spare[i] = lanes_splat(-0.0f);
        OWN(bundle_find_room)(run, bundle, lane, spare);
        OWN(bundle_twists)(bundle, lane, velocities, sides);
        OWN(bundle_open)(bundle, lane, ROWS, sides, spare);
        OWN(bundle_settle)(bundle, lane, ROWS, last, spare, had);
        EACH(i, ROWS) {
            by[i] = lanes_sub(had[i], AT(impulse[i]));
            SET(impulse[i], had[i]);
        }
        if (last) SET(total, lanes_add(AT(total), OWN(bundle_load)(had)));
        OWN(bundle_apply)(bundle, lane, ROWS, by, sides);
        OWN(bundle_put_twists)(bundle, lane, velocities, sides);
    }
}

/* Takes the slip from a support, or a tower would shear, with the friction that the last step had
 * to spare. It only ever slows the upper side. */
LANES_INLINE void OWN(bundle_grip)(const Bundle *bundle, uint32_t lane, const Lanes pushed[SPOTS],
                                   Lanes sides[2][8]) {
    const Lanes zero = lanes_splat(0);
    Lanes load = zero;
    EACH(i, SPOTS) load = lanes_add(load, lanes_add(AT(impulse[i]), pushed[i]));
    const Lanes most = lanes_mul(AT(friction), load);
    Lanes slips[SPOTS + TANGENTS];
    EACH(i, SPOTS + TANGENTS) slips[i] = zero;
    OWN(bundle_open)(bundle, lane, SPOTS + TANGENTS, sides, slips);
    EACH(t, TANGENTS) {
        const Lanes stop =
            lanes_mul(lanes_sub(AT(base[t + 1]), OWN(bundle_along)(bundle, lane, t + 1, sides[0])),
                      AT(mass[SPOTS]));
        const Lanes low = lanes_negate(lanes_add(most, AT(impulse[SPOTS + t]))),
                    high = lanes_sub(most, AT(impulse[SPOTS + t]));
        const Lanes by =
            lanes_select(lanes_less(zero, most),
                         lanes_clamp(lanes_negate(lanes_mul(slips[SPOTS + t], AT(mass[SPOTS]))),
                                     lanes_min(lanes_max(low, stop), zero),
                                     lanes_max(lanes_min(high, stop), zero)),
                         zero);
        EACH(k, AXES)
        sides[0][k] = MUL_ADD(sides[0][k], lanes_mul(by, AT(yield[0][k])), AT(way[t + 1][k]));
    }
}

/* The second side of these does not yield, and nothing is kept for the next substep. It holds the
 * first up but never lifts it, which would be work for nothing. */
LANES_FUNCTION void OWN(bundles_hold)(const BundleRun *run) {
    const Twists velocities = run->impulses->velocities;
    EACH_LANE_OF_BUNDLES {
        Lanes sides[2][8], spare[SPOTS], had[SPOTS];
        OWN(bundle_find_room)(run, bundle, lane, spare);
        OWN(bundle_twists)(bundle, lane, velocities, sides);
        EACH(i, SPOTS) {
            Lanes rise[2];
            EACH(side, 2)
            rise[side] = lanes_add(OWN(bundle_swept)(bundle, lane, i, side, sides[side] + 3),
                                   OWN(bundle_along)(bundle, lane, 0, sides[side]));
            spare[i] = lanes_sub(lanes_add(spare[i], rise[0]), lanes_min(rise[1], AT(base[0])));
        }
        OWN(bundle_push_afresh)(bundle, lane, spare, had, sides);
        OWN(bundle_grip)(bundle, lane, had, sides);
        OWN(twist_put)(bundle->head.mobile[0] + lane, velocities, sides[0]);
    }
}

/* Overlaps are moved apart, and give no speed. */
LANES_FUNCTION void OWN(bundles_part)(const BundleRun *run) {
    const Lanes most = lanes_splat(-CORRECTION_PIXELS * run->pixel);
    EACH_LANE_OF_BUNDLES {
        Lanes sides[2][8], spare[SPOTS], had[SPOTS];
        OWN(bundle_gaps)(run, bundle, lane, sides, spare);
        EACH(i, SPOTS) {
            spare[i] =
                lanes_max(lanes_mul(lanes_add(spare[i], lanes_splat(FLUSH_PIXELS * run->pixel)),
                                    lanes_splat(CORRECTION_SHARE)),
                          most);
        }
        OWN(bundle_push_afresh)(bundle, lane, spare, had, sides);
        OWN(bundle_put_twists)(bundle, lane, run->impulses->deltas, sides);
    }
}

/* Gives the manifolds their impulses. */
LANES_FUNCTION void OWN(bundles_store)(const BundleRun *run) {
    Manifold *manifolds = manifold_at(run->impulses, 0);
    EACH_LANE_OF_BUNDLES {
        Lanes pushes[4], rubs[4];
        EACH(i, 4) pushes[i] = i < SPOTS ? AT(impulse[i % SPOTS]) : lanes_splat(0);
        EACH(i, 3) rubs[i] = SPOTS + i < ROWS ? AT(impulse[(SPOTS + i) % ROWS]) : lanes_splat(0);
        rubs[3] = AT(total);
        const uint32_t *indexes = bundle->head.manifold + lane;
        OWN(bundle_put)(indexes, manifolds->impulse, sizeof(Manifold), sizeof(Twist), pushes);
        OWN(bundle_put)
        (indexes, manifolds->impulse + FIRST_RUB, sizeof(Manifold), sizeof(Twist), rubs);
    }
}

#if BUNDLE_DEEP
/* Adds a substep's share of each float. The arrays are padded. */
LANES_FUNCTION void LANES_NAME(floats_advance)(void *to, const void *by, size_t count) {
    float *sums = to;
    for (size_t i = 0; i < count; i += LANE_COUNT)
        lanes_store(sums + i, MUL_ADD(lanes_load(sums + i), lanes_load((const float *)by + i),
                                      lanes_splat(SUBSTEP)));
}
#endif

#undef AXES
#undef TURNS
#undef SPOTS
#undef TANGENTS
#undef ROWS
#undef WAY
#undef RESPONSE
#undef OWN
#undef Bundle
#undef AT
#undef SET
#undef MUL_ADD
#undef MUL_SUB
#undef EACH
#undef EACH_LANE_OF_BUNDLES
