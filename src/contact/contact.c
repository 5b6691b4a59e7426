/* Making contacts, and filtering the pairs that get one. */
#include "contact/contact.h"

#include "base/hash.h"
#include "world/body.h"
#include "world/piece_tree.h"

#include <stddef.h>

ALWAYS_INLINE void contact_link(Motion *of, Contact *contact, uint32_t index, Pair pair,
                                uint32_t detail) {
    Motion *a = &of[pair.a], *b = &of[pair.b];
    contact->row[0] = pair.a;
    contact->row[1] = pair.b;
    contact->flags = 0;
    contact->detail = detail;
    contact->next[0] = a->first_contact;
    contact->next[1] = b->first_contact;
    a->first_contact = b->first_contact = index;
    a->flags |= MOTION_PAIRED;
    b->flags |= MOTION_PAIRED;
}

ALWAYS_INLINE bool candidate_add(const Motions *motions, Pair pair, uint32_t detail) {
    Candidate *candidate = WORK_PUSH(motions->work, SCRATCH_CANDIDATES, Candidate);
    if (candidate) *candidate = (Candidate){pair, detail};
    return candidate;
}

/* A row's new walls go between its other contacts and its old walls, which no longer hold it. */
OUTLINED static void contacts_splice_walls(const Motions *motions, uint32_t row,
                                           uint32_t old_first) {
    Motion *motion = &motions->of[row];
    for (uint32_t at = old_first; at != NONE; at = wall_after(motions, at))
        contact_at(motions, at)->flags &= (uint16_t)~CONTACT_TOUCHING;
    uint32_t *link = &motion->first_contact;
    while (*link != old_first)
        link = &contact_at(motions, *link)->next[contact_side(contact_at(motions, *link), row)];
    *link = motion->first_wall;
}

void contacts_add_touches(const Motions *motions, uint32_t row, uint32_t first) {
    Motion *motion = &motions->of[row];
    Workspace *work = motions->work;
    const uint32_t old_first = motion->first_wall, end = WORK_COUNT(work, SCRATCH_TOUCHES, Touch);
    const Vec up = row_up(motions->world, row);
    for (uint32_t i = first, index = contact_count(motions); i < end; i++, index++) {
        const Touch *touch = WORK_ITEMS(work, SCRATCH_TOUCHES, Touch) + i;
        Contact *contact = WORK_PUSH(work, SCRATCH_CONTACTS, Contact);
        if (!contact) break;
        const uint32_t flags = touch->flags;
        const Vec normal = contact->normal = touch->plane.normal;
        contact->row[0] = row;
        contact->row[1] = NONE;
        contact->next[0] = motion->first_wall;
        contact->detail = i;
        contact->flags = (uint16_t)((flags & TOUCH_HOLDS ? CONTACT_TOUCHING : 0) |
                                    (flags & TOUCH_PRESSED ? CONTACT_PRESSED : 0));
        if (RARELY(flags & TOUCH_PASSED)) contact->flags |= CONTACT_DEAD | CONTACT_REPORT_ONLY;
        if (RARELY(flags & TOUCH_TWIN)) continue;
        const float flatness = flags & TOUCH_HOLDS ? vec_dot(normal, up) : 0;
        motion->first_wall = index;
        motion->walls |= vec_directions(normal, 0);
        motion->flags |= MOTION_BEARS | (flatness >= SQUARE_COS ? MOTION_FOOTED : 0u) |
                         (flatness > FLUSH_COS ? MOTION_ON_LEVEL : 0u);
    }
    if (motion->first_contact == NONE) motion->first_contact = motion->first_wall;
    else contacts_splice_walls(motions, row, old_first);
}

uint32_t *contacts_chosen(const Motions *motions) {
    const uint32_t count = contact_count(motions) - motions->first_pair;
    if (!work_reserve(motions->work, SCRATCH_CHOSEN, count + 1, sizeof(uint32_t))) return NULL;
    return WORK_ITEMS(motions->work, SCRATCH_CHOSEN, uint32_t);
}

uint32_t contacts_choose(const Motions *motions, uint32_t flags) {
    const uint32_t end = contact_count(motions);
    uint32_t *const list = end > motions->first_pair ? contacts_chosen(motions) : NULL;
    if (!list) return 0;
    const Contact *contact = contact_at(motions, motions->first_pair);
    size_t count = 0;
    for (uint32_t at = motions->first_pair; at < end; at++, contact++) {
        list[count] = at;
        count += (size_t)((contact->flags & flags) != 0) & !contact_is_wall(contact);
    }
    return (uint32_t)count;
}

/* ---- Pairs ---- */

static bool contacts_have(const Motions *motions, Pair pair) {
    for (uint32_t at = motions->of[pair.a].first_contact; at != motions->of[pair.a].first_wall;
         at = contact_after(motions, at, pair.a))
        if (contact_at(motions, at)->row[1] == pair.b) return true;
    return false;
}

