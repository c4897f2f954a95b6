/* A part of a space-time, copied out to be solved afresh while the rest stays fixed.
 *
 * A subproblem frees the cells of its core in one step, and of a rectangle one larger all round in each
 * earlier step. It holds every gate that those cells touch, in a *sheet* for each step, one after another and
 * row by row. Cells are renumbered as *slots*: slot 0 is dead, slot i + 1 is the centre of gate i, and the
 * last is live. A fixed cell counts as dead or live.
 *
 * Across a twisted edge, a subproblem that is smaller than the grid is *unfolded*: it runs straight on over
 * the cells that lie beyond. Its gates there are still the space-time's own, so their inputs may be mirrored
 * or turned. */
#ifndef EFIL_SOLVE_WINDOWS_SUBPROBLEM_H
#define EFIL_SOLVE_WINDOWS_SUBPROBLEM_H

#include "solve/spacetime.h"

typedef struct efil_gate {
    int32_t inputs[9];    /* entry i gives bit i of the neighbourhood */
    int32_t result;       /* or EFIL_NO_RESULT */
    int32_t cell;         /* the space-time's number for a free centre; otherwise 0 */
    uint16_t fixed, live; /* at a sheet's edge: which neighbours are not free, and which of those are live */
    bool touches_fixed;   /* it touches a fixed cell, so it holds only for this guess */
} efil_gate;

typedef struct efil_sheet {
    efil_rect cells, gates; /* fitted, or unfolded */
    size_t first, end;      /* among the subproblem's gates */
} efil_sheet;

/* Zeroed, it is ready to be cut. Cutting it again reuses its memory. */
typedef struct efil_subproblem {
    const efil_spacetime *spacetime;
    efil_rect core;
    int first_step, sheet_count;
    size_t gate_count;
    efil_sheet *sheets;
    efil_gate *gates;
    uint8_t *values; /* for each slot */
    size_t capacity, sheet_capacity;
    int32_t *slots; /* while it is being cut, the slot of each free cell of the space-time; otherwise 0 */
} efil_subproblem;

efil_status efil_subproblem_cut(efil_subproblem *subproblem, const efil_spacetime *spacetime, efil_rect core,
                                int first_step, efil_job *job);
void efil_subproblem_free(efil_subproblem *subproblem, efil_job *job);

static inline int32_t efil_subproblem_live_slot(const efil_subproblem *subproblem) {
    return (int32_t)subproblem->gate_count + 1;
}

/* The sheet that holds the ancestor. */
static inline const efil_sheet *efil_subproblem_earliest(const efil_subproblem *subproblem) {
    return &subproblem->sheets[subproblem->sheet_count - 1];
}

/* Among its own gates and values. */
size_t efil_subproblem_faults(const efil_subproblem *subproblem);
/* Exchanges the subproblem's values with the space-time's cells, so a second call undoes the first. */
void efil_subproblem_swap(efil_subproblem *subproblem, efil_spacetime *spacetime);
/* The space-time's faults among all the gates that the subproblem can change. */
size_t efil_subproblem_faults_around(const efil_subproblem *subproblem);

#endif
