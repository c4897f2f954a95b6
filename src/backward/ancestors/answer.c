#include "backward/ancestors/answer.h"

#include "base/integer.h"
#include "base/minmax.h"
#include "board/islands.h"
#include "board/tree/tree.h"

#include <efil/edit.h>
#include <efil/forward.h>
#include <inttypes.h>
#include <stdio.h>

/* For a public call made inside a job. A branch names no limit of its own, so its callers' are looked up. */
static efil_budget budget_within(efil_job *job) {
    efil_budget budget = {.threads = 1, .simd = job->budget.simd};
    for (const efil_job *owner = job; owner; owner = owner->parent)
        if (owner->budget.memory) budget.memory = efil_max(efil_memory_left(job), (size_t)1);
    return budget;
}

static bool job_goes_on(void *job, const efil_progress *progress) {
    (void)progress;
    return efil_check(job) == EFIL_OK;
}

/* The same for a call that may be long, and so must stop when the job does. */
static efil_budget stoppable_budget_within(efil_job *job) {
    efil_budget budget = budget_within(job);
    budget.on_progress = job_goes_on;
    budget.context = job;
    return budget;
}

/* Makes such a call's failure the job's. */
static efil_status adopt(efil_status status, const efil_error *error, efil_job *job) {
    return status == EFIL_OK ? EFIL_OK : efil_fail(job, status, "%s", error->message);
}

efil_status efil_copy_out(const efil_board *board, efil_job *job, efil_board **copy) {
    efil_budget budget = budget_within(job);
    efil_error error;
    return adopt(efil_board_copy(board, &budget, copy, &error), &error, job);
}

efil_status efil_play_forwards(efil_board *board, uint64_t generations, efil_job *job) {
    /* What a bounded grid gets wrong at its edges does not reach a patch's own cells in time. */
    if (board->topology.surface == EFIL_PATCH) board->topology.surface = EFIL_BOUNDED;
    /* An answer in hand is checked whatever the time, unless that may be long. */
    efil_budget budget = generations > EFIL_MAX_STEPS ? stoppable_budget_within(job) : budget_within(job);
    efil_error error;
    return adopt(efil_step(board, generations, &budget, &error), &error, job);
}

efil_status efil_move_out(efil_board *board, const efil_int *dx, const efil_int *dy, efil_job *job) {
    efil_budget budget = budget_within(job);
    efil_error error;
    return adopt(efil_board_move(board, dx, dy, &budget, &error), &error, job);
}

typedef struct overlap {
    const efil_board *future;
    int64_t left, top; /* where the blocks' coordinates count from */
    uint64_t cells;
} overlap;

static bool add_overlap(void *context, int64_t x, int64_t y, const uint64_t rows[EFIL_BLOCK_SIDE]) {
    overlap *sum = context;
    uint64_t words[EFIL_BLOCK_SIDE + EFIL_BITMAP_SPARE_WORDS] = {0};
    efil_board_paint(sum->future, sum->left + x, sum->top + y,
                     &(efil_bitmap){EFIL_BLOCK_SIDE, EFIL_BLOCK_SIDE, 1, words});
    for (int row = 0; row < EFIL_BLOCK_SIDE; row++)
        if (words[row]) sum->cells += (uint64_t)__builtin_popcountll(words[row] & rows[row]);
    return true;
}

/* The live cells of both, less those that they share and those that do not matter. */
static efil_status count_misses(const efil_board *target, efil_board *future, efil_job *job,
                                uint64_t *misses) {
    efil_rect frame;
    efil_int wanted, got;
    EFIL_TRY(efil_check_blocks(target, job));
    EFIL_TRY(efil_board_extent(target, job, &frame));
    if (target->topology.surface == EFIL_PATCH) {
        EFIL_TRY(efil_board_make_dense(future, job));
        EFIL_TRY(efil_board_set_frame(future, frame, job));
    }
    EFIL_TRY(efil_board_tally(target, job, &wanted, NULL));
    EFIL_TRY(efil_board_tally(future, job, &got, NULL));
    overlap shared = {future, frame.left, frame.top, 0}, unspecified = shared;
    if (target->tree)
        efil_tree_visit(target->tree, frame, add_overlap, &shared);
    else
        efil_visit_bitmap(&target->cells, 0, 0, add_overlap, &shared);
    if (target->unknown.words) efil_visit_bitmap(&target->unknown, 0, 0, add_overlap, &unspecified);
    *misses = wanted.words[0] + got.words[0] - 2 * shared.cells - unspecified.cells;
    return EFIL_OK;
}

