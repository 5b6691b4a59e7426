#include "world/tiles.h"

#include "world/room.h"

/* A window is 4 cells wide and up to 15 high. Cell (c, r) is bit 16c + r. */
enum { WINDOW_COLUMNS = 4, WINDOW_ROWS = 15, LEAST_WINDOW_ROWS = 4 };
#define EACH_COLUMN 0x0001000100010001u

#define FIXED_ONE 4294967296.0

/* More than the rounding of a conversion, and less than the spacing of floats at one pixel. */
enum { FIXED_ROUNDING = 16 };

/* Edges that are whole multiples of 1/64 and within 2^18 are exact, however they are summed. */
static bool edge_is_exact(float edge) {
    return fabsf(edge) < (1 << 18) && floorf(edge * 64) == edge * 64;
}

static bool tile_axis_open(TileAxis *axis, float position, float corner, float size,
                           int32_t count) {
    *axis = (TileAxis){position + corner, size, FIXED_ONE / size, .count = count};
    return count >= WINDOW_COLUMNS && edge_is_exact(position) && edge_is_exact(corner) &&
           edge_is_exact(size) && edge_is_exact(size * (float)count) &&
           edge_is_exact(cell_edge(axis->origin, size, count));
}

void tiles_open(Tiles *tiles, const World *world, uint32_t shape) {
    const Shape *record = shape_at(world, shape);
    const Grid *grid = (const Grid *)shape_form(world, record);
    *tiles = (Tiles){.shape = shape};
    if (grid->form.kind != FORM_GRID || grid->overhangs || world->callback ||
        !host_is_plain(world, shape, &tiles->filter))
        return;
    const Vec3 position = body_rest(world, body_at(world, record->slot.link))->position;
    tiles->plain_kinds = grid->plain_kinds;
    tiles->all_plain = grid->kind_count < 31 && grid->plain_kinds == (2u << grid->kind_count) - 2;
    tiles->cells = shape_cells(world, record);
    tiles->usable =
        tile_axis_open(&tiles->x, position.x, grid->corner.x, grid->tile_size.x, grid->columns) &&
        tile_axis_open(&tiles->y, position.y, grid->corner.y, grid->tile_size.y, grid->rows);
    if (!tiles->usable) return;
    const Aabb bounds = aabb_shift(grid->form.core, position);
    const Vec3 farthest = vec3_with(vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max)), 2, 0);
    const float tolerance = tolerance_at(world, farthest);
    tiles->farthest = vec3_largest(farthest);
    tiles->x.doubt = (Fixed)(4 * tolerance * tiles->x.scale);
    tiles->y.doubt = (Fixed)(4 * tolerance * tiles->y.scale);
}

/* ---- A box along one axis ---- */

static bool tile_axis_fit(TileAxis *axis, float low, float high, float farthest) {
    axis->box = (FixedRange){(Fixed)(((double)low - axis->origin) * axis->scale) + FIXED_ROUNDING,
                             (Fixed)(((double)high - axis->origin) * axis->scale) - FIXED_ROUNDING};
    return maxf(fabsf(low), fabsf(high)) <= farthest &&
           axis->box.high - axis->box.low > 4 * axis->doubt;
}

/* The doubt allows for a position up to twice as far out as the grid reaches. */
ALWAYS_INLINE bool tiles_fit(Tiles *tiles, const Form *box, const Vec3 *from) {
    if (tiles->box != box) {
        tiles->box = box;
        tiles->box_fits =
            tile_axis_fit(&tiles->x, box->core.min.x, box->core.max.x, tiles->farthest) &&
            tile_axis_fit(&tiles->y, box->core.min.y, box->core.max.y, tiles->farthest);
    }
    return tiles->box_fits && fabsf(from->z) <= tiles->farthest;
}

ALWAYS_INLINE FixedRange fixed_at(const TileAxis *axis, float position) {
    const Fixed place = (Fixed)(position * axis->scale);
    return (FixedRange){axis->box.low + place, axis->box.high + place};
}

