/* Reading: what each kind of file means, what is refused, and the vector RLE decoder against a plain one. */
#include "support/support.h"
#include "support/text.h"

#include <efil.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void files_mean_what_they_say(void **state) {
    (void)state;
    static const struct {
        const char *text, *format, *rule, *summary;
    } cases[] = {
        {"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n", "rle", "B3/S23", "5 0 0 3 3"},
        {"\xEF\xBB\xBF  X=3 ,Y= 3,RULE=b36s23\r\n  BO$2BO$3O!", "rle", "B36/S23", "5 0 0 3 3"},
        {"My glider\n\nx = 0, y = 0\rbo$2bo$\t3o", "rle", "B3/S23", "5 0 0 3 3"},
        {"#C a ! here\n#r 23/36\n2$3bo$4bo$2b3o! and x = text", "rle", "B36/S23", "5 0 0 3 3"},
        {"#CXRLE Pos=-7,12 Gen=5\n#P 9 9\nx = 9, y = 9\n$2bo3!", "rle", "B3/S23", "1 -5 13 1 1"},
        {"x = 1, y = 1\n1\n2 \n o3 o0oxyz!", "rle", "B3/S23", "18 0 0 18 1"},
        {"x = 3, y = 16\n3o12$2o$2o2$o!", "rle", "B3/S23", "8 0 0 3 16"},
        {"x = 5, y = 1, rule = LifeHistory\nABCDE.A!", "rle", "B3/S23", "4 0 0 7 1"},
        {"x = 1, y = 1\n1000000000000o999999999999$5bo!", "rle", "B3/S23",
         "1000000000001 0 0 1000000000000 1000000000000"},
        {"#CXRLE Pos=-100000000000000000000000,3\nx = 2, y = 1\n2o!", "rle", "B3/S23",
         "2 -100000000000000000000000 3 2 1"},
        {"x = 3, y = 1, rule = B3/S23:T10,7\n3o!", "rle", "B3/S23", "3 -1 0 3 1"},
        {"x = 0, y = 0, rule = B3/S23:P8,8\n3o!", "rle", "B3/S23", "3 -4 -4 3 1"},
        {"x = 3, y = 9, rule = B3/S23:T8\n3o!", "rle", "B3/S23", "3 -4 -4 3 1"},
        {"#CXRLE Pos=0,0\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!", "rle", "B3/S23", "3 0 0 3 1"},
        {"x = 2, y = 2, rule = B3/S23:T1000000000,1000000000\n2o$2o!", "rle", "B3/S23", "4 -1 -1 2 2"},
        {"!Name: Two\n!\n.O\n\n*..O\n\n\n", "cells", "B3/S23", "3 0 0 4 3"},
        {"...\n.O\nO.O", "cells", "B3/S23", "3 0 1 3 2"},
        {"#Life 1.05\n#R 23/36\n#P -70 5\n.*\n\n.\n*\n#P 3 -2\n**\n#P 4 -2\n*", "life105", "B36/S23",
         "4 -70 -2 75 10"},
        {"#R 23/36\n.*\n", "life105", "B36/S23", "1 1 0 1 1"},
        {"#R 23/36\n#R -3 -3\nx = 1, y = 1\no!", "rle", "B36/S23", "1 0 0 1 1"},
        {"#P\n.*\n**\n", "life105", "B3/S23", "3 0 0 2 2"},
        {"#Life 1.06\n#D x\n#N\n42 -9\n40 -9\n\n-1000 +70\n42 -9\n", "life106", "B3/S23",
         "3 -1000 -9 1043 80"},
        {"[M2] (golly 2.0)\n#R B3/S23\n$$..*$...*$.***$$$$\n4 0 0 0 1\n", "mc", "B3/S23", "5 1 3 3 3"},
        {"[M2]\n#R LifeHistory\n1 1 2 3 0\n2 0 1 0 1\n3 2 0 0 0\n4 0 0 0 3\n", "mc", "B3/S23", "4 2 1 1 4"},
        {"xq4_153", "apgcode", "B3/S23", "5 0 0 3 3"},
        {"xp30_w33z8kqrqk8zzzx33\n", "apgcode", "B3/S23", "24 0 0 7 22"},
        {"xs2_1yz1/b3s0", "apgcode", "B3/S0", "2 0 0 41 1"},
        {"2 3\n.*.\n**.\n", "grid", "B3/S23", "3 0 0 2 2"},
        {"\xEF\xBB\xBF\r\nGeneration 1: \r\n2 3 \r\n\r\n. O . \r\no * .", "grid", "B3/S23", "3 0 0 2 2"},
        {"*** My board ***\n...\n.*.\n", "grid", "B3/S23", "1 1 1 1 1"},
        {"2 3\n2\n0 1 1\n2", "contest", "B3/S23", "2 1 0 2 2"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char rule[EFIL_RULE_TEXT_SIZE];
        efil_board *board = board_of_text(cases[i].text);
        assert_string_equal(summary_of(board), cases[i].summary);
        assert_string_equal(efil_format_name(board->format), cases[i].format);
        assert_string_equal(efil_rule_format(&board->rule, rule), cases[i].rule);
        efil_board_free(board);
    }
}

