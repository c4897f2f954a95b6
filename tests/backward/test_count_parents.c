/* Listing, drawing and weighing parents, against plain enumeration. */
#include "support/faults.h"
#include "support/parents.h"

#include "backward/count/graph/parents.h"

#include <math.h>
#include <stdlib.h>

/* Checks each parent, and counts how often each came. */
typedef struct record {
    const efil_problem *problem;
    uint64_t count, limit, most_often;
    int cells;
    uint16_t times[1 << MOST_PUZZLE_CELLS];
} record;

static bool take(void *context, const efil_bitmap *parent) {
    record *seen = context;
    assert_true(solves_problem(seen->problem, parent));
    uint64_t cells = 0;
    for (int64_t y = 0; y < parent->height; y++) cells = cells << parent->width | *efil_bitmap_row(parent, y);
    uint16_t *times = &seen->times[cells % (1 << MOST_PUZZLE_CELLS)];
    if (++*times > seen->most_often) seen->most_often = *times;
    seen->cells = (int)efil_bitmap_population(parent, test_job());
    return ++seen->count != seen->limit;
}

static record *fresh_record(const efil_problem *problem, uint64_t limit) {
    static record seen;
    seen = (record){.problem = problem, .limit = limit};
    return &seen;
}

/* Pearson's statistic lies within six standard deviations of its mean. */
static void assert_uniform(const record *seen, uint64_t parents) {
    double expected = (double)seen->count / (double)parents, statistic = -(double)seen->count;
    for (size_t i = 0; i < 1 << MOST_PUZZLE_CELLS; i++)
        statistic += seen->times[i] * seen->times[i] / expected;
    assert_true(statistic < (double)parents + 6 * sqrt(2 * (double)parents));
}

static void check_parents(const efil_parents *parents, const efil_problem *problem, enumeration expected,
                          uint64_t seed) {
    efil_status status = expected.count ? EFIL_OK : EFIL_NO;
    record *seen = fresh_record(problem, 0);
    assert_int_equal(efil_parents_list(parents, take, seen, test_job()), status);
    assert_int_equal(seen->count, expected.count);
    assert_int_equal(seen->most_often, expected.count > 0);
    assert_int_equal(efil_parents_list(parents, take, fresh_record(problem, 1), test_job()), status);
    assert_int_equal(seen->count, expected.count > 0);

    assert_int_equal(efil_parents_smallest(parents, take, fresh_record(problem, 0), test_job()), status);
    if (expected.count) assert_int_equal(seen->cells, expected.fewest_cells);

    uint64_t draws = expected.count > 100 ? 10 : 10 * expected.count + 10;
    assert_int_equal(efil_parents_draw(parents, seed, draws, take, fresh_record(problem, 0), test_job()),
                     status);
    assert_int_equal(seen->count, expected.count ? draws : 0);
    if (expected.count && expected.count <= 100) assert_uniform(seen, expected.count);
}

static void parents_equal_enumeration(void **state) {
    (void)state;
    efil_random random = efil_random_stream(1, 0);
    for (int round = 0; round < test_rounds(220); round++) {
        int64_t margin;
        efil_board *board = small_puzzle(&random, round, &margin);
        efil_problem problem;
        assert_ok(efil_problem_of_board(&problem, board, margin, test_job()));
        efil_parents *parents = NULL;
        if (efil_parents_find(&problem, test_job(), &parents) == EFIL_OK)
            check_parents(parents, &problem, enumerate_parents(board, margin), (uint64_t)round);
        else
            assert_true(board->topology.surface > EFIL_PATCH || board->topology.shift_x ||
                        board->topology.shift_y);
        efil_parents_free(parents, NULL);
        efil_problem_free(&problem, NULL);
        efil_board_free(board);
    }
}