ALWAYS_INLINE FixedRange fixed_grown(FixedRange range, Fixed by) {
    return (FixedRange){range.low - by, range.high + by};
}

/* One axis of a move. */
typedef struct Course {
    FixedRange start, end;
    FixedRange swept, kept; /* what it covers at some time, and all the time */
    bool forward;
} Course;

ALWAYS_INLINE Course course_of(const TileAxis *axis, float from, float to) {
    const Fixed a = (Fixed)(from * axis->scale), b = (Fixed)(to * axis->scale);
    const Fixed least = a < b ? a : b, most = a < b ? b : a, low = axis->box.low,
                high = axis->box.high;
    return (Course){{low + a, high + a},
                    {low + b, high + b},
                    {low + least, high + most},
                    {low + most, high + least},
                    a < b};
}

/* Where it is flush with the next cell ahead. */
ALWAYS_INLINE float course_stop(const Course *course, const TileAxis *axis, float low, float high) {
    const Fixed edge = course->forward ? (course->start.high >> 32) + 1 : course->start.low >> 32;
    return cell_edge(axis->origin, axis->size, (int32_t)edge) - (course->forward ? high : low);
}

/* The vote of that cell's face, for x. */
ALWAYS_INLINE uint32_t course_vote(const Course *course) { return 1 + (uint32_t)course->forward; }

/* ---- The cells around a move ---- */

typedef struct Window {
    uint64_t solid;
    Fixed left, top; /* its first cell */
} Window;

/* Bits 16c, for the columns from that of the range's start to that of its end. */
ALWAYS_INLINE uint64_t window_columns(const Window *window, FixedRange range) {
    static const uint64_t before[] = {0, 0x1, 0x10001, 0x100010001, EACH_COLUMN};
    return before[(range.high >> 32) - window->left + 1] &
           ~before[(range.low >> 32) - window->left];
}

ALWAYS_INLINE uint64_t window_rows(const Window *window, FixedRange range) {
    static const uint16_t before[] = {0x0,  0x1,   0x3,   0x7,   0xF,   0x1F,   0x3F,   0x7F,
                                      0xFF, 0x1FF, 0x3FF, 0x7FF, 0xFFF, 0x1FFF, 0x3FFF, 0x7FFF};
    return before[(range.high >> 32) - window->top + 1] &
           ~(uint64_t)before[(range.low >> 32) - window->top];
}

ALWAYS_INLINE bool window_has(const Window *window, uint64_t columns, uint64_t rows) {
    return (window->solid & columns * rows) != 0;
}

/* For the new cells of a course: stopping at the first needs there to be just the one. */
ALWAYS_INLINE bool is_one_line(uint64_t lines) { return !(lines & (lines - 1)); }

/* Bit 16c + 13 for each of four cells that is not empty. */
ALWAYS_INLINE uint64_t cells_in_use(const shove_tile *cells) {
    const uint64_t kinds = SHOVE_TILE_KIND * EACH_COLUMN;
    const uint64_t four = (uint64_t)cells[0] | (uint64_t)cells[1] << 16 | (uint64_t)cells[2] << 32 |
                          (uint64_t)cells[3] << 48;
    return ((four & kinds) + kinds) & ~kinds;
}

static bool cells_are_plain(const Tiles *tiles, const shove_tile *corner, uint64_t chosen) {
    for (size_t column = 0; chosen; column++, chosen >>= 16)
        for (size_t row = 0; (chosen & 0xFFFF) >> row; row++) {
            const uint32_t kind = corner[row * (size_t)tiles->x.count + column] & SHOVE_TILE_KIND;
            if ((chosen >> row & 1) && (kind > 31 || !(tiles->plain_kinds >> kind & 1)))
                return false;
        }
    return true;
}

