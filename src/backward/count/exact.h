/* The exact count: choosing a method, and cutting it into parts. */
#ifndef EFIL_BACKWARD_COUNT_EXACT_H
#define EFIL_BACKWARD_COUNT_EXACT_H

#include "backward/count/natural.h"
#include "backward/count/survey.h"

/* Sets `count`, which starts at 0. Fails with EFIL_OUT_OF_REACH, before the work, if that would be hopeless.
 */
efil_status efil_count_exact(const efil_problem *problem, efil_job *job, efil_natural *count);
/* The same for a problem that has been surveyed, however long it takes, and with no checkpoint or cluster. */
efil_status efil_count_surveyed(const efil_survey *survey, efil_job *job, efil_natural *count);

/* Whether the parts of a count are to be saved, or shared with other processes. */
static inline bool efil_count_is_spread(const efil_job *job) {
    return job->budget.checkpoint || job->budget.cluster;
}

/* A forecast for one core, by the best method. */
double efil_exact_seconds(const efil_survey *survey, size_t memory);
/* Widens the survey's strips as far as that pays, and refuses if `repeats` counts would still be hopeless. */
efil_status efil_exact_get_ready(efil_survey *survey, double repeats, efil_job *job);

#endif
