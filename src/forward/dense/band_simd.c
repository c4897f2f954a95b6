/* A band is stepped in blocks that fit the first-level cache. Each is first copied with a ring of the cells
 * that the topology puts around it, so that the kernel's loop has no edges. */
#include "forward/dense/band.h"

#include "board/topology.h"
#include "forward/kernel/line.h"

/* A larger block copies fewer rows twice, but must stay in the first-level cache. */
enum {
    BLOCK_ROWS = 16,
    BLOCK_WORDS = 128,
    PITCH =
        BLOCK_WORDS + 3 * EFIL_VECTOR_WORDS, /* an odd number of vectors spreads a column over the cache */
};

typedef struct block {
    const efil_topology *topology;
    const efil_bitmap *from;
    int64_t first_word, words, top, rows;
} block;

static uint64_t cell_at(const block *at, int64_t x, int64_t y) {
    if (at->topology->surface == EFIL_BOUNDED && (x < 0 || x >= at->from->width)) return 0;
    return efil_topology_resolve(at->topology, &x, &y) && efil_bitmap_get(at->from, x, y);
}

/* Fills words[-1] to words[count] from row y, which may be just off the grid. */
EFIL_INLINE void copy_row(const block *at, int64_t y, uint64_t *words) {
    const efil_bitmap *from = at->from;
    const int64_t left = 64 * at->first_word, end = left + 64 * at->words;
    const int64_t right = end < from->width ? end : from->width;
    const bool wraps = efil_topology_is_plain_torus(at->topology);
    if (wraps) y += y < 0 ? from->height : y == from->height ? -from->height : 0;
    if (y >= 0 && y < from->height) {
        const uint64_t *row = efil_bitmap_row(from, y) + at->first_word;
        /* The same row of the next block down: the processor does not foresee so many short streams. */
        const uint64_t *later = y + BLOCK_ROWS < from->height ? row + BLOCK_ROWS * from->stride : row;
        for (int64_t i = 0; i < at->words; i += EFIL_VECTOR_WORDS) {
            efil_store(words + i, efil_load(row + i));
            __builtin_prefetch(later + i, 0, 2);
        }
    } else {
        memset(words, 0, (size_t)at->words * sizeof *words);
        for (int64_t x = left; at->topology->surface != EFIL_BOUNDED && x < right; x++)
            words[(x - left) / 64] |= cell_at(at, x, y) << x % 64;
    }
    uint64_t before =
        wraps ? efil_bitmap_get(from, (left ? left : from->width) - 1, y) : cell_at(at, left - 1, y);
    uint64_t after =
        wraps ? efil_bitmap_get(from, right == from->width ? 0 : right, y) : cell_at(at, right, y);
    words[-1] = before << 63;
    words[at->words] = after;
    if (right < end) words[at->words - 1] |= after << right % 64;
}

/* Each result goes over the row above its own, a vector to the left, where nothing is read again. */
EFIL_INLINE void step_block(efil_circuit_kind kind, const efil_circuit *circuit, uint64_t *cells,
                            int64_t words, int64_t rows) {
    for (uint64_t *column = cells; column < cells + words; column += EFIL_VECTOR_WORDS) {
        if (kind == EFIL_CIRCUIT_TABLE) {
            efil_lines lines;
            efil_vector next[BLOCK_ROWS];
            for (int y = -1; y <= rows + rows % 2; y++)
                efil_put_row(&lines, y, efil_row_at(column + (y + 1) * PITCH));
            efil_step_lines(circuit, &lines, next, (ptrdiff_t)rows);
            for (int y = 0; y < rows; y++) efil_store(column + y * PITCH - EFIL_VECTOR_WORDS, next[y]);
            continue;
        }
        efil_row above = efil_row_at(column), upper = efil_row_at(column + PITCH);
        for (uint64_t *at = column; at < column + rows * PITCH; at += 2 * PITCH) {
            efil_row lower = efil_row_at(at + 2 * PITCH), below = efil_row_at(at + 3 * PITCH);
            efil_two next = efil_step_two(kind, circuit, above, upper, lower, below);
            efil_store(at - EFIL_VECTOR_WORDS, next.upper);
            efil_store(at - EFIL_VECTOR_WORDS + PITCH, next.lower);
            above = lower;
            upper = below;
        }
    }
}

static void advance_block(const efil_circuit *circuit, const block *at, efil_bitmap *into) {
    efil_vector storage[(BLOCK_ROWS + 2) * PITCH / EFIL_VECTOR_WORDS];
    uint64_t *cells = (uint64_t *)(storage + 1);
    for (int64_t row = 0; row < at->rows + 2; row++) copy_row(at, at->top + row - 1, cells + row * PITCH);
    switch (circuit->kind) {
    case EFIL_CIRCUIT_LIFE: step_block(EFIL_CIRCUIT_LIFE, circuit, cells, at->words, at->rows); break;
    case EFIL_CIRCUIT_COUNTS: step_block(EFIL_CIRCUIT_COUNTS, circuit, cells, at->words, at->rows); break;
    case EFIL_CIRCUIT_TABLE: step_block(EFIL_CIRCUIT_TABLE, circuit, cells, at->words, at->rows); break;
    }
    const uint64_t last_mask =
        at->first_word + at->words == (int64_t)into->stride ? efil_bitmap_last_mask(into) : UINT64_MAX;
    for (int64_t row = 0; row < at->rows; row++) {
        const uint64_t *result = cells + row * PITCH - EFIL_VECTOR_WORDS;
        uint64_t *target = efil_bitmap_row(into, at->top + row) + at->first_word;
        int64_t i = 0;
        for (; i + EFIL_VECTOR_WORDS <= at->words; i += EFIL_VECTOR_WORDS)
            efil_store(target + i, efil_load(result + i));
        for (; i < at->words; i++) target[i] = result[i];
        target[i - 1] = result[i - 1] & last_mask;
    }
}

void EFIL_SIMD_NAME(efil_band_step)(const efil_circuit *circuit, const efil_topology *topology,
                                    const efil_bitmap *from, int64_t top, int64_t height, efil_bitmap *into) {
    block at = {.topology = topology, .from = from};
    for (at.top = top; at.top < top + height; at.top += BLOCK_ROWS)
        for (at.first_word = 0; at.first_word < (int64_t)from->stride; at.first_word += BLOCK_WORDS) {
            int64_t rows_left = top + height - at.top, words_left = (int64_t)from->stride - at.first_word;
            at.rows = rows_left < BLOCK_ROWS ? rows_left : BLOCK_ROWS;
            at.words = words_left < BLOCK_WORDS ? words_left : BLOCK_WORDS;
            advance_block(circuit, &at, into);
        }
}
