/* The parents with the least energy in one small window, while the cells around it stay fixed.
 *
 * A few sweeps of belief propagation tell how likely each cell is, given those before it and all the gates
 * still to come. With that as a guide, a beam search takes the cells row by row and seldom loses the best.
 * Paths that agree in their last three rows merge, and each that loses there is a runner-up.
 *
 * A window may also be a whole torus. Then a path chooses its own rim, and must repeat it at the far side. */
#ifndef EFIL_SOLVE_BEAM_TRELLIS_H
#define EFIL_SOLVE_BEAM_TRELLIS_H

#include "solve/beam/energy.h"

/* A window's sides include a rim of fixed cells: all that share a block with a free one. */
enum { EFIL_CUTOUT_SIDE = 64, EFIL_CUTOUT_RIM = 3, EFIL_MOST_PARENTS = 64, EFIL_WIDEST_BEAM = 1 << 13 };

/* A window, copied out of the board. Bit x of a row is column x. */
typedef struct efil_cutout {
    int width, height;
    bool wraps; /* it is a whole torus, all free, and its right and bottom rims repeat the left and top */
    uint64_t parent[EFIL_CUTOUT_SIDE], free[EFIL_CUTOUT_SIDE];
    uint64_t child[EFIL_CUTOUT_SIDE], specified[EFIL_CUTOUT_SIDE];
} efil_cutout;

typedef struct efil_cutout_parent {
    int energy; /* with its faults */
    uint64_t rows[EFIL_CUTOUT_SIDE];
} efil_cutout_parent;

typedef struct efil_trellis_effort {
    int sweeps, beam;
    int reach;      /* how far behind the best a path may fall, in energy */
    int parents;    /* the most that are wanted */
    int gap;        /* how much more energy than the best they may have */
    bool faultless; /* gives up, with no parent, once every path has a fault */
} efil_trellis_effort;

/* Working memory, and the last answer. Zeroed, it is ready. */
typedef struct efil_trellis {
    efil_cutout_parent
        parents[EFIL_MOST_PARENTS]; /* the best first; each other differs from it in one place */
    int parent_count;
    uint64_t work; /* so far, in gates' turns */
    struct efil_trellis_gate *gates;
    struct efil_trellis_path *paths;
    struct efil_trellis_node *nodes;
    struct efil_trellis_link *links;
    uint32_t *slots;
    size_t gate_capacity, path_capacity, node_capacity, link_capacity, slot_capacity;
} efil_trellis;

/* Unless they must be faultless, it finds at least one parent. */
efil_status efil_trellis_solve(efil_trellis *trellis, const efil_cutout *window, const efil_energy *energy,
                               efil_trellis_effort effort, efil_job *job);
void efil_trellis_free(efil_trellis *trellis, efil_job *job);

/* Of the window's own parent, counted as a solution's is. */
int efil_cutout_energy(const efil_cutout *window, const efil_energy *energy, int *faults);

#endif
