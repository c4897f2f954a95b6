/* Stepping a slab. The kernel's "rows" run across the lines, so that the loop moves along memory. */
#include "forward/dense/slab.h"

#include "forward/kernel/line.h"

/* Bytes. Past the first-level cache, four streams of lines are slower than three. */
enum { LARGEST_IN_TWINS = 1 << 15 };

/* Where the grid ends on one axis. The pieces may overhang it, so the cell just past its edge can be anywhere
 * in one. Whatever lies beyond that cell never reaches the grid. */
typedef struct edge {
    ptrdiff_t place;               /* of the last column or row, in vectors from the first */
    ptrdiff_t piece;               /* that has it */
    efil_vector in_first, in_last; /* masks for piece 0 and that one */
} edge;

static edge right_edge(const efil_slab *slab) {
    const ptrdiff_t piece = (ptrdiff_t)((slab->width - 1) / slab->columns);
    return (edge){(ptrdiff_t)((slab->width - 1) % slab->columns) * slab->column_step, piece,
                  efil_slab_bits(slab, 1), efil_slab_bits(slab, (uint64_t)1 << piece)};
}

static edge bottom_edge(const efil_slab *slab) {
    const ptrdiff_t piece = (ptrdiff_t)((slab->height - 1) / slab->rows);
    return (edge){(ptrdiff_t)((slab->height - 1) % slab->rows) * slab->row_step, piece,
                  efil_slab_lanes(slab, 0, 1), efil_slab_lanes(slab, piece, piece + 1)};
}

EFIL_INLINE void fill_side_ghosts(const efil_slab *slab, edge right, bool wraps, efil_vector *origin) {
    const ptrdiff_t step = slab->column_step, end = slab->columns * step, row_step = slab->row_step;
    const efil_vector shift = efil_broadcast((uint64_t)right.piece), dead = {0};
    efil_vector *row = origin, *const last = origin + slab->rows * row_step;
    if (slab->width == 64 * slab->columns) {
        for (; row != last; row += row_step) {
            row[-step] = row[end - step] << 1 | (wraps ? row[end - step] >> 63 : dead);
            row[end] = row[0] >> 1 | (wraps ? row[0] << 63 : dead);
        }
        return;
    }
    const ptrdiff_t past = right.place + step;
    for (; row != last; row += row_step) {
        const efil_vector first = row[0], next = first >> 1, past_edge = past == end ? next : row[past];
        row[-step] =
            efil_select(right.in_first, wraps ? row[right.place] >> shift : dead, row[end - step] << 1);
        if (past != end) row[end] = next;
        row[past] = efil_select(right.in_last, wraps ? first << shift : dead, past_edge);
    }
}

/* A lane in every lane. */
EFIL_INLINE efil_vector spread_lane(const efil_vector *vector, bool halved, ptrdiff_t lane) {
    typedef uint32_t halves __attribute__((vector_size(EFIL_VECTOR_BYTES), may_alias));
    return halved ? (efil_vector)((halves){0} + (*(const halves *)vector)[lane])
                  : efil_broadcast((*vector)[lane]);
}

/* The same downwards, with lanes for bits. */
EFIL_INLINE void fill_end_ghosts(const efil_slab *slab, edge bottom, bool halved, efil_vector *origin) {
    const ptrdiff_t step = slab->row_step, end = slab->rows * step, column_step = slab->column_step;
    const ptrdiff_t past = bottom.place + step;
    const uint64_t wrap = slab->wraps_y ? UINT64_MAX : 0;
    efil_vector *column = origin - column_step, *const last = origin + (slab->columns + 1) * column_step;
    for (; column != last; column += column_step) {
        const efil_vector top_row = spread_lane(column, halved, 0) & wrap;
        const efil_vector bottom_row = spread_lane(column + bottom.place, halved, bottom.piece) & wrap;
        efil_vector above = efil_rotate_up(column[end - step]), below = efil_rotate_down(column[0]);
        if (halved) {
            above = column[end - step] << 32 | above >> 32;
            below = column[0] >> 32 | below << 32;
        }
        column[-step] = efil_select(bottom.in_first, bottom_row, above);
        if (past != end) column[end] = below;
        column[past] = efil_select(bottom.in_last, top_row, past == end ? below : column[past]);
    }
}

