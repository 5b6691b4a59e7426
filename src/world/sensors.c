/* Overlaps that are reported and not pushed: those of sensors and triggers where the step left
 * them, and what bullets crossed on the way. */
#include "geometry/disc.h"
#include "world/body.h"
#include "world/candidates.h"
#include "world/contacts.h"
#include "world/room.h"
#include "world/step.h"

/* A body's path through the step. */
typedef struct Passage {
    uint32_t body, traits;
    Vec3 from, to;
    Aabb extent;
} Passage;

typedef struct Meeting {
    World *world;
    const Passage *a, *b;
    uint32_t shape;      /* the one of b's to test, or NONE for all */
    Vec3 move;           /* a's, as b sees it; zero unless one is a bullet */
    const Placed *piece; /* the one of a's being tested */
} Meeting;

ALWAYS_INLINE Passage passage_of(const World *world, const Rows *rows, uint32_t row) {
    return (Passage){rows->body[row], rows->traits[row], rows->start[row], rows->position[row],
                     row_extent(world, rows, row)};
}

ALWAYS_INLINE Vec3 passage_move(const Passage *passage) {
    return vec3_sub(passage->to, passage->from);
}

static bool meet_pieces(void *context, const Placed *b) {
    const Meeting *meeting = context;
    const Placed *a = meeting->piece;
    const bool reports = a->reports || b->reports;
    const bool both_dynamic =
        ((meeting->a->traits | meeting->b->traits) & BODY_TYPE) == SHOVE_DYNAMIC;
    const bool swept = !vec3_is_zero(meeting->move) && (reports || both_dynamic);
    if ((!reports && !swept) || !filters_match(a->filter, b->filter)) return true;

    const float tolerance = tolerance_at(meeting->world, a->origin);
    const Vec3 offset = vec3_sub(a->origin, b->origin);
    const Gap gap = convex_gap(a->piece.convex, b->piece.convex, offset);
    Placed crossing;
    Touch touch = {a, b, gap.normal, -gap.distance, .sensor = true};
    if (gap.distance >= -tolerance || !reports) {
        Impact impact;
        if (!swept ||
            !convex_sweep(a->piece.convex, b->piece.convex, vec3_sub(offset, meeting->move),
                          meeting->move, tolerance, &impact))
            return true;
        crossing = *a;
        crossing.origin = vec3_along(a->origin, meeting->move, impact.fraction - 1);
        touch = (Touch){&crossing, b, impact.normal, .sensor = true};
    }
    const Vec3 closing = vec3_sub(passage_move(meeting->b), passage_move(meeting->a));
    touch.speed = maxf(vec3_dot(closing, touch.normal), 0);
    contacts_allow(meeting->world, &touch);
    return true;
}

static bool meet_piece(void *context, const Placed *a) {
    Meeting *meeting = context;
    const Passage *b = meeting->b;
    const Aabb region =
        aabb_between(form_bounds(a->piece.convex), vec3_sub(a->origin, meeting->move), a->origin);
    meeting->piece = a;
    if (meeting->shape == NONE)
        body_visit(meeting->world, b->body, b->to, region, meet_pieces, meeting);
    else shape_visit(meeting->world, meeting->shape, b->to, region, meet_pieces, meeting);
    return true;
}

static bool traits_may_report(uint32_t a, uint32_t b) {
    return (a & b & BODY_EVENTS) && ((a | b) & (TRAIT_REPORTS | BODY_BULLET));
}

static void passages_meet(World *world, const Passage *a, const Passage *b, uint32_t shape) {
    const uint32_t either = a->traits | b->traits;
    Meeting meeting = {world, a, b, shape, VEC3_ZERO, NULL};
    if (either & BODY_BULLET) meeting.move = vec3_sub(passage_move(a), passage_move(b));
    const Aabb region = aabb_between(b->extent, b->to, vec3_add(b->to, meeting.move));
    if (!aabb_meets(aabb_shift(a->extent, a->to), region) ||
        ((either & TRAIT_PICKY) && bodies_ignore(world, a->body, b->body)))
        return;
    body_visit(world, a->body, a->to, region, meet_piece, &meeting);
}

/* ---- Two rows ---- */

ALWAYS_INLINE Vec3 row_move(const Rows *rows, uint32_t row) {
    return vec3_sub(rows->position[row], rows->start[row]);
}

