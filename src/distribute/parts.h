/* A long job cut into independent parts, each of which gives some bytes. Threads, checkpoints and clusters
 * all share work in this one way.
 *
 * On a cluster every process makes the same public call on the same input. Only the leader's plan counts, and
 * only it collects; the others solve parts, and then efil_parts_run fails for them with EFIL_CANCELLED. */
#ifndef EFIL_DISTRIBUTE_PARTS_H
#define EFIL_DISTRIBUTE_PARTS_H

#include "distribute/bookmark.h"
#include "distribute/peers.h"

typedef struct efil_parts {
    const char *stage;  /* for progress, such as "counting" */
    const char *title;  /* names the job in a checkpoint, for people */
    efil_bytes problem; /* all that the answer depends on: a checkpoint of another problem is refused */
    void *context;

    /* Optional. Decides how to cut the job, and writes that down. A resumed job gets its saved plan instead,
     * so the plan may depend on threads, memory and time. */
    efil_status (*plan)(void *context, efil_job *job, efil_bytes *plan);
    /* Gets ready to follow a plan, which may come from a file and so must be checked. Sets the number of
     * parts, and may lower `workers`, the number solved at once. */
    efil_status (*prepare)(void *context, const efil_bytes *plan, efil_job *job, uint64_t *count,
                           int *workers);
    /* Appends one part's result. `job` is a branch with this worker's share of the threads; the fraction
     * that it reports is of this part. A lone part runs on the caller's own job and thread. */
    efil_status (*solve)(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result);
    /* Takes each part's result once, one at a time, in any order. It too may come from a file. */
    efil_status (*collect)(void *context, uint64_t part, const efil_bytes *result, efil_job *job);
    /* Optional. Drops what `plan` has set up. Given this, followers make a plan of their own while the leader
     * makes its, and so are ready as soon as it is, unless the two differ. */
    void (*forget)(void *context, efil_job *job);
    /* Optional. Whether the leader, having prepared a lone part, would have a cluster solve it together. If
     * so, every rank that has come calls the second in place of `solve`, and the leader's result counts. */
    bool (*wants_peers)(void *context, efil_job *job);
    efil_status (*solve_together)(void *context, efil_peers *peers, efil_job *job, efil_bytes *result);
    /* Optional. Takes the place of `solve` if the job is saved or shared, for parts that can be long. */
    efil_status (*solve_from)(void *context, uint64_t part, int worker, efil_bookmark *bookmark,
                              efil_job *job, efil_bytes *result);
} efil_parts;

efil_status efil_parts_run(const efil_parts *parts, efil_job *job);

/* How many parts the job's threads, on all of its cluster, can solve at once. For plans. */
uint64_t efil_parts_solvers(const efil_job *job);

#endif
