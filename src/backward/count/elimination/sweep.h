/* Three ways to follow a schedule: with every state, with a sample that gives the count on average, and with
 * a sample that forecasts the work. */
#ifndef EFIL_BACKWARD_COUNT_ELIMINATION_SWEEP_H
#define EFIL_BACKWARD_COUNT_ELIMINATION_SWEEP_H

#include "backward/count/elimination/schedule.h"
#include "backward/count/saving.h"
#include "base/random.h"

/* One thread's lists and tables, kept from sweep to sweep. NULL if it fails. */
typedef struct efil_eliminator efil_eliminator;
efil_eliminator *efil_eliminator_new(efil_job *job);
void efil_eliminator_free(efil_eliminator *eliminator, efil_job *job);

/* Adds the solutions in which the variables of the steps `cut` have the bits of `values`, in about so much
 * memory. With a bookmark, `total` starts at 0. */
efil_status efil_eliminate_exactly(efil_eliminator *eliminator, const efil_schedule *schedule,
                                   const uint32_t *cut, size_t cut_count, uint64_t values, size_t memory,
                                   efil_bookmark *bookmark, efil_job *job, efil_natural *total);

/* A trial that keeps about `size` states. Gives the base-2 logarithm of its result. */
efil_status efil_eliminate_roughly(efil_eliminator *eliminator, const efil_schedule *schedule, size_t size,
                                   efil_random *random, efil_job *job, double *bits);

/* Gives about how many states there are after each step, and their sum. It gives up once that passes
 * `bound`. If the sample `died_out`, the states that it stood for may have lived on, and the sum can be far
 * too low. */
efil_status efil_eliminate_forecast(efil_eliminator *eliminator, const efil_schedule *schedule, size_t size,
                                    double bound, efil_random *random, efil_job *job, double *states,
                                    double *sum, bool *died_out);

#endif
