/* Many boards of one size. Small ones go in groups, a board to each bit of a vector; the rest go one by one
 * through the engine for finite grids. Threads take groups, or boards, in turn. */
#include "base/integer.h"
#include "base/threads.h"
#include "board/cells/pack.h"
#include "board/rule.h"
#include "board/topology.h"
#include "forward/stack/lanes.h"
#include "forward/stack/later.h"

#include <efil/stack.h>

enum {
    /* Larger boards' slices would leave the second-level cache, and such boards fill vectors by themselves.
     */
    MOST_SLICED_CELLS = 128 * 128,
    /* A group costs the same however few boards it has: about what this many cells of boards cost alone. */
    CELLS_PER_LONE_BOARD = 48,
    /* In longer runs it pays to let each board find its cycle and skip ahead. */
    MOST_SLICED_GENERATIONS = 1 << 18,
    /* A cell costs as much to convert as to step this often. */
    CONVERSION_IN_GENERATIONS = 16,
    /* Cell updates that repay starting a thread. */
    WORK_PER_THREAD = 1 << 25,
};

typedef struct stack {
    efil_rule rule;
    efil_topology topology;
    size_t count, cells; /* cells of one board */
    const uint8_t *from;
    uint8_t *to;
    uint64_t generations;
    efil_job *job;
    atomic_size_t finished;

    int threads_per_board;

    const efil_lane_calls *lanes;
    efil_slice_grid grid;
    char *scratch;
} stack;

/* Names the first bad byte from a board on. Does nothing if the job has failed already. */
static efil_status refuse_bytes(const stack *work, size_t first_board) {
    EFIL_TRY(efil_job_status(work->job));
    size_t at = first_board * work->cells, width = (size_t)work->topology.width;
    while (at + 1 < work->count * work->cells && work->from[at] <= 1) at++;
    return efil_fail(work->job, EFIL_BAD_INPUT, "board %zu, row %zu, column %zu: %d is neither 0 nor 1",
                     at / work->cells, at % work->cells / width, at % width, work->from[at]);
}

static void report(stack *work, size_t boards) {
    size_t finished = atomic_fetch_add(&work->finished, boards) + boards;
    efil_report(work->job, "stepping", (double)finished / (double)work->count);
}

/* ---- In groups ---- */

static void step_group(void *context, size_t group, int worker) {
    stack *work = context;
    size_t first = group * work->lanes->boards, boards = efil_min(work->lanes->boards, work->count - first);
    char *scratch = work->scratch + (size_t)worker * work->lanes->scratch_size(&work->grid);
    if (work->lanes->step(&work->grid, work->from + first * work->cells, work->to + first * work->cells,
                          boards, work->generations, scratch, work->job))
        report(work, boards);
    else
        refuse_bytes(work, first);
}

static void list_ghosts(const efil_topology *topology, efil_slice_grid *grid) {
    for (int64_t y = -1; y <= topology->height; y++) {
        int64_t stride = y < 0 || y == topology->height ? 1 : topology->width + 1;
        for (int64_t x = -1; x <= topology->width; x += stride) {
            int64_t source_x = x, source_y = y;
            if (!efil_topology_resolve(topology, &source_x, &source_y)) continue;
            grid->ghosts[grid->ghost_count++] = (efil_ghost){
                (uint32_t)efil_slice_place(grid, x, y), (uint32_t)efil_slice_place(grid, source_x, source_y)};
        }
    }
}

static efil_status step_in_groups(stack *work, int threads) {
    efil_slice_grid *grid = &work->grid;
    const efil_rule transposed = efil_rule_transposed(&work->rule);
    *grid = (efil_slice_grid){.width = (size_t)work->topology.width,
                              .height = (size_t)work->topology.height,
                              .circuit = efil_circuit_of(&transposed)};
    size_t groups = (work->count - 1) / work->lanes->boards + 1, workers = efil_min((size_t)threads, groups);
    grid->ghosts = efil_alloc(work->job, 2 * (grid->width + grid->height + 2), sizeof *grid->ghosts);
    work->scratch = efil_alloc(work->job, workers, work->lanes->scratch_size(grid));
    if (grid->ghosts && work->scratch) {
        list_ghosts(&work->topology, grid);
        efil_parallel_for(work->job, (int)workers, groups, step_group, work);
    }
    efil_release(work->job, grid->ghosts);
    efil_release(work->job, work->scratch);
    return efil_job_status(work->job);
}

