/* Boards as people save, type and paste them: what each means, how it is written back, and what is refused.
 */
#include "support/support.h"
#include "support/text.h"

#include <efil.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define GLIDER ".*../..*./***."
#define RUNS "bo$2bo$3o!"
#define HEADER "x = 4, y = 3, rule = B3/S23"

static char described[1 << 12], written[1 << 12];

static void describe(const efil_board *board) {
    efil_rect frame;
    assert_ok(efil_board_extent(board, test_job(), &frame));
    char *at = described + strlen(described);
    if (at > described) *at++ = '+';
    for (int64_t y = 0; y < frame.height; y++) {
        if (y) *at++ = '/';
        for (int64_t x = 0; x < frame.width; x++)
            *at++ = ".*?"[efil_board_cell(board, frame.left + x, frame.top + y)];
    }
    *at = '\0';
}

/* Fills `described` with the boards' rows, with '+' between boards, and `written` with their default output.
 */
static efil_status read_all(const char *text, efil_format from, efil_error *failure) {
    efil_reader *reader = NULL;
    efil_output *output = NULL;
    efil_board *board = NULL;
    *described = '\0';
    EFIL_TRY(
        efil_reader_open_memory(text, strlen(text), &(efil_overrides){.from = from}, NULL, &reader, failure));
    assert_ok(efil_output_open_memory(&output, &error));
    efil_status status;
    while ((status = efil_reader_next(reader, NULL, &board, failure)) == EFIL_OK && board) {
        describe(board);
        assert_ok(efil_board_write(board, EFIL_FORMAT_DEFAULT, output, NULL, &error));
        efil_board_free(board);
    }
    snprintf(written, sizeof written, "%s", efil_output_bytes(output, NULL));
    efil_output_free(output);
    efil_reader_free(reader);
    return status;
}

static bool means(const char *text, efil_format from, const char *rows) {
    efil_error failure;
    if (read_all(text, from, &failure) != EFIL_OK)
        print_error("'%s' failed on line %" PRIu64 ": %s\n", text, failure.line, failure.message);
    else if (strcmp(described, rows) != 0)
        print_error("'%s' was read as %s\n", text, described);
    else
        return true;
    return false;
}

