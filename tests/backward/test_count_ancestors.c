/* Counting a cell at a time: against the sweeps of rows, plain stepping, and the listing of ancestors. */
#include "support/faults.h"
#include "support/parents.h"

#include "backward/count/estimate/estimate.h"
#include "backward/count/exact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t small_count_of(const efil_board *board, uint64_t generations, int64_t margin,
                               const efil_budget *budget) {
    char *text;
    assert_ok(efil_count_ancestors(board, generations, margin, NULL, budget, &text, &error));
    uint64_t count = strtoull(text, NULL, 10);
    efil_count_free(text);
    return count;
}

/* One step back by elimination, which efil_count chooses only for hard boards. */
static void assert_elimination_agrees(const efil_board *board, int64_t margin, efil_budget budget) {
    char *expected;
    assert_ok(efil_count(board, margin, NULL, NULL, &expected, &error));
    efil_job job;
    efil_elimination elimination = {0};
    efil_natural count = {0};
    efil_bytes text = {0};
    assert_ok(efil_job_start(&job, &budget, NULL));
    assert_ok(efil_elimination_start(&elimination, &(efil_count_question){NULL, board, 1, margin}, 1, &job));
    /* A long forecast gets wide strips, and many parts. */
    if (budget.threads > 1) elimination.order.seconds = 1;
    assert_ok(efil_count_eliminating(&elimination, &job, &count));
    assert_ok(efil_natural_format(&count, &text, &job));
    assert_string_equal(text.data, expected);
    efil_bytes_free(&text, &job);
    efil_natural_free(&count, &job);
    efil_count_free(expected);
}

static void one_step_agrees_with_the_rows(void **state) {
    (void)state;
    efil_random random = efil_random_stream(11, 0);
    for (int round = 0; round < test_rounds(220); round++) {
        int64_t margin;
        efil_board *board = small_puzzle(&random, round, &margin);
        assert_elimination_agrees(board, margin, (efil_budget){.threads = 1});
        efil_board_free(board);
    }
    static const struct {
        int64_t width, height;
        const char *rule;
        efil_surface surface;
    } shapes[] = {{11, 10, NULL, EFIL_BOUNDED},     {9, 8, NULL, EFIL_TORUS},
                  {7, 6, NULL, EFIL_PATCH},         {7, 8, NULL, EFIL_PLANE},
                  {9, 9, "B2-a/S12", EFIL_BOUNDED}, {8, 6, "B3/S23:K8*,6", EFIL_SURFACE_DEFAULT},
                  {4, 150, NULL, EFIL_BOUNDED},     {9, 3, "B3/S23:T9+1,3", EFIL_SURFACE_DEFAULT}};
    for (int i = 0; i < (int)COUNT(shapes); i++) {
        efil_board *board = aged_soup(&random, shapes[i].width, shapes[i].height, i == 6 ? 8 : 1,
                                      shapes[i].rule, shapes[i].surface);
        efil_simd simd = (efil_simd)(i % (EFIL_SIMD_NEON + 1));
        assert_elimination_agrees(
            board, 1,
            (efil_budget){.threads = 1 + i % 3, .simd = efil_simd_available(simd) ? simd : EFIL_SIMD_SCALAR});
        efil_board_free(board);
    }
}

static bool add_one(void *context, const efil_board *board) { return (void)board, ++*(uint64_t *)context; }

static void equals_the_listing_on_every_topology(void **state) {
    (void)state;
    skip_if_slow();
    enum { MOST_LISTED = 300 };
    efil_random random = efil_random_stream(12, 0);
    int compared = 0;
    for (int round = 0; round < 132; round++) {
        int64_t margin;
        efil_board *board = small_puzzle(&random, round, &margin);
        bool patch = board->topology.surface == EFIL_PATCH;
        uint64_t generations = patch ? 2 : 2 + (uint64_t)round % 3, listed = 0,
                 count = patch && round > 40 ? UINT64_MAX : small_count_of(board, generations, margin, NULL);
        if (count <= MOST_LISTED) {
            efil_back_options options = {.has_margin = true, .margin = margin};
            assert_int_equal(efil_back_all(board, generations, &options, add_one, &listed, NULL, NULL),
                             count ? EFIL_OK : EFIL_NO);
            assert_int_equal(listed, count);
            compared += count > 0;
        }
        efil_board_free(board);
    }
    assert_in_range(compared, 30, 132);
}