static void bad_files_name_the_line_and_the_cause(void **state) {
    (void)state;
    static const bad_file cases[] = {
        {"", 1, "empty"},
        {"#C only this\n", 1, "no pattern"},
        {"!Name: nothing\n", 1, "no cells"},
        {"\n<!DOCTYPE html>\n<html>404</html>", 2, "HTML"},
        {"#C x\nhello world\n", 2, "expected a pattern"},
        {"#CXRLE Pos=1,1\n", 2, "cut off"},
        {"#CXRLE Pos=1;1\n2 1\n0", 1, "position"},
        {"#Life 1.6\n2 1\n0 0\n", 1, "only 1.05 and 1.06"},
        {"PK\3\4", 1, "zip"},
        {"#C\nx = 3, y = 3, rule = Wireworld\no!", 2, "unknown rule 'Wireworld'"},
        {"x = 3, y = 3, rule = /2/3\nA!", 1, "states"},
        {"x = 3, y = 3, rule = B3/S23:K0,7\no!", 1, "endless"},
        {"x = 3, z = 3\no!", 1, "expected a header"},
        {"x = -3, y = 3\no!", 1, "expected a header"},
        {"#CXRLE Pos=3\nx = 1, y = 1\no!", 1, "position"},
        {"#CXRLE Gen=-3\nx = 1, y = 1\no!", 1, "generation"},
        {"x = 3, y = 3\nbobobobo$\nbo$\nbo@!", 4, "'@'"},
        {"x = 3, y = 3\n2.A$A2B!", 2, "state 2"},
        {"x = 3, y = 3\n2B$A!", 2, "state 2"},
        {"x = 3, y = 3, rule = LifeHistory\nA$\nF!", 3, "state F"},
        {"x = 3, y = 3", 1, "cut off"},
        {"x = 3, y = 3\nbo$12", 2, "cut off"},
        {"x = 3, y = 3\no\n99999999999999999999999o!", 3, "2^60"},
        {"x = 3, y = 3\n1152921504606846976b2o!", 2, "2^60"},
        {"x = 3, y = 3\n1152921504606846976$$o!", 2, "2^60"},
        {"#C\nx = 9, y = 1, rule = B3/S23:T8,8\n9o!", 2, "do not fit"},
        {"#CXRLE Pos=3,0\nx = 2, y = 1, rule = B3/S23:T8,8\n2o!", 2, "do not fit"},
        {"!\n.O.\n.X.\n", 3, "'X'"},
        {"!\n O.\nOO\n", 3, "indented"},
        {"!\n.O O\n", 2, "space"},
        {"#Life 1.05\n#P 1\n*", 2, "coordinates"},
        {"#Life 1.05\n#P 1 1\n*\n.x", 4, "'x'"},
        {"#Life 1.06\n1 1\n2 2 2\n", 3, "coordinates"},
        {"#Life 1.06\n1 99999999999999999999\n", 2, "2^60"},
        {"[M2]\n*$\n4 1 3 0 0\n4 1 0 0 0\n", 3, "not above it"},
        {"[M2]\n*$\n4 2 0 0 0\n", 3, "not above it"},
        {"[M2]\n*$\n5 1 0 0 0\n", 3, "of level 3"},
        {"[M2]\n.........*$\n4 1 0 0 0\n", 2, "8x8"},
        {"[M2]\n*$\n4 1 0 0", 3, "four numbers"},
        {"[M2]\n*$\n4 1 0 0 0\n**$\n4 3 0 0 0\n", 5, "cut off"},
        {"[M2]\n*$\n", 2, "cut off"},
        {"[M2]\n#R B3/S23\n", 2, "cut off"},
        {"[M2]\n9999 0 0 0 0\n", 2, "limit"},
        {"[M2]\n1 0 2 0 0\n", 2, "state 2"},
        {"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, "holds cells"},
        {"xs5_33", 1, "says 5"},
        {"xp2_7y", 1, "cut off"},
        {"xp2_7-", 1, "'-'"},
        {"2 3\n...\n....\n", 3, "4 cells"},
        {"2 3\n...\n", 3, "ends after 1"},
        {"1 3\n...\n...\n", 3, "more rows"},
        {"2 3\n.*.\n.x.\n", 3, "'x'"},
        {"*x.\n...\n.*.\n", 1, "'x'"},
        {"-2 3\n...\n", 1, "positive"},
        {"1000000 1000000\n...\n", 1, "too short"},
        {"3 3\n1\n3 0\n", 3, "off the board"},
        {"3 3\n2\n1 1\n", 3, "cut short"},
        {"3 3\n1\n1 -1\n", 3, "negative"},
        {"3 3\n1\n1 1x\n", 3, "'1x'"},
    };
    assert_unreadable(cases, COUNT(cases));
}

static void frames_grow_to_hold_the_cells(void **state) {
    (void)state;
    efil_board *board = board_of_text("#CXRLE Pos=4,-2\nx = 2, y = 7\n$3bo!");
    assert_memory_equal(&board->frame, &((efil_rect){4, -2, 4, 7}), sizeof(efil_rect));
    efil_board_free(board);
    board = board_of_text("!\n.?\n\nO..?\n");
    assert_string_equal(text_of_board(board, EFIL_FORMAT_GRID), "3 4\n.?..\n....\n*..?\n");
    efil_board_free(board);
}

static void notes_are_kept_and_made_harmless(void **state) {
    (void)state;
    efil_board *board =
        board_of_text("#N A\033[2Jb\n#O Someone\n#C  one\n#c two\a\n#C\n#Checked\nx = 1, y = 1\no!");
    const efil_format formats[] = {EFIL_FORMAT_CELLS, EFIL_FORMAT_LIFE105, EFIL_FORMAT_MACROCELL,
                                   EFIL_FORMAT_RLE};
    for (size_t i = 0; i < COUNT(formats); i++) {
        efil_board *next = board_of_text(text_of_board(board, formats[i]));
        efil_board_free(board);
        board = next;
        assert_string_equal(efil_board_name(board), "A?[2Jb");
        assert_string_equal(efil_board_author(board), "Someone");
        assert_string_equal(efil_board_comments(board), " one\ntwo?\n\nChecked\n");
    }
    efil_board_free(board);
}

static void an_input_may_hold_several_boards(void **state) {
    (void)state;
    const char *texts[] = {"xs4_33\n\nxp2_7\n", "#Life 1.06\n0 0\n\n#Life 1.06\n1 1\n", "1 1\n*\n\n1 1\n.\n",
                           "[M2]\n4 0 0 0 0\n\n[M2]\n*\n4 1 0 0 0\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        efil_reader *reader = NULL;
        assert_ok(efil_reader_open_memory(texts[i], strlen(texts[i]), NULL, NULL, &reader, &error));
        for (int count = 0; count < 3; count++) {
            efil_board *board = NULL;
            assert_ok(efil_reader_next(reader, NULL, &board, &error));
            assert_int_equal(board != NULL, count < 2);
            efil_board_free(board);
        }
        efil_reader_free(reader);
    }
}

enum { RANDOM_WIDTH = 30000, RANDOM_HEIGHT = 150 };

/* Random runs, with counts of every length and line ends anywhere, and the cells that they mean. */
static void make_random_rle(efil_random *random, const char *header, efil_bytes *text, efil_bitmap *cells) {
    static const uint64_t longest[] = {1, 3, 9, 70, 130, 1100, 12000};
    uint64_t kinds = 1 + efil_random_below(random, COUNT(longest)),
             row_length = 1U << efil_random_below(random, 15);
    assert_ok(efil_bytes_append(text, header, strlen(header), test_job()));
    for (int64_t x = 0, y = 0; y < RANDOM_HEIGHT;) {
        int64_t count = 1 + (int64_t)efil_random_below(random, longest[efil_random_below(random, kinds)]);
        char letter = "bo"[efil_random_below(random, 2)], run[32];
        if (x + count > RANDOM_WIDTH || !efil_random_below(random, row_length)) {
            letter = '$';
            count = 1 + count % 3;
        }
        snprintf(run, sizeof run, "%.0" PRId64 "%c", count > 1 ? count : 0, letter);
        for (const char *at = run; *at; at++) {
            assert_ok(efil_bytes_append(text, at, 1, test_job()));
            if (!efil_random_below(random, 80)) assert_ok(efil_bytes_append(text, "\r\n", 2, test_job()));
        }
        for (int64_t i = 0; letter == 'o' && i < count; i++) efil_bitmap_put(cells, x + i, y, true);
        x = letter == '$' ? 0 : x + count;
        y += letter == '$' ? count : 0;
    }
}

static void every_rle_decoder_agrees_with_the_runs(void **state) {
    (void)state;
    efil_random random = {1};
    /* A short file goes to a tree; a long one to a bitmap, which it outgrows if the header is too small. */
    const char *headers[] = {"x = 0, y = 0\n", "x = 30000, y = 150\n", "x = 1001, y = 30\n"};
    for (int trial = 0; trial < 60; trial++) {
        efil_bytes text = {0};
        efil_bitmap expected, read;
        assert_ok(efil_bitmap_new(&expected, RANDOM_WIDTH, RANDOM_HEIGHT, test_job()));
        make_random_rle(&random, headers[trial % 3], &text, &expected);
        uint64_t lines = 1;
        for (size_t i = 0; i < text.size; i++) lines += text.data[i] == '\n';
        assert_ok(efil_bytes_append(&text, "@", 1, test_job()));
        for (efil_simd simd = EFIL_SIMD_SCALAR; simd <= EFIL_SIMD_NEON; simd++) {
            if (!efil_simd_available(simd)) continue;
            efil_board *board = NULL;
            efil_error failure;
            assert_int_equal(
                read_first_board(text.data, text.size, &(efil_budget){.simd = simd}, &board, &failure),
                EFIL_BAD_INPUT);
            assert_int_equal(failure.line, lines);
            assert_ok(
                read_first_board(text.data, text.size - 1, &(efil_budget){.simd = simd}, &board, &error));
            assert_ok(efil_bitmap_new(&read, RANDOM_WIDTH, RANDOM_HEIGHT, test_job()));
            efil_board_paint(board, 0, 0, &read);
            if (!efil_bitmap_equal(&read, &expected))
                fail_msg("trial %d differs with instruction set %d", trial, simd);
            efil_bitmap_free(&read, NULL);
            efil_board_free(board);
        }
        efil_bitmap_free(&expected, NULL);
        efil_bytes_free(&text, NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_mean_what_they_say),
        cmocka_unit_test(bad_files_name_the_line_and_the_cause),
        cmocka_unit_test(frames_grow_to_hold_the_cells),
        cmocka_unit_test(notes_are_kept_and_made_harmless),
        cmocka_unit_test(an_input_may_hold_several_boards),
        cmocka_unit_test(every_rle_decoder_agrees_with_the_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
