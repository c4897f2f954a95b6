/* A space-time as the exhaustive searches read it: one variable for each set of tied cells, numbered in the
 * order of the search, and each distinct gate once. To this are added conditions on the whole, and the cells
 * that count as population. */
#ifndef EFIL_SOLVE_CONSTRAINTS_SYSTEM_H
#define EFIL_SOLVE_CONSTRAINTS_SYSTEM_H

#include "board/rule.h"
#include "solve/spacetime.h"

enum { EFIL_MAX_SYSTEM_CELLS = 1 << 22 };

typedef struct efil_transition {
    efil_literal cells[EFIL_GATE_LITERALS];
    int32_t last; /* its highest variable */
} efil_transition;

typedef struct efil_pair {
    efil_literal a, b;
} efil_pair;

/* Some of its pairs must differ. Or, if it is `ordered`, the first that does must have `a` dead: that serves
 * only to drop copies of other answers, so a search may ignore it. */
typedef struct efil_condition {
    size_t first, end;
    bool ordered;
} efil_condition;

/* Cells are searched by their row, which is x, y and the generation times these. */
typedef struct efil_search_direction {
    int32_t x, y, generation;
} efil_search_direction;

typedef struct efil_system {
    efil_spacetime *spacetime;
    efil_literal *cells; /* for each of its cells, the variable's literal */
    bool contradictory;
    efil_transition *gates; /* by `last` */
    size_t gate_count;

    efil_search_direction direction;
    int32_t variables; /* with number 0 */
    int64_t *rows;     /* of each variable */
    efil_pair *pairs;
    efil_condition *conditions;
    efil_literal *counted;
    size_t pair_count, pair_capacity, condition_count, condition_capacity, counted_count;

    /* If `cycle` is not 0, the system is a sample of an endless one: all is dead before row `start`, and the
     * next `cycle` rows are repeated until all is dead again. Condition 0 is then that some cell is live, and
     * only answers with one in the first `lead` rows are wanted. */
    int64_t start, cycle, lead;
} efil_system;

/* Refuses a space-time that is too large, before it is made. */
efil_status efil_system_check_size(efil_rect area, int64_t steps, efil_job *job);
/* Takes the direction in which the fewest variables are open at once; of equals, the first. The space-time
 * must allow ties, and is kept. The system must be freed even if this fails. */
efil_status efil_system_init(efil_system *system, efil_spacetime *spacetime,
                             const efil_search_direction *directions, size_t count, efil_job *job);
void efil_system_free(efil_system *system, efil_job *job);

static inline efil_literal efil_system_variable(const efil_system *system, efil_literal cell) {
    return system->cells[cell / 2] ^ (cell & 1);
}

/* Puts an answer into the space-time's cells. Variables past `count` are dead. */
void efil_system_write(const efil_system *system, const uint8_t *values, size_t count);

/* These take cells. A pair joins the latest condition. */
efil_status efil_system_add_condition(efil_system *system, bool ordered, efil_job *job);
efil_status efil_system_add_pair(efil_system *system, efil_literal a, efil_literal b, efil_job *job);
/* Makes one step's parent the population. */
efil_status efil_system_count(efil_system *system, int step, efil_job *job);

size_t efil_system_cycle_variables(const efil_system *system);
int32_t efil_system_population(const efil_system *system, const uint8_t *values, size_t count);

#endif
