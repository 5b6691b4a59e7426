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
    *axis = (TileAxis){position + corner, size, FIXED_ONE / size, count};
    return count >= WINDOW_COLUMNS && edge_is_exact(position) && edge_is_exact(corner) &&
           edge_is_exact(size) && edge_is_exact(size * (float)count) &&
           edge_is_exact(cell_edge(axis->origin, size, count));
}

bool tiles_open(Tiles *tiles, const World *world, uint32_t shape) {
    if (tiles->shape == shape) return tiles->usable;
    const Shape *record = shape_at(world, shape);
    const Grid *grid = (const Grid *)shape_form(world, record);
    *tiles = (Tiles){.shape = shape};
    if (grid->form.kind != FORM_GRID || grid->overhangs ||
        !host_is_plain(world, shape, &tiles->filter))
        return false;
    const Vec3 position = body_rest(world, body_at(world, record->slot.link))->position;
    tiles->plain_kinds = grid->plain_kinds;
    tiles->all_plain = grid->kind_count < 31 && grid->plain_kinds == (2u << grid->kind_count) - 2;
    tiles->cells = shape_cells(world, record);
    tiles->usable =
        tile_axis_open(&tiles->x, position.x, grid->corner.x, grid->tile_size.x, grid->columns) &&
        tile_axis_open(&tiles->y, position.y, grid->corner.y, grid->tile_size.y, grid->rows);
    return tiles->usable;
}

/* ---- A box along one axis ---- */

typedef struct FixedRange {
    Fixed low, high;
} FixedRange;

ALWAYS_INLINE FixedRange fixed_at(const TileAxis *axis, float position, float low, float high) {
    const double place = (double)position - axis->origin;
    return (FixedRange){(Fixed)((place + low) * axis->scale) + FIXED_ROUNDING,
                        (Fixed)((place + high) * axis->scale) - FIXED_ROUNDING};
}

ALWAYS_INLINE FixedRange fixed_grown(FixedRange span, Fixed by) {
    return (FixedRange){span.low - by, span.high + by};
}