/* As passages_meet(), for rows of one piece each where nothing is swept, ignored or asked about. */
ALWAYS_INLINE void singles_meet(World *world, const Rows *rows_a, uint32_t a, const Rows *rows_b,
                                uint32_t b) {
    const Convex *first = row_convex(world, rows_a, a), *second = row_convex(world, rows_b, b);
    const Vec3 offset = vec3_sub(rows_a->position[a], rows_b->position[b]);
    Gap gap;
    const bool disc = disc_faces_polygon(first, second) && disc_gap(first, second, offset, &gap);
    if (!disc) gap = convex_gap(first, second, offset);
    if (gap.distance >= -tolerance_at(world, rows_a->position[a]) ||
        !tunings_report(world, rows_a->tuning[a], rows_b->tuning[b]))
        return;
    const Vec3 point = disc ? disc_contact_point(first, offset, &gap)
                            : convex_contact_point(first, second, offset, gap.normal);
    const Vec3 closing = vec3_sub(row_move(rows_b, b), row_move(rows_a, a));
    notes_add(world, rows_a->body[a], rows_b->body[b], CONTACT_SENSOR)->measure =
        (Measure){gap.normal, vec3_add(rows_b->position[b], point), -gap.distance,
                  positive_part(vec3_dot(closing, gap.normal))};
}

static void rows_meet_fully(World *world, const Rows *rows_a, uint32_t a, const Rows *rows_b,
                            uint32_t b) {
    const Passage first = passage_of(world, rows_a, a), second = passage_of(world, rows_b, b);
    passages_meet(world, &first, &second, NONE);
}

/* Their filters match. */
ALWAYS_INLINE void rows_meet(World *world, const Rows *rows_a, uint32_t a, const Rows *rows_b,
                             uint32_t b) {
    const uint32_t first = rows_a->traits[a], second = rows_b->traits[b];
    if (!traits_may_report(first, second)) return;
    /* A round piece is the quicker one to put first. */
    const bool swap = second & TRAIT_ROUND;
    const Rows *rows[2] = {swap ? rows_b : rows_a, swap ? rows_a : rows_b};
    const uint32_t row[2] = {swap ? b : a, swap ? a : b};
    if (!(first & second & TRAIT_SINGLE) || ((first | second) & (BODY_BULLET | TRAIT_PICKY)) ||
        world->callback)
        rows_meet_fully(world, rows[0], row[0], rows[1], row[1]);
    else singles_meet(world, rows[0], row[0], rows[1], row[1]);
}

ALWAYS_INLINE void row_fetch(const Rows *rows, uint32_t row) {
    PREFETCH(&rows->traits[row]);
    PREFETCH(&rows->frame[row]);
    PREFETCH(&rows->position[row]);
    PREFETCH(&rows->start[row]);
    PREFETCH(&rows->tuning[row]);
    PREFETCH(&rows->body[row]);
}

static void sense_pairs(World *world) {
    enum { AHEAD = 4 };
    const Rows *rows = &world->dynamic;
    const Pair *pairs = world->scratch[SCRATCH_PAIRS].data;
    const uint32_t count = BUFFER_COUNT(&world->scratch[SCRATCH_PAIRS], Pair);
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            row_fetch(rows, pairs[i + AHEAD].a);
            row_fetch(rows, pairs[i + AHEAD].b);
        }
        rows_meet(world, rows, pairs[i].a, rows, pairs[i].b);
    }
}

/* ---- A row and the static shapes ---- */

ALWAYS_INLINE Aabb row_sensed_bounds(const World *world, const Rows *rows, uint32_t row) {
    const bool swept = rows->traits[row] & BODY_BULLET;
    return aabb_between(row_extent(world, rows, row),
                        swept ? rows->start[row] : rows->position[row], rows->position[row]);
}

static uint32_t static_traits(const World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    const Body *body = body_at(world, record->slot.link);
    return body->flags | shape_roles(world, body, record) | TRAIT_PICKY;
}

ALWAYS_INLINE bool static_may_report(uint32_t traits, uint32_t row_traits) {
    return (traits & BODY_EVENTS) && ((traits | row_traits) & TRAIT_REPORTS);
}