/* `rewritten` is "" if that is the text itself, and NULL if it need only read back. */
static const struct {
    const char *text, *rows, *rewritten;
} FILES[] = {
    {".#..\n..#.\n###.\n", GLIDER, ""},
    {"###\n#..\n.#.\n", "***/*../.*.", ""},
    {"# a glider\n####\n#...\n", "****/*...", "####\n#...\n"},
    {"########\n# Glider\n########\n-X--\n--X-\nXXX-\n", GLIDER, "-X--\n--X-\nXXX-\n"},
    {"3\n4\n-x--\n--x-\nxxx-\n", GLIDER, ""},
    {"1\n3\n-x-\n", ".*.", "1 3\n-x-\n"},
    {"4x3\n_@__\n__@_\n@@@_\n", GLIDER, ""},
    {"4 3\n.*..\n..*.\n***.\n", GLIDER, ""},
    {"4,3\n.+..\n..+.\n+++.\n", GLIDER, ""},
    {"3\n.*.\n..*\n***\n", ".*./..*/***", ""},
    {"3 4\nOXOO\nOOXO\nXXXO\n", GLIDER, ""},
    {"#OO#\nOOOO\n", "*..*/....", NULL},
    {" 11  \n1  11\n 1 1 \n", ".**../*..**/.*.*.", "3 5\n.**..\n*..**\n.*.*.\n"},
    {"3 4\n.0..\n..0.\n000.\n", GLIDER, ""},
    {"....\n.0..\n", "..../.*..", NULL},
    {"0000\n0X00\n", "..../.*..", NULL},
    {"□■□□\n□□■□\n■■■□\n", GLIDER, ""},
    {"⬜️⬛️\n⬛️⬜️\n", ".*/*.", ""},
    {". * . .\n. . * .\n* * * .\n", GLIDER, ""},
    {" *\n  *\n*** \n", GLIDER, "3 4\n *  \n  * \n*** \n"},
    {"4 3\n\n x\n\nx x\n", ".../.*./.../*.*", NULL},
    {"#  #\n\n ##\n", "*..*/..../.**.", NULL},
    {",,,\n,x,,\n,,x,\n", "..../.*../..*.", NULL},
    {".*\n..*.\n***\n", GLIDER, NULL},
    {"3 4\n.*\n..*\n***\n", GLIDER, NULL},
    {"…\n.*.\n", ".../.*.", NULL},
    {"!Name: a\n.X\n..X.\nXXX\n", GLIDER, "!Name: a\n.X..\n..X.\nXXX.\n"},
    {"!\n#..\n.#.\n", "*../.*.", ""},
    {"#\n#\n# a note\n#\n!Name: a\n#\n.O\n", ".*", NULL},
    {"!\n O\nOO\n", ".*/**", NULL},
    {"A glider\n.O..\n..O.\nOOO.\n", GLIDER, NULL},

    {"0 1 0 0\n0 0 1 0\n1 1 1 0\n", GLIDER, ""},
    {"0,1,0,0\n0,0,1,0\n1,1,1,0\n", GLIDER, ""},
    {"0\t1\t0\t0\n0\t0\t1\t0\n1\t1\t1\t0\n", GLIDER, ""},
    {"a;b;c;d\n\"0\";\"1\";\"0\";\"0\"\n0;0;1;0;\n1;1;1;0\n;;;\n", GLIDER, "0;1;0;0\n0;0;1;0\n1;1;1;0\n"},
    {"0100\n0010\n1110\n", GLIDER, ""},
    {"1110\n0010\n", "***./..*.", ""},
    {"3 4\n0100\n0010\n1110\n", GLIDER, ""},
    {"4 3\n0 1 0 0\n0 0 1 0\n1 1 1 0\n", GLIDER, ""},
    {"3\n4\n1110\n0010\n0100\n", "***./..*./.*..", ""},
    {"3\n111\n001\n010\n", "***/..*/.*.", ""},
    {"1 10\n1 1 1 1 1 0 0 0 0 0\n", "*****.....", ""},
    {"2 2\n0 1\n1 0\n", ".*/*.", NULL},
    {"1 1 1\n1 1 1\n", "***/***", ""},
    {"01\n001\n1110\n", GLIDER, NULL},
    {"0.000000000000000000e+00 1.000000000000000000e+00 1.000000000000000000e+00\n", ".**", ""},
    {"# saved\n0.0,1.0,0.0\n1.0,0.0,0.0\n", ".*./*..", "0.0,1.0,0.0\n1.0,0.0,0.0\n"},
    {"0E+00,1E+00,1E+00\n", ".**", ""},
    {"False True False\nTrue True False\n", ".*./**.", ""},
    {"false 1 false\n1 1 false\n", ".*./**.", "0 1 0\n1 1 0\n"},
    {"010\n010\n010\n\n000\n111\n000\n", ".*./.*./.*.+.../***/...", NULL},

    {"[[0,1,0,0],[0,0,1,0],[1,1,1,0]]\n", GLIDER, ""},
    {"[[false, true],\n [true, false]]\n", ".*/*.", ""},
    {"[\n [\n  0,\n  1\n ],\n [\n  1,\n  1\n ]\n]", ".*/**", NULL},
    {"[[0. 1. 0.]\n [1. 1. 0.]]", ".*./**.", NULL},
    {"array([[ True, False],\n       [False,  True]], dtype=bool)", "*./.*", NULL},
    {"{\"cells\": [\".*..\", \"..*.\", \"***.\"]}", GLIDER, "[[0,1,0,0],[0,0,1,0],[1,1,1,0]]\n"},
    {"[0, 1, 0]\n[1, 1, 0]\n", ".*./**.", NULL},
    {"[[[0,1]], [[1],[0]]]", ".*+*/.", NULL},

    {HEADER " " RUNS " #C [[ ZOOM 4 ]]", GLIDER, HEADER "\n" RUNS "\n#C [[ ZOOM 4 ]]\n"},
    {"#N Glider #C Small x = 4, y = 3, rule = Life bo$2 bo$3o!", GLIDER,
     "#N Glider\n#C Small\n" HEADER "\n" RUNS "\n"},
    {"[code]" HEADER "\n" RUNS "[/code]\n", GLIDER, HEADER "\n" RUNS "\n"},
    {"> > " HEADER ",\n> > " RUNS "\n", GLIDER, HEADER "\n" RUNS "\n"},
    {"```\nx\xC2\xA0=\xC2\xA0"
     "4, y = 3\n\xC2\xA0" RUNS "\n```\n",
     GLIDER, HEADER "\n" RUNS "\n"},
    {"#c one\n#CC two\n#P 3 4\n#O Me\n#O You\n" HEADER "\n" RUNS "\nfree text\n[[ THEME 2 ]]\n", GLIDER, ""},
    {"x = 4, y = 3, rule = B36/S23History\nBA$2.C$3E!", GLIDER, NULL},
    {"x = 4, y = 3, rule = LifeSuper\nXpA$2BW$3pA!", GLIDER, NULL},
    {"x = 3, y = 1\n3 o!", "***", NULL},
    {"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 5\n#L .A$2.A$3A\n", ".*./..*/***", ""},
    {"#MCell 4.20\n#RULE 23/3\n#BOARD 5x3\n#WRAP 1\n#L 3\n#L A\n", "...../.***./.....", NULL},
    {"#Life 1.05\n#P 0 0\n *\n  *\n* *\n", ".*./..*/*.*", NULL},
    {"  #Life 1.05\n  #P 0 0\n  *\n  .*\n", "*./.*", NULL},

    {"x = 1, y = 1\no!\nx = 2, y = 1\n2o!x = 3, y = 1\n3o\nx = 1, y = 1\nb!", "*+**+***+.", NULL},
    {"x = 1, y = 1\no!\n#C [[ STOP 3 ]]\n#N Two\nx = 2, y = 1\n2o!\n", "*+**",
     "x = 1, y = 1, rule = B3/S23\no!\n#C [[ STOP 3 ]]\n\n#CXRLE Pos=0,0\n#N Two\nx = 2, y = 1, rule = "
     "B3/S23\n2o!\n"},
    {"2o$o!\n3o$\no!\n", "**/*.+***/*..", NULL},
    {"!Name: a\nO.\n\n.O\n\n!Name: b\nOO\n!c\nO\n!the end\n", "*./../.*+**+*", NULL},
    {"Generation 1:\n.#\n##\nGeneration 2:\n##\n##\n", ".*/**+**/**", NULL},
    {"xs4_33\n#Life 1.06\n0 0\n\n1 2\n.*\n[[1,0]]\no!\n\n!\nO.\n#Life 1.05\n*\n", "**/**+*+.*+*.+*+*.+*",
     NULL},
    {"id,delta,start_0,stop_0\n7,1,1,0\n8,2,0,1\n", "*+.+.+*", NULL},
    {"id,start_0,start_1,start_2,start_3\n7,1,0,0,1\n", "*./.*", "Rule: B3/S23:T2,2\n2 2\n*.\n.*\n"},

    {"2 2\n1\n0 0\n0 0\n", "*./..", "Rule: B3/S23:T2,2\n2 2\n*.\n..\n"},
    {"1 1\n1\n0 0\n1 1\n0\n0 0\n", "*+.", NULL},
    {"2 3 1 1 1 0 0", ".../.*.", NULL},
    {"2 3\n1 0 0\n0 0\n", "*../...", NULL},
    {"2 2 0\n0 0\n", "../..", NULL},
    {"2\n2\n1\n0\n1\n0\n0\n", ".*/..", NULL},
    {"0 0\n", "", NULL},
};

