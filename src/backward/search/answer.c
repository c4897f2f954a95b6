#include "backward/search/answer.h"

#include "core/integer.h"

#include <inttypes.h>
#include <stdio.h>

efil_budget efil_budget_within(efil_job *job) {
    return (efil_budget){.threads = 1, .memory = job->budget.memory, .simd = job->budget.simd};
}

static bool job_goes_on(void *job, const efil_progress *progress) {
    (void)progress;
    return efil_check(job) == EFIL_OK;
}

efil_status efil_copy_to_play(const efil_board *board, efil_job *job, efil_board **copy) {
    efil_budget budget = efil_budget_within(job);
    efil_error error;
    efil_status status = efil_board_copy(board, &budget, copy, &error);
    if (status != EFIL_OK) efil_fail(job, status, "%s", error.message);
    return status;
}

efil_status efil_play_forwards(efil_board *board, uint64_t generations, efil_job *job) {
    /* What a bounded grid gets wrong at its edges does not reach a patch's own cells in time. */
    if (board->topology.surface == EFIL_PATCH) board->topology.surface = EFIL_BOUNDED;
    efil_budget budget = efil_budget_within(job);
    if (generations > EFIL_MAX_STEPS) {
        budget.on_progress = job_goes_on;
        budget.context = job;
    }
    efil_error error;
    efil_status status = efil_step(board, generations, &budget, &error);
    return status == EFIL_OK ? EFIL_OK : efil_fail(job, status, "%s", error.message);
}

static efil_status count_misses(const efil_board *target, const efil_board *future, efil_job *job,
                                uint64_t *misses) {
    efil_rect frame;
    efil_int population;
    efil_bitmap got = {0}, wanted = {0};
    EFIL_TRY(efil_board_extent(target, job, &frame));
    EFIL_TRY(efil_board_survey(future, job, &population, NULL));
    efil_status status = efil_bitmap_new(&got, frame.width, frame.height, job);
    if (status == EFIL_OK) status = efil_bitmap_new(&wanted, frame.width, frame.height, job);
    if (status == EFIL_OK) {
        efil_board_paint(future, frame.left, frame.top, &got);
        efil_board_paint(target, frame.left, frame.top, &wanted);
        uint64_t outside = efil_int_at_most(&population, UINT64_MAX) - efil_bitmap_population(&got, job);
        for (size_t i = 0; i < got.stride * (size_t)got.height; i++)
            got.words[i] =
                (got.words[i] ^ wanted.words[i]) & ~(target->unknown.words ? target->unknown.words[i] : 0);
        *misses = efil_bitmap_population(&got, job) + (target->topology.surface == EFIL_PLANE ? outside : 0);
    }
    efil_bitmap_free(&got, job);
    efil_bitmap_free(&wanted, job);
    return status;
}

static efil_status check_ancestor(const efil_board *target, const efil_board *ancestor, uint64_t generations,
                                  uint64_t expected, efil_job *job) {
    efil_board *future;
    EFIL_TRY(efil_copy_to_play(ancestor, job, &future));
    uint64_t misses = 0;
    efil_status status = efil_play_forwards(future, generations, job);
    if (status == EFIL_OK) status = count_misses(target, future, job, &misses);
    efil_board_free(future);
    if (status != EFIL_OK || misses == expected) return status;
    return efil_fail(job, EFIL_INTERNAL_ERROR, "an ancestor did not pass its check, and is withheld");
}

efil_status efil_answer_of_cells(const efil_board *target, uint64_t generations, const efil_bitmap *cells,
                                 efil_rect frame, uint64_t misses, efil_job *job, efil_board **ancestor) {
    efil_board *board = efil_board_alloc_like(target, job);
    if (!board) return efil_failure(job);
    /* The target's name and comments are not about its ancestor. */
    efil_bytes_free(&board->name, job);
    efil_bytes_free(&board->author, job);
    efil_bytes_free(&board->comments, job);
    efil_int back = efil_int_of_unsigned(generations);
    board->generation = efil_int_subtract(&target->generation, &back);
    if (efil_int_sign(&board->generation) < 0) board->generation = efil_int_of(0);
    board->frame = frame;
    board->has_frame = true;
    if (board->topology.surface == EFIL_PATCH) {
        board->topology.width = frame.width;
        board->topology.height = frame.height;
    }
    efil_status status = efil_bitmap_copy(cells, job, &board->cells);
    if (status == EFIL_OK) status = check_ancestor(target, board, generations, misses, job);
    if (status == EFIL_OK)
        *ancestor = board;
    else
        efil_board_release(board, job);
    return status;
}

efil_status efil_answer_of_history(const efil_board *target, const efil_history *history, uint64_t misses,
                                   efil_job *job, efil_board **ancestor) {
    efil_bitmap cells;
    EFIL_TRY(efil_history_export(history, job, &cells));
    efil_status status = efil_answer_of_cells(target, (uint64_t)history->steps, &cells, history->ancestor,
                                              misses, job, ancestor);
    efil_bitmap_free(&cells, job);
    return status;
}

efil_status efil_answer_no(const efil_board *target, int steps, int64_t margin, efil_job *job) {
    const efil_topology *topology = &target->topology;
    char what[48] = "parent";
    if (steps > 1) snprintf(what, sizeof what, "ancestor %d generations back", steps);
    if (topology->surface == EFIL_PLANE && margin != EFIL_ANY_MARGIN)
        return efil_fail(job, EFIL_NO,
                         "there is no %s within a margin of %" PRId64 "; a larger one is not ruled out", what,
                         margin);
    const char *verdict = steps == 1 ? ": this is a Garden of Eden" : "";
    if (topology->surface == EFIL_PLANE)
        return efil_fail(job, EFIL_NO, "there is no %s of any size%s", what, verdict);
    if (topology->surface == EFIL_PATCH)
        return efil_fail(job, EFIL_NO, "there is no %s, whatever surrounds the patch%s", what, verdict);
    return efil_fail(job, EFIL_NO, "there is no %s on this %" PRId64 "x%" PRId64 " %s grid%s", what,
                     topology->width, topology->height, efil_surface_name(topology->surface), verdict);
}

efil_status efil_check_back_options(uint64_t generations, const efil_back_options *options, efil_job *job) {
    if (options->has_margin && options->margin < 0)
        return efil_fail(job, EFIL_BAD_INPUT, "a margin cannot be negative");
    if (options->has_margin && options->margin > EFIL_MAX_PROBLEM_CELLS)
        return efil_fail(job, EFIL_OUT_OF_REACH, "a parent would pass the limit of 2^28 cells");
    if (generations > EFIL_MAX_STEPS)
        return efil_fail(job, EFIL_OUT_OF_REACH, "a search goes back at most %d generations", EFIL_MAX_STEPS);
    return EFIL_OK;
}
