/* Boards from text and from pictures. */
#include "support/faults.h"
#include "support/support.h"

#include <efil.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef EFIL_WITHOUT_JPEG
#include <jpeglib.h>
#endif

/* Frees the board. */
static void assert_shows(efil_board *board, const char *rows) {
    efil_board *expected = board_of_rows(rows, NULL, EFIL_PLANE);
    assert_memory_equal(&board->frame, &expected->frame, sizeof board->frame);
    assert_true(same_cells(board, expected));
    efil_board_free(expected);
    efil_board_free(board);
}

static efil_board *text_board(const char *text, efil_drawing drawing) {
    efil_board *board = NULL;
    assert_ok(efil_draw_text(text, &drawing, NULL, &board, &error));
    return board;
}

static efil_board *pixel_board(efil_pixels pixels, efil_drawing drawing) {
    efil_board *board = NULL;
    assert_ok(efil_draw_pixels(&pixels, &drawing, NULL, &board, &error));
    return board;
}

static void assert_text_refused(const char *text, efil_drawing drawing, const char *cause) {
    efil_board *board;
    efil_error error;
    assert_int_equal(efil_draw_text(text, &drawing, NULL, &board, &error), EFIL_BAD_INPUT);
    if (!strstr(error.message, cause)) fail_msg("'%s' does not say '%s'", error.message, cause);
}

static void lines_are_centred_and_cut_to_their_cells(void **state) {
    (void)state;
    assert_shows(text_board(" T!\n", (efil_drawing){0}),
                 "*****..*/..*....*/..*....*/..*....*/..*....*/..*...../..*....*");
    assert_shows(text_board("\xEF\xBB\xBF--\r\n-", (efil_drawing){0}),
                 "****..****/........../........../........../........../........../........../........../"
                 "........../........../........../........../........../...****...");
    assert_shows(text_board("-", (efil_drawing){.width = 4, .height = 3, .invert = true}), "****/..../****");
}

static void every_printable_character_has_its_own_shape(void **state) {
    (void)state;
    efil_board *boards['~' + 1];
    for (int c = ' '; c <= '~'; c++) {
        boards[c] = text_board((char[]){'|', (char)c, '|', '\0'}, (efil_drawing){0});
        for (int other = ' '; other < c; other++)
            if (same_cells(boards[c], boards[other])) fail_msg("'%c' looks like '%c'", c, other);
    }
    for (int c = ' '; c <= '~'; c++) efil_board_free(boards[c]);
}

static void an_accent_is_the_same_however_it_is_typed(void **state) {
    (void)state;
    efil_board *whole = text_board("Åéï’ç", (efil_drawing){0}),
               *plain = text_board("Aei'c", (efil_drawing){0});
    efil_board *parts = text_board("A\u030Ae\u0301i\u0308'c\u0327", (efil_drawing){0});
    assert_true(same_cells(whole, parts));
    assert_false(same_cells(whole, plain));
    efil_board_free(whole);
    efil_board_free(plain);
    efil_board_free(parts);
}

static void large_letters_keep_thin_strokes_and_their_symmetry(void **state) {
    (void)state;
    for (int64_t size = 7; size < 40; size++) {
        efil_board *board = text_board("H", (efil_drawing){.size = size});
        int64_t width = board->frame.width;
        assert_int_equal(board->frame.height, size);
        assert_int_equal(efil_bitmap_population(&board->cells, test_job()), 2 * size + width - 2);
        efil_board_free(board);
        board = text_board("T", (efil_drawing){.size = size});
        assert_true(width % 2 && efil_board_cell(board, width / 2, size - 1));
        efil_board_free(board);
    }
    efil_board *board = text_board("HH", (efil_drawing){.width = 200, .height = 19});
    assert_true(board->frame.width == 200 && efil_bitmap_box(&board->cells).height == 19);
    efil_board_free(board);
}

