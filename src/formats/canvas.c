/* The pieces of one band of 64 rows wait in a list. When a lower row arrives they are sorted by column, and
 * each column's go to the tree as one block.
 *
 * A long run has no piece for the words that it crosses. It has a mark where those begin and another where
 * they end, and closing the band carries the marks from left to right. */
#include "formats/canvas.h"

/* In a band's list, y is a row of the band, or MARK_ROW for a mark: its bit says which row it is about. */
enum { BAND_SHIFT = 6, MARK_ROW = EFIL_BLOCK_SIDE, FEW_PIECES = 24 };

static efil_status reserve(efil_pieces *list, size_t extra, efil_job *job) {
    if (list->items && extra <= list->capacity - list->count) return EFIL_OK;
    size_t capacity = list->count + list->count / 2 + extra + FEW_PIECES;
    efil_piece *items = efil_resize(job, list->items, capacity, sizeof *items);
    if (!items) return efil_failure(job);
    list->items = items;
    list->capacity = capacity;
    return EFIL_OK;
}

static inline int64_t key_of(const efil_piece *piece, bool by_band) {
    return by_band ? piece->y >> BAND_SHIFT : piece->column;
}

static void sort_few(efil_piece *pieces, size_t count, bool by_band) {
    for (size_t i = 1; i < count; i++) {
        efil_piece moved = pieces[i];
        size_t place = i;
        for (; place && key_of(&pieces[place - 1], by_band) > key_of(&moved, by_band); place--)
            pieces[place] = pieces[place - 1];
        pieces[place] = moved;
    }
}

/* One pass of a radix sort, on the byte at `shift` of each key's distance from the least. */
static void sort_by_byte(const efil_pieces *from, bool by_band, int64_t least, int shift, efil_piece *to) {
    size_t starts[UINT8_MAX + 2] = {0};
    const efil_piece *end = from->items + from->count;
    for (const efil_piece *piece = from->items; piece < end; piece++)
        starts[(uint8_t)((key_of(piece, by_band) - least) >> shift) + 1]++;
    for (int byte = 0; byte < UINT8_MAX; byte++) starts[byte + 1] += starts[byte];
    for (const efil_piece *piece = from->items; piece < end; piece++)
        to[starts[(uint8_t)((key_of(piece, by_band) - least) >> shift)]++] = *piece;
}

static efil_status sort(efil_canvas *canvas, efil_pieces *list, bool by_band) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    bool sorted = true;
    for (size_t i = 0; i < list->count; i++) {
        int64_t key = key_of(&list->items[i], by_band);
        sorted &= key >= greatest;
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    if (list->count <= FEW_PIECES) sort_few(list->items, list->count, by_band);
    if (sorted || list->count <= FEW_PIECES) return EFIL_OK;
    for (int shift = 0; (greatest - least) >> shift; shift += 8) {
        EFIL_TRY(reserve(&canvas->spare, list->count, canvas->job));
        sort_by_byte(list, by_band, least, shift, canvas->spare.items);
        efil_pieces result = {canvas->spare.items, list->count, canvas->spare.capacity};
        canvas->spare = (efil_pieces){list->items, 0, list->capacity};
        *list = result;
    }
    return EFIL_OK;
}

static efil_status close_band(efil_canvas *canvas) {
    if (!canvas->waiting.count) return EFIL_OK;
    EFIL_TRY(sort(canvas, &canvas->waiting, false));
    const efil_piece *piece = canvas->waiting.items, *end = piece + canvas->waiting.count;
    canvas->waiting.count = 0;
    for (uint64_t crossing = 0; piece < end;) {
        uint64_t rows[EFIL_BLOCK_SIDE] = {0}, crossed[EFIL_BLOCK_SIDE];
        int64_t column = piece->column;
        for (; piece < end && piece->column == column; piece++) {
            if (piece->y == MARK_ROW)
                crossing ^= piece->cells;
            else
                rows[piece->y] |= piece->cells;
        }
        for (int y = 0; crossing && y < EFIL_BLOCK_SIDE; y++) rows[y] |= crossed[y] = -(crossing >> y & 1);
        EFIL_TRY(efil_tree_builder_add(&canvas->builder, column, canvas->band, 1, rows, canvas->job));
        int64_t gap = crossing ? piece->column - column - 1 : 0;
        if (gap)
            EFIL_TRY(
                efil_tree_builder_add(&canvas->builder, column + 1, canvas->band, gap, crossed, canvas->job));
    }
    return EFIL_OK;
}

