#include "backward/ancestors/back.h"

#include "backward/ancestors/answer.h"
#include "backward/ancestors/constrained.h"
#include "backward/ancestors/descent.h"
#include "backward/ancestors/goals.h"
#include "backward/ancestors/margin.h"
#include "base/integer.h"
#include "board/topology.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const double NEAREST_SECONDS = 10, DEEPEST_SECONDS = 20;
/* How far back the deepest ancestor of a repeating board is taken to be, unless the caller says. */
enum { ENDLESS_PAST = 100 };

/* `suspect` is a part of the plane to try to refute first, or empty. */
static efil_status settle(efil_search *search, efil_question question, efil_rect suspect, efil_job *job,
                          efil_board **patch) {
    if (suspect.width) EFIL_TRY(efil_search_patch(search, question, suspect, EFIL_TIRELESS, job, patch));
    return search->verdict == EFIL_UNSATISFIABLE ? EFIL_OK : efil_settle(search, question, job, patch);
}

/* Leaves the ancestor in the search's space-time. */
static efil_status pursue(efil_search *search, efil_question question, efil_goal goal, efil_rect suspect,
                          efil_job *job, efil_ancestor *found) {
    efil_board *patch = NULL;
    efil_status status = settle(search, question, suspect, job, &patch);
    efil_board_release(patch, job);
    EFIL_TRY(status);
    if (search->verdict == EFIL_UNSATISFIABLE)
        return efil_answer_no(question.board, question.steps, question.margin, job);
    /* From here on, a limit only ends the improving. */
    status = efil_repair_prune(&search->spacetime, job);
    if (status == EFIL_OK && goal == EFIL_GOAL_SMALLEST) status = efil_find_smallest(search);
    found->smallest = status == EFIL_OK && goal == EFIL_GOAL_SMALLEST;
    return status == EFIL_CANCELLED ? status : EFIL_OK;
}

static efil_status search_all_steps(const efil_board *board, int generations,
                                    const efil_back_options *options, efil_rect suspect, efil_job *job,
                                    efil_ancestor *found) {
    efil_question question = efil_question_of(board, generations, options);
    efil_search search = {0};
    efil_status status = pursue(&search, question, options->goal, suspect, job, found);
    if (status == EFIL_OK) status = efil_answer_of_spacetime(board, &search.spacetime, 0, job, &found->board);
    found->margin = search.question.margin;
    efil_search_close(&search);
    return status;
}

static bool is_limit(efil_status status) {
    return status == EFIL_OUT_OF_TIME || status == EFIL_OUT_OF_MEMORY || status == EFIL_OUT_OF_REACH ||
           status == EFIL_CANCELLED;
}

/* Hands over the deepest ancestor if the search has ended well. Otherwise frees it, and says how far it was.
 */
static efil_status conclude(efil_status status, efil_ancestor deepest, uint64_t generations, efil_job *job,
                            efil_ancestor *found) {
    if (status == EFIL_OK) {
        *found = deepest;
        return EFIL_OK;
    }
    efil_board_free(deepest.board);
    if (is_limit(status) && job->error && generations > 1) {
        size_t length = strlen(job->error->message);
        snprintf(job->error->message + length, sizeof job->error->message - length,
                 "; the search got %" PRIu64 " of the %" PRIu64 " generations back", deepest.generations,
                 generations);
    }
    return status;
}

static efil_status descend_to(const efil_board *board, int generations, const efil_back_options *options,
                              efil_job *job, efil_ancestor *found) {
    efil_descent descent = {board, generations, .options = *options};
    efil_status status = efil_descend(&descent, job);
    return conclude(status, descent.deepest, (uint64_t)generations, job, found);
}

static efil_status find_constrained(const efil_board *board, uint64_t generations,
                                    const efil_back_options *options, efil_job *job, efil_ancestor *found) {
    efil_ancestor deepest;
    efil_status status = efil_find_constrained(board, generations, false, options, job, &deepest);
    return conclude(status, deepest, deepest.board ? generations : 0, job, found);
}

