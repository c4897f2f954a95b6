/* Moving cells between a bitmap and a slab.
 *
 * A bitmap's row is 64 fields of `columns` bits, one for each piece, and the slab wants bit i of every field
 * in its column i: a transposition. Each word of a vector does that for a row of its own, and several short
 * rows share one 64 by 64 matrix. */
#include "forward/dense/slab.h"

#include "base/minmax.h"

#include <assert.h>

/* Shorter rows would spend too much of their time in starting up. */
enum { SHORTEST_ROW_LINE = 16 };
/* Three longer columns would crowd the first-level cache. */
enum { LONGEST_COLUMN_LINE = 64 };
/* Halving saves little on wider grids, and their tiles are quicker to lay out whole. */
enum { WIDEST_HALVED = 1024 };
enum { PREFETCH_ROWS = 2 };

static efil_slab shape_with(efil_slab slab, bool halved) {
    const int across = 64 >> halved, down = EFIL_VECTOR_WORDS << halved;
    slab.halved = halved;
    slab.columns = (ptrdiff_t)((slab.width + across - 1) / across);
    slab.rows = (ptrdiff_t)((slab.height + down - 1) / down);
    slab.lines_are_rows =
        slab.columns >= slab.rows || (slab.columns >= SHORTEST_ROW_LINE && slab.rows > LONGEST_COLUMN_LINE);
    slab.length = slab.lines_are_rows ? slab.columns : slab.rows;
    slab.lines = slab.lines_are_rows ? slab.rows : slab.columns;
    slab.pitch = slab.length + 2;
    slab.column_step = slab.lines_are_rows ? 1 : slab.pitch;
    slab.row_step = slab.lines_are_rows ? slab.pitch : 1;
    /* The kernel reads one vector more after a line of odd length. */
    slab.bytes = (size_t)((slab.lines + 3) * slab.pitch + 1) * EFIL_VECTOR_BYTES;
    return slab;
}

/* A generation's work, in vectors. The ghosts cost about half as much as the others. */
static ptrdiff_t cost(const efil_slab *slab) { return (slab->columns + 1) * (slab->rows + 1); }

static efil_slab shape(int64_t width, int64_t height, bool wraps_x, bool wraps_y) {
    const efil_slab grid = {.width = width, .height = height, .wraps_x = wraps_x, .wraps_y = wraps_y};
    const efil_slab whole = shape_with(grid, false), halved = shape_with(grid, true);
    return width <= WIDEST_HALVED && cost(&halved) < cost(&whole) && halved.bytes <= whole.bytes ? halved
                                                                                                 : whole;
}

/* Three of a transposition's six rounds, on eight vectors that stay in registers. */
EFIL_INLINE void transpose_eight(efil_vector *matrix, int step) {
    efil_vector v[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) v[i] = matrix[i * step];
#pragma GCC unroll 3
    for (int span = 1; span < 8; span *= 2)
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            if (!(i & span))
                efil_exchange(&v[i], &v[i + span], span * step,
                              UINT64_MAX / (((uint64_t)1 << span * step) + 1));
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) matrix[i * step] = v[i];
}

static void transpose(efil_vector matrix[64]) {
    for (int i = 0; i < 8; i++) transpose_eight(matrix + 8 * i, 1);
    for (int i = 0; i < 8; i++) transpose_eight(matrix + i, 8);
}

/* A tile's rows are short and far apart, so the processor does not foresee them. */
EFIL_INLINE void prefetch_later_row(const efil_bitmap *cells, int64_t x, int64_t y, ptrdiff_t words) {
    const uint64_t *row = efil_bitmap_row(cells, y + PREFETCH_ROWS < cells->height ? y + PREFETCH_ROWS : y);
    for (ptrdiff_t i = 0; i < words + 8 && words < (ptrdiff_t)cells->stride; i += 8)
        __builtin_prefetch(row + (x / 64 + i < (ptrdiff_t)cells->stride
                                      ? x / 64 + i
                                      : x / 64 + i - (ptrdiff_t)cells->stride),
                           0, 2);
}

