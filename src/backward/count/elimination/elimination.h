/* Counting a cell at a time, along a frontier that may bend. It takes any topology and any number of
 * generations. A part fixes a few variables that are in the frontier while it is at its largest. */
#ifndef EFIL_BACKWARD_COUNT_ELIMINATION_ELIMINATION_H
#define EFIL_BACKWARD_COUNT_ELIMINATION_ELIMINATION_H

#include "backward/count/elimination/order.h"
#include "backward/count/elimination/sweep.h"
#include "backward/count/question.h"

enum { EFIL_MOST_CUT_VARIABLES = 16 };

/* Zeroed, it is empty. Free it even if a call fails. */
typedef struct efil_elimination {
    efil_network network;
    efil_order order;
    efil_schedule schedule;
    uint32_t cut[EFIL_MOST_CUT_VARIABLES]; /* steps */
    size_t cut_count, memory_each;
    int workers;
    efil_eliminator **eliminators; /* by worker */
} efil_elimination;

/* Finds an order, and unless its seconds are infinite, the schedule. */
efil_status efil_elimination_start(efil_elimination *elimination, const efil_count_question *question,
                                   double rival_seconds, efil_job *job);
/* Cuts a count that has been started into parts, and appends the plan. */
efil_status efil_elimination_plan(efil_elimination *elimination, efil_job *job, efil_bytes *plan);
bool efil_is_elimination_plan(const efil_bytes *plan);
/* As the `prepare` of efil_parts. The count need not have been started. */
efil_status efil_elimination_follow(efil_elimination *elimination, const efil_count_question *question,
                                    const efil_bytes *plan, efil_job *job, uint64_t *parts, int *workers);
efil_status efil_elimination_add_part(const efil_elimination *elimination, uint64_t part, int worker,
                                      efil_bookmark *bookmark, efil_job *job, efil_natural *total);
void efil_elimination_free(efil_elimination *elimination, efil_job *job);

#endif