static bool stop_at_piece(void *context, const Piece *piece) {
    (void)context, (void)piece;
    return false;
}

/* Most rows in a grid are near none of its pieces, which is quick to find. */
static void sense_static(World *world, const Rows *rows, uint32_t row, uint32_t shape,
                         uint32_t traits) {
    const Shape *record = shape_at(world, shape);
    const Form *form = shape_form(world, record);
    const Vec3 position = body_rest(world, body_at(world, record->slot.link))->position;
    const Aabb region = aabb_shift(row_sensed_bounds(world, rows, row), vec3_negate(position));
    if (form_visit(form, shape_cells(world, record), region, stop_at_piece, NULL)) return;
    const Passage passage = passage_of(world, rows, row);
    const Passage fixture = {record->slot.link, traits, position, position, form_bounds(form)};
    passages_meet(world, &passage, &fixture, shape);
}

static void sense_beyond_room(World *world, const Rows *rows, uint32_t row) {
    const Candidates found = candidates_find(
        world, &world->statics, row_sensed_bounds(world, rows, row), rows->filter[row]);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t traits = static_traits(world, found.ids[i]);
        if (static_may_report(traits, rows->traits[row]))
            sense_static(world, rows, row, found.ids[i], traits);
    }
}

ALWAYS_INLINE bool row_is_in_room(const Rows *rows, uint32_t row) {
    return room_has(rows, row, rows->position[row]) &&
           (!(rows->traits[row] & BODY_BULLET) || room_has(rows, row, rows->start[row]));
}

/* Nothing else measures the room of a row that is not solid. A fast one would soon leave it. */
static bool sensor_finds_room(World *world, Rows *rows, uint32_t row) {
    const Aabb extent = row_extent(world, rows, row);
    if ((rows->traits[row] & TRAIT_SOLID) ||
        vec3_largest(vec3_abs(row_move(rows, row))) > extent.max.x - extent.min.x)
        return false;
    room_measure(world, rows, row, &rows->start[row], &rows->position[row]);
    return row_is_in_room(rows, row);
}

static void sense_statics(World *world, Rows *live) {
    const uint32_t wanted = world->static_sensors > 0 ? BODY_EVENTS : BODY_EVENTS | TRAIT_REPORTS;
    if (world->statics.count == 0 || (live->any_traits & wanted) != wanted) return;
    const Rows copy = *live, *rows = &copy; /* which no store can alias */
    uint32_t host = NONE, host_traits = 0;
    for (uint32_t row = 0; row < rows->count; row++) {
        const uint32_t traits = rows->traits[row];
        if ((traits & wanted) != wanted) continue;
        if (!row_is_in_room(rows, row) && !sensor_finds_room(world, live, row)) {
            sense_beyond_room(world, live, row);
        } else if (rows->walls[row] == ROOM_HOSTED) {
            if (rows->host[row] != host) host_traits = static_traits(world, host = rows->host[row]);
            if (static_may_report(host_traits, traits))
                sense_static(world, live, row, host, host_traits);
        }
    }
}

/* ---- The phase ---- */

static void sense_from_driven(World *world, const Rows *others) {
    const Rows *driven = &world->driven;
    for (uint32_t row = 0; row < driven->count; row++) {
        if (!traits_may_report(driven->traits[row], others->any_traits)) continue;
        const Aabb path =
            aabb_between(row_extent(world, driven, row), driven->start[row], driven->position[row]);
        const Candidates found = candidates_find(
            world, &others->index, aabb_grow(path, others->slack), driven->filter[row]);
        for (uint32_t i = 0; i < found.count; i++)
            if ((others != driven || found.ids[i] > row) &&
                filters_match(driven->filter[row], others->filter[found.ids[i]]))
                rows_meet(world, driven, row, others, found.ids[i]);
    }
}

void step_sensors(World *world) {
    const Rows *dynamic = &world->dynamic, *driven = &world->driven;
    if (traits_may_report(dynamic->any_traits, dynamic->any_traits)) sense_pairs(world);
    if (traits_may_report(driven->any_traits, dynamic->any_traits))
        sense_from_driven(world, dynamic);
    if (traits_may_report(driven->any_traits, driven->any_traits)) sense_from_driven(world, driven);
    sense_statics(world, &world->dynamic);
    sense_statics(world, &world->driven);
}
