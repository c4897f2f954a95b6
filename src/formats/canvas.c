/* Only one band of 64 rows is open at a time. Its 64x64 blocks are found by column in a hash table, and go to
 * the tree when a lower row arrives.
 *
 * A long run does not open the blocks that it crosses. It toggles its row's bit in `crossing` where its whole
 * words begin and end, and closing the band carries those bits from left to right. */
#include "formats/canvas.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4, SLOTS_PER_BLOCK = 4, BAND_SHIFT = 6 };

typedef struct efil_open_block {
    uint64_t rows[EFIL_BLOCK_SIDE];
    uint64_t crossing;
} open_block;

typedef struct efil_block_place {
    int64_t column;
    uint32_t number; /* of the block, from 1; 0 marks a free slot of the table */
    uint32_t slot;
} block_place;

static inline block_place *find_slot(const efil_canvas *canvas, int64_t column) {
    size_t slots = canvas->capacity * SLOTS_PER_BLOCK;
    size_t slot = (uint64_t)column * 0x9E3779B97F4A7C15 >> (64 - __builtin_ctzll(slots));
    while (canvas->table[slot].number && canvas->table[slot].column != column)
        slot = (slot + 1) & (slots - 1);
    return &canvas->table[slot];
}

static void enter(efil_canvas *canvas, size_t index, int64_t column) {
    block_place *slot = find_slot(canvas, column);
    *slot = (block_place){column, (uint32_t)index + 1, (uint32_t)(slot - canvas->table)};
    canvas->places[index] = *slot;
}

static bool grow(efil_canvas *canvas) {
    size_t capacity = canvas->capacity ? 2 * canvas->capacity : FIRST_CAPACITY;
    open_block *blocks = efil_resize(canvas->job, canvas->blocks, capacity, sizeof *blocks);
    if (!blocks) return false;
    canvas->blocks = blocks;
    block_place *places = efil_resize(canvas->job, canvas->places, capacity, sizeof *places);
    if (!places) return false;
    canvas->places = places;
    block_place *table = efil_alloc(canvas->job, capacity * SLOTS_PER_BLOCK, sizeof *table);
    if (!table) return false;
    efil_release(canvas->job, canvas->table);
    canvas->table = table;
    canvas->capacity = capacity;
    for (size_t i = 0; i < canvas->count; i++) enter(canvas, i, places[i].column);
    return true;
}

static int compare_columns(const void *a, const void *b) {
    int64_t first = ((const block_place *)a)->column, second = ((const block_place *)b)->column;
    return (first > second) - (first < second);
}

static efil_status close_band(efil_canvas *canvas) {
    if (canvas->count > 1) qsort(canvas->places, canvas->count, sizeof *canvas->places, compare_columns);
    uint64_t crossing = 0, crossed[EFIL_BLOCK_SIDE];
    for (size_t i = 0; i < canvas->count; i++) {
        block_place place = canvas->places[i];
        open_block *block = &canvas->blocks[place.number - 1];
        crossing ^= block->crossing;
        for (int y = 0; crossing && y < EFIL_BLOCK_SIDE; y++)
            block->rows[y] |= crossed[y] = -(crossing >> y & 1);
        EFIL_TRY(
            efil_tree_builder_add(&canvas->builder, place.column, canvas->band, 1, block->rows, canvas->job));
        int64_t gap = crossing ? canvas->places[i + 1].column - place.column - 1 : 0;
        if (gap)
            EFIL_TRY(efil_tree_builder_add(&canvas->builder, place.column + 1, canvas->band, gap, crossed,
                                           canvas->job));
        *block = (open_block){0};
        canvas->table[place.slot].number = 0;
    }
    canvas->count = 0;
    return EFIL_OK;
}

static open_block *open_new_block(efil_canvas *canvas, int64_t column, int64_t band) {
    if (band != canvas->band && close_band(canvas) != EFIL_OK) return NULL;
    canvas->band = band;
    if (canvas->count == canvas->capacity && !grow(canvas)) return NULL;
    enter(canvas, canvas->count, column);
    return &canvas->blocks[canvas->count++];
}

