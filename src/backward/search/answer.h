/* What goes back to the caller: an ancestor that has been checked, or what was ruled out. */
#ifndef EFIL_BACKWARD_SEARCH_ANSWER_H
#define EFIL_BACKWARD_SEARCH_ANSWER_H

#include "backward/search/history.h"

enum { EFIL_ANY_MARGIN = -1 };

/* The budget for a public call within a job, with no time limit: an answer in hand is worth checking. */
efil_budget efil_budget_within(efil_job *job);

/* Stepping replaces a board's cells outside the job's account, so such a copy is kept out of it too. Free it
 * with efil_board_free. */
efil_status efil_copy_to_play(const efil_board *board, efil_job *job, efil_board **copy);
efil_status efil_play_forwards(efil_board *board, uint64_t generations, efil_job *job);

/* Makes a board of the cells, which lie at `frame`, and steps it forwards. EFIL_INTERNAL_ERROR unless it
 * misses the target in exactly so many cells. */
efil_status efil_answer_of_cells(const efil_board *target, uint64_t generations, const efil_bitmap *cells,
                                 efil_rect frame, uint64_t misses, efil_job *job, efil_board **ancestor);
efil_status efil_answer_of_history(const efil_board *target, const efil_history *history, uint64_t misses,
                                   efil_job *job, efil_board **ancestor);
/* Fails the job with EFIL_NO. The margin matters only on the plane. */
efil_status efil_answer_no(const efil_board *target, int steps, int64_t margin, efil_job *job);

/* Refuses a number of generations or a margin that cannot be searched. */
efil_status efil_check_back_options(uint64_t generations, const efil_back_options *options, efil_job *job);

#endif
