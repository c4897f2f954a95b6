/* Ancestors under constraints, against the full list. */
#include "support/faults.h"
#include "support/support.h"

typedef struct tally {
    int count, least; /* ancestors, and the fewest cells in one */
} tally;

static bool count_ancestor(void *context, const efil_board *board) {
    efil_stats stats;
    assert_ok(efil_board_measure(board, NULL, &stats, &error));
    tally *sum = context;
    if (!sum->count++ || (int)stats.population.words[0] < sum->least)
        sum->least = (int)stats.population.words[0];
    return true;
}

typedef struct sieve {
    const efil_board *target;
    int steps;
    bool different, mirrored;
    tally sum;
} sieve;

static bool sift(void *context, const efil_board *ancestor) {
    sieve *by = context;
    efil_rect frame = ancestor->frame;
    bool kept = true;
    for (int64_t y = frame.top; by->mirrored && y < frame.top + frame.height; y++)
        for (int64_t x = 0; x < frame.width; x++)
            kept &= efil_board_cell(ancestor, frame.left + x, y) ==
                    efil_board_cell(ancestor, frame.left + frame.width - 1 - x, y);
    efil_board *later = copy_of(ancestor);
    for (int step = 0; by->different && step < by->steps; step++) {
        kept &= !same_cells(later, by->target);
        reference_step(later, 1);
    }
    efil_board_free(later);
    return !kept || count_ancestor(&by->sum, ancestor);
}

/* One that is searched for, and some that are drawn. */
static void assert_one_passes(sieve by, const efil_back_options *options, efil_status expected) {
    enum { DRAWS = 5 };
    efil_ancestor found = {0};
    by.sum.count = 0;
    assert_int_equal(efil_back(by.target, (uint64_t)by.steps, options, NULL, &found, NULL), expected);
    if (found.board) sift(&by, found.board);
    efil_board_free(found.board);
    assert_int_equal(efil_back_random(by.target, (uint64_t)by.steps, options, DRAWS, sift, &by, NULL, NULL),
                     expected);
    assert_int_equal(by.sum.count, expected == EFIL_OK ? 1 + DRAWS : 0);
}

static void constrained_ancestors_are_those_of_the_full_list(void **state) {
    (void)state;
    static const struct {
        const char *rows;
        efil_surface surface;
        int steps;
    } CASES[] = {{"**/**", EFIL_PLANE, 1},
                 {"..../.**./.**./....", EFIL_BOUNDED, 2},
                 {".../***/...", EFIL_BOUNDED, 2},
                 {"..../.**./.**./....", EFIL_TORUS, 1},
                 {"**../**../....", EFIL_BOUNDED, 1},
                 {"**/**", EFIL_BOUNDED, 3}};
    for (size_t i = 0; i < COUNT(CASES); i++)
        for (int asked = 1; asked < 4; asked++) {
            efil_board *board = board_of_rows(CASES[i].rows, NULL, CASES[i].surface);
            uint64_t steps = (uint64_t)CASES[i].steps;
            sieve by = {board, CASES[i].steps, asked & 1, asked & 2, {0}};
            assert_ok(efil_back_all(board, steps, NULL, sift, &by, NULL, &error));
            efil_back_options options = {.has_margin = true,
                                         .margin = 1,
                                         .different = by.different,
                                         .symmetry = by.mirrored ? "D2|" : NULL};
            tally sum = {0};
            efil_status expected = by.sum.count ? EFIL_OK : EFIL_NO;
            assert_int_equal(efil_back_all(board, steps, &options, count_ancestor, &sum, NULL, NULL),
                             expected);
            assert_int_equal(sum.count, by.sum.count);
            efil_ancestor least = {0};
            options.goal = EFIL_GOAL_SMALLEST;
            assert_int_equal(efil_back(board, steps, &options, NULL, &least, NULL), expected);
            sum = (tally){0};
            if (least.board) count_ancestor(&sum, least.board);
            assert_int_equal(sum.least, by.sum.least);
            efil_board_free(least.board);
            options.goal = EFIL_GOAL_NATURAL;
            options.seed = i;
            assert_one_passes(by, &options, expected);
            efil_board_free(board);
        }
}

