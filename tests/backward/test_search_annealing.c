/* Annealing a step at a time, and with the board taken as noisy, against the plain stepper. */
#include "backward/ancestors/answer.h"
#include "solve/search.h"
#include "solve/windows/stepwise.h"
#include "support/faults.h"
#include "support/parents.h"

static uint64_t misses_of_attempt(const efil_stepwise *search) {
    efil_board *ancestor;
    assert_int_equal(efil_answer_of_cells(search->board, (uint64_t)search->depth, &search->ancestor,
                                          search->board->frame, EFIL_NOT_COUNTED, test_job(), &ancestor),
                     EFIL_OK);
    uint64_t misses = misses_of(ancestor, (uint64_t)search->depth, search->board);
    efil_board_free(ancestor);
    return misses;
}

/* Each board is asked for more steps than it has surely had, so that some attempts stick and are mended. */
static void a_stepwise_ancestor_is_one_as_far_as_it_got(void **state) {
    (void)state;
    static const struct {
        const char *rule;
        efil_surface surface;
        int least_depth;
    } CASES[] = {{NULL, EFIL_TORUS, 3}, {"B36/S23", EFIL_BOUNDED, 2}};
    efil_random random = efil_random_stream(1, 0);
    for (int i = 0; i < test_rounds(2); i++) {
        efil_board *board = aged_soup(&random, 15, 14, 8, CASES[i].rule, CASES[i].surface);
        efil_job job;
        assert_ok(efil_job_start(&job, NULL, &error));
        efil_priors *priors = efil_stepwise_priors(&board->rule, &job);
        efil_stepwise search = {board, EFIL_SLOW_BUILD ? 3 : 12, 0, .priors = priors};
        assert_int_equal(efil_go_stepwise(&search, efil_job_threads_up_to(&job, 2 - i), &job), EFIL_OK);
        assert_in_range(search.depth, CASES[i].least_depth, search.steps);
        assert_int_equal(misses_of_attempt(&search), 0);
        efil_bitmap_free(&search.ancestor, &job);
        efil_release(&job, priors);
        efil_board_free(board);
    }
}

static efil_status attempt_a_guess(void *context, efil_error *error) {
    efil_stepwise search = *(const efil_stepwise *)context;
    efil_job job;
    EFIL_TRY(efil_job_start(&job, &(efil_budget){.threads = 2}, error));
    efil_status status = efil_go_stepwise(&search, efil_job_threads(&job), &job);
    if (status == EFIL_OK) assert_true(search.faulty && search.depth == 1);
    efil_bitmap_free(&search.ancestor, &job);
    assert_int_equal(job.used, 0);
    return status;
}

static void a_board_with_no_parent_gets_a_guess_though_allocations_fail(void **state) {
    (void)state;
    efil_board *board = board_of_rows("*.", NULL, EFIL_BOUNDED);
    efil_job *job = test_job();
    efil_priors *priors = efil_stepwise_priors(&board->rule, job);
    assert_survives_faults(attempt_a_guess, &(efil_stepwise){board, 1, 0, priors, .keeps_faults = true});
    efil_release(job, priors);
    efil_board_free(board);
}

static size_t misses_of_draft(const efil_board *board, bool near) {
    efil_search search;
    assert_int_equal(efil_search_open(&search, (efil_question){board, 3, 0, 0, NULL}, test_job()), EFIL_OK);
    assert_int_equal(near ? efil_repair_draft_near(&search.repair, 100) : efil_repair_draft(&search.repair),
                     EFIL_OK);
    size_t misses = efil_spacetime_play(&search.spacetime, efil_spacetime_whole(&search.spacetime));
    efil_search_close(&search);
    return misses;
}

static void a_crowded_board_taken_as_noisy_comes_nearer(void **state) {
    (void)state;
    skip_if_slow();
    efil_random random = efil_random_stream(2, 0);
    efil_board *board = random_board(&random, 24, 24, 0.6, NULL, EFIL_TORUS);
    assert_in_range(misses_of_draft(board, true), 1, misses_of_draft(board, false) * 2 / 3);
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stepwise_ancestor_is_one_as_far_as_it_got),
        cmocka_unit_test(a_board_with_no_parent_gets_a_guess_though_allocations_fail),
        cmocka_unit_test(a_crowded_board_taken_as_noisy_comes_nearer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
