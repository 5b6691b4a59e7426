/* The part of bundles_kernel.h that fills bundles in from their manifolds and mobiles. */

#define FETCH(field, quad)                                                                         \
    OWN(bundle_fetch)(bundle->head.manifold + lane, &manifolds->field, sizeof(Manifold), quad)

/* A cross product's part about z, x or y, for `turn` 0, 1 or 2. */
LANES_INLINE Lanes OWN(bundle_cross)(const Lanes *a, const Lanes *b, uint32_t turn) {
    return MUL_SUB(lanes_mul(a[turn], b[(turn + 1) % 3]), a[(turn + 1) % 3], b[turn]);
}

/* `own` and `other` are the arms from the two centres. */
LANES_INLINE void OWN(bundle_set_levers)(Bundle *bundle, uint32_t lane, uint32_t row,
                                         const Lanes *own, const Lanes *other, const Lanes *way) {
    EACH(j, TURNS) {
        SET(lever[row][0][j], OWN(bundle_cross)(own, way, j));
        SET(lever[row][1][j], OWN(bundle_cross)(other, way, j));
    }
}

/* As manifold_thrust(). Returns the count of points. */
LANES_INLINE Lanes OWN(bundle_read_manifolds)(Bundle *bundle, uint32_t lane,
                                              const Manifold *manifolds) {
    Lanes ways[3][4], apart[4], anchor[4], quad[4], own[3], other[3];
    FETCH(normal, ways[0]);
    FETCH(apart, apart);
    FETCH(anchor, anchor);
    SET(friction, ways[0][3]);
    if (BUNDLE_DEEP) {
        FETCH(tangent, ways[1]);
        EACH(j, 3) ways[2][(j + 2) % 3] = OWN(bundle_cross)(ways[0], ways[1], j);
    } else {
        ways[1][0] = lanes_negate(ways[0][1]), ways[1][1] = ways[0][0];
    }
    EACH(w, AXES) EACH(k, AXES) SET(way[w][k], ways[w][k]);
    EACH(i, SPOTS) {
        FETCH(spots[i], quad);
        EACH(k, AXES) other[k] = lanes_add(quad[k], apart[k]);
        OWN(bundle_set_levers)(bundle, lane, i, quad, other, ways[0]);
        SET(gap[i], quad[3]);
#if BUNDLE_DEEP
        Lanes square = lanes_splat(0);
        EACH(k, 3)
        square = MUL_ADD(square, lanes_sub(quad[k], anchor[k]), lanes_sub(quad[k], anchor[k]));
        SET(reach[i], MUL_ADD(ways[1][3], lanes_sqrt(square), lanes_splat(TWIST_SHARE)));
#endif
    }
    EACH(k, AXES) {
        own[k] = MUL_ADD(anchor[k], anchor[3], ways[0][k]);
        other[k] = lanes_add(anchor[k], apart[k]);
    }
    EACH(t, TANGENTS) OWN(bundle_set_levers)(bundle, lane, SPOTS + t, own, other, ways[t + 1]);
    EACH(j, BUNDLE_DEEP ? TURNS : 0)
    EACH(side, 2) SET(lever[ROWS - 1][side][j], ways[0][(j + 2) % 3]);
    FETCH(impulse[0], quad);
    EACH(i, SPOTS) SET(impulse[i], quad[i]);
    FETCH(impulse[FIRST_RUB], quad);
    EACH(i, ROWS - SPOTS) SET(impulse[SPOTS + i], quad[i]);
    SET(total, quad[3]);
    return apart[3];
}

LANES_INLINE void OWN(bundle_read_mobiles)(Bundle *bundle, uint32_t lane, uint32_t side,
                                           const uint32_t *indexes, const Impulses *impulses) {
    Lanes quad[8];
    OWN(bundle_fetch)(indexes, impulses->mobiles, sizeof(Mobile) / 2, quad);
    EACH(k, AXES) SET(yield[side][k], quad[k]);
    SET(inverse[side][0], quad[3]);
#if BUNDLE_DEEP
    uint32_t tumblers[LANE_COUNT];
    EACH(i, LANE_COUNT) tumblers[i] = impulses->mobiles[indexes[i] / 2].tumbler;
    OWN(bundle_fetch)(tumblers, &impulses->tumblers->inverse.xx, sizeof(Tumbler), quad);
    OWN(bundle_fetch)(tumblers, &impulses->tumblers->inverse.xz, sizeof(Tumbler), quad + 4);
    SET(inverse[side][triangle_at(1, 1)], quad[0]);
    SET(inverse[side][triangle_at(2, 2)], quad[1]);
    SET(inverse[side][triangle_at(1, 2)], quad[3]);
    SET(inverse[side][triangle_at(0, 1)], quad[4]);
    SET(inverse[side][triangle_at(0, 2)], quad[5]);
#endif
}

