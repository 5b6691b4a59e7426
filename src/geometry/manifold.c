/* Each piece offers a flank. The flatter and squarer of the two is a window, as seen along the
 * normal. The other is cut down to that, and each corner of what is left has a gap of its own. */
#include "geometry/manifold.h"

#include "geometry/kernels.h"
#include "geometry/pair_frame.h"
#include "geometry/ray.h"
#include "geometry/support.h"

/* Edges that cross at less than 3 degrees lie along each other. */
#define MANIFOLD_PARALLEL_SINE 0.05f

/* Between faces that face each other to within this, b's is the window: a wall's may be huge. */
#define MANIFOLD_BIAS 1e-4f

enum { OFFCUT_POINTS = 2 * FLANK_POINTS };

typedef struct Offcut {
    Vec *points, *spare;
    uint32_t count;
    float rounding, graze;
    bool missed, grazed;
} Offcut;

/* Keeps what is behind a plane through `base`. If nothing is, it keeps what is nearest. */
static void offcut_cut(Offcut *clip, Vec base, Vec outward) {
    float heights[OFFCUT_POINTS], least = FLT_MAX, most = -FLT_MAX;
    const Vec *points = clip->points;
    const uint32_t total = clip->count;
    for (uint32_t i = 0; i < total; i++) {
        heights[i] = vec_dot(vec_sub(points[i], base), outward);
        least = minf(heights[i], least);
        most = maxf(heights[i], most);
    }
    if (most <= 0) return;
    const float scale = vec_length(outward), slack = clip->rounding * scale, level = maxf(least, 0);
    clip->missed |= least > slack;
    clip->grazed |= least > -clip->graze * scale && most > clip->graze * scale;
    Vec *kept = clip->spare;
    uint32_t count = 0;
    for (uint32_t i = 0, before = total - 1; i < total && count + 2 <= OFFCUT_POINTS;
         before = i++) {
        const float from = heights[before] - level, to = heights[i] - level;
        const bool crosses = minf(from, to) < 0 && maxf(from, to) > slack && (i > 0 || total > 2);
        kept[count] = vec_along(points[before], vec_sub(points[i], points[before]),
                                fabsf(from) / maxf(fabsf(from - to), FLT_MIN));
        count += crosses;
        kept[count] = points[i];
        count += to <= slack;
    }
    clip->spare = clip->points;
    clip->points = kept;
    clip->count = count;
}

/* `way` is that which the window faces. Two edges that are nearly parallel lie along each other,
 * unless the cut is `strict`. */
static void offcut_cut_to(Offcut *clip, const Flank *window, Vec way, bool strict) {
    const Vec *ends = window->points;
    for (uint32_t i = 0, before = window->count - 1; window->count > 2 && i < window->count;
         before = i++)
        offcut_cut(clip, ends[i], vec_cross(vec_sub(ends[i], ends[before]), way));
    if (strict && window->count == 1)
        clip->missed =
            !vec_within(vec_across(vec_sub(clip->points[0], ends[0]), way), clip->rounding);
    if (window->count != 2) return;
    const Vec side = vec_unit(vec_cross(vec_sub(ends[1], ends[0]), way)),
              run = vec_cross(way, side),
              other = vec_sub(clip->points[clip->count - 1], clip->points[0]);
    offcut_cut(clip, ends[1], run);
    offcut_cut(clip, ends[0], vec_negate(run));
    if (!strict &&
        fabsf(vec_dot(other, side)) <= MANIFOLD_PARALLEL_SINE * fabsf(vec_dot(other, run)))
        return;
    offcut_cut(clip, ends[0], side);
    offcut_cut(clip, ends[0], vec_negate(side));
}

ALWAYS_INLINE float flank_rank(const Flank *flank, float facing) {
    return facing + (float)(flank->count < 3 ? flank->count : 3);
}

/* A rim is cut as a polygon, which may pass inside the place where it touches. */
static void bearings_add_tangency(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal,
                                  float rounding, Bearings *found) {
    const float distance = vec3_dot(offset, normal) - kernel_reach(a, b, normal);
    for (uint32_t i = 0; i < found->count; i++)
        if (found->spots[i].gap <= distance + 4 * rounding) return;
    found->spots[found->count++] = (Spot){convex_contact_point(a, b, offset, normal), distance};
}