static void lists_as_many_as_are_counted(void **state) {
    (void)state;
    efil_random random = efil_random_stream(2, 0);
    for (int round = 0; round < 4; round++) {
        efil_board *board = aged_soup(&random, 9, 10, 1, NULL, round % 2 ? EFIL_TORUS : EFIL_BOUNDED);
        char *count;
        efil_problem problem;
        efil_parents *parents = NULL;
        assert_ok(efil_count(board, 0, NULL, NULL, &count, &error));
        assert_ok(efil_problem_of_board(&problem, board, 0, test_job()));
        assert_ok(efil_parents_find(&problem, test_job(), &parents));
        record *seen = fresh_record(&problem, 20000);
        assert_ok(efil_parents_list(parents, take, seen, test_job()));
        assert_int_equal(seen->count, fmin(20000, strtod(count, NULL)));
        efil_parents_free(parents, NULL);
        efil_problem_free(&problem, NULL);
        efil_count_free(count);
        efil_board_free(board);
    }
}

static void shares_equal_enumeration(void **state) {
    (void)state;
    efil_random random = efil_random_stream(3, 0);
    for (int round = 0; round < test_rounds(110); round++) {
        int64_t margin;
        efil_board *board = small_puzzle(&random, round, &margin);
        enumeration expected = enumerate_parents(board, margin);
        efil_shares shares = {0};
        assert_int_equal(efil_count_cells(board, margin, NULL, &shares, NULL),
                         expected.count ? EFIL_OK : EFIL_NO);
        for (int64_t i = 0; i < shares.frame.width * shares.frame.height; i++) {
            double share = (double)expected.live[i] / (double)expected.count;
            assert_true(fabs(shares.cells[i] - share) <= (share > 0 && share < 1 ? 1e-12 : 0));
        }
        efil_shares_free(&shares);
        efil_board_free(board);
    }
}

static void shares_need_no_room_for_the_graph(void **state) {
    (void)state;
    efil_board *board = aged_soup(&(efil_random){4}, 7, 9, 20, NULL, EFIL_BOUNDED);
    efil_shares roomy = {0}, cramped = {0};
    assert_ok(efil_count_cells(board, 0, NULL, &roomy, &error));
    assert_ok(efil_count_cells(board, 0, &(efil_budget){.memory = 400 << 10}, &cramped, &error));
    for (int64_t i = 0; i < roomy.frame.width * roomy.frame.height; i++)
        assert_true(fabs(roomy.cells[i] - cramped.cells[i]) < 1e-12);
    efil_shares_free(&roomy);
    efil_shares_free(&cramped);
    efil_board_free(board);
}

static efil_status try_everything(void *context, efil_error *error) {
    efil_job job;
    efil_problem problem;
    efil_parents *parents = NULL;
    efil_shares shares = {0};
    EFIL_TRY(efil_job_start(&job, NULL, error));
    EFIL_TRY(efil_problem_of_board(&problem, context, 0, &job));
    efil_status status = efil_parents_find(&problem, &job, &parents);
    if (status == EFIL_OK) status = efil_parents_list(parents, take, fresh_record(&problem, 0), &job);
    if (status == EFIL_OK) status = efil_parents_draw(parents, 0, 2, take, fresh_record(&problem, 0), &job);
    if (status == EFIL_OK) status = efil_parents_smallest(parents, take, fresh_record(&problem, 0), &job);
    if (status == EFIL_OK) status = efil_count_cells(context, 0, NULL, &shares, error);
    efil_shares_free(&shares);
    efil_parents_free(parents, &job);
    efil_problem_free(&problem, &job);
    return status;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    efil_board *board = board_of_rows("**./**./...", NULL, EFIL_BOUNDED);
    assert_survives_faults(try_everything, board);
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parents_equal_enumeration),   cmocka_unit_test(lists_as_many_as_are_counted),
        cmocka_unit_test(shares_equal_enumeration),    cmocka_unit_test(shares_need_no_room_for_the_graph),
        cmocka_unit_test(survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
