/* Pictures, decoded again by libpng and giflib, and shades against a cell-by-cell count. */
#include "base/integer.h"
#include "board/topology.h"
#include "support/faults.h"
#include "support/support.h"
#include "support/text.h"

#include <efil.h>
#include <gif_lib.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char GLIDER[] = "x = 3, y = 3\nbo$2bo$3o!";

static efil_output *new_output(void) {
    efil_output *output = NULL;
    assert_ok(efil_output_open_memory(&output, &error));
    return output;
}

/* Frees the output. The caller frees the grey levels. */
static uint8_t *decode_png(efil_output *output, int width, int height) {
    size_t size;
    const char *bytes = efil_output_bytes(output, &size);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, bytes, size));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    image.format = PNG_FORMAT_GRAY;
    uint8_t *grey = malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, grey, 0, NULL));
    efil_output_free(output);
    return grey;
}

static void a_png_shows_each_cell_at_its_scale(void **state) {
    (void)state;
    efil_random random = {1};
    /* The last is the chosen scale, with its margin and lines. */
    const int scales[] = {1, 3, 10, 24};
    for (size_t i = 0; i < COUNT(scales); i++) {
        int scale = scales[i], margin = scale == 24 ? 2 : 0, columns = scale == 24 ? 9 : 70;
        efil_board *board = random_board(&random, columns, 5, 0.5, NULL, EFIL_PLANE);
        efil_output *output = new_output();
        assert_ok(efil_render(board, margin ? 0 : scale, output, NULL, &error));
        int width = (columns + 2 * margin) * scale, height = (5 + 2 * margin) * scale;
        uint8_t *grey = decode_png(output, width, height);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                assert_int_equal(grey[y * width + x] < 128,
                                 efil_board_cell(board, x / scale - margin, y / scale - margin));
        free(grey);
        efil_board_free(board);
    }
}

static void check_shades(const efil_board *dense, const efil_board *board, efil_rect pixels, int zoom) {
    enum { MOST = 40 * 40 };
    int counts[MOST] = {0}, most = 0;
    for (int64_t y = 0; y < dense->frame.height; y++)
        for (int64_t x = 0; x < dense->frame.width; x++) {
            int64_t column = (x >> zoom) - pixels.left, row = (y >> zoom) - pixels.top;
            if (column >= 0 && column < pixels.width && row >= 0 && row < pixels.height)
                counts[row * pixels.width + column] += efil_bitmap_get(&dense->cells, x, y);
        }
    uint8_t shades[MOST];
    efil_view view = {efil_int_of(pixels.left * (1 << zoom)),
                      efil_int_of(pixels.top * (1 << zoom)),
                      zoom,
                      (int)pixels.width,
                      (int)pixels.height,
                      0,
                      {0}};
    assert_ok(efil_board_shade(board, &view, shades, NULL, &error));
    for (int i = 0; i < view.width * view.height; i++) most = counts[i] > most ? counts[i] : most;
    if (zoom) assert_float_equal(view.darkest, ldexpf((float)most, -2 * zoom), 1e-6F);
    for (int i = 0; i < view.width * view.height; i++) {
        double expected = counts[i] ? 3 + 12 * sqrt((double)counts[i] / most) : 0;
        if (fabs(shades[i] - expected) > 0.501)
            fail_msg("zoom %d, pixel %d: %d, not %g", zoom, i, shades[i], expected);
    }
}

static void shades_follow_the_count_of_cells(void **state) {
    (void)state;
    efil_random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        int zoom = trial % 11;
        efil_board *dense = random_board(&random, 1 + (int64_t)efil_random_below(&random, 500),
                                         1 + (int64_t)efil_random_below(&random, 300),
                                         pow(efil_random_unit(&random), 4), NULL, EFIL_PLANE);
        /* This puts the tree's corner at the bitmap's, in line with the pixels. */
        efil_bitmap_put(&dense->cells, 0, 0, true);
        efil_board *sparse = copy_of(dense);
        assert_ok(efil_board_make_sparse(sparse, test_job()));
        efil_rect pixels = {(int64_t)efil_random_below(&random, 1 + (300U >> zoom)) - 3,
                            (int64_t)efil_random_below(&random, 1 + (200U >> zoom)) - 3,
                            1 + (int64_t)efil_random_below(&random, 40),
                            1 + (int64_t)efil_random_below(&random, 40)};
        check_shades(dense, dense, pixels, zoom);
        check_shades(dense, sparse, pixels, zoom);
        efil_board_free(dense);
        efil_board_free(sparse);
    }
}

