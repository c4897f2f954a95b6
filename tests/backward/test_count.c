/* Exact counts against plain enumeration, and each method against the others. */
#include "support/faults.h"
#include "support/parents.h"

#include "backward/count/exact.h"
#include "backward/count/graph/trace.h"
#include "backward/count/table/dense.h"
#include "base/minmax.h"

#include "backward/count/lists/lists.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *count_of(const efil_board *board, int64_t margin, efil_count_cache *cache,
                      const efil_budget *budget) {
    char *count = NULL;
    assert_ok(efil_count(board, margin, cache, budget, &count, &error));
    return count;
}

static uint64_t small_count_of(const efil_board *board, int64_t margin, efil_count_cache *cache) {
    char *text = count_of(board, margin, cache, NULL);
    uint64_t count = strtoull(text, NULL, 10);
    efil_count_free(text);
    return count;
}

static void assert_count(efil_board *board, int64_t margin, const efil_budget *budget, const char *expected) {
    char *count = count_of(board, margin, NULL, budget);
    assert_string_equal(count, expected);
    efil_count_free(count);
    efil_board_free(board);
}

static void assert_natural(efil_natural *number, const char *expected) {
    efil_bytes text = {0};
    assert_ok(efil_natural_format(number, &text, test_job()));
    assert_string_equal(text.data, expected);
    efil_bytes_free(&text, NULL);
    efil_natural_free(number, NULL);
}

static efil_board *empty_board(int64_t width, int64_t height, efil_surface surface) {
    return random_board(&(efil_random){0}, width, height, 0, NULL, surface);
}

static void equals_enumeration_on_every_topology(void **state) {
    (void)state;
    efil_random random = efil_random_stream(1, 0);
    for (int round = 0; round < test_rounds(500); round++) {
        int64_t margin;
        efil_board *board = small_puzzle(&random, round, &margin);
        assert_int_equal(small_count_of(board, margin, NULL), enumerate_parents(board, margin).count);
        efil_board_free(board);
    }
}

static void counts_of_all_boards_sum_to_all_parents(void **state) {
    (void)state;
    skip_if_slow();
    const char *rules[] = {"B3/S23:P3,3", "B3/S23:T4,2", "B36/S125:T3,3", "B2/S34H:K4*,2", "B03/S23:T1,7"};
    efil_count_cache *cache;
    assert_ok(efil_count_cache_new(&cache, &error));
    for (size_t i = 0; i < COUNT(rules); i++) {
        efil_board *board = board_of_rows(".", rules[i], EFIL_SURFACE_DEFAULT);
        int64_t width = board->frame.width, cells = width * board->frame.height;
        uint64_t total = 0;
        for (uint64_t child = 0; child >> cells == 0; child++) {
            for (int64_t cell = 0; cell < cells; cell++)
                efil_bitmap_put(&board->cells, cell % width, cell / width, child >> cell & 1);
            uint64_t count = small_count_of(board, 0, NULL);
            assert_int_equal(small_count_of(board, 0, cache), count);
            total += count;
        }
        assert_int_equal(total, 1ULL << cells);
        efil_board_free(board);
    }
    efil_board *known = board_of_rows("*./..", NULL, EFIL_TORUS);
    char *count;
    small_count_of(known, 0, cache);
    assert_int_equal(efil_count(known, -1, cache, NULL, &count, NULL), EFIL_BAD_INPUT);
    efil_board_free(known);
    efil_count_cache_free(cache);
}

static efil_board *image_of(const efil_board *board, unsigned symmetry, int64_t shift) {
    int64_t width = board->frame.width, height = board->frame.height;
    bool turned = symmetry & 4;
    efil_board *image =
        empty_board(turned ? height : width, turned ? width : height, board->topology.surface);
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            int64_t u = ((symmetry & 1 ? width - 1 - x : x) + shift) % width;
            int64_t v = ((symmetry & 2 ? height - 1 - y : y) + 2 * shift) % height;
            efil_bitmap_put(&image->cells, turned ? v : u, turned ? u : v,
                            efil_bitmap_get(&board->cells, x, y));
        }
    return image;
}

