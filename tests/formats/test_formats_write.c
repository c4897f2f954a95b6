/* Writing: the exact text of small boards, random round trips through every format, and refusals. */
#include "base/integer.h"
#include "board/apgcode.h"
#include "board/rule.h"
#include "board/tree/tree.h"
#include "support/faults.h"
#include "support/support.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

static void a_glider_is_written_as_expected(void **state) {
    (void)state;
    efil_board *board =
        board_of_text("#CXRLE Pos=-1,2 Gen=7\n#N Glider\nx = 4, y = 5, rule = 23/36\n$bo$2bo$3o!");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_RLE),
                        "#CXRLE Pos=-1,2 Gen=7\n#N Glider\nx = 4, y = 5, rule = B36/S23\n$bo$2bo$3o!\n");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_CELLS),
                        "!Name: Glider\n....\n.O..\n..O.\nOOO.\n....\n");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_LIFE105),
                        "#Life 1.05\n#D Name: Glider\n#R 23/36\n#P -1 3\n.*\n..*\n***\n");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_LIFE106), "#Life 1.06\n0 3\n1 4\n-1 5\n0 5\n1 5\n");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_MACROCELL),
                        "[M2] (efil " EFIL_VERSION ")\n#R B36/S23\n#G 7\n#C Name: Glider\n"
                        "$$$$.......*$\n4 0 1 0 0\n$$*$.*$**$\n4 3 0 0 0\n5 0 0 2 4\n");
    efil_board_free(board);
}

/* Dense or sparse, of any density, anywhere, on the plane or a grid. */
static efil_board *any_board(efil_random *random) {
    static const double densities[] = {0, 0.0005, 0.02, 0.5, 0.99, 1};
    static const char *const grids[] = {"T%d,%d", "P%d,%d", "K%d*,%d", "C%d,%d"};
    int width = 1 + (int)efil_random_below(random, 2U << efil_random_below(random, 11));
    int height = 1 + (int)efil_random_below(random, 2U << efil_random_below(random, 8));
    char rule[2 * EFIL_RULE_TEXT_SIZE];
    random_rule(random, (int)efil_random_below(random, 3), true, rule);
    uint64_t grid = efil_random_below(random, 2 * COUNT(grids));
    if (grid < COUNT(grids)) snprintf(stpcpy(rule + strlen(rule), ":"), 32, grids[grid], width, height);
    efil_board *board =
        random_board(random, width, height, densities[efil_random_below(random, COUNT(densities))], rule,
                     grid < COUNT(grids) ? EFIL_SURFACE_DEFAULT : EFIL_PLANE);
    if (grid >= COUNT(grids)) {
        board->frame.left = (int64_t)efil_random_word(random) >> (5 + efil_random_below(random, 59));
        board->frame.top = (int64_t)efil_random_word(random) >> (5 + efil_random_below(random, 59));
    }
    board->generation = efil_int_of((int64_t)efil_random_below(random, 3));
    if (efil_random_below(random, 2)) assert_ok(efil_board_make_sparse(board, test_job()));
    return board;
}

static void check_round_trip(const efil_board *board, efil_format format) {
    const efil_bytes *bytes = bytes_of_board(board, format);
    efil_board *read = NULL;
    assert_ok(read_first_board(bytes->data, bytes->size, NULL, &read, &error));
    assert_int_equal(read->format, format);
    if (format == EFIL_FORMAT_GRID || format == EFIL_FORMAT_CELLS || format == EFIL_FORMAT_PNG ||
        format >= EFIL_FORMAT_MATRIX) {
        assert_ok(efil_board_make_dense(read, test_job()));
        read->frame.left = board->frame.left;
        read->frame.top = board->frame.top;
    }
    assert_true(same_cells(board, read));
    if (read->has_frame) assert_memory_equal(&read->frame, &board->frame, sizeof read->frame);
    if (format == EFIL_FORMAT_RLE || format == EFIL_FORMAT_MACROCELL)
        assert_int_equal(efil_int_compare(&read->generation, &board->generation), 0);
    bool same_setting = efil_rule_equal(&read->rule, &board->rule) &&
                        read->topology.surface == board->topology.surface &&
                        read->topology.twist_x == board->topology.twist_x;
    if (format != EFIL_FORMAT_GRID && format < EFIL_FORMAT_MATRIX)
        assert_int_equal(same_setting, !efil_format_omits(format, board));
    for (const char *line = bytes->data; format == EFIL_FORMAT_RLE && *line; line += strcspn(line, "\n") + 1)
        assert_true(*line == 'x' || strcspn(line, "\n") <= 70);
    efil_board_free(read);
}

