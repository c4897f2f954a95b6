/* Drawing states of a guide's first layer by the guide's guess. It is the chain of chain.h again, but along
 * both rows at once, and summed just once for all the runs. */
#ifndef EFIL_BACKWARD_COUNT_ESTIMATE_SEEDS_H
#define EFIL_BACKWARD_COUNT_ESTIMATE_SEEDS_H

#include "backward/count/estimate/beam.h"

typedef struct efil_seeds {
    const efil_guide *guide, *upwards;
    /* By strip, then the windows of the upper and lower rows: their factor, times the sum over all later
     * columns. */
    float (*weights)[EFIL_WINDOWS][EFIL_WINDOWS];
    double *running; /* the running total of the first strip's */
} efil_seeds;

/* `upwards` is NULL, or has the same first layer, and then its guess is the ways of each state there. Free
 * the seeds even if this fails. */
efil_status efil_seeds_init(efil_seeds *seeds, const efil_guide *downwards, const efil_guide *upwards,
                            efil_job *job);
void efil_seeds_free(efil_seeds *seeds, efil_job *job);
/* Starts a beam with so many draws. */
efil_status efil_seeds_draw(const efil_seeds *seeds, size_t draws, efil_random *random, efil_job *job,
                            efil_beam *beam);

#endif
