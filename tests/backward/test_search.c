/* Ancestors, against trying every board and against the plain stepper. */
#include "support/faults.h"
#include "support/parents.h"

#include <string.h>

static const efil_budget ONE_THREAD = {.threads = 1};

static uint64_t population_of(const efil_board *board) {
    efil_stats stats;
    assert_ok(efil_board_measure(board, NULL, &stats, &error));
    return stats.population.words[0];
}

static void assert_goes_back(const efil_board *board, uint64_t generations, const efil_budget *budget) {
    efil_ancestor found;
    assert_ok(efil_back(board, generations, NULL, budget, &found, &error));
    assert_int_equal(misses_of(found.board, generations, board), 0);
    efil_board_free(found.board);
}

/* Ancestors of at most MOST_PUZZLE_CELLS cells, each counted under its cells' bits. */
typedef struct census {
    uint64_t total;
    uint32_t times[1 << MOST_PUZZLE_CELLS];
} census;

static bool count_ancestor(void *context, const efil_board *board) {
    census *seen = context;
    unsigned bits = 0;
    for (int64_t i = 0; i < board->frame.width * board->frame.height; i++)
        bits |= (unsigned)efil_bitmap_get(&board->cells, i % board->frame.width, i / board->frame.width) << i;
    seen->times[bits]++;
    seen->total++;
    return true;
}

static census *fresh_census(void) {
    static census seen;
    return memset(&seen, 0, sizeof seen);
}

static void finds_a_parent_exactly_when_there_is_one(void **state) {
    (void)state;
    efil_random random = efil_random_stream(1, 0);
    for (int round = 0; round < test_rounds(150); round++) {
        efil_back_options options = {.has_margin = true,
                                     .goal = round % 5 < 2 ? EFIL_GOAL_NATURAL : EFIL_GOAL_SMALLEST};
        efil_board *board = small_puzzle(&random, round, &options.margin);
        enumeration truth = enumerate_parents(board, options.margin);
        efil_ancestor found = {0};
        assert_int_equal(efil_back(board, 1, &options, &ONE_THREAD, &found, NULL),
                         truth.count ? EFIL_OK : EFIL_NO);
        if (truth.count) assert_int_equal(misses_of(found.board, 1, board), 0);
        if (truth.count && options.goal == EFIL_GOAL_SMALLEST) {
            assert_true(found.smallest);
            assert_int_equal(population_of(found.board), truth.fewest_cells);
        }
        if (board->topology.surface != EFIL_PLANE)
            assert_int_equal(efil_eden(board, NULL, &ONE_THREAD, NULL, NULL),
                             truth.count ? EFIL_NO : EFIL_OK);
        efil_board_free(found.board);
        efil_board_free(board);
    }
}

static void lists_each_parent_once(void **state) {
    (void)state;
    efil_random random = efil_random_stream(2, 0);
    for (int round = 0; round < test_rounds(80); round++) {
        efil_back_options options = {.has_margin = true};
        efil_board *board = small_puzzle(&random, round, &options.margin);
        uint64_t count = enumerate_parents(board, options.margin).count;
        if (count < 3000) {
            census *seen = fresh_census();
            assert_int_equal(efil_back_all(board, 1, &options, count_ancestor, seen, &ONE_THREAD, NULL),
                             count ? EFIL_OK : EFIL_NO);
            assert_int_equal(seen->total, count);
            for (size_t bits = 0; bits < 1 << MOST_PUZZLE_CELLS; bits++) assert_true(seen->times[bits] <= 1);
        }
        efil_board_free(board);
    }
}

/* Tries every board in the frame that the target's ancestors have. Returns their fewest live cells. */
static int census_by_trial(const efil_board *target, int generations, efil_rect frame, census *truth) {
    efil_board *trial = copy_of(target);
    efil_bitmap_free(&trial->unknown, NULL);
    efil_bitmap cells;
    assert_int_equal(efil_bitmap_new(&cells, frame.width, frame.height, test_job()), EFIL_OK);
    efil_board_take_bitmap(trial, cells, frame.left, frame.top, NULL);
    int fewest = INT32_MAX;
    for (unsigned bits = 0; bits < 1U << frame.width * frame.height; bits++) {
        for (int64_t i = 0; i < frame.width * frame.height; i++)
            efil_bitmap_put(&trial->cells, i % frame.width, i / frame.width, bits >> i & 1);
        if (misses_of(trial, (uint64_t)generations, target)) continue;
        count_ancestor(truth, trial);
        if (__builtin_popcount(bits) < fewest) fewest = __builtin_popcount(bits);
    }
    efil_board_free(trial);
    return fewest;
}

