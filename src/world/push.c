#include "world/candidates.h"
#include "world/springs.h"
#include "world/step.h"

/* A body pushed further than this many pixels is indexed anew. The others widen every query. */
#define MOST_SLACK_PIXELS 8.0f

/* A body that was pushed further than this many pixels is not sought by those pushed into it. */
#define MOST_SOUGHT_PIXELS 64.0f

/* A move of this share of a radius on each axis is sure to be shorter than the radius. */
#define SAFE_SHARE 0.577f

#define LANES_TEMPLATE "world/push_kernel.h"
#include "base/lanes_each.h"

/* The first row from this one on that may lie more than `reach` outside the span from its place in
 * `from` to its anchor; or the count of rows. */
static uint32_t rows_next_beyond(const Pusher *pusher, uint32_t row, const Vec3 *from,
                                 float reach) {
    return LANES_PICK(pusher->world->simd, rows_skip_within)(pusher->rows, row, from,
                                                             pusher->anchors, reach);
}

/* ---- Sorting the pairs ---- */

static bool pairs_may_push(const Rows *rows, const Pair *pairs, uint32_t count) {
    for (const Pair *pair = pairs; count-- > 0; pair++)
        if (rows->traits[pair->a] & rows->traits[pair->b] & TRAIT_SOLID) return true;
    return false;
}

/* Links the pairs that are not simple, and deals the rest out to SCRATCH_ROUND and SCRATCH_FLAT.
 * Each list has room for all, so a pair is written to both and counted in one, with no branch. */
static void pairs_deal(Pusher *pusher) {
    World *world = pusher->world;
    const uint32_t *traits = pusher->rows->traits;
    Buffer *scratch = world->scratch;
    const Buffer all = scratch[SCRATCH_PAIRS];
    Pair *const round = world_push(world, &scratch[SCRATCH_ROUND], all.size);
    Pair *const flat = world_push(world, &scratch[SCRATCH_FLAT], all.size);
    size_t round_count = 0, flat_count = 0;
    for (uint32_t i = 0; round && flat && i < BUFFER_COUNT(&all, Pair); i++) {
        const Pair pair = ((const Pair *)all.data)[i];
        const uint32_t a = traits[pair.a], b = traits[pair.b];
        if (!(a & b & TRAIT_SOLID) ||
            (((a | b) & TRAIT_PICKY) && rows_ignore(world, pair.a, pair.b)))
            continue;
        if (!(a & TRAIT_SIMPLE) || !(b & TRAIT_SIMPLE)) {
            links_add_pieces(pusher, pair);
            continue;
        }
        const size_t is_round = (a & b & TRAIT_ROUND) != 0;
        round[round_count] = pair;
        flat[flat_count] = pair;
        round_count += is_round;
        flat_count += 1 - is_round;
    }
    scratch[SCRATCH_ROUND].size = round_count * sizeof(Pair);
    scratch[SCRATCH_FLAT].size = flat_count * sizeof(Pair);
}

/* Pads a list for the kernels, and returns its count; or 0 if there is no room to. */
static uint32_t pairs_ready(World *world, Buffer *list) {
    const uint32_t count = BUFFER_COUNT(list, Pair);
    if (count == 0 || !world_push(world, list, MAX_LANES * sizeof(Pair))) return 0;
    list->size = count * sizeof(Pair);
    pairs_pad(list->data, count);
    return count;
}

/* ---- Springs ---- */

/* The springs knew no walls. Makes each move again from its anchor, a round body's by its radius
 * at most. */
static void springs_confine(Pusher *pusher) {
    Rows *rows = pusher->rows;
    const Vec3 *anchors = pusher->anchors;
    const float safe = SAFE_SHARE * pusher->world->least_radius;
    for (uint32_t row = 0; (row = rows_next_beyond(pusher, row, anchors, safe)) < rows->count;
         row++) {
        const Vec3 move = vec3_sub(rows->position[row], anchors[row]);
        const float radius = row_radius(pusher->world, rows, row);
        if ((rows->traits[row] & TRAIT_ROUND) && vec3_dot(move, move) > radius * radius)
            rows->position[row] = vec3_along(anchors[row], move, radius / vec3_length(move));
    }
    dynamic_slide_all(&pusher->shortcuts, anchors);
}

/* Makes every link and spring, and eases the springs. False if there is no memory to. */
static bool push_together(Pusher *pusher) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    Buffer *round = &world->scratch[SCRATCH_ROUND], *flat = &world->scratch[SCRATCH_FLAT];
    /* The list of all pairs is then used up, which only sensors, triggers and bullets would mind.
     */
    const bool alike = (rows->all_traits & TRAIT_SOLID) && !world->no_shortcuts &&
                       !(rows->any_traits & (TRAIT_PICKY | BODY_BULLET));
    if (alike && (rows->all_traits & TRAIT_ROUND)) round = &world->scratch[SCRATCH_PAIRS];
    else if (alike && (rows->all_traits & TRAIT_BOX)) flat = &world->scratch[SCRATCH_PAIRS];
    else pairs_deal(pusher);
    const uint32_t round_count = pairs_ready(world, round);
    crowd_gather(pusher, round->data, round_count);

    round->size = 0; /* that list is spent, and its memory serves again */
    Vec3 *anchors = world_push(world, round, rows->count * sizeof *anchors);
    round->size = 0;
    if (!anchors) return false;
    pusher->anchors = memcpy(anchors, rows->position, rows->count * sizeof *anchors);

    const uint32_t count = pairs_ready(world, flat);
    const uint32_t idle_count = links_add_simple(pusher, flat->data, count, true);
    if (!springs_ease(pusher)) return true;
    springs_confine(pusher);
    links_review(pusher, flat->data, idle_count);
    return true;
}

