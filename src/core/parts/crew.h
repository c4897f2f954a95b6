/* The threads of one process that solve parts, wherever those come from.
 *
 * The calling thread solves none: it oversees, which is to report progress, save and exchange messages while
 * parts run. The three callbacks run one at a time. */
#ifndef EFIL_CORE_PARTS_CREW_H
#define EFIL_CORE_PARTS_CREW_H

#include "core/parts.h"
#include "core/parts/packing.h"

typedef struct efil_crew_news {
    double under_way; /* the sum of the fractions that running parts have reported */
    int idle;         /* workers with no part */
} efil_crew_news;

typedef struct efil_crew {
    const efil_parts *parts;
    efil_job *job;
    int workers;
    void *context;
    /* False if there is no part for now. */
    bool (*take)(void *context, uint64_t *part);
    void (*deliver)(void *context, const efil_finished_part *finished);
    /* Returns the seconds until it next wants to be called, or 0 once all is done. It is also called when a
     * worker runs out of parts. If it is NULL, the calling thread works too, until `take` is false. */
    double (*oversee)(void *context, efil_crew_news news);
} efil_crew;

/* Has the job prepared for a plan. Sets `count`, and the crew's workers. */
efil_status efil_crew_prepare(efil_crew *crew, const efil_bytes *plan, uint64_t *count);
/* Works until all is done or the job fails. */
efil_status efil_crew_run(const efil_crew *crew);
/* Solves and delivers one part on the crew's own job, which then gets the part's own progress. */
efil_status efil_crew_run_alone(const efil_crew *crew, uint64_t part);

#endif
