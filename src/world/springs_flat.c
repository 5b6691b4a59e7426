/* Flat springs. Nothing immovable presses them, and they should end apart. So after the first push,
 * which they all make together, those that still overlap are parted in full, one after another. */
#include "world/springs.h"

/* A later push goes too far by up to this much, which ends the long tail of ever smaller pushes. It
 * is so little that the broadphase still finds the pair in the next step. */
#define HASTE_PIXELS 0.0125f

/* A first push overshoots only with others on the same side of one of its bodies. So for these, a
 * row's degree becomes six counts, one for each side. */
enum { SIDE_BITS = 4, SIDE_FULL = (1 << SIDE_BITS) - 1 };

/* More batches than this are a throng. Its passes end once fewer than one spring a batch is left
 * deep, since the links can finish those for less than another pass costs. */
enum { BATCHES_BELOW_A_THRONG = 4 };

typedef struct Slack {
    float ignored; /* a depth that gets no push */
    float slight;  /* one that needs no further pass */
    float haste;
} Slack;

/* Two that were apart can cross their plane and still miss each other round a curve. */
static OUTLINED void spring_close(const Couples *couples, SpringBatch *batch, size_t at) {
    const uint32_t a = couples->traits[batch->row[0][at]], b = couples->traits[batch->row[1][at]];
    if (((a & TRAIT_ROUND) && (b & TRAIT_ROUND)) ||
        trio_is_oblique_scalar(springs_normal_scalar(batch, at)))
        springs_turn_scalar(couples, batch, at, true);
}

/* Returns whether it was more than slightly deep. */
ALWAYS_INLINE bool spring_relax(const Couples *couples, SpringBatch *batch, size_t at, Slack slack,
                                Vec3 *position) {
    if (batch->deepest[at] <= couples->tolerance) spring_close(couples, batch, at);
    const Clash clash = spring_clash(batch, at);
    Vec3 *a = &position[clash.row[0]], *b = &position[clash.row[1]];
    const Vec3 of_a = *a, of_b = *b;
    const float depth = batch->rest[at] - vec3_dot(clash.normal, vec3_sub(of_a, of_b));
    batch->deepest[at] = maxf(clash.depth, depth);
    if (depth <= slack.ignored) return false;
    const float push = depth + minf(depth, slack.haste);
    *a = vec3_along(of_a, clash.normal, push * clash.share);
    *b = vec3_along(of_b, clash.normal, push * (clash.share - 1));
    return depth > slack.slight;
}

#define LANES_TEMPLATE "world/springs_flat_kernel.h"
#include "base/lanes_each.h"

void flat_springs_start(const Pusher *pusher, Springs flat) {
    const shove_simd path = pusher->world->simd;
    if (flat.first < flat.end)
        memset(pusher->degrees, 0, pusher->rows->count * sizeof *pusher->degrees);
    for (SpringBatch *batch = flat.first; batch < flat.end; batch++)
        LANES_PICK(path, springs_count_sides)(batch, pusher->degrees);
    for (SpringBatch *batch = flat.first; batch < flat.end; batch++) {
        springs_share_by_mass(pusher, batch);
        LANES_PICK(path, springs_aim_first)(batch, pusher->degrees);
    }
}

bool flat_springs_pass(Pusher *pusher, Springs flat) {
    const shove_simd path = pusher->world->simd;
    const float pixel = pusher->world->def.pixel_size, tolerance = pusher->couples.tolerance;
    const size_t batches = (size_t)(flat.end - flat.first);
    const bool throng = batches > BATCHES_BELOW_A_THRONG;
    const Slack slack = {throng ? SLIGHT_PIXELS * pixel : tolerance,
                         (throng ? SLIGHT_IN_A_THRONG_PIXELS : SLIGHT_PIXELS) * pixel,
                         HASTE_PIXELS * pixel};
    Vec3 *position = pusher->rows->position;
    size_t deep = 0;
    for (SpringBatch *batch = flat.first; batch < flat.end; batch++) {
        uint32_t places[SPRING_BATCH];
        const uint32_t count =
            LANES_PICK(path, springs_list_deep)(batch, position, slack.ignored, tolerance, places);
        deep += LANES_PICK(path, springs_relax)(&pusher->couples, batch, places, count, slack,
                                                position);
    }
    pusher->slight = slack.slight;
    return deep == 0 || deep + BATCHES_BELOW_A_THRONG < batches;
}

void flat_springs_review(Pusher *pusher) {
    const Springs flat = springs_of_kind(pusher->world, SPRINGS_FLAT);
    const float slack = pusher->slight + pusher->couples.tolerance;
    for (const SpringBatch *batch = flat.first; batch < flat.end; batch++) {
        uint32_t places[SPRING_BATCH];
        const uint32_t count = LANES_PICK(pusher->world->simd, springs_list_deep)(
            batch, pusher->rows->position, slack, slack, places);
        for (uint32_t i = 0; i < count; i++) pusher->unsettled[batch->link[places[i]]] = 1;
    }
}