/* False unless all that the ranges come near is inside the grid, and empty or plain. */
ALWAYS_INLINE bool window_open(Window *window, const Tiles *tiles, FixedRange x, FixedRange y) {
    x = fixed_grown(x, tiles->x.doubt);
    y = fixed_grown(y, tiles->y.doubt);
    if ((x.low | y.low) < 0 || x.high >> 32 >= tiles->x.count || y.high >> 32 >= tiles->y.count)
        return false;
    const Fixed last_left = tiles->x.count - WINDOW_COLUMNS,
                last_top = tiles->y.count - LEAST_WINDOW_ROWS;
    window->left = x.low >> 32 < last_left ? x.low >> 32 : last_left;
    window->top = y.low >> 32 < last_top ? y.low >> 32 : last_top;
    const Fixed rows = (y.high >> 32) - window->top + 1;
    if ((x.high >> 32) - window->left >= WINDOW_COLUMNS || rows > WINDOW_ROWS) return false;

    const size_t stride = (size_t)tiles->x.count;
    const shove_tile *corner = tiles->cells + (size_t)window->top * stride + (size_t)window->left;
    window->solid = cells_in_use(corner) >> 13 | cells_in_use(corner + stride) >> 12 |
                    cells_in_use(corner + 2 * stride) >> 11 |
                    cells_in_use(corner + 3 * stride) >> 10;
    for (Fixed row = LEAST_WINDOW_ROWS; row < rows; row++)
        window->solid |= cells_in_use(corner + (size_t)row * stride) >> 13 << row;
    return tiles->all_plain ||
           cells_are_plain(tiles, corner,
                           window->solid & window_columns(window, x) * window_rows(window, y));
}

/* The votes of the faces that a box lies against, or NONE if that is in doubt. */
ALWAYS_INLINE uint32_t window_feel(const Window *window, const Tiles *tiles, const TileMove *move,
                                   bool floors) {
    const FixedRange x = fixed_at(&tiles->x, move->x), y = fixed_at(&tiles->y, move->y);
    const uint64_t columns = window_columns(window, x), rows = window_rows(window, y);
    const FixedRange near_y = {y.low - tiles->y.doubt, y.high + (floors ? tiles->y.doubt : 0)};
    const uint64_t beside =
        window->solid & window_columns(window, fixed_grown(x, tiles->x.doubt)) * rows;
    const uint64_t beyond = window->solid & columns * window_rows(window, near_y);
    if (!(beside | beyond)) return 0;

    const Fixed flush = (Fixed)2 * FIXED_ROUNDING;
    const uint64_t sure_beside = window_columns(window, fixed_grown(x, flush)) *
                                 window_rows(window, fixed_grown(y, -tiles->y.doubt));
    const uint64_t sure_beyond = window_columns(window, fixed_grown(x, -tiles->x.doubt)) *
                                 window_rows(window, fixed_grown(y, flush));
    if ((beside & ~sure_beside) | (beyond & ~sure_beyond) | (beside & beyond)) return NONE;
    const uint64_t left = (columns & (0 - columns)) - 1,
                   above = ((rows & (0 - rows)) - 1) * EACH_COLUMN;
    return (uint32_t)((beside & left) != 0) | (uint32_t)((beside & ~left) != 0) << 1 |
           (uint32_t)((beyond & above) != 0) << 2 | (uint32_t)((beyond & ~above) != 0) << 3;
}

/* ---- Moves ---- */

/* A cell that lies ahead on one axis, and alongside all the way on the other, is met face on. If
 * such cells account for all that is in the way, the order of meeting them is no matter. */