static void files_are_read_and_written_in_their_own_way(void **state) {
    (void)state;
    int wrong = 0;
    for (size_t i = 0; i < COUNT(FILES); i++) {
        if (!means(FILES[i].text, EFIL_FORMAT_DEFAULT, FILES[i].rows)) {
            wrong++;
            continue;
        }
        char output[sizeof written];
        memcpy(output, written, sizeof written);
        const char *expected = !FILES[i].rewritten   ? output
                               : *FILES[i].rewritten ? FILES[i].rewritten
                                                     : FILES[i].text;
        if (strcmp(output, expected) != 0) print_error("'%s' was written as '%s'\n", FILES[i].text, output);
        wrong +=
            strcmp(output, expected) != 0 || (*output && !means(output, EFIL_FORMAT_DEFAULT, FILES[i].rows));
    }
    assert_int_equal(wrong, 0);
}

static void doubtful_files_name_the_line_and_the_readings(void **state) {
    (void)state;
    static const bad_file cases[] = {
        {"0 0\n0 1\n0 2\n", 1, "--from life106"},
        {"A glider\n5,3\n6,4\n4,5\n", 2, "--from contest"},
        {"3\n(1, 2)\n(2, 2)\n(3, 2)\n", 1, "--from life106"},
        {"0 1\n1 0\n", 1, "--from matrix"},
        {"3 3\n0\n0 0\n4 4\n", 4, "after the '0 0'"},
        {"0 1 0\n0 1 0\n\n0 1 0\n", 3, "ambiguous"},
        {".#.\n#one\n.#.\n", 2, "ambiguous"},
        {"0 1 0\n0 2 0\n", 2, "'2'"},
        {"0 1 0\n0 10 1\n", 2, "other than 0 and 1"},
        {"0,1,0\n0,,1\n", 2, "empty"},
        {"0 1 0\n0 0\n", 2, "2 cells"},
        {".*.\n.X.\n", 2, "'X'"},
        {"§..\n.*.\n", 1, "'§'"},
        {"NaN,1,0\n0,0,1\n", 1, "'N'"},
        {"#DIV/0!,1,0\n0,0,1\n", 1, "unknown character"},
        {"#..Z#\n.#...\n", 1, "'Z'"},
        {".#...\n#..Z#\n", 2, "'Z'"},
        {"ZZZ\n.*.\n", 1, "'Z'"},
        {"....\n .*\n", 2, "2 cells"},
        {".*.\n.*.\nThe end\n", 3, "unexpected text"},
        {"x = 4, y = 4\n2o$o$", 2, "2 of its 4 rows"},
        {"x = 4, y = 4\n2o$o\nx = 1, y = 1\no!", 3, "cut off"},
        {"x = 40, y = 1\n1 2o!", 2, "space"},
        {"#Life 1.05\n#P 0 0\n *\n..*\n", 4, "spaces and dots"},
        {"!Rule: Wireworld\nO\n", 1, "unknown rule"},
        {"[[0,1],[1,", 1, "cut off"},
        {"[[0,1],\n[3,4]]", 2, "'3'"},
        {"{\"cells\": [[0,1]],\n\"rule\": \"B36/S23\"}", 2, "nothing more"},
        {"#MCell 4.20\n#GAME Generations\n#L A\n", 2, "more states"},
    };
    assert_unreadable(cases, COUNT(cases));
}

