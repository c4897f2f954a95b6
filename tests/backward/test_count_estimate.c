/* Estimates against exact counts. bench/count.py measures their coverage on many more boards. */
#include "support/faults.h"
#include "support/parents.h"

#include "backward/count/estimate/estimate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static efil_status run_trials(const efil_board *board, const efil_budget *budget, size_t particles,
                              size_t count, efil_estimate *estimate, efil_error *error) {
    efil_job job;
    efil_problem problem;
    efil_layout layout;
    efil_trials trials = {0};
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_problem_of_board(&problem, board, 1, &job));
    efil_status status = efil_layout_start(&layout, &problem, &job);
    if (status == EFIL_OK) status = efil_trials_init(&trials, &layout, &job);
    if (status == EFIL_OK) status = efil_run_trials(&trials, 7, particles, count, &job, estimate);
    efil_trials_free(&trials, &job);
    efil_layout_free(&layout, &job);
    efil_problem_free(&problem, &job);
    return status;
}

static double true_logarithm(const efil_board *board) {
    char *count = NULL;
    assert_ok(efil_count(board, 1, NULL, NULL, &count, &error));
    double logarithm = log10(strtod(count, NULL));
    efil_count_free(count);
    return logarithm;
}

static void intervals_hold_the_count(void **state) {
    (void)state;
    skip_if_slow();
    static const struct {
        int64_t width, height;
        const char *rule;
        efil_surface surface;
    } shapes[] = {{12, 13, NULL, EFIL_BOUNDED},
                  {8, 9, NULL, EFIL_PLANE},
                  {7, 8, NULL, EFIL_PATCH},
                  {9, 9, "B2/S34H", EFIL_BOUNDED}};
    efil_random random = efil_random_stream(1, 0);
    int held = 0;
    for (int round = 0; round < 20; round++) {
        int shape = round % 4;
        efil_board *board = aged_soup(&random, shapes[shape].width, shapes[shape].height, 2,
                                      shapes[shape].rule, shapes[shape].surface);
        efil_estimate estimate = {0};
        assert_ok(run_trials(board, NULL, 100, EFIL_USUAL_TRIALS, &estimate, &error));
        double truth = true_logarithm(board);
        assert_true(estimate.has_interval && estimate.high - estimate.low < log10(3));
        held += estimate.low <= truth && truth <= estimate.high;
        efil_board_free(board);
    }
    assert_in_range(held, 18, 20);
}

static void closed_lattices_are_estimated_too(void **state) {
    (void)state;
    skip_if_slow();
    const char *rules[] = {"B3/S23:K8*,8", "B3/S23:T8,9"};
    for (uint64_t i = 0; i < 2; i++) {
        efil_board *board = NULL;
        assert_ok(efil_soup(8, 8 + (int64_t)i, 0.35, 1 + 2 * i, &(efil_overrides){.rule = rules[i]}, NULL,
                            &board, &error));
        reference_step(board, 3);
        efil_estimate estimate = {0};
        assert_ok(run_trials(board, NULL, 200, EFIL_USUAL_TRIALS, &estimate, &error));
        double truth = true_logarithm(board);
        /* A twisted seam makes for wilder trials. */
        assert_true(!i || (estimate.has_interval && estimate.low <= truth && truth <= estimate.high));
        assert_true(fabs(estimate.value - truth) < log10(3));
        efil_board_free(board);
    }
}

/* However narrow the beam, the mean of enough trials is the count. */
static void trials_are_right_on_average(void **state) {
    (void)state;
    efil_board *board = aged_soup(&(efil_random){2}, 9, 9, 6, NULL, EFIL_BOUNDED);
    efil_estimate estimate = {0};
    assert_ok(run_trials(board, NULL, 4, 4000, &estimate, &error));
    assert_true(fabs(estimate.value - true_logarithm(board)) < log10(1.05));
    efil_board_free(board);
}

typedef struct drawn_path {
    uint64_t states[EFIL_MAX_WIDTH];
    double ways; /* the beam's total */
} drawn_path;

/* Sweeps a few particles down from one state, and draws a path by its part in their total. */
static drawn_path sweep_from(const efil_trials *trials, uint64_t state, const uint64_t *held,
                             efil_random *random) {
    enum { LAYERS = 7, PARTICLES = 12, MOST_KEPT = 64 };
    efil_job *job = test_job();
    efil_particle history[LAYERS][MOST_KEPT] = {{{state, 1, 1, 0}}};
    efil_beam beam = {trials->guides, .independent = true, .held = held};
    assert_ok(efil_bytes_append(&beam.particles, history[0], sizeof **history, job));
    drawn_path path = {0};
    for (size_t layer = 1; layer < LAYERS; layer++) {
        assert_ok(efil_beam_advance(&beam, 2 * PARTICLES, random, job));
        assert_ok(efil_beam_thin(&beam, PARTICLES, random, job));
        assert_in_range(efil_beam_size(&beam), 0, MOST_KEPT);
        memcpy(history[layer], beam.particles.data, beam.particles.size);
    }
    size_t index = 0;
    for (size_t i = 0; i < efil_beam_size(&beam); i++) {
        double ways = history[LAYERS - 1][i].ways * history[LAYERS - 1][i].guess * exp2(beam.scale_bits);
        path.ways += ways;
        if (path.ways * efil_random_unit(random) < ways) index = i;
    }
    for (size_t layer = LAYERS; path.ways > 0 && layer--; index = history[layer][index].origin)
        path.states[layer] = history[layer][index].state;
    efil_beam_free(&beam, job);
    return path;
}

