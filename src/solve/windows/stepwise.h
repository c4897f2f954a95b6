/* Takes a small grid back one step after another, and mends each step before the next.
 *
 * A step is annealed whole, with beliefs about the step before it as a guide. That leaves a fault or two,
 * whose surroundings are annealed again, from ever later generations. Mending is cheap while nothing earlier
 * rests on it. This gets through generations that are too crowded for the beam, but proves nothing. */
#ifndef EFIL_SOLVE_WINDOWS_STEPWISE_H
#define EFIL_SOLVE_WINDOWS_STEPWISE_H

#include "board/board.h"
#include "solve/beliefs/prior.h"

/* Zeroed but for the first five, it is ready. */
typedef struct efil_stepwise {
    const efil_board *board;
    int steps;
    uint64_t seed;
    const efil_priors *priors; /* from efil_stepwise_priors */
    bool keeps_faults;         /* in the very last step, which is then a guess */
    int depth;                 /* how many of the steps it made */
    bool faulty;               /* it kept some */
    efil_bitmap ancestor;      /* that far back, if it made any; the caller's to free */
    uint64_t work;             /* in gates' turns */
} efil_stepwise;

/* Whether the board is a plain torus or a bounded grid, small enough to be annealed whole. */
bool efil_stepwise_suits(const efil_board *board);
/* NULL if it fails. Free it with efil_release. */
efil_priors *efil_stepwise_priors(const efil_rule *rule, efil_job *job);
/* Makes an attempt on each of so many threads, and keeps the best. A failure leaves nothing to free. */
efil_status efil_go_stepwise(efil_stepwise *search, int workers, efil_job *job);

#endif
