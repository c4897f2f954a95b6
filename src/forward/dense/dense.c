/* Finite grids, a cell at a time. */
#include "core/integer.h"
#include "core/rule.h"
#include "core/topology.h"
#include "forward/engine.h"

static efil_status open_dense(efil_board *board, efil_job *job, void **state) {
    *state = board;
    return efil_board_make_dense(board, job);
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    efil_board *board = state;
    int64_t growth = board->topology.surface == EFIL_PLANE;
    for (uint64_t left = efil_int_at_most(generations, UINT64_MAX); left; left--) {
        efil_bitmap next;
        EFIL_TRY(efil_check(job));
        EFIL_TRY(
            efil_bitmap_new(&next, board->frame.width + 2 * growth, board->frame.height + 2 * growth, job));
        for (int64_t y = 0; y < next.height; y++)
            for (int64_t x = 0; x < next.width; x++) {
                unsigned cells = 0;
                for (int i = 0; i < 9; i++) {
                    int64_t u = x - growth + i % 3 - 1, v = y - growth + i / 3 - 1;
                    cells = 2 * cells + (efil_topology_resolve(&board->topology, &u, &v) && u >= 0 &&
                                         v >= 0 && u < board->cells.width && v < board->cells.height &&
                                         efil_bitmap_get(&board->cells, u, v));
                }
                efil_bitmap_put(&next, x, y, efil_rule_next(&board->rule, cells));
            }
        efil_board_take_bitmap(board, next, board->frame.left - growth, board->frame.top - growth, job);
        efil_rect box;
        EFIL_TRY(efil_board_box(board, job, &box));
        if (growth) EFIL_TRY(efil_board_set_frame(board, box, job));
    }
    return EFIL_OK;
}

static efil_status measure(void *state, efil_job *job, efil_int *population, efil_box *box) {
    return efil_board_survey(state, job, population, box);
}

static efil_status store(void *state, efil_job *job, efil_board *board) {
    (void)state, (void)job, (void)board;
    return EFIL_OK;
}

static void close_dense(void *state, efil_job *job) { (void)state, (void)job; }

const efil_engine_calls efil_dense_engine = {open_dense, advance, measure, store, close_dense};
