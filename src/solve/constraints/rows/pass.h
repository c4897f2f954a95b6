/* Takes the states that have decided a level on to the next: checks their conditions and population, shifts
 * their windows, and writes their nodes. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_PASS_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_PASS_H

#include "solve/constraints/rows/branch.h"
#include "solve/constraints/rows/trail.h"

/* A state's first word holds its node's number, its depth modulo 8, and so that the node need not be looked
 * up, its flags and population. If cells are not counted, the levels passed take that place. */
enum { EFIL_DEPTH_SHIFT = EFIL_NODE_BITS, EFIL_FLAGS_SHIFT = 32, EFIL_POPULATION_SHIFT = 48 };
enum { EFIL_NODE_MASK = (1 << EFIL_NODE_BITS) - 1, EFIL_DEPTH_MASK = 7 };

typedef struct efil_passing {
    const efil_levels *levels;
    const efil_level *level;
    int32_t most;     /* live cells; with INT32_MAX they are not counted */
    uint64_t *states; /* those that pass are left at the front, with no node in their first words */
    size_t count;
    uint64_t *nodes;
    uint16_t thickness[2 * EFIL_MOST_BRANCHED]; /* the live cells in each one's frontier */
} efil_passing;

typedef void efil_passer(efil_passing *step);
EFIL_SIMD_DECLARE(efil_passer, efil_pass_level);

#endif
