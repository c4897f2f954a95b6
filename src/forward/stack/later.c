/* One board's future as a new board, with one copy of the cells and no run to keep. */
#include "forward/stack/later.h"

#include "base/integer.h"
#include "board/tree/tree.h"
#include "forward/dense/stepper.h"

#include <efil/stack.h>

enum {
    /* Up to these, choosing an engine for the plane would take longer than the steps do. */
    MOST_DIRECT_CELLS = 128 * 128,
    MOST_DIRECT_GENERATIONS = 16,
    MOST_DIRECT_NODES = 256,
};

efil_status efil_advance_board(efil_board *board, const efil_engine_calls *engine,
                               const efil_int *generations, efil_job *job) {
    void *state;
    EFIL_TRY(engine->open(board, job, &state));
    efil_status status = engine->advance(state, generations, job);
    if (status == EFIL_OK) status = engine->store(state, job, board);
    engine->close(state, job);
    return status;
}

static efil_status trim(efil_board *board, efil_job *job) {
    efil_rect box;
    EFIL_TRY(efil_board_box(board, job, &box));
    return efil_board_set_frame(board, box, job);
}

/* Finds a bounded grid whose edges the pattern cannot reach, if a small one will do; otherwise it is empty.
 */
static efil_status find_small_grid(const efil_board *board, uint64_t generations, efil_job *job,
                                   efil_rect *grid) {
    *grid = (efil_rect){0};
    if (generations > MOST_DIRECT_GENERATIONS) return EFIL_OK;
    efil_rect box = board->frame;
    if (board->tree) {
        efil_box wide;
        if (efil_tree_stored(board->tree) > MOST_DIRECT_NODES) return EFIL_OK;
        EFIL_TRY(efil_board_tally(board, job, NULL, &wide));
        if (!efil_box_to_rect(&wide, &box)) return EFIL_OK;
    }
    box = efil_rect_grown(box, (int64_t)generations);
    const efil_rect reach = efil_rect_grown((efil_rect){0}, EFIL_RECT_REACH);
    if (efil_rect_area(box) <= MOST_DIRECT_CELLS && efil_rect_holds(reach, box)) *grid = box;
    return EFIL_OK;
}

static efil_status step_on_grid(efil_board *board, efil_rect grid, uint64_t generations, efil_job *job) {
    EFIL_TRY(efil_board_make_dense_on(board, grid, job));
    efil_topology bounded = {.surface = EFIL_BOUNDED, .width = grid.width, .height = grid.height};
    efil_stepper stepper;
    efil_stepper_init(&stepper, &board->rule);
    efil_status status = efil_stepper_advance(&stepper, &bounded, &board->cells, generations, NULL, job);
    efil_stepper_free(&stepper, job);
    return status == EFIL_OK ? trim(board, job) : status;
}

static efil_status advance(efil_board *board, const efil_int *generations, efil_engine engine,
                           efil_job *job) {
    const efil_engine_calls *calls = NULL;
    EFIL_TRY(efil_choose_engine(board, engine, job, &calls));
    efil_bitmap_free(&board->unknown, job);
    const bool on_plane = board->topology.surface == EFIL_PLANE;
    const uint64_t few = efil_int_at_most(generations, UINT64_MAX);
    if (!few) {
        /* Even then, a result on the plane is framed by its live cells. */
        if (on_plane && board->tree) board->has_frame = false;
        return on_plane && !board->tree ? trim(board, job) : EFIL_OK;
    }
    efil_rect grid = {0};
    if (on_plane && engine == EFIL_ENGINE_AUTO) EFIL_TRY(find_small_grid(board, few, job, &grid));
    return grid.width ? step_on_grid(board, grid, few, job)
                      : efil_advance_board(board, calls, generations, job);
}

efil_status efil_board_later(const efil_board *board, const efil_int *generations, efil_engine engine,
                             const efil_budget *budget, efil_board **later, efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    efil_int reached = efil_int_add(&board->generation, generations);
    if (efil_int_sign(generations) < 0) return efil_fail(&job, EFIL_BAD_INPUT, "a run cannot go backwards");
    efil_board *made = efil_board_clone(board, &job);
    if (!made) return efil_failure(&job);
    efil_status status = efil_board_set_generation(made, &reached, error);
    if (status == EFIL_OK) status = advance(made, generations, engine, &job);
    if (status == EFIL_OK)
        *later = made;
    else
        efil_board_release(made, &job);
    return status;
}

efil_status efil_step(efil_board *board, uint64_t generations, const efil_budget *budget, efil_error *error) {
    const efil_int wide = efil_int_of_unsigned(generations);
    efil_board *later;
    EFIL_TRY(efil_board_later(board, &wide, EFIL_ENGINE_AUTO, budget, &later, error));
    const efil_board earlier = *board;
    *board = *later;
    *later = earlier;
    efil_board_free(later);
    return EFIL_OK;
}
