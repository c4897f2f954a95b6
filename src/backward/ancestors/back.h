/* efil_back within a job. */
#ifndef EFIL_BACKWARD_ANCESTORS_BACK_H
#define EFIL_BACKWARD_ANCESTORS_BACK_H

#include "base/job.h"

#include <efil/ancestors.h>

/* EFIL_GOAL_NEAREST needs a job with a deadline. An answer may come back from a job that has run out of time.
 */
efil_status efil_find_ancestor(const efil_board *board, uint64_t generations,
                               const efil_back_options *options, efil_job *job, efil_ancestor *found);
/* `deepest` starts zeroed, and is the caller's to free, whatever happens. */
efil_status efil_find_deepest(const efil_board *board, uint64_t most, const efil_back_options *options,
                              efil_job *job, efil_ancestor *deepest);

#endif
