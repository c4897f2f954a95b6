/* Running a board forwards. */
#ifndef EFIL_FORWARD_H
#define EFIL_FORWARD_H

#include "board.h"

EFIL_BEGIN_EXPORTS

typedef enum efil_engine {
    EFIL_ENGINE_AUTO,
    EFIL_ENGINE_DENSE,
    EFIL_ENGINE_TILES,
    EFIL_ENGINE_HASHLIFE
} efil_engine;

/* Advances the board in place. After a failure it is as it was. */
efil_status efil_step(efil_board *board, uint64_t generations, const efil_budget *budget, efil_error *error);

/* A board in motion, for many steps, a chosen engine, or generations past 2^64. */
typedef struct efil_run efil_run;

/* The run takes the board over, even if the call fails, so that a large one is never held twice. */
efil_status efil_run_new(efil_board *board, efil_engine engine, const efil_budget *budget, efil_run **run,
                         efil_error *error);
/* After a failure the run can only be freed. */
efil_status efil_run_advance(efil_run *run, const efil_int *generations, const efil_budget *budget,
                             efil_error *error);
efil_status efil_run_measure(efil_run *run, const efil_budget *budget, efil_stats *stats, efil_error *error);

typedef struct efil_measurement {
    int64_t population;
    efil_rect box; /* of the live cells; all 0 if there are none */
} efil_measurement;

/* Advances `count` times by `stride`, and measures after each. For short strides this is several times as
 * quick as the two calls above, and quickest if `count` is a multiple of 8. EFIL_BAD_INPUT if a sample does
 * not fit its fields. After a failure the run can only be freed. */
efil_status efil_run_trace(efil_run *run, uint64_t stride, size_t count, const efil_budget *budget,
                           efil_measurement *samples, efil_error *error);
/* Whether a run from `start` gains by tracing at that stride, and for so many generations is sure to have
 * samples and generations that fit 64 bits. */
bool efil_trace_suits(const efil_stats *start, const efil_int *stride, const efil_int *generations);
/* Says how far the calls to come will go in all, so that EFIL_ENGINE_AUTO chooses as it would for one call.
 */
void efil_run_expect(efil_run *run, const efil_int *generations);
/* The board as it is now. It belongs to the run, and is valid until the run's next call. */
efil_status efil_run_board(efil_run *run, const efil_budget *budget, const efil_board **board,
                           efil_error *error);
void efil_run_free(efil_run *run);

EFIL_END_EXPORTS

#endif
