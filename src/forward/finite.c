/* Finite grids. Until a pattern nears an edge it behaves as on the plane, so the plane's engines can run it,
 * and the grid may be far larger than memory. From then on the dense engine does. Once the grid is seen to
 * repeat, whole periods are skipped. */
#include "base/integer.h"
#include "base/minmax.h"
#include "base/random.h"
#include "board/rule.h"
#include "board/topology.h"
#include "forward/engine.h"
#include "forward/recurrence.h"

enum {
    /* Generations between looks and reports: enough to repay turning a bitmap into slabs and back. */
    SMALL_GRID_STRIDE = 2048,
    LARGE_GRID_STRIDE = 512,
    LARGE_GRID_CELLS = 1 << 22,
    STRIDES_WORTH_WATCHING = 16,
    /* When the plane's engines are worth their own set-up. */
    ROOMY_MARGIN = 64,
    GRID_TO_PATTERN = 16,
    LARGEST_WATCHED_PATTERN = 1 << 26,
};

typedef struct finite {
    efil_board *board;
    efil_board *copy; /* the cells, while their frame is not the grid: on the plane, or in a cut of a tube */
    const efil_engine_calls *inner;
    void *state;
    bool forced;      /* the plane engine was asked for by name */
    uint64_t elapsed; /* generations really computed */
    efil_random random;
    efil_recurrence cycle;
} finite;

static double area_of(efil_rect rect) { return (double)rect.width * (double)rect.height; }

/* For how many generations the edges cannot matter; 0 if it is time for the dense engine. */
static uint64_t safe_stride(const finite *run, efil_rect box, efil_job *job) {
    efil_rect grid = run->board->frame;
    if (!box.width) return (uint64_t)1 << 32;
    int64_t margin = efil_min(efil_min(box.left - grid.left, grid.left + grid.width - box.left - box.width),
                              efil_min(box.top - grid.top, grid.top + grid.height - box.top - box.height));
    bool roomy = margin >= ROOMY_MARGIN && area_of(grid) >= GRID_TO_PATTERN * area_of(box);
    bool too_large =
        !efil_topology_is_tube(&run->board->topology) && area_of(grid) / 4 > (double)efil_memory_left(job);
    return run->forced || roomy || too_large ? (uint64_t)margin : 0;
}

static efil_status move_to_plane(finite *run, efil_job *job) {
    EFIL_TRY(efil_board_make_sparse(run->board, job));
    run->copy = efil_board_alloc(job);
    if (!run->copy) return efil_failure(job);
    run->copy->rule = run->board->rule;
    run->copy->tree = run->board->tree;
    run->board->tree = NULL;
    return run->inner->open(run->copy, job, &run->state);
}

static efil_status store(void *state, efil_job *job, efil_board *board) {
    finite *run = state;
    if (!run->copy) return run->inner->store(run->state, job, board);
    EFIL_TRY(run->inner->store(run->state, job, run->copy));
    return efil_board_copy_sparse(run->copy, job, board);
}

static void close_inner(finite *run, efil_job *job) {
    if (run->state) run->inner->close(run->state, job);
    efil_board_release(run->copy, job);
    run->state = NULL;
    run->copy = NULL;
}

static efil_status move_to_grid(finite *run, efil_job *job) {
    if (run->copy) EFIL_TRY(store(run, job, run->board));
    close_inner(run, job);
    run->inner = &efil_dense_engine;
    if (!efil_topology_is_tube(&run->board->topology)) return run->inner->open(run->board, job, &run->state);
    run->copy = efil_board_clone(run->board, job);
    return run->copy ? run->inner->open(run->copy, job, &run->state) : efil_failure(job);
}

static void close_finite(void *state, efil_job *job) {
    finite *run = state;
    close_inner(run, job);
    efil_recurrence_free(&run->cycle, job);
    efil_release(job, run);
}

static efil_status start(finite *run, efil_job *job) {
    efil_board *board = run->board;
    bool may_use_plane = run->inner != &efil_dense_engine && !efil_rule_next(&board->rule, 0) &&
                         (run->forced || area_of(board->frame) >= LARGE_GRID_CELLS);
    efil_rect box;
    if (may_use_plane) EFIL_TRY(efil_board_box(board, job, &box));
    return may_use_plane && safe_stride(run, box, job) ? move_to_plane(run, job) : move_to_grid(run, job);
}

static efil_status open_finite(efil_board *board, const efil_engine_calls *preferred, efil_job *job,
                               void **state) {
    finite *run = efil_alloc(job, 1, sizeof *run);
    if (!run) return efil_failure(job);
    *run = (finite){.board = board, .inner = preferred, .forced = preferred != &efil_auto_engine};
    efil_status status = start(run, job);
    if (status == EFIL_OK)
        *state = run;
    else
        close_finite(run, job);
    return status;
}

static efil_status measure(void *state, efil_job *job, efil_int *population, efil_box *box) {
    const finite *run = state;
    return run->inner->measure(run->state, job, population, box);
}