typedef struct PairOfRows {
    const Motions *motions;
    Pair pair;
    PieceTree seconds;
    uint32_t known; /* how many pairs of their pieces have contacts, in SCRATCH_KNOWN_PIECES */
} PairOfRows;

/* It only serves to look pieces up, so their addresses decide nothing. */
static uint64_t pieces_key(const ContactPieces *pieces) {
    return digest_bytes(0, pieces, offsetof(ContactPieces, width));
}

static uint32_t pieces_list_known(const Motions *motions, Pair pair) {
    Workspace *work = motions->work;
    work->lists[SCRATCH_KNOWN_PIECES].size = 0;
    for (uint32_t at = motions->of[pair.a].first_contact; at != motions->of[pair.a].first_wall;
         at = contact_after(motions, at, pair.a)) {
        const Contact *contact = contact_at(motions, at);
        Ranked *known =
            contact->row[1] == pair.b ? WORK_PUSH(work, SCRATCH_KNOWN_PIECES, Ranked) : NULL;
        if (known)
            *known = (Ranked){
                pieces_key(WORK_ITEMS(work, SCRATCH_PIECES, ContactPieces) + contact->detail),
                contact->detail};
    }
    const uint32_t count = WORK_COUNT(work, SCRATCH_KNOWN_PIECES, Ranked);
    rank_sort(WORK_ITEMS(work, SCRATCH_KNOWN_PIECES, Ranked), count);
    return count;
}

static bool pieces_are_known(const PairOfRows *pairing, const ContactPieces *pieces) {
    if (pairing->known == 0) return false;
    const Workspace *work = pairing->motions->work;
    const Ranked *known = WORK_ITEMS(work, SCRATCH_KNOWN_PIECES, Ranked);
    const uint64_t key = pieces_key(pieces);
    for (uint32_t i = rank_first_from(known, pairing->known, key);
         i < pairing->known && known[i].key == key; i++)
        if (memcmp(WORK_ITEMS(work, SCRATCH_PIECES, ContactPieces) + known[i].item, pieces,
                   offsetof(ContactPieces, width)) == 0)
            return true;
    return false;
}

/* The broadphase's own test, but of the solid pieces alone: so no trigger changes the contacts. */
ALWAYS_INLINE bool pieces_may_meet(const Motions *motions, Pair pair, const Placed *a,
                                   const Placed *b) {
    return filters_match(a->filter, b->filter) &&
           extent_meets(extent_over(form_extent(a->piece.convex), motion_reach(motions, pair.a)),
                        extent_over(form_extent(b->piece.convex), motion_reach(motions, pair.b)));
}

static bool pair_pieces(const PairOfRows *pairing, const Placed *first, const Placed *second) {
    const Motions *motions = pairing->motions;
    const Pair pair = pairing->pair;
    if (!pieces_may_meet(motions, pair, first, second)) return true;
    const ContactPieces pieces = {
        {first->piece.convex, second->piece.convex},
        {first->shape, second->shape},
        minf(convex_width(first->piece.convex), convex_width(second->piece.convex))};
    if (pieces_are_known(pairing, &pieces)) return true;
    const uint32_t detail = WORK_COUNT(motions->work, SCRATCH_PIECES, ContactPieces);
    ContactPieces *kept = WORK_PUSH(motions->work, SCRATCH_PIECES, ContactPieces);
    if (kept) *kept = pieces;
    return kept && candidate_add(motions, pair, detail);
}

/* Where a row's pieces must lie, about its position, to meet `bounds` from within its reach. */
static Extent row_region(const Motions *motions, uint32_t row, Extent bounds) {
    return extent_grow(zone_of(bounds, motion_reach(motions, row)),
                       4 * motion_tolerance(motions, row));
}

/* Visits at least the solid pieces of a row that can meet another row. */
static bool row_visit_reach(const Motions *motions, uint32_t row, uint32_t other,
                            PlacedVisitor *visit, void *context) {
    const Rows *rows = &motions->world->movables;
    if (rows->piece[row]) {
        Placed placed;
        row_place(motions->world, rows, row, rows->shape[row],
                  heap_at(&motions->world->heap, rows->piece[row]), VEC3_ZERO, &placed);
        return visit(context, &placed);
    }
    const Extent bounds = extent_over(extent_of(rows->extent[other]), motion_reach(motions, other));
    return body_visit(motions->world, rows->body[row], VEC3_ZERO,
                      aabb_of(row_region(motions, row, bounds)), visit, context);
}

static bool pair_with_first(void *context, const Placed *first) {
    const PairOfRows *pairing = context;
    const Motions *motions = pairing->motions;
    if (first->reports) return true;
    const Extent bounds =
        extent_over(form_extent(first->piece.convex), motion_reach(motions, pairing->pair.a));
    const uint32_t count =
        piece_tree_find(&pairing->seconds, row_region(motions, pairing->pair.b, bounds));
    for (uint32_t i = 0; i < count; i++)
        if (!pair_pieces(pairing, first, piece_tree_found(&pairing->seconds, i))) return false;
    return true;
}

