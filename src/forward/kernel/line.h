/* The kernel for a TABLE rule. It is large, so it is compiled once and steps a whole line of vectors at a
 * call, in the quickest of these ways:
 *
 *     exceptions.h        an isotropic rule that is near a B/S rule
 *     any_table_vbmi.h    any rule, on the processors that can
 *     isotropic.h         any isotropic rule
 *     any_table.h         any rule */
#ifndef EFIL_FORWARD_KERNEL_LINE_H
#define EFIL_FORWARD_KERNEL_LINE_H

#include "forward/kernel/kernel.h"

/* Steps `count` rows, which are consecutive vectors whose left and right neighbours lie `across` vectors
 * away. It reads one more row above, and below as many as make one more than an even count. `to` may be any
 * of the three lines. */
void EFIL_SIMD_NAME(efil_step_line)(const efil_circuit *circuit, const efil_vector *cell, ptrdiff_t across,
                                    efil_vector *to, ptrdiff_t count);

/* efil_step_line under a rule of any kind. */
EFIL_INLINE void efil_step_across(efil_circuit_kind kind, const efil_circuit *circuit,
                                  const efil_vector *cell, ptrdiff_t across, efil_vector *to,
                                  ptrdiff_t count) {
    if (kind == EFIL_CIRCUIT_TABLE) {
        EFIL_SIMD_NAME(efil_step_line)(circuit, cell, across, to, count);
        return;
    }
    efil_row above = efil_row_across(cell - 1, across), upper = efil_row_across(cell, across);
    for (const efil_vector *const end = cell + count; cell < end; cell += 2, to += 2) {
        const efil_row lower = efil_row_across(cell + 1, across), below = efil_row_across(cell + 2, across);
        const efil_two next = efil_step_two(kind, circuit, above, upper, lower, below);
        to[0] = next.upper;
        if (cell + 1 == end) break;
        to[1] = next.lower;
        above = lower;
        upper = below;
    }
}

/* Those three lines, for a layout in which neighbours have to be shifted into place. */
enum { EFIL_LINE_ROWS = 64, EFIL_LINE_PITCH = EFIL_LINE_ROWS + 2 };
typedef struct efil_lines {
    efil_vector vectors[3 * EFIL_LINE_PITCH];
} efil_lines;

/* From row -1 on. */
EFIL_INLINE void efil_put_row(efil_lines *lines, ptrdiff_t y, efil_row row) {
    lines->vectors[y + 1] = row.left;
    lines->vectors[y + 1 + EFIL_LINE_PITCH] = row.centre;
    lines->vectors[y + 1 + 2 * EFIL_LINE_PITCH] = row.right;
}

EFIL_INLINE void efil_step_lines(const efil_circuit *circuit, const efil_lines *lines, efil_vector *to,
                                 ptrdiff_t count) {
    EFIL_SIMD_NAME(efil_step_line)(circuit, lines->vectors + EFIL_LINE_PITCH + 1, EFIL_LINE_PITCH, to, count);
}

#endif
