/* Sharing the overlaps of dynamic bodies by mass.
 *
 * Each overlap is a constraint, and so is each wall that one pushes a body towards. A body's mass
 * is split among its constraints, so that all can be solved at once and the order of creation
 * changes only the rounding. Round bodies that still overlap deeply get more rounds. */
#include "solver/solver.h"

#include <stddef.h>

#define LANES_TEMPLATE "solver/rounds_kernel.h"
#include "base/lanes_each.h"

typedef struct Rounds {
    Solver *solver;
    uint32_t count;
    uint32_t fixed; /* the row that stands for the immovables */
    uint32_t *rows, row_count;
    float slack[2];      /* the depth that a hard and a soft contact may keep without more rounds */
    uint32_t directions; /* vec_directions() of every overlap, either way round */
} Rounds;

ALWAYS_INLINE Constraints *rounds_group(const Rounds *rounds, uint32_t index) {
    return WORK_ITEMS(rounds->solver->motions->work, SCRATCH_CONSTRAINTS, Constraints) +
           index / MAX_LANES;
}

/* Returns the row's inverse mass. */
ALWAYS_INLINE float rounds_enter(const Rounds *rounds, uint32_t row, uint32_t flags) {
    Motion *motion = &rounds->solver->motions->of[row];
    motion->flags |= MOTION_IN_ROW | flags;
    rounds->solver->pushes[row].degree++;
    return 1 / motion->mass;
}

/* Room for one more constraint, or null. */
ALWAYS_INLINE Constraints *rounds_add(Rounds *rounds, Vec normal, float depth, float soft,
                                      uint32_t *lane) {
    *lane = rounds->count % MAX_LANES;
    if (*lane == 0 && !WORK_PUSH(rounds->solver->motions->work, SCRATCH_CONSTRAINTS, Constraints))
        return NULL;
    Constraints *group = rounds_group(rounds, rounds->count++);
    group->normal[0][*lane] = vec_x(normal);
    group->normal[1][*lane] = vec_y(normal);
    group->normal[2][*lane] = vec_z(normal);
    group->depth[*lane] = depth;
    group->impulse[*lane] = 0;
    group->soft[*lane] = soft;
    return group;
}

ALWAYS_INLINE void rounds_add_pair(Rounds *rounds, Contact *pair, float depth) {
    const bool soft = pair->flags & CONTACT_SOFT,
               eased = contact_may_ease(rounds->solver->motions, pair);
    pair->flags |= (uint16_t)(eased * CONTACT_EASED);
    const uint32_t flags =
        (soft ? MOTION_SOFT : 0u) | (pair->flags & CONTACT_FAST ? MOTION_STRUCK : 0u);
    uint32_t lane;
    Constraints *group =
        rounds_add(rounds, pair->normal, depth, rounds->slack[soft | eased], &lane);
    if (!group) return;

    group->row[0][lane] = pair->row[0];
    group->row[1][lane] = pair->row[1];
    group->response[0][lane] = rounds_enter(rounds, pair->row[0], flags);
    group->response[1][lane] = -rounds_enter(rounds, pair->row[1], flags);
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
        rounds->directions |= vec_directions(vec_abs(pair->normal), 0) * 9;
        /* A character has rules of its own, and the constraints must be in order. */
        if (((a->traits | b->traits) & BODY_TYPE) || motions->by_hand)
            pair->flags &= (uint16_t)~CONTACT_SOFT;
        else rounds_add_pair(rounds, pair, depth);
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
        uint32_t lane;
        Constraints *group = row_is_pressed_towards(motions, row, last)
                                 ? rounds_add(rounds, last, 0, ENDLESS, &lane)
                                 : NULL;
        if (!group) continue;
        group->row[0][lane] = row;
        group->row[1][lane] = rounds->fixed;
        group->response[0][lane] = rounds_enter(rounds, row, 0);
        group->response[1][lane] = 0;
    }
}

static void rounds_run(const Rounds *rounds, bool first) {
    const Solver *solver = rounds->solver;
    for (uint32_t i = rounds->count; i % MAX_LANES != 0; i++) {
        Constraints *group = rounds_group(rounds, i);
        for (size_t field = 0; field < sizeof *group; field += sizeof group->depth)
            memset((char *)group + field + i % MAX_LANES * sizeof(float), 0, sizeof(float));
        group->row[0][i % MAX_LANES] = group->row[1][i % MAX_LANES] = rounds->fixed;
    }
    LANES_PICK(solver->world->simd, constraints_run)
    (rounds_group(rounds, 0), lanes_padded(rounds->count) / MAX_LANES, solver->pushes, first);
}

/* Keeps the constraints of the bodies that are still deep in another. Those get a mark in place of
 * their degree. `look` counts from 1. */
static void rounds_keep_deep(Rounds *rounds, uint32_t look) {
    const Motions *motions = rounds->solver->motions;
    Push *pushes = rounds->solver->pushes;
    Constraints *groups = rounds_group(rounds, 0);
    const float mark = -(float)look;
    uint32_t *list = contacts_chosen(motions), deep = 0, kept = 0;
    for (uint32_t first = 0; list && first < rounds->count; first += MAX_LANES)
        for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
            list[deep] = first + lane;
            deep += groups[first / MAX_LANES].deep[0] >> lane & 1;
        }
    for (uint32_t i = 0; i < deep; i++)
        for (uint32_t side = 0; side < 2; side++)
            pushes[groups[list[i] / MAX_LANES].row[side][list[i] % MAX_LANES]].degree = mark;
    for (uint32_t first = 0; deep > 0 && first < rounds->count; first += MAX_LANES) {
        const Constraints *from = &groups[first / MAX_LANES];
        uint32_t bits = 0;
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
    motions->work->lists[SCRATCH_CONSTRAINTS].size = 0;
    solver->pushes[rounds.fixed] = (Push){0};
    rounds_add_overlaps(&rounds);
    for (uint32_t i = 0; rounds.count > 0 && i < motions->count; i++) {
        rounds.rows[rounds.row_count] = motions->active[i];
        rounds.row_count += solver->pushes[motions->active[i]].degree > 0;
    }
    for (uint32_t i = 0; i < rounds.row_count; i++)
        if (motions->of[rounds.rows[i]].walls & rounds.directions)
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
