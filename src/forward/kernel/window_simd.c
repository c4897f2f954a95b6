/* A vector holds consecutive rows, so the rows above and below are loads a word away.
 *
 * Generations alternate between two buffers, so a row that is left alone repeats with period 2. That is right
 * wherever the three rows that decide it have not changed in the last two generations, and only the range
 * around the rows that have is computed. The range grows by a row a generation and is measured afresh every
 * fourth, which skips about half of the rows of a typical window. */
#include "forward/kernel/window.h"

#include "base/minmax.h"
#include "forward/kernel/line.h"
#include "forward/kernel/window_vbmi.h"

#if EFIL_VECTOR_BITS == 512
#include "forward/kernel/window_registers.h"
#endif

/* Life cannot tell columns from rows, and summing the columns first saves shifts. */
EFIL_INLINE efil_vector step_life(const uint64_t *rows) {
    efil_vector above = efil_load(rows - 1), centre = efil_load(rows), below = efil_load(rows + 1);
    efil_row column = efil_row_of(above, centre, below);
    efil_row west = {.low = column.low << 1, .high = column.high << 1};
    efil_row east = {.low = column.low >> 1, .high = column.high >> 1};

    return efil_life(column, west, east, centre);
}

/* Transposes each two-by-two group of words, which parts even rows from odd ones, or rejoins them. */
EFIL_INLINE efil_two unzip(efil_vector a, efil_vector b) {
#if EFIL_VECTOR_BITS == 512
    return (efil_two){__builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14),
                      __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15)};
#elif EFIL_VECTOR_BITS == 256
    return (efil_two){__builtin_shufflevector(a, b, 0, 4, 2, 6), __builtin_shufflevector(a, b, 1, 5, 3, 7)};
#elif EFIL_VECTOR_BITS == 128
    return (efil_two){__builtin_shufflevector(a, b, 0, 2), __builtin_shufflevector(a, b, 1, 3)};
#else
    return (efil_two){a, b};
#endif
}

EFIL_INLINE efil_two load_unzipped(const uint64_t *rows) {
    return unzip(efil_load(rows), efil_load(rows + EFIL_VECTOR_WORDS));
}

/* Two vectors of rows under a B/S rule, which the kernel steps together. */
EFIL_INLINE efil_two step_by_rows(efil_circuit_kind kind, const efil_circuit *circuit, const uint64_t *rows) {
    efil_two top = load_unzipped(rows - 1), bottom = load_unzipped(rows + 1);
    efil_two next = efil_step_two(kind, circuit, efil_row_of_words(top.upper), efil_row_of_words(top.lower),
                                  efil_row_of_words(bottom.upper), efil_row_of_words(bottom.lower));
    return unzip(next.upper, next.lower);
}

/* Returns a bit for each word that this changes within `columns`. */
EFIL_INLINE uint64_t replace(uint64_t *rows, efil_vector next, uint64_t columns) {
    uint64_t changed = efil_live_words((next ^ efil_load(rows)) & columns);
    efil_store(rows, next);
    return changed;
}

/* For a TABLE rule, a range is cut into strips, one for each word of a vector, to make a line of it. */
EFIL_INLINE uint64_t step_strips(const efil_circuit *circuit, const uint64_t *from, uint64_t *to,
                                 efil_rows range, uint64_t columns) {
    if (range.end <= range.first) return 0;
    const ptrdiff_t length = (range.end - range.first + EFIL_VECTOR_WORDS - 1) / EFIL_VECTOR_WORDS;
    efil_lines lines;
    for (ptrdiff_t y = -1; y <= length + length % 2; y++) {
        efil_vector cells = {0};
#pragma GCC unroll 8
        for (int strip = 0; strip < EFIL_VECTOR_WORDS; strip++)
            cells[strip] = from[range.first + strip * length + y];
        efil_put_row(&lines, y, efil_row_of_words(cells));
    }
    efil_vector next[EFIL_WINDOW_SIDE / EFIL_VECTOR_WORDS];
    efil_step_lines(circuit, &lines, next, length);
    uint64_t changed = 0;
    for (ptrdiff_t y = 0; y < length; y++)
#pragma GCC unroll 8
        for (int strip = 0; strip < EFIL_VECTOR_WORDS; strip++) {
            const ptrdiff_t row = range.first + strip * length + y;
            changed |= (uint64_t)((next[y][strip] ^ to[row]) & columns && row < range.end)
                       << row % EFIL_WINDOW_SIDE;
            to[row] = next[y][strip];
        }
    return changed;
}