/* A row of two lines, of which the second lies `onwards`. Life cannot tell left from right. */
typedef struct twin_row {
    efil_row first, second;
} twin_row;

EFIL_INLINE twin_row twin_row_at(const efil_vector *cell, ptrdiff_t onwards) {
    const efil_vector first = cell[0], second = cell[onwards];
    return (twin_row){efil_row_of(cell[-onwards], first, second),
                      efil_row_of(cell[2 * onwards], second, first)};
}

/* With 32 registers, Life has room for two lines at once, which saves a third of the loads and half the
 * loops. */
EFIL_INLINE void step_twin_lines(efil_vector *cell, ptrdiff_t onwards, ptrdiff_t length) {
    twin_row above = twin_row_at(cell - 1, onwards), upper = twin_row_at(cell, onwards);
    for (const efil_vector *const end = cell + length; cell < end; cell += 2) {
        const twin_row lower = twin_row_at(cell + 1, onwards);
        cell[-onwards] = efil_life(upper.first, lower.first, above.first, upper.first.centre);
        cell[0] = efil_life(upper.second, lower.second, above.second, upper.second.centre);
        if (cell + 1 == end) break;
        const twin_row below = twin_row_at(cell + 2, onwards);
        cell[1 - onwards] = efil_life(upper.first, lower.first, below.first, lower.first.centre);
        cell[1] = efil_life(upper.second, lower.second, below.second, lower.second.centre);
        above = lower;
        upper = below;
    }
}

/* Goes through the lines in the order that overwrites each only after its last use. */
EFIL_INLINE void step_once(efil_circuit_kind kind, const efil_circuit *circuit, const efil_slab *slab,
                           efil_vector *origin) {
    const ptrdiff_t pitch = slab->pitch, length = slab->length, rock = slab->rocked ? pitch : -pitch;
    efil_vector *line = slab->rocked ? origin + (slab->lines - 1) * pitch : origin;
    ptrdiff_t left = slab->lines;
    if (kind == EFIL_CIRCUIT_LIFE && EFIL_VECTOR_BITS == 512 && slab->bytes <= LARGEST_IN_TWINS)
        for (; left >= 2; left -= 2, line -= 2 * rock) step_twin_lines(line, -rock, length);
    for (; left; left--, line -= rock) efil_step_across(kind, circuit, line, pitch, line + rock, length);
}

void EFIL_SIMD_NAME(efil_slab_step)(efil_slab *slab, const efil_circuit *circuit, uint64_t generations) {
    const edge right = right_edge(slab), bottom = bottom_edge(slab);
    for (; generations; generations--) {
        efil_vector *origin = (efil_vector *)slab->vectors + efil_slab_origin(slab);
        if (slab->wraps_x)
            fill_side_ghosts(slab, right, true, origin);
        else
            fill_side_ghosts(slab, right, false, origin);
        if (slab->halved)
            fill_end_ghosts(slab, bottom, true, origin);
        else
            fill_end_ghosts(slab, bottom, false, origin);
        switch (circuit->kind) {
        case EFIL_CIRCUIT_LIFE: step_once(EFIL_CIRCUIT_LIFE, circuit, slab, origin); break;
        case EFIL_CIRCUIT_COUNTS: step_once(EFIL_CIRCUIT_COUNTS, circuit, slab, origin); break;
        case EFIL_CIRCUIT_TABLE: step_once(EFIL_CIRCUIT_TABLE, circuit, slab, origin); break;
        }
        slab->rocked = !slab->rocked;
    }
}