static void unchanged_by_turning_and_shifting(void **state) {
    (void)state;
    efil_random random = efil_random_stream(2, 0);
    for (int round = 0; round < 2 * test_rounds(3); round++) {
        bool torus = round % 2;
        int64_t side = (torus ? 8 : 13) + round / 2;
        efil_board *board =
            aged_soup(&random, side, side + round / 4, 1, NULL, torus ? EFIL_TORUS : EFIL_BOUNDED);
        char *count = count_of(board, 0, NULL, NULL);
        assert_string_not_equal(count, "0");
        for (unsigned symmetry = 1; symmetry < 8; symmetry++)
            assert_count(image_of(board, symmetry, torus ? symmetry : 0), 0, NULL, count);
        efil_count_free(count);
        efil_board_free(board);
    }
}

/* By each method that suits the problem, with and without strips. */
static void assert_methods_agree(const efil_problem *problem, bool turned, const efil_budget *budget,
                                 const char *expected) {
    efil_job job;
    efil_layout layout;
    efil_natural count = {0};
    assert_ok(efil_job_start(&job, budget, NULL));
    assert_ok(efil_layout_start_as(&layout, problem, turned, &job));
    assert_ok(efil_layout_widen(&layout, 0.01, &job));
    for (int plain = 0; plain < 2 && !layout.has_no_parents; plain++) {
        if (plain) efil_strips_free(&layout.strips, &job);
        assert_ok(layout.lattice.closes
                      ? efil_count_laid_out(&layout, &job, &count)
                      : efil_count_lists(&layout.lattice, &layout, NULL, NULL, &job, &count));
        assert_natural(&count, expected);
    }
    if (!layout.lattice.closes) {
        assert_ok(efil_count_dense(&layout.lattice, NULL, NULL, &job, &count));
        assert_natural(&count, expected);
    } else if (layout.lattice.width <= 5) {
        assert_ok(efil_count_start_by_start(&layout, &(efil_cursor){0}, efil_state(5, 9), &job, &count));
        assert_ok(efil_count_start_by_start(&layout, &(efil_cursor){.first = efil_state(5, 10)}, UINT64_MAX,
                                            &job, &count));
        assert_natural(&count, expected);
    }
    efil_layout_free(&layout, &job);
}

static void methods_and_instruction_sets_agree(void **state) {
    (void)state;
    static const struct {
        int64_t width, height;
        efil_surface surface;
    } shapes[] = {{9, 9, EFIL_BOUNDED}, {10, 7, EFIL_BOUNDED}, {6, 70, EFIL_BOUNDED}, {6, 7, EFIL_PATCH},
                  {6, 6, EFIL_PLANE},   {4, 40, EFIL_TORUS},   {5, 6, EFIL_TORUS},    {8, 8, EFIL_TORUS}};
    efil_random random = efil_random_stream(3, 0);
    for (int round = 0; round < 8 * test_rounds(3); round++) {
        char rule[EFIL_RULE_TEXT_SIZE];
        int shape = round % 8,
            family = shapes[shape].surface == EFIL_TORUS && shapes[shape].width > 5 ? 0 : round / 8;
        efil_board *board = aged_soup(&random, shapes[shape].width, shapes[shape].height, shape == 7 ? 1 : 3,
                                      random_rule(&random, family, false, rule), shapes[shape].surface);
        char *expected = count_of(board, 1, NULL, NULL);
        efil_problem problem;
        assert_ok(efil_problem_of_board(&problem, board, 1, test_job()));
        efil_simd simd = (efil_simd)((round + round / 8) % (EFIL_SIMD_NEON + 1));
        efil_budget budget = {.threads = 1 + round % 5,
                              .simd = efil_simd_available(simd) ? simd : EFIL_SIMD_SCALAR};
        assert_methods_agree(&problem, shapes[shape].height <= 9 && round % 2, &budget, expected);
        efil_problem_free(&problem, NULL);
        efil_count_free(expected);
        efil_board_free(board);
    }
}

/* Laid out the long way, these rows take many strips, and the widest fills its word. */
static void wide_rows_agree_with_narrow_ones(void **state) {
    (void)state;
    efil_random random = efil_random_stream(6, 0);
    for (int round = 0; round < 2 * test_rounds(3); round++) {
        char rule[EFIL_RULE_TEXT_SIZE];
        bool torus = round % 2;
        efil_board *board =
            aged_soup(&random, torus ? 8 + round : EFIL_MAX_WIDTH - 2 * round, 3, 1,
                      random_rule(&random, round < 3 ? 0 : 2, true, rule), torus ? EFIL_TORUS : EFIL_BOUNDED);
        char *expected = count_of(board, 0, NULL, NULL);
        efil_problem problem;
        efil_layout layout;
        efil_natural count = {0};
        assert_ok(efil_problem_of_board(&problem, board, 0, test_job()));
        assert_ok(efil_layout_start_as(&layout, &problem, false, test_job()));
        assert_ok(efil_count_laid_out(&layout, test_job(), &count));
        assert_natural(&count, expected);
        efil_layout_free(&layout, NULL);
        efil_problem_free(&problem, NULL);
        efil_count_free(expected);
        efil_board_free(board);
    }
}

