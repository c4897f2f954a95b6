/* The dense engine. It works on the board's own bitmap, which on the plane grows ahead of the pattern.
 * On a finite grid it computes every generation, so finite.c gives it a stride at a time. */
#include "core/integer.h"
#include "forward/dense/stepper.h"
#include "forward/engine.h"

/* Generations between new frames on the plane. */
enum { PLANE_STAGE = 64 };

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

/* Frames the live cells with `margin` dead ones all round. An empty board gets an empty frame. */
static efil_status reframe(efil_board *board, int64_t margin, efil_job *job) {
    efil_rect box;
    EFIL_TRY(efil_board_box(board, job, &box));
    if (box.width)
        box =
            (efil_rect){box.left - margin, box.top - margin, box.width + 2 * margin, box.height + 2 * margin};
    return efil_board_set_frame(board, box, job);
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    dense *engine = state;
    efil_board *board = engine->board;
    if (board->topology.surface != EFIL_PLANE)
        return efil_stepper_advance(&engine->stepper, &board->topology, &board->cells,
                                    efil_int_at_most(generations, UINT64_MAX), job);
    for (efil_int left = *generations; efil_int_sign(&left);) {
        int64_t stage = (int64_t)efil_int_at_most(&left, PLANE_STAGE);
        EFIL_TRY(
            efil_report(job, "stepping", 1 - efil_int_to_double(&left) / efil_int_to_double(generations)));
        EFIL_TRY(reframe(board, stage, job));
        if (!board->frame.width) break;
        efil_topology grid = {
            .surface = EFIL_BOUNDED, .width = board->frame.width, .height = board->frame.height};
        EFIL_TRY(efil_stepper_advance(&engine->stepper, &grid, &board->cells, (uint64_t)stage, job));
        left = efil_int_add_small(&left, -stage);
    }
    return EFIL_OK;
}

static efil_status measure(void *state, efil_job *job, efil_int *population, efil_box *box) {
    return efil_board_survey(((dense *)state)->board, job, population, box);
}

static efil_status store(void *state, efil_job *job, efil_board *board) {
    (void)state;
    return board->topology.surface == EFIL_PLANE ? reframe(board, 0, job) : EFIL_OK;
}

static void close_dense(void *state, efil_job *job) {
    efil_stepper_free(&((dense *)state)->stepper, job);
    efil_release(job, state);
}

const efil_engine_calls efil_dense_engine = {open_dense, advance, measure, store, close_dense};
