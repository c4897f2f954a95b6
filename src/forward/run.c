/* A board in motion: chooses the engine, and keeps the generation. */
#include "base/integer.h"
#include "board/rule.h"
#include "board/topology.h"
#include "forward/engine.h"

#include <math.h>

struct efil_run {
    efil_job job;
    efil_board *board;
    const efil_engine_calls *engine;
    void *state;     /* NULL until the first step */
    bool is_stale;   /* the engine's cells are ahead of the board's */
    double expected; /* generations that the engine has yet to be told of */
};

efil_status efil_choose_engine(const efil_board *board, efil_engine engine, efil_job *job,
                               const efil_engine_calls **calls) {
    const efil_engine_calls *const on_plane[] = {&efil_auto_engine, &efil_dense_engine, &efil_tiles_engine,
                                                 &efil_hashlife_engine};
    if ((unsigned)engine > EFIL_ENGINE_HASHLIFE) return efil_fail(job, EFIL_BAD_INPUT, "unknown engine");
    if (board->topology.surface == EFIL_PATCH)
        return efil_fail(job, EFIL_BAD_INPUT, "a patch cannot run forwards: the cells around it are unknown");
    if (board->unknown.words && efil_bitmap_box(&board->unknown).width)
        return efil_fail(job, EFIL_BAD_INPUT, "a board with '?' cells cannot run forwards");
    if ((board->topology.surface == EFIL_PLANE || efil_topology_is_tube(&board->topology)) &&
        efil_rule_next(&board->rule, 0))
        return efil_fail(
            job, EFIL_BAD_INPUT,
            "a B0 rule would fill an endless grid in one step: give it a finite grid or a torus");
    *calls = board->topology.surface == EFIL_PLANE ? on_plane[engine] : &efil_finite_engines[engine];
    return EFIL_OK;
}

efil_status efil_run_new(efil_board *board, efil_engine engine, const efil_budget *budget, efil_run **run,
                         efil_error *error) {
    efil_job job;
    const efil_engine_calls *calls = NULL;
    efil_run *made = NULL;
    if (efil_job_start(&job, budget, error) == EFIL_OK &&
        efil_choose_engine(board, engine, &job, &calls) == EFIL_OK)
        made = efil_alloc(&job, 1, sizeof *made);
    if (!made) {
        efil_board_free(board);
        return efil_failure(&job);
    }
    efil_bitmap_free(&board->unknown, NULL);
    made->board = board;
    made->engine = calls;
    efil_job_start(&made->job, budget, NULL);
    made->job.used = (long long)(board->cells.stride * sizeof(uint64_t)) * board->cells.height;
    *run = made;
    return EFIL_OK;
}

void efil_run_expect(efil_run *run, const efil_int *generations) {
    run->expected = efil_int_to_double(generations);
}

/* Checks a step, and readies the engine for it. */
static efil_status begin_step(efil_run *run, const efil_int *generations, efil_int *reached) {
    efil_job *job = &run->job;
    *reached = efil_int_add(&run->board->generation, generations);
    efil_int limit = efil_int_power_of_two(EFIL_MAX_GENERATION_BITS);
    if (efil_int_sign(generations) < 0) return efil_fail(job, EFIL_BAD_INPUT, "a run cannot go backwards");
    if (efil_int_compare(generations, &limit) > 0 || efil_int_compare(reached, &limit) > 0)
        return efil_fail(job, EFIL_BAD_INPUT, "the generation would pass the limit of 2^%d",
                         EFIL_MAX_GENERATION_BITS);
    if (!efil_int_sign(generations)) return EFIL_OK;
    if (!run->state) EFIL_TRY(run->engine->open(run->board, job, &run->state));
    if (run->expected > 0 && run->engine->expect) run->engine->expect(run->state, run->expected);
    run->expected = 0;
    run->is_stale = true;
    return EFIL_OK;
}

efil_status efil_run_advance(efil_run *run, const efil_int *generations, const efil_budget *budget,
                             efil_error *error) {
    efil_int reached;
    EFIL_TRY(efil_job_resume(&run->job, budget, error));
    EFIL_TRY(begin_step(run, generations, &reached));
    if (efil_int_sign(generations)) EFIL_TRY(run->engine->advance(run->state, generations, &run->job));
    run->board->generation = reached;
    return EFIL_OK;
}

efil_status efil_run_trace(efil_run *run, uint64_t stride, size_t count, const efil_budget *budget,
                           efil_measurement *samples, efil_error *error) {
    EFIL_TRY(efil_job_resume(&run->job, budget, error));
    if (!stride) return efil_fail(&run->job, EFIL_BAD_INPUT, "a stride must be at least 1");
    efil_int each = efil_int_of_unsigned(stride), times = efil_int_of_unsigned(count), reached;
    efil_int generations = efil_int_multiply(&each, &times);
    EFIL_TRY(begin_step(run, &generations, &reached));
    if (count) EFIL_TRY(efil_engine_trace(run->engine, run->state, stride, count, &run->job, samples));
    run->board->generation = reached;
    return EFIL_OK;
}

bool efil_trace_suits(const efil_stats *start, const efil_int *stride, const efil_int *generations) {
    const double most = 0x1p60, growth = 2 * efil_int_to_double(generations); /* at the speed of light */
    efil_rect box;
    return efil_int_to_double(stride) <= EFIL_LONGEST_TALLIED_STRIDE && efil_box_to_rect(&start->box, &box) &&
           efil_int_to_double(&start->generation) < most &&
           fmax(fabs((double)box.left), fabs((double)box.top)) < most &&
           ((double)box.width + growth) * ((double)box.height + growth) < most;
}

efil_status efil_run_measure(efil_run *run, const efil_budget *budget, efil_stats *stats, efil_error *error) {
    EFIL_TRY(efil_job_resume(&run->job, budget, error));
    stats->generation = run->board->generation;
    return run->is_stale ? run->engine->measure(run->state, &run->job, &stats->population, &stats->box)
                         : efil_board_tally(run->board, &run->job, &stats->population, &stats->box);
}

/* Even after no steps, a result on the plane is framed by its live cells. */
static efil_status shrink_frame(efil_board *board, efil_job *job) {
    if (board->topology.surface != EFIL_PLANE) return EFIL_OK;
    board->has_frame = !board->tree;
    if (board->tree) return EFIL_OK;
    efil_rect box;
    EFIL_TRY(efil_board_box(board, job, &box));
    return efil_board_set_frame(board, box, job);
}

efil_status efil_run_board(efil_run *run, const efil_budget *budget, const efil_board **board,
                           efil_error *error) {
    EFIL_TRY(efil_job_resume(&run->job, budget, error));
    if (run->is_stale) EFIL_TRY(run->engine->store(run->state, &run->job, run->board));
    if (!run->state) EFIL_TRY(shrink_frame(run->board, &run->job));
    run->is_stale = false;
    *board = run->board;
    return EFIL_OK;
}

void efil_run_free(efil_run *run) {
    if (!run) return;
    if (run->state) run->engine->close(run->state, &run->job);
    efil_board_free(run->board);
    efil_release(NULL, run);
}
