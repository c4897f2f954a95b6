/* Improves a space-time one subproblem at a time, so that time and memory grow only as its area does.
 *
 * Each thread solves a subproblem of its own against the same space-time. The results are then tried in
 * order, and each is kept unless it makes things worse. So the outcome depends on the seed and the number of
 * threads, but not on their timing. */
#ifndef EFIL_SOLVE_WINDOWS_REPAIR_H
#define EFIL_SOLVE_WINDOWS_REPAIR_H

#include "solve/beliefs/anneal.h"
#include "solve/beliefs/prior.h"

/* What "worse" means. */
typedef enum efil_aim {
    EFIL_FEWEST_FAULTS,
    EFIL_FEWEST_MISSES, /* in the board that the ancestor really becomes; the space-time is kept played out */
    EFIL_FEWEST_CELLS   /* in the ancestor, with no faults */
} efil_aim;

typedef struct efil_repair {
    efil_spacetime *spacetime;
    efil_job *job;
    efil_aim aim;
    efil_priors *priors;
    efil_noisy_priors *noisy; /* if set, the board is taken to have errors */
    efil_random random;
    struct efil_attempt *attempts;
    int workers, queued;
    efil_bytes spots; /* efil_spot: the faults as of the last pass, or for EFIL_FEWEST_CELLS the live cells */
    size_t fewest_spots;
    int passes;
    int stalls;    /* passes since there were fewer spots than ever */
    uint64_t work; /* in gates' turns, each about a quarter of a microsecond */
} efil_repair;

/* It must be closed even if this fails. */
efil_status efil_repair_open(efil_repair *repair, efil_spacetime *spacetime, uint64_t seed, efil_job *job);
void efil_repair_close(efil_repair *repair);

/* Makes a first guess at a space-time that is all dead, tile by tile. */
efil_status efil_repair_draft(efil_repair *repair);
/* The same for a board that is far from having an ancestor: its cells are only evidence. There must be
 * several steps. A slower pace leaves fewer misses. */
efil_status efil_repair_draft_near(efil_repair *repair, int pace);
efil_status efil_repair_take_aim(efil_repair *repair, efil_aim aim);
/* Tries a subproblem around each spot. They are larger, and cooled more slowly, the longer there is no gain.
 */
efil_status efil_repair_pass(efil_repair *repair);

/* Puts a solved subproblem into the space-time, unless that makes things worse. */
void efil_repair_offer(efil_repair *repair, efil_subproblem *subproblem);

/* Kills each cell that an ancestor can do without. */
efil_status efil_repair_prune(efil_spacetime *spacetime, efil_job *job);

static inline size_t efil_repair_spots(const efil_repair *repair) {
    return repair->spots.size / sizeof(efil_spot);
}

static inline efil_spot efil_repair_spot(const efil_repair *repair, size_t index) {
    return ((const efil_spot *)repair->spots.data)[index];
}

#endif