/* A support has its upper side first, whichever that is in its manifold. Only a flat one grips. */
LANES_INLINE void OWN(bundle_face_up)(Bundle *bundle, uint32_t lane, const BundleRun *run,
                                      Lanes count) {
    const Mask flips = words_are(words_load(bundle->head.flips + lane), 1);
    EACH(w, AXES)
    EACH(k, AXES) SET(way[w][k], lanes_select(flips, lanes_negate(AT(way[w][k])), AT(way[w][k])));
    EACH(row, SPOTS + TANGENTS) EACH(j, TURNS) {
        const Lanes a = AT(lever[row][0][j]), b = AT(lever[row][1][j]);
        SET(lever[row][0][j], lanes_select(flips, lanes_negate(b), a));
        SET(lever[row][1][j], lanes_select(flips, lanes_negate(a), b));
    }
    Mask flat = lanes_less(lanes_splat(1), count);
    EACH(i, SPOTS - 1)
    flat = mask_and(flat, lanes_less(lanes_abs(lanes_sub(AT(gap[0]), AT(gap[i + 1]))),
                                     lanes_splat(SLOP_PIXELS * run->pixel)));
    SET(friction, lanes_select(flat, AT(head.grip), lanes_splat(0)));
    Lanes base[4];
    OWN(bundle_fetch)
    (bundle->head.base + lane, run->impulses->velocities.of, sizeof(Twist) / 2, base);
    EACH(w, AXES) SET(base[w], OWN(bundle_along)(bundle, lane, w, base));
}

/* How fast a unit impulse along one way moves the two centres apart along another. */
LANES_INLINE Lanes OWN(bundle_drift)(const Bundle *bundle, uint32_t lane, uint32_t a, uint32_t b) {
    Lanes moved[AXES];
    EACH(k, AXES) moved[k] = lanes_mul(lanes_add(AT(yield[0][k]), AT(yield[1][k])), AT(way[a][k]));
    return OWN(bundle_along)(bundle, lane, b, moved);
}

/* A support is gripped with no turn. */
LANES_INLINE void OWN(bundle_respond)(Bundle *bundle, uint32_t lane, bool supports) {
    Lanes drifts[AXES][AXES];
    EACH(a, AXES) EACH(b, a + 1) drifts[a][b] = OWN(bundle_drift)(bundle, lane, a, b);
    EACH(row, ROWS) {
        Lanes turns[2][TURNS];
        EACH(side, 2) {
            Lanes torque[TURNS];
            EACH(j, TURNS) torque[j] = AT(lever[row][side][j]);
            OWN(bundle_turn)(bundle, lane, side, torque, turns[side]);
        }
        EACH(k, row + 1) {
            const Lanes swept = lanes_add(OWN(bundle_swept)(bundle, lane, k, 0, turns[0]),
                                          OWN(bundle_swept)(bundle, lane, k, 1, turns[1]));
            SET(response[triangle_at(k, row)],
                WAY(row) < AXES ? lanes_add(swept, drifts[WAY(row) % AXES][WAY(k) % AXES]) : swept);
        }
    }
    if (!supports) return;
    EACH(t, TANGENTS)
    EACH(k, t + 1) SET(response[triangle_at(SPOTS + k, SPOTS + t)], drifts[t + 1][k + 1]);
}

LANES_INLINE void OWN(bundle_weigh)(Bundle *bundle, uint32_t lane, Lanes count) {
    EACH(i, SPOTS)
    SET(mass[i], lanes_select(lanes_less(lanes_splat((float)i), count),
                              OWN(bundle_inverse)(RESPONSE(i, i)), lanes_splat(0)));
    EACH(pair, SPOTS / 2) {
        const uint32_t p = 2 * pair, q = p + 1;
        const Lanes passed = lanes_mul(RESPONSE(p, q), AT(mass[q]));
        const Lanes both =
            lanes_div(AT(mass[p]), MUL_SUB(lanes_splat(1 + BLOCK_SOFTNESS),
                                           lanes_mul(RESPONSE(p, q), AT(mass[p])), passed));
        SET(both[p], both);
        SET(both[q], lanes_negate(lanes_mul(both, passed)));
    }
    SET(mass[ROWS - 1], OWN(bundle_inverse)(RESPONSE(ROWS - 1, ROWS - 1)));
#if BUNDLE_DEEP
    SET(mass[SPOTS], OWN(bundle_inverse)(lanes_add(
                         lanes_max(RESPONSE(SPOTS, SPOTS), RESPONSE(SPOTS + 1, SPOTS + 1)),
                         lanes_abs(RESPONSE(SPOTS, SPOTS + 1)))));
#endif
}

LANES_FUNCTION void OWN(bundles_prepare)(const BundleRun *run) {
    static const uint32_t unyielding[MAX_LANES] = {STATIC_MOBILE};
    const Impulses *impulses = run->impulses;
    EACH_LANE_OF_BUNDLES {
        const BundleHead *next = &bundle[left > 2 ? 2 : 0].head;
        EACH(i, LANE_COUNT) {
            const Manifold *manifold = manifold_at(impulses, next->manifold[lane + i]);
            PREFETCH(manifold), PREFETCH(&manifold->total),
                PREFETCH(&manifold->spots[SPOTS - 1].gap);
            EACH(side, 2)
            PREFETCH_PAST(impulses->mobiles, next->mobile[side][lane + i] * (sizeof(Mobile) / 2));
        }
        PREFETCH_PAST(bundle, 4 * sizeof *bundle), PREFETCH_PAST(bundle, 4 * sizeof *bundle + 64);
        const Lanes count = OWN(bundle_read_manifolds)(bundle, lane, manifold_at(impulses, 0));
        OWN(bundle_read_mobiles)(bundle, lane, 0, bundle->head.mobile[0] + lane, impulses);
        OWN(bundle_read_mobiles)
        (bundle, lane, 1, run->supports ? unyielding : bundle->head.mobile[1] + lane, impulses);
        if (run->supports) OWN(bundle_face_up)(bundle, lane, run, count);
        OWN(bundle_respond)(bundle, lane, run->supports);
        OWN(bundle_weigh)(bundle, lane, count);
    }
}

#undef FETCH
