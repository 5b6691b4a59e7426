/* Sharing by mass the overlaps of dynamic bodies, and of characters that meet aslant on the level.
 *
 * Each overlap is a constraint, and so is each wall that one pushes a body towards. A body's mass
 * is split among its constraints, so that all can be solved at once and the order of creation
 * changes only the rounding. Round bodies that still overlap deeply get more rounds. */
#include "solver/votes.h"

#include <stddef.h>

#define LANES_TEMPLATE "solver/rounds_kernel.h"
#include "base/lanes_each.h"

typedef struct Rounds {
    Solver *solver;
    Constraints *groups;
    uint32_t count, room;
    uint32_t fixed; /* the row that stands for the immovables */
    uint32_t *rows, row_count;
    float slack[2]; /* the depth that a hard and a soft contact may keep without more rounds */
    Vec spread;     /* the most that any overlap's normal has along each axis */
} Rounds;

ALWAYS_INLINE void rounds_enter(const Rounds *rounds, uint32_t row, uint32_t flags) {
    rounds->solver->motions->of[row].flags |= MOTION_IN_ROW | flags;
    rounds->solver->pushes[row].degree++;
}

typedef struct Constraint {
    uint32_t row[2];
    float response[2];
    float depth, soft, split;
} Constraint;

ALWAYS_INLINE bool rounds_add(Rounds *rounds, Vec normal, Constraint added) {
    const uint32_t lane = rounds->count % MAX_LANES;
    Workspace *work = rounds->solver->motions->work;
    if (RARELY(rounds->count == rounds->room)) {
        if (!work_reserve(work, SCRATCH_CONSTRAINTS, rounds->count / MAX_LANES + 1,
                          sizeof(Constraints)))
            return false;
        rounds->groups = WORK_ITEMS(work, SCRATCH_CONSTRAINTS, Constraints);
        rounds->room =
            (uint32_t)(work->lists[SCRATCH_CONSTRAINTS].capacity / sizeof(Constraints)) * MAX_LANES;
    }
    Constraints *group = &rounds->groups[rounds->count++ / MAX_LANES];
    group->row[0][lane] = added.row[0];
    group->row[1][lane] = added.row[1];
    group->normal[0][lane] = vec_x(normal);
    group->normal[1][lane] = vec_y(normal);
    group->normal[2][lane] = vec_z(normal);
    group->depth[lane] = added.depth;
    group->response[0][lane] = added.response[0];
    group->response[1][lane] = -added.response[1];
    group->stride[lane] = added.split;
    group->soft[lane] = added.soft;
    group->impulse[lane] = 0;
    return true;
}

ALWAYS_INLINE void rounds_add_pair(Rounds *rounds, Contact *pair, float depth) {
    const Motions *motions = rounds->solver->motions;
    const bool soft = pair->flags & CONTACT_SOFT, eased = !soft && contact_may_ease(motions, pair);
    const uint32_t a = pair->row[0], b = pair->row[1];
    const uint32_t flags =
        (soft ? MOTION_SOFT : 0u) | (pair->flags & CONTACT_FAST ? MOTION_STRUCK : 0u);
    static const float splits[] = {1, SOFT_SPLIT};
    pair->flags |= (uint16_t)(eased * CONTACT_EASED);
    if (!rounds_add(rounds, pair->normal,
                    (Constraint){{a, b},
                                 {1 / motions->of[a].mass, 1 / motions->of[b].mass},
                                 depth,
                                 rounds->slack[soft | eased],
                                 splits[soft | eased]}))
        return;
    rounds_enter(rounds, a, flags);
    rounds_enter(rounds, b, flags);
}

/* Whether a character meets another on the level, and neither pushes nor is carried. */
ALWAYS_INLINE bool character_only_walks(const Motions *motions, uint32_t row, Vec normal) {
    const Motion *motion = &motions->of[row];
    return (motion->traits & (BODY_TYPE | BODY_PUSHES)) == SHOVE_CHARACTER &&
           vec_is_zero(motion_load(motions, row)->carry) &&
           fabsf(vec_dot(row_up(motions->world, row), normal)) < SQUARE_COS;
}

