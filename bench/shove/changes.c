/* Games that change the world between steps. Each adds its work to the step of a plainer scene,
 * which is the time to compare it with. `missed` counts the changes that a query did not see. */
#include "game.h"

#include <stdio.h>

static long missed;

static void remark_missed(void) { printf(",missed=%ld", missed); }

static bool is_found_at(shove_body_id body, shove_vec3 place) {
    enum { CAPACITY = 64 };
    const shove_aabb around = shove_aabb_rect(place.x - 12, place.y - 12, 24, 24);
    shove_body_id found[CAPACITY];
    const int32_t count = must(shove_query_aabb(game.world, around, NULL, found, CAPACITY));
    for (int32_t i = 0; i < count && i < CAPACITY; i++)
        if (found[i].bits == body.bits) return true;
    return false;
}

/* ---- spawn: the 1,000 oldest bodies of a crowd are removed, and 1,000 take their places ------ */

static void step_spawning(void) {
    enum { TURNOVER = 1000 };
    const int first = bench.step * TURNOVER % scene.body_count;
    shove_body_id *bodies = game.bodies + first;
    must(shove_bodies_get_positions(game.world, bodies, TURNOVER, game.vectors));
    for (int i = 0; i < TURNOVER; i++) must(shove_body_destroy(game.world, bodies[i]));
    for (int i = 0; i < TURNOVER; i++) bodies[i] = game_add_body(first + i, game.vectors[i]);
    game_step();
}

void run_spawn(void) { bench_steps(step_spawning, game_position, NULL); }

/* ---- nudge and teleport: each body of a crowd in turn is moved, and then looked for ---------- */

/* A nudge is half a step's walk. A teleport goes to the next body's place, which is anywhere. */
static void step_moving(void) {
    const int count = scene.body_count;
    const bool far = bench_is("teleport");
    const shove_vec3 *places = game.vectors;
    must(shove_bodies_get_positions(game.world, game.bodies, count, game.vectors));
    for (int i = 0; i < count; i++) {
        const shove_vec3 to =
            far ? places[(i + 1) % count]
                : shove_xy(places[i].x + scene.vx[i] / 2, places[i].y + scene.vy[i] / 2);
        must(shove_body_teleport(game.world, game.bodies[i], to));
        missed += !is_found_at(game.bodies[i], to);
    }
    game_step();
}

void run_moves(void) { bench_steps(step_moving, game_position, remark_missed); }

/* ---- streaming: a strip of 10,000 statics gains a column of 100 a step, and loses one -------- */

enum { STRIP_COLUMNS = 100, STRIP_ROWS = 100 };

static shove_vec3 strip_place(int column, int row) {
    return shove_xy(48 * (float)column, scene.size.y + 128 + 48 * (float)row);
}

static void step_streaming(void) {
    static shove_body_id strip[STRIP_COLUMNS][STRIP_ROWS];
    shove_body_id *column = strip[bench.step % STRIP_COLUMNS];
    const shove_body_id oldest = column[0];
    for (int row = 0; row < STRIP_ROWS; row++) {
        const shove_vec3 place = strip_place(bench.step, row);
        if (column[row].bits) must(shove_body_destroy(game.world, column[row]));
        column[row] = game_add_static(&(SceneShape){SHAPE_BOX, place.x, place.y, 0, 8, 8, 0, 0});
    }
    missed += !is_found_at(column[0], strip_place(bench.step, 0));
    missed += is_found_at(oldest, strip_place(bench.step - STRIP_COLUMNS, 0));
    game_step();
}

void run_streaming(void) { bench_steps(step_streaming, game_position, remark_missed); }