static inline efil_status add_to_band(efil_canvas *canvas, efil_piece piece) {
    if (!piece.cells) return EFIL_OK;
    if (piece.y >> BAND_SHIFT != canvas->band) EFIL_TRY(close_band(canvas));
    canvas->band = piece.y >> BAND_SHIFT;
    efil_pieces *waiting = &canvas->waiting;
    if (waiting->count == waiting->capacity) EFIL_TRY(reserve(waiting, 1, canvas->job));
    waiting->items[waiting->count++] = (efil_piece){piece.column, piece.y & 63, piece.cells};
    return EFIL_OK;
}

efil_status efil_canvas_expect(efil_canvas *canvas, int64_t width, int64_t height) {
    return efil_bitmap_new(&canvas->expected, width, height, canvas->job);
}

static efil_status abandon_bitmap(efil_canvas *canvas) {
    const efil_bitmap *cells = &canvas->expected;
    for (int64_t y = 0; y < cells->height; y++)
        for (size_t i = 0; i < cells->stride; i++)
            EFIL_TRY(add_to_band(canvas, (efil_piece){(int64_t)i, y, efil_bitmap_row(cells, y)[i]}));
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
    for (; added < count; added++) EFIL_TRY(add_to_band(canvas, pieces[added]));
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
    efil_pieces *waiting = &canvas->waiting;
    EFIL_TRY(reserve(waiting, 2, canvas->job));
    waiting->items[waiting->count++] = (efil_piece){first.column + 1, MARK_ROW, (uint64_t)1 << (y & 63)};
    waiting->items[waiting->count++] = (efil_piece){last.column, MARK_ROW, (uint64_t)1 << (y & 63)};
    return EFIL_OK;
}

static inline void scatter_piece(efil_pieces *list, efil_piece piece) {
    efil_piece *next = list->items + list->count;
    if (list->count && next[-1].column == piece.column && next[-1].y == piece.y)
        next[-1].cells |= piece.cells;
    else if (piece.cells)
        list->items[list->count++] = piece;
}

efil_status efil_canvas_scatter(efil_canvas *canvas, int64_t x, int64_t y, uint64_t cells) {
    EFIL_TRY(reserve(&canvas->scattered, 2, canvas->job));
    scatter_piece(&canvas->scattered, first_piece(x, y, cells));
    scatter_piece(&canvas->scattered, second_piece(x, y, cells));
    return EFIL_OK;
}

static void free_lists(efil_canvas *canvas) {
    efil_release(canvas->job, canvas->waiting.items);
    efil_release(canvas->job, canvas->scattered.items);
    efil_release(canvas->job, canvas->spare.items);
    canvas->waiting = canvas->scattered = canvas->spare = (efil_pieces){0};
}

efil_status efil_canvas_finish(efil_canvas *canvas, efil_tree **tree) {
    EFIL_TRY(sort(canvas, &canvas->scattered, true));
    EFIL_TRY(efil_canvas_add(canvas, canvas->scattered.items, canvas->scattered.count));
    EFIL_TRY(close_band(canvas));
    free_lists(canvas);
    return efil_tree_builder_finish(&canvas->builder, 0, 0, canvas->job, tree);
}

void efil_canvas_free(efil_canvas *canvas) {
    efil_bitmap_free(&canvas->expected, canvas->job);
    efil_tree_builder_free(&canvas->builder, canvas->job);
    free_lists(canvas);
}