/* NULL if it fails. */
static inline open_block *block_at(efil_canvas *canvas, int64_t column, int64_t y) {
    int64_t band = y >> BAND_SHIFT;
    uint32_t number = canvas->count && band == canvas->band ? find_slot(canvas, column)->number : 0;
    return number ? &canvas->blocks[number - 1] : open_new_block(canvas, column, band);
}

static inline efil_status add_to_block(efil_canvas *canvas, efil_piece piece) {
    if (!piece.cells) return EFIL_OK;
    open_block *block = block_at(canvas, piece.column, piece.y);
    if (!block) return efil_failure(canvas->job);
    block->rows[piece.y & 63] |= piece.cells;
    return EFIL_OK;
}

efil_status efil_canvas_expect(efil_canvas *canvas, int64_t width, int64_t height) {
    return efil_bitmap_new(&canvas->expected, width, height, canvas->job);
}

static efil_status abandon_bitmap(efil_canvas *canvas) {
    const efil_bitmap *cells = &canvas->expected;
    for (int64_t y = 0; y < cells->height; y++)
        for (size_t i = 0; i < cells->stride; i++)
            EFIL_TRY(add_to_block(canvas, (efil_piece){(int64_t)i, y, efil_bitmap_row(cells, y)[i]}));
    efil_bitmap_free(&canvas->expected, canvas->job);
    return EFIL_OK;
}

/* Returns how many pieces were inside it. */
static size_t add_to_bitmap(efil_bitmap cells, const efil_piece *pieces, size_t count) {
    uint64_t beyond_width = ~efil_bitmap_last_mask(&cells);
    for (size_t i = 0; i < count; i++) {
        size_t column = (size_t)pieces[i].column;
        if (!pieces[i].cells) continue;
        if (column >= cells.stride || pieces[i].y >= cells.height ||
            (column + 1 == cells.stride && pieces[i].cells & beyond_width))
            return i;
        efil_bitmap_row(&cells, pieces[i].y)[column] |= pieces[i].cells;
    }
    return count;
}

efil_status efil_canvas_add(efil_canvas *canvas, const efil_piece *pieces, size_t count) {
    size_t added = canvas->expected.words ? add_to_bitmap(canvas->expected, pieces, count) : 0;
    if (added < count && canvas->expected.words) EFIL_TRY(abandon_bitmap(canvas));
    for (; added < count; added++) EFIL_TRY(add_to_block(canvas, pieces[added]));
    return EFIL_OK;
}

static efil_status add_piece(efil_canvas *canvas, efil_piece piece) {
    return efil_canvas_add(canvas, &piece, 1);
}

static efil_piece first_piece(int64_t x, int64_t y, uint64_t cells) {
    return (efil_piece){x >> 6, y, cells << (x & 63)};
}

static efil_piece second_piece(int64_t x, int64_t y, uint64_t cells) {
    return (efil_piece){(x >> 6) + 1, y, cells >> 1 >> (~x & 63)};
}

efil_status efil_canvas_add_cells(efil_canvas *canvas, int64_t x, int64_t y, uint64_t cells) {
    return efil_canvas_add(canvas, (efil_piece[]){first_piece(x, y, cells), second_piece(x, y, cells)}, 2);
}

static efil_status toggle_crossing(efil_canvas *canvas, int64_t column, int64_t y) {
    open_block *block = block_at(canvas, column, y);
    if (!block) return efil_failure(canvas->job);
    block->crossing ^= (uint64_t)1 << (y & 63);
    return EFIL_OK;
}