static void a_stated_format_settles_the_reading(void **state) {
    (void)state;
    assert_true(means("0 1\n1 1\n", EFIL_FORMAT_LIFE106, "**"));
    assert_true(means("0 1\n1 1\n", EFIL_FORMAT_MATRIX, ".*/**"));
    assert_true(means("1 1\n1 0\n0 0\n0\n", EFIL_FORMAT_CONTEST, "*"));
    assert_true(means(".*\n\n*.\n", EFIL_FORMAT_GRID, ".*+*."));
    assert_true(means(".*\n\n*.\n", EFIL_FORMAT_CELLS, ".*/../*."));
    assert_true(means("01\n\n10\n", EFIL_FORMAT_CELLS, ".*/../*."));
    for (efil_format format = EFIL_FORMAT_GRID; *efil_format_name(format); format++)
        assert_int_equal(read_all("These are words.\n", format, NULL), EFIL_BAD_INPUT);
}

static void rules_have_names_and_lines(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"x = 1, y = 1, rule = Day & Night\no!", "B3678/S34678"},
        {"x = 1, y = 1, rule = Life without Death o!", "B3/S012345678"},
        {"x = 1, y = 1, rule = tlifeHistory:T5,5\nA!", "B3/S2-i34q"},
        {"x = 1, y = 1, rule = B2/S34HSuper\nA!", "B2/S34H"},
        {"x = 1, y = 2\no\n#r B36/S23\n$o!", "B36/S23"},
        {"!Rule: B36/S23 (HighLife)\nO\n", "B36/S23"},
        {"!Rule: the usual one\nO\n", "B3/S23"},
        {"Rule: 2x2\n1 1\n*\n", "B36/S125"},
        {"# rule = Seeds\n0 1 0\n", "B2/S"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char rule[EFIL_RULE_TEXT_SIZE];
        efil_board *board = board_of_text(cases[i][0]);
        assert_string_equal(efil_rule_format(&board->rule, rule), cases[i][1]);
        efil_board_free(board);
    }
}

