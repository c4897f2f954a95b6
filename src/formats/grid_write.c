#include "formats/grid.h"

#include <inttypes.h>
#include <string.h>

/* Of text from a sparse board, which a small file can describe. */
static const double MOST_SPARSE_CELLS = 0x1p32;

enum { BAND_WORDS = 1 << 15 };

/* Each bit of a byte, moved to a byte of its own. */
#define SPREAD(n)                                                                                            \
    ((((n)*0x0101010101010101U & 0x8040201008040201U) + 0x7F7F7F7F7F7F7F7FU) >> 7 & 0x0101010101010101U)
#define SPREAD_4(n) SPREAD(n), SPREAD((n) + 1), SPREAD((n) + 2), SPREAD((n) + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 4), SPREAD_4((n) + 8), SPREAD_4((n) + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16((n) + 16), SPREAD_16((n) + 32), SPREAD_16((n) + 48)
static const uint64_t SPREAD_BITS[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

void efil_grid_put_cells(const uint64_t *cells, const uint64_t *unknown, int64_t count, char live,
                         efil_output *output) {
    const uint64_t all_dead = '.' * 0x0101010101010101U, to_live = (uint64_t)('.' ^ live);
    for (int64_t x = 0; x < count; x += 64) {
        char *text = efil_output_reserve(output, 64);
        const uint8_t *bytes = (const uint8_t *)(cells + x / 64);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            uint64_t eight = all_dead ^ SPREAD_BITS[bytes[i]] * to_live;
            memcpy(text + 8 * i, &eight, 8);
        }
        for (uint64_t rest = unknown ? unknown[x / 64] : 0; rest; rest &= rest - 1)
            text[__builtin_ctzll(rest)] = '?';
        output->at = text + (count - x < 64 ? count - x : 64);
    }
}

static efil_status put_rows(const efil_bitmap *cells, const efil_bitmap *unknown, efil_output *output,
                            efil_job *job) {
    int64_t rows_per_check = BAND_WORDS / (int64_t)cells->stride + 1;
    for (int64_t y = 0; y < cells->height; y++) {
        efil_grid_put_cells(efil_bitmap_row(cells, y), unknown->words ? efil_bitmap_row(unknown, y) : NULL,
                            cells->width, '*', output);
        efil_output_put_byte(output, '\n');
        if ((y + 1) % rows_per_check == 0) EFIL_TRY(efil_output_check(output, job));
    }
    return efil_output_check(output, job);
}

static efil_status put_bands(const efil_board *board, efil_rect frame, efil_output *output, efil_job *job) {
    int64_t band_height = ((int64_t)BAND_WORDS / (frame.width / 64 + 1) / 64 + 1) * 64;
    efil_status status = EFIL_OK;
    for (int64_t y = 0; y < frame.height && status == EFIL_OK; y += band_height) {
        efil_bitmap band;
        EFIL_TRY(efil_bitmap_new(&band, frame.width,
                                 frame.height - y < band_height ? frame.height - y : band_height, job));
        efil_board_paint(board, frame.left, frame.top + y, &band);
        status = put_rows(&band, &(efil_bitmap){0}, output, job);
        efil_bitmap_free(&band, job);
    }
    return status;
}

efil_status efil_grid_write(const efil_board *board, efil_output *output, efil_job *job) {
    efil_rect frame;
    EFIL_TRY(efil_board_extent(board, job, &frame));
    bool empty = !frame.width || !frame.height;
    if (empty) frame.width = frame.height = 1;
    if (board->tree && (double)frame.width * (double)frame.height > MOST_SPARSE_CELLS)
        return efil_fail(job, EFIL_BAD_INPUT,
                         "grid text of %" PRId64 "x%" PRId64
                         " cells is past the limit of 2^32: use rle or mc",
                         frame.width, frame.height);
    char generation[EFIL_INT_TEXT_SIZE];
    if (board->titled)
        efil_output_print(output, "Generation %s:\n", efil_int_format(&board->generation, generation));
    efil_output_print(output, "%" PRId64 " %" PRId64 "\n", frame.height, frame.width);
    return board->tree || empty ? put_bands(board, frame, output, job)
                                : put_rows(&board->cells, &board->unknown, output, job);
}