ALWAYS_INLINE bool convex_has_curved_end(const Convex *piece) {
    return convex_has_rim(piece) || piece->kind == FORM_CYLINDER;
}

/* Two flanks, a's first, and how they lie. */
typedef struct Facing {
    const Flank *flanks[2];
    Vec ways[2], offset;
    float rounding, graze;
    bool strict;
} Facing;

typedef enum Sharing { SHARING_SOME, SHARING_NONE, SHARING_GRAZE } Sharing;

/* Adds their points, as far as there is room. */
static Sharing bearings_add(Bearings *found, const Facing *pair) {
    const float facings[2] = {vec_dot(pair->flanks[0]->normal, pair->ways[0]),
                              vec_dot(pair->flanks[1]->normal, pair->ways[1])};
    const uint32_t side = flank_rank(pair->flanks[1], facings[1]) + MANIFOLD_BIAS >=
                          flank_rank(pair->flanks[0], facings[0]);
    const Flank *window = pair->flanks[side], *other = pair->flanks[1 - side];
    const Vec shift = vec_flipped(pair->offset, 1 - side);
    Vec room[2][OFFCUT_POINTS];
    Offcut clip = {room[0], room[1], other->count, pair->rounding, pair->graze, false, false};
    for (uint32_t i = 0; i < other->count; i++) clip.points[i] = vec_add(other->points[i], shift);
    offcut_cut_to(&clip, window, pair->ways[side], pair->strict);
    if (clip.grazed && pair->graze > 0 && other->count > 2 &&
        minf(facings[0], facings[1]) > FLAT_SIDES_COS)
        return SHARING_GRAZE;
    const float slope = 1 / facings[side];
    for (uint32_t i = 0; i < clip.count && found->count + 1 < COUNT_OF(found->spots); i++) {
        const Vec point = clip.points[i];
        Spot *spot = &found->spots[found->count++];
        spot->gap = (vec_dot(point, window->normal) - window->offset) * slope;
        vec_store(&spot->at,
                  side ? vec_along(point, pair->ways[0], spot->gap) : vec_add(point, pair->offset));
    }
    return clip.missed ? SHARING_NONE : SHARING_SOME;
}

/* A hull that lies on a shallow ridge bears on the faces to both sides. True if any adds a point.
 */
OUTLINED static bool bearings_add_neighbors(Bearings *found, Facing pair, const Convex *piece,
                                            uint32_t side) {
    const uint32_t first = pair.flanks[side]->face, known = found->count;
    Flank next;
    next.face = NONE;
    pair.flanks[side] = &next;
    while (flank_find_next(piece, pair.ways[side], first, &next)) {
        const uint32_t count = found->count;
        if (bearings_add(found, &pair) != SHARING_SOME) found->count = count;
    }
    return found->count > known;
}

ALWAYS_INLINE Facing facing_find(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal,
                                 Flank flanks[2]) {
    float ends[2] = {0, 0}; /* of an endless piece, which spans the other */
    if (convex_is_endless(a) != convex_is_endless(b)) {
        const Aabb span =
            convex_is_endless(b) ? aabb_shift(form_bounds(a), offset) : form_bounds(b);
        ends[0] = span.min.z, ends[1] = span.max.z;
    }
    const Facing pair = {{&flanks[0], &flanks[1]},
                         {vec_negate(vec_of(normal)), vec_of(normal)},
                         vec_of(offset),
                         .rounding = patch_thickness(a) + patch_thickness(b)};
    flank_find(a, pair.ways[0], (const float[]){ends[0] - offset.z, ends[1] - offset.z},
               &flanks[0]);
    flank_find(b, pair.ways[1], ends, &flanks[1]);
    return pair;
}

