/* Takes a board back one generation at a time, by a beam search that keeps each part's runners-up apart.
 *
 * The parent with the least energy is often not the one with the longest past, and that shows only some steps
 * later. So a step finds the best parent of the past in hand, and also of each of its variants, in a window
 * around what differs. Any that now does better is adopted, and the best of the rest go on.
 *
 * The outcome depends on the seed, but not on the threads. It proves nothing. */
#ifndef EFIL_SOLVE_BEAM_REWIND_H
#define EFIL_SOLVE_BEAM_REWIND_H

#include "base/random.h"
#include "solve/beam/task.h"

/* How many of the latest depths can be returned to. */
enum { EFIL_REWIND_MEMORY = 8 };

/* A depth that was reached, and what was known there. */
typedef struct efil_rewind_level {
    int depth;
    efil_bitmap cells; /* over the front */
    efil_variants variants;
} efil_rewind_level;

/* Zeroed, it may be closed. */
typedef struct efil_rewind {
    efil_job *job;
    efil_random random;
    efil_energy *energy;
    efil_front front;
    double breadth;      /* the variants to follow, for each live cell: the caller's to set */
    bool lenient;        /* faults are kept, as misses */
    uint64_t work;       /* in gates' turns */
    uint64_t population; /* of the last step's child */
    efil_rewind_level start, levels[EFIL_REWIND_MEMORY]; /* by depth, in a ring */
    efil_rect whole;  /* on a torus that is solved in one window, that window in this step; otherwise empty */
    uint8_t *trouble; /* for each tile, how often a fault was left near it */
    uint32_t *marks;  /* for each cell; all 0 between uses */
    efil_variants found; /* in the step in hand */
    efil_rewind_task *tasks;
    size_t task_count, task_capacity;
    efil_trellis *trellises; /* for each worker */
    int workers;
} efil_rewind;

/* The board must suit a front. The beam takes over `energy`, which is NULL if learning it failed. It must be
 * closed even if this fails. */
efil_status efil_rewind_open(efil_rewind *beam, const efil_board *board, efil_rect frame, int64_t margin,
                             efil_energy *energy, uint64_t seed, efil_job *job);
void efil_rewind_close(efil_rewind *beam);

/* Goes one generation further back. The front's parent is then an ancestor, unless it has faults. In that
 * case those places get more variants from now on, and the caller must retreat. */
efil_status efil_rewind_step(efil_rewind *beam);
/* Whether the last step left so many faults that more care would not help. */
bool efil_rewind_is_hopeless(const efil_rewind *beam);
/* From now on steps keep their faults, each at this energy, and so lead to a near miss. */
void efil_rewind_allow_faults(efil_rewind *beam, int price);
/* Returns to a depth that the beam remembers, or else to the board. That also forgets where the trouble was.
 */
void efil_rewind_retreat(efil_rewind *beam, int depth);
/* Goes on from an ancestor that was found some other way. */
efil_status efil_rewind_resume(efil_rewind *beam, const efil_bitmap *cells, efil_rect frame, int depth);

#endif