/* Two characters share an overlap by how far each came. Shock propagation sees to any that must be
 * exactly flush, and to the other rules for characters. */
ALWAYS_INLINE void rounds_add_characters(Rounds *rounds, Contact *pair, float depth) {
    const Motions *motions = rounds->solver->motions;
    const uint32_t a = pair->row[0], b = pair->row[1];
    const Vec normal = pair->normal;
    const float gives[2] = {positive_part(-vec_dot(motion_move(motions, a), normal)),
                            positive_part(vec_dot(motion_move(motions, b), normal))},
                tolerance = motion_tolerance(motions, a);
    if (!contact_may_ease(motions, pair) ||
        gives[0] + gives[1] <= maxf(depth - 2 * rounds->slack[1], tolerance) ||
        !character_only_walks(motions, a, normal) || !character_only_walks(motions, b, normal) ||
        !rounds_add(rounds, normal,
                    (Constraint){{a, b}, {gives[0], gives[1]}, depth, rounds->slack[1], 1}))
        return;
    const uint32_t stops[2] = {gives[0] > 0, gives[1] > 0};
    pair->flags |=
        (uint16_t)(CONTACT_EASED | stops[0] * CONTACT_STOPS_A | stops[1] * CONTACT_STOPS_B);
    for (uint32_t side = 0; side < 2; side++) {
        motions->of[pair->row[side]].flags |=
            stops[side] * (MOTION_IN_ROW | MOTION_BEARS | MOTION_STOPPED);
        rounds->solver->pushes[pair->row[side]].degree += (float)stops[side];
    }
}

/* Presses the contacts that overlap. One that was entered after another of either body's waits,
 * since the first may keep the body out of it: so a body slides along a row of crates. */
static void rounds_add_overlaps(Rounds *rounds) {
    Solver *solver = rounds->solver;
    const Motions *motions = solver->motions;
    const uint32_t count = contacts_choose(motions, CONTACT_ALLOWED),
                   *list = WORK_ITEMS(motions->work, SCRATCH_CHOSEN, uint32_t);
    for (uint32_t i = 0; count > 0 && i < motions->count; i++)
        solver->pushes[motions->active[i]] = (Push){0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = list[i],
                       later = contact_at(motions, list[list_ahead(i, count)])->row[1];
        PREFETCH(&motions->of[later]);
        PREFETCH(&solver->pushes[later]);
        Contact *pair = contact_at(motions, at);
        const Motion *a = &motions->of[pair->row[0]], *b = &motions->of[pair->row[1]];
        const float depth = pair_depth(motions, pair);
        if (depth <= a->tolerance) continue;
        if (!(pair->flags & CONTACT_SOFT) &&
            pair->entry > minf(a->earliest, b->earliest) + 0x1p-10f) {
            pair->flags |= CONTACT_LATER;
            solver->waiting++;
            continue;
        }
        contact_press(pair, depth);
        rounds->spread = vec_max(rounds->spread, vec_abs(pair->normal));
        if (motions->by_hand)
            pair->flags &= (uint16_t)~CONTACT_SOFT; /* its pairs are in no order */
        else if (!((a->traits | b->traits) & BODY_TYPE)) rounds_add_pair(rounds, pair, depth);
        else rounds_add_characters(rounds, pair, depth);
    }
}

static bool row_is_pressed_towards(const Motions *motions, uint32_t row, Vec wall) {
    const Motion *motion = &motions->of[row];
    for (uint32_t at = motion->first_contact; at != motion->first_wall;
         at = contact_after(motions, at, row)) {
        const Contact *pair = contact_at(motions, at);
        if ((pair->flags & CONTACT_PRESSED) &&
            vec_dot(contact_normal(pair, contact_side(pair, row)), wall) < -SQUARE_COS)
            return true;
    }
    return false;
}