static void several_steps_match_trying_every_board(void **state) {
    (void)state;
    static const char *const RULES[] = {"B3/S23",      "B36/S23:T3,3", "B2/S1:K3*,3",
                                        "B23/S2:C3,3", "B2-a/S12:S3",  "B1/S12"};
    static census truth;
    efil_random random = efil_random_stream(3, 0);
    for (int round = 0; round < test_rounds(24); round++) {
        const char *rule = RULES[round % 6];
        efil_surface surface = strchr(rule, ':') ? EFIL_SURFACE_DEFAULT
                               : round % 12 < 6  ? EFIL_BOUNDED
                                                 : EFIL_PLANE;
        int generations = 2 + round % 2;
        efil_board *board = aged_soup(&random, 3, 3, (uint64_t)round / 8, rule, surface);
        if (round % 5 == 0)
            assert_ok(
                efil_board_set_cell(board, board->frame.left, board->frame.top, EFIL_UNSPECIFIED, &error));
        memset(&truth, 0, sizeof truth);
        int fewest = census_by_trial(board, generations, board->frame, &truth);
        efil_status expected = truth.total ? EFIL_OK : EFIL_NO;

        efil_back_options options = {.has_margin = true, .goal = EFIL_GOAL_SMALLEST};
        census *seen = fresh_census();
        assert_int_equal(
            efil_back_all(board, (uint64_t)generations, &options, count_ancestor, seen, &ONE_THREAD, NULL),
            expected);
        assert_memory_equal(seen, &truth, sizeof truth);
        efil_ancestor found = {0};
        assert_int_equal(efil_back(board, (uint64_t)generations, &options, &ONE_THREAD, &found, NULL),
                         expected);
        if (found.board) assert_int_equal(population_of(found.board), fewest);
        efil_board_free(found.board);
        efil_board_free(board);
    }
}

/* One generation is drawn by the sweep, and two from a list. */
static void draws_are_uniform(void **state) {
    (void)state;
    skip_if_slow();
    enum { DRAWS_EACH = 100 };
    efil_board *board = board_of_rows("..../.**./.**./....", NULL, EFIL_BOUNDED);
    for (uint64_t generations = 1; generations <= 2; generations++) {
        census *seen = fresh_census();
        assert_ok(efil_back_all(board, generations, NULL, count_ancestor, seen, NULL, &error));
        uint64_t kinds = seen->total, kinds_drawn = 0;
        seen = fresh_census();
        assert_ok(efil_back_random(board, generations, NULL, kinds * DRAWS_EACH, count_ancestor, seen, NULL,
                                   &error));
        double chi_squared = 0;
        for (size_t bits = 0; bits < 1 << MOST_PUZZLE_CELLS; bits++) {
            if (!seen->times[bits]) continue;
            double excess = (double)seen->times[bits] - DRAWS_EACH;
            chi_squared += excess * excess / DRAWS_EACH;
            kinds_drawn++;
        }
        assert_int_equal(kinds_drawn, kinds);
        /* Within four standard deviations of its mean. */
        double deviation = chi_squared - (double)(kinds - 1);
        assert_true(deviation * deviation < 16 * 2 * (double)(kinds - 1));
    }
    efil_board_free(board);
}

static void soups_go_back_on_every_topology(void **state) {
    (void)state;
    static const struct {
        int64_t width, height;
        const char *rule;
        efil_surface surface;
        uint64_t generations;
    } CASES[] = {
        {60, 10, NULL, EFIL_TORUS, 1},      {10, 60, NULL, EFIL_BOUNDED, 1},
        {10, 10, "B36/S23", EFIL_TORUS, 2}, {8, 7, NULL, EFIL_PATCH, 2},
        {9, 9, NULL, EFIL_BOUNDED, 3},      {16, 16, "B3/S2-i34q", EFIL_TORUS, 1},
        {22, 18, "B3/S23:K22*,18", 0, 1},   {20, 20, "B3/S23:T20+3,20", 0, 1},
        {18, 18, "B3/S23:S18", 0, 1},       {8, 8, "B3678/S34678:C8,8", 0, 1},
        {2, 20, NULL, EFIL_TORUS, 2},
    };
    efil_random random = efil_random_stream(4, 0);
    for (size_t i = 0; i < COUNT(CASES); i++) {
        efil_board *board =
            aged_soup(&random, CASES[i].width, CASES[i].height, 6, CASES[i].rule, CASES[i].surface);
        assert_goes_back(board, CASES[i].generations, &(efil_budget){.threads = 1 + (int)i % 3});
        efil_board_free(board);
    }
}

