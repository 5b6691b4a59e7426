#include "world/tilemap.h"

enum { STRIP_STEP = 1 << STRIP_SHIFT, STRIP_BITS = 2 * STRIP_STEP };

static size_t tilemap_cell_count(const Grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static uint32_t tilemap_plane_count(const Grid *grid) {
    return grid->kind_count < 31 && grid->plain_kinds == (2u << grid->kind_count) - 2 ? 1 : 2;
}

/* In bytes. */
static size_t tilemap_word_offset(const Grid *grid, uint32_t plane, uint32_t strip, uint32_t row) {
    const size_t rows = (size_t)grid->rows;
    const size_t strips = ((size_t)grid->columns + STRIP_STEP - 1) / STRIP_STEP;
    const size_t cell_words = (tilemap_cell_count(grid) + 1) / 2;
    return (cell_words + (plane * strips + strip) * rows + row) * sizeof(uint32_t);
}

ALWAYS_INLINE uint32_t tile_bit(const Grid *grid, shove_tile tile, uint32_t plane) {
    const uint32_t kind = tile & SHOVE_TILE_KIND;
    const uint32_t clear_kinds = plane == PLANE_ODD ? grid->plain_kinds | 1 : 1;
    return kind > 31 || !(clear_kinds >> kind & 1);
}

size_t tilemap_size(const Grid *grid) {
    return tilemap_word_offset(grid, tilemap_plane_count(grid), 0, STRIP_SPARE);
}

const uint32_t *tilemap_plane(const Grid *grid, const shove_tile *cells, TilePlane plane) {
    if ((uint32_t)plane >= tilemap_plane_count(grid)) return NULL;
    return (const void *)((const char *)cells + tilemap_word_offset(grid, plane, 0, 0));
}

/* From the right, since the upper half of each word is the lower half of the next strip's. */
static void tilemap_derive_row(const Grid *grid, shove_tile *cells, uint32_t plane, uint32_t row) {
    const shove_tile *tiles = cells + (size_t)row * (size_t)grid->columns;
    uint32_t bits = 0;
    for (uint32_t column = (uint32_t)grid->columns; column-- > 0;) {
        bits = bits << 1 | tile_bit(grid, tiles[column], plane);
        if (column % STRIP_STEP == 0)
            memcpy((char *)cells + tilemap_word_offset(grid, plane, column / STRIP_STEP, row),
                   &bits, sizeof bits);
    }
}

void tilemap_derive(const Grid *grid, shove_tile *cells) {
    for (uint32_t plane = 0; plane < tilemap_plane_count(grid); plane++)
        for (uint32_t row = 0; row < (uint32_t)grid->rows; row++)
            tilemap_derive_row(grid, cells, plane, row);
}

void tilemap_set(Store *tilemap, const Grid *grid, uint32_t column, uint32_t row, shove_tile tile) {
    const size_t cell = (size_t)row * (size_t)grid->columns + column;
    *(shove_tile *)store_edit(tilemap, cell * sizeof tile, sizeof tile) = tile;
    for (uint32_t plane = 0; plane < tilemap_plane_count(grid); plane++)
        for (uint32_t place = column % STRIP_STEP; place < STRIP_BITS && place <= column;
             place += STRIP_STEP) {
            const size_t offset =
                tilemap_word_offset(grid, plane, (column - place) / STRIP_STEP, row);
            uint32_t *word = store_edit(tilemap, offset, sizeof *word);
            *word = (*word & ~(1u << place)) | tile_bit(grid, tile, plane) << place;
        }
}
