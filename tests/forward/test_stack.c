/* Stacks of boards, against the plain stepper. */
#include "support/faults.h"
#include "support/support.h"

#include <efil.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };
static uint8_t before[MOST_BYTES], after[MOST_BYTES];

static void fill_randomly(efil_random *random, size_t size) {
    for (size_t i = 0; i < size; i++) before[i] = efil_random_word(random) % 3 == 0;
}

static void assert_stepped(const efil_board *model, size_t index, uint64_t generations,
                           void (*step)(efil_board *board, uint64_t generations)) {
    efil_board *board = copy_of(model);
    const int64_t width = board->frame.width, cells = width * board->frame.height;
    const size_t start = index * (size_t)cells;
    for (int64_t i = 0; i < cells; i++)
        efil_bitmap_put(&board->cells, i % width, i / width, before[start + (size_t)i]);
    step(board, generations);
    for (int64_t i = 0; i < cells; i++)
        assert_true(after[start + (size_t)i] == efil_bitmap_get(&board->cells, i % width, i / width));
    efil_board_free(board);
}

static void every_grid_rule_and_vector_width_agrees(void **unused) {
    (void)unused;
    const char *grids[] = {"T%d,%d", "P%d,%d", "T%d+2,%d", "K%d*,%d", "K%d,%d*+1", "C%d,%d", "S%d,%d"};
    const size_t counts[] = {1, 9, 64, 130, 513};
    for (uint64_t seed = 0; seed < 210; seed++) {
        efil_random random = {seed};
        efil_budget budget = {.simd = (efil_simd)(seed / 35)};
        if (!efil_simd_available(budget.simd)) continue;
        int width = 1 + (int)efil_random_below(&random, 17);
        int height = seed % 7 == 6 ? width : 1 + (int)efil_random_below(&random, 17);
        char rule[EFIL_RULE_TEXT_SIZE], grid[32], both[sizeof rule + sizeof grid];
        snprintf(grid, sizeof grid, grids[seed % 7], width, height);
        snprintf(both, sizeof both, "%s:%s", random_rule(&random, (int)(seed % RULE_FAMILIES), true, rule),
                 grid);
        efil_board *model = random_board(&random, width, height, 0, both, 0);
        size_t count = counts[seed % 5], size = count * (size_t)(width * height);
        uint64_t generations = efil_random_below(&random, 4);
        fill_randomly(&random, size);
        memcpy(after, before, size);
        after[size] = 9;
        assert_ok(efil_step_stack(&model->rule, &model->topology, count, seed % 2 ? before : after, after,
                                  generations, &budget, &error));
        assert_int_equal(after[size], 9);
        for (size_t index = count - 1; index < count; index -= 1 + efil_random_below(&random, 12))
            assert_stepped(model, index, generations, reference_step);
        efil_board_free(model);
    }
}

static void step_alone(efil_board *board, uint64_t generations) {
    assert_ok(efil_step(board, generations, NULL, &error));
}

