/* The pictures that are one PNG: a board, and a heat map. */
#include "base/minmax.h"
#include "board/topology.h"
#include "picture/codecs/png.h"
#include "picture/render/framing.h"
#include "picture/render/raster.h"
#include "picture/render/replay.h"

#include <math.h>
#include <string.h>

enum { HEAT_STEPS = EFIL_MAX_COLOURS / 2 };

static efil_status write_png(const efil_raster *raster, const efil_png_key *key, efil_output *output,
                             efil_job *job) {
    uint8_t *pixels = efil_alloc(job, (size_t)raster->width, 1);
    if (!pixels) return efil_failure(job);
    efil_png_writer writer;
    efil_png_header header = {raster->width, raster->height, raster->palette, raster->colours, key};
    efil_status status = efil_png_begin(&writer, &header, output, job);
    for (int y = 0; y < raster->height && status == EFIL_OK; y++) {
        const uint8_t *squares = raster->squares + (size_t)(y / raster->scale) * (size_t)raster->view.width;
        if (!efil_raster_row_repeats(raster, y))
            efil_raster_row(raster, squares, raster->view.width, y, pixels);
        status = efil_png_put_row(&writer, pixels);
    }
    if (status == EFIL_OK) status = efil_png_end(&writer);
    efil_png_free(&writer);
    efil_release(job, pixels);
    return status;
}

static bool shows_whole_grid(const efil_board *board, const efil_box *cells) {
    efil_rect shown, frame = board->frame;
    if (!efil_box_to_rect(cells, &shown)) return false;
    efil_topology_cut(&board->topology, shown, &frame);
    return efil_rect_equal(shown, frame);
}

/* A part of a grid is only a pattern on the plane, but any length of a tube is a tube. */
static efil_status describe_place(const efil_board *board, const efil_box *cells, efil_job *job,
                                  efil_bytes *place) {
    const efil_int numbers[] = {cells->left, cells->top, board->generation};
    char text[EFIL_INT_TEXT_SIZE];
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        EFIL_TRY(efil_bytes_append(place, text, strlen(efil_int_format(&numbers[i], text)), job));
        EFIL_TRY(efil_bytes_append(place, " ", 1, job));
    }
    EFIL_TRY(efil_bytes_append(place, text, strlen(efil_rule_format(&board->rule, text)), job));
    if (!shows_whole_grid(board, cells)) return EFIL_OK;
    return efil_bytes_append(place, text, strlen(efil_topology_format(&board->topology, text)), job);
}

static efil_status draw_cells(const efil_board *board, const efil_box *cells, const efil_still *still,
                              efil_output *output, efil_job *job) {
    efil_theme_colours theme;
    EFIL_TRY(efil_theme_look_up(still->theme, job, &theme));
    bool has_margin = board->topology.surface == EFIL_PLANE && !efil_view_is_given(still->view);
    efil_raster raster;
    efil_png_key key = {.live = theme.live, .unspecified = theme.unspecified};
    efil_status status = efil_raster_new(&raster, *cells, still->scale, EFIL_STILL_SIDE, has_margin, job);
    if (status == EFIL_OK) status = efil_raster_draw(&raster, board, job);
    if (status == EFIL_OK) status = describe_place(board, cells, job, &key.place);
    if (status == EFIL_OK) {
        /* The fewer the colours, the quicker the encoder. */
        efil_raster_set_theme(&raster, &theme,
                              1 + (board->unknown.words ? EFIL_SQUARE_UNSPECIFIED : EFIL_SQUARE_LIVE));
        key.scale = raster.view.zoom_out ? 0 : raster.scale;
        key.margin = raster.margin;
        status = write_png(&raster, &key, output, job);
    }
    efil_bytes_free(&key.place, job);
    efil_raster_free(&raster, job);
    return status;
}

static efil_status draw_later(const efil_board *board, const efil_still *still, efil_replay *replay,
                              efil_output *output, efil_job *job) {
    const efil_board *later;
    efil_box cells;
    EFIL_TRY(efil_replay_start(replay, board, still->engine, job));
    EFIL_TRY(efil_replay_advance(replay, &still->generations));
    EFIL_TRY(efil_replay_board(replay, &later));
    EFIL_TRY(efil_frame_board(later, still->view, job, &cells));
    if (board->topology.surface == EFIL_PLANE && !efil_view_is_given(still->view))
        EFIL_TRY(efil_frame_action(board, &still->generations, still->engine, job, &cells));
    return draw_cells(later, &cells, still, output, job);
}

efil_status efil_render_still(const efil_board *board, const efil_still *still, efil_output *output,
                              const efil_budget *budget, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if (efil_int_sign(&still->generations)) {
        efil_replay replay;
        efil_status status = draw_later(board, still, &replay, output, &job);
        efil_replay_free(&replay);
        return status;
    }
    efil_box cells;
    EFIL_TRY(efil_frame_board(board, still->view, &job, &cells));
    return draw_cells(board, &cells, still, output, &job);
}

efil_status efil_render(const efil_board *board, double scale, efil_output *output, const efil_budget *budget,
                        efil_error *error) {
    return efil_render_still(board, &(efil_still){.scale = scale}, output, budget, error);
}

/* The mean of the chances in one square. */
static double chance_at(const double *odds, int64_t width, int64_t height, int64_t left, int64_t top,
                        int64_t side) {
    double sum = 0, count = 0;
    for (int64_t y = top; y < top + side && y < height; y++)
        for (int64_t x = left; x < left + side && x < width; x++, count++) sum += odds[y * width + x];
    return sum / count;
}

static void draw_odds(efil_raster *raster, const double *odds, int64_t width, int64_t height) {
    /* Each is darker than the last, so the order survives in grey and with colour blindness. */
    static const efil_colour stops[] = {
        {255, 255, 255}, {252, 220, 120}, {238, 128, 48}, {160, 40, 84}, {12, 8, 32}};
    efil_raster_set_ramp(raster, stops, sizeof stops / sizeof *stops, HEAT_STEPS);
    int64_t side = (int64_t)1 << efil_min(raster->view.zoom_out, 60);
    uint8_t *square = raster->squares;
    for (int y = 0; y < raster->view.height; y++) {
        for (int x = 0; x < raster->view.width; x++) {
            double chance = fmin(fmax(chance_at(odds, width, height, x * side, y * side, side), 0), 1);
            *square++ = (uint8_t)lround(chance * (HEAT_STEPS - 1));
        }
    }
}

efil_status efil_render_odds(const double *odds, int64_t width, int64_t height, double scale,
                             efil_output *output, const efil_budget *budget, efil_error *error) {
    efil_job job;
    efil_raster raster;
    EFIL_TRY(efil_job_start(&job, budget, error));
    if (width < 1 || height < 1) return efil_fail(&job, EFIL_BAD_INPUT, "a heat map needs at least one cell");
    efil_status status = efil_raster_new(&raster, efil_box_of((efil_rect){0, 0, width, height}), scale,
                                         EFIL_STILL_SIDE, false, &job);
    if (status == EFIL_OK) {
        draw_odds(&raster, odds, width, height);
        status = write_png(&raster, &(efil_png_key){0}, output, &job);
    }
    efil_raster_free(&raster, &job);
    return status;
}
