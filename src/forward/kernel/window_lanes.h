/* Several windows at once, one in each word of the vectors. No row sleeps, but none is computed that the
 * result does not need, and no words move between generations. */
#ifndef EFIL_FORWARD_KERNEL_WINDOW_LANES_H
#define EFIL_FORWARD_KERNEL_WINDOW_LANES_H

#include "base/minmax.h"
#include "forward/kernel/line.h"
#include "forward/kernel/vbmi.h"
#include "forward/kernel/window.h"

/* Whether that is quicker than one by one, where rows can sleep. */
EFIL_INLINE bool efil_lanes_pays(efil_circuit_kind kind) {
    if (kind == EFIL_CIRCUIT_TABLE) return !efil_has_vbmi();
    return EFIL_VECTOR_BITS >= (kind == EFIL_CIRCUIT_LIFE ? 512 : 256);
}

EFIL_INLINE void efil_lanes_sweep_table(const efil_circuit *circuit, const efil_vector *from, efil_vector *to,
                                        int count) {
    efil_lines lines;
    efil_vector above = from[-1];
    for (int done = 0; done < count; done += EFIL_LINE_ROWS) {
        const int rows = efil_min(count - done, (int)EFIL_LINE_ROWS);
        efil_put_row(&lines, -1, efil_row_of_words(above));
        for (int y = 0; y <= rows; y++) efil_put_row(&lines, y, efil_row_of_words(from[done + y]));
        above = from[done + rows - 1];
        efil_step_lines(circuit, &lines, to + done, rows);
    }
}

/* One generation of an even number of rows, which reads one more on each side. It may write over them. */
EFIL_INLINE void efil_lanes_sweep(efil_circuit_kind kind, const efil_circuit *circuit,
                                  const efil_vector *from, efil_vector *to, int count) {
    if (kind == EFIL_CIRCUIT_TABLE) {
        efil_lanes_sweep_table(circuit, from, to, count);
        return;
    }
    efil_row above = efil_row_of_words(from[-1]), upper = efil_row_of_words(from[0]);
    for (const efil_vector *end = from + count; from < end; from += 2, to += 2) {
        efil_row lower = efil_row_of_words(from[1]), below = efil_row_of_words(from[2]);
        efil_two next = efil_step_two(kind, circuit, above, upper, lower, below);
        to[0] = next.upper;
        to[1] = next.lower;
        above = lower;
        upper = below;
    }
}

EFIL_INLINE void efil_lanes_steps(efil_circuit_kind kind, const efil_circuit *circuit, efil_vector *rows,
                                  efil_rows wanted, int generations) {
    for (int spare = generations - 1; spare >= 0; spare--) {
        efil_vector *first = rows + wanted.first - spare;
        efil_lanes_sweep(kind, circuit, first, first, wanted.end - wanted.first + 2 * spare);
    }
}

/* Advances an even number of `wanted` rows in place, as efil_window_advance would. Returns the work. */
EFIL_INLINE uint64_t efil_lanes_advance(const efil_circuit *circuit, efil_vector *rows, efil_rows wanted,
                                        int generations) {
    if (circuit->kind == EFIL_CIRCUIT_LIFE)
        efil_lanes_steps(EFIL_CIRCUIT_LIFE, circuit, rows, wanted, generations);
    else if (circuit->kind == EFIL_CIRCUIT_COUNTS)
        efil_lanes_steps(EFIL_CIRCUIT_COUNTS, circuit, rows, wanted, generations);
    else
        efil_lanes_steps(EFIL_CIRCUIT_TABLE, circuit, rows, wanted, generations);
    int computed = EFIL_VECTOR_WORDS * generations * (wanted.end - wanted.first + generations - 1);
    return (uint64_t)(computed * EFIL_QUICK_ROW * efil_row_cost(circuit->kind));
}

#endif