static void threads_large_boards_and_long_runs_agree(void **unused) {
    (void)unused;
    const struct {
        int64_t side;
        size_t count;
        uint64_t generations;
    } cases[] = {{25, 1500, 80}, {130, 9, 600}, {8, 20, 1000000000000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        efil_random random = {i};
        efil_board *model = random_board(&random, cases[i].side, cases[i].side, 0, NULL, EFIL_TORUS);
        fill_randomly(&random, cases[i].count * (size_t)(cases[i].side * cases[i].side));
        assert_ok(efil_step_stack(&model->rule, &model->topology, cases[i].count, before, after,
                                  cases[i].generations, &(efil_budget){.threads = 3}, &error));
        for (size_t index = 0; index < cases[i].count; index++)
            assert_stepped(model, index, cases[i].generations, step_alone);
        efil_board_free(model);
    }
}

static efil_status attempt_later(void *board, efil_error *error) {
    efil_board *later = NULL;
    efil_int generations = efil_int_of(3);
    efil_status status = efil_board_later(board, &generations, EFIL_ENGINE_AUTO, NULL, &later, error);
    efil_board_free(later);
    return status;
}

static void a_later_board_is_the_stepped_one(void **unused) {
    (void)unused;
    for (uint64_t seed = 0; seed < 48; seed++) {
        efil_random random = {seed};
        char rule[EFIL_RULE_TEXT_SIZE];
        efil_board *board = random_board(&random, seed % 7 ? 9 : 900, 1 + (int64_t)seed % 19, 0.3,
                                         random_rule(&random, (int)(seed % RULE_FAMILIES), false, rule),
                                         seed % 4 ? EFIL_PLANE : EFIL_TORUS);
        if (seed % 5 == 1) assert_ok(efil_board_make_sparse(board, test_job()));
        efil_board *later = NULL;
        efil_int generations = efil_int_of((int64_t)seed % 20);
        assert_ok(efil_board_later(board, &generations, EFIL_ENGINE_AUTO, NULL, &later, &error));
        if (seed < 4) assert_survives_faults(attempt_later, board);
        reference_step(board, seed % 20);
        assert_true(same_cells(board, later));
        assert_memory_equal(&later->generation, &generations, sizeof generations);
        efil_rect box, frame;
        assert_ok(efil_board_box(later, test_job(), &box));
        assert_ok(efil_board_extent(later, test_job(), &frame));
        assert_true(efil_rect_equal(frame, seed % 4 ? box : board->frame));
        efil_board_free(board);
        efil_board_free(later);
    }
}

static bool cancel(void *context, const efil_progress *progress) {
    (void)context, (void)progress;
    return false;
}

static void bad_input_is_named_and_a_cancel_stops(void **unused) {
    (void)unused;
    efil_rule life;
    efil_topology torus = {.surface = EFIL_TORUS, .width = 10, .height = 10};
    assert_ok(efil_rule_parse("Life", &life, &error));
    for (size_t count = 2; count <= 600; count *= 300) {
        efil_error error;
        memset(before, 0, count * 100);
        assert_int_equal(efil_step_stack(&life, &torus, count, before, after, 9999,
                                         &(efil_budget){.on_progress = cancel}, NULL),
                         EFIL_CANCELLED);
        before[199] = 2;
        assert_int_equal(efil_step_stack(&life, &torus, count, before, after, 1, NULL, &error),
                         EFIL_BAD_INPUT);
        assert_string_equal(error.message, "board 1, row 9, column 9: 2 is neither 0 nor 1");
    }
    efil_topology plane = {.surface = EFIL_PLANE}, sizeless = {.surface = EFIL_TORUS};
    assert_int_equal(efil_step_stack(&life, &plane, 1, before, after, 1, NULL, NULL), EFIL_BAD_INPUT);
    assert_int_equal(efil_step_stack(&life, &sizeless, 1, before, after, 1, NULL, NULL), EFIL_BAD_INPUT);
    assert_ok(efil_step_stack(&life, &torus, 0, NULL, NULL, 1, NULL, &error));
}

static efil_status attempt_stack(void *context, efil_error *error) {
    efil_rule life;
    efil_topology torus = {.surface = EFIL_TORUS, .width = 10, .height = 10};
    EFIL_TRY(efil_rule_parse("Life", &life, error));
    return efil_step_stack(&life, &torus, *(size_t *)context, before, after, 20, NULL, error);
}

static void running_out_of_memory_is_survived(void **unused) {
    (void)unused;
    fill_randomly(&(efil_random){0}, 60000);
    assert_survives_faults(attempt_stack, &(size_t){2});
    assert_survives_faults(attempt_stack, &(size_t){600});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_grid_rule_and_vector_width_agrees),
        cmocka_unit_test(threads_large_boards_and_long_runs_agree),
        cmocka_unit_test(a_later_board_is_the_stepped_one),
        cmocka_unit_test(bad_input_is_named_and_a_cancel_stops),
        cmocka_unit_test(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