/* Lists the walls that the row's overlaps push it towards. */
static void rounds_add_walls(Rounds *rounds, uint32_t row) {
    const Motions *motions = rounds->solver->motions;
    Vec last = VEC_ZERO;
    const uint32_t most = rounds->count + MOST_ROUND_WALLS;
    for (uint32_t at = motions->of[row].first_wall; at != NONE && rounds->count < most;
         at = wall_after(motions, at)) {
        const Contact *wall = contact_at(motions, at);
        if (!(wall->flags & CONTACT_TOUCHING) || vec_equal(wall->normal, last)) continue;
        last = wall->normal;
        const Constraint held = {
            {row, rounds->fixed}, {1 / motions->of[row].mass, 0}, 0, ENDLESS, 1};
        if (row_is_pressed_towards(motions, row, last) && rounds_add(rounds, last, held))
            rounds_enter(rounds, row, 0);
    }
}

static void rounds_run(const Rounds *rounds, bool first) {
    const Solver *solver = rounds->solver;
    for (uint32_t i = rounds->count; i % MAX_LANES != 0; i++) {
        Constraints *group = &rounds->groups[i / MAX_LANES];
        for (size_t field = 0; field < sizeof *group; field += sizeof group->depth)
            memset((char *)group + field + i % MAX_LANES * sizeof(float), 0, sizeof(float));
        group->row[0][i % MAX_LANES] = group->row[1][i % MAX_LANES] = rounds->fixed;
    }
    LANES_PICK(solver->world->simd, constraints_run)
    (rounds->groups, lanes_padded(rounds->count) / MAX_LANES, solver->pushes, first);
}

/* Keeps the constraints of the bodies that are still deep in another. Those get a mark in place of
 * their degree. `look` counts from 1. */
static void rounds_keep_deep(Rounds *rounds, uint32_t look) {
    Push *pushes = rounds->solver->pushes;
    Constraints *groups = rounds->groups;
    const float mark = -(float)look;
    uint32_t deep = 0, kept = 0;
    for (uint32_t first = 0; first < rounds->count; first += 8 * MAX_LANES) {
        const Constraints *eight = &groups[first / MAX_LANES];
        uint64_t bits = 0;
        for (uint32_t i = 0; i < 8 && first + i * MAX_LANES < rounds->count; i++)
            bits |= (uint64_t)eight[i].deep[0] << i * MAX_LANES;
        for (; bits != 0; bits &= bits - 1, deep++) {
            const uint32_t at = bits_lowest_of_64(bits);
            pushes[eight[at / MAX_LANES].row[0][at % MAX_LANES]].degree = mark;
            pushes[eight[at / MAX_LANES].row[1][at % MAX_LANES]].degree = mark;
        }
    }
    for (uint32_t first = 0; deep > 0 && first < rounds->count; first += MAX_LANES) {
        const Constraints *from = &groups[first / MAX_LANES];
        uint32_t bits = 0;
        LANES_UNROLL
        for (uint32_t lane = 0; lane < MAX_LANES; lane++)
            bits |= (uint32_t)(minf(pushes[from->row[0][lane]].degree,
                                    pushes[from->row[1][lane]].degree) <= mark)
                    << lane;
        for (; bits != 0; bits &= bits - 1, kept++) {
            char *to = (char *)&groups[kept / MAX_LANES] + kept % MAX_LANES * sizeof(float);
            LANES_UNROLL
            for (size_t field = 0; field < offsetof(Constraints, change);
                 field += sizeof from->depth)
                memmove(to + field, (const char *)from + field + bits_lowest(bits) * sizeof(float),
                        sizeof(float));
        }
    }
    rounds->count = kept;
}

