/* Making links. */
#include "world/springs.h"
#include "world/step.h"

enum { SURVEY_MOST = 128 };

typedef struct LinkSurvey {
    uint32_t flags[SURVEY_MOST], ways[SURVEY_MOST], unsettled[SURVEY_MOST];
    float tolerance[SURVEY_MOST];
    Pair idle[SURVEY_MOST];
    uint32_t idle_count;
} LinkSurvey;

#define LANES_TEMPLATE "world/links_kernel.h"
#include "base/lanes_each.h"

static bool links_make_room(Pusher *pusher, uint32_t count) {
    World *world = pusher->world;
    Buffer *links = &world->scratch[SCRATCH_LINKS], *unsettled = &world->scratch[SCRATCH_UNSETTLED];
    const size_t total = (size_t)pusher->link_count + count;
    const bool made = buffer_reserve_items(links, &world->memory, total, sizeof(Link)) &&
                      buffer_reserve(unsettled, &world->memory, total);
    pusher->links = links->data;
    pusher->unsettled = unsettled->data;
    world->starved |= !made;
    return made;
}

/* Puts a link at the head of both its rows' lists. */
ALWAYS_INLINE void link_begin(Link *link, uint32_t at, Pair pair, uint32_t *first_link) {
    link->row[0] = pair.a;
    link->row[1] = pair.b;
    link->next[0] = first_link[pair.a];
    link->next[1] = first_link[pair.b];
    first_link[pair.a] = first_link[pair.b] = at;
}

/* ---- Simple pairs ---- */

static void links_begin(Pusher *pusher, const Pair *pairs, uint32_t count,
                        const LinkSurvey *survey) {
    const uint32_t first = pusher->link_count;
    Link *links = pusher->links + first;
    uint8_t *unsettled = pusher->unsettled + first;
    uint32_t *first_link = pusher->first_link, ways = 0;
    for (uint32_t i = 0; i < count; i++) {
        link_begin(&links[i], first + i, pairs[i], first_link);
        links[i].pieces = NONE;
        links[i].tolerance = survey->tolerance[i];
        links[i].flags = survey->flags[i];
        links[i].ways[0] = (uint16_t)survey->ways[i];
        links[i].ways[1] = (uint16_t)(survey->ways[i] >> 16);
        ways |= survey->ways[i];
        unsettled[i] = (uint8_t)survey->unsettled[i];
    }
    pusher->ways |= (ways | ways >> 16) & VOTES_ALL;
    pusher->link_count += count;
}

uint32_t links_add_simple(Pusher *pusher, Pair *pairs, uint32_t count, bool springs) {
    World *world = pusher->world;
    if (!links_make_room(pusher, count)) return 0;
    uint32_t idle_count = 0;
    for (const Pair *next = pairs; count > 0;) {
        LinkSurvey survey;
        SpringBatch *batch = springs ? springs_open(world, SPRINGS_FLAT) : NULL;
        const uint32_t done = LANES_PICK(world->simd, links_survey)(
            &pusher->couples, next, count, pusher->link_count, batch, &survey);
        links_begin(pusher, next, done, &survey);
        memcpy(pairs + idle_count, survey.idle, survey.idle_count * sizeof *pairs);
        idle_count += survey.idle_count;
        next += done;
        count -= done;
    }
    return idle_count;
}

/* Goes down both rows' lists at once, since one may be very long. */
static uint32_t link_of(const Pusher *pusher, Pair pair) {
    uint32_t at[2] = {pusher->first_link[pair.a], pusher->first_link[pair.b]};
    for (uint32_t side = 0;; side ^= 1) {
        const Link *link = &pusher->links[at[side]];
        if (link->row[0] == pair.a && link->row[1] == pair.b) return at[side];
        at[side] = link->next[link->row[1] == (side ? pair.b : pair.a)];
    }
}

void links_review(Pusher *pusher, const Pair *pairs, uint32_t count) {
    flat_springs_review(pusher);
    for (uint32_t first = 0; first < count; first += SURVEY_MOST) {
        uint32_t places[SURVEY_MOST];
        const uint32_t deep_count = LANES_PICK(pusher->world->simd, links_list_deep)(
            pusher, pairs + first, count - first < SURVEY_MOST ? count - first : SURVEY_MOST,
            places);
        for (uint32_t i = 0; i < deep_count; i++)
            pusher->unsettled[link_of(pusher, pairs[first + places[i]])] = 1;
    }
}

/* ---- Any others ---- */

typedef struct Linking {
    Pusher *pusher;
    Pair pair;
    float margin;
    const Placed *first;
} Linking;

static bool link_two_pieces(void *context, const Placed *second) {
    const Linking *linking = context;
    const Placed *first = linking->first;
    World *world = linking->pusher->world;
    if (second->reports || !filters_match(first->filter, second->filter)) return true;
    Buffer *list = &world->scratch[SCRATCH_LINK_PIECES];
    Pusher *pusher = linking->pusher;
    LinkPieces *pieces = links_make_room(pusher, 1) ? WORLD_PUSH(world, list, LinkPieces) : NULL;
    if (!pieces) return false;
    *pieces = (LinkPieces){
        {{first->piece.convex, first->shape}, {second->piece.convex, second->shape}}, VEC3_ZERO};
    const uint32_t at = pusher->link_count++;
    pusher->links[at] =
        (Link){.pieces = BUFFER_COUNT(list, LinkPieces) - 1,
               .tolerance = tolerance_at(world, pusher->rows->position[linking->pair.a]),
               .ways = {VOTES_ALL, VOTES_ALL}};
    link_begin(&pusher->links[at], at, linking->pair, pusher->first_link);
    pusher->unsettled[at] = 1;
    return true;
}

static bool link_piece(void *context, const Placed *first) {
    Linking *linking = context;
    const Rows *rows = linking->pusher->rows;
    const uint32_t b = linking->pair.b;
    const Aabb region =
        aabb_grow(aabb_shift(form_bounds(first->piece.convex), first->origin), linking->margin);
    linking->first = first;
    linking->pusher->ways = VOTES_ALL;
    return first->reports || body_visit(linking->pusher->world, rows->body[b], rows->position[b],
                                        region, link_two_pieces, linking);
}

void links_add_pieces(Pusher *pusher, Pair pair) {
    const Rows *rows = pusher->rows;
    const uint32_t a = pair.a, b = pair.b;
    /* A vote may send either one back as far as it came. */
    const Vec3 moves = vec3_add(vec3_abs(vec3_sub(rows->position[a], rows->start[a])),
                                vec3_abs(vec3_sub(rows->position[b], rows->start[b])));
    Linking linking = {pusher, pair, vec3_largest(moves) + step_margin(pusher->world), NULL};
    body_visit(pusher->world, rows->body[a], rows->position[a],
               aabb_grow(row_bounds(pusher->world, rows, b), linking.margin), link_piece, &linking);
}