/* Keeps a piece's patch. A rim that leans should keep no more than its tip, so it gets less. */
static void flank_trim(Flank *flank, const Convex *piece, Vec way) {
    const float thickness = patch_thickness(piece) / (convex_has_curved_end(piece) ? 8 : 1);
    float most = -FLT_MAX;
    uint32_t count = 0;
    for (uint32_t i = 0; i < flank->count; i++) most = maxf(vec_dot(flank->points[i], way), most);
    for (uint32_t i = 0; i < flank->count; i++) {
        flank->points[count] = flank->points[i];
        count += vec_dot(flank->points[i], way) >= most - thickness;
    }
    flank->count = count;
}

bool patches_share(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal, Bearings *found) {
    Flank flanks[2];
    Facing pair = facing_find(a, b, offset, normal, flanks);
    pair.strict = true;
    flank_trim(&flanks[0], a, pair.ways[0]);
    flank_trim(&flanks[1], b, pair.ways[1]);
    found->count = 0;
    return bearings_add(found, &pair) == SHARING_SOME;
}

bool convex_bearings(const Convex *a, const Convex *b, Vec3 offset, Vec3 normal, float graze,
                     Bearings *found) {
    const bool curved = convex_has_curved_end(a) || convex_has_curved_end(b);
    Flank flanks[2];
    Facing pair = facing_find(a, b, offset, normal, flanks);
    pair.graze = curved ? 0 : graze;
    found->count = 0;
    bool shares = bearings_add(found, &pair) == SHARING_SOME;
    if (curved && !shares) found->count = 0;
    for (uint32_t side = 0; side < 2; side++)
        if (flanks[side].face != NONE)
            shares |= bearings_add_neighbors(found, pair, side ? b : a, side);
    if (curved) bearings_add_tangency(a, b, offset, normal, pair.rounding, found);
    return shares;
}

ALWAYS_INLINE bool spot_is_between(const Spot *spot, const Spot *a, const Spot *b, float rounding) {
    const Vec from = vec_load_padded(&a->at), run = vec_sub(vec_load_padded(&b->at), from),
              out = vec_sub(vec_load_padded(&spot->at), from);
    if (vec_dot(out, vec_sub(out, run)) > rounding * rounding) return false;
    const float share = clampf(vec_dot(out, run) / maxf(vec_dot(run, run), FLT_MIN), 0, 1);
    return vec_within(vec_along(out, run, -share), rounding) &&
           spot->gap >= a->gap + (b->gap - a->gap) * share - rounding;
}

uint32_t spots_drop_inner(Spot *spots, uint32_t count, float rounding) {
    for (uint32_t i = count; i-- > 0 && count > MOST_SPOTS;) {
        bool inner = false;
        for (uint32_t a = 0; a < count && !inner; a++)
            for (uint32_t b = 0; b < a && !inner; b++)
                inner =
                    a != i && b != i && spot_is_between(&spots[i], &spots[a], &spots[b], rounding);
        if (inner) spots[i] = spots[--count];
    }
    return count;
}

/* The spot that lies furthest out for its height, or `count` if none is out by `apart`. */
ALWAYS_INLINE uint32_t spots_best(const float *aways, const float *weights, uint32_t count,
                                  float apart) {
    uint32_t best = count;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float score = (aways[i] - apart) * weights[i];
        best = score > most ? i : best;
        most = maxf(score, most);
    }
    return best;
}