/* ---- Bodies that were pushed out of their bounds ---- */

/* This ends the loan of the index's columns. */
static void keep_index_true(const Pusher *pusher, float largest) {
    Rows *rows = pusher->rows;
    const float most = MOST_SLACK_PIXELS * pusher->world->def.pixel_size;

    rows->slack = maxf(rows->slack, minf(largest, most));
    if (largest <= most) return;
    for (uint32_t row = 0;
         (row = rows_next_beyond(pusher, row, pusher->anchors, most)) < rows->count; row++)
        rows_note_move(pusher->world, rows, row);
}

/* What the broadphase had for a row, but for its margin. */
ALWAYS_INLINE Aabb row_paired_bounds(const Pusher *pusher, uint32_t row) {
    const Form *frame = row_frame(pusher->world, pusher->rows, row);
    return aabb_between(aabb_grow(form_bounds(frame), frame_leeway(pusher->world, frame)),
                        pusher->rows->start[row], pusher->anchors[row]);
}

/* A round body does not count: what it is pushed into can wait for the next step. */
ALWAYS_INLINE bool row_strayed(const Pusher *pusher, uint32_t row) {
    const Rows *rows = pusher->rows;
    if (rows->traits[row] & TRAIT_ROUND) return false;
    const Aabb path = span_of(rows->start[row], pusher->anchors[row]);
    return vec3_largest(zone_gaps(path, rows->position[row])) > step_leeway(pusher->world);
}

static void link_late(Pusher *pusher, Pair pair) {
    if (rows_ignore(pusher->world, pair.a, pair.b)) return;
    Pair padded[MAX_LANES] = {pair};
    if ((pusher->rows->traits[pair.a] & TRAIT_SIMPLE) &&
        (pusher->rows->traits[pair.b] & TRAIT_SIMPLE))
        links_add_simple(pusher, padded, 1, false);
    else links_add_pieces(pusher, pair);
}

/* Links a stray to those that it has been pushed into, and that were pushed no more than `reach`.
 */
static void link_stray(Pusher *pusher, uint32_t row, float reach) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    const Aabb bounds = row_bounds(world, rows, row);
    const Aabb paired = aabb_grow(row_paired_bounds(pusher, row), 2 * step_margin(world));
    const Candidates found =
        candidates_find(world, &rows->index, aabb_grow(bounds, reach), rows->filter[row]);
    const bool findable =
        vec3_largest(vec3_abs(vec3_sub(rows->position[row], pusher->anchors[row]))) <= reach;
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t other = found.ids[i];
        if (other != row && !aabb_meets(paired, row_paired_bounds(pusher, other)) &&
            aabb_meets(bounds, row_bounds(world, rows, other)) &&
            (rows->traits[other] & TRAIT_SOLID) &&
            filters_match(rows->filter[row], rows->filter[other]) &&
            !(other < row && findable && row_strayed(pusher, other)))
            link_late(pusher, (Pair){row, other});
    }
}

/* Returns the furthest that any row has then been pushed, on one axis. */
static float push_strays(Pusher *pusher) {
    World *world = pusher->world;
    const Rows *rows = pusher->rows;
    const uint32_t known = pusher->link_count;
    const float largest = rows_largest_move(world, pusher->anchors);
    if (known == 0 || (rows->all_traits & TRAIT_ROUND) || world->stats.overcrowded) return largest;
    const float reach = minf(largest, MOST_SOUGHT_PIXELS * world->def.pixel_size);
    for (uint32_t row = 0;
         (row = rows_next_beyond(pusher, row, rows->start, step_leeway(world))) < rows->count;
         row++)
        if (row_strayed(pusher, row)) link_stray(pusher, row, reach);
    if (pusher->link_count == known) return largest;
    links_settle(pusher);
    return rows_largest_move(world, pusher->anchors);
}

/* ---- The phase ---- */

static Couples couples_of(const World *world) {
    const Rows *rows = &world->dynamic;
    return (Couples){world,
                     rows->position,
                     rows->start,
                     rows->frame,
                     rows->traits,
                     rows->votes,
                     rows_one_frame(world),
                     {world->up.x, world->up.y, world->up.z},
                     votes_of(world->up),
                     tolerance_at(world, VEC3_ZERO),
                     rows->all_traits & TRAIT_DISC,
                     rows->all_traits & TRAIT_PLAIN,
                     !world->callback};
}

void step_push(World *world) {
    Rows *rows = &world->dynamic;
    Buffer *scratch = world->scratch;
    if (!pairs_may_push(rows, scratch[SCRATCH_PAIRS].data,
                        BUFFER_COUNT(&scratch[SCRATCH_PAIRS], Pair)))
        return;
    RowTouches touches; /* its arrays are left as they are */
    touches.count = 0;
    Pusher pusher = {world,
                     rows,
                     shortcuts_of(world),
                     couples_of(world),
                     .slight = SLIGHT_PIXELS * world->def.pixel_size,
                     .touches = &touches};
    pusher.first_link = memset(rows->index.order, 0xFF, rows->count * sizeof(uint32_t));
    pusher.queue = pusher.degrees = rows->index.spare;
    scratch[SCRATCH_ROUND].size = scratch[SCRATCH_FLAT].size = scratch[SCRATCH_LINK_PIECES].size =
        0;

    springs_clear(&pusher);
    if (!push_together(&pusher)) return;
    links_settle(&pusher);
    keep_index_true(&pusher, push_strays(&pusher));
}