static const efil_format CELL_FORMATS[] = {
    EFIL_FORMAT_GRID,      EFIL_FORMAT_RLE, EFIL_FORMAT_CELLS,  EFIL_FORMAT_LIFE105, EFIL_FORMAT_LIFE106,
    EFIL_FORMAT_MACROCELL, EFIL_FORMAT_PNG, EFIL_FORMAT_MATRIX, EFIL_FORMAT_JSON,    EFIL_FORMAT_NPY};

static void random_boards_survive_every_format(void **state) {
    (void)state;
    efil_random random = {2};
    for (int trial = 0; trial < 300; trial++) {
        efil_board *board = any_board(&random);
        for (size_t i = 0; i < COUNT(CELL_FORMATS); i++) check_round_trip(board, CELL_FORMATS[i]);
        efil_board_free(board);
    }
}

/* A Sierpinski triangle: three copies of itself at every level. */
static efil_board *deep_board(int levels) {
    char text[1 << 13], *at = stpcpy(text, "[M2]\n.*$*.*$\n");
    for (int level = 4; level <= levels; level++)
        at += snprintf(at, 32, "%d %d 0 %d %d\n", level, level - 3, level - 3, level - 3);
    return board_of_text(text);
}

static void a_deep_tree_is_recut_wherever_it_lies(void **state) {
    (void)state;
    efil_random random = {3};
    for (int trial = 0; trial < 20; trial++) {
        efil_board *board = deep_board(5 + (int)efil_random_below(&random, 200));
        for (int axis = 0; axis < 2; axis++) {
            efil_int *corner = axis ? &board->tree->top : &board->tree->left;
            efil_int shift = efil_int_of((int64_t)efil_random_word(&random));
            shift = efil_int_multiply(
                &shift, (efil_int[]){efil_int_power_of_two((unsigned)efil_random_below(&random, 200))});
            *corner = efil_int_add(corner, &shift);
        }
        char expected[5 * EFIL_INT_TEXT_SIZE];
        snprintf(expected, sizeof expected, "%s", summary_of(board));
        efil_board *read = board_of_text(text_of_board(board, EFIL_FORMAT_MACROCELL));
        assert_string_equal(summary_of(read), expected);
        efil_board_free(read);
        efil_board_free(board);
    }
}

static void long_runs_and_far_patterns_stay_short(void **state) {
    (void)state;
    const char *texts[] = {
        "x = 4000000005, y = 1000000000001, rule = B3/S23\n3b4000000000obo1000000000000$o69b200o!\n",
        "#CXRLE Pos=-123456789012345678901234567890,77 Gen=98765432109876543210987\nx = 3, y = 2, rule = "
        "B3/S23\n3o$bo!\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        efil_board *board = board_of_text(texts[i]),
                   *again = board_of_text(text_of_board(board, EFIL_FORMAT_MACROCELL));
        assert_string_equal(text_of_board(board, EFIL_FORMAT_RLE), texts[i]);
        assert_string_equal(text_of_board(again, EFIL_FORMAT_RLE), texts[i]);
        efil_board_free(again);
        efil_board_free(board);
    }
}

static void assert_refused(const efil_board *board, efil_format format, const char *cause) {
    efil_output *output = NULL;
    efil_error failure;
    assert_ok(efil_output_open_memory(&output, &error));
    assert_int_equal(efil_board_write(board, format, output, NULL, &failure), EFIL_BAD_INPUT);
    if (!strstr(failure.message, cause)) fail_msg("%s: %s", efil_format_name(format), failure.message);
    assert_string_equal(efil_output_bytes(output, NULL), "");
    efil_output_free(output);
}

