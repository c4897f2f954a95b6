/* A tube is stepped as a finite grid, cut so far beyond the pattern that nothing reaches the cut before the
 * next is made. */
#include "base/integer.h"
#include "board/topology.h"
#include "forward/dense/stepper.h"
#include "forward/engine.h"

/* Generations between cuts. More step more empty cells, and fewer copy the live ones more often. */
enum { STAGE = 128 };

typedef struct tube {
    efil_board *board, *cut;
    efil_stepper stepper;
    int64_t safe; /* generations until the next cut */
} tube;

static void close_tube(void *state, efil_job *job) {
    tube *engine = state;
    efil_board_release(engine->cut, job);
    efil_stepper_free(&engine->stepper, job);
    efil_release(job, engine);
}

static efil_status open_tube(efil_board *board, efil_job *job, void **state) {
    tube *engine = efil_alloc(job, 1, sizeof *engine);
    if (!engine) return efil_failure(job);
    efil_stepper_init(&engine->stepper, &board->rule);
    engine->board = board;
    engine->cut = efil_board_clone(board, job);
    if (!engine->cut) {
        close_tube(engine, job);
        return efil_failure(job);
    }
    *state = engine;
    return EFIL_OK;
}

static efil_status cut_again(tube *engine, efil_job *job) {
    efil_rect box, frame = engine->board->frame;
    EFIL_TRY(efil_board_box(engine->cut, job, &box));
    engine->cut->topology =
        efil_topology_cut(&engine->board->topology, efil_rect_grown(box, STAGE + 1), &frame);
    if (!efil_rect_holds(engine->board->frame, frame))
        return efil_fail(job, EFIL_BAD_INPUT,
                         "the pattern has passed the limit of 2^40 cells along its tube");
    engine->safe = STAGE;
    return efil_board_make_dense_on(engine->cut, frame, job);
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    tube *engine = state;
    for (efil_int left = *generations; efil_int_sign(&left);) {
        if (!engine->safe) EFIL_TRY(cut_again(engine, job));
        int64_t stage = (int64_t)efil_int_at_most(&left, (uint64_t)engine->safe);
        EFIL_TRY(efil_stepper_advance(&engine->stepper, &engine->cut->topology, &engine->cut->cells,
                                      (uint64_t)stage, job));
        engine->safe -= stage;
        left = efil_int_add_small(&left, -stage);
    }
    return EFIL_OK;
}

static efil_status measure(void *state, efil_job *job, efil_int *population, efil_box *box) {
    return efil_board_tally(((tube *)state)->cut, job, population, box);
}

static efil_status store(void *state, efil_job *job, efil_board *board) {
    return efil_board_copy_sparse(((tube *)state)->cut, job, board);
}

const efil_engine_calls efil_tube_engine = {
    .open = open_tube, .advance = advance, .measure = measure, .store = store, .close = close_tube};