static void one_cell_in_a_vast_tree_is_seen_at_every_zoom(void **state) {
    (void)state;
    char text[1 << 13], *at = stpcpy(text, "[M2]\n*$\n");
    for (int level = 4; level < 300; level++) at += snprintf(at, 32, "%d %d 0 0 0\n", level, level - 3);
    stpcpy(at, "300 0 0 0 297\n");
    efil_board *board = board_of_text(text);
    for (int zoom = 0; zoom < 320; zoom += zoom == 299 ? 2 : 1) { /* At 300 the root is half a pixel off. */
        efil_int pixel = efil_int_power_of_two((unsigned)zoom), origin = efil_int_of(0),
                 cell_top = efil_int_of(1);
        efil_view view = {
            efil_int_subtract(&origin, &pixel), efil_int_subtract(&cell_top, &pixel), zoom, 3, 3, 0, {0}};
        uint8_t shades[9], expected[9] = {0};
        expected[4] = EFIL_SHADE_DARKEST;
        assert_ok(efil_board_shade(board, &view, shades, NULL, &error));
        assert_memory_equal(shades, expected, sizeof shades);
    }
    efil_board_free(board);
}

static void a_bitmap_is_one_pixel_from_afar(void **state) {
    (void)state;
    efil_board *board = board_of_rows(".*", NULL, EFIL_TORUS);
    for (int zoom = 1; zoom <= EFIL_MAX_ZOOM_OUT; zoom++) {
        uint8_t shades[2];
        assert_ok(efil_board_shade(board, &(efil_view){.zoom_out = zoom, .width = 2, .height = 1}, shades,
                                   NULL, &error));
        assert_true(shades[0] == EFIL_SHADE_DARKEST && shades[1] == EFIL_SHADE_EMPTY);
    }
    efil_board_free(board);
}

static void corners_are_seen_however_the_pixels_lie(void **state) {
    (void)state;
    for (int margin = 0; margin < 40; margin++) {
        char text[100];
        snprintf(text, sizeof text, "#Life 1.06\n%d %d\n%d %d\n", margin - 20, margin - 20, margin + 43,
                 margin + 43);
        efil_board *board = board_of_text(text);
        efil_view view = {efil_int_of(margin - 20), efil_int_of(margin - 20), 4, 4, 4, 0, {0}};
        uint8_t shades[16];
        assert_ok(efil_board_shade(board, &view, shades, NULL, &error));
        assert_true(shades[0] && shades[15]);
        efil_board_free(board);
    }
}

static void a_bitmap_that_begins_before_the_view_is_seen(void **state) {
    (void)state;
    efil_board *board = board_of_rows("*", NULL, EFIL_PLANE);
    for (int zoom = 2; zoom < 10; zoom++) {
        int64_t left = -(3 << (zoom - 2)); /* lining up moves the cell out of the picture */
        assert_ok(efil_board_set_frame(board, (efil_rect){left, 0, 1 - left, 1}, test_job()));
        assert_null(board->tree);
        uint8_t shade;
        assert_ok(efil_board_shade(board, &(efil_view){.zoom_out = zoom, .width = 1, .height = 1}, &shade,
                                   NULL, &error));
        assert_int_not_equal(shade, EFIL_SHADE_EMPTY);
    }
    efil_board_free(board);
}