/* For two rows with one solid piece each. `both` is the AND of their traits. */
ALWAYS_INLINE bool rows_may_meet(const Motions *motions, Pair pair, uint32_t both) {
    if (both & TRAIT_FILLED) return true; /* the broadphase has tested these very pieces */
    const World *world = motions->world;
    const Rows *rows = &world->movables;
    Placed a, b;
    row_place(world, rows, pair.a, rows->shape[pair.a], heap_at(&world->heap, rows->piece[pair.a]),
              VEC3_ZERO, &a);
    row_place(world, rows, pair.b, rows->shape[pair.b], heap_at(&world->heap, rows->piece[pair.b]),
              VEC3_ZERO, &b);
    return pieces_may_meet(motions, pair, &a, &b);
}

static void candidates_add_pair(const Motions *motions, Pair pair, bool again) {
    const World *world = motions->world;
    const Rows *rows = &world->movables;
    const uint32_t a = rows->traits[pair.a], b = rows->traits[pair.b];
    if (!(a & b & TRAIT_SOLID) ||
        (((a | b) & TRAIT_PICKY) && bodies_ignore(world, rows->body[pair.a], rows->body[pair.b])))
        return;
    if (rows->piece[pair.a] && rows->piece[pair.b]) {
        if (rows_may_meet(motions, pair, a & b) && !(again && contacts_have(motions, pair)))
            candidate_add(motions, pair, NONE);
        return;
    }
    row_visit_reach(motions, pair.b, pair.a, solids_add, motions->work);
    PairOfRows pairing = {motions, pair, solids_take(motions->work),
                          again ? pieces_list_known(motions, pair) : 0};
    if (pairing.seconds.count > 0)
        row_visit_reach(motions, pair.a, pair.b, pair_with_first, &pairing);
}

void contacts_add_pair(const Motions *motions, Pair pair, bool again) {
    Workspace *work = motions->work;
    work->lists[SCRATCH_CANDIDATES].size = 0;
    candidates_add_pair(motions, pair, again);
    for (uint32_t i = 0; i < WORK_COUNT(work, SCRATCH_CANDIDATES, Candidate); i++) {
        const uint32_t index = contact_count(motions);
        Contact *contact = WORK_PUSH(work, SCRATCH_CONTACTS, Contact);
        if (contact)
            contact_link(motions->of, contact, index, pair,
                         WORK_ITEMS(work, SCRATCH_CANDIDATES, Candidate)[i].detail);
    }
}

/* Whether the broadphase has tested the very pieces of two rows with these traits, and all else. */
ALWAYS_INLINE bool rows_fill_pair(uint32_t a, uint32_t b) {
    return ((a & b & TRAIT_FILLED) | ((a | b) & TRAIT_PICKY)) == TRAIT_FILLED;
}

void candidates_list(const Motions *motions, const Pair *pairs, uint32_t count) {
    const uint32_t *traits = motions->world->movables.traits;
    Buffer *list = &motions->work->lists[SCRATCH_CANDIDATES];
    list->size = 0;
    for (const Pair *pair = pairs, *end = count ? pairs + count : pairs; pair < end; pair++) {
        const size_t most = list->size / sizeof(Candidate) + (size_t)(end - pair);
        if (!work_reserve(motions->work, SCRATCH_CANDIDATES, most, sizeof(Candidate))) return;
        Candidate *next = (void *)((char *)list->data + list->size);
        for (; pair < end && rows_fill_pair(traits[pair->a], traits[pair->b]); pair++)
            *next++ = (Candidate){*pair, NONE};
        list->size = (size_t)((char *)next - (char *)list->data);
        if (pair == end) return;
        candidates_add_pair(motions, *pair, false);
    }
}

void contacts_fill(const Motions *motions, const Candidate *candidates) {
    const uint32_t first = motions->first_pair, count = contact_count(motions) - first;
    Motion *const of = motions->of;
    Contact *contacts = contact_at(motions, first);
    for (uint32_t i = 0; i < count; i++) {
        const Pair later = candidates[list_ahead(i, count)].pair;
        PREFETCH(&of[later.b]);
        contact_link(of, &contacts[i], first + i, candidates[i].pair, candidates[i].detail);
    }
    contacts_measure(motions, first);
}

/* ---- Describing ---- */

float contact_bounce(const Motions *motions, const Contact *pair) {
    float bounces[2];
    for (uint32_t side = 0; side < 2; side++)
        bounces[side] = maxf(contact_material(motions, pair, 1 - side).shape->bounce,
                             row_tuning(motions->world, pair->row[side])->bounce);
    return maxf(bounces[0], bounces[1]);
}

void contact_describe(const Motions *motions, const Contact *pair, float depth, float speed,
                      shove_contact *contact) {
    Placed a, b;
    contact_place(motions, pair, 0, &a);
    contact_place(motions, pair, 1, &b);
    placed_contact(motions->world, &a, &b, pair->normal, depth, speed, contact);
}