/* The 64 cells from x on of a row that repeats, where 0 <= x < width. */
static uint64_t repeating_word(const efil_bitmap *from, int64_t x, int64_t y) {
    uint64_t word = efil_bitmap_word_at(from, x, y);
    for (int64_t filled = from->width - x; filled < 64; filled += from->width)
        word |= efil_bitmap_row(from, y)[0] << filled;
    return word;
}

/* `count` words of such a row: in place if they can be, else in `spare`. */
static const uint64_t *row_words(const efil_bitmap *from, int64_t x, int64_t y, ptrdiff_t count,
                                 uint64_t *spare) {
    const uint64_t *row = efil_bitmap_row(from, y);
    prefetch_later_row(from, x, y, count);
    if (x % 64 == 0 && x + 64 * count <= from->width) return row + x / 64;
    for (ptrdiff_t done = 0; done < count; x %= from->width) {
        ptrdiff_t whole = (ptrdiff_t)efil_min((from->width - x) / 64, (int64_t)(count - done));
        const uint64_t *words = row + x / 64;
        for (ptrdiff_t i = 0; i < whole; i += EFIL_VECTOR_WORDS)
            efil_store(spare + done + i, efil_load(words + i) >> x % 64 | efil_load(words + i + 1)
                                                                              << 1 << (63 - x % 64));
        done += whole;
        x += 64 * whole;
        if (done == count) break;
        spare[done++] = repeating_word(from, x % from->width, y);
        x += 64;
    }
    return spare;
}

/* The rows of a word's two lanes, one after the other. */
static const uint64_t *halved_row_words(const efil_slab *slab, const efil_bitmap *from, int64_t x, int64_t y,
                                        uint64_t *joined) {
    uint64_t spare[WIDEST_HALVED / 64 + EFIL_VECTOR_WORDS];
    const size_t bytes = 4 * (size_t)slab->columns;
    for (size_t half = 0; half < 2; half++, y += slab->rows)
        memcpy((char *)joined + half * bytes,
               row_words(from, x, y % from->height, (slab->columns + 1) / 2, spare), bytes);
    return joined;
}

/* One row of every piece, with its words still in the bitmap's order. */
static void gather_row(const efil_slab *slab, const efil_bitmap *from, int64_t left, int64_t top,
                       ptrdiff_t row, efil_vector *words) {
    uint64_t spare[EFIL_VECTOR_WORDS][64 + EFIL_VECTOR_WORDS];
    const uint64_t *sources[EFIL_VECTOR_WORDS];
    for (int lane = 0; lane < EFIL_VECTOR_WORDS; lane++)
        sources[lane] =
            slab->halved ? halved_row_words(slab, from, left, top + 2 * lane * slab->rows + row, spare[lane])
                         : row_words(from, left, (top + lane * slab->rows + row) % from->height,
                                     slab->columns, spare[lane]);
    for (ptrdiff_t i = 0; i < slab->columns; i++) {
        efil_vector vector = {0};
#pragma GCC unroll 8
        for (int lane = 0; lane < EFIL_VECTOR_WORDS; lane++) vector[lane] = sources[lane][i];
        words[i] = vector;
    }
}

static void scatter_row(const efil_slab *slab, const efil_vector *words, ptrdiff_t row, efil_rect part,
                        efil_bitmap *into, int64_t left, int64_t top) {
    ptrdiff_t count = (ptrdiff_t)((part.width + 63) / 64);
    for (int lane = 0; lane < EFIL_VECTOR_WORDS; lane++) {
        int64_t y = lane * slab->rows + row - part.top;
        if (y < 0 || y >= part.height) continue;
        prefetch_later_row(into, left, top + y, count);
        uint64_t *target = efil_bitmap_row(into, top + y) + left / 64;
        const uint64_t *source = (const uint64_t *)(words + part.left / 64) + lane;
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < count; i++) target[i] = source[i * EFIL_VECTOR_WORDS];
        if (left + part.width == into->width) target[count - 1] &= efil_bitmap_last_mask(into);
    }
}