static void a_heat_map_darkens_with_the_odds(void **state) {
    (void)state;
    double odds[22];
    for (int i = 0; i < 22; i++) odds[i] = i / 21.0;
    efil_output *output = new_output();
    assert_ok(efil_render_odds(odds, 11, 2, 1, output, NULL, &error));
    uint8_t *grey = decode_png(output, 11, 2);
    assert_int_equal(grey[0], 255);
    for (int i = 1; i < 22; i++) assert_true(grey[i] < grey[i - 1]);
    free(grey);
}

typedef struct unread {
    const char *bytes;
    size_t size;
} unread;

static int take_gif_bytes(GifFileType *gif, GifByteType *bytes, int size) {
    unread *rest = gif->UserData;
    assert_true((size_t)size <= rest->size);
    memcpy(bytes, rest->bytes, (size_t)size);
    *rest = (unread){rest->bytes + size, rest->size - (size_t)size};
    return size;
}

/* Frees the output. */
static GifFileType *decode_gif(efil_output *output) {
    unread rest;
    rest.bytes = efil_output_bytes(output, &rest.size);
    GifFileType *gif = DGifOpen(&rest, take_gif_bytes, NULL);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_int_equal(rest.size, 0);
    efil_output_free(output);
    return gif;
}

/* Plays the GIF and compares each frame with the plain stepper's. */
static void check_gif(efil_board *board, int generations, int every, efil_rect view, bool chosen_scale) {
    int scale = chosen_scale ? 24 : 2;
    efil_output *output = new_output();
    efil_animation animation = {.generations = efil_int_of(generations),
                                .every = efil_int_of(every),
                                .scale = chosen_scale ? 0 : scale};
    assert_ok(efil_render_run(board, &animation, output, NULL, &error));
    GifFileType *gif = decode_gif(output);
    assert_int_equal(gif->SWidth, scale * view.width);
    assert_int_equal(gif->SHeight, scale * view.height);
    assert_int_equal(gif->ImageCount, 1 + (generations + every - 1) / every);
    bool *dark = calloc((size_t)gif->SWidth, (size_t)gif->SHeight);
    for (int frame = 0; frame < gif->ImageCount; frame++, generations -= every) {
        const SavedImage *image = &gif->SavedImages[frame];
        GifImageDesc part = image->ImageDesc;
        GraphicsControlBlock control;
        DGifSavedExtensionToGCB(gif, frame, &control);
        for (int i = 0; i < part.Width * part.Height; i++)
            if (image->RasterBits[i] != control.TransparentColor)
                dark[(part.Top + i / part.Width) * gif->SWidth + part.Left + i % part.Width] =
                    gif->SColorMap->Colors[image->RasterBits[i]].Green < 128;
        for (int i = 0; i < gif->SWidth * gif->SHeight; i++)
            assert_int_equal(dark[i], efil_board_cell(board, view.left + i % gif->SWidth / scale,
                                                      view.top + i / gif->SWidth / scale));
        if (generations > 0) reference_step(board, (uint64_t)(generations < every ? generations : every));
    }
    free(dark);
    DGifCloseFile(gif, NULL);
    efil_board_free(board);
}

static void a_gif_holds_the_whole_run(void **state) {
    (void)state;
    efil_random random = {3};
    check_gif(board_of_rows("***/*../.*.", NULL, EFIL_PLANE), 20, 3, (efil_rect){-5, -5, 8, 8}, false);
    check_gif(board_of_rows("***/*../.*.", NULL, EFIL_PLANE), 4, 1, (efil_rect){-3, -3, 8, 8}, true);
    check_gif(board_of_rows("**/**", NULL, EFIL_PLANE), 3, 1, (efil_rect){0, 0, 2, 2}, false);
    check_gif(board_of_rows("*", NULL, EFIL_BOUNDED), 0, 1, (efil_rect){0, 0, 1, 1}, false);
    check_gif(random_board(&random, 70, 20, 0.4, NULL, EFIL_TORUS), 8, 1, (efil_rect){0, 0, 70, 20}, false);
    /* More frames than a batch holds, and enough pixels for threads. */
    check_gif(random_board(&random, 5, 4, 0.5, "B2/S", EFIL_TORUS), 40, 1, (efil_rect){0, 0, 5, 4}, true);
}