static void still_lifes_and_oscillators_go_far_back(void **state) {
    (void)state;
    static const char *const ROWS[] = {"**/**", "***"};
    for (int trial = 0; trial < 4; trial++) {
        efil_board *board = board_of_rows(ROWS[trial % 2], NULL, EFIL_PLANE);
        sieve by = {board, trial < 2 ? 8 : 4, true, trial >= 2, {0}};
        efil_back_options options = {.different = true, .symmetry = by.mirrored ? "D2|" : NULL};
        efil_budget budget = {.threads = 1, .seconds = 1000};
        efil_ancestor found = {0};
        assert_ok((trial % 3 ? efil_back : efil_back_deepest)(board, (uint64_t)by.steps, &options, &budget,
                                                              &found, &error));
        assert_int_equal(found.generations, by.steps);
        sift(&by, found.board);
        assert_int_equal(by.sum.count, 1);
        reference_step(found.board, (uint64_t)by.steps);
        assert_true(same_cells(found.board, board));
        efil_board_free(found.board);
        efil_board_free(board);
    }
}

static void seeds_give_other_ancestors(void **state) {
    (void)state;
    efil_board *board = board_of_rows(".**./*..*/.**.", NULL, EFIL_PLANE), *first = NULL;
    int others = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        efil_ancestor found = {0};
        assert_ok(
            efil_back(board, 1, &(efil_back_options){.different = true, .seed = seed}, NULL, &found, &error));
        if (!first) first = copy_of(found.board);
        others += !same_cells(first, found.board);
        efil_board_free(found.board);
    }
    assert_true(others > 0);
    efil_board_free(first);
    efil_board_free(board);
}

static void a_vast_pattern_is_refused(void **unused) {
    (void)unused;
    efil_board *board = NULL;
    assert_ok(efil_board_parse("1000000000000o!", NULL, NULL, &board, &error));
    assert_int_equal(
        efil_back(board, 1, &(efil_back_options){.different = true}, NULL, &(efil_ancestor){0}, NULL),
        EFIL_OUT_OF_REACH);
    efil_board_free(board);
}

typedef struct attempt {
    const efil_board *board;
    uint64_t generations; /* 0 to draw parents */
    efil_back_options options;
} attempt;

static bool ignore(void *context, const efil_board *board) {
    (void)context, (void)board;
    return true;
}

static efil_status attempt_back(void *context, efil_error *error) {
    const attempt *asked = context;
    efil_budget budget = {.threads = 1};
    efil_ancestor found = {0};
    if (!asked->generations)
        return efil_back_random(asked->board, 1, &asked->options, 2, ignore, NULL, &budget, error);
    efil_status status = efil_back(asked->board, asked->generations, &asked->options, &budget, &found, error);
    efil_board_free(found.board);
    return status;
}

static void a_search_survives_failed_allocations(void **state) {
    (void)state;
    efil_board *board = board_of_rows("**/**", NULL, EFIL_BOUNDED),
               *empty = board_of_rows("../..", NULL, EFIL_BOUNDED);
    assert_survives_faults(attempt_back,
                           &(attempt){board, 1, {.goal = EFIL_GOAL_SMALLEST, .different = true}});
    assert_survives_faults(attempt_back, &(attempt){board, 2, {.symmetry = "C2"}});
    assert_survives_faults(attempt_back, &(attempt){board, 0, {.symmetry = "C2"}});
    assert_survives_faults(attempt_back, &(attempt){empty, 0, {.different = true}});
    efil_board_free(board);
    board = board_of_rows(".../.../...", NULL, EFIL_BOUNDED);
    assert_survives_faults(attempt_back, &(attempt){board, 2, {.different = true}});
    efil_board_free(board);
    efil_board_free(empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constrained_ancestors_are_those_of_the_full_list),
        cmocka_unit_test(still_lifes_and_oscillators_go_far_back),
        cmocka_unit_test(seeds_give_other_ancestors),
        cmocka_unit_test(a_vast_pattern_is_refused),
        cmocka_unit_test(a_search_survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
