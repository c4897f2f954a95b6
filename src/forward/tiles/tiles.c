/* A step has two phases: the awake tiles are computed, on any number of threads, and then one thread wakes
 * what their changes can reach. */
#include "forward/tiles/tiles.h"

#include "base/integer.h"
#include "base/population.h"
#include "base/threads.h"
#include "forward/engine.h"

#include <assert.h>
#include <string.h>

enum { SIDE = EFIL_TILE_SIDE, MARGIN = EFIL_TILE_MARGIN };

/* A thread's share of a step must outweigh the two barriers around it. */
enum { TILES_PER_THREAD = 256, TILES_PER_CHECK = 2048 };
/* More samples judge novelty sooner, and fill the table of fingerprints sooner. */
enum { SAMPLES_PER_STEP = 32 };

/* Wakes the rows that a change can reach, in the tile and the eight around it. Which of them it does reach is
 * as good as random, so nothing branches on that. */
static inline bool wake_around(efil_tiles *plane, uint32_t from, efil_change change, efil_job *job) {
    if (!change.rows) return true;
    int stride = plane->stride;
    efil_rows rows = efil_rows_of(change.rows << MARGIN), columns = efil_rows_of(change.columns);
    uint64_t reach = UINT64_MAX << (rows.first - stride) & UINT64_MAX >> (64 - rows.end - stride);
    const uint64_t down[3] = {reach << (64 - MARGIN) >> (64 - SIDE), (reach & EFIL_TILE_COLUMNS) >> MARGIN,
                              reach >> (SIDE + MARGIN)};
    const uint64_t across[3] = {-(uint64_t)(columns.first - stride < MARGIN), UINT64_MAX,
                                -(uint64_t)(columns.end + stride > MARGIN + SIDE)};
    uint32_t count = plane->awake_count;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        uint64_t woken = down[i / 3] & across[i % 3];
        uint32_t index = plane->tiles[from].around[i / 3][i % 3];
        if (woken & -(uint64_t)!index) {
            index = efil_tiles_make(plane, plane->tiles[from].x + i % 3 - 1, plane->tiles[from].y + i / 3 - 1,
                                    job);
            if (!index) return false;
        }
        uint64_t before = plane->awake_rows[index];
        plane->awake_rows[index] = before | woken;
        plane->awake[count] = index;
        count += (woken & -(uint64_t)!before) != 0;
    }
    plane->awake_count = count;
    return true;
}

/* Starts steps of a new length, as if the plane had been empty one such step ago. */
static efil_status set_stride(efil_tiles *plane, int stride, efil_job *job) {
    assert(stride >= 1 && stride <= MARGIN);
    if (plane->stride == stride) return EFIL_OK;
    plane->stride = stride;
    plane->awake_count = 0;
    uint32_t count = plane->count;
    for (uint32_t index = 1; index < count; index++) {
        memset(plane->tiles[index].rows[!plane->present], 0, sizeof plane->tiles[index].rows[0]);
        plane->awake_rows[index] = 0;
        if (plane->trace) plane->trace->tallies[index] = (efil_tile_tally){0};
    }
    for (int i = 0; i < MARGIN && plane->trace; i++) plane->trace->populations[i] = 0;
    for (uint32_t index = 1; index < count; index++)
        if (!wake_around(plane, index, efil_tiles_occupied(plane, index), job)) return efil_failure(job);
    return EFIL_OK;
}

/* Windows are chosen by their fingerprints, so one that recurs is sampled every time or never. */
static void sample_changes(const efil_tiles *plane) {
    efil_novelty *sample = plane->novelty;
    uint64_t chosen_up_to = UINT64_MAX / (1 + plane->awake_count / SAMPLES_PER_STEP);
    for (const efil_change *change = plane->changes; change < plane->changes + plane->awake_count; change++) {
        if (change->fingerprint > chosen_up_to || !change->rows) continue;
        uint16_t *seen = &sample->seen[change->fingerprint % EFIL_NOVELTY_SLOTS],
                 tag = (uint16_t)(change->fingerprint >> 16);
        sample->sampled++;
        sample->novel += *seen != tag;
        *seen = tag;
    }
}

static bool finish_step(efil_tiles *plane, efil_job *job) {
    if (efil_tiles_watched(plane)) sample_changes(plane);
    if (plane->trace && efil_tiles_take_samples(plane, job) != EFIL_OK) return false;
    uint32_t *stepped = plane->awake, count = plane->awake_count;
    plane->awake = plane->was_awake;
    plane->was_awake = stepped;
    plane->awake_count = 0;
    plane->present = !plane->present;
    for (uint32_t place = 0; place < count; place++) plane->awake_rows[stepped[place]] = 0;
    for (uint32_t place = 0; place < count; place++)
        if (!wake_around(plane, plane->was_awake[place], plane->changes[place], job)) return false;
    if (plane->count > plane->sweep_at) {
        efil_tiles_sweep(plane);
        plane->sweep_at = plane->count + plane->count / 2 + 64;
    }
    return true;
}

/* A series of steps by one team of threads. */
typedef struct step_series {
    efil_tiles *plane;
    efil_job *job;
    uint64_t steps_left;

    atomic_ullong work;
} step_series;

int efil_tiles_threads(double awake, const efil_job *job) {
    if (awake < 2 * TILES_PER_THREAD) return 1;
    int most = efil_job_threads(job);
    return awake / TILES_PER_THREAD < most ? (int)(awake / TILES_PER_THREAD) : most;
}

