/* One step of the row-by-row search, for hundreds of partial answers at once.
 *
 * Each answer takes two *lanes*, in which its first open variable is made dead and live. A vector holds one
 * literal of all the lanes, so a gate draws its conclusions in all of them with one piece of plain logic. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_BRANCH_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_BRANCH_H

#include "base/simd.h"
#include "solve/constraints/rows/levels.h"

enum { EFIL_MOST_BRANCHED = 256, EFIL_WIDEST_VECTOR_BYTES = 64 };
enum { EFIL_LOOKAHEAD_VECTORS = 2 * EFIL_LOOKAHEAD_STATES + EFIL_LOOKAHEAD_MASKS };

/* A state is one word that is the caller's, and then levels->words of literals. */
typedef struct efil_branching {
    const efil_levels *levels;
    const efil_level *level;
    void *planes;  /* zeroed at first: a vector for each of the system's literals, and 64 more */
    void *scratch; /* EFIL_LOOKAHEAD_VECTORS, if there are cones */
    bool live_last;
    const uint64_t *states;
    size_t count;
    /* The children that survive, in their parents' order, the live one first unless `live_last`: those that
     * have open variables left in the level, and those that have none. `open` may overlap `states`. Each
     * needs room for one more. */
    uint64_t *open, *decided;
    size_t open_count, decided_count;
} efil_branching;

typedef struct efil_brancher {
    size_t most; /* states in one step */
    void (*branch)(efil_branching *step);
} efil_brancher;
EFIL_SIMD_DECLARE(extern const efil_brancher, efil_brancher);

#endif
