/* Notices that a run has come back to an earlier state, from a hash of it now and then.
 *
 * If the looks come at irregular times, the gaps between them soon include a multiple of any period. A
 * repeated hash is only a suspicion: the state is then copied, and must come back exactly after that gap
 * again. */
#ifndef EFIL_FORWARD_CYCLE_H
#define EFIL_FORWARD_CYCLE_H

#include "core/bitmap.h"

/* Zeroed, it has seen nothing. */
typedef struct efil_cycle {
    uint64_t period; /* a multiple of the true one; 0 until it is proved */
    uint64_t due;    /* the generation at which a suspicion needs its next look; 0 if there is none */

    uint64_t suspected_period;
    efil_bitmap suspect;
    int64_t suspect_left, suspect_top;
    struct efil_sighting *sightings;
} efil_cycle;

/* Shows it the cells, whose top-left is (left, top), at a generation above 0 and above the last one shown. */
efil_status efil_cycle_look(efil_cycle *cycle, uint64_t generation, const efil_bitmap *cells, int64_t left,
                            int64_t top, efil_job *job);
void efil_cycle_free(efil_cycle *cycle, efil_job *job);

#endif