static efil_status live_box(finite *run, efil_job *job, efil_rect *box) {
    efil_stats stats;
    EFIL_TRY(measure(run, job, &stats.population, &stats.box));
    efil_box_to_rect(&stats.box, box);
    return EFIL_OK;
}

static efil_status longest_stride(finite *run, efil_job *job, uint64_t *stride) {
    if (run->inner != &efil_dense_engine) {
        efil_rect box;
        EFIL_TRY(live_box(run, job, &box));
        *stride = safe_stride(run, box, job);
        if (*stride) return EFIL_OK;
        EFIL_TRY(move_to_grid(run, job));
    }
    *stride = area_of(run->board->frame) < LARGE_GRID_CELLS ? SMALL_GRID_STRIDE : LARGE_GRID_STRIDE;
    return EFIL_OK;
}

static efil_status look_for_cycle(finite *run, efil_job *job) {
    efil_board *board = run->copy ? run->copy : run->board;
    if (!run->copy)
        return efil_recurrence_look(&run->cycle, run->elapsed, &board->cells, board->frame.left,
                                    board->frame.top, job);
    efil_rect box;
    efil_bitmap cells;
    EFIL_TRY(live_box(run, job, &box));
    if (area_of(box) > LARGEST_WATCHED_PATTERN) return EFIL_OK;
    EFIL_TRY(run->inner->store(run->state, job, board));
    EFIL_TRY(efil_bitmap_new(&cells, box.width, box.height, job));
    efil_board_paint(board, box.left, box.top, &cells);
    efil_status status = efil_recurrence_look(&run->cycle, run->elapsed, &cells, box.left, box.top, job);
    efil_bitmap_free(&cells, job);
    return status;
}

static efil_status advance(void *state, const efil_int *generations, efil_job *job) {
    finite *run = state;
    const efil_recurrence *cycle = &run->cycle;
    for (efil_int left = *generations;;) {
        if (cycle->period) left = efil_int_of_unsigned(efil_int_divide(&left, cycle->period, NULL));
        uint64_t near_left = efil_int_at_most(&left, UINT64_MAX), stride;
        if (!near_left) return EFIL_OK;
        EFIL_TRY(longest_stride(run, job, &stride));
        bool watching = !cycle->period && near_left / STRIDES_WORTH_WATCHING > stride;
        if (watching) stride -= efil_random_below(&run->random, stride / 4 + 1);
        if (cycle->due > run->elapsed && cycle->due - run->elapsed < stride)
            stride = cycle->due - run->elapsed;
        if (near_left < stride) stride = near_left;

        efil_int wide_stride = efil_int_of_unsigned(stride);
        EFIL_TRY(run->inner->advance(run->state, &wide_stride, job));
        run->elapsed += stride;
        left = efil_int_subtract(&left, &wide_stride);
        if (watching) EFIL_TRY(look_for_cycle(run, job));
        if (stride < near_left)
            EFIL_TRY(efil_report(job, "stepping",
                                 1 - efil_int_to_double(&left) / efil_int_to_double(generations)));
    }
}

static efil_status trace(void *state, uint64_t stride, size_t count, efil_job *job,
                         efil_measurement *samples) {
    finite *run = state;
    for (size_t some; count; count -= some, samples += some) {
        uint64_t longest;
        EFIL_TRY(longest_stride(run, job, &longest));
        some = (size_t)efil_min(longest / stride, (uint64_t)count);
        run->elapsed += some * stride;
        EFIL_TRY(some ? efil_engine_trace(run->inner, run->state, stride, some, job, samples)
                      : efil_trace_by_steps(efil_finite_engines, run, stride, 1, job, samples));
        some += !some;
        EFIL_TRY(efil_check(job));
    }
    return EFIL_OK;
}

static void expect(void *state, double generations) {
    const finite *run = state;
    if (run->inner->expect) run->inner->expect(run->state, generations);
}

static efil_status open_auto(efil_board *board, efil_job *job, void **state) {
    return open_finite(board, &efil_auto_engine, job, state);
}

static efil_status open_dense(efil_board *board, efil_job *job, void **state) {
    return open_finite(board, &efil_dense_engine, job, state);
}

static efil_status open_tiles(efil_board *board, efil_job *job, void **state) {
    return open_finite(board, &efil_tiles_engine, job, state);
}

static efil_status open_hashlife(efil_board *board, efil_job *job, void **state) {
    return open_finite(board, &efil_hashlife_engine, job, state);
}

#define OPENED_BY(call)                                                                                      \
    {                                                                                                        \
        .open = (call), .advance = advance, .measure = measure, .store = store, .close = close_finite,       \
        .trace = trace, .expect = expect                                                                     \
    }

const efil_engine_calls efil_finite_engines[] = {
    [EFIL_ENGINE_AUTO] = OPENED_BY(open_auto),
    [EFIL_ENGINE_DENSE] = OPENED_BY(open_dense),
    [EFIL_ENGINE_TILES] = OPENED_BY(open_tiles),
    [EFIL_ENGINE_HASHLIFE] = OPENED_BY(open_hashlife),
};