static efil_status search_for(const efil_board *board, uint64_t generations, const efil_back_options *options,
                              efil_rect suspect, efil_job *job, efil_ancestor *found) {
    EFIL_TRY(efil_check_back_options(generations, options, job));
    int steps = (int)generations;
    /* The plain search refuses a tube, and says why. */
    if (options->goal == EFIL_GOAL_NEAREST && !efil_topology_is_tube(&board->topology))
        return efil_find_nearest(board, steps, options, job, found);
    if (options->goal == EFIL_GOAL_NATURAL && steps > 1 && !suspect.width &&
        efil_can_descend(board, steps, options, job))
        return descend_to(board, steps, options, job, found);
    return search_all_steps(board, steps, options, suspect, job, found);
}

static bool any_will_do(const efil_board *board, const efil_back_options *options) {
    return options->goal != EFIL_GOAL_SMALLEST && !efil_is_constrained(options) &&
           !(options->has_margin && board->topology.surface == EFIL_PLANE);
}

efil_status efil_find_ancestor(const efil_board *board, uint64_t generations,
                               const efil_back_options *options, efil_job *job, efil_ancestor *found) {
    if (efil_is_constrained(options)) return find_constrained(board, generations, options, job, found);
    efil_ancestor ancestor = {.smallest = generations == 0};
    efil_rect suspect = {0};
    if (generations == 0) EFIL_TRY(efil_copy_out(board, job, &ancestor.board));
    if (!ancestor.board && any_will_do(board, options))
        EFIL_TRY(efil_find_in_cycle(board, &(efil_int){{generations}}, job, &ancestor.board));
    if (!ancestor.board && any_will_do(board, options) && options->goal == EFIL_GOAL_NATURAL)
        EFIL_TRY(efil_find_by_islands(board, generations, options->seed, job, &ancestor.board, &suspect));
    if (!ancestor.board) EFIL_TRY(search_for(board, generations, options, suspect, job, &ancestor));
    ancestor.generations = generations;
    *found = ancestor;
    return EFIL_OK;
}

/* A miss that needed no search is not an answer. */
static efil_status require_progress(const efil_board *board, const efil_ancestor *found, efil_budget limits,
                                    efil_error *error) {
    efil_job job;
    uint64_t obvious;
    limits.seconds = 0;
    EFIL_TRY(efil_job_start(&job, &limits, error));
    EFIL_TRY(efil_misses_without_search(board, (int)found->generations, &job, &obvious));
    if (found->misses < obvious) return EFIL_OK;
    return efil_fail(&job, EFIL_OUT_OF_TIME,
                     "nothing was found that comes nearer than the empty board or the board itself, the "
                     "better of which misses by %" PRIu64 " cell%s",
                     obvious, obvious == 1 ? "" : "s");
}

efil_status efil_back(const efil_board *board, uint64_t generations, const efil_back_options *options,
                      const efil_budget *budget, efil_ancestor *found, efil_error *error) {
    efil_back_options chosen = options ? *options : (efil_back_options){0};
    efil_budget limits = budget ? *budget : (efil_budget){0};
    if (chosen.goal == EFIL_GOAL_NEAREST && limits.seconds == 0) limits.seconds = NEAREST_SECONDS;
    efil_job job;
    EFIL_TRY(efil_job_start(&job, &limits, error));
    efil_ancestor ancestor;
    EFIL_TRY(efil_drop_idle_constraints(board, generations, &job, &chosen));
    EFIL_TRY(efil_find_ancestor(board, generations, &chosen, &job, &ancestor));
    efil_status status = ancestor.misses ? require_progress(board, &ancestor, limits, error) : EFIL_OK;
    if (status == EFIL_OK)
        *found = ancestor;
    else
        efil_board_free(ancestor.board);
    return status;
}