/* The caller closes it. */
static GifFileType *gif_of(const char *text, efil_animation animation) {
    efil_board *board = board_of_text(text);
    efil_output *output = new_output();
    assert_ok(efil_render_run(board, &animation, output, NULL, &error));
    GifFileType *gif = decode_gif(output);
    efil_board_free(board);
    return gif;
}

static void assert_view_width(const char *text, int64_t generations, int64_t every, int least, int most) {
    GifFileType *gif = gif_of(
        text,
        (efil_animation){.generations = efil_int_of(generations), .every = efil_int_of(every), .scale = 1});
    assert_in_range(gif->SWidth, least, most);
    DGifCloseFile(gif, NULL);
}

static void escaping_ships_leave_the_view_unless_they_are_all_there_is(void **state) {
    (void)state;
    static const char gun[] = "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                              "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    assert_view_width(gun, 3000, 1000, 36, 60);
    /* The R-pentomino's ash is 109 cells wide. */
    assert_view_width("x = 3, y = 3\nb2o$2o$bo!", 5000, 100, 109, 200);
    assert_view_width("x = 12, y = 4\nbo2bo5b2o$o9b2o$o3bo$4o!", 400, 100, 12, 30);
    assert_view_width(GLIDER, 400, 100, 103, 103);
}

static int delay_of(GifFileType *gif, int frame) {
    GraphicsControlBlock control;
    assert_int_equal(DGifSavedExtensionToGCB(gif, frame, &control), GIF_OK);
    return control.DelayTime;
}

static void a_gif_keeps_its_rate_and_rests(void **state) {
    (void)state;
    GifFileType *gif =
        gif_of(GLIDER, (efil_animation){.generations = efil_int_of(30), .scale = 1, .fps = 30, .hold = 2.5});
    int second = 0;
    for (int frame = 0; frame < 30; frame++) second += delay_of(gif, frame);
    assert_int_equal(second, 100);
    assert_int_equal(delay_of(gif, 30), 250);
    DGifCloseFile(gif, NULL);
    gif = gif_of(GLIDER, (efil_animation){.generations = efil_int_of(3), .fps = 10, .hold = -1});
    assert_int_equal(delay_of(gif, 3), 10);
    DGifCloseFile(gif, NULL);
}

static void a_reveal_is_centred_on_its_last_frame_and_slows_into_it(void **state) {
    (void)state;
    GifFileType *gif =
        gif_of(GLIDER, (efil_animation){.generations = efil_int_of(20), .scale = 1, .reveal = true});
    assert_true(gif->SWidth == 13 && gif->SHeight == 13);
    assert_true(delay_of(gif, 10) < delay_of(gif, 19) && delay_of(gif, 20) >= 200);
    DGifCloseFile(gif, NULL);
}