static void bad_text_is_refused(void **state) {
    (void)state;
    assert_text_refused("A日", (efil_drawing){0}, "no '日' (U+65E5)");
    assert_text_refused("\x1B[2J", (efil_drawing){0}, "no '?' (U+001B)");
    const char *malformed[] = {"\xE9t\xE9",        "\xC0\x80", "\xED\xA0\x80",
                               "\xF8\x90\x80\x80", "\x80",     "A\xE2\x82"};
    for (size_t i = 0; i < COUNT(malformed); i++)
        assert_text_refused(malformed[i], (efil_drawing){0}, "UTF-8");
    assert_text_refused(" \n", (efil_drawing){0}, "nothing to draw");
    assert_text_refused("HELLO", (efil_drawing){.width = 32, .height = 7}, "needs 33x7");
    assert_text_refused("HELLO", (efil_drawing){.size = 6}, "least size is 7");
    assert_text_refused("HELLO", (efil_drawing){.size = 8000}, "past the limit");
    assert_text_refused("HELLO", (efil_drawing){.dither = true}, "for a picture");
}

static const char BITMAP_FONT[] =
    "STARTFONT 2.1\nFONT tiny\nSIZE 3 72 72\nFONTBOUNDINGBOX 2 3 0 0\n"
    "STARTPROPERTIES 5\nPIXEL_SIZE 3\nFONT_ASCENT 3\nFONT_DESCENT 0\n"
    "CHARSET_REGISTRY \"ISO10646\"\nCHARSET_ENCODING \"1\"\nENDPROPERTIES\nCHARS 2\n"
    "STARTCHAR alef\nENCODING 1488\nSWIDTH 1000 0\nDWIDTH 3 0\nBBX 2 3 0 0\n"
    "BITMAP\n80\n80\nC0\nENDCHAR\n"
    "STARTCHAR bet\nENCODING 1489\nSWIDTH 1000 0\nDWIDTH 3 0\nBBX 2 1 0 2\n"
    "BITMAP\nC0\nENDCHAR\nENDFONT\n";
static const efil_file FONT = {.bytes = BITMAP_FONT, .size = sizeof BITMAP_FONT - 1};

static void a_font_writes_hebrew_from_the_right(void **state) {
    (void)state;
#ifdef EFIL_WITHOUT_FONTS
    assert_text_refused("A", (efil_drawing){.font = &FONT}, "cannot read fonts");
#else
    assert_shows(text_board("\u05D0\u05D1", (efil_drawing){.font = &FONT}), "**.*./...*./...**");
    assert_text_refused("A", (efil_drawing){.font = &FONT}, "no 'A'");
    assert_text_refused("\u05D0", (efil_drawing){.font = &FONT, .size = 9}, "fixed sizes");
    assert_text_refused("A", (efil_drawing){.font = &(efil_file){.bytes = "no font", .size = 7}},
                        "the font is");
#endif
}

/* Against the plain way: make each pixel a square of `cells` a side, and average squares of the old side. */
static void a_cell_is_the_mean_of_its_pixels(void **state) {
    (void)state;
    efil_random random = {1};
    for (int trial = 0; trial < 60; trial++) {
        enum { MOST = 12, STRIDE = MOST + 1 };
        int side = 1 + (int)efil_random_below(&random, MOST),
            cells = 1 + (int)efil_random_below(&random, MOST);
        uint8_t grey[MOST * STRIDE];
        for (size_t i = 0; i < sizeof grey; i++) grey[i] = (uint8_t)efil_random_below(&random, 256);
        efil_board *board = pixel_board(
            (efil_pixels){.bytes = grey, .width = side, .height = side, .channels = 1, .stride = STRIDE},
            (efil_drawing){.size = cells, .threshold = 0.4});
        for (int cell = 0; cell < cells * cells; cell++) {
            int x = cell % cells, y = cell / cells, sum = 0;
            for (int i = 0; i < side * side; i++)
                sum += grey[(y * side + i / side) / cells * STRIDE + (x * side + i % side) / cells];
            double excess = (double)sum / (side * side) - 0.4 * 255;
            if (fabs(excess) > 0.51) assert_int_equal(efil_board_cell(board, x, y), excess < 0);
        }
        efil_board_free(board);
    }
}