static void every_instruction_set_finds_the_same_ancestor(void **state) {
    (void)state;
    efil_random random = efil_random_stream(5, 0);
    efil_board *board = aged_soup(&random, 10, 10, 8, NULL, EFIL_TORUS);
    assert_same_ancestor_everywhere(board, 2, 1);
    efil_board_free(board);
}

static void repeating_boards_go_back_any_distance(void **state) {
    (void)state;
    efil_board *glider = board_of_rows(".*./..*/***", NULL, EFIL_PLANE);
    for (uint64_t generations = 2; generations < 11; generations++)
        assert_goes_back(glider, generations, NULL);
    efil_ancestor found;
    assert_ok(efil_back(glider, 4000000, NULL, NULL, &found, &error));
    assert_int_equal(found.board->frame.left, -1000000);
    efil_board_free(found.board);
    efil_int distant, left;
    efil_stats stats;
    assert_ok(efil_int_parse("2^100", &distant, &error));
    assert_ok(efil_int_parse("2^98", &left, &error));
    assert_ok(efil_back_wide(glider, &distant, NULL, NULL, &found, &error));
    assert_ok(efil_board_measure(found.board, NULL, &stats, &error));
    left = efil_int_add(&left, &stats.box.left);
    assert_int_equal(efil_int_sign(&left), 0);
    efil_board_free(found.board);
    efil_board_free(glider);
}

static void the_nearest_miss_is_counted_truly(void **state) {
    (void)state;
    efil_random random = efil_random_stream(7, 0);
    for (uint64_t generations = 1; generations <= 3; generations++) {
        efil_board *board = random_board(&random, 12, 12, 0.8, NULL, EFIL_BOUNDED);
        efil_ancestor found;
        /* A slow machine needs longer to beat the empty board. */
        efil_status status = EFIL_OUT_OF_TIME;
        for (int tenths = 2; status == EFIL_OUT_OF_TIME && tenths < 300; tenths *= 3)
            status = efil_back(board, generations, &(efil_back_options){.goal = EFIL_GOAL_NEAREST},
                               &(efil_budget){.seconds = tenths / 10.0}, &found, NULL);
        assert_int_equal(status, EFIL_OK);
        assert_int_equal(found.misses, misses_of(found.board, generations, board));
        assert_in_range(found.misses, 1, population_of(board) - 1);
        efil_board_free(found.board);
        efil_board_free(board);
    }
}

static bool take_three(void *count, const efil_board *board) {
    (void)board;
    return ++*(int *)count < 3;
}

static efil_status attempt_each_call(void *board, efil_error *error) {
    efil_budget budget = {.threads = 2};
    efil_ancestor found;
    EFIL_TRY(efil_back(board, 2, &(efil_back_options){.goal = EFIL_GOAL_SMALLEST}, &budget, &found, error));
    efil_board_free(found.board);
    return efil_back_random(board, 2, NULL, 3, take_three, &(int){0}, &budget, error);
}

static efil_status attempt_batch(void *context, efil_error *error) {
    static const char TABLE[] = "id,delta,stop_0,stop_1,stop_2,stop_3\na,1,0,0,0,0\nb,2,1,1,0,0\n";
    efil_budget budget = {.threads = 2, .seconds = 60};
    efil_reader *reader = NULL;
    efil_batch *batch = NULL;
    efil_status status = efil_reader_open_memory(TABLE, sizeof TABLE - 1, NULL, &budget, &reader, error);
    if (status == EFIL_OK) status = efil_batch_read(reader, &budget, &batch, error);
    if (status == EFIL_OK) status = efil_batch_back(batch, 0, &budget, context, error);
    if (status == EFIL_OK) status = efil_batch_step(batch, &budget, context, error);
    efil_batch_free(batch);
    efil_reader_free(reader);
    return status;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    efil_board *board = board_of_rows("**./**./...", NULL, EFIL_BOUNDED);
    assert_survives_faults(attempt_each_call, board);
    assert_survives_faults(attempt_batch, &(efil_batch_score){0});
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_parent_exactly_when_there_is_one),
        cmocka_unit_test(lists_each_parent_once),
        cmocka_unit_test(several_steps_match_trying_every_board),
        cmocka_unit_test(draws_are_uniform),
        cmocka_unit_test(soups_go_back_on_every_topology),
        cmocka_unit_test(every_instruction_set_finds_the_same_ancestor),
        cmocka_unit_test(repeating_boards_go_back_any_distance),
        cmocka_unit_test(the_nearest_miss_is_counted_truly),
        cmocka_unit_test(survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