/* The share of its push that takes a soft body no further than its radius. */
ALWAYS_INLINE float push_restraint(const Solver *solver, uint32_t row) {
    const Motion *motion = &solver->motions->of[row];
    const Vec by = vec_load(&solver->pushes[row].by);
    const float square = vec_dot(by, by);
    if (4 * square <= motion->width * motion->width ||
        (motion->flags & (MOTION_SOFT | MOTION_STRUCK)) != MOTION_SOFT)
        return 1;
    const Aabb extent = row_solid_extent(solver->world, &solver->world->movables, row);
    return minf(vec3_least(vec3_sub(extent.max, extent.min)) / 2 / sqrtf(square), 1);
}

/* Keeps a clump from bursting. The whole island is held back alike, so that its centre of mass
 * stays where it is. */
static void rounds_restrain(const Rounds *rounds) {
    const Motions *motions = rounds->solver->motions;
    Push *pushes = rounds->solver->pushes;
    const uint32_t *const end = rounds->rows + rounds->row_count, *row = rounds->rows;
    while (row < end && push_restraint(rounds->solver, *row) == 1) row++;
    if (row == end) return;
    islands_clear(motions);
    for (uint32_t at = motions->first_pair; at < contact_count(motions); at++) {
        const Contact *pair = contact_at(motions, at);
        if (!contact_is_wall(pair) && (pair->flags & CONTACT_PRESSED) &&
            (motions->of[pair->row[0]].flags & motions->of[pair->row[1]].flags & MOTION_IN_ROW))
            islands_join(motions, pair->row[0], pair->row[1]);
    }
    for (row = rounds->rows; row < end; row++) pushes[*row].degree = 1;
    for (row = rounds->rows; row < end; row++) {
        float *share = &pushes[island_of(motions, *row)].degree;
        *share = minf(*share, push_restraint(rounds->solver, *row));
    }
    for (row = rounds->rows; row < end; row++)
        pushes[*row].by = vec3_scale(pushes[*row].by, pushes[island_of(motions, *row)].degree);
}

bool solver_reserve(Workspace *work, uint32_t rows, uint32_t contacts) {
    const size_t constraints = contacts + (size_t)rows * MOST_ROUND_WALLS;
    return work_reserve(work, SCRATCH_CHOSEN, (size_t)contacts + 1, sizeof(uint32_t)) &&
           work_reserve(work, SCRATCH_CONSTRAINTS, constraints / MAX_LANES + 1,
                        sizeof(Constraints)) &&
           work_reserve(work, SCRATCH_MEMBERS, rows, sizeof(Member));
}

void solver_share(Solver *solver) {
    const Motions *motions = solver->motions;
    Rounds rounds = {solver, .fixed = solver->fixed, .rows = motions->stack,
                     .slack = {ENDLESS, SOFT_PIXELS * solver->world->def.pixel_size}};
    solver->pushes[rounds.fixed] = (Push){0};
    rounds_add_overlaps(&rounds);
    for (uint32_t i = 0; rounds.count > 0 && i < motions->count; i++) {
        rounds.rows[rounds.row_count] = motions->active[i];
        rounds.row_count += solver->pushes[motions->active[i]].degree > 0;
    }
    const uint32_t directions = vec_directions(rounds.spread, 0) * 9;
    for (uint32_t i = 0; i < rounds.row_count; i++)
        if (motions->of[rounds.rows[i]].walls & directions)
            rounds_add_walls(&rounds, rounds.rows[i]);
    for (uint32_t look = 1; rounds.count > 0; look++) {
        rounds_run(&rounds, look == 1);
        if (look == MOST_ROUND_LOOKS) break;
        rounds_keep_deep(&rounds, look);
    }
    rounds_restrain(&rounds);
    for (const uint32_t *row = rounds.rows; row < rounds.rows + rounds.row_count; row++) {
        Motion *motion = &motions->of[*row];
        motion->position = vec_add(motion->position, vec_load(&solver->pushes[*row].by));
        motion->flags &= ~(uint32_t)MOTION_IN_ROW;
        solver_note_push(solver, *row);
    }
}
