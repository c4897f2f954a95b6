/* The dense engine. It works on the board's own bitmap, which on the plane grows ahead of the pattern.
 * On a finite grid it computes every generation, so finite.c gives it a stride at a time. */
#include "base/integer.h"
#include "forward/dense/stepper.h"
#include "forward/engine.h"

/* Generations between looks at the frame on the plane. */
enum { PLANE_STAGE = 64 };
/* How much larger than needed the frame may be before it is cut down. */
enum { SLACK = 256 };
/* A shorter call is part of a longer run, whose owner reports the progress. */
enum { LONG_RUN = 4096 };

typedef struct dense {
    efil_board *board;
    efil_stepper stepper;
} dense;

static efil_status open_dense(efil_board *board, efil_job *job, void **state) {
    EFIL_TRY(efil_board_make_dense(board, job));
    dense *engine = efil_alloc(job, 1, sizeof *engine);
    if (!engine) return efil_failure(job);
    engine->board = board;
    efil_stepper_init(&engine->stepper, &board->rule);
    *state = engine;
    return EFIL_OK;
}

/* How many words' worth of cells to add to a side that has `room` of them free. */
static int64_t words_short(int64_t room, int64_t wanted) {
    return room < wanted ? (wanted - room + 63) / 64 : 0;
}

/* Leaves at least `margin` dead cells all round the live ones. An empty board gets an empty frame. */
static efil_status make_margin(efil_board *board, int64_t margin, efil_job *job) {
    efil_rect box, *frame = &board->frame;
    EFIL_TRY(efil_board_box(board, job, &box));
    if (!box.width) return efil_board_set_frame(board, box, job);
    efil_rect needed = efil_rect_grown(box, margin);
    if (frame->width > needed.width + SLACK || frame->height > needed.height + SLACK)
        return efil_board_set_frame(board, needed, job);
    int64_t left = words_short(box.left - frame->left, margin),
            above = 64 * words_short(box.top - frame->top, margin);
    int64_t right = words_short(frame->left + frame->width - box.left - box.width, margin);
    int64_t below = 64 * words_short(frame->top + frame->height - box.top - box.height, margin);
    if (!(left | right | above | below)) return EFIL_OK;
    EFIL_TRY(efil_bitmap_grow(&board->cells, (size_t)left, (size_t)right, above, below, job));
    *frame =
        (efil_rect){frame->left - 64 * left, frame->top - above, board->cells.width, board->cells.height};
    return EFIL_OK;
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    dense *engine = state;
    efil_board *board = engine->board;
    if (board->topology.surface != EFIL_PLANE)
        return efil_stepper_advance(&engine->stepper, &board->topology, &board->cells,
                                    efil_int_at_most(generations, UINT64_MAX), job);
    for (efil_int left = *generations; efil_int_sign(&left);) {
        int64_t stage = (int64_t)efil_int_at_most(&left, PLANE_STAGE);
        double whole = efil_int_to_double(generations);
        EFIL_TRY(whole > LONG_RUN ? efil_report(job, "stepping", 1 - efil_int_to_double(&left) / whole)
                                  : efil_check(job));
        EFIL_TRY(make_margin(board, stage, job));
        if (!board->frame.width) break;
        efil_topology grid = {
            .surface = EFIL_BOUNDED, .width = board->frame.width, .height = board->frame.height};
        EFIL_TRY(efil_stepper_advance(&engine->stepper, &grid, &board->cells, (uint64_t)stage, job));
        left = efil_int_add_small(&left, -stage);
    }
    return EFIL_OK;
}

static efil_status measure(void *state, efil_job *job, efil_int *population, efil_box *box) {
    return efil_board_tally(((dense *)state)->board, job, population, box);
}

static efil_status store(void *state, efil_job *job, efil_board *board) {
    if (board->topology.surface != EFIL_PLANE) return EFIL_OK;
    efil_rect box;
    /* Cropping holds two bitmaps for a moment, so the spare one goes first. */
    efil_bitmap_free(&((dense *)state)->stepper.spare, job);
    EFIL_TRY(efil_board_box(board, job, &box));
    return efil_board_set_frame(board, box, job);
}

static void close_dense(void *state, efil_job *job) {
    efil_stepper_free(&((dense *)state)->stepper, job);
    efil_release(job, state);
}

const efil_engine_calls efil_dense_engine = {
    .open = open_dense, .advance = advance, .measure = measure, .store = store, .close = close_dense};