/* A torus's trial divides one measurement by another. Two that are independent are high on average. If the
 * second holds the path that the first drew, the mean is the chance that a beam lives. */
static void holding_a_path_cancels_the_bias_of_dividing(void **state) {
    (void)state;
    skip_if_slow();
    enum { ROUNDS = 1200 };
    efil_random random = {6};
    efil_board *board = aged_soup(&random, 14, 10, 4, NULL, EFIL_BOUNDED);
    efil_problem problem;
    efil_layout layout;
    efil_trials trials;
    assert_ok(efil_problem_of_board(&problem, board, 0, test_job()));
    assert_ok(efil_layout_start_as(&layout, &problem, false, test_job()));
    assert_ok(efil_trials_init(&trials, &layout, test_job()));
    efil_beam seeds = {0};
    assert_ok(efil_seeds_draw(&trials.seeds, 1, &random, test_job(), &seeds));
    uint64_t start = efil_beam_particles(&seeds)->state;
    double living = 0, by_fresh = 0, by_held = 0, before = 0;
    for (int round = 0; round < ROUNDS; round++) {
        drawn_path first = sweep_from(&trials, start, NULL, &random);
        if (before > 0) by_fresh += first.ways / before;
        if (first.ways > 0) by_held += first.ways / sweep_from(&trials, start, first.states, &random).ways;
        living += first.ways > 0;
        before = first.ways;
    }
    assert_true(by_fresh / living > 1.3);
    assert_true(fabs(by_held / living - 1) < 0.1);
    efil_beam_free(&seeds, NULL);
    efil_trials_free(&trials, NULL);
    efil_layout_free(&layout, NULL);
    efil_problem_free(&problem, NULL);
    efil_board_free(board);
}

static void threads_and_instruction_sets_change_nothing(void **state) {
    (void)state;
    efil_board *board = aged_soup(&(efil_random){3}, 12, 12, 6, NULL, EFIL_BOUNDED);
    efil_estimate first = {0}, other = {0};
    assert_ok(run_trials(board, &(efil_budget){.threads = 1}, 50, 8, &first, &error));
    for (efil_simd simd = EFIL_SIMD_SCALAR; simd <= EFIL_SIMD_NEON; simd++) {
        if (!efil_simd_available(simd)) continue;
        assert_ok(run_trials(board, &(efil_budget){.threads = 3, .simd = simd}, 50, 8, &other, &error));
        assert_true(other.value == first.value && other.high == first.high);
    }
    efil_board_free(board);
}

static void trials_that_disagree_give_no_interval(void **state) {
    (void)state;
    skip_if_slow();
    efil_board *board = aged_soup(&(efil_random){4}, 10, 300, 6, NULL, EFIL_BOUNDED);
    efil_estimate estimate = {0};
    assert_ok(run_trials(board, NULL, 12, EFIL_USUAL_TRIALS, &estimate, &error));
    assert_true(isfinite(estimate.value) && !estimate.has_interval);
    efil_board_free(board);
}

static efil_status try_trial(void *context, efil_error *error) {
    return run_trials(context, &(efil_budget){.threads = 1}, 4, 1, &(efil_estimate){0}, error);
}

static efil_status try_narrow_board(void *context, efil_error *error) {
    efil_estimate estimate;
    EFIL_TRY(efil_count_estimate(context, 0, 1, &(efil_budget){.threads = 2}, &estimate, error));
    assert_string_equal(estimate.exact, "512");
    efil_count_free(estimate.exact);
    return EFIL_OK;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    efil_board *board = aged_soup(&(efil_random){5}, 8, 8, 1, NULL, EFIL_BOUNDED);
    assert_survives_faults(try_trial, board);
    efil_board_free(board);
    board = board_of_rows(".../.../...", "B/S", EFIL_BOUNDED);
    assert_survives_faults(try_narrow_board, board);
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_hold_the_count),
        cmocka_unit_test(closed_lattices_are_estimated_too),
        cmocka_unit_test(trials_are_right_on_average),
        cmocka_unit_test(holding_a_path_cancels_the_bias_of_dividing),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(trials_that_disagree_give_no_interval),
        cmocka_unit_test(survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
