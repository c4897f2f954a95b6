/* Stepping a slab. The kernel's "rows" run across the lines, so that the loop moves along memory. */
#include "forward/dense/slab.h"

#include "forward/kernel/line.h"

/* The pieces may overhang the grid, so the cell just past its right edge can be in any column. Whatever lies
 * beyond that cell never reaches the grid. */
static void fill_side_ghosts(const efil_slab *slab, efil_vector *origin) {
    const ptrdiff_t step = slab->column_step, end = slab->columns * step, row_step = slab->row_step;
    const ptrdiff_t edge = (slab->width - 1) % slab->columns * step;
    const int edge_bit = (int)((slab->width - 1) / slab->columns);
    efil_vector *row = origin, *const last = origin + slab->rows * row_step;
    if (slab->width == 64 * slab->columns && slab->wraps_x) {
        for (; row != last; row += row_step) {
            row[-step] = row[edge] << 1 | row[edge] >> 63;
            row[end] = row[0] >> 1 | row[0] << 63;
        }
    } else if (slab->width == 64 * slab->columns) {
        for (; row != last; row += row_step) {
            row[-step] = row[edge] << 1;
            row[end] = row[0] >> 1;
        }
    } else {
        const efil_vector wrap = efil_broadcast(slab->wraps_x), shift = efil_broadcast((uint64_t)edge_bit);
        const efil_vector others = efil_broadcast(~((uint64_t)1 << edge_bit));
        for (; row != last; row += row_step) {
            efil_vector first = row[0], next = first >> 1;
            efil_vector past_edge = edge + step == end ? next : row[edge + step];
            row[-step] = row[end - step] << 1 | (row[edge] >> shift & wrap);
            if (edge + step != end) row[end] = next;
            row[edge + step] = efil_select(others, past_edge, (first & wrap) << shift);
        }
    }
}

/* The same downwards, with words for bits. */
static void fill_end_ghosts(const efil_slab *slab, efil_vector *origin) {
    const ptrdiff_t step = slab->row_step, end = slab->rows * step, column_step = slab->column_step;
    const ptrdiff_t edge = (ptrdiff_t)((slab->height - 1) % slab->rows) * step,
                    edge_word = (ptrdiff_t)((slab->height - 1) / slab->rows);
    const uint64_t wrap = slab->wraps_y ? UINT64_MAX : 0;
    efil_vector lanes = {0};
    for (int i = 0; i < EFIL_VECTOR_WORDS; i++) lanes[i] = (uint64_t)i;
    const efil_vector in_first = (efil_vector)(lanes == 0),
                      in_edge = (efil_vector)(lanes == (uint64_t)edge_word);
    efil_vector *column = origin - column_step, *const last = origin + (slab->columns + 1) * column_step;
    for (; column != last; column += column_step) {
        const uint64_t *words = (const uint64_t *)column;
        efil_vector top = efil_broadcast(words[0]) & wrap;
        efil_vector bottom = efil_broadcast(words[edge * EFIL_VECTOR_WORDS + edge_word]) & wrap;
        column[-step] = efil_select(in_first, bottom, efil_rotate_up(column[end - step]));
        column[end] = efil_rotate_down(column[0]);
        column[edge + step] = efil_select(in_edge, top, column[edge + step]);
    }
}

/* Goes through the lines in the order that overwrites each only after its last use. */
EFIL_INLINE void step_once(efil_circuit_kind kind, const efil_circuit *circuit, const efil_slab *slab,
                           efil_vector *origin) {
    const ptrdiff_t pitch = slab->pitch, length = slab->length, rock = slab->rocked ? pitch : -pitch;
    efil_vector *line = slab->rocked ? origin + (slab->lines - 1) * pitch : origin;
    for (ptrdiff_t left = slab->lines; left; left--, line -= rock) {
        if (kind == EFIL_CIRCUIT_TABLE) {
            EFIL_SIMD_NAME(efil_step_line)(circuit, line, pitch, line + rock, length);
            continue;
        }
        efil_row above = efil_row_across(line - 1, pitch), upper = efil_row_across(line, pitch);
        for (efil_vector *at = line; at != line + length; at += 2) {
            efil_row lower = efil_row_across(at + 1, pitch), below = efil_row_across(at + 2, pitch);
            efil_two next = efil_step_two(kind, circuit, above, upper, lower, below);
            at[rock] = next.upper;
            at[rock + 1] = next.lower;
            above = lower;
            upper = below;
        }
    }
}

void EFIL_SIMD_NAME(efil_slab_step)(efil_slab *slab, const efil_circuit *circuit, uint64_t generations) {
    for (; generations; generations--) {
        efil_vector *origin = (efil_vector *)slab->vectors + efil_slab_origin(slab);
        fill_side_ghosts(slab, origin);
        fill_end_ghosts(slab, origin);
        switch (circuit->kind) {
        case EFIL_CIRCUIT_LIFE: step_once(EFIL_CIRCUIT_LIFE, circuit, slab, origin); break;
        case EFIL_CIRCUIT_COUNTS: step_once(EFIL_CIRCUIT_COUNTS, circuit, slab, origin); break;
        case EFIL_CIRCUIT_TABLE: step_once(EFIL_CIRCUIT_TABLE, circuit, slab, origin); break;
        }
        slab->rocked = !slab->rocked;
    }
}
