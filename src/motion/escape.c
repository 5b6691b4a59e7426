/* Freeing a body that was put deep inside a mass of tiles or boxes, where the shortest way out of
 * each one leads into the next. It marches along each axis until it is clear, and takes the
 * shortest of those ways. */
#include "motion/mover.h"

/* Moves `position` along `direction` until it is clear of all that it overlaps now. */
static bool escape_stride(Mover *mover, Vec direction, Vec *position) {
    const Vec from = *position;
    bool blocked = false;
    mover_cover(mover, span_of(from, from));
    for (uint32_t b = 0; b < mover->barrier_count; b++) {
        const Barrier *barrier = &mover->barriers[b];
        if (barrier->one_way || barrier->passed ||
            barrier_gap(mover, barrier, from).distance >= -barrier->tolerance)
            continue;
        const Plane clear = barrier_plane(barrier, direction, from);
        if (plane_depth(clear, *position) > 0) *position = clear.anchor;
        blocked = true;
    }
    return blocked;
}

static bool middle_is_buried(Mover *mover, Vec position) {
    const Extent extent = mover->extent;
    const Vec3 middle = vec3_of(vec_scale(vec_add(extent.min, extent.max), 0.5f));
    Convex dot = {.kind = FORM_BOX, .core = {middle, middle}};
    if (vec_z(extent.max) >= ENDLESS / 2) dot.core.min.z = -ENDLESS, dot.core.max.z = ENDLESS;
    mover_cover(mover, span_of(position, position));
    for (uint32_t b = 0; b < mover->barrier_count; b++) {
        const Barrier *other = &mover->barriers[b];
        const Gap gap = convex_gap(&dot, other->convex, barrier_offset(other, position));
        const float thickness = convex_reach(other->convex, gap.normal) +
                                convex_reach(other->convex, vec3_negate(gap.normal));
        if (gap.distance <= 0 && thickness > THIN_PIXELS * mover->world->def.pixel_size &&
            is_at_rest(body_at(mover->world, other->body)->flags) && !other->one_way)
            return true;
    }
    return false;
}

bool mover_escape(Mover *mover, Vec position, Vec *free) {
    static const Vec directions[] = {{0, -1, 0}, {0, 0, 1}, {-1, 0, 0},
                                     {1, 0, 0},  {0, 1, 0}, {0, 0, -1}};
    const Extent extent = mover->extent;
    const bool buried = middle_is_buried(mover, position);
    float shortest = SHOVE_MAX_COORDINATE;
    for (size_t d = 0; d < COUNT_OF(directions); d++) {
        const float size = vec_dot(vec_sub(extent.max, extent.min), vec_abs(directions[d]));
        const float most = buried ? shortest : minf(shortest, ESCAPE_SHARE * size);
        Vec place = position;
        float distance = 0;
        for (uint32_t stride = 0; stride < ESCAPE_STRIDES && distance < most; stride++) {
            if (!escape_stride(mover, directions[d], &place)) {
                shortest = distance;
                *free = place;
                break;
            }
            distance = vec_dot(vec_sub(place, position), directions[d]);
        }
    }
    return shortest < SHOVE_MAX_COORDINATE;
}
