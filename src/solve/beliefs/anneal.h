/* Fills a subproblem by belief propagation, cooling one step after another from the board backwards.
 *
 * Steps hear of each other through single cells. An earlier step is told the odds of each result, and answers
 * how easily it could give either. So a parent is chosen while its own parent is already being sought, and
 * favours cells that have one. The outcome may have faults, and proves nothing. */
#ifndef EFIL_SOLVE_BELIEFS_ANNEAL_H
#define EFIL_SOLVE_BELIEFS_ANNEAL_H

#include "base/random.h"
#include "solve/beliefs/belief.h"
#include "solve/windows/subproblem.h"

typedef struct efil_cooling {
    const efil_prior *later, *earliest; /* for the generations in between, and for the ancestor */
    const efil_prior *beyond; /* if set, for a step before the earliest, which only gives its opinion */
    const efil_prior *first;  /* if set, for the first step, whose results are then taken to be noisy */
    int pace;                 /* sweeps for each step */
    float noise;              /* a cell's odds are multiplied or divided by up to 1 + this */
    efil_random random;
} efil_cooling;

/* Working memory. Zeroed, it is ready. */
typedef struct efil_annealer {
    struct efil_gate_state *nodes;
    uint8_t *best;
    size_t capacity;
    uint64_t turns; /* taken so far: the measure of work */
} efil_annealer;

/* How much memory a subproblem of so many gates needs. */
size_t efil_anneal_memory(size_t gates);
/* Leaves the values with the fewest faults that it met. */
efil_status efil_anneal(efil_annealer *annealer, efil_subproblem *subproblem, efil_cooling cooling,
                        efil_job *job);
void efil_annealer_free(efil_annealer *annealer, efil_job *job);

#endif