static uint64_t cells_of(const efil_board *board) {
    uint64_t cells = 0;
    for (int64_t y = 0; y < board->frame.height; y++)
        cells |= *efil_bitmap_row(&board->cells, y) << y * board->frame.width;
    return cells;
}

static void set_cells(efil_board *board, uint64_t cells) {
    for (int64_t cell = 0; cell < board->frame.width * board->frame.height; cell++)
        efil_bitmap_put(&board->cells, cell % board->frame.width, cell / board->frame.width,
                        cells >> cell & 1);
}

static void equals_stepping_every_board(void **state) {
    (void)state;
    skip_if_slow();
    enum { BOARDS = 1 << 9 };
    const char *rules[] = {"B3/S23:P3,3", "B36/S125:T3,3", "B2/S34H:K3*,3", "B03/S23:C3,3", "B2-a/S12:S3"};
    for (uint64_t i = 0; i < COUNT(rules); i++) {
        efil_board *board = board_of_rows(".", rules[i], EFIL_SURFACE_DEFAULT);
        uint64_t expected[BOARDS] = {0}, generations = 2 + i % 2;
        for (uint64_t cells = 0; cells < BOARDS; cells++) {
            set_cells(board, cells);
            reference_step(board, generations);
            expected[cells_of(board)]++;
        }
        for (uint64_t cells = 0; cells < BOARDS; cells++) {
            set_cells(board, cells);
            if (expected[cells] || cells % 16 == 1)
                assert_int_equal(small_count_of(board, generations, 0, NULL), expected[cells]);
        }
        efil_board_free(board);
    }
}

/* A cell's 25 ancestors' cells give it one value or the other. */
static void a_patch_counts_its_whole_past(void **state) {
    (void)state;
    efil_board *live = board_of_rows("*", NULL, EFIL_PATCH), *dead = board_of_rows(".", NULL, EFIL_PATCH);
    uint64_t count = small_count_of(live, 2, 0, NULL);
    assert_in_range(count, 1 << 22, 1 << 24);
    assert_int_equal(count + small_count_of(dead, 2, 0, NULL), 1 << 25);
    efil_board_free(live);
    efil_board_free(dead);
}

static void less_memory_gives_the_same_count(void **state) {
    (void)state;
    skip_if_slow();
    efil_board *board = board_of_rows("....../....../....../....../....../......", NULL, EFIL_BOUNDED);
    assert_int_equal(small_count_of(board, 2, 0, &(efil_budget){.memory = 3 << 20}),
                     small_count_of(board, 2, 0, NULL));
    efil_board_free(board);
}

static void trials_are_right_on_average(void **state) {
    (void)state;
    enum { TRIALS = 400, STATES = 200 };
    efil_random random = efil_random_stream(13, 0);
    efil_board *board = board_of_rows("...../.**../.**../...../.....", NULL, EFIL_BOUNDED);
    double count = (double)small_count_of(board, 2, 0, NULL), sum = 0, squares = 0;
    efil_elimination elimination = {0};
    efil_eliminator *eliminator = efil_eliminator_new(test_job());
    assert_ok(efil_elimination_start(&elimination, &(efil_count_question){NULL, board, 2, 0}, 1, test_job()));
    for (int trial = 0; trial < TRIALS; trial++) {
        double bits;
        assert_ok(
            efil_eliminate_roughly(eliminator, &elimination.schedule, STATES, &random, test_job(), &bits));
        sum += exp2(bits) / count;
        squares += pow(exp2(bits) / count - 1, 2);
    }
    double standard_error = sqrt(squares) / TRIALS;
    assert_true(standard_error > 1e-3 && standard_error < 0.1);
    assert_true(fabs(sum / TRIALS - 1) < 4 * standard_error);
    efil_eliminator_free(eliminator, NULL);
    efil_elimination_free(&elimination, NULL);
    efil_board_free(board);
}