static void dithering_keeps_the_brightness(void **state) {
    (void)state;
    for (int grey = 0; grey <= 255; grey += 51) {
        efil_board *board = pixel_board(
            (efil_pixels){.bytes = &(uint8_t){(uint8_t)grey}, .width = 1, .height = 1, .channels = 1},
            (efil_drawing){.size = 100, .dither = true});
        double live = (double)efil_bitmap_population(&board->cells, test_job()) / 1e4;
        assert_true(fabs(live - (1 - grey / 255.0)) < 0.01);
        efil_board_free(board);
    }
}

static void a_figure_is_live_whatever_its_colour_and_ground(void **state) {
    (void)state;
    static const uint8_t pairs[][2][4] = {
        {{0, 0, 0, 255}, {255, 255, 255, 255}},     {{255, 210, 0, 255}, {255, 255, 255, 255}},
        {{20, 20, 20, 255}, {90, 90, 90, 255}},     {{0, 0, 90, 255}, {0, 0, 0, 0}},
        {{255, 255, 255, 255}, {255, 255, 255, 0}}, {{255, 220, 40, 255}, {0, 0, 0, 0}}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        uint8_t rgba[3][4];
        for (int x = 0; x < 3; x++) memcpy(rgba[x], pairs[i][x % 2], 4);
        efil_pixels pixels = {.bytes = rgba[0], .width = 3, .height = 1, .channels = 4};
        assert_shows(pixel_board(pixels, (efil_drawing){0}), "*.*");
        assert_shows(pixel_board(pixels, (efil_drawing){.invert = true}), ".*.");
        assert_shows(pixel_board(pixels, (efil_drawing){.width = 3, .height = 3}), ".../*.*/...");
    }
}

static void a_pale_shape_beside_a_dark_one_is_kept_but_not_one_behind_it(void **state) {
    (void)state;
    uint8_t grey[] = {0, 0, 0, 255, 255, 255, 190, 190, 190, 190, 190, 255, 190, 255};
    efil_pixels pixels = {.bytes = grey, .width = sizeof grey, .height = 1, .channels = 1};
    assert_shows(pixel_board(pixels, (efil_drawing){0}), "***...*****...");
    grey[8] = 0;
    assert_shows(pixel_board(pixels, (efil_drawing){0}), "***.....*.....");
}

/* A white L on a transparent ground. */
static efil_file light_logo(uint8_t *room, size_t size) {
    const uint8_t pixels[][2] = {{255, 255}, {0, 0}, {255, 255}, {255, 255}};
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_GA};
    png_alloc_size_t written = size;
    assert_true(png_image_write_to_memory(&image, room, &written, 0, pixels, 0, NULL));
    return (efil_file){.bytes = room, .size = written};
}

static void a_light_logo_is_not_empty(void **state) {
    (void)state;
    uint8_t room[256];
    efil_file file = light_logo(room, sizeof room);
    efil_board *board = NULL;
    assert_ok(efil_draw_picture(&file, NULL, NULL, &board, &error));
    assert_shows(board, "*./**");
    efil_reader *reader = NULL;
    assert_ok(efil_reader_open_memory(file.bytes, file.size, NULL, NULL, &reader, &error));
    assert_ok(efil_reader_next(reader, NULL, &board, &error));
    assert_shows(board, "*./**");
    efil_reader_free(reader);
}

#ifndef EFIL_WITHOUT_JPEG

