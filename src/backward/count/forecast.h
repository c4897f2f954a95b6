/* How long an exact count will take on one core, within so much memory. It can be out by a factor of ten. */
#ifndef EFIL_BACKWARD_COUNT_FORECAST_H
#define EFIL_BACKWARD_COUNT_FORECAST_H

#include "backward/count/layout.h"

/* Whether a count is a single sweep, whose layers the ranks of a cluster share. */
static inline bool efil_is_one_sweep(const efil_lattice *lattice) {
    return !lattice->closes && !lattice->pin_count;
}
/* The memory of so many ranks like this one; and of all that a count can use. */
size_t efil_memory_of(size_t ranks, efil_job *job);
size_t efil_exact_memory(const efil_layout *layout, efil_job *job);

/* By the best method. */
double efil_exact_seconds(const efil_layout *layout, size_t memory);
bool efil_prefers_dense(const efil_layout *layout, size_t memory);

/* Widens the layout's strips as far as that pays, and refuses if `repeats` counts would still be hopeless.
 * With 0, for a count that has been admitted already, it refuses nothing. */
efil_status efil_exact_get_ready(efil_layout *layout, double repeats, efil_job *job);

/* The same in two stages, with a quick widening in the first, so that another method can be weighed between.
 */
efil_status efil_exact_look(efil_layout *layout, efil_job *job);
efil_status efil_exact_commit(efil_layout *layout, double repeats, efil_job *job);
/* The seconds of one core past which a count is hopeless. */
double efil_exact_patience(const efil_job *job);
/* Refuses a count of so many seconds if it is hopeless. */
efil_status efil_exact_admit(double seconds, efil_job *job);

/* Whether the parts of a count are to be saved, or shared with other processes. */
static inline bool efil_count_is_spread(const efil_job *job) {
    return job->budget.checkpoint || job->budget.cluster;
}

#endif