/* Cones that meet in any layer, against the passes through the pruned graph. */
static void cones_agree_with_passes(void **state) {
    (void)state;
    const char *rules[] = {"B3/S23:T7,8", "B3/S23:K6*,7", "B36/S23:T6+1,6", "B3/S23:T5,5"};
    for (uint64_t i = 0; i < 4; i++) {
        efil_board *board = NULL;
        int64_t sizes[][2] = {{7, 8}, {6, 7}, {6, 6}, {5, 5}};
        assert_ok(efil_soup(sizes[i][0], sizes[i][1], i < 3 ? 0.35 : 0, i,
                            &(efil_overrides){.rule = rules[i]}, NULL, &board, &error));
        reference_step(board, 3);
        char *expected = count_of(board, 0, NULL, NULL);
        efil_problem problem;
        efil_layout layout;
        efil_graph graph;
        assert_ok(efil_problem_of_board(&problem, board, 0, test_job()));
        assert_ok(efil_layout_start(&layout, &problem, test_job()));
        assert_int_equal(layout.lattice.pin_count, 0);
        assert_ok(efil_graph_link(&graph, &layout.lattice, &layout.strips, 0, test_job()));
        uint32_t *copies = efil_alloc(test_job(), graph.start_count, sizeof *copies);
        for (size_t start = 0; start < graph.start_count; start++) copies[start] = 1;
        for (size_t meeting = 0; meeting + 2 < graph.layer_count; meeting += 2) {
            efil_cones cones;
            efil_cone_pass pass = {0};
            efil_natural count = {0};
            assert_ok(efil_cones_init(&cones, &graph, meeting, test_job()));
            for (size_t at = 0; at < graph.start_count; at += EFIL_CONE_WINDOW)
                assert_ok(efil_cones_add(&cones, &pass, graph.starts + at, copies + at,
                                         efil_min(graph.start_count - at, (size_t)EFIL_CONE_WINDOW),
                                         test_job(), &count));
            assert_natural(&count, expected);
            efil_cone_pass_free(&pass, NULL);
            efil_cones_free(&cones, NULL);
        }
        efil_release(NULL, copies);
        efil_graph_free(&graph, NULL);
        efil_layout_free(&layout, NULL);
        efil_problem_free(&problem, NULL);
        efil_count_free(expected);
        efil_board_free(board);
    }
}

static void gives_the_published_counts(void **state) {
    (void)state;
    const char *vanishing[] = {"2",       "11",        "51",          "860",           "28156",
                               "1093273", "110321561", "21929490122", "6858741615699", "4400789480783375"};
    for (int side = 1; side <= 10; side++)
        assert_count(empty_board(side, side, EFIL_PLANE), 0, NULL, vanishing[side - 1]);
    assert_count(empty_board(7, 7, EFIL_BOUNDED), 0, NULL, "110353796");
    assert_count(empty_board(5, 5, EFIL_TORUS), 0, NULL, "1061707");
    assert_count(empty_board(6, 6, EFIL_TORUS), 0, NULL, "574384902");
    assert_count(board_of_rows("*", NULL, EFIL_PATCH), 0, NULL, "140");
}

static efil_board *unspecified_board(int64_t width, int64_t height, efil_surface surface) {
    efil_board *board = empty_board(width, height, surface);
    for (int64_t cell = 0; cell < width * height; cell++)
        assert_ok(efil_board_set_cell(board, cell % width, cell / width, EFIL_UNSPECIFIED, &error));
    return board;
}

/* With nothing specified every sum is as large as it can be, so no spare bit may be missing. */
static void the_largest_numbers_do_not_overflow(void **state) {
    (void)state;
    skip_if_slow();
    const char *power = "1606938044258990275541962092341162602522202993782792835301376"; /* 2^200 */
    for (int torus = 0; torus < 2; torus++) {
        efil_board *board = unspecified_board(5, 40, torus ? EFIL_TORUS : EFIL_BOUNDED);
        efil_problem problem;
        assert_ok(efil_problem_of_board(&problem, board, 0, test_job()));
        if (!torus) assert_methods_agree(&problem, false, NULL, power);
        efil_problem_free(&problem, NULL);
        assert_count(board, 0, NULL, power);
    }
    assert_count(unspecified_board(4, 16, EFIL_TORUS), 0, NULL, "18446744073709551616");
}