uint32_t spots_choose(const Spot *spots, uint32_t count, Vec3 normal, float level, float reach,
                      float apart, Spot chosen[MOST_SPOTS]) {
    if (count == 0) return 0;
    uint32_t next = 0;
    float least = spots[0].gap, aways[MOST_BEARINGS], weights[MOST_BEARINGS];
    for (uint32_t i = 1; i < count; i++) {
        next = spots[i].gap < least ? i : next;
        least = minf(spots[i].gap, least);
    }
    /* Where several are as deep, one in their middle would be wasted. */
    const Vec deepest = vec_load_padded(&spots[next].at);
    float furthest = 0;
    for (uint32_t i = 0; count > MOST_SPOTS && i < count; i++) {
        const float away = vec_length(vec_sub(vec_load_padded(&spots[i].at), deepest));
        if (spots[i].gap <= least + apart / 32 && away > furthest) next = i, furthest = away;
    }
    chosen[0] = chosen[1] = spots[next];
    const Vec first = vec_load_padded(&spots[next].at);
    for (uint32_t i = 0; i < count; i++) {
        const float height = spots[i].gap - least;
        weights[i] = height <= reach ? level / maxf(height, level) : 0;
        aways[i] = vec_length(vec_sub(vec_load_padded(&spots[i].at), first));
    }
    if ((next = spots_best(aways, weights, count, apart)) == count) return 1;
    chosen[1] = spots[next];

    const Vec second = vec_load_padded(&spots[next].at), run = vec_sub(second, first);
    const Vec along = vec_scale(run, 1 / aways[next]), side = vec_cross(along, vec_of(normal));
    const float length = aways[next];
    for (uint32_t i = 0; i < count; i++) {
        const Vec out = vec_sub(vec_load_padded(&spots[i].at), first);
        const float on = vec_dot(out, along);
        aways[i] = maxf(fabsf(vec_dot(out, side)), maxf(-on, on - length));
    }
    if ((next = spots_best(aways, weights, count, apart)) == count) return 2;
    chosen[2] = spots[next];
    if (count == 3) return 3;

    const Vec third = vec_load_padded(&spots[next].at);
    const uint32_t flips = vec_dot(vec_sub(third, first), side) > 0;
    const Vec up = vec_flipped(vec_of(normal), flips);
    const Vec sides[3] = {vec_flipped(side, flips), vec_unit(vec_cross(vec_sub(third, second), up)),
                          vec_unit(vec_cross(vec_sub(first, third), up))};
    for (uint32_t i = 0; i < count; i++) {
        const Vec at = vec_load_padded(&spots[i].at), out = vec_sub(at, third);
        aways[i] = maxf(vec_dot(vec_sub(at, first), sides[0]),
                        maxf(vec_dot(out, sides[1]), vec_dot(out, sides[2])));
    }
    if ((next = spots_best(aways, weights, count, apart)) == count) return 3;
    chosen[3] = spots[next];
    return 4;
}

static shove_separation manifold_point(Vec3 on_b, Vec3 normal, float distance) {
    return (shove_separation){vec3_along(on_b, normal, distance), on_b, normal, distance};
}

shove_separation convex_closest(const Convex *a, const Convex *b, Vec3 offset) {
    const Gap gap = query_gap(a, b, offset);
    return manifold_point(convex_contact_point(a, b, offset, gap.normal), gap.normal, gap.distance);
}

/* A rounded piece's flank lies a little inside it where it leans. This is how far, along `way`. */
static float surface_beyond(const Convex *piece, Vec3 inner, Vec3 way) {
    const float reach = piece->radius / FLANK_EDGE_COS;
    Impact impact;
    return reach > 0 && convex_ray(piece, vec3_along(inner, way, reach), vec3_scale(way, -reach),
                                   false, &impact)
               ? reach * (1 - impact.fraction)
               : 0;
}

uint32_t convex_manifold(const Convex *a, const Convex *b, Vec3 offset, float margin,
                         shove_separation points[SHOVE_MAX_MANIFOLD_POINTS]) {
    const shove_separation closest = points[0] = convex_closest(a, b, offset);
    if (closest.distance > margin) return 0;
    const float rounding = patch_thickness(a) + patch_thickness(b);
    Bearings found;
    if (!convex_bearings(a, b, offset, closest.normal, 0, &found)) return 1;
    Spot chosen[MOST_SPOTS];
    const uint32_t count = spots_choose(found.spots, found.count, closest.normal, ENDLESS,
                                        margin - closest.distance + rounding, 4 * rounding, chosen);
    if (count < 2 || chosen[0].gap > closest.distance + 4 * rounding) return 1;
    const Vec3 normal = closest.normal;
    for (uint32_t i = 0; i < count; i++) {
        const Spot spot = chosen[i];
        const Vec3 in_a = vec3_sub(vec3_along(spot.at, normal, spot.gap), offset);
        const float on_a = surface_beyond(a, in_a, vec3_negate(normal)),
                    on_b = surface_beyond(b, spot.at, normal);
        points[i] = manifold_point(vec3_along(spot.at, normal, on_b), normal,
                                   maxf(spot.gap - on_a - on_b, closest.distance));
    }
    return count;
}
