/* The dense engine. It works on the board's own bitmap, which on the plane or a tube grows ahead of the
 * pattern. On a finite grid it computes every generation, so finite.c gives it a stride at a time. */
#include "base/integer.h"
#include "board/topology.h"
#include "forward/dense/stepper.h"
#include "forward/engine.h"

#include <string.h>

/* Generations between looks at the frame on the plane. */
enum { PLANE_STAGE = 64 };
/* Generations between cuts of a tube. More step more empty cells, and fewer copy the live ones more often. */
enum { TUBE_STAGE = 128 };
/* How much larger than needed the frame may be before it is cut down. */
enum { SLACK = 256 };
/* A shorter call is part of a longer run, whose owner reports the progress. */
enum { LONG_RUN = 4096 };

typedef struct dense {
    efil_board *board;
    efil_stepper stepper;
    efil_topology grid; /* that the bitmap is stepped as */
    efil_rect tube;     /* the whole of it; the board's frame is a cut */
    uint64_t until_cut; /* generations */
} dense;

static efil_status open_dense(efil_board *board, efil_job *job, void **state) {
    if (!efil_topology_is_tube(&board->topology)) EFIL_TRY(efil_board_make_dense(board, job));
    dense *engine = efil_alloc(job, 1, sizeof *engine);
    if (!engine) return efil_failure(job);
    *engine = (dense){.board = board, .grid = board->topology, .tube = board->frame};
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

/* Cuts so far beyond the pattern that nothing reaches the cut before the next is made. */
static efil_status cut_tube(dense *engine, efil_job *job) {
    efil_rect box, frame = engine->tube;
    EFIL_TRY(efil_board_box(engine->board, job, &box));
    engine->grid = efil_topology_cut(&engine->board->topology, efil_rect_grown(box, TUBE_STAGE + 1), &frame);
    if (!efil_rect_holds(engine->tube, frame))
        return efil_fail(job, EFIL_BAD_INPUT,
                         "the pattern has passed the limit of 2^40 cells along its tube");
    engine->until_cut = TUBE_STAGE;
    return efil_board_make_dense_on(engine->board, frame, job);
}

/* Readies the bitmap and its grid for up to `*stage` generations, and says for how many. */
static efil_status begin_stage(dense *engine, uint64_t *stage, efil_job *job) {
    efil_board *board = engine->board;
    if (board->topology.surface == EFIL_PLANE) {
        *stage = efil_min(*stage, (uint64_t)PLANE_STAGE);
        EFIL_TRY(make_margin(board, (int64_t)*stage, job));
        engine->grid = (efil_topology){
            .surface = EFIL_BOUNDED, .width = board->frame.width, .height = board->frame.height};
    } else if (efil_topology_is_tube(&board->topology)) {
        if (!engine->until_cut) EFIL_TRY(cut_tube(engine, job));
        *stage = efil_min(*stage, engine->until_cut);
        engine->until_cut -= *stage;
    }
    return EFIL_OK;
}

static efil_status run(dense *engine, const efil_int *generations, efil_log *log, efil_job *job) {
    efil_board *board = engine->board;
    const double whole = efil_int_to_double(generations);
    const bool reports = board->topology.surface == EFIL_PLANE && whole > LONG_RUN && !log;
    for (efil_int left = *generations; efil_int_sign(&left);) {
        uint64_t stage = efil_int_at_most(&left, INT64_MAX);
        EFIL_TRY(begin_stage(engine, &stage, job));
        if (!board->frame.width) break;
        if (log) {
            log->left = board->frame.left;
            log->top = board->frame.top;
        }
        EFIL_TRY(efil_stepper_advance(&engine->stepper, &engine->grid, &board->cells, stage, log, job));
        left = efil_int_add_small(&left, -(int64_t)stage);
        if (efil_int_sign(&left))
            EFIL_TRY(reports ? efil_report(job, "stepping", 1 - efil_int_to_double(&left) / whole)
                             : efil_check(job));
    }
    return EFIL_OK;
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    return run(state, generations, NULL, job);
}

static efil_status trace(void *state, uint64_t stride, size_t count, efil_job *job,
                         efil_measurement *samples) {
    dense *engine = state;
    if (stride > LONG_RUN || !efil_stepper_can_log(&engine->board->topology))
        return efil_trace_by_steps(&efil_dense_engine, state, stride, count, job, samples);
    memset(samples, 0, count * sizeof *samples);
    const efil_int generations = efil_int_of_unsigned(stride * count);
    return run(engine, &generations, &(efil_log){.stride = stride, .samples = samples}, job);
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

const efil_engine_calls efil_dense_engine = {.open = open_dense,
                                             .advance = advance,
                                             .measure = measure,
                                             .store = store,
                                             .close = close_dense,
                                             .trace = trace};