static void a_picture_reads_back_as_its_board(void **state) {
    (void)state;
    efil_random random = {5};
    static const char *const texts[] = {"#CXRLE Pos=-70,12 Gen=99\nx = 5, y = 4, rule = B36/S23\nbo$2bo$3o!",
                                        "x = 3, y = 3, rule = B3/S23:K9*,7\nbo$2bo$3o!",
                                        "#CXRLE Pos=100000000000000000000000,-5\nx = 3, y = 3\nbo$2bo$3o!",
                                        "#CXRLE Pos=500,2\nx = 3, y = 3, rule = B3/S23:T0,20\nbo$2bo$3o!",
                                        "x = 0, y = 0\n!"};
    for (size_t trial = 0; trial < 24; trial++) {
        efil_board *read = NULL,
                   *board = trial < COUNT(texts) ? board_of_text(texts[trial])
                            : trial == COUNT(texts)
                                ? board_of_rows("*?./.**", NULL, EFIL_PLANE)
                                : random_board(&random, 1 + (int64_t)efil_random_below(&random, 90),
                                               1 + (int64_t)efil_random_below(&random, 9), 0.5, "B2/S",
                                               EFIL_PLANE + trial % 3);
        efil_output *output = new_output();
        assert_ok(efil_render_still(
            board, &(efil_still){.scale = trial % 5 < 3 ? 0 : (double)(trial % 7), .theme = trial % 4},
            output, NULL, &error));
        size_t size;
        const char *bytes = efil_output_bytes(output, &size);
        assert_ok(read_first_board(bytes, size, NULL, &read, &error));
        efil_stats before, after;
        assert_ok(efil_board_measure(board, NULL, &before, &error));
        assert_ok(efil_board_measure(read, NULL, &after, &error));
        if (board->topology.surface != EFIL_PLANE && !efil_topology_is_tube(&board->topology)) {
            assert_ok(efil_board_make_dense(board, test_job()));
            assert_true(efil_bitmap_equal(&board->cells, &read->cells));
        } else {
            assert_memory_equal(&before, &after, sizeof before);
            assert_true(!board->has_frame || same_cells(board, read));
        }
        assert_true(!board->unknown.words || efil_bitmap_equal(&board->unknown, &read->unknown));
        assert_memory_equal(board->rule.table, read->rule.table, sizeof read->rule.table);
        assert_true(board->topology.surface == read->topology.surface &&
                    board->topology.twist_x == read->topology.twist_x);
        assert_int_equal(efil_int_compare(&board->generation, &read->generation), 0);
        efil_output_free(output);
        efil_board_free(read);
        efil_board_free(board);
    }
}

static void pictures_past_the_limits_write_nothing(void **state) {
    (void)state;
    efil_board *board = board_of_text(GLIDER);
    efil_output *output = new_output();
    efil_error failure;
    assert_int_equal(efil_render(board, 5000, output, NULL, &failure), EFIL_BAD_INPUT);
    assert_non_null(strstr(failure.message, "15000x15000"));
    assert_int_equal(efil_render(board, NAN, output, NULL, &failure), EFIL_BAD_INPUT);
    assert_int_equal(efil_render_run(board, &(efil_animation){.generations = efil_int_of(EFIL_MAX_FRAMES)},
                                     output, NULL, &failure),
                     EFIL_BAD_INPUT);
    assert_non_null(strstr(failure.message, "frames"));
    assert_string_equal(efil_output_bytes(output, NULL), "");
    efil_output_free(output);
    efil_board_free(board);
}

static void put_png_bytes(png_structp png, png_bytep bytes, size_t size) {
    assert_ok(efil_bytes_append(png_get_io_ptr(png), bytes, size, test_job()));
}