/* Such a slab is as wide as the bitmap. */
static void scatter_halved_row(const efil_slab *slab, const efil_vector *words, ptrdiff_t row, efil_rect part,
                               efil_bitmap *into, int64_t top) {
    assert(part.width == into->width && slab->width == into->width);
    const size_t bytes = 4 * (size_t)slab->columns;
    uint64_t joined[WIDEST_HALVED / 32];
    for (int word = 0; word < EFIL_VECTOR_WORDS; word++) {
        for (ptrdiff_t i = 0; i < slab->columns; i++) joined[i] = words[i][word];
        for (int half = 0; half < 2; half++) {
            const int64_t y = (2 * word + half) * slab->rows + row - part.top;
            if (y < 0 || y >= part.height) continue;
            uint64_t *target = efil_bitmap_row(into, top + y);
            memcpy(target, (char *)joined + (size_t)half * bytes, bytes);
            target[into->stride - 1] &= efil_bitmap_last_mask(into);
        }
    }
}

/* Adds field i of `words`, which has a spare vector at its end, to matrix[i] at bit `place`. */
static void split_fields(const efil_vector *words, ptrdiff_t bits, ptrdiff_t place, efil_vector matrix[64]) {
    efil_vector mask = efil_broadcast(UINT64_MAX >> (64 - bits));
    for (size_t i = 0, start = 0; i < 64; i++, start += (size_t)bits) {
        efil_vector field = words[start / 64] >> start % 64;
        if (start % 64 + (size_t)bits > 64) field |= words[start / 64 + 1] << (64 - start % 64);
        matrix[i] = place ? matrix[i] | (field & mask) << place : field & mask;
    }
}

static void join_fields(const efil_vector matrix[64], ptrdiff_t bits, ptrdiff_t place, efil_vector *words) {
    efil_vector mask = efil_broadcast(UINT64_MAX >> (64 - bits)), word = {0};
    for (ptrdiff_t i = 0, filled = 0; i < 64; i++) {
        efil_vector field = matrix[i] >> place & mask;
        word |= field << filled;
        filled += bits;
        if (filled < 64) continue;
        *words++ = word;
        filled -= 64;
        word = field >> 1 >> (bits - filled - 1);
    }
}

static ptrdiff_t rows_in_matrix(const efil_slab *slab, ptrdiff_t first) {
    return slab->rows - first < 64 / slab->columns ? slab->rows - first : 64 / slab->columns;
}

static void load(efil_slab *slab, const efil_bitmap *from, int64_t left, int64_t top) {
    slab->rocked = false;
    efil_vector *origin = (efil_vector *)slab->vectors + efil_slab_origin(slab), words[64], matrix[64];
    const ptrdiff_t columns = slab->columns, column_step = slab->column_step;
    left = (left % from->width + from->width) % from->width;
    top = (top % from->height + from->height) % from->height;
    for (ptrdiff_t first = 0, count; (count = rows_in_matrix(slab, first)); first += count) {
        for (ptrdiff_t row = 0; row < count; row++) {
            gather_row(slab, from, left, top, first + row, columns == 64 ? matrix : words);
            if (columns < 64) split_fields(words, columns, row * columns, matrix);
        }
        transpose(matrix);
        for (ptrdiff_t row = 0; row < count; row++) {
            efil_vector *target = origin + (first + row) * slab->row_step;
            for (ptrdiff_t column = 0; column < columns; column++)
                target[column * column_step] = matrix[row * columns + column];
        }
    }
}

static void store(const efil_slab *slab, efil_rect part, efil_bitmap *into, int64_t left, int64_t top) {
    const efil_vector *origin = (efil_vector *)slab->vectors + efil_slab_origin(slab);
    const ptrdiff_t columns = slab->columns, column_step = slab->column_step;
    efil_vector words[64], matrix[64] = {{0}};
    for (ptrdiff_t first = 0, count; (count = rows_in_matrix(slab, first)); first += count) {
        for (ptrdiff_t row = 0; row < count; row++) {
            const efil_vector *source = origin + (first + row) * slab->row_step;
            for (ptrdiff_t column = 0; column < columns; column++)
                matrix[row * columns + column] = source[column * column_step];
        }
        transpose(matrix);
        for (ptrdiff_t row = 0; row < count; row++) {
            if (columns < 64) join_fields(matrix, columns, row * columns, words);
            if (slab->halved)
                scatter_halved_row(slab, words, first + row, part, into, top);
            else
                scatter_row(slab, columns == 64 ? matrix : words, first + row, part, into, left, top);
        }
    }
}

const efil_slab_calls EFIL_SIMD_NAME(efil_slab_layout) = {shape, load, store};
