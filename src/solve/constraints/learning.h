/* The search of a system by clause learning. */
#ifndef EFIL_SOLVE_CONSTRAINTS_LEARNING_H
#define EFIL_SOLVE_CONSTRAINTS_LEARNING_H

#include "solve/constraints/wanted.h"
#include "solve/sat/formula.h"

/* Zeroed, it may be closed. */
typedef struct efil_learning {
    const efil_system *system;
    efil_wanted wanted;
    efil_formula formula;
    uint8_t *values;
    int *clause;
    int32_t most; /* the limit on population that the solver has been given */
} efil_learning;

/* One of 2^depth disjoint parts of a system, in which as many variables have the values of its number's bits.
 * Zeroed, it is the whole. */
typedef struct efil_case {
    int depth;
    uint32_t number;
} efil_case;

enum { EFIL_DEEPEST_CASE = 16 };

/* It must be closed even if this fails, and keeps the job. */
efil_status efil_learning_open(efil_learning *learning, const efil_system *system, efil_wanted wanted,
                               efil_job *job);
void efil_learning_close(efil_learning *learning);

/* Searches until the next answer, or for so many conflicts. */
efil_status efil_learning_run(efil_learning *learning, efil_case part, uint64_t conflicts, bool *exhausted);

#endif
