#include "forward/auto/forecast.h"

#include "base/random.h"
#include "forward/engine.h"
#include "forward/tiles/tiles.h"

#include <math.h>
#include <string.h>

/* More windows forecast better, and delay a short run. */
enum { MOST_SAMPLES = 48 };

/* The dense engine steps a margin round the box too, and keeps a few copies of it all. */
enum { DENSE_MARGIN = 64, DENSE_COPIES = 4 };

/* Its cost for a cell, to a window's: it gains most where three-input logic is its whole work. */
static const double TERNARY_DENSE_COST = 0.6, DENSE_COST = 0.9;

static double dense_to_window(efil_circuit_kind kind, const efil_job *job) {
    return job->budget.simd == EFIL_SIMD_AVX512 && kind != EFIL_CIRCUIT_TABLE ? TERNARY_DENSE_COST
                                                                              : DENSE_COST;
}

double efil_dense_rate(efil_circuit_kind kind, efil_rect box, efil_job *job) {
    double cells = ((double)box.width + 2 * DENSE_MARGIN) * ((double)box.height + 2 * DENSE_MARGIN);
    if (cells > 0x1p18 && cells / 8 * DENSE_COPIES > (double)efil_memory_left(job)) return INFINITY;
    return cells / EFIL_WINDOW_SIDE * efil_row_cost(kind) * dense_to_window(kind, job) /
           efil_tiles_threads(cells / (EFIL_TILE_SIDE * EFIL_TILE_SIDE), job);
}

/* The cost of a step for a tile whose window has its top-left there: nothing if that would be asleep. */
static double tile_cost(const efil_board *board, int64_t left, int64_t top, const efil_circuit *circuit,
                        const efil_job *job) {
    efil_window window = {0};
    uint64_t *rows = efil_window_rows(&window, 0), before[EFIL_WINDOW_SIDE], live = 0, changed = 0;
    efil_board_paint(board, left, top, &(efil_bitmap){EFIL_WINDOW_SIDE, EFIL_WINDOW_SIDE, 1, rows});
    memcpy(before, rows, sizeof before);
    for (int y = 0; y < EFIL_WINDOW_SIDE; y++) live |= (uint64_t)(rows[y] != 0) << y;
    efil_rows tile = {EFIL_TILE_MARGIN, EFIL_TILE_MARGIN + EFIL_TILE_SIDE};
    EFIL_SIMD_PICK(efil_window_advance, job->budget.simd)(&window, circuit, live, tile, EFIL_TILE_MARGIN);
    for (int y = tile.first; y < tile.end; y++) changed |= rows[y] ^ before[y];
    return changed & EFIL_TILE_COLUMNS ? (double)window.work + EFIL_TILE_COST : 0;
}

double efil_sample_tiles_rate(const efil_board *board, efil_rect box, const efil_circuit *circuit,
                              const efil_job *job) {
    uint64_t width = (uint64_t)box.width + EFIL_TILE_SIDE, height = (uint64_t)box.height + EFIL_TILE_SIDE;
    double tiles = (double)width * (double)height / (EFIL_TILE_SIDE * EFIL_TILE_SIDE), cost = 0;
    int samples = (int)fmin(MOST_SAMPLES, 4 * tiles);
    efil_random random = {0};
    for (int i = 0; i < samples; i++) {
        int64_t x = (int64_t)efil_random_below(&random, width),
                y = (int64_t)efil_random_below(&random, height);
        cost += tile_cost(board, box.left + x - EFIL_TILE_SIDE - EFIL_TILE_MARGIN,
                          box.top + y - EFIL_TILE_SIDE - EFIL_TILE_MARGIN, circuit, job);
    }
    return cost / samples * tiles / EFIL_TILE_MARGIN / efil_tiles_threads(tiles, job);
}

/* The first step is for falling asleep. */
efil_status efil_try_tiles_rate(efil_tree *tree, const efil_rule *rule, efil_job *job, double *rate,
                                int *threads) {
    const efil_int step = efil_int_of(EFIL_TILE_MARGIN);
    efil_tiles *plane = efil_tiles_new(rule, job);
    if (!plane) return efil_failure(job);
    efil_status status = efil_tiles_load(plane, &(efil_board){.tree = tree}, job);
    if (status == EFIL_OK) status = efil_tiles_engine.advance(plane, &step, job);
    plane->work = 0;
    if (status == EFIL_OK) status = efil_tiles_engine.advance(plane, &step, job);
    *rate = plane->work / EFIL_TILE_MARGIN;
    *threads = efil_tiles_threads(plane->awake_count, job);
    efil_tiles_free(plane, job);
    return status;
}