efil_status efil_misses_of(const efil_board *target, uint64_t generations, const efil_board *ancestor,
                           efil_job *job, uint64_t *misses) {
    efil_board *future;
    EFIL_TRY(efil_copy_out(ancestor, job, &future));
    efil_status status = efil_play_forwards(future, generations, job);
    if (status == EFIL_OK) {
        efil_job untimed;
        efil_error error;
        efil_budget budget = budget_within(job);
        efil_job_start(&untimed, &budget, &error);
        status = adopt(count_misses(target, future, &untimed, misses), &error, job);
    }
    efil_board_free(future);
    return status;
}

static efil_status withhold(efil_job *job) {
    return efil_fail(job, EFIL_INTERNAL_ERROR, "an ancestor did not pass its check, and is withheld");
}

efil_status efil_check_far_ancestor(const efil_board *target, const efil_int *generations,
                                    const efil_board *ancestor, efil_job *job) {
    efil_board *start;
    EFIL_TRY(efil_copy_out(ancestor, job, &start));
    start->generation = efil_int_of(0);
    efil_budget budget = stoppable_budget_within(job);
    efil_error error;
    efil_run *run = NULL;
    const efil_board *future = NULL;
    uint64_t misses = 0;
    efil_status status = efil_run_new(start, EFIL_ENGINE_AUTO, &budget, &run, &error);
    if (status == EFIL_OK) status = efil_run_advance(run, generations, &budget, &error);
    if (status == EFIL_OK) status = efil_run_board(run, &budget, &future, &error);
    status = status == EFIL_OK ? efil_misses_of(target, 0, future, job, &misses) : adopt(status, &error, job);
    efil_run_free(run);
    return misses ? withhold(job) : status;
}

efil_board efil_ancestor_like(const efil_board *target, const efil_int *generations) {
    efil_board ancestor = {.rule = target->rule,
                           .topology = target->topology,
                           .format = target->format,
                           .style = target->style,
                           .titled = target->titled};
    if (efil_int_compare(&target->generation, generations) > 0)
        ancestor.generation = efil_int_subtract(&target->generation, generations);
    return ancestor;
}

efil_status efil_answer_of_cells(const efil_board *target, uint64_t generations, const efil_bitmap *cells,
                                 efil_rect frame, uint64_t misses, efil_job *job, efil_board **ancestor) {
    efil_board view = efil_ancestor_like(target, &(efil_int){{generations}});
    view.cells = *cells;
    view.frame = frame;
    view.has_frame = true;
    if (view.topology.surface == EFIL_PATCH) {
        view.topology.width = frame.width;
        view.topology.height = frame.height;
    }
    uint64_t counted = 0;
    if (misses == EFIL_NOT_COUNTED) return efil_copy_out(&view, job, ancestor);
    EFIL_TRY(efil_misses_of(target, generations, &view, job, &counted));
    return counted == misses ? efil_copy_out(&view, job, ancestor) : withhold(job);
}

/* Frees the cells. */
static efil_status answer_in_box(const efil_board *target, uint64_t generations, efil_bitmap *cells,
                                 efil_rect frame, uint64_t misses, efil_job *job, efil_board **ancestor) {
    efil_rect box = efil_bitmap_box(cells);
    efil_status status = EFIL_OK;
    if (target->topology.surface == EFIL_PLANE && box.width) {
        status = efil_bitmap_crop(cells, box, job);
        frame = efil_rect_moved(box, frame.left, frame.top);
    }
    if (status == EFIL_OK)
        status = efil_answer_of_cells(target, generations, cells, frame, misses, job, ancestor);
    efil_bitmap_free(cells, job);
    return status;
}

efil_status efil_answer_of_spacetime(const efil_board *target, const efil_spacetime *spacetime,
                                     uint64_t misses, efil_job *job, efil_board **ancestor) {
    efil_bitmap cells;
    EFIL_TRY(efil_spacetime_export(spacetime, job, &cells));
    return answer_in_box(target, (uint64_t)spacetime->steps, &cells, spacetime->ancestor, misses, job,
                         ancestor);
}

efil_status efil_answer_of_front(const efil_board *target, const efil_front *front, uint64_t misses,
                                 efil_job *job, efil_board **ancestor) {
    efil_rect frame = target->topology.surface == EFIL_PATCH ? efil_rect_grown(target->frame, front->depth)
                                                             : efil_front_room(front);
    efil_bitmap cells;
    EFIL_TRY(efil_front_save(front, frame, job, &cells));
    return answer_in_box(target, (uint64_t)front->depth, &cells, frame, misses, job, ancestor);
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
    if (options->has_margin) EFIL_TRY(efil_problem_check_size((double)options->margin, job));
    if (generations > EFIL_MAX_STEPS)
        return efil_fail(job, EFIL_OUT_OF_REACH,
                         "a search goes back at most %d generations, unless the board repeats",
                         EFIL_MAX_STEPS);
    return EFIL_OK;
}
