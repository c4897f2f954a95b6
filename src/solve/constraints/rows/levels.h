/* A system cut up for the row-by-row search.
 *
 * A *level* decides a row's variables, or some of a long row's. Meanwhile only a *window* of variables
 * matters: the *frontier*, which is those decided ones that later gates still use; its own; and some rows of
 * look-ahead. A partial answer is the set of the window's literals that are known to hold, a bit for each. */
#ifndef EFIL_SOLVE_CONSTRAINTS_ROWS_LEVELS_H
#define EFIL_SOLVE_CONSTRAINTS_ROWS_LEVELS_H

#include "solve/constraints/rows/lookahead.h"

enum {
    EFIL_MOST_WINDOW_WORDS = 32,
    EFIL_MOST_CONDITIONS = 16,
    EFIL_WEIGHT_BITS = 4,
    EFIL_MOST_DIAGRAM_NODES = 160
};

/* A pair of a condition, at the level where it is known. */
typedef struct efil_comparison {
    efil_pair pair;
    int32_t last; /* the variable that it waits for */
    int32_t position;
    uint16_t flag;
    bool ordered;
} efil_comparison;

typedef struct efil_level {
    int32_t low, first, end, high;                /* the window, and within it the level's own variables */
    size_t first_gate, first_open_gate, end_gate; /* those before the first open one end in this level */
    size_t first_comparison, end_comparison, first_cone_step, end_cone_step;
    uint16_t comparing, due; /* the conditions that it has pairs of, and those that must hold after it */
    /* How often each literal counts as population, in binary: of the level's own, and of its look-ahead. */
    uint64_t own_weights[EFIL_WEIGHT_BITS], next_weights[EFIL_WEIGHT_BITS];
} efil_level;

/* Neighbour counts from `least` to `most` that act alike: bit c of `next` is the result for a centre c. */
typedef struct efil_count_range {
    int least, most, next;
} efil_count_range;

typedef struct efil_levels {
    const efil_system *system;
    efil_level *levels; /* NULL if the system is too wide for this search; one more follows the last */
    int32_t start, end; /* the levels that are searched */
    int32_t lead;       /* the first that is past the system's lead; `start` for `end` */
    efil_comparison *comparisons;
    efil_lookahead cones;
    uint16_t required; /* the conditions that are not ordered */
    int32_t fixed_population, widest_frontier;
    size_t words, key_words; /* of any window, and of any frontier */

    efil_count_range ranges[9];                     /* for a totalistic rule */
    efil_decision diagram[EFIL_MOST_DIAGRAM_NODES]; /* for any other */
    int diagram_ends[EFIL_GATE_LITERALS + 1]; /* of each literal's nodes; the last literal's come first */
    int range_count;
} efil_levels;

/* They must be freed even if this fails. */
efil_status efil_levels_init(efil_levels *levels, const efil_system *system, efil_job *job);
void efil_levels_free(efil_levels *levels, efil_job *job);

#endif