/* One generation of a range. Returns a bit for each row that changes in `to`. */
EFIL_INLINE uint64_t step_rows(efil_circuit_kind kind, const efil_circuit *circuit, const uint64_t *from,
                               uint64_t *to, efil_rows range, uint64_t columns) {
    if (kind == EFIL_CIRCUIT_TABLE) return step_strips(circuit, from, to, range, columns);
    uint64_t changed = 0;
    for (ptrdiff_t y = range.first; y < range.end; y += EFIL_VECTOR_WORDS) {
        if (kind == EFIL_CIRCUIT_LIFE) {
            changed |= replace(to + y, step_life(from + y), columns) << y;
            continue;
        }
        efil_two next = step_by_rows(kind, circuit, from + y);
        changed |= replace(to + y, next.upper, columns) << y;
        y += EFIL_VECTOR_WORDS;
        if (y < range.end) changed |= replace(to + y, next.lower, columns) << y;
    }
    return changed;
}

typedef uint64_t rows_function(efil_circuit_kind kind, const efil_circuit *circuit, const uint64_t *from,
                               uint64_t *to, efil_rows range, uint64_t columns);

/* Returns its cost, in rows. */
EFIL_INLINE int advance(efil_circuit_kind kind, rows_function *step, efil_window *window,
                        const efil_circuit *circuit, efil_rows active, efil_rows wanted, int generations) {
#if EFIL_VECTOR_BITS == 512
    if (kind != EFIL_CIRCUIT_TABLE) {
        efil_whole_advance(kind, window, circuit, generations);
        return (int)(EFIL_WINDOW_SIDE * EFIL_QUICK_ROW) * generations;
    }
#endif
    int computed = 0;
    for (int generation = 1; generation <= generations; generation++) {
        efil_rows needed = {wanted.first - (generations - generation),
                            wanted.end + (generations - generation)};
        active = (efil_rows){efil_max(active.first - 1, needed.first), efil_min(active.end + 1, needed.end)};
        efil_rows range = {active.first, active.end};
        const uint64_t *from = efil_window_rows(window, generation - 1);
        uint64_t *to = efil_window_rows(window, generation);
        computed += efil_max(range.end - range.first, 0);
        const bool rows_are_cheap = kind == EFIL_CIRCUIT_LIFE || step != step_rows;
        if (rows_are_cheap && generation % 4 != 2) {
            step(kind, circuit, from, to, range, 0);
            continue;
        }
        uint64_t changed = step(kind, circuit, from, to, range, UINT64_MAX << 2 * generation >> generation);
        if (generation == 1) continue;
        changed &= UINT64_MAX << needed.first & UINT64_MAX >> (64 - needed.end);
        if (!changed) break;
        active = efil_rows_of(changed);
    }
    return computed;
}

#ifdef __AVX512F__
static EFIL_VBMI int advance_by_vbmi(efil_window *window, const efil_circuit *circuit, efil_rows active,
                                     efil_rows wanted, int generations) {
    return (int)(EFIL_QUICK_ROW * advance(EFIL_CIRCUIT_TABLE, efil_rows_by_vbmi, window, circuit, active,
                                          wanted, generations));
}
#endif

static int advance_table(efil_window *window, const efil_circuit *circuit, efil_rows active, efil_rows wanted,
                         int generations) {
#ifdef __AVX512F__
    if (efil_has_vbmi()) return advance_by_vbmi(window, circuit, active, wanted, generations);
#endif
    return advance(EFIL_CIRCUIT_TABLE, step_rows, window, circuit, active, wanted, generations);
}

void EFIL_SIMD_NAME(efil_window_advance)(efil_window *window, const efil_circuit *circuit, uint64_t live,
                                         efil_rows wanted, int generations) {
    uint64_t *odd = efil_window_rows(window, 1);
#pragma GCC unroll 16
    for (int y = 0; y < EFIL_WINDOW_SIDE; y += EFIL_VECTOR_WORDS) efil_store(odd + y, efil_broadcast(0));
    if (!live) return;
    efil_rows active = efil_rows_of(live);
    int computed = circuit->kind == EFIL_CIRCUIT_LIFE
                       ? advance(EFIL_CIRCUIT_LIFE, step_rows, window, circuit, active, wanted, generations)
                   : circuit->kind == EFIL_CIRCUIT_COUNTS
                       ? advance(EFIL_CIRCUIT_COUNTS, step_rows, window, circuit, active, wanted, generations)
                       : advance_table(window, circuit, active, wanted, generations);
    window->work += (uint64_t)(int)(computed * efil_row_cost(circuit->kind));
}