bool tiles_slide(Tiles *tiles, const Form *box, const Vec3 *from, bool feel, TileMove *move) {
    if (!tiles_fit(tiles, box, from)) return false;
    const Course x = course_of(&tiles->x, from->x, move->x),
                 y = course_of(&tiles->y, from->y, move->y);
    Window window;
    if (!window_open(&window, tiles, x.swept, y.swept)) return false;
    const uint64_t columns = window_columns(&window, x.swept);
    uint64_t rows = window_rows(&window, y.swept);
    if (window_has(&window, columns, rows)) {
        const uint64_t start_rows = window_rows(&window, y.start), new_rows = rows & ~start_rows;
        const FixedRange along_x = fixed_grown(x.kept, -tiles->x.doubt);
        FixedRange along_y = fixed_grown(y.kept, -tiles->y.doubt);
        if (along_x.low < along_x.high && is_one_line(new_rows) &&
            window_has(&window, window_columns(&window, along_x), new_rows)) {
            move->y = course_stop(&y, &tiles->y, box->core.min.y, box->core.max.y);
            move->pressed = course_vote(&y) << 2;
            rows = start_rows;
        }
        if (window_has(&window, columns, rows)) {
            if (move->pressed)
                along_y = fixed_grown(course_of(&tiles->y, from->y, move->y).kept, -tiles->y.doubt);
            const uint64_t start_columns = window_columns(&window, x.start),
                           new_columns = columns & ~start_columns;
            if (along_y.low >= along_y.high || !is_one_line(new_columns) ||
                window_has(&window, start_columns, rows) ||
                !window_has(&window, new_columns, window_rows(&window, along_y)))
                return false;
            move->x = course_stop(&x, &tiles->x, box->core.min.x, box->core.max.x);
            move->pressed |= course_vote(&x);
        }
    }
    if (feel) move->touched = window_feel(&window, tiles, move, true);
    return move->touched != NONE;
}

bool tiles_walk(Tiles *tiles, const Form *box, const Vec3 *from, float lowest, TileMove *move) {
    if (!tiles_fit(tiles, box, from)) return false;
    Course x = course_of(&tiles->x, from->x, move->x);
    const Course y = course_of(&tiles->y, from->y, lowest);
    Window window;
    if (!window_open(&window, tiles, x.swept, y.swept)) return false;
    const uint64_t columns = window_columns(&window, x.swept),
                   start_rows = window_rows(&window, y.start);
    if (window_has(&window, columns, start_rows)) {
        const uint64_t start_columns = window_columns(&window, x.start),
                       new_columns = columns & ~start_columns;
        if (!is_one_line(new_columns) || window_has(&window, start_columns, start_rows) ||
            !window_has(&window, new_columns,
                        window_rows(&window, fixed_grown(y.start, -tiles->y.doubt))))
            return false;
        move->x = course_stop(&x, &tiles->x, box->core.min.x, box->core.max.x);
        move->pressed = course_vote(&x);
        x.end = fixed_at(&tiles->x, move->x);
    }
    const uint64_t new_rows = window_rows(&window, y.swept) & ~start_rows;
    if (window_has(&window, window_columns(&window, x.end), new_rows)) {
        if (!is_one_line(new_rows) ||
            !window_has(&window, window_columns(&window, fixed_grown(x.end, -tiles->x.doubt)),
                        new_rows))
            return false;
        move->y = course_stop(&y, &tiles->y, box->core.min.y, box->core.max.y);
        move->pressed |= course_vote(&y) << 2;
    }
    move->touched = window_feel(&window, tiles, move, false);
    return move->touched != NONE;
}

bool tiles_find_cell(const Tiles *tiles, const Vec3 *place, uint32_t vote, Piece *piece) {
    const bool upright = vote & VOTES_X;
    const FixedRange x = fixed_at(&tiles->x, place->x), y = fixed_at(&tiles->y, place->y);
    const FixedRange across =
        upright ? fixed_grown(x, -tiles->x.doubt) : fixed_grown(y, -tiles->y.doubt);
    const FixedRange along = upright ? y : x;
    const Fixed line = (vote & VOTES_POSITIVE) ? (across.low >> 32) - 1 : (across.high >> 32) + 1;
    for (Fixed cell = along.low >> 32; cell <= along.high >> 32; cell++) {
        const Fixed column = upright ? line : cell, row = upright ? cell : line;
        piece->tile = tiles->cells[row * tiles->x.count + column];
        if (!(piece->tile & SHOVE_TILE_KIND)) continue;
        piece->column = (int32_t)column;
        piece->row = (int32_t)row;
        return cell >= (along.low + (upright ? tiles->y.doubt : tiles->x.doubt)) >> 32;
    }
    return false;
}