static void absurd_conversions_write_nothing(void **state) {
    (void)state;
    efil_board *board = deep_board(40);
    for (size_t i = 0; i < COUNT(CELL_FORMATS); i++)
        if (CELL_FORMATS[i] != EFIL_FORMAT_MACROCELL) assert_refused(board, CELL_FORMATS[i], "limit");
    assert_refused(board, EFIL_FORMAT_APGCODE, "limit");
    efil_board_free(board);
}

static void unspecified_cells_are_never_dropped(void **state) {
    (void)state;
    efil_board *board = board_of_rows("*?/..", NULL, EFIL_PLANE);
    assert_refused(board, EFIL_FORMAT_RLE, "'?'");
    assert_refused(board, EFIL_FORMAT_PNG, "'?'");
    board->format = EFIL_FORMAT_RLE;
    assert_string_equal(text_of_board(board, EFIL_FORMAT_DEFAULT), "O?\n..\n");
    efil_board_free(board);
}

static void a_phase_has_its_shortest_code(void **state) {
    (void)state;
    const char *codes[] = {"xs4_33", "xs31_0ca178b96z69d1d96", "xs7_178c", "xp15_4r4z4r4", "xs8_33yzy033"};
    for (size_t i = 0; i < COUNT(codes); i++) {
        efil_board *board = board_of_text(codes[i]);
        efil_bytes best = {0};
        assert_ok(efil_board_make_dense(board, test_job()));
        assert_ok(efil_apgcode_improve(&board->cells, &board->rule, test_job(), &best));
        assert_string_equal(best.data, strchr(codes[i], '_') + 1);
        efil_bytes_free(&best, NULL);
        efil_board_free(board);
    }
}

static void paths_name_formats(void **state) {
    (void)state;
    assert_int_equal(efil_format_of_path("a.b/Gun.MC.gz"), EFIL_FORMAT_MACROCELL);
    assert_int_equal(efil_format_of_path("gun.lif"), EFIL_FORMAT_LIFE105);
    assert_int_equal(efil_format_of_path("a.rle/gun"), EFIL_FORMAT_DEFAULT);
    assert_int_equal(efil_format_of_path("gun.gz"), EFIL_FORMAT_DEFAULT);
}

static efil_status write_and_read(void *context, efil_error *error) {
    const efil_board *board = context;
    efil_output *output;
    efil_board *read = NULL;
    size_t size;
    EFIL_TRY(efil_output_open_memory(&output, error));
    efil_status status = efil_board_write(board, EFIL_FORMAT_DEFAULT, output, NULL, error);
    if (status == EFIL_OK) status = efil_output_commit(output, error);
    const char *bytes = efil_output_bytes(output, &size);
    if (status == EFIL_OK) status = read_first_board(bytes, size, NULL, &read, error);
    efil_board_free(read);
    efil_output_free(output);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const char *texts[] = {"#N Name\n#C Comment\nx = 1, y = 1\n400o70$3bo2bo!", "!\n.?O\n"};
    for (size_t text = 0; text < COUNT(texts); text++) {
        efil_board *board = board_of_text(texts[text]);
        for (size_t i = 0; i < 2 * COUNT(CELL_FORMATS); i++) {
            if (i == COUNT(CELL_FORMATS)) assert_ok(efil_board_make_dense(board, test_job()));
            board->format = CELL_FORMATS[i % COUNT(CELL_FORMATS)];
            assert_survives_faults(write_and_read, board);
        }
        efil_board_free(board);
    }
    efil_board *glider = board_of_text("xq4_153");
    assert_survives_faults(write_and_read, glider);
    efil_board_free(glider);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glider_is_written_as_expected),
        cmocka_unit_test(random_boards_survive_every_format),
        cmocka_unit_test(a_deep_tree_is_recut_wherever_it_lies),
        cmocka_unit_test(long_runs_and_far_patterns_stay_short),
        cmocka_unit_test(absurd_conversions_write_nothing),
        cmocka_unit_test(unspecified_cells_are_never_dropped),
        cmocka_unit_test(a_phase_has_its_shortest_code),
        cmocka_unit_test(paths_name_formats),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