static void losses_are_told(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"#P 1 2\n" HEADER "\n" RUNS " [[ ZOOM 2 ]]", "", NULL},
        {"x = 2, y = 1, rule = LifeHistory\nAB!", "", "the marked cells"},
        {"x = 2, y = 1, rule = LifeHistory\n2A!", "", NULL},
        {HEADER "\n" RUNS " [[ ZOOM 2 ]]", "life106", "the comments"},
        {HEADER "6\n" RUNS, "cells", "the rule"},
        {"#CXRLE Pos=1,1\n" HEADER "\n" RUNS, "cells", "the position"},
        {"#CXRLE Gen=4\n" HEADER "\n" RUNS, "life105", "the generation"},
        {"My board\n1 1\n*\n", "", "the title or comments"},
        {"2 2\n0\n0 0\n", "", NULL},
        {"2 2\n0\n0 0\n", "grid", "the grid's topology"},
        {"id,delta,stop_0\n1,1,0\n", "", "the fields other than cells"},
        {"xs4_33/b36s23", "", NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        efil_board *board = board_of_text(cases[i][0]);
        const char *loss = efil_format_loses(efil_format_named(cases[i][1]), board);
        assert_string_equal(loss ? loss : "nothing", cases[i][2] ? cases[i][2] : "nothing");
        efil_board_free(board);
    }
}

enum { MOST_BOARDS = 4 };

/* A board with the style of one of the files above, and random cells. */
static efil_board *any_styled_board(efil_random *random) {
    static const double densities[] = {0, 0.1, 0.5, 0.5, 0.9, 1};
    static const efil_surface surfaces[] = {EFIL_BOUNDED, EFIL_TORUS, EFIL_PLANE};
    int64_t width = 1 + (int64_t)efil_random_below(random, efil_random_below(random, 4) ? 4 : 70);
    int64_t height = 1 + (int64_t)efil_random_below(random, efil_random_below(random, 2) ? 3 : 11);
    char rule[EFIL_RULE_TEXT_SIZE];
    efil_board *board =
        random_board(random, width, height, densities[efil_random_below(random, COUNT(densities))],
                     random_rule(random, (int)efil_random_below(random, 3), false, rule),
                     surfaces[efil_random_below(random, COUNT(surfaces))]);
    const char *text = FILES[efil_random_below(random, COUNT(FILES) - 1)].text;
    efil_board *model = NULL;
    assert_ok(read_first_board(text, strlen(text), NULL, &model, &error));
    if (efil_random_below(random, 8) == 0) {
        efil_board_free(model);
        return board;
    }
    efil_board_take_bitmap(model, board->cells, 0, 0, test_job());
    board->cells = (efil_bitmap){0};
    model->style.states_rule |= model->format != EFIL_FORMAT_JSON && efil_random_below(random, 4) == 0;
    if (model->format == EFIL_FORMAT_APGCODE) model->format = EFIL_FORMAT_LIFE106;
    if (model->topology.width)
        model->topology = (efil_topology){model->topology.surface, width, height, 0, 0, false, false};
    if ((model->style.states_rule && model->format != EFIL_FORMAT_LIFE106) ||
        model->format == EFIL_FORMAT_RLE) {
        model->rule = board->rule;
        model->topology = board->topology;
    }
    efil_board_free(board);
    return model;
}

static bool is_same_board(const efil_board *board, efil_board *read) {
    efil_rect box, read_box;
    assert_ok(efil_board_box(board, test_job(), &box));
    assert_ok(efil_board_make_dense(read, test_job()));
    assert_ok(efil_board_box(read, test_job(), &read_box));
    bool is_framed = read->format != EFIL_FORMAT_MCELL && read->format != EFIL_FORMAT_LIFE106 &&
                     (read->format != EFIL_FORMAT_LIFE105 || read->topology.width);
    if (is_framed && (read->frame.width != board->frame.width || read->frame.height != board->frame.height))
        return false;
    read->frame.left = is_framed ? 0 : read->frame.left + box.left - read_box.left;
    read->frame.top = is_framed ? 0 : read->frame.top + box.top - read_box.top;
    return same_cells(board, read) &&
           memcmp(read->rule.table, board->rule.table, sizeof read->rule.table) == 0 &&
           read->topology.surface == board->topology.surface;
}