/* Dead cells are white or, where the kind of PNG allows, sometimes black but transparent. */
static void encode_png(const efil_bitmap *cells, int type, int depth, int interlace, efil_bytes *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, put_png_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)cells->width, (png_uint_32)cells->height, depth, type, interlace, 0,
                 0);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{0, 0, 200}, {255, 255, 0}, {0, 0, 0}}, 3);
        png_set_tRNS(png, info, (png_byte[]){255, 255, 0}, 3, NULL);
    }
    png_write_info(png, info);
    png_set_packing(png);
    int channels = png_get_channels(png, info), sample_size = depth == 16 ? 2 : 1;
    for (int64_t line = 0, lines = png_set_interlace_handling(png) * cells->height; line < lines; line++) {
        uint8_t row[100 * 8], *at = row;
        for (int64_t x = 0; x < cells->width; x++) {
            bool live = efil_bitmap_get(cells, x, line % cells->height), clear = !live && x % 2;
            for (int channel = 0; channel < channels; channel++, at += sample_size) {
                bool is_alpha = type & PNG_COLOR_MASK_ALPHA && channel == channels - 1;
                bool full = is_alpha ? !clear : !live && !(clear && type & PNG_COLOR_MASK_ALPHA);
                memset(at,
                       type == PNG_COLOR_TYPE_PALETTE ? !live + clear
                       : full                         ? 255
                                                      : 0,
                       (size_t)sample_size);
            }
        }
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

static void every_kind_of_png_is_a_board(void **state) {
    (void)state;
    static const int kinds[][2] = {{PNG_COLOR_TYPE_GRAY, 1},      {PNG_COLOR_TYPE_GRAY, 4},
                                   {PNG_COLOR_TYPE_GRAY, 16},     {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
                                   {PNG_COLOR_TYPE_PALETTE, 2},   {PNG_COLOR_TYPE_RGB, 8},
                                   {PNG_COLOR_TYPE_RGB_ALPHA, 16}};
    efil_random random = {4};
    for (size_t trial = 0; trial < 10 * COUNT(kinds); trial++) {
        int64_t width = 1 + (int64_t)efil_random_below(&random, trial % 3 ? 100 : 4);
        int64_t height = 1 + (int64_t)efil_random_below(&random, 12);
        efil_board *board = random_board(&random, width, height, 0.5, NULL, EFIL_PLANE), *read = NULL;
        /* With nothing dark it would be a light figure. */
        efil_bitmap_put(&board->cells, 0, 0, true);
        efil_bytes file = {0};
        efil_error failure;
        encode_png(&board->cells, kinds[trial % COUNT(kinds)][0], kinds[trial % COUNT(kinds)][1],
                   trial % 2 != 0, &file);
        size_t cut = 4 + efil_random_below(&random, file.size - 4);
        assert_int_equal(read_first_board(file.data, cut, NULL, &read, &failure), EFIL_BAD_INPUT);
        assert_non_null(strstr(failure.message, "cut off"));
        assert_ok(read_first_board(file.data, file.size, NULL, &read, &error));
        assert_true(efil_bitmap_equal(&read->cells, &board->cells));
        efil_bytes_free(&file, NULL);
        efil_board_free(read);
        efil_board_free(board);
    }
}

static efil_status draw_everything(void *board, efil_error *error) {
    efil_status status = EFIL_OK;
    for (int kind = 0; kind < 3 && status == EFIL_OK; kind++) {
        efil_output *output;
        EFIL_TRY(efil_output_open_memory(&output, error));
        status = kind == 0   ? efil_render(board, 1.0 / 64, output, NULL, error)
                 : kind == 1 ? efil_render_odds((double[]){0.5}, 1, 1, 0, output, NULL, error)
                             : efil_render_run(board, &(efil_animation){.generations = efil_int_of(2)},
                                               output, NULL, error);
        efil_output_free(output);
    }
    return status;
}

static efil_status draw_later(void *board, efil_error *error) {
    efil_output *output;
    EFIL_TRY(efil_output_open_memory(&output, error));
    efil_status status = efil_render_still(board, &(efil_still){.scale = 1, .generations = efil_int_of(60)},
                                           output, NULL, error);
    efil_output_free(output);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    efil_board *board = board_of_text(GLIDER);
    assert_survives_faults(draw_everything, board);
    assert_survives_faults(draw_later, board);
    efil_board_free(board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_shows_each_cell_at_its_scale),
        cmocka_unit_test(shades_follow_the_count_of_cells),
        cmocka_unit_test(one_cell_in_a_vast_tree_is_seen_at_every_zoom),
        cmocka_unit_test(a_bitmap_is_one_pixel_from_afar),
        cmocka_unit_test(corners_are_seen_however_the_pixels_lie),
        cmocka_unit_test(a_bitmap_that_begins_before_the_view_is_seen),
        cmocka_unit_test(a_heat_map_darkens_with_the_odds),
        cmocka_unit_test(a_gif_holds_the_whole_run),
        cmocka_unit_test(escaping_ships_leave_the_view_unless_they_are_all_there_is),
        cmocka_unit_test(a_gif_keeps_its_rate_and_rests),
        cmocka_unit_test(a_reveal_is_centred_on_its_last_frame_and_slows_into_it),
        cmocka_unit_test(a_picture_reads_back_as_its_board),
        cmocka_unit_test(pictures_past_the_limits_write_nothing),
        cmocka_unit_test(every_kind_of_png_is_a_board),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