static void less_memory_gives_the_same_count(void **state) {
    (void)state;
    assert_count(empty_board(10, 10, EFIL_BOUNDED), 0, &(efil_budget){.memory = 3 << 20}, "4471281172093115");
    assert_count(empty_board(9, 9, EFIL_PLANE), 0, &(efil_budget){.memory = 230 << 10}, "6858741615699");
    efil_board *board = aged_soup(&(efil_random){4}, 18, 18, 1, NULL, EFIL_BOUNDED);
    char *count = count_of(board, 0, NULL, NULL);
    assert_count(board, 0, &(efil_budget){.memory = 4 << 20}, count);
    efil_count_free(count);
}

static bool cancel(void *context, const efil_progress *progress) {
    return (void)context, (void)progress, false;
}

static void assert_fails(efil_board *board, efil_budget budget, efil_status expected) {
    char *count = NULL;
    assert_int_equal(efil_count(board, 1, NULL, &budget, &count, NULL), expected);
    assert_null(count);
    efil_board_free(board);
}

static void a_limit_gives_no_count(void **state) {
    (void)state;
    skip_if_slow();
    assert_fails(empty_board(24, 24, EFIL_BOUNDED), (efil_budget){0}, EFIL_OUT_OF_REACH);
    assert_fails(empty_board(13, 13, EFIL_TORUS), (efil_budget){0}, EFIL_OUT_OF_REACH);
    assert_fails(empty_board(500, 500, EFIL_PLANE), (efil_budget){0}, EFIL_OUT_OF_REACH);
    assert_fails(empty_board(12, 12, EFIL_BOUNDED), (efil_budget){.seconds = 1e-3}, EFIL_OUT_OF_TIME);
    assert_fails(empty_board(8, 8, EFIL_TORUS), (efil_budget){.on_progress = cancel}, EFIL_CANCELLED);
    assert_fails(empty_board(5, 5, EFIL_TORUS), (efil_budget){.memory = 4096}, EFIL_OUT_OF_MEMORY);
    assert_fails(board_of_rows("*", "B03/S23", EFIL_PLANE), (efil_budget){0}, EFIL_BAD_INPUT);
}

typedef struct trial {
    efil_board *board;
    bool cached;
    char *expected;
} trial;

static efil_status try_count(void *context, efil_error *error) {
    const trial *trying = context;
    efil_count_cache *cache;
    char *count;
    EFIL_TRY(efil_count_cache_new(&cache, error));
    efil_status status = efil_count(trying->board, 0, trying->cached ? cache : NULL,
                                    &(efil_budget){.threads = 2}, &count, error);
    efil_count_cache_free(cache);
    EFIL_TRY(status);
    assert_string_equal(count, trying->expected);
    efil_count_free(count);
    return EFIL_OK;
}

static void survives_failed_allocations(void **state) {
    (void)state;
    skip_if_slow();
    trial trials[] = {{.board = empty_board(8, 8, EFIL_BOUNDED)},
                      {.board = board_of_rows("*.../.**./..../...*", NULL, EFIL_TORUS)},
                      {.board = aged_soup(&(efil_random){5}, 9, 9, 1, NULL, EFIL_BOUNDED)},
                      {.board = board_of_rows(".", "B3/S23:C2,2", EFIL_SURFACE_DEFAULT)},
                      {.board = empty_board(3, 3, EFIL_TORUS), .cached = true}};
    for (trial *trying = trials; trying < trials + COUNT(trials); trying++) {
        trying->expected = count_of(trying->board, 0, NULL, NULL);
        assert_survives_faults(try_count, trying);
        efil_count_free(trying->expected);
        efil_board_free(trying->board);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_enumeration_on_every_topology),
        cmocka_unit_test(counts_of_all_boards_sum_to_all_parents),
        cmocka_unit_test(unchanged_by_turning_and_shifting),
        cmocka_unit_test(methods_and_instruction_sets_agree),
        cmocka_unit_test(wide_rows_agree_with_narrow_ones),
        cmocka_unit_test(cones_agree_with_passes),
        cmocka_unit_test(gives_the_published_counts),
        cmocka_unit_test(the_largest_numbers_do_not_overflow),
        cmocka_unit_test(less_memory_gives_the_same_count),
        cmocka_unit_test(a_limit_gives_no_count),
        cmocka_unit_test(survives_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
