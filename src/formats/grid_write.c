#include "formats/grid.h"

#include "formats/scan.h"
#include "formats/writing.h"

#include <inttypes.h>
#include <string.h>

#define SPREAD(n)                                                                                            \
    ((((n)*0x0101010101010101U & 0x8040201008040201U) + 0x7F7F7F7F7F7F7F7FU) >> 7 & 0x0101010101010101U)
#define SPREAD_4(n) SPREAD(n), SPREAD((n) + 1), SPREAD((n) + 2), SPREAD((n) + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 4), SPREAD_4((n) + 8), SPREAD_4((n) + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16((n) + 16), SPREAD_16((n) + 32), SPREAD_16((n) + 48)
const uint64_t efil_spread_bits[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

void efil_grid_put_cells(const uint64_t *cells, const uint64_t *unknown, int64_t count, char live,
                         efil_output *output) {
    for (int64_t x = 0; x < count; x += 64) {
        char *text = efil_output_reserve(output, 64);
        const uint8_t *bytes = (const uint8_t *)(cells + x / 64);
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            uint64_t eight = efil_grid_spell_byte(bytes[i], live);
            memcpy(text + 8 * i, &eight, 8);
        }
        for (uint64_t rest = unknown ? unknown[x / 64] : 0; rest; rest &= rest - 1)
            text[__builtin_ctzll(rest)] = '?';
        output->at = text + (count - x < 64 ? count - x : 64);
    }
}

typedef struct row_writer {
    efil_output *output;
    efil_job *job;
    int64_t width;
    char live;
    size_t unchecked;
} row_writer;

static efil_status put_row(void *context, const uint64_t *cells, const uint64_t *unknown) {
    row_writer *rows = context;
    efil_grid_put_cells(cells, unknown, rows->width, rows->live, rows->output);
    efil_output_put_byte(rows->output, '\n');
    return efil_writing_pace(&rows->unchecked, (size_t)rows->width, rows->output, rows->job);
}

efil_status efil_grid_put_rows(const efil_board *board, efil_rect frame, char live, efil_output *output,
                               efil_job *job) {
    return efil_scan_rows(board, frame, job, put_row, &(row_writer){output, job, frame.width, live, 0});
}

efil_status efil_write_grid(const efil_board *board, efil_output *output, efil_job *job) {
    efil_rect frame;
    EFIL_TRY(efil_writing_area(board, EFIL_MOST_TEXT_CELLS_BITS, "grid text", job, &frame));
    efil_writing_begin(output);
    char generation[EFIL_INT_TEXT_SIZE];
    if (board->titled)
        efil_output_print(output, "Generation %s:\n", efil_int_format(&board->generation, generation));
    efil_output_print(output, "%" PRId64 " %" PRId64 "\n", frame.height, frame.width);
    return efil_grid_put_rows(board, frame, '*', output, job);
}