/* Three squares by two, of which the first two are black. The caller frees the bytes. */
static efil_file photograph(int orientation, int square, J_COLOR_SPACE space) {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (unsigned)(3 * square);
    jpeg.image_height = (unsigned)(2 * square);
    jpeg.input_components = space == JCS_CMYK ? 4 : space == JCS_RGB ? 3 : 1;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    if (orientation % 2) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t exif[] = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0";
    *(uint8_t *)memchr(exif, '?', sizeof exif) = (uint8_t)orientation;
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif - 1);
    size_t square_bytes = (size_t)square * (size_t)jpeg.input_components;
    uint8_t *row = malloc(3 * square_bytes);
    for (int y = 0; y < 2 * square; y++) {
        memset(row, 255, 3 * square_bytes);
        if (y < square) memset(row, 0, 2 * square_bytes);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    free(row);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (efil_file){.bytes = bytes, .size = size};
}

static void a_photograph_is_turned_upright(void **state) {
    (void)state;
    static const char *const upright[] = {"**./...",  "**./...",  ".**/...",  ".../.**",  ".../**.",
                                          "*./*./..", ".*/.*/..", "../.*/.*", "../*./*.", "**./..."};
    static const J_COLOR_SPACE spaces[] = {JCS_GRAYSCALE, JCS_RGB, JCS_CMYK};
    for (int way = 0; way < (int)COUNT(upright); way++) {
        efil_file file = photograph(way, way == 6 ? 300 : 16, spaces[way % 3]);
        efil_board *board = NULL;
        assert_ok(efil_draw_picture(&file, &(efil_drawing){.size = 3}, NULL, &board, &error));
        assert_shows(board, upright[way]);
        efil_error failure;
        file.size -= 20;
        assert_int_equal(efil_draw_picture(&file, NULL, NULL, &board, &failure), EFIL_BAD_INPUT);
        assert_non_null(strstr(failure.message, "cut off"));
        free((void *)file.bytes);
    }
}

#endif

static efil_status draw_file(void *file, efil_error *error) {
    efil_board *board;
    EFIL_TRY(efil_draw_picture(file, &(efil_drawing){.width = 9, .height = 20, .dither = true}, NULL, &board,
                               error));
    efil_board_free(board);
    return EFIL_OK;
}

static efil_status draw_words(void *font, efil_error *error) {
    efil_board *board;
    EFIL_TRY(
        efil_draw_text(font ? "\u05D0\u05D1" : "Hi", &(efil_drawing){.font = font}, NULL, &board, error));
    efil_board_free(board);
    return EFIL_OK;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    uint8_t room[256];
    efil_file file = light_logo(room, sizeof room);
    assert_survives_faults(draw_file, &file);
    assert_survives_faults(draw_words, NULL);
#ifndef EFIL_WITHOUT_FONTS
    assert_survives_faults(draw_words, (void *)&FONT);
#endif
#ifndef EFIL_WITHOUT_JPEG
    file = photograph(6, 8, JCS_RGB);
    assert_survives_faults(draw_file, &file);
    free((void *)file.bytes);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_centred_and_cut_to_their_cells),
        cmocka_unit_test(every_printable_character_has_its_own_shape),
        cmocka_unit_test(an_accent_is_the_same_however_it_is_typed),
        cmocka_unit_test(large_letters_keep_thin_strokes_and_their_symmetry),
        cmocka_unit_test(bad_text_is_refused),
        cmocka_unit_test(a_font_writes_hebrew_from_the_right),
        cmocka_unit_test(a_cell_is_the_mean_of_its_pixels),
        cmocka_unit_test(dithering_keeps_the_brightness),
        cmocka_unit_test(a_figure_is_live_whatever_its_colour_and_ground),
        cmocka_unit_test(a_pale_shape_beside_a_dark_one_is_kept_but_not_one_behind_it),
        cmocka_unit_test(a_light_logo_is_not_empty),
#ifndef EFIL_WITHOUT_JPEG
        cmocka_unit_test(a_photograph_is_turned_upright),
#endif
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
