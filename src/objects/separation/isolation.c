#include "objects/separation/isolation.h"

#include "board/apgcode.h"
#include "objects/separation/padded.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* In the boxes of all phases together. Encoding more would take seconds. */
static const double MOST_CELLS_TO_ENCODE = 0x1p28;

void efil_isolation_init(efil_isolation *alone, const efil_rule *rule) {
    *alone = (efil_isolation){.rule = *rule, .circuit = efil_circuit_of(rule)};
}

void efil_isolation_free(efil_isolation *alone, efil_job *job) {
    efil_bitmap_free(&alone->phase, job);
    efil_bitmap_free(&alone->padded, job);
    efil_bitmap_free(&alone->stepped, job);
}

static efil_status copy_window(const efil_bitmap *from, efil_rect window, efil_job *job, efil_bitmap *into) {
    EFIL_TRY(efil_bitmap_blank(into, window.width, window.height, job));
    efil_bitmap_paint(from, window.left, window.top, into);
    return EFIL_OK;
}

/* Leaves the next generation in alone->phase, and moves `box` with it. */
static efil_status step(efil_isolation *alone, const efil_bitmap *cells, efil_job *job, efil_rect *box) {
    efil_rect grid = efil_rect_grown((efil_rect){0, 0, cells->width, cells->height}, EFIL_PADDING);
    EFIL_TRY(copy_window(cells, grid, job, &alone->padded));
    EFIL_TRY(efil_bitmap_reuse(&alone->stepped, grid.width, grid.height, job));
    EFIL_SIMD_PICK(efil_step_padded, job->budget.simd)(&alone->circuit, &alone->padded, &alone->stepped);
    efil_rect live = efil_bitmap_box(&alone->stepped);
    *box = (efil_rect){box->left + live.left + grid.left, box->top + live.top + grid.top, live.width,
                       live.height};
    EFIL_TRY(copy_window(&alone->stepped, live, job, &alone->phase));
    return efil_check(job);
}

efil_status efil_find_motion(efil_isolation *alone, const efil_bitmap *cells, uint64_t patience,
                             efil_job *job, efil_motion *motion) {
    const efil_rect first = {0, 0, cells->width, cells->height};
    efil_rect box = first;
    *motion = (efil_motion){.extent = first};
    for (uint64_t age = 1; age <= patience && box.width && !motion->cycle.period; age++) {
        EFIL_TRY(step(alone, age == 1 ? cells : &alone->phase, job, &box));
        motion->extent = efil_rect_around(motion->extent, box);
        if (efil_bitmap_equal(cells, &alone->phase)) motion->cycle = (efil_cycle){age, box.left, box.top};
    }
    motion->path = efil_path_of(motion->cycle);
    if (!efil_cycle_moves(motion->cycle)) {
        efil_path_widen(&motion->path, motion->extent, 0);
        return EFIL_OK;
    }
    box = first;
    for (uint64_t age = 0; age < motion->cycle.period; age++) {
        efil_path_widen(&motion->path, box, age);
        EFIL_TRY(step(alone, &alone->phase, job, &box));
    }
    return EFIL_OK;
}

static bool is_oversized(int64_t width, int64_t height, efil_cycle cycle) {
    return (double)width * (double)height * (double)cycle.period > MOST_CELLS_TO_ENCODE;
}

static efil_status encode_phases(efil_isolation *alone, const efil_bitmap *cells, uint64_t period,
                                 efil_job *job, efil_bytes *best) {
    for (uint64_t phase = 0; phase < period; phase++) {
        if (phase) EFIL_TRY(step(alone, phase == 1 ? cells : &alone->phase, job, &(efil_rect){0}));
        EFIL_TRY(efil_apgcode_improve(phase ? &alone->phase : cells, &alone->rule, job, best));
    }
    return EFIL_OK;
}

efil_status efil_name_object(efil_isolation *alone, const efil_bitmap *cells, efil_cycle cycle,
                             uint64_t population, efil_job *job, efil_bytes *code) {
    const char *letter = efil_cycle_moves(cycle) ? "q" : cycle.period > 1 ? "p" : "s";
    bool encoded = !is_oversized(cells->width, cells->height, cycle);
    char prefix[32];
    int length = snprintf(prefix, sizeof prefix, "%s%s%" PRIu64 "%s", encoded ? "x" : "ov_", letter,
                          *letter == 's' ? population : cycle.period, encoded ? "_" : "");
    code->size = 0;
    EFIL_TRY(efil_bytes_append(code, prefix, (size_t)length, job));
    if (!encoded) return EFIL_OK;
    efil_bytes best = {0};
    efil_status status = encode_phases(alone, cells, cycle.period, job, &best);
    if (status == EFIL_OK) status = efil_bytes_append(code, best.data, best.size, job);
    efil_bytes_free(&best, job);
    return status;
}

efil_status efil_name_board(efil_isolation *alone, const efil_board *board, efil_rect box, efil_cycle cycle,
                            uint64_t population, efil_job *job, efil_bytes *code) {
    efil_bitmap cells = {.width = box.width, .height = box.height};
    if (!is_oversized(box.width, box.height, cycle)) {
        EFIL_TRY(efil_bitmap_new(&cells, box.width, box.height, job));
        efil_board_paint(board, box.left, box.top, &cells);
    }
    efil_status status = efil_name_object(alone, &cells, cycle, population, job, code);
    efil_bitmap_free(&cells, job);
    return status;
}
