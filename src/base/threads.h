/* Running one function on several threads. Starting them costs tens of microseconds. */
#ifndef EFIL_BASE_THREADS_H
#define EFIL_BASE_THREADS_H

#include "base/job.h"

typedef struct efil_worker {
    int index, count;
    struct efil_team *team;
} efil_worker;

/* Runs `work` on `count` threads, the caller's being worker 0, and waits for them. If a thread will not
 * start, none runs. Workers report failure to the job, whose status is returned. Take `count` from
 * efil_job_threads, since WebAssembly starts none. */
efil_status efil_parallel(efil_job *job, int count, void (*work)(void *context, const efil_worker *worker),
                          void *context);

/* Waits until every worker has come here. Returns whether any of them passed `stop`, so that all can leave a
 * loop in the same round. */
bool efil_barrier(const efil_worker *worker, bool stop);

/* One turn of a wait for another thread that began at `start`, on efil_now's clock. Returns the time. On a
 * crowded machine that thread may need this very processor, so a long wait offers it. */
double efil_spin(double start);

/* Calls `work` for each index below `count`, handing them out in order to up to `workers` threads, until the
 * job fails. */
efil_status efil_parallel_for(efil_job *job, int workers, size_t count,
                              void (*work)(void *context, size_t index, int worker), void *context);

#endif
