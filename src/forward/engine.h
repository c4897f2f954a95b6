/* The one interface of the forward engines. An engine keeps its own copy of the cells; the run keeps the
 * generation. Every call on one state gets the same job. */
#ifndef EFIL_FORWARD_ENGINE_H
#define EFIL_FORWARD_ENGINE_H

#include "board/board.h"

#include <efil/forward.h>

typedef struct efil_engine_calls {
    /* The board is dense or sparse, has no '?' cells, and outlives the state. The engine may take its cells
     * away rather than copy them.
     */
    efil_status (*open)(efil_board *board, efil_job *job, void **state);
    /* By 1 to 2^EFIL_MAX_GENERATION_BITS. After a failure the state is only closed. */
    efil_status (*advance)(void *state, const efil_int *generations, efil_job *job);
    efil_status (*measure)(void *state, efil_job *job, efil_int *population, efil_box *box);
    /* Puts the present cells into the board that was opened, in either form, and can carry on. On the plane
     * the frame is then the live cells' box, or none. */
    efil_status (*store)(void *state, efil_job *job, efil_board *board);
    void (*close)(void *state, efil_job *job);

    /* The rest may be NULL. This does as efil_trace_by_steps would, with a stride and a count from 1. */
    efil_status (*trace)(void *state, uint64_t stride, size_t count, efil_job *job,
                         efil_measurement *samples);
    /* Tells how many generations the calls to come will take in all. */
    void (*expect)(void *state, double generations);
} efil_engine_calls;

/* Past this, tallying every generation costs more than changing the length of step twice for each sample. */
enum { EFIL_LONGEST_TALLIED_STRIDE = 64 };

/* Advances `count` times by `stride`, and measures after each. */
efil_status efil_trace_by_steps(const efil_engine_calls *engine, void *state, uint64_t stride, size_t count,
                                efil_job *job, efil_measurement *samples);
/* The same by the engine's own `trace`, if it has one. */
efil_status efil_engine_trace(const efil_engine_calls *engine, void *state, uint64_t stride, size_t count,
                              efil_job *job, efil_measurement *samples);

extern const efil_engine_calls efil_dense_engine, efil_tiles_engine, efil_hashlife_engine, efil_auto_engine;
/* For finite grids, by efil_engine: each uses that engine for as long as it can. */
extern const efil_engine_calls efil_finite_engines[];

/* Fails if the board cannot run forwards. */
efil_status efil_choose_engine(const efil_board *board, efil_engine engine, efil_job *job,
                               const efil_engine_calls **calls);

#endif