ALWAYS_INLINE FixedRange fixed_union(FixedRange a, FixedRange b) {
    return (FixedRange){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

ALWAYS_INLINE FixedRange fixed_common(FixedRange a, FixedRange b) {
    return (FixedRange){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

/* ---- The cells around a move ---- */

typedef struct Window {
    uint64_t solid;
    Fixed left, top;        /* of its first cell */
    Fixed doubt_x, doubt_y; /* overlaps and gaps below these are too near the tolerance to call */
} Window;

/* Bits 16c, for the columns that a span overlaps. Both are empty for an empty span. */
ALWAYS_INLINE uint64_t window_columns(const Window *window, FixedRange span) {
    const uint64_t first = (uint64_t)(span.low - window->left) >> 32;
    const uint64_t last = (uint64_t)(span.high - window->left) >> 32;
    const uint64_t columns =
        EACH_COLUMN << (16 * first & 63) & EACH_COLUMN >> ((48 - 16 * last) & 63);
    return span.low < span.high ? columns : 0;
}

ALWAYS_INLINE uint64_t window_rows(const Window *window, FixedRange span) {
    const uint64_t first = (uint64_t)(span.low - window->top) >> 32;
    const uint64_t last = (uint64_t)(span.high - window->top) >> 32;
    return span.low < span.high ? (2u << (last & 15)) - (1u << (first & 15)) : 0;
}

ALWAYS_INLINE bool window_has(const Window *window, uint64_t columns, uint64_t rows) {
    return (window->solid & columns * rows) != 0;
}

/* Bit 16c for each of four cells that is not empty. */
ALWAYS_INLINE uint64_t cells_in_use(const shove_tile *cells) {
    const uint64_t kinds = SHOVE_TILE_KIND * EACH_COLUMN;
    const uint64_t four = (uint64_t)cells[0] | (uint64_t)cells[1] << 16 | (uint64_t)cells[2] << 32 |
                          (uint64_t)cells[3] << 48;
    return ((four & kinds) + kinds) >> 13 & EACH_COLUMN;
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

/* False unless all that the spans come near is inside the grid, and empty or plain. */
ALWAYS_INLINE bool window_open(Window *window, const Tiles *tiles, FixedRange x, FixedRange y,
                               float tolerance) {
    window->doubt_x = (Fixed)(2 * tolerance * tiles->x.scale);
    window->doubt_y = (Fixed)(2 * tolerance * tiles->y.scale);
    x = fixed_grown(x, window->doubt_x);
    y = fixed_grown(y, window->doubt_y);
    if ((x.low | y.low) < 0 || x.high >> 32 >= tiles->x.count || y.high >> 32 >= tiles->y.count)
        return false;
    const Fixed last_left = tiles->x.count - WINDOW_COLUMNS,
                last_top = tiles->y.count - LEAST_WINDOW_ROWS;
    const Fixed left = x.low >> 32 < last_left ? x.low >> 32 : last_left;
    const Fixed top = y.low >> 32 < last_top ? y.low >> 32 : last_top;
    const Fixed rows = (y.high >> 32) - top + 1;
    if ((x.high >> 32) - left >= WINDOW_COLUMNS || rows > WINDOW_ROWS) return false;

    const size_t stride = (size_t)tiles->x.count;
    const shove_tile *corner = tiles->cells + (size_t)top * stride + (size_t)left;
    window->solid = cells_in_use(corner) | cells_in_use(corner + stride) << 1 |
                    cells_in_use(corner + 2 * stride) << 2 | cells_in_use(corner + 3 * stride) << 3;
    for (Fixed row = LEAST_WINDOW_ROWS; row < rows; row++)
        window->solid |= cells_in_use(corner + (size_t)row * stride) << row;
    window->left = left << 32;
    window->top = top << 32;
    return tiles->all_plain ||
           cells_are_plain(tiles, corner,
                           window->solid & window_columns(window, x) * window_rows(window, y));
}

/* ---- Moves ---- */

/* One axis of a move. */
typedef struct Course {
    const TileAxis *axis;
    float low, high; /* of the box, about its position */
    float from, to;
    FixedRange start, end;
} Course;

ALWAYS_INLINE Course course_of(const TileAxis *axis, float low, float high, float from, float to) {
    return (Course){
        axis, low, high, from, to, fixed_at(axis, from, low, high), fixed_at(axis, to, low, high)};
}

ALWAYS_INLINE FixedRange course_swept(const Course *course) {
    return fixed_union(course->start, course->end);
}

/* Whether it enters more than one new cell. */
ALWAYS_INLINE bool course_is_long(const Course *course) {
    const FixedRange swept = course_swept(course);
    return (swept.high >> 32) - (swept.low >> 32) >
           (course->start.high >> 32) - (course->start.low >> 32) + 1;
}

/* Ends it flush with the cell that it was entering, and returns that face's vote, for x. */
ALWAYS_INLINE uint32_t course_stop(Course *course) {
    const bool forward = course->to > course->from;
    const Fixed edge = forward ? (course->start.high >> 32) + 1 : course->start.low >> 32;
    const float side = forward ? course->high : course->low;
    course->to = cell_edge(course->axis->origin, course->axis->size, (int32_t)edge) - side;
    course->end = fixed_at(course->axis, course->to, course->low, course->high);
    return forward ? 2 : 1;
}

/* The votes of the faces that a box lies against, or NONE if that is in doubt. */
static uint32_t window_feel(const Window *window, FixedRange x, FixedRange y) {
    const uint64_t columns = window_columns(window, x), rows = window_rows(window, y);
    const uint64_t near_columns =
        window_columns(window, fixed_grown(x, window->doubt_x)) & ~columns;
    const uint64_t near_rows = window_rows(window, fixed_grown(y, window->doubt_y)) & ~rows;
    const uint64_t beside = window->solid & near_columns * rows;
    const uint64_t beyond = window->solid & columns * near_rows;
    if (!(beside | beyond)) return 0;

    const uint64_t flush_columns =
        window_columns(window, fixed_grown(x, (Fixed)2 * FIXED_ROUNDING));
    const uint64_t flush_rows = window_rows(window, fixed_grown(y, (Fixed)2 * FIXED_ROUNDING));
    const uint64_t sure_beside =
        flush_columns * window_rows(window, fixed_grown(y, -window->doubt_y));
    const uint64_t sure_beyond =
        window_columns(window, fixed_grown(x, -window->doubt_x)) * flush_rows;
    if ((beside & ~sure_beside) | (beyond & ~sure_beyond)) return NONE;
    const uint64_t left = (columns & (0 - columns)) - 1,
                   above = ((rows & (0 - rows)) - 1) * EACH_COLUMN;
    return (uint32_t)((beside & left) != 0) | (uint32_t)((beside & ~left) != 0) << 1 |
           (uint32_t)((beyond & above) != 0) << 2 | (uint32_t)((beyond & ~above) != 0) << 3;
}

bool tiles_slide(const Tiles *tiles, const Aabb *extent, Vec3 from, Vec3 to, float tolerance,
                 bool feel, TileMove *move) {
    Course x = course_of(&tiles->x, extent->min.x, extent->max.x, from.x, to.x);
    Course y = course_of(&tiles->y, extent->min.y, extent->max.y, from.y, to.y);
    Window window;
    if (!window_open(&window, tiles, course_swept(&x), course_swept(&y), tolerance) ||
        x.start.low >= x.start.high || y.start.low >= y.start.high)
        return false;
    uint64_t columns = window_columns(&window, course_swept(&x));
    uint64_t rows = window_rows(&window, course_swept(&y));
    move->pressed = 0;
    if (window_has(&window, columns, rows)) {
        /* A cell that lies ahead on one axis, and alongside all the way on the other, is met face
         * on. If those account for every cell in the way, the order of meeting them is no matter.
         */
        if (course_is_long(&x) || course_is_long(&y)) return false;
        const uint64_t start_columns = window_columns(&window, x.start);
        const uint64_t start_rows = window_rows(&window, y.start);
        const FixedRange along_x = fixed_grown(fixed_common(x.start, x.end), -window.doubt_x);
        if (window_has(&window, window_columns(&window, along_x), rows & ~start_rows)) {
            move->pressed = course_stop(&y) << 2;
            rows = start_rows;
        }
        if (window_has(&window, columns, rows)) {
            const FixedRange along_y = fixed_grown(fixed_common(y.start, y.end), -window.doubt_y);
            if (!window_has(&window, columns & ~start_columns, window_rows(&window, along_y)) ||
                window_has(&window, start_columns, rows))
                return false;
            move->pressed |= course_stop(&x);
        }
    }
    move->end = (Vec3){x.to, y.to, to.z};
    move->touched = feel ? window_feel(&window, x.end, y.end) : 0;
    return move->touched != NONE;
}

bool tiles_walk(const Tiles *tiles, const Aabb *extent, Vec3 from, Vec3 to, float lowest,
                float tolerance, TileMove *move) {
    Course x = course_of(&tiles->x, extent->min.x, extent->max.x, from.x, to.x);
    Course y = course_of(&tiles->y, extent->min.y, extent->max.y, from.y, lowest);
    Window window;
    if (!window_open(&window, tiles, course_swept(&x), course_swept(&y), tolerance) ||
        x.start.low >= x.start.high || y.start.low >= y.start.high)
        return false;
    const uint64_t start_rows = window_rows(&window, y.start);
    move->pressed = 0;
    if (window_has(&window, window_columns(&window, course_swept(&x)), start_rows)) {
        const uint64_t sure_rows = window_rows(&window, fixed_grown(y.start, -window.doubt_y));
        if (course_is_long(&x) ||
            window_has(&window, window_columns(&window, x.start), start_rows) ||
            !window_has(&window, window_columns(&window, x.end), sure_rows))
            return false;
        move->pressed = course_stop(&x);
    }
    const uint64_t new_rows = window_rows(&window, course_swept(&y)) & ~start_rows;
    if (window_has(&window, window_columns(&window, x.end), new_rows)) {
        if (course_is_long(&y) ||
            !window_has(&window, window_columns(&window, fixed_grown(x.end, -window.doubt_x)),
                        new_rows))
            return false;
        move->pressed |= course_stop(&y) << 2;
    } else {
        y.to = to.y;
        y.end = fixed_at(y.axis, to.y, y.low, y.high);
    }
    move->end = (Vec3){x.to, y.to, to.z};
    move->touched = window_feel(&window, x.end, y.end);
    return move->touched != NONE;
}