static void every_default_output_reads_back(void **state) {
    (void)state;
    efil_random random = {5};
    int wrong = 0;
    for (int trial = 0; trial < 6000 && wrong < 8; trial++) {
        efil_board *boards[MOST_BOARDS], *read = NULL;
        efil_output *output = NULL;
        efil_reader *reader = NULL;
        efil_error failure = {0};
        size_t count = 1 + (size_t)efil_random_below(&random, MOST_BOARDS), size, same = 0;
        assert_ok(efil_output_open_memory(&output, &error));
        for (size_t i = 0; i < count; i++) {
            boards[i] =
                i && efil_random_below(&random, 2) ? copy_of(boards[i - 1]) : any_styled_board(&random);
            assert_ok(efil_board_write(boards[i], EFIL_FORMAT_DEFAULT, output, NULL, &error));
        }
        const char *text = efil_output_bytes(output, &size);
        efil_status status = efil_reader_open_memory(text, size, NULL, NULL, &reader, &failure);
        while (status == EFIL_OK && (status = efil_reader_next(reader, NULL, &read, &failure)) == EFIL_OK &&
               read) {
            same = same < count && is_same_board(boards[same], read) ? same + 1 : count + 1;
            efil_board_free(read);
        }
        if (status != EFIL_OK || same != count) {
            print_error("trial %d, line %" PRIu64 " %s:\n%s\n", trial, failure.line, failure.message, text);
            wrong++;
        }
        efil_reader_free(reader);
        efil_output_free(output);
        for (size_t i = 0; i < count; i++) efil_board_free(boards[i]);
    }
    assert_int_equal(wrong, 0);
}

static void pictures_may_follow_one_another(void **state) {
    (void)state;
    const char *rows[] = {GLIDER, "*./.*"};
    efil_bytes file = {0};
    for (size_t i = 0; i < COUNT(rows); i++) {
        efil_board *board = board_of_rows(rows[i], NULL, EFIL_PLANE);
        const efil_bytes *picture = bytes_of_board(board, EFIL_FORMAT_PNG);
        assert_ok(efil_bytes_append(&file, picture->data, picture->size, test_job()));
        efil_board_free(board);
    }
    assert_ok(efil_bytes_append(&file, "\n", 1, test_job()));
    efil_reader *reader;
    efil_board *board;
    assert_ok(efil_reader_open_memory(file.data, file.size, NULL, NULL, &reader, &error));
    *described = '\0';
    while (efil_reader_next(reader, NULL, &board, NULL) == EFIL_OK && board) {
        describe(board);
        efil_board_free(board);
    }
    assert_string_equal(described, GLIDER "+*./.*");
    efil_reader_free(reader);
    efil_bytes_free(&file, NULL);
}

static efil_status read_array(const char *header, const char *elements, size_t size, efil_board **board) {
    char file[256];
    int length = snprintf(file, sizeof file, "\x93NUMPY\1%c%c%c%s", 0, (int)strlen(header), 0, header);
    memcpy(file + length, elements, size);
    return read_first_board(file, (size_t)length + size, NULL, board, NULL);
}

static void arrays_have_any_type_and_order(void **state) {
    (void)state;
    static const struct {
        const char *header, *elements;
        size_t size;
        const char *rows;
    } cases[] = {
        {"{'descr': '|b1', 'fortran_order': False, 'shape': (2, 3), }", "\1\1\0\0\0\1", 6, "**./..*"},
        {"{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }", "\1\1\0\0\0\1", 6, "*../*.*"},
        {"{'descr': '>i2', 'fortran_order': False, 'shape': (1, 2), }", "\0\1\0\0", 4, "*."},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (1, 1, 2), }", "\0\0\0\0\0\0\x80\x3F", 8, ".*"},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2), }", "\0\2", 2, NULL},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }", "\0\1\0", 3, NULL},
        {"{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }", "\0\1", 2, NULL},
        {"{'descr': '|O', 'fortran_order': False, 'shape': (1, 1), }", "\0", 1, NULL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        efil_board *board = NULL, *again = NULL;
        efil_status status = read_array(cases[i].header, cases[i].elements, cases[i].size, &board);
        assert_int_equal(status, cases[i].rows ? EFIL_OK : EFIL_BAD_INPUT);
        if (!cases[i].rows) continue;
        const efil_bytes *bytes = bytes_of_board(board, EFIL_FORMAT_DEFAULT);
        assert_ok(read_first_board(bytes->data, bytes->size, NULL, &again, &error));
        assert_string_equal(again->style.dtype, board->style.dtype);
        *described = '\0';
        describe(again);
        assert_string_equal(described, cases[i].rows);
        efil_board_free(board);
        efil_board_free(again);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_read_and_written_in_their_own_way),
        cmocka_unit_test(doubtful_files_name_the_line_and_the_readings),
        cmocka_unit_test(a_stated_format_settles_the_reading),
        cmocka_unit_test(rules_have_names_and_lines),
        cmocka_unit_test(losses_are_told),
        cmocka_unit_test(every_default_output_reads_back),
        cmocka_unit_test(pictures_may_follow_one_another),
        cmocka_unit_test(arrays_have_any_type_and_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