static void refuses_what_is_past_its_limits(void **state) {
    (void)state;
    skip_if_slow();
    char *count = NULL;
    efil_estimate estimate;
    efil_board *board = aged_soup(&(efil_random){1}, 50, 50, 2, NULL, EFIL_BOUNDED);
    assert_int_equal(efil_count_ancestors(board, 0, 1, NULL, NULL, &count, NULL), EFIL_BAD_INPUT);
    const uint64_t generations[] = {2, 100, UINT64_MAX};
    for (size_t i = 0; i < COUNT(generations); i++)
        assert_int_equal(efil_count_ancestors(board, generations[i], 1, NULL, NULL, &count, NULL),
                         EFIL_OUT_OF_REACH);
    assert_int_equal(efil_count_ancestors_estimate(board, 2, 1, 0, NULL, &estimate, NULL), EFIL_OUT_OF_REACH);
    assert_null(count);
    efil_board_free(board);
}

static efil_status try_count(void *context, efil_error *error) {
    char *count;
    EFIL_TRY(efil_count_ancestors(context, 2, 0, NULL, &(efil_budget){.threads = 2}, &count, error));
    assert_string_equal(count, "65536");
    efil_count_free(count);
    return EFIL_OK;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    efil_board *board = board_of_rows("......../........", "B/S", EFIL_BOUNDED);
    assert_survives_faults(try_count, board);
    efil_board_free(board);
}

/* The rule is B/S, under which every board dies. */
enum { DYING_CELLS = 9 };

/* A count that runs out of memory gives way to trials. */
static efil_status try_estimate(void *context, efil_error *error) {
    efil_estimate estimate;
    EFIL_TRY(efil_count_ancestors_estimate(context, 2, 0, 1, &(efil_budget){.threads = 2}, &estimate, error));
    double count = estimate.exact ? strtod(estimate.exact, NULL) : pow(10, estimate.value);
    assert_int_equal(lround(count), 1 << DYING_CELLS);
    efil_count_free(estimate.exact);
    return EFIL_OK;
}

static efil_status try_trials(void *context, efil_error *error) {
    efil_job job;
    efil_estimate estimate;
    EFIL_TRY(efil_job_start(&job, &(efil_budget){.threads = 1}, error));
    EFIL_TRY(efil_run_trials(&(efil_trials){.schedule = context}, 1, 100, 2, &job, &estimate));
    assert_int_equal(lround(pow(10, estimate.value)), 1 << DYING_CELLS);
    return EFIL_OK;
}

static void estimates_survive_failed_allocations(void **state) {
    (void)state;
    efil_board *board = board_of_rows(".../.../...", "B/S", EFIL_BOUNDED);
    assert_survives_faults(try_estimate, board);
    efil_elimination elimination = {0};
    assert_ok(efil_elimination_start(&elimination, &(efil_count_question){NULL, board, 2, 0}, 0, test_job()));
    assert_survives_faults(try_trials, &elimination.schedule);
    efil_elimination_free(&elimination, NULL);
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_agrees_with_the_rows),
        cmocka_unit_test(equals_the_listing_on_every_topology),
        cmocka_unit_test(equals_stepping_every_board),
        cmocka_unit_test(a_patch_counts_its_whole_past),
        cmocka_unit_test(less_memory_gives_the_same_count),
        cmocka_unit_test(trials_are_right_on_average),
        cmocka_unit_test(refuses_what_is_past_its_limits),
        cmocka_unit_test(survives_failed_allocations),
        cmocka_unit_test(estimates_survive_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