efil_status efil_back_wide(const efil_board *board, const efil_int *generations,
                           const efil_back_options *options, const efil_budget *budget, efil_ancestor *found,
                           efil_error *error) {
    int64_t narrow;
    if (efil_int_to_int64(generations, &narrow) && narrow >= 0)
        return efil_back(board, (uint64_t)narrow, options, budget, found, error);
    efil_back_options chosen = options ? *options : (efil_back_options){0};
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_int most = efil_int_power_of_two(EFIL_MAX_GENERATION_BITS);
    if (efil_int_sign(generations) < 0 || efil_int_compare(generations, &most) > 0)
        return efil_fail(&job, EFIL_BAD_INPUT, "the number of generations must be from 0 to 2^%d",
                         EFIL_MAX_GENERATION_BITS);
    efil_ancestor ancestor = {.generations = efil_int_at_most(generations, UINT64_MAX)};
    EFIL_TRY(efil_drop_idle_constraints(board, ancestor.generations, &job, &chosen));
    if (any_will_do(board, &chosen)) EFIL_TRY(efil_find_in_cycle(board, generations, &job, &ancestor.board));
    if (!ancestor.board) return efil_check_back_options(UINT64_MAX, &chosen, &job);
    *found = ancestor;
    return EFIL_OK;
}

static void show_deeper(const efil_back_options *options, const efil_ancestor *ancestor) {
    if (options->on_deeper) options->on_deeper(options->context, ancestor);
}

/* For a board that the beam cannot take: asks for each depth in turn. */
static efil_status deepen_by_ones(const efil_board *board, int most, const efil_back_options *options,
                                  efil_job *job, efil_ancestor *deepest) {
    efil_back_options quiet = *options;
    quiet.on_deeper = NULL;
    while (deepest->generations < (uint64_t)most) {
        efil_ancestor next;
        EFIL_TRY(efil_find_ancestor(board, deepest->generations + 1, &quiet, job, &next));
        efil_board_free(deepest->board);
        *deepest = next;
        show_deeper(options, deepest);
    }
    return EFIL_OK;
}

static int steps_to_search(uint64_t most) {
    return most && most < EFIL_MAX_STEPS ? (int)most : EFIL_MAX_STEPS;
}

efil_status efil_find_deepest(const efil_board *board, uint64_t most, const efil_back_options *options,
                              efil_job *job, efil_ancestor *deepest) {
    if (options->goal != EFIL_GOAL_NATURAL)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "the deepest ancestor cannot also be the smallest or the nearest");
    EFIL_TRY(efil_check_back_options(1, options, job));
    uint64_t endless = most ? most : ENDLESS_PAST;
    if (any_will_do(board, options))
        EFIL_TRY(efil_find_in_cycle(board, &(efil_int){{endless}}, job, &deepest->board));
    if (deepest->board) {
        deepest->generations = endless;
        show_deeper(options, deepest);
        return EFIL_OK;
    }
    int steps = steps_to_search(most);
    if (efil_is_constrained(options))
        return efil_find_constrained(board, (uint64_t)steps, true, options, job, deepest);
    if (!efil_can_descend(board, steps, options, job))
        return deepen_by_ones(board, steps, options, job, deepest);
    efil_descent descent = {board, steps, *options, .any_depth = true};
    efil_status status = efil_descend(&descent, job);
    *deepest = descent.deepest;
    return status;
}

efil_status efil_back_deepest(const efil_board *board, uint64_t most, const efil_back_options *options,
                              const efil_budget *budget, efil_ancestor *found, efil_error *error) {
    efil_back_options chosen = options ? *options : (efil_back_options){0};
    efil_budget limits = budget ? *budget : (efil_budget){0};
    if (limits.seconds == 0) limits.seconds = DEEPEST_SECONDS;
    efil_job job;
    EFIL_TRY(efil_job_start(&job, &limits, error));
    EFIL_TRY(efil_drop_idle_constraints(board, (uint64_t)steps_to_search(most), &job, &chosen));
    efil_ancestor deepest = {0};
    efil_status status = efil_find_deepest(board, most, &chosen, &job, &deepest);
    if (deepest.board && (status == EFIL_OK || status == EFIL_NO || is_limit(status))) {
        *found = deepest;
        return EFIL_OK;
    }
    efil_board_free(deepest.board);
    return status;
}