efil_status efil_canvas_add_run(efil_canvas *canvas, int64_t x, int64_t y, int64_t length) {
    int64_t end = x + length - 1;
    efil_piece first = {x >> 6, y, UINT64_MAX << (x & 63)}, last = {end >> 6, y, UINT64_MAX >> (~end & 63)};
    if (first.column == last.column)
        return add_piece(canvas, (efil_piece){first.column, y, first.cells & last.cells});
    EFIL_TRY(add_piece(canvas, first));
    EFIL_TRY(add_piece(canvas, last));
    if (canvas->expected.words) {
        for (int64_t column = first.column + 1; column < last.column; column++)
            efil_bitmap_row(&canvas->expected, y)[column] = UINT64_MAX;
        return EFIL_OK;
    }
    EFIL_TRY(toggle_crossing(canvas, first.column + 1, y));
    return toggle_crossing(canvas, last.column, y);
}

static efil_piece *scattered_pieces(const efil_canvas *canvas, size_t *count) {
    *count = canvas->scattered.size / sizeof(efil_piece);
    return (efil_piece *)(void *)canvas->scattered.data;
}

static inline efil_status scatter_piece(efil_canvas *canvas, efil_piece piece) {
    size_t count;
    efil_piece *pieces = scattered_pieces(canvas, &count);
    if (count && pieces[count - 1].column == piece.column && pieces[count - 1].y == piece.y)
        pieces[count - 1].cells |= piece.cells;
    else if (piece.cells)
        return efil_bytes_append(&canvas->scattered, &piece, sizeof piece, canvas->job);
    return EFIL_OK;
}

efil_status efil_canvas_scatter(efil_canvas *canvas, int64_t x, int64_t y, uint64_t cells) {
    EFIL_TRY(scatter_piece(canvas, first_piece(x, y, cells)));
    return scatter_piece(canvas, second_piece(x, y, cells));
}

/* One pass of a radix sort, by the byte of each piece's band at `shift`, counted from the first band. */
static void sort_by_byte(const efil_piece *from, size_t count, int64_t first, int shift, efil_piece *to) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++) starts[(uint8_t)(((from[i].y >> BAND_SHIFT) - first) >> shift) + 1]++;
    for (int byte = 0; byte < UINT8_MAX; byte++) starts[byte + 1] += starts[byte];
    for (size_t i = 0; i < count; i++)
        to[starts[(uint8_t)(((from[i].y >> BAND_SHIFT) - first) >> shift)]++] = from[i];
}

static efil_status add_scattered(efil_canvas *canvas) {
    size_t count;
    efil_piece *pieces = scattered_pieces(canvas, &count);
    int64_t first = INT64_MAX, last = INT64_MIN;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        int64_t band = pieces[i].y >> BAND_SHIFT;
        sorted &= band >= last;
        if (band < first) first = band;
        if (band > last) last = band;
    }
    if (sorted) return efil_canvas_add(canvas, pieces, count);
    efil_piece *spare = efil_alloc(canvas->job, count, sizeof *spare), *other = spare;
    if (!spare) return efil_failure(canvas->job);
    for (int shift = 0; (last - first) >> shift; shift += 8) {
        efil_piece *unsorted = pieces;
        sort_by_byte(unsorted, count, first, shift, pieces = other);
        other = unsorted;
    }
    efil_status status = efil_canvas_add(canvas, pieces, count);
    efil_release(canvas->job, spare);
    return status;
}

efil_status efil_canvas_finish(efil_canvas *canvas, efil_tree **tree) {
    EFIL_TRY(add_scattered(canvas));
    EFIL_TRY(close_band(canvas));
    return efil_tree_builder_finish(&canvas->builder, 0, 0, canvas->job, tree);
}

void efil_canvas_free(efil_canvas *canvas) {
    efil_bitmap_free(&canvas->expected, canvas->job);
    efil_tree_builder_free(&canvas->builder, canvas->job);
    efil_release(canvas->job, canvas->blocks);
    efil_release(canvas->job, canvas->places);
    efil_release(canvas->job, canvas->table);
    efil_bytes_free(&canvas->scattered, canvas->job);
    *canvas = (efil_canvas){.job = canvas->job};
}
