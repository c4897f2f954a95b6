/* A batch, backwards and forwards. Each row is one part, whose result is its start's words. */
#include "backward/kaggle/batch.h"

#include "backward/ancestors/answer.h"
#include "backward/ancestors/back.h"
#include "base/threads.h"
#include "distribute/parts.h"

#include <assert.h>
#include <string.h>

/* The most keeps the microseconds that a checkpoint records within 64 bits. */
static const double SECONDS_FOR_EACH = 1, MOST_SECONDS = 1e9;

typedef struct batch_run {
    efil_batch *batch;
    efil_job *job;
    uint64_t seed;
    double seconds;
    efil_bytes made; /* the side that is being worked out */
} batch_run;

/* Free it with efil_board_free. */
static efil_status board_of(const efil_batch *batch, const void *words, efil_job *job, efil_board **board) {
    EFIL_TRY(efil_copy_out(batch->model, job, board));
    memcpy((*board)->cells.words, words, efil_batch_board_bytes(batch));
    return EFIL_OK;
}

/* Steps a start to its stop, which is kept unless `stop` is NULL, and scores it against the row's own. */
static efil_status play_row(batch_run *run, size_t index, const void *start, void *stop, efil_job *job) {
    const efil_batch *batch = run->batch;
    size_t size = efil_batch_board_bytes(batch);
    efil_board *board;
    EFIL_TRY(board_of(batch, start, job, &board));
    efil_status status = efil_play_forwards(board, efil_batch_row_at(batch, index).delta, job);
    if (status == EFIL_OK && stop) memcpy(stop, board->cells.words, size);
    if (status == EFIL_OK && batch->has[EFIL_STOP]) {
        const uint64_t *wanted = efil_batch_view(batch, EFIL_STOP, index).words;
        for (size_t i = 0; i < size / sizeof *wanted; i++) board->cells.words[i] ^= wanted[i];
        efil_batch_all_rows(batch)[index].misses = efil_bitmap_population(&board->cells, job);
    }
    efil_board_free(board);
    return status;
}

static efil_status count_rows(void *context, const efil_bytes *plan, efil_job *job, uint64_t *count,
                              int *workers) {
    (void)plan, (void)job, (void)workers;
    *count = ((const batch_run *)context)->batch->count;
    return EFIL_OK;
}

static efil_status solve_row(void *context, uint64_t part, int worker, efil_job *job, efil_bytes *result) {
    (void)worker;
    const batch_run *run = context;
    const efil_batch *batch = run->batch;
    efil_board *stop;
    EFIL_TRY(board_of(batch, efil_batch_view(batch, EFIL_STOP, part).words, job, &stop));
    efil_job row;
    efil_error error;
    efil_job_branch(&row, job, 0, run->seconds, 0, &error);
    efil_back_options options = {.goal = EFIL_GOAL_NEAREST, .seed = run->seed};
    efil_ancestor found = {0};
    efil_status status =
        efil_find_ancestor(stop, efil_batch_row_at(batch, part).delta, &options, &row, &found);
    /* With no time even to begin, an empty board is the nearest found. */
    if (status == EFIL_OK || status == EFIL_OUT_OF_TIME)
        status = efil_bytes_append(result, (found.board ? found.board : batch->model)->cells.words,
                                   efil_batch_board_bytes(batch), job);
    else
        efil_fail(job, status, "%s", error.message);
    efil_board_free(found.board);
    efil_board_free(stop);
    return status;
}

static efil_status collect_row(void *context, uint64_t part, const efil_bytes *result, efil_job *job) {
    batch_run *run = context;
    size_t size = efil_batch_board_bytes(run->batch);
    if (result->size != size) return efil_fail(job, EFIL_BAD_INPUT, "a saved board has the wrong size");
    efil_bitmap start = run->batch->model->cells;
    start.words = memcpy(run->made.data + part * size, result->data, size);
    for (int64_t y = 0; y < start.height; y++)
        efil_bitmap_row(&start, y)[start.stride - 1] &= efil_bitmap_last_mask(&start);
    return play_row(run, part, start.words, NULL, job);
}

static efil_status describe(const batch_run *run, efil_bytes *problem) {
    const efil_batch *batch = run->batch;
    const efil_topology *grid = &batch->model->topology;
    const int64_t facts[] = {grid->surface, grid->width,   grid->shift_x,      grid->shift_y,
                             grid->twist_x, grid->twist_y, (int64_t)run->seed, (int64_t)(run->seconds * 1e6)};
    EFIL_TRY(efil_bytes_append(problem, facts, sizeof facts, run->job));
    EFIL_TRY(efil_bytes_append(problem, batch->model->rule.table, sizeof batch->model->rule.table, run->job));
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t delta = efil_batch_row_at(batch, i).delta;
        EFIL_TRY(efil_bytes_append(problem, &delta, sizeof delta, run->job));
        EFIL_TRY(efil_bytes_append(problem, efil_batch_view(batch, EFIL_STOP, i).words,
                                   efil_batch_board_bytes(batch), run->job));
    }
    return EFIL_OK;
}

