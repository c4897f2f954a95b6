/* The pictures that are one PNG: a board, and a heat map. */
#include "picture/raster.h"

#include <math.h>

enum { HEAT_STEPS = EFIL_MAX_COLOURS / 2 };

static efil_status write_png(const efil_raster *raster, efil_output *output, efil_job *job) {
    uint8_t *pixels = efil_alloc(job, (size_t)raster->width, 1);
    if (!pixels) return efil_failure(job);
    efil_png_writer writer;
    efil_status status =
        efil_png_begin(&writer, raster->width, raster->height, raster->palette, raster->colours, output, job);
    for (int y = 0; y < raster->height && status == EFIL_OK; y++) {
        if (!efil_raster_row_repeats(raster, y)) efil_raster_row(raster, y, pixels);
        status = efil_png_put_row(&writer, pixels);
    }
    if (status == EFIL_OK) status = efil_png_end(&writer);
    efil_png_free(&writer);
    efil_release(job, pixels);
    return status;
}

efil_status efil_render(const efil_board *board, double scale, efil_output *output, const efil_budget *budget,
                        efil_error *error) {
    efil_job job;
    efil_box frame;
    efil_raster raster;
    EFIL_TRY(efil_job_start(&job, budget, error));
    EFIL_TRY(efil_picture_frame(board, &job, &frame));
    efil_status status =
        efil_raster_new(&raster, frame, scale, EFIL_STILL_SIDE, board->topology.surface == EFIL_PLANE, &job);
    if (status == EFIL_OK) status = efil_raster_draw(&raster, board, &job);
    if (status == EFIL_OK) status = write_png(&raster, output, &job);
    efil_raster_free(&raster, &job);
    return status;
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
    int64_t side = (int64_t)1 << (raster->view.zoom_out < 60 ? raster->view.zoom_out : 60);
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
        status = write_png(&raster, output, &job);
    }
    efil_raster_free(&raster, &job);
    return status;
}
