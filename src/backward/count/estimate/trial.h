/* One random sweep, whose result is the count on average. */
#ifndef EFIL_BACKWARD_COUNT_ESTIMATE_TRIAL_H
#define EFIL_BACKWARD_COUNT_ESTIMATE_TRIAL_H

#include "backward/count/elimination/schedule.h"
#include "backward/count/estimate/seeds.h"
#include "backward/count/layout.h"

/* What all the trials of a problem share. */
typedef struct efil_trials {
    const efil_schedule *schedule; /* if set, trials go a cell at a time, and the rest is unused */
    efil_lattice lattice;
    efil_guide guides[2];               /* by direction; the second only if the lattice is unrolled */
    size_t first, seam, departed, last; /* layers: the first guide covers `first` to `last` */
    efil_seeds seeds;
} efil_trials;

/* The layout has no pins, and is at least EFIL_GUIDE_SPAN wide. Free the result even if this fails. */
efil_status efil_trials_init(efil_trials *trials, const efil_layout *layout, efil_job *job);
void efil_trials_free(efil_trials *trials, efil_job *job);

/* A trial takes about as long as so many rows of an open lattice. */
double efil_trial_rows(const efil_trials *trials);
/* A trial takes at most about this much memory. */
double efil_trial_bytes(const efil_trials *trials, size_t particles);
/* Gives the base-2 logarithm of the result, which is minus infinity if no parent was found. */
efil_status efil_trial_run(const efil_trials *trials, size_t particles, efil_random *random, efil_job *job,
                           double *bits);

#endif
