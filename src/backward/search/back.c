#include "backward/search/back.h"

#include "backward/search/answer.h"
#include "backward/search/goals.h"
#include "backward/search/margin.h"

static const double NEAREST_SECONDS = 10;

static efil_status find_any(efil_search *search, efil_question question, efil_job *job) {
    efil_status status = EFIL_OK;
    if (question.margin == EFIL_ANY_MARGIN) {
        efil_board *patch = NULL;
        status = efil_search_any_margin(search, question, job, &patch);
        efil_board_release(patch, job);
    } else {
        EFIL_TRY(efil_search_open(search, question, job));
        status = efil_search_run(search, EFIL_TIRELESS);
    }
    EFIL_TRY(status);
    if (search->verdict == EFIL_UNSATISFIABLE)
        return efil_answer_no(question.board, question.steps, question.margin, job);
    return EFIL_OK;
}

/* Leaves the ancestor in the search's history. */
static efil_status pursue(efil_search *search, efil_question question, efil_goal goal, efil_job *job,
                          efil_ancestor *found) {
    if (goal == EFIL_GOAL_NEAREST) {
        if (question.margin == EFIL_ANY_MARGIN) question.margin = question.steps + 2;
        EFIL_TRY(efil_search_open(search, question, job));
        return efil_find_nearest(search, &found->misses);
    }
    EFIL_TRY(find_any(search, question, job));
    efil_status status = efil_repair_prune(&search->history, job);
    if (status == EFIL_OK && goal == EFIL_GOAL_SMALLEST) status = efil_find_smallest(search);
    found->smallest = status == EFIL_OK && goal == EFIL_GOAL_SMALLEST;
    return status == EFIL_CANCELLED ? status : EFIL_OK;
}

/* The job that searched may have failed, but what it found still stands. */
static efil_status hand_over(const efil_search *search, const efil_board *board, efil_job *job,
                             efil_ancestor *found) {
    efil_job fresh;
    efil_error error;
    efil_budget budget = efil_budget_within(job);
    efil_job_start(&fresh, &budget, &error);
    found->margin = search->question.margin;
    efil_status status =
        efil_answer_of_history(board, &search->history, found->misses, &fresh, &found->board);
    if (status == EFIL_OK && board->topology.surface == EFIL_PLANE) {
        efil_rect box = {0};
        status = efil_board_box(found->board, &fresh, &box);
        if (status == EFIL_OK && box.width) status = efil_board_set_frame(found->board, box, &fresh);
        if (status != EFIL_OK) efil_board_free(found->board);
    }
    if (status != EFIL_OK && job->error) *job->error = error;
    return status;
}

efil_status efil_find_ancestor(const efil_board *board, uint64_t generations,
                               const efil_back_options *options, efil_job *job, efil_ancestor *found) {
    efil_ancestor ancestor = {0};
    bool unbounded = board->topology.surface == EFIL_PLANE && !options->has_margin;
    if (generations == 0) {
        ancestor = (efil_ancestor){.board = efil_board_clone(board, job), .smallest = true};
        if (!ancestor.board) return efil_failure(job);
    } else if (options->goal != EFIL_GOAL_SMALLEST &&
               (unbounded || board->topology.surface != EFIL_PLANE)) {
        EFIL_TRY(efil_find_in_cycle(board, generations, job, &ancestor.board));
    }
    if (!ancestor.board) {
        EFIL_TRY(efil_check_back_options(generations, options, job));
        efil_question question = {board, (int)generations, options->has_margin ? options->margin : 0,
                                  options->seed};
        if (unbounded) question.margin = EFIL_ANY_MARGIN;
        efil_search search = {0};
        efil_status status = pursue(&search, question, options->goal, job, &ancestor);
        if (status == EFIL_OK) status = hand_over(&search, board, job, &ancestor);
        efil_search_close(&search);
        EFIL_TRY(status);
    }
    *found = ancestor;
    return EFIL_OK;
}

efil_status efil_back(const efil_board *board, uint64_t generations, const efil_back_options *options,
                      const efil_budget *budget, efil_ancestor *found, efil_error *error) {
    efil_back_options chosen = options ? *options : (efil_back_options){0};
    efil_budget limits = budget ? *budget : (efil_budget){0};
    if (chosen.goal == EFIL_GOAL_NEAREST && limits.seconds == 0) limits.seconds = NEAREST_SECONDS;
    efil_job job;
    EFIL_TRY(efil_job_start(&job, &limits, error));
    return efil_find_ancestor(board, generations, &chosen, &job, found);
}
