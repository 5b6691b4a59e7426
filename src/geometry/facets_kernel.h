/* The Facets of clip.h, one in each lane. Sets of them are bits, up to FACET_BITS. */

LANES_INLINE Lanes LANES_NAME(facets_dot)(Facets faces, uint32_t at, Vec v) {
    const Lanes level = lanes_add(lanes_mul(lanes_load(faces.x + at), lanes_splat(vec_x(v))),
                                  lanes_mul(lanes_load(faces.y + at), lanes_splat(vec_y(v))));
    if (!faces.z) return level;
    return lanes_add(level, lanes_mul(lanes_load(faces.z + at), lanes_splat(vec_z(v))));
}

/* How high a is above them once it has moved, or at the start. */
LANES_INLINE Lanes LANES_NAME(facets_height)(Facets faces, uint32_t at, const Vec *moved) {
    const Lanes height = lanes_load(faces.height + at);
    return moved ? lanes_add(height, LANES_NAME(facets_dot)(faces, at, *moved)) : height;
}

/* Those that it is then at least so high above. */
LANES_INLINE uint64_t LANES_NAME(facets_under)(Facets faces, const Vec *moved, float level) {
    uint64_t bits = 0;
    FOR_FACETS(faces) {
        const Lanes height = LANES_NAME(facets_height)(faces, at, moved);
        bits |= (uint64_t)mask_bits(lanes_at_least(height, lanes_splat(level))) << at;
    }
    return bits;
}

LANES_INLINE float LANES_NAME(facets_greatest)(Facets faces, const Vec *moved) {
    Lanes most = lanes_splat(-FLT_MAX);
    FOR_FACETS(faces) most = lanes_max(LANES_NAME(facets_height)(faces, at, moved), most);
    return lanes_greatest(most);
}

/* Whether a line between two places is more than `clear` behind all the faces with another normal.
 */
LANES_INLINE bool LANES_NAME(facets_leave_alone)(Facets faces, Vec normal, Vec from, Vec to,
                                                 float clear) {
    uint32_t near = 0;
    FOR_FACETS(faces) {
        const Lanes height = lanes_max(LANES_NAME(facets_height)(faces, at, &from),
                                       LANES_NAME(facets_height)(faces, at, &to));
        Lanes other =
            lanes_add(lanes_abs(lanes_sub(lanes_load(faces.x + at), lanes_splat(vec_x(normal)))),
                      lanes_abs(lanes_sub(lanes_load(faces.y + at), lanes_splat(vec_y(normal)))));
        if (faces.z)
            other = lanes_add(
                other, lanes_abs(lanes_sub(lanes_load(faces.z + at), lanes_splat(vec_z(normal)))));
        near |= mask_bits(mask_and(lanes_at_least(height, lanes_splat(-clear)),
                                   lanes_greater(other, lanes_splat(CLIP_SAME_NORMAL))));
    }
    return !near;
}

/* Where a path meets the last of the faces, once they are moved out by `radius`. False if one of
 * them alone makes it a miss, and the first such is then the `impact`. */
LANES_INLINE bool LANES_NAME(facets_touch)(Facets faces, Vec move, float radius, float tolerance,
                                           float *touch, Impact *impact) {
    const Lanes zero = lanes_splat(0), deep = lanes_splat(-tolerance);
    Lanes latest = zero;
    FOR_FACETS(faces) {
        const Lanes height = lanes_sub(lanes_load(faces.height + at), lanes_splat(radius));
        const Lanes rise = LANES_NAME(facets_dot)(faces, at, move);
        const uint32_t clear =
            mask_bits(lanes_at_least(lanes_add(height, lanes_min(rise, zero)), deep));
        if (clear) {
            const uint32_t first = at + bits_lowest_of_64(clear);
            *impact = (Impact){faces.height[first] - radius, vec3_of(facets_normal(faces, first)),
                               FEATURE_CLEAR};
            return false;
        }
        const Lanes fall = lanes_max(lanes_negate(rise), lanes_splat(tolerance));
        latest = lanes_max(lanes_div(lanes_max(height, zero), fall), latest);
    }
    *touch = lanes_greatest(latest);
    return true;
}

/* The usual hit on an obstacle whose core is all faces: from its touch until it is deep, the path
 * is over one of them. Of two with one normal, the first is taken. */
LANES_INLINE bool LANES_NAME(facets_hit_one)(Facets faces, Vec move, float radius, float tolerance,
                                             float touch, Impact *impact) {
    const Vec place = vec_scale(move, touch);
    const uint64_t near =
        LANES_NAME(facets_under)(facets_from(faces, 0), &place, radius - tolerance);
    if (!near) return false;
    const uint32_t first = bits_lowest_of_64(near);
    const Vec normal = facets_normal(faces, first);
    const float height = faces.height[first] - radius, fall = -vec_dot(normal, move);
    if (height + tolerance >= fall || fall <= 0) return false;
    *impact = (Impact){positive_part(height) / fall, vec3_of(normal), FEATURE_FACE};
    const Vec back = vec_scale(normal, -radius);
    return LANES_NAME(facets_leave_alone)(faces, normal, vec_add(back, place),
                                          vec_along(back, move, (height + tolerance) / fall),
                                          tolerance);
}

/* clip_by() for the faces that the path is not deep behind at `fraction`, or at its end. */
LANES_INLINE void LANES_NAME(facets_clip)(Facets faces, Vec move, float fraction, Clipping *clip) {
    const Vec place = vec_scale(move, fraction);
    const float level = -2 * clip->tolerance;
    for (uint32_t at = 0; at < faces.count; at += FACET_BITS) {
        const Facets some = facets_from(faces, at);
        for (uint64_t bits = LANES_NAME(facets_under)(some, &place, level) |
                             LANES_NAME(facets_under)(some, &move, level);
             bits; bits &= bits - 1) {
            const uint32_t i = bits_lowest_of_64(bits);
            const Vec normal = facets_normal(some, i);
            clip_by(clip, vec3_of(normal), some.height[i], vec_dot(normal, move));
        }
    }
}

/* How high the start is above bounds, along level directions. */
LANES_INLINE Lanes LANES_NAME(bounds_height)(Lanes x, Lanes y, Vec below, Vec above) {
    const Vec before = vec_negate(below);
    return lanes_add(lanes_min(lanes_mul(x, lanes_splat(vec_x(before))),
                               lanes_mul(x, lanes_splat(vec_x(above)))),
                     lanes_min(lanes_mul(y, lanes_splat(vec_y(before))),
                               lanes_mul(y, lanes_splat(vec_y(above)))));
}

/* Writes the sides of such bounds as four faces, by rising angle. `spans` has a bit for x and for
 * y, if there are sides that run along it. */
LANES_INLINE void LANES_NAME(bounds_list_sides)(uint32_t spans, Vec below, Vec above, float *x,
                                                float *y, float *height) {
    static const float normals[4][2][MAX_LANES] = {
        {{0}, {0}}, {{0}, {1, -1}}, {{1, -1}, {0}}, {{1, 0, -1, 0}, {0, 1, 0, -1}}};
    for (uint32_t at = 0; at < 4; at += LANE_COUNT) {
        const Lanes of_x = lanes_load(normals[spans][0] + at);
        const Lanes of_y = lanes_load(normals[spans][1] + at);
        lanes_store(x + at, of_x);
        lanes_store(y + at, of_y);
        lanes_store(height + at, lanes_select(lanes_equal(of_x, of_y), lanes_splat(-ENDLESS),
                                              LANES_NAME(bounds_height)(of_x, of_y, below, above)));
    }
}