static efil_status find_starts(batch_run *run) {
    efil_parts parts = {.stage = "searching",
                        .title = "the starts of a Kaggle file",
                        .context = run,
                        .prepare = count_rows,
                        .solve = solve_row,
                        .collect = collect_row};
    efil_status status = describe(run, &parts.problem);
    if (status == EFIL_OK) status = efil_parts_run(&parts, run->job);
    efil_bytes_free(&parts.problem, run->job);
    return status;
}

static void step_row(void *context, size_t index, int worker) {
    (void)worker;
    batch_run *run = context;
    const efil_batch *batch = run->batch;
    if (efil_report(run->job, "stepping", (double)index / (double)batch->count) == EFIL_OK)
        play_row(run, index, efil_batch_view(batch, EFIL_START, index).words,
                 run->made.data + index * efil_batch_board_bytes(batch), run->job);
}

static efil_status find_stops(batch_run *run) {
    size_t count = run->batch->count;
    return count ? efil_parallel_for(run->job, efil_job_threads(run->job), count, step_row, run) : EFIL_OK;
}

static efil_batch_score score_of_deltas(const efil_batch *batch, uint64_t least, uint64_t greatest) {
    efil_batch_score score = {0};
    uint64_t misses = 0;
    for (size_t i = 0; i < batch->count; i++) {
        efil_batch_row row = efil_batch_row_at(batch, i);
        if (row.delta < least || row.delta > greatest) continue;
        score.boards++;
        score.exact += !row.misses;
        misses += row.misses;
    }
    double cells = (double)score.boards * (double)(batch->model->frame.width * batch->model->frame.height);
    score.mean_error = score.boards ? (double)misses / cells : 0;
    return score;
}

bool efil_batch_score_by_delta(const efil_batch *batch, size_t index, uint64_t *delta,
                               efil_batch_score *score) {
    bool occurs[EFIL_MAX_STEPS + 1] = {0};
    for (size_t i = 0; i < batch->count; i++) {
        assert(efil_batch_row_at(batch, i).delta <= EFIL_MAX_STEPS);
        occurs[efil_batch_row_at(batch, i).delta] = true;
    }
    for (size_t each = 0; each <= EFIL_MAX_STEPS; each++) {
        if (!occurs[each] || index-- > 0) continue;
        *delta = each;
        *score = score_of_deltas(batch, each, each);
        return true;
    }
    return false;
}

/* The batch's boards change only if all goes well. */
static efil_status work_out(batch_run *run, efil_side side, efil_batch_score *score) {
    efil_batch *batch = run->batch;
    if (!batch->has[!side])
        return efil_fail(run->job, EFIL_BAD_INPUT, "the header has no column %s%s",
                         side == EFIL_START ? "stop" : "start", batch->dotted ? ".1" : "_0");
    if (batch->lacks_deltas)
        return efil_fail(run->job, EFIL_BAD_INPUT, "the header has no column delta%s",
                         side == EFIL_STOP ? "; a submission needs its test file beside it" : "");
    EFIL_TRY(efil_bytes_reserve(&run->made, batch->cells[!side].size, run->job));
    run->made.size = batch->cells[!side].size;
    efil_status status = side == EFIL_START ? find_starts(run) : find_stops(run);
    efil_bytes_free(status == EFIL_OK ? &batch->cells[side] : &run->made, NULL);
    EFIL_TRY(status);
    batch->cells[side] = run->made;
    batch->has[side] = true;
    *score = score_of_deltas(batch, 0, UINT64_MAX);
    return EFIL_OK;
}

efil_status efil_batch_back(efil_batch *batch, uint64_t seed, const efil_budget *budget,
                            efil_batch_score *score, efil_error *error) {
    efil_job job;
    efil_budget whole = budget ? *budget : (efil_budget){0};
    batch_run run = {.batch = batch, .job = &job, .seed = seed, .seconds = SECONDS_FOR_EACH};
    if (whole.seconds > 0) {
        run.seconds = efil_min(whole.seconds, MOST_SECONDS);
        whole.seconds = 0;
    }
    EFIL_TRY(efil_job_start(&job, &whole, error));
    return work_out(&run, EFIL_START, score);
}

efil_status efil_batch_step(efil_batch *batch, const efil_budget *budget, efil_batch_score *score,
                            efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    return work_out(&(batch_run){.batch = batch, .job = &job}, EFIL_STOP, score);
}