static bool needs_steps(const efil_tiles *plane) { return plane->awake_count || plane->trace; }

/* The team breaks up when one of half or twice its size would do better. */
static void run_series(void *context, const efil_worker *worker) {
    step_series *series = context;
    efil_tiles *plane = series->plane;
    efil_tiles_function *step = plane->trace
                                    ? EFIL_SIMD_PICK(efil_tiles_step_and_tally, series->job->budget.simd)
                                    : EFIL_SIMD_PICK(efil_tiles_step, series->job->budget.simd);
    efil_window window = {0};
    uint64_t unchecked = 0;
    for (bool stop = false; !stop; stop = efil_barrier(worker, stop)) {
        uint64_t count = plane->awake_count, share = (uint64_t)worker->index,
                 shares = (uint64_t)worker->count;
        step(plane, (uint32_t)(count * share / shares), (uint32_t)(count * (share + 1) / shares), &window);
        efil_barrier(worker, false);
        if (worker->index) continue;
        stop = !finish_step(plane, series->job) || !--series->steps_left || !needs_steps(plane) ||
               efil_tiles_threads(plane->awake_count, series->job) >= 2 * worker->count ||
               (worker->count > 1 && plane->awake_count < (uint32_t)worker->count * TILES_PER_THREAD / 2);
        unchecked += count + 1;
        if (unchecked < TILES_PER_CHECK) continue;
        unchecked = 0;
        stop |= efil_check(series->job) != EFIL_OK;
    }
    series->work += window.work / (uint64_t)worker->count;
}

static efil_status take_steps(efil_tiles *plane, int stride, uint64_t steps, efil_job *job) {
    if (!steps) return EFIL_OK;
    EFIL_TRY(set_stride(plane, stride, job));
    step_series series = {.plane = plane, .job = job, .steps_left = steps};
    while (series.steps_left && needs_steps(plane))
        EFIL_TRY(efil_parallel(job, efil_tiles_threads(plane->awake_count, job), run_series, &series));
    plane->work += (double)series.work;
    return EFIL_OK;
}

/* Shorter steps wake fewer rows and compute less of a margin, but load the tiles more often. That pays only
 * where rows are dear. */
static int usual_stride(const efil_tiles *plane, const efil_job *job) {
    return plane->circuit.kind == EFIL_CIRCUIT_TABLE && job->budget.simd != EFIL_SIMD_AVX512 ? MARGIN / 2
                                                                                             : MARGIN;
}

/* No run that stays awake gets through 2^64 steps, and once all is asleep whole steps change nothing. */
static efil_status advance_tiles(void *state, const efil_int *generations, efil_job *job) {
    efil_int steps;
    efil_tiles_end_trace(state, job);
    const int stride = usual_stride(state, job);
    int odd_generations = (int)efil_int_divide(generations, (uint64_t)stride, &steps);
    EFIL_TRY(take_steps(state, odd_generations, odd_generations != 0, job));
    return take_steps(state, stride, efil_int_at_most(&steps, UINT64_MAX), job);
}

static efil_status trace_tiles(void *state, uint64_t stride, size_t count, efil_job *job,
                               efil_measurement *samples) {
    efil_tiles *plane = state;
    if (stride > EFIL_LONGEST_TALLIED_STRIDE || stride % MARGIN == 0 || !efil_tiles_fit(plane->count, job))
        return efil_trace_by_steps(&efil_tiles_engine, state, stride, count, job, samples);
    EFIL_TRY(efil_tiles_begin_trace(plane, job));
    plane->trace->next = samples;
    plane->trace->every = stride;
    uint64_t generations = stride * count;
    EFIL_TRY(take_steps(plane, MARGIN, generations / MARGIN, job));
    return take_steps(plane, (int)(generations % MARGIN), generations % MARGIN != 0, job);
}

static void close_tiles(void *state, efil_job *job) { efil_tiles_free(state, job); }

static efil_status open_tiles(efil_board *board, efil_job *job, void **state) {
    efil_tiles *plane = efil_tiles_new(&board->rule, job);
    if (!plane) return efil_failure(job);

    if (efil_tiles_load(plane, board, job) != EFIL_OK) {
        efil_tiles_free(plane, job);
        return efil_failure(job);
    }
    efil_board_take_bitmap(board, (efil_bitmap){0}, 0, 0, job);
    *state = plane;
    return EFIL_OK;
}

static efil_status measure_tiles(void *state, efil_job *job, efil_int *population, efil_box *box) {
    const efil_tiles *plane = state;
    efil_population_function *count_cells = EFIL_SIMD_PICK(efil_population, job->budget.simd);
    uint64_t cells = 0;
    for (uint32_t index = 1; index < plane->count; index++)
        cells += count_cells(plane->tiles[index].rows[plane->present], SIDE);
    *population = efil_int_of_unsigned(cells);
    *box = efil_box_of(efil_tiles_box(plane));
    return EFIL_OK;
}

static efil_status store_tiles(void *state, efil_job *job, efil_board *board) {
    return efil_tiles_store(state, job, board);
}

const efil_engine_calls efil_tiles_engine = {.open = open_tiles,
                                             .advance = advance_tiles,
                                             .measure = measure_tiles,
                                             .store = store_tiles,
                                             .close = close_tiles,
                                             .trace = trace_tiles};
