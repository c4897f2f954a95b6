/* The threads of one process that solve parts, wherever those come from.
 *
 * The calling thread solves none: it oversees, which is to report progress, save and exchange messages while
 * parts run. The three callbacks run one at a time. */
#ifndef EFIL_DISTRIBUTE_POOL_H
#define EFIL_DISTRIBUTE_POOL_H

#include "distribute/packing.h"
#include "distribute/parts.h"

typedef struct efil_pool_load {
    double under_way; /* the sum of the fractions that running parts have reported */
    int idle;         /* workers with no part */
} efil_pool_load;

typedef struct efil_pool {
    const efil_parts *parts;
    efil_job *job;
    int workers;
    void *context;
    /* False if there is no part for now. Its bookmark, if any, lasts until the next callback. */
    bool (*take)(void *context, uint64_t *part, efil_span *bookmark);
    /* Takes results, and bookmarks if the pool `keeps_bookmarks`. */
    void (*deliver)(void *context, const efil_finished_part *finished);
    /* Returns the seconds until it next wants to be called, or 0 once all is done. It is also called when a
     * worker runs out of parts. If it is NULL, the calling thread works too, until `take` is false. */
    double (*oversee)(void *context, efil_pool_load load);
    bool keeps_bookmarks;
    uint64_t count; /* of parts */
} efil_pool;

/* Has the job prepared for a plan. Sets the pool's count and workers. */
efil_status efil_pool_prepare(efil_pool *pool, const efil_bytes *plan);
/* Works until all is done or the job fails. */
efil_status efil_pool_run(const efil_pool *pool);
/* Solves and delivers the lone part on the pool's own job, which then gets the part's own progress. `peers`
 * may be NULL. */
efil_status efil_pool_run_lone_part(const efil_pool *pool, efil_peers *peers);

#endif
