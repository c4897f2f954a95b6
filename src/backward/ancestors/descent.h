/* Going several generations back, by searches that take turns.
 *
 * The beam goes a step at a time, and far. When it sticks it retreats a few steps, and in the end starts
 * afresh, each time with more variants. On a small grid, stepwise annealing tries to get past that place
 * first. The prover solves all steps as one problem: it is quick when they are few, and only it can show that
 * there is no ancestor. Turns are measured in work, so a seed repeats on as many threads. */
#ifndef EFIL_BACKWARD_ANCESTORS_DESCENT_H
#define EFIL_BACKWARD_ANCESTORS_DESCENT_H

#include "base/job.h"

#include <efil/ancestors.h>

typedef struct efil_descent {
    const efil_board *board;
    int generations;
    efil_back_options options;
    bool any_depth;         /* the deepest ancestor is wanted, and `generations` is only a limit */
    bool stops_if_hopeless; /* with EFIL_OUT_OF_REACH, when the beam finds nothing like a parent */
    /* If set, it takes over each faulty guess that goes all the way back. */
    efil_status (*on_guess)(void *context, efil_board *guess);
    void *context;
    efil_ancestor deepest; /* so far; the caller's to free, whatever happens */
} efil_descent;

/* Whether the beam can take this board. Otherwise there is no descent. */
bool efil_can_descend(const efil_board *board, int generations, const efil_back_options *options,
                      efil_job *job);
/* EFIL_OK once `deepest` is so many generations back. */
efil_status efil_descend(efil_descent *descent, efil_job *job);

#endif