/* ---- One by one ---- */

static efil_status step_alone(const stack *work, size_t index, efil_board *board, efil_job *job) {
    const efil_simd simd = job->budget.simd;
    const ptrdiff_t stride = (ptrdiff_t)board->frame.width;
    EFIL_TRY(efil_bitmap_new(&board->cells, board->frame.width, board->frame.height, job));
    if (!EFIL_SIMD_PICK(efil_bitmap_pack, simd)(work->from + index * work->cells, stride, 1, &board->cells))
        return refuse_bytes(work, index);
    efil_int generations = efil_int_of_unsigned(work->generations);
    if (work->generations)
        EFIL_TRY(efil_advance_board(board, &efil_finite_engines[EFIL_ENGINE_AUTO], &generations, job));
    EFIL_TRY(efil_board_make_dense(board, job));
    EFIL_SIMD_PICK(efil_bitmap_unpack, simd)(&board->cells, work->to + index * work->cells, stride);
    return EFIL_OK;
}

static void step_board(void *context, size_t index, int worker) {
    (void)worker;
    stack *work = context;
    efil_board board = {.rule = work->rule,
                        .topology = work->topology,
                        .has_frame = true,
                        .frame = {0, 0, work->topology.width, work->topology.height}};
    efil_job branch;
    efil_error error;
    efil_job_branch(&branch, work->job, work->threads_per_board, 0, 0, &error);
    /* A lone board's progress is the stack's. */
    efil_job *job = work->count == 1 ? work->job : &branch;
    step_alone(work, index, &board, job);
    efil_board_drop_cells(&board, job);
    if (efil_job_adopt(&branch) == EFIL_OK) report(work, 1);
}

efil_status efil_step_stack(const efil_rule *rule, const efil_topology *topology, size_t count,
                            const uint8_t *from, uint8_t *to, uint64_t generations, const efil_budget *budget,
                            efil_error *error) {
    efil_job job;
    EFIL_TRY(efil_job_start(&job, budget, error));
    stack work = {.rule = efil_rule_is_life(rule) ? efil_rule_life() : efil_rule_from_table(rule->table),
                  .topology = *topology,
                  .count = count,
                  .from = from,
                  .generations = generations,
                  .job = &job,
                  .lanes = EFIL_SIMD_PICK(efil_stack_lanes, job.budget.simd)};
    work.to = to;
    if (!efil_topology_is_finite(topology))
        return efil_fail(&job, EFIL_BAD_INPUT,
                         "a stack needs a finite grid, such as a bounded one or a torus");
    EFIL_TRY(efil_topology_fit(&work.topology, topology->width, topology->height, &job));
    if (!count) return EFIL_OK;
    double cells = (double)topology->width * (double)topology->height;
    if (cells * (double)count > (double)PTRDIFF_MAX)
        return efil_fail(&job, EFIL_BAD_INPUT, "the stack is larger than any memory");
    work.cells = (size_t)(topology->width * topology->height);

    double useful =
        cells * (double)count * ((double)generations + CONVERSION_IN_GENERATIONS) / WORK_PER_THREAD;
    int threads = efil_job_threads_up_to(&job, useful);
    if (work.cells <= MOST_SLICED_CELLS && generations <= MOST_SLICED_GENERATIONS &&
        count > 1 + work.cells / CELLS_PER_LONE_BOARD)
        return step_in_groups(&work, threads);
    work.threads_per_board = count < (size_t)threads ? threads / (int)count : 1;
    return efil_parallel_for(&job, threads, count, step_board, &work);
}
